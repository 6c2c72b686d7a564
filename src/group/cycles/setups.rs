//! The moves that take any three pieces of an orbit to where a known word cycles them.
//!
//! A table has the shortest such setup for every three. An orbit too large for that has one for
//! every two, and then a word for each place of the third that keeps those two.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::MIN_ORBIT;
use super::search::{ThreeCycle, edges_on};
use crate::group::generators::{Edge, Generators};
use crate::group::perm::{self, Perm};
use crate::moves::Letter;
use crate::runtime::Deadline;
use crate::{Random, Result};

/// The most moves of three pieces that a table for every three may take to build.
const TRIPLE_WORK: u64 = 60_000_000;
/// The same for two. With many moves the table is full long before all are tried.
const PAIR_WORK: u64 = 2_000_000_000;
/// An entry, and its place in the queue.
const ENTRY_BYTES: u64 = 10;
/// The random words that keep two places, from which those for the third are made.
const KEEPERS: usize = 64;
/// The most letters in a word for the third place.
const LONGEST_THIRD: usize = 4000;
/// About how many cycles are weighed for each that is made.
const CHOICES: usize = 30_000;

#[derive(Clone, Copy, Default)]
struct Setup {
    /// One more than its length, or 0 if it is not known.
    depth: u16,
    /// The edge that leads here from a shorter setup, or at depth 1 the number of the cycle.
    origin: u16,
}

pub(super) struct Setups {
    size: usize,
    edges: Vec<Edge>,
    cycles: Vec<ThreeCycle>,
    table: Vec<Setup>,
    /// Empty unless the table is for two. For each place, the word that takes it to the cycle's third.
    thirds: Vec<Vec<Letter>>,
    is_for_pairs: bool,
}

fn undone(letters: &[Letter]) -> impl Iterator<Item = Letter> {
    letters.iter().rev().map(|letter| letter.inverse())
}

impl Setups {
    /// `None` unless the moves take `cycles` to every three of `points`, and that fits in `bytes`.
    pub(super) fn new(
        generators: &Generators,
        points: &[u16],
        mut cycles: Vec<ThreeCycle>,
        bytes: u64,
        deadline: Deadline,
    ) -> Result<Option<Self>> {
        if cycles.is_empty() || points.len() < MIN_ORBIT {
            return Ok(None);
        }
        let (edges, size) = (edges_on(generators, points), points.len() as u64);
        let fits = |count: u64, work: u64| {
            count * edges.len() as u64 <= work && count * ENTRY_BYTES <= bytes
        };
        let (pairs, triples) = (size * (size - 1), size * (size - 1) * (size - 2) / 6);
        let is_for_pairs = !fits(triples, TRIPLE_WORK);
        if is_for_pairs && !fits(pairs, PAIR_WORK) {
            return Ok(None);
        }
        cycles.truncate(if is_for_pairs { 1 } else { usize::MAX });
        let count = if is_for_pairs { pairs } else { triples } as usize;
        let mut setups = Self {
            table: vec![Setup::default(); count],
            size: points.len(),
            thirds: Vec::new(),
            edges,
            cycles,
            is_for_pairs,
        };
        let is_whole = setups.fill(deadline)? && (!is_for_pairs || setups.find_thirds(deadline)?);
        Ok(is_whole.then_some(setups))
    }

    pub(super) fn bytes(&self) -> u64 {
        let words = self.cycles.iter().map(|it| &it.letters).chain(&self.thirds);
        let words: usize = words.map(|it| 32 + size_of_val(&it[..])).sum();
        (size_of_val(&self.table[..]) + 4 * self.size * self.edges.len() + words) as u64
    }

    #[inline]
    fn index(&self, places: [u16; 3]) -> usize {
        let [a, b, c] = places.map(usize::from);
        if self.is_for_pairs {
            return a * (self.size - 1) + b - usize::from(b > a);
        }
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let middle = a + b + c - low - high;
        high * (high - 1) * (high - 2) / 6 + middle * (middle - 1) / 2 + low
    }

    /// Searches outwards from the cycles, and says whether that reaches every entry.
    fn fill(&mut self, deadline: Deadline) -> Result<bool> {
        let mut queue = Vec::with_capacity(self.table.len());
        for (cycle, origin) in self.cycles.iter().zip(0..) {
            let index = self.index(cycle.places);
            if self.table[index].depth == 0 {
                self.table[index] = Setup { depth: 1, origin };
                queue.push(cycle.places);
            }
        }
        let mut next = 0;
        while let Some(&places) = queue.get(next).filter(|_| queue.len() < self.table.len()) {
            if next % 1024 == 0 {
                deadline.check()?;
            }
            let Some(depth) = self.table[self.index(places)].depth.checked_add(1) else {
                break;
            };
            for (edge, origin) in self.edges.iter().zip(0..) {
                let moved = places.map(|it| edge.perm[usize::from(it)]);
                let index = self.index(moved);
                if self.table[index].depth == 0 {
                    self.table[index] = Setup { depth, origin };
                    queue.push(moved);
                }
            }
            next += 1;
        }
        Ok(queue.len() == self.table.len())
    }

    /// The edges whose inverses take `places` to a cycle's, as far as the table sees them.
    fn way_back(&self, mut places: [u16; 3]) -> (Vec<&Edge>, [u16; 3]) {
        let mut way = Vec::new();
        while let Setup { depth: 2.., origin } = self.table[self.index(places)] {
            let edge = &self.edges[usize::from(origin)];
            places = places.map(|it| edge.undo[usize::from(it)]);
            way.push(edge);
        }
        (way, places)
    }

    /// A random word that keeps the cycle's first two places: the setups of two random pairs, and
    /// then that of wherever they have left those places.
    fn keeper(&self, random: &mut Random) -> (Vec<Letter>, Perm) {
        let (mut letters, mut perm) = (Vec::new(), perm::identity(self.size));
        for step in 0..3 {
            let a = random.below(self.size);
            let b = (a + 1 + random.below(self.size - 1)) % self.size;
            let own = self.cycles[0].places.map(|it| perm[usize::from(it)]);
            let places = if step < 2 {
                [a as u16, b as u16, 0]
            } else {
                own
            };
            for edge in self.way_back(places).0 {
                letters.push(edge.letter.inverse());
                perm = perm::then(&perm, &edge.undo);
            }
        }
        (letters, perm)
    }

    /// Dijkstra's search over the third place, which says whether it reaches them all.
    fn find_thirds(&mut self, deadline: Deadline) -> Result<bool> {
        let (mut random, mut keepers) = (Random::seeded(0), Vec::new());
        for _ in 0..KEEPERS {
            deadline.check()?;
            let (letters, perm) = self.keeper(&mut random);
            keepers.push((undone(&letters).collect(), perm::inverse(&perm)));
            keepers.push((letters, perm));
        }
        let mut thirds: Vec<Option<Vec<Letter>>> = vec![None; self.size];
        let third = usize::from(self.cycles[0].places[2]);
        let mut waiting = BinaryHeap::from([Reverse((0, third, None::<(usize, usize)>))]);
        while let Some(Reverse((length, place, from))) = waiting.pop() {
            if thirds[place].is_some() || length > LONGEST_THIRD {
                continue;
            }
            let word = from.into_iter().flat_map(|(keeper, before)| {
                undone(&keepers[keeper].0).chain(thirds[before].iter().flatten().copied())
            });
            thirds[place] = Some(word.collect());
            waiting.extend(keepers.iter().enumerate().map(|(keeper, (letters, perm))| {
                let from = Some((keeper, place));
                Reverse((length + letters.len(), usize::from(perm[place]), from))
            }));
        }
        let is_whole = thirds.iter().flatten().count() == self.size - 2;
        self.thirds = thirds.into_iter().map(Option::unwrap_or_default).collect();
        Ok(is_whole)
    }

    /// The word that takes the piece at each of `places` to the next.
    pub(super) fn word(&self, places: [u16; 3]) -> Vec<Letter> {
        let (way, mut places) = self.way_back(places);
        let cycle = &self.cycles[usize::from(self.table[self.index(places)].origin)];
        let mut setup = Vec::from_iter(way.iter().map(|edge| edge.letter.inverse()));
        if self.is_for_pairs {
            setup.extend(&self.thirds[usize::from(places[2])]);
            places = cycle.places;
        }
        let is_forwards =
            (0..3).any(|it| [cycle.places[it], cycle.places[(it + 1) % 3]] == places[..2]);
        let mut word = setup.clone();
        match is_forwards {
            true => word.extend(&cycle.letters),
            false => word.extend(undone(&cycle.letters)),
        }
        word.extend(undone(&setup));
        word
    }

    /// The cycle that puts the most pieces right for its length, or else one that turns a last swap
    /// into a cycle, by way of two pieces that look alike. `None` once all are right.
    pub(super) fn best(&self, have: &[u16], want: &[u16]) -> Option<[u16; 3]> {
        let has = |it: u16| have[usize::from(it)];
        let wants = |it: u16| want[usize::from(it)];
        let all = 0..self.size as u16;
        let wrong = &Vec::from_iter(all.clone().filter(|&it| has(it) != wants(it)));
        let pairs = wrong.iter().flat_map(|&a| {
            let homes = wrong.iter().filter(move |&&b| has(a) == wants(b));
            homes.map(move |&b| (a, b))
        });
        let length = self.cycles[0].letters.len();
        let cycles = (pairs.clone().take(CHOICES.div_ceil(self.size))).flat_map(|(a, b)| {
            let others = all.clone().filter(move |&c| c != a && c != b);
            others.map(move |c| [a, b, c])
        });
        let priced = cycles.filter_map(|[a, b, c]| {
            let right = 1 + usize::from(has(b) == wants(c)) + usize::from(has(c) == wants(a));
            let gain = right - usize::from(has(c) == wants(c));
            let depth = usize::from(self.table[self.index([a, b, c])].depth);
            Some((((length + 2 * depth) * 6).checked_div(gain)?, [a, b, c]))
        });
        priced.min().map(|it| it.1).or_else(|| {
            let (a, b) = { pairs }.next()?;
            let has_twin = |&c: &u16| all.clone().any(|it| it != c && wants(it) == wants(c));
            let c = (all.clone().filter(|&c| c != a && c != b)).find(has_twin)?;
            Some([a, b, c])
        })
    }
}
