//! A chain's tables: which of them fit in the memory and repay a job, and getting them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::chain::{Chain, ChainTier, Phase};
use super::layout::{PhaseLayout, TableLayout};
use crate::pattern::{Estimates, LANES, NearSets, Perimeter, ScoreKind};
use crate::runtime::{Buffer, Context, Spec, describe_bytes, lock, parallel};
use crate::sort::CompactSort;
use crate::{Error, ErrorKind, Result};

const VERSION: u32 = 2;

/// A table of fewer bytes is quicker to build than to find on disk.
const LEAST_STORED: usize = 1 << 12;

/// Seconds of one core for each entry and move of some rows, and for each entry of a perimeter.
const ROW_SECONDS: f64 = 4e-9;
const PERIMETER_SECONDS: f64 = 80e-9;
const NEAR_SET_SECONDS: f64 = 50e-9;

/// Where there are near sets, they and the perimeter have these multiples of its usual entries.
const NEAR_SETS_SHARE: f64 = 2.5;
const INNER_SHARE: f64 = 0.25;

/// A first solve gets the large tier if one core builds all that it needs of it in this time.
const FIRST_SECONDS: f64 = 16.0;

/// Tables of up to the first of these sizes have walks, and those past the second distances.
const WALKED: [usize; 2] = [1_000_000, 6_500_000];

/// The most of the memory that a chain's tables take. The rest is for the 3x3x3 and the beam.
const MEMORY_SHARE: f64 = 0.55;
/// The same for the least of the large tier, which saves more moves than any tables of the 3x3x3.
const FIRST_SHARE: f64 = 0.75;

/// Its layouts take at most one of this many parts.
const LAYOUT_PARTS: u64 = 3;
/// With less memory, the large tier is not even laid out.
const LEAST_FOR_LARGE: u64 = 200 << 20;

/// How much a chain's tables are given.
#[derive(Clone, Copy, Debug)]
struct ChainSizes {
    tier: ChainTier,
    /// The kind of the tables whose size is between the limits of [`WALKED`].
    middle: ScoreKind,
    /// A table gets rows if they take at most this many bytes.
    rows: usize,
    /// The entries of a perimeter.
    perimeter: f64,
}

/// From the most memory to the least. Rows gain more for their size than a perimeter does. Those
/// without all the walks are for a first solve.
const SIZES: [ChainSizes; 8] = {
    const fn sizes(tier: ChainTier, middle: ScoreKind, rows: usize, perimeter: f64) -> ChainSizes {
        ChainSizes {
            tier,
            middle,
            rows,
            perimeter,
        }
    }
    [
        sizes(ChainTier::Large, ScoreKind::Walks, 256 << 20, 32e6),
        sizes(ChainTier::Large, ScoreKind::Walks, 256 << 20, 8e6),
        sizes(ChainTier::Large, ScoreKind::Walks, 64 << 20, 8e6),
        sizes(ChainTier::Large, ScoreKind::Walks, 8 << 20, 8e6),
        sizes(ChainTier::Large, ScoreKind::Walks, 0, 2e6),
        sizes(ChainTier::Large, ScoreKind::ShortestWalks, 8 << 20, 2e6),
        sizes(ChainTier::Small, ScoreKind::ShortestWalks, 8 << 20, 2e6),
        sizes(ChainTier::Small, ScoreKind::Distances, 0, 5e5),
    ]
};

/// One table of a phase, ready for the beam.
pub(super) struct Loaded {
    pub(super) estimates: Estimates,
    pub(super) rows: Option<Buffer>,
}

/// The layout and the tables of one phase.
pub(super) struct PhaseTables {
    pub(super) layout: Arc<PhaseLayout>,
    /// In the layout's order.
    pub(super) loaded: Vec<Arc<Loaded>>,
    pub(super) perimeter: Option<Perimeter>,
    /// If the phase names its pieces late. They reach at most one move beyond the perimeter.
    pub(super) near_sets: Option<NearSets>,
}

/// Some tables for a chain, not yet loaded.
pub(super) struct Selection<'a> {
    chain: &'a Chain,
    layouts: Arc<Vec<Arc<PhaseLayout>>>,
    sizes: ChainSizes,
}

/// What is known of one stored file before it is built.
struct StoredPart {
    spec: Spec,
    bytes: usize,
    /// The time that one core needs to build it.
    seconds: f64,
}

impl StoredPart {
    fn new(name: String, bytes: usize, seconds: f64) -> Self {
        let spec = Spec {
            name,
            version: VERSION,
        };
        Self {
            spec,
            bytes,
            seconds,
        }
    }

    fn is_missing(&self, context: Context) -> bool {
        self.bytes >= LEAST_STORED && !context.folder.has(&self.spec)
    }
}

/// A table of a selection, and its rows if it has them.
struct SelectedTable<'a> {
    table: &'a TableLayout,
    kind: ScoreKind,
    /// If not, it only tells the goal.
    guides: bool,
    moves: usize,
    own: StoredPart,
    rows: Option<StoredPart>,
}

/// Gets the parts of a selection, and tells the caller how far that has come.
struct Loader<'a> {
    task: &'a str,
    /// The forecast for what is missing and for what has been built, in microseconds.
    total: u64,
    done: AtomicU64,
    control: &'a crate::Control,
}

impl Loader<'_> {
    fn get(
        &self,
        part: &StoredPart,
        context: Context,
        build: impl FnOnce(Context) -> Result<Buffer>,
    ) -> Result<Buffer> {
        let quiet = Context {
            control: &context.control.silent(),
            ..context
        };
        if part.bytes < LEAST_STORED {
            return build(quiet);
        }
        context.stored(&part.spec, || {
            self.step(0);
            build(quiet).inspect(|_| self.step(micros(part)))
        })
    }

    fn step(&self, more: u64) {
        let done = self.done.fetch_add(more, Relaxed) + more;
        self.control
            .step(self.task, done.min(self.total), self.total);
    }

    fn table(&self, entry: &SelectedTable, context: Context) -> Result<Loaded> {
        let (product, goal) = (&entry.table.product, &entry.table.goal);
        let build = |it: Context| entry.kind.build(self.task, product, entry.moves, goal, it);
        let estimates = Estimates::new(self.get(&entry.own, context, build)?, entry.kind);
        let build = |context: Context| estimates.rows(product, entry.moves, context);
        let rows = entry
            .rows
            .as_ref()
            .map(|rows| self.get(rows, context, build));
        Ok(Loaded {
            rows: rows.transpose()?,
            estimates,
        })
    }
}

fn micros(part: &StoredPart) -> u64 {
    (part.seconds * 1e6) as u64 + 1
}

fn too_small(chain: &Chain, detail: &str, context: Context) -> Error {
    let (given, puzzle) = (describe_bytes(context.memory), &chain.puzzle);
    let message =
        format!("a memory limit of {given} is too small for the {puzzle}'s phases{detail}");
    Error::new(ErrorKind::Memory, message)
}

/// Each phase's layout. The tiers share those in which they do not differ.
fn layouts(chain: &Chain, tier: ChainTier, context: Context) -> Result<Arc<Vec<Arc<PhaseLayout>>>> {
    let make = || {
        let small = (tier == ChainTier::Large)
            .then(|| layouts(chain, ChainTier::Small, context))
            .transpose()?;
        let (total, held) = (AtomicU64::new(0), Mutex::new(Vec::new()));
        let count = |bytes: u64| {
            if total.fetch_add(bytes, Relaxed) + bytes > context.memory / LAYOUT_PARTS {
                return Err(too_small(chain, "", context));
            }
            lock(&held).push(context.reserve("a phase's coordinates", bytes)?);
            Ok(())
        };
        let layout = |(number, phase): (usize, &Phase)| match &small {
            Some(small) if phase.tables.iter().all(|it| it.tier.is_none()) => {
                Ok(Arc::clone(&small[number]))
            }
            _ => (count(0)
                .and_then(|()| PhaseLayout::new(phase, tier, &count, context))
                .map(Arc::new))
            .map_err(|error| match error.kind() {
                ErrorKind::Memory => too_small(chain, "", context),
                _ => error.within(format_args!("phase `{}`", phase.name)),
            }),
        };
        let phases = chain.phases.iter().enumerate();
        parallel::map(context.build_threads, phases, layout)
            .into_iter()
            .collect()
    };
    let key = format!("phase-layouts-{:x}-{tier:?}", chain.fingerprint);
    context.cached_sized(&key, make, |all: &Vec<Arc<PhaseLayout>>| {
        all.iter().map(|it| it.bytes).sum()
    })
}

impl<'a> Selection<'a> {
    /// The best that fit, and that are at hand or can be built within `seconds`. Small ones are
    /// built however long that takes.
    pub(super) fn choose(chain: &'a Chain, seconds: f64, context: Context) -> Result<Self> {
        let mut least = 0;
        for sizes in SIZES {
            let layouts = match sizes.tier {
                ChainTier::Large if context.memory < LEAST_FOR_LARGE => continue,
                ChainTier::Large => match layouts(chain, ChainTier::Large, context) {
                    Err(error) if error.kind() == ErrorKind::Memory => continue,
                    other => other?,
                },
                ChainTier::Small => layouts(chain, ChainTier::Small, context)?,
            };
            let selection = Self {
                chain,
                layouts,
                sizes,
            };
            least = selection.least_memory();
            let is_repaid = || match (sizes.tier, selection.is_large()) {
                (ChainTier::Small, _) => true,
                (_, true) if !context.may_pause => false,
                (_, true) => {
                    selection.seconds_to_build(context)
                        <= seconds * parallel::cores().min(context.build_threads) as f64
                }
                (_, false) => {
                    selection.parts().iter().map(|it| it.seconds).sum::<f64>() <= FIRST_SECONDS
                }
            };
            if least <= context.memory && (selection.is_at_hand(context) || is_repaid()) {
                return Ok(selection);
            }
        }
        let detail = format!(", which need {}", describe_bytes(least));
        Err(too_small(chain, &detail, context))
    }

    fn phases(&self) -> impl ExactSizeIterator<Item = (&Phase, &Arc<PhaseLayout>)> + Send {
        self.chain.phases.iter().zip(self.layouts.iter())
    }

    /// Each table once, the largest first.
    fn entries(&self) -> Vec<SelectedTable<'_>> {
        let mut entries: Vec<SelectedTable> = Vec::new();
        for layout in self.layouts.iter() {
            for (number, table) in layout.tables.iter().enumerate() {
                let (len, moves) = (table.product.len(), layout.turns);
                let guides = layout.guides_by(number);
                let kind = [ScoreKind::Walks, self.sizes.middle, ScoreKind::Distances]
                    [WALKED.partition_point(|&it| it < len || !guides)];
                let (suffix, seconds) = match kind {
                    ScoreKind::Walks => ("walks", 25e-9),
                    ScoreKind::ShortestWalks => ("shortest-walks", 4e-9),
                    ScoreKind::Distances => ("distances", 1.8e-9),
                };
                let name = format!("phase-{:016x}-{suffix}", table.fingerprint);
                let (work, rows) = (
                    len as f64 * moves as f64,
                    len.saturating_mul(moves.next_multiple_of(LANES)),
                );
                entries.push(SelectedTable {
                    rows: (guides && rows <= self.sizes.rows && table.product.overlaps().is_none())
                        .then(|| StoredPart::new(format!("{name}-rows"), rows, work * ROW_SECONDS)),
                    own: StoredPart::new(name, kind.bytes(len), work * seconds),
                    table,
                    kind,
                    guides,
                    moves,
                });
            }
        }
        entries.compact_sort_by_key(|it| {
            std::cmp::Reverse((it.table.product.len(), it.table.fingerprint, it.guides))
        });
        entries.dedup_by_key(|it| it.table.fingerprint);
        entries
    }

    fn capacity(&self, phase: &Phase, layout: &PhaseLayout, share: f64) -> usize {
        ((self.sizes.perimeter * phase.perimeter * share) as usize).min(layout.spaces.values())
    }

    /// The phase's near sets and their capacity, if it has them.
    fn near_sets(&self, phase: &Phase, layout: &PhaseLayout) -> Option<(StoredPart, usize)> {
        let product = &layout.tables[layout.late_naming.as_ref()?.table].product;
        let capacity = self.capacity(phase, layout, NEAR_SETS_SHARE).min(1 << 31);
        let name = format!("phase-{:016x}-near-sets-{capacity}", layout.fingerprint);
        let (bytes, seconds) = (
            NearSets::bytes(product, capacity),
            capacity as f64 * NEAR_SET_SECONDS,
        );
        Some((StoredPart::new(name, bytes, seconds), capacity))
    }

    /// The phase's perimeter and its capacity, if it has one.
    fn perimeter(&self, phase: &Phase, layout: &PhaseLayout) -> Option<(StoredPart, usize)> {
        let share = layout.late_naming.as_ref().map_or(1.0, |_| INNER_SHARE);
        let capacity = self.capacity(phase, layout, share);
        let name = format!("phase-{:016x}-perimeter-{capacity}", layout.fingerprint);
        let part = StoredPart::new(
            name,
            Perimeter::bytes(capacity),
            capacity as f64 * PERIMETER_SECONDS,
        );
        layout.goal.as_ref().map(|_| (part, capacity))
    }

    fn parts(&self) -> Vec<StoredPart> {
        let tables = self
            .entries()
            .into_iter()
            .flat_map(|it| [Some(it.own), it.rows]);
        let perimeters = self
            .phases()
            .flat_map(|(phase, layout)| {
                [self.perimeter(phase, layout), self.near_sets(phase, layout)]
            })
            .map(|it| Some(it?.0));
        tables.chain(perimeters).flatten().collect()
    }

    /// Whether it is more than a first solve gets.
    pub(super) fn is_large(&self) -> bool {
        self.sizes.middle == ScoreKind::Walks
    }

    /// The size of its tables and layouts.
    pub(super) fn bytes(&self) -> u64 {
        self.table_bytes() + self.layouts.iter().map(|it| it.bytes).sum::<u64>()
    }

    fn table_bytes(&self) -> u64 {
        self.parts().iter().map(|it| it.bytes as u64).sum()
    }

    /// The most that building one part takes besides the parts.
    fn working_bytes(&self) -> u64 {
        let tables = self
            .entries()
            .into_iter()
            .map(|it| it.kind.working_bytes(it.table.product.len()));
        let perimeters = self.phases().filter_map(|(phase, layout)| {
            Some(Perimeter::working_bytes(
                &layout.spaces,
                self.perimeter(phase, layout)?.1,
            ))
        });
        let near_sets = self
            .phases()
            .filter_map(|(phase, layout)| self.near_sets(phase, layout));
        let near_sets = near_sets.map(|it| it.0.bytes as u64);
        tables.chain(perimeters).chain(near_sets).max().unwrap_or(0)
    }

    fn least_memory(&self) -> u64 {
        // The smallest tables of the 3x3x3, and a narrow beam.
        const BESIDES: u64 = 24 << 20;
        let bytes = self.bytes();
        let is_first = self.sizes.tier == ChainTier::Large && !self.is_large();
        let share = if is_first { FIRST_SHARE } else { MEMORY_SHARE };
        ((bytes as f64 / share) as u64).max(bytes + self.working_bytes() + BESIDES)
    }

    pub(super) fn is_at_hand(&self, context: Context) -> bool {
        (context.cache.get::<Vec<PhaseTables>>(&self.key())).is_some()
    }

    /// About how long one core takes to build what is not on disk.
    pub(super) fn seconds_to_build(&self, context: Context) -> f64 {
        let missing = self.parts().into_iter().filter(|it| it.is_missing(context));
        missing.map(|it| it.seconds).sum()
    }

    pub(super) fn key(&self) -> String {
        format!("phase-tables-{:x}-{:?}", self.chain.fingerprint, self.sizes)
    }

    pub(super) fn load(&self, context: Context) -> Result<Arc<Vec<PhaseTables>>> {
        context.cached(&self.key(), self.table_bytes(), || {
            let missing: Vec<StoredPart> = self
                .parts()
                .into_iter()
                .filter(|it| it.is_missing(context))
                .collect();
            let whole = StoredPart::new(
                format!("{}-{}", self.chain.puzzle, self.chain.name),
                missing.iter().map(|it| it.bytes).sum(),
                missing.iter().map(|it| it.seconds).sum(),
            );
            let control = match missing.is_empty() {
                true => context.control.clone(),
                false => context.announce(
                    &whole.spec,
                    whole.bytes as u64,
                    whole.seconds,
                    context.build_threads,
                ),
            };
            let loader = Loader {
                task: &whole.spec.name,
                total: missing.iter().map(micros).sum(),
                done: AtomicU64::new(0),
                control: &control,
            };
            self.load_by(&loader, context)
        })
    }

    /// A table of walks or a perimeter is one thread's work, so those are built side by side.
    fn load_by(&self, loader: &Loader, context: Context) -> Result<Vec<PhaseTables>> {
        let room = context.room() / self.working_bytes().max(1);
        let threads = room.clamp(1, context.build_threads as u64) as usize;
        let alone = Context {
            build_threads: context.build_threads / threads,
            ..context
        };
        let entries = self.entries();
        let (packed, walked): (Vec<_>, Vec<_>) = entries
            .iter()
            .partition(|it| it.kind == ScoreKind::Distances);
        let mut loaded: Vec<_> = packed.iter().map(|it| loader.table(it, context)).collect();
        loaded.extend(parallel::map(threads, &walked, |it| {
            loader.table(it, alone)
        }));
        let named = |(entry, loaded): (&SelectedTable, Result<Loaded>)| {
            Ok((entry.table.fingerprint, Arc::new(loaded?)))
        };
        let loaded = (packed.into_iter().chain(walked))
            .zip(loaded)
            .map(named)
            .collect::<Result<HashMap<_, _>>>()?;
        let tables = |(phase, layout): (&Phase, &Arc<PhaseLayout>)| {
            let perimeter = self.perimeter(phase, layout).zip(layout.goal.as_ref()).map(
                |((part, capacity), goal)| {
                    loader.get(&part, alone, |it| {
                        Perimeter::build(&layout.spaces, layout.turns, goal, capacity, it)
                    })
                },
            );
            let perimeter = perimeter.transpose()?.map(Perimeter::new);
            let most = perimeter.as_ref().map_or(0, |it| it.radius() + 1);
            let near_sets = self
                .near_sets(phase, layout)
                .zip(layout.late_naming.as_ref());
            let near_sets = near_sets.map(|((part, capacity), naming)| {
                loader.get(&part, alone, |it| {
                    NearSets::build(&naming.sets(layout), capacity, most, it)
                })
            });
            Ok(PhaseTables {
                near_sets: near_sets.transpose()?.map(NearSets::new),
                perimeter,
                loaded: (layout
                    .tables
                    .iter()
                    .map(|it| Arc::clone(&loaded[&it.fingerprint])))
                .collect(),
                layout: Arc::clone(layout),
            })
        };
        parallel::map(threads, self.phases(), tables)
            .into_iter()
            .collect()
    }
}
