//! A stabiliser chain whose steps are short words, after Minkwitz (J. Symbolic Computation 26, 1998).
//!
//! An element is offered to the cell of the first base point that it moves. The cell keeps its few
//! shortest, and what is left after undoing one of those is offered further down, unless it is too
//! long to be of use. The elements come from short words and from products of entries. Each new
//! entry also has its inverse, its conjugates by the moves and its images under the symmetries
//! tried, which is how one short 3-cycle fills the deepest levels.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::super::chain::Chain;
use super::super::generators::{Edge, Generators};
use super::super::perm::{self, Perm, conjugate, then};
use super::symmetry::Conjugation;
use crate::moves::{Families, Letter, Word};
use crate::runtime::{Context, Deadline, Reservation};
use crate::{Error, ErrorKind, Random, Result};

pub(super) const WHAT: &str = "a table of words";

/// How many different elements a cell keeps. The others give the solver a choice.
const KEPT: usize = 6;
/// The memory of an entry without its lists, which a replaced one takes for as long as it is fresh.
const SHELL: u64 = 128;

pub(super) struct WordEntry {
    pub(super) word: Word,
    pub(super) perm: Perm,
    inverse: Perm,
}

pub(super) struct WordLevel {
    pub(super) base: u16,
    /// The orbit, without the base point.
    pub(super) points: Vec<u16>,
    /// By point, the elements that take the base point there, cheapest first.
    pub(super) cells: Vec<Vec<Arc<WordEntry>>>,
}

/// What the words of a table are made of.
pub(super) struct Material {
    pub(super) generators: Generators,
    pub(super) edges: Vec<Edge>,
    pub(super) symmetries: Vec<Conjugation>,
}

pub(super) struct WordTable<'a> {
    generators: &'a Generators,
    families: &'a Families,
    edges: &'a [Edge],
    symmetries: &'a [Conjugation],
    pub(super) levels: Vec<WordLevel>,
    /// For each level, the cost past which a word is of no use there or below.
    limits: Vec<u32>,
    /// The limit while a cell is empty. It rises until none is.
    cap: u32,
    /// Entries whose relatives have not been tried, by cost. The cheapest go first, since their
    /// relatives often replace the others.
    fresh: BTreeMap<u32, Vec<Weak<WordEntry>>>,
    random: Random,
    /// The permutations multiplied so far.
    work: u64,
    /// The work at which the memory and the deadline were last looked at.
    checked: u64,
    /// What it takes, which `memory` follows.
    pub(super) bytes: u64,
    pub(super) memory: Reservation,
    deadline: Deadline<'a>,
}

/// A level, and the point that its base point goes to.
#[derive(Clone, Copy)]
struct CellIndex {
    depth: usize,
    point: usize,
}

impl WordEntry {
    fn bytes(&self) -> u64 {
        (size_of_val(&self.word.letters[..]) + 4 * self.perm.len() + 64) as u64 + SHELL
    }
}

/// The mean cost of one pass through the levels.
pub(super) fn average(levels: &[WordLevel]) -> f64 {
    let mean = |level: &WordLevel| {
        let best = level.cells.iter().filter_map(|cell| cell.first());
        best.map(|it| f64::from(it.word.cost)).sum::<f64>() / (level.points.len() + 1) as f64
    };
    levels.iter().map(mean).fold(0.0, |sum, mean| sum + mean)
}

pub(super) fn cells(chain: &Chain) -> u64 {
    chain
        .levels
        .iter()
        .map(|level| level.orbit.len() as u64 - 1)
        .sum()
}

/// About the memory of a full table whose words have so many letters.
pub(super) fn bytes(cells: u64, points: usize, letters: u64) -> u64 {
    cells * KEPT as u64 * (4 * points as u64 + 400 + letters * size_of::<Letter>() as u64)
}

impl<'a> WordTable<'a> {
    pub(super) fn new(
        chain: &Chain,
        material: &'a Material,
        random: Random,
        context: Context,
        deadline: Deadline<'a>,
    ) -> Result<Self> {
        let lists = chain.levels.len() * chain.points * size_of::<Vec<Arc<WordEntry>>>();
        let bytes = lists as u64 + cells(chain) * 80;
        let memory = context.reserve(WHAT, bytes)?;
        let levels = chain.levels.iter().map(|level| WordLevel {
            base: level.base,
            points: level.orbit[1..].to_vec(),
            cells: vec![Vec::new(); chain.points],
        });
        Ok(Self {
            generators: &material.generators,
            families: &material.generators.families,
            edges: &material.edges,
            symmetries: &material.symmetries,
            levels: levels.collect(),
            limits: vec![0; chain.levels.len() + 1],
            cap: 12,
            fresh: BTreeMap::new(),
            random,
            work: 0,
            checked: 0,
            bytes,
            memory,
            deadline,
        })
    }

    /// Counts what has been added against the memory, and looks at the deadline.
    pub(super) fn check(&mut self) -> Result<()> {
        self.checked = self.work;
        self.deadline.check()?;
        self.memory.resize(WHAT, self.bytes)
    }

    #[inline]
    fn check_now_and_then(&mut self) -> Result<()> {
        match self.work - self.checked {
            ..512 => Ok(()),
            _ => self.check(),
        }
    }

    /// The level and point of the cell for the element that `image` describes.
    #[inline]
    fn locate(&self, first: usize, image: impl Fn(usize) -> u16) -> Option<CellIndex> {
        let mut levels = self.levels.iter().enumerate().skip(first);
        levels.find_map(|(depth, level)| {
            let point = usize::from(image(level.base.into()));
            (point != usize::from(level.base)).then_some(CellIndex { depth, point })
        })
    }

    #[inline]
    fn has_room(&self, CellIndex { depth, point }: CellIndex, cost: u32) -> bool {
        let cell = &self.levels[depth].cells[point];
        match cell.first() {
            None => true,
            Some(_) if cell.len() == KEPT => cost < cell[KEPT - 1].word.cost,
            Some(best) => cost <= best.word.cost + best.word.cost / 2 + 4,
        }
    }

    fn insert(&mut self, CellIndex { depth, point }: CellIndex, perm: &[u16], word: &Word) {
        let cell = &mut self.levels[depth].cells[point];
        let replaced = match cell.iter().position(|entry| entry.perm == perm) {
            Some(twin) if cell[twin].word.cost <= word.cost => return,
            Some(twin) => Some(cell.remove(twin)),
            None if cell.len() == KEPT => cell.pop(),
            None => None,
        };
        let entry = Arc::new(WordEntry {
            word: word.clone(),
            perm: perm.to_vec(),
            inverse: perm::inverse(perm),
        });
        self.bytes += entry.bytes() + SHELL;
        self.bytes -= replaced.map_or(0, |it| it.bytes());
        (self.fresh.entry(word.cost).or_default()).push(Arc::downgrade(&entry));
        cell.insert(cell.partition_point(|it| it.word.cost <= word.cost), entry);
    }

    /// Puts back a word of a stored table.
    pub(super) fn restore(&mut self, word: &Word, points: usize) -> Result<()> {
        let mut perm = perm::identity(points);
        for &letter in &word.letters {
            perm = match self.edges.iter().find(|edge| edge.letter == letter) {
                Some(edge) => then(&perm, &edge.perm),
                None => then(&perm, &self.generators.perm(letter)),
            };
        }
        if let Some(cell) = self.locate(0, |point| perm[point]) {
            self.insert(cell, &perm, word);
        }
        self.work += word.letters.len() as u64;
        self.check_now_and_then()
    }

    /// Offers an element that fixes the base points before level `first`, and all that is left of it.
    fn sift(&mut self, mut perm: Perm, mut word: Word, mut first: usize) {
        let mut spare = perm.clone();
        while let Some(index @ CellIndex { depth, point }) = self.locate(first, |point| perm[point])
        {
            self.work += 1;
            let cell = &self.levels[depth].cells[point];
            let total = |entry: &WordEntry| {
                word.cost + entry.word.cost - self.families.saving(&word, entry.word.undone())
            };
            let limit = self.limits[depth + 1];
            let start = self.work as usize % cell.len().max(1) * (self.work as usize / KEPT % 2);
            let mut usable = cell[start..].iter().chain(&cell[..start]);
            let other = usable
                .find(|it| total(it) <= limit && it.perm != perm)
                .cloned();
            if self.has_room(index, word.cost) {
                self.insert(index, &perm, &word);
            }
            let Some(other) = other else { return };
            perm::then_into(&perm, &other.inverse, &mut spare);
            std::mem::swap(&mut perm, &mut spare);
            self.families.extend(&mut word, other.word.undone());
            first = depth + 1;
        }
    }

    fn try_relatives(&mut self, entry: &WordEntry) {
        let WordEntry {
            word,
            perm,
            inverse,
        } = entry;
        let families = self.families;
        let Some(CellIndex { depth, .. }) = self.locate(0, |point| perm[point]) else {
            return;
        };
        self.work += 1 + (self.symmetries.len() + self.edges.len()) as u64 / 4;
        let wanted = |table: &Self, (forth, back): (&[u16], &[u16]), cost| {
            let cell = table.locate(0, |it| forth[usize::from(perm[usize::from(back[it])])]);
            cell.is_some_and(|cell| table.has_room(cell, cost))
        };
        self.sift(inverse.clone(), families.word(word.undone()), depth);
        for symmetry in &self.symmetries[1..] {
            if wanted(self, (&symmetry.perm, &symmetry.inverse), word.cost) {
                let letters = word.letters.iter().map(|&it| symmetry.letter(it));
                self.sift(conjugate(perm, &symmetry.perm), families.word(letters), 0);
            }
        }
        for edge in self.edges {
            let ends = [word.letters.first(), word.letters.last()];
            let merging = ends
                .iter()
                .flatten()
                .filter(|it| it.family == edge.letter.family);
            let cost = word.cost + 2 * edge.cost as u32;
            let least = cost.saturating_sub(2 * (edge.cost * merging.count()) as u32);
            if wanted(self, (&edge.perm, &edge.undo), least) {
                let inside = word.letters.iter().copied();
                let letters = [edge.letter.inverse()]
                    .into_iter()
                    .chain(inside)
                    .chain([edge.letter]);
                self.sift(conjugate(perm, &edge.perm), families.word(letters), 0);
            }
        }
    }

    /// An entry of this level, more often a cell's best.
    fn pick(&mut self, depth: usize) -> Option<Arc<WordEntry>> {
        let level = &self.levels[depth];
        let draw = self.random.below(level.points.len() * 2 * KEPT);
        let cell = &level.cells[usize::from(level.points[draw / (2 * KEPT)])];
        cell.get(draw % (2 * KEPT)).or(cell.first()).cloned()
    }

    fn try_product(&mut self) {
        let count = self.levels.len();
        let depth = self.random.below(count);
        let draw = self.random.below(4 * (count - depth));
        let deeper = depth + draw / 4 % [1, 3, 8, count][draw % 4];
        let (Some(mut a), Some(mut b)) = (self.pick(depth), self.pick(deeper)) else {
            return;
        };
        if self.work.is_multiple_of(2) {
            std::mem::swap(&mut a, &mut b);
        }
        let saving = self
            .families
            .saving(&a.word, b.word.letters.iter().copied());
        if a.word.cost + b.word.cost - saving <= self.limits[depth] {
            let word = self
                .families
                .word(a.word.letters.iter().chain(&b.word.letters).copied());
            self.sift(then(&a.perm, &b.perm), word, depth);
        }
    }

    /// Offers a few random edges, a commutator of such, or a power.
    fn try_short_word(&mut self) {
        let mut draw = |most: usize| -> Vec<&Edge> {
            let length = 1 + self.random.below(most);
            (0..length)
                .map(|_| &self.edges[self.random.below(self.edges.len())])
                .collect()
        };
        let (a, b) = (draw(2), draw(5));
        let forth = |edges: &[&'a Edge]| {
            edges
                .iter()
                .map(|it| (it.letter, &it.perm))
                .collect::<Vec<_>>()
        };
        let back = |edges: &[&'a Edge]| {
            (edges.iter().rev().map(|it| (it.letter.inverse(), &it.undo)))
                .collect::<Vec<(Letter, _)>>()
        };
        let conjugated = [forth(&a), forth(&b[..1]), back(&a)].concat();
        let undone = [forth(&a), back(&b[..1]), back(&a)].concat();
        let last = &b[b.len() - 1..];
        let parts = match self.random.below(4) {
            0 => [forth(&a), forth(&b)].concat(),
            1 => [forth(&a), forth(&b), back(&a), back(&b)].concat(),
            2 => [conjugated, forth(last), undone, back(last)].concat(),
            _ => forth(&b).repeat(2 + self.random.below(4)),
        };
        self.work += parts.len() as u64 / 2;
        let perm = parts[1..]
            .iter()
            .fold(parts[0].1.clone(), |total, it| then(&total, it.1));
        self.sift(perm, self.families.word(parts.iter().map(|it| it.0)), 0);
    }

    /// Sets the limits, and tells whether every cell has an entry.
    fn review(&mut self) -> bool {
        let mut complete = true;
        for (depth, level) in self.levels.iter().enumerate().rev() {
            let cells = level
                .points
                .iter()
                .map(|&point| &level.cells[usize::from(point)]);
            let limits = cells.map(|cell| {
                complete &= !cell.is_empty();
                cell.last().map_or(self.cap, |worst| worst.word.cost)
            });
            self.limits[depth] = limits.fold(self.limits[depth + 1], u32::max);
        }
        if !complete {
            self.limits
                .iter_mut()
                .rev()
                .skip(1)
                .for_each(|it| *it = self.cap.max(*it));
        }
        complete
    }

    /// Works on until the table is complete and has had `budget` work in all.
    pub(super) fn improve(&mut self, budget: u64) -> Result<()> {
        let cells: usize = self.levels.iter().map(|it| it.points.len()).sum();
        for edge in self.edges {
            self.sift(edge.perm.clone(), self.families.word([edge.letter]), 0);
            self.check_now_and_then()?;
        }
        while !self.levels.is_empty() {
            if !self.review() {
                // Longer words are let in only when the short ones have run out.
                if self.fresh.is_empty() {
                    self.cap += self.cap / 8 + 1;
                }
                if self.cap > 1 << 28 {
                    let message = "this group's words grow too long to fit in the memory";
                    return Err(Error::new(ErrorKind::Memory, message));
                }
            } else if self.work >= budget {
                break;
            }
            let end = self.work + 8 * cells as u64 + 100;
            while self.work < end {
                self.work += 1;
                self.try_something()?;
            }
        }
        self.check()
    }

    fn try_something(&mut self) -> Result<()> {
        if let Some((_, entries)) = self.fresh.pop_first() {
            self.bytes -= SHELL * entries.len() as u64;
            for entry in entries.iter().filter_map(Weak::upgrade) {
                self.try_relatives(&entry);
                self.check_now_and_then()?;
            }
        } else if self.random.below(16) == 0 {
            self.try_short_word();
        } else {
            self.try_product();
        }
        self.check_now_and_then()
    }
}
