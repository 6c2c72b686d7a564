//! Sharing work among threads.
//!
//! These are scoped threads and not a pool. A pool's threads do not survive a `fork`, a long search
//! in it would hold up every other caller's short one, and a worker that steals a job while it
//! builds a table could end up waiting for that same table.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::lock;

/// How many threads can run at once.
pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, std::num::NonZero::get)
}

/// Items that threads take one at a time, in order.
pub(crate) struct Queue<I>(Mutex<I>);

impl<I: Iterator> Queue<I> {
    pub(crate) fn new(items: I) -> Self {
        Self(Mutex::new(items))
    }

    pub(crate) fn next(&self) -> Option<I::Item> {
        lock(&self.0).next()
    }
}

/// The earliest of some numbered tasks to have succeeded. If tasks start in order, and each gives up
/// only for the sake of an earlier one, the winner is the same whatever the number of threads.
pub(crate) struct FirstHit(AtomicUsize);

impl FirstHit {
    pub(crate) fn new() -> Self {
        Self(AtomicUsize::new(usize::MAX))
    }

    /// Records a hit, and says whether it is the first of `task` and no earlier task has had one.
    #[inline]
    pub(crate) fn claim(&self, task: usize) -> bool {
        self.0.fetch_min(task, Relaxed) > task
    }

    /// Whether `task` or an earlier one has had a hit, so that `task` need not go on.
    #[inline]
    pub(crate) fn settles(&self, task: usize) -> bool {
        self.0.load(Relaxed) <= task
    }
}

/// Runs `work(0)` to `work(threads - 1)` at once, the first on this thread, and collects the results.
pub(crate) fn run<R: Send>(threads: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    if threads <= 1 || cfg!(target_family = "wasm") {
        return (0..threads.max(1)).map(work).collect();
    }
    thread::scope(|scope| {
        let work = &work;
        let spawned: Vec<_> = (1..threads)
            .map(|index| thread::Builder::new().spawn_scoped(scope, move || work(index)))
            .collect();
        let mut results = vec![work(0)];
        for (index, handle) in (1..).zip(spawned) {
            results.push(match handle {
                Ok(handle) => handle
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                // The system has no more threads to give.
                Err(_) => work(index),
            });
        }
        results
    })
}

/// Hands each item to whichever thread is free next. Each item costs a lock, so make them chunks.
pub(crate) fn for_each<I>(threads: usize, items: I, work: impl Fn(I::Item) + Sync)
where
    I: IntoIterator<IntoIter: Send>,
{
    let items = items.into_iter();
    let threads = threads.min(items.size_hint().1.unwrap_or(usize::MAX));
    let items = Queue::new(items);
    run(threads, |_| {
        while let Some(item) = items.next() {
            apart(&work, item);
        }
    });
}

/// A browser optimises a function of WebAssembly only between calls, so long work must be many calls.
#[cfg_attr(target_family = "wasm", inline(never))]
fn apart<T>(work: &impl Fn(T), item: T) {
    work(item);
}

/// Like [`for_each`], with the results in the items' order.
pub(crate) fn map<I, R>(threads: usize, items: I, work: impl Fn(I::Item) -> R + Sync) -> Vec<R>
where
    I: IntoIterator<IntoIter: ExactSizeIterator + Send>,
    R: Send,
{
    let items = items.into_iter();
    let mut results: Vec<Option<R>> = (0..items.len()).map(|_| None).collect();
    for_each(threads, items.zip(&mut results), |(item, result)| {
        *result = Some(work(item));
    });
    results.into_iter().flatten().collect()
}
