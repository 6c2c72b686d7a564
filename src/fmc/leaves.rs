//! What a skeleton leaves unsolved: its cycles of corners and of edges.

use std::fmt;

use crate::sort::CompactSort;
use crate::{Cube, Puzzle};

/// The first byte of each kind of piece in a [`Cube`], how many there are, and their orientations.
pub(super) const KINDS: [(usize, usize, usize); 2] = [(16, 8, 3), (0, 12, 2)];

pub(super) const ONES: u64 = u64::MAX / 255;

/// A 1 in each byte in which two words of cubes differ. No byte of theirs has its top bit set.
#[inline]
pub(super) fn differing(a: u64, b: u64) -> u64 {
    ((a ^ b) + 127 * ONES) >> 7 & ONES
}

/// A bit for each byte of `cube` that is not as it is when solved.
pub(super) fn wrong_slots(cube: &Cube) -> u32 {
    (0..3).fold(0, |set, word| {
        // The product gathers the ones in its top byte.
        let ones = differing(cube.word(word), Cube::SOLVED.word(word));
        set | ((ones.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32) << (8 * word)
    })
}

/// How many corners and how many edges are unsolved.
pub(super) fn wrong_counts(cube: &Cube) -> [u32; 2] {
    let slots = wrong_slots(cube);
    [slots >> 16, slots & 0xFFFF].map(u32::count_ones)
}

/// The length of each cycle of one kind, and whether its twists leave a remainder.
#[inline]
fn cycles(cube: &Cube, kind: usize) -> impl Iterator<Item = (u32, bool)> {
    let (first, count, ways) = KINDS[kind];
    let mut open = wrong_slots(cube) >> first & ((1 << count) - 1);
    std::iter::from_fn(move || {
        let (mut slot, mut length, mut twist) = (open.trailing_zeros() as usize % 32, 0, 0);
        while open >> slot & 1 == 1 {
            open ^= 1 << slot;
            let (piece, own) = cube.edge(first + slot);
            (slot, length, twist) = (piece, length + 1, twist + own);
        }
        (length > 0).then(|| (length, twist % ways != 0))
    })
}

/// About four for each 3-cycle that `cube` needs. Unless it is solved, some 3-cycle lessens it, or
/// else a swap of two corners and two edges.
pub(super) fn weight(cube: &Cube) -> usize {
    let weight = |(length, is_twisted): (u32, bool)| match (length % 2, is_twisted) {
        (0, _) => 2 * length,
        (_, true) => 2 * length + 1,
        (_, false) => 2 * length - 2,
    };
    (cycles(cube, 0).map(weight).sum::<u32>() + cycles(cube, 1).map(weight).sum::<u32>()) as usize
}

/// It displays as competitors write it: `3c`, `2c2e`, `3c1t`, `2f`, `4e4x`, or `solved`.
pub(crate) struct Leaves(pub(crate) Cube);

impl Leaves {
    /// How many corners and how many edges.
    pub(crate) fn counts(&self) -> [u32; 2] {
        wrong_counts(&self.without_centres().0)
    }

    /// What is left if the centres are taken to be wrong, and how many they are. That is the
    /// reading if most pieces are wrong and it leaves fewer than half.
    fn without_centres(&self) -> (Cube, usize) {
        let (wrong, cube) = (|cube: &Cube| wrong_slots(cube).count_ones(), Puzzle::cube());
        if wrong(&self.0) <= 12 {
            return (self.0, 0);
        }
        let readings = cube.symmetries().iter().map(|rotation| {
            let centres = (Puzzle::CUBE_CENTRES..cube.slots())
                .filter(|&it| usize::from(rotation.piece[it]) != it);
            (self.0 * Cube::from_transform(rotation), centres.count())
        });
        let best = readings
            .filter(|it| wrong(&it.0) < 10)
            .min_by_key(|it| wrong(&it.0));
        best.unwrap_or((self.0, 0))
    }
}

impl fmt::Display for Leaves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_solved() {
            return f.write_str("solved");
        }
        let (left, centres) = self.without_centres();
        for (kind, (moved, twisted)) in [('c', 't'), ('e', 'f')].into_iter().enumerate() {
            let mut lengths = Vec::from_iter(cycles(&left, kind).map(|it| it.0));
            lengths.compact_sort_by(|a, b| b.cmp(a));
            let (long, single) = lengths.split_at(lengths.partition_point(|&it| it > 1));
            long.iter()
                .try_for_each(|length| write!(f, "{length}{moved}"))?;
            if !single.is_empty() {
                write!(f, "{}{twisted}", single.len())?;
            }
        }
        if centres > 0 {
            write!(f, "{centres}x")?;
        }
        Ok(())
    }
}
