//! Words in a group's moves: what they cost, and how they cancel.

use super::Group;
use super::perm::{self, Perm};
use crate::Move;
use crate::puzzle::Layers;

/// The price of a move that turns these layers by so many smallest steps.
pub(crate) type Price<'a> = &'a dyn Fn(Layers, u32) -> u32;

/// A power of one family's move, the short way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Letter {
    pub(super) family: u16,
    pub(super) power: i32,
}

impl Letter {
    pub(super) fn inverse(self) -> Self {
        Self {
            power: -self.power,
            ..self
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Word {
    pub(super) letters: Vec<Letter>,
    pub(super) cost: u32,
}

impl Word {
    pub(super) fn undone(&self) -> impl Iterator<Item = Letter> + Clone {
        self.letters.iter().rev().map(|letter| letter.inverse())
    }
}

#[derive(Clone, Copy, Hash, PartialEq, Eq)]
pub(super) struct Rate {
    order: i32,
    /// The price of the least power.
    pub(super) unit: u32,
    /// Whether a power costs that many units, or just one.
    counted: bool,
}

/// One edge of the graph of positions.
#[derive(Clone)]
pub(super) struct Step {
    pub(super) letter: Letter,
    pub(super) cost: usize,
    pub(super) perm: Perm,
    pub(super) undo: Perm,
}

#[derive(Clone)]
pub(super) struct Alphabet {
    pub(super) rates: Vec<Rate>,
    pub(super) generators: Vec<Perm>,
    /// Whether each two families commute.
    commute: Vec<bool>,
}

impl Group {
    pub(super) fn rates(&self, price: Price) -> Vec<Rate> {
        let rates = self.families.iter().map(|family| {
            let layers = self.puzzle.moves()[family.index].layers;
            Rate {
                order: family.order,
                unit: price(layers, family.step.unsigned_abs()),
                counted: price(layers, 2) > price(layers, 1),
            }
        });
        rates.collect()
    }

    pub(super) fn spell(&self, word: &Word) -> Vec<Move> {
        let turn = |letter: &Letter| {
            let family = &self.families[usize::from(letter.family)];
            let half = 2 * letter.power == -family.order;
            family.turn(
                &self.puzzle,
                if half { -letter.power } else { letter.power },
            )
        };
        word.letters.iter().map(turn).collect()
    }
}

impl Rate {
    /// How many steps it gives: every power, or if each costs more, the move and its inverse.
    pub(super) fn steps(self) -> i32 {
        (self.order - 1).min(if self.counted { 2 } else { i32::MAX })
    }
}

impl Alphabet {
    pub(super) fn new(generators: &[Perm], rates: Vec<Rate>) -> Self {
        let commutes = |a: &Perm, b: &Perm| {
            (a.iter().zip(b)).all(|(&x, &y)| b[usize::from(x)] == a[usize::from(y)])
        };
        let pairs = generators
            .iter()
            .flat_map(|a| generators.iter().map(move |b| commutes(a, b)));
        Self {
            rates,
            commute: pairs.collect(),
            generators: generators.to_vec(),
        }
    }

    pub(super) fn commute(&self, a: u16, b: u16) -> bool {
        self.commute[usize::from(a) * self.rates.len() + usize::from(b)]
    }

    #[inline]
    pub(super) fn cost(&self, letter: Letter) -> u32 {
        let rate = self.rates[usize::from(letter.family)];
        let times = letter.power.unsigned_abs();
        rate.unit * if rate.counted { times } else { times.min(1) }
    }

    pub(super) fn perm(&self, letter: Letter) -> Perm {
        perm::power(&self.generators[usize::from(letter.family)], letter.power)
    }

    /// The steps, closed under inverses, with at most `most` for a family.
    pub(super) fn steps(&self, most: i32) -> Vec<Step> {
        let letters = self.rates.iter().zip(0..).flat_map(|(rate, family)| {
            (0..rate.steps().min(most)).map(move |index| Letter {
                family,
                power: (index / 2 + 1) * (1 - index % 2 * 2),
            })
        });
        let step = |letter| Step {
            letter,
            cost: self.cost(letter) as usize,
            perm: self.perm(letter),
            undo: self.perm(letter.inverse()),
        };
        letters.map(step).collect()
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
        let (order, sum) = (self.rates[usize::from(a.family)].order, a.power + b.power);
        let excess = i32::from(2 * sum > order) - i32::from(2 * sum <= -order);
        Letter {
            power: sum - excess * order,
            ..a
        }
    }

    #[inline]
    pub(super) fn push(&self, word: &mut Word, letter: Letter) {
        let Some(place) = self.partner(&word.letters, letter) else {
            word.cost += self.cost(letter);
            return word.letters.push(letter);
        };
        let merged = self.merged(word.letters[place], letter);
        word.cost = word.cost + self.cost(merged) - self.cost(word.letters[place]);
        if merged.power == 0 {
            word.letters.remove(place);
        } else {
            word.letters[place] = merged;
        }
    }

    pub(super) fn extend(&self, word: &mut Word, letters: impl IntoIterator<Item = Letter>) {
        letters.into_iter().for_each(|it| self.push(word, it));
    }

    pub(super) fn word(&self, letters: impl IntoIterator<Item = Letter>) -> Word {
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
    pub(super) fn saving(&self, word: &Word, next: impl IntoIterator<Item = Letter>) -> u32 {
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
