//! A JSON object with its HTTP status.

use axum::body::Bytes;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::cli::request::error_json;
use crate::{Error, ErrorKind};

pub(super) struct Reply {
    status: StatusCode,
    line: Bytes,
}

/// An object as the command prints it.
pub(super) fn line(object: &Value) -> Bytes {
    format!("{object}\n").into()
}

impl Reply {
    pub(super) fn answer(object: &Value) -> Self {
        Self {
            status: StatusCode::OK,
            line: line(object),
        }
    }

    /// The error of a route, with the input that it is about if that was reached.
    pub(super) fn failure(error: &Error, input: Option<Value>) -> Self {
        let status = match error.kind() {
            ErrorKind::Usage => StatusCode::BAD_REQUEST,
            ErrorKind::Internal | ErrorKind::Io => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        let line = line(&match input {
            Some(input) => json!({"input": input, "error": error_json(error)}),
            None => json!({"error": error_json(error)}),
        });
        Self { status, line }
    }

    /// An error of the server's own.
    pub(super) fn refusal(status: StatusCode, kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            status,
            ..Self::failure(&Error::new(kind, message), None)
        }
    }

    pub(super) fn is_answer(&self) -> bool {
        self.status.is_success()
    }

    pub(super) fn into_line(self) -> Bytes {
        self.line
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        (self.status, [(CONTENT_TYPE, "application/json")], self.line).into_response()
    }
}
