//! `turnwise fmc`.

use std::num::NonZero;
use std::time::Duration;

use crate::Result;
use crate::api::{FmcRequest, FmcVerb, ListEnd, Switching, failure_json, parse_duration};
use crate::cli::options::{Resources, input_text, one_of};
use crate::cli::output::{is_closed_pipe, print, trickle};
use crate::cli::report::{note, report};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[arg(ignore_case = true, value_parser = one_of::<FmcVerb>())]
    verb: FmcVerb,
    /// The scramble, or any position of the 3x3x3; standard input if there is none
    scramble: Vec<String>,
    /// For steps: eo, dr, htr, fr, slice, skeleton or solved, perhaps narrowed as eo:fb or skeleton:3c
    #[arg(long, value_name = "STEP")]
    to: Option<String>,
    /// For steps: the attempt so far, with moves on the inverse in round brackets
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    /// For steps: when they may go over to the inverse [default: never]
    #[arg(long, value_name = "WHEN", ignore_case = true, value_parser = one_of::<Switching>())]
    switch: Option<Switching>,
    /// For steps: list all of at most N moves [default: the shortest]
    #[arg(long, value_name = "N")]
    max_length: Option<u32>,
    /// For insert: the skeleton
    #[arg(long, value_name = "MOVES")]
    skeleton: Option<String>,
    /// For check: the attempt
    #[arg(long, value_name = "MOVES")]
    attempt: Option<String>,
    /// For steps and solve: print this many
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<NonZero<usize>>,
    /// For steps and solve: search this long, such as 10s
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let request = FmcRequest {
        verb: arguments.verb,
        scramble: input_text(&arguments.scramble)?,
        to: arguments.to.clone(),
        after: arguments.after.clone(),
        skeleton: arguments.skeleton.clone(),
        attempt: arguments.attempt.clone(),
        switch: arguments.switch,
        max_length: arguments.max_length,
        count: arguments.count,
        time: arguments.time,
    };
    let (solver, mut gap) = (arguments.resources.solver(), "");
    let outcome = trickle(|write| {
        request.answer(&solver, &mut |answer| {
            let text = if arguments.json {
                format!("{}\n", answer.json())
            } else {
                format!("{gap}{answer}\n")
            };
            gap = if answer.is_paragraph() { "\n" } else { "" };
            write(&text)
        })
    });
    match outcome {
        Ok(true) => {}
        Ok(false) => ListEnd::CutShort.note().into_iter().for_each(note),
        Err(error) => {
            if arguments.json && !is_closed_pipe(&error) {
                print(failure_json(Some(request.scramble.trim().into()), &error))?;
            }
            return Ok(report(&error, Some(&request.scramble)));
        }
    }
    Ok(0)
}
