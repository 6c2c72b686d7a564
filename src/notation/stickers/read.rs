//! From written symbols to a position, on any built-in puzzle.

use super::layout::Layout;
use super::sheet::{StickerSource, tally};
use super::written::{Symbol, UNKNOWN, Written};
use super::{Sheet, repair};
use crate::text::{list, quote};
use crate::{Error, ErrorKind, Face, Position, Puzzle, Result};

/// A position as its text gave it.
pub(crate) enum Stickers {
    /// They may stand for several positions or, with a diagnosis and repairs, for none.
    Sheet(Box<Sheet>),
    /// The text named moves or pieces, and no stickers.
    Placed(Position),
}

impl Stickers {
    /// The one position that they show.
    pub(crate) fn position(self) -> Result<Position> {
        match self {
            Self::Sheet(sheet) => sheet.position(),
            Self::Placed(position) => Ok(position),
        }
    }
}

impl Written<'_> {
    /// The stickers in the first layout that makes a position of them, or else in the likeliest. A
    /// 3x3x3's may have a fault, since their number and symbols already mark them as stickers.
    pub(crate) fn read(&self, puzzle: &Puzzle, order: [Face; 6]) -> Result<Sheet> {
        let layouts = self.layouts(order)?;
        let Some((first, others)) = layouts.split_first() else {
            return Err(self.wrong_length(puzzle, order));
        };
        let likeliest = self.lay(puzzle, first);
        if likeliest.is_sound() {
            return Ok(likeliest);
        }
        let mut others = others.iter().map(|it| self.lay(puzzle, it));
        match others.find(Sheet::is_sound) {
            Some(sheet) => Ok(sheet),
            None if puzzle.is_cube() => Ok(likeliest),
            None => likeliest.check().map(|()| likeliest),
        }
    }

    /// The stickers, if they are all there and make a position.
    pub(crate) fn sound(&self, puzzle: &Puzzle, order: [Face; 6]) -> Option<Sheet> {
        let layouts = self.is_complete().then(|| self.layouts(order).ok())??;
        (layouts.iter().map(|it| self.lay(puzzle, it))).find(Sheet::is_sound)
    }

    pub(crate) fn is_position(&self, puzzle: &Puzzle) -> bool {
        self.sound(puzzle, Face::ALL).is_some()
    }

    /// Whether the symbols are written one by one, as moves are.
    pub(crate) fn is_spaced(&self) -> bool {
        2 * self.words > self.symbols.len() && !self.text.trim().contains('\n')
    }

    fn lay(&self, puzzle: &Puzzle, layout: &Layout) -> Sheet {
        self.lay_from(puzzle, layout, |at| &self.symbols[at])
    }

    /// As [`lay`](Self::lay), with the list's symbols given by their places.
    pub(super) fn lay_from<'a>(
        &self,
        puzzle: &Puzzle,
        layout: &Layout,
        symbol: impl Fn(usize) -> &'a Symbol,
    ) -> Sheet {
        let symbols = Vec::from_iter(layout.symbols.iter().map(|&at| symbol(at)));
        let source = layout
            .order
            .map_or(StickerSource::Faces, StickerSource::List);
        Sheet::of_symbols(puzzle, self.net, self.text, &symbols, source)
    }

    fn wrong_length(&self, puzzle: &Puzzle, order: [Face; 6]) -> Error {
        let (found, total) = (self.symbols.len(), self.net.stickers.len());
        let name = match puzzle.is_cube() {
            true => "a cube".into(),
            false => format!("the {}", puzzle.name()),
        };
        let mut message =
            format!("wrong length: {name} has {total} stickers, and this has {found}");
        let values = || self.symbols.iter().map(|symbol| symbol.value);
        if found.abs_diff(total) <= 4 && values().all(|it| it != UNKNOWN) {
            let mut odd = tally(values());
            odd.retain(|&(_, count)| count != total / self.net.faces.len());
            let words = |(value, count): (char, usize)| {
                let symbol = self.symbols.iter().find(|it| it.value == value);
                let word = symbol.map_or("", |it| &self.text[it.span.clone()]);
                format!("{count} of {}", quote(word))
            };
            if (1..=4).contains(&odd.len()) {
                message += &format!(", with {}", list(odd.into_iter().map(words)));
            }
        }
        let repairs = repair::relength(self, puzzle, order);
        Error::new(ErrorKind::WrongLength, message).with_repairs(repairs)
    }
}
