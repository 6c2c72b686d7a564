//! `scramble`: random-state scrambles of a puzzle or of an alg set's cases, and those of an event.

use super::choice::choice;
use super::options::refuse;
use super::options::{Options, move_set};
use super::{Files, Notation};
use crate::Event;
use crate::sort::CompactSort;
use crate::{AlgSet, Error, ErrorKind, Group, Position, Problem, Puzzle, Random, Result, Solver};

/// The options of `scramble`, under the command's names.
#[derive(Clone, Debug, Default)]
pub struct ScrambleRequest {
    pub seed: Option<u64>,
    pub moves: Option<String>,
    pub set: Option<String>,
    /// Each may be several names with commas between.
    pub cases: Vec<String>,
    /// `--as`
    pub form: Option<ScrambleForm>,
    pub event: Option<String>,
}

choice! {
    /// How scrambles are written.
    ScrambleForm as "form" {
        Standard = "standard" | "moves",
        /// In the move names of cubing.js
        Twizzle = "twizzle",
        /// A sheet to print, with a picture of each
        Html = "html",
    }
}

/// A stream of scrambles. A seed fixes the positions, however they are asked for.
pub struct Scrambler {
    problem: Problem,
    event: Option<Event>,
    set: Option<AlgSet>,
    /// The places of the cases asked for, if not all.
    cases: Vec<usize>,
    /// The case of each scramble that was last taken.
    drawn: Vec<usize>,
    /// With a set and a choice of moves, the positions that those reach.
    within: Option<Group>,
    notation: Notation,
    random: Random,
}

/// How many of a set's positions are tried for one that the moves reach.
const DRAWS: usize = 20_000;

impl ScrambleRequest {
    pub fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            seed: options.take("seed")?,
            moves: options.spelled("moves")?,
            set: options.take("set")?,
            cases: options.spelled("case")?.into_iter().collect(),
            form: options.parsed("as")?,
            event: options.spelled("event")?,
        })
    }

    /// With no `puzzle`, the scrambles are of the set's or else of the 3x3x3.
    pub fn scrambler(
        &self,
        puzzle: Option<Puzzle>,
        files: Files,
        solver: &Solver,
    ) -> Result<Scrambler> {
        let event = self.event.as_deref().map(Event::named).transpose()?;
        let is_other = |event: Event| puzzle.as_ref().is_some_and(|it| *it != event.puzzle());
        refuse([
            (
                !self.cases.is_empty() && self.set.is_none(),
                "--case needs --set",
            ),
            (
                event.is_some_and(is_other),
                "an event has its own puzzle, so leave out --puzzle",
            ),
            (
                event.is_some() && (self.moves.is_some() || self.set.is_some()),
                "an event has its own rules, so it takes no --moves or --set",
            ),
        ])?;
        let puzzle = puzzle.or(event.map(Event::puzzle));
        let open = |name| files.alg_set(name, puzzle.as_ref(), None, solver);
        let set = self.set.as_deref().map(open).transpose()?;
        let own = set.as_ref().map(|set| set.puzzle().clone());
        let puzzle = &own.or(puzzle).unwrap_or_else(Puzzle::cube);
        let mut problem = Problem::new(puzzle);
        problem.moves = move_set(puzzle, "--moves", self.moves.as_deref())?;
        // A free turn before a case may leave a bandaged puzzle in no shape that it can have.
        let usual = puzzle
            .is_bandaged()
            .then(|| crate::MoveSet::standard(puzzle, false));
        let moves = problem
            .get_moves()
            .or(usual.as_ref())
            .filter(|_| set.is_some());
        let mut cases = Vec::new();
        for name in self.cases.iter().flat_map(|names| names.split(',')) {
            cases.extend(
                set.iter()
                    .map(|set| set.select(name))
                    .collect::<Result<Vec<_>>>()?
                    .concat(),
            );
        }
        cases.compact_sort();
        cases.dedup();
        Ok(Scrambler {
            cases,
            drawn: Vec::new(),
            within: moves.map(|moves| Group::generated_by(puzzle, moves).within(solver.context())),
            problem,
            set,
            event,
            notation: match self.form {
                Some(ScrambleForm::Twizzle) => Notation::Twizzle,
                _ => Notation::Standard,
            },
            random: self.seed.map_or_else(Random::new, Random::seeded),
        })
    }
}

impl Scrambler {
    /// The puzzle that the scrambles are for.
    pub fn puzzle(&self) -> &Puzzle {
        self.problem.puzzle()
    }

    /// Says that `count` scrambles are coming, so that tables are built if they repay it.
    pub fn prepare(&self, solver: &Solver, count: u64) -> Result<()> {
        match self.event.map(Event::problem).transpose()? {
            None => solver.prepare(&self.problem, count),
            Some(own) => own.map_or(Ok(()), |problem| solver.prepare(&problem, count)),
        }
    }

    /// Some of its scrambles as a page to print.
    pub fn sheet(&self, scrambles: &[String]) -> Result<String> {
        let name = self
            .event
            .map_or_else(|| self.puzzle().to_string(), |it| it.to_string());
        super::sheet::html(&name, self.puzzle(), scrambles)
    }

    /// The name of the case of each scramble that was last taken, if they are of a set.
    pub fn case_names(&self) -> Vec<&str> {
        let names = self
            .set
            .iter()
            .flat_map(|set| self.drawn.iter().map(|&case| set.cases()[case].name()));
        names.collect()
    }

    /// The next `count` scrambles.
    pub fn take(&mut self, solver: &Solver, count: usize) -> Result<Vec<String>> {
        let scrambles = match (self.event, &self.set) {
            (Some(event), _) => solver.event_scrambles(event, count, &mut self.random)?,
            (_, None) => solver.scrambles(&self.problem, count, &mut self.random)?,
            (_, Some(set)) => {
                let draw = |_| draw_case(set, &self.cases, self.within.as_ref(), &mut self.random);
                let positions: Vec<Position>;
                (self.drawn, positions) = (0..count).map(draw).collect::<Result<_>>()?;
                match self.cases.is_empty() {
                    true => solver.scrambles_to(&self.problem, &positions)?,
                    false => {
                        solver.roundabout_scrambles(&self.problem, &positions, &mut self.random)?
                    }
                }
            }
        };
        // Only the Megaminx's faces have other names in cubing.js, and its event has none of them.
        let notation = if self.event.is_some() {
            Notation::Standard
        } else {
            self.notation
        };
        let write = |alg| notation.write(self.puzzle(), alg);
        scrambles.iter().map(write).collect()
    }
}

fn draw_case(
    set: &AlgSet,
    cases: &[usize],
    within: Option<&Group>,
    random: &mut Random,
) -> Result<(usize, Position)> {
    for _ in 0..DRAWS {
        let case = match cases.len() {
            0 => random.below(set.cases().len()),
            count => cases[random.below(count)],
        };
        let position = set.random_position_of(case, random);
        if within.map_or(Ok(true), |group| group.can_solve(&position))? {
            return Ok((case, position));
        }
    }
    let message = "these moves make none of the set's positions, or too few to draw from";
    Err(Error::new(ErrorKind::Unreachable, message))
}
