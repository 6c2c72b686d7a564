//! `turnwise tables`.

use std::path::Path;

use clap::{Subcommand, ValueEnum};
use serde_json::json;

use crate::api::{Files, SolveRequest};
use crate::cli::options::Resources;
use crate::cli::output::{Output, print};
use crate::cli::report::note;
use crate::runtime::{describe_bytes, read_bytes};
use crate::text::quote;
use crate::{Error, ErrorKind, Puzzle, Result, TableFile, TableFolder, TableKind};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    verb: Verb,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

#[derive(Subcommand)]
enum Verb {
    /// List the stored tables and their sizes
    List,
    /// Check stored tables against their checksums
    Verify {
        /// The tables to check [default: all]
        names: Vec<String>,
    },
    /// Delete stored tables; they are built again when needed
    Remove {
        /// The tables to delete [default: all]
        names: Vec<String>,
    },
    /// Delete the tables longest unused, until the rest fit in a size
    Prune {
        /// The size to keep, such as 2G [default: the folder's limit]
        #[arg(long, value_name = "SIZE", value_parser = size)]
        keep: Option<u64>,
    },
    /// Print the folder that holds the tables
    Path,
    /// Build the largest tables that solve would use with the same options
    Build {
        /// Which solutions they are for
        kind: KindArgument,
        /// The puzzle: a cube from the 3x3x3 up, or megaminx [default: 3x3x3]
        #[arg(long, value_name = "NAME")]
        puzzle: Option<String>,
        /// How moves are counted: htm, qtm, stm or axial [default: htm]
        #[arg(long, value_name = "NAME")]
        metric: Option<String>,
        /// The moves allowed, such as R,F,D,L,B
        #[arg(long, value_name = "LIST")]
        moves: Option<String>,
        /// Your own cost for each move and each pair of moves
        #[arg(long, value_name = "FILE")]
        costs: Option<String>,
        /// A robot that reorients the cube
        #[arg(long, value_name = "NAME|FILE")]
        robot: Option<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum KindArgument {
    /// Short solutions
    Short,
    /// Proven shortest ones
    Optimal,
}

fn size(text: &str) -> Result<u64> {
    read_bytes(text).ok_or_else(|| {
        let text = quote(text);
        Error::usage(format!("expected a size such as `2G` or `0`, not {text}"))
    })
}

fn path(folder: &TableFolder) -> Result<&Path> {
    let message = "there is no cache folder here; name one in TURNWISE_TABLES";
    (folder.path()).ok_or_else(|| Error::new(ErrorKind::Io, message))
}

fn note_removed(tables: &[TableFile]) {
    let (count, plural) = (tables.len(), crate::text::plural(tables.len() == 1));
    let size = describe_bytes(tables.iter().map(TableFile::bytes).sum());
    note(format_args!("removed {count} table{plural} ({size})"));
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let folder = TableFolder::standard();
    match &arguments.verb {
        Verb::List => list(&folder.list()?, arguments.json)?,
        Verb::Verify { names } => return verify(chosen(&folder, names)?, arguments.json),
        Verb::Remove { names } => {
            let tables = chosen(&folder, names)?;
            tables.iter().cloned().try_for_each(TableFile::remove)?;
            folder.remove_leftovers()?;
            note_removed(&tables);
        }
        Verb::Prune { keep } => {
            let removed = folder.prune(keep.map_or_else(|| folder.get_limit(), Ok)?)?;
            list(&removed, arguments.json)?;
            note_removed(&removed);
        }
        Verb::Path => {
            let path = path(&folder)?.display();
            match arguments.json {
                true => print(json!({"path": path.to_string()}))?,
                false => print(path)?,
            }
        }
        Verb::Build {
            kind,
            puzzle,
            metric,
            moves,
            costs,
            robot,
        } => {
            path(&folder)?;
            let request = SolveRequest {
                metric: metric.as_deref().map(str::parse).transpose()?,
                moves: moves.clone(),
                costs: costs.clone(),
                robot: robot.clone(),
                ..SolveRequest::default()
            };
            let puzzle = Puzzle::named(puzzle.as_deref().unwrap_or("3x3x3"))?;
            let job = request.job(&puzzle, Files::Allowed)?;
            let kind = match kind {
                KindArgument::Short => TableKind::Short,
                KindArgument::Optimal => TableKind::Optimal,
            };
            arguments
                .resources
                .solver()
                .build_tables(kind, &job.problem)?;
        }
    }
    Ok(0)
}

/// The tables with these names, or all of them.
fn chosen(folder: &TableFolder, names: &[String]) -> Result<Vec<TableFile>> {
    let mut tables = folder.list()?;
    if let Some(name) = names
        .iter()
        .find(|&name| tables.iter().all(|table| table.name() != name))
    {
        let message = format!(
            "no table is named {}; see `turnwise tables list`",
            quote(name)
        );
        return Err(Error::new(ErrorKind::UnknownName, message));
    }
    tables.retain(|table| names.is_empty() || names.iter().any(|name| name == table.name()));
    Ok(tables)
}

fn list(tables: &[TableFile], json: bool) -> Result<()> {
    let mut output = Output::new();
    for table in tables {
        match json {
            true => output.line(json!({"name": table.name(), "bytes": table.bytes()}))?,
            false => output.line(format_args!(
                "{}\t{}",
                table.name(),
                describe_bytes(table.bytes())
            ))?,
        }
    }
    output.flush()
}

fn verify(tables: Vec<TableFile>, json: bool) -> Result<u8> {
    let mut code = 0;
    for table in tables {
        let fault = table.verify().err().map(|error| error.to_string());
        code |= u8::from(fault.is_some());
        match json {
            true => print(json!({"name": table.name(), "ok": fault.is_none(), "fault": fault}))?,
            false => print(format_args!(
                "{}\t{}",
                table.name(),
                fault.as_deref().unwrap_or("ok")
            ))?,
        }
    }
    Ok(code)
}
