//! The end of phase 1: from the nodes that are near H, through the table of endings, to the leaves
//! that have entered it.
//!
//! How many endings a node has, and which of them may follow it, cannot be foreseen. So each loop
//! here writes every candidate and counts only those that stay, where a branch would often be missed.

use super::Node;
use crate::Cube;
use crate::runtime::BURST;
use crate::simd::Lanes;
use crate::solve::cube3::domino::Step;
use crate::solve::cube3::short::Engine;
use crate::solve::cube3::short::endings::{Ending, EndingsIndex, StepNames};

/// The nodes in a batch.
const ARRIVALS: usize = 64;
/// Room for eight endings of each. It is a power of two, so that a remainder spares a bounds check.
const LEAVES: usize = 16 * ARRIVALS;

/// The places of each byte's set bits, a byte each.
const PLACES: [u64; 256] = {
    let (mut places, mut mask) = ([0; 256], 1);
    while mask < 256 {
        places[mask] = places[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        mask += 1;
    }
    places
};

/// A node, and a way for it to enter H.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaf {
    ending: Ending,
    node: u8,
}

/// Nodes whose A is complete, or lacks no more than an ending.
#[derive(Default)]
pub(super) struct Arrivals {
    nodes: Vec<Node>,
    places: Vec<EndingsIndex>,
    leaves: Vec<Leaf>,
    count: usize,
}

/// A leaf with all that is known of it.
pub(super) struct Entered<'a> {
    pub(super) node: &'a Node,
    ending: Ending,
    reading: &'a StepNames,
}

impl Entered<'_> {
    /// The steps after the node's path. Some at the end may be [`Step::NONE`].
    #[inline(always)]
    pub(super) fn ending(&self) -> impl Iterator<Item = Step> + Clone {
        self.ending.steps(self.reading)
    }

    /// The step that enters H.
    #[inline(always)]
    pub(super) fn last(&self) -> Step {
        match self.node.left {
            0 => self.node.last,
            _ => self.ending.last(self.reading),
        }
    }

    /// The cube in H, by `pieces`, which are the steps without their flips and twists. If the ending
    /// is another cube's, this is not what it does.
    #[inline(always)]
    pub(super) fn cube<L: Lanes>(&self, lanes: L, pieces: &[Cube; 64]) -> Cube {
        let mut cube = self.node.cube.pieces();
        for step in self.ending() {
            cube = lanes.permute(&cube, &pieces[step.index()]);
        }
        cube
    }
}

impl Arrivals {
    #[inline(always)]
    pub(super) fn add(&mut self, node: Node) {
        self.nodes.push(node);
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.nodes.len() >= ARRIVALS
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
    }

    /// How many leaves [`enter`](Self::enter) has made.
    pub(super) fn leaves(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub(super) fn leaf<'a>(&'a self, number: usize, engine: &'a Engine) -> Entered<'a> {
        let Leaf { ending, node } = self.leaves[number];
        let (node, place) = (
            &self.nodes[usize::from(node)],
            self.places[usize::from(node)],
        );
        let endings = engine.phase2.endings.as_ref();
        Entered {
            node,
            ending,
            reading: endings.map_or(&[Step::NONE; 64], |endings| endings.reading(place)),
        }
    }

    /// Makes the leaves of all the nodes, and says how many look-ups that took.
    #[inline(always)]
    pub(super) fn enter<L: Lanes>(&mut self, lanes: L, engine: &Engine) -> u64 {
        self.places
            .resize(self.nodes.len(), EndingsIndex::default());
        self.leaves.resize(LEAVES, Leaf::default());
        let (nodes, places, leaves) = (
            &self.nodes[..],
            &mut self.places[..],
            &mut self.leaves[..LEAVES],
        );
        let mut count = 0;
        for (node, _) in (0..).zip(nodes).filter(|it| it.1.left == 0) {
            let ending = Ending::default();
            leaves[count % LEAVES] = Leaf { ending, node };
            count += 1;
        }
        self.count = count;
        let Some(endings) = &engine.phase2.endings else {
            return 0;
        };
        for (nodes, places) in nodes.chunks(BURST).zip(places.chunks_mut(BURST)) {
            for (node, place) in nodes.iter().zip(&mut *places) {
                *place = endings.place(lanes, &node.cube, node.left);
            }
            places.iter().for_each(|&place| endings.fetch(place));
        }
        // For each entry that matches: its node, and its place in its bucket.
        let ([mut owners, mut entries], mut found) = ([[0; LEAVES]; 2], 0);
        for (node, &place) in (0..).zip(&*places) {
            let matches = endings.matches(place);
            owners[found..][..8].fill(node);
            entries[found..][..8].copy_from_slice(&PLACES[usize::from(matches)].to_le_bytes());
            found += matches.count_ones() as usize;
        }
        for (&node, &entry) in owners[..found].iter().zip(&entries) {
            let (arrival, place) = (&nodes[usize::from(node)], places[usize::from(node)]);
            let (ending, reading) = (endings.at(place, entry), endings.reading(place));
            let frame = &engine.model.frames[usize::from(arrival.root.frame)];
            let (first, second) = (ending.step(0, reading), ending.step(1, reading));
            // A symmetry may have exchanged the two turns of the first run.
            let is_one_run = (second != Step::NONE) & (second.axis() == first.axis());
            let run = first.bit() | u64::from(is_one_run) << second.index();
            let mut refused = run & !frame.rules.after(arrival.last);
            if frame.missing != 0 {
                refused |=
                    (ending.steps(reading)).fold(0, |used, step| used | step.bit()) & frame.missing;
            }
            leaves[count % LEAVES] = Leaf { ending, node };
            count += usize::from(refused == 0);
        }
        self.count = count;
        nodes.len() as u64
    }
}
