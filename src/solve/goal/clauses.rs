//! Goals that say what they ask of which pieces: `solve=DF,DB orient=edges`.

use std::sync::Arc;

use crate::puzzle::Mask;
use crate::puzzle::pieces::{Demand, PieceNames, Spelling};
use crate::text::quote;
use crate::{Error, ErrorKind, Position, Puzzle, Result};

const DEMANDS: [(&str, Demand); 4] = [
    ("solve", Demand::Solve),
    ("place", Demand::Place),
    ("orient", Demand::Orient),
    ("group", Demand::Group),
];

/// The partial position that `text` asks for. `None` unless it starts with a word and `=`.
pub(super) fn read(puzzle: &Puzzle, text: &str) -> Option<Result<Position>> {
    let (word, _) = text.trim_start().split_once('=')?;
    if word.is_empty() || !word.chars().all(|c| c.is_ascii_lowercase()) {
        return None;
    }
    Some(Clauses::read(puzzle, text).map(|mut clauses| {
        if clauses.demands.is_empty() {
            (clauses.demands).push((Demand::Solve, (0..puzzle.slots()).collect()));
        }
        clauses.position(puzzle)
    }))
}

/// Each word with `=` starts a clause, so that `solve=edges of U` is one.
fn clauses(text: &str) -> Vec<String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let clauses = words.chunk_by(|_, next| !next.contains('='));
    clauses.map(|words| words.join(" ")).collect()
}

pub(super) struct Clauses {
    demands: Vec<(Demand, Vec<usize>)>,
    pub(super) ignored: Vec<usize>,
}

impl Clauses {
    pub(super) fn read(puzzle: &Puzzle, text: &str) -> Result<Self> {
        let names = PieceNames::new(puzzle, Spelling::Moves);
        let (mut demands, mut ignored) = (Vec::new(), Vec::new());
        for clause in &clauses(text) {
            let (word, list) = clause.split_once('=').unwrap_or(("", clause));
            let pieces = || {
                names
                    .pieces(list)
                    .map_err(|error| error.within(quote(clause)))
            };
            match DEMANDS.iter().find(|demand| demand.0 == word) {
                Some(&(_, demand)) => demands.push((demand, pieces()?)),
                None if word == "ignore" => ignored.extend(pieces()?),
                None => {
                    let message = format!(
                        "cannot read {} in the goal; expected solve=, place=, orient=, group= or \
                     ignore=, and then pieces split by commas",
                        quote(clause)
                    );
                    return Err(Error::new(ErrorKind::Syntax, message));
                }
            }
        }
        Ok(Self { demands, ignored })
    }

    /// The solved position, as far as the demands go.
    pub(super) fn position(&self, puzzle: &Puzzle) -> Position {
        let (solved, mut demands) = (puzzle.solved(), self.demands.clone());
        if puzzle.is_cube() {
            demands.push((
                Demand::Solve,
                (Puzzle::CUBE_CENTRES..puzzle.slots()).collect(),
            ));
        }
        let masks = demands.into_iter().map(|(demand, mut pieces)| {
            pieces.retain(|piece| !self.ignored.contains(piece));
            demand.mask(puzzle, &solved.mask, &pieces)
        });
        let mask = masks.fold(Mask::anything(puzzle), |all, own| all.both(&own));
        Position::new(puzzle, solved.arrangement, Arc::new(mask))
    }
}
