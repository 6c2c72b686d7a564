//! The process's one solver, and what becomes of it in a forked child.
//!
//! A child has only the thread that forked. If no work was running, it keeps the parent's tables.
//! Otherwise a lock or a half-made table may belong to a thread that is gone, so it starts afresh.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use turnwise::Solver;

/// Long enough for work that has just started to be past the library's one-time set-up.
const SETTLE: Duration = Duration::from_millis(500);

static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Locked only under the interpreter's lock, which whoever forks holds too.
fn slot(_: Python<'_>) -> MutexGuard<'static, Option<Solver>> {
    static SOLVER: Mutex<Option<Solver>> = Mutex::new(None);
    SOLVER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A solver that shares its tables with every other call's.
pub(crate) fn solver(py: Python<'_>) -> Solver {
    slot(py).get_or_insert_default().clone()
}

/// Counts as running work while it lives.
pub(crate) struct Running(());

impl Running {
    pub(crate) fn new(_: Python<'_>) -> Self {
        RUNNING.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, SeqCst);
    }
}

/// Gives running work a moment to end. None can start meanwhile, as this keeps the interpreter.
#[pyfunction]
pub(crate) fn before_fork() {
    let start = Instant::now();
    while RUNNING.load(SeqCst) > 0 && start.elapsed() < SETTLE {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// For the child alone.
#[pyfunction]
pub(crate) fn after_fork(py: Python<'_>) {
    if RUNNING.swap(0, SeqCst) > 0 {
        std::mem::forget(slot(py).take());
    }
}
