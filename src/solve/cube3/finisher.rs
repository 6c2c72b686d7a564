//! The short solver as the last stage of another engine, which has thousands of cubes to compare.

use super::domino::{Centres, Step, Weights};
use super::optimal::Near;
use super::setup::{Setup, Sizes};
use super::short::{Engine, SearchParams};
use crate::cube::Turn;
use crate::runtime::{Context, Deadline};
use crate::{Cube, Metric, Result};

/// A cube this near to solved gets a shortest solution. Others hardly pay for the look.
const NEAR: u32 = 6;

/// Solves cubes in `htm` or `qtm` on tables that are chosen once. Any number of threads may share it.
pub(crate) struct Finisher {
    pub(crate) metric: Metric,
    engine: Engine,
    bytes: u64,
}

impl Finisher {
    /// Gets the best tables that fit in `room`, and that are stored or can be built in `seconds`.
    pub(crate) fn new(metric: Metric, room: u64, seconds: f64, context: Context) -> Result<Self> {
        let setup = Setup::shared(metric, Weights::ALL_FACES, None, context)?;
        let is_near = |&sizes: &Sizes| {
            setup.is_stored(sizes, context) || seconds >= setup.seconds_to_get(sizes, context)
        };
        let sizes = match context.may_pause {
            true => (setup.larger(room, context).find(is_near)).unwrap_or(Sizes::SMALLEST),
            false => setup.best_loaded(room, context),
        };
        Ok(Self {
            metric,
            engine: setup.load(sizes, context)?,
            bytes: sizes.bytes(setup.model.table),
        })
    }

    /// The size of its tables.
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Every cube has a solution this short that is found soon, `with_centres` or without.
    pub(crate) fn any_length(&self, with_centres: bool) -> u32 {
        (if self.metric == Metric::Qtm { 34 } else { 24 }) + 2 * u32::from(with_centres)
    }

    pub(crate) fn length(&self, turns: &[Turn]) -> u32 {
        let is_double = |turn: &&Turn| self.metric == Metric::Qtm && turn.quarters() == 2;
        (turns.len() + turns.iter().filter(is_double).count()) as u32
    }

    /// The shortest solution of at most `most` moves that about `effort` look-ups find. On the
    /// same tables it is always the same, unless the deadline cuts it short. `cube` must be solvable.
    /// `centres` are the quarter turns that each face must get in all.
    pub(crate) fn solve(
        &self,
        cube: &Cube,
        centres: Option<[u8; 6]>,
        most: u32,
        effort: u64,
        deadline: Deadline,
    ) -> Option<Vec<Turn>> {
        let step = |it: [u8; 6], axis: usize| {
            Step::from_index(16 * axis + usize::from(it[axis] + 4 * it[axis + 3]))
        };
        let centres = centres.map(|it| Centres::of((0..3).map(|axis| step(it, axis))));
        let params = SearchParams {
            centres,
            first: false,
            effort,
            ..SearchParams::first(most.into(), deadline)
        };
        let near = Near::new(&self.engine).shortest(cube, most.min(NEAR) as u8, deadline);
        let near = near.unwrap_or_default();
        let near = near.filter(|steps| centres.is_none_or(|it| it == Centres::of(steps.clone())));
        let steps = near.or_else(|| Some(self.engine.search(cube, &params)?.steps))?;
        Some(steps.into_iter().flat_map(Step::turns).collect())
    }

    /// No solution is shorter than this. It is at most 12, and costs three look-ups.
    pub(crate) fn lower_bound(&self, cube: &Cube) -> u32 {
        Near::new(&self.engine).lower_bound(cube).into()
    }
}
