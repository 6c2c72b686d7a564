//! Working out GAP's expressions. Products run from left to right, and `a^b` is `b^-1 * a * b`.
//!
//! ```text
//! expression = power (("*" | "/") power)*
//! power      = primary ["^" (integer | primary)]
//! primary    = cycles | "(" expression ")" | list | call | name ["[" number "]" | "." number]
//! ```

use std::rc::Rc;

use super::{GapReader, Permutation, Permutations, Value, states_group};
use crate::puzzle::file::{MAX_ENTRIES, bad, check_points, cycles, number, permutation};
use crate::puzzle::{Orbit, Transform};
use crate::text::quote;
use crate::{Error, ErrorKind, Result};

const MAX_DEPTH: usize = 64;

/// The error for good GAP that is not read here. A statement that has it can be passed over.
pub(super) fn unread(what: &str) -> Error {
    let message =
        format!("{what} is not supported: only permutations, lists of them and `Group` are read");
    Error::new(ErrorKind::Unsupported, message)
}

impl<'a> GapReader<'a> {
    pub(super) fn expression(&mut self, depth: usize) -> Result<Value<'a>> {
        if depth > MAX_DEPTH {
            let message = "the brackets are past the limit of 64 levels";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let mut value = self.power(depth)?;
        while let Some(sign) = [("*", 1), ("/", -1)]
            .iter()
            .find(|it| self.scanner.eat(it.0))
        {
            let (left, right) = (self.permutation_of(value)?, self.power(depth)?);
            value = self.product(&[(&left, 1), (&self.permutation_of(right)?, sign.1)])?;
        }
        Ok(value)
    }

    fn power(&mut self, depth: usize) -> Result<Value<'a>> {
        let base = self.primary(depth)?;
        if !self.scanner.eat("^") {
            return Ok(base);
        }
        let base = self.permutation_of(base)?;
        if let Some(times) = self.integer()? {
            return self.product(&[(&base, times)]);
        }
        let by = self.primary(depth)?;
        let by = self.permutation_of(by)?;
        self.product(&[(&by, -1), (&base, 1), (&by, 1)])
    }

    /// `2`, `-1` or `(-1)`, if one is next.
    fn integer(&mut self) -> Result<Option<i64>> {
        let mut after = self.scanner;
        let (bracket, sign) = (after.eat("("), if after.eat("-") { -1 } else { 1 });
        let digits = after.take_word();
        if number(digits).is_err() || bracket && !after.eat(")") {
            return Ok(None);
        }
        self.scanner = after;
        let message = || format!("the power {} is past the limit", quote(digits));
        let times = digits.parse::<i64>();
        Ok(Some(
            sign * times.map_err(|_| Error::new(ErrorKind::Limit, message()))?,
        ))
    }

    fn primary(&mut self, depth: usize) -> Result<Value<'a>> {
        let start = self.scanner;
        if start.is_at_cycle() {
            let images = self.scanner.take_cycles()?;
            return self.made(start.line(), images);
        }
        if self.scanner.eat("(") {
            let inner = self.expression(depth + 1)?;
            self.scanner.expect(")", "`)`")?;
            return Ok(inner);
        }
        if self.scanner.eat("[") {
            return self.items("]", depth).map(Value::List);
        }
        let word = self.scanner.take_word();
        match self.variables.get(word).cloned() {
            Some(Value::Unread(_)) => Err(unread(&format!("what {} was set to", quote(word)))),
            Some(value) => self.member(value),
            None if !word.is_empty() && self.scanner.eat("(") => self.call(word, depth),
            None if number(word).is_ok() => Err(unread("a number")),
            None if matches!(word, "quit" | "QUIT" | "time" | "last" | "true" | "false") => {
                Err(unread(&quote(word)))
            }
            None if start.rest().starts_with('"') => Err(unread("a string")),
            None => {
                self.scanner = start;
                Err(start.expected("cycles, or a name that was given to some"))
            }
        }
    }

    /// `value`, or the generator of it that `[2]` or `.2` picks.
    fn member(&mut self, value: Value<'a>) -> Result<Value<'a>> {
        let (list, closer) = match value {
            Value::List(list) if self.scanner.eat("[") => (list, "]"),
            Value::Group(list) if self.scanner.eat(".") => (list, ""),
            whole => return Ok(whole),
        };
        let place = number(self.scanner.take_word())?;
        self.scanner.expect(closer, "`]`")?;
        let found = list.get(place.wrapping_sub(1)).cloned();
        let missing = || bad(format!("{place} is not from 1 to {}", list.len()));
        found.map(Value::Permutation).ok_or_else(missing)
    }

    /// The value of a function whose `(` has been taken.
    fn call(&mut self, function: &str, depth: usize) -> Result<Value<'a>> {
        match function {
            "Subgroup" | "SubgroupNC" => {
                // The group that it lies in does not matter.
                while !self.scanner.is_outside_brackets() || !self.scanner.eat(",") {
                    if self.scanner.rest().is_empty() {
                        return Err(self.scanner.expected("`,`"));
                    }
                    self.scanner.skip_token();
                }
                self.generators_in_call(depth).map(Value::Group)
            }
            _ if states_group(function) => self.generators_in_call(depth).map(Value::Group),
            "GeneratorsOfGroup" => self.generators_in_call(depth).map(Value::List),
            "PermList" => self.image_list(),
            "Inverse" | "Comm" => match (function, &*self.items(")", depth)?) {
                ("Inverse", [a]) => self.product(&[(a, -1)]),
                ("Comm", [a, b]) => self.product(&[(a, -1), (b, -1), (a, 1), (b, 1)]),
                _ => Err(bad(format!(
                    "`{function}` has the wrong number of arguments"
                ))),
            },
            _ => Err(unread(&quote(function))),
        }
    }

    /// Permutations, or one list that the identity may follow, and the closing bracket.
    fn generators_in_call(&mut self, depth: usize) -> Result<Permutations<'a>> {
        let first = self.expression(depth + 1)?;
        let (Value::List(list) | Value::Group(list)) = first else {
            let first = self.permutation_of(first)?;
            self.scanner.eat(",");
            let others = self.items(")", depth)?;
            return Ok([first].into_iter().chain(others.iter().cloned()).collect());
        };
        if self.scanner.eat(",") && !self.permutation(depth)?.images.is_empty() {
            return Err(bad(
                "only the identity, `()`, may follow a list of generators",
            ));
        }
        self.scanner.expect(")", "`,` or `)`")?;
        self.spend_on(&list)?;
        Ok(list)
    }

    /// Permutations between commas, and `closer`.
    fn items(&mut self, closer: &str, depth: usize) -> Result<Permutations<'a>> {
        let mut list = Vec::new();
        while !self.scanner.eat(closer) {
            list.push(self.permutation(depth)?);
            self.spend_on(&list[list.len() - 1..])?;
            if !self.scanner.rest().starts_with(closer) {
                self.scanner.expect(",", &format!("`,` or `{closer}`"))?;
            }
        }
        Ok(list.into())
    }

    /// The `[2, 3, 1])` of a `PermList`.
    fn image_list(&mut self) -> Result<Value<'a>> {
        let (line, mut words) = (self.scanner.line(), Vec::new());
        self.scanner.expect("[", "a list of points")?;
        while words.is_empty() || self.scanner.eat(",") {
            words.push(self.scanner.take_word());
            check_points(words.len())?;
        }
        self.scanner.expect("]", "`,` or `]`")?;
        self.scanner.expect(")", "`)`")?;
        self.made(line, permutation(&words, words.len(), 1)?)
    }

    pub(super) fn permutation(&mut self, depth: usize) -> Result<Permutation<'a>> {
        let value = self.expression(depth + 1)?;
        self.permutation_of(value)
    }

    pub(super) fn permutation_of(&self, value: Value<'a>) -> Result<Permutation<'a>> {
        match value {
            Value::Permutation(permutation) => Ok(permutation),
            _ => Err(unread("a list or a group in the place of a permutation")),
        }
    }

    /// The product of these powers.
    fn product(&mut self, factors: &[(&Permutation, i64)]) -> Result<Value<'a>> {
        let count = factors
            .iter()
            .map(|it| it.0.images.len())
            .max()
            .unwrap_or(0);
        let points = [Orbit {
            name: String::new(),
            slots: 0..count,
            orientations: 1,
        }];
        let mut images: Vec<u16> = (0..count as u16).collect();
        for &(factor, times) in factors {
            self.spend(count * (1 + times.unsigned_abs().max(1).ilog2() as usize))?;
            // A transform lists where things come from, and so its inverse where they go.
            let factor = Transform::sending(&cycles::pad(factor.images.to_vec(), count)?);
            let goes_to = factor.power(-times, &points).piece;
            images
                .iter_mut()
                .for_each(|it| *it = goes_to[usize::from(*it)]);
        }
        self.computed = true;
        self.made(self.scanner.line(), images)
    }

    fn made(&mut self, line: usize, images: Vec<u16>) -> Result<Value<'a>> {
        self.spend(images.len())?;
        let (name, images) = ("", Rc::from(images));
        Ok(Value::Permutation(Permutation { line, name, images }))
    }

    /// Counts a list as if its permutations were copied, as a puzzle's moves are.
    pub(super) fn spend_on(&mut self, list: &[Permutation]) -> Result<()> {
        self.spend(list.iter().map(|it| it.images.len().max(100)).sum())
    }

    fn spend(&mut self, points: usize) -> Result<()> {
        self.work = self.work.saturating_add(points);
        // The largest puzzle is written out, listed, and made a group.
        if self.work > 3 * MAX_ENTRIES {
            let message = "the file's permutations are past the limit of 150 million points in all";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }
}
