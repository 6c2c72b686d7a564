//! Reading the moves that have a notation of their own: a Square-1's `(1,-3) /` and a Clock's `UR3+`.

use super::Parser;
use crate::alg::{Item, Style};
use crate::puzzle::clock::PINS;
use crate::text::is_blank;
use crate::{ErrorKind, Result};

/// The hyphen, and what word processors put in its place.
const MINUSES: [char; 3] = ['-', '−', '–'];

impl Parser<'_> {
    /// Adds the Square-1's or the Clock's move that starts here, if one does.
    pub(super) fn styled_move(&mut self, items: &mut Vec<Item>) -> Result<bool> {
        if self.puzzle.is_square1() {
            return Ok(self.twist(items)? || self.layers(items)?);
        }
        Ok(self.puzzle.is_clock() && !self.keeps_words && self.wheel(items)?)
    }

    /// Whether a comment starts here, whose slash is no move.
    pub(super) fn at_comment(&self) -> bool {
        self.puzzle.is_square1() && (self.rest().starts_with("//") || self.rest().starts_with("/*"))
    }

    fn skip_blanks(&mut self) {
        self.at = self.text.len() - self.rest().trim_start_matches(is_blank).len();
    }

    fn twist(&mut self, items: &mut Vec<Item>) -> Result<bool> {
        let start = self.at;
        if self.rest().starts_with("//(") {
            let advice = ": write `/ /` for two twists, or put a space after the mark of a comment";
            return Err(self.error(ErrorKind::Syntax, start..start + 2, "ambiguous", advice));
        }
        let is_twist = !self.at_comment() && self.eat(&['/', '\\']);
        items.extend(is_twist.then(|| Item::Move(self.puzzle.moves()[2].turn(1))));
        Ok(is_twist)
    }

    fn signed(&mut self) -> Option<i32> {
        self.skip_blanks();
        let sign = if !self.eat(&['+']) && self.eat(&MINUSES) {
            -1
        } else {
            1
        };
        Some(sign * i32::try_from(self.number()?).ok()?)
    }

    /// `(1,-3)`, with or without its brackets.
    fn layers(&mut self, items: &mut Vec<Item>) -> Result<bool> {
        let start = self.at;
        let bracketed = self.eat(&['(']);
        let Some(top) = self.signed() else {
            self.at = start;
            return Ok(false);
        };
        self.skip_blanks();
        let bottom = self.eat(&[',']).then(|| self.signed()).flatten();
        if bracketed {
            self.skip_blanks();
        }
        match bottom {
            Some(bottom) if !bracketed || self.eat(&[')']) => {
                let turns = self.puzzle.moves().iter().zip([top, bottom]);
                let turns = turns.filter(|turn| turn.1 != 0);
                items.extend(turns.map(|(def, amount)| Item::Move(def.turn(amount))));
                Ok(true)
            }
            // The bracket is that of a group, or of a solver's note on the length.
            _ if bracketed
                && (bottom.is_some() || self.peek().is_some_and(char::is_alphabetic)) =>
            {
                self.at = start;
                Ok(false)
            }
            _ => {
                let advice = "; expected the turns of the top and the bottom, as in `(1,-3)`";
                Err(self.error(ErrorKind::Syntax, start..self.at, "incomplete", advice))
            }
        }
    }

    fn wheel(&mut self, items: &mut Vec<Item>) -> Result<bool> {
        let def = self
            .named()
            .map(|(_, (index, _))| &self.puzzle.moves()[index]);
        let Some(def) = def.filter(|def| def.style() == Some(Style::Hours)) else {
            return Ok(false);
        };
        // Scrambles once ended with the pins to leave up, which turn nothing.
        let is_pin = |word: &str| PINS[..4].iter().any(|pins| pins.name == word);
        if self.rest().split_whitespace().take(5).all(is_pin) && !items.is_empty() {
            self.at += def.name.len();
            return Ok(true);
        }
        let start = self.at;
        self.at += def.name.len();
        let hours = self.number().and_then(|it| i32::try_from(it).ok());
        let sign = if self.eat(&['+']) {
            Some(1)
        } else {
            self.eat(&MINUSES).then_some(-1)
        };
        let Some((hours, sign)) = hours.zip(sign) else {
            let advice = format!("; expected hours and a direction, as in `{def}3+` or `{def}1-`");
            return Err(self.error(
                ErrorKind::Syntax,
                start..self.at,
                "incomplete move",
                &advice,
            ));
        };
        items.push(Item::Move(def.turn(sign * hours)));
        Ok(true)
    }
}
