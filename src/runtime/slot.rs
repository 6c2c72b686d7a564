//! A place for a table that is replaced by larger ones.

use std::ops::Deref;
use std::sync::{Arc, Condvar, Mutex};

use super::cache::{Evictable, Usage, tick};
use super::sync::{lock, wait_while};
use super::{Control, Reservation};
use crate::Result;

/// A value that counts against the solver's memory for as long as anybody holds it.
pub(crate) struct Counted<T> {
    value: T,
    memory: Reservation,
}

impl<T> Deref for Counted<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

/// Holds at most one value, which the solver's cache may drop for room while nobody uses it.
pub(crate) struct Slot<T> {
    state: Arc<Mutex<SlotState<T>>>,
    /// Signalled when a [`Growing`] ends.
    grown: Condvar,
}

struct SlotState<T> {
    value: Option<Arc<Counted<T>>>,
    last: u64,
    growing: bool,
}

/// The sole right to make a slot's next value.
pub(crate) struct Growing<'a, T>(&'a Slot<T>);

impl<T> Default for Slot<T> {
    fn default() -> Self {
        let state = SlotState {
            value: None,
            last: 0,
            growing: false,
        };
        Self {
            state: Arc::new(Mutex::new(state)),
            grown: Condvar::new(),
        }
    }
}

impl<T: Send + Sync + 'static> Slot<T> {
    pub(crate) fn get(&self) -> Option<Arc<Counted<T>>> {
        let mut state = lock(&self.state);
        state.last = tick();
        state.value.clone()
    }

    /// The value or, if there is none, one from `make` that is too small to count.
    pub(crate) fn get_or_start(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<Counted<T>>> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        let (value, memory) = (make()?, Reservation::default());
        let first = Arc::new(Counted { value, memory });
        Ok(Arc::clone(lock(&self.state).value.get_or_insert(first)))
    }

    /// Waits until no other thread is making the next value. That thread may have put one.
    pub(crate) fn grow(&self, control: &Control) -> Result<Growing<'_, T>> {
        wait_while(&self.grown, lock(&self.state), control, |it| it.growing)?.growing = true;
        Ok(Growing(self))
    }
}

impl<T: Send + Sync + 'static> Growing<'_, T> {
    /// Replaces the slot's value by one that takes `memory`.
    pub(crate) fn put(self, value: T, memory: Reservation) -> Arc<Counted<T>> {
        memory.offer(Arc::downgrade(&self.0.state) as _);
        let value = Arc::new(Counted { value, memory });
        let mut state = lock(&self.0.state);
        (state.value, state.last) = (Some(Arc::clone(&value)), tick());
        value
    }
}

impl<T> Drop for Growing<'_, T> {
    fn drop(&mut self) {
        lock(&self.0.state).growing = false;
        self.0.grown.notify_all();
    }
}

impl<T: Send + Sync> Evictable for Mutex<SlotState<T>> {
    fn idle(&self) -> Option<Usage> {
        let state = lock(self);
        let (value, last) = (state.value.as_ref()?, state.last);
        let bytes = value.memory.bytes();
        (Arc::strong_count(value) == 1 && bytes > 0).then_some(Usage { bytes, last })
    }

    fn evict(&self) {
        lock(self).value = None;
    }
}
