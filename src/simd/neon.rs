//! NEON. A cube is two 128-bit registers, its edges and its corners.

use std::arch::aarch64::*;

use super::Lanes;
use crate::Cube;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

#[inline(always)]
fn halves(cube: &Cube) -> [uint8x16_t; 2] {
    // SAFETY: both are 32 bytes, of which any bits are valid.
    unsafe { std::mem::transmute(cube.bytes) }
}

#[inline(always)]
fn join(halves: [uint8x16_t; 2]) -> Cube {
    // SAFETY: both are 32 bytes, of which any bits are valid.
    let bytes = unsafe { std::mem::transmute::<[uint8x16_t; 2], [u8; 32]>(halves) };
    Cube { bytes }
}

impl Lanes for Neon {
    #[inline(always)]
    fn mul(self, first: &Cube, second: &Cube) -> Cube {
        let (first, second) = (halves(first), halves(second));
        // SAFETY: `self` exists only if the CPU has NEON.
        let half = |half: usize, modulus: u8| unsafe {
            let moved = vqtbl1q_u8(first[half], vandq_u8(second[half], vdupq_n_u8(0x0f)));
            let sum = vaddq_u8(moved, vandq_u8(second[half], vdupq_n_u8(0x30)));
            // Where the sum is below its modulus the difference wraps round, and loses.
            vminq_u8(sum, vsubq_u8(sum, vdupq_n_u8(modulus)))
        };
        join([half(0, 0x20), half(1, 0x30)])
    }

    #[inline(always)]
    fn permute(self, first: &Cube, second: &Cube) -> Cube {
        let (first, second) = (halves(first), halves(second));
        // SAFETY: `self` exists only if the CPU has NEON.
        let half = |half: usize| unsafe {
            vqtbl1q_u8(first[half], vandq_u8(second[half], vdupq_n_u8(0x0f)))
        };
        join([half(0), half(1)])
    }

    #[inline(always)]
    fn plane<const BIT: u8>(self, cube: &Cube) -> u32 {
        // SAFETY: `self` exists only if the CPU has NEON.
        unsafe {
            let places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let [edges, corners] =
                halves(cube).map(|half| vandq_u8(vtstq_u8(half, vdupq_n_u8(1 << BIT)), places));
            let pairs = vpaddq_u8(edges, corners);
            let fours = vpaddq_u8(pairs, pairs);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)))
        }
    }
}
