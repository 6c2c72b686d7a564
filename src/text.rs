//! Bytes to text, however an editor or a shell saved them, and text into messages.
//!
//! UTF-8 and UTF-16 are read with or without a byte-order mark, anything else as Windows-1252, and
//! every line ends in `\n` afterwards.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use crate::{Error, ErrorKind, Result};

/// The most bytes in a position or a line of a batch.
pub(crate) const MAX_POSITION: usize = 1 << 20;

/// The most bytes in a puzzle file.
pub(crate) const MAX_FILE: usize = 16 << 20;

/// The most bytes in a TOML file, which can take a hundred times as many to parse.
const MAX_TOML: usize = 2 << 20;

/// The text of a method, cost, alg-set or ease file. Text copied from a web page has no-break
/// spaces, which TOML would refuse without saying that they are the cause.
pub(crate) fn read_toml(path: impl AsRef<Path>) -> Result<String> {
    Ok(read_file(path, MAX_TOML)?.replace('\u{a0}', " "))
}

/// The text of the file at `path`, which may have at most `limit` bytes.
pub(crate) fn read_file(path: impl AsRef<Path>, limit: usize) -> Result<String> {
    let name = path.as_ref().display().to_string();
    let file = File::open(path).map_err(|error| cannot_read(&name, &error))?;
    read_all(file, &name, limit)
}

/// All the text of `source`, which messages call `name`.
pub(crate) fn read_all(source: impl Read, name: &str, limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    (source.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| cannot_read(name, &error))?;
    if bytes.len() > limit {
        return Err(too_long(name, limit));
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(Error::new(ErrorKind::Syntax, format!("{name} is not text")));
    }
    Ok(text)
}

pub(crate) fn cannot_read(name: &str, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read {name}: {error}"))
}

pub(crate) fn too_long(what: &str, limit: usize) -> Error {
    let message = format!("{what} is past the limit of {} MiB", limit >> 20);
    Error::new(ErrorKind::Limit, message)
}

/// The text in `bytes`.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let mut plain = Vec::with_capacity(bytes.len());
    let mut decoder = Decoder::default();
    decoder.push(bytes, &mut plain);
    decoder.finish(&mut plain);
    widen(plain)
}

/// UTF-8 as it is, and other bytes as Windows-1252, as far as our notations use it.
fn widen(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut text = String::new();
        for chunk in error.as_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|&byte| match byte {
                0x91..=0x94 => ['‘', '’', '“', '”'][usize::from(byte - 0x91)],
                0x96 => '–',
                0x97 => '—',
                0xa0.. => char::from(byte),
                _ => char::REPLACEMENT_CHARACTER,
            }));
        }
        text
    })
}

#[derive(Clone, Copy)]
enum Encoding {
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

/// Turns a stream, cut anywhere, into UTF-8 (or the bytes it was) with plain line ends.
#[derive(Default)]
struct Decoder {
    encoding: Option<Encoding>,
    /// Bytes that mean nothing until more arrive.
    held: Vec<u8>,
    after_return: bool,
}

impl Decoder {
    fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        let mut held = std::mem::take(&mut self.held);
        held.extend_from_slice(bytes);
        if self.encoding.is_none() {
            let (encoding, mark) = match held[..] {
                [] | [_] | [0xef, 0xbb] => return self.held = held,
                [0xef, 0xbb, 0xbf, ..] => (Encoding::Bytes, 3),
                [0xff, 0xfe, ..] => (Encoding::Utf16(u16::from_le_bytes), 2),
                [0xfe, 0xff, ..] => (Encoding::Utf16(u16::from_be_bytes), 2),
                [1..=255, 0, ..] => (Encoding::Utf16(u16::from_le_bytes), 0),
                [0, 1..=255, ..] => (Encoding::Utf16(u16::from_be_bytes), 0),
                _ => (Encoding::Bytes, 0),
            };
            held.drain(..mark);
            self.encoding = Some(encoding);
        }
        if let Some(Encoding::Utf16(unit)) = self.encoding {
            let mut units: Vec<u16> = held.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
            units.pop_if(|last| (0xd800..0xdc00).contains(last));
            self.held = held.split_off(2 * units.len());
            held = String::from_utf16_lossy(&units).into_bytes();
        }
        self.end_lines(&held, out);
    }

    fn finish(&mut self, out: &mut Vec<u8>) {
        let held = std::mem::take(&mut self.held);
        match self.encoding {
            Some(Encoding::Utf16(_)) if !held.is_empty() => out.extend("\u{fffd}".bytes()),
            _ => self.end_lines(&held, out),
        }
    }

    fn end_lines(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        if !self.after_return && !bytes.contains(&b'\r') {
            return out.extend_from_slice(bytes);
        }
        for &byte in bytes {
            match byte {
                b'\r' => out.push(b'\n'),
                b'\n' if self.after_return => {}
                _ => out.push(byte),
            }
            self.after_return = byte == b'\r';
        }
    }
}

/// The lines of a stream of any length, in constant memory. A line past [`MAX_POSITION`] is a
/// `Limit` error and the next one follows; an `Io` error is the last item.
pub(crate) struct Lines<R> {
    source: R,
    name: String,
    decoder: Decoder,
    block: Vec<u8>,
    text: Vec<u8>,
    /// Where the next line starts in `text`.
    start: usize,
    /// Where the whole lines in `text` end.
    whole: usize,
    /// Whether the rest of an overlong line is being dropped.
    skipping: bool,
    ended: bool,
}

impl<R: Read> Lines<R> {
    /// The lines of `source`, which messages call `name`.
    pub(crate) fn new(source: R, name: &str) -> Self {
        Self {
            source,
            name: name.into(),
            decoder: Decoder::default(),
            block: vec![0; 1 << 18],
            text: Vec::new(),
            start: 0,
            whole: 0,
            skipping: false,
            ended: false,
        }
    }

    /// Whether the next item can be had without waiting for the source.
    pub(crate) fn is_ready(&self) -> bool {
        self.start < self.whole || self.ended
    }

    /// Before any line is taken: about how many there are, if the source has `length` bytes.
    pub(crate) fn estimate(&mut self, length: u64) -> Result<u64> {
        self.refill()
            .map_err(|error| cannot_read(&self.name, &error))?;
        let lines = self
            .text
            .split(|&byte| byte == b'\n')
            .filter(|line| !line.is_empty());
        let share = length as f64 / self.block.len() as f64;
        Ok((lines.count().max(1) as f64 * share.max(1.0)) as u64)
    }

    fn refill(&mut self) -> io::Result<()> {
        self.text.drain(..self.start);
        (self.start, self.whole) = (0, 0);
        let old = self.text.len();
        match self.source.read(&mut self.block) {
            Ok(0) => {
                self.ended = true;
                self.decoder.finish(&mut self.text);
                if self.text.last().is_some_and(|&byte| byte != b'\n') {
                    self.text.push(b'\n');
                }
            }
            Ok(count) => self.decoder.push(&self.block[..count], &mut self.text),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        if self.skipping {
            let end = self.text.iter().position(|&byte| byte == b'\n');
            self.skipping = end.is_none();
            self.start = end.map_or(self.text.len(), |end| end + 1);
        }
        let last = self.text[old..].iter().rposition(|&byte| byte == b'\n');
        self.whole = last.map_or(0, |last| old + last + 1);
        Ok(())
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Result<String>> {
        while self.start >= self.whole {
            if self.ended {
                return None;
            }
            if self.text.len() - self.start > MAX_POSITION {
                (self.start, self.skipping) = (self.text.len(), true);
                return Some(Err(too_long("the line", MAX_POSITION)));
            }
            if let Err(error) = self.refill() {
                self.ended = true;
                return Some(Err(cannot_read(&self.name, &error)));
            }
        }
        let rest = &self.text[self.start..];
        let length = rest.iter().position(|&byte| byte == b'\n')?;
        self.start += length + 1;
        Some(match length {
            ..=MAX_POSITION => Ok(widen(rest[..length].to_vec())),
            _ => Err(too_long("the line", MAX_POSITION)),
        })
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives its bytes one at a time.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    #[test]
    fn every_encoding_gives_the_same_lines_however_it_is_cut() {
        let text = "R’ 🟥\r\n\r\nU\rF";
        let marked = format!("\u{feff}{text}");
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for bytes in [
            text.into(),
            marked.clone().into(),
            wide(text, u16::to_le_bytes),
            wide(text, u16::to_be_bytes),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes), "R’ 🟥\n\nU\nF");
            let lines: Result<Vec<_>> = Lines::new(Trickle(&bytes), "input").collect();
            assert_eq!(lines.unwrap(), ["R’ 🟥", "", "U", "F"]);
        }
        assert_eq!(decode(b"R\x92\xa0U"), "R’\u{a0}U");
    }

    #[test]
    fn an_overlong_line_costs_that_line_only() {
        for length in [MAX_POSITION + 1, 3 * MAX_POSITION] {
            let text = format!("R\n{}\nU", "F".repeat(length));
            let lines: Vec<_> = Lines::new(text.as_bytes(), "input")
                .map(|line| line.map_err(|error| error.kind()))
                .collect();
            assert_eq!(
                lines,
                [Ok("R".into()), Err(ErrorKind::Limit), Ok("U".into())]
            );
        }
    }
}
