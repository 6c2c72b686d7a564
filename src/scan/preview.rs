//! A photo on its way through a front end: what to show of it, and how to get it back.

use serde::Serialize;

use super::Photo;
use super::face::{SIZES, Sighting};
use crate::{Error, Result};

/// The score for each layer from which a face is plain enough to take unasked.
const CLEAR: f32 = 0.4;

/// The likeliest face in a photo.
#[derive(Serialize)]
pub(crate) struct Preview {
    size: usize,
    /// Clockwise from the top left, as shares of the picture's width and height.
    corners: [[f32; 2]; 4],
    /// In reading order.
    colours: Vec<[u8; 3]>,
    clear: bool,
}

impl Photo {
    pub(crate) fn preview(&self) -> Option<Preview> {
        let face = self.sightings.first()?;
        let colours = face
            .samples
            .iter()
            .map(|it| it.rgb.map(|level| (255.0 * level) as u8));
        Some(Preview {
            size: face.size,
            corners: face.corners,
            colours: colours.collect(),
            clear: face.score >= CLEAR * face.size as f32,
        })
    }

    /// A text that only [`unpack`](Self::unpack) of the same version need read.
    pub(crate) fn packed(&self) -> String {
        serde_json::json!(self.sightings).to_string()
    }

    pub(crate) fn unpack(text: &str) -> Result<Self> {
        let is_sound = |face: &Sighting| {
            let mut levels = face
                .samples
                .iter()
                .flat_map(|it| it.rgb.into_iter().chain([it.purity]));
            SIZES.contains(&face.size)
                && face.samples.len() == face.size * face.size
                && [face.score, face.quality]
                    .iter()
                    .all(|it| (f32::MIN_POSITIVE..100.0).contains(it))
                && levels.all(|level| (0.0..1.01).contains(&level))
        };
        let sightings = serde_json::from_str(text).ok();
        let sightings = sightings.filter(|all: &Vec<Sighting>| all.iter().all(is_sound));
        Ok(Self {
            name: None,
            is_size_known: false,
            sightings: sightings
                .ok_or_else(|| Error::usage("each of `photos` must be as `face` gave it"))?,
        })
    }
}
