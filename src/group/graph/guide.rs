//! What tells a beam how far a position is from the goal, for a puzzle that nobody has described.
//!
//! Random walks show which points are *neighbours*: those whose pieces stay together for longer than
//! chance would have it, as in a stack of pancakes or along a ring. A guide is a sum of terms, each
//! a table over the colours of two neighbours. The tables count broken adjacencies, or else are fitted
//! to the number of steps that the walks have taken.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Graph;
use crate::group::perm;
use crate::runtime::{Buffer, Context, Spec};
use crate::sort::CompactSort;
use crate::{Control, Random, Result};

/// The most weights in a guide.
const MAX_WEIGHTS: usize = 1 << 23;
/// With more points than this, the walks are too few to tell all neighbours rightly.
const MANY_POINTS: usize = 128;
/// A step is worth this much in a guide's score.
const UNIT: f32 = 64.0;
/// The positions that weights are fitted to, and how many of them are shuffled together.
const SAMPLES: usize = 2_000_000;
const BATCH: usize = 20_000;
const LEARNING_RATE: f32 = 0.3;
/// About how long fitting takes for each sample and term.
const TERM_SECONDS: f64 = 7e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Adjacencies,
    /// Fitted, with each point's two closest neighbours.
    Near,
    /// Fitted, with six.
    Wide,
}

impl Kind {
    /// How many neighbours a point has at most, and how close they are at least beside its closest.
    fn neighbours(self) -> (usize, f64) {
        if self == Self::Wide {
            (6, 0.1)
        } else {
            (2, 0.6)
        }
    }

    /// The length of the walks, as a multiple of a typical distance.
    fn reach(self) -> f64 {
        if self == Self::Wide { 1.5 } else { 1.1 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GuideTerm {
    /// Where its weights start.
    table: u32,
    points: [u16; 2],
}

impl GuideTerm {
    #[inline(always)]
    fn index(self, node: &[u16], colours: usize) -> usize {
        let [a, b] = self
            .points
            .map(|point| usize::from(node[usize::from(point)]));
        self.table as usize + a * colours + b
    }
}

pub(super) struct Guide {
    colours: usize,
    weights: Buffer,
    terms: Vec<GuideTerm>,
    /// For each edge: the terms that a child has anew, in the parent's points, and those that it loses.
    changes: Vec<(Vec<GuideTerm>, Vec<usize>)>,
}

/// For each point, the others with the logarithm of how much more often than by chance two walks
/// bring the same two pieces to both; the closest first.
pub(super) struct Closeness(Vec<Vec<(f64, u16)>>);

impl Closeness {
    /// `distance` is that of a typical position.
    pub(super) fn measure(graph: &Graph, distance: usize, control: &Control) -> Result<Self> {
        let (points, mut random) = (graph.points(), Random::seeded(0));
        let samples = (100_000_000 / points.pow(2)).clamp(500, 3000);
        let mut start = graph.goals[0].clone();
        (start[..points].iter_mut().zip(0..)).for_each(|(colour, point)| *colour = point);
        let mut columns = vec![Vec::with_capacity(samples); points];
        for sample in 0..samples {
            let steps = distance * 3 / 10 + 1 + sample % 2;
            graph.walk(&start, steps, &mut random, |node, step| {
                if step == steps {
                    (columns.iter_mut().zip(node))
                        .for_each(|(column, &from)| column.push(usize::from(from)));
                }
            });
        }
        let mut counts = vec![0u16; points * points];
        let mut agreement = |a: usize, b: usize| {
            let cells = || {
                columns[a]
                    .iter()
                    .zip(&columns[b])
                    .map(|(a, b)| a * points + b)
            };
            let before = |cell: usize| {
                counts[cell] += 1;
                f64::from(counts[cell] - 1)
            };
            let pairs: f64 = cells().map(before).sum();
            cells().for_each(|cell| counts[cell] = 0);
            pairs / (samples * (samples - 1) / 2) as f64
        };
        let alone: Vec<f64> = (0..points).map(|it| agreement(it, it)).collect();
        let mut close = vec![Vec::new(); points];
        for a in 0..points {
            control.check()?;
            for b in 0..a {
                let both = agreement(a, b);
                // Points that never part are one piece, and tell nothing.
                if both < alone[a].min(alone[b]) && both > alone[a] * alone[b] {
                    let closeness = (both / alone[a] / alone[b]).ln();
                    close[a].push((closeness, b as u16));
                    close[b].push((closeness, a as u16));
                }
            }
        }
        close
            .iter_mut()
            .for_each(|own| own.compact_sort_by(|a, b| b.0.total_cmp(&a.0)));
        Ok(Self(close))
    }

    fn pairs(&self, kind: Kind) -> BTreeSet<[u16; 2]> {
        let (most, share) = kind.neighbours();
        let pairs = self.0.iter().zip(0..).flat_map(|(own, a): (_, u16)| {
            let close = own.iter().take(most).filter(|it| it.0 > share * own[0].0);
            close.map(move |&(_, b)| [a.min(b), a.max(b)])
        });
        pairs.collect()
    }
}

impl Guide {
    /// `None` if the puzzle has too many colours for it.
    pub(super) fn new(
        graph: &Graph,
        kind: Kind,
        closeness: &Closeness,
        distance: usize,
        context: Context,
    ) -> Result<Option<Self>> {
        let (want, pairs) = (&graph.wants[0], closeness.pairs(kind));
        let colours = want.iter().max().map_or(1, |&it| usize::from(it) + 1);
        let tables: Vec<Vec<[u16; 2]>> = match kind {
            Kind::Adjacencies if want.len() > MANY_POINTS => {
                alike_pairs(graph, &by_majority(graph, &pairs))
            }
            Kind::Adjacencies => alike_pairs(graph, &pairs),
            _ => pairs
                .into_iter()
                .chain((0..want.len() as u16).map(|it| [it; 2]))
                .map(|it| vec![it])
                .collect(),
        };
        let size = tables.len() * colours * colours;
        if size == 0 || size > MAX_WEIGHTS.min(context.memory as usize / 64) {
            return Ok(None);
        }
        // A table that has a pair both ways round is symmetric, and needs it once.
        let term = |table: usize, [a, b]: [u16; 2]| {
            let [first, second] = tables[table][0];
            let is_symmetric = first != second && tables[table].contains(&[second, first]);
            let points = if is_symmetric {
                [a.min(b), a.max(b)]
            } else {
                [a, b]
            };
            GuideTerm {
                table: (table * colours * colours) as u32,
                points,
            }
        };
        let listed = || {
            (tables.iter().enumerate())
                .flat_map(|(table, pairs)| pairs.iter().map(move |&it| (table, it)))
        };
        let own =
            Vec::from_iter(listed().filter(|&(table, pair)| term(table, pair).points == pair));
        let terms = Vec::from_iter(own.iter().map(|&(table, pair)| term(table, pair)));
        let old = HashSet::<GuideTerm>::from_iter(terms.iter().copied());
        let changes = graph.forth.iter().map(|edge| {
            let moved = own
                .iter()
                .map(|&(table, pair)| term(table, pair.map(|it| edge.undo[usize::from(it)])));
            let new = HashSet::<GuideTerm>::from_iter(moved.clone());
            let lost = (0..terms.len()).filter(|&it| !new.contains(&terms[it]));
            (
                moved.filter(|it| !old.contains(it)).collect(),
                lost.collect(),
            )
        });
        let weights = if kind == Kind::Adjacencies {
            let mut weights = vec![UNIT as i16; size];
            for (table, points) in listed() {
                let whole = GuideTerm {
                    points,
                    ..term(table, points)
                };
                weights[whole.index(want, colours)] = 0;
            }
            Buffer::copy_of(&weights)?
        } else {
            let name =
                format!("guide-{:016x}-{kind:?}-{distance}", graph.fingerprint).to_lowercase();
            let steps = (distance as f64 * kind.reach()) as usize;
            let spec = Spec { name, version: 1 };
            context.stored(&spec, || {
                let seconds = (SAMPLES * terms.len()) as f64 * TERM_SECONDS;
                context.announce(&spec, 2 * size as u64, seconds, 1);
                fit(graph, &terms, colours, steps, context.control)
            })?
        };
        Ok(Some(Self {
            colours,
            weights,
            changes: changes.collect(),
            terms,
        }))
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.weights.len() + 16 * self.terms.len() * self.changes.len()) as u64
    }

    /// The score of `node`. `values` gets each term's part of it.
    #[inline]
    pub(super) fn score(&self, node: &[u16], values: &mut Vec<i32>) -> i32 {
        let weights = self.weights.as_slice::<i16>();
        values.clear();
        values.extend(
            self.terms
                .iter()
                .map(|term| i32::from(weights[term.index(node, self.colours)])),
        );
        values.iter().sum()
    }

    /// What each edge adds to the score of `node`, which has these `values`.
    #[inline]
    pub(super) fn changes(&self, node: &[u16], values: &[i32]) -> impl Iterator<Item = i32> {
        let weights = self.weights.as_slice::<i16>();
        self.changes.iter().map(move |(new, lost)| {
            let gain: i32 = new
                .iter()
                .map(|term| i32::from(weights[term.index(node, self.colours)]))
                .sum();
            gain - lost.iter().map(|&it| values[it]).sum::<i32>()
        })
    }
}

/// The pairs that at least half of the edges that move them take to one of `pairs`. That mends what
/// the walks have seen too little of, such as the bottom of a tall stack of pancakes.
fn by_majority(graph: &Graph, pairs: &BTreeSet<[u16; 2]>) -> BTreeSet<[u16; 2]> {
    let (mut votes, mut movers) = (HashMap::new(), vec![0; graph.points()]);
    for edge in &graph.back {
        (perm::support(&edge.perm).into_iter()).for_each(|point| movers[point] += 1);
        for pair in pairs {
            let [a, b] = pair.map(|it| edge.perm[usize::from(it)]);
            if [a, b] != *pair {
                *votes.entry([a.min(b), a.max(b)]).or_insert(0) += 1;
            }
        }
    }
    votes.retain(|pair, votes| pair.iter().all(|&it| 2 * *votes >= movers[usize::from(it)]));
    votes.into_keys().collect()
}

/// `pairs`, each the way round that makes the moves take those of one list to each other.
fn alike_pairs(graph: &Graph, pairs: &BTreeSet<[u16; 2]>) -> Vec<Vec<[u16; 2]>> {
    let (mut waiting, mut lists) = (pairs.clone(), Vec::new());
    while let Some(first) = waiting.pop_first() {
        let (mut list, mut seen, mut done) = (vec![first], HashSet::from([first]), 0);
        while let Some(&pair) = list.get(done) {
            for edge in graph.forth.iter().chain(&graph.back) {
                let [a, b] = pair.map(|it| edge.perm[usize::from(it)]);
                if pairs.contains(&[a.min(b), a.max(b)]) && seen.insert([a, b]) {
                    waiting.remove(&[a.min(b), a.max(b)]);
                    list.push([a, b]);
                }
            }
            done += 1;
        }
        lists.push(list);
    }
    lists
}

/// The weights whose sum is nearest to the steps that random walks have taken, by stochastic
/// gradient descent. Each term has a table of its own.
fn fit(
    graph: &Graph,
    terms: &[GuideTerm],
    colours: usize,
    steps: usize,
    control: &Control,
) -> Result<Buffer> {
    let (mut weights, mut bias) = (
        vec![0f32; terms.len() * colours * colours],
        steps as f32 / 2.0,
    );
    let (mut random, mut nodes, mut order) = (Random::seeded(0), Vec::new(), Vec::new());
    let mut cells = Vec::new();
    for done in (0..SAMPLES).step_by(BATCH) {
        control.check()?;
        control.step(
            "fitting a guide to random walks",
            (done + BATCH) as u64,
            SAMPLES as u64,
        );
        nodes.clear();
        order.clear();
        while order.len() < BATCH {
            let goal = &graph.goals[random.below(graph.goals.len())];
            graph.walk(goal, steps, &mut random, |node, step| {
                order.push((nodes.len(), step as f32));
                nodes.extend_from_slice(node);
            });
        }
        random.shuffle(&mut order);
        let rate = LEARNING_RATE / terms.len() as f32 * (1.0 - done as f32 / SAMPLES as f32);
        for &(start, step) in &order {
            cells.clear();
            cells.extend(
                terms
                    .iter()
                    .map(|term| term.index(&nodes[start..], colours)),
            );
            let change = rate * (step - bias - cells.iter().map(|&it| weights[it]).sum::<f32>());
            bias += change;
            cells.iter().for_each(|&it| weights[it] += change);
        }
    }
    Buffer::copy_of(&Vec::from_iter(weights.iter().map(|it| (it * UNIT) as i16)))
}
