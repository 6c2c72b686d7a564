//! Which sequences there are, and how they are numbered.

use super::SlotSpace;
use crate::Move;

/// The longest sequence.
pub(super) const LONGEST: usize = 20;

/// A turn that may come next, and the rule after it.
#[derive(Clone, Copy, Hash)]
pub(super) struct Next {
    pub(super) turn: u8,
    pub(super) rule: u8,
}

/// The sequences of a space's turns, in one of its orders.
#[derive(Clone, Copy)]
pub(crate) struct Sequences<'a> {
    pub(super) space: &'a SlotSpace,
    pub(super) order: &'a Order,
}

impl SlotSpace {
    pub(crate) fn in_order<'a>(&'a self, order: &'a Order) -> Sequences<'a> {
        Sequences { space: self, order }
    }
}

/// A dictionary order of sequences. A face follows itself only to make a half turn, which is
/// written as two clockwise turns; faces that commute are taken both ways round.
///
/// The *rule* in force says what may come next: it is the last turn, or its inverse once the face
/// may not turn again, or [`start`](Self::start).
#[derive(Clone)]
pub(crate) struct Order {
    /// For each rule, the turns that may come next, in order.
    pub(super) follows: Vec<Vec<Next>>,
    /// For each length and rule, how many sequences there are.
    counts: Vec<Vec<u64>>,
}

impl Order {
    /// The order in which sequences of `turns`, all of which `space` has, compare as `turns` lists them.
    pub(crate) fn new(space: &SlotSpace, turns: &[Move]) -> Self {
        let turns: Vec<u8> = turns.iter().filter_map(|turn| space.turn(turn)).collect();
        let next = |rule: u8, turn: u8| {
            let doubles = space.has_half_turns && turn == rule && turn & 1 == 0;
            (turn / 2 != rule / 2 || doubles).then_some(Next {
                turn,
                rule: turn | u8::from(doubles),
            })
        };
        let follows: Vec<Vec<Next>> = (0..=space.turns.len() as u8)
            .map(|rule| turns.iter().filter_map(|&turn| next(rule, turn)).collect())
            .collect();
        let longer = |shorter: &Vec<u64>| {
            let count = |next: &Next| shorter[usize::from(next.rule)];
            let total = |next: &Vec<Next>| next.iter().map(count).fold(0, u64::saturating_add);
            Some(follows.iter().map(total).collect())
        };
        let counts = std::iter::successors(Some(vec![1; follows.len()]), longer);
        Self {
            counts: counts.take(LONGEST + 1).collect(),
            follows,
        }
    }

    pub(super) fn start(&self) -> u8 {
        self.follows.len() as u8 - 1
    }

    /// How many sequences of this length there are.
    pub(super) fn count(&self, length: usize) -> u64 {
        self.counts[length][usize::from(self.start())]
    }

    /// Whether `path` is one of the sequences.
    pub(super) fn has(&self, path: &[u8]) -> bool {
        let next = |rule: u8, &turn: &u8| {
            let mut follows = self.follows[usize::from(rule)].iter();
            follows.find(|next| next.turn == turn).map(|next| next.rule)
        };
        path.iter().try_fold(self.start(), next).is_some()
    }

    /// The share of the sequences of this length and opening that come before `path`.
    pub(super) fn share(&self, path: &[u8], opening: &[u8], length: usize) -> f64 {
        let (first, all) = self.locate(opening, length);
        self.locate(path, length).0.saturating_sub(first) as f64 / all as f64
    }

    /// Among the sequences of this length, how many come before those that begin with `path`, and
    /// how many do begin with it.
    pub(super) fn locate(&self, path: &[u8], length: usize) -> (u64, u64) {
        let (mut rule, mut before) = (self.start(), 0);
        for (depth, &taken) in path.iter().enumerate() {
            for &Next { turn, rule: next } in &self.follows[usize::from(rule)] {
                if turn == taken {
                    rule = next;
                    break;
                }
                before += self.counts[length - depth - 1][usize::from(next)];
            }
        }
        (before, self.counts[length - path.len()][usize::from(rule)])
    }
}
