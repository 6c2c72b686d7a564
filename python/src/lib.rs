//! `turnwise._native`: the library behind text and JSON. The package's Python files give it its
//! types, and `_native.pyi` lists what is here.

mod arrays;
mod fork;
mod position;
mod puzzle;
mod scan;
mod solve;
mod work;

use std::ffi::OsString;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use turnwise::api::{AlgSetRequest, Files, FmcRequest, MILESTONES, Options, error_json};
use turnwise::{AlgSet, Error, Goal, Method};

use puzzle::Puzzle;
use work::Worker;

/// The library's error or Python's own, on its way to being raised.
enum Failure {
    Library(Error),
    Python(PyErr),
}

type Outcome<T> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Library(error) => error,
            Failure::Python(error) => return error,
        };
        Python::attach(|py| {
            let text = error_json(&error).to_string();
            (py.import("turnwise._errors"))
                .and_then(|module| module.call_method1("from_json", (text,)))
                .map_or_else(
                    |_| PyValueError::new_err(error.to_string()),
                    Self::from_value,
                )
        })
    }
}

/// Runs the command, and returns its exit code.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| turnwise::cli::run(arguments))
}

/// The built-in methods for a puzzle, each with its summary.
#[pyfunction]
fn methods(puzzle: &Puzzle) -> Outcome<Vec<(&'static str, String)>> {
    let entry = |name| Ok((name, Method::named(name)?.summary().to_owned()));
    Method::names_for(&puzzle.0).map(entry).collect()
}

/// The set's puzzle, and the JSON of its sheet.
#[pyfunction]
fn alg_sheet(
    py: Python<'_>,
    worker: &Worker,
    puzzle: Option<&Puzzle>,
    request: &str,
) -> Outcome<(Puzzle, String)> {
    let request = Options::read(request, AlgSetRequest::take)?;
    let puzzle = puzzle.map(|puzzle| puzzle.0.clone());
    worker.run(py, move |solver| {
        let answer = request.answer(puzzle, Files::Allowed, solver)?;
        Ok((
            Puzzle(answer.puzzle.clone()),
            answer.full_json().to_string(),
        ))
    })
}

/// The JSON of a verb of `fmc`.
#[pyfunction]
fn fmc(py: Python<'_>, worker: &Worker, request: &str) -> Outcome<String> {
    let request = Options::read(request, FmcRequest::take)?;
    worker.run(py, move |solver| Ok(request.json(solver)?.to_string()))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("PUZZLES", turnwise::Puzzle::NAMES.to_vec())?;
    module.add("ALG_SETS", AlgSet::names().collect::<Vec<_>>())?;
    module.add("GOALS", Goal::names().collect::<Vec<_>>())?;
    module.add("MILESTONES", MILESTONES)?;
    module.add_class::<arrays::Arrays>()?;
    module.add_class::<position::Position>()?;
    module.add_class::<position::Reader>()?;
    module.add_class::<scan::Photo>()?;
    module.add_class::<solve::Job>()?;
    module.add_class::<solve::Listing>()?;
    module.add_class::<puzzle::Group>()?;
    module.add_class::<Puzzle>()?;
    module.add_class::<Worker>()?;
    module.add_function(wrap_pyfunction!(fork::after_fork, module)?)?;
    module.add_function(wrap_pyfunction!(fork::before_fork, module)?)?;
    module.add_function(wrap_pyfunction!(alg_sheet, module)?)?;
    module.add_function(wrap_pyfunction!(solve::scramble, module)?)?;
    module.add_function(wrap_pyfunction!(scan::scan_photos, module)?)?;
    module.add_function(wrap_pyfunction!(scan::scan_readings, module)?)?;
    module.add_function(wrap_pyfunction!(fmc, module)?)?;
    module.add_function(wrap_pyfunction!(methods, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)
}
