//! The HTR subset of a DR, such as `4a1 4e`: its bad corners, the quarter turns that they need, and its bad edges.
//!
//! `U D'` only turns the corners as a whole and exchanges good pieces for bad ones, so six bad corners are named as two.

use std::sync::Arc;

use super::pruner::Part;
use super::target::{KeepingMoves, bad_edges};
use crate::cube::Turn;
use crate::cube::layout::CORNERS;
use crate::pattern::Coordinate;
use crate::runtime::Context;
use crate::{Cube, Face, Result};

pub(super) struct Subsets {
    cosets: Arc<Coordinate<Cube>>,
    quarter_turns: Vec<u8>,
}

/// A bit for each axis on which a corner's slot is at D, L or B.
fn vertex(slot: usize) -> u32 {
    CORNERS[slot]
        .iter()
        .map(|&face| u32::from(face >= Face::D) << face.axis())
        .sum()
}

impl Subsets {
    pub(super) fn get(context: Context) -> Result<Arc<Self>> {
        context.cached("fmc-subsets", 0, || {
            let cosets = Part::CornerCoset.coordinate(KeepingMoves::Dr, context)?;
            let turned = Cube::SOLVED.after([Turn::new(Face::U, 1), Turn::new(Face::D, 3)]);
            let mut waiting = vec![(0, 0), (Part::CornerCoset.value(&cosets, &turned), 0)];
            let mut quarter_turns = vec![u8::MAX; cosets.len()];
            while let Some((coset, count)) = waiting.pop() {
                if count < quarter_turns[coset as usize] {
                    quarter_turns[coset as usize] = count;
                    let turns = KeepingMoves::Dr.turns().enumerate();
                    waiting.extend(
                        turns.map(|(it, turn)| {
                            (cosets.after(coset, it), count + turn.quarters() % 2)
                        }),
                    );
                }
            }
            Ok(Self {
                cosets,
                quarter_turns,
            })
        })
    }

    /// `cube` is in DR on U and D.
    pub(super) fn name(&self, cube: &Cube) -> String {
        let tetrad = |slot: usize| vertex(slot).count_ones() % 2;
        let bad = || (0..8).filter(|&slot| tetrad(slot) != tetrad(cube.corner(slot).0));
        let edges = bad_edges(cube);
        let (corners, edges) = match bad().count() {
            // Half turns can gather them on one face just if they lie in a plane.
            4 if bad().fold(0, |sum, slot| sum ^ vertex(slot)) == 0 => ("4a", edges.min(8 - edges)),
            4 => ("4b", edges.min(8 - edges)),
            0 => ("0c", edges),
            2 => ("2c", edges),
            6 => ("2c", 8 - edges),
            _ => ("0c", 8 - edges),
        };
        let turns = self.quarter_turns[Part::CornerCoset.value(&self.cosets, cube) as usize];
        format!("{corners}{turns} {edges}e")
    }
}
