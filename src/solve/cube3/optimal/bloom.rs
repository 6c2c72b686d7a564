//! A Bloom filter of [`Keys`]: it knows every key that was put in, and mistakes some others for those.
//!
//! A key sets a few bits of one word. Its cell picks a block of words, which is one cache line
//! unless the filter is huge, so cubes that differ by a move of H cost one miss together.

use std::array::from_fn;
use std::ops::Range;
use std::sync::LazyLock;

use super::double_cosets::{DoubleCosets, Keys};
use crate::Random;
use crate::runtime::prefetch;

/// The words of a cache line.
const LINE: usize = 8;
/// Up to this many cells in a block, neighbours share it, and every block has about as many.
/// More neighbours would be too much alike, some rich in keys and others poor.
const MOST_NEIGHBOURS: usize = 256;
/// The most bits that a key sets.
const MOST_BITS: u32 = 3;
/// 2⁶⁴ over the golden ratio, whose multiples spread most evenly.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// How large a filter is.
#[derive(Clone, Copy)]
pub(super) struct BloomLayout {
    blocks: u64,
    /// The logarithm of a block's words.
    block_bits: u32,
    bits_a_key: f64,
}

impl BloomLayout {
    pub(super) fn new(keys: f64, bits_a_key: f64) -> Self {
        let words = (keys * bits_a_key / 64.0).max(64.0 * LINE as f64) as u64;
        let block = (words
            .div_ceil(DoubleCosets::CELLS as u64)
            .next_power_of_two())
        .max(LINE as u64);
        Self {
            blocks: words / block,
            block_bits: block.ilog2(),
            bits_a_key,
        }
    }

    pub(super) fn words(self) -> u64 {
        self.blocks << self.block_bits
    }

    /// How many bits a key sets.
    fn hashes(self) -> u32 {
        if self.bits_a_key < 6.0 { 2 } else { MOST_BITS }
    }

    /// About what share of the keys that are not in the filter it lets through, as measured from
    /// one bit a key to fifteen. Keys crowd into few cells: half have under two fifths of the mean. So
    /// the mistakes are mostly those of full cells, and fall only in proportion to the bits.
    pub(super) fn false_positives(self) -> f64 {
        0.42 / self.bits_a_key
    }
}

/// Where two keys of one cell are in a filter.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    /// The first word of their block.
    pub(super) block: usize,
    hashes: [u32; 2],
}

/// Where keys go in a filter that is a part of a larger array of words.
#[derive(Clone, Copy)]
pub(super) struct Bloom {
    shape: BloomLayout,
    start: usize,
    /// What takes a cell to a fraction of 2⁶⁴, which is its place in the filter.
    stride: u64,
    patterns: &'static [u64; 256],
}

/// With their rotations, the sets of so many bits that a key may get.
fn patterns(bits: u32) -> &'static [u64; 256] {
    static ALL: LazyLock<[[u64; 256]; MOST_BITS as usize]> = LazyLock::new(|| {
        let mut random = Random::seeded(0);
        let mut pattern = |fewer: usize| {
            let mut bits = 0u64;
            while bits.count_ones() as usize <= fewer {
                bits |= 1 << random.below(64);
            }
            bits
        };
        from_fn(|fewer| from_fn(|_| pattern(fewer)))
    });
    &ALL[bits as usize - 1]
}

impl Bloom {
    pub(super) fn new(shape: BloomLayout, start: usize) -> Self {
        Self {
            shape,
            start,
            stride: match DoubleCosets::CELLS / MOST_NEIGHBOURS <= shape.blocks as usize {
                true => u64::MAX / DoubleCosets::CELLS as u64,
                false => GOLDEN,
            },
            patterns: patterns(shape.hashes()),
        }
    }

    pub(super) fn words(&self) -> Range<usize> {
        self.start..self.start + self.shape.words() as usize
    }

    #[inline(always)]
    pub(super) fn probe(&self, keys: Keys) -> Probe {
        let cell = u64::from(keys.cell);
        let block = ((cell.wrapping_mul(self.stride) >> 32) * self.shape.blocks) >> 32;
        let hash = |colours: u32| {
            ((cell << 32 | u64::from(colours)).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
        };
        Probe {
            block: self.start + ((block as usize) << self.shape.block_bits),
            hashes: [hash(keys.colours[0]), hash(keys.colours[1])],
        }
    }

    /// The word of one of a probe's keys, and its bits there.
    #[inline(always)]
    pub(super) fn bits(&self, probe: &Probe, which: usize) -> (usize, u64) {
        let hash = probe.hashes[which];
        let word = probe.block + (hash >> (32 - self.shape.block_bits)) as usize;
        (
            word,
            self.patterns[hash as usize / 256 % 256].rotate_left(hash),
        )
    }

    /// Starts to get a probe's words into the cache.
    #[inline(always)]
    pub(super) fn fetch<T>(&self, words: &[T], probe: &Probe) {
        match 1 << self.shape.block_bits {
            LINE => prefetch(words, probe.block),
            _ => (0..2).for_each(|which| prefetch(words, self.bits(probe, which).0)),
        }
    }

    /// Whether one of a probe's keys may have been put in.
    #[inline(always)]
    pub(super) fn admits(&self, words: &[u64], probe: &Probe, which: usize) -> bool {
        let (word, bits) = self.bits(probe, which);
        bits & !words[word] == 0
    }
}
