//! A search that is set up once, for a puzzle, goals and moves, and then run from many starts.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::frames::{moves_centres, sees_centres};
use super::free::FreeTurns;
use super::order::StepAutomaton;
use super::steps::Steps;
use super::target::{SearchRules, Target};
use crate::moves::Follow;
use crate::puzzle::{Mask, Transform};
use crate::runtime::{Context, Reservation};
use crate::solve::goal::Aim;
use crate::{Alg, Error, ErrorKind, Metric, Move, MoveSet, Position, Puzzle, Result};

/// The most arrangements that one goal may stand for.
const MAX_PLACINGS: usize = 100_000;
/// What a search is taken to weigh in the solver's cache. Any more is reserved as it is set up.
pub(crate) const NOMINAL_BYTES: u64 = 1 << 20;

/// What a search is for.
#[derive(Clone)]
pub(crate) struct SearchSetup {
    /// [Extended](MoveSet::extend) by any algs in brackets among the moves.
    pub(crate) puzzle: Puzzle,
    /// Any one will do. Their masks may differ, and a start's own mask plays no part.
    pub(crate) aims: Vec<Aim>,
    pub(crate) metric: Metric,
    pub(crate) moves: MoveSet,
    /// Turns that cost nothing at the start.
    pub(crate) before: Option<MoveSet>,
    /// Turns that cost nothing at the end.
    pub(crate) after: Option<MoveSet>,
    /// Whether a goal counts however the puzzle is held.
    pub(crate) any_rotation: bool,
}

impl SearchSetup {
    /// `moves` as an alg of the puzzle as the user has it, where an alg in brackets is no move.
    pub(crate) fn unfold(&self, moves: impl IntoIterator<Item = Move>) -> Alg {
        let sets = [Some(&self.moves), self.before.as_ref(), self.after.as_ref()];
        let sets = sets.into_iter().flatten().filter(|set| set.has_algs());
        sets.fold(moves.into_iter().collect(), |alg, set| set.unfold(alg))
    }

    /// The ways that the puzzle may be held at `aim`, upright first.
    pub(crate) fn holds(&self, aim: &Aim) -> &[Transform] {
        let all = self.puzzle.symmetries();
        let blind = self.puzzle.is_cube() && !sees_centres(&aim.position.mask);
        if self.any_rotation && !blind {
            all
        } else {
            &all[..1]
        }
    }
}

/// An arrangement at which a sequence may stop.
pub(super) struct End {
    arrangement: Transform,
    /// Which of the setup's aims it leads to, and by which free turns.
    pub(super) goal: usize,
    pub(super) after: usize,
}

/// Ends that a start with their signature might reach. Their table is made on first use.
#[derive(Default)]
pub(super) struct EndSet {
    pub(super) ends: Vec<End>,
    target: OnceLock<Result<Target>>,
}

/// The ends that have one mask, by signature.
pub(super) struct MaskedEnds {
    pub(super) mask: Mask,
    pub(super) twist_offset: Option<Transform>,
    pub(super) end_sets: BTreeMap<u64, EndSet>,
}

impl MaskedEnds {
    /// Where among `views` the ends of `aim` under `mask` belong. The view is added if need be.
    fn place(views: &mut Vec<Self>, mask: &Mask, aim: &Aim) -> usize {
        let is_own = |view: &Self| view.mask == *mask && view.twist_offset == aim.twist_offset;
        views.iter().position(is_own).unwrap_or_else(|| {
            views.push(Self {
                mask: mask.clone(),
                twist_offset: aim.twist_offset.clone(),
                end_sets: BTreeMap::new(),
            });
            views.len() - 1
        })
    }
}

/// What a message about memory calls the arrangements of a goal.
const GOAL: &str = "the list of the ways to meet the goal";

/// About what it takes to keep an arrangement, and its look in a set.
fn arrangement_bytes(puzzle: &Puzzle) -> u64 {
    7 * puzzle.slots() as u64 + 200
}

/// Finds shortest sequences. Its tables grow with use, and all threads share them.
pub(crate) struct Search {
    pub(super) puzzle: Puzzle,
    pub(super) rules: SearchRules,
    /// The order that tells `R L'` from `M`.
    every_spelling: OnceLock<StepAutomaton>,
    pub(super) free: FreeTurns,
    pub(super) views: Vec<MaskedEnds>,
    /// How many more starts the caller has said are coming.
    expected: AtomicU64,
    memory: Reservation,
}

impl Search {
    /// The greatest length that a search goes to.
    pub(crate) const ANY_LENGTH: u32 = 250;

    pub(crate) fn new(setup: &SearchSetup, context: Context) -> Result<Self> {
        let puzzle = &setup.puzzle;
        let steps = Steps::new(setup)?;
        let mut search = Self {
            puzzle: puzzle.clone(),
            free: FreeTurns::new(puzzle, setup.before.as_ref(), setup.after.as_ref(), &steps)?,
            rules: SearchRules::new(puzzle, steps),
            every_spelling: OnceLock::new(),
            views: Vec::new(),
            expected: AtomicU64::new(0),
            memory: context.reserve("the search", 0)?,
        };
        search.add_ends(setup, context)?;
        Ok(search)
    }

    fn add_ends(&mut self, setup: &SearchSetup, context: Context) -> Result<()> {
        let puzzle = &setup.puzzle;
        let free = self.free.before.turns.iter().chain(&self.free.after.turns);
        let mut actions = (free.map(|turns| &turns.transform)).chain(self.rules.steps.actions());
        let stays_put =
            puzzle.is_cube() && (self.rules.steps.frames.is_some() || !actions.any(moves_centres));
        let placings = setup
            .aims
            .iter()
            .map(|aim| placings(&aim.position, context));
        let placings = placings.collect::<Result<Vec<_>>>()?;
        let (mut looks, mut bytes) = (HashSet::new(), self.rules.order.bytes());
        // Ends that need no free turns come first, since of those that look alike the first is kept.
        for (after, turns) in self.free.after.turns.iter().enumerate() {
            let undo = puzzle.invert(&turns.transform);
            for (goal, (mask, arrangements)) in placings.iter().enumerate() {
                let aim = &setup.aims[goal];
                let view = MaskedEnds::place(&mut self.views, mask, aim);
                let holds = setup.holds(aim);
                for hold in &holds[..if stays_put { 1 } else { holds.len() }] {
                    let onward = puzzle.compose(hold, &undo);
                    for arrangement in arrangements {
                        let arrangement = puzzle.compose(arrangement, &onward);
                        if !looks.insert((view, mask.look(&arrangement))) {
                            continue;
                        }
                        context.control.check()?;
                        bytes += arrangement_bytes(puzzle);
                        (self.memory).resize(GOAL, bytes.saturating_sub(NOMINAL_BYTES))?;
                        let signature = self.rules.stickers.signature(mask, &arrangement);
                        let end_set = self.views[view].end_sets.entry(signature).or_default();
                        end_set.ends.push(End {
                            arrangement,
                            goal,
                            after,
                        });
                    }
                }
            }
        }
        Ok(())
    }

    /// About how many times as long as on a small cube it takes to try a sequence. Steps that move many slots
    /// have slow keys, and where long turns cost much, many steps leap into the ball from far outside it.
    pub(crate) fn dearness(&self) -> f64 {
        const USUAL_SLOTS: f64 = 24.0;
        let steps = &self.rules.steps;
        let moved = |it: &Transform| (0..it.piece.len()).filter(|&slot| !it.fixes(slot)).count();
        let mean =
            steps.actions().map(moved).sum::<usize>() as f64 / steps.turns().len().max(1) as f64;
        (mean / USUAL_SLOTS).max(1.0).powi(2) * (f64::from(steps.max_cost()) / 2.0).max(1.0)
    }

    /// Says that about `count` starts are coming, so that tables grow sooner.
    pub(crate) fn expect(&self, count: u64) {
        self.expected.store(count, Relaxed);
    }

    /// Says that one of the [expected](Self::expect) starts has come.
    pub(crate) fn count_start(&self) {
        let _ = (self.expected).fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1));
    }

    /// How many times over the look-ups so far are likely to be made again.
    pub(crate) fn eagerness(&self) -> f64 {
        (self.expected.load(Relaxed) as f64 / 16.0).clamp(1.0, 8.0)
    }

    pub(super) fn order(&self, every_spelling: bool) -> &StepAutomaton {
        if !every_spelling {
            return &self.rules.order;
        }
        let steps = &self.rules.steps;
        (self.every_spelling)
            .get_or_init(|| StepAutomaton::new(steps, &Follow::by_commuting(&steps.alphabet)))
    }

    pub(super) fn target<'a>(&self, view: &MaskedEnds, end_set: &'a EndSet) -> Result<&'a Target> {
        let make = || {
            let ends: Vec<_> = end_set.ends.iter().map(|end| &end.arrangement).collect();
            Target::new(&self.rules, &view.mask, &ends)
        };
        end_set
            .target
            .get_or_init(make)
            .as_ref()
            .map_err(Error::clone)
    }
}

/// A mask in which each class has one modulus, and the arrangements that pass for `goal` under it.
/// Pieces that may change places though only some must be oriented can end in several ways.
pub(crate) fn placings(goal: &Position, context: Context) -> Result<(Mask, Vec<Transform>)> {
    let given = &*goal.mask;
    let kind = |piece: usize| (given.class[piece], given.modulus[piece]);
    let mut firsts = BTreeMap::new();
    let mut mask = given.clone();
    for (piece, class) in mask.class.iter_mut().enumerate() {
        *class = *firsts.entry(kind(piece)).or_insert(piece as u16);
    }
    let mut all = vec![goal.arrangement.clone()];
    if mask == *given {
        return Ok((mask, all));
    }
    let class_at = |slot: usize| given.class[usize::from(goal.arrangement.piece[slot])];
    let slots = given.class.len();
    let next_alike = |a: usize| Some((a, (a + 1..slots).find(|&b| class_at(a) == class_at(b))?));
    let swaps: Vec<_> = (0..slots).filter_map(next_alike).collect();
    let mut seen = HashSet::from([mask.look(&goal.arrangement)]);
    let (mut done, mut memory) = (0, context.reserve(GOAL, 0)?);
    while done < all.len() {
        context.control.check()?;
        let bytes = all.len() as u64 * arrangement_bytes(&goal.puzzle);
        memory.resize(GOAL, bytes.saturating_sub(NOMINAL_BYTES))?;
        for &(a, b) in &swaps {
            let mut other = all[done].clone();
            other.piece.swap(a, b);
            if seen.insert(mask.look(&other)) {
                all.push(other);
            }
        }
        if all.len() > MAX_PLACINGS {
            let message = "the goal's pieces that are oriented and those that need not be can be \
                           mixed in more than 100,000 ways";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        done += 1;
    }
    Ok((mask, all))
}
