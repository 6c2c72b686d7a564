//! Problems, the engines, and the planner that picks an engine for each problem.
//!
//! A module uses only those before it in this order: [`problem`] with its [`goal`] and
//! [`shard`], and [`solution`]; the engines [`cube3`], [`general`], [`clock`], [`square1`], [`graph`],
//! [`disguise`], [`phases`], [`staged`] and
//! [`ordered`]; then [`robot`], [`planner`], and [`solver`] with its [`scramble`]s, also for an [`event`].

mod clock;
mod cube3;
mod disguise;
mod event;
mod from_file;
mod general;
mod goal;
mod graph;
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
mod square1;
mod staged;

pub(crate) use cube3::face_turns;
pub use cube3::{Costs, Robot};
pub use event::Event;
#[cfg(feature = "cli")]
pub(crate) use general::free_combinations;
pub(crate) use general::{Plan, SearchSetup, Wanted};
pub use goal::Goal;
#[cfg(feature = "cli")]
pub(crate) use planner::by_engine_or_chain;
pub(crate) use planner::check_options;
pub use problem::{Problem, TableKind};
pub use shard::Shard;
pub(crate) use solution::Visit;
pub use solution::{Solution, Solutions, Stage};
pub use solver::Solver;
pub use staged::Method;
