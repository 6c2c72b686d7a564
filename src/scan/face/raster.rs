//! Pixels, at several scales.

use super::geometry::{Point, point};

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

    /// Visits each pixel but the border's with Sobel's gradient, across and down, in the channel where
    /// that is largest, and the factor that makes it a [`contrast`].
    #[inline]
    fn sobel(&self, mut visit: impl FnMut(usize, [i16; 2], f32)) {
        let stride = 3 * self.width;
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
                let (mut steepest, mut gradient, mut brightest) = (0, [0; 2], 0);
                for at in 3 * x..3 * x + 3 {
                    let across = smooth[at + 3] - smooth[at - 3];
                    let down = step[at - 3] + 2 * step[at] + step[at + 3];
                    if across.abs() + down.abs() > steepest {
                        (steepest, gradient) = (across.abs() + down.abs(), [across, down]);
                    }
                    brightest = brightest.max(here[at]);
                }
                visit(y * self.width + x, gradient, gain(brightest) / 4.0);
            }
        }
    }

    /// How fast the colour changes at each pixel. The border is an edge.
    pub(super) fn gradient(&self) -> Vec<u8> {
        let mut all = vec![u8::MAX; self.pixels.len()];
        self.sobel(|at, [x, y], scale| all[at] = (f32::from(x.abs() + y.abs()) * scale) as u8);
        all
    }

    /// The same with its direction. The border has none.
    pub(super) fn gradient_vectors(&self) -> Vec<Point> {
        let mut all = vec![Point::default(); self.pixels.len()];
        self.sobel(|at, [x, y], scale| all[at] = point(x.into(), y.into()) * scale);
        all
    }
}

/// What makes differences at this brightness comparable with those in brighter or dimmer light.
#[inline]
pub(super) fn gain(brightness: u8) -> f32 {
    192.0 / (f32::from(brightness) + 64.0)
}

/// How far `other` is from `colour`, in levels of a picture of middling brightness.
#[inline]
pub(super) fn contrast(colour: Rgb, other: Rgb) -> f32 {
    f32::from(difference(colour, other)) * gain(brightness(colour))
}

/// In the channel where it is largest.
#[inline]
pub(super) fn difference(colour: Rgb, other: Rgb) -> u8 {
    let apart = |channel: usize| colour[channel].abs_diff(other[channel]);
    apart(0).max(apart(1)).max(apart(2))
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

/// From 0 to 1, how much a colour is like a sticker's and unlike the world's at large, which is mostly
/// grey or dark.
pub(super) fn vividness(colour: Rgb) -> f32 {
    (f32::from(brightness(colour)) / 120.0).min(1.0) * (0.4 + 1.5 * saturation(colour)).min(1.0)
}

/// A picture, and copies each half as wide as the one before.
pub(super) struct Pyramid<'a> {
    base: &'a Raster,
    halves: Vec<Raster>,
}

/// One picture of a [`Pyramid`], addressed in the pixels of its base.
#[derive(Clone, Copy)]
pub(super) struct PyramidLevel<'a> {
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

    pub(super) fn levels(&self) -> impl Iterator<Item = PyramidLevel<'_>> {
        let rasters = std::iter::once(self.base).chain(&self.halves);
        rasters.enumerate().map(|(halvings, raster)| PyramidLevel {
            raster,
            scale: (1 << halvings) as f32,
        })
    }

    /// The least noisy level that still shows the seams between cells of this many pixels.
    pub(super) fn level_for(&self, pitch: f32) -> PyramidLevel<'_> {
        const PIXELS_A_CELL: f32 = 20.0;
        let is_fine =
            |level: &PyramidLevel| level.scale == 1.0 || pitch >= PIXELS_A_CELL * level.scale;
        (self.levels().take_while(is_fine).last()).expect("the base is always fine enough")
    }
}

impl PyramidLevel<'_> {
    #[inline]
    pub(super) fn at(self, place: Point) -> Option<Rgb> {
        self.own(place * self.scale.recip())
    }

    /// The same by its own pixels.
    #[inline]
    pub(super) fn own(self, Point { x, y }: Point) -> Option<Rgb> {
        let (column, row) = (x as i32 as usize, y as i32 as usize);
        let is_inside = x >= 0.0 && y >= 0.0 && column < self.raster.width;
        is_inside.then(|| {
            self.raster
                .pixels
                .get(row.saturating_mul(self.raster.width).saturating_add(column))
                .copied()
        })?
    }
}
