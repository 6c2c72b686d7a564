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
pub(crate) use display::Form;
pub(crate) use model::{Model, Place};
pub(crate) use step::{Step, next_word, number, words};

use super::text::{error_at, is_blank};
use crate::alg::Item;
use crate::{Alg, Error, ErrorKind, Face, Move, Position, Puzzle, Result};
use model::{FACES, ROTATIONS};

/// The most times that a loop repeats.
pub(crate) const MAX_CYCLES: u32 = 999_999_999;

/// Reads the moves, turns and loops of a cube, such as `1 -3 (5) [6 1 3]`.
pub(crate) fn parse_alg(text: &str) -> Result<Alg> {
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
                alg.items.push(Item::Group(body, count.into()));
            }
            ("[" | "]", _) => return Err(fault("misplaced", "; loops do not nest")),
            (_, unchanged) => {
                let step = Step::parse(word).ok().filter(|step| step.side != 0);
                let advice = "; Digicube's moves are 1 to 6, `-1` to `-6`, and turns such as `(3)`";
                let step = step.ok_or_else(|| fault("unknown move", advice))?;
                alg.items.push(Item::Move(Model::Cube.to_move(step)));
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
    for step in alg.moves()? {
        let name = cube.move_def(step.name())?.name.as_str();
        let parts = match name {
            "M" => "1 -2 (2)",
            "E" => "6 -5 (5)",
            "S" => "4 -3 (3)",
            _ => "",
        };
        let mut parts: Vec<Step> = words(parts).flat_map(|word| Step::parse(word.0)).collect();
        let turn = |side| Step {
            whole: true,
            ..Step::clockwise(side)
        };
        parts.extend(
            ROTATIONS
                .iter()
                .filter(|known| known.0 == name)
                .map(|known| turn(known.1)),
        );
        if let Some(face) = name.chars().next().and_then(Face::from_letter) {
            let side = |face: Face| Model::Cube.to_step(&Move::new(face.name(), 1));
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
    }
    Ok(Step::join(steps, " "))
}

fn model_of(puzzle: &Puzzle) -> Result<Model> {
    match puzzle.name() {
        _ if puzzle.is_cube() => Ok(Model::Cube),
        "2x2x2" => Ok(Model::Pocket),
        name => {
            let message =
                format!("Digicube's notation is for the 3x3x3 and the 2x2x2, not the {name}");
            Err(Error::new(ErrorKind::Unsupported, message))
        }
    }
}

/// Reads a list of colours (which may follow a `P`), a list of pieces such as `^13=31 ^14=41`, or
/// moves done to a solved puzzle.
pub(crate) fn parse_position(puzzle: &Puzzle, text: &str) -> Result<Position> {
    let model = model_of(puzzle)?;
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
        if let Some((at, c)) = rest.find(|&(_, c)| !is_blank(c) && !"1234569".contains(c)) {
            let span = start + at..start + at + c.len_utf8();
            let advice = "; the colours are 1 to 6, and 9 for any";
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
    } else {
        return puzzle.solved().apply(&parse_alg(text)?);
    }
    let sides: Vec<&[u8]> = digits.colours().chunks(model.per_side()).collect();
    let side = |face| sides[FACES.iter().take_while(|&&other| other != face).count()];
    let letter = |&colour: &u8| {
        FACES
            .get(usize::from(colour - 1))
            .map_or("?", |face| face.name())
    };
    let facelets: String = Face::ALL.into_iter().flat_map(side).map(letter).collect();
    puzzle.parse_position(&facelets)
}

/// Writes a position as its list of colours, on one line.
pub(crate) fn write_position(position: &Position) -> Result<String> {
    let model = model_of(position.puzzle())?;
    let (pieces, mask) = (&position.arrangement, &position.mask);
    let digits = Digits::arranged(model, pieces).only(|place| {
        let class = mask.class[usize::from(pieces.piece[place.slot])];
        mask.class.iter().filter(|&&other| other == class).count() == 1
    });
    Ok(digits.lines(Form::List).join("   "))
}
