//! From pixels to the faces that may be in it.

use super::face::{self, Raster, Sighting};
use crate::{Error, ErrorKind, Result};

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
    /// Whether the user has said what size the cube has.
    pub(super) is_size_known: bool,
}

pub(super) fn check_size(width: usize, height: usize) -> Result<()> {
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
pub(super) fn reduction(width: usize, height: usize) -> usize {
    ((width as f64 * height as f64 / SEARCHED_PIXELS)
        .sqrt()
        .ceil() as usize)
        .max(1)
}

impl Photo {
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
            is_size_known: false,
        })
    }
}
