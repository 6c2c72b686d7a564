//! One module for each command. Each `run` returns the exit code, or an error to report.

pub(super) mod alg;
pub(super) mod algset;
pub(super) mod group;
