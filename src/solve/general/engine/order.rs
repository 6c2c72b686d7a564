//! A [`Follow`] automaton laid out for the inner loops, and how many sequences it accepts.

use std::ops::RangeInclusive;

use super::steps::Steps;
use crate::moves::Follow;

/// A finite automaton that accepts one spelling of each sequence. It starts in state 0.
pub(super) struct StepAutomaton {
    states: Vec<NextSteps>,
    /// How many sequences cost exactly 0, 1, 2…, as far as any search could go.
    counts: Vec<f64>,
}

/// The steps that may come next, cheapest first.
#[derive(Clone, Default)]
pub(super) struct NextSteps {
    pub(super) steps: Vec<u8>,
    /// The step that undoes each, for going away from the goal.
    pub(super) inverses: Vec<u8>,
    pub(super) costs: Vec<u32>,
    pub(super) next: Vec<u16>,
}

impl NextSteps {
    fn new(steps: &Steps, mut follow: impl FnMut(u8) -> Option<usize>) -> Self {
        let mut choices = Self::default();
        for step in steps.indices() {
            if let Some(next) = follow(step) {
                choices.steps.push(step);
                choices
                    .inverses
                    .push(steps.alphabet.inverse(step.into()) as u8);
                choices.costs.push(steps.turn(step).cost);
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

impl StepAutomaton {
    pub(super) fn new(steps: &Steps, follow: &Follow) -> Self {
        let choices = |state| NextSteps::new(steps, |step| follow.next(state, step.into()));
        let states: Vec<_> = (0..follow.states()).map(choices).collect();
        // By cost and state: how many sequences go on from there for exactly that cost.
        let mut ways = vec![vec![1.0; states.len()]];
        while ways.len() <= super::Search::ANY_LENGTH as usize && ways[ways.len() - 1][0] < 1e18 {
            let total = ways.len();
            let count = |choices: &NextSteps| {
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
    pub(super) fn choices(&self, state: u16) -> &NextSteps {
        &self.states[usize::from(state)]
    }

    pub(super) fn bytes(&self) -> u64 {
        let each = self
            .states
            .iter()
            .map(|choices| 8 * choices.steps.capacity() as u64);
        each.sum()
    }

    /// About how many sequences have a cost in this range.
    pub(super) fn count(&self, costs: RangeInclusive<u32>) -> f64 {
        let each = costs.map(|cost| self.counts.get(cost as usize).copied().unwrap_or(1e18));
        each.sum()
    }
}
