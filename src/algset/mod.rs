//! Alg sets: families of cases, such as PLL, and the best algs for each.
//!
//! A set's [`file`] says what counts as solved and what disturbs it, and [`cases`] works out the
//! cases from that. A [`query`] has the [`sweep`] find algs for all of them at once, [`best`]
//! keeps the best of them, and the result is a [`sheet`].

mod best;
mod case_by_case;
mod cases;
mod ease;
mod easiest;
mod file;
mod fingers;
mod html;
mod key;
mod masks;
mod positions;
mod problem;
mod progress;
mod query;
mod sheet;
mod sweep;
mod symmetry;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub use ease::Ease;
pub use file::AlgSetReader;
pub(crate) use fingers::fingering;
pub use query::AlgQuery;
pub use sheet::{AlgSheet, CaseAlg};

use crate::runtime::Reservation;
use crate::{Alg, Error, ErrorKind, Metric, MoveSet, Position, Problem, Puzzle};
use crate::{Random, Result, Solver};

/// A set of cases, each counted once whatever free turns come before and after it. Clones are cheap.
///
/// ```
/// use turnwise::{AlgQuery, AlgSet, Solver};
///
/// let oll = AlgSet::named("oll")?;
/// assert_eq!(oll.cases().len(), 57);
/// let sheet = Solver::new().find_algs(&AlgQuery::new(&oll).case("OLL 45")?)?;
/// let (_, algs) = sheet.rows().next().unwrap();
/// assert_eq!(algs[0].alg().to_string(), "F R U R' U' F'");
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone)]
pub struct AlgSet(Arc<Contents>);

struct Contents {
    name: String,
    summary: String,
    space: cases::CaseSpace,
    cases: Vec<Case>,
    /// Other names for cases.
    aliases: Vec<cases::Named>,
    moves: Option<MoveSet>,
    metric: Metric,
    /// That of the cases.
    _memory: Reservation,
}

/// One case of an [`AlgSet`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    name: String,
    nickname: Option<String>,
    /// Its place among the set's aliases, if it has one.
    alias: Option<usize>,
    position: Position,
}

impl Case {
    /// Its name, which no other case of the set has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What else it is called, such as `Sune`.
    pub fn nickname(&self) -> Option<&str> {
        self.nickname.as_deref()
    }

    /// The case as its algs expect it to be held, without what the set ignores.
    pub fn position(&self) -> &Position {
        &self.position
    }
}

impl AlgSet {
    /// Its name, such as `PLL`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What its algs do, in a line.
    pub fn summary(&self) -> &str {
        &self.0.summary
    }

    /// The puzzle that it is for.
    pub fn puzzle(&self) -> &Puzzle {
        &self.0.space.puzzle
    }

    /// Every case but the solved one.
    pub fn cases(&self) -> &[Case] {
        &self.0.cases
    }

    /// Moves that set up a case for practice. All cases are equally likely, and the free turns and
    /// whatever the set ignores are random too.
    ///
    /// # Errors
    ///
    /// If the solver is cancelled or short of memory.
    pub fn scramble(&self, solver: &Solver, random: &mut Random) -> Result<Alg> {
        let position = self.random_position(random);
        let solution = solver.solve(&Problem::new(self.puzzle()), &position)?;
        self.puzzle().simplify(&solution.alg().inverse())
    }

    /// The position that [`scramble`](Self::scramble) sets up, with nothing masked.
    pub(crate) fn random_position(&self, random: &mut Random) -> Position {
        self.random_position_of(random.below(self.cases().len()), random)
    }

    pub(crate) fn random_position_of(&self, case: usize, random: &mut Random) -> Position {
        let case = &self.cases()[case];
        let arrangement = self.0.space.disguise(&case.position.arrangement, random);
        self.puzzle().solved().after(&arrangement)
    }

    /// The cases that `name` picks: the one of that name or alias, or all of a family or nickname.
    pub(crate) fn select(&self, name: &str) -> Result<Vec<usize>> {
        // As cubers write them: `T perm`, `oll27`, `anti-sune`.
        let letters = |text: &str| {
            text.to_lowercase()
                .replace([' ', '_'], "")
                .replace("-perm", "perm")
                .replace("anti-", "anti")
        };
        let same = |a: &str| letters(a) == letters(name);
        // A T perm is one case, and not the family of that letter.
        let same_case = |a: &str| same(a) || same(&format!("{a}perm"));
        let is_meant = |alias: &cases::Named| {
            same_case(&alias.name) || alias.nickname.as_deref().is_some_and(same)
        };
        let tests: [&dyn Fn(&Case) -> bool; 7] = [
            &|case| case.name == name,
            &|case| same_case(&case.name) || case.name.rsplit(' ').next().is_some_and(same),
            &|case| (case.name.rsplit_once('-')).is_some_and(|(family, _)| same(family)),
            &|case| case.nickname().is_some_and(same),
            &|case| case.alias.is_some_and(|it| is_meant(&self.0.aliases[it])),
            &|case| (case.name.strip_suffix(['a', 'b', 'c', 'd'])).is_some_and(same_case),
            &|case| case.nickname().is_some_and(|it| it.split(' ').any(same)),
        ];
        let picks = tests.iter().map(|test| {
            let all = 0..self.cases().len();
            all.filter(|&index| test(&self.cases()[index])).collect()
        });
        (picks.into_iter().find(|pick: &Vec<usize>| !pick.is_empty())).ok_or_else(|| {
            let quote = crate::text::quote;
            let (set, name, first) = (
                quote(self.name()),
                quote(name),
                quote(&self.cases()[0].name),
            );
            let message = format!(
                "the set {set} has no case {name}; its first is {first}, and --list has them all"
            );
            Error::new(ErrorKind::UnknownName, message)
        })
    }
}

impl fmt::Debug for AlgSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AlgSet").field(&self.name()).finish()
    }
}
