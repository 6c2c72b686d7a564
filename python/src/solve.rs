//! `solve` and `scramble`.

use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyString;
use turnwise::api::{Files, Options, ScrambleRequest, SolveJob, SolveRequest, error_json};
use turnwise::{Error, ErrorKind};

use crate::Outcome;
use crate::puzzle::Puzzle;
use crate::work::{Work, Worker};

/// How many solutions a search may be ahead of the loop that takes them.
const BACKLOG: usize = 1024;

/// Options that have been checked, ready for any number of positions.
#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Job(Arc<SolveJob>);

#[pymethods]
impl Job {
    #[new]
    fn new(puzzle: &Puzzle, request: &str) -> Outcome<Self> {
        let request = Options::read(request, SolveRequest::take)?;
        Ok(Self(Arc::new(request.job(&puzzle.0, Files::Allowed)?)))
    }

    fn prepare(&self, py: Python<'_>, worker: &Worker, count: u64) -> Outcome<()> {
        let job = Arc::clone(&self.0);
        worker.run(py, move |solver| job.prepare(solver, count))
    }

    /// For each position, its moves with the JSON of its answer, or no moves and that of its error.
    fn solve(
        &self,
        py: Python<'_>,
        worker: &Worker,
        positions: Vec<Bound<'_, PyString>>,
    ) -> Outcome<Vec<(Option<String>, String)>> {
        let texts = positions.iter().map(|text| text.to_string_lossy().into());
        let (job, texts): (_, Vec<String>) = (Arc::clone(&self.0), texts.collect());
        worker.run(py, move |solver| {
            let pairs = job
                .json_of_each(solver, &texts)?
                .into_iter()
                .map(|answer| match answer {
                    Ok(answer) => (Some(answer.moves), answer.text),
                    Err(error) => (None, error_json(&error).to_string()),
                });
            Ok(pairs.collect())
        })
    }

    fn list(&self, py: Python<'_>, worker: &Worker, text: String) -> Outcome<Listing> {
        let (job, (taken, places)) = (Arc::clone(&self.0), sync_channel(BACKLOG));
        let work = worker.start(py, move |solver, give| {
            let end = job.list(solver, &text, |solution| {
                let object = job.solution_json(&text, &solution)?;
                (taken.send(())).map_err(|_| Error::new(ErrorKind::Cancelled, "interrupted"))?;
                give((Some(job.write(solution.alg())?), object.to_string()));
                Ok(())
            })?;
            Ok((None, end.note().unwrap_or_default().into()))
        })?;
        Ok(Listing(Mutex::new(Some((work, places)))))
    }
}

/// A solution's moves with its JSON or, at the end, no moves and any note on why it is the end.
type Listed = (Option<String>, String);

/// A search for all solutions, which stops when this is dropped. Each solution that waits to be
/// taken holds a place in the second channel.
#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Listing(Mutex<Option<(Work<Listed>, Receiver<()>)>>);

#[pymethods]
impl Listing {
    fn next(&self, py: Python<'_>) -> Outcome<Listed> {
        let slot = || self.0.lock().expect("nothing panics under this lock");
        let Some((mut work, places)) = slot().take() else {
            return Ok(Listed::default());
        };
        let listed = work.next(py)?;
        if listed.0.is_some() {
            let _ = places.try_recv();
            *slot() = Some((work, places));
        }
        Ok(listed)
    }
}

/// The puzzle, and `count` scrambles of it or else their sheet.
#[pyfunction]
pub(crate) fn scramble(
    py: Python<'_>,
    worker: &Worker,
    puzzle: Option<&Puzzle>,
    request: &str,
    count: usize,
) -> Outcome<(Puzzle, Vec<String>)> {
    let request = Options::read(request, ScrambleRequest::take)?;
    let puzzle = puzzle.map(|puzzle| puzzle.0.clone());
    worker.run(py, move |solver| {
        let mut scrambler = request.scrambler(puzzle, Files::Allowed, solver)?;
        scrambler.prepare(solver, count as u64)?;
        // In pieces, so that an absurd count is interrupted before it is allocated.
        let mut scrambles = Vec::new();
        while scrambles.len() < count {
            scrambles.extend(scrambler.take(solver, (count - scrambles.len()).min(4096))?);
        }
        if request.form == Some(turnwise::api::ScrambleForm::Html) {
            scrambles = vec![scrambler.sheet(&scrambles)?];
        }
        Ok((Puzzle(scrambler.puzzle().clone()), scrambles))
    })
}
