//! Picture cubes, whose centres are turned by a stage of their own after all else is solved.

use std::sync::Arc;

use super::file;
use super::plan::Plan;
use crate::puzzle::Mask;
use crate::solve::Context;
use crate::{Cube, Metric, Position, Problem, Puzzle, Result};

/// The cube under the pictures, if `position` is a whole 3x3x3 with every centre's turn showing.
pub(super) fn picture_cube(position: &Position) -> Option<Cube> {
    let cube = position.to_cube()?;
    (position.mask.modulus[Puzzle::CUBE_CENTRES..] == [4; 6]).then_some(cube)
}

/// `problem` with straight centres in its goal, for a search that must take them along.
pub(super) fn as_goal(problem: &Problem) -> Problem {
    let cube = &problem.puzzle;
    let mask = Arc::new(Mask::exact(cube.orbits()));
    problem
        .clone()
        .goal(Position::new(cube, cube.identity(), mask))
}

/// The method of one stage that turns the centres of a solved cube.
pub(super) fn plan(metric: Metric, context: Context) -> Result<Arc<Plan>> {
    context.cached(&format!("centre-stage-{metric}"), 0, || {
        let (cube, text) = (
            Puzzle::cube(),
            include_str!("../../../methods/centres.toml"),
        );
        file::read(&cube, &Mask::exact(cube.orbits()), Some(metric), text)
    })
}
