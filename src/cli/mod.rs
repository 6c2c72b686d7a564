//! The `turnwise` command. It is here so that the Python package can ship it too, and is no part
//! of the library's API.

mod batch;
mod classic;
mod commands;
mod options;
mod output;
mod report;
pub mod request;
#[cfg(feature = "web")]
mod serve;
pub mod units;
mod watch;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

/// A workbench and solver for the Rubik's cube and every other permutation puzzle
#[derive(Parser)]
#[command(name = "turnwise", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print moves that solve a position, or that reach a goal
    Solve(commands::solve::Arguments),
    /// Say how a position was read and whether it can be solved; if not, why, and how to repair it
    Check(commands::check::Arguments),
    /// Draw a position, or write it in another notation
    Show(commands::show::Arguments),
    /// Print uniform random-state scrambles
    Scramble(commands::scramble::Arguments),
    /// Expand, invert, simplify, mirror, rotate, measure or compare algs
    Alg(commands::alg::Arguments),
    /// List the cases of an alg set with the best algs for each
    Algset(commands::algset::Arguments),
    /// Ask about the group that a puzzle's moves generate
    Group(commands::group::Arguments),
    /// List, check, build or remove the solver's stored tables
    Tables(commands::tables::Arguments),
    /// Serve the web page
    #[cfg(feature = "web")]
    Serve(serve::Arguments),
}

/// Runs the command and returns its exit code. The first argument is the program's own name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    if let Some(code) = classic::run(&arguments) {
        return code;
    }
    let result = match Arguments::parse_from(arguments).command {
        Command::Solve(arguments) => commands::solve::run(&arguments),
        Command::Check(arguments) => commands::check::run(&arguments),
        Command::Show(arguments) => commands::show::run(&arguments),
        Command::Scramble(arguments) => commands::scramble::run(&arguments),
        Command::Tables(arguments) => commands::tables::run(&arguments),
        Command::Alg(arguments) => commands::alg::run(&arguments),
        Command::Algset(arguments) => commands::algset::run(&arguments),
        Command::Group(arguments) => commands::group::run(&arguments),
        #[cfg(feature = "web")]
        Command::Serve(arguments) => serve::run(&arguments),
    };
    watch::clear();
    let code = result.unwrap_or_else(|error| report::report(&error, None));
    if watch::is_interrupted() {
        return report::INTERRUPTED;
    }
    code
}
