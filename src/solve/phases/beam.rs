//! The search of one phase: a beam that goes a move at a time, and keeps the best by their scores.
//!
//! All the nodes of a level are equally long from the start of the chain, so a line that came late
//! from the phase before joins the beam at its own length. The answer never depends on the threads.

use std::ops::Range;

use super::chain::PhaseTurn;
use super::endings::{BeamTrail, Endings, PerimeterHit};
use super::file::MAX_TURNS;
use super::seeds::{PhaseEntry, PhaseLine, Seed, Seeds};
use super::seen::Seen;
use super::shortlist::{Candidate, SEED, Shortlist};
use crate::Result;
use crate::pattern::{LANES, hash_codes, weighted};
use crate::runtime::{BURST, Buffer, Count, Deadline, parallel, prefetch};
use crate::simd::{Lanes, with_lanes};
use crate::sort::CompactSort;

/// The nodes whose look-ups are under way together.
const BATCH: usize = 16;

/// A level with fewer nodes than this for each thread is not worth sharing.
const LEAST_SHARE: usize = 2048;

/// The nodes that a thread tries to name at a time.
const NAMED: usize = 1024;

/// The nodes that one thread makes and then sifts, while they are in its cache.
const MADE: usize = 1024;

/// A beam that has no ending this many moves after its last seed is lost.
const MOST_LEVELS: u16 = 35;

/// At most this many candidates are looked at for each that the beam can keep.
const MOST_QUOTA: f64 = 3.0;
/// How many more are looked at than would have filled the level before.
const SPARE_QUOTA: f64 = 1.02;

/// A beam that is late gets at most this many times narrower.
const MOST_NARROWING: usize = 8;

/// A chance match in the perimeter leads down so many steps about once in a million.
const PROOF_STEPS: u8 = 2;

/// The bytes that the beam takes for each line of its width, with this many coordinates.
pub(super) fn bytes_a_line(coordinates: usize) -> u64 {
    let (nodes, seen, trail, shortlist) = (2 * 8 * (coordinates + 4), 64, 8 * 24, 64);
    (nodes + seen + trail + shortlist) as u64
}

pub(super) struct PhaseBeam<'a> {
    pub(super) join: &'a PhaseEntry<'a>,
    /// How many points the puzzle has.
    pub(super) points: usize,
    pub(super) width: usize,
    /// How many endings are wanted.
    pub(super) endings: usize,
    pub(super) threads: usize,
    pub(super) deadline: Deadline<'a>,
    /// From then on each level is narrower than the one before.
    pub(super) hurry: Deadline<'a>,
}

/// A level as it is filled.
struct NextBeam<'a> {
    nodes: &'a mut [u64],
    origins: Vec<Candidate>,
    /// How many nodes it has room for, and how many it took to fill it.
    width: usize,
    offered: usize,
    hits: Vec<PerimeterHit>,
}

impl PhaseBeam<'_> {
    fn coordinates(&self) -> usize {
        self.join.tables.layout.coordinates.len()
    }

    /// The points of a node's sample, which fill some words.
    fn sampled(&self) -> Vec<u8> {
        match &self.join.tables.layout.late_naming {
            Some(naming) => naming.pairs.concat(),
            None => Vec::from_iter((0..8).map(|it| ((2 * it + 1) * self.points / 16) as u8)),
        }
    }

    /// A node is its codes, their hash, and a sample: where some points are. That tells apart
    /// positions with the same codes, and is what a late naming goes by.
    fn stride(&self) -> usize {
        let naming = self.join.tables.layout.late_naming.as_ref();
        self.coordinates() + 1 + naming.map_or(1, |it| it.pairs.as_flattened().len() / 8)
    }

    /// `0..count` in a share for each thread.
    fn shares(&self, count: usize) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let share = count.div_ceil(self.threads).max(LEAST_SHARE);
        (0..count)
            .step_by(share)
            .map(move |first| first..count.min(first + share))
    }

    /// The endings, shortest first. There are none if the beam is lost or the deadline is reached.
    pub(super) fn search(&self) -> Result<Vec<PhaseLine>> {
        let seeds = self.join.seeds(self.width, self.threads, self.deadline);
        let (Some(first), Some(last)) = (seeds.list.first(), seeds.list.last()) else {
            return Ok(Vec::new());
        };
        let radius = self.join.tables.radius();
        let mut seen = Seen::new(self.width)?;
        let room = || Buffer::zeroed(self.width * self.stride() * size_of::<u64>());
        let (mut trail, mut level, mut next) = (BeamTrail::default(), room()?, room()?);
        let mut endings = Endings::new(self.join, &seeds, self.endings);
        let (mut width, mut quota) = (self.width, self.width);
        let (is_named, mut is_near) = (self.join.tables.near_sets.is_none(), false);
        // Starting threads takes as long as making thousands of nodes.
        let together = if self.threads > 1 {
            4 * LEAST_SHARE * self.threads
        } else {
            MADE
        };
        let mut made = Vec::new();
        for length in first.length..last.length + MOST_LEVELS {
            // What is outside the perimeter is farther than its radius, and so are its endings.
            let goes_on = endings.wants(length + radius);
            let parents = trail
                .last()
                .filter(|_| goes_on)
                .map_or(&[][..], Vec::as_slice);
            let mut lists = parallel::map(self.threads, self.shares(parents.len()), |share| {
                with_lanes!(|lanes| self.expand(lanes, level.as_slice(), parents, share, quota))
            });
            lists.push(joining(&seeds.list, length, quota));
            let chosen = Shortlist::merge(lists, quota);
            if self.deadline.reached() {
                return Ok(Vec::new());
            }
            if chosen.is_empty() && length >= last.length {
                break;
            }
            let goes_on = endings.wants(length + 1 + radius) || !is_named;
            let mut new = NextBeam {
                nodes: next.as_mut_slice(),
                origins: Vec::with_capacity(width.min(chosen.len())),
                width: if goes_on { width } else { 0 },
                offered: 0,
                hits: Vec::new(),
            };
            for chosen in chosen.chunks(together) {
                self.make(chosen, level.as_slice(), &seeds, &mut made);
                self.sift(chosen, &made, &mut seen, length as u8, &mut new);
            }
            if self.hurry.is_late() {
                width = (width / 2).max(self.width / MOST_NARROWING);
            }
            // Where most of the best have been met before, more must be looked at to fill the beam.
            let mut share = SPARE_QUOTA * new.offered as f64 / new.origins.len().max(1) as f64;
            // Near the goal, many that the beam has no room for are within the perimeter all the same.
            is_near |= is_named && !new.hits.is_empty();
            if is_near {
                share = MOST_QUOTA;
            }
            quota = (width as f64 * share.clamp(1.0, MOST_QUOTA)) as usize;
            self.name_late(&new.origins, new.nodes, endings.room(), &mut new.hits);
            endings.add(length, new.hits, &trail);
            trail.push(new.origins);
            std::mem::swap(&mut level, &mut next);
        }
        let mut lines = endings.lines(self.points, self.threads, self.hurry);
        lines.compact_sort_by_key(|line| line.length);
        Ok(lines)
    }

    /// Scores every child of some nodes.
    #[inline(always)]
    fn expand<L: Lanes>(
        &self,
        lanes: L,
        level: &[u64],
        origins: &[Candidate],
        share: Range<usize>,
        quota: usize,
    ) -> Shortlist {
        let (phase, tables) = (self.join.phase, self.join.tables);
        let (moves, stride) = (phase.turns.len(), self.stride());
        let width = moves.next_multiple_of(LANES);
        let all = tables.layout.tables.iter().zip(&tables.loaded).enumerate();
        let guides = Vec::from_iter(
            all.filter(|it| tables.layout.guides_by(it.0))
                .map(|it| it.1),
        );
        let each = || guides.iter();
        let mut list = Shortlist::new(quota);
        let mut indices = vec![0; tables.loaded.len() * BATCH * moves];
        let (mut sums, mut scores) = ([0u16; MAX_TURNS], [0; MAX_TURNS]);
        let last = |node: usize| phase.turns.get(usize::from(origins[node].turn()));
        for first in share.clone().step_by(BATCH) {
            if first % (256 * BATCH) < BATCH && self.deadline.reached() {
                break;
            }
            let batch = &level[first * stride..share.end.min(first + BATCH) * stride];
            for ((table, loaded), indices) in each().zip(indices.chunks_mut(BATCH * moves)) {
                if let Some(rows) = &loaded.rows {
                    for (index, codes) in indices.iter_mut().zip(batch.chunks(stride)) {
                        *index = table.product.index(codes);
                        let row = *index as usize * width;
                        prefetch(rows, row);
                        if width == 48 {
                            prefetch(rows, row + 47);
                        }
                    }
                    continue;
                }
                for (node, codes) in batch.chunks(stride).enumerate() {
                    let row = &mut indices[node * moves..][..moves];
                    table.product.children(codes, row);
                    // These are not wanted, and need not miss the cache.
                    last(first + node).inspect(|it| row[it.family.clone()].fill(0));
                    loaded.estimates.prefetch(row);
                }
            }
            for node in 0..batch.len() / stride {
                sums.fill(0);
                for ((table, loaded), indices) in each().zip(indices.chunks(BATCH * moves)) {
                    let row = match &loaded.rows {
                        Some(rows) => &rows[indices[node] as usize * width..][..width],
                        None => {
                            (loaded.estimates)
                                .gather(&indices[node * moves..][..moves], &mut scores);
                            &scores[..width]
                        }
                    };
                    add_row(&mut sums, row, table.weight);
                }
                let barred = last(first + node).map_or(0, PhaseTurn::family_bits);
                list.offer_some(
                    lanes,
                    first + node,
                    &sums,
                    u64::MAX >> (64 - moves) & !barred,
                );
            }
        }
        Count::PhaseNodes.add((share.len() * moves) as u64);
        list
    }

    /// Works out the nodes that were chosen.
    fn make(&self, chosen: &[Candidate], parents: &[u64], seeds: &Seeds, out: &mut Vec<u64>) {
        let (count, stride) = (self.coordinates(), self.stride());
        let (layout, sampled) = (&self.join.tables.layout, self.sampled());
        out.resize(chosen.len() * stride, 0);
        let share = self.shares(chosen.len()).next().map_or(1, |it| it.len());
        let shares = chosen.chunks(share).zip(out.chunks_mut(share * stride));
        parallel::for_each(
            self.threads,
            shares,
            |(chosen, words): (&[Candidate], &mut [u64])| {
                for (number, node) in words.chunks_mut(stride).enumerate() {
                    if let Some(later) = chosen.get(number + BATCH) {
                        prefetch(parents, later.source() * stride);
                        prefetch(parents, later.source() * stride + stride - 1);
                    }
                    let origin: Candidate = chosen[number];
                    let (source, turn) = (origin.source(), origin.turn());
                    if turn == SEED {
                        seeds.codes(seeds.list[source], node);
                        let at = self.join.held(seeds.list[source]);
                        for (word, points) in
                            node[count + 1..].iter_mut().zip(sampled.as_chunks().0)
                        {
                            *word = u64::from_ne_bytes(points.map(at));
                        }
                    } else {
                        let (parent, turn) =
                            (&parents[source * stride..][..stride], usize::from(turn));
                        layout.spaces.after(parent, turn, node);
                        let points = &self.join.phase.turns[turn].points;
                        for (word, before) in node[count + 1..].iter_mut().zip(&parent[count + 1..])
                        {
                            *word = u64::from_ne_bytes(before.to_ne_bytes().map(|it| points[it]));
                        }
                    }
                    // Until it is named, a node's codes do not say how near the goal it is.
                    node[count] = 0;
                    let hashed = layout.late_naming.as_ref().map_or(count, |_| stride);
                    node[count] = hash_codes(&node[..hashed]);
                }
            },
        );
    }

    /// Keeps the nodes that are new, as far as the width allows, and takes out all that are within
    /// the perimeter or, if there is none, at the goal.
    fn sift(
        &self,
        chosen: &[Candidate],
        made: &[u64],
        seen: &mut Seen,
        length: u8,
        new: &mut NextBeam,
    ) {
        let (tables, count, stride) = (self.join.tables, self.coordinates(), self.stride());
        let is_named = tables.near_sets.is_none();
        let perimeter = tables.perimeter.as_ref().filter(|_| is_named);
        let fetch = |seen: &Seen, number: usize, has_room: bool| {
            if let Some(&hash) = made.get(number * stride + count) {
                if has_room {
                    seen.prefetch(hash);
                }
                perimeter.inspect(|it| it.prefetch(hash));
            }
        };
        for (number, (&origin, node)) in chosen.iter().zip(made.chunks(stride)).enumerate() {
            let (kept, hash) = (new.origins.len(), node[count]);
            let has_room = kept < new.width;
            new.offered += usize::from(has_room);
            if number % BURST == 0 {
                (number..number + BURST).for_each(|it| fetch(seen, it + BATCH, has_room));
            }
            let mut is_new = || seen.admits(hash, node[count + 1], length);
            if has_room && !is_new() {
                continue;
            }
            let distance = match perimeter {
                Some(perimeter) => perimeter.distance(hash),
                None => (is_named && origin.score() == 0).then_some(0),
            };
            let is_hit = |&it: &u8| {
                (has_room || is_new()) && tables.leads_down(&node[..count], it, PROOF_STEPS)
            };
            if let Some(distance) = distance.filter(is_hit) {
                new.hits.push(PerimeterHit {
                    origin,
                    distance,
                    naming: None,
                });
            } else if has_room {
                new.nodes[kept * stride..][..stride].copy_from_slice(node);
                new.origins.push(origin);
            }
        }
    }

    /// Adds the hits that the best nodes have under any naming, until there are `enough`.
    fn name_late(
        &self,
        origins: &[Candidate],
        level: &[u64],
        enough: usize,
        hits: &mut Vec<PerimeterHit>,
    ) {
        let layout = &*self.join.tables.layout;
        let (Some(naming), Some(near)) = (&layout.late_naming, &self.join.tables.near_sets) else {
            return;
        };
        let (count, stride, product) = (
            self.coordinates(),
            self.stride(),
            &layout.tables[naming.table].product,
        );
        let shares = Vec::from_iter(origins.chunks(NAMED).zip(level.chunks(NAMED * stride)));
        for round in shares.chunks(self.threads) {
            let found = parallel::map(self.threads, round, |&(origins, nodes)| {
                let nodes = || nodes.chunks(stride).take(origins.len());
                let indices = Vec::from_iter(nodes().map(|node| product.index(node)));
                indices.iter().for_each(|&index| near.prefetch(index));
                let lists = Vec::from_iter(indices.into_iter().map(|index| near.get(index)));
                let mut hits = Vec::new();
                with_lanes!(|lanes| for (number, (node, &origin)) in
                    nodes().zip(origins).enumerate()
                {
                    if let Some(later) = lists.get(number + 4) {
                        (0..4).for_each(|line| prefetch(later, later.len().min(16 * line)));
                    }
                    if !lists[number].is_empty() && hits.len() < enough {
                        let points = bytemuck::cast_slice(&node[count + 1..]);
                        naming.name(lanes, layout, points, lists[number], |naming, distance| {
                            hits.push(PerimeterHit {
                                origin,
                                distance,
                                naming: Some(naming),
                            });
                        });
                    }
                });
                hits
            });
            hits.extend(found.into_iter().flatten());
            if hits.len() >= enough || self.deadline.reached() {
                return hits.truncate(enough);
            }
        }
    }
}

/// The best seeds that are `length` long.
fn joining(seeds: &[Seed], length: u16, quota: usize) -> Shortlist {
    let first = seeds.partition_point(|seed| seed.length < length);
    let mut list = Shortlist::new(quota);
    let joining = seeds[first..].iter().take_while(|it| it.length == length);
    for (number, seed) in (first..).zip(joining.take(quota)) {
        list.offer(number, SEED, &[seed.score]);
    }
    list
}

#[inline(always)]
fn add_row(sums: &mut [u16; MAX_TURNS], row: &[u8], weight: u16) {
    let lanes = sums.as_chunks_mut::<LANES>().0.iter_mut();
    for (sums, row) in lanes.zip(row.as_chunks::<LANES>().0) {
        *sums = std::array::from_fn(|lane| sums[lane].saturating_add(weighted(row[lane], weight)));
    }
}
