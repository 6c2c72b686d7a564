//! The goals that cubers have names for.
//!
//! Each is described once, with its cross on D, and then turned to every other face and axis.

use std::collections::HashSet;
use std::sync::Arc;

use super::Aim;
use crate::Face::{self, B, D, F, L, R, U};
use crate::cube::layout::{CORNERS, EDGES};
use crate::notation::flubrd;
use crate::puzzle::square1;
use crate::puzzle::{Mask, Transform};
use crate::text::{list, quote};
use crate::{Error, ErrorKind, Position, Puzzle, Result};

/// What a goal asks of one piece.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Solved,
    /// Oriented, in the slot of any piece of its kind that has the same number.
    Oriented(usize),
    Nothing,
}

use Want::{Nothing, Oriented, Solved};

/// A piece, by the faces of its slot.
#[derive(Clone, Copy)]
struct Piece(&'static [Face]);

impl Piece {
    fn is_edge(self) -> bool {
        self.0.len() == 2
    }

    fn on(self, face: Face) -> bool {
        self.0.contains(&face)
    }

    fn within(self, faces: &[Face]) -> bool {
        self.0.iter().all(|face| faces.contains(face))
    }

    fn in_cross(self) -> bool {
        self.is_edge() && self.on(D)
    }

    fn in_roux_blocks(self) -> bool {
        (self.on(L) || self.on(R)) && !self.on(U)
    }

    /// Solved if `is_solved`, and otherwise oriented if it is an edge.
    fn or_oriented_edge(self, is_solved: bool) -> Want {
        match (is_solved, self.is_edge()) {
            (true, _) => Solved,
            (false, true) => Oriented(0),
            (false, false) => Nothing,
        }
    }
}

fn only(is_solved: bool) -> Want {
    if is_solved { Solved } else { Nothing }
}

pub(super) struct Name {
    pub(super) name: &'static str,
    aliases: &'static [&'static str],
    pub(super) summary: &'static str,
    /// The faces, axes and pieces that say where it is. Any of them may follow the name.
    marks: &'static [&'static [Face]],
    want: fn(Piece) -> Want,
    /// The goal holds after any run of these, not only when solved.
    slack: &'static [&'static str],
}

const PLAIN: Name = Name {
    name: "",
    aliases: &[],
    summary: "",
    marks: &[],
    want: |_| Solved,
    slack: &[],
};

/// The one name whose meaning depends on the start.
pub(super) const PAIR: &str = "pair";

pub(super) const CUBE: &[Name] = &[
    Name {
        name: "cross",
        summary: "the four edges of a face",
        marks: &[&[D]],
        want: |piece| only(piece.in_cross()),
        ..PLAIN
    },
    Name {
        name: "xcross",
        summary: "a cross and one pair",
        marks: &[&[D], &[F, R], &[D, F, R]],
        want: |piece| only(piece.in_cross() || piece.within(&[D, F, R])),
        ..PLAIN
    },
    Name {
        name: "xxcross",
        summary: "a cross and two pairs",
        marks: &[&[D], &[F, R], &[F, L], &[D, F, R], &[D, F, L]],
        want: |piece| only(piece.in_cross() || piece.within(&[D, F, R, L])),
        ..PLAIN
    },
    Name {
        name: "xxcross",
        summary: "a cross and two pairs",
        marks: &[&[D], &[F, R], &[B, L], &[D, F, R], &[D, B, L]],
        want: |piece| {
            only(piece.in_cross() || piece.within(&[D, F, R]) || piece.within(&[D, B, L]))
        },
        ..PLAIN
    },
    Name {
        name: PAIR,
        aliases: &["next-pair"],
        summary: "one more pair on a solved cross, with the pairs so far kept",
        marks: &[&[D], &[F, R], &[D, F, R]],
        want: |piece| only(piece.in_cross() || piece.within(&[D, F, R])),
        ..PLAIN
    },
    Name {
        name: "layer",
        summary: "one layer",
        marks: &[&[D]],
        want: |piece| only(piece.on(D)),
        ..PLAIN
    },
    Name {
        name: "f2l",
        summary: "the first two layers",
        marks: &[&[D]],
        want: |piece| only(!piece.on(U)),
        ..PLAIN
    },
    Name {
        name: "oll",
        summary: "two layers, and the last one oriented",
        marks: &[&[U]],
        want: |piece| if piece.on(U) { Oriented(0) } else { Solved },
        ..PLAIN
    },
    Name {
        name: "eo",
        summary: "all edges oriented",
        marks: &[&[F, B]],
        want: |piece| piece.or_oriented_edge(false),
        ..PLAIN
    },
    Name {
        name: "eoline",
        summary: "all edges oriented, and two of a face in a line",
        marks: &[&[F, B], &[D], &[D, F], &[D, B]],
        want: |piece| piece.or_oriented_edge(piece.within(&[D, F, B])),
        ..PLAIN
    },
    Name {
        name: "eocross",
        summary: "all edges oriented, and a cross",
        marks: &[&[F, B], &[D]],
        want: |piece| piece.or_oriented_edge(piece.in_cross()),
        ..PLAIN
    },
    Name {
        name: "dr",
        summary: "domino reduction: solvable by turns on one axis and half turns",
        marks: &[&[U, D]],
        want: |piece| Oriented(usize::from(piece.on(U) || piece.on(D))),
        ..PLAIN
    },
    Name {
        name: "htr",
        summary: "half-turn reduction: solvable by half turns",
        want: |piece| match piece.0 {
            [a, b] => Oriented(a.axis() + b.axis()),
            _ => Solved,
        },
        slack: &["U2", "R2", "F2", "D2", "L2", "B2"],
        ..PLAIN
    },
    Name {
        name: "2x2x2",
        aliases: &["222"],
        summary: "a corner and its three edges",
        marks: &[&[D, B, L]],
        want: |piece| only(piece.within(&[D, B, L])),
        ..PLAIN
    },
    Name {
        name: "2x2x3",
        aliases: &["223"],
        summary: "the block around an edge",
        marks: &[&[D, L]],
        want: |piece| only(!piece.on(U) && !piece.on(R)),
        ..PLAIN
    },
    Name {
        name: "first-block",
        aliases: &["fb", "1x2x3"],
        summary: "Roux's first block, on its centre",
        marks: &[&[L], &[D, L]],
        want: |piece| only(piece.on(L) && !piece.on(U)),
        slack: &["L"],
    },
    Name {
        name: "second-block",
        aliases: &["sb", "f2b"],
        summary: "both of Roux's blocks, in line with each other",
        marks: &[&[L, R], &[D]],
        want: |piece| only(piece.in_roux_blocks()),
        slack: &["R L'"],
    },
    Name {
        name: "cmll",
        summary: "both of Roux's blocks, and all corners",
        marks: &[&[L, R], &[U]],
        want: |piece| only(piece.in_roux_blocks() || !piece.is_edge()),
        slack: &["R L'"],
        ..PLAIN
    },
];

/// Every name that `puzzle` has.
pub(super) fn known(puzzle: &Puzzle) -> Vec<String> {
    let mut known = vec!["solved".to_owned()];
    known.extend(
        puzzle
            .orbits()
            .iter()
            .map(|orbit| orbit.name.to_lowercase()),
    );
    known.extend(puzzle.is_square1().then(|| "cubeshape".into()));
    if puzzle.is_cube() {
        known.extend(super::Goal::names().map(|name| name.0.to_owned()));
        known.extend(flubrd::pattern_names().map(String::from));
    }
    known
}

/// The 3x3x3's name that `word` has before any colon, as it is usually spelled.
pub(super) fn cube_name(word: &str) -> Option<&'static str> {
    let word = word.split(':').next()?;
    let is_meant = |name: &&Name| name.name == word || name.aliases.contains(&word);
    Some(CUBE.iter().find(is_meant)?.name)
}

/// The positions that `text`, in lower case, stands for. `None` if it is not one of these names.
pub(super) fn aims(puzzle: &Puzzle, text: &str) -> Option<Result<Vec<Aim>>> {
    let (parts, word) = (text.split(':').skip(1), cube_name(text));
    let is_meant = |name: &&Name| Some(name.name) == word;
    if let Some(name) = CUBE.iter().find(is_meant).filter(|_| puzzle.is_cube()) {
        // A name may have several shapes.
        let (marks, mut aims) = (Vec::from_iter(parts), Vec::new());
        for shape in CUBE.iter().filter(is_meant) {
            match shape.aims(puzzle, &marks) {
                Ok(own) => aims.extend(own),
                Err(error) => return Some(Err(error)),
            }
        }
        return Some(if aims.is_empty() {
            Err(name.bad_marks(&marks))
        } else {
            Ok(aims)
        });
    }
    if puzzle.is_square1()
        && ["cubeshape", "cube-shape", "cube shape", "cube", "shape"].contains(&text)
    {
        return Some(Ok(cube_shapes(puzzle)));
    }
    Some(Ok(vec![orbits_alone(puzzle, text)?.into()]))
}

/// A Square-1 whose layers are both squares, however they and the middle are turned.
pub(crate) fn cube_shapes(puzzle: &Puzzle) -> Vec<Aim> {
    let mut mask = Mask::anything(puzzle);
    (0..square1::WEDGES).for_each(|wedge| mask.class[wedge] = square1::part(wedge) as u16);
    let (mask, [top, bottom]) = (
        Arc::new(mask),
        [0, 1].map(|it| &puzzle.moves()[it].transform),
    );
    let turned = |turns: i64| {
        puzzle.compose(
            &puzzle.power(top, turns / 3),
            &puzzle.power(bottom, turns % 3),
        )
    };
    (0..9)
        .map(|it| Position::new(puzzle, turned(it), Arc::clone(&mask)).into())
        .collect()
}

/// The solved position as far as the orbits with this name go, such as `corners` or `edges`, which
/// takes in `EDGES2`. The 3x3x3's centres always count, since they say where the others belong.
pub(super) fn orbits_alone(puzzle: &Puzzle, text: &str) -> Option<Position> {
    let text = text.replace("centres", "centers");
    let is_meant = |name: &str| {
        let name = name.to_lowercase();
        text == "solved"
            || name == text
            || name.trim_end_matches(|c: char| c.is_ascii_digit()) == text
    };
    puzzle.orbits().iter().find(|orbit| is_meant(&orbit.name))?;
    let mut mask = (*puzzle.solved().mask).clone();
    for orbit in puzzle.orbits() {
        let is_frame = puzzle.is_cube() && orbit.slots.start == Puzzle::CUBE_CENTRES;
        if !is_meant(&orbit.name) && !is_frame {
            mask.class[orbit.slots.clone()].fill(orbit.slots.start as u16);
            mask.modulus[orbit.slots.clone()].fill(1);
        }
    }
    Some(Position::new(
        puzzle,
        puzzle.solved().arrangement,
        Arc::new(mask),
    ))
}

fn pieces() -> impl Iterator<Item = Piece> {
    static SLOTS: ([[Face; 2]; 12], [[Face; 3]; 8]) = (EDGES, CORNERS);
    let edges = SLOTS.0.iter().map(|faces| Piece(faces));
    edges.chain(SLOTS.1.iter().map(|faces| Piece(faces)))
}

/// The face that `rotation` brings to `face`.
fn origin(rotation: &Transform, face: Face) -> Face {
    let centre = rotation.piece[Puzzle::CUBE_CENTRES + face as usize];
    Face::ALL[usize::from(centre) - Puzzle::CUBE_CENTRES]
}

/// A set of faces, as bits.
fn bits(faces: impl IntoIterator<Item = Face>) -> u8 {
    faces
        .into_iter()
        .fold(0, |bits, face| bits | 1 << face as u8)
}

impl Name {
    fn aims(&self, cube: &Puzzle, marks: &[&str]) -> Result<Vec<Aim>> {
        let wants: Vec<Want> = pieces().map(self.want).collect();
        let ends = self.ends(cube, &mask(cube, |piece| wants[piece]))?;
        let (mut aims, mut seen) = (Vec::new(), HashSet::new());
        for rotation in cube.symmetries() {
            if !marks.iter().all(|mark| self.has_mark(rotation, mark)) {
                continue;
            }
            // The piece that belongs in a slot plays the part of the one that the rotation brings there.
            let mask = Arc::new(mask(cube, |piece| {
                wants[usize::from(rotation.piece[piece])]
            }));
            let back = cube.invert(rotation);
            let twist_offset = twist_offset(cube, &mask, rotation);
            for end in &ends {
                let turned = cube.compose(&cube.compose(&back, end), rotation);
                let mut aim = Aim {
                    position: Position::new(cube, turned, Arc::clone(&mask)),
                    twist_offset: twist_offset.clone(),
                    name: Some(self.narrowed(rotation).into()),
                };
                aim.position = aim.view(&aim.position.arrangement);
                if seen.insert(aim.identity()) {
                    aims.push(aim);
                }
            }
        }
        Ok(aims)
    }

    /// The arrangements that meet the goal, one for each way to look.
    fn ends(&self, cube: &Puzzle, mask: &Mask) -> Result<Vec<Transform>> {
        let slack = self
            .slack
            .iter()
            .map(|text| cube.alg_transform(&cube.parse_alg(text)?));
        let slack = slack.collect::<Result<Vec<_>>>()?;
        let mut ends = vec![cube.identity()];
        let mut seen = HashSet::from([mask.look(&ends[0])]);
        let mut done = 0;
        while done < ends.len() {
            let next = slack.iter().map(|turn| cube.compose(&ends[done], turn));
            let next: Vec<_> = next.filter(|end| seen.insert(mask.look(end))).collect();
            ends.extend(next);
            done += 1;
        }
        Ok(ends)
    }

    /// Its name after `rotation`, with its face or axis and its other marks that are no corners.
    fn narrowed(&self, rotation: &Transform) -> String {
        let mut name = self.name.to_owned();
        let is_needed = |&(index, faces): &(usize, &&[Face])| {
            index < 2 || faces.len() == 2 && self.name == "xxcross"
        };
        for (_, faces) in self.marks.iter().enumerate().filter(is_needed) {
            let comes_from = |face: &Face| faces.contains(&origin(rotation, *face));
            name.push(':');
            name.extend(
                [U, D, F, B, R, L]
                    .into_iter()
                    .filter(comes_from)
                    .map(|it| it.name().to_lowercase()),
            );
        }
        name
    }

    /// Whether `mark` names a face, an axis or a piece of this goal after `rotation`.
    fn has_mark(&self, rotation: &Transform, mark: &str) -> bool {
        let face = |letter: char| Face::from_letter(letter.to_ascii_uppercase());
        let Some(given) = mark.chars().map(face).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let meant = bits(given.iter().map(|&face| origin(rotation, face)));
        let is_mark =
            |faces: &&[Face]| faces.len() == given.len() && bits(faces.iter().copied()) == meant;
        self.marks.iter().any(is_mark)
    }

    fn bad_marks(&self, given: &[&str]) -> Error {
        let example = |faces: &&[Face]| {
            let letters: String = faces
                .iter()
                .map(|face| face.name().to_lowercase())
                .collect();
            format!("`{}:{letters}`", self.name)
        };
        let advice = match self.marks {
            [] => "it is the same on every face".to_owned(),
            marks => format!(
                "it takes the likes of {}, with letters of faces or colours such as `white` and `green-red`",
                list(marks.iter().map(example))
            ),
        };
        let message = format!(
            "there is no {} at {}; {advice}",
            self.name,
            quote(&given.join(":"))
        );
        Error::new(ErrorKind::UnknownName, message)
    }
}

fn mask(cube: &Puzzle, want: impl Fn(usize) -> Want) -> Mask {
    let mut mask = (*cube.solved().mask).clone();
    for orbit in &cube.orbits()[..2] {
        for piece in orbit.slots.clone().filter(|&piece| want(piece) != Solved) {
            let first = orbit
                .slots
                .clone()
                .find(|&other| want(other) == want(piece));
            mask.class[piece] = first.unwrap_or(piece) as u16;
            if want(piece) == Nothing {
                mask.modulus[piece] = 1;
            }
        }
    }
    mask
}

/// The twists that make interchangeable pieces agree on a reference sticker after `rotation`.
fn twist_offset(cube: &Puzzle, mask: &Mask, rotation: &Transform) -> Option<Transform> {
    let mut twist_offset = cube.identity();
    for (piece, twist) in twist_offset.twist.iter_mut().enumerate() {
        let (modulus, first) = (mask.modulus[piece], usize::from(mask.class[piece]));
        *twist = (rotation.twist[piece] + modulus - rotation.twist[first] % modulus) % modulus;
    }
    (!twist_offset.is_identity()).then_some(twist_offset)
}
