//! A Bloom filter of [`Keys`]: it knows every key that was put in, and mistakes some others for those.
//!
//! A key sets a few bits of one word. In the deepest filter its cell picks a block of words, which is
//! one cache line unless the filter is huge, so cubes that differ by a move of H cost one miss together.
//!
//! The blocks of cells near H are then nearly full. What they let through has children in such cells
//! too, so the lesser filters scatter each cell's keys, and are as good there as anywhere.

use std::ops::Range;

use super::double_cosets::{DoubleCosets, Keys};

/// The words of a cache line.
const LINE: usize = 8;
/// Up to this many cells in a block, neighbours share it, and every block has about as many.
/// More neighbours would be too much alike, some rich in keys and others poor.
const MOST_NEIGHBOURS: usize = 256;
/// 2³² over the golden ratio, whose multiples spread most evenly, and other odd numbers that mix well.
const GOLDEN: u32 = 0x9e37_79b9;
const MIXERS: [u32; 3] = [0x85eb_ca6b, 0xc2b2_ae35, 0x27d4_eb2f];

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

    /// About what share of the keys that are not in the filter it lets through, as measured from
    /// one bit a key to fifteen. Keys crowd into few cells: half have under two fifths of the mean. So
    /// the mistakes are mostly those of full cells, and fall only in proportion to the bits.
    pub(super) fn false_positives(self) -> f64 {
        0.42 / self.bits_a_key
    }
}

/// Where a key is in the table.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    pub(super) word: usize,
    pub(super) bits: u64,
}

impl Probe {
    /// Whether its key may have been put in.
    #[inline(always)]
    pub(super) fn is_in(self, words: &[u64]) -> bool {
        self.bits & !words[self.word] == 0
    }
}

/// Where keys go in a filter that is a part of a larger array of words.
#[derive(Clone, Copy)]
pub(super) struct Bloom {
    shape: BloomLayout,
    start: usize,
    /// What take a cell and its colours to a fraction of 2³², which is their block's place in the filter.
    cell_stride: u32,
    colour_stride: u32,
    /// Where in a hash a key's last bit is chosen. With few bits to a key, that is where the second is.
    last_shift: u32,
}

impl Bloom {
    pub(super) fn new(shape: BloomLayout, start: usize, is_scattered: bool) -> Self {
        let has_neighbours = DoubleCosets::CELLS / MOST_NEIGHBOURS <= shape.blocks as usize;
        Self {
            shape,
            start,
            cell_stride: match has_neighbours && !is_scattered {
                true => u32::MAX / DoubleCosets::CELLS as u32,
                false => GOLDEN,
            },
            colour_stride: if is_scattered { MIXERS[0] } else { 0 },
            last_shift: if shape.bits_a_key < 6.0 { 20 } else { 14 },
        }
    }

    pub(super) fn words(&self) -> Range<usize> {
        self.start..self.start + self.shape.words() as usize
    }

    /// Which of so many equal `parts` of the filter has the block of this word.
    pub(super) fn part(&self, word: usize, parts: usize) -> usize {
        ((word - self.start) >> self.shape.block_bits)
            / (self.shape.blocks as usize).div_ceil(parts)
    }

    pub(super) fn is_scattered(&self) -> bool {
        self.colour_stride != 0
    }

    /// How many cache lines two keys of one cell may be in.
    pub(super) fn lines(&self) -> usize {
        1 + usize::from(self.is_scattered() || 1 << self.shape.block_bits > LINE)
    }

    /// All of it is arithmetic that a loop can do in vector registers.
    #[inline(always)]
    pub(super) fn probe(&self, cell: u32, colours: u32) -> Probe {
        let mix = |[a, b]: [u32; 2]| cell.wrapping_mul(a).wrapping_add(colours.wrapping_mul(b));
        let fraction = mix([self.cell_stride, self.colour_stride]);
        let block = (u64::from(fraction) * u64::from(self.shape.blocks as u32)) >> 32;
        let (hash, block_bits) = (mix([MIXERS[1], MIXERS[2]]), self.shape.block_bits);
        let word = block << block_bits | u64::from(hash >> (32 - block_bits));
        let bit = |shift: u32| 1 << (hash << block_bits >> shift & 63);
        Probe {
            word: self.start + word as usize,
            bits: bit(26) | bit(20) | bit(self.last_shift),
        }
    }

    #[inline(always)]
    pub(super) fn probes(&self, Keys { cell, colours }: Keys) -> [Probe; 2] {
        [self.probe(cell, colours[0]), self.probe(cell, colours[1])]
    }
}
