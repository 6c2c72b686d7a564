//! How a cube is held, and its pieces labelled, for the axes of a solution's first run and its last.

use crate::solve::cube3::domino::Step;
use crate::{Cube, Face, Symmetry};

/// The axes of the first run and the last, once the cube is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ends {
    /// Both are U–D.
    Parallel,
    /// U–D and R–L.
    Crossed,
}

impl Ends {
    /// The rotation that stands the last run's axis upright.
    pub(super) fn upright(self) -> Symmetry {
        match self {
            Self::Parallel => Symmetry::IDENTITY,
            Self::Crossed => Symmetry::rotation(Face::F),
        }
    }
}

/// A way to hold the cube that suits the axes of its first and last runs.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) hold: Symmetry,
    /// What goes before and after a cube to name its pieces as if the first axis were U–D, and its
    /// slots as if the last were.
    pub(super) before: Cube,
    pub(super) after: Cube,
    pub(super) ends: Ends,
}

impl View {
    pub(super) fn new(first: u8, last: u8) -> Self {
        let ends = match first == last {
            true => Ends::Parallel,
            false => Ends::Crossed,
        };
        let suits = |&s: &Symmetry| image(s, first) == 0 && image(s, last) == ends as u8;
        let hold = (Symmetry::all().filter(|s| !s.is_mirror()).find(suits))
            .expect("rotations put the axes in any order");
        let [before, after] = hold.conjugators();
        Self {
            hold,
            before,
            after: after * ends.upright().conjugators()[1],
            ends,
        }
    }
}

/// Where `symmetry` takes `axis`.
pub(super) fn image(symmetry: Symmetry, axis: u8) -> u8 {
    symmetry.face(Face::ALL[usize::from(axis)]).axis() as u8
}

/// What takes `run` off the front of a cube, when put before it.
#[inline(always)]
pub(super) fn undoing(run: Step) -> &'static Cube {
    &Step::cubes()[run.inverse().index()]
}

/// Tells the U layer's pieces from the D layer's, and the slice's two diagonals apart.
pub(super) fn colour(piece: usize) -> u8 {
    u8::from(matches!(piece, 4..=7 | 9 | 10))
}

/// Two cubes in one coset of H as one, with no more of them than turns of U and D in front keep.
/// Each byte has its flip or twist, bit 3 for a slice edge, and the two cubes' colours in bits 0 and 1.
pub(super) fn labelled(cubes: [Cube; 2]) -> Cube {
    let mut both = cubes[0];
    for slot in (0..12).chain(16..24) {
        let [own, other] = cubes.map(|cube| colour(usize::from(cube.bytes[slot] % 16)));
        both.bytes[slot] = both.bytes[slot] & 0x38 | own | other << 1;
    }
    both
}
