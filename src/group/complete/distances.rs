//! Counting the positions at each distance from solved.

use std::ops::ControlFlow;

use super::super::Group;
use super::super::generators::{Edge, Generators};
use super::super::perm::{Perm, then};
use super::super::target::Task;
use super::dense::{self, CayleyGraph};
use super::{ColouringBall, Packing, alike, count_edges};
use crate::moves::Metric;
use crate::runtime::describe_bytes;
use crate::{Error, ErrorKind, Result};

/// Hands on the count at each distance in turn, up to the deepest that is wanted.
struct Tally<'a> {
    depth: u32,
    deepest: Option<u32>,
    visit: &'a mut dyn FnMut(u32, u64) -> Result<()>,
}

impl Tally<'_> {
    fn report(&mut self, count: u64) -> Result<ControlFlow<()>> {
        (self.visit)(self.depth, count)?;
        if self.deepest == Some(self.depth) {
            return Ok(ControlFlow::Break(()));
        }
        self.depth += 1;
        Ok(ControlFlow::Continue(()))
    }
}

impl Group {
    /// How many positions lie at each distance from solved, up to any `deepest`.
    ///
    /// ```
    /// use turnwise::{Group, Metric, Puzzle};
    ///
    /// let counts = Group::new(&Puzzle::cube()).distances(Metric::Htm, Some(3))?;
    /// assert_eq!(counts, [1, 18, 243, 3240]);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`for_each_distance`](Self::for_each_distance).
    pub fn distances(&self, metric: Metric, deepest: Option<u32>) -> Result<Vec<u64>> {
        let mut counts = Vec::new();
        self.for_each_distance(metric, deepest, |_, count| {
            counts.push(count);
            Ok(())
        })?;
        Ok(counts)
    }

    /// Tells `visit` each distance from solved, up to any `deepest`, and how many positions lie
    /// there, as soon as that is known. They are counted as [`order`](Self::order) counts them.
    ///
    /// # Errors
    ///
    /// If `visit` fails, the metric is axial, a move costs nothing, or the work is cancelled. If
    /// the positions do not all fit in the memory a note says so first, and the error comes after
    /// the last whole distance.
    pub fn for_each_distance(
        &self,
        metric: Metric,
        deepest: Option<u32>,
        mut visit: impl FnMut(u32, u64) -> Result<()>,
    ) -> Result<()> {
        if metric == Metric::Axial {
            let message = "distances are counted in htm, qtm or stm, not in axial";
            return Err(Error::new(ErrorKind::Usage, message));
        }
        metric.check(&self.puzzle)?;
        if self.puzzle.is_bandaged() || self.is_directed || self.centre.is_some() {
            return self.spread(metric, deepest, &mut visit).map(drop);
        }
        let (families, context) = (self.families(metric), self.context());
        let edge_count = count_edges(&families)?;
        let mut tally = Tally {
            depth: 0,
            deepest,
            visit: &mut visit,
        };
        let solved = self.puzzle.solved();
        let bytes = 4 * edge_count * self.whole_action().points();
        let _memory = context.reserve("the list of moves", bytes as u64)?;
        let edges = |perms: &[Perm]| Generators::new(perms, families.clone()).edges(i32::MAX);
        if self.giant()?.is_some() {
            let (mask, goal) = (&solved.mask, &solved.arrangement);
            let action = self.action(mask, goal);
            let want = action.colourings(mask, goal, goal).1;
            let (packing, edges) = (Packing::new(&action, &want), edges(&self.perms(&action)));
            return self.count_hashed(packing, &[&want], &edges, tally);
        }

        let mut holdings: Vec<Task> = Vec::new();
        for holding in self.puzzle.solved_positions() {
            holdings.extend(self.task(&holding, &solved)?);
        }
        let target = &holdings[0].target;
        let (chain, edges) = (target.chain(), &edges(&target.generators));
        let dense = self.storage(target, &families)?.and_then(|storage| {
            let (layout, bytes) = (storage.layout?, storage.size.bytes);
            Some((layout, context.reserve("the table", bytes).ok()?))
        });
        let Some((layout, _memory)) = dense else {
            let sources: Vec<&[u16]> = holdings.iter().map(|task| &task.have[..]).collect();
            return self.count_hashed(target.packing(), &sources, edges, tally);
        };
        let alike = alike(target);
        let elements = |task: &Task| {
            alike
                .iter()
                .map(|it| then(it, &task.element))
                .collect::<Vec<_>>()
        };
        let sources: &Vec<Perm> = &holdings.iter().flat_map(elements).collect();
        let mut visit = |count, _: &[u64]| tally.report(count / sources.len() as u64);
        let graph = CayleyGraph {
            chain,
            edges,
            sources,
        };
        dense::build(
            graph,
            layout,
            context.threads,
            self.table_deadline(),
            &mut visit,
        )
        .map(drop)
    }

    /// Counts in a ball round `sources`, the ways of holding the solved puzzle, while there is room.
    fn count_hashed(
        &self,
        packing: Packing,
        sources: &[&[u16]],
        edges: &[Edge],
        mut tally: Tally,
    ) -> Result<()> {
        let (context, deadline) = (self.context(), self.table_deadline());
        let (order, room) = (self.exact_order()?, context.room());
        let total = u64::try_from(&order.0 * sources.len()).unwrap_or(u64::MAX);
        let memory = describe_bytes(context.memory);
        let fitting = (room / packing.bytes_each()).min(u64::from(u32::MAX) - 1);
        if total > fitting && tally.deepest.is_none() {
            context.control.note(&format!(
                "all {order} positions do not fit in {memory}; counting the distances that do"
            ));
        }
        let mut ball = ColouringBall::new(packing, sources, total, room, deadline)?;
        ball.memory = context.reserve("the next distance", 0)?;
        let full = || {
            let message = format!("the next distance does not fit in {memory}");
            Error::new(ErrorKind::Memory, message)
        };
        let mut count = ball.len();
        while tally.report((count / sources.len()) as u64)?.is_continue()
            && (ball.len() as u64) < total
        {
            count = (ball.grow(edges, context.threads, deadline)?).ok_or_else(full)?;
        }
        Ok(())
    }
}
