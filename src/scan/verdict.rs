//! How far the likeliest cube is to be trusted, and what to tell the user.

use super::Scan;
use super::clusters::usual_order;
use super::face::Sample;
use super::palette::distance;
use super::placement::{Placement, turned};
use super::resolve::{Coloured, Resolution, resolve};
use crate::notation::likeliest::Laws;
use crate::text::list;
use crate::{Error, ErrorKind, Face, Puzzle, Result};

/// The most other cubes that are given, and stickers that a message names.
const MAX_ALTERNATIVES: usize = 5;
const MAX_NAMED: usize = 8;
/// The squared distance within which a colour gets the name of a usual one.
const NAMED_WITHIN: f32 = 0.1;
/// The cost of a sticker above which the colours are no six clusters, but noise.
const NOISE: f32 = -1.5;

/// Six faces' colours, and the likeliest cube that shows them.
pub(super) struct Attempt {
    puzzle: Puzzle,
    size: usize,
    samples: Vec<Sample>,
    is_given: bool,
    found: Resolution,
    /// The other sizes of cube that would look the same.
    other_sizes: Vec<usize>,
}

impl Attempt {
    pub(super) fn new(size: usize, samples: Vec<Sample>, given: Option<Placement>) -> Self {
        let puzzle = Puzzle::named(&format!("{size}x{size}")).expect("these cubes are built in");
        let laws = Laws::of(&puzzle).expect("a built-in puzzle has laws");
        Self {
            found: resolve(laws, size, &samples, given),
            puzzle,
            size,
            samples,
            is_given: given.is_some(),
            other_sizes: Vec::new(),
        }
    }

    /// The same, where cubes of these sizes would look no different.
    pub(super) fn or_of_sizes(self, other_sizes: Vec<usize>) -> Self {
        Self {
            other_sizes,
            ..self
        }
    }

    /// How many stickers do not look as the cube says.
    pub(super) fn misfits(&self) -> usize {
        match self.found.is_whole && !self.found.has_twin_colours() {
            true => self.found.overruled.len() + self.found.strays.len(),
            false => self.samples.len(),
        }
    }

    /// For each photo, how many of these stickers of the net are in it.
    fn by_photo<'a>(&self, stickers: impl IntoIterator<Item = &'a usize>) -> [usize; 6] {
        let mut counts = [0; 6];
        for sticker in stickers {
            counts[self.found.placement.0[sticker / (self.size * self.size)].photo] += 1;
        }
        counts
    }

    /// Whether so much is amiss that the cube is a mere guess.
    pub(super) fn has_failed(&self) -> bool {
        let Resolution {
            overruled,
            strays,
            unclear,
            ..
        } = &self.found;
        let worst = self
            .by_photo(overruled.iter().chain(strays))
            .into_iter()
            .max();
        overruled.len() > self.size.max(3)
            || worst.is_some_and(|count| 3 * count > self.size * self.size)
            || self.misfits() > self.samples.len() / 8
            || unclear.len() > self.samples.len() / 3
            || self.found.cost > NOISE * self.samples.len() as f32
    }

    /// `names` are those of the photos, and `verb` is how one gets them.
    pub(super) fn conclude(self, names: &[String; 6], verb: &str) -> Result<Scan> {
        if self.has_failed() {
            return Err(Error::new(ErrorKind::NoCube, self.failure(names, verb)));
        }
        let found = &self.found;
        let mut uncertain = [
            &found.unclear[..],
            &found.unplaced,
            &found.overruled,
            &found.faulty,
        ]
        .concat();
        if !self.other_sizes.is_empty() {
            uncertain.extend(0..self.samples.len());
        }
        uncertain.sort_unstable();
        uncertain.dedup();
        let facelets = self.letters(&found.cube);
        let rivals = found.rivals.iter().take(MAX_ALTERNATIVES);
        let photo = |face: Face| &names[found.placement.0[face as usize].photo];
        let colours = self.colour_names();
        let face = |face: Face| match colours.filter(|_| self.size % 2 == 1) {
            Some(colours) => format!("the {} centre", colours[face as usize]),
            None => format!("the face in {}", photo(face)),
        };
        Ok(Scan {
            position: self.puzzle.parse_position(&facelets)?,
            facelets,
            uncertain,
            alternatives: rivals.map(|it| self.letters(it)).collect(),
            doubts: self.doubts(names),
            is_ambiguous: !found.unplaced.is_empty(),
            photos: found.placement.0.map(|side| (side.photo, side.turns)),
            hold: (!self.is_given)
                .then(|| format!("{} on top and {} in front", face(Face::U), face(Face::F))),
            colours,
        })
    }

    /// The colour that each face's letter stands for. Fixed centres name the faces.
    fn naming(&self, cube: &Coloured) -> [u8; 6] {
        let each = self.size * self.size;
        match self.size % 2 {
            1 => std::array::from_fn(|face| cube.colours[face * each + each / 2]),
            _ => cube.scheme,
        }
    }

    fn letters(&self, cube: &Coloured) -> String {
        let naming = self.naming(cube);
        let letter = |colour: &u8| {
            naming
                .iter()
                .position(|it| it == colour)
                .map_or("?", |it| Face::ALL[it].name())
        };
        cube.colours.iter().map(letter).collect()
    }

    fn colour_names(&self) -> Option<[&'static str; 6]> {
        let (order, worst) = usual_order(&self.found.means);
        // Names that make the usual scheme are hardly wrong, however odd the light.
        let is_usual = self.found.cube.scheme == order;
        let trust = if is_usual { 5.0 } else { 1.0 };
        let faces = &self
            .puzzle
            .net()
            .filter(|_| worst < NAMED_WITHIN * trust)?
            .faces;
        let name = |colour: u8| {
            faces[order
                .iter()
                .position(|&it| it == colour)
                .unwrap_or_default()]
            .colour
        };
        Some(self.naming(&self.found.cube).map(name))
    }

    /// Stickers of the net, by their places in the photos.
    fn places(&self, stickers: &[usize], names: &[String; 6]) -> String {
        let (size, seen) = (self.size, self.found.placement.stickers(self.size));
        let mut stickers = Vec::from_iter(stickers.iter().map(|&it| seen[it]));
        stickers.sort_unstable();
        let place = |at: &usize| {
            let (row, column) = (at / size % size + 1, at % size + 1);
            format!("{}, row {row}, column {column}", names[at / (size * size)])
        };
        let more = stickers.len().saturating_sub(MAX_NAMED);
        let named = stickers.iter().take(MAX_NAMED).map(place);
        Vec::from_iter(named.chain((more > 0).then(|| format!("and {more} more")))).join("; ")
    }

    fn doubts(&self, names: &[String; 6]) -> Vec<String> {
        let Resolution {
            unclear,
            unplaced,
            overruled,
            ..
        } = &self.found;
        let mut doubts = Vec::new();
        if !overruled.is_empty() {
            doubts.push(format!(
                "these stickers look like another colour than the pieces allow, for a logo, glare or a twisted piece: {}",
                self.places(overruled, names)
            ));
        }
        if !unclear.is_empty() {
            doubts.push(format!(
                "these stickers are uncertain: {}",
                self.places(unclear, names)
            ));
        }
        if !unplaced.is_empty() {
            let count = match self.found.rivals.len() {
                others @ ..=MAX_ALTERNATIVES => format!("{} ways", others + 1),
                _ => "many ways".into(),
            };
            doubts.push(format!(
                "more than one cube fits these photos, which can be put together in {count}; take \
                 each upright as in the net, and give their face order"
            ));
        }
        if !self.found.faulty.is_empty() && unplaced.is_empty() {
            let fault = match self.size {
                2 => "a twisted corner",
                _ => "a twisted, flipped or swapped piece",
            };
            doubts.push(format!(
                "these photos also fit together as a cube with {fault}; if it may have one, take \
                 each upright as in the net, and give their face order"
            ));
        }
        if !doubts.is_empty() && !self.found.strays.is_empty() {
            let places = self.places(&self.found.strays, names);
            doubts.push(format!("something may be hiding these stickers: {places}"));
        }
        if !self.other_sizes.is_empty() {
            let others =
                Vec::from_iter(self.other_sizes.iter().map(|it| format!("{it}x{it}x{it}")));
            doubts.push(format!(
                "no gaps show between stickers of one colour, so the size is uncertain: it may also be a {}; \
                 say which puzzle it is",
                others.join(" or a ")
            ));
        }
        doubts
    }

    /// Two photos that look the same, in some way up, and are not of a face of one colour.
    pub(super) fn twins(&self) -> Option<[usize; 2]> {
        let each = self.size * self.size;
        let rgb = |photo: usize, place: usize| {
            let rgb = self.samples[photo * each + place].rgb;
            rgb.map(|it| it / (rgb.into_iter().fold(0.0, f32::max) + 0.05))
        };
        let apart = |[a, b]: [usize; 2], turns: usize| {
            let apart = |place| distance(rgb(a, place), rgb(b, turned(self.size, place, turns)));
            (0..each).map(apart).fold(0.0, f32::max)
        };
        let mut pairs = (0..6).flat_map(|b| (0..b).map(move |a| [a, b]));
        pairs.find(|&pair| (0..4).any(|turns| apart(pair, turns) < 0.02))
    }

    fn failure(&self, names: &[String; 6], verb: &str) -> String {
        if self.found.has_twin_colours() {
            let twins = self
                .twins()
                .map(|[a, b]| format!(", and {} and {} look the same", names[a], names[b]));
            return format!(
                "six different colours cannot be made out{}; {verb} all six faces again in more even light",
                twins.unwrap_or_default()
            );
        }
        if let Some([a, b]) = self.twins() {
            return format!(
                "{} and {} look like the same face; {verb} the one that is missing",
                names[a], names[b]
            );
        }
        if self.is_given {
            let free = Self::new(self.size, self.samples.clone(), None);
            if free.misfits() == 0 && !free.has_failed() {
                return "the colours make a cube only with the faces in another order, or turned; check the face order, and that each face is upright as in the net".into();
            }
        }
        let Resolution {
            overruled,
            strays,
            unclear,
            ..
        } = &self.found;
        let sure = self.by_photo(overruled.iter().chain(strays));
        let counts = if sure == [0; 6] {
            self.by_photo(unclear)
        } else {
            sure
        };
        let worst = counts.into_iter().max().unwrap_or_default();
        let blamed = Vec::from_iter(
            (0..6)
                .filter(|&it| 3 * counts[it] >= 2 * worst)
                .map(|it| &names[it]),
        );
        format!(
            "the colours make no {} that can be solved, and fit worst in {}; {verb} {} again without glare or shadow; if that does not help, a piece may be twisted or flipped, or a layer was turned between faces",
            self.puzzle.name(),
            list(&blamed),
            if blamed.len() == 1 { "it" } else { "them" },
        )
    }
}
