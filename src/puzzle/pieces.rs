//! Naming pieces, in method files, alg-set files and goals, and the masks that ask something of them.

use std::collections::HashMap;
use std::ops::Range;

use super::{Layers, Mask, Puzzle, Transform};
use crate::sort::CompactSort;
use crate::text::{list, quote};
use crate::{Error, ErrorKind, Result};

/// The two ways to spell one piece. Either is always read. They agree on every puzzle but the
/// Pyraminx, whose moves are named after corners: there `LR` is one edge by moves and another by
/// stickers, and each kind of file says which it means.
#[derive(Clone, Copy)]
pub(crate) enum Spelling {
    /// By the faces that turn it. Several pieces may share such a name.
    Moves,
    /// By the faces that its stickers are on, as messages name it.
    Stickers,
}

/// Reads lists of pieces:
///
/// | Text                     | Pieces                                                      |
/// | ------------------------ | ----------------------------------------------------------- |
/// | `all`, `edges`           | Every piece, or an orbit                                    |
/// | `EDGES:3`                | One of an orbit, counted from 1                             |
/// | `UFR`, `U-F-R`, `UF#2`   | By a [`Spelling`]                                           |
/// | `UF UR, corners`         | All that the words name                                     |
/// | `edges of U`, `all of M` | Those of an orbit, or of any, that the moves after disturb  |
pub(crate) struct PieceNames<'a> {
    puzzle: &'a Puzzle,
    preferred: Spelling,
    /// For each piece, the faces that move it, as places among the puzzle's moves.
    faces: Vec<Vec<usize>>,
}

impl<'a> PieceNames<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle, preferred: Spelling) -> Self {
        let moving = |slot: usize| {
            let moves = puzzle.moves().iter().enumerate();
            moves
                .filter(|(_, def)| def.layers == Layers::Face && !def.transform.fixes(slot))
                .map(|(index, _)| index)
                .collect()
        };
        Self {
            puzzle,
            preferred,
            faces: (0..puzzle.slots()).map(moving).collect(),
        }
    }

    /// The pieces that `text` names: at least one, and some perhaps twice.
    pub(crate) fn pieces(&self, text: &str) -> Result<Vec<usize>> {
        let words = text.split(|c: char| c == ',' || c.is_whitespace());
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let listed = || {
            let each = words.iter().map(|word| self.word(word));
            Ok(each.collect::<Result<Vec<_>>>()?.concat())
        };
        let pieces = match &words[..] {
            [] => return Err(Error::new(ErrorKind::Syntax, "expected a list of pieces")),
            // A puzzle's file may have an orbit called `of`.
            [kind, "of", moves @ ..] => (self.disturbed(kind, &moves.join(" ")))
                .or_else(|error| listed().map_err(|_: Error| error))?,
            _ => listed()?,
        };
        if pieces.is_empty() {
            let message = format!("{} names no pieces", quote(text));
            return Err(Error::new(ErrorKind::UnknownName, message));
        }
        Ok(pieces)
    }

    fn disturbed(&self, kind: &str, moves: &str) -> Result<Vec<usize>> {
        let moved = self.puzzle.alg_transform(&self.puzzle.parse_alg(moves)?)?;
        let all = self.kind(kind).ok_or_else(|| self.unknown(kind))?;
        Ok(all.filter(|&slot| !moved.fixes(slot)).collect())
    }

    fn word(&self, word: &str) -> Result<Vec<usize>> {
        let by_stickers = || Some(vec![self.by_stickers(word)?]);
        let found = self.by_kind(word).or_else(|| match self.preferred {
            Spelling::Moves => self.by_moves(word).or_else(by_stickers),
            Spelling::Stickers => by_stickers().or_else(|| self.by_moves(word)),
        });
        found.ok_or_else(|| self.unknown(word))
    }

    fn kind(&self, word: &str) -> Option<Range<usize>> {
        let plain = |name: &str| name.to_lowercase().replace("centres", "centers");
        let orbits = || self.puzzle.orbits().iter();
        let orbit = (orbits().find(|orbit| orbit.name.eq_ignore_ascii_case(word)))
            .or_else(|| orbits().find(|orbit| plain(&orbit.name) == plain(word)));
        let all = word.eq_ignore_ascii_case("all");
        (orbit.map(|orbit| orbit.slots.clone())).or(all.then(|| 0..self.puzzle.slots()))
    }

    fn by_kind(&self, word: &str) -> Option<Vec<usize>> {
        self.kind(word).map(Vec::from_iter).or_else(|| {
            let (kind, number) = word.split_once(':')?;
            let place = number.parse::<usize>().ok()?.checked_sub(1)?;
            Some(vec![self.kind(kind)?.nth(place)?])
        })
    }

    fn by_moves(&self, word: &str) -> Option<Vec<usize>> {
        let named = |faces: Option<Vec<usize>>| {
            let mut faces = faces?;
            faces.compact_sort();
            let pieces = (0..self.faces.len()).filter(|&piece| self.faces[piece] == faces);
            Some(pieces.collect::<Vec<_>>()).filter(|pieces| !pieces.is_empty())
        };
        let face = |name: &str| self.puzzle.move_index(name);
        let letters = || word.chars().map(|c| face(c.encode_utf8(&mut [0; 4])));
        named(word.split('-').map(face).collect()).or_else(|| named(letters().collect()))
    }

    fn by_stickers(&self, word: &str) -> Option<usize> {
        self.puzzle.net()?;
        let letters = |name: &str| {
            let mut letters: Vec<char> = name.chars().collect();
            letters.compact_sort();
            letters
        };
        (0..self.puzzle.slots()).find(|&slot| {
            let name = self.puzzle.slot_name(slot);
            name == word || !name.contains(['-', '#']) && letters(&name) == letters(word)
        })
    }

    fn unknown(&self, word: &str) -> Error {
        let orbits = self.puzzle.orbits().iter().map(|orbit| quote(&orbit.name));
        let message = format!(
            "unknown piece {}; name a piece by its faces (`UF`, `U-F-R`) or by its orbit and \
             number (`ORBIT:1`), or give `all`, an orbit or `ORBIT of MOVES`: the orbits are {}",
            quote(word),
            list(orbits.take(12)),
        );
        Error::new(ErrorKind::UnknownName, message)
    }
}

impl Mask {
    /// The mask for which nothing matters.
    pub(crate) fn anything(puzzle: &Puzzle) -> Self {
        let mut mask = Self::exact(puzzle.orbits());
        mask.modulus.fill(1);
        for orbit in puzzle.orbits() {
            mask.class[orbit.slots.clone()].fill(orbit.slots.start as u16);
        }
        mask
    }

    /// The mask that asks for all that either asks for.
    pub(crate) fn both(&self, other: &Self) -> Self {
        let mut lowest = HashMap::new();
        let classes = (0..).zip(self.class.iter().zip(&other.class));
        let multiple = |(&m, &n): (&u8, &u8)| {
            let common = (m..=u8::MAX).step_by(m.into()).find(|k| k % n == 0);
            common.unwrap_or(m)
        };
        Self {
            class: (classes.map(|(piece, pair)| *lowest.entry(pair).or_insert(piece))).collect(),
            modulus: self
                .modulus
                .iter()
                .zip(&other.modulus)
                .map(multiple)
                .collect(),
        }
    }

    /// A fingerprint of how an arrangement looks, long enough never to be shared by chance.
    pub(crate) fn look_key(&self, arrangement: &Transform) -> u128 {
        let seen = |(&piece, &twist): (&u16, &u8)| {
            let piece = usize::from(piece);
            u32::from(self.class[piece]) << 8 | u32::from(twist % self.modulus[piece])
        };
        let slots = arrangement.piece.iter().zip(&arrangement.twist);
        xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(&slots.map(seen).collect::<Vec<u32>>()))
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
        let mut own = Mask::anything(puzzle);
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
        own.both(&Mask::anything(puzzle))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(puzzle: &str, preferred: Spelling, text: &str) -> Vec<usize> {
        let puzzle = Puzzle::named(puzzle).unwrap();
        let mut pieces = PieceNames::new(&puzzle, preferred).pieces(text).unwrap();
        pieces.sort_unstable();
        pieces
    }

    #[test]
    fn every_way_to_name_pieces_is_read_whichever_spelling_is_preferred() {
        for (puzzle, a, b) in [
            ("3x3x3", "U-F-R", "RUF"),
            ("3x3x3", "centres", "U,R F D L B"),
            ("3x3x3", "edges of U", "UF UR UB UL"),
            ("3x3x3", "ALL", "edges corners CENTERS"),
            ("3x3x3", "corners:1", "all:13"),
            ("4x4x4", "corners of R U R'", "UFR UFL UBL DFR"),
            ("megaminx", "U-BR", "BR-U"),
        ] {
            for (first, second) in [(a, b), (b, a)] {
                let by_moves = read(puzzle, Spelling::Moves, first);
                assert_eq!(by_moves, read(puzzle, Spelling::Stickers, second), "{a}");
            }
        }
    }

    #[test]
    fn the_name_in_a_message_reads_back_and_only_the_pyraminx_has_two_readings() {
        for name in ["2x2x2", "3x3x3", "4x4x4", "pyraminx", "skewb", "megaminx"] {
            let puzzle = Puzzle::named(name).unwrap();
            let differs = (0..puzzle.slots()).filter(|&slot| {
                let word = puzzle.slot_name(slot);
                assert_eq!(read(name, Spelling::Stickers, &word), [slot], "{word}");
                read(name, Spelling::Moves, &word) != [slot]
            });
            assert_eq!(differs.count() > 0, name == "pyraminx", "{name}");
        }
    }
}
