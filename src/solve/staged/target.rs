//! What a stage must achieve: a mask over the solved puzzle, narrowed by naming pieces.

use std::collections::{HashMap, HashSet};

use crate::puzzle::{Layers, Mask, Transform};
use crate::text::{list, quote};
use crate::{Error, ErrorKind, Puzzle, Result};

/// Pieces that are solved together, as one of several such sets that go in any order.
#[derive(Clone, Debug, Hash)]
pub(super) struct Part {
    pub(super) pieces: Vec<usize>,
    /// The mask that asks for these pieces and nothing else.
    pub(super) mask: Mask,
}

impl Part {
    /// The `named` pieces and all that look like them.
    pub(super) fn new(puzzle: &Puzzle, visible: &Mask, named: &[usize]) -> Self {
        let classes: HashSet<u16> = named.iter().map(|&piece| visible.class[piece]).collect();
        let alike = |piece: &usize| classes.contains(&visible.class[*piece]);
        Self {
            pieces: (0..puzzle.slots()).filter(alike).collect(),
            mask: Demand::Solve.mask(puzzle, visible, named),
        }
    }

    pub(super) fn is_solved(&self, state: &Transform) -> bool {
        self.pieces.iter().all(|&slot| {
            let piece = usize::from(state.piece[slot]);
            self.mask.class[piece] == self.mask.class[slot]
                && state.twist[slot].is_multiple_of(self.mask.modulus[piece])
        })
    }
}

/// The end of a stage.
#[derive(Clone, Debug, Hash)]
pub(super) struct Target {
    pub(super) mask: Mask,
    /// The stage may end on any of these, as far as the mask can tell. The first is solved.
    pub(super) ends: Vec<Transform>,
    /// At most 64, so that a set of them is the bits of a word.
    pub(super) parts: Vec<Part>,
}

impl Target {
    /// Whether `state` is at an end, whatever the parts do.
    pub(super) fn holds(&self, state: &Transform) -> bool {
        self.ends.iter().any(|end| self.mask.matches(state, end))
    }

    pub(super) fn solved_parts(&self, state: &Transform) -> u64 {
        let bits = self.parts.iter().enumerate();
        bits.map(|(index, part)| u64::from(part.is_solved(state)) << index)
            .sum()
    }

    /// Whether `state` is at an end with `count` parts solved, those in `kept` among them.
    pub(super) fn is_reached(&self, state: &Transform, kept: u64, count: u32) -> bool {
        let solved = self.solved_parts(state);
        solved & kept == kept && solved.count_ones() >= count && self.holds(state)
    }
}

/// The mask for which nothing matters.
pub(crate) fn anything(puzzle: &Puzzle) -> Mask {
    let mut mask = Mask::exact(puzzle.orbits());
    mask.modulus.fill(1);
    for orbit in puzzle.orbits() {
        mask.class[orbit.slots.clone()].fill(orbit.slots.start as u16);
    }
    mask
}

/// The mask that asks for all that either asks for.
pub(crate) fn both(a: &Mask, b: &Mask) -> Mask {
    let mut lowest = HashMap::new();
    let classes = (0..).zip(a.class.iter().zip(&b.class));
    let multiple = |(&m, &n): (&u8, &u8)| {
        let common = (m..=u8::MAX).step_by(m.into()).find(|k| k % n == 0);
        common.unwrap_or(m)
    };
    Mask {
        class: (classes.map(|(piece, pair)| *lowest.entry(pair).or_insert(piece))).collect(),
        modulus: a.modulus.iter().zip(&b.modulus).map(multiple).collect(),
    }
}

/// What can be asked of a set of pieces.
#[derive(Clone, Copy)]
pub(crate) enum Demand {
    /// Each in its own slot, the right way up.
    Solve,
    /// Each in its own slot.
    Place,
    /// Among their own slots, the right way up.
    Orient,
    /// Among their own slots.
    Group,
}

impl Demand {
    /// The mask that asks this of `pieces`, as far as `visible` lets it show.
    pub(crate) fn mask(self, puzzle: &Puzzle, visible: &Mask, pieces: &[usize]) -> Mask {
        let mut named = vec![false; puzzle.slots()];
        for &piece in pieces {
            named[usize::from(visible.class[piece])] = true;
        }
        let mut own = anything(puzzle);
        own.class.fill(u16::MAX);
        for (piece, &class) in visible.class.iter().enumerate() {
            if named[usize::from(class)] {
                own.class[piece] = match self {
                    Self::Solve | Self::Place => class,
                    Self::Orient | Self::Group => 0,
                };
                if matches!(self, Self::Solve | Self::Orient) {
                    own.modulus[piece] = visible.modulus[piece];
                }
            }
        }
        both(&own, &anything(puzzle))
    }
}

/// Reads names of pieces, which works on any puzzle because it goes by what the moves do.
pub(crate) struct Names<'a> {
    puzzle: &'a Puzzle,
    /// For each piece, the faces that move it, as places among the puzzle's moves.
    faces: Vec<Vec<usize>>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle) -> Self {
        let moving = |slot: usize| {
            let moves = puzzle.moves().iter().enumerate();
            moves
                .filter(|(_, def)| def.layers == Layers::Face && !def.transform.fixes(slot))
                .map(|(index, _)| index)
                .collect()
        };
        let faces = (0..puzzle.slots()).map(moving).collect();
        Self { puzzle, faces }
    }

    /// The pieces in a list split by spaces or commas.
    pub(crate) fn pieces(&self, text: &str) -> Result<Vec<usize>> {
        let mut pieces = Vec::new();
        let words = text.split(|c: char| c == ',' || c.is_whitespace());
        for word in words.filter(|word| !word.is_empty()) {
            let found = self.by_orbit(word).or_else(|| self.by_faces(word));
            pieces.extend(found.ok_or_else(|| self.unknown(word))?);
        }
        if pieces.is_empty() {
            return Err(Error::new(ErrorKind::Syntax, "expected a list of pieces"));
        }
        Ok(pieces)
    }

    fn by_orbit(&self, word: &str) -> Option<Vec<usize>> {
        if word.eq_ignore_ascii_case("all") {
            return Some((0..self.puzzle.slots()).collect());
        }
        let (name, number) = word.split_once(':').unzip();
        let mut orbits = self.puzzle.orbits().iter();
        let orbit = orbits.find(|orbit| orbit.name.eq_ignore_ascii_case(name.unwrap_or(word)))?;
        let mut slots = orbit.slots.clone();
        Some(match number {
            None => slots.collect(),
            Some(number) => vec![slots.nth(number.parse::<usize>().ok()?.checked_sub(1)?)?],
        })
    }

    fn by_faces(&self, word: &str) -> Option<Vec<usize>> {
        let named = |faces: Option<Vec<usize>>| {
            let mut faces = faces?;
            faces.sort_unstable();
            let pieces = (0..self.faces.len()).filter(|&piece| self.faces[piece] == faces);
            Some(pieces.collect::<Vec<_>>()).filter(|pieces| !pieces.is_empty())
        };
        let face = |name: &str| self.puzzle.move_index(name);
        let letters = || word.chars().map(|c| face(c.encode_utf8(&mut [0; 4])));
        named(word.split('-').map(face).collect()).or_else(|| named(letters().collect()))
    }

    fn unknown(&self, word: &str) -> Error {
        let orbits = self.puzzle.orbits().iter().map(|orbit| &orbit.name);
        let message = format!(
            "unknown piece {}; name a piece by the faces that turn it (`UF`, `U-F-R`) or by its \
             orbit and number (`ORBIT:1`), or give `all` or an orbit: the orbits are {}",
            quote(word),
            list(orbits.take(12)),
        );
        Error::new(ErrorKind::UnknownName, message)
    }
}
