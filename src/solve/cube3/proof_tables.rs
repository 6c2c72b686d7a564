//! The tables of a proof, and the model of time that says when larger ones are worth getting.

use std::time::Duration;

use super::domino::Tier;
use super::optimal::{CosetTable, Deep, Near, Prover, Size};
use super::setup::{LOAD_SECONDS_A_BYTE, Setup, Sizes, too_little_memory};
use super::short::{Engine, Phase2Size, Phase2Table};
use crate::runtime::Context;
use crate::{Error, Metric, Result};

/// The bytes left free beside the tables, for their coordinates and for the search.
const HEADROOM: u64 = 8 << 20;
/// The bytes left beside a huge table for a lesser one and the guides, so that neither pushes the other out.
const ROOM_BESIDE_HUGE: u64 = 4 << 30;
/// How many times slower a huge table loads, byte for byte, as it is seldom still in the disk's cache.
const COLD_LOADING: f64 = 2.0;
/// How well the short solver's smallest tables prune, on the scale of [`Size::power`].
const SMALL_POWER: f64 = 6e4;
/// A search with less than this left to do keeps the tables that it has.
const LEAST_SECONDS: f64 = 0.01;
/// Forecasts are rough, so other tables must promise to take less than this share of the time.
const WORTH_CHANGING: f64 = 0.9;
/// How many times sooner a random cube is done with the large guides beside a table. Most of a proof's
/// time would otherwise go on finding the solution.
const GUIDES_GAIN: f64 = 1.5;
/// Beside a proof the short solver needs only short second phases.
const COMPANION_PHASE2: Phase2Size = Phase2Table::SIZES[1];

/// About what a random cube's proof takes on the smallest tables.
const LONG_PROOF_SECONDS: f64 = 10_000.0;

/// The short solver's tables, and perhaps a large one.
pub(super) struct ProofTables {
    pub(super) engine: Engine,
    deep: Option<Deep>,
}

/// The memory that goes with a large table. Every proof starts on the smallest tables.
fn overhead(setup: &Setup) -> u64 {
    Sizes::SMALLEST.bytes(setup.model.table) + HEADROOM
}

/// The large tables that fit in memory, smallest first, but for those that would leave the short
/// solver so little that a smaller one does better. A stored one gives way only to another that is stored.
pub(super) fn fitting(setup: &Setup, context: Context) -> Vec<Size> {
    let (mut sizes, mut best, mut best_stored) = (Size::all(setup.metric), 0.0, 0.0);
    sizes.retain(|&size| {
        let beside = if size.is_huge() { ROOM_BESIDE_HUGE } else { 0 };
        size.bytes() + beside + overhead(setup) <= context.memory
    });
    sizes.retain(|&size| {
        let worth = worth(setup, size, context);
        let is_stored = context.folder.has(&CosetTable::spec(size));
        let is_better = worth > if is_stored { best_stored } else { best };
        best = worth.max(best);
        if is_stored {
            best_stored = worth.max(best_stored);
        }
        is_better
    });
    sizes
}

/// How quickly a table and its companion find and prove, on the scale of [`Size::power`].
fn worth(setup: &Setup, size: Size, context: Context) -> f64 {
    match companion(setup, size, context).tier {
        Tier::Large => GUIDES_GAIN * size.power(),
        _ => size.power(),
    }
}

/// The short solver's tables to go beside a large one.
fn companion(setup: &Setup, size: Size, context: Context) -> Sizes {
    if size.is_shallow() {
        return Sizes::SMALLEST;
    }
    let room = (context.memory).saturating_sub(size.bytes() + overhead(setup));
    let worthwhile = |sizes: &Sizes| {
        sizes.tier != Tier::Large
            || size.building_seconds() > Tier::Large.building_seconds(setup.model.table)
            || context.folder.has(&sizes.tier.spec(setup.model.table))
    };
    let modest = |sizes: Sizes| Sizes {
        phase2: sizes.phase2.min(COMPANION_PHASE2),
        ..sizes
    };
    (setup.larger(room, context).find(worthwhile)).map_or(Sizes::SMALLEST, modest)
}

/// Whether the shallow table can be loaded without pushing out the tables that go with `size`.
fn leaves_room_for_shallow(setup: &Setup, size: Size, context: Context) -> bool {
    let beside = companion(setup, size, context).bytes(setup.model.table);
    size.bytes() + beside + overhead(setup) + Size::shallow(setup.metric).bytes() <= context.memory
}

fn refuse_costs(setup: &Setup) -> Result<()> {
    match setup.model.prices {
        Some(_) => Err(Error::usage(
            "a solution cannot be proven cheapest under costs; give a time to search for instead",
        )),
        None => Ok(()),
    }
}

/// The best table that fits and is not huge, and then the best huge one.
pub(super) fn largest(setup: &Setup, context: Context) -> Vec<Size> {
    let sizes = fitting(setup, context);
    let by_worth =
        |a: &&Size, b: &&Size| worth(setup, **a, context).total_cmp(&worth(setup, **b, context));
    let best = |huge| (sizes.iter().filter(|it| it.is_huge() == huge)).max_by(by_worth);
    [false, true]
        .into_iter()
        .filter_map(best)
        .copied()
        .collect()
}

pub(super) fn build_largest(setup: &Setup, context: Context) -> Result<()> {
    refuse_costs(setup)?;
    let sizes = largest(setup, context);
    if sizes.is_empty() {
        // The first release had no table for `axial`, and so built these in any memory.
        if setup.metric == Metric::Axial {
            return setup.load(Sizes::SMALLEST, context).map(drop);
        }
        let least = Size::shallow(setup.metric).bytes() + overhead(setup);
        return Err(too_little_memory("an optimal table", least, context));
    }
    setup.load(Sizes::SMALLEST, context)?;
    (sizes.into_iter()).try_for_each(|size| ProofTables::with(size, setup, context).map(drop))
}

/// Gets the tables that `count` proofs repay, if each takes all its `time`.
pub(super) fn prepare(
    setup: &Setup,
    time: Option<Duration>,
    count: u64,
    context: Context,
) -> Result<()> {
    let each = time.map_or(LONG_PROOF_SECONDS, |time| time.as_secs_f64());
    let power = ProofTables::smallest(setup, context)?.power();
    upgrade(power, each * count as f64, 1, setup, context).map_or(Ok(()), |size| {
        ProofTables::with(size, setup, context).map(drop)
    })
}

impl ProofTables {
    pub(super) fn smallest(setup: &Setup, context: Context) -> Result<Self> {
        refuse_costs(setup)?;
        let engine = setup.load(Sizes::SMALLEST, context)?;
        Ok(Self { engine, deep: None })
    }

    pub(super) fn with(size: Size, setup: &Setup, context: Context) -> Result<Self> {
        let engine = setup.load(companion(setup, size, context), context)?;
        let table = CosetTable::load(size, context)?;
        let deep = Some(Deep::new(table, setup.lengths, context)?);
        Ok(Self { engine, deep })
    }

    pub(super) fn with_prover<T>(&self, work: impl FnOnce(&dyn Prover) -> T) -> T {
        match &self.deep {
            Some(deep) => work(deep),
            None => work(&Near::new(&self.engine)),
        }
    }

    /// How well they prune.
    pub(super) fn power(&self) -> f64 {
        (self.deep.as_ref()).map_or(SMALL_POWER, |deep| deep.table.size.power())
    }
}

/// The tables that will soonest finish a `batch` of cubes, counting the time to get them, unless
/// those of `power` will. On those, the present cube would take `each` seconds.
pub(super) fn upgrade(
    power: f64,
    each: f64,
    batch: u64,
    setup: &Setup,
    context: Context,
) -> Option<Size> {
    if each * (batch as f64) < LEAST_SECONDS {
        return None;
    }
    let to_load = |size: Size| {
        let spec = CosetTable::spec(size);
        let stored = context.folder.has(&spec);
        // In a batch, what is loaded depends on the other threads, and the choice must not.
        if (batch == 1 || !stored) && context.cache.get::<CosetTable>(&spec.name).is_some() {
            return Some(0.0);
        }
        let slowness = if size.is_huge() { COLD_LOADING } else { 1.0 };
        stored.then(|| size.bytes() as f64 * LOAD_SECONDS_A_BYTE * slowness)
    };
    let to_build = |size: Size| match size.is_shallow() {
        true => size.building_seconds(),
        false => size.building_seconds() + Tier::Compact.building_seconds(setup.model.table),
    };
    let sizes = fitting(setup, context);
    let fitting = || sizes.iter().copied();
    // A lesser table than the best in memory would only push that one out.
    let at_hand = fitting().rfind(|&size| to_load(size) == Some(0.0));
    let least = at_hand.map_or(0.0, Size::power);
    // Nor is one worth getting where a better one is stored, unless it takes no time or that is huge.
    let best_stored = |huge| fitting().rfind(|&it| it.is_huge() == huge && to_load(it).is_some());
    let (stored, stored_huge) = (best_stored(false), best_stored(true));
    // Each cube of a batch would have to load again what that pushed out.
    let may_be_shallow =
        batch == 1 || stored.is_none_or(|it| leaves_room_for_shallow(setup, it, context));
    let is_wanted = |size: Size| {
        let rival = if size.is_huge() { stored_huge } else { stored };
        size.power() >= rival.map_or(0.0, Size::power) || size.is_shallow() && may_be_shallow
    };
    // One hard cube must not load a huge table for a few ordinary ones.
    let others = match stored_huge {
        Some(_) => each.min(LONG_PROOF_SECONDS * SMALL_POWER / power),
        None => each,
    };
    let seconds = each + others * batch.saturating_sub(1) as f64;
    let total = |size: Size| {
        to_load(size).unwrap_or_else(|| to_build(size)) + seconds * power / size.power()
    };
    fitting()
        .filter(|&size| match context.may_pause {
            true => size.power() >= least && is_wanted(size),
            false => size.power() == least,
        })
        .map(|size| (total(size), size))
        .filter(|(total, _)| *total < WORTH_CHANGING * seconds)
        .min_by(|(a, _), (b, _)| a.total_cmp(b))
        .map(|(_, size)| size)
}
