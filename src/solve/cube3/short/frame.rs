//! The moves of a problem as the search sees them, in each way of holding the cube.

use super::Prices;
use super::blind::BlindLists;
use crate::simd::{Lanes, ones};
use crate::solve::cube3::domino::{Centres, Frames, Rules, Step, Weights, merged};
use crate::{Cube, Symmetry};

/// The cube, or its inverse, held with one of its axes upright.
pub(crate) struct Frame {
    hold: Symmetry,
    /// What goes before and after a cube to hold it so, unless that takes a mirror.
    conjugators: [Cube; 2],
    pub(super) inverted: bool,
    pub(crate) rules: Rules,
    /// By the weight still to be used: the steps that leave some, and the gates that use it up.
    ///
    /// A *gate* is a step that enters H. Those that weigh the same and differ by a move of H, as R
    /// and R' do, enter it together, so the first stands for them all.
    next: [u64; 64],
    pub(super) gates: u64,
    /// For each step outside H, the moves of H that turn it into those that enter H with it.
    variants: [([Step; 4], usize); 64],
    /// The steps inside H.
    pub(super) inside: u64,
    /// The steps that are not allowed, which the tables may suggest all the same, after each symmetry.
    pub(super) missing: [u64; 16],
    /// Each step as it is on the cube as given.
    pub(crate) unheld: [Step; 64],
    /// The reverse of `unheld`.
    pub(crate) held: [Step; 64],
}

impl Frame {
    pub(super) fn new(weights: Weights, hold: Symmetry, inverted: bool) -> Self {
        let weights = weights.transformed(hold);
        let rules = Rules::new(weights);
        let (mut variants, mut gates) = ([([Step::NONE; 4], 1); 64], 0);
        let outside = || weights.steps().filter(|step| !step.in_domino());
        for step in outside() {
            let offset = |gate: Step| gate.inverse().plus(step);
            let alike = |&gate: &Step| {
                gate.axis() == step.axis()
                    && weights.of(gate) == weights.of(step)
                    && offset(gate).in_domino()
            };
            let (offsets, count) = &mut variants[step.index()];
            for (number, other) in (1..).zip(outside().filter(alike)) {
                (offsets[number - 1], *count) = (offset(other).inverse(), number);
            }
            gates |= outside().find(alike).map_or(0, Step::bit);
        }
        let (back, mut missing) = (hold.inverse(), [0; 16]);
        for step in Step::all().filter(|&step| weights.of(step) == 0) {
            for (mask, symmetry) in missing.iter_mut().zip(Symmetry::all()) {
                *mask |= step.transformed(symmetry).bit();
            }
        }
        Self {
            hold,
            conjugators: hold.conjugators(),
            inverted,
            next: std::array::from_fn(|left| {
                rules.within((left as u8).saturating_sub(1)) | rules.within(left as u8) & gates
            }),
            gates,
            variants,
            inside: weights
                .steps()
                .filter(|step| step.in_domino())
                .map(Step::bit)
                .sum(),
            missing,
            unheld: std::array::from_fn(|step| Step::from_index(step % 48).transformed(back)),
            held: std::array::from_fn(|step| Step::from_index(step % 48).transformed(hold)),
            rules,
        }
    }

    #[inline(always)]
    pub(super) fn next(&self, last: Step, left: u8) -> u64 {
        self.rules.after(last) & self.next[usize::from(left.min(63))]
    }

    #[inline(always)]
    pub(super) fn variants(&self, step: Step) -> &[Step] {
        let (offsets, count) = &self.variants[step.index()];
        &offsets[..*count]
    }

    /// The cube itself in this frame's hold.
    #[inline(always)]
    pub(crate) fn held_cube<L: Lanes>(&self, lanes: L, cube: &Cube) -> Cube {
        let [before, after] = &self.conjugators;
        match self.hold.is_mirror() {
            true => cube.transformed(self.hold),
            false => lanes.mul(&lanes.mul(before, cube), after),
        }
    }

    /// The centres that a solution in this frame must straighten, if one of the cube itself turns them by `wanted`.
    pub(super) fn held_centres(&self, wanted: Centres) -> Centres {
        let held = wanted.transformed(self.hold);
        match self.inverted {
            true => held,
            false => Centres::of(held.steps().map(Step::inverse)),
        }
    }

    /// A solution in this frame as one of the cube itself.
    pub(crate) fn restore(&self, steps: &mut [Step]) {
        for step in steps.iter_mut() {
            let unheld = self.unheld[step.index()];
            *step = if self.inverted {
                unheld.inverse()
            } else {
                unheld
            };
        }
        if self.inverted {
            steps.reverse();
        }
    }
}

/// A short way to start phase 2, tried blindly where the phase 2 table is too shallow.
pub(super) struct Lead {
    pub(super) cube: Cube,
    pub(super) weight: u8,
    pub(super) steps: Vec<Step>,
}

/// Everything about a problem that does not depend on the cube or on the tables' size.
pub(crate) struct Model {
    pub(crate) weights: Weights,
    /// The weights that the tables are built for.
    pub(crate) table: Weights,
    /// The true costs, where the weights only approximate them.
    pub(crate) prices: Option<Prices>,
    /// Those of the cube itself come first.
    pub(crate) frames: Vec<Frame>,
    pub(super) leads: Vec<Vec<Lead>>,
    pub(super) blind_lists: BlindLists,
    /// What a step usually weighs.
    pub(crate) typical: u8,
    /// The least weight to leave to the guided part: about a twentieth of all cosets are that near
    /// to H, and with less nearly all the blind look-ups would be in vain.
    pub(crate) least_guided: u8,
    /// The most by which a leaf and one of its variants differ in their distance from solved.
    pub(super) variant_spread: i32,
    /// Past this level a path might not fit in a node.
    pub(super) last_level: u8,
}

impl Model {
    pub(crate) fn new(weights: Weights, prices: Option<Prices>) -> Self {
        let Frames { table, holds } = Frames::new(weights);
        let views = [false, true]
            .into_iter()
            .flat_map(|inverted| holds.iter().map(move |&hold| (hold, inverted)));
        let frames: Vec<Frame> = views
            .map(|(hold, inverted)| Frame::new(weights, hold, inverted))
            .collect();
        let mut sorted: Vec<u8> = weights.steps().map(|step| weights.of(step)).collect();
        sorted.sort_unstable();
        let offsets = (frames.iter()).flat_map(|it| Step::all().flat_map(|step| it.variants(step)));
        let offsets = offsets.filter(|offset| offset.turns().next().is_some());
        // An offset that is no step of its own may be any number of them.
        let weights_of_offsets = offsets.map(|&it| i32::from(table.of(it).wrapping_sub(1)) + 1);
        let variant_spread = 2 * weights_of_offsets.max().unwrap_or(0);
        Self {
            blind_lists: BlindLists::new(&frames),
            weights,
            table,
            prices,
            leads: frames.iter().map(leads).collect(),
            typical: sorted[sorted.len() / 3],
            least_guided: weight_reaching(&frames[0].rules, 2e8),
            variant_spread,
            last_level: sorted[0].saturating_mul(21),
            frames,
        }
    }

    /// The frames of the cube itself, one for each axis that the tables serve.
    pub(crate) fn axes(&self) -> &[Frame] {
        &self.frames[..self.frames.len() / 2]
    }

    /// The least weight that has `count` sequences.
    pub(crate) fn weight_reaching(&self, count: f64) -> u8 {
        weight_reaching(&self.frames[0].rules, count)
    }

    /// What `steps` cost, in ticks.
    pub(crate) fn cost(&self, steps: &[Step]) -> u64 {
        self.prices.as_ref().map_or_else(
            || self.weights.total(steps).into(),
            |prices| prices.ticks(steps),
        )
    }

    /// The length of `steps` in the metric.
    pub(super) fn length(&self, steps: &[Step]) -> u32 {
        (self.prices.as_ref())
            .map_or(&self.weights, |it| &it.lengths)
            .total(steps)
    }

    /// Whether a robot's solution might take less than `to_beat`, when all that is known of its part
    /// inside H is the weight. `before` and `after` that part are as `frame` shows them.
    #[inline]
    pub(super) fn promises(
        &self,
        frame: &Frame,
        before: &[Step],
        weight: u8,
        after: &[Step],
        to_beat: u64,
    ) -> bool {
        let Some(pace) = self.prices.as_ref().and_then(Prices::pace) else {
            return true;
        };
        let mut parts = [before, after].map(|part| merged(part.iter().copied()));
        parts.iter_mut().for_each(|part| frame.restore(part));
        let first = usize::from(frame.inverted);
        pace.hope(&parts[first], weight, &parts[1 - first]) < to_beat as f32
    }

    /// The most that a solution within `max_length` can weigh and yet be likely to cost less than
    /// `to_beat`.
    #[inline(always)]
    pub(super) fn heaviest_below(&self, to_beat: u64, max_length: u32) -> i32 {
        self.prices
            .as_ref()
            .map_or(to_beat.min(256) as i32 - 1, |prices| {
                prices.heaviest_below(to_beat, max_length)
            })
    }
}

pub(super) fn weight_reaching(rules: &Rules, count: f64) -> u8 {
    let mut endings = vec![[0.0; 64]; 512];
    endings[0][Step::NONE.index()] = 1.0;
    for weight in 0..100 {
        if endings[weight].iter().sum::<f64>() >= count {
            return weight as u8;
        }
        for last in 0..48 {
            for step in ones(rules.after(Step::from_index(last))) {
                endings[weight + usize::from(rules.weights.of(Step::from_index(step)))][step] +=
                    endings[weight][last];
            }
        }
    }
    100
}

/// The lightest few hundred sequences inside H, the empty one first.
fn leads(frame: &Frame) -> Vec<Lead> {
    const ENOUGH: usize = 200;
    let mut leads = vec![Lead {
        cube: Cube::SOLVED,
        weight: 0,
        steps: Vec::new(),
    }];
    let mut weight = 0;
    while leads.len() < ENOUGH {
        weight += 1;
        for index in 0..leads.len() {
            let last = leads[index].steps.last().map_or(Step::NONE, |&last| last);
            for step in ones(frame.rules.after(last) & frame.inside).map(Step::from_index) {
                if leads[index].weight + frame.rules.weights.of(step) == weight {
                    let cube = leads[index].cube * Step::cubes()[step.index()];
                    let steps = [&leads[index].steps[..], &[step]].concat();
                    leads.push(Lead {
                        cube,
                        weight,
                        steps,
                    });
                }
            }
        }
    }
    leads
}
