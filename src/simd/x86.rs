//! AVX2 and AVX-512. A cube is one 256-bit register, whose halves a byte shuffle keeps apart.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::Lanes;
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
