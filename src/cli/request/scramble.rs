//! Random-state scrambles: draw a position uniformly, solve it, and undo the solution.

use super::{Files, Request, usage};
use crate::group::Group;
use crate::{Alg, Cube, Problem, Random, Result, Solver};

/// A stream of scrambles. A seed fixes the positions, however they are asked for.
pub struct Scrambler {
    problem: Problem,
    source: Source,
    random: Random,
}

enum Source {
    Cube,
    Group(Group),
}

impl Scrambler {
    /// Scrambles of the request's puzzle in its moves, or of the cases of `set`.
    pub fn new(
        request: &Request,
        set: Option<&str>,
        seed: Option<u64>,
        files: Files,
    ) -> Result<Self> {
        let problem = request.job(files)?.problem;
        let puzzle = problem.puzzle();
        let source = match (set, &problem.moves) {
            (Some(_), _) => return Err(usage("not built yet")),
            (None, Some(moves)) => Source::Group(Group::generated_by(puzzle, moves)),
            (None, None) if puzzle.is_cube() => Source::Cube,
            (None, None) => Source::Group(Group::new(puzzle)),
        };
        let random = seed.map_or_else(Random::new, Random::seeded);
        Ok(Self {
            problem,
            source,
            random,
        })
    }

    /// Says that `count` scrambles are coming, so that tables are built if they repay it.
    pub fn prepare(&self, solver: &Solver, count: u64) -> Result<()> {
        match self.source {
            _ => solver.prepare(&self.problem, count),
        }
    }

    /// The next `count` scrambles.
    pub fn take(&mut self, solver: &Solver, count: usize) -> Result<Vec<Alg>> {
        let (draws, random) = (0..count, &mut self.random);
        let positions: Vec<_> = match &self.source {
            Source::Cube => draws.map(|_| Cube::random(random).into()).collect(),
            Source::Group(group) => draws.map(|_| group.random(random)).collect::<Result<_>>()?,
        };
        let scrambles = solver.map(&positions, |solver, position| {
            solver.context().control.check()?;
            Ok(solver.solve(&self.problem, position)?.alg().inverse())
        });
        scrambles.into_iter().collect()
    }
}
