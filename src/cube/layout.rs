//! Where the pieces and stickers of the 3x3x3 are. Everything else is derived from this.
//!
//! Slots, and the pieces that belong in them, are numbered in Reid's order. A slot's name lists its
//! faces: first the *reference* face, then the others anticlockwise. A piece's flip or twist is the
//! place in that list where its own reference sticker now lies.
//!
//! ```text
//! edges    0  1  2  3  4  5  6  7  8  9  10 11     corners  0   1   2   3   4   5   6   7
//!          UF UR UB UL DF DR DB DL FR FL BR BL              UFR URB UBL ULF DRF DFL DLB DBR
//!
//! stickers            0  1  2
//!                     3  U  5
//!                     6  7  8
//!          36 37 38  18 19 20   9 10 11  45 46 47
//!          39  L 41  21  F 23  12  R 14  48  B 50
//!          42 43 44  24 25 26  15 16 17  51 52 53
//!                    27 28 29
//!                    30  D 32
//!                    33 34 35
//! ```

use super::Face::{self, B, D, F, L, R, U};

/// The faces of each edge slot.
#[rustfmt::skip]
pub(crate) const EDGES: [[Face; 2]; 12] = [
    [U, F], [U, R], [U, B], [U, L], [D, F], [D, R], [D, B], [D, L], [F, R], [F, L], [B, R], [B, L],
];

/// The faces of each corner slot.
#[rustfmt::skip]
pub(crate) const CORNERS: [[Face; 3]; 8] = [
    [U, F, R], [U, R, B], [U, B, L], [U, L, F], [D, R, F], [D, F, L], [D, L, B], [D, B, R],
];

/// The stickers of each edge slot, in the order of its faces.
pub(crate) const EDGE_STICKERS: [[usize; 2]; 12] = stickers(&EDGES);

/// The stickers of each corner slot, in the order of its faces.
pub(crate) const CORNER_STICKERS: [[usize; 3]; 8] = stickers(&CORNERS);

const fn stickers<const K: usize, const N: usize>(slots: &[[Face; K]; N]) -> [[usize; K]; N] {
    /// From a face's centre sticker to the one beside each of its neighbours.
    const TOWARDS: [isize; 4] = [-3, 1, 3, -1];
    let mut out = [[0; K]; N];
    let mut index = 0;
    while index < N * K * K * 4 {
        let (slot, own, other, side) = (
            index / (4 * K * K),
            index / (4 * K) % K,
            index / 4 % K,
            index % 4,
        );
        let face = slots[slot][own];
        if other == 0 && side == 0 {
            out[slot][own] = face as usize * 9 + 4;
        }
        if face.neighbours()[side] as usize == slots[slot][other] as usize {
            out[slot][own] = out[slot][own].wrapping_add_signed(TOWARDS[side]);
        }
        index += 1;
    }
    out
}

/// The slot with these faces in any order, and the place of `faces[0]` in that slot's name.
pub(crate) fn locate<const K: usize>(
    slots: &[[Face; K]],
    faces: [Face; K],
) -> Option<(usize, usize)> {
    let slot = slots
        .iter()
        .position(|slot| slot.iter().all(|face| faces.contains(face)))?;
    Some((slot, slots[slot].iter().position(|&face| face == faces[0])?))
}
