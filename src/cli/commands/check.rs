//! `turnwise check`.

use serde_json::Value;

use crate::Result;
use crate::cli::batch::Input;
use crate::cli::options::{ReadOptions, Resources};
use crate::cli::request::Files;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten, next_help_heading = "Reading the position")]
    read: ReadOptions,
    #[command(flatten, next_help_heading = "Resources")]
    resources: Resources,
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let job = arguments.read.request().job(Files::Allowed)?;
    arguments.input.answer(&arguments.resources, |text| {
        let object = job.check(text)?;
        Ok(if arguments.input.json {
            object.to_string()
        } else {
            in_words(&object)
        })
    })
}

fn in_words(object: &Value) -> String {
    let verdict = if object["partial"] == true {
        "solvable as far as it is given"
    } else {
        "solvable"
    };
    let form = object["read_as"].as_str().unwrap_or_default();
    match object["facelets"].as_str() {
        Some(facelets) => format!("{verdict}, read as {form}: {facelets}"),
        None => format!("{verdict}, read as {form}"),
    }
}
