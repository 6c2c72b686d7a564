//! The kernels in AVX2, and in AVX-512 with its byte permutes.

use std::arch::x86_64::*;

use super::{Children, Level, Sums, Turn, Vector};

pub(super) fn levels() -> impl Iterator<Item = Level> {
    let avx2 = is_x86_feature_detected!("avx2");
    let avx512 = avx2
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vbmi");
    (avx2.then_some(Level::Avx2).into_iter()).chain(avx512.then_some(Level::Avx512))
}

pub(super) fn turn(level: Level, width: usize) -> Turn {
    match (level, width) {
        (Level::Avx512, 32) => turn_32,
        (Level::Avx512, 64) => turn_64,
        _ => turn_avx2,
    }
}

pub(super) fn children(level: Level, width: usize) -> Children {
    match (level, width) {
        (_, 8) => children_avx2::<1>,
        (Level::Avx512, 16) => children_avx512::<1>,
        (Level::Avx512, 32) => children_avx512::<2>,
        (Level::Avx512, _) => children_avx512::<3>,
        (_, 16) => children_avx2::<2>,
        (_, 32) => children_avx2::<4>,
        _ => children_avx2::<6>,
    }
}

/// AVX2 shuffles only within 16 bytes, so each 16 of the state is offered to every lane in turn.
#[target_feature(enable = "avx2")]
unsafe fn turn_avx2(action: &[u8], state: &[u8], out: &mut [u8]) {
    let width = state.len();
    for at in (0..width).step_by(32) {
        // SAFETY: the lengths are those that `Turn` states.
        unsafe {
            let part = |index| _mm256_loadu_si256(action.as_ptr().add(index * width + at).cast());
            let (mut sources, mut moved) = (part(0), _mm256_setzero_si256());
            for block in state.chunks_exact(16) {
                let block = _mm256_broadcastsi128_si256(_mm_loadu_si128(block.as_ptr().cast()));
                // A source outside this block gets its top bit set, and so picks zero.
                let picks = _mm256_adds_epu8(sources, _mm256_set1_epi8(0x70));
                moved = _mm256_or_si256(moved, _mm256_shuffle_epi8(block, picks));
                sources = _mm256_sub_epi8(sources, _mm256_set1_epi8(16));
            }
            let sum = _mm256_add_epi8(moved, part(1));
            let wrapped = _mm256_min_epu8(sum, _mm256_sub_epi8(sum, part(2)));
            _mm256_storeu_si256(out.as_mut_ptr().add(at).cast(), wrapped);
        }
    }
}

#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi")]
unsafe fn turn_32(action: &[u8], state: &[u8], out: &mut [u8]) {
    // SAFETY: the lengths are those that `Turn` states, for a width of 32.
    unsafe {
        let part = |index: usize| _mm256_loadu_si256(action.as_ptr().add(index * 32).cast());
        let moved = _mm256_permutexvar_epi8(part(0), _mm256_loadu_si256(state.as_ptr().cast()));
        let sum = _mm256_add_epi8(moved, part(1));
        let wrapped = _mm256_min_epu8(sum, _mm256_sub_epi8(sum, part(2)));
        _mm256_storeu_si256(out.as_mut_ptr().cast(), wrapped);
    }
}

#[target_feature(enable = "avx512bw,avx512vbmi")]
unsafe fn turn_64(action: &[u8], state: &[u8], out: &mut [u8]) {
    // SAFETY: the lengths are those that `Turn` states, for a width of 64.
    unsafe {
        let part = |index: usize| _mm512_loadu_si512(action.as_ptr().add(index * 64).cast());
        let moved = _mm512_permutexvar_epi8(part(0), _mm512_loadu_si512(state.as_ptr().cast()));
        let sum = _mm512_add_epi8(moved, part(1));
        let wrapped = _mm512_min_epu8(sum, _mm512_sub_epi8(sum, part(2)));
        _mm512_storeu_si512(out.as_mut_ptr().cast(), wrapped);
    }
}

#[target_feature(enable = "avx2")]
unsafe fn children_avx2<const N: usize>(
    sums: &Sums,
    state: &[u8],
    actions: &[u8],
    keys: &mut [u64],
) {
    // SAFETY: the caller has the same contract.
    unsafe { super::children::<__m256i, N>(sums, state, actions, keys) }
}

#[target_feature(enable = "avx512f")]
unsafe fn children_avx512<const N: usize>(
    sums: &Sums,
    state: &[u8],
    actions: &[u8],
    keys: &mut [u64],
) {
    // SAFETY: the caller has the same contract.
    unsafe { super::children::<__m512i, N>(sums, state, actions, keys) }
}

#[inline(always)]
unsafe fn total_256(parts: __m256i) -> u64 {
    // SAFETY: the caller has AVX2.
    unsafe {
        let half = _mm_add_epi64(
            _mm256_castsi256_si128(parts),
            _mm256_extracti128_si256::<1>(parts),
        );
        _mm_cvtsi128_si64(_mm_add_epi64(half, _mm_unpackhi_epi64(half, half))) as u64
    }
}

#[inline(always)]
unsafe fn total_512(parts: __m512i) -> u64 {
    // SAFETY: the caller has AVX-512.
    unsafe { _mm512_reduce_add_epi64(parts) as u64 }
}

macro_rules! vector {
    ($type:ty, $zero:ident, $load:ident, $add:ident, $sub:ident, $xor:ident, $shift:ident,
     $high:ident, $multiply:ident, $add_wide:ident, $total:ident) => {
        impl Vector for $type {
            const WIDTH: usize = size_of::<Self>() / 4;

            #[inline(always)]
            unsafe fn zero() -> Self {
                // SAFETY: the caller has these instructions.
                unsafe { $zero() }
            }

            #[inline(always)]
            unsafe fn load(address: *const u32) -> Self {
                // SAFETY: the caller has these instructions and vouches for the address.
                unsafe { $load(address.cast()) }
            }

            #[inline(always)]
            unsafe fn add(self, other: Self) -> Self {
                // SAFETY: the caller has these instructions.
                unsafe { $add(self, other) }
            }

            #[inline(always)]
            unsafe fn sub(self, other: Self) -> Self {
                // SAFETY: the caller has these instructions.
                unsafe { $sub(self, other) }
            }

            #[inline(always)]
            unsafe fn fold<const N: usize>(vectors: [Self; N]) -> u64 {
                // SAFETY: the caller has these instructions.
                unsafe {
                    let mut sum = $zero();
                    for &x in &vectors {
                        let y = $xor(x, $shift::<15>(x));
                        let odd = $multiply($high::<32>(x), $high::<32>(y));
                        sum = $add_wide(sum, $add_wide($multiply(x, y), odd));
                    }
                    $total(sum)
                }
            }
        }
    };
}

vector! {
    __m256i, _mm256_setzero_si256, _mm256_loadu_si256, _mm256_add_epi32, _mm256_sub_epi32,
    _mm256_xor_si256, _mm256_srli_epi32, _mm256_srli_epi64, _mm256_mul_epu32, _mm256_add_epi64,
    total_256
}

vector! {
    __m512i, _mm512_setzero_si512, _mm512_loadu_si512, _mm512_add_epi32, _mm512_sub_epi32,
    _mm512_xor_si512, _mm512_srli_epi32, _mm512_srli_epi64, _mm512_mul_epu32, _mm512_add_epi64,
    total_512
}
