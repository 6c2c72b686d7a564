//! A face's cells laid on a picture, and how well the picture bears them out.

use super::blobs::Blob;
use super::geometry::{Basis, Homography, Point, point};
use super::lattice::{Lattice, Window};
use super::raster::{Level, Pyramid, Rgb, brightness, contrast, saturation};

/// How much wider than the others a big cube's outer layers may be.
const OUTER_WIDTHS: [f32; 4] = [1.0, 1.15, 1.3, 1.5];

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub(super) size: usize,
    /// From the face, with its middle at the origin and inner cells of side 1, to pixels.
    pub(super) plane: Homography,
    outer_width: f32,
}

/// How much a [`Grid`] looks like a face.
#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence {
    /// The mean over its cells, from -1 for none to 1 for a plain sticker.
    pub(super) quality: f32,
    /// For comparing grids. It grows with the size, so that a face beats its own parts.
    pub(super) score: f32,
}

impl Grid {
    /// The grid that best fits the blobs in `window`, and what the picture says of it.
    pub(super) fn judged(
        lattice: &Lattice,
        window: Window,
        blobs: &[Blob],
        pyramid: &Pyramid,
    ) -> Option<(Self, Evidence)> {
        let (size, [left, top]) = (window.size, window.corner);
        let inside = (lattice.members.iter()).filter(|it| window.distance(it.0) == 0);
        let members: Vec<(usize, &Blob)> = inside
            .map(|&([x, y], blob)| {
                (
                    (y - top) as usize * size + (x - left) as usize,
                    &blobs[blob],
                )
            })
            .collect();
        let half = (size - 1) as f32 / 2.0;
        let middle = point(left as f32 + half, top as f32 + half);
        let rough = Homography::affine(lattice.plane.apply(middle), lattice.plane.near(middle));
        let grid = Self::fit(size, rough, &members)?;
        let evidence = grid.evidence(&members, lattice.beside(window), pyramid)?;
        let plane = grid.plane.upright();
        Some((Self { plane, ..grid }, evidence))
    }

    fn fit(size: usize, rough: Homography, members: &[(usize, &Blob)]) -> Option<Self> {
        let fit = |&outer_width: &f32| {
            let mut grid = Self {
                size,
                plane: rough,
                outer_width,
            };
            let pair = |&(cell, blob): &(usize, &Blob)| (grid.cell(cell).0, blob.centre);
            let pairs: Vec<_> = members.iter().map(pair).collect();
            if pairs.len() > 1 {
                grid.plane = rough.refit(&pairs);
            }
            let miss = |&(at, seen): &(Point, Point)| (grid.plane.invert(seen) - at).length();
            let misses: f32 = pairs.iter().map(|pair| miss(pair).powi(2)).sum();
            (grid, misses + 0.02 * (outer_width - 1.0))
        };
        let widths = &OUTER_WIDTHS[..if size < 4 { 1 } else { OUTER_WIDTHS.len() }];
        let (grid, _) = widths.iter().map(fit).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let is_facing = |corner: Point| {
            let near = grid.plane.near(corner);
            (0.4..2.5).contains(&(near.area() / grid.plane.basis.area())) && near.aspect() < 2.2
        };
        (grid.pitch() > 0.0 && grid.corners().into_iter().all(is_facing)).then_some(grid)
    }

    /// The middle and the extent of a cell, counted in reading order.
    fn cell(&self, index: usize) -> (Point, Point) {
        let along = |place: usize| {
            let middle = place as f32 - (self.size - 1) as f32 / 2.0;
            match place == 0 || place == self.size - 1 {
                true => (
                    middle + middle.signum() * (self.outer_width - 1.0) / 2.0,
                    self.outer_width,
                ),
                false => (middle, 1.0),
            }
        };
        let ((x, wide), (y, tall)) = (along(index % self.size), along(index / self.size));
        (point(x, y), point(wide, tall))
    }

    /// From a unit square about the origin to a cell's pixels.
    pub(super) fn cell_plane(&self, index: usize) -> Homography {
        let (middle, extent) = self.cell(index);
        let Basis(right, down) = self.plane.near(middle);
        let basis = Basis(right * extent.x, down * extent.y);
        Homography::affine(self.plane.apply(middle), basis)
    }

    /// On the face, clockwise from the top left.
    pub(super) fn corners(&self) -> [Point; 4] {
        let half = self.size as f32 / 2.0 + self.outer_width - 1.0;
        [(-half, -half), (half, -half), (half, half), (-half, half)].map(|(x, y)| point(x, y))
    }

    /// The pixels from one cell to the next.
    pub(super) fn pitch(&self) -> f32 {
        self.plane.basis.area().sqrt()
    }

    fn evidence(
        &self,
        members: &[(usize, &Blob)],
        beside: usize,
        pyramid: &Pyramid,
    ) -> Option<Evidence> {
        let (level, cells) = (pyramid.level_for(self.pitch()), self.size * self.size);
        let (mut quality, mut score, mut vividness) = (0.0, -0.5 * beside as f32, 0.0);
        for index in 0..cells {
            let cell = self.cell_plane(index);
            let (colour, look) = look(level, &cell)?;
            let mut merit = 1.7 * look - 1.0;
            if let Some((_, blob)) = members.iter().find(|it| it.0 == index) {
                // A sticker of a side face is out of line, and squeezed.
                let miss = cell.invert(blob.centre).length() / 0.2;
                let squeeze = cell.basis.measure(blob.shape).aspect().ln() / 0.5;
                merit = merit.max(0.6 * (-miss * miss - squeeze * squeeze).exp() + 0.4 * look);
            }
            quality += merit;
            // The squares of the world at large are mostly grey or dark.
            let lit = (f32::from(brightness(colour)) / 120.0).min(1.0);
            let vivid = (saturation(colour) / 0.4).min(1.0);
            vividness += vivid * lit / cells as f32;
            score += merit.min(merit * (vivid + (1.0 - vivid) * 0.55 * lit));
        }
        let frame = level.raster.width.min(level.raster.height) as f32 * level.scale;
        let prominence = (self.pitch() * self.size as f32 / frame).min(1.0).powf(0.3);
        Some(Evidence {
            quality: quality / cells as f32,
            score: score / self.size as f32 * prominence * (0.45 + 3.0 * vividness).min(1.0),
        })
    }
}

/// A cell's colour and, from 0 to 1, how surely it is even inside and ends on all four sides.
/// `None` if it is out of the picture.
fn look(level: Level, cell: &Homography) -> Option<(Rgb, f32)> {
    const INSIDE: usize = 25;
    /// The contrast of an edge that is as likely there as not.
    const FAINT: f32 = 7.0;
    /// The contrast within a cell that is as likely even as not.
    const UNEVEN: f32 = 22.0;
    let middle = level.at(cell.origin)?;
    let inside: [Rgb; INSIDE] = std::array::from_fn(|at| {
        let offset = point((at % 5) as f32 - 2.0, (at / 5) as f32 - 2.0) * 0.125;
        level.at(cell.apply(offset)).unwrap_or(middle)
    });
    let colour = [0, 1, 2].map(|channel| {
        let mut values = inside.map(|it| it[channel]);
        *values.select_nth_unstable(INSIDE / 2).1
    });
    let mut spread = inside.map(|it| contrast(colour, it) as u8);
    spread.sort_unstable();
    let noise = f32::from(spread[INSIDE * 3 / 4]);

    let (mut outward, mut edges) = (point(1.0, 0.0), 0.0);
    for _ in 0..4 {
        let mut rays = [-0.18, 0.0, 0.18].map(|aside| {
            let start = outward.turned() * aside;
            let seen = (8..19).map(|step| start + outward * (step as f32 * 0.036));
            // The picture's border may be the edge of a cube that fills it.
            let change = |at| (level.at(cell.apply(at))).map(|it| contrast(colour, it));
            (seen.map(|at| change(at).unwrap_or(1.5 * (noise + FAINT)))).fold(0.0, f32::max)
        });
        rays.sort_by(f32::total_cmp);
        let rise = ((rays[1] - 1.5 * noise).max(0.0) / FAINT).powi(2);
        edges += rise / (1.0 + rise) / 4.0;
        outward = outward.turned();
    }
    Some((colour, edges / (1.0 + (noise / UNEVEN).powi(2))))
}
