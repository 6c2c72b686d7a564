//! Reading a cube from photos, or from a robot's colour sensor. `docs/scanning.md` explains the method.
//!
//! A [`Photo`] holds the [`face`]s that may be in it. [`choose`] takes one from each, of the [`size`] that their gaps show,
//! [`resolve`] finds the likeliest cube that shows their colours, and [`verdict`] says how far to trust it.

mod assemble;
mod choose;
mod clusters;
mod face;
#[cfg(feature = "scan")]
mod file;
mod palette;
mod photo;
mod placement;
mod preview;
mod resolve;
mod size;
#[cfg(test)]
mod tests;
mod verdict;

use face::{SIZES, Sample};
pub use photo::Photo;
use placement::Placement;
use verdict::Attempt;

use crate::notation::parse_face_order;
use crate::text::list;
use crate::{Error, ErrorKind, Position, Puzzle, Result};

/// A cube from the 2x2x2 to the 7x7x7 that was read from its colours. It can always be solved, and is
/// to be trusted if it [`is_sure`](Self::is_sure).
///
/// ```
/// use turnwise::{Puzzle, Scan};
///
/// let cube = Puzzle::cube().parse_position("R U F")?;
/// let colour = |letter| match letter {
///     'U' => [220., 225., 210.],
///     'R' => [160., 25., 30.],
///     'F' => [30., 150., 70.],
///     'D' => [210., 200., 40.],
///     'L' => [230., 100., 25.],
///     _ => [20., 60., 170.],
/// };
/// let readings: Vec<[f32; 3]> = cube.facelets()?.chars().map(colour).collect();
/// let scan = Scan::of_readings(&readings, "URFDLB")?;
/// assert!(scan.is_sure() && scan.facelets() == cube.facelets()?);
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scan {
    position: Position,
    facelets: String,
    uncertain: Vec<usize>,
    alternatives: Vec<String>,
    doubts: Vec<String>,
    is_ambiguous: bool,
    /// For each face, the number of its photo from 0, and the quarter turns clockwise from that
    /// photo's top to the face's.
    pub(crate) photos: [(usize, usize); 6],
    /// How to hold the cube, in words, unless the faces were given.
    pub(crate) hold: Option<String>,
    /// The colour for which each of `URFDLB` stands, if they are the usual six.
    pub(crate) colours: Option<[&'static str; 6]>,
}

impl Scan {
    /// Reads a photo of each face, in any order and any way up. The cube is then held with the first
    /// photo's face on top, and that photo's lower side at the front.
    ///
    /// # Errors
    ///
    /// If they do not show a cube. The message names the photo to take again.
    pub fn of_photos(photos: &[Photo]) -> Result<Self> {
        choose::scan(photos, None)
    }

    /// Reads photos of the faces in `face_order`, such as `URFDLB`, each upright as in the net.
    ///
    /// # Errors
    ///
    /// As for [`of_photos`](Self::of_photos), and if the order does not have each face once.
    pub fn of_ordered_photos(photos: &[Photo], face_order: &str) -> Result<Self> {
        Self::of_photos_with(photos, Some(face_order), None)
    }

    /// Either of those, for a cube whose size may be known.
    pub(crate) fn of_photos_with(
        photos: &[Photo],
        face_order: Option<&str>,
        size: Option<usize>,
    ) -> Result<Self> {
        let given = face_order.map(parse_face_order).transpose()?;
        match (size, given.map(Placement::upright)) {
            (Some(size), given) => choose::scan_of_size(photos, given, size),
            (None, given) => choose::scan(photos, given),
        }
    }

    /// Reads a sensor's red, green and blue for each sticker, on any one scale, with the faces in
    /// `face_order`.
    ///
    /// # Errors
    ///
    /// If they are not as many as some cube's stickers, or show none.
    pub fn of_readings(readings: &[[f32; 3]], face_order: &str) -> Result<Self> {
        let order = parse_face_order(face_order)?;
        let Some(size) = SIZES
            .into_iter()
            .find(|size| 6 * size * size == readings.len())
        else {
            let (found, counts) = (readings.len(), list(SIZES.map(|size| 6 * size * size)));
            let message = format!("found {found} readings, and the cubes have {counts} stickers");
            return Err(Error::new(ErrorKind::WrongLength, message));
        };
        if let Some(index) = readings
            .iter()
            .position(|it| !it.iter().all(|level| level.is_finite()))
        {
            let message = format!("reading {} has a number that is out of range", index + 1);
            return Err(Error::new(ErrorKind::Syntax, message));
        }
        // Only on the usual scale is it known where the sensor saturates.
        let most = readings
            .as_flattened()
            .iter()
            .copied()
            .fold(f32::MIN_POSITIVE, f32::max);
        let scale = if (64.0..=255.0).contains(&most) {
            255.0
        } else {
            1.1 * most
        };
        let sample = |rgb: &[f32; 3]| Sample {
            rgb: rgb.map(|level| level.max(0.0) / scale),
            purity: 1.0,
            faintness: 0.0,
        };
        let samples = readings.iter().map(sample).collect();
        Attempt::new(size, samples, Some(Placement::upright(order)))
            .conclude(&order.map(|face| format!("the {face} face")), "read")
    }

    /// The cube of the size that was found.
    pub fn puzzle(&self) -> &Puzzle {
        self.position.puzzle()
    }

    /// The likeliest position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Its stickers, in `URFDLB` order and letters.
    pub fn facelets(&self) -> &str {
        &self.facelets
    }

    /// Whether no other cube comes near to fitting.
    pub fn is_sure(&self) -> bool {
        self.uncertain.is_empty()
    }

    /// Whether the photos, however well they are read, make more than one solvable cube.
    pub fn is_ambiguous(&self) -> bool {
        self.is_ambiguous
    }

    /// The stickers that may have another colour, counted from 0 in [`facelets`](Self::facelets).
    pub fn uncertain(&self) -> &[usize] {
        &self.uncertain
    }

    /// The stickers of a few other cubes that fit nearly as well, the likeliest first.
    pub fn alternatives(&self) -> &[String] {
        &self.alternatives
    }

    /// What is uncertain, in sentences for the user.
    pub fn doubts(&self) -> &[String] {
        &self.doubts
    }
}
