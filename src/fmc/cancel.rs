//! How many moves cancel where an alg meets a skeleton, from the runs of turns on one axis at their ends.

use std::sync::LazyLock;

use super::turns::axis;
use crate::cube::Turn;
use crate::{Face, Symmetry};

/// Marks two runs that leave nothing, and is more than any alg has moves.
const VANISH: u8 = 64;

/// The first two runs of some turns. Each is its axis, and then the quarters of its two faces, at
/// two bits each.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct End([u8; 2]);

const NO_RUN: u8 = 3 << 4;

fn run(turns: impl IntoIterator<Item = Turn>) -> u8 {
    let bits = |turn: Turn| {
        let shift = if turn.face() < Face::D { 2 } else { 0 };
        (axis(turn) as u8) << 4 | turn.quarters() << shift
    };
    turns
        .into_iter()
        .map(bits)
        .reduce(|a, b| a | b)
        .unwrap_or(NO_RUN)
}

/// For each two runs, the moves that are saved by merging them.
static SAVED: LazyLock<[[u8; 64]; 64]> = LazyLock::new(|| {
    let moves = |run: usize| u8::from(run & 3 != 0) + u8::from(run & 12 != 0);
    let saved = |a: usize, b: usize| {
        let merged = (a + b) & 3 | ((a & 12) + (b & 12)) & 12;
        match a >> 4 == b >> 4 && moves(a) > 0 {
            true => moves(a) + moves(b) - moves(merged) + VANISH * u8::from(merged == 0),
            false => 0,
        }
    };
    std::array::from_fn(|a| std::array::from_fn(|b| saved(a, b)))
});

impl End {
    pub(super) fn of(turns: impl Iterator<Item = Turn>) -> Self {
        let first = Vec::from_iter(turns.take(4));
        let mut runs = first.chunk_by(|&a, &b| axis(a) == axis(b));
        Self([(); 2].map(|()| run(runs.next().into_iter().flatten().copied())))
    }
}

/// One side of a place in a skeleton, read away from it, as each symmetry's inverse shows it.
pub(super) struct SkeletonSide(Vec<[&'static [u8; 64]; 2]>);

impl SkeletonSide {
    pub(super) fn new(end: End) -> Self {
        static SOURCES: LazyLock<Vec<[u8; 64]>> = LazyLock::new(|| {
            let sources = |symmetry: Symmetry| {
                let mut sources = [NO_RUN; 64];
                for (a, b) in Turn::all().flat_map(|a| Turn::all().map(move |b| (a, b))) {
                    if a == b || a.face() == b.face().opposite() {
                        sources[usize::from(run([a, b].map(|it| symmetry.turn(it))))] = run([a, b]);
                    }
                }
                sources
            };
            Symmetry::all().map(sources).collect()
        });
        let rows = |sources: &[u8; 64]| {
            end.0
                .map(|run| &SAVED[usize::from(sources[usize::from(run)])])
        };
        Self(SOURCES.iter().map(rows).collect())
    }

    /// At least as many moves as cancel with the image of an alg that has this end.
    #[inline]
    pub(super) fn most_cancelled(&self, symmetry: usize, alg: End) -> usize {
        let saved = |place: usize| self.0[symmetry][place][usize::from(alg.0[place] & 63)];
        match saved(0) {
            first @ ..VANISH => first.into(),
            first => (first - VANISH + saved(1)).into(),
        }
    }
}
