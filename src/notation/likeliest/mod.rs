//! The likeliest legal position of a built-in puzzle, given a cost for each colour of each sticker.
//!
//! Costs are negative log-likelihoods: sharp for typed stickers, level for blanks, soft from a
//! camera. A colour is the number of the face that has it when the puzzle is solved.
//!
//! Each orbit is an assignment problem, of pieces to slots. The orbits depend on each other only
//! through their [signatures](laws::Signature), of which the [`Laws`] list the legal combinations,
//! in every hold. The search takes the combination with the lowest bound, and ranks further
//! assignments of its orbits until each has one of the right signature or the bound passes another's.

mod assignment;
mod laws;
mod ranking;
#[cfg(test)]
mod tests;

pub(crate) use laws::{Laws, permutations};

#[cfg(any(feature = "scan-pixels", test))]
use crate::sort::CompactSort;
use laws::LawTerm;
use ranking::{Filling, Ranking};

/// Costs that differ by less than this are equal.
const TOLERANCE: f32 = 1e-3;

/// A position, and what it costs.
#[derive(Clone, Debug)]
pub(crate) struct Fit {
    pub(crate) cost: f32,
    /// The colour of each sticker.
    pub(crate) colours: Vec<u8>,
}

/// The search for one set of costs. It keeps what it has ranked from one question to the next.
pub(crate) struct Search<'a> {
    laws: &'a Laws,
    /// One for each of the laws' supplies.
    rankings: Vec<Ranking<'a>>,
}

impl Laws {
    /// Starts a search in which each sticker has `cost(sticker, colour)`. Infinity forbids a colour.
    pub(crate) fn search(&self, cost: impl Fn(usize, usize) -> f32) -> Search<'_> {
        let faces = self.net.faces.len();
        let mut table = Vec::with_capacity(self.net.stickers.len() * faces);
        for sticker in 0..self.net.stickers.len() {
            table.extend((0..faces).map(|colour| cost(sticker, colour)));
        }
        self.search_by_slot(|slot, colours| {
            let stickers = self.net.slots[slot].iter().zip(colours);
            (stickers.map(|(sticker, &colour)| table[sticker * faces + usize::from(colour)])).sum()
        })
    }

    /// Starts a search in which `cost(slot, colours)` prices all the stickers of a slot together.
    pub(crate) fn search_by_slot(&self, cost: impl Fn(usize, &[u8]) -> f32) -> Search<'_> {
        let rankings = self.supplies.iter().map(|supply| {
            let (orbit, source) = (&self.orbits[supply.orbit], &self.orbits[supply.source]);
            let mut costs = Vec::with_capacity(orbit.slots.len() * source.looks().len());
            for &slot in &orbit.slots {
                costs.extend(source.looks().map(|colours| cost(slot, colours)));
            }
            Ranking::new(orbit, costs.into())
        });
        Search {
            laws: self,
            rankings: rankings.collect(),
        }
    }
}

impl Search<'_> {
    /// No legal position costs less than this.
    pub(crate) fn bound(&self) -> f32 {
        let cases = self.laws.cases.iter();
        (cases.map(|case| self.floor(case))).fold(f32::INFINITY, f32::min)
    }

    fn floor(&self, case: &[LawTerm]) -> f32 {
        let floor = |term: &LawTerm| self.rankings[term.supply].floor(term.signature);
        case.iter().map(floor).sum()
    }

    /// The cheapest legal position, unless it costs more than `limit`.
    pub(crate) fn best(&mut self, limit: f32) -> Option<Fit> {
        let (laws, limit) = (self.laws, (limit + TOLERANCE).min(f32::MAX));
        loop {
            let (mut lowest, mut next) = ((f32::INFINITY, &laws.cases[0]), f32::INFINITY);
            for case in &laws.cases {
                let floor = self.floor(case);
                next = next.min(floor.max(lowest.0));
                if floor < lowest.0 {
                    lowest = (floor, case);
                }
            }
            let (mut floor, case) = lowest;
            if floor > limit {
                return None;
            }
            while floor <= limit.min(next + TOLERANCE) {
                let open =
                    (case.iter()).filter(|it| !self.rankings[it.supply].is_settled(it.signature));
                let Some(term) = open.min_by_key(|it| self.rankings[it.supply].steps()) else {
                    let cheapest = |it: &LawTerm| self.rankings[it.supply].cheapest(it.signature);
                    return Some(self.fit(case, cheapest));
                };
                self.rankings[term.supply].step();
                floor = self.floor(case);
            }
        }
    }

    /// The cheapest way to put all the pieces in, whatever laws that breaks.
    #[cfg(feature = "scan-pixels")]
    pub(crate) fn lawless(&self) -> Fit {
        let cheapest = |term: &LawTerm| self.rankings[term.supply].cheapest_of_all();
        let cost = |case: &[LawTerm]| case.iter().map(|it| cheapest(it).cost).sum::<f32>();
        let case = (self.laws.cases.iter()).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        self.fit(case.expect("the solved puzzle is a case"), cheapest)
    }

    fn fit<'a>(&self, case: &[LawTerm], filling: impl Fn(&LawTerm) -> &'a Filling) -> Fit {
        let laws = self.laws;
        let mut fit = Fit {
            cost: 0.0,
            colours: vec![0; laws.net.stickers.len()],
        };
        for (orbit, term) in laws.orbits.iter().zip(case) {
            let source = &laws.orbits[laws.supplies[term.supply].source];
            let filling = filling(term);
            fit.cost += filling.cost;
            for (&slot, choice) in orbit.slots.iter().zip(filling.choices.map(usize::from)) {
                for (&sticker, &colour) in laws.net.slots[slot].iter().zip(source.look(choice)) {
                    fit.colours[sticker] = colour;
                }
            }
        }
        fit
    }

    /// As [`best`](Self::best), among the positions in which `sticker` does not have `colour`.
    pub(crate) fn without(&mut self, sticker: usize, colour: u8, limit: f32) -> Option<Fit> {
        let (laws, seat) = (self.laws, self.laws.seats[sticker]);
        let mut whole = Vec::new();
        for (index, supply) in laws.supplies.iter().enumerate() {
            if supply.orbit == seat.orbit {
                let looks = laws.orbits[supply.source].looks().enumerate();
                let others = looks.filter(|(_, colours)| colours[seat.place] != colour);
                let allowed = others.fold(0, |set, (choice, _)| set | 1 << choice);
                let narrowed = self.rankings[index].narrowed(seat.slot, allowed);
                whole.push((
                    index,
                    std::mem::replace(&mut self.rankings[index], narrowed),
                ));
            }
        }
        let found = self.best(limit);
        for (index, ranking) in whole {
            self.rankings[index] = ranking;
        }
        found
    }

    /// The runners-up to `fit`, cheapest first: for each sticker, the cheapest position that has
    /// another colour there, if that costs at most `within` more. The first is the second best of all.
    #[cfg(any(feature = "scan-pixels", test))]
    pub(crate) fn rivals(&mut self, fit: &Fit, within: f32) -> Vec<Fit> {
        let mut rivals: Vec<Fit> = Vec::new();
        for (sticker, &colour) in fit.colours.iter().enumerate() {
            let known = rivals.iter().filter(|it| it.colours[sticker] != colour);
            let limit =
                (known.map(|it| it.cost - 3.0 * TOLERANCE)).fold(fit.cost + within, f32::min);
            let rival = self.without(sticker, colour, limit);
            rivals.extend(rival.filter(|new| rivals.iter().all(|it| it.colours != new.colours)));
        }
        rivals.compact_sort_by(|a, b| a.cost.total_cmp(&b.cost));
        rivals
    }
}
