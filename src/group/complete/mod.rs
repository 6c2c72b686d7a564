//! Visiting every position: complete tables for shortest solutions, and counts by distance.

mod ball;
mod dense;
mod distances;
mod labels;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

pub(super) use ball::{ColouringBall, Packing};
use dense::{CayleyGraph, Dense, Ranker, RowLayout};

use super::Group;
use super::generators::{Edge, Generators, edge_count};
use super::giant::Giant;
use super::perm::{self, Perm, then};
use super::target::Target;
use crate::fingerprint::fingerprint;
use crate::moves::Letter;
use crate::moves::{Families, Family, Metric};
use crate::runtime::{Spec, describe_bytes};
use crate::{Error, ErrorKind, Move, Position, Progress, Result};

/// A table of elements also serves identical pieces, if at most this many elements look alike.
const MOST_ALIKE: u32 = 64;
/// More edges than this from each position would take too much memory themselves.
const MOST_EDGES: usize = 4096;
/// How many positions are visited to see how fast their number grows with the distance.
const SAMPLE: u64 = 1024;
/// A table of fewer positions is built sooner than a file is read.
const STORED_POSITIONS: u64 = 1_000_000;

/// What it takes to make a complete table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TableSize {
    pub(crate) bytes: u64,
    /// A rough forecast for one thread.
    pub(crate) seconds: f64,
}

/// How a target's positions would be stored.
#[derive(Clone, Copy)]
struct TableStorage {
    /// `None` for a [`ColouringBall`].
    layout: Option<RowLayout>,
    positions: u64,
    size: TableSize,
}

enum Entries {
    Dense(Dense),
    Hashed(ColouringBall),
}

struct CompleteTable {
    families: Families,
    edges: Vec<Edge>,
    entries: Entries,
}

impl CompleteTable {
    fn descend(&self, have: &[u16], element: &[u16]) -> Vec<Letter> {
        match &self.entries {
            Entries::Dense(dense) => dense.descend(element, &self.edges),
            Entries::Hashed(ball) => ball.descend(have, &self.edges),
        }
    }
}

pub(super) fn count_edges(families: &[Family]) -> Result<usize> {
    let edges = families.iter().map(|it| edge_count(it) as usize).sum();
    let refusal = if families.iter().any(|family| family.unit == 0) {
        "a rotation costs nothing, so it cannot be among the moves whose distances are counted"
    } else if edges > MOST_EDGES {
        "the moves have more than 4,096 powers between them; count in qtm instead"
    } else {
        return Ok(edges);
    };
    Err(Error::new(ErrorKind::Unsupported, refusal))
}

/// Every element that keeps the wanted colouring.
fn alike(target: &Target) -> Vec<Perm> {
    let mut all = vec![perm::identity(target.want().len())];
    let mut next = 0;
    while next < all.len() {
        for keeper in &target.transporter.keepers {
            let product = then(&all[next], keeper);
            if !all.contains(&product) {
                all.push(product);
            }
        }
        next += 1;
    }
    all
}

impl Group {
    /// About how far the farthest position is, if the number within a distance goes on growing by
    /// the same power of it as among the nearest. A move of high order makes it thousands.
    fn farthest(&self, target: &Target, families: &[Family], positions: u64) -> Result<f64> {
        let (packing, deadline) = (target.packing(), self.table_deadline());
        let mut ball = ColouringBall::new(packing, &[target.want()], SAMPLE, u64::MAX, deadline)?;
        let edges = Generators::new(&target.generators, families.to_vec()).edges(i32::MAX);
        ball.fill(&edges, 1, deadline)?;
        let [near, far] = [ball.len() / 4, ball.len() - 1].map(|it| ball.depth(it).max(1) as f64);
        let power = (far / near).log(4.0).min(1.0);
        Ok(far * (positions as f64 / ball.len() as f64).powf(power))
    }

    /// The better of the two ways to store all positions, if either is possible.
    fn storage(&self, target: &Target, families: &[Family]) -> Result<Option<TableStorage>> {
        let (Ok(edges), Ok(positions)) = (count_edges(families), u64::try_from(target.positions()))
        else {
            return Ok(None);
        };
        let dearest = families.iter().map(|it| it.unit).max().unwrap_or(1);
        let layout = RowLayout::new(target.chain(), dearest as usize)
            .filter(|_| target.transporter.kept() <= MOST_ALIKE.into());
        let can_hash = positions < u32::MAX.into();
        if layout.is_none() && !can_hash {
            return Ok(None);
        }
        let key = format!(
            "farthest-{:x}",
            fingerprint(&(target.fingerprint, families))
        );
        let farthest = || self.farthest(target, families, positions);
        let farthest = *self.context().cached(&key, 0, farthest)?;
        let points = target.want().len();
        let edge_bytes = (4 * edges * points) as u64;
        let dense = layout.map(|layout| TableSize {
            bytes: layout.bytes(edges) + edge_bytes + target.chain().bytes,
            seconds: layout.seconds(edges, farthest),
        });
        let hashed = can_hash.then(|| TableSize {
            bytes: positions * target.packing().bytes_each() + edge_bytes,
            seconds: (positions as f64 * (edges * points.max(80)) as f64 + farthest * 500.0) * 1e-9,
        });
        // The dense table is far smaller, so it gives way only if it is much slower.
        let dense = dense.filter(|it| hashed.is_none_or(|other| it.seconds < 4.0 * other.seconds));
        Ok(dense.or(hashed).map(|size| TableStorage {
            layout: dense.and(layout),
            positions,
            size,
        }))
    }

    fn complete_table(&self, target: &Target, families: &[Family]) -> Result<Arc<CompleteTable>> {
        let context = self.context();
        let name = format!(
            "complete-{:016x}",
            fingerprint(&(target.fingerprint, families))
        );
        if let Some(table) = context.cache.get(&name) {
            return Ok(table);
        }
        let storage = self.storage(target, families)?;
        let Some(storage) = storage.filter(|it| it.size.bytes <= context.memory) else {
            let (positions, memory) = (target.positions(), describe_bytes(context.memory));
            let message = format!("a table of all {positions} positions does not fit in {memory}");
            return Err(Error::new(ErrorKind::Memory, message));
        };
        context.cached(&name, storage.size.bytes, || {
            let generators = Generators::new(&target.generators, families.to_vec());
            let edges = generators.edges(i32::MAX);
            Ok(CompleteTable {
                entries: self.entries(target, &edges, storage, &name)?,
                families: generators.families,
                edges,
            })
        })
    }

    fn entries(
        &self,
        target: &Target,
        edges: &[Edge],
        storage: TableStorage,
        name: &str,
    ) -> Result<Entries> {
        let (context, deadline, chain) = (self.context(), self.table_deadline(), target.chain());
        let announce = || {
            context.control.report(Progress::Building {
                name: "the table of all positions",
                bytes: storage.size.bytes,
                estimate: Duration::from_secs_f64(storage.size.seconds / context.threads as f64),
            });
        };
        let Some(layout) = storage.layout else {
            announce();
            let (packing, most) = (target.packing(), storage.positions);
            let mut ball = ColouringBall::new(packing, &[target.want()], most, u64::MAX, deadline)?;
            ball.fill(edges, context.threads, deadline)?;
            return Ok(Entries::Hashed(ball));
        };
        let build = || {
            announce();
            let mut done = 0;
            let mut visit = |count, _: &[u64]| {
                done += count;
                (context.control).step("visiting every position", done, layout.elements());
                Ok(ControlFlow::Continue(()))
            };
            let sources = &alike(target);
            let graph = CayleyGraph {
                chain,
                edges,
                sources,
            };
            dense::build(graph, layout, context.threads, deadline, &mut visit)
        };
        // The numbering follows the chain's orbits and steps, so they are part of the name.
        let steps: Vec<_> = chain.levels.iter().map(|level| &level.steps).collect();
        let spec = Spec {
            name: format!("{name}-{:08x}", fingerprint(&steps) as u32),
            version: 1,
        };
        let entries = match storage.positions {
            ..STORED_POSITIONS => build()?,
            _ => context.stored(&spec, build)?,
        };
        Ok(Entries::Dense(Dense {
            ranker: Ranker::new(chain),
            entries,
            layout,
        }))
    }

    /// What the tables for [`shortest_word`](Self::shortest_word) take, or `None` if there can be
    /// none. A group of hundreds of points gets none if its chain alone costs more than a search.
    pub(crate) fn complete_table_size(
        &self,
        start: &Position,
        goals: &[Position],
        metric: Metric,
    ) -> Result<Option<TableSize>> {
        let is_vast = |giant: &Giant| {
            let positions = |goal: &Position| giant.positions(&goal.mask, &goal.arrangement);
            giant.degree() > 256 || goals.iter().any(|goal| positions(goal).bits() > 32)
        };
        if self.giant()?.is_some_and(is_vast)
            || self.cycles_for_chain()?.is_some() && self.positions(&goals[0])?.value.0.bits() > 32
        {
            return Ok(None);
        }
        let (families, mut seen) = (self.families(metric), HashSet::new());
        let mut total = TableSize::default();
        for task in self.tasks(start, goals)? {
            if !task.faithful {
                return Ok(None);
            }
            if seen.insert(task.target.fingerprint) {
                let Some(TableStorage { size, .. }) = self.storage(&task.target, &families)? else {
                    return Ok(None);
                };
                total.bytes = total.bytes.saturating_add(size.bytes);
                total.seconds += size.seconds;
            }
        }
        Ok(Some(total))
    }

    /// A shortest way to any of `goals`, read off a table of all positions.
    pub(crate) fn shortest_word(
        &self,
        start: &Position,
        goals: &[Position],
        metric: Metric,
    ) -> Result<Vec<Move>> {
        let (families, mut words) = (self.families(metric), Vec::new());
        count_edges(&families)?;
        for task in self.tasks(start, goals)? {
            task.check_faithful()?;
            let table = self.complete_table(&task.target, &families)?;
            words.push(
                table
                    .families
                    .word(table.descend(&task.have, &task.element)),
            );
        }
        let best = words.into_iter().min_by_key(|word| word.cost);
        Ok(self.spell(&best.unwrap_or_default()))
    }
}
