//! Rubik's Clock: nine dials on each side, row by row as seen facing that side, whose twist is the
//! hour. The moves are named as the WCA names them, and those of the back as cubing.js does.

use std::sync::Arc;

use super::{Definition, Layers, Mask, MoveDef, Orbit, Origin, Puzzle, Transform};
use crate::alg::Style;

pub(crate) const DIALS: usize = 18;

/// A way to set the pins.
pub(crate) struct Pins {
    pub(crate) name: &'static str,
    /// The move that undoes it when it is made on the back, which is named as seen from the front.
    behind: &'static str,
    /// The dials that turn on its own side.
    pub(crate) dials: &'static [usize],
}

/// In the order of a scramble: the four corners, the four sides, and all.
pub(crate) const PINS: [Pins; 9] = {
    const fn pins(name: &'static str, behind: &'static str, dials: &'static [usize]) -> Pins {
        Pins {
            name,
            behind,
            dials,
        }
    }
    [
        pins("UR", "BUL", &[1, 2, 4, 5]),
        pins("DR", "BDL", &[4, 5, 7, 8]),
        pins("DL", "BDR", &[3, 4, 6, 7]),
        pins("UL", "BUR", &[0, 1, 3, 4]),
        pins("U", "BU", &[0, 1, 2, 3, 4, 5]),
        pins("R", "BL", &[1, 2, 4, 5, 7, 8]),
        pins("D", "BD", &[3, 4, 5, 6, 7, 8]),
        pins("L", "BR", &[0, 1, 3, 4, 6, 7]),
        pins("ALL", "B", &[0, 1, 2, 3, 4, 5, 6, 7, 8]),
    ]
};

/// Each corner dial, and the one on the other side that is on its axle and so turns the other way.
pub(crate) const AXLES: [(usize, usize); 4] = [(2, 0), (8, 6), (6, 8), (0, 2)];

pub(super) fn build(origin: Origin) -> Puzzle {
    let orbits = vec![Orbit {
        name: "DIALS".into(),
        slots: 0..DIALS,
        orientations: 12,
    }];
    let wheel = |name, pins: &Pins, side: usize, hours: u8| {
        let mut turn = Transform::identity(DIALS);
        for &dial in pins.dials {
            turn.twist[side + dial] = hours;
            for (_, behind) in AXLES.iter().filter(|axle| axle.0 == dial) {
                turn.twist[9 - side + behind] = 12 - hours;
            }
        }
        MoveDef::new(name, turn, 12, Layers::Face).styled(Style::Hours)
    };
    let mut over = Transform::identity(DIALS);
    over.piece.rotate_left(9);
    let front = PINS.iter().map(|pins| wheel(pins.name, pins, 0, 1));
    let back = PINS.iter().map(|pins| wheel(pins.behind, pins, 9, 11));
    let over = MoveDef::new("y2", over, 2, Layers::Rotation).styled(Style::Twist);
    let definition = Definition {
        name: "clock".into(),
        moves: front.chain(back).chain([over]).collect(),
        mask: Arc::new(Mask::exact(&orbits)),
        orbits,
    };
    Puzzle::with_origin(definition, origin)
}

impl Puzzle {
    pub(crate) fn is_clock(&self) -> bool {
        self.is_built_in("clock")
    }
}
