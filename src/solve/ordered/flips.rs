//! Shortest sequences of R, F and D that flip two or four edges and do nothing else.
//!
//! Listing every sequence of 20 turns takes a quarter of a minute, but there is no need. The
//! shortest flips have 16 turns, and all but three of the other sets of edges are a turn or two
//! away from one of theirs, which gives conjugates of 18 and 20 turns. Those are shortest too: each
//! length then has just the number of sets that the whole list gives it, as a test checks.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::order::{LONGEST, Sequences};
use super::space::State;
use super::three_face::EDGES;
use super::{OrderedSearch, PieceFault, PieceGoal, join};
use crate::runtime::{Buffer, Context, Spec};
use crate::simd::ones;
use crate::{Move, Result};

const SHORTEST: usize = 16;

/// The table has for each set of edges a length, or 0, and then the turns.
const ENTRY: usize = 1 + LONGEST;

/// A shortest sequence that flips `edges`, two or four of those that `space` moves.
pub(super) fn flip(sequences: Sequences, edges: u32, context: Context) -> Result<Vec<Move>> {
    let (space, name) = (sequences.space, "three-face-flips".into());
    let table = kept(name, context, || conjugates(sequences, context))?;
    let entry = &table[edges as usize * ENTRY..];
    if entry[0] != 0 {
        return Ok(space.spell(&entry[1..=entry[0].into()]));
    }
    let path = kept(format!("three-face-flip-{edges:03x}"), context, || {
        let mut flipped = State::solved();
        ones(edges.into()).for_each(|edge| flipped.0[edge] += 1);
        let mut search =
            OrderedSearch::from_state(sequences, flipped, PieceGoal::solved(space.slots), context)?;
        let mut found = Vec::new();
        search.walk(LONGEST, &[], &mut |path, _| {
            found = path.to_vec();
            ControlFlow::Break(())
        })?;
        Buffer::copy_of(&found)
    })?;
    Ok(space.spell(&path))
}

fn kept(
    name: String,
    context: Context,
    build: impl FnOnce() -> Result<Buffer>,
) -> Result<Arc<Buffer>> {
    let spec = Spec { name, version: 2 };
    context.cached(&spec.name, 0, || context.stored(&spec, build))
}

fn conjugates(sequences: Sequences, context: Context) -> Result<Buffer> {
    let space = sequences.space;
    let goal =
        PieceGoal::solved(space.slots).with_wrong(space.slots & EDGES, 2..=4, PieceFault::Twisted);
    let mut queue = VecDeque::new();
    let mut keep = |path: &[u8]| {
        let flipped = space.after(State::solved(), path).wrong(EDGES).twisted;
        queue.push_back((flipped, path.to_vec()));
        ControlFlow::Continue(())
    };
    join::each(
        sequences,
        State::solved(),
        goal,
        SHORTEST,
        &[],
        context,
        &mut keep,
    )?;
    let mut table = Buffer::zeroed((EDGES as usize + 1) * ENTRY)?;
    while let Some((edges, mut path)) = queue.pop_front() {
        let entry = &mut table[edges as usize * ENTRY..];
        if entry[0] != 0 || path.len() > LONGEST {
            continue;
        }
        // A half turn is written clockwise.
        for run in path
            .chunk_by_mut(|a, b| a == b)
            .filter(|run| run.len() == 2)
        {
            run.fill(run[0] & !1);
        }
        entry[0] = path.len() as u8;
        entry[1..=path.len()].copy_from_slice(&path);
        for turn in 0..space.turns.len() as u8 {
            let undo = &space.maps[usize::from(turn ^ 1)];
            let brought = ones(edges.into())
                .map(|edge| 1 << (undo[edge * 4] / 4))
                .sum();
            queue.push_back((brought, [&[turn], &path[..], &[turn ^ 1]].concat()));
        }
    }
    Ok(table)
}
