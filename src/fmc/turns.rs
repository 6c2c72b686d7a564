//! Sequences of face turns, as a fewest-moves solution counts them.

use crate::cube::Turn;
use crate::{Alg, Move};

pub(super) fn axis(turn: Turn) -> usize {
    turn.face().axis()
}

/// Whether `next` may follow `last` when `U D` stands for `D U` too.
#[inline]
pub(super) fn may_follow(last: Turn, next: Turn) -> bool {
    axis(last) != axis(next) || last.face() < next.face()
}

/// The turns on one axis that `turns` end with.
pub(super) fn last_run(turns: &[Turn]) -> &[Turn] {
    let mut runs = turns.chunk_by(|&a, &b| axis(a) == axis(b));
    runs.next_back().unwrap_or_default()
}

/// Adds `more` to `turns`, cancelling as it goes.
pub(super) fn extend(turns: &mut Vec<Turn>, more: impl IntoIterator<Item = Turn>) {
    for turn in more {
        let mut run = (0..turns.len())
            .rev()
            .take_while(|&it| axis(turns[it]) == axis(turn));
        match run.find(|&it| turns[it].face() == turn.face()) {
            None => turns.push(turn),
            Some(at) => match (turns[at].quarters() + turn.quarters()) % 4 {
                0 => drop(turns.remove(at)),
                quarters => turns[at] = Turn::new(turn.face(), quarters),
            },
        }
    }
}

pub(super) fn undone(turns: &[Turn]) -> impl Iterator<Item = Turn> {
    turns.iter().rev().map(|turn| turn.inverse())
}

/// With `U` before `D`, and so on.
pub(super) fn ordered(turns: impl IntoIterator<Item = Turn>) -> Vec<Turn> {
    let mut turns = Vec::from_iter(turns);
    turns
        .chunk_by_mut(|&a, &b| axis(a) == axis(b))
        .for_each(<[Turn]>::sort_unstable);
    turns
}

pub(crate) fn text(turns: &[Turn]) -> String {
    Alg::from_iter(turns.iter().map(|&turn| Move::from(turn))).to_string()
}

/// The face turns that `alg` comes to, in one order and with nothing left to cancel.
pub(crate) fn plain_turns(alg: &Alg) -> Option<Vec<Turn>> {
    let mut turns = Vec::new();
    extend(&mut turns, crate::solve::face_turns(alg)?);
    Some(ordered(turns))
}
