//! The cheapest way to give each slot of an orbit a piece of its own: the Hungarian method, by
//! shortest augmenting paths.

use std::rc::Rc;

/// The largest orbit is the Megaminx's edges. No orbit has more than 64 choices for a slot.
pub(super) const MAX_SLOTS: usize = 30;

const NONE: u8 = u8::MAX;

/// What each choice of piece and twist costs in each slot.
#[derive(Clone)]
pub(super) struct CostMatrix {
    pub(super) slots: usize,
    pub(super) twists: usize,
    pub(super) table: Rc<[f32]>,
}

impl CostMatrix {
    pub(super) fn row(&self, slot: usize) -> &[f32] {
        let width = self.slots * self.twists;
        &self.table[slot * width..][..width]
    }

    pub(super) fn total(&self, choices: &[u8]) -> f32 {
        let each = (0..self.slots).map(|slot| self.row(slot)[usize::from(choices[slot])]);
        each.sum()
    }
}

/// The cheapest assignment among some choices, with the potentials that prove it so: no allowed
/// choice costs less than its slot's and its piece's together, and those that are made cost just that.
#[derive(Clone)]
pub(super) struct Assignment {
    pub(super) choices: [u8; MAX_SLOTS],
    /// For each slot, a bit for each choice.
    allowed: [u64; MAX_SLOTS],
    slot_of: [u8; MAX_SLOTS],
    slot_potential: [f32; MAX_SLOTS],
    piece_potential: [f32; MAX_SLOTS],
}

impl Assignment {
    /// `None` if every assignment has an infinite cost.
    pub(super) fn new(costs: &CostMatrix) -> Option<Self> {
        let mut assignment = Self {
            choices: [NONE; MAX_SLOTS],
            allowed: [u64::MAX; MAX_SLOTS],
            slot_of: [NONE; MAX_SLOTS],
            slot_potential: [0.0; MAX_SLOTS],
            piece_potential: [0.0; MAX_SLOTS],
        };
        (0..costs.slots).try_for_each(|slot| assignment.fill(costs, slot))?;
        Some(assignment)
    }

    /// The cheapest in which `slot` has one of the choices `allowed`, and the first `kept` slots stay
    /// as they are. Costs only rise, so the potentials hold and one path is enough.
    pub(super) fn narrowed(
        &self,
        costs: &CostMatrix,
        kept: usize,
        slot: usize,
        allowed: u64,
    ) -> Option<Self> {
        let mut next = self.clone();
        (0..kept).for_each(|it| next.allowed[it] = 1 << self.choices[it]);
        next.allowed[slot] &= allowed;
        if !next.allows(slot, self.choices[slot]) {
            next.slot_of[usize::from(self.choices[slot]) / costs.twists] = NONE;
            next.fill(costs, slot)?;
        }
        Some(next)
    }

    pub(super) fn allows(&self, slot: usize, choice: u8) -> bool {
        self.allowed[slot] >> choice & 1 == 1
    }

    /// At least how much more it costs to choose otherwise in `slot`, with those before it kept.
    pub(super) fn least_rise(&self, costs: &CostMatrix, slot: usize) -> f32 {
        let (row, others) = (
            costs.row(slot),
            self.allowed[slot] & !(1 << self.choices[slot]),
        );
        let mut least = f32::INFINITY;
        for piece in (0..costs.slots).filter(|&it| usize::from(self.slot_of[it]) >= slot) {
            let (cost, _) = cheapest_twist(row, others, piece, costs.twists);
            least = least.min(cost - self.piece_potential[piece]);
        }
        (least - self.slot_potential[slot]).max(0.0)
    }

    /// Gives the empty slot `start` a piece, moving others along the cheapest path to a spare one.
    fn fill(&mut self, costs: &CostMatrix, start: usize) -> Option<()> {
        let mut distance = [f32::INFINITY; MAX_SLOTS];
        // For each piece, the slot that would take it and that slot's choice.
        let mut taker = [(NONE, NONE); MAX_SLOTS];
        let (mut reached, mut slot, mut length) = (0u32, start, 0.0);
        let spare = loop {
            let (row, base) = (costs.row(slot), length - self.slot_potential[slot]);
            let mut nearest = 0;
            length = f32::INFINITY;
            for piece in (0..costs.slots).filter(|piece| reached >> piece & 1 == 0) {
                let (cost, choice) = cheapest_twist(row, self.allowed[slot], piece, costs.twists);
                let through = base + cost - self.piece_potential[piece];
                if through < distance[piece] {
                    (distance[piece], taker[piece]) = (through, (slot as u8, choice));
                }
                let is_spare = self.slot_of[piece] == NONE;
                if distance[piece] < length || distance[piece] == length && is_spare {
                    (length, nearest) = (distance[piece], piece);
                }
            }
            length.is_finite().then_some(())?;
            if self.slot_of[nearest] == NONE {
                break nearest;
            }
            reached |= 1 << nearest;
            slot = self.slot_of[nearest].into();
        };
        self.slot_potential[start] += length;
        for piece in (0..costs.slots).filter(|piece| reached >> piece & 1 == 1) {
            self.slot_potential[usize::from(self.slot_of[piece])] += length - distance[piece];
            self.piece_potential[piece] -= length - distance[piece];
        }
        let mut piece = spare;
        loop {
            let (slot, choice) = taker[piece];
            self.slot_of[piece] = slot;
            let given_up = std::mem::replace(&mut self.choices[usize::from(slot)], choice);
            if usize::from(slot) == start {
                return Some(());
            }
            piece = usize::from(given_up) / costs.twists;
        }
    }
}

/// The cheapest of the `allowed` choices that put `piece` in a slot with the costs `row`.
#[inline(always)]
fn cheapest_twist(row: &[f32], allowed: u64, piece: usize, twists: usize) -> (f32, u8) {
    let (mut best, mut choice) = ((f32::INFINITY, NONE), piece * twists);
    for &cost in &row[choice..][..twists] {
        if cost < best.0 && allowed >> choice & 1 == 1 {
            best = (cost, choice as u8);
        }
        choice += 1;
    }
    best
}
