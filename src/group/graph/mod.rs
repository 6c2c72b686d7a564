//! Searches of the graph of positions itself, which need no group law and no table made by hand.
//!
//! They serve what a stabiliser chain and the general engine cannot: moves that depend on the position,
//! generators without their inverses, and goals with wildcards. An [`exact`] search finds shortest
//! words, and [`spread`] counts by distance.
//!
//! They also give any large puzzle [`short`] words: a [`beam`] follows a [`guide`], and [`shortcuts`]
//! replace a word's stretches.

mod beam;
mod exact;
mod guide;
mod short;
mod shortcuts;
mod spread;

use std::collections::HashSet;
use std::sync::Arc;

pub(crate) use exact::Bounds;

use super::Group;
use super::action::Action;
use super::complete::{ColouringBall, Packing, count_edges};
use super::generators::{Edge, halves};
use super::perm;
use super::shapes::Shapes;
use super::target::level_moduli;
use crate::alg::simplify::short_way;
use crate::fingerprint::fingerprint;
use crate::moves::{Alphabet, Letter, Metric, Turn};
use crate::puzzle::{Generator, Mask, Transform};
use crate::runtime::Deadline;
use crate::{Error, ErrorKind, Move, Position, Random, Result};

const MAX_EDGES: usize = 4096;

/// The most pairs of slots that are tried in listing the positions that wildcards allow.
const WILDCARD_WORK: usize = 20_000_000;
const MAX_WILDCARD_GOALS: usize = 200_000;

/// What a word is wanted for.
#[derive(Clone, Copy)]
pub(crate) struct WordProblem<'a> {
    pub(crate) start: &'a Position,
    /// Any one will do. They have one mask.
    pub(crate) goals: &'a [Position],
    pub(crate) metric: Metric,
    /// How many slots may end wrong.
    pub(crate) wildcards: u32,
}

/// A sequence of edges, by their numbers.
type Path = Vec<usize>;

/// Its nodes are colourings of the points, and its edges are numbered as its turns are.
struct Graph {
    /// The same for the same nodes, edges and goals.
    fingerprint: u64,
    action: Action,
    mask: Mask,
    /// The goal by which the colours are numbered.
    reference: Transform,
    shapes: Option<Arc<Shapes>>,
    turns: Vec<Turn>,
    generators: Vec<Generator>,
    forth: Vec<Edge>,
    /// Each edge, the other way.
    back: Vec<Edge>,
    /// For each two families, whether they commute.
    commute: Vec<Vec<bool>>,
    /// Whether a family has its smallest steps alone, which must then be repeated.
    repeats: bool,
    is_directed: bool,
    /// The colours of each goal, and the first point of each slot.
    wants: Vec<Vec<u16>>,
    firsts: Vec<usize>,
    wildcards: usize,
    /// The nodes at a goal, and whether those are all that the wildcards allow.
    goals: Vec<Vec<u16>>,
    lists_all_goals: bool,
}

fn unsupported(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

impl Group {
    /// The turns that are edges, and whether they are smallest steps.
    fn edge_turns(&self, metric: Metric) -> Result<(Vec<Turn>, bool)> {
        let puzzle = &self.puzzle;
        if metric == Metric::Twist {
            return Err(unsupported(
                "the twist metric is only for `solve`, to the solved Square-1 or its cube shape, with all its moves",
            ));
        }
        if !self.is_directed
            && (metric == Metric::Axial || puzzle.is_square1() && metric != Metric::Qtm)
        {
            let axes = Alphabet::new(puzzle, self.moves(), metric)?.whole_axes()?;
            return Ok((axes.turns().to_vec(), false));
        }
        // A bandaged puzzle's move may be possible where its smallest step is not.
        let repeats = self.is_directed || metric == Metric::Qtm && !puzzle.is_bandaged();
        count_edges(&self.families(if repeats { Metric::Qtm } else { Metric::Htm }))?;
        let mut turns = Vec::new();
        for (family, own) in self.moves.iter().enumerate() {
            let order = own.generator.order;
            let is_edge =
                |&times: &u32| !repeats || times == 1 || times == order - 1 && !self.is_directed;
            turns.extend((1..order).filter(is_edge).take(MAX_EDGES + 1).map(|times| {
                let step = own.generator.turn(times.into());
                Turn {
                    transform: puzzle.power(&own.transform, times.into()),
                    cost: metric.price(own.layers, step.amount().unsigned_abs()),
                    moves: vec![step],
                    family,
                }
            }));
        }
        Ok((turns, repeats))
    }

    /// The graph in which `route` lies. It is kept for other routes to the same goals.
    fn graph(&self, route: &WordProblem) -> Result<Arc<Graph>> {
        let mask = route.goals[0].mask.join(&route.start.mask);
        if level_moduli(&mask).is_some() {
            return Err(unsupported(
                "this search cannot handle interchangeable pieces of which just some have a twist that counts",
            ));
        }
        let shapes = self.shapes_of(route.start)?;
        let goals = Vec::from_iter(route.goals.iter().map(|goal| &goal.arrangement));
        let moves = (
            self.puzzle.fingerprint(),
            self.moves(),
            self.is_directed,
            route.metric,
        );
        let first = shapes.as_ref().map(|shapes| shapes.first());
        let name = fingerprint(&(moves, &mask, goals, route.wildcards, first));
        let make = || Graph::new(self, route, mask, shapes, name);
        self.context()
            .cached_sized(&format!("graph-{name:x}"), make, Graph::bytes)
    }
}

impl Graph {
    fn new(
        group: &Group,
        route: &WordProblem,
        mask: Mask,
        shapes: Option<Arc<Shapes>>,
        fingerprint: u64,
    ) -> Result<Self> {
        let (puzzle, (turns, repeats)) = (&group.puzzle, group.edge_turns(route.metric)?);
        let action = Action::new(puzzle.orbits().iter().flat_map(|orbit| {
            let shows = mask.modulus[orbit.slots.clone()].iter().any(|&it| it > 1);
            orbit
                .slots
                .clone()
                .map(move |_| if shows { orbit.orientations } else { 1 })
        }));
        let (mut forth, mut back) = (Vec::new(), Vec::new());
        for (turn, family) in turns.iter().zip(0..) {
            group.limits.control.check()?;
            let (perm, letter) = (action.perm(&turn.transform), Letter { family, power: 1 });
            let [next, before] = shapes
                .as_ref()
                .map_or_else(Default::default, |it| shape_tables(it, turn));
            let (undo, cost) = (perm::inverse(&perm), turn.cost as usize);
            back.push(Edge {
                letter,
                cost,
                perm: undo.clone(),
                undo: perm.clone(),
                shapes: before,
            });
            forth.push(Edge {
                letter,
                cost,
                perm,
                undo,
                shapes: next,
            });
        }
        let leaders = Vec::from_iter(turns.chunk_by(|a, b| a.family == b.family));
        let commutes = |a: &[Turn], b: &[Turn]| {
            a.iter().chain(b).all(|it| it.moves.len() == 1)
                && puzzle.commute(&a[0].transform, &b[0].transform)
        };
        let commute = leaders
            .iter()
            .map(|a| leaders.iter().map(|b| commutes(a, b)).collect());
        let mut graph = Self {
            commute: commute.collect(),
            firsts: action.slots().map(|points| points.start.into()).collect(),
            generators: group.moves.iter().map(|it| it.generator.clone()).collect(),
            reference: route.goals[0].arrangement.clone(),
            is_directed: group.is_directed,
            wildcards: route.wildcards as usize,
            wants: Vec::new(),
            goals: Vec::new(),
            lists_all_goals: true,
            fingerprint,
            action,
            mask,
            shapes,
            turns,
            forth,
            back,
            repeats,
        };
        for goal in route.goals {
            let want = graph.colours(&goal.arrangement);
            let goal = Position::new(
                puzzle,
                goal.arrangement.clone(),
                Arc::new(graph.mask.clone()),
            );
            match &graph.shapes {
                None => graph.goals.push(want.clone()),
                Some(shapes) => graph.goals.extend(
                    shapes
                        .showing(&goal)
                        .into_iter()
                        .map(|it| [&want[..], &halves(it)].concat()),
                ),
            }
            graph.wants.push(want);
        }
        if graph.wildcards > 0 {
            let all = graph.goals_with_wildcards(group.slot_orbits.names());
            graph.lists_all_goals = all.is_some();
            graph.goals = all.unwrap_or(graph.goals);
        }
        Ok(graph)
    }

    fn bytes(&self) -> u64 {
        let edges = self
            .forth
            .iter()
            .map(|it| 11 * it.perm.len() + 8 * it.shapes.len());
        (edges.sum::<usize>() + self.goals.len() * (2 * self.stride() + 24)) as u64
    }

    /// Every colouring with few enough wrong slots, by swaps and twists, unless they are too many.
    fn goals_with_wildcards(&self, orbits: &[u16]) -> Option<Vec<Vec<u16>>> {
        let slots = Vec::from_iter(
            self.action
                .slots()
                .map(|it| usize::from(it.start)..it.end.into()),
        );
        let (mut all, mut work) = (Vec::new(), 0);
        for want in &self.wants {
            let (mut seen, mut done) = (HashSet::from([want.clone()]), all.len());
            all.push(want.clone());
            while let Some(colours) = all.get(done).cloned() {
                let is_right = |slot: usize| {
                    usize::from(colours[self.firsts[slot]] == want[self.firsts[slot]])
                };
                let spare = self.wildcards - self.wrong_slots(&colours, want);
                for (a, b) in (0..slots.len()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
                    if orbits[a] == orbits[b]
                        && is_right(a) + if a == b { 0 } else { is_right(b) } <= spare
                    {
                        let mut next = colours.clone();
                        match a == b {
                            true => next[slots[a].clone()].rotate_left(1),
                            false => slots[a]
                                .clone()
                                .zip(slots[b].clone())
                                .for_each(|(a, b)| next.swap(a, b)),
                        }
                        all.extend(seen.insert(next.clone()).then_some(next));
                    }
                }
                (done, work) = (done + 1, work + slots.len().pow(2) / 2);
                if work > WILDCARD_WORK || all.len() > MAX_WILDCARD_GOALS {
                    return None;
                }
            }
        }
        Some(all)
    }

    fn points(&self) -> usize {
        self.action.points()
    }

    /// The length of a node: its colours, and any shape.
    fn stride(&self) -> usize {
        self.points() + if self.shapes.is_some() { 2 } else { 0 }
    }

    fn colours(&self, arrangement: &Transform) -> Vec<u16> {
        self.action
            .colourings(&self.mask, arrangement, &self.reference)
            .0
    }

    fn node(&self, position: &Position) -> Vec<u16> {
        let shape = self
            .shapes
            .as_ref()
            .and_then(|it| it.number(&position.arrangement));
        let mut node = self.colours(&position.arrangement);
        node.extend(shape.into_iter().flat_map(halves));
        node
    }

    fn wrong_slots(&self, colours: &[u16], want: &[u16]) -> usize {
        self.firsts
            .iter()
            .filter(|&&it| colours[it] != want[it])
            .count()
    }

    #[inline]
    fn is_goal(&self, node: &[u16]) -> bool {
        self.wants.iter().any(|want| match self.wildcards {
            0 => node.starts_with(want),
            most => self.wrong_slots(node, want) <= most,
        })
    }

    /// The goals alone, with room for `most` nodes in `bytes`.
    fn ball(&self, most: u64, bytes: u64, deadline: Deadline) -> Result<ColouringBall> {
        let packing = Packing::new(&self.action, &self.wants[0]);
        let packing = if self.shapes.is_some() {
            packing.with_shapes()
        } else {
            packing
        };
        let goals = Vec::from_iter(self.goals.iter().map(Vec::as_slice));
        ColouringBall::new(packing, &goals, most, bytes, deadline)
    }

    fn dearest(&self) -> usize {
        self.forth.iter().map(|edge| edge.cost).max().unwrap_or(1)
    }

    /// Whether `next` straight after `last` would merge with it.
    #[inline]
    fn merges(&self, last: usize, next: usize) -> bool {
        let family = self.turns[last].family;
        let is_repeat = || last == next && (self.is_directed || self.generators[family].order > 2);
        family == self.turns[next].family && !(self.repeats && is_repeat())
    }

    /// Whether `next` may follow `last`, which was made from `before`, when each sequence is tried
    /// in one spelling. Turns that commute keep their order only if the other is possible as well.
    #[inline]
    fn may_follow(&self, before: &[u16], last: usize, next: usize) -> bool {
        let (earlier, later) = (self.turns[last].family, self.turns[next].family);
        let can_swap = || match self.forth[next].next_shape(before) {
            Some(shape) => shape == 0 || self.forth[last].shapes[shape as usize] != 0,
            None => false,
        };
        !(self.merges(last, next) || later < earlier && self.commute[earlier][later] && can_swap())
    }

    /// Shows `visit` each node of a random walk that leads to `node`, with its number of steps.
    fn walk(
        &self,
        node: &[u16],
        steps: usize,
        random: &mut Random,
        mut visit: impl FnMut(&[u16], usize),
    ) {
        let (mut node, mut next, mut last) = (node.to_vec(), Vec::new(), None);
        for step in 0..=steps {
            visit(&node, step);
            next.clear();
            let mut draws = (0..8 * self.back.len()).map(|_| random.below(self.back.len()));
            let fits = |&edge: &usize| {
                last.is_none_or(|last| !self.merges(last, edge))
                    && self.back[edge].apply(&node, &mut next)
            };
            last = draws.find(fits);
            if last.is_some() {
                std::mem::swap(&mut node, &mut next);
            }
        }
    }

    fn cost(&self, path: &[usize]) -> u32 {
        path.iter().map(|&edge| self.turns[edge].cost).sum()
    }

    /// `moves` as edges, if they are powers of the generators.
    fn read(&self, moves: &[Move]) -> Option<Path> {
        let edge = |step: &Move| {
            self.turns
                .iter()
                .position(|turn| turn.moves == std::slice::from_ref(step))
        };
        let mut path = Vec::new();
        for step in moves {
            let fits =
                |it: &&Generator| it.name == step.name() && step.amount() % it.step as i32 == 0;
            let generator = self.generators.iter().find(fits)?;
            let times = short_way(
                (step.amount() / generator.step as i32).into(),
                generator.order,
            );
            let (unit, count) = match times {
                _ if self.is_directed => (1, times.rem_euclid(generator.order as i32)),
                _ if self.repeats || times == 0 => (times.signum(), times.abs()),
                _ => (times, 1),
            };
            if count > 0 {
                path.extend(std::iter::repeat_n(
                    edge(&generator.turn(unit.into()))?,
                    count as usize,
                ));
            }
        }
        Some(path)
    }

    /// A directed word keeps each use of a generator apart, since `a3` would read as `a'`.
    fn spell(&self, path: &[usize]) -> Vec<Move> {
        if self.is_directed || !self.repeats {
            return path
                .iter()
                .flat_map(|&edge| self.turns[edge].moves.clone())
                .collect();
        }
        let runs = path.chunk_by(|&a, &b| self.turns[a].family == self.turns[b].family);
        let merged = runs.map(|run| {
            let times = run
                .iter()
                .map(|&edge| i64::from(self.turns[edge].moves[0].amount().signum()));
            self.generators[self.turns[run[0]].family].turn(times.sum())
        });
        merged.filter(|step| step.amount() != 0).collect()
    }
}

/// The shape that `turn` makes of each shape, and the one that it makes each of.
fn shape_tables(shapes: &Shapes, turn: &Turn) -> [Vec<u32>; 2] {
    let steps = shapes
        .turns
        .read(&turn.moves)
        .expect("an edge is made of the moves' powers");
    let after = |shape| {
        steps
            .iter()
            .fold(shape, |shape, &step| shapes.after(shape, step))
    };
    let next: Vec<u32> = (0..=shapes.count()).map(after).collect();
    let mut before = vec![0; next.len()];
    for (&to, from) in next.iter().zip(0..).filter(|it| *it.0 != 0) {
        before[to as usize] = from;
    }
    [next, before]
}

#[inline]
fn hash(node: &[u16]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(node))
}
