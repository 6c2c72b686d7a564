//! Problems, the engines, and the planner that picks an engine for each problem.
//!
//! A module uses only those before it in this order: [`problem`] with its [`goal`] and
//! [`shard`], and [`solution`]; the engines [`cube3`], [`general`], [`phases`], [`staged`] and
//! [`ordered`]; then [`robot`], [`planner`], and [`solver`] with its [`scramble`]s.

mod cube3;
mod general;
mod goal;
#[cfg(feature = "cli")]
pub(crate) mod ordered;
mod phases;
mod planner;
mod problem;
mod robot;
mod scramble;
mod shard;
mod solution;
mod solver;
mod staged;

pub use cube3::{Costs, Robot};
#[cfg(feature = "cli")]
pub(crate) use general::{Anytime, Found, free_combinations};
pub(crate) use general::{Plan, Setup, Wanted};
pub use goal::Goal;
pub use problem::{Problem, TableKind};
pub(crate) use robot::check as check_robot;
pub use shard::Shard;
pub(crate) use solution::Visit;
pub use solution::{Solution, Solutions, Stage};
pub use solver::Solver;
pub use staged::Method;
