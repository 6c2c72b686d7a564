//! Words by their hashes, where many words may share one.
//!
//! Words hang in chains from an array of heads. Half of a head is the link to its chain and half is
//! a Bloom filter of the chain's hashes, so that nearly every miss costs a single cache line.

use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::words::Leaf;
use crate::Result;
use crate::runtime::{Buffer, Context, Reservation, prefetch};

/// The mean length of a chain. About one miss in forty then passes the filter.
const LOAD: u64 = 3;

/// How far ahead heads are fetched.
const AHEAD: usize = 32;

/// A word with 16 bits of its hash, in two halves, and the link to the next. Link 0 is the end.
type HashEntry = [u32; 3];

fn head_of(hash: u64, heads: usize) -> usize {
    (((hash & 0xffff_ffff) * heads as u64) >> 32) as usize
}

fn filter_of(hash: u64) -> u64 {
    let bit = |shift: u32| 1 << (32 + (hash >> shift & 31));
    bit(32) | bit(37) | bit(42)
}

/// The bits that go above a word. The hash is mixed, as its own top bits choose the pass.
fn tag_of(hash: u64) -> u64 {
    hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> HalfTable::WORD_BITS << HalfTable::WORD_BITS
}

/// Visits each leaf once its head has been on its way for a while.
#[inline]
fn with_heads<T>(heads: &[T], leaves: &[Leaf], mut visit: impl FnMut(&Leaf, &T)) {
    let fetch = |leaf: &Leaf| prefetch(heads, head_of(leaf.hash, heads.len()));
    leaves.iter().take(AHEAD).for_each(fetch);
    for (index, leaf) in leaves.iter().enumerate() {
        leaves.get(index + AHEAD).map(fetch);
        visit(leaf, &heads[head_of(leaf.hash, heads.len())]);
    }
}

pub(super) struct HalfTable {
    heads: Buffer,
    entries: Buffer,
    used: bool,
    _memory: Reservation,
}

impl HalfTable {
    /// The most bits in a stored word.
    pub(super) const WORD_BITS: u32 = 48;

    fn bytes_for(capacity: u64) -> u64 {
        capacity * size_of::<HashEntry>() as u64 + capacity / LOAD * 8
    }

    /// How many words fit in this many bytes.
    pub(super) fn capacity_in(bytes: u64) -> u64 {
        (bytes / Self::bytes_for(LOAD) * LOAD).min(u64::from(u32::MAX) - 1)
    }

    pub(super) fn new(capacity: u64, context: Context) -> Result<Self> {
        let bytes = |count: u64, size: usize| (count as usize + 1).saturating_mul(size);
        Ok(Self {
            _memory: context.reserve("the table of half algs", Self::bytes_for(capacity))?,
            heads: Buffer::zeroed(bytes(capacity / LOAD, 8))?,
            entries: Buffer::zeroed(bytes(capacity, size_of::<HashEntry>()))?,
            used: false,
        })
    }

    /// Empties the table, for threads to fill.
    pub(super) fn start(&mut self) -> Filling<'_> {
        if std::mem::replace(&mut self.used, true) {
            self.heads.fill(0);
        }
        Filling {
            heads: self.heads.as_atomic(),
            entries: self.entries.as_atomic().as_chunks().0,
            next: AtomicUsize::new(1),
        }
    }
}

pub(super) struct Filling<'a> {
    heads: &'a [AtomicU64],
    entries: &'a [[AtomicU32; 3]],
    next: AtomicUsize,
}

impl Filling<'_> {
    /// False if there is no room.
    pub(super) fn insert(&self, leaves: &[Leaf]) -> bool {
        let mut link = self.next.fetch_add(leaves.len(), Relaxed);
        if link + leaves.len() > self.entries.len() {
            return false;
        }
        with_heads(self.heads, leaves, |leaf, head| {
            let added = filter_of(leaf.hash) | link as u64;
            let update = |old: u64| Some(old >> 32 << 32 | added);
            let (Ok(old) | Err(old)) = head.fetch_update(Relaxed, Relaxed, update);
            let (tagged, [low, high, next]) = (leaf.word | tag_of(leaf.hash), &self.entries[link]);
            low.store(tagged as u32, Relaxed);
            high.store((tagged >> 32) as u32, Relaxed);
            next.store(old as u32, Relaxed);
            link += 1;
        });
        true
    }
}

/// Look-ups under way. Each follows one link of its chain for each batch, so none waits for memory.
#[derive(Default)]
pub(super) struct Lookup {
    pending: Vec<(u32, Leaf)>,
}

impl Lookup {
    pub(super) fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    /// Starts to look up `leaves`, and calls `found` with the stored and the sought word of any
    /// matches, of these or of earlier leaves. A match is very likely but not certain.
    pub(super) fn step(
        &mut self,
        table: &HalfTable,
        leaves: &[Leaf],
        mut found: impl FnMut(u64, u64),
    ) {
        let entries: &[HashEntry] = table.entries.as_slice();
        loop {
            self.pending.retain_mut(|(link, leaf)| {
                let [low, high, next] = entries[*link as usize];
                let word = (u64::from(high) << 32 | u64::from(low)) ^ tag_of(leaf.hash);
                if word >> HalfTable::WORD_BITS == 0 {
                    found(word, leaf.word);
                }
                *link = next;
                prefetch(entries, next as usize);
                next != 0
            });
            // Long chains must not pile up.
            if self.pending.len() <= 4 * leaves.len().max(256) {
                break;
            }
        }
        with_heads(table.heads.as_slice(), leaves, |leaf, &head: &u64| {
            if filter_of(leaf.hash) & !head == 0 {
                prefetch(entries, head as u32 as usize);
                self.pending.push((head as u32, *leaf));
            }
        });
    }
}
