//! Puzzles whose moves depend on the position, and the Clock.

use std::collections::HashSet;

use turnwise::{
    ErrorKind, FileFormat, Goal, Group, Metric, MoveSet, Position, Problem, Puzzle, Random,
};

use super::{solver, stderr, stdout};

/// Two rings of four that share a piece. Each has a pivot, and the pieces 2 and 3 are joined.
const RINGS: &str = "Set P 7 1\nSet PIVOT 1 1\nSolved\nEnd\n\
    Move A\nP\n2 3 4 1 5 6 7\nPIVOT\n1\n1\nEnd\nMove B\nP\n5 2 3 4 6 7 1\nEnd\n";

fn square1() -> Puzzle {
    Puzzle::named("square1").unwrap()
}

/// Every position that possible moves lead to, by trying them.
#[allow(
    clippy::mutable_key_type,
    reason = "what a puzzle caches is no part of its hash"
)]
fn reachable(puzzle: &Puzzle) -> HashSet<Position> {
    let turns = MoveSet::parse(puzzle, "A,B").unwrap();
    let (mut seen, mut open) = (HashSet::from([puzzle.solved()]), vec![puzzle.solved()]);
    while let Some(position) = open.pop() {
        let next = turns
            .turns()
            .iter()
            .filter_map(|it| position.apply(&it.clone().into()).ok());
        open.extend(next.filter(|it| seen.insert(it.clone())));
    }
    seen
}

#[test]
fn a_bandaged_group_is_what_its_possible_moves_reach() {
    for rules in [
        "Block\nP\n2 3\nEnd\n",
        "Block\nP\n2\nPIVOT\n1\nEnd\n",
        "Illegal P 1 2 3\nIllegal P 6 4\n",
    ] {
        let text = if rules.contains("Block") {
            RINGS.into()
        } else {
            RINGS.replace("PIVOT\n1\n1\n", "")
        };
        let puzzle = Puzzle::parse("rings", &(text + rules)).unwrap();
        let (all, group) = (reachable(&puzzle), Group::new(&puzzle));
        assert!(all.len() < 5040);
        assert_eq!(group.order().unwrap(), all.len().to_string(), "{rules}");
        let counts = group.distances(Metric::Htm, None).unwrap();
        assert_eq!(counts.iter().sum::<u64>(), all.len() as u64);
        let exported = Puzzle::parse("again", &group.export(FileFormat::Tws).unwrap()).unwrap();
        assert_eq!(
            Group::new(&exported).distances(Metric::Htm, None).unwrap(),
            counts
        );
        let (solver, mut lengths) = (solver(), vec![0; counts.len()]);
        for position in &all {
            let solution = solver
                .solve(&Problem::new(&puzzle).optimal(true), position)
                .unwrap();
            assert!(position.apply(solution.alg()).unwrap().is_solved());
            lengths[solution.length() as usize] += 1;
        }
        assert_eq!(lengths, counts);
        for cycles in ["(1,2)", "(4,5)", "(5,6,7)", "(2,5)(3,6)"] {
            let position = puzzle.parse_position(cycles).unwrap();
            assert_eq!(
                group.can_solve(&position).unwrap(),
                all.contains(&position),
                "{rules} {cycles}"
            );
        }
    }
}

#[test]
fn a_malformed_rule_has_its_line() {
    for (rules, cause) in [
        ("Illegal P 9 1", "line 17: 9 is not from 1 to 7"),
        ("Illegal P 1 1", "solved position illegal"),
        ("Block\nQ\n1\nEnd", "line 18"),
    ] {
        let text = RINGS.replace("PIVOT\n1\n1\n", "PIVOT\n1\n0\n") + "\n" + rules;
        let error = Puzzle::parse("rings", &text).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn the_square1_has_its_published_counts() {
    let (puzzle, cube_shape) = (square1(), Goal::parse(&square1(), "cubeshape").unwrap());
    assert_eq!(Group::new(&puzzle).order().unwrap(), "62768369664000");
    let shapes = Group::new(&puzzle)
        .towards(&cube_shape)
        .unwrap()
        .distances(Metric::Htm, None)
        .unwrap();
    // No shape needs more than seven twists, each with a turn before it.
    assert_eq!((shapes.iter().sum::<u64>(), shapes.len()), (19_305, 15));
}

#[test]
fn an_impossible_twist_is_an_error_at_its_place() {
    let error = square1().parse_position("(1,0) / (1,0) /").unwrap_err();
    assert_eq!(
        (error.kind(), error.span()),
        (ErrorKind::ImpossibleMove, Some(14..15))
    );
    assert!(stderr(1, &["alg", "effect", "--puzzle", "sq1", "/ (0,2) /"]).contains("twist 2"));
}

#[test]
fn square1_moves_are_read_however_they_are_spaced() {
    for text in [
        "(1,-3)/(0,3)",
        "1,-3 / 0,3",
        "( +1, −3 ) / (0, 3) // a note",
        "U D3' / D3",
    ] {
        assert_eq!(
            square1().parse_alg(text).unwrap().to_string(),
            "(1,-3) / (0,3)",
            "{text}"
        );
    }
    assert!(square1().parse_alg("(1,) /").is_err() && square1().parse_alg("(1,0)//(2,0)").is_err());
}

#[test]
fn a_square1_reads_back_and_is_solved_in_at_most_thirteen_twists() {
    let (puzzle, solver, mut random) = (square1(), solver(), Random::seeded(21));
    let (group, problem) = (
        Group::new(&puzzle),
        Problem::new(&puzzle).metric(Metric::Twist),
    );
    let starts = Vec::from_iter((0..200).map(|_| group.random(&mut random).unwrap()));
    let mut total = 0;
    for (start, solution) in starts.iter().zip(solver.solve_many(&problem, &starts)) {
        for text in [start.facelets().unwrap(), start.net().unwrap()] {
            assert_eq!(&puzzle.parse_position(&text).unwrap(), start);
        }
        let solution = solution.unwrap();
        assert!(start.apply(solution.alg()).unwrap().is_solved() && solution.is_optimal());
        assert!(solution.length() <= 13);
        total += solution.length();
    }
    // Mike Masonjones's mean is 10.615, and a length's deviation is about 0.9.
    assert!((f64::from(total) / 200.0 - 10.615).abs() < 0.25, "{total}");
}

#[test]
fn the_square1_engine_is_shortest_at_every_distance_near_solved() {
    let (puzzle, solver) = (square1(), solver());
    for distance in 1..=4 {
        let mut scrambles = Vec::new();
        let listed =
            Group::new(&puzzle).for_each_position(Metric::Htm, Some(distance), |scramble| {
                scrambles.push(scramble);
                std::ops::ControlFlow::Continue(())
            });
        listed.unwrap();
        for scramble in scrambles.iter().step_by(scrambles.len() / 100 + 1) {
            let start = puzzle.solved().apply(scramble).unwrap();
            let solution = solver
                .solve(&Problem::new(&puzzle).optimal(true), &start)
                .unwrap();
            assert_eq!(solution.length(), distance, "{scramble}: {solution}");
        }
    }
}

#[test]
fn a_square1_has_partial_goals_free_turns_and_alg_sets() {
    let solve = |options: &[&str]| stdout(&[&["solve", "--puzzle", "square1"], options].concat());
    assert_eq!(
        solve(&["--goal", "cubeshape", "/ (3,0) /"]),
        "/ (3,0) /".replace('3', "-3")
    );
    assert!(solve(&["--free", "U,D", "--json", "(1,0) / (3,0)"]).contains(r#""length":1,"#));
    let folder = tempfile::tempdir().unwrap();
    let set = folder.path().join("set.toml");
    let text = "format = 1\npuzzle = \"square1\"\nfree = \"U3\"\n[cases]\na = \"(1,0) / (-1,-1) / (0,1)\"\n";
    std::fs::write(&set, text).unwrap();
    assert!(stdout(&["algset", set.to_str().unwrap(), "--json"]).contains(r#""length":5"#));
}

#[test]
fn a_clock_is_solved_in_the_fewest_moves() {
    let (puzzle, solver, mut random) =
        (Puzzle::named("clock").unwrap(), solver(), Random::seeded(2));
    assert_eq!(
        Group::new(&puzzle).order().unwrap(),
        12u64.pow(14).to_string()
    );
    // With any goal, the general search answers in place of the Clock's own.
    let general = Problem::new(&puzzle).goal(puzzle.solved()).optimal(true);
    for length in (0..=4).cycle().take(15) {
        let turns =
            (0..length).map(|_| puzzle.moves()[random.below(18)].turn(1 + random.below(11) as i32));
        let start = puzzle.solved().apply(&turns.collect()).unwrap();
        let lengths =
            [&Problem::new(&puzzle), &general].map(|it| solver.solve(it, &start).unwrap().length());
        assert_eq!(lengths[0], lengths[1]);
    }
    for _ in 0..20 {
        let start = Group::new(&puzzle).random(&mut random).unwrap();
        assert_eq!(puzzle.parse_position(&start.net().unwrap()).unwrap(), start);
        let solution = solver.solve(&Problem::new(&puzzle), &start).unwrap();
        assert!(solution.length() <= 12 && start.apply(solution.alg()).unwrap().is_solved());
    }
    let uneven = "1 12 12 12 12 12 12 12 12 12 12 12 12 12 12 12 12 12";
    assert!(stderr(1, &["solve", "--puzzle", "clock", uneven]).contains("must be at 11"));
    assert_eq!(
        stdout(&["solve", "--puzzle", "clock", "UR0+ U2- y2 ALL0+ UR DL"]),
        "y2 U2+"
    );
}
