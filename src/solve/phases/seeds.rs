//! The join between two phases: which endings of one, held and named how, start the next.

use super::chain::Phase;
use super::layout::Naming;
use super::points::{MAX_POINTS, Points};
use super::tables::PhaseTables;
use crate::pattern::{NEVER, weighted};
use crate::runtime::{Deadline, parallel};

/// How many starts are scored for each line of the beam. One costs a tenth of a node.
const STARTS_A_LINE: usize = 12;

/// About what a move gains in score, far from the goal.
const MOVE_SCORE: u32 = 150;

/// A way through some phases.
#[derive(Clone)]
pub(super) struct Line {
    /// The position at its end, with the pieces under the names that its phases gave them.
    pub(super) position: Points,
    pub(super) length: u16,
    /// For each phase: the hold, the number of turns, and the turns.
    pub(super) record: Vec<u8>,
}

impl Line {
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
    naming: u16,
}

impl Seed {
    /// By length, and then the most promising first.
    fn rank(self) -> u32 {
        u32::from(self.length) << 16 | u32::from(self.score)
    }
}

/// The lines that come to a phase, and the ways in which they can enter it.
pub(super) struct Join<'a> {
    pub(super) lines: &'a [Line],
    pub(super) phase: &'a Phase,
    pub(super) tables: &'a PhaseTables,
    /// The inverse of each hold.
    unholds: Vec<Points>,
}

impl<'a> Join<'a> {
    pub(super) fn new(lines: &'a [Line], phase: &'a Phase, tables: &'a PhaseTables) -> Self {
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

    /// Writes the codes of a seed that has a score.
    pub(super) fn codes(&self, seed: Seed, codes: &mut [u64]) {
        let read = self.read(self.naming(seed), self.held(seed), |_| true, codes);
        read.expect("it was read before");
    }

    /// `sum` and the scores of `tables` at `indices`, unless one knows that the goal is out of reach.
    #[inline]
    fn score(&self, sum: u16, tables: &[usize], indices: impl Iterator<Item = u32>) -> Option<u16> {
        tables
            .iter()
            .zip(indices)
            .try_fold(sum, |sum, (&table, index)| {
                let score = self.tables.loaded[table].estimates.get(index);
                let weight = self.tables.layout.tables[table].weight;
                (score != NEVER).then(|| sum.saturating_add(weighted(score, weight)))
            })
    }

    /// The seeds for a beam of `width`, in order.
    pub(super) fn seeds(&self, width: usize, threads: usize, deadline: Deadline) -> Vec<Seed> {
        let layout = &self.tables.layout;
        let varies = |place: usize| layout.varies[place];
        let (varying, fixed): (Vec<_>, Vec<_>) = (0..layout.tables.len())
            .partition(|&it| layout.tables[it].product.places().any(varies));
        let holds = self.phase.holds.len();
        let all = self.lines.len() * holds;

        let shares = parallel::map(threads, (0..all).step_by(1024), |first| {
            let mut codes = vec![0; layout.coordinates.len()];
            let seed = |number: usize| {
                let seed = Seed {
                    length: self.lines[number / holds].length,
                    score: 0,
                    line: (number / holds) as u32,
                    hold: (number % holds) as u8,
                    naming: 0,
                };
                self.read(
                    self.naming(seed),
                    self.held(seed),
                    |it| !varies(it),
                    &mut codes,
                )?;
                let score = self.score(
                    0,
                    &fixed,
                    fixed
                        .iter()
                        .map(|&it| layout.tables[it].product.index(&codes)),
                )?;
                Some(Seed { score, ..seed })
            };
            let last = if deadline.reached() {
                first
            } else {
                all.min(first + 1024)
            };
            (first..last).filter_map(seed).collect::<Vec<_>>()
        });
        let mut seeds = shares.concat();
        if !varying.is_empty() {
            seeds = self.named(seeds, &varying, width, threads, deadline);
        }
        seeds.sort_unstable_by_key(|&it| it.rank());
        seeds
    }

    /// The best of `seeds` under every naming. Only the best quarter of each one's namings can matter.
    fn named(
        &self,
        mut seeds: Vec<Seed>,
        varying: &[usize],
        width: usize,
        threads: usize,
        deadline: Deadline,
    ) -> Vec<Seed> {
        let layout = &self.tables.layout;
        seeds.sort_unstable_by_key(|it| u32::from(it.length) * MOVE_SCORE + u32::from(it.score));
        seeds.truncate((STARTS_A_LINE * width).div_ceil(layout.namings.len()));
        let kept = layout.namings.len().div_ceil(4).max(4);
        let share = 4096_usize.div_ceil(layout.namings.len());
        let shares = parallel::map(threads, seeds.chunks(share), |seeds| {
            let (mut codes, mut named) = (vec![0; layout.coordinates.len()], Vec::new());
            let (mut namings, mut indices) = (Vec::new(), Vec::new());
            for &seed in seeds.iter().take_while(|_| !deadline.reached()) {
                let (position, first) = (self.position(seed, MAX_POINTS), named.len());
                let at = |point: u8| position[point];
                self.read(self.naming(seed), at, |it| !layout.varies[it], &mut codes);
                // All the look-ups are under way before the first is needed.
                for (names, naming) in layout.namings.iter().zip(0..) {
                    if self
                        .read(names, at, |it| layout.varies[it], &mut codes)
                        .is_some()
                    {
                        namings.push(naming);
                        for &table in varying {
                            let index = layout.tables[table].product.index(&codes);
                            self.tables.loaded[table].estimates.prefetch(&[index]);
                            indices.push(index);
                        }
                    }
                }
                let scored = |(naming, indices): (u16, &[u32])| {
                    let score = self.score(seed.score, varying, indices.iter().copied())?;
                    Some(Seed {
                        score,
                        naming,
                        ..seed
                    })
                };
                named.extend(
                    namings
                        .drain(..)
                        .zip(indices.chunks(varying.len()))
                        .filter_map(scored),
                );
                indices.clear();
                if named.len() - first > kept {
                    named[first..].select_nth_unstable_by_key(kept, |it| it.score);
                    named.truncate(first + kept);
                }
            }
            named
        });
        shares.concat()
    }
}
