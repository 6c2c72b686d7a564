//! Larger tables for a server that is kept busy.
//!
//! A batch knows its length and gets the tables that repay it. A server can only count: each time
//! the cubes solved have doubled, it bets on several times as many to come.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Problem, Solver};

/// Someone with a cube in their hands never gets this far, and so never pays for a large table.
const FIRST_BET: u64 = 64;
/// The cubes expected for each one seen.
const ODDS: u64 = 16;

pub(super) struct Demand {
    solver: Solver,
    cubes: AtomicU64,
}

impl Demand {
    pub(super) fn new(solver: Solver) -> Self {
        Self {
            solver,
            cubes: AtomicU64::new(0),
        }
    }

    /// Counts a problem that was solved. Tables are fetched on the side, and no request waits.
    pub(super) fn count(&self, problem: &Problem) {
        let plain = problem.goals.is_empty() && problem.moves.is_none() && problem.method.is_none();
        if !plain || !problem.puzzle.is_cube() || problem.optimal {
            return;
        }
        let cubes = self.cubes.fetch_add(1, Ordering::Relaxed) + 1;
        if cubes >= FIRST_BET && cubes.is_power_of_two() {
            let solver = self.solver.clone();
            let problem = Problem::new(&problem.puzzle).metric(problem.metric);
            std::thread::spawn(move || {
                // If it fails, the smaller tables still answer. The second call keeps the tables
                // and takes back the forecast, by which a later proof would size its own.
                let _ = solver.prepare(&problem, cubes * ODDS);
                let _ = solver.prepare(&problem, 1);
            });
        }
    }
}
