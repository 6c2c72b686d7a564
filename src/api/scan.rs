//! `scan`: a sensor's readings as JSON, and what is said of the cube.

use serde_json::{Map, Value, json};

use super::Options;
use crate::notation::parse_face_order;
use crate::sort::CompactSort;
use crate::{Error, ErrorKind, Face, Photo, Puzzle, Result, Scan};

/// The options of `scan`.
#[derive(Clone, Debug, Default)]
pub struct ScanRequest {
    pub face_order: Option<String>,
    /// The cube's name, if its size is known.
    pub puzzle: Option<String>,
}

impl ScanRequest {
    pub(super) fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            face_order: options.take("face_order")?,
            puzzle: options.take("puzzle")?,
        })
    }

    fn size(&self) -> Result<Option<usize>> {
        let size = |name: &String| {
            let size = Puzzle::named(name)?.cube_size();
            size.ok_or_else(|| {
                Error::usage("only cubes can be scanned, from the 2x2x2 to the 7x7x7")
            })
        };
        Ok(self
            .puzzle
            .as_ref()
            .map(size)
            .transpose()?
            .map(|it| it as usize))
    }

    pub fn photos(&self, photos: &[Photo]) -> Result<ScanAnswer> {
        Scan::of_photos_with(photos, self.face_order.as_deref(), self.size()?).map(ScanAnswer)
    }

    /// `text` is JSON: a list of `[r, g, b]`, perhaps in a list for each face or row, or an object
    /// whose keys are faces or the stickers' numbers.
    pub fn readings(&self, text: &str) -> Result<ScanAnswer> {
        let value: Value = serde_json::from_str(text)
            .map_err(|fault| bad_readings(format!("expected a JSON list of [r, g, b]: {fault}")))?;
        let (value, mut readings) = (value.get("rgb").unwrap_or(&value), Vec::new());
        let mut order = self.face_order.clone().unwrap_or_else(|| "URFDLB".into());
        if let Some(object) = value.as_object() {
            let mut entries = Vec::from_iter(object);
            if object.keys().all(|key| key.parse::<u32>().is_ok()) {
                entries.compact_sort_by_key(|(key, _)| key.parse::<u32>().ok());
            } else {
                order = object.keys().map(String::as_str).collect();
                let message =
                    "an object's keys must be U, R, F, D, L and B, or the stickers' numbers";
                parse_face_order(&order).map_err(|_| bad_readings(message.into()))?;
            }
            entries
                .iter()
                .try_for_each(|it| collect(it.1, &mut readings))?;
        } else {
            collect(value, &mut readings)?;
        }
        if let Some(wanted) = self
            .size()?
            .map(|it| 6 * it * it)
            .filter(|&it| it != readings.len())
        {
            let message = format!(
                "found {} readings, and that cube has {wanted} stickers",
                readings.len()
            );
            return Err(Error::new(ErrorKind::WrongLength, message));
        }
        Scan::of_readings(&readings, &order).map(ScanAnswer)
    }
}

fn bad_readings(message: String) -> Error {
    Error::new(ErrorKind::Syntax, message)
}

fn collect(value: &Value, readings: &mut Vec<[f32; 3]>) -> Result<()> {
    if let Some(lists) = value
        .as_array()
        .filter(|it| it.first().is_none_or(Value::is_array))
    {
        return lists.iter().try_for_each(|it| collect(it, readings));
    }
    // A fourth number is a sensor's clear channel.
    let levels: Vec<f32> = serde_json::from_value(value.clone()).unwrap_or_default();
    let (&[red, green, blue] | &[red, green, blue, _]) = &levels[..] else {
        let number = readings.len() + 1;
        return Err(bad_readings(format!(
            "reading {number} is not [r, g, b], a list of three numbers"
        )));
    };
    readings.push([red, green, blue]);
    Ok(())
}

pub struct ScanAnswer(pub Scan);

impl ScanAnswer {
    /// The puzzle, and how to hold it.
    pub fn note(&self) -> String {
        let name = self.0.puzzle().name();
        let hold = self
            .0
            .hold
            .as_ref()
            .map(|hold| format!(", holding it with {hold}"));
        format!(
            "a {name}: solve it with --puzzle {name}{}",
            hold.unwrap_or_default()
        )
    }

    /// The object of `scan --json`.
    pub fn json(&self) -> Value {
        let scan = &self.0;
        let by_face = |values: [Value; 6]| -> Map<String, Value> {
            Face::ALL
                .map(|face| face.name().into())
                .into_iter()
                .zip(values)
                .collect()
        };
        let mut object = json!({
            "puzzle": scan.puzzle().name(),
            "facelets": scan.facelets(),
            "uncertain": scan.uncertain(),
            "ambiguous": scan.is_ambiguous(),
        });
        if !scan.is_sure() {
            object["doubts"] = scan.doubts().into();
            object["alternatives"] = scan.alternatives().into();
        }
        if let Some(colours) = scan.colours {
            object["colours"] = by_face(colours.map(Value::from)).into();
        }
        if let Some(hold) = &scan.hold {
            object["hold"] = hold.as_str().into();
            let photos = scan
                .photos
                .map(|(photo, turns)| json!({"photo": photo, "turns": turns}));
            object["photos"] = by_face(photos).into();
        }
        object
    }
}
