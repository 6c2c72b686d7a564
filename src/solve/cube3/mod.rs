//! The whole 3x3x3, turned by its faces: which problems those are, and which of the short and the
//! optimal solver answers them.

mod checkpoint;
mod costs;
mod domino;
mod finisher;
mod job;
mod nearby;
mod optimal;
mod picture;
mod proof;
mod proof_tables;
mod quick;
mod robot;
mod setup;
mod short;
#[cfg(test)]
mod tests;
mod undo;

pub use costs::Costs;
use domino::{Centres, coset};
pub(crate) use finisher::{Finisher, Remainder};
use job::{CubeJob, Shorten};
pub(crate) use picture::is_nearly_solved;
use proof::Proof;
pub use robot::Robot;
use setup::Setup;
pub(crate) use undo::face_turns;

use super::{Problem, Solution, TableKind, Visit};
use crate::runtime::Context;
use crate::simd::Plain;
use crate::{Alg, Cube, Error, Position, Result};

/// Whether the problem and the position are for these engines.
pub(crate) fn fits(problem: &Problem, start: &Position, context: Context) -> bool {
    matches!(Setup::of(problem, context), Ok(Some(_))) && start.to_cube().is_some()
}

/// Whether they are for these engines, and on every axis at least six pieces are turned or out of
/// their slice. The optimal solver's tables then prune well, however few moves the scramble had.
pub(crate) fn is_far_from_domino(problem: &Problem, start: &Position, context: Context) -> bool {
    let (Ok(Some(setup)), Some(cube), Some(goal)) = (
        Setup::of(problem, context),
        start.to_cube(),
        setup::goal(problem),
    ) else {
        return false;
    };
    let (cube, home) = (goal.inverse() * cube, coset(&Cube::SOLVED));
    setup.model.axes().iter().all(|frame| {
        let held = coset(&frame.held_cube(Plain, &cube));
        held.iter().zip(&home).filter(|(a, b)| a != b).count() >= 6
    })
}

/// Does `work` if the problem and the position are for these engines.
fn attempt<T>(
    problem: &Problem,
    start: &Position,
    context: Context,
    work: impl FnOnce(&CubeJob) -> Result<T>,
) -> Option<Result<T>> {
    let setup = Setup::of(problem, context).transpose()?;
    let (Some(cube), Some(goal)) = (start.to_cube(), setup::goal(problem)) else {
        return (problem.costs.is_some()).then(|| Err(setup::costs_need_whole_cube()));
    };
    Some(setup.and_then(|setup| {
        work(&CubeJob {
            problem,
            setup: &setup,
            start,
            shorten: None,
            cube: goal.inverse() * cube,
            centres: None,
            batch: match context.may_pause {
                true => setup.take_from_forecast(problem),
                false => 1,
            },
            context,
        })
    }))
}

/// A solution, or `None` if the problem is for another engine.
pub(crate) fn solve(
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Option<Result<Solution>> {
    attempt(problem, start, context, |job| match problem.optimal {
        true => Proof::new(job)?.shortest(),
        false => quick::solve(job),
    })
}

/// [`solve`] for a user's own cube, which gets a shortest solution if it is lightly scrambled. Unless
/// it is `in_batch`, it can wait some milliseconds for that.
pub(crate) fn solve_with(
    problem: &Problem,
    start: &Position,
    in_batch: bool,
    shorten: Shorten,
    context: Context,
) -> Option<Result<Solution>> {
    if problem.optimal || problem.time.is_some() || problem.costs.is_some() {
        return solve(problem, start, context);
    }
    attempt(problem, start, context, |job| {
        let job = &CubeJob {
            shorten: Some(shorten),
            ..*job
        };
        let is_first = nearby::is_first(job);
        let known = quick::solve(job)?;
        let is_alone = !in_batch && job.batch == 1 && context.may_pause;
        match is_alone && job.setup.is_usual() && problem.max_length.is_none() && !known.optimal {
            true if is_first && !nearby::seems_near(job, &known)? => Ok(known),
            true => nearby::shortest(job, known),
            false => Ok(known),
        }
    })
}

/// Does `work` for a picture cube in face turns, given any solution of it.
fn attempt_picture<T>(
    problem: &Problem,
    start: &Position,
    known: &Alg,
    context: Context,
    work: impl FnOnce(&CubeJob) -> Result<T>,
) -> Option<Result<T>> {
    let centres = Some(Centres::of(undo::undone(start.puzzle(), &known.inverse())?));
    attempt(problem, start, context, |job| {
        work(&CubeJob { centres, ..*job })
    })
}

/// A picture cube's solution within the problem's limits, given any one.
/// `None` if they are for another engine to meet.
pub(crate) fn solve_picture(
    problem: &Problem,
    start: &Position,
    known: &Solution,
    context: Context,
) -> Option<Result<Solution>> {
    let in_faces = problem.clone().metric(problem.metric.without_slices());
    let work = |job: &CubeJob| picture::solve(job, problem.metric, known);
    attempt_picture(&in_faces, start, &known.alg, context, work)?.transpose()
}

/// [`solve_each`] for a picture cube, given any solution of it.
pub(crate) fn solve_each_picture(
    problem: &Problem,
    start: &Position,
    known: &Alg,
    context: Context,
    visit: Visit,
) -> Option<Result<bool>> {
    attempt_picture(problem, start, known, context, |job| {
        Proof::new(job)?.each(visit)
    })
}

/// Lists solutions, shortest first, and says whether the list is complete.
pub(crate) fn solve_each(
    problem: &Problem,
    start: &Position,
    context: Context,
    visit: Visit,
) -> Option<Result<bool>> {
    attempt(problem, start, context, |job| Proof::new(job)?.each(visit))
}

pub(crate) fn prepare(problem: &Problem, count: u64, context: Context) -> Option<Result<()>> {
    let setup = Setup::of(problem, context).transpose()?;
    Some(setup.and_then(|setup| quick::prepare(&setup, problem, count, context)))
}

/// Gets the optimal solver's tables, if `count` cubes of this problem are likely to repay them.
pub(crate) fn prepare_proofs(
    problem: &Problem,
    count: u64,
    context: Context,
) -> Option<Result<()>> {
    let setup = Setup::of(problem, context).transpose()?;
    Some(setup.and_then(|setup| {
        let setup = Setup::shared(setup.metric, setup.faces, None, context)?;
        let is_tight = |most: u32| most <= setup.random_length.into();
        if problem.optimal || problem.max_length.is_some_and(is_tight) {
            proof_tables::prepare(&setup, problem.time, count, context)?;
        }
        Ok(())
    }))
}

pub(crate) fn build_tables(kind: TableKind, problem: &Problem, context: Context) -> Result<()> {
    let setup = Setup::of(problem, context)?.ok_or_else(|| {
        Error::usage(
            "tables are built ahead only for the whole 3x3x3 with five or six faces, in htm, qtm \
             or axial or with costs, and for short solutions of larger cubes and the Megaminx; \
             other problems build their own as they go",
        )
    })?;
    match kind {
        TableKind::Short => setup.build_largest(context),
        TableKind::Optimal => proof_tables::build_largest(&setup, context),
    }
}
