//! Tries every sequence of one length from one state.
//!
//! While more is left than the ball reaches, the walk is *blind*: it only turns. Nearly all its
//! time goes on the step that comes within reach, where almost every child fails its test. Those
//! children are never built: their keys come from the parent, and are prefetched in batches that
//! span many parents. The few that pass are followed home, *guided* by a test at every step.

use std::ops::{ControlFlow, Range};

use super::ball::{Ball, Test};
use super::filter::{BATCH, MAX_CHILDREN};
use super::order::{NextSteps, StepAutomaton};
use super::target::StateSpace;
use crate::runtime::Count;

/// How many look-ups go by between asking whether to stop.
const POLL_INTERVAL: u64 = 1 << 14;

/// The first steps of some sequences.
#[derive(Clone)]
pub(super) struct WalkPrefix {
    pub(super) path: Vec<u8>,
    /// The state of the [`StepAutomaton`] after them.
    pub(super) state: u16,
    /// What the rest must cost.
    pub(super) left: u32,
}

/// What a walk is over, and what it is for.
#[derive(Clone, Copy)]
pub(super) struct WalkParams<'a> {
    pub(super) space: &'a StateSpace,
    pub(super) ball: &'a Ball,
    pub(super) order: &'a StepAutomaton,
    pub(super) root: &'a [u8],
    /// Is shown each sequence that ends at a goal, and which goal that is.
    pub(super) on_hit: &'a dyn Fn(&[u8], usize) -> ControlFlow<()>,
    pub(super) should_stop: &'a dyn Fn() -> bool,
}

/// Children of one parent that cost the same, whose keys wait in the batch.
struct Siblings<'a> {
    /// Where the parent's path is in the batch's paths.
    path: Range<usize>,
    choices: &'a NextSteps,
    range: Range<usize>,
    /// What is left after any of them.
    left: u32,
}

/// A path, the state after each of its steps, and keys of children.
#[derive(Default)]
struct WalkTrail {
    path: Vec<u8>,
    states: Vec<u8>,
    keys: Vec<u64>,
}

impl WalkTrail {
    fn follow(&mut self, route: &WalkParams, path: &[u8]) {
        self.path.clear();
        self.states.clear();
        self.states.reserve(16 * route.root.len());
        self.states.extend_from_slice(route.root);
        path.iter().for_each(|&step| self.push(route.space, step));
    }

    #[inline]
    fn push(&mut self, space: &StateSpace, step: u8) {
        (space.layout.shuffles).descend(&mut self.states, self.path.len(), step);
        self.path.push(step);
    }

    #[inline]
    fn state(&self, space: &StateSpace) -> &[u8] {
        &self.states[self.path.len() * space.layout.width()..]
    }
}

struct Walker<'a> {
    route: WalkParams<'a>,
    reach: u32,
    /// By distance, as far as this walk needs them.
    tests: Vec<Test<'a>>,
    far: WalkTrail,
    near: WalkTrail,
    pending: Vec<Siblings<'a>>,
    paths: Vec<u8>,
    waiting: usize,
    nodes: u64,
    look_ups: u64,
    next_pause: u64,
    stopped: bool,
}

/// Tries the sequences that start with `prefix`, in dictionary order, and counts its look-ups.
pub(super) fn walk(route: WalkParams, prefix: &WalkPrefix) -> u64 {
    let reach = route.ball.reach();
    let distances = 0..=prefix.left.min(reach);
    let mut walker = Walker {
        route,
        reach,
        tests: distances
            .map(|distance| route.ball.test(distance))
            .collect(),
        far: WalkTrail::default(),
        near: WalkTrail::default(),
        pending: Vec::new(),
        paths: Vec::new(),
        waiting: 0,
        nodes: 0,
        look_ups: 0,
        next_pause: POLL_INTERVAL,
        stopped: false,
    };
    let choices = route.order.choices(prefix.state);
    if prefix.left > reach {
        walker.far.keys.resize(BATCH + MAX_CHILDREN, 0);
        walker.far.follow(&route, &prefix.path);
        walker.blind(choices, prefix.left);
        walker.drain();
    } else {
        walker.near.follow(&route, &prefix.path);
        walker.guided(choices, prefix.left, 0);
    }
    Count::GeneralNodes.add(walker.nodes);
    Count::GeneralLookUps.add(walker.look_ups);
    walker.look_ups
}

impl<'a> Walker<'a> {
    fn blind(&mut self, choices: &'a NextSteps, left: u32) {
        let WalkParams { space, order, .. } = self.route;
        self.nodes += 1;
        let (mut first, end) = (choices.within(left - self.reach - 1), choices.within(left));
        for choice in 0..first {
            self.far.push(space, choices.steps[choice]);
            self.blind(
                order.choices(choices.next[choice]),
                left - choices.costs[choice],
            );
            self.far.path.pop();
            if self.stopped {
                return;
            }
        }
        if first == end {
            return;
        }
        let WalkTrail { path, states, keys } = &mut self.far;
        let state = &states[path.len() * space.layout.width()..];
        (space.sums).children(state, &choices.steps[first..end], &mut keys[self.waiting..]);
        let stored = self.paths.len()..self.paths.len() + path.len();
        self.paths.extend_from_slice(path);
        while first < end {
            let cost = choices.costs[first];
            let (range, left) = (first..choices.within(cost), left - cost);
            let test = self.tests[left as usize];
            (keys[self.waiting..][..range.len()].iter()).for_each(|&key| test.prefetch(key));
            self.waiting += range.len();
            first = range.end;
            self.pending.push(Siblings {
                path: stored.clone(),
                choices,
                range,
                left,
            });
        }
        if self.waiting >= BATCH {
            self.drain();
        }
    }

    /// Tests the batch, whose entries have had time to arrive.
    fn drain(&mut self) {
        let WalkParams { space, order, .. } = self.route;
        let mut pending = std::mem::take(&mut self.pending);
        let mut at = 0;
        for siblings in pending.drain(..) {
            let test = self.tests[siblings.left as usize];
            for choice in siblings.range {
                if test.passes(self.far.keys[at]) && !self.stopped {
                    self.near
                        .follow(&self.route, &self.paths[siblings.path.clone()]);
                    self.near.push(space, siblings.choices.steps[choice]);
                    self.guided(
                        order.choices(siblings.choices.next[choice]),
                        siblings.left,
                        0,
                    );
                }
                at += 1;
            }
        }
        self.pending = pending;
        self.paths.clear();
        self.waiting = 0;
        self.count(at);
    }

    #[inline]
    fn count(&mut self, look_ups: usize) {
        self.look_ups += look_ups as u64;
        if self.look_ups >= self.next_pause {
            self.next_pause = self.look_ups + POLL_INTERVAL;
            self.stopped |= (self.route.should_stop)();
        }
    }

    /// The near trail's keys from `base` on are free for this call.
    fn guided(&mut self, choices: &NextSteps, left: u32, base: usize) {
        let WalkParams { space, order, .. } = self.route;
        self.nodes += 1;
        if left == 0 {
            if let Some(goal) = space.goal_at(self.near.state(space)) {
                self.stopped |= (self.route.on_hit)(&self.near.path, goal).is_break();
            }
            return;
        }
        let count = choices.within(left);
        let WalkTrail { path, states, keys } = &mut self.near;
        if keys.len() < base + count {
            keys.resize(base + count + 128, 0);
        }
        let state = &states[path.len() * space.layout.width()..];
        (space.sums).children(state, &choices.steps[..count], &mut keys[base..]);
        for (&key, cost) in keys[base..][..count].iter().zip(&choices.costs) {
            self.tests[(left - cost) as usize].prefetch(key);
        }
        self.count(count);
        for choice in 0..count {
            let left = left - choices.costs[choice];
            if self.stopped {
                return;
            }
            if self.tests[left as usize].passes(self.near.keys[base + choice]) {
                self.near.push(space, choices.steps[choice]);
                self.guided(order.choices(choices.next[choice]), left, base + count);
                self.near.path.pop();
            }
        }
    }
}
