//! Photos from picture files.

use std::io::{Cursor, Read};
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, RgbImage};

use super::face::Raster;
use super::photo::{Photo, check_size, reduction};
use crate::runtime::system;
use crate::text::{cannot_read, too_long};
use crate::{Error, ErrorKind, Result};

const MAX_BYTES: usize = 64 << 20;

impl Photo {
    /// Reads a JPEG, PNG or WebP file. Messages about the photo then give its path.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or as for [`decode`](Self::decode).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (name, mut bytes) = (path.as_ref().display().to_string(), Vec::new());
        let file = system::open(path.as_ref()).map(|file| file.take(MAX_BYTES as u64 + 1));
        (file.and_then(|mut file| file.read_to_end(&mut bytes)))
            .map_err(|error| cannot_read(&name, &error))?;
        let mut photo = Self::decode(&bytes).map_err(|error| error.within(&name))?;
        photo.name = Some(name);
        Ok(photo)
    }

    /// Reads the bytes of a JPEG, PNG or WebP file, turned as its EXIF data says.
    ///
    /// # Errors
    ///
    /// If it is no such picture, or has more than 64 MiB or 64 megapixels.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_BYTES {
            return Err(too_long("the picture", MAX_BYTES));
        }
        let bad = |cause: String| Error::new(ErrorKind::BadFile, cause);
        let format = image::guess_format(bytes)
            .ok()
            .filter(|it| it.reading_enabled());
        let format = format.ok_or_else(|| bad("this is not a JPEG, PNG or WebP picture".into()))?;
        let damaged = |_| bad("the picture is damaged or cut short".into());
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut decoder = reader.into_decoder().map_err(damaged)?;
        let [width, height] = <[u32; 2]>::from(decoder.dimensions()).map(|it| it as usize);
        check_size(width, height)?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let pixels = DynamicImage::from_decoder(decoder)
            .map_err(damaged)?
            .into_rgb8();
        let small = Raster::reduced::<3>(pixels.as_chunks().0, width, reduction(width, height));
        let small = RgbImage::from_raw(
            small.width as u32,
            small.height as u32,
            small.pixels.into_flattened(),
        );
        let mut upright = DynamicImage::from(small.expect("a raster has all its pixels"));
        upright.apply_orientation(orientation);
        Self::from_pixels(
            upright.width() as usize,
            upright.height() as usize,
            upright.as_bytes(),
        )
    }
}
