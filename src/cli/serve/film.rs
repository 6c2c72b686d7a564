//! The routes that let the page draw and animate a puzzle with no model of its own.

use serde_json::{Value, json};

use super::call::Call;
use crate::notation::{cubex, digicube, flubrd};
use crate::puzzle::Layers;
use crate::{Alg, Error, ErrorKind, Form, Move, Position, Puzzle, Result};

/// The most moves that get a frame each.
const MAX_FRAMES: u64 = 2000;

fn no_picture() -> Error {
    Error::new(ErrorKind::Unsupported, "this puzzle has no picture")
}

fn stickers(position: &Position) -> Result<String> {
    position.sticker_text().ok_or_else(no_picture)
}

/// A puzzle's colours, stickers and moves.
pub(super) fn net(call: &mut Call) -> Result<Value> {
    let puzzle = call.puzzle()?;
    call.end()?;
    let net = puzzle.net().ok_or_else(no_picture)?;
    let colours = net.faces.iter().map(|face| {
        let [red, green, blue] = face.rgb;
        let css = format!("#{red:02x}{green:02x}{blue:02x}");
        json!({"symbol": face.symbol, "name": face.colour, "css": css})
    });
    let polygons = net.stickers.iter().map(|sticker| json!(sticker.polygon));
    let moves = (puzzle.moves().iter())
        .filter(|def| def.layers != Layers::Rotation)
        .map(|def| json!({"name": def.name, "order": def.order, "standard": def.standard}));
    let size = (puzzle.name().split('x').next()).and_then(|size| size.parse::<u8>().ok());
    Ok(json!({
        "puzzle": puzzle.name(),
        "size": size,
        "colours": colours.collect::<Value>(),
        "stickers": polygons.collect::<Value>(),
        "solved": stickers(&puzzle.solved())?,
        "moves": moves.collect::<Value>(),
    }))
}

/// The stickers of a position, and after each move of an alg, in a frame fixed in space.
pub(super) fn frames(call: &mut Call) -> Result<Value> {
    let text: String = call.take("position")?.unwrap_or_default();
    let alg: String = call.take("alg")?.unwrap_or_default();
    let notation: Option<String> = call.take("notation")?;
    let painted: Option<String> = call.take("stickers")?;
    let reading = call.job()?.reader.examine(&text)?;
    let puzzle = reading.position.puzzle();
    let net = puzzle.net().ok_or_else(no_picture)?;
    let first = painted.map_or_else(|| stickers(&reading.position), Ok)?;
    let mut shown: Vec<char> = first.chars().collect();
    if shown.len() != net.stickers.len() {
        let message = format!("`stickers` must be {} symbols", net.stickers.len());
        return Err(Error::new(ErrorKind::WrongLength, message));
    }
    let alg = read_alg(puzzle, notation.as_deref(), &alg)?;
    check_length(&alg, MAX_FRAMES)?;

    let (mut moves, mut frames) = (Vec::new(), vec![first]);
    for step in alg.moves()? {
        let def = puzzle.move_def(step.name())?;
        moves.push(Move::new(def.name.clone(), step.amount()).to_string());
        let (turn, before) = (puzzle.move_transform(&step)?, shown.clone());
        for (slot, places) in net.slots.iter().enumerate() {
            for (place, &sticker) in places.iter().enumerate() {
                shown[sticker] =
                    before[net.showing(turn.piece[slot].into(), turn.twist[slot], place)];
            }
        }
        frames.push(shown.iter().collect());
    }
    let mut film = json!({"moves": moves, "frames": frames});
    if let (Form::Moves, Ok(start)) = (reading.form, puzzle.parse_alg(&text)) {
        film["start"] = start.to_string().into();
    }
    Ok(film)
}

/// An alg in one of the notations of `alg --from`.
pub(super) fn read_alg(puzzle: &Puzzle, notation: Option<&str>, text: &str) -> Result<Alg> {
    match notation {
        None if puzzle.is_cube() && flubrd::looks_like(text) => flubrd::parse_alg(text),
        None | Some("standard") => puzzle.parse_alg(text),
        Some("flubrd") => flubrd::parse_alg(text),
        Some("digicube") => digicube::parse_alg(text),
        Some("cubex") => cubex::parse_alg(text),
        Some(_) => Err(Error::usage(
            "the notations are standard, flubrd, digicube and cubex",
        )),
    }
}

pub(super) fn check_length(alg: &Alg, most: u64) -> Result<()> {
    if alg.move_count() > most {
        let message = format!("written out, this alg is past the server's limit of {most} moves");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}
