//! Finds a cube's face in a picture. It is a pure function of the pixels.
//!
//! Patches shaped like stickers ([`blobs`]) are joined into rows and columns ([`lattice`]). Each
//! square part of those is laid on the picture and judged there, cell by cell ([`grid`]), so a
//! sticker that made no patch, for glare or a logo, still has its place ([`sample`]). Where like
//! stickers meet without [`gaps`] there may be no such patches, so grids are also laid in each [`outline`].

mod blobs;
mod gaps;
mod geometry;
mod grid;
mod lattice;
mod outline;
mod raster;
mod sample;

use crate::sort::CompactSort;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use gaps::Gaps;
use geometry::point;
pub(super) use geometry::solve;
use grid::{Evidence, Grid};
use outline::Outline;
use raster::Pyramid;
pub(super) use raster::Raster;
pub(super) use sample::Sample;

/// The layers that a cube may have.
pub(super) const SIZES: RangeInclusive<usize> = 2..=7;
/// How many windows of each size are judged on the picture.
const JUDGED: usize = 80;
/// How many of the best of those are also tried in every other size.
const SUBDIVIDED: usize = 3;
/// How many faces of each size are kept.
const KEPT: usize = 3;
/// The least quality and score of anything that is called a face.
const MIN_QUALITY: f32 = 0.2;
const MIN_SCORE: f32 = 0.02;

/// Something in a picture that may be a cube's face.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sighting {
    pub(super) size: usize,
    /// About `size` for a plain face that fills the picture, and less for anything else.
    pub(super) score: f32,
    /// How well its cells are like stickers, up to 1, whatever their colours.
    pub(super) quality: f32,
    /// Clockwise from the top left, as shares of the picture's width and height.
    pub(super) corners: [[f32; 2]; 4],
    /// In reading order.
    pub(super) samples: Vec<Sample>,
    pub(super) gaps: Gaps,
}

impl Sighting {
    fn outline(&self) -> Outline {
        self.corners.map(|[x, y]| point(x, y))
    }

    /// Its side, as a share of the picture's.
    pub(super) fn extent(&self) -> f32 {
        outline::side(&self.outline())
    }

    /// Whether its middle is on `other`.
    pub(super) fn is_within(&self, other: &Self) -> bool {
        let [own, its] = [self, other].map(|it| outline::middle(&it.outline()));
        (own - its).length() < 0.6 * other.extent()
    }

    /// Whether `other` is the same thing in the picture, however divided.
    pub(super) fn is_at(&self, other: &Self) -> bool {
        outline::is_near(&self.outline(), &other.outline(), 0.15)
    }
}

/// The likeliest faces of each size, the best first.
pub(super) fn find(picture: &Raster) -> Vec<Sighting> {
    let pyramid = Pyramid::new(picture);
    let blobs = blobs::find(&pyramid);
    let mut lattices = lattice::grown(&blobs);
    lattices.extend(lattice::lone(&blobs, &pyramid));

    let mut windows = Vec::new();
    for lattice in &lattices {
        let weight = lattice.plane.basis.area().abs().sqrt() * lattice.liveliness(&blobs);
        let weighed = |(window, count)| (lattice, window, count * weight);
        windows.extend(lattice.windows(&blobs).into_iter().map(weighed));
    }
    windows.compact_sort_by(|a, b| b.2.total_cmp(&a.2));
    let mut grids: Vec<(Grid, Evidence)> = Vec::new();
    for size in SIZES {
        let likeliest = windows.iter().filter(|it| it.1.size == size).take(JUDGED);
        grids.extend(likeliest.filter_map(|it| Grid::judged(it.0, it.1, &blobs, &pyramid)));
    }
    let by_score = |a: &(Grid, Evidence), b: &(Grid, Evidence)| b.1.score.total_cmp(&a.1.score);
    grids.compact_sort_by(by_score);
    let mut outlines = outline::find(&pyramid);
    for own in grids.iter().take(SUBDIVIDED).map(|it| it.0.outline()) {
        if !outlines.iter().any(|it| outline::is_near(it, &own, 0.04)) {
            outlines.push(own);
        }
    }
    for outline in outlines {
        grids.extend(SIZES.filter_map(|size| Grid::within(&outline, size, &blobs, &pyramid)));
    }
    grids.retain(|(_, evidence)| evidence.quality >= MIN_QUALITY && evidence.score > MIN_SCORE);
    grids.compact_sort_by(by_score);

    let mut kept: Vec<(Grid, Evidence)> = Vec::new();
    for (grid, evidence) in grids {
        let own = grid.outline();
        let mut rivals = kept.iter().filter(|it| it.0.size == grid.size);
        let is_same =
            |it: &(Grid, _)| outline::is_near(&it.0.outline(), &own, 0.6 / grid.size as f32);
        // Any sticker would pass for a plain face.
        let has_it_as_a_cell = |(other, its): &(Grid, Evidence)| {
            let (whole, side) = (other.outline(), outline::side(&own));
            its.quality > grid::GAPLESS
                && side < 1.5 * other.pitch()
                && side < 0.6 * outline::side(&whole)
                && (outline::middle(&own) - outline::middle(&whole)).length()
                    < 0.65 * outline::side(&whole)
        };
        if rivals.clone().count() < KEPT
            && !rivals.any(is_same)
            && !kept.iter().any(has_it_as_a_cell)
        {
            kept.push((grid, evidence));
        }
    }
    let sighting = |(grid, evidence): &(Grid, Evidence)| {
        let (width, height) = (picture.width as f32, picture.height as f32);
        let (level, finest) = (pyramid.level_for(grid.pitch()), pyramid.level_for(0.0));
        let cells = (0..grid.size * grid.size).map(|index| grid.cell_plane(index));
        Sighting {
            size: grid.size,
            score: evidence.score,
            quality: evidence.quality,
            corners: grid.outline().map(|it| [it.x / width, it.y / height]),
            samples: cells
                .map(|cell| sample::sample(level, finest, &cell))
                .collect(),
            gaps: gaps::count(grid, level),
        }
    };
    kept.iter().map(sighting).collect()
}
