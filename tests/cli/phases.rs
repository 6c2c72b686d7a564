//! Big cubes and the Megaminx.

use serde_json::Value;

use super::{stdout, turnwise};

/// The stickers after moves that leave nothing of the solved puzzle.
fn scrambled(puzzle: &str) -> String {
    let moves = match puzzle {
        "megaminx" => "(R++ D-- U F2 BL' R-- D-- DR L2')12",
        "4x4x4" | "5x5x5" => "(Rw U F2 Uw' L Fw D' Bw R Dw2 B')9 Lw",
        _ => "(3Rw U Fw2 3Uw' Lw 3Fw D' Bw R Dw2 3Lw' F Uw)13",
    };
    stdout(&["show", "--as", "facelets", "--puzzle", puzzle, moves])
}

/// The JSON of a solution, which is checked by applying it.
fn solve(puzzle: &str, options: &[&str]) -> Value {
    let start = scrambled(puzzle);
    let text = stdout(
        &[
            &[
                "solve", "--json", "--memory", "200M", "--puzzle", puzzle, &start,
            ],
            options,
        ]
        .concat(),
    );
    let answer: Value = serde_json::from_str(&text).unwrap();
    let puzzle = turnwise::Puzzle::named(puzzle).unwrap();
    let alg = puzzle.parse_alg(answer["solution"].as_str().unwrap());
    let end = puzzle.parse_position(&start).unwrap().apply(&alg.unwrap());
    assert!(end.unwrap().is_solved());
    answer
}

#[test]
fn every_large_puzzle_gets_a_short_solution_on_small_tables() {
    for (puzzle, most) in [
        ("4x4x4", 50),
        ("5x5x5", 85),
        ("6x6x6", 150),
        ("7x7x7", 215),
        ("megaminx", 95),
    ] {
        let answer = solve(puzzle, &["--max-length", &most.to_string()]);
        assert!(answer["length"].as_u64().unwrap() <= most);
    }
}

#[test]
fn the_chains_own_file_gives_the_same_solution_in_stages() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/methods/phases/4x4x4.toml");
    let plain = solve("4x4x4", &["--max-length", "50"]);
    for method in ["phases", file] {
        let staged = solve("4x4x4", &["--max-length", "50", "--method", method]);
        assert_eq!(staged["solution"], plain["solution"]);
        assert_eq!(staged["stages"][0]["name"], "two opposite centres");
    }
}

#[test]
fn too_little_memory_gets_a_long_solution_and_a_note() {
    let run = turnwise()
        .args([
            "solve",
            "--puzzle",
            "4x4x4",
            "--memory",
            "30M",
            &scrambled("4x4x4"),
        ])
        .assert()
        .success();
    let note = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(note.contains("too small for the 4x4x4's phases"), "{note}");
}

#[test]
fn reduction_names_the_colours_that_were_typed() {
    // The stickers are typed with yellow on top and red in front.
    let recolour = |face| "YGRWBO".chars().nth("URFDLB".find(face).unwrap()).unwrap();
    let start: String = scrambled("5x5x5").chars().map(recolour).collect();
    let middle = start.chars().nth(12).unwrap();
    let text = stdout(&[
        "solve",
        "--puzzle",
        "5x5x5",
        "--method",
        "reduction",
        "--explain",
        &start,
    ]);
    assert_eq!(middle, 'Y');
    assert!(
        text.lines().next().unwrap().contains("the yellow centre"),
        "{text}"
    );
    let edges = Vec::from_iter(text.lines().filter(|it| it.contains("// edge ")));
    assert!(
        edges.len() > 5
            && edges
                .iter()
                .all(|it| it.contains(": Pair ") && !it.contains("Pair .")),
        "{text}"
    );
    assert!(
        !text.contains("2'") && !text.contains("wings backwards"),
        "{text}"
    );
}

#[test]
fn a_method_says_which_puzzles_it_is_for() {
    let run = turnwise()
        .args(["solve", "--puzzle", "6x6x6", "--method", "reduction", "R"])
        .assert()
        .code(2);
    let message = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(
        message.contains("4x4x4") && message.contains("not the 6x6x6"),
        "{message}"
    );
}

#[test]
fn a_batch_says_once_that_its_tables_do_not_fit() {
    let start = "(Rw U F2 Uw' L Fw D' Bw R Dw2 B')9 Lw";
    let output = turnwise()
        .args("solve --puzzle 5x5x5 --memory 30M --batch -".split(' '))
        .write_stdin(format!("{start}\n{start}\n"))
        .assert()
        .success();
    let notes = String::from_utf8_lossy(&output.get_output().stderr);
    assert_eq!(notes.matches("is far longer").count(), 1, "{notes}");
}
