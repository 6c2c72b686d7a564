//! The tables behind the headline figures, which take minutes to build. `./test slow` runs these.
//!
//! They keep their tables in the standard folder, so that the runs on other SIMD backends search
//! without building. A table that overestimates gives a false "optimal", which no check of the
//! solution can catch.

use super::super::setup::Sizes;
use super::super::short::{Engine, Phase2Size, Phase2Table, SearchParams};
use super::provers::{assert_agrees, assert_complete, assert_finds_planted, assert_sound};
use super::*;
use crate::simd::Plain;

/// Reid's counts of the cosets of H at each distance in `htm`.
const COSETS: [u32; 13] = [
    1,
    4,
    50,
    592,
    7_156,
    87_236,
    1_043_817,
    12_070_278,
    124_946_368,
    821_605_960,
    1_199_128_738,
    58_202_444,
    476,
];

fn solver() -> Solver {
    Solver::new().memory(5 << 30)
}

fn load(metric: Metric, tier: Tier, phase2: Phase2Size, solver: &Solver) -> Engine {
    let setup = Setup::shared(metric, Weights::ALL_FACES, None, solver.context()).unwrap();
    (setup.load(Sizes { tier, phase2 }, solver.context())).unwrap()
}

/// A table that is 0 just in H, and elsewhere one more than at the nearest neighbour, holds the
/// true distances. Its guides must also allow every step of every short enough way there.
fn assert_exact(engine: &Engine) {
    let (distances, weights) = (&engine.distances, engine.model.weights);
    let distance = |cube: &Cube| distances.distance(Plain, cube, distances.index(Plain, cube));
    let mut random = Random::seeded(21);
    for turns in (0..30).cycle().take(20_000) {
        let cube = scrambled(&mut random, turns);
        let through = |step: Step| weights.of(step) + distance(&cube.after(step.turns()));
        let own = match domino::in_domino(Plain, &cube) {
            true => 0,
            false => weights.steps().map(through).min().unwrap(),
        };
        assert_eq!(distance(&cube), own, "{cube:?}");
        for budget in own.max(1)..own + 3 {
            let allowed = distances.steps(Plain, &cube, distances.index(Plain, &cube), budget);
            let mut useful = weights.steps().filter(|&step| through(step) <= budget);
            assert!(useful.all(|step| allowed & step.bit() != 0), "{cube:?}");
        }
    }
}

fn check_short(tier: Tier, phase2: Phase2Size) {
    let (solver, control) = (solver(), Control::new());
    let engine = load(Metric::Htm, tier, phase2, &solver);
    let (distances, mut random) = (&engine.distances, Random::seeded(22));
    assert_exact(&engine);
    let (mut seen, samples) = ([0.0; COSETS.len()], 100_000);
    for cube in (0..samples).map(|_| Cube::random(&mut random)) {
        seen[usize::from(distances.distance(Plain, &cube, distances.index(Plain, &cube)))] += 1.0;
    }
    for (seen, count) in seen.into_iter().zip(COSETS) {
        let (seen, share) = (
            seen / f64::from(samples),
            f64::from(count) / 2_217_093_120.0,
        );
        assert!((seen - share).abs() < 0.006, "{seen} for {share}");
    }
    assert_complete(&Near::new(&engine), engine.model.weights);
    for cube in (0..300).map(|_| Cube::random(&mut random)) {
        let params = SearchParams::first(20, Deadline::new(&control, None));
        let steps = engine.search(&cube, &params).unwrap().steps;
        assert!(engine.model.weights.total(&steps) <= 20);
        assert_eq!(
            cube.after(steps.into_iter().flat_map(Step::turns)),
            Cube::SOLVED
        );
    }
}

/// Checks the largest table of so many `megabytes`, and compares its search with one that does not use it.
fn check_optimal(metric: Metric, megabytes: u64) {
    let solver = solver().memory((megabytes + 3200) << 20);
    let fits = |size: &Size| size.bytes() <= megabytes << 20;
    let size = Size::all(metric).into_iter().rfind(fits).unwrap();
    let table = CosetTable::load(size, solver.context()).unwrap();
    assert_sound(&table);
    let engine = load(metric, Tier::Compact, Phase2Table::SIZES[0], &solver);
    let weights = engine.model.weights;
    let deep = Deep::new(table, weights, solver.context()).unwrap();
    // Plain search cannot list `axial` so deep.
    if metric != Metric::Axial {
        assert_complete(&deep, weights);
    }

    // Deep enough that the deepest filter is used, on cubes that have such a solution.
    let (depth, beyond_lists) = match metric {
        Metric::Axial => (size.depth + 4, size.depth + 6),
        Metric::Qtm => (size.depth + 5, size.depth + 10),
        _ => (size.depth + 4, size.depth + 8),
    };
    let mut random = Random::seeded(23);
    (0..6).for_each(|_| assert_agrees(&deep, &engine, depth, &mut random));
    assert_finds_planted(&deep, weights, depth + 1, 40);
    assert_finds_planted(&deep, weights, beyond_lists, 1);
}

#[test]
#[ignore = "slow"]
fn short_compact() {
    check_short(Tier::Compact, Phase2Table::SIZES[2]);
}

#[test]
#[ignore = "slow"]
fn short_large() {
    check_short(Tier::Large, Phase2Table::SIZES[5]);
}

/// The endings of phase 2 are stored for six faces, and with five must be passed over now and then.
#[test]
#[ignore = "slow"]
fn short_deep_endings_in_axial_and_on_five_faces() {
    let (solver, control, mut random) = (solver(), Control::new(), Random::seeded(25));
    let sizes = Sizes {
        tier: Tier::Small,
        phase2: Phase2Table::SIZES[5],
    };
    for (metric, most) in [(Metric::Htm, 23), (Metric::Axial, 19)] {
        for faces in [Weights::ALL_FACES, Weights::ALL_FACES - 1] {
            let setup = Setup::shared(metric, faces, None, solver.context()).unwrap();
            let engine = setup.load(sizes, solver.context()).unwrap();
            for cube in (0..100).map(|_| Cube::random(&mut random)) {
                let params = SearchParams::first(most, Deadline::new(&control, None));
                let steps = engine.search(&cube, &params).unwrap().steps;
                assert!(steps.iter().all(|&step| setup.lengths.of(step) > 0));
                assert!(u64::from(setup.lengths.total(&steps)) <= most);
                assert_eq!(
                    cube.after(steps.into_iter().flat_map(Step::turns)),
                    Cube::SOLVED
                );
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn optimal_htm() {
    check_optimal(Metric::Htm, 140);
}

#[test]
#[ignore = "slow"]
fn optimal_qtm() {
    check_optimal(Metric::Qtm, 50);
}

#[test]
#[ignore = "slow"]
fn optimal_axial() {
    check_optimal(Metric::Axial, 50);
}

#[test]
#[ignore = "slow, and takes 2 GB"]
fn optimal_nine_moves() {
    check_optimal(Metric::Htm, 1900);
}

#[test]
#[ignore = "very slow, and takes 7 GB"]
fn optimal_ten_moves() {
    check_optimal(Metric::Htm, 7000);
}

#[test]
#[ignore = "slow"]
fn a_loop_of_proofs_builds_the_table_that_no_single_one_repays() {
    let directory = tempfile::tempdir().unwrap();
    let solver = (Solver::new().memory(100 << 20)).tables(TableFolder::at(directory.path()));
    let has_built = || {
        let is_stored = |&size: &Size| solver.context().folder.has(&CosetTable::spec(size));
        Size::all(Metric::Htm)[1..].iter().any(is_stored)
    };
    let (problem, mut random) = (problem().optimal(true).max_length(16), Random::seeded(24));
    let mut prove = || {
        let error = solver.solve(&problem, &Cube::random(&mut random).into());
        assert_eq!(error.unwrap_err().lower_bound(), Some(17));
        has_built()
    };
    assert!(!prove());
    assert!((0..3).any(|_| prove()));
}
