//! Moves and turns, and the words that a line of them falls into.

use std::fmt;
use std::ops::Range;

use crate::text::is_blank;

/// A move of one side, such as `-3`, or a turn of the whole puzzle, such as `(5)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DigicubeMove {
    /// From 1, or 0 for one that is still to be drawn at random.
    pub(crate) side: u8,
    pub(crate) back: bool,
    pub(crate) whole: bool,
}

impl DigicubeMove {
    pub(crate) const fn clockwise(side: u8) -> Self {
        Self {
            side,
            back: false,
            whole: false,
        }
    }

    /// Reads one word. The error is Digicube's own message.
    pub(crate) fn parse(word: &str) -> Result<Self, &'static str> {
        let (bare, whole) = match word.strip_prefix('(') {
            Some(rest) => (rest.strip_suffix(')').ok_or("Missing \")\"")?.trim(), true),
            None => (word, false),
        };
        let (side, back) = match *bare.as_bytes() {
            [digit @ b'0'..=b'6'] => (digit - b'0', false),
            [b'-', digit @ b'1'..=b'6'] => (digit - b'0', true),
            _ if whole => return Err("Invalid turn"),
            _ => return Err("Invalid move"),
        };
        Ok(Self { side, back, whole })
    }

    #[must_use]
    pub(crate) const fn inverse(self) -> Self {
        Self {
            back: !self.back,
            ..self
        }
    }

    /// `steps` with `gap` between them.
    pub(crate) fn join(steps: impl IntoIterator<Item = Self>, gap: &str) -> String {
        let mut text = String::new();
        for step in steps {
            text += if text.is_empty() { "" } else { gap };
            text += &step.to_string();
        }
        text
    }
}

impl fmt::Display for DigicubeMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.back { "-" } else { "" };
        if self.whole {
            write!(f, "({sign}{})", self.side)
        } else {
            write!(f, "{sign}{}", self.side)
        }
    }
}

/// The first word at or after byte `from`. Brackets and turns need no spaces around them, and a
/// quoted title belongs to the word before it. No word goes past the end of its line.
pub(crate) fn next_word(text: &str, from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].find(|c: char| !is_blank(c))?;
    let rest = &text[start..];
    let until = |from: usize, stop: &dyn Fn(char) -> bool| {
        rest[from..].find(stop).map_or(rest.len(), |at| from + at)
    };
    let closed = |at: usize, closer: char| at + usize::from(rest[at..].starts_with(closer));
    let length = match rest.as_bytes()[0] {
        b'[' | b']' | b')' => 1,
        b'(' => closed(until(1, &|c| "()[]\r\n".contains(c)), ')'),
        _ => match until(0, &|c| is_blank(c) || "()[]\"".contains(c)) {
            at if rest[at..].starts_with('"') => {
                closed(until(at + 1, &|c| "\"\r\n".contains(c)), '"')
            }
            at => at,
        },
    };
    Some(start..start + length)
}

/// Every word of `text`, with its place.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    std::iter::successors(next_word(text, 0), |last| next_word(text, last.end))
        .map(|span| (&text[span.clone()], span))
}

/// The value of a word made of digits alone, if it is from 1 to `most`.
pub(crate) fn number(word: &str, most: u32) -> Option<u32> {
    let value = word.parse().ok().filter(|value| (1..=most).contains(value));
    value.filter(|_| !word.starts_with('+'))
}
