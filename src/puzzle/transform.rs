//! Rearrangements of a puzzle's pieces, and their algebra.

use super::Puzzle;

/// A rearrangement, told by what it does to the solved puzzle: slot `i` gets `piece[i]`, turned
/// `twist[i]` steps clockwise. This is the convention of `.tws` files and of [`Cube`](crate::Cube).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Transform {
    pub(crate) piece: Vec<u16>,
    pub(crate) twist: Vec<u8>,
}

impl Transform {
    pub(crate) fn identity(slots: usize) -> Self {
        Self {
            piece: (0..slots as u16).collect(),
            twist: vec![0; slots],
        }
    }

    /// Whether it leaves `slot` alone.
    pub(crate) fn fixes(&self, slot: usize) -> bool {
        usize::from(self.piece[slot]) == slot && self.twist[slot] == 0
    }

    pub(crate) fn is_identity(&self) -> bool {
        (0..self.piece.len()).all(|slot| self.fixes(slot))
    }
}

impl Puzzle {
    pub(crate) fn identity(&self) -> Transform {
        Transform::identity(self.slots())
    }

    /// `first`, then `second`.
    pub(crate) fn compose(&self, first: &Transform, second: &Transform) -> Transform {
        let mut out = second.clone();
        for orbit in self.orbits() {
            for slot in orbit.slots.clone() {
                let from = usize::from(second.piece[slot]);
                let twist = u16::from(first.twist[from]) + u16::from(second.twist[slot]);
                out.piece[slot] = first.piece[from];
                out.twist[slot] = twist.min(twist.wrapping_sub(orbit.orientations.into())) as u8;
            }
        }
        out
    }

    pub(crate) fn invert(&self, transform: &Transform) -> Transform {
        let mut out = transform.clone();
        for orbit in self.orbits() {
            for slot in orbit.slots.clone() {
                let piece = usize::from(transform.piece[slot]);
                out.piece[piece] = slot as u16;
                out.twist[piece] =
                    (orbit.orientations - transform.twist[slot]) % orbit.orientations;
            }
        }
        out
    }

    /// `transform` done `times` times, by repeated squaring.
    pub(crate) fn power(&self, transform: &Transform, times: i64) -> Transform {
        if times == 0 {
            return self.identity();
        }
        let base = if times < 0 {
            self.invert(transform)
        } else {
            transform.clone()
        };
        let times = times.unsigned_abs();
        let mut out = base.clone();
        for bit in (0..times.ilog2()).rev() {
            out = self.compose(&out, &out);
            if times >> bit & 1 == 1 {
                out = self.compose(&out, &base);
            }
        }
        out
    }
}
