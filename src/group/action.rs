//! From pieces and twists to points and colours.
//!
//! A slot is as many points as it has orientations that matter, or none if nothing in it matters.

use super::perm::Perm;
use crate::puzzle::{Mask, Transform};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Action {
    /// Each slot's first point, and then the number of points.
    starts: Vec<u16>,
}

impl Action {
    /// Slots between which pieces move must have equally many points.
    pub(super) fn new(points: impl IntoIterator<Item = u8>) -> Self {
        let mut starts = vec![0];
        for count in points {
            starts.push(starts[starts.len() - 1] + u16::from(count));
        }
        Self { starts }
    }

    pub(super) fn points(&self) -> usize {
        self.starts[self.starts.len() - 1].into()
    }

    /// The points of each slot.
    pub(super) fn slots(&self) -> impl Iterator<Item = std::ops::Range<u16>> {
        self.starts.windows(2).map(|pair| pair[0]..pair[1])
    }

    pub(super) fn point(&self, slot: usize, orientation: u8) -> Option<u16> {
        let count = self.starts[slot + 1] - self.starts[slot];
        Some(self.starts[slot] + u16::from(orientation).checked_rem(count)?)
    }

    /// The slot that has this point.
    pub(super) fn slot(&self, point: u16) -> usize {
        self.starts.partition_point(|&start| start <= point) - 1
    }

    pub(super) fn perm(&self, transform: &Transform) -> Perm {
        let mut perm = Perm::new();
        self.perm_into(transform, &mut perm);
        perm
    }

    /// [`perm`](Self::perm), into memory that is already there. It says whether each piece has as
    /// many points as its slot, and otherwise stops short. A piece that is missing goes to no point.
    #[inline]
    pub(super) fn perm_into(&self, transform: &Transform, perm: &mut Perm) -> bool {
        perm.clear();
        perm.resize(self.points(), u16::MAX);
        for (slot, points) in self.slots().enumerate().filter(|slot| !slot.1.is_empty()) {
            let piece = usize::from(transform.piece[slot]);
            let own = &mut perm[self.starts[piece].into()..self.starts[piece + 1].into()];
            if own.len() != points.len() {
                return false;
            }
            let count = points.end - points.start;
            let mut image = points.start + u16::from(transform.twist[slot]) % count;
            for point in own {
                *point = image;
                image = if image + 1 == points.end {
                    points.start
                } else {
                    image + 1
                };
            }
        }
        true
    }

    /// The other way round. Slots without points are left alone.
    pub(super) fn transform(&self, perm: &[u16]) -> Transform {
        let mut out = Transform::identity(self.starts.len() - 1);
        for (piece, points) in self.slots().enumerate().filter(|slot| !slot.1.is_empty()) {
            let image = perm[usize::from(points.start)];
            let slot = self.slot(image);
            out.piece[slot] = piece as u16;
            out.twist[slot] = (image - self.starts[slot]) as u8;
        }
        out
    }

    /// The colourings of a start and its goal. Colours are numbered as they first appear in the goal,
    /// so that goals which differ only in the names of their pieces come out the same.
    pub(super) fn colourings(
        &self,
        mask: &Mask,
        start: &Transform,
        goal: &Transform,
    ) -> (Vec<u16>, Vec<u16>) {
        let mut dense = vec![None; mask.class.len()];
        let mut used = 0;
        let mut paint = |arrangement: &Transform| {
            let mut colours = Vec::with_capacity(self.points());
            for (slot, points) in self.slots().enumerate().filter(|slot| !slot.1.is_empty()) {
                let piece = usize::from(arrangement.piece[slot]);
                let modulus = u16::from(mask.modulus[piece]);
                let twist = u16::from(arrangement.twist[slot]) % modulus;
                let class = usize::from(mask.class[piece]);
                let (first, zero) = *dense[class].get_or_insert_with(|| {
                    used += modulus;
                    (used - modulus, twist)
                });
                let own = 0..points.len() as u16;
                colours.extend(own.map(|own| first + (own + zero + modulus - twist) % modulus));
            }
            colours
        };
        let want = paint(goal);
        (paint(start), want)
    }
}
