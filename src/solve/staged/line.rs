//! A line: one way through the stages so far.

use std::rc::Rc;

use super::definition::{MethodDef, StageDef};
use super::step::{PuzzleHold, undo};
use crate::moves::{Letter, Word};
use crate::puzzle::Transform;

/// What a line did in one round of one stage.
#[derive(Clone)]
pub(super) struct Leg<'a> {
    pub(super) stage: &'a StageDef,
    /// How many of the stage's parts it had to end with.
    pub(super) count: u32,
    /// Its places in the stage's steps. Moves from the general search have none.
    pub(super) steps: Vec<usize>,
    /// The side that each step is done from, if the stage turns the puzzle.
    sides: Vec<usize>,
    pub(super) letters: Vec<Letter>,
    pub(super) on_inverse: bool,
    /// The parts that it solved, as the puzzle was held at its start.
    pub(super) solved_parts: u64,
}

impl<'a> Leg<'a> {
    pub(super) fn of_letters(stage: &'a StageDef, count: u32, letters: Vec<Letter>) -> Self {
        Self {
            stage,
            count,
            steps: Vec::new(),
            sides: Vec::new(),
            letters,
            on_inverse: false,
            solved_parts: 0,
        }
    }

    pub(super) fn of_steps(stage: &'a StageDef, count: u32, steps: &[usize]) -> Self {
        let mut leg = Self::of_letters(stage, count, Vec::new());
        (leg.steps, leg.sides) = match &stage.sides {
            Some(sides) => sides
                .read(steps)
                .iter()
                .map(|it| (it.step, it.side))
                .unzip(),
            None => (steps.to_vec(), Vec::new()),
        };
        let letters = |(place, &step): (usize, &usize)| {
            (leg.rotations_before(place).iter()).chain(&stage.steps[step].letters)
        };
        leg.letters = leg
            .steps
            .iter()
            .enumerate()
            .flat_map(letters)
            .copied()
            .collect();
        leg
    }

    pub(super) fn rotations_before(&self, place: usize) -> &'a [Letter] {
        let sides = self.stage.sides.as_ref().zip(self.sides.get(place));
        let from = || self.sides[..place].last().copied().unwrap_or(0);
        sides.map_or(&[], |(sides, &to)| sides.rotations(from(), to))
    }

    /// How it leaves the puzzle turned, if it does.
    pub(super) fn turn(&self) -> Option<&'a PuzzleHold> {
        let side = *self.sides.last().filter(|&&side| side != 0)?;
        Some(&self.stage.sides.as_ref()?.list[side].hold)
    }
}

#[derive(Clone)]
pub(super) struct StageLine<'a> {
    /// Its place in the method's holds.
    pub(super) hold: usize,
    /// The position as it is held, or its inverse if the line is working on that.
    pub(super) state: Transform,
    pub(super) on_inverse: bool,
    pub(super) legs: Vec<Rc<Leg<'a>>>,
    /// The moves made on the position and on its inverse, with those that cancel taken out.
    trails: [Word; 2],
    /// How often it has turned the puzzle since its opening.
    rotations: u32,
}

impl<'a> StageLine<'a> {
    pub(super) fn new(hold: usize, state: Transform) -> Self {
        Self {
            hold,
            state,
            on_inverse: false,
            legs: Vec::new(),
            trails: Default::default(),
            rotations: 0,
        }
    }

    /// This line, gone over to the inverse of the position that it is working on.
    pub(super) fn switched(&self, def: &MethodDef) -> Self {
        Self {
            state: def.puzzle.invert(&self.state),
            on_inverse: !self.on_inverse,
            ..self.clone()
        }
    }

    /// This line with one more leg, which ends in `state` as the puzzle was held before it.
    pub(super) fn continued(&self, def: &MethodDef, mut leg: Leg<'a>, state: Transform) -> Self {
        leg.on_inverse = self.on_inverse;
        if def.teach {
            let goal = &leg.stage.goal;
            leg.solved_parts = goal.solved_parts(&state) & !goal.solved_parts(&self.state);
        }
        let turned = leg.turn().map(|turn| turn.inside(&def.puzzle, &state));
        self.extended(def, leg, turned.unwrap_or(state))
    }

    fn extended(&self, def: &MethodDef, leg: Leg<'a>, state: Transform) -> Self {
        let rotations = (0..leg.sides.len()).map(|place| leg.rotations_before(place).len() as u32);
        let mut line = Self {
            state,
            rotations: self.rotations + rotations.sum::<u32>(),
            legs: Vec::with_capacity(self.legs.len() + 1),
            trails: self.trails.clone(),
            ..*self
        };
        let trail = &mut line.trails[usize::from(self.on_inverse)];
        def.families.extend(trail, leg.letters.iter().copied());
        line.legs.extend_from_slice(&self.legs);
        line.legs.push(Rc::new(leg));
        line
    }

    /// The length of its moves, once those that cancel are taken out, and one for each rotation.
    pub(super) fn cost(&self) -> u32 {
        self.trails[0].cost + self.trails[1].cost + self.rotations
    }

    /// About the memory that it takes, with its last leg and what a search keeps beside it. The
    /// legs before are shared with other lines.
    pub(super) fn bytes(&self) -> u64 {
        /// The allocator's share of its eight blocks, and its place in a search's queue.
        const OVERHEAD: usize = 320;
        let letters = self.trails[0].letters.len() + self.trails[1].letters.len();
        let lists = 3 * self.state.piece.len() + 16 * (self.legs.len() + letters);
        (size_of::<Self>() + size_of::<Leg>() + lists + OVERHEAD) as u64
    }

    /// The finished line in the order its moves are made: what was found on the inverse comes last,
    /// and backwards. `start` gives the position that each hold began from.
    pub(super) fn settled(self, def: &MethodDef, start: impl Fn(usize) -> Transform) -> Self {
        if self.legs.iter().all(|leg| !leg.on_inverse) && !self.on_inverse {
            return self;
        }
        let puzzle = &def.puzzle;
        let (late, early): (Vec<_>, Vec<_>) = (self.legs.iter())
            .map(|leg| Leg::clone(leg))
            .partition(|leg| leg.on_inverse);
        let late = late.into_iter().rev().map(|leg| Leg {
            letters: undo(&leg.letters),
            ..leg
        });
        let mut line = Self::new(self.hold, start(self.hold));
        for leg in early.into_iter().chain(late) {
            let state = leg
                .letters
                .iter()
                .fold(line.state.clone(), |state, letter| {
                    let quarter = &puzzle.moves()[usize::from(letter.family)].transform;
                    puzzle.compose(&state, &puzzle.power(quarter, letter.power.into()))
                });
            line = line.extended(def, leg, state);
        }
        line
    }
}
