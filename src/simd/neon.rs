//! NEON. A cube is two 128-bit registers, its edges and its corners.

use std::arch::aarch64::*;

use super::shuffles::TurnKernel;
use super::sums::{self, Adder, Children, Sums};
use super::{Kernels, Lanes};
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

impl Kernels for Neon {
    fn turn(self, _: usize) -> TurnKernel {
        turn
    }

    fn children(self, width: usize) -> Children {
        match width {
            8 => children::<2>,
            16 => children::<4>,
            32 => children::<8>,
            _ => children::<12>,
        }
    }
}

/// Each 32 bytes of the state are offered to every lane in turn. A source outside them picks zero.
///
/// # Safety
///
/// As for [`TurnKernel`], and the CPU must have NEON.
#[target_feature(enable = "neon")]
unsafe fn turn(action: &[u8], state: &[u8], out: &mut [u8]) {
    let width = state.len();
    for at in (0..width).step_by(16) {
        // SAFETY: the lengths are those that `TurnKernel` states.
        unsafe {
            let part = |index| vld1q_u8(action.as_ptr().add(index * width + at));
            let (mut sources, mut moved) = (part(0), vdupq_n_u8(0));
            for block in state.chunks_exact(32) {
                moved = vorrq_u8(moved, vqtbl2q_u8(vld1q_u8_x2(block.as_ptr()), sources));
                sources = vsubq_u8(sources, vdupq_n_u8(32));
            }
            let sum = vaddq_u8(moved, part(1));
            vst1q_u8(
                out.as_mut_ptr().add(at),
                vminq_u8(sum, vsubq_u8(sum, part(2))),
            );
        }
    }
}

/// # Safety
///
/// As for [`sums::children`], and the CPU must have NEON.
#[target_feature(enable = "neon")]
unsafe fn children<const N: usize>(sums: &Sums, state: &[u8], actions: &[u8], keys: &mut [u64]) {
    // SAFETY: the caller has the same contract.
    unsafe { sums::children::<_, N>(Neon(()), sums, state, actions, keys) }
}

impl Adder for Neon {
    type Vector = uint32x4_t;

    #[inline(always)]
    fn zero(self) -> uint32x4_t {
        // SAFETY: `self` exists only if the CPU has NEON.
        unsafe { vdupq_n_u32(0) }
    }

    #[inline(always)]
    fn add(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        // SAFETY: `self` exists only if the CPU has NEON.
        unsafe { vaddq_u32(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t {
        // SAFETY: `self` exists only if the CPU has NEON.
        unsafe { vsubq_u32(a, b) }
    }

    #[inline(always)]
    fn fold<const N: usize>(self, vectors: [uint32x4_t; N]) -> u64 {
        // SAFETY: `self` exists only if the CPU has NEON.
        unsafe {
            let (mut low, mut high) = (vdupq_n_u64(0), vdupq_n_u64(0));
            for &x in &vectors {
                let y = veorq_u32(x, vshrq_n_u32::<15>(x));
                low = vmlal_u32(low, vget_low_u32(x), vget_low_u32(y));
                high = vmlal_high_u32(high, x, y);
            }
            vaddvq_u64(vaddq_u64(low, high))
        }
    }
}
