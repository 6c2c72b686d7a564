//! The short algs that disturb few pieces, by their effect.
//!
//! Such an alg is `A B'` for two halves that differ in few slots, and so agree on one of a few blocks
//! of slots. Halves are sorted by each block in turn, and the first is taken only up to symmetry.

use std::collections::HashMap;
use std::sync::Arc;

use super::turns::{axis, extend, may_follow, ordered, undone};
use crate::cube::Turn;
use crate::runtime::{Buffer, Context, Spec, parallel};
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
const BYTES: u64 = 100 << 20;
const SECONDS: f64 = 10.0;
const INDEX_BITS: u32 = 18;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Packed(u64);

impl Packed {
    fn new(turns: &[Turn]) -> Self {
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

    pub(super) fn turn(self, at: usize) -> Turn {
        Turn::from_index((self.0 >> (5 * at) & 31) as usize - 1)
    }

    pub(super) fn turns(self) -> impl Iterator<Item = Turn> {
        (0..self.len()).map(move |at| self.turn(at))
    }
}

fn words(cube: &Cube) -> [u64; 3] {
    [0, 1, 2].map(|it| cube.word(it))
}

fn key(words: [u64; 3]) -> u64 {
    words.iter().fold(0, |key: u64, word| {
        (key ^ key >> 29 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}

/// How many bytes differ. None has its top bit set.
#[inline]
fn differences(a: u64, b: u64) -> u32 {
    const ONES: u64 = u64::MAX / 255;
    ((((a ^ b) + 127 * ONES) >> 7 & ONES).wrapping_mul(ONES) >> 56) as u32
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

/// Each alg after the key of its effect, in order.
fn generate(half: usize, context: Context) -> Result<Buffer> {
    let joined = parallel::map(context.threads.min(2), BLOCKS, |block| {
        join(block, half, context)
    });
    let mut algs = joined.into_iter().collect::<Result<Vec<_>>>()?.concat();
    algs.sort_unstable_by_key(|&it| (it.len(), it));
    algs.dedup();
    let (mut shortest, mut entries) = (HashMap::<u64, usize>::new(), Vec::<[u64; 2]>::new());
    let mut memory = context.reserve("the algs for insertions", 0)?;
    for alg in algs {
        context.control.check()?;
        let cube = Cube::SOLVED.after(alg.turns());
        if shortest
            .get(&key(words(&cube)))
            .is_some_and(|&it| alg.len() > (it + SLACK).max(2 * SMALL_HALF))
        {
            continue;
        }
        for symmetry in Symmetry::all() {
            let key = key(words(&cube.transformed(symmetry)));
            shortest.entry(key).or_insert(alg.len());
            entries.push([
                key,
                Packed::new(&ordered(alg.turns().map(|it| symmetry.turn(it)))).0,
            ]);
        }
        memory.resize(
            "the algs for insertions",
            32 * (entries.len() + shortest.len()) as u64,
        )?;
    }
    entries.sort_unstable();
    entries.dedup();
    Buffer::copy_of(&entries)
}

pub(super) struct Algs {
    entries: Buffer,
    /// Where the entries start whose keys begin with each number, and where they end.
    starts: Vec<u32>,
    pub(super) longest: usize,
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
            version: 1,
        };
        let make = || {
            let entries = context.stored(&spec, || {
                if half == HALF {
                    context.announce(&spec, BYTES, SECONDS, context.threads.min(2));
                }
                generate(half, context)
            })?;
            let mut starts = vec![0; (1 << INDEX_BITS) + 1];
            for [key, _] in entries.as_slice::<[u64; 2]>() {
                starts[(key >> (64 - INDEX_BITS)) as usize + 1] += 1;
            }
            (1..starts.len()).for_each(|it| starts[it] += starts[it - 1]);
            Ok(Self {
                entries,
                starts,
                longest: 2 * half,
            })
        };
        context.cached_sized(&spec.name, make, |it| {
            (it.entries.len() + 4 * it.starts.len()) as u64
        })
    }

    /// The algs that do `effect`, shortest first.
    pub(super) fn doing(&self, effect: &Cube) -> impl Iterator<Item = Packed> {
        let key = key(words(effect));
        let index = (key >> (64 - INDEX_BITS)) as usize;
        let entries = &self.entries.as_slice::<[u64; 2]>()
            [self.starts[index] as usize..self.starts[index + 1] as usize];
        let own = entries[entries.partition_point(|it| it[0] < key)..].iter();
        own.take_while(move |it| it[0] == key)
            .map(|it| Packed(it[1]))
    }
}
