//! A Bloom filter of [`Keys`]: it knows every key that was put in, and mistakes some others for those.
//!
//! A key sets a few bits of one word, in a block of words that is one cache line unless the filter
//! is huge. Its [`Placement`] picks the block.

use std::ops::Range;

use super::double_cosets::{DoubleCosets, Keys};

/// The words of a cache line.
const LINE: usize = 16;
/// Up to this many cells in a block, neighbours share it, and every block has about as many.
/// More neighbours would be too much alike, some rich in keys and others poor.
const MOST_NEIGHBOURS: usize = 256;
/// The logarithm of how many stretches of [`Placement::Nearby`] make a filter. Shorter ones would
/// differ too much in their keys.
const STRETCH_BITS: u32 = 7;
/// 2³² over the golden ratio, whose multiples spread most evenly, and other odd numbers that mix well.
const GOLDEN: u32 = 0x9e37_79b9;
const MIXERS: [u32; 3] = [0x85eb_ca6b, 0xc2b2_ae35, 0x27d4_eb2f];

/// Where the keys of one cell go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    /// In one block, so that cubes that differ by a move of H cost one miss together. Keys crowd
    /// into few cells: a twentieth have half of them, and those blocks let nearly everything through.
    Together,
    /// Over a stretch that follows the cell's number. All blocks have about as many keys, and
    /// look-ups in the order of the cells still keep to a few pages.
    Nearby,
    /// All over. It is then as good for the cells near H as for any.
    Anywhere,
}

/// How large a filter is, and where its keys go.
#[derive(Clone, Copy)]
pub(super) struct BloomLayout {
    blocks: u64,
    /// The logarithm of a block's words.
    block_bits: u32,
    bits_a_key: f64,
    placement: Placement,
}

impl BloomLayout {
    pub(super) fn new(keys: f64, bits_a_key: f64, placement: Placement) -> Self {
        let words = (keys * bits_a_key / 32.0).max(64.0 * LINE as f64) as u64;
        let block = (words
            .div_ceil(DoubleCosets::CELLS as u64)
            .next_power_of_two())
        .max(LINE as u64);
        Self {
            blocks: words / block,
            block_bits: block.ilog2(),
            bits_a_key,
            placement,
        }
    }

    pub(super) fn words(self) -> u64 {
        self.blocks << self.block_bits
    }

    /// Whether 32 bits number its words, as they must for eight to be worked out at once.
    pub(super) fn is_addressable(self) -> bool {
        u32::try_from(self.words()).is_ok()
    }
}

/// Where a key is in the table.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    pub(super) word: usize,
    pub(super) bits: u32,
}

impl Probe {
    /// Whether its key may have been put in.
    #[inline(always)]
    pub(super) fn is_in(self, words: &[u32]) -> bool {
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
    colour_shift: u32,
    /// Where in a hash a key's three bits are chosen. With few bits to a key, some are the same.
    shifts: [u32; 3],
}

impl Bloom {
    pub(super) fn new(shape: BloomLayout, start: usize) -> Self {
        let has_neighbours = DoubleCosets::CELLS / MOST_NEIGHBOURS <= shape.blocks as usize;
        let stride = |room: u32| room / DoubleCosets::CELLS as u32;
        let (placement, cell_stride, colour_stride, colour_shift) = match shape.placement {
            Placement::Together if has_neighbours => (Placement::Together, stride(u32::MAX), 0, 0),
            Placement::Together => (Placement::Together, GOLDEN, 0, 0),
            Placement::Nearby if has_neighbours => {
                let room = u32::MAX - (u32::MAX >> STRETCH_BITS);
                (Placement::Nearby, stride(room), MIXERS[0], STRETCH_BITS)
            }
            _ => (Placement::Anywhere, GOLDEN, MIXERS[0], 0),
        };
        // The bits for each key from which its second and third bit pay. Most cells have fewer keys
        // than the mean, and so a block of their own has room for more.
        let least = match placement {
            Placement::Together => [0.0, 0.0, 5.0],
            _ => [0.0, 1.9, 3.2],
        };
        let shift = |bit: usize| 27 - 5 * bit as u32 * u32::from(shape.bits_a_key > least[bit]);
        Self {
            shape: BloomLayout { placement, ..shape },
            start,
            cell_stride,
            colour_stride,
            colour_shift,
            shifts: std::array::from_fn(shift),
        }
    }

    /// The same, for an array that has only its own words.
    pub(super) fn alone(self) -> Self {
        Self { start: 0, ..self }
    }

    pub(super) fn words(&self) -> Range<usize> {
        self.start..self.start + self.shape.words() as usize
    }

    /// Which of so many equal `parts` of the filter has the block of this one of its own words.
    pub(super) fn part(&self, word: usize, parts: usize) -> usize {
        (word >> self.shape.block_bits) / (self.shape.blocks as usize).div_ceil(parts)
    }

    pub(super) fn is_scattered(&self) -> bool {
        self.shape.placement == Placement::Anywhere
    }

    /// How many cache lines two keys of one cell may be in.
    pub(super) fn lines(&self) -> usize {
        1 + usize::from(
            self.shape.placement != Placement::Together || 1 << self.shape.block_bits > LINE,
        )
    }

    /// A key's word among the filter's own, and its bits. A loop can do all of it in vector registers.
    #[inline(always)]
    pub(super) fn hash(&self, cell: u32, colours: u32) -> [u32; 2] {
        let spread = colours.wrapping_mul(self.colour_stride) >> self.colour_shift;
        let fraction = cell.wrapping_mul(self.cell_stride).wrapping_add(spread);
        let block = (u64::from(fraction) * u64::from(self.shape.blocks as u32)) >> 32;
        let hash = (cell.wrapping_mul(MIXERS[1])).wrapping_add(colours.wrapping_mul(MIXERS[2]));
        let (block_bits, [first, second, third]) = (self.shape.block_bits, self.shifts);
        let bit = |shift: u32| 1 << (hash << block_bits >> shift & 31);
        [
            (block as u32) << block_bits | hash >> (32 - block_bits),
            bit(first) | bit(second) | bit(third),
        ]
    }

    #[inline(always)]
    pub(super) fn probe(&self, cell: u32, colours: u32) -> Probe {
        let [word, bits] = self.hash(cell, colours);
        let word = self.start + word as usize;
        Probe { word, bits }
    }

    #[inline(always)]
    pub(super) fn probes(&self, Keys { cell, colours }: Keys) -> [Probe; 2] {
        [self.probe(cell, colours[0]), self.probe(cell, colours[1])]
    }
}
