//! Pictures of positions: nets for the terminal, and SVG.

mod clock;
mod square1;
mod svg;
mod terminal;

use crate::notation::Reading;
use crate::puzzle::Net;
use crate::{Position, Result};

/// A puzzle's net with a colour on each sticker.
pub(crate) struct Picture<'a> {
    net: &'a Net,
    /// For each sticker, the face where its colour belongs.
    faces: Vec<Option<usize>>,
    /// The colour of each face.
    colours: Vec<[u8; 3]>,
}

impl<'a> Picture<'a> {
    pub(crate) fn new(position: &'a Position) -> Result<Self> {
        let puzzle = position.puzzle();
        let (net, faces) = puzzle
            .net()
            .zip(position.sticker_colours())
            .ok_or_else(|| puzzle.no_stickers())?;
        let colours = net.faces.iter().map(|face| face.rgb).collect();
        Ok(Self {
            net,
            faces,
            colours,
        })
    }

    /// The position that was read, in the colours that its text gave.
    pub(crate) fn of(reading: &'a Reading) -> Result<Self> {
        let mut picture = Self::new(&reading.position)?;
        let faces = &picture.net.faces;
        if let Some(colours) = &reading.colours {
            picture.colours = colours.iter().map(|&face| faces[face].rgb).collect();
        }
        if let Some(letters) = &reading.letters {
            let face = |letter| faces.iter().position(|face| face.symbol == letter);
            picture.faces = letters.chars().map(face).collect();
        }
        Ok(picture)
    }

    /// The stickers in the symbols of the faces that usually have their colours.
    pub(crate) fn usual_symbols(&self) -> String {
        let symbol = |sticker: usize| {
            let mut faces = self.net.faces.iter();
            (faces.find(|face| face.rgb == self.colour(sticker))).map_or('?', |face| face.symbol)
        };
        (0..self.faces.len()).map(symbol).collect()
    }

    fn colour(&self, sticker: usize) -> [u8; 3] {
        self.faces[sticker].map_or(Net::UNKNOWN_RGB, |face| self.colours[face])
    }
}

impl Position {
    /// The puzzle unfolded, as lines of text with a face's name on each sticker.
    ///
    /// # Errors
    ///
    /// If the puzzle came from a file, and so has no stickers.
    pub fn net(&self) -> Result<String> {
        match &self.puzzle {
            it if it.is_square1() => Ok(crate::notation::square1::lines(self)),
            it if it.is_clock() => Ok(crate::notation::clock::lines(self)),
            _ => Ok(Picture::new(self)?.net(false)),
        }
    }

    /// The puzzle unfolded, as an SVG image.
    ///
    /// # Errors
    ///
    /// If the puzzle came from a file, and so has no stickers.
    pub fn svg(&self) -> Result<String> {
        match &self.puzzle {
            it if it.is_square1() => Ok(square1::svg(self)),
            it if it.is_clock() => Ok(clock::svg(self)),
            _ => Ok(Picture::new(self)?.svg()),
        }
    }
}
