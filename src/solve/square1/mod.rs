//! The Square-1, solved or brought to cube shape in the fewest twists.
//!
//! This is iterative deepening over the twists between settled shapes ([`layers`]), pruned by two
//! [`tables`]. In the WCA's count a solution has a turn between every two twists, so a shortest one
//! is among those with the fewest twists: one that needs no turn at its start or its end, if it can be.

mod layers;
mod tables;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use layers::{HALF_TURNS, LayerTurns, Layers, Shapes, sum};
use tables::{Square1Node, Tables};

use super::general::{allowed_moves, no_solution};
use super::goal::cube_shapes;
use super::{Goal, Problem, Solution, Visit};
use crate::alg::simplify::short_way;
use crate::puzzle::square1::MIDDLE;
use crate::runtime::{Context, Deadline};
use crate::{Alg, Error, ErrorKind, Metric, MoveSet, Position, Result};

/// A shape has at most this many steps.
const MAX_STEPS: usize = 36;
/// Up to so many twists, it costs nothing to look for the shortest in the WCA's count too.
const QUICK_TWISTS: u32 = 9;
/// So many positions repay the large tables.
const REPAYING: u64 = 10;

enum Square1Goal {
    CubeShape,
    /// The solved puzzle with its layers turned in any of these ways.
    Solved(Vec<Layers>),
}

/// A problem that this engine takes, and its start.
pub(super) struct Square1Job<'a> {
    problem: &'a Problem,
    start: &'a Position,
    layers: Layers,
    target: Square1Goal,
}

impl<'a> Square1Job<'a> {
    pub(super) fn new(problem: &'a Problem, start: &'a Position) -> Option<Self> {
        let puzzle = &problem.puzzle;
        let is_plain = puzzle.is_square1()
            && problem.free.is_none()
            && problem.metric != Metric::Qtm
            && allowed_moves(problem) == MoveSet::standard(puzzle, false);
        is_plain.then_some(())?;
        let turned = |goal: &Position| {
            let is_whole = [goal, start]
                .iter()
                .all(|it| it.mask == puzzle.definition.mask);
            let layers = Layers::of(&goal.arrangement)
                .filter(|_| is_whole && goal.arrangement.twist[MIDDLE] == 0)?;
            Layers::solved().turn_to(&layers).map(|_| layers)
        };
        let target = match &problem.goals[..] {
            [] => Square1Goal::Solved(vec![turned(&puzzle.solved())?]),
            [only] if only.fingerprint == Goal::of(cube_shapes(puzzle)).fingerprint => {
                Square1Goal::CubeShape
            }
            goals => {
                let aims = goals.iter().flat_map(|goal| goal.aims.iter());
                Square1Goal::Solved(
                    aims.map(|aim| turned(&aim.position))
                        .collect::<Option<_>>()?,
                )
            }
        };
        Some(Self {
            problem,
            start,
            layers: Layers::of(&start.arrangement)?,
            target,
        })
    }

    /// `turns`, each of which comes before a twist, with the last turn that reaches the target.
    fn ended(&self, turns: &[LayerTurns]) -> Option<Vec<LayerTurns>> {
        let end = self.layers.after(turns);
        let last = match &self.target {
            Square1Goal::CubeShape => end.is_cube().then_some([0, 0]),
            Square1Goal::Solved(goals) => goals
                .iter()
                .filter_map(|goal| end.turn_to(goal))
                .min_by_key(|&it| size(it)),
        };
        Some([turns, &[last?]].concat())
    }

    /// The best of the solutions that differ from `turns` by half turns of both layers, if that is one.
    fn polished(&self, turns: &[LayerTurns]) -> Option<Vec<LayerTurns>> {
        let with_half_turns = |turns: &[LayerTurns], at: usize| {
            let mut other = turns.to_vec();
            other[at] = sum(other[at], HALF_TURNS);
            other
                .get_mut(at + 1)
                .into_iter()
                .for_each(|turn| turn.reverse());
            other
                .get_mut(at + 2)
                .into_iter()
                .for_each(|turn| *turn = sum(*turn, HALF_TURNS));
            other
        };
        let twists = turns.len();
        // The steps may have left the layers exchanged.
        let mut best = self
            .ended(turns)
            .or_else(|| self.ended(&with_half_turns(turns, twists.checked_sub(1)?)))?;
        for at in 0..twists {
            let key = |turns: &[LayerTurns]| {
                (
                    turns[1..twists].contains(&[0, 0]),
                    wca_length(turns),
                    size(turns[at]),
                )
            };
            if let Some(other) = self.ended(&with_half_turns(&best[..twists], at))
                && key(&other) < key(&best)
            {
                best = other;
            }
        }
        // Two twists in a row cancel.
        Some(best).filter(|it| twists < 2 || !it[1..twists].contains(&[0, 0]))
    }

    fn length(&self, turns: &[LayerTurns]) -> u32 {
        if self.problem.metric == Metric::Twist {
            turns.len() as u32 - 1
        } else {
            wca_length(turns)
        }
    }

    /// The least length that a solution with so many twists can have.
    fn least(&self, twists: u32) -> u32 {
        if self.problem.metric == Metric::Twist {
            twists
        } else {
            (2 * twists).saturating_sub(1)
        }
    }

    fn solution(&self, turns: &[LayerTurns], optimal: bool) -> Result<Solution> {
        let (moves, mut alg) = (self.problem.puzzle.moves(), Alg::new());
        for (index, turn) in turns.iter().enumerate() {
            alg.extend((index > 0).then(|| moves[2].turn(1)));
            alg.extend(
                (0..2)
                    .filter(|&it| turn[it] != 0)
                    .map(|it| moves[it].turn(short_way(turn[it].into(), 12))),
            );
        }
        let end = self.start.apply(&alg)?.arrangement;
        let is_reached = match (&self.target, Layers::of(&end)) {
            (Square1Goal::CubeShape, Some(layers)) => layers.is_cube(),
            (Square1Goal::Solved(goals), Some(layers)) => {
                goals.contains(&layers) && end.twist[MIDDLE] == 0
            }
            (_, None) => false,
        };
        if !is_reached {
            return Err(Error::new(
                ErrorKind::Internal,
                format!("`{alg}` does not reach the goal"),
            ));
        }
        Ok(Solution {
            optimal,
            ..Solution::new(alg, self.length(turns), self.problem.metric)
        })
    }

    /// Shows `visit` the solutions with so many twists, and says whether those were all.
    fn search(
        &self,
        twists: u32,
        tables: &Arc<Tables>,
        deadline: Deadline,
        visit: &mut dyn FnMut(Vec<LayerTurns>) -> ControlFlow<()>,
    ) -> bool {
        let is_flipped = self.start.arrangement.twist[MIDDLE] == 1;
        if matches!(self.target, Square1Goal::Solved(_)) && is_flipped != (twists % 2 == 1) {
            return true;
        }
        let settling = self.layers.settled().0;
        let root = tables.node(&self.layers.turned(settling), is_flipped);
        let mut walk = TwistSearch {
            job: self,
            tables,
            turns: Vec::new(),
            nodes: 0,
            deadline,
            visit,
        };
        let flow = walk.from(&root, settling, twists);
        if tables.is_small() {
            tables.moves.spent.fetch_add(walk.nodes, Relaxed);
        }
        flow.is_continue()
    }

    pub(super) fn solve(&self, context: Context) -> Result<Solution> {
        let (problem, tables) = (self.problem, self.tables(context)?);
        let (most, deadline) = (
            problem.max_length.unwrap_or(u32::MAX),
            Deadline::new(context.control, problem.time),
        );
        let mut twists = 0;
        while self.least(twists) <= most {
            let mut best = None::<Vec<LayerTurns>>;
            let is_whole = self.search(twists, &tables, deadline, &mut |turns| {
                let length = self.length(&turns);
                best = best
                    .take()
                    .into_iter()
                    .chain([turns])
                    .min_by_key(|it| self.length(it));
                match length <= self.least(twists)
                    || !problem.optimal && twists > QUICK_TWISTS && length <= most
                {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
            match best.map(|turns| (self.length(&turns), turns)) {
                Some((length, turns)) if length <= most => {
                    let is_shortest = is_whole || length <= self.least(twists);
                    let lower_bound =
                        (problem.optimal && !is_shortest).then_some(self.least(twists));
                    return Ok(Solution {
                        lower_bound,
                        ..self.solution(&turns, is_shortest)?
                    });
                }
                _ if is_whole => twists += 1,
                _ => break,
            }
        }
        Err(no_solution(problem, self.least(twists), context))
    }

    fn tables(&self, context: Context) -> Result<Arc<Tables>> {
        Tables::get(
            self.problem.time.is_some() && matches!(self.target, Square1Goal::Solved(_)),
            context,
        )
    }

    /// Solutions that differ only by half turns of both layers are shown once.
    pub(super) fn solve_each(&self, context: Context, visit: Visit) -> Result<bool> {
        let (problem, tables) = (self.problem, self.tables(context)?);
        let (deadline, mut most, mut shortest) = (
            Deadline::new(context.control, problem.time),
            problem.max_length,
            None,
        );
        let mut twists = 0;
        while most.is_none_or(|most| self.least(twists) <= most) {
            let mut found = Vec::new();
            let is_whole = self.search(twists, &tables, deadline, &mut |turns| {
                found.push((self.length(&turns), turns));
                ControlFlow::Continue(())
            });
            found.sort_unstable();
            found.dedup();
            for (length, turns) in found {
                if length <= *most.get_or_insert(length) {
                    let is_shortest = length == *shortest.get_or_insert(length);
                    if visit(self.solution(&turns, is_shortest && is_whole)?).is_break() {
                        return Ok(false);
                    }
                }
            }
            if !is_whole {
                return shortest
                    .map(|_| false)
                    .ok_or_else(|| no_solution(problem, self.least(twists), context));
            }
            twists += 1;
        }
        shortest
            .map(|_| true)
            .ok_or_else(|| no_solution(problem, self.least(twists), context))
    }
}

/// How far the layers turn, the short way round.
fn size(turn: LayerTurns) -> u8 {
    turn.iter().map(|&it| it.min(12 - it)).sum()
}

fn wca_length(turns: &[LayerTurns]) -> u32 {
    (turns.len() - 1 + turns.iter().filter(|&&it| it != [0, 0]).count()) as u32
}

struct TwistSearch<'a> {
    job: &'a Square1Job<'a>,
    tables: &'a Tables,
    /// The turn before each twist so far.
    turns: Vec<LayerTurns>,
    nodes: u64,
    deadline: Deadline<'a>,
    visit: &'a mut dyn FnMut(Vec<LayerTurns>) -> ControlFlow<()>,
}

impl TwistSearch<'_> {
    /// Goes on from `node`, which the puzzle is after the turn `settling`.
    fn from(&mut self, node: &Square1Node, settling: LayerTurns, left: u32) -> ControlFlow<()> {
        if left == 0 {
            return self
                .job
                .polished(&self.turns)
                .map_or(ControlFlow::Continue(()), &mut *self.visit);
        }
        let (shapes, is_solving) = (
            Shapes::get(),
            matches!(self.job.target, Square1Goal::Solved(_)),
        );
        let steps = &shapes.steps[usize::from(node.shape)];
        self.nodes += steps.len() as u64;
        if self.nodes % 4096 < steps.len() as u64 && self.deadline.reached() {
            return ControlFlow::Break(());
        }
        let mut children = [Square1Node::default(); MAX_STEPS];
        for (child, step) in children.iter_mut().zip(steps) {
            *child = self.tables.after(node, step);
            self.tables.prefetch(child);
        }
        for (child, step) in children.iter().zip(steps) {
            let is_near = match is_solving {
                true => self.tables.allows(child, left - 1),
                false => u32::from(shapes.distances[usize::from(child.shape)]) < left,
            };
            let turn = sum(settling, step.turn);
            // Two twists with nothing but half turns between them exchange the layers or do nothing,
            // and a third twist would have done the same.
            let is_idle = || {
                [[0, 0], HALF_TURNS].contains(&turn)
                    && !self.turns.is_empty()
                    && self.turns.len() as u32 + left > 2
            };
            if is_near && !is_idle() {
                self.turns.push(turn);
                self.from(child, step.settling, left - 1)?;
                self.turns.pop();
            }
        }
        ControlFlow::Continue(())
    }
}

pub(super) fn prepare(count: u64, context: Context) -> Result<()> {
    Tables::get(count >= REPAYING, context).map(drop)
}
