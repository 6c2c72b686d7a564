//! Digicube's standard solution of the 3x3x3, in which only the first step turns more than R, F and D.
//!
//! 1. The *anchor*, the 2x2x2 block that those three faces leave alone.
//! 2. The other seven corners.
//! 3. Four rounds that each bring home any two more edges. In the last two, both may be flipped.
//! 4. One stored sequence for the flipped edges.
//!
//! Each step is a shortest one in quarter turns. Few sequences leave the corners solved, so those
//! are listed once and a round only scans the list. Among a round's shortest sequences it takes the
//! one that leaves the least to do.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use super::flips::flip;
use super::order::LONGEST;
use super::space::{Map, State, Wrong};
use super::{Order, OrderedSearch, PieceGoal, SlotSpace};
use crate::Face::{self, B, D, F, L, R, U};
use crate::fingerprint::fingerprint;
use crate::puzzle::Transform;
use crate::runtime::Context;
use crate::simd::ones;
use crate::{Move, Puzzle, Result};

pub(super) const EDGES: u32 = (1 << Puzzle::CUBE_CORNERS) - 1;
const PIECES: u32 = (1 << Puzzle::CUBE_CENTRES) - 1;

/// How many of a round's best-looking sequences are followed to the end.
const BREADTH: usize = 3;

/// About how many turns a round takes, and flipping edges.
const ROUND_TURNS: usize = 11;
const FLIP_TURNS: usize = 17;

/// A space of these faces, in the order that has each clockwise and then back.
fn ordered(faces: &[Face]) -> (SlotSpace, Order) {
    let faces: Vec<Move> = faces.iter().map(|face| Move::new(face.name(), 1)).collect();
    let space = SlotSpace::new(&Puzzle::cube(), PIECES, &faces, &[]);
    let order = Order::new(&space, &space.turns);
    (space, order)
}

static SIX: LazyLock<(SlotSpace, Order)> = LazyLock::new(|| ordered(&[R, F, D, L, B, U]));
static THREE: LazyLock<(SlotSpace, Order)> = LazyLock::new(|| ordered(&[R, F, D]));

/// The edges and corners of the 3x3x3, turned by R, F and D.
pub(crate) fn space() -> &'static SlotSpace {
    &THREE.0
}

/// A kind of step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StepKind {
    Anchor,
    Corners,
    Edges,
    Flip,
}

/// One step of a solution.
#[derive(Clone, Debug)]
pub(crate) struct SolutionStep {
    pub(crate) kind: StepKind,
    /// `None` if there is no sequence within the limit, which ends the solution.
    pub(crate) moves: Option<Vec<Move>>,
    /// The slots that the step sees to.
    pub(crate) slots: u32,
    /// The edges seen to so far that are flipped.
    pub(crate) flipped: u32,
    /// The slots that are seen to once it is made.
    pub(crate) done: u32,
    /// As in [`FirstOutcome`](super::search::FirstOutcome).
    pub(crate) rank: u64,
}

/// How a solution is to be found.
#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    /// An order of [`space`].
    pub(crate) order: &'a Order,
    /// The most turns for the anchor.
    pub(crate) anchor_limit: usize,
    /// The most turns for the corners, or for one round of edges.
    pub(crate) limit: usize,
    /// The last kind of step to make.
    pub(crate) last: StepKind,
}

impl Settings<'_> {
    /// The steps for `cube`, which is valid and has its centres home. Rounds of edges that need no
    /// moves are left out, as is the flip.
    pub(crate) fn solve(&self, cube: &Transform, context: Context) -> Result<Vec<SolutionStep>> {
        let (six, three) = (&SIX.0, space());
        let mut state = six.state(cube);
        let (mut steps, mut done) = (Vec::new(), 0);
        for (kind, sequences, slots, limit) in [
            (
                StepKind::Anchor,
                six.in_order(&SIX.1),
                PIECES & !three.slots,
                self.anchor_limit,
            ),
            (
                StepKind::Corners,
                three.in_order(self.order),
                three.slots & !EDGES,
                self.limit,
            ),
        ] {
            let goal = PieceGoal::solved(slots);
            let outcome =
                OrderedSearch::from_state(sequences, state, goal, context)?.first(limit)?;
            let turns = outcome
                .moves
                .iter()
                .flatten()
                .filter_map(|turn| six.turn(turn));
            state = six.after(state, &turns.collect::<Vec<u8>>());
            done |= slots;
            let ends = outcome.moves.is_none() || kind == self.last;
            steps.push(SolutionStep {
                kind,
                moves: outcome.moves,
                slots,
                flipped: 0,
                done,
                rank: outcome.rank,
            });
            if ends {
                return Ok(steps);
            }
        }
        let done = pair_up(done, state.wrong(EDGES));
        let mut rounds = Rounds {
            settings: *self,
            context,
            lists: Vec::new(),
        };
        let ending = rounds.best(&state, done)?;
        steps.extend(ending.steps.into_iter().rev());
        if let Some(flipped @ 1..) = ending.flipped
            && self.last == StepKind::Flip
        {
            steps.push(SolutionStep {
                kind: StepKind::Flip,
                moves: Some(flip(three.in_order(&THREE.1), flipped, context)?),
                slots: flipped,
                flipped: 0,
                done: PIECES,
                rank: 0,
            });
        }
        Ok(steps)
    }
}

fn rounds_left(done: u32) -> usize {
    (EDGES & !done).count_ones() as usize / 2
}

/// `done`, with as many more pairs of edges as need no moves.
fn pair_up(mut done: u32, wrong: Wrong) -> u32 {
    let pair = |edges: u32| {
        let mut edges = ones(u64::from(edges & EDGES));
        Some(1 << edges.next()? | 1 << edges.next()?)
    };
    loop {
        let flipped = if rounds_left(done) <= 2 {
            wrong.twisted & !wrong.misplaced
        } else {
            0
        };
        match pair(!wrong.any() & !done).or_else(|| pair(flipped & !done)) {
            Some(edges) => done |= edges,
            None => return done,
        }
    }
}

/// The sequences of one length that leave the corners solved, the first for each effect.
#[derive(Default)]
struct Keepers {
    /// The slots that each disturbs.
    disturbed: Vec<u32>,
    sequences: Vec<(Map, [u8; LONGEST])>,
}

const KEEPERS: &str = "the list of sequences that keep the corners";

impl Keepers {
    fn bytes(&self) -> u64 {
        (size_of_val(&self.disturbed[..]) + size_of_val(&self.sequences[..])) as u64
    }
}

/// The way from some round to the end of the last.
struct RoundEnding {
    /// Last first.
    steps: Vec<SolutionStep>,
    /// With a guess for the flip.
    turns: usize,
    /// The edges left flipped, unless a round met the limit.
    flipped: Option<u32>,
}

struct Rounds<'a> {
    settings: Settings<'a>,
    context: Context<'a>,
    /// By half their length: an odd number of quarter turns cannot leave the corners solved.
    lists: Vec<Arc<Keepers>>,
}

impl Rounds<'_> {
    fn keepers(&mut self, length: usize) -> Result<Arc<Keepers>> {
        let (order, context) = (self.settings.order, self.context);
        if self.lists.len() == length / 2 {
            let key = format!("three-face-{:x}-{length}", fingerprint(&order.follows));
            self.lists.push(context.cached_sized(
                &key,
                || {
                    let goal = PieceGoal::solved(space().slots & !EDGES);
                    let mut search = OrderedSearch::from_state(
                        space().in_order(order),
                        State::solved(),
                        goal,
                        context,
                    )?;
                    let (mut keepers, mut seen) = (Keepers::default(), HashSet::new());
                    let (mut memory, mut refusal) = (context.reserve(KEEPERS, 0)?, None);
                    search.walk(length, &[], &mut |path, end| {
                        if seen.insert(*end) {
                            let mut turns = [0; LONGEST];
                            turns[..length].copy_from_slice(path);
                            keepers.disturbed.push(end.wrong(EDGES).any());
                            keepers.sequences.push((space().map(end), turns));
                            if keepers.sequences.len() % 1024 == 0 {
                                // With the set of effects seen.
                                refusal = memory.resize(KEEPERS, keepers.bytes() / 2 * 3).err();
                            }
                        }
                        match refusal {
                            Some(_) => ControlFlow::Break(()),
                            None => ControlFlow::Continue(()),
                        }
                    })?;
                    refusal.map_or(Ok(keepers), Err)
                },
                Keepers::bytes,
            )?);
        }
        Ok(Arc::clone(&self.lists[length / 2]))
    }

    fn best(&mut self, state: &State, done: u32) -> Result<RoundEnding> {
        let flip_turns = |flipped: u32| if flipped == 0 { 0 } else { FLIP_TURNS };
        let flipped = state.wrong(EDGES & done).twisted;
        if rounds_left(done) == 0 {
            return Ok(RoundEnding {
                steps: Vec::new(),
                turns: flip_turns(flipped),
                flipped: Some(flipped),
            });
        }
        let mut step = SolutionStep {
            kind: StepKind::Edges,
            moves: None,
            slots: 0,
            flipped: 0,
            done,
            rank: 0,
        };
        for length in (0..=self.settings.limit.min(LONGEST)).step_by(2) {
            let keepers = self.keepers(length)?;
            let mut choices = Vec::new();
            for (index, _) in
                (keepers.disturbed.iter().enumerate()).filter(|entry| entry.1 & done == 0)
            {
                let wrong = state
                    .after(&keepers.sequences[index].0)
                    .wrong(EDGES & !done);
                let next = pair_up(done, wrong);
                if next != done {
                    let flipped = flipped | wrong.twisted & next;
                    let guess = rounds_left(next) * ROUND_TURNS + flip_turns(flipped);
                    choices.push((guess, index, next, flipped));
                }
            }
            choices.sort_unstable();
            let mut best: Option<RoundEnding> = None;
            for &(_, index, next, flipped) in choices.iter().take(BREADTH) {
                let (map, path) = &keepers.sequences[index];
                let mut ending = self.best(&state.after(map), next)?;
                ending.turns = ending.turns.saturating_add(length);
                if best.as_ref().is_none_or(|best| ending.turns < best.turns) {
                    ending.steps.push(SolutionStep {
                        moves: Some(space().spell(&path[..length])),
                        slots: next & !done,
                        flipped,
                        done: next,
                        rank: step.rank + self.settings.order.locate(&path[..length], length).0 + 1,
                        ..step
                    });
                    best = Some(ending);
                }
            }
            if let Some(best) = best {
                return Ok(best);
            }
            step.rank += self.settings.order.count(length);
        }
        Ok(RoundEnding {
            steps: vec![step],
            turns: usize::MAX,
            flipped: None,
        })
    }
}
