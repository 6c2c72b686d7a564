//! `alg`: what can be said of an alg, or made from it, without a search.

use std::fmt;

use serde_json::{Value, json};

use super::Notation;
use super::choice::choice;
use super::options::{Options, refuse};
use crate::alg::Check;
use crate::notation::{NamesUsed, flubrd};
use crate::{Alg, Control, Effect, Error, Face, Metric, Move, Puzzle, Result};

const MAX_EASE_MOVES: u64 = 10_000;

choice! {
    AlgVerb as "verb" {
        /// Write out all brackets and macros
        Expand = "expand",
        /// The alg that undoes it
        Invert = "invert",
        /// Cancel and merge turns, also across turns that commute with them
        Simplify = "simplify",
        /// The alg in a mirror, by default from left to right
        Mirror = "mirror",
        /// The alg carried along by a rotation, by default y
        Rotate = "rotate",
        /// Its length in every metric, or in the one given
        Length = "length",
        /// How many times it must be done to come back to the start
        Order = "order",
        /// Its cycles, twists and flips
        Effect = "effect",
        /// Whether two algs, given as two arguments or two lines, have the same effect
        Equal = "equal",
        /// How hard it is for a right-handed speedcuber to turn
        Ease = "ease",
    }
}

choice! {
    /// The sides that a mirror exchanges.
    Plane as "plane" {
        /// Left and right, across the M slice
        LeftRight = "lr" | "rl" | "m",
        /// Up and down, across the E slice
        UpDown = "ud" | "du" | "e",
        /// Front and back, across the S slice
        FrontBack = "fb" | "bf" | "s",
    }
}

/// A verb of `alg` with its options, under the command's names.
#[derive(Clone, Debug)]
pub struct AlgRequest {
    pub verb: AlgVerb,
    pub from: Option<Notation>,
    /// `--as`
    pub written_as: Option<Notation>,
    pub plane: Option<Plane>,
    pub by: Option<String>,
    pub metric: Option<Metric>,
    pub explain: bool,
}

/// It displays as the command prints it.
#[derive(Clone, Debug)]
pub enum AlgAnswer {
    Alg(String),
    Length(u64),
    Lengths(Vec<(Metric, u64)>),
    /// In decimal, since it can be huge.
    Order(String),
    Effect(String),
    Equal(bool),
    /// With a line for each move, if that was asked for.
    Ease(f64, Vec<String>),
}

/// What was read: moves, or a flubrd permutation, which has an effect and nothing else.
enum Subject {
    Moves(Alg),
    Permutation(Effect),
}

impl AlgRequest {
    pub fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            verb: options.require::<String>("verb")?.parse()?,
            from: options.parsed("from")?,
            written_as: options.parsed("as")?,
            plane: options.parsed("plane")?,
            by: options.take("by")?,
            metric: options.parsed("metric")?,
            explain: options.flag("explain")?,
        })
    }

    /// Fails if the options, or this number of algs, do not suit the verb or the puzzle.
    pub fn check(&self, puzzle: &Puzzle, algs: usize) -> Result<()> {
        let is = |verb| self.verb == verb;
        refuse([
            (
                self.plane.is_some() && !is(AlgVerb::Mirror),
                "--plane is for `alg mirror`",
            ),
            (
                self.by.is_some() && !is(AlgVerb::Rotate),
                "--by is for `alg rotate`",
            ),
            (
                self.metric.is_some() && !is(AlgVerb::Length),
                "--metric is for `alg length`",
            ),
            (
                is(AlgVerb::Equal) && algs != 2,
                "`alg equal` takes two algs, as two quoted arguments or two lines of input",
            ),
            (
                puzzle.is_bandaged() && (is(AlgVerb::Mirror) || is(AlgVerb::Rotate)),
                "this puzzle's moves depend on its position, so an alg's image may be impossible; it has no `alg mirror` or `alg rotate`",
            ),
            (
                self.explain && !is(AlgVerb::Ease),
                "--explain is for `alg ease`",
            ),
            (
                is(AlgVerb::Ease) && !puzzle.is_cube() && puzzle.name() != "2x2x2",
                "`alg ease` knows how the 3x3x3 and the 2x2x2 are turned, and no other puzzle",
            ),
            (!is(AlgVerb::Equal) && algs != 1, "expected one alg"),
        ])?;
        let mut notations = self.from.iter().chain(&self.written_as);
        notations.try_for_each(|notation| notation.check(puzzle))
    }

    fn read(&self, puzzle: &Puzzle, text: &str) -> Result<Subject> {
        Ok(
            match Notation::of_alg(self.from, puzzle, text, "use --from moves")? {
                Notation::Flubrd if flubrd::is_permutation(text) => {
                    Subject::Permutation(Effect::of(&flubrd::parse_permutation(text)?))
                }
                notation => Subject::Moves(notation.read(puzzle, text)?),
            },
        )
    }

    /// The first of `algs` that cannot be read, which is the one that an error's span is of.
    pub fn unreadable<'a>(&self, puzzle: &Puzzle, algs: &[&'a str]) -> Option<&'a str> {
        algs.iter()
            .copied()
            .find(|text| self.read(puzzle, text).is_err())
    }

    /// Whether the verb goes through the moves one by one, and not by powers.
    pub(super) fn writes_out(&self) -> bool {
        !matches!(self.verb, AlgVerb::Order | AlgVerb::Effect | AlgVerb::Equal)
    }

    /// `algs` are two for `equal` and otherwise one.
    pub fn answer(&self, puzzle: &Puzzle, algs: &[&str], control: &Control) -> Result<AlgAnswer> {
        self.check(puzzle, algs.len())?;
        if self.from != Some(Notation::Twizzle) && (algs.len() > 1 || self.by.is_some()) {
            let mut names = NamesUsed::default();
            names.add(puzzle, "--by", self.by.as_deref().unwrap_or_default())?;
            for (place, text) in ["the alg", "the second alg"].into_iter().zip(algs) {
                names.add(puzzle, place, text)?;
            }
        }
        let check = &|| control.check();
        let effect = |text| match self.read(puzzle, text)? {
            Subject::Moves(alg) => puzzle.effect_checked(&alg, check),
            Subject::Permutation(effect) => Ok(effect),
        };
        let alg = || match self.read(puzzle, algs[0])? {
            Subject::Moves(alg) => Ok(alg),
            Subject::Permutation(_) => Err(Error::usage(
                "a permutation has no moves; `turnwise solve --goal '{…}' ''` finds some",
            )),
        };
        let notation = self.written_as.unwrap_or(Notation::Standard);
        let written = |alg| notation.write(puzzle, &alg).map(AlgAnswer::Alg);
        let one_by_one = |moves: &mut dyn Iterator<Item = Move>| {
            notation
                .write_moves(puzzle, moves, check)
                .map(AlgAnswer::Alg)
        };
        match self.verb {
            AlgVerb::Equal => Ok(AlgAnswer::Equal(effect(algs[0])? == effect(algs[1])?)),
            AlgVerb::Order if puzzle.is_bandaged() => {
                let (alg, order) = (alg()?, effect(algs[0])?.order());
                let repeated = puzzle.parse_alg(&format!("({alg}){order}"))?;
                puzzle
                    .solved()
                    .apply(&repeated)
                    .map_err(|error| error.within("repeated from solved"))?;
                Ok(AlgAnswer::Order(order))
            }
            AlgVerb::Order => Ok(AlgAnswer::Order(effect(algs[0])?.order())),
            AlgVerb::Effect => write_effect(&effect(algs[0])?, notation),
            AlgVerb::Ease => {
                let alg = alg()?;
                if alg.move_count() > MAX_EASE_MOVES {
                    let message = format!("`alg ease` takes at most {MAX_EASE_MOVES} moves");
                    return Err(Error::new(crate::ErrorKind::Limit, message));
                }
                let moves = Vec::from_iter(alg.iter().filter(|it| it.amount() % 4 != 0));
                let (effort, grips) = crate::algset::fingering(&moves);
                Ok(AlgAnswer::Ease(
                    effort,
                    if self.explain { grips } else { Vec::new() },
                ))
            }
            AlgVerb::Length => self.length(puzzle, &alg()?, check),
            AlgVerb::Expand => one_by_one(&mut alg()?.checked_iter()?),
            AlgVerb::Simplify => one_by_one(&mut puzzle.simplified(&alg()?, check)?),
            AlgVerb::Mirror => written(puzzle.mirror(&alg()?, self.mirror_face())?),
            AlgVerb::Rotate => written(puzzle.rotate(&alg()?, &self.rotation(puzzle)?)?),
            AlgVerb::Invert => match self.read(puzzle, algs[0])? {
                Subject::Moves(alg) => written(puzzle.tidy_half_turns(&alg.inverse())?),
                Subject::Permutation(effect) => {
                    let undone = puzzle
                        .solved()
                        .after(&puzzle.invert(&effect.position.arrangement));
                    flubrd::write_permutation(&undone).map(AlgAnswer::Effect)
                }
            },
        }
    }

    fn mirror_face(&self) -> Face {
        match self.plane {
            None | Some(Plane::LeftRight) => Face::R,
            Some(Plane::UpDown) => Face::U,
            Some(Plane::FrontBack) => Face::F,
        }
    }

    fn rotation(&self, puzzle: &Puzzle) -> Result<Alg> {
        let upright = ["y", "Uv", "y2"]
            .into_iter()
            .find(|name| puzzle.move_def(name).is_ok());
        let by = match (&self.by, self.from) {
            (Some(by), Some(Notation::Twizzle)) => Notation::Twizzle.read(puzzle, by),
            (by, _) => puzzle.parse_alg(by.as_deref().or(upright).unwrap_or("y")),
        };
        by.map_err(|error| Error::usage(format!("--by: {error}")))
    }

    fn length(&self, puzzle: &Puzzle, alg: &Alg, check: Check) -> Result<AlgAnswer> {
        if let Some(metric) = self.metric {
            return metric
                .length_checked(puzzle, alg, check)
                .map(AlgAnswer::Length);
        }
        let row = |&metric: &Metric| Ok((metric, metric.length_checked(puzzle, alg, check)?));
        let own = puzzle.is_square1().then_some(&Metric::Twist);
        (Metric::ALL.iter().chain(own))
            .map(row)
            .collect::<Result<_>>()
            .map(AlgAnswer::Lengths)
    }
}

fn write_effect(effect: &Effect, notation: Notation) -> Result<AlgAnswer> {
    match notation {
        Notation::Standard => Ok(AlgAnswer::Effect(effect.to_string())),
        Notation::Flubrd => flubrd::write_permutation(&effect.position).map(AlgAnswer::Effect),
        _ => Err(Error::usage(
            "an effect is written as `standard` or `flubrd`",
        )),
    }
}

impl AlgAnswer {
    /// The `input` of the verb's object: the alg, or the list of them.
    pub fn input_json(algs: &[&str]) -> Value {
        match algs {
            [only] => json!(only),
            _ => json!(algs),
        }
    }

    /// The object of `alg --json`.
    pub fn json(self, algs: &[&str]) -> Value {
        let (key, value) = match self {
            Self::Ease(effort, grips) if grips.is_empty() => ("effort", effort.into()),
            Self::Ease(effort, grips) => {
                return json!({"input": Self::input_json(algs), "effort": effort, "grips": grips});
            }
            Self::Alg(text) => ("alg", text.into()),
            Self::Length(length) => ("length", length.into()),
            Self::Lengths(rows) => {
                let rows = rows
                    .into_iter()
                    .map(|(metric, length)| (metric.name(), length));
                ("length", rows.collect())
            }
            Self::Order(order) => (
                "order",
                order.parse::<u64>().map_or(json!(order), Value::from),
            ),
            Self::Effect(text) => ("effect", text.lines().collect()),
            Self::Equal(equal) => ("equal", equal.into()),
        };
        [("input", Self::input_json(algs)), (key, value)]
            .into_iter()
            .collect()
    }
}

impl fmt::Display for AlgAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Alg(text) | Self::Order(text) | Self::Effect(text) => f.write_str(text),
            Self::Length(length) => length.fmt(f),
            Self::Equal(equal) => equal.fmt(f),
            Self::Ease(effort, grips) => {
                grips.iter().try_for_each(|line| writeln!(f, "{line}"))?;
                effort.fmt(f)
            }
            Self::Lengths(rows) => {
                let row = |(metric, length): &(Metric, u64)| format!("{metric}\t{length}");
                f.write_str(&rows.iter().map(row).collect::<Vec<_>>().join("\n"))
            }
        }
    }
}
