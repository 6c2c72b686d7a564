//! Positions of any puzzle, whole or partial.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use super::{Orbit, Puzzle, Transform, gcd};
use crate::{Alg, Error, ErrorKind, Result};

/// A scramble that grows past this many parts is forgotten, so that a long walk of small steps does
/// not copy all its history at each one.
const MAX_REMEMBERED: usize = 1000;

/// What matters about each piece. Both lists go by piece, so a mask travels with the pieces.
///
/// | A piece whose…            | class                  | modulus                  |
/// | ------------------------- | ---------------------- | ------------------------ |
/// | place and twist matter    | its own                | its orbit's orientations |
/// | place alone matters       | its own                | 1                        |
/// | twist alone matters       | shared with others     | its orbit's orientations |
/// | state does not matter     | shared with the rest   | 1                        |
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mask {
    /// The lowest piece that this one is interchangeable with.
    pub(crate) class: Vec<u16>,
    /// Its twist counts modulo this, a divisor of its orbit's orientations.
    pub(crate) modulus: Vec<u8>,
}

impl Mask {
    /// Everything matters.
    pub(crate) fn exact(orbits: &[Orbit]) -> Self {
        let slots = || {
            orbits
                .iter()
                .flat_map(|orbit| orbit.slots.clone().map(move |slot| (slot, orbit)))
        };
        Self {
            class: slots().map(|(slot, _)| slot as u16).collect(),
            modulus: slots().map(|(_, orbit)| orbit.orientations).collect(),
        }
    }

    /// Makes the classes of two pieces one.
    pub(crate) fn merge(&mut self, a: usize, b: usize) {
        let (low, high) = (
            self.class[a].min(self.class[b]),
            self.class[a].max(self.class[b]),
        );
        if low != high {
            self.class
                .iter_mut()
                .filter(|class| **class == high)
                .for_each(|class| *class = low);
        }
    }

    /// The mask that ignores whatever either of the two ignores.
    pub(crate) fn join(&self, other: &Self) -> Self {
        let mut out = self.clone();
        for (piece, &class) in other.class.iter().enumerate() {
            out.merge(piece, class.into());
            out.modulus[piece] = gcd(self.modulus[piece].into(), other.modulus[piece].into()) as u8;
        }
        out
    }

    /// Whether `arrangement` passes for `goal`: each slot has a piece of the right class, and that
    /// piece has the goal's twist as far as its own twist counts.
    pub(crate) fn matches(&self, arrangement: &Transform, goal: &Transform) -> bool {
        (0..self.class.len()).all(|slot| {
            let piece = usize::from(arrangement.piece[slot]);
            let modulus = self.modulus[piece];
            self.class[piece] == self.class[usize::from(goal.piece[slot])]
                && arrangement.twist[slot] % modulus == goal.twist[slot] % modulus
        })
    }
}

/// A state of a puzzle, in which some pieces or orientations may not matter.
///
/// Two positions are equal when they look the same from one side. A position displays as its
/// [facelets](Self::facelets), or as cycles if its puzzle has no stickers, and one of the 3x3x3
/// parses from any text that [`Puzzle::parse_position`] reads.
///
/// ```
/// use std::collections::HashSet;
/// use turnwise::Position;
///
/// let position: Position = "R L".parse()?;
/// let seen = HashSet::from([position.to_string().parse()?, "L R".parse()?, position]);
/// assert_eq!(seen.len(), 1);
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone)]
pub struct Position {
    pub(crate) puzzle: Puzzle,
    /// One way to fill the slots that looks like this position, in a frame fixed in space. Where
    /// the mask hides something it is arbitrary, and so need not be reachable by moves.
    pub(crate) arrangement: Transform,
    pub(crate) mask: Arc<Mask>,
    scramble: Option<Arc<Alg>>,
}

impl Position {
    pub(crate) fn new(puzzle: &Puzzle, arrangement: Transform, mask: Arc<Mask>) -> Self {
        Self {
            puzzle: puzzle.clone(),
            arrangement,
            mask,
            scramble: None,
        }
    }

    /// Moves that are said to lead here from solved. They are a hint, to be checked before use.
    pub(crate) fn scramble(&self) -> Option<&Alg> {
        self.scramble.as_deref()
    }

    pub(crate) fn with_scramble(mut self, scramble: Alg) -> Self {
        self.scramble = Some(scramble.into());
        self
    }

    /// Whether it is a whole position whose moves tell which piece is which.
    pub(crate) fn is_from_moves(&self) -> bool {
        let leads_here = |alg| {
            self.puzzle
                .alg_transform(alg)
                .is_ok_and(|it| it == self.arrangement)
        };
        self.mask == self.puzzle.definition.mask && self.scramble().is_some_and(leads_here)
    }

    /// This position after `transform`, which `moves` make if they are known.
    fn after_moves(&self, transform: &Transform, moves: Option<&Alg>) -> Self {
        let short =
            |(own, next): &(&Alg, &Alg)| own.items.len() + next.items.len() <= MAX_REMEMBERED;
        let parts = self.scramble().zip(moves).filter(short);
        Self {
            scramble: parts.map(|(own, next)| Arc::new(own.clone() + next)),
            ..self.after(transform)
        }
    }

    /// The position after the inverse of the moves that led to this one. Unlike
    /// [`inverse`](Self::inverse), it trusts the arrangement where the mask hides it.
    pub(crate) fn undone(&self) -> Self {
        let arrangement = self.puzzle.invert(&self.arrangement);
        Self {
            scramble: self.scramble().map(|moves| Arc::new(moves.inverse())),
            ..Self::new(&self.puzzle, arrangement, Arc::clone(&self.mask))
        }
    }

    /// The puzzle that this is a position of.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// This position after `alg`.
    ///
    /// # Errors
    ///
    /// If the alg has a move that the puzzle does not, or one that is impossible when its turn comes.
    pub fn apply(&self, alg: &Alg) -> Result<Self> {
        (self.puzzle).check_possible(&self.arrangement, alg, &|| Ok(()))?;
        Ok(self.after_moves(&self.puzzle.alg_transform(alg)?, Some(alg)))
    }

    /// Whether all that matters is at home. A built-in puzzle may be held in any way.
    ///
    /// ```
    /// let puzzle = turnwise::Puzzle::named("2x2x2")?;
    /// assert!(puzzle.parse_position("R L'")?.is_solved());
    /// assert!(!puzzle.parse_position("R L")?.is_solved());
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn is_solved(&self) -> bool {
        let looks_like = |solved: &Self| self.mask.matches(&self.arrangement, &solved.arrangement);
        self.puzzle.solved_positions().iter().any(looks_like)
    }

    /// The position that undoes this one. Pieces and slots change roles, so what does not matter
    /// goes from the pieces to the slots that hold them.
    ///
    /// ```
    /// let skewb = turnwise::Puzzle::named("skewb")?;
    /// assert_eq!(skewb.parse_position("R U")?.inverse()?, skewb.parse_position("U' R'")?);
    /// let big = turnwise::Puzzle::named("4x4x4")?;
    /// assert_eq!(big.parse_position("Rw U")?.inverse()?, big.parse_position("U' Rw'")?);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If pieces that look alike, such as a 4x4x4's centres, leave it with several, and it was not
    /// made by moves.
    pub fn inverse(&self) -> Result<Self> {
        self.puzzle.refuse_bandaged("the inverse of a position")?;
        let (puzzle, mask, mut undone) = (&self.puzzle, &self.mask, self.undone());
        if self.is_from_moves() || *self == puzzle.solved() {
            return Ok(undone);
        }
        let mut moved = Mask::exact(puzzle.orbits());
        for (slot, &piece) in self.arrangement.piece.iter().enumerate() {
            let piece = usize::from(piece);
            let class = usize::from(mask.class[piece]);
            let always_alike = puzzle.definition.mask.class[piece] == mask.class[piece];
            if class != piece && (mask.modulus[piece] > 1 || always_alike) {
                return Err(alike_pieces("this position without one inverse"));
            }
            moved.merge(slot, undone.arrangement.piece[class].into());
            moved.modulus[slot] = mask.modulus[piece];
        }
        undone.mask = Arc::new(moved);
        Ok(undone)
    }

    /// This position after the moves that turn the solved puzzle into `next`: their product.
    ///
    /// ```
    /// let skewb = turnwise::Puzzle::named("skewb")?;
    /// let (r, u) = (skewb.parse_position("R")?, skewb.parse_position("U")?);
    /// assert_eq!(r.then(&u)?, skewb.parse_position("R U")?);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they are of different puzzles, or the result depends on something that `next` hides,
    /// such as which of a 4x4x4's white centres is which, and `next` was not made by moves.
    pub fn then(&self, next: &Self) -> Result<Self> {
        if self.puzzle != next.puzzle {
            let (own, other) = (&self.puzzle, &next.puzzle);
            let message = format!("a position of the {other} cannot follow one of the {own}");
            return Err(Error::usage(message));
        }
        self.puzzle.refuse_bandaged("the product of positions")?;
        // What `next` hides of its piece `slot`, this position must hide of the piece in that slot.
        let look = |slot: usize| {
            let piece = usize::from(self.arrangement.piece[slot]);
            let modulus = self.mask.modulus[piece];
            let twist = self.arrangement.twist[slot] % modulus;
            (self.mask.class[piece], twist, modulus)
        };
        let is_decided = |slot: usize| {
            let (.., modulus) = look(slot);
            next.mask.modulus[slot].is_multiple_of(modulus)
                && look(slot) == look(next.mask.class[slot].into())
        };
        if !(0..self.puzzle.slots()).all(is_decided) && !next.is_from_moves() {
            return Err(alike_pieces("these positions without one product"));
        }
        Ok(self.after_moves(&next.arrangement, next.scramble()))
    }

    pub(crate) fn after(&self, transform: &Transform) -> Self {
        let arrangement = self.puzzle.compose(&self.arrangement, transform);
        Self::new(&self.puzzle, arrangement, Arc::clone(&self.mask))
    }
}

fn alike_pieces(what: &str) -> Error {
    let message = format!("pieces that look alike leave {what}; give it as moves");
    Error::new(ErrorKind::Unsupported, message)
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.puzzle == other.puzzle
            && self.mask == other.mask
            && self.mask.matches(&self.arrangement, &other.arrangement)
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Mask { class, modulus } = &*self.mask;
        // Pieces that look alike may differ in modulus, and only what shows on them all may count.
        let mut shared = vec![0; class.len()];
        for (&class, &modulus) in class.iter().zip(modulus) {
            shared[usize::from(class)] = gcd(shared[usize::from(class)], modulus.into());
        }
        for (&piece, &twist) in self.arrangement.piece.iter().zip(&self.arrangement.twist) {
            let class = class[usize::from(piece)];
            (class, twist % shared[usize::from(class)] as u8).hash(state);
        }
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Position").field("puzzle", &self.puzzle))
            .field("arrangement", &self.arrangement)
            .field("mask", &self.mask)
            .finish()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.facelets().unwrap_or_else(|_| self.cycles_text()))
    }
}

/// Reads a position of the 3x3x3.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Puzzle::cube().parse_position(text)
    }
}
