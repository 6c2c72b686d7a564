//! `turnwise cubex`: Cubex's numbered protocol over the `cubex` method.
//!
//! Clients read it from a terminal with both streams mixed, so nothing comes before the protocol's
//! first line: there are no progress bars, and notes wait until the end.

mod input;

use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc;

use self::input::{Fault, Input, NONDESCRIPT, NOT_PROTOCOL};
use crate::cli::{output, report};
use crate::notation::cubex::{FACES, tokens};
use crate::{Alg, Control, Method, Position, Problem, Progress, Result, Solver};

const FAILED: u8 = 255;
const VERSION: &str = concat!("101 version ", env!("CARGO_PKG_VERSION"), " by Turnwise");
const SYNTAX: &str = "\
400 syntax:
cubex CUBE[CENTERS]
cubex random
cubex random-centers
CUBE is 54 digits from 1 to 6, one a sticker, with no spaces. The faces are in the order
top, left, front, right, back, bottom, each read in rows.
CENTERS is six digits from 0 to 3: each center's clockwise quarter turns, in that order.
example:
  cubex 111111333336222222444336336155444444222155155665665665
401 end of notes.";

pub(super) fn run(arguments: &[OsString]) -> u8 {
    let argument = arguments.first().map_or(&[][..], |a| a.as_encoded_bytes());
    let (input, is_random) = match argument {
        b"random" => (Some(Input::random(false)), true),
        b"random-centers" => (Some(Input::random(true)), true),
        _ => (Input::parse(argument), false),
    };
    let (sender, notes) = mpsc::channel();
    let later = sender.clone();
    let control = Control::new().on_progress(move |progress| {
        if let Progress::Note(text) = progress {
            let _ = later.send(text.to_owned());
        }
    });
    let answer = input.as_ref().ok_or(NOT_PROTOCOL).and_then(|input| {
        let position = input.position()?;
        success(input, &position, is_random, control).map_err(|error| {
            let _ = sender.send(error.to_string());
            NONDESCRIPT
        })
    });
    let code = if answer.is_ok() { 0 } else { FAILED };
    let lines = answer.unwrap_or_else(|fault| failure(fault, input.as_ref()));
    let written = output::print(lines.join("\n"));
    notes.try_iter().for_each(|text| report::note(&text));
    match written {
        Err(error) if !output::is_closed_pipe(&error) => {
            report::report(&error, None);
            FAILED
        }
        _ => code,
    }
}

fn success(
    input: &Input,
    position: &Position,
    is_random: bool,
    control: Control,
) -> Result<Vec<String>> {
    let method = Method::named("cubex")?;
    let problem = Problem::new(position.puzzle()).method(method.clone());
    let solution = Solver::new().control(control).solve(&problem, position)?;
    let mut counts = Vec::new();
    for name in method.stage_names().chain(input.centres.map(|_| "centres")) {
        let stage = solution.stages().iter().find(|stage| stage.name() == name);
        let turns = stage.map(|stage| tokens(stage.alg())).transpose()?;
        counts.push(turns.map_or(0, |turns| turns.len()));
    }
    let turns = tokens(solution.alg())?;
    let centres = input.centres.map_or_else(|| undone(solution.alg()), Ok)?;
    let mut lines = vec![
        "200 cube solved ok.".into(),
        VERSION.into(),
        format!(
            "202 {} moves {} groups {}",
            turns.len(),
            counts.len(),
            spaced(&counts)
        ),
        "220 starting diagram:".into(),
        diagram(input, centres),
        "210 sending solution:".into(),
        turns.iter().flat_map(|&token| [token, ", "]).collect(),
        "211 completed solution.".into(),
    ];
    if is_random {
        lines.push(format!("203 cmd: {} {}", program(), input.argument()));
    }
    lines.push("201 terminating successfully.".into());
    Ok(lines)
}

fn failure(fault: Fault, input: Option<&Input>) -> Vec<String> {
    let details = input.map_or(SYNTAX.into(), |input| {
        let centres = input.centres.unwrap_or_default();
        format!("220 your diagram:\n{}", diagram(input, centres))
    });
    let lines = [
        "500 ERROR: solver failed for the following reason:",
        fault,
        VERSION,
        &details,
        "501 terminating unsuccessfully.",
    ];
    lines.map(String::from).into()
}

/// The turn of each centre that `solution` would bring to nothing.
fn undone(solution: &Alg) -> Result<[u8; 6]> {
    let moves = solution.moves()?;
    Ok(FACES.map(|face| {
        let own = moves.iter().filter(|step| step.name() == face.name());
        own.map(|step| -step.amount()).sum::<i32>().rem_euclid(4) as u8
    }))
}

fn spaced(numbers: &[impl ToString]) -> String {
    let words: Vec<String> = numbers.iter().map(ToString::to_string).collect();
    words.join(" ")
}

/// The net, with the centres' turns as a small cross beside its top, and its closing line.
fn diagram(input: &Input, centres: [u8; 6]) -> String {
    let row = |face: usize, row: usize| spaced(&input.colours[face * 9 + row * 3..][..3]);
    let given = u8::from(input.centres.is_some());
    let mut lines = vec![
        format!("        {}     {}      {given}", row(0, 0), centres[0]),
        format!("        {}   {}", row(0, 1), spaced(&centres[1..5])),
        format!("        {}     {}", row(0, 2), centres[5]),
    ];
    let band = |line| format!(" {}", [1, 2, 3, 4].map(|face| row(face, line)).join("  "));
    lines.extend((0..3).map(band));
    lines.extend((0..3).map(|line| format!("        {}", row(5, line))));
    lines.join("\n") + "\n221 diagram end."
}

/// The words that start this program again.
fn program() -> String {
    let own = std::env::args_os().next().unwrap_or_default();
    let (path, text) = (Path::new(&own), own.to_string_lossy());
    match path.file_stem() {
        Some(stem) if stem.eq_ignore_ascii_case("cubex") => text.into(),
        Some(stem) if stem == "turnwise" => format!("{text} cubex"),
        _ => "turnwise cubex".into(),
    }
}
