//! Short solutions of the whole cube: two phases, with the part inside H anywhere in the solution.
//!
//! `docs/short-solver.md` explains the method.

mod blind;
mod codes;
mod endings;
mod frame;
mod pace;
mod path;
mod phase2;
mod phase2_endings;
mod prices;
mod search;
mod sorter;

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

pub(crate) use frame::{Frame, Model};
pub(crate) use phase2::{Phase2Size, Phase2Table};
pub(crate) use prices::{Prices, Tariff};
use search::{Scratch, Task, TwoPhaseSearch};

use super::domino::{Centres, Distances, Step};
use crate::Cube;
use crate::runtime::parallel::{self, FirstHit, Queue};
use crate::runtime::{Count, Deadline, into_inner, lock};
use crate::simd::with_lanes;

/// The tables and the moves of one kind of problem.
#[derive(Clone)]
pub(crate) struct Engine {
    pub(crate) model: Arc<Model>,
    pub(crate) distances: Arc<Distances>,
    pub(crate) phase2: Arc<Phase2Table>,
}

/// What one search is after. Costs are in the model's ticks, which are moves in a metric.
#[derive(Clone)]
pub(crate) struct SearchParams<'a> {
    /// Solutions that cost more are of no use.
    pub(crate) most: u64,
    /// Whether the first solution will do. It is the same one whatever the number of threads.
    pub(crate) first: bool,
    /// Whether a solution soon matters more than a short one.
    pub(crate) prefer_fast: bool,
    /// Under prices, solutions that are longer in the metric are of no use.
    pub(crate) max_length: u32,
    /// What a solution must do to the centres, if they show.
    pub(crate) centres: Option<Centres>,
    /// The weights to try for the parts outside H.
    pub(crate) levels: RangeInclusive<u8>,
    /// Give up after about this many look-ups; with one thread, always at the same place.
    pub(crate) effort: u64,
    pub(crate) threads: usize,
    pub(crate) deadline: Deadline<'a>,
}

/// A solution.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub(crate) steps: Vec<Step>,
    pub(crate) cost: u64,
}

/// What the threads of one search share.
struct SharedBest<'a> {
    params: &'a SearchParams<'a>,
    /// What a solution must cost less than.
    to_beat: AtomicU64,
    first_hit: FirstHit,
    best: Mutex<Option<Found>>,
    look_ups: AtomicU64,
}

impl SharedBest<'_> {
    fn offer(&self, task: usize, found: Found) {
        let mut best = lock(&self.best);
        let is_better = match self.params.first {
            true => self.first_hit.claim(task),
            false => self.to_beat.fetch_min(found.cost, Relaxed) > found.cost,
        };
        if is_better {
            *best = Some(found);
        }
    }
}

impl<'a> SearchParams<'a> {
    /// The first solution that costs at most `most`, however long that takes.
    pub(crate) fn first(most: u64, deadline: Deadline<'a>) -> Self {
        Self {
            most,
            first: true,
            prefer_fast: false,
            max_length: u32::MAX,
            centres: None,
            levels: 0..=u8::MAX,
            effort: u64::MAX,
            threads: 1,
            deadline,
        }
    }
}

impl Engine {
    /// The best solution found. Finding none proves nothing.
    pub(crate) fn search(&self, cube: &Cube, params: &SearchParams) -> Option<Found> {
        self.search_counting(cube, params).0
    }

    /// [`search`](Self::search), and the look-ups that it made.
    pub(crate) fn search_counting(
        &self,
        cube: &Cube,
        params: &SearchParams,
    ) -> (Option<Found>, u64) {
        let shared = SharedBest {
            params,
            to_beat: AtomicU64::new(params.most.saturating_add(1)),
            first_hit: FirstHit::new(),
            best: Mutex::new(None),
            look_ups: AtomicU64::new(0),
        };
        let tasks = Queue::new(self.tasks(params.levels.clone()).enumerate());
        parallel::run(params.threads, |_| {
            Scratch::with(|scratch| {
                with_lanes!(|lanes| {
                    let mut search = TwoPhaseSearch::new(lanes, self, cube, &shared, scratch);
                    while (tasks.next()).is_some_and(|(number, task)| search.run(number, &task)) {}
                })
            });
        });
        let look_ups = shared.look_ups.into_inner();
        Count::ShortLookUps.add(look_ups);
        (into_inner(shared.best), look_ups)
    }

    /// The work in the order that finds a solution soonest. It does not depend on the threads.
    fn tasks(&self, levels: RangeInclusive<u8>) -> impl Iterator<Item = Task> + Send {
        let (guided, frames) = (self.model.least_guided, self.model.frames.len());
        let later = (guided + 1).max(*levels.start())..=self.model.last_level.min(*levels.end());
        // The first levels have too few nodes to fill a batch each.
        let early = (*levels.start() <= guided).then(|| Task {
            levels: *levels.start()..=guided.min(*levels.end()),
            blind: 0,
            frames: 0..frames,
        });
        let split_from = guided + 3 * self.model.typical;
        early.into_iter().chain(later.flat_map(move |level| {
            let share = if level < split_from { frames } else { 1 };
            // Without a B there is but one way to leave H, so a leaf is half as likely to serve. With
            // the longest B no guide helps, so a leaf costs most.
            let longest = (level - guided).min(level / 2);
            let blinds = (1..longest)
                .chain([0])
                .chain((longest > 0).then_some(longest));
            blinds.flat_map(move |blind| {
                (0..frames).step_by(share).map(move |first| Task {
                    levels: level..=level,
                    blind,
                    frames: first..first + share,
                })
            })
        }))
    }
}
