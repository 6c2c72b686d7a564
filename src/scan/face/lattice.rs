//! Blobs that lie in rows and columns, and the square parts of those that may be a face.

use std::collections::HashSet;
use std::f32::consts::FRAC_PI_2;

use super::SIZES;
use super::blobs::Blob;
use super::geometry::{Basis, Homography, Point, point};
use super::raster::{Pyramid, contrast};
use crate::sort::CompactSort;

/// How far apart neighbours may be, in their own widths.
const PITCH: std::ops::Range<f32> = 0.85..1.9;
/// How far a blob may be from the middle of its cell, in cells.
const TOLERANCE: f32 = 0.3;
/// How many cells a lattice reaches from its first.
const REACH: i32 = 8;

/// A column and a row.
pub(super) type LatticePoint = [i32; 2];

pub(super) struct Lattice {
    /// From cells to pixels.
    pub(super) plane: Homography,
    /// Each blob's cell and its number.
    pub(super) members: Vec<(LatticePoint, usize)>,
}

/// A square of a lattice's cells.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) corner: LatticePoint,
    pub(super) size: usize,
}

impl Window {
    /// How many cells `cell` is outside it.
    pub(super) fn distance(self, cell: LatticePoint) -> i32 {
        let along = |axis: usize| {
            let offset = cell[axis] - self.corner[axis];
            (-offset).max(offset + 1 - self.size as i32).max(0)
        };
        along(0) + along(1)
    }
}

fn middle([column, row]: LatticePoint) -> Point {
    point(column as f32, row as f32)
}

/// The lattices that grow from each pair of neighbours.
pub(super) fn grown(blobs: &[Blob]) -> Vec<Lattice> {
    let (mut lattices, mut joined) = (Vec::new(), HashSet::new());
    for (first, blob) in blobs.iter().enumerate() {
        let (inverse, side) = (blob.shape.inverse(), blob.side());
        for (second, other) in blobs.iter().enumerate().skip(first + 1) {
            let step = inverse.apply(other.centre - blob.centre);
            if !PITCH.contains(&step.length())
                || !(0.7..1.4).contains(&(other.side() / side))
                || blob.shape.measure(other.shape).aspect() > 1.7
                || joined.contains(&(first, second))
            {
                continue;
            }
            // A sticker is square, so its shape tells the other axis whatever the perspective.
            let basis = Basis(other.centre - blob.centre, blob.shape.apply(step.turned()));
            let mut lattice = Lattice {
                plane: Homography::affine(blob.centre, basis),
                members: vec![([0, 0], first), ([1, 0], second)],
            };
            while lattice.grow(blobs, step.length().recip()) {}
            for &(cell, a) in &lattice.members {
                let is_next =
                    |it: &&(LatticePoint, usize)| (middle(it.0) - middle(cell)).length() == 1.0;
                joined.extend(lattice.members.iter().filter(is_next).map(|it| (a, it.1)));
            }
            lattices.push(lattice);
        }
    }
    lattices
}

/// Lattices of one large blob each. Where like colours meet with no seam to be seen, a small
/// cube's face may have no two blobs side by side.
pub(super) fn lone(blobs: &[Blob], pyramid: &Pyramid) -> Vec<Lattice> {
    const LARGEST: usize = 12;
    const ANGLES: usize = 24;
    let mut lattices = Vec::new();
    for (index, blob) in blobs.iter().enumerate().take(LARGEST) {
        let level = pyramid.level_for(blob.side());
        let basis = |angle: usize| {
            let (sin, cos) = (angle as f32 * FRAC_PI_2 / ANGLES as f32).sin_cos();
            let step = point(cos, sin);
            Basis(blob.shape.apply(step), blob.shape.apply(step.turned()))
        };
        // Only along its diagonals does a square reach this far.
        let misses = |angle: &usize| {
            let Basis(right, down) = basis(*angle);
            let rays = [right + down, right - down];
            let ends = [-0.46, -0.42, -0.38, 0.38, 0.42, 0.46].into_iter();
            let seen = ends.flat_map(|end| rays.map(|ray| level.at(blob.centre + ray * end)));
            let miss = |seen| contrast(blob.colour, seen).min(40.0) as u32;
            seen.map(|it| it.map_or(40, miss)).sum::<u32>()
        };
        let Basis(right, down) = basis((0..ANGLES).min_by_key(misses).unwrap_or_default());
        let (wide, tall) = (right.length(), down.length());
        let cells = |length: f32, other: f32| if length > 1.5 * other { 2.0 } else { 1.0 };
        let (across, along) = (cells(wide, tall), cells(tall, wide));
        let basis = Basis(right * (1.04 / across), down * (1.04 / along));
        let origin = blob.centre - basis.apply(point(across - 1.0, along - 1.0) * 0.5);
        lattices.push(Lattice {
            plane: Homography::affine(origin, basis),
            members: vec![([0, 0], index)],
        });
    }
    lattices
}

impl Lattice {
    /// Adds the blobs that lie in the nearest free cells and are about `width` of a cell wide.
    fn grow(&mut self, blobs: &[Blob], width: f32) -> bool {
        let mut found = Vec::new();
        for (index, blob) in blobs.iter().enumerate() {
            let at = self.plane.invert(blob.centre);
            if !(at.x.abs() < REACH as f32 && at.y.abs() < REACH as f32) {
                continue;
            }
            let cell = [at.x.round() as i32, at.y.round() as i32];
            let miss = (at - middle(cell)).length();
            if miss > TOLERANCE {
                continue;
            }
            let shape = self.plane.near(at).measure(blob.shape);
            let side = shape.area().sqrt();
            if !(0.68 * width..1.55 * width).contains(&side) || shape.aspect() > 1.75 {
                continue;
            }
            let apart = |it: &(LatticePoint, usize)| match it.1 == index {
                true => 0,
                false => (it.0[0] - cell[0]).abs().max((it.0[1] - cell[1]).abs()),
            };
            if let Some(gap @ 1..=2) = self.members.iter().map(apart).min() {
                found.push((gap, miss, cell, index));
            }
        }
        found.compact_sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for &(gap, _, cell, index) in &found {
            if gap == found[0].0 && self.members.iter().all(|it| it.0 != cell) {
                self.members.push((cell, index));
            }
        }
        let pair = |&(cell, index): &(LatticePoint, usize)| (middle(cell), blobs[index].centre);
        let pairs: Vec<_> = self.members.iter().map(pair).collect();
        self.plane = self.plane.refit(&pairs);
        !found.is_empty()
    }

    /// From a little above 0 if its blobs are of one colour, as keys and tiles are, to 1 if they are
    /// of many.
    pub(super) fn liveliness(&self, blobs: &[Blob]) -> f32 {
        let colours = || self.members.iter().map(|it| blobs[it.1].colour);
        let unlike = colours()
            .zip(colours().skip(1))
            .filter(|&(a, b)| contrast(a, b) > 40.0);
        (unlike.count() + 1) as f32 / self.members.len() as f32
    }

    /// How many blobs are this many cells outside the window, and the sum of their vividness.
    fn tally(&self, window: Window, distance: i32, blobs: &[Blob]) -> (usize, f32) {
        let members = self
            .members
            .iter()
            .filter(|it| window.distance(it.0) == distance);
        members.fold((0, 0.0), |sum, it| {
            (sum.0 + 1, sum.1 + blobs[it.1].vividness)
        })
    }

    /// How many stickers may lie right beside the window, where a face would end.
    pub(super) fn beside(&self, window: Window, blobs: &[Blob]) -> f32 {
        self.tally(window, 1, blobs).1
    }

    /// The windows of each size that hold the most vivid blobs and leave the fewest out, each with the
    /// difference.
    pub(super) fn windows(&self, blobs: &[Blob]) -> Vec<(Window, f32)> {
        const OF_EACH_SIZE: usize = 4;
        let mut all = Vec::new();
        for size in SIZES {
            let least = (size * size).div_ceil(5);
            if self.members.len() < least {
                break;
            }
            let corners = |axis: usize| {
                let places = || self.members.iter().map(|it| it.0[axis]);
                places().min().unwrap_or(0) + 1 - size as i32..=places().max().unwrap_or(0)
            };
            let (mut windows, rows) = (Vec::new(), corners(1));
            for corner in corners(0).flat_map(|x| rows.clone().map(move |y| [x, y])) {
                let window = Window { corner, size };
                let (count, inside) = self.tally(window, 0, blobs);
                if count >= least {
                    windows.push((window, inside - 0.5 * self.beside(window, blobs)));
                }
            }
            windows.compact_sort_by(|a, b| b.1.total_cmp(&a.1));
            all.extend(windows.into_iter().take(OF_EACH_SIZE));
        }
        all
    }
}
