//! Shortest words: iterative deepening from the start, against a ball round the goals that grows
//! whenever the walk has become the larger.

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};

use super::{Graph, Path, WordProblem};
use crate::group::Group;
use crate::group::complete::ColouringBall;
use crate::runtime::Deadline;
use crate::{Error, ErrorKind, Move, Result};

/// The walk takes a frame of the stack for each move.
const MAX_LENGTH: u32 = 2000;

/// Which words are wanted, and how hard to look.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub(crate) lengths: RangeInclusive<u32>,
    /// How much longer than the shortest they may be.
    pub(crate) slack: u32,
    /// About how many positions may be visited.
    pub(crate) nodes: u64,
}

type VisitWord<'a> = &'a mut dyn FnMut(Vec<Move>, u32) -> ControlFlow<()>;

struct WordSearch<'a> {
    graph: &'a Graph,
    ball: &'a ColouringBall,
    /// Whatever is at most this far from a goal is in the ball.
    radius: Option<u32>,
    path: Path,
    /// The spellings that have been shown, where several paths may have one.
    shown: HashSet<Vec<Move>>,
    has_found: bool,
    visited: u64,
    most: u64,
    deadline: Deadline<'a>,
    visit: VisitWord<'a>,
}

impl WordSearch<'_> {
    fn from(&mut self, before: &[u16], node: &[u16], left: u32) -> ControlFlow<()> {
        let graph = self.graph;
        self.visited += 1;
        if self.visited > self.most || self.visited.is_multiple_of(1024) && self.deadline.reached()
        {
            return ControlFlow::Break(());
        }
        if left == 0 {
            return if graph.is_goal(node) {
                self.show()
            } else {
                ControlFlow::Continue(())
            };
        }
        if self.radius >= Some(left) && self.ball.distance(node).is_none_or(|it| it > left as usize)
        {
            return ControlFlow::Continue(());
        }
        let (last, mut next) = (self.path.last().copied(), Vec::with_capacity(node.len()));
        for (number, edge) in graph.forth.iter().enumerate() {
            next.clear();
            if edge.cost <= left as usize
                && last.is_none_or(|last| graph.may_follow(before, last, number))
                && edge.apply(node, &mut next)
            {
                self.path.push(number);
                self.from(node, &next, left - edge.cost as u32)?;
                self.path.pop();
            }
        }
        ControlFlow::Continue(())
    }

    fn show(&mut self) -> ControlFlow<()> {
        let (graph, moves) = (self.graph, self.graph.spell(&self.path));
        let is_tight = || {
            graph
                .read(&moves)
                .is_some_and(|it| it.len() == self.path.len())
        };
        if graph.repeats && !(is_tight() && self.shown.insert(moves.clone())) {
            return ControlFlow::Continue(());
        }
        self.has_found = true;
        (self.visit)(moves, graph.cost(&self.path))
    }
}

impl Group {
    /// Shows `visit` the words within `bounds` with their lengths, shortest first. Returns a length
    /// below which there is none, and whether the search went to its end.
    pub(crate) fn each_word(
        &self,
        route: &WordProblem,
        bounds: &Bounds,
        deadline: Deadline,
        visit: VisitWord,
    ) -> Result<(u32, bool)> {
        let (graph, context) = (self.graph(route)?, self.context());
        let (start, bytes) = (
            graph.node(route.start),
            context.room() / 2 / context.threads as u64,
        );
        let mut ball = graph.ball(bounds.nodes, bytes, Deadline::new(context.control, None))?;
        ball.memory = context.reserve("the positions round the goal", 0)?;
        let (mut radius, mut can_grow) =
            (graph.lists_all_goals.then_some(0), graph.lists_all_goals);
        let (mut shortest, mut empty, mut spent, mut walked) = (None, 0, 0, 0);
        let last = MAX_LENGTH.min(*bounds.lengths.end());
        for length in *bounds.lengths.start()..=last {
            if shortest.is_some_and(|it: u32| length > it.saturating_add(bounds.slack)) {
                break;
            }
            while can_grow && radius < Some(length) && ball.len() as u64 <= 2 * walked + 100 {
                let grown = ball
                    .grow(&graph.back, context.threads, deadline)
                    .ok()
                    .flatten();
                empty = if grown == Some(0) { empty + 1 } else { 0 };
                can_grow = grown.is_some() && empty < graph.dearest();
                radius = radius.map(|it| it + u32::from(grown.is_some()));
            }
            if empty >= graph.dearest() {
                radius = Some(u32::MAX);
                if ball.distance(&start).is_none() {
                    return Err(Error::new(
                        ErrorKind::Unreachable,
                        "no moves lead to the goal",
                    ));
                }
            }
            let mut walk = WordSearch {
                graph: &graph,
                ball: &ball,
                path: Path::new(),
                shown: HashSet::new(),
                has_found: false,
                visited: 0,
                most: bounds.nodes - spent,
                visit: &mut *visit,
                radius,
                deadline,
            };
            let flow = walk.from(&start, &start, length);
            shortest = shortest.or(walk.has_found.then_some(length));
            if flow.is_break() {
                return Ok((shortest.unwrap_or(length), false));
            }
            (spent, walked) = (spent + walk.visited, walk.visited);
        }
        Ok((
            shortest.unwrap_or(last + 1),
            shortest.is_some() || last == *bounds.lengths.end(),
        ))
    }
}
