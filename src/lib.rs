//! A workbench for the Rubik's cube and every other permutation puzzle.
//!
//! A [`Problem`] says where to take a [`Position`] of a [`Puzzle`], with which moves and how well.
//! A [`Solver`] hands it to the fastest engine that fits, and keeps the tables for the next one.
//!
//! ```
//! use turnwise::{Problem, Puzzle, Solver};
//!
//! let cube = Puzzle::cube();
//! let start = cube.parse_position("R U R' U' F2 D")?;
//! let solution = Solver::new().solve(&Problem::new(&cube), &start)?;
//! assert_eq!(solution.to_string(), "D' F2 U R U' R'");
//! assert_eq!(start.apply(solution.alg())?, cube.solved());
//! # Ok::<(), turnwise::Error>(())
//! ```
//!
//! # Goals, moves and metrics
//!
//! ```
//! use turnwise::{Goal, Metric, MoveSet, Problem, Puzzle, Solver};
//!
//! let cube = Puzzle::cube();
//! let problem = Problem::new(&cube)
//!     .goal(Goal::parse(&cube, "cross:d")?)
//!     .moves(MoveSet::parse(&cube, "R,U,F")?)
//!     .metric(Metric::Qtm)
//!     .optimal(true);
//! let solution = Solver::new().solve(&problem, &cube.parse_position("U R2")?)?;
//! assert_eq!((solution.length(), solution.is_optimal()), (2, true));
//! # Ok::<(), turnwise::Error>(())
//! ```
//!
//! # Values
//!
//! A [`Cube`] is a whole 3x3x3 that is cheap to copy, compose and invert. An [`Alg`] is a sequence of
//! moves of any puzzle, and a [`Group`] is what some moves lead to. None of them needs a solver.
//!
//! ```
//! use turnwise::{Alg, Cube, Group, Puzzle};
//!
//! let (r, u): (Cube, Cube) = ("R".parse()?, "U".parse()?);
//! assert_eq!(r * u * r.inverse() * u.inverse(), "[R, U]".parse()?);
//!
//! let alg: Alg = "R U".parse()?;
//! assert_eq!(Puzzle::cube().effect(&alg)?.order(), "105");
//! assert_eq!(Group::new(&Puzzle::named("2x2x2")?).order()?, "3674160");
//! # Ok::<(), turnwise::Error>(())
//! ```
//!
//! # Errors
//!
//! An [`Error`] has a [kind](ErrorKind) for programs and a message for people. For an impossible
//! cube it also has the likeliest [repairs](Repair).
//!
//! ```
//! use turnwise::{Cube, ErrorKind};
//!
//! let stickers = "UUUUUUUFURRRRRRRRRFUFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
//! let error = stickers.parse::<Cube>().unwrap_err();
//! assert_eq!(error.kind(), ErrorKind::FlippedEdge);
//! assert_eq!(error.repairs()[0].facelets().parse(), Ok(Cube::SOLVED));
//! ```
//!
//! # Long work
//!
//! The library prints nothing. A [`Control`] hears of its [`Progress`], and stops it through a
//! [`Cancel`] switch. Tables are built when a job repays them, and cached in a [`TableFolder`].
//!
//! # Features
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `scan` | `Scan` and `Photo`, which read a cube from pictures or a colour sensor |
//! | `scan-pixels` | The same without reading picture files |
//! | `cli` | The `turnwise` command |
//! | `web` | Its `serve` command |
//!
//! All are on by default. The last two add nothing to the API, so a library user can turn them off. The API
//! is what these pages list: the hidden modules `api` and `cli` serve Turnwise's own front ends, and
//! change with them.

mod alg;
mod algset;
#[doc(hidden)]
pub mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cube;
mod draw;
mod error;
mod fingerprint;
mod fmc;
mod group;
mod moves;
mod notation;
mod pattern;
mod puzzle;
mod random;
mod runtime;
#[cfg(feature = "scan-pixels")]
mod scan;
mod simd;
mod solve;
mod sort;
mod text;

pub use alg::{Alg, Cycle, Effect, Move, Moves, Natural};
pub use algset::{AlgQuery, AlgSet, AlgSetReader, AlgSheet, Case, CaseAlg, Ease};
pub use cube::{Cube, Face, Symmetry};
pub use error::{Error, ErrorKind, Repair, Result};
pub use group::Group;
pub use moves::Metric;
pub use notation::{Batch, BatchEntry, Column, Form, PositionReader, Reading};
pub use puzzle::{Format as FileFormat, MoveDef, MoveSet, Position, Puzzle, Sticker};
pub use random::Random;
pub use runtime::{Cancel, Control, Progress, TableFile, TableFolder};
#[cfg(feature = "scan-pixels")]
pub use scan::{Photo, Scan};
pub use solve::{
    Costs, Event, Goal, Method, Problem, Robot, Shard, Solution, Solutions, Solver, Stage,
    TableKind,
};
