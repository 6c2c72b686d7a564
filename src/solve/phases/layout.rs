//! What a phase's search needs besides its tables' contents: coordinates, goals and namings.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

use super::chain::{ChainTier, Phase};
use super::late_naming::LateNaming;
use super::points::Points;
use super::reading::PhaseCoordinate;
use super::renaming::Renaming;
use crate::fingerprint::fingerprint;
use crate::pattern::{Product, Space, Spaces};
use crate::runtime::Context;
use crate::sort::CompactSort;
use crate::{Error, ErrorKind, Result};

const MAX_GOALS: usize = 1 << 20;
/// A perimeter round more nodes than this would be too thin to help.
const MAX_CENTRE: usize = 1 << 15;
const MAX_NAMINGS: usize = 1 << 14;

pub(super) struct PhaseLayout {
    /// A node of the search has a code for each.
    pub(super) coordinates: Vec<(PhaseCoordinate, Arc<Space>)>,
    pub(super) spaces: Spaces,
    pub(super) turns: usize,
    pub(super) tables: Vec<TableLayout>,
    /// The nodes at the goal, end to end, unless there is to be no perimeter.
    pub(super) goal: Option<Vec<u64>>,
    /// The same for phases with the same coordinates, moves and goal.
    pub(super) fingerprint: u64,
    /// The pieces' own names first.
    pub(super) namings: Vec<Naming>,
    /// For each coordinate, whether the naming makes a difference to it.
    pub(super) varies: Vec<bool>,
    /// For each coordinate, the quick way to read it under all namings, if there is one.
    pub(super) renamings: Vec<Option<Renaming>>,
    pub(super) late_naming: Option<LateNaming>,
    /// About the memory that it takes.
    pub(super) bytes: u64,
}

pub(super) struct TableLayout {
    pub(super) product: Product,
    pub(super) goal: Vec<u32>,
    pub(super) weight: u16,
    /// The same for tables with the same contents, of whatever phase or puzzle.
    pub(super) fingerprint: u64,
}

/// A way to rename the pieces: each takes the name of the one that `points` puts in its slot.
pub(super) struct Naming {
    pub(super) points: Points,
    /// For each coordinate, the points that it then follows.
    pub(super) marks: Vec<Vec<u8>>,
}

/// `first` and all that `next` leads to from it, one for each `key`. `None` past `limit`.
fn closure<T, K: Hash + Eq>(
    first: T,
    limit: usize,
    key: impl Fn(&T) -> K,
    mut next: impl FnMut(&T) -> Vec<T>,
) -> Option<Vec<T>> {
    let (mut seen, mut all, mut done) = (HashSet::from([key(&first)]), vec![first], 0);
    while done < all.len() && all.len() <= limit {
        let found = next(&all[done]).into_iter();
        all.extend(found.filter(|it| seen.insert(key(it))));
        done += 1;
    }
    (all.len() <= limit).then_some(all)
}

impl PhaseLayout {
    /// `count` hears the size of each coordinate, and may refuse it.
    pub(super) fn new(
        phase: &Phase,
        tier: ChainTier,
        count: &dyn Fn(u64) -> Result<()>,
        context: Context,
    ) -> Result<Self> {
        let limit = |what: String| Error::new(ErrorKind::Limit, what);
        let (actions, turns) = (phase.actions(), phase.turns.len());
        let (mut coordinates, mut hashes, mut solved) = (Vec::new(), Vec::new(), Vec::new());
        let mut tables = Vec::new();
        let recipes = phase.tables.iter();
        for recipe in recipes.filter(|it| it.tier.is_none_or(|only| only == tier)) {
            let mut places = Vec::new();
            for reading in &recipe.coordinates {
                let known = (coordinates.iter()).position(|(other, _)| other == reading);
                places.push(known.unwrap_or(coordinates.len()));
                if known.is_none() {
                    let (space, hash) = reading.space(&actions, context)?;
                    count(space.bytes())?;
                    let code = reading.code(&space, reading.marks.iter().copied());
                    solved.push(code.expect("a coordinate has the solved puzzle's value"));
                    coordinates.push((reading.clone(), Arc::new(space)));
                    hashes.push(hash);
                }
            }
            let spaces = places
                .iter()
                .map(|&it| (it, Arc::clone(&coordinates[it].1)));
            let product = Product::new(spaces)
                .ok_or_else(|| limit("a table is past the limit of 2^32 entries".into()))?;
            let neighbours = |&index: &u32| {
                // Overlaps have one goal, which is 0.
                let mut row = vec![0; actions.len()];
                if product.overlaps().is_none() {
                    product.neighbours(index, &mut row);
                }
                row.split_off(turns)
            };
            let mut goal = closure(product.index(&solved), MAX_GOALS, |&it| it, neighbours)
                .ok_or_else(|| limit(format!("a table has more than {MAX_GOALS} goals")))?;
            goal.compact_sort();
            let hashes: Vec<u64> = places.iter().map(|&it| hashes[it]).collect();
            tables.push(TableLayout {
                fingerprint: fingerprint(&(hashes, turns, &goal)),
                product,
                goal,
                weight: recipe.weight,
            });
        }
        let namings = namings(&coordinates, &phase.renamings)
            .ok_or_else(|| limit(format!("`rename` gives more than {MAX_NAMINGS} namings")))?;
        let differs = |it: usize| {
            let reading = &coordinates[it].0;
            let own = reading.canonical(reading.marks.clone());
            (namings.iter()).any(|naming| reading.canonical(naming.marks[it].clone()) != own)
        };
        let spaces = Spaces(coordinates.iter().map(|it| Arc::clone(&it.1)).collect());
        let neighbours = |node: &Vec<u64>| {
            let after = |turn| {
                let mut child = node.clone();
                spaces.after(node, turn, &mut child);
                child
            };
            (turns..actions.len()).map(after).collect()
        };
        let most = if phase.perimeter > 0.0 { MAX_CENTRE } else { 0 };
        let goal = closure(solved, most, Vec::clone, neighbours).map(|it| it.concat());
        let layout = Self {
            late_naming: None,
            fingerprint: fingerprint(&(hashes, turns, &goal)),
            goal,
            bytes: spaces.0.iter().map(|it| it.bytes()).sum(),
            spaces,
            turns,
            varies: (0..coordinates.len()).map(differs).collect(),
            renamings: (coordinates.iter().enumerate())
                .map(|(place, it)| Renaming::new(&it.0, place, &namings))
                .collect(),
            coordinates,
            tables,
            namings,
        };
        Ok(Self {
            late_naming: LateNaming::new(phase, &layout),
            ..layout
        })
    }

    /// Whether the beam goes by the table of this number.
    pub(super) fn guides_by(&self, table: usize) -> bool {
        let varies = |place: usize| self.varies[place];
        self.late_naming.is_none() || !self.tables[table].product.places().any(varies)
    }
}

/// A naming for each different way in which `moves` let the coordinates be read.
fn namings(coordinates: &[(PhaseCoordinate, Arc<Space>)], moves: &[Points]) -> Option<Vec<Naming>> {
    // Following the marks alone is several times quicker than following all points.
    let own: Vec<u8> = (coordinates.iter().flat_map(|it| &it.0.marks).copied()).collect();
    let split = |mut marks: &[u8]| -> Vec<Vec<u8>> {
        let part = |(reading, _): &(PhaseCoordinate, _)| marks.split_off(..reading.marks.len());
        (coordinates.iter().filter_map(part).map(Vec::from)).collect()
    };
    let mut seen = HashSet::new();
    let mut is_new = |marks: &[u8]| {
        let parts = coordinates.iter().zip(split(marks));
        seen.insert(Vec::from_iter(
            parts.flat_map(|(it, part)| it.0.canonical(part)),
        ))
    };
    is_new(&own);
    let (mut all, mut done) = (vec![(Points::identity(), own)], 0);
    while done < all.len() && all.len() <= MAX_NAMINGS {
        for turn in moves {
            let marks: Vec<u8> = all[done].1.iter().map(|&point| turn[point]).collect();
            if is_new(&marks) {
                all.push((all[done].0.then(turn), marks));
            }
        }
        done += 1;
    }
    let naming = |(points, marks): (Points, Vec<u8>)| Naming {
        marks: split(&marks),
        points,
    };
    (all.len() <= MAX_NAMINGS).then(|| all.into_iter().map(naming).collect())
}
