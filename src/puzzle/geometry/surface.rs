//! Cutting a solid's faces into stickers, and unfolding them.

use super::vector::{TINY, Vector};
use super::{Shape, SolidFace};
use crate::puzzle::{Net, NetSticker, NetTurn};
use crate::sort::CompactSort;

/// The part of a convex polygon that is at least `depth` along `axis`.
fn clip(polygon: &[Vector], axis: Vector, depth: f64) -> Vec<Vector> {
    let mut out = Vec::new();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        let (a, b) = (axis.dot(from) - depth, axis.dot(to) - depth);
        if a > -TINY {
            out.push(from);
        }
        if a.min(b) < -TINY && a.max(b) > TINY {
            out.push(from + (to - from) * (a / (a - b)));
        }
    }
    out
}

/// Where a face lies in the net: the directions in it that run right and down, and its centre.
#[derive(Clone, Copy)]
struct FacePlane {
    right: Vector,
    down: Vector,
    centre: [f64; 2],
}

impl FacePlane {
    fn flatten(self, point: Vector) -> [f64; 2] {
        let [x, y] = self.centre;
        [x + self.right.dot(point), y + self.down.dot(point)]
    }
}

impl Shape {
    fn frame(&self, side: &SolidFace) -> FacePlane {
        let normal = side.normal;
        let Some(parent) = self.sides.iter().find(|it| it.face.name == side.hinge) else {
            let right = Vector(1.0, 0.0, 0.0);
            return FacePlane {
                right,
                down: right.cross(normal),
                centre: [0.0; 2],
            };
        };
        let (frame, cosine) = (self.frame(parent), parent.normal.dot(normal));
        let fold = |it: Vector| it.turned(parent.normal.cross(normal).unit(), cosine.acos());
        let hinge = (parent.normal + normal) * (self.radius / (1.0 + cosine));
        let [x, y] = frame.flatten(hinge);
        FacePlane {
            right: fold(frame.right),
            down: fold(frame.down),
            centre: [2.0 * x - frame.centre[0], 2.0 * y - frame.centre[1]],
        }
    }

    fn stickers(&self, side: &SolidFace, frame: FacePlane) -> Vec<Vec<Vector>> {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let far = |(x, y)| (side.normal + (frame.right * x + frame.down * y) * 9.0) * self.radius;
        let face = self
            .sides
            .iter()
            .fold(corners.map(far).to_vec(), |rest, other| {
                clip(&rest, -other.normal, -self.radius)
            });
        let mut parts = vec![face];
        for turn in self
            .turns
            .iter()
            .filter(|turn| turn.depths.start.is_finite())
        {
            let (axis, depth) = (turn.axis, turn.depths.start);
            for part in std::mem::take(&mut parts) {
                let has_corner =
                    |way: f64| part.iter().any(|&it| way * (axis.dot(it) - depth) > TINY);
                match has_corner(1.0) && has_corner(-1.0) {
                    true => parts.extend([clip(&part, axis, depth), clip(&part, -axis, -depth)]),
                    false => parts.push(part),
                }
            }
        }
        // Reading order, by the middle of each sticker's bounding box.
        parts.compact_sort_by_key(|part| {
            [frame.down, frame.right].map(|axis| {
                let along = part
                    .iter()
                    .map(|&it| (axis.dot(it) * 1000.0).round() as i64);
                (along.clone().min().unwrap_or(0) + along.max().unwrap_or(0) + 5).div_euclid(10)
            })
        });
        parts
    }

    /// The net, without its slots, and the centre of each sticker in space.
    pub(in crate::puzzle) fn unfold(&self) -> (Net, Vec<Vector>) {
        let (mut flat, mut centres) = (Vec::<(usize, Vec<[f64; 2]>)>::new(), Vec::new());
        let mut solids = Vec::new();
        for (face, side) in self.sides.iter().enumerate() {
            let frame = self.frame(side);
            for sticker in self.stickers(side, frame) {
                centres.push(Vector::mean(&sticker));
                flat.push((face, sticker.iter().map(|&it| frame.flatten(it)).collect()));
                solids.push(sticker);
            }
        }
        let bound = |pick: fn(f64, f64) -> f64| {
            let points = || flat.iter().flat_map(|sticker| &sticker.1);
            [0, 1].map(|axis| points().map(|point| point[axis]).fold(0.0, pick))
        };
        let low = bound(f64::min);
        let shift = |point: &[f64; 2]| {
            [0, 1].map(|axis| ((point[axis] - low[axis]) * 1000.0).round() as f32 / 1000.0)
        };
        let [width, height] = shift(&bound(f64::max));
        let reach = solids
            .iter()
            .flatten()
            .map(|it| it.dot(*it))
            .fold(0.0, f64::max);
        let scale = (3.0 / reach).sqrt();
        let rounded = |length: f64| (length * 1e4).round() as f32 / 1e4;
        let point = |Vector(x, y, z): Vector| [x, y, z].map(rounded);
        let stickers = flat
            .iter()
            .zip(&solids)
            .map(|((face, polygon), solid)| NetSticker {
                face: *face,
                polygon: polygon.iter().map(shift).collect(),
                solid: solid.iter().map(|&it| point(it * scale)).collect(),
            });
        let turns = self.turns.iter().map(|turn| NetTurn {
            name: turn.names[0].clone(),
            axis: point(turn.axis),
            depths: [turn.depths.start, turn.depths.end]
                .map(|it| rounded((it * scale).clamp(-2.0, 2.0))),
            degrees: 360 * turn.steps / turn.order,
        });
        let net = Net {
            width,
            height,
            faces: self.sides.iter().map(|side| side.face).collect(),
            stickers: stickers.collect(),
            slots: Vec::new(),
            turns: turns.collect(),
        };
        (net, centres)
    }
}
