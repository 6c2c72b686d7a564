//! How ACube prints a sequence, and when two are the same.

use crate::puzzle::Transform;
use crate::{Alg, Cube, Metric, Move, Puzzle, Result};

/// The whole cube, seen from its centres, after the leading turns and after each run on one axis.
pub(super) type Waypoints = Vec<Cube>;

/// The layers of each axis, in the order that `~` lists them.
pub(super) const AXES: [&str; 3] = ["UDE", "FBS", "LRM"];

/// `transform`, and then the rotation that brings the centres home.
pub(super) fn upright(transform: &Transform) -> Transform {
    let cube = Puzzle::cube();
    let brings_home = |rotation: &&Transform| {
        let centres = rotation.piece[Puzzle::CUBE_CENTRES..].iter();
        centres
            .map(|&from| transform.piece[usize::from(from)])
            .is_sorted()
    };
    let rotation = cube.symmetries().iter().find(brings_home);
    rotation.map_or_else(
        || transform.clone(),
        |rotation| cube.compose(transform, rotation),
    )
}

pub(super) fn waypoints(before: &[Move], moves: &[Move]) -> Result<Waypoints> {
    let axis = |turn: &Move| AXES.iter().position(|axis| axis.contains(turn.name()));
    let runs = moves.chunk_by(|a, b| axis(a) == axis(b));
    let cube = Puzzle::cube();
    let mut state = cube.identity();
    let after = |run: &[Move]| {
        for turn in run {
            state = cube.compose(&state, &cube.move_transform(turn)?);
        }
        Ok(Cube::from_transform(&upright(&state)))
    };
    std::iter::once(before).chain(runs).map(after).collect()
}

/// The line for a sequence, with an asterisk on the length in which it is `proven` shortest.
pub(super) fn spell(before: &[Move], moves: &[Move], proven: Option<Metric>) -> Result<String> {
    let alg: Alg = moves.iter().cloned().collect();
    let mut words = Vec::new();
    if !before.is_empty() {
        words.push(format!("({})", Alg::from_iter(before.iter().cloned())));
    }
    words.extend(moves.iter().map(Move::to_string));
    if proven.is_none() {
        words.push(".".into());
    }
    let mut lengths = Vec::new();
    for (metric, letter) in [(Metric::Qtm, 'q'), (Metric::Htm, 'f'), (Metric::Stm, 's')] {
        let star = if proven == Some(metric) { "*" } else { "" };
        lengths.push(format!(
            "{}{letter}{star}",
            metric.length(&Puzzle::cube(), &alg)?
        ));
    }
    words.push(format!("({})", lengths.join(", ")));
    Ok(words.join(" "))
}
