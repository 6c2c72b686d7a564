//! Starts a few moves from the goal, on puzzles with too many pieces or turns for the engine.
//!
//! This is Dijkstra's search from both ends. It lists no turns: a state is turned in place through
//! every power of a generator, and only the slots that move are touched. A state is remembered by
//! its hash and the way to it. So a small, fixed effort serves before any chain or table is built.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap};

use super::engine::{GoalPath, placings};
use super::plan::Plan;
use crate::puzzle::{Layers, Mask, Transform};
use crate::random::mix;
use crate::runtime::{Context, Reservation};
use crate::{Metric, Move, Position, Puzzle, Result};

/// The effort for one start, in slots moved: a few tenths of a second.
const EFFORT: u64 = 100_000_000;
/// What it takes to look a state up, in the same units.
const LOOK_UP_EFFORT: u64 = 60;
/// A node with its entries in the map and the queue, when all three have room to spare.
const NODE_BYTES: u64 = 128;
const MAX_NODES: u64 = 1 << 19;
/// What a message about memory calls the nodes.
const NAME: &str = "the search near the start";

/// A generator of the moves.
struct GeneratorPowers {
    transform: Transform,
    /// The slots that it changes.
    support: Vec<usize>,
    layers: Layers,
    step: u32,
    order: u32,
}

/// A state, as a root and a way from there.
#[derive(Clone, Copy)]
enum ShallowNode {
    Root(u32),
    Child {
        parent: u32,
        family: u32,
        times: u32,
    },
}

/// The cheapest way to a state that is known.
#[derive(Clone, Copy)]
struct CheapestWay {
    cost: u32,
    node: u32,
}

/// The search from the starts, or that from the goals.
#[derive(Default)]
struct Frontier {
    roots: Vec<Transform>,
    nodes: Vec<ShallowNode>,
    labels: HashMap<u64, CheapestWay>,
    /// The cost and the number of each node whose children have not been tried.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

/// A way from a start to a goal: a node of each side that stand for one state.
#[derive(Clone, Copy)]
struct Meeting {
    cost: u32,
    nodes: [ShallowNode; 2],
}

struct Shallow<'a> {
    puzzle: &'a Puzzle,
    metric: Metric,
    mask: &'a Mask,
    families: &'a [GeneratorPowers],
    sides: [Frontier; 2],
    best: Option<Meeting>,
    effort: u64,
    /// How many more nodes there is room for.
    room: u64,
    memory: Reservation,
    /// Whether a node was left out for lack of room, so that nothing more can be proven.
    overflowed: bool,
    context: Context<'a>,
}

impl Frontier {
    /// The cost of the next node to expand. Every state that near has its true label.
    fn radius(&self) -> Option<u32> {
        self.queue.peek().map(|Reverse((cost, _))| *cost)
    }

    /// The root of `node`, and each family and power on the way from there.
    fn way_to(&self, mut node: ShallowNode) -> (usize, Vec<(usize, u32)>) {
        let mut way = Vec::new();
        loop {
            match node {
                ShallowNode::Root(root) => return (root as usize, way.into_iter().rev().collect()),
                ShallowNode::Child {
                    parent,
                    family,
                    times,
                } => {
                    way.push((family as usize, times));
                    node = self.nodes[parent as usize];
                }
            }
        }
    }
}

impl Shallow<'_> {
    /// What one slot adds to the hash of a state.
    fn term(&self, state: &Transform, slot: usize) -> u64 {
        let piece = usize::from(state.piece[slot]);
        let twist = match state.twist[slot] {
            0 => 0,
            twist => twist % self.mask.modulus[piece],
        };
        mix((slot as u64 + 1) << 32 | u64::from(self.mask.class[piece]) << 8 | u64::from(twist))
    }

    fn hash(&self, state: &Transform, slots: impl Iterator<Item = usize>) -> u64 {
        slots.fold(0, |hash, slot| hash.wrapping_add(self.term(state, slot)))
    }

    /// Does a generator to `state`, keeping twists only as far as they count.
    fn turn(&self, state: &mut Transform, family: &GeneratorPowers, spare: &mut Vec<(u16, u8)>) {
        let arriving = family.support.iter().map(|&slot| {
            let from = usize::from(family.transform.piece[slot]);
            let (piece, twist) = (state.piece[from], state.twist[from]);
            match u16::from(family.transform.twist[slot]) {
                0 => (piece, twist),
                more => {
                    let modulus = u16::from(self.mask.modulus[usize::from(piece)]);
                    (piece, ((u16::from(twist) + more) % modulus) as u8)
                }
            }
        });
        spare.clear();
        spare.extend(arriving);
        for (&slot, &arrived) in family.support.iter().zip(&*spare) {
            (state.piece[slot], state.twist[slot]) = arrived;
        }
    }

    /// Notes that `node` of `side` reaches the state with this hash.
    fn reach(&mut self, side: usize, node: ShallowNode, hash: u64, cost: u32) {
        let other = &self.sides[1 - side];
        if let Some(label) = other.labels.get(&hash)
            && self.best.is_none_or(|best| cost + label.cost < best.cost)
        {
            let mut nodes = [other.nodes[label.node as usize]; 2];
            nodes[side] = node;
            let cost = cost + label.cost;
            self.best = Some(Meeting { cost, nodes });
        }
        // With one family, a root's children are all that there is.
        if self.families.len() == 1 && cost > 0 {
            return;
        }
        let held = self
            .sides
            .iter()
            .map(|side| side.nodes.len() as u64)
            .sum::<u64>();
        if held % 1024 == 1023
            && self.room > 0
            && self.memory.resize(NAME, held * NODE_BYTES).is_err()
        {
            self.room = 0;
        }
        if self.room == 0 {
            self.overflowed = true;
            return;
        }
        let Frontier {
            nodes,
            labels,
            queue,
            ..
        } = &mut self.sides[side];
        let label = CheapestWay {
            cost,
            node: nodes.len() as u32,
        };
        match labels.entry(hash) {
            Entry::Occupied(known) if known.get().cost <= cost => return,
            entry => entry.insert_entry(label),
        };
        nodes.push(node);
        queue.push(Reverse((cost, label.node)));
        self.room -= 1;
    }

    /// Tries the children of the nearest node of `side`. Says whether the effort was enough.
    fn expand(&mut self, side: usize) -> Result<bool> {
        let Some(Reverse((cost, parent))) = self.sides[side].queue.pop() else {
            return Ok(true);
        };
        let (puzzle, families, own) = (self.puzzle, self.families, &self.sides[side]);
        let (root, way) = own.way_to(own.nodes[parent as usize]);
        let mut state = own.roots[root].clone();
        for &(family, times) in &way {
            let power = puzzle.power(&families[family].transform, times.into());
            state = puzzle.compose(&state, &power);
            let products = u64::from(times.ilog2()) + 2;
            self.effort = self.effort.saturating_sub(products * puzzle.slots() as u64);
        }
        let (whole, mut spare) = (self.hash(&state, 0..puzzle.slots()), Vec::new());
        let last = way.last().map(|&(family, _)| family);
        for (index, family) in families.iter().enumerate().filter(|it| Some(it.0) != last) {
            let moving = || family.support.iter().copied();
            let still = whole.wrapping_sub(self.hash(&state, moving()));
            for times in 1..family.order {
                self.context.control.check()?;
                let effort = family.support.len() as u64 + LOOK_UP_EFFORT;
                let Some(left) = self.effort.checked_sub(effort) else {
                    return Ok(false);
                };
                self.effort = left;
                self.turn(&mut state, family, &mut spare);
                let steps = times.min(family.order - times) * family.step;
                let cost = cost + self.metric.price(family.layers, steps);
                let hash = still.wrapping_add(self.hash(&state, moving()));
                let family = index as u32;
                self.reach(
                    side,
                    ShallowNode::Child {
                        parent,
                        family,
                        times,
                    },
                    hash,
                    cost,
                );
            }
            // The last power brings the state back.
            self.turn(&mut state, family, &mut spare);
        }
        Ok(true)
    }

    /// Searches until the best way is proven or the effort is spent. Any way that it has not found
    /// costs at least what it returns.
    fn run(&mut self, roots: [Vec<Transform>; 2]) -> Result<u32> {
        for (side, roots) in roots.into_iter().enumerate() {
            for (root, state) in (0..).zip(&roots) {
                let hash = self.hash(state, 0..self.puzzle.slots());
                self.reach(side, ShallowNode::Root(root), hash, 0);
            }
            self.sides[side].roots = roots;
        }
        let (mut bound, mut side, mut level) = (0, 0, None);
        loop {
            let radii = self.sides.each_ref().map(Frontier::radius);
            if !self.overflowed {
                bound = match radii {
                    [Some(forward), Some(backward)] => forward + backward + 1,
                    _ => u32::MAX,
                };
            }
            let enough = if self.overflowed { bound + 1 } else { bound };
            if radii.contains(&None) || self.best.is_some_and(|best| best.cost <= enough) {
                return Ok(bound);
            }
            // Each level goes to the side that has fewer nodes waiting.
            if radii[side] != level {
                side = usize::from(self.sides[1].queue.len() < self.sides[0].queue.len());
                level = radii[side];
            }
            if !self.expand(side)? {
                return Ok(bound);
            }
        }
    }
}

impl Plan {
    fn families(&self) -> Result<Vec<GeneratorPowers>> {
        let puzzle = &self.setup.puzzle;
        let families = self.setup.moves.generators().iter().map(|generator| {
            let def = puzzle.move_def(&generator.name)?;
            let transform = puzzle.power(&def.transform, generator.step.into());
            Ok(GeneratorPowers {
                support: (0..puzzle.slots())
                    .filter(|&slot| !transform.fixes(slot))
                    .collect(),
                transform,
                layers: def.layers,
                step: generator.step,
                order: generator.order,
            })
        });
        families.collect()
    }

    /// The best way to a goal that a small effort finds, and a length that no way is shorter than.
    pub(super) fn shallow(
        &self,
        start: &Position,
        context: Context,
    ) -> Result<(Option<GoalPath>, u32)> {
        let (setup, families) = (&self.setup, &self.families()?);
        let (puzzle, generators) = (&setup.puzzle, setup.moves.generators());
        let room = MAX_NODES.min(context.memory / 2 / NODE_BYTES);
        let (mut best, mut bound) = (None::<GoalPath>, u32::MAX);
        for (goal, aim) in setup.aims.iter().enumerate() {
            let (mask, arrangements) = &placings(&aim.position, context)?;
            let held = (setup.holds(aim).iter())
                .flat_map(|hold| arrangements.iter().map(|it| puzzle.compose(it, hold)));
            let per_after = setup.holds(aim).len() * arrangements.len();
            if (per_after * self.afters.len() * puzzle.slots()) as u64 > room * NODE_BYTES / 8 {
                return Ok((best, 0));
            }
            let seen = aim.view(&start.arrangement).arrangement;
            let starts = self
                .befores
                .iter()
                .map(|it| puzzle.compose(&seen, &it.transform));
            let ends = self.afters.iter().flat_map(|after| {
                let undo = puzzle.invert(&after.transform);
                held.clone().map(move |end| puzzle.compose(&end, &undo))
            });
            let mut search = Shallow {
                puzzle,
                metric: setup.metric,
                mask,
                families,
                sides: Default::default(),
                best: None,
                effort: EFFORT / setup.aims.len() as u64,
                room,
                memory: context.reserve(NAME, 0)?,
                overflowed: false,
                context,
            };
            bound = bound.min(search.run([starts.collect(), ends.collect()])?);
            let Some(Meeting { nodes, .. }) = search.best else {
                continue;
            };
            let [(before, out), (end, back)] = [0, 1].map(|it| search.sides[it].way_to(nodes[it]));
            let out = out
                .into_iter()
                .map(|(family, times)| (family, i64::from(times)));
            let back = back
                .into_iter()
                .rev()
                .map(|(family, times)| (family, -i64::from(times)));
            let turns = out
                .chain(back)
                .map(|(family, times)| generators[family].turn(times));
            let moves: Vec<Move> = turns.collect();
            let length = self.length(&moves)?;
            if best.as_ref().is_none_or(|best| length < best.length) {
                best = Some(GoalPath {
                    before: self.befores[before].moves.clone(),
                    moves,
                    after: self.afters[end / per_after].moves.clone(),
                    length,
                    goal,
                });
            }
        }
        if setup.metric == Metric::Axial {
            // Turns were priced one by one, and any number of them may be one run.
            bound = bound.min(1);
        }
        let bound = best.as_ref().map_or(bound, |best| bound.min(best.length));
        Ok((best, bound))
    }
}
