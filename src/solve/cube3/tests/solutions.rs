//! Short solutions in each metric, with each table.

use super::*;

#[test]
fn random_and_symmetric_cubes_take_at_most_twenty_moves() {
    let mut random = Random::seeded(13);
    let cubes = (0..20).map(|_| Cube::random(&mut random).into());
    let in_domino = after("U R2 D' F2 U2 L2 D B2 U' R2 F2 D2 L2 U B2 D'");
    for start in cubes.chain([in_domino, after("R U R' U' R' F R2 U' R' U' R U R' F'")]) {
        assert!(solved(&SOLVER, &problem(), &start).length() <= 20);
    }
    assert!(solved(&SOLVER, &problem().max_length(22), &after(SUPERFLIP)).length() <= 22);
}

#[test]
fn phase_1_endings_and_deeper_second_phases_give_solutions_too() {
    let (solver, mut random) = (
        Solver::new().tables(TableFolder::none()).memory(44 << 20),
        Random::seeded(14),
    );
    solver.prepare(&problem(), 1_000_000).unwrap();
    for _ in 0..20 {
        assert!(solved(&solver, &problem(), &Cube::random(&mut random).into()).length() <= 20);
    }
    // Five faces share these tables, which are full of turns of the sixth.
    for missing in ["U", "R", "F", "D", "L", "B"] {
        let faces = "U R F D L B"
            .replace(missing, "")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(",");
        let five = problem().moves(MoveSet::parse(&Puzzle::cube(), &faces).unwrap());
        solver.prepare(&five, 1_000_000).unwrap();
        let solution = solved(&solver, &five, &Cube::random(&mut random).into());
        assert!(!solution.to_string().contains(missing), "{solution}");
    }
}

#[test]
fn a_finisher_solves_within_a_few_rounds_and_keeps_to_its_limit() {
    let (finisher, control) = (
        Finisher::new(Metric::Htm, 0, 0.0, SOLVER.context()).unwrap(),
        Control::new(),
    );
    let solve = |cube: Cube, most, effort| {
        let (centres, deadline) = (None, Deadline::new(&control, None));
        let remainder = Remainder {
            cube,
            centres,
            most,
        };
        let turns =
            (0..4).find_map(|round| finisher.solve(&remainder, round, effort, deadline).0)?;
        assert_eq!(cube.after(turns.iter().copied()), Cube::SOLVED);
        assert!(turns.len() as u32 <= most);
        Some(turns.len())
    };
    let cube = Cube::random(&mut Random::seeded(20));
    assert!(solve(cube, 30, Some(400_000)).unwrap() <= solve(cube, 30, None).unwrap());
    assert_eq!(solve(cube, 12, Some(10_000)), None);
    assert_eq!(solve(Cube::SOLVED, 20, Some(1000)), Some(0));
    assert_eq!(solve("R U F2".parse().unwrap(), 20, Some(1000)), Some(3));
}

#[test]
fn other_metrics_and_five_faces_keep_to_their_moves() {
    let start = Cube::random(&mut Random::seeded(16)).into();
    assert!(solved(&SOLVER, &problem().metric(Metric::Qtm), &start).length() <= 29);
    assert!(solved(&SOLVER, &problem().metric(Metric::Axial), &start).length() <= 18);
    for missing in ["U", "R", "F", "D", "L", "B"] {
        let moves = MoveSet::parse(&Puzzle::cube(), &"U R F D L B".replace(missing, "")).unwrap();
        assert!(
            !solved(&SOLVER, &problem().moves(moves).max_length(25), &start)
                .to_string()
                .contains(missing)
        );
    }
}

#[test]
fn any_cube_goes_to_any_other() {
    let mut random = Random::seeded(17);
    let [start, goal] = [(); 2].map(|()| Position::from(Cube::random(&mut random)));
    let solution = SOLVER.solve(&problem().goal(goal.clone()), &start).unwrap();
    assert_eq!(start.apply(solution.alg()).unwrap(), goal);
}
