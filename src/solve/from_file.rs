//! A short solution for a large puzzle from a file, by whichever way wins: a built-in puzzle's engine,
//! a chain of phases that is found for it, or the general engine's beams.

use std::sync::Arc;
use std::time::Duration;

use super::general::{allowed_moves, long_solution};
use super::graph::{SolvePart, checked};
use super::{Problem, Solution, disguise, phases};
use crate::puzzle::Mask;
use crate::runtime::{Context, Stopwatch};
use crate::{Alg, Group, Metric, Position, Result};

/// From this time on, a job repays the tables of a chain.
const THOROUGH_TIME: Duration = Duration::from_millis(1500);
/// With less memory, those tables would be too small to guide its beams.
const THOROUGH_MEMORY: u64 = 700 << 20;
/// The share of the time in which each way is tried, and the least in which each shows its best.
const TRIAL_SHARE: f64 = 0.1;
const CHAIN_TRIAL: Duration = Duration::from_millis(300);
const BEAM_TRIAL: Duration = Duration::from_secs(1);

/// A problem on a puzzle from a file, with one goal and no free turns.
pub(super) struct FileJob<'a> {
    problem: &'a Problem,
    start: &'a Position,
    goal: Position,
    context: Context<'a>,
}

impl<'a> FileJob<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        start: &'a Position,
        context: Context<'a>,
    ) -> Option<Self> {
        problem.puzzle.source().filter(|_| problem.free.is_none())?;
        let goal = match &problem.goals[..] {
            [] => problem.puzzle.solved(),
            [only] => only.single()?.clone(),
            _ => return None,
        };
        Some(Self {
            problem,
            start,
            goal,
            context,
        })
    }

    fn has_room(&self) -> bool {
        self.context.memory >= THOROUGH_MEMORY
    }

    /// `word` as a solution, if it is one.
    fn solution(&self, word: &Alg) -> Result<Option<Solution>> {
        let extended = allowed_moves(self.problem).extend(&self.problem.puzzle);
        let goals = std::slice::from_ref(&self.goal);
        checked(self.problem, self.start, goals, extended.simplify(word)?)
    }

    /// By `engine`, if the puzzle is a built-in one under other names. If that fails, `time` is what is left.
    pub(super) fn in_disguise(
        &self,
        is_thorough: bool,
        time: &mut Option<Duration>,
        engine: SolvePart,
    ) -> Result<Option<Solution>> {
        let (route, is_thorough) = ([self.start, &self.goal], is_thorough && self.has_room());
        let word = disguise::solve(self.problem, route, is_thorough, time, self.context, engine)?;
        word.map_or(Ok(None), |word| self.solution(&word))
    }

    /// Down a chain of subgroups, if one is found and its beams get through.
    pub(super) fn by_chain(&self, time: Option<Duration>) -> Result<Option<Solution>> {
        if !self.has_room() {
            return Ok(None);
        }
        let (puzzle, moves) = (&self.problem.puzzle, allowed_moves(self.problem));
        let metric = if self.problem.metric == Metric::Qtm {
            Metric::Qtm
        } else {
            Metric::Htm
        };
        let control = &self.context.control.for_part();
        let context = Context {
            control,
            ..self.context
        };
        let word = phases::find_chain(puzzle, &moves, metric, context).and_then(|found| {
            let Some(chain) = &*found else {
                return Ok(None);
            };
            let element =
                Group::shared(puzzle, &moves, context)?.quotient(self.start, &self.goal)?;
            let start = Position::new(
                &chain.puzzle,
                element,
                Arc::new(Mask::exact(puzzle.orbits())),
            );
            let part = Problem {
                time,
                metric,
                ..Problem::new(&chain.puzzle)
            };
            Ok(Some(phases::descend(chain, &part, &start, context)?.alg))
        });
        match word {
            Ok(Some(word)) => self.solution(&word),
            // Whatever else stops a chain, the other ways remain.
            _ => control.check().map(|()| None),
        }
    }

    fn by_beams(&self, time: Option<Duration>) -> Result<Solution> {
        long_solution(
            &Problem {
                time,
                ..self.problem.clone()
            },
            self.start,
            self.context,
        )
    }

    /// A solution of any length. The chain and the beams each get a trial, and the winner the rest.
    pub(super) fn solve(&self, engine: SolvePart) -> Result<Solution> {
        let mut left = self.problem.time;
        let is_thorough = left.is_some_and(|time| time >= THOROUGH_TIME);
        if let Some(solution) = self.in_disguise(is_thorough, &mut left, engine)? {
            return Ok(solution);
        }
        let Some(time) = left.filter(|_| is_thorough && left == self.problem.time) else {
            return self.by_beams(left);
        };
        let [trial, beam_trial] =
            [CHAIN_TRIAL, BEAM_TRIAL].map(|it| it.max(time.mul_f64(TRIAL_SHARE)));
        let watch = Stopwatch::start();
        let Some(chained) = self.by_chain(Some(trial))? else {
            return self.by_beams(Some(time - watch.elapsed().min(trial)));
        };
        let is_enough = |it: &Solution| {
            !self.problem.optimal
                && self
                    .problem
                    .max_length
                    .is_some_and(|most| it.length <= most)
        };
        if is_enough(&chained) {
            return Ok(chained);
        }
        let rest = time.saturating_sub(trial + beam_trial);
        let mut found = Vec::from_iter(self.by_beams(Some(beam_trial)).ok());
        // Whatever stops a last run, the solution in hand stands.
        let last = match found.first() {
            Some(beamed) if is_enough(beamed) || rest <= trial => None,
            Some(beamed) if beamed.length <= chained.length => self.by_beams(Some(rest)).ok(),
            _ => self.by_chain(Some(rest)).ok().flatten(),
        };
        found.extend(last);
        Ok(found.into_iter().fold(
            chained,
            |best, it| if it.length < best.length { it } else { best },
        ))
    }
}
