//! A puzzle seen from pieces that are kept still, where a turn that moves them is one of the other layers.
//!
//! A cube that may end in any of 24 orientations would need 24 goals, and tables 24 times the size.
//! When the moves allowed do the same however it is held, the search can keep its centres or a corner
//! still, and the way it is held matters only for spelling the answer.

use std::collections::{HashMap, HashSet};

use super::search::SearchSetup;
use crate::Puzzle;
use crate::moves::Turn;
use crate::puzzle::{Mask, Transform};
use crate::solve::goal::Aim;

/// The pieces that tell how a puzzle is held.
#[derive(Clone, Copy)]
enum Anchor {
    /// Those of the 3x3x3.
    Centres,
    Corner(u16),
}

pub(super) struct RotationFrames {
    anchor: Anchor,
    rotations: Vec<Transform>,
    /// By frame and step: the step whose moves spell it there, and the frame that those lead to.
    spelling: Vec<Vec<(u8, u8)>>,
}

fn centres(transform: &Transform) -> &[u16] {
    &transform.piece[Puzzle::CUBE_CENTRES..]
}

/// Whether a transform of the 3x3x3 takes any centre from its place.
pub(super) fn moves_centres(transform: &Transform) -> bool {
    !centres(transform).is_sorted()
}

/// Whether a mask of the 3x3x3 tells all six centres apart, and so which way the cube is held.
pub(super) fn sees_centres(mask: &Mask) -> bool {
    (Puzzle::CUBE_CENTRES..mask.class.len()).all(|piece| usize::from(mask.class[piece]) == piece)
}

impl Anchor {
    /// `None` if `steps` keep the puzzle's hold as it is, or if the hold matters to `setup`.
    fn choose(setup: &SearchSetup, steps: &[Turn]) -> Option<Self> {
        let puzzle = &setup.puzzle;
        if !setup.any_rotation || setup.after.is_some() {
            return None;
        }
        if puzzle.is_cube() {
            let is_plain = |Aim { position: goal, .. }: &Aim| {
                let twists = &goal.mask.modulus[Puzzle::CUBE_CENTRES..];
                sees_centres(&goal.mask) && twists == [1; 6] && !moves_centres(&goal.arrangement)
            };
            let turns_over = steps.iter().any(|step| moves_centres(&step.transform));
            return (turns_over && setup.aims.iter().all(is_plain)).then_some(Self::Centres);
        }
        let movers = |slot: usize| {
            let moves = |step: &&Turn| usize::from(step.transform.piece[slot]) != slot;
            steps.iter().filter(moves).count()
        };
        if setup.before.is_some() || (0..puzzle.slots()).any(|slot| movers(slot) == 0) {
            return None;
        }
        let corners = (puzzle.orbits().iter())
            .find(|it| it.orientations == 3 && 3 * it.slots.len() == puzzle.symmetries().len())?;
        let stillest = corners.slots.clone().min_by_key(|&slot| movers(slot))?;
        Some(Self::Corner(stillest as u16))
    }

    /// Whether two transforms put it in the same place, the same way round.
    fn agrees(self, a: &Transform, b: &Transform) -> bool {
        match self {
            Self::Centres => centres(a) == centres(b),
            Self::Corner(piece) => (a.piece.iter().position(|&it| it == piece))
                .is_some_and(|slot| b.piece[slot] == piece && a.twist[slot] == b.twist[slot]),
        }
    }
}

impl RotationFrames {
    /// Makes `steps` leave the anchor alone, if each does what another of the same cost does in any other hold.
    pub(super) fn adopt(setup: &SearchSetup, steps: &mut [Turn]) -> Option<Self> {
        let puzzle = &setup.puzzle;
        let mut frames = Self {
            anchor: Anchor::choose(setup, steps)?,
            rotations: puzzle.symmetries().to_vec(),
            spelling: Vec::new(),
        };
        let anchored = |step: &Turn| Some(frames.split(puzzle, &step.transform)?.0);
        let anchored: Vec<Transform> = steps.iter().map(anchored).collect::<Option<_>>()?;
        let costs = || steps.iter().map(|step| step.cost);
        let plain = steps.iter().map(|step| &step.transform);
        let by_effect: HashMap<_, _> = plain.zip(costs()).zip(0..=u8::MAX).collect();
        let by_anchored: HashMap<_, _> = anchored.iter().zip(costs()).zip(0..=u8::MAX).collect();
        for rotation in &frames.rotations {
            let back = puzzle.invert(rotation);
            let spell = |step: &Turn| {
                let effect = puzzle.compose(&back, &puzzle.compose(&step.transform, rotation));
                // Where the 4x4x4's `Dw` is not allowed, `Uw` does the same but for the hold.
                let seen = match by_effect.get(&(&effect, step.cost)) {
                    Some(&seen) => seen,
                    None => *by_anchored.get(&(&frames.split(puzzle, &effect)?.0, step.cost))?,
                };
                let turned = puzzle.compose(rotation, &steps[usize::from(seen)].transform);
                Some((seen, frames.holding(&turned)?))
            };
            let row: Vec<(u8, u8)> = steps.iter().map(spell).collect::<Option<_>>()?;
            // A step that spells none would be missing from lists.
            if HashSet::<u8>::from_iter(row.iter().map(|it| it.0)).len() < steps.len() {
                return None;
            }
            frames.spelling.push(row);
        }
        for (step, transform) in steps.iter_mut().zip(anchored) {
            step.transform = transform;
        }
        Some(frames)
    }

    fn holding(&self, transform: &Transform) -> Option<u8> {
        let agrees = |rotation| self.anchor.agrees(rotation, transform);
        Some(self.rotations.iter().position(agrees)? as u8)
    }

    /// `transform` with the puzzle turned until its anchor is home, and the frame that it was in.
    pub(super) fn split(&self, puzzle: &Puzzle, transform: &Transform) -> Option<(Transform, u8)> {
        let frame = self.holding(transform)?;
        let back = puzzle.invert(&self.rotations[usize::from(frame)]);
        Some((puzzle.compose(transform, &back), frame))
    }

    /// Renames a path that starts in `frame` by where its layers are in space.
    pub(super) fn spell(&self, mut frame: u8, path: &mut [u8]) {
        for step in path {
            (*step, frame) = self.spelling[usize::from(frame)][usize::from(*step)];
        }
    }
}
