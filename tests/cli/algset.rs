//! `turnwise algset`.

use std::path::Path;

use serde_json::Value;
use turnwise::{Face, Puzzle};

use super::{files_under, stdout, turnwise};

fn cases(arguments: &[&str]) -> Vec<Value> {
    let lines = stdout(&[&["algset", "--json", "--memory", "64M"], arguments].concat());
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn each_alg_solves_the_stickers_printed_beside_it() {
    let cube = Puzzle::cube();
    for set in ["pll", "oll", "f2l", "cmll"] {
        let mut checked = 0;
        for case in cases(&[set, "--max-length", "10", "--algs", "2"]) {
            let facelets = case["facelets"].as_str().unwrap();
            for alg in case["algs"].as_array().unwrap() {
                let moves = alg["moves"].as_str().unwrap();
                let undone_by = |last: &str| {
                    let undone = cube.parse_alg(&format!("({moves} {last})'")).unwrap();
                    let stickers = cube
                        .solved()
                        .apply(&undone)
                        .unwrap()
                        .to_cube()
                        .unwrap()
                        .stickers();
                    let fits = |(face, letter): (&Face, char)| {
                        letter == '?' || face.to_string() == letter.to_string()
                    };
                    stickers.iter().zip(facelets.chars()).all(fits)
                };
                assert!(["", "U", "U2", "U'"].into_iter().any(undone_by), "{case}");
                let turns = moves.split(' ').skip_while(|turn| turn.starts_with('U'));
                assert_eq!(alg["length"], turns.count(), "{case}");
                checked += 1;
            }
        }
        assert!(checked >= 8, "{set}");
    }
}

#[test]
fn shards_deal_out_the_cases() {
    let whole = cases(&["f2l"]);
    for share in 1..=3 {
        let dealt: Vec<Value> = whole.iter().skip(share - 1).step_by(3).cloned().collect();
        assert_eq!(cases(&["f2l", "--shard", &format!("{share}/3")]), dealt);
    }
}

#[test]
fn names_from_a_file_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    let text = "\u{feff}format = 1\r\nname = '<script>'\r\nfree = 'U'\r\n[cases]\r\n\
                '=1+2,\"<b>\"' = \"R U R' U R U2 R' // @home & away\"\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&path, utf16).unwrap();
    let written = |form| stdout(&["algset", path.to_str().unwrap(), "--as", form]);
    let row = written("csv").lines().nth(1).unwrap().to_owned();
    assert!(
        row.starts_with("\"'=1+2,\"\"<b>\"\"\",'@home & away,") && row.ends_with(",7"),
        "{row}"
    );
    let html = written("html");
    assert!(!html.contains("<script") && !html.contains("<b>") && html.contains("&lt;b&gt;"));
    assert_eq!(html.matches("<svg").count(), 1);
}

#[test]
fn exit_codes_say_what_went_wrong() {
    for (arguments, code) in [
        (&["nothing"][..], 1),
        (&["pll", "--case", "Q"], 1),
        (&["pll", "--algs", "0"], 2),
        (&["pll", "--case", "T", "--moves", "R,U"], 3),
        (&["pll", "--max-length", "8"], 3),
    ] {
        turnwise().arg("algset").args(arguments).assert().code(code);
    }
}

#[test]
fn scrambles_of_a_set_disturb_only_its_pieces() {
    let scrambles = stdout(&["scramble", "--set", "pll", "-n", "5", "--seed", "1"]);
    for scramble in scrambles.lines() {
        let position = Puzzle::cube().parse_position(scramble).unwrap();
        let stickers = position.to_cube().unwrap().stickers();
        let moved: Vec<_> = (0..54)
            .filter(|&at| stickers[at] != Face::ALL[at / 9])
            .collect();
        assert!(!moved.is_empty() && moved.iter().all(|at| at % 9 < 3 && at / 9 % 3 != 0));
    }
    assert_eq!(scrambles.lines().count(), 5);
}

/// `tests/formats/algset-1` has what the first release saved when these commands were cut short.
#[test]
fn released_progress_is_found_and_finished_on_every_kind_of_puzzle() {
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/algset-1");
    let tables = tempfile::tempdir().unwrap();
    let progress = tables.path().join("progress");
    std::fs::create_dir(&progress).unwrap();
    for file in files_under(&released, "json") {
        std::fs::copy(&file, progress.join(file.file_name().unwrap())).unwrap();
    }
    for command in include_str!("../formats/algset-1/commands.txt").lines() {
        let [resumed, fresh] = [(); 2].map(|()| {
            let mut run = turnwise();
            run.current_dir(&released)
                .env("TURNWISE_TABLES", tables.path());
            run.arg("algset").args(command.split(' ')).output().unwrap()
        });
        let notes = String::from_utf8_lossy(&resumed.stderr);
        assert!(notes.contains("going on from saved"), "{command}: {notes}");
        assert!(fresh.status.success(), "{command}");
        assert_eq!(resumed.stdout, fresh.stdout, "{command}");
    }
    assert_eq!(progress.read_dir().unwrap().count(), 0);
}

#[test]
fn other_free_turns_leave_a_set_its_positions() {
    // With nothing free, every position but the solved one is a case.
    for (set, positions) in [("pll", 288), ("oll", 216), ("coll", 648), ("zbll", 7776)] {
        assert_eq!(cases(&[set, "--list", "--free", ""]).len(), positions - 1);
    }
    for free in ["U2", "D", "y", "U,y"] {
        assert_eq!(cases(&["pll", "--list", "--free", free])[0]["name"], "Aa");
    }
}

#[test]
fn by_ease_the_usual_algs_come_first_and_a_scramble_hides_them() {
    let usual = "R U R' U R U2 R'";
    let sheet = stdout(&[
        "algset",
        "oll",
        "--case",
        "oll27",
        "--rank",
        "ease",
        "--max-length",
        "9",
        "--json",
    ]);
    let algs = &serde_json::from_str::<serde_json::Value>(&sheet).unwrap()["algs"];
    assert_eq!(algs[0]["moves"], usual);
    assert_eq!(
        algs[0]["effort"].to_string(),
        stdout(&["alg", "ease", usual])
    );
    for scramble in stdout(&["scramble", "--set", "oll", "--case", "sune", "-n", "3"]).lines() {
        assert!(scramble.split(' ').count() > 12, "{scramble}");
        let solution = stdout(&[
            "solve", "--goal", "oll:u", "--free", "U", "--json", scramble,
        ]);
        assert!(solution.contains(r#""length":7"#), "{solution}");
    }
}
