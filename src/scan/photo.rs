//! From a picture file or its pixels to the faces that may be in it.

use std::io::{Cursor, Read};
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, RgbImage};

use super::face::{self, Raster, Sighting};
use crate::runtime::system;
use crate::text::{cannot_read, too_long};
use crate::{Error, ErrorKind, Result};

const MAX_BYTES: usize = 64 << 20;
const MAX_PIXELS: u64 = 64_000_000;
/// The most pixels that are searched for a face. A larger picture is reduced first.
const SEARCHED_PIXELS: f64 = 520_000.0;
/// The fewest pixels across that could show a face.
const MIN_SIDE: usize = 16;

/// A picture of one face of a cube, for a [`Scan`](super::Scan).
#[derive(Clone, Debug)]
pub struct Photo {
    /// What messages call it, if not by its number.
    pub(super) name: Option<String>,
    pub(super) sightings: Vec<Sighting>,
}

fn check_size(width: usize, height: usize) -> Result<()> {
    if (width as u64).saturating_mul(height as u64) > MAX_PIXELS {
        let most = MAX_PIXELS / 1_000_000;
        let message = format!("{width} by {height} pixels is past the limit of {most} megapixels");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    if width.min(height) < MIN_SIDE * reduction(width, height) {
        let message = format!("{width} by {height} pixels is too narrow to show a cube");
        return Err(Error::new(ErrorKind::NoCube, message));
    }
    Ok(())
}

/// How many pixels across are made one.
fn reduction(width: usize, height: usize) -> usize {
    ((width as f64 * height as f64 / SEARCHED_PIXELS)
        .sqrt()
        .ceil() as usize)
        .max(1)
}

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

    /// Takes pixels row by row, each as red, green, blue and perhaps alpha, which is ignored.
    ///
    /// # Errors
    ///
    /// Unless there are three or four bytes to a pixel, and at most 64 megapixels.
    pub fn from_pixels(width: usize, height: usize, bytes: &[u8]) -> Result<Self> {
        check_size(width, height)?;
        let (count, factor) = (width * height, reduction(width, height));
        let raster = match bytes.len() {
            all if all == 3 * count => Raster::reduced::<3>(bytes.as_chunks().0, width, factor),
            all if all == 4 * count => Raster::reduced::<4>(bytes.as_chunks().0, width, factor),
            all => {
                let message = format!(
                    "{all} bytes are not three or four for each of {width} by {height} pixels"
                );
                return Err(Error::new(ErrorKind::WrongLength, message));
            }
        };
        Ok(Self {
            name: None,
            sightings: face::find(&raster),
        })
    }
}
