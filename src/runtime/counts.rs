//! The work that the engines have done in this process, for whoever measures them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A kind of work. A look-up reads a table; a node is a position that no table ruled out.
#[derive(Clone, Copy)]
pub(crate) enum Count {
    ShortNodes,
    ShortLookUps,
    OptimalNodes,
    OptimalLookUps,
    GeneralNodes,
    GeneralLookUps,
    /// The children that a beam has scored.
    PhaseNodes,
}

static TOTALS: [AtomicU64; 7] = [const { AtomicU64::new(0) }; 7];

impl Count {
    /// Call it once for a batch of work: all threads share the total.
    pub(crate) fn add(self, amount: u64) {
        TOTALS[self as usize].fetch_add(amount, Relaxed);
    }

    /// Each kind's name and total.
    #[cfg(feature = "cli")]
    pub(crate) fn totals() -> impl Iterator<Item = (&'static str, u64)> {
        let names = [
            "short nodes",
            "short look-ups",
            "optimal nodes",
            "optimal look-ups",
            "general nodes",
            "general look-ups",
            "phase nodes",
        ];
        names
            .into_iter()
            .zip(TOTALS.iter().map(|total| total.load(Relaxed)))
    }
}
