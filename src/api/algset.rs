//! `algset`: the cases of a set, with the best algs for each.

use std::num::NonZero;

use serde_json::{Value, json};

use super::Files;
use super::choice::choice;
use super::options::{Options, move_set, refuse};
use crate::text::read_toml;
use crate::{
    AlgQuery, AlgSet, AlgSheet, Ease, Error, ErrorKind, Metric, Puzzle, Result, Shard, Solver,
};

/// How many algs a case gets when longer ones are let in and no number is given.
const ALGS_WITH_EXTRA: u32 = 5;

/// The options of `algset`, under the command's names.
#[derive(Clone, Debug, Default)]
pub struct AlgSetRequest {
    pub set: String,
    /// Each may be several names with commas between.
    pub cases: Vec<String>,
    pub algs: Option<NonZero<u32>>,
    pub extra: Option<u32>,
    pub max_length: Option<u32>,
    pub ease: Option<String>,
    pub rank: Option<Rank>,
    pub list: bool,
    pub shard: Option<Shard>,
    pub moves: Option<String>,
    pub free: Option<String>,
    pub metric: Option<Metric>,
}

choice! {
    /// The order of a case's algs.
    Rank as "ranking" {
        /// Shortest first
        Length = "length",
        /// Easiest to turn first, in the moves that speedcubers use
        Ease = "ease",
    }
}

pub struct AlgSetAnswer {
    pub puzzle: Puzzle,
    pub sheet: AlgSheet,
}

impl AlgSetRequest {
    pub fn take(options: &mut Options) -> Result<Self> {
        let (algs, count) = (options.parsed("algs")?, options.parsed("n")?);
        refuse([(
            algs.and(count).is_some(),
            "`n` and `algs` are one option; give either",
        )])?;
        Ok(Self {
            set: options.require("set")?,
            cases: options.spelled("case")?.into_iter().collect(),
            algs: algs.or(count),
            extra: options.parsed("extra")?,
            max_length: options.parsed("max_length")?,
            ease: options.take("ease")?,
            rank: options.parsed("rank")?,
            list: options.flag("list")?,
            shard: options.parsed("shard")?,
            moves: options.spelled("moves")?,
            free: options.spelled("free")?,
            metric: options.parsed("metric")?,
        })
    }

    /// With no `puzzle`, the set is for the one that it names.
    pub fn answer(
        &self,
        puzzle: Option<Puzzle>,
        files: Files,
        solver: &Solver,
    ) -> Result<AlgSetAnswer> {
        refuse([
            (
                self.ease.is_some() && files == Files::Forbidden,
                "`ease` is a file, and this request may name none",
            ),
            (
                self.rank == Some(Rank::Ease) && (self.ease.is_some() || self.extra.is_some()),
                "--rank ease has its own model and lengths, so it takes no --ease or --extra",
            ),
        ])?;
        let set = files.alg_set(&self.set, puzzle.as_ref(), self.free.as_deref(), solver)?;
        let query = self.query(&set)?;
        let sheet = match self.list {
            true => query.blank_sheet(),
            false if self.rank == Some(Rank::Ease) => solver.easiest_algs(&query)?,
            false => solver.find_algs(&query)?,
        };
        let puzzle = set.puzzle().clone();
        Ok(AlgSetAnswer { puzzle, sheet })
    }

    fn query(&self, set: &AlgSet) -> Result<AlgQuery> {
        let usual = if self.extra.is_some() || self.rank == Some(Rank::Ease) {
            ALGS_WITH_EXTRA
        } else {
            1
        };
        let mut query = AlgQuery::new(set)
            .algs(self.algs.map_or(usual, NonZero::get) as usize)
            .extra(self.extra.unwrap_or(0))
            .max_length(self.max_length.unwrap_or(u32::MAX));
        for name in self.cases.iter().flat_map(|names| names.split(',')) {
            query = query.case(name)?;
        }
        if let Some(moves) = move_set(set.puzzle(), "--moves", self.moves.as_deref())? {
            query = query.moves(moves);
        }
        if let Some(metric) = self.metric {
            query = query.metric(metric);
        }
        if let Some(path) = &self.ease {
            let ease = Ease::parse(set.puzzle(), &read_toml(path)?);
            query = query.ease(ease.map_err(|error| error.within(path))?);
        }
        if let Some(shard) = self.shard {
            query = query.shard(shard.index(), shard.count());
        }
        Ok(query)
    }
}

impl AlgSetAnswer {
    /// The objects of `algset --json` in `cases`, with the `puzzle` and whether all are there.
    pub fn json(&self) -> Value {
        json!({
            "puzzle": self.puzzle.name(),
            "cases": self.sheet.json().collect::<Value>(),
            "complete": self.sheet.is_complete(),
        })
    }

    /// The cases with all that is known of them, and the sheet in each of its forms.
    pub fn full_json(&self) -> Value {
        let sheet = &self.sheet;
        let cases = sheet
            .json()
            .zip(sheet.rows())
            .map(|(mut object, (case, algs))| {
                object["nickname"] = case.nickname().into();
                for (index, alg) in algs.iter().enumerate() {
                    object["algs"][index]["last_turn"] = alg.last_turn().to_string().into();
                }
                object
            });
        let cases: Value = cases.collect();
        json!({"cases": cases, "table": sheet.to_string(), "csv": sheet.csv(), "html": sheet.html()})
    }

    /// After a whole search, why some cases have no alg: a reason for each kind.
    pub fn shortfalls(&self) -> Vec<Error> {
        let (cases, unreachable) = (self.sheet.rows().len(), self.sheet.unreachable());
        let blank = self
            .sheet
            .rows()
            .filter(|(_, algs)| algs.is_empty())
            .count();
        let reasons = [
            (unreachable, ErrorKind::Unreachable, "in these moves"),
            (blank - unreachable, ErrorKind::NoSolution, "that short"),
        ];
        let error = |(count, kind, reason)| {
            Error::new(
                kind,
                format!("no alg {reason} solves {count} of the {cases} cases"),
            )
        };
        reasons
            .into_iter()
            .filter(|reason| reason.0 > 0)
            .map(error)
            .collect()
    }
}
