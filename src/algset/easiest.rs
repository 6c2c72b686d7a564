//! The easiest algs of any length: a sweep of each set of moves that speedcubers use, ranked by effort.

use super::fingers::{self, FIRST_ROTATION, Trick};
use super::{AlgQuery, AlgSheet};
use crate::moves::Alphabet;
use crate::{Alg, Metric, Move, MoveSet, Puzzle, Result, Solver};

/// With the longest alg that is looked for in each. After an `x`, the last but one is R, U and D.
const MOVE_SETS: [(&str, u32); 9] = [
    ("R,U", 18),
    ("R,U,F", 17),
    ("R,U,D", 17),
    ("R,U,F,D", 15),
    ("M,U", 13),
    ("R,U,F,Rw", 14),
    ("R,U,M,Rw", 12),
    ("R,F,B", 16),
    ("R,U,L", 13),
];
/// The user's own moves are searched as far as gives about so many sequences.
const SEQUENCES: f64 = 3e13;

/// The trick for each turn, with the puzzle as it is and after each first rotation.
pub(super) struct Hands(Vec<(Option<Alg>, Vec<Trick>)>);

impl Hands {
    pub(super) fn new(puzzle: &Puzzle, turns: &Alphabet) -> Self {
        let moves = Alg::from_iter(turns.turns().iter().map(|turn| turn.moves[0].clone()));
        let after = |rotation: &str| {
            let rotation = puzzle
                .parse_alg(rotation)
                .ok()
                .filter(|_| puzzle.is_cube())?;
            let turned = rotated(puzzle, &moves, &rotation).ok()?;
            (turned.len() == turns.len())
                .then(|| (Some(rotation), turned.iter().map(Trick::of).collect()))
        };
        let plain = (None, moves.iter().map(|it| Trick::of(&it)).collect());
        Self(
            [Some(plain), after("x"), after("x'")]
                .into_iter()
                .flatten()
                .collect(),
        )
    }

    /// The least effort of `word` in thousandths, and any rotation to start it with.
    pub(super) fn weigh(&self, word: &[usize]) -> (u64, Option<&Alg>) {
        let efforts = self.0.iter().map(|(rotation, tricks)| {
            let effort = fingers::effort(&Vec::from_iter(word.iter().map(|&turn| tricks[turn])));
            (
                10 * u64::from(effort + rotation.as_ref().map_or(0, |_| FIRST_ROTATION)),
                rotation.as_ref(),
            )
        });
        efforts.min_by_key(|it| it.0).unwrap_or_default()
    }
}

/// The moves that turn the same layers as `alg` after `rotation`.
pub(super) fn rotated(puzzle: &Puzzle, alg: &Alg, rotation: &Alg) -> Result<Vec<Move>> {
    puzzle.rotate(alg, rotation)?.moves()
}

impl Solver {
    /// As [`find_algs`](Self::find_algs), but easiest first, whatever their length.
    pub(crate) fn easiest_algs(&self, query: &AlgQuery) -> Result<AlgSheet> {
        let puzzle = query.set().puzzle();
        let mut sheet = self.find_algs(&query.by_ease(None))?;
        let own = |moves: &MoveSet| {
            let branching = (moves.turns().len() as f64 * 0.7).max(2.0);
            vec![(
                moves.clone(),
                query.metric,
                (SEQUENCES.ln() / branching.ln()).min(18.0) as u32,
            )]
        };
        let usual = MOVE_SETS.iter().filter_map(|&(moves, longest)| {
            Some((MoveSet::parse(puzzle, moves).ok()?, Metric::Stm, longest))
        });
        for (moves, metric, longest) in query.moves.as_ref().map_or_else(|| usual.collect(), own) {
            if self.context().control.is_cancelled() {
                break;
            }
            let found =
                self.find_algs(&query.by_ease(Some(longest)).moves(moves).metric(metric))?;
            sheet.merge(found, query.count, query.max_length)?;
        }
        Ok(sheet)
    }
}
