//! Proven shortest solutions of the whole cube, by iterative deepening.
//!
//! `docs/optimal-solver.md` explains the method, and why it misses no solution.

mod bloom;
mod build;
mod deep;
mod descent;
mod double_cosets;
mod hits;
mod join;
mod near;
mod openings;
mod prefixes;
mod probes;
mod runs;
mod size;
mod table;
mod view;

pub(crate) use deep::Deep;
pub(crate) use near::Near;
pub(crate) use openings::{DepthOutcome, DepthParams, Openings, Prover};
pub(crate) use size::Size;
pub(crate) use table::CosetTable;
