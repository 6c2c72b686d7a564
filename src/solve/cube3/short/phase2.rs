//! Phase 2 as one look-up: a hash table of the elements of H that are nearest to solved.
//!
//! The hash of a sorted element picks a bucket of sixteen entries, each an 11-bit fingerprint and a 5-bit distance.
//! A false match only sends the search on a walk that fails, and an element that found its bucket
//! full is only a solution missed, so this table must never be used to prove anything.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::endings::Phase1Endings;
use super::phase2_endings::Phase2Endings;
use super::sorter::{Corners, Sorter, pack, unpack};
use crate::runtime::{Buffer, Context, Spec, prefetch};
use crate::simd::{Lanes, ones, with_lanes};
use crate::solve::cube3::domino::{Step, Weights};
use crate::{Control, Cube, Result};

type Phase2Bucket = [u16; 16];

/// The distance that stands for "not in the table".
const ABSENT: u8 = 31;
/// Entries a bucket, on average, in a full table. About one element in seventy is then turned away.
const LOAD: usize = 12;
/// About how long filling the table takes.
const BUILD_SECONDS_A_BYTE: f64 = 30e-9;

/// Where an element's entry would be.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Phase2Index {
    pub(super) bucket: u32,
    pub(super) fingerprint: u16,
}

/// The size of a phase 2 table, and of the endings that come with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Phase2Size {
    /// The bytes of the table alone.
    pub(crate) table: u64,
    /// `None` if there are no endings.
    deep_endings: Option<bool>,
    /// Only beside deep endings of phase 1 is the walk down the table much of a search.
    own_endings: bool,
}

impl Phase2Size {
    const fn new(megabytes: u64, deep_endings: Option<bool>) -> Self {
        Self {
            table: megabytes << 20,
            deep_endings,
            own_endings: false,
        }
    }

    fn has_own_endings(self, weights: Weights) -> bool {
        Phase1Endings::is_deep(weights, self.own_endings)
    }

    pub(crate) fn bytes(self, weights: Weights) -> u64 {
        self.table
            + (self.deep_endings).map_or(0, |deep| Phase1Endings::bytes(weights, deep))
            + u64::from(self.has_own_endings(weights)) * Phase2Endings::BYTES
    }

    /// The bytes that building the table alone takes, as measured.
    pub(crate) fn building_bytes(self) -> u64 {
        match self < Phase2Table::SIZES[3] {
            true => self.table * 2,
            false => self.table * 14 / 5,
        }
    }

    fn spec(self, weights: Weights) -> Spec {
        Spec {
            name: format!("short-{}-finish-{}m", weights.name(), self.table >> 20),
            version: 1,
        }
    }

    /// The files of them all.
    pub(crate) fn specs(self, weights: Weights) -> impl Iterator<Item = Spec> {
        let endings = (self.deep_endings).map(|deep| Phase1Endings::spec(weights, deep));
        let own = (self.has_own_endings(weights)).then(|| Phase2Endings::spec(weights));
        [endings, own, Some(self.spec(weights))]
            .into_iter()
            .flatten()
    }

    /// What the solver's cache knows them by.
    pub(crate) fn key(self, weights: Weights) -> String {
        let names: Vec<String> = self.specs(weights).map(|spec| spec.name).collect();
        names.join(" and ")
    }
}

pub(crate) struct Phase2Table {
    pub(super) sorter: Sorter,
    /// The buckets, then one more that starts with `depth`.
    table: Buffer,
    pub(super) buckets: usize,
    /// Nearly every element this near is in the table.
    pub(super) depth: u8,
    /// They come with every size but the smallest, which must be quick to build.
    pub(super) endings: Option<Phase1Endings>,
    pub(super) own_endings: Option<Phase2Endings>,
}

#[inline(always)]
pub(super) fn slot(packed: u64, buckets: usize) -> Phase2Index {
    let product = u128::from(packed) * 0x9e37_79b9_7f4a_7c15;
    let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
    Phase2Index {
        bucket: (((hash >> 32) * buckets as u64) >> 32) as u32,
        fingerprint: (hash >> 16) as u16 & !u16::from(ABSENT),
    }
}

/// Free entries are all ones, which at best reads as [`ABSENT`].
#[inline(always)]
fn find(bucket: &Phase2Bucket, fingerprint: u16) -> u8 {
    let least = bucket
        .iter()
        .fold(u16::MAX, |least, entry| least.min(entry ^ fingerprint));
    least.min(ABSENT.into()) as u8
}

impl Phase2Table {
    /// The sizes that a table comes in. In `htm` they hold 8, 9, 10 and then 11 moves.
    pub(crate) const SIZES: [Phase2Size; 6] = [
        Phase2Size::new(1, None),
        Phase2Size::new(5, Some(false)),
        Phase2Size::new(26, Some(false)),
        Phase2Size::new(120, Some(false)),
        Phase2Size::new(120, Some(true)),
        Phase2Size {
            own_endings: true,
            ..Phase2Size::new(120, Some(true))
        },
    ];

    pub(crate) fn load(weights: Weights, size: Phase2Size, context: Context) -> Result<Arc<Self>> {
        let (spec, bytes) = (size.spec(weights), size.table);
        context.cached(&size.key(weights), size.bytes(weights), || {
            let sorter = Sorter::new(weights);
            let table = context.stored(&spec, || {
                // It is filled by one thread.
                if size > Self::SIZES[1] {
                    context.announce(&spec, bytes, bytes as f64 * BUILD_SECONDS_A_BYTE, 1);
                }
                let mut table = Buffer::zeroed(bytes as usize)?;
                table.fill(0xff);
                let [buckets @ .., last] = table.as_mut_slice::<Phase2Bucket>() else {
                    unreachable!("no size is 0")
                };
                last[0] =
                    with_lanes!(|lanes| fill(lanes, &sorter, weights, buckets, context.control))?
                        .into();
                Ok(table)
            })?;
            // These come second, as building the table takes over twice its size.
            let endings = |deep| Phase1Endings::load(weights, deep, context);
            let endings = size.deep_endings.map(endings).transpose()?;
            let own_endings = (size.has_own_endings(weights))
                .then(|| Phase2Endings::load(weights, &sorter, context))
                .transpose()?;
            let buckets = table.as_slice::<Phase2Bucket>().len() - 1;
            let depth = table.as_slice::<Phase2Bucket>()[buckets][0] as u8;
            Ok(Self {
                sorter,
                table,
                buckets,
                depth,
                endings,
                own_endings,
            })
        })
    }

    /// The number of the order of an element's corners.
    #[inline(always)]
    pub(super) fn rank(&self, cube: &Cube) -> u16 {
        self.sorter.rank(cube) as u16
    }

    #[inline(always)]
    pub(super) fn corners(&self, rank: u16) -> Corners {
        self.sorter.corners[usize::from(rank)]
    }

    /// Finds the place of an element of H.
    #[inline(always)]
    pub(super) fn slot<L: Lanes>(&self, lanes: L, cube: &Cube, corners: Corners) -> Phase2Index {
        slot(
            pack(&self.sorter.turned(lanes, cube, corners.symmetry.into())),
            self.buckets,
        )
    }

    #[inline(always)]
    pub(super) fn fetch(&self, slot: Phase2Index) {
        prefetch(
            &self.table,
            slot.bucket as usize * size_of::<Phase2Bucket>(),
        );
    }

    /// The element's distance, if it seems to be in the table and at most `budget`.
    #[inline(always)]
    pub(super) fn within(&self, slot: Phase2Index, budget: u8) -> Option<u8> {
        let distance = find(
            &self.table.as_slice::<Phase2Bucket>()[slot.bucket as usize],
            slot.fingerprint,
        );
        (distance <= budget.min(ABSENT - 1)).then_some(distance)
    }
}

struct Phase2Builder<'a> {
    buckets: &'a mut [Phase2Bucket],
    count: usize,
    /// Packed elements on their way into the table.
    batch: Vec<u64>,
    slots: Vec<Phase2Index>,
    /// Those of this level that were new.
    added: Vec<u64>,
}

impl Phase2Builder<'_> {
    fn capacity(&self) -> usize {
        self.buckets.len() * LOAD
    }

    /// Adds what `step` makes of some elements. It is a function of its own because a browser
    /// optimises none while it runs.
    #[inline(never)]
    fn extend<L: Lanes>(
        &mut self,
        lanes: L,
        sorter: &Sorter,
        from: &[u64],
        step: &Cube,
        level: u8,
    ) {
        lanes.enter(
            #[inline(always)]
            || {
                for &packed in from {
                    let cube = lanes.permute(&unpack(packed), step);
                    let rank = sorter.rank(&cube);
                    let sorted = sorter.turned(lanes, &cube, sorter.corners[rank].symmetry.into());
                    self.batch.push(pack(&sorted));
                    for symmetry in ones(sorter.keeping[rank].into()) {
                        self.batch
                            .push(pack(&sorter.turned(lanes, &sorted, symmetry)));
                    }
                }
                self.store(level);
            },
        );
    }

    /// Empties the batch into the table.
    #[inline(always)]
    fn store(&mut self, level: u8) {
        self.slots.clear();
        self.slots.extend(
            self.batch
                .iter()
                .map(|&packed| slot(packed, self.buckets.len())),
        );
        self.slots
            .iter()
            .for_each(|slot| prefetch(self.buckets, slot.bucket as usize));
        let mut new = 0;
        for (index, slot) in self.slots.iter().enumerate() {
            let bucket = &mut self.buckets[slot.bucket as usize];
            let used = bucket
                .iter()
                .fold(0, |used, &entry| used + u16::from(entry != u16::MAX));
            let is_new = (find(bucket, slot.fingerprint) == ABSENT) & (used < 16);
            let entry = &mut bucket[usize::from(used % 16)];
            *entry = select_unpredictable(is_new, slot.fingerprint | u16::from(level), *entry);
            self.batch[new] = self.batch[index];
            new += usize::from(is_new);
        }
        self.count += new;
        // A level that ends past here is too large for the next to fit.
        if self.count < self.capacity() / 2 && self.added.len() < self.capacity() / 4 {
            self.added.extend(&self.batch[..new]);
        }
        self.batch.clear();
    }
}

/// Adds the elements level by level until the table is full, and returns the last level that is
/// at least half there. It works on one thread, so that the table is always the same.
#[inline(always)]
fn fill<L: Lanes>(
    lanes: L,
    sorter: &Sorter,
    weights: Weights,
    buckets: &mut [Phase2Bucket],
    control: &Control,
) -> Result<u8> {
    let mut filler = Phase2Builder {
        buckets,
        count: 0,
        batch: vec![pack(&Cube::SOLVED)],
        slots: Vec::new(),
        added: Vec::new(),
    };
    filler.store(0);
    let mut levels: Vec<Vec<u64>> = Vec::new();
    for level in 0..ABSENT {
        let sources = weights.steps().filter(|step| step.in_domino());
        let sources: Vec<_> = sources
            .filter_map(|step| Some((step, level.checked_sub(weights.of(step))?)))
            .collect();
        for (done, &(step, from)) in sources.iter().enumerate() {
            control.check()?;
            let step = &Step::cubes()[step.index()];
            for chunk in levels[usize::from(from)].chunks(128) {
                filler.extend(lanes, sorter, chunk, step, level);
                if filler.count >= filler.capacity() {
                    return Ok(level - u8::from(2 * done < sources.len()));
                }
            }
        }
        levels.push(std::mem::take(&mut filler.added));
        if filler.count >= filler.capacity() / 2 {
            return Ok(level);
        }
    }
    Ok(ABSENT - 1)
}
