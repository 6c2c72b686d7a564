//! `turnwise algset`.

use std::num::NonZero;

use clap::ValueEnum;

use crate::api::{AlgSetRequest, Files, Rank};
use crate::cli::options::{MoveOptions, PuzzleOption, Resources, one_of};
use crate::cli::output::Output;
use crate::cli::report::{INTERRUPTED, note, puzzle_notes};
use crate::cli::watch;
use crate::{AlgSheet, Result, Shard};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SheetFormat {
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
    #[arg(long, value_name = "NAME")]
    case: Vec<String>,
    /// How many algs to keep for each case [default: 1, or 5 with --extra]
    #[arg(short = 'n', long, value_name = "N")]
    algs: Option<NonZero<u32>>,
    /// Let algs be this much longer than their case's shortest
    #[arg(long, value_name = "N")]
    extra: Option<u32>,
    /// Leave a case without algs if it has none this short
    #[arg(long, value_name = "N")]
    max_length: Option<u32>,
    /// Your own costs of turning, for ranking algs of one length
    #[arg(long, value_name = "FILE")]
    ease: Option<String>,
    /// The order of each case's algs [default: length]
    #[arg(long, value_name = "BY", ignore_case = true, value_parser = one_of::<Rank>())]
    rank: Option<Rank>,
    /// List the cases without searching for algs
    #[arg(long)]
    list: bool,
    /// Do only share I (from 1) of N of the cases
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// What to write [default: table]
    #[arg(long = "as", alias = "format", value_name = "FORM", ignore_case = true)]
    format: Option<SheetFormat>,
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
    fn request(&self) -> AlgSetRequest {
        AlgSetRequest {
            set: self.set.clone(),
            cases: self.case.clone(),
            algs: self.algs,
            extra: self.extra,
            max_length: self.max_length,
            ease: self.ease.clone(),
            rank: self.rank,
            list: self.list,
            shard: self.shard,
            moves: self.moves.moves.clone(),
            free: self.moves.free.clone(),
            metric: self.moves.metric,
        }
    }

    fn write(&self, sheet: &AlgSheet) -> Result<()> {
        let mut output = Output::new();
        let usual = if self.json {
            SheetFormat::Json
        } else {
            SheetFormat::Table
        };
        match self.format.unwrap_or(usual) {
            SheetFormat::Table => output.line(sheet)?,
            SheetFormat::Csv => output.text(&sheet.csv())?,
            SheetFormat::Html => output.text(&sheet.html())?,
            SheetFormat::Json => sheet.json().try_for_each(|case| output.line(case))?,
        }
        output.flush()
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let (puzzle, solver) = (arguments.puzzle.named()?, arguments.resources.solver());
    let answer = arguments
        .request()
        .answer(puzzle, Files::Allowed, &solver)?;
    watch::clear();
    puzzle_notes(&answer.puzzle);
    arguments.write(&answer.sheet)?;
    if arguments.list {
        return Ok(0);
    }
    if !answer.sheet.is_complete() {
        note("interrupted; the same command goes on from here");
        return Ok(INTERRUPTED);
    }
    let mut shortfalls = answer.shortfalls();
    let has_no_algs = answer.sheet.rows().all(|(_, algs)| algs.is_empty());
    let failure = shortfalls.pop_if(|_| has_no_algs);
    shortfalls.iter().for_each(note);
    failure.map_or(Ok(0), Err)
}
