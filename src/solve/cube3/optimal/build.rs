//! Filling the large table. A middle is a prefix and a *suffix*, and of the suffixes that symmetry
//! maps onto each other one is enough.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use super::Size;
use super::bloom::{Bloom, Probe};
use super::double_cosets::{DoubleCosets, Keys, StandardForm};
use super::join::{BATCH, Join};
use super::prefixes::ProverMoves;
use super::probes::BloomProbes;
use super::view::undoing;
use crate::runtime::{Buffer, Context, lock, parallel, prefetch};
use crate::simd::{Lanes, with_lanes};
use crate::solve::cube3::domino::Weights;
use crate::{Cube, Result, Symmetry};

/// The suffixes that a thread takes at a time.
const TASK: usize = 32;
/// The parts of the table that have a lock each.
const STRIPES: usize = 256;

/// The end of a middle, before a last run about the U–D axis.
#[derive(Clone, Copy)]
struct Suffix {
    cube: Cube,
    /// The axis of its first run.
    axis: u8,
    /// The most that the prefix before it weighs.
    prefix: u8,
}

/// What the threads share as they fill the filters of one depth.
struct BloomBuilder<'a> {
    cosets: &'a DoubleCosets,
    moves: &'a ProverMoves,
    filters: &'a [Bloom],
    words: &'a [AtomicU32],
    /// Unless they are scattered, a batch's words lie close together. So locking their stripes costs
    /// far less than a locked instruction for each word would.
    stripes: &'a [Mutex<()>],
}

pub(super) fn build(size: Size, cosets: &DoubleCosets, context: Context) -> Result<Buffer> {
    let mut table = Buffer::zeroed(usize::try_from(size.bytes()).unwrap_or(usize::MAX))?;
    let weights = Weights::of_metric(size.metric, Weights::ALL_FACES);
    let (moves, words, name) = (
        &ProverMoves::new(size.metric, weights),
        table.as_atomic(),
        size.name(),
    );
    let symmetries: Vec<Symmetry> = Symmetry::all().take(16).collect();
    let stripes = [const { Mutex::new(()) }; STRIPES];
    let filters = size.filters();
    let (lesser, deepest) = filters.split_at(size.depth.into());
    for (depth, filters) in (0u8..).zip(lesser.chunks(1).chain([deepest])) {
        let filler = BloomBuilder {
            cosets,
            moves,
            filters,
            words,
            stripes: &stripes,
        };
        let empty = Suffix {
            cube: Cube::SOLVED,
            axis: 0,
            prefix: depth,
        };
        let mut suffixes = Vec::new();
        lengthen(moves, empty, &symmetries, &mut suffixes);
        // A solution of one run is found as an empty middle between two runs on one axis.
        suffixes.push(Suffix {
            axis: 1,
            prefix: 0,
            ..empty
        });
        let (done, total) = (AtomicU64::new(0), suffixes.len() as u64);
        parallel::for_each(context.build_threads, suffixes.chunks(TASK), |suffixes| {
            if context.control.is_cancelled() {
                return;
            }
            with_lanes!(|lanes| filler.fill(lanes, suffixes));
            let done = done.fetch_add(suffixes.len() as u64, Relaxed) + suffixes.len() as u64;
            // The others take a tenth of the time together.
            if depth == size.depth {
                context.control.step(&name, done, total);
            }
        });
        context.control.check()?;
    }
    Ok(table)
}

/// Adds `suffix` if the lists reach all its prefixes, and else itself alone and those with a run more.
/// `symmetries` are those that keep all its runs.
fn lengthen(
    moves: &ProverMoves,
    suffix: Suffix,
    symmetries: &[Symmetry],
    suffixes: &mut Vec<Suffix>,
) {
    if suffix.prefix <= moves.reach {
        return suffixes.push(suffix);
    }
    suffixes.push(Suffix {
        prefix: 0,
        ..suffix
    });
    for run in (moves.weights.allowed()).filter(|run| run.axis() != usize::from(suffix.axis)) {
        if symmetries.iter().all(|&s| run.transformed(s) >= run) {
            let longer = Suffix {
                cube: *undoing(run) * suffix.cube,
                axis: run.axis() as u8,
                prefix: suffix.prefix - moves.weights.of(run),
            };
            let mut keeping = symmetries.to_vec();
            keeping.retain(|&s| run.transformed(s) == run);
            lengthen(moves, longer, &keeping, suffixes);
        }
    }
}

impl BloomBuilder<'_> {
    #[inline(always)]
    fn fill<L: Lanes>(&self, lanes: L, suffixes: &[Suffix]) {
        let mut join = Join::new(self.cosets);
        let (mut probes, mut twins) = (BloomProbes::new(), Default::default());
        for (number, suffix) in (1..).zip(suffixes) {
            for [held, ..] in &self.moves.views {
                let list = self.moves.prefixes(held, suffix.axis, suffix.prefix);
                join.add(lanes, &suffix.cube, &held.view, list);
            }
            if join.is_full() || number == suffixes.len() {
                join.drain(
                    lanes,
                    #[inline(always)]
                    |forms| {
                        self.insert(lanes, forms, &mut probes, &mut twins);
                        ControlFlow::Continue(())
                    },
                );
            }
        }
    }

    #[inline(always)]
    fn insert<L: Lanes>(
        &self,
        lanes: L,
        forms: &[StandardForm],
        probes: &mut BloomProbes<2, BATCH>,
        (twins, others): &mut (Vec<Keys>, Vec<Probe>),
    ) {
        let (cosets, words) = (self.cosets, self.words);
        let (mut symmetric, mut count) = ([0u8; BATCH], 0);
        let first = self.filters[0];
        probes.locate_forms(lanes, cosets, first, &words[first.words()], forms);
        twins.clear();
        for (index, form) in forms.iter().enumerate() {
            symmetric[count % BATCH] = index as u8;
            count += usize::from(cosets.has_twins(lanes, form));
        }
        for &index in &symmetric[..count] {
            // The first is the one that it has got already.
            let mut is_first = true;
            cosets.each_twin(
                lanes,
                &forms[usize::from(index)],
                #[inline(always)]
                |keys| {
                    if !std::mem::take(&mut is_first) {
                        twins.push(keys);
                    }
                },
            );
        }
        for (number, &filter) in self.filters.iter().enumerate() {
            let words = &words[filter.words()];
            if number > 0 {
                probes.locate(filter, words);
            }
            others.clear();
            for &keys in &*twins {
                others.extend_from_slice(&filter.alone().probes(keys));
            }
            others.iter().for_each(|probe| prefetch(words, probe.word));
            let all = probes.column(0).chain(probes.column(1));
            self.set(filter, all.chain(others.iter().copied()));
        }
    }

    #[inline(always)]
    fn set(&self, filter: Bloom, probes: impl Iterator<Item = Probe> + Clone) {
        let words = &self.words[filter.words()];
        if filter.is_scattered() {
            return probes.for_each(|Probe { word, bits }| _ = words[word].fetch_or(bits, Relaxed));
        }
        let (least, most) = probes
            .clone()
            .fold((usize::MAX, 0), |(least, most), probe| {
                (least.min(probe.word), most.max(probe.word))
            });
        // Every thread takes its locks in the same order.
        let stripes = &self.stripes[filter.part(least, STRIPES)..=filter.part(most, STRIPES)];
        let _held: Vec<_> = stripes.iter().map(lock).collect();
        probes.for_each(|Probe { word, bits }| {
            words[word].store(words[word].load(Relaxed) | bits, Relaxed)
        });
    }
}
