//! `turnwise tables`.

use clap::{Subcommand, ValueEnum};
use serde_json::json;

use crate::cli::options::Resources;
use crate::cli::output::{Output, print};
use crate::cli::report::note;
use crate::cli::request::{Files, Request};
use crate::cli::units::show_size;
use crate::text::quote;
use crate::{Error, ErrorKind, Result, TableFile, TableFolder, TableKind};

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
    /// Print the folder that holds the tables
    Path,
    /// Build the largest tables that solve would use with the same options
    Build {
        /// Which solutions they are for
        kind: Kind,
        /// How moves are counted: htm, qtm, stm or axial [default: htm]
        #[arg(long, value_name = "NAME")]
        metric: Option<String>,
        /// The moves allowed, such as R,F,D,L,B
        #[arg(long, value_name = "LIST")]
        moves: Option<String>,
        /// Your own cost for each move and each pair of moves
        #[arg(long, value_name = "FILE")]
        costs: Option<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Short solutions
    Short,
    /// Proven shortest ones
    Optimal,
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let folder = TableFolder::standard();
    match &arguments.verb {
        Verb::List => list(&folder, arguments.json)?,
        Verb::Verify { names } => return verify(chosen(&folder, names)?, arguments.json),
        Verb::Remove { names } => {
            let tables = chosen(&folder, names)?;
            let (count, bytes) = (tables.len(), tables.iter().map(TableFile::bytes).sum());
            tables.into_iter().try_for_each(TableFile::remove)?;
            let plural = if count == 1 { "" } else { "s" };
            note(format_args!(
                "removed {count} table{plural} ({})",
                show_size(bytes)
            ));
        }
        Verb::Path => {
            let message = "there is no cache folder here; name one in TURNWISE_TABLES";
            let path = folder
                .path()
                .ok_or_else(|| Error::new(ErrorKind::Io, message))?
                .display();
            match arguments.json {
                true => print(json!({"path": path.to_string()}))?,
                false => print(path)?,
            }
        }
        Verb::Build {
            kind,
            metric,
            moves,
            costs,
        } => {
            let (metric, moves, costs) = (metric.clone(), moves.clone(), costs.clone());
            let job = Request {
                metric,
                moves,
                costs,
                ..Request::default()
            }
            .job(Files::Allowed)?;
            let kind = match kind {
                Kind::Short => TableKind::Short,
                Kind::Optimal => TableKind::Optimal,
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

fn list(folder: &TableFolder, json: bool) -> Result<()> {
    let mut output = Output::new();
    for table in folder.list()? {
        match json {
            true => output.line(json!({"name": table.name(), "bytes": table.bytes()}))?,
            false => output.line(format_args!(
                "{}\t{}",
                table.name(),
                show_size(table.bytes())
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
