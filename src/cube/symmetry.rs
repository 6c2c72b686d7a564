//! The 48 symmetries of the cube: its 24 rotations, each with or without a mirror.

use std::sync::LazyLock;

use super::layout::{self, CORNERS, EDGES};
use super::{Cube, Face, Turn};

/// A rotation or reflection of the whole cube.
///
/// The first 16 of [`Symmetry::all`] keep the U–D axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symmetry(u8);

/// Where each of the three axes goes. Those at odd places are the odd permutations.
const AXES: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 2, 0],
    [1, 0, 2],
    [2, 0, 1],
    [2, 1, 0],
];

/// Where a symmetry takes each slot, and the place there of the slot's reference face.
pub(crate) struct Relocation {
    pub(crate) edges: [(usize, usize); 12],
    pub(crate) corners: [(usize, usize); 8],
}

impl Symmetry {
    /// The symmetry that leaves the cube alone.
    pub const IDENTITY: Self = Self(0);

    /// All 48, the identity first.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..48).map(Self)
    }

    /// Turning the whole cube a quarter, as `face` turns clockwise.
    pub fn rotation(face: Face) -> Self {
        let ring = face.neighbours();
        Self::matching(|s| !s.is_mirror() && s.face(face) == face && s.face(ring[0]) == ring[1])
    }

    /// The reflection that exchanges `face` with its opposite.
    pub fn mirror(face: Face) -> Self {
        Self(1 << face.axis())
    }

    /// Whether it turns a left hand into a right one.
    pub const fn is_mirror(self) -> bool {
        ((self.0 & 7).count_ones() + (self.0 >> 3) as u32) % 2 == 1
    }

    /// Where it takes `face`.
    pub const fn face(self, face: Face) -> Face {
        let reversed = (self.0 as usize >> face.axis() & 1) ^ (face as usize / 3);
        Face::ALL[AXES[self.0 as usize >> 3][face.axis()] + 3 * reversed]
    }

    /// This symmetry followed by `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::matching(|s| {
            Face::ALL[..3]
                .iter()
                .all(|&f| s.face(f) == next.face(self.face(f)))
        })
    }

    /// The symmetry that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self::matching(|s| Face::ALL[..3].iter().all(|&f| s.face(self.face(f)) == f))
    }

    fn matching(test: impl Fn(Self) -> bool) -> Self {
        Self::all()
            .find(|&s| test(s))
            .expect("the symmetries form a group")
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// What `turn` looks like after this symmetry.
    pub(crate) const fn turn(self, turn: Turn) -> Turn {
        let image = Turn::new(self.face(turn.face()), turn.quarters());
        if self.is_mirror() {
            image.inverse()
        } else {
            image
        }
    }

    /// What to put before and after a cube to [transform](Cube::transformed) it. With a mirror, all
    /// but the twists come out right.
    pub(crate) fn conjugators(self) -> [Cube; 2] {
        let (Relocation { edges, corners }, mut after) = (self.relocation(), Cube::SOLVED);
        (0..12).for_each(|slot| after.set_edge(edges[slot].0, slot, edges[slot].1));
        (0..8).for_each(|slot| after.set_corner(corners[slot].0, slot, corners[slot].1));
        [after.inverse(), after]
    }

    pub(crate) fn relocation(self) -> &'static Relocation {
        fn relocate<const K: usize, const N: usize>(
            s: Symmetry,
            slots: &[[Face; K]; N],
        ) -> [(usize, usize); N] {
            slots.map(|faces| {
                layout::locate(slots, faces.map(|f| s.face(f))).expect("slots go to slots")
            })
        }
        static ALL: LazyLock<Vec<Relocation>> = LazyLock::new(|| {
            let relocation = |s| Relocation {
                edges: relocate(s, &EDGES),
                corners: relocate(s, &CORNERS),
            };
            Symmetry::all().map(relocation).collect()
        });
        &ALL[self.index()]
    }
}

impl Cube {
    /// The same pattern, rotated or mirrored: what this cube's scramble gives when each of its moves
    /// is replaced by its image under `symmetry`.
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let Relocation { edges, corners } = symmetry.relocation();
        let sense = if symmetry.is_mirror() { 2 } else { 1 };
        let mut out = Self::SOLVED;
        for (slot, &(new_slot, slot_shift)) in edges.iter().enumerate() {
            let (piece, flip) = self.edge(slot);
            let (new_piece, piece_shift) = edges[piece];
            out.set_edge(new_slot, new_piece, flip ^ slot_shift ^ piece_shift);
        }
        for (slot, &(new_slot, slot_shift)) in corners.iter().enumerate() {
            let (piece, twist) = self.corner(slot);
            let (new_piece, piece_shift) = corners[piece];
            out.set_corner(
                new_slot,
                new_piece,
                (slot_shift + sense * twist + 3 - piece_shift) % 3,
            );
        }
        out
    }
}
