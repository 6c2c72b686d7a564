//! A Square-1's position in Jaap Scherphuis's letters: `A1B2C3D45E6F7G8H-`.
//!
//! Each layer runs clockwise from the cut at the front, and a corner that lies across that cut comes
//! first, as a small letter. `-` is a square middle and `/` a flipped one.

use std::sync::Arc;

use crate::puzzle::square1::{LETTERS, MIDDLE, WEDGES, part};
use crate::sort::CompactSort;
use crate::text::{error_at, is_blank};
use crate::{Error, ErrorKind, Position, Puzzle, Result};

/// The letters for any one of some pieces, the narrower first.
const ANY: [(u8, &[u8]); 6] = [
    (b'U', b"ABCD"),
    (b'V', b"EFGH"),
    (b'X', b"1234"),
    (b'Y', b"5678"),
    (b'W', b"ABCDEFGH"),
    (b'Z', b"12345678"),
];

/// What [`lines`] puts before each part.
const LABELS: [&str; 3] = ["top", "bottom", "middle"];

/// The letters of `text` with their places, without spaces and labels.
fn letters(text: &str) -> Vec<(usize, char)> {
    let blanked = |text: String, label: &&str| text.replace(label, &" ".repeat(label.len()));
    let text = LABELS.iter().fold(text.to_owned(), blanked);
    text.char_indices().filter(|it| !is_blank(it.1)).collect()
}

/// Whether `text` is meant as such letters. No move has one of a corner but `D`, and none a comma.
pub(super) fn looks_like(text: &str) -> bool {
    let is_piece = |it: &&(usize, char)| "ABCEFGHVWXYZ".contains(it.1.to_ascii_uppercase());
    let letters = letters(text);
    letters.iter().filter(is_piece).count() >= 4
        && !text.contains([',', '#'])
        && !text.contains("//")
}

pub(super) fn read(puzzle: &Puzzle, text: &str) -> Result<Position> {
    let (mut letters, mut solved) = (letters(text), puzzle.solved());
    let fault = |kind, (at, letter): (usize, char), what, advice| {
        error_at(kind, text, at..at + letter.len_utf8(), what, advice)
    };
    let (mut arrangement, mask) = (puzzle.identity(), Arc::make_mut(&mut solved.mask));
    match letters.pop_if(|it| "-/".contains(it.1)) {
        Some((_, middle)) => arrangement.twist[MIDDLE] = (middle == '/').into(),
        None => mask.modulus[MIDDLE] = 1,
    }
    let has_capitals = letters.iter().any(|it| it.1.is_ascii_uppercase());
    // Each piece with how narrow its letter is, its choices, and the slots of its wedges.
    let (mut pieces, mut wedge) = (Vec::new(), 0);
    let mut end = 12;
    for &(at, letter) in &letters {
        let capital = u8::try_from(letter.to_ascii_uppercase()).unwrap_or(0);
        let own = LETTERS.iter().position(|&it| it == capital);
        let any = ANY.iter().position(|it| it.0 == capital);
        let choices = own.map(|it| &LETTERS[it..=it]).or(any.map(|it| ANY[it].1));
        let advice = "; expected a corner from A to H or an edge from 1 to 8";
        let choices =
            choices.ok_or_else(|| fault(ErrorKind::Syntax, (at, letter), "unexpected", advice))?;
        if wedge == end && wedge <= 12 {
            (wedge, end) = (12, WEDGES);
        }
        let is_across = has_capitals && letter.is_ascii_lowercase() && wedge % 12 == 0;
        let slots = match choices[0].is_ascii_digit() {
            true => vec![wedge],
            false if is_across => vec![wedge + 11, wedge],
            false => vec![wedge, wedge + 1],
        };
        end -= usize::from(slots.len() == 2 && is_across);
        wedge = slots[slots.len() - 1] + 1;
        if wedge > end {
            let advice = ": a layer has twelve wedges, and a corner is two";
            return Err(fault(
                ErrorKind::WrongLength,
                (at, letter),
                "there is no room for",
                advice,
            ));
        }
        pieces.push((any, choices, slots, (at, letter)));
    }
    if wedge != end || end <= 12 {
        let message = format!(
            "wrong length: a Square-1 has 16 pieces, and these are {}",
            pieces.len()
        );
        return Err(Error::new(ErrorKind::WrongLength, message));
    }
    pieces.compact_sort_by_key(|piece| piece.0);
    let (mut taken, mut firsts) = ([false; WEDGES], [None; ANY.len()]);
    for (any, choices, slots, written) in pieces {
        let is_free = |&it: &usize| part(it) != 1 && !taken[it] && choices.contains(&LETTERS[it]);
        let advice = " is one too many: each piece comes once";
        let home = (0..WEDGES).find(is_free);
        let home =
            home.ok_or_else(|| fault(ErrorKind::DuplicatePiece, written, "the piece", advice))?;
        taken[home] = true;
        let twin = any.map_or(home, |it| *firsts[it].get_or_insert(home));
        for (half, slot) in slots.into_iter().enumerate() {
            arrangement.piece[slot] = (home + half) as u16;
            mask.merge(home + half, twin + half);
        }
    }
    Ok(Position::new(puzzle, arrangement, solved.mask))
}

/// The top, the bottom and the middle.
fn parts(position: &Position) -> [String; 3] {
    let (mask, arrangement) = (&position.mask, &position.arrangement);
    let letter = |piece: usize| {
        let alike = || (0..WEDGES).filter(|&it| mask.class[it] == mask.class[piece]);
        let any = ANY
            .iter()
            .find(|any| alike().all(|it| any.1.contains(&LETTERS[it])));
        match alike().count() {
            1 => LETTERS[piece],
            _ => any.map_or(if part(piece) == 2 { b'Z' } else { b'W' }, |any| any.0),
        }
    };
    let layer = |wedges: &[u16]| {
        let written = wedges.iter().enumerate().filter_map(|(slot, &piece)| {
            match (part(piece.into()), slot) {
                (1, 0) => Some(letter(piece.into()).to_ascii_lowercase()),
                (1, _) | (0, 11) => None,
                _ => Some(letter(piece.into())),
            }
        });
        written.map(char::from).collect()
    };
    let middle = match (mask.modulus[MIDDLE], arrangement.twist[MIDDLE]) {
        (1, _) => "",
        (_, 0) => "-",
        _ => "/",
    };
    [
        layer(&arrangement.piece[..12]),
        layer(&arrangement.piece[12..WEDGES]),
        middle.into(),
    ]
}

pub(crate) fn write(position: &Position) -> String {
    parts(position).concat()
}

/// The same with a labelled line for each layer.
pub(crate) fn lines(position: &Position) -> String {
    let line = |(label, part): (&str, String)| {
        let spaced: String = part.chars().flat_map(|letter| [' ', letter]).collect();
        format!("{label:7}{spaced}").trim_end().to_owned()
    };
    Vec::from_iter(LABELS.into_iter().zip(parts(position)).map(line)).join("\n")
}
