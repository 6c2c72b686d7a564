//! Algs: sequences of moves, with groups, commutators and conjugates kept as written.
//!
//! An alg belongs to no puzzle. Its moves are names, and a [`Puzzle`](crate::Puzzle) says what they do.

mod effect;
mod image;
pub(crate) mod simplify;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt;

pub use effect::Effect;

use crate::{Error, ErrorKind, Result};

/// The most moves that an alg may have when it is written out.
pub(crate) const MAX_MOVES: u64 = 10_000_000;

/// Refuses to write out this many moves, if they are too many.
pub(crate) fn check_length(moves: u64) -> Result<()> {
    if moves > MAX_MOVES {
        let message = "written out, this alg is past the limit of 10 million moves";
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

/// A named move and how often it is done: `R2'` is `R`, −2 times.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    name: Cow<'static, str>,
    amount: i32,
}

impl Move {
    /// The move `name` (`R`, `Rw`, `3Rw`, `x`), done `amount` times; a negative amount undoes it.
    pub fn new(name: impl Into<Cow<'static, str>>, amount: i32) -> Self {
        Self {
            name: name.into(),
            amount: amount.max(-i32::MAX),
        }
    }

    /// The name, with its layer numbers and without its amount.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How often the move is done.
    pub fn amount(&self) -> i32 {
        self.amount
    }

    /// The move that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self::new(self.name.clone(), -self.amount)
    }
}

fn write_amount(f: &mut fmt::Formatter<'_>, amount: i64) -> fmt::Result {
    match amount {
        1 => Ok(()),
        2 => f.write_str("2"),
        -1 => f.write_str("'"),
        0.. => write!(f, "{amount}"),
        _ => write!(f, "{}'", amount.unsigned_abs()),
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        write_amount(f, self.amount.into())
    }
}

/// One part of an alg as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Move(Move),
    /// `(A)n`
    Group(Alg, i64),
    /// `[A, B]`, which is `A B A' B'`.
    Commutator(Alg, Alg),
    /// `[A: B]`, which is `A B A'`.
    Conjugate(Alg, Alg),
}

/// A sequence of moves, done from left to right. Equality compares the spelling, not the effect.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Alg {
    pub(crate) items: Vec<Item>,
}

impl Alg {
    /// The alg of no moves.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has no moves at all.
    pub fn is_empty(&self) -> bool {
        self.move_count() == 0
    }

    /// This alg followed by `next`.
    #[must_use]
    pub fn then(mut self, next: &Self) -> Self {
        self.items.extend_from_slice(&next.items);
        self
    }

    /// The alg that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let items = self.items.iter().rev().map(|item| match item {
            Item::Move(step) => Item::Move(step.inverse()),
            Item::Group(alg, times) => Item::Group(alg.inverse(), *times),
            Item::Commutator(a, b) => Item::Commutator(b.clone(), a.clone()),
            Item::Conjugate(a, b) => Item::Conjugate(a.clone(), b.inverse()),
        });
        Self {
            items: items.collect(),
        }
    }

    /// The moves one by one, with all brackets written out.
    ///
    /// # Errors
    ///
    /// If there are more than ten million.
    pub fn moves(&self) -> Result<Vec<Move>> {
        let count = self.move_count();
        check_length(count)?;
        let mut moves = Vec::with_capacity(count as usize);
        self.write_out(&mut moves);
        Ok(moves)
    }

    /// The number of moves when written out, saturating.
    pub(crate) fn move_count(&self) -> u64 {
        let counts = self.items.iter().map(|item| match item {
            Item::Move(_) => 1,
            Item::Group(alg, times) => alg.move_count().saturating_mul(times.unsigned_abs()),
            Item::Commutator(a, b) => a
                .move_count()
                .saturating_add(b.move_count())
                .saturating_mul(2),
            Item::Conjugate(a, b) => a
                .move_count()
                .saturating_mul(2)
                .saturating_add(b.move_count()),
        });
        counts.fold(0, u64::saturating_add)
    }

    /// Visits each part once and copies what it wrote, so that the time follows the output's size.
    fn write_out(&self, out: &mut Vec<Move>) {
        fn invert(moves: &mut [Move]) {
            moves.reverse();
            moves.iter_mut().for_each(|step| step.amount = -step.amount);
        }
        fn undo(out: &mut Vec<Move>, part: std::ops::Range<usize>) {
            let end = out.len();
            out.extend_from_within(part);
            invert(&mut out[end..]);
        }
        for item in &self.items {
            let start = out.len();
            match item {
                Item::Move(step) => out.push(step.clone()),
                Item::Group(_, 0) => {}
                Item::Group(alg, times) => {
                    alg.write_out(out);
                    let once = start..out.len();
                    if *times < 0 {
                        invert(&mut out[start..]);
                    }
                    if !once.is_empty() {
                        (1..times.unsigned_abs())
                            .for_each(|_| out.extend_from_within(once.clone()));
                    }
                }
                Item::Commutator(a, b) | Item::Conjugate(a, b) => {
                    a.write_out(out);
                    let middle = out.len();
                    b.write_out(out);
                    let end = out.len();
                    undo(out, start..middle);
                    if matches!(item, Item::Commutator(..)) {
                        undo(out, middle..end);
                    }
                }
            }
        }
    }
}

impl FromIterator<Move> for Alg {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self {
            items: moves.into_iter().map(Item::Move).collect(),
        }
    }
}

impl fmt::Display for Alg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, item) in self.items.iter().enumerate() {
            if index > 0 {
                f.write_str(" ")?;
            }
            match item {
                Item::Move(step) => step.fmt(f)?,
                Item::Group(alg, times) => {
                    write!(f, "({alg})")?;
                    write_amount(f, *times)?;
                }
                Item::Commutator(a, b) => write!(f, "[{a}, {b}]")?,
                Item::Conjugate(a, b) => write!(f, "[{a}: {b}]")?,
            }
        }
        Ok(())
    }
}
