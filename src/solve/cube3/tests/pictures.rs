//! Picture cubes, against the general engine, which knows the centres as pieces like any others.

use super::setup::Sizes;
use super::short::{Phase2Table, SearchParams};
use super::*;
use crate::PositionReader;
use crate::solve::general;

fn reader() -> PositionReader {
    PositionReader::new(&Puzzle::cube()).track_centres()
}

/// The whole turns at the end keep the scramble from being undone.
fn picture(steps: &[Step]) -> Position {
    let turns = steps.iter().flat_map(|step| step.turns());
    let alg: Alg = turns.map(crate::Move::from).collect();
    reader().read(&format!("{alg} (U)64")).unwrap()
}

fn with_straight_centres(problem: &Problem) -> Problem {
    problem.clone().goal(reader().read("").unwrap())
}

#[test]
fn the_shortest_solution_is_as_long_as_the_general_engine_finds() {
    let mut random = Random::seeded(31);
    for (metric, weight) in [(Metric::Htm, 9), (Metric::Qtm, 11), (Metric::Axial, 7)] {
        let problem = problem().metric(metric).optimal(true);
        let weights = Weights::of_metric(metric, Weights::ALL_FACES);
        for _ in 0..4 {
            let start = picture(&sequence(weights, weight, &mut random));
            let ours = solved(&SOLVER, &problem, &start);
            assert_eq!(start.apply(ours.alg()), reader().read(""));
            let theirs = general::solve(&with_straight_centres(&problem), &start, SOLVER.context());
            assert_eq!(
                (ours.length(), ours.is_optimal()),
                (theirs.unwrap().length(), true)
            );
        }
    }
}

#[test]
fn a_solution_of_the_plain_cube_does_not_count() {
    // The pieces are three moves from solved, and the centre of U is half a turn off as well.
    let start = reader().read("(U R L U2 R' L')2 F D B (U)64").unwrap();
    let error = SOLVER.solve(&problem().max_length(9), &start).unwrap_err();
    assert_eq!(
        (error.kind(), error.lower_bound()),
        (ErrorKind::NoSolution, Some(10))
    );
}

#[test]
fn a_proof_that_runs_out_of_time_gives_the_solution_in_hand() {
    let mut random = Random::seeded(34);
    for metric in [Metric::Htm, Metric::Qtm, Metric::Axial, Metric::Stm] {
        let weights = Weights::of_metric(Metric::Htm, Weights::ALL_FACES);
        let start = picture(&sequence(weights, 40, &mut random));
        let problem = (problem().metric(metric).optimal(true)).time(Duration::from_millis(1));
        let solution = SOLVER.solve(&problem, &start).unwrap();
        let end = start.apply(solution.alg()).unwrap();
        assert_eq!(end.as_held(), reader().read("").ok(), "{metric}");
        assert!(solution.lower_bound().unwrap() < solution.length());
    }
}

#[test]
fn a_light_scramble_gets_a_shortest_solution_whatever_the_limits() {
    let limits = [
        problem(),
        problem().max_length(30),
        problem().time(Duration::from_secs(60)),
    ];
    for (scramble, metric, length) in [
        ("x", Metric::Htm, 0),
        ("R U F'", Metric::Htm, 3),
        ("B", Metric::Stm, 1),
        ("M E", Metric::Stm, 2),
        ("M2 E2 S2 (U)64", Metric::Stm, 3),
    ] {
        for problem in limits.clone() {
            let start = reader().read(scramble).unwrap();
            let solution = SOLVER.solve(&problem.metric(metric), &start).unwrap();
            assert_eq!(
                (solution.length(), solution.is_optimal()),
                (length, true),
                "{scramble}"
            );
        }
    }
}

#[test]
fn a_proof_needs_no_memory_for_the_short_solver() {
    let solver = Solver::new().tables(TableFolder::none()).memory(3 << 20);
    let start = reader().read("R U F' L2 D B R2 (U)64").unwrap();
    assert_eq!(
        solved(&solver, &problem().optimal(true), &start).length(),
        7
    );
    assert_eq!(solver.solve_all(&problem(), &start).unwrap().count(), 1);
}

#[test]
fn a_symmetry_of_the_pieces_that_the_centres_lack_adds_no_solutions() {
    // The pieces of these have many symmetries, and their centres fewer.
    for (scramble, most) in [
        ("U2 D2 R2 L2 F2 B2", 8),
        ("U D' R L' F B' U D'", 9),
        ("(R2 U2)3", 8),
    ] {
        let (start, problem) = (reader().read(scramble).unwrap(), problem().max_length(most));
        let [mut ours, mut theirs] = [(); 2].map(|()| BTreeSet::new());
        let add = |to: &mut BTreeSet<_>, solution: Solution| {
            assert!(to.insert(undo::undone(start.puzzle(), solution.alg())));
            ControlFlow::Continue(())
        };
        let (known, context) = (start.scramble().unwrap().inverse(), SOLVER.context());
        solve_each_picture(&problem, &start, &known, context, &mut |it| {
            add(&mut ours, it)
        })
        .unwrap()
        .unwrap();
        let whole = with_straight_centres(&problem);
        general::solve_each(&whole, &start, context, &mut |it| add(&mut theirs, it)).unwrap();
        assert_eq!(ours, theirs, "{scramble}");
    }
}

#[test]
fn the_short_solver_finds_a_solution_planted_on_any_axis_and_at_either_end() {
    let (solver, control) = (SOLVER.clone().memory(100 << 20), Control::new());
    let setup = Setup::of(&problem(), solver.context()).unwrap().unwrap();
    let (weights, mut random) = (setup.lengths, Random::seeded(32));
    for phase2 in [Phase2Table::SIZES[0], Phase2Table::SIZES[1]] {
        let sizes = Sizes {
            tier: Tier::Small,
            phase2,
        };
        let engine = setup.load(sizes, solver.context()).unwrap();
        let mut hits = 0;
        for frame in engine.model.frames.iter().cycle().take(60) {
            // Nine moves at one end, and six inside H. No other solution is likely to be as short.
            let mut steps = sequence(weights, 9, &mut random);
            while weights.total(&steps) < 15 {
                let more = sequence(weights, 1, &mut random);
                steps = merged(
                    steps
                        .into_iter()
                        .chain(more.into_iter().filter(|it| it.in_domino())),
                );
            }
            frame.restore(&mut steps);
            let cube = Cube::SOLVED
                .after(steps.iter().flat_map(|it| it.turns()))
                .inverse();
            let centres = Centres::of(steps);
            let params = SearchParams {
                centres: Some(centres),
                levels: 0..=9,
                ..SearchParams::first(15, Deadline::new(&control, None))
            };
            if let Some(found) = engine.search(&cube, &params) {
                assert_eq!(Centres::of(found.steps), centres);
                hits += 1;
            }
        }
        // The hashed tables turn away the odd entry.
        assert!(hits >= 54, "{hits}");
    }
}

#[test]
fn saved_progress_is_for_one_picture_alone() {
    let directory = tempfile::tempdir().unwrap();
    let solver = SOLVER.clone().tables(TableFolder::at(directory.path()));
    let (start, cursor) = (
        after("R U F"),
        Cursor {
            depth: 17,
            openings: 7,
        },
    );
    let checkpoint = |known: &str, work: &dyn Fn(ProofCheckpoint) -> Option<Cursor>| {
        let known = known.parse().unwrap();
        let work = |job: &CubeJob| Ok(work(ProofCheckpoint::new(job)));
        attempt_picture(&problem(), &start, &known, solver.context(), work)
            .unwrap()
            .unwrap()
    };
    checkpoint("F' U' R'", &|it| {
        it.save(cursor);
        None
    });
    let read = |it: ProofCheckpoint| it.read(&Control::new());
    assert_eq!(checkpoint("F' U' R'", &read), Some(cursor));
    assert_eq!(checkpoint("F' U' R' (U R L U2 R' L')2", &read), None);
    let plain = |job: &CubeJob| Ok(read(ProofCheckpoint::new(job)));
    assert_eq!(
        attempt(&problem(), &start, solver.context(), plain),
        Some(Ok(None))
    );
}

#[test]
#[ignore = "slow"]
fn a_deep_picture_cube_is_proven_and_listed() {
    let solver = Solver::new().memory(300 << 20);
    let weights = Weights::of_metric(Metric::Htm, Weights::ALL_FACES);
    let start = picture(&sequence(weights, 16, &mut Random::seeded(33)));
    let shortest = solved(&solver, &problem().optimal(true), &start);
    assert!(shortest.is_optimal() && shortest.length() <= 16);
    let all = Vec::from_iter(solver.solve_all(&problem(), &start).unwrap());
    assert!(all.iter().any(|it| it.alg() == shortest.alg()));
    for solution in all {
        assert_eq!(solution.length(), shortest.length());
        assert_eq!(start.apply(solution.alg()), reader().read(""));
    }
}
