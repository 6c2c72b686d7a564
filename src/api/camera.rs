//! The route `face`: what a frame of a camera shows, in a form that `scan` takes back.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::Options;
use crate::{Error, Photo, Result};

pub(super) struct FaceRequest {
    width: usize,
    height: usize,
    /// Three or four bytes each, in base 64.
    pixels: String,
}

impl FaceRequest {
    pub(super) fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            width: options.require("width")?,
            height: options.require("height")?,
            pixels: options.require("pixels")?,
        })
    }

    pub(super) fn answer(&self) -> Result<Value> {
        let pixels = (BASE64_STANDARD.decode(&self.pixels))
            .map_err(|fault| Error::usage(format!("`pixels` is not base 64: {fault}")))?;
        let photo = Photo::from_pixels(self.width, self.height, &pixels)?;
        let mut object = json!({"photo": photo.packed()});
        if let Some(face) = photo.preview() {
            object["face"] = json!(face);
        }
        Ok(object)
    }
}
