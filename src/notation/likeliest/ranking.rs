//! The cheapest filling of one orbit for each signature, found by going through its assignments
//! from the cheapest up (Murty's method) only as far as it is asked to.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::TOLERANCE;
use super::assignment::{Assignment, CostMatrix, MAX_SLOTS};
use super::laws::{Orbit, Signature};

/// Blanks can make millions of assignments tie that all break one law. After this many, the best
/// that twists and swaps of them have given is taken for the best.
const MAX_STEPS: usize = 4096;

/// The steps between two tries of twists and swaps.
const POLISH_EVERY: usize = 64;

/// The queue keeps costs as whole numbers of this part of one, so that ties go to the oldest.
const GRAIN: f32 = 4096.0;

/// A choice for each slot.
#[derive(Clone, Copy)]
pub(super) struct Filling {
    pub(super) cost: f32,
    pub(super) choices: [u8; MAX_SLOTS],
}

impl Filling {
    const NONE: Self = Self {
        cost: f32::INFINITY,
        choices: [0; MAX_SLOTS],
    };
}

/// The assignments that agree with a known one before `slot`, and differ from it there.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    floor: i64,
    parent: usize,
    slot: usize,
}

pub(super) struct Ranking<'a> {
    orbit: &'a Orbit,
    costs: CostMatrix,
    /// The cheapest of all first, and then that of each branch that has been taken.
    assignments: Vec<Assignment>,
    branches: BinaryHeap<Reverse<Branch>>,
    /// No assignment that has not been seen costs less.
    frontier: f32,
    /// The cheapest so far, by signature.
    found: Vec<Filling>,
    steps: usize,
}

impl<'a> Ranking<'a> {
    /// `table` has the cost of each choice, slot by slot.
    pub(super) fn new(orbit: &'a Orbit, table: Rc<[f32]>) -> Self {
        let costs = CostMatrix {
            slots: orbit.slots.len(),
            twists: orbit.twists,
            table,
        };
        Self::from_root(orbit, Assignment::new(&costs), costs)
    }

    /// A new ranking in which `slot` has only the choices `allowed`.
    pub(super) fn narrowed(&self, slot: usize, allowed: u64) -> Self {
        let root = self.assignments.first();
        let root = root.and_then(|it| it.narrowed(&self.costs, 0, slot, allowed));
        Self::from_root(self.orbit, root, self.costs.clone())
    }

    fn from_root(orbit: &'a Orbit, root: Option<Assignment>, costs: CostMatrix) -> Self {
        let signatures = if orbit.is_bound { Signature::COUNT } else { 1 };
        let mut ranking = Self {
            orbit,
            costs,
            assignments: Vec::new(),
            branches: BinaryHeap::new(),
            frontier: f32::INFINITY,
            found: vec![Filling::NONE; signatures],
            steps: 0,
        };
        if let Some(root) = root {
            ranking.frontier = ranking.record(root.choices);
            ranking.assignments = vec![root];
        }
        ranking
    }

    /// No filling with this signature costs less.
    pub(super) fn floor(&self, signature: Signature) -> f32 {
        self.cheapest(signature).cost.min(self.frontier)
    }

    /// Whether [`cheapest`](Self::cheapest) is final.
    pub(super) fn is_settled(&self, signature: Signature) -> bool {
        self.cheapest(signature).cost <= self.frontier + TOLERANCE
    }

    pub(super) fn cheapest(&self, signature: Signature) -> &Filling {
        &self.found[signature.index()]
    }

    #[cfg(feature = "scan-pixels")]
    pub(super) fn cheapest_of_all(&self) -> &Filling {
        let cheapest = self.found.iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
        cheapest.expect("an orbit has a signature")
    }

    pub(super) fn steps(&self) -> usize {
        self.steps
    }

    /// Takes the branch with the lowest floor. Some signature must be unsettled.
    pub(super) fn step(&mut self) {
        self.steps += 1;
        if self.steps == 1 {
            self.branch(0, self.frontier);
        } else if let Some(Reverse(Branch { parent, slot, .. })) = self.branches.pop() {
            let parent = &self.assignments[parent];
            let others = !(1 << parent.choices[slot]);
            if let Some(child) = parent.narrowed(&self.costs, slot, slot, others) {
                let cost = self.record(child.choices);
                self.assignments.push(child);
                self.branch(slot, cost);
            }
        }
        if self.steps.is_multiple_of(POLISH_EVERY) {
            self.polish();
        }
        let next = self.branches.peek().filter(|_| self.steps < MAX_STEPS);
        self.frontier = next.map_or(f32::INFINITY, |it| it.0.floor as f32 / GRAIN);
    }

    /// Divides what is left of the last assignment's branch, in which the slots before `first` are kept.
    fn branch(&mut self, first: usize, cost: f32) {
        let parent = self.assignments.len() - 1;
        for slot in first..self.costs.slots {
            let floor = cost + self.assignments[parent].least_rise(&self.costs, slot);
            if floor.is_finite() {
                self.branches.push(Reverse(Branch {
                    floor: (floor * GRAIN) as i64,
                    parent,
                    slot,
                }));
            }
        }
    }

    fn record(&mut self, choices: [u8; MAX_SLOTS]) -> f32 {
        let cost = self.costs.total(&choices);
        let known = &mut self.found[self.orbit.signature(&choices).index()];
        if cost < known.cost {
            *known = Filling { cost, choices };
        }
        cost
    }

    /// Tries the cheapest twist of one piece and swap of two, on each filling that has been found.
    fn polish(&mut self) {
        let (slots, twists) = (self.costs.slots, self.costs.twists);
        for index in 0..self.found.len() {
            let Filling { cost, choices } = self.found[index];
            if cost == f32::INFINITY {
                continue;
            }
            let turned = |choice: u8, by: usize| {
                let choice = usize::from(choice);
                (choice - choice % twists + (choice + by) % twists) as u8
            };
            let rise = |(slot, choice): (usize, u8)| {
                let row = self.costs.row(slot);
                let is_allowed = self.assignments[0].allows(slot, choice);
                let rise = row[usize::from(choice)] - row[usize::from(choices[slot])];
                if is_allowed { rise } else { f32::INFINITY }
            };
            // By whether it is a swap, and what it adds to the twists.
            let mut best = [[(f32::INFINITY, [(0, 0); 2]); 3]; 2];
            for (a, by) in (0..slots).flat_map(|a| (0..twists).map(move |by| (a, by))) {
                let twist = (a, turned(choices[a], by));
                if rise(twist) < best[0][by].0 {
                    best[0][by] = (rise(twist), [twist; 2]);
                }
                for (b, back) in (0..a).flat_map(|b| (0..twists).map(move |back| (b, back))) {
                    let swap = [(a, turned(choices[b], back)), (b, twist.1)];
                    let (both, known) = (
                        rise(swap[0]) + rise(swap[1]),
                        &mut best[1][(by + back) % twists],
                    );
                    if both < known.0 {
                        *known = (both, swap);
                    }
                }
            }
            for (_, changes) in best.into_iter().flatten().filter(|it| it.0.is_finite()) {
                let mut choices = choices;
                (changes.into_iter()).for_each(|(slot, choice)| choices[slot] = choice);
                self.record(choices);
            }
        }
    }
}
