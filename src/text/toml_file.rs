//! Method, cost, alg-set and ease files: TOML with the version of its format.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::read_file;
use crate::{Error, ErrorKind, Result};

/// The most bytes in a TOML file, which can take a hundred times as many to parse.
const MAX_TOML: usize = 2 << 20;

/// A string of a file, with its place.
pub(crate) type Text = Spanned<String>;

/// What reads the values of one file, and gives any fault its line.
pub(crate) trait TomlReader {
    /// The whole file.
    fn text(&self) -> &str;

    fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        bad_file_at(self.text(), span, cause)
    }

    fn value<V, T>(&self, value: &Spanned<V>, read: impl FnOnce(&V) -> Result<T>) -> Result<T> {
        read(value.get_ref()).map_err(|error| self.error(value.span(), error))
    }

    fn optional<V, T>(
        &self,
        value: &Option<Spanned<V>>,
        read: impl FnOnce(&V) -> Result<T>,
    ) -> Result<Option<T>> {
        (value.as_ref().map(|value| self.value(value, read))).transpose()
    }
}

/// The text of the file. Text copied from a web page has no-break spaces, which TOML would refuse
/// without saying that they are the cause.
pub(crate) fn read_toml(path: impl AsRef<Path>) -> Result<String> {
    Ok(read_file(path, MAX_TOML)?.replace('\u{a0}', " "))
}

fn malformed(text: &str, error: &toml::de::Error) -> Error {
    let span = error.span().unwrap_or_default();
    bad_file_at(text, span, error.message().trim_end())
}

/// Which of the `known` versions `text` says that it has. A file of another version is told so,
/// whatever else is strange about it.
pub(crate) fn format_of(text: &str, known: &[i64]) -> Result<i64> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<Spanned<i64>>,
    }
    let versioned = toml::from_str::<Versioned>(text).map_err(|it| malformed(text, &it))?;
    let (span, fault) = match versioned.format {
        Some(found) if known.contains(found.get_ref()) => return Ok(found.into_inner()),
        Some(found) => (found.span(), format!("unknown format {found}")),
        None => (0..0, "no format is given".into()),
    };
    let lines = known.iter().map(|version| format!("`format = {version}`"));
    let lines = Vec::from_iter(lines).join(" or ");
    let cause = format!("{fault}; this Turnwise reads files that start with {lines}");
    Err(bad_file_at(text, span, cause))
}

/// The document in `text`, which must say `format = {version}`.
pub(crate) fn parse_toml<T: DeserializeOwned>(text: &str, version: i64) -> Result<T> {
    format_of(text, &[version])?;
    toml::from_str(text).map_err(|error| malformed(text, &error))
}

/// The error for `span` of a file's `text`, worded `line 3: {cause}`.
pub(crate) fn bad_file_at(text: &str, span: Range<usize>, cause: impl Display) -> Error {
    let before = text.bytes().take(span.start);
    let line = before.filter(|&byte| byte == b'\n').count() + 1;
    Error::new(ErrorKind::BadFile, format!("line {line}: {cause}")).at(span)
}
