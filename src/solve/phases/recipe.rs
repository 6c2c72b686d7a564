//! From the pieces that a table's keys name to its coordinates.

use std::collections::HashSet;

use super::points::{Numbering, Points, reach};
use super::reading::{MAX_PIECES, PhaseCoordinate, Places};
use crate::puzzle::Layers;
use crate::{Error, ErrorKind, Puzzle, Result};

/// The pieces of a list are split among coordinates whose move tables have about this many entries.
const LIST_ENTRIES: usize = 400_000;
/// A product of the parts has impossible values, so a list of up to this many entries is kept whole.
const WHOLE_ENTRIES: usize = 3_000_000;

/// Makes the coordinates of one phase.
pub(super) struct Recipes<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) numbering: &'a Numbering,
    /// The phase's turns and the moves of its goal.
    pub(super) actions: &'a [Points],
    /// The phase's turns that keep its goal.
    pub(super) kept: &'a [Points],
}

impl Recipes<'_> {
    /// `pieces`, which are in order, orbit by orbit, each with its number of orientations.
    fn by_orbit<'p>(&self, pieces: &'p [usize]) -> impl Iterator<Item = (&'p [usize], u8)> {
        let orbits = self.puzzle.orbits();
        let orbit = move |piece: usize| orbits.partition_point(|it| it.slots.end <= piece);
        let parts = pieces.chunk_by(move |&a, &b| orbit(a) == orbit(b));
        parts.map(move |part| (part, orbits[orbit(part[0])].orientations))
    }

    fn firsts(&self, pieces: &[usize]) -> Vec<u8> {
        pieces.iter().map(|&it| self.numbering.first(it)).collect()
    }

    /// A place for each slot that `pieces` can reach.
    fn slots(&self, pieces: &[usize]) -> Places {
        let points = pieces.iter().flat_map(|&piece| self.numbering.of(piece));
        Places::new(&reach(points, self.actions), |it| self.numbering.slot(it))
    }

    fn points(&self, marks: &[u8]) -> Places {
        Places::new(&reach(marks.iter().copied(), self.actions), |it| it)
    }

    /// The pieces with the same block are those that the same faces turn, such as an edge's wings.
    fn block(&self, piece: usize) -> Vec<bool> {
        let faces = self.puzzle.moves().iter();
        let faces = faces.filter(|def| def.layers == Layers::Face);
        faces.map(|def| !def.transform.fixes(piece)).collect()
    }

    /// Where each piece is and, with `twists`, which way up.
    pub(super) fn lists(&self, pieces: &[usize], twists: bool) -> Result<Vec<PhaseCoordinate>> {
        let mut lists = Vec::new();
        for (pieces, orientations) in self.by_orbit(pieces) {
            let places = |part: &[usize]| match twists {
                true => self.points(&self.firsts(part)),
                false => self.slots(part),
            };
            let (all, taken) = (places(pieces).len(), if twists { orientations } else { 1 });
            let ways = |count: usize| {
                let free = (0..count).map(|before| all.saturating_sub(before * usize::from(taken)));
                free.fold(self.actions.len(), |ways, free| {
                    ways.saturating_mul(free.max(1))
                })
            };
            let is_whole = |count: usize| count == pieces.len() && ways(count) <= WHOLE_ENTRIES;
            let most =
                (1..=MAX_PIECES).rfind(|&count| ways(count) <= LIST_ENTRIES || is_whole(count));
            for part in pieces.chunks(most.unwrap_or(1)) {
                lists.push(PhaseCoordinate::list(self.firsts(part), places(part))?);
            }
        }
        Ok(lists)
    }

    /// Which slots the pieces are in, whichever is which.
    pub(super) fn sets(&self, pieces: &[usize]) -> Result<Vec<PhaseCoordinate>> {
        let set = |(pieces, orientations): (&[usize], u8)| {
            PhaseCoordinate::set(self.firsts(pieces), self.slots(pieces), orientations == 1)
        };
        self.by_orbit(pieces).map(set).collect()
    }

    /// Which pieces are turned as the goal's moves can turn the first: flips, twists, and for wings
    /// the half of the slots that face turns without a flip keep them in.
    pub(super) fn orientations(&self, pieces: &[usize]) -> Result<Vec<PhaseCoordinate>> {
        let set = |(pieces, orientations): (&[usize], u8)| {
            let mut marks = reach([self.numbering.first(pieces[0])], self.kept);
            for &piece in pieces.iter().filter(|_| orientations > 1) {
                if self
                    .numbering
                    .of(piece)
                    .all(|point| !marks.contains(&point))
                {
                    marks.extend(reach([self.numbering.first(piece)], self.kept));
                }
            }
            let places = self.points(&marks);
            PhaseCoordinate::set(marks, places, orientations == 1)
        };
        self.by_orbit(pieces).map(set).collect()
    }

    /// The sign of the permutation in the slots that `pieces` can reach, and with it that of the
    /// blocks of `pairs`, each taken as a whole.
    pub(super) fn parity(&self, pieces: &[usize], pairs: &[usize]) -> PhaseCoordinate {
        let all = |pieces: &[usize]| {
            let points = pieces.iter().flat_map(|&piece| self.numbering.of(piece));
            reach(points, self.actions)
        };
        let (single, paired) = (all(pieces), all(pairs));
        // One side speaks for its blocks, since before they are paired the sides do not agree.
        let side = reach(self.firsts(&pairs[..pairs.len().min(1)]), self.actions);
        let rest = paired.iter().filter(|point| !side.contains(point));
        let points: Vec<u8> = single.iter().chain(&side).chain(rest).copied().collect();
        PhaseCoordinate::parity(Places::new(&points, |point| {
            let slot = self.numbering.slot(point);
            match single.contains(&point) {
                true => Ok(slot),
                false => Err(self.block(slot)),
            }
        }))
    }

    /// Whether each of the `first` pieces has one of the `second` beside it, whichever is which.
    pub(super) fn overlap(&self, first: &[usize], second: &[usize]) -> Result<PhaseCoordinate> {
        let marks = [first, second].map(|pieces| self.firsts(pieces));
        let [own, others] = marks
            .each_ref()
            .map(|it| reach(it.iter().copied(), self.actions));
        let beside = |&point: &u8| {
            let is_beside = |&&it: &&u8| {
                self.puzzle
                    .are_neighbours(self.numbering.slot(point), self.numbering.slot(it))
            };
            others.iter().find(is_beside).copied()
        };
        let partners: Vec<u8> = own.iter().filter_map(beside).collect();
        let is_whole = partners.len() == own.len()
            && reach(partners.iter().copied(), &[]) == others
            && own.len() == others.len();
        if !is_whole || reach(marks[0].iter().filter_map(beside), &[]) != marks[1] {
            let message =
                "`beside` needs two lists of centres, whose slots lie side by side in pairs";
            return Err(Error::new(ErrorKind::BadFile, message));
        }
        PhaseCoordinate::overlap(marks, [own, partners])
    }

    /// The phase's moves keep `pieces` on several sides. For every two sides that have pieces of
    /// the same blocks: where those pairs are.
    pub(super) fn pairs(&self, pieces: &[usize]) -> Result<Vec<PhaseCoordinate>> {
        // Each side's points, and those of them where a named piece is at home.
        let mut sides: Vec<(Vec<u8>, Vec<u8>)> = Vec::new();
        for &piece in pieces {
            let home = |(index, side): (usize, &(Vec<u8>, _))| {
                Some((
                    index,
                    self.numbering.of(piece).find(|it| side.0.contains(it))?,
                ))
            };
            match sides.iter().enumerate().find_map(home) {
                Some((index, point)) => sides[index].1.push(point),
                None => {
                    let point = self.numbering.first(piece);
                    sides.push((reach([point], self.actions), vec![point]));
                }
            }
        }
        let block = |point: u8| self.block(self.numbering.slot(point));
        // Of sides that no move can part, one speaks for all.
        let blocks = |point: u8| self.actions.iter().map(move |turn| block(turn[point]));
        let moves = |side: &[u8]| {
            HashSet::<Vec<_>>::from_iter(
                side.iter()
                    .map(|&it| blocks(it).chain([block(it)]).collect()),
            )
        };
        let mut kinds = Vec::new();
        sides.retain(|(side, _)| {
            let own = moves(side);
            let is_new = !kinds.contains(&own);
            kinds.push(own);
            is_new
        });
        let mut readings = Vec::new();
        for (index, (_, firsts)) in sides.iter().enumerate() {
            for (_, seconds) in &sides[index + 1..] {
                let pair = |&first: &u8| {
                    Some([
                        first,
                        *seconds.iter().find(|&&it| block(it) == block(first))?,
                    ])
                };
                let pairs: Vec<[u8; 2]> = firsts.iter().filter_map(pair).collect();
                if !pairs.is_empty() {
                    readings.push(PhaseCoordinate::pairs(&pairs, self.actions)?);
                }
            }
        }
        if readings.is_empty() {
            let message = "`pair` needs pieces that belong together, and that the phase's moves \
                           never put in each other's slots; orient them first";
            return Err(Error::new(ErrorKind::BadFile, message));
        }
        Ok(readings)
    }
}
