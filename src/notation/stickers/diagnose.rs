//! Why stickers are no position: the first thing wrong with them, in the user's own symbols.

use super::place::{Unplaced, fitting};
use super::sheet::{Sheet, StickerSource, fixed_centres};
use super::{BLANK, STRAY, centre};
use crate::puzzle::Orbit;
use crate::sort::CompactSort;
use crate::text::{list, quote};
use crate::{Cube, Error, ErrorKind, Result};

/// The most pieces that a message names.
const NAMED: usize = 4;

pub(super) fn fault(
    kind: ErrorKind,
    message: String,
    stickers: impl IntoIterator<Item = usize>,
) -> Error {
    Error::new(kind, message).with_stickers(stickers.into_iter().collect())
}

impl Sheet {
    fn slots(&self) -> impl Iterator<Item = (&Orbit, usize)> {
        let orbits = self.puzzle.orbits().iter();
        orbits.flat_map(|orbit| orbit.slots.clone().map(move |slot| (orbit, slot)))
    }

    fn stickers_of(&self, slots: &[usize]) -> Vec<usize> {
        let stickers = slots.iter().flat_map(|&slot| &self.net().slots[slot]);
        stickers.copied().collect()
    }

    /// The symbols on a slot.
    fn shown_at(&self, slot: usize) -> String {
        self.spelled(self.net().slots[slot].iter().map(|&it| self.colours[it]))
    }

    fn pieces_words(&self, slots: &[usize]) -> String {
        let named = slots.iter().take(NAMED).map(|&it| self.piece_words(it));
        list(named.chain((slots.len() > NAMED).then(|| format!("{} more", slots.len() - NAMED))))
    }

    /// Checks that there is no colour too many, and that a 3x3x3's centres differ.
    pub(super) fn check_symbols(&self) -> Result<()> {
        let strays =
            Vec::from_iter((0..self.colours.len()).filter(|&at| self.colours[at] == STRAY));
        if let Some(&first) = strays.first() {
            let message = format!(
                "wrong colour count: {} is none of the {} colours {}",
                self.sticker_words(first),
                self.palette.len(),
                list(self.palette.iter().map(|word| quote(word))),
            );
            return Err(fault(ErrorKind::ColourCount, message, strays));
        }
        for colour in (0..6).filter(|_| self.puzzle.is_cube()) {
            let faces = Vec::from_iter((0..6).filter(|&it| self.colours[centre(it)] == colour));
            if faces.len() > 1 {
                let message = format!(
                    "the centres of the {} faces are the same colour, {}; each face needs its own",
                    list(faces.iter().map(|&face| self.net().face_words(face))),
                    quote(self.word(colour)),
                );
                let stickers = faces.into_iter().map(centre);
                return Err(fault(ErrorKind::DuplicateCentre, message, stickers));
            }
        }
        Ok(())
    }

    /// What is wrong with stickers that make no position, in the scheme that suits them best.
    pub(super) fn first_fault(&self) -> Error {
        let all = self.schemes().into_iter().map(|it| self.faces_by(&it));
        let faces = all.min_by_key(|faces| self.misfits(faces).len());
        let found = faces.and_then(|faces| self.check_pieces(&faces).err());
        found.unwrap_or_else(|| self.unplaced(Unplaced::Misfit))
    }

    /// Checks that the stickers, which are of these `faces`, make pieces that exist, none too often.
    pub(super) fn check_pieces(&self, faces: &[u8]) -> Result<()> {
        let pieces = (self.check_each(faces)).and_then(|()| self.check_twice(faces));
        if self.source != StickerSource::Pieces {
            self.check_counts(pieces.as_ref().err())?;
        }
        pieces
    }

    /// How many stickers have each colour.
    pub(super) fn counts(&self) -> Vec<usize> {
        let count = |colour| self.colours.iter().filter(|&&it| it == colour).count();
        (0..self.palette.len() as u8).map(count).collect()
    }

    /// `suspects` is what is wrong with the pieces, which narrows down the stickers to blame.
    fn check_counts(&self, suspects: Option<&Error>) -> Result<()> {
        let (counts, each) = (self.counts(), self.each());
        let is_wrong = |count: usize| count > each || count < each && !self.has_blanks();
        let wrong = (counts.iter().zip(&self.palette)).filter(|it| is_wrong(*it.0));
        let wrong = Vec::from_iter(wrong.map(|(count, word)| match &**word {
            "?" => "one colour is missing".into(),
            word => format!("{} is on {count}", quote(word)),
        }));
        if wrong.is_empty() {
            return Ok(());
        }
        let centres = Vec::from_iter(fixed_centres(&self.puzzle, self.net()));
        let is_surplus = |sticker: &usize| {
            let count = counts.get(usize::from(self.colours[*sticker]));
            count.is_some_and(|&it| it > each) && !centres.contains(sticker)
        };
        let suspects = suspects.map_or(&[][..], Error::stickers).iter().copied();
        let mut stickers: Vec<usize> = suspects.filter(is_surplus).collect();
        if stickers.is_empty() {
            stickers = (0..self.colours.len()).filter(is_surplus).collect();
        }
        let message = format!(
            "wrong colour count: each colour belongs on {each} stickers, but {}",
            list(wrong)
        );
        Err(fault(ErrorKind::ColourCount, message, stickers))
    }

    /// The slots that show what no piece has.
    fn misfits(&self, faces: &[u8]) -> Vec<usize> {
        let net = self.net();
        let wrong = (self.slots()).filter(|it| fitting(net, it.0, faces, it.1).next().is_none());
        wrong.map(|(_, slot)| slot).collect()
    }

    fn check_each(&self, faces: &[u8]) -> Result<()> {
        let mut wrong = self.misfits(faces);
        if wrong.is_empty() {
            return Ok(());
        }
        let mut mirrored = faces.to_vec();
        for stickers in &self.net().slots {
            mirrored.swap(stickers[0], stickers[stickers.len() - 1]);
        }
        let even_so = self.misfits(&mirrored);
        wrong.compact_sort_by_key(|slot| !even_so.contains(slot));
        let (slot, others) = (wrong[0], &wrong[1..]);
        let (piece, shown) = (self.piece_words(slot), self.shown_at(slot));
        let is_mirrored = !even_so.contains(&slot);
        let mut message = match is_mirrored {
            true => format!("{piece}, {shown}, is mirrored: its colours run the wrong way round"),
            false => format!(
                "{piece} is impossible: no {} has the colours {shown}",
                self.noun(slot)
            ),
        };
        if !others.is_empty() {
            message += &format!("; also look at {}", self.pieces_words(others));
        }
        let kind = match is_mirrored && self.puzzle.is_cube() {
            true => ErrorKind::MirroredCorner,
            false => ErrorKind::ImpossiblePiece,
        };
        Err(fault(kind, message, self.stickers_of(&wrong)))
    }

    fn check_twice(&self, faces: &[u8]) -> Result<()> {
        let (net, class) = (self.net(), &self.puzzle.definition.mask.class);
        // For the first of each set of like pieces: the slots that must hold one, and how many can.
        let (mut places, mut supply) = (vec![Vec::new(); class.len()], vec![0; class.len()]);
        for (orbit, slot) in self.slots() {
            supply[usize::from(class[slot])] += 1;
            let mut kinds = fitting(net, orbit, faces, slot).map(|it| usize::from(class[it.0]));
            if let Some(first) = kinds.next().filter(|&first| kinds.all(|it| it == first)) {
                places[first].push(slot);
            }
        }
        let surplus = Vec::from_iter((0..class.len()).filter(|&it| places[it].len() > supply[it]));
        let Some(&piece) = surplus.first() else {
            return Ok(());
        };
        let (noun, shown) = (self.noun(piece), self.shown_at(places[piece][0]));
        let at = self.pieces_words(&places[piece]);
        let mut message = match supply[piece] {
            1 => format!("duplicate piece: {at} are the same, {shown}"),
            most => {
                format!("duplicate piece: only {most} such {noun}s can be {shown}, and {at} are")
            }
        };
        let mut orbit = self.slots().filter(|it| it.0.slots.contains(&piece));
        let missing = orbit.find(|&(_, other)| places[other].len() < supply[other]);
        if let Some((_, other)) = missing.filter(|_| !self.has_blanks()) {
            let sticker = |face| faces.iter().position(|&it| usize::from(it) == face);
            let colours = net.look(other, 0).filter_map(sticker);
            let colours = self.spelled(colours.map(|it| self.colours[it]));
            message += &format!(", and {colours} is missing");
        }
        let stickers = surplus.iter().flat_map(|&it| self.stickers_of(&places[it]));
        Err(fault(ErrorKind::DuplicatePiece, message, stickers))
    }

    pub(super) fn unplaced(&self, why: Unplaced) -> Error {
        let (slot, cause) = match why {
            Unplaced::Misfit => {
                let message =
                    "the stickers that are given fit no position, whatever the others are";
                return Error::new(ErrorKind::ImpossiblePiece, message);
            }
            Unplaced::Vague(slot) => (
                slot,
                "which fits no one piece and no whole set of like pieces; give all its stickers or none",
            ),
            Unplaced::Twins(slot) => (
                slot,
                "and pieces that look alike must be all given or all `?`",
            ),
        };
        let (piece, shown) = (self.piece_words(slot), self.shown_at(slot));
        let message = format!("{piece} shows {shown}, {cause}");
        fault(ErrorKind::Unsupported, message, self.stickers_of(&[slot]))
    }

    /// The error for a 3x3x3's partial stickers that stand for too many positions.
    pub(super) fn too_vague(&self) -> Error {
        let is_vague = |&slot: &usize| {
            let stickers = &self.net().slots[slot];
            let given = stickers.iter().filter(|&&at| self.colours[at] != BLANK);
            given.count() == 1 && stickers.len() > 1
        };
        let vague = Vec::from_iter((0..self.puzzle.slots()).filter(is_vague));
        let message = format!(
            "one sticker does not say which piece is at {}; give a second one, or `?` for the \
             whole piece",
            self.pieces_words(&vague)
        );
        fault(ErrorKind::Unsupported, message, self.stickers_of(&vague))
    }
}

/// The laws that `cube` breaks, and none of those that it keeps.
pub(super) fn broken_laws(cube: &Cube) -> Error {
    let mut broken = Vec::new();
    if cube.total_flip() != 0 {
        let message =
            "one edge is flipped: moves flip edges in pairs, and an odd number face the wrong way";
        broken.push((ErrorKind::FlippedEdge, message.into()));
    }
    if cube.total_twist() != 0 {
        let message = format!(
            "one corner is twisted {}: moves twist corners by whole turns in all, and the twists \
             here are a third of a turn off",
            direction(cube.total_twist())
        );
        broken.push((ErrorKind::TwistedCorner, message));
    }
    if cube.edges_are_odd() != cube.corners_are_odd() {
        let message = "two pieces are swapped: moves keep the parity of the edges and the corners \
            the same, and here it differs";
        broken.push((ErrorKind::Parity, message.into()));
    }
    let kind = broken.first().map_or(ErrorKind::NotInGroup, |law| law.0);
    let messages: Vec<String> = broken.into_iter().map(|law| law.1).collect();
    Error::new(kind, messages.join("; and "))
}

/// The way a corner turns, seen from outside, when its twist grows by `twist`.
pub(super) fn direction(twist: usize) -> &'static str {
    // Slot names run anticlockwise.
    if twist == 1 {
        "anticlockwise"
    } else {
        "clockwise"
    }
}
