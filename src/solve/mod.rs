//! Problems, the planner that picks an engine for each, and the engines.

mod context;
mod domino;
mod general;
mod metric;
mod optimal;
pub(crate) mod ordered;
mod planner;
mod problem;
mod short;
mod solution;
mod solver;
mod staged;
mod whole;

pub(crate) use context::Context;
pub use general::*;
pub use metric::Metric;
pub use problem::Problem;
pub use solution::{Solution, Solutions, Stage};
pub use solver::{Solver, TableKind};
pub use staged::*;
pub use whole::*;
