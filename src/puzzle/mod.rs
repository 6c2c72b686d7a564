//! Any puzzle as data: orbits of pieces, named moves, and positions that may be partial.
//!
//! Slots are numbered straight through all orbits, and piece `i` is the one that belongs in slot `i`.

mod bandaging;
mod built_in;
pub(crate) mod clock;
mod cube3;
mod definition;
mod file;
mod geometry;
mod holding;
mod move_def;
mod move_set;
mod names;
mod net;
pub(crate) mod pieces;
mod position;
pub(crate) mod square1;
mod sticker;
#[cfg(test)]
mod tests;
mod transform;

pub(crate) use bandaging::{Bandaging, Shape};
pub use definition::Puzzle;
pub(crate) use definition::{Definition, Orbit, Origin};
pub use file::Format;
pub(crate) use move_def::Layers;
pub use move_def::MoveDef;
pub(crate) use move_set::Generator;
pub use move_set::MoveSet;
pub(crate) use net::{Net, NetFace, NetSticker, NetTurn};
pub(crate) use position::Mask;
pub use position::Position;
pub use sticker::Sticker;
pub(crate) use transform::{Transform, conjugator, gcd};
