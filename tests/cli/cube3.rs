//! Solving the whole 3x3x3: proofs, limits, costs and the table folder, as a user meets them.

use serde_json::Value;

use super::{stdout, turnwise};

const SCRAMBLE: &str = "B' R2 U' F' R2 U B' R B' U2 B2 D L B U' B U2 B' L F";

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&stdout(&[&["solve", "--json"], arguments].concat())).unwrap()
}

fn assert_solves(scramble: &str, solution: &str) {
    assert_eq!(stdout(&["solve", scramble, solution]), "", "{solution}");
}

#[test]
fn a_half_turn_is_two_in_qtm_and_opposite_faces_one_in_axial() {
    for (metric, length) in [("htm", 4), ("qtm", 6), ("axial", 3)] {
        let answer = json(&["--optimal", "--metric", metric, "R2 L U F2"]);
        assert_eq!(
            (&answer["length"], &answer["optimal"]),
            (&length.into(), &true.into()),
            "{metric}"
        );
    }
}

#[test]
fn all_lists_commuting_moves_once() {
    assert_eq!(stdout(&["solve", "--all", "D U"]), "U' D'");
    assert_eq!(
        stdout(&["solve", "--all", "U2 D2 F2 B2 R2 L2"])
            .lines()
            .count(),
        6
    );
}

#[test]
fn a_limit_too_short_exits_with_3() {
    turnwise()
        .args(["solve", "--max-length", "9", SCRAMBLE])
        .assert()
        .code(3)
        .stdout("");
}

#[test]
fn a_memory_limit_too_small_names_the_least() {
    let output = turnwise()
        .args(["solve", "--optimal", "--memory", "1M", SCRAMBLE])
        .assert()
        .code(3);
    assert!(
        String::from_utf8_lossy(&output.get_output().stderr)
            .contains("the least that will do is 8.0 MiB")
    );
    assert_solves(
        SCRAMBLE,
        &stdout(&["solve", "--memory", "8.0 MiB", SCRAMBLE]),
    );
}

#[test]
fn a_robot_gets_its_cost_and_only_its_own_moves() {
    let answer = json(&["--costs", "five-motor", SCRAMBLE]);
    let solution = answer["solution"].as_str().unwrap();
    assert!(
        !solution.contains('U') && answer["cost"].as_f64().unwrap() > 1000.0,
        "{answer}"
    );
    assert_solves(SCRAMBLE, solution);
}

#[test]
fn a_batch_has_the_same_answers_on_any_number_of_threads() {
    let cubes = stdout(&["scramble", "-n", "40", "--seed", "1"]);
    let answers = |threads| {
        let arguments = ["solve", "--batch", "-", "--threads", threads];
        turnwise()
            .args(arguments)
            .write_stdin(&*cubes)
            .assert()
            .success()
            .get_output()
            .stdout
            .clone()
    };
    assert_eq!(answers("1"), answers("3"));
}

#[test]
fn a_damaged_table_costs_a_note_and_not_the_answer() {
    let folder = tempfile::tempdir().unwrap();
    let solve = || {
        turnwise()
            .env("TURNWISE_TABLES", folder.path())
            .args(["solve", SCRAMBLE])
            .assert()
            .success()
            .get_output()
            .clone()
    };
    let before = solve();
    let path = folder.path().join("short-htm-flips.table");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[1000..200_000].fill(0);
    std::fs::write(&path, bytes).unwrap();
    let after = solve();
    assert_eq!(after.stdout, before.stdout);
    assert!(String::from_utf8_lossy(&after.stderr).contains("is damaged"));
}

#[test]
fn building_tables_fails_if_they_cannot_be_stored() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = turnwise()
        .env("TURNWISE_TABLES", file.path().join("tables"))
        .args(["tables", "build", "short", "--memory", "8M"])
        .assert()
        .failure();
    assert!(String::from_utf8_lossy(&output.get_output().stderr).contains("cannot store"));
}

#[test]
fn the_table_folder_keeps_to_its_limit_and_can_be_pruned() {
    let folder = tempfile::tempdir().unwrap();
    let run = |limit: &str, arguments: &[&str]| {
        let mut command = turnwise();
        command.env("TURNWISE_TABLES", folder.path());
        command.env("TURNWISE_TABLES_LIMIT", limit);
        command.args(arguments).assert().success();
        let entries = folder.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names
    };
    std::fs::write(folder.path().join("old.table"), [0; 2000]).unwrap();
    let needed = ["finish-1m", "flips", "slice"].map(|kind| format!("short-htm-{kind}.table"));
    let needed = needed.each_ref().map(String::as_str);
    assert_eq!(
        run("1K", &["solve", "--max-length", "22", SCRAMBLE]),
        needed
    );
    assert_eq!(run("1G", &["tables", "prune"]), needed);
    assert!((1..3).contains(&run("1G", &["tables", "prune", "--keep", "3M"]).len()));
    assert!(run("1G", &["tables", "prune", "--keep", "0"]).is_empty());
}

#[test]
fn each_engine_counts_its_nodes_and_look_ups_alike_on_every_run() {
    for (engine, arguments) in [
        ("short", &["--max-length", "22", "(R U2 F' L D B)12"][..]),
        ("optimal", &["--optimal", "R U2 F' L D B2 R' U"]),
        (
            "general",
            &["--moves", "R,U", "--optimal", "R U R' U R U2 R'"],
        ),
    ] {
        let counts = || {
            let mut command = turnwise();
            command.env("TURNWISE_COUNTS", "1");
            let output = command.args(["solve", "--threads", "1"]).args(arguments);
            let notes = String::from_utf8(output.output().unwrap().stderr).unwrap();
            ["nodes", "look-ups"].map(|kind| {
                let name = format!(" {engine} {kind}");
                let total = notes.lines().find_map(|line| line.strip_suffix(&name));
                total
                    .unwrap()
                    .strip_prefix("note: ")
                    .unwrap()
                    .parse::<u64>()
                    .unwrap()
            })
        };
        let [nodes, look_ups] = counts();
        assert!(0 < nodes && nodes < look_ups, "{engine}");
        assert_eq!(counts(), [nodes, look_ups], "{engine}");
    }
}
