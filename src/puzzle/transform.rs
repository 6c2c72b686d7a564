//! Rearrangements of a puzzle's pieces, and their algebra.

use super::{Orbit, Puzzle};

/// A rearrangement, told by what it does to the solved puzzle: slot `i` gets `piece[i]`, turned
/// `twist[i]` steps clockwise. This is the convention of `.tws` files and of [`Cube`](crate::Cube).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Transform {
    pub(crate) piece: Vec<u16>,
    pub(crate) twist: Vec<u8>,
}

pub(crate) fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl Transform {
    /// The rearrangement, without twists, in which what stands in slot `i` goes to `images[i]`.
    pub(crate) fn sending(images: &[u16]) -> Self {
        let mut out = Self::identity(images.len());
        for (&image, piece) in images.iter().zip(0..) {
            out.piece[usize::from(image)] = piece;
        }
        out
    }

    /// How many of it do nothing, or `u64::MAX` if more.
    pub(crate) fn order(&self, orbits: &[Orbit]) -> u64 {
        let mut seen = vec![false; self.piece.len()];
        let mut order = 1u64;
        for orbit in orbits {
            for mut slot in orbit.slots.clone() {
                let (mut length, mut twist) = (0, 0);
                while !std::mem::replace(&mut seen[slot], true) {
                    (length, twist) = (length + 1, twist + u64::from(self.twist[slot]));
                    slot = self.piece[slot].into();
                }
                let ways = u64::from(orbit.orientations);
                let cycle = length.max(1) * ways / gcd(ways, twist);
                if order < u64::MAX {
                    order = (order / gcd(order, cycle)).saturating_mul(cycle);
                }
            }
        }
        order
    }

    pub(crate) fn identity(slots: usize) -> Self {
        Self {
            piece: (0..slots as u16).collect(),
            twist: vec![0; slots],
        }
    }

    /// Whether it leaves `slot` alone.
    pub(crate) fn fixes(&self, slot: usize) -> bool {
        usize::from(self.piece[slot]) == slot && self.twist[slot] == 0
    }

    pub(crate) fn is_identity(&self) -> bool {
        (0..self.piece.len()).all(|slot| self.fixes(slot))
    }

    fn then(&self, second: &Self, orbits: &[Orbit]) -> Self {
        let mut out = second.clone();
        for orbit in orbits {
            for slot in orbit.slots.clone() {
                let from = usize::from(second.piece[slot]);
                let twist = u16::from(self.twist[from]) + u16::from(second.twist[slot]);
                out.piece[slot] = self.piece[from];
                out.twist[slot] = twist.min(twist.wrapping_sub(orbit.orientations.into())) as u8;
            }
        }
        out
    }

    fn inverse(&self, orbits: &[Orbit]) -> Self {
        let mut out = self.clone();
        for orbit in orbits {
            for slot in orbit.slots.clone() {
                let piece = usize::from(self.piece[slot]);
                out.piece[piece] = slot as u16;
                out.twist[piece] = (orbit.orientations - self.twist[slot]) % orbit.orientations;
            }
        }
        out
    }

    /// By repeated squaring.
    pub(super) fn power(&self, times: i64, orbits: &[Orbit]) -> Self {
        let base = match times {
            0 => return Self::identity(self.piece.len()),
            1.. => self.clone(),
            _ => self.inverse(orbits),
        };
        let times = times.unsigned_abs();
        let mut out = base.clone();
        for bit in (0..times.ilog2()).rev() {
            out = out.then(&out, orbits);
            if times >> bit & 1 == 1 {
                out = out.then(&base, orbits);
            }
        }
        out
    }
}

impl Puzzle {
    pub(crate) fn identity(&self) -> Transform {
        Transform::identity(self.slots())
    }

    /// `first`, then `second`.
    pub(crate) fn compose(&self, first: &Transform, second: &Transform) -> Transform {
        first.then(second, self.orbits())
    }

    pub(crate) fn invert(&self, transform: &Transform) -> Transform {
        transform.inverse(self.orbits())
    }

    /// `transform` done `times` times.
    pub(crate) fn power(&self, transform: &Transform, times: i64) -> Transform {
        transform.power(times, self.orbits())
    }
}

/// A renaming of the points that turns the first permutation of every pair into the second.
pub(crate) fn conjugator(pairs: &[[Vec<usize>; 2]]) -> Option<Vec<usize>> {
    let points = pairs.first().map_or(0, |pair| pair[0].len());
    let mut renamed: Vec<Option<usize>> = vec![None; points];
    let mut taken = vec![false; points];
    for start in 0..points {
        // The name of one point settles those of all the points that it can be taken to.
        let mut candidates = 0..points;
        while renamed[start].is_none() {
            let first = candidates.find(|&it| !taken[it])?;
            let (mut pending, mut settled) = (vec![(start, first)], Vec::new());
            while let Some((point, name)) = pending.pop() {
                if renamed[point] == Some(name) {
                    continue;
                }
                if renamed[point].is_some() || taken[name] {
                    for (point, name) in settled {
                        (renamed[point], taken[name]) = (None, false);
                    }
                    break;
                }
                (renamed[point], taken[name]) = (Some(name), true);
                settled.push((point, name));
                pending.extend(pairs.iter().map(|[a, b]| (a[point], b[name])));
            }
        }
    }
    renamed.into_iter().collect()
}
