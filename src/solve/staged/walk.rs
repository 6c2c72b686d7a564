//! Listing the sequences of steps of one exact cost that finish a stage: a pass of IDA*.

use super::guide::{Guide, NEVER};
use super::plan::Phase;
use crate::Puzzle;
use crate::puzzle::Transform;

/// No pass has anything left to find.
pub(super) const EXHAUSTED: u32 = u32::MAX;

/// A position made ready for searching from.
pub(super) struct Start {
    coordinates: Vec<u16>,
    /// The parts that are solved and must end so.
    kept: u64,
    /// The parts that can be solved.
    alive: u64,
    /// A lower bound on the cost.
    pub(super) bound: u32,
}

struct Table<'a> {
    /// Each factor's number, its move table and its stride.
    terms: Vec<(usize, &'a [u16], u32)>,
    parts: u64,
    distances: &'a [u8],
}

/// A step that has not been ruled out yet.
#[derive(Clone, Copy)]
struct Branch {
    step: u32,
    index: u32,
    /// The parts that may still be solved within the bound.
    alive: u64,
    /// Whether a table has shown that the stage does not end here.
    unfinished: bool,
}

/// Takes a sequence of steps and the position it ends in, and says whether more are wanted.
type Visit<'v> = &'v mut dyn FnMut(&[usize], Transform) -> bool;

pub(super) struct Walker<'a> {
    puzzle: &'a Puzzle,
    phase: &'a Phase,
    guide: &'a Guide,
    /// How many parts must end solved.
    count: u32,
    tables: Vec<Table<'a>>,
    /// The factors that some table uses, with their move tables.
    followed: Vec<(usize, &'a [u16])>,
    /// The steps that may come after each single move, and last those that may come anywhere.
    successors: Vec<Vec<u32>>,
    costs: Vec<u32>,
    /// How much more work may be done, in units of about one look-up.
    pub(super) fuel: u64,
}

/// The stacks of one pass.
struct Pass<'p> {
    state: &'p Transform,
    kept: u64,
    bound: u32,
    next_bound: u32,
    coordinates: Vec<u16>,
    branches: Vec<Branch>,
    path: Vec<usize>,
    visit: Visit<'p>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, phase: &'a Phase, guide: &'a Guide, count: u32) -> Self {
        let layout = &guide.layout;
        let moves = |factor: usize| guide.slice::<u16>(&layout.factors[factor].next);
        let tables = layout.tables.iter().map(|table| Table {
            terms: (table.terms.iter())
                .map(|&(factor, stride)| (factor, moves(factor), stride))
                .collect(),
            parts: table.parts,
            distances: guide.slice(&table.distances),
        });
        let is_used = |factor: &usize| {
            let mut terms = layout.tables.iter().flat_map(|table| &table.terms);
            terms.any(|term| term.0 == *factor)
        };
        let allowed = |barred: &[usize]| {
            let steps = (0..phase.steps.len()).filter(|step| !barred.contains(step));
            steps.map(|step| step as u32).collect()
        };
        let rows = layout.barred.iter().map(Vec::as_slice);
        Self {
            puzzle,
            phase,
            guide,
            count,
            tables: tables.collect(),
            followed: ((0..layout.factors.len()).filter(is_used))
                .map(|factor| (factor, moves(factor)))
                .collect(),
            successors: rows.chain([[].as_slice()]).map(allowed).collect(),
            costs: phase.steps.iter().map(|step| step.cost).collect(),
            fuel: 0,
        }
    }

    /// `None` if the tables show that the stage cannot be finished from `state`.
    pub(super) fn start(&self, state: &Transform) -> Option<Start> {
        let (target, inverse) = (&self.phase.target, self.puzzle.invert(state));
        let mut start = Start {
            coordinates: Vec::with_capacity(self.guide.layout.factors.len()),
            kept: target.solved_parts(state),
            alive: ((1u128 << target.parts.len()) - 1) as u64,
            bound: 0,
        };
        for factor in &self.guide.layout.factors {
            let coordinate = self.guide.coordinate(factor, state, &inverse);
            if coordinate.is_none() {
                if factor.part == 0 {
                    return None;
                }
                start.alive &= !factor.part;
            }
            start.coordinates.push(coordinate.unwrap_or(0));
        }
        for table in (self.tables.iter()).filter(|table| table.parts & !start.kept == 0) {
            let terms = table.terms.iter();
            let index = terms.map(|&(f, _, stride)| u32::from(start.coordinates[f]) * stride);
            match table.distances[index.sum::<u32>() as usize] {
                NEVER => return None,
                distance => start.bound = start.bound.max(distance.into()),
            }
        }
        (start.alive.count_ones() >= self.count).then_some(start)
    }

    /// Visits the sequences that cost `bound` and reach the target with their last step only.
    /// Returns the next bound worth trying, or `None` if the visitor or the fuel cut the pass short.
    pub(super) fn pass(
        &mut self,
        (state, start): (&Transform, &Start),
        bound: u32,
        visit: Visit,
    ) -> Option<u32> {
        // The tables of what must end solved rule out the most, so they go first.
        self.tables
            .sort_by_key(|table| table.parts & !start.kept != 0);
        let mut pass = Pass {
            state,
            kept: start.kept,
            bound,
            next_bound: EXHAUSTED,
            coordinates: start.coordinates.clone(),
            branches: Vec::new(),
            path: Vec::new(),
            visit,
        };
        self.expand(&mut pass, 0, start.alive)?;
        Some(pass.next_bound)
    }

    fn expand(&mut self, pass: &mut Pass, spent: u32, alive: u64) -> Option<()> {
        let (factors, width) = (self.guide.layout.factors.len(), self.costs.len());
        self.fuel = self.fuel.checked_sub((width + factors) as u64)?;
        let (here, first) = (pass.coordinates.len() - factors, pass.branches.len());
        self.branch(pass, spent, alive);
        for place in first..pass.branches.len() {
            let branch = pass.branches[place];
            let step = branch.step as usize;
            let spent = spent + self.costs[step];
            pass.path.push(step);
            let mut end = None;
            if !branch.unfinished {
                let work = pass.path.len() * (pass.state.piece.len() / 4 + 1);
                self.fuel = self.fuel.saturating_sub(work as u64);
                end = self.finish(pass);
            }
            if let Some(end) = end {
                if spent == pass.bound && !(pass.visit)(&pass.path, end) {
                    return None;
                }
            } else {
                pass.coordinates.extend_from_within(here..);
                for &(factor, moves) in &self.followed {
                    let coordinate = &mut pass.coordinates[here + factors + factor];
                    *coordinate = moves[usize::from(*coordinate) * width + step];
                }
                self.expand(pass, spent, branch.alive)?;
                pass.coordinates.truncate(here + factors);
            }
            pass.path.pop();
        }
        pass.branches.truncate(first);
        Some(())
    }

    /// Pushes the steps from the current position that every table allows. It goes a table at a
    /// time, so that the look-ups for all steps are in flight together.
    fn branch(&self, pass: &mut Pass, spent: u32, alive: u64) {
        let (factors, width) = (self.guide.layout.factors.len(), self.costs.len());
        let coordinates = &pass.coordinates[pass.coordinates.len() - factors..];
        let anywhere = self.successors.len() - 1;
        let last = pass
            .path
            .last()
            .map_or(anywhere, |&last| last.min(anywhere));
        let first = pass.branches.len();
        for &step in &self.successors[last] {
            let total = spent + self.costs[step as usize];
            if total > pass.bound {
                pass.next_bound = pass.next_bound.min(total);
                continue;
            }
            pass.branches.push(Branch {
                step,
                index: 0,
                alive,
                unfinished: false,
            });
        }
        for table in &self.tables {
            let optional = table.parts & !pass.kept;
            if optional & !alive != 0 || optional & optional.wrapping_sub(1) != 0 {
                continue;
            }
            let branches = &mut pass.branches[first..];
            if branches.is_empty() {
                return;
            }
            for &(factor, moves, stride) in &table.terms {
                let row = &moves[usize::from(coordinates[factor]) * width..][..width];
                for branch in branches.iter_mut() {
                    branch.index += u32::from(row[branch.step as usize]) * stride;
                }
            }
            let mut survivors = 0;
            for place in 0..branches.len() {
                let mut branch = branches[place];
                let distance = table.distances[std::mem::take(&mut branch.index) as usize];
                let total = spent + self.costs[branch.step as usize] + u32::from(distance);
                let too_far = total > pass.bound || distance == NEVER;
                let retry = too_far && distance != NEVER;
                pass.next_bound = pass.next_bound.min(if retry { total } else { EXHAUSTED });
                let survives = if optional == 0 {
                    !too_far
                } else {
                    branch.alive &= !(optional * u64::from(too_far));
                    branch.alive.count_ones() >= self.count
                };
                let needed = optional == 0
                    || branch.alive & optional != 0 && branch.alive.count_ones() == self.count;
                branch.unfinished |= needed && distance > 0;
                branches[survivors] = branch;
                survivors += usize::from(survives);
            }
            pass.branches.truncate(first + survivors);
        }
    }

    /// The position after the current path, if it finishes the stage. The tables only guide: this
    /// is the one test of the target.
    fn finish(&self, pass: &Pass) -> Option<Transform> {
        let mut steps = (pass.path.iter()).map(|&step| &self.phase.steps[step].transform);
        let first = self.puzzle.compose(pass.state, steps.next()?);
        let end = steps.fold(first, |state, step| self.puzzle.compose(&state, step));
        (self.phase.target.is_reached(&end, pass.kept, self.count)).then_some(end)
    }
}
