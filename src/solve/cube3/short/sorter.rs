//! The elements of H in classes under symmetry, and in 64 bits.
//!
//! An element is *sorted* by the symmetry that makes its corners their class's first member.

use crate::Cube;
use crate::simd::{Lanes, Plain};
use crate::solve::cube3::domino::{Step, Weights, boxed, piece_conjugators};

/// What the corners alone say of an element.
#[derive(Clone, Copy, Default)]
pub(super) struct Corners {
    /// The one that sorts the element.
    pub(super) symmetry: u8,
    /// A lower bound for the whole element.
    pub(super) distance: u8,
}

/// Sorts elements of H into classes under symmetry.
pub(super) struct Sorter {
    /// What the first four corners, and the last four, add to the rank of their permutation.
    ranks: Box<[[u16; 4096]; 2]>,
    pub(super) corners: Box<[Corners; 65_536]>,
    /// Each symmetry as a permutation of pieces, and its inverse.
    symmetries: [[Cube; 2]; 16],
    /// By rank: the symmetries, other than the identity, that keep its class's first member.
    pub(super) keeping: Vec<u16>,
}

const LOW_BITS: u64 = 0x0707_0707_0707_0707;

#[inline(always)]
pub(super) fn pack(cube: &Cube) -> u64 {
    cube.word(0) | cube.word(2) << 3 | (cube.word(1) & 0x0303_0303) << 6
}

#[inline(always)]
pub(super) fn unpack(packed: u64) -> Cube {
    let slice = packed >> 6 & 0x0303_0303 | 0x0f0e_0d0c_0808_0808;
    let words = [
        packed & LOW_BITS,
        slice,
        packed >> 3 & LOW_BITS,
        Cube::SOLVED.word(3),
    ];
    Cube {
        bytes: bytemuck::cast(words.map(u64::to_le)),
    }
}

impl Sorter {
    pub(super) fn new(weights: Weights) -> Self {
        let mut this = Self {
            ranks: boxed([0; 4096]),
            corners: boxed(Corners {
                symmetry: 0,
                distance: u8::MAX,
            }),
            symmetries: [[Cube::SOLVED; 2]; 16],
            keeping: vec![0; 40_320],
        };
        for bits in 0..4096 {
            let pieces = [0, 3, 6, 9].map(|shift| bits >> shift & 7);
            let below = |k: usize, others: &[usize]| {
                others.iter().filter(|&&other| other < pieces[k]).count()
            };
            this.ranks[0][bits] = (0..4)
                .map(|k| pieces[k].saturating_sub(below(k, &pieces[..k])) * [5040, 720, 120, 24][k])
                .sum::<usize>() as u16;
            this.ranks[1][bits] = (0..3)
                .map(|k| below(k, &pieces[k..]) * [6, 2, 1][k])
                .sum::<usize>() as u16;
        }
        let group = weights.symmetries();
        for symmetry in &group {
            this.symmetries[symmetry.index()] = piece_conjugators(*symmetry);
        }
        let group: Vec<_> = group
            .iter()
            .map(|s| (s.index(), s.inverse().index()))
            .collect();
        let mut levels = vec![vec![Cube::SOLVED]];
        for distance in 0..u8::MAX {
            for cube in levels
                .get_mut(usize::from(distance))
                .map(std::mem::take)
                .unwrap_or_default()
            {
                let first = this.rank(&cube);
                if this.corners[first].distance != u8::MAX {
                    continue;
                }
                let images: Vec<usize> = (group.iter())
                    .map(|&(symmetry, _)| this.rank(&this.turned(Plain, &cube, symmetry)))
                    .collect();
                let keeping = (group.iter().zip(&images))
                    .map(|(&(symmetry, _), &image)| {
                        u16::from(image == first && symmetry != 0) << symmetry
                    })
                    .sum();
                for (&(_, back), &image) in group.iter().zip(&images).rev() {
                    this.corners[image] = Corners {
                        symmetry: back as u8,
                        distance,
                    };
                    this.keeping[image] = keeping;
                }
                for step in weights.steps().filter(|step| step.in_domino()) {
                    let level = usize::from(distance + weights.of(step));
                    levels.resize(levels.len().max(level + 1), Vec::new());
                    levels[level].push(cube * Step::cubes()[step.index()]);
                }
            }
        }
        this
    }

    #[inline(always)]
    pub(super) fn rank(&self, cube: &Cube) -> usize {
        let pairs = (cube.word(2) | cube.word(2) >> 5) & 0x003f_003f_003f_003f;
        let fours = (pairs | pairs >> 10) as usize;
        let last = ((pairs | pairs >> 10) >> 32) as usize;
        usize::from(self.ranks[0][fours % 4096].wrapping_add(self.ranks[1][last % 4096]))
    }

    #[inline(always)]
    pub(super) fn turned<L: Lanes>(&self, lanes: L, cube: &Cube, symmetry: usize) -> Cube {
        let [pieces, back] = &self.symmetries[symmetry % 16];
        lanes.permute(&lanes.permute(pieces, cube), back)
    }
}
