//! Finding a chain of subgroups for a puzzle that nobody has described.
//!
//! A subgroup is made by dropping the generators that touch some piece, or by squaring some. A phase
//! can aim at it if its orbits define it: if whatever keeps each orbit of points is in it. The step
//! with the least index is taken each time, and steps are then joined while a beam can bridge them.

use std::collections::HashMap;

use super::points::{Points, reach};
use crate::runtime::Context;
use crate::sort::CompactSort;
use crate::{Group, Natural, Puzzle, Result};

/// The largest index that a phase is given, and the largest that steps are joined to.
const MAX_INDEX: f64 = 1e17;
const JOINED_INDEX: f64 = 3e13;
/// The most subgroups whose orders are worked out.
const MAX_TRIES: usize = 150;

/// For each generator, the power of it that is used, or 0.
pub(super) type Powers = Vec<u32>;

/// The generators, each with its order, on so many points.
pub(super) struct Generators {
    pub(super) list: Vec<(Points, u32)>,
    pub(super) points: usize,
    /// For each point, the first that is on the same piece.
    pub(super) pieces: Vec<u8>,
}

/// An orbit of a subgroup, which a phase must fill with its own points.
pub(super) struct TargetOrbit {
    pub(super) points: Vec<u8>,
    /// The orbit of the phase's moves that it is in.
    pub(super) places: Vec<u8>,
    /// About how many ways it has to lie there.
    pub(super) ways: f64,
}

impl Generators {
    /// Points are on one piece if every sequence of moves disturbs both or neither at its last.
    pub(super) fn new(list: Vec<(Points, u32)>, points: usize) -> Self {
        let mut pieces = vec![0; points];
        loop {
            let mut firsts = HashMap::new();
            let label = |point: u8| {
                let fate = |(turn, _): &(Points, u32)| {
                    (turn[point] == point, pieces[usize::from(turn[point])])
                };
                let fates = Vec::from_iter(list.iter().map(fate));
                *firsts
                    .entry((pieces[usize::from(point)], fates))
                    .or_insert(point)
            };
            let finer = Vec::from_iter((0..=u8::MAX).take(points).map(label));
            if finer == pieces {
                return Self {
                    list,
                    points,
                    pieces,
                };
            }
            pieces = finer;
        }
    }

    pub(super) fn power(&self, generator: usize, times: u32) -> Points {
        (0..times).fold(Points::identity(), |all, _| {
            all.then(&self.list[generator].0)
        })
    }

    pub(super) fn moves(&self, powers: &Powers) -> Vec<Points> {
        let used = powers.iter().enumerate().filter(|it| *it.1 > 0);
        used.map(|(generator, &times)| self.power(generator, times))
            .collect()
    }

    fn orbits(&self, powers: &Powers) -> Vec<Vec<u8>> {
        let (moves, mut orbits) = (self.moves(powers), Vec::<Vec<u8>>::new());
        for point in (0..=u8::MAX).take(self.points) {
            if !orbits.iter().any(|orbit| orbit.contains(&point)) {
                orbits.push(reach([point], &moves));
            }
        }
        orbits
    }

    pub(super) fn pieces_of(&self, points: &[u8]) -> Vec<u8> {
        let mut pieces = Vec::from_iter(points.iter().map(|&it| self.pieces[usize::from(it)]));
        pieces.compact_sort();
        pieces.dedup();
        pieces
    }

    /// The orbits of `smaller` that fix the rest within those of `larger`: one for each set of pieces.
    pub(super) fn targets(&self, larger: &Powers, smaller: &Powers) -> Vec<TargetOrbit> {
        let (mut parts, mut seen, mut targets) = (self.orbits(smaller), Vec::new(), Vec::new());
        parts.compact_sort_by_key(Vec::len);
        for places in self.orbits(larger) {
            let mut free = self.pieces_of(&places).len();
            let (mut left, twists) = (places.len(), (places.len() / free) as f64);
            for points in parts.iter().filter(|part| places.contains(&part[0])) {
                left -= points.len();
                let pieces = self.pieces_of(points);
                if left > 0 && !seen.contains(&pieces) {
                    let each = twists / (points.len() / pieces.len()) as f64;
                    let choice = |taken: usize| {
                        free.saturating_sub(taken).max(1) as f64 / (taken + 1) as f64 * each
                    };
                    targets.push(TargetOrbit {
                        ways: (0..pieces.len()).map(choice).product(),
                        points: points.clone(),
                        places: places.clone(),
                    });
                    free = free.saturating_sub(pieces.len());
                }
                seen.push(pieces);
            }
        }
        targets
    }

    /// The subgroups that might come after `powers`.
    fn candidates(&self, powers: &Powers) -> Vec<Powers> {
        let moves = Vec::from_iter((0..powers.len()).map(|it| self.power(it, powers[it])));
        let with = |power: &dyn Fn(usize) -> u32| Powers::from_iter((0..powers.len()).map(power));
        let squared = |it: usize| match self.list[it].1 {
            order if order.is_multiple_of(2 * powers[it].max(1)) => 2 * powers[it] % order,
            _ => powers[it],
        };
        let mut all = vec![vec![0; powers.len()]];
        for point in (0..=u8::MAX).take(self.points) {
            all.push(with(&|it| {
                if moves[it][point] == point {
                    powers[it]
                } else {
                    0
                }
            }));
        }
        for (own, turn) in moves.iter().enumerate().filter(|it| powers[it.0] > 0) {
            let commutes = |it: usize| turn.then(&moves[it]) == moves[it].then(turn);
            all.push(with(&|it| if it == own { 0 } else { powers[it] }));
            all.push(with(&|it| if it == own { squared(it) } else { powers[it] }));
            all.push(with(&|it| {
                if commutes(it) {
                    squared(it)
                } else {
                    powers[it]
                }
            }));
        }
        all.compact_sort();
        all.dedup();
        all
    }

    /// How many ways the group of `powers` has to arrange the orbits of `colours`.
    fn arrangements(&self, powers: &Powers, colours: &Powers, context: Context) -> Result<Natural> {
        let arrays = self
            .moves(powers)
            .into_iter()
            .zip(0..)
            .map(|(turn, number)| {
                let images = (0..=u8::MAX)
                    .take(self.points)
                    .map(|it| usize::from(turn[it]));
                (format!("g{number}g"), Vec::from_iter(images))
            });
        let (arrays, mut solved) = (Vec::from_iter(arrays), vec![0; self.points]);
        if arrays.is_empty() {
            return Ok(1.into());
        }
        for (orbit, colour) in self.orbits(colours).iter().zip(0..) {
            orbit
                .iter()
                .for_each(|&point| solved[usize::from(point)] = colour);
        }
        let puzzle = Puzzle::from_generators("subgroup", &arrays, Some(&solved))?;
        let control = &context.control.silent();
        Group::new(&puzzle)
            .within(Context { control, ..context })
            .exact_order()
    }

    /// The subgroups from the whole group down to the trivial one, if there is such a chain. Each
    /// phase's targets must be `fit` for tables.
    pub(super) fn chain(
        &self,
        fit: impl Fn(&Powers, &[TargetOrbit]) -> bool,
        context: Context,
    ) -> Result<Option<Vec<Powers>>> {
        let (whole, trivial) = (vec![1; self.list.len()], vec![0; self.list.len()]);
        let order = |powers: &Powers| self.arrangements(powers, &trivial, context);
        let defines = |(larger, order): &(Powers, Natural), (smaller, own): &(Powers, Natural)| {
            let is_fit = order.to_f64() / own.to_f64() <= MAX_INDEX
                && fit(larger, &self.targets(larger, smaller));
            Ok::<_, crate::Error>(
                is_fit && self.arrangements(larger, smaller, context)?.0 * &own.0 == order.0,
            )
        };
        let (mut last, mut steps, mut tries) =
            ((whole.clone(), order(&whole)?), Vec::new(), 0..MAX_TRIES);
        'steps: while last.0 != trivial {
            let index = |it: &Powers| {
                self.targets(&last.0, it)
                    .iter()
                    .map(|it| it.ways)
                    .product::<f64>()
            };
            let mut candidates = Vec::from_iter(
                self.candidates(&last.0)
                    .into_iter()
                    .map(|it| (index(&it), it)),
            );
            candidates.retain(|it| it.0 > 1.0);
            // Dropping a generator shortens the search and squaring one lengthens the words.
            let squares = |powers: &Powers| powers.iter().zip(&last.0).any(|(new, old)| new > old);
            candidates.compact_sort_by(|a, b| {
                (squares(&a.1).cmp(&squares(&b.1))).then(a.0.total_cmp(&b.0))
            });
            for ((_, powers), _) in candidates.into_iter().zip(&mut tries) {
                let own = order(&powers)?;
                let next = (powers, own);
                if defines(&last, &next)? {
                    steps.push(std::mem::replace(&mut last, next));
                    continue 'steps;
                }
            }
            return Ok(None);
        }
        // From the end, so that it is the first phase that may be a small one.
        let mut chain = vec![last.0.clone()];
        while let Some(mut start) = steps.pop() {
            while let Some(earlier) = steps.last()
                && earlier.1.to_f64() / last.1.to_f64() <= JOINED_INDEX
                && defines(earlier, &last)?
            {
                start = steps.pop().unwrap_or(start);
            }
            chain.insert(0, start.0.clone());
            last = start;
        }
        Ok(Some(chain))
    }
}
