//! Zeroed memory on huge pages, where a random look-up seldom misses the TLB as well as the cache.

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use bytemuck::Pod;

use super::describe_bytes;
use crate::{Error, ErrorKind, Result};

/// The bytes of a table, aligned to a cache line at least.
pub(crate) struct Buffer {
    map: Memory,
    start: usize,
    len: usize,
}

/// An atomic integer.
///
/// # Safety
///
/// The type has no padding, every bit pattern is a value of it, and its alignment is at most 64.
pub(crate) unsafe trait Atomic: Sync {}
// SAFETY: it has the size and the bits of a `u8`.
unsafe impl Atomic for AtomicU8 {}
// SAFETY: it has the size and the bits of a `u16`.
unsafe impl Atomic for AtomicU16 {}
// SAFETY: it has the size and the bits of a `u32`.
unsafe impl Atomic for AtomicU32 {}
// SAFETY: it has the size and the bits of a `u64`.
unsafe impl Atomic for AtomicU64 {}

#[cfg(not(target_family = "wasm"))]
type Memory = memmap2::MmapMut;

/// Zeroed memory, and the place from which it has `len` aligned bytes.
#[cfg(not(target_family = "wasm"))]
fn allocate(len: usize) -> io::Result<(Memory, usize)> {
    const HUGE_PAGE: usize = 2 << 20;
    if len < HUGE_PAGE / 2 {
        return Ok((Memory::map_anon(len.max(1))?, 0));
    }
    let map = Memory::map_anon(len.saturating_add(2 * HUGE_PAGE))?;
    // A kernel without huge pages refuses, and the table is merely slower.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    let start = map.as_ptr().align_offset(HUGE_PAGE);
    Ok((map, start))
}

#[cfg(target_family = "wasm")]
type Memory = Vec<u8>;

#[cfg(target_family = "wasm")]
fn allocate(len: usize) -> io::Result<(Memory, usize)> {
    const CACHE_LINE: usize = 64;
    let bytes: Memory = bytemuck::try_zeroed_vec(len.saturating_add(CACHE_LINE))
        .map_err(|()| io::ErrorKind::OutOfMemory)?;
    let start = bytes.as_ptr().align_offset(CACHE_LINE);
    Ok((bytes, start))
}

impl Buffer {
    pub(crate) fn zeroed(len: usize) -> Result<Self> {
        let (map, start) = allocate(len).map_err(|error| {
            let size = describe_bytes(len as u64);
            let message = format!("cannot get {size} of memory for a table: {error}");
            Error::new(ErrorKind::Memory, message)
        })?;
        Ok(Self { map, start, len })
    }

    pub(crate) fn copy_of<T: Pod>(items: &[T]) -> Result<Self> {
        let mut buffer = Self::zeroed(size_of_val(items))?;
        buffer.copy_from_slice(bytemuck::cast_slice(items));
        Ok(buffer)
    }

    #[inline]
    pub(crate) fn as_slice<T: Pod>(&self) -> &[T] {
        const { assert!(align_of::<T>() <= 64) };
        // SAFETY: `allocate` gave `len` initialised bytes from `start`, aligned to a cache line, and any
        // bits are a `T`. It is unchecked because searches call it for every look-up.
        unsafe {
            let first = self.map.as_ptr().add(self.start);
            std::slice::from_raw_parts(first.cast(), self.len / size_of::<T>())
        }
    }

    pub(crate) fn as_mut_slice<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self)
    }

    /// The table as cells that many threads can fill at once.
    pub(crate) fn as_atomic<A: Atomic>(&mut self) -> &[A] {
        let cells = self.len / size_of::<A>();
        // SAFETY: the memory is aligned, initialised and borrowed exclusively for as long as
        // the result lives, and any bits are a valid atomic integer.
        unsafe { std::slice::from_raw_parts(self.as_mut_ptr().cast::<A>(), cells) }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.as_slice()
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.map[self.start..][..self.len]
    }
}

/// The prefetches that should stand together: enough to find their pages at once, and few enough that
/// their lines arrive while the next ones' places are worked out.
pub(crate) const BURST: usize = 8;

/// Starts to fetch `table[index]` into the cache. An index out of range is harmless.
///
/// Call it in a loop of its own. A prefetch that misses the TLB holds up the instructions behind it
/// until the page is found, so only prefetches that stand close together find theirs at once.
#[inline(always)]
pub(crate) fn prefetch<T>(table: &[T], index: usize) {
    let address = table.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and SSE is part of x86-64.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    // WebAssembly has no such instruction, but reads that nothing waits for overlap just as well.
    #[cfg(target_family = "wasm")]
    if index < table.len() && size_of::<T>() > 0 {
        // SAFETY: the byte is in the table, and is not taken to be initialised.
        unsafe { address.cast::<std::mem::MaybeUninit<u8>>().read_volatile() };
    }
    let _ = address;
}
