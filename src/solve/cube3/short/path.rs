//! The steps that lead to a node, in one number.

use crate::solve::cube3::domino::Step;

/// At six bits each, the latest lowest.
#[derive(Clone, Copy, Default)]
pub(super) struct Path(u128);

impl Path {
    #[inline(always)]
    pub(super) fn then(self, step: Step) -> Self {
        Self(self.0 << 6 | step.index() as u128)
    }

    #[inline(always)]
    pub(super) fn last(self) -> Step {
        Step::from_index(self.0 as usize)
    }

    /// The one before the last.
    #[inline(always)]
    pub(super) fn previous(self) -> Step {
        Self(self.0 >> 6).last()
    }

    /// Earliest first.
    pub(super) fn steps(self) -> impl DoubleEndedIterator<Item = Step> + ExactSizeIterator + Clone {
        let count = (128 - self.0.leading_zeros()).div_ceil(6);
        (0..count)
            .rev()
            .map(move |place| Step::from_index((self.0 >> (6 * place)) as usize))
    }
}
