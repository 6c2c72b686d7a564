//! Partial goals, restricted moves and other puzzles.

mod clauses;
mod engine;
mod find_algs;
mod goal;
mod names;
mod plan;
mod quick;
mod route;
#[cfg(test)]
mod tests;

pub(crate) use engine::{Found, Setup, Wanted, combinations};
pub(crate) use find_algs::{AlgHunt, find_algs};
pub(crate) use goal::Aim;
pub use goal::Goal;
pub(crate) use plan::Plan;
pub(crate) use route::{prepare, solve, solve_all};
