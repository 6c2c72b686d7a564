//! `turnwise digicube`, against its manual.

use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::{stdout, turnwise};

/// What one execution in `folder` writes to standard output, and its exit code.
fn run_in(folder: &Path, options: &[&str], stdin: &str) -> (String, i32) {
    let mut command = turnwise();
    command.current_dir(folder).arg("digicube").args(options);
    let output = command.write_stdin(stdin).output().unwrap();
    let notes = String::from_utf8_lossy(&output.stderr);
    assert!(
        notes.lines().all(|line| line.starts_with("note:")),
        "{notes}"
    );
    let text = String::from_utf8(output.stdout).unwrap();
    (text, output.status.code().unwrap())
}

/// A new folder with `script` as its input file.
fn folder_with(script: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("diginp.txt"), script).unwrap();
    folder
}

/// `text` on one line, without times and dots.
fn plain(text: &str) -> String {
    let (mut words, mut kept) = (text.split_whitespace(), Vec::new());
    while let Some(word) = words.next() {
        if word == "Time:" {
            words.nth(1);
        } else if word.contains(|c| c != '.') {
            kept.push(word);
        }
    }
    kept.join(" ")
}

fn run(options: &[&str], script: &str, stdin: &str) -> String {
    run_in(folder_with(script).path(), options, stdin).0
}

#[derive(Deserialize)]
struct Case {
    id: String,
    options: Vec<String>,
    script: String,
    #[serde(default)]
    stdin: String,
    expect: Vec<String>,
    #[serde(default)]
    absent: Vec<String>,
}

impl Case {
    fn failure(&self) -> Option<String> {
        let folder = folder_with(&self.script);
        let options: Vec<&str> = self.options.iter().map(String::as_str).collect();
        let (shown, _) = run_in(folder.path(), &options, &self.stdin);
        let log = fs::read_to_string(folder.path().join("digout.txt")).unwrap_or_default();
        let text = plain(&format!("{shown}\n{log}"));
        let mut rest = text.as_str();
        for wanted in &self.expect {
            let Some((_, after)) = rest.split_once(wanted) else {
                return Some(format!("{}: no `{wanted}` in\n{shown}", self.id));
            };
            rest = after;
        }
        let unwanted = self
            .absent
            .iter()
            .find(|&unwanted| text.contains(unwanted))?;
        Some(format!("{}: `{unwanted}` in\n{shown}", self.id))
    }
}

#[test]
fn every_conformance_case_holds() {
    let lines = include_str!("../conformance/digicube.jsonl").lines();
    let cases: Vec<Case> = lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let failures: Vec<String> = cases.iter().filter_map(Case::failure).collect();
    assert_eq!(cases.len(), 205);
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn searches_give_the_manuals_own_answers_and_ranks() {
    for (script, answer) in [
        (
            "-3 5 -3 -3 1 e f1 -5 -5 3 -5 -3 sg",
            "3 5 -3 5 5 -3 5 3 3 1 Moves: 10 Sequences tried: 3,164,868",
        ),
        (
            "p 4 5 6 2 1 6 4 6 4 6 6 2 4 2 3 5 5 5 3 3 1 1 3 4 3 1 5
               4 5 1 2 4 6 5 1 3 1 4 2 4 5 3 2 5 1 3 2 2 1 6 3 6 2 6 sc",
            "1. Anchor: -3 -6 4 -5 -6 -1 4 2. Corners: -1 3 5 1 -5 1 1 3 -1 -5 -3",
        ),
        (
            "p 3 6 3 6 1 4 6 6 4 4 6 6 5 2 5 1 3 1 3 3 5 2 3 1 4 1 2
               5 2 6 5 4 1 2 3 4 5 4 3 1 5 3 6 5 5 2 4 1 4 6 2 1 2 2 k14 s",
            "** Stopped 1 Sequences tried: 184,235,089",
        ),
        ("/13 /14 s", "Moves: 18 Sequences tried: 6"),
        (
            "+m2 p 3 3 1 5 2 5 1 1 2 6 6 3 6 4 2 5 4 5 4 3 6 2 4 1 s",
            "1 3 -5 3 1 -5 3 1 3 -1 5 3 Moves: 12 Sequences tried: 29,653,314",
        ),
        (
            "+m3 p 1 1 1 3 4 4 2 2 3 1 3 3 4 3 4 4 1 4 2 2 2 1 3 2 s",
            "3 -1 2 -3 -1 4 2 3 Reset position Moves: 8 Sequences tried: 1,153,649",
        ),
    ] {
        let shown = plain(&run(&["k"], script, ""));
        assert!(shown.contains(answer), "{shown}");
    }
}

/// The sequences that C4 lists for these answers.
fn back_sequences(answers: &str) -> Vec<String> {
    let shown = run(&["c4", "k"], "", &format!("{answers}\n\n\n\n\n"));
    let (_, list) = shown.split_once("Sequence length:").unwrap();
    list.lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn back_sequences_come_in_the_manuals_numbers() {
    for (length, count) in [(10, 0), (12, 24), (13, 0), (14, 96), (16, 792), (18, 5556)] {
        assert_eq!(back_sequences(&format!("0\n{length}")).len(), count);
    }
    let lines = back_sequences("2\n2\n3\n18");
    let ends = lines.iter().map(|line| line.split_once('^').unwrap().1);
    assert_eq!(ends.collect::<std::collections::HashSet<_>>().len(), 42);
    assert_eq!(lines.len(), 1410);
}

fn totals(shown: &str) -> Vec<usize> {
    let lines = shown
        .lines()
        .filter_map(|line| line.strip_prefix("Moves: "));
    lines
        .map(|line| line.split(' ').next().unwrap().parse().unwrap())
        .collect()
}

#[test]
fn standard_solutions_solve_and_are_no_longer_than_the_manuals() {
    let mut random = ::turnwise::Random::seeded(7);
    let mut script = String::new();
    for _ in 0..200 {
        script.extend(
            (0..80).map(|_| format!("{}{} ", ["", "-"][random.below(2)], 1 + random.below(6))),
        );
        script += "q0 s c1\n";
    }
    let shown = run(&["k"], &script, "");
    assert_eq!(shown.matches("Match mem 1").count(), 200);
    let totals = totals(&shown);
    assert!(
        totals.iter().sum::<usize>() <= 200 * 736 / 10 && totals.iter().all(|&total| total <= 90)
    );
    for line in shown
        .lines()
        .filter(|line| line.contains("Corners") || line.contains("Edges"))
    {
        let moves = line.split_once(':').unwrap().1.split(">>").next().unwrap();
        assert!(!moves.contains(['2', '4', '6']), "{line}");
    }
}

#[test]
fn stored_flips_have_the_known_lengths() {
    let edges = ["13", "14", "15", "16", "23", "25", "35", "36", "45"];
    for (size, counts) in [(2, [24, 12, 0]), (4, [33, 57, 36])] {
        let mut script = String::new();
        for set in (0u32..512).filter(|set| set.count_ones() == size) {
            script.extend(
                (0..9)
                    .filter(|edge| set >> edge & 1 == 1)
                    .map(|edge| format!("/{} ", edges[edge])),
            );
            script += "s\n";
        }
        let totals = totals(&run(&["k"], &script, ""));
        let count = |length| totals.iter().filter(|&&total| total == length).count();
        assert_eq!([16, 18, 20].map(count), counts);
    }
}

#[test]
fn a_goal_that_cannot_be_reached_stops_at_once() {
    let shown = plain(&run(&["k"], "/13 ^135=999 e f1 1 t2 k20 sg c2", ""));
    assert!(
        shown.contains("** Stopped") && shown.ends_with("Match mem 2: 1 move"),
        "{shown}"
    );
}

#[test]
fn a_loop_done_at_once_agrees_with_one_done_in_turn() {
    let shown = run(
        &["k"],
        "[1001 1 (3) -6] t1 q q0 f2 cc99 [1001 1 (3) -6] c1 [999999999]",
        "",
    );
    let counts = "2,002 moves, 1,001 turns, 1,001 cycles";
    assert_eq!(
        shown,
        format!("{counts}\nClear count\nMatch mem 1: {counts}\n")
    );
}

#[test]
fn scripts_run_however_windows_saved_them() {
    let script = "* Note\n[2\t1\n3] L\"Größe\"\nQ\n";
    let marked = format!("\u{feff}{}", script.replace('\n', "\r\n"));
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        script.into(),
        marked.clone().into(),
        format!("{script}\x1a").into(),
        wide,
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("My Files")).unwrap();
        fs::write(folder.path().join("My Files/SCRIPT.TXT"), bytes).unwrap();
        let shown = run_in(folder.path(), &["imy files\\script"], "");
        assert_eq!(shown, ("Größe\n4 moves, 2 cycles\n".into(), 0));
    }
}

#[test]
fn an_error_names_its_place_and_sets_the_exit_code() {
    let shown = run_in(folder_with("1 3\n[2 (1) 7]").path(), &["m1"], "");
    assert_eq!(
        shown,
        ("Invalid move\n  diginp.txt, line 2: [2 (1) 7\n".into(), 1)
    );
}

#[test]
fn a_typed_error_changes_nothing() {
    let typed = "1\nt5\np1 2 2 2\n^13=12\n3 5 d\n[2 1] 3\n[2 q]\nd\"x\"\n+m3 d\nsg5\nc5\n";
    let shown = plain(&run(&["i", "k"], "", typed));
    assert!(shown.contains("> c5 Match mem 5: 1 move >"), "{shown}");
}

#[test]
fn the_log_is_emptied_only_by_n_and_is_never_the_input() {
    let folder = folder_with("l\"new\"");
    let log = folder.path().join("digout.txt");
    let old = "old\n".repeat(600_000);
    fs::write(&log, &old).unwrap();
    let (shown, _) = run_in(folder.path(), &["m1"], "");
    assert_eq!(shown, "new\nReminder: digout.txt is over 2 MB\n");
    assert!(fs::read_to_string(&log).unwrap() == old + "new\n");
    run_in(folder.path(), &["n"], "");
    assert_eq!(fs::read_to_string(&log).unwrap(), "new\n");
    assert_eq!(run_in(folder.path(), &["n", "odiginp"], "").1, 1);
    assert_eq!(run_in(folder.path(), &["k"], "").0, "new\n");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_loop_and_not_the_session() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let folder = folder_with("");
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnwise"));
    command
        .current_dir(folder.path())
        .args(["digicube", "i", "k"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let typed = b"cc1\n[999999999 1 3 3 -4 6 -4]\ncc\nx\n";
    child.stdin.take().unwrap().write_all(typed).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    lines.find(|line| line.starts_with("Match")).unwrap();
    let sent = Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status();
    assert!(sent.unwrap().success());
    let rest: Vec<String> = lines.filter(|line| !line.starts_with("Match")).collect();
    assert_eq!(
        rest,
        ["** Stopped", "> cc", "CC: 1", "> x", "End interactive"]
    );
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_main_commands_agree_with_digicube_on_its_notation() {
    for (model, puzzle) in [("m1", "3x3x3"), ("m2", "2x2x2"), ("m3", "pyraminx")] {
        let moves = "1 -3 [2 4 2] -1";
        let listed = plain(&run(&[model, "k"], &format!("{moves} d"), ""));
        let pieces = run(&[model, "k"], &format!("{moves} u"), "");
        for text in [moves, &listed, &pieces] {
            let shown = stdout(&[
                "show", "--puzzle", puzzle, "--from", "digicube", "--as", "digicube", text,
            ]);
            assert_eq!(plain(&shown), listed, "{puzzle}: {text}");
        }
    }
    let list = |puzzle, moves| {
        plain(&stdout(&[
            "show", "--puzzle", puzzle, "--as", "digicube", moves,
        ]))
    };
    assert_eq!(
        list("2x2x2", "R F'"),
        plain(&run(&["m2", "k"], "1 -3 d", ""))
    );
    // A corner turns against the face across from it, and a tip does not show.
    assert_eq!(
        list("pyraminx", "U l"),
        plain(&run(&["m3", "k"], "4 (-4) d", ""))
    );
}

#[test]
fn algs_keep_their_effect_in_digits() {
    let alg = "R U2 M' E S2 Rw Dw' x y' z2";
    let digits = stdout(&["alg", "expand", "--as", "digicube", alg]);
    let listed = stdout(&["show", "--as", "digicube", alg]);
    assert_eq!(
        plain(&run(&["k"], &format!("{digits} d"), "")),
        plain(&listed)
    );
}
