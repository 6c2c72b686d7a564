//! One move of an alg.

use std::borrow::Cow;
use std::fmt;

use super::Name;

/// A named move and how often it is done: `R2'` is `R`, −2 times.
///
/// One that comes from a puzzle, by reading, solving or [`MoveDef::turn`](crate::MoveDef::turn),
/// displays so that the puzzle reads it back: as `r1^2`, if `r12` is another move.
///
/// ```
/// use turnwise::Move;
///
/// let step: Move = "r2'".parse()?;
/// assert_eq!((step.name(), step.amount()), ("Rw", -2));
/// assert_eq!(step.inverse(), Move::new("Rw", 2));
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(super) name: Name,
    pub(super) amount: i32,
}

impl Move {
    /// The move `name` (`R`, `Rw`, `3Rw`, `x`), done `amount` times; a negative amount undoes it.
    pub fn new(name: impl Into<Cow<'static, str>>, amount: i32) -> Self {
        Self::named(name.into().into(), amount)
    }

    pub(crate) fn named(name: Name, amount: i32) -> Self {
        let amount = amount.max(-i32::MAX);
        Self { name, amount }
    }

    /// The name, with its layer numbers and without its amount.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// How often the move is done.
    pub fn amount(&self) -> i32 {
        self.amount
    }

    /// The same move, done `amount` times instead.
    ///
    /// ```
    /// assert_eq!(turnwise::Move::new("R", -1).with_amount(2).to_string(), "R2");
    /// ```
    #[must_use]
    pub fn with_amount(&self, amount: i32) -> Self {
        Self::named(self.name.clone(), amount)
    }

    /// The move that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        self.with_amount(-self.amount)
    }
}

#[expect(clippy::recursive_format_impl, reason = "the inner call has no width")]
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f.width() {
            Some(_) => f.pad(&self.to_string()),
            None => self.name.write(f, self.amount),
        }
    }
}
