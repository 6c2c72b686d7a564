//! One round of expectation and maximisation.

use std::array::from_fn;

use super::{Colour, Lamp, Lit, Observation, PRIOR_STICKERS, Palette, PerColour, Vector};
use super::{apply, dot, each, expected_scatter, light_precision};
use crate::scan::face::solve;

/// A sticker taken for one colour.
struct Pairing<'a> {
    seen: &'a Observation,
    lit: Lit,
    colour: usize,
    share: f32,
    /// How much it should count, and how far it is from the colour.
    weight: f32,
    residual: Vector,
}

impl Palette {
    /// Moves towards the palette that best explains the stickers, given each one's share in each colour.
    pub(in crate::scan) fn learn(&mut self, stickers: &[Observation], shares: &[PerColour]) {
        let lamps = self.lights.map(Lamp::new);
        let mut pairings = Vec::with_capacity(2 * stickers.len());
        for (seen, shares) in stickers.iter().zip(shares) {
            let lit = lamps[seen.photo].at(seen);
            for (colour, &share) in shares.iter().enumerate().filter(|it| *it.1 > 0.02) {
                let found = self.colours[colour].explain(seen, &lit);
                let (weight, residual) = (share * found.weight, found.residual);
                pairings.push(Pairing {
                    seen,
                    lit,
                    colour,
                    share,
                    weight,
                    residual,
                });
            }
        }
        self.learn_colours(&pairings);
        self.learn_lights(&pairings);
    }

    fn learn_colours(&mut self, pairings: &[Pairing]) {
        // For each colour: its stickers, their weight, and the sums of residuals and their products.
        let mut sums = [(0.0, 1e-9, [0.0; 3], [[0.0; 3]; 3]); 6];
        for it in pairings {
            let (count, weight, first, second) = &mut sums[it.colour];
            *count += it.share;
            *weight += it.weight;
            for i in 0..3 {
                first[i] += it.weight * it.residual[i];
                for (sum, other) in second[i].iter_mut().zip(it.residual) {
                    *sum += it.weight * it.residual[i] * other;
                }
            }
        }
        for (colour, (count, weight, first, second)) in self.colours.iter_mut().zip(sums) {
            let mean = each(|i| (colour.mean[i] + first[i] / weight).clamp(0.0, 3.0));
            let expected = expected_scatter(mean);
            let entry = |i: usize, j: usize| {
                let seen = second[i][j] - first[i] * first[j] / weight;
                (PRIOR_STICKERS * expected[i][j] + seen) / (PRIOR_STICKERS + count)
            };
            *colour = Colour::new(mean, each(|i| each(|j| entry(i, j))));
        }
    }

    /// One step of Gauss and Newton for each light.
    fn learn_lights(&mut self, pairings: &[Pairing]) {
        for own in pairings.chunk_by(|a, b| a.seen.photo == b.seen.photo) {
            // The upper triangle of the normal equations, with the right-hand side last.
            let mut sums = [[0.0; 7]; 6];
            for &Pairing {
                seen,
                ref lit,
                colour,
                weight,
                ..
            } in own
            {
                let Colour {
                    mean, precision, ..
                } = &self.colours[colour];
                // How the residual changes with each gain, and with the haze. The slopes move all gains.
                let shown = each(|i| lit.gain[i] * mean[i] * lit.dimming);
                let hazed = each(|i| (1.0 - mean[i]) * lit.dimming);
                let weighed = |vector: Vector| apply(precision, each(|i| weight * vector[i]));
                let residual = lit.residual(seen, lit.shows(*mean));
                let (of_shown, of_hazed, of_residual) =
                    (weighed(shown), weighed(hazed), weighed(residual));
                let [x, y] = seen.place;
                for i in 0..3 {
                    for j in i..3 {
                        sums[i][j] += weight * shown[i] * precision[i][j] * shown[j];
                    }
                    sums[i][3] += shown[i] * of_shown[i] * x;
                    sums[i][4] += shown[i] * of_shown[i] * y;
                    sums[i][5] += shown[i] * of_hazed[i];
                    sums[i][6] += shown[i] * of_residual[i];
                }
                let all = dot(shown, of_shown);
                for (row, along) in [(3, x), (4, y)] {
                    sums[row][row] += all * along * along;
                    sums[row][5] += dot(shown, of_hazed) * along;
                    sums[row][6] += dot(shown, of_residual) * along;
                }
                sums[3][4] += all * x * y;
                sums[5][5] += dot(hazed, of_hazed);
                sums[5][6] += dot(hazed, of_residual);
            }
            let light = &mut self.lights[own[0].seen.photo];
            let mut equations = [[0.0; 7]; 6];
            for (i, row) in equations.iter_mut().enumerate() {
                row[6] = sums[i][6];
                for j in 0..6 {
                    row[j] = light_precision(i, j) + sums[i.min(j)][i.max(j)];
                    row[6] -= light_precision(i, j) * light[j];
                }
            }
            let step = solve(equations);
            *light = from_fn(|i| light[i] + step[i].clamp(-0.3, 0.3));
        }
        // What all six lights share belongs to the colours.
        for channel in 0..3 {
            let shared = self.lights.iter().map(|it| it[channel]).sum::<f32>() / 6.0;
            self.lights.iter_mut().for_each(|it| it[channel] -= shared);
            let gain = shared.exp();
            (self.colours.iter_mut()).for_each(|it| it.mean[channel] *= gain);
        }
    }
}
