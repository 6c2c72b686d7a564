//! What `solve`, `check` and `show` say of one position.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::Job;
use crate::draw::Picture;
use crate::notation::{Reading, cubex, digicube};
use crate::text::quote;
use crate::{Error, ErrorKind, Form, Position, Problem, Result, Solution, Solver, Stage};

/// The solution of one position, or with `all` its solutions.
#[derive(Clone, Debug)]
pub struct Answer {
    /// Shortest first, and never empty.
    pub solutions: Vec<Solution>,
    /// With `all`, whether none is missing.
    pub complete: Option<bool>,
    explain: bool,
}

impl Job {
    /// Reads a position and solves it.
    pub fn solve(&self, solver: &Solver, text: &str) -> Result<Answer> {
        let start = &self.reader.read(text)?;
        let mut problem = Cow::Borrowed(&self.problem);
        // A method speaks of colours, and must mean those in which the stickers were typed.
        if let Some(method) = &self.problem.method {
            let colours = self.reader.examine(text)?.colours;
            problem.to_mut().method = Some(method.clone().in_colours(colours));
        }
        self.answer(solver, &problem, start)
            .map_err(|error| match &self.group {
                // A position that no moves at all could solve is bad input, not a lack of moves.
                Some(group) if error.kind() == ErrorKind::Unreachable => {
                    let impossible = |why: &Error| why.kind() == ErrorKind::NotInGroup;
                    group
                        .contains(start)
                        .err()
                        .filter(impossible)
                        .unwrap_or(error)
                }
                _ => error,
            })
    }

    fn answer(&self, solver: &Solver, problem: &Problem, start: &Position) -> Result<Answer> {
        let (solutions, complete) = if self.all {
            let found = solver.solve_all(problem, start)?;
            let complete = found.is_complete();
            (found.collect(), Some(complete))
        } else {
            (vec![solver.solve(problem, start)?], None)
        };
        if solutions.is_empty() {
            solver.context().control.check()?;
            return Err(Error::new(
                ErrorKind::NoSolution,
                "no solution within the limits given",
            ));
        }
        Ok(Answer {
            solutions,
            complete,
            explain: self.explain,
        })
    }

    /// The object of `check --json` for a position that can be solved.
    pub fn check(&self, text: &str) -> Result<Value> {
        let reading = self.reader.examine(text)?;
        if let Some(group) = self.group.as_ref().filter(|_| reading.form != Form::Moves) {
            group.contains(&reading.position)?;
        }
        let facelets = facelets(&reading).ok();
        let partial = facelets
            .as_ref()
            .is_some_and(|facelets| facelets.contains('?'));
        let mut object =
            json!({"input": text, "read_as": reading.form.name(), "facelets": facelets});
        if partial {
            object["partial"] = true.into();
        }
        Ok(object)
    }

    /// A position in one of the forms of `show --as`. With `colour`, a net is for a terminal.
    pub fn show(&self, text: &str, form: &str, colour: bool) -> Result<String> {
        let form = Self::FORMS
            .iter()
            .find(|known| known.eq_ignore_ascii_case(form))
            .ok_or_else(|| {
                Error::usage(format!(
                    "unknown form {}; the forms are {}",
                    quote(form),
                    Self::FORMS.join(", ")
                ))
            })?;
        let position = || self.reader.read(text);
        match *form {
            "net" => Ok(Picture::of(&self.reader.examine(text)?)?.net(colour)),
            "svg" => Ok(Picture::of(&self.reader.examine(text)?)?.svg()),
            "facelets" => facelets(&self.reader.examine(text)?),
            "reid" => position()?.reid(),
            "digicube" => digicube::write_position(&position()?),
            "cubex" => cubex::write_position(&position()?),
            _ => Ok(crate::Effect::of(&position()?).to_string()),
        }
    }

    /// The forms that [`show`](Self::show) takes.
    pub const FORMS: [&str; 7] = [
        "net", "facelets", "reid", "digicube", "cubex", "cycles", "svg",
    ];
}

fn facelets(reading: &Reading) -> Result<String> {
    reading
        .letters
        .clone()
        .map_or_else(|| reading.position.facelets(), Ok)
}

impl Answer {
    /// The object of `solve --json`.
    pub fn json(&self, input: &str) -> Value {
        let mut object = solution_json(input, &self.solutions[0], self.explain);
        if let Some(complete) = self.complete {
            object["solutions"] = self.solutions.iter().map(Solution::to_string).collect();
            object["complete"] = complete.into();
        }
        object
    }

    /// One line for each stage, which reads back as moves.
    pub(crate) fn stage_lines(&self) -> impl Iterator<Item = String> {
        self.solutions[0].stages().iter().map(|stage| {
            let mut comment = stage.name().to_owned();
            if self.explain && !stage.explanation().is_empty() {
                comment = format!("{comment}: {}", stage.explanation());
            }
            let comment = comment.replace(char::is_control, " ");
            format!("{} // {}", stage.alg(), comment.trim_end())
                .trim_start()
                .to_owned()
        })
    }
}

/// The object of `solve --json` for one solution.
fn solution_json(input: &str, solution: &Solution, explain: bool) -> Value {
    let mut object = json!({
        "input": input,
        "solution": solution.to_string(),
        "length": solution.length(),
        "metric": solution.metric().name(),
        "optimal": solution.is_optimal(),
    });
    if let Some(bound) = solution.lower_bound().filter(|_| !solution.is_optimal()) {
        object["lower_bound"] = bound.into();
    }
    if let Some(cost) = solution.cost() {
        object["cost"] = cost.into();
    }
    if solution.free_turns() != (0, 0) {
        object["free_turns"] = json!(solution.free_turns());
    }
    let stage = |stage: &Stage| {
        let mut object = json!({"name": stage.name(), "moves": stage.alg().to_string()});
        if explain {
            object["explanation"] = stage.explanation().into();
        }
        object
    };
    if !solution.stages().is_empty() {
        object["stages"] = solution.stages().iter().map(stage).collect();
    }
    object
}

/// The value of `"error"` in any command's object.
pub fn error_json(error: &Error) -> Value {
    let repairs = error.repairs().iter().map(|repair| {
        json!({
            "description": repair.description(),
            "facelets": repair.facelets(),
            "stickers": repair.stickers(),
        })
    });
    let mut object = json!({
        "code": error.kind().code(),
        "message": error.message(),
        "repairs": repairs.collect::<Value>(),
    });
    if !error.stickers().is_empty() {
        object["stickers"] = error.stickers().into();
    }
    if let Some(span) = error.span() {
        object["span"] = json!([span.start, span.end]);
    }
    if let Some(bound) = error.lower_bound() {
        object["lower_bound"] = bound.into();
    }
    object
}
