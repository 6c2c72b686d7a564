//! Puzzle files, and positions written as those files write them.

mod bandages;
mod cycles;
mod export;
mod forbidden;
mod gap;
mod json;
mod squares;
#[cfg(test)]
mod tests;
mod tws;

use std::fmt::Display;
use std::path::Path;

pub use export::Format;

use super::definition::FileOrigin;
use super::{Layers, MoveDef, Orbit, Origin, Position, Puzzle, Transform};
use crate::runtime::system;
use crate::text::{MAX_FILE, is_blank, quote, read_file};
use crate::{Error, ErrorKind, Result};

/// The most slots times orientations that a file may have.
const MAX_POINTS: usize = 10_000;
/// Each power of a move is a turn that a solver lists.
const MAX_ORDER: u64 = 1_000_000;
/// The most slots that all moves together may describe.
const MAX_ENTRIES: usize = 50_000_000;

/// A line with something on it besides a comment.
#[derive(Clone)]
struct FileLine<'a> {
    number: usize,
    text: &'a str,
    words: Vec<&'a str>,
}

fn lines(text: &str) -> impl Iterator<Item = FileLine<'_>> {
    let all = text
        .split('\n')
        .flat_map(|line| line.trim_end_matches('\r').split('\r'));
    all.zip(1..).filter_map(|(line, number)| {
        let text = line.split('#').next()?.trim_matches(is_blank);
        let words = text.split(is_blank).filter(|word| !word.is_empty());
        (!text.is_empty()).then(|| FileLine {
            number,
            text,
            words: words.collect(),
        })
    })
}

fn bad(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::BadFile, message)
}

impl FileLine<'_> {
    fn blame(&self, error: Error) -> Error {
        error.within(format_args!("line {}", self.number))
    }

    fn error(&self, message: impl Display) -> Error {
        self.blame(bad(message.to_string()))
    }
}

fn number(word: &str) -> Result<usize> {
    if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(bad(format!("expected a number, found {}", quote(word))));
    }
    Ok(word.parse().unwrap_or(u32::MAX) as usize)
}

fn check_points(points: usize) -> Result<()> {
    if points > MAX_POINTS {
        let message = "the puzzle is past the limit of 10,000 points";
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

/// A list that holds each of `count` numbers from `first` once, counted from 0.
fn permutation(words: &[&str], count: usize, first: usize) -> Result<Vec<u16>> {
    if words.len() != count {
        let found = words.len();
        return Err(bad(format!("expected {count} numbers, found {found}")));
    }
    let mut seen = vec![false; count];
    let read = |word: &&str| {
        let (value, last) = (number(word)?.wrapping_sub(first), first + count - 1);
        match seen.get_mut(value) {
            None => Err(bad(format!("{word} is not from {first} to {last}"))),
            Some(true) => Err(bad(format!("{word} appears twice"))),
            Some(seen) => {
                *seen = true;
                Ok(value as u16)
            }
        }
    };
    words.iter().map(read).collect()
}

fn add_move<'a>(
    moves: &'a mut Vec<MoveDef>,
    orbits: &[Orbit],
    name: &str,
    transform: Transform,
    layers: Layers,
) -> Result<&'a mut MoveDef> {
    if moves.iter().any(|def| def.name == name) {
        return Err(bad(format!("there is already a move {}", quote(name))));
    }
    let limit = |message: String| Err(Error::new(ErrorKind::Limit, message));
    let order = transform.order(orbits);
    if order > MAX_ORDER {
        let name = quote(name);
        return limit(format!(
            "the order of {name} is past the limit of a million"
        ));
    }
    let most = MAX_ENTRIES / transform.piece.len().max(MAX_POINTS);
    if moves.len() == most {
        return limit(format!("the puzzle is past the limit of {most} moves"));
    }
    moves.push(MoveDef::new(name, transform, order as u32, layers));
    Ok(moves.last_mut().expect("one was just added"))
}

impl Puzzle {
    /// Reads the text of a `.tws`, `.grp`, GAP or JSON file, telling which from the text itself.
    ///
    /// ```
    /// use turnwise::{Group, Puzzle};
    ///
    /// let puzzle = Puzzle::parse("five", "Group((1,2,3,4,5), (1,2));")?;
    /// assert_eq!(Group::new(&puzzle).order()?, "120");
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is malformed, with the line and the cause.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let Some(first) = lines(text).next() else {
            return Err(bad("the file defines no puzzle: it is empty"));
        };
        let mut notes = Vec::new();
        let mut puzzle = if json::looks_like(text) {
            json::parse(name, text, &mut notes)
        } else if tws::looks_like(&first, text) {
            tws::parse(name, text, &mut notes)
        } else if gap::looks_like(&first, text) {
            gap::parse(name, text, &mut notes)
        } else {
            squares::parse(name, text)
        }?;
        let text = text.into();
        puzzle.source = Some(FileOrigin { text, notes }.into());
        Ok(puzzle)
    }

    /// The built-in puzzle of this name, or else the puzzle in the file at this path.
    ///
    /// # Errors
    ///
    /// If it is neither, or the file is malformed.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        let text = path.to_string_lossy();
        match Self::named(&text) {
            Err(_) if system::exists(path) || text.contains(['.', '/', '\\']) => Self::read(path),
            built_in => built_in,
        }
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let puzzle = Self::parse(&name, &read_file(path, MAX_FILE)?);
        puzzle.map_err(|error| error.within(path.display()))
    }

    /// Reads a position in the notations of puzzle files: GAP cycles,
    /// a `.grp` file's list of numbers, or a `Scramble` block. `None` if it is none of them.
    pub(crate) fn read_position(&self, text: &str) -> Option<Result<Position>> {
        let text = text.trim_matches(is_blank);
        let first = lines(text).next()?;
        let numeric = |c: char| c.is_ascii_digit() || is_blank(c) || c == ',';
        let read = if matches!(first.words[0], "Scramble" | "ScrambleState" | "ScrambleAlg") {
            tws::parse_scramble(self, text)
        } else if cycles::looks_like(text) {
            cycles::parse_position(self, text)
        } else if matches!(*self.origin, Origin::Squares { .. }) && text.chars().all(numeric) {
            let words = text.split(|c: char| !c.is_ascii_digit());
            let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
            let images = permutation(&words, self.slots(), 0);
            images.map(|images| self.solved().after(&Transform::sending(&images)))
        } else {
            return None;
        };
        Some(read.map_err(|error| match error.kind() {
            ErrorKind::BadFile => Error::new(ErrorKind::Syntax, error.message()),
            _ => error,
        }))
    }
}
