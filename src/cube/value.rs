//! The cube as an element of its group.

use std::iter::Product;
use std::ops::{Mul, MulAssign};
use std::sync::LazyLock;

use super::layout::{CORNER_STICKERS, CORNERS, EDGE_STICKERS, EDGES};
use super::{Face, Symmetry, Turn};
use crate::Random;

/// A 3x3x3 that can be solved, seen from its centres.
///
/// A cube is also what turns a solved cube into it, so cubes multiply: `a * b` is `a`, then `b`.
/// It parses from moves, stickers or pieces, prints as its stickers, and converts to a
/// [`Position`](crate::Position) to be solved.
///
/// ```
/// use turnwise::{Cube, Random};
///
/// let cube = Cube::random(&mut Random::seeded(1));
/// assert_eq!(cube.to_string().parse(), Ok(cube));
/// assert_eq!(cube * cube.inverse(), Cube::SOLVED);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(32))]
pub struct Cube {
    /// A byte a slot, holding its piece plus 16 times its flip or twist: edges from 0, corners from
    /// 16. Each half is thus a byte shuffle, and the spare bytes hold their own index in the half.
    pub(crate) bytes: [u8; 32],
}

impl Cube {
    /// The solved cube.
    pub const SOLVED: Self = {
        let mut bytes = [0; 32];
        let mut index = 0;
        while index < 32 {
            bytes[index] = index as u8 & 15;
            index += 1;
        }
        Self { bytes }
    };

    /// A cube chosen uniformly from all 43 quintillion.
    pub fn random(random: &mut Random) -> Self {
        let mut cube = Self::SOLVED;
        random.shuffle(&mut cube.bytes[..12]);
        random.shuffle(&mut cube.bytes[16..24]);
        if cube.edges_are_odd() != cube.corners_are_odd() {
            cube.bytes.swap(0, 1);
        }
        for slot in 0..11 {
            cube.bytes[slot] |= (random.below(2) as u8) << 4;
        }
        for slot in 0..7 {
            cube.bytes[16 + slot] |= (random.below(3) as u8) << 4;
        }
        cube.bytes[11] |= (cube.total_flip() as u8) << 4;
        cube.bytes[23] |= ((3 - cube.total_twist() as u8) % 3) << 4;
        cube
    }

    /// Whether every piece is at home.
    ///
    /// ```
    /// assert!("(R U R' U')6".parse::<turnwise::Cube>()?.is_solved());
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn is_solved(&self) -> bool {
        *self == Self::SOLVED
    }

    /// The cube that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let mut out = Self::SOLVED;
        for slot in 0..12 {
            let (piece, flip) = self.edge(slot);
            out.set_edge(piece, slot, flip);
        }
        for slot in 0..8 {
            let (piece, twist) = self.corner(slot);
            out.set_corner(piece, slot, (3 - twist) % 3);
        }
        out
    }

    /// Where its pieces are, with none flipped or twisted.
    #[inline(always)]
    pub(crate) fn pieces(&self) -> Self {
        let mut bytes = self.bytes;
        bytes.iter_mut().for_each(|byte| *byte %= 16);
        Self { bytes }
    }

    /// The colour of each sticker, as the face where it belongs: nine a face in `URFDLB` order.
    pub fn stickers(&self) -> [Face; 54] {
        let mut stickers: [Face; 54] = std::array::from_fn(|index| Face::ALL[index / 9]);
        for (slot, places) in EDGE_STICKERS.iter().enumerate() {
            let (piece, flip) = self.edge(slot);
            for (k, &face) in EDGES[piece].iter().enumerate() {
                stickers[places[k ^ flip]] = face;
            }
        }
        for (slot, places) in CORNER_STICKERS.iter().enumerate() {
            let (piece, twist) = self.corner(slot);
            for (k, &face) in CORNERS[piece].iter().enumerate() {
                stickers[places[(k + twist) % 3]] = face;
            }
        }
        stickers
    }

    /// The piece in an edge slot, and its flip.
    #[inline]
    pub(crate) const fn edge(&self, slot: usize) -> (usize, usize) {
        let byte = self.bytes[slot] as usize;
        (byte & 15, byte >> 4)
    }

    /// The piece in a corner slot, and its anticlockwise twist.
    #[inline]
    pub(crate) const fn corner(&self, slot: usize) -> (usize, usize) {
        self.edge(16 + slot)
    }

    /// Inside the crate a cube may break the laws for a while; check before handing it out.
    #[inline]
    pub(crate) const fn set_edge(&mut self, slot: usize, piece: usize, flip: usize) {
        self.bytes[slot] = (piece | flip << 4) as u8;
    }

    #[inline]
    pub(crate) const fn set_corner(&mut self, slot: usize, piece: usize, twist: usize) {
        self.set_edge(16 + slot, piece, twist);
    }

    /// Eight bytes at once: 0 is the U and D edges, 1 the slice edges, 2 the corners.
    #[inline(always)]
    pub(crate) fn word(&self, index: usize) -> u64 {
        u64::from_le(bytemuck::cast::<_, [u64; 4]>(self.bytes)[index])
    }

    pub(crate) fn total_flip(&self) -> usize {
        (0..12).map(|slot| self.edge(slot).1).sum::<usize>() % 2
    }

    pub(crate) fn total_twist(&self) -> usize {
        (0..8).map(|slot| self.corner(slot).1).sum::<usize>() % 3
    }

    pub(crate) fn edges_are_odd(&self) -> bool {
        is_odd(&self.bytes[..12])
    }

    pub(crate) fn corners_are_odd(&self) -> bool {
        is_odd(&self.bytes[16..24])
    }

    /// Whether the three laws hold, given that each piece is there once.
    pub(crate) fn is_legal(&self) -> bool {
        self.total_flip() == 0
            && self.total_twist() == 0
            && self.edges_are_odd() == self.corners_are_odd()
    }

    /// This cube after `turns`.
    pub(crate) fn after(&self, turns: impl IntoIterator<Item = Turn>) -> Self {
        turns
            .into_iter()
            .fold(*self, |cube, turn| cube * turn.cube())
    }
}

fn is_odd(slots: &[u8]) -> bool {
    let (mut seen, mut inversions) = (0u32, 0);
    for byte in slots {
        inversions ^= seen >> (byte & 15);
        seen |= 1 << (byte & 15);
    }
    inversions.count_ones() % 2 == 1
}

impl Default for Cube {
    fn default() -> Self {
        Self::SOLVED
    }
}

impl Mul for Cube {
    type Output = Self;

    #[inline]
    fn mul(self, next: Self) -> Self {
        let mut out = Self::SOLVED;
        for slot in 0..12 {
            let step = next.bytes[slot];
            out.bytes[slot] = self.bytes[usize::from(step & 15)] ^ (step & 0x10);
        }
        for slot in 16..24 {
            let step = next.bytes[slot];
            let sum = self.bytes[usize::from(16 | step & 15)] + (step & 0x30);
            out.bytes[slot] = sum.min(sum.wrapping_sub(0x30));
        }
        out
    }
}

impl MulAssign for Cube {
    fn mul_assign(&mut self, next: Self) {
        *self = *self * next;
    }
}

impl Product for Cube {
    fn product<I: Iterator<Item = Self>>(cubes: I) -> Self {
        cubes.fold(Self::SOLVED, Mul::mul)
    }
}

impl Turn {
    /// What this turn does to a solved cube.
    #[inline]
    pub(crate) fn cube(self) -> Cube {
        static CUBES: LazyLock<[Cube; Turn::COUNT]> = LazyLock::new(|| {
            std::array::from_fn(|index| {
                let turn = Turn::from_index(index);
                let quarter = quarter_turn(turn.face());
                (0..turn.quarters()).fold(Cube::SOLVED, |cube, _| cube * quarter)
            })
        });
        CUBES[self.index()]
    }
}

/// A face turn is the rotation of the whole cube, done to that face's pieces alone.
fn quarter_turn(face: Face) -> Cube {
    let rotation = Symmetry::rotation(face).relocation();
    let mut cube = Cube::SOLVED;
    for slot in (0..12).filter(|&slot| EDGES[slot].contains(&face)) {
        cube.set_edge(rotation.edges[slot].0, slot, rotation.edges[slot].1);
    }
    for slot in (0..8).filter(|&slot| CORNERS[slot].contains(&face)) {
        cube.set_corner(rotation.corners[slot].0, slot, rotation.corners[slot].1);
    }
    cube
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn r_then_u_gives_the_known_stickers() {
        let cube = Cube::SOLVED.after([Turn::new(Face::R, 1), Turn::new(Face::U, 1)]);
        let text: String = cube.stickers().iter().map(|face| face.name()).collect();
        assert_eq!(
            text,
            "UUUUUUFFFUBBRRRRRRRRRFFDFFDDDBDDBDDBFFDLLLLLLLLLUBBUBB"
        );
    }

    #[test]
    fn positions_by_depth_are_the_published_counts() {
        let mut seen = HashSet::from([Cube::SOLVED]);
        let mut level = vec![Cube::SOLVED];
        for count in [18, 243, 3_240, 43_239] {
            let children = level
                .iter()
                .flat_map(|&cube| Turn::all().map(move |turn| cube * turn.cube()));
            level = children.filter(|&cube| seen.insert(cube)).collect();
            assert_eq!(level.len(), count);
        }
    }

    #[test]
    fn random_cubes_obey_the_group_laws() {
        let mut random = Random::seeded(1);
        for _ in 0..200 {
            let [a, b, c] = [(); 3].map(|()| Cube::random(&mut random));
            assert!(a.is_legal() && (a * b).is_legal());
            assert_eq!((a * b) * c, a * (b * c));
            assert_eq!(a * a.inverse(), Cube::SOLVED);
        }
    }

    #[test]
    fn symmetries_are_automorphisms_that_map_turns_to_turns() {
        let mut random = Random::seeded(2);
        let (a, b) = (Cube::random(&mut random), Cube::random(&mut random));
        for s in Symmetry::all() {
            assert_eq!((a * b).transformed(s), a.transformed(s) * b.transformed(s));
            assert_eq!(a.transformed(s).transformed(s.inverse()), a);
            assert!(Turn::all().all(|turn| turn.cube().transformed(s) == s.turn(turn).cube()));
            assert_eq!(s.index() < 16, s.face(Face::U).axis() == 0);
        }
        assert_eq!(
            Symmetry::all()
                .map(|s| a.transformed(s))
                .collect::<HashSet<_>>()
                .len(),
            48
        );
    }
}
