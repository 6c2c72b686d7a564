//! `scan`: a sensor's readings as JSON, and what is said of the cube.

use serde_json::{Map, Value, json};

use crate::{Error, ErrorKind, Face, Photo, Result, Scan};

/// The options of `scan`.
#[derive(Clone, Debug, Default)]
pub struct ScanRequest {
    pub face_order: Option<String>,
}

impl ScanRequest {
    pub fn photos(&self, photos: &[Photo]) -> Result<ScanAnswer> {
        Ok(ScanAnswer(match &self.face_order {
            Some(order) => Scan::of_ordered_photos(photos, order)?,
            None => Scan::of_photos(photos)?,
        }))
    }

    /// `text` is a JSON list of `[r, g, b]`, perhaps in a list for each face or row.
    pub fn readings(&self, text: &str) -> Result<ScanAnswer> {
        let value: Value = serde_json::from_str(text)
            .map_err(|fault| Error::new(ErrorKind::Syntax, format!("malformed JSON: {fault}")))?;
        let mut readings = Vec::new();
        collect(value.get("rgb").unwrap_or(&value), &mut readings)?;
        let order = self.face_order.as_deref().unwrap_or("URFDLB");
        Scan::of_readings(&readings, order).map(ScanAnswer)
    }
}

fn collect(value: &Value, readings: &mut Vec<[f32; 3]>) -> Result<()> {
    match value.as_array() {
        Some(lists) if lists.first().is_none_or(Value::is_array) => {
            lists.iter().try_for_each(|it| collect(it, readings))
        }
        _ => {
            let reading = serde_json::from_value(value.clone()).map_err(|_| {
                let message = match (value, readings.len()) {
                    (Value::Object(_), 0) => {
                        "expected a list of [r, g, b], or an object with one as `rgb`".into()
                    }
                    (_, before) => format!(
                        "reading {} is not [r, g, b], a list of three numbers",
                        before + 1
                    ),
                };
                Error::new(ErrorKind::Syntax, message)
            })?;
            readings.push(reading);
            Ok(())
        }
    }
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
