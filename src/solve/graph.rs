//! Problems that are no search in a group: bandaged puzzles, directed moves and wildcards.
//!
//! A small exact search comes first, then a word of any length, and then as much exact search as
//! the problem asks for.

use std::ops::ControlFlow;

use super::general::{WORD_EFFORT, allowed_moves, no_solution};
use super::{Problem, Solution, Visit};
use crate::group::{Bounds, Effort, WordProblem};
use crate::moves::combinations;
use crate::puzzle::pieces::Demand;
use crate::runtime::{Context, Deadline};
use crate::{Alg, Error, ErrorKind, Goal, Group, Move, Position, Result};

/// The positions that are visited for a shortest solution when any good one will do.
const FOR_SHORTEST: u64 = 1_000_000;
const MAX_FREE: usize = 256;

/// Solves a problem by whichever engine fits it.
pub(super) type SolvePart = fn(&Problem, &Position, Context) -> Result<Solution>;

pub(super) fn fits(problem: &Problem) -> bool {
    problem.puzzle.is_bandaged() || problem.directed || problem.wildcards > 0
}

/// Refuses what does not go with these problems.
pub(super) fn check(problem: &Problem) -> Result<()> {
    let (bandaged, wild) = (problem.puzzle.is_bandaged(), problem.wildcards > 0);
    let own = [
        (bandaged, "a bandaged puzzle"),
        (problem.directed, "directed moves"),
        (wild, "wildcards"),
    ];
    let others = [
        (problem.method.is_some(), "a method"),
        (
            problem.costs.is_some() || problem.robot.is_some(),
            "a robot's costs",
        ),
        (problem.shard.is_some(), "a shard of one search"),
        (bandaged && problem.directed, "directed moves"),
        (bandaged && wild, "wildcards"),
    ];
    match own
        .iter()
        .find(|it| it.0)
        .zip(others.iter().find(|it| it.0))
    {
        Some(((_, own), (_, other))) => Err(Error::usage(format!(
            "{other} cannot be combined with {own}"
        ))),
        None => Ok(()),
    }
}

/// In how many slots `end` differs from `goal`, as far as both show.
fn wrong_slots(end: &Position, goal: &Position) -> usize {
    let mask = goal.mask.join(&end.mask);
    let [a, b] = [end, goal].map(|it| mask.look(&it.arrangement));
    a.into_iter().zip(b).filter(|(a, b)| a != b).count()
}

/// `word`, which is in the problem's moves, as a solution if it takes `start` to one of `goals`.
pub(super) fn checked(
    problem: &Problem,
    start: &Position,
    goals: &[Position],
    word: Alg,
) -> Result<Option<Solution>> {
    let (allowed, metric) = (allowed_moves(problem), problem.metric);
    let length = metric.length(&allowed.extend(&problem.puzzle), &word)? as u32;
    let alg = allowed.unfold(word);
    let end = start.apply(&alg)?;
    let is_reached = |goal| wrong_slots(&end, goal) <= problem.wildcards as usize;
    Ok((goals.iter().any(is_reached)).then(|| Solution::new(alg, length, metric)))
}

/// A problem's goals that have one mask, and its moves.
struct GraphJob<'a> {
    problem: &'a Problem,
    start: &'a Position,
    goals: Vec<Position>,
    group: Group,
    context: Context<'a>,
}

impl<'a> GraphJob<'a> {
    /// One for each mask among the goals.
    fn all(problem: &'a Problem, start: &'a Position, context: Context<'a>) -> Result<Vec<Self>> {
        let (puzzle, mut jobs) = (&problem.puzzle, Vec::<Self>::new());
        let group =
            Group::shared(puzzle, &allowed_moves(problem), context)?.directed(problem.directed);
        for aim in problem.aims() {
            if aim.twist_offset.is_some() || aim.position.puzzle != *puzzle {
                let message = "with these options, a goal must be a position of this puzzle, and orientation must be on the usual axis";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            // A built-in puzzle may end in any hold.
            let held = puzzle
                .solved_positions()
                .into_iter()
                .map(|it| aim.position.after(&it.arrangement));
            match jobs
                .iter_mut()
                .find(|job| job.goals[0].mask == aim.position.mask)
            {
                Some(job) => job.goals.extend(held),
                None => jobs.push(Self {
                    problem,
                    start,
                    goals: held.collect(),
                    group: group.clone(),
                    context,
                }),
            }
        }
        Ok(jobs)
    }

    fn route(&self) -> WordProblem<'_> {
        let Problem {
            metric, wildcards, ..
        } = *self.problem;
        WordProblem {
            start: self.start,
            goals: &self.goals,
            metric,
            wildcards,
        }
    }

    /// The goals that the moves can reach exactly; or, if there are none, why.
    fn reachable(&self) -> Result<Vec<Position>> {
        let (mut reached, mut reason) = (Vec::new(), None);
        for goal in &self.goals {
            match self.group.reach(self.start, goal) {
                Ok(()) => reached.push(goal.clone()),
                Err(error) if error.kind() == ErrorKind::Unreachable => {
                    reason = reason.or(Some(error))
                }
                Err(error) => return Err(error),
            }
        }
        reason
            .filter(|_| reached.is_empty())
            .map_or(Ok(reached), Err)
    }

    /// A goal that can be reached once the wildcards are spent on some pieces of one orbit.
    fn loosened(&self) -> Option<Position> {
        let (puzzle, most) = (&self.problem.puzzle, self.problem.wildcards as usize);
        let mut loose = puzzle.orbits().iter().flat_map(|orbit| {
            let firsts = orbit.slots.clone().step_by(most);
            firsts.map(move |first| {
                first
                    .min(orbit.slots.end.saturating_sub(most))
                    .max(orbit.slots.start)..orbit.slots.end.min(first + most)
            })
        });
        loose.find_map(|loose| {
            let goal = &self.goals[0];
            let others = Vec::from_iter((0..puzzle.slots()).filter(|it| !loose.contains(it)));
            let mask = Demand::Solve.mask(puzzle, &goal.mask, &others);
            let goal = Position::new(puzzle, goal.arrangement.clone(), mask.into());
            self.group.reach(self.start, &goal).is_ok().then_some(goal)
        })
    }

    /// `moves` as a solution, once they are seen to be one.
    fn solution(&self, moves: Vec<Move>, optimal: bool) -> Result<Solution> {
        let alg = Alg::from_iter(moves);
        let stray = || {
            Error::new(
                ErrorKind::Internal,
                format!("`{alg}` does not reach the goal"),
            )
        };
        let solution = checked(self.problem, self.start, &self.goals, alg.clone())?;
        Ok(Solution {
            optimal,
            ..solution.ok_or_else(stray)?
        })
    }

    /// A shortest word within `bounds` if one is found, and a length that none is shorter than.
    fn shortest(&self, bounds: &Bounds, deadline: Deadline) -> Result<(Option<Vec<Move>>, u32)> {
        let mut found = None;
        let (bound, _) =
            self.group
                .each_word(&self.route(), bounds, deadline, &mut |moves, _| {
                    found = Some(moves);
                    ControlFlow::Break(())
                })?;
        Ok((found, bound))
    }

    /// A word of any length. `engine` gives a first one where the puzzle has a better way than beams.
    fn any_word(&self, engine: SolvePart, effort: Effort) -> Result<Vec<Move>> {
        let (problem, puzzle) = (self.problem, &self.problem.puzzle);
        let (goals, is_exact) = match self.reachable() {
            Err(error) if error.kind() == ErrorKind::Unreachable && problem.wildcards > 0 => {
                (vec![self.loosened().ok_or(error)?], false)
            }
            other => (other?, true),
        };
        let plain = Problem {
            goals: if is_exact {
                problem.goals.clone()
            } else {
                vec![goals[0].clone().into()]
            },
            time: effort.time.map(|time| time.mul_f64(0.9)),
            at_least_one: true,
            optimal: false,
            max_length: None,
            directed: false,
            wildcards: 0,
            ..problem.clone()
        };
        let control = &self.context.control.for_part();
        let by_engine = |problem: &Problem, start: &Position| {
            engine(
                problem,
                start,
                Context {
                    control,
                    ..self.context
                },
            )?
            .alg
            .moves()
        };
        let known = if puzzle.is_square1()
            && allowed_moves(problem) == allowed_moves(&Problem::new(puzzle))
        {
            // By way of the solved puzzle.
            let whole = |it: &Position| {
                by_engine(
                    &Problem::new(puzzle),
                    &puzzle.solved().after(&it.arrangement),
                )
            };
            let back = whole(&goals[0]).map(|it| it.into_iter().rev().map(|step| step.inverse()));
            whole(self.start)
                .ok()
                .zip(back.ok())
                .map(|(out, back)| out.into_iter().chain(back).collect())
        } else if problem.wildcards > 0
            && !allowed_moves(problem).has_algs()
            && !(problem.directed && is_exact)
        {
            Some(by_engine(&plain, self.start)?)
        } else {
            None
        };
        let time = effort
            .time
            .map(|time| if known.is_some() { time / 10 } else { time });
        let route = if is_exact {
            WordProblem {
                goals: &goals,
                ..self.route()
            }
        } else {
            self.route()
        };
        self.group
            .short_word(&route, known, Effort { time, ..effort })
    }

    fn solve(&self, engine: SolvePart) -> Result<Solution> {
        let Problem {
            optimal,
            max_length,
            time,
            ..
        } = *self.problem;
        let (most, mut deadline) = (
            max_length.unwrap_or(u32::MAX),
            Deadline::new(self.context.control, time),
        );
        if self.problem.wildcards == 0 {
            deadline.pause(|| self.reachable())?;
        }
        let soon = time.map_or(deadline, |time| deadline.within(time / 8));
        let (found, bound) = self.shortest(
            &Bounds {
                lengths: 0..=most,
                slack: 0,
                nodes: FOR_SHORTEST,
            },
            soon,
        )?;
        if let Some(moves) = found {
            return self.solution(moves, true);
        } else if bound > most {
            return Err(no_solution(self.problem, bound, self.context));
        }
        let share = deadline
            .time_left()
            .map(|left| if optimal { left / 4 } else { left });
        let effort = Effort {
            level: WORD_EFFORT,
            time: share,
            enough: max_length.filter(|_| !optimal),
        };
        let mut best = self.solution(self.any_word(engine, effort)?, false)?;
        let mut bound = bound;
        if optimal || best.length > most {
            let lengths = bound..=most.min(best.length.saturating_sub(1));
            let (found, proven) = self.shortest(
                &Bounds {
                    lengths,
                    slack: 0,
                    nodes: u64::MAX,
                },
                deadline,
            )?;
            best = found.map_or(Ok(best), |moves| self.solution(moves, true))?;
            bound = proven;
        }
        if best.length > most {
            return Err(no_solution(self.problem, bound, self.context));
        }
        best.optimal = best.length <= bound;
        best.lower_bound = (optimal && !best.optimal).then_some(bound);
        Ok(best)
    }
}

/// The shortest of `outcomes`, which is shortest of all only if each is. Without any, the first error.
fn best_of(outcomes: impl Iterator<Item = Result<Solution>>) -> Result<Solution> {
    let (mut best, mut reason, mut all_proven) = (None::<Solution>, None, true);
    for outcome in outcomes {
        match outcome {
            Ok(solution) => {
                all_proven &= solution.optimal;
                best = best
                    .into_iter()
                    .chain([solution])
                    .min_by_key(|it| (it.length, it.alg.len()));
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::Unreachable | ErrorKind::NoSolution) =>
            {
                reason = reason.or(Some(error));
            }
            Err(error) => return Err(error),
        }
    }
    match best {
        Some(best) => Ok(Solution {
            optimal: all_proven,
            ..best
        }),
        None => Err(reason
            .unwrap_or_else(|| Error::new(ErrorKind::Unreachable, "no free turn is possible"))),
    }
}

/// Solves after each free turn that is possible, for a goal that is a free turn from the problem's.
fn with_free_turns(
    problem: &Problem,
    start: &Position,
    context: Context,
    engine: SolvePart,
) -> Result<Solution> {
    let puzzle = &problem.puzzle;
    let turns = combinations(puzzle, problem.free.as_ref(), MAX_FREE, ErrorKind::Limit)?;
    let turns = Vec::from_iter(turns.iter().map(|it| Alg::from_iter(it.moves.clone())));
    let ends = Vec::from_iter(problem.aims().into_iter().map(|aim| aim.position));
    let befores = ends.iter().flat_map(|end| {
        turns
            .iter()
            .filter_map(|turn| end.apply(&turn.inverse()).ok())
    });
    let inner = Problem {
        goals: vec![Goal::any_of(befores)],
        free: None,
        time: problem.time.map(|time| time / turns.len() as u32),
        ..problem.clone()
    };
    best_of(
        turns
            .iter()
            .filter_map(|before| Some((before, start.apply(before).ok()?)))
            .map(|(before, turned)| {
                let solution = engine(&inner, &turned, context)?;
                let end = turned.apply(&solution.alg)?;
                let wrong = |after: &&Alg| {
                    let end = end.apply(after).ok();
                    end.and_then(|end| ends.iter().map(|goal| wrong_slots(&end, goal)).min())
                        .unwrap_or(usize::MAX)
                };
                let after = turns.iter().min_by_key(wrong).cloned().unwrap_or_default();
                Ok(Solution {
                    alg: before.clone() + &solution.alg + &after,
                    free: (before.len(), after.len()),
                    ..solution
                })
            }),
    )
}

pub(super) fn solve(
    problem: &Problem,
    start: &Position,
    context: Context,
    engine: SolvePart,
) -> Result<Solution> {
    if problem.free.is_some() {
        return with_free_turns(problem, start, context, engine);
    }
    let count = GraphJob::all(problem, start, context)?.len() as u32;
    let shared = &Problem {
        time: problem.time.map(|time| time / count),
        ..problem.clone()
    };
    best_of(
        GraphJob::all(shared, start, context)?
            .iter()
            .map(|job| job.solve(engine)),
    )
}

pub(super) fn solve_each(
    problem: &Problem,
    start: &Position,
    context: Context,
    visit: Visit,
) -> Result<bool> {
    let ([job], None) = (&GraphJob::all(problem, start, context)?[..], &problem.free) else {
        let message = "with these options, a list takes no free turns, and goals that ask about the same pieces";
        return Err(Error::new(ErrorKind::Unsupported, message));
    };
    if problem.wildcards == 0 {
        job.reachable()?;
    }
    let bounds = Bounds {
        lengths: 0..=problem.max_length.unwrap_or(u32::MAX),
        slack: problem.max_length.unwrap_or(0),
        nodes: u64::MAX,
    };
    let (mut shortest, mut fault) = (None, Ok(()));
    let deadline = Deadline::new(context.control, problem.time);
    let (bound, complete) = job.group.each_word(
        &job.route(),
        &bounds,
        deadline,
        &mut |moves, length| match job.solution(moves, length == *shortest.get_or_insert(length)) {
            Ok(solution) => visit(solution),
            Err(error) => {
                fault = Err(error);
                ControlFlow::Break(())
            }
        },
    )?;
    fault?;
    shortest
        .map(|_| complete)
        .ok_or_else(|| no_solution(problem, bound, context))
}
