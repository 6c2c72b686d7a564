use super::*;
use crate::notation::stickers::Written;
use crate::puzzle::Net;
use crate::{Cube, Face, Group, PositionReader, Puzzle, Random};

/// The share of impossible copies of random cubes whose first three repairs have the true cube.
fn hit_rate(trials: usize, slip: impl Fn(&mut [u8], &mut Random)) -> f64 {
    let mut random = Random::seeded(9);
    let (mut hits, mut tried) = (0, 0);
    while tried < trials {
        let truth = Cube::random(&mut random).to_string();
        let mut copy = truth.clone().into_bytes();
        slip(&mut copy, &mut random);
        if let Err(error) = String::from_utf8(copy).unwrap().parse::<Cube>() {
            tried += 1;
            hits += usize::from(
                error
                    .repairs()
                    .iter()
                    .take(3)
                    .any(|r| r.facelets() == truth),
            );
            assert!(
                error
                    .repairs()
                    .iter()
                    .all(|r| r.facelets().parse::<Cube>().is_ok())
            );
        }
    }
    hits as f64 / trials as f64
}

fn any(copy: &[u8], letter: u8, random: &mut Random) -> usize {
    (0..54)
        .filter(|&at| copy[at] == letter)
        .nth(random.below(9))
        .unwrap()
}

#[test]
fn the_true_cube_is_among_the_first_three_repairs() {
    type Slip = fn(&mut [u8], &mut Random);
    let slips: [(&str, f64, Slip); 6] = [
        ("a wrong sticker", 0.95, |copy, random| {
            copy[random.below(54)] = b"URFDLB"[random.below(6)]
        }),
        ("red and orange confused", 0.95, |copy, random| {
            let (red, orange) = (any(copy, b'R', random), any(copy, b'L', random));
            copy.swap(red, orange);
        }),
        ("a turned face", 0.95, |copy, random| {
            let face = &mut copy[9 * random.below(6)..][..9];
            for _ in 0..=random.below(3) {
                let turned = [6, 3, 0, 7, 4, 1, 8, 5, 2].map(|from| face[from]);
                face.copy_from_slice(&turned);
            }
        }),
        ("another face order", 0.95, |copy, random| {
            random.shuffle(copy.as_chunks_mut::<9>().0)
        }),
        ("two stickers exchanged", 0.90, |copy, random| {
            copy.swap(random.below(54), random.below(54))
        }),
        ("a seventh colour", 0.95, |copy, random| {
            copy[random.below(54)] = b'X'
        }),
    ];
    for (slip, target, make) in slips {
        let rate = hit_rate(1000, make);
        println!("{slip}: {rate}");
        assert!(rate >= target, "{slip}: {rate}");
    }
}

#[test]
fn slips_in_several_places_are_repaired_too() {
    let two_faces = |copy: &mut [u8], _: &mut Random| {
        copy[27..36].reverse();
        copy[45..].reverse();
    };
    assert!(hit_rate(10, two_faces) >= 0.9);
    let two_oranges = |copy: &mut [u8], random: &mut Random| {
        for at in [any(copy, b'R', random), any(copy, b'R', random)] {
            copy[at] = b'L';
        }
    };
    assert!(hit_rate(10, two_oranges) >= 0.9);
}

#[test]
fn a_nearly_solved_cube_is_repaired_to_solved() {
    let solved = Cube::SOLVED.to_string();
    let broken = "UF UR BU UL DF DB DR DL FR FL BR BL UFR URB UBL LFU DRF DFL DLB DBR";
    for text in [broken, &solved[1..], &format!("{solved}B")] {
        assert_eq!(
            text.parse::<Cube>().unwrap_err().repairs()[0].facelets(),
            solved
        );
    }
}

fn puzzles() -> impl Iterator<Item = Puzzle> {
    Puzzle::NAMES
        .iter()
        .map(|it| Puzzle::named(it).unwrap())
        .filter(|puzzle| puzzle.net().is_some())
}

fn scrambled(puzzle: &Puzzle, random: &mut Random) -> Vec<u8> {
    let usual = Vec::from_iter(puzzle.moves().iter().filter(|it| it.standard));
    let any = |_| &usual[random.below(usual.len())].transform;
    let position = ((0..200).map(any)).fold(puzzle.solved(), |position, it| position.after(it));
    position.facelets().unwrap().into_bytes()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

/// The repairs, each of which the puzzle's group must be able to solve.
fn repairs(puzzle: &Puzzle, stickers: &str) -> Vec<Repair> {
    let reader = PositionReader::new(puzzle);
    let repairs = reader.repairs(stickers);
    for repair in repairs.iter().filter(|it| !it.typed().contains('?')) {
        let position = reader.read(repair.typed()).unwrap();
        assert_eq!(position.facelets().unwrap(), repair.facelets());
        assert!(reader.repairs(repair.typed()).is_empty());
        if puzzle.slots() < 30 {
            assert_eq!(Group::new(puzzle).can_solve(&position), Ok(true));
        }
        assert!(
            !repair.description().contains('#'),
            "{}",
            repair.description()
        );
    }
    repairs
}

#[test]
fn every_puzzle_is_repaired() {
    type Slip = fn(&Net, &mut Vec<u8>, &mut Random);
    fn other(net: &Net, symbol: u8, random: &mut Random) -> u8 {
        let others = Vec::from_iter(net.faces.iter().filter(|it| it.symbol as u8 != symbol));
        others[random.below(others.len())].symbol as u8
    }
    let slips: [(&str, Slip); 6] = [
        ("a wrong sticker", |net, copy, random| {
            let at = random.below(copy.len());
            copy[at] = other(net, copy[at], random);
        }),
        ("a stray symbol", |_, copy, random| {
            let at = random.below(copy.len());
            copy[at] = b'X';
        }),
        ("a face upside down", |net, copy, random| {
            let each = copy.len() / net.faces.len();
            copy[each * random.below(net.faces.len())..][..each].reverse();
        }),
        ("a wrong sticker and a blank", |net, copy, random| {
            let (at, blank) = (random.below(copy.len()), random.below(copy.len()));
            copy[at] = other(net, copy[at], random);
            copy[blank] = b'?';
        }),
        ("a corner's sticker left out", |net, copy, _| {
            copy.remove(net.slots.iter().find(|it| it.len() >= 3).unwrap()[0]);
        }),
        ("a sticker typed twice", |_, copy, random| {
            let at = random.below(copy.len());
            copy.insert(at, copy[at]);
        }),
    ];
    let mut random = Random::seeded(1);
    for (puzzle, (slip, make)) in puzzles().flat_map(|it| slips.map(|slip| (it.clone(), slip))) {
        let (mut tried, mut hits) = (0, 0);
        while tried < 20 {
            let truth = scrambled(&puzzle, &mut random);
            let mut copy = truth.clone();
            make(puzzle.net().unwrap(), &mut copy, &mut random);
            let found = repairs(&puzzle, text(&copy));
            if !found.is_empty() || PositionReader::new(&puzzle).examine(text(&copy)).is_err() {
                tried += 1;
                hits += usize::from(found.iter().any(|it| it.typed() == text(&truth)));
            }
        }
        assert!(hits >= 16, "{puzzle}, {slip}: {hits}");
    }
}

#[test]
fn a_twisted_corner_is_turned_back_on_every_puzzle_that_forbids_it() {
    for puzzle in puzzles().filter(|it| it.name() != "pyraminx") {
        let solved = puzzle.solved().facelets().unwrap();
        let (mut copy, slots) = (solved.clone().into_bytes(), &puzzle.net().unwrap().slots);
        let corner = slots.iter().find(|it| it.len() >= 3).unwrap();
        // An octahedron's corner can only be turned half way round.
        for (place, &sticker) in corner.iter().enumerate() {
            copy[sticker] = solved.as_bytes()[corner[(place + corner.len() / 2) % corner.len()]];
        }
        let best = repairs(&puzzle, text(&copy)).remove(0);
        assert_eq!(best.typed(), solved);
        let verb = if corner.len() == 3 {
            "twist the "
        } else {
            "flip the "
        };
        assert!(best.description().starts_with(verb), "{puzzle}");
    }
}

#[test]
fn top_and_bottom_are_turned_back_in_the_hold_that_was_typed() {
    let typed = "FLRBURBLR LDUFRFBRF FFUUFDLLL DBFDDBUDD BUUFLLLRB RBDUBRRUD";
    let error = typed.parse::<Cube>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::FaceTurned);
    let [best] = error.repairs() else {
        panic!("{:?}", error.repairs())
    };
    assert_eq!(
        best.typed(),
        "RLBRUBRLF LDUFRFBRF FFUUFDLLL DDUBDDFBD BUUFLLLRB RBDUBRRUD"
    );
    assert!(
        best.description()
            .ends_with("hold it with the `U` centre on top and the `F` centre in front")
    );
}

#[test]
fn faces_that_changed_places_are_put_back_on_every_puzzle() {
    for puzzle in puzzles() {
        let truth = scrambled(&puzzle, &mut Random::seeded(5));
        let (mut copy, each) = (
            truth.clone(),
            truth.len() / puzzle.net().unwrap().faces.len(),
        );
        (each..2 * each).for_each(|it| copy.swap(it, it + each));
        assert_eq!(repairs(&puzzle, text(&copy))[0].typed(), text(&truth));
    }
}

#[test]
fn among_many_blanks_a_wrong_sticker_is_likelier_than_a_turned_face() {
    let typed = format!("ggwywyroo byryrogwg {}", "?".repeat(36));
    assert!(
        repairs(&Puzzle::cube(), &typed)[0]
            .description()
            .starts_with("change ")
    );
}

#[test]
fn a_repair_keeps_the_users_words_and_layout() {
    let puzzle = Puzzle::named("2x2x2").unwrap();
    let right = "front: Red Red Red Red\nback: orange orange orange orange\nup: yellow yellow yellow yellow\n\
        down: white white white white\nleft: blue blue blue blue\nright: green green green green";
    let best = repairs(&puzzle, &right.replace("up: yellow", "up: Red")).remove(0);
    assert_eq!(best.typed(), right);
    assert_eq!(
        best.description(),
        "change `Red` (top face, back row, on the left) to `yellow`"
    );
}

#[test]
fn a_slip_among_like_centres_cannot_be_placed() {
    let puzzle = Puzzle::named("4x4x4").unwrap();
    let mut copy = scrambled(&puzzle, &mut Random::seeded(2));
    let (symbol, is_centre) = (if copy[5] == b'U' { b'F' } else { b'U' }, |at: &usize| {
        [5, 6, 9, 10].contains(&(at % 16))
    });
    copy[5] = symbol;
    let error = puzzle.parse_position(text(&copy)).unwrap_err();
    assert!(error.message().contains("cannot be placed"), "{error}");
    let alike = Vec::from_iter((0..96).filter(is_centre).filter(|&it| copy[it] == symbol));
    assert_eq!((error.stickers(), error.repairs().len()), (&alike[..], 5));
}

#[test]
fn a_half_entered_puzzle_is_no_error_and_the_last_blanks_are_filled_in() {
    let mut random = Random::seeded(3);
    for puzzle in puzzles() {
        let (truth, reader) = (
            scrambled(&puzzle, &mut random),
            PositionReader::new(&puzzle),
        );
        let faces = &puzzle.net().unwrap().faces;
        for symbols in [None, Some(b"mnopqstvwxyz"), Some(b"gobywracdefh")] {
            let symbol = |&own: &u8| {
                let face = faces.iter().position(|it| it.symbol as u8 == own).unwrap();
                symbols.map_or(own, |it| it[face])
            };
            let typed = Vec::from_iter(truth.iter().map(symbol));
            for given in (1..truth.len()).step_by(1 + truth.len() / 30) {
                let mut copy = typed.clone();
                copy[given..].fill(b'?');
                let read = reader.examine(text(&copy));
                assert!(read.is_ok(), "{puzzle} {}: {read:?}", text(&copy));
            }
            let mut copy = typed.clone();
            for slot in [0, puzzle.slots() - 1] {
                copy[puzzle.net().unwrap().slots[slot][0]] = b'?';
            }
            let [filled, whole] = [&copy, &typed].map(|it| reader.read(text(it)).unwrap());
            assert_eq!(filled, whole, "{puzzle}");
        }
    }
}

#[test]
fn a_face_held_rightly_is_read_in_the_order_of_the_net() {
    for puzzle in puzzles() {
        let (stickers, net) = (
            scrambled(&puzzle, &mut Random::seeded(4)),
            puzzle.net().unwrap(),
        );
        let sheet = Written::scan(text(&stickers), net)
            .read(&puzzle, Face::ALL)
            .unwrap();
        let views = Views::new(&sheet);
        assert!((0..stickers.len()).all(|it| views.source(Copying::RIGHT, it) == it));
    }
}
