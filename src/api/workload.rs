//! When larger tables are prepared for work whose length nobody has told.
//!
//! A file of positions says how many are coming. A pipe, a loop of calls and a server's traffic do
//! not, so at each milestone the solver is told to expect as many again as it has seen.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::Problem;

/// They are fixed counts, so that answers do not depend on when the positions arrive.
pub const MILESTONES: [u64; 4] = [100, 1_000, 10_000, 100_000];

/// Nobody waits while a server prepares, so it counts each cube this many times.
const SERVER_WEIGHT: u64 = 16;

/// The short solutions of whole cubes that a server has given.
#[derive(Debug, Default)]
pub struct Traffic {
    cubes: AtomicU64,
    /// Whether its clients wait while tables are prepared.
    waits: bool,
}

impl Traffic {
    /// For a front end with one thread, whose caller waits while it prepares.
    pub fn waiting() -> Self {
        Self {
            waits: true,
            ..Self::default()
        }
    }

    /// Counts a problem that was solved. At a milestone, returns what to prepare and for how many.
    pub(super) fn count(&self, problem: &Problem) -> Option<(Problem, u64)> {
        let plain = problem.get_goals().is_empty()
            && problem.get_moves().is_none()
            && problem.get_method().is_none();
        if !plain || !problem.puzzle().is_cube() || problem.is_optimal() {
            return None;
        }
        let weight = if self.waits { 1 } else { SERVER_WEIGHT };
        let before = self.cubes.fetch_add(weight, Ordering::Relaxed);
        let passed = before + 1..=before + weight;
        // Someone with a cube in their hands may pass the first, and should not pay for a table.
        let milestone = MILESTONES[usize::from(!self.waits)..]
            .iter()
            .find(|count| passed.contains(count))?;
        Some((
            Problem::new(problem.puzzle()).metric(problem.get_metric()),
            *milestone,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Puzzle;

    #[test]
    fn a_server_prepares_once_for_each_milestone_and_never_for_proofs() {
        let (traffic, problem) = (Traffic::default(), Problem::new(&Puzzle::cube()));
        let proof = problem.clone().optimal(true);
        assert!((0..100).all(|_| traffic.count(&proof).is_none()));
        let forecast = |cubes| traffic.count(&problem).map(|(_, count)| (cubes, count));
        let forecasts: Vec<_> = (1..10_000).filter_map(forecast).collect();
        assert_eq!(forecasts, [(63, 1_000), (625, 10_000), (6_250, 100_000)]);
    }
}
