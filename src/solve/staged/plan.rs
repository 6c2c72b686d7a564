//! A method as the engine sees it, once its file has been read and checked.

use super::step::{Hold, Step, Token};
use super::target::Target;
use crate::{Face, Metric, MoveSet, Puzzle};

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) name: String,
    pub(super) summary: String,
    pub(super) puzzle: Puzzle,
    pub(super) metric: Metric,
    /// The ways of holding the puzzle that are tried, each with the rotations that lead to it.
    pub(super) holds: Vec<(Vec<Token>, Hold)>,
    /// Whether a solution starts with those rotations. If not, its moves are renamed.
    pub(super) rotate: bool,
    /// The face whose colour is the starting colour.
    pub(super) first_face: Option<Face>,
    pub(super) phases: Vec<Phase>,
    /// For each move that the stages use, the others in use that it commutes with.
    pub(super) commuting: Vec<Vec<usize>>,
}

/// One `[[stage]]` of the file. With parts, it becomes several stages of a solution.
#[derive(Debug)]
pub(super) struct Phase {
    pub(super) name: String,
    pub(super) explanation: String,
    pub(super) target: Target,
    /// How many more parts each round solves.
    pub(super) at_a_time: u32,
    /// Single moves first, then algs.
    pub(super) steps: Vec<Step>,
    /// The moves, if there are no algs beside them.
    pub(super) only_moves: Option<MoveSet>,
    /// Whether it is tried on the inverse position too.
    pub(super) niss: bool,
    /// How many ways of reaching its target are passed on to the next stage.
    pub(super) lines: usize,
    /// A hash of all that its tables depend on.
    pub(super) fingerprint: u64,
}

impl Phase {
    /// For each round, how many parts are solved at its end.
    pub(super) fn rounds(&self) -> impl Iterator<Item = u32> {
        let parts = self.target.parts.len() as u32;
        let rounds = 1..=parts.div_ceil(self.at_a_time).max(1);
        rounds.map(move |round| (round * self.at_a_time).min(parts))
    }
}

/// Which of the moves that `phases` use commute.
pub(super) fn commuting(puzzle: &Puzzle, phases: &[Phase]) -> Vec<Vec<usize>> {
    let steps = phases.iter().flat_map(|phase| &phase.steps);
    let mut used: Vec<usize> = (steps.flat_map(|step| &step.tokens))
        .map(|token| token.index)
        .collect();
    used.sort_unstable();
    used.dedup();
    let mut lists = vec![Vec::new(); puzzle.moves().len()];
    for (place, &a) in used.iter().enumerate() {
        for &b in &used[..place] {
            let (first, second) = (&puzzle.moves()[a].transform, &puzzle.moves()[b].transform);
            if puzzle.compose(first, second) == puzzle.compose(second, first) {
                lists[a].push(b);
                lists[b].push(a);
            }
        }
    }
    lists
}
