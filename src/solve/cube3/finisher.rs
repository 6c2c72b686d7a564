//! The short solver as the last stage of another engine, which has thousands of cubes to compare.

use super::domino::{Centres, Step, Tier, Weights};
use super::optimal::Near;
use super::setup::{Setup, Sizes};
use super::short::{Engine, SearchParams};
use crate::cube::Turn;
use crate::runtime::{Context, Deadline};
use crate::{Cube, Metric, Result};

/// A cube this near to solved gets a shortest solution. Others hardly pay for the look.
const NEAR: u32 = 6;

/// A cube that another engine has left.
pub(crate) struct Remainder {
    /// It must be solvable.
    pub(crate) cube: Cube,
    /// The quarter turns that each face must get in all, if the centres show.
    pub(crate) centres: Option<[u8; 6]>,
    /// A longer solution is of no use.
    pub(crate) most: u32,
}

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
            true => (setup.choices(room, context).find(is_near)).unwrap_or(Sizes::SMALLEST),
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

    /// One `round` of the search, counted from 0, and the look-ups that it made. Each later round is
    /// a level of the short solver. It gives the shortest solution that about `effort` look-ups find
    /// or, with no effort given, the first. On the same tables that is always the same, unless the
    /// deadline cuts it short.
    pub(crate) fn solve(
        &self,
        remainder: &Remainder,
        round: u8,
        effort: Option<u64>,
        deadline: Deadline,
    ) -> (Option<Vec<Turn>>, u64) {
        let (Remainder { cube, most, .. }, model) = (remainder, &self.engine.model);
        let step = |it: [u8; 6], axis: usize| {
            Step::from_index(16 * axis + usize::from(it[axis] + 4 * it[axis + 3]))
        };
        let centres = (remainder.centres).map(|it| Centres::of((0..3).map(|axis| step(it, axis))));
        // A lower level has too few look-ups to repay starting on the cube.
        let is_guided = self.engine.distances.tier == Tier::Large;
        let level = model.least_guided + model.typical * (1 + u8::from(is_guided)) + round;
        let params = SearchParams {
            centres,
            first: effort.is_none(),
            effort: effort.unwrap_or(u64::MAX),
            levels: if round == 0 { 0 } else { level }..=level,
            ..SearchParams::first((*most).into(), deadline)
        };
        let near = || Near::new(&self.engine).shortest(cube, NEAR.min(*most) as u8, deadline);
        let near = (round == 0).then(near).and_then(Result::unwrap_or_default);
        let near = near.filter(|steps| Centres::allow(centres, steps));
        let (steps, look_ups) = match near {
            Some(steps) => (Some(steps), 0),
            None => {
                let (found, look_ups) = self.engine.search_counting(cube, &params);
                (found.map(|it| it.steps), look_ups)
            }
        };
        let turns = |steps: Vec<Step>| steps.into_iter().flat_map(Step::turns).collect();
        (steps.map(turns), look_ups)
    }
}
