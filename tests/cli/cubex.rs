//! `turnwise cubex`, and Cubex's notation in the other commands.

use serde_json::Value;
use turnwise::{PositionReader, Puzzle};

use super::{stdout, turnwise};

const TOKENS: [&str; 12] = [
    "UL", "UR", "DR", "DL", "LD", "LU", "RU", "RD", "FC", "FA", "BA", "BC",
];
const MOVES: [&str; 12] = [
    "U", "U'", "D", "D'", "L", "L'", "R", "R'", "F", "F'", "B", "B'",
];
const R_U: &str = "111111333336222222444336336155444444222155155665665665";

/// The line after the one that starts with `code`.
fn after<'a>(output: &'a str, code: &str) -> &'a str {
    let mut lines = output.lines().skip_while(|line| !line.starts_with(code));
    lines.nth(1).unwrap()
}

/// The solution in standard moves, having checked the counts on the `202` line against it.
fn solution(output: &str, groups: usize) -> String {
    let standard = |token| MOVES[TOKENS.iter().position(|&own| own == token).unwrap()];
    let moves: Vec<_> = after(output, "210")
        .split_terminator(", ")
        .map(standard)
        .collect();
    let words = after(output, "101").split(' ').skip(1);
    let numbers: Vec<usize> = words.filter_map(|word| word.parse().ok()).collect();
    assert_eq!(numbers[..2], [moves.len(), groups]);
    assert_eq!(numbers[2..].len(), groups);
    assert_eq!(numbers[2..].iter().sum::<usize>(), moves.len());
    moves.join(" ")
}

#[test]
fn every_conformance_case_holds() {
    for line in include_str!("../conformance/cubex.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let strings = |key: &str| -> Vec<&str> {
            let items = case[key].as_array().unwrap().iter();
            items.map(|item| item.as_str().unwrap()).collect()
        };
        let (arguments, codes) = (strings("args"), strings("codes"));
        let run = turnwise().arg("cubex").args(&arguments).output().unwrap();
        let output = String::from_utf8(run.stdout).unwrap();
        let starts = output.lines().filter_map(|line| line.get(..3));
        let seen: Vec<_> = starts
            .filter(|start| start.parse::<u16>().is_ok())
            .collect();
        assert_eq!(seen, codes, "{line}");
        let status = if codes.contains(&"201") { 0 } else { 255 };
        assert_eq!(run.status.code(), Some(status), "{line}");

        if let Some(scramble) = case["scramble"].as_str() {
            let (mut reader, mut groups) = (PositionReader::new(&Puzzle::cube()), 7);
            if arguments[0].len() >= 60 {
                (reader, groups) = (reader.track_centres(), 8);
            }
            let end = reader.read(&format!("{scramble} {}", solution(&output, groups)));
            assert_eq!(end, reader.read(""), "{line}");
        }
    }
}

#[test]
fn the_diagram_and_the_short_answers_are_cubexs_own() {
    let output = stdout(&["cubex", R_U]);
    assert_eq!(after(&output, "220"), "        1 1 1     1      0");
    assert!(output.contains("\n        1 1 1   0 0 1 0\n        3 3 3     0\n"));
    assert!(output.contains("\n 3 3 6  4 4 4  1 5 5  2 2 2\n"));
    assert_eq!(after(&output, "210"), "UR, RD, ");
    let other = stdout(&["cubex", &stdout(&["show", "R2 F'", "--as", "cubex"])]);
    assert_eq!(after(&other, "210"), "FC, RU, RU, ");
}

#[test]
fn a_random_run_gives_the_command_that_repeats_it() {
    for (word, groups) in [("random", 7), ("random-centers", 8)] {
        let first = stdout(&["cubex", word]);
        let cube = after(&first, "211").rsplit(' ').next().unwrap();
        let again = stdout(&["cubex", cube]);
        assert_eq!(solution(&first, groups), solution(&again, groups));
    }
}

#[test]
fn other_commands_read_and_write_cubexs_digits() {
    assert_eq!(stdout(&["show", "R U", "--as", "cubex"]), R_U);
    let picture = stdout(&["show", "R U", "--centres", "track", "--as", "cubex"]);
    assert_eq!(picture, format!("{R_U}100100"));
    assert_eq!(
        stdout(&["show", "--from", "cubex", &picture, "--as", "cubex"]),
        picture
    );
    assert_eq!(stdout(&["solve", "--from", "cubex", R_U]), "U' R'");
}
