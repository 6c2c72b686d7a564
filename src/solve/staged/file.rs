//! Reading method files. `docs/method-files.md` describes the format.

use std::fmt::Display;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::plan::{self, Phase, Plan};
use super::step::{Hold, Step, Token, closure};
use super::target::{self, Demand, Names, Part, Target};
use crate::fingerprint::fingerprint;
use crate::puzzle::{Layers, Mask, Transform};
use crate::text::quote;
use crate::{Alg, Error, ErrorKind, Face, Goal, Metric, MoveSet, Puzzle, Result};

const FORMAT: i64 = 1;
pub(super) const MAX_LINES: usize = 100_000;
const MAX_STAGES: usize = 256;
const MAX_HOLDS: usize = 120;
const MAX_STEPS: usize = 8192;
const MAX_ALG: u64 = 250;
const MAX_ENDS: usize = 10_000;

type Text = Spanned<String>;

#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct MethodText {
    format: i64,
    name: Option<Text>,
    summary: Option<Text>,
    puzzle: Option<Text>,
    metric: Option<Text>,
    #[serde(default)]
    holds: Vec<Text>,
    #[serde(default)]
    rotate: bool,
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
    #[serde(default)]
    inverses: bool,
    niss: Option<Spanned<bool>>,
    lines: Option<Spanned<usize>>,
}

fn fault(text: &str, span: Range<usize>, cause: impl Display) -> Error {
    let before = text.bytes().take(span.start);
    let line = before.filter(|&byte| byte == b'\n').count() + 1;
    Error::new(ErrorKind::BadFile, format!("line {line}: {cause}")).at(span)
}

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::new(ErrorKind::BadFile, cause))
}

/// Parses the TOML. A file of another version is told so, whatever else is strange about it.
fn parse(text: &str) -> Result<MethodText> {
    let error = match toml::from_str::<MethodText>(text) {
        Ok(method) if method.format == FORMAT => return Ok(method),
        other => other.err(),
    };
    let wanted = format!("this Turnwise reads method files with `format = {FORMAT}`");
    Err(match toml::from_str(text) {
        Ok(Version { format: None }) => fault(text, 0..0, format!("no format is given; {wanted}")),
        Ok(Version {
            format: Some(format),
        }) if *format.get_ref() != FORMAT => fault(
            text,
            format.span(),
            format!("unknown format {format}; {wanted}"),
        ),
        _ => {
            let span = error.as_ref().and_then(toml::de::Error::span);
            let cause = error.as_ref().map_or("", toml::de::Error::message);
            fault(text, span.unwrap_or(0..0), cause.trim_end())
        }
    })
}

/// Reads a method whose goals can ask for all that shows in `visible`. A `metric` overrides the
/// file's own.
pub(super) fn read(
    puzzle: &Puzzle,
    visible: &Mask,
    metric: Option<Metric>,
    text: &str,
) -> Result<Plan> {
    let method = parse(text)?;
    let mut reader = Reader {
        puzzle,
        visible,
        text,
        names: Names::new(puzzle),
        metric: Metric::Htm,
    };
    let own_metric = reader.optional(&method.metric, |name| name.parse())?;
    reader.metric = metric.or(own_metric).unwrap_or_default();
    reader.method(&method)
}

struct Reader<'a> {
    puzzle: &'a Puzzle,
    visible: &'a Mask,
    text: &'a str,
    names: Names<'a>,
    metric: Metric,
}

impl Reader<'_> {
    /// Reads a value, and gives any fault its line.
    fn value<V, T>(&self, value: &Spanned<V>, read: impl FnOnce(&V) -> Result<T>) -> Result<T> {
        read(value.get_ref()).map_err(|error| fault(self.text, value.span(), error))
    }

    fn optional<V, T>(
        &self,
        value: &Option<Spanned<V>>,
        read: impl FnOnce(&V) -> Result<T>,
    ) -> Result<Option<T>> {
        (value.as_ref().map(|value| self.value(value, read))).transpose()
    }

    fn count(&self, value: &Option<Spanned<usize>>, most: usize) -> Result<Option<usize>> {
        self.optional(value, |&count| match count {
            1.. if count <= most => Ok(count),
            _ => refuse(format!("expected a number from 1 to {most}")),
        })
    }

    fn method(&self, method: &MethodText) -> Result<Plan> {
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
            return Err(fault(self.text, 0..0, cause));
        }
        let lines = self.count(&method.lines, MAX_LINES)?.unwrap_or(1);
        let mut asked = target::anything(puzzle);
        let phases = (method.stage.iter())
            .map(|stage| self.stage(stage, &mut asked, lines))
            .collect::<Result<Vec<_>>>()?;
        self.check_niss(method, &phases, &asked)?;
        let first_face = self.optional(&method.first_face, |name| {
            let face = Face::ALL.into_iter().find(|face| face.name() == name);
            match face.filter(|_| puzzle.is_cube()) {
                Some(face) => Ok(face),
                None => refuse("`first-face` is one of U, R, F, D, L and B, on the 3x3x3"),
            }
        })?;
        let words = |value| self.optional(value, |text: &String| one_line(text));
        Ok(Plan {
            name: words(&method.name)?.unwrap_or_else(|| "custom".into()),
            summary: words(&method.summary)?.unwrap_or_default(),
            puzzle: puzzle.clone(),
            metric: self.metric,
            holds: self.holds(method, &phases)?,
            rotate: method.rotate,
            first_face,
            commuting: plan::commuting(puzzle, &phases),
            phases,
        })
    }

    /// Moves found on the inverse come last and backwards, which is sound only if all ends solved.
    fn check_niss(&self, method: &MethodText, phases: &[Phase], asked: &Mask) -> Result<()> {
        let distinct = (0..)
            .zip(&self.visible.class)
            .all(|(own, &class)| own == class);
        let exact = phases
            .last()
            .is_some_and(|last| last.target.ends.len() == 1);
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

    fn holds(&self, method: &MethodText, phases: &[Phase]) -> Result<Vec<(Vec<Token>, Hold)>> {
        let puzzle = self.puzzle;
        if method.holds.is_empty() {
            return Ok(vec![(Vec::new(), Hold::new(puzzle, puzzle.identity()))]);
        }
        let hold = |text: &String| {
            if method.holds.len() > MAX_HOLDS {
                return refuse(format!("more than {MAX_HOLDS} holds"));
            }
            let (tokens, transform) = self.rotation(text)?;
            let hold = Hold::new(puzzle, transform);
            let steps = phases.iter().flat_map(|phase| &phase.steps);
            for step in steps.filter(|_| !method.rotate) {
                hold.rename(puzzle, &step.tokens)?;
            }
            Ok((tokens, hold))
        };
        (method.holds.iter().map(|text| self.value(text, hold))).collect()
    }

    fn alg(&self, text: &str) -> Result<Alg> {
        let alg = self.puzzle.parse_alg(text)?;
        if alg.move_count() > MAX_ALG {
            return refuse(format!("an alg of a method has at most {MAX_ALG} moves"));
        }
        Ok(alg)
    }

    fn rotation(&self, text: &str) -> Result<(Vec<Token>, Transform)> {
        let alg = self.alg(text)?;
        let tokens = Token::read(self.puzzle, &alg)?;
        let mut moves = tokens.iter().map(|token| &self.puzzle.moves()[token.index]);
        match moves.find(|def| def.layers != Layers::Rotation) {
            Some(def) => refuse(format!("`{}` does not turn the whole puzzle", def.name)),
            None => Ok((tokens, self.puzzle.alg_transform(&alg)?)),
        }
    }

    /// Reads a stage, and adds what it achieves to `asked`.
    fn stage(&self, stage: &StageText, asked: &mut Mask, lines: usize) -> Result<Phase> {
        let name = self.value(&stage.name, |name| match name.trim() {
            "" => refuse("a stage needs a name"),
            name => one_line(name),
        })?;
        if stage.keep == Some(false) {
            *asked = target::anything(self.puzzle);
        }
        let target = self.target(stage, asked)?;
        let parts = target.parts.iter();
        *asked = parts.fold(target.mask.clone(), |all, part| {
            target::both(&all, &part.mask)
        });

        let listed = self.optional(&stage.moves, |list| MoveSet::parse(self.puzzle, list))?;
        let usual = || MoveSet::standard(self.puzzle, self.metric == Metric::Stm);
        let moves = listed.or_else(|| stage.algs.is_empty().then(usual));
        let steps = self.steps(stage, moves.as_ref())?;
        let effects: Vec<_> = (steps.iter())
            .map(|step| (step.cost, step.tokens.len(), &step.transform))
            .collect();
        Ok(Phase {
            fingerprint: fingerprint(&(self.puzzle.orbits(), &target, effects)),
            name,
            explanation: (self.optional(&stage.explain, |text| one_line(text))?)
                .unwrap_or_default(),
            at_a_time: self.count(&stage.at_a_time, 64)?.unwrap_or(1) as u32,
            only_moves: moves.filter(|_| stage.algs.is_empty()),
            niss: stage.niss.as_ref().is_some_and(|niss| *niss.get_ref()),
            lines: self.count(&stage.lines, MAX_LINES)?.unwrap_or(lines),
            target,
            steps,
        })
    }

    fn target(&self, stage: &StageText, earlier: &Mask) -> Result<Target> {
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
            return Err(fault(self.text, stage.name.span(), cause));
        }
        let mask = (masks.iter()).fold(earlier.clone(), |all, mask| target::both(&all, mask));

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
        Ok(Target {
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
        let free = MoveSet::parse(self.puzzle, list)?;
        let turns = free.turns().iter().map(|t| self.puzzle.move_transform(t));
        let look = |state: &Transform| {
            let slots = state.piece.iter().zip(&state.twist);
            let seen = slots.map(|(&piece, twist)| {
                let piece = usize::from(piece);
                (mask.class[piece], twist % mask.modulus[piece])
            });
            fingerprint(&seen.collect::<Vec<_>>())
        };
        let turns = turns.collect::<Result<Vec<_>>>()?;
        match closure(self.puzzle, &turns, MAX_ENDS, look) {
            Some(ends) => Ok(ends),
            None => refuse(format!(
                "these moves take the goal to more than {MAX_ENDS} positions; ask less of the \
                 pieces that they move"
            )),
        }
    }

    fn steps(&self, stage: &StageText, moves: Option<&MoveSet>) -> Result<Vec<Step>> {
        let (puzzle, metric) = (self.puzzle, self.metric);
        let mut steps = (moves.iter().flat_map(|moves| moves.turns()))
            .map(|turn| Step::new(puzzle, metric, &Alg::from_iter([turn.clone()])))
            .collect::<Result<Vec<_>>>()?;
        let sides = self.optional(&stage.rotations, |list| {
            let turns = list.split(',').map(|text| Ok(self.rotation(text)?.1));
            let turns = turns.collect::<Result<Vec<_>>>()?;
            match closure(puzzle, &turns, MAX_HOLDS, fingerprint) {
                Some(sides) => Ok(sides),
                None => refuse(format!("more than {MAX_HOLDS} rotations")),
            }
        })?;
        let sides = sides.into_iter().flatten().skip(1);
        let sides: Vec<Hold> = sides.map(|side| Hold::new(puzzle, side)).collect();

        let mut seen = std::collections::HashSet::new();
        for text in &stage.algs {
            self.value(text, |text| {
                let (moves, name) = text.split_once("//").unzip();
                let mut step = Step::new(puzzle, metric, &self.alg(moves.unwrap_or(text))?)?;
                step.name = name.map(|name| one_line(name.trim())).transpose()?;
                if step.tokens.is_empty() {
                    return refuse("an alg has no moves");
                }
                let inverse = stage.inverses.then(|| step.inverse(puzzle));
                for step in std::iter::once(step).chain(inverse) {
                    let copies = sides.iter().map(|side| side.copy(puzzle, &step));
                    let copies = copies.collect::<Result<Vec<_>>>()?;
                    let new = |step: &Step| seen.insert(fingerprint(&(step.cost, &step.transform)));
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

/// Names end up in comments after moves, where a line break would turn words into moves.
fn one_line(text: &str) -> Result<String> {
    if text.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) {
        return refuse("expected one line of text, without control characters");
    }
    Ok(text.into())
}
