//! Where a batch of keys is in a filter, in columns.

use super::bloom::{Bloom, Probe};
use super::double_cosets::{DoubleCosets, StandardForm};
use crate::runtime::{BURST, prefetch};
use crate::simd::{Lanes, ones};

/// The keys that are hashed together, in vector registers, and then sent for.
const CHUNK: usize = 2 * BURST;

/// Room for so many cells, each with so many `KEYS`. The words are those of one filter alone.
pub(super) struct BloomProbes<const KEYS: usize, const ROOM: usize> {
    cells: [u32; ROOM],
    colours: [[u32; ROOM]; KEYS],
    words: [[u32; ROOM]; KEYS],
    bits: [[u32; ROOM]; KEYS],
    count: usize,
}

impl<const KEYS: usize, const ROOM: usize> BloomProbes<KEYS, ROOM> {
    pub(super) fn new() -> Self {
        Self {
            cells: [0; ROOM],
            colours: [[0; ROOM]; KEYS],
            words: [[0; ROOM]; KEYS],
            bits: [[0; ROOM]; KEYS],
            count: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Finds its keys in `filter`, and starts to get their `words` into the cache.
    #[inline(always)]
    pub(super) fn locate<T>(&mut self, filter: Bloom, words: &[T]) {
        for chunk in 0..self.count.div_ceil(CHUNK).min(ROOM / CHUNK) {
            self.hash(chunk, filter, words);
        }
    }

    #[inline(always)]
    fn hash<T>(&mut self, chunk: usize, filter: Bloom, words: &[T]) {
        for which in 0..KEYS {
            for place in (0..CHUNK).map(|index| chunk * CHUNK + index) {
                [self.words[which][place], self.bits[which][place]] =
                    filter.hash(self.cells[place], self.colours[which][place]);
            }
        }
        for column in self.words.iter().take(filter.lines()) {
            let burst = &column[chunk * CHUNK..][..CHUNK];
            burst.iter().for_each(|&it| prefetch(words, it as usize));
        }
    }

    /// Those of each cell's first key, or of its second.
    #[inline(always)]
    pub(super) fn column(&self, which: usize) -> impl Iterator<Item = Probe> + Clone {
        let both = (self.words[which][..self.count].iter()).zip(&self.bits[which]);
        both.map(|(&word, &bits)| Probe {
            word: word as usize,
            bits,
        })
    }

    /// Visits the places of those keys of a column that the filter admits. Which they are cannot be
    /// foreseen, so they are first gathered into a mask.
    #[inline(always)]
    pub(super) fn each_admitted<L: Lanes>(
        &self,
        lanes: L,
        which: usize,
        words: &[u32],
        mut visit: impl FnMut(usize),
    ) {
        let mut found = [0; ROOM];
        for (found, probe) in found.iter_mut().zip(self.column(which)) {
            *found = words[probe.word];
        }
        for first in (0..self.count.div_ceil(64).min(ROOM / 64)).map(|it| 64 * it) {
            let half = |first: usize| {
                let passing =
                    lanes.passing(|it| self.bits[which][first + it] & !found[first + it] == 0);
                u64::from(passing)
            };
            let mask = (half(first) | half(first + 32) << 32)
                & u64::MAX >> (first + 64).saturating_sub(self.count);
            ones(mask).for_each(|it| visit((first + it) % ROOM));
        }
    }

    /// The cell and the colours of a key.
    #[inline(always)]
    pub(super) fn key(&self, place: usize, which: usize) -> (u32, u32) {
        (self.cells[place], self.colours[which][place])
    }
}

impl<const ROOM: usize> BloomProbes<1, ROOM> {
    /// Adds a key, and returns its place.
    #[inline(always)]
    pub(super) fn push(&mut self, key: (u32, u32)) -> usize {
        let place = self.count % ROOM;
        (self.cells[place], self.colours[0][place]) = key;
        self.count += 1;
        place
    }
}

impl<const ROOM: usize> BloomProbes<2, ROOM> {
    /// Takes the keys of `forms` in place of its own, and [locates](Self::locate) them.
    #[inline(always)]
    pub(super) fn locate_forms<L: Lanes, T>(
        &mut self,
        lanes: L,
        cosets: &DoubleCosets,
        filter: Bloom,
        words: &[T],
        forms: &[StandardForm],
    ) {
        self.count = forms.len();
        for (chunk, forms) in (0..ROOM / CHUNK).zip(forms.chunks(CHUNK)) {
            for (place, form) in (chunk * CHUNK..(chunk + 1) * CHUNK).zip(forms) {
                let keys = cosets.keys(lanes, form);
                self.cells[place] = keys.cell;
                [self.colours[0][place], self.colours[1][place]] = keys.colours;
            }
            self.hash(chunk, filter, words);
        }
    }
}
