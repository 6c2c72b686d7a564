//! A bandaged puzzle as an automaton of shapes over an ordinary group.
//!
//! Each shape has one *way* to it from a first shape. The sequences that come back to the first
//! shape are a group, which the *loops* generate: a way, a move, and another way undone. So a
//! position is a shape and an element of that group, which answers order and reachability.

use std::collections::HashSet;
use std::sync::Arc;

use super::chain::Chain;
use super::reason::{Refusal, Verdict};
use super::subgroup::PositionCount;
use super::{Effort, Group, perm};
use crate::moves::{Alphabet, Metric};
use crate::pattern::{Coordinate, Exploration};
use crate::puzzle::{Bandaging, Definition, Layers, MoveDef, Shape, Transform};
use crate::{Move, Position, Puzzle, Random, Result};

const MAX_SHAPES: u64 = 1 << 21;

/// So many short loops are kept besides those that the group needs, for the sake of short words.
const SPARE_LOOPS: usize = 24;

/// The number of the first shape. The one before stands for an impossible move.
const FIRST: u32 = 1;

pub(super) struct Shapes {
    rules: Arc<Bandaging>,
    pub(super) turns: Alphabet,
    coordinate: Coordinate<Shape>,
    /// For each shape: the one before it on its way, the turn from there, and what the way does.
    ways: Vec<(u32, usize, Transform)>,
    /// The turns of each of `group`'s moves.
    loops: Vec<Vec<usize>>,
    group: Group,
}

/// A start and a goal, both taken back to the first shape, where the loops can join them.
pub(super) struct Link {
    ends: [Position; 2],
    shapes: [u32; 2],
}

impl Group {
    /// On a bandaged puzzle, the shapes that `position` can take.
    pub(super) fn shapes_of(&self, position: &Position) -> Result<Option<Arc<Shapes>>> {
        let Some(rules) = &self.puzzle.bandaging else {
            return Ok(None);
        };
        let usual = match self.shapes.get() {
            Some(usual) => usual,
            None => {
                let new = Shapes::new(self, rules, &self.puzzle.identity())?;
                self.shapes.get_or_init(|| new.into())
            }
        };
        Ok(Some(match usual.number(&position.arrangement) {
            Some(_) => Arc::clone(usual),
            None => Shapes::new(self, rules, &position.arrangement)?.into(),
        }))
    }
}

impl Shapes {
    fn new(owner: &Group, rules: &Arc<Bandaging>, first: &Transform) -> Result<Self> {
        let (puzzle, context) = (&owner.puzzle, owner.context());
        let turns = Alphabet::new(puzzle, owner.moves(), Metric::Htm)?;
        let carried =
            |turn: &crate::moves::Turn| Ok(rules.carried(puzzle.move_def(turn.moves[0].name())?));
        let carried = turns
            .turns()
            .iter()
            .map(carried)
            .collect::<Result<Vec<_>>>()?;
        let what = Exploration {
            name: "the list of the puzzle's shapes",
            moves: turns.len(),
            limit: MAX_SHAPES,
        };
        let after = |shape: &Shape, turn: usize, next: &mut Shape| {
            // No move leads back to an illegal position, and so none is allowed from it.
            let is_legal = !shape.is_empty() && rules.misplaced(shape).is_none();
            let made = is_legal.then(|| {
                rules
                    .after(shape, &turns[turn].transform, &carried[turn])
                    .ok()
            });
            *next = made.flatten().unwrap_or_default();
        };
        // A way takes about as much again as its shape.
        let (seeds, bytes) = ([Shape::new(), rules.shape(first)], 7 * puzzle.slots() + 64);
        let coordinate = Coordinate::explore_in_place(what, &seeds, bytes, context, after)?;
        let mut shapes = Self {
            rules: Arc::clone(rules),
            ways: vec![(0, 0, puzzle.identity()); 2],
            loops: Vec::new(),
            group: owner.clone(),
            coordinate,
            turns,
        };
        for shape in FIRST..=shapes.count() {
            for turn in shapes.turns.numbers() {
                if shapes.after(shape, turn) as usize == shapes.ways.len() {
                    let way = puzzle.compose(shapes.way(shape), &shapes.turns[turn].transform);
                    shapes.ways.push((shape, turn, way));
                }
            }
        }
        shapes.find_loops(owner)?;
        Ok(shapes)
    }

    /// By Schreier's lemma. Only a move's least possible power is tried, since the others are its products.
    fn find_loops(&mut self, owner: &Group) -> Result<()> {
        let (puzzle, action, deadline) =
            (&owner.puzzle, owner.whole_action(), owner.table_deadline());
        let base = perm::identity(action.points());
        let chain_of = |perms: &[perm::Perm]| Chain::new(perms, &base, owner.context(), deadline);
        let (mut moves, mut perms) = (Vec::new(), Vec::new());
        let (mut chain, mut seen) = (chain_of(&[])?, HashSet::from([base.clone()]));
        for shape in FIRST..=self.count() {
            deadline.check()?;
            let possible = self
                .turns
                .numbers()
                .filter(|&it| self.after(shape, it) != 0);
            let mut least: Vec<usize> = possible.collect();
            least.dedup_by_key(|turn| self.turns[*turn].family);
            for turn in least {
                let next = self.after(shape, turn);
                let out = puzzle.compose(self.way(shape), &self.turns[turn].transform);
                let transform = puzzle.compose(&out, &puzzle.invert(self.way(next)));
                let element = action.perm(&transform);
                let is_needed = !seen.contains(&element) && !chain.contains(&element);
                if is_needed || moves.len() < SPARE_LOOPS && !seen.contains(&element) {
                    let order = transform.order(puzzle.orbits()).min(i32::MAX as u64) as u32;
                    moves.push(MoveDef::new(
                        &format!("g{}.", moves.len()),
                        transform,
                        order,
                        Layers::Face,
                    ));
                    self.loops.push(
                        [
                            self.turns_to(shape),
                            vec![turn],
                            self.undone(&self.turns_to(next)),
                        ]
                        .concat(),
                    );
                    seen.extend([perm::inverse(&element), element.clone()]);
                    perms.push(element);
                }
                if is_needed {
                    chain = chain_of(&perms)?;
                }
            }
        }
        self.group = Group::new(&Puzzle::new(Definition {
            name: puzzle.name().into(),
            orbits: puzzle.orbits().into(),
            mask: Arc::clone(&puzzle.definition.mask),
            moves,
        }));
        Ok(())
    }

    /// The shapes are numbered from 1 to this.
    pub(super) fn count(&self) -> u32 {
        self.coordinate.len() as u32 - 1
    }

    pub(super) fn first(&self) -> &Shape {
        &self.coordinate.patterns()[FIRST as usize]
    }

    pub(super) fn number(&self, arrangement: &Transform) -> Option<u32> {
        self.coordinate.number(&self.rules.shape(arrangement))
    }

    /// 0 if the turn is impossible.
    pub(super) fn after(&self, shape: u32, turn: usize) -> u32 {
        self.coordinate.after(shape, turn)
    }

    fn way(&self, shape: u32) -> &Transform {
        &self.ways[shape as usize].2
    }

    fn turns_to(&self, shape: u32) -> Vec<usize> {
        let before = |&it: &u32| Some(self.ways[it as usize].0);
        let stops = std::iter::successors(Some(shape), before).take_while(|&it| it != FIRST);
        let mut turns: Vec<usize> = stops.map(|it| self.ways[it as usize].1).collect();
        turns.reverse();
        turns
    }

    fn undone(&self, turns: &[usize]) -> Vec<usize> {
        turns
            .iter()
            .rev()
            .map(|&it| self.turns.inverse(it))
            .collect()
    }

    fn loop_group(&self, owner: &Group) -> Group {
        self.group.clone().within(owner.context())
    }

    /// `position`, which has this shape, taken back to the first.
    fn at_first(&self, position: &Position, shape: u32) -> Position {
        position
            .after(&position.puzzle.invert(self.way(shape)))
            .on(&self.group.puzzle)
    }

    /// The shapes in which the puzzle may look like `goal`, and perhaps some more.
    pub(super) fn showing(&self, goal: &Position) -> Vec<u32> {
        let (class, slots) = (&goal.mask.class, 0..goal.puzzle.slots());
        let role = |piece: usize| self.rules.role(piece);
        if slots.clone().all(|it| role(it) == role(class[it].into())) {
            return Vec::from_iter(self.number(&goal.arrangement));
        }
        let choices = goal.arrangement.piece.iter().map(|&piece| {
            let alike = slots
                .clone()
                .filter(|&it| class[it] == class[usize::from(piece)]);
            HashSet::from_iter(alike.map(|it| (role(it).kind, role(it).block > 0)))
        });
        let choices: Vec<HashSet<_>> = choices.collect();
        let fits = |&shape: &u32| {
            let mut own = self.coordinate.patterns()[shape as usize]
                .iter()
                .zip(&choices);
            own.all(|(role, choices)| choices.contains(&(role.kind, role.block > 0)))
        };
        (FIRST..=self.count()).filter(fits).collect()
    }

    /// How `start`, which has one of these shapes, gets to `goal`.
    pub(super) fn link(
        &self,
        start: &Position,
        goal: &Position,
        owner: &Group,
    ) -> Result<Verdict<Link>> {
        let (group, from) = (
            self.loop_group(owner),
            self.number(&start.arrangement).unwrap_or(FIRST),
        );
        let mut reason = "no possible moves change its shape into the one that is wanted";
        for to in self.showing(goal) {
            owner.limits.control.check()?;
            let ends = [self.at_first(start, from), self.at_first(goal, to)];
            if group.judge(&ends[0], &ends[1])?.is_ok() {
                return Ok(Ok(Link {
                    ends,
                    shapes: [from, to],
                }));
            }
            reason = "the moves that restore its shape cannot arrange the pieces as wanted";
        }
        Ok(Err(Refusal::by_law(reason.into())))
    }

    /// Moves along a link. They are many, since each of the group's is a whole loop.
    pub(super) fn word(&self, link: &Link, effort: Effort, owner: &Group) -> Result<Vec<Move>> {
        let (group, [start, goal]) = (self.loop_group(owner), &link.ends);
        let mut turns = self.undone(&self.turns_to(link.shapes[0]));
        for step in group.good_word(start, std::slice::from_ref(goal), Metric::Qtm, effort)? {
            let own = &self.loops[group.puzzle.move_index(step.name()).unwrap_or_default()];
            let once = if step.amount() < 0 {
                self.undone(own)
            } else {
                own.clone()
            };
            turns.extend(once.repeat(step.amount().unsigned_abs() as usize));
        }
        Ok(self
            .turns
            .spell(turns.into_iter().chain(self.turns_to(link.shapes[1]))))
    }

    /// How many positions `goal` leads to.
    pub(super) fn positions(&self, goal: &Position, owner: &Group) -> Result<PositionCount> {
        let shape = self.number(&goal.arrangement).unwrap_or(FIRST);
        let mut count = self
            .loop_group(owner)
            .positions(&self.at_first(goal, shape))?;
        count.value.0 *= self.count();
        Ok(count)
    }

    pub(super) fn random(&self, random: &mut Random, owner: &Group) -> Result<Position> {
        let shape = FIRST + random.below(self.count() as usize) as u32;
        Ok(self
            .loop_group(owner)
            .random(random)?
            .on(&owner.puzzle)
            .after(self.way(shape)))
    }
}
