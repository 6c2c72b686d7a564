//! Finding with the short solver and proving with the exact one, on tables that grow as the
//! position turns out to need them.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::checkpoint::{Cursor, ProofCheckpoint};
use super::domino::Step;
use super::job::{CubeJob, none_within};
use super::optimal::{CosetTable, DepthOutcome, DepthParams, Openings, Size};
use super::proof_tables::{self, ProofTables};
use super::short::SearchParams;
use super::undo;
use crate::runtime::{Deadline, lock};
use crate::solve::Visit;
use crate::{Error, ErrorKind, Metric, Progress, Result, Solution};

/// The look-ups of a depth that is worth threads, and worth a look for a solution first.
const DEEP: f64 = 50_000.0;
const SECONDS_A_LOOK_UP: f64 = 20e-9;
/// The share of a depth's look-ups that the short solver may spend to make it needless.
const SHORT_SOLVERS_SHARE: f64 = 0.25;
/// The chance that a depth which might be the last is followed by another.
const CHANCE_OF_ANOTHER: f64 = 1.0 / 3.0;
/// Tables are got with the clock stopped, but never for more work than this many times the time left.
const TIME_LIMIT_FACTOR: f64 = 20.0;
/// A quicker search than this is not kept waiting for a table that only later ones would repay.
const SLOW_SECONDS: f64 = 1.0;
/// A batch counts as at most this many cubes when tables are chosen.
const LONGEST_BATCH: u64 = 10_000;

pub(super) struct Proof<'a> {
    job: &'a CubeJob<'a>,
    deadline: Deadline<'a>,
    openings: Openings,
    /// Whether the search is of all solutions, and not of one shard's.
    is_whole: bool,
    /// `None` once the getting of larger ones has been cancelled.
    tables: Option<ProofTables>,
    /// Every depth below this has been searched to its end.
    depth: u32,
    /// The look-ups that the last depth took, or would have taken with the present tables.
    effort: f64,
    best: Option<Vec<Step>>,
    short: ShortSearch,
    /// Only a search for one solution that has turned out deep has one.
    checkpoint: Option<ProofCheckpoint<'a>>,
    /// How far this run or an earlier one has got, if that is past the start of `depth`.
    cursor: Cursor,
}

/// How far the short solver has looked on the present tables.
#[derive(Clone, Copy, Default)]
struct ShortSearch {
    next_level: u8,
    /// Those that the level before took.
    look_ups: f64,
}

impl<'a> Proof<'a> {
    pub(super) fn new(job: &'a CubeJob<'a>) -> Result<Self> {
        let shard = job.problem.get_shard();
        Ok(Self {
            job,
            tables: Some(ProofTables::smallest(job.setup, job.context)?),
            deadline: Deadline::new(job.context.control, job.problem.time),
            openings: Openings::new(job.cube, job.centres, job.setup.lengths, shard),
            is_whole: shard.is_none(),
            // Each quarter turn changes the corners' parity.
            depth: u32::from(job.setup.metric == Metric::Qtm && job.cube.corners_are_odd()),
            effort: 0.0,
            best: None,
            short: ShortSearch::default(),
            checkpoint: None,
            cursor: Cursor::default(),
        })
    }

    /// A shortest solution, or the best so far if the search is cut short.
    pub(super) fn shortest(self) -> Result<Solution> {
        self.find(0)
    }

    /// [`shortest`](Self::shortest), with the `best` that is known.
    pub(super) fn shortest_from(
        self,
        best: Option<Vec<Step>>,
        deadline: Deadline<'a>,
    ) -> Result<Solution> {
        let mut proof = Self { deadline, ..self };
        proof.offer(best, true)?;
        proof.find(0)
    }

    /// Any solution within the problem's length, or the proof that there is none.
    pub(super) fn any(self, deadline: Deadline<'a>) -> Result<Solution> {
        let enough = self.most();
        Self { deadline, ..self }.find(enough)
    }

    fn most(&self) -> u32 {
        self.job.problem.max_length.unwrap_or(u32::MAX).min(250)
    }

    fn best_length(&self) -> u32 {
        (self.best.as_ref()).map_or(u32::MAX, |steps| self.job.setup.lengths.total(steps))
    }

    /// From one depth that can hold a solution to the next.
    fn stride(&self) -> u32 {
        1 + u32::from(self.job.setup.metric == Metric::Qtm)
    }

    /// How many times longer a depth takes than the one before.
    fn growth(&self) -> f64 {
        match self.job.setup.metric {
            Metric::Qtm => 88.0,
            Metric::Axial => 30.0,
            _ => 13.35,
        }
    }

    fn threads_for(&self, look_ups: f64) -> usize {
        match look_ups < DEEP {
            true => 1,
            false => self.job.context.threads,
        }
    }

    fn deepen(&mut self) {
        self.depth += self.stride();
        (self.job.context.control).report(Progress::LowerBound(self.depth));
    }

    /// Searches until it has a shortest solution, or one of at most `enough` moves.
    fn find(mut self, enough: u32) -> Result<Solution> {
        let is_done = |proof: &Self| {
            proof.best_length() <= proof.depth.max(enough)
                || proof.depth > proof.most()
                || proof.deadline.reached()
        };
        // The scramble undone may lie in another share.
        let mut undone = undo::steps(self.job, self.most()).filter(|_| self.is_whole);
        while !is_done(&self) {
            if self.effort >= DEEP || self.job.problem.time.is_some() {
                self.look_for_shorter(enough, true)?;
                self.offer(undone.take(), true)?;
            }
            if is_done(&self) {
                break;
            }
            // With a solution in hand, only the depths below it are left.
            match self.upgrade(self.best_length().min(self.most() + 1)) {
                Some(size) => self.change_tables(size)?,
                None => self.find_at_depth(),
            }
        }
        self.offer(undone, false)?;
        match &self.checkpoint {
            Some(it) if !self.deadline.reached() => it.file.remove(),
            Some(it) if it.file.is_on_disk() || it.file.is_due() => it.save(self.cursor),
            _ => {}
        }
        self.depth = self.depth.max(self.cursor.depth);
        let Some(best) = self
            .best
            .as_ref()
            .filter(|_| self.best_length() <= self.most())
        else {
            return Err(self.nothing());
        };
        let proven = self.best_length() <= self.depth;
        Ok(Solution {
            optimal: proven && self.is_whole,
            lower_bound: (self.job.problem.optimal && !proven).then_some(self.depth),
            ..self.job.solution(best)?
        })
    }

    /// Keeps a solution if it is the best so far.
    fn offer(&mut self, steps: Option<Vec<Step>>, report: bool) -> Result<()> {
        let lengths = self.job.setup.lengths;
        if let Some(steps) = steps.filter(|it| lengths.total(it) < self.best_length()) {
            if report {
                let Solution { alg, length, .. } = self.job.solution(&steps)?;
                (self.job.context.control).report(Progress::Found { alg: &alg, length });
            }
            self.best = Some(steps);
        }
        Ok(())
    }

    /// Looks for one solution at the present depth, from where an earlier run left off.
    fn find_at_depth(&mut self) {
        if self.checkpoint.is_none() && self.effort >= DEEP {
            let checkpoint = self.checkpoint.insert(ProofCheckpoint::new(self.job));
            self.cursor = (checkpoint.read(self.job.context.control)).unwrap_or(self.cursor);
        }
        let (depth, expected) = (self.depth, self.effort * self.growth());
        // The lengths that an earlier run exhausted still count towards the choice of tables.
        if depth < self.cursor.depth {
            self.effort = expected;
            return self.deepen();
        }
        let skip = if self.cursor.depth == depth {
            self.cursor.openings
        } else {
            0
        };
        let reached = AtomicUsize::new(skip);
        let exhausted = |openings: usize| {
            reached.fetch_max(openings, Relaxed);
            if let Some(checkpoint) = self.checkpoint.as_ref().filter(|it| it.file.is_due()) {
                checkpoint.save(Cursor { depth, openings });
            }
        };
        let (found, outcome) = self.search(|params| self.openings.find(params, skip, &exhausted));
        let openings = reached.into_inner();
        self.cursor = Cursor { depth, openings };
        self.count_work(&outcome);
        self.effort = if skip > 0 {
            expected
        } else {
            outcome.look_ups as f64
        };
        if found.is_some() {
            self.best = found;
        } else if outcome.complete {
            self.deepen();
            (self.cursor.depth, self.cursor.openings) = (self.depth, 0);
        }
    }

    /// Does `work` for the present depth, on the present tables.
    fn search<T: Default>(&self, work: impl FnOnce(DepthParams) -> T) -> T {
        let Some(tables) = &self.tables else {
            return T::default();
        };
        tables.with_prover(|prover| {
            work(DepthParams {
                prover,
                depth: self.depth as u8,
                threads: self.threads_for(self.effort * self.growth()),
                effort: u64::MAX,
                deadline: self.deadline,
            })
        })
    }

    /// Lists every shortest solution or, given a length, every one that short. It says whether the
    /// list is complete.
    pub(super) fn each(mut self, visit: Visit) -> Result<bool> {
        let only_shortest = self.job.problem.max_length.is_none();
        let mut most = self.most();
        // A share must stop where the whole search would, so it first learns where that is.
        if !self.is_whole && only_shortest {
            most = self.distance()?;
            self.depth = most;
        }
        let (mut any, mut complete) = (false, true);
        while self.depth <= most && complete && !(only_shortest && any) {
            self.prepare_to_list(most, only_shortest)?;
            let optimal = !any && (self.is_whole || only_shortest);
            let outcome = self.list_depth(optimal, &mut |solution| {
                any = true;
                visit(solution)
            })?;
            self.count_work(&outcome);
            (self.effort, complete) = (outcome.look_ups as f64, outcome.complete);
            match (complete, any) {
                (true, false) => self.deepen(),
                (true, true) => self.depth += self.stride(),
                (false, _) => {}
            }
        }
        if !any && (self.is_whole || !complete) {
            return Err(self.nothing());
        }
        Ok(complete)
    }

    /// The length of a shortest solution in any share.
    fn distance(&self) -> Result<u32> {
        let job = self.job;
        let whole = Self {
            openings: Openings::new(job.cube, job.centres, job.setup.lengths, None),
            is_whole: true,
            deadline: self.deadline,
            ..Self::new(job)?
        };
        let shortest = whole.shortest()?;
        (shortest.optimal.then_some(shortest.length)).ok_or_else(|| self.job.nothing_in_time())
    }

    /// Gets the tables for the present depth of a list that goes no deeper than `most`.
    fn prepare_to_list(&mut self, most: u32, only_shortest: bool) -> Result<()> {
        let upgrade = |proof: &Self| proof.upgrade(proof.best_length().min(most) + 1);
        while upgrade(self).is_some() {
            // A list of the shortest ends at any solution's length, which may spare a table.
            if only_shortest {
                self.look_for_shorter(0, false)?;
            }
            if let Some(size) = upgrade(self) {
                self.change_tables(size)?;
            }
        }
        Ok(())
    }

    fn list_depth(&self, optimal: bool, visit: Visit) -> Result<DepthOutcome> {
        let mut fault = None;
        let mut check = |steps: Vec<Step>| match self.job.solution(&steps) {
            Ok(_) if self.job.context.control.is_cancelled() => ControlFlow::Break(()),
            Ok(solution) => visit(Solution {
                optimal,
                ..solution
            }),
            Err(error) => {
                fault = Some(error);
                ControlFlow::Break(())
            }
        };
        let outcome = self.search(|params| self.openings.each(params, &mut check));
        fault.map_or(Ok(outcome), Err)
    }

    fn nothing(&self) -> Error {
        let error = if self.depth > self.most() {
            none_within(
                self.most(),
                if self.is_whole { "" } else { " in this share" },
            )
        } else {
            self.job.nothing_in_time()
        };
        error.with_lower_bound(self.depth)
    }

    /// Lets the short solver look for something better, for a part of what the next depth will take.
    /// That depth need not be searched at all if it finds a solution so short.
    fn look_for_shorter(&mut self, enough: u32, report: bool) -> Result<()> {
        let Some(engine) = self.tables.as_ref().map(|it| it.engine.clone()) else {
            return Ok(());
        };
        let allowance = self.effort * self.growth() * SHORT_SOLVERS_SHARE;
        while self.best_length() > self.depth.max(enough) && !self.deadline.reached() {
            let (level, last) = (self.short.next_level, self.short.look_ups);
            let most = (self.best_length() - 1).min(self.most());
            let next = last * self.growth().powf(1.0 / f64::from(self.stride()));
            let needs_any = self.best.is_none() && self.job.problem.max_length.is_none();
            if u32::from(level) > most || next > allowance && !needs_any {
                break;
            }
            let params = SearchParams {
                centres: self.job.centres,
                levels: level..=level,
                threads: self.threads_for(last),
                ..SearchParams::first(most.into(), self.deadline)
            };
            match engine.search_counting(&self.job.cube, &params) {
                (Some(found), _) => self.offer(Some(found.steps), report)?,
                (None, look_ups) => {
                    (self.short.next_level, self.short.look_ups) = (level + 1, look_ups as f64);
                }
            }
        }
        Ok(())
    }

    /// Better tables for the depths from the present one to just below `end`, if they repay their
    /// cost. That goes by look-ups and by what is on disk, and by the clock only under a time limit.
    fn upgrade(&self, end: u32) -> Option<Size> {
        let next = self.effort * self.growth() * SECONDS_A_LOOK_UP;
        let each = match self.depth + self.stride() >= end {
            true => next,
            false => next * self.growth() * CHANCE_OF_ANOTHER,
        };
        let each = each.min(TIME_LIMIT_FACTOR * self.deadline.seconds_left());
        let CubeJob {
            setup,
            batch,
            context,
            ..
        } = *self.job;
        let (power, batch) = (self.tables.as_ref()?.power(), batch.min(LONGEST_BATCH));
        let best_for = |each| proof_tables::upgrade(power, each, batch, setup, context);
        // A pipe or a loop of calls does not say how much is to come, so as much again is expected.
        // That only builds a table or loads a huge one: the choice among the rest must not depend on
        // other callers.
        let again = *lock(&setup.proof_work) / power;
        (batch == 1 && each >= SLOW_SECONDS)
            .then(|| best_for(each + again))
            .flatten()
            .filter(|&size| size.is_huge() || !context.folder.has(&CosetTable::spec(size)))
            .or_else(|| best_for(each))
    }

    fn count_work(&self, outcome: &DepthOutcome) {
        // The look-ups of an unfinished depth depend on the threads.
        let counts = self.job.batch == 1 && outcome.complete;
        if let Some(tables) = self.tables.as_ref().filter(|_| counts) {
            let seconds = outcome.look_ups as f64 * SECONDS_A_LOOK_UP;
            *lock(&self.job.setup.proof_work) += seconds * tables.power();
        }
    }

    fn change_tables(&mut self, size: Size) -> Result<()> {
        // The old tables are let go first, so that the new ones can have their memory.
        let before = self.tables.take().map_or(1.0, |tables| tables.power());
        let job = self.job;
        match self
            .deadline
            .pause(|| ProofTables::with(size, job.setup, job.context))
        {
            Ok(tables) => {
                self.effort *= before / tables.power();
                (self.tables, self.short) = (Some(tables), ShortSearch::default());
                Ok(())
            }
            // The best solution so far is still worth having.
            Err(error) if error.kind() == ErrorKind::Cancelled => Ok(()),
            Err(error) => Err(error),
        }
    }
}
