//! A group's moves as permutations of points, with their prices: the edges of its graph.

use super::Group;
use super::perm::{self, Perm};
use crate::Move;
use crate::moves::{Families, Family, Letter, Metric, Word};

/// A power of a generator that a search may apply.
#[derive(Clone)]
pub(super) struct Edge {
    pub(super) letter: Letter,
    pub(super) cost: usize,
    pub(super) perm: Perm,
    pub(super) undo: Perm,
    /// On a bandaged puzzle, the shape that it makes of each shape, or 0 where it is impossible. A
    /// colouring then ends in the two halves of its shape's number.
    pub(super) shapes: Vec<u32>,
}

/// The shape of a bandaged puzzle's colouring.
#[inline]
pub(super) fn shape_of(colours: &[u16]) -> u32 {
    u32::from(colours[colours.len() - 2]) | u32::from(colours[colours.len() - 1]) << 16
}

pub(super) fn halves(shape: u32) -> [u16; 2] {
    [shape as u16, (shape >> 16) as u16]
}

impl Edge {
    /// The shape after it, or 0 if the puzzle has no shapes, unless it is impossible.
    #[inline]
    pub(super) fn next_shape(&self, colours: &[u16]) -> Option<u32> {
        match self.shapes.is_empty() {
            true => Some(0),
            false => Some(self.shapes[shape_of(colours) as usize]).filter(|&it| it != 0),
        }
    }

    /// Adds the colouring after it to `out`, and says whether it was possible.
    #[inline]
    pub(super) fn apply(&self, colours: &[u16], out: &mut Vec<u16>) -> bool {
        let Some(shape) = self.next_shape(colours) else {
            return false;
        };
        out.extend(self.undo.iter().map(|&from| colours[usize::from(from)]));
        if shape != 0 {
            out.extend(halves(shape));
        }
        true
    }

    pub(super) fn after(&self, colours: &[u16]) -> Option<Vec<u16>> {
        let mut out = Vec::with_capacity(colours.len());
        self.apply(colours, &mut out).then_some(out)
    }
}

pub(super) struct Generators {
    pub(super) perms: Vec<Perm>,
    /// They commute if they do so on the points that matter.
    pub(super) families: Families,
}

impl Group {
    pub(super) fn families(&self, metric: Metric) -> Vec<Family> {
        let moves = self.moves.iter();
        (moves.map(|it| Family::new(metric, it.layers, it.generator.step, it.generator.order)))
            .collect()
    }

    pub(super) fn spell(&self, word: &Word) -> Vec<Move> {
        let generator = |letter: &Letter| &self.moves[usize::from(letter.family)].generator;
        (word
            .letters
            .iter()
            .map(|it| generator(it).turn(it.power.into())))
        .collect()
    }
}

/// How many edges a family gives: every power, or if each costs more, the move and its inverse.
pub(super) fn edge_count(family: &Family) -> i32 {
    (family.order - 1).min(if family.counted { 2 } else { i32::MAX })
}

impl Generators {
    pub(super) fn new(perms: &[Perm], families: Vec<Family>) -> Self {
        let supports: Vec<_> = perms.iter().map(|it| perm::support(it)).collect();
        // If `b` commutes with `a` on the points that `a` moves, it keeps them among themselves.
        let commute = |a: usize, b: usize| {
            let agree = |&point: &usize| {
                let (a, b) = (&perms[a], &perms[b]);
                b[usize::from(a[point])] == a[usize::from(b[point])]
            };
            supports[a].iter().all(agree)
        };
        Self {
            families: Families::new(families, commute),
            perms: perms.to_vec(),
        }
    }

    pub(super) fn perm(&self, letter: Letter) -> Perm {
        perm::power(&self.perms[usize::from(letter.family)], letter.power)
    }

    /// The edges, closed under inverses, with at most `most` for a family.
    pub(super) fn edges(&self, most: i32) -> Vec<Edge> {
        let families = self.families.list().iter().zip(0..);
        let letters = families.flat_map(|(own, family)| {
            (0..edge_count(own).min(most)).map(move |index| Letter {
                family,
                power: (index / 2 + 1) * (1 - index % 2 * 2),
            })
        });
        let edge = |letter| Edge {
            letter,
            cost: self.families.cost(letter) as usize,
            perm: self.perm(letter),
            undo: self.perm(letter.inverse()),
            shapes: Vec::new(),
        };
        letters.map(edge).collect()
    }
}
