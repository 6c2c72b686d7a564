//! The 3x3x3 as a value. [`layout`] fixes how its pieces and stickers are numbered.

mod face;
pub(crate) mod layout;
mod symmetry;
mod value;

pub use face::Face;
pub(crate) use face::Turn;
pub use symmetry::Symmetry;
pub use value::Cube;
