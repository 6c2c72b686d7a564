//! How hard an alg is to turn, for choosing among algs of one length.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::file::{FORMAT, TomlSource};
use super::key::Key;
use crate::moves::Alphabet;
use crate::text::{Text, parse_toml, quote};
use crate::{Error, ErrorKind, Move, Puzzle, Result};

const STANDARD: &str = include_str!("../../methods/sets/ease.toml");

/// Costs are kept in thousandths, so that equal sums are equal.
const UNIT: f64 = 1000.0;

/// The four places that a wrist can be in, a quarter turn apart, as a bit each.
const ANY_GRIP: u32 = 0b1111;

/// A cost for each turn, for each pair of turns in a row, and for each regrip.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ease {
    default: u64,
    regrip: u64,
    wrists: Vec<Vec<Move>>,
    /// Single turns and pairs.
    costs: Vec<(Vec<Move>, u64)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EaseFile {
    #[serde(rename = "format")]
    _format: i64,
    default: Option<Spanned<f64>>,
    regrip: Option<Spanned<f64>>,
    #[serde(default)]
    wrists: Vec<Vec<Text>>,
    #[serde(default)]
    moves: BTreeMap<String, Spanned<f64>>,
    #[serde(default)]
    pairs: BTreeMap<String, Spanned<f64>>,
}

impl Ease {
    /// Reads the text of an ease file.
    ///
    /// # Errors
    ///
    /// With the line at fault, if it is malformed or has a move that the puzzle does not.
    pub fn parse(puzzle: &Puzzle, text: &str) -> Result<Self> {
        let source = TomlSource(text);
        let file: EaseFile = parse_toml(text, FORMAT)?;
        let cost = |cost: &Spanned<f64>| match *cost.get_ref() {
            value @ 0.0..=1e6 => Ok((value * UNIT).round() as u64),
            _ => Err(source.fault(cost, "a cost must be from 0 to 1000000")),
        };
        let turns = |text: &str, count: usize| match puzzle.parse_alg(text)?.moves()? {
            moves if moves.len() == count => Ok(moves),
            _ => {
                let wanted = ["one move", "two moves"][count - 1];
                let message = format!("expected {wanted}, not {}", quote(text));
                Err(Error::new(ErrorKind::BadFile, message))
            }
        };
        let mut costs = Vec::new();
        for (count, table) in [(1, &file.moves), (2, &file.pairs)] {
            for (key, value) in table {
                let key = turns(key, count).map_err(|e| source.fault(value, e.message()))?;
                costs.push((key, cost(value)?));
            }
        }
        let wrist = |names: &Vec<Text>| {
            let moves = names
                .iter()
                .map(|name| source.read(name, |name| turns(name, 1)));
            Ok(moves.collect::<Result<Vec<_>>>()?.concat())
        };
        Ok(Self {
            default: file.default.as_ref().map_or(Ok(UNIT as u64), cost)?,
            regrip: file.regrip.as_ref().map_or(Ok(0), cost)?,
            wrists: file.wrists.iter().map(wrist).collect::<Result<_>>()?,
            costs,
        })
    }

    /// The costs for a right-handed cuber. On other puzzles they go by the moves' names.
    pub(super) fn standard() -> Self {
        Self::parse(&Puzzle::cube(), STANDARD).expect("the built-in ease file is sound")
    }

    pub(super) fn add_to(&self, key: &mut Key) {
        key.u64(self.default).u64(self.regrip);
        key.list(&self.wrists, |key, wrist| key.moves(wrist));
        key.list(&self.costs, |key, (turns, cost)| {
            key.moves(turns).u64(*cost)
        });
    }

    /// The cost listed for these very turns, or else for their bare moves.
    fn listed(&self, turns: &[&Move]) -> Option<u64> {
        let find = |amount: fn(&Move) -> i32| {
            let fits = |(key, turn): (&Move, &&Move)| {
                key.name() == turn.name() && key.amount() == amount(turn)
            };
            let mut sized = self
                .costs
                .iter()
                .filter(|(key, _)| key.len() == turns.len());
            sized.find(|(key, _)| key.iter().zip(turns).all(fits))
        };
        let (_, cost) = find(Move::amount).or_else(|| find(|_| 1))?;
        Some(*cost)
    }
}

/// The quarter turns that a turn takes a wrist through.
#[derive(Clone, Copy)]
struct Travel {
    steps: i32,
    either_way: bool,
}

/// An [`Ease`] looked up for every turn and pair.
pub(super) struct Scale {
    single: Vec<u64>,
    pair: Vec<Vec<u64>>,
    /// By wrist and turn.
    wrists: Vec<Vec<Travel>>,
    regrip: u64,
}

impl Scale {
    pub(super) fn new(ease: &Ease, turns: &Alphabet) -> Self {
        let steps = || turns.turns().iter().map(|turn| &turn.moves[0]);
        let after = |first| steps().map(move |second| ease.listed(&[first, second]).unwrap_or(0));
        let wrist = |own: &Vec<Move>| {
            let travel = turns.turns().iter().enumerate().map(|(index, turn)| {
                let held = own.iter().find(|step| step.name() == turn.moves[0].name());
                let sense = held.map_or(0, |step| step.amount().signum());
                Travel {
                    steps: (sense * turn.moves[0].amount()).clamp(-3, 3),
                    either_way: turns.inverse(index) == index,
                }
            });
            travel.collect()
        };
        Self {
            single: (steps().map(|step| ease.listed(&[step]).unwrap_or(ease.default))).collect(),
            pair: steps().map(|first| after(first).collect()).collect(),
            wrists: ease.wrists.iter().map(wrist).collect(),
            regrip: ease.regrip,
        }
    }

    pub(super) fn weigh(&self, word: &[usize]) -> u64 {
        let mut total: u64 = word.iter().map(|&turn| self.single[turn]).sum();
        total += (word.windows(2).map(|pair| self.pair[pair[0]][pair[1]])).sum::<u64>();
        for wrist in &self.wrists {
            // Every place that the wrist could be in, given the best grip to start from.
            let mut grips = ANY_GRIP;
            for &turn in word {
                let Travel { steps, either_way } = wrist[turn];
                let shift = |grips: u32, by: i32| (grips << (3 + by) >> 3) & ANY_GRIP;
                let turned = |grips| {
                    shift(grips, steps) | shift(grips, if either_way { -steps } else { steps })
                };
                grips = turned(grips);
                if grips == 0 {
                    total += self.regrip;
                    grips = turned(ANY_GRIP);
                }
            }
        }
        total
    }
}
