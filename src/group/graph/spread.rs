//! The positions at each distance, breadth first.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::{Graph, WordProblem};
use crate::group::Group;
use crate::group::complete::ColouringBall;
use crate::runtime::describe_bytes;
use crate::{Alg, Error, ErrorKind, Metric, Result};

/// A ball, and the numbers of the positions at its last distance.
pub(in crate::group) struct Spread {
    graph: Arc<Graph>,
    ball: ColouringBall,
    distance: u32,
    farthest: Range<usize>,
    /// In how many holds each position is there.
    holds: usize,
}

impl Group {
    /// Tells `visit` each distance up to any `deepest`, and how many positions lie there. They are
    /// reached from the solved puzzle, and lead to a goal.
    pub(in crate::group) fn spread(
        &self,
        metric: Metric,
        deepest: Option<u32>,
        visit: &mut dyn FnMut(u32, u64) -> Result<()>,
    ) -> Result<Spread> {
        let (context, deadline) = (self.context(), self.table_deadline());
        let all =
            (self.centre.as_deref()).map_or_else(|| self.puzzle.solved_positions(), Vec::from);
        let mut goals = Vec::new();
        for goal in &all {
            goals.extend(self.judge(&all[0], goal)?.is_ok().then(|| goal.clone()));
        }
        let holds = if self.centre.is_some() {
            1
        } else {
            goals.len()
        };
        let graph = self.graph(&WordProblem {
            start: &goals[0],
            goals: &goals,
            metric,
            wildcards: 0,
        })?;
        let edges = if self.centre.is_some() {
            &graph.back
        } else {
            &graph.forth
        };
        let total = u64::try_from(&self.positions(&goals[0])?.value.0).unwrap_or(u64::MAX);
        let mut ball = graph.ball(total.saturating_mul(2), context.room(), deadline)?;
        ball.memory = context.reserve("the next distance", 0)?;
        let (mut distance, mut farthest, mut depth) = (0, 0..ball.len(), 0);
        visit(0, (ball.len() / holds) as u64)?;
        while deepest != Some(depth) && ((depth - distance) as usize) < graph.dearest() {
            let count = ball
                .grow(edges, context.threads, deadline)?
                .ok_or_else(|| {
                    let message = format!(
                        "the next distance does not fit in {}",
                        describe_bytes(context.memory)
                    );
                    Error::new(ErrorKind::Memory, message)
                })?;
            depth += 1;
            if count > 0 {
                (distance + 1..depth).try_for_each(|empty| visit(empty, 0))?;
                visit(depth, (count / holds) as u64)?;
                (distance, farthest) = (depth, farthest.end..ball.len());
            }
        }
        Ok(Spread {
            graph,
            ball,
            distance,
            farthest,
            holds,
        })
    }

    /// Shows `visit` a shortest scramble of each position at this `distance` from solved or, with
    /// `None`, of each of the farthest.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use turnwise::{Group, Metric, Puzzle};
    ///
    /// let (ring, mut found) = (Group::new(&Puzzle::parse("ring", "a := (1,2,3,4);")?), Vec::new());
    /// ring.for_each_position(Metric::Qtm, None, |scramble| {
    ///     found.push(scramble.to_string());
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(found, ["a2"]);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is none at that distance, or as for [`for_each_distance`](Self::for_each_distance).
    pub fn for_each_position(
        &self,
        metric: Metric,
        distance: Option<u32>,
        mut visit: impl FnMut(Alg) -> ControlFlow<()>,
    ) -> Result<()> {
        metric.check(&self.puzzle)?;
        if self.is_directed && self.centre.is_some() {
            return Err(Error::usage(
                "directed moves cannot undo the way to a goal, so there are no scrambles to list",
            ));
        }
        let spread = self.spread(metric, distance, &mut |_, _| Ok(()))?;
        let (graph, farthest) = (&spread.graph, spread.distance);
        if let Some(wanted) = distance.filter(|&it| it != farthest) {
            let message = format!(
                "no position is at distance {wanted}; the farthest before it are at {farthest}"
            );
            return Err(Error::new(ErrorKind::NoSolution, message));
        }
        let (holds, mut seen) = (self.puzzle.symmetries(), HashSet::new());
        for number in spread.farthest {
            self.limits.control.check()?;
            let way = spread
                .ball
                .descend(&spread.ball.colouring(number), &graph.back);
            let path = Vec::from_iter(way.iter().rev().map(|letter| usize::from(letter.family)));
            let scramble = self
                .moves()
                .unfold(graph.spell(&path).into_iter().collect());
            if spread.holds > 1 {
                // Each hold of the solved puzzle has its own copy of the position, with the same scrambles.
                let effect = self.puzzle.alg_transform(&scramble)?;
                let looks = holds
                    .iter()
                    .map(|hold| graph.mask.look_key(&self.puzzle.compose(hold, &effect)));
                if !seen.insert(looks.min()) {
                    continue;
                }
            }
            if visit(scramble).is_break() {
                break;
            }
        }
        Ok(())
    }
}
