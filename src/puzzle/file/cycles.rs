//! GAP's cycle notation, `(1,2,3)(4,5)`, which counts points from 1.
//!
//! A puzzle's points are its slots in order, each as many times as it has orientations that show.

use std::fmt::Write;
use std::ops::Range;

use super::{bad, check_points, number};
use crate::puzzle::Transform;
use crate::text::{is_blank, quote};
use crate::{Error, ErrorKind, Position, Puzzle, Result};

pub(super) fn looks_like(text: &str) -> bool {
    let part = |c: char| c.is_ascii_digit() || is_blank(c) || "(),;".contains(c);
    text.starts_with('(') && text.chars().all(part)
}

/// Reads the cycles at the start of `rest`, and returns where each point up to the highest goes.
pub(super) fn take(rest: &mut &str) -> Result<Vec<u16>> {
    let mut images: Vec<Option<u16>> = Vec::new();
    while let Some(inside) = rest.trim_start_matches(is_blank).strip_prefix('(') {
        let (cycle, after) = inside
            .split_once(')')
            .ok_or_else(|| bad("a `(` is never closed"))?;
        *rest = after;
        if cycle.chars().all(is_blank) {
            continue;
        }
        let points = cycle.split(',').map(|word| {
            let point = number(word.trim_matches(is_blank))?;
            check_points(point)?;
            point
                .checked_sub(1)
                .ok_or_else(|| bad("points in cycles count from 1, not 0"))
        });
        let points = points.collect::<Result<Vec<usize>>>()?;
        for (index, &point) in points.iter().enumerate() {
            images.resize(images.len().max(point + 1), None);
            let image = points[(index + 1) % points.len()] as u16;
            if images[point].replace(image).is_some() {
                return Err(bad(format!("{} appears twice in the cycles", point + 1)));
            }
        }
    }
    let images = images.iter().zip(0..);
    Ok(images
        .map(|(image, point)| image.unwrap_or(point))
        .collect())
}

/// Reads a text that is cycles and no more.
pub(super) fn parse(mut text: &str) -> Result<Vec<u16>> {
    let images = take(&mut text)?;
    match text.trim_matches(|c| is_blank(c) || c == ';') {
        "" => Ok(images),
        rest => Err(bad(format!("expected a cycle, found {}", quote(rest)))),
    }
}

/// `images` with fixed points added to make `count`.
pub(super) fn pad(mut images: Vec<u16>, count: usize) -> Result<Vec<u16>> {
    if images.len() > count {
        return Err(bad(format!("{} is not from 1 to {count}", images.len())));
    }
    images.extend(images.len() as u16..count as u16);
    Ok(images)
}

pub(super) fn write(images: &[u16]) -> String {
    let (mut text, mut seen) = (String::new(), vec![false; images.len()]);
    for first in (0..images.len()).filter(|&point| usize::from(images[point]) != point) {
        let mut point = first;
        while !std::mem::replace(&mut seen[point], true) {
            let _ = write!(
                text,
                "{}{}",
                if point == first { '(' } else { ',' },
                point + 1
            );
            point = images[point].into();
            if point == first {
                text.push(')');
            }
        }
    }
    if text.is_empty() { "()".into() } else { text }
}

impl Puzzle {
    /// The points of each slot.
    pub(crate) fn points(&self) -> Vec<Range<usize>> {
        let mut points = Vec::new();
        let mut next = 0;
        for orbit in self.orbits() {
            let shows = self.definition.mask.modulus[orbit.slots.clone()].iter();
            let count = usize::from(shows.copied().max().unwrap_or(1));
            for _ in orbit.slots.clone() {
                points.push(next..next + count);
                next += count;
            }
        }
        points
    }

    /// Where `transform` takes each point.
    pub(crate) fn shown_images(&self, transform: &Transform) -> Vec<u16> {
        let points = self.points();
        let mut images = vec![0; points.last().map_or(0, |last| last.end)];
        for (slot, to) in points.iter().enumerate() {
            let from = points[usize::from(transform.piece[slot])].clone();
            for (point, turned) in from.zip(usize::from(transform.twist[slot])..) {
                images[point] = (to.start + turned % to.len()) as u16;
            }
        }
        images
    }
}

pub(super) fn parse_position(puzzle: &Puzzle, text: &str) -> Result<Position> {
    let points = puzzle.points();
    let images = pad(parse(text)?, points.last().map_or(0, |last| last.end))?;
    let mut transform = puzzle.identity();
    for orbit in puzzle.orbits() {
        for piece in orbit.slots.clone() {
            let own = &images[points[piece].clone()];
            let slot = points.partition_point(|it| it.end <= usize::from(own[0]));
            let (to, twist) = (&points[slot], usize::from(own[0]) - points[slot].start);
            let whole = (own.iter().zip(twist..))
                .all(|(&image, turned)| usize::from(image) == to.start + turned % to.len());
            if !whole || !orbit.slots.contains(&slot) {
                let name = puzzle.slot_name(piece);
                let message = format!("these cycles do not take the piece {name} to a slot for it");
                return Err(Error::new(ErrorKind::NotInGroup, message));
            }
            (transform.piece[slot], transform.twist[slot]) = (piece as u16, twist as u8);
        }
    }
    Ok(puzzle.solved().after(&transform))
}

impl Position {
    /// One arrangement that looks like this position, in GAP's cycle notation.
    pub(crate) fn cycles_text(&self) -> String {
        write(&self.puzzle.shown_images(&self.arrangement))
    }
}
