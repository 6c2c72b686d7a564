//! The 3x3x3 as a [`Puzzle`], numbered as [`Cube`] is, and the way between the two.

use std::sync::{Arc, LazyLock};

use super::{Definition, Layers, Mask, MoveDef, Orbit, Origin, Position, Puzzle, Transform};
use crate::cube::layout::{CORNERS, EDGES};
use crate::{Alg, Cube, Error, ErrorKind, Face, Result, Symmetry};

impl Puzzle {
    /// The slot of the 3x3x3's first corner. Its edges start at 0.
    pub(crate) const CUBE_CORNERS: usize = 12;
    /// The slot of the 3x3x3's first centre. They follow in `URFDLB` order.
    pub(crate) const CUBE_CENTRES: usize = 20;

    /// The 3x3x3.
    pub fn cube() -> Self {
        CUBE.clone()
    }

    /// Whether this is the built-in 3x3x3. Its first six moves are `U R F D L B`.
    pub(crate) fn is_cube(&self) -> bool {
        *self == *CUBE
    }
}

static CUBE: LazyLock<Puzzle> = LazyLock::new(|| {
    let orbits = [
        ("EDGES", 0..12, 2),
        ("CORNERS", 12..20, 3),
        ("CENTERS", 20..26, 4),
    ];
    let orbits = orbits.map(|(name, slots, orientations)| Orbit {
        name: name.into(),
        slots,
        orientations,
    });
    let mut mask = Mask::exact(&orbits);
    mask.modulus[Puzzle::CUBE_CENTRES..].fill(1);

    let mut moves = Vec::new();
    let mut add = |name: String, aliases: Vec<String>, face, depths: &[usize], layers| {
        let moving = |faces: &[Face]| depths.contains(&depth(face, faces));
        let transform = move_slots(Symmetry::rotation(face), moving);
        moves.push(MoveDef {
            aliases,
            standard: layers == Layers::Face,
            ..MoveDef::new(&name, transform, 4, layers)
        });
    };
    for face in Face::ALL {
        add(face.to_string(), vec![], face, &[0], Layers::Face);
    }
    for (name, face) in [("M", Face::L), ("E", Face::D), ("S", Face::F)] {
        add(
            name.into(),
            vec![format!("2{face}")],
            face,
            &[1],
            Layers::Slice,
        );
    }
    for face in Face::ALL {
        add(
            format!("{face}w"),
            vec![face.name().to_lowercase()],
            face,
            &[0, 1],
            Layers::Wide,
        );
    }
    for (name, face) in [("x", Face::R), ("y", Face::U), ("z", Face::F)] {
        add(
            name.into(),
            vec![name.to_uppercase()],
            face,
            &[0, 1, 2],
            Layers::Rotation,
        );
    }
    let definition = Definition {
        name: "3x3x3".into(),
        orbits: orbits.into(),
        moves,
        mask: Arc::new(mask),
    };
    Puzzle::with_origin(definition, Origin::BuiltIn(1))
});

/// The layer, counted from `face`, of the slot that touches `faces`.
fn depth(face: Face, faces: &[Face]) -> usize {
    1 + usize::from(faces.contains(&face.opposite())) - usize::from(faces.contains(&face))
}

/// `rotation` done to the slots that `moving` picks by their faces. A centre's twist is the place,
/// among its face's neighbours, that the top of its picture points to.
fn move_slots(rotation: Symmetry, moving: impl Fn(&[Face]) -> bool) -> Transform {
    let mut out = Transform::identity(26);
    let mut send = |faces: &[Face], first: usize, from: usize, (to, twist): (usize, usize)| {
        if moving(faces) {
            out.piece[first + to] = (first + from) as u16;
            out.twist[first + to] = twist as u8;
        }
    };
    let relocation = rotation.relocation();
    for (slot, faces) in EDGES.iter().enumerate() {
        send(faces, 0, slot, relocation.edges[slot]);
    }
    for (slot, faces) in CORNERS.iter().enumerate() {
        send(faces, Puzzle::CUBE_CORNERS, slot, relocation.corners[slot]);
    }
    for face in Face::ALL {
        let (image, top) = (rotation.face(face), rotation.face(face.neighbours()[0]));
        let twist = image
            .neighbours()
            .iter()
            .take_while(|&&side| side != top)
            .count();
        send(
            &[face],
            Puzzle::CUBE_CENTRES,
            face as usize,
            (image as usize, twist),
        );
    }
    out
}

impl Cube {
    /// This cube after `alg`. The centres name the faces, so after a slice or a rotation it is the
    /// cube as it is then held.
    ///
    /// ```
    /// use turnwise::Cube;
    ///
    /// let cube: Cube = "R U".parse()?;
    /// assert!(cube.apply(&"U' R'".parse()?)?.is_solved());
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the alg has a move that the 3x3x3 does not.
    pub fn apply(&self, alg: &Alg) -> Result<Self> {
        Self::try_from(&Position::from(*self).apply(alg)?)
    }

    /// How many times it must be multiplied to give the solved cube.
    ///
    /// ```
    /// assert_eq!("R U".parse::<turnwise::Cube>()?.order(), 105);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn order(&self) -> u32 {
        self.to_transform().order(CUBE.orbits()) as u32
    }

    /// The edges and corners of a 3x3x3 transform, whatever its centres do. It may break the laws.
    pub(crate) fn from_transform(transform: &Transform) -> Self {
        let mut cube = Self::SOLVED;
        let at = |slot: usize| {
            (
                usize::from(transform.piece[slot]),
                usize::from(transform.twist[slot]),
            )
        };
        for slot in 0..12 {
            cube.set_edge(slot, at(slot).0, at(slot).1);
        }
        for slot in 0..8 {
            let (piece, twist) = at(Puzzle::CUBE_CORNERS + slot);
            cube.set_corner(slot, piece - Puzzle::CUBE_CORNERS, twist);
        }
        cube
    }

    /// This cube with its centres at home.
    pub(crate) fn to_transform(self) -> Transform {
        let mut out = Transform::identity(26);
        for slot in 0..20 {
            let first = if slot < 12 { 0 } else { Puzzle::CUBE_CORNERS };
            let (piece, twist) = if slot < 12 {
                self.edge(slot)
            } else {
                self.corner(slot - first)
            };
            out.piece[slot] = (first + piece) as u16;
            out.twist[slot] = twist as u8;
        }
        out
    }
}

impl From<Cube> for Position {
    fn from(cube: Cube) -> Self {
        Self::new(
            &CUBE,
            cube.to_transform(),
            Arc::clone(&CUBE.definition.mask),
        )
    }
}

/// As [`Position::to_cube`].
impl TryFrom<&Position> for Cube {
    type Error = Error;

    fn try_from(position: &Position) -> Result<Self> {
        let message = "this position is not a whole 3x3x3 that can be solved";
        (position.to_cube()).ok_or_else(|| Error::new(ErrorKind::Unsupported, message))
    }
}

impl Position {
    /// This position as a [`Cube`], if it is a 3x3x3 that can be solved and has every edge and corner
    /// known. The centres name the faces, so it is the cube as it is now held.
    pub fn to_cube(&self) -> Option<Cube> {
        let (mask, whole) = (&self.mask, &CUBE.definition.mask);
        let pieces = ..Puzzle::CUBE_CENTRES;
        if !self.puzzle.is_cube()
            || mask.class != whole.class
            || mask.modulus[pieces] != whole.modulus[pieces]
        {
            return None;
        }
        let centres = &self.arrangement.piece[Puzzle::CUBE_CENTRES..];
        let cube = if centres.is_sorted() {
            Cube::from_transform(&self.arrangement)
        } else {
            Cube::from_transform(&self.as_held()?.arrangement)
        };
        cube.is_legal().then_some(cube)
    }

    /// The face where the centre that is now on `face` of a 3x3x3 belongs.
    pub(crate) fn centre_on(&self, face: Face) -> Face {
        let centre = self.arrangement.piece[Puzzle::CUBE_CENTRES + face as usize];
        Face::ALL[usize::from(centre) - Puzzle::CUBE_CENTRES]
    }

    /// A 3x3x3 position with its pieces renamed after the centres, which are then at home. The same
    /// moves solve both. `None` if no rotation puts the centres where they are.
    pub(crate) fn as_held(&self) -> Option<Self> {
        let centre =
            |face: Face| usize::from(self.arrangement.piece[Puzzle::CUBE_CENTRES + face as usize]);
        let explains = |s: &Symmetry| {
            Face::ALL
                .iter()
                .all(|&f| centre(s.face(f)) == Puzzle::CUBE_CENTRES + f as usize)
        };
        let rotation = move_slots(
            Symmetry::all().filter(|s| !s.is_mirror()).find(explains)?,
            |_| true,
        );
        let renaming = self.puzzle.invert(&rotation);
        let mut mask = Mask::exact(self.puzzle.orbits());
        for (new, &old) in rotation.piece.iter().enumerate() {
            let class = usize::from(self.mask.class[usize::from(old)]);
            mask.merge(new, renaming.piece[class].into());
            mask.modulus[new] = self.mask.modulus[usize::from(old)];
        }
        let arrangement = self.puzzle.compose(&renaming, &self.arrangement);
        Some(Self::new(&self.puzzle, arrangement, Arc::new(mask)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(moves: &str) -> Position {
        let cube = Puzzle::cube();
        cube.solved()
            .apply(&cube.parse_alg(moves).unwrap())
            .unwrap()
    }

    #[test]
    fn slices_and_wide_turns_are_face_turns_and_a_rotation() {
        for (a, b) in [
            ("M", "R L' x'"),
            ("E", "U D' y'"),
            ("S", "F' B z"),
            ("Rw", "L x"),
            ("x U x'", "F"),
        ] {
            assert_eq!(after(a).arrangement, after(b).arrangement, "{a}");
        }
    }

    #[test]
    fn a_cube_is_read_as_it_is_held() {
        assert_eq!(after("x y").to_cube(), Some(Cube::SOLVED));
        assert_eq!(after("x U").to_cube(), after("U").to_cube());
        assert_eq!(after("U x").to_cube(), after("B").to_cube());
    }
}
