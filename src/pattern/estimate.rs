//! Tables that tell a beam search how near each value of a product of coordinates is to a goal.
//!
//! A beam needs no lower bound. It needs to compare positions by several tables at once, so each
//! entry is a *score* that can be added: the logarithm of the odds against being near the goal.
//!
//! - A table of walks has the chance that a random walk reaches the goal soon. Unlike a distance, that
//!   counts all the ways there, and so tells apart positions that are equally far.
//! - A table of distances has four bits an entry. The score of a distance is the logarithm of how
//!   many values are that near. A table of [`Overlaps`](super::Overlaps) scores its ranks likewise.
//!
//! All score 0 at the goal and nowhere else, and all need every move's inverse among the moves.

use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

use super::{NEVER, Product};
use crate::Result;
use crate::runtime::{Buffer, Context, parallel, prefetch};

/// The scores in a factor of e.
const SCORE_UNIT: f64 = 8.0;

/// The chance that the walk goes on after a move.
const PERSISTENCE: f32 = 0.7;

/// How often each value's chance is worked out from its neighbours', nearest the goal first. The
/// first round counts the shortest ways, and each further one some longer.
const ROUNDS: usize = 3;

/// A search for distances or shortest walks stops at a level with more than one in this many values. It would take
/// most of the time, and tell apart only what is far off anyway.
const WIDEST_LEVEL: usize = 6;

/// The entries between two looks at the cancel switch.
const SHARE: usize = 1 << 16;

/// The values whose neighbours are fetched together.
const BATCH: usize = 16;

/// The scores of the sixteen distances, in front of a table of them.
const HEADER: usize = 64;

/// A row of [`Estimates::rows`] has a multiple of this many bytes.
pub(crate) const LANES: usize = 16;

/// Scores by index. What cannot reach the goal has [`NEVER`], as far as the table can tell.
pub(crate) struct Estimates {
    bytes: Buffer,
    packed: bool,
}

fn score(log_odds: f64) -> u8 {
    (log_odds * SCORE_UNIT)
        .round()
        .clamp(1.0, f64::from(NEVER - 1)) as u8
}

/// What a table's score adds to a sum, for a `weight` of at most 64. Squaring it keeps the beam from
/// giving up one table for the others, whose gain would have to be undone.
#[inline]
pub(crate) fn weighted(score: u8, weight: u16) -> u16 {
    ((u16::from(score) * u16::from(score) + 63) >> 6) * weight
}

/// What a table's scores come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScoreKind {
    Walks,
    /// Only the shortest of those, and only from the values that are not far. It takes a tenth of the time.
    ShortestWalks,
    Distances,
}

impl ScoreKind {
    /// The size of a table of `len` entries.
    pub(crate) fn bytes(self, len: usize) -> usize {
        match self {
            Self::Walks | Self::ShortestWalks => len,
            Self::Distances => HEADER + len.div_ceil(2),
        }
    }

    /// The memory that building it takes besides.
    pub(crate) fn working_bytes(self, len: usize) -> u64 {
        match self {
            Self::Walks | Self::ShortestWalks => 8 * len as u64,
            Self::Distances => 0,
        }
    }

    /// The bytes of the table for the first `moves` moves. `name` is for progress and messages.
    pub(crate) fn build(
        self,
        name: &str,
        product: &Product,
        moves: usize,
        goal: &[u32],
        context: Context,
    ) -> Result<Buffer> {
        let _memory = context.reserve(name, self.working_bytes(product.len()))?;
        if let Some(overlaps) = product.overlaps() {
            let (mut scores, mut near) = (Buffer::zeroed(product.len())?, 1.0);
            for (rank, cell) in scores.iter_mut().enumerate().skip(1) {
                near += overlaps.count(rank);
                *cell = score(f64::ln(near));
            }
            return Ok(scores);
        }
        match self {
            Self::Walks => walks(product, moves, goal, context),
            Self::ShortestWalks => shortest_walks(product, moves, goal, context),
            Self::Distances => distances(name, product, moves, goal, context),
        }
    }
}

impl Estimates {
    /// The table that [`ScoreKind::build`] made.
    pub(crate) fn new(bytes: Buffer, kind: ScoreKind) -> Self {
        let packed = kind == ScoreKind::Distances;
        Self { bytes, packed }
    }

    #[inline]
    pub(crate) fn prefetch(&self, indices: &[u32]) {
        let (bytes, shift) = (&*self.bytes, usize::from(self.packed));
        for &index in indices {
            prefetch(bytes, shift * HEADER + (index as usize >> shift));
        }
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> u8 {
        if self.packed {
            packed_score(&self.bytes, index)
        } else {
            self.bytes[index as usize]
        }
    }

    /// Writes the score at each index.
    #[inline(always)]
    pub(crate) fn gather(&self, indices: &[u32], scores: &mut [u8]) {
        let (bytes, pairs) = (&*self.bytes, scores.iter_mut().zip(indices));
        if self.packed {
            pairs.for_each(|(score, &index)| *score = packed_score(bytes, index));
        } else {
            pairs.for_each(|(score, &index)| *score = bytes[index as usize]);
        }
    }

    /// For each value, the scores after all its moves side by side, in a multiple of [`LANES`]
    /// bytes. One cache miss then does the work of dozens.
    pub(crate) fn rows(&self, product: &Product, moves: usize, context: Context) -> Result<Buffer> {
        let width = moves.next_multiple_of(LANES);
        let mut rows = Buffer::zeroed(product.len() * width)?;
        let shares = rows.chunks_mut(SHARE * width).enumerate();
        parallel::for_each(context.build_threads, shares, |(share, rows)| {
            if context.control.is_cancelled() {
                return;
            }
            let mut children = vec![0; moves];
            for (index, row) in (share * SHARE..).zip(rows.chunks_mut(width)) {
                product.neighbours(index as u32, &mut children);
                self.gather(&children, row);
            }
        });
        context.control.check()?;
        Ok(rows)
    }
}

/// A nibble is 15 less the distance, so that fresh memory says "far".
#[inline]
fn packed_score(bytes: &[u8], index: u32) -> u8 {
    bytes[usize::from(bytes[HEADER + index as usize / 2] >> (index % 2 * 4) & 15)]
}

fn walks(product: &Product, moves: usize, goal: &[u32], context: Context) -> Result<Buffer> {
    let len = product.len();
    let mut buffer = Buffer::zeroed(size_of::<f32>() * len)?;
    let chances: &mut [f32] = buffer.as_mut_slice();
    goal.iter().for_each(|&index| chances[index as usize] = 1.0);
    // Every value that reaches the goal, nearest first. The first round finds them.
    let mut order = Vec::with_capacity(len);
    order.extend_from_slice(goal);
    let mut children = vec![0; moves];
    for round in 0..ROUNDS {
        let (mut done, mut level_end) = (if round == 0 { 0 } else { goal.len() }, goal.len());
        while done < order.len() {
            if done % SHARE == 0 {
                context.control.check()?;
            }
            // Within a level, going by index keeps neighbours near each other in memory.
            if round == 0 && done == level_end {
                order[done..].sort_unstable();
                level_end = order.len();
            }
            product.neighbours(order[done], &mut children);
            let sum: f32 = children.iter().map(|&child| chances[child as usize]).sum();
            if done >= goal.len() {
                let chance = sum * PERSISTENCE / moves as f32;
                chances[order[done] as usize] = chance.max(f32::MIN_POSITIVE);
            }
            for &child in children.iter().filter(|_| round == 0) {
                if chances[child as usize] == 0.0 {
                    chances[child as usize] = f32::MIN_POSITIVE;
                    order.push(child);
                }
            }
            done += 1;
        }
    }
    scores(chances, NEVER)
}

/// The score of each chance. A value that has none gets `unreached`.
fn scores(chances: &[f32], unreached: u8) -> Result<Buffer> {
    // The sign, the exponent and seven more bits of a number tell its logarithm well enough.
    let of_bits = |bits: u32| score(-f64::from(f32::from_bits(bits << 16 | 1 << 15)).ln());
    let mut by_bits = Vec::from_iter((0..1.0_f32.to_bits() >> 16).map(of_bits));
    by_bits[0] = unreached;
    let mut scores = Buffer::zeroed(chances.len())?;
    for (cell, chance) in scores.iter_mut().zip(chances) {
        *cell = *by_bits.get(chance.to_bits() as usize >> 16).unwrap_or(&0);
    }
    Ok(scores)
}

/// Each level hands its chances on to the next, whose own are negative until they are complete.
fn shortest_walks(
    product: &Product,
    moves: usize,
    goal: &[u32],
    context: Context,
) -> Result<Buffer> {
    let mut buffer = Buffer::zeroed(size_of::<f32>() * product.len())?;
    let chances: &mut [f32] = buffer.as_mut_slice();
    goal.iter().for_each(|&index| chances[index as usize] = 1.0);
    let (mut level, mut children) = (goal.to_vec(), vec![0; BATCH * moves]);
    while !level.is_empty() {
        if level.len() > goal.len().max(chances.len() / WIDEST_LEVEL) {
            let least = level
                .iter()
                .map(|&it| chances[it as usize])
                .fold(1.0, f32::min);
            return scores(chances, score(-f64::from(least).ln()));
        }
        for (number, batch) in level.chunks(BATCH).enumerate() {
            if number % (SHARE / BATCH) == 0 {
                context.control.check()?;
            }
            let children = neighbours(product, batch, &mut children, |it| prefetch(chances, it));
            for (&index, row) in batch.iter().zip(children.chunks(moves)) {
                let share =
                    (chances[index as usize] * PERSISTENCE / moves as f32).max(f32::MIN_POSITIVE);
                for &child in row {
                    let chance = &mut chances[child as usize];
                    *chance -= share * f32::from(u8::from(*chance <= 0.0));
                }
            }
        }
        level.clear();
        for (chance, index) in chances.iter_mut().zip(0..).filter(|it| *it.0 < 0.0) {
            // Only the goal has a chance of 1.
            *chance = (-*chance).min(PERSISTENCE);
            level.push(index);
        }
    }
    scores(chances, NEVER)
}

/// Those of each of up to [`BATCH`] values, end to end at the start of `room`. The wait for those that
/// `fetch` has been given overlaps with working out the next.
#[inline]
fn neighbours<'a>(
    product: &Product,
    batch: &[u32],
    room: &'a mut [u32],
    fetch: impl Fn(usize),
) -> &'a mut [u32] {
    let moves = room.len() / BATCH;
    for (&index, row) in batch.iter().zip(room.chunks_mut(moves)) {
        product.neighbours(index, row);
        row.iter().for_each(|&child| fetch(child as usize));
    }
    &mut room[..batch.len() * moves]
}

fn distances(
    name: &str,
    product: &Product,
    moves: usize,
    goal: &[u32],
    context: Context,
) -> Result<Buffer> {
    let len = product.len();
    let mut table = Buffer::zeroed(ScoreKind::Distances.bytes(len))?;
    for &index in goal {
        table[HEADER + index as usize / 2] |= 15 << (index % 2 * 4);
    }
    let cells = &table.as_atomic::<AtomicU8>()[HEADER..];
    let mut counts = vec![goal.len()];
    let most = (len / WIDEST_LEVEL) as u64;
    while let Some(&count @ 1..) = counts.last()
        && counts.len() < 15
        && count as u64 <= most
    {
        // The time goes by the size of the level, and the last is the largest.
        context
            .control
            .step(name, (count as u64).min(most - 1), most);
        counts.push(expand(
            product,
            moves,
            cells,
            16 - counts.len() as u8,
            context,
        ));
        context.control.check()?;
    }
    context.control.step(name, most, most);
    let mut near = 0;
    table[0] = score((len as f64 / goal.len() as f64).ln());
    for (distance, count) in counts.iter().enumerate() {
        near += count;
        let log_odds = (near as f64 / goal.len() as f64).ln();
        table[15 - distance] = if distance == 0 { 0 } else { score(log_odds) };
    }
    Ok(table)
}

/// Marks the unmarked neighbours of every value marked `nibble`, and counts them.
fn expand(
    product: &Product,
    moves: usize,
    cells: &[AtomicU8],
    nibble: u8,
    context: Context,
) -> usize {
    let found = AtomicUsize::new(0);
    let shares = cells.chunks(SHARE).enumerate();
    parallel::for_each(context.build_threads, shares, |(share, own)| {
        if context.control.is_cancelled() {
            return;
        }
        let mut level = Vec::new();
        for (index, cell) in (2 * share * SHARE..).step_by(2).zip(own) {
            let both = cell.load(Relaxed);
            if both != 0 {
                level.extend((both & 15 == nibble).then_some(index as u32));
                level.extend((both >> 4 == nibble).then_some(index as u32 + 1));
            }
        }
        let (mut children, mut new) = (vec![0; BATCH * moves], 0);
        for batch in level.chunks(BATCH) {
            let children = neighbours(product, batch, &mut children, |it| prefetch(cells, it / 2));
            let is_unmarked = |child: u32, both: u8| both >> (child % 2 * 4) & 15 == 0;
            // Which are unmarked cannot be predicted, so they are picked out without a branch.
            let mut unmarked = 0;
            for at in 0..children.len() {
                let child = children[at];
                children[unmarked] = child;
                unmarked +=
                    usize::from(is_unmarked(child, cells[child as usize / 2].load(Relaxed)));
            }
            for &child in &children[..unmarked] {
                let mark = (nibble - 1) << (child % 2 * 4);
                new += usize::from(is_unmarked(
                    child,
                    cells[child as usize / 2].fetch_or(mark, Relaxed),
                ));
            }
        }
        found.fetch_add(new, Relaxed);
    });
    found.into_inner()
}
