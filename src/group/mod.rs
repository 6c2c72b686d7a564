//! Permutation groups: order, membership, complete tables, distance counts and short words.
//!
//! [`Group`] speaks of puzzles and positions. Beneath it everything is a permutation of points and
//! a colouring of them, with whatever the goal ignores left out.

mod action;
mod chain;
mod perm;
mod reason;
mod subgroup;
mod target;
mod transporter;

pub use subgroup::Group;
