//! The positions that a sheet's stickers show, with the blanks that the rest decide filled in.

use super::alphabet::Spelling;
use super::naming::Naming;
use super::place::{self, Unplaced};
use super::sheet::Sheet;
use super::{BLANK, STRAY, partial, pieces_of};
use crate::{Cube, Error, Position, Result};

/// The most positions that a partial list of stickers may stand for.
const MAX_ALTERNATIVES: usize = 2_000;

/// What stickers without a fault show.
enum Shown {
    /// Any of these. There are several only if a 3x3x3's piece shows one colour, and that does not
    /// settle how it is turned.
    Positions(Vec<Position>),
    /// More than positions can say: one that fits, and the error for asking for the one.
    Unfinished(Position, Error),
}

/// Stickers as far as they go.
pub(crate) struct Examined {
    /// The position, or one of those that they may be.
    pub(crate) position: Position,
    /// If there are several, the stickers in the faces' symbols, with `?` where none was given.
    pub(crate) letters: Option<String>,
    /// For each face of the solved puzzle, the one that usually has its colour, if the symbols tell.
    pub(crate) colours: Option<Vec<usize>>,
}

/// Legal colours for all stickers that agree with those given.
pub(super) struct Filling {
    pub(super) colours: Vec<u8>,
    pub(super) is_only: bool,
}

impl Sheet {
    /// The pieces of a 3x3x3 whose stickers are all given. They may break the laws.
    pub(super) fn cube(&self) -> Option<Cube> {
        pieces_of(self.colours.as_slice().try_into().ok()?)
    }

    /// Any other puzzle's pieces.
    pub(super) fn placed(&self) -> Result<&Position, Unplaced> {
        let place = || {
            let mut first = None;
            for naming in self.own_namings() {
                match place::position(&self.puzzle, self.net(), &self.faces_by(&naming)) {
                    Ok(position) => return Ok(position),
                    Err(why) => first = first.or(Some(why)),
                }
            }
            Err(first.unwrap_or(Unplaced::Misfit))
        };
        self.pieces.get_or_init(place).as_ref().map_err(|why| *why)
    }

    /// Whether these are all the pieces of the puzzle, and on a 3x3x3 keep its laws.
    pub(super) fn is_sound(&self) -> bool {
        match self.puzzle.is_cube() {
            true => self.cube().is_some_and(|cube| cube.is_legal()),
            false => self.placed().is_ok(),
        }
    }

    /// A way to fill the blanks in this colour scheme. A colour that has no face fits anywhere.
    pub(super) fn filling(&self, naming: &Naming) -> Option<Filling> {
        let faces = self.faces_by(naming);
        let mut search = self.laws().search(|sticker, face| match faces[sticker] {
            given if given < STRAY && usize::from(given) != face => f32::INFINITY,
            _ => 0.0,
        });
        let fit = search.best(0.0)?;
        let mut open = (0..faces.len()).filter(|&it| faces[it] >= STRAY);
        let colour = |&face: &u8| naming[usize::from(face)];
        Some(Filling {
            colours: fit.colours.iter().map(colour).collect(),
            is_only: open.all(|it| search.without(it, fit.colours[it], 0.0).is_none()),
        })
    }

    /// A way to fill the blanks in the usual scheme, or else in any that the puzzle may have.
    fn any_filling(&self) -> Option<Filling> {
        if let Some(found) = self.usual_naming().and_then(|it| self.filling(&it)) {
            return Some(found);
        }
        let anchored = self.anchored_naming();
        let is_certain = !anchored.contains(&BLANK);
        let spelling = self.alphabet.as_ref().map(|it| it.spelling);
        // Faces' letters tell which colours are opposite, where other symbols leave that open.
        if !is_certain && spelling == Some(Spelling::Faces) {
            return None;
        }
        if !is_certain && self.laws().schemes().is_empty() {
            let (found, guess) = (self.filling(&anchored), self.schemes().swap_remove(0));
            let blank = self.recoloured(vec![BLANK; self.colours.len()]);
            return found.and_then(|_| self.filling(&guess).or_else(|| blank.filling(&guess)));
        }
        let schemes = self.schemes();
        let mut all = schemes.iter().filter_map(|it| self.filling(it));
        let mut first = all.next()?;
        first.is_only = first.is_only && all.all(|it| it.colours == first.colours);
        Some(first)
    }

    /// Up to `most` positions. An error is not yet [explained](Self::explain).
    fn shown(&self, most: usize) -> Result<Shown> {
        let placed = if self.puzzle.is_cube() {
            if let Some(cube) = self.cube().filter(Cube::is_legal) {
                return Ok(Shown::Positions(vec![cube.into()]));
            }
            self.check_symbols()?;
            match self.faces_by_centres() {
                Ok(faces) => {
                    self.check_pieces(&faces)?;
                    return partial::positions(&faces, most).map(Shown::Positions);
                }
                Err(error) => Err(error),
            }
        } else {
            let placed = self.placed();
            if placed.is_err() {
                self.check_symbols()?;
            }
            placed.cloned().map_err(|why| self.unplaced(why))
        };
        match (
            self.has_blanks().then(|| self.any_filling()).flatten(),
            placed,
        ) {
            (Some(it), _) if it.is_only => self.recoloured(it.colours).shown(1),
            (_, Ok(position)) => Ok(Shown::Positions(vec![position])),
            (Some(it), Err(why)) => {
                let example = self.recoloured(it.colours).read()?.position;
                Ok(Shown::Unfinished(example, why))
            }
            (None, Err(_)) => Err(self.first_fault()),
        }
    }

    /// As [`examine`](Self::examine), with no repairs to an error.
    pub(super) fn read(&self) -> Result<Examined> {
        let (position, is_open) = match self.shown(2)? {
            Shown::Positions(mut all) => (all.swap_remove(0), !all.is_empty()),
            Shown::Unfinished(position, _) => (position, true),
        };
        let net = self.net();
        let named = (self.puzzle.is_cube().then(|| self.faces_by_centres().ok())).flatten();
        let mut faces: Vec<Option<usize>> = match (&named, self.puzzle.is_cube()) {
            (Some(faces), _) if is_open => {
                Vec::from_iter(faces.iter().map(|&it| (it < 6).then_some(it.into())))
            }
            (_, true) => (position.cube_stickers().map(|it| Some(it? as usize))).into(),
            (_, false) => position.sticker_colours().unwrap_or_default(),
        };
        let colours = self.usual_faces(&faces);
        for (face, &colour) in faces.iter_mut().zip(&self.colours) {
            *face = face.filter(|_| colour != BLANK || named.is_some());
        }
        let letter = |face: &Option<usize>| face.map_or('?', |it| net.faces[it].symbol);
        Ok(Examined {
            letters: is_open.then(|| faces.iter().map(letter).collect()),
            position,
            colours,
        })
    }

    /// Takes the stickers as far as they go, and fails only if they have a fault.
    pub(crate) fn examine(&self) -> Result<Examined> {
        self.read().map_err(|error| self.explain(error))
    }

    /// Fails if the stickers have a fault.
    pub(crate) fn check(&self) -> Result<()> {
        (self.shown(1).map(drop)).map_err(|error| self.explain(error))
    }

    /// Every position that looks like these stickers.
    pub(crate) fn alternatives(&self) -> Result<Vec<Position>> {
        self.at_most(MAX_ALTERNATIVES)
    }

    /// The one position that these stickers show.
    pub(crate) fn position(&self) -> Result<Position> {
        Ok(self.at_most(1)?.swap_remove(0))
    }

    fn at_most(&self, most: usize) -> Result<Vec<Position>> {
        match self.shown(most + 1).map_err(|error| self.explain(error))? {
            Shown::Positions(all) if all.len() <= most => Ok(all),
            Shown::Positions(_) => Err(self.too_vague()),
            Shown::Unfinished(_, why) => Err(self.located(why)),
        }
    }
}
