//! Coordinates that are found rather than written: a few pieces are followed through a stage's
//! steps, and the patterns that turn up are numbered.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::plan::Phase;
use crate::puzzle::{Mask, Orbit, Transform};
use crate::{Control, Puzzle};

/// The most entries in one factor's move table, which keeps it quick to load and near the CPU.
const MAX_ENTRIES: usize = 500_000;

/// Pieces that are not told apart, with their twists counted modulo `modulus`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Atom {
    pieces: Vec<usize>,
    modulus: u8,
}

/// Where a piece is, and its twist.
type Place = (u16, u8);

fn places<'a>(
    atoms: &'a [Atom],
    state: &'a Transform,
    inverse: &'a Transform,
) -> impl Iterator<Item = Place> + 'a {
    atoms.iter().flat_map(move |atom| {
        atom.pieces.iter().map(move |&piece| {
            let slot = inverse.piece[piece];
            (slot, state.twist[usize::from(slot)] % atom.modulus)
        })
    })
}

/// A hash of a pattern. It is a sum, so the order of the pieces within an atom does not count.
fn hash(atoms: &[Atom], mut places: impl Iterator<Item = Place>) -> u64 {
    let mut sum = 0u64;
    for (number, atom) in (1u64..).zip(atoms) {
        for (slot, twist) in places.by_ref().take(atom.pieces.len()) {
            // The finaliser of SplitMix64.
            let mut z = number << 24 | u64::from(slot) << 8 | u64::from(twist);
            z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            sum = sum.wrapping_add(z ^ z >> 31);
        }
    }
    sum
}

/// The key of the pattern that `atoms` make in `state`, whose inverse is given too.
pub(super) fn key(atoms: &[Atom], state: &Transform, inverse: &Transform) -> u64 {
    hash(atoms, places(atoms, state, inverse))
}

/// Every pattern of some atoms from which a stage's steps lead to one of its ends.
pub(super) struct Factor {
    pub(super) atoms: Vec<Atom>,
    /// The patterns' keys in order. A pattern's coordinate is its place here.
    pub(super) keys: Vec<u64>,
    /// The coordinate after each step, a row for each coordinate.
    pub(super) next: Vec<u16>,
    /// The coordinate of each of the stage's ends.
    pub(super) ends: Vec<u16>,
}

/// Finds the factors of one stage.
pub(super) struct Explorer<'a> {
    puzzle: &'a Puzzle,
    phase: &'a Phase,
    control: &'a Control,
    /// For each step and slot, where a piece goes from there and the twist it gains.
    routes: Vec<Vec<Place>>,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, phase: &'a Phase, control: &'a Control) -> Self {
        let route = |step: &Transform| {
            let slots = puzzle.invert(step).piece.into_iter();
            (slots.map(|to| (to, step.twist[usize::from(to)]))).collect()
        };
        let routes = phase.steps.iter().map(|step| route(&step.transform));
        Self {
            puzzle,
            phase,
            control,
            routes: routes.collect(),
        }
    }

    /// Factors that between them follow all that `mask` asks for, but for atoms too large to number.
    pub(super) fn factors(&self, mask: &Mask) -> Vec<Factor> {
        let (mut factors, mut still) = (Vec::new(), Vec::new());
        for group in (self.puzzle.orbits().iter()).flat_map(|orbit| groups(orbit, mask)) {
            let is_still = |atom: &Atom| self.explore(std::slice::from_ref(atom), 1).is_some();
            let (fixed, moving): (Vec<_>, Vec<_>) = group.into_iter().partition(is_still);
            still.extend(fixed);
            self.split(&moving, &mut factors);
        }
        self.split(&still, &mut factors);
        factors
    }

    fn split(&self, atoms: &[Atom], factors: &mut Vec<Factor>) {
        if atoms.is_empty() || self.control.is_cancelled() {
            return;
        }
        let limit = (MAX_ENTRIES / self.routes.len().max(1)).clamp(4096, u16::MAX.into());
        // A pattern of very many pieces is slow to follow, so it is given up sooner.
        let pieces: usize = atoms.iter().map(|atom| atom.pieces.len()).sum();
        match self.explore(atoms, limit / pieces.div_ceil(32)) {
            Some(factor) => factors.push(factor),
            None if atoms.len() == 1 => {}
            None => {
                let (left, right) = atoms.split_at(atoms.len() / 2);
                self.split(left, factors);
                self.split(right, factors);
            }
        }
    }

    /// Walks out from the ends. The steps generate a finite group, so what they reach from there is
    /// also what can be brought back. `None` if there are more than `limit` patterns.
    fn explore(&self, atoms: &[Atom], limit: usize) -> Option<Factor> {
        let moduli: Vec<u16> = (atoms.iter())
            .flat_map(|atom| atom.pieces.iter().map(|_| u16::from(atom.modulus)))
            .collect();
        let mut found = Patterns::default();
        let mut ends = Vec::new();
        for end in &self.phase.target.ends {
            let pattern: Vec<Place> = places(atoms, end, &self.puzzle.invert(end)).collect();
            ends.push(found.number(atoms, &pattern));
        }
        let (mut next, mut pattern, mut done) = (Vec::new(), Vec::new(), 0);
        while done < found.keys.len() {
            if found.keys.len() > limit {
                return None;
            }
            for route in &self.routes {
                let from = found.places[done * moduli.len()..].iter().zip(&moduli);
                pattern.clear();
                pattern.extend(from.map(|(&(slot, twist), modulus)| {
                    let (to, gain) = route[usize::from(slot)];
                    (to, ((u16::from(twist) + u16::from(gain)) % modulus) as u8)
                }));
                next.push(found.number(atoms, &pattern));
            }
            done += 1;
        }

        let mut order: Vec<usize> = (0..done).collect();
        order.sort_unstable_by_key(|&number| found.keys[number]);
        let mut rank = vec![0; done];
        for (place, &number) in order.iter().enumerate() {
            rank[number] = place as u16;
        }
        let width = self.routes.len();
        let rows = order.iter().flat_map(|&row| &next[row * width..][..width]);
        Some(Factor {
            atoms: atoms.to_vec(),
            keys: order.iter().map(|&number| found.keys[number]).collect(),
            next: rows.map(|&number| rank[number]).collect(),
            ends: ends.into_iter().map(|number| rank[number]).collect(),
        })
    }
}

/// Patterns in the order they were met.
#[derive(Default)]
struct Patterns {
    numbers: HashMap<u64, usize>,
    keys: Vec<u64>,
    places: Vec<Place>,
}

impl Patterns {
    fn number(&mut self, atoms: &[Atom], pattern: &[Place]) -> usize {
        let key = hash(atoms, pattern.iter().copied());
        *self.numbers.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.places.extend_from_slice(pattern);
            self.keys.len() - 1
        })
    }
}

/// The atoms of one orbit, in groups that are best numbered together. Where every twist counts, the
/// twists make a group of their own, since they then move without regard to which piece is which.
fn groups(orbit: &Orbit, mask: &Mask) -> Vec<Vec<Atom>> {
    let atom = |pieces: Vec<usize>| {
        let shared = |m: &u8| {
            pieces
                .iter()
                .all(|&piece| mask.modulus[piece].is_multiple_of(*m))
        };
        let modulus = (1..=orbit.orientations).rfind(shared).unwrap_or(1);
        Atom { pieces, modulus }
    };
    let mut classes = vec![Vec::new(); orbit.slots.len()];
    for piece in orbit.slots.clone() {
        classes[usize::from(mask.class[piece]) - orbit.slots.start].push(piece);
    }
    classes.retain(|pieces| !pieces.is_empty());
    let mut atoms: Vec<Atom> = classes.into_iter().map(atom).collect();
    let mut groups = Vec::new();
    let twists = atom(orbit.slots.clone().collect());
    if twists.modulus > 1 && atoms.iter().all(|atom| atom.modulus == twists.modulus) {
        atoms.iter_mut().for_each(|atom| atom.modulus = 1);
        groups.push(vec![twists]);
    }
    // One class whose twists do not count is wherever the others are not.
    let plain = (0..atoms.len()).filter(|&index| atoms[index].modulus == 1);
    if let Some(largest) = plain.max_by_key(|&index| atoms[index].pieces.len()) {
        atoms.remove(largest);
    }
    groups.push(atoms);
    groups
}
