//! Many positions at once. Arrays cross as their bytes, so that NumPy stays optional.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use turnwise::Solver;
use turnwise::api::{ArrayJob, GroupRequest, Options};

use crate::Outcome;
use crate::position::random;
use crate::puzzle::Puzzle;
use crate::work::Worker;

type Bytes<'py> = Bound<'py, PyBytes>;

fn bytes<'py, T: bytemuck::Pod>(py: Python<'py>, items: &[T]) -> Bytes<'py> {
    PyBytes::new(py, bytemuck::cast_slice(items))
}

fn items<T: bytemuck::Pod>(bytes: &[u8]) -> Vec<T> {
    bytes
        .chunks_exact(size_of::<T>())
        .map(bytemuck::pod_read_unaligned)
        .collect()
}

#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Arrays(Arc<ArrayJob>);

#[pymethods]
impl Arrays {
    #[new]
    fn new(puzzle: &Puzzle, request: &str) -> Outcome<Self> {
        let job = Options::read(request, GroupRequest::take)?.job(&puzzle.0)?;
        Ok(Self(ArrayJob::new(&job)?.into()))
    }

    fn turns(&self) -> Vec<String> {
        self.0.turns()
    }

    fn solved(&self) -> Vec<u16> {
        self.0.solved()
    }

    fn sources(&self) -> Vec<Vec<usize>> {
        self.0.sources().into()
    }

    fn alg_sources(&self, alg: &str) -> Outcome<Vec<usize>> {
        Ok(self.0.alg_sources(alg)?)
    }

    fn apply<'py>(
        &self,
        py: Python<'py>,
        worker: &Worker,
        states: &[u8],
        moves: &[u8],
    ) -> Outcome<Bytes<'py>> {
        let (job, mut states, moves) = (Arc::clone(&self.0), items(states), items(moves));
        let states = worker.run(py, move |solver| {
            job.apply(solver, &mut states, &moves).map(|()| states)
        })?;
        Ok(bytes(py, &states))
    }

    fn walks<'py>(
        &self,
        py: Python<'py>,
        worker: &Worker,
        count: usize,
        length: usize,
        seed: Option<u64>,
    ) -> Outcome<Bytes<'py>> {
        let job = Arc::clone(&self.0);
        let walks = move |solver: &Solver| job.walks(solver, count, length, &mut random(seed));
        Ok(bytes(py, &worker.run(py, walks)?))
    }

    fn random<'py>(
        &self,
        py: Python<'py>,
        worker: &Worker,
        count: usize,
        seed: Option<u64>,
    ) -> Outcome<Bytes<'py>> {
        let job = Arc::clone(&self.0);
        let draw = move |solver: &Solver| job.random(solver, count, &mut random(seed));
        Ok(bytes(py, &worker.run(py, draw)?))
    }

    /// Each solution's length and number of turns, and all their turns.
    fn solve<'py>(
        &self,
        py: Python<'py>,
        worker: &Worker,
        states: &[u8],
        optimal: bool,
        only_lengths: bool,
    ) -> Outcome<(Bytes<'py>, Bytes<'py>)> {
        let (job, states) = (Arc::clone(&self.0), items(states));
        let (lengths, turns) = worker.run(py, move |solver| {
            job.solve(solver, &states, optimal, only_lengths)
        })?;
        Ok((bytes(py, lengths.as_flattened()), bytes(py, &turns)))
    }
}
