//! Patches of even colour that have the shape of a sticker.
//!
//! They are the connected regions where the gradient is below a threshold. No one threshold or
//! scale suits both the faint seam of a stickerless cube and a noisy sticker, so all are tried.

use super::geometry::{Basis, Point, point};
use super::raster::{Pyramid, PyramidLevel, Rgb, vividness};
use crate::sort::CompactSort;

const THRESHOLDS: [u8; 6] = [4, 7, 12, 21, 36, 64];
/// The fewest pixels whose shape can be judged.
const MIN_AREA: f64 = 20.0;
/// The least [`Blob::fill`]. A triangle has 0.87, and a sticker with a hole of a twentieth 0.9.
const MIN_FILL: f32 = 0.89;
const MAX_ASPECT: f32 = 2.6;
/// The most blobs that are kept of a picture full of texture, the largest first.
const MAX_BLOBS: usize = 700;

#[derive(Clone, Copy, Debug)]
pub(super) struct Blob {
    pub(super) centre: Point,
    /// Takes a unit square, turned by some unknown angle, to the blob.
    pub(super) shape: Basis,
    pub(super) colour: Rgb,
    pub(super) vividness: f32,
    /// Its area over that of a parallelogram with the same second moments. A disc has 1.05.
    fill: f32,
}

impl Blob {
    pub(super) fn side(&self) -> f32 {
        self.shape.area().sqrt()
    }
}

pub(super) fn find(pyramid: &Pyramid) -> Vec<Blob> {
    let mut all = Vec::new();
    for level in pyramid.levels() {
        let gradient = level.raster.gradient();
        for threshold in THRESHOLDS {
            let regions = regions(&gradient, level.raster.width, threshold);
            all.extend(regions.iter().filter_map(|region| region.blob(level)));
        }
    }
    // Of the many sightings of one sticker, keep a large and well shaped one.
    let merit = |blob: &Blob| blob.side() * blob.fill.min(1.0).powi(4);
    all.compact_sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let mut kept: Vec<Blob> = Vec::new();
    for blob in all {
        let side = blob.side();
        let is_same = |other: &Blob| {
            (other.centre - blob.centre).length() < 0.3 * side && other.side() < 1.35 * side
        };
        if kept.len() < MAX_BLOBS && !kept.iter().any(is_same) {
            kept.push(blob);
        }
    }
    kept
}

/// Sums over a region's pixels of 1, x, y, x², xy and y².
#[derive(Clone, Copy, Default)]
struct Moments([f64; 6]);

/// Pixels side by side in one row.
#[derive(Clone, Copy)]
struct PixelRun {
    start: usize,
    end: usize,
    region: usize,
}

impl Moments {
    fn of_run(start: usize, end: usize, row: usize) -> Self {
        let count = (end - start) as f64;
        let (x, y) = ((start + end) as f64 / 2.0, row as f64 + 0.5);
        let (xx, yy) = (x * x + count * count / 12.0, y * y + 1.0 / 12.0);
        Self([
            count,
            count * x,
            count * y,
            count * xx,
            count * x * y,
            count * yy,
        ])
    }

    fn add(&mut self, other: Self) {
        for (sum, term) in self.0.iter_mut().zip(other.0) {
            *sum += term;
        }
    }

    fn blob(&self, level: PyramidLevel) -> Option<Blob> {
        let area = Some(self.0[0]).filter(|&area| area >= MIN_AREA)?;
        let [_, x, y, xx, xy, yy] = self.0.map(|sum| sum / area);
        // A unit square has a variance of 1/12 in every direction.
        let [xx, xy, yy] = [xx - x * x, xy - x * y, yy - y * y].map(|it| 12.0 * it as f32);
        let spanned = (xx * yy - xy * xy).sqrt();
        // The matrix's square root, and the pixel on each side that the gradient takes off.
        let (root, lost) = ((xx + yy + 2.0 * spanned).sqrt().recip(), 2.0);
        let shape = Basis(
            point((xx + spanned) * root + lost, xy * root) * level.scale,
            point(xy * root, (yy + spanned) * root + lost) * level.scale,
        );
        let (centre, fill) = (
            point(x as f32, y as f32) * level.scale,
            area as f32 / spanned,
        );
        let colour = level.at(centre)?;
        (fill >= MIN_FILL && shape.aspect() <= MAX_ASPECT).then_some(Blob {
            centre,
            shape,
            colour,
            vividness: vividness(colour),
            fill,
        })
    }
}

/// The connected regions of pixels below `threshold`, by union and find on runs. One that has
/// joined another is left empty.
fn regions(gradient: &[u8], width: usize, threshold: u8) -> Vec<Moments> {
    let (mut moments, mut parents) = (Vec::<Moments>::new(), Vec::<usize>::new());
    let (mut above, mut runs) = (Vec::<PixelRun>::new(), Vec::<PixelRun>::new());
    for (y, row) in gradient.chunks_exact(width).enumerate() {
        let (mut end, mut passed) = (0, 0);
        while let Some(gap) = row[end..].iter().position(|&it| it < threshold) {
            let start = end + gap;
            let length = row[start..].iter().position(|&it| it >= threshold);
            end = length.map_or(width, |length| start + length);
            while above.get(passed).is_some_and(|run| run.end <= start) {
                passed += 1;
            }
            let mut region = None;
            for run in above[passed..].iter().take_while(|run| run.start < end) {
                let other = root(&mut parents, run.region);
                let own = *region.get_or_insert(other);
                if own != other {
                    parents[other] = own;
                    let joined = std::mem::take(&mut moments[other]);
                    moments[own].add(joined);
                }
            }
            let region = region.unwrap_or_else(|| {
                parents.push(moments.len());
                moments.push(Moments::default());
                moments.len() - 1
            });
            moments[region].add(Moments::of_run(start, end, y));
            runs.push(PixelRun { start, end, region });
        }
        std::mem::swap(&mut above, &mut runs);
        runs.clear();
    }
    moments
}

fn root(parents: &mut [usize], mut region: usize) -> usize {
    while parents[region] != region {
        parents[region] = parents[parents[region]];
        region = parents[region];
    }
    region
}
