//! Which of a sheet's colours belongs on which face.

use super::alphabet::Spelling;
use super::sheet::{Sheet, fixed_slots};
use super::{BLANK, STRAY, centre};
use crate::notation::likeliest::Laws;
use crate::sort::CompactSort;
use crate::text::quote;
use crate::{Error, ErrorKind, Result};

/// For each face of the solved puzzle, its colour in the palette, or [`BLANK`] if that is not known.
pub(super) type Naming = Vec<u8>;

impl Sheet {
    pub(super) fn laws(&self) -> &'static Laws {
        Laws::of(&self.puzzle).expect("a sheet's puzzle is built in")
    }

    /// The face of each sticker's colour. One that has no face is [`STRAY`].
    pub(super) fn faces_by(&self, naming: &[u8]) -> Vec<u8> {
        let mut faces = [STRAY; 16];
        (naming.iter().zip(0..)).for_each(|(&colour, face)| faces[usize::from(colour)] = face);
        faces[usize::from(BLANK)] = BLANK;
        Vec::from_iter(self.colours.iter().map(|&it| faces[usize::from(it)]))
    }

    /// The usual scheme, if the symbols tell their colours.
    pub(super) fn usual_naming(&self) -> Option<Naming> {
        let faces = &self.alphabet.as_ref()?.faces;
        let mut naming: Naming = (0..faces.len() as u8).collect();
        naming.compact_sort_by_key(|&colour| faces[usize::from(colour)]);
        Some(naming)
    }

    /// The namings by which any puzzle but the 3x3x3 is read, in turn. Where a piece stays put it
    /// names the faces, unless the symbols are their letters.
    pub(super) fn own_namings(&self) -> impl Iterator<Item = Naming> {
        let is_meant = self.alphabet.as_ref().is_some_and(|it| match it.spelling {
            Spelling::Faces => true,
            Spelling::Emoji(_) => false,
            _ => fixed_slots(&self.puzzle).next().is_none(),
        });
        let usual = self.usual_naming().filter(|_| is_meant);
        let anchored = std::iter::once_with(move || {
            let anchored = self.anchored_naming();
            let is_open = !is_meant && self.has_blanks() && anchored.contains(&BLANK);
            let completions = is_open.then(|| self.usual_completions(&anchored));
            std::iter::once(anchored).chain(completions.unwrap_or_default())
        });
        usual.into_iter().chain(anchored.flatten())
    }

    /// The holds of the usual scheme that agree with `partial`, from that with most stickers at home.
    fn usual_completions(&self, partial: &[u8]) -> Vec<Naming> {
        let Some(usual) = self.usual_naming() else {
            return Vec::new();
        };
        let held = |hold: &Vec<usize>| Naming::from_iter(hold.iter().map(|&face| usual[face]));
        let agrees = |naming: &Naming| {
            (naming.iter().zip(partial)).all(|(own, given)| [BLANK, *own].contains(given))
        };
        let mut all = Vec::from_iter(self.laws().face_holds().iter().map(held).filter(agrees));
        all.sort_by_cached_key(|naming| {
            let stickers = self.net().stickers.iter().zip(&self.colours);
            stickers.filter(|it| naming[it.0.face] != *it.1).count()
        });
        all
    }

    /// Fixed centres name the faces. Without them a corner is taken to be at home, one that the
    /// usual moves leave alone if there is any, and the other corners tell the rest.
    pub(super) fn anchored_naming(&self) -> Naming {
        let net = self.net();
        let mut naming = vec![BLANK; net.faces.len()];
        let seen = |slot: usize| net.slots[slot].iter().map(|&it| self.colours[it]);
        let known = |&slot: &usize| seen(slot).all(|colour| colour < STRAY);
        let corners = (0..net.slots.len()).filter(|&slot| net.slots[slot].len() >= 3);
        let mut anchors: Vec<usize> = fixed_slots(&self.puzzle).filter(known).collect();
        if anchors.is_empty() {
            anchors.extend(corners.clone().find(known));
        }
        for slot in anchors {
            for (face, colour) in net.look(slot, 0).zip(seen(slot)) {
                naming[face] = colour;
            }
        }
        let slots = corners.clone().filter(known);
        for slot in slots.clone().chain(slots.clone()).chain(slots) {
            if !naming.contains(&BLANK) {
                break;
            }
            for (piece, twist) in corners.clone().flat_map(|it| [(it, 0), (it, 1), (it, 2)]) {
                let pairs = net.look(piece, twist).zip(seen(slot));
                let new: Vec<_> = pairs.filter(|it| naming[it.0] != it.1).collect();
                // The corner next to a known one has two of its colours.
                let is_free = |&(face, colour): &(usize, u8)| {
                    naming[face] == BLANK && !naming.contains(&colour)
                };
                if new.len() + 2 == net.slots[slot].len() && new.iter().all(is_free) {
                    new.into_iter()
                        .for_each(|(face, colour)| naming[face] = colour);
                }
            }
        }
        naming
    }

    /// Every colour scheme that the puzzle may have, each in one hold, with the usual one first if
    /// the symbols tell it. A Megaminx has too many, so its are those within a slip of its centres.
    pub(super) fn schemes(&self) -> Vec<Naming> {
        let (laws, usual) = (self.laws(), self.usual_naming());
        if !laws.schemes().is_empty() {
            let usual = usual.unwrap_or_else(|| (0..self.palette.len() as u8).collect());
            let named = |scheme: &[u8; 6]| {
                Vec::from_iter((0..usual.len()).map(|face| usual[usize::from(scheme[face])]))
            };
            return laws.schemes().iter().map(named).collect();
        }
        let (centres, mut all) = (self.anchored_naming(), Vec::from_iter(usual));
        let mut naming = centres.clone();
        let mut spare = (0..naming.len() as u8).filter(|it| !centres.contains(it));
        for face in 0..naming.len() {
            if centres[face] == BLANK || centres[..face].contains(&centres[face]) {
                naming[face] = spare.next().unwrap_or_default();
            }
        }
        all.push(naming.clone());
        for (a, b) in (0..naming.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            all.push(naming.clone());
            all.last_mut().into_iter().for_each(|it| it.swap(a, b));
        }
        all
    }

    /// The face of each of a 3x3x3's stickers, as its centres name them.
    pub(super) fn faces_by_centres(&self) -> Result<Vec<u8>> {
        let mut naming: Naming = (0..6).map(|face| self.colours[centre(face)]).collect();
        let blank: Vec<usize> = (0..6).filter(|&face| naming[face] == BLANK).collect();
        let is_at_home = |usual: &Naming| {
            (naming.iter().zip(usual)).all(|(own, usual)| [BLANK, *usual].contains(own))
        };
        if let Some(usual) = self.usual_naming().filter(is_at_home) {
            naming = usual;
        } else if let [only] = blank[..] {
            naming[only] = (0..6).find(|it| !naming.contains(it)).unwrap_or(BLANK);
        }
        let mut faces = self.faces_by(&naming);
        if let Some(sticker) = faces.iter().position(|&face| face == STRAY) {
            let symbol = quote(self.typed(sticker));
            let message = format!("the centres name the faces, and no centre is {symbol}");
            let stickers = blank.into_iter().map(centre).collect();
            return Err(Error::new(ErrorKind::Syntax, message).with_stickers(stickers));
        }
        (0..6).for_each(|face| faces[centre(face)] = face as u8);
        Ok(faces)
    }

    /// For each face, the one that usually has its colour, if the symbols tell. `faces` is what each
    /// sticker was read as.
    pub(super) fn usual_faces(&self, faces: &[Option<usize>]) -> Option<Vec<usize>> {
        let alphabet = &self.alphabet.as_ref()?.faces;
        let mut usual = vec![None; alphabet.len()];
        for (face, &colour) in faces.iter().zip(&self.colours) {
            if let (Some(face), Some(&own)) = (face, alphabet.get(usize::from(colour))) {
                usual[*face] = Some(usize::from(own));
            }
        }
        // Colours that are not given are as in the hold that agrees best with those that are.
        if usual.contains(&None) {
            let agreement = |hold: &&Vec<usize>| {
                let pairs = hold.iter().zip(&usual);
                pairs.filter(|(own, given)| Some(**own) == **given).count()
            };
            let hold = self
                .laws()
                .face_holds()
                .iter()
                .rev()
                .max_by_key(agreement)?;
            for face in 0..usual.len() {
                let mut choices = std::iter::once(hold[face]).chain(0..hold.len());
                usual[face] = usual[face].or(choices.find(|&it| !usual.contains(&Some(it))));
            }
        }
        usual.into_iter().collect()
    }
}
