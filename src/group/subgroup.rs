//! The group that some of a puzzle's moves generate.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use super::giant::Giant;
use super::limits::Limits;
use super::perm::Orbits;
use super::reason::{Refusal, Verdict};
use super::shapes::Shapes;
use super::target::{Targets, level_moduli};
use crate::alg::Natural;
use crate::fingerprint::fingerprint;
use crate::puzzle::{Format, Generator, Layers, Mask, Orbit, Transform};
use crate::runtime::Context;
use crate::{MoveSet, Position, Puzzle, Random, Result};

/// A generator, and what it does to the puzzle.
pub(super) struct GroupMove {
    pub(super) generator: Generator,
    pub(super) layers: Layers,
    pub(super) transform: Transform,
}

impl GroupMove {
    pub(super) fn name(&self) -> String {
        self.generator.turn(1).to_string()
    }
}

type Sampler<'a> = Box<dyn Fn(&mut Random) -> Transform + Sync + 'a>;

/// How many positions there are.
pub(crate) struct PositionCount {
    pub(crate) value: Natural,
    /// False if it rests on random trials: the true count could be larger.
    pub(crate) proven: bool,
}

/// All that some moves of a puzzle can do. It works things out when first asked and remembers them;
/// clones are cheap and share that memory.
///
/// ```
/// use turnwise::{Group, MoveSet, Puzzle};
///
/// let cube = Puzzle::cube();
/// let group = Group::generated_by(&cube, &MoveSet::parse(&cube, "R,U")?);
/// assert_eq!(group.exact_order()?, 73_483_200);
/// assert!(!group.can_solve(&cube.parse_position("F")?)?);
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone)]
pub struct Group {
    pub(super) puzzle: Puzzle,
    move_set: Arc<MoveSet>,
    pub(super) moves: Arc<[GroupMove]>,
    pub(super) slot_orbits: Arc<Orbits>,
    /// Whether any move disturbs each slot.
    pub(super) touched: Arc<[bool]>,
    pub(super) giant: Arc<OnceLock<Option<Giant>>>,
    pub(super) targets: Arc<Mutex<Targets>>,
    pub(super) limits: Limits,
    /// Those that a bandaged puzzle takes from solved.
    pub(super) shapes: Arc<OnceLock<Arc<Shapes>>>,
    pub(super) is_directed: bool,
    /// The positions that distances are counted from, unless they are the solved ones.
    pub(super) centre: Option<Arc<[Position]>>,
}

impl Group {
    /// The group of the puzzle's usual moves.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self::generated_by(puzzle, &MoveSet::standard(puzzle, false))
    }

    /// The group of `moves`, a set that was made for this puzzle.
    pub fn generated_by(puzzle: &Puzzle, moves: &MoveSet) -> Self {
        let (move_set, extended) = (Arc::new(moves.clone()), moves.extend(puzzle));
        let moves = moves.generators().iter().filter_map(|generator| {
            let def = extended.move_def(&generator.name).ok()?;
            let generator = Generator::new(def, generator.step)?;
            Some(GroupMove {
                layers: def.layers,
                transform: puzzle.power(&def.transform, generator.step.into()),
                generator,
            })
        });
        let moves: Arc<[GroupMove]> = moves.collect();
        let moved = |slot| moves.iter().any(|it| !it.transform.fixes(slot));
        let pieces = moves.iter().map(|it| &it.transform.piece);
        Self {
            puzzle: puzzle.clone(),
            slot_orbits: Arc::new(Orbits::of(puzzle.slots(), pieces)),
            touched: (0..puzzle.slots()).map(moved).collect(),
            move_set,
            moves,
            giant: Arc::default(),
            targets: Arc::default(),
            limits: Limits::default(),
            shapes: Arc::default(),
            is_directed: false,
            centre: None,
        }
    }

    /// [`generated_by`](Self::generated_by) and [`within`](Self::within) a solver, sharing what it
    /// remembers with that solver's earlier calls.
    pub(crate) fn shared(puzzle: &Puzzle, moves: &MoveSet, context: Context) -> Result<Self> {
        let make = || Ok(Self::generated_by(puzzle, moves));
        let key = format!("group-{:x}", fingerprint(&(puzzle.fingerprint(), moves)));
        let shared = context.cached(&key, 0, make)?;
        Ok(Self::clone(&shared).within(context))
    }

    /// Whether distances are counted in the generators without their inverses, each use as one.
    ///
    /// ```
    /// use turnwise::{Group, Metric, Puzzle};
    ///
    /// let ring = Group::new(&Puzzle::parse("ring", "a := (1,2,3,4);")?);
    /// assert_eq!(ring.directed(true).distances(Metric::Htm, None)?, [1, 1, 1, 1]);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    #[must_use]
    pub fn directed(mut self, is_directed: bool) -> Self {
        self.is_directed = is_directed;
        self
    }

    /// Counts distances to the nearest of `goals`, which have one mask.
    pub(crate) fn around(mut self, goals: Vec<Position>) -> Self {
        self.centre = Some(goals.into());
        self
    }

    /// The puzzle whose moves these are.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The moves that generate it.
    pub fn moves(&self) -> &MoveSet {
        &self.move_set
    }

    pub(super) fn orbit_of(&self, slot: usize) -> &Orbit {
        let orbits = self.puzzle.orbits();
        &orbits[orbits.partition_point(|orbit| orbit.slots.end <= slot)]
    }

    /// [`exact_order`](Self::exact_order) in decimal.
    ///
    /// # Errors
    ///
    /// If the work is cancelled, or the group is too large for the memory.
    pub fn order(&self) -> Result<String> {
        Ok(self.exact_order()?.to_string())
    }

    /// How many positions the moves lead to. Positions that look alike count once, and so do the
    /// ways of holding a built-in puzzle.
    ///
    /// # Errors
    ///
    /// As for [`order`](Self::order).
    pub fn exact_order(&self) -> Result<Natural> {
        Ok(self.count(false)?.value)
    }

    /// How many permutations the moves generate, with every piece, twist and holding told apart.
    ///
    /// # Errors
    ///
    /// As for [`order`](Self::order).
    pub fn distinct_order(&self) -> Result<Natural> {
        Ok(self.count(true)?.value)
    }

    /// Whether the [order](Self::exact_order), and each finding that a position cannot be solved,
    /// rest on proof. They do but for some very large groups that no puzzle's laws explain, where
    /// they rest on random trials; a note and the reason then say so.
    ///
    /// # Errors
    ///
    /// As for [`order`](Self::order).
    pub fn is_proven(&self) -> Result<bool> {
        Ok(self.positions(&self.puzzle.solved())?.proven)
    }

    /// The order, or the `distinct` order, with a note if it is only probable.
    pub(crate) fn count(&self, distinct: bool) -> Result<PositionCount> {
        let mut solved = self.puzzle.solved();
        let mut holdings = 1;
        if distinct {
            solved.mask = Arc::new(Mask::exact(self.puzzle.orbits()));
        } else {
            for other in &self.puzzle.solved_positions()[1..] {
                holdings += usize::from(self.judge(&solved, other)?.is_ok());
            }
        }
        let mut count = self.positions(&solved)?;
        count.value.0 /= holdings;
        if !count.proven {
            self.limits.control.note(
                "this order is probable, not proven: the group is too large to check in full, \
                 and was checked with random elements",
            );
        }
        Ok(count)
    }

    /// How many different positions `goal` leads to, ignoring what it ignores.
    pub(super) fn positions(&self, goal: &Position) -> Result<PositionCount> {
        if let Some(shapes) = self.shapes_of(goal)? {
            return shapes.positions(goal, self);
        }
        if let Some(cycles) = &*self.cycles_for_chain()? {
            let levelled = level_moduli(&goal.mask);
            return cycles.positions(self, levelled.as_ref().unwrap_or(&goal.mask), goal);
        }
        let (value, proven) = match self.giant()? {
            Some(giant) => (giant.positions(&goal.mask, &goal.arrangement), true),
            None => {
                let target = self.task(goal, goal)?.map_err(Refusal::unreachable)?.target;
                (target.positions(), target.chain().proven)
            }
        };
        let value = Natural(value);
        Ok(PositionCount { value, proven })
    }

    /// The order of the group of the puzzle's rotations and reflections.
    #[cfg(feature = "cli")]
    pub(crate) fn symmetry_count(&self) -> Result<Natural> {
        let action = self.whole_action();
        let generators = self.puzzle.symmetry_generators();
        let generators: Vec<_> = generators.iter().map(|it| action.perm(it)).collect();
        let (order, deadline) = (
            super::perm::identity(action.points()),
            self.chain_deadline(),
        );
        let chain = super::chain::Chain::new(&generators, &order, self.context(), deadline)?;
        Ok(Natural(chain.order()))
    }

    /// Whether the moves can solve `position`.
    ///
    /// # Errors
    ///
    /// If it is of another puzzle, or as for [`order`](Self::order).
    pub fn can_solve(&self, position: &Position) -> Result<bool> {
        Ok(self.verdict(position)?.is_ok())
    }

    /// [`can_solve`](Self::can_solve), with a "no" as an error that gives the reason.
    ///
    /// # Errors
    ///
    /// [`NotInGroup`](crate::ErrorKind::NotInGroup) if the moves cannot solve `position`; or as for
    /// [`order`](Self::order).
    pub fn contains(&self, position: &Position) -> Result<()> {
        (self.verdict(position)?).map_err(|refusal| refusal.unsolvable())
    }

    /// Whether the moves can solve `position` in any way of holding it, and if not, why.
    pub(crate) fn verdict(&self, position: &Position) -> Result<Verdict> {
        let mut refusal = match self.judge(position, &self.puzzle.solved())? {
            Ok(()) => return Ok(Ok(())),
            Err(refusal) => refusal,
        };
        for goal in &self.puzzle.solved_positions()[1..] {
            match self.judge(position, goal)? {
                Ok(()) => return Ok(Ok(())),
                Err(other) => refusal = refusal.and(other),
            }
        }
        Ok(Err(refusal))
    }

    /// Whether the moves can take `start` to `goal`, ignoring what either ignores. If not, the error
    /// is [`Unreachable`](crate::ErrorKind::Unreachable) with the reason. Where interchangeable
    /// pieces differ in whether their twist counts, those twists are checked piece by piece and not
    /// together.
    pub(crate) fn reach(&self, start: &Position, goal: &Position) -> Result<()> {
        self.judge(start, goal)?.map_err(Refusal::unreachable)
    }

    /// One of the positions that the moves lead to, each as likely as any other.
    ///
    /// # Errors
    ///
    /// As for [`order`](Self::order).
    pub fn random(&self, random: &mut Random) -> Result<Position> {
        let solved = self.puzzle.solved();
        if let Some(shapes) = self.shapes_of(&solved)? {
            return shapes.random(random, self);
        }
        Ok(solved.after(&self.sampler()?(random)))
    }

    /// What draws elements uniformly, for a puzzle that is not bandaged.
    pub(crate) fn sampler(&self) -> Result<Sampler<'_>> {
        if let Some(giant) = self.giant()? {
            return Ok(Box::new(|random| {
                giant.random(&self.puzzle.definition.mask, random)
            }));
        }
        let target = self.whole_target()?;
        Ok(Box::new(move |random| {
            target.action.transform(&target.chain().random(random))
        }))
    }

    /// The text of a file that defines the puzzle with just these moves.
    ///
    /// # Errors
    ///
    /// If the puzzle cannot be written in that format.
    pub fn export(&self, format: Format) -> Result<String> {
        let moves: Vec<_> = self.moves.iter().map(|it| it.generator.turn(1)).collect();
        self.move_set.extend(&self.puzzle).export(&moves, format)
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.moves.iter().map(GroupMove::name);
        f.debug_tuple("Group")
            .field(&self.puzzle)
            .field(&names.collect::<Vec<_>>())
            .finish()
    }
}
