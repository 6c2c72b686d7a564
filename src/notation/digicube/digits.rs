//! A position as Digicube holds it: a colour digit for each sticker, whether or not they make sense.

use super::{DigicubeModel, DigicubeMove, Place};
use crate::puzzle::Transform;

/// The digit for a colour that does not matter.
pub(crate) const ANY: u8 = 9;

/// The most digits that a position has.
const MOST: usize = 54;

/// For each digit of a position, the one that it comes from.
#[derive(Clone, Copy)]
pub(super) struct Shuffle([u8; MOST]);

impl Shuffle {
    fn identity() -> Self {
        Self(std::array::from_fn(|at| at as u8))
    }

    pub(super) fn new(places: &[Place], transform: &Transform) -> Self {
        let mut out = Self::identity();
        for to in places {
            let piece = usize::from(transform.piece[to.slot]);
            let twist = usize::from(transform.twist[to.slot]);
            for from in places.iter().filter(|place| place.slot == piece) {
                for (k, &sticker) in from.stickers.iter().enumerate() {
                    out.0[to.stickers[(k + twist) % to.faces()]] = sticker as u8;
                }
            }
        }
        out
    }

    #[inline]
    fn of(&self, values: &[u8; MOST]) -> [u8; MOST] {
        std::array::from_fn(|at| values[usize::from(self.0[at])])
    }
}

/// The piece that shows `colours`, given in twist order, and its twist.
pub(super) fn identify<'a>(places: &'a [Place], colours: &[u8]) -> Option<(&'a Place, usize)> {
    let faces = colours.len();
    let mut pieces = places.iter().filter(|piece| piece.faces() == faces);
    pieces.find_map(|piece| {
        let fits =
            |twist: &usize| (0..faces).all(|k| colours[(k + twist) % faces] == piece.sides[k]);
        Some((piece, (0..faces).find(fits)?))
    })
}

/// The colours of a position, side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Digits {
    model: DigicubeModel,
    colours: [u8; MOST],
}

impl Digits {
    pub(crate) fn solved(model: DigicubeModel) -> Self {
        let colours = std::array::from_fn(|at| (at / model.per_side()) as u8 + 1);
        Self { model, colours }
    }

    /// What the solved position looks like after `transform`.
    pub(crate) fn arranged(model: DigicubeModel, transform: &Transform) -> Self {
        Self::solved(model).shuffled(&Shuffle::new(model.places(), transform))
    }

    pub(crate) fn model(&self) -> DigicubeModel {
        self.model
    }

    pub(crate) fn colours(&self) -> &[u8] {
        &self.colours[..self.model.digits()]
    }

    /// Overwrites the digits from the first one of `side` onwards.
    pub(crate) fn paint(&mut self, side: u8, colours: &[u8]) {
        let first = usize::from(side - 1) * self.model.per_side();
        self.colours[first..][..colours.len()].copy_from_slice(colours);
    }

    #[inline]
    pub(super) fn shuffled(&self, shuffle: &Shuffle) -> Self {
        Self {
            model: self.model,
            colours: shuffle.of(&self.colours),
        }
    }

    /// This position after `steps`, whose sides its model must have.
    #[must_use]
    #[inline]
    pub(crate) fn after(self, steps: impl IntoIterator<Item = DigicubeMove>) -> Self {
        (steps.into_iter()).fold(self, |now, step| now.shuffled(self.model.shuffle(step)))
    }

    /// This position after `steps` have been done `times` times, by repeated squaring.
    #[must_use]
    pub(crate) fn after_repeating(mut self, steps: &[DigicubeMove], times: u32) -> Self {
        let mut power = Shuffle::identity();
        for &step in steps {
            power.0 = self.model.shuffle(step).of(&power.0);
        }
        for bit in 0..u32::BITS {
            if times >> bit & 1 == 1 {
                self = self.shuffled(&power);
            }
            power.0 = power.of(&power.0);
        }
        self
    }

    /// This position with 9s for the places that fail `keep`.
    #[must_use]
    pub(crate) fn only(mut self, keep: impl Fn(&Place) -> bool) -> Self {
        for place in self.model.places().iter().filter(|place| !keep(place)) {
            place.stickers.iter().for_each(|&at| self.colours[at] = ANY);
        }
        self
    }

    /// Whether every digit is that of `goal`, or lies where `goal` has a 9.
    #[inline]
    pub(crate) fn matches(&self, goal: &Self) -> bool {
        let pairs = self.colours.iter().zip(&goal.colours);
        pairs.fold(true, |all, (&own, &wanted)| {
            all & (wanted == own || wanted == ANY)
        })
    }

    /// Whether it matches `goal`, which a pyramid may do however it is held.
    pub(crate) fn reaches(&self, goal: &Self) -> bool {
        let ways = if self.model == DigicubeModel::Pyramid {
            usize::MAX
        } else {
            1
        };
        (self.model.holds().take(ways)).any(|hold| self.shuffled(hold).matches(goal))
    }

    /// Whether the piece now in `place` is one of those that tell how the puzzle is held.
    pub(crate) fn orients(&self, place: &Place) -> bool {
        identify(self.model.places(), &self.piece(place))
            .is_some_and(|piece| self.model.orients(piece.0))
    }

    /// The colours in `place`, in twist order.
    pub(super) fn piece(&self, place: &Place) -> Vec<u8> {
        place.stickers.iter().map(|&at| self.colours[at]).collect()
    }

    /// Whether `place` shows the same in both positions.
    pub(crate) fn agrees(&self, other: &Self, place: &Place) -> bool {
        (place.stickers.iter()).all(|&at| self.colours[at] == other.colours[at])
    }

    pub(crate) fn is_blank(&self, place: &Place) -> bool {
        place.stickers.iter().all(|&at| self.colours[at] == ANY)
    }

    /// Whether the places that pass `test` are all solved.
    pub(crate) fn has_solved(&self, test: impl Fn(&Place) -> bool) -> bool {
        let mut places = self.model.places().iter().filter(|place| test(place));
        places.all(|place| {
            (place.stickers.iter().zip(&place.sides)).all(|(&at, &side)| self.colours[at] == side)
        })
    }

    /// Whether it is in the standard orientation.
    pub(crate) fn is_upright(&self) -> bool {
        self.has_solved(|place| self.model.orients(place))
    }

    /// This position turned to the standard orientation, if the pieces that tell it are sound.
    pub(crate) fn upright(&self) -> Option<Self> {
        let mut held = self.model.holds().map(|hold| self.shuffled(hold));
        held.find(Self::is_upright)
    }

    /// Carries out `^location=colours`, given without its `^`. The error is Digicube's own message.
    pub(crate) fn set_piece(&mut self, text: &str) -> Result<(), &'static str> {
        let (name, colours) = text.split_once('=').unwrap_or((text, text));
        let place = self.model.locate(name)?;
        if colours.len() != place.faces() || !colours.bytes().all(|c| c.is_ascii_digit()) {
            return Err("Invalid colors");
        }
        self.model.admit(colours)?;
        let mut next = *self;
        for (at, colour) in place.stickers_by_side().into_iter().zip(colours.bytes()) {
            next.colours[at] = colour - b'0';
        }
        if !next.is_blank(place) {
            if colours.contains('9') {
                return Err("Invalid 9's");
            }
            identify(self.model.places(), &next.piece(place)).ok_or("Invalid colors")?;
        }
        *self = next;
        Ok(())
    }

    /// Carries out `/location` or `\location`. The error is Digicube's own message.
    pub(crate) fn twist(&mut self, name: &str, clockwise: bool) -> Result<(), &'static str> {
        let place = self.model.locate(name)?;
        let mut colours = self.piece(place);
        let listed_clockwise = match place.sides[..] {
            [_] => return Err("Invalid location"),
            // A corner's sides run clockwise if turning the first carries the second to the third.
            [first, second, _] => {
                let turn = DigicubeMove {
                    whole: true,
                    ..DigicubeMove::clockwise(first)
                };
                Self::solved(self.model).after([turn]).piece(place)[2] == second
            }
            _ => true,
        };
        if clockwise == listed_clockwise {
            colours.rotate_right(1);
        } else {
            colours.rotate_left(1);
        }
        for (&at, colour) in place.stickers.iter().zip(colours) {
            self.colours[at] = colour;
        }
        Ok(())
    }
}

impl DigicubeModel {
    /// Refuses the digits 5 and 6 on the pyramid.
    pub(crate) fn admit(self, digits: &str) -> Result<(), &'static str> {
        if self == Self::Pyramid && digits.contains(['5', '6']) {
            return Err("Invalid for current model");
        }
        Ok(())
    }

    fn locate(self, name: &str) -> Result<&'static Place, &'static str> {
        self.place(name).ok_or("Invalid location")
    }
}
