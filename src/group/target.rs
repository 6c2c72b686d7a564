//! A start and a goal, cut down to the points that matter and set beside a chain that suits them.

use std::collections::HashMap;
use std::sync::Arc;

use num_bigint::BigUint;

use super::Group;
use super::action::Action;
use super::chain::Chain;
use super::complete::Packing;
use super::perm::{self, Perm};
use super::reason::{self, Refusal, Verdict};
use super::transporter::Transporter;
use crate::fingerprint::fingerprint;
use crate::puzzle::{Mask, Transform, gcd};
use crate::runtime::{Counted, Reservation, Slot, lock};
use crate::sort::CompactSort;
use crate::{Error, ErrorKind, Position, Result};

/// A group's remembered targets are dropped when they take more than this.
const KEPT_BYTES: u64 = 64 << 20;
/// Or when they are more than this.
const KEPT_TARGETS: usize = 4096;

/// By the points that matter and the colours wanted on them.
pub(super) type Targets = HashMap<(Action, Vec<u16>), Arc<Slot<Target>>>;

/// A goal as a colouring, with all that is needed to tell which colourings lead to it.
pub(super) struct Target {
    pub(super) action: Action,
    /// One for each of the group's moves.
    pub(super) generators: Vec<Perm>,
    pub(super) transporter: Transporter,
    /// Tells this target from all others, of any group.
    pub(super) fingerprint: u64,
}

/// A start that can reach its target.
pub(super) struct Task {
    pub(super) target: Arc<Counted<Target>>,
    pub(super) have: Vec<u16>,
    /// An element that solves it when undone.
    pub(super) element: Perm,
    /// False if pieces that are interchangeable differ in whether their twist counts, which colours
    /// cannot express. Their twists were then left out.
    pub(super) faithful: bool,
}

impl Task {
    pub(super) fn check_faithful(&self) -> Result<()> {
        let message = "only a search can handle interchangeable pieces of which just some have a twist that counts";
        (self.faithful.then_some(())).ok_or_else(|| Error::new(ErrorKind::Unsupported, message))
    }
}

impl Target {
    pub(super) fn want(&self) -> &[u16] {
        &self.transporter.want
    }

    pub(super) fn chain(&self) -> &Chain {
        &self.transporter.chain
    }

    pub(super) fn packing(&self) -> Packing {
        Packing::new(&self.action, self.want())
    }

    /// How many colourings the moves lead to.
    pub(super) fn positions(&self) -> BigUint {
        self.chain().order() / self.transporter.kept()
    }
}

/// The mask in which all pieces of a class have one modulus, if that is not `mask` itself.
pub(super) fn level_moduli(mask: &Mask) -> Option<Mask> {
    let mut out = std::borrow::Cow::Borrowed(mask);
    for pass in 0..2 {
        for (piece, &class) in mask.class.iter().enumerate() {
            let (own, shared) = (out.modulus[piece], out.modulus[usize::from(class)]);
            if own != shared {
                let changed = if pass == 0 { class.into() } else { piece };
                out.to_mut().modulus[changed] = gcd(own.into(), shared.into()) as u8;
            }
        }
    }
    (*out != *mask).then(|| out.into_owned())
}

/// A start and a goal, in which each piece alone can get to its place.
struct Pair<'a> {
    start: &'a Transform,
    goal: &'a Transform,
    /// What both care about, as far as colours can say it.
    mask: Arc<Mask>,
    faithful: bool,
}

impl Group {
    /// Every orientation of every slot.
    pub(super) fn whole_action(&self) -> Action {
        let orbits = self.puzzle.orbits().iter();
        Action::new(orbits.flat_map(|it| it.slots.clone().map(|_| it.orientations)))
    }

    /// The points that matter to `goal`.
    pub(super) fn action(&self, mask: &Mask, goal: &Transform) -> Action {
        let mut points = vec![0u8; self.puzzle.slots()];
        for (slot, &first) in self.slot_orbits.names().iter().enumerate() {
            let first = usize::from(first);
            let (piece, other) = (goal.piece[slot].into(), goal.piece[first].into());
            let class = |piece: usize| mask.class[piece];
            let modulus = mask.modulus[piece];
            if self.touched[slot] && (modulus > 1 || class(piece) != class(other)) {
                let old = points[first].max(1);
                points[first] = old / gcd(old.into(), modulus.into()) as u8 * modulus;
            }
        }
        let firsts = self.slot_orbits.names().iter();
        Action::new(firsts.map(|&first| points[usize::from(first)]))
    }

    pub(super) fn perms(&self, action: &Action) -> Vec<Perm> {
        (self.moves.iter().map(|it| action.perm(&it.transform))).collect()
    }

    fn target(&self, action: Action, want: Vec<u16>) -> Result<Arc<Counted<Target>>> {
        let key = (action, want);
        let mut targets = lock(&self.targets);
        let slot = match targets.get(&key) {
            Some(slot) => Arc::clone(slot),
            None => {
                let kept = targets.values().filter_map(|slot| slot.get());
                let bytes: u64 = kept.map(|target| target.chain().bytes).sum();
                if bytes > KEPT_BYTES || targets.len() > KEPT_TARGETS {
                    targets.clear();
                }
                Arc::clone(targets.entry(key.clone()).or_default())
            }
        };
        drop(targets);
        self.fill(&slot, || self.new_target(key.0, key.1))
    }

    fn new_target(&self, action: Action, want: Vec<u16>) -> Result<(Target, Reservation)> {
        let (context, deadline) = (self.context(), self.chain_deadline());
        if let Some(giant) = self.giant()?.filter(|_| !want.is_empty()) {
            Chain::check_room(giant.cells(), want.len(), context)?;
        }
        let generators = self.perms(&action);
        // Rare colours first: they leave no choice, and narrow the choices after them.
        let mut counts = vec![0u16; want.len()];
        want.iter().for_each(|&it| counts[usize::from(it)] += 1);
        let mut order = perm::identity(want.len());
        order.compact_sort_by_key(|&point| counts[usize::from(want[usize::from(point)])]);
        let sibling = (lock(&self.targets).iter())
            .filter(|(key, _)| key.0 == action)
            .find_map(|(_, slot)| slot.get());
        let mut chain = match sibling {
            Some(sibling) => (sibling.chain()).rebased(&generators, &order, context, deadline)?,
            None => Chain::new(&generators, &order, context, deadline)?,
        };
        let memory = std::mem::take(&mut chain.memory);
        let target = Target {
            fingerprint: fingerprint(&(&generators, &action, &want)),
            transporter: Transporter::new(chain, want, deadline)?,
            action,
            generators,
        };
        Ok((target, memory))
    }

    /// The solved puzzle as a target that keeps even the points that do not matter.
    pub(super) fn whole_target(&self) -> Result<Arc<Counted<Target>>> {
        let (solved, action) = (self.puzzle.solved(), self.whole_action());
        let Pair { mask, goal, .. } = self.pair(&solved, &solved)?.map_err(Refusal::unreachable)?;
        let want = action.colourings(&mask, goal, goal).1;
        self.target(action, want)
    }

    fn pair<'a>(&self, start: &'a Position, goal: &'a Position) -> Result<Verdict<Pair<'a>>> {
        if start.puzzle != self.puzzle || goal.puzzle != self.puzzle {
            let message = format!("the position is not of the {}", self.puzzle.name());
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let joined = if start.mask == goal.mask {
            Arc::clone(&goal.mask)
        } else {
            Arc::new(goal.mask.join(&start.mask))
        };
        let levelled = level_moduli(&joined);
        let faithful = levelled.is_none();
        let mask = levelled.map_or_else(|| Arc::clone(&joined), Arc::new);
        let (start, goal) = (&start.arrangement, &goal.arrangement);
        let mut verdict = reason::check_places(self, &mask, start, goal);
        if !faithful {
            verdict = verdict.and_then(|()| reason::check_twists(self, &joined, start, goal));
        }
        Ok(verdict.map(|()| Pair {
            start,
            goal,
            mask,
            faithful,
        }))
    }

    fn explain(&self, pair: &Pair, proven: bool) -> Refusal {
        reason::explain(self, &pair.mask, pair.start, pair.goal, proven)
    }

    fn task_of(&self, pair: &Pair) -> Result<Verdict<Task>> {
        let action = self.action(&pair.mask, pair.goal);
        let (have, want) = action.colourings(&pair.mask, pair.start, pair.goal);
        let target = self.target(action, want)?;
        let Some(element) = target.transporter.find(&have, self.chain_deadline())? else {
            return Ok(Err(self.explain(pair, target.chain().proven)));
        };
        Ok(Ok(Task {
            target,
            have,
            element,
            faithful: pair.faithful,
        }))
    }

    /// The task of taking `start` to `goal`, or why it cannot be done.
    pub(super) fn task(&self, start: &Position, goal: &Position) -> Result<Verdict<Task>> {
        match self.pair(start, goal)? {
            Ok(pair) => self.task_of(&pair),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    /// An element of the group that takes `goal` to `start`, as far as they show.
    pub(crate) fn quotient(&self, start: &Position, goal: &Position) -> Result<Transform> {
        let task = self.task(start, goal)?.map_err(Refusal::unreachable)?;
        Ok(task.target.action.transform(&task.element))
    }

    /// Whether there is such a task. No chain is built if the answer is plain without one.
    pub(super) fn judge(&self, start: &Position, goal: &Position) -> Result<Verdict> {
        let pair = match self.pair(start, goal)? {
            Ok(pair) if pair.mask.matches(pair.start, pair.goal) => return Ok(Ok(())),
            Ok(pair) => pair,
            Err(refusal) => return Ok(Err(refusal)),
        };
        if let Some(shapes) = self.shapes_of(start)? {
            return Ok(shapes.link(start, goal, self)?.map(drop));
        }
        if let Some(cycles) = &*self.cycles_for_chain()? {
            let verdict = cycles.connects(self, &pair.mask, [start, goal])?;
            return Ok(verdict.map_err(|proven| self.explain(&pair, proven)));
        }
        Ok(match self.giant()? {
            Some(giant) if giant.connects(&pair.mask, pair.start, pair.goal) => Ok(()),
            Some(_) => Err(self.explain(&pair, true)),
            None => self.task_of(&pair)?.map(drop),
        })
    }

    /// The tasks for those of `goals` that can be reached: at least one, or else the best reason.
    pub(super) fn tasks(&self, start: &Position, goals: &[Position]) -> Result<Vec<Task>> {
        let (mut tasks, mut refusals) = (Vec::new(), Vec::new());
        for goal in goals {
            match self.task(start, goal)? {
                Ok(task) => tasks.push(task),
                Err(refusal) => refusals.push(refusal),
            }
        }
        match refusals.into_iter().reduce(Refusal::and) {
            _ if !tasks.is_empty() => Ok(tasks),
            Some(refusal) => Err(refusal.unreachable()),
            None => Err(Error::new(ErrorKind::Usage, "there is no goal")),
        }
    }
}
