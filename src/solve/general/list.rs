//! Every solution of a problem, handed on as it is found.

use std::ops::ControlFlow;

use super::attempt::{BEFORE_GROUP, no_solution};
use super::engine::{GoalPath, Search, Wanted};
use super::plan::Plan;
use crate::runtime::Context;
use crate::solve::Visit;
use crate::{Position, Problem, Result};

/// Look-ups to spend on finding out whether a start is near: 12 moves on the whole 3x3x3.
const FOR_NEAR: f64 = 5e6;
/// The same for about 7 moves there.
const FOR_FEW_MOVES: f64 = 1e4;
/// The look-ups that the longest solutions of a near start may take: 15 moves there.
const FOR_LONGEST: f64 = 2e8;

/// Whether about `look_ups` find a solution.
fn is_within(
    search: &Search,
    start: &Position,
    look_ups: f64,
    problem: &Problem,
    context: Context,
) -> Result<bool> {
    let affordable = search.affordable_length(&start.arrangement, look_ups)?;
    let wanted = Wanted {
        max_length: affordable.min(problem.max_length.unwrap_or(u32::MAX)),
        time: problem.time,
        ..Wanted::FIRST
    };
    Ok(!search
        .run(&start.arrangement, &wanted, context)?
        .found
        .is_empty())
}

/// The length up to which about `look_ups` list the start's solutions.
pub(crate) fn affordable_length(
    problem: &Problem,
    start: &Position,
    look_ups: f64,
    context: Context,
) -> Result<u32> {
    let (plan, start) = &Plan::of(problem, start, context)?;
    (plan.search()?).affordable_length(&start.arrangement, look_ups)
}

/// Whether the start is so near its goal that this engine lists its solutions in moments.
pub(crate) fn lists_quickly(problem: &Problem, start: &Position, context: Context) -> Result<bool> {
    let (plan, start) = &Plan::of(problem, start, context)?;
    let search = plan.search()?;
    let longest = search.affordable_length(&start.arrangement, FOR_LONGEST)?;
    Ok(problem.max_length.is_none_or(|most| most <= longest)
        && is_within(search, start, FOR_NEAR, problem, context)?)
}

/// Whether the list goes deeper than the test for a near start does, from a start that is more than a few moves away.
pub(crate) fn is_long_list(problem: &Problem, start: &Position, context: Context) -> Result<bool> {
    let (plan, start) = &Plan::of(problem, start, context)?;
    let search = plan.search()?;
    let quick = search.affordable_length(&start.arrangement, FOR_NEAR)?;
    Ok(problem.max_length.is_some_and(|most| most > quick)
        && !is_within(search, start, FOR_FEW_MOVES, problem, context)?)
}

/// Shows `visit` the problem's list of solutions, and says whether that was complete.
pub(crate) fn solve_each(
    problem: &Problem,
    start: &Position,
    context: Context,
    visit: Visit,
) -> Result<bool> {
    let (plan, start) = &Plan::of(problem, start, context)?;
    let search = plan.search()?;
    if !is_within(search, start, BEFORE_GROUP, problem, context)? {
        plan.check(start, problem.time, context)?;
    }
    search.count_start();
    let wanted = Wanted {
        max_length: problem.max_length.unwrap_or(Search::ANY_LENGTH),
        slack: problem.max_length.unwrap_or(0),
        count: usize::MAX,
        time: problem.time,
        shard: problem.get_shard(),
        every_spelling: true,
        report: true,
        ..Wanted::FIRST
    };
    let (mut shortest, mut fault) = (None, None);
    let mut show = |found: GoalPath| {
        let shortest = *shortest.get_or_insert(found.length);
        match plan.solution(start, &found, shortest) {
            Ok(mut solution) => {
                solution.optimal &= problem.shard.is_none();
                visit(solution)
            }
            Err(error) => {
                fault = Some(error);
                ControlFlow::Break(())
            }
        }
    };
    let outcome = search.each(&start.arrangement, &wanted, context, &mut show)?;
    match (fault, shortest) {
        (Some(error), _) => Err(error),
        (None, None) => Err(no_solution(problem, outcome.lower_bound, context)),
        (None, Some(_)) => Ok(outcome.complete),
    }
}
