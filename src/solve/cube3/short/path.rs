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

    /// The [`odd_sides`](crate::solve::cube3::domino::Centres::odd_sides) of its steps, all at once.
    #[inline(always)]
    pub(super) fn odd_sides(self) -> u8 {
        const LOWEST_BITS: u128 = (u128::MAX >> 2) / 63;
        let odd = |axis: u32, face: u32| {
            (self.0 >> (3 + axis) & self.0 >> (2 * face) & LOWEST_BITS).count_ones() as u8 % 2
        };
        odd(1, 0) | odd(1, 1) << 1 | odd(2, 0) << 2 | odd(2, 1) << 3
    }

    /// Earliest first.
    pub(super) fn steps(self) -> impl DoubleEndedIterator<Item = Step> + ExactSizeIterator + Clone {
        let count = (128 - self.0.leading_zeros()).div_ceil(6);
        (0..count)
            .rev()
            .map(move |place| Step::from_index((self.0 >> (6 * place)) as usize))
    }
}
