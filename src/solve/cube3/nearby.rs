//! A shortest solution for a cube that was lightly scrambled, though nobody asked for a proof.
//!
//! The short solver stops at its first solution of 20 moves, which a person who made 12 would find
//! absurd. Ruling out 14 takes some tens of milliseconds, so it is done for a single cube and not in a batch.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::time::Duration;

use super::domino::Step;
use super::job::CubeJob;
use super::optimal::{CosetTable, Deep, DepthParams, Openings, Size};
use super::setup::Sizes;
use super::short::SearchParams;
use crate::runtime::{Deadline, Stopwatch, lock};
use crate::{Result, Solution};

/// The longest solution that is looked for, in `htm`.
const MOST: u32 = 14;
/// The look-ups allowed for each length. A random cube needs a tenth of this for the last, and
/// only one that is in or near the domino groups of several axes needs more.
const EFFORT: u64 = 24_000_000;
/// After a length that took so many, the next is worth threads and will not take long.
/// It gets no limit, which threads would reach in different places.
const ORDINARY: RangeInclusive<u64> = 50_000..=300_000;
/// The look-ups that the short solver then gets, for it is at its best on just those cubes.
const SHORT_EFFORT: u64 = 2_000_000;
/// And those that another engine gets after that, which reach 13 moves.
const OTHER_LOOK_UPS: f64 = 2e7;
/// The look-ups for [`seems_near`].
const GLANCE_EFFORT: u64 = 250_000;
/// The memory that building the table takes beside it.
const HEADROOM: u64 = 12 << 20;

/// A loop of calls is a batch in all but name. It is taken for one after this many cubes in a row
/// that were not near, and until a pause this long.
const MISSES: u32 = 3;
const PAUSE: Duration = Duration::from_millis(500);
/// A solution this short is no random cube's first, so its cube is looked at even in such a loop.
const UNUSUAL: u32 = 16;

/// The latest cubes that were not near.
#[derive(Clone, Copy)]
struct Misses {
    count: u32,
    since_last: Stopwatch,
}

/// Whether this is the first cube ever in WebAssembly, where someone is waiting for the short solver's
/// tables already, and the table for this search would double the wait.
pub(super) fn is_first(job: &CubeJob) -> bool {
    let (setup, context) = (job.setup, job.context);
    cfg!(target_family = "wasm")
        && !setup.is_loaded(Sizes::SMALLEST, context)
        && !setup.is_stored(Sizes::SMALLEST, context)
}

/// Whether the short solver soon finds a solution that hardly any random cube has.
pub(super) fn seems_near(job: &CubeJob, known: &Solution) -> Result<bool> {
    if known.length <= UNUSUAL {
        return Ok(true);
    }
    let params = SearchParams {
        effort: GLANCE_EFFORT,
        ..SearchParams::first(MOST.into(), Deadline::new(job.context.control, None))
    };
    let engine = job.setup.engine(job.problem, job.batch, job.context)?;
    Ok(engine.search(&job.cube, &params).is_some())
}

/// `known`, or a shorter solution.
pub(super) fn shortest(job: &CubeJob, known: Solution) -> Result<Solution> {
    let none = || Ok(Mutex::new(None::<Misses>));
    let latest = job.context.cached("cube3 misses", 0, none)?;
    let misses = lock(&latest).filter(|it| it.since_last.elapsed() < PAUSE);
    let count = misses.map_or(0, |it| it.count);
    let solution = match count >= MISSES && known.length > UNUSUAL {
        true => known,
        false => search(job, known)?,
    };
    *lock(&latest) = (solution.length > UNUSUAL).then(|| Misses {
        count: count.saturating_add(1),
        since_last: Stopwatch::start(),
    });
    Ok(solution)
}

fn search(job: &CubeJob, known: Solution) -> Result<Solution> {
    let (setup, context) = (job.setup, job.context);
    if setup.bytes_in_use() + Size::shallow(setup.metric).bytes() + HEADROOM > context.memory {
        return Ok(known);
    }
    let deep = match prover(job) {
        Err(_) if context.control.is_cancelled() => return Ok(known),
        deep => deep?,
    };
    let openings = Openings::new(job.cube, job.centres, setup.lengths, None);
    let deadline = Deadline::new(context.control, None);
    let mut is_ordinary = false;
    for depth in 0..known.length {
        if depth > MOST {
            return Ok(known);
        }
        let params = DepthParams {
            prover: &deep,
            depth: depth as u8,
            threads: if is_ordinary { context.threads } else { 1 },
            effort: if is_ordinary { u64::MAX } else { EFFORT },
            deadline,
        };
        match openings.find(params, 0, &|_| ()) {
            (Some(steps), _) => return proven(job, &steps),
            (None, outcome) if outcome.complete => {
                is_ordinary = ORDINARY.contains(&outcome.look_ups)
            }
            (None, _) => return unproven(job, known, depth, deadline),
        }
    }
    Ok(Solution {
        optimal: true,
        ..known
    })
}

fn prover(job: &CubeJob) -> Result<Deep> {
    let (setup, context) = (job.setup, job.context);
    let table = CosetTable::load(Size::shallow(setup.metric), context)?;
    Deep::new(table, setup.lengths, context)
}

/// The best that the other searches find, of a cube that has no solution shorter than `least`.
fn unproven(job: &CubeJob, known: Solution, least: u32, deadline: Deadline) -> Result<Solution> {
    let params = SearchParams {
        first: false,
        effort: SHORT_EFFORT,
        ..SearchParams::first(u64::from(known.length) - 1, deadline)
    };
    let engine = job.setup.engine(job.problem, job.batch, job.context)?;
    match engine.search(&job.cube, &params) {
        Some(found) if found.cost == u64::from(least) => proven(job, &found.steps),
        Some(found) => job.shortened(job.solution(&found.steps)?, OTHER_LOOK_UPS),
        None => job.shortened(known, OTHER_LOOK_UPS),
    }
}

fn proven(job: &CubeJob, steps: &[Step]) -> Result<Solution> {
    Ok(Solution {
        optimal: true,
        ..job.solution(steps)?
    })
}
