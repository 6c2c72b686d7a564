//! Short solutions without proof: how hard to look when the user has, or has not, given a limit.

use super::domino::Tier;
use super::job::CubeJob;
use super::optimal::Near;
use super::proof::Proof;
use super::robot::steps_of;
use super::setup::{Setup, Sizes};
use super::short::{Engine, Found, SearchParams};
use super::undo;
use crate::runtime::{Context, Deadline};
use crate::{ErrorKind, Problem, Result, Solution};

/// God's number: every cube has a solution this short in `htm`.
const GODS_NUMBER: u64 = 20;
/// About a second's look-ups.
const PATIENCE: u64 = 50_000_000;
/// The look-ups for bettering a solution when no time is given, with the large guides and without.
const IMPROVING_LARGE: u64 = 20_000;
const IMPROVING_SMALL: u64 = 1_000_000;
/// The same for a robot that reorients the cube, which a tenth of a second's thought spares seconds.
const IMPROVING_ROBOT: u64 = 3_000_000;
/// The look-ups in which another engine covers what the exact search near solved could not.
const NEAR_LOOK_UPS: f64 = 2e6;

/// The short solver at work on one cube.
struct Quick<'a> {
    job: &'a CubeJob<'a>,
    engine: Engine,
    /// Asks for the first solution within the problem's limits.
    any: SearchParams<'a>,
}

/// Gets the tables that `count` cubes repay. A length under prices is met on the tables for lengths.
pub(super) fn prepare(
    setup: &Setup,
    problem: &Problem,
    count: u64,
    context: Context,
) -> Result<()> {
    if setup.model.prices.is_none() || problem.max_length.is_none() {
        return setup.prepare(problem, count, context);
    }
    let for_prices = |_| {
        setup.prepare(problem, count, context)?;
        setup.engine(problem, 0, context)
    };
    let _held = problem.time.map(for_prices).transpose()?;
    let (plain, context) = setup.unpriced(context)?;
    plain.prepare(&problem.unpriced(), count, context)
}

/// A solution that is no longer than the start's scramble undone, unless it is for costs.
pub(super) fn solve(job: &CubeJob) -> Result<Solution> {
    if job.setup.model.prices.is_some() {
        return match job.problem.max_length {
            Some(most) => cheap_within_length(job, most),
            None => search(job),
        };
    }
    let undone = |most| undo::steps(job, most).map(|steps| job.solution(&steps));
    // A length far below the usual would otherwise call for the exact search.
    let hard = job
        .problem
        .max_length
        .filter(|&most| most <= job.setup.random_length.into());
    let given = hard
        .filter(|_| job.problem.time.is_none())
        .and_then(undone)
        .transpose()?;
    if let Some(given) = given.filter(|it| it.length > job.setup.near.into()) {
        return Ok(given);
    }
    match search(job) {
        Ok(found) if found.optimal => Ok(found),
        Ok(found) => undone(found.length.saturating_sub(1)).unwrap_or(Ok(found)),
        Err(error) if error.kind() == ErrorKind::NoSolution => {
            undone(job.problem.max_length.unwrap_or(u32::MAX)).unwrap_or(Err(error))
        }
        Err(error) => Err(error),
    }
}

fn search(job: &CubeJob) -> Result<Solution> {
    Quick::new(job)?.solve(job.problem.time.is_some())
}

/// The first solution of at most `most` moves, which a search by length finds soonest. Any time
/// that is left goes on cheaper ones that are as short.
fn cheap_within_length(job: &CubeJob, most: u32) -> Result<Solution> {
    let for_prices = |_| job.setup.engine(job.problem, job.batch, job.context);
    let engine = job.problem.time.map(for_prices).transpose()?;
    let (problem, (setup, context)) = (&job.problem.unpriced(), job.setup.unpriced(job.context)?);
    let by_length = CubeJob {
        problem,
        setup: &setup,
        context,
        ..*job
    };
    let quick = Quick::new(&by_length)?;
    let any = SearchParams {
        max_length: most,
        ..SearchParams::first(u64::MAX, quick.any.deadline)
    };
    let steps = steps_of(&quick.solve(false)?.alg)?;
    let Some(engine) = engine else {
        return job.solution(&steps);
    };
    let cost = job.setup.model.cost(&steps);
    let found = Quick { job, engine, any }.improve(Found { steps, cost });
    job.solution(&found.steps)
}

impl<'a> Quick<'a> {
    /// Gets the tables, and then starts the clock.
    fn new(job: &'a CubeJob<'a>) -> Result<Self> {
        let engine = match Self::smallest_if_near(job)? {
            Some(engine) => engine,
            None => job.setup.engine(job.problem, job.batch, job.context)?,
        };
        let deadline = Deadline::new(job.context.control, job.problem.time);
        let most = job.problem.max_length.map_or(u64::MAX, u64::from);
        let any = SearchParams::first(most, deadline);
        Ok(Self { job, engine, any })
    }

    /// A single cube that is near solved gains nothing by the large tables that its time would repay.
    fn smallest_if_near(job: &CubeJob) -> Result<Option<Engine>> {
        let (setup, context) = (job.setup, job.context);
        let is_timed = job.problem.time.is_some() && setup.model.prices.is_none();
        if !(is_timed && job.batch == 1 && setup.would_build(job.problem, context)) {
            return Ok(None);
        }
        let (engine, deadline) = (
            setup.load(Sizes::SMALLEST, context)?,
            Deadline::new(context.control, None),
        );
        let near = Near::new(&engine).shortest(&job.cube, setup.near, deadline);
        Ok(matches!(near, Ok(Some(_))).then_some(engine))
    }

    /// If it `improves`, the search goes on after a solution within the problem's length.
    fn solve(self, improves: bool) -> Result<Solution> {
        let (job, problem, setup) = (self.job, self.job.problem, self.job.setup);
        let priced = setup.model.prices.is_some();
        // Against the clock, have something in hand before anything else.
        let hurried = problem.time.is_some() && problem.max_length.is_none();
        let spare = hurried.then(|| self.fastest()).flatten();
        let near = Near::new(&self.engine).shortest(&job.cube, setup.near, self.any.deadline);
        let is_settled = near.is_ok();
        let near = near.unwrap_or_default().map(|steps| Found {
            cost: setup.model.cost(&steps),
            steps,
        });
        if let Some(found) = near.filter(|found| found.cost <= self.any.most) {
            return Ok(Solution {
                optimal: !priced,
                ..job.solution(&if priced { self.improve(found) } else { found }.steps)?
            });
        }
        let solution = match problem.max_length {
            Some(most) => self.within_length(most, improves)?,
            None => self.unlimited(spare)?,
        };
        match is_settled || solution.optimal {
            true => Ok(solution),
            false => job.shortened(solution, NEAR_LOOK_UPS),
        }
    }

    /// The answer when no length is given, of which `spare` may be a first solution.
    fn unlimited(self, spare: Option<Found>) -> Result<Solution> {
        let job = self.job;
        let found = match spare {
            Some(spare) => Some(self.improve(spare)),
            None if job.setup.is_usual() => self.usual(),
            None => self.search(&self.any).map(|found| self.improve(found)),
        };
        job.solution(&found.ok_or_else(|| job.nothing_in_time())?.steps)
    }

    fn search(&self, params: &SearchParams) -> Option<Found> {
        self.engine.search(&self.job.cube, params)
    }

    fn fastest(&self) -> Option<Found> {
        let deadline = match self.job.problem.at_least_one {
            true => Deadline::new(self.job.context.control, None),
            false => self.any.deadline,
        };
        self.search(&SearchParams {
            prefer_fast: true,
            deadline,
            ..self.any.clone()
        })
    }

    /// The first solution that costs at most `most`, unless that takes very long.
    fn patient(&self, most: u64) -> Option<Found> {
        self.search(&SearchParams {
            most,
            effort: PATIENCE,
            ..self.any.clone()
        })
    }

    /// At most 20 moves, but for the few cubes on which that is very hard.
    fn usual(&self) -> Option<Found> {
        let most = GODS_NUMBER + 2;
        (self.patient(GODS_NUMBER)).or_else(|| {
            self.search(&SearchParams {
                most,
                ..self.any.clone()
            })
        })
    }

    /// Looks for cheaper solutions until the time is up or, with no time given, for a fixed effort.
    fn improve(&self, found: Found) -> Found {
        let Some(most) = found.cost.checked_sub(1) else {
            return found;
        };
        let (effort, threads) = match (self.job.problem.time, self.engine.distances.tier) {
            (Some(_), _) => (u64::MAX, self.job.context.threads),
            (None, _) if self.job.problem.robot.is_some() => (IMPROVING_ROBOT, 1),
            (None, Tier::Large) => (IMPROVING_LARGE, 1),
            (None, _) => (IMPROVING_SMALL, 1),
        };
        let params = SearchParams {
            most,
            first: false,
            effort,
            threads,
            ..self.any.clone()
        };
        self.search(&params).unwrap_or(found)
    }

    /// A solution of at most `most` moves, or the proof that there is none.
    fn within_length(self, most: u32, improves: bool) -> Result<Solution> {
        // A limit far below the usual length calls for the exact search at once.
        let plausible = most >= u32::from(self.job.setup.random_length);
        let found = match plausible.then(|| self.patient(most.into())).flatten() {
            Some(found) if improves => self.improve(found),
            Some(found) => found,
            None => {
                drop(self.engine);
                return Proof::new(self.job)?.any(self.any.deadline);
            }
        };
        self.job.solution(&found.steps)
    }
}
