//! An exact search that needs only the short solver's tables: for cubes near solved, and where no
//! other table fits.

use std::cell::Cell;
use std::mem::take;

use super::openings::{Branch, Prover, Sink};
use crate::Cube;
use crate::runtime::{Count, Deadline};
use crate::simd::{Lanes, ones, with_lanes};
use crate::solve::cube3::domino::{Distances, EntryIndex, Step, in_domino, merged};
use crate::solve::cube3::short::{Engine, Frame};

/// The look-ups between two asks whether to stop.
const POLL_INTERVAL: u64 = 1024;
/// The look-ups for [`Near::shortest`]. Only a cube near H on every axis needs more, and may need a hundred times as many.
const EFFORT: u64 = 2_000_000;

/// The search ran out of effort or time.
pub(crate) struct Unfinished;

/// Bounds a solution by the distance to H on each axis.
#[derive(Clone, Copy)]
pub(crate) struct Near<'a> {
    axes: &'a [Frame],
    distances: &'a Distances,
}

/// The cube as each axis's frame shows it.
#[derive(Clone, Copy, Default)]
struct NearNode {
    cubes: [Cube; 3],
    indices: [EntryIndex; 3],
    /// The step that led here, as the first frame shows it.
    step: Step,
}

struct NearSearch<'a, 'b, L> {
    lanes: L,
    near: Near<'a>,
    sink: Sink<'b>,
    branch: usize,
    /// The children of every node on the path.
    stack: Vec<NearNode>,
    path: Vec<Step>,
    nodes: u64,
    look_ups: u64,
    stopped: bool,
}

thread_local! {
    static STACK: Cell<Vec<NearNode>> = const { Cell::new(Vec::new()) };
}

impl<'a> Near<'a> {
    pub(crate) fn new(engine: &'a Engine) -> Self {
        Self {
            axes: engine.model.axes(),
            distances: &engine.distances,
        }
    }

    /// A shortest solution, if there is one that weighs at most `most`.
    pub(crate) fn shortest(
        &self,
        cube: &Cube,
        most: u8,
        deadline: Deadline,
    ) -> Result<Option<Vec<Step>>, Unfinished> {
        let polls = Cell::new(0);
        let is_spent = || polls.get() > EFFORT / POLL_INTERVAL || deadline.reached();
        for left in self.lower_bound(cube)..=most {
            let (hit, mut solution) = (Cell::new(false), None);
            let mut found = |_, steps| {
                solution.get_or_insert(steps);
                hit.set(true);
            };
            let stop = &|| {
                polls.set(polls.get() + 1);
                hit.get() || is_spent()
            };
            let (branch, found) = (
                Branch {
                    cube: *cube,
                    last: Step::NONE,
                    left,
                },
                &mut found,
            );
            Count::OptimalLookUps.add(self.search(&[branch], Sink { found, stop }));
            match solution {
                Some(steps) => return Ok(Some(merged(steps))),
                None if is_spent() => return Err(Unfinished),
                None => {}
            }
        }
        Ok(None)
    }

    /// The greatest of the cube's distances to H on each axis.
    pub(crate) fn lower_bound(&self, cube: &Cube) -> u8 {
        with_lanes!(|lanes| {
            let NearNode { cubes, indices, .. } = self.root(lanes, cube);
            let distance =
                |axis: usize| self.distances.distance(lanes, &cubes[axis], indices[axis]);
            (0..self.axes.len()).map(distance).max().unwrap_or(0)
        })
    }

    /// The cube's node, whose entries are sent for.
    #[inline(always)]
    fn root<L: Lanes>(&self, lanes: L, cube: &Cube) -> NearNode {
        let mut root = NearNode::default();
        for (axis, frame) in self.axes.iter().enumerate() {
            root.cubes[axis] = frame.held_cube(lanes, cube);
            root.indices[axis] = self.distances.index(lanes, &root.cubes[axis]);
        }
        root.indices.iter().for_each(|&at| self.distances.fetch(at));
        root
    }
}

impl Prover for Near<'_> {
    fn search(&self, branches: &[Branch], sink: Sink) -> u64 {
        with_lanes!(|lanes| {
            let mut search = NearSearch {
                lanes,
                near: *self,
                sink,
                branch: 0,
                stack: STACK.take(),
                path: Vec::new(),
                nodes: 0,
                look_ups: 0,
                stopped: false,
            };
            for branch in branches {
                let root = self.root(lanes, &branch.cube);
                if search.may_be_within(&root, branch.left) {
                    let first = &self.axes[0];
                    let allowed = first.rules.after_run(first.held[branch.last.index()]);
                    search.visit(&root, branch.left, allowed);
                }
                search.branch += 1;
            }
            STACK.set(take(&mut search.stack));
            Count::OptimalNodes.add(search.nodes);
            search.look_ups
        })
    }
}

impl<L: Lanes> NearSearch<'_, '_, L> {
    #[inline(always)]
    fn may_be_within(&self, node: &NearNode, left: u8) -> bool {
        let mut least = u8::MAX;
        for axis in 0..self.near.axes.len() {
            let distance =
                self.near
                    .distances
                    .distance(self.lanes, &node.cubes[axis], node.indices[axis]);
            if distance > left {
                return false;
            }
            least = least.min(distance);
        }
        // The last step of a solution is in the H of its own axis, which so is reached sooner.
        least < left || self.near.axes.len() < 3 || node.cubes[0] == Cube::SOLVED
    }

    fn visit(&mut self, node: &NearNode, left: u8, allowed: u64) {
        let (lanes, Near { axes, distances }, cubes) = (self.lanes, self.near, Step::cubes());
        self.nodes += 1;
        if node.cubes[0] == Cube::SOLVED {
            (self.sink.found)(
                self.branch,
                self.path
                    .iter()
                    .map(|step| axes[0].unheld[step.index()])
                    .collect(),
            );
            self.stopped = (self.sink.stop)();
        }
        lanes.enter(
            #[inline(always)]
            || {
                let (rules, start) = (&axes[0].rules, self.stack.len());
                // On the axis of its last step a solution gets into H sooner, or is there already.
                let (mut guides, mut sooner) = ([u64::MAX; 3], [u64::MAX; 3]);
                for (axis, cube) in node.cubes.iter().enumerate().take(axes.len()) {
                    let budgets = [left, left.saturating_sub(1)];
                    [guides[axis], sooner[axis]] =
                        distances.steps_within(lanes, cube, node.indices[axis], budgets);
                    if in_domino(lanes, cube) {
                        sooner[axis] = u64::MAX;
                    }
                }
                for step in ones(allowed & rules.within(left) & guides[0]).map(Step::from_index) {
                    let held = |frame: &Frame| frame.held[axes[0].unheld[step.index()].index()];
                    let forbids = |(frame, steps): (&Frame, u64)| steps & held(frame).bit() == 0;
                    if axes.iter().zip(guides).any(forbids)
                        || axes.len() == 3 && axes.iter().zip(sooner).all(forbids)
                    {
                        continue;
                    }
                    let mut child = NearNode { step, ..*node };
                    for (axis, frame) in axes.iter().enumerate().take(3) {
                        child.cubes[axis] =
                            lanes.mul(&node.cubes[axis], &cubes[held(frame).index()]);
                        child.indices[axis] = distances.index(lanes, &child.cubes[axis]);
                    }
                    self.stack.push(child);
                }
                for child in &self.stack[start..] {
                    child.indices.iter().for_each(|&at| distances.fetch(at));
                }
                let made = ((self.stack.len() - start) * axes.len()) as u64;
                self.look_ups += made;
                self.stopped |= self.look_ups % POLL_INTERVAL < made && (self.sink.stop)();
                for index in start..self.stack.len() {
                    let left = left - rules.weights.of(self.stack[index].step);
                    if !self.stopped && self.may_be_within(&self.stack[index], left) {
                        let child = self.stack[index];
                        self.path.push(child.step);
                        self.visit(&child, left, rules.after(child.step));
                        self.path.pop();
                    }
                }
                self.stack.truncate(start);
            },
        );
    }
}
