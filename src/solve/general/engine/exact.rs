//! The inner part of a ball: the exact distance of every state near the goals, by its key.

use std::ops::Range;
use std::sync::Arc;

use super::order::NextSteps;
use super::target::StateSpace;
use crate::Result;
use crate::runtime::{Buffer, Context, parallel, prefetch};

/// An entry is a key with its low byte replaced by the distance plus one. Zero is no entry.
const DISTANCE: u64 = 0xff;
/// The keys that one thread works out at a time.
const CHUNK_KEYS: usize = 36_000;
/// How many keys ahead an insertion is prefetched.
const AHEAD: usize = 24;
/// In place of the last step of a state that is a goal.
const NO_STEP: u16 = u16::MAX;

/// One state of each symmetry class at some distance.
#[derive(Default)]
pub(super) struct DistanceLevel {
    states: Vec<u8>,
    /// The step that leads from each towards a goal.
    last: Vec<u16>,
}

impl DistanceLevel {
    pub(super) fn len(&self) -> usize {
        self.last.len()
    }

    /// A state, and the step that leads from it towards a goal.
    pub(super) fn get(&self, index: usize, width: usize) -> (&[u8], Option<u8>) {
        (
            &self.states[index * width..][..width],
            self.last[index].try_into().ok(),
        )
    }
}

pub(super) struct Exact {
    /// Open addressing by the top bits of the key, at most half full.
    table: Buffer,
    /// How many classes are within each distance.
    totals: Vec<u64>,
    /// The outermost levels, from which a step can leave. The last is at [`depth`](Self::depth).
    rim: Vec<Arc<DistanceLevel>>,
}

#[inline]
pub(super) fn home(entries: &[u64], key: u64) -> usize {
    (key >> (64 - entries.len().trailing_zeros())) as usize
}

/// The place that has `key`, or the empty one where it would go.
#[inline]
fn place(entries: &[u64], key: u64) -> usize {
    let mut index = home(entries, key);
    while entries[index] != 0 && (entries[index] ^ key) & !DISTANCE != 0 {
        index = (index + 1) & (entries.len() - 1);
    }
    index
}

#[inline]
pub(super) fn distance(entries: &[u64], key: u64) -> Option<u32> {
    ((entries[place(entries, key)] & DISTANCE) as u32).checked_sub(1)
}

/// Whether the key was new.
#[inline]
fn insert(entries: &mut [u64], key: u64, distance: u32) -> bool {
    let entry = &mut entries[place(entries, key)];
    let new = *entry == 0;
    if new {
        *entry = key & !DISTANCE | u64::from(distance + 1);
    }
    new
}

/// The entries of a table with room for `count`.
fn size_for(count: usize) -> usize {
    (count * 2).next_power_of_two().max(512)
}

/// A table with these entries and room for `count` in all.
fn with_room(entries: &[u64], count: usize) -> Result<Buffer> {
    let size = size_for(count);
    if size <= entries.len() {
        return Buffer::copy_of(entries);
    }
    let mut table = Buffer::zeroed(size * 8)?;
    let larger = table.as_mut_slice::<u64>();
    for &entry in entries.iter().filter(|&&entry| entry != 0) {
        larger[place(larger, entry)] = entry;
    }
    Ok(table)
}

/// A state of the rim, and those of its choices that lead to exactly the next distance.
struct Exits<'a> {
    state: &'a [u8],
    choices: &'a NextSteps,
    range: Range<usize>,
}

/// The next level, as it is filled.
struct NextLevel<'a> {
    space: &'a StateSpace,
    depth: u32,
    table: Buffer,
    /// The entries of the table.
    count: usize,
    level: DistanceLevel,
}

impl NextLevel<'_> {
    /// The most that it takes while `more` states are added.
    fn peak_bytes(&self, more: usize) -> u64 {
        let larger = Some(8 * size_for(self.count + more)).filter(|&it| it > self.table.len());
        let states = (self.level.len() + more) * (self.space.layout.width() + 2);
        (self.table.len() + larger.unwrap_or(0) + states) as u64
    }

    /// Adds the new children of one parent. `keys` starts with theirs.
    fn add(&mut self, exits: Exits, keys: &[u64]) -> Result<()> {
        let Exits {
            state,
            choices,
            range,
        } = exits;
        if (self.count + range.len()) * 16 > self.table.len() {
            self.table = with_room(self.table.as_slice(), self.count + range.len())?;
        }
        let (entries, layout) = (self.table.as_mut_slice::<u64>(), &self.space.layout);
        for (at, choice) in range.enumerate() {
            if let Some(&later) = keys.get(at + AHEAD) {
                prefetch(entries, home(entries, later));
            }
            if insert(entries, keys[at], self.depth) {
                let end = self.level.states.len();
                self.level.states.resize(end + layout.width(), 0);
                let out = &mut self.level.states[end..];
                layout.shuffles.turn(state, choices.inverses[choice], out);
                self.level.last.push(choices.steps[choice].into());
                self.count += 1;
            }
        }
        Ok(())
    }
}

impl Exact {
    /// The goals alone.
    pub(super) fn new(space: &StateSpace) -> Result<Self> {
        let mut table = with_room(&[], space.goals.len())?;
        let mut level = DistanceLevel::default();
        for goal in &space.goals {
            if insert(table.as_mut_slice(), space.sums.key(goal), 0) {
                level.states.extend_from_slice(goal);
                level.last.push(NO_STEP);
            }
        }
        Ok(Self {
            table,
            totals: vec![level.len() as u64],
            rim: vec![Arc::new(level)],
        })
    }

    /// This with one more level, unless that comes to need more bytes than `fits` allows.
    pub(super) fn grown(
        &self,
        space: &StateSpace,
        context: Context,
        fits: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Option<Self>> {
        let (depth, width) = (self.depth() + 1, space.layout.width());
        let (count, expected) = (self.total() as usize, self.forecast(depth) as usize);
        if !fits(8 * size_for(expected) as u64) {
            return Ok(None);
        }
        let mut next = NextLevel {
            space,
            depth,
            table: with_room(self.entries(), expected)?,
            count,
            level: DistanceLevel::default(),
        };
        next.level.states.reserve((expected - count) * width);
        let steps = space.steps.turns().len().max(1);
        // The keys of a round take at most a sixteenth of the memory.
        let affordable = (context.memory / 16 / (8 * CHUNK_KEYS as u64)).max(1);
        let round_size = affordable.min(context.build_threads as u64 * 4) as usize;
        for (from, parents) in self.rim() {
            let exits = |index| {
                let (state, last) = parents.get(index, width);
                let choices = space.leaving(last);
                let range = choices.within(depth - from - 1)..choices.within(depth - from);
                Exits {
                    state,
                    choices,
                    range,
                }
            };
            let chunk = |first: usize| first..parents.len().min(first + CHUNK_KEYS / steps);
            let keys_of = |&first: &usize| {
                let mut keys = Vec::with_capacity(chunk(first).len() * steps);
                for Exits {
                    state,
                    choices,
                    range,
                } in chunk(first).map(exits)
                {
                    let at = keys.len();
                    keys.resize(at + range.len(), 0);
                    (space.sums).children(state, &choices.inverses[range], &mut keys[at..]);
                }
                keys
            };
            let firsts: Vec<usize> = (0..parents.len()).step_by(CHUNK_KEYS / steps).collect();
            for round in firsts.chunks(round_size) {
                context.control.check()?;
                let keys = parallel::map(context.build_threads, round, keys_of);
                for (&first, keys) in round.iter().zip(keys) {
                    if !fits(next.peak_bytes(keys.len())) {
                        return Ok(None);
                    }
                    let mut rest = &keys[..];
                    for exits in chunk(first).map(exits) {
                        let children = exits.range.len();
                        next.add(exits, rest)?;
                        rest = &rest[children..];
                    }
                }
            }
        }
        let NextLevel {
            table,
            count,
            level,
            ..
        } = next;
        let kept = self.rim.len().min(space.steps.max_cost() as usize - 1);
        Ok(Some(Self {
            table,
            totals: [&self.totals[..], &[count as u64]].concat(),
            rim: [&self.rim[self.rim.len() - kept..], &[Arc::new(level)]].concat(),
        }))
    }

    #[inline]
    pub(super) fn entries(&self) -> &[u64] {
        self.table.as_slice()
    }

    /// Every state this near a goal is here.
    pub(super) fn depth(&self) -> u32 {
        self.totals.len() as u32 - 1
    }

    pub(super) fn total(&self) -> u64 {
        self.totals[self.totals.len() - 1]
    }

    /// Whether every state that can reach a goal is here.
    pub(super) fn is_complete(&self) -> bool {
        self.rim.iter().all(|level| level.len() == 0)
    }

    /// The levels from which a step can leave, with their distances.
    pub(super) fn rim(&self) -> impl Iterator<Item = (u32, &DistanceLevel)> {
        let first = self.depth() + 1 - self.rim.len() as u32;
        (first..).zip(self.rim.iter().map(Arc::as_ref))
    }

    /// About how many classes are within `depth`, if the levels go on growing as they have.
    pub(super) fn forecast(&self, depth: u32) -> f64 {
        let (now, span) = (self.totals.len() - 1, self.rim.len());
        let within = |back: usize| now.checked_sub(back).map_or(0, |at| self.totals[at]) as f64;
        let (latest, earlier) = (within(0) - within(span), within(span) - within(2 * span));
        let ratio = (latest / earlier.max(1.0)).powf(1.0 / span as f64);
        let outermost = self.rim.iter().map(|level| level.len()).max().unwrap_or(0) as f64;
        let levels =
            (1..=depth - self.depth()).map(|out| outermost * ratio.min(64.0).powi(out as i32));
        within(0) + levels.sum::<f64>()
    }

    pub(super) fn bytes(&self) -> u64 {
        let levels = self
            .rim
            .iter()
            .map(|level| level.states.len() + 2 * level.len());
        (self.table.len() + levels.sum::<usize>()) as u64
    }
}
