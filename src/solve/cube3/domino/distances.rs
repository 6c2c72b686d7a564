//! How far a cube is from H, and which steps are worth trying from it.
//!
//! A *guide* entry is four bytes: one for each axis, then the distance. A step's *waste* is how
//! much longer the way home is through it than by the best. Each face has four bits. If the top one
//! is set, the others mark the turns with no waste, and the rest may waste as little as 1. If not,
//! they mark the turns that waste 1, and the rest waste more.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::{Classes, Coset, Edges, Step, TWISTS, Weights, boxed, build};
use crate::runtime::{Buffer, Context, Spec, prefetch};
use crate::simd::Lanes;
use crate::{Cube, Result, Symmetry};

/// How much of a coset the tables know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    /// Guides by twists and flips, and by twists and slice: lower bounds, built in a blink.
    Small,
    /// Exact distances in four bits, without guides.
    Compact,
    /// Exact distances, with guides.
    Large,
}

impl Tier {
    /// The bytes that it takes, near enough.
    pub(crate) fn bytes(self, weights: Weights) -> u64 {
        let cosets = if weights.symmetries().len() == 16 {
            64_430
        } else {
            128_000
        } * TWISTS as u64;
        match self {
            Self::Small => 5 << 20,
            Self::Compact => cosets / 2 + (3 << 20),
            Self::Large => cosets * 4 + (5 << 20),
        }
    }

    /// The bytes that building it takes.
    pub(crate) fn building_bytes(self, weights: Weights) -> u64 {
        self.bytes(weights)
            + if self == Self::Small {
                0
            } else {
                Self::Large.bytes(weights) * 3 / 10
            }
    }

    /// About how many seconds of one core building it takes.
    pub(crate) fn building_seconds(self, weights: Weights) -> f64 {
        let work = Self::Large.bytes(weights) as f64 * weights.steps().count() as f64 / 1e10;
        work * [0.1, 3.0, 7.0][self as usize]
    }

    /// Its main table's file.
    pub(crate) fn spec(self, weights: Weights) -> Spec {
        spec(["flips", "compact", "large"][self as usize], weights)
    }
}

fn spec(kind: &str, weights: Weights) -> Spec {
    Spec {
        name: format!("short-{}-{kind}", weights.name()),
        version: 1,
    }
}

/// Where a cube's entry is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EntryIndex {
    index: u32,
    symmetry: u8,
}

impl EntryIndex {
    #[inline(always)]
    fn of(coset: Coset) -> Self {
        Self {
            index: coset.number() as u32,
            symmetry: coset.symmetry as u8,
        }
    }
}

struct DistanceTable {
    classes: Arc<Classes>,
    entries: Buffer,
    guided: bool,
}

/// By waste allowed (0 or 1) and symmetry, face, and that face's four bits: the steps of its axis that
/// those do not rule out. It is another axis if the symmetry exchanges the two.
type StepMasks = [[[u16; 16]; 8]; 32];

/// The tables of one tier for one set of weights.
pub(crate) struct Distances {
    pub(crate) tier: Tier,
    main: DistanceTable,
    second: Option<DistanceTable>,
    steps: Box<StepMasks>,
}

impl DistanceTable {
    fn load(
        edges: Edges,
        guided: bool,
        spec: &Spec,
        weights: Weights,
        context: Context,
    ) -> Result<Self> {
        let classes = Classes::shared(edges, &weights.symmetries(), context)?;
        let entries = context.stored(spec, || {
            let tier = if guided { Tier::Large } else { Tier::Compact };
            // Small tables are done before a progress bar could be read.
            let (control, _working) = if edges == Edges::Both {
                let seconds = tier.building_seconds(weights);
                let (bytes, threads) = (tier.bytes(weights), context.build_threads);
                // The table was chosen to fit with this, so only other calls can be in its way.
                let working = context.reserve(&spec.name, tier.building_bytes(weights) - bytes);
                (
                    &context.announce(spec, bytes, seconds, threads),
                    working.ok(),
                )
            } else {
                (&context.control.silent(), None)
            };
            let context = Context { control, ..context };
            let neighbours = build::Neighbours::new(&classes, weights);
            let distances = build::distances(&neighbours, weights, &spec.name, context)?;
            let table = if guided {
                build::guides(&neighbours, weights, &distances, &spec.name, context)
            } else {
                build::nibbles(&distances)
            };
            context.control.step(&spec.name, 1, 1);
            table
        })?;
        Ok(Self {
            classes,
            entries,
            guided,
        })
    }

    #[inline(always)]
    fn index<L: Lanes>(&self, lanes: L, cube: &Cube) -> EntryIndex {
        EntryIndex::of(self.classes.locate(lanes, cube))
    }

    #[inline(always)]
    fn entry(&self, at: EntryIndex) -> [u8; 4] {
        let index = at.index as usize;
        if self.guided {
            let bytes = &self.entries[4 * index..4 * index + 4];
            [bytes[0], bytes[1], bytes[2], bytes[3]]
        } else {
            [
                0xff,
                0xff,
                0xff,
                self.entries[index / 2] >> (index % 2 * 4) & 15,
            ]
        }
    }
}

impl Distances {
    pub(crate) fn load(tier: Tier, weights: Weights, context: Context) -> Result<Arc<Self>> {
        context.cached(&tier.spec(weights).name, tier.bytes(weights), || {
            let edges = if tier == Tier::Small {
                Edges::Flips
            } else {
                Edges::Both
            };
            let slice = || {
                DistanceTable::load(
                    Edges::Slice,
                    true,
                    &spec("slice", weights),
                    weights,
                    context,
                )
            };
            Ok(Self {
                tier,
                main: DistanceTable::load(
                    edges,
                    tier != Tier::Compact,
                    &tier.spec(weights),
                    weights,
                    context,
                )?,
                second: (tier == Tier::Small).then(slice).transpose()?,
                steps: step_masks(),
            })
        })
    }

    /// Finds the cube's entry.
    #[inline(always)]
    pub(crate) fn index<L: Lanes>(&self, lanes: L, cube: &Cube) -> EntryIndex {
        self.main.index(lanes, cube)
    }

    /// Finds the entry of each item's `cube`, and sends for it.
    #[inline(always)]
    pub(crate) fn fetch_each<L: Lanes, T>(
        &self,
        lanes: L,
        items: &[T],
        cube: impl Fn(&T) -> Cube,
        indices: &mut [EntryIndex],
    ) {
        for (items, indices) in items
            .chunks(Classes::AT_ONCE)
            .zip(indices[..items.len()].chunks_mut(Classes::AT_ONCE))
        {
            self.main.classes.locate_each(
                lanes,
                items,
                &cube,
                #[inline(always)]
                |at, coset| indices[at] = EntryIndex::of(coset),
            );
            indices.iter().for_each(|&index| self.fetch(index));
        }
    }

    #[inline(always)]
    pub(crate) fn fetch(&self, at: EntryIndex) {
        let index = at.index as usize;
        prefetch(
            &self.main.entries,
            if self.main.guided {
                4 * index
            } else {
                index / 2
            },
        );
    }

    /// A lower bound on the weight of any way into H.
    #[inline(always)]
    pub(crate) fn distance<L: Lanes>(&self, lanes: L, cube: &Cube, at: EntryIndex) -> u8 {
        let main = self.main.entry(at)[3];
        match &self.second {
            Some(second) => main.max(second.entry(second.index(lanes, cube))[3]),
            None => main,
        }
    }

    /// The steps that may start a way into H of at most `budget`.
    #[inline(always)]
    pub(crate) fn steps<L: Lanes>(&self, lanes: L, cube: &Cube, at: EntryIndex, budget: u8) -> u64 {
        self.steps_within(lanes, cube, at, [budget])[0]
    }

    /// [`steps`](Self::steps) for each of some budgets, the greatest first.
    #[inline(always)]
    pub(crate) fn steps_within<L: Lanes, const N: usize>(
        &self,
        lanes: L,
        cube: &Cube,
        at: EntryIndex,
        budgets: [u8; N],
    ) -> [u64; N] {
        let (mut steps, entry) = ([0; N], self.main.entry(at));
        for (steps, budget) in steps.iter_mut().zip(budgets) {
            *steps = self.decode(entry, at, budget);
        }
        if let Some(second) = &self.second
            && steps[0] != 0
        {
            let at = second.index(lanes, cube);
            for (steps, budget) in steps.iter_mut().zip(budgets) {
                *steps &= self.decode(second.entry(at), at, budget);
            }
        }
        steps
    }

    #[inline(always)]
    fn decode(&self, entry: [u8; 4], at: EntryIndex, budget: u8) -> u64 {
        let (slack, symmetry) = (budget.wrapping_sub(entry[3]), usize::from(at.symmetry % 16));
        let faces = &self.steps[usize::from(slack % 2) * 16 + symmetry];
        let axis = |axis: usize| {
            let byte = usize::from(entry[axis]);
            u64::from(faces[2 * axis][byte % 16] & faces[2 * axis + 1][byte / 16])
        };
        let exchanged = symmetry / 8 * 16;
        let guided = axis(0) | axis(1) << (16 + exchanged) | axis(2) << (32 - exchanged);
        let steps = select_unpredictable(slack > 1, u64::MAX, guided);
        select_unpredictable(entry[3] > budget, 0, steps)
    }
}

fn step_masks() -> Box<StepMasks> {
    let mut masks: Box<StepMasks> = boxed([[0; 16]; 8]);
    for symmetry in Symmetry::all().take(16) {
        for step in Step::all() {
            let image = step.transformed(symmetry);
            let quarters = [image.index() % 4, image.index() / 4 % 4];
            for (slack, face) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let row = &mut masks[16 * slack + symmetry.index()][2 * image.axis() + face];
                for (bits, mask) in row.iter_mut().enumerate() {
                    let (closer, marked) = (bits & 8 != 0, bits << 1 >> quarters[face] & 1 == 1);
                    let allows = if slack == 0 {
                        closer && marked
                    } else {
                        closer || marked
                    };
                    *mask |= u16::from(quarters[face] == 0 || allows) << (step.index() % 16);
                }
            }
        }
    }
    masks
}
