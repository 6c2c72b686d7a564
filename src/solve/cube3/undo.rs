//! The moves that a cube was given by, undone in face turns.

use super::domino::{Centres, Step, merged};
use super::job::CubeJob;
use crate::cube::Turn;
use crate::{Alg, Cube, Puzzle};

/// A scramble of more moves than this, rotations included, is no short way back.
const MOST_MOVES: u64 = 60;

/// The start's scramble undone, if that solves the cube in at most `most` moves.
pub(super) fn steps(job: &CubeJob, most: u32) -> Option<Vec<Step>> {
    let start = job.start;
    let is_short = |scramble: &&Alg| {
        let length = || job.problem.metric.length(start.puzzle(), scramble);
        scramble.move_count() <= MOST_MOVES && length().is_ok_and(|it| it <= most.into())
    };
    let steps = undone(start.puzzle(), start.scramble().filter(is_short)?)?;
    let lengths = &job.setup.lengths;
    // A scramble is only a hint, and knows nothing of the goal or of a missing face.
    let serves = job.cube.after(steps.iter().flat_map(|step| step.turns())) == Cube::SOLVED
        && (steps.iter().flat_map(|step| step.turns())).all(|turn| lengths.of(turn.into()) > 0)
        && Centres::allow(job.centres, &steps)
        && lengths.total(&steps) <= most;
    serves.then_some(steps)
}

/// Seen from the centres as they end up, every move is a step: a slice turns two faces, and a
/// rotation none.
pub(super) fn undone(puzzle: &Puzzle, scramble: &Alg) -> Option<Vec<Step>> {
    each_undone(puzzle, scramble).map(merged)
}

/// What `alg` does, in face turns of the cube as it is held at the start.
pub(crate) fn face_turns(alg: &Alg) -> Option<Vec<Turn>> {
    let steps = each_undone(&Puzzle::cube(), &alg.inverse())?;
    Some(steps.into_iter().flat_map(|step| step.turns()).collect())
}

fn each_undone(puzzle: &Puzzle, scramble: &Alg) -> Option<Vec<Step>> {
    let (mut rest, mut before, mut steps) = (puzzle.identity(), Cube::SOLVED, Vec::new());
    for turn in scramble.moves().ok()?.iter().rev() {
        rest = puzzle.compose(&puzzle.move_transform(turn).ok()?, &rest);
        let cube = puzzle.solved().after(&rest).to_cube()?;
        let undoing = before * cube.inverse();
        let step = Step::cubes().iter().position(|&it| it == undoing)?;
        steps.push(Step::from_index(step));
        before = cube;
    }
    Some(steps)
}
