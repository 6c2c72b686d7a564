//! What is asked of a position: where to take it, with which moves, and how well.

use std::time::Duration;

use super::goal::Aim;
use super::{Costs, Goal, Method, Robot, Shard};
use crate::{Metric, MoveSet, Puzzle};

/// A question to ask of any number of positions of one puzzle.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) puzzle: Puzzle,
    /// Any one will do; none means solved.
    pub(crate) goals: Vec<Goal>,
    /// `None` means the puzzle's standard moves, with its slices in `stm`.
    pub(crate) moves: Option<MoveSet>,
    pub(crate) free: Option<MoveSet>,
    /// Whether free turns may also follow the solution. Only the general engine can leave them out.
    pub(crate) free_at_end: bool,
    pub(crate) metric: Metric,
    pub(crate) costs: Option<Costs>,
    pub(crate) robot: Option<Robot>,
    pub(crate) max_length: Option<u32>,
    pub(crate) time: Option<Duration>,
    pub(crate) at_least_one: bool,
    /// The share of the time after which an engine without a solution gives way to another.
    pub(crate) patience: Option<f64>,
    pub(crate) optimal: bool,
    pub(crate) method: Option<Method>,
    pub(crate) cancel_moves: bool,
    pub(crate) directed: bool,
    pub(crate) wildcards: u32,
    /// `None` means the whole search.
    pub(crate) shard: Option<Shard>,
}

/// The tables that can be built ahead of their use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableKind {
    /// For short solutions of the whole 3x3x3.
    Short,
    /// For proven shortest ones.
    Optimal,
}

impl Problem {
    /// To solve `puzzle` with its usual moves, shortly but without proof.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self {
            puzzle: puzzle.clone(),
            goals: Vec::new(),
            moves: None,
            free: None,
            free_at_end: true,
            metric: Metric::default(),
            costs: None,
            robot: None,
            max_length: None,
            time: None,
            at_least_one: false,
            patience: None,
            optimal: false,
            method: None,
            cancel_moves: true,
            directed: false,
            wildcards: 0,
            shard: None,
        }
    }

    /// The puzzle that it is about.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Reaches `goal` in place of the solved position. With several goals, any one will do.
    #[must_use]
    pub fn goal(mut self, goal: impl Into<Goal>) -> Self {
        self.goals.push(goal.into());
        self
    }

    /// Uses these moves alone.
    #[must_use]
    pub fn moves(mut self, moves: MoveSet) -> Self {
        self.moves = Some(moves);
        self
    }

    /// Whether the moves come without their inverses. Each use of one then counts, and is written apart.
    #[must_use]
    pub fn directed(mut self, directed: bool) -> Self {
        self.directed = directed;
        self
    }

    /// Lets up to this many slots end wrong, whichever they are.
    #[must_use]
    pub fn wildcards(mut self, slots: u32) -> Self {
        self.wildcards = slots;
        self
    }

    /// Allows these turns at no cost before and after the solution.
    #[must_use]
    pub fn free(mut self, turns: MoveSet) -> Self {
        self.free = Some(turns);
        self
    }

    /// Counts length in `metric`.
    #[must_use]
    pub fn metric(mut self, metric: Metric) -> Self {
        self.metric = metric;
        self
    }

    /// Minimises a robot's own costs in place of the length.
    #[must_use]
    pub fn costs(mut self, costs: Costs) -> Self {
        self.costs = Some(costs);
        self
    }

    /// Minimises the time of a robot that may reorient the cube, and gives its
    /// [actions](crate::Solution::actions).
    #[must_use]
    pub fn robot(mut self, robot: Robot) -> Self {
        self.robot = Some(robot);
        self
    }

    /// The same problem with neither costs nor a robot.
    pub(crate) fn unpriced(&self) -> Self {
        Self {
            costs: None,
            robot: None,
            ..self.clone()
        }
    }

    /// Takes the first solution of at most this length.
    #[must_use]
    pub fn max_length(mut self, length: u32) -> Self {
        self.max_length = Some(length);
        self
    }

    /// Takes the best solution found in this time, not counting the time spent on tables.
    #[must_use]
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Whether a search that has no solution when its time is up goes on until it has one.
    #[must_use]
    pub fn at_least_one(mut self, at_least_one: bool) -> Self {
        self.at_least_one = at_least_one;
        self
    }

    /// Whether the solution must be proven shortest.
    #[must_use]
    pub fn optimal(mut self, optimal: bool) -> Self {
        self.optimal = optimal;
        self
    }

    /// Solves in the stages of `method`.
    #[must_use]
    pub fn method(mut self, method: Method) -> Self {
        self.method = Some(method);
        self
    }

    /// Whether moves that cancel between stages are taken out, as they are unless told.
    #[must_use]
    pub fn cancel_moves(mut self, cancel: bool) -> Self {
        self.cancel_moves = cancel;
        self
    }

    /// Searches only share `index` (from 1) of `count` of the first moves. The shortest of the
    /// shares' answers is a shortest solution, and their lists together are the whole list.
    ///
    /// # Panics
    ///
    /// Unless `index` is from 1 to `count`.
    #[must_use]
    pub fn shard(mut self, index: u32, count: u32) -> Self {
        let shard = Shard::new(index, count).unwrap_or_else(|error| panic!("{error}"));
        self.shard = (count > 1).then_some(shard);
        self
    }

    /// The goals, of which any one will do. With none, the goal is the solved position.
    pub fn get_goals(&self) -> &[Goal] {
        &self.goals
    }

    /// The positions of all its goals.
    pub(crate) fn aims(&self) -> Vec<Aim> {
        match self.goals.is_empty() {
            true => vec![self.puzzle.solved().into()],
            false => (self.goals.iter().flat_map(|goal| goal.aims.iter().cloned())).collect(),
        }
    }

    /// The moves allowed, unless they are the puzzle's usual ones.
    pub fn get_moves(&self) -> Option<&MoveSet> {
        self.moves.as_ref()
    }

    /// The turns that cost nothing before and after the solution.
    pub fn get_free(&self) -> Option<&MoveSet> {
        self.free.as_ref()
    }

    /// Whether the moves come without their inverses.
    pub fn is_directed(&self) -> bool {
        self.directed
    }

    /// How many slots may end wrong.
    pub fn get_wildcards(&self) -> u32 {
        self.wildcards
    }

    /// How length is counted.
    pub fn get_metric(&self) -> Metric {
        self.metric
    }

    /// The costs that are minimised in place of the length.
    pub fn get_costs(&self) -> Option<&Costs> {
        self.costs.as_ref()
    }

    /// The robot whose time is minimised in place of the length.
    pub fn get_robot(&self) -> Option<&Robot> {
        self.robot.as_ref()
    }

    /// Whether a search goes on past its time until it has a solution.
    pub fn wants_at_least_one(&self) -> bool {
        self.at_least_one
    }

    /// The greatest length that will do.
    pub fn get_max_length(&self) -> Option<u32> {
        self.max_length
    }

    /// The time allowed.
    pub fn get_time(&self) -> Option<Duration> {
        self.time
    }

    /// The method whose stages the solution follows.
    pub fn get_method(&self) -> Option<&Method> {
        self.method.as_ref()
    }

    /// The share of the search, unless it is the whole.
    pub fn get_shard(&self) -> Option<Shard> {
        self.shard
    }

    /// Whether the solution must be proven shortest.
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }

    /// Whether moves that cancel between stages are taken out.
    pub fn cancels_moves(&self) -> bool {
        self.cancel_moves
    }
}
