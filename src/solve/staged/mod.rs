//! Solving in stages, by methods that are data.
//!
//! A method [`file`] becomes a [`plan`]: for each stage a [`target`] and the [`step`]s allowed, which
//! are moves and algs alike. A stage's [`guide`] holds distance tables over [`factor`]s, and a
//! [`walk`] down them costs microseconds. That is cheap enough for the [`beam`] to take many a
//! [`line`] through every stage, on every starting colour, and to [`report`] the shortest.

mod beam;
mod centres;
mod factor;
mod file;
mod guide;
mod line;
mod method;
mod plan;
mod report;
mod step;
mod target;
#[cfg(test)]
mod tests;
mod walk;

use std::sync::Arc;
use std::time::{Duration, Instant};

use self::beam::Beam;
use self::line::Line;
pub use self::method::Method;
use self::plan::Plan;
use super::{Context, Problem, Solution, Stage, general, planner};
use crate::puzzle::Transform;
use crate::{Alg, Cube, Error, ErrorKind, Position, Progress, Puzzle, Result};

/// The breadths of the further runs that a time or a length to meet calls for.
const BREADTHS: [usize; 5] = [3, 10, 30, 100, 300];

/// Whether this is a problem for stages: one with a method, or a picture cube.
pub(crate) fn fits(problem: &Problem, start: &Position) -> bool {
    problem.method.is_some() || clash(problem).is_none() && centres::picture_cube(start).is_some()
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

pub(crate) fn solve(problem: &Problem, start: &Position, context: Context) -> Result<Solution> {
    match (&problem.method, centres::picture_cube(start)) {
        (Some(method), _) => by_method(method, problem, start, context),
        (None, Some(cube)) => then_centres(cube, problem, start, context),
        (None, None) => general::solve(problem, start, context),
    }
}

fn by_method(
    method: &Method,
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Result<Solution> {
    let usage = |message| Err(Error::new(ErrorKind::Usage, message));
    if let Some(option) = clash(problem) {
        return usage(format!(
            "a method has its own goals and moves, so it does not go with {option}"
        ));
    }
    if method.plan.puzzle != problem.puzzle {
        let (name, own, other) = (method.name(), &method.plan.puzzle, &problem.puzzle);
        let (own, other) = (own.name(), other.name());
        return usage(format!(
            "the {name} method is for the {own}, not the {other}"
        ));
    }
    let run = Run::new(method, start, context)?;
    let begun = Instant::now();
    let (stages, mut shortest, waited) = run.attempt(1, None)?;
    let mut best = report::solution(problem, stages)?;

    let deadline = (problem.time).and_then(|time| (begun + waited).checked_add(time));
    for breadth in BREADTHS {
        let enough =
            (problem.max_length).map_or(problem.time.is_none(), |most| best.length <= most);
        if enough || best.alg.is_empty() || problem.time.is_none() && breadth > 10 {
            break;
        }
        let (alg, length) = (&best.alg, best.length);
        context.control.report(Progress::Found { alg, length });
        // Whatever stops a broader run, the solution in hand stands.
        let Ok((stages, cost, _)) = run.attempt(breadth, deadline) else {
            break;
        };
        let solution = report::solution(problem, stages)?;
        if (solution.length, cost) < (best.length, shortest) {
            (best, shortest) = (solution, cost);
        }
    }
    match problem.max_length {
        Some(most) if best.length > most => {
            let (name, length) = (method.name(), best.length);
            let message = format!(
                "the {name} method found no solution of at most {most} moves; its best has {length}"
            );
            Err(Error::new(ErrorKind::NoSolution, message))
        }
        _ => Ok(best),
    }
}

/// Solves a picture cube as a plain one, and then turns its centres.
fn then_centres(
    cube: Cube,
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Result<Solution> {
    centres::check_parity(&held(start)?, cube)?;
    let plain = planner::solve(problem, &cube.into(), context)?;
    let method = Method {
        plan: centres::plan(problem.metric, context)?,
        colour: None,
    };
    let rest = start.apply(&plain.alg)?;
    let (mut stages, ..) = Run::new(&method, &rest, context)?.attempt(1, None)?;
    if stages.is_empty() {
        return Ok(plain);
    }
    let pieces = Stage {
        name: "pieces".into(),
        alg: plain.alg,
        explanation: "Solve the edges and corners, as on a plain cube.".into(),
    };
    stages.insert(0, pieces);
    let solution = report::solution(problem, stages)?;
    if problem
        .max_length
        .is_some_and(|most| solution.length > most)
    {
        return general::solve(problem, start, context);
    }
    Ok(solution)
}

/// `start` with a cube's pieces named after its centres, if it is whole and can be solved.
fn held(start: &Position) -> Result<Position> {
    let (puzzle, whole) = (&start.puzzle, start.puzzle.solved().mask);
    if start.mask != whole && centres::picture_cube(start).is_none() {
        let message = "a method needs a position in which every piece is known";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    if !puzzle.is_cube() {
        return Ok(start.clone());
    }
    let impossible = || Error::new(ErrorKind::NotInGroup, "no moves lead to this cube");
    (start.to_cube().and_then(|_| start.as_held())).ok_or_else(impossible)
}

/// A method and a position to take through it.
struct Run<'a> {
    plan: &'a Plan,
    start: &'a Position,
    /// A line for each way of holding the puzzle that is to be tried.
    openings: Vec<(usize, Transform)>,
    centres: Option<Arc<Plan>>,
    context: Context<'a>,
}

impl<'a> Run<'a> {
    fn new(method: &'a Method, start: &'a Position, context: Context<'a>) -> Result<Self> {
        let (plan, held) = (&*method.plan, held(start)?);
        let mut openings = Vec::new();
        for (index, (_, hold)) in plan.holds.iter().enumerate() {
            let fits = method
                .colour
                .zip(plan.first_face)
                .is_none_or(|(colour, face)| {
                    let turned = start.after(&hold.transform).arrangement;
                    let centre = turned.piece[Puzzle::CUBE_CENTRES + face as usize];
                    usize::from(centre) == Puzzle::CUBE_CENTRES + colour as usize
                });
            if fits {
                openings.push((index, hold.inside(&plan.puzzle, &held.arrangement)));
            }
        }
        if openings.is_empty() {
            let message = format!("no hold of the {} method starts on that colour", plan.name);
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let mut centres = None;
        if let Some(cube) = centres::picture_cube(start) {
            centres::check_parity(&held, cube)?;
            centres = Some(centres::plan(plan.metric, context)?);
        }
        Ok(Self {
            plan,
            start,
            openings,
            centres,
            context,
        })
    }

    /// The stages of the best line, its length in the method's metric, and the time spent on tables.
    fn attempt(
        &self,
        breadth: usize,
        deadline: Option<Instant>,
    ) -> Result<(Vec<Stage>, u32, Duration)> {
        let plan = self.plan;
        let mut beam = Beam {
            plan,
            context: self.context,
            breadth,
            deadline,
            waited: Duration::ZERO,
        };
        let openings = self.openings.iter();
        let mut lines = (openings.map(|(hold, state)| Line::new(*hold, state.clone()))).collect();
        for phase in &plan.phases {
            lines = beam.advance(phase, lines)?;
        }
        let opening = |hold| self.openings.iter().find(|opening| opening.0 == hold);
        let mut lines: Vec<Line> = (lines.into_iter())
            .filter_map(|line| opening(line.hold).map(|(_, start)| line.settled(plan, start)))
            .collect();
        let mut last = plan.phases.last();
        for phase in self.centres.iter().flat_map(|centres| &centres.phases) {
            lines = beam.advance(phase, lines)?;
            last = Some(phase);
        }

        let failed = || Error::new(ErrorKind::Internal, "a staged solution failed its check");
        let best = lines.iter().min_by_key(|line| line.cost);
        let (best, last) = best.zip(last).ok_or_else(failed)?;
        let stages = report::stages(plan, best, self.start)?;
        let alg = (stages.iter()).fold(Alg::new(), |all, stage| all.then(&stage.alg));
        let (puzzle, hold) = (&plan.puzzle, &plan.holds[best.hold].1);
        let mut end = held(self.start)?.apply(&alg)?.arrangement;
        if plan.rotate && !stages.is_empty() {
            end = puzzle.compose(&end, &puzzle.invert(&hold.transform));
        }
        let parts = last.target.parts.len() as u32;
        if !last.target.is_reached(&hold.inside(puzzle, &end), 0, parts) {
            return Err(failed());
        }
        Ok((stages, best.cost, beam.waited))
    }
}
