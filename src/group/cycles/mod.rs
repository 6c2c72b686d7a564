//! A puzzle with hundreds or thousands of points, as a person would solve one: a commutator that
//! cycles three pieces of an orbit, and [`setups`] that take it to any three.
//!
//! Once the [`search`] has such cycles for an orbit, the group holds every even permutation of it.
//! What they cannot change is the other orbits and each orbit's parity. That quotient is a small
//! puzzle of its own, and answers for the whole: its order, what can be solved, and the first moves.

mod search;
mod setups;

use std::collections::HashMap;
use std::sync::Arc;

use num_bigint::BigUint;

use self::setups::Setups;
use super::action::Action;
use super::bound::{moved_sets, restricted, twins};
use super::generators::Generators;
use super::giant::arrangements;
use super::perm::{self, Perm};
use super::subgroup::PositionCount;
use super::target::level_moduli;
use super::{Effort, Group};
use crate::alg::Natural;
use crate::fingerprint::fingerprint;
use crate::moves::{Family, Letter, Metric, Word};
use crate::puzzle::Mask;
use crate::runtime::parallel;
use crate::{ErrorKind, Move, Position, Puzzle, Result};

/// A chain of more bytes than this takes longer than finding the cycles.
const LARGE_CHAIN: usize = 16 << 20;
/// The most points that all the generators together may have.
const MAX_ENTRIES: usize = 4_000_000;
/// Fewer pieces are left to the quotient.
const MIN_ORBIT: usize = 5;

/// An orbit of which any three pieces can be cycled.
struct CycledOrbit {
    /// Its points, and then those of each orbit that follows it, such as the other stickers of a
    /// cube's wings. A piece is the points at one place in all the lists.
    sides: Vec<Vec<u16>>,
    setups: Setups,
}

/// The group as far as 3-cycles cannot change it. Its points are the rest, and then two for each
/// cycled orbit, which an odd permutation of that orbit swaps.
struct Quotient {
    group: Group,
    /// The family that each of its moves comes from, by the move's name.
    families: HashMap<String, u16>,
}

pub(super) struct Cycles {
    action: Action,
    generators: Generators,
    orbits: Vec<CycledOrbit>,
    /// The points of the other orbits.
    rest: Vec<u16>,
    /// `None` if it is trivial.
    quotient: Option<Quotient>,
}

/// The colour of each point at the start and at the goal.
type Colourings = [Vec<u16>; 2];

impl CycledOrbit {
    /// The colourings by pieces. Their colours are numbered as they first appear in the goal.
    fn pieces(&self, [have, want]: &Colourings) -> Colourings {
        let mut numbers = HashMap::new();
        let [want, have] = [want, have].map(|colours| {
            let number = |place: usize| {
                let looks = self.sides.iter().map(|it| colours[usize::from(it[place])]);
                let next = numbers.len() as u16;
                *numbers.entry(Vec::from_iter(looks)).or_insert(next)
            };
            (0..self.sides[0].len()).map(number).collect()
        });
        [have, want]
    }
}

/// For each point, a different one at which `want` has the colour that `have` has there.
fn matching([have, want]: &Colourings) -> Option<Perm> {
    let mut homes = HashMap::<u16, Vec<u16>>::new();
    for (point, &colour) in want.iter().enumerate().rev() {
        homes.entry(colour).or_default().push(point as u16);
    }
    have.iter().map(|it| homes.get_mut(it)?.pop()).collect()
}

impl Cycles {
    /// `None` if no orbit has them.
    fn find(group: &Group) -> Result<Option<Self>> {
        let (context, deadline) = (group.context(), group.table_deadline());
        let action = group.whole_action();
        let perms = group.perms(&action);
        let steps = group.moves.iter().map(|it| Family {
            order: it.generator.order as i32,
            unit: 1,
            counted: true,
        });
        let generators = Generators::new(&perms, steps.collect());
        let all = twins(&perms, deadline)?;
        let leaders = Vec::from_iter(all.iter().map(|sides| &sides[0][..]));
        let seeds = search::three_cycles(&generators, &leaders, context.threads, deadline)?;
        let sizes = leaders.iter().map(|it| it.len() as u64).sum::<u64>();
        let setups = parallel::map(
            context.threads,
            leaders.iter().zip(seeds),
            |(own, seeds)| {
                let bytes = context.memory / 2 / sizes * own.len() as u64;
                Setups::new(&generators, own, seeds, bytes, deadline)
            },
        );
        let (mut orbits, mut rest) = (Vec::new(), Vec::new());
        for (sides, setups) in all.into_iter().zip(setups) {
            match setups? {
                Some(setups) => orbits.push(CycledOrbit { sides, setups }),
                None => rest.extend(sides.concat()),
            }
        }
        rest.sort_unstable();
        rest.dedup();
        if orbits.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            quotient: Quotient::new(&perms, &rest, &orbits)?,
            action,
            generators,
            orbits,
            rest,
        }))
    }

    fn bytes(&self) -> u64 {
        let tables = self.orbits.iter().map(|it| it.setups.bytes());
        tables.sum::<u64>() + 2 * (self.generators.perms.len() * self.action.points()) as u64
    }

    fn colourings(&self, mask: &Mask, start: &Position, goal: &Position) -> Colourings {
        (self.action)
            .colourings(mask, &start.arrangement, &goal.arrangement)
            .into()
    }

    /// The colourings of the quotient's points, unless some orbit has the wrong pieces.
    fn reduced(&self, colourings: &Colourings) -> Option<Colourings> {
        let [mut have, mut want] = colourings.each_ref().map(|it| perm::then(&self.rest, it));
        let unused = self.action.points() as u16..;
        for (orbit, even) in self.orbits.iter().zip(unused.step_by(2)) {
            let pieces = orbit.pieces(colourings);
            // Two pieces that look alike hide the parity.
            let shows = u16::from(perm::is_identity(&pieces[1]));
            let is_odd = u16::from(perm::is_odd(&matching(&pieces)?)) & shows;
            have.extend([even + is_odd, even + shows - is_odd]);
            want.extend([even, even + shows]);
        }
        Some([have, want])
    }

    /// The quotient within the limits of `whole`, with its start and goal; or `None` if it is trivial
    /// or they have different pieces.
    fn task(&self, whole: &Group, reduced: &Colourings) -> Option<(Group, [Position; 2])> {
        let Quotient { group, .. } = self.quotient.as_ref()?;
        let (puzzle, want) = (&group.puzzle, &reduced[1]);
        let (mut mask, mut firsts) = (Mask::exact(puzzle.orbits()), HashMap::new());
        for ((class, colour), point) in mask.class.iter_mut().zip(want).zip(0..) {
            *class = *firsts.entry(colour).or_insert(point);
        }
        let goal = Position::new(puzzle, puzzle.identity(), Arc::new(mask));
        let mut start = goal.clone();
        start.arrangement.piece = matching(reduced)?;
        let mut group = group.clone();
        group.limits = whole.limits.clone();
        Some((group, [start, goal]))
    }

    /// Whether the moves take `start` to `goal`, and whether a "no" rests on proof.
    pub(super) fn connects(
        &self,
        whole: &Group,
        mask: &Mask,
        [start, goal]: [&Position; 2],
    ) -> Result<Result<(), bool>> {
        let Some(reduced) = self.reduced(&self.colourings(mask, start, goal)) else {
            return Ok(Err(true));
        };
        Ok(match self.task(whole, &reduced) {
            Some((group, [start, goal])) => group.judge(&start, &goal)?.map_err(|it| it.proven),
            None if reduced[0] == reduced[1] => Ok(()),
            None => Err(true),
        })
    }

    /// How many different positions `goal` leads to.
    pub(super) fn positions(
        &self,
        whole: &Group,
        mask: &Mask,
        goal: &Position,
    ) -> Result<PositionCount> {
        let colourings = self.colourings(mask, goal, goal);
        let mut count = match (self.reduced(&colourings)).and_then(|it| self.task(whole, &it)) {
            Some((group, [_, goal])) => group.positions(&goal)?,
            None => PositionCount {
                value: Natural(BigUint::from(1u8)),
                proven: true,
            },
        };
        for orbit in &self.orbits {
            let [_, want] = orbit.pieces(&colourings);
            let parities = 1 + u8::from(perm::is_identity(&want));
            count.value.0 *= arrangements(want) / parities;
        }
        Ok(count)
    }

    /// The quotient's moves and then the cycles, or `None` if `goal` is out of reach.
    fn word(
        &self,
        whole: &Group,
        mask: &Mask,
        [start, goal]: [&Position; 2],
        level: u8,
    ) -> Result<Option<Word>> {
        let families = &self.generators.families;
        let (mut colourings, mut word) = (self.colourings(mask, start, goal), Word::default());
        let Some(reduced) = self.reduced(&colourings) else {
            return Ok(None);
        };
        if reduced[0] != reduced[1] {
            let (Some((group, [start, goal])), Some(quotient)) =
                (self.task(whole, &reduced), &self.quotient)
            else {
                return Ok(None);
            };
            let effort = Effort {
                level,
                time: None,
                enough: None,
            };
            let moves = match group.good_word(&start, &[goal], Metric::Qtm, effort) {
                Err(error) if error.kind() == ErrorKind::Unreachable => return Ok(None),
                other => other?,
            };
            let letters = moves.iter().map(|step| Letter {
                family: quotient.families[step.name()],
                power: step.amount(),
            });
            families.extend(&mut word, letters);
        }
        for &letter in &word.letters {
            colourings[0] = perm::then(&self.generators.perm(letter.inverse()), &colourings[0]);
        }
        for orbit in &self.orbits {
            let [mut have, want] = orbit.pieces(&colourings);
            while let Some(triple) = orbit.setups.best(&have, &want) {
                whole.limits.control.check()?;
                let [a, b, c] = triple.map(usize::from);
                (have[b], have[c], have[a]) = (have[a], have[b], have[c]);
                families.extend(&mut word, orbit.setups.word(triple));
            }
        }
        Ok(Some(word))
    }
}

impl Quotient {
    fn new(perms: &[Perm], rest: &[u16], orbits: &[CycledOrbit]) -> Result<Option<Self>> {
        let mut images = restricted(perms, rest);
        for orbit in orbits {
            for (image, own) in images.iter_mut().zip(restricted(perms, &orbit.sides[0])) {
                let (first, swap) = (image.len() as u16, u16::from(perm::is_odd(&own)));
                image.extend([first + swap, first + 1 - swap]);
            }
        }
        let (mut arrays, mut families) = (Vec::new(), HashMap::new());
        for (family, image) in images.iter().enumerate() {
            if !perm::is_identity(image) && !images[..family].contains(image) {
                let name = format!("g{family}g");
                let sources = perm::inverse(image).into_iter().map(usize::from);
                arrays.push((name.clone(), Vec::from_iter(sources)));
                families.insert(name, family as u16);
            }
        }
        if arrays.is_empty() {
            return Ok(None);
        }
        let group = Group::new(&Puzzle::from_generators("quotient", &arrays, None)?);
        Ok(Some(Self { group, families }))
    }
}

impl Group {
    fn cycles(&self) -> Result<Arc<Option<Cycles>>> {
        let points = self.whole_action().points();
        if !(1..=MAX_ENTRIES / points.max(1)).contains(&self.moves.len()) {
            return Ok(Arc::default());
        }
        let context = self.context();
        let name = fingerprint(&(self.puzzle.fingerprint(), self.moves(), context.memory));
        let bytes = |it: &Option<Cycles>| it.as_ref().map_or(0, Cycles::bytes);
        context.cached_sized(&format!("cycles-{name:x}"), || Cycles::find(self), bytes)
    }

    pub(super) fn has_cycles(&self) -> bool {
        self.cycles().is_ok_and(|it| it.is_some())
    }

    /// Whether it is of a puzzle from a file whose several orbits would make a large chain.
    pub(super) fn has_large_chain(&self) -> bool {
        let slots = self.puzzle.slots();
        if slots.saturating_pow(3) <= LARGE_CHAIN || self.puzzle.source().is_none() {
            return false;
        }
        let sizes = Vec::from_iter(moved_sets(&self.slot_orbits).iter().map(Vec::len));
        let cells = (sizes.iter().filter(|&&it| it >= MIN_ORBIT)).map(|it| it * it);
        sizes.len() > 1 && cells.sum::<usize>().saturating_mul(slots) > LARGE_CHAIN
    }

    /// The 3-cycles, if they answer sooner than a chain would.
    pub(super) fn cycles_for_chain(&self) -> Result<Arc<Option<Cycles>>> {
        match self.has_large_chain() && !self.puzzle.is_bandaged() {
            true => self.cycles(),
            false => Ok(Arc::default()),
        }
    }

    /// Moves from `start` to the first of `goals` that can be reached, if some orbit has 3-cycles.
    pub(super) fn by_cycles(
        &self,
        start: &Position,
        goals: &[Position],
        level: u8,
    ) -> Result<Option<Vec<Move>>> {
        let mask = goals[0].mask.join(&start.mask);
        let (Some(cycles), None) = (&*self.cycles()?, level_moduli(&mask)) else {
            return Ok(None);
        };
        for goal in goals {
            if self.judge(start, goal)?.is_ok()
                && let Some(word) = cycles.word(self, &mask, [start, goal], level)?
            {
                return Ok(Some(self.spell(&word)));
            }
        }
        Ok(None)
    }
}
