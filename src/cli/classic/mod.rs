//! The classic programs, each with its own arguments, output and exit codes.

mod acube;
mod cubex;
mod digicube;
mod solve3x;

use std::ffi::OsString;
use std::path::Path;

/// Runs a program on the arguments after its name, and returns its exit code.
type Program = fn(&[OsString]) -> u8;

pub(super) const PROGRAMS: [(&str, Program); 5] = [
    ("digicube", digicube::run),
    ("acube", acube::run),
    ("cubex", cubex::run),
    ("solve3x", solve3x::run),
    ("solve2x", solve3x::run_pocket),
];

/// Runs the classic program that the binary's own name or its first argument names, if any.
pub(super) fn run(arguments: &[OsString]) -> Option<u8> {
    let named = |name: &std::ffi::OsStr| {
        PROGRAMS
            .iter()
            .find(|program| name.eq_ignore_ascii_case(program.0))
    };
    if let Some((_, program)) = Path::new(arguments.first()?).file_stem().and_then(named) {
        return Some(program(&arguments[1..]));
    }
    let (_, program) = named(arguments.get(1)?)?;
    Some(program(&arguments[2..]))
}
