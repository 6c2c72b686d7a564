//! Random-state scrambles: draw a position uniformly, solve it, and undo the solution.

use super::{Files, Request};
use crate::algset::Overrides;
use crate::group::Group;
use crate::{
    Alg, AlgSet, Cube, Error, ErrorKind, Move, Position, Problem, Puzzle, Random, Result, Solver,
};

/// A stream of scrambles. A seed fixes the positions, however they are asked for.
pub struct Scrambler {
    problem: Problem,
    source: Source,
    random: Random,
}

enum Source {
    Cube,
    Group(Group),
    /// The cases of a set, or those of them that are in a subgroup.
    Set(AlgSet, Option<Group>),
}

impl Scrambler {
    /// Scrambles of the request's puzzle in its moves, or of the cases of `set`.
    pub fn new(
        request: &Request,
        set: Option<&str>,
        seed: Option<u64>,
        files: Files,
    ) -> Result<Self> {
        let puzzle = request.puzzle.as_ref().map(|_| request.puzzle(files));
        Self::of(puzzle.transpose()?, request, set, seed, files)
    }

    /// As [`new`](Self::new), for a puzzle that the caller has. `None` is the set's, or the 3x3x3.
    pub fn of(
        puzzle: Option<Puzzle>,
        request: &Request,
        set: Option<&str>,
        seed: Option<u64>,
        files: Files,
    ) -> Result<Self> {
        let overrides = Overrides { puzzle, free: None };
        let set = set.map(|name| match files {
            Files::Allowed => AlgSet::open_with(name, &overrides),
            Files::Forbidden => AlgSet::named(name),
        });
        let set = set.transpose()?;
        let own = set.as_ref().map(|set| set.puzzle().clone());
        let puzzle = &own.or(overrides.puzzle).unwrap_or_else(Puzzle::cube);
        let problem = request.job_for(puzzle, files)?.problem;
        let source = match (set, &problem.moves) {
            (Some(set), moves) => {
                let group = moves
                    .as_ref()
                    .map(|moves| Group::generated_by(puzzle, moves));
                Source::Set(set, group)
            }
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

    /// The puzzle that the scrambles are for.
    pub fn puzzle(&self) -> &Puzzle {
        self.problem.puzzle()
    }

    /// Says that `count` scrambles are coming, so that tables are built if they repay it.
    pub fn prepare(&self, solver: &Solver, count: u64) -> Result<()> {
        solver.prepare(&self.problem, count)
    }

    /// The next `count` scrambles.
    pub fn take(&mut self, solver: &Solver, count: usize) -> Result<Vec<Alg>> {
        let (draws, random) = (0..count, &mut self.random);
        let positions: Vec<_> = match &self.source {
            Source::Cube => draws.map(|_| Cube::random(random).into()).collect(),
            Source::Group(group) => draws.map(|_| group.random(random)).collect::<Result<_>>()?,
            Source::Set(set, group) => {
                let draw = |_| draw_case(set, group.as_ref(), random);
                draws.map(draw).collect::<Result<_>>()?
            }
        };
        let scrambles = solver.map(&positions, |solver, position| {
            solver.context().control.check()?;
            undone(
                position.puzzle(),
                solver.solve(&self.problem, position)?.alg(),
            )
        });
        scrambles.into_iter().collect()
    }
}

fn draw_case(set: &AlgSet, within: Option<&Group>, random: &mut Random) -> Result<Position> {
    let mut draws = (0..20_000).map(|_| set.random_position(random));
    let found = draws.find(|position| within.is_none_or(|group| group.contains(position).is_ok()));
    found.ok_or_else(|| {
        let message = "these moves make none of the set's positions, or too few to draw from";
        Error::new(ErrorKind::Unreachable, message)
    })
}

/// The inverse of `alg`, with no prime on a turn that is its own inverse.
fn undone(puzzle: &Puzzle, alg: &Alg) -> Result<Alg> {
    let undo = |step: Move| {
        let half = 2 * step.amount().unsigned_abs() == puzzle.move_def(step.name())?.order;
        Ok(if half { step } else { step.inverse() })
    };
    alg.moves()?.into_iter().rev().map(undo).collect()
}
