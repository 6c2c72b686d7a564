//! The exact search over the large table.
//!
//! A solution is a *start*, a prefix, a run, a middle and a last run. Starts are enumerated, and are
//! joined with the lists of prefixes. One look-up for each pair of axes then says whether any two
//! runs and any middle could follow. The few nodes that it admits go on to a [`RunDescent`].

use std::ops::ControlFlow;
use std::sync::Arc;

use super::CosetTable;
use super::descent::{DeepNode, RunDescent};
use super::double_cosets::StandardForm;
use super::join::{BATCH, Join, origin};
use super::openings::{Branch, Prover, Sink};
use super::prefixes::{Held, Prefix, PrefixList, ProverMoves};
use super::probes::BloomProbes;
use super::runs::{HEAVIEST, Outline};
use crate::Result;
use crate::runtime::{Context, Count, prefetch};
use crate::simd::{Lanes, with_lanes};
use crate::solve::cube3::domino::{Step, Weights};

/// The branches of two single turns that fill a [`Join`], if the lists just reach through them.
const BRANCHES: usize = 8;
/// Room for both keys of every form of a batch.
const CANDIDATES: usize = 2 * BATCH;
/// The keys that are followed up together. The descent's small tables then stay in the cache, where
/// the stream of look-ups between a few would drive them out.
const ADMITTED: usize = 1 << 15;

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
    moves: &'a ProverMoves,
    join: Join<'a>,
    stages: Stages<'a, 'b, L>,
    /// The runs of the start that is being made.
    path: Vec<Step>,
}

/// What the products of a [`Join`] go through: the prefilter, the deepest filter, and the descent.
struct Stages<'a, 'b, L> {
    lanes: L,
    table: &'a CosetTable,
    weights: &'a Weights,
    operands: Vec<Operand<'a>>,
    products: BloomProbes<2, BATCH>,
    /// The keys that the prefilter has admitted. Each has twice its form's tag, plus one if it is the second.
    candidates: BloomProbes<1, CANDIDATES>,
    tags: [u32; CANDIDATES],
    /// Those tags of the keys that both filters have admitted.
    admitted: Vec<u32>,
    /// The nodes that wait for the descent.
    nodes: Vec<DeepNode>,
    descent: RunDescent<'a, 'b, L>,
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
                moves,
                join: Join::new(&table.cosets),
                stages: Stages {
                    lanes,
                    table,
                    weights: &moves.weights,
                    operands: Vec::new(),
                    products: BloomProbes::new(),
                    candidates: BloomProbes::new(),
                    tags: [0; CANDIDATES],
                    admitted: Vec::new(),
                    nodes: Vec::new(),
                    descent: RunDescent::new(lanes, table, &moves.runs, sink),
                },
                path: Vec::new(),
            };
            for (number, branch) in branches.iter().enumerate() {
                let node = DeepNode::new(branch.cube, branch.left);
                search.start(number, &node, branch.last.axis() as u8);
            }
            search.flush();
            Count::OptimalNodes.add(search.stages.descent.nodes);
            search.stages.descent.look_ups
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
        let (lanes, moves) = (self.stages.lanes, self.moves);
        let prefix = node.left.checked_sub(self.stages.table.size.depth + 2);
        if prefix.is_some_and(|prefix| prefix > moves.reach) {
            for run in (moves.weights.allowed()).filter(|run| run.axis() != usize::from(axis)) {
                let mut next = *node;
                next.cube = node.cube * Step::cubes()[run.index()];
                next.left -= moves.weights.of(run);
                self.path.push(run);
                self.start(branch, &next, run.axis() as u8);
                self.path.pop();
                if self.stages.descent.stopped {
                    break;
                }
            }
            return;
        }
        let parent = self.stages.descent.add_start(branch, &self.path);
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
                self.stages.nodes.extend((first != axis).then_some(node));
                continue;
            };
            let held = &moves.views[usize::from(first)][usize::from(last)];
            let list = moves.prefixes(held, axis, prefix);
            lanes.enter(
                #[inline(always)]
                || self.join.add(lanes, &product, &held.view, list),
            );
            self.stages.operands.push(Operand { node, held, list });
        }
        if self.join.is_full() {
            self.flush();
        }
    }

    /// Searches below the starts so far, and forgets them.
    fn flush(&mut self) {
        let (lanes, stages) = (self.stages.lanes, &mut self.stages);
        lanes.enter(
            #[inline(always)]
            || {
                self.join.drain(
                    lanes,
                    #[inline(always)]
                    |forms| stages.prefilter(forms),
                );
            },
        );
        stages.filter();
        stages.descend();
        stages.descent.forget_starts();
        stages.operands.clear();
    }
}

impl<L: Lanes> Stages<'_, '_, L> {
    /// Makes candidates of the keys of `forms` that the prefilter admits.
    #[inline(always)]
    fn prefilter(&mut self, forms: &[StandardForm]) -> ControlFlow<()> {
        let (lanes, table, products) = (self.lanes, self.table, &mut self.products);
        let words = &table.words.as_slice()[table.prefilter.words()];
        products.locate_forms(lanes, &table.cosets, table.prefilter, words, forms);
        // The last batch's candidates have had the time to arrive.
        self.filter();
        let products = &self.products;
        for which in 0..2 {
            products.each_admitted(
                lanes,
                which,
                words,
                #[inline(always)]
                |place| {
                    let tag = 2 * forms[place].tag + which as u32;
                    self.tags[self.candidates.push(products.key(place, which))] = tag;
                },
            );
        }
        self.descent.look_ups += forms.len() as u64;
        let deepest = *table.deepest();
        (self.candidates).locate(deepest, &table.words.as_slice::<u32>()[deepest.words()]);
        match self.descent.stopped {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    /// Keeps the tags of the candidates that the deepest filter admits, and forgets them all.
    fn filter(&mut self) {
        let (lanes, deepest) = (self.lanes, *self.table.deepest());
        let words = &self.table.words.as_slice()[deepest.words()];
        lanes.enter(
            #[inline(always)]
            || {
                self.candidates.each_admitted(
                    lanes,
                    0,
                    words,
                    #[inline(always)]
                    |place| self.admitted.push(self.tags[place]),
                );
            },
        );
        self.candidates.clear();
        if self.admitted.len() >= ADMITTED {
            self.descend();
        }
    }

    /// Searches below the admitted keys and the waiting nodes, and forgets them.
    fn descend(&mut self) {
        let (lanes, depth) = (self.lanes, self.table.size.depth);
        self.descent.search(&mut self.nodes);
        for tags in self.admitted.chunks(RunDescent::<L>::BATCH) {
            let origins = tags.iter().map(|&tag| {
                let (operand, pair) = origin(tag / 2);
                (&self.operands[operand], pair, tag as usize % 2)
            });
            lanes.enter(
                #[inline(always)]
                || {
                    for (operand, pair, _) in origins.clone() {
                        prefetch(&operand.list.prefixes, pair);
                    }
                    for (operand, pair, which) in origins {
                        let prefixes = &operand.list.prefixes[pair];
                        if (which == 0) | (prefixes[1] != prefixes[0]) {
                            let node = operand.after(lanes, &prefixes[which], self.weights, depth);
                            self.nodes.extend(node);
                        }
                    }
                },
            );
            self.descent.search(&mut self.nodes);
        }
        self.admitted.clear();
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
