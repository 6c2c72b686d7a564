//! Both solvers against facts that hold without them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::time::Duration;

use super::checkpoint::{Cursor, ProofCheckpoint};
use super::domino::{Rules, Step, Tier, Weights, merged};
use super::optimal::{CosetTable, Deep, DepthParams, Near, Openings, Prover, Size};
use super::*;
use crate::cube::Turn;
use crate::runtime::Deadline;
use crate::{Alg, Control, Cube, ErrorKind, Metric, MoveSet, Puzzle, Random, Solver, TableFolder};

mod light;
mod pictures;
mod prices;
mod proofs;
mod provers;
mod sizes;
mod slow;
mod solutions;

const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";

/// Too little memory for any but the smallest tables.
static SOLVER: LazyLock<Solver> =
    LazyLock::new(|| Solver::new().tables(TableFolder::none()).memory(30 << 20));

fn problem() -> Problem {
    Problem::new(&Puzzle::cube())
}

fn after(moves: &str) -> Position {
    Puzzle::cube().parse_position(moves).unwrap()
}

fn scrambled(random: &mut Random, turns: usize) -> Cube {
    Cube::SOLVED.after((0..turns).map(|_| Turn::from_index(random.below(18))))
}

fn solved(solver: &Solver, problem: &Problem, start: &Position) -> Solution {
    let solution = solver.solve(problem, start).unwrap();
    assert_eq!(
        start.apply(solution.alg()).unwrap().to_cube(),
        Some(Cube::SOLVED)
    );
    assert_eq!(
        problem
            .metric
            .length(start.puzzle(), solution.alg())
            .unwrap(),
        u64::from(solution.length())
    );
    solution
}

/// Random steps that weigh `weight` together.
fn sequence(weights: Weights, weight: u8, random: &mut Random) -> Vec<Step> {
    let (choice, mut steps): (Vec<Step>, _) = (weights.steps().collect(), Vec::new());
    while weights.total(&steps) != u32::from(weight) {
        steps.push(choice[random.below(choice.len())]);
        steps = merged(steps);
        if weights.total(&steps) > u32::from(weight) {
            steps.pop();
        }
    }
    steps
}

fn engine(problem: &Problem) -> crate::solve::cube3::short::Engine {
    Setup::of(problem, SOLVER.context())
        .unwrap()
        .unwrap()
        .engine(problem, 1, SOLVER.context())
        .unwrap()
}
