//! Which arrangements of a built-in puzzle its moves and rotations can make, worked out from them.

use std::collections::HashSet;
use std::slice::ChunksExact;
use std::sync::OnceLock;

use crate::Puzzle;
use crate::puzzle::{Layers, Mask, Net, Origin, Transform};
use crate::sort::CompactSort;

/// All that the laws ask of the way an orbit is filled. That of a product follows from its factors'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    /// The parity of the permutation. For four pieces it is what the permutation does to the three
    /// ways of pairing them, to which the Skewb ties its twists.
    pub(super) order: u8,
    /// The sum of the twists.
    pub(super) twist: u8,
}

impl Signature {
    pub(super) const COUNT: usize = 6 * 3;

    pub(super) fn index(self) -> usize {
        usize::from(3 * self.order + self.twist)
    }
}

/// Slots whose pieces take each other's places while the puzzle is held still. A fixed centre is
/// an orbit of its own.
///
/// A *choice* for one of the slots is `piece * twists + twist`, with pieces counted within an orbit.
pub(super) struct Orbit {
    pub(super) slots: Vec<usize>,
    /// The ways for a piece to sit that look different.
    pub(super) twists: usize,
    /// Whether any law bears on it.
    pub(super) is_bound: bool,
    /// The stickers on a piece.
    stickers: usize,
    /// The colours that each choice shows.
    looks: Vec<u8>,
}

impl Orbit {
    fn new(puzzle: &Puzzle, net: &Net, slots: Vec<usize>) -> Self {
        let stickers = net.slots[slots[0]].len();
        let whole = (puzzle.orbits().iter()).find(|it| it.slots.contains(&slots[0]));
        let twists = whole.map_or(1, |it| stickers.min(it.orientations.into()));
        let mut looks = Vec::new();
        for (&piece, twist) in (slots.iter()).flat_map(|it| (0..twists as u8).map(move |t| (it, t)))
        {
            looks.extend(net.look(piece, twist).map(|face| face as u8));
        }
        let Mask { class, .. } = &*puzzle.definition.mask;
        Self {
            is_bound: slots.len() > 1 && slots.iter().all(|&it| usize::from(class[it]) == it),
            slots,
            twists,
            stickers,
            looks,
        }
    }

    pub(super) fn looks(&self) -> ChunksExact<'_, u8> {
        self.looks.chunks_exact(self.stickers)
    }

    pub(super) fn look(&self, choice: usize) -> &[u8] {
        &self.looks[choice * self.stickers..][..self.stickers]
    }

    pub(super) fn signature(&self, choices: &[u8]) -> Signature {
        if !self.is_bound {
            return Signature::default();
        }
        let (choices, twists) = (&choices[..self.slots.len()], self.twists as u8);
        let piece = |slot: usize| choices[slot] / twists;
        let order = if choices.len() == 4 {
            // Two of the numbers 0 to 3 have the same exclusive or as the other two.
            let [a, b, c] = [1, 2, 3].map(|slot| piece(0) ^ piece(slot));
            2 * (a - 1) + u8::from(b > c)
        } else {
            let (mut before, mut inversions) = (0u32, 0);
            for piece in (0..choices.len()).map(piece) {
                inversions += (before >> piece).count_ones();
                before |= 1 << piece;
            }
            (inversions % 2) as u8
        };
        let twist = choices.iter().map(|it| it % twists).sum::<u8>() % twists;
        Signature { order, twist }
    }
}

/// An orbit's slots, and the orbit whose pieces fill them in some hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Supply {
    pub(super) orbit: usize,
    pub(super) source: usize,
}

/// What one legal case asks of one orbit.
#[derive(Clone, Copy)]
pub(super) struct LawTerm {
    pub(super) supply: usize,
    pub(super) signature: Signature,
}

/// Where a sticker is: its orbit, its slot within that, and its place on the slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    pub(super) orbit: usize,
    pub(super) slot: usize,
    pub(super) place: usize,
}

/// A puzzle's orbits, and the ways to fill them that are legal together.
pub(crate) struct Laws {
    pub(super) puzzle: Puzzle,
    pub(super) net: &'static Net,
    pub(super) orbits: Vec<Orbit>,
    pub(super) supplies: Vec<Supply>,
    /// Each has a term for each orbit. A position is legal just if it meets one of them.
    pub(super) cases: Vec<Vec<LawTerm>>,
    pub(super) seats: Vec<Seat>,
    holds: Vec<Vec<usize>>,
    face_holds: Vec<Vec<usize>>,
    schemes: Vec<[u8; 6]>,
}

impl Laws {
    /// Those of a built-in puzzle, which are worked out once.
    pub(crate) fn of(puzzle: &Puzzle) -> Option<&'static Self> {
        static ALL: [OnceLock<Laws>; Puzzle::NAMES.len()] =
            [const { OnceLock::new() }; Puzzle::NAMES.len()];
        let (&Origin::BuiltIn(index), Some(net)) = (&*puzzle.origin, puzzle.net()) else {
            return None;
        };
        Some(ALL[index].get_or_init(|| Self::new(puzzle, net)))
    }

    fn new(puzzle: &Puzzle, net: &'static Net) -> Self {
        let orbits = slot_orbits(puzzle).into_iter();
        let holds = Vec::from_iter(puzzle.symmetries().iter().map(|it| net.sources(it)));
        let firsts = || (0..net.stickers.len()).step_by(net.stickers.len() / net.faces.len());
        let faces = |hold: &Vec<usize>| firsts().map(|it| net.stickers[hold[it]].face).collect();
        let face_holds: Vec<Vec<usize>> = holds.iter().map(faces).collect();
        let is_first_hold = |scheme: &[u8; 6]| {
            let own = || scheme.iter().take(net.faces.len());
            (face_holds.iter()).all(|hold| own().le(hold.iter().map(|&face| &scheme[face])))
        };
        let mut schemes = match net.faces.len() {
            faces @ ..=6 => permutations(faces).filter(is_first_hold).collect(),
            _ => Vec::new(),
        };
        schemes.compact_sort();
        let mut laws = Self {
            holds,
            face_holds,
            schemes,
            puzzle: puzzle.clone(),
            net,
            orbits: orbits.map(|slots| Orbit::new(puzzle, net, slots)).collect(),
            supplies: Vec::new(),
            cases: Vec::new(),
            seats: vec![Seat::default(); net.stickers.len()],
        };
        for (orbit, own) in laws.orbits.iter().enumerate() {
            for (slot, &whole) in own.slots.iter().enumerate() {
                for (place, &sticker) in net.slots[whole].iter().enumerate() {
                    laws.seats[sticker] = Seat { orbit, slot, place };
                }
            }
        }
        laws.free_orbits();
        let mut seen = HashSet::new();
        let moves = puzzle.moves().iter().map(|def| &def.transform);
        let moves: Vec<_> = moves.filter(|it| seen.insert(laws.case_of(it))).collect();
        let products = puzzle.products(&moves, |it| laws.case_of(it));
        let cases: Vec<_> = products.map(|it| laws.case_of(&it.transform)).collect();
        for case in cases {
            let terms = case.into_iter().map(|(supply, signature)| {
                let known = laws.supplies.iter().position(|&it| it == supply);
                let supply = known.unwrap_or_else(|| {
                    laws.supplies.push(supply);
                    laws.supplies.len() - 1
                });
                LawTerm { supply, signature }
            });
            laws.cases.push(terms.collect());
        }
        laws
    }

    /// Frees each orbit without twists whose parity some move changes alone, as a slice does the wings'.
    fn free_orbits(&mut self) {
        let solved = self.case_of(&self.puzzle.identity());
        for def in self.puzzle.moves() {
            let case = self.case_of(&def.transform);
            let mut changed = (0..case.len()).filter(|&it| case[it] != solved[it]);
            if let (Some(orbit), None) = (changed.next(), changed.next())
                && self.orbits[orbit].twists == 1
            {
                self.orbits[orbit].is_bound = false;
            }
        }
    }

    fn case_of(&self, transform: &Transform) -> Vec<(Supply, Signature)> {
        let home = |slot: usize| self.seats[self.net.slots[usize::from(transform.piece[slot])][0]];
        let term = |(index, orbit): (usize, &Orbit)| {
            let choice = |&slot: &usize| {
                let twist = usize::from(transform.twist[slot]) % orbit.twists;
                (home(slot).slot * orbit.twists + twist) as u8
            };
            let supply = Supply {
                orbit: index,
                source: home(orbit.slots[0]).orbit,
            };
            let choices: Vec<u8> = orbit.slots.iter().map(choice).collect();
            (supply, orbit.signature(&choices))
        };
        self.orbits.iter().enumerate().map(term).collect()
    }

    /// For each way to hold the puzzle, the sticker that comes to each place. The first moves none.
    pub(crate) fn holds(&self) -> &[Vec<usize>] {
        &self.holds
    }

    /// The same for faces.
    pub(crate) fn face_holds(&self) -> &[Vec<usize>] {
        &self.face_holds
    }

    /// The ways to colour the faces, each in one hold, if there are at most six. The first has the
    /// colours in order.
    pub(crate) fn schemes(&self) -> &[[u8; 6]] {
        &self.schemes
    }
}

/// The orders of six things in which only the first `count` move, the plain one first.
pub(crate) fn permutations(count: usize) -> impl Iterator<Item = [u8; 6]> {
    (0..(1..=count).product()).map(move |mut code: usize| {
        let mut order = [0, 1, 2, 3, 4, 5];
        for place in 0..count {
            order.swap(place, place + code % (count - place));
            code /= count - place;
        }
        order
    })
}

/// The orbits of the slots under the usual moves and the turns of every face.
fn slot_orbits(puzzle: &Puzzle) -> Vec<Vec<usize>> {
    let moves = || (puzzle.moves().iter()).filter(|it| it.standard || it.layers == Layers::Face);
    let (mut orbits, mut seen) = (Vec::new(), vec![false; puzzle.slots()]);
    for first in 0..puzzle.slots() {
        let (mut orbit, mut waiting) = (Vec::new(), vec![first]);
        while let Some(slot) = waiting.pop() {
            if !std::mem::replace(&mut seen[slot], true) {
                orbit.push(slot);
                waiting.extend(moves().map(|def| usize::from(def.transform.piece[slot])));
            }
        }
        orbit.compact_sort();
        orbits.extend((!orbit.is_empty()).then_some(orbit));
    }
    orbits
}
