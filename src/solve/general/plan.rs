//! A problem made ready for its starts: its search, its group, and the checks before and after.

use std::sync::Arc;
use std::time::Duration;

use super::engine::{GoalPath, NOMINAL_BYTES, Search, SearchSetup, free_combinations, placings};
use crate::fingerprint::fingerprint;
use crate::group::Group;
use crate::moves::Combination;
use crate::puzzle::Mask;
use crate::runtime::Context;
use crate::solve::goal::{Aim, Goal};
use crate::{Alg, Error, ErrorKind, Metric, Move, MoveSet, Position, Problem, Result, Solution};

pub(crate) struct Plan {
    pub(super) setup: SearchSetup,
    /// An error if the puzzle or its moves are too many for the engine.
    search: Result<Search>,
    /// Every combination of the free turns at the start, and at the end.
    pub(super) befores: Vec<Combination>,
    pub(super) afters: Vec<Combination>,
    /// For each aim, its [`exact_aims`].
    exact: Vec<Vec<Aim>>,
}

/// A start and an end that the moves can join, and the free turns that go around those moves.
pub(super) struct Opening {
    pub(super) before: Vec<Move>,
    pub(super) start: Position,
    /// The first can be reached. The others are the same aim, held in other ways.
    pub(super) ends: Vec<Position>,
    pub(super) after: Vec<Move>,
    pub(super) aim: usize,
}

pub(crate) fn allowed_moves(problem: &Problem) -> MoveSet {
    let standard = || MoveSet::standard(&problem.puzzle, problem.metric == Metric::Stm);
    problem.moves.clone().unwrap_or_else(standard)
}

/// A 3x3x3 with its pieces named after its centres, a Clock with its dials named after their places,
/// and any other position as it is.
pub(super) fn as_held(position: &Position) -> Position {
    let puzzle = &position.puzzle;
    if puzzle.is_clock() && position.mask == puzzle.solved().mask {
        // Whichever side is towards us is the front.
        let mut held = position.clone();
        held.arrangement.piece = puzzle.identity().piece;
        return held;
    }
    let is_turned = position.puzzle.is_cube()
        && !position.arrangement.piece[crate::Puzzle::CUBE_CENTRES..].is_sorted();
    (is_turned.then(|| position.as_held()).flatten()).unwrap_or_else(|| position.clone())
}

/// What `problem` asks of starts that show as much as `mask`.
fn setup(problem: &Problem, mask: &Mask) -> Result<SearchSetup> {
    let (given, moves) = (&problem.puzzle, allowed_moves(problem));
    let sets = [Some(&moves), problem.free.as_ref()].into_iter().flatten();
    let puzzle = sets.fold(given.clone(), |puzzle, set| set.extend(&puzzle));
    let aims = problem.aims().into_iter().map(|aim| {
        if aim.position.puzzle != *given {
            let (theirs, ours) = (aim.position.puzzle.name(), given.name());
            let message = format!("the goal is of the {theirs}, and the problem of the {ours}");
            return Err(Error::usage(message));
        }
        let held = as_held(&aim.position);
        Ok(Aim {
            position: Position::new(&puzzle, held.arrangement, Arc::new(held.mask.join(mask))),
            ..aim
        })
    });
    Ok(SearchSetup {
        aims: aims.collect::<Result<_>>()?,
        puzzle,
        metric: problem.metric,
        moves,
        before: problem.free.clone(),
        after: problem.free.clone().filter(|_| problem.free_at_end),
        any_rotation: given.is_cube() || given.solved_positions().len() > 1,
    })
}

/// Where pieces may change places though only some must be oriented, the group can judge the twists
/// only once it is told which go where. These are the ways to tell it; none if there is no need.
fn exact_aims(aim: &Aim, context: Context) -> Result<Vec<Aim>> {
    let (mask, arrangements) = placings(&aim.position, context)?;
    if mask == *aim.position.mask {
        return Ok(Vec::new());
    }
    let mask = Arc::new(mask);
    let exact = |arrangement| Aim {
        position: Position::new(&aim.position.puzzle, arrangement, Arc::clone(&mask)),
        ..aim.clone()
    };
    Ok(arrangements.into_iter().map(exact).collect())
}

/// The place of the first of `ends` that is not out of reach, and what `reach` made of it. If all
/// are, the error is the first one's.
fn first_reached<E, T>(ends: &[E], reach: impl Fn(&E) -> Result<T>) -> Result<(usize, T)> {
    let mut reason = None;
    for (index, end) in ends.iter().enumerate() {
        match reach(end) {
            Err(error) if error.kind() == ErrorKind::Unreachable => reason = reason.or(Some(error)),
            other => return Ok((index, other?)),
        }
    }
    Err(reason.expect("there is at least one end"))
}

/// When none of the [`exact_aims`] can be reached, the first one's reason may name a piece that the
/// goal does not need there. This replaces it by a reason that is true of them all.
fn misturned(error: Error) -> Error {
    if error.kind() != ErrorKind::Unreachable {
        return error;
    }
    let message = "the moves can orient each piece that needs it, but not all of them at once";
    Error::new(ErrorKind::Unreachable, message)
}

impl Plan {
    /// The solver's plan for `problem`, and `start` as that plan takes it.
    pub(super) fn of(
        problem: &Problem,
        start: &Position,
        context: Context,
    ) -> Result<(Arc<Self>, Position)> {
        if problem.costs.is_some() {
            let message = "costs are for solving a whole 3x3x3 with its faces";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let mut start = as_held(start);
        let goals: Vec<u64> = problem.goals.iter().map(|goal| goal.fingerprint).collect();
        let moves =
            [&problem.moves, &problem.free].map(|set| set.as_ref().map(MoveSet::generators));
        let puzzle = problem.puzzle.fingerprint();
        let name = fingerprint(&(
            puzzle,
            goals,
            moves,
            problem.free_at_end,
            problem.metric,
            &start.mask,
        ));
        let plan = context.cached(&format!("plan {name:x}"), NOMINAL_BYTES, || {
            Self::new(setup(problem, &start.mask)?, context)
        })?;
        if start.puzzle != plan.setup.puzzle {
            start = start.on(&plan.setup.puzzle);
        }
        Ok((plan, start))
    }

    /// The solver's plan for `setup`, for goals that no [`Problem`] can state.
    pub(crate) fn for_setup(setup: SearchSetup, context: Context) -> Result<Arc<Self>> {
        let goal = Goal::of(setup.aims.clone()).fingerprint;
        let moves = [
            Some(&setup.moves),
            setup.before.as_ref(),
            setup.after.as_ref(),
        ];
        let moves = moves.map(|set| set.map(MoveSet::generators));
        let puzzle = setup.puzzle.fingerprint();
        let name = fingerprint(&(puzzle, goal, moves, setup.metric, setup.any_rotation));
        context.cached(&format!("setup {name:x}"), NOMINAL_BYTES, || {
            Self::new(setup, context)
        })
    }

    fn new(setup: SearchSetup, context: Context) -> Result<Self> {
        let exact = setup.aims.iter().map(|aim| exact_aims(aim, context));
        match Search::new(&setup, context) {
            Err(error) if error.kind() != ErrorKind::Unsupported => Err(error),
            search => Ok(Self {
                befores: free_combinations(&setup.puzzle, setup.before.as_ref())?,
                afters: free_combinations(&setup.puzzle, setup.after.as_ref())?,
                exact: exact.collect::<Result<_>>()?,
                setup,
                search,
            }),
        }
    }

    pub(crate) fn search(&self) -> Result<&Search> {
        self.search.as_ref().map_err(Error::clone)
    }

    /// The look-ups that take about as long as `usual` ones, which on a puzzle from a file may be far fewer.
    pub(super) fn affordable(&self, usual: f64) -> f64 {
        match (self.setup.puzzle.source(), &self.search) {
            (Some(_), Ok(search)) => usual / search.dearness(),
            _ => usual,
        }
    }

    /// The group of the moves, for a problem that has `time`.
    pub(super) fn group(&self, time: Option<Duration>, context: Context) -> Result<Group> {
        Ok(Group::shared(&self.setup.puzzle, &self.setup.moves, context)?.time(time))
    }

    /// Proves from the group that a goal can be reached, or says why none can.
    pub(super) fn check(
        &self,
        start: &Position,
        time: Option<Duration>,
        context: Context,
    ) -> Result<()> {
        (self.openings(&self.group(time, context)?, start, 1, context)).map(drop)
    }

    /// From one to `most` ways in which the group reaches a goal.
    pub(super) fn openings(
        &self,
        group: &Group,
        start: &Position,
        most: usize,
        context: Context,
    ) -> Result<Vec<Opening>> {
        let SearchSetup { puzzle, aims, .. } = &self.setup;
        let pairs = (self.befores.iter())
            .flat_map(|before| self.afters.iter().map(move |after| (before, after)));
        let (mut openings, mut reason) = (Vec::new(), None);
        for (before, after) in pairs {
            let turned = puzzle.compose(&start.arrangement, &before.transform);
            let undo = puzzle.invert(&after.transform);
            for (index, aim) in aims.iter().enumerate() {
                let join = |aim: &Aim| {
                    context.control.check()?;
                    let (start, holds) = (aim.view(&turned), self.setup.holds(aim).iter());
                    let ends = holds.map(|hold| aim.position.after(hold).after(&undo));
                    let mut ends: Vec<_> = ends.collect();
                    let first = first_reached(&ends, |end| group.reach(&start, end))?.0;
                    Ok((start, ends.split_off(first)))
                };
                let joined = join(aim).and_then(|rough| match &self.exact[index][..] {
                    [] => Ok(rough),
                    exact => (first_reached(exact, join).map(|first| first.1)).map_err(misturned),
                });
                match joined {
                    Ok((start, ends)) => openings.push(Opening {
                        before: before.moves.clone(),
                        start,
                        ends,
                        after: after.moves.clone(),
                        aim: index,
                    }),
                    Err(error) if error.kind() == ErrorKind::Unreachable => {
                        reason.get_or_insert(error);
                    }
                    Err(error) => return Err(error),
                }
                if openings.len() == most {
                    return Ok(openings);
                }
            }
        }
        match reason {
            Some(reason) if openings.is_empty() => Err(reason),
            _ => Ok(openings),
        }
    }

    /// Applies what was found to `start`, apart from all tables, and fails unless that is the goal.
    pub(super) fn verify(&self, start: &Position, found: &GoalPath) -> Result<Alg> {
        let (puzzle, aim) = (&self.setup.puzzle, &self.setup.aims[found.goal]);
        let alg: Alg = found.all_moves().collect();
        let end = aim.view(&puzzle.compose(&start.arrangement, &puzzle.alg_transform(&alg)?));
        let is_goal = |hold| {
            end.mask.matches(
                &end.arrangement,
                &puzzle.compose(&aim.position.arrangement, hold),
            )
        };
        if !self.setup.holds(aim).iter().any(is_goal) {
            let message = format!("the search came up with `{alg}`, which does not reach the goal");
            return Err(Error::new(ErrorKind::Internal, message));
        }
        Ok(alg)
    }

    /// What was found as a solution, checked, given that none is shorter than `lower_bound`.
    pub(super) fn solution(
        &self,
        start: &Position,
        found: &GoalPath,
        lower_bound: u32,
    ) -> Result<Solution> {
        let (setup, mut alg) = (&self.setup, self.verify(start, found)?);
        let mut free = (found.before.len(), found.after.len());
        if setup.moves.has_algs() || setup.before.as_ref().is_some_and(MoveSet::has_algs) {
            let written = |moves: &[Move]| setup.unfold(moves.to_vec()).move_count() as usize;
            alg = setup.unfold(found.all_moves());
            free = (written(&found.before), written(&found.after));
        }
        let mut solution = Solution::new(alg, found.length, setup.metric);
        solution.free = free;
        solution.optimal = found.length <= lower_bound;
        Ok(solution)
    }
}
