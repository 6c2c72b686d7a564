//! Upper bounds on a group's order, which prove a chain complete when it meets one.
//!
//! These are the laws that cubers know, found for any generators. An orbit whose points follow
//! those of another adds nothing. Any other is `m` pieces of `b` stickers each, where turning all
//! pieces in place commutes with every generator. So an element has on it a parity, and a total
//! twist modulo `b`, and at most `b^(m-1) · m!/2` ways to act that share those two. Hence the order
//! is at most the product of those numbers, times the number of ways in which the generators can
//! combine all the parities and twists. Nearly every puzzle meets that bound.

use std::collections::{BTreeMap, HashMap};

use num_bigint::BigUint;

use super::chain::Chain;
use super::perm::{self, Orbits, Perm};
use crate::Result;
use crate::fingerprint::fingerprint;
use crate::runtime::{Context, Deadline};
use crate::sort::CompactSort;

/// An orbit of fewer pieces is often not arranged in every way, like a cube's centres.
const MANY_PIECES: usize = 8;

/// A number modulo `modulus` for each generator, which adds up when they are multiplied.
struct Invariant {
    modulus: usize,
    values: Vec<usize>,
}

/// An orbit as pieces that twist.
struct Pieces {
    points: Vec<u16>,
    count: usize,
    twist: Invariant,
    parity: Invariant,
}

pub(super) struct Structure<'a> {
    generators: &'a [Perm],
    /// The orbits that decide what happens on all the others.
    orbits: Vec<Pieces>,
    deadline: Deadline<'a>,
}

/// Looks for maps between orbits that commute with every generator.
struct Matcher<'a> {
    generators: &'a [Perm],
    /// Where the last map that was tried takes each point of `domain`.
    images: Vec<Option<u16>>,
    domain: Vec<u16>,
    deadline: Deadline<'a>,
}

impl<'a> Matcher<'a> {
    fn new(generators: &'a [Perm], deadline: Deadline<'a>) -> Self {
        Self {
            generators,
            images: vec![None; generators[0].len()],
            domain: Vec::new(),
            deadline,
        }
    }

    /// Whether such a map takes `from` to `to`. It is then known on the whole orbit of `from`.
    fn matches(&mut self, from: u16, to: u16) -> Result<bool> {
        self.deadline.check()?;
        for point in self.domain.drain(..) {
            self.images[usize::from(point)] = None;
        }
        self.domain.push(from);
        self.images[usize::from(from)] = Some(to);
        let mut next = 0;
        while let Some(&point) = self.domain.get(next) {
            let image = self.image(point);
            for generator in self.generators {
                let (point, image) = (generator[usize::from(point)], generator[usize::from(image)]);
                match self.images[usize::from(point)].replace(image) {
                    None => self.domain.push(point),
                    Some(earlier) if earlier != image => return Ok(false),
                    Some(_) => {}
                }
            }
            next += 1;
        }
        Ok(true)
    }

    fn image(&self, point: u16) -> u16 {
        self.images[usize::from(point)].expect("the map is known on this orbit")
    }

    /// The cycle through `start` of a map from an orbit to itself.
    fn cycle(&self, start: u16) -> impl Iterator<Item = u16> {
        std::iter::successors(Some(start), move |&point| {
            Some(self.image(point)).filter(|&next| next != start)
        })
    }

    /// Whether what happens on `orbit` decides what happens on `other`.
    fn decides(&mut self, orbit: &[u16], other: &[u16]) -> Result<bool> {
        for &point in other
            .iter()
            .filter(|_| orbit.len().is_multiple_of(other.len()))
        {
            if self.matches(orbit[0], point)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Cuts an orbit into the largest pieces that it can. They are the cycles of a map from the
    /// orbit to itself, which are all of one length.
    fn pieces(&mut self, points: Vec<u16>) -> Result<Pieces> {
        let (first, mut tried) = (points[0], vec![false; self.images.len()]);
        let (mut stickers, mut best) = (1, first);
        for &point in &points[1..] {
            if !tried[usize::from(point)] && self.matches(first, point)? {
                let cycle = self
                    .cycle(first)
                    .inspect(|&it| tried[usize::from(it)] = true);
                (stickers, best) = (stickers, best).max((cycle.count(), point));
            }
        }
        self.matches(first, best)?;

        // For each point, its piece and its place on that piece.
        let (mut places, mut firsts) = (vec![None; self.images.len()], Vec::new());
        for &point in &points {
            if places[usize::from(point)].is_none() {
                for (place, own) in self.cycle(point).enumerate() {
                    places[usize::from(own)] = Some((firsts.len() as u16, place));
                }
                firsts.push(usize::from(point));
            }
        }
        let invariants = |generator: &Perm| {
            let landings = (firsts.iter()).filter_map(|&it| places[usize::from(generator[it])]);
            let (pieces, twists): (Perm, Vec<usize>) = landings.unzip();
            let parity = usize::from(perm::is_odd(&pieces));
            (twists.iter().sum::<usize>() % stickers, parity)
        };
        let (twists, parities) = self.generators.iter().map(invariants).unzip();
        let invariant = |modulus, values| Invariant { modulus, values };
        Ok(Pieces {
            points,
            count: firsts.len(),
            twist: invariant(stickers, twists),
            parity: invariant(2, parities),
        })
    }
}

impl Pieces {
    /// The ways to act on this orbit with an even parity and no total twist.
    fn free_ways(&self) -> BigUint {
        let twists = BigUint::from(self.twist.modulus).pow(self.count as u32 - 1);
        twists * (3..=self.count).product::<BigUint>()
    }

    fn invariants(&self) -> impl Iterator<Item = &Invariant> {
        let both = [&self.twist, &self.parity].into_iter();
        both.filter(|it| it.values.iter().any(|&value| value != 0))
    }
}

/// The points that move, grouped by their names.
pub(super) fn moved_sets(names: &Orbits) -> Vec<Vec<u16>> {
    let mut sets = BTreeMap::<u16, Vec<u16>>::new();
    for (&name, point) in names.names().iter().zip(0..) {
        sets.entry(name).or_default().push(point);
    }
    sets.into_values().filter(|set| set.len() > 1).collect()
}

/// `generators` on some whole orbits alone, whose `points` are numbered afresh.
pub(super) fn restricted(generators: &[Perm], points: &[u16]) -> Vec<Perm> {
    let mut numbers = vec![0; generators[0].len()];
    for (&point, number) in points.iter().zip(0..) {
        numbers[usize::from(point)] = number;
    }
    let restrict = |generator: &Perm| perm::then(&perm::then(points, generator), &numbers);
    generators.iter().map(restrict).collect()
}

/// The orbits, the largest first, each with those whose points follow its own. Such an orbit is
/// listed as the image of each point, and so has repeats if it is smaller.
pub(super) fn twins(generators: &[Perm], deadline: Deadline) -> Result<Vec<Vec<Vec<u16>>>> {
    let mut matcher = Matcher::new(generators, deadline);
    let mut all = moved_sets(&Orbits::of(generators[0].len(), generators));
    all.compact_sort_by_key(|orbit| std::cmp::Reverse(orbit.len()));
    // Only orbits that the same generators move are compared.
    let (mut sets, mut by_movers) = (Vec::<Vec<Perm>>::new(), HashMap::<u64, Vec<usize>>::new());
    'orbits: for orbit in all {
        let moves = |it: &Perm| orbit.iter().any(|&point| it[usize::from(point)] != point);
        let movers: Vec<bool> = generators.iter().map(moves).collect();
        let rivals = by_movers.entry(fingerprint(&movers)).or_default();
        for &rival in &*rivals {
            if matcher.decides(&sets[rival][0], &orbit)? {
                let images = sets[rival][0].iter().map(|&it| matcher.image(it)).collect();
                sets[rival].push(images);
                continue 'orbits;
            }
        }
        rivals.push(sets.len());
        sets.push(vec![orbit]);
    }
    Ok(sets)
}

impl<'a> Structure<'a> {
    /// There must be a generator.
    pub(super) fn new(generators: &'a [Perm], deadline: Deadline<'a>) -> Result<Self> {
        let mut matcher = Matcher::new(generators, deadline);
        let orbits = twins(generators, deadline)?.into_iter();
        let orbits = orbits.map(|mut sides| matcher.pieces(sides.swap_remove(0)));
        Ok(Self {
            orbits: orbits.collect::<Result<_>>()?,
            generators,
            deadline,
        })
    }

    /// The bound from parities and twists.
    pub(super) fn bound(&self) -> Result<BigUint> {
        let invariants: Vec<_> = self.orbits.iter().flat_map(Pieces::invariants).collect();
        let free: BigUint = self.orbits.iter().map(Pieces::free_ways).product();
        Ok(free * self.combinations(&invariants)?)
    }

    /// In how many ways products of the generators can set all the `invariants`, by elimination.
    fn combinations(&self, invariants: &[&Invariant]) -> Result<BigUint> {
        let row = |number| (invariants.iter().map(|it| it.values[number] as u16)).collect();
        let mut rows: Vec<Vec<u16>> = (0..self.generators.len()).map(row).collect();
        let mut ways = BigUint::from(1u8);
        for (column, invariant) in invariants.iter().enumerate() {
            self.deadline.check()?;
            // Euclid's algorithm leaves this column's values in one row. It starts as the modulus,
            // which is as good as nothing, and so brings in the multiples that come round to 0.
            let mut pivot = vec![0; invariants.len()];
            pivot[column] = invariant.modulus as u16;
            for row in &mut rows {
                while row[column] != 0 {
                    let times = usize::from(pivot[column] / row[column]);
                    for (at, Invariant { modulus, .. }) in
                        invariants.iter().enumerate().skip(column)
                    {
                        let less = modulus - times * usize::from(row[at]) % modulus;
                        pivot[at] = ((usize::from(pivot[at]) + less) % modulus) as u16;
                    }
                    std::mem::swap(&mut pivot, row);
                }
            }
            ways *= invariant.modulus / usize::from(pivot[column]);
        }
        Ok(ways)
    }

    /// A bound that takes smaller groups' chains, for groups that fall short of the plain one.
    pub(super) fn closer_bound(&self, context: Context) -> Result<BigUint> {
        let parts = self.independent_parts();
        let closer = if parts.len() > 1 {
            let order = |part: &Vec<u16>| self.order(restricted(self.generators, part), context);
            parts.iter().map(order).product::<Result<_>>()?
        } else {
            self.with_small_orbits_exact(context)?
        };
        closer.map_or_else(|| self.bound(), Ok)
    }

    /// Sets of points of which each generator moves only one.
    fn independent_parts(&self) -> Vec<Vec<u16>> {
        let mut parts = Orbits::new(self.generators[0].len());
        for generator in self.generators {
            let (mut linked, moved) = (perm::identity(generator.len()), perm::support(generator));
            for pair in moved.windows(2) {
                linked.swap(pair[0], pair[1]);
            }
            parts.add(&linked);
        }
        moved_sets(&parts)
    }

    /// The plain bound on the large orbits, and the true order of what the generators do to the
    /// small orbits and the large ones' invariants together.
    fn with_small_orbits_exact(&self, context: Context) -> Result<Option<BigUint>> {
        let (large, small): (Vec<_>, Vec<_>) =
            (self.orbits.iter()).partition(|orbit| orbit.count >= MANY_PIECES);
        if large.is_empty() {
            return Ok(None);
        }
        let points: Vec<u16> = small.iter().flat_map(|it| it.points.clone()).collect();
        let mut generators = restricted(self.generators, &points);
        for Invariant { modulus, values } in large.iter().flat_map(|it| it.invariants()) {
            for (generator, value) in generators.iter_mut().zip(values) {
                let first = generator.len();
                generator.extend((0..*modulus).map(|at| (first + (at + value) % modulus) as u16));
            }
        }
        let free: BigUint = large.iter().map(|orbit| orbit.free_ways()).product();
        Ok(self.order(generators, context)?.map(|order| order * free))
    }

    /// The order of a smaller group, if it can be proven.
    fn order(&self, mut generators: Vec<Perm>, context: Context) -> Result<Option<BigUint>> {
        let points = perm::identity(generators[0].len());
        generators.retain(|it| *it != points);
        let chain = Chain::new(&generators, &points, context, self.deadline)?;
        Ok(chain.proven.then(|| chain.order()))
    }
}
