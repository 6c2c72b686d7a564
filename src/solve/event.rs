//! Scrambles for the WCA's events, as article 4b3 of its Regulations asks for them.

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

use super::scramble::undone;
use super::{Problem, Solver};
use crate::puzzle::clock::PINS;
use crate::text::{list, quote};
use crate::{Alg, Error, ErrorKind, Metric, Move, MoveSet, Position, Puzzle, Random, Result};

/// The length of a scramble of the 2x2x2, the Pyraminx and the Skewb, which is their greatest distance.
const SMALL_LENGTH: u32 = 11;
/// A Square-1's has this many twists, or one more if its middle is flipped.
const TWISTS: u32 = 12;
const MAX_4X4X4: u32 = 47;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ScrambleForm {
    /// A random state, by a short solution.
    State,
    /// A random state, by any of its solutions of [`SMALL_LENGTH`].
    Small,
    /// A random state between two `R' U' F`.
    FewestMoves,
    /// So many random moves.
    Moves(usize),
    Megaminx,
    Square1,
    Clock,
}

/// A competition event, such as `333bf`. It displays as its id, and parses from it.
///
/// ```
/// use turnwise::{Event, Random, Solver};
///
/// let scrambles = Solver::new().event_scrambles(Event::named("555")?, 1, &mut Random::seeded(1))?;
/// assert_eq!(scrambles[0].len(), 60);
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    id: &'static str,
    puzzle: &'static str,
    form: ScrambleForm,
    /// The fewest moves that a state must need.
    least: u32,
    /// For a random hold, the moves that turn the puzzle about its x, z and y axes.
    hold: Option<[&'static str; 3]>,
}

const fn event(id: &'static str, puzzle: &'static str, form: ScrambleForm, least: u32) -> Event {
    Event {
        id,
        puzzle,
        form,
        least,
        hold: None,
    }
}

const fn blindfolded(
    id: &'static str,
    puzzle: &'static str,
    form: ScrambleForm,
    hold: [&'static str; 3],
) -> Event {
    Event {
        hold: Some(hold),
        ..event(id, puzzle, form, 2)
    }
}

const EVENTS: [Event; 18] = [
    event("222", "2x2x2", ScrambleForm::Small, 4),
    event("333", "3x3x3", ScrambleForm::State, 2),
    event("333oh", "3x3x3", ScrambleForm::State, 2),
    blindfolded("333bf", "3x3x3", ScrambleForm::State, ["Rw", "Fw", "Uw"]),
    blindfolded("333mbf", "3x3x3", ScrambleForm::State, ["Rw", "Fw", "Uw"]),
    event("333fm", "3x3x3", ScrambleForm::FewestMoves, 2),
    event("444", "4x4x4", ScrambleForm::State, 2),
    blindfolded("444bf", "4x4x4", ScrambleForm::State, ["x", "z", "y"]),
    event("555", "5x5x5", ScrambleForm::Moves(60), 2),
    blindfolded(
        "555bf",
        "5x5x5",
        ScrambleForm::Moves(60),
        ["3Rw", "3Fw", "3Uw"],
    ),
    event("666", "6x6x6", ScrambleForm::Moves(80), 2),
    event("777", "7x7x7", ScrambleForm::Moves(100), 2),
    event("clock", "clock", ScrambleForm::Clock, 2),
    event("minx", "megaminx", ScrambleForm::Megaminx, 2),
    event("pyram", "pyraminx", ScrambleForm::Small, 6),
    event("skewb", "skewb", ScrambleForm::Small, 7),
    event("sq1", "square1", ScrambleForm::Square1, 11),
    event("fto", "fto", ScrambleForm::State, 2),
];

impl Event {
    /// The WCA's ids, and `fto`.
    pub fn ids() -> impl Iterator<Item = &'static str> {
        EVENTS.iter().map(|event| event.id)
    }

    /// The event with this id.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn named(id: &str) -> Result<Self> {
        let found = EVENTS
            .iter()
            .find(|event| event.id.eq_ignore_ascii_case(id.trim()));
        found.copied().ok_or_else(|| {
            let message = format!(
                "unknown event {}; the events are {}",
                quote(id),
                list(Self::ids())
            );
            Error::new(ErrorKind::UnknownName, message)
        })
    }

    /// Its puzzle.
    pub fn puzzle(self) -> Puzzle {
        Puzzle::named(self.puzzle).expect("an event's puzzle is built in")
    }

    /// What is solved to make its scrambles, unless they are random moves.
    pub(crate) fn problem(self) -> Result<Option<Problem>> {
        let problem = Problem::new(&self.puzzle());
        Ok(match (self.form, self.puzzle) {
            (ScrambleForm::Moves(_) | ScrambleForm::Megaminx | ScrambleForm::Clock, _) => None,
            (ScrambleForm::Square1, _) => Some(problem.metric(Metric::Twist)),
            (_, "pyraminx") => {
                // A tip goes with its corner, so without their own moves the tips stay solved.
                let moves = MoveSet::parse(&problem.puzzle, "U,L,R,B")?;
                Some(problem.moves(moves))
            }
            (_, "4x4x4") => Some(problem.max_length(MAX_4X4X4)),
            _ => Some(problem),
        })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id)
    }
}

impl FromStr for Event {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self> {
        Self::named(id)
    }
}

impl Solver {
    /// `count` scrambles for `event`, found on all threads. A seed fixes their positions, however many
    /// are asked for at a time. They are for practice: official competitions must use the WCA's own
    /// program.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn event_scrambles(
        &self,
        event: Event,
        count: usize,
        random: &mut Random,
    ) -> Result<Vec<Alg>> {
        let (puzzle, sources) = (
            event.puzzle(),
            Vec::from_iter((0..count).map(|_| random.fork())),
        );
        let problem = event.problem()?.unwrap_or_else(|| Problem::new(&puzzle));
        let scrambles = self.for_batch().map(&sources, |solver, source| {
            let mut draw = Draw {
                event,
                puzzle: &puzzle,
                problem: &problem,
                solver,
                random: source.clone(),
            };
            loop {
                solver.context().control.check()?;
                if let Some(scramble) = draw.scramble()? {
                    return Ok(scramble);
                }
            }
        });
        scrambles.into_iter().collect()
    }
}

/// The making of one scramble.
struct Draw<'a> {
    event: Event,
    puzzle: &'a Puzzle,
    problem: &'a Problem,
    solver: &'a Solver,
    random: Random,
}

impl Draw<'_> {
    /// `None` if the state that was drawn is too easy.
    fn scramble(&mut self) -> Result<Option<Alg>> {
        let hold = self.hold()?;
        let scramble = match self.event.form {
            ScrambleForm::Small => return self.small(),
            ScrambleForm::Square1 => return self.square1(),
            ScrambleForm::State => self.between(&Alg::new(), &hold)?,
            ScrambleForm::FewestMoves => {
                let frame = self.puzzle.parse_alg("R' U' F")?;
                self.between(&frame, &frame)?
            }
            ScrambleForm::Moves(count) => self.moves(count, &hold)?,
            ScrambleForm::Megaminx => self.megaminx()?,
            ScrambleForm::Clock => self.clock(),
        };
        let end = self.puzzle.solved().apply(&scramble)?;
        let mut near = MoveSet::standard(self.puzzle, false).turns().to_vec();
        near.push(near[0].with_amount(0));
        let holds = self.puzzle.solved_positions();
        for turn in near {
            if holds.contains(&end.after(&self.puzzle.move_transform(&turn)?)) {
                return Ok(None);
            }
        }
        Ok(Some(scramble))
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.below(items.len())].clone()
    }

    /// Moves to any of the 24 holds, if the event has them: to put a face on top, and then one in front.
    fn hold(&mut self) -> Result<Alg> {
        let Some([x, z, y]) = self.event.hold else {
            return Ok(Alg::new());
        };
        let top = self.pick(&[(x, 0), (x, 1), (x, 2), (x, -1), (z, 1), (z, -1)]);
        let turns = [top, (y, self.pick(&[0, 1, 2, -1]))]
            .into_iter()
            .filter(|it| it.1 != 0);
        Ok(turns
            .map(|(name, amount)| Move::new(name, amount))
            .collect())
    }

    /// Whether the last move of `before` and the first of `after` are layers of one axis.
    fn meet_on_axis(&self, before: &Alg, after: &Alg) -> Result<bool> {
        let Some((last, first)) = before.iter().last().zip(after.get(0)) else {
            return Ok(false);
        };
        let effect = |step: Move| self.puzzle.move_transform(&step.with_amount(1));
        let is_rotation = self
            .puzzle
            .move_def(first.name())
            .is_ok_and(|def| def.is_rotation());
        Ok(!is_rotation && self.puzzle.commute(&effect(last)?, &effect(first)?))
    }

    /// `before`, moves to a random state, and `after`, with nothing that cancels where they meet.
    /// If something would, the same state is reached by way of another first or last move. The solver may
    /// find the same scramble whichever that is, so after a few tries there are more such moves.
    fn between(&mut self, before: &Alg, after: &Alg) -> Result<Alg> {
        const TRIES_A_MOVE: usize = 12;
        let (puzzle, turns) = (self.puzzle, MoveSet::standard(self.puzzle, false));
        let state = self
            .solver
            .random_position(self.problem, &mut self.random)?
            .arrangement;
        let (mut first, mut last, mut tries) = (Alg::new(), Alg::new(), 0);
        loop {
            let [opening, closing] = [&first, &last].map(|it| puzzle.alg_transform(&it.inverse()));
            let middle = puzzle
                .solved()
                .after(&opening?)
                .after(&state)
                .after(&closing?);
            let middle = undone(puzzle, &self.solver.solve(self.problem, &middle)?.alg)?;
            let scramble = puzzle.simplify(&(first.clone() + &middle + &last))?;
            let end = match (
                self.meet_on_axis(before, &scramble)?,
                self.meet_on_axis(&scramble, after)?,
            ) {
                (false, false) => return Ok(before.clone() + &scramble + after),
                (true, _) => &mut first,
                (_, true) => &mut last,
            };
            *end = (0..=tries / TRIES_A_MOVE)
                .map(|_| self.pick(turns.turns()))
                .collect();
            tries += 1;
        }
    }

    /// Random turns of which none repeats a layer since the axis last changed, and then `after`.
    fn moves(&mut self, count: usize, after: &Alg) -> Result<Alg> {
        let turns = MoveSet::standard(self.puzzle, false);
        let (mut scramble, mut run) = (Alg::new(), Vec::<Move>::new());
        while scramble.items.len() < count {
            let next = self.pick(turns.turns());
            let is_last = scramble.items.len() + 1 == count;
            if run.iter().any(|it| it.name() == next.name())
                || is_last && self.meet_on_axis(&next.clone().into(), after)?
            {
                continue;
            }
            let effect = |step: &Move| self.puzzle.move_def(step.name()).map(|def| &def.transform);
            if let Some(last) = run.last()
                && !self.puzzle.commute(effect(last)?, effect(&next)?)
            {
                run.clear();
            }
            run.push(next.clone());
            scramble.push(next);
        }
        Ok(scramble + after)
    }

    /// Seven lines of five `R++ D--` and a `U` that goes the way of the last.
    fn megaminx(&mut self) -> Result<Alg> {
        let mut scramble = Alg::new();
        for _ in 0..7 {
            let mut way = 1;
            for name in ["R++", "D++"].repeat(5) {
                way = self.pick(&[1, -1]);
                scramble.push(self.puzzle.move_def(name)?.turn(way));
            }
            scramble.push(self.puzzle.move_def("U")?.turn(way));
        }
        Ok(scramble)
    }

    /// Each state has just one scramble of this form, so random amounts give a random state.
    fn clock(&mut self) -> Alg {
        let (moves, count) = (self.puzzle.moves(), PINS.len());
        let turn = |index: usize| {
            moves[index].turn(if index < count {
                self.random.below(12) as i32 - 5
            } else {
                1
            })
        };
        (0..count)
            .chain([2 * count])
            .chain(4..count)
            .map(turn)
            .collect()
    }

    fn small(&mut self) -> Result<Option<Alg>> {
        let state = self
            .solver
            .random_position(self.problem, &mut self.random)?;
        let tips = self
            .puzzle
            .moves()
            .iter()
            .filter(|def| def.standard && def.name().starts_with(char::is_lowercase));
        let tips = tips.map(|def| def.turn(self.random.below(3) as i32 - 1));
        let tips: Alg = tips.filter(|step| step.amount() != 0).collect();
        let (mut shortest, mut longest) = (SMALL_LENGTH, Vec::<Alg>::new());
        self.solver.solve_each(
            &self.problem.clone().max_length(SMALL_LENGTH),
            &state,
            |solution| {
                shortest = shortest.min(solution.length);
                longest.retain(|it| it.len() >= solution.alg.len());
                longest.push(solution.alg);
                ControlFlow::Continue(())
            },
        )?;
        if shortest + (tips.len() as u32) < self.event.least {
            return Ok(None);
        }
        Ok(Some(undone(self.puzzle, &self.pick(&longest))? + &tips))
    }

    /// A random state that can be twisted, which random twists take the long way home.
    fn square1(&mut self) -> Result<Option<Alg>> {
        let [top, bottom, twist] = [0, 1, 2].map(|it| &self.puzzle.moves()[it]);
        let state = self
            .solver
            .random_position(self.problem, &mut self.random)?;
        if state.apply(&twist.turn(1).into()).is_err() {
            return Ok(None);
        }
        let easy = Problem::new(self.puzzle).max_length(self.event.least - 1);
        match self.solver.solve(&easy, &state) {
            Err(error) if error.kind() == ErrorKind::NoSolution => {}
            outcome => return outcome.map(|_| None),
        }
        let (mut detour, mut there): (Alg, Position) = (Alg::new(), state.clone());
        loop {
            let home = detour.clone() + &self.solver.solve(self.problem, &there)?.alg;
            let home = self.puzzle.simplify(&home)?;
            match Metric::Twist
                .length(self.puzzle, &home)?
                .checked_sub(TWISTS.into())
            {
                Some(0 | 1) => return undone(self.puzzle, &home).map(Some),
                Some(_) => (detour, there) = (Alg::new(), state.clone()),
                None => {}
            }
            let step = loop {
                let turns = [top, bottom].map(|def| def.turn(self.random.below(12) as i32));
                let step: Alg = turns.into_iter().chain([twist.turn(1)]).collect();
                if let Ok(next) = there.apply(&step) {
                    there = next;
                    break step;
                }
            };
            detour += &step;
        }
    }
}
