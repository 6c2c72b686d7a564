//! The exact search over the large table.
//!
//! A solution grows from both ends. What is still to be solved is looked up six times: on each
//! axis, as it is (the *near* side) and inverted (the *far* side). Children go through the look-ups
//! in batches, so that hundreds are in flight at once.
//!
//! On the far side a turn acts from the left, where a move of H leaves the coset of H alone. So on
//! its own axis a child has its parent's entry, and on the others a half turn has its parent's cell,
//! and the two quarter turns share one: a face's three children cost two cache misses, not nine.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Table;
use super::depth::{Branch, Prover, Sink};
use super::table::{Cell, Reader};
use crate::cube::Turn;
use crate::simd::{Lanes, ones, with_lanes};
use crate::solve::domino::{Distances, Step, Weights};
use crate::{Cube, Face, Symmetry};

/// The faces whose children go through the look-ups together, and room for one more node's.
const FACES: usize = 96;
const ROOM: usize = 128;
/// The survivors worth descending for.
const SURVIVORS: usize = 48;

/// By three bits of closed axes: the faces that remain.
const OPEN: [u8; 8] = [0o77, 0o66, 0o55, 0o44, 0o33, 0o22, 0o11, 0];
/// By face: its axis, then the other two.
const AXES: [[usize; 3]; 8] = [
    [0, 1, 2],
    [1, 2, 0],
    [2, 0, 1],
    [0, 1, 2],
    [1, 2, 0],
    [2, 0, 1],
    [0; 3],
    [0; 3],
];

pub(crate) struct Deep {
    pub(crate) table: Arc<Table>,
    /// For six faces in the same metric. It takes over where the table says only "the base or less".
    fallback: Arc<Distances>,
    /// The symmetry that stands each axis upright.
    holds: [Symmetry; 3],
    /// By face and amount: the turn on each axis, and from 4 on its inverse.
    cubes: [[[Cube; 8]; 4]; 8],
    /// By amount.
    weights: [u8; 3],
    /// The faces allowed at all, and after each face.
    allowed: u8,
    follows: [u8; 8],
}

#[derive(Clone, Copy)]
struct Node {
    /// The near side on each axis, then the far side.
    cubes: [Cube; 6],
    bounds: [u8; 6],
    /// The faces that the rest of the solution may start with, on this side and on the other.
    faces: [u8; 2],
    /// Whether the near side is the inverse of the position.
    inverted: bool,
    origin: Child,
}

/// A node before it is worth making its cubes.
#[derive(Clone, Copy, Default)]
struct Child {
    parent: u16,
    face: u8,
    /// Its quarter turns, less one.
    amount: u8,
    left: u8,
    /// The axes that the rest cannot start on, and those that it cannot end on.
    closed: [u8; 2],
    /// Those of the far side, on the axes after the turn's own, and of the near side by axis.
    far: [u8; 2],
    near: [u8; 3],
}

/// The children of one node by one face, with their entries on the far side's other two axes.
#[derive(Clone, Copy, Default)]
struct Siblings {
    spots: [[usize; 3]; 2],
    parent: u16,
    face: u8,
}

/// A batch of nodes, and those that they came from.
struct Trail<'a> {
    nodes: &'a [Node],
    up: Option<&'a Trail<'a>>,
}

/// Working space that a batch has finished with by the time its survivors are searched.
struct Scratch {
    siblings: [Siblings; ROOM],
    children: [Child; 4 * ROOM],
    spots: [usize; 4 * ROOM],
}

impl Deep {
    pub(crate) fn new(table: Arc<Table>, fallback: Arc<Distances>, weights: Weights) -> Self {
        let holds = [
            Symmetry::IDENTITY,
            Symmetry::rotation(Face::F),
            Symmetry::rotation(Face::R),
        ];
        let turn =
            |face: usize, amount: usize| Turn::new(Face::ALL[face % 6], amount as u8 % 3 + 1);
        let weight = |face: usize, amount: usize| weights.of(turn(face, amount).into());
        let faces = |test: &dyn Fn(usize) -> bool| {
            (0..6)
                .filter(|&face| weight(face, 0) > 0 && test(face))
                .map(|face| 1 << face)
                .sum()
        };
        let cube = |turn: Turn, view: usize| {
            holds[view % 4 % 3]
                .turn(if view < 4 { turn } else { turn.inverse() })
                .cube()
        };
        Self {
            table,
            fallback,
            holds,
            cubes: std::array::from_fn(|face| {
                std::array::from_fn(|amount| {
                    std::array::from_fn(|view| cube(turn(face, amount), view))
                })
            }),
            weights: std::array::from_fn(|amount| weight(0, amount).max(weight(1, amount))),
            allowed: faces(&|_| true),
            follows: std::array::from_fn(|last| faces(&|next| last % 3 != next % 3 || last < next)),
        }
    }

    #[inline(always)]
    fn search_with<L: Lanes, const ORDERS: bool>(
        &self,
        lanes: L,
        branch: &Branch,
        sink: Sink,
    ) -> u64 {
        let table = self.table.reader::<L, ORDERS>(lanes);
        let sides = [branch.cube, branch.cube.inverse()];
        let cubes: [Cube; 6] =
            std::array::from_fn(|view| sides[view / 3].transformed(self.holds[view % 3]));
        let first = if branch.last == Step::NONE {
            OPEN[0]
        } else {
            OPEN[1 << branch.last.axis()]
        };
        let root = Node {
            cubes,
            bounds: cubes.map(|cube| table.bound(table.spot(table.cell(&cube), &cube))),
            faces: [self.allowed & first, self.allowed],
            inverted: false,
            origin: Child {
                left: branch.left,
                ..Child::default()
            },
        };
        if root.bounds.iter().any(|&bound| bound > branch.left) {
            return 6;
        }
        let scratch = &mut Scratch {
            siblings: [Siblings::default(); ROOM],
            children: [Child::default(); 4 * ROOM],
            spots: [0; 4 * ROOM],
        };
        let mut search = Search {
            lanes,
            deep: self,
            table,
            sink,
            spare: Vec::new(),
            look_ups: 6,
            stopped: false,
        };
        search.expand(
            &Trail {
                nodes: &[root],
                up: None,
            },
            scratch,
        );
        search.look_ups
    }
}

impl Prover for Deep {
    fn search(&self, branch: &Branch, sink: Sink) -> u64 {
        with_lanes!(|lanes| if self.table.size().orders > 1 {
            self.search_with::<_, true>(lanes, branch, sink)
        } else {
            self.search_with::<_, false>(lanes, branch, sink)
        })
    }
}

struct Search<'a, 'b, L, const ORDERS: bool> {
    lanes: L,
    deep: &'a Deep,
    table: Reader<'a, L, ORDERS>,
    sink: Sink<'b>,
    spare: Vec<Vec<Node>>,
    /// Those that need a new cache line.
    look_ups: u64,
    stopped: bool,
}

impl<L: Lanes, const ORDERS: bool> Search<'_, '_, L, ORDERS> {
    /// Searches below a batch of nodes.
    fn expand(&mut self, trail: &Trail, scratch: &mut Scratch) {
        let (lanes, nodes) = (self.lanes, trail.nodes);
        let mut survivors = self.spare.pop().unwrap_or_default();
        let mut parent = 0;
        while parent < nodes.len() && !self.stopped {
            let mut count = 0;
            lanes.enter(
                #[inline(always)]
                || {
                    while count < FACES && parent < nodes.len() {
                        if nodes[parent].origin.left <= self.deep.weights[1] {
                            self.try_last_turns(trail, parent);
                        }
                        count = self.propose(&nodes[parent], parent, &mut scratch.siblings, count);
                        parent += 1;
                    }
                },
            );
            let Scratch {
                siblings,
                children,
                spots,
            } = scratch;
            count = lanes.enter(
                #[inline(always)]
                || self.far_side(nodes, &siblings[..count], children),
            );
            // The turn's own axis is the least likely to prune.
            for order in [1, 2, 0] {
                count = lanes.enter(
                    #[inline(always)]
                    || self.near_side(nodes, &mut children[..count], spots, order),
                );
            }
            lanes.enter(
                #[inline(always)]
                || {
                    for child in &children[..count] {
                        self.adopt(&nodes[usize::from(child.parent)], child, &mut survivors);
                    }
                },
            );
            if survivors.len() >= SURVIVORS || parent == nodes.len() && !survivors.is_empty() {
                self.expand(
                    &Trail {
                        nodes: &survivors,
                        up: Some(trail),
                    },
                    scratch,
                );
                survivors.clear();
            }
        }
        survivors.clear();
        self.spare.push(survivors);
        self.stopped = self.stopped || (self.sink.stop)();
    }

    /// Adds a node's faces to the first `count` siblings, and returns the new count.
    #[inline(always)]
    fn propose(
        &self,
        node: &Node,
        parent: usize,
        siblings: &mut [Siblings; ROOM],
        mut count: usize,
    ) -> usize {
        let (lanes, table, far) = (self.lanes, self.table, &node.cubes[3..]);
        let cells: [Cell; 3] = [
            table.cell(&far[0]),
            table.cell(&far[1]),
            table.cell(&far[2]),
        ];
        for face in ones(node.faces[0].into()) {
            let (turns, entry) = (&self.deep.cubes[face % 8], &mut siblings[count % ROOM]);
            for (spots, &axis) in entry.spots.iter_mut().zip(&AXES[face % 8][1..]) {
                let (parents, cube, view) = (cells[axis], &far[axis], 4 + axis % 4);
                let cubes = [
                    lanes.mul(&turns[0][view], cube),
                    lanes.mul(&turns[1][view], cube),
                    lanes.mul(&turns[2][view], cube),
                ];
                let cell = table.cell(&cubes[0]);
                *spots = [
                    table.spot(cell, &cubes[0]),
                    table.spot(parents, &cubes[1]),
                    table.spot(cell, &cubes[2]),
                ];
            }
            (entry.parent, entry.face) = (parent as u16, face as u8);
            count += 1;
        }
        count
    }

    /// Makes the children that pass on the far side, and returns how many.
    ///
    /// A bound that equals what is left closes an axis. The table's subgroup holds the turns of its
    /// axis, so a solution that ended with one would have reached the subgroup sooner than it can be.
    #[inline(always)]
    fn far_side(
        &mut self,
        nodes: &[Node],
        siblings: &[Siblings],
        children: &mut [Child; 4 * ROOM],
    ) -> usize {
        let (table, weights) = (self.table, self.deep.weights);
        for Siblings { spots, .. } in siblings {
            [spots[0][0], spots[1][0], spots[0][2], spots[1][2]]
                .into_iter()
                .for_each(|spot| table.fetch(spot));
        }
        self.look_ups += 2 * siblings.len() as u64;
        let mut count = 0;
        for &Siblings {
            spots,
            parent,
            face,
        } in siblings
        {
            let (node, axes) = (&nodes[usize::from(parent)], AXES[usize::from(face % 8)]);
            let own = node.bounds[3 + axes[0]];
            let ends = !(node.faces[1] | node.faces[1] >> 3) & 7;
            for amount in 0..3 {
                let (left, far) = (
                    node.origin.left.saturating_sub(weights[amount]),
                    [table.bound(spots[0][amount]), table.bound(spots[1][amount])],
                );
                let starts = u8::from((own == left) | (face >= 3)) << axes[0]
                    | u8::from(far[0] == left) << axes[1]
                    | u8::from(far[1] == left) << axes[2];
                children[count % (4 * ROOM)] = Child {
                    parent,
                    face,
                    amount: amount as u8,
                    left,
                    closed: [starts, ends],
                    far,
                    near: [0; 3],
                };
                count += usize::from((own.max(far[0]).max(far[1]).max(1) <= left) & (starts != 7));
            }
        }
        count
    }

    /// Looks each child up on one axis of the near side, and returns how many are left.
    #[inline(always)]
    fn near_side(
        &mut self,
        nodes: &[Node],
        children: &mut [Child],
        spots: &mut [usize],
        order: usize,
    ) -> usize {
        let (lanes, deep, table) = (self.lanes, self.deep, self.table);
        let spots = &mut spots[..children.len()];
        for (child, spot) in children.iter().zip(&mut *spots) {
            let (face, amount) = (usize::from(child.face % 8), usize::from(child.amount % 4));
            let axis = AXES[face][order] % 4;
            let cube = lanes.mul(
                &nodes[usize::from(child.parent)].cubes[axis],
                &deep.cubes[face][amount][axis],
            );
            *spot = table.spot(table.cell(&cube), &cube);
        }
        spots.iter().for_each(|&spot| table.fetch(spot));
        self.look_ups += spots.len() as u64;
        let mut kept = 0;
        for (index, &spot) in spots.iter().enumerate() {
            let (child, bound) = (children[index], table.bound(spot));
            let axis = AXES[usize::from(child.face % 8)][order];
            let ends = child.closed[1] | u8::from(bound == child.left) << axis;
            children[kept] = child;
            (children[kept].near[axis], children[kept].closed[1]) = (bound, ends);
            kept += usize::from((bound <= child.left) & (ends != 7));
        }
        kept
    }

    /// Makes a node of a child that has passed every look-up.
    #[inline(always)]
    fn adopt(&mut self, parent: &Node, child: &Child, survivors: &mut Vec<Node>) {
        let (lanes, deep, face) = (self.lanes, self.deep, usize::from(child.face % 8));
        let turn = &deep.cubes[face][usize::from(child.amount % 4)];
        let faces = [
            deep.follows[face] & OPEN[usize::from(child.closed[0] % 8)],
            parent.faces[1] & OPEN[usize::from(child.closed[1] % 8)],
        ];
        // Go on from the end that has fewer faces to try.
        let switch = faces[1].count_ones() < faces[0].count_ones();
        let (near, far) = (3 * usize::from(switch), 3 * usize::from(!switch));
        survivors.push(Node {
            faces: [faces[usize::from(switch)], faces[usize::from(!switch)]],
            inverted: parent.inverted ^ switch,
            origin: *child,
            ..*parent
        });
        let Some(node) = survivors.last_mut() else {
            return;
        };
        let [own, second, third] = AXES[face];
        (
            node.bounds[far + own],
            node.bounds[far + second],
            node.bounds[far + third],
        ) = (parent.bounds[3 + own], child.far[0], child.far[1]);
        for axis in 0..3 {
            node.bounds[near + axis] = child.near[axis];
            node.cubes[near + axis] = lanes.mul(&parent.cubes[axis], &turn[axis]);
            node.cubes[far + axis] = lanes.mul(&turn[4 + axis], &parent.cubes[3 + axis]);
        }
        if child.left < deep.table.base {
            self.look_ups += 3;
            let mut distance = 0;
            for cube in &node.cubes[..3] {
                distance = distance.max(deep.fallback.distance(
                    lanes,
                    cube,
                    deep.fallback.spot(lanes, cube),
                ));
            }
            if distance > child.left {
                survivors.pop();
            }
        }
    }

    /// Reports the solutions that one more turn completes.
    #[cold]
    fn try_last_turns(&mut self, trail: &Trail, parent: usize) {
        let node = &trail.nodes[parent];
        for (face, amount) in
            ones(node.faces[0].into()).flat_map(|face| (0..3).map(move |amount| (face, amount)))
        {
            if self.deep.weights[amount] != node.origin.left
                || node.cubes[0] != self.deep.cubes[face][amount][4]
            {
                continue;
            }
            let mut steps = VecDeque::new();
            let mut at = (
                Some(trail),
                Child {
                    parent: parent as u16,
                    face: face as u8,
                    amount: amount as u8,
                    ..Child::default()
                },
            );
            while let (Some(trail), child) = at {
                let from = &trail.nodes[usize::from(child.parent)];
                let step = Step::from(Turn::new(
                    Face::ALL[usize::from(child.face)],
                    child.amount + 1,
                ));
                if from.inverted {
                    steps.push_back(step.inverse())
                } else {
                    steps.push_front(step)
                }
                at = (trail.up, from.origin);
            }
            (self.sink.found)(steps.into());
            self.stopped = (self.sink.stop)();
        }
    }
}
