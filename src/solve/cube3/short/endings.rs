//! The end of phase 1 as one look-up: a hash table of every short way into H.
//!
//! Following the guides costs a cache miss a step. This table gives the last seven or eight at once. Like
//! the phase 2 table, it turns away what does not fit in a bucket, and must not be used to prove anything.

use std::sync::Arc;

use super::frame::{Frame, weight_reaching};
use crate::runtime::{Buffer, Context, Spec, prefetch};
use crate::simd::{Lanes, ones, with_lanes};
use crate::solve::cube3::domino::{Classes, Edges, Step, Weights};
use crate::{Cube, Result, Symmetry};

/// An entry is a fingerprint above an [`Ending`]; 0 is free.
type Bucket = [u64; 8];
const STEPS: u8 = 8;
const STEP_BITS: u32 = 6 * STEPS as u32;
/// About how long filling the deep table takes.
const DEEP_SECONDS: f64 = 4.0;

/// Steps at six bits each, the first lowest, as they are for the first member of a coset's class.
#[derive(Clone, Copy, Default)]
pub(super) struct Ending(u64);

/// How to read the endings of one coset: each step, with the symmetry to the first member undone.
pub(super) type StepNames = [Step; 64];

impl Ending {
    /// The step at `place`, which is [`Step::NONE`] past the end.
    #[inline(always)]
    pub(super) fn step(self, place: usize, reading: &StepNames) -> Step {
        reading[(self.0 >> (6 * place)) as usize % 64]
    }

    #[inline(always)]
    pub(super) fn steps(self, reading: &StepNames) -> impl Iterator<Item = Step> + Clone {
        (0..STEPS.into()).map(
            #[inline(always)]
            move |place| self.step(place, reading),
        )
    }

    #[inline(always)]
    pub(super) fn last(self, reading: &StepNames) -> Step {
        self.step((self.0 | 1).ilog2() as usize / 6, reading)
    }
}

/// Where the endings of one weight from one coset would be.
#[derive(Clone, Copy, Default)]
pub(super) struct EndingsIndex {
    bucket: u32,
    /// The fingerprint times 16, plus the symmetry that leads to the class's first member.
    tag: u32,
}

pub(crate) struct Phase1Endings {
    classes: Arc<Classes>,
    table: Buffer,
    /// By symmetry.
    readings: [StepNames; 16],
    /// The heaviest endings that the table has.
    pub(super) weight: u8,
}

#[inline(always)]
fn place<L: Lanes>(
    lanes: L,
    classes: &Classes,
    cube: &Cube,
    weight: u8,
    buckets: usize,
) -> EndingsIndex {
    let coset = classes.locate(lanes, cube);
    let key = (coset.number() as u64) << 8 | u64::from(weight);
    let hash = (key ^ key >> 17).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    EndingsIndex {
        bucket: (((hash >> 32) * buckets as u64) >> 32) as u32,
        tag: (hash as u32 >> 16 | 1) << 4 | coset.symmetry as u32,
    }
}

impl Phase1Endings {
    /// Whether a table that is asked to be `deep` is. It is then a step deeper, and eight times as large.
    fn is_deep(weights: Weights, deep: bool) -> bool {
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
            version: 2,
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
        let spec = Self::spec(weights, deep);
        let table = context.stored(&spec, || {
            if deep {
                context.announce(&spec, bytes, DEEP_SECONDS, 1);
            }
            let mut table = Buffer::zeroed(bytes as usize)?;
            let mut filler = Filler {
                classes: &classes,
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
        let mut readings = [[Step::NONE; 64]; 16];
        for (steps, back) in readings
            .iter_mut()
            .zip(Symmetry::all().map(Symmetry::inverse))
        {
            Step::all().for_each(|step| steps[step.index()] = step.transformed(back));
        }
        Ok(Self {
            classes,
            table,
            readings,
            weight,
        })
    }

    #[inline(always)]
    pub(super) fn place<L: Lanes>(&self, lanes: L, cube: &Cube, weight: u8) -> EndingsIndex {
        place(
            lanes,
            &self.classes,
            cube,
            weight,
            self.table.len() / size_of::<Bucket>(),
        )
    }

    #[inline(always)]
    pub(super) fn fetch(&self, place: EndingsIndex) {
        prefetch(&self.table, place.bucket as usize * size_of::<Bucket>());
    }

    /// A bit for each entry there that seems to be for the cube that was placed. About one look-up
    /// in 5,000 gets one of another cube.
    #[inline(always)]
    pub(super) fn matches(&self, place: EndingsIndex) -> u8 {
        let bucket = &self.table.as_slice::<Bucket>()[place.bucket as usize];
        (0..8).fold(0, |matches, k| {
            matches | u8::from(bucket[k] >> STEP_BITS == u64::from(place.tag >> 4)) << k
        })
    }

    #[inline(always)]
    pub(super) fn at(&self, place: EndingsIndex, entry: u8) -> Ending {
        let bucket = &self.table.as_slice::<Bucket>()[place.bucket as usize];
        Ending(bucket[usize::from(entry % 8)] % (1 << STEP_BITS))
    }

    #[inline(always)]
    pub(super) fn reading(&self, place: EndingsIndex) -> &StepNames {
        &self.readings[place.tag as usize % 16]
    }
}

/// Walks out of H by every short sequence, backwards.
struct Filler<'a> {
    classes: &'a Classes,
    frame: &'a Frame,
    buckets: &'a mut [Bucket],
    most: u8,
    /// Entries whose buckets have been sent for.
    waiting: Vec<(u32, u64)>,
}

impl Filler<'_> {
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
        let place = place(lanes, self.classes, cube, weight, self.buckets.len());
        if place.tag.is_multiple_of(16) {
            prefetch(self.buckets, place.bucket as usize);
            (self.waiting).push((place.bucket, u64::from(place.tag >> 4) << STEP_BITS | steps));
            if self.waiting.len() == 32 {
                self.store();
            }
        }
    }

    fn store(&mut self) {
        for (bucket, entry) in self.waiting.drain(..) {
            if let Some(free) = self.buckets[bucket as usize]
                .iter_mut()
                .find(|it| **it == 0)
            {
                *free = entry;
            }
        }
    }
}
