//! flubrd moves.
//!
//! ```text
//! text       = (definition | "<" move ">" | item | ";" | ",")*
//! definition = (macro | name) ":=" ("<" move ">" | move to the end of the line or a ";")
//! move       = item*
//! item       = (letter | macro | name | [number] "(" move ")") "'"*
//! ```

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use crate::alg::{CHECK_EVERY, Check, Item, MAX_MOVES};
use crate::notation::moves::{MAX_DEPTH, PRIMES};
use crate::text::{MAX_POSITION, error_at, is_blank, too_long};
use crate::{Alg, Error, ErrorKind, Move, Puzzle, Result};

/// Each capital letter as steps of a standard move.
const LETTERS: [(char, &str, i32); 12] = [
    ('F', "F", 1),
    ('L', "L", 1),
    ('U', "U", 1),
    ('B', "B", 1),
    ('R', "R", 1),
    ('D', "D", 1),
    ('H', "E", -1),
    ('P', "S", 1),
    ('S', "M", -1),
    ('I', "x", 1),
    ('J', "z", 1),
    ('K', "y", 1),
];

/// flubrd has no wide turns, so each is a face and its slice.
const WIDE: [(&str, &str); 6] = [
    ("Uw", "UH"),
    ("Rw", "RS"),
    ("Fw", "FP"),
    ("Dw", "Dh"),
    ("Lw", "Ls"),
    ("Bw", "Bp"),
];

/// The named transforms. The mail's own C6, EA and EB are lost, and its C7 has an undefined letter;
/// these have the effects that it states.
const NAMES: [(&str, &str); 20] = [
    ("C1", "6(RurFU)"),
    ("C2", "6(rFRuf)"),
    ("C3", "3(RUru)"),
    ("C4", "3(fuFU)"),
    ("C5", "3(FrfR)"),
    ("C6", "lC4L"),
    ("C7", "C1LC2l"),
    ("C8", "C5C3"),
    ("C9", "C5C4"),
    ("E1", "4(FH)4(HF)"),
    ("E2", "2(ssdd)"),
    ("E3", "3(FRRF)"),
    ("E4", "3(ffrr)"),
    ("E5", "3(URRU)"),
    ("E6", "3(ffuu)"),
    ("E7", "3(FLLF)"),
    ("E8", "3(ULLU)"),
    ("E9", "E3E4"),
    ("EA", "sUSUUsUS"),
    ("EB", "suSUUsuS"),
];

const MACROS: [&str; 5] = ["V", "W", "X", "Y", "Z"];

/// The first letters of names: for corners, edges and all pieces.
const NAME_STARTS: [char; 3] = ['C', 'E', 'A'];

/// Parsed moves. Macros are shared, not copied, so that their size is known before it is paid for.
#[derive(Clone)]
struct Phrase {
    body: Body,
    times: i64,
    /// The items that it becomes in an [`Alg`].
    size: u64,
    depth: usize,
}

#[derive(Clone)]
enum Body {
    Letter(&'static str),
    /// Brackets, which the alg keeps.
    Group(Rc<[Phrase]>),
    /// A name or a macro, which the alg has in its place.
    Inline(Rc<[Phrase]>),
}

impl Phrase {
    fn of(nodes: Vec<Self>, body: fn(Rc<[Self]>) -> Body) -> Self {
        Self {
            times: 1,
            size: nodes.iter().fold(1, |sum, n| n.size.saturating_add(sum)),
            depth: 1 + nodes.iter().map(|node| node.depth).max().unwrap_or(0),
            body: body(nodes.into()),
        }
    }

    /// `shared` has the alg of each macro met so far. One that is used twice stays shared,
    /// since a short text can stand for millions of moves.
    fn write(&self, sign: i64, out: &mut Alg, shared: &mut HashMap<*const Self, Arc<Alg>>) {
        let times = sign * self.times;
        let alg_of = |nodes: &[Self], shared: &mut _| {
            let mut alg = Alg::new();
            nodes
                .iter()
                .for_each(|node| node.write(1, &mut alg, shared));
            alg
        };
        match &self.body {
            Body::Letter(name) => out.push(Move::new(*name, times as i32)),
            Body::Group(nodes) => out.items.push(Item::Group(alg_of(nodes, shared), times)),
            Body::Inline(nodes) if Rc::strong_count(nodes) > 1 => {
                let known = shared.get(&nodes.as_ptr()).cloned();
                let alg = known.unwrap_or_else(|| alg_of(nodes, shared).into());
                shared.insert(nodes.as_ptr(), Arc::clone(&alg));
                out.items
                    .extend((!alg.items.is_empty()).then_some(Item::Macro(alg, times)));
            }
            Body::Inline(nodes) if times < 0 => {
                (nodes.iter().rev()).for_each(|node| node.write(-1, out, shared));
            }
            Body::Inline(nodes) => nodes.iter().for_each(|node| node.write(1, out, shared)),
        }
    }
}

/// If `text` starts with `V :=`, `EC :=` or the like: what it defines, and the length of that much.
pub(super) fn definition(text: &str) -> Option<(&str, usize)> {
    let first = text.chars().next().filter(char::is_ascii_alphabetic)?;
    let (defined, rest) = text.split_at(if NAME_STARTS.contains(&first) {
        name_length(text)
    } else {
        1
    });
    let body = rest.trim_start_matches(is_blank).strip_prefix(":=")?;
    Some((defined, text.len() - body.len()))
}

/// For a text that starts with the first letter of a name: 2, or 1 if no second follows.
fn name_length(text: &str) -> usize {
    1 + usize::from(text[1..].starts_with(|c: char| c.is_ascii_alphanumeric()))
}

/// The macro that a letter stands for, in either case.
fn macro_of(letter: char) -> Option<&'static str> {
    let capital = letter.to_ascii_uppercase();
    MACROS.into_iter().find(|name| name.starts_with(capital))
}

/// Reads flubrd moves, with or without their angle brackets, after any macro definitions.
pub(crate) fn parse_alg(text: &str) -> Result<Alg> {
    if text.len() > MAX_POSITION {
        return Err(too_long("the alg", MAX_POSITION));
    }
    let mut alg = Alg::new();
    let whole = Parser::new(text).text()?;
    whole.write(1, &mut alg, &mut HashMap::new());
    Ok(alg)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    /// The macros and names so far, with those of [`NAMES`] that have been used.
    defined: HashMap<&'a str, Phrase>,
    defining: Option<&'a str>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            depth: 0,
            defined: HashMap::new(),
            defining: None,
        }
    }

    fn peek(&self) -> Option<char> {
        self.text[self.at..].chars().next()
    }

    fn skip(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.len() - rest.trim_start_matches(wanted).len();
        self.at += length;
        &rest[..length]
    }

    fn error(&self, kind: ErrorKind, span: Range<usize>, what: &str, advice: &str) -> Error {
        error_at(kind, self.text, span, what, advice)
    }

    fn text(&mut self) -> Result<Phrase> {
        let (mut nodes, mut size) = (Vec::new(), 0u64);
        loop {
            self.skip(|c| is_blank(c) || c == ';' || c == ',');
            let start = self.at;
            if start == self.text.len() {
                return Ok(Phrase::of(nodes, Body::Inline));
            }
            if let Some((word, length)) = definition(&self.text[start..]) {
                self.define(word, length)?;
                continue;
            }
            let node = self.item()?;
            size = size.saturating_add(node.size);
            if size > MAX_MOVES {
                let advice =
                    ": with its macros written out it is past the limit of 10 million moves";
                return Err(self.error(ErrorKind::Limit, start..self.at, "too long:", advice));
            }
            nodes.push(node);
        }
    }

    fn define(&mut self, word: &'a str, length: usize) -> Result<()> {
        let key = match word.as_bytes() {
            [letter] => macro_of(char::from(*letter)),
            [_, b'0'] => None,
            _ => Some(word),
        };
        let Some(key) = key else {
            let advice = "; the macros are V, W, X, Y and Z, and a name is C, E or A and then a \
                          letter or a digit from 1 to 9";
            let span = self.at..self.at + word.len();
            return Err(self.error(ErrorKind::Syntax, span, "cannot define", advice));
        };
        self.at += length;
        self.skip(is_blank);
        self.defining = Some(key);
        let mut nodes = Vec::new();
        if self.peek() == Some('<') {
            nodes.push(self.item()?);
        } else {
            while self.peek().is_some_and(|c| !matches!(c, ';' | ',' | '\n')) {
                nodes.push(self.item()?);
                self.skip(|c| is_blank(c) && c != '\n');
            }
        }
        let mut node = Phrase::of(nodes, Body::Inline);
        node.times = if word == key { 1 } else { -1 };
        self.defined.insert(key, node);
        self.defining = None;
        Ok(())
    }

    fn item(&mut self) -> Result<Phrase> {
        let start = self.at;
        let first = self.peek().unwrap_or_default();
        let mut node = match first {
            '0'..='9' => self.repeat()?,
            '(' => self.brackets(')', Body::Group)?,
            '<' if self.depth == 0 => self.brackets('>', Body::Inline)?,
            _ if NAME_STARTS.contains(&first) => self.name()?,
            _ => self.letter(first)?,
        };
        if node.depth > 2 * MAX_DEPTH {
            let advice = ": macros and brackets are past the limit of 64 levels";
            return Err(self.error(ErrorKind::Limit, start..self.at, "too deep:", advice));
        }
        if self.skip(|c| PRIMES.contains(&c)).chars().count() % 2 == 1 {
            node.times = -node.times;
        }
        Ok(node)
    }

    fn repeat(&mut self) -> Result<Phrase> {
        let start = self.at;
        let digits = self.skip(|c| c.is_ascii_digit());
        let span = start..self.at;
        if self.peek() != Some('(') {
            let advice = "; in flubrd a count comes before parentheses, as in `2(R)`";
            return Err(self.error(ErrorKind::Syntax, span, "misplaced count", advice));
        }
        let too_large = |_| self.error(ErrorKind::Limit, span, "the count", " is too large");
        let times = digits.parse().map_err(too_large)?;
        let group = self.brackets(')', Body::Group)?;
        Ok(Phrase { times, ..group })
    }

    fn brackets(&mut self, closer: char, body: fn(Rc<[Phrase]>) -> Body) -> Result<Phrase> {
        let opener = self.at..self.at + 1;
        if self.depth > MAX_DEPTH {
            let advice = " is past the limit of 64 levels";
            return Err(self.error(ErrorKind::Limit, opener, "the bracket", advice));
        }
        self.at += 1;
        self.depth += 1;
        let mut nodes = Vec::new();
        loop {
            self.skip(is_blank);
            match self.peek() {
                Some(c) if c == closer => break,
                None | Some('>') => {
                    let advice = format!("; expected `{closer}`");
                    return Err(self.error(ErrorKind::Syntax, opener, "unclosed bracket", &advice));
                }
                Some(_) => nodes.push(self.item()?),
            }
        }
        self.at += 1;
        self.depth -= 1;
        Ok(Phrase::of(nodes, body))
    }

    fn name(&mut self) -> Result<Phrase> {
        let span = self.at..self.at + name_length(&self.text[self.at..]);
        let word = &self.text[span.clone()];
        self.at = span.end;
        if let Some((_, moves)) = NAMES.iter().find(|(name, _)| *name == word)
            && !self.defined.contains_key(word)
        {
            self.defined.insert(word, Parser::new(moves).text()?);
        }
        let advice = "; the names are C1 to C9, E1 to E9, EA, EB and those defined before, as in \
                      `EC := <RU>`";
        let found = self.look_up(word, span.clone())?;
        found.ok_or_else(|| self.error(ErrorKind::UnknownMove, span, "unknown name", advice))
    }

    /// The moves of the macro or name that is used at `span`, if it has any.
    fn look_up(&self, key: &str, span: Range<usize>) -> Result<Option<Phrase>> {
        if self.defining == Some(key) {
            let advice = ": it is used in its own definition";
            return Err(self.error(ErrorKind::Syntax, span, "recursive macro", advice));
        }
        Ok(self.defined.get(key).cloned())
    }

    fn letter(&mut self, letter: char) -> Result<Phrase> {
        let span = self.at..self.at + letter.len_utf8();
        self.at = span.end;
        let sign = if letter.is_ascii_uppercase() { 1 } else { -1 };
        let capital = letter.to_ascii_uppercase();
        if let Some(&(_, name, amount)) = LETTERS.iter().find(|entry| entry.0 == capital) {
            return Ok(Phrase {
                body: Body::Letter(name),
                times: sign * i64::from(amount),
                size: 1,
                depth: 0,
            });
        }
        let (kind, what, advice) = match macro_of(letter) {
            Some(key) => match self.look_up(key, span.clone())? {
                Some(node) => {
                    let times = sign * node.times;
                    return Ok(Phrase { times, ..node });
                }
                None => (
                    ErrorKind::UnknownMove,
                    "undefined macro",
                    format!("; define it before its use, as in `{capital} := <RU>`"),
                ),
            },
            None if letter.is_alphabetic() => (
                ErrorKind::UnknownMove,
                "unknown move",
                "; flubrd has the faces FLUBRD, the slices HPS and the cube turns IJK".into(),
            ),
            None if matches!(letter, ')' | '>') => (
                ErrorKind::Syntax,
                "unexpected",
                ": this closing bracket was never opened".into(),
            ),
            None => (ErrorKind::Syntax, "unexpected", String::new()),
        };
        Err(self.error(kind, span, what, &advice))
    }
}

/// Writes an alg of the 3x3x3 in angle brackets. Repeats are kept and commutators written out.
pub(crate) fn write_alg(alg: &Alg) -> Result<String> {
    let mut writer = Writer::new();
    writer.alg(alg)?;
    Ok(writer.out + ">")
}

/// As [`write_alg`] for an alg with these moves, without holding them.
pub(crate) fn write_moves(moves: impl IntoIterator<Item = Move>, check: Check) -> Result<String> {
    let mut writer = Writer::new();
    for (index, step) in moves.into_iter().enumerate() {
        if index % CHECK_EVERY == 0 {
            check()?;
        }
        writer.step(&step)?;
    }
    Ok(writer.out + ">")
}

struct Writer {
    cube: Puzzle,
    out: String,
    written_out: u64,
}

impl Writer {
    fn new() -> Self {
        Self {
            cube: Puzzle::cube(),
            out: "<".into(),
            written_out: 0,
        }
    }

    fn alg(&mut self, alg: &Alg) -> Result<()> {
        for item in &alg.items {
            match item {
                Item::Move(step) => self.step(step)?,
                Item::Group(inner, times) => {
                    if times.unsigned_abs() != 1 {
                        let _ = write!(self.out, "{}", times.unsigned_abs());
                    }
                    self.out.push('(');
                    self.alg(inner)?;
                    self.out.push_str(if *times < 0 { ")'" } else { ")" });
                }
                Item::Macro(inner, ..0) => self.alg(&inner.inverse())?,
                Item::Macro(inner, _) => self.alg(inner)?,
                Item::Commutator(..) | Item::Conjugate(..) => {
                    let part = item.clone().alone();
                    self.written_out = self.written_out.saturating_add(part.move_count());
                    crate::alg::check_length(self.written_out)?;
                    part.iter().try_for_each(|step| self.step(&step))?;
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, step: &Move) -> Result<()> {
        let name = self.cube.move_def(step.name())?.name.as_str();
        let (letters, sign) = match LETTERS.iter().find(|entry| entry.1 == name) {
            Some(&(letter, _, sign)) => (letter.to_string(), sign),
            None => {
                let wide = WIDE.iter().filter(|entry| entry.0 == name);
                (wide.map(|entry| entry.1).collect(), 1)
            }
        };
        let case = |letter: char| match letter.is_ascii_uppercase() == (sign * step.amount() > 0) {
            true => letter.to_ascii_uppercase(),
            false => letter.to_ascii_lowercase(),
        };
        let once: String = letters.chars().map(case).collect();
        match step.amount().unsigned_abs() {
            times @ ..=3 => self.out.push_str(&once.repeat(times as usize)),
            times => self.out.push_str(&format!("{times}({once})")),
        }
        Ok(())
    }
}
