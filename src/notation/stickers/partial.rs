//! Stickers with blanks: the cube that the rest decide, or else what they leave open.
//!
//! Two stickers name a piece. A slot with none holds a piece that does not matter. A slot with one
//! holds any piece of that colour, which a [`Mask`] can say only of pieces that have the colour at
//! the same place in their names; so such slots may stand for several positions.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use super::BLANK;
use super::diagnose::broken_laws;
use crate::cube::layout::{CORNER_STICKERS, CORNERS, EDGE_STICKERS, EDGES};
use crate::puzzle::Mask;
use crate::sort::CompactSort;
use crate::{Cube, Error, ErrorKind, Face, Position, Puzzle, Result};

/// A piece in a slot.
#[derive(Clone, Copy)]
struct Choice {
    slot: usize,
    piece: usize,
    twist: usize,
    /// If one sticker is all that shows: its colour and its place in the piece's name.
    look: Option<(u8, usize)>,
}

/// The edges or the corners.
struct Orbit {
    /// Where they start among a cube's bytes, and among a puzzle's slots.
    first: (usize, usize),
    count: usize,
    twists: usize,
    /// What each slot that shows something may hold, the slots with fewest choices first.
    choices: Vec<Vec<Choice>>,
    blank: Vec<usize>,
}

impl Orbit {
    fn new<const K: usize>(
        first: (usize, usize),
        pieces: &[[Face; K]],
        stickers: &[[usize; K]],
        faces: &[u8],
    ) -> Self {
        let (mut choices, mut blank) = (Vec::new(), Vec::new());
        for (slot, stickers) in stickers.iter().enumerate() {
            let shown = stickers.map(|sticker| faces[sticker]);
            let given: Vec<usize> = (0..K).filter(|&place| shown[place] != BLANK).collect();
            if given.is_empty() {
                blank.push(slot);
                continue;
            }
            let choice = |index: usize| {
                let (piece, twist) = (index / K, index % K);
                let own = |place: usize| (place + K - twist) % K;
                let look = (given.len() == 1).then(|| (shown[given[0]], own(given[0])));
                (given
                    .iter()
                    .all(|&place| pieces[piece][own(place)] as u8 == shown[place]))
                .then_some(Choice {
                    slot,
                    piece,
                    twist,
                    look,
                })
            };
            choices.push((0..pieces.len() * K).filter_map(choice).collect::<Vec<_>>());
        }
        choices.compact_sort_by_key(Vec::len);
        Self {
            first,
            count: pieces.len(),
            twists: K,
            choices,
            blank,
        }
    }

    /// Visits each way to give different pieces to the slots that show something. With `alike`,
    /// ways that differ only among pieces of one look count once.
    fn each(
        &self,
        alike: bool,
        made: &mut Vec<Choice>,
        visit: &mut impl FnMut(&[Choice]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(choices) = self.choices.get(made.len()) else {
            return visit(made);
        };
        for &choice in choices {
            let clashes = |earlier: &Choice| {
                let same = alike && choice.look.is_some() && earlier.look == choice.look;
                earlier.piece == choice.piece || same && earlier.piece > choice.piece
            };
            if !made.iter().any(clashes) {
                made.push(choice);
                self.each(alike, made, visit)?;
                made.pop();
            }
        }
        Continue(())
    }

    /// Puts `made` into `cube`, and the other pieces in the blank slots so that the twists add up.
    fn fill(&self, made: &[Choice], cube: &mut Cube) {
        let mut put = |slot, piece, twist| cube.set_edge(self.first.0 + slot, piece, twist);
        let total: usize = made.iter().map(|choice| choice.twist).sum();
        let mut twist = (self.twists - total % self.twists) % self.twists;
        made.iter()
            .for_each(|choice| put(choice.slot, choice.piece, choice.twist));
        let spare = (0..self.count).filter(|&piece| made.iter().all(|made| made.piece != piece));
        for (&slot, piece) in self.blank.iter().zip(spare) {
            put(slot, piece, std::mem::take(&mut twist));
        }
    }

    /// For even and for odd arrangements, up to two that look right and whose twists add up, as
    /// cubes that are otherwise solved; and any one that looks right.
    fn completions(&self) -> ([Vec<Cube>; 2], Option<Cube>) {
        let (mut found, mut any) = ([Vec::new(), Vec::new()], None);
        let _ = self.each(false, &mut Vec::new(), &mut |made| {
            let mut cube = Cube::SOLVED;
            self.fill(made, &mut cube);
            any = any.or(Some(cube));
            if cube.total_flip() + cube.total_twist() > 0 {
                return Continue(());
            }
            if self.blank.len() > 1 {
                // Two blank slots can be exchanged and twisted against each other at will.
                found = [vec![cube; 2], vec![cube; 2]];
            }
            let same = &mut found[usize::from(cube.edges_are_odd() || cube.corners_are_odd())];
            same.extend((same.len() < 2).then_some(cube));
            if found.iter().all(|same| same.len() == 2) {
                Break(())
            } else {
                Continue(())
            }
        });
        (found, any)
    }

    /// Up to `most` ways to fill the slots that a mask tells apart.
    fn alternatives(&self, most: usize) -> Vec<Vec<Choice>> {
        let mut found = Vec::new();
        let _ = self.each(true, &mut Vec::new(), &mut |made| {
            found.push(made.to_vec());
            if found.len() < most {
                Continue(())
            } else {
                Break(())
            }
        });
        found
    }

    /// Hides what the stickers do not tell of `cube`, which `made` has filled.
    fn hide(&self, made: &[Choice], cube: &Cube, mask: &mut Mask) {
        let first = self.first.1;
        for choice in made.iter().filter(|choice| choice.look.is_some()) {
            for other in made.iter().filter(|other| other.look == choice.look) {
                mask.merge(first + choice.piece, first + other.piece);
            }
        }
        let piece = |slot: usize| first + cube.edge(self.first.0 + slot).0;
        for &slot in &self.blank {
            mask.merge(piece(self.blank[0]), piece(slot));
            mask.modulus[piece(slot)] = 1;
        }
    }
}

/// Up to `most` positions that together are all that looks like `faces`. If just one cube does,
/// it is that cube.
pub(super) fn positions(faces: &[u8], most: usize) -> Result<Vec<Position>> {
    let edges = Orbit::new((0, 0), &EDGES, &EDGE_STICKERS, faces);
    let corners = Orbit::new(
        (16, Puzzle::CUBE_CORNERS),
        &CORNERS,
        &CORNER_STICKERS,
        faces,
    );
    let (edge_ways, any_edges) = edges.completions();
    let (corner_ways, any_corners) = corners.completions();
    let (Some(any_edges), Some(any_corners)) = (any_edges, any_corners) else {
        let noun = if any_edges.is_none() {
            "edges"
        } else {
            "corners"
        };
        let message = format!("duplicate piece: more {noun} show one colour than there are of it");
        return Err(Error::new(ErrorKind::DuplicatePiece, message));
    };
    let pairs = edge_ways.iter().zip(&corner_ways);
    let cubes: Vec<Cube> = pairs
        .flat_map(|(edges, corners)| {
            edges
                .iter()
                .flat_map(|&e| corners.iter().map(move |&c| e * c))
        })
        .collect();
    match cubes[..] {
        [] => {
            // Blame only the laws that no filling of the blanks can keep.
            let best =
                |ways: &[Vec<Cube>; 2], any| ways.iter().flatten().next().copied().unwrap_or(any);
            let mut cube = best(&edge_ways, any_edges) * best(&corner_ways, any_corners);
            let lawful = cube.total_flip() + cube.total_twist() == 0;
            if !lawful && faces.contains(&BLANK) && cube.edges_are_odd() != cube.corners_are_odd() {
                let [(a, first), (b, second)] = [cube.edge(0), cube.edge(1)];
                cube.set_edge(0, b, first);
                cube.set_edge(1, a, second);
            }
            return Err(broken_laws(&cube));
        }
        [cube] => return Ok(vec![cube.into()]),
        _ => {}
    }
    let puzzle = Puzzle::cube();
    let position = |made: [&[Choice]; 2]| {
        let (mut cube, mut mask) = (Cube::SOLVED, Mask::clone(&puzzle.definition.mask));
        for (orbit, made) in [&edges, &corners].into_iter().zip(made) {
            orbit.fill(made, &mut cube);
            orbit.hide(made, &cube, &mut mask);
        }
        Position::new(&puzzle, cube.to_transform(), Arc::new(mask))
    };
    let (edges, corners) = (edges.alternatives(most), corners.alternatives(most));
    let pairs = edges
        .iter()
        .flat_map(|e| corners.iter().map(move |c| [&e[..], &c[..]]));
    Ok(pairs.take(most).map(position).collect())
}
