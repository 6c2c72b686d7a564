//! Points, linear maps and homographies of the plane. `y` runs down.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub(crate) x: f32,
    pub(crate) y: f32,
}

pub(crate) const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    pub(super) fn length(self) -> f32 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    pub(super) fn unit(self) -> Self {
        self * self.length().recip()
    }

    pub(super) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` is clockwise from it.
    pub(super) fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    /// As a complex number. Its angle doubles, so opposite directions become one.
    pub(super) fn squared(self) -> Self {
        point(self.x * self.x - self.y * self.y, 2.0 * self.x * self.y)
    }

    /// A quarter turn clockwise, from right to down.
    pub(super) fn turned(self) -> Self {
        point(-self.y, self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// A linear map, as the images of the unit steps right and down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Basis(pub(super) Point, pub(super) Point);

impl Basis {
    pub(super) fn apply(self, at: Point) -> Point {
        self.0 * at.x + self.1 * at.y
    }

    /// The determinant: the area of the unit square's image, negative if that is mirrored.
    pub(super) fn area(self) -> f32 {
        self.0.cross(self.1)
    }

    pub(super) fn inverse(self) -> Self {
        let scale = self.area().recip();
        Self(
            point(self.1.y, -self.0.y) * scale,
            point(-self.1.x, self.0.x) * scale,
        )
    }

    /// `other` as it is in this basis.
    pub(super) fn measure(self, other: Self) -> Self {
        let inverse = self.inverse();
        Self(inverse.apply(other.0), inverse.apply(other.1))
    }

    /// How many times longer than wide it makes a circle.
    pub(super) fn aspect(self) -> f32 {
        let squares = self.0.length().powi(2) + self.1.length().powi(2);
        let half = squares / (2.0 * self.area().abs());
        half + (half * half - 1.0).max(0.0).sqrt()
    }
}

/// A plane seen in perspective: `p` goes to `origin + basis(p) / (1 + slope · p)`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Homography {
    pub(super) origin: Point,
    pub(super) basis: Basis,
    slope: Point,
}

impl Homography {
    pub(super) fn affine(origin: Point, basis: Basis) -> Self {
        Self {
            origin,
            basis,
            slope: Point::default(),
        }
    }

    pub(super) fn apply(&self, at: Point) -> Point {
        let depth = 1.0 + self.slope.x * at.x + self.slope.y * at.y;
        self.origin + self.basis.apply(at) * depth.recip()
    }

    pub(super) fn invert(&self, seen: Point) -> Point {
        let at = self.basis.inverse().apply(seen - self.origin);
        at * (1.0 - self.slope.x * at.x - self.slope.y * at.y).recip()
    }

    /// What it does to small steps from `at`.
    pub(super) fn near(&self, at: Point) -> Basis {
        let across = |step: Point| self.apply(at + step) - self.apply(at - step);
        Basis(across(point(0.5, 0.0)), across(point(0.0, 0.5)))
    }

    /// The same plane, with its axes turned by quarters until `x` runs most nearly to the right.
    pub(super) fn upright(mut self) -> Self {
        let rightness = |it: &Self| it.basis.0.x + it.basis.1.y;
        let mut best = self;
        for _ in 0..3 {
            self.basis = Basis(self.basis.1, self.basis.0 * -1.0);
            self.slope = point(self.slope.y, -self.slope.x);
            if rightness(&self) > rightness(&best) {
                best = self;
            }
        }
        best
    }

    /// The least-squares fit to pairs of a point and its image. What they leave open, as two or
    /// three points do, is taken from `self` without its perspective.
    pub(super) fn refit(&self, pairs: &[(Point, Point)]) -> Self {
        const PULL: [f32; 8] = [0.02, 0.02, 1e-4, 0.02, 0.02, 1e-4, 0.5, 0.5];
        const IDENTITY: [f32; 8] = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
        let mut normal = [[0.0; 9]; 8];
        for (index, row) in normal.iter_mut().enumerate() {
            (row[index], row[8]) = (PULL[index], PULL[index] * IDENTITY[index]);
        }
        // In units of cells the equations are well conditioned.
        let inverse = self.basis.inverse();
        for &(Point { x, y }, seen) in pairs {
            let Point { x: u, y: v } = inverse.apply(seen - self.origin);
            for equation in [
                [x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y, u],
                [0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y, v],
            ] {
                for (row, factor) in normal.iter_mut().zip(equation) {
                    for (sum, term) in row.iter_mut().zip(equation) {
                        *sum += factor * term;
                    }
                }
            }
        }
        let [a, b, c, d, e, f, g, h] = solve(normal);
        Self {
            origin: self.origin + self.basis.apply(point(c, f)),
            basis: Basis(
                self.basis.apply(point(a - c * g, d - f * g)),
                self.basis.apply(point(b - c * h, e - f * h)),
            ),
            slope: point(g, h),
        }
    }
}

/// Solves `N` positive definite equations, each with its right-hand side last.
pub(crate) fn solve<const N: usize, const M: usize>(mut rows: [[f32; M]; N]) -> [f32; N] {
    for pivot in 0..N {
        let scale = rows[pivot][pivot].recip();
        let scaled = rows[pivot].map(|it| it * scale);
        for row in &mut rows {
            let factor = row[pivot];
            for (value, term) in row.iter_mut().zip(scaled) {
                *value -= factor * term;
            }
        }
        rows[pivot] = scaled;
    }
    rows.map(|row| row[N])
}
