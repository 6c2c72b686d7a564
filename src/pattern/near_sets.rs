//! For each value of a product of coordinates, every subset with which it is near a goal.
//!
//! It holds what a [`Perimeter`](super::Perimeter) would, but can be asked about all subsets at once.

use super::{Product, Space};
use crate::Result;
use crate::runtime::{Buffer, Context, parallel, prefetch};

/// The values between two looks at the cancel switch.
const SHARE: usize = 1 << 14;

/// A subset's code, and below it a distance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct NearSet(u32);

impl NearSet {
    const DISTANCE_BITS: u32 = 8;

    pub(crate) fn new(code: u64, distance: u8) -> Self {
        Self((code as u32) << Self::DISTANCE_BITS | u32::from(distance))
    }

    /// A bit for each place.
    #[inline(always)]
    pub(crate) fn code(self) -> u32 {
        self.0 >> Self::DISTANCE_BITS
    }

    #[inline(always)]
    pub(crate) fn distance(self) -> u8 {
        self.0 as u8
    }
}

/// Words of four bytes: the radius, where each value's list starts and the last ends, and the lists.
pub(crate) struct NearSets(Buffer);

/// What [`NearSets`] are of.
pub(crate) struct SetsBeside<'a> {
    pub(crate) product: &'a Product,
    /// A space of [`Subsets`](super::Subsets).
    pub(crate) sets: &'a Space,
    /// The index and the subset's code of each goal.
    pub(crate) goal: Vec<(u32, u64)>,
    /// For each move, the one that undoes it.
    pub(crate) inverses: &'a [usize],
}

impl NearSets {
    /// The most that one of `capacity` subsets takes. Building it takes as much again.
    pub(crate) fn bytes(product: &Product, capacity: usize) -> usize {
        (product.len() + 2 + capacity) * size_of::<u32>()
    }

    /// The table that [`build`](Self::build) made.
    pub(crate) fn new(bytes: Buffer) -> Self {
        Self(bytes)
    }

    /// The bytes of the table for the greatest radius, up to `most`, that promises to fit in `capacity`.
    pub(crate) fn build(
        of: &SetsBeside,
        capacity: usize,
        most: u8,
        context: Context,
    ) -> Result<Buffer> {
        let len = of.product.len();
        let _memory = context.reserve("a perimeter", Self::bytes(of.product, capacity) as u64)?;
        let (mut table, mut count) = (None, of.goal.len());
        for radius in 0..=most {
            let inner: Option<&Self> = table.as_ref();
            let reached = of.reached(inner);
            let mut shares =
                parallel::map(context.build_threads, (0..len).step_by(SHARE), |first| {
                    let last = if context.control.is_cancelled() {
                        first
                    } else {
                        len.min(first + SHARE)
                    };
                    of.lists(first as u32..last as u32, inner, &reached)
                });
            context.control.check()?;
            let sets: usize = shares.iter().map(|it| it.sets.len()).sum();
            if sets > capacity && radius > 0 {
                break;
            }
            drop(table.take());
            let mut buffer = Buffer::zeroed(Self::bytes(of.product, sets))?;
            let (words, mut end) = (buffer.as_mut_slice::<u32>(), len + 2);
            (words[0], words[1]) = (radius.into(), end as u32);
            for (first, share) in (2..).step_by(SHARE).zip(shares.drain(..)) {
                (words[first..].iter_mut().zip(share.ends))
                    .for_each(|(to, it)| *to = end as u32 + it);
                words[end..][..share.sets.len()].copy_from_slice(bytemuck::cast_slice(&share.sets));
                end += share.sets.len();
            }
            let growth = sets as f64 / std::mem::replace(&mut count, sets) as f64;
            table = Some(Self(buffer));
            if count as f64 * growth > capacity as f64 {
                break;
            }
        }
        Ok(table.expect("the goal itself always fits").0)
    }

    /// It holds all that is this near.
    pub(crate) fn radius(&self) -> u8 {
        self.0.as_slice::<u32>()[0] as u8
    }

    #[inline]
    pub(crate) fn prefetch(&self, index: u32) {
        prefetch(self.0.as_slice::<u32>(), 1 + index as usize);
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> &[NearSet] {
        let bounds = &self.0.as_slice::<u32>()[1 + index as usize..];
        &self.0.as_slice()[bounds[0] as usize..bounds[1] as usize]
    }
}

/// The lists of some values, end to end.
#[derive(Default)]
struct Lists {
    ends: Vec<u32>,
    sets: Vec<NearSet>,
}

impl SetsBeside<'_> {
    /// For each value, whether it may have a list for a radius one greater than that of `inner`, or for 0.
    fn reached(&self, inner: Option<&NearSets>) -> Vec<bool> {
        let (mut reached, mut neighbours) = (
            vec![false; self.product.len()],
            vec![0; self.inverses.len()],
        );
        (self.goal.iter()).for_each(|it| reached[it.0 as usize] = true);
        for index in 0..self.product.len() as u32 {
            if inner.is_some_and(|it| !it.get(index).is_empty()) {
                self.product.neighbours(index, &mut neighbours);
                neighbours
                    .iter()
                    .for_each(|&it| reached[it as usize] = true);
            }
        }
        reached
    }

    /// Those of `values` for a radius one greater than that of `inner`, or for 0.
    fn lists(
        &self,
        values: std::ops::Range<u32>,
        inner: Option<&NearSets>,
        reached: &[bool],
    ) -> Lists {
        let (mut lists, mut own) = (Lists::default(), Vec::new());
        let mut neighbours = vec![0; self.inverses.len()];
        for index in values {
            match inner {
                _ if !reached[index as usize] => {}
                None => {
                    let goals = self.goal.iter().filter(|it| it.0 == index);
                    own.extend(goals.map(|it| NearSet::new(it.1, 0)));
                }
                Some(inner) => {
                    own.extend(inner.get(index));
                    self.product.neighbours(index, &mut neighbours);
                    for (&neighbour, &back) in neighbours.iter().zip(self.inverses) {
                        let outermost = |it: &&NearSet| it.distance() == inner.radius();
                        own.extend(inner.get(neighbour).iter().filter(outermost).map(|it| {
                            NearSet::new(self.sets.after(it.code().into(), back), it.distance() + 1)
                        }));
                    }
                }
            }
            bytemuck::cast_slice_mut::<_, u32>(&mut own).sort_unstable();
            own.dedup_by_key(|it| it.code());
            lists.sets.append(&mut own);
            lists.ends.push(lists.sets.len() as u32);
        }
        lists.sets.shrink_to_fit();
        lists
    }
}
