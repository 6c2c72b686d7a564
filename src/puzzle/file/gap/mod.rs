//! The part of GAP's language that states a permutation group.
//!
//! Permutations, lists of them and groups are worked out. A statement about anything else, such as
//! `Size(G);`, is passed over, unless it could change them or its value is needed.

mod expression;
mod scanner;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::squares::{Declaration, define};
use super::{FileLine, lines};
use crate::text::quote;
use crate::{Error, ErrorKind, Puzzle, Result};
use scanner::Scanner;

/// What exported moves' names start with, as GAP keeps `E`, `X` and `Z` for itself.
pub(super) const GAP_PREFIX: &str = "move_";

/// Statements that may change any variable, in ways that only GAP can tell.
const NOT_RUN: [&str; 10] = [
    "for", "while", "repeat", "if", "function", "Read", "Add", "Append", "Remove", "Unbind",
];

#[derive(Clone)]
struct Permutation<'a> {
    line: usize,
    /// The variable that holds it, if any.
    name: &'a str,
    /// Where each point up to the highest goes.
    images: Rc<[u16]>,
}

type Permutations<'a> = Rc<[Permutation<'a>]>;

#[derive(Clone)]
enum Value<'a> {
    Permutation(Permutation<'a>),
    List(Permutations<'a>),
    /// By its generators.
    Group(Permutations<'a>),
    /// Something else, and why it was not read.
    Unread(Error),
}

struct GapReader<'a> {
    scanner: Scanner<'a>,
    variables: HashMap<&'a str, Value<'a>>,
    /// The variables in the order in which they were first given a value.
    order: Vec<&'a str>,
    /// Each group that was stated, with its line.
    groups: Vec<(usize, Permutations<'a>)>,
    /// The generators of the last group within a question, such as `Size(Group(a, b));`.
    asked_about: Option<Permutations<'a>>,
    /// The permutations that stand in lists or alone, outside any group.
    listed: Vec<Permutation<'a>>,
    /// The points that have been worked out or copied, which bounds the time and the memory.
    work: usize,
    /// Whether any permutation was made from others.
    computed: bool,
}

pub(super) fn looks_like(first: &FileLine, text: &str) -> bool {
    first.text.starts_with(['(', '['])
        || first.text.contains("Group(")
        || lines(text).any(|line| line.text.contains(":=") || line.text.starts_with("gap>"))
}

pub(super) fn parse(name: &str, text: &str, notes: &mut Vec<String>) -> Result<Puzzle> {
    let code = scanner::code_of(text);
    let mut reader = GapReader {
        scanner: Scanner::new(&code),
        variables: HashMap::new(),
        order: Vec::new(),
        groups: Vec::new(),
        asked_about: None,
        listed: Vec::new(),
        work: 0,
        computed: false,
    };
    while !reader.scanner.rest().is_empty() {
        reader.statement().map_err(|it| reader.scanner.blame(it))?;
        while reader.scanner.eat(";") {}
    }
    let generators = reader.generators()?;
    notes.extend(reader.notes());
    define(name, None, reader.entries(&generators))
}

impl<'a> GapReader<'a> {
    fn statement(&mut self) -> Result<()> {
        let name = self.scanner.assigned_name();
        let (start, word) = (self.scanner, self.scanner.word());
        if NOT_RUN.contains(&word) && !self.variables.contains_key(word) {
            let message = format!(
                "{} is not supported: GAP's programs are not run, so write the generators out",
                quote(word)
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let value = match self.values(name.is_none()) {
            Ok(value) => value,
            // Something that GAP knows and we do not, rather than a slip. A group may be the puzzle.
            Err(error) if error.kind() == ErrorKind::Unsupported && !states_group(word) => {
                let unread = Value::Unread(self.scanner.blame(error));
                self.scanner = start;
                self.pass_over()?;
                unread
            }
            Err(error) => return Err(error),
        };
        match &value {
            // A name alone only shows its value.
            _ if name.is_none() && start.is_name_alone() => {}
            Value::Group(list) => self.groups.push((start.line(), Rc::clone(list))),
            Value::List(list) => self.list(list)?,
            Value::Permutation(_) if !word.is_empty() || name.is_some() => {}
            Value::Permutation(alone) => self.list(std::slice::from_ref(alone))?,
            Value::Unread(_) => {}
        }
        if let Some(name) = name {
            let value = match value {
                Value::Permutation(it) => Value::Permutation(Permutation { name, ..it }),
                other => other,
            };
            if self.variables.insert(name, value).is_none() {
                self.order.push(name);
            }
        }
        Ok(())
    }

    /// A statement's value. If it is `bare`, generators need no brackets round them.
    fn values(&mut self, bare: bool) -> Result<Value<'a>> {
        let mut value = self.expression(0)?;
        if bare && self.scanner.rest().starts_with(',') {
            let mut all = vec![self.permutation_of(value)?];
            while self.scanner.eat(",") {
                all.push(self.permutation(0)?);
            }
            value = Value::List(all.into());
        }
        if self.scanner.word() == "in" || self.scanner.rest().starts_with(['=', '<', '>']) {
            return Err(expression::unread("a comparison"));
        }
        Ok(value)
    }

    fn list(&mut self, list: &[Permutation<'a>]) -> Result<()> {
        self.spend_on(list)?;
        self.listed.extend_from_slice(list);
        Ok(())
    }

    /// Goes on to the end of the statement, minding only a group that it asks about.
    fn pass_over(&mut self) -> Result<()> {
        while !self.scanner.rest().is_empty() && !self.scanner.eat(";") {
            if self.scanner.rest().starts_with(":=") && self.scanner.is_outside_brackets() {
                return Err(self.scanner.expected("`;` before the next assignment"));
            }
            let start = self.scanner;
            if start.word() == "Group" {
                match self.expression(0) {
                    Ok(Value::Group(list)) => self.asked_about = Some(list),
                    Err(error) if error.kind() != ErrorKind::Unsupported => return Err(error),
                    _ => {}
                }
                self.scanner = start;
            }
            self.scanner.skip_token();
        }
        Ok(())
    }

    /// The variables whose values were passed over, with the reasons.
    fn unread(&self) -> impl Iterator<Item = (&'a str, &Error)> {
        self.order
            .iter()
            .filter_map(|&name| match &self.variables[name] {
                Value::Unread(error) => Some((name, error)),
                _ => None,
            })
    }

    /// Those of the last group, or else those in lists, or else every named permutation.
    fn generators(&self) -> Result<Vec<Permutation<'a>>> {
        let stated = self.groups.last().map(|(_, list)| list);
        if let Some(list) = stated.or(self.asked_about.as_ref()) {
            return Ok(list.to_vec());
        }
        // With no group in sight, what was passed over may well have been the group.
        if let Some((_, error)) = self.unread().find(|&(name, _)| name != "ip") {
            return Err(error.clone());
        }
        if !self.listed.is_empty() {
            return Ok(self.listed.clone());
        }
        let named = self
            .order
            .iter()
            .filter_map(|name| match &self.variables[name] {
                Value::Permutation(it) => Some(it.clone()),
                _ => None,
            });
        Ok(named.collect())
    }

    /// cubing.js ends its files with `ip`, which lists the pieces that look alike.
    fn is_from_cubing_js(&self) -> bool {
        self.variables.contains_key("Gen") && self.unread().any(|(name, _)| name == "ip")
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let [_, .., (line, _)] = self.groups[..] {
            notes.push(format!(
                "the file states several groups; the puzzle is the last, on line {line}"
            ));
        }
        match self.unread().next() {
            Some(("ip", _)) if self.is_from_cubing_js() => {
                notes.push("`ip` is not kept: pieces that look alike are told apart".into());
            }
            Some((name, _)) => notes.push(format!(
                "{} is passed over: only permutations, lists of them and `Group` are read",
                quote(name)
            )),
            None => {}
        }
        notes
    }

    /// The generators under their variables' names, or under free letters.
    fn entries(&self, generators: &[Permutation<'a>]) -> Vec<Declaration> {
        let label = |name: &'a str| name.strip_prefix(GAP_PREFIX).unwrap_or(name);
        let mut taken: HashSet<&str> = generators.iter().map(|it| label(it.name)).collect();
        // In `Group(a^2, b)`, the first must not be called `a`.
        taken.extend(
            self.order
                .iter()
                .filter(|_| self.computed)
                .map(|it| label(it)),
        );
        let mut free = (0..).map(letters).filter(|it| !taken.contains(it.as_str()));
        let from_cubing_js = self.is_from_cubing_js();
        let entry = |generator: &Permutation<'a>| {
            let plain = generator.name.trim_start_matches("M_");
            let has_alias = from_cubing_js && !plain.is_empty() && !taken.contains(plain);
            Declaration {
                line: generator.line,
                label: match label(generator.name) {
                    "" => free.next().unwrap_or_default(),
                    name => name.into(),
                },
                alias: has_alias.then(|| plain.into()),
                images: generator.images.to_vec(),
            }
        };
        generators.iter().map(entry).collect()
    }
}

/// Whether a function makes a group from its generators.
fn states_group(function: &str) -> bool {
    matches!(
        function,
        "Group" | "GroupByGenerators" | "GroupWithGenerators" | "Subgroup" | "SubgroupNC"
    )
}

/// `a` to `z`, then `aa`, `ab` and so on.
fn letters(index: usize) -> String {
    let before = (index / 26).checked_sub(1).map_or(String::new(), letters);
    format!("{before}{}", char::from(b'a' + (index % 26) as u8))
}
