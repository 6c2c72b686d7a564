//! Goals by colour, in combination and one by one, and reconstructions.

use serde_json::Value;

use super::{stderr, stdout, turnwise};

const SCRAMBLE: &str = "D2 L2 R L' B2 R D' R L2 B L' D2 B2 R2 U2 R L D' L R2 F' U2 D2 F' L";

fn solve(position: &str, options: &[&str]) -> Value {
    serde_json::from_str(&stdout(&[&["solve", "--json", position], options].concat())).unwrap()
}

fn meets(position: &str, answer: &Value, goal: &str) -> bool {
    let end = format!("{position} {}", answer["solution"].as_str().unwrap());
    solve(&end, &["--goal", goal])["length"] == 0
}

#[test]
fn each_colour_gets_its_own_shortest_cross_however_the_cube_is_held() {
    let held = format!("{SCRAMBLE} z2");
    let answer = solve(&held, &["--goal", "cross", "--each"]);
    let each = answer["each"].as_array().unwrap();
    assert_eq!((each.len(), &answer["solution"]), (6, &each[0]["solution"]));
    assert!(each.is_sorted_by_key(|it| it["length"].as_u64()));
    for own in each {
        let goal = format!("cross:{}", own["colour"].as_str().unwrap());
        assert!(meets(&held, own, &goal) && meets(&held, own, own["goal"].as_str().unwrap()));
        assert_eq!(own["length"], solve(SCRAMBLE, &["--goal", &goal])["length"]);
        assert_eq!(own["colour"] == "white", own["goal"] == "cross:d");
    }
}

#[test]
fn a_letter_is_the_face_as_the_cube_is_held_for_a_goal_and_for_a_method() {
    let held = format!("{SCRAMBLE} z2");
    assert_eq!(solve(&held, &["--goal", "cross:d"])["colour"], "white");
    for method in [&["cfop", "--colour", "d"][..], &["cfop:d"]] {
        let answer = solve(&held, &[&["--explain", "--method"], method].concat());
        let words = answer["stages"][0]["explanation"].as_str().unwrap();
        assert!(words.starts_with("With white"), "{words}");
    }
    let both = stderr(
        2,
        &["solve", &held, "--method", "cfop:yellow", "--colour", "d"],
    );
    assert!(both.contains("yellow and white"), "{both}");
}

#[test]
fn the_next_pair_keeps_the_cross_and_the_pairs_so_far() {
    let position = "R U R' L' U L x";
    let answer = solve(position, &["--goal", "pair", "--each"]);
    let each = answer["each"].as_array().unwrap();
    assert_eq!((each.len(), &answer["length"]), (2, &3.into()));
    for own in each {
        let pair = own["goal"].as_str().unwrap().replace("pair", "xcross");
        assert!(
            meets(position, own, &pair)
                && meets(position, own, "xxcross:yellow:blue-red:blue-orange")
        );
    }
    assert!(stderr(3, &["solve", SCRAMBLE, "--goal", "pair"]).contains("needs a solved cross"));
}

#[test]
fn names_and_clauses_must_all_hold() {
    for (combined, same) in [
        ("cross:d eo:fb", "eocross:d:fb"),
        ("cross:yellow+eo:rl", "eocross:d:rl"),
        ("solve=FR,DFR cross:d", "xcross:d:fr"),
        ("xcross:d:fr ignore=FR,DFR", "cross:d"),
        ("corners orient=edges", "solve=corners orient=edges"),
    ] {
        let position = "R U F' L2 D B R";
        let answer = solve(position, &["--goal", combined]);
        assert_eq!(
            answer["length"],
            solve(position, &["--goal", same])["length"]
        );
        assert!(meets(position, &answer, same), "{combined}");
    }
    let position = "R U2 F D' L";
    for parts in [
        ["eo:fb", "eo:ud"],
        ["htr", "solve=DF,DB"],
        ["fb:l:dl", "eo:rl"],
    ] {
        let answer = solve(position, &["--goal", &parts.join(" ")]);
        assert!(
            parts.iter().all(|part| meets(position, &answer, part)),
            "{parts:?}"
        );
    }
}

#[test]
fn a_reconstruction_is_counted_line_by_line() {
    let text = "Scramble: R U M\n\nM' // slice\ny y' U' R' // the rest";
    let answer: Value = serde_json::from_str(&stdout(&["check", "--json", text])).unwrap();
    let counts = |key: &str| {
        Vec::from_iter(
            answer["lines"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it[key].clone()),
        )
    };
    assert_eq!(
        [counts("line"), counts("htm"), counts("stm")],
        [[3, 4], [2, 2], [1, 2]]
    );
    let notes = turnwise().args(["check", text]).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&notes).contains("solved, in 4 htm, 3 stm"));
}

#[test]
fn an_unusual_colour_leaves_the_others_their_names() {
    let typed = "ggrggryyrgggrrbrrbrrwyybyybbbwbbwoooyybgoogooyoowwwwww";
    let [usual, black] =
        ["w", "k"].map(|it| solve(&typed.replace('w', it), &["--goal", "cross:yellow"]));
    assert_eq!(
        (&black["goal"], &black["solution"]),
        (&"cross:f".into(), &usual["solution"])
    );
}

#[test]
fn a_perm_is_one_case_and_never_the_family_of_its_letter() {
    let names = |set, case| stdout(&["algset", set, "--list", "--case", case]);
    assert!(names("zbll", "T perm").contains("PLL-") && !names("zbll", "T perm").contains("T-"));
    assert!(
        names("cmll", "Sune").contains("Sune left bar") && names("coll", "Sune").contains("S-6")
    );
    stderr(1, &["algset", "oll", "--case", "T perm"]);
}

#[test]
fn single_moves_and_centres_are_inserted() {
    for (scramble, skeleton, leaves, length) in [
        ("R U F", "F' U'", "4c4e", 3),
        ("E R2 U F2 D L2", "L2 D' F2 U' R2", "4e4x", 7),
        ("M E M' E' R U F", "F' U' R'", "6x", 14),
    ] {
        let insert = [
            "fmc",
            "insert",
            "--json",
            "--memory",
            "200M",
            scramble,
            "--skeleton",
            skeleton,
        ];
        let answer: Value = serde_json::from_str(&stdout(&insert)).unwrap();
        assert_eq!(answer["leaves"], leaves);
        assert!(answer["length"].as_u64().unwrap() <= length && meets(scramble, &answer, "solved"));
        assert!(length > 7 || answer["insertions"].as_array().unwrap().len() == 1);
    }
}

#[test]
fn a_faulty_goal_gets_repairs() {
    let solved = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
    let faulty = solved.replace("LB", "LU");
    let message = stderr(1, &["solve", "--goal", &faulty, "R"]);
    assert!(
        message.contains("--goal: ") && message.contains(solved),
        "{message}"
    );
}
