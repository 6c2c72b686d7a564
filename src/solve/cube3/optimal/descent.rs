//! Following up the nodes that the deepest filter has admitted, a run at a time.
//!
//! Nearly all have come through by mistake. A node's inverse has other keys, so one more look-up
//! refuses most of those. The children of the rest go to the filter that is a move less deep.

use super::CosetTable;
use super::bloom::{Bloom, Probe};
use super::double_cosets::{Sorted, StandardForm};
use super::hits::Hits;
use super::openings::Sink;
use super::prefixes::Prefix;
use super::runs::{Outline, RunPair, Runs};
use crate::Cube;
use crate::runtime::{BURST, prefetch};
use crate::simd::Lanes;
use crate::solve::cube3::domino::Step;

/// What is left of a cube after some runs.
#[derive(Clone, Copy)]
pub(super) struct DeepNode {
    /// What the rest of the solution must undo. What it must do is the inverse.
    pub(super) cube: Cube,
    pub(super) outline: Outline,
    /// What the rest of the solution weighs.
    pub(super) left: u8,
    /// The runs that led here, and the place of the node or the start that they follow.
    pub(super) runs: Prefix,
    pub(super) parent: u16,
}

impl DeepNode {
    pub(super) fn new(cube: Cube, left: u8) -> Self {
        Self {
            cube,
            outline: Outline::default(),
            left,
            runs: Prefix::default(),
            parent: 0,
        }
    }
}

/// Two children of a node, or its inverse, on their way to the table.
#[derive(Clone, Copy)]
struct LookUp<'a> {
    held: Cube,
    twists: Sorted,
    filter: &'a Bloom,
    pair: &'a RunPair,
    node: usize,
}

/// A batch of nodes, and those that they came from.
struct Trail<'a> {
    nodes: &'a [DeepNode],
    up: Option<&'a Trail<'a>>,
}

pub(super) struct RunDescent<'a, 'b, L> {
    lanes: L,
    table: &'a CosetTable,
    runs: &'a Runs,
    sink: Sink<'b>,
    /// Each start's branch, and its runs.
    starts: Vec<(usize, Vec<Step>)>,
    waiting: Vec<LookUp<'a>>,
    forms: Vec<StandardForm>,
    probes: Vec<[Probe; 2]>,
    hits: Hits,
    spare: Vec<Vec<DeepNode>>,
    pub(super) nodes: u64,
    pub(super) look_ups: u64,
    pub(super) stopped: bool,
}

impl<'a, 'b, L: Lanes> RunDescent<'a, 'b, L> {
    /// The look-ups that are in flight at once, and the nodes that are worth descending for.
    pub(super) const BATCH: usize = 256;

    pub(super) fn new(lanes: L, table: &'a CosetTable, runs: &'a Runs, sink: Sink<'b>) -> Self {
        Self {
            lanes,
            table,
            runs,
            sink,
            starts: Vec::new(),
            waiting: Vec::new(),
            forms: Vec::new(),
            probes: Vec::new(),
            hits: Hits::default(),
            spare: Vec::new(),
            nodes: 0,
            look_ups: 0,
            stopped: false,
        }
    }

    /// Returns the `parent` of the nodes that follow these runs in a branch.
    pub(super) fn add_start(&mut self, branch: usize, runs: &[Step]) -> u16 {
        self.starts.push((branch, runs.to_vec()));
        self.starts.len() as u16 - 1
    }

    pub(super) fn forget_starts(&mut self) {
        self.starts.clear();
    }

    /// Searches below some nodes that follow starts, and empties them.
    pub(super) fn search(&mut self, nodes: &mut Vec<DeepNode>) {
        self.descend(nodes, None);
    }

    fn descend(&mut self, nodes: &mut Vec<DeepNode>, up: Option<&Trail>) {
        let lanes = self.lanes;
        lanes.enter(
            #[inline(always)]
            || self.check_inverses(nodes),
        );
        self.nodes += nodes.len() as u64;
        let (trail, mut children) = (&Trail { nodes, up }, self.spare.pop().unwrap_or_default());
        let mut next = 0;
        while next < nodes.len() && !self.stopped {
            next = lanes.enter(
                #[inline(always)]
                || self.expand(trail, next, &mut children),
            );
            if children.len() >= Self::BATCH || next == nodes.len() && !children.is_empty() {
                self.descend(&mut children, Some(trail));
            }
        }
        children.clear();
        self.spare.push(children);
        nodes.clear();
        self.stopped = self.stopped || (self.sink.stop)();
    }

    /// The filter for what is `left` after a first run. The last run weighs at least one, unless
    /// there is only the first: then the middle is empty all the same.
    #[inline(always)]
    fn filter(&self, left: u8) -> &'a Bloom {
        &self.table.filters[usize::from(left.saturating_sub(1))]
    }

    /// Drops the nodes whose inverses the table refuses.
    #[inline(always)]
    fn check_inverses(&mut self, nodes: &mut Vec<DeepNode>) {
        for (index, node) in nodes.iter().enumerate() {
            let pairs = std::slice::from_ref(&self.runs.of(node.outline).inverted);
            self.enqueue(node.left - node.outline.weight, pairs, &node.cube, index);
        }
        self.look_up::<1>();
        let (lanes, table) = (self.lanes, self.table);
        // Only the deepest filter has a prefilter, and an empty probe passes.
        self.hits.narrow(
            table.words.as_slice(),
            #[inline(always)]
            |(place, _)| {
                let keys = table.cosets.keys(lanes, &self.forms[place]);
                match std::ptr::eq(self.waiting[place].filter, table.deepest()) {
                    true => table.prefilter.probes(keys)[0],
                    false => Probe::default(),
                }
            },
        );
        for (to, (from, _)) in self.hits.iter().enumerate() {
            nodes[to] = nodes[from];
        }
        nodes.truncate(self.hits.len());
        self.waiting.clear();
    }

    /// Adds the children that the table admits of some nodes from `next` on, and says where it stopped.
    #[inline(always)]
    fn expand(&mut self, trail: &Trail, mut next: usize, children: &mut Vec<DeepNode>) -> usize {
        let (nodes, cubes) = (trail.nodes, Step::cubes());
        while next < nodes.len() && self.waiting.len() < Self::BATCH {
            let (node, choices) = (&nodes[next], self.runs.of(nodes[next].outline));
            match (node.left - node.outline.weight).checked_sub(1) {
                Some(left) => self.enqueue(left, &choices.pairs, &node.cube.inverse(), next),
                None => self.try_last_runs(trail, next, &choices.runs),
            }
            next += 1;
        }
        self.look_up::<2>();
        for (place, which) in self.hits.iter() {
            let look_up = &self.waiting[place];
            let (pair, node) = (look_up.pair, &nodes[look_up.node]);
            if which == 0 || pair.runs[0] != pair.runs[1] {
                let (run, mut runs) = (pair.runs[which], Prefix::default());
                runs[0] = run;
                children.push(DeepNode {
                    cube: self.lanes.mul(&node.cube, &cubes[run.index()]),
                    outline: pair.next,
                    left: node.left - u8::from(run != Step::NONE) * node.outline.weight,
                    runs,
                    parent: look_up.node as u16,
                });
            }
        }
        self.waiting.clear();
        next
    }

    /// Adds a look-up for each pair, with so much `left` after the first run that follows it.
    #[inline(always)]
    fn enqueue(&mut self, left: u8, pairs: &'a [RunPair], cube: &Cube, node: usize) {
        let (lanes, filter, cosets) = (self.lanes, self.filter(left), &*self.table.cosets);
        for pair in pairs {
            let held = lanes.mul(&lanes.mul(&pair.before, cube), &pair.after);
            self.waiting.push(LookUp {
                held,
                twists: cosets.twists(lanes, &held, pair.ends),
                filter,
                pair,
                node,
            });
        }
    }

    /// Finds which of the first `KEYS` keys of each waiting look-up the table admits. Each loop waits
    /// for one table only, so that many of its rounds overlap.
    #[inline(always)]
    fn look_up<const KEYS: usize>(&mut self) {
        let (lanes, cosets, count) = (self.lanes, &*self.table.cosets, self.waiting.len());
        let words = self.table.words.as_slice();
        self.forms.resize(count, StandardForm::default());
        for (form, it) in self.forms.iter_mut().zip(&self.waiting) {
            *form = cosets.form(
                lanes,
                cosets.untwisted(lanes, &it.held, it.twists),
                it.twists,
                0,
            );
        }
        self.probes.resize(count, Default::default());
        let bursts = self.forms.chunks(BURST).zip(self.waiting.chunks(BURST));
        for (probes, (forms, waiting)) in self.probes.chunks_mut(BURST).zip(bursts) {
            for ((probes, form), it) in probes.iter_mut().zip(forms).zip(waiting) {
                let keys = cosets.keys(lanes, form);
                for (probe, colours) in probes[..KEYS].iter_mut().zip(keys.colours) {
                    *probe = it.filter.probe(keys.cell, colours);
                }
            }
            for probes in &*probes {
                (probes[..KEYS].iter()).for_each(|probe| prefetch(words, probe.word));
            }
        }
        self.hits.clear(count);
        for which in 0..KEYS {
            (self.hits).add(which, self.probes.iter().map(|both| both[which]), words);
        }
        self.look_ups += count as u64;
    }

    /// Reports the solution, if one of `runs` completes one.
    #[cold]
    fn try_last_runs(&mut self, trail: &Trail, index: usize, runs: &[Step]) {
        let node = &trail.nodes[index];
        let last = runs
            .iter()
            .find(|run| node.cube * Step::cubes()[run.index()] == Cube::SOLVED);
        let Some(&last) = last.filter(|_| node.outline.first == node.outline.last) else {
            return;
        };
        let (mut backwards, mut at) = (vec![last], (Some(trail), index));
        while let (Some(trail), index) = at {
            backwards.extend(trail.nodes[index].runs.iter().rev());
            at = (trail.up, trail.nodes[index].parent.into());
        }
        let (branch, start) = &self.starts[at.1];
        let steps = start.iter().copied().chain(backwards.into_iter().rev());
        (self.sink.found)(*branch, steps.collect());
        self.stopped = (self.sink.stop)();
    }
}
