//! Reading a position, and the verbs that need no more than that: `check` and `show`.

use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::{Value, json};

use super::Notation;
use super::choice::{Choice, choice};
use super::options::{Options, refuse};
use super::reconstruction::{CountedLine, counted_lines, without_labels};
use crate::draw::Picture;
use crate::notation::{Reading, cubex, digicube};
use crate::text::quote;
use crate::{Alg, Effect, Error, ErrorKind, Form, Group, Position, PositionReader, Problem};
use crate::{Puzzle, Result, Solver};

/// The centres of a picture cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureCentres {
    /// As the scramble leaves them.
    Tracked,
    /// Each one's clockwise quarter turns from home.
    Turned([u8; 6]),
}

impl FromStr for PictureCentres {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text == "track" {
            return Ok(Self::Tracked);
        }
        let turn = |word: &str| {
            let turns = word
                .parse::<i8>()
                .ok()
                .filter(|turns| (-3..=3).contains(turns))?;
            Some(turns.rem_euclid(4) as u8)
        };
        let words = text.split([',', ' ']).filter(|word| !word.is_empty());
        let turns: Option<Vec<u8>> = words.map(turn).collect();
        let turns = turns.and_then(|turns| turns.try_into().ok());
        turns.map(Self::Turned).ok_or_else(|| {
            let expected = "six numbers from 0 to 3, such as `0,1,0,0,2,0`, or `track`";
            Error::usage(format!("expected {expected}, not {}", quote(text)))
        })
    }
}

/// How positions are read. The fields are the command's options.
#[derive(Clone, Debug, Default)]
pub struct ReadRequest {
    pub from: Option<Form>,
    pub face_order: Option<String>,
    pub centres: Option<PictureCentres>,
    pub inverse: bool,
    pub niss: bool,
}

impl ReadRequest {
    pub fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            from: options.parsed("from")?,
            face_order: options.take("face_order")?,
            centres: options.parsed("centres")?,
            inverse: options.flag("inverse")?,
            niss: options.flag("niss")?,
        })
    }

    pub fn job(&self, puzzle: &Puzzle) -> Result<ReadJob> {
        Ok(ReadJob {
            reader: self.reader(puzzle)?,
            group: (!puzzle.is_cube()).then(|| Group::new(puzzle)),
            has_niss: self.niss,
            has_remarked: Arc::default(),
        })
    }

    pub(super) fn reader(&self, puzzle: &Puzzle) -> Result<PositionReader> {
        let as_moves = self.from.is_none_or(Form::is_moves);
        refuse([(
            self.niss && !as_moves,
            "--niss is for positions written as moves",
        )])?;
        let mut reader = PositionReader::new(puzzle)
            .naming_flags()
            .inverse(self.inverse)
            .niss(self.niss);
        if let Some(form) = self.from {
            reader = reader.form(form);
        }
        if let Some(order) = &self.face_order {
            reader = reader.face_order(order)?;
        }
        reader = match self.centres {
            None => reader,
            Some(PictureCentres::Tracked) => reader.track_centres(),
            Some(PictureCentres::Turned(turns)) => reader.centres(turns),
        };
        reader.check_options()?;
        Ok(reader)
    }
}

/// A [`ReadRequest`] that has been checked, ready for any number of positions.
#[derive(Clone, Debug)]
pub struct ReadJob {
    pub reader: PositionReader,
    /// For telling a position that no moves lead to. The reader knows the 3x3x3's laws itself.
    group: Option<Group>,
    has_niss: bool,
    has_remarked: Arc<AtomicBool>,
}

/// What `check` says of a position that can be solved.
#[derive(Clone, Debug)]
pub struct Checked {
    pub form: Form,
    /// Its stickers, if the puzzle has them.
    pub facelets: Option<String>,
    /// Whether there is nothing to do.
    pub solved: bool,
    /// Those after the scramble, if it is moves on several lines.
    pub lines: Vec<CountedLine>,
}

choice! {
    /// What `show` writes.
    ShowForm as "form" {
        /// The unfolded puzzle
        Net = "net",
        /// Its stickers
        Facelets = "facelets",
        /// Reid's twenty pieces
        Reid = "reid",
        /// Digicube's digits
        Digicube = "digicube",
        /// Cubex's digits
        Cubex = "cubex",
        /// Which pieces go where
        Cycles = "cycles",
        /// The net as an image
        Svg = "svg",
        /// Moves that lead to it, in the names of cubing.js
        Twizzle = "twizzle",
        /// An address that shows it on Twizzle
        Link = "link",
        /// What stands in each slot, from 0
        Array = "array",
    }
}

impl ReadJob {
    /// Says, once, that a list is not read as a state array.
    pub(super) fn remark(&self, solver: &Solver, text: &str) {
        if self.reader.reads_images(text) && !self.has_remarked.swap(true, Relaxed) {
            solver.context().control.note(
                "a list is read as where each square has gone, which is the inverse of the usual state \
                 array; for what stands on each square, use --from array, or in Python `from_=\"array\"`",
            );
        }
    }

    /// Fails if no moves of the puzzle lead to `position`, which `text` gives.
    pub(super) fn check_laws(
        &self,
        solver: &Solver,
        text: &str,
        position: &Position,
    ) -> Result<()> {
        let contains = |group| super::group::within(group, solver).contains(position);
        (self.group.as_ref().map_or(Ok(()), contains)).map_err(|error| match error.kind() {
            ErrorKind::NotInGroup => self.reader.with_repairs(text, error),
            _ => error,
        })
    }

    pub fn check(&self, solver: &Solver, text: &str) -> Result<Checked> {
        let text = &*without_labels(text);
        let reading = self.reader.examine(text)?;
        self.remark(solver, text);
        if !reading.form.is_moves() {
            self.check_laws(solver, text, &reading.position)?;
        }
        let facelets = facelets(&reading).ok();
        let is_whole = facelets.as_ref().is_none_or(|it| !it.contains('?'));
        let is_counted = reading.form == Form::Moves && !self.has_niss;
        let lines = is_counted.then(|| counted_lines(self.reader.puzzle(), text));
        Ok(Checked {
            lines: lines.flatten().unwrap_or_default(),
            form: reading.form,
            facelets,
            solved: is_whole && reading.position.is_solved(),
        })
    }

    /// With `colour`, a net is for a terminal.
    pub fn show(
        &self,
        solver: &Solver,
        text: &str,
        form: ShowForm,
        colour: bool,
    ) -> Result<String> {
        let (position, reading) = (|| self.reader.read(text), || self.reader.examine(text));
        self.remark(solver, text);
        let has_net = self.reader.puzzle().net().is_some();
        match form {
            ShowForm::Net if !has_net => position()?.net(),
            ShowForm::Svg if !has_net => position()?.svg(),
            ShowForm::Array => Ok(json!(position()?.to_array()).to_string()),
            ShowForm::Net => Ok(Picture::of(&reading()?)?.net(colour)),
            ShowForm::Svg => Ok(Picture::of(&reading()?)?.svg()),
            ShowForm::Facelets => facelets(&reading()?),
            ShowForm::Reid => position()?.reid(),
            ShowForm::Digicube => digicube::write_position(&position()?),
            ShowForm::Cubex => cubex::write_position(&position()?),
            ShowForm::Cycles => Ok(Effect::of(&position()?).to_string()),
            ShowForm::Twizzle | ShowForm::Link => {
                let reading = reading()?;
                let (puzzle, setup) = (
                    reading.position.puzzle(),
                    self.setup(solver, text, &reading)?,
                );
                match form {
                    ShowForm::Link => puzzle.twizzle_link(&setup, &Alg::new()),
                    _ => Notation::Twizzle.write(puzzle, &setup),
                }
            }
        }
    }

    /// Moves that lead to the position: those in its text, or else a solution undone.
    fn setup(&self, solver: &Solver, text: &str, reading: &Reading) -> Result<Alg> {
        let (position, puzzle) = (&reading.position, reading.position.puzzle());
        let leads_there = |alg: &&Alg| {
            let end = puzzle.solved().apply(alg);
            end.is_ok_and(|end| (position.mask).matches(&end.arrangement, &position.arrangement))
        };
        let typed = position.scramble().filter(|_| reading.form.is_moves());
        if let Some(alg) = typed.filter(leads_there) {
            return Ok(alg.clone());
        }
        if facelets(reading).is_ok_and(|stickers| stickers.contains('?')) {
            let message = "Twizzle shows whole positions, and this one leaves stickers out";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        self.check_laws(solver, text, position)?;
        let mut scrambles =
            solver.scrambles_to(&Problem::new(puzzle), std::slice::from_ref(position))?;
        Ok(scrambles.remove(0))
    }
}

impl ShowForm {
    /// The object of `show --json`.
    pub fn json(self, input: &str, shown: &str) -> Value {
        json!({"input": input, self.name(): shown})
    }
}

impl Checked {
    /// Whether some of its stickers do not matter.
    pub fn is_partial(&self) -> bool {
        self.facelets
            .as_ref()
            .is_some_and(|text| text.contains('?'))
    }

    /// The object of `check --json`.
    pub fn json(&self, input: &str) -> Value {
        let mut object =
            json!({"input": input, "read_as": self.form.name(), "facelets": self.facelets});
        for (key, holds) in [("partial", self.is_partial()), ("solved", self.solved)] {
            if holds {
                object[key] = true.into();
            }
        }
        if !self.lines.is_empty() {
            object["lines"] = self.lines.iter().map(CountedLine::json).collect();
        }
        object
    }
}

fn facelets(reading: &Reading) -> Result<String> {
    (reading.letters.clone()).map_or_else(|| reading.position.facelets(), Ok)
}
