//! Sends each problem to the fastest engine that fits it.
//!
//! Each function asks the engines in turn, the most specialised first. An engine declines with
//! `None`, and the general one takes whatever is left. To add an engine, give it a line in each
//! function that it can serve.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::from_file::FileJob;
use super::staged::MethodDefinition;
use super::{
    Problem, Solution, TableKind, Visit, clock, cube3, general, graph, phases, robot, square1,
    staged,
};
use crate::runtime::Context;
use crate::{Error, ErrorKind, MoveSet, Position, Random, Result};

/// The moves of the scramble by which an engine is made to get its tables.
const TRIAL_MOVES: usize = 300;
/// The most time for that, and the most as a share of the time of the positions to come.
const TRIAL_TIME: Duration = Duration::from_secs(1);
const TRIAL_SHARE: f64 = 0.125;

/// The problem, checked, and with its goals as they are for `start`.
fn posed<'a>(problem: &'a Problem, start: &Position) -> Result<Cow<'a, Problem>> {
    if start.puzzle != problem.puzzle {
        let (theirs, ours) = (start.puzzle.name(), problem.puzzle.name());
        let message = format!("the position is of the {theirs}, and the problem of the {ours}");
        return Err(Error::new(ErrorKind::Usage, message));
    }
    check_options(problem)?;
    let mut posed = Cow::Borrowed(problem);
    for (index, goal) in problem.goals.iter().enumerate() {
        if goal.depends_on_start() {
            posed.to_mut().goals[index] = goal.for_start(start)?.into_owned();
        }
    }
    Ok(posed)
}

/// Fails if the problem's options do not go together.
pub(crate) fn check_options(problem: &Problem) -> Result<()> {
    problem.metric.check(&problem.puzzle)?;
    graph::check(problem)?;
    robot::check(problem)
}

/// [`solve`], for an engine that has a part of its problem for another.
fn solve_part(problem: &Problem, start: &Position, context: Context) -> Result<Solution> {
    solve(problem, start, true, context)
}

/// Whether `error` says only that the time ran out, and the problem wants a solution all the same.
fn goes_on(problem: &Problem, error: &Error) -> bool {
    let is_proof = error.lower_bound().zip(problem.max_length);
    problem.at_least_one
        && problem.time.is_some()
        && error.kind() == ErrorKind::NoSolution
        && is_proof.is_none_or(|(bound, most)| bound <= most)
}

pub(crate) fn solve(
    problem: &Problem,
    start: &Position,
    in_batch: bool,
    context: Context,
) -> Result<Solution> {
    let problem = &*posed(problem, start)?;
    let late = match by_engine(problem, start, in_batch, context) {
        Err(error) if goes_on(problem, &error) => error,
        outcome => return outcome,
    };
    // A length that any solution meets asks for the first.
    let first = Problem {
        max_length: problem.max_length.or(Some(u32::MAX)),
        time: None,
        optimal: false,
        ..problem.clone()
    };
    let solution = by_engine(&first, start, true, context)?;
    Ok(Solution {
        lower_bound: (late.lower_bound()).filter(|_| problem.optimal && !solution.optimal),
        ..solution
    })
}

fn by_engine(
    problem: &Problem,
    start: &Position,
    in_batch: bool,
    context: Context,
) -> Result<Solution> {
    if let Some(own) = &problem.robot {
        return match staged::fits(problem, start) {
            true => Err(robot::refusal("a picture cube's centres")),
            false => robot::solve(own, problem, start, context),
        };
    }
    if let Some(job) = square1::Square1Job::new(problem, start) {
        return job.solve(context);
    } else if graph::fits(problem) {
        return graph::solve(problem, start, context, solve_part);
    } else if problem.method.is_none() && clock::fits(problem, start) {
        return clock::solve(problem, start, context);
    } else if staged::fits(problem, start) {
        return staged::solve(problem, start, in_batch, context);
    }
    cube3::solve_with(problem, start, in_batch, general::shorten, context)
        .or_else(|| phases::solve(problem, start, context))
        .unwrap_or_else(|| general::solve_with(problem, start, context, fallback))
}

/// A solution of any length, for a start that is too deep for the general search.
fn fallback(problem: &Problem, start: &Position, context: Context) -> Result<Solution> {
    let from_file = || Some(FileJob::new(problem, start, context)?.solve(solve_part));
    (phases::any_solution(problem, start, context).or_else(from_file))
        .unwrap_or_else(|| general::long_solution(problem, start, context))
}

/// For a puzzle from a file: a solution by a built-in puzzle's engine or, in a `thorough` job, by a
/// chain of phases.
#[cfg(feature = "cli")]
pub(crate) fn by_engine_or_chain(
    problem: &Problem,
    start: &Position,
    is_thorough: bool,
    context: Context,
) -> Result<Option<Solution>> {
    let Some(job) = FileJob::new(problem, start, context) else {
        return Ok(None);
    };
    match job.in_disguise(is_thorough, &mut { problem.time }, solve_part)? {
        None if is_thorough => job.by_chain(None),
        found => Ok(found),
    }
}

/// Whether the general engine lists this whole cube's solutions sooner. It needs no stored table,
/// and the optimal solver's tables say little about a cube that is near its subgroups.
fn is_near_cube(problem: &Problem, start: &Position, context: Context) -> bool {
    problem.get_shard().is_none()
        && cube3::fits(problem, start, context)
        && general::lists_quickly(problem, start, context).unwrap_or(false)
}

/// Shows `visit` the problem's list of solutions, and says whether that was complete.
pub(crate) fn solve_each(
    problem: &Problem,
    start: &Position,
    context: Context,
    visit: Visit,
) -> Result<bool> {
    let problem = &*posed(problem, start)?;
    if problem.robot.is_some() {
        return Err(robot::refusal("a list of all solutions"));
    }
    match list(problem, start, context, visit) {
        Err(error) if goes_on(problem, &error) => {
            let untimed = Problem {
                time: None,
                ..problem.clone()
            };
            list(&untimed, start, context, &mut |solution| {
                visit(solution)?;
                ControlFlow::Break(())
            })
        }
        outcome => outcome,
    }
}

fn list(problem: &Problem, start: &Position, context: Context, visit: Visit) -> Result<bool> {
    if let Some(job) = square1::Square1Job::new(problem, start) {
        return job.solve_each(context, visit);
    } else if graph::fits(problem) {
        return graph::solve_each(problem, start, context, visit);
    } else if problem.method.is_none() && clock::fits(problem, start) {
        return clock::solve_each(problem, start, context, visit);
    } else if staged::fits(problem, start) {
        return staged::solve_each(problem, start, context, visit);
    }
    let suits_tables = cube3::is_far_from_domino(problem, start, context)
        && general::is_long_list(problem, start, context).unwrap_or(false);
    if !suits_tables && is_near_cube(problem, start, context) {
        return general::solve_each(problem, start, context, visit);
    }
    let whole = cube3::solve_each(problem, start, context, visit);
    whole.unwrap_or_else(|| general::solve_each(problem, start, context, visit))
}

/// Shows `visit` ever shorter solutions down to a shortest one, or with `all` every shortest one.
/// An optimal problem has none of the longer ones.
#[cfg(feature = "cli")]
pub(crate) fn improve(
    problem: &Problem,
    start: &Position,
    all: bool,
    context: Context,
    visit: &mut dyn FnMut(Solution) -> Result<()>,
) -> Result<()> {
    let problem = &*posed(problem, start)?;
    let is_far_cube =
        || cube3::fits(problem, start, context) && !is_near_cube(problem, start, context);
    if problem.optimal && !all && is_far_cube() {
        let solution = by_engine(problem, start, false, context)?;
        // A search that is cancelled gives what it has, unproven.
        context.control.check()?;
        return visit(solution);
    }
    general::improve(problem, start, all, context, visit)
}

/// The chain of phases that solves the problem, if one does.
fn chain(problem: &Problem) -> Result<Option<Arc<phases::Chain>>> {
    match (problem
        .method
        .as_ref()
        .map(|it| it.for_puzzle(&problem.puzzle)))
    .transpose()?
    {
        Some(MethodDefinition::Phases(chain)) => Ok(Some(chain)),
        Some(MethodDefinition::Stages(_)) => Ok(None),
        None => phases::usual_chain(problem).transpose(),
    }
}

pub(crate) fn build_tables(kind: TableKind, problem: &Problem, context: Context) -> Result<()> {
    robot::check(problem)?;
    if context.folder.path().is_some() {
        // A table that the solver holds already might not be on disk.
        context.cache.shrink_to(0);
    }
    let folder = &context.folder.insisting();
    let context = Context { folder, ..context };
    if problem.puzzle.is_square1() {
        return square1::prepare(u64::MAX, context);
    }
    match chain(problem)?.filter(|_| kind == TableKind::Short) {
        Some(chain) => phases::build_tables(&chain, context),
        None => cube3::build_tables(kind, problem, context),
    }
}

pub(crate) fn prepare(problem: &Problem, count: u64, context: Context) -> Result<()> {
    check_options(problem)?;
    if problem.puzzle.is_square1() {
        return square1::prepare(count, context);
    } else if graph::fits(problem) || problem.puzzle.is_clock() {
        return Ok(());
    } else if let Ok(Some(chain)) = chain(problem) {
        return phases::prepare(&chain, problem, count, context);
    }
    if problem.method.is_some() {
        return Ok(());
    }
    cube3::prepare(problem, count, context).unwrap_or_else(|| match &problem.robot {
        Some(own) => general::prepare(&robot::in_moves(own, problem)?, count, context),
        None => general::prepare(problem, count, context),
    })
}

/// [`prepare`], and then gets the tables that an engine leaves until a position needs them. Only
/// the whole 3x3x3's are known beforehand, so other engines are given a scramble to solve.
pub(crate) fn get_tables(problem: &Problem, count: u64, context: Context) -> Result<()> {
    prepare(problem, count, context)?;
    if problem.puzzle.is_bandaged() {
        return Ok(());
    } else if problem.method.is_none()
        && let Some(outcome) = cube3::prepare_proofs(problem, count, context)
    {
        return outcome;
    }
    let puzzle = &problem.puzzle;
    let moves = (problem.moves.clone()).unwrap_or_else(|| MoveSet::standard(puzzle, false));
    let (generators, mut random) = (moves.generators(), Random::seeded(0));
    let draws = generators.iter().cycle().take(TRIAL_MOVES);
    let scramble = draws.map(|_| generators[random.below(generators.len())].turn(1));
    let start = puzzle.solved().apply(&moves.unfold(scramble.collect()))?;
    let share = |time: Duration| time.min(TRIAL_TIME).mul_f64(count as f64 * TRIAL_SHARE);
    let trial = Problem {
        time: Some(problem.time.map_or(TRIAL_TIME, share).min(TRIAL_TIME)),
        ..problem.clone()
    };
    let control = &context.control.for_part();
    match by_engine(&trial, &start, true, Context { control, ..context }) {
        Err(error) if error.kind() == ErrorKind::Usage => Err(error),
        // The scramble may well have no solution within the problem's limits.
        _ => control.check(),
    }
}
