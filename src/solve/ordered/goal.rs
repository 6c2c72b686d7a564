//! Goals told by which pieces are wrong, or how many.

use std::ops::RangeInclusive;

use super::space::Wrong;

/// The way in which a piece is wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum PieceFault {
    /// In its own slot, but turned.
    Twisted,
    /// In another slot.
    Misplaced,
    #[default]
    Either,
}

/// What a sequence must leave behind. Slots are bits, and those not named do not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PieceGoal {
    pub(super) solved: u32,
    pub(super) counted: u32,
    fewest: u32,
    pub(super) most: u32,
    pub(super) fault: PieceFault,
}

impl PieceGoal {
    /// These slots solved.
    pub(crate) fn solved(slots: u32) -> Self {
        Self {
            solved: slots,
            ..Self::default()
        }
    }

    /// This goal, with so many of `slots` wrong as well, all by `fault`.
    pub(crate) fn with_wrong(
        self,
        slots: u32,
        count: RangeInclusive<u32>,
        fault: PieceFault,
    ) -> Self {
        Self {
            solved: self.solved & !slots,
            counted: slots,
            fewest: *count.start(),
            most: *count.end(),
            fault,
        }
    }

    /// A goal that [`admits`](Self::admits) the same faults among `slots`, and names no others.
    pub(super) fn within(self, slots: u32) -> Self {
        match self.counted & slots {
            counted if counted == 0 || self.most == 0 => {
                Self::solved((self.solved | counted) & slots)
            }
            counted => Self {
                solved: self.solved & slots,
                counted,
                fewest: 0,
                ..self
            },
        }
    }

    /// Whether it may hold of a state that has these faults, and perhaps more.
    #[inline]
    pub(super) fn admits(&self, wrong: Wrong) -> bool {
        wrong.any() & self.solved == 0
            && (wrong.any() & self.counted).count_ones() <= self.most
            && (self.fault != PieceFault::Twisted || wrong.misplaced & self.counted == 0)
    }

    /// Whether it holds of a state that has just these faults.
    #[inline]
    pub(super) fn holds(&self, wrong: Wrong) -> bool {
        let counted = wrong.any() & self.counted;
        self.admits(wrong)
            && counted.count_ones() >= self.fewest
            && (self.fault != PieceFault::Misplaced || counted & !wrong.misplaced == 0)
    }
}
