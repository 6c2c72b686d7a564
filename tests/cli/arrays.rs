//! Puzzles from arrays, directed moves and wildcards, and short words in large groups.

use std::collections::{HashMap, VecDeque};

use serde_json::json;
use turnwise::{
    FileFormat, Form, Group, Metric, Position, PositionReader, Problem, Puzzle, Random,
};

use super::{solver, stdout, turnwise};

const RING: [usize; 6] = [1, 2, 3, 4, 5, 0];
const SWAP: [usize; 6] = [1, 0, 2, 3, 4, 5];

fn generated(generators: Vec<(String, Vec<usize>)>, solved: Option<&[usize]>) -> Puzzle {
    Puzzle::from_generators("puzzle", &generators, solved).unwrap()
}

fn at(puzzle: &Puzzle, array: &[usize]) -> Position {
    puzzle.parse_position(&json!(array).to_string()).unwrap()
}

/// The fewest uses of `generators` that take `start` to something with few enough wrong values.
fn by_brute_force(
    start: &[usize],
    generators: &[[usize; 6]],
    solved: &[usize],
    wildcards: usize,
) -> u32 {
    let (mut depths, mut open) = (
        HashMap::from([(start.to_vec(), 0)]),
        VecDeque::from([start.to_vec()]),
    );
    loop {
        let state = open.pop_front().unwrap();
        let depth = depths[&state];
        if state.iter().zip(solved).filter(|(a, b)| a != b).count() <= wildcards {
            return depth;
        }
        for generator in generators {
            depths
                .entry(generator.map(|it| state[it]).into())
                .or_insert_with_key(|next: &Vec<_>| {
                    open.push_back(next.clone());
                    depth + 1
                });
        }
    }
}

#[test]
fn directed_moves_and_wildcards_are_shortest_as_brute_force_has_it() {
    let (solver, mut random) = (solver(), Random::seeded(22));
    for solved in [[0, 1, 2, 3, 4, 5], [7, 7, 1, 1, 1, 3]] {
        let puzzle =
            Puzzle::from_generators("lx", &[("L", RING), ("X", SWAP)], Some(&solved)).unwrap();
        for (directed, wildcards) in
            [(true, 0), (true, 2), (false, 0), (false, 2), (false, 3)].repeat(8)
        {
            let mut start = solved;
            random.shuffle(&mut start);
            assert_eq!(at(&puzzle, &start).to_array(), start.map(|it| it as u32));
            let generators = &[RING, SWAP, [5, 0, 1, 2, 3, 4]][..if directed { 2 } else { 3 }];
            let problem = Problem::new(&puzzle)
                .metric(Metric::Qtm)
                .directed(directed)
                .wildcards(wildcards);
            let solution = solver
                .solve(&problem.optimal(true), &at(&puzzle, &start))
                .unwrap();
            assert_eq!(
                solution.length(),
                by_brute_force(&start, generators, &solved, wildcards as usize),
                "{start:?}"
            );
            assert!(!directed || solution.alg().iter().all(|step| step.amount() == 1));
        }
    }
}

#[test]
fn a_malformed_array_has_its_index_and_the_cause() {
    for (text, cause) in [
        (
            r#"{"generators": {"a": [1, 2, 1]}}"#,
            "the move `a`: index 2: 1 is at index 0 already",
        ),
        (
            r#"{"generators": {"a": [1, 3, 0]}}"#,
            "index 1: expected a whole number from 0 to 2, found `3`",
        ),
        (
            r#"{"generators": {"a": [1, 0]}, "solved": [0, 1, 1]}"#,
            "`solved` has length 3, and the generators have 2",
        ),
        (
            r#"{"generators": {"a": [1, 0, 2], "b": [1, 0]}}"#,
            "the move `b`: expected 3 numbers, found 2",
        ),
        (
            r#"{"orbits": [{"orbitName": "A", "numPieces": 2, "numOrientations": 1}],
                "moves": {"a": {"B": {"permutation": [1, 0]}}}}"#,
            "the move `a`: `B` is none of the `orbits`",
        ),
        (
            r#"{"generators": {"a": [1, 0]}, "solved": [0, "b"]}"#,
            "`solved`: index 1",
        ),
        (r#"{"generators": {"a": [1, 0],}}"#, "line 1 column"),
        (
            r#"{"generators": {"a": [1, 0], "a": [0, 1]}}"#,
            "already a move `a`",
        ),
        (
            r#"{"generators": {"a": [1, 0], "a a": [0, 1]}}"#,
            "other moves",
        ),
    ] {
        let error = Puzzle::parse("bad", text).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
    let puzzle =
        Puzzle::from_generators("odd names", &[("turn it", RING), ("-1", SWAP)], None).unwrap();
    assert_eq!(
        puzzle.parse_position("turn it -1").unwrap().to_array(),
        [2, 1, 3, 4, 5, 0]
    );
    assert!(puzzle.parse_position("[]").is_err());
    assert!(puzzle.parse_position("[0, 1, 2, 3, 4, 5").is_err());
    let error = puzzle.parse_position("[0, 1, 2, 3, 4, 4]").unwrap_err();
    assert!(
        error.message().contains("index 5") && error.span() == Some(16..17),
        "{error}"
    );
}

#[test]
fn a_grp_list_keeps_its_meaning_and_says_so() {
    let file = "tests/conformance/groups/topspin.grp";
    let puzzle = Puzzle::open(file).unwrap();
    let mut list = Vec::from_iter((0..puzzle.solved().to_array().len()).map(|it| it.to_string()));
    list[..3].rotate_left(1);
    let (text, reader) = (
        list.join(" "),
        PositionReader::new(&puzzle).form(Form::Array),
    );
    assert_eq!(
        puzzle.parse_position(&text).unwrap().inverse().unwrap(),
        reader.read(&text).unwrap()
    );
    let output = turnwise()
        .args(["check", "--puzzle", file, &text])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("--from array"));
}

#[test]
fn every_built_in_puzzle_reads_its_own_array() {
    for name in Puzzle::NAMES {
        let puzzle = Puzzle::named(name).unwrap();
        let position = Group::new(&puzzle).random(&mut Random::seeded(1)).unwrap();
        let text = json!(position.to_array()).to_string();
        assert_eq!(
            PositionReader::new(&puzzle)
                .form(Form::Array)
                .read(&text)
                .unwrap(),
            position,
            "{name}"
        );
    }
}

#[test]
fn the_skewb_has_ninety_antipodes_and_the_cross_its_published_distances() {
    let antipodes = stdout(&[
        "group",
        "positions",
        "--puzzle",
        "skewb",
        "--distance",
        "max",
    ]);
    assert_eq!(
        antipodes
            .lines()
            .filter(|it| it.split(' ').count() == 11)
            .count(),
        90
    );
    let crosses = stdout(&["group", "distances", "--goal", "cross:d"]);
    assert!(crosses.ends_with("6\t97254\n7\t34966\n8\t102"), "{crosses}");
}

#[test]
fn pancakes_take_little_more_than_a_flip_for_each_gap() {
    let flip = |count: usize| {
        (
            format!("p{count}"),
            (0..count).rev().chain(count..20).collect(),
        )
    };
    let (puzzle, mut stack) = (
        generated((2..=20).map(flip).collect(), None),
        Vec::from_iter(0..20usize),
    );
    let (solver, mut random) = (solver(), Random::seeded(3));
    for _ in 0..2 {
        random.shuffle(&mut stack);
        let gaps = [&stack[..], &[20]]
            .concat()
            .windows(2)
            .filter(|it| it[0].abs_diff(it[1]) > 1)
            .count();
        let solution = solver.solve(
            &Problem::new(&puzzle).max_length(gaps as u32 + 5),
            &at(&puzzle, &stack),
        );
        assert!(
            at(&puzzle, &stack)
                .apply(solution.unwrap().alg())
                .unwrap()
                .is_solved()
        );
    }
}

#[test]
fn two_rings_of_many_different_pieces_are_solved_by_three_cycles() {
    let turn = |name: &str, ring: Vec<usize>| {
        let mut array = Vec::from_iter(0..158);
        ring.iter()
            .zip(ring.iter().cycle().skip(1))
            .for_each(|(&from, &to)| array[from] = to);
        (name.into(), array)
    };
    let right = [0]
        .into_iter()
        .chain(80..100)
        .chain([20])
        .chain(100..158)
        .collect();
    let puzzle = generated(vec![turn("l", (0..80).collect()), turn("r", right)], None);
    let start = Group::new(&puzzle).random(&mut Random::seeded(5)).unwrap();
    let solution = solver()
        .solve(&Problem::new(&puzzle).metric(Metric::Qtm), &start)
        .unwrap();
    assert!(start.apply(solution.alg()).unwrap().is_solved());
}

#[test]
#[ignore = "slow"]
fn a_cube_under_other_names_gets_the_cube_solver() {
    let cube = Puzzle::cube();
    for moves in ["U,R,F,D,L,B", "U,R,F,M,E,S"] {
        let text = Group::generated_by(&cube, &turnwise::MoveSet::parse(&cube, moves).unwrap())
            .export(FileFormat::Grp);
        let puzzle = Puzzle::parse("other", &text.unwrap()).unwrap();
        let start = Group::new(&puzzle).random(&mut Random::seeded(6)).unwrap();
        let solution = solver()
            .solve(&Problem::new(&puzzle).max_length(40), &start)
            .unwrap();
        assert!(start.apply(solution.alg()).unwrap().is_solved());
        assert!(moves.contains('M') || solution.length() <= 22, "{solution}");
    }
}
