//! Problems for a robot: which engine serves them, and the actions of the answer.
//!
//! The short solver minimises the time of a whole 3x3x3 itself. For a 2x2x2, a partial goal or fewer
//! faces, the general search lists the shortest solutions, and the quickest of those wins.

use std::ops::ControlFlow;

use super::{Problem, Robot, Solution, cube3, general};
use crate::runtime::{Context, Deadline};
use crate::{Error, ErrorKind, Face, Metric, Move, MoveSet, Position, Result};

/// With no time given: the most solutions that are timed, and the look-ups to list them.
const CANDIDATES: u32 = 5000;
const LOOK_UPS: f64 = 3e6;
/// A solution that is this much longer than the first is too seldom quicker.
const SLACK: u32 = 6;

/// What the problem asks for that does not go with a robot.
fn clash(problem: &Problem) -> Option<&'static str> {
    let is_face = |turn: &Move| turn.name().parse::<Face>().is_ok();
    let has_faces_alone = |moves: &MoveSet| moves.turns().iter().all(is_face);
    let options = [
        (problem.costs.is_some(), "costs"),
        (problem.method.is_some(), "a method"),
        (problem.free.is_some(), "free turns"),
        (problem.shard.is_some(), "a share of one search"),
        (problem.metric == Metric::Stm, "stm"),
        (
            problem.optimal,
            "a proof; give a time to search for instead",
        ),
        (
            !problem.moves.as_ref().is_none_or(has_faces_alone),
            "other moves than turns of faces",
        ),
    ];
    options.iter().find(|it| it.0).map(|it| it.1)
}

pub(super) fn refusal(what: &str) -> Error {
    Error::usage(format!("a robot does not go with {what}"))
}

/// Refuses a problem that its robot, if it has one, cannot take.
pub(crate) fn check(problem: &Problem) -> Result<()> {
    let Some(robot) = &problem.robot else {
        return Ok(());
    };
    robot.timetable(&problem.puzzle)?;
    clash(problem).map_or(Ok(()), |what| Err(refusal(what)))
}

/// The problem as the general search takes it: in the moves that the robot has, and without it.
pub(super) fn in_moves(robot: &Robot, problem: &Problem) -> Result<Problem> {
    let (puzzle, faces) = (&problem.puzzle, robot.timetable(&problem.puzzle)?.faces);
    let given = (problem.moves.clone()).unwrap_or_else(|| MoveSet::standard(puzzle, false));
    let is_possible =
        |turn: &&Move| (turn.name().parse::<Face>()).is_ok_and(|face| faces >> face as u8 & 1 == 1);
    let turns: Vec<Move> = given.turns().iter().filter(is_possible).cloned().collect();
    let mut plain = problem.unpriced();
    if problem.moves.is_none() && turns.len() < given.turns().len() {
        // The 2x2x2's usual moves leave out three faces, which this robot needs.
        let faces = Face::ALL.map(|face| Move::new(face.name(), 1));
        let faces = Vec::from_iter(faces.iter().filter(is_possible).cloned());
        plain.moves = Some(MoveSet::generated(puzzle, &faces)?);
    } else if turns.is_empty() {
        return Err(Error::usage("the robot can make none of the moves allowed"));
    } else if turns.len() < given.turns().len() {
        plain.moves = Some(MoveSet::generated(puzzle, &turns)?);
    }
    Ok(plain)
}

pub(super) fn solve(
    robot: &Robot,
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Result<Solution> {
    let solution = cube3::solve(problem, start, context)
        .unwrap_or_else(|| quickest_listed(robot, &in_moves(robot, problem)?, start, context))?;
    let performance = robot.perform(&problem.puzzle, &solution.alg)?;
    Ok(Solution {
        actions: Some(performance.actions),
        cost: Some(performance.time),
        optimal: false,
        ..solution
    })
}

fn quickest_listed(
    robot: &Robot,
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Result<Solution> {
    let timetable = robot.timetable(&problem.puzzle)?;
    let control = &context.control.for_part();
    let context = Context { control, ..context };
    let mut deadline = Deadline::new(control, problem.time);
    let mut best = general::solve(problem, start, context)?;
    if problem.time.is_none() && problem.max_length.is_some() || best.alg.is_empty() {
        return Ok(best);
    }
    // If the first search did not use up its time, whatever is missing of that went on tables.
    if best.optimal && context.may_pause && deadline.is_late() {
        deadline = Deadline::new(control, problem.time);
    }
    let affordable = match problem.time {
        Some(_) => problem.max_length.unwrap_or(u32::MAX),
        None => general::affordable_length(problem, start, LOOK_UPS, context)?,
    };
    if affordable < best.length || deadline.reached() {
        return Ok(best);
    }
    let listed = Problem {
        max_length: Some(affordable.min(best.length + SLACK)),
        time: deadline.time_left(),
        ..problem.clone()
    };
    let (mut least, mut count) = (timetable.ticks_of_alg(&best.alg)?, 0);
    let outcome = general::solve_each(&listed, start, context, &mut |solution| {
        if let Ok(ticks) = timetable.ticks_of_alg(&solution.alg)
            && ticks < least
        {
            (least, best) = (ticks, solution);
        }
        count += u32::from(problem.time.is_none());
        match count < CANDIDATES {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    });
    match outcome {
        Err(error) if error.kind() == ErrorKind::Internal => Err(error),
        // Whatever else ends the list, the solution in hand stands.
        _ => Ok(best),
    }
}
