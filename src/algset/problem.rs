//! What is fixed for one run over a set: its turns, its symmetries, and which alg solves what.

use std::collections::HashMap;

use super::cases::{CaseSpace, LOOK_BYTES, MAX_FREE};
use super::masks;
use super::positions::Look;
use super::symmetry::{SetSymmetry, symmetries};
use super::{AlgSet, Case};
use crate::moves::{Alphabet, Combination, combinations};
use crate::puzzle::{Layers, Mask, Transform};
use crate::runtime::{Context, Reservation};
use crate::{Alg, Control, ErrorKind, Group, Metric, Move, MoveSet, Position, Result};

pub(super) struct SetProblem<'a> {
    pub(super) space: &'a CaseSpace,
    pub(super) cases: &'a [Case],
    pub(super) moves: MoveSet,
    pub(super) metric: Metric,
    pub(super) turns: Alphabet,
    /// What every case has as the goal does, and so what every alg must keep.
    pub(super) kept: Mask,
    /// The rotations that can put the puzzle upright after an alg, starting with none. There are
    /// others only if the turns can move the whole puzzle, as slices can.
    pub(super) holds: Vec<Combination>,
    /// The turns that leave every case the same case.
    pub(super) needless_first: Vec<bool>,
    /// For each hold, the turns that leave the goal reached.
    pub(super) needless_last: Vec<Vec<bool>>,
    pub(super) symmetries: Vec<SetSymmetry>,
    starts: HashMap<Look, Start>,
    group: Group,
    _memory: Reservation,
}

/// A case, after a free turn.
#[derive(Clone, Copy)]
struct Start {
    case: usize,
    before: usize,
}

/// How some moves solve a case: after a free turn, and followed by a hold and a free turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    pub(super) case: usize,
    pub(super) before: usize,
    pub(super) hold: usize,
    pub(super) after: usize,
}

impl<'a> SetProblem<'a> {
    pub(super) fn new(
        set: &'a AlgSet,
        moves: MoveSet,
        metric: Metric,
        context: Context,
    ) -> Result<Self> {
        let (space, cases, puzzle) = (&set.0.space, set.cases(), set.puzzle());
        let turns = Alphabet::new(puzzle, &moves, metric)?;
        let group = Group::generated_by(puzzle, &moves).within(context);
        // The starts, and the ease of each pair of turns.
        let bytes = cases.len() * space.free.len() * 2 * LOOK_BYTES + turns.len().pow(2) * 8;
        let memory = context.reserve("the search for algs", bytes as u64)?;

        let mut kept = Mask::clone(&space.mask);
        let mut starts = HashMap::new();
        for (before, free) in space.free.iter().enumerate() {
            masks::ignore_changes(&mut kept, &free.transform);
            for (index, case) in cases.iter().enumerate() {
                context.control.check()?;
                let start = puzzle.compose(&case.position.arrangement, &free.transform);
                masks::ignore_changes(&mut kept, &start);
                starts.entry(space.look(&start)).or_insert(Start {
                    case: index,
                    before,
                });
            }
        }
        masks::level(&mut kept);

        let spins = (puzzle.moves().iter()).filter(|def| def.layers == Layers::Rotation);
        let spins: Vec<_> = spins.map(|def| def.turn(1)).collect();
        let spins = MoveSet::generated(puzzle, &spins)?;
        let rotations = combinations(puzzle, Some(&spins), MAX_FREE, ErrorKind::Limit)?;
        let mut problem = Self {
            space,
            cases,
            moves,
            metric,
            turns,
            kept,
            holds: Vec::new(),
            needless_first: Vec::new(),
            needless_last: Vec::new(),
            symmetries: Vec::new(),
            starts,
            group,
            _memory: memory,
        };
        for rotation in &rotations {
            let held = puzzle.solved().after(&rotation.transform);
            if problem.reaches(&puzzle.solved(), &held)? {
                problem.holds.push(rotation.clone());
            }
        }
        problem.find_needless_turns(context.control)?;
        let rotations: Vec<_> = rotations.iter().map(|turn| &turn.transform).collect();
        problem.symmetries = symmetries(&problem, &rotations);
        Ok(problem)
    }

    fn find_needless_turns(&mut self, control: &Control) -> Result<()> {
        let (space, puzzle) = (self.space, &self.space.puzzle);
        let solved = space.solved_looks();
        let mut last = Vec::new();
        for turn in self.turns.turns() {
            control.check()?;
            let turned = |free: &Combination| puzzle.compose(&free.transform, &turn.transform);
            let turned: Vec<_> = space.free.iter().map(turned).collect();
            last.push(turned.iter().all(|t| solved.contains(&space.look(t))));
            let stays = |(index, case): (usize, &Case)| {
                turned.iter().all(|turned| {
                    let start = puzzle.compose(&case.position.arrangement, turned);
                    (self.starts.get(&space.look(&start))).is_some_and(|start| start.case == index)
                })
            };
            (self.needless_first).push(self.cases.iter().enumerate().all(stays));
        }
        for hold in &self.holds {
            let upright = self.turns.turns().iter().map(|turn| {
                let upright = puzzle.conjugate(&turn.transform, &hold.transform);
                self.turns.doing(&upright).is_some_and(|turn| last[turn])
            });
            self.needless_last.push(upright.collect());
        }
        Ok(())
    }

    /// `moves` as an alg of the set's puzzle, with any algs among the turns in their brackets.
    pub(super) fn alg(&self, moves: impl IntoIterator<Item = Move>) -> Alg {
        let sets = std::iter::once(&self.moves).chain(&self.space.free_moves);
        sets.fold(moves.into_iter().collect(), |alg, set| set.unfold(alg))
    }

    /// Whether one of the `marked` turns can be brought to the front of `word`.
    pub(super) fn may_lead<'w>(
        &self,
        word: impl Iterator<Item = &'w usize> + Clone,
        marked: &[bool],
    ) -> bool {
        word.clone().enumerate().any(|(index, &turn)| {
            marked[turn] && (word.clone().take(index)).all(|&other| self.turns.commute(turn, other))
        })
    }

    fn reaches(&self, start: &Position, goal: &Position) -> Result<bool> {
        match self.group.reach(start, goal) {
            Err(error) if error.kind() == ErrorKind::Unreachable => Ok(false),
            other => other.map(|()| true),
        }
    }

    /// Whether any alg in these turns solves the case.
    pub(super) fn can_solve(&self, case: usize) -> Result<bool> {
        for before in &self.space.free {
            let start = self.cases[case].position.after(&before.transform);
            for after in &self.space.free {
                if self.reaches(&start, &self.space.position(after.transform.clone()))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The cases that moves with this effect solve, each with the fewest free turns.
    pub(super) fn fits(&self, effect: &Transform) -> Vec<Fit> {
        let (space, puzzle) = (self.space, &self.space.puzzle);
        let (identity, mut fits) = (puzzle.identity(), Vec::new());
        for (hold, rotation) in self.holds.iter().enumerate() {
            let upright = puzzle.compose(effect, &rotation.transform);
            if !self.kept.matches(&upright, &identity) {
                continue;
            }
            for (after, free) in space.free.iter().enumerate() {
                let start = puzzle.invert(&puzzle.compose(&upright, &free.transform));
                let found = self.starts.get(&space.look(&start));
                fits.extend(found.map(|&Start { case, before }| Fit {
                    case,
                    before,
                    hold,
                    after,
                }));
            }
        }
        fits.sort_unstable();
        fits.dedup_by_key(|fit| fit.case);
        fits
    }

    /// The ways there are of keeping what must be kept, for each position of the set. It is near 1
    /// when nearly every alg that keeps it solves some case.
    pub(super) fn looseness(&self) -> f64 {
        let (mask, pieces) = (&self.space.mask, self.kept.class.len());
        let (mut in_kept, mut in_mask) = (vec![0.0; pieces], vec![0.0; pieces]);
        let mut ways = 1.0;
        for piece in 0..pieces {
            let coarse = &mut in_kept[usize::from(self.kept.class[piece])];
            let fine = &mut in_mask[usize::from(mask.class[piece])];
            (*coarse, *fine) = (*coarse + 1.0, *fine + 1.0);
            ways *= *coarse / *fine * f64::from(mask.modulus[piece] / self.kept.modulus[piece]);
        }
        ways / self.starts.len() as f64
    }
}
