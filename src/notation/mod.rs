//! Text to values and back. Nothing here knows of solvers.

pub(crate) mod cubex;
pub(crate) mod digicube;
pub(crate) mod flubrd;
mod layers;
mod moves;
pub(crate) mod text;
