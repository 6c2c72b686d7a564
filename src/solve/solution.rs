//! Answers.

use std::fmt;
use std::ops::ControlFlow;

use super::Problem;
use crate::{Alg, Metric, Result};

/// Is shown each solution of a list, on the thread that asked for the list.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(Solution) -> ControlFlow<()>;

/// Moves that reach the goal, and what is known of their length.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// Every move to make, free turns included.
    pub(crate) alg: Alg,
    /// How many of those moves, at the start and at the end, are free turns.
    pub(crate) free: (usize, usize),
    pub(crate) length: u32,
    pub(crate) metric: Metric,
    pub(crate) optimal: bool,
    pub(crate) lower_bound: Option<u32>,
    pub(crate) cost: Option<f64>,
    pub(crate) actions: Option<Vec<String>>,
    pub(crate) stages: Vec<Stage>,
}

/// One stage of a solution by a method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    pub(crate) name: String,
    pub(crate) alg: Alg,
    pub(crate) explanation: String,
}

/// Every solution of a problem, shortest first.
#[derive(Debug)]
pub struct Solutions {
    pub(crate) found: std::vec::IntoIter<Solution>,
    pub(crate) complete: bool,
}

impl Solution {
    pub(crate) fn new(alg: Alg, length: u32, metric: Metric) -> Self {
        Self {
            alg,
            free: (0, 0),
            length,
            metric,
            optimal: false,
            lower_bound: None,
            cost: None,
            actions: None,
            stages: Vec::new(),
        }
    }

    /// Joins stages, cancelling between them if the problem allows. One with no moves left is dropped.
    pub(crate) fn of_stages(problem: &Problem, mut stages: Vec<Stage>) -> Result<Self> {
        if problem.cancel_moves {
            let algs: Vec<Alg> = stages.iter().map(|stage| stage.alg.clone()).collect();
            for (stage, alg) in stages.iter_mut().zip(problem.puzzle.simplify_parts(&algs)?) {
                stage.alg = alg;
            }
        }
        stages.retain(|stage| !stage.alg.is_empty());
        let alg = Stage::joined(&stages);
        let length = problem.metric.length(&problem.puzzle, &alg)? as u32;
        Ok(Self {
            optimal: alg.is_empty(),
            stages,
            ..Self::new(alg, length, problem.metric)
        })
    }

    /// The moves, with any free turns before and after.
    pub fn alg(&self) -> &Alg {
        &self.alg
    }

    /// How many moves of the alg, at its start and at its end, are free turns.
    pub fn free_turns(&self) -> (usize, usize) {
        self.free
    }

    /// The length in its [`metric`](Self::metric), without free turns.
    pub fn length(&self) -> u32 {
        self.length
    }

    /// How the length is counted.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// Whether it is proven that no solution is shorter.
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }

    /// After a proof that was cut short: no solution is shorter than this.
    pub fn lower_bound(&self) -> Option<u32> {
        self.lower_bound
    }

    /// What it costs, if the problem had [costs](crate::Problem::costs), or the time that its
    /// [robot](crate::Problem::robot) takes.
    pub fn cost(&self) -> Option<f64> {
        self.cost
    }

    /// The names of the actions that make the alg, if the problem had a [robot](crate::Problem::robot).
    pub fn actions(&self) -> Option<&[String]> {
        self.actions.as_deref()
    }

    /// The stages, if it came from a method. Their moves joined together are the alg.
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.alg.fmt(f)
    }
}

impl IntoIterator for &Solution {
    type Item = crate::Move;
    type IntoIter = crate::Moves;

    fn into_iter(self) -> Self::IntoIter {
        self.alg.iter()
    }
}

impl Stage {
    /// The moves of all `stages`, end to end.
    pub(crate) fn joined(stages: &[Self]) -> Alg {
        (stages.iter()).fold(Alg::new(), |all, stage| all.then(&stage.alg))
    }

    /// `name`, with any remarks in brackets.
    pub(crate) fn title(name: &str, remarks: impl Iterator<Item = String>) -> String {
        match Vec::from_iter(remarks).join(", ") {
            none if none.is_empty() => name.into(),
            remarks => format!("{name} ({remarks})"),
        }
    }

    /// The names of the algs that a stage used, with repeats counted.
    pub(crate) fn alg_names(names: &[&str]) -> impl Iterator<Item = String> {
        names.chunk_by(|a, b| a == b).map(|run| match run.len() {
            1 => run[0].to_owned(),
            2 => format!("{} twice", run[0]),
            times => format!("{} {times} times", run[0]),
        })
    }

    /// Its name, such as `cross`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its moves.
    pub fn alg(&self) -> &Alg {
        &self.alg
    }

    /// What it achieves, in a line.
    pub fn explanation(&self) -> &str {
        &self.explanation
    }
}

impl Solutions {
    pub(crate) fn new(found: Vec<Solution>, complete: bool) -> Self {
        Self {
            found: found.into_iter(),
            complete,
        }
    }

    /// False if time ran out or the search was cancelled, so that some solutions may be missing.
    pub fn is_complete(&self) -> bool {
        self.complete
    }
}

impl ExactSizeIterator for Solutions {}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.found.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.found.size_hint()
    }
}
