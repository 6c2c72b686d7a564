//! `turnwise algset`.

use clap::ValueEnum;

use crate::algset::Overrides;
use crate::cli::options::{MoveOptions, PuzzleOption, Resources, move_set};
use crate::cli::output::Output;
use crate::cli::report::{INTERRUPTED, note};
use crate::cli::units::Shard;
use crate::cli::watch;
use crate::text::read_toml;
use crate::{AlgQuery, AlgSet, AlgSheet, Ease, Error, ErrorKind, Result};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Table,
    Csv,
    /// A sheet to print, with a picture of each case
    Html,
    /// One object a case
    Json,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// pll, oll, coll, cmll, zbll, 1lll, f2l, cll, or a file
    #[arg(value_name = "SET")]
    set: String,
    /// Only this case or family, such as Ga, 27 or T; may repeat
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    case: Vec<String>,
    /// How many algs to keep for each case [default: 1, or 5 with --extra]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    algs: Option<u32>,
    /// Let algs be this much longer than their case's shortest
    #[arg(long, value_name = "N")]
    extra: Option<u32>,
    /// Leave a case without algs if it has none this short
    #[arg(long, value_name = "N")]
    max_length: Option<u32>,
    /// Your own costs of turning, for ranking algs of one length
    #[arg(long, value_name = "FILE")]
    ease: Option<String>,
    /// List the cases without searching for algs
    #[arg(long)]
    list: bool,
    /// Do only share I (from 1) of N of the cases
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// What to write [default: table]
    #[arg(long = "as", alias = "format", value_name = "FORM", ignore_case = true)]
    format: Option<Format>,
    /// The same as --as json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    moves: MoveOptions,
    #[command(flatten)]
    puzzle: PuzzleOption,
    #[command(flatten, next_help_heading = "Resources")]
    resources: Resources,
}

impl Arguments {
    pub(crate) fn query(&self) -> Result<AlgQuery> {
        let overrides = Overrides {
            puzzle: self
                .puzzle
                .puzzle
                .as_ref()
                .map(|_| self.puzzle.load())
                .transpose()?,
            free: self.moves.free.clone(),
        };
        let set = AlgSet::open_with(&self.set, &overrides)?;
        let count = self
            .algs
            .unwrap_or(if self.extra.is_some() { 5 } else { 1 });
        let mut query = (AlgQuery::new(&set).algs(count as usize))
            .extra(self.extra.unwrap_or(0))
            .max_length(self.max_length.unwrap_or(u32::MAX));
        for name in &self.case {
            query = query.case(name)?;
        }
        if let Some(moves) = move_set(set.puzzle(), "--moves", self.moves.moves.as_deref())? {
            query = query.moves(moves);
        }
        if let Some(metric) = self.moves.metric {
            query = query.metric(metric);
        }
        if let Some(path) = &self.ease {
            let ease = Ease::parse(set.puzzle(), &read_toml(path)?);
            query = query.ease(ease.map_err(|error| error.within(path))?);
        }
        if let Some(Shard { index, count }) = self.shard {
            query = query.shard(index, count);
        }
        Ok(query)
    }

    fn write(&self, sheet: &AlgSheet) -> Result<()> {
        let mut output = Output::new();
        let usual = if self.json {
            Format::Json
        } else {
            Format::Table
        };
        match self.format.unwrap_or(usual) {
            Format::Table => output.line(sheet)?,
            Format::Csv => output.text(&sheet.csv())?,
            Format::Html => output.text(&sheet.html())?,
            Format::Json => sheet.json().try_for_each(|case| output.line(case))?,
        }
        output.flush()
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let query = arguments.query()?;
    if arguments.list {
        return arguments.write(&query.blank_sheet()).map(|()| 0);
    }
    let sheet = arguments.resources.solver().find_algs(&query)?;
    watch::clear();
    arguments.write(&sheet)?;
    if !sheet.is_complete() {
        note("interrupted; the same command goes on from here");
        return Ok(INTERRUPTED);
    }
    let cases = sheet.rows().len();
    let blank = sheet.rows().filter(|(_, algs)| algs.is_empty()).count();
    let reasons = [
        (sheet.unreachable, ErrorKind::Unreachable, "in these moves"),
        (
            blank - sheet.unreachable,
            ErrorKind::NoSolution,
            "that short",
        ),
    ];
    for (count, kind, reason) in reasons.into_iter().filter(|reason| reason.0 > 0) {
        let message = format!("no alg {reason} solves {count} of the {cases} cases");
        if blank == cases && (kind == ErrorKind::NoSolution || count == cases) {
            return Err(Error::new(kind, message));
        }
        note(message);
    }
    Ok(0)
}
