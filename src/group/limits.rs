//! What a group may use: a solver's threads, memory and tables, or else its own.

use std::sync::Arc;
use std::time::Duration;

use super::Group;
use crate::puzzle::Origin;
use crate::runtime::{
    Cache, Context, Counted, Deadline, Reservation, Slot, default_memory, parallel,
};
use crate::{Control, Result, TableFolder};

/// How far past the time allowed a chain may go, so that the shortest times still get an answer.
const CHAIN_GRACE: Duration = Duration::from_secs(1);
/// The same for a table, which is built once for many positions.
const TABLE_GRACE: Duration = Duration::from_secs(10);

/// A [`Context`] that lasts. What is not given is asked of the system when it is needed.
#[derive(Clone)]
pub(super) struct Limits {
    threads: Option<usize>,
    memory: Option<u64>,
    time: Option<Duration>,
    folder: TableFolder,
    cache: Cache,
    pub(super) control: Control,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            threads: None,
            memory: None,
            time: None,
            folder: TableFolder::none(),
            cache: Cache::default(),
            control: Control::new(),
        }
    }
}

impl Group {
    /// Stops long work when `control` says.
    #[must_use]
    pub fn control(mut self, control: Control) -> Self {
        self.limits.control = control;
        self
    }

    /// Keeps within `bytes` of memory, in place of half of what is free.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Uses at most this many threads, in place of one for each core.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.limits.threads = Some(threads.max(1));
        self
    }

    /// Works with a solver's threads, tables and control, and counts against its memory.
    #[must_use]
    pub(crate) fn within(mut self, context: Context) -> Self {
        self.limits = Limits {
            threads: Some(context.build_threads),
            memory: Some(context.memory),
            time: self.limits.time,
            folder: context.folder.clone(),
            cache: context.cache.clone(),
            control: context.control.clone(),
        };
        self
    }

    /// Gives up on a chain or a table that takes much longer than `time`. Those of the built-in
    /// puzzles are known to be quick, and are always finished.
    #[must_use]
    pub(crate) fn time(mut self, time: Option<Duration>) -> Self {
        self.limits.time = time.filter(|_| !matches!(*self.puzzle.origin, Origin::BuiltIn(_)));
        self
    }

    pub(crate) fn context(&self) -> Context<'_> {
        let limits = &self.limits;
        let threads = limits.threads.unwrap_or_else(parallel::cores);
        Context {
            threads,
            build_threads: threads,
            memory: limits.memory.unwrap_or_else(default_memory),
            folder: &limits.folder,
            cache: &limits.cache,
            control: &limits.control,
            may_pause: true,
        }
    }

    /// The deadline for a chain, or a search down one, that is begun now.
    pub(super) fn chain_deadline(&self) -> Deadline<'_> {
        self.deadline(CHAIN_GRACE)
    }

    /// The deadline for a table that is begun now.
    pub(super) fn table_deadline(&self) -> Deadline<'_> {
        self.deadline(TABLE_GRACE)
    }

    fn deadline(&self, grace: Duration) -> Deadline<'_> {
        let time = self.limits.time.map(|time| time.saturating_add(grace));
        Deadline::new(&self.limits.control, time)
    }

    /// The value in `slot`, made by one thread if there is none.
    pub(super) fn fill<T: Send + Sync + 'static>(
        &self,
        slot: &Slot<T>,
        make: impl FnOnce() -> Result<(T, Reservation)>,
    ) -> Result<Arc<Counted<T>>> {
        if let Some(value) = slot.get() {
            return Ok(value);
        }
        let growing = slot.grow(&self.limits.control)?;
        match slot.get() {
            Some(value) => Ok(value),
            None => make().map(|(value, memory)| growing.put(value, memory)),
        }
    }
}
