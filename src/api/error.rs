//! Errors as JSON.

use serde_json::{Value, json};

use crate::{Error, Repair};

fn repair_json(repair: &Repair) -> Value {
    json!({
        "description": repair.description(),
        "facelets": repair.facelets(),
        "stickers": repair.stickers(),
        "typed": repair.typed(),
    })
}

/// The value of `"error"` in any verb's object.
pub fn error_json(error: &Error) -> Value {
    let mut object = json!({
        "code": error.kind().code(),
        "message": error.message(),
        "repairs": Value::from_iter(error.repairs().iter().map(repair_json)),
    });
    if !error.goal_repairs().is_empty() {
        object["goal_repairs"] = error.goal_repairs().iter().map(repair_json).collect();
    }
    if !error.stickers().is_empty() {
        object["stickers"] = error.stickers().into();
    }
    if let Some(span) = error.span() {
        object["span"] = json!([span.start, span.end]);
    }
    if let Some(bound) = error.lower_bound() {
        object["lower_bound"] = bound.into();
    }
    object
}

/// The object that stands in place of an answer, with the input at fault if there is one.
pub fn failure_json(input: Option<Value>, error: &Error) -> Value {
    match input {
        Some(input) => json!({"input": input, "error": error_json(error)}),
        None => json!({"error": error_json(error)}),
    }
}

/// An error in another text than the position, where its span and repairs would mislead.
pub(super) fn elsewhere(error: Error, place: &str) -> Error {
    Error::new(error.kind(), error.message()).within(place)
}
