//! One line of ACube's input: twenty cubies with their marks, a mask of turns, and free turns.

use std::ops::Range;
use std::sync::Arc;

use super::sequence::{AXES, upright};
use crate::cube::layout::{CORNERS, EDGES, locate};
use crate::solve::free_combinations;
use crate::text::{error_at, is_blank};
use crate::{
    Cube, Error, ErrorKind, Face, Goal, Metric, Move, MoveSet, Position, Problem, Puzzle, Result,
};

/// The layers of a mask, from its highest bit.
const LAYERS: [&str; 9] = ["U", "D", "F", "B", "L", "R", "E", "S", "M"];
const FIRST_CORNER: usize = Puzzle::CUBE_CORNERS;
const CUBIES: usize = Puzzle::CUBE_CENTRES;

pub(super) enum InputLine {
    Quit,
    Nothing,
    Question(Question),
}

pub(super) struct Question {
    pub(super) start: Position,
    moves: Vec<Move>,
    free: Vec<Move>,
}

/// What stands in a slot.
struct Cubie {
    /// `None` for `?`.
    piece: Option<usize>,
    /// Anticlockwise steps. `None` for `@`.
    twist: Option<usize>,
}

struct Token<'a> {
    line: &'a str,
    span: Range<usize>,
}

impl<'a> Token<'a> {
    fn text(&self) -> &'a str {
        &self.line[self.span.clone()]
    }

    fn error(&self, kind: ErrorKind, what: &str, advice: &str) -> Error {
        error_at(
            kind,
            self.line,
            self.span.clone(),
            what,
            &format!("; {advice}"),
        )
    }

    fn mask(&self) -> Result<Vec<Move>> {
        let text = self.text();
        let bits = u32::from_str_radix(text, 8).ok();
        let bits = bits
            .filter(|_| matches!(text.len(), 3 | 6))
            .ok_or_else(|| {
                let advice =
                    "a mask is three or six digits from 0 to 7, for the layers UDF BLR ESM";
                self.error(ErrorKind::Syntax, "bad mask", advice)
            })?;
        let named = [1, 2]
            .into_iter()
            .flat_map(|amount| LAYERS.map(|name| Move::new(name, amount)));
        let places = (0..3 * text.len()).rev();
        let allowed = named
            .zip(places)
            .filter(|(_, place)| bits >> place & 1 == 1);
        Ok(allowed.map(|(turn, _)| turn).collect())
    }

    fn free_turns(&self) -> Result<Vec<Move>> {
        let letters = &self.text()[1..];
        let is_in_order = |axis: &&str| {
            let mut layers = axis.chars();
            letters
                .chars()
                .all(|letter| layers.any(|layer| layer == letter))
        };
        if letters.is_empty() || !AXES.iter().any(is_in_order) {
            let advice = "give letters from one of UDE, FBS and LRM, in that order";
            return Err(self.error(ErrorKind::Syntax, "bad free turns", advice));
        }
        Ok(letters
            .chars()
            .map(|letter| Move::new(letter.to_string(), 1))
            .collect())
    }

    /// The cubie that this puts in `slot`, and whether it goes on to the last slot of that kind.
    fn cubie(&self, slot: usize) -> Result<(Cubie, bool)> {
        let text = self.text();
        let name = text.strip_prefix(['+', '-', '@']).unwrap_or(text);
        let mark = &text[..text.len() - name.len()];
        let (piece, twist) = match name {
            "!" => (Some(slot), 0),
            "?" => (None, 0),
            "!!" if mark != "+" && mark != "-" => (Some(slot), 0),
            "??" if mark != "+" && mark != "-" => (None, 0),
            _ => self
                .named(name)
                .map(|(piece, twist)| (Some(piece), twist))?,
        };
        if slot == CUBIES {
            let advice = "the 12 edges and 8 corners have all been given";
            return Err(self.error(ErrorKind::WrongLength, "one cubie too many:", advice));
        }
        let is_edge = slot < FIRST_CORNER;
        if piece.is_some_and(|piece| (piece < FIRST_CORNER) != is_edge) {
            let (what, needed) = if is_edge {
                ("corner", "an edge")
            } else {
                ("edge", "a corner")
            };
            let advice = format!("slot {} needs {needed}", Puzzle::cube().slot_name(slot));
            return Err(self.error(ErrorKind::ImpossiblePiece, what, &advice));
        }
        let orientations = if is_edge { 2 } else { 3 };
        let twist = match mark {
            "@" => None,
            "+" => Some((twist + orientations - 1) % orientations),
            "-" => Some((twist + 1) % orientations),
            _ => Some(twist),
        };
        Ok((Cubie { piece, twist }, matches!(name, "!!" | "??")))
    }

    /// The piece with these letters, and its twist.
    fn named(&self, name: &str) -> Result<(usize, usize)> {
        let faces: Option<Vec<Face>> = name.chars().map(Face::from_letter).collect();
        let found = match faces.as_deref() {
            Some(&[a, b]) => locate(&EDGES, [a, b]),
            Some(&[a, b, c]) => locate(&CORNERS, [a, b, c])
                .map(|(corner, at)| (FIRST_CORNER + corner, (3 - at) % 3)),
            _ => {
                let advice = "expected a cubie (UF, UFR, ! or ?, perhaps after +, - or @), \
                              !!, @!!, ??, @??, a mask, ~ and layers, N or Q";
                return Err(self.error(ErrorKind::Syntax, "unknown token", advice));
            }
        };
        let advice = "its letters must be faces that meet, as in UF or UFR";
        found.ok_or_else(|| self.error(ErrorKind::ImpossiblePiece, "no such cubie as", advice))
    }
}

fn tokens(line: &str) -> impl Iterator<Item = Token<'_>> {
    let words = line.split(is_blank).filter(|word| !word.is_empty());
    words.map(move |word| {
        let start = word.as_ptr().addr() - line.as_ptr().addr();
        let span = start..start + word.len();
        Token { line, span }
    })
}

pub(super) fn read(line: &str) -> Result<InputLine> {
    match tokens(line)
        .map(|token| token.text())
        .find(|&word| word == "N" || word == "Q")
    {
        Some("Q") => return Ok(InputLine::Quit),
        Some(_) => return Ok(InputLine::Nothing),
        None if tokens(line).next().is_none() => return Ok(InputLine::Nothing),
        None => {}
    }
    let mut moves = LAYERS.map(|name| Move::new(name, 1)).to_vec();
    let (mut free, mut cubies) = (Vec::new(), Vec::<Cubie>::new());
    for token in tokens(line) {
        if token.text().starts_with(|c: char| c.is_ascii_digit()) {
            moves = token.mask()?;
        } else if token.text().starts_with('~') {
            free = token.free_turns()?;
        } else {
            loop {
                let (cubie, repeats) = token.cubie(cubies.len())?;
                if let Some(piece) = cubie.piece
                    && cubies.iter().any(|earlier| earlier.piece == cubie.piece)
                {
                    let advice =
                        format!("{} has been named already", Puzzle::cube().slot_name(piece));
                    return Err(token.error(
                        ErrorKind::DuplicatePiece,
                        "repeated cubie in",
                        &advice,
                    ));
                }
                cubies.push(cubie);
                if !repeats || matches!(cubies.len(), FIRST_CORNER | CUBIES) {
                    break;
                }
            }
        }
    }
    if cubies.len() < CUBIES {
        let message = format!(
            "only {} of the 20 cubies are given; slot {} is next",
            cubies.len(),
            Puzzle::cube().slot_name(cubies.len())
        );
        return Err(Error::new(ErrorKind::WrongLength, message));
    }
    let start = position(&cubies)?;
    Ok(InputLine::Question(Question { start, moves, free }))
}

fn position(cubies: &[Cubie]) -> Result<Position> {
    let cube = Puzzle::cube();
    let (mut arrangement, mut mask) = (cube.identity(), (*cube.solved().mask).clone());
    let mut can_swap = false;
    for slots in [0..FIRST_CORNER, FIRST_CORNER..CUBIES] {
        let is_unnamed = |&piece: &usize| cubies.iter().all(|cubie| cubie.piece != Some(piece));
        let unnamed: Vec<usize> = slots.clone().filter(is_unnamed).collect();
        can_swap |= unnamed.len() > 1;
        unnamed
            .iter()
            .for_each(|&piece| mask.merge(unnamed[0], piece));
        let mut unnamed = unnamed.into_iter();
        for slot in slots {
            let piece = cubies[slot]
                .piece
                .or_else(|| unnamed.next())
                .unwrap_or(slot);
            arrangement.piece[slot] = piece as u16;
            match cubies[slot].twist {
                Some(twist) => arrangement.twist[slot] = twist as u8,
                None => mask.modulus[piece] = 1,
            }
        }
    }
    let whole = Cube::from_transform(&arrangement);
    let is_strict = |cubies: &[Cubie]| cubies.iter().all(|cubie| cubie.twist.is_some());
    let (edges, corners) = cubies.split_at(FIRST_CORNER);
    let (kind, message) = if is_strict(edges) && !whole.total_flip().is_multiple_of(2) {
        (ErrorKind::FlippedEdge, "an odd number of edges are flipped")
    } else if is_strict(corners) && !whole.total_twist().is_multiple_of(3) {
        (
            ErrorKind::TwistedCorner,
            "the twists of the corners do not add up to whole turns",
        )
    } else if !can_swap && whole.edges_are_odd() != whole.corners_are_odd() {
        (
            ErrorKind::Parity,
            "the parity is odd, as if two cubies had been exchanged",
        )
    } else {
        return Ok(Position::new(&cube, arrangement, Arc::new(mask)));
    };
    Err(Error::new(kind, message))
}

impl Question {
    /// Free turns at the end are named by their centres and never printed, so they are part of the goal.
    pub(super) fn problem(&self, metric: Metric) -> Result<Problem> {
        let cube = Puzzle::cube();
        let free = MoveSet::generated(&cube, &self.free)?;
        let mut ends = Vec::new();
        for turns in free_combinations(&cube, Some(&free))? {
            let end = Cube::from_transform(&upright(&turns.transform));
            if !ends.contains(&end) {
                ends.push(end);
            }
        }
        let end =
            |end: Cube| Position::new(&cube, end.to_transform(), Arc::clone(&self.start.mask));
        Ok(Problem {
            free: (!self.free.is_empty()).then_some(free),
            free_at_end: false,
            ..(Problem::new(&cube).metric(metric))
                .moves(MoveSet::generated(&cube, &self.moves)?)
                .goal(Goal::any_of(ends.into_iter().map(end)))
        })
    }
}
