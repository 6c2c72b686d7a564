//! A typed request and answer for each verb, and their JSON.
//!
//! The command, the server and the Python package translate to these and back, and so share their
//! words, defaults and errors. Nothing here prints.
//!
//! **This module is no part of the library's API**, and may change in any release. It is public
//! only so that front ends built from the same commit can reach it.

mod alg;
mod algset;
mod arrays;
mod batch;
#[cfg(feature = "scan-pixels")]
mod camera;
mod choice;
mod error;
mod files;
mod fmc;
mod goals;
mod group;
mod listing;
mod notation;
mod options;
mod page;
mod position;
mod progress;
mod reconstruction;
pub mod routes;
#[cfg(feature = "scan-pixels")]
mod scan;
mod scramble;
mod sheet;
mod solve;
mod units;
mod value;
mod workload;

pub use crate::runtime::Storage;
pub use alg::{AlgAnswer, AlgRequest, AlgVerb, Plane};
pub use algset::{AlgSetAnswer, AlgSetRequest, Rank};
pub use arrays::ArrayJob;
pub use choice::{Choice, Spelling};
pub use error::{error_json, failure_json};
pub use files::{Files, puzzle_source};
pub use fmc::{FmcAnswer, FmcRequest, FmcVerb, Switching};
pub use goals::GoalMet;
pub use group::{Distance, ExportForm, FewPieces, GroupAnswer, GroupJob, GroupRequest, GroupVerb};
pub use listing::{Ahead, CUT_SHORT, JsonAnswer};
pub use notation::{MoveNames, Notation, spell};
pub use options::Options;
pub use position::{Checked, PictureCentres, ReadJob, ReadRequest, ShowForm};
pub use progress::{ProgressEvent, Summary};
pub use reconstruction::CountedLine;
#[cfg(feature = "scan-pixels")]
pub use scan::{ScanAnswer, ScanRequest};
pub use scramble::{ScrambleForm, ScrambleRequest, Scrambler};
pub use solve::{ListEnd, SolveJob, SolveRequest};
pub use units::{parse_duration, parse_size};
pub use value::PositionValue;
pub use workload::{MILESTONES, Traffic};
