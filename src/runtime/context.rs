//! What an engine may use while it works on one call.

use std::any::Any;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Buffer, Cache, Reservation, Spec, Stopwatch, lock, parallel};
use crate::{Control, Progress, Result, TableFolder};

/// How many times its forecast a build may take before it gets another.
const TOO_LOW: f64 = 3.0;

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// The threads for this search: one when it is part of a batch that has the others.
    pub(crate) threads: usize,
    /// The threads for building a table, which the rest of a batch is waiting for anyway.
    pub(crate) build_threads: usize,
    /// The bytes that all tables together may take.
    pub(crate) memory: u64,
    pub(crate) folder: &'a TableFolder,
    pub(crate) cache: &'a Cache,
    pub(crate) control: &'a Control,
    /// Whether an answer may wait for tables that only later ones would repay, with its clock
    /// stopped. If not, engines keep to the tables that are loaded, and those they cannot do without.
    pub(crate) may_pause: bool,
}

impl Context<'_> {
    /// Counts `bytes` against the limit, dropping idle tables for room, or says that `what` does not fit.
    pub(crate) fn reserve(&self, what: &str, bytes: u64) -> Result<Reservation> {
        let mut reservation = self.cache.reservation(self.memory);
        reservation.resize(what, bytes)?;
        Ok(reservation)
    }

    /// The most that could be reserved now. It depends on what other calls hold, so it may decide
    /// how fast an answer comes but never which.
    pub(crate) fn room(&self) -> u64 {
        self.cache.room(self.memory)
    }

    /// The value that the solver keeps under `key`, made if need be. It takes about `bytes`, which
    /// the caller has fitted to [`memory`](Self::memory): they are counted, and never refused.
    pub(crate) fn cached<T: Any + Send + Sync>(
        &self,
        key: &str,
        bytes: u64,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        self.cache
            .get_or_make(key, bytes, self.memory, self.control, make)
    }

    /// [`cached`](Self::cached), for a value whose `bytes` are known only once it is made.
    pub(crate) fn cached_sized<T: Any + Send + Sync>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<T>,
        bytes: impl FnOnce(&T) -> u64,
    ) -> Result<Arc<T>> {
        let mut is_new = false;
        let value = self.cached(key, 0, || make().inspect(|_| is_new = true))?;
        if is_new {
            self.cache.set_bytes(key, bytes(&value), self.memory);
        }
        Ok(value)
    }

    /// A table from disk, or else from `build` and stored. Call it inside [`cached`](Self::cached).
    pub(crate) fn stored(
        &self,
        spec: &Spec,
        build: impl FnOnce() -> Result<Buffer>,
    ) -> Result<Buffer> {
        self.folder.load_or_build(spec, *self, build)
    }

    /// Tells the caller of a table that is about to be built on `threads`, and would take one
    /// core about `seconds`.
    ///
    /// A busy or slow machine takes far longer. If the build reports its steps to the control
    /// returned, the forecast is corrected whenever it turns out to be [`TOO_LOW`].
    pub(crate) fn announce(
        &self,
        spec: &Spec,
        bytes: u64,
        seconds: f64,
        threads: usize,
    ) -> Control {
        let (name, caller) = (spec.name.clone(), self.control.clone());
        let forecast = move |seconds: f64| {
            let (name, estimate) = (&*name, Duration::from_secs_f64(seconds));
            caller.report(Progress::Building {
                name,
                bytes,
                estimate,
            });
            seconds
        };
        let latest = Mutex::new(forecast(seconds / threads.min(parallel::cores()) as f64));
        let (caller, watch) = (self.control.clone(), Stopwatch::start());
        self.control.silent().on_progress(move |progress| {
            if let Progress::Step { done, total, .. } = progress {
                let (elapsed, mut latest) = (watch.elapsed().as_secs_f64(), lock(&latest));
                if done < total && elapsed > TOO_LOW * *latest {
                    // The first steps of a build say little of its pace.
                    *latest = forecast(elapsed * (total as f64 / done as f64).min(TOO_LOW));
                }
            }
            caller.report(progress);
        })
    }
}
