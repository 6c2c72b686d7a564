//! From digits to pieces, with Digicube's names for what can be wrong on the way.

use std::fmt;

use super::digits::{ANY, identify};
use super::{DigicubeModel, Digits, Place};
use crate::Random;
use crate::puzzle::Transform;

/// What is wrong with a position, such as `some edges duplicated`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fault(&'static str, &'static str);

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "some {} {}", self.0, self.1)
    }
}

impl DigicubeModel {
    /// The places of edges (2 faces) or of corners (3).
    fn orbit(self, faces: usize) -> impl Iterator<Item = &'static Place> + Clone {
        (self.places().iter()).filter(move |place| place.faces() == faces)
    }

    /// The laws that an upright arrangement breaks, in the order that they are reported in.
    fn broken_laws(self, pieces: &Transform) -> Vec<Fault> {
        let twisted = |faces: usize| {
            let twists = self
                .orbit(faces)
                .map(|at| usize::from(pieces.twist[at.slot]));
            !twists.sum::<usize>().is_multiple_of(faces)
        };
        let odd = |faces: usize| {
            let pairs = self
                .orbit(faces)
                .flat_map(|a| self.orbit(faces).map(|b| (a.slot, b.slot)));
            let crossed = pairs.filter(|&(a, b)| a < b && pieces.piece[a] > pieces.piece[b]);
            crossed.count() % 2 == 1
        };
        let pyramid = self == Self::Pyramid;
        let laws = [
            (twisted(2), "edges", "flipped wrongly"),
            (!pyramid && twisted(3), "corners", "flipped wrongly"),
            (
                self == Self::Cube && odd(2) != odd(3),
                "pieces",
                "swapped wrongly",
            ),
            (pyramid && odd(3), "axials", "swapped wrongly"),
            (pyramid && odd(2), "edges", "swapped wrongly"),
        ];
        let broken = laws.into_iter().filter(|law| law.0);
        broken.map(|(_, what, how)| Fault(what, how)).collect()
    }
}

impl Digits {
    /// The first fault of this position. A goal may have 9s, and is then checked as far as it goes.
    pub(crate) fn verify(&self, is_goal: bool) -> Result<(), Fault> {
        let model = self.model();
        let held = match model {
            DigicubeModel::Cube => self.upright().ok_or(Fault("centers", "wrong"))?,
            _ => *self,
        };
        let count = |colour| self.colours().iter().filter(|&&own| own == colour).count();
        let blanks = count(ANY) > 0;
        if blanks && !is_goal || (1..=6).any(|colour| count(colour) > model.per_side()) {
            return Err(Fault("colors", "wrong"));
        }
        let pieces = held.pieces()?;
        match model.broken_laws(&pieces).first() {
            Some(&fault) if !blanks => Err(fault),
            _ => Ok(()),
        }
    }

    /// The edges and corners, with those that the 9s leave out filling the blank places in turn.
    pub(crate) fn pieces(&self) -> Result<Transform, Fault> {
        let model = self.model();
        let mut pieces = model.puzzle().identity();
        for (faces, what) in [(2, "edges"), (3, model.corners())] {
            let (blank, shown): (Vec<&Place>, Vec<&Place>) =
                model.orbit(faces).partition(|place| self.is_blank(place));
            if shown.iter().any(|place| self.piece(place).contains(&ANY)) {
                return Err(Fault(what, "have invalid 9's"));
            }
            let mut used = 0u32;
            for place in &shown {
                let found = identify(model.places(), &self.piece(place));
                let (piece, twist) = found.ok_or(Fault(what, "wrong"))?;
                pieces.piece[place.slot] = piece.slot as u16;
                pieces.twist[place.slot] = twist as u8;
                used |= 1 << piece.slot;
            }
            if (used.count_ones() as usize) < shown.len() {
                return Err(Fault(what, "duplicated"));
            }
            let spare = model
                .orbit(faces)
                .filter(|piece| used >> piece.slot & 1 == 0);
            for (place, piece) in blank.into_iter().zip(spare) {
                pieces.piece[place.slot] = piece.slot as u16;
            }
        }
        Ok(pieces)
    }

    /// A uniform choice among the valid positions that match this goal. A cube must be upright.
    pub(crate) fn complete(&self, random: &mut Random) -> Result<Transform, Fault> {
        /// One filling in twelve is valid if any is, so this many all fail once in 10^37 times.
        const TRIES: usize = 1000;
        let model = self.model();
        let mut pieces = self.pieces()?;
        let mut fewest = Vec::new();
        for _ in 0..TRIES {
            for faces in [2, 3] {
                let blank = model.orbit(faces).filter(|place| self.is_blank(place));
                let mut spare: Vec<u16> = blank.clone().map(|at| pieces.piece[at.slot]).collect();
                random.shuffle(&mut spare);
                for (place, piece) in blank.zip(spare) {
                    pieces.piece[place.slot] = piece;
                    pieces.twist[place.slot] = random.below(faces) as u8;
                }
            }
            let broken = model.broken_laws(&pieces);
            if broken.is_empty() {
                return Ok(pieces);
            }
            if fewest.is_empty() || broken.len() < fewest.len() {
                fewest = broken;
            }
        }
        Err(fewest[0])
    }
}
