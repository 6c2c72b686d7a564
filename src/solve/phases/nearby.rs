//! Solving a lightly scrambled puzzle, by a beam that joins up neighbouring pieces.
//!
//! A chain takes as long for such a position as for any other. But each move of a scramble parts the
//! neighbours on either side of one cut, so undoing it nearly always leaves more of them *joined*:
//! side by side as on the solved puzzle, held in whatever way.

use std::collections::HashSet;

use super::points::{Numbering, Points};
use super::shortlist::{Candidate, Shortlist};
use super::start::rotations;
use crate::fingerprint::fingerprint;
use crate::runtime::Deadline;
use crate::{Alg, Move, MoveSet, Position, Puzzle, Result};

/// The beam's widths, of which each is tried if the one before found nothing. A position is worth
/// a width if its joins are so many standard deviations above chance.
const WIDTHS: [(usize, f64); 3] = [(200, 2.5), (3000, 3.5), (20_000, 4.5)];
/// It gives up after this many moves, or this many that join no more than before.
const MOST_MOVES: usize = 40;
const MOST_IDLE: usize = 4;

/// Two neighbours, as a point of each.
type NeighbourPair = [u8; 2];

struct NearbyTurn {
    step: Move,
    /// For each point, where its new contents come from.
    sources: Points,
    /// The pairs that it parts, each with where its new contents come from.
    cut: Vec<[NeighbourPair; 2]>,
}

pub(super) struct Nearby {
    numbering: Numbering,
    turns: Vec<NearbyTurn>,
    pairs: Vec<NeighbourPair>,
    /// For each point, the first of those that look the same.
    looks: Vec<u8>,
    /// For each point and look, a bit for each hold of the solved puzzle that has that look there.
    holds: Vec<[u64; 256]>,
    /// How many pairs a random position has joined.
    chance: f64,
}

impl Nearby {
    /// With `slices`, it turns those too.
    pub(super) fn new(puzzle: &Puzzle, numbering: &Numbering, slices: bool) -> Result<Self> {
        let (mask, points) = (&puzzle.definition.mask, 0..numbering.len());
        let look = |point: usize| {
            let slot = numbering.slot(point as u8);
            let twist = (point as u8 - numbering.first(slot)) % mask.modulus[slot];
            numbering.first(mask.class[slot].into()) + twist
        };
        let looks: Vec<u8> = points.clone().map(look).collect();
        let mut holds = vec![[0; 256]; looks.len()];
        for (bit, rotation) in rotations(puzzle).iter().enumerate() {
            let rotation = numbering.points(rotation);
            for point in points.clone() {
                holds[usize::from(rotation[point as u8])][usize::from(looks[point])] |= 1 << bit;
            }
        }
        let slots = (0..puzzle.slots()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let neighbours: Vec<_> = slots
            .filter(|&(a, b)| puzzle.are_neighbours(a, b))
            .collect();
        let pair = |&(a, b): &(usize, usize)| [a, b].map(|slot| numbering.first(slot));
        let turn = |step: &Move| {
            let transform = puzzle.move_transform(step)?;
            let (own, sources) = (
                &puzzle.move_def(step.name())?.transform,
                numbering.points(&transform).inverse(),
            );
            let cut = neighbours
                .iter()
                .filter(|it| own.fixes(it.0) != own.fixes(it.1))
                .map(pair);
            Ok(NearbyTurn {
                cut: cut.map(|pair| [pair, pair.map(|it| sources[it])]).collect(),
                step: step.clone(),
                sources,
            })
        };
        let mut nearby = Self {
            turns: (MoveSet::standard(puzzle, slices).turns().iter().map(turn))
                .collect::<Result<_>>()?,
            pairs: neighbours.iter().map(pair).collect(),
            numbering: numbering.clone(),
            looks,
            holds,
            chance: 0.0,
        };
        nearby.chance = nearby
            .pairs
            .iter()
            .map(|&pair| nearby.chance_of(pair))
            .sum();
        Ok(nearby)
    }

    fn chance_of(&self, pair: NeighbourPair) -> f64 {
        let [first, second] = pair.map(|point| {
            let holds = self.holds[usize::from(point)].iter();
            Vec::from_iter(holds.filter(|&&holds| holds != 0))
        });
        let joined = first
            .iter()
            .flat_map(|&a| second.iter().filter(move |&&b| a & b != 0));
        joined.count() as f64 / (first.len() * second.len()) as f64
    }

    /// Whether `pair` would be joined if it had the contents of `from`.
    #[inline]
    fn is_joined(&self, state: &[u8], pair: NeighbourPair, from: NeighbourPair) -> bool {
        let holds = |it: usize| {
            self.holds[usize::from(pair[it])][usize::from(state[usize::from(from[it])])]
        };
        holds(0) & holds(1) != 0
    }

    fn is_solved(&self, state: &[u8]) -> bool {
        let holds = self.holds.iter().zip(state);
        holds.fold(u64::MAX, |all, (holds, &look)| {
            all & holds[usize::from(look)]
        }) != 0
    }

    /// A short solution, if the position is near enough for a beam of at most `widest`.
    pub(super) fn solve(&self, start: &Position, widest: usize, deadline: Deadline) -> Option<Alg> {
        let sources = self.numbering.points(&start.arrangement).inverse();
        let look = |point: usize| self.looks[usize::from(sources[point as u8])];
        let state: Vec<u8> = (0..self.looks.len()).map(look).collect();
        let joined = self
            .pairs
            .iter()
            .filter(|&&it| self.is_joined(&state, it, it))
            .count();
        let deviations = (joined as f64 - self.chance) / self.chance.sqrt();
        let parted = (self.pairs.len() - joined) as u16;
        let mut widths = WIDTHS
            .iter()
            .filter(|it| deviations >= it.1 && it.0 <= widest);
        widths.find_map(|&(width, _)| self.beam(&state, parted, width, deadline))
    }

    fn beam(&self, start: &[u8], parted: u16, width: usize, deadline: Deadline) -> Option<Alg> {
        let (mut level, mut scores) = (start.to_vec(), vec![parted]);
        let (mut trail, mut seen) = (
            Vec::<Vec<Candidate>>::new(),
            HashSet::from([fingerprint(&start)]),
        );
        let (mut least, mut idle) = (parted, 0);
        while trail.len() < MOST_MOVES && idle < MOST_IDLE && !deadline.reached() {
            if let Some(mut node) = level
                .chunks(start.len())
                .position(|state| self.is_solved(state))
            {
                let back = trail.iter().rev().map(|origins| {
                    let origin = origins[node];
                    node = origin.source();
                    self.turns[usize::from(origin.turn())].step.clone()
                });
                return Some(back.collect::<Vec<_>>().into_iter().rev().collect());
            }
            let mut list = Shortlist::new(2 * width);
            for (node, (state, &parted)) in level.chunks(start.len()).zip(&scores).enumerate() {
                let score = |turn: &NearbyTurn| {
                    let change = |parted: u16, &[pair, from]: &[NeighbourPair; 2]| {
                        parted + u16::from(self.is_joined(state, pair, pair))
                            - u16::from(self.is_joined(state, pair, from))
                    };
                    turn.cut.iter().fold(parted, change)
                };
                for (first, turns) in (0..=u8::MAX).step_by(64).zip(self.turns.chunks(64)) {
                    list.offer(node, first, &Vec::from_iter(turns.iter().map(score)));
                }
            }
            let (mut next, mut chosen) = (Vec::new(), Shortlist::merge(vec![list], 2 * width));
            chosen.retain(|origin| {
                let parent = &level[origin.source() * start.len()..];
                let sources = &self.turns[usize::from(origin.turn())].sources;
                let child = Vec::from_iter(
                    (0..start.len()).map(|it| parent[usize::from(sources[it as u8])]),
                );
                let is_kept = next.len() < width * start.len() && seen.insert(fingerprint(&child));
                next.extend(child.iter().filter(|_| is_kept));
                is_kept
            });
            (level, scores) = (next, chosen.iter().map(|it| it.score() as u16).collect());
            let best = *scores.first()?;
            (least, idle) = if best < least {
                (best, 0)
            } else {
                (least, idle + 1)
            };
            trail.push(chosen);
        }
        None
    }
}
