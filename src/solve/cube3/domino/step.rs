//! Steps: everything that can be done about one axis in a row.

use std::sync::LazyLock;

use crate::cube::Turn;
use crate::{Cube, Face, Symmetry};

/// A turn of one face or of two opposite ones. Its number is 16 × the axis, plus the quarter turns
/// of U, R or F, plus 4 × those of D, L or B, so a set of steps is a `u64`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Step(u8);

impl Step {
    /// The step that turns nothing, which stands before the first.
    pub(crate) const NONE: Self = Self(0);

    const fn new(axis: usize, first: u8, second: u8) -> Self {
        Self(axis as u8 * 16 + first % 4 + second % 4 * 4)
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u8 & 63)
    }

    /// The 45 that turn something.
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..48).filter(|index| index % 16 != 0).map(Self)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize & 63
    }

    pub(crate) const fn bit(self) -> u64 {
        1 << self.0
    }

    pub(crate) const fn axis(self) -> usize {
        self.0 as usize / 16
    }

    const fn quarters(self) -> (u8, u8) {
        (self.0 % 4, self.0 / 4 % 4)
    }

    /// Its one or two turns, U before D.
    #[inline]
    pub(crate) fn turns(self) -> impl DoubleEndedIterator<Item = Turn> + Clone {
        let (first, second) = self.quarters();
        let turn = |face: usize, quarters: u8| {
            (quarters > 0).then(|| Turn::new(Face::ALL[face], quarters))
        };
        turn(self.axis(), first)
            .into_iter()
            .chain(turn(self.axis() + 3, second))
    }

    pub(crate) const fn is_double(self) -> bool {
        self.quarters().0 > 0 && self.quarters().1 > 0
    }

    /// This step followed by one on the same axis.
    pub(crate) const fn plus(self, other: Self) -> Self {
        let (own, others) = (self.quarters(), other.quarters());
        Self::new(other.axis(), own.0 + others.0, own.1 + others.1)
    }

    #[inline(always)]
    pub(crate) const fn inverse(self) -> Self {
        // An odd number of quarters changes by two.
        Self(self.0 ^ (self.0 & 0b0101) << 1)
    }

    pub(crate) fn transformed(self, symmetry: Symmetry) -> Self {
        static IMAGES: LazyLock<Vec<[Step; 48]>> = LazyLock::new(|| {
            let image = |step: Step, symmetry: Symmetry| {
                let turns = step.turns().map(|turn| Step::from(symmetry.turn(turn)));
                turns.fold(Step::NONE, Step::plus)
            };
            let images = |symmetry| std::array::from_fn(|it| image(Step(it as u8), symmetry));
            Symmetry::all().map(images).collect()
        });
        IMAGES[symmetry.index()][self.index()]
    }

    pub(crate) const fn in_domino(self) -> bool {
        self.axis() == 0 || self.0 & 0b0101 == 0
    }

    /// What each step does, by its number.
    pub(crate) fn cubes() -> &'static [Cube; 64] {
        static CUBES: LazyLock<[Cube; 64]> = LazyLock::new(|| {
            std::array::from_fn(|index| Cube::SOLVED.after(Step::from_index(index % 48).turns()))
        });
        &CUBES
    }

    /// The same without flips and twists.
    pub(crate) fn pieces() -> &'static [Cube; 64] {
        static PIECES: LazyLock<[Cube; 64]> = LazyLock::new(|| Step::cubes().map(|it| it.pieces()));
        &PIECES
    }
}

impl From<Turn> for Step {
    fn from(turn: Turn) -> Self {
        Self(turn.face().axis() as u8 * 16 + (turn.quarters() << (turn.face() as usize / 3 * 2)))
    }
}

/// The same sequence with each run about one axis made one step, and those that cancel left out.
pub(crate) fn merged(steps: impl IntoIterator<Item = Step>) -> Vec<Step> {
    let mut runs: Vec<Step> = Vec::with_capacity(24);
    for step in steps.into_iter().filter(|step| !step.0.is_multiple_of(16)) {
        let sum = runs
            .pop_if(|last| last.axis() == step.axis())
            .map_or(step, |last| last.plus(step));
        if !sum.0.is_multiple_of(16) {
            runs.push(sum);
        }
    }
    runs
}
