//! Tests that run the real program.

mod acube;
mod alg;
mod algset;
mod arrays;
mod bandaged;
mod cases;
mod commands;
mod cube3;
mod cubex;
mod digicube;
mod events;
mod faults;
mod fuzz;
mod general;
mod goals;
mod group;
mod large;
mod layers;
mod limits;
mod methods;
mod notation;
mod phases;
mod reading;
mod released;
mod robots;
#[cfg(feature = "web")]
mod serve;
mod solve3x;

use std::path::{Path, PathBuf};

/// The program, with a table folder that all tests share.
fn turnwise() -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_turnwise"));
    command.env(
        "TURNWISE_TABLES",
        concat!(env!("CARGO_TARGET_TMPDIR"), "/tables"),
    );
    command.timeout(std::time::Duration::from_secs(120));
    command
}

/// The standard output of a run that must succeed, without its last line end.
fn stdout(arguments: &[&str]) -> String {
    let output = turnwise().args(arguments).assert().success();
    let text = String::from_utf8_lossy(&output.get_output().stdout);
    text.strip_suffix('\n').unwrap_or(&text).to_owned()
}

/// The standard error of a run that must fail with this exit code.
fn stderr(code: i32, arguments: &[&str]) -> String {
    let output = turnwise().args(arguments).assert().code(code);
    String::from_utf8_lossy(&output.get_output().stderr).into()
}

/// A solver with the table folder that all tests share.
fn solver() -> ::turnwise::Solver {
    ::turnwise::Solver::new().tables(::turnwise::TableFolder::at(concat!(
        env!("CARGO_TARGET_TMPDIR"),
        "/tables"
    )))
}

fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let inside = |path: PathBuf| {
        if path.is_dir() {
            files_under(&path, extension)
        } else {
            vec![path]
        }
    };
    paths
        .flat_map(inside)
        .filter(|path| path.extension().is_some_and(|end| end == extension))
        .collect()
}
