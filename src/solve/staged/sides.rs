//! Turning the puzzle in the middle of a solution, so that each step reads as its file has it.

use std::collections::HashMap;

use super::definition::OpeningHold;
use super::step::StageStep;
use crate::moves::Letter;
use crate::{Puzzle, Result};

/// The sides that a stage may be done from.
#[derive(Debug)]
pub(super) struct Sides {
    /// The first is the puzzle as it is held.
    pub(super) list: Vec<OpeningHold>,
    /// For each two sides, the place in the list of the rotation from one to the other.
    between: Vec<Vec<usize>>,
    /// For each step, the sides from which it is one that the file lists, and which one.
    readings: Vec<Vec<Reading>>,
}

/// A step of the file, done from one side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub(super) side: usize,
    pub(super) step: usize,
}

impl Sides {
    /// Adds to `steps` what each does from every other side. Such a copy costs one more, for the
    /// rotation. The `list` must be a group.
    pub(super) fn new(
        puzzle: &Puzzle,
        list: Vec<OpeningHold>,
        steps: &mut Vec<StageStep>,
    ) -> Result<Self> {
        let own = (0..steps.len()).map(|step| vec![Reading { side: 0, step }]);
        let mut readings = Vec::from_iter(own);
        let listed = steps.len();
        let mut known: HashMap<_, _> = (steps.iter().zip(0..))
            .map(|(step, index)| ((step.cost, step.transform.clone()), index))
            .collect();
        for (side, opening) in list.iter().enumerate().skip(1) {
            for step in 0..listed {
                let copy = opening.hold.copy(puzzle, &steps[step])?;
                let index = known.entry((copy.cost, copy.transform.clone()));
                let index = *index.or_insert_with(|| {
                    let cost = copy.cost + 1;
                    steps.push(StageStep { cost, ..copy });
                    readings.push(Vec::new());
                    steps.len() - 1
                });
                readings[index].push(Reading { side, step });
            }
        }
        let from = |start: &OpeningHold| {
            let to = |end: &OpeningHold| {
                let leads_there = |turn: &OpeningHold| {
                    puzzle.compose(&start.hold.transform, &turn.hold.transform)
                        == end.hold.transform
                };
                list.iter().position(leads_there).unwrap_or_default()
            };
            list.iter().map(to).collect()
        };
        Ok(Self {
            between: list.iter().map(from).collect(),
            list,
            readings,
        })
    }

    /// The rotations that lead from one side to another.
    pub(super) fn rotations(&self, from: usize, to: usize) -> &[Letter] {
        &self.list[self.between[from][to]].rotations
    }

    /// A reading of each of `steps`, with as few rotations as can be, and those small and early.
    pub(super) fn read(&self, steps: &[usize]) -> Vec<Reading> {
        let mut ways = vec![(0, Vec::<Reading>::new())];
        for (place, &step) in steps.iter().enumerate() {
            let best_way = |&reading: &Reading| {
                let price = |(price, way): &(usize, Vec<Reading>)| {
                    let turns = self.rotations(way.last().map_or(0, |it| it.side), reading.side);
                    let each =
                        |turn: &Letter| 1000 + 100 * turn.power.unsigned_abs() as usize + place;
                    price + turns.iter().map(each).sum::<usize>()
                };
                let best = ways.iter().min_by_key(|way| price(way))?;
                Some((price(best), [&best.1[..], &[reading]].concat()))
            };
            ways = self.readings[step].iter().filter_map(best_way).collect();
        }
        let best = ways.into_iter().min_by_key(|way| way.0);
        best.map(|way| way.1).unwrap_or_default()
    }
}
