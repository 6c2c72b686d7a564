//! Puzzles of hundreds of points and more, which are solved by 3-cycles.

use num_bigint::BigUint;
use turnwise::{Group, Metric, Position, Problem, Puzzle, Random};

use super::solver;

type Arrays = Vec<(String, Vec<usize>)>;

/// A quarter turn of each layer of a cube, on its stickers face by face.
fn cube(size: i32) -> Arrays {
    let mut stickers = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -size), (axis, size)]) {
        for cell in 0..size * size {
            let mut place = [
                side,
                2 * (cell / size) + 1 - size,
                2 * (cell % size) + 1 - size,
            ];
            place.rotate_right(axis);
            stickers.push(place);
        }
    }
    let numbers = std::collections::HashMap::<_, _>::from_iter(stickers.iter().copied().zip(0..));
    let turn = |(axis, layer): (usize, i32)| {
        let source = |&place: &[i32; 3]| {
            let mut from = place;
            if place[axis].clamp(1 - size, size - 1) == 2 * layer + 1 - size {
                let [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
                (from[a], from[b]) = (place[b], -place[a]);
            }
            numbers[&from]
        };
        (
            format!("a{axis}l{layer}x"),
            stickers.iter().map(source).collect(),
        )
    };
    let layers = (0..3).flat_map(|axis| (0..size).map(move |layer| (axis, layer)));
    layers.map(turn).collect()
}

/// Rings that turn, and a flip of each half, which reverses the middle ring of an odd number.
fn globe(rows: usize, columns: usize) -> Arrays {
    let cells = || (0..rows * columns).map(move |it| (it / columns, it % columns));
    let ring = |own: usize| {
        let sources =
            cells().map(|(row, at)| row * columns + (at + usize::from(row == own)) % columns);
        (format!("r{own}x"), sources.collect())
    };
    let flip = |first: usize| {
        let sources = cells().map(|(row, at)| match (at + columns - first) % columns {
            step if step < columns / 2 => {
                (rows - 1 - row) * columns + (first + columns / 2 - 1 - step) % columns
            }
            _ => row * columns + at,
        });
        (format!("f{first}x"), sources.collect())
    };
    (0..rows).map(ring).chain((0..columns).map(flip)).collect()
}

/// The rows and columns of a square, each of which slides round.
fn torus(size: usize) -> Arrays {
    let slide = |line: usize| {
        let sources = (0..size * size).map(|it| match (it / size, it % size) {
            (row, at) if row == line => row * size + (at + 1) % size,
            (row, at) if at + size == line => (row + 1) % size * size + at,
            _ => it,
        });
        (format!("s{line}x"), sources.collect())
    };
    (0..2 * size).map(slide).collect()
}

/// The puzzle in which each run of so many points is `alike`.
fn puzzle(arrays: &Arrays, alike: usize) -> Puzzle {
    let solved = Vec::from_iter((0..arrays[0].1.len()).map(|it| it / alike));
    Puzzle::from_generators("test", arrays, Some(&solved)).unwrap()
}

/// The state array after many random moves.
fn scrambled(arrays: &Arrays, alike: usize) -> Vec<usize> {
    let mut random = Random::seeded(1);
    let solved = Vec::from_iter((0..arrays[0].1.len()).map(|it| it / alike));
    (0..1001).fold(solved, |state, _| {
        let (_, sources) = &arrays[random.below(arrays.len())];
        sources.iter().map(|&it| state[it]).collect()
    })
}

fn at(puzzle: &Puzzle, state: &[usize]) -> Position {
    puzzle.parse_position(&format!("{state:?}")).unwrap()
}

fn assert_solved(arrays: &Arrays, alike: usize) {
    let puzzle = puzzle(arrays, alike);
    let start = at(&puzzle, &scrambled(arrays, alike));
    // Any length will do, so no time goes on beams.
    let problem = Problem::new(&puzzle).max_length(u32::MAX);
    let solution = solver().solve(&problem, &start).unwrap();
    assert!(start.apply(solution.alg()).unwrap().is_solved());
}

#[test]
fn a_large_cube_has_its_known_order_and_its_parities() {
    let factorial = |count: u32| (1..=count).product::<BigUint>();
    let cube3 = BigUint::from(43_252_003_274_489_856_000u128);
    let centres = factorial(24) / BigUint::from(24u32).pow(6);
    // In any of 24 holds, with 5 orbits of wings and 30 of centres.
    let order = cube3 * 24u32 * factorial(24).pow(5) * centres.pow(30);
    let arrays = cube(13);
    let group = Group::new(&puzzle(&arrays, 169));
    assert_eq!(group.order().unwrap(), order.to_string());

    // Two centres of one orbit change places. That shows as a parity only if all differ.
    for (alike, is_solvable) in [(169, true), (1, false)] {
        let (puzzle, mut state) = (puzzle(&arrays, alike), scrambled(&arrays, alike));
        let group = Group::new(&puzzle);
        assert!(group.can_solve(&at(&puzzle, &state)).unwrap());
        state.swap(14, 169 + 14);
        assert_eq!(group.can_solve(&at(&puzzle, &state)).unwrap(), is_solvable);
    }
}

#[test]
fn a_large_cube_is_solved_though_its_stickers_all_differ() {
    assert_solved(&cube(13), 1);
}

#[test]
fn a_globe_is_solved_though_its_middle_ring_has_no_three_cycles_for_all() {
    assert_solved(&globe(9, 50), 2);
}

#[test]
#[ignore = "slow"]
fn an_orbit_too_large_for_a_table_of_triples_is_solved_by_pairs() {
    assert_solved(&torus(24), 1);
    assert_solved(&torus(24), 24);
}

#[test]
fn a_long_ring_with_one_swap_is_not_searched_for_minutes() {
    let shift = |by: usize| Vec::from_iter((0..100).map(|it| (it + by) % 100));
    let swap = [1, 0].into_iter().chain(2..100).collect();
    let arrays = [("L", shift(1)), ("R", shift(99)), ("X", swap)];
    let arrays = Vec::from_iter(arrays.map(|(name, array)| (name.to_string(), array)));
    let (puzzle, state) = (puzzle(&arrays, 1), scrambled(&arrays, 1));
    let (problem, start) = (
        Problem::new(&puzzle).metric(Metric::Qtm),
        at(&puzzle, &state),
    );
    let solution = solver().solve(&problem, &start).unwrap();
    assert!(start.apply(solution.alg()).unwrap().is_solved());
}

#[test]
fn a_tall_stack_of_pancakes_needs_no_table_of_words() {
    let flip = |count: usize| {
        (
            format!("p{count}x"),
            (0..count).rev().chain(count..300).collect(),
        )
    };
    let arrays = Vec::from_iter((2..=300).map(flip));
    let puzzle = puzzle(&arrays, 1);
    let start = at(&puzzle, &scrambled(&arrays, 1));
    let solution = solver()
        .memory(200 << 20)
        .solve(&Problem::new(&puzzle), &start)
        .unwrap();
    assert!(start.apply(solution.alg()).unwrap().is_solved());
    // Gates and Papadimitriou's bound is 5/3 of the stack.
    assert!(solution.length() < 500);
}
