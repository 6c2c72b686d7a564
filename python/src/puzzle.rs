//! Puzzles, their algs and their groups.

use std::path::PathBuf;

use pyo3::prelude::*;
use turnwise::Control;
use turnwise::api::{self, AlgRequest, GroupJob, GroupRequest, GroupVerb, Options};

use crate::Outcome;
use crate::position::{Position, random};
use crate::work::Worker;

#[pyclass(frozen, eq, module = "turnwise._native")]
#[derive(PartialEq)]
pub(crate) struct Puzzle(pub(crate) turnwise::Puzzle);

#[pymethods]
impl Puzzle {
    #[staticmethod]
    fn open(name_or_path: PathBuf) -> Outcome<Self> {
        Ok(Self(turnwise::Puzzle::open(name_or_path)?))
    }

    #[staticmethod]
    fn parse(name: &str, definition: &str) -> Outcome<Self> {
        Ok(Self(turnwise::Puzzle::parse(name, definition)?))
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn source(&self) -> Option<&str> {
        api::puzzle_source(&self.0)
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.notes().to_vec()
    }

    #[getter]
    fn moves(&self) -> Vec<&str> {
        self.0.moves().iter().map(|it| it.name()).collect()
    }

    /// An alg as the library writes it.
    fn spell(&self, alg: &str, notation: Option<&str>) -> Outcome<String> {
        Ok(api::spell(
            &self.0,
            notation.map(str::parse).transpose()?,
            alg,
        )?)
    }

    /// The JSON of `turnwise alg`.
    fn alg(&self, py: Python<'_>, request: &str, algs: Vec<String>) -> Outcome<String> {
        let request = Options::read(request, AlgRequest::take)?;
        let algs: Vec<&str> = algs.iter().map(String::as_str).collect();
        let answer = py.detach(|| request.answer(&self.0, &algs, &Control::new()))?;
        Ok(answer.json(&algs).to_string())
    }
}

#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Group(GroupJob);

#[pymethods]
impl Group {
    #[new]
    fn new(puzzle: &Puzzle, request: &str) -> Outcome<Self> {
        Ok(Self(
            Options::read(request, GroupRequest::take)?.job(&puzzle.0)?,
        ))
    }

    /// The JSON of a verb of `turnwise group`.
    fn ask(&self, py: Python<'_>, worker: &Worker, request: &str) -> Outcome<String> {
        let (job, verb) = (self.0.clone(), Options::read(request, GroupVerb::take)?);
        worker.run(py, move |solver| Ok(job.json(solver, &verb)?.to_string()))
    }

    fn random(&self, py: Python<'_>, worker: &Worker, seed: Option<u64>) -> Outcome<Position> {
        let job = self.0.clone();
        worker.run(py, move |solver| {
            job.random(solver, &mut random(seed)).map(Position)
        })
    }
}
