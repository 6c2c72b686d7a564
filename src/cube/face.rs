//! The six faces and their eighteen turns.

use std::fmt;
use std::str::FromStr;

use crate::text::quote;
use crate::{Error, ErrorKind, Move, Result};

/// A face of the cube, named by where it is in space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Face {
    /// Up, usually white.
    U,
    /// Right, usually red.
    R,
    /// Front, usually green.
    F,
    /// Down, usually yellow.
    D,
    /// Left, usually orange.
    L,
    /// Back, usually blue.
    B,
}

impl Face {
    /// The faces in the usual order of sticker lists.
    pub const ALL: [Self; 6] = [Self::U, Self::R, Self::F, Self::D, Self::L, Self::B];

    /// The face across the cube from this one.
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 3) % 6]
    }

    /// The face with this capital letter.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        "URFDLB".find(letter).map(|index| Self::ALL[index])
    }

    pub(crate) const fn name(self) -> &'static str {
        ["U", "R", "F", "D", "L", "B"][self as usize]
    }

    /// 0 for U and D, 1 for R and L, 2 for F and B.
    pub(crate) const fn axis(self) -> usize {
        self as usize % 3
    }

    /// The four faces around this one, clockwise from the one above it in the net.
    pub(crate) const fn neighbours(self) -> [Self; 4] {
        use Face::{B, D, F, L, R, U};
        match self {
            U => [B, R, F, L],
            R => [U, B, D, F],
            F => [U, R, D, L],
            D => [F, R, B, L],
            L => [U, F, D, B],
            B => [U, L, D, R],
        }
    }
}

impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Reads a face's capital letter.
impl FromStr for Face {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|face| face.name() == name);
        found.ok_or_else(|| {
            let message = format!("unknown face {}; the faces are U R F D L B", quote(name));
            Error::new(ErrorKind::UnknownName, message)
        })
    }
}

/// One of the 18 face turns, numbered `U U2 U' R R2 R' F … B'`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Turn(u8);

impl Turn {
    pub(crate) const COUNT: usize = 18;

    /// `face` turned clockwise by 1, 2 or 3 quarters.
    pub(crate) const fn new(face: Face, quarters: u8) -> Self {
        assert!(matches!(quarters, 1..=3));
        Self(face as u8 * 3 + quarters - 1)
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        assert!(index < Self::COUNT);
        Self(index as u8)
    }

    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..Self::COUNT).map(Self::from_index)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn face(self) -> Face {
        Face::ALL[self.0 as usize / 3]
    }

    /// Clockwise quarter turns: 1, 2 or 3.
    pub(crate) const fn quarters(self) -> u8 {
        self.0 % 3 + 1
    }

    pub(crate) const fn inverse(self) -> Self {
        Self::new(self.face(), 4 - self.quarters())
    }
}

impl From<Turn> for Move {
    fn from(turn: Turn) -> Self {
        Self::new(turn.face().name(), [1, 2, -1][turn.index() % 3])
    }
}
