//! Short sequences that disturb few pieces, found by meeting in the middle.
//!
//! A sequence `A B` disturbs as many pieces as there are slots in which the position after `A`
//! differs from the position that `B` solves. Deal the slots into `k + 1` blocks: if at most `k`
//! differ, then some block is the same in both. So every short `B` is listed once for each block,
//! by that block's contents, and each `A` meets only the few that agree with it on a whole block.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};

use super::order::NextSteps;
use super::search::Search;
use super::target::StateSpace;
use crate::random::mix;
use crate::runtime::{Context, Deadline};
use crate::{Move, Result};

/// The most second halves that are listed, if memory allows.
const MAX_HALVES: f64 = 8e6;

/// What a message about memory calls the lists.
const NAME: &str = "the search for algs";

/// Is given some moves, their length and how many pieces they disturb.
type VisitAlg<'a> = &'a mut dyn FnMut(Vec<Move>, u32, usize) -> ControlFlow<()>;

/// Lists sequences from the solved state. With `backward` their steps are undone.
struct HalfSequences<'a> {
    space: &'a StateSpace,
    backward: bool,
    stack: Vec<u8>,
    path: Vec<u8>,
}

impl<'a> HalfSequences<'a> {
    fn new(space: &'a StateSpace, backward: bool) -> Self {
        Self {
            space,
            backward,
            stack: space.goals[0].clone(),
            path: Vec::new(),
        }
    }

    /// Calls `each` with the path and state of every way to go on for exactly `left` more.
    fn visit(
        &mut self,
        choices: &NextSteps,
        left: u32,
        each: &mut impl FnMut(&[u8], &[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let layout = &self.space.layout;
        if left == 0 {
            let state = &mut self.stack[self.path.len() * layout.width()..][..layout.width()];
            layout.settle(state);
            return each(&self.path, state);
        }
        let steps = if self.backward {
            &choices.inverses
        } else {
            &choices.steps
        };
        for (choice, &step) in steps[..choices.within(left)].iter().enumerate() {
            layout
                .shuffles
                .descend(&mut self.stack, self.path.len(), step);
            self.path.push(choices.steps[choice]);
            let next = self.space.order.choices(choices.next[choice]);
            self.visit(next, left - choices.costs[choice], each)?;
            self.path.pop();
        }
        ControlFlow::Continue(())
    }
}

/// The sequences of one cost, each with the state that it solves.
struct Halves {
    width: usize,
    states: Vec<u8>,
    /// Last step first, end to end.
    steps: Vec<u8>,
    ends: Vec<u32>,
    /// One for each block.
    indexes: Vec<HalvesIndex>,
}

/// The halves, by a hash of what they have in one block.
struct HalvesIndex {
    /// Where each bucket starts.
    starts: Vec<u32>,
    halves: Vec<u32>,
}

fn bucket(state: &[u8], block: usize, blocks: usize, buckets: usize) -> usize {
    let codes = state.iter().skip(block).step_by(blocks);
    let hash = codes.fold(0_u64, |hash, &code| hash.rotate_left(7) ^ u64::from(code));
    (mix(hash) % buckets as u64) as usize
}

impl Halves {
    /// `None` if the deadline comes first.
    fn new(space: &StateSpace, cost: u32, blocks: usize, deadline: Deadline) -> Option<Self> {
        let width = space.layout.width();
        let (mut states, mut steps, mut ends) = (Vec::new(), Vec::new(), vec![0]);
        let mut add = |path: &[u8], state: &[u8]| {
            states.extend_from_slice(state);
            steps.extend_from_slice(path);
            ends.push(steps.len() as u32);
            if ends.len() % 4096 == 0 && deadline.reached() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        let listed = HalfSequences::new(space, true).visit(space.order.choices(0), cost, &mut add);
        listed.continue_value()?;
        let count = ends.len() - 1;
        let sorted = |block: usize| {
            let of = |state| bucket(state, block, blocks, count + 1);
            let homes: Vec<usize> = states.chunks(width).map(of).collect();
            let mut starts = vec![0_u32; count + 2];
            homes.iter().for_each(|&home| starts[home] += 1);
            (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
            let mut order = vec![0; count];
            for (half, &home) in homes.iter().enumerate().rev() {
                starts[home] -= 1;
                order[starts[home] as usize] = half as u32;
            }
            HalvesIndex {
                starts,
                halves: order,
            }
        };
        let indexes = (0..blocks).map(|block| (!deadline.reached()).then(|| sorted(block)));
        Some(Self {
            width,
            indexes: indexes.collect::<Option<_>>()?,
            states,
            steps,
            ends,
        })
    }

    /// The halves that differ from `state` in 1 to `most` lanes, some more than once, with that number.
    fn near<'a>(&'a self, state: &'a [u8], most: usize) -> impl Iterator<Item = (&'a [u8], usize)> {
        let blocks = self.indexes.iter().enumerate();
        let candidates = blocks.flat_map(move |(block, HalvesIndex { starts, halves })| {
            let home = bucket(state, block, self.indexes.len(), starts.len() - 1);
            &halves[span(starts, home)]
        });
        candidates.filter_map(move |&half| {
            let other = &self.states[half as usize * self.width..][..self.width];
            let differing: usize = state
                .iter()
                .zip(other)
                .map(|(a, b)| usize::from(a != b))
                .sum();
            let is_near = (1..=most).contains(&differing);
            is_near.then(|| (&self.steps[span(&self.ends, half as usize)], differing))
        })
    }
}

fn span(starts: &[u32], index: usize) -> Range<usize> {
    starts[index] as usize..starts[index + 1] as usize
}

/// Shows `visit` a shortest sequence for each effect on at most `max_pieces` pieces, shortest first,
/// and none that is a symmetric image of an earlier one. The search's only goal must be solved.
pub(crate) fn few_piece_sequences(
    search: &Search,
    max_length: u32,
    max_pieces: usize,
    deadline: Deadline,
    context: Context,
    visit: VisitAlg,
) -> Result<()> {
    let view = &search.views[0];
    let Some(end_set) = view.end_sets.values().next() else {
        return Ok(());
    };
    let space = &search.target(view, end_set)?.space;
    let (layout, steps) = (&space.layout, &space.steps);
    let blocks = max_pieces.min(layout.lanes()) + 1;
    let bytes_each = 2 * (layout.width() + 24 + 8 * blocks);
    let room = MAX_HALVES.min((context.memory / 4 * 3) as f64 / bytes_each as f64);
    let mut memory = context.reserve(NAME, 0)?;
    let mut halves: Vec<Halves> = Vec::new();
    let (mut seen, mut fitted) = (HashSet::new(), Ok(()));
    let (mut stack, mut tried) = (space.goals[0].clone(), 0_u32);
    for length in 1..=max_length.min(Search::ANY_LENGTH) {
        let fits = |&cost: &u32| space.order.count(0..=cost) <= room;
        let longest = (1..=length / 2).take_while(fits).count() as u32;
        let listed = space.order.count(0..=longest) as u64 * bytes_each as u64;
        memory.resize(NAME, listed + 16 * seen.capacity() as u64)?;
        while halves.len() <= longest as usize {
            let Some(more) = Halves::new(space, halves.len() as u32, blocks, deadline) else {
                return Ok(());
            };
            halves.push(more);
        }
        // A step of several units may straddle the middle, and leave a cheaper second half.
        for cost in (longest.saturating_sub(steps.max_cost() - 1)..=longest).rev() {
            let mut join = |first: &[u8], state: &[u8]| {
                tried = tried.wrapping_add(1);
                if tried % 64 == 0 {
                    fitted = memory.resize(NAME, listed + 16 * seen.capacity() as u64);
                    if deadline.reached() || fitted.is_err() {
                        return ControlFlow::Break(());
                    }
                }
                for (second, pieces) in halves[cost as usize].near(state, max_pieces) {
                    let path = || first.iter().chain(second.iter().rev());
                    for (depth, &step) in path().enumerate() {
                        layout.shuffles.descend(&mut stack, depth, step);
                    }
                    let end = (first.len() + second.len()) * layout.width();
                    if seen.insert(space.sums.key(&stack[end..])) {
                        visit(steps.spell(path()), length, pieces)?;
                    }
                }
                ControlFlow::Continue(())
            };
            let start = space.order.choices(0);
            if HalfSequences::new(space, false)
                .visit(start, length - cost, &mut join)
                .is_break()
            {
                return fitted;
            }
        }
    }
    Ok(())
}
