//! Running a search from one start: one length after another, with tables grown to suit each.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::ball::Ball;
use super::search::{EndSet, Search};
use super::target::{SharedBall, Target};
use crate::puzzle::Transform;
use crate::runtime::{Context, Deadline};
use crate::solve::Shard;
use crate::{Move, Progress, Result};

/// Which sequences a run is to find.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    pub(crate) min_length: u32,
    pub(crate) max_length: u32,
    /// How much longer than the first found the others may be.
    pub(crate) slack: u32,
    /// The most to find.
    pub(crate) count: usize,
    /// How long to look, not counting the time that tables take.
    pub(crate) time: Option<Duration>,
    pub(crate) shard: Option<Shard>,
    /// Whether different spellings of one run on an axis, such as `R L'` and `M`, all count.
    pub(crate) every_spelling: bool,
    /// Whether to report each lower bound as it is proven.
    pub(crate) report: bool,
}

impl Wanted {
    /// One shortest sequence.
    pub(crate) const FIRST: Self = Self {
        min_length: 0,
        max_length: Search::ANY_LENGTH,
        slack: 0,
        count: 1,
        time: None,
        shard: None,
        every_spelling: false,
        report: false,
    };
}

/// A way to a goal.
#[derive(Clone, Debug)]
pub(crate) struct GoalPath {
    /// Free turns at the start.
    pub(crate) before: Vec<Move>,
    pub(crate) moves: Vec<Move>,
    /// Free turns at the end.
    pub(crate) after: Vec<Move>,
    pub(crate) length: u32,
    /// Which of the setup's aims it reaches.
    pub(crate) goal: usize,
}

impl GoalPath {
    /// Every move, free or not.
    pub(crate) fn all_moves(&self) -> impl Iterator<Item = Move> {
        self.before
            .iter()
            .chain(&self.moves)
            .chain(&self.after)
            .cloned()
    }
}

/// What a run found. It is the same whatever the threads and tables, unless it was cut short.
#[derive(Debug)]
pub(crate) struct Outcome {
    /// Shortest first. Empty if they were handed on one by one.
    pub(crate) found: Vec<GoalPath>,
    /// No wanted sequence is shorter than this. `u32::MAX` if there is none at all.
    pub(crate) lower_bound: u32,
    /// False if time ran out, or the run was cancelled or broken off.
    pub(crate) complete: bool,
    pub(crate) time_left: Option<Duration>,
}

/// The root of a search tree: the start after some free turns, and a target that it might reach.
pub(super) struct Root<'a> {
    pub(super) end_set: &'a EndSet,
    pub(super) target: &'a Target,
    pub(super) ball: SharedBall,
    pub(super) state: Vec<u8>,
    key: u64,
    /// Which combination of the free turns was made.
    pub(super) before: usize,
    /// How the puzzle is held, if the steps have frames.
    pub(super) frame: u8,
}

impl Root<'_> {
    /// No goal is nearer than this. `None` if none can be reached.
    pub(super) fn lower_bound(&self) -> Option<u32> {
        self.ball.lower_bound(self.key)
    }

    fn aims_at(&self, target: &Target) -> bool {
        std::ptr::eq(self.target, target)
    }
}

pub(super) struct Deepening<'a> {
    pub(super) search: &'a Search,
    pub(super) wanted: &'a Wanted,
    pub(super) context: Context<'a>,
    pub(super) roots: Vec<Root<'a>>,
    deadline: Deadline<'a>,
    cut_short: AtomicBool,
}

impl Search {
    /// The greatest length that can be searched from `start` in about `look_ups`, tables included.
    /// It depends on the problem alone, so that a cut-off by it gives the same answers every time.
    pub(crate) fn affordable_length(&self, start: &Transform, look_ups: f64) -> Result<u32> {
        let roots = self.roots(start)?;
        let share = look_ups / roots.len().max(1) as f64;
        let order = &self.rules.order;
        let within = |budget: f64| {
            let fits = |&length: &u32| order.count(length..=length) <= budget;
            (1..=Self::ANY_LENGTH).take_while(fits).count() as u32
        };
        let reach = roots.iter().map(|root| {
            let space = &root.target.space;
            let sharing = roots
                .iter()
                .filter(|other| other.aims_at(root.target))
                .count();
            within(share * (sharing * space.symmetries) as f64 / space.goals.len() as f64)
        });
        Ok((reach.min().unwrap_or(0) + within(share)).min(Self::ANY_LENGTH))
    }

    /// About how many look-ups a walk of `length` takes from one start.
    pub(super) fn look_ups(&self, ball: &Ball, length: u32) -> f64 {
        let spread = self.rules.steps.max_cost().min(2) - 1;
        match length.saturating_sub(ball.reach()) {
            0 => 0.0,
            blind => self.rules.order.count(blind..=blind + spread),
        }
    }

    /// The sequences from `start` that are `wanted`. It does not first prove that there are any.
    pub(crate) fn run(
        &self,
        start: &Transform,
        wanted: &Wanted,
        context: Context,
    ) -> Result<Outcome> {
        let mut found = Vec::new();
        let outcome = self.each(start, wanted, context, &mut |one| {
            found.push(one);
            ControlFlow::Continue(())
        })?;
        Ok(Outcome { found, ..outcome })
    }

    /// As [`run`](Self::run), showing `visit` each sequence as it is found.
    pub(crate) fn each(
        &self,
        start: &Transform,
        wanted: &Wanted,
        context: Context,
        visit: &mut dyn FnMut(GoalPath) -> ControlFlow<()>,
    ) -> Result<Outcome> {
        let mut roots = self.roots(start)?;
        if wanted.count == 1 && wanted.shard.is_none() && self.free.before.turns.len() > 1 {
            // Starts that a symmetry relates are equally far from a goal, so the first will do.
            let mut seen = HashSet::new();
            roots.retain(|root| seen.insert((std::ptr::from_ref(root.target), root.key)));
        }
        let run = Deepening {
            search: self,
            wanted,
            context,
            roots,
            deadline: Deadline::new(context.control, wanted.time),
            cut_short: AtomicBool::new(false),
        };
        run.deepen(visit)
    }

    fn roots(&self, start: &Transform) -> Result<Vec<Root<'_>>> {
        let mut roots = Vec::new();
        for (before, turns) in self.free.before.turns.iter().enumerate() {
            let turned = (before > 0).then(|| self.puzzle.compose(start, &turns.transform));
            let turned = turned.as_ref().unwrap_or(start);
            let frames = self.rules.steps.frames.as_ref();
            let anchored = frames.and_then(|frames| frames.split(&self.puzzle, turned));
            let (arrangement, frame) = anchored
                .as_ref()
                .map_or((turned, 0), |(a, frame)| (a, *frame));
            for view in &self.views {
                let seen = view
                    .twist_offset
                    .as_ref()
                    .map(|twist_offset| self.puzzle.compose(twist_offset, arrangement));
                let arrangement = seen.as_ref().unwrap_or(arrangement);
                let signature = self.rules.stickers.signature(&view.mask, arrangement);
                if let Some(end_set) = view.end_sets.get(&signature) {
                    let target = self.target(view, end_set)?;
                    let state = target.space.layout.encode(arrangement);
                    roots.push(Root {
                        end_set,
                        target,
                        ball: target.ball()?,
                        key: target.space.sums.key(&state),
                        state,
                        before,
                        frame,
                    });
                }
            }
        }
        Ok(roots)
    }
}

impl Deepening<'_> {
    /// Whether time has run out or the run is cancelled. Saying so makes the outcome incomplete.
    pub(super) fn should_stop(&self) -> bool {
        if self.deadline.reached() {
            self.cut_short.store(true, Relaxed);
        }
        self.is_cut_short()
    }

    pub(super) fn is_cut_short(&self) -> bool {
        self.cut_short.load(Relaxed)
    }

    fn deepen(mut self, visit: &mut dyn FnMut(GoalPath) -> ControlFlow<()>) -> Result<Outcome> {
        let wanted = self.wanted;
        let (mut length, mut last) = (wanted.min_length, wanted.max_length.min(Search::ANY_LENGTH));
        let (mut shortest, mut room) = (None, wanted.count);
        while room > 0 {
            let bounds = self.roots.iter().filter_map(Root::lower_bound);
            length = length.max(bounds.min().unwrap_or(u32::MAX));
            if length > last {
                break;
            }
            if wanted.report && shortest.is_none() {
                self.context.control.report(Progress::LowerBound(length));
            }
            match self.grow_for(length) {
                Ok(true) => continue,
                Ok(false) => self.sweep(length, &mut |found| {
                    shortest.get_or_insert(length);
                    room -= 1;
                    if visit(found).is_break() {
                        self.cut_short.store(true, Relaxed);
                    }
                    if room == 0 || self.should_stop() {
                        return ControlFlow::Break(());
                    }
                    ControlFlow::Continue(())
                }),
                Err(_) if self.should_stop() => {}
                Err(error) => return Err(error),
            }
            if let Some(shortest) = shortest {
                last = last.min(shortest.saturating_add(wanted.slack));
            }
            let done = room == 0 || length == last;
            if self.is_cut_short() || !done && self.should_stop() {
                break;
            }
            length += 1;
        }
        Ok(Outcome {
            found: Vec::new(),
            lower_bound: shortest.unwrap_or(length),
            complete: !self.is_cut_short(),
            time_left: self.deadline.time_left(),
        })
    }

    /// Lets each ball grow by one, if that takes fewer look-ups than the walks so far and that of
    /// `length`. So tables never take much more time than the searches that they speed up. Says
    /// whether any grew.
    fn grow_for(&mut self, length: u32) -> Result<bool> {
        if self.roots.iter().all(|root| root.ball.reach() >= length) {
            return Ok(false);
        }
        let mut targets: Vec<(&Target, SharedBall)> = Vec::new();
        for root in &self.roots {
            if !targets.iter().any(|(target, _)| root.aims_at(target)) {
                targets.push((root.target, Arc::clone(&root.ball)));
            }
        }
        let (search, context) = (self.search, self.context);
        let memory = context.memory / 8 * 7 / targets.len() as u64;
        let seconds = self.deadline.seconds_left() * context.threads as f64;
        let mut grew = false;
        for (target, ball) in targets.iter().filter(|(_, ball)| ball.reach() < length) {
            let starts = self
                .roots
                .iter()
                .filter(|root| root.aims_at(target))
                .count();
            let mut coming = starts as f64 * search.look_ups(ball, length);
            if seconds.is_finite() {
                coming = coming.min(seconds / target.space.look_up_seconds());
            }
            let grow = |worth: f64| target.grow(ball, worth, memory, context);
            let worth = coming + target.spent() * search.eagerness();
            let grown = match context.may_pause {
                true => self.deadline.pause(|| grow(worth)),
                // The growth is then part of this search, and must bring its answer sooner.
                false => grow(coming / 2.0),
            };
            if let Some(ball) = grown? {
                let sharing = self.roots.iter_mut().filter(|root| root.aims_at(target));
                sharing.for_each(|root| root.ball = Arc::clone(&ball));
                grew = true;
            }
        }
        Ok(grew)
    }
}
