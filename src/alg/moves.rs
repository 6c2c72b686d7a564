//! An alg's moves one by one, with its brackets written out, in memory that does not grow with them.

use std::collections::HashMap;
use std::iter::FusedIterator;
use std::sync::Arc;

use super::{Alg, CHECK_EVERY, Check, Item, Move};
use crate::Result;

/// The moves of an [`Alg`] one by one. [`Alg::iter`] makes it.
#[derive(Clone, Debug)]
pub struct Moves {
    /// What stands in each pair of brackets. Parts with no moves are left out, so that the time
    /// follows the number of moves.
    lists: Vec<List>,
    /// The lists being read, outermost first.
    open: Vec<Cursor>,
    /// Saturating.
    left: u64,
}

#[derive(Clone, Debug)]
struct List {
    parts: Vec<Part>,
    /// Its moves when written out, saturating.
    length: u64,
}

#[derive(Clone, Debug)]
enum Part {
    Move(Move),
    /// A list that is done `times` times, or undone.
    Repeat {
        list: usize,
        times: i64,
    },
}

#[derive(Clone, Debug)]
struct Cursor {
    list: usize,
    backwards: bool,
    /// The parts taken in this round.
    taken: usize,
    /// The rounds left, this one included.
    rounds: u64,
}

impl Moves {
    pub(super) fn new(alg: &Alg) -> Self {
        let mut moves = Self {
            lists: Vec::new(),
            open: Vec::new(),
            left: 0,
        };
        let list = moves.add_list(alg, &mut HashMap::new());
        moves.left = moves.lists[list].length;
        moves.open.push(Cursor {
            list,
            backwards: false,
            taken: 0,
            rounds: 1,
        });
        moves
    }

    /// `macros` has the list of each macro met so far.
    fn add_list(&mut self, alg: &Alg, macros: &mut HashMap<*const Alg, usize>) -> usize {
        let mut parts = Vec::with_capacity(alg.items.len());
        let repeat = |list, times| Part::Repeat { list, times };
        for item in &alg.items {
            match item {
                Item::Move(step) => parts.push(Part::Move(step.clone())),
                Item::Group(alg, times) => parts.push(repeat(self.add_list(alg, macros), *times)),
                Item::Commutator(a, b) | Item::Conjugate(a, b) => {
                    let (a, b) = (self.add_list(a, macros), self.add_list(b, macros));
                    parts.extend([repeat(a, 1), repeat(b, 1), repeat(a, -1)]);
                    parts.extend(matches!(item, Item::Commutator(..)).then(|| repeat(b, -1)));
                }
                Item::Macro(alg, sign) => {
                    let known = macros.get(&Arc::as_ptr(alg)).copied();
                    let list = known.unwrap_or_else(|| self.add_list(alg, macros));
                    macros.insert(Arc::as_ptr(alg), list);
                    parts.push(repeat(list, *sign));
                }
            }
        }
        let length = |part: &Part| match *part {
            Part::Move(_) => 1,
            Part::Repeat { list, times } => {
                self.lists[list].length.saturating_mul(times.unsigned_abs())
            }
        };
        parts.retain(|part| length(part) > 0);
        let length = parts.iter().map(length).fold(0, u64::saturating_add);
        self.lists.push(List { parts, length });
        self.lists.len() - 1
    }
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        self.nth(0)
    }

    /// Passes over whole rounds at once, so any move is quick to reach.
    fn nth(&mut self, skipped: usize) -> Option<Move> {
        let mut skipped = skipped as u64;
        if self.left != u64::MAX {
            self.left = self.left.saturating_sub(skipped).saturating_sub(1);
        }
        loop {
            let cursor = self.open.last_mut()?;
            let parts = &self.lists[cursor.list].parts;
            if cursor.taken == parts.len() {
                let length = self.lists[cursor.list].length.max(1);
                let passed = (skipped / length).min(cursor.rounds - 1);
                skipped -= passed * length;
                (cursor.taken, cursor.rounds) = (0, cursor.rounds - 1 - passed);
                self.open.pop_if(|cursor| cursor.rounds == 0);
                continue;
            }
            let (taken, backwards) = (cursor.taken, cursor.backwards);
            cursor.taken += 1;
            match &parts[if backwards {
                parts.len() - 1 - taken
            } else {
                taken
            }] {
                Part::Move(_) if skipped > 0 => skipped -= 1,
                Part::Move(step) if backwards => return Some(step.inverse()),
                Part::Move(step) => return Some(step.clone()),
                &Part::Repeat { list, times } => {
                    let length = self.lists[list].length;
                    let passed = (skipped / length).min(times.unsigned_abs());
                    skipped -= passed * length;
                    let rounds = times.unsigned_abs() - passed;
                    self.open.extend((rounds > 0).then_some(Cursor {
                        list,
                        backwards: backwards != (times < 0),
                        taken: 0,
                        rounds,
                    }));
                }
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let exact = usize::try_from(self.left)
            .ok()
            .filter(|_| self.left != u64::MAX);
        (exact.unwrap_or(usize::MAX), exact)
    }
}

impl FusedIterator for Moves {}

/// The text of an alg with these moves, made without holding them.
pub(crate) fn write_moves(moves: impl IntoIterator<Item = Move>, check: Check) -> Result<String> {
    let (mut text, mut speller) = (String::new(), super::name::Speller::default());
    for (index, step) in moves.into_iter().enumerate() {
        if index % CHECK_EVERY == 0 {
            check()?;
        }
        // A `String` takes whatever is written.
        let _ = speller.push(&mut text, &step.name, step.amount);
    }
    let _ = speller.end(&mut text);
    Ok(text)
}
