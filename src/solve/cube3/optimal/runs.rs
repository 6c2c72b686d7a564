//! The runs that may be taken off the front of a cube, in pairs that share a look-up.
//!
//! What is left is looked up with the axis of its own first run upright. Seen so, U and U' differ
//! by a move of H, and so do U2 and D2: what they leave is in one coset of H, and one cache line.

use std::array::from_fn;

use super::view::{Ends, View, labelled, undoing};
use crate::Cube;
use crate::solve::cube3::domino::{Step, Weights};

/// No run weighs more than two half turns in `qtm`.
pub(super) const HEAVIEST: usize = 4;

/// What is assumed of the rest of a solution.
#[derive(Clone, Copy, Default)]
pub(super) struct Outline {
    /// The axis of its first run, and the least that that run weighs.
    pub(super) first: u8,
    pub(super) weight: u8,
    /// The axis of its last run.
    pub(super) last: u8,
}

/// One or two runs, and what is to follow them.
#[derive(Clone, Copy)]
pub(super) struct RunPair {
    /// What goes before and after a cube to take each run off, hold what is left, and label it.
    pub(super) before: Cube,
    pub(super) after: Cube,
    pub(super) ends: Ends,
    /// The same twice if there is only one.
    pub(super) runs: [Step; 2],
    pub(super) next: Outline,
}

impl RunPair {
    fn new(runs: [Step; 2], next: Outline) -> Self {
        let view = View::new(next.first, next.last);
        Self {
            before: labelled(runs.map(|run| view.before * *undoing(run))),
            after: view.after,
            ends: view.ends,
            runs,
            next,
        }
    }
}

/// The ways on from an [`Outline`].
pub(super) struct NextRuns {
    /// The runs on its first axis that have just its weight.
    pub(super) runs: Vec<Step>,
    /// Those, before each of the other two axes. Then, if the axis has heavier runs, a pair that
    /// takes nothing off and stands for them.
    pub(super) pairs: Vec<RunPair>,
    /// Takes nothing off, and holds the inverse cube, whose ends are exchanged.
    pub(super) inverted: RunPair,
}

/// By an outline's first axis, last axis and weight.
pub(super) struct Runs(Box<[[[NextRuns; HEAVIEST]; 3]; 3]>);

impl Runs {
    pub(super) fn new(weights: Weights) -> Self {
        let choices = |first: usize, last: usize, lighter: usize| {
            let outline = Outline {
                first: first as u8,
                weight: lighter as u8 + 1,
                last: last as u8,
            };
            NextRuns::new(weights, outline)
        };
        let of_axes = |first| from_fn(|last| from_fn(|lighter| choices(first, last, lighter)));
        Self(Box::new(from_fn(of_axes)))
    }

    #[inline(always)]
    pub(super) fn of(&self, outline: Outline) -> &NextRuns {
        &self.0[usize::from(outline.first)][usize::from(outline.last)]
            [usize::from(outline.weight - 1)]
    }
}

impl NextRuns {
    fn new(weights: Weights, outline: Outline) -> Self {
        let Outline {
            first,
            weight,
            last,
        } = outline;
        let mut on_axis = (weights.allowed()).filter(|run| run.axis() == usize::from(first));
        let runs: Vec<Step> = (on_axis.clone())
            .filter(|&run| weights.of(run) == weight)
            .collect();
        let mut pairs = Vec::new();
        for axis in [(first + 1) % 3, (first + 2) % 3] {
            let next = Outline {
                first: axis,
                weight: 1,
                last,
            };
            let mut unpaired = runs.clone();
            while let Some(run) = unpaired.pop() {
                let is_partner = |other: &Step| {
                    (other.inverse().plus(run).turns()).all(|turn| turn.quarters() == 2)
                };
                let partner = unpaired.iter().position(is_partner);
                let partner = partner.map_or(run, |place| unpaired.remove(place));
                pairs.push(RunPair::new([run, partner], next));
            }
        }
        if on_axis.any(|run| weights.of(run) > weight) {
            let weight = weight + 1;
            pairs.push(RunPair::new([Step::NONE; 2], Outline { weight, ..outline }));
        }
        let exchanged = Outline {
            first: last,
            weight: 1,
            last: first,
        };
        Self {
            runs,
            pairs,
            inverted: RunPair::new([Step::NONE; 2], exchanged),
        }
    }
}
