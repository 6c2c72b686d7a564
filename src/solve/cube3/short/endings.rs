//! The end of phase 1 as one look-up: a hash table of every short way into H.
//!
//! Following the guides costs a cache miss a step. This table gives the last seven or eight at once. Like
//! the phase 2 table, it turns away the odd entry, and must not be used to prove anything.
//!
//! Endings crowd into few cosets, so a quarter would not fit in their own bucket. Those go on to
//! other buckets of the same page, which is then in the TLB, and a bucket says which of its cosets have more.

use std::sync::Arc;

use super::codes::{Ending, EndingCodes};
use super::frame::{Frame, weight_reaching};
use crate::runtime::{Buffer, Context, Spec, prefetch};
use crate::simd::{Lanes, ones, with_lanes};
use crate::solve::cube3::domino::{Classes, Coset, Edges, Step, Weights};
use crate::{Cube, Result, Symmetry};

/// A fingerprint for each entry, in descending order with 0 for a free one. Then their endings.
/// From [`OVERFLOW`] on, a bit for each fingerprint, modulo 32, that has more in its next bucket.
type EndingsBucket = [u8; 64];
const OVERFLOW: usize = 60;
/// The most entries in a bucket.
pub(super) const MATCHES: usize = 12;
/// The most buckets that one coset's endings take. A search goes no further either, whatever they say.
pub(super) const BUCKETS_A_COSET: u8 = 8;
/// The buckets in a page of 4 KiB.
const PAGE: u32 = 64;
const STEPS: u8 = 8;
/// About how long filling the deep table takes.
const DEEP_SECONDS: f64 = 4.0;

/// Where some endings of one weight from one coset would be.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct EndingsIndex {
    bucket: u32,
    fingerprint: u8,
    /// The one that leads to the first member of the coset's class.
    pub(super) symmetry: u8,
}

impl EndingsIndex {
    /// The same coset's place after so many more buckets that overflowed. An odd stride visits none twice.
    #[inline(always)]
    pub(super) fn after(self, overflows: u8) -> Self {
        let within = self.bucket + u32::from(overflows) * u32::from(self.fingerprint | 1);
        Self {
            bucket: self.bucket / PAGE * PAGE + within % PAGE,
            ..self
        }
    }
}

/// The entries of a bucket that seem to be for the cube that was placed. A few in a thousand are not.
pub(super) struct Matches {
    /// Where the first is in the table.
    pub(super) offset: u32,
    pub(super) count: usize,
    /// Whether the next bucket may have more.
    pub(super) overflows: bool,
}

pub(crate) struct Phase1Endings {
    layout: EndingsLayout,
    table: Buffer,
    /// The heaviest endings that the table has.
    pub(super) weight: u8,
}

/// What places an entry in the table.
struct EndingsLayout {
    classes: Arc<Classes>,
    codes: EndingCodes,
    buckets: u32,
    /// How many a bucket has room for.
    entries: usize,
}

impl EndingsLayout {
    /// A coset's first bucket. Multiples of the golden ratio spread so evenly that the cosets of one
    /// bucket all differ in the next eight bits.
    #[inline(always)]
    fn place(&self, coset: Coset, weight: u8) -> EndingsIndex {
        let key = coset.number() as u64 | u64::from(weight) << 32;
        let scaled = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) * u64::from(self.buckets);
        EndingsIndex {
            bucket: (scaled >> 32) as u32,
            fingerprint: ((scaled >> 24) as u8).max(1),
            symmetry: coset.symmetry as u8,
        }
    }
}

impl Phase1Endings {
    /// Whether a table that is asked to be `deep` is. It is then a step deeper, and eight times as large.
    pub(super) fn is_deep(weights: Weights, deep: bool) -> bool {
        deep && weights.heaviest() == 1
    }

    pub(super) fn bytes(weights: Weights, deep: bool) -> u64 {
        let megabytes = if Self::is_deep(weights, deep) {
            224
        } else {
            24
        };
        (megabytes << 20) * 16 / weights.symmetries().len() as u64
    }

    pub(super) fn spec(weights: Weights, deep: bool) -> Spec {
        let kind = if Self::is_deep(weights, deep) {
            "long-tails"
        } else {
            "tails"
        };
        Spec {
            name: format!("short-{}-{kind}", weights.name()),
            version: 4,
        }
    }

    pub(super) fn load(weights: Weights, deep: bool, context: Context) -> Result<Self> {
        let (deep, bytes) = (Self::is_deep(weights, deep), Self::bytes(weights, deep));
        let classes = Classes::shared(Edges::Both, &weights.symmetries(), context)?;
        let frame = Frame::new(weights, Symmetry::IDENTITY, false);
        let lightest = weights
            .steps()
            .map(|step| weights.of(step))
            .min()
            .unwrap_or(1);
        let weight = (weight_reaching(&frame.rules, 2e8) - u8::from(!deep)).min(STEPS * lightest);
        let codes = EndingCodes::new(&frame, weight / lightest);
        let layout = EndingsLayout {
            classes,
            buckets: (bytes / size_of::<EndingsBucket>() as u64) as u32,
            entries: OVERFLOW / (1 + codes.width()),
            codes,
        };
        let spec = Self::spec(weights, deep);
        let table = context.stored(&spec, || {
            if deep {
                context.announce(&spec, bytes, DEEP_SECONDS, 1);
            }
            let mut table = Buffer::zeroed(bytes as usize)?;
            let mut filler = EndingsBuilder {
                layout: &layout,
                frame: &frame,
                buckets: table.as_mut_slice(),
                most: weight,
                waiting: Vec::new(),
            };
            for gate in ones(frame.gates)
                .map(Step::from_index)
                .filter(|&gate| weights.of(gate) <= weight)
            {
                let cube = Step::cubes()[gate.inverse().index()];
                with_lanes!(|lanes| filler.extend(
                    lanes,
                    &cube,
                    gate.index() as u64,
                    weights.of(gate)
                ));
                filler.store();
                context.control.check()?;
            }
            Ok(table)
        })?;
        Ok(Self {
            layout,
            table,
            weight,
        })
    }

    #[inline(always)]
    pub(super) fn codes(&self) -> &EndingCodes {
        &self.layout.codes
    }

    /// Finds where the endings of each item's `cube` and `weight` are, and sends for them.
    #[inline(always)]
    pub(super) fn fetch_each<L: Lanes, T>(
        &self,
        lanes: L,
        items: &[T],
        cube: impl Fn(&T) -> Cube,
        weight: impl Fn(&T) -> u8,
        places: &mut [EndingsIndex],
    ) {
        for (items, places) in items
            .chunks(Classes::AT_ONCE)
            .zip(places[..items.len()].chunks_mut(Classes::AT_ONCE))
        {
            self.layout.classes.locate_each(
                lanes,
                items,
                &cube,
                #[inline(always)]
                |at, coset| {
                    places[at] = self.layout.place(coset, weight(&items[at]));
                },
            );
            places.iter().for_each(|&place| self.fetch(place));
        }
    }

    #[inline(always)]
    pub(super) fn fetch(&self, place: EndingsIndex) {
        prefetch(
            &self.table,
            place.bucket as usize * size_of::<EndingsBucket>(),
        );
    }

    #[inline(always)]
    pub(super) fn matches<L: Lanes>(&self, lanes: L, place: EndingsIndex) -> Matches {
        let bucket = &self.table.as_slice::<EndingsBucket>()[place.bucket as usize];
        let alike =
            lanes.passing(|at| bucket[at] == place.fingerprint) % (1 << self.layout.entries);
        let first =
            self.layout.entries as u32 + alike.trailing_zeros() * self.layout.codes.width() as u32;
        let overflows = u32::from_le_bytes(std::array::from_fn(|at| bucket[OVERFLOW + at]));
        Matches {
            offset: place.bucket * size_of::<EndingsBucket>() as u32 + first,
            count: alike.count_ones() as usize,
            overflows: overflows >> (place.fingerprint % 32) & 1 == 1,
        }
    }

    #[inline(always)]
    pub(super) fn at(&self, offset: u32) -> Ending {
        let offset = offset as usize;
        std::array::from_fn(|at| self.table[offset..offset + size_of::<Ending>()][at])
    }
}

/// Walks out of H by every short sequence, backwards.
struct EndingsBuilder<'a> {
    layout: &'a EndingsLayout,
    frame: &'a Frame,
    buckets: &'a mut [EndingsBucket],
    most: u8,
    /// Entries whose buckets have been sent for.
    waiting: Vec<WaitingEnding>,
}

struct WaitingEnding {
    /// At six bits each, the first lowest.
    steps: u64,
    overflow: u8,
    place: EndingsIndex,
}

impl EndingsBuilder<'_> {
    /// Adds the ending that takes `cube` into H, and every longer one that ends with it.
    fn extend<L: Lanes>(&mut self, lanes: L, cube: &Cube, steps: u64, weight: u8) {
        lanes.enter(
            #[inline(always)]
            || {
                self.add(lanes, cube, steps, weight);
                let (rules, cubes) = (&self.frame.rules, Step::cubes());
                for step in ones(
                    rules.after(Step::from_index(steps as usize))
                        & rules.within(self.most - weight),
                )
                .map(Step::from_index)
                {
                    let cube = lanes.mul(cube, &cubes[step.inverse().index()]);
                    let (steps, weight) = (
                        steps << 6 | step.index() as u64,
                        weight + rules.weights.of(step),
                    );
                    if weight < self.most {
                        self.extend(lanes, &cube, steps, weight);
                    } else {
                        self.add(lanes, &cube, steps, weight);
                    }
                }
            },
        );
    }

    /// The endings of other cosets are those of their class's first member, turned.
    #[inline(always)]
    fn add<L: Lanes>(&mut self, lanes: L, cube: &Cube, steps: u64, weight: u8) {
        let place = (self.layout).place(self.layout.classes.locate(lanes, cube), weight);
        if place.symmetry == 0 {
            prefetch(self.buckets, place.bucket as usize);
            self.waiting.push(WaitingEnding {
                steps,
                overflow: 0,
                place,
            });
            if self.waiting.len() == 64 {
                self.store();
            }
        }
    }

    fn store(&mut self) {
        let (layout, buckets) = (self.layout, &mut *self.buckets);
        let (entries, width) = (layout.entries, layout.codes.width());
        while !self.waiting.is_empty() {
            self.waiting.retain_mut(|entry| {
                let (place, fingerprint) = (entry.place, entry.place.fingerprint);
                let bucket = &mut buckets[place.bucket as usize];
                if bucket[entries - 1] == 0 {
                    let at = bucket[..entries].iter().filter(|&&it| it >= fingerprint);
                    let (at, ending) = (at.count(), layout.codes.spell(entry.steps));
                    let (fingerprints, endings) = bucket.split_at_mut(entries);
                    insert(&mut fingerprints[at..], &[fingerprint]);
                    insert(&mut endings[at * width..entries * width], &ending[..width]);
                    return false;
                }
                entry.overflow += 1;
                if entry.overflow < BUCKETS_A_COSET {
                    bucket[OVERFLOW + usize::from(fingerprint % 32 / 8)] |= 1 << (fingerprint % 8);
                    entry.place = place.after(1);
                    prefetch(buckets, entry.place.bucket as usize);
                }
                entry.overflow < BUCKETS_A_COSET
            });
        }
    }
}

/// Puts `new` in front of `bytes`, whose end makes way.
fn insert(bytes: &mut [u8], new: &[u8]) {
    bytes.copy_within(..bytes.len() - new.len(), new.len());
    bytes[..new.len()].copy_from_slice(new);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Plain;
    use crate::solve::cube3::domino::in_domino;
    use crate::{Metric, Random, Solver, TableFolder};

    #[test]
    fn nearly_every_way_into_h_is_in_the_table_and_nearly_every_match_is_one() {
        let (solver, mut random) = (Solver::new().tables(TableFolder::none()), Random::seeded(8));
        for metric in [Metric::Htm, Metric::Qtm, Metric::Axial] {
            let weights = Weights::of_metric(metric, Weights::ALL_FACES);
            let table = Phase1Endings::load(weights, false, solver.context()).unwrap();
            let frame = Frame::new(weights, Symmetry::IDENTITY, false);
            let (mut found, mut matches, mut mistakes) = (0, 0, 0);
            for _ in 0..2000 {
                // It is planted backwards, from the gate on.
                let (mut cube, mut left, mut next) = (Cube::SOLVED, table.weight, Step::NONE);
                while left > 0 {
                    let allowed = if next == Step::NONE {
                        frame.gates
                    } else {
                        frame.rules.after(next)
                    };
                    let steps = Vec::from_iter(ones(allowed & frame.rules.within(left)));
                    next = Step::from_index(steps[random.below(steps.len())]);
                    (cube, left) = (
                        cube * Step::cubes()[next.inverse().index()],
                        left - weights.of(next),
                    );
                }
                let mut is_found = false;
                let mut first = [EndingsIndex::default()];
                table.fetch_each(Plain, &[cube], |it| *it, |_| table.weight, &mut first);
                for place in (0..BUCKETS_A_COSET).map(|overflows| first[0].after(overflows)) {
                    let (codes, here) = (table.codes(), table.matches(Plain, place));
                    for number in 0..here.count {
                        let ending = table.at(here.offset + (number * codes.width()) as u32);
                        let steps = codes.steps(ending, place.symmetry);
                        let end = steps.fold(cube, |cube, step| cube * Step::cubes()[step.index()]);
                        assert_eq!(
                            codes.apply(Plain, &cube.pieces(), ending, place.symmetry),
                            end.pieces()
                        );
                        let variants = frame.variants(codes.last(ending, place.symmetry));
                        is_found |= (variants.iter())
                            .any(|it| end * Step::cubes()[it.index()] == Cube::SOLVED);
                        (matches, mistakes) =
                            (matches + 1, mistakes + u32::from(!in_domino(Plain, &end)));
                    }
                    if !here.overflows {
                        break;
                    }
                }
                found += u32::from(is_found);
            }
            assert!(
                found > 1700 && 50 * mistakes < matches,
                "{metric}: {found}, {mistakes} of {matches}"
            );
        }
    }
}
