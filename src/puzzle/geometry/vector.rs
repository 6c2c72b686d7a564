//! Points in space: `x` to the right, `y` up, `z` towards the viewer.

use std::ops::{Add, Mul, Neg, Sub};

/// Lengths that differ by less are equal. The smallest real ones are about 0.1.
pub(super) const TINY: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::puzzle) struct Vector(pub f64, pub f64, pub f64);

impl Vector {
    /// The direction `down` degrees from straight up, and `round` degrees rightwards from the front.
    pub(in crate::puzzle) fn towards(down: f64, round: f64) -> Self {
        let (down, round) = (down.to_radians(), round.to_radians());
        Self(
            down.sin() * round.sin(),
            down.cos(),
            down.sin() * round.cos(),
        )
    }

    pub(super) fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    pub(super) fn cross(self, other: Self) -> Self {
        Self(
            self.1 * other.2 - self.2 * other.1,
            self.2 * other.0 - self.0 * other.2,
            self.0 * other.1 - self.1 * other.0,
        )
    }

    pub(in crate::puzzle) fn unit(self) -> Self {
        self * self.dot(self).sqrt().recip()
    }

    pub(super) fn is_near(self, other: Self) -> bool {
        (self - other).dot(self - other) < TINY
    }

    /// Turned anticlockwise, as seen from the tip of the unit vector `axis`.
    pub(super) fn turned(self, axis: Self, radians: f64) -> Self {
        let along = axis * axis.dot(self);
        along + (self - along) * radians.cos() + axis.cross(self) * radians.sin()
    }

    pub(super) fn mean(points: &[Self]) -> Self {
        points.iter().fold(Self::default(), |sum, &it| sum + it) * (points.len() as f64).recip()
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor, self.2 * factor)
    }
}
