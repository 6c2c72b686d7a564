//! An attempt so far: moves on the normal scramble, and moves on its inverse.

use std::fmt;

use super::turns::{extend, text, undone};
use crate::cube::Turn;
use crate::solve::face_turns;
use crate::{Alg, Cube, Error, ErrorKind, Puzzle, Result};

const MAX_MOVES: u64 = 1000;

/// It displays with the inverse's moves in round brackets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Sides {
    pub(super) normal: Vec<Turn>,
    pub(super) inverse: Vec<Turn>,
}

impl Sides {
    /// Rotations, slices and wide moves become face turns in the hold that each side starts in.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let turns = |alg: Alg| {
            let message = format!("an attempt has at most {MAX_MOVES} moves on each side");
            let turns = (alg.move_count() <= MAX_MOVES).then(|| face_turns(&alg));
            turns
                .flatten()
                .ok_or_else(|| Error::new(ErrorKind::Limit, message))
        };
        let [normal, inverse] = Puzzle::cube().parse_sides(text)?;
        Ok(Self {
            normal: turns(normal)?,
            inverse: turns(inverse)?,
        })
    }

    pub(super) fn normal(turns: &[Turn]) -> Self {
        Self {
            normal: turns.into(),
            inverse: Vec::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.normal.len() + self.inverse.len()
    }

    /// `cube` after these moves, on the normal side.
    pub(super) fn done_to(&self, cube: Cube) -> Cube {
        (Cube::SOLVED.after(undone(&self.inverse)) * cube).after(self.normal.iter().copied())
    }
}

impl fmt::Display for Sides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (normal, inverse) = (text(&self.normal), text(&self.inverse));
        match (normal.is_empty(), inverse.is_empty()) {
            (_, true) => f.write_str(&normal),
            (true, false) => write!(f, "({inverse})"),
            (false, false) => write!(f, "{normal} ({inverse})"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Attempt {
    pub(super) scramble: Cube,
    /// With nothing left to cancel on either side.
    pub(super) sides: Sides,
}

impl Attempt {
    pub(crate) fn new(scramble: Cube) -> Self {
        Self {
            scramble,
            sides: Sides::default(),
        }
    }

    pub(crate) fn then(&self, more: &Sides) -> Self {
        let mut next = self.clone();
        extend(&mut next.sides.normal, more.normal.iter().copied());
        extend(&mut next.sides.inverse, more.inverse.iter().copied());
        next
    }

    /// The cube that the next moves on the normal side are done to.
    pub(super) fn cube(&self) -> Cube {
        self.sides.done_to(self.scramble)
    }

    /// As one line: the normal side, and then the inverse's undone.
    pub(crate) fn skeleton(&self) -> Vec<Turn> {
        let mut turns = self.sides.normal.clone();
        extend(&mut turns, undone(&self.sides.inverse));
        turns
    }

    pub(crate) fn is_switched(&self) -> bool {
        !self.sides.inverse.is_empty()
    }

    /// The scramble after the skeleton.
    pub(crate) fn left(&self) -> Cube {
        self.scramble.after(self.skeleton())
    }
}

/// One step of an attempt. It displays as `F R (B) // eo:fb (3/3)`.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) moves: Sides,
    pub(crate) goal: String,
    /// After a DR, its HTR subset.
    pub(crate) subset: Option<String>,
    /// The length of the attempt after it, with what cancels taken off.
    pub(crate) total: usize,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (
            Self {
                moves,
                goal,
                subset,
                total,
            },
            length,
        ) = (self, self.moves.len());
        let space = if length == 0 { "" } else { " " };
        write!(f, "{moves}{space}// {goal} ({length}/{total})")?;
        subset.iter().try_for_each(|subset| write!(f, " {subset}"))
    }
}
