//! Random-state scrambles: draw a position uniformly, solve it, and undo the solution.

use super::{Problem, Solver};
use crate::{Alg, Cube, Error, Group, Move, MoveSet, Position, Puzzle, Random, Result};

impl Solver {
    /// A scramble of the problem's puzzle in its moves. Every position that those lead to is as
    /// likely as any other.
    ///
    /// ```
    /// use turnwise::{Problem, Puzzle, Random, Solver};
    ///
    /// let problem = Problem::new(&Puzzle::named("2x2x2")?);
    /// let scramble = Solver::new().scramble(&problem, &mut Random::seeded(1))?;
    /// assert!(scramble.moves()?.len() <= 11);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn scramble(&self, problem: &Problem, random: &mut Random) -> Result<Alg> {
        Ok(self.scrambles(problem, 1, random)?.remove(0))
    }

    /// `count` [scrambles](Self::scramble), found on all threads. A seed fixes their positions,
    /// however many are asked for at a time.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn scrambles(
        &self,
        problem: &Problem,
        count: usize,
        random: &mut Random,
    ) -> Result<Vec<Alg>> {
        if problem.directed || problem.wildcards > 0 {
            return Err(Error::usage(
                "a scramble is a solution undone, and so takes no directed moves or wildcards",
            ));
        }
        let positions = (0..count).map(|_| self.random_position(problem, random));
        self.scrambles_to(problem, &positions.collect::<Result<Vec<_>>>()?)
    }

    /// One of the positions that the problem's moves lead to, each as likely as any other.
    pub(super) fn random_position(
        &self,
        problem: &Problem,
        random: &mut Random,
    ) -> Result<Position> {
        let puzzle = &problem.puzzle;
        if puzzle.is_cube() && problem.moves.is_none() {
            return Ok(Cube::random(random).into());
        }
        let moves = problem
            .moves
            .clone()
            .unwrap_or_else(|| MoveSet::standard(puzzle, false));
        Group::shared(puzzle, &moves, self.context())?.random(random)
    }

    /// For each position, moves that lead to it from the problem's goal.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn scrambles_to(&self, problem: &Problem, positions: &[Position]) -> Result<Vec<Alg>> {
        let scrambles = self.for_batch().map(positions, |solver, position| {
            solver.context().control.check()?;
            let alg = solver.solve(problem, position)?.alg;
            match &problem.moves {
                Some(moves) if moves.has_algs() => Ok(alg.inverse()),
                _ => undone(&problem.puzzle, &alg),
            }
        });
        scrambles.into_iter().collect()
    }

    /// As [`scrambles_to`](Self::scrambles_to), but through a random position, so that a scramble
    /// undone is no alg for its case.
    pub(crate) fn roundabout_scrambles(
        &self,
        problem: &Problem,
        positions: &[Position],
        random: &mut Random,
    ) -> Result<Vec<Alg>> {
        const DETOUR: usize = 6;
        const TRIES: usize = 20;
        let (puzzle, direct) = (&problem.puzzle, self.scrambles_to(problem, positions)?);
        if problem.moves.as_ref().is_some_and(MoveSet::has_algs) || puzzle.is_bandaged() {
            return Ok(direct);
        }
        let moves = problem
            .moves
            .clone()
            .unwrap_or_else(|| MoveSet::standard(puzzle, false));
        let mut roundabout = |direct: Alg| {
            let mut longest = direct.clone();
            for count in DETOUR..DETOUR + TRIES {
                let turns = Alg::from_iter(
                    (0..count).map(|_| moves.turns()[random.below(moves.turns().len())].clone()),
                );
                let rest = self.scrambles_to(
                    problem,
                    &[puzzle.solved().apply(&(turns.inverse() + &direct))?],
                )?;
                longest = puzzle.simplify(&(turns + &rest[0]))?;
                if longest.len() >= direct.len() + DETOUR {
                    break;
                }
            }
            Ok(longest)
        };
        direct.into_iter().map(&mut roundabout).collect()
    }
}

/// The inverse of `alg`, with no prime on a turn that is its own inverse.
pub(super) fn undone(puzzle: &Puzzle, alg: &Alg) -> Result<Alg> {
    let undo = |step: Move| {
        let half = 2 * step.amount().unsigned_abs() == puzzle.move_def(step.name())?.order;
        Ok(if half { step } else { step.inverse() })
    };
    alg.moves()?.into_iter().rev().map(undo).collect()
}
