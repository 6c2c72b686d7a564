//! Positions of any puzzle, whole or partial.

use std::sync::Arc;

use super::{Orbit, Puzzle, Transform, gcd};
use crate::{Alg, Result};

/// What matters about each piece. Both lists go by piece, so a mask travels with the pieces.
///
/// | A piece whose…            | class                  | modulus                  |
/// | ------------------------- | ---------------------- | ------------------------ |
/// | place and twist matter    | its own                | its orbit's orientations |
/// | place alone matters       | its own                | 1                        |
/// | twist alone matters       | shared with others     | its orbit's orientations |
/// | state does not matter     | shared with the rest   | 1                        |
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mask {
    /// The lowest piece that this one is interchangeable with.
    pub(crate) class: Vec<u16>,
    /// Its twist counts modulo this, a divisor of its orbit's orientations.
    pub(crate) modulus: Vec<u8>,
}

impl Mask {
    /// Everything matters.
    pub(crate) fn exact(orbits: &[Orbit]) -> Self {
        let slots = || {
            orbits
                .iter()
                .flat_map(|orbit| orbit.slots.clone().map(move |slot| (slot, orbit)))
        };
        Self {
            class: slots().map(|(slot, _)| slot as u16).collect(),
            modulus: slots().map(|(_, orbit)| orbit.orientations).collect(),
        }
    }

    /// Makes the classes of two pieces one.
    pub(crate) fn merge(&mut self, a: usize, b: usize) {
        let (low, high) = (
            self.class[a].min(self.class[b]),
            self.class[a].max(self.class[b]),
        );
        if low != high {
            self.class
                .iter_mut()
                .filter(|class| **class == high)
                .for_each(|class| *class = low);
        }
    }

    /// The mask that ignores whatever either of the two ignores.
    pub(crate) fn join(&self, other: &Self) -> Self {
        let mut out = self.clone();
        for (piece, &class) in other.class.iter().enumerate() {
            out.merge(piece, class.into());
            out.modulus[piece] = gcd(self.modulus[piece].into(), other.modulus[piece].into()) as u8;
        }
        out
    }

    /// Whether `arrangement` passes for `goal`: each slot has a piece of the right class, and that
    /// piece has the goal's twist as far as its own twist counts.
    pub(crate) fn matches(&self, arrangement: &Transform, goal: &Transform) -> bool {
        (0..self.class.len()).all(|slot| {
            let piece = usize::from(arrangement.piece[slot]);
            let modulus = self.modulus[piece];
            self.class[piece] == self.class[usize::from(goal.piece[slot])]
                && arrangement.twist[slot] % modulus == goal.twist[slot] % modulus
        })
    }
}

/// A state of a puzzle, in which some pieces or orientations may not matter.
///
/// Two positions are equal when they look the same.
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) puzzle: Puzzle,
    /// One way to fill the slots that looks like this position, in a frame fixed in space. Where
    /// the mask hides something it is arbitrary, and so need not be reachable by moves.
    pub(crate) arrangement: Transform,
    pub(crate) mask: Arc<Mask>,
}

impl Position {
    pub(crate) fn new(puzzle: &Puzzle, arrangement: Transform, mask: Arc<Mask>) -> Self {
        Self {
            puzzle: puzzle.clone(),
            arrangement,
            mask,
        }
    }

    /// The puzzle that this is a position of.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// This position after `alg`.
    ///
    /// # Errors
    ///
    /// If the alg has a move that the puzzle does not.
    pub fn apply(&self, alg: &Alg) -> Result<Self> {
        Ok(self.after(&self.puzzle.alg_transform(alg)?))
    }

    pub(crate) fn after(&self, transform: &Transform) -> Self {
        let arrangement = self.puzzle.compose(&self.arrangement, transform);
        Self::new(&self.puzzle, arrangement, Arc::clone(&self.mask))
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.puzzle == other.puzzle
            && self.mask == other.mask
            && self.mask.matches(&self.arrangement, &other.arrangement)
    }
}

impl Eq for Position {}
