//! Making a table of words: forecasting it, trying bases, storing it and loading it again.

use std::sync::Arc;
use std::time::Duration;

use super::super::Group;
use super::super::chain::Chain;
use super::super::complete::ColouringBall;
use super::super::generators::Generators;
use super::super::target::Target;
use super::super::transporter::Transporter;
use super::symmetry::Conjugation;
use super::table::{self, Material, WHAT, WordLevel, WordTable};
use super::{NEAR, Spellings, base};
use crate::Position;
use crate::fingerprint::fingerprint;
use crate::moves::{Families, Family, Letter, Metric, Word};
use crate::puzzle::Origin;
use crate::runtime::{Buffer, Context, Counted, Deadline, Reservation, Slot, Spec, parallel};
use crate::{Error, ErrorKind, Progress, Random, Result};

/// The work for each cell of a table at the least effort.
const WORK: u64 = 128;
/// The most powers of one move that the searches try.
const MOST_POWERS: i32 = 8;

/// A table as numbers: the order of the points, then for each word its length and its letters.
fn write(order: &[u16], levels: &[WordLevel], context: Context) -> Result<Buffer> {
    let entries = levels.iter().flat_map(|level| level.cells.iter().flatten());
    let words = entries.flat_map(|entry| {
        let letters = &entry.word.letters;
        let pairs = letters.iter().flat_map(|it| [it.family.into(), it.power]);
        std::iter::once(letters.len() as i32).chain(pairs)
    });
    let numbers = order.iter().map(|&point| i32::from(point)).chain(words);
    let bytes = 4 * numbers.clone().count();
    let _memory = context.reserve(WHAT, bytes as u64)?;
    let mut buffer = Buffer::zeroed(bytes)?;
    (buffer.as_mut_slice().iter_mut().zip(numbers)).for_each(|(cell, number)| *cell = number);
    Ok(buffer)
}

/// The words that follow the order of the points.
fn read(mut numbers: &[i32], families: &Families) -> impl Iterator<Item = Word> {
    std::iter::from_fn(move || {
        let (length, rest) = numbers.split_first()?;
        let pairs;
        (pairs, numbers) = rest.split_at(2 * *length as usize);
        Some(families.word(pairs.chunks(2).map(|pair| Letter {
            family: pair[0] as u16,
            power: pair[1],
        })))
    })
}

/// The size of a table to be.
#[derive(Clone, Copy)]
struct Forecast {
    bytes: u64,
    /// For the trials together, and again for the best of them.
    work: u64,
    time: Duration,
}

struct Builder<'a> {
    group: &'a Group,
    target: &'a Target,
    material: Material,
    level: u8,
    forecast: Forecast,
    context: Context<'a>,
}

impl Group {
    /// The most moves that one piece needs to get to any slot where it can go. The words of a table
    /// are a few times as long, and the work on each grows with its length.
    fn longest_journey(&self) -> u64 {
        let mut distances = vec![None; self.puzzle.slots()];
        for first in 0..distances.len() {
            let mut waiting = std::collections::VecDeque::from([(first, 0)]);
            while let Some((slot, distance)) = waiting.pop_front() {
                if distances[slot].is_none() {
                    distances[slot] = Some(distance);
                    let next = (self.moves.iter()).map(|it| usize::from(it.transform.piece[slot]));
                    let next = next.filter(|&next| distances[next].is_none());
                    waiting.extend(next.map(|next| (next, distance + 1)));
                }
            }
        }
        distances.into_iter().flatten().max().unwrap_or(0)
    }

    /// Forecasts a table of this many cells, and refuses one that cannot fit in the memory.
    fn forecast(&self, cells: u64, points: usize, level: u8) -> Result<Forecast> {
        let journey = self.longest_journey();
        let bytes = table::bytes(cells, points, journey / 2);
        let context = self.context();
        if bytes > context.memory {
            context.reserve(WHAT, bytes)?;
        }
        let work = (WORK * cells) << level;
        let nanoseconds = 400 + 2 * points as u64 + 10 * journey;
        let time = Duration::from_nanos(work.saturating_mul(nanoseconds));
        Ok(Forecast { bytes, work, time })
    }

    /// Refuses a table that would not be ready in the time allowed.
    fn check_time(&self, forecast: Forecast) -> Result<()> {
        if forecast.time.as_secs_f64() > self.table_deadline().seconds_left() {
            let message = format!(
                "no solution was found in the time allowed: the table of words would take about \
                 {} s to build; allow that much time once, and it is kept",
                forecast.time.as_secs()
            );
            return Err(Error::new(ErrorKind::NoSolution, message));
        }
        Ok(())
    }

    /// Refuses the table of a large symmetric group that cannot fit, before its chain is built.
    pub(super) fn check_giant_words(&self, level: u8) -> Result<()> {
        if let Some(giant) = self.giant()? {
            self.forecast(giant.cells() as u64, giant.degree(), level)?;
        }
        Ok(())
    }

    /// About how long the table of words for `goal` takes to build, if it fits at all.
    pub(in crate::group) fn word_time(&self, goal: &Position, level: u8) -> Result<Duration> {
        let (cells, points) = match self.giant()? {
            Some(giant) => (giant.cells() as u64, giant.degree()),
            None => {
                let target = self
                    .tasks(goal, std::slice::from_ref(goal))?
                    .remove(0)
                    .target;
                (table::cells(target.chain()), target.want().len())
            }
        };
        Ok(self
            .forecast(cells, points, level)
            .map_or(Duration::MAX, |it| it.time))
    }

    /// The points in the order of the file's `*` line, if it has one.
    fn given_order(&self, target: &Target) -> Option<Vec<u16>> {
        let Origin::Squares { order, .. } = &*self.puzzle.origin else {
            return None;
        };
        let points = (order.as_ref()?.iter()).filter_map(|&it| target.action.point(it.into(), 0));
        Some(points.collect())
    }

    pub(super) fn words(
        &self,
        target: &Target,
        metric: Metric,
        level: u8,
    ) -> Result<Arc<Counted<Spellings>>> {
        // A free move would let words grow without end.
        let priced = |it: Family| Family {
            unit: it.unit.max(1),
            ..it
        };
        let families: Vec<Family> = self.families(metric).into_iter().map(priced).collect();
        let key = fingerprint(&(self.puzzle.fingerprint(), target.fingerprint, &families));
        let spec = Spec {
            name: format!("words-{key:016x}-effort-{level}"),
            version: 1,
        };
        let context = self.context();
        let slot = context.cached(&spec.name, 0, || Ok(Slot::default()))?;
        self.fill(&slot, || {
            let cells = table::cells(target.chain());
            let forecast = self.forecast(cells, target.want().len(), level)?;
            let generators = Generators::new(&target.generators, families);
            let material = Material {
                edges: generators.edges(MOST_POWERS),
                symmetries: Conjugation::all(self, target, &generators),
                generators,
            };
            let builder = Builder {
                group: self,
                target,
                material,
                level,
                forecast,
                context,
            };
            let stored = context.stored(&spec, || builder.build())?;
            builder.load(&stored)
        })
    }
}

impl Builder<'_> {
    fn chain(&self, order: &[u16], deadline: Deadline) -> Result<Chain> {
        (self.target.chain()).rebased(&self.target.generators, order, self.context, deadline)
    }

    /// Fills a table on each of a few bases, and goes on with the best.
    fn build(&self) -> Result<Buffer> {
        let Self {
            context, forecast, ..
        } = *self;
        self.group.check_time(forecast)?;
        context.control.report(Progress::Building {
            name: "the table of short words",
            bytes: forecast.bytes,
            estimate: forecast.time,
        });
        let (given, deadline) = (
            self.group.given_order(self.target),
            self.group.table_deadline(),
        );
        let tries = u64::from(if given.is_some() {
            1
        } else {
            self.level.max(1)
        });
        let trial = |seed: usize| {
            let (mut random, points) = (Random::seeded(seed as u64), self.target.want().len());
            let order = (given.clone())
                .unwrap_or_else(|| base::choose(&self.material.generators, points, &mut random));
            let chain = self.chain(&order, deadline)?;
            let mut table = WordTable::new(&chain, &self.material, random, context, deadline)?;
            drop(chain);
            table.improve(forecast.work / tries)?;
            Ok((table::average(&table.levels), order, table))
        };
        let fitting = (context.memory / (2 * forecast.bytes).max(1)).clamp(1, tries);
        let trials = parallel::map(context.threads, 0..fitting as usize, trial);
        let trials = trials.into_iter().collect::<Result<Vec<_>>>()?;
        let best = trials.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        let (_, order, mut table) = best.expect("there was a trial");
        table.improve(forecast.work)?;
        write(&order, &table.levels, context)
    }

    fn load(self, stored: &Buffer) -> Result<(Spellings, Reservation)> {
        let Self {
            context, target, ..
        } = self;
        let (points, deadline) = (target.want().len(), self.group.table_deadline());
        let stored_memory = context.reserve(WHAT, stored.len() as u64)?;
        let (order, numbers) = stored.as_slice::<i32>().split_at(points);
        let order: Vec<u16> = order.iter().map(|&point| point as u16).collect();
        let mut chain = self.chain(&order, deadline)?;
        let mut table =
            WordTable::new(&chain, &self.material, Random::seeded(0), context, deadline)?;
        read(numbers, &self.material.generators.families)
            .try_for_each(|word| table.restore(&word, points))?;
        let WordTable {
            levels,
            bytes,
            mut memory,
            ..
        } = table;

        // One reservation stands for it all, so that the solver may drop it for room.
        drop((stored_memory, std::mem::take(&mut chain.memory)));
        let packing = target.packing();
        let near_bytes = (NEAR * packing.bytes_each()).min((context.memory / 8).min(16 << 20));
        memory.resize(WHAT, bytes + chain.bytes + near_bytes)?;
        let Material {
            generators,
            edges,
            symmetries,
        } = self.material;
        let mut near = ColouringBall::new(packing, &[target.want()], NEAR, near_bytes, deadline)?;
        near.fill(&edges, 1, deadline)?;
        let letters = |level: &WordLevel| {
            let best = level.cells.iter().filter_map(|cell| cell.first());
            best.map(|it| it.word.letters.len())
                .sum::<usize>()
                .div_ceil(level.points.len() + 1)
        };
        let words = Spellings {
            transporter: Transporter::new(chain, target.want().to_vec(), deadline)?,
            letters: levels.iter().map(letters).sum(),
            families: generators.families,
            edges,
            symmetries,
            levels,
            near,
        };
        Ok((words, memory))
    }
}
