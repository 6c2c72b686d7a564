use super::*;
use crate::{ErrorKind, MoveSet, Puzzle, Random};

fn alphabet(puzzle: &Puzzle, list: &str, metric: Metric) -> Alphabet {
    Alphabet::new(puzzle, &MoveSet::parse(puzzle, list).unwrap(), metric).unwrap()
}

/// How many sequences of 1, 2, 3… turns the automaton accepts.
fn accepted(alphabet: &Alphabet, follow: &Follow, longest: usize) -> Vec<u64> {
    let mut ending_in = vec![0; follow.states()];
    ending_in[0] = 1;
    let lengths = (0..longest).map(|_| {
        let mut longer = vec![0; follow.states()];
        for (state, count) in ending_in.iter().enumerate() {
            let next = (alphabet.numbers()).filter_map(|turn| follow.next(state, turn));
            next.for_each(|next| longer[next] += count);
        }
        ending_in = longer;
        ending_in.iter().sum()
    });
    lengths.collect()
}

#[test]
fn the_cube_has_the_published_numbers_of_canonical_sequences() {
    let faces = alphabet(&Puzzle::cube(), "U,R,F,D,L,B", Metric::Htm);
    for follow in [Follow::by_commuting(&faces), Follow::by_runs(&faces)] {
        assert_eq!(accepted(&faces, &follow, 5), [18, 243, 3240, 43254, 577368]);
    }
    let axes = faces.whole_axes().unwrap();
    assert_eq!(accepted(&axes, &Follow::by_runs(&axes), 2), [45, 45 * 30]);
}

#[test]
fn two_powers_of_a_move_may_follow_each_other_if_their_product_is_not_allowed() {
    let puzzle = Puzzle::named("3x3x3").unwrap();
    let turns = alphabet(&puzzle, "[R,U]2, [R,U]3", Metric::Htm);
    assert_eq!(
        accepted(&turns, &Follow::by_commuting(&turns), 3),
        [3, 2, 0]
    );
}

#[test]
fn an_alg_in_brackets_is_one_generator_and_prints_as_itself() {
    let cube = Puzzle::cube();
    let moves = MoveSet::parse(&cube, "[R,U], (F2 U2)2, (D), (x y)").unwrap();
    let turns = Alphabet::new(&cube, &moves, Metric::Htm).unwrap();
    assert_eq!((turns.families(), turns.len()), (4, 3 + 5 + 2 + 2));
    for (number, turn) in turns.turns().iter().enumerate() {
        let alg = moves.unfold(turns.spell([number]).into_iter().collect());
        let read = cube.parse_alg(&alg.to_string()).unwrap();
        assert_eq!(cube.alg_transform(&read).unwrap(), turn.transform);
        assert!((turns.transform([number, turns.inverse(number)])).is_identity());
        assert_eq!(turn.cost, u32::from(turn.family != 3));
        assert_eq!(turn.moves[0], moves.turns()[number]);
    }
    let error = MoveSet::parse(&cube, "(R,U)").unwrap_err();
    assert!(error.to_string().contains("ambiguous"));
}

#[test]
fn words_cancel_as_algs_do_and_rotations_relabel_them() {
    let mut random = Random::seeded(1);
    for name in ["3x3x3", "4x4x4", "pyraminx"] {
        let puzzle = Puzzle::named(name).unwrap();
        let moves = puzzle.moves();
        let list = (moves.iter()).map(|def| Family::new(Metric::Qtm, def.layers, 1, def.order));
        let families = Families::new(list.collect(), |a, b| {
            puzzle.commute(&moves[a].transform, &moves[b].transform)
        });
        let letters = (0..200).map(|_| Letter {
            family: random.below(4) as u16,
            power: [1, -1][random.below(2)],
        });
        let letters: Vec<_> = letters.collect();
        let (alg, word) = (Letter::write(&puzzle, &letters), families.word(letters));
        let simple = puzzle.simplify(&alg).unwrap();
        assert_eq!(Letter::write(&puzzle, &word.letters), simple);
        assert_eq!(Metric::Qtm.length(&puzzle, &simple), Ok(word.cost.into()));

        let effect = puzzle.alg_transform(&alg).unwrap();
        for rotation in puzzle.symmetries() {
            let names = Relabelling::of_puzzle(&puzzle, rotation);
            let renamed = word.letters.iter().map(|&it| names.letter(it).unwrap());
            let renamed = Letter::write(&puzzle, &renamed.collect::<Vec<_>>());
            let renamed = puzzle.alg_transform(&renamed).unwrap();
            assert_eq!(
                puzzle.compose(&renamed, rotation),
                puzzle.compose(rotation, &effect)
            );
        }
    }
}

#[test]
fn free_turns_combine_in_the_fewest_moves() {
    let cube = Puzzle::cube();
    let all = |list| {
        let free = MoveSet::parse(&cube, list).unwrap();
        combinations(&cube, Some(&free), 100, ErrorKind::Limit)
    };
    let lengths = |list| (all(list).unwrap().iter().map(|it| it.moves.len())).collect::<Vec<_>>();
    assert_eq!(lengths("U,D"), [&[0][..], &[1; 6], &[2; 9]].concat());
    assert_eq!(lengths("x,y").len(), 24);
    assert_eq!(all("R,U").unwrap_err().kind(), ErrorKind::Limit);
}
