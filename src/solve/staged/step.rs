//! The steps that a stage is made of, single moves and whole algs alike, and their rotated copies.

use crate::moves::{Letter, Relabelling};
use crate::puzzle::Transform;
use crate::{Alg, Error, ErrorKind, Metric, Puzzle, Result};

/// The letters that undo `letters`.
pub(super) fn undo(letters: &[Letter]) -> Vec<Letter> {
    letters
        .iter()
        .rev()
        .map(|letter| letter.inverse())
        .collect()
}

/// A move or an alg that a stage may use.
#[derive(Clone, Debug)]
pub(super) struct StageStep {
    pub(super) letters: Vec<Letter>,
    /// What cubers call it, if the method says.
    pub(super) name: Option<String>,
    /// Whether it is one of the stage's algs, and not one of its moves.
    pub(super) is_alg: bool,
    /// Its length in the method's metric, and at least 1 so that searches end.
    pub(super) cost: u32,
    pub(super) transform: Transform,
}

impl StageStep {
    pub(super) fn new(puzzle: &Puzzle, metric: Metric, alg: &Alg) -> Result<Self> {
        let letters = Letter::read(puzzle, alg)?;
        let price = |letter: &Letter| {
            let layers = puzzle.moves()[usize::from(letter.family)].layers;
            metric.price(layers, letter.power.unsigned_abs())
        };
        let cost: u32 = letters.iter().filter(|it| it.power != 0).map(price).sum();
        Ok(Self {
            letters,
            name: None,
            is_alg: false,
            cost: cost.max(1),
            transform: puzzle.alg_transform(alg)?,
        })
    }

    pub(super) fn inverse(&self, puzzle: &Puzzle) -> Self {
        Self {
            letters: undo(&self.letters),
            name: self.name.as_ref().map(|name| format!("{name} backwards")),
            transform: puzzle.invert(&self.transform),
            ..*self
        }
    }
}

/// A way to turn the whole puzzle, and what each move is called from before that turn.
#[derive(Clone, Debug)]
pub(super) struct PuzzleHold {
    pub(super) transform: Transform,
    inverse: Transform,
    relabelling: Relabelling,
}

impl PuzzleHold {
    pub(super) fn new(puzzle: &Puzzle, transform: Transform) -> Self {
        Self {
            inverse: puzzle.invert(&transform),
            relabelling: Relabelling::of_puzzle(puzzle, &transform),
            transform,
        }
    }

    /// What is done by turning the puzzle, doing `transform` and turning it back.
    fn outside(&self, puzzle: &Puzzle, transform: &Transform) -> Transform {
        puzzle.compose(&puzzle.compose(&self.transform, transform), &self.inverse)
    }

    /// `state` held this way, with its pieces renamed after the slots where they now belong.
    pub(super) fn inside(&self, puzzle: &Puzzle, state: &Transform) -> Transform {
        puzzle.compose(&puzzle.compose(&self.inverse, state), &self.transform)
    }

    /// The moves that do, without the rotation, what `letters` do after it.
    pub(super) fn rename(&self, puzzle: &Puzzle, letters: &[Letter]) -> Result<Vec<Letter>> {
        let rename = |letter: &Letter| {
            self.relabelling.letter(*letter).ok_or_else(|| {
                let name = &puzzle.moves()[usize::from(letter.family)].name;
                let message = format!("turned this way, `{name}` is no move of the puzzle");
                Error::new(ErrorKind::UnknownMove, message)
            })
        };
        letters.iter().map(rename).collect()
    }

    /// `step` done from another side.
    pub(super) fn copy(&self, puzzle: &Puzzle, step: &StageStep) -> Result<StageStep> {
        Ok(StageStep {
            letters: self.rename(puzzle, &step.letters)?,
            name: step.name.clone(),
            transform: self.outside(puzzle, &step.transform),
            ..*step
        })
    }
}
