//! Which step may follow which, so that sequences that are plainly the same are tried once.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::steps::{Run, Steps};
use crate::Puzzle;

/// Past this many states, the rules remember only the last step and so let some repeats through.
const MAX_STATES: usize = 1 << 14;

/// A finite automaton that accepts one spelling of each sequence. It starts in state 0.
pub(super) struct Order {
    states: Vec<Choices>,
    /// How many sequences cost exactly 0, 1, 2…, as far as any search could go.
    counts: Vec<f64>,
}

/// The steps that may come next, cheapest first.
#[derive(Clone, Default)]
pub(super) struct Choices {
    pub(super) steps: Vec<u8>,
    /// The step that undoes each, for going away from the goal.
    pub(super) inverses: Vec<u8>,
    pub(super) costs: Vec<u32>,
    pub(super) next: Vec<u16>,
}

impl Choices {
    fn new(steps: &Steps, mut follow: impl FnMut(u8) -> Option<usize>) -> Self {
        let mut choices = Self::default();
        for step in steps.indices() {
            if let Some(next) = follow(step) {
                choices.steps.push(step);
                choices.inverses.push(steps.inverse[usize::from(step)]);
                choices.costs.push(steps.cost(step));
                choices.next.push(next as u16);
            }
        }
        choices
    }

    /// How many of them cost at most `limit`.
    #[inline]
    pub(super) fn within(&self, limit: u32) -> usize {
        match self.costs.last() {
            Some(&most) if most <= limit => self.costs.len(),
            _ if limit == 0 => 0,
            _ => self.costs.partition_point(|&cost| cost <= limit),
        }
    }

    /// Those of them that `keep` picks by their step.
    pub(super) fn only(&self, steps: &Steps, keep: impl Fn(u8) -> bool) -> Self {
        Self::new(steps, |step| {
            let index = self.steps.iter().position(|&own| own == step)?;
            keep(step).then_some(self.next[index].into())
        })
    }
}

impl Order {
    /// Steps that commute come in one order, and no two of a family could be brought together.
    pub(super) fn by_commuting(steps: &Steps) -> Self {
        let after = |barred: u128, step: u8| {
            let step = &steps.list[usize::from(step)];
            let own = 1_u128 << step.family;
            steps.commuting[step.family] & (barred | (own - 1) | own)
        };
        let mut barred = vec![0];
        let mut numbers = HashMap::from([(0, 0)]);
        let mut states = Vec::new();
        while let Some(&now) = barred.get(states.len()) {
            states.push(Choices::new(steps, |step| {
                if now >> steps.list[usize::from(step)].family & 1 == 1 {
                    return None;
                }
                let remembered = if barred.len() < MAX_STATES { now } else { 0 };
                let next = after(remembered, step);
                Some(*numbers.entry(next).or_insert_with(|| {
                    barred.push(next);
                    barred.len() - 1
                }))
            }));
        }
        Self::new(states)
    }

    /// As [`by_commuting`](Self::by_commuting), and each way to turn an axis has one spelling, so
    /// that of `R L'` and `M` only the cheaper is tried.
    pub(super) fn by_runs(puzzle: &Puzzle, steps: &Steps) -> Self {
        let runs: Vec<Run> = steps.runs(puzzle).into_iter().flatten().flatten().collect();
        if runs.is_empty() || runs.len() >= MAX_STATES {
            return Self::by_commuting(steps);
        }
        let spellings = || std::iter::once(&[][..]).chain(runs.iter().map(|run| &run.steps[..]));
        let numbers: HashMap<&[u8], usize> = spellings().zip(0..).collect();
        let states = spellings().map(|run| {
            Choices::new(steps, |step| {
                let goes_on = run.first().is_some_and(|&first| steps.commute(first, step));
                let longer = [if goes_on { run } else { &[] }, &[step]].concat();
                numbers.get(&longer[..]).copied()
            })
        });
        Self::new(states.collect())
    }

    fn new(states: Vec<Choices>) -> Self {
        // By cost and state: how many sequences go on from there for exactly that cost.
        let mut ways = vec![vec![1.0; states.len()]];
        while ways.len() <= super::Search::ANY_LENGTH as usize && ways[ways.len() - 1][0] < 1e18 {
            let total = ways.len();
            let count = |choices: &Choices| {
                let each = choices.costs.iter().zip(&choices.next);
                each.filter(|&(&cost, _)| cost as usize <= total)
                    .map(|(&cost, &next)| ways[total - cost as usize][usize::from(next)])
                    .sum()
            };
            ways.push(states.iter().map(count).collect());
        }
        let counts = ways.iter().map(|row| row[0]).collect();
        Self { states, counts }
    }

    #[inline]
    pub(super) fn choices(&self, state: u16) -> &Choices {
        &self.states[usize::from(state)]
    }

    /// About how many sequences have a cost in this range.
    pub(super) fn count(&self, costs: RangeInclusive<u32>) -> f64 {
        let each = costs.map(|cost| self.counts.get(cost as usize).copied().unwrap_or(1e18));
        each.sum()
    }
}
