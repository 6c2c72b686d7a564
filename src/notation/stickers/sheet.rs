//! From a user's symbols to numbered colours, and back to their text.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use super::alphabet::SymbolSet;
use super::place::Unplaced;
use super::written::{Symbol, UNKNOWN};
use super::{BLANK, STRAY};
use crate::puzzle::Net;
use crate::sort::CompactSort;
use crate::{Face, Position, Puzzle};

/// How the stickers were written down, which decides the slips that are possible.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StickerSource {
    /// Face after face: in this order, if there are six.
    List([Face; 6]),
    /// In a net, or under their faces' labels.
    Faces,
    /// Piece by piece.
    Pieces,
}

/// The stickers as the user gave them, right or wrong.
#[derive(Clone)]
pub(crate) struct Sheet {
    pub(super) puzzle: Puzzle,
    /// For each sticker of the net: a place in the palette, [`STRAY`] or [`BLANK`].
    pub(super) colours: Vec<u8>,
    /// How each of the puzzle's colours is written. One that is never given may be `?`.
    pub(super) palette: Vec<String>,
    pub(super) alphabet: Option<SymbolSet>,
    pub(super) source: StickerSource,
    /// The text that held just these stickers, if there was one, and where each is in it.
    pub(super) text: String,
    pub(super) symbols: Vec<Range<usize>>,
    /// Where each sticker is in the user's whole input, if that is known.
    pub(crate) spans: Vec<Range<usize>>,
    /// What [`placed`](Self::placed) has made of `colours`.
    pub(super) pieces: OnceLock<Result<Position, Unplaced>>,
}

impl Sheet {
    /// A 3x3x3's stickers.
    pub(crate) fn of_faces(faces: &[Option<Face>; 54], source: StickerSource) -> Self {
        Self {
            puzzle: Puzzle::cube(),
            colours: faces.map(|face| face.map_or(BLANK, |it| it as u8)).into(),
            palette: Face::ALL.map(|face| face.name().into()).into(),
            alphabet: Some(SymbolSet::of_face_letters()),
            source,
            text: String::new(),
            symbols: Vec::new(),
            spans: Vec::new(),
            pieces: OnceLock::new(),
        }
    }

    /// `symbols` are in `text`, and in the order of the net.
    pub(super) fn of_symbols(
        puzzle: &Puzzle,
        net: &Net,
        text: &str,
        symbols: &[&Symbol],
        source: StickerSource,
    ) -> Self {
        let mut values: Vec<char> = symbols.iter().map(|symbol| symbol.value).collect();
        let mut known = ranked(values.iter().copied());
        if known.len() > net.faces.len() {
            let centres = || fixed_centres(puzzle, net).map(|it| symbols[it].value);
            // Case tells colours apart only if the centres say so.
            if ranked(centres().map(|it| it.to_ascii_uppercase())).len() == ranked(centres()).len()
            {
                values.iter_mut().for_each(char::make_ascii_uppercase);
            }
            // A centre counts for more, as it may be the only sticker of its colour so far.
            let votes = fixed_centres(puzzle, net).flat_map(|it| [values[it]; 4]);
            known = ranked(values.iter().copied().chain(votes));
            known.truncate(net.faces.len());
        }
        let colour = |value: &char| match known.iter().position(|it| it == value) {
            Some(colour) => colour as u8,
            None if *value == UNKNOWN => BLANK,
            None => STRAY,
        };
        let word = |value: &char| {
            let first = values.iter().position(|it| it == value).unwrap_or_default();
            text[symbols[first].span.clone()].to_owned()
        };
        let mut palette: Vec<String> = known.iter().map(word).collect();
        let alphabet = SymbolSet::complete(net, &known, &mut palette);
        palette.resize(net.faces.len(), UNKNOWN.into());
        let spans: Vec<_> = symbols.iter().map(|symbol| symbol.span.clone()).collect();
        Self {
            puzzle: puzzle.clone(),
            colours: values.iter().map(colour).collect(),
            palette,
            alphabet,
            source,
            text: text.into(),
            symbols: spans.clone(),
            spans,
            pieces: OnceLock::new(),
        }
    }

    pub(super) fn net(&self) -> &'static Net {
        self.puzzle.net().expect("a sheet's puzzle has stickers")
    }

    /// The stickers on a face.
    pub(super) fn each(&self) -> usize {
        self.colours.len() / self.palette.len()
    }

    pub(super) fn has_blanks(&self) -> bool {
        self.colours.contains(&BLANK)
    }

    pub(super) fn recoloured(&self, colours: Vec<u8>) -> Self {
        Self {
            colours,
            pieces: OnceLock::new(),
            ..self.clone()
        }
    }

    /// A colour as the user writes it.
    pub(super) fn word(&self, colour: u8) -> &str {
        self.palette.get(usize::from(colour)).map_or("?", |it| it)
    }

    /// What was written for a sticker.
    pub(super) fn typed(&self, sticker: usize) -> &str {
        match self.colours[sticker] {
            STRAY => &self.text[self.symbols[sticker].clone()],
            colour => self.word(colour),
        }
    }

    /// What goes between two colours, so that they can be told apart.
    pub(super) fn gap(&self) -> &'static str {
        let has_words = self.palette.iter().any(|it| it.chars().nth(1).is_some());
        if has_words { " " } else { "" }
    }

    /// The user's text with these colours in place of its own.
    pub(super) fn retyped(&self, colours: &[u8]) -> String {
        if self.symbols.is_empty() {
            return self.listed(colours);
        }
        let differs = |&sticker: &usize| colours[sticker] != self.colours[sticker];
        let mut changed: Vec<usize> = (0..colours.len()).filter(differs).collect();
        changed.compact_sort_by_key(|&sticker| Reverse(self.symbols[sticker].start));
        let mut text = self.text.clone();
        for sticker in changed {
            text.replace_range(self.symbols[sticker].clone(), self.word(colours[sticker]));
        }
        // A net's first line keeps its indent.
        let text = text.trim_end().trim_start_matches(['\r', '\n']);
        (if text.contains('\n') {
            text
        } else {
            text.trim()
        })
        .into()
    }

    /// These colours as a list in the user's symbols and order.
    pub(super) fn listed(&self, colours: &[u8]) -> String {
        let mut faces: Vec<&[u8]> = colours.chunks(self.each()).collect();
        if let (StickerSource::List(order), 6) = (self.source, faces.len()) {
            faces = order.map(|face| faces[face as usize]).into();
        }
        let words = |face: &&[u8]| Vec::from_iter(face.iter().map(|&it| self.word(it)));
        let faces = faces.iter().map(|face| words(face).join(self.gap()));
        let is_spaced = self.text.trim().contains(char::is_whitespace);
        Vec::from_iter(faces).join(if is_spaced { " " } else { "" })
    }
}

/// The slots that the usual moves leave alone.
pub(super) fn fixed_slots(puzzle: &Puzzle) -> impl Iterator<Item = usize> {
    let usual = || puzzle.moves().iter().filter(|def| def.standard);
    let stays = move |slot: usize| {
        usual().all(|def| usize::from(def.transform.piece[slot]) == slot)
            && (puzzle.is_cube() || usual().all(|def| def.transform.fixes(slot)))
    };
    (0..puzzle.slots()).filter(move |&slot| stays(slot))
}

/// The stickers of the centres that stay put, if the puzzle has such.
pub(super) fn fixed_centres(puzzle: &Puzzle, net: &Net) -> impl Iterator<Item = usize> {
    fixed_slots(puzzle).filter_map(|slot| match net.slots[slot][..] {
        [sticker] => Some(sticker),
        _ => None,
    })
}

/// The different symbols other than `?`, the commonest first.
fn ranked(symbols: impl IntoIterator<Item = char>) -> Vec<char> {
    tally(symbols)
        .into_iter()
        .map(|(symbol, _)| symbol)
        .collect()
}

/// As [`ranked`], with how often each appears. Meant for a few dozen symbols.
pub(super) fn tally(symbols: impl IntoIterator<Item = char>) -> Vec<(char, usize)> {
    let mut counts: Vec<(char, usize)> = Vec::new();
    for symbol in symbols.into_iter().filter(|&symbol| symbol != UNKNOWN) {
        match counts.iter_mut().find(|(known, _)| *known == symbol) {
            Some((_, count)) => *count += 1,
            None => counts.push((symbol, 1)),
        }
    }
    counts.compact_sort_by_key(|&(_, count)| Reverse(count));
    counts
}
