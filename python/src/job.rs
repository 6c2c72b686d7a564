//! `solve`, `check`, `show` and `scramble`, by way of the command's own requests.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyString;
use turnwise::cli::bindings::{find_algs, position_text};
use turnwise::cli::request::{self, Files, Request, Scrambler, error_json};
use turnwise::{Alg, Error, ErrorKind};

use crate::puzzle::Puzzle;
use crate::work::Worker;
use crate::{Outcome, options};

/// Options that have been checked, ready for any number of positions.
#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Job {
    request: Request,
    job: Arc<request::Job>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(puzzle: &Puzzle, request: &str) -> Outcome<Self> {
        let request: Request = options(request)?;
        let job = Arc::new(request.job_for(&puzzle.0, Files::Allowed)?);
        Ok(Self { request, job })
    }

    fn prepare(&self, py: Python<'_>, worker: &Worker, count: u64) -> Outcome<()> {
        let job = Arc::clone(&self.job);
        worker.run(py, move |solver, _| solver.prepare(&job.problem, count))
    }

    /// For each position, whether it was solved, and the JSON of its answer or of its error.
    fn solve(
        &self,
        py: Python<'_>,
        worker: &Worker,
        positions: Vec<Bound<'_, PyString>>,
    ) -> Outcome<Vec<(bool, String)>> {
        let texts = positions.iter().map(|text| text.to_string_lossy().into());
        let (job, texts): (_, Vec<String>) = (Arc::clone(&self.job), texts.collect());
        worker.run(py, move |solver, control| {
            let answers = solver.map(&texts, |solver, text| {
                (!control.is_cancelled()).then(|| match job.solve(solver, text) {
                    Ok(answer) => (true, answer.json(text).to_string()),
                    Err(error) => (false, error_json(&error).to_string()),
                })
            });
            let all: Option<_> = answers.into_iter().collect();
            all.ok_or_else(|| Error::new(ErrorKind::Cancelled, "interrupted"))
        })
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

    fn scramble(
        &self,
        py: Python<'_>,
        worker: &Worker,
        count: usize,
        seed: Option<u64>,
        set: Option<String>,
    ) -> Outcome<Vec<String>> {
        let request = self.request.clone();
        worker.run(py, move |solver, _| {
            let mut scrambler = Scrambler::new(&request, set.as_deref(), seed, Files::Allowed)?;
            scrambler.prepare(solver, count as u64)?;
            // In pieces, so that an absurd count is interrupted before it is allocated.
            let mut scrambles = Vec::new();
            while scrambles.len() < count {
                let more = scrambler.take(solver, (count - scrambles.len()).min(4096))?;
                scrambles.extend(more.iter().map(Alg::to_string));
            }
            Ok(scrambles)
        })
    }
}
