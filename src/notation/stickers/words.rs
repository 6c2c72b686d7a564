//! Stickers and pieces in words, so that the user can find them on the puzzle.

use super::sheet::{Sheet, StickerSource};
use crate::puzzle::Net;
use crate::text::{list, quote};

pub(super) const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

/// Where a sticker is on a cube, as its face lies in the net: `top face, back row, on the left`.
fn square_place(net: &Net, size: usize, sticker: usize) -> String {
    let (face, row, column) = (
        sticker / (size * size),
        sticker / size % size,
        sticker % size,
    );
    let name = net.face_words(face);
    // How many places from the nearer of two ends, and that end.
    let from = |place: usize, ends: [&'static str; 2]| {
        let back = size - 1 - place;
        (place != back).then(|| (place.min(back), ends[usize::from(back < place)]))
    };
    let rows = match &*name {
        "top" => ["back", "front"],
        "bottom" => ["front", "back"],
        _ => ["top", "bottom"],
    };
    let (row, column) = (from(row, rows), from(column, ["left", "right"]));
    if row.or(column).is_none() {
        return format!("{name} face, centre");
    }
    let row = match row {
        None => "middle row".into(),
        Some((0, end)) => format!("{end} row"),
        Some((count, end)) => format!("{} row from the {end}", ORDINALS[count]),
    };
    let column = match column {
        None => "in the middle".into(),
        Some((0, end)) => format!("on the {end}"),
        Some((count, end)) => format!("{} from the {end}", ORDINALS[count]),
    };
    format!("{name} face, {row}, {column}")
}

impl Sheet {
    pub(super) fn slot_of(&self, sticker: usize) -> usize {
        let mut slots = self.net().slots.iter();
        (slots.position(|it| it.contains(&sticker))).unwrap_or_default()
    }

    /// The slots that lie on the same faces as this one, which is among them.
    fn slots_like(&self, slot: usize) -> impl Iterator<Item = usize> {
        let net = self.net();
        let faces = |slot: usize| net.look(slot, 0).map(|face| 1usize << face).sum::<usize>();
        (0..net.slots.len()).filter(move |&other| faces(other) == faces(slot))
    }

    pub(super) fn noun(&self, slot: usize) -> &'static str {
        let net = self.net();
        let reach = |slot: usize| {
            let [x, y] = net.offset(net.slots[slot][0]);
            x.hypot(y)
        };
        match net.slots[slot].len() {
            1 => "centre",
            2 => "edge",
            _ if self.slots_like(slot).any(|it| reach(it) < reach(slot)) => "tip",
            _ => "corner",
        }
    }

    /// Where a sticker is: `top face, back row, second from the left`.
    pub(super) fn place(&self, sticker: usize) -> String {
        let (net, slot) = (self.net(), self.slot_of(sticker));
        let face = net.stickers[sticker].face;
        if self.source == StickerSource::Pieces {
            let name = self.puzzle.slot_name(slot);
            return format!("the {} side of {name}", net.faces[face].name);
        }
        if let Some(size) = self.puzzle.cube_size() {
            return square_place(net, size as usize, sticker);
        }
        let others = net.look(slot, 0).filter(|&other| other != face);
        let others = list(others.map(|other| net.face_words(other)));
        let (name, noun) = (net.face_words(face), self.noun(slot));
        match net.slots[slot].len() {
            1 if self.slots_like(slot).count() > 1 => {
                let corner = self.place(self.nearest_corner(sticker));
                corner.replacen(", the ", ", the centre next to the ", 1)
            }
            1 => format!("{name} face, centre"),
            2 => format!("{name} face, the edge by the {others} face"),
            _ => format!("{name} face, the {noun} by the {others} faces"),
        }
    }

    /// The sticker of a corner that is nearest to `sticker` on its face.
    fn nearest_corner(&self, sticker: usize) -> usize {
        let net = self.net();
        let apart = |&other: &usize| {
            let ([x, y], [u, v]) = (net.offset(sticker), net.offset(other));
            (x - u).hypot(y - v)
        };
        let corners = net
            .slots
            .iter()
            .filter(|it| it.len() > 2)
            .flatten()
            .copied();
        (corners.filter(|&it| net.stickers[it].face == net.stickers[sticker].face))
            .min_by(|a, b| apart(a).total_cmp(&apart(b)))
            .expect("a face has corners")
    }

    /// A sticker with its place: `` `w` (top face, centre) ``.
    pub(super) fn sticker_words(&self, sticker: usize) -> String {
        format!("{} ({})", quote(self.typed(sticker)), self.place(sticker))
    }

    /// Where a piece is: `the top-front edge`.
    pub(super) fn piece_words(&self, slot: usize) -> String {
        let (net, noun) = (self.net(), self.noun(slot));
        let faces = Vec::from_iter(net.look(slot, 0).map(|face| net.face_words(face)));
        if self.source == StickerSource::Pieces {
            format!("the {noun} at {}", self.puzzle.slot_name(slot))
        } else if self.puzzle.cube_size().is_some() && self.slots_like(slot).count() > 1 {
            format!("the {noun} piece ({})", self.place(net.slots[slot][0]))
        } else if faces.iter().any(|face| face.contains(' ')) && faces.len() > 1 {
            format!("the {noun} between the {} faces", list(faces))
        } else {
            format!("the {} {noun}", faces.join("-"))
        }
    }

    /// These colours, as the user writes them.
    pub(super) fn spelled(&self, colours: impl Iterator<Item = u8>) -> String {
        quote(&Vec::from_iter(colours.map(|it| self.word(it))).join(self.gap()))
    }
}
