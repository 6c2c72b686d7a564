//! Layer numbers on cubes (`2R`, `3Rw`, `2-3r`), in terms of the moves that a cube has by name.

use std::ops::RangeInclusive;

use crate::{Face, Puzzle};

/// Moves, as places in the puzzle's list, each with its direction.
pub(super) type Parts = Vec<(usize, i32)>;

impl Puzzle {
    /// The `n` of a built-in n×n×n cube.
    pub(crate) fn cube_size(&self) -> Option<u32> {
        let (size, _) = self.name().split_once('x')?;
        (self.name() == format!("{size}x{size}x{size}")).then(|| size.parse().ok())?
    }

    /// The rotation that turns a cube as `face` turns, and its direction.
    pub(super) fn cube_rotation(&self, face: Face) -> Option<(usize, i32)> {
        let index = self.move_index(["y", "x", "z"][face.axis()])?;
        Some((index, if (face as usize) < 3 { 1 } else { -1 }))
    }

    /// Some `layers` of a cube of `size`, counted from 1 at `face`.
    pub(super) fn layer_range(
        &self,
        size: u32,
        face: Face,
        layers: RangeInclusive<u32>,
    ) -> Option<Parts> {
        let (first, last) = layers.into_inner();
        if first == 1 {
            return self.block(size, face, last);
        }
        if first == last {
            let slice = |face: Face, depth: u32| match depth {
                1 => self.move_index(face.name()),
                _ => self.move_index(&format!("{depth}{face}")),
            };
            let near = slice(face, first).map(|index| (index, 1));
            let far = slice(face.opposite(), size + 1 - first).map(|index| (index, -1));
            if let Some(part) = near.or(far) {
                return Some(vec![part]);
            }
        }
        let undo = |parts: Parts| parts.into_iter().map(|(index, sign)| (index, -sign));
        if last == size {
            return Some(undo(self.block(size, face.opposite(), size + 1 - first)?).collect());
        }
        let mut parts = self.block(size, face, last)?;
        parts.extend(undo(self.block(size, face, first - 1)?));
        Some(parts)
    }

    /// The outer `depth` layers at `face`.
    fn block(&self, size: u32, face: Face, depth: u32) -> Option<Parts> {
        let named = |face: Face, depth: u32| match depth {
            1 => self.move_index(face.name()),
            2 => self.move_index(&format!("{face}w")),
            _ => self.move_index(&format!("{depth}{face}w")),
        };
        if let Some(index) = named(face, depth) {
            return Some(vec![(index, 1)]);
        }
        let mut parts = vec![self.cube_rotation(face)?];
        if depth < size {
            parts.push((named(face.opposite(), size - depth)?, 1));
        }
        Some(parts)
    }
}
