//! Puzzles as stickers: finding them in text, laying them on the puzzle, saying what is wrong with
//! them and repairing them.

mod alphabet;
mod diagnose;
mod explain;
mod labels;
mod layout;
mod likeness;
mod naming;
mod partial;
mod piece;
mod place;
mod positions;
mod read;
mod repair;
mod sheet;
mod words;
mod write;
mod written;

pub(super) use labels::labelled_faces;
pub(super) use likeness::{Likeness, is_plainly_moves};
pub(super) use read::Stickers;
pub(super) use sheet::{Sheet, StickerSource};
pub(super) use written::{Symbol, Written, is_svg};

use crate::cube::layout::{CORNER_STICKERS, CORNERS, EDGE_STICKERS, EDGES};
use crate::{Cube, Face, Position, Result};

/// A symbol that is none of the puzzle's colours.
const STRAY: u8 = 14;
/// A sticker that does not matter.
const BLANK: u8 = 15;

/// In the tables below, colours that no piece has.
const NO_PIECE: u8 = u8::MAX;

/// From the faces that an edge slot shows, three bits each, to the byte that a [`Cube`] keeps.
const EDGE_BYTES: [u8; 64] = bytes_by_faces(&EDGES);
const CORNER_BYTES: [u8; 512] = bytes_by_faces(&CORNERS);

const fn bytes_by_faces<const K: usize, const N: usize>(pieces: &[[Face; K]]) -> [u8; N] {
    let mut table = [NO_PIECE; N];
    let mut index = 0;
    while index < pieces.len() * K {
        let (piece, twist) = (index / K, index % K);
        let (mut key, mut place) = (0, 0);
        while place < K {
            key = key << 3 | pieces[piece][(place + K - twist) % K] as usize;
            place += 1;
        }
        table[key] = (piece | twist << 4) as u8;
        index += 1;
    }
    table
}

const fn centre(face: usize) -> usize {
    9 * face + 4
}

/// The cube whose stickers belong to these faces, if it has each piece once. It may break the laws.
#[inline]
fn assemble(face_of: impl Fn(usize) -> u8) -> Option<Cube> {
    let key = |stickers: &[usize]| {
        (stickers.iter()).fold(0, |key, &sticker| {
            key << 3 | usize::from(face_of(sticker) & 7)
        })
    };
    let (mut cube, mut seen) = (Cube::SOLVED, 0u32);
    let mut put = |slot: usize, byte: u8| {
        cube.bytes[slot] = byte;
        seen |= 1 << (slot & 16 | usize::from(byte & 15));
        (byte != NO_PIECE).then_some(())
    };
    for (slot, stickers) in CORNER_STICKERS.iter().enumerate() {
        put(16 + slot, CORNER_BYTES[key(stickers)])?;
    }
    for (slot, stickers) in EDGE_STICKERS.iter().enumerate() {
        put(slot, EDGE_BYTES[key(stickers)])?;
    }
    (seen.count_ones() == 20).then_some(cube)
}

/// The pieces of a cube of these colours, named by its centres. It may break the laws.
fn pieces_of(colours: &[u8; 54]) -> Option<Cube> {
    let mut faces = [STRAY; 16];
    for face in 0..6 {
        faces[usize::from(colours[centre(face)])] = face as u8;
    }
    faces[6..].fill(STRAY);
    assemble(|sticker| faces[usize::from(colours[sticker] & 15)])
}

/// The common case at full speed: exactly 54 letters or digits that make a cube.
pub(super) fn read_plain(text: &str) -> Option<Cube> {
    let bytes: &[u8; 54] = text.as_bytes().try_into().ok()?;
    let mut faces = [STRAY; 256];
    for face in 0..6 {
        let symbol = Some(bytes[centre(face)]).filter(u8::is_ascii_alphanumeric)?;
        faces[usize::from(symbol)] = face as u8;
    }
    assemble(|sticker| faces[usize::from(bytes[sticker])]).filter(Cube::is_legal)
}

/// The position whose stickers have the colours of these faces. `None` does not matter.
pub(crate) fn from_faces(faces: &[Option<Face>; 54]) -> Result<Position> {
    Sheet::of_faces(faces, StickerSource::List(Face::ALL)).position()
}

/// `UFR`.
fn name(faces: &[Face]) -> String {
    faces.iter().map(|face| face.name()).collect()
}
