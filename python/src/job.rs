//! `solve`, `check`, `show` and `scramble`, by way of the command's own requests.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyString;
use turnwise::Alg;
use turnwise::cli::bindings::{self, Files, Request, Scrambler};
use turnwise::cli::bindings::{find_algs, position_text, solve_each};

use crate::puzzle::Puzzle;
use crate::work::Worker;
use crate::{Outcome, options};

/// Options that have been checked, ready for any number of positions.
#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Job {
    job: Arc<bindings::Job>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(puzzle: &Puzzle, request: &str) -> Outcome<Self> {
        let request: Request = options(request)?;
        let job = Arc::new(request.job_for(&puzzle.0, Files::Allowed)?);
        Ok(Self { job })
    }

    fn prepare(&self, py: Python<'_>, worker: &Worker, count: u64) -> Outcome<()> {
        let job = Arc::clone(&self.job);
        worker.run(py, move |solver, _| solver.prepare(&job.problem, count))
    }

    fn solve(
        &self,
        py: Python<'_>,
        worker: &Worker,
        positions: Vec<Bound<'_, PyString>>,
    ) -> Outcome<Vec<bindings::Solved>> {
        let texts = positions.iter().map(|text| text.to_string_lossy().into());
        let (job, texts): (_, Vec<String>) = (Arc::clone(&self.job), texts.collect());
        worker.run(py, move |solver, _| solve_each(solver, &job, &texts))
    }

    fn check(&self, py: Python<'_>, worker: &Worker, text: String) -> Outcome<String> {
        let job = Arc::clone(&self.job);
        worker.run(py, move |_, _| Ok(job.check(&text)?.to_string()))
    }

    fn show(&self, text: &str, form: &str) -> Outcome<String> {
        Ok(self.job.show(text, form, false)?)
    }

    /// The standard text of the position after `moves`.
    fn apply(&self, text: &str, moves: &str) -> Outcome<String> {
        let start = self.job.reader.read(text)?;
        let alg = start.puzzle().parse_alg(moves)?;
        Ok(position_text(&start.apply(&alg)?)?)
    }

    fn find_algs(
        &self,
        py: Python<'_>,
        worker: &Worker,
        max_pieces: usize,
        count: usize,
    ) -> Outcome<Vec<String>> {
        let job = Arc::clone(&self.job);
        worker.run(py, move |solver, _| {
            find_algs(solver, &job.problem, max_pieces, count)
        })
    }
}

/// The name of the puzzle, and `count` scrambles of it.
#[pyfunction]
pub(crate) fn scramble(
    py: Python<'_>,
    worker: &Worker,
    puzzle: Option<&Puzzle>,
    request: &str,
    count: usize,
    seed: Option<u64>,
    set: Option<String>,
) -> Outcome<(String, Vec<String>)> {
    let (puzzle, request) = (puzzle.map(|puzzle| puzzle.0.clone()), options(request)?);
    worker.run(py, move |solver, _| {
        let mut scrambler = Scrambler::of(puzzle, &request, set.as_deref(), seed, Files::Allowed)?;
        scrambler.prepare(solver, count as u64)?;
        // In pieces, so that an absurd count is interrupted before it is allocated.
        let mut scrambles = Vec::new();
        while scrambles.len() < count {
            let more = scrambler.take(solver, (count - scrambles.len()).min(4096))?;
            scrambles.extend(more.iter().map(Alg::to_string));
        }
        Ok((scrambler.puzzle().name().to_owned(), scrambles))
    })
}
