//! Cubex's one argument, and its own ranking of what can be wrong with a cube.

use std::sync::Arc;

use crate::cube::layout::{self, CORNER_STICKERS, CORNERS, EDGE_STICKERS, EDGES};
use crate::notation::cubex::FACES;
use crate::{Cube, Face, Position, Puzzle, Random, Symmetry};

/// A numbered line of the protocol that says why a cube was refused.
pub(super) type Fault = &'static str;

pub(super) const NOT_PROTOCOL: Fault = "510 ERROR: non-protocol input entered.";
const BAD_PIECE: Fault = "511 ERROR: cubelet error - incorrect cubelets - cube mispainted.";
pub(super) const NONDESCRIPT: Fault = "512 ERROR: parity error - nondescript - cube misassembled.";
const CENTRE: Fault = "513 ERROR: parity error - center rotation - cube misassembled.";
const MIRRORED: Fault = "514 ERROR: cubelet error - backward centers or corners - cube mispainted.";
const FLIP: Fault = "515 ERROR: parity error - edge flipping - cube misassembled.";
const SWAP: Fault = "516 ERROR: parity error - edge swapping - cube misassembled.";
const TWIST: Fault = "517 ERROR: parity error - corner rotation - cube misassembled.";

/// A cube as digits, face by face in Cubex's order.
pub(super) struct Input {
    pub(super) colours: [u8; 54],
    pub(super) centres: Option<[u8; 6]>,
}

/// The first `N` bytes as digits, if they are all in `range`.
fn digits<const N: usize>(bytes: &[u8], range: std::ops::RangeInclusive<u8>) -> Option<[u8; N]> {
    let digits = bytes.first_chunk()?.map(|byte| byte.wrapping_sub(b'0'));
    digits.iter().all(|d| range.contains(d)).then_some(digits)
}

impl Input {
    /// As in Cubex, a tail that is not six centre digits is ignored.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        Some(Self {
            colours: digits(bytes, 1..=6)?,
            centres: digits(&bytes[54..], 0..=3),
        })
    }

    /// A uniformly random cube, held in a random way.
    pub(super) fn random(with_centres: bool) -> Self {
        let mut random = Random::new();
        let cube = Cube::random(&mut random);
        let holds: Vec<_> = Symmetry::all().filter(|s| !s.is_mirror()).collect();
        let (hold, stickers) = (holds[random.below(holds.len())], cube.stickers());
        let colours = std::array::from_fn(|index| {
            let colour = hold.face(stickers[FACES[index / 9] as usize * 9 + index % 9]);
            1 + place(colour) as u8
        });
        let mut turns = [0; 6].map(|_| random.below(4) as u8);
        turns[0] ^= (turns.iter().sum::<u8>() + u8::from(cube.corners_are_odd())) % 2;
        Self {
            colours,
            centres: with_centres.then_some(turns),
        }
    }

    /// The argument that gives this cube.
    pub(super) fn argument(&self) -> String {
        let digits = self.colours.iter().chain(self.centres.iter().flatten());
        digits.map(|digit| char::from(b'0' + digit)).collect()
    }

    /// The position, or the first fault in the order that Cubex looks for them.
    pub(super) fn position(&self) -> Result<Position, Fault> {
        let colour = |sticker: usize| self.colours[place(Face::ALL[sticker / 9]) * 9 + sticker % 9];
        let mut faces = [None; 7];
        for face in Face::ALL {
            let named = &mut faces[usize::from(colour(face as usize * 9 + 4))];
            if named.replace(face).is_some() {
                return Err(BAD_PIECE);
            }
        }
        let stickers: [Face; 54] =
            std::array::from_fn(|sticker| faces[usize::from(colour(sticker))].unwrap_or(Face::U));
        let edges = pieces(&stickers, &EDGE_STICKERS, &EDGES).ok_or(BAD_PIECE)?;
        let corners = pieces(&stickers, &CORNER_STICKERS, &CORNERS).ok_or(BAD_PIECE)?;
        let mut cube = Cube::SOLVED;
        for (slot, (piece, flip)) in edges.into_iter().enumerate() {
            cube.set_edge(slot, piece, flip);
        }
        for (slot, (piece, twist)) in corners.into_iter().enumerate() {
            cube.set_corner(slot, piece, twist);
        }
        let odd = |turns: [u8; 6]| turns.iter().sum::<u8>() % 2 == 1;
        let laws = [
            (cube.stickers() != stickers, MIRRORED),
            (cube.total_flip() != 0, FLIP),
            (cube.edges_are_odd() != cube.corners_are_odd(), SWAP),
            (cube.total_twist() != 0, TWIST),
            (
                self.centres.map(odd) == Some(!cube.corners_are_odd()),
                CENTRE,
            ),
        ];
        if let Some((_, fault)) = laws.into_iter().find(|law| law.0) {
            return Err(fault);
        }
        let mut position = Position::from(cube);
        for (face, &turns) in FACES.into_iter().zip(self.centres.iter().flatten()) {
            let slot = Puzzle::CUBE_CENTRES + face as usize;
            position.arrangement.twist[slot] = turns;
            Arc::make_mut(&mut position.mask).modulus[slot] = 4;
        }
        Ok(position)
    }
}

/// Where `face` comes in Cubex's order.
fn place(face: Face) -> usize {
    let place = FACES.iter().position(|&other| other == face);
    place.unwrap_or_default()
}

/// The piece in each slot and its twist, going by the set of its colours, if each is there once.
fn pieces<const K: usize, const N: usize>(
    stickers: &[Face; 54],
    slots: &[[usize; K]; N],
    names: &[[Face; K]; N],
) -> Option<Vec<(usize, usize)>> {
    let mut seen = [false; N];
    let piece = |slot: &[usize; K]| {
        let colours = slot.map(|sticker| stickers[sticker]);
        let (piece, _) = layout::locate(names, colours)?;
        let twist = colours.iter().position(|&c| c == names[piece][0])?;
        (!std::mem::replace(&mut seen[piece], true)).then_some((piece, twist))
    };
    slots.iter().map(piece).collect()
}
