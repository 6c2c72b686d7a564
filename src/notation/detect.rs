//! What kind of text a position is, once the wrapping that pasting adds is off.

use std::borrow::Cow;
use std::ops::Range;

use super::moves::PRIMES;
use super::stickers::{symbols, tally};
use crate::text::is_blank;

/// `text` with its list number and its surrounding quotes turned to spaces, so that spans hold.
pub(super) fn unwrapped(text: &str) -> Cow<'_, str> {
    const QUOTES: [(char, char); 5] =
        [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('`', '`')];
    let mut body = text.trim_matches(is_blank);
    let after_digits = body.trim_start_matches(|c: char| c.is_ascii_digit());
    if (1..=9).contains(&(body.len() - after_digits.len()))
        && let Some(rest) = after_list_mark(after_digits)
    {
        body = rest.trim_start_matches(is_blank);
    }
    for (open, close) in QUOTES {
        let quoted = body.trim_end_matches([',', ';']).strip_prefix(open);
        body = quoted
            .and_then(|rest| rest.strip_suffix(close))
            .unwrap_or(body);
    }
    if body.len() == text.trim_matches(is_blank).len() {
        return text.into();
    }
    let start = body.as_ptr().addr() - text.as_ptr().addr();
    let mut out = text[..start + body.len()].to_owned();
    blank(&mut out, 0..start);
    out.into()
}

/// What follows the mark after a list number: `.` or `)`, or the end of a table's first column.
fn after_list_mark(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['.', ')', ':', ',', ';', '\t'])?;
    // A list of digits also starts with a number and such a mark, but has the mark again.
    let is_second_column = || {
        let (mark, column) = (&text[..1], rest.trim_matches(is_blank));
        column.starts_with(|c: char| c.is_alphabetic() || c == '"')
            && !column.trim_end_matches(mark).contains(mark)
    };
    (text.starts_with(['.', ')']) || is_second_column()).then_some(rest)
}

/// `text` with its comments turned to spaces.
pub(super) fn uncommented(text: &str) -> Cow<'_, str> {
    let mut out = Cow::Borrowed(text);
    if !text.contains(['#', '/']) {
        return out;
    }
    let mut start = 0;
    for line in text.split('\n') {
        let hash = line
            .find('#')
            .filter(|&at| at == 0 || line[..at].ends_with(is_blank));
        if let Some(at) = hash.into_iter().chain(line.find("//")).min() {
            blank(out.to_mut(), start + at..start + line.len());
        }
        start += line.len() + 1;
    }
    out
}

fn blank(text: &mut String, range: Range<usize>) {
    let space = |byte| if byte == b'\n' { '\n' } else { ' ' };
    let spaces: String = text[range.clone()].bytes().map(space).collect();
    text.replace_range(range, &spaces);
}

/// The symbols of a list of stickers, without its comments and the marks between its items. A mark
/// is a colour only if that makes 54.
pub(super) fn sticker_symbols(text: &str) -> Vec<(usize, char)> {
    let all: Vec<_> = symbols(text).collect();
    let is_mark = |c: char| ",;|/[]{}\"-+=_".contains(c);
    let marks = all.iter().filter(|&&(_, c)| is_mark(c)).count();
    if all.len() == 54 && (marks == 0 || marks >= 8) && !text.contains("//") {
        return all;
    }
    let listed = text.trim_start().starts_with("['") || text.trim_start().starts_with("[['");
    let text = uncommented(text);
    symbols(&text)
        .filter(|&(_, c)| !(is_mark(c) || listed && c == '\''))
        .collect()
}

/// How much text looks like stickers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    /// Stickers, even if they could be read as moves.
    Sure,
    /// Stickers if they make a cube, or if they are not moves.
    Close,
    /// Moves, unless they are not.
    Far,
    No,
}

pub(super) fn likeness(text: &str, given: &[(usize, char)]) -> Likeness {
    if !(36..=108).contains(&given.len()) {
        return Likeness::No;
    }
    let count = |test: fn(char) -> bool| given.iter().filter(|&&(_, c)| test(c)).count();
    let punctuated = count(|c| PRIMES.contains(&c) || "():".contains(c)) > 0;
    let counts = tally(given.iter().map(|&(_, c)| c.to_ascii_uppercase()));
    let strays: usize = counts.iter().skip(6).map(|&(_, count)| count).sum();
    // Stickers come in rows or faces; written one by one, they look like moves.
    let spaced = text.split(is_blank).filter(|word| !word.is_empty()).count() > 18;
    // Face letters with digits are half turns, unless a digit or two are slips of the finger.
    let digits = count(|c| c.is_ascii_digit());
    let half_turns = count(|c| "URFDLB".contains(c)) > 0 && digits > if spaced { 0 } else { 2 };
    // Two or three faces turned over and over are a scramble.
    let repetitive = counts.len() < 5 && (given.len() != 54 || spaced);
    let near = (50..=58).contains(&given.len()) && strays <= 4;

    if !punctuated && !half_turns && (count(|c| c == '?') > 0 || near && !repetitive) {
        Likeness::Sure
    } else if given.len() == 54 && strays == 0 {
        Likeness::Close
    } else if !punctuated && (near && digits <= 2 || strays == 0 && !half_turns) {
        Likeness::Far
    } else {
        Likeness::No
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_number_goes_but_a_first_sticker_or_move_stays() {
        for text in [
            "12. R U",
            "12) R U",
            "12: R U",
            "12\tR U",
            "12,\"R U\"",
            "12;R U",
        ] {
            assert_eq!(unwrapped(text).trim(), "R U", "{text}");
        }
        for text in ["1,a,b,c", "1\ta\tb", "1,2", "1,-3", "2R U", "2 R"] {
            assert_eq!(unwrapped(text), text);
        }
    }
}
