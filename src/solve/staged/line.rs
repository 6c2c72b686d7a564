//! A line: one way through the stages so far.

use std::rc::Rc;

use super::plan::{Phase, Plan};
use super::step::Token;
use crate::puzzle::Transform;

/// What a line did in one round of one stage.
#[derive(Clone)]
pub(super) struct Leg<'a> {
    pub(super) phase: &'a Phase,
    /// How many of the stage's parts it had to end with.
    pub(super) count: u32,
    /// Its places in the stage's steps. Moves from the general search have none.
    pub(super) steps: Vec<usize>,
    pub(super) tokens: Vec<Token>,
    pub(super) on_inverse: bool,
}

#[derive(Clone)]
pub(super) struct Line<'a> {
    /// Its place in the method's holds.
    pub(super) hold: usize,
    /// The position as it is held, or its inverse if the line is working on that.
    pub(super) state: Transform,
    pub(super) on_inverse: bool,
    pub(super) legs: Vec<Rc<Leg<'a>>>,
    /// The moves made on the position and on its inverse, with those that cancel taken out.
    trails: [Vec<Token>; 2],
    /// The length of both trails.
    pub(super) cost: u32,
}

impl<'a> Line<'a> {
    pub(super) fn new(hold: usize, state: Transform) -> Self {
        Self {
            hold,
            state,
            on_inverse: false,
            legs: Vec::new(),
            trails: [Vec::new(), Vec::new()],
            cost: 0,
        }
    }

    /// This line, gone over to the inverse of the position that it is working on.
    pub(super) fn switched(&self, plan: &Plan) -> Self {
        Self {
            state: plan.puzzle.invert(&self.state),
            on_inverse: !self.on_inverse,
            ..self.clone()
        }
    }

    /// This line with one more leg, which ends in `state`.
    pub(super) fn extended(&self, plan: &Plan, leg: Leg<'a>, state: Transform) -> Self {
        let mut line = Self {
            state,
            legs: Vec::with_capacity(self.legs.len() + 1),
            trails: self.trails.clone(),
            ..*self
        };
        leg.tokens.iter().for_each(|&token| line.push(plan, token));
        line.legs.extend_from_slice(&self.legs);
        line.legs.push(Rc::new(leg));
        line
    }

    /// Keeps the running length that lines are ranked by, at a few steps a move.
    fn push(&mut self, plan: &Plan, token: Token) {
        let price = |token: Token| token.price(&plan.puzzle, plan.metric);
        let trail = &mut self.trails[usize::from(self.on_inverse)];
        let commuting = &plan.commuting[token.index];
        let reach = (trail.iter()).rposition(|other| !commuting.contains(&other.index));
        let mut merged = token;
        if let Some(place) = reach.filter(|&place| trail[place].index == token.index) {
            let earlier = trail.remove(place);
            self.cost -= price(earlier);
            let amount = i64::from(earlier.amount) + i64::from(token.amount);
            merged = Token::new(&plan.puzzle, token.index, amount);
        }
        if merged.amount != 0 {
            self.cost += price(merged);
            trail.push(merged);
        }
    }

    /// The finished line in the order its moves are made: what was found on the inverse comes last,
    /// and backwards. `start` gives the position that each hold began from.
    pub(super) fn settled(self, plan: &Plan, start: impl Fn(usize) -> Transform) -> Self {
        if self.legs.iter().all(|leg| !leg.on_inverse) && !self.on_inverse {
            return self;
        }
        let puzzle = &plan.puzzle;
        let (late, early): (Vec<_>, Vec<_>) = (self.legs.iter())
            .map(|leg| Leg::clone(leg))
            .partition(|leg| leg.on_inverse);
        let late = late.into_iter().rev().map(|leg| Leg {
            tokens: Token::undo(puzzle, &leg.tokens),
            ..leg
        });
        let mut line = Self::new(self.hold, start(self.hold));
        for leg in early.into_iter().chain(late) {
            let state = leg.tokens.iter().fold(line.state.clone(), |state, token| {
                let quarter = &puzzle.moves()[token.index].transform;
                puzzle.compose(&state, &puzzle.power(quarter, token.amount.into()))
            });
            line = line.extended(plan, leg, state);
        }
        line
    }
}
