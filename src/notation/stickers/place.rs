//! From the stickers of any built-in puzzle but the 3x3x3 to its pieces.

use std::sync::Arc;

use super::BLANK;
use crate::puzzle::{Mask, Net, Orbit};
use crate::sort::CompactSort;
use crate::{Position, Puzzle};

/// Why stickers are no position.
#[derive(Clone, Copy)]
pub(super) enum Unplaced {
    /// Some slot shows a piece that the puzzle lacks, or has fewer of.
    Misfit,
    /// What is given of this slot is more than a mask can say.
    Vague(usize),
    /// This slot is blank, and may hold a piece that looks like one that is given.
    Twins(usize),
}

/// The pieces of `orbit`, with their twists, that would show what `faces` gives of `slot`.
pub(super) fn fitting(
    net: &Net,
    orbit: &Orbit,
    faces: &[u8],
    slot: usize,
) -> impl Iterator<Item = (usize, u8)> {
    let twists = |piece| (0..orbit.orientations).map(move |twist| (piece, twist));
    (orbit.slots.clone().flat_map(twists)).filter(move |&(piece, twist)| {
        let mut stickers = net.look(piece, twist).zip(&net.slots[slot]);
        stickers.all(|(face, &sticker)| [BLANK, face as u8].contains(&faces[sticker]))
    })
}

/// The position whose stickers have the colours of these `faces`. It may break the laws.
pub(super) fn position(puzzle: &Puzzle, net: &Net, faces: &[u8]) -> Result<Position, Unplaced> {
    let mut arrangement = puzzle.identity();
    let mut mask = Mask::clone(&puzzle.definition.mask);
    let mut used = vec![false; puzzle.slots()];
    let blanks = |slot: usize| {
        let stickers = net.slots[slot].iter();
        stickers.filter(|&&it| faces[it] == BLANK).count()
    };
    for orbit in puzzle.orbits() {
        let (known, others): (Vec<usize>, Vec<usize>) =
            (orbit.slots.clone()).partition(|&slot| blanks(slot) == 0);
        let (unknown, mut partial): (Vec<usize>, Vec<usize>) =
            (others.iter()).partition(|&&slot| blanks(slot) == net.slots[slot].len());
        for slot in known {
            let spare = fitting(net, orbit, faces, slot).find(|&(piece, _)| !used[piece]);
            let (piece, twist) = spare.ok_or(Unplaced::Misfit)?;
            used[piece] = true;
            (arrangement.piece[slot], arrangement.twist[slot]) = (piece as u16, twist);
        }
        partial.compact_sort_by_key(|&slot| blanks(slot));
        while let Some(&first) = partial.first() {
            let choices = |slot: usize| -> (Vec<usize>, Vec<u8>) {
                (fitting(net, orbit, faces, slot).filter(|it| !used[it.0])).unzip()
            };
            let pieces = choices(first).0;
            let slots: Vec<usize> =
                (partial.extract_if(.., |it| choices(*it).0 == pieces)).collect();
            // A mask can say no more than that these pieces fill these slots, each with one twist.
            let twist = |&slot: &usize| {
                let twists = choices(slot).1;
                (twists.first().copied()).filter(|first| twists.iter().all(|it| it == first))
            };
            let twists: Option<Vec<u8>> = slots.iter().map(twist).collect();
            let twists = twists.filter(|_| slots.len() == pieces.len());
            let twists = twists.ok_or(Unplaced::Vague(first))?;
            for ((&slot, &piece), twist) in slots.iter().zip(&pieces).zip(twists) {
                used[piece] = true;
                (arrangement.piece[slot], arrangement.twist[slot]) = (piece as u16, twist);
                mask.merge(piece, pieces[0]);
            }
        }
        let rest: Vec<usize> = orbit.slots.clone().filter(|&piece| !used[piece]).collect();
        for (&slot, &piece) in unknown.iter().zip(&rest) {
            let twin = |other: usize| used[other] && mask.class[other] == mask.class[piece];
            if orbit.slots.clone().any(twin) {
                return Err(Unplaced::Twins(slot));
            }
            arrangement.piece[slot] = piece as u16;
            mask.merge(piece, rest[0]);
            mask.modulus[piece] = 1;
        }
    }
    Ok(Position::new(puzzle, arrangement, Arc::new(mask)))
}
