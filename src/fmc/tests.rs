use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use super::turns::{may_follow, ordered};
use super::*;
use crate::cube::Turn;
use crate::{Cube, Goal, Problem, Puzzle, Random, Solver, TableFolder};

fn solver() -> Solver {
    Solver::new().tables(TableFolder::none()).memory(200 << 20)
}

fn cube(moves: &str) -> Cube {
    moves.parse().unwrap()
}

fn lines(
    solver: &Solver,
    attempt: &Attempt,
    to: &str,
    switch: Switch,
    max_length: Option<u32>,
) -> Vec<Line> {
    let (target, mut lines) = (to.parse().unwrap(), Vec::new());
    let wanted = WantedLines {
        target,
        switch,
        max_length,
        count: None,
        time: None,
    };
    let listed = steps(solver, attempt, wanted, &mut |line| {
        lines.push(line);
        Continue(())
    });
    assert_eq!(listed, Ok(true));
    lines
}

fn sequences(length: usize) -> Vec<Vec<Turn>> {
    let longer = |all: Vec<Vec<Turn>>, _| {
        let each = all
            .iter()
            .flat_map(|it| Turn::all().map(move |turn| [&it[..], &[turn]].concat()));
        each.filter(|it| it.windows(2).all(|pair| may_follow(pair[0], pair[1])))
            .collect()
    };
    (0..length).fold(vec![Vec::new()], longer)
}

#[test]
fn the_eos_on_both_sides_are_those_of_brute_force() {
    let start = cube("R F U B L2 D");
    let is_done = |sides: &Sides| (0..12).all(|slot| sides.done_to(start).edge(slot).1 == 0);
    let mut expected = BTreeSet::new();
    for (a, b) in (0..=4).flat_map(|a| (0..=4 - a).map(move |b| (a, b))) {
        let (normals, inverses) = (sequences(a), sequences(b));
        for (normal, inverse) in normals
            .iter()
            .flat_map(|a| inverses.iter().map(move |b| (a, b)))
        {
            let first = |count: usize| Sides {
                normal: normal[..count.min(a)].into(),
                inverse: inverse[..count.saturating_sub(a)].into(),
            };
            let ends_well = |turns: &[Turn]| {
                super::turns::last_run(turns)
                    .iter()
                    .all(|it| ["F", "B"].contains(&&*text(&[*it])))
            };
            if ends_well(normal)
                && ends_well(inverse)
                && (0..=a + b).find(|&it| is_done(&first(it))) == Some(a + b)
            {
                expected.insert(first(a + b));
            }
        }
    }
    let found = lines(
        &solver(),
        &Attempt::new(start),
        "eo:fb",
        Switch::During,
        Some(4),
    );
    assert!(expected.len() > 3 && found.is_sorted_by_key(|it| it.moves.len()));
    assert_eq!(found.len(), expected.len());
    assert_eq!(
        BTreeSet::from_iter(found.into_iter().map(|it| it.moves)),
        expected
    );
}

#[test]
fn each_step_reaches_its_goal_as_the_general_search_sees_it() {
    let (solver, puzzle, mut random) = (solver(), Puzzle::cube(), Random::seeded(1));
    for _ in 0..3 {
        let mut attempt = Attempt::new(Cube::random(&mut random));
        for step in ["eo", "dr", "htr", "solved"] {
            let found = lines(&solver, &attempt, step, Switch::During, None);
            for line in found.iter().take(3) {
                let problem = Problem::new(&puzzle)
                    .goal(Goal::parse(&puzzle, &line.goal).unwrap())
                    .max_length(0);
                assert!(
                    solver
                        .solve(&problem, &attempt.then(&line.moves).cube().into())
                        .is_ok(),
                    "{line}"
                );
            }
            if step == "solved" {
                for to in ["fr", "slice"] {
                    let next =
                        attempt.then(&lines(&solver, &attempt, to, Switch::Never, None)[0].moves);
                    let furthest = &reached(&next, solver.context()).unwrap()[0].goal;
                    assert!(
                        ["fr", "slice", "solved"]
                            .iter()
                            .any(|it| furthest.starts_with(it)),
                        "{furthest}"
                    );
                }
            }
            attempt = attempt.then(&found[0].moves);
        }
        assert!(attempt.left().is_solved());
    }
}

#[test]
fn subsets_and_skeletons_have_the_names_that_competitors_use() {
    let solver = solver();
    for (moves, subset) in [
        ("U", "4a1 4e"),
        ("U R2 U", "4b2 2e"),
        ("U R2 U2 F2 U", "4a2 4e"),
        ("U R2 L2 D", "0c0 4e"),
        ("R U2 R F2 R", "2c3"),
    ] {
        let line = &reached(&Attempt::new(cube(moves)), solver.context()).unwrap()[0];
        assert!(
            line.subset.as_ref().unwrap().starts_with(subset),
            "{moves}: {line}"
        );
    }
    for (moves, leaves) in [
        ("[R U R', D]", "3c"),
        ("M2 U M2 U2 M2 U M2", "2e2e"),
        ("R U R' U' R' F R2 U' R' U' R U R' F'", "2c2e"),
        ("[(R' D' R D)2, U]", "2t"),
    ] {
        assert_eq!(Leaves(cube(moves)).to_string(), leaves);
    }
    let found = lines(
        &solver,
        &Attempt::new(cube("[R U R', D] F2 U L")),
        "skeleton:c",
        Switch::Never,
        None,
    );
    assert_eq!(found[0].to_string(), "L' U' F2 // skeleton:3c (3/3)");
}

#[test]
fn an_attempt_is_read_in_face_turns_with_its_inverse_side() {
    let attempt =
        Attempt::new(Cube::SOLVED).then(&Sides::parse("R y F // two\n(U' B) Rw U (B)").unwrap());
    assert_eq!(text(&attempt.skeleton()), "R2 F R B2 U");
}

#[test]
fn insertions_solve_and_never_lose_to_the_algs_that_were_taken_out() {
    let (solver, mut random) = (solver(), Random::seeded(2));
    let algs = [
        "R U R' D R U' R' D'",
        "M' U2 M U2",
        "F' U B U' F U B' U'",
        "R2 U R2 D' F2 L2 U' L2 D F2",
    ];
    for count in [1, 1, 2, 2, 3] {
        let skeleton = Sides::normal(&Vec::from_iter(
            (0..12).map(|_| Turn::from_index(random.below(18))),
        ));
        let mut whole = Attempt::new(Cube::SOLVED).then(&skeleton).skeleton();
        for _ in 0..count {
            let at = random.below(whole.len());
            whole.splice(at..at, Sides::parse(algs[random.below(4)]).unwrap().normal);
        }
        let attempt = Attempt::new(Cube::SOLVED.after(whole.clone()).inverse()).then(&skeleton);
        let stages = insertions(&attempt, solver.context()).unwrap();
        let solution = &stages.last().unwrap().result;
        assert!(
            attempt.scramble.after(solution.clone()).is_solved() && solution.len() <= whole.len()
        );
    }
}

#[test]
fn slices_are_inserted_on_every_axis_as_they_are_written() {
    for (solution, skeleton) in [
        ("U E R2 U2 F2 E' D R2", "U R2 U2 F2 D R2"),
        ("R M U2 L F2 M' R", "R U2 L F2 R"),
        ("F S U2 B R2 S' F", "F U2 B R2 F"),
    ] {
        let (scramble, skeleton) = (
            cube(solution).inverse(),
            Sides::parse(skeleton).unwrap().normal,
        );
        let ways = slices::insert_slices(scramble, &skeleton, skeleton[0].face());
        let best = ways.iter().find(|it| it.cube.is_solved()).unwrap();
        let mut moves = Vec::from_iter(skeleton.iter().map(|&it| crate::Move::from(it)));
        best.slices
            .iter()
            .rev()
            .for_each(|(at, slice)| moves.insert(*at, slice.clone()));
        let written = Sides::parse(&crate::Alg::from_iter(moves).to_string()).unwrap();
        assert_eq!(
            ordered(Attempt::new(scramble).then(&written).skeleton()),
            ordered(best.turns.clone())
        );
    }
}

#[test]
fn whole_solutions_add_up_and_solve() {
    let (solver, scramble) = (solver(), Cube::random(&mut Random::seeded(3)));
    let found = solutions(scramble, 2, None, solver.context()).unwrap();
    assert_eq!(found.len(), 2);
    for written in found {
        let text = Vec::from_iter(written.lines.iter().map(Line::to_string)).join("\n");
        let attempt = Attempt::new(scramble).then(&Sides::parse(&text).unwrap());
        assert!(attempt.left().is_solved(), "{text}");
        assert_eq!(
            attempt.skeleton().len(),
            written.lines.last().unwrap().total
        );
        assert!(attempt.skeleton().len() <= 24, "{text}");
    }
}
