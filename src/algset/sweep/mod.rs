//! One search that finds the algs of all cases at once.
//!
//! Whatever the case, its alg leaves some pieces as they are: for the last layer, the two layers
//! below. So we list every alg that keeps them, length by length, and look up what each solves.
//!
//! Cut such an alg in two, as `A B'`. It keeps those pieces just when `A` and `B` take them to the
//! same places. We put all words of one half in a [`table`] by where they take the pieces, and look
//! up all [`words`] of the other half. That is about the square root of the work of trying whole
//! algs, and it is done once and not once a case. `A` is also taken only up to the set's symmetries,
//! since the images of an alg are easily made afterwards.
//!
//! If a half does not fit in memory, the work is done in passes, each for a range of hashes.

mod table;
mod tracker;
mod words;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use self::table::{HalfTable, Lookup};
use self::tracker::Tracker;
use self::words::{Half, HashRange, Leaf, WordSweep};
use super::best::{BestAlgs, Use};
use super::problem::SetProblem;
use crate::puzzle::Mask;
use crate::runtime::{Context, describe_bytes, parallel};
use crate::{Error, ErrorKind, Metric, Result};

/// Past this, too few of the algs that keep the pieces would solve any case.
const MAX_LOOSENESS: f64 = 1e5;

/// The most effects whose uses a thread remembers, and about what each takes.
const MAX_KNOWN: u64 = 1 << 17;
const KNOWN_BYTES: u64 = 256;

/// How far a sweep has got: all that comes before this is done.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub(super) struct Cursor {
    pub(super) length: u32,
    cut: usize,
    hash: u32,
}

pub(super) struct Sweep<'a> {
    words: WordSweep<'a>,
    /// Follows every piece, to tell effects apart.
    effects: Tracker,
}

/// All ways of making one length from two halves of given lengths.
struct Cut {
    first: Half,
    second: Half,
}

impl Cut {
    /// The half for the table, which is the smaller, and the half that is looked up.
    fn by_size(&self) -> (&Half, &Half) {
        match self.first.count <= self.second.count {
            true => (&self.first, &self.second),
            false => (&self.second, &self.first),
        }
    }
}

/// What a thread keeps while it looks words up.
#[derive(Default)]
struct Worker {
    lookup: Lookup,
    word: Vec<usize>,
    rows: Vec<u32>,
    known: HashMap<u64, Vec<Use>>,
    most_known: usize,
}

impl<'a> Sweep<'a> {
    /// `None` if the problem is better done, or can only be done, case by case.
    pub(super) fn new(problem: &'a SetProblem, memory: u64) -> Option<Self> {
        if problem.metric == Metric::Axial || problem.looseness() > MAX_LOOSENESS {
            return None;
        }
        let puzzle = &problem.space.puzzle;
        let mut everything = Mask::exact(puzzle.orbits());
        for slots in puzzle.orbits().iter().map(|orbit| orbit.slots.clone()) {
            if problem.space.mask.modulus[slots.clone()]
                .iter()
                .all(|&m| m == 1)
            {
                everything.modulus[slots].fill(1);
            }
        }
        Some(Self {
            words: WordSweep::new(problem, memory)?,
            effects: Tracker::new(puzzle, &everything, &problem.turns, memory)?,
        })
    }

    /// The cuts that between them make every alg of `length` for the least work. A turn that costs
    /// more than 1 can straddle the middle, hence several. `None` if the halves are too long.
    fn cuts(&self, length: u32) -> Option<Vec<Cut>> {
        let cut = |first: u32| Cut {
            first: self.words.first_half(first),
            second: self.words.second_half(length - first),
        };
        let around = |middle: u32| {
            let last = length.min(middle + self.words.dearest() - 1);
            let cuts: Vec<Cut> = (middle..=last).map(cut).collect();
            let fits = |cut: &Cut| {
                let (small, large) = cut.by_size();
                small.bits <= HalfTable::WORD_BITS && large.bits <= u64::BITS
            };
            cuts.iter().all(fits).then_some(cuts)
        };
        let work = |cuts: &Vec<Cut>| -> u128 {
            let words = |cut: &Cut| u128::from(cut.first.count) + u128::from(cut.second.count);
            cuts.iter().map(words).sum()
        };
        let middles = (length / 2).saturating_sub(1)..=length.min(length / 2 + 2);
        middles.filter_map(around).min_by_key(work)
    }

    /// Offers every alg of the cursor's length that lies beyond the cursor, and moves the cursor to
    /// the next length. `save` hears of each pass. False if algs this long cannot be swept.
    pub(super) fn advance(
        &self,
        cursor: &mut Cursor,
        best_algs: &BestAlgs,
        context: Context,
        mut save: impl FnMut(&Cursor),
    ) -> Result<bool> {
        let Some(cuts) = self.cuts(cursor.length) else {
            return Ok(false);
        };
        let open = best_algs.open_cases().len();
        let task = format!("{open} cases left, length {}", cursor.length);
        let whole = u64::from(HashRange::END) * cuts.len() as u64;
        while let Some(cut) = cuts.get(cursor.cut) {
            let count = cut.by_size().0.count;
            // The rest is for the algs that are found, and for what the threads remember.
            let free = context.room();
            let for_algs = best_algs.room_wanted(cursor.length).min(free / 2);
            let room = HalfTable::capacity_in((free - for_algs) / 8 * 7);
            let passes = if count <= room {
                1
            } else {
                count.div_ceil(room / 16 * 15 + 1)
            };
            let mut width = u64::from(HashRange::END).div_ceil(passes) as u32;
            let capacity = room.min(count / passes + count / passes / 15 + 1024);
            let mut table = HalfTable::new(capacity, context)?;
            while cursor.hash < HashRange::END {
                let range = HashRange::new(cursor.hash, width);
                let report = |part: f64| {
                    let hash = u64::from(cursor.hash) + (part * f64::from(range.width)) as u64;
                    let done = cursor.cut as u64 * u64::from(HashRange::END) + hash;
                    if count > 1 << 20 {
                        context.control.step(&task, done.min(whole - 1), whole);
                    }
                };
                if self.pass(cut, range, &mut table, best_algs, context, &report)? {
                    cursor.hash += range.width;
                    save(cursor);
                } else if width > 1 {
                    width = width.div_ceil(2);
                } else {
                    let (length, memory) = (cursor.length, describe_bytes(context.memory));
                    let message = format!("algs of length {length} need more memory than {memory}");
                    return Err(Error::new(ErrorKind::Memory, message));
                }
            }
            (cursor.cut, cursor.hash) = (cursor.cut + 1, 0);
        }
        context.control.step(&task, whole, whole);
        (cursor.length, cursor.cut) = (cursor.length + 1, 0);
        Ok(true)
    }

    /// Joins the halves whose hashes are in `range`. False if the table was too small for them.
    fn pass(
        &self,
        cut: &Cut,
        range: HashRange,
        table: &mut HalfTable,
        best_algs: &BestAlgs,
        context: Context,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<bool> {
        let (small, large) = cut.by_size();
        let (done, full) = (AtomicU64::new(0), AtomicBool::new(false));
        let total = small.count as f64 + large.count as f64;
        let threads = if total < 1e5 { 1 } else { context.threads };
        let most_known = MAX_KNOWN.min(context.memory / 16 / KNOWN_BYTES / threads as u64) as usize;
        let each = |half: &Half, work: &(dyn Fn(&mut Worker, &[Leaf]) + Sync)| {
            let stems = parallel::Queue::new(self.words.stems(half));
            let outcomes = parallel::run(threads, |_| {
                let mut worker = Worker {
                    most_known,
                    ..Worker::default()
                };
                while let Some(stem) = stems.next() {
                    if full.load(Relaxed) || context.control.is_cancelled() {
                        break;
                    }
                    let count = (self.words).walk(&stem, range, &mut |l| work(&mut worker, l));
                    report((done.fetch_add(count, Relaxed) + count) as f64 / total);
                    best_algs.count_memory()?;
                }
                while !worker.lookup.is_idle() {
                    work(&mut worker, &[]);
                }
                Ok(())
            });
            outcomes.into_iter().collect::<Result<()>>()?;
            context.control.check()
        };

        let filling = table.start();
        each(small, &|_, leaves| {
            if !filling.insert(leaves) {
                full.store(true, Relaxed);
            }
        })?;
        if full.load(Relaxed) {
            return Ok(false);
        }
        let (table, stored_first) = (&*table, std::ptr::eq(small, &cut.first));
        let length = cut.first.length + cut.second.length;
        each(large, &|worker, leaves| {
            let mut lookup = std::mem::take(&mut worker.lookup);
            lookup.step(table, leaves, |stored, sought| {
                let (first, second) = if stored_first {
                    (stored, sought)
                } else {
                    (sought, stored)
                };
                if self.words.join(first, second, &mut worker.word) {
                    self.offer(worker, length, best_algs);
                }
            });
            worker.lookup = lookup;
        })?;
        Ok(true)
    }

    fn offer(&self, worker: &mut Worker, length: u32, best_algs: &BestAlgs) {
        let word = &worker.word;
        if worker.known.len() >= worker.most_known {
            worker.known.clear();
        }
        let effect = self.effects.hash_after(word, &mut worker.rows);
        let uses = (worker.known.entry(effect)).or_insert_with(|| best_algs.uses(word));
        best_algs.offer(word, length, uses);
    }
}
