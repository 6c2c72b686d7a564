//! What a robot's steps usually take, and so which lines are worth following.
//!
//! The tables know nothing of grips. The search gains by meeting a great many solutions a little
//! longer than the shortest, among which some suit the robot far better. Nearly all can be turned
//! down by their first phase, before the second is followed.

use std::array::from_fn;
use std::sync::Arc;

use crate::Random;
use crate::solve::cube3::domino::{Step, Weights, merged};
use crate::solve::cube3::robot::{Timetable, Trellis};

/// The sequences that measure a [`Spread`], and the steps of each.
const SAMPLES: usize = 200;
const SAMPLE_STEPS: usize = 16;
/// How many deviations below the mean a lucky second phase is.
const LUCK: f64 = 2.0;

/// The ticks that a weight of random steps takes.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub(super) mean: f64,
    /// It grows as the root of the weight.
    pub(super) deviation: f64,
}

impl Spread {
    /// The ticks of this `weight`, when they are so many deviations below the mean.
    fn lucky(self, weight: usize, deviations: f64) -> f64 {
        self.mean * weight as f64 - deviations * self.deviation * (weight as f64).sqrt()
    }

    /// Of the allowed steps that are `wanted`.
    pub(super) fn measure(
        trellis: &Trellis,
        weights: Weights,
        wanted: impl Fn(Step, usize) -> bool,
    ) -> Self {
        let mut random = Random::seeded(0);
        let samples = (0..SAMPLES).map(|sample| {
            let choices = Vec::from_iter(weights.steps().filter(|&it| wanted(it, sample)));
            let mut steps: Vec<Step> = Vec::new();
            while steps.len() < SAMPLE_STEPS + 2 {
                let step = choices[random.below(choices.len())];
                if steps.last().is_none_or(|last| last.axis() != step.axis()) {
                    steps.push(step);
                }
            }
            // The first steps are quicker than others, since the robot may begin as it likes.
            let ticks = |end: usize| trellis.ticks_after(steps[0], &steps[1..end]);
            (
                f64::from(ticks(steps.len()) - ticks(2)),
                f64::from(weights.total(&steps[2..])),
            )
        });
        let samples: Vec<(f64, f64)> = samples.collect();
        let weight: f64 = samples.iter().map(|it| it.1).sum();
        let mean = samples.iter().map(|it| it.0).sum::<f64>() / weight;
        let squares = samples.iter().map(|it| (it.0 - mean * it.1).powi(2));
        Self {
            mean: mean.max(1.0),
            deviation: (squares.sum::<f64>() / weight).sqrt(),
        }
    }
}

/// By two steps in a row: the ticks that the second adds, on average over the turns before both.
pub(super) fn joins(trellis: &Trellis, allowed: Weights) -> Box<[[f64; 48]; 48]> {
    let mut joins = Box::new([[0.0; 48]; 48]);
    let after = |last: Step| allowed.allowed().filter(move |it| it.axis() != last.axis());
    for last in allowed.allowed() {
        let firsts = Vec::from_iter(after(last).filter(|it| !it.is_double()));
        for &first in &firsts {
            let before = trellis.ticks_after(first, &[last]);
            for step in after(last) {
                let more = trellis.ticks_after(first, &[last, step]) - before;
                joins[last.index()][step.index()] += f64::from(more) / firsts.len() as f64;
            }
        }
    }
    joins
}

/// A robot's times, exact and hoped for.
pub(super) struct Pace {
    pub(super) timetable: Arc<Timetable>,
    trellis: Trellis,
    /// By step: the ticks that it usually takes.
    usual: [f32; 48],
    /// By its weight: the ticks that a lucky second phase takes.
    hopes: [f32; 32],
}

impl Pace {
    pub(super) fn new(timetable: &Arc<Timetable>, trellis: Trellis, weights: Weights) -> Self {
        let in_domino = |step: Step, sample: usize| {
            step.axis() == sample % 3 || step.turns().all(|turn| turn.quarters() == 2)
        };
        let outside = Spread::measure(&trellis, weights, |_, _| true);
        let inside = Spread::measure(&trellis, weights, in_domino);
        let usual = |step| outside.mean * f64::from(weights.of(Step::from_index(step)));
        Self {
            timetable: Arc::clone(timetable),
            trellis,
            usual: from_fn(|step| usual(step) as f32),
            hopes: from_fn(|weight| inside.lucky(weight, LUCK) as f32),
        }
    }

    /// The ticks of a solution with a lucky second phase of this `weight` between two known parts.
    pub(super) fn hope(&self, first: &[Step], weight: u8, last: &[Step]) -> f32 {
        if weight == 0 {
            return (self.trellis).ticks(&merged(first.iter().chain(last).copied()));
        }
        let ending = last.split_first().map_or(0.0, |(&step, rest)| {
            self.usual[step.index()] + self.trellis.ticks_after(step, rest)
        });
        self.trellis.ticks(first) + self.hopes[usize::from(weight) % 32] + ending
    }
}
