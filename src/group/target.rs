//! A start and a goal, cut down to the points that matter and set beside a chain that suits them.

use std::borrow::Cow;
use std::sync::{Arc, PoisonError};

use num_bigint::BigUint;

use super::action::Action;
use super::chain::Chain;
use super::perm::{self, Perm};
use super::transporter::Transporter;
use super::{Group, reason};
use crate::fingerprint::fingerprint;
use crate::puzzle::{Mask, Transform, gcd};
use crate::{Error, ErrorKind, Position, Result};

/// A group's remembered targets are dropped when they take more than this.
const KEPT_BYTES: u64 = 64 << 20;

/// A goal as a colouring, with all that is needed to tell which colourings lead to it.
pub(super) struct Target {
    pub(super) action: Action,
    /// One for each of the group's families of moves.
    pub(super) generators: Vec<Perm>,
    pub(super) transporter: Transporter,
    /// Tells this target from all others, of any group.
    pub(super) fingerprint: u64,
}

/// A start that can reach its target.
pub(super) struct Task {
    pub(super) target: Arc<Target>,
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

    /// How many colourings the moves lead to.
    pub(super) fn positions(&self) -> BigUint {
        self.chain().order() / self.transporter.kept()
    }
}

/// The mask in which all pieces of a class have one modulus.
fn level_moduli(mask: &Mask) -> Cow<'_, Mask> {
    let mut out = Cow::Borrowed(mask);
    for pass in 0..2 {
        for (piece, &class) in mask.class.iter().enumerate() {
            let (own, shared) = (out.modulus[piece], out.modulus[usize::from(class)]);
            if own != shared {
                let changed = if pass == 0 { class.into() } else { piece };
                out.to_mut().modulus[changed] = gcd(own.into(), shared.into()) as u8;
            }
        }
    }
    out
}

impl Group {
    /// Every orientation of every slot.
    pub(super) fn whole_action(&self) -> Action {
        let orbits = self.puzzle.orbits().iter();
        Action::new(orbits.flat_map(|it| it.slots.clone().map(|_| it.orientations)))
    }

    /// The points that matter to `goal`.
    fn action(&self, mask: &Mask, goal: &Transform) -> Action {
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

    fn target(&self, action: Action, want: Vec<u16>) -> Result<Arc<Target>> {
        let key = (action, want);
        let mut targets = self.targets.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(target) = targets.get(&key) {
            return Ok(Arc::clone(target));
        }
        let (action, want) = key.clone();
        let transforms = self.families.iter().map(|family| &family.transform);
        let generators: Vec<Perm> = transforms.map(|it| action.perm(it)).collect();
        // Rare colours first: they leave no choice, and narrow the choices after them.
        let mut counts = vec![0u16; want.len()];
        want.iter().for_each(|&it| counts[usize::from(it)] += 1);
        let mut order = perm::identity(want.len());
        order.sort_by_key(|&point| counts[usize::from(want[usize::from(point)])]);
        let sibling = targets.values().find(|target| target.action == action);
        let known = sibling.map(|target| target.chain().order());
        let chain = Chain::new(&generators, &order, known.as_ref(), &self.control)?;
        let target = Arc::new(Target {
            fingerprint: fingerprint(&(&generators, &key)),
            transporter: Transporter::new(chain, want, &self.control)?,
            action,
            generators,
        });
        if targets.values().map(|it| it.chain().bytes()).sum::<u64>() > KEPT_BYTES {
            targets.clear();
        }
        targets.insert(key, Arc::clone(&target));
        Ok(target)
    }

    /// The task of taking `start` to `goal`, or why it cannot be done. If `whole`, it keeps
    /// even the points that do not matter.
    pub(super) fn task(&self, start: &Position, goal: &Position, whole: bool) -> Result<Task> {
        if start.puzzle != self.puzzle || goal.puzzle != self.puzzle {
            let message = format!("the position is not of the {}", self.puzzle.name());
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let joined = if start.mask == goal.mask {
            Cow::Borrowed(&*goal.mask)
        } else {
            Cow::Owned(goal.mask.join(&start.mask))
        };
        let mask = level_moduli(&joined);
        let faithful = matches!(mask, Cow::Borrowed(_));
        let (start, goal) = (&start.arrangement, &goal.arrangement);
        let unreachable = |why: String| Error::new(ErrorKind::Unreachable, why);
        if let Some(why) = reason::misplaced(self, &mask, start, goal) {
            return Err(unreachable(why));
        }
        if !faithful && let Some(why) = reason::misturned(self, &joined, start, goal) {
            return Err(unreachable(why));
        }
        let action = if whole {
            self.whole_action()
        } else {
            self.action(&mask, goal)
        };
        let (have, want) = action.colourings(&mask, start, goal);
        let target = self.target(action, want)?;
        let element = (target.transporter.find(&have))
            .ok_or_else(|| unreachable(reason::explain(self, &mask, start, goal)))?;
        Ok(Task {
            target,
            have,
            element,
            faithful,
        })
    }

    /// The tasks for those of `goals` that can be reached: at least one, or else the first's reason.
    pub(super) fn tasks(&self, start: &Position, goals: &[Position]) -> Result<Vec<Task>> {
        let (mut tasks, mut refusal) = (Vec::new(), None);
        for goal in goals {
            match self.task(start, goal, false) {
                Ok(task) => tasks.push(task),
                Err(error) if error.kind() == ErrorKind::Unreachable && !tasks.is_empty() => {}
                Err(error) if error.kind() == ErrorKind::Unreachable => {
                    // The goal that is nearest to possible has the reason worth giving.
                    let far =
                        reason::misplaced(self, &goal.mask, &start.arrangement, &goal.arrangement);
                    if refusal
                        .as_ref()
                        .is_none_or(|&(was_far, _)| was_far && far.is_none())
                    {
                        refusal = Some((far.is_some(), error));
                    }
                }
                Err(error) => return Err(error),
            }
        }
        match refusal {
            _ if !tasks.is_empty() => Ok(tasks),
            Some((_, error)) => Err(error),
            None => Err(Error::new(ErrorKind::Usage, "there is no goal")),
        }
    }
}
