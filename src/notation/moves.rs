//! Reading algs: WCA and SiGN notation, and the ways that people and other programs bend it.
//!
//! The words come from the puzzle: at each place the longest of its move names wins, so no spaces
//! are needed between moves.

mod mixing;
mod single;
mod styled;
#[cfg(test)]
mod tests;
mod twizzle;
mod words;

use std::ops::Range;
use std::str::FromStr;

pub(crate) use mixing::NamesUsed;

use crate::alg::Item;
use crate::text::{MAX_POSITION, error_at, is_blank, quote, too_long};
use crate::{Alg, Error, ErrorKind, Face, Move, Puzzle, Result};

pub(super) const MAX_DEPTH: usize = 64;

/// The apostrophe, and what keyboards and word processors put in its place.
pub(super) const PRIMES: [char; 10] = ['\'', '’', '‘', '′', '`', '´', 'ʼ', 'ʹ', '‛', '＇'];

/// Whose names the moves have. They differ only on the Megaminx.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    /// Ours, or those of cubing.js that cannot be taken for ours.
    Own,
    Twizzle,
}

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
        self.parse_moves(text, Naming::Own, false)
    }

    /// With `niss`, moves in round brackets are done on the inverse, so that `A (B)` is `B' A`.
    pub(crate) fn parse_moves(&self, text: &str, naming: Naming, niss: bool) -> Result<Alg> {
        let mut parser = Parser {
            naming,
            inverse: niss.then(Vec::new),
            ..Parser::new(self, text)
        };
        parser.read()
    }

    /// The moves on the normal side, and those in round brackets.
    pub(crate) fn parse_sides(&self, text: &str) -> Result<[Alg; 2]> {
        let mut parser = Parser {
            inverse: Some(Vec::new()),
            ..Parser::new(self, text)
        };
        parser.read_sides()
    }

    /// Fails, with its place, at the first move in `text` that is impossible on the solved puzzle.
    pub(crate) fn check_scramble(&self, text: &str) -> Result<()> {
        let mut parser = Parser {
            spans: Some(Vec::new()),
            ..Parser::new(self, text)
        };
        let alg = parser.read()?;
        let Some((index, _, cause)) = self.first_jam(&self.identity(), &alg, &|| Ok(()))? else {
            return Ok(());
        };
        let mut before = 0;
        let holds_it = |item: &Item| {
            before += item.clone().alone().move_count();
            before > index as u64
        };
        let place = alg.items.iter().position(holds_it).unwrap_or_default();
        let what = match alg.items[place] {
            Item::Move(_) => "impossible move",
            _ => "an impossible move in",
        };
        let span = parser.spans.take().unwrap_or_default().swap_remove(place);
        Err(parser.error(ErrorKind::ImpossibleMove, span, what, &format!(": {cause}")))
    }

    /// Reads an alg in which each word is one item: the 4x4x4's `M` is a group of its two moves.
    pub(crate) fn parse_list(&self, text: &str, naming: Naming) -> Result<Alg> {
        let mut parser = Parser {
            keeps_words: true,
            naming,
            ..Parser::new(self, text)
        };
        parser.read()
    }
}

/// Reads an alg of the 3x3x3.
impl FromStr for Alg {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Puzzle::cube().parse_alg(text)
    }
}

/// Reads one move of the 3x3x3.
impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match &text.parse::<Alg>()?.items[..] {
            [Item::Move(step)] => Ok(step.clone()),
            _ => {
                let message = format!("expected one move, found {}", quote(text));
                Err(Error::new(ErrorKind::Syntax, message))
            }
        }
    }
}

struct Parser<'a> {
    puzzle: &'a Puzzle,
    text: &'a str,
    at: usize,
    depth: usize,
    naming: Naming,
    /// Whether a word that stands for several moves keeps them together in a group.
    keeps_words: bool,
    /// Under NISS, the moves done on the inverse; while `switched`, those done on the normal side.
    inverse: Option<Vec<Item>>,
    switched: bool,
    /// The first word that is ours and not the same in cubing.js, and the first that is only its own.
    own_word: Option<Range<usize>>,
    twizzle_word: Option<Range<usize>>,
    /// Where each item outside all brackets is, if that is wanted.
    spans: Option<Vec<Range<usize>>>,
}

impl<'a> Parser<'a> {
    fn new(puzzle: &'a Puzzle, text: &'a str) -> Self {
        Self {
            puzzle,
            text,
            at: 0,
            depth: 0,
            naming: Naming::Own,
            keeps_words: false,
            inverse: None,
            switched: false,
            own_word: None,
            twizzle_word: None,
            spans: None,
        }
    }

    fn read(&mut self) -> Result<Alg> {
        let [normal, inverse] = self.read_sides()?;
        Ok(if inverse.items.is_empty() {
            normal
        } else {
            inverse.inverse().then(&normal)
        })
    }

    fn read_sides(&mut self) -> Result<[Alg; 2]> {
        if self.text.len() > MAX_POSITION {
            return Err(too_long("the alg", MAX_POSITION));
        }
        let alg = self.sequence(false)?;
        match self.peek() {
            None => Ok(match self.inverse.take() {
                Some(items) if self.switched => [Alg { items }, alg],
                items => [
                    alg,
                    Alg {
                        items: items.unwrap_or_default(),
                    },
                ],
            }),
            Some(':') => Err(self.unexpected("; a conjugate is written `[A: B]`")),
            Some(_) => Err(self.unexpected(": this closing bracket was never opened")),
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
            let (start, rest) = (self.at, self.rest());
            if is_blank(c) {
                self.at += c.len_utf8();
            } else if self.switch(&mut items)?
                || self.styled_move(&mut items)?
                || !self.at_comment() && self.named_move(&mut items)?
                || self.carrot(&mut items)?
                || self.negated(&mut items)
            {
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
                        let parts = self.layered()?;
                        self.turn(start, &parts, true, &mut items)?;
                    }
                }
            }
            if let (Some(spans), 0) = (&mut self.spans, self.depth) {
                spans.resize(items.len(), start..self.at);
            }
        }
        Ok(Alg { items })
    }

    /// Takes `(switch)` or `(NISS)`, after which the moves are done on the other side. Under NISS
    /// they need no brackets.
    fn switch(&mut self, items: &mut Vec<Item>) -> Result<bool> {
        let (start, rest) = (self.at, self.rest());
        if !rest.starts_with(['(', 's', 'S', 'n', 'N']) {
            return Ok(false);
        }
        let inside = rest.strip_prefix('(').unwrap_or(rest);
        let letters = inside.bytes().take(7).take_while(u8::is_ascii_alphanumeric);
        let (word, after) = inside.split_at(letters.count());
        let bracketed = inside.len() < rest.len();
        if !["switch", "niss"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(word))
            || bracketed && !after.starts_with(')')
            || !bracketed && self.inverse.is_none()
            || self.puzzle.move_index(word).is_some()
        {
            return Ok(false);
        }
        self.at += word.len() + 2 * usize::from(bracketed);
        let advice = match &mut self.inverse {
            Some(other_side) if self.depth == 0 => {
                std::mem::swap(other_side, items);
                self.switched = !self.switched;
                return Ok(true);
            }
            Some(_) => "; a switch to the inverse cannot be inside brackets",
            None => "; a switch to the inverse is read with `--niss`",
        };
        Err(self.error(ErrorKind::Syntax, start..self.at, "unexpected", advice))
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
            let megaminx = self.puzzle.is_megaminx().then_some(3);
            let layers = self.puzzle.cube_size().or(megaminx).unwrap_or(0) as usize;
            if inside[..end].ends_with('f') && (1..=layers).contains(&length) && length != count {
                return false;
            }
            [
                "", "f", "q", "s", "h", "htm", "qtm", "stm", "etm", "move", "moves",
            ]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(unit.trim_start()))
        };
        // A file may have a move called `1`.
        let is_move =
            self.puzzle.cube_size().is_none() && Self::new(self.puzzle, inside).named().is_some();
        let may_be_note = self.depth == 0 && self.naming == Naming::Own && !is_move;
        // On the Square-1, numbers with commas are a mistyped turn.
        let is_turn = self.puzzle.is_square1() && inside[..end].contains(',');
        let note = may_be_note && !is_turn && inside[..end].split(',').all(is_length);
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
        let square = open == '[';
        if self.switched && !square && self.depth == 0 {
            let advice = ": after a switch, round brackets may mean either side; mark the inverse \
                          by switches or by brackets, not both";
            return Err(self.error(ErrorKind::Syntax, start..start + 1, "ambiguous", advice));
        }
        self.at += 1;
        self.depth += 1;
        let first = self.sequence(square)?;
        let inner = if square && self.eat(&[',']) {
            Ok(Item::Commutator(first.into(), self.sequence(true)?.into()))
        } else if square && self.eat(&[':']) {
            let mut second = self.sequence(true)?;
            // Blindfold solvers write `[A: B, C]` for `[A: [B, C]]`.
            if self.eat(&[',']) {
                second = Alg::commutator(second, self.sequence(true)?);
            }
            Ok(Item::Conjugate(first.into(), second.into()))
        } else {
            Err(first)
        };
        self.depth -= 1;
        self.close(start, if square { ']' } else { ')' })?;
        let item = match (inner, self.amount(start)?) {
            (Ok(item), 1) => item,
            (Ok(item), times) => Item::Group(item.alone(), times),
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
        let (index, sign) = self.puzzle.cube_rotation(face)?;
        Some(self.puzzle.moves()[index].turn(sign * amount as i32))
    }
}
