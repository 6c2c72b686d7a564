//! Following pieces through turns, and hashing where they are.
//!
//! A piece's state is a *row*: its class, its slot and its twist. The hash of a position is the XOR
//! of a random number for each piece's row, so pieces of one class can change places unnoticed.
//! Each row also lists the numbers of the rows that it turns into. XORing those lists gives the
//! hashes of all of a position's children in a few vector operations, without making any child.

use crate::Puzzle;
use crate::moves::Alphabet;
use crate::puzzle::{Mask, Transform};
use crate::sort::CompactSort;

/// Turns are hashed this many at a time.
const LANES: usize = 6;

/// The most turns, which is the bits in a set of them.
pub(super) const MAX_TURNS: usize = 64;

/// The most rows times turns. Each takes 12 bytes, and with little memory there may be fewer.
const MAX_CELLS: u64 = 1 << 23;

pub(super) type Children = [[u64; LANES]; MAX_TURNS.div_ceil(LANES)];

/// A piece that is followed.
struct Piece {
    number: usize,
    /// The row of its class in its orbit's first slot.
    first_row: usize,
    first_slot: usize,
    modulus: usize,
}

impl Piece {
    fn row(&self, slot: usize, twist: usize) -> u32 {
        (self.first_row + (slot - self.first_slot) * self.modulus + twist % self.modulus) as u32
    }
}

pub(super) struct Tracker {
    pieces: Vec<Piece>,
    solved: Vec<u32>,
    /// By turn, the row that each row becomes.
    next: Vec<Vec<u32>>,
    numbers: Vec<u64>,
    /// By group of turns, the numbers of the rows that each row becomes.
    children: Vec<Vec<[u64; LANES]>>,
}

impl Tracker {
    /// Follows what `mask` tells apart. `None` if the tables would be too large.
    pub(super) fn new(puzzle: &Puzzle, mask: &Mask, turns: &Alphabet, memory: u64) -> Option<Self> {
        let most = (memory / 256).clamp(1 << 16, MAX_CELLS) as usize;
        let undone: Vec<_> = (turns.turns().iter().map(|t| puzzle.invert(&t.transform))).collect();
        let (mut pieces, mut next) = (Vec::new(), vec![Vec::new(); turns.len()]);
        let mut rows = 0;
        for slots in puzzle.orbits().iter().map(|orbit| &orbit.slots) {
            let mut moving: Vec<usize> = (slots.clone())
                .filter(|&slot| undone.iter().any(|turn| !turn.fixes(slot)))
                .collect();
            moving.compact_sort_by_key(|&piece| mask.class[piece]);
            let classes = || moving.chunk_by(|&a, &b| mask.class[a] == mask.class[b]);
            // A class with no twist to show is wherever the others are not.
            let plain = classes().filter(|class| mask.modulus[class[0]] == 1);
            let implied = plain.max_by_key(|class| class.len());
            for class in classes().filter(|&class| Some(class) != implied) {
                let modulus = usize::from(mask.modulus[class[0]]);
                let piece = |&number: &usize| Piece {
                    number,
                    first_row: rows,
                    first_slot: slots.start,
                    modulus,
                };
                pieces.extend(class.iter().map(piece));
                rows += slots.len() * modulus;
                if rows * turns.len() > most {
                    return None;
                }
                let piece = pieces.last()?;
                for ((next, turn), undone) in next.iter_mut().zip(turns.turns()).zip(&undone) {
                    for to in slots.clone().map(|slot| usize::from(undone.piece[slot])) {
                        let added = usize::from(turn.transform.twist[to]);
                        next.extend((0..modulus).map(|twist| piece.row(to, twist + added)));
                    }
                }
            }
        }
        let number = |row: usize| xxhash_rust::xxh3::xxh3_64(&(row as u64).to_le_bytes());
        let numbers: Vec<u64> = (0..rows).map(number).collect();
        let children = next.chunks(LANES).map(|group| {
            let lane = |row: usize, lane| {
                group
                    .get(lane)
                    .map_or(0, |n: &Vec<u32>| numbers[n[row] as usize])
            };
            (0..rows)
                .map(|row| std::array::from_fn(|index| lane(row, index)))
                .collect()
        });
        Some(Self {
            children: children.collect(),
            solved: pieces.iter().map(|p| p.row(p.number, 0)).collect(),
            pieces,
            next,
            numbers,
        })
    }

    /// The rows of the position that `undone` would solve.
    pub(super) fn rows_before(&self, puzzle: &Puzzle, undone: &Transform) -> Vec<u32> {
        let arrangement = puzzle.invert(undone);
        let row = |piece: &Piece| {
            let slot = usize::from(undone.piece[piece.number]);
            piece.row(slot, arrangement.twist[slot].into())
        };
        self.pieces.iter().map(row).collect()
    }

    pub(super) fn solved(&self) -> &[u32] {
        &self.solved
    }

    #[inline]
    pub(super) fn turn(&self, rows: &[u32], turn: usize, out: &mut [u32]) {
        let next = &self.next[turn];
        for (out, &row) in out.iter_mut().zip(rows) {
            *out = next[row as usize];
        }
    }

    pub(super) fn hash(&self, rows: &[u32]) -> u64 {
        (rows.iter()).fold(0, |hash, &row| hash ^ self.numbers[row as usize])
    }

    /// The hash of the solved puzzle after `word`.
    pub(super) fn hash_after(&self, word: &[usize], rows: &mut Vec<u32>) -> u64 {
        rows.clone_from(&self.solved);
        for next in word.iter().map(|&turn| &self.next[turn]) {
            rows.iter_mut().for_each(|row| *row = next[*row as usize]);
        }
        self.hash(rows)
    }

    /// The hash after each turn.
    #[inline]
    pub(super) fn hash_children(&self, rows: &[u32], out: &mut Children) {
        for (out, group) in out.iter_mut().zip(&self.children) {
            let mut hashes = [0; LANES];
            for &row in rows {
                let [a, b, c, d, e, f] = group[row as usize];
                let [g, h, i, j, k, l] = hashes;
                hashes = [a ^ g, b ^ h, c ^ i, d ^ j, e ^ k, f ^ l];
            }
            *out = hashes;
        }
    }
}
