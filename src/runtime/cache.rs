//! What a solver has loaded, kept for its next problem, and the one account of its memory.
//!
//! Three things are counted: values kept by key, from the moment that their making starts;
//! [`Reservation`]s; and the values of [`Slot`](super::Slot)s, which own a reservation. To make
//! room, the values longest unused are dropped. One that is in use is not, as that would free nothing.

use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, Weak};

use super::sync::{lock, wait_while};
use super::{Control, describe_bytes};
use crate::{Error, ErrorKind, Result};

/// Values by key, each made once however many threads ask.
#[derive(Clone, Default)]
pub(crate) struct Cache(Arc<Account>);

#[derive(Default)]
struct Account {
    kept: Mutex<Kept>,
    /// Signalled when the making of a value ends.
    made: Condvar,
    /// The bytes of all reservations. It is outside the lock, under which their owners are dropped.
    reserved: AtomicU64,
}

#[derive(Default)]
struct Kept {
    entries: HashMap<String, CachedValue>,
    slots: Vec<Weak<dyn Evictable>>,
}

struct CachedValue {
    /// `None` while it is being made.
    value: Option<Arc<dyn Any + Send + Sync>>,
    usage: Usage,
}

/// The size of a value, and when it was last asked for.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub(super) bytes: u64,
    pub(super) last: u64,
}

/// A number greater than any that it gave before.
pub(super) fn tick() -> u64 {
    static CLOCK: AtomicU64 = AtomicU64::new(0);
    CLOCK.fetch_add(1, Relaxed)
}

/// A place outside the cache whose value the cache may drop.
pub(super) trait Evictable: Send + Sync {
    /// The value's usage, if there is one that takes room and is not in use.
    fn idle(&self) -> Option<Usage>;
    fn evict(&self);
}

impl CachedValue {
    fn idle(&self) -> Option<Usage> {
        let is_idle = Arc::strong_count(self.value.as_ref()?) == 1 && self.usage.bytes > 0;
        is_idle.then_some(self.usage)
    }
}

impl Kept {
    fn bytes(&self) -> u64 {
        (self.entries.values()).fold(0, |sum, entry| sum.saturating_add(entry.usage.bytes))
    }

    /// Drops the idle value longest unused, if there is any.
    fn evict_one(&mut self) -> bool {
        let entries = self.entries.iter();
        let entry = entries.filter_map(|(key, entry)| Some((entry.idle()?.last, key)));
        let entry = entry.min().map(|(last, key)| (last, key.clone()));
        let slots = self.slots.iter().filter_map(Weak::upgrade);
        let slot = (slots.filter_map(|slot| Some((slot.idle()?.last, slot))))
            .filter(|(last, _)| entry.as_ref().is_none_or(|(other, _)| last < other))
            .min_by_key(|(last, _)| *last);
        match (slot, entry) {
            (Some((_, slot)), _) => slot.evict(),
            (None, Some((_, key))) => drop(self.entries.remove(&key)),
            (None, None) => return false,
        }
        true
    }
}

impl Account {
    fn shrink(&self, kept: &mut Kept, to: u64) {
        while kept.bytes().saturating_add(self.reserved.load(Relaxed)) > to && kept.evict_one() {}
    }
}

/// What is left of `limit` for reservations. Engines size their tables to the whole limit, so an
/// eighth of it is open to working memory whatever the tables take.
fn left(limit: u64, tables: u64, reserved: u64) -> u64 {
    (limit - tables.min(limit / 8 * 7)).saturating_sub(reserved)
}

/// Ends the making of a value. If that failed, the key is free again for the next caller.
struct Making<'a>(&'a Account, &'a str);

impl Drop for Making<'_> {
    fn drop(&mut self) {
        let entries = &mut lock(&self.0.kept).entries;
        if entries.get(self.1).is_some_and(|it| it.value.is_none()) {
            entries.remove(self.1);
        }
        self.0.made.notify_all();
    }
}

impl Cache {
    /// The value for `key`, if it is ready.
    pub(crate) fn get<T: Any + Send + Sync>(&self, key: &str) -> Option<Arc<T>> {
        Self::take(&mut lock(&self.0.kept), key)
    }

    fn take<T: Any + Send + Sync>(kept: &mut Kept, key: &str) -> Option<Arc<T>> {
        let entry = kept.entries.get_mut(key)?;
        entry.usage.last = tick();
        entry.value.clone()?.downcast().ok()
    }

    /// The value for `key`, from `make` if no thread has made it. It will take about `bytes`, so
    /// the values longest unused are dropped first to keep all within `limit`.
    pub(crate) fn get_or_make<T: Any + Send + Sync>(
        &self,
        key: &str,
        bytes: u64,
        limit: u64,
        control: &Control,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let account = &*self.0;
        let mut kept = wait_while(&account.made, lock(&account.kept), control, |kept| {
            kept.entries.get(key).is_some_and(|it| it.value.is_none())
        })?;
        if let Some(value) = Self::take(&mut kept, key) {
            return Ok(value);
        }
        let usage = Usage { bytes, last: 0 };
        (kept.entries).insert(key.into(), CachedValue { value: None, usage });
        account.shrink(&mut kept, limit);
        drop(kept);
        let _making = Making(account, key);
        let made = Arc::new(make()?);
        let (value, last) = (Some(Arc::clone(&made) as _), tick());
        let usage = Usage { bytes, last };
        (lock(&account.kept).entries).insert(key.into(), CachedValue { value, usage });
        Ok(made)
    }

    /// Corrects the size of the value for `key`.
    pub(super) fn set_bytes(&self, key: &str, bytes: u64, limit: u64) {
        let mut kept = lock(&self.0.kept);
        if let Some(entry) = kept.entries.get_mut(key) {
            entry.usage.bytes = bytes;
        }
        self.0.shrink(&mut kept, limit);
    }

    /// An empty reservation, which may grow within `limit`.
    pub(super) fn reservation(&self, limit: u64) -> Reservation {
        Reservation {
            account: Arc::downgrade(&self.0),
            bytes: 0,
            limit,
        }
    }

    /// The bytes that could be reserved within `limit` if every idle value were dropped.
    pub(super) fn room(&self, limit: u64) -> u64 {
        let kept = lock(&self.0.kept);
        let entries = kept.entries.values().filter_map(CachedValue::idle);
        let slots = kept.slots.iter().filter_map(|slot| slot.upgrade()?.idle());
        let tables = kept.bytes() - entries.map(|usage| usage.bytes).sum::<u64>();
        let idle = slots.map(|usage| usage.bytes).sum();
        let reserved = self.0.reserved.load(Relaxed).saturating_sub(idle);
        left(limit, tables, reserved)
    }

    /// Drops the values longest unused until the rest take at most `bytes`.
    pub(crate) fn shrink_to(&self, bytes: u64) {
        self.0.shrink(&mut lock(&self.0.kept), bytes);
    }
}

/// Memory that counts against a solver's limit until this is dropped. Keep it beside what it
/// stands for. The default belongs to no solver and counts nothing.
#[derive(Default)]
pub(crate) struct Reservation {
    account: Weak<Account>,
    bytes: u64,
    limit: u64,
}

impl Reservation {
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Counts `bytes` in all, or else stays as it is and says that `what` does not fit.
    /// Shrinking never fails.
    pub(crate) fn resize(&mut self, what: &str, bytes: u64) -> Result<()> {
        let Some(account) = self.account.upgrade() else {
            return Ok(());
        };
        if bytes <= self.bytes {
            account.reserved.fetch_sub(self.bytes - bytes, Relaxed);
        } else {
            let (more, mut kept) = (bytes - self.bytes, lock(&account.kept));
            if bytes <= self.limit {
                account.shrink(&mut kept, self.limit - more);
            }
            if more > left(self.limit, kept.bytes(), account.reserved.load(Relaxed)) {
                return Err(self.refusal(what, bytes));
            }
            account.reserved.fetch_add(more, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Counts `bytes` more without asking, since another reservation is about to let them go.
    pub(crate) fn take_over(&mut self, bytes: u64) {
        if let Some(account) = self.account.upgrade() {
            account.reserved.fetch_add(bytes, Relaxed);
            self.bytes += bytes;
        }
    }

    fn refusal(&self, what: &str, bytes: u64) -> Error {
        let (needed, limit) = (describe_bytes(bytes), describe_bytes(self.limit));
        let beside = match bytes <= self.limit {
            true => " beside what is in use",
            false => "",
        };
        let message = format!("{what} needs {needed} of memory{beside}, and the limit is {limit}");
        Error::new(ErrorKind::Memory, message)
    }

    /// Lets the cache empty `slot` when it needs room.
    pub(super) fn offer(&self, slot: Weak<dyn Evictable>) {
        if let Some(account) = self.account.upgrade() {
            let slots = &mut lock(&account.kept).slots;
            slots.retain(|other| other.strong_count() > 0 && !other.ptr_eq(&slot));
            slots.push(slot);
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if let Some(account) = self.account.upgrade() {
            account.reserved.fetch_sub(self.bytes, Relaxed);
        }
    }
}
