//! Reading algs.

use crate::{Alg, Move, Position, Puzzle, Result};

impl Puzzle {
    /// Reads an alg in this puzzle's moves.
    pub fn parse_alg(&self, text: &str) -> Result<Alg> {
        let read = |word: &str| {
            let bare = word.trim_end_matches('\'');
            let name = bare.trim_end_matches(|c: char| c.is_ascii_digit());
            let amount = bare[name.len()..].parse().unwrap_or(1);
            let name = self.move_def(name)?.name.clone();
            Ok(Move::new(name, if bare == word { amount } else { -amount }))
        };
        text.split_whitespace().map(read).collect()
    }

    /// Reads a position in any notation.
    pub fn parse_position(&self, text: &str) -> Result<Position> {
        self.solved().apply(&self.parse_alg(text)?)
    }
}
