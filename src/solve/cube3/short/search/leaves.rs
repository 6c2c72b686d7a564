//! Phase 2: from the nodes that have entered H, through the phase 2 table, to solutions.

use std::mem::take;
use std::sync::atomic::Ordering::Relaxed;

use super::{BATCH, Path, Root, TwoPhaseSearch};
use crate::Cube;
use crate::simd::{Lanes, ones};
use crate::solve::cube3::domino::{Centres, Step, Tier, merged};
use crate::solve::cube3::short::phase2::{Corners, Phase2Index};
use crate::solve::cube3::short::{Found, Frame};

/// The leaves in a batch. Each makes a few probes.
const LEAVES: usize = 24;

/// A node that has entered H.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub(super) cube: Cube,
    /// The steps that led here, of which `ending` has the last few.
    pub(super) path: Path,
    pub(super) ending: [Step; 7],
    pub(super) last: Step,
    pub(super) root: Root,
}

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
    #[inline(always)]
    pub(super) fn enter_domino(&mut self, leaf: Leaf) {
        self.scratch.leaves.push(leaf);
        if self.scratch.leaves.len() >= LEAVES {
            self.finish();
        }
    }

    /// Looks every variant of every leaf up in the phase 2 table.
    pub(super) fn finish(&mut self) {
        let (mut probes, mut led) = (take(&mut self.scratch.probes), take(&mut self.scratch.led));
        let (lanes, engine) = (self.lanes, self.engine);
        lanes.enter(
            #[inline(always)]
            || {
                self.vary(&mut probes);
                // With exact guides another leaf is a better bet than a blind start to phase 2.
                if engine.distances.tier == Tier::Large && !self.shared.params.prefer_fast {
                    return self.probe(&mut probes);
                }
                for probe in probes.drain(..) {
                    if self.stopped || engine.phase2.corners(&probe.cube).distance > probe.budget {
                        continue;
                    }
                    let frame = self.scratch.leaves[usize::from(probe.leaf)].root.frame;
                    let longest = probe.budget.saturating_sub(engine.phase2.depth);
                    let leads = (0..).zip(&engine.model.leads[usize::from(frame)]);
                    for (number, lead) in leads.take_while(|(_, lead)| lead.weight <= longest) {
                        let (cube, budget) = (
                            lanes.permute(&probe.cube, &lead.cube),
                            probe.budget - lead.weight,
                        );
                        led.push(Probe {
                            cube,
                            budget,
                            lead: number,
                            ..probe
                        });
                    }
                    if led.len() >= 2 * BATCH {
                        self.probe(&mut led);
                    }
                }
                self.probe(&mut led);
            },
        );
        (self.scratch.probes, self.scratch.led) = (probes, led);
        self.scratch.leaves.clear();
        self.synchronise();
    }

    /// Makes a probe of each way in which the leaves could have left and entered H.
    #[inline(always)]
    fn vary(&self, probes: &mut Vec<Probe>) {
        let (lanes, cubes) = (self.lanes, self.cubes);
        for (number, leaf) in (0..).zip(&self.scratch.leaves) {
            let Ok(budget) = u8::try_from((self.bound - i32::from(leaf.root.level)).min(255))
            else {
                continue;
            };
            if self.shared.params.centres.is_some() && !self.may_straighten_centres(leaf) {
                continue;
            }
            let variants = &self.frame(leaf.root).variants;
            for &before in &variants[leaf.root.gate.index()] {
                let front = lanes.permute(&cubes[before.index()], &leaf.cube);
                for &after in &variants[leaf.last.index()] {
                    let cube = lanes.permute(&front, &cubes[after.index()]);
                    probes.push(Probe {
                        cube,
                        leaf: number,
                        before,
                        after,
                        budget,
                        ..Probe::default()
                    });
                }
            }
        }
    }

    /// Follows up the probes that promise a solution, and empties them.
    #[inline(always)]
    fn probe(&mut self, probes: &mut Vec<Probe>) {
        let (lanes, phase2, mut kept) = (self.lanes, &*self.engine.phase2, 0);
        for probe in probes.iter_mut() {
            probe.corners = phase2.corners(&probe.cube);
        }
        for index in 0..probes.len() {
            let probe = probes[index];
            probes[kept] = probe;
            kept += usize::from(probe.corners.distance <= probe.budget.min(phase2.depth + 1));
        }
        probes.truncate(kept);
        self.look_ups += kept as u64;
        for probe in probes.iter_mut() {
            probe.slot = phase2.slot(lanes, &probe.cube, probe.corners);
        }
        probes.iter().for_each(|probe| phase2.fetch(probe.slot));
        for probe in probes.iter() {
            if let Some(distance) = phase2.within(probe.slot, probe.budget) {
                self.follow_up(probe, distance);
            }
        }
        probes.clear();
    }

    fn follow_up(&mut self, probe: &Probe, distance: u8) {
        let node = self.scratch.leaves[usize::from(probe.leaf)];
        let lead = &self.engine.model.leads[usize::from(node.root.frame)][usize::from(probe.lead)];
        if self.stopped
            || i32::from(node.root.level) + i32::from(lead.weight + distance) > self.bound
        {
            return;
        }
        let blind = usize::from(node.root.blind);
        let mut steps = Vec::with_capacity(32);
        steps.extend(
            node.path
                .steps()
                .skip(blind)
                .chain(node.ending)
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
    fn may_straighten_centres(&self, leaf: &Leaf) -> bool {
        let steps = leaf.path.steps().chain(leaf.ending);
        (self.centres_after(self.frame(leaf.root), steps)).is_none_or(Centres::in_domino)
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
