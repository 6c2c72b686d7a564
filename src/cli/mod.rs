//! The `turnwise` command.
//!
//! **This module is no part of the library's API**, and may change in any release. It is public
//! only so that the binary and the Python package, which are built from the same commit, can reach
//! [`run`].

mod background;
mod batch;
mod classic;
mod commands;
mod options;
mod output;
mod report;
#[cfg(feature = "web")]
mod serve;
mod watch;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use commands::setup;

const AFTER_HELP: &str = "\
Examples:
  turnwise solve \"R U R' U' F2 D\"
  turnwise solve --batch cubes.txt --json
  turnwise solve --method beginner --explain \"$(turnwise scramble)\"

Exit codes: 0 done, 1 bad or impossible input, 2 wrong usage, 3 no solution within the limits,
130 interrupted. Tables are kept in the platform's cache folder, or in TURNWISE_TABLES.";

/// A workbench and solver for the Rubik's cube and every other permutation puzzle
#[derive(Parser)]
#[command(name = "turnwise", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

// Building the options of every command would take longer than a quick one runs.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print moves that solve a position, or that reach a goal
    Solve(commands::solve::Arguments),
    /// Say how a position was read and whether it can be solved; if not, why, and how to repair it
    Check(commands::check::Arguments),
    /// Draw a position, or write it in another notation
    Show(commands::show::Arguments),
    /// Read a cube from six photos, or from a colour sensor's readings
    Scan(commands::scan::Arguments),
    /// Print uniform random-state scrambles, or those of a competition event
    Scramble(commands::scramble::Arguments),
    /// Expand, invert, simplify, mirror, rotate, measure or compare algs
    Alg(commands::alg::Arguments),
    /// List the cases of an alg set with the best algs for each
    Algset(commands::algset::Arguments),
    /// Fewest moves: list steps, find insertions, check an attempt, or write whole solutions
    Fmc(commands::fmc::Arguments),
    /// Ask about the group that a puzzle's moves generate
    Group(commands::group::Arguments),
    /// List, check, build or remove the solver's stored tables
    Tables(commands::tables::Arguments),
    /// Serve the web page
    #[cfg(feature = "web")]
    Serve(serve::Arguments),
    /// Print a completion script for a shell
    Completions(setup::Completions),
    /// Print the manual page
    Manual(setup::Manual),
    /// Make links named after the classic programs below, so that their scripts run unchanged
    Links(setup::Links),
}

/// The whole command line, from which come the help, the completions and the manual.
fn definition() -> clap::Command {
    let classics = classic::PROGRAMS.map(|(name, about, _)| {
        let arguments = clap::arg!([ARGUMENTS] ... "The program's own arguments");
        clap::Command::new(name)
            .about(about)
            .arg(arguments)
            .disable_help_flag(true)
    });
    Arguments::command().subcommands(classics)
}

/// Runs the command and returns its exit code. The first argument is the program's own name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    if let Some(code) = classic::run(&arguments) {
        return code;
    }
    let matches = definition().try_get_matches_from(&arguments);
    let command = match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(parsed) => parsed.command,
        Err(help_or_error) => {
            let _ = help_or_error.print();
            return help_or_error.exit_code() as u8;
        }
    };
    let result = match command {
        Command::Completions(arguments) => setup::completions(&arguments),
        Command::Manual(arguments) => setup::manual(&arguments),
        Command::Links(links) => setup::links(&links, arguments[0].as_ref()),
        Command::Solve(arguments) => commands::solve::run(&arguments),
        Command::Check(arguments) => commands::check::run(&arguments),
        Command::Show(arguments) => commands::show::run(&arguments),
        Command::Scan(arguments) => commands::scan::run(&arguments),
        Command::Scramble(arguments) => commands::scramble::run(&arguments),
        Command::Tables(arguments) => commands::tables::run(&arguments),
        Command::Alg(arguments) => commands::alg::run(&arguments),
        Command::Algset(arguments) => commands::algset::run(&arguments),
        Command::Fmc(arguments) => commands::fmc::run(&arguments),
        Command::Group(arguments) => commands::group::run(&arguments),
        #[cfg(feature = "web")]
        Command::Serve(arguments) => serve::run(&arguments),
    };
    watch::clear();
    report::counts();
    let code = result.unwrap_or_else(|error| report::report(&error, None));
    if watch::is_interrupted() {
        return report::INTERRUPTED;
    }
    code
}
