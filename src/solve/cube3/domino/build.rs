//! Computing every coset's distance from H.
//!
//! A table has a row of twists for each class. One step takes a whole row to another row, by a map
//! of twists that depends only on the step and a symmetry, so the work stays within the cache. Each
//! entry is filled from its own neighbours, so rows that have symmetries need no special care.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use super::classes::with_twist;
use super::{Classes, Step, TWISTS, Weights};
use crate::runtime::{Buffer, Context, parallel};
use crate::simd::{Lanes, Plain, with_lanes};
use crate::{Cube, Result};

const UNKNOWN: u8 = u8::MAX;
/// The rows that a thread takes at a time.
const CHUNK: usize = 32;

/// Where each step takes each row.
pub(super) struct Neighbours<'a> {
    classes: &'a Classes,
    steps: Vec<Step>,
    cubes: Vec<Cube>,
    /// By step and symmetry: the map of twists, and its inverse.
    maps: Vec<[[u16; TWISTS]; 2]>,
}

/// The row one step from another.
struct Neighbour<'a> {
    class: usize,
    /// For each twist here, the twist there.
    there: &'a [u16; TWISTS],
    /// For each twist there, the twist here.
    back: &'a [u16; TWISTS],
}

impl<'a> Neighbours<'a> {
    pub(super) fn new(classes: &'a Classes, weights: Weights) -> Self {
        let steps: Vec<Step> = weights.steps().collect();
        let twisted: Vec<Cube> = (0..TWISTS).map(with_twist).collect();
        let mut maps = vec![[[0; TWISTS]; 2]; 16 * steps.len()];
        for (step, maps) in steps.iter().zip(maps.chunks_mut(16)) {
            for (here, &cube) in twisted.iter().enumerate() {
                with_lanes!(|lanes| {
                    let moved = lanes.mul(&cube, &Step::cubes()[step.index()]);
                    for (symmetry, [there, back]) in maps.iter_mut().enumerate() {
                        there[here] = classes.twist_after(lanes, &moved, symmetry) as u16;
                        back[usize::from(there[here])] = here as u16;
                    }
                });
            }
        }
        Self {
            classes,
            cubes: steps
                .iter()
                .map(|step| Step::cubes()[step.index()])
                .collect(),
            steps,
            maps,
        }
    }

    /// The row that `steps[step]` takes row `class` to.
    #[inline(always)]
    fn of<L: Lanes>(&self, lanes: L, class: usize, step: usize) -> Neighbour<'_> {
        let (member, turn) = (&self.classes.members[class], &self.cubes[step]);
        let coset = self.classes.locate(lanes, &lanes.mul(member, turn));
        let [there, back] = &self.maps[16 * step + coset.symmetry];
        Neighbour {
            class: coset.class,
            there,
            back,
        }
    }
}

/// The distances, a byte each.
pub(super) fn distances(
    neighbours: &Neighbours,
    weights: Weights,
    task: &str,
    context: Context,
) -> Result<Buffer> {
    let classes = neighbours.classes;
    let rows = classes.members.len();
    let total = (rows * TWISTS) as u64;
    let mut table = Buffer::zeroed(rows * TWISTS)?;
    table.fill(UNKNOWN);
    let home = classes.locate(Plain, &Cube::SOLVED).class;
    table[home * TWISTS] = 0;
    let cells: Vec<&[AtomicU8]> = table.as_atomic().chunks(TWISTS).collect();
    // For each level, the twists in each row, while they are few enough to be worth listing.
    let mut listed = vec![vec![Vec::new(); rows]];
    listed[0][home].push(0u16);
    let mut known = 1;
    for level in 1..UNKNOWN {
        context.control.step(task, known, 2 * total);
        if known == total {
            break;
        }
        let sources = (0..neighbours.steps.len()).filter_map(|step| {
            Some((step, level.checked_sub(weights.of(neighbours.steps[step]))?))
        });
        let sources: Vec<(usize, u8)> = sources.collect();
        let sparse = listed.len() == usize::from(level);
        // A level that has outgrown this will not be listed.
        let (room, found) = ((total / 8).saturating_sub(known), AtomicU64::new(0));
        let chunks = parallel::map(context.build_threads, (0..rows).step_by(CHUNK), |first| {
            let (mut count, mut lists, mut twists) = (0, Vec::new(), [0; TWISTS + 1]);
            for class in
                (first..rows.min(first + CHUNK)).take_while(|_| !context.control.is_cancelled())
            {
                let sources = sources
                    .iter()
                    .map(|&(step, from)| (neighbours.of(Plain, class, step), from));
                if sparse {
                    let new = fill_from_lists(cells[class], level, sources, &listed, &mut twists);
                    count += new as u64;
                    if found.load(Relaxed) < room {
                        lists.push(twists[..new].to_vec());
                    }
                } else {
                    count +=
                        fill_from_rows(cells[class], level, sources, &cells, &mut twists) as u64;
                }
            }
            found.fetch_add(count, Relaxed);
            lists
        });
        context.control.check()?;
        known += found.into_inner();
        if sparse && known < total / 8 {
            listed.push(chunks.into_iter().flatten().collect());
        }
        if let Some(stale) = level
            .checked_sub(weights.heaviest())
            .and_then(|stale| listed.get_mut(usize::from(stale)))
        {
            *stale = Vec::new();
        }
    }
    drop(cells);
    Ok(table)
}

/// Fills in a row's entries at `level`, lists them in `new` and returns how many there are.
#[inline(never)]
fn fill_from_lists<'a>(
    row: &[AtomicU8],
    level: u8,
    sources: impl Iterator<Item = (Neighbour<'a>, u8)>,
    listed: &[Vec<Vec<u16>>],
    new: &mut [u16; TWISTS + 1],
) -> usize {
    let mut count = 0;
    for (source, from) in sources {
        for &twist in &listed[usize::from(from)][source.class] {
            let twist = source.back[usize::from(twist)];
            let old = row[usize::from(twist)].load(Relaxed);
            row[usize::from(twist)].store(old.min(level), Relaxed);
            new[count] = twist;
            count += usize::from(old == UNKNOWN);
        }
    }
    count
}

/// Fills in a row's entries at `level`, and returns how many there are. `open` is working space.
#[inline(never)]
fn fill_from_rows<'a>(
    row: &[AtomicU8],
    level: u8,
    mut sources: impl Iterator<Item = (Neighbour<'a>, u8)>,
    cells: &[&[AtomicU8]],
    open: &mut [u16; TWISTS + 1],
) -> usize {
    let mut left = 0;
    for (twist, cell) in row.iter().enumerate() {
        open[left] = twist as u16;
        left += usize::from(cell.load(Relaxed) == UNKNOWN);
    }
    let before = left;
    while left > 0
        && let Some((source, from)) = sources.next()
    {
        let theirs = cells[source.class];
        for index in 0..std::mem::take(&mut left) {
            let twist = usize::from(open[index]);
            let reached = theirs[usize::from(source.there[twist])].load(Relaxed) == from;
            row[twist].store(if reached { level } else { UNKNOWN }, Relaxed);
            open[left] = twist as u16;
            left += usize::from(!reached);
        }
    }
    before - left
}

/// The distances at four bits each.
pub(super) fn nibbles(distances: &[u8]) -> Result<Buffer> {
    let mut table = Buffer::zeroed(distances.len().div_ceil(2))?;
    for (byte, pair) in table.iter_mut().zip(distances.chunks(2)) {
        *byte = pair[0].min(15) | pair[pair.len() - 1].min(15) << 4;
    }
    Ok(table)
}

/// The entries that say which turns lead closer, as [`Distances`](super::Distances) reads them.
pub(super) fn guides(
    neighbours: &Neighbours,
    weights: Weights,
    distances: &[u8],
    task: &str,
    context: Context,
) -> Result<Buffer> {
    let total = distances.len() as u64;
    let mut table = Buffer::zeroed(4 * distances.len())?;
    let done = AtomicU64::new(total);
    let chunks = table
        .as_mut_slice::<[u8; 4]>()
        .chunks_mut(CHUNK * TWISTS)
        .enumerate();
    parallel::for_each(context.build_threads, chunks, |(chunk, entries)| {
        if !context.control.is_cancelled() {
            for (class, row) in (chunk * CHUNK..).zip(entries.chunks_mut(TWISTS)) {
                with_lanes!(|_lanes| guide_row(neighbours, weights, distances, class, row));
            }
            context.control.step(
                task,
                done.fetch_add(entries.len() as u64, Relaxed),
                2 * total,
            );
        }
    });
    context.control.check()?;
    Ok(table)
}

#[inline(always)]
fn guide_row(
    neighbours: &Neighbours,
    weights: Weights,
    distances: &[u8],
    class: usize,
    entries: &mut [[u8; 4]],
) {
    let row = |class: usize| &distances[class * TWISTS..][..TWISTS];
    // For each turn, the shortest way home that starts with a step which has that turn in it.
    let mut through = [[UNKNOWN; TWISTS]; 18];
    // Room for any 12-bit index, which spares the innermost loop a check.
    let mut theirs = [0; 4096];
    for (index, &step) in neighbours.steps.iter().enumerate() {
        let next = neighbours.of(Plain, class, index);
        theirs[..TWISTS].copy_from_slice(row(next.class));
        let mut ways = [0; TWISTS];
        ways.iter_mut()
            .zip(next.there)
            .for_each(|(way, &twist)| *way = theirs[usize::from(twist) % 4096]);
        let weight = weights.of(step);
        for turn in step.turns() {
            through[turn.index()]
                .iter_mut()
                .zip(&ways)
                .for_each(|(best, way)| *best = (*best).min(way + weight));
        }
    }
    let own = row(class);
    let mut axes = [[0u8; TWISTS]; 3];
    for (face, turns) in through.chunks(3).enumerate() {
        let (axis, shift) = (&mut axes[face % 3], face / 3 * 4);
        for twist in 0..TWISTS {
            let at = |length: u8| {
                u8::from(turns[0][twist] == length)
                    | u8::from(turns[1][twist] == length) << 1
                    | u8::from(turns[2][twist] == length) << 2
            };
            let closer = at(own[twist]);
            axis[twist] |= (if closer != 0 {
                8 | closer
            } else {
                at(own[twist] + 1)
            }) << shift;
        }
    }
    for (twist, entry) in entries.iter_mut().enumerate() {
        *entry = [axes[0][twist], axes[1][twist], axes[2][twist], own[twist]];
    }
}
