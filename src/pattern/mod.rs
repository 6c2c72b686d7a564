//! Coordinates, their move tables, and pruning tables over products of them.
//!
//! A *pattern* is a part of a position that moves change without regard to the rest: where some
//! pieces are, how an orbit is twisted, a parity. A [`Coordinate`] numbers the patterns of one kind
//! and has a move table for them. A [`PruningTable`] has the exact distance to a goal for each
//! combination of a few coordinates, which is a lower bound for the whole position.
//!
//! A beam search needs no bounds, and takes larger patterns. Its coordinates are [`Space`]s, which
//! may be ranked and so need no move table. Its tables are [`Estimates`] and a [`Perimeter`].
//!
//! Nothing here knows what a pattern means. All work counts its memory and can be cancelled, and
//! what does not fit is an error for the caller to act on.

mod coordinate;
mod estimate;
mod near_sets;
mod numbering;
mod perimeter;
mod pruning;
mod ranked;
mod space;
#[cfg(test)]
mod tests;
mod twelve;

pub(crate) use coordinate::{Coordinate, Exploration, MoveTable, Number};
pub(crate) use estimate::{Estimates, LANES, ScoreKind, weighted};
pub(crate) use near_sets::{NearSet, NearSets, SetsBeside};
pub(crate) use perimeter::{Perimeter, Spaces, hash_codes};
pub(crate) use pruning::{NEVER, PruningTable};
pub(crate) use ranked::{MATCHING_PLACES, Matchings, Overlaps, SUBSET_PLACES, Subsets, is_odd};
pub(crate) use space::{Product, Space};
