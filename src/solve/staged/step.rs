//! The steps that a stage is made of, single moves and whole algs alike, and their rotated copies.

use crate::alg::simplify::short_way;
use crate::puzzle::Transform;
use crate::{Alg, Error, ErrorKind, Metric, Move, Puzzle, Result};

/// A move by its place among the puzzle's moves, with its amount the short way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token {
    pub(super) index: usize,
    pub(super) amount: i32,
}

impl Token {
    pub(super) fn new(puzzle: &Puzzle, index: usize, amount: i64) -> Self {
        let amount = short_way(amount, puzzle.moves()[index].order);
        Self { index, amount }
    }

    pub(super) fn read(puzzle: &Puzzle, alg: &Alg) -> Result<Vec<Self>> {
        let token = |step: Move| {
            puzzle.move_def(step.name())?;
            let index = puzzle.move_index(step.name()).unwrap_or_default();
            Ok(Self::new(puzzle, index, step.amount().into()))
        };
        alg.moves()?.into_iter().map(token).collect()
    }

    pub(super) fn write(puzzle: &Puzzle, tokens: &[Self]) -> Alg {
        let name = |token: &Self| puzzle.moves()[token.index].name.clone();
        (tokens.iter())
            .map(|token| Move::new(name(token), token.amount))
            .collect()
    }

    pub(super) fn undo(puzzle: &Puzzle, tokens: &[Self]) -> Vec<Self> {
        let inverse = |token: &Self| Self::new(puzzle, token.index, -i64::from(token.amount));
        tokens.iter().rev().map(inverse).collect()
    }

    pub(super) fn price(self, puzzle: &Puzzle, metric: Metric) -> u32 {
        match self.amount {
            0 => 0,
            amount => metric.price(puzzle.moves()[self.index].layers, amount.unsigned_abs()),
        }
    }
}

/// A move or an alg that a stage may use.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) tokens: Vec<Token>,
    /// What cubers call it, if the method says.
    pub(super) name: Option<String>,
    /// Its length in the method's metric, and at least 1 so that searches end.
    pub(super) cost: u32,
    pub(super) transform: Transform,
}

impl Step {
    pub(super) fn new(puzzle: &Puzzle, metric: Metric, alg: &Alg) -> Result<Self> {
        let tokens = Token::read(puzzle, alg)?;
        let cost: u32 = tokens.iter().map(|token| token.price(puzzle, metric)).sum();
        Ok(Self {
            tokens,
            name: None,
            cost: cost.max(1),
            transform: puzzle.alg_transform(alg)?,
        })
    }

    pub(super) fn inverse(&self, puzzle: &Puzzle) -> Self {
        Self {
            tokens: Token::undo(puzzle, &self.tokens),
            name: self.name.as_ref().map(|name| format!("{name} backwards")),
            cost: self.cost,
            transform: puzzle.invert(&self.transform),
        }
    }
}

/// A way to turn the whole puzzle, and what each move is called from before that turn.
#[derive(Clone, Debug)]
pub(super) struct Hold {
    pub(super) transform: Transform,
    inverse: Transform,
    /// For each move, the one that does the same without the rotation, and its direction.
    names: Vec<Option<(usize, i64)>>,
}

impl Hold {
    pub(super) fn new(puzzle: &Puzzle, transform: Transform) -> Self {
        let mut hold = Self {
            inverse: puzzle.invert(&transform),
            transform,
            names: Vec::new(),
        };
        let find = |wanted: &Transform| {
            let mut moves = puzzle.moves().iter();
            moves.position(|def| def.transform == *wanted)
        };
        let name = |index: usize| {
            let own = &puzzle.moves()[index].transform;
            let image = hold.outside(puzzle, own);
            let same = (image == *own).then_some(index).or_else(|| find(&image));
            (same.map(|index| (index, 1))).or_else(|| Some((find(&puzzle.invert(&image))?, -1)))
        };
        hold.names = (0..puzzle.moves().len()).map(name).collect();
        hold
    }

    /// What is done by turning the puzzle, doing `transform` and turning it back.
    fn outside(&self, puzzle: &Puzzle, transform: &Transform) -> Transform {
        puzzle.compose(&puzzle.compose(&self.transform, transform), &self.inverse)
    }

    /// `state` held this way, with its pieces renamed after the slots where they now belong.
    pub(super) fn inside(&self, puzzle: &Puzzle, state: &Transform) -> Transform {
        puzzle.compose(&puzzle.compose(&self.inverse, state), &self.transform)
    }

    /// The moves that do, without the rotation, what `tokens` do after it.
    pub(super) fn rename(&self, puzzle: &Puzzle, tokens: &[Token]) -> Result<Vec<Token>> {
        let rename = |token: &Token| {
            let (index, sign) = self.names[token.index].ok_or_else(|| {
                let name = &puzzle.moves()[token.index].name;
                let message = format!("turned this way, `{name}` is no move of the puzzle");
                Error::new(ErrorKind::UnknownMove, message)
            })?;
            Ok(Token::new(puzzle, index, sign * i64::from(token.amount)))
        };
        tokens.iter().map(rename).collect()
    }

    /// `step` done from another side.
    pub(super) fn copy(&self, puzzle: &Puzzle, step: &Step) -> Result<Step> {
        Ok(Step {
            tokens: self.rename(puzzle, &step.tokens)?,
            name: step.name.clone(),
            cost: step.cost,
            transform: self.outside(puzzle, &step.transform),
        })
    }
}

/// All that `generators` lead to, the identity first, taking those with equal keys as one. `None`
/// if there are more than `limit`.
pub(super) fn closure(
    puzzle: &Puzzle,
    generators: &[Transform],
    limit: usize,
    key: impl Fn(&Transform) -> u64,
) -> Option<Vec<Transform>> {
    let mut all = vec![puzzle.identity()];
    let mut seen = std::collections::HashSet::from([key(&all[0])]);
    let mut done = 0;
    while done < all.len() {
        for generator in generators {
            let next = puzzle.compose(&all[done], generator);
            if seen.insert(key(&next)) {
                all.push(next);
            }
        }
        if all.len() > limit {
            return None;
        }
        done += 1;
    }
    Some(all)
}
