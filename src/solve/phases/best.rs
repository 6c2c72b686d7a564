//! The shortest solution so far. Every candidate is applied to the start before it is kept.

use crate::runtime::Context;
use crate::{Alg, Error, ErrorKind, Position, Problem, Progress, Result, Solution, Stage};

pub(super) struct Best<'a> {
    pub(super) problem: &'a Problem,
    pub(super) start: &'a Position,
    pub(super) solution: Option<Solution>,
    pub(super) context: Context<'a>,
}

impl<'a> Best<'a> {
    pub(super) fn new(problem: &'a Problem, start: &'a Position, context: Context<'a>) -> Self {
        Self {
            problem,
            start,
            solution: None,
            context,
        }
    }

    pub(super) fn length(&self) -> Option<u32> {
        self.solution.as_ref().map(|solution| solution.length)
    }

    /// Whether it meets a maximum length, at which the search stops.
    pub(super) fn is_short_enough(&self) -> bool {
        (self.length().zip(self.problem.max_length)).is_some_and(|(length, most)| length <= most)
    }

    /// Says whether `alg` solves the start.
    pub(super) fn offer(&mut self, alg: &Alg) -> Result<bool> {
        let (puzzle, metric) = (&self.problem.puzzle, self.problem.metric);
        let alg = puzzle.simplify(alg)?;
        let length = metric.length(puzzle, &alg)? as u32;
        self.keep(Solution::new(alg, length, metric))
    }

    /// The stages are kept only if the problem has a method.
    pub(super) fn offer_stages(&mut self, stages: Vec<Stage>) -> Result<bool> {
        match self.problem.method {
            Some(_) => self.keep(Solution::of_stages(self.problem, stages)?),
            None => self.offer(&Stage::joined(&stages)),
        }
    }

    fn keep(&mut self, solution: Solution) -> Result<bool> {
        let solves = self.start.apply(&solution.alg)?.is_solved();
        if solves && self.length().is_none_or(|best| solution.length < best) {
            let (alg, length) = (&solution.alg, solution.length);
            self.context.control.report(Progress::Found { alg, length });
            self.solution = Some(solution);
        }
        Ok(solves)
    }

    /// The solution, unless there is none or it is past the problem's maximum length.
    pub(super) fn finish(self) -> Result<Solution> {
        let most = self.problem.max_length.unwrap_or(u32::MAX);
        let message = match self.solution {
            Some(solution) if solution.length <= most => return Ok(solution),
            Some(Solution { length, metric, .. }) => {
                let limit = self
                    .problem
                    .time
                    .map_or("by the widest search", |_| "in the time allowed");
                let most = crate::text::moves(most);
                format!(
                    "no solution of at most {most} ({metric}) was found {limit}; the best has {length}"
                )
            }
            None => "no solution was found in the time allowed".into(),
        };
        self.context.control.check()?;
        Err(Error::new(ErrorKind::NoSolution, message))
    }
}
