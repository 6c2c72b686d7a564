//! Positions as solve3x reads them, and its numbering of a cube's squares: the top, front, right,
//! back, left and bottom faces, each in rows.

use crate::puzzle::{Net, Transform};
use crate::text::is_blank;
use crate::{Error, ErrorKind, Position, Puzzle, Result};

/// The classic label of each face in `URFDLB` order, and its place in the classic numbering.
const FACES: [(&str, usize); 6] = [("T", 0), ("R", 2), ("F", 1), ("B", 5), ("L", 4), ("K", 3)];

/// A built-in cube, seen in the classic numbering.
pub(super) struct ClassicCube {
    puzzle: Puzzle,
    net: &'static Net,
}

impl ClassicCube {
    pub(super) fn new(size: usize) -> Result<Self> {
        let puzzle = Puzzle::named(&format!("{size}x{size}"))?;
        let net = puzzle.net().expect("it is built in");
        Ok(Self { puzzle, net })
    }

    /// The classic label of one of the cube's face turns.
    pub(super) fn label(name: &str) -> &'static str {
        FACES["URFDLB".find(name).unwrap_or_default()].0
    }

    fn square(&self, sticker: usize) -> usize {
        let each = self.net.stickers.len() / 6;
        FACES[sticker / each].1 * each + sticker % each
    }

    fn on_squares(&self, transform: &Transform) -> Transform {
        let mut out = Transform::identity(self.net.stickers.len());
        for (slot, stickers) in self.net.slots.iter().enumerate() {
            for (place, &sticker) in stickers.iter().enumerate() {
                let shown =
                    self.net
                        .showing(transform.piece[slot].into(), transform.twist[slot], place);
                out.piece[self.square(sticker)] = self.square(shown) as u16;
            }
        }
        out
    }

    /// The cube that shows `colours`, one for each square.
    fn painted(&self, colours: &[char]) -> Result<Position> {
        let text: String = (0..colours.len())
            .map(|it| colours[self.square(it)])
            .collect();
        let read = self.puzzle.parse_position(&text)?;
        if read.mask != self.puzzle.definition.mask {
            return Err(Error::new(ErrorKind::Syntax, "every square needs a colour"));
        }
        Ok(read)
    }

    /// The cube that a position of its squares is.
    pub(super) fn position(&self, squares: &Position) -> Result<Position> {
        let each = self.net.stickers.len() / 6;
        let colour = |&square: &u16| char::from(b"UFRBLD"[usize::from(square) / each]);
        self.painted(
            &squares
                .arrangement
                .piece
                .iter()
                .map(colour)
                .collect::<Vec<_>>(),
        )
    }

    /// The squares that show `colours`, with the faces named by the centres or else by the corner
    /// at the top, back and left, which has square 0.
    fn squares(&self, colours: &[char]) -> Result<Transform> {
        let read = self.painted(colours)?.arrangement;
        let anchors: &[usize] = if colours.len() == 24 { &[0] } else { &[4, 13] };
        let holdings = self.puzzle.symmetries().iter();
        let mut renamed = holdings.map(|it| self.on_squares(&self.puzzle.compose(it, &read)));
        let held = renamed.find(|squares| anchors.iter().all(|&it| squares.fixes(it)));
        held.ok_or_else(|| Error::new(ErrorKind::NotInGroup, "the centres are out of place"))
    }
}

/// The classic cube of this size as a group file: the moves `B F R` of the 2x2x2, or all six.
pub(super) fn classic_cube(size: usize) -> Result<Puzzle> {
    let cube = ClassicCube::new(size)?;
    let mut text = String::new();
    for name in ["D", "F", "R", "U", "B", "L"]
        .into_iter()
        .take(3 * (size - 1))
    {
        let undone = cube.puzzle.invert(&cube.puzzle.move_def(name)?.transform);
        text += ClassicCube::label(name);
        text.extend(
            cube.on_squares(&undone)
                .piece
                .iter()
                .map(|image| format!(" {image}")),
        );
        text.push('\n');
    }
    Puzzle::parse("cube", &text)
}

/// Reads the positions of a group file.
pub(super) struct Squares {
    puzzle: Puzzle,
    /// The cube that the file's moves turn, if its squares are numbered as a classic one's are.
    cube: Option<ClassicCube>,
}

impl Squares {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let size = (2..=3).find(|size| 6 * size * size == puzzle.slots());
        let cube = size
            .and_then(|size| ClassicCube::new(size).ok())
            .filter(|cube| {
                let turns = cube.puzzle.moves().iter().flat_map(|def| {
                    (1..4).map(|times| cube.on_squares(&cube.puzzle.power(&def.transform, times)))
                });
                let turns: Vec<Transform> = turns.collect();
                puzzle
                    .moves()
                    .iter()
                    .all(|def| turns.contains(&def.transform))
            });
        Self {
            puzzle: puzzle.clone(),
            cube,
        }
    }

    /// Numbers, a word or colours: the first of these that fits.
    pub(super) fn read(&self, text: &str) -> Result<Position> {
        let solved = self.puzzle.solved();
        let word = || solved.apply(&self.puzzle.parse_alg(text)?);
        let error = match self.puzzle.read_position(text).unwrap_or_else(word) {
            Ok(position) => return Ok(position),
            Err(error) => error,
        };
        let runs = text.split_whitespace().count();
        let colours: Vec<char> = text
            .chars()
            .filter(|&c| !is_blank(c) && c != '\u{fe0f}')
            .collect();
        let (found, squares) = (colours.len(), self.puzzle.slots());
        match &self.cube {
            Some(cube) if found == squares && !colours.contains(&'\'') => {
                Ok(solved.after(&cube.squares(&colours)?))
            }
            Some(_) if (runs == 1 || runs == 6) && found.abs_diff(squares) <= 4 => {
                let message = format!("found {found} colours, and the cube has {squares} squares");
                Err(Error::new(ErrorKind::WrongLength, message))
            }
            _ => Err(error),
        }
    }
}
