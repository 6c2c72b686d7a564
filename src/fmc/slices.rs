//! Slice moves inserted all along a skeleton, which change only the order of that slice's edges.
//!
//! In face turns a slice is two turns and a rotation, so it costs nothing beside `U` or `D`. The best
//! choice follows by dynamic programming over the rotation so far and the order of the four edges.

use std::cmp::Ordering;

use super::leaves::wrong_slots;
use super::turns::{axis, extend};
use crate::cube::Turn;
use crate::cube::layout::EDGES;
use crate::sort::CompactSort;
use crate::{Cube, Face, Move, Symmetry};

#[derive(Clone)]
pub(super) struct Sliced {
    /// The skeleton with the slices, in face turns, and the scramble after it.
    pub(super) turns: Vec<Turn>,
    pub(super) cube: Cube,
    /// Each slice, with how many turns of the skeleton come before it.
    pub(super) slices: Vec<(usize, Move)>,
    quarters: u8,
}

impl Sliced {
    fn order(&self, other: &Self) -> Ordering {
        let key = |it: &Self| (it.quarters, it.cube.bytes, it.turns.len(), it.slices.len());
        key(self).cmp(&key(other))
    }

    fn push(&mut self, turn: Turn) {
        extend(&mut self.turns, [turn]);
        self.cube *= turn.cube();
    }
}

/// The slice move that is `quarters` of `face` and as many of its opposite the other way, but for a rotation.
fn slice(face: Face, quarters: u8) -> Move {
    // `E` goes with D and `M` with L, but `S` with F.
    let amount = if face == Face::F {
        4 - quarters
    } else {
        quarters
    };
    Move::new(
        ["E", "M", "S"][face.axis()],
        [1, 2, -1][usize::from(amount) - 1],
    )
}

/// Each slice move, and the skeleton in face turns with that one inserted `at` a place. It moves centres.
pub(super) fn with_one_slice(
    skeleton: &[Turn],
    at: usize,
) -> impl Iterator<Item = (Move, Vec<Turn>)> {
    let slices = Face::ALL[..3]
        .iter()
        .flat_map(|&face| (1..4).map(move |quarters| (face, quarters)));
    slices.map(move |(face, quarters)| {
        let (mut turns, rotation) = (skeleton[..at].to_vec(), Symmetry::rotation(face));
        let turned = |&turn: &Turn| (0..quarters).fold(turn, |it, _| rotation.turn(it));
        extend(
            &mut turns,
            [
                Turn::new(face, quarters),
                Turn::new(face.opposite(), 4 - quarters),
            ],
        );
        extend(&mut turns, skeleton[at..].iter().map(turned));
        (slice(face, quarters), turns)
    })
}

/// The best way to each order of the edges between `face` and its opposite, if some are unsolved.
pub(super) fn insert_slices(scramble: Cube, skeleton: &[Turn], face: Face) -> Vec<Sliced> {
    let slots =
        Vec::from_iter((0..12).filter(|&it| EDGES[it].iter().all(|own| own.axis() != face.axis())));
    let pieces = |cube: &Cube| {
        slots
            .iter()
            .fold(0u32, |set, &slot| set | 1 << cube.edge(slot).0)
    };
    let end = scramble.after(skeleton.iter().copied());
    if (wrong_slots(&end) & pieces(&Cube::SOLVED)).count_ones() < 2 {
        return Vec::new();
    }
    let (rotation, mut plain) = (Symmetry::rotation(face), scramble);
    let mut ways = vec![Sliced {
        turns: Vec::new(),
        cube: scramble,
        slices: Vec::new(),
        quarters: 0,
    }];
    for at in 0..=skeleton.len() {
        let next = skeleton.get(at).copied();
        if next.is_none_or(|it| axis(it) != face.axis()) && pieces(&plain) == pieces(&end) {
            for (index, quarters) in
                (0..ways.len()).flat_map(|index| (1..4).map(move |it| (index, it)))
            {
                let mut way = ways[index].clone();
                way.push(Turn::new(face, quarters));
                way.push(Turn::new(face.opposite(), 4 - quarters));
                way.quarters = (way.quarters + quarters) % 4;
                way.slices.push((at, slice(face, quarters)));
                ways.push(way);
            }
            ways.compact_sort_by(Sliced::order);
            ways.dedup_by_key(|it| (it.quarters, it.cube));
        }
        if let Some(turn) = next {
            plain *= turn.cube();
            ways.iter_mut()
                .for_each(|way| way.push((0..way.quarters).fold(turn, |it, _| rotation.turn(it))));
        }
    }
    ways.retain(|it| it.quarters == 0);
    ways
}
