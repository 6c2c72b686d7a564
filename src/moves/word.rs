//! Words in some generators: what they cost, and how they cancel.
//!
//! Powers are never listed here, so a generator may have any order.

use super::Metric;
use crate::alg::simplify::short_way;
use crate::puzzle::Layers;
use crate::{Alg, Move, Puzzle, Result};

/// A power of one family's generator, at most half way round in either direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Letter {
    pub(crate) family: u16,
    pub(crate) power: i32,
}

impl Letter {
    #[inline]
    pub(crate) fn inverse(self) -> Self {
        Self {
            power: -self.power,
            ..self
        }
    }

    /// `alg` written out, with each of the puzzle's moves as the family of the same number.
    pub(crate) fn read(puzzle: &Puzzle, alg: &Alg) -> Result<Vec<Self>> {
        let letter = |step: Move| {
            let power = short_way(step.amount().into(), puzzle.move_def(step.name())?.order);
            let family = puzzle.move_index(step.name()).unwrap_or_default() as u16;
            Ok(Self { family, power })
        };
        alg.moves()?.into_iter().map(letter).collect()
    }

    /// The other way round. A half turn comes out positive.
    pub(crate) fn write(puzzle: &Puzzle, letters: &[Self]) -> Alg {
        let step = |letter: &Self| {
            let def = &puzzle.moves()[usize::from(letter.family)];
            def.turn(short_way(letter.power.into(), def.order))
        };
        letters.iter().map(step).collect()
    }
}

/// Letters of which no two can be merged, and what they cost.
#[derive(Clone, Debug, Default)]
pub(crate) struct Word {
    pub(crate) letters: Vec<Letter>,
    pub(crate) cost: u32,
}

impl Word {
    /// The letters that undo it.
    pub(crate) fn undone(&self) -> impl Iterator<Item = Letter> + Clone {
        self.letters.iter().rev().map(|letter| letter.inverse())
    }
}

/// The powers of one generator, and their prices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Family {
    pub(crate) order: i32,
    /// The price of the generator itself.
    pub(crate) unit: u32,
    /// Whether a power costs that many units, or just one.
    pub(crate) counted: bool,
}

impl Family {
    /// The family of `step` smallest steps of a move that turns `layers`, which has this `order`.
    pub(crate) fn new(metric: Metric, layers: Layers, step: u32, order: u32) -> Self {
        Self {
            order: order as i32,
            unit: metric.price(layers, step),
            counted: metric.price(layers, 2) > metric.price(layers, 1),
        }
    }
}

/// Some families, and which of them commute.
#[derive(Clone, Debug)]
pub(crate) struct Families {
    list: Vec<Family>,
    commute: Vec<bool>,
}

impl Families {
    /// `commute` is asked once about each two different families.
    pub(crate) fn new(list: Vec<Family>, commute: impl Fn(usize, usize) -> bool) -> Self {
        let count = list.len();
        let mut table = vec![true; count * count];
        for a in 0..count {
            for b in (0..a).filter(|&b| !commute(a, b)) {
                (table[a * count + b], table[b * count + a]) = (false, false);
            }
        }
        Self {
            list,
            commute: table,
        }
    }

    pub(crate) fn list(&self) -> &[Family] {
        &self.list
    }

    #[inline]
    pub(crate) fn commute(&self, a: u16, b: u16) -> bool {
        self.commute[usize::from(a) * self.list.len() + usize::from(b)]
    }

    #[inline]
    pub(crate) fn cost(&self, letter: Letter) -> u32 {
        let family = self.list[usize::from(letter.family)];
        let times = letter.power.unsigned_abs();
        family.unit * if family.counted { times } else { times.min(1) }
    }

    /// The place of the letter that `letter` would merge with, across those it commutes with.
    #[inline]
    fn partner(&self, letters: &[Letter], letter: Letter) -> Option<usize> {
        let stop =
            |it: &Letter| it.family == letter.family || !self.commute(it.family, letter.family);
        (letters.iter().rposition(stop)).filter(|&place| letters[place].family == letter.family)
    }

    #[inline]
    fn merged(&self, a: Letter, b: Letter) -> Letter {
        let (order, sum) = (self.list[usize::from(a.family)].order, a.power + b.power);
        let excess = i32::from(2 * sum > order) - i32::from(2 * sum <= -order);
        Letter {
            power: sum - excess * order,
            ..a
        }
    }

    /// Adds a letter to the end, or merges it into one that it can be brought back to.
    #[inline]
    pub(crate) fn push(&self, word: &mut Word, letter: Letter) {
        let Some(place) = self.partner(&word.letters, letter) else {
            if letter.power != 0 {
                word.cost += self.cost(letter);
                word.letters.push(letter);
            }
            return;
        };
        let merged = self.merged(word.letters[place], letter);
        word.cost = word.cost + self.cost(merged) - self.cost(word.letters[place]);
        if merged.power == 0 {
            word.letters.remove(place);
        } else {
            word.letters[place] = merged;
        }
    }

    pub(crate) fn extend(&self, word: &mut Word, letters: impl IntoIterator<Item = Letter>) {
        letters.into_iter().for_each(|it| self.push(word, it));
    }

    pub(crate) fn word(&self, letters: impl IntoIterator<Item = Letter>) -> Word {
        let letters = letters.into_iter();
        let mut word = Word {
            letters: Vec::with_capacity(letters.size_hint().0),
            cost: 0,
        };
        self.extend(&mut word, letters);
        word
    }

    /// At least this much cancels when `next` follows `word`.
    #[inline]
    pub(crate) fn saving(&self, word: &Word, next: impl IntoIterator<Item = Letter>) -> u32 {
        let (mut before, mut saved) = (&word.letters[..], 0);
        for letter in next {
            let Some(place) = self.partner(before, letter) else {
                break;
            };
            let merged = self.merged(before[place], letter);
            saved += self.cost(before[place]) + self.cost(letter) - self.cost(merged);
            if merged.power != 0 || place + 1 < before.len() {
                break;
            }
            before = &before[..place];
        }
        saved
    }
}
