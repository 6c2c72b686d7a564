//! A puzzle from a file that is a built-in one under other names, and so can have its engine.
//!
//! It is recognised by finding a built-in move for each generator such that one renaming of the points
//! turns all the generators into their moves. The built-in solution is then spelled in the generators.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::general::allowed_moves;
use super::graph::SolvePart;
use super::{Problem, phases};
use crate::fingerprint::fingerprint;
use crate::notation::Cells;
use crate::puzzle::{Generator, Layers, Mask, Transform, conjugator};
use crate::runtime::Context;
use crate::sort::CompactSort;
use crate::{Alg, ErrorKind, Group, Metric, Move, MoveSet, Position, Puzzle, Result};

/// Those whose engines do better than a table of all positions or a beam.
const WITH_ENGINES: [&str; 7] = [
    "3x3x3", "4x4x4", "5x5x5", "6x6x6", "7x7x7", "megaminx", "fto",
];
/// The fewest points that one of them has, the most, and the most that are centres which never move.
const POINTS: std::ops::RangeInclusive<usize> = 48..=294;
const MAX_FIXED: usize = 12;
const MAX_GENERATORS: usize = 84;
/// The search for the moves gives up after trying so many.
const MAX_TRIES: usize = 5_000;
/// The share of the time that a chain in single layers, which can get lost, has for a first solution.
const PATIENCE: f64 = 0.8;

/// The generators' turns that make something, and what they cost.
type PricedTurns = (u32, Vec<Move>);

struct Disguise {
    puzzle: Puzzle,
    /// Its cells, each with its own number, and the one that each of the file's points is.
    cells: Cells,
    renaming: Vec<usize>,
    /// All that the generators of one axis can do.
    spellings: HashMap<Transform, PricedTurns>,
    /// Whether no generator turns several layers.
    has_single_layers: bool,
}

/// A search for the built-in move of each generator.
struct Matching<'a> {
    generators: &'a [Vec<usize>],
    moves: &'a [(Transform, Vec<usize>)],
    chosen: Vec<usize>,
    tries: usize,
}

fn moved(sources: &[usize]) -> usize {
    sources
        .iter()
        .enumerate()
        .filter(|it| it.0 != *it.1)
        .count()
}

impl Matching<'_> {
    fn renaming(&self) -> Option<Vec<usize>> {
        let pairs = self.generators.iter().zip(&self.chosen);
        conjugator(&Vec::from_iter(
            pairs.map(|(own, &it)| [own.clone(), self.moves[it].1.clone()]),
        ))
    }

    fn complete(&mut self) -> Option<Vec<usize>> {
        let Some(next) = self.generators.get(self.chosen.len()) else {
            return self.renaming();
        };
        for candidate in (0..self.moves.len()).filter(|&it| moved(&self.moves[it].1) == moved(next))
        {
            self.tries = self.tries.checked_sub(1)?;
            self.chosen.push(candidate);
            if let Some(renaming) = self.renaming().and_then(|_| self.complete()) {
                return Some(renaming);
            }
            self.chosen.pop();
        }
        None
    }
}

impl Disguise {
    fn find(file: &Puzzle, moves: &MoveSet, metric: Metric) -> Result<Option<Self>> {
        let (own, extended) = (Cells::points(file), moves.extend(file));
        let count = own.solved.len();
        if !POINTS.contains(&count) || !(5..=MAX_GENERATORS).contains(&moves.generators().len()) {
            return Ok(None);
        }
        let sources = |it| {
            Ok((
                it,
                own.sources(&extended.move_transform(&Generator::turn(it, 1))?),
            ))
        };
        let mut generators = moves
            .generators()
            .iter()
            .map(sources)
            .collect::<Result<Vec<_>>>()?;
        // The faces come first, and leave the inner layers little choice.
        generators.compact_sort_by_key(|it| std::cmp::Reverse(moved(&it.1)));
        for name in WITH_ENGINES {
            let puzzle = Puzzle::named(name)?;
            for cells in [Cells::new(&puzzle), Cells::points(&puzzle)] {
                let size = cells.solved.len();
                if !(count..=count + MAX_FIXED).contains(&size) {
                    continue;
                }
                let layers = puzzle.moves().iter().filter(|def| !def.is_rotation());
                let turns =
                    layers.flat_map(|def| [def.transform.clone(), puzzle.invert(&def.transform)]);
                let turns = Vec::from_iter(turns.map(|it| (it.clone(), cells.sources(&it))));
                let padded = Vec::from_iter(
                    generators
                        .iter()
                        .map(|it| it.1.iter().copied().chain(count..size).collect()),
                );
                let mut matching = Matching {
                    generators: &padded,
                    moves: &turns,
                    chosen: Vec::new(),
                    tries: MAX_TRIES,
                };
                if let Some(renaming) = matching.complete() {
                    let pairs = generators
                        .iter()
                        .zip(&matching.chosen)
                        .map(|(own, &it)| (own.0, &turns[it].0));
                    let spellings = spellings(&puzzle, &extended, pairs.collect(), metric)?;
                    let is_wide = |&it: &usize| {
                        puzzle
                            .moves()
                            .iter()
                            .filter(|def| !def.is_rotation())
                            .nth(it / 2)
                            .is_some_and(|def| def.layers == Layers::Wide)
                    };
                    return Ok(Some(Self {
                        has_single_layers: !matching.chosen.iter().any(is_wide),
                        cells: cells.numbered(),
                        puzzle,
                        renaming,
                        spellings,
                    }));
                }
            }
        }
        Ok(None)
    }

    /// The built-in position that `element` of the file's puzzle makes.
    fn position(&self, file: &Puzzle, element: &Transform) -> Option<Position> {
        let mut values = self.cells.solved.clone();
        for (point, from) in Cells::points(file).sources(element).into_iter().enumerate() {
            values[self.renaming[point]] = self.renaming[from] as u32;
        }
        Some(
            self.puzzle
                .solved()
                .after(&self.cells.arrangement(&values).ok()?),
        )
    }

    /// The cheapest generators that solve `start` as `solution` does, and leave it as the file holds it.
    /// Each run of moves on one axis may turn the whole puzzle besides, so this is Viterbi's search
    /// over the holds.
    fn spell(&self, start: &Position, solution: &Alg) -> Result<Option<Vec<Move>>> {
        let (puzzle, holds) = (&self.puzzle, self.puzzle.symmetries());
        let turns = solution
            .iter()
            .map(|step| puzzle.move_transform(&step))
            .collect::<Result<Vec<_>>>()?;
        let runs = turns.chunk_by(|a, b| puzzle.cube_size().is_some() && puzzle.commute(a, b));
        let runs = runs.map(|run| {
            run.iter()
                .fold(puzzle.identity(), |all, it| puzzle.compose(&all, it))
        });
        let idle = || std::iter::repeat_n(puzzle.identity(), 2);
        let mut best: Vec<Option<PricedTurns>> = vec![None; holds.len()];
        best[0] = Some(PricedTurns::default());
        for run in idle().chain(runs).chain(idle()) {
            let mut next: Vec<Option<PricedTurns>> = vec![None; holds.len()];
            for (before, (cost, moves)) in holds
                .iter()
                .zip(&best)
                .filter_map(|(hold, it)| Some((hold, it.as_ref()?)))
            {
                let seen = puzzle.compose(&puzzle.invert(before), &run);
                for (after, next) in holds.iter().zip(&mut next) {
                    if let Some((price, turns)) = self.spellings.get(&puzzle.compose(&seen, after))
                        && next.as_ref().is_none_or(|it| cost + price < it.0)
                    {
                        *next = Some((cost + price, [&moves[..], turns].concat()));
                    }
                }
            }
            best = next;
        }
        let end = start.apply(solution)?;
        let upright = holds
            .iter()
            .position(|hold| end.after(hold) == puzzle.solved());
        Ok(upright.and_then(|it| best.swap_remove(it)).map(|it| it.1))
    }
}

/// The cheapest spelling of each product of the generators of one axis, given the move that each is.
fn spellings(
    puzzle: &Puzzle,
    file: &Puzzle,
    mut generators: Vec<(&Generator, &Transform)>,
    metric: Metric,
) -> Result<HashMap<Transform, PricedTurns>> {
    let mut all = HashMap::new();
    while let Some(first) = generators.pop() {
        let shares_axis = |it: &mut (_, &Transform)| {
            puzzle.cube_size().is_some() && puzzle.commute(first.1, it.1)
        };
        let mut axis = HashMap::from([(puzzle.identity(), PricedTurns::default())]);
        for (generator, transform) in generators.extract_if(.., shares_axis).chain([first]) {
            let layers = file.move_def(&generator.name)?.layers;
            let mut known = Vec::from_iter(axis.clone());
            known.compact_sort_by(|a, b| a.0.piece.cmp(&b.0.piece));
            for (times, (product, (cost, moves))) in
                (1..generator.order).flat_map(|times| known.iter().map(move |it| (times, it)))
            {
                let turn = generator.turn(times.into());
                let cost = cost + metric.price(layers, turn.amount().unsigned_abs());
                let product = puzzle.compose(product, &puzzle.power(transform, times.into()));
                if axis.get(&product).is_none_or(|it| cost < it.0) {
                    axis.insert(product, (cost, [&moves[..], &[turn]].concat()));
                }
            }
        }
        for (product, spelling) in axis {
            if all
                .get(&product)
                .is_none_or(|it: &PricedTurns| spelling.0 < it.0)
            {
                all.insert(product, spelling);
            }
        }
    }
    Ok(all)
}

/// A word by the engine of the built-in puzzle that this one is, if it is one and an engine tells
/// apart all the pieces that `goal` does. Only a `thorough` job gets tables beside the usual ones.
/// A chain that gets lost leaves less `time` for whatever comes next.
pub(super) fn solve(
    problem: &Problem,
    [start, goal]: [&Position; 2],
    is_thorough: bool,
    time: &mut Option<Duration>,
    context: Context,
    engine: SolvePart,
) -> Result<Option<Alg>> {
    let (file, moves, metric) = (&problem.puzzle, allowed_moves(problem), problem.metric);
    let key = format!(
        "disguise-{:x}",
        fingerprint(&(file.fingerprint(), &moves, metric))
    );
    let found: Arc<Option<Disguise>> =
        context.cached(&key, 0, || Disguise::find(file, &moves, metric))?;
    let Some(disguise) = &*found else {
        return Ok(None);
    };
    let element = Group::shared(file, &moves, context)?.quotient(start, goal)?;
    let has_pictures = !disguise.sees_all(goal);
    let in_slices = has_pictures || metric == Metric::Qtm && disguise.has_single_layers;
    let chain =
        (is_thorough && in_slices).then(|| phases::slice_chain(&disguise.puzzle, has_pictures));
    let chain = chain.flatten().transpose()?;
    let position = disguise.position(file, &element);
    let Some(position) = position.filter(|_| !has_pictures || chain.is_some()) else {
        return Ok(None);
    };
    let inner = Problem {
        metric: if metric == Metric::Qtm {
            metric
        } else {
            Metric::Htm
        },
        time: *time,
        at_least_one: true,
        ..Problem::new(&disguise.puzzle)
    };
    let control = &context.control.for_part();
    let (part, mut seen) = (Context { control, ..context }, position.clone());
    if has_pictures {
        seen.mask = Arc::new(Mask::exact(disguise.puzzle.orbits()));
    }
    let timed = Problem {
        patience: Some(PATIENCE),
        ..inner.clone()
    };
    let by_chain = chain.map(|chain| phases::descend(&chain, &timed, &seen, part));
    let is_lost = matches!(&by_chain, Some(Err(error)) if error.kind() != ErrorKind::Memory);
    if is_lost {
        *time = time.map(|time| time.mul_f64(1.0 - PATIENCE));
    }
    let rest = Problem {
        time: *time,
        ..inner
    };
    let by_engine = || (!has_pictures).then(|| engine(&rest, &position, part).ok())?;
    let Some(solution) = by_chain.and_then(Result::ok).or_else(by_engine) else {
        return context.control.check().map(|()| None);
    };
    Ok(disguise
        .spell(&position, &solution.alg)?
        .map(Alg::from_iter))
}

impl Disguise {
    /// Whether points that look alike on the built-in puzzle look alike in `goal`.
    fn sees_all(&self, goal: &Position) -> bool {
        let (puzzle, mut colours) = (&self.puzzle, HashMap::new());
        let (pieces, classes) = (goal.puzzle.points(), &puzzle.definition.mask.class);
        let mut points = pieces
            .iter()
            .enumerate()
            .flat_map(|(slot, own)| own.clone().map(move |it| (slot, it)));
        points.all(|(slot, point)| {
            let own = goal.mask.class[usize::from(goal.arrangement.piece[slot])];
            let (piece, place) = self.cells.place_of(self.renaming[point]);
            *colours.entry((classes[piece], place)).or_insert(own) == own
        })
    }
}
