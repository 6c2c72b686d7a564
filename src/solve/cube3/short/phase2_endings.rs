//! The end of phase 2 as one look-up: a hash table of the solutions of the elements of H nearest to solved.
//!
//! Walking down the phase 2 table waits for memory at every step. This table gives the last nine at
//! once. It is for steps that all weigh 1, and turns away the odd element, which is then walked a step further.

use super::codes::unturned_steps;
use super::frame::weight_reaching;
use super::phase2::{Phase2Index, slot};
use super::sorter::{Sorter, pack};
use crate::runtime::{Buffer, Context, Spec, prefetch};
use crate::simd::{Lanes, ones, with_lanes};
use crate::solve::cube3::domino::{Rules, Step, Weights};
use crate::{Control, Cube, Result};

/// Each entry is a fingerprint above its steps, which take six bits each, the first lowest. 0 is free.
type Bucket = [u64; 8];
const STEPS: usize = 9;
const STEP_BITS: usize = 6 * STEPS;
const BUCKETS: usize = 1 << 18;
/// The most sequences of one length for which there is room. In `htm` they make 1.8 million sorted elements.
const SEQUENCES: f64 = 6e7;

pub(super) struct Phase2Endings {
    table: Buffer,
    /// The steps of the longest endings.
    pub(super) length: u8,
    /// By symmetry: each step with it undone.
    unturned: [[Step; 64]; 16],
}

/// A solution of an element of H.
pub(super) struct Phase2Ending {
    /// The last may be [`Step::NONE`].
    pub(super) steps: [Step; STEPS],
    /// A bit for each of the others.
    pub(super) mask: u64,
}

/// The bucket of a sorted element, and its entry without any steps.
#[inline(always)]
fn place(sorted: &Cube) -> (usize, u64) {
    let slot = slot(pack(sorted), BUCKETS);
    let fingerprint = u64::from(slot.fingerprint) << 48 >> STEP_BITS << STEP_BITS;
    (slot.bucket as usize, fingerprint)
}

impl Phase2Endings {
    pub(super) const BYTES: u64 = (BUCKETS * size_of::<Bucket>()) as u64;

    pub(super) fn spec(weights: Weights) -> Spec {
        Spec {
            name: format!("short-{}-finish-tails", weights.name()),
            version: 1,
        }
    }

    pub(super) fn load(weights: Weights, sorter: &Sorter, context: Context) -> Result<Self> {
        let inside = |step: Step| step.in_domino().then(|| weights.of(step));
        let rules = Rules::new(Weights::new(inside));
        let length = (weight_reaching(&rules, SEQUENCES) - 1).min(STEPS as u8);
        let table = context.stored(&Self::spec(weights), || {
            let mut table = Buffer::zeroed(Self::BYTES as usize)?;
            let mut builder = Phase2EndingsBuilder {
                sorter,
                rules: &rules,
                buckets: table.as_mut_slice(),
                control: context.control,
            };
            with_lanes!(|lanes| builder.extend(lanes, &Cube::SOLVED, 0, length));
            context.control.check()?;
            Ok(table)
        })?;
        Ok(Self {
            table,
            length,
            unturned: unturned_steps(),
        })
    }

    /// Sends for the bucket of an element that has this `slot` among so many `buckets`. A slot's hash is
    /// not kept, so once in a while it is the bucket before.
    #[inline(always)]
    pub(super) fn fetch(&self, slot: Phase2Index, buckets: usize) {
        let bucket = u64::from(slot.bucket) * BUCKETS as u64 / buckets as u64;
        prefetch(self.table.as_slice::<Bucket>(), bucket as usize);
    }

    /// A solution of at most `most` steps, itself at most `length`. It has been tried on the cube.
    #[inline(always)]
    pub(super) fn get<L: Lanes>(
        &self,
        lanes: L,
        sorter: &Sorter,
        cube: &Cube,
        most: u8,
    ) -> Option<Phase2Ending> {
        let symmetry = usize::from(sorter.corners[sorter.rank(cube)].symmetry % 16);
        let (bucket, fingerprint) = place(&sorter.turned(lanes, cube, symmetry));
        let entries = self.table.as_slice::<Bucket>()[bucket].iter();
        let stored = entries.fold(u64::MAX, |least, entry| least.min(entry ^ fingerprint));
        if stored >> (6 * most) != 0 {
            return None;
        }
        let (mut steps, mut end, mut mask) = ([Step::NONE; STEPS], *cube, 0);
        let cubes = Step::cubes();
        for (at, step) in steps.iter_mut().enumerate() {
            *step = self.unturned[symmetry][(stored >> (6 * at)) as usize % 64];
            end = lanes.permute(&end, &cubes[step.index()]);
            mask |= step.bit();
        }
        mask &= !Step::NONE.bit();
        (end == Cube::SOLVED).then_some(Phase2Ending { steps, mask })
    }
}

/// Walks out from solved by every short sequence inside H, backwards.
struct Phase2EndingsBuilder<'a> {
    sorter: &'a Sorter,
    rules: &'a Rules,
    buckets: &'a mut [Bucket],
    control: &'a Control,
}

impl Phase2EndingsBuilder<'_> {
    /// Adds the endings that have up to `left` more steps in front of those that solve `cube`.
    fn extend<L: Lanes>(&mut self, lanes: L, cube: &Cube, steps: u64, left: u8) {
        lanes.enter(
            #[inline(always)]
            || {
                let (sorter, cubes) = (self.sorter, Step::cubes());
                for step in ones(self.rules.after(Step::from_index(steps as usize))) {
                    let cube =
                        lanes.permute(cube, &cubes[Step::from_index(step).inverse().index()]);
                    let steps = steps << 6 | step as u64;
                    // The endings of the other elements are those of the sorted ones, turned.
                    if sorter.corners[sorter.rank(&cube)].symmetry == 0 {
                        self.store(&cube, steps);
                    }
                    if left > 1 && !self.control.is_cancelled() {
                        self.extend(lanes, &cube, steps, left - 1);
                    }
                }
            },
        );
    }

    /// Of two endings for one element it keeps the lesser number, which has no more steps.
    fn store(&mut self, sorted: &Cube, steps: u64) {
        let (bucket, fingerprint) = place(sorted);
        let serves = |entry: &&mut u64| **entry == 0 || (**entry ^ fingerprint) >> STEP_BITS == 0;
        if let Some(entry) = self.buckets[bucket].iter_mut().find(serves)
            && (*entry == 0 || fingerprint | steps < *entry)
        {
            *entry = fingerprint | steps;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Plain;
    use crate::{Metric, Random, Solver, TableFolder};

    #[test]
    fn nearly_every_short_sequence_in_h_is_undone_in_as_few_steps_and_nothing_else_is() {
        let (solver, mut random) = (Solver::new().tables(TableFolder::none()), Random::seeded(9));
        for (metric, length) in [(Metric::Htm, 9), (Metric::Axial, 7)] {
            let weights = Weights::of_metric(metric, Weights::ALL_FACES);
            let sorter = Sorter::new(weights);
            let table = Phase2Endings::load(weights, &sorter, solver.context()).unwrap();
            assert_eq!(table.length, length);
            let inside = Vec::from_iter(weights.steps().filter(|step| step.in_domino()));
            let mut scrambled = |count: u8| {
                let (mut cube, mut axis) = (Cube::SOLVED, 3);
                for _ in 0..count {
                    let next = Vec::from_iter(inside.iter().filter(|it| it.axis() != axis));
                    let step = next[random.below(next.len())];
                    (cube, axis) = (cube.after(step.turns()), step.axis());
                }
                cube
            };
            for count in 1..=length {
                let mut found = 0;
                for cube in (0..500).map(|_| scrambled(count)) {
                    let Some(ending) = table.get(Plain, &sorter, &cube, count) else {
                        continue;
                    };
                    let steps = ending.steps.into_iter().filter(|&it| it != Step::NONE);
                    assert_eq!(
                        cube.after(steps.clone().flat_map(Step::turns)),
                        Cube::SOLVED
                    );
                    assert!(weights.total(&ending.steps) <= count.into());
                    assert_eq!(steps.fold(0, |mask, it| mask | it.bit()), ending.mask);
                    found += 1;
                }
                assert!(found > 425, "{metric}: {found} at {count}");
            }
            // Under one element in a hundred is so near.
            let is_found = |cube: &Cube| table.get(Plain, &sorter, cube, length).is_some();
            assert!((0..2000).map(|_| scrambled(60)).filter(is_found).count() < 20);
        }
    }
}
