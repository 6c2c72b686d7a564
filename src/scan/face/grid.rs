//! A face's cells laid on a picture, and how well the picture bears them out.

use super::blobs::Blob;
use super::geometry::{Basis, Homography, Point, point};
use super::lattice::{Lattice, Window};
use super::outline::{self, Outline};
use super::raster::{
    Pyramid, PyramidLevel, Rgb, brightness, contrast, difference, gain, saturation,
};
use crate::sort::CompactSort;

/// The quality of a plain face without gaps.
pub(super) const GAPLESS: f32 = 0.65;

/// How much wider than the others a big cube's outer layers may be.
fn outer_widths(size: usize) -> &'static [f32] {
    match size {
        ..4 => &[1.0],
        _ => &[1.0, 1.15, 1.3, 1.5],
    }
}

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
    /// For comparing grids. It grows with the length of the edges that the grid explains, so that a
    /// face beats its own parts, and cells that divide a sticker gain nothing.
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
        let evidence = grid.evidence(&members, lattice.beside(window, blobs), blobs, pyramid)?;
        let plane = grid.plane.upright();
        Some((Self { plane, ..grid }, evidence))
    }

    /// The grid of this size that best fills `outline`, and what the picture says of it.
    pub(super) fn within(
        outline: &Outline,
        size: usize,
        blobs: &[Blob],
        pyramid: &Pyramid,
    ) -> Option<(Self, Evidence)> {
        let judged = |&outer_width: &f32| {
            let [a, b, c, d] = *outline;
            let scale = 0.5 / (size as f32 + 2.0 * (outer_width - 1.0));
            let basis = Basis((b - a + c - d) * scale, (d - a + c - b) * scale);
            let plane = Homography::affine(outline::middle(outline), basis);
            let mut grid = Self {
                size,
                plane,
                outer_width,
            };
            let pairs = Vec::from_iter(grid.corners().into_iter().zip(*outline));
            grid.plane = plane.refit(&pairs).upright();
            let evidence = (grid.is_facing())
                .then(|| grid.evidence(&grid.members(blobs), 0.0, blobs, pyramid))??;
            Some((grid, evidence))
        };
        // Wider outer layers are tried for as long as they fit better.
        let mut all = outer_widths(size).iter().map_while(judged);
        let mut best = all.next()?;
        for next in all {
            if next.1.score <= best.1.score {
                break;
            }
            best = next;
        }
        Some(best)
    }

    /// The blobs that about fill a cell, each with its number.
    fn members<'a>(&self, blobs: &'a [Blob]) -> Vec<(usize, &'a Blob)> {
        let member = |blob: &'a Blob| {
            let at = self.plane.invert(blob.centre);
            let place =
                |along: f32| (along + self.size as f32 / 2.0).clamp(0.0, self.size as f32 - 1.0);
            let index = place(at.y) as usize * self.size + place(at.x) as usize;
            ((at - self.cell(index).0).length() < 0.25).then_some((index, blob))
        };
        let widths = 0.6 * self.pitch()..1.2 * self.outer_width * self.pitch();
        (blobs
            .iter()
            .filter(|it| widths.contains(&it.side()))
            .filter_map(member))
        .collect()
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
        let fits = outer_widths(size).iter().map(fit);
        Some(fits.min_by(|a, b| a.1.total_cmp(&b.1))?.0).filter(Self::is_facing)
    }

    /// Whether it is seen roughly square on.
    fn is_facing(&self) -> bool {
        let is_facing = |corner: Point| {
            let near = self.plane.near(corner);
            (0.4..2.5).contains(&(near.area() / self.plane.basis.area())) && near.aspect() < 2.2
        };
        self.pitch() > 0.0 && self.corners().into_iter().all(is_facing)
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
    fn corners(&self) -> [Point; 4] {
        let half = self.size as f32 / 2.0 + self.outer_width - 1.0;
        [(-half, -half), (half, -half), (half, half), (-half, half)].map(|(x, y)| point(x, y))
    }

    /// In the picture, clockwise from the top left.
    pub(super) fn outline(&self) -> Outline {
        self.corners().map(|corner| self.plane.apply(corner))
    }

    /// The pixels from one cell to the next.
    pub(super) fn pitch(&self) -> f32 {
        self.plane.basis.area().sqrt()
    }

    fn evidence(
        &self,
        members: &[(usize, &Blob)],
        beside: f32,
        blobs: &[Blob],
        pyramid: &Pyramid,
    ) -> Option<Evidence> {
        let (level, size) = (pyramid.level_for(self.pitch()), self.size);
        let cells = size * size;
        let (mut quality, mut score, mut vividness) = (0.0, -0.5 * beside, 0.0);
        let (mut open, mut undivided) = (0.0, 0.0);
        let mut colours = Vec::with_capacity(cells);
        for index in 0..cells {
            let cell = self.cell_plane(index);
            let Look {
                colour,
                evenness,
                edges,
            } = look(level, &cell)?;
            let (column, row) = (index % size, index / size);
            let is_outer = [column == size - 1, row == size - 1, column == 0, row == 0];
            let lacking = |wanted: bool| {
                let own = edges.iter().zip(is_outer).filter(|it| it.1 == wanted);
                evenness * own.map(|it| 1.0 - it.0).sum::<f32>() / 4.0
            };
            // Like stickers may meet without a gap, but the face must end.
            let (joined, unended) = (lacking(false), lacking(true));
            let look = evenness - joined - unended;
            let mut merit = 0.7 * look - (1.0 - evenness / 0.85).max(0.0) - 1.8 * unended;
            if let Some((_, blob)) = members.iter().find(|it| it.0 == index) {
                // A sticker of a side face is out of line, and squeezed.
                let miss = cell.invert(blob.centre).length() / 0.2;
                let squeeze = cell.basis.measure(blob.shape).aspect().ln() / 0.5;
                merit = merit.max(0.6 * (-miss * miss - squeeze * squeeze).exp() + 0.4 * look);
            }
            quality += merit + 0.7 * joined;
            open += unended / size as f32;
            undivided += joined / cells as f32;
            // The squares of the world at large are mostly grey or dark.
            let lit = (f32::from(brightness(colour)) / 120.0).min(1.0);
            let vivid = (saturation(colour) / 0.4).min(1.0);
            vividness += vivid * lit / cells as f32;
            score += merit.min(merit * (vivid + (1.0 - vivid) * 0.55 * lit));
            colours.push(colour);
        }
        let frame = level.raster.width.min(level.raster.height) as f32 * level.scale;
        let prominence = (self.pitch() * size as f32 / frame).min(1.0).powf(0.3);
        score *= prominence * (0.45 + 3.0 * vividness).min(1.0) / size as f32;
        // Fine cells fit any edge, so they are charged for those that they lack.
        score *= (1.0 - open).powi(3) * (1.0 - 0.04 * size as f32 * undivided);
        if score > 0.0 {
            score /= 1.0 + (self.crowd(&colours, blobs) / (0.6 * size as f32)).powi(2);
        }
        let quality = (1.0 - open) * quality / cells as f32;
        score *= (quality / GAPLESS).clamp(0.0, 1.0);
        Some(Evidence { quality, score })
    }

    /// How many blobs round it are like its cells, or like the whole of it, as keys and tiles are. They
    /// count for nothing unless they have the colours of most of its cells.
    fn crowd(&self, colours: &[Rgb], blobs: &[Blob]) -> f32 {
        const ALIKE: f32 = 30.0;
        let (half, pitch) = (self.corners()[2].x, self.pitch());
        let (mut count, mut matched) = (0.0, 0u64);
        for blob in blobs {
            let (reach, weight) = match blob.side() / pitch {
                width if (1.4 * half..2.5 * half).contains(&width) => (2.0 * half, 0.5 * half),
                0.55..1.3 => (2.5, 1.0),
                _ => continue,
            };
            let at = self.plane.invert(blob.centre);
            if (0.2..reach).contains(&(at.x.abs().max(at.y.abs()) - half)) {
                let is_alike = |&colour: &Rgb| u64::from(contrast(colour, blob.colour) < ALIKE);
                let cells = colours
                    .iter()
                    .fold(0, |cells, it| cells << 1 | is_alike(it));
                count += weight * f32::from(cells != 0);
                matched |= cells;
            }
        }
        let share = matched.count_ones() as f32 / colours.len() as f32;
        count * ((share - 0.55) / 0.4).clamp(0.0, 1.0)
    }
}

/// What a cell shows.
struct Look {
    colour: Rgb,
    /// From 0 to 1: how surely it is even inside, and ends on the right, below, on the left and above.
    evenness: f32,
    edges: [f32; 4],
}

/// `None` if the cell is out of the picture.
fn look(level: PyramidLevel, cell: &Homography) -> Option<Look> {
    const INSIDE: usize = 25;
    /// The contrast of an edge that is as likely there as not.
    const FAINT: f32 = 7.0;
    /// The contrast within a cell that is as likely even as not.
    const UNEVEN: f32 = 22.0;
    let shrink = level.scale.recip();
    let (origin, basis) = (
        cell.origin * shrink,
        Basis(cell.basis.0 * shrink, cell.basis.1 * shrink),
    );
    let middle = level.own(origin)?;
    let inside: [Rgb; INSIDE] = std::array::from_fn(|at| {
        let offset = point((at % 5) as f32 - 2.0, (at / 5) as f32 - 2.0) * 0.125;
        level.own(origin + basis.apply(offset)).unwrap_or(middle)
    });
    let colour = [0, 1, 2].map(|channel| ranked(inside.map(|it| it[channel]), INSIDE / 2));
    let gain = gain(brightness(colour));
    let noise = gain
        * f32::from(ranked(
            inside.map(|it| difference(colour, it)),
            INSIDE * 3 / 4,
        ));
    // The picture's border may be the edge of a cube that fills it.
    let border = (1.5 * (noise + FAINT) / gain) as u8;

    let (mut outward, mut edges) = (point(1.0, 0.0), [0.0; 4]);
    for edge in &mut edges {
        let step = basis.apply(outward * 0.036);
        let mut rays = [-0.18, 0.0, 0.18].map(|aside| {
            let start = origin + basis.apply(outward.turned() * aside);
            let change = |at| (level.own(at)).map_or(border, |it| difference(colour, it));
            let changes = (8..19u8).map(|it| change(start + step * f32::from(it)));
            gain * f32::from(changes.fold(0, u8::max))
        });
        rays.compact_sort_by(f32::total_cmp);
        let rise = ((rays[1] - 1.5 * noise).max(0.0) / FAINT).powi(2);
        *edge = rise / (1.0 + rise);
        outward = outward.turned();
    }
    let evenness = (1.0 + (noise / UNEVEN).powi(2)).recip();
    Some(Look {
        colour,
        evenness,
        edges,
    })
}

/// The value that would have this place if they were sorted, found bit by bit without a branch.
fn ranked<const N: usize>(values: [u8; N], place: usize) -> u8 {
    (0..8).rev().fold(0, |found, bit| {
        let below: u8 = values
            .iter()
            .map(|&it| u8::from(it < found | 1 << bit))
            .sum();
        found | u8::from(usize::from(below) <= place) << bit
    })
}
