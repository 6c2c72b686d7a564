//! Long work, done without the interpreter's lock and stopped by Ctrl-C.
//!
//! Python runs signal handlers only on its own threads, so the work goes to a helper thread while
//! the caller waits, looks for signals and passes news on. Each calling thread keeps its helper:
//! starting one takes about as long as solving a cube.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use pyo3::prelude::*;
use serde_json::json;
use turnwise::api::{ProgressEvent, parse_size};
use turnwise::{Cancel, Control, Error, ErrorKind, Progress, Solver, TableFolder};

use crate::Outcome;
use crate::fork::{self, Running};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(25);
const STACK_BYTES: usize = 16 << 20;

type Task = Box<dyn FnOnce() + Send>;

/// A thread that ends when this is dropped.
struct Helper {
    tasks: Option<Sender<Task>>,
    process: u32,
}

thread_local! {
    /// Empty while the helper is at work, so that a call made from a callback gets another.
    static HELPER: Cell<Option<Helper>> = const { Cell::new(None) };
}

impl Helper {
    fn take() -> PyResult<Self> {
        let process = std::process::id();
        if let Some(helper) = HELPER.take().filter(|helper| helper.process == process) {
            return Ok(helper);
        }
        let (tasks, queue) = channel::<Task>();
        (std::thread::Builder::new().name("turnwise".into()))
            .stack_size(STACK_BYTES)
            .spawn(move || queue.into_iter().for_each(|task| task()))?;
        let tasks = Some(tasks);
        Ok(Self { tasks, process })
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // After a fork the thread is gone, and may have taken the channel's lock with it.
        if self.process != std::process::id() {
            std::mem::forget(self.tasks.take());
        }
    }
}

enum Message<T> {
    News(ProgressEvent),
    Item(T),
    Done(Result<T, Error>),
}

/// The limits of one call, and who hears its news.
#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Worker {
    solver: Solver,
    listener: Py<PyAny>,
    /// Whether it hears the course of a search, and not just notes and table builds.
    detailed: bool,
}

#[pymethods]
impl Worker {
    #[new]
    fn new(
        py: Python<'_>,
        threads: Option<usize>,
        memory: Option<&str>,
        tables: Option<PathBuf>,
        listener: Py<PyAny>,
        detailed: bool,
    ) -> Outcome<Self> {
        let mut solver = fork::solver(py);
        if let Some(threads) = threads {
            solver = solver.threads(threads);
        }
        if let Some(size) = memory {
            solver = solver.memory(parse_size(size)?);
        }
        if let Some(path) = tables {
            solver = solver.tables(TableFolder::at(path));
        }
        Ok(Self {
            solver,
            listener,
            detailed,
        })
    }
}

impl Worker {
    /// The result of `work`, unless a signal handler or the listener raises first.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Solver) -> Result<T, Error> + Send + 'static,
    ) -> Outcome<T> {
        self.start(py, |solver, _| work(solver))?.next(py)
    }

    /// Starts `work`, which may give items before it returns its last.
    pub(crate) fn start<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Solver, &dyn Fn(T)) -> Result<T, Error> + Send + 'static,
    ) -> Outcome<Work<T>> {
        let (outbox, inbox) = channel();
        let (cancel, detailed, reporter) = (Cancel::new(), self.detailed, outbox.clone());
        let control = Control::new()
            .cancel_with(&cancel)
            .on_progress(move |progress| {
                if detailed || matches!(progress, Progress::Note(_) | Progress::Building { .. }) {
                    let _ = reporter.send(Message::News(progress.into()));
                }
            });
        let (solver, running) = (self.solver.clone().control(control), Running::new(py));
        let task = Box::new(move || {
            let give = |item| drop(outbox.send(Message::Item(item)));
            let result = catch_unwind(AssertUnwindSafe(|| work(&solver, &give)));
            drop(running);
            let _ = outbox.send(Message::Done(result.unwrap_or_else(|_| Err(fault()))));
        });
        let helper = Helper::take()?;
        let sent = (helper.tasks.as_ref()).and_then(|tasks| tasks.send(task).ok());
        sent.ok_or_else(fault)?;
        Ok(Work {
            inbox,
            cancel,
            helper: Some(helper),
            listener: self.listener.clone_ref(py),
        })
    }
}

/// Work on a helper. Dropping this cancels it, and the helper winds down with nobody waiting.
pub(crate) struct Work<T> {
    inbox: Receiver<Message<T>>,
    cancel: Cancel,
    helper: Option<Helper>,
    listener: Py<PyAny>,
}

impl<T: Send> Work<T> {
    /// The next item or the result, unless a signal handler or the listener raises first.
    pub(crate) fn next(&mut self, py: Python<'_>) -> Outcome<T> {
        loop {
            let inbox = &mut self.inbox;
            match py.detach(move || inbox.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(Message::Item(item)) => return Ok(item),
                Ok(Message::Done(result)) => {
                    HELPER.set(self.helper.take());
                    return Ok(result?);
                }
                Ok(Message::News(event)) => {
                    drop(self.listener.call1(py, (json!(event).to_string(),))?)
                }
                Err(_) => {}
            }
            py.check_signals()?;
        }
    }
}

impl<T> Drop for Work<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn fault() -> Error {
    Error::new(ErrorKind::Internal, "Turnwise failed; please report this")
}
