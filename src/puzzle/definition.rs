//! What a puzzle is: its orbits, its moves, and which of its pieces look alike.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::names::Names;
use super::{Bandaging, Mask, MoveDef, Position, Transform};
use crate::alg::{Check, Item};
use crate::{Alg, Error, ErrorKind, Move, Result};

/// Slots whose pieces can take each other's places, such as the corners.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Orbit {
    pub(crate) name: String,
    pub(crate) slots: Range<usize>,
    /// The ways a piece can sit in a slot.
    pub(crate) orientations: u8,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) orbits: Vec<Orbit>,
    pub(crate) moves: Vec<MoveDef>,
    /// The pieces that look alike, and the orientations that do not show.
    pub(crate) mask: Arc<Mask>,
}

/// Where a definition came from, with what only that kind knows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// Put together by the program, for a purpose of its own.
    Made,
    /// Its place in [`Puzzle::NAMES`].
    BuiltIn(usize),
    /// A `.tws` or JSON file: each slot's label and orientation in its `Solved` block.
    Sets(Vec<(u32, u8)>),
    /// A `.grp` or GAP file, whose slots are its squares.
    Squares {
        /// The order in which to solve them.
        order: Option<Vec<u16>>,
        symmetries: Vec<Transform>,
    },
}

/// What a puzzle keeps of its file. Two puzzles are equal whatever it holds.
pub(super) struct FileOrigin {
    pub(super) text: String,
    pub(super) notes: Vec<String>,
}

/// A permutation puzzle. Clones are cheap. It displays as its name, and a built-in one parses from it.
///
/// ```
/// let puzzle: turnwise::Puzzle = "4x4".parse()?;
/// assert_eq!(puzzle.to_string(), "4x4x4");
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone)]
pub struct Puzzle {
    pub(crate) definition: Arc<Definition>,
    pub(crate) origin: Arc<Origin>,
    pub(crate) names: Arc<Names>,
    pub(crate) bandaging: Option<Arc<Bandaging>>,
    fingerprint: u64,
    pub(super) source: Option<Arc<FileOrigin>>,
    pub(super) rotations: Arc<OnceLock<Vec<Transform>>>,
}

impl Puzzle {
    pub(crate) fn new(definition: Definition) -> Self {
        Self::with_origin(definition, Origin::Made)
    }

    pub(super) fn with_origin(mut definition: Definition, origin: Origin) -> Self {
        let names = Names::new(&definition.moves);
        names.spell(&mut definition.moves, &definition.orbits);
        Self {
            fingerprint: crate::fingerprint::fingerprint(&(&definition, &origin)),
            origin: Arc::new(origin),
            definition: Arc::new(definition),
            names: Arc::new(names),
            bandaging: None,
            source: None,
            rotations: Arc::default(),
        }
    }

    /// The same puzzle, with moves that are possible only as `rules` allow.
    pub(super) fn bandaged(self, rules: Bandaging) -> Self {
        Self {
            fingerprint: crate::fingerprint::fingerprint(&(self.fingerprint, &rules)),
            bandaging: Some(Arc::new(rules)),
            ..self
        }
    }

    pub(crate) fn is_built_in(&self, name: &str) -> bool {
        matches!(*self.origin, Origin::BuiltIn(_)) && self.name() == name
    }

    /// The name it is known by, such as `3x3x3`.
    pub fn name(&self) -> &str {
        &self.definition.name
    }

    /// The solved position.
    pub fn solved(&self) -> Position {
        Position::new(self, self.identity(), Arc::clone(&self.definition.mask))
            .with_scramble(Alg::new())
    }

    /// What the user should hear about the puzzle's file: the parts of it that are not kept, and
    /// those that mean more than they seem to. Each is a sentence, as an error's message is.
    ///
    /// ```
    /// let text = "G := Group((1,2), (2,3)); H := Stabilizer(G, 1);";
    /// let puzzle = turnwise::Puzzle::parse("three", text)?;
    /// assert!(puzzle.notes()[0].contains("`H`"));
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn notes(&self) -> &[String] {
        self.source.as_ref().map_or(&[], |source| &source.notes)
    }

    /// The text that it was parsed from, unless it is built in.
    pub(crate) fn source(&self) -> Option<&str> {
        Some(&self.source.as_ref()?.text)
    }

    /// A hash of the whole definition, for naming tables.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub(crate) fn orbits(&self) -> &[Orbit] {
        &self.definition.orbits
    }

    pub(crate) fn slots(&self) -> usize {
        self.orbits().last().map_or(0, |orbit| orbit.slots.end)
    }

    /// Its named moves, rotations included.
    ///
    /// ```
    /// let skewb = turnwise::Puzzle::named("skewb")?;
    /// let usual = skewb.moves().iter().filter(|def| def.is_standard());
    /// assert_eq!(usual.map(|def| def.name()).collect::<Vec<_>>(), ["U", "R", "L", "B"]);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn moves(&self) -> &[MoveDef] {
        &self.definition.moves
    }

    /// The place in [`moves`](Self::moves) of the move with this name or alias.
    pub(crate) fn move_index(&self, name: &str) -> Option<usize> {
        self.names.find(name)
    }

    pub(crate) fn move_def(&self, name: &str) -> Result<&MoveDef> {
        let unknown = || {
            Error::new(
                ErrorKind::UnknownMove,
                format!("unknown move `{name}` on the {}", self.name()),
            )
        };
        Ok(&self.moves()[self.move_index(name).ok_or_else(unknown)?])
    }

    pub(crate) fn move_transform(&self, step: &Move) -> Result<Transform> {
        let once = match self.move_def(step.name()) {
            Ok(def) => return Ok(self.power(&def.transform, step.amount().into())),
            // Such as the 5x5x5's `3Rw`, which is read as two moves.
            Err(unknown) => match self.cube_size().map(|_| self.parse_alg(step.name())) {
                Some(Ok(parts))
                    if parts.len() > 1 && step.name().starts_with(|c: char| c.is_ascii_digit()) =>
                {
                    parts
                }
                _ => return Err(unknown),
            },
        };
        Ok(self.power(&self.alg_transform(&once)?, step.amount().into()))
    }

    /// What `alg` does, in a frame fixed in space. Repeats are taken by powers, never written out.
    pub(crate) fn alg_transform(&self, alg: &Alg) -> Result<Transform> {
        self.checked_transform(alg, &|| Ok(()))
    }

    pub(crate) fn checked_transform(&self, alg: &Alg, check: Check) -> Result<Transform> {
        let inner = |alg: &Alg| self.checked_transform(alg, check);
        let mut total = self.identity();
        for item in &alg.items {
            check()?;
            let part = match item {
                Item::Move(step) => self.move_transform(step)?,
                Item::Group(alg, times) => self.power(&inner(alg)?, *times),
                Item::Macro(alg, sign) => self.power(&inner(alg)?, *sign),
                Item::Commutator(a, b) => {
                    let (a, b) = (inner(a)?, inner(b)?);
                    self.compose(&self.compose(&a, &b), &self.invert(&self.compose(&b, &a)))
                }
                Item::Conjugate(a, b) => {
                    let (a, b) = (inner(a)?, inner(b)?);
                    self.compose(&self.compose(&a, &b), &self.invert(&a))
                }
            };
            total = self.compose(&total, &part);
        }
        Ok(total)
    }
}

impl PartialEq for Puzzle {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
            && (Arc::ptr_eq(&self.definition, &other.definition)
                || self.definition == other.definition)
    }
}

impl Eq for Puzzle {}

impl Hash for Puzzle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name(), self.slots(), self.moves().len()).hash(state);
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Puzzle").field(&self.name()).finish()
    }
}
