//! Reid's notation: the colours in each slot, edges first. Solved is
//! `UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR`.

use std::ops::Range;

use super::stickers::{Sheet, StickerSource};
use crate::cube::layout::{CORNER_STICKERS, EDGE_STICKERS};
use crate::text::{error_at, is_blank};
use crate::{Error, ErrorKind, Face, Position, Result};

fn words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let words = text
        .split(|c| is_blank(c) || c == ',')
        .filter(|word| !word.is_empty());
    words.map(move |word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (start..start + word.len(), word)
    })
}

/// The stickers of each slot, in Reid's order.
fn slots() -> impl Iterator<Item = &'static [usize]> {
    let edges = EDGE_STICKERS.iter().map(|stickers| &stickers[..]);
    edges.chain(CORNER_STICKERS.iter().map(|stickers| &stickers[..]))
}

/// Whether `text` is a list of pieces, give or take a slip or two.
pub(super) fn looks_like(text: &str) -> bool {
    let (mut all, mut pieces, mut edges) = (0, 0, 0);
    for (_, word) in words(text).take(25) {
        let lettered = word
            .bytes()
            .all(|byte| b"URFDLB?".contains(&byte.to_ascii_uppercase()));
        let piece = word == "?" || lettered && matches!(word.len(), 2 | 3);
        all += 1;
        pieces += usize::from(piece);
        edges += usize::from(piece && word.len() < 3);
    }
    (15..25).contains(&all)
        && pieces + 2 >= all
        && edges >= 8
        && (edges < pieces || text.contains('?'))
}

pub(super) fn read(text: &str) -> Result<Sheet> {
    let count = words(text).count();
    if count != 20 {
        let message = format!(
            "wrong length: Reid's notation has 20 pieces, 12 edges and then 8 corners, and this \
             has {count}"
        );
        return Err(Error::new(ErrorKind::WrongLength, message));
    }
    let mut faces = std::array::from_fn(|at| (at % 9 == 4).then_some(Face::ALL[at / 9]));
    let mut spans = vec![0..0; 54];
    for ((span, word), stickers) in words(text).zip(slots()) {
        let wrong = || {
            let advice = match stickers.len() {
                2 => "; expected an edge such as `UF`, or `?`",
                _ => "; expected a corner such as `UFR`, or `?`",
            };
            error_at(ErrorKind::Syntax, text, span.clone(), "unexpected", advice)
        };
        if word != "?" && word.chars().count() != stickers.len() {
            return Err(wrong());
        }
        for (letter, &sticker) in word
            .chars()
            .zip(stickers)
            .filter(|&(letter, _)| letter != '?')
        {
            faces[sticker] =
                Some(Face::from_letter(letter.to_ascii_uppercase()).ok_or_else(wrong)?);
            spans[sticker] = span.clone();
        }
    }
    let mut sheet = Sheet::of_faces(&faces, StickerSource::Pieces);
    sheet.spans = spans;
    Ok(sheet)
}

impl Position {
    /// A 3x3x3 in Reid's notation, with `?` for what does not matter.
    ///
    /// # Errors
    ///
    /// If it is another puzzle.
    pub fn reid(&self) -> Result<String> {
        let faces = self.held_stickers("Reid's notation")?;
        let word = |stickers: &[usize]| match stickers.iter().any(|&at| faces[at].is_some()) {
            true => stickers
                .iter()
                .map(|&at| faces[at].map_or("?", Face::name))
                .collect(),
            false => String::from("?"),
        };
        Ok(slots().map(word).collect::<Vec<_>>().join(" "))
    }
}
