//! The notations that a position can be read in.

use std::fmt;
use std::str::FromStr;

use crate::text::{list, quote};
use crate::{Error, ErrorKind, Result};

/// A notation for positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// Moves done to a solved puzzle.
    Moves,
    /// The stickers, face by face, in any symbols.
    Facelets,
    /// Michael Reid's twenty pieces, `UF UR … DBR`.
    Reid,
    /// Doug Landauer's moves and permutations.
    Flubrd,
    /// Digicube's digits.
    Digicube,
    /// Cubex's digits.
    Cubex,
    /// Moves by the names of Twizzle and cubing.js, or a link to Twizzle or alg.cubing.net.
    Twizzle,
    /// A JSON or spaced list of what stands in each slot, from 0.
    Array,
}

impl Form {
    /// Every form.
    pub const ALL: &[Self] = &[
        Self::Moves,
        Self::Facelets,
        Self::Reid,
        Self::Flubrd,
        Self::Digicube,
        Self::Cubex,
        Self::Twizzle,
        Self::Array,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        [
            "moves", "facelets", "reid", "flubrd", "digicube", "cubex", "twizzle", "array",
        ][self as usize]
    }

    /// Whether it is always moves done to a solved puzzle.
    pub(crate) fn is_moves(self) -> bool {
        matches!(self, Self::Moves | Self::Twizzle)
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Form {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL
            .iter()
            .find(|form| form.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let message = format!(
                "unknown form {}; the forms are {}",
                quote(name),
                list(Self::ALL)
            );
            Error::new(ErrorKind::Usage, message)
        })
    }
}
