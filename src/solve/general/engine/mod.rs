//! Shortest paths from any start to a set of goals, on any puzzle.
//!
//! The engine meets in the middle. A [`ball`] of the states near the goals grows from one side,
//! and a [`walk`] over all sequences of one length comes from the other. `docs/search.md` tells
//! the whole story.

mod ball;
mod exact;
mod few_pieces;
mod filter;
mod frames;
mod free;
mod keys;
mod layout;
mod order;
mod run;
mod search;
mod steps;
mod stickers;
mod sweep;
mod symmetry;
mod target;
mod walk;

pub(super) use few_pieces::few_piece_sequences;
pub(crate) use free::free_combinations;
pub(crate) use run::{GoalPath, Wanted};
pub(super) use search::{NOMINAL_BYTES, placings};
pub(crate) use search::{Search, SearchSetup};
