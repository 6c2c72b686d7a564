//! Listing sequences by meeting in the middle, for goals that only count the wrong pieces.
//!
//! Distances prune such a goal badly, since any of the pieces may be the wrong ones. But a *head*
//! followed by a *tail* solves a piece just when the head takes it where the tail's inverse does.
//! Deal the pieces into g groups: if at most k are wrong, the two agree on some g − k whole groups.
//! So the tails are indexed by each choice of that many groups, and each head looks in each index.

use std::ops::ControlFlow;

use super::order::{LONGEST, Sequences};
use super::search::{OrderedSearch, report};
use super::space::{FollowedOrbit, State, Wrong};
use super::{PieceFault, PieceGoal, SlotSpace};
use crate::Result;
use crate::runtime::{Buffer, Context, parallel, prefetch};
use crate::simd::ones;

/// The points of the pieces that can move, a byte each.
type Packed = u128;

/// The most pieces in a space that can be joined.
pub(super) const PIECES: u32 = Packed::BITS / 8;

/// The most memory for the indices, and what each takes for a tail.
const MEMORY: u64 = 256 << 20;
const ENTRY_BYTES: u64 = 28;

/// Rough nanoseconds to make a sequence, to index a tail, to find a bucket, and to compare a tail.
const MAKE: f64 = 40.0;
const INDEX: f64 = 40.0;
const FIND: f64 = 25.0;
const COMPARE: f64 = 2.0;

/// How many heads are looked up at once, so that their waits for memory overlap.
const STRIDE: usize = 32;

const ONES: Packed = Packed::MAX / 255;

fn pack(space: &SlotSpace, state: &State) -> Packed {
    let mut bytes = [0; PIECES as usize];
    for (byte, piece) in bytes.iter_mut().zip(ones(space.slots.into())) {
        *byte = state.0[piece];
    }
    Packed::from_le_bytes(bytes)
}

/// The `mask` in the byte of each of `pieces`.
fn spread(space: &SlotSpace, pieces: u32, mask: u8) -> Packed {
    pack(
        space,
        &State(std::array::from_fn(|piece| {
            if pieces >> piece & 1 == 1 { mask } else { 0 }
        })),
    )
}

/// How many bytes are not zero, given that all are below 128.
#[inline]
fn nonzero_bytes(value: Packed) -> u32 {
    let flags = (value + ONES * 127) >> 7 & ONES;
    let halves = flags as u64 + (flags >> 64) as u64;
    (halves.wrapping_mul(ONES as u64) >> 56) as u32
}

/// How a search is divided.
struct Split {
    tail: usize,
    /// For each index, the bits on which head and tail must agree.
    keys: Vec<Packed>,
    /// About how many tails each head is compared with.
    compared: f64,
}

impl Split {
    /// The cheapest way to list sequences of which `length` turns are open.
    fn choose(sequences: Sequences, goal: PieceGoal, length: usize, memory: u64) -> Self {
        let Sequences { space, order } = sequences;
        let counted: Vec<usize> = ones(u64::from(goal.counted & space.slots)).collect();
        let placed = if goal.fault == PieceFault::Twisted {
            goal.counted
        } else {
            0
        };
        let most = goal.most as usize;
        let mut choices = vec![vec![goal.solved]];
        for groups in most + 1..=counted.len() {
            let sets = (0u32..1 << groups).filter(|set| set.count_ones() as usize == groups - most);
            let pieces = |set: u32| {
                let dealt = counted
                    .iter()
                    .enumerate()
                    .filter(|(turn, _)| set >> (turn % groups) & 1 == 1);
                dealt.fold(goal.solved, |pieces, (_, piece)| pieces | 1 << piece)
            };
            choices.push(sets.map(pieces).collect());
        }
        // The chance that a head and a tail agree. Short sequences are not spread evenly, hence the root.
        let chance = |&exact: &u32| {
            let values = space.orbits.iter().map(
                |&FollowedOrbit {
                     slots,
                     orientations,
                 }| {
                    let free = (0..(slots & (exact | placed)).count_ones())
                        .map(|used| f64::from(slots.count_ones() - used));
                    free.product::<f64>()
                        * f64::from(orientations).powi((slots & exact).count_ones() as i32)
                },
            );
            values.product::<f64>().powf(-0.9)
        };
        let key = |&exact: &u32| spread(space, exact, !0) | spread(space, placed, !3);
        let split = |keys: &[u32], tail, compared| Self {
            tail,
            keys: keys.iter().map(key).collect(),
            compared,
        };
        let (mut best, mut least) = (split(&choices[0], 0, 1.0), f64::INFINITY);
        for keys in &choices {
            let (count, chance) = (keys.len() as f64, keys.iter().map(chance).sum::<f64>());
            let fits = |&tail: &usize| index_bytes(order.count(tail), keys.len()) <= memory;
            for tail in (0..=length).take_while(fits) {
                let (heads, tails) = (order.count(length - tail) as f64, order.count(tail) as f64);
                let cost = tails * (MAKE + count * INDEX)
                    + heads * (MAKE + count * FIND + tails * chance * COMPARE);
                if cost < least {
                    (best, least) = (split(keys, tail, tails * chance), cost);
                }
            }
        }
        best
    }
}

fn index_bytes(tails: u64, indices: usize) -> u64 {
    tails * ENTRY_BYTES * (indices as u64 + 1)
}

/// The tails, sorted into buckets by one key.
struct TailIndex {
    key: Packed,
    shift: u32,
    /// Where each bucket starts, and the last ends.
    starts: Buffer,
    inverses: Buffer,
    /// The place of each among the tails in order.
    numbers: Buffer,
}

impl TailIndex {
    fn new(key: Packed, inverses: &[Packed]) -> Result<Self> {
        let buckets = inverses.len().next_power_of_two().max(2);
        let shift = u64::BITS - buckets.ilog2();
        let mut starts = Buffer::zeroed((buckets + 1) * size_of::<u32>())?;
        let mut sorted = Buffer::zeroed(size_of_val(inverses))?;
        let mut numbers = Buffer::zeroed(inverses.len() * size_of::<u32>())?;
        let (ends, cells, places) = (
            starts.as_mut_slice::<u32>(),
            sorted.as_mut_slice(),
            numbers.as_mut_slice(),
        );
        for &inverse in inverses {
            ends[bucket(inverse & key, shift)] += 1;
        }
        for at in 1..ends.len() {
            ends[at] += ends[at - 1];
        }
        for (number, &inverse) in (0u32..).zip(inverses) {
            let end = &mut ends[bucket(inverse & key, shift)];
            *end -= 1;
            (cells[*end as usize], places[*end as usize]) = (inverse, number);
        }
        Ok(Self {
            key,
            shift,
            starts,
            inverses: sorted,
            numbers,
        })
    }
}

#[inline]
fn bucket(key: Packed, shift: u32) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (key as u64).wrapping_mul(ODD).rotate_left(29) ^ (key >> 64) as u64;
    (mixed.wrapping_mul(ODD) >> shift) as usize
}

/// Every tail, ready to be looked up.
struct Tails<'a> {
    space: &'a SlotSpace,
    goal: PieceGoal,
    indices: Vec<TailIndex>,
    /// The turns of all the tails, in order.
    turns: Vec<u8>,
}

impl Tails<'_> {
    fn holds(&self, difference: Packed) -> bool {
        let mut wrong = Wrong::default();
        for (byte, piece) in difference
            .to_le_bytes()
            .into_iter()
            .zip(ones(self.space.slots.into()))
        {
            wrong.misplaced |= u32::from(byte > 3) << piece;
            wrong.twisted |= u32::from(byte != 0) << piece;
        }
        self.goal.holds(wrong)
    }

    /// Each head and tail that together reach the goal, by their numbers and in order.
    fn matches(&self, heads: &[Packed]) -> Vec<(u32, u32)> {
        let named = spread(self.space, self.goal.solved | self.goal.counted, !0);
        let mut found = Vec::new();
        for (first, heads) in (0..).step_by(STRIDE).zip(heads.chunks(STRIDE)) {
            for index in &self.indices {
                let (starts, numbers) = (index.starts.as_slice::<u32>(), index.numbers.as_slice());
                let inverses: &[Packed] = index.inverses.as_slice();
                let mut buckets = [0; STRIDE];
                for (at, head) in buckets.iter_mut().zip(heads) {
                    *at = bucket(head & index.key, index.shift);
                    prefetch(starts, *at);
                }
                for &at in &buckets[..heads.len()] {
                    prefetch(inverses, starts[at] as usize);
                }
                for ((number, head), at) in (first..).zip(heads).zip(buckets) {
                    let range = starts[at] as usize..starts[at + 1] as usize;
                    for (entry, inverse) in range.clone().zip(&inverses[range]) {
                        let difference = (head ^ inverse) & named;
                        if nonzero_bytes(difference) <= self.goal.most && self.holds(difference) {
                            found.push((number, numbers[entry]));
                        }
                    }
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Hands `visit` the sequences that [`OrderedSearch::walk`] would, for a space without endings.
pub(super) fn each(
    sequences: Sequences,
    start: State,
    goal: PieceGoal,
    length: usize,
    opening: &[u8],
    context: Context,
    visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
) -> Result<()> {
    let Sequences { space, order } = sequences;
    let every = |start| OrderedSearch::from_state(sequences, start, PieceGoal::default(), context);
    let memory = (context.memory / 2).min(MEMORY);
    let split = Split::choose(sequences, goal, length - opening.len(), memory);
    let bytes = index_bytes(order.count(split.tail), split.keys.len());
    let _memory = context.reserve("the index of sequences", bytes)?;
    let (mut turns, mut inverses) = (Vec::new(), Vec::new());
    every(State::solved())?.walk(split.tail, &[], &mut |path, end| {
        turns.extend_from_slice(path);
        inverses.push(pack(space, &space.inverse(end)));
        ControlFlow::Continue(())
    })?;
    let indices = parallel::map(context.threads, &split.keys, |&key| {
        context.control.check()?;
        TailIndex::new(key, &inverses)
    });
    let tails = Tails {
        space,
        goal,
        indices: indices.into_iter().collect::<Result<_>>()?,
        turns,
    };

    // A thread's share of a batch is some milliseconds of work, whose answers fit in memory.
    let share = ((4e6 / split.compared) as usize).clamp(1, 1 << 14);
    let head = length - split.tail;
    let mut answer = |paths: &[[u8; LONGEST]], heads: &[Packed]| {
        let found = parallel::map(context.threads, heads.chunks(share), |heads| {
            tails.matches(heads)
        });
        for (paths, found) in paths.chunks(share).zip(found) {
            for (number, tail) in found {
                let mut path = paths[number as usize];
                path[head..length]
                    .copy_from_slice(&tails.turns[tail as usize * split.tail..][..split.tail]);
                if order.has(&path[..length]) {
                    visit(&path[..length])?;
                }
            }
        }
        ControlFlow::Continue(())
    };
    let (mut paths, mut heads) = (Vec::new(), Vec::new());
    let mut flow = ControlFlow::Continue(());
    every(start)?.walk(head, opening, &mut |path, end| {
        paths.push([0; LONGEST]);
        paths[heads.len()][..head].copy_from_slice(path);
        heads.push(pack(space, end));
        if heads.len() == share * context.threads {
            flow = answer(&paths, &heads);
            paths.clear();
            heads.clear();
            report(context.control, order.share(path, opening, head))?;
        }
        flow
    })?;
    if flow.is_continue() {
        let _ = answer(&paths, &heads);
    }
    let _ = report(context.control, 1.0);
    context.control.check()
}
