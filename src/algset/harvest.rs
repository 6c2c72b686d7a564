//! The best algs found so far for each case.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::ease::Scale;
use super::job::{Fit, Job};
use super::turns::Word;

/// An alg for a case. The better of two is the lesser.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub(super) length: u32,
    effort: u64,
    pub(super) fit: Fit,
    pub(super) word: Word,
    /// The least of the word's images under rotations: the same for one alg done from any side.
    shape: Word,
}

/// A word's image under one of the job's symmetries, and what that solves.
pub(super) type Use = (usize, Fit);

/// What is kept does not depend on the order in which algs are offered, nor on how often.
pub(super) struct Harvest<'a> {
    pub(super) job: &'a Job<'a>,
    scale: Scale,
    /// The most algs to keep for a case.
    pub(super) count: usize,
    /// How much longer than a case's shortest they may be.
    pub(super) extra: u32,
    /// The cases that algs are still wanted for.
    pub(super) open: Vec<bool>,
    best: Vec<Mutex<Vec<Entry>>>,
}

impl<'a> Harvest<'a> {
    pub(super) fn new(
        job: &'a Job,
        scale: Scale,
        count: usize,
        extra: u32,
        open: Vec<bool>,
    ) -> Self {
        Self {
            best: open.iter().map(|_| Mutex::default()).collect(),
            job,
            scale,
            count,
            extra,
            open,
        }
    }

    /// The algs for a case, best first.
    pub(super) fn best(&self, case: usize) -> MutexGuard<'_, Vec<Entry>> {
        (self.best[case].lock()).unwrap_or_else(PoisonError::into_inner)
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
            let full = best.len() >= self.count;
            let over = (best.first()).is_some_and(|first| first.length + self.extra <= length);
            drop(best);
            self.open[case] = !full && !over;
        }
    }

    /// The open cases that `word` and its images solve. This depends on its effect alone.
    pub(super) fn uses(&self, word: &[usize]) -> Vec<Use> {
        let job = self.job;
        let mut uses = Vec::new();
        for (index, symmetry) in job.symmetries.iter().enumerate() {
            let image = word.iter().map(|&turn| symmetry.turns[turn]);
            let fits = job.fits(&job.turns.effect(&job.space.puzzle, image));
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
        let job = self.job;
        let image = |word: &[usize], symmetry: usize| {
            let turns = &job.symmetries[symmetry].turns;
            job.turns.normal(word.iter().map(|&turn| turns[turn]))
        };
        for &(symmetry, fit) in uses {
            let Some(word) = image(word, symmetry) else {
                return;
            };
            let effort = self.scale.weigh(&word);
            let mut best = self.best(fit.case);
            let worst = best.get(self.count - 1);
            if worst.is_some_and(|worst| (worst.length, worst.effort) < (length, effort))
                || job.turns.may_lead(word.iter(), &job.needless_first)
                || (job.turns).may_lead(word.iter().rev(), &job.needless_last[fit.hold])
            {
                continue;
            }
            let rotations = (0..job.symmetries.len()).filter(|&s| !job.symmetries[s].is_mirror);
            let entry = Entry {
                length,
                effort,
                fit,
                shape: (rotations.filter_map(|s| image(&word, s)).min()).unwrap_or_default(),
                word,
            };
            match best.iter().position(|other| other.shape == entry.shape) {
                Some(twin) if best[twin] <= entry => continue,
                Some(twin) => drop(best.remove(twin)),
                None => {}
            }
            let place = best.partition_point(|other| *other < entry);
            best.insert(place, entry);
            best.truncate(self.count);
        }
    }
}
