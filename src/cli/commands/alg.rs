//! `turnwise alg`, and the same verbs as JSON for the web page and Python.

use clap::ValueEnum;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::cli::options::{PuzzleOption, input_text};
use crate::cli::output::print;
use crate::cli::report::report;
use crate::notation::{cubex, digicube, flubrd};
use crate::{Alg, Effect, Error, Face, Metric, Puzzle, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Verb {
    /// Write out all brackets and macros
    Expand,
    /// The alg that undoes it
    Invert,
    /// Cancel and merge turns, also across turns that commute with them
    Simplify,
    /// The alg in a mirror, by default from left to right
    Mirror,
    /// The alg carried along by a rotation, by default y
    Rotate,
    /// Its length in every metric, or in the one given
    Length,
    /// How many times it must be done to come back to the start
    Order,
    /// Its cycles, twists and flips
    Effect,
    /// Whether two algs, given as two arguments or two lines, have the same effect
    Equal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Notation {
    #[default]
    #[value(alias = "moves")]
    Standard,
    Flubrd,
    Digicube,
    Cubex,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Plane {
    /// Left and right, across the M slice
    #[default]
    #[value(alias = "rl", alias = "m")]
    Lr,
    /// Up and down, across the E slice
    #[value(alias = "du", alias = "e")]
    Ud,
    /// Front and back, across the S slice
    #[value(alias = "bf", alias = "s")]
    Fb,
}

/// A verb with its options, in the words of the command line.
#[derive(Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AlgRequest {
    #[arg(ignore_case = true)]
    verb: Verb,
    /// The notation to read [default: standard, or flubrd if it is in <…> or {…}]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    from: Option<Notation>,
    /// The notation to write [default: standard]
    #[arg(long = "as", value_name = "FORM", ignore_case = true)]
    #[serde(rename = "as")]
    written_as: Option<Notation>,
    /// For mirror: the sides to exchange [default: lr]
    #[arg(long, value_name = "SIDES", ignore_case = true)]
    plane: Option<Plane>,
    /// For rotate: the rotation, such as y2 or "x y'" [default: y, or Uv on a puzzle that has no y]
    #[arg(long, value_name = "ROTATION")]
    by: Option<String>,
    /// For length: htm, qtm, stm or axial alone, as a bare number
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    request: AlgRequest,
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

/// What was read: moves, or a flubrd permutation, which has an effect and nothing else.
enum Subject {
    Moves(Alg),
    Permutation(Effect),
}

impl AlgRequest {
    /// Reads `{"verb", "from", "as", "plane", "by", "metric"}`, of which only the verb is needed.
    ///
    /// # Errors
    ///
    /// If it has other keys or values.
    pub fn from_json(value: Value) -> Result<Self> {
        serde_json::from_value(value).map_err(|error| Error::usage(error.to_string()))
    }

    /// What `turnwise alg --json` prints for `algs`, which are two for `equal` and otherwise one.
    ///
    /// # Errors
    ///
    /// If an alg cannot be read, or the options do not suit the verb or the puzzle.
    pub fn answer(&self, puzzle: &Puzzle, algs: &[&str]) -> Result<Value> {
        self.check(puzzle, algs.len())?;
        let subjects = algs.iter().map(|text| self.read(puzzle, text));
        let (key, value) = self.apply(puzzle, &subjects.collect::<Result<Vec<_>>>()?)?;
        Ok(with_input(algs, key, value))
    }

    fn check(&self, puzzle: &Puzzle, algs: usize) -> Result<()> {
        let options = [
            ("--plane", self.plane.is_some(), Verb::Mirror, "mirror"),
            ("--by", self.by.is_some(), Verb::Rotate, "rotate"),
            ("--metric", self.metric.is_some(), Verb::Length, "length"),
        ];
        if let Some((option, _, _, verb)) = options.iter().find(|o| o.1 && o.2 != self.verb) {
            return Err(Error::usage(format!("{option} is for `alg {verb}`")));
        }
        let mut notations = self.from.iter().chain(&self.written_as);
        if !puzzle.is_cube() && notations.any(|&notation| notation != Notation::Standard) {
            let name = puzzle.name();
            return Err(Error::usage(format!(
                "the {name} has only the standard notation"
            )));
        }
        match (self.verb, algs) {
            (Verb::Equal, 2) => Ok(()),
            (Verb::Equal, _) => Err(Error::usage(
                "`alg equal` takes two algs, as two quoted arguments or two lines of input",
            )),
            (_, 1) => Ok(()),
            _ => Err(Error::usage("expected one alg")),
        }
    }

    fn read(&self, puzzle: &Puzzle, text: &str) -> Result<Subject> {
        let marked = (puzzle.is_cube() && flubrd::looks_like(text)).then_some(Notation::Flubrd);
        Ok(Subject::Moves(
            match self.from.or(marked).unwrap_or_default() {
                Notation::Standard => puzzle.parse_alg(text)?,
                Notation::Flubrd if flubrd::is_permutation(text) => {
                    return Ok(Subject::Permutation(Effect::of(
                        &flubrd::parse_permutation(text)?,
                    )));
                }
                Notation::Flubrd => flubrd::parse_alg(text)?,
                Notation::Digicube => digicube::parse_alg(text)?,
                Notation::Cubex => cubex::parse_alg(text)?,
            },
        ))
    }

    /// The result, and its key in the JSON object.
    fn apply(&self, puzzle: &Puzzle, subjects: &[Subject]) -> Result<(&'static str, Value)> {
        let effect = |index: usize| match &subjects[index] {
            Subject::Moves(alg) => puzzle.effect(alg),
            Subject::Permutation(effect) => Ok(effect.clone()),
        };
        let alg = match (self.verb, &subjects[0]) {
            (Verb::Equal, _) => return Ok(("equal", json!(effect(0)? == effect(1)?))),
            (Verb::Order, _) => {
                let order = effect(0)?.order();
                return Ok((
                    "order",
                    order.parse::<u64>().map_or(json!(order), Value::from),
                ));
            }
            (Verb::Effect, _) => return self.write_effect(&effect(0)?),
            (Verb::Invert, Subject::Permutation(effect)) => {
                let undone = puzzle
                    .solved()
                    .after(&puzzle.invert(&effect.position.arrangement));
                return Ok(("effect", json!([flubrd::write_permutation(&undone)?])));
            }
            (_, Subject::Permutation(_)) => {
                let message =
                    "a permutation has no moves; `turnwise solve --goal '{…}' ''` finds some";
                return Err(Error::usage(message));
            }
            (Verb::Length, Subject::Moves(alg)) => return self.lengths(puzzle, alg),
            (Verb::Expand, Subject::Moves(alg)) => alg.moves()?.into_iter().collect(),
            (Verb::Invert, Subject::Moves(alg)) => puzzle.tidy_half_turns(&alg.inverse())?,
            (Verb::Simplify, Subject::Moves(alg)) => puzzle.simplify(alg)?,
            (Verb::Mirror, Subject::Moves(alg)) => {
                let face = [Face::R, Face::U, Face::F][self.plane.unwrap_or_default() as usize];
                puzzle.mirror(alg, face)?
            }
            (Verb::Rotate, Subject::Moves(alg)) => {
                let upright = ["y", "Uv"]
                    .into_iter()
                    .find(|name| puzzle.move_def(name).is_ok());
                let by = puzzle.parse_alg(self.by.as_deref().or(upright).unwrap_or("y"));
                puzzle.rotate(
                    alg,
                    &by.map_err(|error| Error::usage(format!("--by: {error}")))?,
                )?
            }
        };
        let written = match self.written_as.unwrap_or_default() {
            Notation::Standard => alg.to_string(),
            Notation::Flubrd => flubrd::write_alg(&alg)?,
            Notation::Digicube => digicube::write_alg(&alg)?,
            Notation::Cubex => cubex::write_alg(&alg)?,
        };
        Ok(("alg", written.into()))
    }

    fn write_effect(&self, effect: &Effect) -> Result<(&'static str, Value)> {
        let text = match self.written_as.unwrap_or_default() {
            Notation::Standard => effect.to_string(),
            Notation::Flubrd => flubrd::write_permutation(&effect.position)?,
            _ => {
                return Err(Error::usage(
                    "an effect is written as `standard` or `flubrd`",
                ));
            }
        };
        Ok(("effect", text.lines().collect()))
    }

    fn lengths(&self, puzzle: &Puzzle, alg: &Alg) -> Result<(&'static str, Value)> {
        if let Some(name) = &self.metric {
            return Ok((
                "length",
                name.parse::<Metric>()?.length(puzzle, alg)?.into(),
            ));
        }
        let mut lengths = Map::new();
        for metric in Metric::ALL {
            lengths.insert(metric.name().into(), metric.length(puzzle, alg)?.into());
        }
        Ok(("length", lengths.into()))
    }
}

fn with_input(algs: &[&str], key: &str, value: Value) -> Value {
    match algs {
        [only] => json!({"input": only, key: value}),
        _ => json!({"input": algs, key: value}),
    }
}

/// A result as lines of text.
fn plain(value: &Value) -> String {
    let lines: Vec<String> = match value {
        Value::String(text) => return text.clone(),
        Value::Array(lines) => lines.iter().map(plain).collect(),
        Value::Object(rows) => (rows.iter().map(|(key, n)| format!("{key}\t{n}"))).collect(),
        other => return other.to_string(),
    };
    lines.join("\n")
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let request = &arguments.request;
    let words: Vec<String> = arguments
        .alg
        .iter()
        .chain(&arguments.more)
        .cloned()
        .collect();
    let puzzle = arguments.puzzle.load()?;
    let text = input_text(&words)?;
    let algs: Vec<&str> = match (request.verb, words.len()) {
        (Verb::Equal, 2..) => words.iter().map(String::as_str).collect(),
        (Verb::Equal, _) => text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect(),
        _ => vec![text.trim_end()],
    };
    request.check(&puzzle, algs.len())?;
    let fail = |error: Error, source: Option<&str>| {
        if arguments.json {
            print(with_input(
                &algs,
                "error",
                crate::cli::request::error_json(&error),
            ))?;
        }
        Ok(report(&error, source))
    };
    let mut subjects = Vec::new();
    for alg in &algs {
        match request.read(&puzzle, alg) {
            Ok(subject) => subjects.push(subject),
            Err(error) => return fail(error, Some(alg)),
        }
    }
    match request.apply(&puzzle, &subjects) {
        Ok((key, value)) if arguments.json => print(with_input(&algs, key, value))?,
        Ok((_, value)) => print(plain(&value))?,
        Err(error) => return fail(error, None),
    }
    Ok(0)
}
