//! Positions as values, for a front end that keeps them between calls.

use super::ReadJob;
use crate::{Position, Result};

/// A position that remembers whether moves made it. If so, it is known which of the pieces that
/// look alike is which, and so it has an inverse and a product on every puzzle.
#[derive(Clone, Debug)]
pub struct PositionValue {
    position: Position,
    knows_pieces: bool,
}

impl PositionValue {
    pub fn read(job: &ReadJob, text: &str) -> Result<Self> {
        let position = job.reader.read(text)?;
        let knows_pieces =
            !position.puzzle().is_cube() && job.reader.examine(text)?.form.is_moves();
        Ok(Self {
            position,
            knows_pieces,
        })
    }

    /// A position that was drawn from a group.
    pub fn drawn(position: Position) -> Self {
        let knows_pieces = !position.puzzle().is_cube();
        Self {
            position,
            knows_pieces,
        }
    }

    /// Text that reads back as this position: its stickers or, if it has none, its cycles.
    pub fn text(&self) -> Result<String> {
        let position = &self.position;
        if position.puzzle().is_cube() {
            return position.facelets();
        }
        Ok(position.to_string())
    }

    /// The moves that made it, if they are known and the puzzle is built in and no 3x3x3. A solver
    /// could undo those.
    pub fn moves(&self) -> Option<String> {
        let (position, puzzle) = (&self.position, self.position.puzzle());
        let serves = self.knows_pieces && puzzle.source().is_none() && position.is_from_moves();
        let scramble = position.scramble().filter(|it| serves && !it.is_empty());
        scramble.map(ToString::to_string)
    }

    pub fn is_solved(&self) -> bool {
        self.position.is_solved()
    }

    pub fn apply(&self, moves: &str) -> Result<Self> {
        let alg = self.position.puzzle().parse_alg(moves)?;
        let position = self.position.apply(&alg)?;
        Ok(Self { position, ..*self })
    }

    /// A whole 3x3x3 is taken as it is now held, which is how its text has it.
    pub fn inverse(&self) -> Result<Self> {
        let own = &self.position;
        let position = match own.to_cube() {
            Some(cube) => cube.inverse().into(),
            None if self.knows_pieces && !own.puzzle().is_bandaged() => own.undone(),
            None => own.inverse()?,
        };
        Ok(Self { position, ..*self })
    }

    /// This position after the moves that make `next`. Whole 3x3x3s are taken as they are now held.
    pub fn then(&self, next: &Self) -> Result<Self> {
        let (own, other) = (&self.position, &next.position);
        let position = match own.to_cube().zip(other.to_cube()) {
            Some((first, second)) => (first * second).into(),
            None if next.knows_pieces
                && own.puzzle() == other.puzzle()
                && !own.puzzle().is_bandaged() =>
            {
                own.after(&other.arrangement)
            }
            None => own.then(other)?,
        };
        let knows_pieces = self.knows_pieces && next.knows_pieces;
        Ok(Self {
            position,
            knows_pieces,
        })
    }
}
