//! What each slip costs: the negative logarithm of its chance. These are estimates, and only their
//! order matters.

use crate::notation::likeliest::Search;
use crate::notation::stickers::sheet::Sheet;
use crate::notation::stickers::{BLANK, STRAY};

/// A symbol that is no colour must be changed, whatever else is wrong.
const STRAY_STICKER: f32 = 2.0;
pub(super) const UNUSUAL_SCHEME: f32 = 3.0;
const LOOKALIKE_STICKER: f32 = 4.6;
pub(super) const TURNED_FACE: f32 = 5.3;
pub(super) const TOP_AND_BOTTOM: f32 = 5.4;
pub(super) const KNOWN_ORDER: f32 = 5.5;
const TURNED_PIECE: f32 = 5.8;
pub(super) const MIRRORED_FACE: f32 = 6.9;
const WRONG_STICKER: f32 = 7.1;
pub(super) const OTHER_ORDER: f32 = 8.5;
const EXCHANGED_STICKERS: f32 = 9.2;
pub(super) const SWAPPED_PIECES: f32 = 9.9;
/// What each of several turned faces adds to [`TURNED_FACE`].
pub(super) const EACH_TURNED_FACE: f32 = 2.3;
/// What two stickers of one colour side by side take off. People more often hold a partly solved
/// puzzle than one that only looks so by luck.
pub(super) const LIKE_PAIR: f32 = 0.25;
/// About the least that it costs to make an impossible piece possible.
pub(super) const LEAST_SLIP: f32 = 3.2;

/// Colours that are taken for each other, and the cost of exchanging two such stickers.
const LOOKALIKES: [([&str; 2], f32); 7] = [
    (["red", "orange"], 7.4),
    (["white", "yellow"], 8.1),
    (["white", "cream"], 7.4),
    (["yellow", "cream"], 8.1),
    (["green", "lime"], 8.1),
    (["blue", "sky blue"], 8.1),
    (["blue", "purple"], 8.1),
];

/// The stickers that share a side with each.
pub(super) struct Neighbours(Vec<Vec<usize>>);

impl Neighbours {
    pub(super) fn new(sheet: &Sheet) -> Self {
        let (stickers, each) = (&sheet.net().stickers, sheet.each());
        let is_near = |a: &[f32; 2], b: &[f32; 2]| (a[0] - b[0]).abs() + (a[1] - b[1]).abs() < 0.01;
        let touch = |a: usize, b: usize| {
            let corners = stickers[a].polygon.iter();
            let shared =
                corners.filter(|own| stickers[b].polygon.iter().any(|it| is_near(own, it)));
            a != b && shared.count() > 1
        };
        let around = |a: usize| {
            (a - a % each..)
                .take(each)
                .filter(|&b| touch(a, b))
                .collect()
        };
        Self((0..stickers.len()).map(around).collect())
    }

    /// How many of a sticker's neighbours have `colour`.
    fn like(&self, colours: &[u8], sticker: usize, colour: u8) -> usize {
        let alike = self.0[sticker].iter().filter(|&&it| colours[it] == colour);
        if colour < STRAY { alike.count() } else { 0 }
    }

    /// The pairs of stickers side by side that have one colour.
    pub(super) fn like_pairs(&self, colours: &[u8]) -> usize {
        let each = (0..colours.len()).map(|it| self.like(colours, it, colours[it]));
        each.sum::<usize>() / 2
    }
}

pub(super) struct Prices<'a> {
    sheet: &'a Sheet,
    neighbours: Neighbours,
    /// By the colour that was typed and the one that was meant.
    misreadings: [[f32; 16]; 16],
}

impl<'a> Prices<'a> {
    pub(super) fn new(sheet: &'a Sheet) -> Self {
        let name = |colour: usize| {
            let face = sheet.alphabet.as_ref()?.faces.get(colour)?;
            Some(sheet.net().faces[usize::from(*face)].colour)
        };
        // If the counts are right, stickers can be wrong only in exchange for others.
        let is_balanced = sheet.counts().iter().all(|&it| it == sheet.each());
        let misreading = |typed: usize, meant: usize| {
            let names = name(typed).zip(name(meant));
            let is_pair =
                |pair: [&str; 2]| names.is_some_and(|(a, b)| pair == [a, b] || pair == [b, a]);
            match (LOOKALIKES.iter().find(|it| is_pair(it.0)), is_balanced) {
                _ if typed == usize::from(STRAY) => STRAY_STICKER,
                (Some((_, exchange)), true) => exchange / 2.0,
                (Some(_), false) => LOOKALIKE_STICKER,
                (None, true) => EXCHANGED_STICKERS / 2.0,
                (None, false) => WRONG_STICKER,
            }
        };
        Self {
            sheet,
            neighbours: Neighbours::new(sheet),
            misreadings: std::array::from_fn(|a| std::array::from_fn(|b| misreading(a, b))),
        }
    }

    /// What a slip in copying faces costs besides. Where much is blank, nearly any such slip would
    /// explain a fault away, and so is poor evidence.
    pub(super) fn unseen(&self) -> f32 {
        let blanks = self.sheet.colours.iter().filter(|&&it| it == BLANK);
        8.0 * blanks.count() as f32 / self.sheet.colours.len() as f32
    }

    /// The cost of a colouring's lack of order, from some level.
    pub(super) fn disorder(&self, colours: &[u8]) -> f32 {
        -LIKE_PAIR * self.neighbours.like_pairs(colours) as f32
    }

    /// The search for the position that is cheapest to reach from `typed`, in which no sticker has
    /// the colour of the face that it is `barred` from.
    pub(super) fn search(
        &self,
        typed: &[u8],
        naming: &[u8],
        barred: &[(usize, u8)],
    ) -> Search<'static> {
        // For each sticker and face: what that colour costs there, and how much of it is disorder.
        let mut costs = Vec::with_capacity(typed.len() * naming.len());
        for (sticker, &own) in typed.iter().enumerate() {
            let like = |colour| self.neighbours.like(typed, sticker, colour) as f32;
            costs.extend(naming.iter().map(|&meant| {
                if own == meant || own == BLANK {
                    return (0.0, 0.0);
                }
                let disorder = LIKE_PAIR * (like(own) - like(meant));
                let slip = self.misreadings[usize::from(own)][usize::from(meant)];
                (slip + disorder, disorder)
            }));
        }
        for &(sticker, face) in barred {
            costs[sticker * naming.len() + usize::from(face)] = (f32::INFINITY, f32::INFINITY);
        }
        let slots = &self.sheet.net().slots;
        self.sheet.laws().search_by_slot(|slot, faces| {
            let (stickers, count) = (&slots[slot], faces.len());
            let (mut apart, mut turned) = (0.0, TURNED_PIECE);
            for (sticker, &face) in stickers.iter().zip(faces) {
                let (cost, disorder) = costs[sticker * naming.len() + usize::from(face)];
                (apart, turned) = (apart + cost, turned + disorder);
            }
            let is_turned = |twist: usize| {
                let meant = |place: usize| naming[usize::from(faces[(place + twist) % count])];
                (0..count).all(|place| typed[stickers[place]] == meant(place))
            };
            if (1..count).any(is_turned) {
                turned.min(apart)
            } else {
                apart
            }
        })
    }
}
