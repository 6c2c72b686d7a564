//! Ever shorter solutions, ending with the shortest: the search and its fallback take turns.

use std::ops::ControlFlow;
use std::time::Duration;

use super::engine::{GoalPath, Wanted};
use super::plan::Plan;
use crate::runtime::Context;
use crate::{Position, Problem, Result, Solution};

/// The first turn that the search gets before the fallback tries for as long.
const FIRST_TURN: Duration = Duration::from_millis(250);
/// Past this, further turns of the fallback seldom find anything shorter.
const LAST_TURN: Duration = Duration::from_secs(16);

/// Shows `visit` each solution, checked, as it is found. An error from it ends the search. With
/// `all`, a shortest one may come twice.
pub(crate) fn improve(
    problem: &Problem,
    start: &Position,
    all: bool,
    context: Context,
    visit: &mut dyn FnMut(Solution) -> Result<()>,
) -> Result<()> {
    let (plan, start) = &Plan::of(problem, start, context)?;
    plan.check(start, None, context)?;
    let mut show = |found: &GoalPath| visit(plan.solution(start, found, 0)?);
    let mut wanted = Wanted {
        count: if all { usize::MAX } else { 1 },
        time: (!problem.optimal).then_some(FIRST_TURN),
        ..Wanted::FIRST
    };
    let mut best = u32::MAX;
    loop {
        let mut last = None;
        let mut each = |found: GoalPath| match last.insert(show(&found)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        let outcome = (plan.search()?).each(&start.arrangement, &wanted, context, &mut each)?;
        let has_shortest = last.transpose()?.is_some();
        context.control.check()?;
        if outcome.complete || has_shortest && !all {
            return Ok(());
        }
        wanted.min_length = outcome.lower_bound;
        let Some(turn) = wanted.time.filter(|_| !has_shortest) else {
            wanted.time = None;
            continue;
        };
        let found = plan.quick_answer(start, Some(turn), None, context)?;
        if found.length < best {
            best = found.length;
            wanted.max_length = best.saturating_sub((!all).into());
            show(&found)?;
        }
        wanted.time = Some(turn * 4).filter(|&turn| turn <= LAST_TURN);
    }
}
