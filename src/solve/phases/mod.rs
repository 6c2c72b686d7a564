//! Big cubes and the Megaminx, down chains of subgroups that are data.
//!
//! A method [`file`] becomes a [`chain`] of phases, whose tables name pieces. A [`recipe`] makes
//! coordinates of those, each with its [`reading`] of a position's [`points`], and a phase's
//! [`layout`] gathers them for its [`tables`].
//!
//! A [`descent`] takes the [`start`] through each phase in turn. Many [`seeds`] enter its [`beam`],
//! under each [`renaming`] of their pieces or with a [`late_naming`], and its [`endings`] are the next one's seeds. A big cube is then [`reduced`] to a 3x3x3, which the
//! short solver must [`finish`]. [`anytime`] decides how wide all that is, and keeps the [`best`].
//!
//! Before any of it come the answers that need no chain: the scramble undone, a search [`nearby`],
//! and the 3x3x3's own for a cube that is reduced already.
//!
//! A puzzle from a file has no method file. Its [`subgroups`] are searched for, and make an
//! [`automatic`] chain.

mod anytime;
mod automatic;
mod beam;
mod best;
mod built_in;
mod chain;
mod descent;
mod endings;
mod file;
mod finish;
mod late_naming;
mod layout;
mod nearby;
mod points;
mod reading;
mod recipe;
mod reduced;
mod renaming;
mod report;
mod seeds;
mod seen;
mod shortlist;
mod spelling;
mod start;
mod subgroups;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use self::anytime::ChainEngine;
pub(crate) use self::anytime::Lesson;
pub(crate) use self::automatic::find_chain;
use self::best::Best;
pub(crate) use self::built_in::BuiltIn;
use self::built_in::{PHASES, PICTURES, SLICES};
pub(crate) use self::chain::Chain;
pub(crate) use self::file::{FORMAT, read};
use self::nearby::Nearby;
use self::points::Points;
use self::spelling::Speller;
use super::{Problem, Solution, cube3, general};
use crate::runtime::{Context, Deadline};
use crate::{Alg, Error, ErrorKind, Metric, Position, Puzzle, Result};

/// A longer scramble is not undone, since a chain would do better.
const MOST_UNDONE: u64 = 2000;
/// A solution this short may not be the shortest by much, so the exact search is asked.
const PROVABLE: u32 = 12;
/// The look-ups for that search, which meet in the middle at eight moves.
const PROOF_LOOK_UPS: f64 = 3e7;
/// No chain would better a solution this short.
const UNBEATABLE: u32 = 20;
/// About how long each line of a chain's usual width takes in each phase.
const LINE_SECONDS: f64 = 5e-6;
/// Large tables are built for a job that is at least this share of the time that they take.
const REPAYING: f64 = 0.3;
/// What the general engine gets, if no time is given, when no chain fits in the memory.
const WITHOUT_TABLES: Duration = Duration::from_secs(1);
/// What the tables for a puzzle from a file may take. Its chains get lost on small ones.
const TABLE_SECONDS: f64 = 30.0;

/// Whether the problem is to solve the whole of a puzzle that has a built-in chain.
pub(crate) fn fits(problem: &Problem) -> bool {
    let Problem {
        goals,
        moves,
        free,
        costs,
        ..
    } = problem;
    let is_plain = goals.is_empty() && moves.is_none() && free.is_none() && costs.is_none();
    is_plain && PHASES.serves(&problem.puzzle)
}

fn is_whole(start: &Position) -> bool {
    start.mask == start.puzzle.definition.mask
}

/// A short solution, or `None` if the problem is for the exact search or another engine.
pub(crate) fn solve(
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Option<Result<Solution>> {
    let is_exact = problem.optimal
        || problem.shard.is_some()
        || problem.max_length.is_some_and(|most| most <= UNBEATABLE);
    if is_exact {
        None
    } else {
        short_solution(problem, start, context)
    }
}

/// A solution of any length for the exact search to fall back on, or `None` if there is no chain.
pub(crate) fn any_solution(
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Option<Result<Solution>> {
    let any = Problem {
        max_length: None,
        optimal: false,
        ..problem.clone()
    };
    let control = &context.control.for_part();
    short_solution(&any, start, Context { control, ..context })
}

fn short_solution(
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Option<Result<Solution>> {
    if !(fits(problem) && is_whole(start)) {
        return None;
    }
    let mut best = Best::new(problem, start, context);
    let outcome = PHASES.chain(&problem.puzzle).and_then(|chain| {
        let mut deadline = Deadline::new(context.control, problem.time);
        if without_chain(&chain, &mut best, deadline)? {
            return Ok(());
        }
        let engine =
            deadline.pause(|| ChainEngine::new(&chain, worth(&chain, problem, 1), context))?;
        engine.search(&mut best, deadline, None)
    });
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Unreachable) => {
            // The general engine also knows why a position has no solution.
            let mut any = problem.clone();
            any.max_length = problem.max_length.filter(|_| problem.time.is_some());
            any.time = problem.time.or(Some(WITHOUT_TABLES));
            let long = general::solve(&any, start, context).and_then(|it| best.offer(&it.alg));
            if error.kind() == ErrorKind::Memory && best.solution.is_some() {
                let note = format!("{error}; without them the solution is far longer");
                context.control.note(&note);
            }
            Some(if best.solution.is_some() {
                best.finish()
            } else {
                long.and_then(|_| best.finish())
            })
        }
        Err(error) if error.kind() != ErrorKind::Cancelled => Some(Err(error)),
        _ => Some(best.finish()),
    }
}

/// Tries what needs no tables of the chain's, and says whether that settles the problem.
fn without_chain(chain: &Chain, best: &mut Best, deadline: Deadline) -> Result<bool> {
    let (problem, start, context) = (best.problem, best.start, best.context);
    let speller = speller(chain, problem, context)?;
    let spelled = |alg: &Alg| speller.spell(&mut Points::identity(), alg);
    let scramble = start.scramble().filter(|it| it.move_count() <= MOST_UNDONE);
    // It is only a hint, and may be of no use.
    if let Some(Ok(undone)) = scramble.map(|it| spelled(&it.inverse())) {
        best.offer(&undone)?;
    }
    let soon = problem
        .time
        .map_or(deadline, |time| deadline.within(time / 4));
    // A node is a byte for each point, and there are two levels of them.
    let widest = (context.memory / context.build_threads as u64 / 4 / 1024) as usize;
    let is_stm = problem.metric == Metric::Stm;
    for slices in [is_stm, !is_stm] {
        let key = format!("phase-nearby-{:x}-{slices}", chain.fingerprint);
        let nearby = context.cached(&key, 1 << 20, || {
            Nearby::new(&chain.puzzle, &chain.numbering, slices)
        })?;
        if let Some(alg) = nearby.solve(start, widest, soon) {
            best.offer(&spelled(&alg)?)?;
            break;
        }
        // Only cubes have slices.
        if chain.finish.is_none() {
            break;
        }
    }
    let position = chain.numbering.points(&start.arrangement);
    let reduced = chain.finish.as_ref().and_then(|(_, it)| it.cube(&position));
    if let Some(cube) = reduced.filter(|_| best.length().is_none_or(|it| it > 8)) {
        let metric = if is_stm { Metric::Htm } else { problem.metric };
        let mut part = Problem::new(&Puzzle::cube()).metric(metric);
        part.time = deadline
            .time_left()
            .filter(|_| problem.max_length.is_none());
        let control = &context.control.for_part();
        if let Some(solution) = cube3::solve(&part, &cube.into(), Context { control, ..context }) {
            best.offer(&solution?.alg)?;
        }
    }
    if let Some(known) = best.solution.clone().filter(|it| it.length <= PROVABLE) {
        let mut exact = problem.clone();
        (exact.max_length, exact.time) = (None, deadline.time_left());
        best.solution = Some(general::shorten(
            &exact,
            start,
            known,
            PROOF_LOOK_UPS,
            context,
        )?);
    }
    Ok(reduced.is_some()
        || best.is_short_enough()
        || best.length().is_some_and(|it| it <= UNBEATABLE))
}

fn speller(chain: &Chain, problem: &Problem, context: Context) -> Result<Arc<Speller>> {
    let slices = problem.metric == Metric::Stm;
    let key = format!("phase-speller-{:x}-{slices}", chain.fingerprint);
    context.cached(&key, 1 << 20, || {
        Speller::new(&chain.puzzle, &chain.numbering, slices)
    })
}

/// The seconds that it is worth spending on tables for `count` positions.
fn worth(chain: &Chain, problem: &Problem, count: u64) -> f64 {
    let usual = (chain.width * chain.phases.len()) as f64 * LINE_SECONDS;
    problem.time.map_or(usual, |time| time.as_secs_f64()) * count as f64 / REPAYING
}

/// Solves by the chain of a method, in stages.
pub(crate) fn by_chain(
    chain: &Chain,
    problem: &Problem,
    start: &Position,
    lesson: Lesson,
    context: Context,
) -> Result<Solution> {
    if !is_whole(start) {
        let message = "a method needs a position in which every piece is known";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    search(
        chain,
        problem,
        start,
        Some(lesson),
        worth(chain, problem, 1),
        context,
    )
}

/// Solves by `chain` alone, on its large tables. The start may tell apart pieces that the puzzle does not.
pub(crate) fn descend(
    chain: &Chain,
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Result<Solution> {
    search(
        chain,
        problem,
        start,
        None,
        TABLE_SECONDS.max(worth(chain, problem, 1)),
        context,
    )
}

fn search(
    chain: &Chain,
    problem: &Problem,
    start: &Position,
    lesson: Option<Lesson>,
    table_seconds: f64,
    context: Context,
) -> Result<Solution> {
    let mut best = Best::new(problem, start, context);
    if start.is_solved() {
        best.offer_stages(Vec::new())?;
        return best.finish();
    }
    let engine = ChainEngine::new(chain, table_seconds, context)?;
    match engine.search(
        &mut best,
        Deadline::new(context.control, problem.time),
        lesson,
    ) {
        Err(error) if error.kind() != ErrorKind::Cancelled => Err(error),
        _ => best.finish(),
    }
}

/// The chain in quarter turns of single layers for a built-in cube, if there is one.
pub(crate) fn slice_chain(cube: &Puzzle, has_pictures: bool) -> Option<Result<Arc<Chain>>> {
    let method = if has_pictures { &PICTURES } else { &SLICES };
    method.serves(cube).then(|| method.chain(cube))
}

/// Gets the large tables if `count` positions repay them. Small ones wait for a position that needs them.
pub(crate) fn prepare(
    chain: &Chain,
    problem: &Problem,
    count: u64,
    context: Context,
) -> Result<()> {
    let seconds = worth(chain, problem, count);
    match tables::Selection::choose(chain, seconds, context) {
        Ok(selection) if selection.is_large() => {
            ChainEngine::new(chain, seconds, context).map(drop)
        }
        _ => Ok(()),
    }
}

/// Builds the largest tables that fit.
pub(crate) fn build_tables(chain: &Chain, context: Context) -> Result<()> {
    ChainEngine::new(chain, f64::INFINITY, context).map(drop)
}

/// The chain that a problem without a method is solved by, if any.
pub(crate) fn usual_chain(problem: &Problem) -> Option<Result<Arc<Chain>>> {
    (fits(problem) && !problem.optimal).then(|| PHASES.chain(&problem.puzzle))
}
