//! `fmc`: the steps of an attempt, insertions, a check, and whole solutions.

use std::fmt;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::{Value, json};

use super::choice::choice;
use super::error::elsewhere;
use super::options::{Options, refuse};
use crate::cube::Turn;
use crate::fmc::{self, Attempt, InsertionStage, Leaves, Line, Sides, Switch, WantedLines, text};
use crate::{Cube, Error, ErrorKind, Puzzle, Result, Solver};

/// The most lines in an answer that is one object.
const MAX_LINES: usize = 10_000;
const MARKERS: [&str; 8] = ["*", "#", "@", "+", "%", "&", "$", "~"];

choice! {
    FmcVerb as "verb" {
        /// List the ways to do one step, shortest first
        Steps = "steps",
        /// Find the best insertions in a skeleton
        Insert = "insert",
        /// Write an attempt as one line, with its length and what it leaves
        Check = "check",
        /// Write whole solutions, step by step
        Solve = "solve",
    }
}

choice! {
    /// When a step may go over to the inverse scramble.
    Switching as "switching time" {
        /// All its moves are on the normal side
        Never = "never",
        /// All its moves are on one side or the other
        Before = "before",
        /// It may have moves on both sides
        During = "during",
    }
}

/// A verb of `fmc` with its options, under the command's names.
#[derive(Clone, Debug)]
pub struct FmcRequest {
    pub verb: FmcVerb,
    pub scramble: String,
    pub to: Option<String>,
    pub after: Option<String>,
    pub skeleton: Option<String>,
    pub attempt: Option<String>,
    pub switch: Option<Switching>,
    pub max_length: Option<u32>,
    /// `-n`
    pub count: Option<NonZero<usize>>,
    pub time: Option<Duration>,
}

/// A line of steps, a whole solution, or the one answer of another verb. It displays as the command prints it.
pub struct FmcAnswer(Answer);

enum Answer {
    Step(Line),
    Inserted {
        skeleton: Vec<Turn>,
        leaves: Leaves,
        stages: Vec<InsertionStage>,
    },
    Checked {
        line: Vec<Turn>,
        leaves: Leaves,
        reached: Vec<Line>,
        /// The steps are then those of the two sides, and not of the line.
        is_switched: bool,
    },
    Solved {
        solution: Vec<Turn>,
        lines: Vec<Line>,
    },
}

impl FmcRequest {
    pub fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            verb: options.require::<String>("verb")?.parse()?,
            scramble: options.require("scramble")?,
            to: options.take("to")?,
            after: options.take("after")?,
            skeleton: options.take("skeleton")?,
            attempt: options.take("attempt")?,
            switch: options.parsed("switch")?,
            max_length: options.take("max_length")?,
            count: options.take("n")?,
            time: options.time()?,
        })
    }

    fn check(&self) -> Result<()> {
        let is = |verb| self.verb == verb;
        let for_steps = self.after.is_some() || self.switch.is_some() || self.max_length.is_some();
        refuse([
            (
                self.to.is_some() != is(FmcVerb::Steps),
                "`fmc steps` needs --to, and no other verb takes it",
            ),
            (
                self.skeleton.is_some() != is(FmcVerb::Insert),
                "`fmc insert` needs --skeleton, and no other verb takes it",
            ),
            (
                self.attempt.is_some() != is(FmcVerb::Check),
                "`fmc check` needs --attempt, and no other verb takes it",
            ),
            (
                for_steps && !is(FmcVerb::Steps),
                "--after, --switch and --max-length are for `fmc steps`",
            ),
            (
                (self.count.is_some() || self.time.is_some())
                    && !is(FmcVerb::Steps)
                    && !is(FmcVerb::Solve),
                "-n and --time are for `fmc steps` and `fmc solve`",
            ),
            (
                is(FmcVerb::Solve) && self.count.is_some_and(|it| it.get() > MAX_LINES),
                "`fmc solve` gives at most 10000 solutions",
            ),
        ])
    }

    fn attempt(&self) -> Result<Attempt> {
        let mut attempt = Attempt::new(Cube::try_from(
            &Puzzle::cube().parse_position(&self.scramble)?,
        )?);
        for (option, moves) in [
            ("--after", &self.after),
            ("--skeleton", &self.skeleton),
            ("--attempt", &self.attempt),
        ] {
            let sides = Sides::parse(moves.as_deref().unwrap_or_default());
            attempt = attempt.then(&sides.map_err(|error| elsewhere(error, option))?);
        }
        Ok(attempt)
    }

    /// Shows `visit` each answer as it is found, and says whether the time allowed all. There is at least one.
    pub fn answer(
        &self,
        solver: &Solver,
        visit: &mut dyn FnMut(FmcAnswer) -> Result<()>,
    ) -> Result<bool> {
        self.check()?;
        let (attempt, context) = (self.attempt()?, solver.context());
        let (line, leaves) = (attempt.skeleton(), Leaves(attempt.left()));
        match self.verb {
            FmcVerb::Steps => return self.steps(&attempt, solver, visit),
            FmcVerb::Check => visit(FmcAnswer(Answer::Checked {
                reached: fmc::reached(&attempt, context)?,
                is_switched: attempt.is_switched(),
                line,
                leaves,
            }))?,
            FmcVerb::Insert => visit(FmcAnswer(Answer::Inserted {
                stages: fmc::insertions(&attempt, context)?,
                skeleton: line,
                leaves,
            }))?,
            FmcVerb::Solve => {
                for found in fmc::solutions(
                    leaves.0,
                    self.count.map_or(1, NonZero::get),
                    self.time,
                    context,
                )? {
                    visit(FmcAnswer(Answer::Solved {
                        solution: found.attempt.skeleton(),
                        lines: found.lines,
                    }))?;
                }
            }
        }
        Ok(true)
    }

    fn steps(
        &self,
        attempt: &Attempt,
        solver: &Solver,
        visit: &mut dyn FnMut(FmcAnswer) -> Result<()>,
    ) -> Result<bool> {
        let wanted = WantedLines {
            target: self.to.as_deref().unwrap_or_default().parse()?,
            switch: match self.switch {
                None | Some(Switching::Never) => Switch::Never,
                Some(Switching::Before) => Switch::Before,
                Some(Switching::During) => Switch::During,
            },
            max_length: self.max_length,
            count: self.count.map(NonZero::get),
            time: self.time,
        };
        let mut visited = None;
        let is_whole = fmc::steps(solver, attempt, wanted, &mut |line| match visited
            .insert(visit(FmcAnswer(Answer::Step(line))))
        {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        })?;
        let none = || {
            solver.context().control.check()?;
            Err(Error::new(
                ErrorKind::NoSolution,
                if is_whole {
                    "there is no way to this step that short"
                } else {
                    "no way to this step was found in the time allowed"
                },
            ))
        };
        visited.unwrap_or_else(none).map(|()| is_whole)
    }

    /// One object: the answer or, for a verb that lists them, all in `lines` or `solutions`.
    pub fn json(&self, solver: &Solver) -> Result<Value> {
        let (mut request, mut all) = (self.clone(), Vec::new());
        if self.verb == FmcVerb::Steps && (self.count.is_some() || self.max_length.is_some()) {
            request.count = NonZero::new(
                self.count
                    .map_or(usize::MAX, NonZero::get)
                    .min(MAX_LINES + 1),
            );
        }
        let is_whole = request.answer(solver, &mut |answer| {
            all.push(answer.json());
            Ok(())
        })?;
        Ok(match self.verb {
            FmcVerb::Steps => {
                json!({"complete": is_whole && all.len() <= MAX_LINES, "lines": all[..all.len().min(MAX_LINES)]})
            }
            FmcVerb::Solve => json!({"solutions": all}),
            FmcVerb::Check | FmcVerb::Insert => all.swap_remove(0),
        })
    }
}

fn line_json(line: &Line) -> Value {
    let mut object = json!({"moves": line.moves.to_string(), "goal": line.goal, "length": line.moves.len(), "total": line.total});
    line.subset
        .iter()
        .for_each(|subset| object["subset"] = subset.as_str().into());
    object
}

/// Each stage with its insertions' markers, and with its skeleton as it is written.
fn marked(
    stages: &[InsertionStage],
) -> impl Iterator<Item = (&InsertionStage, Vec<String>, String)> {
    let mut markers =
        (0..).map(|it: usize| MARKERS[it % MARKERS.len()].repeat(it / MARKERS.len() + 1));
    stages.iter().map(move |stage| {
        let own = Vec::from_iter(markers.by_ref().take(stage.inserted.len()));
        let mut words = Vec::from_iter(stage.skeleton.chunks(1).map(text));
        (stage.inserted.iter().zip(&own).rev())
            .for_each(|((at, _), marker)| words.insert(*at, marker.clone()));
        (stage, own, words.join(" "))
    })
}

impl FmcAnswer {
    /// Whether it takes several lines, so that a blank one goes between two.
    pub fn is_paragraph(&self) -> bool {
        matches!(self.0, Answer::Solved { .. })
    }

    pub fn json(&self) -> Value {
        match &self.0 {
            Answer::Step(line) => line_json(line),
            Answer::Solved { solution, lines } => {
                json!({"solution": text(solution), "length": solution.len(), "steps": Value::from_iter(lines.iter().map(line_json))})
            }
            Answer::Checked {
                line,
                leaves,
                reached,
                ..
            } => json!({
                "solution": text(line), "length": line.len(), "solved": leaves.0.is_solved(), "leaves": leaves.to_string(),
                "corners": leaves.counts()[0], "edges": leaves.counts()[1],
                "reached": Value::from_iter(reached.iter().map(|it| it.goal.as_str())),
                "subset": reached.first().and_then(|it| it.subset.as_deref()),
            }),
            Answer::Inserted {
                skeleton,
                leaves,
                stages,
            } => {
                let solution = stages.last().map_or(skeleton, |it| &it.result);
                let insertions = marked(stages).flat_map(|(stage, markers, skeleton)| {
                    stage.inserted.iter().zip(markers).map(move |((at, alg), marker)| {
                        json!({
                            "skeleton": skeleton, "marker": marker, "at": at, "moves": alg.to_string(),
                            "leaves": stage.leaves.to_string(), "total": stage.result.len(),
                        })
                    })
                });
                json!({"solution": text(solution), "length": solution.len(), "leaves": leaves.to_string(), "insertions": Value::from_iter(insertions)})
            }
        }
    }
}

impl fmt::Display for FmcAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let commented = |moves: &str, comment: &dyn fmt::Display, length: usize| {
            format!("{moves} // {comment} ({length})")
                .trim_start()
                .to_owned()
        };
        match &self.0 {
            Answer::Step(line) => line.fmt(f),
            Answer::Solved { solution, lines } => {
                lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
                write!(f, "// solution: {} ({})", text(solution), solution.len())
            }
            Answer::Checked { line, leaves, .. } if leaves.0.is_solved() => {
                f.write_str(&commented(&text(line), leaves, line.len()))
            }
            Answer::Checked {
                line,
                leaves,
                reached,
                is_switched,
            } => {
                let end = if *is_switched {
                    " with its NISS, "
                } else {
                    ", "
                };
                let goal = |it: &Line| {
                    it.subset
                        .iter()
                        .fold(it.goal.clone(), |goal, subset| format!("{goal} {subset}"))
                        + end
                };
                f.write_str(&commented(
                    &text(line),
                    &format_args!(
                        "{}leaves {leaves}",
                        String::from_iter(reached.iter().map(goal))
                    ),
                    line.len(),
                ))
            }
            Answer::Inserted {
                skeleton,
                leaves,
                stages,
            } => {
                let (mut turns, mut leaves) = (skeleton, leaves);
                for (stage, markers, skeleton) in marked(stages) {
                    writeln!(f, "{}", commented(&skeleton, leaves, turns.len()))?;
                    let insertions = stage
                        .inserted
                        .iter()
                        .zip(markers)
                        .map(|((_, alg), marker)| format!("{marker} = {alg}"));
                    let cancelled = turns.len() + stage.added - stage.result.len();
                    (turns, leaves) = (&stage.result, &stage.leaves);
                    writeln!(
                        f,
                        "{} // {leaves} ({}-{cancelled}/{})",
                        Vec::from_iter(insertions).join(", "),
                        stage.added,
                        turns.len()
                    )?;
                }
                f.write_str(&commented(&text(turns), leaves, turns.len()))
            }
        }
    }
}
