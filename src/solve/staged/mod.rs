//! Solving in stages, by methods that are data.
//!
//! A method [`file`] becomes a [`definition`]: for each stage a [`goal`] and the [`step`]s allowed,
//! which are moves and algs alike. A stage has pruning [`tables`] over [`coordinates`], and a
//! [`walk`] down them costs microseconds. That is cheap enough for the [`beam`] to take many a
//! [`line`] through every stage, on every starting colour, and to [`report`] the shortest.

mod beam;
mod centres;
mod coordinates;
mod definition;
mod file;
mod goal;
mod line;
mod method;
mod report;
mod run;
mod sides;
mod step;
mod tables;
#[cfg(test)]
mod tests;
mod walk;

use std::time::Duration;

pub use self::method::Method;
pub(crate) use self::method::MethodDefinition;
use self::run::Run;
use super::{Problem, Solution, Stage, Visit, cube3, general, phases};
use crate::runtime::{Context, Deadline};
use crate::{Cube, Error, ErrorKind, Face, Position, Progress, Puzzle, Result};

/// How long past its time a method may take to finish a single line, sooner than give no answer.
const GRACE: Duration = Duration::from_millis(400);

/// The breadths of the further runs that a time or a length to meet calls for.
const BREADTHS: [usize; 5] = [3, 10, 30, 100, 300];

/// Whether this is a problem for stages: one with a method, or a picture cube to be solved.
pub(crate) fn fits(problem: &Problem, start: &Position) -> bool {
    problem.method.is_some() || problem.goals.is_empty() && centres::picture_cube(start).is_some()
}

/// What the problem asks for that stages cannot give.
fn clash(problem: &Problem) -> Option<&'static str> {
    let options = [
        (!problem.goals.is_empty(), "another goal"),
        (problem.moves.is_some(), "other moves"),
        (problem.free.is_some(), "free turns"),
        (problem.costs.is_some(), "costs"),
        (problem.optimal, "a proof of the shortest solution"),
    ];
    options
        .iter()
        .find(|option| option.0)
        .map(|option| option.1)
}

/// Solves a problem that [`fits`].
pub(crate) fn solve(
    problem: &Problem,
    start: &Position,
    in_batch: bool,
    context: Context,
) -> Result<Solution> {
    match &problem.method {
        Some(method) => by_method(method, problem, start, context),
        None if centres::has_usual_moves(problem) => {
            centres::solve(problem, start, in_batch, context)
        }
        None if problem.costs.is_some() => {
            let message = "costs do not go with a picture cube's centres";
            Err(Error::usage(message))
        }
        None => general::solve(&centres::as_goal(problem), start, context),
    }
}

/// Lists the solutions of a problem that [`fits`].
pub(crate) fn solve_each(
    problem: &Problem,
    start: &Position,
    context: Context,
    visit: Visit,
) -> Result<bool> {
    if problem.method.is_some() {
        let message = "a method gives one solution, so it cannot list them all";
        return Err(Error::usage(message));
    }
    centres::solve_each(problem, start, context, visit)
}

/// The first solution that another engine finds for a part of the work, if it comes within `time`.
fn solve_part(
    part: &Problem,
    start: &Position,
    time: Option<Duration>,
    context: Context,
) -> Result<Solution> {
    let control = &context.control.for_part();
    let context = Context { control, ..context };
    cube3::solve(part, start, context).unwrap_or_else(|| match time {
        // A length that any solution meets keeps the search from using up the time.
        Some(time) => general::solve(
            &part.clone().time(time).max_length(u32::MAX),
            start,
            context,
        ),
        None => general::solve(part, start, context),
    })
}

fn by_method(
    method: &Method,
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Result<Solution> {
    let usage = |message| Err(Error::usage(message));
    if let Some(option) = clash(problem) {
        return usage(format!(
            "a method has its own goals and moves, so it does not go with {option}"
        ));
    }
    match method.for_puzzle(&problem.puzzle)? {
        MethodDefinition::Phases(chain) => {
            let lesson = phases::Lesson {
                scheme: method.scheme,
                beginner: &|cube, colours| beginner(cube, colours, context),
            };
            phases::by_chain(&chain, problem, start, lesson, context)
        }
        MethodDefinition::Stages(def) => by_stages(
            &Run::new(method, &def, start, context)?,
            method,
            problem,
            context,
        ),
    }
}

/// The beginner's stages for what is left of a big cube, whose faces have these `colours`.
fn beginner(cube: Cube, colours: [Face; 6], context: Context) -> Result<Vec<Stage>> {
    let method = Method::named("beginner")?.in_colours(colours);
    let problem = Problem::new(&Puzzle::cube())
        .method(method)
        .cancel_moves(false);
    Ok(solve(&problem, &cube.into(), false, context)?.stages)
}

fn by_stages<'a>(
    run: &Run<'a>,
    method: &Method,
    problem: &Problem,
    context: Context<'a>,
) -> Result<Solution> {
    let mut deadline = Deadline::new(context.control, problem.time);
    let mut best = Solution::of_stages(problem, run.attempt(1, &mut deadline, GRACE)?)?;
    for breadth in BREADTHS {
        let enough =
            (problem.max_length).map_or(problem.time.is_none(), |most| best.length <= most);
        if enough
            || best.alg.is_empty()
            || deadline.reached()
            || problem.time.is_none() && breadth > 10
        {
            break;
        }
        let (alg, length) = (&best.alg, best.length);
        context.control.report(Progress::Found { alg, length });
        // Whatever stops a broader run, the solution in hand stands.
        let Ok(stages) = run.attempt(breadth, &mut deadline, Duration::ZERO) else {
            break;
        };
        let solution = Solution::of_stages(problem, stages)?;
        if solution.length < best.length {
            best = solution;
        }
    }
    match problem.max_length {
        Some(most) if best.length > most => {
            let (name, length, most) = (method.name(), best.length, crate::text::moves(most));
            let message = format!(
                "the {name} method found no solution of at most {most}; its best has {length}"
            );
            Err(Error::new(ErrorKind::NoSolution, message))
        }
        _ => Ok(best),
    }
}
