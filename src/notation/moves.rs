//! Reading algs: WCA and SiGN notation, and the ways that people and other programs bend it.
//!
//! The words come from the puzzle: at each place the longest of its move names wins, so no spaces
//! are needed between moves.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use super::layers::Parts;
use crate::alg::Item;
use crate::text::{MAX_POSITION, error_at, is_blank, quote, too_long};
use crate::{Alg, Error, ErrorKind, Face, Move, Puzzle, Result};

pub(super) const MAX_DEPTH: usize = 64;

/// The apostrophe, and what keyboards and word processors put in its place.
pub(super) const PRIMES: [char; 10] = ['\'', '’', '‘', '′', '`', '´', 'ʼ', 'ʹ', '‛', '＇'];

/// Moves with these names cost no allocation, which counts when millions are written out.
const USUAL_NAMES: [&str; 18] = [
    "U", "R", "F", "D", "L", "B", "M", "E", "S", "x", "y", "z", "Uw", "Rw", "Fw", "Dw", "Lw", "Bw",
];

impl Puzzle {
    /// Reads an alg in this puzzle's moves, with groups `(R U)3`, commutators `[R, U]`,
    /// conjugates `[F: R]` and comments.
    ///
    /// ```
    /// let alg = turnwise::Puzzle::cube().parse_alg("r U’ [R,U]2 // a comment")?;
    /// assert_eq!(alg.to_string(), "Rw U' ([R, U])2");
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// With the span at fault, if the text is no alg of this puzzle, is longer than 1 MiB or has
    /// more than 64 levels of brackets.
    pub fn parse_alg(&self, text: &str) -> Result<Alg> {
        Parser::read(self, text, false)
    }

    /// Reads an alg whose moves in round brackets are done on the inverse, so that `A (B)` is `B' A`.
    pub(crate) fn parse_niss(&self, text: &str) -> Result<Alg> {
        Parser::read(self, text, true)
    }
}

/// Reads an alg of the 3x3x3.
impl FromStr for Alg {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Puzzle::cube().parse_alg(text)
    }
}

struct Parser<'a> {
    puzzle: &'a Puzzle,
    text: &'a str,
    at: usize,
    depth: usize,
    /// Under NISS, the moves done on the inverse.
    inverse: Option<Vec<Item>>,
}

impl<'a> Parser<'a> {
    fn read(puzzle: &'a Puzzle, text: &'a str, niss: bool) -> Result<Alg> {
        if text.len() > MAX_POSITION {
            return Err(too_long("the alg", MAX_POSITION));
        }
        let mut parser = Self {
            puzzle,
            text,
            at: 0,
            depth: 0,
            inverse: niss.then(Vec::new),
        };
        let alg = parser.sequence(false)?;
        match parser.peek() {
            None => Ok(match parser.inverse {
                Some(items) => Alg { items }.inverse().then(&alg),
                None => alg,
            }),
            Some(':') => Err(parser.unexpected("; a conjugate is written `[A: B]`")),
            Some(_) => Err(parser.unexpected(": this closing bracket was never opened")),
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn eat(&mut self, any: &[char]) -> bool {
        let found = self.peek().filter(|c| any.contains(c));
        self.at += found.map_or(0, char::len_utf8);
        found.is_some()
    }

    fn error(&self, kind: ErrorKind, span: Range<usize>, what: &str, advice: &str) -> Error {
        error_at(kind, self.text, span, what, advice)
    }

    /// Blames the next character.
    fn unexpected(&self, advice: &str) -> Error {
        let span = self.at..self.at + self.peek().map_or(0, char::len_utf8);
        self.error(ErrorKind::Syntax, span, "unexpected", advice)
    }

    /// Moves and brackets up to the end, a closing bracket, a colon or, if `square`, a comma.
    fn sequence(&mut self, square: bool) -> Result<Alg> {
        let mut items = Vec::new();
        while let Some(c) = self.peek() {
            let rest = self.rest();
            if is_blank(c) {
                self.at += c.len_utf8();
            } else if let Some((length, parts)) = self.named() {
                let start = self.at;
                self.at += length;
                self.turn(start, &[parts], &mut items)?;
            } else if rest.starts_with("//") || c == '#' {
                self.at += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let span = self.at..self.at + 2;
                let unclosed = || self.error(ErrorKind::Syntax, span, "unclosed comment", "");
                self.at += comment.find("*/").ok_or_else(unclosed)? + 4;
            } else {
                match c {
                    ')' | ']' | ':' => break,
                    ',' if square => break,
                    ',' | ';' | '.' | '·' | '，' => self.at += c.len_utf8(),
                    '(' if self.skip_length_note(items.len()) => {}
                    '(' | '[' => self.brackets(c, &mut items)?,
                    _ => {
                        let start = self.at;
                        let parts = self.layered()?;
                        self.turn(start, &parts, &mut items)?;
                    }
                }
            }
        }
        Ok(Alg { items })
    }

    /// The longest move name that starts here: its length, its move and its direction.
    fn named(&self) -> Option<(usize, (usize, i32))> {
        let rest = self.rest();
        let first = rest.as_bytes().first();
        let mut best = None;
        for (index, def) in self.puzzle.moves().iter().enumerate() {
            for name in std::iter::once(&def.name).chain(&def.aliases) {
                if name.as_bytes().first() != first
                    || best.is_some_and(|(length, _)| name.len() < length)
                {
                    continue;
                }
                // A Megaminx's `R--` undoes `R++`.
                let undone = || {
                    let after = name.strip_suffix("++").and_then(|n| rest.strip_prefix(n));
                    after.is_some_and(|after| after.starts_with("--"))
                };
                if rest.starts_with(name.as_str()) {
                    best = Some((name.len(), (index, 1)));
                } else if undone() && best.is_none_or(|(length, _)| length < name.len()) {
                    best = Some((name.len(), (index, -1)));
                }
            }
        }
        // `2Lw` is not the slice `2L` and a stray letter.
        best.filter(|&(length, _)| {
            !(first.is_some_and(u8::is_ascii_digit) && rest[length..].starts_with('w'))
        })
    }

    /// Reads the amount of the move that began at `start`, and adds the move.
    fn turn(&mut self, start: usize, parts: &[(usize, i32)], items: &mut Vec<Item>) -> Result<()> {
        let amount = self.amount(start)?;
        let amount = i32::try_from(amount)
            .ok()
            .filter(|&amount| amount != i32::MIN)
            .ok_or_else(|| self.too_many(start))?;
        for &(index, sign) in parts {
            let name = &self.puzzle.moves()[index].name;
            let name = match USUAL_NAMES.into_iter().find(|usual| usual == name) {
                Some(usual) => Cow::Borrowed(usual),
                None => Cow::Owned(name.clone()),
            };
            items.push(Item::Move(Move::new(name, amount * sign)));
        }
        Ok(())
    }

    fn too_many(&self, start: usize) -> Error {
        let advice = " is past the limit for a repeat count";
        self.error(ErrorKind::Limit, start..self.at, "the number in", advice)
    }

    /// Digits, if there are any here. A number too large to hold is `u64::MAX`.
    fn number(&mut self) -> Option<u64> {
        let digits = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        let number = (digits > 0).then(|| self.rest()[..digits].parse().unwrap_or(u64::MAX));
        self.at += digits;
        number
    }

    /// `2`, `'`, `2'`, `'2`, `i`, `²`, `^3`, `^-1`, `*3` or nothing.
    fn amount(&mut self, start: usize) -> Result<i64> {
        let prime = |parser: &mut Self| {
            parser.eat(&PRIMES)
                || parser.peek() == Some('i') && parser.named().is_none() && parser.eat(&['i'])
        };
        let mut undo = prime(self);
        let power = self.eat(&['^', '*', '×']);
        undo ^= power && self.eat(&['-']);
        let times = match self.number() {
            Some(times) => i64::try_from(times).map_err(|_| self.too_many(start))?,
            None if power => {
                let span = start..self.at;
                return Err(self.error(ErrorKind::Syntax, span, "expected a number after", ""));
            }
            None if self.eat(&['²']) => 2,
            None if self.eat(&['³']) => 3,
            None => 1,
        };
        Ok(if undo || prime(self) { -times } else { times })
    }

    /// A cube's move with layer numbers that is not among its names, or else the reason why
    /// nothing here is a move.
    fn layered(&mut self) -> Result<Parts> {
        let start = self.at;
        let first = self.number();
        let last = first
            .filter(|_| self.eat(&['-']))
            .and_then(|_| self.number());
        let letter = self.peek().unwrap_or(' ');
        let (Some(first), Some(size), Some(face)) = (
            first,
            self.puzzle.cube_size(),
            Face::from_letter(letter.to_ascii_uppercase()),
        ) else {
            self.at = start;
            return Err(self.unknown());
        };
        self.at += 1;
        let wide = letter.is_ascii_lowercase() || self.eat(&['w']);
        let (first, last) = match last {
            Some(last) => (first, last),
            None if wide => (1, first),
            None => (first, first),
        };
        let fits = 1 <= first && first <= last && last <= u64::from(size);
        let parts = || {
            self.puzzle
                .layer_range(size, face, (first as u32, last as u32))
        };
        fits.then(parts).flatten().ok_or_else(|| {
            let advice = format!(": the layers of the {} are 1 to {size}", self.puzzle.name());
            self.error(
                ErrorKind::UnknownMove,
                start..self.at,
                "unknown move",
                &advice,
            )
        })
    }

    /// Blames the word that the next character is part of.
    fn unknown(&self) -> Error {
        let rest = self.rest();
        let length = |text: &str| {
            text.find(|c: char| !c.is_alphanumeric())
                .unwrap_or(text.len())
        };
        let end = self.at + length(rest);
        if rest.starts_with(PRIMES) {
            return self.unexpected("; a prime goes once, straight after its move");
        }
        if end == self.at {
            return self.unexpected("; expected a move");
        }
        if rest[..length(rest)]
            .bytes()
            .all(|byte| byte.is_ascii_digit())
        {
            let advice = "; an amount goes straight after its move, as in `F2`";
            return self.error(ErrorKind::Syntax, self.at..end, "unexpected number", advice);
        }
        let start = self.text[..self.at]
            .trim_end_matches(char::is_alphabetic)
            .len();
        let start = if self.at - start > 12 { self.at } else { start };
        let moves = self.puzzle.moves();
        let mut names: Vec<&str> = moves.iter().take(24).map(|def| &*def.name).collect();
        names.extend((moves.len() > 24).then_some("…"));
        let advice = format!("; the {} has {}", self.puzzle.name(), names.join(" "));
        self.error(ErrorKind::UnknownMove, start..end, "unknown move", &advice)
    }

    /// Skips the `(20f)`, `(18f*)` or `(7 HTM)` that solvers print after `count` moves.
    fn skip_length_note(&mut self, count: usize) -> bool {
        let inside = &self.rest()[1..];
        let Some(end) = inside.bytes().take(24).position(|byte| byte == b')') else {
            return false;
        };
        let is_length = |part: &str| {
            let part = part.trim().trim_end_matches('*');
            let unit = part.trim_start_matches(|c: char| c.is_ascii_digit());
            let Ok(length) = part[..part.len() - unit.len()].parse::<usize>() else {
                return false;
            };
            // `(3f)` may also be three layers turned together.
            let layers = self.puzzle.cube_size().unwrap_or(0) as usize;
            if inside[..end].ends_with('f') && (1..=layers).contains(&length) && length != count {
                return false;
            }
            [
                "", "f", "q", "s", "h", "htm", "qtm", "stm", "etm", "move", "moves",
            ]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(unit.trim_start()))
        };
        let note = self.depth == 0 && inside[..end].split(',').all(is_length);
        self.at += if note { end + 2 } else { 0 };
        note
    }

    /// A group, a commutator or a conjugate, with its amount.
    fn brackets(&mut self, open: char, items: &mut Vec<Item>) -> Result<()> {
        let start = self.at;
        if let Some(rotation) = self.old_rotation() {
            items.push(Item::Move(rotation));
            return Ok(());
        }
        if self.depth == MAX_DEPTH {
            let advice = " is past the limit of 64 levels of brackets";
            return Err(self.error(ErrorKind::Limit, start..start + 1, "the bracket", advice));
        }
        self.at += 1;
        self.depth += 1;
        let square = open == '[';
        let first = self.sequence(square)?;
        let inner = if square && self.eat(&[',']) {
            Ok(Item::Commutator(first, self.sequence(true)?))
        } else if square && self.eat(&[':']) {
            let mut second = self.sequence(true)?;
            // Blindfold solvers write `[A: B, C]` for `[A: [B, C]]`.
            if self.eat(&[',']) {
                let items = vec![Item::Commutator(second, self.sequence(true)?)];
                second = Alg { items };
            }
            Ok(Item::Conjugate(first, second))
        } else {
            Err(first)
        };
        self.depth -= 1;
        self.close(start, if square { ']' } else { ')' })?;
        let item = match (inner, self.amount(start)?) {
            (Ok(item), 1) => item,
            (Ok(item), times) => Item::Group(Alg { items: vec![item] }, times),
            (Err(alg), times) => Item::Group(alg, times),
        };
        match &mut self.inverse {
            Some(inverse) if !square && self.depth == 0 => inverse.push(item),
            _ => items.push(item),
        }
        Ok(())
    }

    fn close(&mut self, start: usize, closer: char) -> Result<()> {
        if self.peek().is_none() {
            let advice = format!("; expected a closing `{closer}`");
            return Err(self.error(
                ErrorKind::Syntax,
                start..start + 1,
                "unclosed bracket",
                &advice,
            ));
        }
        if !self.eat(&[closer]) {
            return Err(self.unexpected(&format!("; expected the closing bracket `{closer}`")));
        }
        let at = self.at;
        if self.eat(&['x', 'X']) && self.number().is_some() {
            let (word, times) = (quote(&self.text[at..self.at]), &self.text[at + 1..self.at]);
            let advice = format!(
                ": write `{closer}{times}` to repeat the moves, or put a space before {word} to \
                 turn the puzzle"
            );
            return Err(self.error(ErrorKind::Syntax, at..self.at, "ambiguous", &advice));
        }
        self.at = at;
        Ok(())
    }

    /// The WCA's former way to write a rotation: `[r]`, `[u']`, `[f2]`.
    fn old_rotation(&mut self) -> Option<Move> {
        let start = self.at;
        let letter = self.rest().strip_prefix('[')?.chars().next()?;
        let face = Face::ALL["urfdlb".find(letter)?];
        self.puzzle.cube_size()?;
        self.at += 2;
        let amount = self.amount(start).ok().filter(|amount| amount.abs() <= 3);
        let Some(amount) = amount.filter(|_| self.eat(&[']'])) else {
            self.at = start;
            return None;
        };
        let sign = if (face as usize) < 3 { 1 } else { -1 };
        Some(Move::new(
            ["y", "x", "z"][face.axis()],
            sign * amount as i32,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str) -> String {
        text.parse::<Alg>().unwrap().to_string()
    }

    #[test]
    fn other_spellings_are_read() {
        for (text, plain) in [
            ("R²U^-1 (F B)*3 [R,U]'", "R2 U' (F B)3 ([R, U])'"),
            ("2R 2L 3R 1Rw 2Lw 3Rw 3Lw 2-3r", "M' M L' R Lw x x' Lw'"),
            ("[r] [d'] [f2] [R U]", "x y z2 (R U)"),
            ("[U: R, D] . F; B # done", "[U: [R, D]] F B"),
            ("R U (2f) F (18f*, 24q)", "R U F"),
            ("(2f)", "(Fw)"),
        ] {
            assert_eq!(spelled(text), plain);
            assert_eq!(spelled(plain), plain);
        }
    }

    #[test]
    fn errors_point_at_the_fault() {
        let deep = format!("{}R{}", "(".repeat(65), ")".repeat(65));
        for (text, kind, blamed) in [
            ("R U Front", ErrorKind::UnknownMove, "Front"),
            ("R '", ErrorKind::Syntax, "'"),
            ("R''", ErrorKind::Syntax, "'"),
            ("(R U]", ErrorKind::Syntax, "]"),
            ("[R, U, F]", ErrorKind::Syntax, ","),
            ("(R U)x3", ErrorKind::Syntax, "x3"),
            ("R /* U", ErrorKind::Syntax, "/*"),
            ("0R", ErrorKind::UnknownMove, "0R"),
            ("U R99999999999", ErrorKind::Limit, "R99999999999"),
            (&deep, ErrorKind::Limit, "("),
        ] {
            let error = text.parse::<Alg>().unwrap_err();
            assert_eq!((error.kind(), &text[error.span().unwrap()]), (kind, blamed));
        }
        assert!(deep[1..deep.len() - 1].parse::<Alg>().is_ok());
    }

    #[test]
    fn niss_puts_the_inverse_of_bracketed_moves_first() {
        let alg = Puzzle::cube().parse_niss("R (U F) D (B)").unwrap();
        let moves: Alg = alg.moves().unwrap().into_iter().collect();
        assert_eq!(moves.to_string(), "B' F' U' R D");
    }
}
