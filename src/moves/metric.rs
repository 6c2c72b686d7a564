//! Ways to count the length of an alg.

use std::fmt;
use std::str::FromStr;

use crate::alg::{CHECK_EVERY, Check};
use crate::puzzle::{Layers, Transform};
use crate::{Alg, Error, ErrorKind, Move, Puzzle, Result};

/// What counts as one move. Turning the whole puzzle never counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Any turn of outer layers is one move, and a slice is two.
    #[default]
    Htm,
    /// As [`Htm`](Self::Htm), counting each smallest step: a half turn of a cube's face is two.
    Qtm,
    /// Any turn of a face or a slice is one move.
    Stm,
    /// A run of turns about one axis, which a robot can make at once, is one move.
    Axial,
    /// On the Square-1 alone: each `/` is one move, and turning the layers is free. There the other
    /// metrics but [`Qtm`](Self::Qtm) are the WCA's count, in which a `(1,-3)` is one move too.
    Twist,
}

impl Metric {
    /// The metric in which face turns alone count as they do in this one.
    pub(crate) fn without_slices(self) -> Self {
        if self == Self::Stm { Self::Htm } else { self }
    }

    /// The metrics that every puzzle has.
    pub const ALL: &[Self] = &[Self::Htm, Self::Qtm, Self::Stm, Self::Axial];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Htm => "htm",
            Self::Qtm => "qtm",
            Self::Stm => "stm",
            Self::Axial => "axial",
            Self::Twist => "twist",
        }
    }

    /// Fails if `puzzle` does not have it.
    pub(crate) fn check(self, puzzle: &Puzzle) -> Result<()> {
        match self == Self::Twist && !puzzle.is_square1() {
            true => Err(Error::usage(format!(
                "the twist metric is for the square1, not the {puzzle}"
            ))),
            false => Ok(()),
        }
    }

    /// The length of a Square-1's alg, in twists or as the WCA counts.
    fn square1_length(self, alg: &Alg) -> Result<u64> {
        let (mut total, mut unpaired) = (0, None);
        for step in alg.checked_iter()?.filter(|step| step.amount() != 0) {
            let before = unpaired.take();
            if step.name() == "/" {
                total += 1;
            } else if self != Self::Twist && before.is_none_or(|it: Move| it.name() == step.name())
            {
                (total, unpaired) = (total + 1, Some(step));
            }
        }
        Ok(total)
    }

    /// The price of one move that is `steps` smallest steps, the short way round.
    pub(crate) fn price(self, layers: Layers, steps: u32) -> u32 {
        let cuts = match layers {
            Layers::Rotation => 0,
            Layers::Slice => 2,
            Layers::Face | Layers::Wide => 1,
        };
        match self {
            Self::Htm => cuts,
            Self::Qtm => cuts * steps,
            Self::Stm | Self::Axial | Self::Twist => cuts.min(1),
        }
    }

    /// The length of `alg` as written: nothing is cancelled first.
    ///
    /// # Errors
    ///
    /// If it has a move that the puzzle does not, or is too long to write out.
    pub fn length(self, puzzle: &Puzzle, alg: &Alg) -> Result<u64> {
        self.length_checked(puzzle, alg, &|| Ok(()))
    }

    /// [`length`](Self::length), which stops when `check` fails.
    pub(crate) fn length_checked(self, puzzle: &Puzzle, alg: &Alg, check: Check) -> Result<u64> {
        self.check(puzzle)?;
        if puzzle.is_square1() && self != Self::Qtm {
            return puzzle
                .checked_transform(alg, check)
                .and_then(|_| self.square1_length(alg));
        }
        let mut total = 0;
        let mut run: Vec<&Transform> = Vec::new();
        for (index, step) in alg.checked_iter()?.enumerate() {
            if index % CHECK_EVERY == 0 {
                check()?;
            }
            let def = puzzle.move_def(step.name())?;
            let steps = step.amount().unsigned_abs() % def.order;
            if steps == 0 {
                continue;
            }
            if self == Self::Axial && def.layers != Layers::Rotation {
                let own = &def.transform;
                if run.iter().any(|&other| std::ptr::eq(other, own)) {
                    continue;
                }
                if !run.iter().all(|other| puzzle.commute(own, other)) {
                    run.clear();
                }
                run.push(own);
                if run.len() > 1 {
                    continue;
                }
            } else {
                run.clear();
            }
            total += u64::from(self.price(def.layers, steps.min(def.order - steps)));
        }
        Ok(total)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let name = if name.eq_ignore_ascii_case("wca") {
            "htm"
        } else {
            name
        };
        let mut all = Self::ALL.iter().chain([&Self::Twist]);
        let found = all.find(|metric| metric.name().eq_ignore_ascii_case(name));
        let unknown =
            || format!("unknown metric `{name}`; the metrics are htm, qtm, stm, axial and twist");
        found
            .copied()
            .ok_or_else(|| Error::new(ErrorKind::Usage, unknown()))
    }
}
