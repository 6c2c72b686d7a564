//! Squares in perspective, found by their outlines alone. Where like stickers meet without a gap,
//! nothing else may show a face.
//!
//! Pixels whose edges run alike make segments, two segments that end together make a corner, and
//! two corners that face each other across a diagonal give all four sides.

use std::array::from_fn;

use super::geometry::{Point, point};
use super::raster::{Pyramid, PyramidLevel, vividness};
use crate::sort::CompactSort;

/// Clockwise, in the pixels of the pyramid's base.
pub(super) type Outline = [Point; 4];

/// The most pixels of a level that is searched.
const MAX_PIXELS: usize = 300_000;
/// The least contrast of an edge, and that from which it is plain.
const FAINT: f32 = 9.0;
const PLAIN: f32 = 24.0;
/// The fewest pixels along a segment, and along a side.
const MIN_SEGMENT: f32 = 5.0;
const MIN_SIDE: f32 = 18.0;
/// The most that are kept of each, from one level.
const MAX_SEGMENTS: usize = 1200;
const MAX_CORNERS: usize = 500;
const MAX_OUTLINES: usize = 6;

pub(super) fn find(pyramid: &Pyramid) -> Vec<Outline> {
    let levels = (pyramid.levels()).filter(|it| it.raster.pixels.len() <= MAX_PIXELS);
    let mut found: Vec<Outline> = Vec::new();
    for level in levels.take(2) {
        for outline in Edges::new(level).outlines() {
            let outline = outline.map(|corner| corner * level.scale);
            if !found.iter().any(|it| is_near(it, &outline, 0.04)) {
                found.push(outline);
            }
        }
    }
    // A face may fill the picture to its borders.
    let base = pyramid.level_for(0.0).raster;
    let (width, height) = (base.width as f32, base.height as f32);
    if width.max(height) < 1.2 * width.min(height) {
        let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)];
        found.push(corners.map(|(x, y)| point(x, y)));
    }
    found
}

/// Whether each corner of one is within this share of a side from a corner of the other.
pub(super) fn is_near(first: &Outline, second: &Outline, share: f32) -> bool {
    let reach = share * side(first);
    (first.iter()).all(|&a| second.iter().any(|&b| (a - b).length() < reach))
}

/// The side of a square with the same area.
pub(super) fn side([a, b, c, d]: &Outline) -> f32 {
    ((*c - *a).cross(*d - *b) / 2.0).abs().sqrt()
}

pub(super) fn middle([a, b, c, d]: &Outline) -> Point {
    (*a + *b + *c + *d) * 0.25
}

#[derive(Clone, Copy)]
struct StraightEdge {
    through: Point,
    /// Of length 1.
    along: Point,
}

impl StraightEdge {
    /// How far along it `other` crosses.
    fn crossing(self, other: Self) -> f32 {
        (other.through - self.through).cross(other.along) / self.along.cross(other.along)
    }

    fn meet(self, other: Self) -> Point {
        self.through + self.along * self.crossing(other)
    }
}

/// A line through its middle, and how far it goes each way.
struct Segment(StraightEdge, f32);

impl Segment {
    /// The best fit to these pixels, each with its weight.
    fn through(pixels: &[(Point, f32)]) -> Self {
        let total: f32 = pixels.iter().map(|it| it.1).sum();
        let mean = (pixels.iter()).fold(Point::default(), |sum, it| sum + it.0 * (it.1 / total));
        let spread = (pixels.iter()).fold(Point::default(), |sum, &(at, weight)| {
            sum + (at - mean).squared() * weight
        });
        let (sin, cos) = (spread.y.atan2(spread.x) / 2.0).sin_cos();
        let along = point(cos, sin);
        let places = || pixels.iter().map(|it| (it.0 - mean).dot(along));
        let (first, last) = (places().fold(0.0, f32::min), places().fold(0.0, f32::max));
        let through = mean + along * first.midpoint(last);
        Self(StraightEdge { through, along }, (last - first) / 2.0)
    }

    /// Whether they are near enough, and square enough to each other, to make a corner.
    fn may_meet(&self, other: &Self) -> bool {
        let (apart, reach) = (
            self.0.through - other.0.through,
            1.6 * (self.1 + other.1) + 6.0,
        );
        apart.dot(apart) < reach * reach && self.0.along.dot(other.0.along).abs() < 0.4
    }

    /// The line that sets out along it from where `other` crosses, if that is at one of its ends.
    fn arm(&self, other: StraightEdge) -> Option<StraightEdge> {
        let (Self(line, half), crossing) = (self, self.0.crossing(other));
        // Corners are rounded, and a blurred edge runs on a little.
        let beyond = crossing.abs() - half;
        (-3.0..3.0 + 0.6 * half)
            .contains(&beyond)
            .then(|| StraightEdge {
                through: line.through + line.along * crossing,
                along: line.along * -crossing.signum(),
            })
    }
}

/// Its arms are in clockwise order.
struct Corner {
    arms: [StraightEdge; 2],
    inward: Point,
    merit: f32,
}

/// A level's gradients. Everything here is in its own pixels.
struct Edges<'a> {
    level: PyramidLevel<'a>,
    gradients: Vec<Point>,
}

impl<'a> Edges<'a> {
    fn new(level: PyramidLevel<'a>) -> Self {
        let gradients = level.raster.gradient_vectors();
        Self { level, gradients }
    }

    /// From 0 to 1, how plainly an edge crosses the unit `normal` here.
    fn across(&self, at: Point, normal: Point) -> f32 {
        let width = self.level.raster.width;
        let is_inside = at.x >= 0.0 && at.y >= 0.0 && at.x < width as f32;
        let index = is_inside.then(|| (at.y as u16 as usize) * width + at.x as usize);
        index
            .and_then(|it| self.gradients.get(it))
            .map_or(0.0, |it| {
                let contrast = (it.dot(normal).abs() - it.cross(normal).abs()).max(0.0);
                contrast / (contrast + PLAIN / 2.0)
            })
    }

    fn vividness(&self, at: Point) -> f32 {
        self.level.own(at).map_or(0.0, vividness)
    }

    fn segments(&self) -> Vec<Segment> {
        /// The cosine of twice the angle by which a pixel's edge may differ from its segment's.
        const ALIGNED: f32 = 0.75;
        let width = self.level.raster.width;
        let mut is_free =
            Vec::from_iter(self.gradients.iter().map(|it| it.dot(*it) > FAINT * FAINT));
        let (mut segments, mut members, mut pixels) = (Vec::new(), Vec::new(), Vec::new());
        for seed in 0..is_free.len() {
            if !std::mem::take(&mut is_free[seed]) {
                continue;
            }
            // An outline is lighter than the desk here and darker there, so angles are doubled.
            let mut sum = self.gradients[seed].squared();
            members.clear();
            members.push(seed);
            pixels.clear();
            while let Some(at) = members.pop() {
                let place = point((at % width) as f32 + 0.5, (at / width) as f32 + 0.5);
                pixels.push((place, self.gradients[at].length().min(PLAIN)));
                // The border has no gradient, so all these neighbours exist.
                for next in [at - width, at, at + width]
                    .into_iter()
                    .flat_map(|it| it - 1..=it + 1)
                {
                    if is_free[next] {
                        let own = self.gradients[next].squared();
                        let agreement = own.dot(sum);
                        if agreement * agreement.abs()
                            > ALIGNED * ALIGNED * own.dot(own) * sum.dot(sum)
                        {
                            (is_free[next], sum) = (false, sum + own);
                            members.push(next);
                        }
                    }
                }
            }
            if pixels.len() as f32 >= 1.6 * MIN_SEGMENT {
                segments
                    .extend(Some(Segment::through(&pixels)).filter(|it| 2.0 * it.1 >= MIN_SEGMENT));
            }
        }
        segments.compact_sort_by(|a, b| b.1.total_cmp(&a.1));
        segments.truncate(MAX_SEGMENTS);
        segments
    }

    fn corners(&self) -> Vec<Corner> {
        let (segments, mut corners) = (self.segments(), Vec::new());
        for (index, a) in segments.iter().enumerate() {
            for b in segments[..index].iter().filter(|b| a.may_meet(b)) {
                let Some(mut arms) = a.arm(b.0).and_then(|first| Some([first, b.arm(a.0)?])) else {
                    continue;
                };
                if arms[0].along.cross(arms[1].along) < 0.0 {
                    arms.swap(0, 1);
                }
                let inward = (arms[0].along + arms[1].along).unit();
                let merit = a.1.sqrt()
                    * self.vividness(arms[0].through + inward * (3.0 + 0.7 * a.1.min(12.0)));
                corners.push(Corner {
                    arms,
                    inward,
                    merit,
                });
            }
        }
        corners.compact_sort_by(|a, b| b.merit.total_cmp(&a.merit));
        corners.truncate(MAX_CORNERS);
        corners
    }

    /// The likeliest first.
    fn outlines(&self) -> Vec<Outline> {
        /// The cosine of the angle by which a diagonal may miss the middle of a corner.
        const FACING: f32 = 0.975;
        let (corners, mut rough) = (self.corners(), Vec::new());
        for (index, a) in corners.iter().enumerate() {
            for c in corners[..index]
                .iter()
                .filter(|c| a.inward.dot(c.inward) < -0.9)
            {
                let ([top, left], [bottom, right]) = (a.arms, c.arms);
                let diagonal = bottom.through - top.through;
                let least = FACING * diagonal.length().max(1.4 * MIN_SIDE);
                if diagonal.dot(a.inward) > least && -diagonal.dot(c.inward) > least {
                    let outline = [
                        top.through,
                        top.meet(right),
                        bottom.through,
                        left.meet(bottom),
                    ];
                    rough.extend(self.merit(&outline).map(|merit| (merit, outline)));
                }
            }
        }
        rough.compact_sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut found: Vec<Outline> = Vec::new();
        for (_, outline) in rough {
            if found.len() < MAX_OUTLINES && !found.iter().any(|it| is_near(it, &outline, 0.08)) {
                found.push(self.snapped(&outline));
            }
        }
        found
    }

    /// How much it is like a face, if all its sides are near edges.
    fn merit(&self, outline: &Outline) -> Option<f32> {
        const PLACES: usize = 8;
        let (length, mut support) = (side(outline), 1.0);
        let sides: [Point; 4] = from_fn(|at| outline[(at + 1) % 4] - outline[at]);
        (sides
            .iter()
            .all(|it| (0.75..1.3).contains(&(it.length() / length))))
        .then_some(())?;
        let reach = (1.0 + 0.02 * length) as i32;
        for (&from, step) in outline.iter().zip(sides) {
            let normal = step.turned().unit();
            let nearest = |place: usize| {
                let at = from + step * ((place as f32 + 0.5) / PLACES as f32);
                let near = (-reach..=reach).map(|it| self.across(at + normal * it as f32, normal));
                (near.fold(0.0, f32::max) / 0.6).min(1.0)
            };
            support *= Some((0..PLACES).map(nearest).sum::<f32>() / PLACES as f32)
                .filter(|&it| it > 0.5)?;
        }
        let inside = |at: usize| {
            let [x, y] = [at % 4, at / 4].map(|it| 0.14 + 0.24 * it as f32);
            let (top, bottom) = (outline[0] + sides[0] * x, outline[3] - sides[2] * x);
            self.vividness(top + (bottom - top) * y) / 16.0
        };
        Some(support * (0..16).map(inside).sum::<f32>().powi(2) * length.sqrt())
    }

    /// The same with each side moved onto the plainest edge near it.
    fn snapped(&self, outline: &Outline) -> Outline {
        const PLACES: usize = 20;
        const SHIFTS: i32 = 6;
        let unit = (0.008 * side(outline)).max(0.4);
        let lines: [StraightEdge; 4] = from_fn(|at| {
            let (from, to) = (outline[at], outline[(at + 1) % 4]);
            let normal = (to - from).turned().unit();
            let shifts = || (-SHIFTS..=SHIFTS).map(|it| normal * (unit * it as f32));
            let support = |&(from, to): &(Point, Point)| {
                let place = |it: usize| from + (to - from) * ((it as f32 + 0.5) / PLACES as f32);
                (0..PLACES)
                    .map(|it| self.across(place(it), normal))
                    .sum::<f32>()
            };
            let ends = shifts().flat_map(|a| shifts().map(move |b| (from + a, to + b)));
            let best = ends
                .map(|it| (support(&it), it))
                .max_by(|a, b| a.0.total_cmp(&b.0));
            let (through, to) = best.map_or((from, to), |it| it.1);
            let along = (to - through).unit();
            StraightEdge { through, along }
        });
        from_fn(|at| lines[at].meet(lines[(at + 3) % 4]))
    }
}
