//! Algs under the names of cubing.js, and addresses of its editor, Twizzle.

use super::Naming;
use super::words::MEGAMINX_FACES;
use crate::{Alg, Error, ErrorKind, Move, Puzzle, Result};

const EDITOR: &str = "https://alpha.twizzle.net/edit/?";

impl Puzzle {
    /// Reads an alg in the move names of cubing.js. They are ours but on the Megaminx, where its
    /// `FL FR DL DR` are our `DL DR DBL DBR`.
    ///
    /// ```
    /// let megaminx = turnwise::Puzzle::named("megaminx")?;
    /// let alg = megaminx.parse_twizzle("FR DR'")?;
    /// assert_eq!(alg.to_string(), "DR DBR'");
    /// assert_eq!(megaminx.write_twizzle(&alg)?, "FR DR'");
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`parse_alg`](Self::parse_alg).
    pub fn parse_twizzle(&self, text: &str) -> Result<Alg> {
        self.parse_moves(text, Naming::Twizzle, false)
    }

    /// `alg` as cubing.js and [`parse_twizzle`](Self::parse_twizzle) read it.
    ///
    /// # Errors
    ///
    /// If the alg has a move that the puzzle does not.
    pub fn write_twizzle(&self, alg: &Alg) -> Result<String> {
        Ok(self.twizzle_alg(alg)?.to_string())
    }

    /// `alg` under the names of cubing.js, which are for printing and not for this puzzle.
    pub(crate) fn twizzle_alg(&self, alg: &Alg) -> Result<Alg> {
        let is_megaminx = self.is_megaminx();
        alg.map_moves(|step, out| {
            let (def, amount) = (self.move_def(step.name())?, step.amount());
            match MEGAMINX_FACES.iter().find(|names| names.0 == def.name) {
                Some(names) if is_megaminx => out.push(Move::new(names.1, amount)),
                // There `R++` takes no amount.
                _ if is_megaminx && def.name.ends_with("++") && amount.abs() != 1 => {
                    let once = Alg::from(def.turn(if amount < 0 { -1 } else { 1 }));
                    *out += &once.repeat(amount.abs().into());
                }
                _ => out.push(def.turn(amount)),
            }
            Ok(())
        })
    }

    /// The address at which Twizzle shows the puzzle after `setup`, and plays `alg` from there.
    ///
    /// ```
    /// let link = turnwise::Puzzle::cube().twizzle_link(&"R U".parse()?, &"U'".parse()?)?;
    /// assert_eq!(link, "https://alpha.twizzle.net/edit/?puzzle=3x3x3&setup-alg=R+U&alg=U%27");
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the puzzle came from a file, or either alg has a move that the puzzle does not.
    pub fn twizzle_link(&self, setup: &Alg, alg: &Alg) -> Result<String> {
        self.link(("setup-alg", &self.write_twizzle(setup)?), alg)
    }

    /// The address at which Twizzle plays `alg` so that it ends solved.
    pub(crate) fn twizzle_link_to_solved(&self, alg: &Alg) -> Result<String> {
        self.link(("setup-anchor", "end"), alg)
    }

    fn link(&self, start: (&str, &str), alg: &Alg) -> Result<String> {
        if self.source().is_some() {
            let message = format!("Twizzle shows only the built-in puzzles, not the {self}");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let alg = self.write_twizzle(alg)?;
        // Twizzle's names for the puzzles are ours.
        let pairs = [("puzzle", self.name()), start, ("alg", &alg)];
        let mut link = form_urlencoded::Serializer::for_suffix(EDITOR.to_owned(), EDITOR.len());
        link.extend_pairs(pairs.into_iter().filter(|(_, value)| !value.is_empty()));
        Ok(link.finish())
    }
}
