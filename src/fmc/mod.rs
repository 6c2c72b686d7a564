//! Fewest moves: the steps of an attempt, insertions, and whole solutions.

mod algs;
mod attempt;
mod cancel;
mod insert;
mod leaves;
mod pruner;
mod slices;
mod step;
mod subset;
mod target;
#[cfg(test)]
mod tests;
mod turns;
mod whole;

pub(crate) use attempt::{Attempt, Line, Sides};
pub(crate) use insert::{InsertionStage, insertions};
pub(crate) use leaves::Leaves;
pub(crate) use step::{Switch, WantedLines, reached, steps};
pub(crate) use turns::{plain_turns, text};
pub(crate) use whole::solutions;
