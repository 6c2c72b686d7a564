//! A Clock's position as eighteen hours: the front row by row, and then the back as seen after `y2`.

use std::sync::Arc;

use super::array::words;
use crate::puzzle::clock::{AXLES, DIALS};
use crate::text::error_at;
use crate::{Error, ErrorKind, Position, Puzzle, Result};

pub(super) fn looks_like(text: &str) -> bool {
    words(text).count() > 1 && !text.contains(char::is_alphabetic)
}

pub(super) fn read(puzzle: &Puzzle, text: &str) -> Result<Position> {
    let words: Vec<_> = words(text).collect();
    if words.len() != DIALS {
        let count = words.len();
        let message =
            format!("wrong length: a Clock has 18 dials, nine a side, and these are {count}");
        return Err(Error::new(ErrorKind::WrongLength, message));
    }
    let (mut arrangement, mut mask) = (puzzle.identity(), puzzle.solved().mask);
    for (dial, span) in words.iter().enumerate() {
        match (&text[span.clone()], text[span.clone()].parse::<u8>()) {
            ("?", _) => Arc::make_mut(&mut mask).modulus[dial] = 1,
            (_, Ok(hour @ ..=12)) => arrangement.twist[dial] = hour % 12,
            _ => {
                let advice = "; expected an hour from 1 to 12, or `?`";
                return Err(error_at(
                    ErrorKind::Syntax,
                    text,
                    span.clone(),
                    "unexpected",
                    advice,
                ));
            }
        }
    }
    for (front, back) in AXLES.map(|(front, back)| (front, 9 + back)) {
        let opposite = (12 - arrangement.twist[front]) % 12;
        if mask.modulus[front] == mask.modulus[back] && arrangement.twist[back] != opposite {
            let (own, due) = (&text[words[front].clone()], (opposite + 11) % 12 + 1);
            let advice = format!(
                " shares an axle with a dial at {own} on the front, and so must be at {due}"
            );
            let span = words[back].clone();
            return Err(error_at(
                ErrorKind::NotInGroup,
                text,
                span,
                "the corner",
                &advice,
            ));
        }
    }
    Ok(Position::new(puzzle, arrangement, mask))
}

/// The hour of each dial from 1 to 12, unless it does not matter.
pub(crate) fn hours(position: &Position) -> Vec<Option<u8>> {
    let dials = position
        .arrangement
        .piece
        .iter()
        .zip(&position.arrangement.twist);
    let hour = |(&piece, &twist): (&u16, &u8)| {
        (position.mask.modulus[usize::from(piece)] > 1).then_some((twist + 11) % 12 + 1)
    };
    dials.map(hour).collect()
}

fn written(position: &Position) -> Vec<String> {
    let word = |hour: Option<u8>| hour.map_or("?".into(), |it| it.to_string());
    hours(position).into_iter().map(word).collect()
}

pub(crate) fn write(position: &Position) -> String {
    written(position).join(" ")
}

/// The same in rows, with the back below the front.
pub(crate) fn lines(position: &Position) -> String {
    let row = |row: &[String]| format!("{:>2} {:>2} {:>2}", row[0], row[1], row[2]);
    let side = |side: &[String]| Vec::from_iter(side.chunks(3).map(row)).join("\n");
    Vec::from_iter(written(position).chunks(9).map(side)).join("\n\n")
}
