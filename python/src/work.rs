//! Long work, done without the interpreter's lock and stopped by Ctrl-C.
//!
//! Python runs signal handlers only on its own threads, so the work goes to a helper thread while
//! the caller waits, looks for signals and passes news on. Each calling thread keeps its helper:
//! starting one takes about as long as solving a cube.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use pyo3::prelude::*;
use serde_json::{Value, json};
use turnwise::cli::bindings::parse_size;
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
    News(Value),
    Done(Result<T, Error>),
}

/// The limits of one call, and who hears its news.
#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Worker {
    solver: Solver,
    listener: Py<PyAny>,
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
        work: impl FnOnce(&Solver, Control) -> Result<T, Error> + Send + 'static,
    ) -> Outcome<T> {
        let (outbox, mut inbox) = channel();
        let (cancel, detailed, reporter) = (Cancel::new(), self.detailed, outbox.clone());
        let control = Control::new()
            .cancel_with(&cancel)
            .on_progress(move |progress| {
                if let Some(news) = news(progress, detailed) {
                    let _ = reporter.send(Message::News(news));
                }
            });
        let (solver, running) = (
            self.solver.clone().control(control.clone()),
            Running::new(py),
        );
        let task = Box::new(move || {
            let result = catch_unwind(AssertUnwindSafe(|| work(&solver, control)));
            drop(running);
            let _ = outbox.send(Message::Done(result.unwrap_or_else(|_| Err(fault()))));
        });
        let helper = Helper::take()?;
        let sent = helper
            .tasks
            .as_ref()
            .and_then(|tasks| tasks.send(task).ok());
        sent.ok_or_else(fault)?;
        loop {
            let message;
            (message, inbox) = py.detach(move || (inbox.recv_timeout(SIGNAL_INTERVAL).ok(), inbox));
            let heard = match message {
                Some(Message::Done(result)) => {
                    HELPER.set(Some(helper));
                    return Ok(result?);
                }
                Some(Message::News(news)) => self.listener.call1(py, (news.to_string(),)).map(drop),
                None => Ok(()),
            };
            if let Err(raised) = heard.and_then(|()| py.check_signals()) {
                // The helper winds down by itself; the user does not wait for it.
                cancel.cancel();
                return Err(raised.into());
            }
        }
    }
}

fn fault() -> Error {
    Error::new(ErrorKind::Internal, "Turnwise failed; please report this")
}

/// Notes and table builds always; the course of a search only if `detailed`.
fn news(progress: Progress<'_>, detailed: bool) -> Option<Value> {
    Some(match progress {
        Progress::Note(text) => json!({"event": "note", "text": text}),
        Progress::Building {
            name,
            bytes,
            estimate,
            ..
        } => {
            let seconds = estimate.as_secs_f64();
            json!({"event": "building", "name": name, "bytes": bytes, "seconds": seconds})
        }
        _ if !detailed => return None,
        Progress::Step {
            task, done, total, ..
        } => json!({"event": "step", "task": task, "done": done, "total": total}),
        Progress::Found { alg, length, .. } => {
            json!({"event": "found", "solution": alg.to_string(), "length": length})
        }
        Progress::LowerBound(length) => json!({"event": "lower_bound", "length": length}),
        _ => return None,
    })
}
