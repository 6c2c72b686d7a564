//! `turnwise scan`.

use std::io;
use std::path::PathBuf;

use crate::api::{ScanAnswer, ScanRequest, failure_json};
use crate::cli::output::print;
use crate::cli::report::{exit_code, note, say};
use crate::runtime::parallel;
use crate::text::{read_all, read_file};
use crate::{Photo, Result};

/// A 7x7x7's readings take a hundredth of this.
const MAX_READINGS: usize = 1 << 20;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A JPEG, PNG or WebP of each of the six faces, in any order and any way up
    #[arg(value_name = "PHOTO", required_unless_present = "rgb")]
    photos: Vec<PathBuf>,
    /// Read a sensor's colours instead: a JSON list of [r, g, b], one a sticker; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "photos")]
    rgb: Option<PathBuf>,
    /// The order of the faces, each upright as in the net [default for --rgb: URFDLB]
    #[arg(long, value_name = "ORDER")]
    face_order: Option<String>,
    /// The cube, from 2x2x2 to 7x7x7, if its size is not to be found out
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// Print a JSON object, with the uncertain stickers
    #[arg(long)]
    json: bool,
}

impl Arguments {
    fn answer(&self) -> Result<ScanAnswer> {
        let request = ScanRequest {
            face_order: self.face_order.clone(),
            puzzle: self.puzzle.clone(),
        };
        match &self.rgb {
            Some(path) if path.as_os_str() == "-" => {
                request.readings(&read_all(io::stdin(), "standard input", MAX_READINGS)?)
            }
            Some(path) => request.readings(&read_file(path, MAX_READINGS)?),
            None => {
                Photo::check_count(self.photos.len())?;
                let photos = parallel::map(parallel::cores(), self.photos.iter(), Photo::open);
                request.photos(&photos.into_iter().collect::<Result<Vec<_>>>()?)
            }
        }
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    match (arguments.answer(), arguments.json) {
        (Ok(answer), true) => print(answer.json())?,
        (Ok(answer), false) => {
            print(answer.0.facelets())?;
            note(answer.note());
            for doubt in answer.0.doubts() {
                say(format_args!("warning: {doubt}"));
            }
        }
        (Err(error), true) => {
            return print(failure_json(None, &error)).map(|()| exit_code(&error));
        }
        (Err(error), false) => return Err(error),
    }
    Ok(0)
}
