//! The turns that algs are spelled in, and which of them commute.

use crate::puzzle::Transform;
use crate::{Metric, Move, MoveSet, Puzzle, Result};

/// An alg as places in a list of [`Turns`].
pub(super) type Word = Vec<usize>;

pub(super) struct Turn {
    pub(super) step: Move,
    pub(super) transform: Transform,
    pub(super) cost: u32,
    /// The puzzle's move that it is a power of.
    pub(super) family: usize,
    pub(super) inverse: usize,
    /// For each turn, whether the two commute.
    pub(super) commutes: Vec<bool>,
}

pub(super) struct Turns(pub(super) Vec<Turn>);

impl Turns {
    pub(super) fn new(puzzle: &Puzzle, moves: &MoveSet, metric: Metric) -> Result<Self> {
        let steps = moves.turns();
        let transforms = steps.iter().map(|step| puzzle.move_transform(step));
        let transforms = transforms.collect::<Result<Vec<_>>>()?;
        let turn = |(step, own): (&Move, &Transform)| {
            let family = puzzle.move_index(step.name()).unwrap_or_default();
            let undone = puzzle.invert(own);
            let undoes = |&t: &usize| steps[t].name() == step.name() && transforms[t] == undone;
            let commutes = |other| puzzle.compose(own, other) == puzzle.compose(other, own);
            Turn {
                step: step.clone(),
                transform: own.clone(),
                cost: metric.price(puzzle.moves()[family].layers, step.amount().unsigned_abs()),
                family,
                inverse: (0..steps.len())
                    .find(undoes)
                    .expect("a move set has every power"),
                commutes: transforms.iter().map(commutes).collect(),
            }
        };
        Ok(Self(steps.iter().zip(&transforms).map(turn).collect()))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn doing(&self, transform: &Transform) -> Option<usize> {
        self.0.iter().position(|turn| turn.transform == *transform)
    }

    /// `moves` as a word, if they are all turns of this list.
    pub(super) fn spell(&self, moves: &[Move]) -> Option<Word> {
        let turn = |step: &Move| self.0.iter().position(|turn| turn.step == *step);
        moves.iter().map(turn).collect()
    }

    pub(super) fn moves(&self, word: &[usize]) -> Vec<Move> {
        word.iter().map(|&turn| self.0[turn].step.clone()).collect()
    }

    pub(super) fn effect(&self, puzzle: &Puzzle, word: impl Iterator<Item = usize>) -> Transform {
        word.fold(puzzle.identity(), |total, turn| {
            puzzle.compose(&total, &self.0[turn].transform)
        })
    }

    /// The word with turns that commute put in the list's order, or `None` if two of them merge.
    pub(super) fn normal(&self, word: impl Iterator<Item = usize>) -> Option<Word> {
        let mut out = Word::with_capacity(word.size_hint().0);
        for turn in word {
            let own = &self.0[turn];
            let mut place = out.len();
            for (index, &other) in out.iter().enumerate().rev() {
                if self.0[other].family == own.family {
                    return None;
                } else if !own.commutes[other] {
                    break;
                } else if other > turn {
                    place = index;
                }
            }
            out.insert(place, turn);
        }
        Some(out)
    }

    /// Whether one of the `marked` turns can be brought to the front of `word`.
    pub(super) fn may_lead<'a>(
        &self,
        word: impl Iterator<Item = &'a usize> + Clone,
        marked: &[bool],
    ) -> bool {
        word.clone().enumerate().any(|(index, &turn)| {
            marked[turn] && (word.clone().take(index)).all(|&other| self.0[turn].commutes[other])
        })
    }
}
