//! The exact search over the large table.
//!
//! A solution grows from both ends. What is still to be solved is looked up six times: on each
//! axis, as it is (the *near* side) and inverted (the *far* side). Candidates go through the
//! look-ups in batches, one look-up a stage, so that hundreds are in flight at once.

use std::sync::Arc;

use super::Table;
use super::depth::{Branch, Prover, Sink};
use crate::cube::Turn;
use crate::simd::{Lanes, ones, with_lanes};
use crate::solve::domino::{Distances, Step, Weights};
use crate::{Cube, Face, Symmetry};

/// The candidates that go through the stages together.
const BATCH: usize = 256;
/// The survivors worth descending for.
const SURVIVORS: usize = 48;

/// The turns of each axis, as masks.
const AXES: [u32; 3] = [0o007_007, 0o070_070, 0o700_700];

pub(crate) struct Deep {
    pub(crate) table: Arc<Table>,
    /// For six faces in the same metric. It takes over where the table says only "the base or less".
    fallback: Arc<Distances>,
    /// The symmetry that stands each axis upright.
    holds: [Symmetry; 3],
    /// By turn: itself on each axis, then its inverse on each.
    cubes: [[Cube; 6]; 32],
    weights: [u8; 32],
    /// The turns allowed at all, and after each turn.
    allowed: u32,
    follows: [u32; 32],
}

#[derive(Clone, Copy)]
struct Node {
    /// The near side on each axis, then the far side.
    cubes: [Cube; 6],
    /// The turns that the rest of the solution may start with, on this side and on the other.
    turns: [u32; 2],
    /// The table's code for each cube, at two bits each.
    codes: u16,
    left: u8,
    /// Whether the near side is the inverse of the position.
    inverted: bool,
    parent: u16,
    turn: u8,
}

/// A node's child, before it is worth making its cubes.
#[derive(Clone, Copy, Default)]
struct Candidate {
    parent: u16,
    codes: u16,
    turn: u8,
    left: u8,
    /// Bits 0 to 2: the axes that the rest cannot end on. Bits 3 to 5: those it cannot start on.
    closed: u8,
    axis: u8,
}

/// A batch of nodes, and those that they came from.
struct Trail<'a> {
    nodes: &'a [Node],
    up: Option<&'a Trail<'a>>,
}

/// The turns that remain when the axes in these three bits are closed.
#[inline(always)]
fn open(closed: u8) -> u32 {
    const OPEN: [u32; 8] = {
        let mut open = [0; 8];
        let mut closed = 0;
        while closed < 8 {
            open[closed] = (AXES[0] * (!closed as u32 & 1))
                | (AXES[1] * (!closed as u32 >> 1 & 1))
                | (AXES[2] * (!closed as u32 >> 2 & 1));
            closed += 1;
        }
        open
    };
    OPEN[usize::from(closed % 8)]
}

/// The axes that have none of `turns`.
#[inline(always)]
fn closed(turns: u32) -> u8 {
    u8::from(turns & AXES[0] == 0)
        | u8::from(turns & AXES[1] == 0) << 1
        | u8::from(turns & AXES[2] == 0) << 2
}

impl Deep {
    pub(crate) fn new(table: Arc<Table>, fallback: Arc<Distances>, weights: Weights) -> Self {
        let holds = [
            Symmetry::IDENTITY,
            Symmetry::rotation(Face::F),
            Symmetry::rotation(Face::R),
        ];
        let turn = |index: usize| Turn::from_index(index % Turn::COUNT);
        let mask = |test: &dyn Fn(Turn) -> bool| {
            Turn::all()
                .filter(|&turn| test(turn))
                .map(|turn| 1 << turn.index())
                .sum()
        };
        let allowed: u32 = mask(&|turn| weights.of(turn.into()) > 0);
        let follows = |last: Face, next: Face| last.axis() != next.axis() || last < next;
        Self {
            table,
            fallback,
            holds,
            cubes: std::array::from_fn(|index| {
                std::array::from_fn(|k| {
                    holds[k % 3]
                        .turn(if k < 3 {
                            turn(index)
                        } else {
                            turn(index).inverse()
                        })
                        .cube()
                })
            }),
            weights: std::array::from_fn(|index| weights.of(turn(index).into())),
            allowed,
            follows: std::array::from_fn(|last| {
                allowed & mask(&|next| follows(turn(last).face(), next.face()))
            }),
        }
    }
}

impl Prover for Deep {
    fn search(&self, branch: &Branch, sink: Sink) -> u64 {
        let sides = [branch.cube, branch.cube.inverse()];
        let cubes: [Cube; 6] = std::array::from_fn(|k| sides[k / 3].transformed(self.holds[k % 3]));
        let first = if branch.last == Step::NONE {
            self.allowed
        } else {
            self.allowed & !AXES[branch.last.axis()]
        };
        with_lanes!(|lanes| {
            let spots = cubes.each_ref().map(|cube| self.table.spot(lanes, cube));
            let codes = (0..6)
                .map(|k| u16::from(self.table.code(spots[k])) << (2 * k))
                .sum();
            let root = Node {
                cubes,
                turns: [first, self.allowed],
                codes,
                left: branch.left,
                inverted: false,
                parent: 0,
                turn: 0,
            };
            let mut search = Search {
                lanes,
                deep: self,
                sink,
                spare: Vec::new(),
                look_ups: 6,
                stopped: false,
            };
            if spots
                .iter()
                .all(|&spot| self.table.bound(self.table.code(spot)) <= branch.left)
            {
                search.expand(&Trail {
                    nodes: &[root],
                    up: None,
                });
            }
            search.look_ups
        })
    }
}

struct Search<'a, 'b, L> {
    lanes: L,
    deep: &'a Deep,
    sink: Sink<'b>,
    spare: Vec<Vec<Node>>,
    look_ups: u64,
    stopped: bool,
}

impl<L: Lanes> Search<'_, '_, L> {
    /// Searches below a batch of nodes.
    fn expand(&mut self, trail: &Trail) {
        let mut children = self.spare.pop().unwrap_or_default();
        let mut candidates = [Candidate::default(); 2 * BATCH];
        let mut spots = [0; 2 * BATCH];
        let mut parents = 0;
        while parents < trail.nodes.len() && !self.stopped {
            self.lanes.enter(
                #[inline(always)]
                || {
                    let mut count = 0;
                    while count < BATCH && parents < trail.nodes.len() {
                        count = self.propose(trail, parents, &mut candidates, count);
                        parents += 1;
                    }
                    // The far side goes first: siblings share its cache lines.
                    count =
                        self.stage::<true>(trail.nodes, &mut candidates[..count], &mut spots, 1);
                    count =
                        self.stage::<true>(trail.nodes, &mut candidates[..count], &mut spots, 2);
                    for offset in [1, 2, 0] {
                        count = self.stage::<false>(
                            trail.nodes,
                            &mut candidates[..count],
                            &mut spots,
                            offset,
                        );
                    }
                    for candidate in &candidates[..count] {
                        self.adopt(
                            &trail.nodes[usize::from(candidate.parent)],
                            candidate,
                            &mut children,
                        );
                    }
                },
            );
            if children.len() >= SURVIVORS || parents == trail.nodes.len() && !children.is_empty() {
                self.expand(&Trail {
                    nodes: &children,
                    up: Some(trail),
                });
                children.clear();
            }
        }
        children.clear();
        self.spare.push(children);
        self.stopped = self.stopped || (self.sink.stop)();
    }

    /// Adds a node's children to the first `count` candidates, and returns the new count.
    #[inline(always)]
    fn propose(
        &mut self,
        trail: &Trail,
        parent: usize,
        candidates: &mut [Candidate; 2 * BATCH],
        mut count: usize,
    ) -> usize {
        let (deep, node) = (self.deep, &trail.nodes[parent]);
        let ends = closed(node.turns[1]);
        for turn in ones(node.turns[0].into()) {
            let (weight, axis) = (deep.weights[turn % 32], turn / 3 % 3);
            if weight >= node.left {
                if weight == node.left
                    && self.lanes.mul(&node.cubes[0], &deep.cubes[turn % 32][0]) == Cube::SOLVED
                {
                    self.report(trail, parent, turn);
                }
                continue;
            }
            // A turn is in the subgroup of its own axis, so that look-up on the far side is the parent's.
            let (left, shift) = (node.left - weight, 6 + 2 * axis);
            let bound = deep.table.bound((node.codes >> shift) as u8 & 3);
            let starts = u8::from(bound == left || turn >= 9) << axis;
            candidates[count % (2 * BATCH)] = Candidate {
                parent: parent as u16,
                codes: node.codes & 3 << shift,
                turn: turn as u8,
                left,
                closed: ends | starts << 3,
                axis: axis as u8,
            };
            count += usize::from(bound <= left);
        }
        count
    }

    /// Looks each candidate up on one side, `offset` axes on from its turn's, and returns how many
    /// are left.
    ///
    /// A bound that equals what is left closes an axis. The table's subgroup holds the turns of its
    /// axis, so a solution that ended with one would have reached the subgroup sooner than it can be.
    #[inline(always)]
    fn stage<const FAR: bool>(
        &mut self,
        nodes: &[Node],
        candidates: &mut [Candidate],
        spots: &mut [usize],
        offset: u8,
    ) -> usize {
        let (lanes, deep, table) = (self.lanes, self.deep, &*self.deep.table);
        let view = |candidate: &Candidate| {
            usize::from(0b01_00_10_01_00u16 >> (2 * (candidate.axis + offset)) & 3).min(2)
                + 3 * usize::from(FAR)
        };
        for (candidate, spot) in candidates.iter().zip(&mut *spots) {
            let view = view(candidate);
            let (cube, turn) = (
                &nodes[usize::from(candidate.parent)].cubes[view],
                &deep.cubes[usize::from(candidate.turn % 32)][view],
            );
            *spot = table.spot(
                lanes,
                &if FAR {
                    lanes.mul(turn, cube)
                } else {
                    lanes.mul(cube, turn)
                },
            );
        }
        self.look_ups += candidates.len() as u64;
        let mut kept = 0;
        for (index, &spot) in spots.iter().enumerate().take(candidates.len()) {
            let mut candidate = candidates[index];
            let (view, code) = (view(&candidate), table.code(spot));
            let bound = table.bound(code);
            candidate.codes |= u16::from(code) << (2 * view);
            candidate.closed |= u8::from(bound == candidate.left) << view;
            candidates[kept] = candidate;
            let side = if FAR { 0o70 } else { 0o07 };
            kept += usize::from((bound <= candidate.left) & (candidate.closed & side != side));
        }
        kept
    }

    /// Makes a node of a candidate that has passed every look-up.
    #[inline(always)]
    fn adopt(&mut self, parent: &Node, candidate: &Candidate, children: &mut Vec<Node>) {
        let (lanes, deep) = (self.lanes, self.deep);
        let turn = usize::from(candidate.turn % 32);
        let turns = [
            deep.follows[turn] & open(candidate.closed >> 3),
            parent.turns[1] & open(candidate.closed),
        ];
        // Go on from the end that has fewer turns to try.
        let switch = turns[1].count_ones() < turns[0].count_ones();
        let (near, far) = if switch { (3, 0) } else { (0, 3) };
        let mut cubes = parent.cubes;
        for axis in 0..3 {
            cubes[near + axis] = lanes.mul(&parent.cubes[axis], &deep.cubes[turn][axis]);
            cubes[far + axis] = lanes.mul(&deep.cubes[turn][3 + axis], &parent.cubes[3 + axis]);
        }
        if candidate.left < deep.table.base {
            self.look_ups += 3;
            for cube in &cubes[..3] {
                if deep
                    .fallback
                    .distance(lanes, cube, deep.fallback.spot(lanes, cube))
                    > candidate.left
                {
                    return;
                }
            }
        }
        children.push(Node {
            cubes,
            turns: if switch { [turns[1], turns[0]] } else { turns },
            codes: if switch {
                candidate.codes >> 6 | (candidate.codes & 63) << 6
            } else {
                candidate.codes
            },
            left: candidate.left,
            inverted: parent.inverted ^ switch,
            parent: candidate.parent,
            turn: candidate.turn,
        });
    }

    /// Reports the solution that `turn` completes.
    #[cold]
    fn report(&mut self, trail: &Trail, node: usize, turn: usize) {
        let mut steps = std::collections::VecDeque::new();
        let (mut at, mut node, mut turn) = (Some(trail), node, turn);
        while let Some(trail) = at {
            let (from, step) = (&trail.nodes[node], Step::from(Turn::from_index(turn)));
            if from.inverted {
                steps.push_back(step.inverse());
            } else {
                steps.push_front(step);
            }
            (at, node, turn) = (trail.up, from.parent.into(), from.turn.into());
        }
        (self.sink.found)(steps.into());
        self.stopped = (self.sink.stop)();
    }
}
