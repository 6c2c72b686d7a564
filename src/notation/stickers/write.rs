//! A 3x3x3 position as stickers.

use std::fmt;

use super::centre;
use crate::cube::layout::{CORNER_STICKERS, CORNERS, EDGE_STICKERS, EDGES};
use crate::{Cube, Error, ErrorKind, Face, Position, Puzzle, Result};

/// The 54 stickers in `URFDLB` letters.
impl fmt::Display for Cube {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&super::name(&self.stickers()))
    }
}

impl Puzzle {
    /// The error for asking a puzzle from a file for its stickers.
    pub(crate) fn no_stickers(&self) -> Error {
        if self.is_square1() || self.is_clock() {
            let message = format!(
                "the {self} has no fixed stickers; it is shown as `facelets`, `net` or `svg`"
            );
            return Error::new(ErrorKind::Unsupported, message);
        }
        let message = format!(
            "the {} has no stickers; it is shown as `cycles` or as an `array`",
            self.name()
        );
        Error::new(ErrorKind::Unsupported, message)
    }
}

impl Position {
    /// The colour of each sticker of a 3x3x3, as the face where it belongs on the solved puzzle.
    /// Centres go where slices and rotations take them. `None` is a sticker that does not matter.
    pub(crate) fn cube_stickers(&self) -> [Option<Face>; 54] {
        let mut out = [None; 54];
        self.paint(0, &EDGES, &EDGE_STICKERS, &mut out);
        self.paint(Puzzle::CUBE_CORNERS, &CORNERS, &CORNER_STICKERS, &mut out);
        let centres = [0, 1, 2, 3, 4, 5].map(|face| [centre(face)]);
        self.paint(
            Puzzle::CUBE_CENTRES,
            &Face::ALL.map(|face| [face]),
            &centres,
            &mut out,
        );
        out
    }

    /// A sticker shows if it is the same for all the pieces and twists that the mask allows.
    fn paint<const K: usize>(
        &self,
        first: usize,
        pieces: &[[Face; K]],
        slots: &[[usize; K]],
        out: &mut [Option<Face>; 54],
    ) {
        for (slot, stickers) in slots.iter().enumerate() {
            let piece = usize::from(self.arrangement.piece[first + slot]);
            if usize::from(self.mask.modulus[piece]) < K {
                continue;
            }
            let twist = usize::from(self.arrangement.twist[first + slot]);
            let alike = |&other: &usize| self.mask.class[first + other] == self.mask.class[piece];
            for (place, &face) in pieces[piece - first].iter().enumerate() {
                let agreed = (0..pieces.len())
                    .filter(alike)
                    .all(|other| pieces[other][place] == face);
                out[stickers[(place + twist) % K]] = agreed.then_some(face);
            }
        }
    }

    /// As [`cube_stickers`](Self::cube_stickers), with the centres naming the faces.
    pub(crate) fn held_stickers(&self, form: &str) -> Result<[Option<Face>; 54]> {
        if !self.puzzle.is_cube() {
            let message = format!("{form} is for the 3x3x3, not the {}", self.puzzle.name());
            return Err(Error::usage(message));
        }
        Ok(self.as_held().as_ref().unwrap_or(self).cube_stickers())
    }

    /// The stickers, face by face, with `?` for those that do not matter. A 3x3x3 is written in
    /// `URFDLB` order and letters, with its centres naming the faces. A Square-1 is its pieces, as
    /// in `A1B2C3D45E6F7G8H-`, and a Clock the hours of its dials.
    ///
    /// # Errors
    ///
    /// If the puzzle came from a file, and so has no stickers.
    pub fn facelets(&self) -> Result<String> {
        if self.puzzle.is_square1() {
            return Ok(crate::notation::square1::write(self));
        } else if self.puzzle.is_clock() {
            return Ok(crate::notation::clock::write(self));
        }
        if !self.puzzle.is_cube() {
            return self.sticker_text().ok_or_else(|| self.puzzle.no_stickers());
        }
        let stickers = self.held_stickers("a list of stickers")?;
        Ok(stickers
            .iter()
            .map(|face| face.map_or("?", Face::name))
            .collect())
    }
}
