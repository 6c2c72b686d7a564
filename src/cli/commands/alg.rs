//! `turnwise alg`.

use crate::api::{AlgAnswer, AlgRequest, AlgVerb, Notation, Plane, failure_json};
use crate::cli::options::{PuzzleOption, input_text, one_of};
use crate::cli::output::print;
use crate::cli::report::report;
use crate::{Control, Error, Metric, Result};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[arg(ignore_case = true, value_parser = one_of::<AlgVerb>())]
    verb: AlgVerb,
    /// The notation to read [default: standard, or flubrd if it is in <…> or {…}]
    #[arg(long, value_name = "FORM", ignore_case = true, value_parser = one_of::<Notation>())]
    from: Option<Notation>,
    /// The notation to write [default: standard]
    #[arg(long = "as", value_name = "FORM", ignore_case = true, value_parser = one_of::<Notation>())]
    written_as: Option<Notation>,
    /// For mirror: the sides to exchange [default: lr]
    #[arg(long, value_name = "SIDES", ignore_case = true, value_parser = one_of::<Plane>())]
    plane: Option<Plane>,
    /// For rotate: the rotation, such as y2 or "x y'" [default: y, or Uv on a puzzle that has no y]
    #[arg(long, value_name = "ROTATION")]
    by: Option<String>,
    /// For length: htm, qtm, stm or axial alone, as a bare number
    #[arg(long, value_name = "NAME")]
    metric: Option<Metric>,
    /// For ease: show the grip and the effort so far at each move
    #[arg(long)]
    explain: bool,
    /// The alg; standard input if there is none
    #[arg(allow_hyphen_values = true, value_parser = no_option)]
    alg: Option<String>,
    /// The rest of the alg or, for equal, the second one
    #[arg(allow_negative_numbers = true)]
    more: Vec<String>,
    #[command(flatten)]
    puzzle: PuzzleOption,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Digicube's `-3 1` is an alg, but a mistyped option is not.
fn no_option(word: &str) -> Result<String> {
    match word.strip_prefix('-').and_then(|rest| rest.chars().next()) {
        Some(next) if !next.is_ascii_digit() => Err(Error::usage("there is no such option")),
        _ => Ok(word.into()),
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let request = AlgRequest {
        verb: arguments.verb,
        from: arguments.from,
        written_as: arguments.written_as,
        plane: arguments.plane,
        by: arguments.by.clone(),
        metric: arguments.metric,
        explain: arguments.explain,
    };
    let words: Vec<String> = (arguments.alg.iter().chain(&arguments.more))
        .cloned()
        .collect();
    let puzzle = arguments.puzzle.load()?;
    let text = input_text(&words)?;
    let algs: Vec<&str> = match (request.verb, words.len()) {
        (AlgVerb::Equal, 2..) => words.iter().map(String::as_str).collect(),
        (AlgVerb::Equal, _) => (text.lines().filter(|line| !line.trim().is_empty())).collect(),
        _ => vec![text.trim_end()],
    };
    request.check(&puzzle, algs.len())?;
    match request.answer(&puzzle, &algs, &Control::new()) {
        Ok(answer) if arguments.json => print(answer.json(&algs))?,
        Ok(answer) => print(answer)?,
        Err(error) => {
            if arguments.json {
                print(failure_json(Some(AlgAnswer::input_json(&algs)), &error))?;
            }
            return Ok(report(&error, request.unreadable(&puzzle, &algs)));
        }
    }
    Ok(0)
}
