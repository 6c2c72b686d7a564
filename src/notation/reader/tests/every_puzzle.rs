//! The reader on every built-in puzzle.

use super::*;
use crate::{Alg, Effect};

fn puzzles() -> impl Iterator<Item = Puzzle> {
    Puzzle::NAMES
        .iter()
        .map(|name| Puzzle::named(name).unwrap())
        .filter(|puzzle| puzzle.net().is_some())
}

fn cubes() -> impl Iterator<Item = (usize, Puzzle)> {
    (2..).zip(puzzles().take(6))
}

fn scrambled(puzzle: &Puzzle, random: &mut Random) -> Position {
    let usual: Vec<_> = puzzle.moves().iter().filter(|def| def.standard).collect();
    let alg: Alg = (0..40)
        .map(|_| usual[random.below(usual.len())].turn(1))
        .collect();
    puzzle.solved().apply(&alg).unwrap()
}

fn stickers(puzzle: &Puzzle, text: &str) -> String {
    let reading = PositionReader::new(puzzle).examine(text);
    let reading = reading.unwrap_or_else(|error| panic!("{puzzle}: {error}\n{text}"));
    assert_eq!(reading.form, Form::Facelets, "{puzzle}\n{text}");
    reading.position.facelets().unwrap()
}

fn refusal(puzzle: &Puzzle, text: &str) -> String {
    match PositionReader::new(puzzle).naming_flags().read(text) {
        Ok(_) => panic!("the {puzzle} reads\n{text}"),
        Err(error) => error.to_string(),
    }
}

fn join(items: impl IntoIterator<Item = impl ToString>, gap: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(gap)
}

#[test]
fn what_a_position_prints_reads_back() {
    let mut random = Random::seeded(14);
    for puzzle in puzzles() {
        for _ in 0..2 {
            let position = scrambled(&puzzle, &mut random);
            let (truth, cycles) = (
                position.facelets().unwrap(),
                Effect::of(&position).to_string(),
            );
            let (net, svg) = (position.net().unwrap(), position.svg().unwrap());
            let unindented = join(net.lines().map(str::trim), "\n");
            for text in [
                &truth,
                &net,
                &unindented,
                &svg,
                &cycles,
                &cycles.replace('\n', "; "),
            ] {
                assert_eq!(stickers(&puzzle, text), truth, "{puzzle}\n{text}");
            }
        }
    }
}

#[test]
fn stickers_read_alike_however_they_are_listed() {
    let mut random = Random::seeded(15);
    for puzzle in puzzles() {
        let truth = scrambled(&puzzle, &mut random).facelets().unwrap();
        let faces = &puzzle.net().unwrap().faces;
        let each = truth.len() / faces.len();
        let labelled = |write: &dyn Fn(&str, &str) -> String, gap: &str| {
            let faces = faces.iter().enumerate().rev();
            join(
                faces.map(|(at, face)| write(face.name, &truth[at * each..][..each])),
                gap,
            )
        };
        let list = |face: &str| format!("{:?}", face.chars().map(String::from).collect::<Vec<_>>());
        for text in [
            join(truth.chars(), ","),
            join(truth.chars(), " "),
            list(&truth),
            format!("{:?}", truth.chars().collect::<Vec<_>>()),
            format!("({})", join(truth.chars().map(|c| format!("'{c}'")), ", ")),
            labelled(&|name, face| format!("{name} {face}"), "\n"),
            labelled(&|name, face| format!("{name} {face}"), " "),
            labelled(
                &|name, face| format!("{name}\n{}", join(face.chars(), " ")),
                "\n\n",
            ),
            labelled(&|name, face| format!("{name} face = {face}"), ", "),
            format!(
                "{{{}}}",
                labelled(&|name, face| format!("\"{name}\": {}", list(face)), ", ")
            ),
            format!("{{\"size\": 3, \"state\": \"{truth}\"}}"),
        ] {
            assert_eq!(stickers(&puzzle, &text), truth, "{puzzle}\n{text}");
        }
        // Other symbols may name the faces otherwise, but are solved by the same moves.
        let moves = puzzle.parse_alg("R U R").unwrap();
        let position = puzzle.solved().apply(&moves).unwrap();
        let colours = position.sticker_colours().unwrap();
        let words = colours.iter().map(|face| faces[face.unwrap()].colour);
        let numbers = colours.iter().map(|face| face.unwrap());
        for text in [
            format!("{:?}", words.collect::<Vec<_>>()),
            join(numbers, " "),
        ] {
            let read = puzzle
                .parse_position(&text)
                .unwrap_or_else(|error| panic!("{puzzle}: {error}"));
            assert!(
                !read.is_solved() && read.apply(&moves.inverse()).unwrap().is_solved(),
                "{text}"
            );
        }
    }
}

#[test]
fn a_cube_reads_in_any_face_order_and_any_net() {
    let mut random = Random::seeded(16);
    for (size, puzzle) in cubes() {
        let truth = scrambled(&puzzle, &mut random).facelets().unwrap();
        let face = |name: char| &truth["URFDLB".find(name).unwrap() * size * size..][..size * size];
        let listed = join("ULFRBD".chars().map(face), "");
        let reader = PositionReader::new(&puzzle).face_order("ULFRBD").unwrap();
        assert_eq!(reader.read(&listed).unwrap().facelets().unwrap(), truth);
        assert!(refusal(&puzzle, &listed).contains("order"));

        // `b` is the back face upside down, as it hangs below D.
        let net = |bands: &[&str], cell: &dyn Fn(char) -> String| {
            let row = |band: &str, row: usize| {
                let cells = band.chars().flat_map(|name| {
                    let all: Vec<char> = match name {
                        ' ' => vec![' '; size * size],
                        'b' => face('B').chars().rev().collect(),
                        _ => face(name).chars().collect(),
                    };
                    all[row * size..][..size].to_vec()
                });
                join(cells.map(cell), "")
            };
            join(
                bands
                    .iter()
                    .flat_map(|band| (0..size).map(|it| row(band, it))),
                "\n",
            )
        };
        let cross = [" U", "LFRB", " D"];
        let boxed = |c| {
            if c == ' ' {
                "   ".into()
            } else {
                format!("[{c}]")
            }
        };
        let barred = |c| {
            if c == ' ' {
                "   ".into()
            } else {
                format!("|{c}|")
            }
        };
        for text in [
            net(&cross, &String::from),
            net(&cross, &boxed),
            net(&cross, &barred).replace('\n', "\n+--+--+\n"),
            net(&cross, &|c| format!("{c},").replace(' ', "")),
            net(&["U", "FRBL", "D"], &String::from),
            net(&["  U", "BLFR", "  D"], &String::from),
            net(&[" U", "LFR", " D", " b"], &String::from),
            net(&[" b", " U", "LFR", " D"], &String::from),
            net(&["URFDLB"], &String::from),
        ] {
            assert_eq!(stickers(&puzzle, &text), truth, "{puzzle}\n{text}");
        }
    }
}

#[test]
fn stickers_of_another_puzzle_say_which() {
    let mut random = Random::seeded(17);
    for owner in puzzles() {
        let position = scrambled(&owner, &mut random);
        for text in [position.facelets().unwrap(), position.net().unwrap()] {
            for puzzle in puzzles().filter(|puzzle| *puzzle != owner) {
                let message = refusal(&puzzle, &text);
                assert!(
                    message.contains(&format!("--puzzle {owner}")),
                    "{puzzle}: {message}\n{text}"
                );
            }
        }
    }
    let from_file = Puzzle::parse("toy", "6\nU 1 0 2 3 4 5\nR 0 2 1 3 4 5\n").unwrap();
    assert!(refusal(&from_file, &Cube::SOLVED.to_string()).contains("--puzzle 3x3x3"));
    let error = Puzzle::cube()
        .parse_position("UUUURRRRFFFFDDDDLLLLBBBB")
        .unwrap_err();
    assert!(
        error.message().contains("2x2x2") && !error.message().contains("--"),
        "{error}"
    );
}

#[test]
fn stickers_with_a_slip_are_never_moves() {
    let mut random = Random::seeded(18);
    for (size, puzzle) in cubes() {
        for _ in 0..3 {
            let position = scrambled(&puzzle, &mut random);
            let (text, net) = (position.facelets().unwrap(), position.net().unwrap());
            let (each, other) = (size * size, if text.starts_with('U') { "R" } else { "U" });
            let faces = |count| join((0..count).map(|face| &text[face * each..][..each]), " ");
            let mut slips = vec![
                format!("{other}{}", &text[1..]),
                text[1..].into(),
                format!("{text}U"),
                format!("{text}'"),
                faces(5),
                net[..net.len() - 1].into(),
            ];
            if size > 2 {
                slips.extend([
                    text[each..].into(),
                    text.repeat(2)[1..].into(),
                    format!("{text}{}", &text[..each]),
                ]);
                slips.push(join(text[1..].chars(), " "));
            }
            for slip in slips {
                assert!(
                    !refusal(&puzzle, &slip).contains("unknown move"),
                    "{puzzle}\n{slip}"
                );
            }
        }
    }
    let cube = Puzzle::cube();
    for (text, words) in [
        (
            "U: wwwwwwwww R: rrrrrrrr F: ggggggggg D: yyyyyyyyy L: ooooooooo B: bbbbbbbbb",
            "`R` at column 14 has 8",
        ),
        (
            "up: wwwwwwwww right: rrrrrrrrr front: ggggggggg down: yyyyyyyyy left: ooooooooo",
            "for B",
        ),
        (
            "LLDRUDUBU BBBURLFLL FLRUFBDFL FRDRDUUBU DDLDLFFUR",
            "--from moves",
        ),
        ("{\"colour\": 3}", "no position"),
        ("{\"scramble\": \"R U\",}", "JSON: trailing comma"),
        (
            "{\"scramble\": \"R\", \"position\": \"U\"}",
            "different positions",
        ),
    ] {
        assert!(
            refusal(&cube, text).contains(words),
            "{}",
            refusal(&cube, text)
        );
    }
}

#[test]
fn moves_without_primes_are_moves_at_any_length() {
    let mut random = Random::seeded(19);
    for puzzle in puzzles().take(3).chain(puzzles().skip(6)) {
        let names: Vec<&str> = (puzzle.moves().iter().filter(|def| def.standard))
            .map(|def| &*def.name)
            .take(6)
            .collect();
        for length in [12, 23, 24, 30, 36, 45, 48, 53, 54, 96, 132, 150] {
            let mut last = 0;
            let mut next = || {
                last = (last + 1 + random.below(names.len() - 1)) % names.len();
                names[last]
            };
            let spaced = join((0..length).map(|_| next()), " ");
            let cycle = |part: &str| -> String { part.chars().cycle().take(length).collect() };
            for text in [
                cycle("RU"),
                cycle("RURL"),
                spaced,
                "[R, U]".repeat(length / 2),
                "R2 U2 L2 B2 ".repeat(length / 4),
            ] {
                let reading = PositionReader::new(&puzzle).examine(&text);
                assert_eq!(
                    reading.map(|it| it.form),
                    Ok(Form::Moves),
                    "{puzzle}\n{text}"
                );
            }
        }
    }
    let forced = PositionReader::new(&Puzzle::cube()).form(Form::Moves);
    assert_eq!(forced.read(&"U".repeat(54)), forced.read("U2"));
    assert_eq!(forced.read("[\"R\", \"U'\"]"), forced.read("R U'"));
}

#[test]
fn a_link_is_the_position_that_it_opens_on() {
    let (cube, big) = (Puzzle::cube(), Puzzle::named("4x4x4").unwrap());
    for (link, moves) in [
        (
            "https://alg.cubing.net/?setup=R_U-&alg=F2_%2F%2F_a%26%2345%3Bb%0AD-",
            "R U' F2 D'",
        ),
        ("https://alg.cubing.net/?alg=R_U-&type=alg", "U R'"),
        (
            "alpha.twizzle.net/edit/?setup-alg=R+U%27&alg=%5BF%2C+D%5D",
            "R U' [F, D]",
        ),
        (
            "<https://alpha.twizzle.net/edit/?alg=R+U&setup-anchor=end&puzzle=3x3x3#top>",
            "U' R'",
        ),
    ] {
        assert_eq!(
            cube.parse_position(link),
            cube.parse_position(moves),
            "{link}"
        );
    }
    let link = "https://alg.cubing.net/?puzzle=4x4x4&setup=2%26%2345%3B3Rw-";
    assert_eq!(big.parse_position(link), big.parse_position("2-3Rw'"));
    for (link, words) in [
        (link, "--puzzle 4x4x4"),
        (
            "https://alg.cubing.net/?setup=R_U&alg=U-_R-",
            "solves its setup",
        ),
        ("https://alg.cubing.net/?setup=R_Q", "the link's setup"),
        ("https://example.org/?alg=R", "`example.org`"),
    ] {
        assert!(
            refusal(&cube, link).contains(words),
            "{}",
            refusal(&cube, link)
        );
    }
}

#[test]
fn cycles_keep_the_laws_and_name_their_faults() {
    let cube = Puzzle::cube();
    for (text, words) in [
        ("edge flipped: UF", "one edge is flipped"),
        ("edge swap: UF <-> UFR", "another kind"),
        ("edge 3-cycle: UF -> UR -> FU", "named already"),
        ("edge swap: UF <-> UD", "no slot"),
    ] {
        assert!(
            refusal(&cube, text).contains(words),
            "{}",
            refusal(&cube, text)
        );
    }
    let five = Puzzle::parse("five", "a := (1,2,3,4,5); b := (1,2); G := Group(a, b);").unwrap();
    let position = five.parse_position("a b a").unwrap();
    assert_eq!(
        five.parse_position(&Effect::of(&position).to_string()),
        Ok(position)
    );
}

#[test]
fn part_of_a_2x2x2_or_a_skewb_may_be_given_in_colours() {
    for (name, colours, letters) in [
        (
            "2x2x2",
            "WWWW ???? ???? ???? ???? ????",
            "UUUU ???? ???? ???? ???? ????",
        ),
        (
            "2x2x2",
            "RRRR ???? ???? OOOO ???? ????",
            "UUUU ???? ???? DDDD ???? ????",
        ),
        (
            "skewb",
            "WWWWW ????? ????? ????? ????? ?????",
            "UUUUU ????? ????? ????? ????? ?????",
        ),
    ] {
        let read = |text| Puzzle::named(name).unwrap().parse_position(text).unwrap();
        assert_eq!(read(colours), read(letters), "{colours}");
    }
}

#[test]
fn a_megaminx_in_digits_is_stickers_after_a_slip_too() {
    let faces = "123456789abc".chars().map(|it| it.to_string().repeat(11));
    let solved = Vec::from_iter(faces).join(" ");
    let error = (Puzzle::named("megaminx")
        .unwrap()
        .parse_position(&solved[1..]))
    .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongLength, "{error}");
}

#[test]
fn the_repairs_of_an_fto_tell_its_centres_apart() {
    let text = "HAGGHAAHBGBBAGBGAAFCECEFECFEFDFDFDCDDDDECFCEFEDDECCFECHAGBBBBHBAHGGGAHHA";
    let error = Puzzle::named("fto")
        .unwrap()
        .parse_position(text)
        .unwrap_err();
    let words = Vec::from_iter(error.repairs().iter().map(|it| it.description()));
    assert!(
        words
            .iter()
            .any(|it| it.contains("the centre next to the corner by")),
        "{words:?}"
    );
    assert!(
        (1..words.len()).all(|at| !words[..at].contains(&words[at])),
        "{words:?}"
    );
}
