//! Finding words that cycle three points of one orbit, and move nothing else.
//!
//! Two elements that share one point have such a commutator, and on cubes those are a layer and the
//! conjugate of another. Two that share few points have a commutator that moves few, so on other
//! puzzles random commutators of commutators get there.

use std::collections::BTreeMap;

use super::MIN_ORBIT;
use crate::group::bound::restricted;
use crate::group::generators::{Edge, Generators};
use crate::group::perm::{self, Perm, then};
use crate::moves::{Families, Letter, Word};
use crate::puzzle::gcd;
use crate::runtime::{Deadline, parallel};
use crate::sort::CompactSort;
use crate::{Random, Result};

/// The most points that are looked at for elements that share one.
const OVERLAP_WORK: usize = 100_000_000;
/// The most cycles that are kept for an orbit. Each shortens some setups.
const MAX_SEEDS: usize = 1024;
/// The random commutators for one orbit, the most for all, and the most points in them all.
const TRIES: usize = 40_000;
const ALL_TRIES: usize = 160_000;
const ALL_POINTS: usize = 40_000_000;
/// Orbits get no random commutators if the squares of their sizes add up to no more than this.
const SMALL_REST: usize = 2500;
const LONGEST: u32 = 600;
const LONGEST_TURN: usize = 64;

/// A word that takes the piece at each of three places of an orbit to the next.
#[derive(Clone)]
pub(super) struct ThreeCycle {
    pub(super) places: [u16; 3],
    pub(super) letters: Vec<Letter>,
}

/// Each generator that moves any of `points`, and its inverse, on those points numbered afresh.
pub(super) fn edges_on(generators: &Generators, points: &[u16]) -> Vec<Edge> {
    let own = Generators {
        perms: restricted(&generators.perms, points),
        families: generators.families.clone(),
    };
    let mut edges = own.edges(2);
    edges.retain(|edge| !perm::is_identity(&edge.perm));
    edges
}

/// Some equally long 3-cycles for each of `orbits`, which between them decide what moves do.
pub(super) fn three_cycles(
    generators: &Generators,
    orbits: &[&[u16]],
    threads: usize,
    deadline: Deadline,
) -> Result<Vec<Vec<ThreeCycle>>> {
    let (points, families) = (orbits.concat(), &generators.families);
    let edges = edges_on(generators, &points);
    let mut found = Shortest::new(orbits);
    by_overlaps(&edges, families, &mut found, deadline)?;
    let lacking = |found: &Shortest| {
        let lacks = |&it: &usize| found.cycles[it].is_empty() && orbits[it].len() >= MIN_ORBIT;
        let all = Vec::from_iter((0..orbits.len()).filter(lacks));
        let size: usize = all.iter().map(|&it| orbits[it].len().pow(2)).sum();
        if size > SMALL_REST { all } else { Vec::new() }
    };

    // A commutator with a move of one orbit alone leaves the others alone, so they need no tracking.
    let homes = BTreeMap::from_iter(edges.iter().filter_map(|edge| {
        let moved = perm::support(&edge.perm);
        let [first, last] = [moved[0], moved[moved.len() - 1]].map(|it| found.places[it].0);
        (first == last).then_some((edge.letter.family, first))
    }));
    let has_own = |orbit: &usize| homes.values().any(|home| home == orbit);
    let apart = Vec::from_iter(lacking(&found).into_iter().filter(has_own));
    let sizes: usize = apart.iter().map(|&it| orbits[it].len()).sum();
    let tries = TRIES.min((ALL_TRIES / apart.len().max(1)).min(ALL_POINTS / sizes.max(1)));
    let outcomes = parallel::map(threads, &apart, |&orbit| {
        let edges = edges_on(generators, orbits[orbit]);
        let is_own = |edge: &&Edge| homes.get(&edge.letter.family) == Some(&orbit);
        let (own, mut found) = (edges.iter().filter(is_own), Shortest::new(&[orbits[orbit]]));
        let search = Commutators { families, deadline };
        search.run(&Vec::from_iter(own.cloned()), &edges, tries, &mut found)?;
        Ok(found.cycles.remove(0))
    });
    for (&orbit, cycles) in apart.iter().zip(outcomes) {
        found.cycles[orbit] = cycles?;
    }
    if !lacking(&found).iter().all(has_own) {
        let tries = TRIES.min(ALL_POINTS / points.len());
        Commutators { families, deadline }.run(&edges, &edges, tries, &mut found)?;
    }
    Ok(found.cycles)
}

/// The shortest 3-cycles so far, for some orbits whose points are numbered one after another.
struct Shortest {
    /// Each point's orbit, and its place there.
    places: Vec<(usize, u16)>,
    lengths: Vec<u32>,
    cycles: Vec<Vec<ThreeCycle>>,
}

impl Shortest {
    fn new(orbits: &[&[u16]]) -> Self {
        let places = (orbits.iter().enumerate())
            .flat_map(|(orbit, own)| (0..own.len() as u16).map(move |place| (orbit, place)));
        Self {
            places: places.collect(),
            lengths: vec![u32::MAX; orbits.len()],
            cycles: vec![Vec::new(); orbits.len()],
        }
    }

    /// Keeps the cycle of `points` by a word of this length, unless its orbit has enough as short.
    fn offer(&mut self, points: [u16; 3], length: u32, letters: impl FnOnce() -> Vec<Letter>) {
        let orbit = self.places[usize::from(points[0])].0;
        let (cycles, least) = (&mut self.cycles[orbit], &mut self.lengths[orbit]);
        if length < *least {
            *least = length;
            cycles.clear();
        }
        if length == *least && cycles.len() < MAX_SEEDS {
            cycles.push(ThreeCycle {
                places: points.map(|it| self.places[usize::from(it)].1),
                letters: letters(),
            });
        }
    }
}

/// Tries each edge against each other one and its conjugates by an edge, the smallest first.
fn by_overlaps(
    edges: &[Edge],
    families: &Families,
    found: &mut Shortest,
    deadline: Deadline,
) -> Result<()> {
    let mut supports = Vec::from_iter(edges.iter().map(|it| (it, perm::support(&it.perm))));
    supports.compact_sort_by_key(|it| it.1.len());
    let mut movers = vec![Vec::new(); found.places.len()];
    for (number, (_, support)) in supports.iter().enumerate() {
        (support.iter()).for_each(|&point| movers[point].push(number));
    }
    // For each edge: how many points it shares with the conjugate, and the last of them.
    let (mut shared, mut work) = (vec![(0, 0); edges.len()], 0);
    for (inner, support) in &supports {
        deadline.check()?;
        let setups = edges.iter();
        let setups = setups.filter(|it| !families.commute(it.letter.family, inner.letter.family));
        for setup in std::iter::once(None).chain(setups.map(Some)) {
            let image = |point: usize| setup.map_or(point, |it| it.perm[point].into());
            shared.fill((0, 0));
            for &point in support {
                let movers = &movers[image(point)];
                (movers.iter()).for_each(|&it| shared[it] = (shared[it].0 + 1, point));
                work += movers.len();
            }
            for ((outer, _), &(_, point)) in supports.iter().zip(&shared).filter(|it| it.1.0 == 1) {
                let (middle, last) = (image(point), image(inner.undo[point].into()));
                let points = [outer.undo[middle], middle as u16, last as u16];
                found.offer(points, if setup.is_some() { 8 } else { 4 }, || {
                    let around = setup.map(|it| it.letter);
                    let half = |outer: Letter, inner: Letter| {
                        let conjugate = [around.map(Letter::inverse), Some(inner), around];
                        std::iter::once(outer).chain(conjugate.into_iter().flatten())
                    };
                    let (outer, inner) = (outer.letter, inner.letter);
                    (half(outer, inner).chain(half(outer.inverse(), inner.inverse()))).collect()
                });
            }
            work += edges.len();
            if work > OVERLAP_WORK {
                return Ok(());
            }
        }
    }
    Ok(())
}

#[derive(Clone)]
struct Element {
    word: Word,
    perm: Perm,
}

struct Commutators<'a> {
    families: &'a Families,
    deadline: Deadline<'a>,
}

impl Commutators<'_> {
    /// `a b a'`, and then `b'` as well if it is to be a commutator.
    fn joined(&self, a: &Element, b: &Element, is_commutator: bool) -> Element {
        let mut perm = perm::conjugate(&b.perm, &perm::inverse(&a.perm));
        let mut word = a.word.clone();
        let rest = b.word.letters.iter().copied().chain(a.word.undone());
        self.families.extend(&mut word, rest);
        if is_commutator {
            perm = then(&perm, &perm::inverse(&b.perm));
            self.families.extend(&mut word, b.word.undone());
        }
        Element { word, perm }
    }

    fn power(&self, letters: &[Letter], perm: &[u16], times: usize) -> Element {
        Element {
            word: self.families.word(letters.repeat(times)),
            perm: perm::power(perm, times as i32),
        }
    }

    /// One of `edges`, or if it `may_repeat` a power of one. Those that have powers get half the
    /// draws, so that a few turns of high order count for as much as many flips.
    fn draw(&self, edges: &[Edge], may_repeat: bool, random: &mut Random) -> Element {
        let turns = edges.iter().filter(|it| it.perm != it.undo);
        let near = random.below(edges.len());
        let turn = (random.below(2) == 0).then(|| turns.clone().count());
        let turn = turn.and_then(|count| { turns }.nth(near.checked_rem(count)?));
        let edge = turn.unwrap_or(&edges[near]);
        // Only a long turn tells apart two crossings of rings that look alike from nearby.
        let times = match may_repeat && edge.perm != edge.undo {
            true => 1 + random.below(LONGEST_TURN),
            false => 1,
        };
        self.power(&[edge.letter], &edge.perm, times)
    }

    /// Takes commutators with `firsts`, and with the shortest element so far for each number of
    /// points moved and each set of orbits, so that the numbers fall.
    fn run(
        &self,
        firsts: &[Edge],
        edges: &[Edge],
        tries: usize,
        found: &mut Shortest,
    ) -> Result<()> {
        let (mut kept, random) = (BTreeMap::<_, Element>::new(), &mut Random::seeded(0));
        for attempt in 0..tries {
            self.deadline.check()?;
            let may_repeat = attempt % 3 == 0;
            let known = (attempt % 2 == 1 && !kept.is_empty()).then(|| {
                let among = 1 + random.below(kept.len());
                kept.values().nth(random.below(among)).cloned()
            });
            let known = known.flatten();
            let first = (known.clone()).unwrap_or_else(|| self.draw(firsts, may_repeat, random));
            let mut second = (known.filter(|_| attempt % 4 == 1))
                .unwrap_or_else(|| self.draw(edges, may_repeat, random));
            for _ in 0..random.below(4) {
                second = self.joined(&self.draw(edges, may_repeat, random), &second, false);
            }
            let plain = self.joined(&first, &second, true);
            // Its power that leaves only the cycles whose length is a multiple of 3.
            let others = perm::cycle_lengths(&plain.perm).filter(|it| *it > 1 && it % 3 != 0);
            let times = others.fold(1, |all, it| {
                (all / gcd(all, it as u64) * it as u64).min(LONGEST.into())
            });
            let power = ((2..=10).contains(&times))
                .then(|| self.power(&plain.word.letters, &plain.perm, times as usize));
            for new in power.into_iter().chain([plain]) {
                let moved = perm::support(&new.perm);
                if moved.is_empty() || new.word.cost > LONGEST {
                    continue;
                } else if let [first, _, _] = moved[..] {
                    let second = new.perm[first];
                    let points = [first as u16, second, new.perm[usize::from(second)]];
                    found.offer(points, new.word.cost, || new.word.letters.clone());
                }
                let mut orbits = Vec::from_iter(moved.iter().map(|&it| found.places[it].0));
                orbits.dedup();
                let key = (moved.len(), orbits);
                if (kept.get(&key)).is_none_or(|old| new.word.cost < old.word.cost) {
                    kept.insert(key, new);
                }
            }
        }
        Ok(())
    }
}
