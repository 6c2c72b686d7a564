//! What the short and the optimal solver share: the cosets of the domino group
//! H = ⟨U, D, R2, L2, F2, B2⟩, and how far each is from H with given moves at given weights.

mod build;
mod centres;
mod classes;
mod distances;
mod rules;
mod step;
mod weights;

pub(crate) use centres::Centres;
pub(crate) use classes::{
    Classes, Coset, Edges, TWISTS, coset, in_domino, piece_conjugators, with_edges, with_twist,
};
pub(crate) use distances::{Distances, EntryIndex, Tier};
pub(crate) use rules::Rules;
pub(crate) use step::{Step, merged};
pub(crate) use weights::{Frames, Weights};

/// A table on the heap whose length the compiler knows, so that masked indices need no check.
pub(crate) fn boxed<T: Clone, const N: usize>(fill: T) -> Box<[T; N]> {
    match vec![fill; N].try_into() {
        Ok(table) => table,
        Err(_) => unreachable!("the vector has N items"),
    }
}
