//! One module for each command. Each `run` returns the exit code, or an error to report.

pub(super) mod alg;
pub(super) mod algset;
pub(super) mod check;
pub(super) mod fmc;
pub(super) mod group;
pub(super) mod scan;
pub(super) mod scramble;
pub(super) mod setup;
pub(super) mod show;
pub(super) mod solve;
pub(super) mod tables;
