//! Proofs and lists: their limits, shares, saved places and tables.

use super::*;

#[test]
fn a_limit_below_the_distance_is_proven_impossible() {
    let error = SOLVER
        .solve(&problem().max_length(10), &after(SUPERFLIP))
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.lower_bound()),
        (ErrorKind::NoSolution, Some(11))
    );
}

#[test]
fn a_proof_cut_short_is_not_called_optimal() {
    let solution = solved(
        &SOLVER,
        &problem().optimal(true).time(Duration::from_millis(500)),
        &Cube::random(&mut Random::seeded(15)).into(),
    );
    assert!(!solution.is_optimal());
    assert!(solution.lower_bound().unwrap() < solution.length());
}

#[test]
fn a_proof_goes_on_from_its_saved_place_and_ignores_a_damaged_one() {
    let directory = tempfile::tempdir().unwrap();
    let solver = SOLVER.clone().tables(TableFolder::at(directory.path()));
    let start = Position::from(Cube::random(&mut Random::seeded(19)));
    let saved = || {
        std::fs::read_dir(directory.path())
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .find(|path| path.extension().unwrap() == "progress")
    };
    let save = |depth| {
        attempt(&problem(), &start, solver.context(), |job| {
            ProofCheckpoint::new(job).save(Cursor { depth, openings: 7 });
            Ok(())
        })
    };
    let bound = || {
        solver
            .solve(&problem().optimal(true).max_length(14), &start)
            .unwrap_err()
            .lower_bound()
            .unwrap()
    };
    save(17);
    assert_eq!(bound(), 17);
    assert_eq!(saved(), None);
    save(15);
    let text = std::fs::read_to_string(saved().unwrap()).unwrap();
    // Files that the first release saved must go on opening.
    assert!(
        saved()
            .unwrap()
            .ends_with("optimal-b3923558921ef4e8.progress")
    );
    assert_eq!(
        text,
        include_str!("../../../../tests/formats/optimal-progress-1.json")
    );
    std::fs::write(saved().unwrap(), text.replace("15", "16")).unwrap();
    assert_eq!(bound(), 15);
}

#[test]
fn shares_together_list_what_the_whole_search_does() {
    let start = after("U2 D2 F2 B2 R2 L2");
    let list = |problem: &Problem| {
        SOLVER
            .solve_all(problem, &start)
            .unwrap()
            .map(|solution| solution.to_string())
            .collect::<Vec<_>>()
    };
    for problem in [problem(), problem().max_length(8)] {
        let mut whole = list(&problem);
        let mut shares: Vec<String> = (1..=3)
            .flat_map(|share| list(&problem.clone().shard(share, 3)))
            .collect();
        whole.sort();
        shares.sort();
        assert_eq!(shares, whole);
    }
    assert_eq!(list(&problem()).len(), 6);
}

#[test]
fn a_list_is_the_same_on_any_threads_and_ends_when_told() {
    let (problem, start) = (problem().max_length(8), after("U2 D2 F2 B2 R2 L2"));
    let list = |problem: &Problem, threads, most: usize| {
        let (solver, mut seen) = (SOLVER.clone().threads(threads), Vec::new());
        let complete = solve_each(problem, &start, solver.context(), &mut |solution| {
            seen.push(solution.to_string());
            match seen.len() < most {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        (seen, complete.unwrap().unwrap())
    };
    let (all, complete) = list(&problem, 1, usize::MAX);
    assert!(complete && all.iter().collect::<HashSet<_>>().len() == all.len());
    assert_eq!(list(&problem, 3, usize::MAX), (all.clone(), true));
    // To its end, this list would take years.
    assert_eq!(
        list(&problem.max_length(30), 3, 7),
        (all[..7].to_vec(), false)
    );
}

#[test]
fn axial_builds_what_it_can_where_no_optimal_table_fits() {
    let directory = tempfile::tempdir().unwrap();
    let solver = Solver::new()
        .memory(30 << 20)
        .tables(TableFolder::at(directory.path()));
    solver
        .build_tables(TableKind::Optimal, &problem().metric(Metric::Axial))
        .unwrap();
    assert!(directory.path().read_dir().unwrap().next().is_some());
}

#[test]
fn a_batch_keeps_a_table_that_only_just_fits() {
    let (directory, size) = (tempfile::tempdir().unwrap(), Size::all(Metric::Htm)[1]);
    let solver = Solver::new()
        .memory(size.bytes() + (15 << 20))
        .tables(TableFolder::at(directory.path()));
    let (optimal, mut random) = (problem().optimal(true), Random::seeded(8));
    solver.build_tables(TableKind::Optimal, &optimal).unwrap();
    let (cache, name) = (solver.context().cache, CosetTable::spec(size).name);
    let table = std::sync::Arc::downgrade(&cache.get::<CosetTable>(&name).unwrap());
    solver.prepare(&optimal, 3).unwrap();
    for turns in [14, 16, 17] {
        let start = Position::from(scrambled(&mut random, turns));
        assert!(solved(&solver, &optimal, &start).is_optimal());
        assert!(table.upgrade().is_some(), "dropped for {turns} turns");
    }
}

#[test]
fn a_forecast_is_for_one_problem_and_is_used_up() {
    let (solver, optimal) = (
        Solver::new().tables(TableFolder::none()),
        problem().optimal(true),
    );
    let setup = Setup::of(&optimal, solver.context()).unwrap().unwrap();
    solver.prepare(&optimal, 2).unwrap();
    let batches = [&problem(), &optimal, &optimal, &optimal].map(|it| setup.take_from_forecast(it));
    assert_eq!(batches, [1, 2, 2, 1]);
}

#[test]
fn a_proof_cut_short_is_no_longer_than_the_scramble_undone() {
    let start = after("D' B' R' U' D' B' L U D' R' U L' B' U B U' D B'");
    for metric in [Metric::Htm, Metric::Qtm, Metric::Axial] {
        let most = (metric.length(start.puzzle(), start.scramble().unwrap())).unwrap() as u32;
        for time in [Duration::ZERO, Duration::from_millis(100)] {
            let timed = problem().metric(metric).optimal(true).time(time);
            for problem in [timed.clone(), timed.max_length(most)] {
                assert!(solved(&SOLVER, &problem, &start).length() <= most);
            }
        }
    }
}

#[test]
fn more_memory_never_passes_over_a_stored_table() {
    let (directory, sizes) = (tempfile::tempdir().unwrap(), Size::all(Metric::Htm));
    let solver = Solver::new().tables(TableFolder::at(directory.path()));
    let setup = Setup::of(&problem(), solver.context()).unwrap().unwrap();
    let is_offered = |size: Size, spare: u64| {
        let solver = solver.clone().memory(size.bytes() + (spare << 20));
        proof_tables::fitting(&setup, solver.context()).contains(&size)
    };
    // With so much to spare, a smaller table and the large guides are the better ones to build.
    let size = *sizes.iter().find(|it| it.bytes() > 1400 << 20).unwrap();
    assert!(is_offered(size, 20) && !is_offered(size, 450));
    let empty = || crate::runtime::Buffer::zeroed(64);
    (solver.context().stored(&CosetTable::spec(size), empty)).unwrap();
    assert!((20..1000).step_by(50).all(|spare| is_offered(size, spare)));
}

#[test]
fn a_huge_table_is_loaded_only_for_work_that_repays_it() {
    let directory = tempfile::tempdir().unwrap();
    for metric in [Metric::Htm, Metric::Qtm, Metric::Axial] {
        let solver = (Solver::new().memory(20 << 30)).tables(TableFolder::at(directory.path()));
        let context = solver.context();
        let setup = (Setup::of(&problem().metric(metric), context).unwrap()).unwrap();
        let [lesser, huge] = proof_tables::largest(&setup, context)[..] else {
            panic!("{metric} should have two tables");
        };
        assert!(lesser.bytes() + huge.bytes() + (600 << 20) < context.memory);
        for size in [lesser, huge] {
            let empty = || crate::runtime::Buffer::zeroed(64);
            context.stored(&CosetTable::spec(size), empty).unwrap();
        }
        let after = |size: Size, each, batch| {
            proof_tables::upgrade(size.power(), each, batch, &setup, context)
        };
        assert_eq!(after(Size::shallow(metric), 30.0, 1), Some(lesser));
        assert_eq!(after(Size::shallow(metric), 30.0, 6), Some(lesser));
        assert_eq!(after(lesser, 8.0, 6), None);
        assert_eq!(after(lesser, 100.0, 1), Some(huge));
        assert_eq!(after(lesser, 0.6, 1000), Some(huge));
    }
}
