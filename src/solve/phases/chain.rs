//! A chain of phases, as its file describes it.

use std::ops::Range;

use super::points::{Numbering, Points};
use super::reading::PhaseCoordinate;
use super::reduced::Reduction;
use crate::{Alg, Metric, Puzzle};

/// A way to solve a puzzle down a chain of subgroups.
pub(crate) struct Chain {
    pub(crate) name: String,
    pub(crate) summary: String,
    pub(crate) puzzle: Puzzle,
    pub(super) numbering: Numbering,
    pub(super) phases: Vec<Phase>,
    pub(super) finish: Option<(Finish, Reduction)>,
    /// Whether solutions keep their rotations and their moves' names.
    pub(super) rotate: bool,
    /// The width of the beam when no time is given.
    pub(super) width: usize,
    /// The width of the first of several descents.
    pub(super) first_width: usize,
    /// Whether the first descent goes on when the time is over. One that was not written for its
    /// puzzle may well get lost, and has rivals.
    pub(super) is_trusted: bool,
    /// A hash of the puzzle and the file.
    pub(super) fingerprint: u64,
}

/// How the 3x3x3 that is left of a big cube is solved.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    /// By the short solver, which gets this share of the time. The phases count in its metric.
    Short { share: f64, metric: Metric },
    /// By the beginner's method.
    Beginner,
}

#[derive(Clone)]
pub(super) struct Phase {
    pub(super) name: String,
    pub(super) explanation: String,
    /// With each one, its inverse.
    pub(super) turns: Vec<PhaseTurn>,
    /// For each turn, a bit for each that may follow it when turns that commute are kept in order.
    pub(super) follow: Vec<u64>,
    /// The goal is whatever these make of the solved puzzle.
    pub(super) into: Vec<Points>,
    /// The rotations that may come first.
    pub(super) holds: Vec<PhaseTurn>,
    /// The pieces may be renamed by any product of these before the phase starts. What is a goal
    /// under one naming is then no nearer to solved, but it is as near to the end of the chain.
    pub(super) renamings: Vec<Points>,
    pub(super) tables: Vec<TableRecipe>,
    /// Its beam's width, as a multiple of the chain's.
    pub(super) breadth: f64,
    /// The size of its perimeter, as a multiple of the usual.
    pub(super) perimeter: f64,
    /// How much longer than the shortest its endings may be.
    pub(super) slack: u16,
}

/// A move, an alg taken as one, or a rotation.
#[derive(Clone)]
pub(super) struct PhaseTurn {
    pub(super) alg: Alg,
    pub(super) name: Option<String>,
    /// The length of the alg. Within a phase it counts as one.
    pub(super) moves: u16,
    pub(super) points: Points,
    /// The phase's turns that never follow it: the powers of the same move.
    pub(super) family: Range<usize>,
}

impl PhaseTurn {
    /// A bit for each turn of its family.
    #[inline]
    pub(super) fn family_bits(&self) -> u64 {
        ((1u128 << self.family.end) - (1 << self.family.start)) as u64
    }
}

/// A table over the product of some coordinates.
#[derive(Clone)]
pub(super) struct TableRecipe {
    pub(super) coordinates: Vec<PhaseCoordinate>,
    /// What its scores are multiplied by.
    pub(super) weight: u16,
    /// The only size of tables that it is used with, if not with both.
    pub(super) tier: Option<ChainTier>,
}

/// Which of a chain's tables are in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ChainTier {
    /// Those built in seconds.
    Small,
    Large,
}

impl Phase {
    /// A numbered phase for each of its tables, which keeps to those before. Only the first has its
    /// holds and renamings, and the others have `unturned`.
    pub(super) fn in_turn(&self, unturned: PhaseTurn) -> Vec<Self> {
        let phase = |count: usize| {
            let mut phase = self.clone();
            phase.name += &format!(" {count}");
            phase.tables.truncate(count);
            if count > 1 {
                (phase.holds, phase.renamings) = (vec![unturned.clone()], Vec::new());
            }
            phase
        };
        (1..=self.tables.len()).map(phase).collect()
    }

    /// Its turns, and then the moves of its goal: all that its coordinates must follow.
    pub(super) fn actions(&self) -> Vec<Points> {
        let turns = self.turns.iter().map(|turn| &turn.points);
        turns.chain(&self.into).cloned().collect()
    }
}
