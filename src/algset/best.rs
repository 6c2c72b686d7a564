//! The best algs found so far for each case.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use super::ease::Scale;
use super::easiest::Hands;
use super::fingers;
use super::problem::{Fit, SetProblem};
use crate::Result;
use crate::runtime::{Reservation, lock};

/// The memory of a short sheet, which is too little to count.
const UNCOUNTED: u64 = 1 << 20;

/// What an alg takes with its copy in the sheet, where a move is far larger than a turn's number.
fn alg_bytes(turns: usize) -> u64 {
    (2 * size_of::<RankedAlg>() + 96 * turns) as u64
}

pub(super) enum Ranking {
    /// Shortest first, and easiest first among those.
    Length(Scale),
    Ease(Hands),
}

/// An alg for a case. The better of two is the lesser.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RankedAlg {
    /// Its effort if algs are ranked by ease, and otherwise 0.
    rank: u64,
    pub(super) length: u32,
    effort: u64,
    pub(super) fit: Fit,
    pub(super) word: Vec<usize>,
    /// The least of the word's images under rotations: the same for one alg done from any side.
    shape: Vec<usize>,
}

/// A word's image under one of the problem's symmetries, and what that solves.
pub(super) type Use = (usize, Fit);

/// What is kept does not depend on the order in which algs are offered, nor on how often.
pub(super) struct BestAlgs<'a> {
    pub(super) problem: &'a SetProblem<'a>,
    pub(super) ranking: Ranking,
    /// The most algs to keep for a case.
    pub(super) count: usize,
    /// How much longer than a case's shortest they may be.
    pub(super) extra: u32,
    /// The cases that algs are still wanted for.
    pub(super) open: Vec<bool>,
    best: Vec<Mutex<Vec<RankedAlg>>>,
    /// What the entries take, and what has been counted for them.
    bytes: AtomicU64,
    memory: Mutex<Reservation>,
}

impl<'a> BestAlgs<'a> {
    pub(super) fn new(
        problem: &'a SetProblem,
        ranking: Ranking,
        count: usize,
        extra: u32,
        open: Vec<bool>,
        memory: Reservation,
    ) -> Self {
        Self {
            best: open.iter().map(|_| Mutex::default()).collect(),
            bytes: AtomicU64::new(0),
            memory: Mutex::new(memory),
            problem,
            ranking,
            count,
            extra,
            open,
        }
    }

    /// The algs for a case, best first.
    pub(super) fn best(&self, case: usize) -> MutexGuard<'_, Vec<RankedAlg>> {
        lock(&self.best[case])
    }

    /// Counts the algs that have been kept, and fails if they have outgrown the memory.
    pub(super) fn count_memory(&self) -> Result<()> {
        let bytes = self.bytes.load(Relaxed).saturating_sub(UNCOUNTED);
        lock(&self.memory).resize("keeping that many algs", bytes)
    }

    /// The most memory that more algs of this length could take.
    pub(super) fn room_wanted(&self, length: u32) -> u64 {
        let missing = |case| self.count.saturating_sub(self.best(case).len()) as u64;
        let algs = self.open_cases().into_iter().map(missing);
        (algs.fold(0, u64::saturating_add)).saturating_mul(alg_bytes(length as usize))
    }

    pub(super) fn open_cases(&self) -> Vec<usize> {
        (0..self.open.len())
            .filter(|&case| self.open[case])
            .collect()
    }

    /// Closes the cases that need nothing more, given every alg up to `length`.
    pub(super) fn close_up_to(&mut self, length: u32) {
        for case in self.open_cases() {
            let best = self.best(case);
            // By ease, a longer alg may still win until its cheapest turns add up to more.
            let full = best
                .get(self.count - 1)
                .is_some_and(|worst| worst.rank <= 10 * u64::from(fingers::LEAST * (length + 1)));
            let over = (best.first()).is_some_and(|first| first.length + self.extra <= length);
            drop(best);
            self.open[case] = !full && !over;
        }
    }

    /// The open cases that `word` and its images solve. This depends on its effect alone.
    pub(super) fn uses(&self, word: &[usize]) -> Vec<Use> {
        let problem = self.problem;
        let mut uses = Vec::new();
        for (index, symmetry) in problem.symmetries.iter().enumerate() {
            let image = word.iter().map(|&turn| symmetry.turns[turn]);
            let fits = problem.fits(&problem.turns.transform(image));
            uses.extend(
                (fits.into_iter().filter(|fit| self.open[fit.case])).map(|fit| (index, fit)),
            );
        }
        uses
    }

    /// Offers `word` to one case, if it is open and the word or a rotation of it solves it.
    pub(super) fn offer_to(&self, case: usize, word: &[usize], length: u32) {
        let mut uses = self.uses(word);
        uses.retain(|(_, fit)| fit.case == case);
        self.offer(word, length, &uses);
    }

    pub(super) fn offer(&self, word: &[usize], length: u32, uses: &[Use]) {
        let problem = self.problem;
        let image = |word: &[usize], symmetry: usize| {
            let turns = &problem.symmetries[symmetry].turns;
            problem
                .turns
                .normal_form(word.iter().map(|&turn| turns[turn]))
        };
        for &(symmetry, fit) in uses {
            let Some(word) = image(word, symmetry) else {
                return;
            };
            let (rank, effort) = match &self.ranking {
                Ranking::Length(scale) => (0, scale.weigh(&word)),
                Ranking::Ease(hands) => (hands.weigh(&word).0, 0),
            };
            let mut best = self.best(fit.case);
            let worst = best.get(self.count - 1);
            if worst.is_some_and(|worst| {
                (worst.rank, worst.length, worst.effort) < (rank, length, effort)
            }) || problem.may_lead(word.iter(), &problem.needless_first)
                || problem.may_lead(word.iter().rev(), &problem.needless_last[fit.hold])
            {
                continue;
            }
            let rotations =
                (0..problem.symmetries.len()).filter(|&s| !problem.symmetries[s].is_mirror);
            let entry = RankedAlg {
                rank,
                length,
                effort,
                fit,
                shape: (rotations.filter_map(|s| image(&word, s)).min()).unwrap_or_default(),
                word,
            };
            match best.iter().position(|other| other.shape == entry.shape) {
                Some(twin) if best[twin] <= entry => continue,
                Some(twin) => drop(best.remove(twin)),
                None if best.len() < self.count => {
                    self.bytes.fetch_add(alg_bytes(entry.word.len()), Relaxed);
                }
                None => {}
            }
            let place = best.partition_point(|other| *other < entry);
            best.insert(place, entry);
            best.truncate(self.count);
        }
    }
}
