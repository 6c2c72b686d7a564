//! `turnwise scramble`.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::Result;
use crate::api::{Files, ScrambleForm, ScrambleRequest};
use crate::cli::options::{PuzzleOption, Resources, one_of};
use crate::cli::output::Output;
use crate::cli::{report, watch};

const MAX_ON_SHEET: u64 = 10_000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// How many to print
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Draw the same positions each time
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Stay within the positions that these moves reach, such as R,U
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// Draw from the cases of an alg set, such as pll or zbll
    #[arg(long, value_name = "NAME|FILE")]
    set: Option<String>,
    /// With --set: only this case or family, by a roundabout way; may repeat or be a list
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Follow the WCA's rules for this event: 222, 333, 333oh, 333bf, 333mbf, 333fm, 444, 444bf, 555,
    /// 555bf, 666, 777, clock, minx, pyram, skewb, sq1 or fto
    #[arg(long, value_name = "ID")]
    event: Option<String>,
    /// How to write them [default: standard]
    #[arg(long = "as", value_name = "FORM", ignore_case = true, value_parser = one_of::<ScrambleForm>())]
    form: Option<ScrambleForm>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    puzzle: PuzzleOption,
    #[command(flatten)]
    resources: Resources,
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let request = ScrambleRequest {
        seed: arguments.seed,
        moves: arguments.moves.clone(),
        set: arguments.set.clone(),
        cases: arguments.cases.clone(),
        form: arguments.form,
        event: arguments.event.clone(),
    };
    let solver = arguments.resources.solver();
    let mut scrambler = request.scrambler(arguments.puzzle.named()?, Files::Allowed, &solver)?;
    report::puzzle_notes(scrambler.puzzle());
    scrambler.prepare(&solver, arguments.count)?;
    let mut output = Output::new();
    if arguments.form == Some(ScrambleForm::Html) {
        if arguments.count > MAX_ON_SHEET || arguments.json {
            return Err(crate::Error::usage(format!(
                "a sheet has at most {MAX_ON_SHEET} scrambles, and is not JSON"
            )));
        }
        let scrambles = scrambler.take(&solver, arguments.count as usize)?;
        watch::clear();
        output.text(&scrambler.sheet(&scrambles)?)?;
        return output.flush().map(|()| 0);
    }
    let (mut left, mut chunk) = (arguments.count, solver.context().threads as u64);
    while left > 0 {
        let (start, count) = (Instant::now(), chunk.min(left));
        let scrambles = scrambler.take(&solver, count as usize)?;
        watch::clear();
        let cases = scrambler.case_names();
        for (index, scramble) in scrambles.iter().enumerate() {
            match (arguments.json, cases.get(index)) {
                (true, None) => output.line(json!({"scramble": scramble}))?,
                (true, Some(case)) => output.line(json!({"scramble": scramble, "case": case}))?,
                (false, _) => output.line(scramble)?,
            }
        }
        output.flush()?;
        solver.context().control.check()?;
        left -= count;
        // Chunks grow until threads have little to wait for, while lines still come promptly.
        if start.elapsed() < Duration::from_millis(100) {
            chunk = (2 * chunk).min(1 << 14);
        }
    }
    Ok(0)
}
