//! C4: the sequences that leave a few pieces wrong.

use std::ops::ControlFlow;

use super::Flow;
use super::operation::LONGEST;
use super::script::Script;
use super::session::{Session, WRONG_MODEL};
use super::solution::space;
use crate::Move;
use crate::notation::digicube::{DigicubeModel, DigicubeMove, Digits, Place, number};
use crate::solve::ordered::{OrderedSearch, PieceFault, PieceGoal};

const MAX_LENGTHS: usize = 10;
const MAX_OPENING: usize = 4;

/// The answers to the prompts.
struct Query {
    wrong: u32,
    /// The faces of the pieces that may be wrong: 2 for edges, 3 for corners.
    kinds: &'static [usize],
    fault: PieceFault,
    lengths: Vec<u32>,
    opening: Vec<DigicubeMove>,
    reverse: bool,
    from_script: bool,
}

/// The words of `text`, if `read` accepts each and there are at most `most`.
fn list<T>(text: &str, most: usize, read: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let items: Option<Vec<T>> = text.split_whitespace().map(read).collect();
    items.filter(|items| items.len() <= most)
}

/// The line for one sequence. Both positions are judged in the standard orientation.
fn describe(start: Digits, steps: &[DigicubeMove]) -> String {
    let [start, end] =
        [start, start.after(steps.iter().copied())].map(|at| at.upright().unwrap_or(at));
    let mut line = format!(" {}     ", DigicubeMove::join(steps.iter().copied(), " "));
    for faces in [2, 3] {
        let places = start
            .model()
            .places()
            .iter()
            .filter(|place| place.faces() == faces);
        for place in places.filter(|place| !end.agrees(&start, place)) {
            line = line + " " + &end.describe(place);
        }
    }
    line.truncate(line.trim_end().len());
    line
}

impl Session<'_> {
    fn ask_query(&mut self) -> Flow<Query> {
        let model = self.model();
        let most = [16, 7, 9][model as usize];
        let wrong = self.ask_for(&format!("Number of wrong pieces (0-{most}): "), |text| {
            number(text, most).or((text == "0").then_some(0))
        })?;
        let (mut kinds, mut fault): (&[usize], _) = (&[2, 3], PieceFault::Either);
        if wrong > 0 {
            let choice = |text: &str| number(text, 3).map(|choice| choice as usize - 1);
            self.console.line("Type of wrong pieces (1-3)")?;
            if model == DigicubeModel::Pocket {
                self.console.line("  corners")?;
            } else {
                let prompt = format!(
                    "  1 for edges only, 2 for {} only, 3 for both: ",
                    model.corners()
                );
                kinds = [&[2][..], &[3], &[2, 3]][self.ask_for(&prompt, choice)?];
            }
            let prompt = "  1 for flipped in place only, 2 for wrong location only, 3 for both: ";
            fault = [
                PieceFault::Twisted,
                PieceFault::Misplaced,
                PieceFault::Either,
            ][self.ask_for(prompt, choice)?];
        }
        let lengths = self.ask_for("Sequence lengths (up to 10 lengths of 1-20): ", |text| {
            list(text, MAX_LENGTHS, |word| number(word, LONGEST))
                .filter(|lengths| !lengths.is_empty())
        })?;
        let opening = self.ask_for(
            "List only sequences starting with these (up to 4) moves: ",
            |text| {
                list(text, MAX_OPENING, |word| {
                    DigicubeMove::parse(word)
                        .ok()
                        .filter(|&step| is_tried(model, step))
                })
            },
        )?;
        let mut agrees =
            |prompt, letter| Flow::Ok(self.ask(prompt)?.trim().eq_ignore_ascii_case(letter));
        Ok(Query {
            wrong,
            kinds,
            fault,
            lengths,
            opening,
            reverse: agrees("R to show also the reverse moves: ", "r")?,
            from_script: agrees(
                "S to start with script, else starts with solved position: ",
                "s",
            )?,
        })
    }

    pub(super) fn back_sequences(&mut self) -> Flow {
        let query = self.ask_query()?;
        self.confirm_start()?;
        if query.from_script {
            self.run_script(&mut Script::open(self.options)?, true)?;
            self.check_anchor()?;
        }
        // The script may have changed the model.
        let (model, start, order) = (self.model(), self.work.position, self.order());
        if !query.opening.iter().all(|&step| is_tried(model, step)) {
            return Err(WRONG_MODEL.into());
        }
        // Which places a sequence disturbs does not depend on the start, but the piece that says
        // how a pyramid is held may begin anywhere, and is never wrong.
        let may_differ =
            |place: &Place| query.kinds.contains(&place.faces()) && !start.orients(place);
        let target = PieceGoal::solved(model.slots(|_| true)).with_wrong(
            model.slots(may_differ),
            query.wrong..=query.wrong,
            query.fault,
        );
        let opening: Vec<Move> = query
            .opening
            .iter()
            .map(|&step| model.to_move(step))
            .collect();
        let solved = model.puzzle().identity();
        let mut search = OrderedSearch::new(
            space(model).in_order(&order),
            &solved,
            target,
            self.solver.context(),
        )?;
        for &length in &query.lengths {
            self.console.line(&format!("\nSequence length: {length}"))?;
            let mut shown = Ok(());
            search.each(length as usize, &opening, |moves| {
                let steps: Vec<DigicubeMove> =
                    moves.iter().map(|turn| model.to_step(turn)).collect();
                let mut text = describe(start, &steps);
                if query.reverse {
                    text += "\nReverse: ";
                    text += &DigicubeMove::join(steps.iter().rev().map(|step| step.inverse()), " ");
                }
                shown = self.console.line(&text);
                match shown {
                    Ok(()) if !self.control.is_cancelled() => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                }
            })?;
            shown?;
        }
        Ok(())
    }
}

/// Whether back sequences have this move.
fn is_tried(model: DigicubeModel, step: DigicubeMove) -> bool {
    let sides: &[u8] = if model == DigicubeModel::Pyramid {
        &[1, 2, 3, 4]
    } else {
        &[1, 3, 5]
    };
    !step.whole && sides.contains(&step.side)
}
