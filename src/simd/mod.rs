//! The vector kernels, for each instruction set, and the one choice among those at run time.
//!
//! The 3x3x3's searches are made of the three operations of [`Lanes`]. Such a search is generic and
//! `#[inline(always)]` throughout, so that all of it is compiled inside [`Lanes::enter`], where the
//! instructions are allowed.
//!
//! On any other puzzle a state's width is known only at run time. So [`Shuffles`] and [`Sums`] each
//! pick a kernel for their width once, and call it through a pointer.

#[cfg(target_arch = "aarch64")]
mod neon;
mod shuffles;
mod sums;
#[cfg(all(target_family = "wasm", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::LazyLock;

pub(crate) use self::shuffles::Shuffles;
pub(crate) use self::sums::{Change, Sums, Term};
use crate::Cube;
use crate::runtime::system;

/// An instruction set. Holding a value is the proof that this CPU has it.
pub(crate) trait Lanes: Copy + Send + Sync {
    /// Runs `work` compiled for this instruction set. Mark the closure `#[inline(always)]`.
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// `first`, then `second`.
    fn mul(self, first: &Cube, second: &Cube) -> Cube;

    /// [`mul`](Self::mul) for a `second` that flips and twists nothing. With any other, the pieces
    /// are right and their flips and twists are not.
    fn permute(self, first: &Cube, second: &Cube) -> Cube;

    /// Bit `BIT` of each of the cube's 32 bytes.
    fn plane<const BIT: u8>(self, cube: &Cube) -> u32;

    /// A bit for each of 32 places that passes `test`, which should be one that a vector can make.
    #[inline(always)]
    fn passing(self, test: impl Fn(usize) -> bool) -> u32 {
        let mut bytes = [0; 32];
        for (place, byte) in bytes.iter_mut().enumerate() {
            *byte = u8::MAX * u8::from(test(place));
        }
        self.plane::<7>(&Cube { bytes })
    }
}

/// An instruction set's kernels for any puzzle. Only its token hands them out, so they can run here.
trait Kernels {
    /// For states of `width` bytes, a multiple of 32.
    fn turn(self, width: usize) -> shuffles::TurnKernel;

    /// For rows of `width` numbers: 8, 16, 32 or 48.
    fn children(self, width: usize) -> sums::Children;
}

/// The reference, which any CPU can run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plain;

impl Lanes for Plain {
    #[inline(always)]
    fn mul(self, first: &Cube, second: &Cube) -> Cube {
        *first * *second
    }

    #[inline(always)]
    fn permute(self, first: &Cube, second: &Cube) -> Cube {
        *first * *second
    }

    #[inline(always)]
    fn plane<const BIT: u8>(self, cube: &Cube) -> u32 {
        // The product gathers the low bit of each byte into the top byte.
        let gather = |word: usize| {
            (cube.word(word) >> BIT & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080)
                >> 56
        };
        (gather(0) | gather(1) << 8 | gather(2) << 16 | gather(3) << 24) as u32
    }
}

impl Kernels for Plain {
    fn turn(self, _: usize) -> shuffles::TurnKernel {
        shuffles::turn_plain
    }

    fn children(self, width: usize) -> sums::Children {
        match width {
            8 => sums::children_plain::<1>,
            16 => sums::children_plain::<2>,
            32 => sums::children_plain::<4>,
            _ => sums::children_plain::<6>,
        }
    }
}

/// The instruction set to use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(all(target_family = "wasm", target_feature = "simd128"))]
    Simd128(wasm::Simd128),
    /// A browser that lacks the vector instructions refuses the whole module, so there this would be dead weight.
    #[cfg(not(all(target_family = "wasm", target_feature = "simd128")))]
    Plain(Plain),
}

impl Backend {
    /// Those that this CPU has, with their names, fastest first.
    fn available() -> impl Iterator<Item = (&'static str, Self)> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            ("avx512", x86::Avx512::detect().map(Self::Avx512)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", x86::Avx2::detect().map(Self::Avx2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", neon::Neon::detect().map(Self::Neon)),
            #[cfg(all(target_family = "wasm", target_feature = "simd128"))]
            ("simd128", Some(Self::Simd128(wasm::Simd128))),
            #[cfg(not(all(target_family = "wasm", target_feature = "simd128")))]
            ("plain", Some(Self::Plain(Plain))),
        ];
        all.into_iter()
            .filter_map(|(name, backend)| Some((name, backend?)))
    }

    /// The fastest, unless `TURNWISE_SIMD` names another that this CPU has.
    pub(crate) fn chosen() -> Self {
        static CHOSEN: LazyLock<Backend> = LazyLock::new(|| {
            let wanted = system::variable("TURNWISE_SIMD").unwrap_or_default();
            let named = Backend::available().find(|(name, _)| *name == wanted);
            let found = named.or_else(|| Backend::available().next());
            found.expect("the last needs nothing of the CPU").1
        });
        *CHOSEN
    }
}

/// Evaluates `$body` with `$lanes` bound to the chosen instruction set, and compiled for it.
macro_rules! with_lanes {
    (|$lanes:ident| $body:expr) => {
        $crate::simd::with_lanes!($crate::simd::Backend::chosen(), |$lanes| $body)
    };
    ($backend:expr, |$lanes:ident| $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Avx512($lanes) => $crate::simd::Lanes::enter(
                $lanes,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Avx2($lanes) => $crate::simd::Lanes::enter(
                $lanes,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Backend::Neon($lanes) => $crate::simd::Lanes::enter(
                $lanes,
                #[inline(always)]
                || $body,
            ),
            #[cfg(all(target_family = "wasm", target_feature = "simd128"))]
            $crate::simd::Backend::Simd128($lanes) => $body,
            #[cfg(not(all(target_family = "wasm", target_feature = "simd128")))]
            $crate::simd::Backend::Plain($lanes) => $body,
        }
    };
}
pub(crate) use with_lanes;

/// The places of a mask's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn every_backend_agrees_with_the_definitions() {
        let mut random = Random::seeded(3);
        let pieces = |cube: Cube| Cube {
            bytes: cube.bytes.map(|byte| byte & 15),
        };
        for (name, backend) in Backend::available() {
            for _ in 0..200 {
                let (a, b) = (Cube::random(&mut random), Cube::random(&mut random));
                let bare = pieces(b);
                let plane = |bit: u8| {
                    (0..32)
                        .map(|k| u32::from(a.bytes[k] >> bit & 1) << k)
                        .sum::<u32>()
                };
                with_lanes!(backend, |lanes| {
                    assert_eq!(lanes.mul(&a, &b), a * b, "{name}");
                    assert_eq!(lanes.passing(|k| a.bytes[k] & 2 != 0), plane(1), "{name}");
                    assert_eq!(lanes.permute(&a, &bare), a * bare, "{name}");
                    assert_eq!(pieces(lanes.permute(&a, &b)), pieces(a * b), "{name}");
                    assert_eq!(
                        [lanes.plane::<2>(&a), lanes.plane::<3>(&a)],
                        [plane(2), plane(3)],
                        "{name}"
                    );
                    assert_eq!(
                        [lanes.plane::<4>(&a), lanes.plane::<5>(&a)],
                        [plane(4), plane(5)],
                        "{name}"
                    );
                });
            }
        }
    }
}
