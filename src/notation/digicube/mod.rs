//! Digicube's notation, in which sides, colours, pieces and moves are all digits.
//!
//! The sides of a cube are 1 right, 2 left, 3 front, 4 back, 5 down and 6 up, and each colour has
//! the digit of its side. `3` turns the front face, `-3` turns it back, and `(3)` turns the whole
//! cube. A position lists the colours of sides 1 to 6 in rows, with 9 for any colour.

mod digits;
mod display;
mod model;
mod step;
mod verify;

pub(crate) use digits::{ANY, Digits};
pub(crate) use display::DisplayForm;
pub(crate) use model::{DigicubeModel, Place};
#[cfg(feature = "cli")]
pub(crate) use step::next_word;
pub(crate) use step::{DigicubeMove, number, words};

use crate::puzzle::{MoveDef, Net};
use crate::sort::CompactSort;
use crate::text::{error_at, is_blank};
use crate::{Alg, Error, ErrorKind, Face, Move, Position, PositionReader, Puzzle, Result};
use model::ROTATIONS;

/// The most times that a loop repeats.
pub(crate) const MAX_CYCLES: u32 = 999_999_999;

/// Reads the moves, turns and loops of a cube, such as `1 -3 (5) [6 1 3]`.
pub(crate) fn parse_alg(text: &str) -> Result<Alg> {
    parse_steps(DigicubeModel::Cube, text)
}

fn parse_steps(model: DigicubeModel, text: &str) -> Result<Alg> {
    let mut alg = Alg::new();
    let mut open = None;
    let mut words = words(text);
    while let Some((word, span)) = words.next() {
        let fault = |what, advice| error_at(ErrorKind::Syntax, text, span.clone(), what, advice);
        match (word, open.take()) {
            ("[", None) => {
                let count = words
                    .next()
                    .and_then(|(count, _)| number(count, MAX_CYCLES));
                let count =
                    count.ok_or_else(|| fault("no repeat count after", "; write `[6 1 3]`"))?;
                open = Some((std::mem::take(&mut alg), count, span));
            }
            ("]", Some((outer, count, _))) => {
                let body = std::mem::replace(&mut alg, outer);
                alg += &body.repeat(count.into());
            }
            ("[" | "]", _) => return Err(fault("misplaced", "; loops do not nest")),
            (_, unchanged) => {
                let step = DigicubeMove::parse(word)
                    .ok()
                    .filter(|step| (1..=model.sides()).contains(&step.side));
                let advice = "; Digicube's moves are a side such as `3`, `-3` or `(3)`";
                let step = step.ok_or_else(|| fault("unknown move", advice))?;
                alg.push(model.to_move(step));
                open = unchanged;
            }
        }
    }
    match open {
        Some((_, _, span)) => Err(error_at(ErrorKind::Syntax, text, span, "unclosed", "")),
        None => Ok(alg),
    }
}

/// Writes an alg of the 3x3x3 in quarter turns. Slices and wide moves become faces and a turn.
pub(crate) fn write_alg(alg: &Alg) -> Result<String> {
    let cube = Puzzle::cube();
    let mut steps = Vec::new();
    for step in alg.checked_iter()? {
        let name = cube.move_def(step.name())?.name.as_str();
        let parts = match name {
            "M" => "1 -2 (2)",
            "E" => "6 -5 (5)",
            "S" => "4 -3 (3)",
            _ => "",
        };
        let mut parts: Vec<DigicubeMove> = words(parts)
            .flat_map(|word| DigicubeMove::parse(word.0))
            .collect();
        let turn = |side| DigicubeMove {
            whole: true,
            ..DigicubeMove::clockwise(side)
        };
        parts.extend(
            ROTATIONS
                .iter()
                .filter(|known| known.0 == name)
                .map(|known| turn(known.1)),
        );
        if let Some(face) = name.chars().next().and_then(Face::from_letter) {
            let side = |face: Face| DigicubeModel::Cube.to_step(&Move::new(face.name(), 1));
            match name.len() {
                1 => parts.push(side(face)),
                _ => parts.extend([side(face.opposite()), turn(side(face).side)]),
            }
        }
        for part in parts {
            match step.amount().rem_euclid(4) {
                3 => steps.push(part.inverse()),
                times => steps.extend((0..times).map(|_| part)),
            }
        }
        crate::alg::check_length(steps.len() as u64)?;
    }
    Ok(DigicubeMove::join(steps, " "))
}

/// A built-in puzzle as one of Digicube's models.
struct Bridge<'a> {
    model: DigicubeModel,
    net: &'a Net,
    /// The side of each face of the net.
    sides: Vec<u8>,
    /// The digit that each sticker of the net has. The Pyraminx's tips share their axials'.
    digits: Vec<usize>,
}

impl<'a> Bridge<'a> {
    fn new(puzzle: &'a Puzzle) -> Result<Self> {
        let (model, net, faces) = match (puzzle.name(), puzzle.net()) {
            ("3x3x3", Some(net)) => (DigicubeModel::Cube, net, "RLFBDU"),
            ("2x2x2", Some(net)) => (DigicubeModel::Pocket, net, "RLFBDU"),
            ("pyraminx", Some(net)) => (DigicubeModel::Pyramid, net, "LFRD"),
            (name, _) => {
                let message = format!("Digicube's notation has no model for the {name}");
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        };
        let sides: Vec<u8> = net
            .faces
            .iter()
            .flat_map(|face| faces.find(face.name))
            .map(|at| at as u8 + 1)
            .collect();
        let side = |sticker: usize| sides[net.stickers[sticker].face];
        let mut digits = vec![0; net.stickers.len()];
        for stickers in &net.slots {
            let mut stickers = stickers.clone();
            stickers.compact_sort_by_key(|&sticker| side(sticker));
            let name: String = stickers.iter().map(|&at| side(at).to_string()).collect();
            let place = model.place(&name).map(Place::stickers_by_side);
            for (sticker, digit) in stickers.into_iter().zip(place.unwrap_or_default()) {
                digits[sticker] = digit;
            }
        }
        Ok(Self {
            model,
            net,
            sides,
            digits,
        })
    }

    /// The stickers of `position` in the net's own symbols.
    fn stickers(&self, position: &Digits) -> String {
        let symbol = |&digit: &usize| {
            let face = self
                .sides
                .iter()
                .position(|&side| side == position.colours()[digit]);
            face.map_or('?', |face| self.net.faces[face].symbol)
        };
        self.digits.iter().map(symbol).collect()
    }
}

/// Reads a list of colours (which may follow a `P`), a list of pieces such as `^13=31 ^14=41`, or
/// moves done to a solved puzzle.
pub(crate) fn parse_position(puzzle: &Puzzle, text: &str) -> Result<Position> {
    let bridge = Bridge::new(puzzle)?;
    let model = bridge.model;
    let known = |c: char| {
        c == '9'
            || c.to_digit(10)
                .is_some_and(|side| (1..=model.sides().into()).contains(&side))
    };
    let mut digits = Digits::solved(model);
    let list = text.trim_start_matches(is_blank).strip_prefix(['p', 'P']);
    let symbols: Vec<char> = list
        .unwrap_or(text)
        .chars()
        .filter(|&c| !is_blank(c))
        .collect();
    // A few digits too many or too few are a miscounted list, not a scramble without a turn back.
    let is_list = symbols.iter().all(char::is_ascii_digit)
        && (symbols.contains(&'9')
            || symbols.len().abs_diff(model.digits()) <= model.digits() / 12);
    if text.contains('^') {
        for (word, span) in words(text) {
            let piece = word
                .strip_prefix('^')
                .ok_or("Expected `^location=colors`, not");
            (piece.and_then(|piece| digits.set_piece(piece))).map_err(|what| {
                error_at(ErrorKind::Syntax, text, span, &what.to_lowercase(), "")
            })?;
        }
    } else if is_list || list.is_some() {
        let start = text.len() - list.unwrap_or(text).len();
        let mut rest = text[start..].char_indices();
        if let Some((at, c)) = rest.find(|&(_, c)| !is_blank(c) && !known(c)) {
            let span = start + at..start + at + c.len_utf8();
            let advice = &format!("; the colours are 1 to {}, and 9 for any", model.sides());
            return Err(error_at(
                ErrorKind::Syntax,
                text,
                span,
                "unknown colour",
                advice,
            ));
        }
        if symbols.len() != model.digits() {
            let (found, needed) = (symbols.len(), model.digits());
            let message = format!("there are {found} digits, and a position has {needed}");
            return Err(Error::new(ErrorKind::WrongLength, message));
        }
        let colours: Vec<u8> = symbols.iter().map(|&c| c as u8 - b'0').collect();
        digits.paint(1, &colours);
    } else if model == DigicubeModel::Pyramid {
        let moves = model.puzzle().alg_transform(&parse_steps(model, text)?)?;
        digits = Digits::arranged(model, &moves);
    } else {
        return puzzle.solved().apply(&parse_alg(text)?);
    }
    let reader = PositionReader::new(puzzle).form(super::Form::Facelets);
    (reader.read(&bridge.stickers(&digits))).map_err(Error::unplaced)
}

/// Writes a position as its list of colours, on one line. The Pyraminx's tips are left out.
pub(crate) fn write_position(position: &Position) -> Result<String> {
    let puzzle = position.puzzle();
    let bridge = Bridge::new(puzzle)?;
    let is_tip = |slot: usize| {
        let turns_alone =
            |def: &MoveDef| (0..puzzle.slots()).all(|at| def.transform.fixes(at) != (at == slot));
        puzzle.moves().iter().any(turns_alone)
    };
    let faces = position.sticker_colours().unwrap_or_default();
    let mut colours = vec![ANY; bridge.model.digits()];
    for slot in (0..puzzle.slots()).filter(|&slot| !is_tip(slot)) {
        for &sticker in &bridge.net.slots[slot] {
            colours[bridge.digits[sticker]] = faces[sticker].map_or(ANY, |face| bridge.sides[face]);
        }
    }
    let mut digits = Digits::solved(bridge.model);
    digits.paint(1, &colours);
    Ok(digits.lines(DisplayForm::List).join("   "))
}
