//! A first word in seconds for a puzzle with hundreds of points, as a person would find one: a
//! commutator that cycles three pieces, and setups that take it to any three.
//!
//! Orbits that have no such cycle, and the parities, are solved first by a small search.

use std::collections::{BTreeMap, HashMap};

use super::{Graph, Path};
use crate::group::perm::{self, Orbits, Perm, then};
use crate::puzzle::gcd;
use crate::runtime::Context;
use crate::{Control, Random, Result};

const TRIES: usize = 40_000;
const LONGEST: usize = 600;
const LONGEST_TURN: usize = 64;
/// An orbit's table has an entry for every three of its points.
const MAX_ORBIT: usize = 300;
const MAX_REST: usize = 100_000;

#[derive(Clone)]
struct Element {
    path: Path,
    perm: Perm,
}

/// How to cycle any three points of one orbit.
struct Setups {
    points: Vec<u16>,
    /// Each point's place among them.
    places: Vec<usize>,
    cycle: Path,
    /// For each three places, from the least: 0, or one more than the length of their setup.
    depths: Vec<u8>,
    /// The edge that takes three places with a shorter setup to them.
    edges: Vec<u16>,
}

pub(super) struct Cycles {
    inverses: Vec<usize>,
    orbits: Vec<Setups>,
    /// The points of the other orbits.
    rest: Vec<u16>,
}

impl Setups {
    #[inline]
    fn index(&self, [a, b, c]: [u16; 3]) -> usize {
        let [a, b, c] = [[a, b, c], [b, c, a], [c, a, b]]
            .into_iter()
            .min_by_key(|it| it[0])
            .unwrap_or_default();
        [a, b, c].iter().fold(0, |index, &it| {
            index * self.points.len() + self.places[usize::from(it)]
        })
    }

    /// `None` unless the moves take the cycle to every three points.
    fn new(
        graph: &Graph,
        points: Vec<u16>,
        cycle: &Element,
        control: &Control,
    ) -> Result<Option<Self>> {
        let mut places = vec![0; graph.points()];
        (points.iter().enumerate()).for_each(|(place, &point)| places[usize::from(point)] = place);
        let (size, a) = (points.len(), perm::support(&cycle.perm)[0]);
        let (depths, edges) = (vec![0; size.pow(3)], vec![0; size.pow(3)]);
        let mut setups = Self {
            points,
            places,
            cycle: cycle.path.clone(),
            depths,
            edges,
        };
        let b = cycle.perm[a];
        let mut level = vec![[a as u16, b, cycle.perm[usize::from(b)]]];
        let (first, mut count) = (setups.index(level[0]), 1);
        setups.depths[first] = 1;
        for depth in 2..=u8::MAX {
            control.check()?;
            for triple in std::mem::take(&mut level) {
                for (edge, number) in graph.forth.iter().zip(0..) {
                    let moved = triple.map(|it| edge.perm[usize::from(it)]);
                    let index = setups.index(moved);
                    if setups.depths[index] == 0 {
                        (setups.depths[index], setups.edges[index]) = (depth, number);
                        level.push(moved);
                    }
                }
            }
            count += level.len();
        }
        Ok((count == size * (size - 1) * (size - 2) / 3).then_some(setups))
    }

    /// The word that takes the piece at `a` to `b`, that one to `c`, and that one to `a`.
    fn word(&self, graph: &Graph, cycles: &Cycles, [a, b, c]: [u16; 3]) -> Path {
        let backwards = self.depths[self.index([a, c, b])] < self.depths[self.index([a, b, c])];
        let (mut triple, mut setup) = (if backwards { [a, c, b] } else { [a, b, c] }, Path::new());
        while self.depths[self.index(triple)] > 1 {
            let edge = usize::from(self.edges[self.index(triple)]);
            triple = triple.map(|it| graph.forth[edge].undo[usize::from(it)]);
            setup.push(cycles.inverses[edge]);
        }
        let cycle = if backwards {
            cycles.undone(&self.cycle)
        } else {
            self.cycle.clone()
        };
        let undone = cycles.undone(&setup);
        [setup, cycle, undone].concat()
    }

    /// The cycle that puts the most pieces right for its length, or else one that mends a last swap.
    fn best(&self, node: &[u16], want: &[u16]) -> Option<[u16; 3]> {
        let (has, wants) = (
            |it: u16| node[usize::from(it)],
            |it: u16| want[usize::from(it)],
        );
        let wrong = || {
            self.points
                .iter()
                .copied()
                .filter(|&it| has(it) != wants(it))
        };
        let has_twin = |c: u16| {
            self.points
                .iter()
                .any(|&it| it != c && wants(it) == wants(c))
        };
        let (mut best, mut spare) = (None::<(usize, [u16; 3])>, None);
        for (a, b) in wrong().flat_map(|a| {
            wrong()
                .filter(move |&b| has(a) == wants(b))
                .map(move |b| (a, b))
        }) {
            for &c in self.points.iter().filter(|&&c| c != a && c != b) {
                let right = 1 + usize::from(has(b) == wants(c)) + usize::from(has(c) == wants(a));
                let gain = right - usize::from(has(c) == wants(c));
                if gain == 0 {
                    spare = spare.or_else(|| has_twin(c).then_some([a, b, c]));
                    continue;
                }
                let depth =
                    self.depths[self.index([a, b, c])].min(self.depths[self.index([a, c, b])]);
                let price = (self.cycle.len() + 2 * usize::from(depth)) * 6 / gain;
                best = best.into_iter().chain([(price, [a, b, c])]).min();
            }
        }
        best.map(|it| it.1).or(spare)
    }
}

impl Cycles {
    /// For a graph in which each edge has its inverse.
    pub(super) fn new(graph: &Graph, context: Context) -> Result<Self> {
        let control = context.control;
        let inverse = |edge: usize| {
            graph
                .forth
                .iter()
                .position(|it| it.perm == graph.forth[edge].undo)
        };
        let inverses = (0..graph.forth.len())
            .map(|edge| inverse(edge).unwrap_or(edge))
            .collect();
        let mut cycles = Self {
            inverses,
            orbits: Vec::new(),
            rest: Vec::new(),
        };
        let orbits = Orbits::of(graph.points(), graph.forth.iter().map(|edge| &edge.perm));
        let points_of = |name: u16| {
            Vec::from_iter((0..graph.points() as u16).filter(|&it| orbits.name(it) == name))
        };
        let names = (0..graph.points() as u16).filter(|&it| orbits.name(it) == it);
        let all = Vec::from_iter(names.map(|name| (name, points_of(name))));
        let fits = |points: &[u16], taken: u64| {
            points.len() <= MAX_ORBIT
                && taken + 4 * points.len().pow(3) as u64 <= context.memory / 2
        };
        let found = match all.iter().any(|it| it.1.len() > 2 && fits(&it.1, 0)) {
            true => cycles.find(graph, &orbits, control)?,
            false => BTreeMap::new(),
        };
        for (name, points) in all {
            let setups = match found
                .get(&(3, vec![name]))
                .filter(|_| fits(&points, cycles.bytes()))
            {
                Some(cycle) => Setups::new(graph, points.clone(), cycle, control)?,
                None => None,
            };
            match setups {
                Some(setups) => cycles.orbits.push(setups),
                None => cycles.rest.extend(points),
            }
        }
        Ok(cycles)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.orbits
            .iter()
            .map(|it| 3 * it.depths.len() as u64)
            .sum()
    }

    fn undone(&self, path: &[usize]) -> Path {
        path.iter().rev().map(|&edge| self.inverses[edge]).collect()
    }

    /// `a b a'`, and then `b'` as well if it is to be a commutator.
    fn joined(&self, a: &Element, b: &Element, is_commutator: bool) -> Element {
        let mut perm = then(&then(&a.perm, &b.perm), &perm::inverse(&a.perm));
        let mut parts = [&a.path[..], &b.path, &self.undone(&a.path)].concat();
        if is_commutator {
            perm = then(&perm, &perm::inverse(&b.perm));
            parts.extend(self.undone(&b.path));
        }
        let mut path = Path::new();
        for edge in parts {
            if path.pop_if(|last| *last == self.inverses[edge]).is_none() {
                path.push(edge);
            }
        }
        Element { path, perm }
    }

    /// The shortest element found for each number of points moved and each set of orbits. Two
    /// elements that share few points have a commutator that moves few, so the numbers fall.
    fn find(
        &self,
        graph: &Graph,
        orbits: &Orbits,
        control: &Control,
    ) -> Result<BTreeMap<(usize, Vec<u16>), Element>> {
        let (mut found, mut random) = (BTreeMap::<_, Element>::new(), Random::seeded(0));
        let has_inverse = |edge: usize| self.inverses[edge] != edge;
        let turns = Vec::from_iter((0..graph.forth.len()).filter(|&it| has_inverse(it)));
        for attempt in 0..TRIES {
            control.check()?;
            // By family, so that a few turns of high order count for as much as many flips.
            let edge = |random: &mut Random| {
                let near = random.below(graph.forth.len());

                let edge = if turns.is_empty() || random.below(2) == 0 {
                    near
                } else {
                    turns[near % turns.len()]
                };
                // Only a long turn tells apart two crossings of rings that look alike from nearby.
                let times = if attempt % 3 == 0 && has_inverse(edge) {
                    1 + random.below(LONGEST_TURN)
                } else {
                    1
                };
                Element {
                    path: vec![edge; times],
                    perm: perm::power(&graph.forth[edge].perm, times as i32),
                }
            };
            let known = (attempt % 2 == 1 && !found.is_empty()).then(|| {
                let among = 1 + random.below(found.len());
                found.values().nth(random.below(among)).cloned()
            });
            let known = known.flatten();
            let first = known.clone().unwrap_or_else(|| edge(&mut random));
            let mut second = known
                .filter(|_| attempt % 4 == 1)
                .unwrap_or_else(|| edge(&mut random));
            for _ in 0..random.below(4) {
                second = self.joined(&edge(&mut random), &second, false);
            }
            let plain = self.joined(&first, &second, true);
            // Its power that leaves only the cycles whose length is a multiple of 3.
            let others = perm::cycle_lengths(&plain.perm).filter(|length| length % 3 != 0);
            let times = others.fold(1, |all, it| {
                (all / gcd(all, it as u64) * it as u64).min(LONGEST as u64)
            });
            let power = (2..=10).contains(&times).then(|| Element {
                path: plain.path.repeat(times as usize),
                perm: perm::power(&plain.perm, times as i32),
            });
            for new in power
                .into_iter()
                .chain([plain])
                .filter(|it| it.path.len() <= LONGEST)
            {
                let mut names = Vec::from_iter(
                    perm::support(&new.perm)
                        .iter()
                        .map(|&it| orbits.name(it as u16)),
                );
                let count = names.len();
                names.sort_unstable();
                names.dedup();
                let key = (count, names);
                if count > 0
                    && found
                        .get(&key)
                        .is_none_or(|old| new.path.len() < old.path.len())
                {
                    found.insert(key, new);
                }
            }
        }
        Ok(found)
    }

    /// What 3-cycles cannot change: the other orbits, and the parity of each whose pieces all differ.
    fn remainder(&self, node: &[u16], want: &[u16]) -> Vec<u16> {
        let parities = self.orbits.iter().map(|orbit| {
            let homes = orbit
                .points
                .iter()
                .map(|&it| want[usize::from(it)])
                .zip(0..);
            let homes = HashMap::<u16, u16>::from_iter(homes);
            let order = orbit
                .points
                .iter()
                .map(|&it| homes.get(&node[usize::from(it)]).copied());
            let order = order
                .collect::<Option<Perm>>()
                .filter(|_| homes.len() == orbit.points.len());
            order.is_some_and(|it| perm::is_odd(&it)).into()
        });
        self.rest
            .iter()
            .map(|&it| node[usize::from(it)])
            .chain(parities)
            .collect()
    }

    /// A way from `start` to the graph's first goal, unless the remainder is too large to search.
    pub(super) fn solve(
        &self,
        graph: &Graph,
        start: &[u16],
        context: Context,
    ) -> Result<Option<Path>> {
        let (want, control) = (&graph.wants[0], context.control);
        let most = MAX_REST.min((context.room() / (16 * graph.points() as u64 + 1000)) as usize);
        let goal = self.remainder(want, want);
        let mut seen = std::collections::HashSet::from([self.remainder(start, want)]);
        let mut waiting = std::collections::VecDeque::from([(start.to_vec(), Path::new())]);
        let (mut node, mut path) = loop {
            control.check()?;
            let Some((node, path)) = waiting.pop_front().filter(|_| seen.len() < most) else {
                return Ok(None);
            };
            if self.remainder(&node, want) == goal {
                break (node, path);
            }
            for (number, edge) in graph.forth.iter().enumerate() {
                let next = then(&edge.undo, &node);
                if seen.insert(self.remainder(&next, want)) {
                    waiting.push_back((next, [&path[..], &[number]].concat()));
                }
            }
        };
        for orbit in &self.orbits {
            // Each cycle but one puts a piece right.
            for _ in 0..=orbit.points.len() {
                control.check()?;
                let Some(triple) = orbit.best(&node, want) else {
                    break;
                };
                let [a, b, c] = triple.map(usize::from);
                (node[b], node[c], node[a]) = (node[a], node[b], node[c]);
                path.extend(orbit.word(graph, self, triple));
            }
        }
        Ok((node == *want).then_some(path))
    }
}
