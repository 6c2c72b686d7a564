//! `turnwise acube`, held to the conformance cases by a sticker model of its own.

use std::collections::HashSet;

use serde_json::Value;

use crate::turnwise;

type Point = [i32; 3];

const SLOTS: &str = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR";

fn normal(face: char) -> Point {
    let index = "RUFLDB".find(face).unwrap();
    let mut point = [0; 3];
    point[index % 3] = if index < 3 { 1 } else { -1 };
    point
}

fn dot(a: Point, b: Point) -> i32 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn place(name: &str) -> Point {
    std::array::from_fn(|i| name.chars().map(|face| normal(face)[i]).sum())
}

/// Where each cubie is and where its first-named sticker points: the 20 slots, then U and F.
#[derive(Clone)]
struct Model(Vec<[Point; 2]>);

impl Model {
    fn new() -> Self {
        let names = SLOTS.split(' ').chain(["U", "F"]);
        Self(
            names
                .map(|name| [place(name), normal(name.as_bytes()[0].into())])
                .collect(),
        )
    }

    fn turn(&mut self, turn: &str) {
        let layer = turn.chars().next().unwrap();
        let slice = "MES".find(layer);
        let axis = normal(slice.map_or(layer, |index| b"LDF"[index].into()));
        let quarters = ["", "2", "'"]
            .iter()
            .position(|end| *end == &turn[1..])
            .unwrap()
            + 1;
        let is_in_layer =
            |cubie: &&mut [Point; 2]| dot(cubie[0], axis) == i32::from(slice.is_none());
        for point in self.0.iter_mut().filter(is_in_layer).flatten() {
            for _ in 0..quarters {
                let p = *point;
                let cross = |i: usize| {
                    p[(i + 1) % 3] * axis[(i + 2) % 3] - p[(i + 2) % 3] * axis[(i + 1) % 3]
                };
                *point = std::array::from_fn(|i| cross(i) + axis[i] * dot(p, axis));
            }
        }
    }

    /// The same cube, held with its centres at home.
    fn upright(&self) -> Self {
        let (up, front) = (self.0[20][0], self.0[21][0]);
        let right = std::array::from_fn(|i| {
            up[(i + 1) % 3] * front[(i + 2) % 3] - up[(i + 2) % 3] * front[(i + 1) % 3]
        });
        let seen = |point: Point| [right, up, front].map(|axis| dot(point, axis));
        Self(self.0.iter().map(|cubie| cubie.map(seen)).collect())
    }

    /// Whether what `line` says stands in each slot has ended as it asks.
    fn solves(&self, line: &str) -> bool {
        let slots: Vec<&str> = SLOTS.split(' ').collect();
        let mut tokens = Vec::new();
        for token in line
            .split_whitespace()
            .filter(|t| !t.starts_with(|c: char| c == '~' || c.is_ascii_digit()))
        {
            let end = if tokens.len() < 12 { 12 } else { 20 };
            match token
                .strip_suffix(['!', '?'])
                .filter(|once| once.ends_with(['!', '?']))
            {
                Some(once) => tokens.resize(end, once),
                None => tokens.push(token),
            }
        }
        let name = |slot: usize| match tokens[slot].trim_start_matches(['+', '-', '@']) {
            "!" => Some(slots[slot]),
            "?" => None,
            name => Some(name),
        };
        (0..20).all(|slot| {
            let [at, pointing] = self.0[slot];
            let end = slots.iter().find(|&&end| place(end) == at).unwrap();
            let is_home = |slot: usize| name(slot).is_some_and(|name| place(name) == at);
            let placed = if name(slot).is_some() {
                is_home(slot)
            } else {
                !(0..20).any(is_home)
            };
            // `+UFR` is `FRU`: the slot's first face shows the next colour in the cubie's name.
            let first = name(slot).unwrap_or(end).chars().next().unwrap();
            let shift = "+-"
                .find(&tokens[slot][..1])
                .map_or(0, |sign| [1, end.len() - 1][sign]);
            let shown = end
                .find(first)
                .map(|index| end.as_bytes()[(index + shift) % end.len()]);
            placed
                && (tokens[slot].starts_with('@')
                    || shown.map(|f| normal(f.into())) == Some(pointing))
        })
    }
}

fn acube(arguments: &[&str], input: &str) -> String {
    let run = turnwise()
        .arg("acube")
        .args(arguments)
        .write_stdin(input)
        .assert()
        .success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

/// Checks one printed sequence, and returns its length in `metric`.
fn check(line: &str, sequence: &str, metric: &str, starred: bool) -> u64 {
    let (turns, lengths) = sequence.rsplit_once('(').unwrap();
    let (leading, turns) = turns.split_once(')').unwrap_or(("", turns));
    let turns: Vec<&str> = turns
        .split_whitespace()
        .filter(|&turn| turn != ".")
        .collect();
    let mask = line
        .split_whitespace()
        .rfind(|token| token.starts_with(|c: char| c.is_ascii_digit()));
    let mask = u32::from_str_radix(&format!("{:0<6}", mask.unwrap_or("777")), 8).unwrap();
    let free = line
        .split_whitespace()
        .find_map(|token| token.strip_prefix('~'))
        .unwrap_or("");

    let (mut model, mut counts) = (Model::new(), [0; 3]);
    for turn in leading.trim_start_matches('(').split_whitespace() {
        assert!(free.contains(&turn[..1]), "{sequence}");
        model.turn(turn);
    }
    for turn in &turns {
        let (bit, is_half) = (
            8 - "UDFBLRESM".find(&turn[..1]).unwrap(),
            turn.ends_with('2'),
        );
        assert!(
            mask >> (bit + 9) & 1 == 1 || is_half && mask >> bit & 1 == 1,
            "{sequence}"
        );
        let faces = 1 + u64::from(bit < 3);
        counts = [
            counts[0] + faces * (1 + u64::from(is_half)),
            counts[1] + faces,
            counts[2] + 1,
        ];
        model.turn(turn);
    }
    let mut ends = vec![model.upright()];
    for layer in free.chars().flat_map(|layer| [layer; 3]) {
        for mut end in ends.clone() {
            end.turn(&layer.to_string());
            if ends.iter().all(|known| known.0 != end.0) {
                ends.push(end);
            }
        }
    }
    assert!(
        ends.iter().any(|end| end.upright().solves(line)),
        "{sequence} does not solve {line}"
    );

    let stated = ["q", "f", "s"].iter().zip(counts).map(|(&letter, count)| {
        format!(
            "{count}{letter}{}",
            if starred && letter == metric { "*" } else { "" }
        )
    });
    assert_eq!(lengths, stated.collect::<Vec<_>>().join(", ") + ")");
    counts["qfs".find(metric).unwrap()]
}

#[test]
fn the_conformance_cases_hold() {
    check_cases(|case| !case.contains(DEEPEST));
}

#[test]
#[ignore = "takes ten seconds unless built with --release"]
fn the_deepest_conformance_case_holds() {
    check_cases(|case| case.contains(DEEPEST));
}

/// Twelve slice turns deep.
const DEEPEST: &str = "manual-flip-middle-edges";

fn check_cases(is_wanted: impl Fn(&&str) -> bool) {
    let cases = include_str!("../conformance/acube.jsonl").lines();
    for case in cases.filter(is_wanted) {
        let case: Value = serde_json::from_str(case).unwrap();
        let arguments: Vec<&str> = case["args"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_str)
            .collect();
        let (id, output) = (
            &case["id"],
            acube(&arguments, case["stdin"].as_str().unwrap()),
        );
        let ["", line, answers @ ..] = &output.lines().collect::<Vec<_>>()[..] else {
            panic!("{id}: {output}");
        };
        if case["error"] == true {
            assert!(
                matches!(answers, [only] if only.starts_with("Error: ")),
                "{id}: {output}"
            );
            continue;
        }
        let (metric, starred) = (
            case["metric"].as_str().unwrap(),
            arguments.concat().contains('o'),
        );
        let lengths: Vec<u64> = answers
            .iter()
            .map(|answer| check(line, answer, metric, starred))
            .collect();
        assert!(lengths.is_sorted_by(|a, b| a >= b), "{id}: {output}");
        assert_eq!(
            lengths.last().copied(),
            case["optimal"].as_u64(),
            "{id}: {output}"
        );
        let shortest = lengths
            .iter()
            .filter(|&length| Some(length) == lengths.last())
            .count();
        assert_eq!(
            shortest as u64,
            case["count"].as_u64().unwrap_or(1),
            "{id}: {output}"
        );
        assert_eq!(
            answers.iter().collect::<HashSet<_>>().len(),
            answers.len(),
            "{id}"
        );
    }
}

#[test]
fn a_bad_line_is_placed_and_the_session_goes_on() {
    let output = acube(
        &["o"],
        "778 !! !!\r\n!! UFR URX !!\n410 -! -! !! !!\n!! !!\n",
    );
    let lines: Vec<&str> = output.lines().skip(2).step_by(3).collect();
    assert!(
        lines[0].contains("`778` at column 1") && lines[0].contains("from 0 to 7"),
        "{output}"
    );
    assert!(lines[1].contains("`URX` at column 8"), "{output}");
    assert!(lines[2].contains("flip"), "{output}");
    assert_eq!(lines[3..], ["(0q, 0f*, 0s)"]);
}

#[test]
fn a_piece_that_may_flip_is_no_help_where_the_moves_never_take_it() {
    let answer = |line| acube(&["o"], line).lines().last().unwrap().to_owned();
    assert!(answer("510 -? ? ! ! ! ! @? !! !!").contains("not all of them at once"));
    assert!(answer("510 -? @? ? ? !! ? ? ? ? @!!").contains("f*"));
}
