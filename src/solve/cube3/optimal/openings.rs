//! Searching one depth to its end, on all threads.
//!
//! The work is cut by the first two runs of a solution, a run being all its turns about one axis in
//! a row. A symmetry maps runs to runs, so of the openings that the position's own symmetries map
//! onto each other only one is searched.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::runtime::parallel::{self, FirstHit};
use crate::runtime::{Count, Deadline, in_order, into_inner, lock};
use crate::solve::Shard;
use crate::solve::cube3::domino::{Centres, Step, Weights, merged};
use crate::sort::CompactSort;
use crate::{Cube, Symmetry};

/// The most solutions that a thread holds, to sort them and to drop those that it meets twice.
const MOST_HELD: usize = if cfg!(test) { 2 } else { 2048 };

/// A part of a search: the ways to solve `cube` that weigh exactly `left` and do not start on
/// `last`'s axis. Only [`Near`](super::Near) takes [`Step::NONE`] for that.
pub(crate) struct Branch {
    pub(super) cube: Cube,
    pub(super) last: Step,
    pub(super) left: u8,
}

/// Where a search reports.
pub(crate) struct Sink<'a> {
    /// Takes a branch's place and a solution of it. Some that are lighter than asked, or not in their
    /// shortest spelling, may come too.
    pub(super) found: &'a mut dyn FnMut(usize, Vec<Step>),
    pub(super) stop: &'a dyn Fn() -> bool,
}

/// An exhaustive search.
pub(crate) trait Prover: Sync {
    /// Reports every solution of the branches unless stopped, and returns the look-ups it made.
    fn search(&self, branches: &[Branch], sink: Sink) -> u64;

    /// How many branches are best searched together, when solutions weigh `depth`.
    fn together(&self, _depth: u8) -> usize {
        1
    }
}

/// How to search one depth.
#[derive(Clone, Copy)]
pub(crate) struct DepthParams<'a> {
    pub(crate) prover: &'a dyn Prover,
    /// What the solutions weigh.
    pub(crate) depth: u8,
    pub(crate) threads: usize,
    /// Start no opening after this many look-ups; with one thread, always at the same place.
    pub(crate) effort: u64,
    pub(crate) deadline: Deadline<'a>,
}

/// How the search of a depth ended.
#[derive(Default)]
pub(crate) struct DepthOutcome {
    /// Whether it ran to its end, or to the one solution wanted.
    pub(crate) complete: bool,
    pub(crate) look_ups: u64,
}

/// The ways in which a solution of one position can start.
pub(crate) struct Openings {
    cube: Cube,
    /// What a solution must do to the centres, if they show.
    centres: Option<Centres>,
    weights: Weights,
    /// Those that keep the position and the weights, the identity first.
    symmetries: Vec<Symmetry>,
    /// Those of this share. Each is at most two runs, and the empty one is among them.
    list: Vec<Vec<Step>>,
}

/// Which openings are known to hold no solution.
struct Exhausted {
    /// By opening, with one more at the end that is never set.
    flags: Vec<bool>,
    /// How many there are from the first on, without a gap.
    leading: usize,
}

impl Exhausted {
    /// Returns the new count of leading ones.
    fn add(&mut self, openings: Range<usize>) -> usize {
        self.flags[openings].fill(true);
        while self.flags[self.leading] {
            self.leading += 1;
        }
        self.leading
    }
}

/// One depth's search, as its threads share it.
struct DepthSearch<'a> {
    openings: &'a Openings,
    params: DepthParams<'a>,
    look_ups: AtomicU64,
    cut_short: AtomicBool,
}

fn image(steps: &[Step], symmetry: Symmetry) -> Vec<Step> {
    (steps.iter().map(|step| step.transformed(symmetry))).collect()
}

/// `opening` with one more run, in every way, in order.
fn extensions(weights: Weights, opening: &[Step]) -> impl Iterator<Item = Vec<Step>> {
    let follows = move |step: &Step| (opening.last()).is_none_or(|last| last.axis() != step.axis());
    (weights.allowed().filter(follows)).map(move |step| [opening, &[step]].concat())
}

impl Openings {
    pub(crate) fn new(
        cube: Cube,
        centres: Option<Centres>,
        weights: Weights,
        shard: Option<Shard>,
    ) -> Self {
        let keeps = |&s: &Symmetry| {
            cube.transformed(s) == cube
                && weights.transformed(s) == weights
                && centres.is_none_or(|it| it.transformed(s) == it)
        };
        let symmetries: Vec<Symmetry> = Symmetry::all().filter(keeps).collect();
        let singles: Vec<_> = extensions(weights, &[]).collect();
        let pairs = singles.iter().flat_map(|first| extensions(weights, first));
        let mut list = vec![Vec::new()];
        list.extend(singles.iter().cloned().chain(pairs));
        list.retain(|opening| {
            let is_least = |&s: &Symmetry| {
                let image = opening.iter().map(|step| step.transformed(s));
                opening.iter().copied().le(image)
            };
            symmetries[1..].iter().all(is_least)
        });
        // The largest branches go first, so that no thread is left with one at the end. Saved
        // progress counts openings, so another order needs another format.
        list.compact_sort_by_key(|opening| weights.total(opening));
        let mut numbers = 0..;
        list.retain(|_| (numbers.next().zip(shard)).is_none_or(|(number, it)| it.has(number)));
        Self {
            cube,
            centres,
            weights,
            symmetries,
            list,
        }
    }

    /// A solution, which is the same whatever the number of threads.
    ///
    /// The first `skip` openings are known to hold none. `exhausted` hears whenever more are.
    pub(crate) fn find(
        &self,
        params: DepthParams,
        skip: usize,
        exhausted: &(dyn Fn(usize) + Sync),
    ) -> (Option<Vec<Step>>, DepthOutcome) {
        let (search, first_hit) = (DepthSearch::new(self, params), FirstHit::new());
        let done = Mutex::new(Exhausted {
            flags: vec![false; self.list.len() + 1],
            leading: skip.min(self.list.len()),
        });
        let best = Mutex::new(None);
        let together = params.prover.together(params.depth);
        let shares = self.list[skip.min(self.list.len())..].chunks(together);
        let numbered = (skip..).step_by(together).zip(shares);
        parallel::for_each(params.threads, numbered, |(number, openings)| {
            let stop = || search.is_cut_short() || first_hit.settles(number);
            let mut found = |steps| {
                let mut best = lock(&best);
                if first_hit.claim(number) {
                    *best = Some(steps);
                }
            };
            search.below(openings, &mut found, &stop);
            if !stop() {
                let leading = lock(&done).add(number..number + openings.len());
                exhausted(leading);
            }
        });
        let (best, mut outcome) = (into_inner(best), search.outcome());
        outcome.complete |= best.is_some();
        (best, outcome)
    }

    /// Hands every solution to `visit`, on this thread, in an order that depends on neither the
    /// threads nor the tables.
    pub(crate) fn each(
        &self,
        params: DepthParams,
        visit: &mut dyn FnMut(Vec<Step>) -> ControlFlow<()>,
    ) -> DepthOutcome {
        let search = DepthSearch::new(self, params);
        let fitting = self
            .list
            .iter()
            .filter(|it| search.left_after(it).is_some());
        let mut sorted: Vec<_> = fitting.collect();
        sorted.compact_sort();
        let flow = in_order(
            params.threads,
            sorted.len(),
            |number, outlet| {
                let symmetries = self.distinct_images(sorted[number]);
                let mut send = |steps: &[Step]| {
                    (symmetries.iter()).try_for_each(|&s| outlet.send(image(steps, s)))
                };
                let stop = || search.is_cut_short() || outlet.is_closed();
                let _ = search.list_below(sorted[number], &mut send, &stop);
            },
            visit,
        );
        let mut outcome = search.outcome();
        outcome.complete &= flow.is_continue();
        outcome
    }

    /// One symmetry for each of the openings that `opening` stands for.
    fn distinct_images(&self, opening: &[Step]) -> Vec<Symmetry> {
        let mut seen = BTreeSet::new();
        let symmetries = self.symmetries.iter().copied();
        (symmetries.filter(|&s| seen.insert(image(opening, s)))).collect()
    }
}

impl<'a> DepthSearch<'a> {
    fn new(openings: &'a Openings, params: DepthParams<'a>) -> Self {
        Self {
            openings,
            params,
            look_ups: AtomicU64::new(0),
            cut_short: AtomicBool::new(false),
        }
    }

    fn outcome(self) -> DepthOutcome {
        let look_ups = self.look_ups.into_inner();
        Count::OptimalLookUps.add(look_ups);
        DepthOutcome {
            complete: !self.cut_short.into_inner(),
            look_ups,
        }
    }

    fn is_cut_short(&self) -> bool {
        if self.look_ups.load(Relaxed) > self.params.effort || self.params.deadline.reached() {
            self.cut_short.store(true, Relaxed);
        }
        self.cut_short.load(Relaxed)
    }

    /// The weight left after `opening`. One of under two runs stands only for itself.
    fn left_after(&self, opening: &[Step]) -> Option<u8> {
        let weight = u8::try_from(self.openings.weights.total(opening)).ok()?;
        (self.params.depth.checked_sub(weight)).filter(|&left| left == 0 || opening.len() >= 2)
    }

    /// Reports the solutions that start with one of `openings`, some of them more than once.
    fn below(
        &self,
        openings: &[impl AsRef<[Step]>],
        found: &mut dyn FnMut(Vec<Step>),
        stop: &dyn Fn() -> bool,
    ) {
        let Openings { cube, weights, .. } = *self.openings;
        let mut found = |steps: Vec<Step>| {
            if Centres::allow(self.openings.centres, &steps) {
                found(steps);
            }
        };
        let (mut branches, mut starts) = (Vec::new(), Vec::new());
        for opening in openings.iter().map(AsRef::as_ref) {
            let Some(left) = self.left_after(opening) else {
                continue;
            };
            let cube = (opening.iter()).fold(cube, |cube, step| cube * Step::cubes()[step.index()]);
            match opening.last() {
                Some(&last) if left > 0 => {
                    branches.push(Branch { cube, last, left });
                    starts.push(opening);
                }
                _ if cube == Cube::SOLVED => found(opening.to_vec()),
                _ => {}
            }
        }
        let found = &mut |branch: usize, rest: Vec<Step>| {
            let opening = starts[branch];
            let steps = merged(opening.iter().copied().chain(rest));
            if steps.starts_with(opening) && weights.total(&steps) == u32::from(self.params.depth) {
                found(steps);
            }
        };
        if !branches.is_empty() && !stop() {
            let look_ups = self.params.prover.search(&branches, Sink { found, stop });
            self.look_ups.fetch_add(look_ups, Relaxed);
        }
    }

    /// Sends each solution that starts with `opening` once, in order. If there are too many to
    /// hold, the opening is cut by its next run.
    fn list_below(
        &self,
        opening: &[Step],
        send: &mut dyn FnMut(&[Step]) -> ControlFlow<()>,
        stop: &dyn Fn() -> bool,
    ) -> ControlFlow<()> {
        let (mut held, is_full) = (BTreeSet::new(), Cell::new(false));
        let mut hold = |steps| {
            held.insert(steps);
            is_full.set(held.len() > MOST_HELD);
        };
        self.below(&[opening], &mut hold, &|| is_full.get() || stop());
        if is_full.get() && !stop() {
            drop(held);
            return extensions(self.openings.weights, opening)
                .try_for_each(|longer| self.list_below(&longer, send, stop));
        }
        held.iter().try_for_each(|steps| send(steps))
    }
}
