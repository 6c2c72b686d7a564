//! A workbench for the Rubik's cube and every other permutation puzzle.

mod alg;
mod algset;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod control;
mod cube;
mod draw;
mod error;
mod group;
mod notation;
mod parallel;
mod puzzle;
mod random;
mod simd;
mod solve;
mod tables;

pub use alg::*;
pub use algset::*;
pub use control::{Cancel, Control, Progress};
pub use cube::*;
pub use draw::*;
pub use error::{Error, ErrorKind, Repair, Result};
pub use group::*;
pub use notation::*;
pub use puzzle::*;
pub use random::Random;
pub use solve::*;
pub use tables::{TableFile, TableFolder};
