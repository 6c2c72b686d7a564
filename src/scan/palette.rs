//! How a cube's six colours look in six lights, learnt from its own stickers.
//!
//! A sticker shows its colour times its photo's light, with a heavy-tailed scatter that each colour
//! has for itself. Now and then it is paled by glare, or shows something else altogether. Costs are
//! negative natural logarithms of likelihoods.

use std::array::from_fn;

use super::face::{Sample, solve};

pub(super) type Vector = [f32; 3];
type Matrix = [Vector; 3];
/// A number for each of the six colours.
pub(super) type PerColour = [f32; 6];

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

/// One sticker, as the model takes it.
#[derive(Clone, Copy)]
pub(super) struct Observation {
    /// Scaled so that the cube's bright stickers are near 1.
    pub(super) rgb: Vector,
    /// The most that the camera could have shown, on that scale.
    ceiling: f32,
    pub(super) photo: usize,
    /// Where it is on the face, from -1 to 1.
    place: [f32; 2],
    /// The share of it that has another colour.
    impurity: f32,
}

/// The stickers of six faces, one after the other.
pub(super) fn observe(samples: &[Sample], size: usize) -> Vec<Observation> {
    let brightness = |it: &Sample| it.rgb.into_iter().fold(0.0, f32::max);
    let mut levels: Vec<f32> = samples.iter().map(brightness).collect();
    levels.sort_by(f32::total_cmp);
    let ceiling = 0.85 / levels[levels.len() * 3 / 4].max(1e-3);
    let along = |place: usize| (2 * place + 1) as f32 / size as f32 - 1.0;
    let observation = |(index, sample): (usize, &Sample)| Observation {
        rgb: sample.rgb.map(|it| it * ceiling),
        ceiling,
        photo: index / (size * size),
        place: [along(index % size), along(index / size % size)],
        impurity: 1.0 - sample.purity,
    };
    samples.iter().enumerate().map(observation).collect()
}

/// One photo's light: the logarithms of its gains in red, green and blue, how those rise to the
/// right and downwards, and the white haze over it all.
pub(super) type Light = [f32; 6];

/// What a [`Light`] does at one sticker.
struct Lit {
    gain: Vector,
    haze: f32,
    /// The inverse of the photo's overall gain, by which scatter is judged.
    dimming: f32,
}

impl Lit {
    fn new(light: &Light, seen: &Observation) -> Self {
        let slope = light[3] * seen.place[0] + light[4] * seen.place[1];
        Self {
            gain: from_fn(|channel| (light[channel] + slope).exp()),
            haze: light[5],
            dimming: (-(light[0] + light[1] + light[2]) / 3.0).exp(),
        }
    }

    fn shows(&self, mean: Vector) -> Vector {
        from_fn(|channel| (self.gain[channel] - self.haze) * mean[channel] + self.haze)
    }

    /// A channel at the camera's ceiling may stand for anything above it.
    fn residual(&self, seen: &Observation, expected: Vector) -> Vector {
        from_fn(|channel| {
            let miss = (seen.rgb[channel] - expected[channel]) * self.dimming;
            match seen.rgb[channel] >= 0.98 * seen.ceiling {
                true => miss.max(0.0),
                false => miss,
            }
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
        let darkest = (1..3).fold(
            0,
            |it, at| if expected[at] < expected[it] { at } else { it },
        );
        let glare = (seen.rgb[darkest].powi(2) - expected[darkest].powi(2)).max(0.0);
        let paled = expected.map(|it| (it * it + glare).sqrt());
        let glared = student(lit.residual(seen, paled)).0 * (0.002 + 0.05 * seen.impurity);
        let density = plain + glared + stray(seen);
        Match {
            density,
            residual,
            weight: plain / density * near * (FREEDOM + 3.0) / FREEDOM,
        }
    }
}

/// The density of seeing something that is no sticker, such as a finger or a logo.
fn stray(seen: &Observation) -> f32 {
    0.003 + 0.3 * seen.impurity * seen.impurity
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

    /// The density of a sticker under each colour.
    pub(super) fn densities(&self, seen: &Observation) -> PerColour {
        let lit = Lit::new(&self.lights[seen.photo], seen);
        from_fn(|colour| self.colours[colour].explain(seen, &lit).density)
    }

    /// Whether a sticker is like none of the colours.
    pub(super) fn is_stray(&self, seen: &Observation) -> bool {
        (self.densities(seen).iter()).all(|&density| density < 2.0 * stray(seen))
    }

    /// The cost of these colours for the stickers, and of the palette itself.
    pub(super) fn cost(&self, stickers: &[Observation], colours: &[u8]) -> f32 {
        let cost = |(seen, &colour): (&Observation, &u8)| {
            let lit = Lit::new(&self.lights[seen.photo], seen);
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

    /// Moves towards the palette that best explains the stickers, given each one's share in each
    /// colour: one round of expectation and maximisation.
    pub(super) fn learn(&mut self, stickers: &[Observation], shares: &[PerColour]) {
        self.learn_colours(stickers, shares);
        self.learn_lights(stickers, shares);
    }

    /// Visits each sticker with each colour in which it has a share worth counting.
    fn visit(
        &self,
        stickers: &[Observation],
        shares: &[PerColour],
        mut visit: impl FnMut(&Observation, &Lit, usize, f32, Match),
    ) {
        for (seen, shares) in stickers.iter().zip(shares) {
            let lit = Lit::new(&self.lights[seen.photo], seen);
            for (colour, &share) in shares.iter().enumerate().filter(|it| *it.1 > 0.02) {
                visit(
                    seen,
                    &lit,
                    colour,
                    share,
                    self.colours[colour].explain(seen, &lit),
                );
            }
        }
    }

    fn learn_colours(&mut self, stickers: &[Observation], shares: &[PerColour]) {
        // For each colour: its stickers, their weight, and the sums of residuals and their products.
        let mut sums = [(0.0, 1e-9, [0.0; 3], [[0.0; 3]; 3]); 6];
        self.visit(stickers, shares, |_, _, colour, share, found| {
            let (count, weight, first, second) = &mut sums[colour];
            let (own, residual) = (share * found.weight, found.residual);
            *count += share;
            *weight += own;
            for i in 0..3 {
                first[i] += own * residual[i];
                for j in 0..3 {
                    second[i][j] += own * residual[i] * residual[j];
                }
            }
        });
        for (colour, (count, weight, first, second)) in self.colours.iter_mut().zip(sums) {
            let mean = from_fn(|i| (colour.mean[i] + first[i] / weight).clamp(0.0, 3.0));
            let expected = expected_scatter(mean);
            let entry = |i: usize, j: usize| {
                let seen = second[i][j] - first[i] * first[j] / weight;
                (PRIOR_STICKERS * expected[i][j] + seen) / (PRIOR_STICKERS + count)
            };
            *colour = Colour::new(mean, from_fn(|i| from_fn(|j| entry(i, j))));
        }
    }

    /// One step of Gauss and Newton for each light.
    fn learn_lights(&mut self, stickers: &[Observation], shares: &[PerColour]) {
        let mut equations: [[[f32; 7]; 6]; 6] = self.lights.map(|light| {
            from_fn(|i| {
                let pull = -(0..6)
                    .map(|j| light_precision(i, j) * light[j])
                    .sum::<f32>();
                from_fn(|j| if j < 6 { light_precision(i, j) } else { pull })
            })
        });
        self.visit(stickers, shares, |seen, lit, colour, share, found| {
            let Colour {
                mean, precision, ..
            } = &self.colours[colour];
            let shown: Vector = from_fn(|i| lit.gain[i] * mean[i] * lit.dimming);
            let columns = [
                [shown[0], 0.0, 0.0],
                [0.0, shown[1], 0.0],
                [0.0, 0.0, shown[2]],
                shown.map(|it| it * seen.place[0]),
                shown.map(|it| it * seen.place[1]),
                mean.map(|it| (1.0 - it) * lit.dimming),
                found.residual,
            ];
            for (row, column) in equations[seen.photo].iter_mut().zip(columns) {
                let weighed = apply(precision, column);
                for (sum, other) in row.iter_mut().zip(columns) {
                    *sum += share * found.weight * dot(weighed, other);
                }
            }
        });
        for (light, equations) in self.lights.iter_mut().zip(equations) {
            let step = solve(equations);
            *light = from_fn(|i| light[i] + step[i].clamp(-0.3, 0.3));
        }
        // What all six lights share belongs to the colours.
        for channel in 0..3 {
            let shared = self.lights.iter().map(|it| it[channel]).sum::<f32>() / 6.0;
            self.lights.iter_mut().for_each(|it| it[channel] -= shared);
            (self.colours.iter_mut()).for_each(|it| it.mean[channel] *= shared.exp());
        }
    }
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
