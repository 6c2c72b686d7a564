//! From the best line to the stages that the user reads.

use super::definition::{MethodDef, OpeningHold};
use super::line::{Leg, StageLine};
use super::method::{COLOURS, Method};
use crate::moves::Letter;
use crate::{Face, Position, Result, Stage};

/// The stages of a settled line from `start`, in moves for the puzzle as its owner holds it.
pub(super) fn stages(
    method: &Method,
    def: &MethodDef,
    line: &StageLine,
    start: &Position,
) -> Result<Vec<Stage>> {
    let (puzzle, OpeningHold { rotations, hold }) = (&def.puzzle, &def.holds[line.hold]);
    let mut held = start.after(&hold.transform);
    let stage = |(index, leg): (usize, &Leg)| {
        let mut letters = match index {
            _ if !def.rotate => hold.rename(puzzle, &leg.letters)?,
            0 => [rotations.as_slice(), &leg.letters].concat(),
            _ => leg.letters.clone(),
        };
        let is_named = |&step: &usize| leg.stage.steps[step].name.is_some();
        if def.teach && !leg.steps.iter().any(is_named) {
            letters = def.families.word(letters).letters;
        }
        if let Some(turn) = leg.turn() {
            held = held.after(&turn.transform);
        }
        let mut explanation = explanation(method, leg, &held);
        if let Some(walk) = walk_through(def, leg).filter(|_| def.teach) {
            explanation = format!("{explanation} {walk}").trim_start().into();
        }
        Ok(Stage {
            name: title(leg, solved_pieces(method, def, leg, &held)),
            alg: Letter::write(puzzle, &letters),
            explanation,
        })
    };
    let legs = line.legs.iter().map(|leg| &**leg);
    legs.enumerate().map(stage).collect()
}

/// The stage's name, its round if it has several, its `pieces`, and the algs that it used.
fn title(leg: &Leg, pieces: Vec<String>) -> String {
    let mut title = leg.stage.name.clone();
    if leg.stage.rounds().count() > 1 {
        title += &format!(" {}", leg.count.div_ceil(leg.stage.at_a_time));
    }
    let names: Vec<&str> = (leg.steps.iter())
        .filter_map(|&step| leg.stage.steps[step].name.as_deref())
        .collect();
    let side = leg.on_inverse.then(|| "on the inverse".to_owned());
    let remarks = pieces.into_iter().chain(Stage::alg_names(&names));
    Stage::title(&title, remarks.chain(side))
}

/// The first piece of each part that the leg solved, and its slot as the puzzle is `held` after it.
fn solved_pieces(method: &Method, def: &MethodDef, leg: &Leg, held: &Position) -> Vec<String> {
    const PLACES: [(Face, &str); 6] = [
        (Face::U, "top"),
        (Face::D, "bottom"),
        (Face::F, "front"),
        (Face::B, "back"),
        (Face::L, "left"),
        (Face::R, "right"),
    ];
    let parts = (leg.stage.goal.parts.iter().enumerate())
        .filter(|(index, _)| leg.solved_parts >> index & 1 == 1);
    let describe = |slot: usize| {
        let arrives = |&it: &u16| usize::from(it) == slot;
        let turned = leg
            .turn()
            .and_then(|it| it.transform.piece.iter().position(arrives));
        let name = def.puzzle.slot_name(turned.unwrap_or(slot));
        if !def.puzzle.is_cube() {
            return name;
        }
        let faces = PLACES.iter().filter(|it| name.contains(it.0.name()));
        let colours = (faces.clone()).map(|it| COLOURS[method.colour_on(held, it.0) as usize]);
        let place = faces
            .filter(|it| Some(it.0) != def.first_face)
            .map(|it| it.1);
        let (colours, place) = (Vec::from_iter(colours), Vec::from_iter(place));
        format!("{} at the {}", colours.join("-"), place.join(" "))
    };
    parts.map(|(_, part)| describe(part.pieces[0])).collect()
}

/// Which of the leg's moves line the puzzle up and which are algs, if it has an alg.
fn walk_through(def: &MethodDef, leg: &Leg) -> Option<String> {
    let (puzzle, steps) = (&def.puzzle, &leg.stage.steps);
    let is_trigger = |step: usize| steps[step].is_alg && steps[step].name.is_none();
    leg.steps.iter().find(|&&step| steps[step].is_alg)?;
    let (mut clauses, mut lining_up, mut place) = (Vec::new(), Vec::new(), 0);
    while let Some(&index) = leg.steps.get(place) {
        let step = &steps[index];
        lining_up.extend(leg.rotations_before(place));
        let repeats = |&it: &usize| leg.steps[it] == index && leg.rotations_before(it).is_empty();
        let times = 1 + (place + 1..leg.steps.len()).take_while(repeats).count();
        place += times;
        if !step.is_alg {
            lining_up.extend(step.letters.repeat(times));
            continue;
        }
        if !lining_up.is_empty() {
            let moves = Letter::write(puzzle, &std::mem::take(&mut lining_up));
            clauses.push(format!("line up with {moves}"));
        }
        let (mut letters, mut times) = (step.letters.clone(), times);
        if is_trigger(index) {
            // Triggers that run into each other are one.
            (letters, times) = (letters.repeat(times), 1);
            while let Some(&next) = leg
                .steps
                .get(place)
                .filter(|&&it| is_trigger(it) && leg.rotations_before(place).is_empty())
                && letters.last().map(|it| it.family)
                    == steps[next].letters.first().map(|it| it.family)
            {
                letters.extend(&steps[next].letters);
                place += 1;
            }
            letters = def.families.word(letters).letters;
        }
        let mut words = format!("do {}", Letter::write(puzzle, &letters));
        words.extend(step.name.as_ref().map(|name| format!(" ({name})")));
        clauses.extend(Stage::alg_names(&vec![words.as_str(); times]));
    }
    if !lining_up.is_empty() {
        clauses.push(format!("finish with {}", Letter::write(puzzle, &lining_up)));
    }
    let sentence = clauses.join(", then ");
    Some(format!(
        "{}{}.",
        sentence[..1].to_uppercase(),
        &sentence[1..]
    ))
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
