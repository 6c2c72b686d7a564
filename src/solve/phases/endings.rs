//! From the nodes of a beam that are within the perimeter to the lines that end at the goal.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::chain::PhaseTurn;
use super::file::MAX_TURNS;
use super::seeds::{PhaseEntry, PhaseLine, Seed, Seeds};
use super::shortlist::{Candidate, SEED};
use super::tables::PhaseTables;
use crate::pattern::hash_codes;
use crate::runtime::{Deadline, parallel};
use crate::simd::ones;
use crate::sort::CompactSort;

/// About how many endings a hit has.
const ENDINGS_A_HIT: usize = 4;

/// The hits that are followed down before the endings are counted again.
const ROUND: usize = 64;

/// For each level of a beam, how each of its nodes came about.
pub(super) type BeamTrail = Vec<Vec<Candidate>>;

/// A node within the perimeter.
pub(super) struct PerimeterHit {
    pub(super) origin: Candidate,
    pub(super) distance: u8,
    /// If it was named late.
    pub(super) naming: Option<u16>,
}

/// A hit, by the way that leads to it.
struct Approach {
    seed: Seed,
    turns: Vec<u8>,
    /// The lengths of its shortest ending, and of the longest that no other approach has.
    total: u16,
    longest: u16,
}

pub(super) struct Endings<'a> {
    join: &'a PhaseEntry<'a>,
    seeds: &'a Seeds<'a>,
    wanted: usize,
    /// Shortest first, and at most as many as are wanted.
    approaches: Vec<Approach>,
    /// Near the goal the same few nodes come up again and again, so the turns that lead down from
    /// them are kept. Each is beside itself XOR its key, which also shows up a pair that two threads wrote.
    known: Vec<[AtomicU64; 2]>,
}

impl PhaseTables {
    /// The beam knows a node that is this near the goal.
    pub(super) fn radius(&self) -> u16 {
        let inner = self.perimeter.as_ref().map_or(0, |it| it.radius());
        self.near_sets
            .as_ref()
            .map_or(inner, |it| it.radius())
            .into()
    }

    fn is_goal(&self, codes: &[u64]) -> bool {
        let mut tables = self.layout.tables.iter().zip(&self.loaded);
        tables.all(|(table, loaded)| loaded.estimates.get(table.product.index(codes)) == 0)
    }

    /// A bit for each turn that leaves at most `most` to go, and one for each that leaves nothing.
    fn nearer(&self, codes: &[u64], most: u8) -> (u64, u64) {
        let Some(perimeter) = &self.perimeter else {
            return (0, 0);
        };
        let hashes = &mut [0; MAX_TURNS][..self.layout.turns];
        self.layout.spaces.hashes(codes, hashes);
        hashes.iter().for_each(|&hash| perimeter.prefetch(hash));
        (hashes.iter().enumerate()).fold((0, 0), |(near, there), (turn, &hash)| {
            let distance = perimeter.distance(hash).unwrap_or(u8::MAX);
            (
                near | u64::from(distance <= most) << turn,
                there | u64::from(distance == 0) << turn,
            )
        })
    }

    /// Whether the perimeter's `distance` for a node is borne out for some `steps`, and is no chance match.
    pub(super) fn leads_down(&self, codes: &[u64], distance: u8, steps: u8) -> bool {
        let Some(less) = distance.checked_sub(1) else {
            return self.is_goal(codes);
        };
        ones(self.nearer(codes, less).0).take(1).any(|turn| {
            steps == 1 || {
                let mut child = codes.to_vec();
                self.layout.spaces.after(codes, turn, &mut child);
                self.leads_down(&child, less, steps - 1)
            }
        })
    }
}

impl<'a> Endings<'a> {
    pub(super) fn new(join: &'a PhaseEntry<'a>, seeds: &'a Seeds<'a>, wanted: usize) -> Self {
        Self {
            join,
            seeds,
            wanted,
            approaches: Vec::new(),
            known: (0..wanted).map(|_| Default::default()).collect(),
        }
    }

    /// Whether an ending of this length would be of use.
    pub(super) fn wants(&self, total: u16) -> bool {
        let extra = self.join.phase.slack;
        let is_near = self
            .approaches
            .first()
            .is_none_or(|it| total <= it.total + extra);
        is_near
            && (self.approaches.get(self.wanted / ENDINGS_A_HIT)).is_none_or(|it| total < it.total)
    }

    /// About how many more hits are of use.
    pub(super) fn room(&self) -> usize {
        (self.wanted / ENDINGS_A_HIT + 1).saturating_sub(self.approaches.len())
    }

    /// Takes the hits of the level after `trail`, which are `length` long.
    pub(super) fn add(&mut self, length: u16, mut hits: Vec<PerimeterHit>, trail: &BeamTrail) {
        hits.compact_sort_by_key(|hit| hit.distance);
        for PerimeterHit {
            mut origin,
            distance,
            naming,
        } in hits.into_iter().take(self.wanted)
        {
            let mut turns = Vec::new();
            while origin.turn() != SEED {
                turns.push(origin.turn());
                origin = trail[trail.len() - turns.len()][origin.source()];
            }
            turns.reverse();
            let mut approach = Approach {
                seed: self.seeds.list[origin.source()],
                turns,
                total: length + u16::from(distance),
                longest: u16::MAX,
            };
            // Its node stays in the beam, so an ending is left to the node that is a radius before its end.
            if let Some(naming) = naming {
                (approach.seed.naming, approach.longest) =
                    (naming, length + self.join.tables.radius());
                if !approach.turns.is_empty() {
                    approach.total = approach.longest;
                }
            }
            self.approaches.push(approach);
        }
        self.approaches.compact_sort_by_key(|it| it.total);
        self.approaches.truncate(self.wanted);
    }

    /// The endings that are wanted, in order of their turns, or those found by `hurry`.
    pub(super) fn lines(&self, points: usize, threads: usize, hurry: Deadline) -> Vec<PhaseLine> {
        let mut lines = Vec::new();
        let Some(shortest) = self.approaches.first().map(|it| it.total) else {
            return lines;
        };
        for total in shortest..=shortest + self.join.phase.slack {
            let near = self.approaches.partition_point(|it| it.total <= total);
            // Those that have no move to spare come first: they differ most from what is there.
            let near: Vec<_> = self.approaches[..near]
                .iter()
                .rev()
                .filter(|it| total <= it.longest)
                .collect();
            for round in near.chunks(ROUND) {
                let room = self.wanted - lines.len();
                if room == 0 || !lines.is_empty() && hurry.reached() {
                    return lines;
                }
                let most = room.div_ceil(near.len().min(ROUND)) * 4;
                let threads = if self.wanted > 1024 { threads } else { 1 };
                let found =
                    parallel::map(threads, round, |it| self.ending_at(it, total, most, points));
                lines.extend(found.into_iter().flatten().take(room));
            }
        }
        lines
    }

    /// At most `most` lines that go by `approach` and reach the goal first after `total` moves.
    fn ending_at(
        &self,
        approach: &Approach,
        total: u16,
        most: usize,
        points: usize,
    ) -> Vec<PhaseLine> {
        let (join, seed) = (self.join, approach.seed);
        let spaces = &join.tables.layout.spaces;
        let left = usize::from(total - seed.length) - approach.turns.len();
        let mut nodes = vec![0; spaces.len() * (left + 2)];
        let (own, spare) = nodes.split_at_mut(spaces.len());
        self.seeds.codes(seed, own);
        for &turn in &approach.turns {
            spaces.after(own, turn.into(), spare);
            own.copy_from_slice(&spare[..spaces.len()]);
        }
        let last = approach
            .turns
            .last()
            .map(|&it| &join.phase.turns[usize::from(it)]);
        let allowed = !last.map_or(0, PhaseTurn::family_bits);
        let mut ways = Vec::new();
        if left == 0 || !join.tables.is_goal(own) {
            self.descend(&mut nodes, left, allowed, &mut Vec::new(), most, &mut ways);
        }
        if ways.is_empty() {
            return Vec::new();
        }
        let mut position = join.position(seed, points);
        for &turn in &approach.turns {
            let turn = &join.phase.turns[usize::from(turn)].points;
            position.map(points, |point| turn[point]);
        }
        // Along the way before, which mostly starts alike.
        let (mut positions, mut previous) = (vec![position], &[][..]);
        let line = |number: usize| {
            let way = &ways[number];
            let alike = way.iter().zip(previous).take_while(|(a, b)| a == b).count();
            positions.truncate(alike + 1);
            for (depth, &turn) in way.iter().enumerate().skip(alike) {
                let turn = &join.phase.turns[usize::from(turn)].points;
                positions.extend_from_within(depth..);
                positions[depth + 1].map(points, |point| turn[point]);
            }
            previous = way;
            let position = positions[left].clone();
            let head = [seed.hold, (total - seed.length) as u8];
            let before = &join.lines[seed.line as usize].record;
            let turns = approach.turns.iter().chain(way);
            let moves: u16 = turns
                .map(|&turn| join.phase.turns[usize::from(turn)].moves)
                .sum();
            PhaseLine {
                position,
                length: seed.length + moves,
                record: [before, &head[..], &approach.turns, way].concat(),
            }
        };
        (0..ways.len()).map(line).collect()
    }

    /// A bit for each turn from a node that may start a way of just `left` turns.
    fn turns_down(&self, codes: &[u64], left: usize) -> u64 {
        let key = hash_codes(&[hash_codes(codes), left as u64]);
        let [checked, known] = &self.known[(key >> 32) as usize % self.known.len()];
        let turns = known.load(Relaxed);
        if checked.load(Relaxed) == turns ^ key {
            return turns;
        }
        let (near, there) = self.join.tables.nearer(codes, left as u8 - 1);
        let turns = if left == 1 { there } else { near & !there };
        known.store(turns, Relaxed);
        checked.store(turns ^ key, Relaxed);
        turns
    }

    /// Finds the `ways` of just `left` more turns from the first of `nodes`. The others are scratch.
    fn descend(
        &self,
        nodes: &mut [u64],
        left: usize,
        allowed: u64,
        way: &mut Vec<u8>,
        most: usize,
        ways: &mut Vec<Vec<u8>>,
    ) {
        let tables = self.join.tables;
        let (own, rest) = nodes.split_at_mut(tables.layout.spaces.len());
        if left == 0 {
            ways.extend(tables.is_goal(own).then(|| way.clone()));
            return;
        }
        for turn in ones(allowed & self.turns_down(own, left)) {
            if ways.len() < most {
                tables.layout.spaces.after(own, turn, rest);
                way.push(turn as u8);
                self.descend(
                    rest,
                    left - 1,
                    self.join.phase.follow[turn],
                    way,
                    most,
                    ways,
                );
                way.pop();
            }
        }
    }
}
