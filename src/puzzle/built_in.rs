//! The built-in puzzles, with the World Cube Association's moves and colours.

use std::ops::Range;
use std::str::FromStr;
use std::sync::OnceLock;

use super::geometry::{LayerTurn, Shape, SolidFace, Vector};
use super::{Layers, Net, NetFace, Origin, Puzzle};
use crate::cube::layout::{CORNER_STICKERS, EDGE_STICKERS};
use crate::text::{list, quote};
use crate::{Error, ErrorKind, Result};

const FAR: f64 = f64::INFINITY;

type Colour = (&'static str, [u8; 3]);
const WHITE: Colour = ("white", [255, 255, 255]);
const RED: Colour = ("red", [214, 40, 40]);
const GREEN: Colour = ("green", [0, 158, 84]);
const YELLOW: Colour = ("yellow", [255, 213, 0]);
const ORANGE: Colour = ("orange", [255, 128, 0]);
const BLUE: Colour = ("blue", [20, 90, 210]);
const PURPLE: Colour = ("purple", [130, 50, 180]);
const GREY: Colour = ("grey", [150, 150, 150]);

impl Puzzle {
    /// The names of the built-in puzzles.
    pub const NAMES: &[&str] = &[
        "2x2x2", "3x3x3", "4x4x4", "5x5x5", "6x6x6", "7x7x7", "pyraminx", "skewb", "megaminx",
        "fto", "square1", "clock",
    ];

    /// A built-in puzzle. Case does not matter, and `4x4` or `444` will do for `4x4x4`.
    ///
    /// ```
    /// let skewb = turnwise::Puzzle::named("skewb")?;
    /// assert_eq!(skewb.parse_position("R R R")?, skewb.solved());
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is none of that name.
    pub fn named(name: &str) -> Result<Self> {
        let wanted = name.trim().to_lowercase().replace('×', "x");
        let wanted = match &*wanted {
            "sq1" | "square-1" => "square1",
            other => other,
        };
        let index = Self::NAMES.iter().position(|&known| {
            wanted == known
                || known.len() == 5
                    && known.contains('x')
                    && (*wanted == known[..3] || wanted == known.replace('x', ""))
        });
        let unknown = || {
            let (name, known) = (quote(name), list(Self::NAMES));
            let message = format!("unknown puzzle {name}; the built-in ones are {known}");
            Error::new(ErrorKind::UnknownName, message)
        };
        Ok(built(index.ok_or_else(unknown)?).0.clone())
    }

    /// Its stickers laid out flat, if it is built in and keeps its shape.
    pub(crate) fn net(&self) -> Option<&'static Net> {
        match *self.origin {
            Origin::BuiltIn(index) => built(index).1.as_ref(),
            _ => None,
        }
    }
}

/// As [`Puzzle::named`].
impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::named(name)
    }
}

fn built(index: usize) -> &'static (Puzzle, Option<Net>) {
    static BUILT: [OnceLock<(Puzzle, Option<Net>)>; Puzzle::NAMES.len()] =
        [const { OnceLock::new() }; Puzzle::NAMES.len()];
    BUILT[index].get_or_init(|| {
        let name = Puzzle::NAMES[index];
        let shape = match name {
            "3x3x3" => return (Puzzle::cube(), Some(standard_net())),
            "square1" => return (super::square1::build(Origin::BuiltIn(index)), None),
            "clock" => return (super::clock::build(Origin::BuiltIn(index)), None),
            "fto" => fto(),
            "pyraminx" => pyraminx(),
            "skewb" => skewb(),
            "megaminx" => megaminx(),
            _ => cube(index + 2),
        };
        let (definition, net) = shape.build(name);
        (
            Puzzle::with_origin(definition, Origin::BuiltIn(index)),
            Some(net),
        )
    })
}

/// The 3x3x3 keeps the numbering of [`Cube`](crate::Cube), and takes only its picture from geometry.
fn standard_net() -> Net {
    let mut net = cube(3).unfold().0;
    net.slots.extend(EDGE_STICKERS.map(Vec::from));
    net.slots.extend(CORNER_STICKERS.map(Vec::from));
    net.slots.extend((0..6).map(|face| vec![face * 9 + 4]));
    net
}

fn side(name: &'static str, colour: Colour, normal: Vector, hinge: &'static str) -> SolidFace {
    let face = NetFace {
        name,
        symbol: name.chars().next().unwrap_or('?'),
        colour: colour.0,
        rgb: colour.1,
    };
    SolidFace {
        face,
        normal,
        hinge,
    }
}

/// A turn by one step. `names` are split by spaces, the usual one first.
fn turn(names: &str, axis: Vector, depths: Range<f64>, order: u32, layers: Layers) -> LayerTurn {
    LayerTurn {
        names: names.split(' ').map(String::from).collect(),
        axis: axis.unit(),
        depths,
        steps: 1,
        order,
        layers,
        standard: layers == Layers::Face,
    }
}

fn rotation(names: &str, axis: Vector, order: u32) -> LayerTurn {
    turn(names, axis, -FAR..FAR, order, Layers::Rotation)
}

/// A cube with its rotations as the last three turns.
fn cubic(radius: f64, turns: impl FnOnce(&[SolidFace]) -> Vec<LayerTurn>) -> Shape {
    let (x, y, z) = (Vector(1., 0., 0.), Vector(0., 1., 0.), Vector(0., 0., 1.));
    let sides = vec![
        side("U", WHITE, y, "F"),
        side("R", RED, x, "F"),
        side("F", GREEN, z, ""),
        side("D", YELLOW, -y, "F"),
        side("L", ORANGE, -x, "F"),
        side("B", BLUE, -z, "R"),
    ];
    let mut turns = turns(&sides);
    turns.extend([("x X", x), ("y Y", y), ("z Z", z)].map(|it| rotation(it.0, it.1, 4)));
    Shape {
        radius,
        sides,
        turns,
        orbit_name,
    }
}

fn orbit_name(stickers: usize, orientations: u8) -> &'static str {
    match (stickers, orientations) {
        (1, _) => "CENTERS",
        (2, 1) => "WINGS",
        (2, _) => "EDGES",
        _ => "CORNERS",
    }
}

/// The usual moves are a scramble's. On an even cube they leave out one of each two halves, since
/// turning the other looks the same.
fn cube(size: usize) -> Shape {
    let radius = size as f64 / 2.0;
    cubic(radius, |sides| {
        let mut turns = Vec::new();
        let below = |layers: usize| radius - layers as f64;
        for depth in 1..=size / 2 {
            for (index, side) in sides.iter().enumerate() {
                let (face, small) = (side.face.name, side.face.name.to_lowercase());
                let (names, layers) = match depth {
                    1 => (face.into(), Layers::Face),
                    2 => (format!("{face}w {small}"), Layers::Wide),
                    _ => (format!("{depth}{face}w {depth}{small}"), Layers::Wide),
                };
                let mut block = turn(&names, side.normal, below(depth)..FAR, 4, layers);
                block.standard = 2 * depth < size || index < 3;
                turns.push(block);
            }
        }
        let mut slice = |names: &str, side: &SolidFace, depth: usize| {
            let depths = below(depth)..below(depth - 1);
            turns.push(turn(names, side.normal, depths, 4, Layers::Slice));
        };
        for depth in 2..=size / 2 {
            for side in sides {
                slice(&format!("{depth}{}", side.face.name), side, depth);
            }
        }
        if size % 2 == 1 {
            for (name, side) in [("M", &sides[4]), ("E", &sides[3]), ("S", &sides[2])] {
                let depth = size.div_ceil(2);
                slice(&format!("{name} {depth}{}", side.face.name), side, depth);
            }
        }
        turns
    })
}

/// The usual moves leave the corner at `UFR` alone. Those of the opposite corners are read too, so
/// that a rotation takes every move to another.
fn skewb() -> Shape {
    cubic(1.5, |_| {
        let corners = [
            ("U", "D", Vector(-1., 1., -1.)),
            ("R", "UL", Vector(1., -1., -1.)),
            ("L", "UR", Vector(-1., -1., 1.)),
            ("B", "F", Vector(-1., -1., -1.)),
        ];
        let half = |name, axis| turn(name, axis, 0.0..FAR, 3, Layers::Face);
        let usual = corners.map(|(name, _, axis)| half(name, axis));
        let others = corners.map(|(_, name, axis)| LayerTurn {
            standard: false,
            ..half(name, -axis)
        });
        usual.into_iter().chain(others).collect()
    })
}

fn pyraminx() -> Shape {
    let radius = 0.9;
    let low = |round| Vector::towards((-1f64 / 3.0).acos().to_degrees(), round);
    let (u, l, r, b) = (Vector(0., 1., 0.), low(-60.0), low(60.0), low(180.0));
    let tips = [("U", u), ("L", l), ("R", r), ("B", b)];
    let slab = |name: &str, axis, from: f64| turn(name, axis, from * radius..FAR, 3, Layers::Face);
    let mut turns = Vec::from(tips.map(|(name, axis)| slab(name, axis, 1.0 / 3.0)));
    turns.extend(tips.map(|(name, axis)| slab(&name.to_lowercase(), axis, 5.0 / 3.0)));
    turns.extend(tips.map(|(name, axis)| rotation(&format!("{name}v"), axis, 3)));
    Shape {
        radius,
        sides: vec![
            side("F", GREEN, -b, ""),
            side("R", BLUE, -l, "F"),
            side("L", RED, -r, "F"),
            side("D", YELLOW, -u, "F"),
        ],
        turns,
        orbit_name,
    }
}

/// Twelve faces need twelve symbols, so a list of stickers calls them `A` to `L`.
fn megaminx() -> Shape {
    let radius = 3.0;
    let (cut, tilt) = (0.75 * radius, 2f64.atan().to_degrees());
    let upper = |fifths: f64| Vector::towards(tilt, 72.0 * fifths);
    let up = Vector(0., 1., 0.);
    let mut sides = vec![
        side("U", WHITE, up, ""),
        side("F", GREEN, upper(0.0), "U"),
        side("R", RED, upper(1.0), "U"),
        side("BR", BLUE, upper(2.0), "U"),
        side("BL", YELLOW, upper(3.0), "U"),
        side("L", PURPLE, upper(4.0), "U"),
        side("D", GREY, -up, "DBR"),
        side("B", ("lime", [140, 220, 60]), -upper(0.0), "D"),
        side("DBL", ORANGE, -upper(1.0), "D"),
        side("DL", ("sky blue", [120, 205, 250]), -upper(2.0), "D"),
        side("DR", ("cream", [255, 245, 190]), -upper(3.0), "D"),
        side("DBR", ("pink", [255, 140, 210]), -upper(4.0), "R"),
    ];
    for (side, symbol) in sides.iter_mut().zip('A'..) {
        side.face.symbol = symbol;
    }
    let face = |side: &SolidFace| turn(side.face.name, side.normal, cut..FAR, 5, Layers::Face);
    let mut turns: Vec<LayerTurn> = sides.iter().map(face).collect();
    // A scramble's moves: all but the left or the top layer, by two fifths.
    for (name, axis) in [("R++", -upper(4.0)), ("D++", -up)] {
        let most = turn(name, axis, -cut..FAR, 5, Layers::Wide);
        turns.push(LayerTurn { steps: 2, ..most });
    }
    let whole = |side: &SolidFace| rotation(&format!("{}v", side.face.name), side.normal, 5);
    turns.extend(sides[..6].iter().map(whole));
    Shape {
        radius,
        sides,
        turns,
        orbit_name,
    }
}

/// The face-turning octahedron, as csTimer names and colours it. Each face is four places from its
/// opposite, and a list of stickers calls them `A` to `H`.
fn fto() -> Shape {
    let (radius, tilt) = (1.5, (1f64 / 3.0).acos().to_degrees());
    let up = Vector(0., 1., 0.);
    let [right, left, back] = [60.0, -60.0, 180.0].map(|round| Vector::towards(tilt, round));
    let mut sides = vec![
        side("U", WHITE, up, ""),
        side("F", GREEN, -back, "R"),
        side("R", RED, right, "U"),
        side("L", PURPLE, left, "U"),
        side("D", YELLOW, -up, "F"),
        side("B", BLUE, back, "U"),
        side("BL", ORANGE, -right, "L"),
        side("BR", GREY, -left, "R"),
    ];
    for (side, symbol) in sides.iter_mut().zip('A'..) {
        side.face.symbol = symbol;
    }
    let face = |side: &SolidFace| {
        turn(
            side.face.name,
            side.normal,
            radius / 3.0..FAR,
            3,
            Layers::Face,
        )
    };
    let whole = |side: &SolidFace| rotation(&format!("{}v", side.face.name), side.normal, 3);
    Shape {
        radius,
        turns: sides
            .iter()
            .map(face)
            .chain(sides[..4].iter().map(whole))
            .collect(),
        sides,
        orbit_name: |stickers, _| orbit_name(stickers, 2),
    }
}
