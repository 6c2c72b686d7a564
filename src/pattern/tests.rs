use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::*;
use crate::{Cancel, Control, ErrorKind, Random, Result, Solver};

fn what(moves: usize, limit: u64) -> Exploration<'static> {
    let name = "a test";
    Exploration { name, moves, limit }
}

/// The ways to choose `chosen` of 20 places, which a swap and a cycle lead through.
fn subsets<N: Number>(chosen: u32, limit: u64, solver: &Solver) -> Result<Coordinate<u32, N>> {
    let apply = |&set: &u32, turn| match turn {
        0 => set & !3 | (set & 1) << 1 | (set >> 1 & 1),
        _ => (set << 1 | set >> 19) & 0xf_ffff,
    };
    let seeds = [(1 << chosen) - 1];
    Coordinate::explore(what(2, limit), &seeds, solver.context(), apply)
}

#[test]
fn a_wide_coordinate_has_every_subset_and_the_same_numbers_on_any_threads() {
    let [one, three] = [1, 3].map(|threads| Solver::new().threads(threads));
    let [one, three] = [one, three].map(|solver| subsets::<u32>(8, 125_970, &solver).unwrap());
    assert_eq!(one.len(), 125_970);
    assert!(one.move_table().entries == three.move_table().entries);
    for (value, set) in (0..).zip(one.patterns()) {
        assert_eq!(one.number(set), Some(value));
        let turned = one.patterns()[one.after(value, 1).get()];
        assert_eq!(turned, (set << 1 | set >> 19) & 0xf_ffff);
    }
    assert_eq!(one.number(&1), None);
}

#[test]
fn what_does_not_fit_is_an_error() {
    let (solver, cancel) = (Solver::new(), Cancel::new());
    let kind = |limit, solver: &Solver| subsets::<u16>(7, limit, solver).err().unwrap().kind();
    assert_eq!(kind(1000, &solver), ErrorKind::Limit);
    assert_eq!(kind(u64::MAX, &solver), ErrorKind::Limit);
    let tight = solver.clone().memory(100_000);
    assert_eq!(kind(u64::MAX, &tight), ErrorKind::Memory);
    cancel.cancel();
    let cancelled = solver.clone().control(Control::new().cancel_with(&cancel));
    assert_eq!(kind(u64::MAX, &cancelled), ErrorKind::Cancelled);

    let triples = subsets::<u16>(3, 1140, &solver).unwrap();
    let fill = |solver: &Solver, count| {
        let tables = vec![triples.move_table(); count];
        let mut table = PruningTable::new("a test", &tables, &[1, 1], solver.context())?;
        table.mark_goal(0);
        table.fill()
    };
    for (solver, count, kind) in [
        (&tight, 2, ErrorKind::Memory),
        (&solver, 9, ErrorKind::Memory),
        (&cancelled, 2, ErrorKind::Cancelled),
    ] {
        assert_eq!(fill(solver, count).err().unwrap().kind(), kind);
    }
}

/// Random permutations with random costs. Many moves make a row of one coordinate, and dear ones
/// take distances past what a byte holds.
#[test]
fn distances_are_those_of_a_plain_search() {
    let (solver, mut random) = (Solver::new(), Random::seeded(1));
    for (sizes, moves, dearest) in [([5, 7, 11], 2, 3), ([9, 4, 6], 1, 90), ([30, 9, 2], 999, 9)] {
        let coordinates = sizes.map(|size| {
            let mut maps = vec![Vec::from_iter(0..size); moves];
            maps.iter_mut().for_each(|map| random.shuffle(map));
            let (seeds, context) = (Vec::from_iter(0..size), solver.context());
            Coordinate::<usize, u16>::explore(what(moves, 99), &seeds, context, |&p, m| maps[m][p])
        });
        let coordinates = coordinates.map(Result::unwrap);
        let costs = Vec::from_iter((0..moves).map(|_| (dearest - random.below(3)) as u32));
        let tables = coordinates.each_ref().map(Coordinate::move_table);
        let mut table = PruningTable::new("a test", &tables, &costs, solver.context()).unwrap();
        table.mark_goal(3);
        let table = table.fill().unwrap();

        let mut sources = vec![Vec::new(); table.len()];
        for (from, turn) in (0..table.len()).flat_map(|from| (0..moves).map(move |m| (from, m))) {
            let (mut to, mut stride) = (0, 1);
            for (coordinate, size) in coordinates.iter().zip(sizes) {
                to += coordinate.after((from / stride % size) as u16, turn).get() * stride;
                stride *= size;
            }
            sources[to].push((costs[turn], from));
        }
        let mut expected = vec![NEVER; table.len()];
        let mut queue = BinaryHeap::from([Reverse((0, 3))]);
        while let Some(Reverse((distance, cell))) = queue.pop() {
            if expected[cell] == NEVER {
                expected[cell] = distance.min(254) as u8;
                let open = sources[cell].iter().filter(|it| expected[it.1] == NEVER);
                queue.extend(open.map(|&(cost, from)| Reverse((distance + cost, from))));
            }
        }
        assert_eq!(*table, expected);
    }
}

/// A cycle of all `places`, its inverse, and a swap of the first two.
fn shuffles(places: u8) -> Vec<Vec<u8>> {
    let shift = |by: u8| (0..places).map(|place| (place + by) % places).collect();
    let swap = [1, 0].into_iter().chain(2..places).collect();
    vec![shift(1), shift(places - 1), swap]
}

fn product_of(space: Space) -> (std::sync::Arc<Space>, Product) {
    let space = std::sync::Arc::new(space);
    let product = Product::new([(0, space.clone())].into_iter()).unwrap();
    (space, product)
}

/// The distance of each index from `goal`, by a plain breadth-first search over codes.
fn distances(space: &Space, goal: u64, moves: usize) -> Vec<Option<u8>> {
    let mut found = vec![None; space.len()];
    let mut open = std::collections::VecDeque::from([(goal, 0)]);
    while let Some((code, distance)) = open.pop_front() {
        let rank = space.rank(code);
        if found[rank as usize].is_none() {
            assert_eq!(space.code(rank), code);
            found[rank as usize] = Some(distance);
            open.extend((0..moves).map(|turn| (space.after(code, turn), distance + 1)));
        }
    }
    found
}

#[test]
fn ranked_coordinates_number_every_subset_and_matching_once() {
    let subsets = Space::Subsets(Subsets::new(24, 4, &shuffles(24)));
    assert_eq!(subsets.len(), 10_626);
    assert!(distances(&subsets, 0b1111, 3).iter().all(Option::is_some));

    let still = Vec::from_iter(0..6);
    let one_side = |it: Vec<u8>| [[it.clone(), still.clone()], [still.clone(), it]];
    let moves = Vec::from_iter(shuffles(6).into_iter().flat_map(one_side));
    for (pairs, count) in [(3, 20 * 6 * 5 * 4), (6, 720)] {
        let matchings = Matchings::new(6, pairs, &moves);
        let solved = Matchings::encode((0..pairs as u8).map(|it| (it, it)));
        let space = Space::Matchings(matchings);
        assert_eq!(space.len(), count);
        assert!(distances(&space, solved, 6).iter().all(Option::is_some));
    }
}

#[test]
fn estimates_and_perimeters_agree_with_a_plain_search() {
    let (solver, goal) = (Solver::new().threads(2), 0b1_1111);
    let context = solver.context();
    let (space, product) = product_of(Space::Subsets(Subsets::new(14, 5, &shuffles(14))));
    let exact = Vec::from_iter(distances(&space, goal, 3).into_iter().flatten());
    let build = |kind: ScoreKind| {
        let bytes = kind.build("a test", &product, 3, &[space.rank(goal)], context);
        Estimates::new(bytes.unwrap(), kind)
    };
    let (walks, packed) = (build(ScoreKind::Walks), build(ScoreKind::Distances));
    let shortest = build(ScoreKind::ShortestWalks);
    let rows = walks.rows(&product, 3, context).unwrap();
    let spaces = Spaces(vec![space.clone()]);
    let perimeter = Perimeter::new(Perimeter::build(&spaces, 3, &[goal], 300, context).unwrap());
    assert!(perimeter.radius() > 5);
    let mut scores = std::collections::BTreeMap::new();
    for (index, &distance) in (0..).zip(&exact) {
        assert_eq!(walks.get(index) == 0, distance == 0);
        assert_eq!(shortest.get(index) == 0, distance == 0);
        // Distances past the last level are all alike.
        assert_eq!(
            *scores.entry(distance).or_insert(packed.get(index)),
            packed.get(index)
        );
        let mut children = [0; 3];
        product.neighbours(index, &mut children);
        let is_lower = |&child: &u32| shortest.get(child) < shortest.get(index);
        assert!(!(1..10).contains(&distance) || children.iter().any(is_lower));
        let children = children.map(|child| walks.get(child));
        assert_eq!(children, rows[index as usize * LANES..][..3]);
        assert!(!(1..10).contains(&distance) || children.iter().any(|&it| it < walks.get(index)));
        if distance <= perimeter.radius() {
            let hash = hash_codes(&[space.code(index)]);
            assert_eq!(perimeter.distance(hash), Some(distance));
        }
    }
    let scores = Vec::from_iter(scores.into_values());
    assert!(scores.is_sorted() && scores[0] == 0 && scores[1] < scores[8]);
}

#[test]
fn near_sets_are_all_that_a_plain_search_finds_within_their_radius() {
    let solver = Solver::new().threads(2);
    let (first, product) = product_of(Space::Subsets(Subsets::new(9, 3, &shuffles(9))));
    let sets = Space::Subsets(Subsets::new(14, 5, &shuffles(14)));
    let mut exact = std::collections::HashMap::from([((0b111, 0b1_1111), 0)]);
    for distance in 1..=9 {
        for (own, set) in Vec::from_iter(exact.keys().copied()) {
            for turn in 0..3 {
                let child = (first.after(own, turn), sets.after(set, turn));
                exact.entry(child).or_insert(distance);
            }
        }
    }
    let of = SetsBeside {
        product: &product,
        sets: &sets,
        goal: vec![(first.rank(0b111), 0b1_1111)],
        inverses: &[1, 0, 2],
    };
    for (capacity, most) in [(100_000, 9), (60, 9), (100_000, 0)] {
        let near = NearSets::new(NearSets::build(&of, capacity, most, solver.context()).unwrap());
        let mut found = std::collections::HashMap::new();
        for index in 0..product.len() as u32 {
            for set in near.get(index) {
                let key = (first.code(index), u64::from(set.code()));
                assert_eq!(found.insert(key, set.distance()), None);
            }
        }
        let mut expected = exact.clone();
        expected.retain(|_, distance| *distance <= near.radius());
        assert_eq!(found, expected);
        assert!(found.len() <= capacity);
        assert_eq!(near.radius() == most, capacity > 60);
    }
}

#[test]
fn the_counts_of_overlaps_add_up_to_all_subsets() {
    let overlaps = Overlaps::new(24, 8, &[]);
    let all: f64 = (0..overlaps.len()).map(|rank| overlaps.count(rank)).sum();
    assert_eq!(all.round(), 735_471.0);
    assert_eq!(overlaps.rank(0b0111 | 0b1110 << SUBSET_PLACES), 1);
}
