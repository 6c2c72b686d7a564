//! The search against a plain exhaustive one, and against published counts.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::plan::{allowed_moves, as_held};
use super::{Plan, Wanted, shorten, solve, solve_each};
use crate::puzzle::Transform;
use crate::{
    Alg, Cancel, Control, ErrorKind, Goal, Metric, Move, MoveSet, Position, Problem, Puzzle,
    Random, Solution, Solver, TableFolder,
};

fn solver() -> Solver {
    Solver::new()
        .tables(TableFolder::none())
        .memory(100 << 20)
        .threads(2)
}

/// The general engine's list, which is empty if it has none.
fn list(solver: &Solver, problem: &Problem, start: &Position) -> Vec<Solution> {
    let mut found = Vec::new();
    let outcome = solve_each(problem, start, solver.context(), &mut |solution| {
        found.push(solution);
        Continue(())
    });
    let expected = if found.is_empty() {
        Err(ErrorKind::NoSolution)
    } else {
        Ok(true)
    };
    assert_eq!(outcome.map_err(|error| error.kind()), expected);
    found
}

fn on_cube(goal: &str, moves: &str, metric: Metric) -> Problem {
    let cube = Puzzle::cube();
    let problem = Problem::new(&cube).goal(Goal::parse(&cube, goal).unwrap());
    problem
        .moves(MoveSet::parse(&cube, moves).unwrap())
        .metric(metric)
}

fn scramble(problem: &Problem, length: usize, random: &mut Random) -> Position {
    let moves = allowed_moves(problem);
    let pick = |_| moves.turns()[random.below(moves.turns().len())].clone();
    problem
        .puzzle
        .solved()
        .apply(&(0..length).map(pick).collect())
        .unwrap()
}

/// The same spelling for all algs that differ only in the order of moves that commute. `None` if
/// two turns of one layer can be brought together.
fn normal_form(puzzle: &Puzzle, moves: &[Move]) -> Option<String> {
    let commute = |a: &Move, b: &Move| {
        let [a, b] = [a, b].map(|turn| &puzzle.move_def(turn.name()).unwrap().transform);
        puzzle.compose(a, b) == puzzle.compose(b, a)
    };
    let (mut rest, mut sorted) = (moves.to_vec(), Vec::new());
    while !rest.is_empty() {
        let can_lead = |&index: &usize| {
            rest[..index]
                .iter()
                .all(|other| commute(other, &rest[index]))
        };
        let leaders: Vec<usize> = (0..rest.len()).filter(can_lead).collect();
        let names: BTreeSet<&str> = leaders.iter().map(|&index| rest[index].name()).collect();
        if names.len() < leaders.len() {
            return None;
        }
        let first = leaders
            .into_iter()
            .min_by_key(|&index| rest[index].name())?;
        sorted.push(rest.remove(first));
    }
    Some(Alg::from_iter(sorted).to_string())
}

/// Every solution of at most `most`, with its length, by trying every sequence.
fn exhaustive(problem: &Problem, start: &Position, most: u32) -> BTreeSet<(u32, String)> {
    let puzzle = &problem.puzzle;
    let priced = |turn: &Move| {
        let cost = problem
            .metric
            .length(puzzle, &Alg::from_iter([turn.clone()]))
            .unwrap();
        (
            turn.clone(),
            puzzle.move_transform(turn).unwrap(),
            cost as u32,
        )
    };
    let turns: Vec<_> = allowed_moves(problem).turns().iter().map(priced).collect();
    let aim = &problem.goals[0].aims[0].position;
    let ends: Vec<Transform> = puzzle
        .symmetries()
        .iter()
        .map(|hold| aim.after(hold).arrangement)
        .collect();
    let mut found = BTreeSet::new();
    let mut open = vec![(as_held(start).arrangement, Vec::<Move>::new(), 0)];
    while let Some((state, path, length)) = open.pop() {
        if ends.iter().any(|end| aim.mask.matches(&state, end)) {
            found.extend(normal_form(puzzle, &path).map(|text| (length, text)));
        }
        for (turn, transform, cost) in turns.iter().filter(|turn| length + turn.2 <= most) {
            if path.last().is_none_or(|last| last.name() != turn.name()) {
                let longer = [&path[..], std::slice::from_ref(turn)].concat();
                open.push((puzzle.compose(&state, transform), longer, length + cost));
            }
        }
    }
    found
}

/// The solved position with some pieces made alike and some twists ignored, in any mixture.
fn random_goal(puzzle: &Puzzle, random: &mut Random) -> Position {
    let mut mask = (*puzzle.solved().mask).clone();
    let is_frame = |slot: usize| puzzle.is_cube() && slot >= Puzzle::CUBE_CENTRES;
    for orbit in puzzle
        .orbits()
        .iter()
        .filter(|orbit| !is_frame(orbit.slots.start))
    {
        let mut pieces: Vec<usize> = orbit.slots.clone().collect();
        random.shuffle(&mut pieces);
        let alike = &pieces[..random.below(pieces.len() + 1)];
        alike.iter().for_each(|&piece| mask.merge(alike[0], piece));
        let loose = [0, 1, alike.len(), pieces.len()][random.below(4)];
        pieces[..loose]
            .iter()
            .for_each(|&piece| mask.modulus[piece] = 1);
    }
    Position::new(puzzle, puzzle.identity(), Arc::new(mask))
}

#[test]
fn lengths_and_solution_sets_are_those_of_an_exhaustive_search() {
    let mut random = Random::seeded(5);
    for (name, moves, metric, most) in [
        ("3x3x3", "U,R,F,D,L,B", Metric::Htm, 3),
        ("3x3x3", "U,R,F,D,L,B", Metric::Qtm, 4),
        ("3x3x3", "U,R,F,D,L,B,M,E,S", Metric::Stm, 3),
        ("3x3x3", "M,E,S", Metric::Qtm, 8),
        ("3x3x3", "R,U", Metric::Htm, 7),
        ("3x3x3", "R,U,F2", Metric::Qtm, 6),
        ("3x3x3", "M,U,Rw", Metric::Htm, 5),
        ("3x3x3", "U,D,R2,F2", Metric::Htm, 5),
        ("2x2x2", "U,R,F,L", Metric::Htm, 4),
        ("2x2x2", "U,R,F,D,L,B", Metric::Qtm, 3),
        ("4x4x4", "U,Rw,R", Metric::Htm, 4),
        ("4x4x4", "U,R,F,D,L,B,Uw,Rw,Fw", Metric::Htm, 3),
        ("4x4x4", "Uw,Rw,Fw,U2,D2,R2,L2,F2,B2", Metric::Qtm, 4),
        ("3x3x3", "U,R,F,Uw,Rw,Fw", Metric::Htm, 3),
        ("megaminx", "U,R,D,F", Metric::Qtm, 3),
        ("skewb", "U,R,L,B", Metric::Htm, 5),
    ] {
        let puzzle = Puzzle::named(name).unwrap();
        for round in 0..3 {
            let goal = if round == 0 {
                puzzle.solved()
            } else {
                random_goal(&puzzle, &mut random)
            };
            let moves = MoveSet::parse(&puzzle, moves).unwrap();
            let problem = Problem::new(&puzzle)
                .goal(goal)
                .moves(moves)
                .metric(metric)
                .max_length(most);
            let start = scramble(&problem, most as usize - round, &mut random);
            let expected = exhaustive(&problem, &start, most);
            let (solver, case) = (solver(), format!("{name} {metric} {most} round {round}"));
            let listed = list(&solver, &problem, &start).into_iter();
            let listed = listed.map(|s| {
                (
                    s.length,
                    normal_form(&puzzle, &s.alg.moves().unwrap()).unwrap(),
                )
            });
            let mut listed: Vec<_> = listed.collect();
            listed.sort();
            assert_eq!(listed, Vec::from_iter(expected.clone()), "{case}");
            let best =
                solve(&problem.optimal(true), &start, solver.context()).map_err(|e| e.kind());
            let shortest = expected
                .first()
                .map(|first| first.0)
                .ok_or(ErrorKind::NoSolution);
            assert_eq!(best.map(|solution| solution.length), shortest, "{case}");
        }
    }
}

#[test]
fn edge_orientation_has_its_published_distances_on_every_axis() {
    let cube = Puzzle::cube();
    let solver = solver();
    for (axis, rotation) in [("fb", ""), ("rl", "y"), ("ud", "x")] {
        let problem = on_cube(&format!("eo:{axis}"), "U,R,F,D,L,B", Metric::Htm);
        let rotation = cube
            .alg_transform(&cube.parse_alg(rotation).unwrap())
            .unwrap();
        let mut counts = [0; 8];
        for flips in (0..1_u32 << 12).filter(|flips| flips.count_ones() % 2 == 0) {
            let mut flipped = cube.identity();
            (0..12).for_each(|edge| flipped.twist[edge] = (flips >> edge & 1) as u8);
            let moved = cube
                .solved()
                .apply(&cube.parse_alg("R U F D2 L'").unwrap())
                .unwrap();
            let start = moved
                .after(&cube.invert(&rotation))
                .after(&flipped)
                .after(&rotation);
            counts[solver.solve(&problem, &start).unwrap().length as usize] += 1;
        }
        assert_eq!(counts, [1, 2, 25, 202, 620, 900, 285, 13], "{axis}");
    }
}

#[test]
fn a_named_goal_holds_under_the_moves_that_keep_it_and_no_others() {
    let (mut random, solver) = (Random::seeded(6), solver());
    for (goal, keeping, breaking) in [
        ("cross:d", "U", "R"),
        ("cross:f", "B", "U"),
        ("xcross:u:bl", "D", "L"),
        ("layer:l", "R", "M"),
        ("f2l:r", "L", "F"),
        ("oll:u", "U", "R U R' U R U2 R'"),
        ("eo:rl", "U,D,F,B,R2,L2", "R"),
        ("eo:ud", "R,L,F,B,U2,D2", "U"),
        ("eoline:fb:d", "R,U,L", "D"),
        ("eocross:l:ud", "R", "F"),
        ("dr:ud", "U,D,R2,L2,F2,B2", "R"),
        ("dr:rl", "R,L,U2,D2,F2,B2", "U"),
        ("dr:fb", "F,B,U2,D2,R2,L2", "R"),
        ("htr", "U2,D2,R2,L2,F2,B2", "U R2 U' F2 U R2 U'"),
        ("2x2x2:ufr", "D,B,L", "U"),
        ("2x2x3:dl", "R,U", "F"),
        ("fb:l", "R,U,M", "F B"),
        ("fb:l:dl", "R,U", "F"),
        ("sb:rl", "M,U", "R"),
    ] {
        let keeping = on_cube(goal, keeping, Metric::Stm);
        let problem = on_cube(goal, "U,R,F,D,L,B", Metric::Htm).max_length(0);
        let start = scramble(&keeping, 30, &mut random);
        let holds = |start: &Position| solver.solve(&problem, start).is_ok();
        assert!(holds(&start), "{goal}");
        let broken = start
            .apply(&keeping.puzzle.parse_alg(breaking).unwrap())
            .unwrap();
        assert!(!holds(&broken), "{goal}");
    }
}

#[test]
fn free_turns_cost_nothing_at_either_end() {
    let cube = Puzzle::cube();
    let problem = on_cube("solved", "R,U,F", Metric::Htm).free(MoveSet::parse(&cube, "U").unwrap());
    let start = cube.parse_position("U F R U R' U' F' U2").unwrap();
    let all: Vec<_> = solver().solve_all(&problem, &start).unwrap().collect();
    assert_eq!(all[0].to_string(), "U2 F U R U' R' F' U'");
    assert_eq!((all.len(), all[0].length, all[0].free), (1, 6, (1, 1)));
}

#[test]
fn threads_tables_and_shards_do_not_change_the_answers() {
    let problem = on_cube("oll:u", "R,U,F", Metric::Htm);
    let start = problem
        .puzzle
        .parse_position("R U2 R2 F R F' U2 R' F R F'")
        .unwrap();
    let list = |solver: &Solver, problem: &Problem| {
        let all = solver.solve_all(&problem.clone().max_length(13), &start);
        all.into_iter()
            .flatten()
            .map(|solution| solution.to_string())
            .collect::<Vec<_>>()
    };
    let (warm, cramped) = (solver(), solver().threads(1).memory(1 << 20));
    let whole = list(&warm, &problem);
    assert!(whole.len() > 10);
    assert_eq!(whole, list(&cramped, &problem));
    assert_eq!(
        warm.solve(&problem, &start),
        solver().threads(1).solve(&problem, &start)
    );
    let shares = (1..=3).map(|index| list(&warm, &problem.clone().shard(index, 3)));
    let (mut shares, mut whole) = (shares.collect::<Vec<_>>().concat(), whole);
    shares.sort();
    whole.sort();
    assert_eq!(shares, whole);
}

#[test]
fn a_sequence_that_meets_several_goals_takes_one_place_in_a_list() {
    // All 162 sequences of four turns keep the last goal, and the same 54 keep the others.
    let cube = Puzzle::cube();
    let goals = [
        "solve=DR",
        "cross:d",
        "solve=DR,FR",
        "f2l:d",
        "solve=UL",
        "solve=DF",
    ]
    .map(|text| Goal::parse(&cube, text).unwrap());
    let problem = Problem::new(&cube).moves(MoveSet::parse(&cube, "U,R").unwrap());
    let problem = goals.into_iter().fold(problem, Problem::goal);
    let (solver, start) = (solver(), cube.solved());
    let (plan, _) = Plan::of(&problem, &start, solver.context()).unwrap();
    let wanted = Wanted {
        min_length: 4,
        max_length: 4,
        count: 2 * 81,
        ..Wanted::FIRST
    };
    let outcome = (plan.search().unwrap()).run(&start.arrangement, &wanted, solver.context());
    assert_eq!(outcome.unwrap().found.len(), 2 * 81);
}

#[test]
fn a_goal_out_of_reach_is_refused_without_a_search() {
    let problem = on_cube("solved", "R,U", Metric::Htm).optimal(true);
    // Two corners exchanged with two edges: every invariant of single pieces allows it.
    let swap = problem
        .puzzle
        .parse_position("R U R' U' R' F R2 U' R' U' R U R' F'")
        .unwrap();
    assert_eq!(
        solver().solve(&problem, &swap).unwrap_err().kind(),
        ErrorKind::Unreachable
    );
}

#[test]
fn a_deep_problem_gets_a_quick_answer_and_an_honest_bound() {
    let problem = on_cube("solved", "U,R,F,D,L,B,M,E,S", Metric::Stm);
    let start = crate::Cube::random(&mut Random::seeded(7)).into();
    let hurried = problem
        .optimal(true)
        .time(std::time::Duration::from_millis(20));
    let solution = solver().solve(&hurried, &start).unwrap();
    assert!(!solution.optimal && solution.length <= 24);
    assert!(
        solution
            .lower_bound
            .is_some_and(|bound| (1..solution.length).contains(&bound))
    );
}

#[test]
fn the_shortest_three_cycles_of_the_cube_are_found() {
    let cube = Puzzle::cube();
    let mut shortest = [0; 2];
    let visit = |alg: &Alg, length, pieces| {
        let effect = cube.alg_transform(alg).unwrap();
        let moved: Vec<usize> = (0..Puzzle::CUBE_CENTRES)
            .filter(|&slot| !effect.fixes(slot))
            .collect();
        assert_eq!((moved.len(), alg.move_count()), (pieces, u64::from(length)));
        let first = &mut shortest[usize::from(moved[0] >= Puzzle::CUBE_CORNERS)];
        *first = if *first == 0 { length } else { *first };
        Continue(())
    };
    let problem = Problem::new(&cube).max_length(8);
    solver().few_piece_algs(&problem, 3, visit).unwrap();
    // Edges take `M' U2 M U2`, which is six face turns, and corners a commutator of eight.
    assert_eq!(shortest, [6, 8]);
}

#[test]
fn the_shallow_search_agrees_with_the_engine() {
    let (mut random, solver) = (Random::seeded(8), solver());
    for (name, moves, free, metric) in [
        ("3x3x3", "R,U,F2", None, Metric::Qtm),
        ("3x3x3", "M,U,R", Some("U"), Metric::Htm),
        ("2x2x2", "U,R,F,L", None, Metric::Htm),
        ("skewb", "U,R,L", Some("B"), Metric::Htm),
        ("megaminx", "U", None, Metric::Qtm),
    ] {
        let puzzle = Puzzle::named(name).unwrap();
        for length in 0..6 {
            let mut problem = Problem::new(&puzzle).goal(random_goal(&puzzle, &mut random));
            problem = (problem.moves(MoveSet::parse(&puzzle, moves).unwrap())).metric(metric);
            problem.free = free.map(|free| MoveSet::parse(&puzzle, free).unwrap());
            let start = scramble(&problem, length, &mut random);
            let expected = solver.solve(&problem, &start).unwrap().length;
            let (plan, start) = Plan::of(&problem, &start, solver.context()).unwrap();
            let (found, bound) = plan.shallow(&start, solver.context()).unwrap();
            let found = plan.solution(&start, &found.unwrap(), bound).unwrap();
            assert_eq!(
                (found.length, bound),
                (expected, expected),
                "{name} {length}"
            );
        }
    }
}

#[test]
fn a_near_search_goes_no_deeper_than_its_look_ups() {
    let (puzzle, solver) = (Puzzle::named("4x4x4").unwrap(), solver());
    let length = |text| {
        let start = puzzle.parse_position(text).unwrap();
        let undone = puzzle.parse_alg(text).unwrap().inverse();
        let known = Solution::new(undone.clone(), undone.move_count() as u32, Metric::Htm);
        let found = shorten(&Problem::new(&puzzle), &start, known, 2e3, solver.context()).unwrap();
        (found.length, found.optimal)
    };
    assert_eq!(length("Rw U D U' F2"), (3, true));
    assert_eq!(length("Rw U F2 Uw' L Fw D R' B"), (9, false));
}

#[test]
fn a_list_ends_where_it_is_broken_off_or_cancelled() {
    // There are more of these than could ever be listed.
    let problem = on_cube("eo", "U,R,F,D,L,B", Metric::Htm).max_length(30);
    let start = problem.puzzle.parse_position("F U R B L D").unwrap();
    let first = |threads, by_cancelling| {
        let (cancel, mut found) = (Cancel::new(), Vec::new());
        let solver = (solver().threads(threads)).control(Control::new().cancel_with(&cancel));
        let complete = solver.solve_each(&problem, &start, |solution| {
            found.push(solution);
            match found.len() {
                500 if by_cancelling => cancel.cancel(),
                500 => return Break(()),
                _ => {}
            }
            Continue(())
        });
        assert_eq!((complete, found.len()), (Ok(false), 500));
        found
    };
    let found = first(1, false);
    assert!(found.is_sorted_by_key(|solution| solution.length));
    assert_eq!(found, first(3, true));
    let held = solver().memory(1 << 20).solve_all(&problem, &start);
    assert_eq!(held.unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn free_turns_repeat_no_solution_in_disguise() {
    let (cube, solver) = (Puzzle::cube(), solver());
    let h_perm = "R2 U2 R U2 R2 U2 R2 U2 R U2 R2";
    let listed = |goal, moves, free, metric, start| {
        let problem = on_cube(goal, moves, metric).free(MoveSet::parse(&cube, free).unwrap());
        list(&solver, &problem, &cube.parse_position(start).unwrap())
    };
    for (moves, free, metric, start, expected) in [
        ("D,F", "U", Metric::Htm, "D", "D'"),
        ("D,F", "U", Metric::Htm, "U D", "D' U'"),
        ("R,F", "U,D", Metric::Htm, "R U D", "U' D' R'"),
        ("R,U", "L", Metric::Htm, "L R2", "R2 L'"),
        ("U,R,F,D,L,B", "y", Metric::Htm, "R U", "U' R'"),
        ("R,U", "y", Metric::Htm, "F", "y' R'"),
        ("U,D,R", "U", Metric::Axial, "R U D", "U' D' R'"),
        ("U,D,R", "U", Metric::Axial, "U D R", "R' D' U'"),
    ] {
        let found = listed("solved", moves, free, metric, start);
        let found: Vec<_> = found.iter().map(Solution::to_string).collect();
        assert_eq!(found, [expected], "{moves}, free {free}: {start}");
    }
    // An H permutation commutes with `U` as a whole, though its moves do not.
    let found = listed("solved", "R,U", "U", Metric::Htm, h_perm);
    assert!(!found.is_empty() && found.iter().all(|solution| solution.free.0 == 0));
}

#[test]
fn an_alg_in_brackets_is_one_move() {
    let (cube, solver) = (Puzzle::cube(), solver());
    let problem = on_cube("solved", "(R U R' U'),[D,F]", Metric::Htm);
    let start = cube.parse_position("(R U R' U')2 [F,D]").unwrap();
    let best = solver.solve(&problem, &start).unwrap();
    assert_eq!((best.length, best.optimal), (2, true));
    assert_eq!(start.apply(&best.alg).unwrap(), cube.solved());
    assert_eq!(cube.parse_alg(&best.to_string()).unwrap(), best.alg);
    assert_eq!(list(&solver, &problem, &start), [best]);

    // Powers that differ only in how they twist the centres are one turn.
    let problem = on_cube("solved", "(R U)", Metric::Qtm).max_length(200);
    let found = list(&solver, &problem, &cube.parse_position("(R U)100").unwrap());
    assert_eq!(
        found.iter().map(Solution::to_string).collect::<Vec<_>>(),
        ["(R U)5"]
    );

    let problem = on_cube("solved", "F", Metric::Htm);
    let problem = problem.free(MoveSet::parse(&cube, "(U D')").unwrap());
    let best = solver
        .solve(&problem, &cube.parse_position("F D U'").unwrap())
        .unwrap();
    assert_eq!(
        (best.to_string(), best.length, best.free),
        ("(U D') F'".into(), 1, (2, 0))
    );
}

#[test]
fn a_forecast_is_used_up() {
    let (problem, solver) = (on_cube("cross:d", "R,U", Metric::Htm), solver());
    let (plan, start) = Plan::of(&problem, &problem.puzzle.solved(), solver.context()).unwrap();
    solver.prepare(&problem, 32).unwrap();
    assert_eq!(plan.search().unwrap().eagerness(), 2.0);
    (0..32).for_each(|_| drop(solver.solve(&problem, &start).unwrap()));
    assert_eq!(plan.search().unwrap().eagerness(), 1.0);
}
