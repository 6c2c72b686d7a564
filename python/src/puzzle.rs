//! Puzzles, their algs and their groups.

use std::path::PathBuf;

use pyo3::prelude::*;
use turnwise::cli::bindings::{self, AlgRequest, position_text, read_text};
use turnwise::{Cube, Error, MoveSet, Random, Solver};

use crate::work::Worker;
use crate::{Outcome, options};

#[pyclass(frozen, eq, module = "turnwise._native")]
#[derive(PartialEq)]
pub(crate) struct Puzzle(pub(crate) turnwise::Puzzle);

#[pymethods]
impl Puzzle {
    /// The built-in puzzle of this name, or the one that `definition` defines.
    #[new]
    fn new(name: &str, definition: Option<&str>) -> Outcome<Self> {
        Ok(Self(match definition {
            None => turnwise::Puzzle::named(name)?,
            Some(text) => turnwise::Puzzle::parse(name, text)?,
        }))
    }

    #[staticmethod]
    fn read_text(path: PathBuf) -> Outcome<String> {
        Ok(read_text(&path)?)
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// An alg as the library writes it, brackets kept.
    fn spell(&self, alg: &str) -> Outcome<String> {
        Ok(self.0.parse_alg(alg)?.to_string())
    }

    /// The JSON of `turnwise alg`.
    fn alg(&self, request: &str, algs: Vec<String>) -> Outcome<String> {
        let algs: Vec<&str> = algs.iter().map(String::as_str).collect();
        let answer = options::<AlgRequest>(request)?.answer(&self.0, &algs)?;
        Ok(answer.to_string())
    }

    /// The stickers of the product of whole cubes, each inverted or not.
    #[staticmethod]
    fn cube_product(factors: Vec<(String, bool)>) -> Outcome<String> {
        let mut product = Cube::SOLVED;
        for (text, inverted) in factors {
            let cube: Cube = text.parse()?;
            product = product * if inverted { cube.inverse() } else { cube };
        }
        Ok(product.to_string())
    }

    #[staticmethod]
    fn random_cube(seed: Option<u64>) -> String {
        Cube::random(&mut random(seed)).to_string()
    }
}

fn random(seed: Option<u64>) -> Random {
    seed.map_or_else(Random::new, Random::seeded)
}

#[pyclass(frozen, module = "turnwise._native")]
pub(crate) struct Group {
    puzzle: turnwise::Puzzle,
    group: turnwise::Group,
}

impl Group {
    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        worker: &Worker,
        question: impl FnOnce(&turnwise::Group, &Solver) -> Result<T, Error> + Send + 'static,
    ) -> Outcome<T> {
        let group = self.group.clone();
        worker.run(py, move |solver, control| {
            question(&group.control(control), solver)
        })
    }
}

#[pymethods]
impl Group {
    #[new]
    fn new(puzzle: &Puzzle, moves: Option<&str>) -> Outcome<Self> {
        let puzzle = puzzle.0.clone();
        let group = match moves {
            None => turnwise::Group::new(&puzzle),
            Some(list) => turnwise::Group::generated_by(&puzzle, &MoveSet::parse(&puzzle, list)?),
        };
        Ok(Self { puzzle, group })
    }

    fn order(&self, py: Python<'_>, worker: &Worker, distinct: bool) -> Outcome<String> {
        self.ask(py, worker, move |group, _| match distinct {
            true => bindings::distinct_order(group),
            false => group.order(),
        })
    }

    fn distances(
        &self,
        py: Python<'_>,
        worker: &Worker,
        metric: &str,
        deepest: Option<u32>,
    ) -> Outcome<Vec<u64>> {
        let metric = metric.parse()?;
        self.ask(py, worker, move |group, solver| {
            bindings::distances(solver, group, metric, deepest)
        })
    }

    fn export(&self, form: &str) -> Outcome<String> {
        Ok(bindings::export(&self.puzzle, &self.group, form)?)
    }

    fn check(&self, py: Python<'_>, worker: &Worker, position: &str) -> Outcome<()> {
        let position = self.puzzle.parse_position(position)?;
        self.ask(py, worker, move |group, _| group.contains(&position))
    }

    fn random(&self, py: Python<'_>, worker: &Worker, seed: Option<u64>) -> Outcome<String> {
        let draw = move |group: &turnwise::Group, _: &Solver| group.random(&mut random(seed));
        Ok(position_text(&self.ask(py, worker, draw)?)?)
    }
}
