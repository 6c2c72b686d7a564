//! The end of phase 1: from the nodes that are near H, through the table of endings, to the leaves
//! that have entered it.
//!
//! How many endings a node has cannot be foreseen. So each loop here writes every candidate and
//! counts only those that stay, where a branch would often be missed.

use super::Phase1Node;
use crate::Cube;
use crate::simd::{Lanes, ones};
use crate::solve::cube3::domino::Step;
use crate::solve::cube3::short::Frame;
use crate::solve::cube3::short::codes::{Ending, EndingCodes};
use crate::solve::cube3::short::endings::{BUCKETS_A_COSET, EndingsIndex, MATCHES, Phase1Endings};

/// The nodes in a batch. Here and for the leaves, a remainder by the power of two spares a bounds check.
const ARRIVALS: usize = 64;
const LEAVES: usize = (ARRIVALS * MATCHES * BUCKETS_A_COSET as usize).next_power_of_two();

/// Nodes whose A is complete, or lacks no more than an ending.
pub(super) struct Arrivals {
    nodes: [Phase1Node; ARRIVALS],
    places: [EndingsIndex; ARRIVALS],
    count: usize,
    /// For each leaf: its node, and where its ending is in the table, or 0 if it needs none.
    owners: [u8; LEAVES + 16],
    offsets: [u32; LEAVES + 16],
    leaves: usize,
}

/// A node, and a way for it to enter H.
pub(super) struct Leaf<'a> {
    pub(super) node: &'a Phase1Node,
    /// With its symmetry.
    ending: Option<(&'a EndingCodes, Ending, u8)>,
}

impl Leaf<'_> {
    /// The steps after the node's path. Some may be [`Step::NONE`].
    pub(super) fn ending(&self) -> impl Iterator<Item = Step> + Clone {
        (self.ending.into_iter()).flat_map(|(codes, it, symmetry)| codes.steps(it, symmetry))
    }

    /// Whether `frame` has all the steps of its ending.
    #[inline(always)]
    pub(super) fn is_allowed(&self, frame: &Frame) -> bool {
        self.ending.is_none_or(|(codes, ending, symmetry)| {
            codes.mask(ending) & frame.missing[usize::from(symmetry % 16)] == 0
        })
    }

    /// The side centres that A and B together turn by an odd number of quarters.
    #[inline(always)]
    pub(super) fn odd_sides(&self) -> u8 {
        let ending = (self.ending).map_or(0, |(codes, it, symmetry)| codes.odd_sides(it, symmetry));
        self.node.path.odd_sides() ^ ending
    }

    /// The step that enters H.
    #[inline(always)]
    pub(super) fn last(&self) -> Step {
        match self.ending {
            Some((codes, ending, symmetry)) => codes.last(ending, symmetry),
            None => self.node.last,
        }
    }

    /// The cube in H. If the ending is another cube's, this is not what it does.
    #[inline(always)]
    pub(super) fn cube<L: Lanes>(&self, lanes: L) -> Cube {
        let pieces = self.node.cube.pieces();
        match self.ending {
            Some((codes, ending, symmetry)) => codes.apply(lanes, &pieces, ending, symmetry),
            None => pieces,
        }
    }
}

impl Default for Arrivals {
    fn default() -> Self {
        Self {
            nodes: [Phase1Node::default(); ARRIVALS],
            places: [EndingsIndex::default(); ARRIVALS],
            count: 0,
            owners: [0; LEAVES + 16],
            offsets: [0; LEAVES + 16],
            leaves: 0,
        }
    }
}

impl Arrivals {
    /// It must not be [full](Self::is_full).
    #[inline(always)]
    pub(super) fn add(&mut self, node: Phase1Node) {
        self.nodes[self.count % ARRIVALS] = node;
        if node.left == 0 {
            (self.owners[self.leaves], self.offsets[self.leaves]) = (self.count as u8, 0);
            self.leaves += 1;
        }
        self.count += 1;
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.count == ARRIVALS
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        (self.count, self.leaves) = (0, 0);
    }

    pub(super) fn leaves(&self) -> usize {
        self.leaves
    }

    #[inline(always)]
    pub(super) fn leaf<'a>(&'a self, number: usize, table: Option<&'a Phase1Endings>) -> Leaf<'a> {
        let owner = usize::from(self.owners[number % LEAVES]) % ARRIVALS;
        let (offset, symmetry) = (self.offsets[number % LEAVES], self.places[owner].symmetry);
        Leaf {
            node: &self.nodes[owner],
            ending: match table {
                Some(table) if offset != 0 => Some((table.codes(), table.at(offset), symmetry)),
                _ => None,
            },
        }
    }

    /// Drops the leaves that do not pass a test.
    #[inline(always)]
    pub(super) fn filter(&mut self, table: Option<&Phase1Endings>, test: impl Fn(Leaf) -> bool) {
        let mut kept = 0;
        for number in 0..self.leaves {
            let passes = test(self.leaf(number, table));
            (self.owners[kept], self.offsets[kept]) = (self.owners[number], self.offsets[number]);
            kept += usize::from(passes);
        }
        self.leaves = kept;
    }

    /// Keeps only these leaves, whose numbers ascend.
    pub(super) fn retain(&mut self, leaves: &[u16]) {
        for (to, &from) in leaves.iter().enumerate() {
            self.owners[to] = self.owners[usize::from(from)];
            self.offsets[to] = self.offsets[usize::from(from)];
        }
        self.leaves = leaves.len();
    }

    /// Makes the leaves of the nodes that lack an ending, and says how many look-ups that took.
    #[inline(always)]
    pub(super) fn enter<L: Lanes>(&mut self, lanes: L, table: &Phase1Endings) -> u64 {
        let nodes = &self.nodes[..self.count];
        table.fetch_each(lanes, nodes, |it| it.cube, |it| it.left, &mut self.places);
        let mut look_ups = self.count as u32;
        let mut overflowing = self.read(lanes, table, 0..self.count);
        for _ in 1..BUCKETS_A_COSET {
            if overflowing == 0 {
                break;
            }
            look_ups += overflowing.count_ones();
            overflowing = self.read(lanes, table, ones(overflowing));
        }
        look_ups.into()
    }

    /// Makes leaves of the endings in the buckets of these nodes. Those that have more move on to
    /// their next bucket, and have a bit in the result.
    #[inline(always)]
    fn read<L: Lanes>(
        &mut self,
        lanes: L,
        table: &Phase1Endings,
        nodes: impl Iterator<Item = usize>,
    ) -> u64 {
        let width = table.codes().width() as u32;
        let (mut leaves, mut overflowing) = (self.leaves, 0);
        for node in nodes.map(|node| node % ARRIVALS) {
            let matches = table.matches(lanes, self.places[node]);
            self.places[node] = self.places[node].after(matches.overflows.into());
            table.fetch(self.places[node]);
            self.owners[leaves % LEAVES..][..16].fill(node as u8);
            let offsets: [u32; MATCHES] = std::array::from_fn(|it| it as u32 * width);
            let offsets = offsets.map(|it| it.wrapping_add(matches.offset));
            self.offsets[leaves % LEAVES..][..MATCHES].copy_from_slice(&offsets);
            leaves += matches.count;
            overflowing |= u64::from(matches.overflows) << node;
        }
        self.leaves = leaves;
        overflowing
    }
}
