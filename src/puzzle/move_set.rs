//! The moves that a solution may use.

use super::{Layers, Puzzle};
use crate::{Error, ErrorKind, Move, Result};

/// A set of moves, such as `R,U,F2`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveSet {
    /// Every allowed turn by the puzzle's own name for it, with the amount that is the short way
    /// round (`R R2 R'`), in the order of the puzzle's moves.
    pub(crate) turns: Vec<Move>,
}

impl MoveSet {
    /// Reads a list split by commas or spaces. Each move brings its powers along, so a bare face
    /// stands for all its turns and `F2` for the half turn alone.
    ///
    /// # Errors
    ///
    /// If the list is empty or has a move that the puzzle does not.
    pub fn parse(puzzle: &Puzzle, list: &str) -> Result<Self> {
        let moves = puzzle.parse_alg(&list.replace(',', " "))?.moves()?;
        let set = Self::generated(puzzle, &moves)?;
        if set.turns.is_empty() {
            return Err(Error::new(
                ErrorKind::Syntax,
                "expected a list of moves, such as `R,U,F2`",
            ));
        }
        Ok(set)
    }

    /// The moves that solutions use unless told otherwise, and the slices too if `slices`.
    pub(crate) fn standard(puzzle: &Puzzle, slices: bool) -> Self {
        let usual = (puzzle.moves().iter())
            .filter(|def| def.standard || slices && def.layers == Layers::Slice);
        let moves: Vec<Move> = usual.map(|def| Move::new(def.name.clone(), 1)).collect();
        Self::generated(puzzle, &moves).expect("these are the puzzle's own moves")
    }

    /// All powers of `moves`.
    pub(crate) fn generated(puzzle: &Puzzle, moves: &[Move]) -> Result<Self> {
        let mut powers = std::collections::BTreeSet::new();
        for step in moves {
            puzzle.move_def(step.name())?;
            let index = puzzle.move_index(step.name()).unwrap_or_default();
            let order = i64::from(puzzle.moves()[index].order);
            let multiples =
                (1..order).map(|times| (times * i64::from(step.amount())).rem_euclid(order));
            powers.extend(
                multiples
                    .take_while(|&power| power != 0)
                    .map(|power| (index, power)),
            );
        }
        let turns = powers.into_iter().map(|(index, power)| {
            let (def, power) = (&puzzle.moves()[index], power as i32);
            let amount = if power as u32 * 2 > def.order {
                power - def.order as i32
            } else {
                power
            };
            Move::new(def.name.clone(), amount)
        });
        Ok(Self {
            turns: turns.collect(),
        })
    }

    /// Every turn in the set.
    pub fn turns(&self) -> &[Move] {
        &self.turns
    }
}
