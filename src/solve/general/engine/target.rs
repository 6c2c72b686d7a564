//! Goals that share a table, and the rule for when that table grows.

use std::collections::HashMap;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::ball::Ball;
use super::layout::StateLayout;
use super::order::{NextSteps, StepAutomaton};
use super::steps::Steps;
use super::stickers::Stickers;
use crate::fingerprint::fingerprint;
use crate::moves::Follow;
use crate::puzzle::{Mask, Transform};
use crate::runtime::{Context, Counted, Slot, Stopwatch, lock};
use crate::simd::Sums;
use crate::{ErrorKind, Puzzle, Result};

/// Growth that takes fewer look-ups than this is always worth it.
const FREE_GROWTH: f64 = 1500.0;
/// What a look-up takes beside working out its key, when many wait for memory together.
const FETCH_SECONDS: f64 = 10e-9;

/// The steps of a search and the rules about them, which all its targets share.
pub(super) struct SearchRules {
    pub(super) steps: Arc<Steps>,
    pub(super) order: Arc<StepAutomaton>,
    pub(super) stickers: Stickers,
    /// By step: the first choices after it, less those that would undo or shorten it.
    after: Arc<Vec<NextSteps>>,
}

impl SearchRules {
    pub(super) fn new(puzzle: &Puzzle, steps: Steps) -> Self {
        let order = StepAutomaton::new(&steps, &Follow::by_runs(&steps.alphabet));
        let wasteful = |a: u8, b: u8| {
            let (a, b) = (steps.turn(a), steps.turn(b));
            a.family == b.family && {
                let both = puzzle.compose(&a.transform, &b.transform);
                let mut cheaper = steps.turns().iter().filter(|c| c.cost < a.cost + b.cost);
                both.is_identity() || cheaper.any(|c| c.transform == both)
            }
        };
        let after = |last| order.choices(0).only(&steps, |step| !wasteful(last, step));
        Self {
            after: Arc::new(steps.indices().map(after).collect()),
            stickers: Stickers::new(puzzle, &steps),
            steps: Arc::new(steps),
            order: Arc::new(order),
        }
    }
}

/// The states that can reach a target, and how to turn and hash them.
pub(super) struct StateSpace {
    pub(super) steps: Arc<Steps>,
    pub(super) order: Arc<StepAutomaton>,
    after: Arc<Vec<NextSteps>>,
    pub(super) layout: StateLayout,
    pub(super) sums: Sums,
    pub(super) symmetries: usize,
    pub(super) goals: Vec<Vec<u8>>,
    goals_by_key: HashMap<u64, Vec<usize>>,
    /// A hash of all that decides which keys are at which distance.
    pub(super) name: u64,
    look_up_seconds: OnceLock<f64>,
}

impl StateSpace {
    /// The ways to go further out from a state whose way home starts with `last`.
    #[inline]
    pub(super) fn leaving(&self, last: Option<u8>) -> &NextSteps {
        last.map_or(self.order.choices(0), |step| &self.after[usize::from(step)])
    }

    /// About how long a look-up takes. Keys are timed here, since they take from a few nanoseconds
    /// to a microsecond with the puzzle and the processor.
    pub(super) fn look_up_seconds(&self) -> f64 {
        const ROUNDS: usize = 8;
        *self.look_up_seconds.get_or_init(|| {
            let steps: Vec<u8> = self.steps.indices().collect();
            let mut keys = vec![0; steps.len() + 1];
            let trial = |_| {
                let watch = Stopwatch::start();
                for _ in 0..ROUNDS {
                    (self.sums).children(&self.goals[0], &steps, black_box(&mut keys));
                }
                watch.elapsed()
            };
            // The first trial waits for the caches, and any may be interrupted.
            let fastest = (0..3).map(trial).min().unwrap_or_default();
            FETCH_SECONDS + fastest.as_secs_f64() / (ROUNDS * steps.len().max(1)) as f64
        })
    }

    /// Whether so many look-ups take a second or more. A few are not worth timing the keys for.
    pub(super) fn is_slow(&self, look_ups: f64) -> bool {
        look_ups >= 1e5 && look_ups * self.look_up_seconds() >= 1.0
    }

    /// Which goal `state` is, if any. This goes by the state itself, and trusts no key.
    pub(super) fn goal_at(&self, state: &[u8]) -> Option<usize> {
        let mut candidates = self
            .goals_by_key
            .get(&self.sums.key(state))?
            .iter()
            .copied();
        candidates.find(|&goal| self.layout.looks_like(state, &self.goals[goal]))
    }

    /// Whether `path` takes `state` to a goal.
    pub(super) fn is_solution(&self, state: &[u8], path: &[u8]) -> bool {
        let (mut state, mut next) = (state.to_vec(), state.to_vec());
        for &step in path {
            self.layout.shuffles.turn(&state, step, &mut next);
            std::mem::swap(&mut state, &mut next);
        }
        self.goal_at(&state).is_some()
    }
}

/// A ball, which counts against the solver's memory for as long as a search holds it.
pub(super) type SharedBall = Arc<Counted<Ball>>;

/// Goals with one mask and one [signature](Stickers::signature), and the ball around them.
pub(super) struct Target {
    pub(super) space: StateSpace,
    ball: Slot<Ball>,
    /// The look-ups that all searches so far would have been spared by a larger ball.
    spent: AtomicU64,
    /// The last growth that did not fit.
    refused: Mutex<Option<Growth>>,
}

/// A step outwards from `reach`, within `memory` bytes.
#[derive(Clone, Copy)]
struct Growth {
    reach: u32,
    memory: u64,
}

impl Target {
    /// `goals` all look different, and there is at least one.
    pub(super) fn new(rules: &SearchRules, mask: &Mask, goals: &[&Transform]) -> Result<Self> {
        let steps = &rules.steps;
        let layout = StateLayout::new(&rules.stickers, steps, mask, goals[0])?;
        let goals: Vec<_> = goals.iter().map(|goal| layout.encode(goal)).collect();
        let (sums, symmetries) = super::keys::sums(&layout, steps, &goals);
        let mut goals_by_key: HashMap<u64, Vec<usize>> = HashMap::new();
        for (index, goal) in goals.iter().enumerate() {
            goals_by_key.entry(sums.key(goal)).or_default().push(index);
        }
        let costs: Vec<u32> = steps.turns().iter().map(|step| step.cost).collect();
        // A key stands in for the hash function, so that no file outlives a change to that.
        let name = fingerprint(&(
            layout.fingerprint(),
            costs,
            &goals,
            symmetries,
            sums.key(&goals[0]),
        ));
        let space = StateSpace {
            steps: Arc::clone(steps),
            order: Arc::clone(&rules.order),
            after: Arc::clone(&rules.after),
            layout,
            sums,
            symmetries,
            goals,
            goals_by_key,
            name,
            look_up_seconds: OnceLock::new(),
        };
        Ok(Self {
            space,
            ball: Slot::default(),
            spent: AtomicU64::new(0),
            refused: Mutex::default(),
        })
    }

    /// The ball as it is now. One that the solver has dropped for room starts again.
    pub(super) fn ball(&self) -> Result<SharedBall> {
        self.ball.get_or_start(|| {
            self.spent.store(0, Relaxed);
            Ball::new(&self.space)
        })
    }

    pub(super) fn charge(&self, look_ups: u64) {
        self.spent.fetch_add(look_ups, Relaxed);
    }

    /// The look-ups that a larger ball would have spared so far.
    pub(super) fn spent(&self) -> f64 {
        self.spent.load(Relaxed) as f64
    }

    /// `ball` grown by one within `memory` bytes, if that takes fewer look-ups than it is `worth`.
    pub(super) fn grow(
        &self,
        ball: &Ball,
        worth: f64,
        memory: u64,
        context: Context,
    ) -> Result<Option<SharedBall>> {
        let reach = ball.reach();
        let newer = || self.ball.get().filter(|other| other.reach() > reach);
        let is_refused = |memory| {
            lock(&self.refused).is_some_and(|last| last.reach == reach && last.memory >= memory)
        };
        if is_refused(memory) || ball.price(&self.space, context) > FREE_GROWTH + worth {
            return Ok(newer());
        }
        let growing = self.ball.grow(context.control)?;
        let memory = memory.min(context.room() + ball.bytes());
        if newer().is_some() || is_refused(memory) {
            return Ok(newer());
        }
        match ball.grown(&self.space, memory, context) {
            Ok(Some((grown, reservation))) => Ok(Some(growing.put(grown, reservation))),
            Err(error) if error.kind() != ErrorKind::Memory => Err(error),
            _ => {
                *lock(&self.refused) = Some(Growth { reach, memory });
                Ok(None)
            }
        }
    }
}
