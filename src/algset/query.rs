//! Asking for a set's algs, and running the search for them.

use std::time::Duration;

use super::best::{BestAlgs, Ranking};
use super::case_by_case::{by_listing, case_by_case};
use super::ease::Scale;
use super::easiest::Hands;
use super::key::Key;
use super::problem::SetProblem;
use super::progress::ProgressFile;
use super::sweep::{Cursor, Sweep};
use super::{AlgSet, AlgSheet, Ease};
use crate::runtime::{Context, Stopwatch};
use crate::{ErrorKind, Metric, MoveSet, Result, Shard, Solver};

/// No alg is looked for beyond this length.
const LONGEST: u32 = 250;

/// Which algs are wanted for an [`AlgSet`]. By default, the easiest shortest one for each case.
#[derive(Clone, Debug)]
pub struct AlgQuery {
    set: AlgSet,
    /// The places of the cases asked for. `None` is all.
    cases: Option<Vec<usize>>,
    pub(super) moves: Option<MoveSet>,
    pub(super) metric: Metric,
    pub(super) count: usize,
    extra: u32,
    pub(super) max_length: u32,
    ease: Ease,
    is_by_ease: bool,
    shard: Option<Shard>,
}

impl AlgQuery {
    /// Asks for all cases, in the moves and the metric that the set names or else the usual ones.
    pub fn new(set: &AlgSet) -> Self {
        Self {
            set: set.clone(),
            cases: None,
            moves: set.0.moves.clone(),
            metric: set.0.metric,
            count: 1,
            extra: 0,
            max_length: LONGEST,
            ease: Ease::standard(),
            is_by_ease: false,
            shard: None,
        }
    }

    /// Asks for the case or the family of this name. Each call adds to those asked for.
    ///
    /// # Errors
    ///
    /// If the set has none.
    pub fn case(mut self, name: &str) -> Result<Self> {
        let picked = self.set.select(name)?;
        self.cases.get_or_insert_default().extend(picked);
        Ok(self)
    }

    /// Uses these moves alone.
    #[must_use]
    pub fn moves(mut self, moves: MoveSet) -> Self {
        self.moves = Some(moves);
        self
    }

    /// Counts length in `metric`.
    #[must_use]
    pub fn metric(mut self, metric: Metric) -> Self {
        self.metric = metric;
        self
    }

    /// Keeps up to this many algs for each case, and at least one.
    #[must_use]
    pub fn algs(mut self, count: usize) -> Self {
        self.count = count.max(1);
        self
    }

    /// Lets algs be this much longer than their case's shortest.
    #[must_use]
    pub fn extra(mut self, length: u32) -> Self {
        self.extra = length.min(LONGEST);
        self
    }

    /// Leaves a case without algs if it has none this short.
    #[must_use]
    pub fn max_length(mut self, length: u32) -> Self {
        self.max_length = length.min(LONGEST);
        self
    }

    /// Ranks algs of one length by `ease`.
    #[must_use]
    pub fn ease(mut self, ease: Ease) -> Self {
        self.ease = ease;
        self
    }

    /// Does only share `index` (from 1) of `count`. The cases are dealt out in turn.
    ///
    /// # Panics
    ///
    /// Unless `index` is from 1 to `count`.
    #[must_use]
    pub fn shard(mut self, index: u32, count: u32) -> Self {
        self.shard = Some(Shard::new(index, count).unwrap_or_else(|error| panic!("{error}")));
        self
    }

    /// One of the searches for the easiest algs: of all up to `longest`, or else of the shortest.
    pub(super) fn by_ease(&self, longest: Option<u32>) -> Self {
        let query = Self {
            is_by_ease: true,
            ..self.clone()
        };
        query
            .extra(longest.unwrap_or(0))
            .max_length(self.max_length.min(longest.unwrap_or(LONGEST)))
    }

    fn chosen(&self) -> Vec<usize> {
        let asked = |case: &usize| self.cases.as_ref().is_none_or(|cases| cases.contains(case));
        let all = (0..self.set.cases().len()).filter(asked);
        let (index, count) = self.shard.map_or((1, 1), |it| (it.index(), it.count()));
        all.skip(index as usize - 1)
            .step_by(count as usize)
            .collect()
    }

    /// The set that it asks about.
    pub fn set(&self) -> &AlgSet {
        &self.set
    }

    /// The cases asked for, as a sheet with no algs.
    pub fn blank_sheet(&self) -> AlgSheet {
        AlgSheet::blank(&self.set, self.metric, self.chosen())
    }

    /// Tells this search from every other, for finding its saved progress.
    fn key(&self, problem: &SetProblem) -> u64 {
        let mut key = Key::default();
        key.puzzle(&problem.space.puzzle).mask(&problem.space.mask);
        key.list(&problem.space.free, |key, turn| key.moves(&turn.moves));
        key.list(problem.cases, |key, case| {
            key.transform(&case.position.arrangement)
        });
        key.list(&self.chosen(), |key, &case| key.size(case));
        key.size(self.count).u32(self.extra).u32(self.max_length);
        key.moves(problem.moves.turns()).metric(self.metric);
        self.ease.add_to(&mut key);
        if self.is_by_ease {
            key.u32(u32::MAX);
        }
        // Turns are numbered by generator, which is by name unless two have one, as `R2,R3` do.
        let generators = problem.moves.generators();
        if generators
            .windows(2)
            .any(|pair| pair[0].name == pair[1].name)
        {
            key.size(generators.len());
        }
        key.finish()
    }
}

impl Solver {
    /// The best algs for the cases of a set: shortest first, and among those easiest first. One alg
    /// done from different sides counts once. Each has been applied to its case as a check.
    ///
    /// A long search keeps its progress in the table folder and goes on from there when asked again.
    /// If it is cancelled, the sheet has the cases finished so far.
    ///
    /// # Errors
    ///
    /// If the moves are not the puzzle's, or the memory is too little.
    pub fn find_algs(&self, query: &AlgQuery) -> Result<AlgSheet> {
        let (set, context, chosen) = (&query.set, self.context(), query.chosen());
        query.metric.check(set.puzzle())?;
        let slices = matches!(query.metric, Metric::Stm);
        let moves =
            (query.moves.clone()).unwrap_or_else(|| MoveSet::standard(set.puzzle(), slices));
        let problem = SetProblem::new(set, moves, query.metric, context)?;
        let mut open = vec![false; set.cases().len()];
        for &case in &chosen {
            context.control.check()?;
            open[case] = problem.can_solve(case)?;
        }
        let ranking = match query.is_by_ease {
            false => Ranking::Length(Scale::new(&query.ease, &problem.turns)),
            true => Ranking::Ease(Hands::new(set.puzzle(), &problem.turns)),
        };
        let memory = context.reserve("an alg", 0)?;
        let mut best_algs = BestAlgs::new(
            &problem,
            ranking,
            query.count,
            query.extra,
            open.clone(),
            memory,
        );
        let progress = ProgressFile::new(context, query.key(&problem));
        let mut cursor = progress.restore(&mut best_algs);

        let outcome = match set.puzzle().is_bandaged() {
            true => by_listing(query.max_length, &mut best_algs, self),
            false => sweep(query, &mut best_algs, &mut cursor, &progress, context).and_then(|()| {
                case_by_case(query.max_length, &mut best_algs, cursor, &progress, context)
            }),
        };
        match outcome {
            Ok(()) => progress.remove(),
            Err(error) => {
                progress.save_now(&best_algs, &cursor, &[]);
                if error.kind() != ErrorKind::Cancelled {
                    return Err(error);
                }
            }
        }
        AlgSheet::new(set, &best_algs, &chosen, &open)
    }
}

/// Settles as many cases as a sweep can, which is nearly always all of them.
fn sweep(
    query: &AlgQuery,
    best_algs: &mut BestAlgs,
    cursor: &mut Cursor,
    progress: &ProgressFile,
    context: Context,
) -> Result<()> {
    let Some(sweep) = Sweep::new(best_algs.problem, context.memory) else {
        return Ok(());
    };
    let start = Stopwatch::start();
    while best_algs.open.contains(&true) {
        let length = cursor.length;
        if length > query.max_length {
            best_algs.open.fill(false);
            break;
        }
        let save = |cursor: &Cursor| progress.save(best_algs, cursor, &[]);
        if !sweep.advance(cursor, best_algs, context, save)? {
            break;
        }
        best_algs.close_up_to(length);
        progress.save(best_algs, cursor, &[]);
        let left = best_algs.open_cases().len();
        if left > 0 && start.elapsed() > Duration::from_secs(5) {
            let note = format!("all algs up to length {length} are done; cases left: {left}");
            context.control.note(&note);
        }
    }
    Ok(())
}
