use std::cell::Cell;

use super::{Item, write_moves};
use crate::{Alg, Error, ErrorKind, Face, Move, Puzzle, Random, Symmetry};

fn random_alg(puzzle: &Puzzle, random: &mut Random, length: usize) -> Alg {
    let step = |_| {
        let def = &puzzle.moves()[random.below(puzzle.moves().len())];
        def.turn(random.below(7) as i32 - 3)
    };
    (0..length).map(step).collect()
}

fn puzzles() -> impl Iterator<Item = Puzzle> {
    Puzzle::NAMES
        .iter()
        .map(|name| Puzzle::named(name).unwrap())
        .filter(|puzzle| puzzle.net().is_some())
}

#[test]
fn simplifying_keeps_the_effect_and_cancels_an_inverse_wholly() {
    let mut random = Random::seeded(1);
    for puzzle in puzzles() {
        for _ in 0..20 {
            let alg = random_alg(&puzzle, &mut random, 40);
            let simple = puzzle.simplify(&alg).unwrap();
            assert_eq!(puzzle.alg_transform(&simple), puzzle.alg_transform(&alg));
            assert_eq!(puzzle.simplify(&simple).unwrap(), simple);
            assert!(
                puzzle
                    .simplify(&alg.then(&simple.inverse()))
                    .unwrap()
                    .is_empty()
            );
        }
    }
}

#[test]
fn a_mirrored_alg_makes_the_mirrored_cube() {
    let (cube, mut random) = (Puzzle::cube(), Random::seeded(2));
    let after = |alg: &Alg| cube.solved().apply(alg).unwrap().to_cube().unwrap();
    for face in [Face::R, Face::U, Face::F].repeat(10) {
        let alg = random_alg(&cube, &mut random, 30);
        let mirrored = after(&cube.mirror(&alg, face).unwrap());
        assert_eq!(mirrored, after(&alg).transformed(Symmetry::mirror(face)));
    }
}

#[test]
fn mirrors_and_rotations_work_on_every_built_in_puzzle() {
    let mut random = Random::seeded(3);
    for puzzle in puzzles() {
        let (name, effect) = (puzzle.name(), |alg: &Alg| puzzle.effect(alg).unwrap());
        let alg = random_alg(&puzzle, &mut random, 200);
        let mirrored = puzzle.mirror(&alg, Face::R).expect(name);
        assert_eq!(effect(&mirrored).order(), effect(&alg).order(), "{name}");
        assert_eq!(
            effect(&puzzle.mirror(&mirrored, Face::R).unwrap()),
            effect(&alg),
            "{name}"
        );
        let rotations = puzzle
            .moves()
            .iter()
            .filter(|def| def.layers == crate::puzzle::Layers::Rotation);
        for def in rotations {
            let by = Alg::from(def.turn(1));
            let rotated = puzzle.rotate(&alg, &by).expect(name);
            assert_eq!(
                effect(&by.clone().then(&rotated)),
                effect(&alg.clone().then(&by)),
                "{name}"
            );
        }
    }
}

#[test]
fn the_order_is_the_first_repeat_that_looks_solved() {
    let mut random = Random::seeded(4);
    for puzzle in puzzles() {
        for _ in 0..5 {
            let alg = random_alg(&puzzle, &mut random, 3);
            let once = puzzle.alg_transform(&alg).unwrap();
            let repeats = std::iter::successors(Some(puzzle.solved()), |p| Some(p.after(&once)));
            let order = 1 + repeats
                .skip(1)
                .take_while(|p| *p != puzzle.solved())
                .count();
            assert_eq!(
                puzzle.effect(&alg).unwrap().order(),
                order.to_string(),
                "{alg}"
            );
        }
    }
}

/// An alg with brackets of every kind, and its moves written out by their definitions.
fn bracketed(puzzle: &Puzzle, random: &mut Random, depth: usize) -> (Alg, Vec<Move>) {
    let undo = |moves: &[Move]| moves.iter().rev().map(Move::inverse).collect::<Vec<_>>();
    let (mut alg, mut moves) = (Alg::new(), Vec::new());
    for _ in 0..random.below(4) {
        if depth == 0 || random.below(2) == 0 {
            let def = &puzzle.moves()[random.below(puzzle.moves().len())];
            let step = def.turn(random.below(27) as i32 - 13);
            alg.push(step.clone());
            moves.push(step);
            continue;
        }
        let [(a, first), (b, second)] = [(); 2].map(|()| bracketed(puzzle, random, depth - 1));
        let times = random.below(7) as i64 - 3;
        let (part, written) = match random.below(3) {
            0 if times < 0 => (a.repeat(times), vec![undo(&first); -times as usize]),
            0 => (a.repeat(times), vec![first; times as usize]),
            1 => (
                Alg::conjugate(a, b),
                vec![first.clone(), second, undo(&first)],
            ),
            _ => {
                let undone = [undo(&first), undo(&second)];
                (Alg::commutator(a, b), [[first, second], undone].concat())
            }
        };
        alg += &part;
        moves.extend(written.concat());
    }
    (alg, moves)
}

#[test]
fn iterating_writes_the_brackets_out_from_any_place() {
    let (cube, mut random) = (Puzzle::cube(), Random::seeded(5));
    for _ in 0..300 {
        let (alg, moves) = bracketed(&cube, &mut random, 3);
        assert_eq!((alg.len(), &alg.moves().unwrap()), (moves.len(), &moves));
        let (mut ours, mut plain) = (alg.iter(), moves.iter().cloned());
        for _ in 0..6 {
            let skipped = random.below(moves.len() / 3 + 2);
            assert_eq!(ours.nth(skipped), plain.nth(skipped), "{alg}");
            assert_eq!(ours.size_hint(), plain.size_hint());
        }
    }
}

#[test]
fn huge_repeats_cost_nothing_until_they_are_taken() {
    let alg: Alg = "((()999999999)999999999 R U)99999999999'".parse().unwrap();
    assert_eq!(
        alg.slice(4_000_000_001..=4_000_000_002)
            .unwrap()
            .to_string(),
        "R' U'"
    );
    assert_eq!(alg.slice(..).unwrap_err().kind(), ErrorKind::Limit);

    let calls = Cell::new(0);
    let check = || match calls.replace(calls.get() + 1) {
        ..3 => Ok(()),
        _ => Err(Error::new(ErrorKind::Cancelled, "stopped")),
    };
    assert_eq!(
        write_moves(&alg, &check).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
    assert!(Puzzle::cube().effect_checked(&alg, &check).is_err());
    assert!(size_of::<Item>() <= 32);
}

/// A `.tws` puzzle whose moves have these names, and are random permutations.
fn puzzle_with_names(names: &str, random: &mut Random) -> Puzzle {
    let mut text = "Name Awkward\nSet A 9 1\nSolved\nEnd\n".to_owned();
    for name in names.split(' ') {
        let mut pieces = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
        random.shuffle(&mut pieces);
        text += &format!("Move {name}\nA\n{}\nEnd\n", pieces.join(" "));
    }
    Puzzle::parse("awkward", &text).unwrap()
}

#[test]
fn what_is_printed_reads_back_as_the_same_moves() {
    let mut random = Random::seeded(6);
    let awkward = [
        "r1 r12 r r11 r2 r112",
        "a a' a'' a2 a2' a'2 a3'",
        "b b2 b^2 b^ b^-1 b' b*2",
        "R++ R-- R R--2 D++ D++2 ++",
        "1 2 12 2f 3s",
        "i I F Fi FI x x2 switch NISS",
        "é é2 Rw Rw2 2R 2",
    ];
    let awkward = awkward.map(|names| puzzle_with_names(names, &mut random));
    for puzzle in puzzles().chain(awkward) {
        for _ in 0..150 {
            let (alg, moves) = bracketed(&puzzle, &mut random, 2);
            let written_out = write_moves(&alg, &|| Ok(())).unwrap();
            for text in [alg.to_string(), written_out] {
                let read = puzzle.parse_alg(&text).expect(&text);
                assert_eq!(
                    puzzle.alg_transform(&read),
                    puzzle.alg_transform(&alg),
                    "{text}"
                );
                assert!(read.len() >= moves.iter().filter(|it| it.amount() != 0).count());
            }
            let text = puzzle.write_twizzle(&alg).unwrap();
            let read = puzzle.parse_twizzle(&text).expect(&text);
            assert_eq!(
                puzzle.alg_transform(&read),
                puzzle.alg_transform(&alg),
                "{text}"
            );

            let short = random_alg(&puzzle, &mut random, 6);
            for made in [
                puzzle.simplify(&short).unwrap(),
                puzzle.tidy_half_turns(&short.inverse()).unwrap(),
            ] {
                let read = puzzle.parse_alg(&made.to_string()).unwrap();
                assert_eq!(
                    puzzle.alg_transform(&read),
                    puzzle.alg_transform(&made),
                    "{made}"
                );
            }
        }
    }
}

#[test]
fn an_amount_is_written_plainly_unless_it_would_be_misread() {
    let text = "r1 := (1,2,3,4,5); r12 := (1,6); s := (1,2,3,4); s2 := s^2; t1 := (1,2,3);";
    let puzzle = Puzzle::parse("five", text).unwrap();
    let alg = puzzle
        .parse_alg("r1^2 r1^-2 r1^3 r1' r12 s^2 s^-2 t1^2")
        .unwrap();
    assert_eq!(alg.to_string(), "r1^2 r1^-2 r13 r1' r12 s2 s2' t12");

    let alg = Puzzle::named("megaminx")
        .unwrap()
        .parse_alg("R++ D-- R++2")
        .unwrap();
    assert_eq!(alg.inverse().to_string(), "R--2 D++ R--");
}
