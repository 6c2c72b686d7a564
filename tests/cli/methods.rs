//! `solve --method`.

use serde_json::Value;

use super::{stdout, turnwise};

const SCRAMBLE: &str = "D2 L2 R L' B2 R D' R L2 B L' D2 B2 R2 U2 R L D' L R2 F' U2 D2 F' L";

fn is_solved(moves: &str) -> bool {
    stdout(&["show", "--as", "facelets", moves]) == stdout(&["show", "--as", "facelets", "U U'"])
}

/// Runs `solve` with a method file of these bytes.
fn with_file(bytes: &[u8], arguments: &[&str]) -> std::process::Output {
    let file = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut command = turnwise();
    command.args(["solve", "--method"]).arg(file.path());
    command.args(arguments).output().unwrap()
}

#[test]
fn stage_lines_read_back_in_as_moves() {
    for options in [&[][..], &["--explain"], &["--no-cancel"]] {
        let lines = stdout(&[&["solve", SCRAMBLE, "--method", "beginner"], options].concat());
        assert!(lines.contains("// middle edge"), "{lines}");
        assert!(is_solved(&format!("{SCRAMBLE}\n{lines}")), "{lines}");
    }
}

#[test]
fn explain_draws_the_net_after_each_stage_into_a_pipe() {
    let plain = stdout(&["solve", SCRAMBLE, "--method", "cfop", "--no-cancel"]);
    let explained = stdout(&["solve", SCRAMBLE, "--method", "cfop", "--explain"]);
    let lines: Vec<&str> = explained.lines().collect();
    let mut moves = SCRAMBLE.to_owned();
    assert_eq!(lines.len(), 10 * plain.lines().count());
    for (stage, block) in plain.lines().zip(lines.chunks(10)) {
        assert!(block[0].starts_with(&format!("{stage}: ")), "{explained}");
        moves = format!("{moves}\n{stage}");
        let net: Vec<&str> = block[1..].iter().map(|row| &row["// ".len()..]).collect();
        assert_eq!(net.join("\n"), stdout(&["show", &moves]));
    }
}

#[test]
fn colours_are_those_typed_whatever_the_hold_and_scheme() {
    let facelets = stdout(&["show", "--as", "facelets", SCRAMBLE]);
    let first_stage = |position: &str, colour: &str, options: &[&str]| {
        let solve = ["solve", position, "--method", "cfop", "--colour", colour];
        let lines = stdout(&[&solve, options, &["--explain", "--no-cancel"]].concat());
        lines.lines().next().unwrap().to_owned()
    };
    // Yellow up, then white opposite blue, then the mirror image of the usual scheme.
    for (scheme, face_with_white) in [("YOGWRB", "d"), ("YRWGOB", "f"), ("WOGYRB", "u")] {
        let colour = |face| scheme.chars().nth("URFDLB".find(face).unwrap()).unwrap();
        let typed: String = facelets.chars().map(colour).collect();
        let expected = first_stage(&facelets, face_with_white, &[]);
        let (moves, _) = expected.split_once("//").unwrap();
        for options in [&[][..], &["--centres", "0,0,0,0,0,0"]] {
            let line = first_stage(&typed, "white", options);
            assert!(line.contains("With white on the bottom"), "{line}");
            let rotation = |moves: &str| {
                moves
                    .split(' ')
                    .find(|m| m.starts_with(['x', 'z']))
                    .map(str::to_owned)
            };
            assert_eq!(rotation(&line), rotation(moves), "{scheme}");
        }
    }
}

#[test]
fn shortest_and_all_solutions_of_a_picture_cube_turn_its_centres() {
    let turned = [
        "solve",
        "R U",
        "--centres",
        "3,1,0,0,0,0",
        "--max-length",
        "4",
    ];
    for option in ["--optimal", "--all"] {
        assert_eq!(
            stdout(&["solve", "R U", "--centres", "track", option]),
            "U' R'"
        );
        turnwise().args(turned).arg(option).assert().code(3);
    }
}

#[test]
fn json_stages_join_to_the_solution() {
    let output = stdout(&["solve", SCRAMBLE, "--method", "cubex", "--json"]);
    let answer: Value = serde_json::from_str(&output).unwrap();
    let stages = answer["stages"].as_array().unwrap().iter();
    let moves: Vec<_> = stages.map(|s| s["moves"].as_str().unwrap()).collect();
    assert_eq!(answer["solution"], moves.join(" "));
    assert!(is_solved(&format!("{SCRAMBLE} {}", moves.join(" "))));
}

#[test]
fn a_method_file_solves_another_puzzle_in_any_encoding() {
    let text = "format = 1\r\n\r\n[[stage]]\r\n\tname = 'layer'\r\nsolve = 'DFR DFL DBL DBR'\r\n\
                [[stage]]\r\nname = 'rest'\r\nsolve = 'all'\r\n";
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
    let scramble = "R U F2 R' U2 F R U' F' R2";
    for bytes in [text.as_bytes(), &utf16] {
        let run = with_file(bytes, &["--puzzle", "2x2x2", scramble]);
        let lines = String::from_utf8(run.stdout).unwrap();
        assert!(
            lines.contains("// layer") && lines.contains("// rest"),
            "{lines}"
        );
        let cube = turnwise::Puzzle::named("2x2x2").unwrap();
        let end = cube.parse_position(&format!("{scramble}\n{lines}"));
        assert_eq!(end, Ok(cube.solved()));
    }
}

#[test]
fn faults_have_their_exit_codes() {
    let stage = "format = 1\n[[stage]]\nname = 'block'\nsolve = 'all'\nmoves = ";
    for (moves, code, words) in [("'R,Q'", 1, "line 5"), ("'R,U'", 3, "stage `block`")] {
        let run = with_file(format!("{stage}{moves}").as_bytes(), &["F"]);
        assert_eq!(run.status.code(), Some(code));
        assert!(String::from_utf8_lossy(&run.stderr).contains(words));
    }
    let flipped = "UUUUUUUFURRRRRRRRRFUFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
    let diagnosis = |arguments: &[&str]| {
        let run = turnwise()
            .args(arguments)
            .args([flipped, "--json"])
            .output();
        let answer: Value = serde_json::from_slice(&run.unwrap().stdout).unwrap();
        answer["error"].clone()
    };
    let error = diagnosis(&["solve", "--method", "cfop"]);
    assert_eq!(error["code"], "flipped-edge");
    assert_eq!(error, diagnosis(&["check"]));
}
