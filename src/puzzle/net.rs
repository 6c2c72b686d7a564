//! The stickers of a built-in puzzle, laid out flat.

use super::{Position, Puzzle, Transform};
use crate::sort::CompactSort;

/// A puzzle unfolded. `y` runs down, and a cube's stickers are unit squares.
#[derive(Debug)]
pub(crate) struct Net {
    pub(crate) width: f32,
    pub(crate) height: f32,
    pub(crate) faces: Vec<NetFace>,
    /// Face by face, and in reading order within a face.
    pub(crate) stickers: Vec<NetSticker>,
    /// The stickers of each slot. A twist of one moves each on by a [`stride`](Self::stride).
    pub(crate) slots: Vec<Vec<usize>>,
    pub(crate) turns: Vec<NetTurn>,
}

/// How a move looks in space.
#[derive(Debug, serde::Serialize)]
pub(crate) struct NetTurn {
    pub(crate) name: String,
    pub(crate) axis: [f32; 3],
    /// The slab that turns lies between these depths along the axis.
    pub(crate) depths: [f32; 2],
    /// Clockwise, looking down the axis.
    pub(crate) degrees: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NetFace {
    pub(crate) name: &'static str,
    /// What stands for its colour in a list of stickers.
    pub(crate) symbol: char,
    pub(crate) colour: &'static str,
    pub(crate) rgb: [u8; 3],
}

#[derive(Debug)]
pub(crate) struct NetSticker {
    pub(crate) face: usize,
    pub(crate) polygon: Vec<[f32; 2]>,
    /// The same corners in space, with `y` up and `z` to the front. A cube spans -1 to 1, and other
    /// solids fit the same sphere.
    pub(crate) solid: Vec<[f32; 3]>,
}

/// A net in character cells, which are taken to be twice as tall as they are wide.
pub(crate) struct TextLayout {
    /// The lines to the net's unit.
    pub(crate) scale: f32,
    /// The cells that each sticker's name has, with the space after it.
    pub(crate) room: usize,
    /// The line and the column at which each sticker's name starts.
    pub(crate) places: Vec<[usize; 2]>,
}

impl TextLayout {
    /// For each sticker, how many are written before it.
    pub(crate) fn reading_order(&self) -> Vec<usize> {
        let before = |place| self.places.iter().filter(|&other| other < place).count();
        self.places.iter().map(before).collect()
    }

    /// The stickers on each line that has any.
    pub(crate) fn row_lengths(&self) -> Vec<usize> {
        let mut lines: Vec<usize> = self.places.iter().map(|place| place[0]).collect();
        lines.compact_sort();
        lines.chunk_by(usize::eq).map(<[_]>::len).collect()
    }
}

impl Net {
    /// The colour in which a sticker that does not matter is drawn.
    pub(crate) const UNKNOWN_RGB: [u8; 3] = [0x88, 0x88, 0x88];

    /// The smallest layout in which no two names touch; a cube needs one line a sticker.
    pub(crate) fn text_layout(&self) -> TextLayout {
        let longest = self
            .faces
            .iter()
            .map(|face| face.name.len())
            .fold(1, usize::max);
        let is_triangular = self.stickers.iter().all(|it| it.polygon.len() == 3);
        let middle = |sticker: &NetSticker| {
            let along = |axis: usize| sticker.polygon.iter().map(move |corner| corner[axis]);
            let mut middle =
                [0, 1].map(|axis| along(axis).sum::<f32>() / sticker.polygon.len() as f32);
            if is_triangular {
                // Triangles that point up and down share a line.
                middle[1] = along(1)
                    .fold(f32::MAX, f32::min)
                    .midpoint(along(1).fold(0.0, f32::max));
            }
            // Middles that lie on the edge of a cell must all round the same way.
            middle.map(|place| place + 1e-3)
        };
        let middles: Vec<[f32; 2]> = self.stickers.iter().map(middle).collect();
        let at_scale = |quarters: u16| {
            let scale = f32::from(quarters) / 4.0;
            let place = |[x, y]: &[f32; 2]| {
                [y * scale, x * 2.0 * scale - longest as f32 / 2.0].map(|it| it as usize)
            };
            let places: Vec<[usize; 2]> = middles.iter().map(place).collect();
            let mut sorted = places.clone();
            sorted.compact_sort();
            let apart = |it: &[[usize; 2]]| it[0][0] < it[1][0] || it[0][1] + longest < it[1][1];
            sorted.windows(2).all(apart).then_some(TextLayout {
                scale,
                room: longest + 1,
                places,
            })
        };
        (4..u16::MAX)
            .find_map(at_scale)
            .expect("stickers have different middles")
    }

    /// `top`, or `lower back left` for a Megaminx's `DBL`.
    pub(crate) fn face_words(&self, face: usize) -> String {
        let name = self.faces[face].name;
        let word = |letter| match letter {
            'U' => "top",
            'D' if name.len() > 1 => "lower",
            'D' => "bottom",
            'F' => "front",
            'B' => "back",
            'L' => "left",
            _ => "right",
        };
        Vec::from_iter(name.chars().map(word)).join(" ")
    }

    /// From the middle of a sticker's face to its own.
    pub(crate) fn offset(&self, sticker: usize) -> [f32; 2] {
        let middle = |sticker: &NetSticker, axis: usize| {
            let sum: f32 = sticker.polygon.iter().map(|corner| corner[axis]).sum();
            sum / sticker.polygon.len() as f32
        };
        let own = &self.stickers[sticker];
        let face = || self.stickers.iter().filter(|it| it.face == own.face);
        let mean = |axis| face().map(|it| middle(it, axis)).sum::<f32>() / face().count() as f32;
        [0, 1].map(|axis| middle(own, axis) - mean(axis))
    }

    /// The faces whose colours `piece` shows, in the order of its slot's stickers.
    pub(crate) fn look(&self, piece: usize, twist: u8) -> impl Iterator<Item = usize> + Clone {
        let places = 0..self.slots[piece].len();
        places.map(move |place| self.stickers[self.showing(piece, twist, place)].face)
    }

    /// For each sticker, the one whose colour it shows after `transform`.
    pub(crate) fn sources(&self, transform: &Transform) -> Vec<usize> {
        let mut sources = vec![0; self.stickers.len()];
        for (slot, stickers) in self.slots.iter().enumerate() {
            for (place, &sticker) in stickers.iter().enumerate() {
                sources[sticker] =
                    self.showing(transform.piece[slot].into(), transform.twist[slot], place);
            }
        }
        sources
    }

    /// The sticker of `piece` that shows at the `place`-th sticker of its slot.
    pub(crate) fn showing(&self, piece: usize, twist: u8, place: usize) -> usize {
        let own = &self.slots[piece];
        let shift = usize::from(twist) * Self::stride(own.len());
        own[(place + own.len() - shift % own.len()) % own.len()]
    }

    /// How many places a twist moves the stickers of a piece that has so many. An octahedron's
    /// corner can only be turned half way round.
    pub(crate) fn stride(stickers: usize) -> usize {
        if stickers == 4 { 2 } else { 1 }
    }
}

impl Puzzle {
    /// A slot's name in messages: its faces (`UFR`), or its orbit and its number there.
    pub(crate) fn slot_name(&self, slot: usize) -> String {
        let orbits = self.orbits();
        let orbit = &orbits[orbits.partition_point(|orbit| orbit.slots.end <= slot)];
        let number = slot - orbit.slots.start;
        let Some(net) = self.net() else {
            return match *self.origin {
                super::Origin::Squares { .. } => format!("square {slot}"),
                _ => format!("{} {}", orbit.name, number + 1),
            };
        };
        let faces = |slot: usize| net.slots[slot].iter().map(|&it| net.stickers[it].face);
        let names: Vec<&str> = faces(slot).map(|face| net.faces[face].name).collect();
        let long = net.faces.iter().any(|face| face.name.len() > 1);
        let name = names.join(if long { "-" } else { "" });
        let alike = |&other: &usize| {
            faces(other).count() == names.len()
                && faces(other).all(|face| faces(slot).any(|own| own == face))
        };
        if (0..self.slots()).filter(alike).count() == 1 {
            return name;
        }
        // Told apart by the number, within its face, of its first sticker.
        let per_face = net.stickers.len() / net.faces.len();
        format!("{name}#{}", net.slots[slot][0] % per_face + 1)
    }
}

impl Position {
    /// For a built-in puzzle, the face whose colour each sticker of the [`Net`] shows, or `None`
    /// where the mask hides it.
    pub(crate) fn sticker_colours(&self) -> Option<Vec<Option<usize>>> {
        let (net, mask) = (self.puzzle.net()?, &self.mask);
        let mut colours = vec![None; net.stickers.len()];
        for orbit in self.puzzle.orbits() {
            for slot in orbit.slots.clone() {
                let piece = usize::from(self.arrangement.piece[slot]);
                let modulus = mask.modulus[piece];
                let twists = self.arrangement.twist[slot] % modulus..orbit.orientations;
                let alike = (orbit.slots.clone()).filter(|&it| mask.class[it] == mask.class[piece]);
                for (place, &sticker) in net.slots[slot].iter().enumerate() {
                    let mut possible = alike.clone().flat_map(|piece| {
                        let twists = twists.clone().step_by(modulus.into());
                        twists.map(move |it| net.stickers[net.showing(piece, it, place)].face)
                    });
                    let first = possible.next();
                    colours[sticker] = first.filter(|&face| possible.all(|other| other == face));
                }
            }
        }
        Some(colours)
    }

    /// [`sticker_colours`](Self::sticker_colours) as one symbol a sticker, with `?` for the hidden.
    pub(crate) fn sticker_text(&self) -> Option<String> {
        let faces = &self.puzzle.net()?.faces;
        let symbol = |colour: Option<usize>| colour.map_or('?', |face| faces[face].symbol);
        Some(self.sticker_colours()?.into_iter().map(symbol).collect())
    }
}
