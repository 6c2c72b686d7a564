//! A set's cases with their algs, and the plain ways of writing them.

use std::fmt::{self, Write};

use serde_json::{Value, json};

use super::best::{BestAlgs, RankedAlg, Ranking};
use super::easiest::rotated;
use super::{AlgSet, Case};
use crate::puzzle::Mask;
use crate::{Alg, Error, ErrorKind, Metric, Move, Position, Puzzle, Result};

/// An alg for one case. It displays with its free turns in round brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseAlg {
    alg: Alg,
    /// How many moves at the start are free turns.
    before: usize,
    after: Alg,
    length: u32,
    /// In thousandths, if algs are ranked by it.
    effort: Option<u64>,
}

impl CaseAlg {
    /// Moves that solve the case as it stands, up to the [last turn](Self::last_turn). They start
    /// with a free turn if one is needed.
    pub fn alg(&self) -> &Alg {
        &self.alg
    }

    /// The free turn that is left to do, if any.
    pub fn last_turn(&self) -> &Alg {
        &self.after
    }

    /// The length without free turns.
    pub fn length(&self) -> u32 {
        self.length
    }

    fn checked(best_algs: &BestAlgs, entry: &RankedAlg) -> Result<Self> {
        let (problem, fit) = (best_algs.problem, entry.fit);
        let (before, after) = (
            &problem.space.free[fit.before].moves,
            &problem.space.free[fit.after].moves,
        );
        let mut turns = problem.turns.spell(entry.word.iter().copied());
        let weighed = match &best_algs.ranking {
            Ranking::Ease(hands) => Some(hands.weigh(&entry.word)),
            Ranking::Length(_) => None,
        };
        if let Some((_, Some(rotation))) = weighed {
            let turned = rotated(
                &problem.space.puzzle,
                &turns.into_iter().collect(),
                rotation,
            )?;
            turns = [rotation.moves()?, turned, rotation.inverse().moves()?].concat();
        }
        let moves: [&[Move]; 3] = [before, &turns, &problem.holds[fit.hold].moves];
        let found = Self {
            alg: problem.alg(moves.concat()),
            before: before.len(),
            after: problem.alg(after.iter().cloned()),
            length: entry.length,
            effort: weighed.map(|it| it.0),
        };
        let case = &problem.cases[fit.case];
        let end = case.position.apply(&found.alg)?.apply(&found.after)?;
        if end != problem.space.position(problem.space.puzzle.identity()) {
            let message = format!("`{found}` failed its check on {}", case.name);
            return Err(Error::new(ErrorKind::Internal, message));
        }
        Ok(found)
    }
}

impl fmt::Display for CaseAlg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, rest) = self.alg.items.split_at(self.before);
        let parts = [(before, true), (rest, false), (&self.after.items[..], true)];
        let parts = parts.iter().filter(|(items, _)| !items.is_empty());
        let texts = parts.map(|&(items, free)| {
            let items = items.to_vec();
            match free {
                true => format!("({})", Alg { items }),
                false => Alg { items }.to_string(),
            }
        });
        f.write_str(&texts.collect::<Vec<_>>().join(" "))
    }
}

/// The algs found for a set. It displays as a table.
#[derive(Clone, Debug)]
pub struct AlgSheet {
    pub(super) set: AlgSet,
    pub(super) metric: Metric,
    rows: Vec<(usize, Vec<CaseAlg>)>,
    unfinished: usize,
    /// How many cases no alg in the allowed moves solves.
    pub(crate) unreachable: usize,
    /// Whether the allowed moves leave the centres of a 3x3x3 where they are.
    centres_stay: bool,
}

impl AlgSheet {
    pub(super) fn blank(set: &AlgSet, metric: Metric, cases: Vec<usize>) -> Self {
        Self {
            set: set.clone(),
            metric,
            rows: cases.into_iter().map(|case| (case, Vec::new())).collect(),
            unfinished: 0,
            unreachable: 0,
            centres_stay: true,
        }
    }

    pub(super) fn new(
        set: &AlgSet,
        best_algs: &BestAlgs,
        chosen: &[usize],
        solvable: &[bool],
    ) -> Result<Self> {
        let closed = chosen.iter().copied().filter(|&case| !best_algs.open[case]);
        let mut sheet = Self::blank(set, best_algs.problem.metric, closed.collect());
        for (case, algs) in &mut sheet.rows {
            let best = best_algs.best(*case);
            for entry in best
                .iter()
                .filter(|alg| alg.length <= best[0].length + best_algs.extra)
            {
                algs.push(CaseAlg::checked(best_algs, entry)?);
            }
        }
        sheet.unfinished = chosen.len() - sheet.rows.len();
        sheet.unreachable = chosen.iter().filter(|&&case| !solvable[case]).count();
        let mut turns = best_algs
            .problem
            .turns
            .turns()
            .iter()
            .map(|turn| &turn.transform.piece);
        sheet.centres_stay =
            turns.all(|pieces| pieces.iter().skip(Puzzle::CUBE_CENTRES).is_sorted());
        Ok(sheet)
    }

    /// Takes in the algs of `other`, and keeps the `count` easiest of each case.
    pub(super) fn merge(&mut self, other: Self, count: usize, max_length: u32) -> Result<()> {
        let mut found = std::collections::HashMap::<_, _>::from_iter(other.rows);
        for (case, algs) in &mut self.rows {
            for mut alg in found.remove(case).unwrap_or_default() {
                let counted = Alg::from_iter(alg.alg.iter().skip(alg.before));
                if other.metric != self.metric {
                    alg.length = self.metric.length(self.set.puzzle(), &counted)? as u32;
                }
                algs.extend(Some(alg).filter(|it| it.length <= max_length));
            }
            algs.sort_by_cached_key(|it| {
                (it.effort, it.alg.items[it.before..].len(), it.to_string())
            });
            // One alg may be written with wide turns, slices or a rotation, and counts once.
            let mut seen = std::collections::HashSet::new();
            algs.retain(|it| {
                let counted = Alg::from_iter(it.alg.iter().skip(it.before));
                let turns = self
                    .set
                    .puzzle()
                    .is_cube()
                    .then(|| crate::fmc::plain_turns(&counted));
                seen.insert(turns.flatten().ok_or(counted))
            });
            algs.truncate(count);
        }
        Ok(())
    }

    /// Each case with its algs, best first. A case has none if the moves or the length allow none.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&Case, &[CaseAlg])> {
        (self.rows.iter()).map(|(case, algs)| (&self.set.cases()[*case], &algs[..]))
    }

    /// False if the search was cancelled, so that some cases are missing.
    pub fn is_complete(&self) -> bool {
        self.unfinished == 0
    }

    /// How many of its cases no alg in the allowed moves solves, of any length.
    pub fn unreachable(&self) -> usize {
        self.unreachable
    }

    /// The case as it is shown. Centres that cannot move say how to hold it, even if ignored.
    pub(super) fn shown(&self, case: &Case) -> Position {
        let mut position = case.position.clone();
        if self.centres_stay && position.puzzle.is_cube() {
            let mask: &mut Mask = std::sync::Arc::make_mut(&mut position.mask);
            (Puzzle::CUBE_CENTRES..mask.class.len())
                .for_each(|slot| mask.class[slot] = slot as u16);
        }
        position
    }

    /// The case's stickers in a frame fixed in space, if its puzzle has stickers.
    fn facelets(&self, case: &Case) -> Option<String> {
        self.shown(case).sticker_text()
    }

    /// One object a case: `{"name", "facelets", "algs": [{"moves", "length"}]}`.
    pub(crate) fn json(&self) -> impl Iterator<Item = Value> {
        self.rows().map(|(case, algs)| {
            let alg = |alg: &CaseAlg| {
                let mut object = json!({"moves": alg.alg.to_string(), "length": alg.length});
                alg.effort
                    .iter()
                    .for_each(|&it| object["effort"] = (it as f64 / 1000.0).into());
                object
            };
            let algs: Vec<Value> = algs.iter().map(alg).collect();
            json!({"name": case.name, "facelets": self.facelets(case), "algs": algs})
        })
    }

    /// A header and a row for each alg. No cell starts as a spreadsheet formula would.
    pub fn csv(&self) -> String {
        let mut out = String::from("name,nickname,facelets,moves,last turn,length\n");
        for (case, algs) in self.rows() {
            let facelets = self.facelets(case).unwrap_or_default();
            let front = [case.name(), case.nickname().unwrap_or(""), &facelets]
                .map(cell)
                .join(",");
            for alg in algs {
                let [moves, after] = [&alg.alg, &alg.after].map(|alg| cell(&alg.to_string()));
                let _ = writeln!(out, "{front},{moves},{after},{}", alg.length);
            }
            if algs.is_empty() {
                let _ = writeln!(out, "{front},,,");
            }
        }
        out
    }
}

fn cell(text: &str) -> String {
    let formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    let text = if formula {
        format!("'{text}")
    } else {
        text.to_owned()
    };
    // Some spreadsheets split at semicolons or tabs.
    match text.contains(['"', ',', ';', '\t', '\r', '\n']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    }
}

impl fmt::Display for AlgSheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = |case: &Case| {
            let label = match case.nickname() {
                Some(nickname) => format!("{} ({nickname})", case.name),
                None => case.name.clone(),
            };
            label.replace(char::is_control, " ")
        };
        let widths = self.rows().map(|(case, _)| label(case).chars().count());
        let (width, digits) = (widths.fold(4, usize::max).min(60), self.metric.name().len());
        write!(f, "{:width$}  {}  alg", "case", self.metric)?;
        for (case, algs) in self.rows() {
            let mut label = label(case);
            if algs.is_empty() {
                write!(f, "\n{label:width$}  {:>digits$}", "-")?;
            }
            for alg in algs {
                let label = std::mem::take(&mut label);
                write!(f, "\n{label:width$}  {:digits$}  {alg}", alg.length)?;
            }
        }
        Ok(())
    }
}
