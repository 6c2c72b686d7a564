//! The depth-first walk.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::order::{LONGEST, Next, Sequences};
use super::space::State;
use super::table::{CoordinatePair, PairTable, TableSpec};
use super::{Order, PieceGoal, SlotSpace, join};
use crate::puzzle::Transform;
use crate::runtime::Context;
use crate::simd::ones;
use crate::{Control, Move, Result};

/// The most tables that prune one search. A sequence that passes them all is still checked.
const TABLES: usize = 3;

/// The most turns that a space has.
const TURNS: usize = 12;

/// The nodes that cost about as much as loading a first table, and as building a further one.
const WORTH_A_TABLE: [f64; 2] = [5e4, 3e6];

/// About how many nodes a search visits for each sequence that a table lets through to its end.
const NODES_A_SEQUENCE: f64 = 20.0;

/// The end of a search for the first sequence.
pub(crate) struct FirstOutcome {
    /// `None` if there is none within the limit.
    pub(crate) moves: Option<Vec<Move>>,
    /// The answer's number in the order, the empty sequence being 1; or else how many there are
    /// within the limit.
    pub(crate) rank: u64,
}

/// The sequences that take one start to one goal.
pub(crate) struct OrderedSearch<'a> {
    space: &'a SlotSpace,
    order: &'a Order,
    start: State,
    goal: PieceGoal,
    context: Context<'a>,
    specs: Vec<TableSpec>,
    /// The tables of the first few specs.
    tables: Vec<Arc<PairTable>>,
}

impl<'a> OrderedSearch<'a> {
    /// `start` must leave alone whatever the space's turns do.
    pub(crate) fn new(
        sequences: Sequences<'a>,
        start: &Transform,
        goal: PieceGoal,
        context: Context<'a>,
    ) -> Result<Self> {
        Self::from_state(sequences, sequences.space.state(start), goal, context)
    }

    pub(super) fn from_state(
        Sequences { space, order }: Sequences<'a>,
        start: State,
        goal: PieceGoal,
        context: Context<'a>,
    ) -> Result<Self> {
        let mut specs = TableSpec::all(space, goal, context)?;
        specs.truncate(TABLES);
        let loaded = specs.iter().map_while(|spec| spec.loaded(space, context));
        Ok(Self {
            tables: loaded.collect(),
            space,
            order,
            start,
            goal,
            context,
            specs,
        })
    }

    /// The first sequence of at most `limit` turns, which is a shortest one.
    pub(crate) fn first(&mut self, limit: usize) -> Result<FirstOutcome> {
        let (mut rank, mut found) = (0, None);
        for length in 0..=limit.min(LONGEST) {
            self.walk(length, &[], &mut |path, _| {
                found = Some(path.to_vec());
                ControlFlow::Break(())
            })?;
            if let Some(path) = &found {
                rank += self.order.locate(path, length).0 + 1;
                break;
            }
            rank += self.order.count(length);
        }
        let moves = found.map(|path| self.space.spell(&path));
        Ok(FirstOutcome { moves, rank })
    }

    /// Hands `visit` each sequence of `length` turns, at most 20, that begins with `opening`.
    pub(crate) fn each(
        &mut self,
        length: usize,
        opening: &[Move],
        mut visit: impl FnMut(Vec<Move>) -> ControlFlow<()>,
    ) -> Result<()> {
        let space = self.space;
        let opening: Option<Vec<u8>> = opening.iter().map(|turn| space.turn(turn)).collect();
        let Some(opening) = opening.filter(|opening| opening.len() <= length) else {
            return Ok(());
        };
        // With one table the distances are exact, and the walk wastes nothing.
        if self.specs.len() > 1
            && space.endings().is_empty()
            && space.slots.count_ones() <= join::PIECES
        {
            let (sequences, context) = (space.in_order(self.order), self.context);
            let visit = &mut |path: &[u8]| visit(space.spell(path));
            return join::each(
                sequences, self.start, self.goal, length, &opening, context, visit,
            );
        }
        self.walk(length, &opening, &mut |path, _| visit(space.spell(path)))
    }

    /// Loads tables for as long as the next seems to cost less than the search would without it.
    fn equip(&mut self, length: usize) -> Result<()> {
        let mut nodes = self.order.count(length) as f64;
        for (index, spec) in self.specs.iter().enumerate() {
            if index == self.tables.len() {
                if nodes < WORTH_A_TABLE[index.min(1)] {
                    break;
                }
                self.tables.push(spec.load(self.space, self.context)?);
            }
            // A further table prunes near the leaves only, so it does not bring its whole density.
            let density = self.tables[index].density;
            nodes *= if index == 0 {
                density * NODES_A_SEQUENCE
            } else {
                density.powf(0.2)
            };
        }
        Ok(())
    }

    pub(super) fn walk(
        &mut self,
        length: usize,
        opening: &[u8],
        visit: &mut VisitSequence,
    ) -> Result<()> {
        self.equip(length)?;
        let mut node = Cells::default();
        for (table, cell) in self.tables.iter().zip(&mut node) {
            let Some(start) = table.cell(&self.start) else {
                return Ok(());
            };
            let spare = length.checked_sub(table.distance(start).into());
            if spare.is_none_or(|spare| table.keeps_parity && spare % 2 == 1) {
                return Ok(());
            }
            *cell = start;
        }
        let mut walk = OrderedDeepening {
            space: self.space,
            order: self.order,
            goal: self.goal,
            tables: &self.tables,
            control: self.context.control,
            visit,
            length,
            opening,
            path: [0; LONGEST],
            states: [self.start; LONGEST + 1],
            known: 0,
            nodes: 0,
        };
        let _ = walk.descend(node, self.order.start(), 0);
        if walk.nodes >= POLL {
            let _ = report(self.context.control, 1.0);
        }
        self.context.control.check()
    }
}

/// Takes a sequence and the state after it.
pub(super) type VisitSequence<'a> = dyn FnMut(&[u8], &State) -> ControlFlow<()> + 'a;

type Cells = [CoordinatePair; TABLES];

/// The nodes between two looks at the cancel switch.
const POLL: u64 = 1 << 18;

struct OrderedDeepening<'a, 'v> {
    space: &'a SlotSpace,
    order: &'a Order,
    goal: PieceGoal,
    tables: &'a [Arc<PairTable>],
    control: &'a Control,
    visit: &'a mut VisitSequence<'v>,
    length: usize,
    opening: &'a [u8],
    path: [u8; LONGEST],
    /// The state after each part of the path. Few paths reach their end, so only the first
    /// `known` turns have been made.
    states: [State; LONGEST + 1],
    known: usize,
    nodes: u64,
}

impl OrderedDeepening<'_, '_> {
    fn descend(&mut self, node: Cells, rule: u8, depth: usize) -> ControlFlow<()> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) {
            report(
                self.control,
                self.order
                    .share(&self.path[..depth], self.opening, self.length),
            )?;
        }
        if depth == self.length {
            return self.arrive();
        }
        let follows = &self.order.follows[usize::from(rule)];
        let mut alive: u32 = (1 << follows.len()) - 1;
        if let Some(&forced) = self.opening.get(depth) {
            let index = follows.iter().position(|next| next.turn == forced);
            alive = index.map_or(0, |index| 1 << index);
        }
        // No branch depends on a look-up until all the children's are under way.
        let left = (self.length - depth - 1) as u8;
        let mut children = [Cells::default(); TURNS];
        for (index, table) in self.tables.iter().enumerate() {
            for child in ones(alive.into()) {
                let cell = table.after(node[index], follows[child].turn);
                children[child][index] = cell;
                alive ^= u32::from(table.distance(cell) > left) << child;
            }
        }
        for child in ones(alive.into()) {
            let Next { turn, rule } = follows[child];
            self.path[depth] = turn;
            self.known = self.known.min(depth);
            self.descend(children[child], rule, depth + 1)?;
        }
        ControlFlow::Continue(())
    }

    fn arrive(&mut self) -> ControlFlow<()> {
        for depth in self.known..self.length {
            let map = &self.space.maps[usize::from(self.path[depth])];
            self.states[depth + 1] = self.states[depth].after(map);
        }
        self.known = self.length;
        let end = &self.states[self.length];
        let named = self.space.slots & (self.goal.solved | self.goal.counted);
        let holds = |state: &State| self.goal.holds(state.wrong(named));
        if holds(end)
            || self
                .space
                .endings()
                .iter()
                .any(|map| holds(&end.after(map)))
        {
            (self.visit)(&self.path[..self.length], end)?;
        }
        ControlFlow::Continue(())
    }
}

/// Tells the listener what share of one length is done, and breaks if the search is cancelled.
pub(super) fn report(control: &Control, share: f64) -> ControlFlow<()> {
    const STEPS: u64 = 10_000;
    control.step("searching", (share * STEPS as f64) as u64, STEPS);
    if control.is_cancelled() {
        return ControlFlow::Break(());
    }
    ControlFlow::Continue(())
}
