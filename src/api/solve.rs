//! `solve`: its options as a problem, and its solutions as text and JSON.

use std::borrow::Cow;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::{Value, json};

use super::goals::with_faces;
use super::options::{Options, check_directed, named_move_set, refuse};
use super::{Files, GoalMet, MoveNames, Notation, ReadJob, ReadRequest};
use crate::fingerprint::fingerprint;
use crate::notation::{NamesUsed, Naming};
use crate::solve::check_options;
use crate::{
    Alg, Costs, Error, ErrorKind, Form, Goal, Method, Metric, Position, Problem, Puzzle, Result,
};
use crate::{Robot, Shard, Solution, Solver, Stage};

/// The options of `solve`, under the command's names.
#[derive(Clone, Debug, Default)]
pub struct SolveRequest {
    pub read: ReadRequest,
    /// `--as`
    pub names: Option<MoveNames>,
    pub goals: Vec<String>,
    pub moves: Option<String>,
    pub free: Option<String>,
    pub metric: Option<Metric>,
    pub directed: bool,
    pub wildcards: Option<u32>,
    pub costs: Option<String>,
    pub robot: Option<String>,
    pub max_length: Option<u32>,
    pub time: Option<Duration>,
    pub at_least_one: bool,
    pub ready: bool,
    pub optimal: bool,
    pub all: bool,
    pub each: bool,
    /// `-n`
    pub count: Option<NonZero<u64>>,
    pub method: Option<String>,
    pub colour: Option<String>,
    pub explain: bool,
    pub no_cancel: bool,
    /// A share of one deep search.
    pub shard: Option<Shard>,
}

/// A [`SolveRequest`] that has been checked, ready for any number of positions.
#[derive(Clone, Debug)]
pub struct SolveJob {
    pub read: ReadJob,
    pub problem: Problem,
    pub(super) request: SolveRequest,
    /// Those of the options, which each position must agree with.
    names: NamesUsed,
}

/// Why a list of solutions ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListEnd {
    Complete,
    /// It has as many as were asked for.
    Counted,
    /// Time ran out, or the search was cancelled.
    CutShort,
}

impl ListEnd {
    /// What to tell a user who is shown the solutions alone.
    pub fn note(self) -> Option<&'static str> {
        (self == Self::CutShort)
            .then_some("the search was cut short, so there may be more solutions")
    }
}

impl SolveRequest {
    pub fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            read: ReadRequest::take(options)?,
            names: options.parsed("as")?,
            goals: options.words("goal")?.unwrap_or_default(),
            moves: options.spelled("moves")?,
            free: options.spelled("free")?,
            metric: options.parsed("metric")?,
            directed: options.flag("directed")?,
            wildcards: options.take("wildcards")?,
            costs: options.take("costs")?,
            robot: options.take("robot")?,
            max_length: options.take("max_length")?,
            time: options.time()?,
            at_least_one: options.flag("at_least_one")?,
            ready: options.flag("ready")?,
            optimal: options.flag("optimal")?,
            all: options.flag("all")?,
            each: options.flag("each")?,
            count: options.take("n")?,
            method: options.take("method")?,
            colour: options.take("colour")?,
            explain: options.flag("explain")?,
            no_cancel: options.flag("no_cancel")?,
            shard: options.parsed("shard")?,
        })
    }

    /// Checks the options and loads what they name.
    pub fn job(self, puzzle: &Puzzle, files: Files) -> Result<SolveJob> {
        let method = self.method.is_some();
        refuse([
            (
                self.colour.is_some() && !method,
                "--colour needs --method; a goal takes its colour as in `--goal cross:white`",
            ),
            (self.explain && !method, "--explain needs --method"),
            (self.no_cancel && !method, "--no-cancel needs --method"),
            (self.count.is_some() && !self.all, "-n needs --all"),
            (self.each && self.goals.is_empty(), "--each needs --goal"),
            (
                self.each && self.all,
                "--each gives one solution for each goal, so it does not go with --all",
            ),
            (
                self.at_least_one && self.time.is_none(),
                "--at-least-one needs --time",
            ),
            (
                self.all && self.robot.is_some(),
                "a robot gets one solution, so --all does not go with --robot",
            ),
            (
                self.all && method,
                "a method gives one solution, so --all does not go with --method",
            ),
            (
                self.shard.is_some() && method,
                "with --method, --shard needs a batch to share out",
            ),
        ])?;
        let read = self.read.job(puzzle)?;
        Ok(SolveJob {
            problem: self.problem(puzzle, files)?,
            names: self.names_used(puzzle, &read)?,
            read,
            request: self,
        })
    }

    fn names_used(&self, puzzle: &Puzzle, read: &ReadJob) -> Result<NamesUsed> {
        let mut names = NamesUsed::default();
        if self.read.from == Some(Form::Twizzle) {
            return Ok(names);
        }
        for (place, list) in [("--moves", &self.moves), ("--free", &self.free)] {
            names.add(puzzle, place, list.as_deref().unwrap_or_default())?;
        }
        for text in self
            .goals
            .iter()
            .filter(|it| read.reader.reads_own_names(it))
        {
            names.add(puzzle, "--goal", text)?;
        }
        Ok(names)
    }

    fn problem(&self, puzzle: &Puzzle, files: Files) -> Result<Problem> {
        let mut problem = Problem::new(puzzle)
            .metric(self.metric.unwrap_or_default())
            .optimal(self.optimal)
            .directed(self.directed)
            .wildcards(self.wildcards.unwrap_or(0))
            .at_least_one(self.at_least_one)
            .cancel_moves(!self.no_cancel && !self.explain);
        problem.max_length = self.max_length;
        problem.time = self.time;
        let naming = match self.read.from {
            Some(Form::Twizzle) => Naming::Twizzle,
            _ => Naming::Own,
        };
        problem.moves = named_move_set(puzzle, "--moves", self.moves.as_deref(), naming)?;
        check_directed(puzzle, self.directed, self.moves.as_deref())?;
        let free = self.free.as_deref().filter(|list| !list.is_empty());
        problem.free = named_move_set(puzzle, "--free", free, naming)?;
        for text in &self.goals {
            let goal = self.goal(puzzle, text);
            problem = problem.goal(goal.map_err(Error::in_goal)?);
        }
        if let Some(name) = &self.method {
            problem = problem.method(self.method(puzzle, name, files)?);
        }
        if let Some(name) = &self.costs {
            problem = problem.costs(files.named_or_file(name, Costs::named, Costs::parse)?);
        }
        if let Some(shard) = self.shard {
            problem = problem.shard(shard.index(), shard.count());
        }
        if let Some(name) = &self.robot {
            problem = problem.robot(files.named_or_file(name, Robot::named, Robot::parse)?);
        }
        check_options(&problem)?;
        Ok(problem)
    }

    fn method(&self, puzzle: &Puzzle, name: &str, files: Files) -> Result<Method> {
        let method =
            files.named_or_file(name, Method::named, |text| Method::parse(puzzle, text))?;
        let Some(colour) = &self.colour else {
            return Ok(method);
        };
        let chosen = method.starting_on(colour);
        chosen.map_err(|error| error.within("--colour"))
    }

    /// A name, or a position in the notation and face order of the start.
    fn goal(&self, puzzle: &Puzzle, text: &str) -> Result<Goal> {
        if let Some(named) = Goal::named(puzzle, &with_faces(text, |colour| colour)) {
            return named;
        }
        let alike = ReadRequest {
            from: self.read.from,
            face_order: self.read.face_order.clone(),
            ..ReadRequest::default()
        };
        match alike.reader(puzzle)?.read_any(text) {
            Ok(positions) => Ok(Goal::any_of(positions)),
            // `--from` may be meant for the start alone.
            Err(error) if alike.from.is_some() && alike.face_order.is_none() => {
                Goal::parse(puzzle, text).map_err(|_| error)
            }
            Err(error) => Err(Goal::explain(puzzle, text, error)),
        }
    }
}

impl SolveJob {
    /// Says that `count` positions are coming. With `ready`, gets all the tables instead.
    pub fn prepare(&self, solver: &Solver, count: u64) -> Result<()> {
        match self.request.ready {
            true => self.solver(solver).map(drop),
            false => solver.prepare(&self.problem, count),
        }
    }

    /// With `ready`, a solver that has all the tables. Only the first such request waits for them.
    pub fn solver<'a>(&self, solver: &'a Solver) -> Result<Cow<'a, Solver>> {
        let context = solver.context();
        if !self.request.ready || !context.may_pause {
            return Ok(Cow::Borrowed(solver));
        }
        let puzzle = self.problem.puzzle().fingerprint();
        let name = fingerprint(&(puzzle, format!("{:?}", self.request), context.memory));
        // A list of the shortest solutions needs the tables of a proof.
        let is_exact = self.request.all && self.problem.max_length.is_none();
        let problem = || {
            self.problem
                .clone()
                .optimal(self.request.optimal || is_exact)
        };
        context.cached(&format!("ready {name:x}"), 0, || {
            solver.ready(&problem()).map(drop)
        })?;
        Ok(Cow::Owned(solver.without_pauses()))
    }

    pub(super) fn start(&self, solver: &Solver, text: &str) -> Result<Position> {
        let start = self.read.reader.read(text)?;
        let texts = self.request.goals.iter().map(String::as_str).chain([text]);
        texts.for_each(|text| self.read.remark(solver, text));
        if !self.names.is_empty() && self.read.reader.reads_own_names(text) {
            (self.names.clone()).add(start.puzzle(), "the position", text)?;
        }
        Ok(start)
    }

    /// Reads a position and finds one solution.
    pub fn solve(&self, solver: &Solver, text: &str) -> Result<Solution> {
        let (start, solver) = (&self.start(solver, text)?, &*self.solver(solver)?);
        let mut problem = self.problem_for(text, start)?;
        // A method speaks of colours, and must mean those in which the stickers were typed.
        if let Some(method) = self.problem.get_method() {
            let colours = self.read.reader.examine(text)?.scheme();
            problem.to_mut().method = Some(method.clone().in_colours(colours));
        }
        (solver.solve(&problem, start))
            .map_err(|error| self.explain_failure(solver, text, start, error))
    }

    /// Reads a position and shows `visit` its solutions as they are found, up to the count asked
    /// for. There is at least one.
    pub fn list(
        &self,
        solver: &Solver,
        text: &str,
        mut visit: impl FnMut(Solution) -> Result<()>,
    ) -> Result<ListEnd> {
        let (start, solver) = (&self.start(solver, text)?, &*self.solver(solver)?);
        let most = self.request.count.map_or(u64::MAX, NonZero::get);
        let (mut count, mut visited) = (0, Ok(()));
        let listed = solver.solve_each(&*self.problem_for(text, start)?, start, |solution| {
            (count, visited) = (count + 1, visit(solution));
            match visited.is_ok() && count < most {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        visited?;
        let complete = listed.map_err(|error| self.explain_failure(solver, text, start, error))?;
        if count == 0 {
            solver.context().control.check()?;
            let message = "no solution within the limits given";
            return Err(Error::new(ErrorKind::NoSolution, message));
        }
        Ok(match complete {
            true => ListEnd::Complete,
            false if count == most => ListEnd::Counted,
            false => ListEnd::CutShort,
        })
    }

    /// A position that no moves at all could solve is bad input, not a lack of moves.
    pub(super) fn explain_failure(
        &self,
        solver: &Solver,
        text: &str,
        start: &Position,
        error: Error,
    ) -> Error {
        if error.kind() != ErrorKind::Unreachable {
            return error;
        }
        match self.read.check_laws(solver, text, start) {
            Err(why) if why.kind() == ErrorKind::NotInGroup => why,
            _ => error,
        }
    }

    /// Moves in the names that were asked for.
    pub fn write(&self, alg: &Alg) -> Result<String> {
        Notation::from(self.request.names).write(self.problem.puzzle(), alg)
    }

    /// A solution as one line: a robot's actions, or else the moves.
    pub fn line(&self, solution: &Solution) -> Result<String> {
        match solution.actions() {
            Some(actions) => Ok(actions.join(" ")),
            None => self.write(solution.alg()),
        }
    }

    /// The object of `solve --json` for one solution.
    pub fn solution_json(&self, input: &str, solution: &Solution) -> Result<Value> {
        self.json_with(input, solution, self.goal_met(input, solution)?.as_ref())
    }

    pub(super) fn json_with(
        &self,
        input: &str,
        solution: &Solution,
        met: Option<&GoalMet>,
    ) -> Result<Value> {
        let mut object = json!({
            "input": input,
            "solution": self.write(solution.alg())?,
            "length": solution.length(),
            "metric": solution.metric().name(),
            "optimal": solution.is_optimal(),
        });
        if let Some(bound) = solution.lower_bound().filter(|_| !solution.is_optimal()) {
            object["lower_bound"] = bound.into();
        }
        if let Some(met) = met {
            object["goal"] = met.name.as_str().into();
            if let Some(colour) = met.colour {
                object["colour"] = colour.into();
            }
        }
        if let Some(actions) = solution.actions() {
            object["actions"] = actions.into();
        }
        if let Some(cost) = solution.cost() {
            object["cost"] = cost.into();
        }
        if solution.free_turns() != (0, 0) {
            object["free_turns"] = json!(solution.free_turns());
        }
        if self.request.names == Some(MoveNames::Twizzle) {
            object["notation"] = "twizzle".into();
        }
        let stage = |stage: &Stage| {
            let mut object = json!({"name": stage.name(), "moves": self.write(stage.alg())?});
            if self.request.explain {
                object["explanation"] = stage.explanation().into();
            }
            Ok(object)
        };
        if !solution.stages().is_empty() {
            object["stages"] = solution.stages().iter().map(stage).collect::<Result<_>>()?;
        }
        Ok(object)
    }
}
