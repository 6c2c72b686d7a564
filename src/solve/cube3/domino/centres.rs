//! The turns of the six centres, which show on a picture cube.

use super::Step;
use crate::Symmetry;

/// What some steps do to the centres: the sum of those about each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Centres([Step; 3]);

impl Centres {
    pub(crate) const STRAIGHT: Self = Self([
        Step::from_index(0),
        Step::from_index(16),
        Step::from_index(32),
    ]);

    pub(crate) fn of(steps: impl IntoIterator<Item = Step>) -> Self {
        Self::STRAIGHT.after(steps)
    }

    /// Whether `steps` do what is `wanted` of the centres, if anything is.
    pub(crate) fn allow(wanted: Option<Self>, steps: &[Step]) -> bool {
        wanted.is_none_or(|it| it == Self::of(steps.iter().copied()))
    }

    pub(crate) fn after(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        for step in steps {
            self.0[step.axis()] = self.0[step.axis()].plus(step);
        }
        self
    }

    pub(crate) fn steps(self) -> [Step; 3] {
        self.0
    }

    pub(crate) fn transformed(self, symmetry: Symmetry) -> Self {
        Self::of(self.0.map(|step| step.transformed(symmetry)))
    }

    /// A bit each for R, L, F and B, if it is an odd number of quarters off. No move of H changes that.
    pub(crate) fn odd_sides(self) -> u8 {
        let odd = |step: Step| step.index() as u8 & 1 | step.index() as u8 >> 1 & 2;
        odd(self.0[1]) | odd(self.0[2]) << 2
    }
}
