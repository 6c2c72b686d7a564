//! Partial goals, restricted moves and other puzzles.

use super::{Context, Problem, Solution, Solutions};
use crate::{Error, ErrorKind, Position, Result};

/// Where a solution must end: any one of some positions, which may be partial.
#[derive(Clone, Debug)]
pub struct Goal {
    pub(crate) positions: Vec<Position>,
}

impl From<Position> for Goal {
    fn from(position: Position) -> Self {
        Self {
            positions: vec![position],
        }
    }
}

impl Goal {
    /// Reads a goal: a name, or a position that may be partial.
    pub fn parse(puzzle: &crate::Puzzle, text: &str) -> Result<Self> {
        puzzle.parse_position(text).map(Self::from)
    }

    /// The position, if the goal is just one.
    pub(crate) fn single(&self) -> Option<&Position> {
        self.positions.first().filter(|_| self.positions.len() == 1)
    }
}

pub(crate) fn solve(_: &Problem, _: &Position, _: Context) -> Result<Solution> {
    Err(Error::new(
        ErrorKind::Unsupported,
        "no engine fits this problem",
    ))
}

pub(crate) fn solve_all(_: &Problem, _: &Position, _: Context) -> Result<Solutions> {
    Err(Error::new(
        ErrorKind::Unsupported,
        "no engine fits this problem",
    ))
}

pub(crate) fn prepare(_: &Problem, _: u64, _: Context) -> Result<()> {
    Ok(())
}
