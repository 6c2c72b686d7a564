//! From the best line to the stages that the user reads.

use super::definition::{MethodDef, Opening};
use super::line::{Leg, Line};
use super::method::{COLOURS, Method};
use crate::moves::Letter;
use crate::{Face, Position, Result, Stage};

/// The stages of a settled line from `start`, in moves for the puzzle as its owner holds it.
pub(super) fn stages(
    method: &Method,
    def: &MethodDef,
    line: &Line,
    start: &Position,
) -> Result<Vec<Stage>> {
    let (puzzle, Opening { rotations, hold }) = (&def.puzzle, &def.holds[line.hold]);
    let held = start.after(&hold.transform);
    let stage = |(index, leg): (usize, &Leg)| {
        let letters = match index {
            _ if !def.rotate => hold.rename(puzzle, &leg.letters)?,
            0 => [rotations.as_slice(), &leg.letters].concat(),
            _ => leg.letters.clone(),
        };
        Ok(Stage {
            name: title(leg),
            alg: Letter::write(puzzle, &letters),
            explanation: explanation(method, leg, &held),
        })
    };
    let legs = line.legs.iter().map(|leg| &**leg);
    legs.enumerate().map(stage).collect()
}

/// The stage's name, its round if it has several, and the names of the algs that it used.
fn title(leg: &Leg) -> String {
    let mut title = leg.stage.name.clone();
    if leg.stage.rounds().count() > 1 {
        title += &format!(" {}", leg.count.div_ceil(leg.stage.at_a_time));
    }
    let names: Vec<&str> = (leg.steps.iter())
        .filter_map(|&step| leg.stage.steps[step].name.as_deref())
        .collect();
    let side = leg.on_inverse.then(|| "on the inverse".to_owned());
    Stage::title(&title, Stage::alg_names(&names).chain(side))
}

/// The file's line, with the colour that a face has in `held` put in for `{U}` and the like.
fn explanation(method: &Method, leg: &Leg, held: &Position) -> String {
    let mut text = leg.stage.explanation.clone();
    if held.puzzle.is_cube() && text.contains('{') {
        for face in Face::ALL {
            let colour = COLOURS[method.colour_on(held, face) as usize];
            if colour.starts_with('o') {
                text = text.replace(&format!(" a {{{face}}}"), &format!(" an {colour}"));
            }
            text = text.replace(&format!("{{{face}}}"), colour);
        }
    }
    text
}
