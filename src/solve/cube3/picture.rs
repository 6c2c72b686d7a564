//! Solutions of a picture cube: those of the plain cube that also straighten its centres.
//!
//! One in 2,048 does, so they are about three moves longer.

use super::domino::{Step, Tier};
use super::job::CubeJob;
use super::proof::Proof;
use super::setup::Sizes;
use super::short::{Engine, Phase2Table, SearchParams};
use super::undo;
use crate::runtime::Deadline;
use crate::text::moves;
use crate::{Cube, Metric, Problem, Progress, Result, Solution};

/// A length is about as hard to meet as one this much less is on a plain cube.
const EXTRA_MOVES: u32 = 4;
/// Thousands of solutions are needed, so the phase 2 table is at least this large if it fits.
const LEAST_SIZES: Sizes = Sizes {
    tier: Tier::Small,
    phase2: Phase2Table::SIZES[2],
};
/// A solution with less than this inside H is left to the exact search. Looking for the others takes
/// a few hundredths of what that does.
const LEAST_INSIDE: u32 = 4;
/// The look-ups of a level after which the user is told that the search may be long.
const LONG_LEVEL: u64 = 50_000_000;

/// Whether half its pieces are home, as when only centres are turned. The optimal solver's tables
/// say so little of such a cube that the general engine is quicker, as far as it reaches.
pub(crate) fn is_nearly_solved(cube: &Cube) -> bool {
    let edges = (0..12).filter(|&slot| cube.edge(slot) == (slot, 0));
    let corners = (0..8).filter(|&slot| cube.corner(slot) == (slot, 0));
    edges.count() + corners.count() >= 10
}

/// Whether the length allowed is more than the general engine searches quickly.
fn is_deep(job: &CubeJob) -> bool {
    (job.problem.max_length).is_none_or(|most| most >= u32::from(job.setup.random_length) - 2)
}

/// A solution within the problem's limits, or `None` if they are for the general engine to meet.
/// The job is in face turns, and `known` and the answer in `metric`, which for a proof has no slice turns.
pub(super) fn solve(job: &CubeJob, metric: Metric, known: &Solution) -> Result<Option<Solution>> {
    let (problem, control) = (job.problem, job.context.control);
    let is_sliced = metric != problem.metric;
    if known.optimal && problem.max_length.is_none_or(|most| known.length <= most) {
        return Ok(Some(known.clone()));
    } else if problem.optimal {
        return shortest(job, known).map(Some);
    }
    if problem.time.is_some() && problem.max_length.is_none() {
        let (alg, length) = (&known.alg, known.length);
        control.report(Progress::Found { alg, length });
    }
    let mut deadline = Deadline::new(control, problem.time);
    if let Some(steps) = shorter(job, known.length, &mut deadline)? {
        let alg = job.solution(&steps)?.alg;
        let length = metric.length(&problem.puzzle, &alg)? as u32;
        Ok(Some(Solution::new(alg, length, metric)))
    } else if problem.max_length.is_none_or(|most| known.length <= most) {
        Ok(Some(known.clone()))
    } else if deadline.reached() {
        Err(job.nothing_in_time())
    } else {
        let exact = || deadline.pause(|| Proof::new(job))?.any(deadline);
        let is_ours = !is_sliced && (is_deep(job) || !is_nearly_solved(&job.cube));
        is_ours.then(exact).transpose()
    }
}

/// A proof, which starts with a solution in hand in case it is cut short.
fn shortest(job: &CubeJob, known: &Solution) -> Result<Solution> {
    let mut best = undo::undone(job.start.puzzle(), &known.alg.inverse());
    let mut deadline = Deadline::new(job.context.control, job.problem.time);
    // One in two stages is far too long, and on a proof's first tables the short solver seldom betters it.
    let is_long = known.length > u32::from(job.setup.random_length) + EXTRA_MOVES;
    if let Some(time) = job.problem.time.filter(|_| is_long) {
        let untimed = Problem::new(&job.problem.puzzle).metric(job.problem.metric);
        let engine = deadline.pause(|| engine(job, untimed))?;
        let params = SearchParams {
            centres: job.centres,
            ..SearchParams::first(u64::from(known.length) - 1, deadline.within(time / 2))
        };
        best = (engine.search(&job.cube, &params)).map_or(best, |found| Some(found.steps));
    }
    deadline
        .pause(|| Proof::new(job))?
        .shortest_from(best, deadline)
}

/// A solution shorter than `known` and within the problem's length: the scramble undone, or the
/// best that the problem's limits call for. `None` says nothing of whether there is one.
fn shorter(job: &CubeJob, known: u32, deadline: &mut Deadline) -> Result<Option<Vec<Step>>> {
    let (problem, setup) = (job.problem, job.setup);
    let most = (problem.max_length.unwrap_or(u32::MAX)).min(known.saturating_sub(1));
    let undone = undo::steps(job, most);
    let most = (undone.as_ref()).map_or(most, |it| setup.lengths.total(it).saturating_sub(1));
    let is_wanted = match problem.max_length {
        Some(limit) => undone.is_none() && known > limit && is_deep(job),
        None => problem.time.is_some() && known > 0,
    };
    if !is_wanted {
        return Ok(undone);
    }
    let engine = deadline.pause(|| engine(job, problem.clone()))?;
    let params = SearchParams {
        centres: job.centres,
        first: problem.max_length.is_some(),
        threads: job.context.threads,
        ..SearchParams::first(most.into(), *deadline)
    };
    Ok(match params.first {
        true => first_within(job, &engine, &params, most),
        false => (engine.search(&job.cube, &params)).map_or(undone, |found| Some(found.steps)),
    })
}

/// The tables that these limits repay on a picture cube.
fn engine(job: &CubeJob, mut as_hard: Problem) -> Result<Engine> {
    let (setup, context) = (job.setup, job.context);
    let plain =
        |most: u32| (most.saturating_sub(EXTRA_MOVES)).max(most.min(setup.random_length.into()));
    as_hard.max_length = as_hard.max_length.map(plain);
    let engine = setup.engine(&as_hard, job.batch, context)?;
    let least = LEAST_SIZES.bytes(setup.model.table);
    match setup.bytes_in_use() < least && 2 * least <= context.memory {
        true => setup.load(LEAST_SIZES, context),
        false => Ok(engine),
    }
}

/// The first solution of at most `most` moves. It gives up after a whole level, which is the same
/// place on any number of threads.
fn first_within(
    job: &CubeJob,
    engine: &Engine,
    params: &SearchParams,
    most: u32,
) -> Option<Vec<Step>> {
    let mut may_warn = job.problem.time.is_none();
    for level in 0..=(most - LEAST_INSIDE).min(u8::MAX.into()) as u8 {
        let params = SearchParams {
            levels: level..=level,
            ..params.clone()
        };
        let (found, look_ups) = engine.search_counting(&job.cube, &params);
        if found.is_some() || params.deadline.reached() {
            return found.map(|found| found.steps);
        }
        if look_ups > LONG_LEVEL && std::mem::take(&mut may_warn) {
            job.context.control.note(&format!(
                "no solution of at most {} yet; this picture cube may have none, and ruling them all \
                 out can take long, so a time limit or a greater length may serve better",
                moves(most)
            ));
        }
    }
    None
}
