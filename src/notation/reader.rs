//! Reading a position in whichever notation it is written.

mod detect;
pub(super) mod json;
mod link;

use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use super::Form;
use super::stickers::{Stickers, read_plain};
use crate::text::quote;
use crate::{Cube, Error, ErrorKind, Face, Position, Puzzle, Repair, Result};

/// Reads positions of one puzzle. [`Puzzle::parse_position`] is this with no options.
///
/// ```
/// use turnwise::{PositionReader, Puzzle};
///
/// let cube = Puzzle::cube();
/// let reader = PositionReader::new(&cube).inverse(true);
/// assert_eq!(reader.read("R U")?, cube.parse_position("U' R'")?);
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PositionReader {
    puzzle: Puzzle,
    form: Option<Form>,
    order: [Face; 6],
    centres: Centres,
    niss: bool,
    inverse: bool,
    names_flags: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Centres {
    Plain,
    /// Clockwise quarter turns, in the reader's face order.
    Given([u8; 6]),
    Tracked,
}

/// Something that a user can set, and that a message may tell them to.
#[derive(Clone, Copy)]
pub(super) enum Setting {
    Puzzle,
    Form,
    FaceOrder,
    Centres,
    Column,
}

/// A position with what its text said besides.
#[derive(Clone, Debug)]
pub struct Reading {
    pub(crate) form: Form,
    /// If the text stands for several positions, the first.
    pub(crate) position: Position,
    /// In that case, its stickers as they were given.
    pub(crate) letters: Option<String>,
    /// For each face of the solved puzzle, the face that usually has its colour, if the text tells.
    pub(crate) colours: Option<Vec<usize>>,
    spans: Vec<Range<usize>>,
}

impl Reading {
    /// For a puzzle with six faces, the face that usually has each one's colour.
    pub(crate) fn scheme(&self) -> [Face; 6] {
        let colours = self.colours.as_ref().filter(|it| it.len() == 6);
        std::array::from_fn(|face| Face::ALL[colours.map_or(face, |it| it[face])])
    }

    /// The notation that the text was in.
    pub fn form(&self) -> Form {
        self.form
    }

    /// The position or, if stickers that are left out allow several, one of them.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Where each sticker was written, in the order of [`Position::facelets`] and as the puzzle was
    /// held. Empty if the text was not stickers.
    ///
    /// ```
    /// let reader = turnwise::PositionReader::new(&turnwise::Puzzle::named("2x2x2")?);
    /// let text = "F: gggg  B: bbbb  U: wwww  D: yyyy  R: rrrr  L: oooo";
    /// assert_eq!(&text[reader.examine(text)?.sticker_spans()[0].clone()], "w");
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn sticker_spans(&self) -> &[Range<usize>] {
        &self.spans
    }
}

impl PositionReader {
    /// A reader that detects the notation.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self {
            puzzle: puzzle.clone(),
            form: None,
            order: Face::ALL,
            centres: Centres::Plain,
            niss: false,
            inverse: false,
            names_flags: false,
        }
    }

    /// Reads this notation alone.
    #[must_use]
    pub fn form(mut self, form: Form) -> Self {
        self.form = Some(form);
        self
    }

    /// Reads a cube's faces in this order, such as `ULFRBD`, in place of `URFDLB`.
    ///
    /// # Errors
    ///
    /// Unless it has each of the six letters once.
    pub fn face_order(mut self, order: &str) -> Result<Self> {
        self.order = parse_face_order(order)?;
        Ok(self)
    }

    /// Reads a picture cube whose centres are this many clockwise quarter turns from home, in the
    /// reader's face order.
    #[must_use]
    pub fn centres(mut self, quarter_turns: [u8; 6]) -> Self {
        self.centres = Centres::Given(quarter_turns.map(|turns| turns % 4));
        self
    }

    /// Reads a picture cube whose centres are as the scramble leaves them.
    #[must_use]
    pub fn track_centres(mut self) -> Self {
        self.centres = Centres::Tracked;
        self
    }

    /// Whether moves in round brackets are done on the inverse.
    #[must_use]
    pub fn niss(mut self, niss: bool) -> Self {
        self.niss = niss;
        self
    }

    /// Whether to give the inverse of the position that is written.
    #[must_use]
    pub fn inverse(mut self, inverse: bool) -> Self {
        self.inverse = inverse;
        self
    }

    /// Makes errors name the command's options, where they would otherwise use plain words.
    pub(crate) fn naming_flags(mut self) -> Self {
        self.names_flags = true;
        self
    }

    /// The position in `text`. Where `?` stands for stickers that the rest decide, they are filled in.
    ///
    /// # Errors
    ///
    /// If it is in no notation, or has a fault. The error then has the
    /// [stickers](Error::stickers) at fault and the likeliest [repairs](Error::repairs).
    pub fn read(&self, text: &str) -> Result<Position> {
        if self.puzzle.is_cube()
            && self.order == Face::ALL
            && matches!(self.form, None | Some(Form::Facelets))
            && let Some(cube) = read_plain(text)
        {
            return self.finish(Form::Facelets, cube.into());
        }
        let parsed = self.parse(text)?;
        self.finish(parsed.form, parsed.stickers.position()?)
    }

    /// As [`read`](Self::read), for a goal: stickers that no one position can express give several.
    pub(crate) fn read_any(&self, text: &str) -> Result<Vec<Position>> {
        let parsed = self.parse(text)?;
        let positions = match parsed.stickers {
            Stickers::Placed(position) => vec![position],
            Stickers::Sheet(sheet) => sheet.alternatives()?,
        };
        positions
            .into_iter()
            .map(|position| self.finish(parsed.form, position))
            .collect()
    }

    /// As [`read`](Self::read), with how the position was written, and taking partial stickers as
    /// far as they go.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn examine(&self, text: &str) -> Result<Reading> {
        let parsed = self.parse(text)?;
        let (position, letters, colours, spans) = match parsed.stickers {
            Stickers::Placed(position) => (position, None, None, Vec::new()),
            Stickers::Sheet(sheet) => {
                let read = sheet.examine()?;
                (read.position, read.letters, read.colours, sheet.spans)
            }
        };
        Ok(Reading {
            form: parsed.form,
            position: self.finish(parsed.form, position)?,
            letters,
            colours,
            spans: if parsed.form == Form::Facelets {
                spans
            } else {
                Vec::new()
            },
        })
    }

    /// The likeliest repairs of stickers that are no position, or one that no moves lead to. Only on
    /// the 3x3x3 is the latter an error in reading, which brings its own.
    ///
    /// ```
    /// let reader = turnwise::PositionReader::new(&turnwise::Puzzle::named("2x2x2")?);
    /// let repairs = reader.repairs("wwwg wrrr grgg yyyy oooo bbbb");
    /// assert_eq!(repairs[0].typed(), "wwww rrrr gggg yyyy oooo bbbb");
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn repairs(&self, text: &str) -> Vec<Repair> {
        let unlawful = || self.with_repairs(text, Error::new(ErrorKind::NotInGroup, ""));
        self.examine(text)
            .err()
            .unwrap_or_else(unlawful)
            .repairs()
            .into()
    }

    /// `error`, which says that no moves lead to the position in `text`, with its repairs.
    pub(crate) fn with_repairs(&self, text: &str, error: Error) -> Error {
        match self.parse(text).map(|parsed| parsed.stickers) {
            Ok(Stickers::Sheet(sheet)) => sheet.explain(error),
            _ => error,
        }
    }

    /// Fails if the options do not suit the puzzle or each other.
    pub(crate) fn check_options(&self) -> Result<()> {
        if self.inverse || self.niss {
            self.puzzle.refuse_bandaged("the inverse of a position")?;
        }
        let has_six_faces = || self.puzzle.net().is_some_and(|net| net.faces.len() == 6);
        let (option, puzzles) = match self.form {
            _ if self.puzzle.is_cube() => return Ok(()),
            Some(form @ (Form::Reid | Form::Flubrd | Form::Cubex)) => {
                (format!("{} {form}", self.name(Setting::Form)), "the 3x3x3")
            }
            _ if self.centres != Centres::Plain => {
                (self.name(Setting::Centres).into(), "the 3x3x3")
            }
            _ if self.order != Face::ALL && !has_six_faces() => {
                (self.name(Setting::FaceOrder).into(), "cubes")
            }
            _ => return Ok(()),
        };
        let name = self.puzzle.name();
        Err(Error::usage(format!(
            "{option} is for {puzzles}, not the {name}"
        )))
    }

    pub(crate) fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Whether it is left to tell the notation by itself.
    pub(super) fn detects(&self) -> bool {
        self.form.is_none()
    }

    /// The notation of `text`, if it is well formed. It may still be an impossible cube.
    pub(super) fn form_of(&self, text: &str) -> Option<Form> {
        let parsed = self.parse(text).ok()?;
        Some(parsed.form)
    }

    fn name(&self, setting: Setting) -> &'static str {
        let (flag, words) = match setting {
            Setting::Puzzle => ("--puzzle", "the puzzle"),
            Setting::Form => ("--from", "the form"),
            Setting::FaceOrder => ("--face-order", "the face order"),
            Setting::Centres => ("--centres", "the turning of centres"),
            Setting::Column => ("--column", "the column"),
        };
        if self.names_flags { flag } else { words }
    }

    /// `use --puzzle 4x4x4`, or `set the puzzle to 4x4x4`.
    pub(super) fn advise(&self, setting: Setting, value: impl Display) -> String {
        match self.names_flags {
            true => format!("use {} {value}", self.name(setting)),
            false => format!("set {} to {value}", self.name(setting)),
        }
    }

    fn finish(&self, form: Form, mut position: Position) -> Result<Position> {
        match self.centres {
            Centres::Plain => {}
            Centres::Given(turns) => position = self.turn_centres(position, turns)?,
            Centres::Tracked if form.is_moves() || form == Form::Flubrd => {}
            Centres::Tracked => {
                let flag = if self.names_flags { "--centres " } else { "" };
                let message = format!(
                    "centres can be tracked only through moves; give their turns, as in {flag}0,1,0,0,2,0"
                );
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        }
        if self.centres != Centres::Plain {
            Arc::make_mut(&mut position.mask).modulus[Puzzle::CUBE_CENTRES..].fill(4);
        }
        match self.inverse {
            false => Ok(position),
            true if form.is_moves() => Ok(position.undone()),
            true => position.inverse(),
        }
    }

    fn turn_centres(&self, position: Position, turns: [u8; 6]) -> Result<Position> {
        let mut position = position.as_held().unwrap_or(position);
        for (face, turns) in self.order.into_iter().zip(turns) {
            position.arrangement.twist[Puzzle::CUBE_CENTRES + face as usize] = turns;
        }
        let odd = turns.iter().sum::<u8>() % 2 == 1;
        if position
            .to_cube()
            .is_some_and(|cube| cube.corners_are_odd() != odd)
        {
            let message = format!(
                "the centres' quarter turns add up to an {} number, and with these corners they \
                 must be {}: one centre is a quarter turn off",
                if odd { "odd" } else { "even" },
                if odd { "even" } else { "odd" },
            );
            return Err(Error::new(ErrorKind::CentreParity, message));
        }
        Ok(position)
    }
}

/// Reads an order of a cube's faces, such as `ULFRBD`.
pub(crate) fn parse_face_order(order: &str) -> Result<[Face; 6]> {
    let letters = order.chars().filter(|&c| c != ',' && c != ' ');
    let faces: Option<Vec<Face>> = letters
        .map(|c| Face::from_letter(c.to_ascii_uppercase()))
        .collect();
    let faces = faces.and_then(|faces| <[Face; 6]>::try_from(faces).ok());
    let complete = |faces: &[Face; 6]| Face::ALL.iter().all(|face| faces.contains(face));
    faces.filter(complete).ok_or_else(|| {
        Error::usage(format!(
            "a face order has each of U, R, F, D, L and B once, not {}",
            quote(order)
        ))
    })
}

impl Puzzle {
    /// Reads a position: stickers in any symbols, Reid's pieces, cycles, a link, or moves done to the solved puzzle.
    ///
    /// # Errors
    ///
    /// As for [`PositionReader::read`].
    pub fn parse_position(&self, text: &str) -> Result<Position> {
        PositionReader::new(self).read(text)
    }
}

/// Reads stickers, Reid's pieces or a scramble, as [`Puzzle::parse_position`] does.
impl FromStr for Cube {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(cube) = read_plain(text) {
            return Ok(cube);
        }
        Puzzle::cube()
            .parse_position(text)?
            .to_cube()
            .ok_or_else(|| {
                Error::new(
                    ErrorKind::Unsupported,
                    "the stickers given leave more than one cube possible",
                )
            })
    }
}

#[cfg(test)]
mod tests;
