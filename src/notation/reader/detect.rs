//! Which notation a position is in. Text that looks like stickers is never read as moves.

use super::{Centres, PositionReader, Setting, json, link};
use crate::alg::Item;
use crate::cube::Turn;
use crate::notation::moves::Naming;
use crate::notation::stickers::{Likeness, Sheet, StickerSource, Stickers, Written};
use crate::notation::stickers::{is_plainly_moves, is_svg, labelled_faces};
use crate::notation::wrapping::{uncommented, unwrapped};
use crate::notation::{Form, cubex, cycles, digicube, flubrd, reid};
use crate::notation::{array, clock, square1};
use crate::puzzle::Origin;
use crate::sort::CompactSort;
use crate::text::{MAX_POSITION, is_blank, list, quote, too_long};
use crate::{Alg, Cube, Error, ErrorKind, Face, Position, Puzzle, Result};

/// What a text turned out to be.
pub(super) struct Parsed {
    pub(super) form: Form,
    pub(super) stickers: Stickers,
}

impl Parsed {
    pub(super) fn position(form: Form, position: Position) -> Self {
        let stickers = Stickers::Placed(position);
        Self { form, stickers }
    }

    fn sheet(form: Form, sheet: Sheet) -> Self {
        let stickers = Stickers::Sheet(sheet.into());
        Self { form, stickers }
    }

    fn stickers(sheet: Sheet) -> Self {
        Self::sheet(Form::Facelets, sheet)
    }
}

impl PositionReader {
    pub(super) fn parse(&self, text: &str) -> Result<Parsed> {
        if text.len() > MAX_POSITION {
            return Err(too_long("the position", MAX_POSITION));
        }
        self.check_options()?;
        let text = &*unwrapped(text);
        if let Some(field) = json::read_object(self, text) {
            return field;
        }
        let Some(form) = self.form else {
            return self
                .detect(text)
                .map_err(|error| json::explain(text, error));
        };
        let position = match form {
            Form::Moves | Form::Twizzle if link::looks_like(text) => return link::read(self, text),
            Form::Moves | Form::Twizzle => return self.moves(text, form),
            Form::Array => array::read(&self.puzzle, &uncommented(text))?,
            Form::Facelets if self.puzzle.is_square1() && !cycles::looks_like(text) => {
                square1::read(&self.puzzle, text)?
            }
            Form::Facelets => return self.places(text).unwrap_or_else(|| self.stickers(text)),
            Form::Reid => return Ok(Parsed::sheet(form, reid::read(&uncommented(text))?)),
            Form::Flubrd => flubrd::parse_position(text)?,
            Form::Digicube => digicube::parse_position(&self.puzzle, text)?,
            Form::Cubex => cubex::parse_position(text)?,
        };
        Ok(Parsed::position(form, position))
    }

    fn detect(&self, text: &str) -> Result<Parsed> {
        if link::looks_like(text) {
            return link::read(self, text);
        }
        if let Some(places) = self.places(text) {
            return places;
        }
        if self.puzzle.is_cube() && flubrd::looks_like(text) && !is_svg(text) {
            return match flubrd::parse_position(text) {
                Err(_) if text.contains('{') && self.is_stickers(text) => self.stickers(text),
                read => Ok(Parsed::position(Form::Flubrd, read?)),
            };
        }
        if is_plainly_moves(text) {
            return (self.moves(text, Form::Moves)).map_err(|error| self.explain(text, error));
        }
        if self.puzzle.cube_size().is_some() && reid::looks_like(&uncommented(text)) {
            return match self.puzzle.is_cube() {
                true => Ok(Parsed::sheet(Form::Reid, reid::read(&uncommented(text))?)),
                false => Err(self.of_puzzle(text, "Reid's pieces", &Puzzle::cube())),
            };
        }
        match self.puzzle.net() {
            Some(net) => self.stickers_or_moves(text, &Written::scan(text, net)),
            None => match built_in_with_stickers(text) {
                Some(other) => Err(self.of_puzzle(text, "the stickers", &other)),
                None => self.array_or_moves(text),
            },
        }
    }

    /// Numbers may be the names of moves, too.
    fn array_or_moves(&self, text: &str) -> Result<Parsed> {
        let (moves, numbers) = (self.moves(text, Form::Moves), uncommented(text));
        let are_numbers = || array::words(&numbers).map(|it| numbers[it].parse::<i64>().is_ok());
        let is_list = numbers.trim_start().starts_with('[')
            && (are_numbers().all(|it| it) || moves.is_err() && are_numbers().next() == Some(true));
        if is_list && self.puzzle.is_from_arrays() {
            return array::read(&self.puzzle, &numbers).map(|it| Parsed::position(Form::Array, it));
        }
        if !array::looks_like(&numbers) || self.puzzle.source().is_none() {
            return moves;
        }
        if matches!(*self.puzzle.origin, Origin::Squares { .. }) {
            let advice = self.advise(Setting::Form, Form::Array);
            let message = format!(
                "a list in brackets is ambiguous: if it says what stands on each square, {advice} \
                 or, where that cannot be given, invert it; without its brackets it says where each square has gone"
            );
            return moves.map_err(|_| Error::new(ErrorKind::Syntax, message));
        }
        let array = array::read(&self.puzzle, &numbers).map(|it| Parsed::position(Form::Array, it));
        match (array, moves) {
            (Ok(_), Ok(_))
                if !numbers.trim_start().starts_with('[') && self.puzzle.is_from_arrays() =>
            {
                let [array, moves] =
                    [Form::Array, Form::Moves].map(|it| self.advise(Setting::Form, it));
                let message =
                    format!("these numbers are both an array and moves; {array}, or {moves}");
                Err(Error::new(ErrorKind::Syntax, message))
            }
            (Ok(array), _) if self.puzzle.is_from_arrays() => Ok(array),
            (array, moves) => moves.or(array),
        }
    }

    /// Whether `text` is read as a `.grp` file's list, which is the inverse of a state array.
    pub(crate) fn reads_images(&self, text: &str) -> bool {
        matches!(*self.puzzle.origin, Origin::Squares { .. })
            && self.form.is_none()
            && array::looks_like(text)
            && !text.contains(['(', '['])
    }

    /// Whether `text` is surely meant as the puzzle's stickers, right or wrong. One face of a big
    /// cube is not, so that a list of six is one position.
    pub(in crate::notation) fn is_stickers(&self, text: &str) -> bool {
        let written = self.puzzle.net().map(|net| Written::scan(text, net));
        written.is_some_and(|it| !it.is_big_face() && it.likeness(&self.puzzle) == Likeness::Sure)
    }

    fn stickers_or_moves(&self, text: &str, written: &Written) -> Result<Parsed> {
        if let Some(stickers) = written.sound(&self.puzzle, self.order) {
            return Ok(Parsed::stickers(stickers));
        }
        let other = written.other_puzzle();
        if let Some((other, Likeness::Sure)) = &other {
            return Err(self.of_puzzle(text, &format!("the {} stickers", count(other)), other));
        }
        let stickers = || written.read(&self.puzzle, self.order);
        match written.likeness(&self.puzzle) {
            Likeness::Sure => {
                // A whole list in runs with a fault is not mistaken for moves, but other texts may be.
                let doubt = |error| match written.is_complete() && !written.is_spaced() {
                    true => error,
                    false => self.or_moves(text, error),
                };
                let read = stickers().map_err(doubt)?;
                if written.is_spaced() {
                    read.check().map_err(doubt)?;
                }
                Ok(Parsed::stickers(read))
            }
            likeness => self.moves(text, Form::Moves).or_else(|error| match &other {
                Some((other, _)) => Err(self.of_puzzle(text, "the stickers", other)),
                None if likeness == Likeness::Possible => stickers().map(Parsed::stickers),
                None => Err(self.explain(text, error)),
            }),
        }
    }

    /// `error`, from reading `text` as moves, or a truer one if it was not meant as moves alone.
    fn explain(&self, text: &str, error: Error) -> Error {
        (self.too_few_faces(text))
            .or_else(|| self.list_of_numbers(text))
            .or_else(|| self.named_alg(text))
            .unwrap_or(error)
    }

    fn too_few_faces(&self, text: &str) -> Option<Error> {
        let net = self.puzzle.net()?;
        let given = labelled_faces(text, net)?;
        let names = net.faces.iter().map(|face| face.name);
        let missing = list(names.filter(|name| !given.contains(name)));
        let message = format!("wrong length: no stickers are given for {missing}");
        Some(Error::new(ErrorKind::WrongLength, message))
    }

    /// Such as the stickers' own numbers, in the order that a scramble leaves them.
    fn list_of_numbers(&self, text: &str) -> Option<Error> {
        let net = self.puzzle.net()?;
        let words = text.split(|c| is_blank(c) || ",;[]()".contains(c));
        let numbers = (words.filter(|word| !word.is_empty())).map(|word| word.parse().ok());
        let mut numbers: Vec<u32> = numbers.collect::<Option<_>>()?;
        let count = Some(numbers.len()).filter(|&count| count >= net.faces.len())?;
        numbers.compact_sort();
        numbers.dedup();
        let message = format!(
            "these are {count} numbers with {} different values, and the {} has {} stickers in {} \
             colours; give each sticker's colour",
            numbers.len(),
            self.puzzle.name(),
            net.stickers.len(),
            net.faces.len()
        );
        Some(Error::new(ErrorKind::Syntax, message))
    }

    /// A line of an alg sheet, such as `Ub: R U`. `F: R U` is more likely a conjugate.
    fn named_alg(&self, text: &str) -> Option<Error> {
        let (before, moves) = text.split_once(':')?;
        let name = before.trim_matches(is_blank);
        let is_alg = |text| self.alg(text, Form::Moves).is_ok_and(|alg| !alg.is_empty());
        let is_name = name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || " -".contains(c))
            && (matches!(name.as_bytes(), [b'A'..=b'Z', b'b']) || !is_alg(name));
        (is_name && is_alg(moves)).then(|| {
            let message = format!(
                "{} looks like a name, and a position has none; give the moves after the colon \
                 alone, or read named lines as a batch",
                quote(name)
            );
            let start = before.len() - before.trim_start_matches(is_blank).len();
            Error::new(ErrorKind::Syntax, message).at(start..before.len() + 1)
        })
    }

    /// Whether `written` is all the stickers of a position.
    pub(in crate::notation) fn is_sound(&self, written: &Written) -> bool {
        written.sound(&self.puzzle, self.order).is_some()
    }

    fn stickers(&self, text: &str) -> Result<Parsed> {
        let Some(net) = self.puzzle.net() else {
            let message = format!(
                "expected cycles or a list of the {}'s pieces, as it has no stickers",
                self.puzzle.name()
            );
            return Err(Error::new(ErrorKind::WrongLength, message));
        };
        let written = Written::scan(text, net);
        let read = written.read(&self.puzzle, self.order);
        read.map(Parsed::stickers)
            .map_err(|error| match written.other_puzzle() {
                Some((other, _)) => {
                    self.of_puzzle(text, &format!("the {} stickers", count(&other)), &other)
                }
                None => error,
            })
    }

    /// Cycles, and the lists of puzzle files. They count as facelets: they say where things are.
    fn places(&self, text: &str) -> Option<Result<Parsed>> {
        let position = match text.trim_start_matches(is_blank).chars().next()? {
            _ if cycles::looks_like(text) => cycles::read(&self.puzzle, text),
            _ if self.puzzle.is_square1() => {
                square1::looks_like(text).then(|| square1::read(&self.puzzle, text))?
            }
            _ if self.puzzle.is_clock() => {
                let text = &uncommented(text);
                clock::looks_like(text).then(|| clock::read(&self.puzzle, text))?
            }
            'S' | '(' | '#' | ',' | '0'..='9' => self.puzzle.read_position(text)?,
            _ => return None,
        };
        Some(position.and_then(|position| {
            if !self.puzzle.is_cube() || position.to_cube().is_some() {
                return Ok(Parsed::position(Form::Facelets, position));
            }
            let faces = position.held_stickers("a list of pieces")?;
            Ok(Parsed::sheet(
                Form::Facelets,
                Sheet::of_faces(&faces, StickerSource::Pieces),
            ))
        }))
    }

    fn moves(&self, text: &str, form: Form) -> Result<Parsed> {
        let text = &*json::unlisted(text);
        if self.puzzle.is_bandaged() {
            self.puzzle.check_scramble(text)?;
        }
        self.scrambled(self.alg(text, form)?, form)
    }

    /// Whether `text` is moves whose names are not known to be those of cubing.js.
    pub(crate) fn reads_own_names(&self, text: &str) -> bool {
        self.form_of(text) == Some(Form::Moves)
    }

    pub(super) fn alg(&self, text: &str, form: Form) -> Result<Alg> {
        let naming = match form {
            Form::Twizzle => Naming::Twizzle,
            _ => Naming::Own,
        };
        self.puzzle.parse_moves(text, naming, self.niss)
    }

    pub(super) fn scrambled(&self, alg: Alg, form: Form) -> Result<Parsed> {
        let quick = self.puzzle.is_cube() && self.centres != Centres::Tracked;
        let position = match quick.then(|| face_turns(&alg)).flatten() {
            Some(cube) => Position::from(cube),
            None => self.puzzle.solved().apply(&alg)?,
        };
        Ok(Parsed::position(form, position.with_scramble(alg)))
    }

    /// The error for a text that is `what` of another puzzle.
    fn of_puzzle(&self, text: &str, what: &str, other: &Puzzle) -> Error {
        let (own, other) = (self.puzzle.name(), other.name());
        let advice = self.advise(Setting::Puzzle, other);
        let message =
            format!("these look like {what} of a {other}, and the puzzle is the {own}; {advice}");
        self.or_moves(text, Error::new(ErrorKind::WrongLength, message))
    }

    /// Adds the other reading to an error in stickers, if they could be moves.
    fn or_moves(&self, text: &str, error: Error) -> Error {
        if self.form.is_some() || self.alg(text, Form::Moves).is_err() {
            return error;
        }
        let advice = self.advise(Setting::Form, Form::Moves);
        let message = format!("{error}; if they are moves and not stickers, {advice}");
        let longer = Error::new(error.kind(), message)
            .with_stickers(error.stickers().into())
            .with_repairs(error.repairs().into());
        error.span().into_iter().fold(longer, Error::at)
    }
}

impl Puzzle {
    /// The puzzle, this one or a built-in one, that `text` has all or some of the stickers of, if it
    /// is surely meant as stickers.
    pub(crate) fn owner_of_stickers(&self, text: &str) -> Option<Self> {
        if is_plainly_moves(text) {
            return None;
        }
        let Some(net) = self.net() else {
            return built_in_with_stickers(text);
        };
        let written = Written::scan(text, net);
        if let Some((other, Likeness::Sure)) = written.other_puzzle() {
            return Some(other);
        }
        // An alg to be simplified may well have `R R` in it, and be about as long as the stickers.
        let is_sure = written.likeness(self) == Likeness::Sure
            && (written.is_complete() || !written.is_spaced() || written.is_balanced());
        is_sure.then(|| self.clone())
    }
}

fn count(puzzle: &Puzzle) -> usize {
    puzzle.net().map_or(0, |net| net.stickers.len())
}

/// The built-in puzzle of which `text` is a whole position in stickers.
fn built_in_with_stickers(text: &str) -> Option<Puzzle> {
    let cube = Puzzle::cube();
    let written = Written::scan(text, cube.net()?);
    let other = match written.is_complete() {
        true => cube,
        false => written.other_puzzle()?.0,
    };
    Written::scan(text, other.net()?)
        .is_position(&other)
        .then_some(other)
}

/// The cube after `alg`, if that is a plain list of face turns.
fn face_turns(alg: &Alg) -> Option<Cube> {
    alg.items.iter().try_fold(Cube::SOLVED, |cube, item| {
        let Item::Move(step) = item else { return None };
        let face = Face::ALL
            .into_iter()
            .find(|face| face.name() == step.name())?;
        let quarters = step.amount().rem_euclid(4) as u8;
        Some(cube.after((quarters > 0).then(|| Turn::new(face, quarters))))
    })
}
