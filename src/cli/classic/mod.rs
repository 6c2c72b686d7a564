//! The classic programs, each with its own arguments, output and exit codes.

mod acube;
mod cubex;
mod digicube;
mod solve3x;

use std::ffi::OsString;
use std::path::Path;

/// Runs a program on the arguments after its name, and returns its exit code.
type Program = fn(&[OsString]) -> u8;

/// Each program's name, its line in the help, and its entry point.
pub(super) const PROGRAMS: [(&str, &str, Program); 5] = [
    (
        "digicube",
        "Classic Digicube: positions as digits, sequence searches and scripts",
        digicube::run,
    ),
    (
        "acube",
        "Classic ACube: solves cubes that are given only in part",
        acube::run,
    ),
    (
        "cubex",
        "Classic Cubex: solves layer by layer from 54 digits",
        cubex::run,
    ),
    (
        "solve3x",
        "Classic solve3x: solves any puzzle that is given as permutations",
        solve3x::run,
    ),
    (
        "solve2x",
        "Classic solve2x: the same, for the 2x2x2",
        solve3x::run_pocket,
    ),
];

/// Runs the classic program that the binary's own name or its first argument names, if any.
pub(super) fn run(arguments: &[OsString]) -> Option<u8> {
    let named = |name: &std::ffi::OsStr| {
        PROGRAMS
            .iter()
            .find(|program| name.eq_ignore_ascii_case(program.0))
    };
    if let Some((.., program)) = Path::new(arguments.first()?).file_stem().and_then(named) {
        return Some(program(&arguments[1..]));
    }
    let (.., program) = named(arguments.get(1)?)?;
    Some(program(&arguments[2..]))
}
