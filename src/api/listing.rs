//! The JSON of `solve`, written in pieces so that a list of any length takes constant memory.

use serde_json::{Value, json};

use super::{ListEnd, SolveJob, error_json};
use crate::runtime::describe_bytes;
use crate::{Error, ErrorKind, Result, Solver};

/// Takes the next piece of an answer that is not finished yet. An error ends the work.
pub type Ahead<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

/// What finishes an object after any whole piece of its list.
pub const CUT_SHORT: &str = r#"],"complete":false}"#;

/// The object of `solve --json`.
pub struct JsonAnswer {
    /// Its text, after whatever went [`Ahead`].
    pub text: String,
    /// Its `solution`.
    pub moves: String,
    /// What broke off a list that had begun. The object has it as its `error`.
    pub fault: Option<Error>,
}

impl SolveJob {
    /// Solves a position. A list goes `ahead` solution by solution; nothing has if this fails.
    pub fn json(&self, solver: &Solver, input: &str, ahead: Ahead) -> Result<JsonAnswer> {
        if !self.request.all {
            let object = match self.request.each {
                true => self.json_for_each(solver, input)?,
                false => self.solution_json(input, &self.solve(solver, input)?)?,
            };
            return Ok(JsonAnswer {
                text: object.to_string(),
                moves: object["solution"].as_str().unwrap_or_default().into(),
                fault: None,
            });
        }
        let mut first = None;
        let listed = self.list(solver, input, |solution| {
            let moves = self.write(solution.alg())?;
            if first.is_some() {
                return ahead(&format!(",{}", Value::from(moves)));
            }
            // The others may meet other goals, so none is named.
            let mut object = self.json_with(input, &solution, None)?;
            object["solutions"] = json!([moves]);
            let text = object.to_string();
            ahead(&text[..text.len() - "]}".len()])?;
            first = Some(moves);
            Ok(())
        });
        let Some(moves) = first else {
            return Err(listed.expect_err("a list has a solution"));
        };
        let text = match &listed {
            Ok(ListEnd::Complete) => r#"],"complete":true}"#.into(),
            Ok(_) => CUT_SHORT.into(),
            Err(error) => format!(r#"],"complete":false,"error":{}}}"#, error_json(error)),
        };
        Ok(JsonAnswer {
            text,
            moves,
            fault: listed.err(),
        })
    }

    /// The object of the shortest solution, with that of `each` goal's.
    fn json_for_each(&self, solver: &Solver, input: &str) -> Result<Value> {
        let found = self.best_for_each(solver, input)?;
        let objects =
            (found.iter()).map(|(solution, met)| self.json_with(input, solution, met.as_ref()));
        let objects = objects.collect::<Result<Vec<_>>>()?;
        let mut best = objects[0].clone();
        best["each"] = objects.into();
        Ok(best)
    }

    /// The whole [`json`](Self::json) of each position, found on all threads. A list ends, with an
    /// `error`, where it would outgrow its share of the solver's memory.
    pub fn json_of_each(
        &self,
        solver: &Solver,
        inputs: &[String],
    ) -> Result<Vec<Result<JsonAnswer>>> {
        let context = solver.context();
        let room = context.memory / context.threads.min(inputs.len()).max(1) as u64 / 4;
        let solver = if inputs.len() > 1 {
            &solver.for_batch()
        } else {
            solver
        };
        let answers = solver.map(inputs, |solver, input| {
            solver.context().control.check()?;
            let mut start = String::new();
            let answer = self.json(solver, input, &mut |piece| {
                if start.len() as u64 > room {
                    let message = format!(
                        "the list is past the {} that the memory allows it",
                        describe_bytes(room)
                    );
                    return Err(Error::new(ErrorKind::Memory, message));
                }
                start.push_str(piece);
                Ok(())
            });
            Ok(answer.map(|answer| JsonAnswer {
                text: start + &answer.text,
                ..answer
            }))
        });
        answers.into_iter().collect()
    }
}
