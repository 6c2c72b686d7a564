//! The ways of holding a puzzle, and its symmetries.

use std::collections::HashSet;

use super::{Layers, Origin, Position, Puzzle, Transform};

/// No solid has more symmetries than 120. Beyond this many, a file's are not all listed.
const MAX_SYMMETRIES: usize = 480;

impl Puzzle {
    /// Every rotation of the whole puzzle, and every reflection that its file gives, with the
    /// identity first.
    pub(crate) fn symmetries(&self) -> &[Transform] {
        self.rotations
            .get_or_init(|| self.closure(&self.symmetry_generators()))
    }

    pub(crate) fn symmetry_generators(&self) -> Vec<&Transform> {
        if let Origin::Squares { symmetries, .. } = &*self.origin {
            return symmetries.iter().collect();
        }
        let rotations = self
            .moves()
            .iter()
            .filter(|def| def.layers == Layers::Rotation);
        rotations.map(|def| &def.transform).collect()
    }

    /// The symmetries that `generators` make, with the identity first.
    pub(super) fn closure(&self, generators: &[&Transform]) -> Vec<Transform> {
        let mut all = vec![self.identity()];
        let mut seen: HashSet<Transform> = all.iter().cloned().collect();
        let mut next = 0;
        while next < all.len() && all.len() < MAX_SYMMETRIES {
            for generator in generators {
                let product = self.compose(&all[next], generator);
                if seen.insert(product.clone()) {
                    all.push(product);
                }
            }
            next += 1;
        }
        all
    }

    /// The positions that count as solved, [`solved`](Self::solved) first. A built-in puzzle may be
    /// held in any way; one from a file is solved only as its file says.
    pub(crate) fn solved_positions(&self) -> Vec<Position> {
        let solved = self.solved();
        match *self.origin {
            Origin::BuiltIn(_) => (self.symmetries().iter().map(|it| solved.after(it))).collect(),
            _ => vec![solved],
        }
    }
}
