use super::*;
use crate::{Group, Position, Puzzle, Random};

fn puzzles() -> impl Iterator<Item = (Puzzle, &'static Laws)> {
    let puzzles = Puzzle::NAMES.iter().map(|it| Puzzle::named(it).unwrap());
    puzzles
        .filter(|it| it.net().is_some())
        .map(|puzzle| (puzzle.clone(), Laws::of(&puzzle).unwrap()))
}

/// After moves of every kind, rotations among them.
fn scrambled(puzzle: &Puzzle, random: &mut Random) -> Position {
    let any = |_| &puzzle.moves()[random.below(puzzle.moves().len())].transform;
    ((0..200).map(any)).fold(puzzle.solved(), |position, it| position.after(it))
}

fn colours(position: &Position) -> Vec<u8> {
    let faces = position.sticker_colours().unwrap().into_iter();
    faces.map(|face| face.unwrap() as u8).collect()
}

fn exactly<'a>(laws: &'a Laws, colours: &[u8]) -> Search<'a> {
    laws.search(
        |sticker, colour| match usize::from(colours[sticker]) == colour {
            true => 0.0,
            false => f32::INFINITY,
        },
    )
}

#[test]
fn a_position_in_any_hold_is_its_own_best_fit() {
    let mut random = Random::seeded(1);
    for (puzzle, laws) in puzzles() {
        for _ in 0..20 {
            let position = scrambled(&puzzle, &mut random);
            let fit = exactly(laws, &colours(&position)).best(0.0).unwrap();
            assert_eq!(fit.colours, colours(&position), "{puzzle}");
        }
    }
}

#[test]
fn a_cube_has_thirty_colour_schemes_and_a_tetrahedron_two() {
    for (puzzle, laws) in puzzles() {
        let counts = (laws.holds().len(), laws.schemes().len());
        match puzzle.name() {
            "pyraminx" => assert_eq!(counts, (12, 2)),
            "megaminx" => assert_eq!(counts, (60, 0)),
            "fto" => assert_eq!(counts, (12, 0)),
            _ => assert_eq!(counts, (24, 30)),
        }
    }
}

#[test]
fn the_laws_are_those_of_the_group() {
    let mut random = Random::seeded(2);
    for (puzzle, laws) in puzzles().filter(|it| it.0.slots() < 100) {
        let (group, mut verdicts) = (Group::new(&puzzle), [0, 0]);
        for _ in 0..60 {
            let mut position = scrambled(&puzzle, &mut random);
            let orbit = &puzzle.orbits()[random.below(puzzle.orbits().len())];
            for _ in 0..random.below(3) {
                let [a, b] = [(); 2].map(|()| orbit.slots.start + random.below(orbit.slots.len()));
                match random.below(2) {
                    0 => position.arrangement.piece.swap(a, b),
                    _ => {
                        position.arrangement.twist[a] =
                            random.below(orbit.orientations.into()) as u8
                    }
                }
            }
            let is_legal = exactly(laws, &colours(&position)).best(0.0).is_some();
            assert_eq!(
                Ok(is_legal),
                group.can_solve(&position),
                "{puzzle} {position}"
            );
            verdicts[usize::from(is_legal)] += 1;
        }
        assert!(!verdicts.contains(&0), "{puzzle}");
    }
}

#[test]
fn the_best_and_every_margin_match_a_list_of_all_that_could_be() {
    // With the rest of the cube certain, the legal positions are the 62,208 last layers.
    let (cube, mut random) = (Puzzle::cube(), Random::seeded(3));
    let algs = [
        "U",
        "R U R' U R U2 R'",
        "F R U R' U' F'",
        "R' F R' B2 R F' R' B2 R2",
    ];
    let algs = algs.map(|it| cube.alg_transform(&it.parse().unwrap()).unwrap());
    let layers = cube.products(&algs, |it| cube.definition.mask.look_key(it));
    let all: Vec<_> = (layers.map(|it| cube.solved().after(&it.transform).cube_stickers()))
        .map(|stickers| stickers.map(|face| face.unwrap() as usize))
        .collect();
    assert_eq!(all.len(), 62_208);
    let is_free = |sticker: usize| sticker < 9 || sticker % 9 < 3 && sticker / 9 != 3;
    for levels in [2, 3, 1000, 1000, 1000, 1000] {
        let mut cost = |sticker: usize, colour: usize| match is_free(sticker) {
            _ if sticker == 4 && colour != 0 => f32::INFINITY,
            true => 5.0 * random.below(levels) as f32 / levels as f32,
            false if colour == sticker / 9 => 0.0,
            false => f32::INFINITY,
        };
        let costs: [[f32; 6]; 54] =
            std::array::from_fn(|sticker| std::array::from_fn(|colour| cost(sticker, colour)));
        // For each colour of each sticker, the cheapest position that has it.
        let mut least = [[f32::INFINITY; 6]; 54];
        for colours in &all {
            let total: f32 = (0..54).map(|it| costs[it][colours[it]]).sum();
            (0..54).for_each(|it| least[it][colours[it]] = total.min(least[it][colours[it]]));
        }
        let mut search = Laws::of(&cube).unwrap().search(|at, it| costs[at][it]);
        let (bound, fit) = (search.bound(), search.best(f32::INFINITY).unwrap());
        let is_near = |a: f32, b: f32| a == b || (a - b).abs() < 0.01;
        assert!(is_near(fit.cost, least[4][0]) && bound <= fit.cost + 0.01);
        assert!(search.best(fit.cost - 0.01).is_none());
        let rivals = search.rivals(&fit, f32::INFINITY);
        for (sticker, mut others) in least.into_iter().enumerate() {
            others[usize::from(fit.colours[sticker])] = f32::INFINITY;
            let rival = others.into_iter().fold(f32::INFINITY, f32::min);
            let differs = |it: &&Fit| it.colours[sticker] != fit.colours[sticker];
            let found = rivals
                .iter()
                .find(differs)
                .map_or(f32::INFINITY, |it| it.cost);
            assert!(is_near(found, rival), "{sticker}");
        }
    }
}

#[test]
fn noise_is_seen_through_and_the_answer_is_legal() {
    let mut random = Random::seeded(4);
    for (puzzle, laws) in puzzles() {
        for clarity in [0.0, 0.7, 1.5] {
            let truth = colours(&scrambled(&puzzle, &mut random));
            let noise: Vec<[f32; 12]> = (truth.iter())
                .map(|_| [(); 12].map(|()| random.below(1000) as f32 / 1000.0))
                .collect();
            let cost = |sticker: usize, colour: usize| {
                noise[sticker][colour] - clarity * f32::from(usize::from(truth[sticker]) == colour)
            };
            let mut search = laws.search(cost);
            let fit = search.best(f32::INFINITY).unwrap();
            let true_cost: f32 = (0..truth.len()).map(|it| cost(it, truth[it].into())).sum();
            assert!(fit.cost <= true_cost + 0.01, "{puzzle}");
            assert!(exactly(laws, &fit.colours).best(0.0).is_some(), "{puzzle}");
            if clarity > 1.0 {
                assert_eq!(fit.colours, truth, "{puzzle}");
                assert!(search.rivals(&fit, 0.9).is_empty(), "{puzzle}");
            }
        }
    }
}

#[test]
fn a_law_is_mended_among_millions_of_ties() {
    // The edges show only their reference stickers, with one flipped, and any order is as good.
    let cube = Puzzle::cube();
    let (laws, net) = (Laws::of(&cube).unwrap(), cube.net().unwrap());
    let mut search = laws.search_by_slot(|slot, colours| {
        let rank = |colour: u8| [0, 2, 1][usize::from(colour % 3)];
        let is_flipped = || rank(colours[0]) > rank(colours[1]);
        f32::from(net.slots[slot].len() == 2 && is_flipped() != (slot == 0))
    });
    assert_eq!(search.bound(), 0.0);
    let fit = search.best(f32::INFINITY).unwrap();
    assert!(fit.cost == 1.0 && exactly(laws, &fit.colours).best(0.0).is_some());
}
