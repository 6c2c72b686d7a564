//! Cancelling and merging moves, also across moves that commute with them.
//!
//! A search's short words merge by looking back along the word, in `moves::Families`. An alg may
//! have millions of moves that all commute, so here each move remembers its places instead.

use std::collections::HashMap;

use super::{CHECK_EVERY, Check};
use crate::puzzle::MoveDef;
use crate::{Alg, Move, Puzzle, Result};

/// One of the puzzle's moves that the alg has used.
struct UsedMove<'a> {
    def: &'a MoveDef,
    /// The moves that it cannot be taken past.
    blockers: Vec<usize>,
    /// Where it last stands in the output, counted from 1; or 0.
    last: u32,
}

/// A name that the alg has used, and the move that it stands for.
struct UsedName {
    step: Move,
    used: usize,
}

/// A turn of the output. A cancelled one stays, with amount 0: everything after it commutes with
/// it, so its going never lets two other turns meet.
struct Written {
    spelling: u32,
    amount: i32,
    /// Where the same move stands before it, as in [`UsedMove::last`].
    previous: u32,
}

/// Only the moves met so far are compared, since a puzzle may have many.
struct Simplifier<'a> {
    puzzle: &'a Puzzle,
    used: Vec<UsedMove<'a>>,
    spellings: Vec<UsedName>,
    by_name: HashMap<String, usize>,
    out: Vec<Written>,
}

impl<'a> Simplifier<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        Self {
            puzzle,
            used: Vec::new(),
            spellings: Vec::new(),
            by_name: HashMap::new(),
            out: Vec::new(),
        }
    }

    fn spelling(&mut self, step: &Move) -> Result<usize> {
        if let Some(&known) = self.by_name.get(step.name()) {
            return Ok(known);
        }
        let (def, new) = (self.puzzle.move_def(step.name())?, self.used.len());
        let alias = self.used.iter().position(|it| std::ptr::eq(it.def, def));
        if alias.is_none() {
            let mut blockers = Vec::new();
            for (index, other) in self.used.iter_mut().enumerate() {
                if !self.puzzle.commute(&def.transform, &other.def.transform) {
                    blockers.push(index);
                    other.blockers.push(new);
                }
            }
            self.used.push(UsedMove {
                def,
                blockers,
                last: 0,
            });
        }
        self.by_name
            .insert(step.name().into(), self.spellings.len());
        let (step, used) = (step.clone(), alias.unwrap_or(new));
        self.spellings.push(UsedName { step, used });
        Ok(self.spellings.len() - 1)
    }

    fn push(&mut self, step: &Move) -> Result<()> {
        let spelling = self.spelling(step)?;
        let used = self.spellings[spelling].used;
        let UsedMove {
            def,
            ref blockers,
            last,
        } = self.used[used];
        let amount = short_way(step.amount.into(), def.order);
        if last > 0 && blockers.iter().all(|&it| self.used[it].last < last) {
            let earlier = &mut self.out[last as usize - 1];
            earlier.amount = short_way((earlier.amount + amount).into(), def.order);
            if earlier.amount == 0 {
                self.used[used].last = earlier.previous;
            }
        } else if amount != 0 {
            let (spelling, previous) = (spelling as u32, last);
            self.out.push(Written {
                spelling,
                amount,
                previous,
            });
            self.used[used].last = self.out.len() as u32;
        }
        Ok(())
    }

    fn extend(&mut self, alg: &Alg, check: Check) -> Result<()> {
        for (index, step) in alg.checked_iter()?.enumerate() {
            if index % CHECK_EVERY == 0 {
                check()?;
            }
            self.push(&step)?;
        }
        Ok(())
    }

    /// Each turn that was written, or `None` where it was cancelled.
    fn finish(self) -> impl Iterator<Item = Option<Move>> + use<> {
        let Self { spellings, out, .. } = self;
        out.into_iter().map(move |turn| {
            (turn.amount != 0).then(|| {
                spellings[turn.spelling as usize]
                    .step
                    .with_amount(turn.amount)
            })
        })
    }
}

/// `amount` steps of a move of this order, the short way round. A half turn is positive.
pub(crate) fn short_way(amount: i64, order: u32) -> i32 {
    let order = i64::from(order.max(1));
    let steps = amount.rem_euclid(order);
    (if steps * 2 > order {
        steps - order
    } else {
        steps
    }) as i32
}

impl Puzzle {
    /// `alg` written out, with the turns of each move merged wherever only moves that commute with
    /// it lie between them. The effect is the same.
    ///
    /// ```
    /// let cube = turnwise::Puzzle::cube();
    /// let alg = cube.parse_alg("F R L R' L' F U")?;
    /// assert_eq!(cube.simplify(&alg)?.to_string(), "F2 U");
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the alg has a move that the puzzle does not, or is too long to write out.
    pub fn simplify(&self, alg: &Alg) -> Result<Alg> {
        Ok(self.simplified(alg, &|| Ok(()))?.collect())
    }

    /// The moves of [`simplify`](Self::simplify), held in 12 bytes each. It stops when `check` fails.
    pub(crate) fn simplified(
        &self,
        alg: &Alg,
        check: Check,
    ) -> Result<impl Iterator<Item = Move> + use<>> {
        let mut simplifier = Simplifier::new(self);
        simplifier.extend(alg, check)?;
        Ok(simplifier.finish().flatten())
    }

    /// Simplifies `parts` as one alg and keeps them apart. A merged turn stays in the earlier part.
    pub(crate) fn simplify_parts(&self, parts: &[Alg]) -> Result<Vec<Alg>> {
        let mut simplifier = Simplifier::new(self);
        let mut lengths = Vec::with_capacity(parts.len());
        for part in parts {
            let start = simplifier.out.len();
            simplifier.extend(part, &|| Ok(()))?;
            lengths.push(simplifier.out.len() - start);
        }
        let mut turns = simplifier.finish();
        let part = |length| turns.by_ref().take(length).flatten().collect();
        Ok(lengths.into_iter().map(part).collect())
    }
}
