//! Picture cubes, whose centres are turned by a stage of their own after all else is solved.

use std::sync::Arc;
use std::time::Duration;

use super::definition::MethodDef;
use super::run::Run;
use super::{Method, file};
use crate::puzzle::Mask;
use crate::runtime::{Context, Deadline};
use crate::solve::{Visit, cube3, general};
use crate::{Cube, ErrorKind, Metric, Position, Problem, Puzzle, Result, Solution, Stage};

/// The cube under the pictures, if `position` is a whole 3x3x3 with every centre's turn showing.
pub(super) fn picture_cube(position: &Position) -> Option<Cube> {
    let cube = position.to_cube()?;
    (position.mask.modulus[Puzzle::CUBE_CENTRES..] == [4; 6]).then_some(cube)
}

/// `problem` with straight centres in its goal, for a search that must take them along.
pub(super) fn as_goal(problem: &Problem) -> Problem {
    let cube = &problem.puzzle;
    let mask = Arc::new(Mask::exact(cube.orbits()));
    problem
        .clone()
        .goal(Position::new(cube, cube.identity(), mask))
}

/// The method of one stage that turns the centres of a solved cube.
pub(super) fn method(metric: Metric, context: Context) -> Result<Arc<MethodDef>> {
    context.cached(&format!("centre-stage-{metric}"), 0, || {
        let (cube, text) = (
            Puzzle::cube(),
            include_str!("../../../methods/centres.toml"),
        );
        file::read(&cube, &Mask::exact(cube.orbits()), Some(metric), text)
    })
}

/// Solves a picture cube in two stages or, if a limit or its scramble leads to fewer moves, in one.
pub(super) fn solve(
    problem: &Problem,
    start: &Position,
    in_batch: bool,
    context: Context,
) -> Result<Solution> {
    let known = match problem.optimal {
        _ if problem.metric == Metric::Stm => {
            return general::solve_with(&as_goal(problem), start, context, without_slices);
        }
        true if is_for_cube_engines(problem, start) => first_solution(problem, start, context),
        true => None,
        false => Some(in_two_stages(problem, start, in_batch, context)?),
    };
    (known.and_then(|known| cube3::solve_picture(problem, start, &known, context)))
        .unwrap_or_else(|| general::solve(&as_goal(problem), start, context))
}

/// For a start that is too deep for a search with slice turns: the best that face turns give within
/// the problem's limits or, failing that, beyond them.
fn without_slices(whole: &Problem, start: &Position, context: Context) -> Result<Solution> {
    let problem = &Problem {
        goals: Vec::new(),
        optimal: false,
        ..whole.clone()
    };
    let known = in_two_stages(problem, start, true, context)?;
    match cube3::solve_picture(problem, start, &known, context) {
        Some(Err(error)) if error.kind() == ErrorKind::NoSolution => Ok(known),
        outcome => outcome.unwrap_or(Ok(known)),
    }
}

/// Lists a picture cube's solutions, by the general engine if it is near solved.
pub(super) fn solve_each(
    problem: &Problem,
    start: &Position,
    context: Context,
    visit: Visit,
) -> Result<bool> {
    let whole = &as_goal(problem);
    let is_near = || general::lists_quickly(whole, start, context).unwrap_or(false);
    (is_for_cube_engines(problem, start) && !is_near())
        .then(|| first_solution(problem, start, context))
        .flatten()
        .and_then(|known| cube3::solve_each_picture(problem, start, &known.alg, context, visit))
        .unwrap_or_else(|| general::solve_each(whole, start, context, visit))
}

/// Whether the moves are the metric's own, with none free and no costs.
pub(super) fn has_usual_moves(problem: &Problem) -> bool {
    problem.moves.is_none() && problem.free.is_none() && problem.costs.is_none()
}

/// Whether the 3x3x3's own engines are the ones to search all of this picture cube's solutions.
fn is_for_cube_engines(problem: &Problem, start: &Position) -> bool {
    has_usual_moves(problem)
        && problem.metric != Metric::Stm
        && problem.get_shard().is_none()
        && picture_cube(start).is_some_and(|cube| !cube3::is_nearly_solved(&cube))
}

/// The solution that those engines start from, or `None` if they lack the memory.
fn first_solution(problem: &Problem, start: &Position, context: Context) -> Option<Solution> {
    in_two_stages(problem, start, true, context).ok()
}

/// Solves it as a plain cube, and then turns its centres, which takes nearly as many moves again.
fn in_two_stages(
    problem: &Problem,
    start: &Position,
    in_batch: bool,
    context: Context,
) -> Result<Solution> {
    let cube = picture_cube(start).expect("only a picture cube comes here");
    let in_faces = problem.metric.without_slices();
    let quick = Problem::new(&problem.puzzle).metric(in_faces);
    let control = &context.control.for_part();
    let part = Context { control, ..context };
    // The shortest way back from a light scramble mostly straightens the centres too.
    let is_hurried = in_batch || problem.time.is_some();
    let plain = cube3::solve_with(&quick, &cube.into(), is_hurried, general::shorten, part)
        .expect("a whole cube in face turns is for that engine")?;
    let (def, rest) = (method(problem.metric, context)?, start.apply(&plain.alg)?);
    let method = Method::new(super::method::Kind::Stages(Arc::clone(&def)));
    let mut untimed = Deadline::new(context.control, None);
    let mut stages =
        Run::new(&method, &def, &rest, context)?.attempt(1, &mut untimed, Duration::ZERO)?;
    if stages.is_empty() && in_faces == problem.metric {
        return Ok(plain);
    }
    let pieces = Stage {
        name: "pieces".into(),
        alg: plain.alg,
        explanation: "Solve the edges and corners, as on a plain cube.".into(),
    };
    stages.insert(0, pieces);
    Solution::of_stages(problem, stages)
}
