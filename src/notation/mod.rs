//! Text to values and back. Nothing here knows of solvers.

mod array;
mod batch;
pub(crate) mod clock;
pub(crate) mod cubex;
mod cycles;
// Much of it serves Digicube's session alone.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) mod digicube;
pub(crate) mod flubrd;
mod form;
mod layers;
pub(crate) mod likeliest;
mod moves;
mod reader;
mod reid;
pub(crate) mod square1;
pub(crate) mod stickers;
mod wrapping;

pub(crate) use array::Cells;
pub use batch::{Batch, BatchEntry, Column};
pub use form::Form;
pub(crate) use moves::{NamesUsed, Naming};
#[cfg(feature = "scan-pixels")]
pub(crate) use reader::parse_face_order;
pub use reader::{PositionReader, Reading};
