//! Where a batch of standard forms has its keys in a filter, in columns.

use super::bloom::{Bloom, Probe};
use super::double_cosets::{DoubleCosets, StandardForm};
use super::join::BATCH;
use crate::runtime::{BURST, prefetch};
use crate::simd::Lanes;

/// The forms whose keys are hashed together, in vector registers, and then sent for.
const CHUNK: usize = 2 * BURST;

/// By a form's first key or its second, and by its place.
pub(super) struct BloomProbes {
    words: [[usize; BATCH]; 2],
    bits: [[u64; BATCH]; 2],
    count: usize,
}

impl Default for BloomProbes {
    fn default() -> Self {
        Self {
            words: [[0; BATCH]; 2],
            bits: [[0; BATCH]; 2],
            count: 0,
        }
    }
}

impl BloomProbes {
    /// Takes those of `forms` in place of its own, and starts to get their `words` into the cache.
    #[inline(always)]
    pub(super) fn locate<L: Lanes, T>(
        &mut self,
        lanes: L,
        cosets: &DoubleCosets,
        filter: Bloom,
        words: &[T],
        forms: &[StandardForm],
    ) {
        self.count = forms.len();
        for (chunk, forms) in (0..BATCH / CHUNK).zip(forms.chunks(CHUNK)) {
            let (mut cells, mut colours) = ([0; CHUNK], [[0; CHUNK]; 2]);
            for (index, form) in (0..CHUNK).zip(forms) {
                let keys = cosets.keys(lanes, form);
                cells[index] = keys.cell;
                [colours[0][index], colours[1][index]] = keys.colours;
            }
            for (which, colours) in colours.iter().enumerate() {
                for index in 0..CHUNK {
                    let probe = filter.probe(cells[index], colours[index]);
                    self.words[which][chunk * CHUNK + index] = probe.word;
                    self.bits[which][chunk * CHUNK + index] = probe.bits;
                }
            }
            for column in &self.words[..filter.lines()] {
                let burst = &column[chunk * CHUNK..][..CHUNK];
                burst.iter().for_each(|&word| prefetch(words, word));
            }
        }
    }

    /// Those of each form's first key, or of its second.
    #[inline(always)]
    pub(super) fn column(&self, which: usize) -> impl Iterator<Item = Probe> {
        let both = self.words[which][..self.count]
            .iter()
            .zip(&self.bits[which]);
        both.map(|(&word, &bits)| Probe { word, bits })
    }
}
