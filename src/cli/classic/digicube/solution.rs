//! The S operations: what each asks of the library, and how its answer is displayed.

use crate::runtime::Stopwatch;
use std::sync::LazyLock;

use super::Flow;
use super::operation::Solve;
use super::options::Detail;
use super::session::{Session, WRONG_MODEL, grouped};
use crate::notation::digicube::{DigicubeModel, DigicubeMove, Digits, DisplayForm};
use crate::puzzle::Transform;
use crate::solve::ordered::three_face::{self, Settings, StepKind};
use crate::solve::ordered::{Order, OrderedSearch, PieceGoal, SlotSpace};
use crate::{Error, ErrorKind, Move};

/// How many times the standard solution may meet the limit before it is given up.
const STOPS: u32 = 10;

/// The edge rounds of the standard solution. One with nothing to do counts as a sequence tried.
const ROUNDS: u64 = 4;

/// The pieces of `model`, under the moves that solutions make once the anchor is home.
pub(super) fn space(model: DigicubeModel) -> &'static SlotSpace {
    fn make(model: DigicubeModel, sides: &[u8], endings: &[Transform]) -> SlotSpace {
        let faces: Vec<Move> = sides
            .iter()
            .map(|&side| model.to_move(DigicubeMove::clockwise(side)))
            .collect();
        SlotSpace::new(model.puzzle(), model.slots(|_| true), &faces, endings)
    }
    static POCKET: LazyLock<SlotSpace> =
        LazyLock::new(|| make(DigicubeModel::Pocket, &[1, 3, 5], &[]));
    static PYRAMID: LazyLock<SlotSpace> = LazyLock::new(|| {
        let rotations: Vec<Transform> = DigicubeModel::Pyramid
            .rotations()
            .skip(1)
            .cloned()
            .collect();
        make(DigicubeModel::Pyramid, &[1, 2, 3, 4], &rotations)
    });
    match model {
        DigicubeModel::Cube => three_face::space(),
        DigicubeModel::Pocket => &POCKET,
        DigicubeModel::Pyramid => &PYRAMID,
    }
}

/// One displayed step of a solution.
struct ShownStep {
    title: String,
    /// `None` if there are none within the limit.
    steps: Option<Vec<DigicubeMove>>,
    /// How many lengths were tried. A step that is no search has no dots.
    dots: usize,
    /// What follows the moves.
    remark: String,
    goal: Option<Digits>,
}

impl ShownStep {
    fn new(title: impl Into<String>, steps: Option<Vec<DigicubeMove>>) -> Self {
        Self {
            title: title.into(),
            steps,
            dots: 0,
            remark: String::new(),
            goal: None,
        }
    }

    fn steps(&self) -> impl DoubleEndedIterator<Item = DigicubeMove> {
        self.steps.iter().flatten().copied()
    }
}

/// `steps` with `gap` between them, or a dash for none.
fn spell(steps: impl Iterator<Item = DigicubeMove>, gap: &str) -> String {
    Some(DigicubeMove::join(steps, gap))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| "---".into())
}

/// `3. `, unless it is the only step.
fn numeral(index: usize, numbered: bool) -> String {
    if numbered {
        format!("{}. ", index + 1)
    } else {
        String::new()
    }
}

/// The names of these slots of the cube, in ascending order.
fn names(slots: u32) -> Vec<&'static str> {
    let places = DigicubeModel::Cube
        .places()
        .iter()
        .filter(|place| slots >> place.slot & 1 == 1);
    places.map(|place| place.name.as_str()).collect()
}

/// The pieces of a position that has been verified.
fn pieces(digits: &Digits) -> Flow<Transform> {
    let unverified = |fault| Error::new(ErrorKind::Internal, format!("{fault}"));
    Ok(digits.pieces().map_err(unverified)?)
}

impl Session<'_> {
    /// The order in which moves are tried.
    pub(super) fn order(&self) -> Order {
        let model = self.model();
        let steps: Vec<DigicubeMove> = if model == DigicubeModel::Pyramid {
            let forward = [1, 2, 3, 4].map(DigicubeMove::clockwise);
            [forward, forward.map(DigicubeMove::inverse)].concat()
        } else {
            let both_ways = |side| {
                [
                    DigicubeMove::clockwise(side),
                    DigicubeMove::clockwise(side).inverse(),
                ]
            };
            self.work.order.map(both_ways).concat()
        };
        let turns: Vec<Move> = steps.into_iter().map(|step| model.to_move(step)).collect();
        Order::new(space(model), &turns)
    }

    fn limit(&self) -> usize {
        self.work
            .limit
            .unwrap_or([15, 13, 11][self.model() as usize])
    }

    fn to_steps(&self, moves: Option<Vec<Move>>) -> Option<Vec<DigicubeMove>> {
        moves.map(|moves| {
            moves
                .iter()
                .map(|turn| self.model().to_step(turn))
                .collect()
        })
    }

    pub(super) fn solve(&mut self, kind: Solve) -> Flow {
        let (model, initial) = (self.model(), self.work.position);
        match kind {
            Solve::Standard(last) if last != StepKind::Flip && model != DigicubeModel::Cube => {
                return Err(WRONG_MODEL.into());
            }
            Solve::Standard(_) => self.check_position()?,
            Solve::Direct => self.check_anchor()?,
            Solve::Goal => self.check_anchor().and_then(|()| self.check_goal(false))?,
        }
        let settings = self.settings;
        for (wanted, form) in [
            (settings.detail >= Detail::Initial, DisplayForm::List),
            (settings.rows, DisplayForm::Rows),
            (settings.pieces, DisplayForm::Pieces),
            (settings.schematic, DisplayForm::Schematic),
        ] {
            if wanted {
                self.show(&initial, form, Some("Initial"))?;
            }
        }
        for attempt in 1..=STOPS {
            let began = Stopwatch::start();
            let mut lines = Vec::from_iter((attempt > 1).then(|| self.modification()));
            let start = initial.after(lines.iter().flat_map(ShownStep::steps));
            let tried = match kind {
                Solve::Standard(last) if model == DigicubeModel::Cube => {
                    self.standard(start, last, &mut lines)
                }
                Solve::Goal => self.direct(start, "Goal solution", self.work.goal, &mut lines),
                _ => self.direct(start, "Solution", Digits::solved(model), &mut lines),
            }?;
            let seconds = began.elapsed().as_secs_f64();
            let effort = format!(
                "Time: {seconds:.1} sec      Sequences tried: {}",
                grouped(tried)
            );
            let in_steps = model == DigicubeModel::Cube
                && matches!(kind, Solve::Standard(last) if last != StepKind::Anchor);
            let numbered = in_steps || lines.len() > 1;
            if let Some(end) = self.show_steps(initial, &lines, numbered)? {
                return self.conclude(kind, end, &lines, numbered, &effort);
            }
            if !matches!(kind, Solve::Standard(_)) {
                return self.console.line(&format!("** Stopped      {effort}\n"));
            }
            self.console
                .line(&format!("** Stopped {attempt}      {effort}\n"))?;
        }
        Ok(())
    }

    /// A few random moves, after which the limit may be enough.
    fn modification(&mut self) -> ShownStep {
        let model = self.model();
        let count = 2 + self.wander.random.below(7);
        let steps =
            (0..count).map(|_| self.wander.draw(model, false, model == DigicubeModel::Cube));
        ShownStep::new("Modify position", Some(steps.collect()))
    }

    /// Adds the one step from `start` to `goal`, and returns the sequences tried.
    fn direct(
        &mut self,
        start: Digits,
        title: &str,
        goal: Digits,
        lines: &mut Vec<ShownStep>,
    ) -> Flow<u64> {
        let (model, order) = (self.model(), self.order());
        let (mut moves, mut tried) = (None, 0);
        // Seen from any position that matches the goal, the goal is that its places are solved.
        if let Ok(example) = goal.complete(&mut self.random) {
            let puzzle = model.puzzle();
            let start = puzzle.compose(&puzzle.invert(&example), &pieces(&start)?);
            let target = PieceGoal::solved(model.slots(|place| !goal.is_blank(place)));
            let mut search = OrderedSearch::new(
                space(model).in_order(&order),
                &start,
                target,
                self.solver.context(),
            )?;
            let outcome = search.first(self.limit())?;
            (moves, tried) = (outcome.moves, outcome.rank);
        }
        lines.push(ShownStep {
            dots: moves.as_ref().map_or(self.limit(), Vec::len),
            goal: Some(goal),
            ..ShownStep::new(title, self.to_steps(moves))
        });
        Ok(tried)
    }

    /// Adds the steps of the standard solution up to `last`, and returns the sequences tried.
    fn standard(&self, start: Digits, last: StepKind, lines: &mut Vec<ShownStep>) -> Flow<u64> {
        let limit = self.limit();
        let anchor_limit = match limit {
            ..=7 => limit,
            8..=11 => 7,
            12..=14 => 8,
            _ => 9,
        };
        let settings = Settings {
            order: &self.order(),
            anchor_limit,
            limit,
            last,
        };
        let found = settings.solve(&pieces(&start)?, self.solver.context())?;
        let mut tried = found.iter().map(|step| step.rank).sum();
        if last >= StepKind::Edges && found.iter().all(|step| step.moves.is_some()) {
            tried += ROUNDS
                - found
                    .iter()
                    .filter(|step| step.kind == StepKind::Edges)
                    .count() as u64;
        }
        for step in found {
            let (title, limit) = match step.kind {
                StepKind::Anchor => ("Anchor".into(), anchor_limit),
                StepKind::Corners => ("Corners".into(), limit),
                StepKind::Edges => ("Edges".into(), limit),
                StepKind::Flip => (format!("Flip {}", names(step.slots).join(" ")), 0),
            };
            let mut goal = DigicubeModel::Cube
                .solved_only(|at| at.faces() == 1 || step.done >> at.slot & 1 == 1);
            let mut line = ShownStep::new(title, self.to_steps(step.moves));
            line.dots = line.steps.as_ref().map_or(limit, Vec::len).min(limit);
            if step.kind == StepKind::Edges && step.slots != 0 {
                let (solved, flipped) = (
                    names(step.slots & !step.flipped),
                    names(step.slots & step.flipped),
                );
                let pairs = solved.chunks(2).map(|pair| pair.join(" "));
                let pairs = pairs.chain(
                    flipped
                        .chunks(2)
                        .map(|pair| format!("({})", pair.join(" "))),
                );
                line.remark = format!("  >> {}", pairs.collect::<Vec<_>>().join(", "));
                for edge in names(step.flipped) {
                    goal.twist(edge, true)?;
                }
            }
            line.goal = Some(goal);
            lines.push(line);
        }
        Ok(tried)
    }

    /// Displays the steps and returns the position that they reach, unless one met the limit.
    fn show_steps(
        &mut self,
        mut position: Digits,
        lines: &[ShownStep],
        numbered: bool,
    ) -> Flow<Option<Digits>> {
        for (index, line) in lines.iter().enumerate() {
            if let Some(goal) = line.goal.filter(|_| self.settings.detail >= Detail::Goals) {
                self.console.line("")?;
                self.show(&goal, DisplayForm::List, Some("Goal"))?;
            }
            let mut text = format!("{}{}:", numeral(index, numbered), line.title);
            text.extend((0..line.dots).map(|dot| if dot % 5 == 0 { " ." } else { "." }));
            if line.steps.is_none() {
                self.console.line(&text)?;
                return Ok(None);
            }
            position = position.after(line.steps());
            if line.goal.is_some_and(|goal| !position.reaches(&goal)) {
                return Err("Not solved, unidentified error".into());
            }
            self.console.line(&format!(
                "{text} {}{}",
                spell(line.steps(), " "),
                line.remark
            ))?;
            self.show_end(&position)?;
        }
        Ok(Some(position))
    }

    fn show_end(&mut self, position: &Digits) -> Flow {
        if self.settings.detail >= Detail::Ends {
            self.show(position, DisplayForm::List, Some("End"))?;
        }
        Ok(())
    }

    /// Displays all that follows the steps of a solution, and moves on to its end.
    fn conclude(
        &mut self,
        kind: Solve,
        mut end: Digits,
        lines: &[ShownStep],
        numbered: bool,
        effort: &str,
    ) -> Flow {
        if let Some(upright) = end
            .upright()
            .filter(|&upright| kind != Solve::Goal && upright != end)
        {
            end = upright;
            self.console.line("Reset position")?;
            self.show_end(&end)?;
        }
        self.work.position = end;
        let moves = lines.iter().flat_map(ShownStep::steps).count();
        self.console
            .line(&format!("Moves: {moves}      {effort}\n"))?;
        if self.settings.wide {
            for (index, line) in lines.iter().enumerate() {
                let (numeral, moves) = (numeral(index, numbered), spell(line.steps(), "   "));
                self.console
                    .line(&format!("{numeral}{}:   {moves}\n", line.title))?;
            }
        }
        if self.settings.reverse {
            self.console.line("Reverse moves")?;
            for (index, line) in lines.iter().rev().enumerate() {
                let moves = spell(line.steps().rev().map(DigicubeMove::inverse), " ");
                self.console.line(&(numeral(index, numbered) + &moves))?;
            }
            self.console.line("")?;
        }
        self.changed()
    }
}
