//! What the page asks, so that it can draw and animate a puzzle with no model of its own.

use serde_json::{Value, json};

use super::notation::refuse_stickers;
use super::options::{Options, refuse};
use super::{Notation, ReadRequest};
use crate::draw::Picture;
use crate::notation::flubrd;
use crate::puzzle::Layers;
use crate::{Alg, AlgSet, Error, ErrorKind, Form, Goal, Method, Position, Puzzle, Result};

/// The most moves that get a frame each.
const MAX_FRAMES: u64 = 2000;
const MAX_PICTURES: u64 = 200;

fn no_picture() -> Error {
    Error::new(ErrorKind::Unsupported, "this puzzle has no picture")
}

fn stickers(position: &Position) -> Result<String> {
    position.sticker_text().ok_or_else(no_picture)
}

fn named(name: &str, summary: &str) -> Value {
    json!({"name": name, "summary": summary})
}

fn methods(puzzle: &Puzzle) -> Result<Value> {
    let method = |name| Ok(named(name, Method::named(name)?.summary()));
    Method::names_for(puzzle).map(method).collect()
}

/// The names that the other requests take.
pub(super) fn info() -> Result<Value> {
    let goals = Goal::names().map(|(name, summary)| named(name, summary));
    Ok(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "puzzles": Puzzle::NAMES,
        "methods": methods(&Puzzle::cube())?,
        "goals": goals.collect::<Value>(),
        "patterns": flubrd::pattern_names().collect::<Value>(),
        "events": crate::Event::ids().collect::<Value>(),
        "sets": AlgSet::names().collect::<Value>(),
    }))
}

/// For a puzzle that has no fixed stickers: an image for the text of each position.
fn pictures(positions: &[Position]) -> Result<Value> {
    positions
        .iter()
        .map(|it| Ok((it.facelets()?, it.svg()?)))
        .collect::<Result<Vec<_>>>()
        .map(Value::from_iter)
}

/// The frames of such a puzzle. A Square-1's turn of both layers is one move.
fn pictured_frames(start: Position, alg: &Alg) -> Result<Value> {
    check_length(alg, MAX_PICTURES)?;
    let (text, mut positions) = (Alg::from_iter(alg).to_string(), vec![start]);
    positions[0].apply(alg)?;
    for word in text.split_whitespace() {
        let last = &positions[positions.len() - 1];
        positions.push(last.apply(&last.puzzle().parse_alg(word)?)?);
    }
    let frames = positions
        .iter()
        .map(Position::facelets)
        .collect::<Result<Vec<_>>>()?;
    Ok(
        json!({"moves": Vec::from_iter(text.split_whitespace()), "frames": frames, "pictures": pictures(&positions)?}),
    )
}

/// A puzzle's colours, stickers, moves and methods.
pub(super) fn net(puzzle: &Puzzle) -> Result<Value> {
    let moves = (puzzle.moves().iter())
        .filter(|def| def.layers != Layers::Rotation)
        .map(|def| json!({"name": def.name, "order": def.order, "standard": def.standard}));
    let Some(net) = puzzle.net() else {
        let solved = puzzle.solved();
        return Ok(json!({
            "puzzle": puzzle.name(), "size": null, "colours": [], "stickers": [], "solid": [], "turns": [],
            "solved": solved.facelets()?,
            "moves": moves.collect::<Value>(),
            "methods": [],
            "pictures": pictures(&[solved])?,
        }));
    };
    let colours = net.faces.iter().enumerate().map(|(number, face)| {
        let [red, green, blue] = face.rgb;
        let css = format!("#{red:02x}{green:02x}{blue:02x}");
        json!({"symbol": face.symbol, "name": face.colour, "css": css, "face": net.face_words(number)})
    });
    let polygons = net.stickers.iter().map(|sticker| json!(sticker.polygon));
    let size = (puzzle.name().split('x').next()).and_then(|size| size.parse::<u8>().ok());
    Ok(json!({
        "puzzle": puzzle.name(),
        "size": size,
        "colours": colours.collect::<Value>(),
        "stickers": polygons.collect::<Value>(),
        "solid": Value::from_iter(net.stickers.iter().map(|sticker| json!(sticker.solid))),
        "turns": net.turns,
        "solved": stickers(&puzzle.solved())?,
        "moves": moves.collect::<Value>(),
        "methods": methods(puzzle)?,
    }))
}

/// Asks for the stickers of a position, and after each move of an alg, in a frame fixed in space.
pub(super) struct FramesRequest {
    read: ReadRequest,
    position: String,
    /// In place of a position: any one symbol for each sticker, unchecked.
    stickers: Option<String>,
    alg: String,
    notation: Option<Notation>,
}

impl FramesRequest {
    pub(super) fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            read: ReadRequest::take(options)?,
            position: options.take("position")?.unwrap_or_default(),
            stickers: options.take("stickers")?,
            alg: options.take("alg")?.unwrap_or_default(),
            notation: options.parsed("notation")?,
        })
    }

    pub(super) fn answer(self, puzzle: &Puzzle) -> Result<Value> {
        let both = self.stickers.is_some() && !self.position.trim().is_empty();
        refuse([(both, "give `position` or `stickers`, not both")])?;
        let reading = self.read.reader(puzzle)?.examine(&self.position)?;
        let start = puzzle
            .parse_alg(&self.position)
            .ok()
            .filter(|_| reading.form == Form::Moves);
        let with_start = |mut object: Value| {
            start
                .iter()
                .for_each(|alg| object["start"] = alg.to_string().into());
            object
        };
        let Some(net) = puzzle.net() else {
            let first = self
                .stickers
                .map_or(Ok(reading.position), |it| puzzle.parse_position(&it))?;
            return pictured_frames(first, &puzzle.parse_alg(&self.alg)?).map(with_start);
        };
        let given = self.stickers.or_else(|| reading.letters.clone());
        let first = given.map_or_else(|| stickers(&reading.position), Ok)?;
        let mut shown: Vec<char> = first.chars().collect();
        if shown.len() != net.stickers.len() {
            let message = format!("`stickers` must be {} symbols", net.stickers.len());
            return Err(Error::new(ErrorKind::WrongLength, message));
        }
        let notation =
            Notation::of_alg(self.notation, puzzle, &self.alg, "set `notation` to moves")?;
        let alg = notation.read(puzzle, &self.alg)?;
        check_length(&alg, MAX_FRAMES)?;

        let (mut moves, mut frames) = (Vec::new(), vec![first]);
        for step in alg.moves()? {
            let def = puzzle.move_def(step.name())?;
            moves.push(def.turn(step.amount()).to_string());
            let sources = net.sources(&puzzle.move_transform(&step)?);
            shown = sources.iter().map(|&it| shown[it]).collect();
            frames.push(shown.iter().collect());
        }
        let mut object = json!({"moves": moves, "frames": frames});
        if reading.colours.is_some() {
            object["as_typed"] = Picture::of(&reading)?.usual_symbols().into();
        }
        Ok(with_start(object))
    }
}

/// Asks for the address at which Twizzle plays an alg.
pub(super) struct LinkRequest {
    alg: String,
    /// Moves that lead to its start.
    setup: Option<String>,
    /// Whether it starts from the position that it solves.
    solves: bool,
}

impl LinkRequest {
    pub(super) fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            alg: options.take("alg")?.unwrap_or_default(),
            setup: options.take("setup")?,
            solves: options.flag("solves")?,
        })
    }

    pub(super) fn answer(self, puzzle: &Puzzle) -> Result<Value> {
        refuse([(
            self.solves && self.setup.is_some(),
            "give `setup` or `solves`, not both",
        )])?;
        for text in self.setup.iter().chain([&self.alg]) {
            refuse_stickers(
                puzzle,
                text,
                "write a repeated move with its amount, as in `U2`",
            )?;
        }
        let alg = puzzle.parse_alg(&self.alg)?;
        let link = match self.solves {
            true => puzzle.twizzle_link_to_solved(&alg)?,
            false => {
                puzzle.twizzle_link(&puzzle.parse_alg(&self.setup.unwrap_or_default())?, &alg)?
            }
        };
        Ok(json!({"link": link}))
    }
}

pub(super) fn check_length(alg: &Alg, most: u64) -> Result<()> {
    if alg.move_count() > most {
        let message = format!("written out, this alg is past the limit of {most} moves");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}
