//! The puzzle that a timer says a scramble is for. A 2x2x2's scramble is a 3x3x3's too, so the moves
//! alone do not tell.

use serde_json::{Map, Value};

use crate::notation::reader::Setting;
use crate::{Error, ErrorKind, PositionReader, Puzzle, Result};

/// How the names of Twisty Timer's puzzles and of csTimer's scramble types begin.
const EVENTS: [(&str, &str); 16] = [
    ("222", "2x2x2"),
    ("333", "3x3x3"),
    ("444", "4x4x4"),
    ("555", "5x5x5"),
    ("666", "6x6x6"),
    ("777", "7x7x7"),
    ("pyr", "pyraminx"),
    ("skewb", "skewb"),
    ("skb", "skewb"),
    ("mega", "megaminx"),
    ("mgm", "megaminx"),
    ("fto", "fto"),
    ("sq1", "square1"),
    ("sqr", "square1"),
    ("clk", "clock"),
    ("clock", "clock"),
];

/// Fails if `event` is one built-in puzzle and the reader is for another.
pub(super) fn check(reader: &PositionReader, event: &str) -> Result<()> {
    let (puzzle, event) = (reader.puzzle(), event.to_ascii_lowercase());
    let timed = EVENTS.iter().find(|it| event.starts_with(it.0));
    let named = Puzzle::NAMES.iter().find(|name| **name == event);
    match timed.map(|it| &it.1).or(named) {
        Some(&other) if puzzle.source().is_none() && other != puzzle.name() => {
            let (own, advice) = (puzzle.name(), reader.advise(Setting::Puzzle, other));
            let message =
                format!("this scramble is for the {other}, and the puzzle is the {own}; {advice}");
            Err(Error::new(ErrorKind::Syntax, message))
        }
        _ => Ok(()),
    }
}

/// The settings of the sessions in csTimer's backup, by number. It keeps them as JSON in a string.
pub(super) fn session_settings(backup: &Map<String, Value>) -> Value {
    let text = (backup.get("properties")).and_then(|it| it["sessionData"].as_str());
    (text.and_then(|text| serde_json::from_str(text).ok())).unwrap_or_default()
}
