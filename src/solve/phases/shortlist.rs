//! Keeping the best few of very many candidates, without sorting them.

use crate::simd::Lanes;

/// What a candidate has in place of a turn when it is a seed.
pub(super) const SEED: u8 = u8::MAX;

/// A node that may join the beam: its score, what it comes from, and by which turn.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate(u64);

impl Candidate {
    #[inline]
    pub(super) fn score(self) -> usize {
        (self.0 >> 40) as usize
    }

    /// The number of its parent in the level before, or of its seed.
    #[inline]
    pub(super) fn source(self) -> usize {
        (self.0 >> 8) as u32 as usize
    }

    #[inline]
    pub(super) fn turn(self) -> u8 {
        self.0 as u8
    }
}

/// Every candidate that may be among the best `width`.
pub(super) struct Shortlist {
    candidates: Vec<Candidate>,
    /// How many there are of each score.
    counts: Vec<u32>,
    /// Only a lower score is of use: the earlier candidates of this one fill the width.
    bar: u16,
    /// How many are below the bar.
    below: usize,
    width: usize,
}

impl Shortlist {
    pub(super) fn new(width: usize) -> Self {
        Self {
            candidates: Vec::new(),
            counts: vec![0],
            bar: u16::MAX,
            below: 0,
            width,
        }
    }

    /// Offers the children of `source` by turn `first` and those after it, of which there are at most 64.
    pub(super) fn offer(&mut self, source: usize, first: u8, scores: &[u16]) {
        let mut useful = 0u64;
        for (turn, &score) in scores.iter().enumerate() {
            useful |= u64::from(score < self.bar) << turn;
        }
        self.take(source, first, scores, useful);
    }

    /// The same for the turns that have a bit in `allowed`.
    #[inline(always)]
    pub(super) fn offer_some<L: Lanes>(
        &mut self,
        lanes: L,
        source: usize,
        scores: &[u16; 64],
        allowed: u64,
    ) {
        let bar = self.bar;
        let mut useful = u64::from(lanes.passing(|turn| scores[turn] < bar));
        if allowed >> 32 != 0 {
            useful |= u64::from(lanes.passing(|turn| scores[32 + turn] < bar)) << 32;
        }
        self.take(source, 0, scores, useful & allowed);
    }

    #[inline(always)]
    fn take(&mut self, source: usize, first: u8, scores: &[u16], mut useful: u64) {
        while useful != 0 {
            let turn = useful.trailing_zeros();
            let score = usize::from(scores[turn as usize]);
            let turn = u64::from(first) + u64::from(turn);
            (self.candidates).push(Candidate(
                (score as u64) << 40 | (source as u64) << 8 | turn,
            ));
            if score >= self.counts.len() {
                self.counts.resize(score + 1, 0);
            }
            self.counts[score] += 1;
            self.below += 1;
            useful &= useful - 1;
        }
        while self.below >= self.width && self.bar > 0 {
            self.bar = self.bar.min(self.counts.len() as u16) - 1;
            self.below -= self
                .counts
                .get(usize::from(self.bar))
                .map_or(0, |&it| it as usize);
        }
    }

    /// The best `width`, by score and then as they were offered.
    pub(super) fn merge(lists: Vec<Self>, width: usize) -> Vec<Candidate> {
        let scores = lists.iter().map(|it| it.counts.len()).max().unwrap_or(1);
        let count = |score: usize| {
            lists
                .iter()
                .filter_map(|it| it.counts.get(score))
                .sum::<u32>()
        };
        let (mut places, mut total) = (Vec::new(), 0);
        while places.len() < scores && total < width {
            places.push(total);
            total += count(places.len() - 1) as usize;
        }
        let mut sorted = vec![Candidate::default(); total];
        for &candidate in lists.iter().flat_map(|list| &list.candidates) {
            if let Some(place) = places.get_mut(candidate.score()) {
                sorted[*place] = candidate;
                *place += 1;
            }
        }
        sorted.truncate(width);
        sorted
    }
}
