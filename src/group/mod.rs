//! Permutation groups: order, membership, complete tables, distance counts and short words.
//!
//! [`Group`] speaks of puzzles and positions. Beneath it everything is a permutation of points and
//! a colouring of them, with whatever the goal ignores left out.

mod action;
mod bound;
mod chain;
mod complete;
mod cycles;
mod generators;
mod giant;
mod graph;
mod limits;
mod mixer;
mod perm;
mod reason;
mod shapes;
mod subgroup;
mod target;
#[cfg(test)]
mod tests;
mod transporter;
mod words;

pub(crate) use graph::{Bounds, WordProblem};
pub use subgroup::Group;
pub(crate) use words::Effort;
