//! Bytes to text with plain line ends, from UTF-8, UTF-16 with its byte-order mark, or Windows-1252.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Decoder, Encoding, WINDOWS_1252};

use super::{MAX_POSITION, cannot_read, not_text, too_long};
use crate::Result;
use crate::runtime::system;

/// The most bytes that [`Lines`] asks its source for at once.
const BLOCK: usize = 1 << 18;

/// Whether bytes may be anything but UTF-8. WebAssembly is given only strings, and the library's
/// decoders would add the tables of all its encodings to the download.
const OTHER_ENCODINGS: bool = cfg!(not(target_family = "wasm"));

/// The text of the file at `path`, which may have at most `limit` bytes.
pub(crate) fn read_file(path: impl AsRef<Path>, limit: usize) -> Result<String> {
    let name = path.as_ref().display().to_string();
    let file = system::open(path.as_ref()).map_err(|error| cannot_read(&name, &error))?;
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
        return Err(not_text(name));
    }
    Ok(text)
}

/// The text in `bytes`.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let text = match str::from_utf8(bytes) {
        // A byte-order mark overrides the encoding that is asked for.
        Err(_) if OTHER_ENCODINGS => WINDOWS_1252.decode(bytes).0,
        Err(_) => String::from_utf8_lossy(bytes),
        Ok(text) => text.strip_prefix('\u{feff}').unwrap_or(text).into(),
    };
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.into_owned(),
    }
}

/// The lines of a stream of any length, in constant memory, each as soon as it has arrived. A line
/// past [`MAX_POSITION`] is a `Limit` error and the next one follows; an `Io` error is the last item.
pub(crate) struct Lines<R> {
    source: R,
    name: String,
    /// For a stream that starts with a byte-order mark.
    decoder: Option<Decoder>,
    block: Vec<u8>,
    text: Vec<u8>,
    /// Where the next line starts in `text`.
    start: usize,
    /// Where the whole lines in `text` end.
    whole: usize,
    /// Whether the last line ended in `\r`, so that a `\n` is part of that end.
    after_return: bool,
    /// Whether the rest of an overlong line is being dropped.
    skipping: bool,
    started: bool,
    ended: bool,
}

impl<R: Read> Lines<R> {
    /// The lines of `source`, which messages call `name`.
    pub(crate) fn new(source: R, name: &str) -> Self {
        Self {
            source,
            name: name.into(),
            decoder: None,
            block: vec![0; BLOCK],
            text: Vec::new(),
            start: 0,
            whole: 0,
            after_return: false,
            skipping: false,
            started: false,
            ended: false,
        }
    }

    /// Whether the next item can be had without waiting for the source.
    pub(crate) fn is_ready(&self) -> bool {
        self.start < self.whole || self.ended
    }

    /// Whether the source is in the middle of a line, and so is not waiting for an answer.
    pub(crate) fn is_mid_line(&self) -> bool {
        !self.text[self.start..].trim_ascii_start().is_empty()
    }

    /// Before any line is taken: about how many there are, if the source has `length` bytes.
    #[cfg(feature = "cli")]
    pub(crate) fn estimate(&mut self, length: u64) -> Result<u64> {
        self.refill()
            .map_err(|error| cannot_read(&self.name, &error))?;
        let lines = self.text.split(is_line_end).filter(|line| !line.is_empty());
        let share = length as f64 / BLOCK as f64;
        Ok((lines.count().max(1) as f64 * share.max(1.0)) as u64)
    }

    /// Reads a block and, at the start, enough to hold a byte-order mark if one may be coming.
    /// `encoding_rs_io` always waits for three bytes, and a co-process may send just `R\n`.
    fn read_block(&mut self) -> io::Result<usize> {
        let mut count = 0;
        loop {
            match self.source.read(&mut self.block[count..]) {
                Ok(0) => return Ok(count),
                Ok(more) => count += more,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            }
            if self.started || count >= 3 || self.block[count - 1].is_ascii() {
                return Ok(count);
            }
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        self.text.drain(..self.start);
        (self.start, self.whole) = (0, 0);
        let (old, count) = (self.text.len(), self.read_block()?);
        let mut bytes = Cow::Borrowed(&self.block[..count]);
        self.ended = count == 0;
        if !std::mem::replace(&mut self.started, true) && OTHER_ENCODINGS {
            self.decoder = Encoding::for_bom(&bytes).map(|(marked, _)| marked.new_decoder());
        }
        if OTHER_ENCODINGS && let Some(decoder) = &mut self.decoder {
            let room = decoder.max_utf8_buffer_length(count).unwrap_or_default();
            let mut text = String::with_capacity(room);
            let _ = decoder.decode_to_string(&bytes, &mut text, self.ended);
            bytes = text.into_bytes().into();
        }
        self.text.extend_from_slice(&bytes);
        if self.ended && !self.text.last().is_none_or(is_line_end) {
            self.text.push(b'\n');
        }
        if self.skipping {
            let end = self.text.iter().position(is_line_end);
            self.skipping = end.is_none();
            self.start = end.map_or(self.text.len(), |end| end + 1);
            self.after_return = end.is_some_and(|end| self.text[end] == b'\r');
        }
        let last = self.text[old..].iter().rposition(is_line_end);
        self.whole = last.map_or(0, |last| old + last + 1);
        self.finish_line_end();
        Ok(())
    }

    /// Passes over the `\n` of a `\r\n`, which may arrive after its line was taken.
    fn finish_line_end(&mut self) {
        if let Some(&next) = self.text.get(self.start) {
            self.start += usize::from(std::mem::take(&mut self.after_return) && next == b'\n');
        }
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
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
        let length = rest.iter().position(is_line_end)?;
        let line = match length {
            ..=MAX_POSITION => Ok(decode(&rest[..length])),
            _ => Err(too_long("the line", MAX_POSITION)),
        };
        self.after_return = rest[length] == b'\r';
        self.start += length + 1;
        self.finish_line_end();
        Some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    /// Gives its bytes one at a time.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn wide(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_encoding_gives_the_same_lines_however_it_is_cut() {
        let text = "R’\u{a0}é\r\n\r\nU\rF";
        let marked = format!("\u{feff}{text}");
        for bytes in [
            text.into(),
            marked.clone().into(),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
            b"R\x92\xa0\xe9\r\n\r\nU\rF".into(),
        ] {
            assert_eq!(decode(&bytes), "R’\u{a0}é\n\nU\nF");
            let sources: [&mut dyn Read; 2] = [&mut Trickle(&bytes), &mut &bytes[..]];
            for source in sources {
                let lines: Result<Vec<_>> = Lines::new(source, "input").collect();
                assert_eq!(lines.unwrap(), ["R’\u{a0}é", "", "U", "F"]);
            }
        }
    }

    #[test]
    fn utf16_without_its_mark_is_refused_by_name() {
        let error = read_all(&wide("R U", u16::to_le_bytes)[..], "input", 100).unwrap_err();
        assert!(error.message().contains("byte-order mark"), "{error}");
    }

    #[test]
    fn an_overlong_line_costs_that_line_only() {
        for length in [MAX_POSITION + 1, 3 * MAX_POSITION] {
            let text = format!("R\r\n{}\r\nU", "F".repeat(length));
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
