//! The phases and tables of a chain that was [found](super::subgroups) and not written.

use std::sync::Arc;

use super::chain::{Chain, Phase, PhaseTurn, TableRecipe};
use super::file::{DEFAULT_WEIGHT, MAX_TURNS, follow};
use super::points::{MAX_POINTS, Numbering, Points};
use super::reading::{MAX_PIECES, MAX_PLACES, PhaseCoordinate, Places};
use super::subgroups::{Generators, Powers, TargetOrbit};
use crate::fingerprint::fingerprint;
use crate::pattern::SUBSET_PLACES;
use crate::puzzle::Generator;
use crate::runtime::Context;
use crate::sort::CompactSort;
use crate::{Alg, Metric, MoveSet, Puzzle, Result};

/// The most entries of a table, and of a table or a coordinate times the phase's turns.
const TABLE_ENTRIES: f64 = 1e6;
const TABLE_WORK: f64 = 1.3e7;
const LIST_WORK: f64 = 2e5;
/// A phase has more tables only if it takes more to see every piece.
const TABLES: usize = 8;
const MAX_ORDER: u32 = 64;
const SLACK: u16 = 4;
const WIDTH: usize = 4000;
const FIRST_WIDTH: usize = 300;

struct Builder<'a> {
    own: &'a [Generator],
    generators: Generators,
    metric: Metric,
}

/// A chain of at least two phases for `moves`, on a puzzle with the algs among them as moves.
pub(crate) fn find_chain(
    puzzle: &Puzzle,
    moves: &MoveSet,
    metric: Metric,
    context: Context,
) -> Result<Arc<Option<Chain>>> {
    let fingerprint = fingerprint(&(puzzle.fingerprint(), moves, metric));
    context.cached(&format!("found-chain-{fingerprint:x}"), 0, || {
        let (puzzle, own) = (moves.extend(puzzle), moves.generators());
        let is_small = 2 * own.len() <= MAX_TURNS && own.iter().all(|it| it.order <= MAX_ORDER);
        let Some(numbering) = Numbering::new(&puzzle).ok().filter(|_| is_small) else {
            return Ok(None);
        };
        let points = |it: &Generator| {
            Ok((
                numbering.points(&puzzle.move_transform(&it.turn(1))?),
                it.order,
            ))
        };
        let generators = Generators::new(
            own.iter().map(points).collect::<Result<_>>()?,
            numbering.len(),
        );
        let builder = Builder {
            own,
            generators,
            metric,
        };
        let fit = |powers: &Powers, targets: &[TargetOrbit]| builder.fit(powers, targets);
        let Some(subgroups) = builder
            .generators
            .chain(fit, context)?
            .filter(|it| it.len() > 2)
        else {
            return Ok(None);
        };
        let phases = subgroups
            .windows(2)
            .zip(1..)
            .map(|(pair, number)| builder.phase(number, &pair[0], &pair[1]));
        Ok(Some(Chain {
            name: "phases".into(),
            summary: String::new(),
            phases: phases.collect::<Result<_>>()?,
            finish: None,
            rotate: true,
            width: WIDTH,
            first_width: FIRST_WIDTH,
            is_trusted: false,
            puzzle,
            numbering,
            fingerprint,
        }))
    })
}

impl Builder<'_> {
    /// Every power of the generators if each counts one and they are few, and else the least ones.
    fn turns(&self, powers: &Powers) -> Vec<PhaseTurn> {
        let used = || (self.own.iter().zip(powers).enumerate()).filter(|it| *it.1.1 > 0);
        let count: u32 = used().map(|(_, (own, power))| own.order / power - 1).sum();
        let has_all = self.metric != Metric::Qtm && count as usize <= MAX_TURNS;
        let mut turns = Vec::new();
        for (index, (own, &power)) in used() {
            let amounts = (power..own.order).step_by(power as usize);
            let amounts = Vec::from_iter(
                amounts.filter(|&it| has_all || it == power || it == own.order - power),
            );
            let family = turns.len()..turns.len() + usize::from(has_all) * amounts.len();
            turns.extend(amounts.into_iter().map(|times| PhaseTurn {
                alg: own.turn(times.into()).into(),
                name: None,
                moves: if self.metric == Metric::Qtm {
                    power as u16
                } else {
                    1
                },
                points: self.generators.power(index, times),
                family: family.clone(),
            }));
        }
        turns
    }

    /// Whether any of the places can be taken together, as those on one piece cannot.
    fn is_free(&self, target: &TargetOrbit) -> bool {
        self.generators.pieces_of(&target.places).len() == target.places.len()
    }

    /// How many ways a set has to lie, whatever other targets do.
    fn set_size(&self, target: &TargetOrbit) -> f64 {
        let [all, own] =
            [&target.places, &target.points].map(|it| self.generators.pieces_of(it).len());
        let twists = (target.places.len() / all) as f64 / (target.points.len() / own) as f64;
        (0..own)
            .map(|taken| (all - taken) as f64 / (taken + 1) as f64 * twists)
            .product()
    }

    fn fit(&self, powers: &Powers, targets: &[TargetOrbit]) -> bool {
        let turns = self.turns(powers).len() as f64;
        targets.iter().all(|target| {
            let is_ranked = self.is_free(target) && target.places.len() <= SUBSET_PLACES;
            let most = if is_ranked {
                TABLE_ENTRIES
            } else {
                TABLE_WORK / 2.0 / turns
            };
            target.places.len() <= MAX_PLACES && self.set_size(target) <= most
        })
    }

    /// The coordinates of a table over `targets`, and its size. Single points go together in lists.
    fn coordinates(
        &self,
        targets: &[&TargetOrbit],
        turns: f64,
    ) -> Result<(Vec<PhaseCoordinate>, f64)> {
        let (mut targets, mut readings, mut size) = (targets.to_vec(), Vec::new(), 1.0);
        targets.compact_sort_by_key(|it| (it.points.len(), it.places[0], it.points[0]));
        let mut rest = &targets[..];
        while let [first, ..] = rest {
            let places = Places::new(&first.places, |it| it);
            if first.points.len() > 1 {
                readings.push(PhaseCoordinate::set(
                    first.points.clone(),
                    places,
                    self.is_free(first),
                )?);
                (size, rest) = (size * self.set_size(first), &rest[1..]);
                continue;
            }
            let twists = first.places.len() / self.generators.pieces_of(&first.places).len();
            let ways = |count: usize| -> f64 {
                (0..count)
                    .map(|taken| first.places.len().saturating_sub(taken * twists).max(1) as f64)
                    .product()
            };
            let alike = rest
                .iter()
                .take(MAX_PIECES)
                .take_while(|it| it.points.len() == 1 && it.places == first.places);
            let count = (1..=alike.count())
                .rfind(|&it| ways(it) * turns <= LIST_WORK)
                .unwrap_or(1);
            readings.push(PhaseCoordinate::list(
                rest[..count].iter().map(|it| it.points[0]).collect(),
                places,
            )?);
            (size, rest) = (size * ways(count), &rest[count..]);
        }
        Ok((readings, size))
    }

    /// Each table starts from the target that has been in fewest, and takes in the nearest that fit.
    fn tables(&self, targets: &[TargetOrbit], turns: &[PhaseTurn]) -> Result<Vec<TableRecipe>> {
        let touching = |target: &TargetOrbit| {
            let touches = |turn: &PhaseTurn| target.points.iter().any(|&it| turn.points[it] != it);
            (turns.iter().enumerate()).fold(0u64, |set, (bit, turn)| {
                set | u64::from(touches(turn)) << bit
            })
        };
        let (sets, count) = (
            Vec::from_iter(targets.iter().map(touching)),
            turns.len() as f64,
        );
        let (mut uses, mut tables) = (vec![0; targets.len()], Vec::<TableRecipe>::new());
        for round in 0..MAX_POINTS {
            let Some(seed) = (0..targets.len())
                .min_by_key(|&it| uses[it])
                .filter(|&it| uses[it] == 0 || round < TABLES)
            else {
                break;
            };
            let (mut chosen, mut others) = (
                vec![seed],
                Vec::from_iter((0..targets.len()).filter(|&it| it != seed)),
            );
            let table = |chosen: &[usize]| {
                self.coordinates(
                    &Vec::from_iter(chosen.iter().map(|&it| &targets[it])),
                    count,
                )
            };
            while !others.is_empty() {
                let distance = |it: usize| {
                    chosen
                        .iter()
                        .map(|&own| (sets[own] ^ sets[it]).count_ones())
                        .sum::<u32>()
                };
                others.compact_sort_by_key(|&it| std::cmp::Reverse((distance(it), uses[it])));
                chosen.extend(others.pop());
                if table(&chosen)?.1 > TABLE_ENTRIES.min(TABLE_WORK / count) {
                    chosen.pop();
                }
            }
            chosen.iter().for_each(|&it| uses[it] += 1);
            let (coordinates, _) = table(&chosen)?;
            if tables.iter().all(|it| it.coordinates != coordinates) {
                tables.push(TableRecipe {
                    coordinates,
                    weight: DEFAULT_WEIGHT,
                    tier: None,
                });
            }
        }
        Ok(tables)
    }

    fn phase(&self, number: usize, larger: &Powers, smaller: &Powers) -> Result<Phase> {
        let turns = self.turns(larger);
        let unturned = PhaseTurn {
            alg: Alg::new(),
            name: None,
            moves: 0,
            points: Points::identity(),
            family: 0..0,
        };
        Ok(Phase {
            name: number.to_string(),
            explanation: String::new(),
            tables: self.tables(&self.generators.targets(larger, smaller), &turns)?,
            follow: follow(&turns),
            // The targets are what the subgroup keeps, so the solved puzzle is the only goal.
            into: Vec::new(),
            holds: vec![unturned],
            renamings: Vec::new(),
            breadth: 1.0,
            perimeter: 1.0,
            slack: SLACK,
            turns,
        })
    }
}
