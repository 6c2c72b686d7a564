//! Puzzles from geometry: a regular solid, and slabs of it that turn.
//!
//! The slabs' planes cut the faces into stickers, and stickers that lie in the same slabs are a piece.

mod surface;
mod vector;

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

pub(super) use vector::Vector;

use super::{Definition, Layers, Mask, MoveDef, Net, NetFace, Orbit, Transform};
use crate::sort::CompactSort;

pub(super) struct Shape {
    /// From the middle of the solid to each face.
    pub(super) radius: f64,
    pub(super) sides: Vec<SolidFace>,
    pub(super) turns: Vec<LayerTurn>,
    /// The name of an orbit, from its pieces' number of stickers and orientations.
    pub(super) orbit_name: fn(usize, u8) -> &'static str,
}

pub(super) struct SolidFace {
    pub(super) face: NetFace,
    pub(super) normal: Vector,
    /// The face that it hangs from in the net. The one that hangs from none has `x` running right.
    pub(super) hinge: &'static str,
}

pub(super) struct LayerTurn {
    pub(super) names: Vec<String>,
    pub(super) axis: Vector,
    /// The slab, measured along the axis. Its lower plane is a cut.
    pub(super) depths: Range<f64>,
    /// It turns clockwise by `steps` of the `order` that make a full circle.
    pub(super) steps: u32,
    pub(super) order: u32,
    pub(super) layers: Layers,
    pub(super) standard: bool,
}

impl LayerTurn {
    fn holds(&self, point: Vector) -> bool {
        self.depths.contains(&self.axis.dot(point))
    }

    /// Where each sticker goes.
    fn images(&self, centres: &[Vector]) -> Vec<usize> {
        let angle = -TAU * f64::from(self.steps) / f64::from(self.order);
        let image = |(sticker, &centre): (usize, &Vector)| {
            if !self.holds(centre) {
                return sticker;
            }
            let moved = centre.turned(self.axis, angle);
            let found = centres.iter().position(|it| it.is_near(moved));
            found.expect("a turn takes stickers to stickers")
        };
        centres.iter().enumerate().map(image).collect()
    }
}

impl Shape {
    /// Each piece's stickers, anticlockwise.
    fn pieces(&self, centres: &[Vector]) -> Vec<Vec<usize>> {
        let slabs = |&centre| self.turns.iter().map(|turn| turn.holds(centre)).collect();
        let slabs: Vec<Vec<bool>> = centres.iter().map(slabs).collect();
        let mut pieces: Vec<Vec<usize>> = Vec::new();
        for (sticker, own) in slabs.iter().enumerate() {
            match pieces.iter_mut().find(|piece| slabs[piece[0]] == *own) {
                Some(piece) => piece.push(sticker),
                None => pieces.push(vec![sticker]),
            }
        }
        for piece in &mut pieces {
            let middle = Vector::mean(&Vec::from_iter(piece.iter().map(|&it| centres[it]))).unit();
            let across = |it: usize| centres[it] - middle * middle.dot(centres[it]);
            let first = across(piece[0]);
            let angle = |&it: &usize| {
                let sine = middle.dot(first.cross(across(it)));
                sine.atan2(first.dot(across(it))).rem_euclid(TAU)
            };
            piece[1..].compact_sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        }
        pieces.compact_sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        pieces
    }

    /// Sorts the pieces into orbits, and gives the net its slots.
    fn orbits(&self, net: &mut Net, centres: &[Vector], images: &[Vec<usize>]) -> Vec<Orbit> {
        let mut orbits: Vec<Orbit> = Vec::new();
        for piece in self.pieces(centres) {
            if net.slots.iter().any(|slot| slot.contains(&piece[0])) {
                continue;
            }
            let (mut slots, mut next, mut orientations) = (vec![piece], 0, 1);
            while next < slots.len() {
                for image in images {
                    let moved: Vec<usize> = slots[next].iter().map(|&it| image[it]).collect();
                    match slots.iter().find(|slot| slot.contains(&moved[0])) {
                        Some(slot) if *slot != moved => {
                            orientations = (moved.len() / Net::stride(moved.len())) as u8
                        }
                        Some(_) => {}
                        None => slots.push(moved),
                    }
                }
                next += 1;
            }
            // As on the 3x3x3, twists count from the U or D sticker, or failing that the F or B.
            let rank = |sticker: usize| {
                let Vector(_, y, z) = self.sides[net.stickers[sticker].face].normal;
                (-(y.abs() * 1e6 + z.abs() * 1e3).round() as i64, sticker)
            };
            for slot in slots.iter_mut().filter(|_| orientations > 1) {
                let places = (0..slot.len()).step_by(Net::stride(slot.len()));
                let first = places.min_by_key(|&place| rank(slot[place]));
                slot.rotate_left(first.unwrap_or(0));
            }
            slots.sort_unstable();
            let kind = (self.orbit_name)(slots[0].len(), orientations);
            let earlier = orbits.iter().filter(|it| it.name.starts_with(kind)).count();
            orbits.push(Orbit {
                name: match earlier {
                    0 => kind.into(),
                    _ => format!("{kind}{}", earlier + 1),
                },
                slots: net.slots.len()..net.slots.len() + slots.len(),
                orientations,
            });
            net.slots.append(&mut slots);
        }
        orbits
    }

    pub(super) fn build(&self, name: &str) -> (Definition, Net) {
        let (mut net, centres) = self.unfold();
        let images: Vec<_> = self.turns.iter().map(|it| it.images(&centres)).collect();
        let orbits = self.orbits(&mut net, &centres, &images);

        let mut places = vec![(0, 0); centres.len()];
        for (slot, stickers) in net.slots.iter().enumerate() {
            for (place, &sticker) in stickers.iter().enumerate() {
                places[sticker] = (slot, (place / Net::stride(stickers.len())) as u8);
            }
        }
        let moves = self.turns.iter().zip(&images).map(|(turn, image)| {
            let mut transform = Transform::identity(net.slots.len());
            for (stickers, piece) in net.slots.iter().zip(0..) {
                let (slot, twist) = places[image[stickers[0]]];
                (transform.piece[slot], transform.twist[slot]) = (piece, twist);
            }
            MoveDef {
                aliases: turn.names[1..].to_vec(),
                standard: turn.standard,
                ..MoveDef::new(&turn.names[0], transform, turn.order, turn.layers)
            }
        });

        let mut mask = Mask::exact(&orbits);
        let colours = |slot: usize| net.slots[slot].iter().map(|&it| net.stickers[it].face);
        for orbit in &orbits {
            for slot in orbit.slots.clone() {
                let twin = (orbit.slots.start..slot).find(|&it| colours(it).eq(colours(slot)));
                mask.class[slot] = twin.unwrap_or(slot) as u16;
            }
        }
        let definition = Definition {
            name: name.into(),
            moves: moves.collect(),
            orbits,
            mask: Arc::new(mask),
        };
        (definition, net)
    }
}
