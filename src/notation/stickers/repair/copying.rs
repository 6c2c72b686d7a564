//! Slips in copying whole faces: turned, mirrored, or in another order.

use std::array::from_fn;

use super::prices::{
    EACH_TURNED_FACE, KNOWN_ORDER, MIRRORED_FACE, OTHER_ORDER, TOP_AND_BOTTOM, TURNED_FACE,
};
use crate::notation::likeliest::permutations;
use crate::notation::stickers::sheet::{Sheet, StickerSource, fixed_centres};
use crate::notation::stickers::words::ORDINALS;
use crate::notation::stickers::{STRAY, name};
use crate::puzzle::Net;
use crate::text::{list, quote};
use crate::{ErrorKind, Face};

/// The orders in which other programs list a cube's faces.
const KNOWN_ORDERS: [&str; 9] = [
    "URFDLB", "ULFRBD", "UFRBLD", "FRUDLB", "UDFBLR", "UDLRFB", "UDRLFB", "FRBLUD", "FBUDLR",
];
const TOP: usize = Face::U as usize;
const FRONT: usize = Face::F as usize;
const BOTTOM: usize = Face::D as usize;

/// Each face as it would be read if it was held in each way, the right one first.
pub(super) struct Views {
    /// The ways that are turns. As many mirrored ones follow them.
    turns: usize,
    each: usize,
    /// By the face as typed, the way, and the place on the true face: the sticker that was typed.
    sources: Vec<usize>,
    colours: Vec<u8>,
}

/// For each place on a face, where it is typed if the face is turned back by `angle` and perhaps
/// mirrored.
fn reading_places(net: &Net, face: usize, angle: f32, is_mirrored: bool) -> Vec<usize> {
    let (sin, cos) = angle.to_radians().sin_cos();
    let stickers = net.stickers.iter().filter(|sticker| sticker.face == face);
    let middles = Vec::from_iter(stickers.map(|sticker| {
        let middle = |[a, b]: [f32; 2]| {
            let along = sticker.polygon.iter().map(|it| a * it[0] + b * it[1]);
            (along.clone().fold(f32::MAX, f32::min)).midpoint(along.fold(f32::MIN, f32::max))
        };
        let right = middle([cos, sin]);
        (
            middle([-sin, cos]),
            if is_mirrored { -right } else { right },
        )
    }));
    let is_before = |a: &(f32, f32), b: &(f32, f32)| match (a.0 - b.0).abs() < 0.01 {
        true => a.1 < b.1,
        false => a.0 < b.0,
    };
    let place = |own| middles.iter().filter(|other| is_before(other, own)).count();
    middles.iter().map(place).collect()
}

impl Views {
    pub(super) fn new(sheet: &Sheet) -> Self {
        let (net, each) = (sheet.net(), sheet.each());
        // A triangle or a pentagon may be held with a point up or down.
        let turns = match net.faces.len() {
            4 => 6,
            6 => 4,
            _ => 10,
        };
        let mut sources = Vec::new();
        for (face, way) in
            (0..net.faces.len()).flat_map(|it| (0..2 * turns).map(move |way| (it, way)))
        {
            let places = reading_places(net, face, (360 / turns * way) as f32, way >= turns);
            sources.extend(places.into_iter().map(|place| face * each + place));
        }
        Self {
            turns,
            each,
            colours: sources.iter().map(|&it| sheet.colours[it]).collect(),
            sources,
        }
    }

    fn index(&self, copying: Copying, face: usize, place: usize) -> usize {
        let (from, way) = (
            usize::from(copying.from[face]),
            usize::from(copying.ways[face]),
        );
        (from * 2 * self.turns + way) * self.each + place
    }

    pub(super) fn colour(&self, copying: Copying, face: usize, place: usize) -> u8 {
        self.colours[self.index(copying, face, place)]
    }

    /// Where `sticker` was typed.
    pub(super) fn source(&self, copying: Copying, sticker: usize) -> usize {
        self.sources[self.index(copying, sticker / self.each, sticker % self.each)]
    }

    /// All the stickers, with `copying` undone.
    pub(super) fn colours(&self, copying: Copying) -> Vec<u8> {
        let stickers = 0..self.colours.len() / (2 * self.turns);
        Vec::from_iter(stickers.map(|it| self.colour(copying, it / self.each, it % self.each)))
    }

    fn words(&self, way: u8) -> String {
        let (is_mirrored, way) = (
            usize::from(way) >= self.turns,
            usize::from(way) % self.turns,
        );
        let angle = 360 / self.turns * way;
        match (is_mirrored, angle) {
            (false, 90) => "turned a quarter clockwise".into(),
            (false, 180) => "turned upside down".into(),
            (false, 270) => "turned a quarter anticlockwise".into(),
            (false, ..180) => format!("turned {angle}° clockwise"),
            (false, _) => format!("turned {}° anticlockwise", 360 - angle),
            (true, 0) => "mirrored left to right".into(),
            (true, 90) => "mirrored about its rising diagonal".into(),
            (true, 180) => "mirrored top to bottom".into(),
            (true, 270) => "mirrored to run in columns".into(),
            (true, _) => format!("mirrored left to right and {}", self.words(way as u8)),
        }
    }
}

/// For each face, the one that it was typed as and the way in which it was held.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Copying {
    from: [u8; 12],
    ways: [u8; 12],
}

impl Copying {
    pub(super) const RIGHT: Self = Self {
        from: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11],
        ways: [0; 12],
    };

    fn held(mut self, face: usize, way: usize) -> Self {
        self.ways[face] = way as u8;
        self
    }

    fn is_reordered(self) -> bool {
        self.from != Self::RIGHT.from
    }

    pub(super) fn kind(self) -> Option<ErrorKind> {
        match self.is_reordered() {
            true => Some(ErrorKind::FaceOrder),
            false => (self != Self::RIGHT).then_some(ErrorKind::FaceTurned),
        }
    }

    /// The true order of faces that were taken to be in the order `assumed`.
    fn order(self, assumed: [Face; 6]) -> String {
        let true_face = |typed: Face| (0..6).find(|&it| self.from[it] == typed as u8);
        name(&assumed.map(|typed| Face::ALL[true_face(typed).unwrap_or_default()]))
    }

    /// What it takes to undo this, if anything.
    pub(super) fn words(self, sheet: &Sheet, views: &Views) -> Option<String> {
        let (net, count) = (sheet.net(), sheet.palette.len());
        let faces = |is_meant: &dyn Fn(usize) -> bool| {
            Vec::from_iter(
                (0..count)
                    .filter(|&it| is_meant(it))
                    .map(|it| net.face_words(it)),
            )
        };
        let mut parts = Vec::new();
        if let (StickerSource::List(assumed), true, 6) = (sheet.source, self.is_reordered(), count)
        {
            let order = self.order(assumed);
            parts.push(format!(
                "the faces are read in the order {order} (give --face-order {order}, or else retype them)"
            ));
        } else if self.is_reordered() {
            let moved = faces(&|it| usize::from(self.from[it]) != it);
            parts.push(format!("the {} faces change places", list(moved)));
        }
        for (face, &way) in self.ways.iter().enumerate() {
            if way > 0 && !self.ways[..face].contains(&way) {
                let (alike, how) = (faces(&|it| self.ways[it] == way), views.words(way));
                parts.push(match alike.len() {
                    1 => format!("the {} face is {how}", alike[0]),
                    2 => format!("the {} faces are both {how}", list(alike)),
                    all if all == count => format!("every face is {how}"),
                    _ => format!("the {} faces are {how}", list(alike)),
                });
            }
        }
        (!parts.is_empty()).then(|| list(parts))
    }

    /// How to hold the `repaired` cube, if that may not be as it was held for typing it.
    pub(super) fn hold(self, sheet: &Sheet, repaired: &Sheet) -> Option<String> {
        let net = Some(sheet.net()).filter(|net| net.faces.len() == 6)?;
        let faces = [TOP, FRONT];
        let is_other = faces.iter().any(|&it| usize::from(self.from[it]) != it)
            || self.ways[TOP] > 0 && self.ways[BOTTOM] > 0 && self.ways[FRONT] == 0;
        let centre = |face: usize| {
            let sticker = fixed_centres(&sheet.puzzle, net).find(|it| it / sheet.each() == face)?;
            let colour = Some(repaired.colours[sticker]).filter(|&it| it < STRAY)?;
            let is_new = colour != sheet.colours[sticker] && sheet.colours[sticker] < STRAY;
            Some((format!("the {} centre", quote(sheet.word(colour))), is_new))
        };
        let given = |face: usize| {
            let from = usize::from(self.from[face]);
            match sheet.source {
                StickerSource::List(order) => {
                    let place = order.iter().position(|&it| it as usize == from);
                    format!("the face that you gave {}", ORDINALS[place.unwrap_or(from)])
                }
                _ => format!("the face that you gave as the {}", net.face_words(from)),
            }
        };
        let [top, front] = faces.map(|it| centre(it).unwrap_or_else(|| (given(it), false)));
        (is_other || top.1 && front.1).then(|| format!("{} on top and {} in front", top.0, front.0))
    }
}

/// Copyings that cost about the same.
#[derive(Clone, Copy)]
pub(super) enum Family {
    /// So many faces, each turned in its own way.
    Turned(usize),
    /// The commonest: both are read with the wrong face in front.
    TopAndBottom,
    /// One face mirrored, or all held alike.
    Mirrored,
    Order {
        is_known: bool,
        /// With one face turned or mirrored besides.
        and_face: bool,
    },
}

impl Family {
    pub(super) fn all(sheet: &Sheet) -> Vec<Self> {
        let faces = sheet.palette.len();
        let mut all = Vec::from_iter((1..=if faces > 6 { 2 } else { faces }).map(Self::Turned));
        all.push(Self::Mirrored);
        if faces != 6 {
            all.push(Self::Order {
                is_known: faces < 6,
                and_face: false,
            });
        } else {
            all.push(Self::TopAndBottom);
            for (is_known, and_face) in [(true, false), (false, false), (true, true), (false, true)]
            {
                all.push(Self::Order { is_known, and_face });
            }
        }
        all
    }

    /// The least that any of them costs.
    pub(super) fn cost(self) -> f32 {
        match self {
            Self::Turned(1) => TURNED_FACE,
            Self::Turned(faces) => TURNED_FACE + EACH_TURNED_FACE * faces as f32,
            Self::TopAndBottom => TOP_AND_BOTTOM,
            Self::Mirrored => MIRRORED_FACE,
            Self::Order { is_known, and_face } => {
                (if is_known { KNOWN_ORDER } else { OTHER_ORDER })
                    + TURNED_FACE * f32::from(and_face)
            }
        }
    }

    /// Each with its cost.
    pub(super) fn copyings(self, sheet: &Sheet, views: &Views) -> Vec<(Copying, f32)> {
        let (faces, turns, right) = (sheet.palette.len(), views.turns, Copying::RIGHT);
        let one_face = |base: Copying, first: usize, ways: std::ops::Range<usize>| {
            (first..faces).flat_map(move |face| ways.clone().map(move |way| base.held(face, way)))
        };
        let all = match self {
            Self::Turned(count) => (0..count).fold(vec![right], |all, _| {
                let next = |it: &Copying| {
                    it.ways
                        .iter()
                        .rposition(|&way| way > 0)
                        .map_or(0, |it| it + 1)
                };
                Vec::from_iter(all.iter().flat_map(|it| one_face(*it, next(it), 1..turns)))
            }),
            Self::TopAndBottom => {
                let ways = (1..turns).flat_map(|top| (1..turns).map(move |bottom| (top, bottom)));
                Vec::from_iter(ways.map(|it| right.held(TOP, it.0).held(BOTTOM, it.1)))
            }
            Self::Mirrored => {
                let alike = |way| (0..faces).fold(right, |all, face| all.held(face, way));
                Vec::from_iter(
                    one_face(right, 0, turns..2 * turns).chain((1..2 * turns).map(alike)),
                )
            }
            Self::Order { .. } if faces > 6 => {
                let pairs = (0..faces).flat_map(|a| (0..a).map(move |b| (a, b)));
                Vec::from_iter(pairs.map(|(a, b)| {
                    let mut exchanged = right;
                    exchanged.from.swap(a, b);
                    exchanged
                }))
            }
            Self::Order { is_known, and_face } => {
                let orders = permutations(faces).skip(1).map(|order| Copying {
                    from: from_fn(|face| order.get(face).copied().unwrap_or(face as u8)),
                    ..right
                });
                let orders = orders.filter(|it| match sheet.source {
                    _ if faces < 6 => true,
                    StickerSource::List(assumed) => {
                        KNOWN_ORDERS.contains(&&*it.order(assumed)) == is_known
                    }
                    _ => !is_known && (0..6).filter(|&at| it.from[at] != at as u8).count() == 2,
                });
                match and_face {
                    true => Vec::from_iter(orders.flat_map(|it| one_face(it, 0, 1..2 * turns))),
                    false => orders.collect(),
                }
            }
        };
        let mirror = |it: &Copying| {
            let is_extra =
                matches!(self, Self::Order { .. }) && it.ways.iter().any(|&way| way >= turns as u8);
            (MIRRORED_FACE - TURNED_FACE) * f32::from(is_extra)
        };
        Vec::from_iter(all.iter().map(|it| (*it, self.cost() + mirror(it))))
    }
}
