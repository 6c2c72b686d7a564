//! Which steps are allowed and what each weighs: the data that tables and searches are built from.

use super::Step;
use crate::cube::Turn;
use crate::{Face, Metric, Symmetry};

/// A small whole number for each step, the same as for its inverse; 0 if it is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Weights([u8; 64]);

impl Weights {
    /// A bit for each face.
    pub(crate) const ALL_FACES: u8 = 0b11_1111;

    /// A step of two faces never weighs more than its two turns.
    pub(crate) fn new(weight: impl Fn(Step) -> Option<u8>) -> Self {
        let mut weights = [0; 64];
        for step in Step::all() {
            let apart: Option<u8> = step.turns().map(|turn| weight(turn.into())).sum();
            weights[step.index()] =
                apart.map_or(0, |apart| weight(step).map_or(apart, |own| own.min(apart)));
        }
        Self(weights)
    }

    /// The lengths in `metric` of the steps of the faces whose bits are set in `faces`.
    pub(crate) fn of_metric(metric: Metric, faces: u8) -> Self {
        let turn = |turn: Turn| {
            let length = if metric == Metric::Qtm && turn.quarters() == 2 {
                2
            } else {
                1
            };
            (faces >> turn.face() as u8 & 1 == 1).then_some(length)
        };
        Self::new(|step| {
            let apart: u8 = step.turns().map(turn).sum::<Option<u8>>()?;
            Some(if metric == Metric::Axial { 1 } else { apart })
        })
    }

    #[inline(always)]
    pub(crate) fn of(&self, step: Step) -> u8 {
        self.0[step.index()]
    }

    pub(crate) fn total(&self, steps: &[Step]) -> u32 {
        steps.iter().map(|&step| u32::from(self.of(step))).sum()
    }

    pub(crate) fn allowed(self) -> impl Iterator<Item = Step> + Clone {
        Step::all().filter(move |&step| self.of(step) > 0)
    }

    /// The steps that a search takes as one: single turns, and pairs that weigh less together.
    pub(crate) fn steps(self) -> impl Iterator<Item = Step> + Clone {
        let apart = move |step: Step| step.turns().map(|turn| self.of(turn.into())).sum::<u8>();
        self.allowed()
            .filter(move |&step| !step.is_double() || self.of(step) < apart(step))
    }

    pub(crate) fn heaviest(self) -> u8 {
        self.steps().map(|step| self.of(step)).max().unwrap_or(0)
    }

    /// The weights as they look after `symmetry`.
    pub(crate) fn transformed(self, symmetry: Symmetry) -> Self {
        let mut weights = [0; 64];
        Step::all().for_each(|step| weights[step.transformed(symmetry).index()] = self.of(step));
        Self(weights)
    }

    /// The symmetries that keep these weights and the U–D axis, and so shrink a table.
    pub(crate) fn symmetries(self) -> Vec<Symmetry> {
        Symmetry::all()
            .take(16)
            .filter(|&s| self.transformed(s) == self)
            .collect()
    }

    /// A weight for comparing, in which a step that is not allowed is the heaviest.
    fn rank(&self, step: Step) -> u8 {
        self.of(step).wrapping_sub(1)
    }

    /// A name for table files.
    pub(crate) fn name(self) -> String {
        let mut metrics = [Metric::Htm, Metric::Qtm, Metric::Axial].into_iter();
        let custom = || format!("costs-{:016x}", xxhash_rust::xxh3::xxh3_64(&self.0));
        metrics
            .find(|&metric| Self::of_metric(metric, Self::ALL_FACES) == self)
            .map_or_else(custom, |metric| metric.to_string())
    }
}

/// The weights to build tables for, and the ways of holding the cube in which those tables serve.
#[derive(Clone, Debug)]
pub(crate) struct Frames {
    /// Kept by at least the eight symmetries that fix U and D, so that tables stay small.
    pub(crate) table: Weights,
    /// One for each axis that can be the U–D axis. Seen through it no step weighs less than in
    /// `table`, so the tables never overestimate.
    pub(crate) holds: Vec<Symmetry>,
}

impl Frames {
    pub(crate) fn new(weights: Weights) -> Self {
        // A rotation is quicker to apply than a mirror.
        let of_kind = |is_mirror| Symmetry::all().filter(move |s| s.is_mirror() == is_mirror);
        let images: Vec<(Symmetry, Weights)> = (of_kind(false).chain(of_kind(true)))
            .map(|s| (s, weights.transformed(s)))
            .collect();
        let to_down = |s: Symmetry| s.inverse().face(Face::D);
        // A missing face is kept at the side, where H loses one move and not three. There it also
        // takes its neighbours' weights in the tables, so five faces use those of six.
        let is_whole = |axis: usize| {
            [axis, axis + 3]
                .iter()
                .all(|&face| weights.of(Turn::new(Face::ALL[face], 1).into()) > 0)
        };
        let lightest = |down| {
            let alike: Vec<&Weights> = images
                .iter()
                .filter(|(s, _)| to_down(*s) == down)
                .map(|image| &image.1)
                .collect();
            Weights::new(|step| {
                alike
                    .iter()
                    .map(|image| image.rank(step))
                    .min()?
                    .checked_add(1)
            })
        };
        // The heavier the table's weights, the less was lost in making them symmetric. A tie puts
        // the heavier face down.
        let heft = |table: &Weights| {
            let sum = Step::all()
                .map(|step| u32::from(table.rank(step)))
                .sum::<u32>();
            (sum, table.rank(Turn::new(Face::D, 1).into()))
        };
        let table = Face::ALL
            .into_iter()
            .filter(|face| is_whole(face.axis()))
            .map(lightest)
            .max_by_key(heft)
            .unwrap_or(weights);
        let serves = |image: &Weights| Step::all().all(|step| image.rank(step) >= table.rank(step));
        let hold = |axis| {
            images
                .iter()
                .find(|(s, image)| to_down(*s).axis() == axis && serves(image))
        };
        Self {
            table,
            holds: (0..3)
                .filter(|&axis| is_whole(axis))
                .filter_map(hold)
                .map(|image| image.0)
                .collect(),
        }
    }
}
