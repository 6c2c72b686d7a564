//! Choosing the pieces' names last, when a line is nearly at the goal.
//!
//! Wings are oriented when the two of each edge are in different halves of the slots, and a naming says
//! which is in which. One way in 660 of bringing the other pieces to the goal does so by luck. To try a
//! way takes a few operations on a word, and that is far less work than a beam over all the namings.
//! So the beam goes by the other pieces alone, and tries the ways that [`NearSets`] list for each node.
//!
//! [`NearSets`]: crate::pattern::NearSets

use super::chain::{Phase, PhaseTurn};
use super::layout::{PhaseLayout, TableLayout};
use crate::pattern::{NearSet, SUBSET_PLACES, SetsBeside, Space};
use crate::simd::{Lanes, ones};

const PAIRS: usize = SUBSET_PLACES / 2;
const NO_NAMING: u16 = u16::MAX;
/// The sets that are tried together.
const CHUNK: usize = 32;

/// At least one choice in so many of a mark from each pair must be a naming.
const MOST_CHOICES_A_NAMING: usize = 2;

pub(super) struct LateNaming {
    /// The table of all the coordinates that no naming changes.
    pub(super) table: usize,
    /// The place of the only other coordinate, which is a subset.
    place: usize,
    /// The marks of which each naming has just one.
    pub(super) pairs: [[u8; 2]; PAIRS],
    /// By a bit for each pair whose first mark it has.
    namings: Vec<u16>,
    /// For each turn, the one that undoes it.
    inverses: Vec<usize>,
}

impl LateNaming {
    /// If the phase has a perimeter, and its namings do no more than choose among pairs of marks.
    pub(super) fn new(phase: &Phase, layout: &PhaseLayout) -> Option<Self> {
        let mut varying = (0..layout.varies.len()).filter(|&place| layout.varies[place]);
        let place = varying.next()?;
        let is_rest = |it: &TableLayout| {
            let others = || (0..layout.varies.len()).filter(|&other| other != place);
            it.product.places().all(|it| it != place)
                && others().all(|other| it.product.places().any(|it| it == other))
        };
        let (reading, space) = &layout.coordinates[place];
        let table = layout.tables.iter().position(is_rest)?;
        let fits = matches!(**space, Space::Subsets(_))
            && varying.next().is_none()
            && layout.goal.is_some()
            && layout.tables[table].product.overlaps().is_none()
            && layout.namings.len() * MOST_CHOICES_A_NAMING >= 1 << PAIRS;
        if !fits {
            return None;
        }
        let all = || layout.namings.iter().map(|it| &it.marks[place]);
        let pair = |&first: &u8| {
            let is_rival = |second: &u8| all().all(|it| it.contains(&first) != it.contains(second));
            Some([first, (0..=u8::MAX).find(is_rival)?])
        };
        let pairs: Vec<_> = reading.marks.iter().map(pair).collect::<Option<_>>()?;
        let pairs: [[u8; 2]; PAIRS] = pairs.try_into().ok()?;
        let mut namings = vec![NO_NAMING; 1 << PAIRS];
        for (marks, naming) in all().zip(0..) {
            let bit = |pair: usize| usize::from(marks.contains(&pairs[pair][0])) << pair;
            namings[(0..PAIRS).map(bit).sum::<usize>()] = naming;
        }
        let inverse = |turn: &PhaseTurn| {
            let undone = turn.points.inverse();
            phase.turns.iter().position(|it| it.points == undone)
        };
        Some(Self {
            inverses: phase.turns.iter().map(inverse).collect::<Option<_>>()?,
            table,
            place,
            pairs,
            namings,
        })
    }

    /// What the phase's table of near sets is of.
    pub(super) fn sets<'a>(&'a self, layout: &'a PhaseLayout) -> SetsBeside<'a> {
        let product = &layout.tables[self.table].product;
        let goal = layout
            .goal
            .iter()
            .flat_map(|it| it.chunks(layout.spaces.len()));
        SetsBeside {
            goal: goal.map(|it| (product.index(it), it[self.place])).collect(),
            sets: &layout.coordinates[self.place].1,
            inverses: &self.inverses,
            product,
        }
    }

    /// Calls `found` with the naming and the distance of each of `sets` that some naming makes of a
    /// position whose pairs are at `points`.
    #[inline(always)]
    pub(super) fn name<L: Lanes>(
        &self,
        lanes: L,
        layout: &PhaseLayout,
        points: &[[u8; 2]],
        sets: &[NearSet],
        mut found: impl FnMut(u16, u8),
    ) {
        let reading = &layout.coordinates[self.place].0;
        let mut pairs = [[0; 2]; PAIRS];
        for (bits, points) in pairs.iter_mut().zip(points) {
            *bits = [reading.bit(points[0]), reading.bit(points[1])];
        }
        for sets in sets.chunks(CHUNK) {
            // With a mark of each pair in a set of twelve, no pair can have both there.
            let mut least = [0; CHUNK];
            for (least, set) in least.iter_mut().zip(sets) {
                let shared = |pair: &[u32; 2]| set.code() & (pair[0] | pair[1]);
                *least = pairs.iter().map(shared).fold(u32::MAX, u32::min);
            }
            for set in ones(lanes.passing(|it| least[it] != 0).into()).map(|it| sets[it]) {
                let bit = |pair: usize| usize::from(set.code() & pairs[pair][0] != 0) << pair;
                let naming = self.namings[(0..PAIRS).map(bit).sum::<usize>()];
                if naming != NO_NAMING {
                    found(naming, set.distance());
                }
            }
        }
    }
}
