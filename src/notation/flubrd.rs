//! The flubrd notation.
