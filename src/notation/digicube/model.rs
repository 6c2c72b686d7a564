//! Digicube's three models: where each digit of a position lies on the puzzle.
//!
//! ```text
//!         6 up                        1 left  2 front  3 right  4 down
//! 2 left  3 front  1 right  4 back
//!         5 down                      (the Pyraminx)
//! ```

use std::sync::{Arc, LazyLock};

use super::digits::{Shuffle, identify};
use super::{DigicubeMove, Digits};
use crate::cube::layout::{CORNER_STICKERS, EDGE_STICKERS};
use crate::puzzle::{Definition, Layers, Mask, MoveDef, Orbit, Transform};
use crate::sort::CompactSort;
use crate::{Face, Move, Puzzle};

/// The faces at sides 1 to 6 of a cube.
const FACES: [Face; 6] = [Face::R, Face::L, Face::F, Face::B, Face::D, Face::U];

/// The rotation that turns a cube as sides 1, 3 and 6 turn.
pub(super) const ROTATIONS: [(&str, u8); 3] = [("x", 1), ("z", 3), ("y", 6)];

/// A puzzle that Digicube knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DigicubeModel {
    /// M1, the 3x3x3.
    #[default]
    Cube,
    /// M2, which is the corners of M1.
    Pocket,
    /// M3, the Pyraminx without tips, turned by its faces.
    Pyramid,
}

/// Where a piece can be.
#[derive(Debug)]
pub(crate) struct Place {
    /// Its sides in ascending order, such as `136`.
    pub(crate) name: String,
    /// Its slot in the model's puzzle.
    pub(crate) slot: usize,
    /// Its sides in the order that the puzzle counts twists in.
    pub(super) sides: Vec<u8>,
    /// The digit of a position that each of those sides has.
    pub(super) stickers: Vec<usize>,
}

impl Place {
    fn new(slot: usize, stickers: Vec<usize>, per_side: usize) -> Self {
        let sides: Vec<u8> = stickers
            .iter()
            .map(|at| (at / per_side) as u8 + 1)
            .collect();
        let mut sorted = sides.clone();
        sorted.sort_unstable();
        Self {
            name: sorted.iter().map(u8::to_string).collect(),
            slot,
            sides,
            stickers,
        }
    }

    /// 1 for a centre, 2 for an edge, 3 for a corner.
    pub(crate) fn faces(&self) -> usize {
        self.sides.len()
    }

    /// Its digits in the order of its name.
    pub(super) fn stickers_by_side(&self) -> Vec<usize> {
        let mut stickers = self.stickers.clone();
        stickers.sort_unstable();
        stickers
    }
}

struct Geometry {
    puzzle: Puzzle,
    /// Corners, edges, then centres, each by name.
    places: Vec<Place>,
    /// For each side its move, the move back, its turn and the turn back.
    shuffles: Vec<Shuffle>,
    /// Every way to hold the puzzle, the usual one first.
    holds: Vec<(Transform, Shuffle)>,
}

impl DigicubeModel {
    /// The n of `Mn`.
    pub(crate) fn number(self) -> usize {
        self as usize + 1
    }

    pub(crate) fn sides(self) -> u8 {
        [6, 6, 4][self as usize]
    }

    /// How many digits a side has.
    pub(crate) fn per_side(self) -> usize {
        [9, 4, 6][self as usize]
    }

    /// How many digits a position has.
    pub(crate) fn digits(self) -> usize {
        usize::from(self.sides()) * self.per_side()
    }

    /// What its three-sided pieces are called.
    pub(crate) fn corners(self) -> &'static str {
        ["corners", "corners", "axials"][self as usize]
    }

    fn geometry(self) -> &'static Geometry {
        static ALL: [LazyLock<Geometry>; 3] = [
            LazyLock::new(|| Geometry::new(DigicubeModel::Cube)),
            LazyLock::new(|| Geometry::new(DigicubeModel::Pocket)),
            LazyLock::new(|| Geometry::new(DigicubeModel::Pyramid)),
        ];
        &ALL[self as usize]
    }

    pub(crate) fn puzzle(self) -> &'static Puzzle {
        &self.geometry().puzzle
    }

    /// Corners, edges, then centres, each in ascending order.
    pub(crate) fn places(self) -> &'static [Place] {
        &self.geometry().places
    }

    pub(crate) fn place(self, name: &str) -> Option<&'static Place> {
        self.places().iter().find(|place| place.name == name)
    }

    /// The slots of the places that pass `test`, a bit each.
    pub(crate) fn slots(self, test: impl Fn(&Place) -> bool) -> u32 {
        let chosen = self.places().iter().filter(|place| test(place));
        chosen.map(|place| 1 << place.slot).sum()
    }

    /// Whether the piece in `place` is one of those that tell how the puzzle is held.
    pub(crate) fn orients(self, place: &Place) -> bool {
        match self {
            Self::Cube => place.faces() == 1,
            Self::Pocket => place.name == "246",
            Self::Pyramid => place.name == "123",
        }
    }

    /// Whether moves 1, 3 and 5 leave `place` alone. On the pyramid the axials stand in for these.
    pub(crate) fn anchors(self, place: &Place) -> bool {
        match self {
            Self::Pyramid => place.faces() == 3,
            _ => place.faces() == 1 || place.sides.iter().all(|side| side % 2 == 0),
        }
    }

    /// What each way of holding the puzzle does to it.
    pub(crate) fn rotations(self) -> impl Iterator<Item = &'static Transform> {
        self.geometry().holds.iter().map(|hold| &hold.0)
    }

    pub(super) fn holds(self) -> impl Iterator<Item = &'static Shuffle> {
        self.geometry().holds.iter().map(|hold| &hold.1)
    }

    /// What `step`, whose side this model must have, does to the digits.
    #[inline]
    pub(super) fn shuffle(self, step: DigicubeMove) -> &'static Shuffle {
        let kind = usize::from(step.whole) * 2 + usize::from(step.back);
        &self.geometry().shuffles[usize::from(step.side - 1) * 4 + kind]
    }

    /// The puzzle's own name for `step`, whose side this model must have.
    pub(crate) fn to_move(self, step: DigicubeMove) -> Move {
        let amount = if step.back { -1 } else { 1 };
        let index = usize::from(step.side - 1);
        match (self, step.whole) {
            (Self::Pyramid, whole) => Move::new(PYRAMID_MOVES[index][usize::from(whole)], amount),
            (_, false) => Move::new(FACES[index].name(), amount),
            (_, true) => {
                let (name, side) = ROTATIONS[index / 2];
                Move::new(name, if side == step.side { amount } else { -amount })
            }
        }
    }

    /// The step for a smallest turn of one face of the model's puzzle.
    pub(crate) fn to_step(self, turn: &Move) -> DigicubeMove {
        let mut steps = (1..=self.sides()).map(DigicubeMove::clockwise);
        let step = steps.find(|&step| self.to_move(step).name() == turn.name());
        DigicubeMove {
            back: turn.amount() < 0,
            ..step.expect("the move is of a face")
        }
    }

    /// The solved position with 9s for the places that fail `keep`.
    pub(crate) fn solved_only(self, keep: impl Fn(&Place) -> bool) -> Digits {
        Digits::solved(self).only(keep)
    }
}

impl Geometry {
    fn new(model: DigicubeModel) -> Self {
        let (puzzle, mut places) = match model {
            DigicubeModel::Pyramid => pyramid(),
            _ => (Puzzle::cube(), cube_places(model)),
        };
        places.compact_sort_by_key(|place| (3 - place.faces(), place.name.clone()));
        let effect = |side, whole, back| {
            let turn = model.to_move(DigicubeMove { side, back, whole });
            puzzle.move_transform(&turn).expect("the puzzle's own move")
        };
        let kinds = [(false, false), (false, true), (true, false), (true, true)];
        let shuffles = (1..=model.sides())
            .flat_map(|side| kinds.map(|(whole, back)| effect(side, whole, back)))
            .map(|transform| Shuffle::new(&places, &transform))
            .collect();
        let mut holds = vec![puzzle.identity()];
        let mut done = 0;
        while let Some(hold) = holds.get(done).cloned() {
            for side in [1, 3] {
                let next = puzzle.compose(&hold, &effect(side, true, false));
                if !holds.contains(&next) {
                    holds.push(next);
                }
            }
            done += 1;
        }
        let holds = holds.into_iter().map(|hold| {
            let shuffle = Shuffle::new(&places, &hold);
            (hold, shuffle)
        });
        Self {
            holds: holds.collect(),
            puzzle,
            places,
            shuffles,
        }
    }
}

/// Each face is read as in the library's own net, so only the order of the faces differs.
fn cube_places(model: DigicubeModel) -> Vec<Place> {
    let per_side = model.per_side();
    let digit = |&sticker: &usize| {
        let side = FACES
            .iter()
            .take_while(|&&face| face != Face::ALL[sticker / 9]);
        let within = match model {
            DigicubeModel::Cube => sticker % 9,
            _ => sticker % 9 / 6 * 2 + sticker % 3 / 2,
        };
        side.count() * per_side + within
    };
    let place =
        |slot, stickers: &[usize]| Place::new(slot, stickers.iter().map(digit).collect(), per_side);
    let corners = (Puzzle::CUBE_CORNERS..).zip(&CORNER_STICKERS);
    let mut places: Vec<Place> = corners.map(|(slot, at)| place(slot, at)).collect();
    if model == DigicubeModel::Cube {
        places.extend((0..12).map(|slot| place(slot, &EDGE_STICKERS[slot])));
        places.extend((0..6).map(|face| place(Puzzle::CUBE_CENTRES + face, &[face * 9 + 4])));
    }
    places
}

const PYRAMID_MOVES: [[&str; 2]; 4] = [["L", "Lv"], ["F", "Fv"], ["R", "Rv"], ["D", "Dv"]];

/// The pyramid as Digicube turns it: by faces, so that its axials move too.
fn pyramid() -> (Puzzle, Vec<Place>) {
    /// The sides of each slot, clockwise.
    const SLOTS: [&str; 10] = [
        "12", "13", "14", "23", "24", "34", "132", "124", "143", "234",
    ];
    /// The slots that the six digits of each side belong to.
    const READING: [[usize; 6]; 4] = [
        [1, 6, 0, 8, 2, 7],
        [0, 6, 3, 7, 4, 9],
        [3, 6, 1, 9, 5, 8],
        [2, 7, 4, 8, 5, 9],
    ];
    /// Where the turn of each side carries sides 1 to 4.
    const CARRIES: [[u8; 4]; 4] = [[1, 4, 2, 3], [3, 2, 4, 1], [4, 1, 3, 2], [2, 3, 1, 4]];

    let place = |slot: usize| {
        let digit = |side: u8| {
            let side = usize::from(side - b'1');
            side * 6 + READING[side].iter().take_while(|&&at| at != slot).count()
        };
        Place::new(slot, SLOTS[slot].bytes().map(digit).collect(), 6)
    };
    let places: Vec<Place> = (0..SLOTS.len()).map(place).collect();
    let definition = |side: usize, whole: bool| {
        let mut transform = Transform::identity(places.len());
        let moving = |place: &&Place| whole || place.sides.contains(&(side as u8 + 1));
        for from in places.iter().filter(moving) {
            let carry = |&old: &u8| CARRIES[side][usize::from(old - 1)];
            let image: Vec<u8> = from.sides.iter().map(carry).collect();
            let (to, turned) = identify(&places, &image).expect("slots go to slots");
            transform.piece[to.slot] = from.slot as u16;
            transform.twist[to.slot] = ((to.faces() - turned) % to.faces()) as u8;
        }
        let layers = [Layers::Face, Layers::Rotation][usize::from(whole)];
        let name = PYRAMID_MOVES[side][usize::from(whole)];
        MoveDef::new(name, transform, 3, layers)
    };
    let moves = (0..8).map(|index| definition(index % 4, index >= 4));
    let orbits =
        [("EDGES", 0..6, 2), ("AXIALS", 6..10, 3)].map(|(name, slots, orientations)| Orbit {
            name: name.into(),
            slots,
            orientations,
        });
    let puzzle = Puzzle::new(Definition {
        name: "pyramid".into(),
        mask: Arc::new(Mask::exact(&orbits)),
        orbits: orbits.into(),
        moves: moves.collect(),
    });
    (puzzle, places)
}
