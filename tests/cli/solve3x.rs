//! `turnwise solve3x` and `solve2x`, with every word applied to the file's own permutations.

use std::collections::HashMap;

use turnwise::Random;

use super::group::group_file;
use super::turnwise;

const R_T: &str = "wwwwwwggg rrrggyggy wbbrrrrrr ooowbbwbb ggyoooooo yybyybyyb";

/// A group file's moves, read without the library.
struct Moves(HashMap<String, Vec<usize>>);

impl Moves {
    fn read(name: &str) -> Self {
        let text = std::fs::read_to_string(group_file(name)).unwrap();
        let moves = text
            .lines()
            .filter(|line| line.starts_with(char::is_alphabetic))
            .map(|line| {
                let (label, images) = line.split_once(' ').unwrap();
                (label.to_owned(), numbers(images))
            });
        Self(moves.collect())
    }

    fn apply(&self, mut position: Vec<usize>, word: &str) -> Vec<usize> {
        for step in word.split_whitespace() {
            let bare = step.trim_end_matches('\'');
            let label = bare.trim_end_matches(|c: char| c.is_ascii_digit());
            let images = &self.0[label];
            for _ in 0..bare[label.len()..].parse().unwrap_or(1) {
                for square in &mut position {
                    let from = || images.iter().position(|image| image == square).unwrap();
                    *square = if bare == step {
                        images[*square]
                    } else {
                        from()
                    };
                }
            }
        }
        position
    }

    fn scrambled(&self, random: &mut Random) -> Vec<usize> {
        let mut labels: Vec<&str> = self.0.keys().map(String::as_str).collect();
        labels.sort_unstable();
        let length = 2000 + random.below(2);
        let word: Vec<&str> = (0..length)
            .map(|_| labels[random.below(labels.len())])
            .collect();
        self.apply((0..self.0[labels[0]].len()).collect(), &word.join(" "))
    }
}

fn numbers(text: &str) -> Vec<usize> {
    text.split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

fn line(position: &[usize]) -> String {
    position
        .iter()
        .map(|square| format!("{square} "))
        .collect::<String>()
        + "\n"
}

fn run(arguments: &[&str], input: &str, code: i32) -> String {
    let output = turnwise()
        .args(arguments)
        .write_stdin(input)
        .assert()
        .code(code);
    String::from_utf8_lossy(&output.get_output().stdout).into_owned()
}

fn fields<'a>(output: &'a str, name: &str) -> Vec<&'a str> {
    let values = output
        .lines()
        .filter_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    values.map(str::trim).collect()
}

#[test]
fn words_solve_random_positions_even_at_the_least_effort() {
    let mut random = Random::seeded(3);
    for (name, symmetries, longest) in [
        ("cube2.grp", "6", 14),
        ("cube3.grp", "48", 70),
        ("m24.grp", "1", 30),
        ("pyraminx.grp", "24", 20),
        ("topspin.grp", "2", 300),
    ] {
        let moves = Moves::read(name);
        let positions: Vec<_> = (0..4).map(|_| moves.scrambled(&mut random)).collect();
        let input: String = positions.iter().map(|position| line(position)).collect();
        let output = run(&["solve3x", "-s0", &group_file(name)], &input, 0);
        assert_eq!(fields(&output, "symmetries"), [symmetries], "{name}");
        let words = fields(&output, "solution");
        assert_eq!(words.len(), positions.len());
        for (position, word) in positions.into_iter().zip(words) {
            assert!(moves.apply(position, word).is_sorted(), "{name}: {word}");
        }
        let total: usize = numbers(&fields(&output, "length").join(" ")).iter().sum();
        assert!(total <= 4 * longest, "{name}: {output}");
        assert_eq!(
            run(&["solve3x", "-d", "-s0", &group_file(name)], &input, 0),
            output
        );
    }
}

#[test]
fn a_session_reads_every_form_and_goes_on_after_a_bad_line() {
    let swapped: Vec<usize> = [1, 0].into_iter().chain(2..54).collect();
    let input = format!("R T\n\n# note\n{R_T}\nQ\n{}R R'\n", line(&swapped));
    let output = run(&["solve3x", "-s0", &group_file("cube3.grp")], &input, 1);
    let lines: Vec<&str> = output.lines().collect();
    assert_eq!(
        lines[..4],
        [
            "squares: 54",
            "moves: 6",
            "symmetries: 48",
            "order: 43252003274489856000"
        ]
    );
    assert!(lines[4].starts_with("average: "));
    assert_eq!(lines[5..9], ["solution: T' R'", "length: 2"].repeat(2));
    assert!(lines[9].starts_with("error: line 5: ") && lines[10].starts_with("error: line 6: "));
    assert_eq!(lines[11..], ["solution:", "length: 0"]);
}

#[test]
fn usage_and_bad_files_have_their_exit_codes() {
    let help = run(&["solve3x", "-h"], "", 0);
    assert!(help.starts_with("usage: solve3x [-d] [-s#] perm_grp_desc_file\n"));
    for arguments in [
        &["solve3x"][..],
        &["solve3x", "-q", "a"],
        &["solve3x", "-s", "a"],
        &["solve2x", "-q"],
    ] {
        assert_eq!(run(arguments, "", 2), "");
    }
    assert_eq!(run(&["solve3x", &group_file("orders.tsv")], "", 1), "");
}

#[test]
fn a_web_server_gets_a_page() {
    let page = |query: &str| {
        let mut command = turnwise();
        command
            .args(["solve3x", "-q"])
            .env("GATEWAY_INTERFACE", "CGI/1.1");
        let output = command.env("QUERY_STRING", query).assert().success();
        String::from_utf8_lossy(&output.get_output().stdout).into_owned()
    };
    let answer = page(&format!("cube={}", R_T.replace(' ', "+")));
    assert!(answer.starts_with("Content-Type: text/html; charset=utf-8\n\n"));
    assert!(
        answer.contains("<pre id=\"solution\">T' R'</pre>"),
        "{answer}"
    );
    let refusal = page("cube=%3Cb%3E%22");
    assert!(
        refusal.contains("<p id=\"error\">") && !refusal.contains("<b>"),
        "{refusal}"
    );
    assert!(!page("").contains("id=\"error\""));
}

#[test]
fn solve2x_gives_the_fewest_quarter_turns() {
    let deepest = "0 8 18 21 22 10 19 14 7 3 23 12 5 13 9 4 16 15 17 20 6 11 2 1";
    let input = format!("{deepest}\nR F2\nwgwg gygy rrrr wbwb oooo ybyb\n");
    let output = run(&["solve2x"], &input, 0);
    let words = fields(&output, "solution");
    assert_eq!(fields(&output, "length"), ["14", "3", "1"]);
    assert!(
        Moves::read("cube2.grp")
            .apply(numbers(deepest), words[0])
            .is_sorted()
    );
    assert_eq!(words[1..], ["F2 R'", "R'"]);
}

#[test]
fn solve2x_writes_its_megabyte() {
    let folder = tempfile::tempdir().unwrap();
    turnwise()
        .args(["solve2x", "-w"])
        .current_dir(&folder)
        .assert()
        .success()
        .stdout("");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    let bytes = folder.path().join("pocket.dat").metadata().unwrap().len();
    assert!((3_674_160 / 4..1 << 20).contains(&bytes), "{bytes}");
}
