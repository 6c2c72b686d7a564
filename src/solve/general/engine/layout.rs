//! A state as a row of bytes, one *lane* for each slot that the steps move and the goal cares about.
//!
//! A lane's byte, its *code*, is `twist * classes + class`, where `class` counts only the kinds of
//! piece that can get there. A step is then a byte shuffle, an addition and a wrap. Twists that do
//! not matter are carried along all the same, and dropped when a state is hashed or compared.

use std::collections::BTreeMap;

use super::steps::{Steps, too_large};
use super::stickers::Stickers;
use crate::Result;
use crate::puzzle::{Mask, Transform};
use crate::simd::{Backend, Shuffles};
use crate::sort::CompactSort;

/// Lanes are numbered in a byte.
const MAX_LANES: usize = 256;

/// Slots whose pieces the steps can take to each other's places.
#[derive(Hash)]
pub(super) struct SubOrbit {
    /// By class, how far its twist counts.
    pub(super) moduli: Vec<u8>,
    /// 1 if no twist here counts.
    pub(super) orientations: usize,
    /// By piece.
    classes: Vec<u8>,
}

impl SubOrbit {
    pub(super) fn codes(&self) -> usize {
        self.moduli.len() * self.orientations
    }

    /// The code that stands for all that look like `code` turned `twist` more steps.
    pub(super) fn look(&self, code: usize, twist: usize) -> usize {
        let (classes, class) = (self.moduli.len(), code % self.moduli.len());
        (code / classes + twist) % usize::from(self.moduli[class]) * classes + class
    }
}

#[derive(Clone, Copy, Hash)]
struct Lane {
    slot: usize,
    sub_orbit: usize,
}

pub(super) struct StateLayout {
    sub_orbits: Vec<SubOrbit>,
    lanes: Vec<Lane>,
    pub(super) shuffles: Shuffles,
}

impl StateLayout {
    /// The layout for states that the steps can take to `goal`. Every class of `mask` has one modulus.
    pub(super) fn new(
        stickers: &Stickers,
        steps: &Steps,
        mask: &Mask,
        goal: &Transform,
    ) -> Result<Self> {
        let slots = goal.piece.len();
        let mut moving: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for slot in (0..slots).filter(|&slot| !steps.actions().all(|action| action.fixes(slot))) {
            moving
                .entry(stickers.sub_orbit(slot))
                .or_default()
                .push(slot);
        }
        let (mut sub_orbits, mut lanes) = (Vec::new(), Vec::new());
        for members in moving.values() {
            let class_at = |&slot: &usize| mask.class[usize::from(goal.piece[slot])];
            let mut present: Vec<u16> = members.iter().map(class_at).collect();
            present.compact_sort();
            present.dedup();
            let moduli: Vec<u8> = (present.iter())
                .map(|&class| mask.modulus[usize::from(class)])
                .collect();
            let twists = moduli.iter().any(|&modulus| modulus > 1);
            let local = |class| present.binary_search(class).unwrap_or(0) as u8;
            let sub_orbit = SubOrbit {
                moduli,
                orientations: if twists {
                    stickers.orientations(members[0])
                } else {
                    1
                },
                classes: mask.class.iter().map(local).collect(),
            };
            // A code plus a twist must fit in a byte.
            if twists && sub_orbit.codes() > 128 {
                return Err(too_large("an orbit has too many pieces and orientations"));
            }
            if sub_orbit.codes() > 1 {
                lanes.extend(members.iter().map(|&slot| Lane {
                    slot,
                    sub_orbit: sub_orbits.len(),
                }));
                sub_orbits.push(sub_orbit);
            }
        }
        if lanes.len() > MAX_LANES {
            return Err(too_large("more than 256 pieces move"));
        }
        let shuffles = shuffles(&sub_orbits, &lanes, steps);
        Ok(Self {
            sub_orbits,
            lanes,
            shuffles,
        })
    }

    pub(super) fn lanes(&self) -> usize {
        self.lanes.len()
    }

    /// The bytes of a state, padding included.
    #[inline]
    pub(super) fn width(&self) -> usize {
        self.shuffles.width()
    }

    pub(super) fn sub_orbit(&self, lane: usize) -> &SubOrbit {
        &self.sub_orbits[self.lanes[lane].sub_orbit]
    }

    pub(super) fn encode(&self, arrangement: &Transform) -> Vec<u8> {
        let mut state = vec![0; self.width()];
        for (code, &Lane { slot, sub_orbit }) in state.iter_mut().zip(&self.lanes) {
            let sub_orbit = &self.sub_orbits[sub_orbit];
            let class = sub_orbit.classes[usize::from(arrangement.piece[slot])];
            *code = sub_orbit.look(class.into(), arrangement.twist[slot].into()) as u8;
        }
        state
    }

    /// Drops the twists that do not matter.
    pub(super) fn settle(&self, state: &mut [u8]) {
        for (lane, code) in state[..self.lanes()].iter_mut().enumerate() {
            *code = self.sub_orbit(lane).look((*code).into(), 0) as u8;
        }
    }

    /// Whether `state` looks like `goal`, which came from [`encode`](Self::encode).
    pub(super) fn looks_like(&self, state: &[u8], goal: &[u8]) -> bool {
        (0..self.lanes()).all(|lane| {
            state[lane] == goal[lane]
                || self.sub_orbit(lane).look(state[lane].into(), 0) == usize::from(goal[lane])
        })
    }

    pub(super) fn fingerprint(&self) -> u64 {
        crate::fingerprint::fingerprint(&(&self.sub_orbits, &self.lanes, self.shuffles.bytes()))
    }
}

fn shuffles(sub_orbits: &[SubOrbit], lanes: &[Lane], steps: &Steps) -> Shuffles {
    let lane_of: BTreeMap<usize, usize> = lanes.iter().map(|lane| lane.slot).zip(0..).collect();
    // 256 codes wrap at 0, which is to say never.
    let wraps: Vec<u8> = (lanes.iter())
        .map(|lane| sub_orbits[lane.sub_orbit].codes() as u8)
        .collect();
    let mut shuffles = Shuffles::new(&wraps, Backend::chosen());
    for action in steps.actions() {
        shuffles.push(lanes.iter().map(|&Lane { slot, sub_orbit }| {
            let sub_orbit = &sub_orbits[sub_orbit];
            let twist = usize::from(action.twist[slot]) % sub_orbit.orientations;
            let from = lane_of[&usize::from(action.piece[slot])];
            (from as u8, (twist * sub_orbit.moduli.len()) as u8)
        }));
    }
    shuffles
}
