//! The short algs that disturb few pieces, by their effect.
//!
//! Such an alg is `A B'` for two halves that differ in few slots, and so agree on one of a few blocks
//! of slots. Halves are sorted by each block in turn, and the first is taken only up to symmetry.
//! Algs are kept for one effect of each class of 48 images, and a hash table leads from the others.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::cancel::End;
use super::leaves::{ONES, differing};
use super::turns::{axis, extend, may_follow, ordered, undone};
use crate::cube::Turn;
use crate::runtime::{Buffer, Context, Spec, parallel, prefetch};
use crate::{Cube, Face, Result, Symmetry};

/// The longest half, and what is used if there is less than so much memory.
const HALF: usize = 6;
const SMALL_HALF: usize = 5;
const LEAST_MEMORY: u64 = 400 << 20;
/// A half is a head of this length, or less if it has no tail.
const HEAD: usize = 3;
/// An alg of more than ten moves may be so much longer than the shortest with its effect.
const SLACK: usize = 2;
/// About what the full table takes.
const BYTES: u64 = 20 << 20;
const SECONDS: f64 = 6.0;
/// A cell of the table of effects has the low bits of a key, then a class, then a symmetry.
const CLASS_BITS: u32 = 18;
const SYMMETRY_BITS: u32 = 6;
const KEY_SHIFT: u32 = CLASS_BITS + SYMMETRY_BITS;

/// Masks of a cube's three words. Four pieces miss one of the first five.
const BLOCKS: [[u64; 3]; 7] = [
    [LOW, 0, 0],
    [!LOW, 0, 0],
    [0, LOW, 0],
    [0, 0, LOW],
    [0, 0, !LOW],
    [!0, LOW, 0],
    [0, 0, !0],
];
const LOW: u64 = 0xFFFF_FFFF;

/// Whether an alg is worth having that disturbs so many corners and edges.
pub(super) fn is_few([corners, edges]: [u32; 2]) -> bool {
    (1..=5).contains(&(corners + edges)) || corners + edges == 6 && corners != 0 && edges != 0
}

/// Up to twelve turns, at five bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Packed(u64);

impl Packed {
    pub(super) fn new(turns: &[Turn]) -> Self {
        Self(
            turns
                .iter()
                .rev()
                .fold(0, |bits, turn| bits << 5 | (turn.index() as u64 + 1)),
        )
    }

    pub(super) fn len(self) -> usize {
        (64 - self.0.leading_zeros()).div_ceil(5) as usize
    }

    fn turn(self, at: usize) -> Turn {
        Turn::from_index((self.0 >> (5 * at) & 31) as usize - 1)
    }

    pub(super) fn turns(self) -> impl DoubleEndedIterator<Item = Turn> {
        (0..self.len()).map(move |at| self.turn(at))
    }

    fn image(self, symmetry: Symmetry) -> Self {
        Self::new(&ordered(self.turns().map(|it| symmetry.turn(it))))
    }
}

/// An alg of the table, with what tells how it cancels.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct InsertionAlg {
    alg: Packed,
    pub(super) length: u32,
    /// Its first turns and its last, each read inwards.
    pub(super) ends: [End; 2],
}

fn words(cube: &Cube) -> [u64; 3] {
    [0, 1, 2].map(|it| cube.word(it))
}

fn key(words: [u64; 3]) -> u64 {
    let key = words.iter().fold(0, |key: u64, word| {
        (key ^ key >> 29 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    });
    key ^ key >> 32
}

/// How many bytes differ.
#[inline]
fn differences(a: u64, b: u64) -> u32 {
    (differing(a, b).wrapping_mul(ONES) >> 56) as u32
}

/// The sequences of up to [`HEAD`] turns, shortest first.
fn heads() -> Vec<(Vec<Turn>, Cube)> {
    let (mut all, mut done) = (vec![(Vec::<Turn>::new(), Cube::SOLVED)], 0);
    while all[done].0.len() < HEAD {
        let (turns, cube) = all[done].clone();
        let next = Turn::all().filter(|&it| turns.last().is_none_or(|&last| may_follow(last, it)));
        all.extend(next.map(|turn| ([&turns[..], &[turn]].concat(), cube * turn.cube())));
        done += 1;
    }
    all
}

/// Whether it starts with `U` or `U2`, and goes on to `R`, as some image of every alg does.
fn leads(head: &[Turn]) -> bool {
    head.first().is_some_and(|it| it.index() < 2)
        && head
            .iter()
            .find(|&&it| axis(it) != 0)
            .is_some_and(|it| it.face() == Face::R)
}

/// The algs whose halves agree on `block`, some image of each.
fn join(block: [u64; 3], half: usize, context: Context) -> Result<Vec<Packed>> {
    let heads = heads();
    let tails = heads.partition_point(|it| it.0.len() <= half - HEAD);
    let _memory = context.reserve("a search for insertions", 8 * (heads.len() * tails) as u64)?;
    let mut halves = Vec::new();
    for (first, (head, cube)) in heads.iter().enumerate() {
        for (second, (tail, rest)) in heads[..tails].iter().enumerate() {
            if tail
                .first()
                .is_none_or(|&next| head.len() == HEAD && may_follow(head[HEAD - 1], next))
            {
                let all = words(&(*cube * *rest));
                halves.push(
                    key([0, 1, 2].map(|it| all[it] & block[it])) & !LOW
                        | (first << 16 | second) as u64,
                );
            }
        }
    }
    context.control.check()?;
    halves.sort_unstable();
    let parts = |half: u64| [half >> 16, half].map(|it| &heads[usize::from(it as u16)]);
    let spelled = |half: u64| parts(half).map(|it| &it.0[..]).concat();
    let (mut found, mut cubes) = (Vec::new(), Vec::new());
    for bucket in halves
        .chunk_by(|a, b| a >> 32 == b >> 32)
        .filter(|it| it.len() > 1)
    {
        context.control.check()?;
        cubes.clear();
        for (index, &first) in bucket
            .iter()
            .enumerate()
            .filter(|it| leads(&parts(*it.1)[0].0))
        {
            if cubes.is_empty() {
                cubes.extend(
                    bucket
                        .iter()
                        .map(|&it| parts(it))
                        .map(|[head, tail]| words(&(head.1 * tail.1))),
                );
            }
            let a = cubes[index];
            for (b, &second) in cubes.iter().zip(bucket) {
                if is_few([
                    differences(a[2], b[2]),
                    differences(a[0], b[0]) + differences(a[1], b[1]),
                ]) {
                    let (mut alg, back) = (spelled(first), spelled(second));
                    let lengths = [alg.len(), back.len()];
                    extend(&mut alg, undone(&back));
                    if lengths == [alg.len().div_ceil(2), alg.len() / 2] {
                        found.push(Packed::new(&ordered(alg)));
                    }
                }
            }
        }
    }
    Ok(found)
}

/// Where the search for `key` starts among so many cells.
#[inline]
fn home(key: u64, cells: usize) -> usize {
    (((key >> 32) * cells as u64) >> 32) as usize
}

/// The numbers of cells and of classes, the cells, where each class's algs start, and the algs.
fn generate(half: usize, context: Context) -> Result<Buffer> {
    let joined = parallel::map(context.threads.min(2), BLOCKS, |block| {
        join(block, half, context)
    });
    let mut algs = joined.into_iter().collect::<Result<Vec<_>>>()?.concat();
    algs.sort_unstable_by_key(|&it| (it.len(), it));
    algs.dedup();
    let (mut effects, mut classes) = (
        HashMap::<u64, u64>::new(),
        Vec::<(Cube, Vec<Packed>)>::new(),
    );
    let mut memory = context.reserve("the algs for insertions", 0)?;
    for alg in algs {
        context.control.check()?;
        let cube = Cube::SOLVED.after(alg.turns());
        if !effects.contains_key(&key(words(&cube))) {
            for (symmetry, number) in Symmetry::all().zip(0..) {
                let place = (classes.len() as u64) << SYMMETRY_BITS | number;
                effects
                    .entry(key(words(&cube.transformed(symmetry))))
                    .or_insert(place);
            }
            classes.push((cube, Vec::new()));
            memory.resize("the algs for insertions", 56 * effects.len() as u64)?;
        }
        let (effect, own) = &mut classes[(effects[&key(words(&cube))] >> SYMMETRY_BITS) as usize];
        if own
            .first()
            .is_none_or(|it| alg.len() <= (it.len() + SLACK).max(2 * SMALL_HALF))
        {
            let fitting = Symmetry::all().filter(|&it| cube.transformed(it) == *effect);
            own.extend(fitting.map(|symmetry| alg.image(symmetry)));
        }
    }
    let mut cells = vec![0; effects.len() * 3 / 2];
    for (key, place) in effects {
        let free = (home(key, cells.len())..cells.len())
            .chain(0..)
            .find(|&it| cells[it] == 0);
        cells[free.unwrap_or_default()] = key << KEY_SHIFT | place;
    }
    let (mut starts, mut entries) = (vec![0], Vec::new());
    for (_, own) in &mut classes {
        own.sort_unstable_by_key(|&it| (it.len(), it));
        own.dedup();
        entries.extend(own.iter().map(|&alg| InsertionAlg {
            length: alg.len() as u32,
            ends: [End::of(alg.turns()), End::of(alg.turns().rev())],
            alg,
        }));
        starts.push(entries.len() as u64);
    }
    let counts = [cells.len() as u64, starts.len() as u64];
    Buffer::copy_of(&[&counts[..], &cells, &starts, bytemuck::cast_slice(&entries)].concat())
}

pub(super) struct Algs {
    table: Buffer,
    pub(super) longest: usize,
}

/// The algs with one effect: the images of `entries` under the symmetry with this number.
#[derive(Clone, Copy)]
pub(super) struct Class<'a> {
    pub(super) entries: &'a [InsertionAlg],
    pub(super) symmetry: usize,
}

impl Class<'_> {
    pub(super) fn alg(&self, entry: &InsertionAlg) -> Packed {
        let symmetry = Symmetry::all().nth(self.symmetry);
        symmetry.map_or(entry.alg, |it| entry.alg.image(it))
    }
}

impl Algs {
    pub(super) fn get(context: Context) -> Result<Arc<Self>> {
        let half = if context.memory < LEAST_MEMORY {
            SMALL_HALF
        } else {
            HALF
        };
        let spec = Spec {
            name: format!("insertions-{}", 2 * half),
            version: 2,
        };
        let make = || {
            let table = context.stored(&spec, || {
                if half == HALF {
                    context.announce(&spec, BYTES, SECONDS, context.threads.min(2));
                }
                generate(half, context)
            })?;
            let longest = 2 * half;
            Ok(Self { table, longest })
        };
        context.cached_sized(&spec.name, make, |it| it.table.len() as u64)
    }

    /// The algs for each of `effects` that has some, shortest first, after its place among them.
    pub(super) fn doing(&self, effects: impl Iterator<Item = Cube>) -> Vec<(usize, Class<'_>)> {
        let (counts, rest) = self.table.as_slice::<u64>().split_at(2);
        let (cells, rest) = rest.split_at(counts[0] as usize);
        let (starts, entries) = rest.split_at(counts[1] as usize);
        let entries: &[InsertionAlg] = bytemuck::cast_slice(entries);
        let keys = effects.map(|effect| key(words(&effect)));
        let keys = Vec::from_iter(keys.inspect(|&it| prefetch(cells, home(it, cells.len()))));
        let class = |(index, key): (usize, u64)| {
            let probes = cells[home(key, cells.len())..].iter().chain(cells);
            let is_own = |&&cell: &&u64| (cell ^ key << KEY_SHIFT) >> KEY_SHIFT == 0;
            let cell = *probes.take_while(|&&cell| cell != 0).find(is_own)? as usize;
            let class = (cell % (1 << KEY_SHIFT)) >> SYMMETRY_BITS;
            let entries = &entries[starts[class] as usize..starts[class + 1] as usize];
            let symmetry = cell % (1 << SYMMETRY_BITS);
            Some((index, Class { entries, symmetry }))
        };
        keys.into_iter().enumerate().filter_map(class).collect()
    }
}
