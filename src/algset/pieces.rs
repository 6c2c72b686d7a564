//! Naming pieces in a set's file, and the masks that ignore them.

use crate::puzzle::{Mask, Transform, gcd};
use crate::text::{list, quote};
use crate::{Error, ErrorKind, Puzzle, Result};

/// The pieces that `text` names: `corners`, `edges of U`, `all of M`, or `UF UR CORNERS:3`.
pub(super) fn select(puzzle: &Puzzle, text: &str) -> Result<Vec<usize>> {
    let words: Vec<&str> = text
        .split([' ', '\t', ','])
        .filter(|w| !w.is_empty())
        .collect();
    let pieces: Vec<usize> = if let [kind, "of", moves @ ..] = &words[..] {
        let moved = puzzle.alg_transform(&puzzle.parse_alg(&moves.join(" "))?)?;
        let all = kind_of(puzzle, kind).ok_or_else(|| unknown(puzzle, kind))?;
        all.filter(|&slot| !moved.fixes(slot)).collect()
    } else {
        let mut pieces = Vec::new();
        for word in words {
            let found = kind_of(puzzle, word).or_else(|| piece(puzzle, word).map(|p| p..p + 1));
            pieces.extend(found.ok_or_else(|| unknown(puzzle, word))?);
        }
        pieces
    };
    if pieces.is_empty() {
        let message = format!("{} names no pieces", quote(text));
        return Err(Error::new(ErrorKind::UnknownName, message));
    }
    Ok(pieces)
}

fn kind_of(puzzle: &Puzzle, word: &str) -> Option<std::ops::Range<usize>> {
    let plain = |name: &str| name.to_lowercase().replace("centres", "centers");
    let orbit = (puzzle.orbits().iter()).find(|orbit| plain(&orbit.name) == plain(word));
    let all = (word == "all").then(|| 0..puzzle.slots());
    orbit.map(|orbit| orbit.slots.clone()).or(all)
}

fn piece(puzzle: &Puzzle, word: &str) -> Option<usize> {
    if let Some((kind, number)) = word.split_once(':') {
        return kind_of(puzzle, kind)?.nth(number.parse::<usize>().ok()?.checked_sub(1)?);
    }
    let letters = |name: &str| {
        let mut letters: Vec<char> = name.chars().collect();
        letters.sort_unstable();
        letters
    };
    let respelled = |name: &str| !name.contains(['-', '#', ' ']) && letters(name) == letters(word);
    (0..puzzle.slots()).find(|&slot| {
        let name = puzzle.slot_name(slot);
        name == word || respelled(&name)
    })
}

fn unknown(puzzle: &Puzzle, word: &str) -> Error {
    let kinds = list(puzzle.orbits().iter().map(|orbit| quote(&orbit.name)));
    let (name, word) = (puzzle.name(), quote(word));
    let message = format!("the {name} has no piece or kind of piece {word}; its kinds are {kinds}");
    Error::new(ErrorKind::UnknownName, message)
}

/// Makes those of `pieces` that are of one kind interchangeable.
pub(super) fn ignore_places(puzzle: &Puzzle, mask: &mut Mask, pieces: &[usize]) {
    for orbit in puzzle.orbits() {
        let mut own = pieces.iter().filter(|piece| orbit.slots.contains(piece));
        if let Some(&first) = own.next() {
            own.for_each(|&piece| mask.merge(first, piece));
        }
    }
}

/// Makes `mask` ignore whatever tells `transform` from the identity.
pub(super) fn ignore_changes(mask: &mut Mask, transform: &Transform) {
    for (slot, (&piece, &twist)) in transform.piece.iter().zip(&transform.twist).enumerate() {
        mask.merge(slot, piece.into());
        let modulus = &mut mask.modulus[usize::from(piece)];
        *modulus = common_divisor(*modulus, twist);
    }
}

/// Gives interchangeable pieces one modulus, so that what looks solved is a group.
pub(super) fn level(mask: &mut Mask) {
    for piece in 0..mask.class.len() {
        let class = usize::from(mask.class[piece]);
        mask.modulus[class] = common_divisor(mask.modulus[class], mask.modulus[piece]);
    }
    for piece in 0..mask.class.len() {
        mask.modulus[piece] = mask.modulus[usize::from(mask.class[piece])];
    }
}

fn common_divisor(a: u8, b: u8) -> u8 {
    gcd(a.into(), b.into()) as u8
}

/// Whether renaming the pieces by `transform` keeps alike the positions that `mask` calls alike.
pub(super) fn respects(mask: &Mask, transform: &Transform) -> bool {
    (0..mask.class.len()).all(|slot| {
        let leader = usize::from(mask.class[slot]);
        let [own, leaders] = [slot, leader].map(|slot| usize::from(transform.piece[slot]));
        let modulus = mask.modulus[slot];
        mask.class[own] == mask.class[leaders]
            && mask.modulus[own] == modulus
            && transform.twist[slot] % modulus == transform.twist[leader] % modulus
    })
}

/// A fingerprint of how an arrangement looks, long enough never to be shared by chance.
pub(super) type Look = u128;

pub(super) fn look(mask: &Mask, arrangement: &Transform) -> Look {
    let seen = |(&piece, &twist): (&u16, &u8)| {
        let piece = usize::from(piece);
        u32::from(mask.class[piece]) << 8 | u32::from(twist % mask.modulus[piece])
    };
    let slots = arrangement.piece.iter().zip(&arrangement.twist);
    xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(&slots.map(seen).collect::<Vec<u32>>()))
}
