//! Numbering the cosets of H, up to symmetry.
//!
//! A coset is the corners' twists, the edges' flips, and which four slots hold the slice edges.
//! The edges' part is sorted into classes under the symmetries that keep the U–D axis. The symmetry
//! that takes it to its class's first member is then applied to the twists.

use std::sync::Arc;

use super::boxed;
use crate::simd::{Lanes, Plain};
use crate::solve::Context;
use crate::{Cube, Result, Symmetry};

/// The ways to twist the corners.
pub(crate) const TWISTS: usize = 2187;
const FLIPS: usize = 2048;

/// What a table knows of the edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edges {
    Flips,
    Slice,
    Both,
}

/// A coset as its class's first member shows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coset {
    pub(crate) class: usize,
    pub(crate) twist: usize,
    /// The number of the symmetry that took it there.
    pub(crate) symmetry: usize,
}

/// Found in two stages, first by the slice and then by the flips, which keeps these tables within
/// the second-level cache where a single stage would take 4 MB.
pub(crate) struct Classes {
    /// By the mask of slice edges: the start of its block of `classes`, XOR the flips that its
    /// symmetry adds, times 16, plus that symmetry.
    slices: Box<[u32; 4096]>,
    /// By symmetry and flips: the flips moved to their new slots.
    flips: Box<[u16; 16 * FLIPS]>,
    /// The class times 16, plus a second symmetry.
    classes: Vec<u32>,
    products: [u8; 256],
    /// By twists and symmetry.
    twists: Box<[u16; 16 * 4096]>,
    /// A cube in each class's first member, with its corners solved.
    pub(crate) members: Vec<Cube>,
}

/// Seven bits read as digits in base 3.
static TERNARY: [u16; 128] = {
    let mut table = [0; 128];
    let mut bits = 1;
    while bits < 128 {
        table[bits] = 3 * table[bits / 2] + bits as u16 % 2;
        bits += 1;
    }
    table
};

#[inline(always)]
pub(super) fn twist_of<L: Lanes>(lanes: L, cube: &Cube) -> usize {
    let digits = |plane: u32| usize::from(TERNARY[plane as usize >> 16 & 127]);
    digits(lanes.plane::<4>(cube)) + 2 * digits(lanes.plane::<5>(cube))
}

pub(super) fn with_twist(twist: usize) -> Cube {
    let mut cube = Cube::SOLVED;
    (0..7).for_each(|slot| cube.set_corner(slot, slot, twist / 3usize.pow(slot as u32) % 3));
    cube.set_corner(7, 7, (3 - cube.total_twist()) % 3);
    cube
}

fn edges_of(cube: &Cube) -> (usize, usize) {
    (
        Plain.plane::<3>(cube) as usize & 0xfff,
        Plain.plane::<4>(cube) as usize % FLIPS,
    )
}

fn with_edges(slice: usize, flips: usize) -> Cube {
    let flips = flips | (flips.count_ones() as usize % 2) << 11;
    let (mut cube, mut next) = (Cube::SOLVED, [0, 8]);
    for slot in 0..12 {
        let piece = &mut next[slice >> slot & 1];
        cube.set_edge(slot, *piece, flips >> slot & 1);
        *piece += 1;
    }
    cube
}

/// Whether the cube is in H.
#[inline(always)]
pub(crate) fn in_domino<L: Lanes>(lanes: L, cube: &Cube) -> bool {
    lanes.plane::<4>(cube) | lanes.plane::<5>(cube) | (lanes.plane::<3>(cube) & 0xff) == 0
}

impl Classes {
    /// The classes under `symmetries`, a group that keeps the U–D axis.
    pub(crate) fn shared(
        edges: Edges,
        symmetries: &[Symmetry],
        context: Context,
    ) -> Result<Arc<Self>> {
        let key = format!("domino classes {edges:?} {symmetries:?}");
        context.cached(&key, 0, || Ok(Self::new(edges, symmetries)))
    }

    fn new(edges: Edges, symmetries: &[Symmetry]) -> Self {
        // A symmetry that exchanges the other two axes changes flips in a way that depends on the slice.
        let group: Vec<Symmetry> = (symmetries.iter().copied())
            .filter(|s| edges != Edges::Flips || s.index() < 8)
            .collect();
        let mut this = Self {
            slices: boxed(0),
            flips: boxed(0),
            classes: Vec::new(),
            products: [0; 256],
            twists: boxed(0),
            members: Vec::new(),
        };
        for &s in &group {
            for &next in &group {
                this.products[s.index() * 16 + next.index()] = s.then(next).index() as u8;
            }
            for twist in 0..TWISTS {
                this.twists[twist * 16 + s.index()] =
                    twist_of(Plain, &with_twist(twist).transformed(s)) as u16;
            }
            if edges != Edges::Slice {
                let moved: [u16; 11] = std::array::from_fn(|bit| {
                    edges_of(&with_edges(0xf00, 1 << bit).transformed(s)).1 as u16
                });
                let row = &mut this.flips[s.index() * FLIPS..];
                for flips in 1..FLIPS {
                    row[flips] = row[flips & (flips - 1)] ^ moved[flips.trailing_zeros() as usize];
                }
            }
        }
        let with_inverses: Vec<_> = group.iter().map(|&s| (s, s.inverse())).collect();
        let mut seen = [false; 4096];
        for slice in (0..4096usize).rev().filter(|mask| mask.count_ones() == 4) {
            if !seen[slice] && (edges != Edges::Flips || slice == 0xf00) {
                this.add_block(edges, slice, &with_inverses, &mut seen);
            }
        }
        this
    }

    /// Adds the classes whose first members have their slice edges at `slice`.
    fn add_block(
        &mut self,
        edges: Edges,
        slice: usize,
        group: &[(Symmetry, Symmetry)],
        seen: &mut [bool],
    ) {
        let start = self.classes.len();
        let flips = if edges == Edges::Slice { 1 } else { FLIPS };
        let mut keeping = Vec::new();
        for &(s, back) in group {
            let (image, added) = edges_of(&with_edges(slice, 0).transformed(s));
            if image == slice {
                keeping.push((s, back, added % flips));
            }
            if !std::mem::replace(&mut seen[image], true) {
                let added = edges_of(&with_edges(image, 0).transformed(back)).1 % flips;
                self.slices[image] = ((start ^ added) << 4 | back.index()) as u32;
            }
        }
        self.classes.resize(start + flips, u32::MAX);
        for first in 0..flips {
            if self.classes[start + first] != u32::MAX {
                continue;
            }
            for &(s, back, added) in keeping.iter().rev() {
                let image = usize::from(self.flips[s.index() * FLIPS + first]) ^ added;
                self.classes[start + image] = (self.members.len() << 4 | back.index()) as u32;
            }
            self.members.push(with_edges(slice, first));
        }
    }

    #[inline(always)]
    pub(crate) fn locate<L: Lanes>(&self, lanes: L, cube: &Cube) -> Coset {
        let first = self.slices[lanes.plane::<3>(cube) as usize & 0xfff] as usize;
        let flips = self.flips[first % 16 * FLIPS + lanes.plane::<4>(cube) as usize % FLIPS];
        let second = self.classes[first >> 4 ^ usize::from(flips)] as usize;
        let symmetry = usize::from(self.products[first % 16 * 16 + second % 16]) % 16;
        Coset {
            class: second >> 4,
            twist: self.twist_after(twist_of(lanes, cube), symmetry),
            symmetry,
        }
    }

    #[inline(always)]
    pub(super) fn twist_after(&self, twist: usize, symmetry: usize) -> usize {
        self.twists[twist % 4096 * 16 + symmetry].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn there_are_kociembas_64_430_classes_and_each_cube_reaches_its_own() {
        let group: Vec<_> = Symmetry::all().take(16).collect();
        let classes = Classes::new(Edges::Both, &group);
        assert_eq!(classes.members.len(), 64_430);
        let mut random = Random::seeded(4);
        for _ in 0..2000 {
            let cube = Cube::random(&mut random);
            let coset = classes.locate(Plain, &cube);
            let seen = cube.transformed(group[coset.symmetry]);
            assert_eq!(edges_of(&seen), edges_of(&classes.members[coset.class]));
            assert_eq!(twist_of(Plain, &seen), coset.twist);
        }
    }
}
