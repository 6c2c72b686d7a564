//! Groups given as permutations of squares: `.grp` files, and the part of GAP that states a group.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Line, add_move, bad, check_points, cycles, lines, number, permutation};
use crate::puzzle::{Definition, Layers, Mask, Orbit, Origin, Transform};
use crate::text::{is_blank, quote};
use crate::{Puzzle, Result};

/// What exported moves' names start with, as GAP keeps `E`, `X` and `Z` for itself.
pub(super) const GAP_PREFIX: &str = "move_";

/// A move, or a `*` or `>` line. Cycles may leave out the highest squares.
struct Entry {
    line: usize,
    label: String,
    images: Vec<u16>,
}

pub(super) fn parse(name: &str, text: &str) -> Result<Puzzle> {
    let (mut count, mut entries) = (None, Vec::new());
    for (index, line) in lines(text).enumerate() {
        if index == 0 && line.words.len() == 1 && number(line.text).is_ok() {
            let squares = number(line.text)?;
            check_points(squares).map_err(|error| line.blame(error))?;
            if squares == 0 {
                return Err(line.error("there must be at least one square"));
            }
            count = Some(squares);
        } else {
            let first = entries.is_empty();
            entries.push(entry(&line, &mut count, first).map_err(|error| line.blame(error))?);
        }
    }
    define(name, count, entries)
}

fn entry(line: &Line, count: &mut Option<usize>, first: bool) -> Result<Entry> {
    let label = line.words[0].split('(').next().unwrap_or_default();
    let rest = line.text[label.len()..].trim_start_matches(is_blank);
    if label == "*" && !first {
        return Err(bad("the `*` line must be the first permutation"));
    }
    let letters = !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphabetic());
    if !letters && label != "*" && label != ">" {
        let found = quote(line.words[0]);
        let message = format!("expected a move's label (ASCII letters), `*` or `>`, found {found}");
        return Err(bad(message));
    }
    let images = if rest.starts_with('(') && label != "*" {
        cycles::parse(rest)?
    } else if rest.is_empty() {
        return Err(bad(format!("expected squares after {}", quote(label))));
    } else {
        let count = *count.get_or_insert(line.words.len() - 1);
        check_points(count)?;
        permutation(&line.words[1..], count, 0)?
    };
    Ok(Entry {
        line: line.number,
        label: label.into(),
        images,
    })
}

fn define(name: &str, count: Option<usize>, entries: Vec<Entry>) -> Result<Puzzle> {
    let highest = entries.iter().map(|entry| entry.images.len()).max();
    let count = count.or(highest).unwrap_or(1).max(1);
    let orbits = vec![Orbit {
        name: "SQUARES".into(),
        slots: 0..count,
        orientations: 1,
    }];
    let (mut moves, mut order, mut symmetries) = (Vec::new(), None, Vec::new());
    let blame = |line: usize| move |error: crate::Error| error.within(format_args!("line {line}"));
    for entry in entries {
        let images = cycles::pad(entry.images, count).map_err(blame(entry.line))?;
        let transform = Transform::sending(&images);
        match &*entry.label {
            "*" => order = Some(images),
            ">" => symmetries.push((entry.line, images, transform)),
            label => add_move(&mut moves, &orbits, label, transform, Layers::Face)
                .map_err(blame(entry.line))?,
        }
    }
    if moves.is_empty() {
        return Err(bad("the file has no move"));
    }
    let mut turns = HashSet::new();
    for def in &moves {
        turns.insert(Transform::sending(&def.transform.piece).piece);
        turns.insert(def.transform.piece.clone());
    }
    for (line, images, symmetry) in &symmetries {
        for def in &moves {
            let image = |&from: &u16| images[usize::from(def.transform.piece[usize::from(from)])];
            if !turns.contains(&symmetry.piece.iter().map(image).collect::<Vec<_>>()) {
                let name = quote(&def.name);
                let message =
                    format!("this `>` does not turn {name} into a move or the inverse of one");
                return Err(blame(*line)(bad(message)));
            }
        }
    }
    let symmetries = symmetries.into_iter().map(|it| it.2).collect();
    let definition = Definition {
        name: name.into(),
        mask: Arc::new(Mask::exact(&orbits)),
        orbits,
        moves,
    };
    Ok(Puzzle::with_origin(
        definition,
        Origin::Squares { order, symmetries },
    ))
}

/// A place in a GAP text whose comments have been taken out.
struct Gap<'a> {
    rest: &'a str,
    line: usize,
    named: Vec<Entry>,
}

impl<'a> Gap<'a> {
    /// Moves on to `rest`, and past the white space there.
    fn advance(&mut self, rest: &'a str) {
        let rest = rest.trim_start_matches(is_blank);
        self.line += self.rest[..self.rest.len() - rest.len()]
            .matches('\n')
            .count();
        self.rest = rest;
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.strip_prefix(token);
        rest.map(|rest| self.advance(rest)).is_some()
    }

    fn expected(&self, what: &str) -> crate::Error {
        let found = self.rest.split(is_blank).next().filter(|it| !it.is_empty());
        let found = found.map_or("the end".into(), quote);
        bad(format!("expected {what}, found {found}"))
    }

    fn word(&self) -> &'a str {
        let part = |c: char| c.is_ascii_alphanumeric() || c == '_';
        self.rest.split(|c| !part(c)).next().unwrap_or_default()
    }

    /// Cycles, which have no label yet, or the name of some.
    fn generator(&mut self) -> Result<Entry> {
        let (line, word, mut rest) = (self.line, self.word(), self.rest);
        let label = word.strip_prefix(GAP_PREFIX).unwrap_or(word).to_owned();
        let images = if rest.starts_with('(') {
            cycles::take(&mut rest)?
        } else {
            rest = &rest[word.len()..];
            let known = self.named.iter().rfind(|entry| entry.label == label);
            let unknown = || self.expected("cycles, or a name that was given to some");
            known.ok_or_else(unknown)?.images.clone()
        };
        self.advance(rest);
        Ok(Entry {
            line,
            label,
            images,
        })
    }

    fn generators(&mut self) -> Result<Vec<Entry>> {
        let bracket = self.eat("[");
        let mut list = vec![self.generator()?];
        while self.eat(",") {
            list.push(self.generator()?);
        }
        if bracket && !self.eat("]") {
            return Err(self.expected("`,` or `]`"));
        }
        Ok(list)
    }

    /// The generators of the last group or list, or failing that every named permutation.
    fn statements(&mut self) -> Result<Vec<Entry>> {
        let mut group = None;
        self.advance(self.rest);
        while !self.rest.is_empty() {
            let mut name = self.word();
            match self.rest[name.len()..]
                .trim_start_matches(is_blank)
                .strip_prefix(":=")
            {
                Some(rest) => self.advance(rest),
                None => name = "",
            }
            if self.word() == "Group" {
                if !(self.eat("Group") && self.eat("(")) {
                    return Err(self.expected("`(`"));
                }
                group = Some(self.generators()?);
                if !self.eat(")") {
                    return Err(self.expected("`,` or `)`"));
                }
            } else if name.is_empty() || self.rest.starts_with('[') {
                group.get_or_insert_default().extend(self.generators()?);
            } else {
                let mut entry = self.generator()?;
                entry.label = name.strip_prefix(GAP_PREFIX).unwrap_or(name).into();
                self.named.push(entry);
            }
            while self.eat(";") {}
        }
        Ok(group.unwrap_or(std::mem::take(&mut self.named)))
    }
}

/// `a` to `z`, then `aa`, `ab` and so on.
fn letters(index: usize) -> String {
    let before = (index / 26).checked_sub(1).map_or(String::new(), letters);
    format!("{before}{}", char::from(b'a' + (index % 26) as u8))
}

pub(super) fn parse_gap(name: &str, text: &str) -> Result<Puzzle> {
    let bare = text.lines().filter_map(|line| line.split('#').next());
    let bare = bare.collect::<Vec<_>>().join("\n");
    let mut gap = Gap {
        rest: &bare,
        line: 1,
        named: Vec::new(),
    };
    let read = gap.statements();
    let mut entries = read.map_err(|error| error.within(format_args!("line {}", gap.line)))?;
    let taken: HashSet<String> = entries.iter().map(|entry| entry.label.clone()).collect();
    let free = (0..).map(letters).filter(|label| !taken.contains(label));
    for (entry, label) in (entries.iter_mut().filter(|it| it.label.is_empty())).zip(free) {
        entry.label = label;
    }
    define(name, None, entries)
}
