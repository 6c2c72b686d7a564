//! Algs: sequences of moves, with groups, commutators and conjugates kept as written.
//!
//! An alg belongs to no puzzle. Its moves are names, and a [`Puzzle`](crate::Puzzle) says what they do.

mod effect;
mod image;
mod moves;
mod name;
mod natural;
pub(crate) mod simplify;
mod step;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fmt;
use std::ops::{Add, AddAssign, Bound, RangeBounds};
use std::sync::Arc;

pub use effect::{Cycle, Effect};
pub use moves::Moves;
pub(crate) use moves::write_moves;
pub(crate) use name::{Name, Style};
pub use natural::Natural;
pub use step::Move;

use crate::{Error, ErrorKind, Result};

/// The most moves that an alg may have when it is written out.
pub(crate) const MAX_MOVES: u64 = 10_000_000;

/// Called now and then during long work, which stops with its error.
pub(crate) type Check<'a> = &'a dyn Fn() -> Result<()>;

/// The moves between two calls of a [`Check`].
pub(crate) const CHECK_EVERY: usize = 1024;

/// Refuses to write out this many moves, if they are too many.
pub(crate) fn check_length(moves: u64) -> Result<()> {
    if moves > MAX_MOVES {
        let message = "written out, this alg is past the limit of 10 million moves";
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

/// One part of an alg as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Move(Move),
    /// `(A)n`
    Group(Alg, i64),
    /// `[A, B]`, which is `A B A' B'`.
    Commutator(Box<Alg>, Box<Alg>),
    /// `[A: B]`, which is `A B A'`.
    Conjugate(Box<Alg>, Box<Alg>),
    /// An alg that all its uses share, and 1 to do it or −1 to undo it. It displays without brackets.
    Macro(Arc<Alg>, i64),
}

/// A sequence of moves, done from left to right. Equality compares the spelling, not the effect.
///
/// It keeps its brackets. Its length, its places and its iterators go by the moves as they are done.
///
/// ```
/// use turnwise::{Alg, Move};
///
/// let mut alg: Alg = "[R, U]".parse()?;
/// alg.push(Move::new("F", 2));
/// assert_eq!((alg.to_string(), alg.len()), ("[R, U] F2".into(), 5));
///
/// let undone: Alg = alg.iter().filter(|step| step.amount() < 0).collect();
/// assert_eq!((undone + &"D".parse()?).to_string(), "R' U' D");
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Alg {
    pub(crate) items: Vec<Item>,
}

impl Alg {
    /// The alg of no moves.
    pub fn new() -> Self {
        Self::default()
    }

    /// `[a, b]`, which is `a b a' b'`.
    ///
    /// ```
    /// use turnwise::Alg;
    ///
    /// assert_eq!(Alg::commutator("R".parse()?, "U".parse()?), "[R, U]".parse()?);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn commutator(a: Self, b: Self) -> Self {
        Item::Commutator(a.into(), b.into()).alone()
    }

    /// `[setup: alg]`, which is `setup alg setup'`.
    ///
    /// ```
    /// use turnwise::Alg;
    ///
    /// assert_eq!(Alg::conjugate("F".parse()?, "R U".parse()?), "[F: R U]".parse()?);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn conjugate(setup: Self, alg: Self) -> Self {
        Item::Conjugate(setup.into(), alg.into()).alone()
    }

    /// How many moves it has with all brackets written out, or `usize::MAX` if more. A half turn
    /// and a rotation are one each; a [`Metric`](crate::Metric) counts in other ways.
    ///
    /// ```
    /// assert_eq!("(R U2)3 x".parse::<turnwise::Alg>()?.len(), 7);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn len(&self) -> usize {
        self.move_count().try_into().unwrap_or(usize::MAX)
    }

    /// Whether it has no moves at all.
    pub fn is_empty(&self) -> bool {
        self.move_count() == 0
    }

    /// The moves one by one, with all brackets written out. They are made as they are asked for,
    /// so there may be any number.
    ///
    /// ```
    /// let alg: turnwise::Alg = "(R U)999999999999".parse()?;
    /// let start: Vec<String> = alg.iter().take(3).map(|step| step.to_string()).collect();
    /// assert_eq!(start, ["R", "U", "R"]);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn iter(&self) -> Moves {
        Moves::new(self)
    }

    /// As [`iter`](Self::iter), for a caller that will take them all.
    pub(crate) fn checked_iter(&self) -> Result<Moves> {
        check_length(self.move_count())?;
        Ok(self.iter())
    }

    /// The move at this place of [`iter`](Self::iter), from 0. It is a value and not a reference,
    /// since the `R'` of `[R, U]` is stored nowhere.
    ///
    /// ```
    /// let alg: turnwise::Alg = "[R, U]".parse()?;
    /// assert_eq!((alg.get(2), alg.get(4)), (Some("R'".parse()?), None));
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn get(&self, index: usize) -> Option<Move> {
        self.iter().nth(index)
    }

    /// The moves at these places of [`iter`](Self::iter), as far as there are any.
    ///
    /// ```
    /// let alg: turnwise::Alg = "[R, U]".parse()?;
    /// assert_eq!(alg.slice(1..3)?.to_string(), "U R'");
    /// assert_eq!(alg.slice(..)?.to_string(), "R U R' U'");
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they are more than ten million.
    pub fn slice(&self, places: impl RangeBounds<usize>) -> Result<Self> {
        let start = match places.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match places.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => usize::MAX,
        };
        let count = end.min(self.len()).saturating_sub(start);
        check_length(count as u64)?;
        Ok(self.iter().skip(start).take(count).collect())
    }

    /// The moves of [`iter`](Self::iter) as a list, which can be indexed.
    ///
    /// # Errors
    ///
    /// If there are more than ten million.
    pub fn moves(&self) -> Result<Vec<Move>> {
        Ok(self.checked_iter()?.collect())
    }

    /// Adds a move at the end.
    pub fn push(&mut self, step: Move) {
        self.items.push(Item::Move(step));
    }

    /// This alg followed by `next`, as `self + next` is.
    #[must_use]
    pub fn then(self, next: &Self) -> Self {
        self + next
    }

    /// This alg in round brackets, done `times` times, or undone if that is negative.
    ///
    /// ```
    /// assert_eq!("R U".parse::<turnwise::Alg>()?.repeat(3).to_string(), "(R U)3");
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    #[must_use]
    pub fn repeat(&self, times: i64) -> Self {
        Item::Group(self.clone(), times.max(-i64::MAX)).alone()
    }

    /// The alg that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let items = self.items.iter().rev().map(|item| match item {
            Item::Move(step) => Item::Move(step.inverse()),
            Item::Group(alg, times) => Item::Group(alg.inverse(), *times),
            Item::Commutator(a, b) => Item::Commutator(b.clone(), a.clone()),
            Item::Conjugate(a, b) => Item::Conjugate(a.clone(), b.inverse().into()),
            Item::Macro(alg, sign) => Item::Macro(Arc::clone(alg), -sign),
        });
        Self {
            items: items.collect(),
        }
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
            Item::Macro(alg, _) => alg.move_count(),
        });
        counts.fold(0, u64::saturating_add)
    }

    /// Replaces each move by what `image` adds to the alg so far. Brackets stay as written.
    pub(crate) fn map_moves(
        &self,
        mut image: impl FnMut(&Move, &mut Self) -> Result<()>,
    ) -> Result<Self> {
        self.mapped(&mut image, &mut HashMap::new())
    }

    /// `macros` has the image of each macro met so far, so that they stay shared.
    fn mapped(
        &self,
        image: &mut impl FnMut(&Move, &mut Self) -> Result<()>,
        macros: &mut HashMap<*const Self, Arc<Self>>,
    ) -> Result<Self> {
        let mut out = Self::new();
        for item in &self.items {
            let mut inner = |alg: &Self| alg.mapped(image, macros);
            let mapped = match item {
                Item::Move(step) => {
                    image(step, &mut out)?;
                    continue;
                }
                Item::Group(alg, times) => Item::Group(inner(alg)?, *times),
                Item::Commutator(a, b) => Item::Commutator(inner(a)?.into(), inner(b)?.into()),
                Item::Conjugate(a, b) => Item::Conjugate(inner(a)?.into(), inner(b)?.into()),
                Item::Macro(alg, sign) => {
                    if !macros.contains_key(&Arc::as_ptr(alg)) {
                        let mapped = alg.mapped(image, macros)?;
                        macros.insert(Arc::as_ptr(alg), mapped.into());
                    }
                    Item::Macro(Arc::clone(&macros[&Arc::as_ptr(alg)]), *sign)
                }
            };
            out.items.push(mapped);
        }
        Ok(out)
    }
}

impl Item {
    /// The alg of this item and no more.
    pub(crate) fn alone(self) -> Alg {
        Alg { items: vec![self] }
    }
}

impl From<Move> for Alg {
    fn from(step: Move) -> Self {
        Item::Move(step).alone()
    }
}

impl FromIterator<Move> for Alg {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self {
            items: moves.into_iter().map(Item::Move).collect(),
        }
    }
}

impl Extend<Move> for Alg {
    fn extend<I: IntoIterator<Item = Move>>(&mut self, moves: I) {
        self.items.extend(moves.into_iter().map(Item::Move));
    }
}

impl IntoIterator for &Alg {
    type Item = Move;
    type IntoIter = Moves;

    fn into_iter(self) -> Moves {
        self.iter()
    }
}

impl IntoIterator for Alg {
    type Item = Move;
    type IntoIter = Moves;

    fn into_iter(self) -> Moves {
        self.iter()
    }
}

impl AddAssign<&Self> for Alg {
    fn add_assign(&mut self, next: &Self) {
        self.items.extend_from_slice(&next.items);
    }
}

impl Add<&Self> for Alg {
    type Output = Self;

    fn add(mut self, next: &Self) -> Self {
        self += next;
        self
    }
}

impl Add for &Alg {
    type Output = Alg;

    fn add(self, next: Self) -> Alg {
        self.clone() + next
    }
}

#[expect(clippy::recursive_format_impl, reason = "the inner call has no width")]
impl fmt::Display for Alg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.width().is_some() {
            return f.pad(&self.to_string());
        }
        let mut speller = name::Speller::default();
        for item in &self.items {
            if !matches!(item, Item::Move(_)) {
                speller.space(f)?;
            }
            match item {
                Item::Move(step) => speller.push(f, &step.name, step.amount)?,
                Item::Group(alg, times) => {
                    write!(f, "({alg})")?;
                    name::write_amount(f, *times)?;
                }
                Item::Commutator(a, b) => write!(f, "[{a}, {b}]")?,
                Item::Conjugate(a, b) => write!(f, "[{a}: {b}]")?,
                Item::Macro(alg, ..0) => alg.inverse().fmt(f)?,
                Item::Macro(alg, _) => alg.fmt(f)?,
            }
        }
        speller.end(f)
    }
}
