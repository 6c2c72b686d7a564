//! The words that a built-in puzzle reads beside the names of its moves: the slices, blocks and
//! rotations of cubing.js, and its names for the Megaminx's faces.
//!
//! A word stands for some of the puzzle's own moves, so no list of moves and no answer has it.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::Naming;
use crate::notation::layers::Parts;
use crate::puzzle::Origin;
use crate::{Face, Puzzle};

/// Our name and cubing.js's, for the faces of the Megaminx where they differ.
pub(super) const MEGAMINX_FACES: [(&str, &str); 4] =
    [("DL", "FL"), ("DR", "FR"), ("DBL", "DL"), ("DBR", "DR")];

/// The most bytes in a word, as in `BL_BR_Uv`.
const LONGEST: usize = 9;

#[derive(Clone, PartialEq)]
pub(super) struct Meaning {
    pub(super) parts: Parts,
    /// Whether the parts commute, so that an amount can go on each.
    pub(super) on_one_axis: bool,
}

/// What a word means to us and to cubing.js.
#[derive(Default)]
pub(super) struct Word {
    pub(super) own: Option<Meaning>,
    pub(super) twizzle: Option<Meaning>,
}

#[derive(Default)]
pub(super) struct Vocabulary(HashMap<String, Word>);

impl Puzzle {
    /// Its words, if it is built in.
    pub(super) fn words(&self) -> Option<&'static Vocabulary> {
        static ALL: [OnceLock<Vocabulary>; Puzzle::NAMES.len()] =
            [const { OnceLock::new() }; Puzzle::NAMES.len()];
        let Origin::BuiltIn(index) = *self.origin else {
            return None;
        };
        Some(ALL[index].get_or_init(|| Vocabulary::of(self)))
    }

    pub(in crate::notation) fn is_megaminx(&self) -> bool {
        self.is_built_in("megaminx")
    }
}

impl Vocabulary {
    fn of(puzzle: &Puzzle) -> Self {
        let mut words = Self::default();
        for naming in [Naming::Own, Naming::Twizzle] {
            let mut list = List {
                puzzle,
                naming,
                words: &mut words,
            };
            match (puzzle.name(), puzzle.cube_size()) {
                (_, Some(size)) => list.cube(size),
                ("skewb", _) => list.skewb(),
                ("pyraminx", _) => list.pyraminx(),
                ("megaminx", _) => list.megaminx(),
                ("fto", _) => list.fto(),
                _ => {}
            }
        }
        words
    }

    /// The longest word that `text` starts with, and its length.
    pub(super) fn longest(&self, text: &str) -> Option<(usize, &Word)> {
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let most = text.bytes().take(LONGEST).take_while(is_part).count();
        let found = |length| Some((length, self.0.get(&text[..length])?));
        (1..=most).rev().find_map(found)
    }
}

/// Adds the words of one naming.
struct List<'a> {
    puzzle: &'a Puzzle,
    naming: Naming,
    words: &'a mut Vocabulary,
}

/// A face's name, and the turn of the whole puzzle about it.
type FaceRotation<'a> = (&'a str, (usize, i32));

impl List<'_> {
    /// A word keeps its first meaning: `FRv` is about the face `FR`, not the edge of `F` and `R`.
    fn add(&mut self, text: String, parts: Parts, on_one_axis: bool) {
        let word = self.words.0.entry(text).or_default();
        let meaning = match self.naming {
            Naming::Own => &mut word.own,
            Naming::Twizzle => &mut word.twizzle,
        };
        meaning.get_or_insert(Meaning { parts, on_one_axis });
    }

    fn step(&self, name: &str, sign: i32) -> (usize, i32) {
        let index = self.puzzle.move_index(name);
        (index.expect("a built-in puzzle has its own moves"), sign)
    }

    fn cube_sides(&self) -> [FaceRotation<'static>; 6] {
        let rotation = |face: Face| self.puzzle.cube_rotation(face);
        Face::ALL.map(|face| (face.name(), rotation(face).expect("a cube has x, y and z")))
    }

    fn cube(&mut self, size: u32) {
        self.rotations(&self.cube_sides());
        // All the inner layers. A 4x4x4 has no other middle for the capital to mean.
        for (slice, face) in [("m", Face::L), ("e", Face::D), ("s", Face::F)] {
            let inner = (size >= 4).then(|| self.puzzle.layer_range(size, face, 2..=size - 1));
            let Some(parts) = inner.flatten() else {
                continue;
            };
            if size == 4 {
                self.add(slice.to_uppercase(), parts.clone(), true);
            }
            self.add(slice.into(), parts, true);
        }
    }

    fn skewb(&mut self) {
        let sides = self.cube_sides();
        for (name, clockwise) in [
            ("U", [Face::U, Face::L, Face::B]),
            ("R", [Face::D, Face::R, Face::B]),
            ("L", [Face::D, Face::L, Face::F]),
            ("B", [Face::D, Face::B, Face::L]),
            ("D", [Face::D, Face::F, Face::R]),
            ("UL", [Face::U, Face::F, Face::L]),
            ("UR", [Face::U, Face::B, Face::R]),
            ("F", [Face::U, Face::R, Face::F]),
        ] {
            let corner = clockwise.map(|face| sides[face as usize]);
            self.add(format!("{name}v"), about_corner(corner), false);
        }
    }

    /// Layers count from a tip under its small letter, and from the face opposite under its name.
    fn pyraminx(&mut self) {
        self.add("y".into(), vec![self.step("Uv", 1)], true);
        for (big, face) in [("U", "D"), ("L", "BR"), ("R", "BL"), ("B", "F")] {
            let (small, whole) = (big.to_lowercase(), format!("{big}v"));
            let [tip, two, all] = [&small, big, &whole].map(|name| self.step(name, 1));
            self.layers(&small, big, [vec![tip], vec![two], vec![all]]);
            let undo_all = (all.0, -1);
            let blocks = [vec![two, undo_all], vec![tip, undo_all], vec![undo_all]];
            self.add(face.into(), blocks[0].clone(), true);
            self.layers(face, &format!("{face}w"), blocks);
        }
    }

    fn megaminx(&mut self) {
        self.add("y".into(), vec![self.step("Uv", 1)], true);
        // The faces come first among the moves, and each is six places from its opposite.
        let own = |face: usize| self.puzzle.moves()[face].name();
        let sides: [FaceRotation; 12] = std::array::from_fn(|face| {
            let renamed = MEGAMINX_FACES.iter().find(|names| names.0 == own(face));
            let renamed = renamed.filter(|_| self.naming == Naming::Twizzle);
            let sign = if face < 6 { 1 } else { -1 };
            let rotation = self.step(&format!("{}v", own(face % 6)), sign);
            (renamed.map_or(own(face), |names| names.1), rotation)
        });
        for (face, &(name, whole)) in sides.iter().enumerate() {
            for spelling in cases(name) {
                self.add(spelling, vec![(face, 1)], true);
            }
            let two = vec![((face + 6) % 12, 1), whole];
            self.add(name.to_lowercase(), two.clone(), true);
            self.layers(
                name,
                &name.to_lowercase(),
                [vec![(face, 1)], two, vec![whole]],
            );
            self.add(format!("{name}v"), vec![whole], true);
        }
        // Only cubing.js names edges and corners, and under our names `FRv` would be an edge.
        if self.naming == Naming::Twizzle {
            self.rotations(&sides);
        }
    }

    /// `Uw` or `u` for two layers, `Us` or `2U` for the slice, and `Uv` for all.
    fn fto(&mut self) {
        for face in 0..8 {
            let own = |face: usize| self.puzzle.moves()[face].name();
            let (name, sign) = (own(face), if face < 4 { 1 } else { -1 });
            let whole = self.step(&format!("{}v", own(face % 4)), sign);
            let two = vec![((face + 4) % 8, 1), whole];
            self.add(name.to_lowercase(), two.clone(), true);
            self.add(format!("{name}w"), two.clone(), true);
            self.add(format!("{name}s"), [&two[..], &[(face, -1)]].concat(), true);
            self.add(format!("{name}v"), vec![whole], true);
            self.layers(
                name,
                &name.to_lowercase(),
                [vec![(face, 1)], two, vec![whole]],
            );
        }
    }

    /// `2A` for a layer, `2B` for the outer two, and `2-3A` or `2-3B` for a range. `blocks` are the
    /// outer one, two and three layers.
    fn layers(&mut self, layer: &str, block: &str, blocks: [Parts; 3]) {
        for last in 1..=3 {
            self.add(format!("{last}{block}"), blocks[last - 1].clone(), true);
            for first in 1..=last {
                let mut parts = blocks[last - 1].clone();
                for &(index, sign) in blocks[..first - 1].last().into_iter().flatten() {
                    match parts.iter().position(|&part| part == (index, sign)) {
                        Some(place) => _ = parts.remove(place),
                        None => parts.push((index, -sign)),
                    }
                }
                self.add(format!("{first}-{last}{layer}"), parts.clone(), true);
                self.add(format!("{first}-{last}{block}"), parts.clone(), true);
                if first == last {
                    self.add(format!("{last}{layer}"), parts, true);
                }
            }
        }
    }

    /// `Rv`, `UFv` and `URFv`, about a face, an edge and a corner, whose faces come in any order.
    fn rotations(&mut self, sides: &[FaceRotation]) {
        for &(name, whole) in sides {
            self.add(format!("{name}v"), vec![whole], true);
        }
        let Some(net) = self.puzzle.net() else { return };
        for stickers in &net.slots {
            // A slot lists its stickers anticlockwise.
            let [a, c, b] = stickers[..] else { continue };
            let [a, b, c] = [a, b, c].map(|sticker| sides[net.stickers[sticker].face]);
            for corner @ [a, b, c] in [[a, b, c], [b, c, a], [c, a, b]] {
                // Once `a` has gone to `b` and `b` to `c`, a step about `b` takes `c` back to `a`.
                let about_edge = [about_corner(corner), vec![b.1]].concat();
                for mark in ["", "_"] {
                    let name = |faces: &[&str]| faces.join(mark) + "v";
                    self.add(name(&[a.0, b.0]), about_edge.clone(), false);
                    self.add(name(&[a.0, b.0, c.0]), about_corner(corner), false);
                    self.add(name(&[a.0, c.0, b.0]), about_corner(corner), false);
                }
            }
        }
    }
}

/// A clockwise step about the corner that has these faces clockwise: the step about `a` takes `b`
/// to `c`, and then the step about `c` takes `a` to `b`.
fn about_corner([a, _, c]: [FaceRotation; 3]) -> Parts {
    vec![a.1, c.1]
}

/// `BR`, `Br` and `bR`: a name with any of its letters small, but not all.
fn cases(name: &str) -> impl Iterator<Item = String> {
    (0..(1u32 << name.len()) - 1).map(move |small| {
        let letter = |(place, letter): (usize, char)| match small >> place & 1 {
            0 => letter,
            _ => letter.to_ascii_lowercase(),
        };
        name.chars().enumerate().map(letter).collect()
    })
}
