//! Reading one move: its name or word, its layer numbers and its amount.

use std::ops::Range;

use super::words::Meaning;
use super::{Naming, PRIMES, Parser};
use crate::alg::Item;
use crate::notation::layers::Parts;
use crate::text::{is_blank, quote};
use crate::{Alg, Error, ErrorKind, Face, Result};

impl Parser<'_> {
    /// Adds the move whose name or word starts here, if one does.
    pub(super) fn named_move(&mut self, items: &mut Vec<Item>) -> Result<bool> {
        let (start, named) = (self.at, self.named());
        if let Some(meaning) = self.word(named.map_or(0, |(length, _)| length))? {
            self.turn(start, &meaning.parts, meaning.on_one_axis, items)?;
        } else if let Some((length, part)) = named {
            self.at += length;
            self.turn(start, &[part], true, items)?;
        }
        Ok(self.at > start)
    }

    /// The longest move name that starts here: its length, its move and its direction.
    pub(super) fn named(&self) -> Option<(usize, (usize, i32))> {
        let rest = self.rest();
        // `2Lw` is not the slice `2L` and a stray letter.
        self.puzzle.names.longest(rest).filter(|&(length, _)| {
            !(rest.starts_with(|c: char| c.is_ascii_digit()) && rest[length..].starts_with('w'))
        })
    }

    /// Takes the word that starts here, unless it is shorter than the name of `named` bytes that does.
    fn word(&mut self, named: usize) -> Result<Option<&'static Meaning>> {
        let (rest, is_megaminx) = (self.rest(), self.puzzle.is_megaminx());
        // Most moves are a name and no more, and need no list of words.
        let may_go_on =
            |c: char| c.is_ascii_alphabetic() || c == '_' || named == 0 && c.is_ascii_digit();
        if !is_megaminx && !rest[named..].starts_with(may_go_on) {
            return Ok(None);
        }
        let found = self.puzzle.words().and_then(|words| words.longest(rest));
        let Some((length, word)) = found.filter(|&(length, _)| length >= named) else {
            return Ok(None);
        };
        let span = self.at..self.at + length;
        if self.naming == Naming::Own && self.may_be_several_moves(span.clone(), named) {
            if !is_megaminx {
                return Ok(None);
            }
            let apart = format!("{} {}", &rest[..named], &rest[named..length]);
            let advice = format!(
                ": it may be one move, as in cubing.js, or the moves {}; put spaces between the moves",
                quote(&apart)
            );
            return Err(self.error(ErrorKind::Syntax, span, "ambiguous", &advice));
        }
        let meaning = match self.naming {
            Naming::Own => word.own.as_ref().or(word.twizzle.as_ref()),
            Naming::Twizzle => word.twizzle.as_ref(),
        };
        if meaning.is_none() {
            let advice = "; in cubing.js our DL, DR, DBL and DBR are FL, FR, DL and DR";
            return Err(self.error(ErrorKind::UnknownMove, span, "unknown move", advice));
        }
        if self.naming == Naming::Own && word.own != word.twizzle {
            self.note_naming(span, word.own.is_some())?;
        }
        self.at += length;
        Ok(meaning)
    }

    /// Whether the word in `span` also reads as names, the first of `named` bytes, and has another
    /// move against it. So is the `FR` of `FRUR'U'F'`.
    fn may_be_several_moves(&self, span: Range<usize>, named: usize) -> bool {
        let is_amount = |c: char| c.is_ascii_digit() || PRIMES.contains(&c);
        let before = self.text[..span.start].chars().next_back();
        let after = self.text[span.end..].trim_start_matches(is_amount);
        let second = &self.text[span.start + named..span.end];
        named > 0
            && Parser::new(self.puzzle, second).named().is_some()
            && (before.is_some_and(|c| c.is_alphabetic() || is_amount(c))
                || after.starts_with(|c: char| c.is_alphabetic() && c != 'i' && c != 'I'))
    }

    /// Refuses a text that has both a word of cubing.js's alone and one that is not its word for
    /// the same face.
    fn note_naming(&mut self, span: Range<usize>, is_own: bool) -> Result<()> {
        let first = match is_own {
            true => &mut self.own_word,
            false => &mut self.twizzle_word,
        };
        first.get_or_insert(span.clone());
        let (Some(own), Some(theirs)) = (self.own_word.clone(), self.twizzle_word.clone()) else {
            return Ok(());
        };
        let (theirs, own) = (quote(&self.text[theirs]), quote(&self.text[own]));
        let advice = format!(": {}", super::mixing::mixed(&theirs, &own));
        Err(self.error(ErrorKind::Syntax, span, "ambiguous", &advice))
    }

    /// Adds the Megaminx's `R++ D--` for a `+-`, as carrot notation has it, if such a pair is next.
    pub(super) fn carrot(&mut self, items: &mut Vec<Item>) -> Result<bool> {
        let [r @ (b'+' | b'-'), d @ (b'+' | b'-'), ref after @ ..] = *self.rest().as_bytes() else {
            return Ok(false);
        };
        let before = self.text[..self.at].chars().next_back();
        let starts_word = before.is_none_or(|c| is_blank(c) || "([,;:".contains(c));
        if !self.puzzle.is_megaminx() || !starts_word || matches!(after, [b'+' | b'-', ..]) {
            return Ok(false);
        }
        for (name, sign) in [("R++", r), ("D++", d)] {
            let amount = if sign == b'+' { 1 } else { -1 };
            items.push(Item::Move(self.puzzle.move_def(name)?.turn(amount)));
        }
        self.at += 2;
        Ok(true)
    }

    /// Adds the inverse of a file's move, if its name is next after a minus, as in `-f0`.
    pub(super) fn negated(&mut self, items: &mut Vec<Item>) -> bool {
        let starts_word = !self.text[..self.at].ends_with(char::is_alphanumeric);
        let rest = self.rest().strip_prefix('-');
        let rest = rest.filter(|_| starts_word && self.puzzle.source().is_some());
        let Some((length, (index, sign))) = rest.and_then(|it| self.puzzle.names.longest(it))
        else {
            return false;
        };
        self.at += 1 + length;
        items.push(Item::Move(self.puzzle.moves()[index].turn(-sign)));
        true
    }

    /// Reads the amount of the move that began at `start`, and adds its `parts`.
    pub(super) fn turn(
        &mut self,
        start: usize,
        parts: &[(usize, i32)],
        on_one_axis: bool,
        items: &mut Vec<Item>,
    ) -> Result<()> {
        let amount = self.amount(start)?;
        let amount = i32::try_from(amount)
            .ok()
            .filter(|&amount| amount != i32::MIN)
            .ok_or_else(|| self.too_many(start))?;
        let moves = |amount: i32| {
            let turn = move |&(index, sign): &(usize, i32)| (index, amount * sign);
            (parts.iter().map(turn)).map(|(index, amount)| self.puzzle.moves()[index].turn(amount))
        };
        if parts.len() > 1 && (self.keeps_words || !on_one_axis && amount != 1) {
            items.push(Item::Group(Alg::from_iter(moves(1)), amount.into()));
        } else {
            items.extend(moves(amount).map(Item::Move));
        }
        Ok(())
    }

    fn too_many(&self, start: usize) -> Error {
        let advice = " is past the limit for a repeat count";
        self.error(ErrorKind::Limit, start..self.at, "the number in", advice)
    }

    /// Digits, if there are any here. A number too large to hold is `u64::MAX`.
    pub(super) fn number(&mut self) -> Option<u64> {
        let digits = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        let number = (digits > 0).then(|| self.rest()[..digits].parse().unwrap_or(u64::MAX));
        self.at += digits;
        number
    }

    /// Takes a prime, an `i`, or an `I` that ends its word.
    fn prime(&mut self) -> bool {
        let is_letter = match self.peek() {
            Some('i') => true,
            Some('I') => !self.rest()[1..].starts_with(char::is_alphabetic),
            _ => false,
        };
        self.eat(&PRIMES) || is_letter && self.named().is_none() && self.eat(&['i', 'I'])
    }

    /// `2`, `'`, `2'`, `'2`, `i`, `²`, `^3`, `^-1`, `*3` or nothing.
    pub(super) fn amount(&mut self, start: usize) -> Result<i64> {
        let primed = self.prime();
        let power = self.eat(&['^', '*', '×']);
        let undo = primed ^ (power && self.eat(&['-']));
        let times = match self.number() {
            Some(times) => {
                self.refuse_layer_number(start, primed || times > 9)?;
                i64::try_from(times).map_err(|_| self.too_many(start))?
            }
            None if power => {
                let span = start..self.at;
                return Err(self.error(ErrorKind::Syntax, span, "expected a number after", ""));
            }
            None if self.eat(&['²']) => 2,
            None if self.eat(&['³']) => 3,
            None => 1,
        };
        Ok(if undo || self.prime() { -times } else { times })
    }

    /// On a big cube, the digit just taken may belong to the next move, as in `y3Rw`. A 2 is a half
    /// turn, unless it `follows` an amount.
    fn refuse_layer_number(&self, start: usize, follows: bool) -> Result<()> {
        let face = self.peek().map(|letter| letter.to_ascii_uppercase());
        if face.and_then(Face::from_letter).is_none() {
            return Ok(());
        }
        let (digit, size) = (self.at - 1, self.puzzle.cube_size().unwrap_or(0));
        let layer = u32::from(self.text.as_bytes()[digit] - b'0');
        if size < 4 || !(if follows { 2 } else { 3 }..size).contains(&layer) {
            return Ok(());
        }
        let end = self.at + 1 + usize::from(self.rest()[1..].starts_with('w'));
        let apart = |at| {
            quote(&format!(
                "{} {}",
                &self.text[start..at],
                &self.text[at..end]
            ))
        };
        let (layers, amount) = (apart(digit), apart(self.at));
        let advice = format!(": it may be {layers} or {amount}; put a space between the moves");
        Err(self.error(ErrorKind::Syntax, start..end, "ambiguous", &advice))
    }

    /// A cube's move with layer numbers that is not among its names, or else the reason why
    /// nothing here is a move.
    pub(super) fn layered(&mut self) -> Result<Parts> {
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
                .layer_range(size, face, first as u32..=last as u32)
        };
        fits.then(parts).flatten().ok_or_else(|| {
            let advice = format!(": the layers of the {} are 1 to {size}", self.puzzle);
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
}
