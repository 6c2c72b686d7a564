//! WebAssembly's SIMD. A cube is two 128-bit vectors, its edges and its corners.
//!
//! A module either has these instructions or does not load, so there is nothing to detect.

use std::arch::wasm32::*;

use super::shuffles::TurnKernel;
use super::sums::Children;
use super::{Kernels, Lanes, Plain};
use crate::Cube;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd128;

#[inline(always)]
fn halves(cube: &Cube) -> [v128; 2] {
    // SAFETY: both are 32 bytes, of which any bits are valid.
    unsafe { std::mem::transmute(cube.bytes) }
}

#[inline(always)]
fn join(halves: [v128; 2]) -> Cube {
    // SAFETY: both are 32 bytes, of which any bits are valid.
    let bytes = unsafe { std::mem::transmute::<[v128; 2], [u8; 32]>(halves) };
    Cube { bytes }
}

#[inline(always)]
fn moved(pieces: v128, by: v128) -> v128 {
    u8x16_swizzle(pieces, v128_and(by, u8x16_splat(0x0f)))
}

/// Where the sum is below its modulus the difference wraps round, and loses.
#[inline(always)]
fn reduced(sum: v128, modulus: v128) -> v128 {
    u8x16_min(sum, u8x16_sub(sum, modulus))
}

impl Lanes for Simd128 {
    #[inline(always)]
    fn mul(self, first: &Cube, second: &Cube) -> Cube {
        let (first, second) = (halves(first), halves(second));
        let half = |half: usize, modulus: u8| {
            let twists = v128_and(second[half], u8x16_splat(0x30));
            reduced(
                u8x16_add(moved(first[half], second[half]), twists),
                u8x16_splat(modulus),
            )
        };
        join([half(0, 0x20), half(1, 0x30)])
    }

    #[inline(always)]
    fn permute(self, first: &Cube, second: &Cube) -> Cube {
        let (first, second) = (halves(first), halves(second));
        join([moved(first[0], second[0]), moved(first[1], second[1])])
    }

    #[inline(always)]
    fn plane<const BIT: u8>(self, cube: &Cube) -> u32 {
        let [edges, corners] = halves(cube);
        // What a shift of two bytes together carries over never reaches the top bit of the upper.
        let bits = |half: v128| u32::from(u8x16_bitmask(u16x8_shl(half, 7 - u32::from(BIT))));
        bits(edges) | bits(corners) << 16
    }
}

impl Kernels for Simd128 {
    fn turn(self, _: usize) -> TurnKernel {
        turn
    }

    fn children(self, width: usize) -> Children {
        Plain.children(width)
    }
}

/// Each 16 bytes of the state are offered to every lane in turn. A source outside them picks zero.
fn turn(action: &[u8], state: &[u8], out: &mut [u8]) {
    // SAFETY: both are 16 bytes, of which any bits are valid.
    let vector = |bytes: &[u8; 16]| unsafe { std::mem::transmute::<[u8; 16], v128>(*bytes) };
    let (action, state) = (action.as_chunks().0, state.as_chunks().0);
    for (at, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
        let part = |index: usize| vector(&action[index * state.len() + at]);
        let (mut sources, mut moved) = (part(0), u8x16_splat(0));
        for block in state {
            moved = v128_or(moved, u8x16_swizzle(vector(block), sources));
            sources = u8x16_sub(sources, u8x16_splat(16));
        }
        let result = reduced(u8x16_add(moved, part(1)), part(2));
        // SAFETY: as above.
        *out = unsafe { std::mem::transmute::<v128, [u8; 16]>(result) };
    }
}
