//! Whole solutions as an attempt finds them: many EOs, the best DRs from those, and each DR's finish.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use super::attempt::{Attempt, Line, Sides};
use super::pruner::Pruner;
use super::step::{LONGEST, StepSearch, Switch};
use super::target::{KeepingMoves, StepKind, StepTarget};
use super::turns::ordered;
use crate::runtime::{Context, Deadline};
use crate::sort::CompactSort;
use crate::{Cube, Result};

/// The DRs that are finished: in a first round, which has no deadline, and when no time is given.
const FIRST_WIDTH: usize = 4;
const USUAL_WIDTH: usize = 1024;
const DRS_AN_EO: usize = 8;
/// About what one DR takes in memory.
const BYTES: u64 = 1024;

/// An attempt with the lines that it is written in.
#[derive(Clone)]
pub(crate) struct WrittenAttempt {
    pub(crate) attempt: Attempt,
    pub(crate) lines: Vec<Line>,
}

impl WrittenAttempt {
    fn then(&self, line: Line) -> Self {
        let attempt = self.attempt.then(&line.moves);
        let line = Some(line).filter(|it| it.moves.len() > 0);
        Self {
            attempt,
            lines: self.lines.iter().cloned().chain(line).collect(),
        }
    }

    fn total(&self) -> usize {
        self.lines.last().map_or(0, |line| line.total)
    }

    /// With a finish, which is written as an HTR and the half turns after it.
    fn finished(&self, finish: Line) -> Self {
        let turns = &finish.moves.normal;
        let (htr, halves) = turns.split_at(
            turns
                .iter()
                .rposition(|it| it.quarters() != 2)
                .map_or(0, |it| it + 1),
        );
        let mut written = self.clone();
        let mut moves = finish.moves.clone();
        if !halves.is_empty() {
            let htr = Sides::normal(htr);
            let total = self.attempt.then(&htr).sides.len();
            written = self.then(Line {
                moves: htr,
                goal: StepKind::Htr.name(None, 0),
                subset: None,
                total,
            });
            moves = Sides::normal(halves);
        }
        written.then(Line { moves, ..finish })
    }
}

/// The `width` shortest attempts that go on from `starts` by one step.
fn best_steps(
    starts: &[WrittenAttempt],
    step: &'static [StepKind],
    width: usize,
    deadline: Deadline,
    context: Context,
) -> Result<Vec<WrittenAttempt>> {
    let searches = starts
        .iter()
        .map(|it| StepSearch::new(&it.attempt, StepTarget::any(step), Switch::During, context));
    let (searches, mut found, mut seen) = (
        searches.collect::<Result<Vec<_>>>()?,
        Vec::new(),
        HashSet::new(),
    );
    'totals: for total in 0..=LONGEST as usize {
        for (start, search) in starts
            .iter()
            .zip(&searches)
            .filter(|it| it.0.total() <= total)
        {
            let flow = search.lines((total - start.total()) as u32, deadline, &mut |line| {
                found.extend(
                    Some(start.then(line)).filter(|it| seen.insert(it.attempt.sides.clone())),
                );
                if found.len() < width {
                    Continue(())
                } else {
                    Break(())
                }
            });
            if flow.is_break() {
                break 'totals;
            }
        }
    }
    found.compact_sort_by_key(WrittenAttempt::total);
    Ok(found)
}

/// Adds the best finish of `dr` to `best` if it is among the `count` shortest.
fn finish(
    dr: &WrittenAttempt,
    best: &mut Vec<WrittenAttempt>,
    count: usize,
    deadline: Deadline,
    context: Context,
) -> Result<()> {
    let search = StepSearch::new(
        &dr.attempt,
        StepTarget::any(&[StepKind::Solved]),
        Switch::Never,
        context,
    )?;
    let (mut bound, mut found) = (
        best.get(count - 1)
            .map_or(usize::MAX / 2, WrittenAttempt::total),
        None,
    );
    for length in 0..=LONGEST {
        // Its first move may cancel, and so may its last, but seldom both.
        if dr.total() + length as usize > bound {
            break;
        }
        let flow = search.lines(length, deadline, &mut |line| {
            if line.total < bound {
                (bound, found) = (line.total, Some(line));
            }
            Continue(())
        });
        if flow.is_break() {
            break;
        }
    }
    let solutions = found.map(|line| dr.finished(line));
    let solutions = solutions.filter(|new| {
        best.iter()
            .all(|old| ordered(old.attempt.skeleton()) != ordered(new.attempt.skeleton()))
    });
    best.extend(solutions);
    best.compact_sort_by_key(WrittenAttempt::total);
    best.truncate(count);
    Ok(())
}

/// Up to `count` solutions from different DRs, shortest first. More `time` tries more DRs.
pub(crate) fn solutions(
    scramble: Cube,
    count: usize,
    time: Option<Duration>,
    context: Context,
) -> Result<Vec<WrittenAttempt>> {
    let start = [WrittenAttempt {
        attempt: Attempt::new(scramble),
        lines: Vec::new(),
    }];
    Pruner::get(StepKind::Solved, KeepingMoves::Dr, context)?;
    let (mut best, mut tried) = (Vec::new(), HashSet::new());
    let (mut width, mut deadline) = (FIRST_WIDTH, Deadline::new(context.control, None));
    let widest = match time {
        Some(_) => (context.room() / 2 / BYTES) as usize,
        None => USUAL_WIDTH.max(4 * count),
    };
    while width <= widest.max(FIRST_WIDTH) && !deadline.reached() {
        let (eos, before) = (
            best_steps(
                &start,
                &[StepKind::Eo],
                width.div_ceil(DRS_AN_EO),
                deadline,
                context,
            )?,
            tried.len(),
        );
        for dr in best_steps(&eos, &[StepKind::Dr], width, deadline, context)? {
            if tried.insert(dr.attempt.sides.clone()) && !deadline.reached() {
                finish(&dr, &mut best, count, deadline, context)?;
            }
        }
        if tried.len() == before || scramble.is_solved() {
            break;
        }
        if width == FIRST_WIDTH {
            deadline = Deadline::new(context.control, time);
        }
        width *= 4;
    }
    if best.is_empty() {
        context.control.check()?;
    }
    Ok(best)
}
