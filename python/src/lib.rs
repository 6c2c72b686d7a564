//! `turnwise._native`: the library behind text and JSON. The package's Python files give it its
//! types, and `_native.pyi` lists what is here.

mod fork;
mod job;
mod puzzle;
mod work;

use std::ffi::OsString;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use turnwise::cli::bindings::{self, error_json};
use turnwise::{AlgSet, Error, ErrorKind, Goal, Method};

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

/// Options that were passed as JSON.
fn options<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let usage = |error| Error::new(ErrorKind::Usage, format!("bad option: {error}"));
    bindings::read_options(&serde_json::from_str(text).map_err(usage)?)
}

/// Runs the command, and returns its exit code.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| turnwise::cli::run(arguments))
}

/// The built-in methods, each with its summary.
#[pyfunction]
fn methods() -> Outcome<Vec<(&'static str, String)>> {
    let entry = |name| Ok((name, Method::named(name)?.summary().to_owned()));
    Method::names().map(entry).collect()
}

/// The JSON of the sheet that `turnwise algset` makes for these arguments.
#[pyfunction]
fn alg_sheet(py: Python<'_>, worker: &Worker, words: Vec<String>, search: bool) -> Outcome<String> {
    worker.run(py, move |solver, _| {
        Ok(bindings::alg_sheet(solver, &words, search)?.to_string())
    })
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("PUZZLES", turnwise::Puzzle::NAMES.to_vec())?;
    module.add("ALG_SETS", AlgSet::names().collect::<Vec<_>>())?;
    module.add("GOALS", Goal::names().collect::<Vec<_>>())?;
    module.add_class::<job::Job>()?;
    module.add_class::<puzzle::Group>()?;
    module.add_class::<puzzle::Puzzle>()?;
    module.add_class::<Worker>()?;
    module.add_function(wrap_pyfunction!(fork::after_fork, module)?)?;
    module.add_function(wrap_pyfunction!(fork::before_fork, module)?)?;
    module.add_function(wrap_pyfunction!(alg_sheet, module)?)?;
    module.add_function(wrap_pyfunction!(job::scramble, module)?)?;
    module.add_function(wrap_pyfunction!(methods, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)
}
