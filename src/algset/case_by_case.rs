//! The search for sets that a sweep does not suit, such as a list of unrelated positions.

use std::sync::Mutex;

use super::best::BestAlgs;
use super::progress::ProgressFile;
use super::sweep::Cursor;
use crate::moves::Combination;
use crate::runtime::{Context, into_inner, lock, parallel};
use crate::solve::Visit;
use crate::solve::{Plan, SearchSetup, Wanted};
use crate::{Error, ErrorKind, Result};
use crate::{Goal, Position, Problem, Solver};
use std::ops::ControlFlow;

/// The ranking chooses among at most this many algs a case.
const MAX_CANDIDATES: usize = 100_000;

/// Settles the open cases one at a time, on tables that they share.
pub(super) fn case_by_case(
    max_length: u32,
    best_algs: &mut BestAlgs,
    cursor: Cursor,
    progress: &ProgressFile,
    context: Context,
) -> Result<()> {
    let (problem, open) = (best_algs.problem, best_algs.open_cases());
    if open.is_empty() {
        return Ok(());
    }
    let (space, free) = (problem.space, problem.space.free_moves.as_ref());
    let puzzle = problem.moves.extend(&space.puzzle);
    let puzzle = &free.map_or(puzzle.clone(), |free| free.extend(&puzzle));
    let mut goals = Vec::new();
    for hold in &problem.holds {
        let last = (space.free.iter()).map(|free| puzzle.compose(&hold.transform, &free.transform));
        goals.extend(last.map(|last| space.position(puzzle.invert(&last)).on(puzzle).into()));
    }
    let setup = SearchSetup {
        puzzle: puzzle.clone(),
        aims: goals,
        metric: problem.metric,
        moves: problem.moves.clone(),
        before: free.cloned(),
        after: None,
        any_rotation: false,
    };
    let plan = Plan::for_setup(setup, context)?;
    let search = plan.search()?;
    search.expect(open.len() as u64);

    let wanted = Wanted {
        max_length,
        slack: best_algs.extra,
        count: MAX_CANDIDATES.max(best_algs.count),
        every_spelling: true,
        ..Wanted::FIRST
    };
    let share = Context {
        threads: (context.threads / open.len()).max(1),
        ..context
    };
    let finished = Mutex::new(Vec::new());
    let results = parallel::map(context.threads, &open, |&case| -> Result<()> {
        context.control.check()?;
        let outcome = search.run(&problem.cases[case].position.arrangement, &wanted, share)?;
        context.control.check()?;
        for found in outcome.found {
            let moves = puzzle
                .simplify(&found.moves.into_iter().collect())?
                .moves()?;
            let stray = || Error::new(ErrorKind::Internal, "an alg has a move that is not allowed");
            best_algs.offer_to(
                case,
                &problem.turns.read(&moves).ok_or_else(stray)?,
                found.length,
            );
        }
        best_algs.count_memory()?;
        let finished = &mut *lock(&finished);
        finished.push(case);
        progress.save(best_algs, &cursor, finished);
        (context.control).step("cases", finished.len() as u64, open.len() as u64);
        Ok(())
    });
    let finished = into_inner(finished);
    finished
        .iter()
        .for_each(|&case| best_algs.open[case] = false);
    results.into_iter().collect()
}

/// The same for a bandaged puzzle, whose engines list the algs after each free turn that is possible.
pub(super) fn by_listing(max_length: u32, best_algs: &mut BestAlgs, solver: &Solver) -> Result<()> {
    let (problem, space) = (best_algs.problem, best_algs.problem.space);
    let ends = space
        .free
        .iter()
        .map(|free| space.position(space.puzzle.invert(&free.transform)));
    let listing = Problem::new(&space.puzzle)
        .goal(Goal::any_of(ends))
        .moves(problem.moves.clone())
        .metric(problem.metric);
    for case in best_algs.open_cases() {
        let turned = |free: &Combination| {
            problem.cases[case]
                .position
                .apply(&free.moves.iter().cloned().collect())
                .ok()
        };
        let starts = Vec::from_iter(space.free.iter().filter_map(turned));
        let within = |length: u32, start: &Position, visit: Visit| match solver.solve_each(
            &listing.clone().max_length(length),
            start,
            visit,
        ) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NoSolution | ErrorKind::Unreachable) =>
            {
                Ok(true)
            }
            other => other,
        };
        let mut shortest = None;
        for length in 0..=max_length {
            if shortest.is_some_and(|it| length > it + best_algs.extra) {
                break;
            }
            for start in &starts {
                within(length, start, &mut |solution| {
                    let word = solution
                        .alg()
                        .moves()
                        .ok()
                        .and_then(|it| problem.turns.read(&it));
                    if let Some(word) = word.filter(|_| solution.length() == length) {
                        shortest.get_or_insert(length);
                        best_algs.offer_to(case, &word, length);
                    }
                    ControlFlow::Continue(())
                })?;
                solver.context().control.check()?;
            }
        }
        best_algs.count_memory()?;
        best_algs.open[case] = false;
    }
    Ok(())
}
