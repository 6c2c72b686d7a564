//! Any puzzle as data: orbits of pieces, named moves, and positions that may be partial.
//!
//! Slots are numbered straight through all orbits, and piece `i` is the one that belongs in slot `i`.

mod cube3;
mod definition;
mod move_set;
mod position;
mod transform;

pub use definition::Puzzle;
pub(crate) use definition::{Definition, Layers, MoveDef, Orbit};
pub use move_set::MoveSet;
pub(crate) use position::Mask;
pub use position::Position;
pub(crate) use transform::Transform;
