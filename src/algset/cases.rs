//! Working out a set's cases.
//!
//! The positions of a set are all that its generators and free turns lead to. Two are one case if
//! free turns `u` and `v` make `v·p·u` of the one look like the other: `u` is a turn before the alg,
//! and `v` renames the pieces, which changes only the turn after it.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Case;
use super::pieces::{Look, look, respects};
use crate::puzzle::{Mask, Transform};
use crate::{Error, ErrorKind, Move, Position, Puzzle, Random, Result};

const MAX_FREE: usize = 256;
const MAX_POSITIONS: usize = 2_000_000;
/// Keeps a large puzzle's positions within a few hundred megabytes.
const MAX_SLOTS: usize = 64_000_000;

/// Moves that cost nothing, and what they do.
#[derive(Clone)]
pub(super) struct FreeTurn {
    pub(super) moves: Vec<Move>,
    pub(super) transform: Transform,
}

/// Everything that `moves` can do, each by the fewest of them, and doing nothing first.
pub(super) fn closure(puzzle: &Puzzle, moves: &[Move]) -> Result<Vec<FreeTurn>> {
    let mut all = vec![FreeTurn {
        moves: Vec::new(),
        transform: puzzle.identity(),
    }];
    let mut next = 0;
    while next < all.len() {
        for step in moves {
            let transform = puzzle.compose(&all[next].transform, &puzzle.move_transform(step)?);
            if all.iter().all(|known| known.transform != transform) {
                let moves = [&all[next].moves[..], std::slice::from_ref(step)].concat();
                all.push(FreeTurn { moves, transform });
            }
        }
        if all.len() > MAX_FREE {
            let message =
                format!("the free turns combine in more than the limit of {MAX_FREE} ways");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        next += 1;
    }
    Ok(all)
}

/// A position with a name from the set's file.
pub(super) struct Named {
    pub(super) name: String,
    pub(super) nickname: Option<String>,
    pub(super) arrangement: Transform,
}

/// Cases that are alike under a coarser mask.
pub(super) struct Families {
    pub(super) mask: Mask,
    pub(super) named: Vec<Named>,
}

/// The positions of a set.
pub(super) struct Space {
    pub(super) puzzle: Puzzle,
    pub(super) mask: Arc<Mask>,
    pub(super) free: Vec<FreeTurn>,
    generators: Vec<Transform>,
    /// For each look, one arrangement that the generators lead to. Empty for a set that is a list.
    positions: HashMap<Look, Transform>,
}

impl Space {
    pub(super) fn new(
        puzzle: &Puzzle,
        mask: Mask,
        free: &[Move],
        mut generators: Vec<Transform>,
    ) -> Result<Self> {
        let mut positions = HashMap::new();
        if !generators.is_empty() {
            for step in free {
                generators.push(puzzle.move_transform(step)?);
            }
            let limit = MAX_POSITIONS.min(MAX_SLOTS / puzzle.slots().max(1));
            let mut pending = vec![puzzle.identity()];
            while let Some(position) = pending.pop() {
                for generator in &generators {
                    let next = puzzle.compose(&position, generator);
                    if let Entry::Vacant(entry) = positions.entry(look(&mask, &next)) {
                        pending.push(entry.insert(next).clone());
                    }
                }
                if positions.len() > limit {
                    let message = format!("the set has more than the limit of {limit} positions");
                    return Err(Error::new(ErrorKind::Limit, message));
                }
            }
        }
        Ok(Self {
            puzzle: puzzle.clone(),
            mask: Arc::new(mask),
            free: closure(puzzle, free)?,
            generators,
            positions,
        })
    }

    pub(super) fn look(&self, arrangement: &Transform) -> Look {
        look(&self.mask, arrangement)
    }

    pub(super) fn position(&self, arrangement: Transform) -> Position {
        Position::new(&self.puzzle, arrangement, Arc::clone(&self.mask))
    }

    /// Whether a case could look like this.
    pub(super) fn has(&self, arrangement: &Transform) -> bool {
        self.positions.is_empty() || self.positions.contains_key(&self.look(arrangement))
    }

    /// All that are the same case as `arrangement` under `mask`, some of them more than once.
    pub(super) fn variants(&self, mask: &Mask, arrangement: &Transform) -> Vec<Transform> {
        let turns = || self.free.iter().map(|turn| &turn.transform);
        let renamed =
            (turns().filter(|v| respects(mask, v))).map(|v| self.puzzle.compose(v, arrangement));
        let turned = |renamed: Transform| turns().map(move |u| self.puzzle.compose(&renamed, u));
        renamed.flat_map(turned).collect()
    }

    /// The looks of the positions that a free turn solves.
    pub(super) fn solved_looks(&self) -> HashSet<Look> {
        (self.free.iter().map(|turn| self.look(&turn.transform))).collect()
    }

    /// The named cases in their order, then the others by family, numbered.
    pub(super) fn cases(&self, set: &str, named: Vec<Named>, families: &Families) -> Vec<Case> {
        let mut seen = self.solved_looks();
        for case in &named {
            let variants = self.variants(&self.mask, &case.arrangement);
            seen.extend(variants.iter().map(|variant| self.look(variant)));
        }
        let family_by_look: HashMap<Look, usize> = (families.named.iter().enumerate())
            .map(|(index, family)| (look(&families.mask, &family.arrangement), index))
            .collect();
        let reading_order = self.reading_order();
        let mut others = Vec::new();
        for (key, position) in &self.positions {
            if seen.contains(key) {
                continue;
            }
            let variants = self.variants(&self.mask, position);
            seen.extend(variants.iter().map(|variant| self.look(variant)));
            // A case is held as its family is, so that the pictures of a family match.
            let ranked = variants.into_iter().map(|variant| {
                let family = family_by_look.get(&look(&families.mask, &variant));
                let family = family.copied().unwrap_or(usize::MAX);
                ((family, reading_order(&variant)), self.look(&variant))
            });
            others.extend(ranked.min());
        }
        others.sort_unstable();

        let mut names: HashSet<String> = named.iter().map(|case| case.name.clone()).collect();
        let case = |named: Named| Case {
            name: named.name,
            nickname: named.nickname,
            position: self.position(named.arrangement),
        };
        let mut cases: Vec<Case> = named.into_iter().map(case).collect();
        for members in others.chunk_by(|a, b| a.0.0 == b.0.0) {
            let family = families.named.get(members[0].0.0);
            let mut numbered = (1..).map(|number| match family {
                Some(family) => format!("{}-{number}", family.name),
                None => format!("{set}-{number}"),
            });
            cases.extend(members.iter().map(|(_, look)| {
                case(Named {
                    name: (numbered.find(|name| names.insert(name.clone()))).unwrap_or_default(),
                    nickname: family.and_then(|family| family.nickname.clone()),
                    arrangement: self.positions[look].clone(),
                })
            }));
        }
        cases
    }

    /// Orders positions by where their pieces are: first those that are told apart best, and
    /// corners before edges.
    fn reading_order(&self) -> impl Fn(&Transform) -> Vec<(u16, u8)> {
        let mut sizes = vec![0; self.mask.class.len()];
        (self.mask.class.iter()).for_each(|&class| sizes[usize::from(class)] += 1);
        move |arrangement| {
            let mut pieces = Vec::new();
            for orbit in self.puzzle.orbits() {
                pieces.extend(orbit.slots.clone().map(|slot| {
                    let piece = usize::from(arrangement.piece[slot]);
                    let class = usize::from(self.mask.class[piece]);
                    let twist = arrangement.twist[slot] % self.mask.modulus[piece];
                    let rank = (sizes[class], Reverse(orbit.orientations), class);
                    (rank, (slot as u16, twist))
                }));
            }
            pieces.sort_unstable();
            pieces.into_iter().map(|(_, place)| place).collect()
        }
    }

    /// The same case with random free turns, and with what the mask hides mixed by the generators.
    pub(super) fn disguise(&self, case: &Transform, random: &mut Random) -> Transform {
        let puzzle = &self.puzzle;
        let mut variants = self.variants(&self.mask, case);
        let variant = variants.swap_remove(random.below(variants.len()));
        let mut walk = puzzle.identity();
        for _ in 0..64 * self.generators.len() {
            // Sometimes standing still keeps the walk from having a parity.
            if let Some(step) = self.generators.get(random.below(self.generators.len() + 1)) {
                walk = puzzle.compose(&walk, step);
            }
        }
        match self.positions.get(&self.look(&walk)) {
            Some(alike) => puzzle.compose(&puzzle.compose(&walk, &puzzle.invert(alike)), &variant),
            None => variant,
        }
    }
}
