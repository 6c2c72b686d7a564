//! Pixels, at several scales.

use super::geometry::Point;

/// Red, green and blue, from 0 to 255 as in sRGB.
pub(crate) type Rgb = [u8; 3];

/// Pixels row by row. The one at column `x` covers `x..x + 1`.
#[derive(Clone)]
pub(crate) struct Raster {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) pixels: Vec<Rgb>,
}

impl Raster {
    /// The means of square blocks of `pixels`, whose first three channels are the colour.
    pub(crate) fn reduced<const CHANNELS: usize>(
        pixels: &[[u8; CHANNELS]],
        width: usize,
        factor: usize,
    ) -> Self {
        let (columns, area) = (width / factor, (factor * factor) as u32);
        let bands = pixels.chunks_exact(width * factor);
        let height = bands.len();
        let mut means = Vec::with_capacity(columns * height);
        let mut sums = vec![0u32; width * CHANNELS];
        for band in bands {
            sums.fill(0);
            for row in band.chunks_exact(width) {
                for (sum, &value) in sums.iter_mut().zip(row.as_flattened()) {
                    *sum += u32::from(value);
                }
            }
            for block in sums.as_chunks::<CHANNELS>().0.chunks_exact(factor) {
                let mut total = [area / 2; 3];
                for sum in block {
                    total = [total[0] + sum[0], total[1] + sum[1], total[2] + sum[2]];
                }
                let mean = |channel: usize| (total[channel] / area) as u8;
                means.push([mean(0), mean(1), mean(2)]);
            }
        }
        Self {
            width: columns,
            height,
            pixels: means,
        }
    }

    /// How fast the colour changes at each pixel, as a [`contrast`]: Sobel's gradient in the
    /// channel where that is largest. The border is an edge.
    pub(super) fn gradient(&self) -> Vec<u8> {
        let stride = 3 * self.width;
        let mut gradient = vec![u8::MAX; self.pixels.len()];
        let (mut smooth, mut step) = (vec![0i16; stride], vec![0i16; stride]);
        let bytes = self.pixels.as_flattened();
        for y in 1..self.height.saturating_sub(1) {
            let row = |y: usize| &bytes[y * stride..][..stride];
            let (above, here, below) = (row(y - 1), row(y), row(y + 1));
            for at in 0..stride {
                let (up, down) = (i16::from(above[at]), i16::from(below[at]));
                smooth[at] = up + 2 * i16::from(here[at]) + down;
                step[at] = down - up;
            }
            for x in 1..self.width.saturating_sub(1) {
                let (mut steepest, mut brightest) = (0, 0);
                for at in 3 * x..3 * x + 3 {
                    let across = smooth[at + 3] - smooth[at - 3];
                    let down = step[at - 3] + 2 * step[at] + step[at + 3];
                    steepest = steepest.max(across.abs() + down.abs());
                    brightest = brightest.max(here[at]);
                }
                gradient[y * self.width + x] = (f32::from(steepest) / 4.0 * gain(brightest)) as u8;
            }
        }
        gradient
    }
}

/// What makes differences at this brightness comparable with those in brighter or dimmer light.
#[inline]
fn gain(brightness: u8) -> f32 {
    192.0 / (f32::from(brightness) + 64.0)
}

/// How far `other` is from `colour`, in levels of a picture of middling brightness.
#[inline]
pub(super) fn contrast(colour: Rgb, other: Rgb) -> f32 {
    let apart = |channel: usize| colour[channel].abs_diff(other[channel]);
    f32::from(apart(0).max(apart(1)).max(apart(2))) * gain(brightness(colour))
}

#[inline]
pub(super) fn brightness([red, green, blue]: Rgb) -> u8 {
    red.max(green).max(blue)
}

/// From 0 for a grey to nearly 1 for a pure colour. The hue of a near black counts for little.
pub(super) fn saturation(colour: Rgb) -> f32 {
    let (most, least) = (brightness(colour), colour[0].min(colour[1]).min(colour[2]));
    f32::from(most - least) / (f32::from(most) + 16.0)
}

/// A picture, and copies each half as wide as the one before.
pub(super) struct Pyramid<'a> {
    base: &'a Raster,
    halves: Vec<Raster>,
}

/// One picture of a [`Pyramid`], addressed in the pixels of its base.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub(super) raster: &'a Raster,
    /// The base's pixels to one of these.
    pub(super) scale: f32,
}

impl<'a> Pyramid<'a> {
    pub(super) fn new(base: &'a Raster) -> Self {
        const SHORTEST_SIDE: usize = 48;
        let half = |it: &Raster| {
            (it.width.min(it.height) >= 2 * SHORTEST_SIDE)
                .then(|| Raster::reduced(&it.pixels, it.width, 2))
        };
        Self {
            base,
            halves: std::iter::successors(half(base), half).collect(),
        }
    }

    pub(super) fn levels(&self) -> impl Iterator<Item = Level<'_>> {
        let rasters = std::iter::once(self.base).chain(&self.halves);
        rasters.enumerate().map(|(halvings, raster)| Level {
            raster,
            scale: (1 << halvings) as f32,
        })
    }

    /// The least noisy level that still shows the seams between cells of this many pixels.
    pub(super) fn level_for(&self, pitch: f32) -> Level<'_> {
        const PIXELS_A_CELL: f32 = 20.0;
        let is_fine = |level: &Level| level.scale == 1.0 || pitch >= PIXELS_A_CELL * level.scale;
        (self.levels().take_while(is_fine).last()).expect("the base is always fine enough")
    }
}

impl Level<'_> {
    #[inline]
    pub(super) fn at(self, place: Point) -> Option<Rgb> {
        let Raster { width, height, .. } = *self.raster;
        let (x, y) = (place.x / self.scale, place.y / self.scale);
        let is_inside = x >= 0.0 && y >= 0.0 && x < width as f32 && y < height as f32;
        is_inside.then(|| self.raster.pixels[y as usize * width + x as usize])
    }
}
