//! Shortest solutions of the Clock, in the WCA's moves.
//!
//! The moves commute, so a solution is an amount for each of eighteen. The fourteen dials leave four
//! amounts free, which may be taken to be those of the front's corners. All 12⁴ choices are tried.

use std::ops::ControlFlow;

use super::general::{allowed_moves, no_solution};
use super::{Problem, Solution, Visit};
use crate::alg::simplify::short_way;
use crate::puzzle::Layers;
use crate::puzzle::clock::{AXLES, PINS};
use crate::runtime::Context;
use crate::{Alg, Error, ErrorKind, Metric, MoveSet, Position, Result};

/// The hours of each move of [`PINS`], on one side.
type Amounts = [i32; 9];

/// The amounts that turn a side's centre and edges by `turns`, given those of its corners' moves.
fn completed(turns: &[i32], corners: [i32; 4]) -> Amounts {
    // Each side's move and those of its two corners are the ones that miss the opposite edge.
    let side =
        |opposite: usize, a: usize, b: usize| turns[4] - turns[opposite] - corners[a] - corners[b];
    let sides = [side(7, 3, 0), side(3, 0, 1), side(1, 1, 2), side(5, 2, 3)];
    let all = turns[4] - corners.iter().chain(&sides).sum::<i32>();
    std::array::from_fn(|pins| *corners.iter().chain(&sides).nth(pins).unwrap_or(&all))
}

/// The amounts for both sides that solve the dials, for each choice of the front's corners.
fn all_amounts(start: &Position) -> impl Iterator<Item = [Amounts; 2]> {
    let turns = Vec::from_iter(start.arrangement.twist.iter().map(|&it| -i32::from(it)));
    // A corner dial turns by this, and by the amount of the corner opposite it.
    let by_sides = |side: usize, dial: usize| {
        let moves = PINS.iter().zip(completed(&turns[side..], [0; 4]));
        moves
            .filter(|it| it.0.dials.contains(&dial))
            .map(|it| it.1)
            .sum::<i32>()
    };
    let gaps = AXLES.map(|(front, back)| by_sides(0, front) - by_sides(9, back) - turns[front]);
    (0..12i32.pow(4)).map(move |choice| {
        let front = [1, 12, 144, 1728].map(|unit| choice / unit % 12);
        // Seen from behind, corner `c` is corner `3 - c`.
        let back = std::array::from_fn(|corner| front[3 - corner] + gaps[(5 - corner) % 4]);
        [completed(&turns, front), completed(&turns[9..], back)]
            .map(|side| side.map(|it| short_way(it.into(), 12)))
    })
}

pub(super) fn fits(problem: &Problem, start: &Position) -> bool {
    let puzzle = &problem.puzzle;
    puzzle.is_clock()
        && start.mask == puzzle.definition.mask
        && problem.goals.is_empty()
        && problem.free.is_none()
        && problem.shard.is_none()
        && problem.costs.is_none()
        && problem.metric != Metric::Axial
        && allowed_moves(problem) == MoveSet::standard(puzzle, false)
}

/// Shows `visit` the solutions, shortest first and then those that turn the wheels least.
fn list(
    problem: &Problem,
    start: &Position,
    every: bool,
    context: Context,
    visit: Visit,
) -> Result<bool> {
    let (moves, metric) = (problem.puzzle.moves(), problem.metric);
    let ranked = all_amounts(start).map(|sides| {
        let hours = || {
            sides
                .as_flattened()
                .iter()
                .map(|it| it.unsigned_abs())
                .filter(|&it| it > 0)
        };
        let length: u32 = hours().map(|it| metric.price(Layers::Face, it)).sum();
        (length, sides[1] != [0; 9], hours().sum::<u32>(), sides)
    });
    let mut ranked = if every {
        ranked.collect()
    } else {
        Vec::from_iter(ranked.min())
    };
    ranked.sort_unstable();
    let shortest = ranked[0].0;
    ranked.retain(|it| it.0 <= problem.max_length.unwrap_or(shortest));
    for &(length, has_back, _, sides) in &ranked {
        let turns = |side: Amounts| {
            (moves.iter().zip(side))
                .filter(|it| it.1 != 0)
                .map(|(def, hours)| def.turn(hours))
        };
        let over = has_back.then(|| moves[2 * PINS.len()].turn(1));
        let alg: Alg = turns(sides[0]).chain(over).chain(turns(sides[1])).collect();
        if !start.apply(&alg)?.is_solved() {
            let message = "the dials on one axle turn together, and here they do not agree";
            return Err(Error::new(ErrorKind::Unreachable, message));
        }
        if visit(Solution {
            optimal: length == shortest,
            ..Solution::new(alg, length, metric)
        })
        .is_break()
        {
            return Ok(false);
        }
    }
    match ranked.is_empty() {
        true => Err(no_solution(problem, shortest, context)),
        false => Ok(true),
    }
}

pub(super) fn solve(problem: &Problem, start: &Position, context: Context) -> Result<Solution> {
    let mut first = None;
    list(problem, start, false, context, &mut |solution| {
        first = Some(solution);
        ControlFlow::Break(())
    })?;
    Ok(first.expect("a list has a solution"))
}

pub(super) fn solve_each(
    problem: &Problem,
    start: &Position,
    context: Context,
    visit: Visit,
) -> Result<bool> {
    list(problem, start, true, context, visit)
}
