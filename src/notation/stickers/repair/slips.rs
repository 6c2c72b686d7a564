//! The difference between two colourings, told as the fewest slips.

use crate::notation::stickers::diagnose::direction;
use crate::notation::stickers::sheet::Sheet;
use crate::sort::CompactSort;
use crate::text::quote;

#[derive(Clone, Copy)]
pub(in crate::notation::stickers) enum Slip {
    /// The piece in a slot needs so many twists.
    Turned(usize, usize),
    /// The pieces in two slots.
    Swapped(usize, usize),
    /// Two stickers.
    Exchanged(usize, usize),
    Changed(usize),
}

impl Slip {
    /// Those that lead from the stickers of `sheet` to the colours `meant`.
    pub(super) fn between(sheet: &Sheet, meant: &[u8]) -> Vec<Self> {
        let (slots, typed) = (&sheet.net().slots, &sheet.colours);
        // The twist with which the piece typed in one slot is meant in another.
        let twist = |from: usize, to: usize| {
            let (from, to) = (&slots[from], &slots[to]);
            let fits = |twist: &usize| {
                (0..to.len()).all(|it| typed[from[it]] == meant[to[(it + twist) % to.len()]])
            };
            (from.len() == to.len() && to.len() > 1).then(|| (0..to.len()).find(fits))?
        };
        let differs = |sticker: &usize| typed[*sticker] != meant[*sticker];
        let mut changed =
            Vec::from_iter((0..slots.len()).filter(|&it| slots[it].iter().any(differs)));
        let (mut slips, mut stickers) = (Vec::new(), Vec::new());
        while !changed.is_empty() {
            let slot = changed.remove(0);
            let is_partner = |&other: &usize| twist(slot, other).and(twist(other, slot)).is_some();
            if let Some(twist) = twist(slot, slot) {
                slips.push(Self::Turned(slot, twist));
            } else if let Some(partner) = changed.iter().position(is_partner) {
                slips.push(Self::Swapped(slot, changed.remove(partner)));
            } else {
                stickers.extend(slots[slot].iter().copied().filter(differs));
            }
        }
        stickers.compact_sort();
        while !stickers.is_empty() {
            let sticker = stickers.remove(0);
            let is_partner =
                |&it: &usize| (typed[it], meant[it]) == (meant[sticker], typed[sticker]);
            slips.push(match stickers.iter().position(is_partner) {
                Some(partner) => Self::Exchanged(sticker, stickers.remove(partner)),
                None => Self::Changed(sticker),
            });
        }
        slips
    }

    /// What it takes to undo it.
    pub(super) fn words<'a>(
        self,
        sheet: &Sheet,
        typed: impl Fn(usize) -> &'a str,
        meant: &[u8],
    ) -> String {
        let sticker = |at: usize| format!("{} ({})", quote(typed(at)), sheet.place(at));
        match self {
            Self::Turned(slot, twist) => match sheet.net().slots[slot].len() {
                2 | 4 => format!("flip {}", sheet.piece_words(slot)),
                _ => format!("twist {} {}", sheet.piece_words(slot), direction(twist)),
            },
            Self::Swapped(a, b) => {
                format!("swap {} and {}", sheet.piece_words(a), sheet.piece_words(b))
            }
            Self::Exchanged(a, b) => format!("exchange {} and {}", sticker(a), sticker(b)),
            Self::Changed(at) => {
                format!("change {} to {}", sticker(at), quote(sheet.word(meant[at])))
            }
        }
    }
}
