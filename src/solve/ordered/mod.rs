//! Sequences of smallest face turns, taken by length and then in a chosen dictionary order.
//!
//! The other engines return some shortest solution. This one returns the *first*, or streams every
//! sequence of one exact length in order, and its goals may count pieces ("any two corners wrong")
//! as well as name them. It is a depth-first search whose pruning never changes the order, so its
//! answers are those of trying each sequence in turn.

mod flips;
mod goal;
mod join;
mod order;
mod search;
mod space;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod three_face;

pub(crate) use goal::{PieceFault, PieceGoal};
pub(crate) use order::Order;
pub(crate) use search::OrderedSearch;
pub(crate) use space::SlotSpace;
