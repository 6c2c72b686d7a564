//! Axes: sets of turns that commute with each other and with nothing else.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::{Alphabet, Turn};
use crate::puzzle::Transform;
use crate::{Error, ErrorKind, Result};

/// The most ways to turn one axis that are listed.
const MAX_RUNS: usize = 1024;

/// A product of turns on one axis, in its cheapest spelling.
pub(super) struct Run {
    pub(super) turns: Vec<usize>,
    transform: Transform,
}

/// A run yet to be compared with those known. The fields are in order of preference.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NewRun {
    cost: u32,
    length: usize,
    turns: Vec<usize>,
    /// The run that it is one turn longer than.
    parent: Option<usize>,
}

impl Alphabet {
    /// The alphabet of the axial metric: a family for each axis, with a turn of cost 1 for each way
    /// to turn it.
    pub(crate) fn whole_axes(&self) -> Result<Self> {
        let axes = self.runs().ok_or_else(|| {
            let message = "the axial metric needs moves that fall into a few axes";
            Error::new(ErrorKind::Unsupported, message)
        })?;
        let turns = axes.into_iter().enumerate().flat_map(|(family, runs)| {
            runs.into_iter().map(move |run| Turn {
                moves: self.spell(run.turns),
                transform: run.transform,
                cost: 1,
                family,
            })
        });
        Self::of_turns(&self.puzzle, turns.collect())
    }

    pub(super) fn share_axis(&self, a: usize, b: usize) -> bool {
        self.families_commute(self[a].family, self[b].family)
    }

    /// If the turns fall into axes, every way to turn each. Any part of a run's spelling is the
    /// spelling of another run.
    pub(super) fn runs(&self) -> Option<Vec<Vec<Run>>> {
        let mut axes: Vec<Vec<usize>> = Vec::new();
        let mut axis_of = Vec::new();
        for turn in self.numbers() {
            let known = axes.iter().position(|axis| self.share_axis(axis[0], turn));
            let axis = known.unwrap_or(axes.len());
            axes.resize_with(axes.len().max(axis + 1), Vec::new);
            axes[axis].push(turn);
            axis_of.push(axis);
        }
        let agrees =
            |a| (self.numbers()).all(|b| self.share_axis(a, b) == (axis_of[a] == axis_of[b]));
        if !self.numbers().all(agrees) {
            return None;
        }
        axes.iter().map(|axis| self.runs_of(axis)).collect()
    }

    fn runs_of(&self, axis: &[usize]) -> Option<Vec<Run>> {
        let mut runs: Vec<Run> = Vec::new();
        let mut seen = HashSet::from([self.puzzle.identity()]);
        let candidate = |turns: Vec<usize>, parent| {
            Reverse(NewRun {
                cost: turns.iter().map(|&turn| self[turn].cost).sum(),
                length: turns.len(),
                turns,
                parent,
            })
        };
        let singles = axis.iter().map(|&turn| candidate(vec![turn], None));
        let mut queue: BinaryHeap<_> = singles.collect();
        while let Some(Reverse(NewRun { turns, parent, .. })) = queue.pop() {
            let last = turns[turns.len() - 1];
            let own = &self[last].transform;
            let transform = parent.map_or_else(
                || own.clone(),
                |parent: usize| self.puzzle.compose(&runs[parent].transform, own),
            );
            if !seen.insert(transform.clone()) {
                continue;
            }
            if runs.len() == MAX_RUNS {
                return None;
            }
            for &turn in axis.iter().filter(|&&turn| turn > last) {
                queue.push(candidate([&turns[..], &[turn]].concat(), Some(runs.len())));
            }
            runs.push(Run { turns, transform });
        }
        Some(runs)
    }
}
