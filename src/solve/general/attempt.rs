//! One solution: how hard to search, when to ask the group, and when a long answer will do.

use std::sync::Arc;
use std::time::Duration;

use super::engine::{GoalPath, Search, Wanted};
use super::fallback::long_solution;
use super::plan::Plan;
use crate::runtime::{Context, Stopwatch};
use crate::{Error, ErrorKind, Position, Problem, Progress, Result, Solution};

/// Look-ups to spend before asking the group whether the goal can be reached. A solution is the
/// best proof, and most shallow problems have one sooner than a stabiliser chain is made.
pub(super) const BEFORE_GROUP: f64 = 1e5;
/// Look-ups to spend on a shortest solution when any good one will do.
const FOR_SHORTEST: f64 = 3e7;
/// Look-ups to spend on a proof before finding a solution to fall back on.
const BEFORE_FALLBACK: f64 = 1e9;
/// On a puzzle from a file with so many slots, those look-ups take a minute where a beam takes a moment.
pub(super) const MANY_SLOTS: usize = 128;

/// A number of positions with more digits than this is beyond meeting in the middle.
const VAST_DIGITS: usize = 15;

/// The most moves in a scramble that is undone in preference to building a table.
const SHORT_SCRAMBLE: u64 = 30;

/// Gives a solution of any length to a problem whose goal can be reached, as [`long_solution`] does.
pub(crate) type Fallback = fn(&Problem, &Position, Context) -> Result<Solution>;

/// One problem and start, and what is known of them so far.
struct Attempt<'a> {
    problem: &'a Problem,
    plan: Arc<Plan>,
    /// As the plan takes it.
    start: Position,
    context: Context<'a>,
    best: Option<Solution>,
    lower_bound: u32,
    /// What is left of the problem's time.
    time: Option<Duration>,
}

impl<'a> Attempt<'a> {
    fn new(problem: &'a Problem, start: &Position, context: Context<'a>) -> Result<Self> {
        let (plan, start) = Plan::of(problem, start, context)?;
        Ok(Self {
            problem,
            plan,
            start,
            context,
            best: None,
            lower_bound: 0,
            time: problem.time,
        })
    }

    /// The greatest length that is still of interest.
    fn ceiling(&self) -> u32 {
        let shorter = self.best.as_ref().map(|best| best.length.saturating_sub(1));
        (self.problem.max_length.into_iter().chain(shorter)).fold(Search::ANY_LENGTH, u32::min)
    }

    fn is_proven(&self) -> bool {
        (self.best.as_ref()).is_some_and(|best| best.length <= self.lower_bound)
    }

    /// Whether there is a solution, and within any maximum length.
    fn has_answer(&self) -> bool {
        let most = self.problem.max_length.unwrap_or(u32::MAX);
        self.best.as_ref().is_some_and(|best| best.length <= most)
    }

    fn is_settled(&self) -> bool {
        let takes_first = self.problem.max_length.is_some() && !self.problem.optimal;
        self.is_proven() || takes_first && self.has_answer()
    }

    /// Searches the lengths that about `look_ups` can cover, or all of them.
    fn search(&mut self, look_ups: Option<f64>, report: bool) -> Result<()> {
        if self.is_settled() || self.context.control.is_cancelled() {
            return Ok(());
        }
        let (search, start) = (self.plan.search()?, &self.start.arrangement);
        let affordable = look_ups.map(|look_ups| search.affordable_length(start, look_ups));
        let wanted = Wanted {
            min_length: self.lower_bound,
            max_length: self.ceiling().min(affordable.unwrap_or(Ok(u32::MAX))?),
            time: self.time,
            shard: self.problem.get_shard(),
            report,
            ..Wanted::FIRST
        };
        let mut outcome = search.run(start, &wanted, self.context)?;
        self.time = outcome.time_left;
        // Tables may know of a higher bound, but what they know depends on earlier searches.
        let searched = outcome.lower_bound.min(wanted.max_length + 1);
        self.lower_bound = self.lower_bound.max(searched);
        self.offer_found(outcome.found.pop())
    }

    /// Looks near the start, with no chain and no large table. If the problem is too large for the
    /// engine, returns the error that says so.
    fn glance(&mut self, look_ups: f64) -> Result<Option<Error>> {
        match self.search(Some(look_ups), false) {
            Err(refusal) if refusal.kind() == ErrorKind::Unsupported => {
                if self.problem.shard.is_none() {
                    let (found, bound) = self.plan.shallow(&self.start, self.context)?;
                    self.lower_bound = if found.is_some() { bound } else { 0 };
                    self.offer_found(found)?;
                }
                Ok(Some(refusal))
            }
            other => other.map(|()| None),
        }
    }

    fn offer_found(&mut self, found: Option<GoalPath>) -> Result<()> {
        if let Some(found) = found {
            self.offer(self.plan.solution(&self.start, &found, 0)?);
        }
        Ok(())
    }

    fn offer(&mut self, solution: Solution) {
        if (self.best.as_ref()).is_none_or(|best| solution.length < best.length) {
            let (alg, length) = (&solution.alg, solution.length);
            self.context.control.report(Progress::Found { alg, length });
            self.best = Some(solution);
        }
    }

    fn undo_short_scramble(&mut self) -> Result<()> {
        let short = (self.start.scramble()).filter(|it| it.move_count() <= SHORT_SCRAMBLE);
        self.offer_found(short.and_then(|it| self.plan.by_undoing(&self.start, it)))
    }

    /// The part of the time that goes to the fallback: nearly all, if the puzzle is from a file and
    /// has too many positions for a search to get far.
    fn fallback_share(&self) -> f64 {
        let order = || self.plan.group(self.time, self.context)?.order();
        let is_vast = || order().is_ok_and(|digits| digits.len() > VAST_DIGITS);
        let is_from_file = self.problem.puzzle.source().is_some();
        if self.time.is_some() && !self.problem.optimal && is_from_file && is_vast() {
            0.97
        } else {
            0.5
        }
    }

    /// Gets a solution of any length, in its share of the time that is left.
    fn fall_back(&mut self, fallback: &dyn Fn(&Problem) -> Result<Solution>) -> Result<()> {
        if self.problem.shard.is_some() {
            return Ok(());
        }
        self.undo_short_scramble()?;
        if self.is_settled() || self.lower_bound > self.ceiling() {
            return Ok(());
        }
        let time = self.time.map(|time| time.mul_f64(self.fallback_share()));
        let watch = Stopwatch::start();
        self.offer(fallback(&Problem {
            time,
            ..self.problem.clone()
        })?);
        // Whatever that took beyond its share was for tables.
        self.time = (self.time.zip(time))
            .map(|(left, share)| left.saturating_sub(watch.elapsed().min(share)));
        Ok(())
    }

    /// Proves that the goal can be reached: by the group or, if its chain does not fit, by a solution.
    fn check(&mut self) -> Result<()> {
        match self.plan.check(&self.start, self.time, self.context) {
            Err(error) if error.kind() == ErrorKind::Memory => {
                let _ = self.search(Some(FOR_SHORTEST), true);
                if self.is_settled() {
                    Ok(())
                } else {
                    Err(error)
                }
            }
            other => other,
        }
    }

    fn run(&mut self, fallback: &dyn Fn(&Problem) -> Result<Solution>) -> Result<()> {
        let Problem {
            optimal,
            max_length,
            time,
            ..
        } = *self.problem;
        let is_shared = self.problem.shard.is_some();
        let exhaustive = optimal || is_shared;
        let refusal = self.glance(BEFORE_GROUP)?;
        if self.is_settled() || !exhaustive && self.has_answer() {
            return Ok(());
        }
        if let Some(refusal) = refusal.as_ref().filter(|_| exhaustive) {
            return Err(refusal.clone());
        }
        self.check()?;
        if !is_shared
            && !self.is_settled()
            && let Some(found) =
                self.plan
                    .by_complete_table(&self.start, self.time, self.context)?
        {
            self.lower_bound = found.length;
            return self.offer_found(Some(found));
        }
        if refusal.is_some() {
            // On a puzzle this large, a table of words takes minutes and gives far longer answers.
            self.undo_short_scramble()?;
            if time.is_none() && self.has_answer() {
                return Ok(());
            }
            return self.fall_back(fallback);
        }
        if time.is_none() {
            self.search(
                Some(match self.problem.puzzle.slots() {
                    _ if exhaustive => BEFORE_FALLBACK,
                    MANY_SLOTS.. if self.problem.puzzle.source().is_some() => BEFORE_GROUP,
                    _ => self.plan.affordable(FOR_SHORTEST),
                }),
                true,
            )?;
        }
        self.fall_back(fallback)?;
        if exhaustive || max_length.is_some() || time.is_some() {
            self.search(None, true)?;
        }
        Ok(())
    }

    /// The best solution with what is proven of it, or why there is none.
    fn finish(self) -> Result<Solution> {
        let (has_answer, is_proven) = (self.has_answer(), self.is_proven());
        let Some(mut best) = self.best.filter(|_| has_answer) else {
            return Err(no_solution(self.problem, self.lower_bound, self.context));
        };
        // Another shard may have a shorter one.
        let is_whole = self.problem.shard.is_none();
        best.optimal = is_whole && (is_proven || best.optimal);
        let is_unfinished = is_whole && self.problem.optimal && !best.optimal;
        best.lower_bound = is_unfinished.then_some(self.lower_bound);
        Ok(best)
    }
}

/// Why there is no solution to give, when none is shorter than `lower_bound`.
pub(crate) fn no_solution(problem: &Problem, lower_bound: u32, context: Context) -> Error {
    let most = problem
        .max_length
        .unwrap_or(u32::MAX)
        .min(Search::ANY_LENGTH);
    let share = if problem.shard.is_some() {
        " in this shard"
    } else {
        ""
    };
    let metric = problem.metric;
    let error = match context.control.check() {
        Err(cancelled) => cancelled,
        Ok(()) if lower_bound > most => Error::new(
            ErrorKind::NoSolution,
            format!(
                "there is no solution of at most {} ({metric}){share}",
                crate::text::moves(most)
            ),
        ),
        Ok(()) => {
            let limit = if problem.time.is_some() {
                " in the time allowed"
            } else {
                ""
            };
            let message = format!(
                "no short enough solution was found{limit}; none{share} has fewer than {lower_bound} \
                 moves ({metric})"
            );
            Error::new(ErrorKind::NoSolution, message)
        }
    };
    match problem.shard {
        None => error.with_lower_bound(lower_bound.min(most + 1)),
        Some(_) => error,
    }
}

/// A shortest solution if the search reaches one, and otherwise what `fallback` gives.
pub(crate) fn solve_with(
    problem: &Problem,
    start: &Position,
    context: Context,
    fallback: Fallback,
) -> Result<Solution> {
    let mut attempt = Attempt::new(problem, start, context)?;
    let outcome = attempt.run(&|problem| fallback(problem, start, context));
    attempt
        .plan
        .search()
        .iter()
        .for_each(|search| search.count_start());
    // The scramble undone stands in for an answer that the memory or the time did not allow.
    if let (Err(error), Some(scramble)) = (&outcome, start.scramble())
        && matches!(error.kind(), ErrorKind::Memory | ErrorKind::NoSolution)
        && !problem.optimal
        && problem.shard.is_none()
    {
        attempt.offer_found(attempt.plan.by_undoing(&attempt.start, scramble))?;
        if attempt.has_answer() {
            return attempt.finish();
        }
    }
    match outcome {
        Err(error) if error.kind() != ErrorKind::Cancelled => Err(error),
        _ => attempt.finish(),
    }
}

/// [`solve_with`] the fallback that suits any puzzle, for an engine that has a step to solve.
pub(crate) fn solve(problem: &Problem, start: &Position, context: Context) -> Result<Solution> {
    solve_with(problem, start, context, long_solution)
}

/// `known` or a shorter solution, proven shortest if about `look_ups` reach that far, tables
/// included. How deep that is depends on the problem alone.
pub(crate) fn shorten(
    problem: &Problem,
    start: &Position,
    known: Solution,
    look_ups: f64,
    context: Context,
) -> Result<Solution> {
    let mut attempt = Attempt::new(problem, start, context)?;
    attempt.best = Some(known);
    attempt.glance(look_ups)?;
    attempt.finish()
}

pub(crate) fn prepare(problem: &Problem, count: u64, context: Context) -> Result<()> {
    let (plan, _) = Plan::of(problem, &problem.puzzle.solved(), context)?;
    if let Ok(search) = plan.search() {
        search.expect(count);
    }
    Ok(())
}
