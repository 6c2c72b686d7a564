//! Moves that depend on the position: pieces that are joined, and places that a piece may not take.
//!
//! All that these rules see of a position is its *shape*, so the next shape follows from the shape
//! and the move alone.

use super::{Layers, MoveDef, Puzzle, Transform};
use crate::alg::{CHECK_EVERY, Check};
use crate::{Alg, Error, ErrorKind, Move, Result};

/// What the rules see of one piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Role {
    /// Pieces that are joined share a number from 1. A shape numbers them as they first appear.
    pub(crate) block: u16,
    /// Pieces that are banned from the same slots share a number from 1.
    pub(crate) kind: u16,
}

/// The role of the piece in each slot.
pub(crate) type Shape = Vec<Role>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bandaging {
    roles: Vec<Role>,
    /// Each slot with a kind that may not stand in it.
    bans: Vec<(usize, u16)>,
    /// Each move with a slot that it turns on the spot, though that does not show.
    pivots: Vec<(String, usize)>,
}

/// Why a move cannot be made.
#[derive(Clone, Copy)]
pub(crate) enum Jam {
    /// It would part the pieces in these slots.
    Parts(usize, usize),
    /// It would bring a banned piece to this slot.
    Brings(usize),
}

impl Bandaging {
    /// Each of `blocks` is pieces that move together or not at all, and each of `bans` is a slot and
    /// a piece that may not stand in it.
    pub(super) fn new(
        slots: usize,
        blocks: &[Vec<usize>],
        bans: &[(usize, usize)],
        pivots: Vec<(String, usize)>,
    ) -> Self {
        let mut roles = vec![Role::default(); slots];
        for (pieces, block) in blocks.iter().zip(1..) {
            let met: Vec<u16> = pieces.iter().map(|&it| roles[it].block).collect();
            for (piece, role) in roles.iter_mut().enumerate() {
                if pieces.contains(&piece) || role.block > 0 && met.contains(&role.block) {
                    role.block = block;
                }
            }
        }
        let mut kinds: Vec<Vec<usize>> = vec![Vec::new()];
        for (piece, role) in roles.iter_mut().enumerate() {
            let own = bans.iter().filter(|ban| ban.1 == piece);
            let own: Vec<usize> = own.map(|ban| ban.0).collect();
            let known = kinds.iter().position(|it| *it == own);
            role.kind = known.unwrap_or(kinds.len()) as u16;
            kinds.extend(known.is_none().then_some(own));
        }
        let bans = (kinds.iter().zip(0..))
            .flat_map(|(slots, kind)| slots.iter().map(move |&slot| (slot, kind)));
        Self {
            roles,
            bans: bans.collect(),
            pivots,
        }
    }

    pub(crate) fn role(&self, piece: usize) -> Role {
        self.roles[piece]
    }

    pub(crate) fn shape(&self, arrangement: &Transform) -> Shape {
        renumbered(&self.roles, arrangement)
    }

    /// Whether each slot goes with the move.
    pub(crate) fn carried(&self, def: &MoveDef) -> Vec<bool> {
        let is_pivot = |slot| (self.pivots.iter()).any(|it| it.1 == slot && it.0 == def.name);
        let goes =
            |slot| def.layers == Layers::Rotation || !def.transform.fixes(slot) || is_pivot(slot);
        (0..self.roles.len()).map(goes).collect()
    }

    /// A slot that holds a piece which is banned from it.
    pub(crate) fn misplaced(&self, shape: &[Role]) -> Option<usize> {
        let mut bans = self.bans.iter();
        Some(bans.find(|&&(slot, kind)| shape[slot].kind == kind)?.0)
    }

    /// The shape after `turn`, a power of a move that takes the `carried` slots along.
    pub(crate) fn after(
        &self,
        shape: &[Role],
        turn: &Transform,
        carried: &[bool],
    ) -> Result<Shape, Jam> {
        let mut firsts = Vec::new();
        for (slot, role) in shape.iter().enumerate().filter(|it| it.1.block > 0) {
            match firsts.get(usize::from(role.block) - 1) {
                None => firsts.push(slot),
                Some(&first) if carried[first] != carried[slot] => {
                    return Err(Jam::Parts(first, slot));
                }
                Some(_) => {}
            }
        }
        let next = renumbered(shape, turn);
        self.misplaced(&next)
            .map_or(Ok(next), |it| Err(Jam::Brings(it)))
    }

    /// The rules as the lines of a `.tws` file, in which each piece has the label that `labels` gives.
    pub(super) fn write(&self, puzzle: &Puzzle, labels: &[(u32, u8)], lines: &mut Vec<String>) {
        let place = |slot: usize| {
            let orbits = puzzle.orbits();
            let orbit = &orbits[orbits.partition_point(|it| it.slots.end <= slot)];
            (orbit, slot - orbit.slots.start + 1)
        };
        for &(slot, kind) in &self.bans {
            let (orbit, number) = place(slot);
            let pieces = orbit
                .slots
                .clone()
                .filter(|&it| self.roles[it].kind == kind);
            let mut banned: Vec<String> = pieces.map(|it| labels[it].0.to_string()).collect();
            banned.dedup();
            lines.push(format!(
                "Illegal {} {number} {}",
                orbit.name,
                banned.join(" ")
            ));
        }
        for block in 1..=self.roles.iter().map(|it| it.block).max().unwrap_or(0) {
            let sets = puzzle.orbits().iter().filter_map(|orbit| {
                let pieces = orbit
                    .slots
                    .clone()
                    .filter(|&it| self.roles[it].block == block);
                let numbers: Vec<String> = pieces.map(|it| place(it).1.to_string()).collect();
                (!numbers.is_empty()).then(|| format!("{}\n{}\n", orbit.name, numbers.join(" ")))
            });
            let sets: String = sets.collect();
            lines.extend((!sets.is_empty()).then(|| format!("\nBlock\n{sets}End")));
        }
    }
}

/// `roles` after `transform`, with the blocks numbered as they first appear.
fn renumbered(roles: &[Role], transform: &Transform) -> Shape {
    let mut met = Vec::new();
    let arriving = transform.piece.iter().map(|&from| {
        let mut role = roles[usize::from(from)];
        if role.block > 0 {
            let known = met.iter().position(|&it| it == role.block);
            let number = known.unwrap_or(met.len());
            met.extend(known.is_none().then_some(role.block));
            role.block = number as u16 + 1;
        }
        role
    });
    arriving.collect()
}

impl Puzzle {
    /// Whether some of its moves can be made only in some positions, as on the Square-1.
    ///
    /// ```
    /// let puzzle = turnwise::Puzzle::named("square1")?;
    /// assert!(puzzle.is_bandaged() && puzzle.parse_position("(2,0) /").is_err());
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn is_bandaged(&self) -> bool {
        self.bandaging.is_some()
    }

    /// Fails on a bandaged puzzle, which `what` cannot serve.
    pub(crate) fn refuse_bandaged(&self, what: &str) -> Result<()> {
        let message =
            || format!("{what} needs moves that are always possible, and the {self}'s are not");
        match self.is_bandaged() {
            true => Err(Error::new(ErrorKind::Unsupported, message())),
            false => Ok(()),
        }
    }

    /// The first move of `alg` that cannot be made from `arrangement`: its place, itself, and why.
    pub(crate) fn first_jam(
        &self,
        arrangement: &Transform,
        alg: &Alg,
        check: Check,
    ) -> Result<Option<(usize, Move, String)>> {
        let Some(rules) = &self.bandaging else {
            return Ok(None);
        };
        let mut shape = rules.shape(arrangement);
        for (index, step) in alg.checked_iter()?.enumerate() {
            if index % CHECK_EVERY == 0 {
                check()?;
            }
            let (def, turn) = (self.move_def(step.name())?, self.move_transform(&step)?);
            if step.amount() % def.order as i32 == 0 {
                continue;
            }
            let name = |slot| self.slot_name(slot);
            let cause = match rules.after(&shape, &turn, &rules.carried(def)) {
                Ok(next) => {
                    shape = next;
                    continue;
                }
                Err(Jam::Parts(slot, _)) if self.is_square1() => {
                    let layer = if slot < 12 { "top" } else { "bottom" };
                    format!("a corner of the {layer} layer lies across the cut")
                }
                Err(Jam::Parts(a, b)) => {
                    format!(
                        "it would part the joined pieces in {} and {}",
                        name(a),
                        name(b)
                    )
                }
                Err(Jam::Brings(slot)) => {
                    format!(
                        "it would bring a piece to {} that is illegal there",
                        name(slot)
                    )
                }
            };
            return Ok(Some((index, step, cause)));
        }
        Ok(None)
    }

    /// Fails unless each move of `alg` can be made in its turn from `arrangement`.
    pub(crate) fn check_possible(
        &self,
        arrangement: &Transform,
        alg: &Alg,
        check: Check,
    ) -> Result<()> {
        let Some((index, step, cause)) = self.first_jam(arrangement, alg, check)? else {
            return Ok(());
        };
        let place = match self.is_square1() {
            true => format!(
                "twist {}",
                alg.iter()
                    .take(index + 1)
                    .filter(|it| it.name() == "/")
                    .count()
            ),
            false => format!("move {}, `{step}`,", index + 1),
        };
        let message = format!("{place} is impossible: {cause}");
        Err(Error::new(ErrorKind::ImpossibleMove, message))
    }
}
