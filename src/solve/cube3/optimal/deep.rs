//! The exact search over the large table.
//!
//! A solution is a *start*, a prefix, a run, a middle and a last run. Starts are enumerated, and are
//! joined with the lists of prefixes. One look-up for each pair of axes then says whether any two
//! runs and any middle could follow. The few nodes that it admits go on to a [`Descent`].

use std::ops::ControlFlow;
use std::sync::Arc;

use super::CosetTable;
use super::descent::{DeepNode, Descent};
use super::double_cosets::StandardForm;
use super::join::{BATCH, Join, origin};
use super::openings::{Branch, Prover, Sink};
use super::prefixes::{Held, Prefix, PrefixList, ProverMoves};
use super::probes::BloomProbes;
use super::runs::{HEAVIEST, Outline};
use crate::Result;
use crate::runtime::{Context, prefetch};
use crate::simd::{Lanes, with_lanes};
use crate::solve::cube3::domino::{Step, Weights};

/// The branches of two single turns that fill a [`Join`], if the lists just reach through them.
const BRANCHES: usize = 8;

pub(crate) struct Deep {
    pub(crate) table: Arc<CosetTable>,
    moves: Arc<ProverMoves>,
}

/// A start's node as one view shows it, and the prefixes that it is joined with.
struct Operand<'a> {
    node: DeepNode,
    held: &'a Held,
    list: &'a PrefixList,
}

struct DeepSearch<'a, 'b, L> {
    lanes: L,
    table: &'a CosetTable,
    moves: &'a ProverMoves,
    join: Join<'a>,
    operands: Vec<Operand<'a>>,
    descent: Descent<'a, 'b, L>,
    hits: Hits,
    /// The nodes that wait for the descent.
    admitted: Vec<DeepNode>,
    /// The runs of the start that is being made.
    path: Vec<Step>,
}

impl Deep {
    /// `weights` are those of the table's metric, for all the faces or fewer.
    pub(crate) fn new(table: Arc<CosetTable>, weights: Weights, context: Context) -> Result<Self> {
        let key = format!("prefixes {}", weights.name());
        let moves = context.cached(&key, 0, || Ok(ProverMoves::new(table.size.metric, weights)))?;
        Ok(Self { table, moves })
    }
}

impl Prover for Deep {
    fn search(&self, branches: &[Branch], sink: Sink) -> u64 {
        let (table, moves) = (&*self.table, &*self.moves);
        with_lanes!(|lanes| {
            let mut search = DeepSearch {
                lanes,
                table,
                moves,
                join: Join::new(&table.cosets),
                operands: Vec::new(),
                descent: Descent::new(lanes, table, &moves.runs, sink),
                hits: Hits::default(),
                admitted: Vec::new(),
                path: Vec::new(),
            };
            for (number, branch) in branches.iter().enumerate() {
                let node = DeepNode::new(branch.cube, branch.left);
                search.start(number, &node, branch.last.axis() as u8);
            }
            search.flush();
            search.descent.look_ups
        })
    }

    fn together(&self, depth: u8) -> usize {
        // An opening has two runs, and two more go round the middle.
        match depth <= 4 + self.moves.reach + self.table.size.depth {
            true => BRANCHES,
            false => 1,
        }
    }
}

impl<'a, L: Lanes> DeepSearch<'a, '_, L> {
    /// Searches below a start whose last run is on `axis`.
    fn start(&mut self, branch: usize, node: &DeepNode, axis: u8) {
        let (lanes, moves) = (self.lanes, self.moves);
        let prefix = node.left.checked_sub(self.table.size.depth + 2);
        if prefix.is_some_and(|prefix| prefix > moves.reach) {
            for run in (moves.weights.allowed()).filter(|run| run.axis() != usize::from(axis)) {
                let mut next = *node;
                next.cube = node.cube * Step::cubes()[run.index()];
                next.left -= moves.weights.of(run);
                self.path.push(run);
                self.start(branch, &next, run.axis() as u8);
                self.path.pop();
                if self.descent.stopped {
                    break;
                }
            }
            return;
        }
        let parent = self.descent.add_start(branch, &self.path);
        let product = node.cube.inverse();
        for (first, last) in (0..9).map(|both| (both / 3, both % 3)) {
            let outline = Outline {
                first,
                weight: 1,
                last,
            };
            let node = DeepNode {
                outline,
                parent,
                ..*node
            };
            let Some(prefix) = prefix else {
                self.admitted.extend((first != axis).then_some(node));
                continue;
            };
            let held = &moves.views[usize::from(first)][usize::from(last)];
            let list = moves.prefixes(held, axis, prefix);
            lanes.enter(
                #[inline(always)]
                || self.join.add(lanes, &product, &held.view, list),
            );
            self.operands.push(Operand { node, held, list });
        }
        if self.join.is_full() {
            self.flush();
        }
    }

    /// Searches below the starts so far, and forgets them.
    fn flush(&mut self) {
        let (lanes, table, weights) = (self.lanes, self.table, &self.moves.weights);
        let (operands, admitted, descent) = (&self.operands, &mut self.admitted, &mut self.descent);
        let hits = &mut self.hits;
        lanes.enter(
            #[inline(always)]
            || {
                self.join.drain(
                    lanes,
                    #[inline(always)]
                    |forms| {
                        let hits = hits.look_up(lanes, table, forms);
                        let origin = |hit: u16| {
                            let (operand, pair) = origin(&forms[usize::from(hit / 2)]);
                            (&operands[operand], pair, usize::from(hit % 2))
                        };
                        for (operand, pair, _) in hits.iter().map(|&hit| origin(hit)) {
                            prefetch(&operand.list.prefixes, pair);
                        }
                        for (operand, pair, which) in hits.iter().map(|&hit| origin(hit)) {
                            let (prefixes, depth) =
                                (&operand.list.prefixes[pair], table.size.depth);
                            if (which == 0) | (prefixes[1] != prefixes[0]) {
                                let node = operand.after(lanes, &prefixes[which], weights, depth);
                                admitted.extend(node);
                            }
                        }
                        descent.look_ups += forms.len() as u64;
                        if admitted.len() >= Descent::<L>::BATCH {
                            descent.search(admitted);
                        }
                        match descent.stopped {
                            true => ControlFlow::Break(()),
                            false => ControlFlow::Continue(()),
                        }
                    },
                );
            },
        );
        descent.search(admitted);
        descent.forget_starts();
        self.operands.clear();
    }
}

impl Operand<'_> {
    /// The node after `prefix`, whose next run weighs enough to leave a middle of at most `depth`.
    /// The lists also have prefixes that are too light for any run to do that.
    #[inline(always)]
    fn after<L: Lanes>(
        &self,
        lanes: L,
        prefix: &Prefix,
        weights: &Weights,
        depth: u8,
    ) -> Option<DeepNode> {
        let (start, cubes) = (&self.node, Step::cubes());
        let runs = prefix.map(|run| self.held.unheld[run.index()]);
        let (mut cube, mut left) = (start.cube, start.left);
        for run in runs {
            cube = lanes.mul(&cube, &cubes[run.index()]);
            left -= weights.of(run);
        }
        let weight = left - depth - 1;
        (usize::from(weight) <= HEAVIEST).then_some(DeepNode {
            cube,
            outline: Outline {
                weight,
                ..start.outline
            },
            left,
            runs,
            parent: start.parent,
        })
    }
}

/// Room for a batch of look-ups in the deepest filter.
struct Hits {
    probes: BloomProbes,
    hits: [u16; 2 * BATCH],
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            probes: BloomProbes::default(),
            hits: [0; 2 * BATCH],
        }
    }
}

impl Hits {
    /// The keys that the filter admits, each as twice its form's place, plus one for the second.
    #[inline(always)]
    fn look_up<L: Lanes>(
        &mut self,
        lanes: L,
        table: &CosetTable,
        forms: &[StandardForm],
    ) -> &[u16] {
        let filter = table.filters[usize::from(table.size.depth)];
        let (cosets, words) = (&*table.cosets, table.words.as_slice::<u64>());
        self.probes.locate(lanes, cosets, filter, words, forms);
        let mut found = 0;
        for which in 0..2 {
            for (index, probe) in self.probes.column(which).enumerate() {
                self.hits[found % (2 * BATCH)] = (2 * index + which) as u16;
                found += usize::from(probe.is_in(words));
            }
        }
        &self.hits[..found]
    }
}
