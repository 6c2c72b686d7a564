//! Listing the sequences of steps of one exact cost that finish a stage: a pass of IDA*.

use super::definition::StageDef;
use super::tables::{IndexTerm, StageTables};
use crate::Puzzle;
use crate::pattern::{NEVER, Number};
use crate::puzzle::Transform;
use crate::runtime::Deadline;
use crate::sort::CompactSort;

/// No pass has anything left to find.
pub(super) const EXHAUSTED: u32 = u32::MAX;

/// The look-ups between two looks at the clock and the cancel switch.
const POLL: u64 = 1 << 18;

/// A position made ready for searching from.
pub(super) struct WalkStart<N> {
    values: Vec<N>,
    /// The parts that are solved and must end so.
    kept: u64,
    /// The parts that can be solved.
    alive: u64,
    /// A lower bound on the cost.
    pub(super) bound: u32,
}

/// A pruning table, ready for look-ups.
struct Lookup<'a, N> {
    /// Each with its coordinate's move table.
    terms: Vec<(IndexTerm, &'a [N])>,
    parts: u64,
    distances: &'a [u8],
}

/// A step that has not been ruled out yet.
#[derive(Clone, Copy)]
struct OpenStep {
    step: u32,
    index: u32,
    /// The parts that may still be solved within the bound.
    alive: u64,
    /// Whether a table has shown that the stage does not end here.
    unfinished: bool,
}

/// Takes a sequence of steps and the position it ends in, and says whether more are wanted.
type VisitEnding<'v> = &'v mut dyn FnMut(&[usize], Transform) -> bool;

pub(super) struct Walker<'a, N> {
    puzzle: &'a Puzzle,
    stage: &'a StageDef,
    stored: &'a StageTables,
    /// How many parts must end solved.
    count: u32,
    tables: Vec<Lookup<'a, N>>,
    /// The coordinates that some table uses, with their move tables.
    followed: Vec<(usize, &'a [N])>,
    /// The steps that may come after each single move, and last those that may come anywhere.
    successors: Vec<Vec<u32>>,
    costs: Vec<u32>,
    /// How much more work may be done, in units of about one look-up.
    budget: u64,
    /// The budget below which the deadline is looked at next.
    poll_at: u64,
    deadline: Deadline<'a>,
}

/// The stacks of one pass.
struct Pass<'p, N> {
    state: &'p Transform,
    kept: u64,
    bound: u32,
    next_bound: u32,
    /// The values of all coordinates, at each depth.
    values: Vec<N>,
    branches: Vec<OpenStep>,
    path: Vec<usize>,
    visit: VisitEnding<'p>,
}

impl<'a, N: Number> Walker<'a, N> {
    /// `N` must be what the move tables hold.
    pub(super) fn new(
        puzzle: &'a Puzzle,
        stage: &'a StageDef,
        stored: &'a StageTables,
        count: u32,
        deadline: Deadline<'a>,
    ) -> Self {
        let contents = &stored.contents;
        let moves = |coordinate: usize| stored.slice::<N>(&contents.coordinates[coordinate].next);
        let tables = contents.tables.iter().map(|table| Lookup {
            terms: (table
                .terms
                .iter()
                .map(|&term| (term, moves(term.coordinate))))
            .collect(),
            parts: table.parts,
            distances: stored.slice(&table.distances),
        });
        let allowed = |barred: &[usize]| {
            let steps = (0..stage.steps.len()).filter(|step| !barred.contains(step));
            steps.map(|step| step as u32).collect()
        };
        let rows = contents.barred.iter().map(Vec::as_slice);
        let coordinates = (0..contents.coordinates.len()).map(|it| (it, moves(it)));
        Self {
            puzzle,
            stage,
            stored,
            count,
            tables: tables.collect(),
            followed: coordinates.filter(|(_, moves)| !moves.is_empty()).collect(),
            successors: rows.chain([[].as_slice()]).map(allowed).collect(),
            costs: stage.steps.iter().map(|step| step.cost).collect(),
            budget: 0,
            poll_at: 0,
            deadline,
        }
    }

    /// Allows this many look-ups from here on, until `deadline`.
    pub(super) fn allow(&mut self, budget: u64, deadline: Deadline<'a>) {
        (self.budget, self.deadline) = (budget, deadline);
        self.poll_at = budget.saturating_sub(POLL);
    }

    #[cold]
    fn poll(&mut self) -> Option<()> {
        self.poll_at = self.budget.saturating_sub(POLL);
        (!self.deadline.reached()).then_some(())
    }

    /// `None` if the tables show that the stage cannot be finished from `state`.
    pub(super) fn start(&self, state: &Transform) -> Option<WalkStart<N>> {
        let (goal, inverse) = (&self.stage.goal, self.puzzle.invert(state));
        let mut start = WalkStart {
            values: Vec::with_capacity(self.stored.contents.coordinates.len()),
            kept: goal.solved_parts(state),
            alive: ((1u128 << goal.parts.len()) - 1) as u64,
            bound: 0,
        };
        for coordinate in &self.stored.contents.coordinates {
            let value = self.stored.value(coordinate, state, &inverse);
            if value.is_none() {
                if coordinate.part == 0 {
                    return None;
                }
                start.alive &= !coordinate.part;
            }
            start.values.push(N::new(value.unwrap_or(0)));
        }
        for table in (self.tables.iter()).filter(|table| table.parts & !start.kept == 0) {
            let terms = table.terms.iter();
            let index =
                terms.map(|(term, _)| start.values[term.coordinate].get() as u32 * term.stride);
            match table.distances[index.sum::<u32>() as usize] {
                NEVER => return None,
                distance => start.bound = start.bound.max(distance.into()),
            }
        }
        (start.alive.count_ones() >= self.count).then_some(start)
    }

    /// Visits the sequences that cost `bound` and reach the goal with their last step only.
    /// Returns the next bound worth trying, or `None` if the visitor or a limit cut the pass short.
    pub(super) fn pass(
        &mut self,
        state: &Transform,
        start: &WalkStart<N>,
        bound: u32,
        visit: VisitEnding,
    ) -> Option<u32> {
        // The tables of what must end solved rule out the most, so they go first.
        self.tables
            .compact_sort_by_key(|table| table.parts & !start.kept != 0);
        let mut pass = Pass {
            state,
            kept: start.kept,
            bound,
            next_bound: EXHAUSTED,
            values: start.values.clone(),
            branches: Vec::new(),
            path: Vec::new(),
            visit,
        };
        self.expand(&mut pass, 0, start.alive)?;
        Some(pass.next_bound)
    }

    fn expand(&mut self, pass: &mut Pass<N>, spent: u32, alive: u64) -> Option<()> {
        let (count, width) = (self.stored.contents.coordinates.len(), self.costs.len());
        self.budget = self.budget.checked_sub((width + count) as u64)?;
        if self.budget < self.poll_at {
            self.poll()?;
        }
        let (here, first) = (pass.values.len() - count, pass.branches.len());
        self.branch(pass, spent, alive);
        for place in first..pass.branches.len() {
            let branch = pass.branches[place];
            let step = branch.step as usize;
            let spent = spent + self.costs[step];
            pass.path.push(step);
            let mut end = None;
            if !branch.unfinished {
                let work = pass.path.len() * (pass.state.piece.len() / 4 + 1);
                self.budget = self.budget.saturating_sub(work as u64);
                end = self.finish(pass);
            }
            if let Some(end) = end {
                if spent == pass.bound && !(pass.visit)(&pass.path, end) {
                    return None;
                }
            } else {
                pass.values.extend_from_within(here..);
                for &(coordinate, moves) in &self.followed {
                    let value = &mut pass.values[here + count + coordinate];
                    *value = moves[value.get() * width + step];
                }
                self.expand(pass, spent, branch.alive)?;
                pass.values.truncate(here + count);
            }
            pass.path.pop();
        }
        pass.branches.truncate(first);
        Some(())
    }

    /// Pushes the steps from the current position that every table allows. It goes a table at a
    /// time, so that the look-ups for all steps are in flight together.
    fn branch(&self, pass: &mut Pass<N>, spent: u32, alive: u64) {
        let (count, width) = (self.stored.contents.coordinates.len(), self.costs.len());
        let values = &pass.values[pass.values.len() - count..];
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
            pass.branches.push(OpenStep {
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
            for &(IndexTerm { coordinate, stride }, moves) in &table.terms {
                let row = &moves[values[coordinate].get() * width..][..width];
                for branch in branches.iter_mut() {
                    branch.index += row[branch.step as usize].get() as u32 * stride;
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
    /// is the one test of the goal.
    fn finish(&self, pass: &Pass<N>) -> Option<Transform> {
        let mut steps = (pass.path.iter()).map(|&step| &self.stage.steps[step].transform);
        let first = self.puzzle.compose(pass.state, steps.next()?);
        let end = steps.fold(first, |state, step| self.puzzle.compose(&state, step));
        (self.stage.goal.is_reached(&end, pass.kept, self.count)).then_some(end)
    }
}
