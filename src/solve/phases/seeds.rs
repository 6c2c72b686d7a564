//! The join between two phases: which endings of one, held and named how, start the next.

use super::chain::Phase;
use super::layout::Naming;
use super::points::{MAX_POINTS, Points};
use super::shortlist::Shortlist;
use super::tables::PhaseTables;
use crate::pattern::{NEVER, weighted};
use crate::runtime::{Deadline, parallel};

/// How many starts are scored for each line of the beam. One costs far less than a node.
const STARTS_A_LINE: usize = 12;

/// The nodes whose look-ups are under way together, and the fewest that are worth a thread.
const BATCH: usize = 128;
const LEAST_SHARE: usize = 8192;

/// About what a move gains in score, far from the goal.
const MOVE_SCORE: u32 = 150;
/// More than any score.
const LENGTH_FIRST: u32 = 1 << 16;

/// A way through some phases.
#[derive(Clone)]
pub(super) struct PhaseLine {
    /// The position at its end, with the pieces under the names that its phases gave them.
    pub(super) position: Points,
    pub(super) length: u16,
    /// For each phase: the hold, the number of turns, and the turns.
    pub(super) record: Vec<u8>,
}

impl PhaseLine {
    /// For each phase, the hold and the turns.
    pub(super) fn legs(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let mut rest = &self.record[..];
        std::iter::from_fn(move || {
            let (&[hold, count], after) = rest.split_first_chunk()?;
            let turns;
            (turns, rest) = after.split_at(count.into());
            Some((hold.into(), turns))
        })
    }
}

/// A line as it enters a phase.
#[derive(Clone, Copy)]
pub(super) struct Seed {
    pub(super) length: u16,
    pub(super) score: u16,
    pub(super) line: u32,
    pub(super) hold: u8,
    pub(super) naming: u16,
    /// Where [`Seeds`] has those of its codes that no naming changes.
    common: Option<u32>,
}

/// Those of one beam, by length and then the most promising first.
pub(super) struct Seeds<'a> {
    join: &'a PhaseEntry<'a>,
    pub(super) list: Vec<Seed>,
    common: Vec<u64>,
}

impl Seeds<'_> {
    /// Writes the codes of one of them.
    #[inline]
    pub(super) fn codes(&self, seed: Seed, codes: &mut [u64]) {
        let (join, varies) = (self.join, &self.join.tables.layout.varies);
        if let Some(start) = seed.common {
            let count = varies.len();
            codes[..count].copy_from_slice(&self.common[start as usize * count..][..count]);
        }
        let wanted = |place: usize| seed.common.is_none() || varies[place];
        let read = join.read(join.naming(seed), join.held(seed), wanted, codes);
        read.expect("it was read before");
    }
}

/// The most promising first, if a move counts for so much of a score.
fn sort(seeds: &mut [Seed], move_score: u32) {
    seeds.sort_unstable_by_key(|it| u32::from(it.length) * move_score + u32::from(it.score));
}

/// The lines that come to a phase, and the ways in which they can enter it.
pub(super) struct PhaseEntry<'a> {
    pub(super) lines: &'a [PhaseLine],
    pub(super) phase: &'a Phase,
    pub(super) tables: &'a PhaseTables,
    /// The inverse of each hold.
    unholds: Vec<Points>,
}

impl<'a> PhaseEntry<'a> {
    pub(super) fn new(lines: &'a [PhaseLine], phase: &'a Phase, tables: &'a PhaseTables) -> Self {
        Self {
            unholds: phase.holds.iter().map(|it| it.points.inverse()).collect(),
            lines,
            phase,
            tables,
        }
    }

    fn naming(&self, seed: Seed) -> &Naming {
        &self.tables.layout.namings[usize::from(seed.naming)]
    }

    /// Where each point of the seed is, before any renaming: the line's position, rotated and with
    /// its colours changed to match.
    #[inline]
    pub(super) fn held(&self, seed: Seed) -> impl Fn(u8) -> u8 + Copy {
        let (position, hold) = (
            &self.lines[seed.line as usize].position,
            usize::from(seed.hold),
        );
        let (unhold, hold) = (&self.unholds[hold], &self.phase.holds[hold].points);
        move |point| hold[position[unhold[point]]]
    }

    pub(super) fn position(&self, seed: Seed, points: usize) -> Points {
        let mut position = self.naming(seed).points.clone();
        position.map(points, self.held(seed));
        position
    }

    /// Writes the seed's `wanted` codes, unless no moves of the phase lead to one of them.
    #[inline]
    fn read(
        &self,
        naming: &Naming,
        at: impl Fn(u8) -> u8 + Copy,
        wanted: impl Fn(usize) -> bool,
        codes: &mut [u64],
    ) -> Option<()> {
        let coordinates = self.tables.layout.coordinates.iter().zip(&naming.marks);
        for (place, ((reading, space), marks)) in coordinates.enumerate() {
            if wanted(place) {
                codes[place] = reading.code(space, marks.iter().map(|&mark| at(mark)))?;
            }
        }
        Some(())
    }

    /// Adds the scores of `tables` to the sum of each of `nodes`. A sum is `u16::MAX` if it was, or if a
    /// table knows that the goal is out of reach.
    fn score(&self, tables: &[usize], nodes: &[u64], sums: &mut [u16]) {
        let (mut indices, mut scores) = ([0; BATCH], [0; BATCH]);
        let count = self.tables.layout.coordinates.len();
        for (nodes, sums) in nodes.chunks(BATCH * count).zip(sums.chunks_mut(BATCH)) {
            for &table in tables {
                let (layout, loaded) = (
                    &self.tables.layout.tables[table],
                    &self.tables.loaded[table],
                );
                let indices = &mut indices[..sums.len()];
                for (index, codes) in indices.iter_mut().zip(nodes.chunks(count)) {
                    *index = layout.product.index(codes);
                }
                loaded.estimates.prefetch(indices);
                loaded.estimates.gather(indices, &mut scores);
                for (sum, &score) in sums.iter_mut().zip(&scores) {
                    let never = u16::MAX * u16::from(score == NEVER);
                    *sum = sum.saturating_add(weighted(score, layout.weight) | never);
                }
            }
        }
    }

    /// The seeds for a beam of `width`.
    pub(super) fn seeds(&'a self, width: usize, threads: usize, deadline: Deadline) -> Seeds<'a> {
        let layout = &self.tables.layout;
        let varies = |place: usize| layout.varies[place];
        let (varying, fixed): (Vec<_>, Vec<_>) = (0..layout.tables.len())
            .partition(|&it| layout.tables[it].product.places().any(varies));
        let (holds, count) = (self.phase.holds.len(), layout.coordinates.len());
        let all = self.lines.len() * holds;
        let shares = parallel::map(threads, (0..all).step_by(1024), |first| {
            let last = if deadline.reached() {
                first
            } else {
                all.min(first + 1024)
            };
            let mut seeds = Vec::from_iter((first..last).map(|number| Seed {
                length: self.lines[number / holds].length,
                score: 0,
                line: (number / holds) as u32,
                hold: (number % holds) as u8,
                naming: 0,
                common: None,
            }));
            if !fixed.is_empty() {
                let (mut nodes, mut sums) = (vec![0; seeds.len() * count], Vec::new());
                for (&seed, codes) in seeds.iter().zip(nodes.chunks_mut(count)) {
                    sums.push(self.read_common(seed, codes));
                }
                self.score(&fixed, &nodes, &mut sums);
                (seeds.iter_mut().zip(sums)).for_each(|(seed, sum)| seed.score = sum);
            }
            seeds.retain(|it| it.score != u16::MAX);
            seeds
        });
        let mut list = shares.concat();
        if varying.is_empty() || layout.late_naming.is_some() {
            sort(&mut list, LENGTH_FIRST);
            return Seeds {
                join: self,
                list,
                common: Vec::new(),
            };
        }
        let most = (STARTS_A_LINE * width).div_ceil(layout.namings.len());
        if list.len() > most {
            sort(&mut list, MOVE_SCORE);
            list.truncate(most);
            sort(&mut list, LENGTH_FIRST);
        }
        self.named(list, &varying, width, threads, deadline)
    }

    /// Writes the codes that no naming changes, and returns the sum to start from.
    fn read_common(&self, seed: Seed, codes: &mut [u64]) -> u16 {
        let is_common = |place: usize| !self.tables.layout.varies[place];
        let read = self.read(self.naming(seed), self.held(seed), is_common, codes);
        read.map_or(u16::MAX, |()| seed.score)
    }

    /// For each length, the best `width` of `starts` under every naming. They are in order of length.
    fn named(
        &'a self,
        mut starts: Vec<Seed>,
        varying: &[usize],
        width: usize,
        threads: usize,
        deadline: Deadline,
    ) -> Seeds<'a> {
        let layout = &self.tables.layout;
        let (count, namings) = (layout.coordinates.len(), layout.namings.len());
        let mut common = vec![0; starts.len() * count];
        let shares = starts.chunks_mut(1024).zip(common.chunks_mut(1024 * count));
        parallel::for_each(threads, shares, |(starts, common)| {
            for (start, codes) in starts.iter_mut().zip(common.chunks_mut(count)) {
                start.score = self.read_common(*start, codes);
            }
        });
        let (mut list, mut first) = (Vec::new(), 0);
        for alike in starts.chunk_by(|a, b| a.length == b.length) {
            let share = (alike.len().div_ceil(threads)).max(LEAST_SHARE.div_ceil(namings));
            let together = BATCH.div_ceil(namings);
            let lists = parallel::map(threads, alike.chunks(share).enumerate(), |(number, own)| {
                let (mut best, mut start) = (Shortlist::new(width), number * share);
                let (mut nodes, mut sums) = (Vec::new(), Vec::new());
                for (batch, seeds) in own.chunks(together).enumerate() {
                    if batch % 16 == 0 && deadline.reached() {
                        break;
                    }
                    sums.clear();
                    nodes.resize(seeds.len() * namings * count, 0);
                    for (place, nodes) in nodes.chunks_mut(namings * count).enumerate() {
                        let common = &common[(first + start + place) * count..][..count];
                        sums.resize(sums.len() + namings, seeds[place].score);
                        self.rename(seeds[place], common, nodes, &mut sums[place * namings..]);
                    }
                    self.score(varying, &nodes, &mut sums);
                    for (row, sums) in (start * namings..).step_by(64).zip(sums.chunks(64)) {
                        best.offer(row, 0, sums);
                    }
                    start += seeds.len();
                }
                best
            });
            list.extend(Shortlist::merge(lists, width).into_iter().map(|candidate| {
                let row = candidate.source() + usize::from(candidate.turn());
                Seed {
                    score: candidate.score() as u16,
                    naming: (row % namings) as u16,
                    common: Some((first + row / namings) as u32),
                    ..alike[row / namings]
                }
            }));
            first += alike.len();
        }
        Seeds {
            join: self,
            list,
            common,
        }
    }

    /// Writes a node for each naming of `seed`. The sum of one that cannot be read becomes `u16::MAX`.
    fn rename(&self, seed: Seed, common: &[u64], nodes: &mut [u64], sums: &mut [u16]) {
        let (layout, mut position) = (&self.tables.layout, None);
        for (place, (reading, space)) in layout.coordinates.iter().enumerate() {
            let cells = nodes[place..]
                .iter_mut()
                .step_by(common.len())
                .zip(&mut *sums);
            let write = |((cell, sum), code): ((&mut u64, &mut u16), Option<u64>)| {
                (*cell, *sum) = code.map_or((0, u16::MAX), |code| (code, *sum));
            };
            if !layout.varies[place] {
                cells.for_each(|(cell, _)| *cell = common[place]);
            } else if let Some(renaming) = &layout.renamings[place] {
                let position = position.get_or_insert_with(|| self.position(seed, MAX_POINTS));
                (cells.zip(renaming.codes((reading, space), position))).for_each(write);
            } else {
                let at = self.held(seed);
                let code =
                    |it: &Naming| reading.code(space, it.marks[place].iter().map(|&it| at(it)));
                cells.zip(layout.namings.iter().map(code)).for_each(write);
            }
        }
    }
}
