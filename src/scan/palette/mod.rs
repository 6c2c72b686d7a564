//! How a cube's six colours look in six lights, learnt from its own stickers.
//!
//! A sticker shows its colour times its photo's light, with a heavy-tailed scatter that each colour
//! has for itself. Now and then it is paled by glare, or shows something else altogether. Costs are
//! negative natural logarithms of likelihoods.

mod learn;

use std::array::from_fn;

use super::face::Sample;
use crate::sort::CompactSort;

pub(super) type Vector = [f32; 3];
type Matrix = [Vector; 3];
/// A number for each of the six colours.
pub(super) type PerColour = [f32; 6];

const LANES: usize = 8;
/// The degrees of freedom of the scatter, which is Student's, and its density's constant.
const FREEDOM: f32 = 5.0;
const PEAK: f32 = 0.0725;
/// How many stickers' worth of trust [`expected_scatter`] gets.
const PRIOR_STICKERS: f32 = 6.0;
/// The standard deviations of a [`Light`]: exposure, cast, slope and haze.
const EXPOSURE: f32 = 0.3;
const CAST: f32 = 0.08;
const SLOPE: f32 = 0.05;
const HAZE: f32 = 0.03;
/// The stray density on the faintest of faces, which rivals that of a sticker at its own colour.
const FAINT_FACE: f32 = 300.0;

/// One sticker, as the model takes it.
#[derive(Clone, Copy)]
pub(super) struct Observation {
    /// Scaled so that the cube's bright stickers are near 1.
    pub(super) rgb: Vector,
    /// 0 for a channel at the camera's ceiling, and otherwise no limit.
    least_miss: Vector,
    pub(super) photo: usize,
    /// Where it is on the face, from -1 to 1.
    place: [f32; 2],
    /// The share of it that has another colour.
    impurity: f32,
    /// The density of seeing something that is no sticker, such as a finger, a logo or the desk.
    stray: f32,
}

impl Observation {
    /// Whether it is like none of the colours, under which it has these densities.
    pub(super) fn is_stray(&self, densities: &PerColour) -> bool {
        densities.iter().all(|&density| density < 2.0 * self.stray)
    }
}

/// The stickers of six faces, one after the other.
pub(super) fn observe(samples: &[Sample], size: usize) -> Vec<Observation> {
    let brightness = |it: &Sample| it.rgb.into_iter().fold(0.0, f32::max);
    let mut levels: Vec<f32> = samples.iter().map(brightness).collect();
    levels.compact_sort_by(f32::total_cmp);
    let ceiling = 0.85 / levels[levels.len() * 3 / 4].max(1e-3);
    let along = |place: usize| (2 * place + 1) as f32 / size as f32 - 1.0;
    let observation = |(index, sample): (usize, &Sample)| Observation {
        rgb: sample.rgb.map(|it| it * ceiling),
        least_miss: sample.rgb.map(|it| if it < 0.98 { f32::MIN } else { 0.0 }),
        photo: index / (size * size),
        place: [along(index % size), along(index / size % size)],
        impurity: 1.0 - sample.purity,
        stray: 0.003 + 0.3 * (1.0 - sample.purity).powi(2) + FAINT_FACE * sample.faintness.powi(4),
    };
    samples.iter().enumerate().map(observation).collect()
}

/// One photo's light: the logarithms of its gains in red, green and blue, how those rise to the
/// right and downwards, and the white haze over it all.
pub(super) type Light = [f32; 6];

/// What a [`Light`] does at one sticker.
#[derive(Clone, Copy)]
struct Lit {
    gain: Vector,
    haze: f32,
    /// The inverse of the photo's overall gain, by which scatter is judged.
    dimming: f32,
}

/// A [`Light`] with its exponentials worked out.
#[derive(Clone, Copy)]
struct Lamp {
    light: Light,
    gain: Vector,
    dimming: f32,
}

impl Lamp {
    fn new(light: Light) -> Self {
        Self {
            light,
            gain: from_fn(|channel| light[channel].exp()),
            dimming: (-(light[0] + light[1] + light[2]) / 3.0).exp(),
        }
    }

    #[inline]
    fn at(&self, seen: &Observation) -> Lit {
        let slope = (self.light[3] * seen.place[0] + self.light[4] * seen.place[1]).exp();
        Lit {
            gain: self.gain.map(|it| it * slope),
            haze: self.light[5],
            dimming: self.dimming,
        }
    }
}

impl Lit {
    #[inline(always)]
    fn shows(&self, mean: Vector) -> Vector {
        each(|channel| (self.gain[channel] - self.haze) * mean[channel] + self.haze)
    }

    /// A channel at the camera's ceiling may stand for anything above it.
    #[inline(always)]
    fn residual(&self, seen: &Observation, expected: Vector) -> Vector {
        each(|channel| {
            let miss = (seen.rgb[channel] - expected[channel]) * self.dimming;
            larger(miss, seen.least_miss[channel])
        })
    }
}

#[derive(Clone, Copy)]
struct Colour {
    mean: Vector,
    /// The inverse of the scatter, and the density at the mean.
    precision: Matrix,
    peak: f32,
}

/// How well a colour explains a sticker.
struct Match {
    density: f32,
    residual: Vector,
    /// How much the sticker should count in learning the colour.
    weight: f32,
}

impl Colour {
    fn new(mean: Vector, scatter: Matrix) -> Self {
        let (precision, determinant) = invert(scatter);
        Self {
            mean,
            precision,
            peak: PEAK / determinant.sqrt(),
        }
    }

    /// It has no branches, so that the compiler can do several colours at once.
    #[inline(always)]
    fn explain(&self, seen: &Observation, lit: &Lit) -> Match {
        let volume = lit.dimming * lit.dimming * lit.dimming;
        let student = |residual: Vector| {
            let near = FREEDOM / (FREEDOM + dot(residual, apply(&self.precision, residual)));
            (self.peak * volume * (near * near) * (near * near), near)
        };
        let expected = lit.shows(self.mean);
        let residual = lit.residual(seen, expected);
        let (plain, near) = student(residual);
        // Glare adds white light, and light goes as about the square of these numbers.
        let (mut darkest, mut there) = (expected[0], seen.rgb[0]);
        for at in [1, 2] {
            there = if expected[at] < darkest {
                seen.rgb[at]
            } else {
                there
            };
            darkest = if expected[at] < darkest {
                expected[at]
            } else {
                darkest
            };
        }
        let glare = larger(there * there - darkest * darkest, 0.0);
        let paled = each(|at| (expected[at] * expected[at] + glare).sqrt());
        let glared = student(lit.residual(seen, paled)).0 * (0.002 + 0.05 * seen.impurity);
        let density = plain + glared + seen.stray;
        Match {
            density,
            residual,
            weight: plain / density * near * (FREEDOM + 3.0) / FREEDOM,
        }
    }
}

/// The six colours side by side, in the shape of vector registers.
struct Abreast {
    mean: [[f32; LANES]; 3],
    precision: [[[f32; LANES]; 3]; 3],
    peak: [f32; LANES],
}

impl Abreast {
    fn new(colours: &[Colour; 6]) -> Self {
        Self {
            mean: from_fn(|i| from_fn(|lane| colours[lane % 6].mean[i])),
            precision: from_fn(|i| from_fn(|j| from_fn(|lane| colours[lane % 6].precision[i][j]))),
            peak: from_fn(|lane| colours[lane % 6].peak),
        }
    }

    fn densities(&self, seen: &Observation, lit: &Lit) -> PerColour {
        let mut all = [0.0; LANES];
        for (lane, density) in all.iter_mut().enumerate() {
            let colour = Colour {
                mean: each(|i| self.mean[i][lane]),
                precision: each(|i| each(|j| self.precision[i][j][lane])),
                peak: self.peak[lane],
            };
            *density = colour.explain(seen, lit).density;
        }
        from_fn(|colour| all[colour])
    }
}

/// The scatter of a colour before any sticker is seen: noise, shading, tint and paling.
fn expected_scatter(mean: Vector) -> Matrix {
    let shading = mean.map(|it| 0.09 * it);
    let paling = mean.map(|it| 0.035 * (1.0 - it).max(0.0).powi(2));
    from_fn(|row| {
        let own = 0.014f32.powi(2) + (0.025 * mean[row]).powi(2);
        from_fn(|column| {
            let shared = shading[row] * shading[column] + paling[row] * paling[column];
            shared + if row == column { own } else { 0.0 }
        })
    })
}

/// The inverse of the covariance of a [`Light`].
#[inline]
fn light_precision(row: usize, column: usize) -> f32 {
    let alone = [CAST, CAST, CAST, SLOPE, SLOPE, HAZE][row].powi(-2);
    let together = (CAST.powi(-2) - (CAST.powi(2) + 3.0 * EXPOSURE.powi(2)).recip()) / 3.0;
    f32::from(row == column) * alone - f32::from(row < 3 && column < 3) * together
}

#[derive(Clone)]
pub(super) struct Palette {
    colours: [Colour; 6],
    lights: [Light; 6],
}

impl Palette {
    /// A first guess, whose scatters are `blur` times the expected.
    pub(super) fn new(means: [Vector; 6], lights: [Light; 6], blur: f32) -> Self {
        let scatter = |mean| expected_scatter(mean).map(|row| row.map(|it| it * blur));
        Self {
            colours: means.map(|mean| Colour::new(mean, scatter(mean))),
            lights,
        }
    }

    /// The colours in the mean of the six lights.
    pub(super) fn means(&self) -> [Vector; 6] {
        self.colours.map(|colour| colour.mean)
    }

    /// The same with the expected scatters, times `blur`.
    pub(super) fn blurred(&self, blur: f32) -> Self {
        Self::new(self.means(), self.lights, blur)
    }

    /// The same with the colours in this order.
    pub(super) fn reordered(mut self, order: [u8; 6]) -> Self {
        self.colours = order.map(|colour| self.colours[usize::from(colour)]);
        self
    }

    /// The density of each sticker under each colour.
    pub(super) fn densities(&self, stickers: &[Observation]) -> Vec<PerColour> {
        let (colours, lamps) = (Abreast::new(&self.colours), self.lights.map(Lamp::new));
        let own = |seen: &Observation| colours.densities(seen, &lamps[seen.photo].at(seen));
        stickers.iter().map(own).collect()
    }

    /// The cost of these colours for the stickers, and of the palette itself.
    pub(super) fn cost(&self, stickers: &[Observation], colours: &[u8]) -> f32 {
        let lamps = self.lights.map(Lamp::new);
        let cost = |(seen, &colour): (&Observation, &u8)| {
            let lit = lamps[seen.photo].at(seen);
            -(self.colours[usize::from(colour)]
                .explain(seen, &lit)
                .density)
                .ln()
        };
        stickers.iter().zip(colours).map(cost).sum::<f32>() + self.own_cost()
    }

    /// How unlikely its lights and scatters are.
    pub(super) fn own_cost(&self) -> f32 {
        let pairs = || (0..36).map(|at| (at / 6, at % 6));
        let of_light = |light: &Light| {
            let terms = pairs().map(|(i, j)| light[i] * light_precision(i, j) * light[j]);
            terms.sum::<f32>() / 2.0
        };
        let of_colour = |colour: &Colour| {
            let expected = expected_scatter(colour.mean);
            let trace: f32 = (0..3).map(|i| dot(expected[i], colour.precision[i])).sum();
            let widening = (Colour::new(colour.mean, expected).peak / colour.peak).ln();
            PRIOR_STICKERS * (widening + (trace - 3.0) / 2.0)
        };
        (self.lights.iter().map(of_light))
            .chain(self.colours.iter().map(of_colour))
            .sum()
    }
}

#[inline(always)]
fn each<T>(channel: impl Fn(usize) -> T) -> [T; 3] {
    [channel(0), channel(1), channel(2)]
}

/// As [`f32::max`], in one instruction.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline]
fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
fn apply(matrix: &Matrix, vector: Vector) -> Vector {
    [
        dot(matrix[0], vector),
        dot(matrix[1], vector),
        dot(matrix[2], vector),
    ]
}

/// The square of the distance between two colours.
pub(super) fn distance(a: Vector, b: Vector) -> f32 {
    let apart = from_fn(|channel| a[channel] - b[channel]);
    dot(apart, apart)
}

/// A symmetric matrix's inverse and its determinant.
fn invert(matrix: Matrix) -> (Matrix, f32) {
    let at = |i: usize, j: usize| f64::from(matrix[i % 3][j % 3]);
    let cofactor = |i: usize, j: usize| {
        at(i + 1, j + 1) * at(i + 2, j + 2) - at(i + 1, j + 2) * at(i + 2, j + 1)
    };
    let determinant: f64 = (0..3).map(|j| at(0, j) * cofactor(0, j)).sum();
    let inverse = from_fn(|i| from_fn(|j| (cofactor(i, j) / determinant) as f32));
    (inverse, determinant as f32)
}
