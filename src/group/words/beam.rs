//! Solving with a table of words, keeping the best few partial solutions from level to level.
//!
//! The choices are among a cell's entries, among identical pieces, among the images of the position
//! under the symmetries and, where all pieces differ, between the position and its inverse.

use std::collections::HashSet;

use super::super::perm::{self, then};
use super::Spellings;
use super::table::WordEntry;
use crate::fingerprint::fingerprint;
use crate::moves::Word;
use crate::runtime::Deadline;
use crate::sort::CompactSort;
use crate::{Error, ErrorKind, Result};

#[derive(Clone)]
struct Partial {
    have: Vec<u16>,
    /// The moves made on `have`'s side, and those made on its inverse's.
    words: [Word; 2],
    /// Whether `have` is on the side of the inverse of the position.
    inverted: bool,
    symmetry: usize,
}

struct Choice<'a> {
    cost: u32,
    parent: usize,
    invert: bool,
    entry: Option<&'a WordEntry>,
}

impl Spellings {
    fn choices<'a>(&'a self, depth: usize, beam: &[Partial], exact: bool) -> Vec<Choice<'a>> {
        let level = &self.levels[depth];
        let colour = self.transporter.want[usize::from(level.base)];
        let mut choices = Vec::new();
        for (parent, Partial { have, words, .. }) in beam.iter().enumerate() {
            let cost = words[0].cost + words[1].cost;
            let there = have[usize::from(level.base)];
            if there == colour {
                choices.push(Choice {
                    cost,
                    parent,
                    invert: false,
                    entry: None,
                });
            }
            let own = (level
                .points
                .iter()
                .filter(|&&it| have[usize::from(it)] == colour))
            .map(|&point| (point, false));
            for (point, invert) in own.chain(exact.then_some((there, true))) {
                choices.extend(level.cells[usize::from(point)].iter().map(|entry| {
                    let saving = self
                        .families
                        .saving(&words[usize::from(invert)], entry.word.undone());
                    let cost = cost + entry.word.cost - saving;
                    Choice {
                        cost,
                        parent,
                        invert,
                        entry: Some(entry),
                    }
                }));
            }
        }
        choices.compact_sort_by_key(|choice| choice.cost);
        choices
    }

    /// The best `width` ways to take `beam` through the level at `depth`.
    fn advance(
        &self,
        beam: &[Partial],
        depth: usize,
        width: usize,
        deadline: Deadline,
    ) -> Result<Vec<Partial>> {
        let (level, want) = (&self.levels[depth], &self.transporter.want);
        let (exact, colour) = (perm::is_identity(want), want[usize::from(level.base)]);
        let (mut next, mut seen) = (Vec::new(), HashSet::new());
        for (number, choice) in self.choices(depth, beam, exact).into_iter().enumerate() {
            if number % 1024 == 0 {
                deadline.check()?;
            }
            let parent = &beam[choice.parent];
            let have = match choice.entry {
                None => parent.have.clone(),
                Some(entry) if choice.invert => then(&entry.perm, &perm::inverse(&parent.have)),
                Some(entry) => then(&entry.perm, &parent.have),
            };
            // With more candidates than are sure to lead home, some may end in a parity case.
            let points = level.points.iter().chain([&level.base]);
            let candidates = points.filter(|&&it| have[usize::from(it)] == colour);
            let doubtful = !exact && candidates.count() > self.transporter.spare[depth];
            if !seen.insert(fingerprint(&have))
                || doubtful && !self.transporter.solvable(&have, depth + 1, deadline)?
            {
                continue;
            }
            let side = usize::from(choice.invert);
            let mut words = [parent.words[side].clone(), parent.words[1 - side].clone()];
            let undone = choice.entry.iter().flat_map(|it| it.word.undone());
            self.families.extend(&mut words[0], undone);
            next.push(Partial {
                have,
                words,
                inverted: parent.inverted != choice.invert,
                symmetry: parent.symmetry,
            });
            if next.len() == width {
                break;
            }
        }
        Ok(next)
    }

    /// The cheapest word that a beam of `width` finds for any of `starts`.
    pub(super) fn beam(&self, starts: &[&[u16]], width: usize, deadline: Deadline) -> Result<Word> {
        let mut beam: Vec<Partial> = Vec::new();
        for (symmetry, map) in self.symmetries.iter().enumerate() {
            let images = starts.iter().filter_map(|start| map.colouring(start));
            beam.extend(images.map(|have| Partial {
                have,
                words: Default::default(),
                inverted: false,
                symmetry,
            }));
        }
        for depth in 0..self.levels.len() {
            beam = self.advance(&beam, depth, width, deadline)?;
        }
        let whole = |partial: &Partial| {
            let side = usize::from(partial.inverted);
            let own = partial.words[side].letters.iter().copied();
            let letters = own.chain(partial.words[1 - side].undone());
            let symmetry = &self.symmetries[partial.symmetry];
            self.families.word(letters.map(|it| symmetry.original(it)))
        };
        let solved = beam.iter().filter(|it| it.have == self.transporter.want);
        let lost = || Error::new(ErrorKind::Internal, "the table of words leads nowhere");
        solved
            .map(whole)
            .min_by_key(|word| word.cost)
            .ok_or_else(lost)
    }
}
