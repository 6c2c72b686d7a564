//! Text to values and back. Nothing here knows of solvers.

pub(crate) mod cubex;
mod detect;
pub(crate) mod digicube;
pub(crate) mod flubrd;
mod form;
mod layers;
mod moves;
mod reader;
mod reid;
pub(crate) mod stickers;

pub use form::Form;
pub use reader::PositionReader;
pub(crate) use reader::Reading;
