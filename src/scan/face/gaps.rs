//! Whether gaps show between a face's stickers. Only they tell a large sticker from a block of small ones.

use serde::{Deserialize, Serialize};

use super::geometry::point;
use super::grid::Grid;
use super::raster::{PyramidLevel, gain};

/// The contrast within which two stickers have one colour.
const ALIKE: f32 = 20.0;
/// The least contrast of a gap between like stickers, and between others, where lenses and
/// compression leave fringes.
const FAINT: f32 = 3.0;
const PLAIN: f32 = 30.0;

type Colour = [f32; 3];

/// Of the borders between stickers, how many show a gap and how many surely do not.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gaps {
    pub(crate) seen: u8,
    pub(crate) missing: u8,
}

pub(super) fn count(grid: &Grid, level: PyramidLevel) -> Gaps {
    const STEPS: usize = 21;
    const ALONG: usize = 12;
    let (size, mut gaps) = (grid.size, Gaps::default());
    let across = (0..size * size).filter(|it| it % size < size - 1);
    let borders = (across.map(|it| (it, point(1.0, 0.0))))
        .chain((0..size * (size - 1)).map(|it| (it, point(0.0, 1.0))));
    for (index, outward) in borders {
        let cell = grid.cell_plane(index);
        let seen = |step: usize, along: usize| {
            let aside = 0.6 * ((along as f32 + 0.5) / ALONG as f32 - 0.5);
            let at = outward * (0.25 + 0.025 * step as f32) + outward.turned() * aside;
            level.at(cell.apply(at)).unwrap_or_default().map(f32::from)
        };
        // The means of two interleaved halves of the border, whose difference is the noise.
        let half = |step: usize, first: usize| {
            let halves = (first..ALONG).step_by(2).map(|along| seen(step, along));
            halves.fold([0.0; 3], |sum, it| mix(sum, 1.0, it, 2.0 / ALONG as f32))
        };
        let halves: [[Colour; 2]; STEPS] =
            std::array::from_fn(|step| [half(step, 0), half(step, 1)]);
        let noise = halves
            .iter()
            .map(|&[a, b]| largest(mix(a, 0.5, b, -0.5)))
            .sum::<f32>()
            / STEPS as f32;
        let profile = halves.map(|[a, b]| mix(a, 0.5, b, 0.5));
        let (first, last) = (profile[0], profile[STEPS - 1]);
        let (change, gain) = (mix(last, 1.0, first, -1.0), gain(largest(first) as u8));
        let is_alike = gain * largest(change) < ALIKE;
        // A gap is a colour that no mixture of the two stickers has.
        let strangeness = |colour: &Colour| {
            let offset = mix(*colour, 1.0, first, -1.0);
            let share = (dot(offset, change) / (dot(change, change) + 1.0)).clamp(0.0, 1.0);
            largest(mix(offset, 1.0, change, -share))
        };
        let contrast = gain * (profile.iter().map(strangeness).fold(0.0, f32::max) - 3.0 * noise);
        if contrast > if is_alike { FAINT } else { PLAIN } {
            gaps.seen += 1;
        } else if is_alike {
            gaps.missing += 1;
        }
    }
    gaps
}

fn mix(a: Colour, of_a: f32, b: Colour, of_b: f32) -> Colour {
    [0, 1, 2].map(|it| a[it] * of_a + b[it] * of_b)
}

fn dot(a: Colour, b: Colour) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn largest(colour: Colour) -> f32 {
    colour.into_iter().fold(0.0, |most, it| it.abs().max(most))
}
