//! A method as the engine sees it, once its file has been read and checked.

use super::goal::StageGoal;
use super::sides::Sides;
use super::step::{PuzzleHold, StageStep};
use crate::moves::{Families, Family, Letter};
use crate::{Face, Metric, MoveSet, Puzzle};

#[derive(Debug)]
pub(crate) struct MethodDef {
    pub(super) name: String,
    pub(super) summary: String,
    pub(super) puzzle: Puzzle,
    pub(super) metric: Metric,
    /// The ways of holding the puzzle that are tried.
    pub(super) holds: Vec<OpeningHold>,
    /// Whether a solution starts with its hold's rotations. If not, its moves are renamed.
    pub(super) rotate: bool,
    /// Whether it is for learners, whose stages name their pieces and spell out their algs.
    pub(super) teach: bool,
    /// The face whose colour is the starting colour.
    pub(super) first_face: Option<Face>,
    pub(super) stages: Vec<StageDef>,
    /// How the puzzle's moves cancel.
    pub(super) families: Families,
}

/// A way to hold the puzzle, and the rotations that lead to it.
#[derive(Debug)]
pub(super) struct OpeningHold {
    pub(super) rotations: Vec<Letter>,
    pub(super) hold: PuzzleHold,
}

/// One `[[stage]]` of the file. With parts, it becomes several stages of a solution.
#[derive(Debug)]
pub(super) struct StageDef {
    pub(super) name: String,
    pub(super) explanation: String,
    pub(super) goal: StageGoal,
    /// How many more parts each round solves.
    pub(super) at_a_time: u32,
    /// Single moves first, then algs.
    pub(super) steps: Vec<StageStep>,
    /// The sides that the solution may turn the puzzle to, if any.
    pub(super) sides: Option<Sides>,
    /// The moves, if there are no algs beside them.
    pub(super) only_moves: Option<MoveSet>,
    /// Whether it is tried on the inverse position too.
    pub(super) niss: bool,
    /// How many ways of reaching its goal are passed on to the next stage.
    pub(super) lines: usize,
    /// A hash of all that its tables depend on.
    pub(super) fingerprint: u64,
}

impl StageDef {
    /// For each round, how many parts are solved at its end.
    pub(super) fn rounds(&self) -> impl Iterator<Item = u32> {
        let parts = self.goal.parts.len() as u32;
        let rounds = 1..=parts.div_ceil(self.at_a_time).max(1);
        rounds.map(move |round| (round * self.at_a_time).min(parts))
    }
}

/// A family for each of the puzzle's moves. Only those that `stages` use are compared, since a
/// puzzle may have thousands.
pub(super) fn families(puzzle: &Puzzle, metric: Metric, stages: &[StageDef]) -> Families {
    let moves = puzzle.moves();
    let mut used = vec![false; moves.len()];
    for step in stages.iter().flat_map(|stage| &stage.steps) {
        (step.letters.iter()).for_each(|letter| used[usize::from(letter.family)] = true);
    }
    let list = (moves.iter()).map(|def| Family::new(metric, def.layers, 1, def.order));
    Families::new(list.collect(), |a, b| {
        used[a] && used[b] && puzzle.commute(&moves[a].transform, &moves[b].transform)
    })
}
