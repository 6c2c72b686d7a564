//! Reading a cube from photos or readings.

use std::path::PathBuf;

use pyo3::prelude::*;
use turnwise::api::ScanRequest;

use crate::Outcome;

#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Photo(turnwise::Photo);

#[pymethods]
impl Photo {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> Outcome<Self> {
        Ok(Self(py.detach(|| turnwise::Photo::open(path))?))
    }

    #[staticmethod]
    fn decode(py: Python<'_>, bytes: &[u8]) -> Outcome<Self> {
        Ok(Self(py.detach(|| turnwise::Photo::decode(bytes))?))
    }

    #[staticmethod]
    fn from_pixels(py: Python<'_>, width: usize, height: usize, bytes: &[u8]) -> Outcome<Self> {
        Ok(Self(py.detach(|| {
            turnwise::Photo::from_pixels(width, height, bytes)
        })?))
    }
}

/// The JSON of `scan PHOTO…`.
#[pyfunction]
pub(crate) fn scan_photos(
    py: Python<'_>,
    photos: Vec<PyRef<Photo>>,
    face_order: Option<String>,
    puzzle: Option<String>,
) -> Outcome<String> {
    let photos = Vec::from_iter(photos.iter().map(|it| it.0.clone()));
    Ok(py
        .detach(|| ScanRequest { face_order, puzzle }.photos(&photos))?
        .json()
        .to_string())
}

/// The JSON of `scan --rgb`.
#[pyfunction]
pub(crate) fn scan_readings(
    py: Python<'_>,
    readings: &str,
    face_order: Option<String>,
    puzzle: Option<String>,
) -> Outcome<String> {
    Ok(py
        .detach(|| ScanRequest { face_order, puzzle }.readings(readings))?
        .json()
        .to_string())
}
