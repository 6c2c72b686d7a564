//! All the states within some distance of the goals: exactly near them, and by filters further out.

use std::sync::Arc;
use std::time::Duration;

use super::exact::{self, Exact};
use super::filter::{self, Filter, FilterLayout};
use super::target::StateSpace;
use crate::runtime::{Context, Reservation, Spec, parallel, prefetch};
use crate::{Progress, Result};

/// A level with no more classes than this is always held exactly.
const SMALL_LEVEL: f64 = 150_000.0;
/// An exact entry takes about as long to make as this many entries of a filter.
const EXACT_PRICE: f64 = 8.0;
/// The bits that a filter may have for each entry, best first.
const DENSITIES: [u32; 5] = [12, 8, 6, 4, 3];
/// A filter that takes fewer look-ups than this to fill is not worth a file.
const WORTH_STORING: f64 = 1e8;
/// What a message about memory calls a ball.
const NAME: &str = "a search table";

/// A ball never changes. Growing makes a new one, so searches go on with the one they have.
pub(super) struct Ball {
    exact: Arc<Exact>,
    /// One for each distance past the exact table.
    filters: Vec<Arc<Filter>>,
}

/// Tells whether a state may be within some distance of a goal. It errs only towards yes.
#[derive(Clone, Copy)]
pub(super) enum Test<'a> {
    Exact(&'a [u64], u32),
    Filter(&'a [u64], FilterLayout),
}

impl Test<'_> {
    #[inline]
    pub(super) fn prefetch(self, key: u64) {
        match self {
            Self::Exact(entries, _) => prefetch(entries, exact::home(entries, key)),
            Self::Filter(words, shape) => prefetch(words, shape.word(key)),
        }
    }

    #[inline]
    pub(super) fn passes(self, key: u64) -> bool {
        match self {
            Self::Exact(entries, limit) => {
                exact::distance(entries, key).is_some_and(|d| d <= limit)
            }
            Self::Filter(words, shape) => !words[shape.word(key)] & shape.bits(key) == 0,
        }
    }
}

/// About how many look-ups it takes to go from the rim of `exact` out to `depth`.
fn work(space: &StateSpace, exact: &Exact, depth: u32) -> f64 {
    let from_level = |(from, level): (u32, &exact::DistanceLevel)| {
        level.len() as f64 * space.order.count(exact.depth() + 1 - from..=depth - from)
    };
    exact.rim().map(from_level).sum()
}

/// The shape and file of the filter for `depth` that best uses `room` bytes, if any fits.
fn plan(space: &StateSpace, exact: &Exact, depth: u32, room: u64) -> Option<(FilterLayout, Spec)> {
    let most = exact.total() as f64 + work(space, exact, depth);
    let entries = exact.forecast(depth).min(most);
    let mut shapes = DENSITIES
        .iter()
        .map(|&bits| (bits, FilterLayout::new(entries, bits)));
    let (bits, shape) = shapes.find(|(_, shape)| shape.bytes() <= room)?;
    Some((shape, file(space, depth, bits)))
}

/// Tells the caller that `work` look-ups are about to go on reaching `depth`.
fn announce(space: &StateSpace, depth: u32, shape: FilterLayout, work: f64, context: Context) {
    let threads = context.build_threads.min(parallel::cores());
    context.control.report(Progress::Building {
        name: &format!("the positions within {depth} moves of the goal"),
        bytes: shape.bytes(),
        estimate: Duration::from_secs_f64(work * space.look_up_seconds() / threads as f64),
    });
}

fn file(space: &StateSpace, depth: u32, bits: u32) -> Spec {
    let name = format!("search-{:016x}-depth{depth}-{bits}bit", space.name);
    Spec { name, version: 1 }
}

impl Ball {
    pub(super) fn new(space: &StateSpace) -> Result<Self> {
        Ok(Self {
            exact: Arc::new(Exact::new(space)?),
            filters: Vec::new(),
        })
    }

    /// The greatest distance that it has a test for.
    pub(super) fn reach(&self) -> u32 {
        if self.exact.is_complete() {
            return u32::MAX;
        }
        self.exact.depth() + self.filters.len() as u32
    }

    /// The test for `distance`, which is within reach.
    pub(super) fn test(&self, distance: u32) -> Test<'_> {
        let outer = distance.checked_sub(self.exact.depth() + 1);
        match outer.and_then(|index| self.filters.get(index as usize)) {
            Some(filter) => Test::Filter(filter.table.as_slice(), filter.shape),
            None => Test::Exact(self.exact.entries(), distance),
        }
    }

    /// No goal is nearer than this to the state with this key. `None` if none can be reached.
    pub(super) fn lower_bound(&self, key: u64) -> Option<u32> {
        let known = exact::distance(self.exact.entries(), key);
        if known.is_some() || self.exact.is_complete() {
            return known;
        }
        let mut outer = self.exact.depth() + 1..=self.reach();
        Some((outer.find(|&distance| self.test(distance).passes(key))).unwrap_or(self.reach() + 1))
    }

    pub(super) fn bytes(&self) -> u64 {
        let filters = self.filters.iter().map(|filter| filter.table.len() as u64);
        self.exact.bytes() + filters.sum::<u64>()
    }

    /// About how many look-ups it would take to reach one further.
    pub(super) fn price(&self, space: &StateSpace, context: Context) -> f64 {
        let depth = self.reach() + 1;
        let work = work(space, &self.exact, depth);
        let is_stored = |&bits: &u32| context.folder.has(&file(space, depth, bits));
        if work > WORTH_STORING && DENSITIES.iter().any(is_stored) {
            // The exact table beneath still has to be made, and the file read.
            return work / 8.0;
        }
        work
    }

    /// A ball that reaches one further in at most `memory` bytes, if there is one, and the
    /// reservation of all its bytes.
    pub(super) fn grown(
        &self,
        space: &StateSpace,
        memory: u64,
        context: Context,
    ) -> Result<Option<(Self, Reservation)>> {
        let depth = self.reach() + 1;
        // A table that is stored is announced only if its file is missing.
        let unstored = Some(work(space, &self.exact, depth)).filter(|&work| work < WORTH_STORING);
        if let Some(work) = unstored.filter(|&work| space.is_slow(work))
            && let Some((shape, _)) = plan(space, &self.exact, depth, memory)
        {
            announce(space, depth, shape, work, context);
        }
        let mut ball = Self {
            exact: Arc::clone(&self.exact),
            filters: self.filters.clone(),
        };
        // The bytes that `ball` does not share with `self`.
        let (mut own, mut reservation) = (0, context.reserve(NAME, 0)?);
        while ball.reach() < depth && ball.wants_exact_level(space, depth, memory) {
            // A forecast may be wrong, so a level is given up once it takes twice its share.
            let mut fits =
                |bytes| bytes <= memory / 2 && reservation.resize(NAME, own + bytes).is_ok();
            let Some(exact) = ball.exact.grown(space, context, &mut fits)? else {
                break;
            };
            (own, ball.exact) = (exact.bytes(), Arc::new(exact));
            if ball.exact.is_complete() {
                ball.filters.clear();
            } else if !ball.filters.is_empty() {
                ball.filters.remove(0);
            }
        }
        reservation.resize(NAME, own)?;
        if ball.reach() < depth {
            let room = memory.saturating_sub(ball.bytes()).min(context.room());
            let Some((shape, spec)) = plan(space, &ball.exact, depth, room) else {
                return Ok(None);
            };
            own += shape.bytes();
            reservation.resize(NAME, own)?;
            ball.filters
                .push(Arc::new(ball.next_filter(space, shape, &spec, context)?));
        }
        reservation.take_over(ball.bytes().saturating_sub(own));
        Ok(Some((ball, reservation)))
    }

    /// The filter for the first distance out of reach, from its file if it is large.
    fn next_filter(
        &self,
        space: &StateSpace,
        shape: FilterLayout,
        spec: &Spec,
        context: Context,
    ) -> Result<Filter> {
        let depth = self.reach() + 1;
        let work = work(space, &self.exact, depth);
        let fill = || filter::fill(space, &self.exact, depth, shape, context);
        let table = if work < WORTH_STORING {
            fill()?
        } else {
            context.stored(spec, || {
                announce(space, depth, shape, work, context);
                fill()
            })?
        };
        // A stored filter may have been sized by another forecast.
        let shape = shape.with_words(table.len() / 8);
        Ok(Filter { shape, table })
    }

    /// Whether the exact table should take another level on the way to `depth`. That spares the
    /// filter the states that several sequences reach, but takes far more room and time for each.
    fn wants_exact_level(&self, space: &StateSpace, depth: u32, memory: u64) -> bool {
        let total = self.exact.forecast(self.exact.depth() + 1);
        let level = total - self.exact.total() as f64;
        let bytes = total * 32.0 + level * space.layout.width() as f64;
        bytes <= memory as f64 / 4.0
            && (level <= SMALL_LEVEL || level * EXACT_PRICE <= work(space, &self.exact, depth))
    }
}
