//! Short algs that disturb few pieces, the raw material of a method for a new puzzle.

use std::ops::ControlFlow;

use super::engine::{Search, SearchSetup, few_piece_sequences};
use super::plan::allowed_moves;
use crate::runtime::{Context, Deadline};
use crate::{Alg, Problem, Result};

/// As [`Solver::few_piece_algs`](crate::Solver::few_piece_algs).
pub(crate) fn few_piece_algs(
    problem: &Problem,
    max_pieces: usize,
    context: Context,
    visit: &mut dyn FnMut(&Alg, u32, usize) -> ControlFlow<()>,
) -> Result<()> {
    let moves = allowed_moves(problem);
    let puzzle = moves.extend(&problem.puzzle);
    let setup = SearchSetup {
        aims: vec![puzzle.solved().into()],
        puzzle,
        metric: problem.metric,
        moves,
        before: None,
        after: None,
        any_rotation: false,
    };
    let search = Search::new(&setup, context)?;
    let deadline = Deadline::new(context.control, problem.time);
    let max_length = problem.max_length.unwrap_or(u32::MAX);
    let show = &mut |moves, length, pieces| visit(&setup.unfold(moves), length, pieces);
    few_piece_sequences(&search, max_length, max_pieces, deadline, context, show)?;
    context.control.check()
}
