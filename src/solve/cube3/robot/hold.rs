//! The 24 ways in which a robot can hold the cube, with their arithmetic in tables.

use std::sync::LazyLock;

use crate::solve::cube3::domino::Step;
use crate::{Alg, Face, Move, Symmetry};

/// The rotation that takes the cube from the way it was put in to the way it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Hold(u8);

struct Tables {
    rotations: Vec<(Symmetry, Alg)>,
    then: [[Hold; Hold::COUNT]; Hold::COUNT],
    inverse: [Hold; Hold::COUNT],
    seen: [[Step; 48]; Hold::COUNT],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut rotations = vec![(Symmetry::IDENTITY, Alg::new())];
    for index in 0..Hold::COUNT {
        for (face, name) in [(Face::R, "x"), (Face::U, "y")] {
            let (rotation, mut alg) = rotations[index].clone();
            let next = rotation.then(Symmetry::rotation(face));
            if rotations.iter().all(|(known, _)| *known != next) {
                alg.push(Move::new(name, 1));
                rotations.push((next, alg));
            }
        }
    }
    let at = |index: usize| rotations[index].0;
    let number = |rotation| Hold((0..).take_while(|&it| at(it) != rotation).count() as u8);
    Tables {
        then: std::array::from_fn(|a| std::array::from_fn(|b| number(at(a).then(at(b))))),
        inverse: std::array::from_fn(|a| number(at(a).inverse())),
        seen: std::array::from_fn(|a| {
            std::array::from_fn(|step| Step::from_index(step).transformed(at(a)))
        }),
        rotations,
    }
});

impl Hold {
    pub(super) const COUNT: usize = 24;

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The whole cube turned a quarter, as `face` turns clockwise.
    pub(super) fn quarter(face: Face) -> Self {
        let rotation = Symmetry::rotation(face);
        let found = Self::all().find(|hold| hold.symmetry() == rotation);
        found.expect("every rotation is a hold")
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    pub(super) fn symmetry(self) -> Symmetry {
        TABLES.rotations[self.index()].0
    }

    /// Rotations that lead to it.
    pub(super) fn alg(self) -> &'static Alg {
        &TABLES.rotations[self.index()].1
    }

    #[inline]
    pub(super) fn then(self, next: Self) -> Self {
        TABLES.then[self.index()][next.index()]
    }

    #[inline]
    pub(super) fn inverse(self) -> Self {
        TABLES.inverse[self.index()]
    }

    /// A step of the cube's own faces, as the robot sees it.
    #[inline]
    pub(super) fn seen(self, step: Step) -> Step {
        TABLES.seen[self.index()][step.index()]
    }
}
