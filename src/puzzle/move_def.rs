//! A puzzle's named moves.

use std::fmt;

use super::Transform;
use crate::Move;
use crate::alg::{Name, Style};

/// Which part of the puzzle a move turns. Metrics price moves by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layers {
    /// One outer layer, or a move from a file that says no more.
    Face,
    /// An outer layer and those behind it.
    Wide,
    /// Inner layers alone.
    Slice,
    /// The whole puzzle.
    Rotation,
}

/// One of a puzzle's [moves](crate::Puzzle::moves), turned one step clockwise. It displays as its
/// name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveDef {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) transform: Transform,
    pub(crate) order: u32,
    pub(crate) layers: Layers,
    pub(crate) standard: bool,
    /// The name as its turns carry it, fitted to the puzzle's other names.
    pub(super) spelling: Name,
}

impl MoveDef {
    /// A move with no aliases, which solutions use unless it is a rotation.
    pub(crate) fn new(name: &str, transform: Transform, order: u32, layers: Layers) -> Self {
        Self {
            name: name.into(),
            aliases: Vec::new(),
            transform,
            order,
            layers,
            standard: layers != Layers::Rotation,
            spelling: Name::among(name, &[], |_, _| false),
        }
    }

    /// The same move, with its amounts written in a way of its puzzle's own.
    pub(super) fn styled(self, style: Style) -> Self {
        let spelling = Name::Shared((self.name.clone(), Vec::new(), Some(style)).into());
        Self { spelling, ..self }
    }

    pub(crate) fn style(&self) -> Option<Style> {
        self.spelling.style()
    }

    /// The name that is printed, such as `Rw`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Other names that are read, such as `r`.
    pub fn aliases(&self) -> &[String] {
        &self.aliases
    }

    /// How many steps of it do nothing.
    pub fn order(&self) -> u32 {
        self.order
    }

    /// Whether solutions use it when the problem does not list its moves.
    pub fn is_standard(&self) -> bool {
        self.standard
    }

    /// Whether it turns the whole puzzle.
    pub fn is_rotation(&self) -> bool {
        self.layers == Layers::Rotation
    }

    /// This move done `amount` times; a negative amount undoes it.
    ///
    /// ```
    /// let puzzle = turnwise::Puzzle::parse("two", "r1 := (1,2,3,4,5); r12 := (1,6);")?;
    /// let r1 = &puzzle.moves()[0];
    /// assert_eq!(r1.turn(-1).to_string(), "r1'");
    /// assert_eq!(r1.turn(2).to_string(), "r1^2");
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn turn(&self, amount: i32) -> Move {
        Move::named(self.spelling.clone(), amount)
    }

    /// The name, then the aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let aliases = self.aliases.iter().map(String::as_str);
        std::iter::once(self.name()).chain(aliases)
    }
}

impl fmt::Display for MoveDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
