//! One cube to solve, and the making of its answer.

use super::domino::{Centres, Step};
use super::setup::Setup;
use crate::cube::Turn;
use crate::runtime::Context;
use crate::simd::{Lanes, with_lanes};
use crate::solve::{Problem, Solution};
use crate::text::moves;
use crate::{Cube, Error, ErrorKind, Move, Position, Result};

/// Another engine's exact search: a known solution or a shorter one, for about so many look-ups.
/// It is for the cubes near H on every axis, of which the tables here say little.
pub(crate) type Shorten = fn(&Problem, &Position, Solution, f64, Context) -> Result<Solution>;

#[derive(Clone, Copy)]
pub(super) struct CubeJob<'a> {
    pub(super) problem: &'a Problem,
    pub(super) setup: &'a Setup,
    pub(super) start: &'a Position,
    pub(super) shorten: Option<Shorten>,
    /// What is left to undo: the goal's inverse, then the start.
    pub(super) cube: Cube,
    /// What a solution must do to the centres, if they show.
    pub(super) centres: Option<Centres>,
    /// How many cubes, this one among them, will share whatever tables it gets.
    pub(super) batch: u64,
    pub(super) context: Context<'a>,
}

/// The error of a search that has run to its end, in the place named by `within`.
pub(super) fn none_within(most: u32, within: &str) -> Error {
    let message = format!("there is no solution of at most {}{within}", moves(most));
    Error::new(ErrorKind::NoSolution, message)
}

impl CubeJob<'_> {
    /// The answer, once its moves have been tried on the cube.
    pub(super) fn solution(&self, steps: &[Step]) -> Result<Solution> {
        let prices = self.setup.model.prices.as_ref();
        let turns = (prices.and_then(|prices| prices.arranged(steps))).unwrap_or_else(|| {
            let mut turns: Vec<Turn> = Vec::with_capacity(2 * steps.len());
            steps.iter().for_each(|step| turns.extend(step.turns()));
            turns
        });
        let alg = turns.iter().map(|&turn| Move::from(turn)).collect();
        let end = with_lanes!(|lanes| {
            let mut cube = self.cube;
            for turn in &turns {
                cube = lanes.mul(&cube, &turn.cube());
            }
            cube
        });
        if end != Cube::SOLVED || !Centres::allow(self.centres, steps) {
            let message = format!("the solution `{alg}` failed its check; please report this");
            return Err(Error::new(ErrorKind::Internal, message));
        }
        Ok(Solution {
            cost: (self.problem.costs.as_ref()).map(|costs| costs.total(turns)),
            ..Solution::new(alg, self.setup.lengths.total(steps), self.problem.metric)
        })
    }

    /// `known`, or what the [other engine](Shorten) makes of it.
    pub(super) fn shortened(&self, known: Solution, look_ups: f64) -> Result<Solution> {
        let Some(shorten) = self.shorten else {
            return Ok(known);
        };
        // With a length to meet, the known solution would do.
        let mut problem = self.problem.clone();
        problem.max_length = None;
        match shorten(&problem, self.start, known.clone(), look_ups, self.context) {
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Cancelled) => {
                Ok(known)
            }
            other => other,
        }
    }

    /// Why a search that was cut short has no answer.
    pub(super) fn nothing_in_time(&self) -> Error {
        self.context.control.check().err().unwrap_or_else(|| {
            let most = self.problem.max_length;
            let within = most.map_or(String::new(), |most| format!(" of at most {}", moves(most)));
            let message = format!("no solution{within} was found in the time allowed");
            Error::new(ErrorKind::NoSolution, message)
        })
    }
}
