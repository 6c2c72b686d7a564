//! What `show` prints reads back, and batches as people have them.

use turnwise::{Alg, Puzzle, Random};

use crate::{stdout, turnwise};

/// The exit code, standard output and standard error.
fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let output = turnwise()
        .args(arguments)
        .write_stdin(input)
        .output()
        .unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
    (
        output.status.code().unwrap(),
        text(&output.stdout),
        text(&output.stderr),
    )
}

/// The forms that `show --as` takes, as its refusal of another lists them.
fn forms() -> Vec<String> {
    let (_, _, refusal) = run(&["show", "--as", "?"], "");
    let (_, list) = refusal.split_once("possible values: ").unwrap();
    list.split(']')
        .next()
        .unwrap()
        .split(", ")
        .map(String::from)
        .collect()
}

#[test]
fn every_form_of_every_puzzle_reads_back() {
    let (forms, mut random) = (forms(), Random::seeded(14));
    assert!(forms.len() >= 7, "{forms:?}");
    for &name in Puzzle::NAMES
        .iter()
        .filter(|it| Puzzle::named(it).unwrap().stickers().is_ok())
    {
        let moves: &[&str] = match name {
            "4x4x4" | "5x5x5" | "6x6x6" | "7x7x7" => &["R", "U'", "F2", "Rw", "Dw'", "Bw"],
            "megaminx" => &["R", "U'", "F2", "DL", "DBR'", "BL"],
            _ => &["R", "U'", "L", "B'"],
        };
        let scramble: Vec<&str> = (0..30).map(|_| moves[random.below(moves.len())]).collect();
        let scramble = scramble.join(" ");
        let show = |form: &str, from: &[&str], input: &str| {
            run(
                &[&["show", "--puzzle", name, "--as", form], from].concat(),
                input,
            )
        };
        let truth = show("facelets", &[], &scramble);
        for form in &forms {
            let (code, shown, _) = show(form, &[], &scramble);
            let is_classic = ["reid", "digicube", "cubex"].contains(&form.as_str());
            assert!(
                code == 0 || is_classic && name != "3x3x3",
                "{name} as {form}"
            );
            let from: &[&str] = match form.as_str() {
                "digicube" | "cubex" | "twizzle" | "array" => &["--from", form],
                _ => &[],
            };
            if code == 0 {
                // Digicube's Pyraminx has no tips, and its 2x2x2 names the faces by one corner.
                let back = show(form, from, &shown);
                assert_eq!(
                    (back.0, &back.1),
                    (0, &shown),
                    "{name} as {form}: {}",
                    back.2
                );
                if form != "digicube" || name == "3x3x3" {
                    assert_eq!(show("facelets", from, &shown), truth, "{name} as {form}");
                }
            }
        }
    }
}

#[test]
fn a_column_is_chosen_by_name_or_number() {
    let table = "scramble,solution\nR U,U' R'\nF D,D' F'\n";
    let solve = |more: &[&str]| run(&[&["solve", "--batch", "-"], more].concat(), table);
    let (code, out, errors) = solve(&[]);
    assert!(
        code == 2 && out.is_empty() && errors.contains("--column"),
        "{errors}"
    );
    assert_eq!(solve(&["--column", "scramble"]).1, "U' R'\nD' F'");
    assert_eq!(solve(&["--column", "2"]).1, "R U\nF D");
    assert_eq!(run(&["solve", "--column", "2", "R"], "").0, 2);
    assert_eq!(solve(&["--column", "0"]).0, 2);
}

#[test]
fn our_own_json_lines_are_a_batch() {
    let lines = run(&["show", "--json", "--batch", "-"], "R U\nF'").1;
    let solutions = run(&["solve", "--batch", "-"], &lines).1;
    let inverse = |moves: &str| moves.parse::<Alg>().unwrap().inverse().to_string();
    assert!(
        solutions.lines().map(inverse).eq(["R U", "F'"]),
        "{solutions}"
    );
}

#[test]
fn long_lists_keep_their_lines_apart() {
    let list = [
        "solve",
        "--all",
        "--json",
        "--goal",
        "eo:fb",
        "--max-length",
        "5",
    ];
    let batch = [&list[..], &["--threads", "3", "--batch", "-"]].concat();
    let lines = run(&batch, "F\nF'\nB\n").1;
    assert!(
        lines.lines().all(|line| line.len() > 64 << 10),
        "{}",
        lines.len()
    );
    let alone = ["F", "F'", "B"].map(|scramble| stdout(&[&list[..], &[scramble]].concat()));
    assert!(lines.lines().eq(&alone));
}
