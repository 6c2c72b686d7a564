//! twsearch's `Illegal` lines and ksolve's `Block`s.

use super::{FileLine, bad, number};
use crate::puzzle::{Bandaging, Orbit};
use crate::text::quote;
use crate::{Puzzle, Result};

/// The rules of a file, as they are met.
#[derive(Default)]
pub(super) struct Bandages<'a> {
    pub(super) illegal: Vec<FileLine<'a>>,
    /// Each `Block` with its body.
    pub(super) blocks: Vec<(FileLine<'a>, Vec<FileLine<'a>>)>,
}

fn set<'p>(puzzle: &'p Puzzle, name: &str) -> Result<&'p Orbit> {
    let found = puzzle.orbits().iter().find(|orbit| orbit.name == name);
    found.ok_or_else(|| bad(format!("expected a set's name, found {}", quote(name))))
}

/// The slot with this number, from 1.
fn slot(orbit: &Orbit, word: &str) -> Result<usize> {
    let found = orbit.slots.clone().nth(number(word)?.wrapping_sub(1));
    found.ok_or_else(|| bad(format!("{word} is not from 1 to {}", orbit.slots.len())))
}

/// `Illegal SET SLOT LABEL…`, as the slot with each piece that has one of the labels.
fn bans(puzzle: &Puzzle, labels: &[(u32, u8)], line: &FileLine) -> Result<Vec<(usize, usize)>> {
    let [_, name, place, _, ..] = line.words[..] else {
        return Err(bad("expected `Illegal SET SLOT PIECES`"));
    };
    let orbit = set(puzzle, name)?;
    let (slot, mut bans) = (slot(orbit, place)?, Vec::new());
    for word in &line.words[3..] {
        let (label, before) = (number(word)? as u32, bans.len());
        let pieces = orbit.slots.clone().filter(|&it| labels[it].0 == label);
        bans.extend(pieces.map(|piece| (slot, piece)));
        if bans.len() == before {
            return Err(bad(format!("the set {} has no piece {word}", quote(name))));
        }
    }
    match bans.contains(&(slot, slot)) {
        true => Err(bad("this makes the solved position illegal")),
        false => Ok(bans),
    }
}

impl Bandages<'_> {
    /// `puzzle` under these rules. `pivots` are the slots that its moves turn on the spot.
    pub(super) fn bind(self, puzzle: Puzzle, pivots: Vec<(String, usize)>) -> Result<Puzzle> {
        if self.illegal.is_empty() && self.blocks.is_empty() {
            return Ok(puzzle);
        }
        let (labels, mut all, mut blocks) =
            (super::tws::solved_labels(&puzzle), Vec::new(), Vec::new());
        for line in &self.illegal {
            all.extend(bans(&puzzle, &labels, line).map_err(|error| line.blame(error))?);
        }
        for (head, body) in &self.blocks {
            if body.is_empty() || body.len() % 2 == 1 {
                return Err(head.error(
                    "a `Block` has a set's name and then a row of its pieces, for each set",
                ));
            }
            let mut pieces = Vec::new();
            for [name, row] in body.as_chunks().0 {
                let orbit = set(&puzzle, name.text).map_err(|error| name.blame(error))?;
                for word in &row.words {
                    pieces.push(slot(orbit, word).map_err(|error| row.blame(error))?);
                }
            }
            blocks.push(pieces);
        }
        let rules = Bandaging::new(puzzle.slots(), &blocks, &all, pivots);
        Ok(puzzle.bandaged(rules))
    }
}
