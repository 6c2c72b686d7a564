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
