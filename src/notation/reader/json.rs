//! Positions inside JSON: a field of an object, or a list of moves. Lists of stickers, and objects
//! with a key for each face, are stickers with punctuation, and need no parser.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::PositionReader;
use super::detect::Parsed;
use crate::notation::Form;
use crate::notation::stickers::Stickers;
use crate::text::{is_blank, list, quote};
use crate::{Error, ErrorKind, Result};

/// What other programs, and our own `--json`, call a position.
pub(in crate::notation) const POSITION_NAMES: [&str; 10] = [
    "facelets", "stickers", "faces", "state", "position", "scramble", "net", "reid", "cycles",
    "link",
];

pub(in crate::notation) fn object(text: &str) -> Option<Map<String, Value>> {
    let text = text.trim_matches(is_blank).trim_end_matches(',');
    text.starts_with('{')
        .then(|| serde_json::from_str(text).ok())?
}

/// The text of a string, or else the JSON.
pub(in crate::notation) fn text_of(value: &Value) -> Cow<'_, str> {
    value
        .as_str()
        .map_or_else(|| value.to_string().into(), Cow::from)
}

/// The position in the fields of a JSON object. `None` if `text` is no object, or lists faces.
pub(super) fn read_object(reader: &PositionReader, text: &str) -> Option<Result<Parsed>> {
    let object = object(text).filter(|object| !object.is_empty())?;
    let named = |names: &[&str]| -> Vec<(&String, &Value)> {
        let is_named = |key: &str| names.iter().any(|name| name.eq_ignore_ascii_case(key));
        (object
            .iter()
            .filter(|(key, value)| is_named(key) && !value.is_null()))
        .collect()
    };
    let own = reader.form.map_or("", Form::name);
    let choices = [&[own][..], &POSITION_NAMES, &["input", "alg", "moves"]];
    let Some(fields) = choices.into_iter().map(named).find(|it| !it.is_empty()) else {
        let message = format!(
            "no position was found in this JSON object: expected a key for each face and no other, \
             with all stickers spelled in one way, or one of {}",
            list(POSITION_NAMES.map(quote))
        );
        return (!reader.is_stickers(text)).then(|| Err(Error::new(ErrorKind::Syntax, message)));
    };
    Some(read_fields(reader, &fields))
}

/// The position that all of `fields` give.
fn read_fields(reader: &PositionReader, fields: &[(&String, &Value)]) -> Result<Parsed> {
    let inside = |key: &str, error: Error| error.unplaced().within(quote(key));
    let parse = |&(key, value): &(&String, &Value)| -> Result<Parsed> {
        let mut parsed = reader
            .parse(&text_of(value))
            .map_err(|error| inside(key, error))?;
        if let Stickers::Sheet(sheet) = &mut parsed.stickers {
            sheet.spans.clear();
        }
        Ok(parsed)
    };
    let looks = |field: &(&String, &Value)| -> Result<_> {
        let position = parse(field)?
            .stickers
            .position()
            .map_err(|error| inside(field.0, error))?;
        Ok(position.to_cube().map_or(position, Into::into))
    };
    for other in &fields[1..] {
        if looks(&fields[0])? != looks(other)? {
            let (a, b) = (quote(fields[0].0), quote(other.0));
            let message = format!("{a} and {b} are different positions; give one of them");
            return Err(Error::new(ErrorKind::Syntax, message));
        }
    }
    parse(&fields[0])
}

/// `error`, from reading `text` in another notation, or the true cause if it is JSON with a slip.
pub(super) fn explain(text: &str, error: Error) -> Error {
    let inside = text.trim_start_matches(is_blank).strip_prefix(['{', '[']);
    let has_string = inside.is_some_and(|rest| rest.trim_start().starts_with('"'));
    if !has_string || error.kind() != ErrorKind::Syntax {
        return error;
    }
    match serde_json::from_str::<Value>(text) {
        Err(fault) => Error::new(ErrorKind::Syntax, format!("malformed JSON: {fault}")),
        Ok(_) => error,
    }
}

/// A list of single moves, `["R", "U'"]`, with its brackets and quotes turned to spaces.
pub(super) fn unlisted(text: &str) -> Cow<'_, str> {
    let is_move = |word: &String| !word.contains(|c| is_blank(c) || "[]".contains(c));
    let is_list = text.trim_start().starts_with('[')
        && serde_json::from_str::<Vec<String>>(text).is_ok_and(|words| words.iter().all(is_move));
    match is_list {
        true => text.replace(['[', ']', '"'], " ").into(),
        false => text.into(),
    }
}
