//! What a route is given: the options in the request's body, and the means to answer.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::demand::Demand;
use super::reply::Reply;
use crate::cli::options::move_set;
use crate::cli::request::{Files, Job, Request};
use crate::text::{decode, quote};
use crate::{Error, MoveSet, Puzzle, Result, Solver};

pub(super) type Route = fn(&mut Call) -> Result<Value>;

pub(super) struct Call {
    /// Within the server's limits, and cancelled when the client leaves.
    pub(super) solver: Solver,
    pub(super) demand: Arc<Demand>,
    /// Those not yet taken.
    options: Map<String, Value>,
    /// The position or alg that an error is about.
    input: Option<Value>,
}

impl Call {
    pub(super) fn make(route: Route, body: &[u8], solver: Solver, demand: Arc<Demand>) -> Reply {
        let mut call = Self {
            solver,
            demand,
            options: Map::new(),
            input: None,
        };
        match call.read(body).and_then(|()| route(&mut call)) {
            Ok(object) => Reply::answer(&object),
            Err(error) => Reply::failure(&error, call.input),
        }
    }

    fn read(&mut self, body: &[u8]) -> Result<()> {
        if body.is_empty() {
            return Ok(());
        }
        let given: Map<String, Value> = serde_json::from_str(&decode(body))
            .map_err(|error| Error::usage(format!("the body must be a JSON object: {error}")))?;
        let given = given.into_iter().filter(|(_, value)| !value.is_null());
        self.options = (given.map(|(name, value)| (name.replace('-', "_"), value))).collect();
        Ok(())
    }

    pub(super) fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let value = self.options.remove(name).map(serde_json::from_value);
        (value.transpose()).map_err(|error| Error::usage(format!("bad `{name}`: {error}")))
    }

    pub(super) fn require<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        (self.take(name)?).ok_or_else(|| Error::usage(format!("the request has no `{name}`")))
    }

    /// Takes the text that the call is about, which an error then repeats.
    pub(super) fn input(&mut self, name: &str) -> Result<String> {
        let text: String = self.require(name)?;
        self.input = Some(text.as_str().into());
        Ok(text)
    }

    pub(super) fn puzzle(&mut self) -> Result<Puzzle> {
        let name: Option<String> = self.take("puzzle")?;
        name.map_or_else(|| Ok(Puzzle::cube()), |name| Puzzle::named(&name))
    }

    /// Takes `moves`, which is text or a list, as for `solve`.
    pub(super) fn moves(&mut self, puzzle: &Puzzle) -> Result<Option<MoveSet>> {
        let request = Request::from_json(json!({"moves": self.take::<Value>("moves")?}))?;
        move_set(puzzle, "--moves", request.moves.as_deref())
    }

    /// Takes all that is left.
    pub(super) fn rest(&mut self) -> Value {
        std::mem::take(&mut self.options).into()
    }

    /// Takes all that is left as the options of `solve`.
    pub(super) fn job(&mut self) -> Result<Job> {
        let puzzle = self.puzzle()?;
        Request::from_json(self.rest())?.job_for(&puzzle, Files::Forbidden)
    }

    /// Fails if any option is left.
    pub(super) fn end(&self) -> Result<()> {
        let unknown =
            |name: &String| Error::usage(format!("this route has no option {}", quote(name)));
        self.options.keys().next().map(unknown).map_or(Ok(()), Err)
    }
}
