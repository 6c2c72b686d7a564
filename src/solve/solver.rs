//! The solver: the owner of tables and threads, and the way in to every engine.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Problem, Solution, Solutions, TableKind, general, planner};
use crate::runtime::{Cache, Context, default_memory, describe_bytes, parallel};
use crate::{Alg, Control, Error, ErrorKind, Move, Position, Result, TableFolder};

/// The most solutions that [`Solver::solve_all`] holds.
const MAX_SOLUTIONS: usize = 1_000_000;

/// The positions that a solver is made ready for: enough to repay the largest tables.
const ENDLESS: u64 = 100_000;

/// Answers problems, keeping the tables it loads for the next one.
///
/// Clones are cheap and share their tables, so `solver.clone().control(…)` watches a single call.
#[derive(Clone)]
pub struct Solver {
    threads: usize,
    build_threads: usize,
    memory: u64,
    folder: TableFolder,
    cache: Arc<Cache>,
    control: Control,
    in_batch: bool,
    may_pause: bool,
}

impl Solver {
    /// A solver with all cores, half the free memory and the standard table folder.
    pub fn new() -> Self {
        let threads = parallel::cores();
        Self {
            threads,
            build_threads: threads,
            memory: default_memory(),
            folder: TableFolder::standard(),
            cache: Arc::default(),
            control: Control::new(),
            in_batch: false,
            may_pause: true,
        }
    }

    /// Uses at most this many threads, and at least one.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads.clamp(1, 1024);
        self.build_threads = self.threads;
        self
    }

    /// Uses at most this many bytes for all tables together.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = bytes;
        self
    }

    /// Keeps tables in `folder`.
    #[must_use]
    pub fn tables(mut self, folder: TableFolder) -> Self {
        self.folder = folder;
        self
    }

    /// Reports to `control` and stops when it says.
    #[must_use]
    pub fn control(mut self, control: Control) -> Self {
        self.control = control;
        self
    }

    /// For positions that are some of many, and so get no time beyond what their problem asks for.
    pub(crate) fn for_batch(&self) -> Self {
        Self {
            in_batch: true,
            ..self.clone()
        }
    }

    pub(crate) fn context(&self) -> Context<'_> {
        Context {
            threads: self.threads,
            build_threads: self.build_threads,
            memory: self.memory,
            folder: &self.folder,
            cache: &self.cache,
            control: &self.control,
            may_pause: self.may_pause,
        }
    }

    /// Moves that take `start` to the problem's goal. They have been applied to it as a check.
    ///
    /// With no limit, a 3x3x3 within 14 moves of its goal gets a shortest solution. Looking for that
    /// takes tens of milliseconds, which a batch is spared: [`solve_many`](Self::solve_many), the
    /// positions [prepared](Self::prepare) for, and a loop of calls on thoroughly scrambled cubes.
    ///
    /// # Errors
    ///
    /// If the goal cannot be reached, or not within the problem's length or time or the solver's
    /// memory, or if the search is cancelled before it has any solution.
    pub fn solve(&self, problem: &Problem, start: &Position) -> Result<Solution> {
        planner::solve(problem, start, self.in_batch, self.context())
    }

    /// Every shortest solution or, if the problem has a maximum length, every one that short.
    /// Solutions that differ only in the order of moves that commute count once.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve), or if there are more than a million or than the memory holds.
    /// [`solve_each`](Self::solve_each) has no such limit.
    pub fn solve_all(&self, problem: &Problem, start: &Position) -> Result<Solutions> {
        let (mut found, mut bytes, mut refusal) = (Vec::new(), 0, None);
        let complete = self.solve_each(problem, start, |solution| {
            let moves = solution.alg.move_count() * size_of::<Move>() as u64;
            bytes += size_of::<Solution>() as u64 + moves;
            found.push(solution);
            refusal = if found.len() > MAX_SOLUTIONS {
                let message =
                    "there are more than a million solutions that short, which is past the limit";
                Some(Error::new(ErrorKind::Limit, message))
            } else if bytes > self.memory {
                let limit = describe_bytes(self.memory);
                let message = format!("the list of solutions does not fit in {limit} of memory");
                Some(Error::new(ErrorKind::Memory, message))
            } else {
                return ControlFlow::Continue(());
            };
            ControlFlow::Break(())
        })?;
        refusal.map_or_else(|| Ok(Solutions::new(found, complete)), Err)
    }

    /// Shows `visit` the solutions of [`solve_all`](Self::solve_all) as they are found, and keeps
    /// none. They come shortest first, on this thread, in the same order with any number of threads.
    ///
    /// Returns whether the list was complete: false if `visit` broke off, the time ran out or the
    /// search was cancelled.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use turnwise::{Goal, Problem, Puzzle, Solver};
    ///
    /// let cube = Puzzle::cube();
    /// let problem = Problem::new(&cube).goal(Goal::parse(&cube, "eo")?).max_length(20);
    /// let mut lengths = Vec::new();
    /// let complete = Solver::new().solve_each(&problem, &cube.parse_position("F U R")?, |found| {
    ///     lengths.push(found.length());
    ///     if lengths.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// })?;
    /// assert_eq!((lengths, complete), (vec![1, 1, 2], false));
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn solve_each(
        &self,
        problem: &Problem,
        start: &Position,
        mut visit: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<bool> {
        planner::solve_each(problem, start, self.context(), &mut visit)
    }

    /// Shows `visit` algs that move or twist at most `max_pieces` pieces, each with its length and
    /// the number of those pieces. There is a shortest alg for each such effect, shortest first, and
    /// one stands for all its rotations and mirror images. The problem gives the moves and the
    /// metric, and may limit the length and the time.
    ///
    /// # Errors
    ///
    /// If the puzzle is too large to search, the memory is too small, or the search is cancelled.
    pub fn few_piece_algs(
        &self,
        problem: &Problem,
        max_pieces: usize,
        mut visit: impl FnMut(&Alg, u32, usize) -> ControlFlow<()>,
    ) -> Result<()> {
        problem
            .puzzle
            .refuse_bandaged("the search for algs that disturb few pieces")?;
        general::few_piece_algs(problem, max_pieces, self.context(), &mut visit)
    }

    /// [`solve`](Self::solve) for each position, on all threads, with tables to suit their number.
    pub fn solve_many(&self, problem: &Problem, starts: &[Position]) -> Vec<Result<Solution>> {
        // Whatever goes wrong here goes wrong again for each position, or does not matter.
        let _ = self.prepare(problem, starts.len() as u64);
        self.for_batch()
            .map(starts, |solver, start| solver.solve(problem, start))
    }

    /// Says that `count` positions of this problem are coming, so that larger tables are built or
    /// loaded now if that many repay them. Later answers may differ from earlier ones. The forecast
    /// is for this problem alone, and is used up as its positions are solved.
    ///
    /// # Errors
    ///
    /// If the problem's options do not go together, or the build is cancelled.
    pub fn prepare(&self, problem: &Problem, count: u64) -> Result<()> {
        planner::prepare(problem, count, self.context())
    }

    /// Loads or builds every table that a long run of this problem will use, and returns a solver
    /// that never pauses for another. Keep it for a robot, whose next cube must not wait.
    ///
    /// # Errors
    ///
    /// As for [`prepare`](Self::prepare).
    pub fn ready(&self, problem: &Problem) -> Result<Self> {
        self.get_tables(problem, ENDLESS)?;
        Ok(self.without_pauses())
    }

    /// Gets the tables that `count` positions repay, also those that would wait for the first.
    pub(crate) fn get_tables(&self, problem: &Problem, count: u64) -> Result<()> {
        let context = Context {
            may_pause: true,
            ..self.context()
        };
        planner::get_tables(problem, count, context)
    }

    /// This solver, keeping to the tables that it or its clones have loaded.
    pub(crate) fn without_pauses(&self) -> Self {
        Self {
            may_pause: false,
            ..self.clone()
        }
    }

    /// Builds and stores the largest tables of this kind that the solver would use for `problem`.
    ///
    /// # Errors
    ///
    /// If no such table fits the problem or the memory, or the build is cancelled.
    pub fn build_tables(&self, kind: TableKind, problem: &Problem) -> Result<()> {
        planner::build_tables(kind, problem, self.context())
    }

    /// Shows `visit` ever shorter solutions down to a shortest one, or with `all` every shortest one.
    #[cfg(feature = "cli")]
    pub(crate) fn improve(
        &self,
        problem: &Problem,
        start: &Position,
        all: bool,
        mut visit: impl FnMut(Solution) -> Result<()>,
    ) -> Result<()> {
        planner::improve(problem, start, all, self.context(), &mut visit)
    }

    /// Does `work` for each item on this solver's threads, and returns the results in order.
    /// `work` gets a solver with its share of the threads.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&Self, &T) -> R + Sync,
    ) -> Vec<R> {
        let share = Self {
            threads: (self.threads / items.len().max(1)).max(1),
            ..self.clone()
        };
        parallel::map(self.threads, items, |item| work(&share, item))
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("threads", &self.threads)
            .field("memory", &self.memory)
            .field("tables", &self.folder)
            .finish_non_exhaustive()
    }
}
