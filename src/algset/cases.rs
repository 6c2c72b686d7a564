//! Working out a set's cases.
//!
//! The positions of a set are all that its generators and free turns lead to. Two are one case if
//! free turns `u` and `v` make `v·p·u` of the one look like the other: `u` is a turn before the alg,
//! and `v` renames the pieces, which changes only the turn after it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Case;
use super::masks::respects;
use super::positions::{Look, Positions};
use crate::moves::{Combination, combinations};
use crate::puzzle::{Mask, Transform};
use crate::runtime::{Context, Reservation};
use crate::{ErrorKind, MoveSet, Position, Puzzle, Random, Result};

/// The most ways in which free turns, or rotations, may combine.
pub(super) const MAX_FREE: usize = 256;

/// What a case takes beside its pieces: its names, its position, and its row in a sheet.
const CASE_OVERHEAD: usize = 400;
/// What a look takes in a hash table at its emptiest.
pub(super) const LOOK_BYTES: usize = 40;

/// A position with a name from the set's file.
pub(super) struct Named {
    pub(super) name: String,
    pub(super) nickname: Option<String>,
    pub(super) arrangement: Transform,
}

/// A case that the file does not name, as it is held. They are listed in this type's order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Unnamed {
    /// Its family's place among the named ones, or `usize::MAX`.
    family: usize,
    /// The slot and twist of each piece.
    places: Vec<(u16, u8)>,
    look: Look,
}

/// Cases that are alike under a coarser mask.
pub(super) struct Families {
    pub(super) mask: Mask,
    pub(super) named: Vec<Named>,
}

/// The positions of a set.
pub(super) struct CaseSpace {
    pub(super) puzzle: Puzzle,
    pub(super) mask: Arc<Mask>,
    pub(super) free_moves: Option<MoveSet>,
    /// All that the free moves can do together, starting with nothing.
    pub(super) free: Vec<Combination>,
    generators: Vec<Transform>,
    /// Empty for a set that is a list.
    positions: Positions,
}

impl CaseSpace {
    pub(super) fn new(
        puzzle: &Puzzle,
        mask: Mask,
        free_moves: Option<MoveSet>,
        mut generators: Vec<Transform>,
        context: Context,
    ) -> Result<Self> {
        let mask = Arc::new(mask);
        let free = combinations(puzzle, free_moves.as_ref(), MAX_FREE, ErrorKind::Limit)?;
        if let Some(moves) = free_moves.as_ref().filter(|_| !generators.is_empty()) {
            let extended = moves.extend(puzzle);
            for turn in moves.turns() {
                generators.push(extended.move_transform(turn)?);
            }
        }
        Ok(Self {
            positions: Positions::new(puzzle, &mask, &generators, context)?,
            puzzle: puzzle.clone(),
            mask,
            free_moves,
            free,
            generators,
        })
    }

    pub(super) fn look(&self, arrangement: &Transform) -> Look {
        self.mask.look_key(arrangement)
    }

    pub(super) fn position(&self, arrangement: Transform) -> Position {
        Position::new(&self.puzzle, arrangement, Arc::clone(&self.mask))
    }

    /// Whether a case could look like this.
    pub(super) fn has(&self, arrangement: &Transform) -> bool {
        self.generators.is_empty() || self.positions.get(self.look(arrangement)).is_some()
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

    /// For each case that is not `named`, its family and how it is held, in the order of a sheet.
    /// `memory` grows to what all cases will take.
    fn unnamed(
        &self,
        named: &[Named],
        families: &Families,
        memory: &mut Reservation,
        context: Context,
    ) -> Result<Vec<Unnamed>> {
        let looks = self.positions.len();
        let _seen = context.reserve("sorting the set into cases", (looks * LOOK_BYTES) as u64)?;
        let mut seen = self.solved_looks();
        for case in named {
            context.control.check()?;
            let variants = self.variants(&self.mask, &case.arrangement);
            seen.extend(variants.iter().map(|variant| self.look(variant)));
        }
        let family_by_look: HashMap<Look, usize> = (families.named.iter().enumerate())
            .map(|(index, family)| (families.mask.look_key(&family.arrangement), index))
            .collect();
        let reading_order = self.reading_order();
        let mut others = Vec::new();
        for look in self.positions.looks() {
            let Some(position) = (!seen.contains(&look))
                .then(|| self.positions.get(look))
                .flatten()
            else {
                continue;
            };
            if others.len() % 256 == 0 {
                context.control.check()?;
                let (count, each) = (named.len() + others.len(), 7 * position.piece.len());
                let bytes = (count * (each + CASE_OVERHEAD)) as u64;
                memory.resize(&format!("listing {count} cases of the set"), bytes)?;
            }
            let variants = self.variants(&self.mask, &position);
            seen.extend(variants.iter().map(|variant| self.look(variant)));
            // A case is held as its family is, so that the pictures of a family match.
            let held = variants.iter().map(|variant| Unnamed {
                family: *(family_by_look.get(&families.mask.look_key(variant)))
                    .unwrap_or(&usize::MAX),
                places: reading_order(variant),
                look: self.look(variant),
            });
            others.extend(held.min());
        }
        others.sort_unstable();
        Ok(others)
    }

    /// The named cases in their order, then the others by family, numbered.
    pub(super) fn cases(
        &self,
        set: &str,
        named: Vec<Named>,
        families: &Families,
        memory: &mut Reservation,
        context: Context,
    ) -> Result<Vec<Case>> {
        let others = self.unnamed(&named, families, memory, context)?;
        let mut names: HashSet<String> = named.iter().map(|case| case.name.clone()).collect();
        let case = |named: Named| Case {
            name: named.name,
            nickname: named.nickname,
            alias: None,
            position: self.position(named.arrangement),
        };
        let mut cases: Vec<Case> = named.into_iter().map(case).collect();
        for members in others.chunk_by(|a, b| a.family == b.family) {
            let family = families.named.get(members[0].family);
            let mut numbered = (1..).map(|number| match family {
                Some(family) => format!("{}-{number}", family.name),
                None => format!("{set}-{number}"),
            });
            cases.extend(members.iter().map(|member| {
                case(Named {
                    name: (numbered.find(|name| names.insert(name.clone()))).unwrap_or_default(),
                    nickname: family.and_then(|family| family.nickname.clone()),
                    arrangement: (self.positions.get(member.look))
                        .expect("free turns are generators"),
                })
            }));
        }
        Ok(cases)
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
        match self.positions.get(self.look(&walk)) {
            Some(alike) => puzzle.compose(&puzzle.compose(&walk, &puzzle.invert(&alike)), &variant),
            None => variant,
        }
    }
}
