//! Numbering the cosets of H, up to symmetry.
//!
//! A coset is the corners' twists, the edges' flips, and which four slots hold the slice edges.
//! The edges' part is sorted into classes under the symmetries that keep the U–D axis. The symmetry
//! that takes it to its class's first member is then applied to the twists.

use std::sync::Arc;

use crate::runtime::Context;
use crate::simd::{Lanes, Plain, ones};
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
    twist: usize,
    /// The number of the symmetry that took it there.
    pub(crate) symmetry: usize,
}

impl Coset {
    /// Its place in a table that has a row of twists for each class.
    #[inline(always)]
    pub(crate) fn number(self) -> usize {
        self.offset(TWISTS, 1)
    }

    /// Its place in a table whose classes and twists are this far apart.
    #[inline(always)]
    pub(crate) fn offset(self, class_stride: usize, twist_stride: usize) -> usize {
        self.class * class_stride + self.twist * twist_stride
    }
}

/// The class of each coset. It is found in two stages, first by the slice and then by the flips. Every table here is a few
/// kilobytes that are read often, because the stream of look-ups in the large tables drives anything
/// else out of the second-level cache: with one table of 368 kB the searches waited mostly for that.
pub(crate) struct Classes {
    /// By the mask of slice edges in the first eleven slots.
    slices: [Slice; 2048],
    /// The first class of each block, a block being the classes that share a slice.
    firsts: [u32; 128],
    /// By symmetry: where it moves the first six flips, and from 64 on the other five.
    flips: [[u16; 96]; 16],
    /// By flips: the class within its block times 16, plus a second symmetry. Most slices have no
    /// symmetry of their own, and all those share the first 2,048. Boxed, since a few copies of it
    /// would fill WebAssembly's stack.
    classes: Box<[u16; 1 << 16]>,
    /// How much of `classes` is in use.
    used: usize,
    products: [u8; 256],
    /// By symmetry: what the corners of a mask, twisted once, add to the twists' number.
    twists: [[u16; 256]; 16],
    /// By symmetry: what those twisted once and twice count for. A mirror exchanges the two.
    amounts: [[u16; 2]; 16],
    /// A cube in each class's first member, with its corners solved.
    pub(crate) members: Vec<Cube>,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct Slice {
    /// The start of its part of `classes`, XOR the flips that `symmetry` adds.
    start: u16,
    symmetry: u8,
    block: u8,
}

/// A coset that is partly located. It has no padding, so that an array is cleared at a stroke.
#[derive(Clone, Copy, Default)]
struct Locating {
    /// At first, its block's first.
    class: u32,
    /// Its place in `classes`.
    flips: u16,
    symmetry: u16,
    /// The corners that are twisted once, and twice.
    twisted: [u16; 2],
}

pub(crate) fn with_twist(twist: usize) -> Cube {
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

pub(crate) fn with_edges(slice: usize, flips: usize) -> Cube {
    let flips = flips | (flips.count_ones() as usize % 2) << 11;
    let (mut cube, mut next) = (Cube::SOLVED, [0, 8]);
    for slot in 0..12 {
        let piece = &mut next[slice >> slot & 1];
        cube.set_edge(slot, *piece, flips >> slot & 1);
        *piece += 1;
    }
    cube
}

/// What goes before and after a cube's pieces to turn them by `symmetry`, which may be a mirror.
pub(crate) fn piece_conjugators(symmetry: Symmetry) -> [Cube; 2] {
    let (relocation, mut pieces) = (symmetry.relocation(), Cube::SOLVED);
    (0..12).for_each(|slot| pieces.set_edge(slot, relocation.edges[slot].0, 0));
    (0..8).for_each(|slot| pieces.set_corner(slot, relocation.corners[slot].0, 0));
    [pieces, pieces.inverse()]
}

/// What the cubes of one coset of H have in common.
pub(crate) fn coset(cube: &Cube) -> [u8; 32] {
    cube.bytes.map(|byte| byte & 0x38)
}

/// Whether the cube is in H.
#[inline(always)]
pub(crate) fn in_domino<L: Lanes>(lanes: L, cube: &Cube) -> bool {
    lanes.plane::<4>(cube) | lanes.plane::<5>(cube) | (lanes.plane::<3>(cube) & 0xff) == 0
}

impl Classes {
    /// How many cosets to locate before their entries are sent for. With a third as many the short solver takes 3% longer.
    pub(crate) const AT_ONCE: usize = 24;

    /// The classes under `symmetries`, a group of at least eight that keeps the U–D axis.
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
            slices: [Slice::default(); 2048],
            firsts: [0; 128],
            flips: [[0; 96]; 16],
            classes: super::boxed(u16::MAX),
            used: FLIPS,
            products: [0; 256],
            twists: [[0; 256]; 16],
            amounts: [[0; 2]; 16],
            members: Vec::new(),
        };
        for (flips, class) in (0..).zip(&mut this.classes[..FLIPS]) {
            *class = flips << 4;
        }
        for &s in &group {
            for &next in &group {
                this.products[s.index() * 16 + next.index()] = s.then(next).index() as u8;
            }
            // The last corner's twist follows from the rest, and has no digit.
            let digit =
                |slot: usize| 3u16.pow(s.relocation().corners[slot].0 as u32) % TWISTS as u16;
            this.twists[s.index()] = std::array::from_fn(|it| ones(it as u64).map(digit).sum());
            this.amounts[s.index()] = if s.is_mirror() { [2, 1] } else { [1, 2] };
            if edges != Edges::Slice {
                let moved =
                    |flips: usize| edges_of(&with_edges(0xf00, flips).transformed(s)).1 as u16;
                this.flips[s.index()] = std::array::from_fn(|index| {
                    moved(if index < 64 { index } else { (index - 64) << 6 })
                });
            }
        }
        let with_inverses: Vec<_> = group.iter().map(|&s| (s, s.inverse())).collect();
        let (mut seen, mut blocks) = ([false; 4096], 0);
        for slice in (0..4096usize).rev().filter(|mask| mask.count_ones() == 4) {
            if !seen[slice] && (edges != Edges::Flips || slice == 0xf00) {
                this.add_block(edges, blocks, slice, &with_inverses, &mut seen);
                blocks += 1;
            }
        }
        if edges == Edges::Flips {
            let only = this.slices[0xf00 % 2048];
            this.slices.fill(only);
        }
        this
    }

    /// Adds the classes whose first members have their slice edges at `slice`.
    fn add_block(
        &mut self,
        edges: Edges,
        block: u8,
        slice: usize,
        group: &[(Symmetry, Symmetry)],
        seen: &mut [bool],
    ) {
        let flips = if edges == Edges::Slice { 1 } else { FLIPS };
        let images: Vec<_> = group
            .iter()
            .map(|&(s, back)| (s, back, edges_of(&with_edges(slice, 0).transformed(s))))
            .collect();
        let keeping: Vec<_> = images
            .iter()
            .filter(|(_, _, (image, _))| *image == slice)
            .collect();
        let start = if keeping.len() == 1 || flips == 1 {
            0
        } else {
            self.used
        };
        for &(_, back, (image, _)) in &images {
            if !std::mem::replace(&mut seen[image], true) {
                let added = edges_of(&with_edges(image, 0).transformed(back)).1 % flips;
                let start =
                    u16::try_from(start ^ added).expect("fewer than 32 slices have symmetries");
                self.slices[image % 2048] = Slice {
                    start,
                    symmetry: back.index() as u8,
                    block,
                };
            }
        }
        let first_class = self.members.len();
        self.firsts[usize::from(block)] = first_class as u32;
        if start == 0 {
            return self
                .members
                .extend((0..flips).map(|flips| with_edges(slice, flips)));
        }
        self.used += FLIPS;
        for first in 0..FLIPS {
            if self.classes[start + first] != u16::MAX {
                continue;
            }
            for &&(s, back, (_, added)) in keeping.iter().rev() {
                let image = self.flips_after(first, s.index()) ^ added;
                self.classes[start + image] =
                    ((self.members.len() - first_class) << 4 | back.index()) as u16;
            }
            self.members.push(with_edges(slice, first));
        }
    }

    #[inline(always)]
    pub(crate) fn locate<L: Lanes>(&self, lanes: L, cube: &Cube) -> Coset {
        self.with_twists(self.by_flips(self.by_slice(lanes, cube)))
    }

    /// Tells `found` the coset of each of up to [`AT_ONCE`](Self::AT_ONCE) items, by its place among them.
    ///
    /// Locating is one long chain of dependent reads. Cut in three short loops, the chains overlap.
    #[inline(always)]
    pub(crate) fn locate_each<L: Lanes, T>(
        &self,
        lanes: L,
        items: &[T],
        cube: impl Fn(&T) -> Cube,
        mut found: impl FnMut(usize, Coset),
    ) {
        let mut stages = [Locating::default(); Self::AT_ONCE];
        let stages = &mut stages[..items.len()];
        for (stage, item) in stages.iter_mut().zip(items) {
            *stage = self.by_slice(lanes, &cube(item));
        }
        for stage in &mut *stages {
            *stage = self.by_flips(*stage);
        }
        for (place, &stage) in stages.iter().enumerate() {
            found(place, self.with_twists(stage));
        }
    }

    #[inline(always)]
    fn by_slice<L: Lanes>(&self, lanes: L, cube: &Cube) -> Locating {
        let slice = self.slices[lanes.plane::<3>(cube) as usize % 2048];
        let (once, twice) = (lanes.plane::<4>(cube), lanes.plane::<5>(cube));
        Locating {
            class: self.firsts[usize::from(slice.block) % 128],
            flips: slice.start ^ self.flips_after(once as usize, slice.symmetry.into()) as u16,
            symmetry: slice.symmetry.into(),
            twisted: [(once >> 16) as u16, (twice >> 16) as u16],
        }
    }

    #[inline(always)]
    fn by_flips(&self, it: Locating) -> Locating {
        let second = self.classes[usize::from(it.flips)];
        Locating {
            class: it.class + u32::from(second >> 4),
            symmetry: self.products[usize::from(it.symmetry % 16 * 16 + second % 16)].into(),
            ..it
        }
    }

    #[inline(always)]
    fn with_twists(&self, it: Locating) -> Coset {
        let symmetry = usize::from(it.symmetry) % 16;
        Coset {
            class: it.class as usize,
            twist: self.twist_number(it.twisted, symmetry),
            symmetry,
        }
    }

    #[inline(always)]
    fn flips_after(&self, flips: usize, symmetry: usize) -> usize {
        let moved = &self.flips[symmetry % 16];
        (moved[flips % 64] ^ moved[64 + flips / 64 % 32]).into()
    }

    /// The number of the cube's twists after a symmetry: those of seven corners, as digits in base 3.
    #[inline(always)]
    pub(super) fn twist_after<L: Lanes>(&self, lanes: L, cube: &Cube, symmetry: usize) -> usize {
        let planes = [lanes.plane::<4>(cube), lanes.plane::<5>(cube)];
        self.twist_number(
            [(planes[0] >> 16) as u16, (planes[1] >> 16) as u16],
            symmetry,
        )
    }

    #[inline(always)]
    fn twist_number(&self, twisted: [u16; 2], symmetry: usize) -> usize {
        let (digits, amounts) = (&self.twists[symmetry % 16], self.amounts[symmetry % 16]);
        let term =
            |k: usize| usize::from(amounts[k]) * usize::from(digits[usize::from(twisted[k] % 256)]);
        term(0) + term(1)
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
            let mut staged = Vec::new();
            let found = |_, it: Coset| staged.push((it.number(), it.symmetry));
            classes.locate_each(Plain, &[Cube::SOLVED, cube], |it| *it, found);
            assert_eq!(staged[1], (coset.number(), coset.symmetry));
            let seen = cube.transformed(group[coset.symmetry]);
            assert_eq!(edges_of(&seen), edges_of(&classes.members[coset.class]));
            assert!(
                (0..8).all(|slot| with_twist(coset.twist).corner(slot).1 == seen.corner(slot).1)
            );
        }
    }
}
