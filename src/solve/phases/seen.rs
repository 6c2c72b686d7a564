//! The nodes that a beam has met.

use crate::Result;
use crate::pattern::hash_codes;
use crate::runtime::{Buffer, prefetch};

/// Lines that agree in the phase's coordinates differ in the next phase's, so a value may be
/// reached again, for this many levels. After that the beam would only be going round in circles.
const SLACK: u8 = 1;

/// A part of each hash, the level, and a part of the sample. It forgets
/// whatever is in the way, which costs a repeat and no more.
pub(super) struct Seen {
    cells: Buffer,
    shift: u32,
}

impl Seen {
    pub(super) fn new(width: usize) -> Result<Self> {
        let cells = (4 * width).next_power_of_two().max(1 << 12);
        Ok(Self {
            cells: Buffer::zeroed(cells * size_of::<u64>())?,
            shift: 64 - cells.ilog2(),
        })
    }

    #[inline]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.cells.as_slice::<u64>(), (hash >> self.shift) as usize);
    }

    /// Records a node, and says whether it should be kept.
    #[inline]
    pub(super) fn admits(&mut self, hash: u64, sample: u64, level: u8) -> bool {
        let (cells, both) = (
            self.cells.as_mut_slice::<u64>(),
            hash_codes(&[hash, sample]),
        );
        let entry = hash << 32 | (both & 0xff_ffff) << 8 | u64::from(level);
        let cell = &mut cells[(hash >> self.shift) as usize];
        if *cell >> 32 != entry >> 32 {
            *cell = entry;
            return true;
        }
        if *cell >> 8 == entry >> 8 || level.wrapping_sub(*cell as u8) > SLACK {
            return false;
        }
        std::mem::replace(&mut cells[(both >> self.shift) as usize], both) != both
    }
}
