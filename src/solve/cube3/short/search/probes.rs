//! Elements of H on their way to the phase 2 table, in columns.
//!
//! Each loop here waits for one table only, and is short, so that many of its rounds overlap.

use crate::Cube;
use crate::runtime::BURST;
use crate::simd::Lanes;
use crate::solve::cube3::domino::Step;
use crate::solve::cube3::short::phase2::{Phase2Index, Phase2Table};
use crate::solve::cube3::short::sorter::Corners;

/// A byte numbers them, which spares the bounds checks.
const ROOM: usize = 256;

/// Which way of leaving and entering H an element stands for.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct Variant {
    pub(super) leaf: u16,
    /// The blind start to phase 2 that it has had.
    pub(super) lead: u16,
    pub(super) before: Step,
    pub(super) after: Step,
    /// The most that the rest of phase 2 may weigh.
    pub(super) budget: u8,
}

/// An element whose corners are near enough to solved.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct SiftedElement {
    corners: Corners,
    place: u8,
}

pub(super) struct Phase2Probes {
    cubes: [Cube; ROOM],
    variants: [Variant; ROOM],
    ranks: [u16; ROOM],
    kept: [SiftedElement; ROOM],
    slots: [Phase2Index; ROOM],
    count: u8,
}

impl Default for Phase2Probes {
    fn default() -> Self {
        Self {
            cubes: [Cube::SOLVED; ROOM],
            variants: [Variant::default(); ROOM],
            ranks: [0; ROOM],
            kept: [SiftedElement::default(); ROOM],
            slots: [Phase2Index::default(); ROOM],
            count: 0,
        }
    }
}

impl Phase2Probes {
    /// How many are made before any is looked up.
    pub(super) const ENOUGH: usize = 128;

    /// There is room for a hundred more once it [is full](Self::is_full).
    #[inline(always)]
    pub(super) fn add(&mut self, cube: Cube, variant: Variant) {
        let place = usize::from(self.count);
        (self.cubes[place], self.variants[place]) = (cube, variant);
        self.count += 1;
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        usize::from(self.count) >= Self::ENOUGH
    }

    /// Keeps those whose corners are within their budgets and `deepest`, and says how many.
    /// The next to be added starts a new batch.
    #[inline(always)]
    pub(super) fn sift(&mut self, phase2: &Phase2Table, deepest: u8) -> usize {
        let (count, mut kept) = (std::mem::take(&mut self.count), 0u8);
        for place in 0..usize::from(count) {
            self.ranks[place] = phase2.rank(&self.cubes[place]);
        }
        for place in 0..count {
            let corners = phase2.corners(self.ranks[usize::from(place)]);
            let budget = self.variants[usize::from(place)].budget;
            self.kept[usize::from(kept)] = SiftedElement { corners, place };
            kept += u8::from(corners.distance <= budget.min(deepest));
        }
        kept.into()
    }

    /// One of those that were kept.
    #[inline(always)]
    pub(super) fn get(&self, number: usize) -> (&Cube, Variant) {
        let place = usize::from(self.kept[number % ROOM].place);
        (&self.cubes[place], self.variants[place])
    }

    /// The places in the table of the first `count` that were kept, which are sent for.
    #[inline(always)]
    pub(super) fn locate<L: Lanes>(&mut self, lanes: L, phase2: &Phase2Table, count: usize) {
        for (slots, kept) in (self.slots[..count].chunks_mut(BURST)).zip(self.kept.chunks(BURST)) {
            for (slot, kept) in slots.iter_mut().zip(kept) {
                *slot = phase2.slot(lanes, &self.cubes[usize::from(kept.place)], kept.corners);
            }
            slots.iter().for_each(|&slot| phase2.fetch(slot));
        }
    }

    /// Its distance, if one that was kept and located seems to be within its budget.
    #[inline(always)]
    pub(super) fn distance(&self, phase2: &Phase2Table, number: usize) -> Option<u8> {
        phase2.within(self.slots[number % ROOM], self.get(number).1.budget)
    }
}
