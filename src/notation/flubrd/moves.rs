//! flubrd moves.
//!
//! ```text
//! text       = (definition | "<" move ">" | item | ";" | ",")*
//! definition = macro ":=" ("<" move ">" | move to the end of the line or a ";")
//! move       = item*
//! item       = (letter | macro | name | [number] "(" move ")") "'"*
//! ```

use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use crate::alg::{Item, MAX_MOVES};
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

const MACROS: &str = "VWXYZ";

/// Parsed moves. Macros are shared, not copied, so that their size is known before it is paid for.
#[derive(Clone)]
struct Node {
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
    Group(Rc<[Node]>),
    /// A name or a macro, which the alg has in its place.
    Inline(Rc<[Node]>),
}

impl Node {
    fn of(nodes: Vec<Self>, body: fn(Rc<[Self]>) -> Body) -> Self {
        Self {
            times: 1,
            size: nodes.iter().fold(1, |sum, n| n.size.saturating_add(sum)),
            depth: 1 + nodes.iter().map(|node| node.depth).max().unwrap_or(0),
            body: body(nodes.into()),
        }
    }

    fn write(&self, sign: i64, items: &mut Vec<Item>) {
        let times = sign * self.times;
        match &self.body {
            Body::Letter(name) => items.push(Item::Move(Move::new(*name, times as i32))),
            Body::Group(nodes) => {
                let mut inner = Alg::new();
                (nodes.iter()).for_each(|node| node.write(1, &mut inner.items));
                items.push(Item::Group(inner, times));
            }
            Body::Inline(nodes) if times < 0 => nodes.iter().rev().for_each(|n| n.write(-1, items)),
            Body::Inline(nodes) => nodes.iter().for_each(|node| node.write(1, items)),
        }
    }
}

/// If `text` starts with `V :=` or the like: the letter, and the length of that much.
pub(super) fn definition(text: &str) -> Option<(char, usize)> {
    let letter = text.chars().next().filter(char::is_ascii_alphabetic)?;
    let body = (text[1..].trim_start_matches(is_blank)).strip_prefix(":=")?;
    Some((letter, text.len() - body.len()))
}

fn macro_index(letter: char) -> Option<usize> {
    MACROS.find(letter.to_ascii_uppercase())
}

/// Reads flubrd moves, with or without their angle brackets, after any macro definitions.
pub(crate) fn parse_alg(text: &str) -> Result<Alg> {
    if text.len() > MAX_POSITION {
        return Err(too_long("the alg", MAX_POSITION));
    }
    let mut alg = Alg::new();
    Parser::new(text).text()?.write(1, &mut alg.items);
    Ok(alg)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    macros: [Option<Node>; MACROS.len()],
    names: [Option<Node>; NAMES.len()],
    defining: Option<usize>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            depth: 0,
            macros: Default::default(),
            names: Default::default(),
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

    fn text(&mut self) -> Result<Node> {
        let (mut nodes, mut size) = (Vec::new(), 0u64);
        loop {
            self.skip(|c| is_blank(c) || c == ';' || c == ',');
            let start = self.at;
            if start == self.text.len() {
                return Ok(Node::of(nodes, Body::Inline));
            }
            if let Some((letter, length)) = definition(&self.text[start..]) {
                self.define(letter, length)?;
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

    fn define(&mut self, letter: char, length: usize) -> Result<()> {
        let Some(index) = macro_index(letter) else {
            let (span, advice) = (self.at..self.at + 1, "; the macros are V, W, X, Y and Z");
            return Err(self.error(ErrorKind::Syntax, span, "cannot define", advice));
        };
        self.at += length;
        self.skip(is_blank);
        self.defining = Some(index);
        let mut nodes = Vec::new();
        if self.peek() == Some('<') {
            nodes.push(self.item()?);
        } else {
            while self.peek().is_some_and(|c| !matches!(c, ';' | ',' | '\n')) {
                nodes.push(self.item()?);
                self.skip(|c| is_blank(c) && c != '\n');
            }
        }
        let mut node = Node::of(nodes, Body::Inline);
        node.times = if letter.is_ascii_uppercase() { 1 } else { -1 };
        (self.macros[index], self.defining) = (Some(node), None);
        Ok(())
    }

    fn item(&mut self) -> Result<Node> {
        let start = self.at;
        let first = self.peek().unwrap_or_default();
        let mut node = match first {
            '0'..='9' => self.repeat()?,
            '(' => self.brackets(')', Body::Group)?,
            '<' if self.depth == 0 => self.brackets('>', Body::Inline)?,
            'A' | 'C' | 'E' => self.name()?,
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

    fn repeat(&mut self) -> Result<Node> {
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
        Ok(Node { times, ..group })
    }

    fn brackets(&mut self, closer: char, body: fn(Rc<[Node]>) -> Body) -> Result<Node> {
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
        Ok(Node::of(nodes, body))
    }

    fn name(&mut self) -> Result<Node> {
        let start = self.at;
        self.at += 1;
        self.at += usize::from(self.peek().is_some_and(|c| c.is_ascii_alphanumeric()));
        let word = &self.text[start..self.at];
        let Some(index) = NAMES.iter().position(|(name, _)| *name == word) else {
            let advice = "; the names are C1 to C9, E1 to E9, EA and EB";
            return Err(self.error(
                ErrorKind::UnknownMove,
                start..self.at,
                "unknown name",
                advice,
            ));
        };
        Ok(match &mut self.names[index] {
            Some(known) => known.clone(),
            unread => unread.insert(Parser::new(NAMES[index].1).text()?).clone(),
        })
    }

    fn letter(&mut self, letter: char) -> Result<Node> {
        let span = self.at..self.at + letter.len_utf8();
        self.at = span.end;
        let sign = if letter.is_ascii_uppercase() { 1 } else { -1 };
        let capital = letter.to_ascii_uppercase();
        if let Some(&(_, name, amount)) = LETTERS.iter().find(|entry| entry.0 == capital) {
            return Ok(Node {
                body: Body::Letter(name),
                times: sign * i64::from(amount),
                size: 1,
                depth: 0,
            });
        }
        let (kind, what, advice) = match macro_index(letter) {
            Some(index) if self.defining == Some(index) => (
                ErrorKind::Syntax,
                "recursive macro",
                ": it is used in its own definition".into(),
            ),
            Some(index) => match self.macros[index].clone() {
                Some(node) => {
                    let times = sign * node.times;
                    return Ok(Node { times, ..node });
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
    let mut writer = Writer {
        cube: Puzzle::cube(),
        out: "<".into(),
        written_out: 0,
    };
    writer.alg(alg)?;
    Ok(writer.out + ">")
}

struct Writer {
    cube: Puzzle,
    out: String,
    written_out: u64,
}

impl Writer {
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
                Item::Commutator(..) | Item::Conjugate(..) => {
                    let items = vec![item.clone()];
                    let part = Alg { items };
                    self.written_out = self.written_out.saturating_add(part.move_count());
                    crate::alg::check_length(self.written_out)?;
                    part.moves()?.iter().try_for_each(|step| self.step(step))?;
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
