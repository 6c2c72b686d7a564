//! The colour of one sticker, past logos and glare.

use std::f32::consts::TAU;

use super::geometry::{Homography, point};
use super::raster::{PyramidLevel, Rgb, brightness, difference, gain, saturation};

/// The contrast within which two pixels have one colour.
const ALIKE: f32 = 20.0;

/// What was seen of a sticker.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Sample {
    /// From 0 to 1, as in sRGB.
    pub(crate) rgb: [f32; 3],
    /// The share of the sticker that has this colour.
    pub(crate) purity: f32,
    /// From 0 to 1, how much less plainly its face was found than the cube's others.
    #[serde(skip)]
    pub(crate) faintness: f32,
}

/// The commonest colour in a cell. A logo is in the middle, so the rim counts for more; glare is
/// pale, so strong colours do.
pub(super) fn sample(level: PyramidLevel, finest: PyramidLevel, cell: &Homography) -> Sample {
    let offsets = (0..81).map(|at| point((at % 9 - 4) as f32, (at / 9 - 4) as f32) * 0.075);
    let seen: Vec<(Rgb, f32)> = offsets
        .filter(|offset| offset.length() < 0.36)
        .filter_map(|offset| Some((level.at(cell.apply(offset))?, 0.1 + offset.length())))
        .collect();
    let alike = |colour: Rgb| {
        let within = (ALIKE / gain(brightness(colour))).ceil() as u8;
        seen.iter()
            .filter(move |it| difference(colour, it.0) < within)
    };
    let support = |colour: Rgb| alike(colour).map(|it| it.1).sum::<f32>();
    let merits =
        (seen.iter().step_by(4)).map(|it| (it.0, support(it.0) * (1.0 + 0.5 * saturation(it.0))));
    let commonest = merits.max_by(|a, b| a.1.total_cmp(&b.1));
    let colour = commonest.map_or([0; 3], |it| it.0);
    let (weight, total) = (support(colour), seen.iter().map(|it| it.1).sum::<f32>());
    let sum = |channel: usize| {
        alike(colour)
            .map(|it| f32::from(it.0[channel]) * it.1)
            .sum::<f32>()
    };
    let rgb = [0, 1, 2].map(|channel| sum(channel) / (255.0 * weight).max(f32::EPSILON));
    let is_burnt = rgb.iter().all(|&it| it > 0.84) && rgb.iter().any(|&it| it > 0.95);
    Sample {
        rgb: is_burnt
            .then(|| rim_colour(finest, cell))
            .flatten()
            .unwrap_or(rgb),
        purity: weight / total.max(f32::EPSILON),
        faintness: 0.0,
    }
}

/// The colour of a sticker that is burnt out to white. Where it fades into a dark body, a pixel has
/// only some of its light, and so still shows its hue.
fn rim_colour(level: PyramidLevel, cell: &Homography) -> Option<[f32; 3]> {
    const RAYS: usize = 48;
    const DARK: u8 = 100;
    const BURNT: u8 = 235;
    let hue = |ray: usize| {
        let (sin, cos) = (ray as f32 * TAU / RAYS as f32).sin_cos();
        let reach = |step: usize| point(cos, sin) * (0.2 + 0.01 * step as f32);
        let seen = (0..50).map_while(|step| level.at(cell.apply(reach(step))));
        let mut fading = [0.0; 3];
        for pixel in seen.filter(|&it| brightness(it) < BURNT) {
            fading = [0, 1, 2].map(|channel| fading[channel] + f32::from(pixel[channel]));
            if brightness(pixel) < DARK {
                let most = fading.into_iter().fold(0.0, f32::max);
                return (most > f32::from(DARK)).then(|| fading.map(|it| it / most));
            }
        }
        None
    };
    let hues = Some(Vec::from_iter((0..RAYS).filter_map(hue))).filter(|it| 4 * it.len() >= RAYS)?;
    Some([0, 1, 2].map(|channel| {
        let mut values = Vec::from_iter(hues.iter().map(|it| it[channel]));
        0.97 * *values
            .select_nth_unstable_by(hues.len() / 2, f32::total_cmp)
            .1
    }))
}
