//! The whole 3x3x3, turned by its faces.

use super::{Context, Problem, Solution, Solutions, TableKind};
use crate::{Error, ErrorKind, Position, Result};

/// A robot's own cost for each move and each pair of moves.
#[derive(Clone, Debug)]
pub struct Costs {}

impl Costs {
    /// Reads a cost file's text.
    pub fn parse(_text: &str) -> Result<Self> {
        Err(Error::new(
            ErrorKind::Unsupported,
            "no engine fits this problem",
        ))
    }
}

pub(crate) fn solve(_: &Problem, _: &Position, _: Context) -> Option<Result<Solution>> {
    None
}

pub(crate) fn solve_all(_: &Problem, _: &Position, _: Context) -> Option<Result<Solutions>> {
    None
}

pub(crate) fn prepare(_: &Problem, _: u64, _: Context) -> Option<Result<()>> {
    None
}

pub(crate) fn build_tables(_: TableKind, _: &Problem, _: Context) -> Result<()> {
    Err(Error::new(
        ErrorKind::Unsupported,
        "no engine fits this problem",
    ))
}
