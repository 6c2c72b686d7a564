//! Reading the stickers of any built-in puzzle but the 3x3x3, which has a reader that suggests repairs.

use std::sync::Arc;

use super::{Mask, Net, Orbit, Position, Puzzle};
use crate::text::{is_blank, quote};
use crate::{Error, ErrorKind, Result};

const BLANK: char = '?';

/// The symbol for each face's colour, where known.
type Naming = Vec<Option<char>>;

struct Reader<'a> {
    puzzle: &'a Puzzle,
    net: &'a Net,
    symbols: Vec<char>,
}

impl Puzzle {
    /// `None` if the text does not look like a list of stickers.
    pub(crate) fn read_stickers(&self, text: &str) -> Option<Result<Position>> {
        let net = self.net()?;
        // Emoji come with variation selectors.
        let symbols = text.chars().filter(|&c| !is_blank(c) && c != '\u{fe0f}');
        let symbols: Vec<char> = symbols.collect();
        let plain = |&c: &char| c == BLANK || c.is_alphanumeric() || c > '\u{2500}';
        if symbols.len().abs_diff(net.stickers.len()) > 4 || !symbols.iter().all(plain) {
            return None;
        }
        let mut kinds: Vec<char> = symbols.iter().copied().filter(|&c| c != BLANK).collect();
        let partial = kinds.len() < symbols.len();
        kinds.sort_unstable();
        kinds.dedup();
        if !partial && !(0..=1).contains(&kinds.len().wrapping_sub(net.faces.len())) {
            return None;
        }
        let reader = Reader {
            puzzle: self,
            net,
            symbols,
        };
        let result = reader.read(&kinds);
        // Short words that are not a puzzle's stickers are more likely its moves.
        let moves = text.split_whitespace().all(|word| word.len() < 4);
        (result.is_ok() || partial || !moves || self.parse_alg(text).is_err()).then_some(result)
    }
}

impl Reader<'_> {
    fn read(&self, kinds: &[char]) -> Result<Position> {
        let (name, faces) = (self.puzzle.name(), self.net.faces.len());
        let (found, total) = (self.symbols.len(), self.net.stickers.len());
        if found != total {
            let message = format!("found {found} stickers, and the {name} has {total}");
            return Err(Error::new(ErrorKind::WrongLength, message));
        }
        let count = |kind: &char| self.symbols.iter().filter(|&symbol| symbol == kind).count();
        let odd = kinds.iter().find(|kind| count(kind) > total / faces);
        if let Some(kind) = odd.or(kinds
            .iter()
            .min_by_key(|it| count(it))
            .filter(|_| kinds.len() > faces))
        {
            let (shown, found, each) = (quote(&kind.to_string()), count(kind), total / faces);
            let message = format!(
                "{shown} is on {found} of the stickers; the {name} has {faces} colours, each on {each}"
            );
            return Err(Error::new(ErrorKind::ColourCount, message));
        }
        let letters: Naming = self.net.faces.iter().map(|it| Some(it.symbol)).collect();
        let literal = kinds.iter().all(|&kind| letters.contains(&Some(kind)));
        match literal.then(|| self.place(&letters)) {
            Some(Ok(position)) => Ok(position),
            Some(Err(error)) => self.place(&self.naming()).or(Err(error)),
            None => self.place(&self.naming()),
        }
    }

    fn faces(&self, piece: usize, twist: u8) -> impl Iterator<Item = usize> {
        let places = 0..self.net.slots[piece].len();
        places.map(move |it| self.net.stickers[self.net.showing(piece, twist, it)].face)
    }

    fn seen(&self, slot: usize) -> impl Iterator<Item = char> {
        self.net.slots[slot].iter().map(|&it| self.symbols[it])
    }

    /// Fixed centres name the faces. Without them a corner is taken to be at home, one that the
    /// usual moves leave alone if there is any, and the other corners tell the rest.
    fn naming(&self) -> Naming {
        let mut naming = vec![None; self.net.faces.len()];
        let usual = || self.puzzle.moves().iter().filter(|def| def.standard);
        let fixed = |&slot: &usize| usual().all(|def| def.transform.fixes(slot));
        let known = |&slot: &usize| self.seen(slot).all(|symbol| symbol != BLANK);
        let corners = self.puzzle.orbits()[0].slots.clone();
        let mut anchors: Vec<usize> = (0..self.puzzle.slots())
            .filter(fixed)
            .filter(known)
            .collect();
        if anchors.is_empty() {
            anchors.extend(corners.clone().find(known));
        }
        for slot in anchors {
            for (face, symbol) in self.faces(slot, 0).zip(self.seen(slot)) {
                naming[face] = Some(symbol);
            }
        }
        for slot in corners
            .clone()
            .filter(known)
            .cycle()
            .take(3 * corners.len())
        {
            for (piece, twist) in corners.clone().flat_map(|it| [(it, 0), (it, 1), (it, 2)]) {
                let pairs = self.faces(piece, twist).zip(self.seen(slot));
                let new: Vec<_> = pairs.filter(|it| naming[it.0] != Some(it.1)).collect();
                if let [(face, symbol)] = new[..]
                    && naming[face].is_none()
                    && !naming.contains(&Some(symbol))
                {
                    naming[face] = Some(symbol);
                }
            }
        }
        naming
    }

    /// The pieces, with their twists, that would show what is given of `slot`.
    fn fitting(
        &self,
        orbit: &Orbit,
        slot: usize,
        naming: &Naming,
    ) -> impl Iterator<Item = (usize, u8)> + Clone {
        let twists = |piece| (0..orbit.orientations).map(move |twist| (piece, twist));
        (orbit.slots.clone().flat_map(twists)).filter(move |&(piece, twist)| {
            let mut stickers = self.faces(piece, twist).zip(self.seen(slot));
            stickers.all(|(face, symbol)| symbol == BLANK || naming[face] == Some(symbol))
        })
    }

    fn place(&self, naming: &Naming) -> Result<Position> {
        let mut arrangement = self.puzzle.identity();
        let mut mask = Mask::clone(&self.puzzle.definition.mask);
        let mut used = vec![false; self.puzzle.slots()];
        for orbit in self.puzzle.orbits() {
            let blanks = |slot: usize| self.seen(slot).filter(|&it| it == BLANK).count();
            let (known, others): (Vec<usize>, Vec<usize>) =
                (orbit.slots.clone()).partition(|&slot| blanks(slot) == 0);
            let (unknown, mut partial): (Vec<usize>, Vec<usize>) =
                (others.iter()).partition(|&&slot| self.seen(slot).all(|it| it == BLANK));
            for slot in known {
                let mut fitting = self.fitting(orbit, slot, naming);
                let exists = fitting.clone().next().is_some();
                let Some((piece, twist)) = fitting.find(|&(piece, _)| !used[piece]) else {
                    return Err(self.misfit(slot, exists));
                };
                used[piece] = true;
                (arrangement.piece[slot], arrangement.twist[slot]) = (piece as u16, twist);
            }
            partial.sort_by_key(|&slot| blanks(slot));
            while let Some(&first) = partial.first() {
                let choices = |slot: usize| -> (Vec<usize>, Vec<u8>) {
                    (self.fitting(orbit, slot, naming).filter(|it| !used[it.0])).unzip()
                };
                let pieces = choices(first).0;
                let slots: Vec<usize> =
                    (partial.extract_if(.., |it| choices(*it).0 == pieces)).collect();
                // A mask can say no more than that these pieces fill these slots, each with one twist.
                let twist = |&slot: &usize| {
                    let twists = choices(slot).1;
                    (twists.first().copied()).filter(|first| twists.iter().all(|it| it == first))
                };
                let twists: Option<Vec<u8>> = slots.iter().map(twist).collect();
                let twists = twists.filter(|_| slots.len() == pieces.len());
                let twists = twists.ok_or_else(|| self.too_vague(first))?;
                for ((&slot, &piece), twist) in slots.iter().zip(&pieces).zip(twists) {
                    used[piece] = true;
                    (arrangement.piece[slot], arrangement.twist[slot]) = (piece as u16, twist);
                    mask.merge(piece, pieces[0]);
                }
            }
            let rest: Vec<usize> = orbit.slots.clone().filter(|&piece| !used[piece]).collect();
            for (&slot, &piece) in unknown.iter().zip(&rest) {
                let twin = |other: usize| used[other] && mask.class[other] == mask.class[piece];
                if orbit.slots.clone().any(twin) {
                    let name = self.puzzle.slot_name(piece);
                    let message = format!(
                        "pieces that look alike, such as {name}, must be all given or all `?`"
                    );
                    return Err(Error::new(ErrorKind::Unsupported, message));
                }
                arrangement.piece[slot] = piece as u16;
                mask.merge(piece, rest[0]);
                mask.modulus[piece] = 1;
            }
        }
        Ok(Position::new(self.puzzle, arrangement, Arc::new(mask)))
    }

    fn too_vague(&self, slot: usize) -> Error {
        let message = format!(
            "{} shows {}, which fits no one piece and no whole set of like pieces; give all its \
             stickers or none",
            self.puzzle.slot_name(slot),
            quote(&self.seen(slot).collect::<String>())
        );
        Error::new(ErrorKind::Unsupported, message).with_stickers(self.net.slots[slot].clone())
    }

    fn misfit(&self, slot: usize, exists: bool) -> Error {
        let colours = quote(&self.seen(slot).collect::<String>());
        let (kind, fault) = match exists {
            true => (
                ErrorKind::DuplicatePiece,
                "one more such piece than the puzzle has",
            ),
            false => (ErrorKind::ImpossiblePiece, "which no piece there can show"),
        };
        let message = format!("{} shows {colours}, {fault}", self.puzzle.slot_name(slot));
        Error::new(kind, message).with_stickers(self.net.slots[slot].clone())
    }
}
