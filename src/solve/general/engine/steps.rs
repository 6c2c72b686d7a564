//! The engine's alphabet: its turns cheapest first, each numbered in a byte and called a *step*.

use std::collections::HashSet;

use super::frames::RotationFrames;
use super::search::SearchSetup;
use crate::moves::{Alphabet, Turn};
use crate::puzzle::{Layers, Transform};
use crate::sort::CompactSort;
use crate::{Error, ErrorKind, Metric, Move, Result};

const MAX_STEPS: usize = 256;

pub(super) struct Steps {
    pub(super) alphabet: Alphabet,
    /// Present when the steps are seen from pieces that are kept still.
    pub(super) frames: Option<RotationFrames>,
}

pub(super) fn too_large(what: &str) -> Error {
    let message = format!("cannot search for shortest solutions: {what}");
    Error::new(ErrorKind::Unsupported, message)
}

fn check_count(steps: usize) -> Result<()> {
    if steps > MAX_STEPS {
        return Err(too_large(&format!(
            "the moves and their powers make {steps} turns, past the limit of {MAX_STEPS}"
        )));
    }
    Ok(())
}

/// `alphabet` without the twists that no aim sees, and with the least of the powers that then do the
/// same. `(R U)` has order 420 if the centres' twists count, and 105 on a plain cube.
fn visible_turns(setup: &SearchSetup, alphabet: &Alphabet) -> Result<Alphabet> {
    let is_seen =
        |piece: usize| (setup.aims.iter()).any(|aim| aim.position.mask.modulus[piece] > 1);
    let mut turns = alphabet.turns().to_vec();
    for slots in setup.puzzle.orbits().iter().map(|orbit| &orbit.slots) {
        if !slots.clone().any(is_seen) {
            (turns.iter_mut()).for_each(|turn| turn.transform.twist[slots.clone()].fill(0));
        }
    }
    turns.compact_sort_by_key(|turn| (turn.family, turn.moves[0].amount().unsigned_abs()));
    let mut seen = HashSet::new();
    turns.retain(|turn| {
        !turn.transform.is_identity() && seen.insert((turn.family, turn.transform.clone()))
    });
    Alphabet::of_turns(&setup.puzzle, turns)
}

impl Steps {
    pub(super) fn new(setup: &SearchSetup) -> Result<Self> {
        let (puzzle, moves, metric) = (&setup.puzzle, &setup.moves, setup.metric);
        for generator in moves.generators() {
            if puzzle.move_def(&generator.name)?.layers == Layers::Rotation {
                return Err(Error::usage(format!(
                    "`{}` turns the whole puzzle and costs nothing, so it belongs among the free turns",
                    generator.name
                )));
            }
        }
        let mut alphabet = if moves.has_algs() {
            visible_turns(setup, &Alphabet::new(puzzle, moves, metric)?)?
        } else {
            check_count((moves.generators().iter().map(|it| it.order as usize - 1)).sum())?;
            Alphabet::new(puzzle, moves, metric)?
        };
        check_count(alphabet.len())?;
        if metric == Metric::Axial {
            alphabet = (alphabet.whole_axes()).map_err(|error| too_large(error.message()))?;
            check_count(alphabet.len())?;
        }
        let mut turns = alphabet.turns().to_vec();
        let was_sorted = turns.is_sorted_by_key(|turn| turn.cost);
        turns.compact_sort_by_key(|turn| turn.cost);
        let frames = RotationFrames::adopt(setup, &mut turns);
        if frames.is_some() || !was_sorted {
            alphabet = Alphabet::of_turns(puzzle, turns)?;
        }
        Ok(Self { alphabet, frames })
    }

    pub(super) fn turns(&self) -> &[Turn] {
        self.alphabet.turns()
    }

    pub(super) fn turn(&self, step: u8) -> &Turn {
        &self.alphabet[step.into()]
    }

    /// What each step does.
    pub(super) fn actions(&self) -> impl Iterator<Item = &Transform> + Clone {
        self.turns().iter().map(|turn| &turn.transform)
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = u8> + Clone + use<> {
        self.alphabet.numbers().map(|index| index as u8)
    }

    /// Whether the families of two steps commute.
    pub(super) fn commute(&self, a: u8, b: u8) -> bool {
        (self.alphabet).families_commute(self.turn(a).family, self.turn(b).family)
    }

    pub(super) fn max_cost(&self) -> u32 {
        self.turns().last().map_or(1, |turn| turn.cost)
    }

    pub(super) fn spell<'a>(&self, path: impl IntoIterator<Item = &'a u8>) -> Vec<Move> {
        self.alphabet
            .spell(path.into_iter().map(|&step| step.into()))
    }
}
