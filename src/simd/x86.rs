//! AVX2 and AVX-512. A cube is one 256-bit register, whose halves a byte shuffle keeps apart.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::shuffles::TurnKernel;
use super::sums::{self, Adder, Children, Sums};
use super::{Kernels, Lanes};
use crate::Cube;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let scalar = is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        (scalar && is_x86_feature_detected!("avx2")).then_some(Self(()))
    }
}

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let wide = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi");
        Avx2::detect().filter(|_| wide).map(Self)
    }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `detect` found these features.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn mul(self, first: &Cube, second: &Cube) -> Cube {
        let moduli: __m256i = cast([[0x20u8; 16], [0x30; 16]]);
        let (first, second) = (cast(first.bytes), cast(second.bytes));
        // SAFETY: `self` exists only if the CPU has AVX2.
        let product = unsafe {
            let turns = _mm256_and_si256(second, _mm256_set1_epi8(0x30));
            let sum = _mm256_add_epi8(_mm256_shuffle_epi8(first, second), turns);
            // Where the sum is below its modulus the difference wraps round, and loses.
            _mm256_min_epu8(sum, _mm256_sub_epi8(sum, moduli))
        };
        Cube {
            bytes: cast(product),
        }
    }

    #[inline(always)]
    fn permute(self, first: &Cube, second: &Cube) -> Cube {
        // SAFETY: `self` exists only if the CPU has AVX2.
        let product = unsafe { _mm256_shuffle_epi8(cast(first.bytes), cast(second.bytes)) };
        Cube {
            bytes: cast(product),
        }
    }

    #[inline(always)]
    fn plane<const BIT: u8>(self, cube: &Cube) -> u32 {
        // SAFETY: `self` exists only if the CPU has AVX2.
        unsafe {
            let on_top = _mm256_sll_epi16(cast(cube.bytes), _mm_cvtsi32_si128(7 - i32::from(BIT)));
            _mm256_movemask_epi8(on_top) as u32
        }
    }
}

impl Lanes for Avx512 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512bw,avx512vl,avx512vbmi")]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `detect` found these features.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn mul(self, first: &Cube, second: &Cube) -> Cube {
        self.0.mul(first, second)
    }

    #[inline(always)]
    fn permute(self, first: &Cube, second: &Cube) -> Cube {
        self.0.permute(first, second)
    }

    #[inline(always)]
    fn plane<const BIT: u8>(self, cube: &Cube) -> u32 {
        // SAFETY: `self` exists only if the CPU has AVX-512 BW and VL.
        unsafe { _mm256_test_epi8_mask(cast(cube.bytes), _mm256_set1_epi8(1 << BIT)) }
    }
}

impl Kernels for Avx2 {
    fn turn(self, _: usize) -> TurnKernel {
        turn_avx2
    }

    fn children(self, width: usize) -> Children {
        match width {
            8 => children_avx2::<1>,
            16 => children_avx2::<2>,
            32 => children_avx2::<4>,
            _ => children_avx2::<6>,
        }
    }
}

impl Kernels for Avx512 {
    fn turn(self, width: usize) -> TurnKernel {
        match width {
            32 => turn_32,
            64 => turn_64,
            _ => self.0.turn(width),
        }
    }

    fn children(self, width: usize) -> Children {
        match width {
            8 => self.0.children(width),
            16 => children_avx512::<1>,
            32 => children_avx512::<2>,
            _ => children_avx512::<3>,
        }
    }
}

/// AVX2 shuffles only within 16 bytes, so each 16 of the state is offered to every lane in turn.
///
/// # Safety
///
/// As for [`TurnKernel`], and the CPU must have AVX2.
#[target_feature(enable = "avx2")]
unsafe fn turn_avx2(action: &[u8], state: &[u8], out: &mut [u8]) {
    let width = state.len();
    for at in (0..width).step_by(32) {
        // SAFETY: the lengths are those that `TurnKernel` states.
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

/// # Safety
///
/// As for [`TurnKernel`] with a width of 32, and the CPU must have what [`Avx512`] stands for.
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi")]
unsafe fn turn_32(action: &[u8], state: &[u8], out: &mut [u8]) {
    // SAFETY: the lengths are those that `TurnKernel` states, for a width of 32.
    unsafe {
        let part = |index: usize| _mm256_loadu_si256(action.as_ptr().add(index * 32).cast());
        let moved = _mm256_permutexvar_epi8(part(0), _mm256_loadu_si256(state.as_ptr().cast()));
        let sum = _mm256_add_epi8(moved, part(1));
        let wrapped = _mm256_min_epu8(sum, _mm256_sub_epi8(sum, part(2)));
        _mm256_storeu_si256(out.as_mut_ptr().cast(), wrapped);
    }
}

/// # Safety
///
/// As for [`TurnKernel`] with a width of 64, and the CPU must have what [`Avx512`] stands for.
#[target_feature(enable = "avx512bw,avx512vbmi")]
unsafe fn turn_64(action: &[u8], state: &[u8], out: &mut [u8]) {
    // SAFETY: the lengths are those that `TurnKernel` states, for a width of 64.
    unsafe {
        let part = |index: usize| _mm512_loadu_si512(action.as_ptr().add(index * 64).cast());
        let moved = _mm512_permutexvar_epi8(part(0), _mm512_loadu_si512(state.as_ptr().cast()));
        let sum = _mm512_add_epi8(moved, part(1));
        let wrapped = _mm512_min_epu8(sum, _mm512_sub_epi8(sum, part(2)));
        _mm512_storeu_si512(out.as_mut_ptr().cast(), wrapped);
    }
}

/// # Safety
///
/// As for [`sums::children`], and the CPU must have what [`Avx2`] stands for.
#[target_feature(enable = "avx2")]
unsafe fn children_avx2<const N: usize>(
    sums: &Sums,
    state: &[u8],
    actions: &[u8],
    keys: &mut [u64],
) {
    // SAFETY: the caller has the same contract.
    unsafe { sums::children::<_, N>(Avx2(()), sums, state, actions, keys) }
}

/// # Safety
///
/// As for [`sums::children`], and the CPU must have what [`Avx512`] stands for.
#[target_feature(enable = "avx512f")]
unsafe fn children_avx512<const N: usize>(
    sums: &Sums,
    state: &[u8],
    actions: &[u8],
    keys: &mut [u64],
) {
    // SAFETY: the caller has the same contract.
    unsafe { sums::children::<_, N>(Avx512(Avx2(())), sums, state, actions, keys) }
}

impl Adder for Avx2 {
    type Vector = __m256i;

    #[inline(always)]
    fn zero(self) -> __m256i {
        // SAFETY: `self` exists only if the CPU has AVX2.
        unsafe { _mm256_setzero_si256() }
    }

    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` exists only if the CPU has AVX2.
        unsafe { _mm256_add_epi32(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` exists only if the CPU has AVX2.
        unsafe { _mm256_sub_epi32(a, b) }
    }

    #[inline(always)]
    fn fold<const N: usize>(self, vectors: [__m256i; N]) -> u64 {
        // SAFETY: `self` exists only if the CPU has AVX2.
        unsafe {
            let mut sum = self.zero();
            for &x in &vectors {
                let y = _mm256_xor_si256(x, _mm256_srli_epi32::<15>(x));
                let odd = _mm256_mul_epu32(_mm256_srli_epi64::<32>(x), _mm256_srli_epi64::<32>(y));
                sum = _mm256_add_epi64(sum, _mm256_add_epi64(_mm256_mul_epu32(x, y), odd));
            }
            let half = _mm_add_epi64(
                _mm256_castsi256_si128(sum),
                _mm256_extracti128_si256::<1>(sum),
            );
            _mm_cvtsi128_si64(_mm_add_epi64(half, _mm_unpackhi_epi64(half, half))) as u64
        }
    }
}

impl Adder for Avx512 {
    type Vector = __m512i;

    #[inline(always)]
    fn zero(self) -> __m512i {
        // SAFETY: `self` exists only if the CPU has AVX-512.
        unsafe { _mm512_setzero_si512() }
    }

    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` exists only if the CPU has AVX-512.
        unsafe { _mm512_add_epi32(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` exists only if the CPU has AVX-512.
        unsafe { _mm512_sub_epi32(a, b) }
    }

    #[inline(always)]
    fn fold<const N: usize>(self, vectors: [__m512i; N]) -> u64 {
        // SAFETY: `self` exists only if the CPU has AVX-512.
        unsafe {
            let mut sum = self.zero();
            for &x in &vectors {
                let y = _mm512_xor_si512(x, _mm512_srli_epi32::<15>(x));
                let odd = _mm512_mul_epu32(_mm512_srli_epi64::<32>(x), _mm512_srli_epi64::<32>(y));
                sum = _mm512_add_epi64(sum, _mm512_add_epi64(_mm512_mul_epu32(x, y), odd));
            }
            _mm512_reduce_add_epi64(sum) as u64
        }
    }
}
