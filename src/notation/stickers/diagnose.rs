//! Why stickers are no cube: the first thing wrong with them, in the user's own symbols.

use super::sheet::{Sheet, Source, tally};
use super::{BLANK, Colours, STRAY, centre, describe, name, pieces_of, repair};
use crate::cube::layout::{CORNER_STICKERS, CORNERS, EDGE_STICKERS, EDGES};
use crate::text::{list, quote};
use crate::{Cube, Error, ErrorKind, Face, Repair, Result};

/// A place for a piece.
struct Slot {
    faces: &'static [Face],
    stickers: &'static [usize],
}

fn slots() -> impl Iterator<Item = Slot> + Clone {
    fn each<const K: usize>(
        faces: &'static [[Face; K]],
        stickers: &'static [[usize; K]],
    ) -> impl Iterator<Item = Slot> + Clone {
        faces
            .iter()
            .zip(stickers)
            .map(|(faces, stickers)| Slot { faces, stickers })
    }
    each(&EDGES, &EDGE_STICKERS).chain(each(&CORNERS, &CORNER_STICKERS))
}

impl Slot {
    fn kind(&self) -> &'static str {
        if self.faces.len() == 2 {
            "edge"
        } else {
            "corner"
        }
    }

    fn shown(&self, faces: &Colours) -> Vec<u8> {
        self.stickers
            .iter()
            .map(|&sticker| faces[sticker])
            .collect()
    }

    /// Whether the piece that belongs here can be turned to look like `shown`.
    fn fits(&self, shown: &[u8]) -> bool {
        let count = self.faces.len();
        let agrees = |twist: usize, place: usize| {
            [BLANK, self.faces[(place + twist) % count] as u8].contains(&shown[place])
        };
        shown.len() == count && (0..count).any(|twist| (0..count).all(|place| agrees(twist, place)))
    }
}

/// The pieces that look like `shown`, by their numbers.
fn fitting(shown: &[u8]) -> Vec<usize> {
    let pieces = slots().enumerate().filter(|(_, home)| home.fits(shown));
    pieces.map(|(piece, _)| piece).collect()
}

fn fault(kind: ErrorKind, message: String, stickers: impl IntoIterator<Item = usize>) -> Error {
    Error::new(kind, message).with_stickers(stickers.into_iter().collect())
}

impl Sheet {
    fn quoted(&self, sticker: usize) -> String {
        quote(&self.symbols[sticker].to_string())
    }

    /// The symbols on a slot.
    fn spelled(&self, slot: &Slot) -> String {
        quote(
            &slot
                .stickers
                .iter()
                .map(|&sticker| self.symbols[sticker])
                .collect::<String>(),
        )
    }

    /// Checks that the colours make pieces that exist, each once, and gives each sticker's face.
    pub(super) fn check_pieces(&self) -> Result<Colours> {
        self.check_symbols()?;
        let faces = self.faces()?;
        let pieces = self
            .check_each(&faces)
            .and_then(|()| self.check_twice(&faces));
        if self.source != Source::Pieces {
            self.check_counts(pieces.as_ref().err())?;
        }
        pieces.map(|()| faces)
    }

    fn check_symbols(&self) -> Result<()> {
        let strays: Vec<usize> = (0..54).filter(|&at| self.colours[at] == STRAY).collect();
        if let Some(&first) = strays.first() {
            let message = format!(
                "wrong colour count: {} on sticker {} is a seventh colour, beside {}",
                self.quoted(first),
                describe(first),
                list(self.palette.iter().map(|symbol| quote(&symbol.to_string()))),
            );
            return Err(fault(ErrorKind::ColourCount, message, strays));
        }
        for colour in 0..6 {
            let faces: Vec<usize> = (0..6)
                .filter(|&f| self.colours[centre(f)] == colour)
                .collect();
            if faces.len() > 1 {
                let message = format!(
                    "the centres of the {} faces are the same colour, {}; each face needs its own",
                    list(faces.iter().map(|&face| Face::ALL[face])),
                    self.quoted(centre(faces[0])),
                );
                return Err(fault(
                    ErrorKind::DuplicateCentre,
                    message,
                    faces.into_iter().map(centre),
                ));
            }
        }
        Ok(())
    }

    /// `suspects` is what is wrong with the pieces, which narrows down the stickers to blame.
    fn check_counts(&self, suspects: Option<&Error>) -> Result<()> {
        let mut counts = tally(self.symbols);
        let partial = self.colours.contains(&BLANK);
        counts.retain(|&(_, count)| count > 9 || count < 9 && !partial);
        if counts.is_empty() {
            return Ok(());
        }
        let times = |&(symbol, count): &(char, usize)| {
            format!("{} is on {count}", quote(&symbol.to_string()))
        };
        let surplus = |&sticker: &usize| {
            sticker % 9 != 4
                && counts
                    .iter()
                    .any(|&(c, n)| n > 9 && c == self.symbols[sticker])
        };
        let suspects = suspects.map_or(&[][..], Error::stickers).iter().copied();
        let mut stickers: Vec<usize> = suspects.filter(surplus).collect();
        let message = format!(
            "wrong colour count: each colour belongs on nine stickers, but {}",
            list(counts.iter().map(times))
        );
        if stickers.is_empty() {
            stickers = (0..54).filter(surplus).collect();
        }
        Err(fault(ErrorKind::ColourCount, message, stickers))
    }

    fn check_each(&self, faces: &Colours) -> Result<()> {
        let wrong: Vec<Slot> = slots()
            .filter(|at| fitting(&at.shown(faces)).is_empty())
            .collect();
        let mirrored = |slot: &Slot| {
            let mut shown = slot.shown(faces);
            shown.reverse();
            !fitting(&shown).is_empty()
        };
        let Some(slot) = wrong.iter().find(|slot| !mirrored(slot)).or(wrong.first()) else {
            return Ok(());
        };
        let (at, shown, noun) = (name(slot.faces), self.spelled(slot), slot.kind());
        let (kind, mut message) = if mirrored(slot) {
            let cause = "its colours run the wrong way round";
            (
                ErrorKind::MirroredCorner,
                format!("the corner at {at}, {shown}, is mirrored: {cause}"),
            )
        } else {
            let cause = format!("no {noun} has the colours {shown}");
            (
                ErrorKind::ImpossiblePiece,
                format!("the {noun} at {at} is impossible: {cause}"),
            )
        };
        if wrong.len() > 1 {
            let others = wrong.iter().filter(|other| other.faces != slot.faces);
            message += &format!("; also look at {}", list(others.map(|at| name(at.faces))));
        }
        Err(fault(
            kind,
            message,
            wrong.iter().flat_map(|slot| slot.stickers).copied(),
        ))
    }

    fn check_twice(&self, faces: &Colours) -> Result<()> {
        let mut places: [Vec<Slot>; 20] = Default::default();
        for slot in slots() {
            if let [piece] = fitting(&slot.shown(faces))[..] {
                places[piece].push(slot);
            }
        }
        let Some(twice) = places.iter().find(|places| places.len() > 1) else {
            return Ok(());
        };
        let (noun, shown) = (twice[0].kind(), self.spelled(&twice[0]));
        let at = list(twice.iter().map(|slot| name(slot.faces)));
        let mut message = format!("duplicate piece: the {noun} {shown} is at {at}");
        let absent = |(home, places): &(Slot, &Vec<Slot>)| places.is_empty() && home.kind() == noun;
        if let Some((home, _)) = slots().zip(&places).find(absent)
            && !self.colours.contains(&BLANK)
        {
            let symbol = |&face: &Face| self.symbols[centre(face as usize)];
            let colours: String = home.faces.iter().map(symbol).collect();
            message += &format!(", and {} is missing", quote(&colours));
        }
        let stickers = places.iter().filter(|places| places.len() > 1).flatten();
        Err(fault(
            ErrorKind::DuplicatePiece,
            message,
            stickers.flat_map(|at| at.stickers).copied(),
        ))
    }

    /// Completes a diagnosis with the likeliest repairs and the place in the text.
    pub(super) fn explain(&self, mut error: Error) -> Error {
        if !self.colours.contains(&BLANK) {
            let repairs = repair::search(self);
            let law = pieces_of(&self.colours).is_some();
            // A slip in the reading explains far more than any one piece that it spoils.
            if let Some((kind, best)) = repairs
                .first()
                .and_then(|(kind, best)| Some(((*kind)?, best)))
            {
                let reading = format!("valid only if {}", best.description);
                error = match law {
                    true => {
                        Error::new(error.kind(), format!("{error}; the stickers are {reading}"))
                    }
                    false => Error::new(
                        kind,
                        format!("these stickers are impossible as given, and {reading}"),
                    )
                    .with_stickers(best.stickers.clone()),
                };
            }
            let repairs: Vec<Repair> = repairs.into_iter().map(|(_, repair)| repair).collect();
            if error.kind() == ErrorKind::ColourCount && !self.colours.contains(&STRAY) {
                error = narrowed(error, &repairs);
            }
            error = error.with_repairs(repairs);
        }
        match error
            .stickers()
            .first()
            .and_then(|&sticker| self.spans.get(sticker))
        {
            Some(span) if !matches!(error.kind(), ErrorKind::FaceOrder | ErrorKind::FaceTurned) => {
                error.at(span.clone())
            }
            _ => error,
        }
    }

    /// The error for partial stickers that stand for too many positions.
    pub(super) fn too_vague(&self) -> Error {
        let given = |slot: &Slot| {
            slot.stickers
                .iter()
                .filter(|&&at| self.colours[at] != BLANK)
                .count()
        };
        let vague: Vec<Slot> = slots().filter(|slot| given(slot) == 1).collect();
        let message = format!(
            "one sticker does not say which piece is at {}; give a second one, or `?` for the \
             whole piece",
            list(vague.iter().map(|slot| name(slot.faces)))
        );
        fault(
            ErrorKind::Unsupported,
            message,
            vague.iter().flat_map(|at| at.stickers).copied(),
        )
    }
}

/// A wrong count blames all the stickers that could be the one too many. Repairs tell which are.
fn narrowed(error: Error, repairs: &[Repair]) -> Error {
    let mut stickers = error.stickers().to_vec();
    stickers.retain(|sticker| {
        repairs
            .iter()
            .any(|repair| repair.stickers.contains(sticker))
    });
    stickers.sort_unstable();
    if !(1..=4).contains(&stickers.len()) {
        return error;
    }
    let places = list(stickers.iter().map(|&sticker| describe(sticker)));
    fault(error.kind(), format!("{error}; look at {places}"), stickers)
}

pub(super) fn wrong_length(given: &[char], order: [Face; 6]) -> Error {
    let mut message = format!(
        "wrong length: a cube has 54 stickers, and this has {}",
        given.len()
    );
    if given.len().abs_diff(54) <= 4 && !given.contains(&'?') {
        let odd = tally(given.iter().copied())
            .into_iter()
            .filter(|&(_, count)| count != 9);
        let odd: Vec<String> = odd
            .map(|(c, n)| format!("{n} of {}", quote(&c.to_string())))
            .collect();
        if (1..=4).contains(&odd.len()) {
            message += &format!(", with {}", list(odd));
        }
    }
    Error::new(ErrorKind::WrongLength, message).with_repairs(repair::relength(given, order))
}

/// The laws that `cube` breaks, and none of those that it keeps.
pub(super) fn broken_laws(cube: &Cube) -> Error {
    let mut broken = Vec::new();
    if cube.total_flip() != 0 {
        let flipped = (0..12).filter(|&slot| cube.edge(slot).1 != 0);
        let flipped = list(flipped.map(|slot| name(&EDGES[slot])));
        let message = format!(
            "one edge is flipped: moves flip edges in pairs, and an odd number ({flipped}) face \
             the wrong way"
        );
        broken.push((ErrorKind::FlippedEdge, message));
    }
    if cube.total_twist() != 0 {
        let twisted = (0..8).filter(|&slot| cube.corner(slot).1 != 0);
        let message = format!(
            "one corner is twisted {}: moves twist corners by whole turns in all, and the twists \
             here ({}) are a third of a turn off",
            direction(cube.total_twist()),
            list(twisted.map(|slot| name(&CORNERS[slot])))
        );
        broken.push((ErrorKind::TwistedCorner, message));
    }
    if cube.edges_are_odd() != cube.corners_are_odd() {
        let edges = (0..12)
            .filter(|&slot| cube.edge(slot).0 != slot)
            .map(|at| name(&EDGES[at]));
        let corners = (0..8).filter(|&slot| cube.corner(slot).0 != slot);
        let away: Vec<String> = edges.chain(corners.map(|at| name(&CORNERS[at]))).collect();
        let which = if away.len() == 2 {
            format!(" ({})", list(away))
        } else {
            String::new()
        };
        let message = format!(
            "two pieces are swapped{which}: moves keep the parity of the edges and the corners \
             the same, and here it differs"
        );
        broken.push((ErrorKind::Parity, message));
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
