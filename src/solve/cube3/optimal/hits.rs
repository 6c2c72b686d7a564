//! The keys of a batch that filters have admitted.
//!
//! Which those are cannot be foreseen. So each loop writes every candidate and counts only those that
//! stay, where a branch would often be missed.

use super::bloom::Probe;
use crate::runtime::{BURST, prefetch};

/// A look-up's place in its batch, and which of its two keys is meant.
pub(super) type Hit = (usize, usize);

#[derive(Default)]
pub(super) struct Hits {
    /// Each is twice a place, plus one for the second key. Only the first `count` are hits.
    list: Vec<u16>,
    count: usize,
    probes: Vec<Probe>,
}

fn unpacked(hit: u16) -> Hit {
    (usize::from(hit / 2), usize::from(hit % 2))
}

impl Hits {
    /// Starts afresh, for a batch of so many look-ups.
    #[inline(always)]
    pub(super) fn clear(&mut self, look_ups: usize) {
        self.count = 0;
        if self.list.len() < 2 * look_ups {
            self.list.resize(2 * look_ups, 0);
            self.probes.resize(2 * look_ups, Probe::default());
        }
    }

    /// Adds those that are admitted of the look-ups' first keys, or of their second.
    #[inline(always)]
    pub(super) fn add(&mut self, which: usize, probes: impl Iterator<Item = Probe>, words: &[u32]) {
        let (list, mut count) = (&mut self.list[..], self.count);
        for (place, probe) in probes.enumerate() {
            list[count] = (2 * place + which) as u16;
            count += usize::from(probe.is_in(words));
        }
        self.count = count;
    }

    /// Keeps those that another filter admits as well, in their order.
    #[inline(always)]
    pub(super) fn narrow(&mut self, words: &[u32], probe: impl Fn(Hit) -> Probe) {
        let (list, probes) = (&mut self.list[..self.count], &mut self.probes[..self.count]);
        for (probes, hits) in probes.chunks_mut(2 * BURST).zip(list.chunks(2 * BURST)) {
            for (place, &hit) in probes.iter_mut().zip(hits) {
                *place = probe(unpacked(hit));
            }
            probes.iter().for_each(|probe| prefetch(words, probe.word));
        }
        let mut count = 0;
        for (number, probe) in probes.iter().enumerate() {
            list[count] = list[number];
            count += usize::from(probe.is_in(words));
        }
        self.count = count;
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = Hit> + Clone {
        self.list[..self.count].iter().map(|&hit| unpacked(hit))
    }
}
