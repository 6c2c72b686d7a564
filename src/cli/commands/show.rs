//! `turnwise show`.

use clap::builder::PossibleValuesParser;
use serde_json::json;

use crate::cli::batch::Input;
use crate::cli::options::{ReadOptions, Resources};
use crate::cli::output::has_colour;
use crate::cli::request::{Files, Job};
use crate::{Error, Result};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The form to write the position in
    #[arg(
        long = "as",
        value_name = "FORM",
        default_value = "net",
        ignore_case = true
    )]
    #[arg(value_parser = PossibleValuesParser::new(Job::FORMS))]
    form: String,
    #[command(flatten)]
    input: Input,
    #[command(flatten, next_help_heading = "Reading the position")]
    read: ReadOptions,
    #[command(flatten, next_help_heading = "Resources")]
    resources: Resources,
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let (input, form) = (&arguments.input, &*arguments.form.to_lowercase());
    let job = arguments.read.request().job(Files::Allowed)?;
    if input.batch.is_some() && form == "net" && !input.json {
        let message = "a net takes several lines, so a batch needs --json or another form, such as \
                       --as facelets";
        return Err(Error::usage(message));
    }
    let colour = !input.json && has_colour(&std::io::stdout());
    input.answer(&arguments.resources, |text| {
        let shown = job.show(text, form, colour)?;
        Ok(match (input.json, &input.batch) {
            (true, _) => json!({"input": text, form: shown}).to_string(),
            (false, Some(_)) => shown.replace('\n', if form == "svg" { "" } else { "; " }),
            (false, None) => shown,
        })
    })
}
