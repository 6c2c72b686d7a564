//! The Square-1: two layers of twelve wedges, of which a corner is two, and the middle.
//!
//! Each layer's wedges run clockwise, as seen facing it, from the cut at the front:
//!
//! ```text
//!  0  1   2   3  4   5   6  7   8   9 10  11  |  12  13 14  15  16 17  18  19 20  21  22 23
//!  UFL    UL  ULB    UB  UBR    UR  URF   UF  |  DF  DFR    DR  DRB    DB  DBL    DL  DLF
//! ```
//!
//! A twist exchanges the right halves, 6 to 11 and 12 to 17, and flips the middle.

use std::sync::Arc;

use super::{Bandaging, Definition, Layers, Mask, MoveDef, Orbit, Origin, Puzzle, Transform};
use crate::alg::Style;

pub(crate) const WEDGES: usize = 24;
/// The slot of the middle layer, whose twist says whether it is out of square.
pub(crate) const MIDDLE: usize = WEDGES;

/// The piece that each wedge is part of, in Jaap Scherphuis's letters for corners and digits for edges.
pub(crate) const LETTERS: &[u8; WEDGES] = b"AA1BB2CC3DD45EE6FF7GG8HH";

/// 0 for the first wedge of a corner, 1 for its second, and 2 for an edge.
pub(crate) fn part(wedge: usize) -> usize {
    (wedge + 2 * (wedge / 12)) % 3
}

pub(super) fn build(origin: Origin) -> Puzzle {
    let orbit = |name: &str, slots, orientations| Orbit {
        name: name.into(),
        slots,
        orientations,
    };
    let orbits = vec![
        orbit("WEDGES", 0..WEDGES, 1),
        orbit("MIDDLE", MIDDLE..MIDDLE + 1, 2),
    ];
    let layer = |name, first: usize, style| {
        let mut turn = Transform::identity(MIDDLE + 1);
        turn.piece[first..first + 12].rotate_right(1);
        MoveDef::new(name, turn, 12, Layers::Face).styled(style)
    };
    let mut twist = Transform::identity(MIDDLE + 1);
    twist.piece[6..18].rotate_left(6);
    twist.twist[MIDDLE] = 1;
    let definition = Definition {
        name: "square1".into(),
        moves: vec![
            layer("U", 0, Style::Top),
            layer("D", 12, Style::Bottom),
            MoveDef::new("/", twist, 2, Layers::Face).styled(Style::Twist),
        ],
        mask: Arc::new(Mask::exact(&orbits)),
        orbits,
    };
    let corners = (0..WEDGES)
        .filter(|&it| part(it) == 0)
        .map(|it| vec![it, it + 1]);
    let rules = Bandaging::new(MIDDLE + 1, &Vec::from_iter(corners), &[], Vec::new());
    Puzzle::with_origin(definition, origin).bandaged(rules)
}

impl Puzzle {
    pub(crate) fn is_square1(&self) -> bool {
        self.is_built_in("square1")
    }
}
