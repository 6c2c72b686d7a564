//! Every parser against mutated input. `TURNWISE_FUZZ` is the number of inputs for each, and
//! `TURNWISE_FUZZ_SEED` their seed.

mod mutate;

use std::fs;

use mutate::{fuzz, mutated, random, rounds};
use turnwise::{Alg, AlgSet, Costs, Cube, Ease, Form, Goal, Method, MoveSet, PositionReader};
use turnwise::{Problem, Puzzle, Result, Solver, TableFolder};

const STICKERS: &str = "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB";
const PARTIAL: &str = "UUUUUUUUU???RRRRRR???FFFFFFDDDDDDDDD???LLLLLL???BBBBBB";
const PIECES: &str = "UF UR UB UL DF DR DB DL RF FL RB BL UFR URB UBL ULF DRF DFL DLB DBR";
const SETS: &str = "Name demo\nSet EDGE 3 2\nSet DOT 2 1\n\nSolved\nEDGE\n1 2 2\n0 0 0\nEnd\n\n\
    Move A\nEDGE\n2 3 1\n1 1 0\nDOT\n2 1\nEnd\n\nMove B\nEDGE\n2 1 3\nEnd\n";

/// Whatever is read is also written in each form, which a value that is not well made would break.
fn fuzz_positions(reader: PositionReader, samples: &'static [&'static str]) {
    fuzz(samples, move |text| {
        let position = reader.read(text)?;
        let _ = (position.facelets(), position.reid(), position.to_cube());
        Ok(())
    });
}

fn cube_reader() -> PositionReader {
    PositionReader::new(&Puzzle::cube())
}

#[test]
fn algs_read_back_as_they_are_written() {
    let samples = &[
        "R U2' (F r M')3 x y2 // note\nRw2 D",
        "[R U: [R', D2]]' (R U)^-2",
        "RUR'U'",
    ];
    fuzz(samples, |text| {
        let (puzzle, alg) = (Puzzle::cube(), text.parse::<Alg>()?);
        let again: Alg = alg.to_string().parse().expect("our own text");
        assert_eq!(puzzle.solved().apply(&alg), puzzle.solved().apply(&again));
        Ok(())
    });
}

#[test]
fn stickers_and_pieces() {
    fuzz_positions(cube_reader(), &[STICKERS, PARTIAL, PIECES]);
}

#[test]
fn flubrd() {
    let samples = &[
        "<3(FrfR)3(RUru)>",
        "<C5C3'uDK>",
        "{fl fr fu fd -> fr fl fd fu}",
    ];
    fuzz_positions(cube_reader().form(Form::Flubrd), samples);
}

#[test]
fn digits() {
    let samples = &[
        "^13=31 ^14=41",
        "1 -3 (6) 5",
        "111111111 222222222 335335335 644644644 554554554 663663663",
    ];
    fuzz_positions(cube_reader().form(Form::Digicube), samples);
    let samples = &["111111111222222222333333333444444444555555555666666666"];
    fuzz_positions(cube_reader().form(Form::Cubex), samples);
}

#[test]
fn positions_of_other_puzzles() -> Result<()> {
    let read = |puzzle: Puzzle, samples| fuzz_positions(PositionReader::new(&puzzle), samples);
    read(Puzzle::named("2x2x2")?, &["UFUFRRRRFDFDDBDBLLLLUBUB"]);
    read(Puzzle::named("5x5x5")?, &["3Rw 2-3Uw' 2F2 r x"]);
    read(Puzzle::named("megaminx")?, &["R++ D-- U' BR2"]);
    let block = &["Scramble one\nEDGE\n2 1 2\n1 1 0\nEnd", "A B A'"];
    read(Puzzle::parse("demo", SETS)?, block);
    let five = Puzzle::parse("five", "Group((1,2,3,4,5), (1,2));")?;
    read(five, &["(1,3)(2,4)", "1 0 2 4 3"]);
    Ok(())
}

#[test]
fn goals_and_move_lists() {
    let goals = &[
        "cross:d",
        "eo:fb",
        "solve=DF,DB orient=edges",
        "superflip",
        STICKERS,
    ];
    fuzz(goals, |text| Goal::parse(&Puzzle::cube(), text).map(drop));
    let lists = &["R,U,F2", "r,M2,x,U'"];
    fuzz(lists, |text| {
        MoveSet::parse(&Puzzle::cube(), text).map(drop)
    });
}

#[test]
fn puzzle_files() {
    let samples = &[
        SETS,
        "5\nA 1 2 3 4 0\nB 1 0 2 3 4\n",
        "a := (1,2,3)(4,5);;\nb := (2,6);\nG := Group(a, b);",
    ];
    fuzz(samples, |text| {
        turnwise::Group::new(&Puzzle::parse("fuzz", text)?).random(&mut random())?;
        Ok(())
    });
}

#[test]
fn method_files() {
    let samples = &[
        include_str!("../../methods/beginner.toml"),
        include_str!("../../methods/thistlethwaite.toml"),
    ];
    fuzz(samples, |text| {
        Method::parse(&Puzzle::cube(), text).map(drop)
    });
}

#[test]
fn cost_files() {
    let samples = &[
        include_str!("../../methods/costs/five-motor.toml"),
        include_str!("../../methods/costs/flip-and-turn.toml"),
    ];
    fuzz(samples, |text| Costs::parse(text).map(drop));
}

#[test]
fn alg_set_and_ease_files() {
    // Reading a set works out its cases, so these have few.
    let sets = &[
        "format = 1\nname = \"Pair\"\ngenerators = [\"R U R'\"]\n[goal]\nignore = [\"all of U\"]\n",
        "format = 1\npuzzle = \"2x2x2\"\nfree = \"U\"\ngenerators = [\"R' F R' F2 R U' R' F2 R2\"]\n\
         [families]\nignore-place = [\"corners of U\"]\n[families.cases]\nO = \"\"\n\
         [cases]\nY = \"R' F R' F2 R U' R' F2 R2\"\n",
    ];
    fuzz(sets, |text| AlgSet::parse(text).map(drop));
    let ease = &[include_str!("../../methods/sets/ease.toml")];
    fuzz(ease, |text| Ease::parse(&Puzzle::cube(), text).map(drop));
}

#[test]
fn any_change_to_a_tables_header_is_noticed() -> Result<()> {
    let (folder, puzzle) = (tempfile::tempdir().unwrap(), Puzzle::cube());
    let tables = TableFolder::at(folder.path());
    let start = "R U".parse::<Cube>()?.into();
    (Solver::new().tables(tables.clone())).solve(&Problem::new(&puzzle), &start)?;
    let table = tables.list()?.into_iter().min_by_key(|table| table.bytes());
    let table = table.expect("a stored table");
    let path = folder.path().join(format!("{}.table", table.name()));
    let (whole, mut random) = (fs::read(&path).unwrap(), random());
    table.verify()?;
    for _ in 0..rounds() / 10 {
        let (mut bytes, place) = (whole.clone(), random.below(64));
        match random.below(8) {
            0 => bytes.truncate(4 * place),
            _ => bytes[place] ^= 1 + random.below(255) as u8,
        }
        fs::write(&path, &bytes).unwrap();
        assert!(
            table.verify().is_err(),
            "{:?}",
            &bytes[..64.min(bytes.len())]
        );
    }
    Ok(())
}

/// Runs a classic program on mutated input, in an empty folder. `tame` keeps it from asking for a
/// long search.
fn fuzz_program(arguments: &[&str], samples: &[&str], tame: impl Fn(String) -> String) {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), random());
    for _ in 0..rounds().div_ceil(50) {
        let lines = (0..10).map(|_| tame(mutated(&mut random, samples)) + "\n");
        let input: String = lines.collect();
        let mut command = super::turnwise();
        command.current_dir(&folder).args(arguments);
        let output = command.write_stdin(input.clone()).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "{input:?}: {message}"
        );
    }
}

#[test]
fn digicube_scripts() {
    let samples = &[
        "1 3 -5 (6) d j",
        "^136=263 ^13=31 v u a",
        "-1 -1 (-3) d * note",
    ];
    // Operations that only display, so that none searches or names a file.
    let displays = |c: char| !c.is_ascii_alphabetic() || "adjuv".contains(c);
    fuzz_program(&["digicube", "i"], samples, |text| {
        text.chars().filter(|&c| displays(c) && c != '/').collect()
    });
}

#[test]
fn acube_lines() {
    let samples = &[
        PIECES,
        "~U -? ? ? -? !! -? ? ? +? !!",
        "600770 @UR ! @?? +URB @!!",
    ];
    // The last mask counts, and this one lets U alone turn.
    fuzz_program(&["acube", "o"], samples, |text| {
        text.replace(['\r', '\n'], " ") + " 400"
    });
}
