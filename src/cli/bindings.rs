//! All that the Python package needs beyond the library's API: the command's own words for
//! options, and its JSON for answers.

use std::path::Path;

use clap::{Args, FromArgMatches};
use serde_json::{Value, json};

pub use super::commands::alg::AlgRequest;
use super::commands::{algset, group};
pub use super::request::{Files, Job, Request, Scrambler, error_json, read_options};
pub use super::units::parse_size;
use crate::puzzle::Format;
use crate::solve::AlgHunt;
use crate::text::{MAX_FILE, quote, read_file};
use crate::{Alg, Error, Group, Metric, Position, Problem, Puzzle, Result, Solver};

/// The text of a user's file, whatever its encoding and line ends.
pub fn read_text(path: &Path) -> Result<String> {
    read_file(path, MAX_FILE)
}

/// Text that reads back as this position: its stickers or, if it has none, its cycles.
pub fn position_text(position: &Position) -> Result<String> {
    if position.puzzle().is_cube() {
        return position.facelets();
    }
    Ok((position.sticker_text()).unwrap_or_else(|| position.cycles_text()))
}

/// A position's moves with the JSON of its answer, or no moves and the JSON of its error.
pub type Solved = (Option<String>, String);

/// Solves each position, on all threads.
pub fn solve_each(solver: &Solver, job: &Job, texts: &[String]) -> Result<Vec<Solved>> {
    let answers = solver.map(texts, |solver, text| {
        solver.context().control.check()?;
        Ok(match job.solve(solver, text) {
            Ok(answer) => {
                let moves = answer.solutions[0].to_string();
                (Some(moves), answer.json(text).to_string())
            }
            Err(error) => (None, error_json(&error).to_string()),
        })
    });
    answers.into_iter().collect()
}

/// The sheet that `turnwise algset` makes for these arguments, in each of its forms.
pub fn alg_sheet(solver: &Solver, words: &[String], search: bool) -> Result<Value> {
    let command = algset::Arguments::augment_args(clap::Command::new("algset"));
    let matches =
        (command.no_binary_name(true).disable_help_flag(true)).try_get_matches_from(words);
    let arguments = matches.and_then(|matches| algset::Arguments::from_arg_matches(&matches));
    let query = arguments
        .map_err(|error| {
            let text = error.to_string();
            let first = text.lines().next().unwrap_or_default();
            Error::usage(first.trim_start_matches("error: "))
        })?
        .query()?;
    let sheet = match search {
        true => solver.find_algs(&query)?,
        false => query.blank_sheet(),
    };
    let cases = sheet.json().zip(sheet.rows());
    let cases = cases.map(|(mut object, (case, algs))| {
        object["nickname"] = case.nickname().into();
        for (index, alg) in algs.iter().enumerate() {
            object["algs"][index]["last_turn"] = alg.last_turn().to_string().into();
        }
        object
    });
    let cases: Value = cases.collect();
    Ok(
        json!({"cases": cases, "table": sheet.to_string(), "csv": sheet.csv(), "html": sheet.html()}),
    )
}

/// The order of the group when no two pieces look alike.
pub fn distinct_order(group: &Group) -> Result<String> {
    Ok(group.elements()?.to_string())
}

/// How many positions lie at each distance from solved.
pub fn distances(
    solver: &Solver,
    group: &Group,
    metric: Metric,
    deepest: Option<u32>,
) -> Result<Vec<u64>> {
    if metric == Metric::Axial {
        return Err(Error::usage("distances are counted in htm, qtm or stm"));
    }
    let mut counts = Vec::new();
    let mut keep = |depth: u32, count| {
        counts.resize(depth as usize, 0);
        counts.push(count);
        Ok(())
    };
    let price = |layers, steps| metric.price(layers, steps);
    group.distances(&price, deepest, group::resources(solver), &mut keep)?;
    Ok(counts)
}

/// Up to `count` short algs that disturb few pieces, shortest first.
pub fn find_algs(
    solver: &Solver,
    problem: &Problem,
    max_pieces: usize,
    count: usize,
) -> Result<Vec<String>> {
    let wanted = AlgHunt {
        max_length: problem.max_length.unwrap_or(10),
        max_pieces,
        count,
    };
    let mut algs = Vec::new();
    let mut keep = |alg: &Alg, _, _| {
        algs.push(alg.to_string());
        true
    };
    crate::solve::find_algs(problem, &wanted, solver.context(), &mut keep)?;
    Ok(algs)
}

/// The puzzle with the group's generators, as a `tws`, `grp` or `gap` file.
pub fn export(puzzle: &Puzzle, group: &Group, form: &str) -> Result<String> {
    let format = match form {
        "tws" => Format::Tws,
        "grp" => Format::Grp,
        "gap" => Format::Gap,
        _ => {
            let form = quote(form);
            return Err(Error::usage(format!(
                "unknown form {form}; the forms are tws, grp and gap"
            )));
        }
    };
    puzzle.export(&group.generators(), format)
}
