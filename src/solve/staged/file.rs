//! Reading method files. `docs/method-files.md` describes the format.

use serde::Deserialize;
use toml::Spanned;

use super::definition::{self, MethodDef, OpeningHold, StageDef};
use super::goal::{Part, StageGoal};
use super::sides::Sides;
use super::step::{PuzzleHold, StageStep};
use crate::fingerprint::fingerprint;
use crate::moves::Letter;
use crate::puzzle::pieces::{Demand, PieceNames, Spelling};
use crate::puzzle::{Layers, Mask, Transform};
use crate::text::{Text, TomlReader, parse_toml, quote};
use crate::{Alg, Error, ErrorKind, Face, Goal, Metric, MoveSet, Puzzle, Result};

pub(super) const FORMAT: i64 = 1;
pub(super) const MAX_LINES: usize = 100_000;
const MAX_STAGES: usize = 256;
const MAX_HOLDS: usize = 120;
const MAX_STEPS: usize = 8192;
const MAX_ALG: u64 = 250;
const MAX_ENDS: usize = 10_000;
/// What a named alg costs a learner beside its moves, so that one long alg beats two short ones.
const RECALL: u32 = 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct MethodText {
    #[serde(rename = "format")]
    _format: i64,
    name: Option<Text>,
    summary: Option<Text>,
    puzzle: Option<Text>,
    metric: Option<Text>,
    #[serde(default)]
    holds: Vec<Text>,
    #[serde(default)]
    rotate: bool,
    #[serde(default)]
    teach: bool,
    first_face: Option<Text>,
    lines: Option<Spanned<usize>>,
    #[serde(default)]
    stage: Vec<StageText>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct StageText {
    name: Text,
    explain: Option<Text>,
    goal: Option<Text>,
    solve: Option<Text>,
    place: Option<Text>,
    orient: Option<Text>,
    #[serde(default)]
    groups: Vec<Text>,
    #[serde(default)]
    each: Vec<Text>,
    at_a_time: Option<Spanned<usize>>,
    free: Option<Text>,
    keep: Option<bool>,
    moves: Option<Text>,
    #[serde(default)]
    algs: Vec<Text>,
    rotations: Option<Text>,
    rotate: Option<Spanned<bool>>,
    #[serde(default)]
    inverses: bool,
    niss: Option<Spanned<bool>>,
    lines: Option<Spanned<usize>>,
}

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::new(ErrorKind::BadFile, cause))
}

/// Reads a method whose goals can ask for all that shows in `visible`. A `metric` overrides the
/// file's own.
pub(super) fn read(
    puzzle: &Puzzle,
    visible: &Mask,
    metric: Option<Metric>,
    text: &str,
) -> Result<MethodDef> {
    let method: MethodText = parse_toml(text, FORMAT)?;
    let mut reader = MethodReader {
        puzzle,
        visible,
        text,
        names: PieceNames::new(puzzle, Spelling::Moves),
        metric: Metric::Htm,
        teach: method.teach,
    };
    let own_metric = reader.optional(&method.metric, |name| name.parse())?;
    reader.metric = metric.or(own_metric).unwrap_or_default();
    reader.method(&method)
}

struct MethodReader<'a> {
    puzzle: &'a Puzzle,
    visible: &'a Mask,
    text: &'a str,
    names: PieceNames<'a>,
    metric: Metric,
    teach: bool,
}

impl TomlReader for MethodReader<'_> {
    fn text(&self) -> &str {
        self.text
    }
}

impl MethodReader<'_> {
    fn count(&self, value: &Option<Spanned<usize>>, most: usize) -> Result<Option<usize>> {
        self.optional(value, |&count| match count {
            1.. if count <= most => Ok(count),
            _ => refuse(format!("expected a number from 1 to {most}")),
        })
    }

    fn method(&self, method: &MethodText) -> Result<MethodDef> {
        let puzzle = self.puzzle;
        self.optional(&method.puzzle, |name| {
            if name.eq_ignore_ascii_case(puzzle.name()) {
                return Ok(());
            }
            let (theirs, ours) = (quote(name), puzzle.name());
            refuse(format!("this method is for the {theirs}, not the {ours}"))
        })?;
        if !(1..=MAX_STAGES).contains(&method.stage.len()) {
            let cause = format!("a method needs from 1 to {MAX_STAGES} `[[stage]]` tables");
            return Err(self.error(0..0, cause));
        }
        let lines = self.count(&method.lines, MAX_LINES)?.unwrap_or(1);
        let mut asked = Mask::anything(puzzle);
        let stages = (method.stage.iter())
            .map(|stage| self.stage(stage, &mut asked, lines))
            .collect::<Result<Vec<_>>>()?;
        self.check_niss(method, &stages, &asked)?;
        self.check_rotate(method, &stages)?;
        let first_face = self.optional(&method.first_face, |name| {
            let face = Face::ALL.into_iter().find(|face| face.name() == name);
            match face.filter(|_| puzzle.is_cube()) {
                Some(face) => Ok(face),
                None => refuse("`first-face` is one of U, R, F, D, L and B, on the 3x3x3"),
            }
        })?;
        let words = |value| self.optional(value, |text: &String| one_line(text));
        Ok(MethodDef {
            name: words(&method.name)?.unwrap_or_else(|| "custom".into()),
            summary: words(&method.summary)?.unwrap_or_default(),
            puzzle: puzzle.clone(),
            metric: self.metric,
            holds: self.holds(method, &stages)?,
            rotate: method.rotate,
            teach: method.teach,
            first_face,
            families: definition::families(puzzle, self.metric, &stages),
            stages,
        })
    }

    /// Moves found on the inverse come last and backwards, which is sound only if all ends solved.
    fn check_niss(&self, method: &MethodText, stages: &[StageDef], asked: &Mask) -> Result<()> {
        let distinct = (0..)
            .zip(&self.visible.class)
            .all(|(own, &class)| own == class);
        let exact = stages.last().is_some_and(|last| last.goal.ends.len() == 1);
        for stage in &method.stage {
            self.optional(&stage.niss, |&niss| match niss {
                true if !distinct => refuse("`niss` needs a puzzle whose pieces all differ"),
                true if asked != self.visible || !exact => {
                    refuse("`niss` needs a method that ends with the whole puzzle solved")
                }
                _ => Ok(()),
            })?;
        }
        Ok(())
    }

    fn check_rotate(&self, method: &MethodText, stages: &[StageDef]) -> Result<()> {
        for stage in &method.stage {
            self.optional(&stage.rotate, |&rotate| match rotate {
                true if stage.rotations.is_none() => refuse("`rotate` needs `rotations`"),
                true if !method.rotate => refuse("a stage's `rotate` needs the method's"),
                true if stages.iter().any(|it| it.niss) => {
                    refuse("`rotate` does not go with `niss`")
                }
                _ => Ok(()),
            })?;
        }
        Ok(())
    }

    fn holds(&self, method: &MethodText, stages: &[StageDef]) -> Result<Vec<OpeningHold>> {
        let puzzle = self.puzzle;
        if method.holds.is_empty() {
            let (rotations, hold) = (Vec::new(), PuzzleHold::new(puzzle, puzzle.identity()));
            return Ok(vec![OpeningHold { rotations, hold }]);
        }
        let hold = |text: &String| {
            if method.holds.len() > MAX_HOLDS {
                return refuse(format!("more than {MAX_HOLDS} holds"));
            }
            let (rotations, transform) = self.rotation(text)?;
            let hold = PuzzleHold::new(puzzle, transform);
            let steps = stages.iter().flat_map(|stage| &stage.steps);
            for step in steps.filter(|_| !method.rotate) {
                hold.rename(puzzle, &step.letters)?;
            }
            Ok(OpeningHold { rotations, hold })
        };
        (method.holds.iter().map(|text| self.value(text, hold))).collect()
    }

    fn alg(&self, text: &str) -> Result<Alg> {
        short_enough(self.puzzle.parse_alg(text)?)
    }

    fn rotation(&self, text: &str) -> Result<(Vec<Letter>, Transform)> {
        let alg = self.alg(text)?;
        let letters = Letter::read(self.puzzle, &alg)?;
        let mut moves = letters
            .iter()
            .map(|letter| &self.puzzle.moves()[usize::from(letter.family)]);
        match moves.find(|def| def.layers != Layers::Rotation) {
            Some(def) => refuse(format!("`{}` does not turn the whole puzzle", def.name)),
            None => Ok((letters, self.puzzle.alg_transform(&alg)?)),
        }
    }

    /// Reads a stage, and adds what it achieves to `asked`.
    fn stage(&self, stage: &StageText, asked: &mut Mask, lines: usize) -> Result<StageDef> {
        let name = self.value(&stage.name, |name| match name.trim() {
            "" => refuse("a stage needs a name"),
            name => one_line(name),
        })?;
        if stage.keep == Some(false) {
            *asked = Mask::anything(self.puzzle);
        }
        let goal = self.stage_goal(stage, asked)?;
        let parts = goal.parts.iter();
        *asked = parts.fold(goal.mask.clone(), |all, part| all.both(&part.mask));

        let listed = self.optional(&stage.moves, |list| self.moves(list))?;
        let usual =
            |_: &String| few_enough(MoveSet::standard(self.puzzle, self.metric == Metric::Stm));
        let moves = match listed {
            None if stage.algs.is_empty() => Some(self.value(&stage.name, usual)?),
            listed => listed,
        };
        let sides = (self.optional(&stage.rotations, |list| self.sides(list))?).unwrap_or_default();
        let rotate = stage.rotate.as_ref().filter(|it| *it.get_ref());
        let renamed = sides.get(1..).filter(|_| rotate.is_none());
        let mut steps = self.steps(stage, moves.as_ref(), renamed.unwrap_or_default())?;
        let sides = rotate.map(|rotate| {
            self.value(rotate, |_| match steps.len() * sides.len() {
                ..=MAX_STEPS => Sides::new(self.puzzle, sides, &mut steps),
                _ => refuse(format!("more than {MAX_STEPS} algs, with their copies")),
            })
        });
        let effects: Vec<_> = (steps.iter())
            .map(|step| (step.cost, step.letters.len(), &step.transform))
            .collect();
        Ok(StageDef {
            fingerprint: fingerprint(&(self.puzzle.orbits(), &goal, effects)),
            name,
            explanation: (self.optional(&stage.explain, |text| one_line(text))?)
                .unwrap_or_default(),
            at_a_time: self.count(&stage.at_a_time, 64)?.unwrap_or(1) as u32,
            only_moves: moves.filter(|moves| stage.algs.is_empty() && !moves.has_algs()),
            niss: stage.niss.as_ref().is_some_and(|niss| *niss.get_ref()),
            lines: self.count(&stage.lines, MAX_LINES)?.unwrap_or(lines),
            sides: sides.transpose()?,
            goal,
            steps,
        })
    }

    fn stage_goal(&self, stage: &StageText, earlier: &Mask) -> Result<StageGoal> {
        let (puzzle, visible) = (self.puzzle, self.visible);
        let mut masks = Vec::from_iter(self.optional(&stage.goal, |text| self.goal(text))?);
        for (demand, lists) in [
            (Demand::Solve, stage.solve.as_slice()),
            (Demand::Place, stage.place.as_slice()),
            (Demand::Orient, stage.orient.as_slice()),
            (Demand::Group, stage.groups.as_slice()),
        ] {
            for list in lists {
                let pieces = self.value(list, |list| self.names.pieces(list))?;
                masks.push(demand.mask(puzzle, visible, &pieces));
            }
        }
        if masks.is_empty() && stage.each.is_empty() {
            let cause = format!(
                "stage {} has no goal; give `goal`, `solve`, `place`, `orient`, `groups` or `each`",
                quote(stage.name.get_ref())
            );
            return Err(self.error(stage.name.span(), cause));
        }
        let mask = (masks.iter()).fold(earlier.clone(), |all, mask| all.both(mask));

        let part = |list: &String| {
            if stage.each.len() > 64 {
                return refuse("`each` takes at most 64 parts");
            }
            Ok(Part::new(puzzle, visible, &self.names.pieces(list)?))
        };
        let parts = stage.each.iter().map(|list| self.value(list, part));
        let ends = self.optional(&stage.free, |list| {
            if !stage.each.is_empty() {
                return refuse("`free` and `each` do not go together");
            }
            self.ends(list, &mask)
        })?;
        Ok(StageGoal {
            parts: parts.collect::<Result<_>>()?,
            ends: ends.unwrap_or_else(|| vec![puzzle.identity()]),
            mask,
        })
    }

    /// The mask of a goal as `--goal` would read it.
    fn goal(&self, text: &str) -> Result<Mask> {
        let goal = Goal::parse(self.puzzle, text)?;
        let Some(position) = goal.single() else {
            return refuse(format!(
                "{} stands for several positions; give its face or axis, as in `cross:d`, or \
                 name the pieces with `solve`, `place`, `orient` and `groups`",
                quote(text)
            ));
        };
        if !(position.mask).matches(&position.arrangement, &self.puzzle.identity()) {
            return refuse("the goal of a stage must be a part of the solved position");
        }
        Ok(position.mask.join(self.visible))
    }

    /// The positions that the moves in `list` lead to from solved, and that `mask` can tell apart.
    fn ends(&self, list: &str, mask: &Mask) -> Result<Vec<Transform>> {
        let free = self.moves(list)?;
        let extended = free.extend(self.puzzle);
        let turns = free
            .turns()
            .iter()
            .map(|turn| extended.move_transform(turn));
        let turns = turns.collect::<Result<Vec<_>>>()?;
        let ends = self.puzzle.products(&turns, |end| mask.look_key(end));
        let ends = Vec::from_iter(ends.take(MAX_ENDS + 1).map(|end| end.transform));
        if ends.len() > MAX_ENDS {
            return refuse(format!(
                "these moves take the goal to more than {MAX_ENDS} positions; ask less of the \
                 pieces that they move"
            ));
        }
        Ok(ends)
    }

    fn moves(&self, list: &str) -> Result<MoveSet> {
        few_enough(MoveSet::parse(self.puzzle, list)?)
    }

    /// Every hold that the rotations in `list` lead to, with the puzzle as it is held first.
    fn sides(&self, list: &str) -> Result<Vec<OpeningHold>> {
        let puzzle = self.puzzle;
        let turns = list.split(',').map(|text| self.rotation(text));
        let (letters, turns): (Vec<_>, Vec<_>) = turns.collect::<Result<_>>()?;
        let sides = Vec::from_iter(
            puzzle
                .products(&turns, Transform::clone)
                .take(MAX_HOLDS + 1),
        );
        if sides.len() > MAX_HOLDS {
            return refuse(format!("more than {MAX_HOLDS} rotations"));
        }
        let openings = sides.into_iter().map(|side| {
            let word = side.factors.iter().flat_map(|&it| &letters[it]).copied();
            let alg = puzzle.simplify(&Letter::write(puzzle, &Vec::from_iter(word)))?;
            Ok(OpeningHold {
                rotations: Letter::read(puzzle, &alg)?,
                hold: PuzzleHold::new(puzzle, side.transform),
            })
        });
        openings.collect()
    }

    /// Its moves, and its algs with their copies from the other `sides`.
    fn steps(
        &self,
        stage: &StageText,
        moves: Option<&MoveSet>,
        sides: &[OpeningHold],
    ) -> Result<Vec<StageStep>> {
        let (puzzle, metric) = (self.puzzle, self.metric);
        let mut steps = Vec::new();
        for (moves, turn) in moves
            .iter()
            .flat_map(|it| it.turns().iter().map(move |t| (it, t)))
        {
            let alg = moves.unfold(Alg::from_iter([turn.clone()]));
            let step = short_enough(alg).and_then(|alg| StageStep::new(puzzle, metric, &alg));
            steps.push(self.value(stage.moves.as_ref().unwrap_or(&stage.name), |_| step)?);
        }
        let mut seen = std::collections::HashSet::new();
        for text in &stage.algs {
            self.value(text, |text| {
                let (moves, name) = text.split_once("//").unzip();
                let mut step = StageStep::new(puzzle, metric, &self.alg(moves.unwrap_or(text))?)?;
                step.name = name.map(|name| one_line(name.trim())).transpose()?;
                step.is_alg = true;
                step.cost += RECALL * u32::from(self.teach && name.is_some());
                if step.letters.is_empty() {
                    return refuse("an alg has no moves");
                }
                let inverse = stage.inverses.then(|| step.inverse(puzzle));
                for step in std::iter::once(step).chain(inverse) {
                    let copies = sides.iter().map(|side| side.hold.copy(puzzle, &step));
                    let copies = copies.collect::<Result<Vec<_>>>()?;
                    let new =
                        |step: &StageStep| seen.insert(fingerprint(&(step.cost, &step.transform)));
                    steps.extend(std::iter::once(step).chain(copies).filter(new));
                }
                if steps.len() > MAX_STEPS {
                    return refuse(format!("more than {MAX_STEPS} algs, with their copies"));
                }
                Ok(())
            })?;
        }
        Ok(steps)
    }
}

fn few_enough(moves: MoveSet) -> Result<MoveSet> {
    let turns = moves.generators().iter().map(|it| it.order as usize - 1);
    if turns.sum::<usize>() > MAX_STEPS {
        return refuse(format!(
            "its moves and their powers make more than {MAX_STEPS} turns"
        ));
    }
    Ok(moves)
}

fn short_enough(alg: Alg) -> Result<Alg> {
    if alg.move_count() > MAX_ALG {
        return refuse(format!("an alg of a method has at most {MAX_ALG} moves"));
    }
    Ok(alg)
}

/// Names end up in comments after moves, where a line break would turn words into moves.
fn one_line(text: &str) -> Result<String> {
    if text.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) {
        return refuse("expected one line of text, without control characters");
    }
    Ok(text.into())
}
