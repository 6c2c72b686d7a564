//! The coordinates and pruning tables of each step, under the moves that keep the step before.

use std::collections::HashSet;
use std::sync::Arc;

use super::leaves::KINDS;
use super::target::{HTR_CORNERS, KeepingMoves, StepKind};
use crate::cube::Turn;
use crate::fingerprint::fingerprint;
use crate::pattern::{Coordinate, Exploration, PruningTable};
use crate::runtime::{Buffer, Context, Spec};
use crate::{Cube, Result};

/// A smaller table is built sooner than it is read.
const STORED_CELLS: usize = 100_000;
const BLANK: usize = 15;

/// What a coordinate sees of a cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// For each of the 8 corners or 12 edges, the first of those that it looks like, or `-` for a blank.
    Places(&'static str),
    /// The same with their orientations.
    Oriented(&'static str),
    /// The corners, up to what half turns do.
    CornerCoset,
}

use Part::{CornerCoset, Oriented, Places};

const FLIP: Part = Oriented("000000000000");
const TWIST: Part = Oriented("00000000");
const SLICE: Part = Places("--------8888");
const SLICES: Part = Places("010101018888");
const SLICE_ORDER: Part = Places("--------89ab");
const CORNERS: Part = Places("01234567");
const LAYER_EDGES: Part = Places("01234567----");
const TOP_CORNERS: Part = Places("0000----");
const TOP_EDGES: Part = Places("0000--------");

impl Part {
    fn seen(self, cube: &Cube) -> Cube {
        let mut seen = Cube::SOLVED;
        let (Places(labels) | Oriented(labels)) = self else {
            let images = HTR_CORNERS
                .iter()
                .map(|half_turns| (*half_turns * *cube).word(2));
            seen.bytes[16..24].copy_from_slice(&images.min().unwrap_or_default().to_le_bytes());
            return seen;
        };
        let first = KINDS[usize::from(labels.len() == 12)].0;
        for slot in first..first + labels.len() {
            let (piece, twist) = cube.edge(slot);
            match labels
                .as_bytes()
                .get(piece)
                .and_then(|&it| char::from(it).to_digit(12))
            {
                Some(label) => seen.set_edge(
                    slot,
                    label as usize,
                    if matches!(self, Oriented(_)) {
                        twist
                    } else {
                        0
                    },
                ),
                None => seen.set_edge(slot, BLANK, 0),
            }
        }
        seen
    }

    /// A column of its move table for each of `moves`.
    pub(super) fn coordinate(
        self,
        moves: KeepingMoves,
        context: Context,
    ) -> Result<Arc<Coordinate<Cube>>> {
        let turns = Vec::from_iter(moves.turns().map(Turn::cube));
        let what = Exploration {
            name: "a step's move table",
            moves: turns.len(),
            limit: 1 << 20,
        };
        let make = || {
            Coordinate::explore(
                what,
                &[self.seen(&Cube::SOLVED)],
                context,
                |&pattern, turn| self.seen(&(pattern * turns[turn])),
            )
        };
        context.cached_sized(&format!("fmc-{self:?}-{moves:?}"), make, Coordinate::bytes)
    }

    /// Its value for a cube that the coordinate's moves can solve.
    pub(super) fn value(self, coordinate: &Coordinate<Cube>, cube: &Cube) -> u32 {
        coordinate
            .number(&self.seen(cube))
            .expect("a coordinate has all that its moves make")
    }
}

/// The parts of each table.
fn layout(step: StepKind, moves: KeepingMoves) -> &'static [&'static [Part]] {
    match (step, moves) {
        (StepKind::Eo, _) => &[&[FLIP]],
        (StepKind::Dr, KeepingMoves::Eo) => &[&[SLICE, TWIST]],
        (StepKind::Dr, _) => &[&[FLIP, TWIST], &[SLICE, TWIST], &[SLICE, FLIP]],
        (StepKind::Htr, _) => &[&[SLICES, CornerCoset]],
        (StepKind::Floppy | StepKind::Solved, KeepingMoves::Htr) => {
            &[&[SLICE_ORDER, CORNERS, LAYER_EDGES]]
        }
        (StepKind::Slice, KeepingMoves::Htr) => &[&[CORNERS, LAYER_EDGES]],
        (StepKind::Floppy, _) => &[
            &[SLICES, CornerCoset],
            &[SLICE_ORDER, CORNERS],
            &[SLICE_ORDER, LAYER_EDGES],
        ],
        (StepKind::Slice, _) => &[&[TOP_EDGES, CORNERS], &[TOP_CORNERS, LAYER_EDGES]],
        (StepKind::Solved, _) => &[
            &[TOP_EDGES, CORNERS],
            &[SLICE_ORDER, CORNERS],
            &[TOP_CORNERS, LAYER_EDGES],
            &[SLICE_ORDER, LAYER_EDGES],
        ],
        (StepKind::CornersLeft, KeepingMoves::All) => &[
            &[SLICE, FLIP],
            &[Oriented("0123--------")],
            &[Oriented("----4567----")],
            &[Oriented("--------89ab")],
        ],
        (StepKind::CornersLeft, _) => &[&[SLICE_ORDER, LAYER_EDGES]],
        (StepKind::EdgesLeft, KeepingMoves::All) => &[
            &[TOP_CORNERS, TWIST],
            &[Oriented("0123----")],
            &[Oriented("----4567")],
            &[CORNERS],
        ],
        (StepKind::EdgesLeft, _) => &[&[CORNERS]],
    }
}

/// The value of each coordinate.
pub(super) type StepCoordinates = [u32; 5];

/// The place in a [`StepCoordinates`] and the stride of each part of a table.
type Strides = Vec<(usize, usize)>;

pub(super) struct Pruner {
    pub(super) turns: Vec<Turn>,
    parts: Vec<(Part, Arc<Coordinate<Cube>>)>,
    tables: Vec<(Strides, Buffer)>,
}

fn cell(strides: &Strides, node: &StepCoordinates) -> usize {
    strides
        .iter()
        .map(|&(part, stride)| node[part] as usize * stride)
        .sum()
}

impl Pruner {
    pub(super) fn get(step: StepKind, moves: KeepingMoves, context: Context) -> Result<Arc<Self>> {
        let bytes = |pruner: &Self| pruner.tables.iter().map(|it| it.1.len() as u64).sum();
        context.cached_sized(
            &format!("fmc-{step:?}-{moves:?}"),
            || Self::new(step, moves, context),
            bytes,
        )
    }

    fn new(step: StepKind, moves: KeepingMoves, context: Context) -> Result<Self> {
        let mut pruner = Self {
            turns: moves.turns().collect(),
            parts: Vec::new(),
            tables: Vec::new(),
        };
        for &part in layout(step, moves).iter().copied().flatten() {
            if pruner.parts.iter().all(|it| it.0 != part) {
                pruner.parts.push((part, part.coordinate(moves, context)?));
            }
        }
        for &parts in layout(step, moves) {
            let (mut strides, mut cells) = (Strides::new(), 1);
            for place in parts
                .iter()
                .filter_map(|&part| pruner.parts.iter().position(|it| it.0 == part))
            {
                strides.push((place, cells));
                cells *= pruner.parts[place].1.len();
            }
            let name = format!(
                "fmc-{:016x}",
                fingerprint(&format!("{parts:?} {moves:?} {}", step == StepKind::Floppy))
            );
            let build = || pruner.table(step, &strides, context);
            let table = if cells < STORED_CELLS {
                build()
            } else {
                context.stored(&Spec { name, version: 1 }, build)
            };
            pruner.tables.push((strides, table?));
        }
        Ok(pruner)
    }

    /// The parts tell none of a goal's positions from the solved one, but for a floppy's.
    fn table(&self, step: StepKind, strides: &Strides, context: Context) -> Result<Buffer> {
        let move_tables = Vec::from_iter(strides.iter().map(|it| self.parts[it.0].1.move_table()));
        let costs = vec![1; self.turns.len()];
        let mut table = PruningTable::new("a step's table", &move_tables, &costs, context)?;
        let (mut waiting, mut seen) = (vec![StepCoordinates::default()], HashSet::new());
        while let Some(node) = waiting.pop() {
            table.mark_goal(cell(strides, &node));
            let free = (0..self.turns.len()).filter(|&it| {
                step == StepKind::Floppy && KeepingMoves::Floppy.allows(self.turns[it])
            });
            waiting.extend(
                free.map(|turn| self.after(&node, turn))
                    .filter(|&it| seen.insert(it)),
            );
        }
        table.fill()
    }

    pub(super) fn node(&self, cube: &Cube) -> StepCoordinates {
        std::array::from_fn(|it| {
            self.parts
                .get(it)
                .map_or(0, |(part, own)| part.value(own, cube))
        })
    }

    #[inline]
    pub(super) fn after(&self, node: &StepCoordinates, turn: usize) -> StepCoordinates {
        let mut next = *node;
        (next.iter_mut().zip(&self.parts))
            .for_each(|(value, part)| *value = part.1.after(*value, turn));
        next
    }

    /// The fewest moves that `node` may need, unless that is over `most`.
    #[inline]
    pub(super) fn bound(&self, node: &StepCoordinates, most: u32) -> Option<u32> {
        self.tables.iter().try_fold(0, |bound, (strides, table)| {
            Some(bound.max(table[cell(strides, node)].into())).filter(|&it| it <= most)
        })
    }
}
