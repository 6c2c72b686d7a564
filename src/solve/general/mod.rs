//! Partial goals, restricted moves and other puzzles.
//!
//! A [`plan`] makes a problem ready for the [`engine`]. An [`attempt`] spends effort on one solution,
//! and a [`list`] has them all. Starts that are too deep get a [`fallback`], and puzzles that are too
//! large a [`shallow`] search.

#[cfg(feature = "cli")]
mod anytime;
mod attempt;
mod engine;
mod fallback;
mod find_algs;
mod list;
mod plan;
mod shallow;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub(crate) use anytime::improve;
pub(crate) use attempt::{no_solution, prepare, shorten, solve, solve_with};
#[cfg(feature = "cli")]
pub(crate) use engine::free_combinations;
pub(crate) use engine::{SearchSetup, Wanted};
pub(crate) use fallback::{WORD_EFFORT, long_solution};
pub(crate) use find_algs::few_piece_algs;
pub(crate) use list::{affordable_length, is_long_list, lists_quickly, solve_each};
pub(crate) use plan::{Plan, allowed_moves};
