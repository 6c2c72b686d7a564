//! A question in the command line's words, and its answer as the JSON that the command prints.
//!
//! The command, the web server and the Python package all come through here. Nothing in this
//! module prints.

mod answer;
mod scramble;

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

pub use answer::{Answer, error_json};
pub use scramble::Scrambler;

use super::options::move_set;
use super::units::{Shard, parse_duration};
use crate::group::Group;
use crate::text::{quote, read_toml};
use crate::{Costs, Error, Goal, Method, PositionReader, Problem, Puzzle, Result};

/// Whether a request may name files, or built-in things alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Files {
    /// For a user at their own machine.
    Allowed,
    /// For a server.
    Forbidden,
}

/// The options of `solve`, `check`, `show` and `scramble`, as they were given.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    /// `--puzzle`
    pub puzzle: Option<String>,
    /// `--from`
    pub from: Option<String>,
    /// `--face-order`
    #[serde(alias = "face-order")]
    pub face_order: Option<String>,
    /// `--centres`, or a list of six numbers.
    #[serde(alias = "centers", deserialize_with = "spelled")]
    pub centres: Option<String>,
    /// `--inverse`
    pub inverse: bool,
    /// `--niss`
    pub niss: bool,
    /// `--goal`, once or as a list.
    #[serde(deserialize_with = "one_or_many")]
    pub goal: Vec<String>,
    /// `--moves`, or a list of them.
    #[serde(deserialize_with = "spelled")]
    pub moves: Option<String>,
    /// `--free`, or a list of them.
    #[serde(deserialize_with = "spelled")]
    pub free: Option<String>,
    /// `--metric`
    pub metric: Option<String>,
    /// `--costs`
    pub costs: Option<String>,
    /// `--max-length`
    #[serde(alias = "max-length")]
    pub max_length: Option<u32>,
    /// `--time`, or a number of seconds.
    #[serde(deserialize_with = "spelled")]
    pub time: Option<String>,
    /// `--optimal`
    pub optimal: bool,
    /// `--all`
    pub all: bool,
    /// `--method`
    pub method: Option<String>,
    /// `--colour`
    #[serde(alias = "color")]
    pub colour: Option<String>,
    /// `--explain`
    pub explain: bool,
    /// `--no-cancel`
    #[serde(alias = "no-cancel")]
    pub no_cancel: bool,
    /// `--shard`, of one deep search.
    pub shard: Option<String>,
}

/// Text, a number or a list of those, as the command line would spell it.
fn spelled<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    let words = one_or_many(from)?;
    Ok((!words.is_empty()).then(|| words.join(",")))
}

fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let word = |value: Value| match value {
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.as_f64().unwrap_or_default().to_string()),
        _ => Err(serde::de::Error::custom(
            "expected text, a number or a list of them",
        )),
    };
    match Value::deserialize(from)? {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => items.into_iter().map(word).collect(),
        other => Ok(vec![word(other)?]),
    }
}

/// A request that has been checked, ready for any number of positions.
#[derive(Clone, Debug)]
pub struct Job {
    /// How its positions are read.
    pub reader: PositionReader,
    /// What is asked of them.
    pub problem: Problem,
    /// For telling a position that no moves lead to. The reader knows the 3x3x3's laws itself.
    group: Option<Group>,
    all: bool,
    explain: bool,
}

/// The options in a JSON object. A wrong one is named, which serde does only for an unknown one.
pub fn read_options<T: DeserializeOwned>(options: &Value) -> Result<T> {
    let read = |options: &Value| T::deserialize(options).map_err(|error| error.to_string());
    read(options).map_err(|fault| {
        let mut entries = options.as_object().into_iter().flatten();
        let alone = |(key, value): &(&String, &Value)| read(&json!({*key: value})).err();
        match entries.find(|entry| alone(entry).as_ref() == Some(&fault)) {
            Some((key, _)) if !fault.contains(" field ") => {
                Error::usage(format!("bad option {}: {fault}", quote(key)))
            }
            _ => Error::usage(format!("bad option: {fault}")),
        }
    })
}

impl Request {
    /// The request in a JSON object. An unknown or mistyped option is a usage error.
    pub fn from_json(options: Value) -> Result<Self> {
        read_options(&options)
    }

    /// The puzzle that it names.
    pub fn puzzle(&self, files: Files) -> Result<Puzzle> {
        match (&self.puzzle, files) {
            (None, _) => Ok(Puzzle::cube()),
            (Some(name), Files::Allowed) => Puzzle::open(name),
            (Some(name), Files::Forbidden) => Puzzle::named(name),
        }
    }

    /// Checks the options and loads what they name.
    pub fn job(&self, files: Files) -> Result<Job> {
        self.job_for(&self.puzzle(files)?, files)
    }

    /// As [`job`](Self::job), for a puzzle that the caller has.
    pub fn job_for(&self, puzzle: &Puzzle, files: Files) -> Result<Job> {
        self.check_together()?;
        Ok(Job {
            reader: self.reader(puzzle)?,
            problem: self.problem(puzzle, files)?,
            group: (!puzzle.is_cube()).then(|| Group::new(puzzle)),
            all: self.all,
            explain: self.explain,
        })
    }

    fn check_together(&self) -> Result<()> {
        let method = self.method.is_some();
        let from_moves = self
            .from
            .as_ref()
            .is_none_or(|form| form.eq_ignore_ascii_case("moves"));
        let clashes = [
            (self.colour.is_some() && !method, "--colour needs --method"),
            (self.explain && !method, "--explain needs --method"),
            (self.no_cancel && !method, "--no-cancel needs --method"),
            (
                self.all && method,
                "a method gives one solution, so --all does not go with --method",
            ),
            (
                self.shard.is_some() && method,
                "with --method, --shard needs a batch to share out",
            ),
            (
                self.niss && !from_moves,
                "--niss is for positions written as moves",
            ),
        ];
        let clash = clashes.into_iter().find(|&(clash, _)| clash);
        clash.map_or(Ok(()), |(_, message)| Err(Error::usage(message)))
    }

    fn reader(&self, puzzle: &Puzzle) -> Result<PositionReader> {
        let mut reader = PositionReader::new(puzzle)
            .inverse(self.inverse)
            .niss(self.niss);
        if let Some(form) = &self.from {
            reader = reader.form(form.parse()?);
        }
        if let Some(order) = &self.face_order {
            reader = reader.face_order(order)?;
        }
        reader = match self.centres.as_deref() {
            None => reader,
            Some("track") => reader.track_centres(),
            Some(turns) => reader.centres(centre_turns(turns)?),
        };
        reader.check_options()?;
        Ok(reader)
    }

    fn problem(&self, puzzle: &Puzzle, files: Files) -> Result<Problem> {
        let mut problem = Problem::new(puzzle)
            .optimal(self.optimal)
            .cancel_moves(!self.no_cancel);
        problem.max_length = self.max_length;
        problem.time = self.time.as_deref().map(parse_duration).transpose()?;
        problem.moves = move_set(puzzle, "--moves", self.moves.as_deref())?;
        problem.free = move_set(puzzle, "--free", self.free.as_deref())?;
        if let Some(metric) = &self.metric {
            problem = problem.metric(metric.parse()?);
        }
        for goal in &self.goal {
            problem = problem.goal(
                self.read_goal(puzzle, goal)
                    .map_err(|error| elsewhere(error, "--goal"))?,
            );
        }
        if let Some(name) = &self.method {
            let mut method = named_or_file(name, files, Method::named, |text| {
                Method::parse(puzzle, text)
            })?;
            if let Some(colour) = &self.colour {
                method = method.starting_colour(Method::colour_named(colour)?)?;
            }
            problem = problem.method(method);
        }
        if let Some(name) = &self.costs {
            problem = problem.costs(named_or_file(name, files, Costs::named, Costs::parse)?);
        }
        if let Some(shard) = &self.shard {
            let Shard { index, count } = shard.parse()?;
            problem = problem.shard(index, count);
        }
        Ok(problem)
    }

    /// A name, or a position in the notation and face order of the start.
    fn read_goal(&self, puzzle: &Puzzle, text: &str) -> Result<Goal> {
        if let Some(named) = Goal::named(puzzle, text) {
            return named;
        }
        if self.from.is_none() && self.face_order.is_none() {
            return Goal::parse(puzzle, text);
        }
        let alike = Self {
            from: self.from.clone(),
            face_order: self.face_order.clone(),
            ..Self::default()
        };
        match alike.reader(puzzle)?.read_any(text) {
            Ok(positions) => Ok(Goal::any_of(positions)),
            Err(error) if self.face_order.is_some() => Err(Goal::explain(puzzle, text, error)),
            Err(error) => Goal::parse(puzzle, text).map_err(|_| error),
        }
    }
}

/// An error in another text than the position, where its span and repairs would mislead.
fn elsewhere(error: Error, place: &str) -> Error {
    Error::new(error.kind(), error.message()).within(place)
}

fn centre_turns(text: &str) -> Result<[u8; 6]> {
    let turn = |word: &str| {
        let turns = word
            .parse::<i8>()
            .ok()
            .filter(|turns| (-3..=3).contains(turns))?;
        Some(turns.rem_euclid(4) as u8)
    };
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let turns: Option<Vec<u8>> = words.map(turn).collect();
    turns
        .and_then(|turns| turns.try_into().ok())
        .ok_or_else(|| {
            let expected = "six numbers from 0 to 3, such as `0,1,0,0,2,0`, or `track`";
            Error::usage(format!("--centres takes {expected}, not {}", quote(text)))
        })
}

/// The built-in thing with this name, or else the one in the file at this path.
fn named_or_file<T>(
    name: &str,
    files: Files,
    named: impl FnOnce(&str) -> Result<T>,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    named(name).or_else(|unknown| {
        let is_path = || name.contains(['.', '/', '\\']) || Path::new(name).is_file();
        if files == Files::Forbidden || !is_path() {
            return Err(unknown);
        }
        parse(&read_toml(name)?).map_err(|error| elsewhere(error, name))
    })
}
