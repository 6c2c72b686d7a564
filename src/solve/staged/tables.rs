//! The tables of one stage: its coordinates, and pruning tables over products of them.
//!
//! Where the product of all coordinates is small, as in most stages, its table is exact and a search
//! walks straight down it. Otherwise several smaller products each give a lower bound.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use bytemuck::Pod;
use serde::{Deserialize, Serialize};

use super::coordinates::{self, CoordinateFinder, PieceClass, StageCoordinate, StageSizes};
use super::definition::StageDef;
use super::step::StageStep;
use crate::pattern::{Number, PruningTable};
use crate::puzzle::Transform;
use crate::runtime::{Buffer, Context, Spec, lock, parallel};
use crate::text::quote;
use crate::{Control, Error, ErrorKind, Puzzle, Result};

/// The most tables for a stage's mask, and for each of its parts.
const MAX_TABLES: usize = 6;
/// The most single moves whose pairs are examined.
const MAX_PAIRED: usize = 256;

/// Where things are in the stored bytes. It is stored after them as JSON, and its length last.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Contents {
    pub(super) coordinates: Vec<StoredCoordinate>,
    pub(super) tables: Vec<StoredTable>,
    /// Whether the move tables hold `u32`s, and not `u16`s.
    pub(super) is_wide: bool,
    /// For each of the first steps, those that never need follow it.
    pub(super) barred: Vec<Vec<usize>>,
    /// How many of the goal's pieces no coordinate follows.
    left_out: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredCoordinate {
    classes: Vec<PieceClass>,
    /// The bit of the part that it follows, or 0 for the stage's mask.
    pub(super) part: u64,
    keys: Range<usize>,
    /// Empty if no table uses it. Its keys then only show which positions are hopeless.
    pub(super) next: Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTable {
    pub(super) terms: Vec<IndexTerm>,
    /// The parts that must be solved for its distances to apply.
    pub(super) parts: u64,
    pub(super) distances: Range<usize>,
}

/// A coordinate, and what its value is multiplied by in a table's index.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct IndexTerm {
    pub(super) coordinate: usize,
    pub(super) stride: u32,
}

pub(super) struct StageTables {
    pub(super) contents: Contents,
    bytes: Buffer,
}

/// The sizes for a solver's memory. There are few, so that stored tables are found again.
fn sizes_for(memory: u64) -> StageSizes {
    let (move_table, large_move_tables, table, tables) = match memory {
        ..8_000_000 => (50_000, 0, 100_000, 400_000),
        8_000_000..32_000_000 => (250_000, 0, 400_000, 3_000_000),
        32_000_000..160_000_000 => (500_000, 1_000_000, 6_000_000, 12_000_000),
        160_000_000..1_000_000_000 => (500_000, 5_000_000, 6_000_000, 72_000_000),
        _ => (500_000, 48_000_000, 6_000_000, 72_000_000),
    };
    StageSizes {
        move_table,
        large_move_tables,
        table,
        tables,
    }
}

impl StageTables {
    pub(super) fn load(puzzle: &Puzzle, stage: &StageDef, context: Context) -> Result<Arc<Self>> {
        let sizes = sizes_for(context.memory);
        let size = sizes.large_move_tables + sizes.tables;
        let name = format!("stage-{:016x}-{size}", stage.fingerprint);
        let spec = Spec { name, version: 2 };
        let make = || {
            let bytes = context.stored(&spec, || build(puzzle, stage, sizes, context))?;
            drop(context.reserve("its pruning tables", bytes.len() as u64)?);
            let contents = bytes.split_last_chunk().and_then(|(rest, length)| {
                let start = (rest.len()).checked_sub(u32::from_le_bytes(*length) as usize)?;
                serde_json::from_slice::<Contents>(&rest[start..]).ok()
            });
            let unreadable = || Error::new(ErrorKind::Internal, "a stage's table has no contents");
            let contents = contents.ok_or_else(unreadable)?;
            if contents.left_out > 0 {
                context.control.note(&format!(
                    "stage {}: {} of its pieces make too many patterns for a table, so it may be slow",
                    quote(&stage.name),
                    contents.left_out
                ));
            }
            Ok(Self { contents, bytes })
        };
        context.cached_sized(&spec.name, make, |tables| tables.bytes.len() as u64)
    }

    pub(super) fn slice<T: Pod>(&self, range: &Range<usize>) -> &[T] {
        bytemuck::cast_slice(&self.bytes[range.clone()])
    }

    /// The value of a coordinate in `state`, unless the steps cannot bring those pieces to an end.
    pub(super) fn value(
        &self,
        coordinate: &StoredCoordinate,
        state: &Transform,
        inverse: &Transform,
    ) -> Option<usize> {
        let key = coordinates::key(&coordinate.classes, state, inverse);
        self.slice(&coordinate.keys).binary_search(&key).ok()
    }
}

fn build(puzzle: &Puzzle, stage: &StageDef, sizes: StageSizes, context: Context) -> Result<Buffer> {
    let mut finder = CoordinateFinder::new(puzzle, stage, sizes, context);
    let parts = (0..).zip(&stage.goal.parts);
    let masks = parts.map(|(index, part)| (1u64 << index, &part.mask));
    let mut owners = Vec::new();
    for (part, mask) in std::iter::once((0, &stage.goal.mask)).chain(masks) {
        finder.follow(mask)?;
        owners.resize(finder.found.len(), part);
    }
    let found = &finder.found;
    let values: Vec<usize> = found.iter().map(|it| it.keys.len()).collect();
    let (mut contents, end) = lay_out(found, &owners, &choose(&values, &owners, sizes));
    contents.barred = barred(puzzle, &stage.steps, context.control)?;
    contents.left_out = finder.left_out;
    let mut json = serde_json::to_vec(&contents).expect("the contents are plain data");
    json.extend((json.len() as u32).to_le_bytes());

    let _memory = context.reserve("its pruning tables", (end + json.len()) as u64)?;
    let mut bytes = Buffer::zeroed(end + json.len())?;
    bytes[end..].copy_from_slice(&json);
    for (stored, own) in contents.coordinates.iter().zip(found) {
        bytes[stored.keys.clone()].copy_from_slice(bytemuck::cast_slice(&own.keys));
        match contents.is_wide {
            true => narrow::<u32>(&own.next, &mut bytes[stored.next.clone()]),
            false => narrow::<u16>(&own.next, &mut bytes[stored.next.clone()]),
        }
    }
    let costs: Vec<u32> = stage.steps.iter().map(|step| step.cost).collect();
    let largest = found.iter().map(|it| size_of_val(&it.next[..])).max();
    let each = (sizes.table + 2 * largest.unwrap_or(0) + (1 << 20)) as u64;
    let threads = (context.room() / each).clamp(1, context.build_threads as u64) as usize;
    let shared = Mutex::new(&mut bytes);
    let filled = parallel::map(threads, &contents.tables, |table| {
        let distances = distances(&table.terms, found, &costs, context)?;
        lock(&shared)[table.distances.clone()].copy_from_slice(&distances);
        Ok(())
    });
    filled.into_iter().collect::<Result<()>>()?;
    Ok(bytes)
}

fn narrow<N: Number>(values: &[u32], into: &mut [u8]) {
    let entries: &mut [N] = bytemuck::cast_slice_mut(into);
    (entries.iter_mut().zip(values)).for_each(|(entry, &value)| *entry = N::new(value as usize));
}

/// Places the coordinates and the tables of `products`, and says where the last ends.
fn lay_out(
    found: &[StageCoordinate],
    owners: &[u64],
    products: &[Vec<usize>],
) -> (Contents, usize) {
    let mut end = 0usize;
    let mut place = |bytes: usize| {
        let start = end.next_multiple_of(8);
        end = start + bytes;
        start..end
    };
    let mut contents = Contents {
        is_wide: found.iter().any(|it| it.keys.len() as u64 > u16::COUNT),
        ..Contents::default()
    };
    let entry = if contents.is_wide { 4 } else { 2 };
    for (index, own) in found.iter().enumerate() {
        let is_used = products.iter().any(|product| product.contains(&index));
        contents.coordinates.push(StoredCoordinate {
            classes: own.classes.clone(),
            part: owners[index],
            keys: place(size_of_val(&own.keys[..])),
            next: place(usize::from(is_used) * own.next.len() * entry),
        });
    }
    for product in products {
        let mut size = 1;
        let term = |&coordinate: &usize| {
            let stride = size as u32;
            size *= found[coordinate].keys.len();
            IndexTerm { coordinate, stride }
        };
        contents.tables.push(StoredTable {
            terms: product.iter().map(term).collect(),
            parts: product.iter().fold(0, |all, &index| all | owners[index]),
            distances: place(size),
        });
    }
    (contents, end)
}

/// The products of coordinates to make tables of, largest first.
fn choose(sizes: &[usize], owners: &[u64], limits: StageSizes) -> Vec<Vec<usize>> {
    let size = |product: &[usize]| {
        (product.iter()).fold(1usize, |all, &index| all.saturating_mul(sizes[index]))
    };
    let owned_by = |part: u64| -> Vec<usize> {
        let coordinates =
            (0..sizes.len()).filter(|&index| owners[index] == part && sizes[index] > 1);
        coordinates.collect()
    };
    // Adds each coordinate in turn that still fits.
    let fill = |coordinates: &mut dyn Iterator<Item = &usize>| {
        let mut product = Vec::new();
        for &coordinate in coordinates {
            if size(&product).saturating_mul(sizes[coordinate]) <= limits.table {
                product.push(coordinate);
            }
        }
        product.sort_unstable();
        product
    };
    let tidy = |products: &mut Vec<Vec<usize>>| {
        products.retain(|product| !product.is_empty());
        products.sort_by_cached_key(|product| (usize::MAX - size(product), product.clone()));
        products.dedup();
    };

    let base = owned_by(0);
    let mut products: Vec<Vec<usize>> = (0..base.len())
        .map(|first| fill(&mut base[first..].iter().chain(&base[..first])))
        .collect();
    tidy(&mut products);
    products.truncate(MAX_TABLES);

    // Beside a much larger table, a part's own would cost more look-ups than it saves.
    let least = products.first().map_or(0, |largest| size(largest) / 16);
    let parts = (0..64).map(|index| owned_by(1 << index));
    let parts: Vec<_> = parts
        .filter(|coordinates| !coordinates.is_empty())
        .collect();
    for (index, part) in parts.iter().enumerate() {
        let others = parts[..index].iter().filter(|_| parts.len() <= MAX_TABLES);
        let partners = (base.chunks(1).take(MAX_TABLES))
            .chain(others.map(Vec::as_slice))
            .chain(base.is_empty().then_some([].as_slice()));
        let paired = partners.map(|partner| fill(&mut part.iter().chain(partner)));
        products.extend(paired.filter(|product| size(product) >= least));
    }
    tidy(&mut products);
    let mut room = limits.tables;
    products.retain(|product| {
        let rest = room.checked_sub(size(product));
        room = rest.unwrap_or(room);
        rest.is_some()
    });
    products
}

/// The least cost from each combination of values to one of the stage's ends.
fn distances(
    terms: &[IndexTerm],
    found: &[StageCoordinate],
    costs: &[u32],
    context: Context,
) -> Result<Buffer> {
    let moves = terms.iter().map(|term| found[term.coordinate].move_table());
    let mut table = PruningTable::new("a pruning table", &Vec::from_iter(moves), costs, context)?;
    for end in 0..found[0].ends.len() {
        let term = |term: &IndexTerm| found[term.coordinate].ends[end] * term.stride;
        table.mark_goal(terms.iter().map(term).sum::<u32>() as usize);
    }
    table.fill()
}

/// A move need not follow another if the pair does nothing, or what one move does as cheaply, or if
/// they commute and stand in the wrong order. Each rule makes a sequence shorter or earlier in
/// dictionary order, so a cheapest sequence always survives. Unlike
/// [`Follow`](crate::moves::Follow), this merges across families, and asks for no inverses.
fn barred(puzzle: &Puzzle, steps: &[StageStep], control: &Control) -> Result<Vec<Vec<usize>>> {
    let single = steps.iter().take_while(|step| step.letters.len() == 1);
    let moves = &steps[..single.count().min(MAX_PAIRED)];
    let is_barred = |a: usize, b: usize| {
        let (first, second) = (&moves[a], &moves[b]);
        let pair = puzzle.compose(&first.transform, &second.transform);
        let replaces =
            |step: &StageStep| step.cost <= first.cost + second.cost && step.transform == pair;
        pair.is_identity()
            || moves.iter().any(replaces)
            || b < a && puzzle.commute(&first.transform, &second.transform)
    };
    let after = |a| {
        control.check()?;
        Ok((0..moves.len()).filter(|&b| is_barred(a, b)).collect())
    };
    (0..moves.len()).map(after).collect()
}
