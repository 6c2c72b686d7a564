//! Phase 2: from the nodes that have entered H, through the phase 2 table, to solutions.

use std::mem::take;
use std::sync::atomic::Ordering::Relaxed;

use super::arrivals::Entered;
use super::{BATCH, Root, TwoPhaseSearch};
use crate::Cube;
use crate::simd::{Lanes, ones};
use crate::solve::cube3::domino::{Centres, Step, Tier, in_domino, merged};
use crate::solve::cube3::short::phase2::{Corners, Phase2Index};
use crate::solve::cube3::short::{Found, Frame};

/// The probes that are made before any is looked up.
const PROBES: usize = 64;

/// A variant of a leaf on its way to the phase 2 table.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    cube: Cube,
    slot: Phase2Index,
    corners: Corners,
    leaf: u16,
    lead: u16,
    before: Step,
    after: Step,
    budget: u8,
}

/// What follows phase 2 in a solution: B, and where the search for it began.
#[derive(Clone, Copy)]
struct Rest<'a> {
    root: Root,
    steps: &'a [Step],
}

impl<L: Lanes> TwoPhaseSearch<'_, L> {
    /// Takes the nodes that have arrived into H, and looks each way in up in the phase 2 table.
    pub(super) fn arrive(&mut self) {
        let (mut probes, mut led) = (take(&mut self.scratch.probes), take(&mut self.scratch.led));
        let (lanes, engine) = (self.lanes, self.engine);
        // With exact guides another leaf is a better bet than a blind start to phase 2.
        let has_leads = engine.distances.tier != Tier::Large || self.shared.params.prefer_fast;
        // The last leaf may add 16 to a batch that is nearly full.
        probes.resize(2 * PROBES, Probe::default());
        lanes.enter(
            #[inline(always)]
            || {
                self.look_ups += self.scratch.arrivals.enter(lanes, engine);
                let mut leaf = 0;
                while leaf < self.scratch.arrivals.leaves() && !self.stopped {
                    let count = self.vary(&mut leaf, has_leads, &mut probes);
                    match has_leads {
                        true => self.lead(&probes[..count], &mut led),
                        false => self.probe(&mut probes[..count]),
                    }
                }
            },
        );
        (self.scratch.probes, self.scratch.led) = (probes, led);
        self.scratch.arrivals.clear();
        self.synchronise();
    }

    /// Makes a probe of each way in which some leaves from `next` on could have left and entered H,
    /// unless its corners are too far from solved. Returns how many there are.
    #[inline(always)]
    fn vary(&self, next: &mut usize, has_leads: bool, probes: &mut [Probe]) -> usize {
        let (lanes, cubes, phase2) = (self.lanes, self.pieces, &*self.engine.phase2);
        let (arrivals, probes) = (&self.scratch.arrivals, &mut probes[..2 * PROBES]);
        let deepest = if has_leads { u8::MAX } else { phase2.depth + 1 };
        let mut count = 0;
        while *next < arrivals.leaves() && count < PROBES {
            let (leaf, number) = (arrivals.leaf(*next, self.engine), *next as u16);
            *next += 1;
            let root = leaf.node.root;
            let Ok(budget) = u8::try_from((self.bound - i32::from(root.level)).min(255)) else {
                continue;
            };
            if self.shared.params.centres.is_some() && !self.may_straighten_centres(&leaf) {
                continue;
            }
            let (frame, cube) = (self.frame(root), leaf.cube(lanes, cubes));
            for &before in frame.variants(root.gate) {
                let front = lanes.permute(&cubes[before.index()], &cube);
                for &after in frame.variants(leaf.last()) {
                    let cube = lanes.permute(&front, &cubes[after.index()]);
                    let corners = phase2.corners(&cube);
                    probes[count % (2 * PROBES)] = Probe {
                        cube,
                        corners,
                        leaf: number,
                        before,
                        after,
                        budget,
                        ..Probe::default()
                    };
                    count += usize::from(corners.distance <= budget.min(deepest));
                }
            }
        }
        count
    }

    /// Looks up each of `probes` after each blind start to phase 2 that its budget leaves room for.
    #[inline(always)]
    fn lead(&mut self, probes: &[Probe], led: &mut Vec<Probe>) {
        let (lanes, engine) = (self.lanes, self.engine);
        for probe in probes {
            let frame = self.leaf(probe).node.root.frame;
            let longest = probe.budget.saturating_sub(engine.phase2.depth);
            let leads = (0..).zip(&engine.model.leads[usize::from(frame)]);
            for (number, lead) in leads.take_while(|(_, lead)| lead.weight <= longest) {
                let cube = lanes.permute(&probe.cube, &lead.cube);
                let (corners, budget) = (engine.phase2.corners(&cube), probe.budget - lead.weight);
                if corners.distance <= budget.min(engine.phase2.depth + 1) {
                    led.push(Probe {
                        cube,
                        corners,
                        budget,
                        lead: number,
                        ..*probe
                    });
                }
            }
            if led.len() >= BATCH {
                self.probe(led);
                led.clear();
            }
            if self.stopped {
                break;
            }
        }
        self.probe(led);
        led.clear();
    }

    /// Follows up the probes that promise a solution.
    #[inline(always)]
    fn probe(&mut self, probes: &mut [Probe]) {
        let (lanes, phase2) = (self.lanes, &*self.engine.phase2);
        self.look_ups += probes.len() as u64;
        for probe in probes.iter_mut() {
            probe.slot = phase2.slot(lanes, &probe.cube, probe.corners);
        }
        probes.iter().for_each(|probe| phase2.fetch(probe.slot));
        for probe in probes.iter() {
            if let Some(distance) = phase2.within(probe.slot, probe.budget) {
                self.follow_up(probe, distance);
            }
        }
    }

    #[inline(always)]
    fn leaf(&self, probe: &Probe) -> Entered<'_> {
        self.scratch.arrivals.leaf(probe.leaf.into(), self.engine)
    }

    fn follow_up(&mut self, probe: &Probe, distance: u8) {
        let leaf = self.leaf(probe);
        let node = *leaf.node;
        let lead = &self.engine.model.leads[usize::from(node.root.frame)][usize::from(probe.lead)];
        if self.stopped
            || i32::from(node.root.level) + i32::from(lead.weight + distance) > self.bound
        {
            return;
        }
        // The table of endings may have mistaken the cube for another.
        let mul = |cube, step: Step| self.lanes.mul(&cube, &self.cubes[step.index()]);
        if !in_domino(self.lanes, &leaf.ending().fold(node.cube, mul)) {
            return;
        }
        let blind = usize::from(node.root.blind);
        let mut steps = Vec::with_capacity(32);
        steps.extend(
            node.path
                .steps()
                .skip(blind)
                .chain(leaf.ending())
                .chain([probe.after])
                .chain(lead.steps.iter().copied()),
        );
        let mut after = vec![probe.before];
        after.extend(node.path.steps().take(blind).rev());
        let (frame, to_beat) = (self.frame(node.root), self.shared.to_beat.load(Relaxed));
        if !(self.engine.model).promises(frame, &steps, distance, &after, to_beat) {
            return;
        }
        let rest = Rest {
            root: node.root,
            steps: &after,
        };
        let distance = match self.shared.params.centres {
            None => distance,
            // A longer second phase may turn them as a shortest does not.
            Some(_) => {
                let room = self.bound - i32::from(node.root.level + lead.weight);
                let longest = distance + 2 * self.engine.model.typical;
                self.synchronise();
                (room.min(longest.min(self.engine.phase2.depth).into()) as u8).max(distance)
            }
        };
        self.descend(&probe.cube, distance, Step::NONE, &mut steps, rest);
    }

    /// Whether a picture cube's centres are in H as well.
    #[inline(never)]
    fn may_straighten_centres(&self, leaf: &Entered) -> bool {
        let steps = leaf.node.path.steps().chain(leaf.ending());
        (self.centres_after(self.frame(leaf.node.root), steps)).is_none_or(Centres::in_domino)
    }

    /// If the centres show: how these steps of a solution in `frame` leave them.
    fn centres_after(&self, frame: &Frame, steps: impl Iterator<Item = Step>) -> Option<Centres> {
        let wanted = self.shared.params.centres?.steps();
        let held = wanted.map(|step| frame.held[step.index()]);
        let start = held.map(|step| if frame.inverted { step } else { step.inverse() });
        Some(Centres::of(start).after(steps))
    }

    /// Walks down the phase 2 table from `cube`, and says whether to look no further.
    fn descend(
        &mut self,
        cube: &Cube,
        left: u8,
        last: Step,
        steps: &mut Vec<Step>,
        rest: Rest,
    ) -> bool {
        let (lanes, frame, phase2) = (self.lanes, self.frame(rest.root), &*self.engine.phase2);
        if *cube == Cube::SOLVED {
            let centres = self.centres_after(frame, steps.iter().chain(rest.steps).copied());
            if centres.is_some_and(|centres| centres != Centres::STRAIGHT) {
                return self.stopped;
            }
            let to_beat = self.shared.to_beat.load(Relaxed);
            if (self.engine.model).promises(frame, steps, 0, rest.steps, to_beat) {
                self.offer(frame, merged(steps.iter().chain(rest.steps).copied()));
            }
            // Second phases of one weight differ only in their true cost.
            return self.stopped || self.engine.model.prices.is_none();
        }
        lanes.enter(
            #[inline(always)]
            || {
                let (mut slots, mut open) = ([Phase2Index::default(); 48], 0);
                for step in ones(frame.inside & frame.rules.after(last) & frame.rules.within(left))
                    .map(Step::from_index)
                {
                    let next = lanes.permute(cube, &self.cubes[step.index()]);
                    let corners = phase2.corners(&next);
                    if corners.distance <= left - frame.rules.weights.of(step) {
                        slots[step.index()] = phase2.slot(lanes, &next, corners);
                        open |= step.bit();
                    }
                }
                ones(open).for_each(|step| phase2.fetch(slots[step]));
                self.look_ups += u64::from(open.count_ones());
                for step in ones(open).map(Step::from_index) {
                    let left = left - frame.rules.weights.of(step);
                    if phase2.within(slots[step.index()], left).is_some() {
                        steps.push(step);
                        let next = lanes.permute(cube, &self.cubes[step.index()]);
                        if self.descend(&next, left, step, steps, rest) {
                            return true;
                        }
                        steps.pop();
                    }
                }
                false
            },
        )
    }

    fn offer(&mut self, frame: &Frame, mut steps: Vec<Step>) {
        frame.restore(&mut steps);
        let cost = self.engine.model.cost(&steps);
        let length = self.engine.model.length(&steps);
        if cost < self.shared.to_beat.load(Relaxed) && length <= self.shared.params.max_length {
            self.shared.offer(self.task, Found { steps, cost });
            self.synchronise();
        }
    }
}
