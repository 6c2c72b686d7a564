//! Exact distances to a goal, for what two coordinates show of a state.

use std::sync::Arc;

use super::space::{FollowedOrbit, State, Wrong};
use super::{PieceGoal, SlotSpace};
use crate::Result;
use crate::fingerprint::fingerprint;
use crate::pattern::{Coordinate, Exploration, PruningTable};
use crate::runtime::{Buffer, Context, Spec};
use crate::simd::ones;

/// The most entries in a table for one orbit, and in one for all that the goal names. With little
/// memory the tables are smaller, which changes no answer.
const PARTIAL_ENTRIES: u64 = 4 << 20;
const COMPLETE_ENTRIES: u64 = 12 << 20;

/// A part of a state that turns change without regard to the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Projection {
    /// The slots of these pieces.
    Places(u32),
    /// The twist in each of these slots, which are a whole orbit.
    Twists(u32),
    /// The slots and twists of these pieces.
    Points(u32),
}

impl Projection {
    /// One state that stands for all those that look the same.
    fn of(self, state: &State) -> State {
        let mut pattern = State([0; _]);
        for piece in ones(self.pieces().into()) {
            let point = state.0[piece];
            match self {
                Self::Places(_) => pattern.0[piece] = point & !3,
                Self::Twists(_) => pattern.0[usize::from(point / 4)] = point,
                Self::Points(_) => pattern.0[piece] = point,
            }
        }
        pattern
    }

    fn pieces(self) -> u32 {
        let (Self::Places(pieces) | Self::Twists(pieces) | Self::Points(pieces)) = self;
        pieces
    }
}

/// The coordinate of a projection, whose moves are a space's maps.
struct Axis {
    projection: Projection,
    coordinate: Coordinate<State, u16>,
}

impl Axis {
    fn get(space: &SlotSpace, projection: Projection, context: Context) -> Result<Arc<Self>> {
        let what = Exploration {
            name: "a move table",
            moves: space.maps.len(),
            limit: u64::MAX,
        };
        let apply = |pattern: &State, map: usize| projection.of(&pattern.after(&space.maps[map]));
        let make = || {
            let seeds = [projection.of(&State::solved())];
            Ok(Self {
                projection,
                coordinate: Coordinate::explore(what, &seeds, context, apply)?,
            })
        };
        let key = format!("ordered-{:x}-{projection:?}", space.id);
        context.cached_sized(&key, make, |axis| axis.coordinate.bytes())
    }

    fn len(&self) -> usize {
        self.coordinate.len()
    }

    fn value(&self, state: &State) -> Option<u16> {
        self.coordinate.number(&self.projection.of(state))
    }

    /// What each value shows to be wrong.
    fn wrong(&self) -> Vec<Wrong> {
        let patterns = self.coordinate.patterns().iter();
        (patterns.map(|pattern| pattern.wrong(self.projection.pieces()))).collect()
    }

    /// Which values are odd, if every map takes even values to odd ones and back.
    fn parities(&self) -> Option<Vec<bool>> {
        let (table, mut odd) = (self.coordinate.move_table(), vec![false]);
        for (value, row) in table.entries.chunks(table.moves).enumerate() {
            for next in row.iter().map(|&next| usize::from(next)) {
                if next == odd.len() {
                    odd.push(!odd[value]);
                } else if odd[next] == odd[value] {
                    return None;
                }
            }
        }
        Some(odd)
    }
}

/// A table that could be built.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct TableSpec {
    projections: [Projection; 2],
    goal: PieceGoal,
    /// Whether it is for whole orbits solved, which is asked so often that it is kept on disk.
    common: bool,
}

impl TableSpec {
    /// The tables for `goal`, the most useful first: one that is exact if that is small enough.
    pub(super) fn all(space: &SlotSpace, goal: PieceGoal, context: Context) -> Result<Vec<Self>> {
        let named = goal.solved | goal.counted;
        let orbits = space.orbits.iter().copied();
        let orbits: Vec<FollowedOrbit> = orbits.filter(|orbit| orbit.slots & named != 0).collect();
        let spec = |projections, slots| Self {
            projections,
            goal: goal.within(slots),
            common: goal.within(slots) == PieceGoal::solved(slots),
        };
        // The ways to put `count` pieces in `slots`, each of which holds one in `ways` ways.
        let placings = |slots: u32, count: u32, ways: u8| {
            let choices = (0..count).map(|used| (slots.count_ones() - used) as usize);
            choices.fold(1usize, |all, free| {
                all.saturating_mul(free * usize::from(ways))
            })
        };
        let most = |entries: u64, share: u64| entries.min(context.memory / share) as usize;
        let small = |FollowedOrbit {
                         slots,
                         orientations,
                     }| {
            placings(slots, (slots & named).count_ones(), orientations) < most(1 << 16, 512)
        };
        if let [first, second] = orbits[..]
            && small(first)
            && small(second)
        {
            let projections = [first, second].map(|orbit| Projection::Points(orbit.slots & named));
            let size = |projection| Axis::get(space, projection, context).map(|axis| axis.len());
            if size(projections[0])? * size(projections[1])? <= most(COMPLETE_ENTRIES, 3) {
                return Ok(vec![spec(projections, first.slots | second.slots)]);
            }
        }
        let (mut specs, entries) = (Vec::new(), most(PARTIAL_ENTRIES, 6));
        for FollowedOrbit {
            slots,
            orientations,
        } in orbits
        {
            let twists = usize::from(orientations).pow(slots.count_ones() - 1);
            let pieces: Vec<u32> = ones(u64::from(slots & named))
                .map(|piece| 1 << piece)
                .collect();
            let fits = |&count: &usize| placings(slots, count as u32, 1) <= entries / twists;
            let count = (1..=pieces.len()).rfind(fits).unwrap_or(1);
            // The last group overlaps the one before, so that it too is as large as can be.
            for first in (0..pieces.len()).step_by(count) {
                let group = pieces[first.min(pieces.len() - count)..][..count]
                    .iter()
                    .sum();
                specs.push(spec(
                    [Projection::Places(group), Projection::Twists(slots)],
                    slots,
                ));
            }
        }
        Ok(specs)
    }

    fn name(&self, space: &SlotSpace) -> String {
        format!("ordered-{:016x}", fingerprint(&(space.id, self)))
    }

    /// The table, if it is in memory already.
    pub(super) fn loaded(&self, space: &SlotSpace, context: Context) -> Option<Arc<PairTable>> {
        context.cache.get(&self.name(space))
    }

    pub(super) fn load(&self, space: &SlotSpace, context: Context) -> Result<Arc<PairTable>> {
        let rows = Axis::get(space, self.projections[0], context)?;
        let columns = Axis::get(space, self.projections[1], context)?;
        let spec = Spec {
            name: self.name(space),
            version: 1,
        };
        let make = || {
            let build = || distances(space, &rows, &columns, self.goal, context);
            let distances = match self.common {
                true => context.stored(&spec, build)?,
                false => build()?,
            };
            Ok(PairTable::new(rows, columns, distances))
        };
        context.cached_sized(&spec.name, make, |table| table.distances.len() as u64)
    }
}

/// The distance to any pair of values that the goal admits, or that an ending takes those to.
fn distances(
    space: &SlotSpace,
    rows: &Axis,
    columns: &Axis,
    goal: PieceGoal,
    context: Context,
) -> Result<Buffer> {
    let (width, costs) = (columns.len(), vec![1; space.turns.len()]);
    let [down, across] = [rows, columns].map(|axis| &axis.coordinate);
    let moves = [across.move_table(), down.move_table()];
    let mut table = PruningTable::new("a pruning table", &moves, &costs, context)?;
    let in_columns = columns.wrong();
    for (in_row, row) in (rows.wrong().into_iter().zip(0..)).filter(|it| goal.admits(it.0)) {
        for (_, column) in (in_columns.iter().zip(0..)).filter(|it| goal.admits(in_row | *it.0)) {
            let ended = (space.turns.len()..space.maps.len())
                .map(|map| [down.after(row, map), across.after(column, map)]);
            for [row, column] in ended.chain([[row, column]]) {
                table.mark_goal(usize::from(row) * width + usize::from(column));
            }
        }
    }
    table.fill()
}

/// The values of a table's two coordinates.
pub(super) type CoordinatePair = [u16; 2];

pub(super) struct PairTable {
    rows: Arc<Axis>,
    columns: Arc<Axis>,
    distances: Buffer,
    /// The share of cells that are at the goal.
    pub(super) density: f64,
    /// Whether all ways from a cell to the goal have the parity of the shortest.
    pub(super) keeps_parity: bool,
}

impl PairTable {
    fn new(rows: Arc<Axis>, columns: Arc<Axis>, distances: Buffer) -> Self {
        let (odd, mut goals, mut parities) = (rows.parities(), 0, [false; 2]);
        for (row, cells) in distances.chunks(columns.len()).enumerate() {
            if cells.contains(&0) {
                goals += cells.iter().filter(|&&distance| distance == 0).count();
                parities[usize::from(odd.as_ref().is_some_and(|odd| odd[row]))] = true;
            }
        }
        Self {
            density: goals as f64 / distances.len() as f64,
            keeps_parity: odd.is_some() && parities != [true; 2],
            rows,
            columns,
            distances,
        }
    }

    /// The cell of `state`, unless no turns lead to it.
    pub(super) fn cell(&self, state: &State) -> Option<CoordinatePair> {
        Some([self.rows.value(state)?, self.columns.value(state)?])
    }

    #[inline]
    pub(super) fn after(&self, [row, column]: CoordinatePair, turn: u8) -> CoordinatePair {
        [
            self.rows.coordinate.after(row, turn.into()),
            self.columns.coordinate.after(column, turn.into()),
        ]
    }

    #[inline]
    pub(super) fn distance(&self, [row, column]: CoordinatePair) -> u8 {
        self.distances[usize::from(row) * self.columns.len() + usize::from(column)]
    }
}
