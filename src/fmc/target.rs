//! The steps of an attempt, and when each is done.
//!
//! A step is judged in a *frame*: with the cube held so that its EO is on F and B, and its DR on U and D.

use std::collections::HashSet;
use std::str::FromStr;
use std::sync::LazyLock;

use super::leaves::wrong_counts;
use super::turns::axis;
use crate::cube::Turn;
use crate::text::quote;
use crate::{Cube, Error, Result, Symmetry};

const AXES: [&str; 3] = ["ud", "rl", "fb"];

/// The moves that keep a step, each set within the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum KeepingMoves {
    All,
    Eo,
    Dr,
    Htr,
    Floppy,
}

/// All that some half turns make of a solved cube's corners, or of all of it.
fn group(moves: KeepingMoves, with_edges: bool) -> Vec<Cube> {
    let (mut all, mut seen, mut done) = (vec![Cube::SOLVED], HashSet::from([Cube::SOLVED]), 0);
    while let Some(&cube) = all.get(done) {
        let next = moves.turns().map(|turn| cube * turn.cube());
        all.extend(
            next.map(|it| if with_edges { it } else { corners(it) })
                .filter(|&it| seen.insert(it)),
        );
        done += 1;
    }
    all.sort_unstable_by_key(|cube| (cube.word(2), cube.bytes));
    all
}

fn corners(mut cube: Cube) -> Cube {
    cube.bytes[..16].copy_from_slice(&Cube::SOLVED.bytes[..16]);
    cube
}

/// The 96 ways in which half turns arrange the corners.
pub(super) static HTR_CORNERS: LazyLock<Vec<Cube>> =
    LazyLock::new(|| group(KeepingMoves::Htr, false));
static FLOPPY: LazyLock<Vec<Cube>> = LazyLock::new(|| group(KeepingMoves::Floppy, true));

/// How many edges of U and D are in the wrong one of the two slices that they share.
pub(super) fn bad_edges(cube: &Cube) -> usize {
    (0..8)
        .filter(|&slot| (cube.edge(slot).0 ^ slot) % 2 == 1)
        .count()
}

impl KeepingMoves {
    pub(super) fn allows(self, turn: Turn) -> bool {
        let is_half = turn.quarters() == 2;
        match self {
            Self::All => true,
            Self::Eo => is_half || axis(turn) != 2,
            Self::Dr => is_half || axis(turn) == 0,
            Self::Htr => is_half,
            Self::Floppy => is_half && axis(turn) != 0,
        }
    }

    pub(super) fn turns(self) -> impl Iterator<Item = Turn> {
        Turn::all().filter(move |&turn| self.allows(turn))
    }

    /// Whether these moves can solve `cube`.
    pub(super) fn solve(self, cube: &Cube) -> bool {
        const TWISTS: u64 = 0x3030_3030_3030_3030;
        const SLICE: u64 = 0x0808_0808;
        match self {
            Self::All => true,
            Self::Eo => (cube.word(0) | cube.word(1)) & TWISTS == 0,
            Self::Dr => {
                Self::Eo.solve(cube) && cube.word(2) & TWISTS == 0 && cube.word(1) & SLICE == SLICE
            }
            Self::Htr => {
                Self::Dr.solve(cube)
                    && bad_edges(cube) == 0
                    && HTR_CORNERS
                        .binary_search_by_key(&cube.word(2), |it| it.word(2))
                        .is_ok()
            }
            Self::Floppy => Self::Htr.solve(cube) && FLOPPY.contains(cube),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum StepKind {
    Eo,
    Dr,
    Htr,
    Floppy,
    /// All but the order of the slice's edges.
    Slice,
    /// All but three to five corners, or edges.
    CornersLeft,
    EdgesLeft,
    Solved,
}

impl StepKind {
    /// The axis that is its own in its frame.
    pub(super) fn axis(self) -> Option<usize> {
        match self {
            Self::Eo => Some(2),
            Self::Dr | Self::Floppy | Self::Slice => Some(0),
            _ => None,
        }
    }

    /// `None` unless `cube` has reached it. A skeleton gives the pieces that it leaves, and the others 0.
    pub(super) fn left(self, cube: &Cube) -> Option<u32> {
        let is_done = match self {
            Self::Eo => KeepingMoves::Eo.solve(cube),
            Self::Dr => KeepingMoves::Dr.solve(cube),
            Self::Htr => KeepingMoves::Htr.solve(cube),
            Self::Floppy => KeepingMoves::Floppy.solve(cube),
            Self::Slice => {
                KeepingMoves::Dr.solve(cube)
                    && [0, 2]
                        .iter()
                        .all(|&it| cube.word(it) == Cube::SOLVED.word(it))
            }
            Self::Solved => cube.is_solved(),
            Self::CornersLeft | Self::EdgesLeft => {
                return match (self, wrong_counts(cube)) {
                    (Self::CornersLeft, [count @ 3..=5, 0])
                    | (Self::EdgesLeft, [0, count @ 3..=5]) => Some(count),
                    _ => None,
                };
            }
        };
        is_done.then_some(0)
    }

    /// Its name on `axis`, with so many pieces `left`.
    pub(super) fn name(self, axis: Option<usize>, left: u32) -> String {
        let name = match self {
            Self::Eo => "eo",
            Self::Dr => "dr",
            Self::Htr => "htr",
            Self::Floppy => "fr",
            Self::Slice => "slice",
            Self::CornersLeft => return format!("skeleton:{left}c"),
            Self::EdgesLeft => return format!("skeleton:{left}e"),
            Self::Solved => "solved",
        };
        axis.map_or_else(|| name.into(), |axis| format!("{name}:{}", AXES[axis]))
    }
}

/// A rotation for each order of the three axes, with its inverse.
pub(super) static FRAMES: LazyLock<Vec<[Symmetry; 2]>> = LazyLock::new(|| {
    let mut rotations = Vec::from_iter(Symmetry::all().filter(|it| !it.is_mirror()));
    rotations.dedup_by_key(|it| it.index() / 8);
    rotations.into_iter().map(|it| [it, it.inverse()]).collect()
});

/// A step as users name it, perhaps narrowed to an axis or to the pieces that a skeleton leaves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepTarget {
    pub(super) steps: &'static [StepKind],
    pub(super) axis: Option<usize>,
    pub(super) left: Option<u32>,
}

impl StepTarget {
    pub(super) const fn any(steps: &'static [StepKind]) -> Self {
        Self {
            steps,
            axis: None,
            left: None,
        }
    }
}

impl FromStr for StepTarget {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        let (name, narrowing) = lower
            .split_once(':')
            .map_or((&*lower, None), |it| (it.0, Some(it.1)));
        let unknown =
            |advice: &str| Error::usage(format!("unknown step {}; {advice}", quote(text)));
        let whole = Self::any(match name {
            "eo" => &[StepKind::Eo],
            "dr" => &[StepKind::Dr],
            "htr" => &[StepKind::Htr],
            "fr" | "floppy" => &[StepKind::Floppy],
            "slice" | "leave-slice" => &[StepKind::Slice],
            "skeleton" => &[StepKind::CornersLeft, StepKind::EdgesLeft],
            "solved" | "finish" => &[StepKind::Solved],
            _ => {
                return Err(unknown(
                    "the steps are eo, dr, htr, fr, slice, skeleton and solved",
                ));
            }
        });
        let Some(narrowing) = narrowing else {
            return Ok(whole);
        };
        if name == "skeleton" {
            let (digits, kind) = narrowing.split_at(narrowing.find(['c', 'e']).unwrap_or(0));
            return match (digits, ["c", "e"].iter().position(|&it| it == kind)) {
                ("" | "3" | "4" | "5", Some(kind)) => Ok(Self {
                    left: digits.parse().ok(),
                    ..Self::any(&whole.steps[kind..=kind])
                }),
                _ => Err(unknown(
                    "a skeleton leaves c or e, or 3c to 5c, or 3e to 5e",
                )),
            };
        }
        let is_axis = |axis: &&str| *axis == narrowing || axis.chars().rev().eq(narrowing.chars());
        match (whole.steps[0].axis(), AXES.iter().position(is_axis)) {
            (None, _) => Err(unknown(&format!("{name} has no axis"))),
            (_, None) => Err(unknown("the axes are ud, rl and fb")),
            (_, axis) => Ok(Self { axis, ..whole }),
        }
    }
}
