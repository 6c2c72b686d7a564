//! Getting larger tables on the side, so that a co-process never stops answering for them.

use std::sync::mpsc::channel;
use std::thread;

use super::watch;
use crate::{Cancel, Problem, Result, Solver};

/// Runs `work` with a function that hears how many positions to expect, and returns at once. One
/// thread gets the tables that they repay, and is stopped when the work ends.
pub(super) fn with_tables<T>(
    solver: &Solver,
    problem: &Problem,
    work: impl FnOnce(&dyn Fn(u64) -> Result<()>) -> T,
) -> T {
    let (stop, (forecasts, heard)) = (Cancel::new(), channel());
    let control = watch::control().cancel_with(&stop).for_part();
    let builder = solver.clone().threads(1).control(control);
    thread::scope(|scope| {
        // Without this thread or its tables, the smaller ones still answer.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            (heard.iter()).try_for_each(|count| builder.get_tables(problem, count))
        });
        let outcome = work(&move |count| {
            let _ = forecasts.send(count);
            Ok(())
        });
        stop.cancel();
        outcome
    })
}
