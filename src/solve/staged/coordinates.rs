//! A stage's coordinates: a few classes of pieces at a time are followed through its steps.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::definition::StageDef;
use crate::pattern::{Coordinate, Exploration, MoveTable};
use crate::puzzle::{Mask, Orbit, Transform};
use crate::runtime::{Context, Reservation};
use crate::sort::CompactSort;
use crate::{ErrorKind, Puzzle, Result};

const NAME: &str = "a move table";

/// Pieces that are not told apart, with their twists counted modulo `modulus`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PieceClass {
    pieces: Vec<usize>,
    modulus: u8,
}

/// Where a piece is, and its twist.
#[derive(Clone, Copy)]
struct Place {
    slot: u16,
    twist: u8,
}

impl Place {
    /// What a piece of the class with this number adds to a key by being here. A key is a sum, so
    /// that the order of the pieces within a class does not count.
    #[inline]
    fn term(self, class: u64) -> u64 {
        crate::random::mix((class + 1) << 24 | u64::from(self.slot) << 8 | u64::from(self.twist))
    }
}

/// Where the pieces of some classes are. Two are the same pattern if they have the same key.
#[derive(Clone)]
struct PiecePattern {
    key: u64,
    places: Vec<Place>,
}

impl PartialEq for PiecePattern {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for PiecePattern {}

impl Hash for PiecePattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

/// The place of each piece of `classes` in `state`, after the number of its class.
fn places<'a>(
    classes: &'a [PieceClass],
    state: &'a Transform,
    inverse: &'a Transform,
) -> impl Iterator<Item = (u64, Place)> + 'a {
    (0..).zip(classes).flat_map(move |(number, class)| {
        class.pieces.iter().map(move |&piece| {
            let slot = inverse.piece[piece];
            let twist = state.twist[usize::from(slot)] % class.modulus;
            (number, Place { slot, twist })
        })
    })
}

/// The key of the pattern that `classes` make in `state`, whose inverse is given too.
pub(super) fn key(classes: &[PieceClass], state: &Transform, inverse: &Transform) -> u64 {
    let terms = places(classes, state, inverse).map(|(class, place)| place.term(class));
    terms.fold(0, u64::wrapping_add)
}

/// Every pattern of some classes from which a stage's steps lead to one of its ends.
pub(super) struct StageCoordinate {
    pub(super) classes: Vec<PieceClass>,
    /// The patterns' keys in order. A pattern's value is its place here.
    pub(super) keys: Vec<u64>,
    pub(super) next: Vec<u32>,
    /// The value at each of the stage's ends.
    pub(super) ends: Vec<u32>,
    _memory: Reservation,
}

impl StageCoordinate {
    pub(super) fn move_table(&self) -> MoveTable<'_, u32> {
        MoveTable {
            entries: &self.next,
            values: self.keys.len(),
            moves: self.next.len() / self.keys.len(),
        }
    }
}

/// How large a stage's tables may be. Each size counts entries.
#[derive(Clone, Copy)]
pub(super) struct StageSizes {
    /// One move table, which is then quick to load and stays near the CPU. Classes are split to fit.
    pub(super) move_table: usize,
    /// The move tables, all together, of those classes that do not fit that even alone.
    pub(super) large_move_tables: usize,
    /// One pruning table.
    pub(super) table: usize,
    /// All pruning tables.
    pub(super) tables: usize,
}

/// Finds the coordinates of one stage.
pub(super) struct CoordinateFinder<'a> {
    puzzle: &'a Puzzle,
    stage: &'a StageDef,
    context: Context<'a>,
    /// Its large move tables are those still to be had.
    sizes: StageSizes,
    /// For each step and slot, where a piece goes from there and the twist it gains.
    routes: Vec<Vec<Place>>,
    inverse_ends: Vec<Transform>,
    pub(super) found: Vec<StageCoordinate>,
    /// How many pieces are in classes with too many patterns to number.
    pub(super) left_out: usize,
}

impl<'a> CoordinateFinder<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        stage: &'a StageDef,
        sizes: StageSizes,
        context: Context<'a>,
    ) -> Self {
        let route = |step: &Transform| {
            let place = |slot: u16| Place {
                slot,
                twist: step.twist[usize::from(slot)],
            };
            puzzle.invert(step).piece.into_iter().map(place).collect()
        };
        Self {
            puzzle,
            stage,
            context,
            sizes,
            routes: (stage.steps.iter().map(|step| route(&step.transform))).collect(),
            inverse_ends: (stage.goal.ends.iter().map(|end| puzzle.invert(end))).collect(),
            found: Vec::new(),
            left_out: 0,
        }
    }

    /// Finds coordinates that between them follow all that `mask` asks for.
    pub(super) fn follow(&mut self, mask: &Mask) -> Result<()> {
        let mut still = Vec::new();
        for group in (self.puzzle.orbits().iter()).flat_map(|orbit| groups(orbit, mask)) {
            let mut moving = Vec::new();
            for class in group {
                match self.explore(std::slice::from_ref(&class), 1)? {
                    Some(_) => still.push(class),
                    None => moving.push(class),
                }
            }
            self.split(&moving)?;
        }
        self.split(&still)
    }

    /// Numbers `classes` together if that makes a small move table, and else each half of them.
    fn split(&mut self, classes: &[PieceClass]) -> Result<()> {
        if classes.is_empty() {
            return Ok(());
        }
        let steps = self.routes.len().max(1);
        // A pattern of very many pieces is slow to follow, so it is given up sooner.
        let pieces: usize = classes.iter().map(|class| class.pieces.len()).sum();
        let small = (self.sizes.move_table / steps).clamp(4096, u16::MAX.into());
        let large = (self.sizes.large_move_tables / steps.max(pieces)).min(self.sizes.table);
        let limit = if classes.len() == 1 {
            small.max(large)
        } else {
            small
        };
        match self.explore(classes, limit / pieces.div_ceil(32))? {
            Some(coordinate) => {
                if coordinate.keys.len() > small {
                    self.sizes.large_move_tables -= coordinate.next.len();
                }
                self.found.push(coordinate);
            }
            None if classes.len() == 1 => self.left_out += pieces,
            None => {
                let (left, right) = classes.split_at(classes.len() / 2);
                self.split(left)?;
                self.split(right)?;
            }
        }
        Ok(())
    }

    /// Walks out from the ends. The steps generate a finite group, so what they reach from there is
    /// also what can be brought back. `None` if there are more than `limit` patterns.
    fn explore(&self, classes: &[PieceClass], limit: usize) -> Result<Option<StageCoordinate>> {
        let placement = |(end, inverse)| PiecePattern {
            key: key(classes, end, inverse),
            places: places(classes, end, inverse).map(|it| it.1).collect(),
        };
        let ends = self.stage.goal.ends.iter().zip(&self.inverse_ends);
        let ends: Vec<PiecePattern> = ends.map(placement).collect();
        let owners: Vec<(u64, u16)> = ((0..).zip(classes))
            .flat_map(|(number, class)| vec![(number, class.modulus.into()); class.pieces.len()])
            .collect();
        let routes = &self.routes;
        let apply = |from: &PiecePattern, step: usize, to: &mut PiecePattern| {
            let pieces = to.places.iter_mut().zip(&from.places).zip(&owners);
            to.key = pieces.fold(0, |key: u64, ((place, from), &(class, modulus))| {
                let Place { slot, twist } = routes[step][usize::from(from.slot)];
                let twist = ((u16::from(from.twist) + u16::from(twist)) % modulus) as u8;
                *place = Place { slot, twist };
                key.wrapping_add(place.term(class))
            });
        };
        let what = Exploration {
            name: NAME,
            moves: routes.len(),
            limit: limit as u64,
        };
        let owned = 16 + owners.len() * size_of::<Place>();
        match Coordinate::explore_in_place(what, &ends, owned, self.context, apply) {
            Ok(coordinate) => self.in_key_order(classes, coordinate, &ends).map(Some),
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Numbers the patterns anew, so that the stored keys alone lead from a pattern to its value.
    fn in_key_order(
        &self,
        classes: &[PieceClass],
        coordinate: Coordinate<PiecePattern>,
        ends: &[PiecePattern],
    ) -> Result<StageCoordinate> {
        let ends = ends.iter().filter_map(|end| coordinate.number(end));
        let ends: Vec<u32> = ends.collect();
        let (patterns, next) = coordinate.into_parts();
        let mut order: Vec<(u64, u32)> = patterns.into_iter().map(|it| it.key).zip(0..).collect();
        order.compact_sort();
        let mut rank = vec![0; order.len()];
        for (&(_, old), new) in order.iter().zip(0..) {
            rank[old as usize] = new;
        }
        let bytes = size_of_val(&next[..]) + order.len() * size_of::<u64>();
        let memory = self.context.reserve(NAME, bytes as u64)?;
        let _old = self.context.reserve(NAME, bytes as u64)?;
        let (width, mut renumbered) = (self.routes.len(), Vec::with_capacity(next.len()));
        for &(_, old) in &order {
            let row = &next[old as usize * width..][..width];
            renumbered.extend(row.iter().map(|&old| rank[old as usize]));
        }
        Ok(StageCoordinate {
            classes: classes.to_vec(),
            keys: order.iter().map(|&(key, _)| key).collect(),
            next: renumbered,
            ends: ends.into_iter().map(|old| rank[old as usize]).collect(),
            _memory: memory,
        })
    }
}

/// The classes of one orbit, in groups that are best numbered together. Where every twist counts, the
/// twists make a group of their own, since they then move without regard to which piece is which.
fn groups(orbit: &Orbit, mask: &Mask) -> Vec<Vec<PieceClass>> {
    let class = |pieces: Vec<usize>| {
        let shared = |m: &u8| {
            pieces
                .iter()
                .all(|&piece| mask.modulus[piece].is_multiple_of(*m))
        };
        let modulus = (1..=orbit.orientations).rfind(shared).unwrap_or(1);
        PieceClass { pieces, modulus }
    };
    let mut members = vec![Vec::new(); orbit.slots.len()];
    for piece in orbit.slots.clone() {
        members[usize::from(mask.class[piece]) - orbit.slots.start].push(piece);
    }
    members.retain(|pieces| !pieces.is_empty());
    let mut classes: Vec<PieceClass> = members.into_iter().map(class).collect();
    let mut groups = Vec::new();
    let twists = class(orbit.slots.clone().collect());
    if twists.modulus > 1 && classes.iter().all(|class| class.modulus == twists.modulus) {
        classes.iter_mut().for_each(|class| class.modulus = 1);
        groups.push(vec![twists]);
    }
    // One class whose twists do not count is wherever the others are not.
    let plain = (0..classes.len()).filter(|&index| classes[index].modulus == 1);
    if let Some(largest) = plain.max_by_key(|&index| classes[index].pieces.len()) {
        classes.remove(largest);
    }
    groups.push(classes);
    groups
}
