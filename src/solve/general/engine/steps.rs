//! The steps that a search may take, what each costs, and which commute.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::frames::Frames;
use crate::puzzle::{Layers, Transform};
use crate::{Error, ErrorKind, Metric, Move, MoveSet, Puzzle, Result};

/// Steps are numbered in a byte.
const MAX_STEPS: usize = 256;
/// Sets of families are the bits of a `u128`.
const MAX_FAMILIES: usize = 128;
/// The most ways to turn one axis, and the most combinations of free turns, that are listed.
const MAX_ELEMENTS: usize = 1024;

/// A turn or, in the axial metric, a run of turns on one axis.
#[derive(Clone)]
pub(super) struct Step {
    pub(super) moves: Vec<Move>,
    pub(super) transform: Transform,
    pub(super) cost: u32,
    /// The powers of one move are a family, and two of them never follow each other.
    pub(super) family: usize,
}

/// Every step, cheapest first.
pub(super) struct Steps {
    pub(super) list: Vec<Step>,
    /// For each family, the families that commute with it, itself among them.
    pub(super) commuting: Vec<u128>,
    /// What each step does.
    pub(super) actions: Vec<Transform>,
    /// For each step, the step that undoes it.
    pub(super) inverse: Vec<u8>,
    /// Present when the steps are seen from the cube's centres.
    pub(super) frames: Option<Frames>,
}

/// A product of steps on one axis, in its cheapest spelling.
pub(super) struct Run {
    pub(super) steps: Vec<u8>,
    transform: Transform,
}

/// Some turns and what they do.
pub(crate) struct Turns {
    pub(crate) moves: Vec<Move>,
    pub(crate) transform: Transform,
}

pub(super) fn too_large(what: &str) -> Error {
    let message = format!("cannot search for shortest solutions: {what}");
    Error::new(ErrorKind::Unsupported, message)
}

impl Steps {
    /// With `from_centres`, the cube's slices are made to leave the centres alone if they can be.
    pub(super) fn new(
        puzzle: &Puzzle,
        moves: &MoveSet,
        metric: Metric,
        from_centres: bool,
    ) -> Result<Self> {
        let mut list = plain_steps(puzzle, moves.turns(), metric)?;
        if metric == Metric::Axial {
            list = Self::of(puzzle, list)?.whole_runs(puzzle)?;
        }
        list.sort_by_key(|step| step.cost);
        let frames = from_centres.then(|| Frames::adopt(puzzle, &mut list));
        Ok(Self {
            frames: frames.flatten(),
            ..Self::of(puzzle, list)?
        })
    }

    fn of(puzzle: &Puzzle, list: Vec<Step>) -> Result<Self> {
        let families = list.iter().map(|step| step.family + 1).max().unwrap_or(0);
        if families > MAX_FAMILIES || list.len() > MAX_STEPS {
            return Err(too_large("there are too many different moves"));
        }
        let mut commuting = vec![u128::MAX; families];
        for (index, a) in list.iter().enumerate() {
            for b in &list[..index] {
                let (x, y) = (&a.transform, &b.transform);
                if commuting[a.family] >> b.family & 1 == 1
                    && puzzle.compose(x, y) != puzzle.compose(y, x)
                {
                    commuting[a.family] &= !(1 << b.family);
                    commuting[b.family] &= !(1 << a.family);
                }
            }
        }
        let actions: Vec<_> = list.iter().map(|step| step.transform.clone()).collect();
        let undoing = |action: &Transform| {
            let undo = puzzle.invert(action);
            let index = actions.iter().position(|other| *other == undo);
            index.expect("a move set has every power of its moves") as u8
        };
        let inverse = actions.iter().map(undoing).collect();
        Ok(Self {
            list,
            commuting,
            actions,
            inverse,
            frames: None,
        })
    }

    /// One step for each way to turn each axis.
    fn whole_runs(&self, puzzle: &Puzzle) -> Result<Vec<Step>> {
        let axes = (self.runs(puzzle))
            .ok_or_else(|| too_large("the axial metric needs moves that fall into a few axes"))?;
        let steps = axes.into_iter().enumerate().flat_map(|(family, runs)| {
            runs.into_iter().map(move |run| Step {
                moves: (run.steps.iter())
                    .flat_map(|&step| self.list[usize::from(step)].moves.clone())
                    .collect(),
                transform: run.transform,
                cost: 1,
                family,
            })
        });
        Ok(steps.collect())
    }

    pub(super) fn commute(&self, a: u8, b: u8) -> bool {
        let family = |step: u8| self.list[usize::from(step)].family;
        self.commuting[family(a)] >> family(b) & 1 == 1
    }

    pub(super) fn cost(&self, step: u8) -> u32 {
        self.list[usize::from(step)].cost
    }

    pub(super) fn max_cost(&self) -> u32 {
        self.list.last().map_or(1, |step| step.cost)
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = u8> + Clone + use<> {
        (0..self.list.len()).map(|index| index as u8)
    }

    /// If the steps fall into axes, within which all commute and between which none do: every way
    /// to turn each axis. Any part of a run's spelling is the spelling of another run.
    pub(super) fn runs(&self, puzzle: &Puzzle) -> Option<Vec<Vec<Run>>> {
        let mut axes: Vec<Vec<u8>> = Vec::new();
        for step in self.indices() {
            match axes.iter_mut().find(|axis| self.commute(axis[0], step)) {
                Some(axis) => axis.push(step),
                None => axes.push(vec![step]),
            }
        }
        let is_axis = |axis: &Vec<u8>| {
            let agrees = |&a: &u8| {
                self.indices()
                    .all(|b| self.commute(a, b) == axis.contains(&b))
            };
            axis.iter().all(agrees)
        };
        if !axes.iter().all(is_axis) {
            return None;
        }
        axes.iter().map(|axis| self.runs_of(puzzle, axis)).collect()
    }

    fn runs_of(&self, puzzle: &Puzzle, axis: &[u8]) -> Option<Vec<Run>> {
        let mut runs: Vec<Run> = Vec::new();
        let mut seen = HashSet::from([puzzle.identity()]);
        let single = |&step: &u8| Reverse((self.cost(step), 1, vec![step], None));
        let mut queue: BinaryHeap<_> = axis.iter().map(single).collect();
        while let Some(Reverse((cost, count, steps, parent))) = queue.pop() {
            let last = steps[count - 1];
            let turn = &self.actions[usize::from(last)];
            let transform = parent.map_or_else(
                || turn.clone(),
                |parent: usize| puzzle.compose(&runs[parent].transform, turn),
            );
            if !seen.insert(transform.clone()) {
                continue;
            }
            if runs.len() == MAX_ELEMENTS {
                return None;
            }
            for &step in axis.iter().filter(|&&step| step > last) {
                let longer = [&steps[..], &[step]].concat();
                let cost = cost + self.cost(step);
                queue.push(Reverse((cost, count + 1, longer, Some(runs.len()))));
            }
            runs.push(Run { steps, transform });
        }
        Some(runs)
    }
}

fn plain_steps(puzzle: &Puzzle, turns: &[Move], metric: Metric) -> Result<Vec<Step>> {
    let mut names: Vec<&str> = Vec::new();
    let mut list = Vec::new();
    for turn in turns {
        let def = puzzle.move_def(turn.name())?;
        if def.layers == Layers::Rotation {
            let message = format!(
                "`{}` turns the whole puzzle and costs nothing, so it belongs among the free turns",
                def.name
            );
            return Err(Error::new(ErrorKind::Usage, message));
        }
        if names.last() != Some(&turn.name()) {
            names.push(turn.name());
        }
        list.push(Step {
            moves: vec![turn.clone()],
            transform: puzzle.move_transform(turn)?,
            cost: metric.price(def.layers, turn.amount().unsigned_abs()),
            family: names.len() - 1,
        });
    }
    Ok(list)
}

/// Everything that `turns` can do together, in the fewest of them, starting with nothing.
pub(crate) fn combinations(puzzle: &Puzzle, turns: &[Move]) -> Result<Vec<Turns>> {
    let transforms = turns.iter().map(|turn| puzzle.move_transform(turn));
    let transforms = transforms.collect::<Result<Vec<_>>>()?;
    let mut seen = HashSet::from([puzzle.identity()]);
    let mut all = vec![Turns {
        moves: Vec::new(),
        transform: puzzle.identity(),
    }];
    let mut done = 0;
    while done < all.len() {
        for (turn, action) in turns.iter().zip(&transforms) {
            let transform = puzzle.compose(&all[done].transform, action);
            if seen.insert(transform.clone()) {
                let moves = [&all[done].moves[..], std::slice::from_ref(turn)].concat();
                all.push(Turns { moves, transform });
            }
        }
        if all.len() > MAX_ELEMENTS {
            let message = format!(
                "the free turns combine in more than {MAX_ELEMENTS} ways; \
                 they should be layers of one axis, or rotations"
            );
            return Err(Error::new(ErrorKind::Usage, message));
        }
        done += 1;
    }
    Ok(all)
}
