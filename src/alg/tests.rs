use crate::{Alg, Face, Move, Puzzle, Random, Symmetry};

fn random_alg(puzzle: &Puzzle, random: &mut Random, length: usize) -> Alg {
    let step = |_| {
        let def = &puzzle.moves()[random.below(puzzle.moves().len())];
        Move::new(def.name.clone(), random.below(7) as i32 - 3)
    };
    (0..length).map(step).collect()
}

fn puzzles() -> impl Iterator<Item = Puzzle> {
    Puzzle::NAMES
        .iter()
        .map(|name| Puzzle::named(name).unwrap())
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
            let by = Alg::from_iter([Move::new(def.name.clone(), 1)]);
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
