//! One thread's part of a two-phase search.
//!
//! A solution is A·h·B with h in H, so that B·cube·A is in H. B is enumerated blindly and A by the
//! guides. Nodes travel in batches: a node's entry is prefetched when the node is made, and read
//! when its batch is full.

mod arrivals;
mod leaves;
mod probes;

use std::cell::Cell;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::Ordering::Relaxed;

use self::arrivals::Arrivals;
use self::probes::Phase2Probes;
use super::blind::BlindList;
use super::endings::{EndingsIndex, Phase1Endings};
use super::frame::Frame;
use super::path::Path;
use super::{Engine, Prices, SharedBest};
use crate::Cube;
use crate::runtime::Count;
use crate::simd::{Lanes, ones};
use crate::solve::cube3::domino::{Centres, EntryIndex, Step, in_domino};

/// The nodes in a batch: enough to hide the wait for memory, few enough to stop soon after a find.
const BATCH: usize = 64;
/// The same for the cosets of a [`BlindList`], few of which lead on. A byte numbers them.
const LISTED: usize = 256;

/// The solutions whose parts outside H weigh one of `levels`, of which `blind` is in B.
pub(super) struct Task {
    pub(super) levels: RangeInclusive<u8>,
    pub(super) blind: u8,
    pub(super) frames: Range<usize>,
}

/// Where a walk through phase 1 began.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct Phase1Root {
    frame: u8,
    level: u8,
    /// How many steps at the start of the path are B's, from its far end inwards.
    blind: u8,
    /// The step of B next to h.
    gate: Step,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Phase1Node {
    cube: Cube,
    path: Path,
    root: Phase1Root,
    last: Step,
    /// The weight that A has yet to use.
    left: u8,
    /// What A has truly cost beyond its weight.
    excess: i16,
}

impl Phase1Node {
    /// With one more step of B in front.
    #[inline(always)]
    fn behind<L: Lanes>(&self, lanes: L, step: Step, cubes: &[Cube; 64]) -> Self {
        Self {
            cube: lanes.mul(&cubes[step.index()], &self.cube),
            path: self.path.then(step),
            root: Phase1Root {
                blind: self.root.blind + 1,
                gate: step,
                ..self.root
            },
            last: Step::NONE,
            left: self.left,
            excess: 0,
        }
    }
}

/// Buffers that a thread keeps from one cube to the next.
#[derive(Default)]
pub(super) struct Scratch {
    batches: Vec<Vec<Phase1Node>>,
    /// The guides' entries for one of them.
    indices: Vec<EntryIndex>,
    /// The endings' buckets for some cosets of a [`BlindList`].
    places: Vec<EndingsIndex>,
    arrivals: Box<Arrivals>,
    /// Those of the leaves, and the same after each blind start to phase 2.
    probes: Option<Box<[Phase2Probes; 2]>>,
    /// The numbers of some leaves.
    kept: Vec<u16>,
}

impl Scratch {
    /// Lends this thread's to `work`.
    #[inline(always)]
    pub(super) fn with(work: impl FnOnce(&mut Self)) {
        thread_local!(static SCRATCH: Cell<Option<Scratch>> = const { Cell::new(None) });
        let mut scratch = SCRATCH.take().unwrap_or_default();
        work(&mut scratch);
        SCRATCH.set(Some(scratch));
    }
}

pub(super) struct TwoPhaseSearch<'a, L> {
    lanes: L,
    engine: &'a Engine,
    shared: &'a SharedBest<'a>,
    cubes: &'static [Cube; 64],
    pieces: &'static [Cube; 64],
    views: [Cube; 6],
    /// Those of each view, if they show.
    centres: Option<[Centres; 6]>,
    /// For each view, the least that an A without a B weighs.
    least: [u8; 6],
    scratch: &'a mut Scratch,
    task: usize,
    /// The lowest level of the task.
    level: u8,
    /// The most that a whole solution may weigh.
    bound: i32,
    /// The weight of the heaviest endings in their table, or 0 if there is no such table.
    ending_weight: u8,
    nodes: u64,
    look_ups: u64,
    stopped: bool,
}

impl<L> Drop for TwoPhaseSearch<'_, L> {
    fn drop(&mut self) {
        Count::ShortNodes.add(self.nodes);
        self.shared.look_ups.fetch_add(self.look_ups, Relaxed);
    }
}

impl<'a, L: Lanes> TwoPhaseSearch<'a, L> {
    #[inline(always)]
    pub(super) fn new(
        lanes: L,
        engine: &'a Engine,
        cube: &Cube,
        shared: &'a SharedBest<'a>,
        scratch: &'a mut Scratch,
    ) -> Self {
        let (mut views, both) = ([Cube::SOLVED; 6], [*cube, cube.inverse()]);
        for (view, frame) in views.iter_mut().zip(&engine.model.frames) {
            *view = frame.held_cube(lanes, &both[usize::from(frame.inverted)]);
        }
        let distances = &*engine.distances;
        let mut indices = [EntryIndex::default(); 6];
        distances.fetch_each(lanes, &views, |view| *view, &mut indices);
        let mut least = [0; 6];
        for ((least, view), index) in least.iter_mut().zip(&views).zip(indices) {
            *least = distances.distance(lanes, view, index);
        }
        let frames = &engine.model.frames;
        Self {
            centres: (shared.params.centres).map(|wanted| {
                std::array::from_fn(|view| frames[view % frames.len()].held_centres(wanted))
            }),
            least,
            lanes,
            engine,
            shared,
            cubes: Step::cubes(),
            pieces: Step::pieces(),
            views,
            scratch,
            task: 0,
            level: 0,
            bound: 0,
            ending_weight: engine
                .phase2
                .endings
                .as_ref()
                .map_or(0, |endings| endings.weight),
            nodes: 0,
            look_ups: 0,
            stopped: false,
        }
    }

    /// Does a task, and says whether later ones are worth doing.
    pub(super) fn run(&mut self, number: usize, task: &Task) -> bool {
        (self.task, self.level) = (number, *task.levels.start());
        self.synchronise();
        if self.stopped || i32::from(*task.levels.start()) > self.bound {
            return false;
        }
        let mut roots = self.scratch.batches.pop().unwrap_or_default();
        for level in task.levels.clone() {
            for frame in task.frames.clone() {
                // When A and B weigh the same, the inverse has the same solutions.
                if 2 * task.blind == level && self.engine.model.frames[frame].inverted {
                    continue;
                }
                if task.blind == 0 && level < self.least[frame] {
                    continue;
                }
                let root = Phase1Root {
                    frame: frame as u8,
                    level,
                    blind: 0,
                    gate: Step::NONE,
                };
                let node = Phase1Node {
                    cube: self.views[frame],
                    path: Path::default(),
                    root,
                    last: Step::NONE,
                    left: level - task.blind,
                    excess: 0,
                };
                self.premove(&node, task.blind, &mut roots);
            }
        }
        self.walk(&mut roots);
        self.scratch.batches.push(roots);
        if !self.scratch.arrivals.is_empty() {
            self.arrive();
        }
        !self.stopped
    }

    /// Catches up with the other threads and the clock.
    fn synchronise(&mut self) {
        let (shared, params) = (self.shared, self.shared.params);
        self.bound = self
            .engine
            .model
            .heaviest_below(shared.to_beat.load(Relaxed), params.max_length);
        self.stopped |= shared.first_hit.settles(self.task)
            || self.look_ups > params.effort
            || params.deadline.reached();
    }

    #[inline(always)]
    fn frame(&self, root: Phase1Root) -> &'a Frame {
        &self.engine.model.frames[usize::from(root.frame)]
    }

    /// Puts every B of weight `blind` in front of `node`'s cube.
    fn premove(&mut self, node: &Phase1Node, blind: u8, roots: &mut Vec<Phase1Node>) {
        let lanes = self.lanes;
        lanes.enter(
            #[inline(always)]
            || {
                if blind == 0 {
                    return self.admit(*node, roots);
                }
                let (frame, engine) = (self.frame(node.root), self.engine);
                if let Some(endings) = &engine.phase2.endings
                    && (1..=endings.weight).contains(&node.left)
                    && blind > engine.model.typical
                    && let Some(list) =
                        (engine.model.blind_lists).get(node.root.frame, frame, blind)
                {
                    return self.premove_listed(node, list, endings);
                }
                for step in ones(frame.next(node.path.last(), blind)).map(Step::from_index) {
                    match blind - frame.rules.weights.of(step) {
                        0 => self.admit(node.behind(lanes, step, self.cubes), roots),
                        left => self.premove(&node.behind(lanes, step, self.cubes), left, roots),
                    }
                }
                if roots.len() >= BATCH {
                    self.walk(roots);
                }
            },
        );
    }

    /// Puts each B of `list` in front of a cube for which only an ending is left.
    #[inline(always)]
    fn premove_listed(&mut self, node: &Phase1Node, list: &BlindList, endings: &Phase1Endings) {
        let lanes = self.lanes;
        let allowed = self.frame(node.root).rules.after(node.path.last());
        let mut hits = [0; LISTED];
        self.scratch.places.resize(LISTED, EndingsIndex::default());
        for (first, cubes) in (0..).step_by(LISTED).zip(list.cubes.chunks(LISTED)) {
            if self.stopped {
                return;
            }
            let (places, mut count) = (&mut self.scratch.places[..cubes.len()], 0);
            endings.fetch_each(
                lanes,
                cubes,
                #[inline(always)]
                |cube| lanes.mul(cube, &node.cube),
                |_| node.left,
                places,
            );
            for (number, &place) in places.iter().enumerate() {
                let matches = endings.matches(lanes, place);
                hits[count % LISTED] = number as u8;
                count += usize::from((matches.count > 0) | matches.overflows);
            }
            self.look_ups += cubes.len() as u64;
            for &hit in &hits[..count] {
                for path in list.paths(first + usize::from(hit)) {
                    let mut whole = *node;
                    if path.steps().take(1).all(|it| allowed & it.bit() != 0) {
                        for step in path.steps() {
                            whole = whole.behind(lanes, step, self.cubes);
                        }
                        self.add_arrival(whole);
                        // No task has a lighter A, but a coset with these endings may well have one.
                        if whole.left > 1 {
                            (whole.left, whole.root.level) = (whole.left - 1, whole.root.level - 1);
                            self.add_arrival(whole);
                        }
                    }
                }
            }
            if cubes.len() == LISTED {
                self.arrive();
            }
        }
    }

    #[inline(always)]
    fn add_arrival(&mut self, node: Phase1Node) {
        self.scratch.arrivals.add(node);
        if self.scratch.arrivals.is_full() {
            self.arrive();
        }
    }

    /// Adds a node to `batch`, or passes it on if A is nearly or wholly complete.
    #[inline(always)]
    fn admit(&mut self, node: Phase1Node, batch: &mut Vec<Phase1Node>) {
        if node.left > self.ending_weight {
            batch.push(node);
        } else if node.left > 0 || in_domino(self.lanes, &node.cube) {
            self.add_arrival(node);
        }
    }

    /// Searches below all of `batch`, and empties it.
    fn walk(&mut self, batch: &mut Vec<Phase1Node>) {
        if batch.is_empty() {
            return;
        }
        let mut children = self.scratch.batches.pop().unwrap_or_default();
        let lanes = self.lanes;
        self.look_ups += batch.len() as u64;
        if self.look_ups % 512 < batch.len() as u64 {
            self.synchronise();
        }
        for nodes in batch.chunks(2 * BATCH) {
            lanes.enter(
                #[inline(always)]
                || self.expand(nodes, &mut children),
            );
        }
        batch.clear();
        self.walk_priced(&mut children);
        self.scratch.batches.push(children);
    }

    /// Adds the children that the guides leave of up to two batches, and searches below those that fill one.
    #[inline(always)]
    fn expand(&mut self, nodes: &[Phase1Node], children: &mut Vec<Phase1Node>) {
        let (lanes, distances, cubes) = (self.lanes, &*self.engine.distances, self.cubes);
        let indices = &mut self.scratch.indices;
        indices.resize(2 * BATCH, EntryIndex::default());
        distances.fetch_each(lanes, nodes, |node| node.cube, indices);
        // The steps that a node may take, and its place above them.
        let (mut open, mut count) = ([0; 2 * BATCH], 0);
        for (place, (node, &index)) in (0..).zip(nodes.iter().zip(&self.scratch.indices)) {
            let steps = distances.steps(lanes, &node.cube, index, node.left)
                & self.frame(node.root).next(node.last, node.left);
            open[count % (2 * BATCH)] = place << 48 | steps;
            count += usize::from(steps != 0);
        }
        self.nodes += count as u64;
        for &both in &open[..count] {
            let (node, steps) = (&nodes[(both >> 48) as usize], both % (1 << 48));
            let weights = &self.frame(node.root).rules.weights;
            for step in ones(steps).map(Step::from_index) {
                let child = Phase1Node {
                    cube: lanes.mul(&node.cube, &cubes[step.index()]),
                    path: node.path.then(step),
                    root: node.root,
                    last: step,
                    left: node.left - weights.of(step),
                    excess: node.excess,
                };
                self.admit(child, children);
            }
            if children.len() >= BATCH {
                self.walk_priced(children);
            }
            if self.stopped {
                return children.clear();
            }
        }
    }

    /// [`walk`](Self::walk), without the nodes whose true cost is already too high.
    fn walk_priced(&mut self, batch: &mut Vec<Phase1Node>) {
        if let Some(prices) = &self.engine.model.prices {
            // A second phase of under half the table's depth is too rare to count on.
            let room = self.bound - i32::from(self.engine.phase2.depth / 2);
            batch.retain_mut(|node| {
                if node.path.steps().len() > usize::from(node.root.blind) + 1 {
                    let frame = self.frame(node.root);
                    let mut pair = [node.path.previous(), node.last];
                    frame.restore(&mut pair);
                    node.excess = node.excess.saturating_add(prices.excess(pair));
                }
                i32::from(node.excess)
                    <= Prices::EXCESS_UNIT * (room - i32::from(node.root.level)).max(1)
            });
        }
        self.walk(batch);
    }
}
