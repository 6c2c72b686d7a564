//! Robots that reorient the cube: what they can do, and how long a solution takes them.
//!
//! A [`file`] gives the grips and actions. The quickest [`routes`] through those for each step and
//! [`hold`] make the [`timetable`], which times whole solutions. Its [`trellis`] is for searches.

mod file;
mod hold;
mod routes;
mod timetable;
mod trellis;

use std::fmt;
use std::sync::{Arc, OnceLock};

use file::{Machine, TICKS};
pub(crate) use timetable::Timetable;
pub(crate) use trellis::Trellis;

use super::domino::{Step, merged};
use crate::cube::Turn;
use crate::fingerprint::fingerprint;
use crate::text::{list, quote};
use crate::{Alg, Error, ErrorKind, Move, Puzzle, Result};

const BUILT_IN: [(&str, &str); 3] = [
    (
        "flip-and-turn",
        include_str!("../../../../methods/robots/flip-and-turn.toml"),
    ),
    (
        "flip-and-swing",
        include_str!("../../../../methods/robots/flip-and-swing.toml"),
    ),
    (
        "two-gripper",
        include_str!("../../../../methods/robots/two-gripper.toml"),
    ),
];

/// A robot's grips, and its actions with their effect and time. Clones are cheap.
///
/// ```
/// use turnwise::{Problem, Puzzle, Robot, Solver};
///
/// let cube = Puzzle::cube();
/// let problem = Problem::new(&cube).robot(Robot::named("flip-and-turn")?);
/// let solution = Solver::new().solve(&problem, &cube.parse_position("F")?)?;
/// assert_eq!(solution.to_string(), "F'");
/// assert_eq!(solution.actions().unwrap(), ["hold", "flip", "turn-cw", "release"]);
/// assert_eq!(solution.cost(), Some(1.6));
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone)]
pub struct Robot(Arc<Parts>);

struct Parts {
    machine: Machine,
    for_3x3x3: Arc<Timetable>,
    for_2x2x2: OnceLock<Result<Timetable>>,
    fingerprint: u64,
}

/// How a robot makes a solution.
pub(crate) struct Performance {
    pub(crate) actions: Vec<String>,
    pub(crate) time: f64,
}

impl Robot {
    /// A robot that comes with Turnwise: `flip-and-turn`, `flip-and-swing` or `two-gripper`.
    ///
    /// # Errors
    ///
    /// If there is none of this name.
    pub fn named(name: &str) -> Result<Self> {
        static READ: [OnceLock<Result<Robot>>; BUILT_IN.len()] =
            [const { OnceLock::new() }; BUILT_IN.len()];
        let Some(index) = BUILT_IN
            .iter()
            .position(|it| it.0.eq_ignore_ascii_case(name))
        else {
            let (name, names) = (quote(name), list(BUILT_IN.map(|it| it.0)));
            let message = format!("unknown robot {name}; the built-in ones are {names}");
            return Err(Error::new(ErrorKind::UnknownName, message));
        };
        (READ[index].get_or_init(|| Self::parse(BUILT_IN[index].1))).clone()
    }

    /// Reads the text of a robot file.
    ///
    /// # Errors
    ///
    /// With the line and the cause, if an entry is wrong; or with the grip, if the robot gets stuck.
    pub fn parse(text: &str) -> Result<Self> {
        let machine = Machine::read(text)?;
        Ok(Self(Arc::new(Parts {
            for_3x3x3: Arc::new(Timetable::new(&machine, true)?),
            for_2x2x2: OnceLock::new(),
            fingerprint: fingerprint(&text),
            machine,
        })))
    }

    pub(super) fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    pub(super) fn for_3x3x3(&self) -> &Arc<Timetable> {
        &self.0.for_3x3x3
    }

    /// Its timetable for `puzzle`, if that is a cube that it can turn.
    pub(crate) fn timetable(&self, puzzle: &Puzzle) -> Result<&Timetable> {
        if puzzle.is_cube() {
            return Ok(&self.0.for_3x3x3);
        }
        if *puzzle != Puzzle::named("2x2x2")? {
            let message = format!("a robot solves the 3x3x3 or the 2x2x2, and not the {puzzle}");
            return Err(Error::usage(message));
        }
        // A robot with few faces cannot afford to lose track of them, and keeps to the 3x3x3's ways.
        let timetable = |has_centres| Timetable::new(&self.0.machine, has_centres);
        let make = || timetable(false).or_else(|_| timetable(true));
        (self.0.for_2x2x2.get_or_init(make).as_ref()).map_err(Error::clone)
    }

    /// The quickest actions that make `alg`, once their effects have been tried on the puzzle.
    pub(crate) fn perform(&self, puzzle: &Puzzle, alg: &Alg) -> Result<Performance> {
        let failure = || {
            let message = format!("the actions for `{alg}` failed their check; please report this");
            Error::new(ErrorKind::Internal, message)
        };
        let numbers = self.timetable(puzzle)?.actions(&steps_of(alg)?);
        let (mut effects, mut actions, mut ticks) = (Alg::new(), Vec::new(), 0.0);
        for number in numbers.ok_or_else(failure)? {
            let action = &self.0.machine.actions[usize::from(number)];
            effects.extend(action.step.turns().map(Move::from));
            effects += action.rotation.alg();
            actions.push(action.name.clone());
            ticks += action.ticks as f64;
        }
        let (wanted, made) = (
            puzzle.solved().apply(alg)?,
            puzzle.solved().apply(&effects)?,
        );
        if !puzzle
            .symmetries()
            .iter()
            .any(|it| wanted.after(it) == made)
        {
            return Err(failure());
        }
        let time = ticks / TICKS;
        Ok(Performance { actions, time })
    }
}

impl Timetable {
    /// The time of a solution in face turns, in ticks.
    pub(crate) fn ticks_of_alg(&self, alg: &Alg) -> Result<u64> {
        Ok(self.ticks(&steps_of(alg)?))
    }
}

/// The steps of an alg of face turns.
pub(super) fn steps_of(alg: &Alg) -> Result<Vec<Step>> {
    let step = |turn: Move| {
        let (face, quarters) = (turn.name().parse()?, turn.amount().rem_euclid(4) as u8);
        Ok((quarters > 0).then(|| Step::from(Turn::new(face, quarters))))
    };
    let steps: Vec<_> = alg.iter().map(step).collect::<Result<_>>()?;
    Ok(merged(steps.into_iter().flatten()))
}

impl fmt::Debug for Robot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Machine { actions, grips } = &self.0.machine;
        f.debug_struct("Robot")
            .field("grips", &grips.len())
            .field("actions", &actions.len())
            .finish_non_exhaustive()
    }
}
