//! Finding a move by its name, among thousands if need be.

use std::sync::Arc;

use super::{MoveDef, Orbit};
use crate::alg::Name;
use crate::sort::CompactSort;

/// The names and aliases of a puzzle's moves.
pub(crate) struct Names {
    /// Sorted, and so the names that start alike are together.
    texts: Vec<Arc<str>>,
    /// The place of each one's move.
    moves: Vec<usize>,
    /// The `R--` of each `R++`, which undoes it.
    undoing: Vec<(String, usize)>,
}

impl Names {
    pub(super) fn new(defs: &[MoveDef]) -> Self {
        let (mut all, mut undoing) = (Vec::new(), Vec::new());
        for (index, def) in defs.iter().enumerate() {
            all.extend(def.names().map(|name| (Arc::from(name), index)));
            let stems = def.names().filter_map(|name| name.strip_suffix("++"));
            undoing.extend(stems.map(|stem| (format!("{stem}--"), index)));
        }
        all.compact_sort();
        all.dedup_by(|later, first| later.0 == first.0);
        let (texts, moves) = all.into_iter().unzip();
        Self {
            texts,
            moves,
            undoing,
        }
    }

    /// Tells each move which other names it could be taken for when it has an amount.
    pub(super) fn spell(&self, defs: &mut [MoveDef], orbits: &[Orbit]) {
        for index in 0..defs.len() {
            if defs[index].style().is_some() {
                continue;
            }
            let def = &defs[index];
            let is_power = |name: usize, amount: i32| {
                defs[self.moves[name]].transform == def.transform.power(amount.into(), orbits)
            };
            defs[index].spelling = Name::among(&def.name, &self.texts, is_power);
        }
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let place = self
            .texts
            .binary_search_by(|text| text.bytes().cmp(name.bytes()));
        Some(self.moves[place.ok()?])
    }

    /// The longest name that `text` starts with: its length, its move, and 1, or −1 if it undoes it.
    pub(crate) fn longest(&self, text: &str) -> Option<(usize, (usize, i32))> {
        let undoing = self
            .undoing
            .iter()
            .filter(|(name, _)| text.starts_with(name));
        let undoing = undoing.map(|(name, index)| (name.len(), (*index, -1)));
        // Of two that are as long, the last is taken.
        undoing
            .chain(self.longest_own(text.as_bytes()))
            .max_by_key(|&(length, _)| length)
    }

    /// The last name up to `text` is the one wanted, or else shares at least as much with `text`.
    fn longest_own(&self, mut text: &[u8]) -> Option<(usize, (usize, i32))> {
        loop {
            let after = self
                .texts
                .partition_point(|name| name.as_bytes().iter().le(text));
            let name = self.texts[..after].last()?.as_bytes();
            let shared = name.iter().zip(text).take_while(|(a, b)| a == b).count();
            if shared == name.len() {
                return Some((shared, (self.moves[after - 1], 1)));
            }
            text = &text[..shared];
        }
    }
}
