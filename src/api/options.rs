//! Options as a JSON object, and the rules that options of every verb share.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::alg::Item;
use crate::notation::Naming;
use crate::text::{list, quote};
use crate::{Error, MoveSet, Puzzle, Result};

/// Other names for options, each before the usual one.
const ALIASES: [(&str, &str); 3] = [("centers", "centres"), ("color", "colour"), ("count", "n")];

/// Options under the command line's names. Each request takes its own, and whatever is left at the
/// [`end`](Self::end) is an error.
#[derive(Debug, Default)]
pub struct Options {
    given: Map<String, Value>,
    asked: Vec<&'static str>,
}

fn bad(name: &str, fault: impl Display) -> Error {
    Error::usage(format!("bad option `{name}`: {fault}"))
}

impl Options {
    /// Reads a JSON object, in which `-` and `_` are alike and `null` is as good as absent.
    pub fn parse(json: &str) -> Result<Self> {
        let object: Map<String, Value> = serde_json::from_str(json)
            .map_err(|error| Error::usage(format!("the request must be a JSON object: {error}")))?;
        let mut options = Self::default();
        for (name, value) in object.into_iter().filter(|(_, value)| !value.is_null()) {
            let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
            let name = alias.map_or(&*name, |(_, usual)| usual).replace('-', "_");
            if options.given.insert(name.clone(), value).is_some() {
                return Err(Error::usage(format!(
                    "the option {} is given twice",
                    quote(&name)
                )));
            }
        }
        Ok(options)
    }

    /// The request that `take` makes of all the options in `json`.
    pub fn read<T>(json: &str, take: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut options = Self::parse(json)?;
        let request = take(&mut options)?;
        options.end().map(|()| request)
    }

    pub(super) fn take<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<Option<T>> {
        self.asked.push(name);
        let value = self.given.shift_remove(name).map(serde_json::from_value);
        value.transpose().map_err(|error| bad(name, error))
    }

    pub(super) fn require<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<T> {
        (self.take(name)?).ok_or_else(|| Error::usage(format!("the request has no `{name}`")))
    }

    pub(super) fn flag(&mut self, name: &'static str) -> Result<bool> {
        Ok(self.take(name)?.unwrap_or(false))
    }

    /// An option that may repeat: text, a number or a list of those.
    pub(super) fn words(&mut self, name: &'static str) -> Result<Option<Vec<String>>> {
        let word = |value: Value| match value {
            Value::String(text) => Ok(text),
            Value::Number(number) => Ok(number.as_f64().unwrap_or_default().to_string()),
            _ => Err(bad(name, "expected text, a number or a list of them")),
        };
        let words = self.take(name)?.map(|value| match value {
            Value::Array(items) => items.into_iter().map(word).collect(),
            other => Ok(vec![word(other)?]),
        });
        words.transpose()
    }

    /// An option as the command line would spell it, with commas between the items of a list.
    pub(super) fn spelled(&mut self, name: &'static str) -> Result<Option<String>> {
        Ok(self.words(name)?.map(|words| words.join(",")))
    }

    /// The value of what is [`spelled`](Self::spelled).
    pub(super) fn parsed<T: FromStr<Err: Display>>(
        &mut self,
        name: &'static str,
    ) -> Result<Option<T>> {
        let value = self.spelled(name)?.map(|text| text.parse());
        value.transpose().map_err(|error| bad(name, error))
    }

    pub(super) fn end(&self) -> Result<()> {
        let Some(name) = self.given.keys().next() else {
            return Ok(());
        };
        let flag = quote(&format!("--{}", name.replace('_', "-")));
        let known = match self.asked[..] {
            [] => "this takes none".into(),
            _ if name.contains(char::is_uppercase) => {
                format!("there are only {}", list(&self.asked))
            }
            _ => format!("there is no {flag} here, only {}", list(&self.asked)),
        };
        Err(Error::usage(format!(
            "unknown option {}; {known}",
            quote(name)
        )))
    }
}

/// Refuses options that contradict each other or would be ignored: the first rule that is broken.
pub(super) fn refuse<const N: usize>(rules: [(bool, &str); N]) -> Result<()> {
    let broken = rules.into_iter().find(|&(broken, _)| broken);
    broken.map_or(Ok(()), |(_, message)| Err(Error::usage(message)))
}

/// The list of moves given to `option`, if one was.
pub(super) fn move_set(
    puzzle: &Puzzle,
    option: &str,
    list: Option<&str>,
) -> Result<Option<MoveSet>> {
    named_move_set(puzzle, option, list, Naming::Own)
}

/// As [`move_set`], in our names for the moves or in those of cubing.js.
pub(super) fn named_move_set(
    puzzle: &Puzzle,
    option: &str,
    list: Option<&str>,
    naming: Naming,
) -> Result<Option<MoveSet>> {
    let set = list.map(|list| MoveSet::parse_named(puzzle, list, naming));
    set.transpose().map_err(|error| error.within(option))
}

/// A list of moves stands for all their powers, so with `--directed` it cannot say which way they go.
pub(super) fn check_directed(puzzle: &Puzzle, directed: bool, list: Option<&str>) -> Result<()> {
    let items = list
        .filter(|_| directed)
        .and_then(|it| puzzle.parse_list(it, Naming::Own).ok());
    let is_inverse = |item: &Item| matches!(item, Item::Move(step) if step.amount() < 0);
    refuse([(
        items.is_some_and(|alg| alg.items.iter().any(is_inverse)),
        "with --directed each move goes forwards; to go backwards, name the inverse as a generator in the puzzle's file",
    )])
}
