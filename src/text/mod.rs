//! Users' text: reading it, however it was saved, and putting it into messages and pages.

mod decode;
mod toml_file;

use std::io;
use std::ops::Range;

#[cfg(feature = "web")]
pub(crate) use decode::decode;
#[cfg(feature = "cli")]
pub(crate) use decode::read_all;
pub(crate) use decode::{Lines, read_file};
pub(crate) use toml_file::{Text, TomlReader, bad_file_at, format_of, parse_toml, read_toml};

use crate::{Error, ErrorKind};

/// The most bytes in a position or a line of a batch.
pub(crate) const MAX_POSITION: usize = 1 << 20;

/// The most bytes in a puzzle file.
pub(crate) const MAX_FILE: usize = 16 << 20;

pub(crate) fn cannot_read(name: &str, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read {name}: {error}"))
}

pub(crate) fn not_text(name: &str) -> Error {
    let message = format!("{name} is not text in UTF-8, or in UTF-16 with a byte-order mark");
    Error::new(ErrorKind::Syntax, message)
}

pub(crate) fn too_long(what: &str, limit: usize) -> Error {
    let message = format!("{what} is past the limit of {} MiB", limit >> 20);
    Error::new(ErrorKind::Limit, message)
}

/// White space, with the invisible characters that come along in pasted text.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}'
        )
}

/// A user's text as a message shows it: in backticks, shortened, with control characters escaped.
pub(crate) fn quote(text: &str) -> String {
    let mut out = String::from("`");
    for (index, c) in text.chars().enumerate() {
        if index == 40 {
            out.push('…');
            break;
        } else if c.is_control() {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out + "`"
}

/// Where byte `offset` of `text` is: `column 7`, or `line 2, column 7` if there are several lines.
pub(crate) fn place(text: &str, offset: usize) -> String {
    let before = &text[..offset];
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    if text.trim_end().contains('\n') {
        format!("line {}, column {column}", before.matches('\n').count() + 1)
    } else {
        format!("column {column}")
    }
}

/// An error about `span` of `text`, worded ``{what} `word` at column 7{advice}``.
pub(crate) fn error_at(
    kind: ErrorKind,
    text: &str,
    span: Range<usize>,
    what: &str,
    advice: &str,
) -> Error {
    let (word, place) = (quote(&text[span.clone()]), place(text, span.start));
    Error::new(kind, format!("{what} {word} at {place}{advice}")).at(span)
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        return last;
    }
    format!("{} and {last}", items.join(", "))
}

/// The ending of a noun for so many.
pub(crate) fn plural(is_one: bool) -> &'static str {
    if is_one { "" } else { "s" }
}

/// `1 move`, `2 moves`.
pub(crate) fn moves(count: u32) -> String {
    format!("{count} move{}", plural(count == 1))
}

/// `text` as it is written between HTML tags, or in an attribute in double quotes.
pub(crate) fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
