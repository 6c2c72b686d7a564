//! Puzzles, their files, and `turnwise group`, against published orders and counts.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use turnwise::{Alg, ErrorKind, Group, MoveSet, Puzzle, Random};

use super::{stdout, turnwise};

pub(super) fn group_file(name: &str) -> String {
    let root = env!("CARGO_MANIFEST_DIR");
    format!("{root}/tests/conformance/groups/{name}")
}

/// The output of a command whose arguments hold no spaces.
fn group(line: &str) -> String {
    stdout(&[&["group"], &line.split(' ').collect::<Vec<_>>()[..]].concat())
}

fn counts(line: &str) -> Vec<u64> {
    let count = |(depth, row): (usize, &str)| {
        let rest = row.strip_prefix(&format!("{depth}\t")).unwrap();
        rest.parse().unwrap()
    };
    let output = group(&format!("distances {line}"));
    output.lines().enumerate().map(count).collect()
}

fn refusal(arguments: &[&str], code: i32) -> String {
    let output = turnwise().args(arguments).assert().code(code);
    String::from_utf8_lossy(&output.get_output().stderr).into_owned()
}

fn saved(name: &str, contents: impl AsRef<[u8]>) -> String {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, contents).unwrap();
    path.to_string_lossy().into_owned()
}

#[test]
fn the_orders_of_group_files_are_gaps() {
    let orders = std::fs::read_to_string(group_file("orders.tsv")).unwrap();
    for (file, order) in orders.lines().map(|line| line.split_once('\t').unwrap()) {
        let puzzle = Puzzle::open(group_file(file)).unwrap();
        assert_eq!(Group::new(&puzzle).order().unwrap(), order, "{file}");
    }
}

#[test]
fn built_in_puzzles_have_their_published_numbers_of_positions() {
    for (name, order) in [
        ("2x2x2", "3674160"),
        ("3x3x3", "43252003274489856000"),
        ("4x4x4", "7401196841564901869874093974498574336000000000"),
        (
            "5x5x5",
            "282870942277741856536180333107150328293127731985672134721536000000000000000",
        ),
        ("pyraminx", "75582720"),
        ("skewb", "3149280"),
        (
            "megaminx",
            "100669616553523347122516032313645505168688116411019768627200000000000",
        ),
    ] {
        let puzzle = Puzzle::named(name).unwrap();
        assert_eq!(Group::new(&puzzle).order().unwrap(), order, "{name}");
    }
    for (options, order) in [
        ("--moves R,U", "73483200"),
        ("--moves M,U", "184320"),
        ("--moves U,D,R2,L2,F2,B2", "19508428800"),
        ("--moves U2,D2,R2,L2,F2,B2", "663552"),
        ("--distinct", "88580102706155225088000"),
        ("--puzzle 2x2x2 --moves U,R,F,D,L,B", "3674160"),
        ("--puzzle 2x2x2 --moves U,R,F,D,L,B --distinct", "88179840"),
    ] {
        assert_eq!(group(&format!("order {options}")), order, "{options}");
    }
}

#[test]
fn an_alg_in_brackets_is_one_generator() {
    // A commutator of two faces has order 6, and `R U` has order 105.
    assert_eq!(group("order --moves [R,U]"), "6");
    assert_eq!(group("order --moves (RU)"), "105");
    assert_eq!(group("order --moves (RU)5,(RU)7"), "105");
    assert_eq!(counts("--moves [R,U]"), [1, 5]);
    assert_eq!(counts("--moves [R,U] --metric qtm"), [1, 2, 2, 1]);
    assert_eq!(group("contains --moves [R,U] U R U' R'"), "yes");
    refusal(&["group", "contains", "--moves", "[R,U]", "R"], 3);
    assert!(refusal(&["group", "order", "--moves", "(R,U)"], 1).contains("ambiguous"));

    let file = saved("algs.tws", group("export --moves (RU),[R,F]"));
    let order = stdout(&["group", "order", "--puzzle", &file]);
    assert_eq!(order, group("order --moves (RU),[R,F]"));
}

#[test]
fn solutions_and_scrambles_keep_generators_in_brackets() {
    let solution = stdout(&["solve", "--moves", "(R U),[R,F]", "R U R U [R,F]"]);
    assert_eq!(solution, "([R, F])' (R U)2'");
    let solution = stdout(&["solve", "--moves", "R", "--free", "(U D)", "R U D"]);
    assert_eq!(solution, "(U D)' R'");

    let list = "(R2 U2),[F2,D2]";
    let scrambles = stdout(&["scramble", "--moves", list, "--seed", "1", "-n", "3"]);
    for scramble in scrambles.lines() {
        assert!(scramble.starts_with(['(', '[']), "{scramble}");
        assert_eq!(
            stdout(&["group", "contains", "--moves", list, scramble]),
            "yes"
        );
    }
}

#[test]
fn an_answer_without_proof_says_that_it_is_probable() {
    // Every way to shuffle 24 packs of 24 cards, and the cards within each.
    let cycle = |points: Vec<usize>| format!("{points:?}").replace('[', "(").replace(']', ")");
    let across = |packs: usize| -> String {
        let card = |card| cycle((0..packs).map(|pack| 24 * pack + card).collect());
        (1..=24).map(card).collect()
    };
    let within = cycle((1..=24).collect());
    let text = format!("Group((1,2), {within}, {}, {});", across(2), across(24));
    let file = saved("packs.g", text);
    let order = ["group", "order", "--json", "--puzzle", &file];
    let output = turnwise().args(order).assert().success();
    assert!(String::from_utf8_lossy(&output.get_output().stdout).contains(r#""probable":true"#));
    assert!(String::from_utf8_lossy(&output.get_output().stderr).contains("not proven"));
    assert!(!group("order --json --puzzle 7x7x7").contains("probable"));
}

#[test]
fn distances_are_the_published_ones() {
    assert_eq!(
        counts("--puzzle 2x2x2"),
        [
            1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644
        ]
    );
    assert_eq!(counts("--puzzle 2x2x2 --metric qtm")[13..], [90280, 276]);
    assert_eq!(
        counts("--puzzle skewb"),
        [
            1, 8, 48, 288, 1728, 10248, 59304, 315198, 1225483, 1455856, 81028, 90
        ]
    );
    assert_eq!(
        counts("--puzzle pyraminx --moves U,L,R,B"),
        [
            1, 8, 48, 288, 1728, 9896, 51808, 220111, 480467, 166276, 2457, 32
        ]
    );
    assert_eq!(counts("--max-length 4"), [1, 18, 243, 3240, 43239]);
    assert_eq!(
        counts("--max-length 4 --metric qtm"),
        [1, 12, 114, 1068, 10011]
    );
    assert_eq!(counts("--max-length 2 --puzzle 4x4x4"), [1, 27, 567]);
    assert_eq!(
        counts("--max-length 3 --puzzle 2x2x2 --moves U,R,F,D,L,B"),
        [1, 9, 54, 321]
    );
}

#[test]
fn a_half_turn_alone_costs_two_quarter_turns() {
    let halves = counts("--moves R2,U2,F2");
    let doubled: Vec<u64> = halves
        .iter()
        .flat_map(|&count| [0, count])
        .skip(1)
        .collect();
    assert_eq!(halves.iter().sum::<u64>(), 2592);
    assert_eq!(counts("--moves R2,U2,F2 --metric qtm"), doubled);
}

#[test]
fn counting_stops_at_the_last_distance_that_fits() {
    let output = turnwise()
        .args(["group", "distances", "--memory", "1M"])
        .assert()
        .code(3);
    let output = output.stdout("0\t1\n1\t18\n2\t243\n3\t3240\n4\t43239\n");
    assert!(String::from_utf8_lossy(&output.get_output().stderr).contains("do not fit in 1.0 MiB"));
}

/// A small random puzzle with identical pieces and hidden twists, and each move as numbers.
fn random_puzzle(random: &mut Random) -> (String, Vec<usize>, Vec<[Vec<usize>; 2]>) {
    let row = |items: &[usize], add| {
        items
            .iter()
            .map(|it| format!("{} ", it + add))
            .collect::<String>()
    };
    let kinds = 2 + random.below(5);
    let labels: Vec<usize> = (0..5).map(|_| random.below(kinds)).collect();
    let twists: String = labels
        .iter()
        .map(|&it| if it == 0 { "? " } else { "0 " })
        .collect();
    let mut text = format!("Set A 5 2\nSolved\nA\n{}\n{twists}\nEnd\n", row(&labels, 1));
    let mut moves = Vec::new();
    for name in ["P", "Q"] {
        let mut from: Vec<usize> = (0..5).collect();
        let first = random.below(4);
        random.shuffle(&mut from[first..]);
        let flips: Vec<usize> = (0..5).map(|_| random.below(4) / 3).collect();
        text += &format!(
            "MoveTransformation {name}\nA\n{}\n{}\nEnd\n",
            row(&from, 0),
            row(&flips, 0)
        );
        moves.push([from, flips]);
    }
    (text, labels, moves)
}

#[test]
fn order_and_membership_with_identical_pieces_agree_with_a_plain_search() {
    let mut random = Random::seeded(4);
    for _ in 0..150 {
        let (text, labels, moves) = random_puzzle(&mut random);
        let seen = |label: usize, flip: usize| (label, if label == 0 { 0 } else { flip % 2 });
        let solved: Vec<_> = labels.iter().map(|&label| (label, 0)).collect();
        let (mut reached, mut waiting) = (HashSet::from([solved.clone()]), vec![solved.clone()]);
        while let Some(state) = waiting.pop() {
            for [from, flips] in &moves {
                let slots = from.iter().zip(flips);
                let next: Vec<_> = slots
                    .map(|(&it, flip)| seen(state[it].0, state[it].1 + flip))
                    .collect();
                if reached.insert(next.clone()) {
                    waiting.push(next);
                }
            }
        }
        let puzzle = Puzzle::parse("random", &text).unwrap();
        let group = Group::new(&puzzle);
        assert_eq!(group.order().unwrap(), reached.len().to_string(), "{text}");
        for _ in 0..20 {
            let mut state: Vec<_> = labels
                .iter()
                .map(|&it| seen(it, random.below(5) / 4))
                .collect();
            let first = random.below(5);
            random.shuffle(&mut state[first..]);
            let pieces: String = state.iter().map(|it| format!("{} ", it.0 + 1)).collect();
            let flips: String = state.iter().map(|it| format!("{} ", it.1)).collect();
            let scramble = format!("Scramble s\nA\n{pieces}\n{flips}\nEnd");
            let verdict = group.contains(&puzzle.parse_position(&scramble).unwrap());
            assert_eq!(
                verdict.is_ok(),
                reached.contains(&state),
                "{text}{scramble}"
            );
        }
    }
}

#[test]
fn a_position_outside_a_group_gets_the_reason() {
    assert_eq!(group("contains --moves R,U R U' R2"), "yes");
    for (moves, position, reason) in [
        ("R,U", "F", "U and R never move the piece at"),
        ("U,D,R,L", "F R U R' U' F'", "never flip any of the edges"),
        ("U2,D2,R2,L2,F2,B2", "U", "never take the piece at"),
        (
            "R,U",
            "R U R' U' R' F R2 U' R' U' R U R' F'",
            "each piece alone",
        ),
    ] {
        let message = refusal(&["group", "contains", "--moves", moves, position], 3);
        assert!(message.contains(reason), "{message}");
    }
    for (puzzle, position, reason) in [
        ("2x2x2", "(1,2,3)", "twists of the corners do not add up"),
        ("megaminx", "(1,4)(2,5)(3,6)", "parity"),
        ("2x2x2", "(1,4)", "do not take the piece"),
    ] {
        let message = refusal(&["group", "contains", "--puzzle", puzzle, position], 1);
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn random_positions_are_uniform() {
    let cube = Puzzle::cube();
    let group = Group::generated_by(&cube, &MoveSet::parse(&cube, "R2,U2").unwrap());
    let (mut random, mut tally) = (Random::seeded(1), HashMap::new());
    for _ in 0..2400 {
        let position = group.random(&mut random).unwrap();
        *tally.entry(position.to_cube().unwrap()).or_insert(0) += 1;
    }
    assert_eq!(tally.len(), 12);
    assert!(
        tally.values().all(|count| (150..250).contains(count)),
        "{tally:?}"
    );
}

#[test]
fn stickers_read_back_in_any_colours() {
    for (name, scramble) in [
        ("2x2x2", "R U' F2 D L"),
        ("4x4x4", "Rw U' 2F D2 Lw B x"),
        ("5x5x5", "Rw U' M D2 3Fw B"),
        ("pyraminx", "U L' r B u'"),
        ("skewb", "R U' L B R'"),
        ("megaminx", "R++ D-- U' F2 DBR"),
    ] {
        let puzzle = Puzzle::named(name).unwrap();
        let stickers = stdout(&["show", "--puzzle", name, "--as", "facelets", scramble]);
        let position = puzzle.parse_position(scramble).unwrap();
        assert_eq!(
            puzzle.parse_position(&stickers).unwrap(),
            position,
            "{name}"
        );
        let recoloured: String = stickers
            .bytes()
            .map(|it| char::from(b'z' - (it - b'A')))
            .collect();
        let undo: Alg = puzzle.parse_alg(scramble).unwrap().inverse();
        let solved = puzzle
            .parse_position(&recoloured)
            .unwrap()
            .apply(&undo)
            .unwrap();
        let still = MoveSet::parse(&puzzle, "U").unwrap();
        assert_eq!(
            Group::generated_by(&puzzle, &still).contains(&solved),
            Ok(()),
            "{name}"
        );
    }
    let error = Puzzle::named("2x2")
        .unwrap()
        .parse_position("UUURURRRFFFFDDDDLLLLBBBB");
    assert_eq!(error.unwrap_err().kind(), ErrorKind::ImpossiblePiece);
}

#[test]
fn stickers_of_pieces_given_in_part_count_or_are_refused() {
    let show = |text| ["show", "--puzzle", "2x2x2", "--as", "facelets", text];
    for text in ["UUUU????????????????????", "UUUU??RR??FFDDDD??LL??BB"] {
        assert_eq!(stdout(&show(text)), text);
    }
    let vague = "U???????????????????????";
    assert_eq!(stdout(&show(vague)), vague);
    let solve = ["solve", "--puzzle", "2x2x2", vague];
    assert!(refusal(&solve, 1).contains("all its stickers or none"));
}

#[test]
fn exports_define_the_same_group() {
    for options in ["--moves R,U,F2", "--puzzle skewb", "--puzzle pyraminx"] {
        let (order, depths) = (
            group(&format!("order {options}")),
            counts(&format!("--max-length 3 {options}")),
        );
        for form in ["tws", "grp", "gap"] {
            let text = group(&format!("export --as {form} {options}"));
            let file = saved(&format!("exported.{form}"), text);
            assert_eq!(
                stdout(&["group", "order", "--puzzle", &file]),
                order,
                "{options} {form}"
            );
            let rows = stdout(&["group", "distances", "--max-length", "3", "--puzzle", &file]);
            assert!(
                rows.ends_with(&format!("3\t{}", depths[3])),
                "{options} {form}"
            );
        }
    }
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let text = std::fs::read_to_string(group_file("m24.grp")).unwrap();
    let messy = format!(
        "\u{feff}\r\n{}",
        text.replace('\n', " \r\n\r\n").replace(' ', "\t")
    );
    let wide: Vec<u8> = messy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [saved("messy.grp", &messy), saved("wide.grp", wide)] {
        assert_eq!(stdout(&["group", "order", "--puzzle", &file]), "244823040");
    }
}

#[test]
fn twists_count_from_the_solved_block() {
    let text =
        "Set A 2 3\nSolved\nA\n1 1\n0 1\nEnd\nMove S\nA\n2 1\n1 2\nEnd\nMove T\nA\n1 2\n1 0\nEnd";
    let puzzle = Puzzle::parse("offsets", text).unwrap();
    assert_eq!(puzzle.parse_position("S").unwrap(), puzzle.solved());
    let scramble = puzzle
        .parse_position("Scramble s\nA\n1 1\n1 1\nEnd")
        .unwrap();
    assert_eq!(scramble, puzzle.parse_position("T").unwrap());
}

#[test]
fn a_malformed_file_gets_its_line_and_cause() {
    for (text, message) in [
        ("3\nA 1 2 2", "line 2: 2 appears twice"),
        ("A 1 2 0\n\nB 0 1", "line 3: expected 3 numbers, found 2"),
        ("A 1 2 3", "line 1: 3 is not from 0 to 2"),
        ("A 1 0\nA 0 1", "line 2: there is already a move `A`"),
        ("A2 1 0", "line 1: expected a move's label"),
        ("A 1 0\n* 0 1", "line 2: the `*` line must be the first"),
        ("A 1 0 2\n> 0 2 1", "line 2: this `>` does not turn `A`"),
        ("3 # squares", "no move"),
        (
            "10001",
            "line 1: the puzzle is past the limit of 10,000 points",
        ),
        ("a := (1,2);\nb := (2,3,2);", "line 2: 2 appears twice"),
        ("Group((1,2), c)", "line 1: expected cycles"),
        (
            "Set A 2 1\nSolved\nA\n1 2",
            "line 2: this `Solved` has no `End`",
        ),
        (
            "Set A 2 2\nSolved\nEnd\nMove M\nA\n2 1\n0 2\nEnd",
            "line 7: the orientation 2",
        ),
        ("Set A 2 1\nSolved\nEnd\nIllegal B 1 2", "line 4: "),
    ] {
        let error = Puzzle::parse("bad", text).unwrap_err();
        assert!(error.message().contains(message), "{text}: {error}");
    }
}
