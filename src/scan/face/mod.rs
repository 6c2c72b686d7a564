//! Finds a cube's face in a picture. It is a pure function of the pixels.
//!
//! Patches shaped like stickers ([`blobs`]) are joined into rows and columns ([`lattice`]). Each
//! square part of those is laid on the picture and judged there, cell by cell ([`grid`]), so a
//! sticker that made no patch, for glare or a logo, still has its place ([`sample`]).

mod blobs;
mod geometry;
mod grid;
mod lattice;
mod raster;
mod sample;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use geometry::point;
pub(super) use geometry::solve;
use grid::{Evidence, Grid};
use raster::Pyramid;
pub(super) use raster::Raster;
pub(super) use sample::Sample;

/// The layers that a cube may have.
pub(super) const SIZES: RangeInclusive<usize> = 2..=7;
/// How many windows of each size are judged on the picture.
const JUDGED: usize = 80;
/// How many faces of each size are kept.
const KEPT: usize = 3;
/// The least quality of anything that is called a face.
const MIN_QUALITY: f32 = 0.2;

/// Something in a picture that may be a cube's face.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sighting {
    pub(super) size: usize,
    /// About `size` for a plain face that fills the picture, and less for anything else.
    pub(super) score: f32,
    /// Clockwise from the top left, as shares of the picture's width and height.
    pub(super) corners: [[f32; 2]; 4],
    /// In reading order.
    pub(super) samples: Vec<Sample>,
}

/// The likeliest faces of each size, the best first.
pub(super) fn find(picture: &Raster) -> Vec<Sighting> {
    let pyramid = Pyramid::new(picture);
    let blobs = blobs::find(&pyramid);
    let mut lattices = lattice::grown(&blobs);
    lattices.extend(lattice::lone(&blobs, &pyramid));

    let mut windows = Vec::new();
    for lattice in &lattices {
        let weight = lattice.plane.basis.area().abs().sqrt();
        let weighed = |(window, count)| (lattice, window, count * weight);
        windows.extend(lattice.windows().into_iter().map(weighed));
    }
    windows.sort_by(|a, b| b.2.total_cmp(&a.2));
    let mut grids: Vec<(Grid, Evidence)> = Vec::new();
    for size in SIZES {
        let likeliest = windows.iter().filter(|it| it.1.size == size).take(JUDGED);
        grids.extend(likeliest.filter_map(|it| Grid::judged(it.0, it.1, &blobs, &pyramid)));
    }
    grids.retain(|(_, evidence)| evidence.quality >= MIN_QUALITY && evidence.score > 0.0);
    grids.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));

    let mut sightings: Vec<Sighting> = Vec::new();
    for (grid, evidence) in grids {
        let corners = grid.corners().map(|corner| grid.plane.apply(corner));
        let (width, height) = (picture.width as f32, picture.height as f32);
        let corners = corners.map(|it| [it.x / width, it.y / height]);
        let is_near = |(a, b): (&[f32; 2], [f32; 2])| {
            point((a[0] - b[0]) * width, (a[1] - b[1]) * height).length() < 0.6 * grid.pitch()
        };
        let mut rivals = sightings.iter().filter(|it| it.size == grid.size);
        if rivals.clone().count() == KEPT
            || rivals.any(|it| it.corners.iter().zip(corners).all(is_near))
        {
            continue;
        }
        let level = pyramid.level_for(grid.pitch());
        let cells = (0..grid.size * grid.size).map(|index| grid.cell_plane(index));
        sightings.push(Sighting {
            size: grid.size,
            score: evidence.score,
            corners,
            samples: cells
                .map(|cell| sample::sample(level, pyramid.level_for(0.0), &cell))
                .collect(),
        });
    }
    sightings
}
