//! Reading method files of phases. `docs/phases.md` describes the format.

use std::ops::{Range, RangeInclusive};

use serde::Deserialize;
use toml::Spanned;

use super::chain::{Chain, ChainTier, Finish, Phase, PhaseTurn, TableRecipe};
use super::points::{Numbering, Points};
use super::recipe::Recipes;
use super::reduced::Reduction;
use crate::fingerprint::fingerprint;
use crate::moves::Alphabet;
use crate::puzzle::Layers;
use crate::puzzle::pieces::{PieceNames, Spelling};
use crate::sort::CompactSort;
use crate::text::{Text, TomlReader, parse_toml, quote};
use crate::{Alg, Error, ErrorKind, Metric, Move, MoveSet, Puzzle, Result};

/// The format of method files that have phases.
pub(crate) const FORMAT: i64 = 2;

pub(super) const MAX_TURNS: usize = 64;
const MAX_PHASES: usize = 64;
const MAX_HOLDS: usize = 120;
const MAX_ALG: u64 = 250;
const MAX_TABLES: usize = 64;
const MAX_WEIGHT: u16 = 64;
pub(super) const DEFAULT_WEIGHT: u16 = 4;
const DEFAULT_SLACK: u16 = 2;
const DEFAULT_WIDTH: usize = 1000;
const DEFAULT_FIRST_WIDTH: usize = 100;
const DEFAULT_FINISH_SHARE: f64 = 0.1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct ChainText {
    #[serde(rename = "format")]
    _format: i64,
    name: Option<Text>,
    summary: Option<Text>,
    puzzle: Option<Text>,
    finish: Option<Text>,
    finish_share: Option<Spanned<f64>>,
    #[serde(default)]
    rotate: bool,
    lines: Option<Spanned<usize>>,
    first_lines: Option<Spanned<usize>>,
    #[serde(default)]
    phase: Vec<PhaseText>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct PhaseText {
    name: Text,
    explain: Option<Text>,
    moves: Option<Text>,
    #[serde(default)]
    algs: Vec<Text>,
    into: Option<Text>,
    #[serde(default)]
    holds: Vec<Text>,
    holds_by: Option<Text>,
    rename: Option<Text>,
    breadth: Option<Spanned<f64>>,
    perimeter: Option<Spanned<f64>>,
    slack: Option<Spanned<u16>>,
    #[serde(default)]
    in_turn: bool,
    tables: Spanned<Vec<Spanned<TableText>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct TableText {
    solve: Option<Text>,
    place: Option<Text>,
    orient: Option<Text>,
    #[serde(default)]
    groups: Vec<Text>,
    pair: Option<Text>,
    parity: Option<Text>,
    pair_parity: Option<Text>,
    among: Option<Text>,
    beside: Option<Spanned<[String; 2]>>,
    weight: Option<Spanned<u16>>,
    only: Option<ChainTier>,
}

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::new(ErrorKind::BadFile, cause))
}

pub(crate) fn read(puzzle: &Puzzle, text: &str) -> Result<Chain> {
    let chain: ChainText = parse_toml(text, FORMAT)?;
    let numbering = Numbering::new(puzzle)?;
    let reader = ChainReader {
        puzzle,
        numbering: &numbering,
        names: PieceNames::new(puzzle, Spelling::Moves),
        text,
    };
    reader.optional(&chain.puzzle, |name| {
        let (theirs, ours) = (quote(name), puzzle.name());
        match name.eq_ignore_ascii_case(ours) {
            true => Ok(()),
            false => refuse(format!("this method is for the {theirs}, not the {ours}")),
        }
    })?;
    if !(1..=MAX_PHASES).contains(&chain.phase.len()) {
        let cause = format!("a method of format 2 needs from 1 to {MAX_PHASES} `[[phase]]` tables");
        return Err(reader.error(0..0, cause));
    }
    let share = reader.number(&chain.finish_share, 0.001..=0.9)?;
    let finish = reader.optional(&chain.finish, |name| {
        let share = share.unwrap_or(DEFAULT_FINISH_SHARE);
        let finish = match name.as_str() {
            "3x3x3" => Finish::Short {
                share,
                metric: Metric::Htm,
            },
            "3x3x3 in qtm" => Finish::Short {
                share,
                metric: Metric::Qtm,
            },
            "beginner" => Finish::Beginner,
            _ => return refuse("the `finish` is `3x3x3`, `3x3x3 in qtm` or `beginner`"),
        };
        Ok((finish, Reduction::new(puzzle, &numbering)?))
    })?;
    Ok(Chain {
        name: (reader.line(&chain.name)?).unwrap_or_else(|| "custom".into()),
        summary: reader.line(&chain.summary)?.unwrap_or_default(),
        puzzle: puzzle.clone(),
        phases: reader.phases(&chain.phase, finish.is_some())?,
        finish,
        rotate: chain.rotate,
        width: (reader.number(&chain.lines, 1..=10_000_000)?).unwrap_or(DEFAULT_WIDTH),
        first_width: (reader.number(&chain.first_lines, 1..=10_000_000)?)
            .unwrap_or(DEFAULT_FIRST_WIDTH),
        is_trusted: true,
        fingerprint: fingerprint(&(puzzle.fingerprint(), text)),
        numbering,
    })
}

struct ChainReader<'a> {
    puzzle: &'a Puzzle,
    numbering: &'a Numbering,
    names: PieceNames<'a>,
    text: &'a str,
}

impl TomlReader for ChainReader<'_> {
    fn text(&self) -> &str {
        self.text
    }
}

impl ChainReader<'_> {
    fn number<T: Copy + PartialOrd + std::fmt::Display>(
        &self,
        value: &Option<Spanned<T>>,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>> {
        let (least, most) = (range.start(), range.end());
        self.optional(value, |number| match range.contains(number) {
            true => Ok(*number),
            false => refuse(format!("expected a number from {least} to {most}")),
        })
    }

    fn line(&self, value: &Option<Text>) -> Result<Option<String>> {
        self.optional(value, |text| one_line(text))
    }

    fn turn(&self, alg: Alg, name: Option<String>, family: Range<usize>) -> Result<PhaseTurn> {
        Ok(PhaseTurn {
            points: self.numbering.points(&self.puzzle.alg_transform(&alg)?),
            moves: alg.move_count().min(MAX_ALG) as u16,
            alg,
            name,
            family,
        })
    }

    /// Every turn of a list of moves, which may be empty.
    fn turns_of(&self, list: &str) -> Result<Vec<PhaseTurn>> {
        if list.trim().is_empty() {
            return Ok(Vec::new());
        }
        let moves = MoveSet::parse(self.puzzle, list)?;
        let alphabet = Alphabet::new(self.puzzle, &moves, Metric::Htm)?;
        let turn = |turn: &crate::moves::Turn| {
            let alg = moves.unfold(turn.moves.iter().cloned().collect());
            let before = |family| alphabet.turns().partition_point(|it| it.family < family);
            self.turn(alg, None, before(turn.family)..before(turn.family + 1))
        };
        alphabet.turns().iter().map(turn).collect()
    }

    fn points_of(&self, list: &Option<Text>) -> Result<Option<Vec<Points>>> {
        let turns = self.optional(list, |list| self.turns_of(list))?;
        Ok(turns.map(|turns| turns.into_iter().map(|turn| turn.points).collect()))
    }

    fn alg(&self, text: &str) -> Result<Alg> {
        let alg = self.puzzle.parse_alg(text)?;
        if alg.move_count() > MAX_ALG {
            return refuse(format!("an alg has at most {MAX_ALG} moves"));
        }
        Ok(alg.moves()?.into_iter().collect())
    }

    /// The inverse, with its half turns written as usual.
    fn undone(&self, alg: &Alg) -> Result<Alg> {
        let usual = |step: Move| {
            let is_half = -2 * step.amount() == self.puzzle.move_def(step.name())?.order() as i32;
            Ok(if is_half { step.inverse() } else { step })
        };
        alg.inverse().iter().map(usual).collect()
    }

    fn turns(&self, phase: &PhaseText) -> Result<Vec<PhaseTurn>> {
        let mut turns = (self.optional(&phase.moves, |it| self.turns_of(it))?).unwrap_or_default();
        for text in phase.algs.iter().take(MAX_TURNS + 1) {
            let both = self.value(text, |text| {
                let (moves, name) = text.split_once("//").unwrap_or((text, ""));
                let (alg, name) = (self.alg(moves)?, Some(one_line(name)?));
                let name = name.filter(|name| !name.is_empty());
                let backwards = name.as_ref().map(|name| format!("{name} backwards"));
                let inverse = self.turn(self.undone(&alg)?, backwards, 0..0)?;
                let own = self.turn(alg, name, 0..0)?;
                // Of two that do as well, the beam takes the later, and a learner knows an alg forwards.
                Ok(match own.name.is_some() && own.points != inverse.points {
                    true => [inverse, own],
                    false => [own, inverse],
                })
            })?;
            for turn in both {
                if turns.iter().all(|other| other.points != turn.points) {
                    turns.push(turn);
                }
            }
        }
        self.value(&phase.name, |_| match turns.len() {
            1..=MAX_TURNS => Ok(turns),
            _ => refuse(format!(
                "a phase needs from 1 to {MAX_TURNS} turns in its `moves` and `algs`"
            )),
        })
    }

    fn hold(&self, text: &str) -> Result<PhaseTurn> {
        let alg = self.alg(text)?;
        for step in alg.moves()? {
            if self.puzzle.move_def(step.name())?.layers != Layers::Rotation {
                return refuse(format!(
                    "a hold is rotations alone, and `{step}` is not one"
                ));
            }
        }
        self.turn(alg, None, 0..0)
    }

    /// A hold for each product of a list of rotations.
    fn rotations(&self, list: &str) -> Result<Vec<PhaseTurn>> {
        let steps = MoveSet::parse(self.puzzle, list)?.turns().to_vec();
        let transforms = steps.iter().map(|step| self.puzzle.move_transform(step));
        let transforms = transforms.collect::<Result<Vec<_>>>()?;
        let products = self.puzzle.products(&transforms, Clone::clone);
        let alg = |factors: Vec<usize>| Alg::from_iter(factors.iter().map(|&it| steps[it].clone()));
        (products
            .take(MAX_HOLDS + 1)
            .map(|it| self.hold(&alg(it.factors).to_string())))
        .collect()
    }

    fn phases(&self, texts: &[PhaseText], has_finish: bool) -> Result<Vec<Phase>> {
        let mut turns = (texts.iter().map(|it| self.turns(it))).collect::<Result<Vec<_>>>()?;
        turns.push(self.turns_of(if has_finish { "U,R,F,D,L,B" } else { "" })?);
        let phase = |(text, turns): (&PhaseText, &[Vec<PhaseTurn>])| {
            let kept = (turns[0].iter().map(|turn| turn.points.clone()))
                .filter(|points| turns[1].iter().any(|next| next.points == *points));
            let mut holds = (text.holds.iter().take(MAX_HOLDS + 1))
                .map(|hold| self.value(hold, |it| self.hold(it)))
                .collect::<Result<Vec<_>>>()?;
            holds.extend(
                self.optional(&text.holds_by, |it| self.rotations(it))?
                    .into_iter()
                    .flatten(),
            );
            if holds.is_empty() {
                holds.push(self.hold("")?);
            } else if holds.len() > MAX_HOLDS {
                let cause = format!("a phase has at most {MAX_HOLDS} holds");
                return Err(self.error(text.name.span(), cause));
            }
            let mut phase = Phase {
                name: self.value(&text.name, |it| one_line(it))?,
                explanation: self.line(&text.explain)?.unwrap_or_default(),
                into: (self.points_of(&text.into)?).unwrap_or_else(|| kept.collect()),
                turns: turns[0].clone(),
                follow: follow(&turns[0]),
                perimeter: self.number(&text.perimeter, 0.0..=100.0)?.unwrap_or(1.0),
                slack: self.number(&text.slack, 0..=10)?.unwrap_or(DEFAULT_SLACK),
                holds,
                renamings: self.points_of(&text.rename)?.unwrap_or_default(),
                tables: Vec::new(),
                breadth: self.number(&text.breadth, 0.001..=1000.0)?.unwrap_or(1.0),
            };
            if text.in_turn
                && text
                    .tables
                    .get_ref()
                    .iter()
                    .any(|it| it.get_ref().only.is_some())
            {
                return Err(self.error(text.tables.span(), "tables `in-turn` cannot have `only`"));
            }
            phase.tables = self.tables(&text.tables, &phase)?;
            match text.in_turn {
                true => Ok(phase.in_turn(self.hold("")?)),
                false => Ok(vec![phase]),
            }
        };
        let phases = texts.iter().zip(turns.windows(2)).map(phase);
        Ok(phases.collect::<Result<Vec<_>>>()?.concat())
    }

    fn tables(
        &self,
        texts: &Spanned<Vec<Spanned<TableText>>>,
        phase: &Phase,
    ) -> Result<Vec<TableRecipe>> {
        let turns = phase.turns.iter().map(|turn| turn.points.clone());
        let kept: Vec<Points> = turns.filter(|it| phase.into.contains(it)).collect();
        let recipes = Recipes {
            puzzle: self.puzzle,
            numbering: self.numbering,
            actions: &phase.actions(),
            kept: &kept,
        };
        let mut tables = Vec::new();
        for text in texts.get_ref().iter().take(MAX_TABLES + 1) {
            tables.extend(self.table(text, &recipes)?);
        }
        let serves = |tier| (tables.iter()).any(|it| it.tier.is_none_or(|only| only == tier));
        self.value(texts, |_| match tables.len() {
            1..=MAX_TABLES if serves(ChainTier::Small) && serves(ChainTier::Large) => Ok(()),
            ..=MAX_TABLES => refuse("a phase needs a table, with small tables and with large"),
            _ => refuse(format!("a phase has at most {MAX_TABLES} tables")),
        })?;
        Ok(tables)
    }

    /// One table or, with `pair`, one for every two sides.
    fn table(&self, spanned: &Spanned<TableText>, recipes: &Recipes) -> Result<Vec<TableRecipe>> {
        let text = spanned.get_ref();
        let named = |names: &String| {
            let mut pieces = self.names.pieces(names)?;
            pieces.compact_sort();
            pieces.dedup();
            Ok(pieces)
        };
        let mut parts = vec![
            self.optional(&text.solve, |it| recipes.lists(&named(it)?, true))?,
            self.optional(&text.place, |it| recipes.lists(&named(it)?, false))?,
            self.optional(&text.orient, |it| recipes.orientations(&named(it)?))?,
        ];
        for group in &text.groups {
            parts.push(Some(self.value(group, |it| recipes.sets(&named(it)?))?));
        }
        let mut shared: Vec<_> = parts.into_iter().flatten().flatten().collect();
        let single = self.optional(&text.parity, named)?.unwrap_or_default();
        let paired = self.optional(&text.pair_parity, named)?.unwrap_or_default();
        if !(single.is_empty() && paired.is_empty()) {
            shared.push(recipes.parity(&single, &paired));
        }
        let among = self.optional(&text.among, named)?;
        let pairs = |names: &String| {
            let mut pieces = named(names)?;
            pieces.retain(|piece| among.as_ref().is_none_or(|all| all.contains(piece)));
            recipes.pairs(&pieces)
        };
        let lists = match self.optional(&text.pair, pairs)? {
            pairs if text.beside.is_some() => {
                let overlap =
                    |[first, second]: &[String; 2]| match pairs.is_none() && shared.is_empty() {
                        true => recipes.overlap(&named(first)?, &named(second)?),
                        false => refuse("a table with `beside` has no other pieces"),
                    };
                vec![Vec::from_iter(self.optional(&text.beside, overlap)?)]
            }
            Some(pairs) => (pairs.into_iter().map(|it| [&shared[..], &[it]].concat())).collect(),
            None if shared.is_empty() => self.value(spanned, |_| refuse("a table needs pieces"))?,
            None => vec![shared],
        };
        let weight = self
            .number(&text.weight, 1..=MAX_WEIGHT)?
            .unwrap_or(DEFAULT_WEIGHT);
        let recipe = |coordinates| TableRecipe {
            coordinates,
            weight,
            tier: text.only,
        };
        Ok(lists.into_iter().map(recipe).collect())
    }
}

pub(super) fn follow(turns: &[PhaseTurn]) -> Vec<u64> {
    let row = |(number, turn): (usize, &PhaseTurn)| {
        let commutes = |other: &Points| other.then(&turn.points) == turn.points.then(other);
        let may = |&next: &usize| {
            !(turn.family.contains(&next) || next < number && commutes(&turns[next].points))
        };
        (0..turns.len())
            .filter(may)
            .fold(0, |mask, next| mask | 1 << next)
    };
    turns.iter().enumerate().map(row).collect()
}

fn one_line(text: &str) -> Result<String> {
    match text.trim() {
        text if text.contains(char::is_control) => refuse("expected one line of text"),
        text => Ok(text.into()),
    }
}
