//! Positions as state arrays: what stands in each *cell*, numbered from 0.
//!
//! A cell is a sticker of a built-in puzzle, and otherwise one way for a piece to sit in a slot.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::puzzle::{Net, Origin, Transform};
use crate::text::{error_at, is_blank};
use crate::{Error, ErrorKind, Position, Puzzle, Result};

/// The places of the items of a JSON, Python or spaced list.
pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = text.split(|c| is_blank(c) || ",;[]()".contains(c));
    words.filter(|word| !word.is_empty()).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

/// Whether `text` is several numbers and nothing else.
pub(super) fn looks_like(text: &str) -> bool {
    let is_number = |span: Range<usize>| text[span].parse::<f64>().is_ok_and(f64::is_finite);
    words(text).all(is_number) && words(text).nth(1).is_some()
}

/// A puzzle's cells, and what the solved puzzle has in them.
pub(crate) struct Cells {
    puzzle: Puzzle,
    /// Those of each slot. A twist moves each on to the place of a later one.
    slots: Vec<Vec<usize>>,
    strides: Vec<usize>,
    pub(crate) solved: Vec<u32>,
    /// For each value, the pieces that have it, each with its place on the piece.
    owners: BTreeMap<u32, Vec<(usize, usize)>>,
}

impl Cells {
    /// The stickers with their faces' numbers or, if the puzzle has none, its [`points`](Self::points).
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let Some(net) = puzzle.net() else {
            return Self::points(puzzle);
        };
        let faces = net.stickers.iter().map(|sticker| sticker.face as u32);
        let strides = net.slots.iter().map(|it| Net::stride(it.len())).collect();
        Self::of(puzzle, net.slots.clone(), strides, faces.collect())
    }

    /// The twists that show, slot by slot. Each has its own number, or that of the first like it.
    pub(crate) fn points(puzzle: &Puzzle) -> Self {
        let (points, mask) = (puzzle.points(), &puzzle.definition.mask);
        let values = points.iter().enumerate().flat_map(|(piece, own)| {
            let first = match &*puzzle.origin {
                Origin::Sets(labels) if puzzle.orbits().len() == 1 && own.len() == 1 => {
                    labels[piece].0.saturating_sub(1) as usize
                }
                _ => points[usize::from(mask.class[piece])].start,
            };
            (0..own.len())
                .map(move |place| (first + place % usize::from(mask.modulus[piece])) as u32)
        });
        let slots = points.iter().cloned().map(Vec::from_iter).collect();
        Self::of(puzzle, slots, vec![1; points.len()], values.collect())
    }

    fn of(puzzle: &Puzzle, slots: Vec<Vec<usize>>, strides: Vec<usize>, solved: Vec<u32>) -> Self {
        let mut owners = BTreeMap::<_, Vec<_>>::new();
        for (piece, cells) in slots.iter().enumerate() {
            for (place, &cell) in cells.iter().enumerate() {
                owners.entry(solved[cell]).or_default().push((piece, place));
            }
        }
        Self {
            puzzle: puzzle.clone(),
            slots,
            strides,
            solved,
            owners,
        }
    }

    /// The same cells, each with its own number.
    pub(crate) fn numbered(&self) -> Self {
        let numbers = (0..self.solved.len() as u32).collect();
        Self::of(
            &self.puzzle,
            self.slots.clone(),
            self.strides.clone(),
            numbers,
        )
    }

    /// The slot that a cell belongs to, and its place there.
    pub(crate) fn place_of(&self, cell: usize) -> (usize, usize) {
        let place = |(slot, cells): (usize, &Vec<usize>)| {
            Some((slot, cells.iter().position(|&it| it == cell)?))
        };
        self.slots
            .iter()
            .enumerate()
            .find_map(place)
            .unwrap_or_default()
    }

    /// The cell of `piece` that comes to the `place`-th cell of a slot.
    #[inline]
    fn showing(&self, piece: usize, twist: usize, place: usize) -> usize {
        let own = &self.slots[piece];
        own[(place + own.len() - twist * self.strides[piece] % own.len()) % own.len()]
    }

    /// For each cell, the one whose value `transform` brings to it.
    pub(crate) fn sources(&self, transform: &Transform) -> Vec<usize> {
        let mut sources = vec![0; self.solved.len()];
        for (slot, cells) in self.slots.iter().enumerate() {
            let (piece, twist) = (transform.piece[slot].into(), transform.twist[slot].into());
            for (place, &cell) in cells.iter().enumerate() {
                sources[cell] = self.showing(piece, twist, place);
            }
        }
        sources
    }

    pub(crate) fn values(&self, arrangement: &Transform) -> Vec<u32> {
        Vec::from_iter(
            self.sources(arrangement)
                .into_iter()
                .map(|it| self.solved[it]),
        )
    }

    /// An arrangement with these values, or else the index of one that is wrong, and why.
    pub(crate) fn arrangement(&self, values: &[u32]) -> Result<Transform, (usize, &'static str)> {
        let (mut out, mut taken) = (self.puzzle.identity(), vec![false; self.slots.len()]);
        for orbit in self.puzzle.orbits() {
            for slot in orbit.slots.clone() {
                let (cells, stride) = (&self.slots[slot], self.strides[slot]);
                let unknown = |&&cell: &&usize| !self.owners.contains_key(&values[cell]);
                let owners = self.owners.get(&values[cells[0]]).into_iter().flatten();
                let mut fitting = owners.filter(|it| orbit.slots.contains(&it.0)).filter_map(
                    |&(piece, place)| {
                        let twist = (cells.len() - place) % cells.len() / stride;
                        let agrees = |(place, &cell): (usize, &usize)| {
                            values[cell] == self.solved[self.showing(piece, twist, place)]
                        };
                        (twist < orbit.orientations.into() && cells.iter().enumerate().all(agrees))
                            .then_some((piece, twist))
                    },
                );
                let Some((piece, twist)) = fitting.clone().find(|it| !taken[it.0]) else {
                    return Err(match (cells.iter().find(unknown), fitting.next()) {
                        (Some(&cell), _) => (cell, "is not in the solved array"),
                        (_, Some(_)) => (cells[0], "is there more often than in the solved array"),
                        _ => (cells[0], "makes no piece with the other values of its slot"),
                    });
                };
                taken[piece] = true;
                (out.piece[slot], out.twist[slot]) = (piece as u16, twist as u8);
            }
        }
        Ok(out)
    }
}

/// Reads a state array. Stickers may have their own numbers in place of their faces'.
pub(super) fn read(puzzle: &Puzzle, text: &str) -> Result<Position> {
    let (mut cells, spans) = (Cells::new(puzzle), Vec::from_iter(words(text)));
    let fault = |kind, index: usize, cause: &str| {
        let advice = format!(", index {index}, {cause}");
        error_at(kind, text, spans[index].clone(), "the value", &advice)
    };
    if text.matches('[').count() > text.matches(']').count() {
        return Err(Error::new(
            ErrorKind::Syntax,
            "the list is not closed by `]`, so it may be cut short",
        ));
    }
    let value = |(index, span): (usize, &Range<usize>)| {
        let value = text[span.clone()].parse();
        value.map_err(|_| fault(ErrorKind::Syntax, index, "is not a whole number from 0"))
    };
    let values = spans
        .iter()
        .enumerate()
        .map(value)
        .collect::<Result<Vec<u32>>>()?;
    if values.len() != cells.solved.len() {
        let (due, count) = (cells.solved.len(), values.len());
        let message =
            format!("wrong length: this puzzle's arrays have {due} values, and this has {count}");
        return Err(Error::new(ErrorKind::WrongLength, message));
    }
    if puzzle.net().is_some()
        && 2 * values
            .iter()
            .filter(|it| !cells.owners.contains_key(it))
            .count()
            > values.len()
    {
        cells = cells.numbered();
    }
    let arrangement = cells.arrangement(&values);
    let arrangement =
        arrangement.map_err(|(index, cause)| fault(ErrorKind::ImpossiblePiece, index, cause))?;
    Ok(puzzle.solved().after(&arrangement))
}

impl Position {
    /// Its state array: what stands in each slot, from 0. For a built-in puzzle that is the number of
    /// each sticker's face. [`Form::Array`](crate::Form::Array) reads it back.
    ///
    /// ```
    /// let puzzle = turnwise::Puzzle::from_generators("ring", &[("a", [1, 2, 0])], Some(&[0, 1, 1]))?;
    /// assert_eq!(puzzle.parse_position("a")?.to_array(), [1, 1, 0]);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn to_array(&self) -> Vec<u32> {
        Cells::new(&self.puzzle).values(&self.arrangement)
    }
}
