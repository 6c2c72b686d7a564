//! Phase 2: from the nodes that have entered H, through the phase 2 table, to solutions.

use std::sync::atomic::Ordering::Relaxed;

use super::arrivals::Leaf;
use super::probes::{Phase2Probes, Variant};
use super::{Phase1Root, TwoPhaseSearch};
use crate::Cube;
use crate::simd::{Lanes, ones};
use crate::solve::cube3::domino::{Centres, Step, Tier, in_domino, merged};
use crate::solve::cube3::short::phase2::Phase2Index;
use crate::solve::cube3::short::sorter::Corners;
use crate::solve::cube3::short::{Found, Frame};

/// The steps inside H.
const INSIDE: usize = 21;

/// What follows phase 2 in a solution: B, and where the search for it began.
#[derive(Clone, Copy)]
struct Rest<'a> {
    root: Phase1Root,
    steps: &'a [Step],
}

impl<L: Lanes> TwoPhaseSearch<'_, L> {
    /// Takes the nodes that have arrived into H, and looks each way in up in the phase 2 table.
    pub(super) fn arrive(&mut self) {
        let mut both = self.scratch.probes.take().unwrap_or_default();
        let (lanes, engine, [probes, led]) = (self.lanes, self.engine, &mut *both);
        // With exact guides another leaf is a better bet than a blind start to phase 2.
        let has_leads = engine.distances.tier != Tier::Large || self.shared.params.prefer_fast;
        lanes.enter(
            #[inline(always)]
            || {
                let (arrivals, frames) = (&mut self.scratch.arrivals, &engine.model.frames);
                let endings = engine.phase2.endings.as_ref();
                let frame = |leaf: &Leaf| usize::from(leaf.node.root.frame);
                if let Some(table) = endings {
                    self.look_ups += arrivals.enter(lanes, table);
                    if frames[0].missing[0] != 0 {
                        arrivals.filter(endings, |leaf| leaf.is_allowed(&frames[frame(&leaf)]));
                    }
                }
                if let Some(centres) = self.centres {
                    let odd = centres.map(Centres::odd_sides);
                    arrivals.filter(endings, |leaf| leaf.odd_sides() == odd[frame(&leaf)]);
                }
                self.nodes += arrivals.leaves() as u64;
                let reach = self.bound - i32::from(self.level) + engine.model.variant_spread;
                if reach <= engine.phase2.depth.into() {
                    self.screen(probes, reach.max(0) as u8);
                }
                let mut leaf = 0;
                while leaf < self.scratch.arrivals.leaves() && !self.stopped {
                    leaf = self.vary(leaf, probes);
                    match has_leads {
                        true => self.lead(probes, led),
                        false => self.probe(probes),
                    }
                }
            },
        );
        self.scratch.probes = Some(both);
        self.synchronise();
        self.scratch.arrivals.clear();
    }

    /// Drops the leaves that are farther than `reach` from solved. A leaf's variants are so near it
    /// that one look-up thus rules out them all.
    #[inline(always)]
    fn screen(&mut self, probes: &mut Phase2Probes, reach: u8) {
        let (lanes, phase2) = (self.lanes, &*self.engine.phase2);
        let (mut kept, leaves) = (
            std::mem::take(&mut self.scratch.kept),
            self.scratch.arrivals.leaves(),
        );
        kept.clear();
        for first in (0..leaves).step_by(Phase2Probes::ENOUGH) {
            for leaf in first as u16..leaves.min(first + Phase2Probes::ENOUGH) as u16 {
                let entered = self.leaf(leaf);
                let variant = Variant {
                    leaf,
                    budget: (reach + self.level).saturating_sub(entered.node.root.level),
                    ..Variant::default()
                };
                probes.add(entered.cube(lanes), variant);
            }
            let count = probes.sift(phase2, phase2.depth);
            self.look_ups += count as u64;
            probes.locate(lanes, phase2, count);
            for number in 0..count {
                if probes.distance(phase2, number).is_some() {
                    kept.push(probes.get(number).1.leaf);
                }
            }
        }
        self.scratch.arrivals.retain(&kept);
        self.scratch.kept = kept;
    }

    /// Makes a probe of each way in which some leaves from `next` on could have left and entered H,
    /// and says where it stopped.
    #[inline(always)]
    fn vary(&self, mut next: usize, probes: &mut Phase2Probes) -> usize {
        let (lanes, cubes, arrivals) = (self.lanes, self.pieces, &self.scratch.arrivals);
        while next < arrivals.leaves() && !probes.is_full() {
            let (leaf, number) = (self.leaf(next as u16), next as u16);
            next += 1;
            let root = leaf.node.root;
            let Ok(budget) = u8::try_from((self.bound - i32::from(root.level)).min(255)) else {
                continue;
            };
            let (frame, cube) = (self.frame(root), leaf.cube(lanes));
            let afters = frame.variants(leaf.last());
            for &before in frame.variants(root.gate) {
                let front = lanes.permute(&cubes[before.index()], &cube);
                for &after in afters {
                    let variant = Variant {
                        leaf: number,
                        lead: 0,
                        before,
                        after,
                        budget,
                    };
                    probes.add(lanes.permute(&front, &cubes[after.index()]), variant);
                }
            }
        }
        next
    }

    /// Looks up each of `probes` after each blind start to phase 2 that its budget leaves room for.
    #[inline(always)]
    fn lead(&mut self, probes: &mut Phase2Probes, led: &mut Phase2Probes) {
        let (lanes, engine) = (self.lanes, self.engine);
        for number in 0..probes.sift(&engine.phase2, u8::MAX) {
            let (cube, variant) = probes.get(number);
            let frame = self.leaf(variant.leaf).node.root.frame;
            let longest = variant.budget.saturating_sub(engine.phase2.depth);
            let leads = (0..).zip(&engine.model.leads[usize::from(frame)]);
            for (number, lead) in leads.take_while(|(_, lead)| lead.weight <= longest) {
                let variant = Variant {
                    lead: number,
                    budget: variant.budget - lead.weight,
                    ..variant
                };
                led.add(lanes.permute(cube, &lead.cube), variant);
                if led.is_full() {
                    self.probe(led);
                }
            }
            if self.stopped {
                break;
            }
        }
        self.probe(led);
    }

    /// Follows up the probes that promise a solution, and empties them.
    fn probe(&mut self, probes: &mut Phase2Probes) {
        let (lanes, phase2) = (self.lanes, &*self.engine.phase2);
        lanes.enter(
            #[inline(always)]
            || {
                let count = probes.sift(phase2, phase2.depth + 1);
                self.look_ups += count as u64;
                probes.locate(lanes, phase2, count);
                for number in 0..count {
                    if let Some(distance) = probes.distance(phase2, number) {
                        self.follow_up(probes.get(number), distance);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn leaf(&self, number: u16) -> Leaf<'_> {
        (self.scratch.arrivals).leaf(number.into(), self.engine.phase2.endings.as_ref())
    }

    #[inline(always)]
    fn follow_up(&mut self, (cube, probe): (&Cube, Variant), distance: u8) {
        let leaf = self.leaf(probe.leaf);
        let node = *leaf.node;
        let lead = &self.engine.model.leads[usize::from(node.root.frame)][usize::from(probe.lead)];
        if self.stopped
            || i32::from(node.root.level) + i32::from(lead.weight + distance) > self.bound
        {
            return;
        }
        // The table of endings may have mistaken the cube for another.
        let (lanes, blind) = (self.lanes, usize::from(node.root.blind));
        let mut steps = Vec::with_capacity(32);
        steps.extend(node.path.steps().skip(blind));
        let mut entered = node.cube;
        for step in leaf.ending() {
            entered = lanes.mul(&entered, &self.cubes[step.index()]);
            steps.push(step);
        }
        if !in_domino(lanes, &entered) {
            return;
        }
        steps.push(probe.after);
        steps.extend(&lead.steps);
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
        let distance = match self.centres {
            None => distance,
            // A longer second phase may turn them as a shortest does not.
            Some(_) => {
                let room = self.bound - i32::from(node.root.level + lead.weight);
                let longest = distance + 2 * self.engine.model.typical;
                self.synchronise();
                (room.min(longest.min(self.engine.phase2.depth).into()) as u8).max(distance)
            }
        };
        self.descend(cube, distance, Step::NONE, &mut steps, rest);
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
            let all = steps.iter().chain(rest.steps).copied();
            let start = self.centres.map(|it| it[usize::from(rest.root.frame)]);
            if start.is_some_and(|start| start.after(all) != Centres::STRAIGHT) {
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
                let (rules, cubes) = (&frame.rules, self.cubes);
                // Under prices, or if the centres show, one second phase is not as good as another.
                let endings = (phase2.own_endings.as_ref())
                    .filter(|_| self.centres.is_none() && self.engine.model.prices.is_none());
                if let Some(table) = endings.filter(|it| left <= it.length) {
                    self.look_ups += 1;
                    let ending = table.get(lanes, &phase2.sorter, cube, left);
                    if let Some(ending) = ending.filter(|it| it.mask & !frame.inside == 0) {
                        steps.extend(ending.steps);
                        return self.descend(&Cube::SOLVED, 0, last, steps, rest);
                    }
                }
                let next = |step: Step| lanes.permute(cube, &cubes[step.index()]);
                let (mut open, mut count) = ([(Step::NONE, Corners::default()); INSIDE], 0);
                for step in ones(frame.inside & rules.after(last) & rules.within(left)) {
                    let step = Step::from_index(step);
                    let corners = phase2.corners(phase2.rank(&next(step)));
                    open[count] = (step, corners);
                    count += usize::from(corners.distance <= left - rules.weights.of(step));
                }
                let mut slots = [Phase2Index::default(); INSIDE];
                for (slot, &(step, corners)) in slots.iter_mut().zip(&open[..count]) {
                    *slot = phase2.slot(lanes, &next(step), corners);
                    phase2.fetch(*slot);
                }
                if let Some(table) = endings.filter(|it| left <= it.length + 1) {
                    slots[..count]
                        .iter()
                        .for_each(|&slot| table.fetch(slot, phase2.buckets));
                }
                self.look_ups += count as u64;
                for (&slot, &(step, _)) in slots.iter().zip(&open[..count]) {
                    let left = left - rules.weights.of(step);
                    if phase2.within(slot, left).is_some() {
                        steps.push(step);
                        if self.descend(&next(step), left, step, steps, rest) {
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
