//! Text to values and back. Nothing here knows of solvers.

mod moves;
