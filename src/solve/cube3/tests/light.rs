//! Lightly scrambled cubes get short answers.

use super::*;

#[test]
fn a_lone_cube_within_fourteen_moves_gets_a_shortest_solution() {
    let (solver, mut random) = (SOLVER.clone().memory(100 << 20), Random::seeded(25));
    for length in 11..=14 {
        let steps = sequence(
            Weights::of_metric(Metric::Htm, Weights::ALL_FACES),
            length,
            &mut random,
        );
        let start = Cube::SOLVED
            .after(steps.iter().flat_map(|it| it.turns()))
            .into();
        let solution = solved(&solver, &problem(), &start);
        assert!(solution.length() <= length.into() && solution.is_optimal());
    }
    // The T perm, of which no solution is shorter than 10.
    let solution = solved(
        &solver,
        &problem(),
        &after("R U R' U' R' F R2 U' R' U' R U R' F'"),
    );
    assert!(solution.length() <= 11 && solution.is_optimal());
    // An N perm, of which the table says least.
    let stickers = "UUUUUUUUURLLRRRRRRBFFFFFFFFDDDDDDDDDLRRLLLLLLFBBBBBBBB";
    let solution = solved(&solver, &problem(), &stickers.parse().unwrap());
    assert_eq!((solution.length(), solution.is_optimal()), (14, true));
}

#[test]
fn cubes_of_which_the_tables_say_little_get_a_shortest_solution_too() {
    for (moves, length) in [
        ("L2 U2 F2 R2 F2 L2 D2 U2 F2 R2 U2", 10),
        ("M2 U M2 U2 M2 U M2", 10),
    ] {
        let start = Position::from(after(moves).to_cube().unwrap());
        let solution = SOLVER
            .solve_many(&problem().max_length(20), &[start])
            .remove(0)
            .unwrap();
        assert!(
            solution.length() <= length && solution.is_optimal(),
            "{solution}"
        );
    }
}

#[test]
fn no_answer_is_longer_than_the_scramble_undone() {
    let fifteen = "R U2 F' L D B2 R' U F2 D' L2 B U' R F";
    for (scramble, problem, most) in [
        (fifteen, problem(), 15),
        (fifteen, problem().max_length(15), 15),
        (fifteen, problem().max_length(20), 15),
        (fifteen, problem().time(Duration::from_millis(1)), 15),
        (fifteen, problem().metric(Metric::Qtm), 19),
        (
            fifteen,
            problem()
                .metric(Metric::Stm)
                .time(Duration::from_millis(50)),
            15,
        ),
        (
            "R U2 x F' L D y' B2 R' U Fw2 D' L2 B M U' R z",
            problem(),
            16,
        ),
    ] {
        let answers = SOLVER.solve_many(&problem, &[after(scramble)]);
        let solution = answers[0].as_ref().unwrap();
        assert!(solution.length() <= most, "{solution}");
        assert_eq!(
            after(scramble).apply(solution.alg()).unwrap().to_cube(),
            Some(Cube::SOLVED)
        );
    }
}

#[test]
fn within_ten_moves_the_answer_is_a_proven_shortest() {
    for (moves, length) in [
        ("", 0),
        ("R R", 1),
        ("R U R' U R U2 R'", 7),
        ("R2 U F B' R2 F' B U R2", 9),
        ("R' F R' B2 R F' R' B2 R2 U", 10),
    ] {
        let solution = solved(&SOLVER, &problem(), &after(moves));
        assert_eq!(
            (solution.length(), solution.is_optimal()),
            (length, true),
            "{moves}"
        );
    }
}

#[test]
fn only_a_long_list_of_a_cube_far_from_h_is_taken_from_the_general_engine() {
    let is_taken = |scramble: &str, most: u32| {
        let (problem, start) = (problem().max_length(most), after(scramble));
        is_far_from_domino(&problem, &start, SOLVER.context())
            && crate::solve::general::is_long_list(&problem, &start, SOLVER.context()).unwrap()
    };
    let mixed = "R U2 F' L D B2 R' U F2 D' L2 B";
    assert!(is_taken(mixed, 15));
    assert!(!is_taken(mixed, 12));
    for near in [
        "L U L' F' R",
        "R2 U F B' R2 B F' U R2",
        "U R2 D' F2 U2 L2 D B2 U' R2 D",
    ] {
        assert!(!is_taken(near, 15), "{near}");
    }
}
