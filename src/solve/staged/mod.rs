//! Solving in stages, by methods that are data.

use super::{Context, Problem, Solution};
use crate::{Error, ErrorKind, Position, Puzzle, Result};

/// A way to solve a puzzle in stages.
#[derive(Clone, Debug)]
pub struct Method {}

impl Method {
    /// The built-in method with this name.
    pub fn named(_name: &str) -> Result<Self> {
        Err(Error::new(
            ErrorKind::Unsupported,
            "no engine fits this problem",
        ))
    }

    /// Reads a method file's text.
    pub fn parse(_puzzle: &Puzzle, _text: &str) -> Result<Self> {
        Err(Error::new(
            ErrorKind::Unsupported,
            "no engine fits this problem",
        ))
    }
}

/// Whether this is a problem for stages: one with a method, or a picture cube.
pub(crate) fn fits(problem: &Problem, _start: &Position) -> bool {
    problem.method.is_some()
}

pub(crate) fn solve(_: &Problem, _: &Position, _: Context) -> Result<Solution> {
    Err(Error::new(
        ErrorKind::Unsupported,
        "no engine fits this problem",
    ))
}
