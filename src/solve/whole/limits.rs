//! When a search must stop.

use std::time::{Duration, Instant};

use crate::Control;

#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    control: &'a Control,
    deadline: Option<Instant>,
}

impl<'a> Limits<'a> {
    /// Starts the clock.
    pub(super) fn new(control: &'a Control, time: Option<Duration>) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self { control, deadline }
    }

    pub(crate) fn reached(&self) -> bool {
        self.control.is_cancelled()
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(super) fn seconds_left(&self) -> f64 {
        self.deadline.map_or(f64::INFINITY, |deadline| {
            deadline
                .saturating_duration_since(Instant::now())
                .as_secs_f64()
        })
    }

    /// Does `work` with the clock stopped.
    pub(super) fn pause<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.deadline = self
            .deadline
            .and_then(|deadline| deadline.checked_add(start.elapsed()));
        result
    }
}
