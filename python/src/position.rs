//! Positions as values, and `check` and `show`.

use pyo3::prelude::*;
use turnwise::api::{Options, PositionValue, ReadJob, ReadRequest};
use turnwise::{Cube, Random};

use crate::Outcome;
use crate::puzzle::Puzzle;
use crate::work::Worker;

/// Options for reading that have been checked.
#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Reader(ReadJob);

#[pymethods]
impl Reader {
    #[new]
    fn new(puzzle: &Puzzle, request: &str) -> Outcome<Self> {
        Ok(Self(
            Options::read(request, ReadRequest::take)?.job(&puzzle.0)?,
        ))
    }

    fn read(&self, text: &str) -> Outcome<Position> {
        Ok(Position(PositionValue::read(&self.0, text)?))
    }

    fn split(&self, py: Python<'_>, bytes: &[u8], column: Option<&str>) -> Outcome<String> {
        let column = column.map(str::parse).transpose()?;
        Ok(py.detach(|| self.0.split(bytes, column))?.to_string())
    }

    fn check(&self, py: Python<'_>, worker: &Worker, text: String) -> Outcome<String> {
        let job = self.0.clone();
        worker.run(py, move |solver| {
            Ok(job.check(solver, &text)?.json(&text).to_string())
        })
    }

    fn show(&self, py: Python<'_>, worker: &Worker, text: String, form: &str) -> Outcome<String> {
        let (job, form) = (self.0.clone(), form.parse()?);
        worker.run(py, move |solver| job.show(solver, &text, form, false))
    }
}

#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Position(pub(crate) PositionValue);

pub(crate) fn random(seed: Option<u64>) -> Random {
    seed.map_or_else(Random::new, Random::seeded)
}

#[pymethods]
impl Position {
    #[staticmethod]
    fn random_cube(seed: Option<u64>) -> Self {
        Self(PositionValue::drawn(Cube::random(&mut random(seed)).into()))
    }

    fn text(&self) -> Outcome<String> {
        Ok(self.0.text()?)
    }

    fn moves(&self) -> Option<String> {
        self.0.moves()
    }

    fn is_solved(&self) -> bool {
        self.0.is_solved()
    }

    fn apply(&self, moves: &str) -> Outcome<Self> {
        Ok(Self(self.0.apply(moves)?))
    }

    fn inverse(&self) -> Outcome<Self> {
        Ok(Self(self.0.inverse()?))
    }

    fn then(&self, next: &Self) -> Outcome<Self> {
        Ok(Self(self.0.then(&next.0)?))
    }
}
