//! Answers from the other engines: a complete table, the whole-cube solver, or a word in the group.

use std::time::Duration;

use super::engine::{GoalPath, SearchSetup, Wanted};
use super::plan::{Opening, Plan};
use crate::group::Effort;
use crate::group::WordProblem;
use crate::puzzle::Origin;
use crate::puzzle::Transform;
use crate::runtime::{Context, Stopwatch};
use crate::solve::cube3;
use crate::sort::CompactSort;
use crate::{Alg, Cube, Face, Metric, Move, MoveSet, Position, Problem, Puzzle, Result, Solution};

/// How many of the ways to reach a goal the whole-cube solver is tried on.
const OPENINGS: usize = 4;
/// A complete table that takes longer than this to build is slower than meeting in the middle.
const QUICK_TABLE_SECONDS: f64 = 1.0;
/// How hard the group looks for a short word, from 0 to 9.
pub(crate) const WORD_EFFORT: u8 = 2;
/// Look-ups to spend on replacing each ending of a quick answer by a shorter one.
const ENDING_EFFORT: f64 = 1e6;
/// The most moves in a scramble that is written out to be undone, with no regard for the limits.
const LONGEST_UNDONE: u64 = 10_000;

/// A solution of any length. The problem's time goes on shortening it, down to its maximum length.
pub(crate) fn long_solution(
    problem: &Problem,
    start: &Position,
    context: Context,
) -> Result<Solution> {
    let (plan, start) = Plan::of(problem, start, context)?;
    let enough = problem.max_length.filter(|_| !problem.optimal);
    let found = plan.quick_answer(&start, problem.time, enough, context)?;
    plan.solution(&start, &found, 0)
}

impl Plan {
    /// A shortest solution, if a table of every position of a whole small puzzle is quick to build.
    pub(super) fn by_complete_table(
        &self,
        start: &Position,
        time: Option<Duration>,
        context: Context,
    ) -> Result<Option<GoalPath>> {
        let SearchSetup {
            puzzle,
            aims,
            metric,
            before,
            ..
        } = &self.setup;
        if puzzle.is_cube() || aims.len() > 1 || before.is_some() || *metric == Metric::Axial {
            return Ok(None);
        }
        let group = self.group(time, context)?;
        let opening = &self.openings(&group, start, 1, context)?[0];
        let size = group.complete_table_size(&opening.start, &opening.ends, *metric)?;
        if size.is_none_or(|size| {
            size.seconds > QUICK_TABLE_SECONDS || size.bytes > context.memory / 2
        }) {
            return Ok(None);
        }
        let moves = group.shortest_word(&opening.start, &opening.ends, *metric)?;
        self.assemble(opening, moves).map(Some)
    }

    /// A good solution, soon. `time` and `enough` are for the engine that finds it.
    pub(super) fn quick_answer(
        &self,
        start: &Position,
        time: Option<Duration>,
        enough: Option<u32>,
        context: Context,
    ) -> Result<GoalPath> {
        let started = Stopwatch::start();
        let group = self.group(time, context)?;
        let openings = self.openings(&group, start, OPENINGS, context)?;
        let mut answers = Vec::new();
        let share = time.map(|time| time / 2 / openings.len() as u32);
        for opening in &openings {
            if let Some(moves) = self.as_whole_cube(opening, share, context) {
                answers.push(self.assemble(opening, moves?)?);
            }
        }
        if answers.is_empty() {
            let (Opening { start, ends, .. }, level) = (&openings[0], WORD_EFFORT);
            let effort = Effort {
                level,
                time,
                enough,
            };
            let route = WordProblem {
                start,
                goals: ends,
                metric: self.setup.metric,
                wildcards: 0,
            };
            let moves = match *self.setup.puzzle.origin {
                Origin::BuiltIn(_) => group.good_word(start, ends, route.metric, effort)?,
                _ => group.short_word(&route, None, effort)?,
            };
            answers.push(self.assemble(&openings[0], moves)?);
        }
        answers.compact_sort_by_key(|found| found.length);
        let mut best = answers.swap_remove(0);
        // On a large puzzle from a file, the word's stretches have been shortened already, and far sooner.
        let is_done = self.setup.puzzle.source().is_some()
            && self.setup.puzzle.slots() >= super::attempt::MANY_SLOTS;
        if !is_done && enough.is_none_or(|enough| best.length > enough) {
            let left = time.map(|time| time.saturating_sub(started.elapsed()).max(time / 4));
            self.shorten_ending(start, &mut best, left, context)?;
        }
        Ok(best)
    }

    /// `scramble` undone, if that is in the allowed moves and takes `start` to a goal.
    pub(super) fn by_undoing(&self, start: &Position, scramble: &Alg) -> Option<GoalPath> {
        let SearchSetup { puzzle, aims, .. } = &self.setup;
        if scramble.move_count() > LONGEST_UNDONE {
            return None;
        }
        let is_allowed = |turn: &Move| {
            (self.setup.moves.generators().iter()).any(|it| {
                it.name == turn.name() && turn.amount().unsigned_abs().is_multiple_of(it.step)
            })
        };
        let moves = puzzle.simplify(&scramble.inverse()).ok()?.moves().ok()?;
        let moves = Some(moves).filter(|moves| moves.iter().all(is_allowed))?;
        let length = self.length(&moves).ok()?;
        let towards = |goal| GoalPath {
            before: Vec::new(),
            moves: moves.clone(),
            after: Vec::new(),
            length,
            goal,
        };
        ((0..aims.len()).map(towards)).find(|found| self.verify(start, found).is_ok())
    }

    fn assemble(&self, opening: &Opening, moves: Vec<Move>) -> Result<GoalPath> {
        Ok(GoalPath {
            before: opening.before.clone(),
            length: self.length(&moves)?,
            moves,
            after: opening.after.clone(),
            goal: opening.aim,
        })
    }

    pub(super) fn length(&self, moves: &[Move]) -> Result<u32> {
        let SearchSetup { puzzle, metric, .. } = &self.setup;
        let length = metric.length(puzzle, &moves.iter().cloned().collect())?;
        Ok(length.try_into().unwrap_or(u32::MAX))
    }

    /// Decides where the pieces that do not matter shall go, and solves that whole cube.
    fn as_whole_cube(
        &self,
        opening: &Opening,
        time: Option<Duration>,
        context: Context,
    ) -> Option<Result<Vec<Move>>> {
        let SearchSetup {
            puzzle,
            moves,
            metric,
            ..
        } = &self.setup;
        let is_allowed = |turn: &Move| moves.generators().iter().any(|it| it.turn(1) == *turn);
        let faces = Face::ALL.map(|face| Move::new(face.name(), 1));
        let faces: Vec<Move> = faces.into_iter().filter(is_allowed).collect();
        if !puzzle.is_cube() || faces.len() < 5 {
            return None;
        }
        let change = (opening.ends.iter()).find_map(|end| completion(&opening.start, end))?;
        let mut problem = Problem::new(puzzle).moves(MoveSet::generated(puzzle, &faces).ok()?);
        problem.metric = metric.without_slices();
        let cube = change.inverse().into();
        let hurried =
            time.and_then(|time| cube3::solve(&problem.clone().time(time), &cube, context));
        // However little time there is, a late answer is better than none.
        let solution =
            (hurried.filter(Result::is_ok)).or_else(|| cube3::solve(&problem, &cube, context))?;
        Some(solution.and_then(|solution| solution.alg.moves()))
    }

    /// Searches from each of the last few positions along `best` for a shorter way to any goal.
    fn shorten_ending(
        &self,
        start: &Position,
        best: &mut GoalPath,
        mut time: Option<Duration>,
        context: Context,
    ) -> Result<()> {
        let puzzle = &self.setup.puzzle;
        let Ok(search) = self.search() else {
            return Ok(());
        };
        let Ok(reach) =
            search.affordable_length(&start.arrangement, self.affordable(ENDING_EFFORT))
        else {
            return Ok(());
        };
        let mut cut = best.moves.len().saturating_sub(2 * reach as usize).max(1);
        while cut < best.moves.len() {
            let (kept, ending) = best.moves.split_at(cut);
            let wanted = Wanted {
                max_length: reach.min(self.length(ending)?.saturating_sub(1)),
                time,
                ..Wanted::FIRST
            };
            let done: Alg = best.before.iter().chain(kept).cloned().collect();
            let mut outcome = search.run(&start.apply(&done)?.arrangement, &wanted, context)?;
            if let Some(found) = outcome.found.pop().filter(|found| found.before.is_empty()) {
                let joined = kept.iter().chain(&found.moves).cloned().collect();
                best.moves = puzzle.simplify(&joined)?.moves()?;
                best.length = self.length(&best.moves)?;
                (best.after, best.goal) = (found.after, found.goal);
                break;
            }
            if !outcome.complete {
                break;
            }
            (cut, time) = (cut + 1, outcome.time_left);
        }
        Ok(())
    }
}

/// A legal cube that takes `start` to something that looks like `end`, if face turns can.
fn completion(start: &Position, end: &Position) -> Option<Cube> {
    let (puzzle, mask, goal) = (&start.puzzle, &end.mask, &end.arrangement);
    let centres = Puzzle::CUBE_CENTRES..puzzle.slots();
    let mut aimed = goal.clone();
    aimed.piece[centres.clone()].copy_from_slice(&start.arrangement.piece[centres.clone()]);
    aimed.twist[centres.clone()].copy_from_slice(&start.arrangement.twist[centres.clone()]);
    let back = puzzle.invert(&start.arrangement);
    let change = |aimed: &Transform| Cube::from_transform(&puzzle.compose(&back, aimed));
    let class = |slot: usize| mask.class[usize::from(goal.piece[slot])];

    if change(&aimed).edges_are_odd() != change(&aimed).corners_are_odd() {
        let twin = |a: usize| Some((a, (0..a).find(|&b| class(a) == class(b))?));
        let (a, b) = (0..centres.start).find_map(twin)?;
        aimed.piece.swap(a, b);
    }
    let totals = [change(&aimed).total_flip(), change(&aimed).total_twist()];
    for (orbit, total) in puzzle.orbits().iter().zip(totals) {
        let turns = usize::from(orbit.orientations);
        let is_loose = |&slot: &usize| mask.modulus[usize::from(aimed.piece[slot])] == 1;
        if let Some(slot) = orbit.slots.clone().find(is_loose) {
            aimed.twist[slot] =
                ((usize::from(aimed.twist[slot]) + turns - total % turns) % turns) as u8;
        }
    }
    Some(change(&aimed)).filter(|cube| cube.is_legal() && mask.matches(&aimed, goal))
}
