//! The outer part of a ball: a Bloom filter of the states within some distance of the goals.
//!
//! A key sets a few bits of one word, so a look-up touches one cache line. The filter never denies
//! a state that it was given, and a state that it wrongly admits only costs a few more look-ups.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::exact::Exact;
use super::order::NextSteps;
use super::target::StateSpace;
use crate::runtime::{Buffer, Context, parallel, prefetch};
use crate::{Control, Result};

/// The keys that are prefetched together, before any is used.
pub(super) const BATCH: usize = 192;
/// The most that can be added to a batch at once: one key for each step.
pub(super) const MAX_CHILDREN: usize = 256;
/// About how many keys a thread adds between looks at the cancel switch.
const SHARE: f64 = 200_000.0;

/// Where the keys of one filter go.
#[derive(Clone, Copy)]
pub(super) struct FilterLayout {
    pub(super) words: usize,
    /// All ones if a key sets four bits, and zero if the filter is so crowded that two do better.
    spare_picks: u64,
}

impl FilterLayout {
    pub(super) fn new(entries: f64, bits_each: u32) -> Self {
        let words = entries * f64::from(bits_each) / 64.0;
        Self {
            words: (words as usize).clamp(64, u32::MAX as usize),
            spare_picks: if bits_each < 6 { 0 } else { u64::MAX },
        }
    }

    pub(super) fn bytes(self) -> u64 {
        self.words as u64 * 8
    }

    pub(super) fn with_words(self, words: usize) -> Self {
        Self { words, ..self }
    }

    #[inline]
    pub(super) fn word(self, key: u64) -> usize {
        (((key >> 32) * self.words as u64) >> 32) as usize
    }

    /// The low byte is left alone, since the exact table does not keep it.
    #[inline]
    pub(super) fn bits(self, key: u64) -> u64 {
        let pick = |shift: u32| 1 << (key >> shift & 63);
        pick(8) | pick(14) | (pick(20) | pick(26)) & self.spare_picks
    }
}

pub(super) struct Filter {
    pub(super) shape: FilterLayout,
    pub(super) table: Buffer,
}

/// The words of a filter of every state within `depth`.
pub(super) fn fill(
    space: &StateSpace,
    exact: &Exact,
    depth: u32,
    shape: FilterLayout,
    context: Context,
) -> Result<Buffer> {
    let mut table = Buffer::zeroed(shape.words * 8)?;
    let (threads, words) = (context.build_threads, table.as_atomic::<AtomicU64>());
    let filler = || FilterBuilder {
        space,
        words,
        shape,
        control: context.control,
        alone: threads == 1,
        stack: Vec::new(),
        keys: [0; BATCH + MAX_CHILDREN],
        waiting: 0,
    };
    parallel::for_each(threads, exact.entries().chunks(1 << 16), |entries| {
        let filler = filler();
        (entries.iter().filter(|&&entry| entry != 0)).for_each(|&entry| filler.set(entry));
    });

    // A state past the exact table is reached by a step that leaves its rim, and then any others.
    let mut shares = Vec::new();
    for (from, level) in exact.rim() {
        let size = (SHARE / space.order.count(0..=depth - from)).max(1.0) as usize;
        let firsts = (0..level.len()).step_by(size);
        shares.extend(firsts.map(|first| (from, level, first..level.len().min(first + size))));
    }
    let (total, done) = (shares.len() as u64, AtomicU64::new(0));
    parallel::for_each(threads, shares, |(from, level, range)| {
        if context.control.is_cancelled() {
            return;
        }
        let mut filler = filler();
        for index in range {
            let (state, last) = level.get(index, space.layout.width());
            let choices = space.leaving(last);
            filler.stack.clear();
            filler.stack.extend_from_slice(state);
            filler.visit(
                0,
                choices,
                choices.within(exact.depth() - from),
                depth - from,
            );
        }
        filler.flush();
        if total >= 256 {
            let done = done.fetch_add(1, Relaxed) + 1;
            context.control.step("building a search table", done, total);
        }
    });
    context.control.check()?;
    Ok(table)
}

struct FilterBuilder<'a> {
    space: &'a StateSpace,
    words: &'a [AtomicU64],
    shape: FilterLayout,
    control: &'a Control,
    /// Whether no other thread writes, so that setting bits needs no lock.
    alone: bool,
    stack: Vec<u8>,
    keys: [u64; BATCH + MAX_CHILDREN],
    waiting: usize,
}

impl FilterBuilder<'_> {
    /// Adds all that is within `left` of state `depth` of the stack, by its choices from `first` on.
    fn visit(&mut self, depth: usize, choices: &NextSteps, first: usize, left: u32) {
        let space = self.space;
        let actions = &choices.inverses[first..choices.within(left)];
        let keys = &mut self.keys[self.waiting..][..actions.len()];
        (space.sums).children(&self.stack[depth * space.layout.width()..], actions, keys);
        for &key in &*keys {
            prefetch(self.words, self.shape.word(key));
        }
        self.waiting += actions.len();
        if self.waiting >= BATCH {
            self.flush();
        }
        // One state's share may be far more than `SHARE` if the exact table is shallow.
        if left > 3 && self.control.is_cancelled() {
            return;
        }
        for choice in first..choices.within(left - 1) {
            (space.layout.shuffles).descend(&mut self.stack, depth, choices.inverses[choice]);
            let next = space.order.choices(choices.next[choice]);
            self.visit(depth + 1, next, 0, left - choices.costs[choice]);
        }
    }

    fn flush(&mut self) {
        self.keys[..self.waiting]
            .iter()
            .for_each(|&key| self.set(key));
        self.waiting = 0;
    }

    #[inline]
    fn set(&self, key: u64) {
        let (word, bits) = (&self.words[self.shape.word(key)], self.shape.bits(key));
        let old = word.load(Relaxed);
        if self.alone {
            word.store(old | bits, Relaxed);
        } else if old & bits != bits {
            word.fetch_or(bits, Relaxed);
        }
    }
}
