use std::collections::HashSet;

use crate::{Alg, Cube, ErrorKind, Position, Puzzle, Random};

fn scramble(puzzle: &Puzzle, random: &mut Random) -> Alg {
    let step = |_| puzzle.moves()[random.below(puzzle.moves().len())].turn(1);
    (0..30).map(step).collect()
}

#[test]
fn positions_obey_the_group_laws_where_they_are_a_group() {
    let mut random = Random::seeded(1);
    for name in Puzzle::NAMES.iter().filter(|&&it| it != "square1") {
        let puzzle: Puzzle = name.parse().unwrap();
        let after = |alg: &Alg| puzzle.solved().apply(alg).unwrap();
        let [a, b] = [(); 2].map(|()| scramble(&puzzle, &mut random));
        let (inverse, product) = (after(&a).inverse(), after(&a).then(&after(&b)));
        assert_eq!(inverse.unwrap(), after(&a.inverse()), "{name}");
        assert_eq!(product.unwrap(), after(&(a + &b)), "{name}");
    }
}

#[test]
fn stickers_do_not_tell_which_of_the_like_pieces_is_which() {
    let mut random = Random::seeded(1);
    for name in ["4x4x4", "5x5x5", "6x6x6", "7x7x7", "fto"] {
        let puzzle = Puzzle::named(name).unwrap();
        let mixed = puzzle
            .solved()
            .apply(&scramble(&puzzle, &mut random))
            .unwrap();
        let [seen, solved] = [&mixed, &puzzle.solved()]
            .map(|it| puzzle.parse_position(&it.sticker_text().unwrap()).unwrap());
        for refused in [seen.inverse(), mixed.then(&seen), mixed.then(&solved)] {
            assert_eq!(
                refused.unwrap_err().kind(),
                ErrorKind::Unsupported,
                "{name}"
            );
        }
        assert_eq!(solved.inverse().unwrap(), solved, "{name}");
    }
}

#[test]
fn a_built_in_puzzle_is_solved_however_it_is_held() {
    for name in Puzzle::NAMES {
        let puzzle: Puzzle = name.parse().unwrap();
        for def in puzzle.moves() {
            let position = puzzle.solved().apply(&def.turn(1).into()).unwrap();
            assert_eq!(position.is_solved(), def.is_rotation(), "{name} {def}");
        }
    }
}

#[test]
fn positions_that_look_the_same_hash_the_same() {
    let puzzle = Puzzle::named("4x4x4").unwrap();
    // The second only moves centres within their faces.
    let algs = ["", "(R U)105", "R"].map(|text| puzzle.parse_alg(text).unwrap());
    let [solved, alike, other] = algs.map(|alg| puzzle.solved().apply(&alg).unwrap());
    assert_ne!(solved.arrangement, alike.arrangement);
    assert_eq!(HashSet::from([solved, alike, other]).len(), 2);
}

#[test]
fn a_cube_takes_algs_and_has_the_published_orders() {
    let cubes = ["R", "U2", "D'", "B", "D'"].map(|text| text.parse::<Cube>().unwrap());
    let longest: Cube = cubes.into_iter().product();
    assert_eq!((longest.order(), Cube::SOLVED.order()), (1260, 1));
    assert_eq!(
        Cube::SOLVED.apply(&"R U2 D' B D'".parse().unwrap()),
        Ok(longest)
    );
    assert_eq!(Cube::SOLVED.apply(&"x U x'".parse().unwrap()), "F".parse());
}

#[test]
fn a_position_remembers_the_moves_that_made_it() {
    let moves = |position: &Position| position.scramble().map(Alg::to_string);
    for name in ["3x3x3", "skewb", "megaminx"] {
        let puzzle = Puzzle::named(name).unwrap();
        let read = puzzle.parse_position("R U").unwrap();
        let longer = read.apply(&puzzle.parse_alg("L").unwrap()).unwrap();
        assert_eq!(moves(&longer).unwrap(), "R U L");
        assert_eq!(moves(&longer.inverse().unwrap()).unwrap(), "L' U' R'");
        assert_eq!(moves(&longer.then(&read).unwrap()).unwrap(), "R U L R U");

        let stickers = puzzle.parse_position(&read.to_string()).unwrap();
        assert_eq!(moves(&stickers), None, "{name}");
        assert_eq!(moves(&read.then(&stickers).unwrap()), None, "{name}");
    }
}

#[test]
fn a_long_walk_forgets_its_moves() {
    let step: Alg = "R U".parse().unwrap();
    let end = (0..1050).try_fold(Puzzle::cube().solved(), |at, _| at.apply(&step));
    assert!(end.is_ok_and(|end| end.is_solved() && end.scramble().is_none()));
}
