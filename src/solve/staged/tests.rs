use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use super::tables::StageTables;
use super::*;
use crate::pattern::NEVER;
use crate::{Cube, Face, Metric, Puzzle, Random, Solver, TableFolder};

static SOLVER: LazyLock<Solver> =
    LazyLock::new(|| Solver::new().threads(1).tables(TableFolder::none()));

fn cubes(count: usize) -> Vec<Position> {
    let mut random = Random::seeded(6);
    (0..count)
        .map(|_| Cube::random(&mut random).into())
        .collect()
}

fn position(text: &str) -> Position {
    Puzzle::cube().parse_position(text).unwrap()
}

fn problem(name: &str) -> Problem {
    let method = Method::named(name).unwrap();
    let problem = Problem::new(&Puzzle::cube()).metric(method.metric());
    problem.method(method)
}

fn custom(puzzle: &Puzzle, stages: &str) -> Problem {
    let method = Method::parse(puzzle, &format!("format = 1\n{stages}")).unwrap();
    Problem::new(puzzle).method(method)
}

/// The position after each stage.
fn trace(start: &Position, solution: &Solution) -> Vec<Position> {
    let stages = solution.stages().iter().scan(start.clone(), |now, stage| {
        *now = now.apply(stage.alg()).unwrap();
        Some(now.clone())
    });
    stages.collect()
}

fn is_home<const N: usize>(position: &Position, piece: [Face; N]) -> bool {
    position.as_held().unwrap().find_piece(piece) == Some(piece)
}

#[test]
fn each_method_solves_random_cubes_within_its_mean_length() {
    for (name, mean, count) in [
        ("beginner", 130, 20),
        ("cubex", 85, 20),
        ("three-face", 73, 10),
        ("cfop", 60, 20),
        ("roux", 55, 20),
        ("thistlethwaite", 33, 20),
        ("fmc", 26, 3),
    ] {
        let (problem, mut total) = (problem(name), 0);
        for start in cubes(count) {
            let solution = SOLVER.solve(&problem, &start).unwrap();
            let end = trace(&start, &solution).pop().unwrap();
            assert_eq!(end.to_cube(), Some(Cube::SOLVED), "{name}");
            assert_eq!(start.apply(solution.alg()).unwrap(), end);
            total += solution.length() as usize;
        }
        assert!(total <= mean * count, "{name}: {total} in {count}");
        let solved = SOLVER.solve(&problem, &position("x y")).unwrap();
        assert!(solved.alg().is_empty() && solved.stages().is_empty());
    }
}

#[test]
fn tables_give_the_published_sizes_and_depths_of_thistlethwaites_stages() {
    let def = Method::named("thistlethwaite")
        .unwrap()
        .stages()
        .unwrap()
        .clone();
    // The third table tells apart the 96 corner orders that make one coset.
    let expected = [(2048, 7), (1_082_565, 10), (29_400 * 96, 13), (663_552, 15)];
    for (stage, expected) in def.stages.iter().zip(expected) {
        let tables = StageTables::load(&def.puzzle, stage, SOLVER.context()).unwrap();
        let table: &[u8] = tables.slice(&tables.contents.tables[0].distances);
        let reached = table.iter().copied().filter(|&depth| depth != NEVER);
        assert_eq!((reached.clone().count(), reached.max().unwrap()), expected);
    }
}

/// With a turn of U before and after, the algs must cover every case.
#[test]
fn one_alg_solves_each_case_of_oll_pll_and_cmll() {
    for (name, stage, cases) in [("cfop", 2, 216), ("cfop", 3, 288), ("roux", 2, 648)] {
        let def = Method::named(name).unwrap().stages().unwrap().clone();
        let (cube, stage) = (&def.puzzle, &def.stages[stage]);
        let mask = &stage.goal.mask;
        let turns = (0..4).map(|times| cube.power(&cube.moves()[0].transform, times));
        let algs = stage.steps.iter().filter(|step| step.name.is_some());
        let mut seen = HashSet::new();
        for alg in algs.map(|step| &step.transform).chain([&cube.identity()]) {
            assert!(def.stages[1].goal.is_reached(alg, 0, 0), "{name}");
            for (before, after) in turns
                .clone()
                .flat_map(|a| turns.clone().map(move |b| (a.clone(), b)))
            {
                let case = cube.invert(&cube.compose(&cube.compose(&before, alg), &after));
                let slots = case.piece.iter().zip(&case.twist);
                let look =
                    slots.map(|(&p, t)| (mask.class[p as usize], t % mask.modulus[p as usize]));
                seen.insert(look.collect::<Vec<_>>());
            }
        }
        assert_eq!(seen.len(), cases, "{}", stage.name);
    }
}

#[test]
fn uncancelled_stages_end_on_their_goals_and_cancel_to_the_usual_solution() {
    use Face::{B, D, F, L, R};
    let (cube, problem) = (Puzzle::cube(), problem("cfop:yellow"));
    for start in cubes(10) {
        let whole = SOLVER
            .solve(&problem.clone().cancel_moves(false), &start)
            .unwrap();
        let short = SOLVER.solve(&problem, &start).unwrap();
        assert_eq!(&cube.simplify(whole.alg()).unwrap(), short.alg());
        for (stage, now) in whole.stages().iter().zip(trace(&start, &whole)) {
            assert!([F, R, B, L].iter().all(|&side| is_home(&now, [D, side])));
            let slots = [(F, R), (F, L), (B, R), (B, L)].into_iter();
            let pairs = slots.filter(|&(a, b)| is_home(&now, [a, b]) && is_home(&now, [D, a, b]));
            let least = match stage.name().strip_prefix("pair ") {
                Some(number) => number[..1].parse().unwrap(),
                None => 4 * usize::from(stage.name() != "cross"),
            };
            assert!(pairs.count() >= least, "{}", stage.name());
        }
    }
}

#[test]
fn a_starting_colour_is_the_centres_own_however_the_cube_is_held() {
    let start = cubes(1)[0].apply(&"x y".parse().unwrap()).unwrap();
    for name in ["cfop", "cubex"] {
        for colour in Face::ALL {
            let word = method::COLOURS[colour as usize];
            let problem = problem(&format!("{name}:{word}")).cancel_moves(false);
            let solution = SOLVER.solve(&problem, &start).unwrap();
            let cross = &trace(&start, &solution)[0];
            let [face] = cross.find_piece([colour]).unwrap();
            let mut edges = [1, 3, 5, 7].into_iter();
            assert!(edges.all(|index| cross.sticker(face, index) == Some(colour)));
            assert!(solution.stages()[0].explanation().contains(word));
        }
    }
    assert_eq!(
        Method::named("three-face:white").unwrap_err().kind(),
        ErrorKind::Usage
    );
}

#[test]
fn three_face_turns_three_faces_after_its_anchor() {
    for start in cubes(10) {
        let solution = SOLVER.solve(&problem("three-face"), &start).unwrap();
        assert_eq!(solution.stages()[0].name(), "anchor");
        for stage in &solution.stages()[1..] {
            assert!(
                !stage.alg().to_string().contains(['U', 'L', 'B']),
                "{stage:?}"
            );
        }
    }
}

#[test]
fn picture_cubes_end_with_their_centres_straight() {
    let (cube, mut random) = (Puzzle::cube(), Random::seeded(7));
    let reader = crate::PositionReader::new(&cube).track_centres();
    let mut scramble = |length| {
        let mut name = || cube.moves()[random.below(cube.moves().len())].name.clone();
        let names: Vec<String> = (0..length).map(|_| name()).collect();
        reader.read(&names.join(" ")).unwrap()
    };
    let straight = reader.read("").unwrap();
    for name in Method::names() {
        let start = scramble(60);
        let solution = SOLVER.solve(&problem(name), &start).unwrap();
        let end = start.apply(solution.alg()).unwrap();
        assert_eq!(end.as_held().unwrap(), straight, "{name}");
    }
    let problem = problem("cubex");
    let lengths = (0..20).map(|_| SOLVER.solve(&problem, &scramble(80)).unwrap().length());
    assert!(lengths.sum::<u32>() <= 115 * 20);

    let half_turn = reader.read("(U R L U2 R' L')2").unwrap();
    let solution = SOLVER.solve(&Problem::new(&cube), &half_turn).unwrap();
    assert_eq!(half_turn.apply(solution.alg()).unwrap(), straight);
    assert_eq!(solution.length(), 12);
}

#[test]
fn what_is_reported_of_a_picture_cube_on_the_way_is_a_solution_too() {
    let cube = Puzzle::cube();
    let reader = crate::PositionReader::new(&cube).track_centres();
    let scramble = "D2 L2 R L' B2 R D' R L2 B L' D2 B2 R2 U2 R L D' L R2 F' U2 D2 F' L";
    let start = reader.read(scramble).unwrap();
    let (seen, straight) = (start.clone(), reader.read(""));
    let (report, reports) = std::sync::mpsc::channel();
    let control = crate::Control::new().on_progress(move |progress| {
        if let Progress::Found { alg, .. } = progress {
            assert_eq!(seen.apply(alg), straight);
            report.send(()).unwrap();
        }
    });
    let timed = Problem::new(&cube).time(std::time::Duration::from_millis(50));
    SOLVER
        .clone()
        .control(control)
        .solve(&timed, &start)
        .unwrap();
    assert!(reports.try_recv().is_ok());
}

#[test]
#[ignore = "slow"]
fn a_picture_cube_meets_a_limit_in_one_stage() {
    let cube = Puzzle::cube();
    let reader = crate::PositionReader::new(&cube).track_centres();
    let plain = Problem::new(&cube);
    let long = "D2 L2 R L' B2 R D' R L2 B L' D2 B2 R2 U2 R L D' L R2 F' U2 D2 F' L M y E' F S2 R";
    // Whole turns at the end make a scramble too long to be undone.
    let sixteen = "R U2 F' L D B2 R' U F2 D' L2 B U' R F D (U)64";
    for (scramble, problem, most) in [
        (long, plain.clone().max_length(25), 25),
        (long, plain.clone().metric(Metric::Stm).max_length(25), 25),
        (long, plain.clone().metric(Metric::Qtm).max_length(36), 36),
        (sixteen, plain.clone().max_length(16), 16),
        ("R U2 F' L D B2 R' U F2 D' L2 B U' R F", plain.clone(), 15),
    ] {
        let start = reader.read(scramble).unwrap();
        let solution = SOLVER.solve(&problem, &start).unwrap();
        assert!(solution.length() <= most, "{solution}");
        assert_eq!(
            start.apply(solution.alg()).unwrap().as_held(),
            reader.read("").ok()
        );
    }
}

#[test]
fn the_cube_is_not_turned_over_for_nothing() {
    for name in ["beginner", "cfop", "roux"] {
        let solution = SOLVER.solve(&problem(name), &position("R")).unwrap();
        assert_eq!(solution.to_string(), "R'", "{name}");
    }
}

#[test]
fn a_search_that_must_be_shortest_takes_the_centres_along() {
    let cube = Puzzle::cube();
    let reader = crate::PositionReader::new(&cube).track_centres();
    let start = reader.read("(U R L U2 R' L')2 R U").unwrap();
    let short = Problem::new(&cube).optimal(true).max_length(3);
    let error = SOLVER.solve(&short, &start).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoSolution);
    let solution = SOLVER.solve(&short, &reader.read("R U").unwrap());
    assert_eq!(solution.unwrap().to_string(), "U' R'");
}

#[test]
fn a_stage_of_one_line_is_as_short_as_an_exhaustive_search_finds() {
    let cube = Puzzle::cube();
    let stage = "[[stage]]\nname = 'block'\nsolve = 'DF DR FR DFR DB BR DBR'\nmoves = 'R,U,F'";
    let problem = custom(&cube, stage);
    let goal = &problem.method.as_ref().unwrap().stages().unwrap().stages[0].goal;
    let turns = ["R", "R2", "R'", "U", "U2", "U'", "F", "F2", "F'"];
    let mut random = Random::seeded(8);
    for _ in 0..20 {
        let start = position(&[0; 4].map(|_| turns[random.below(9)]).join(" "));
        let steps = turns.map(|turn| position(turn).arrangement);
        let (mut level, mut depth) = (vec![start.arrangement.clone()], 0);
        while !level.iter().any(|state| goal.holds(state)) {
            let next = level
                .iter()
                .flat_map(|state| steps.iter().map(|step| cube.compose(state, step)));
            (level, depth) = (next.collect(), depth + 1);
        }
        assert_eq!(SOLVER.solve(&problem, &start).unwrap().length(), depth);
    }
}

#[test]
fn a_stage_that_cannot_be_reached_is_named() {
    let cube = Puzzle::cube();
    for steps in ["moves = 'R,U'", "algs = [\"R U R' U'\"]"] {
        let problem = custom(
            &cube,
            &format!("[[stage]]\nname = 'two-gen'\nsolve = 'all'\n{steps}"),
        );
        let error = SOLVER.solve(&problem, &position("F")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unreachable);
        assert!(error.message().starts_with("stage `two-gen`: "), "{error}");
    }
}

#[test]
fn a_bad_file_gets_its_line_and_the_cause() {
    let stage = "format = 1\n[[stage]]\nname = 'a'\n";
    for (text, expected) in [
        ("name = 'a'".into(), "line 1: no format is given"),
        ("\nformat = 3\nnew = 1".into(), "line 2: unknown format 3"),
        ("format = 1".into(), "line 1: a method needs"),
        (
            "format = 1\npuzzle = 'skewb'".into(),
            "line 2: this method is for the `skewb`",
        ),
        (
            "format = 1\nmetric = 'etm'".into(),
            "line 2: unknown metric",
        ),
        (stage.to_owned(), "line 3: stage `a` has no goal"),
        (
            format!("{stage}solv = 'UF'"),
            "line 4: unknown field `solv`",
        ),
        (
            format!("{stage}solve = 'UF UD'"),
            "line 4: unknown piece `UD`",
        ),
        (
            format!("{stage}solve = 'EDGES:13'"),
            "line 4: unknown piece",
        ),
        (
            format!("{stage}solve = 'UF'\nmoves = 'R,Q'"),
            "line 5: unknown move",
        ),
        (
            format!("{stage}solve = 'UF'\nalgs = [\n'R',\n'(R U)999']"),
            "line 7: an alg of a method",
        ),
        (
            format!("{stage}solve = 'UF'\nalgs = ['R']\nrotations = 'U'"),
            "line 6: `U` does not turn",
        ),
        (
            format!("{stage}solve = 'UF'\nlines = 0"),
            "line 5: expected a number",
        ),
        (
            format!("{stage}solve = 'UF'\nniss = true"),
            "line 5: `niss` needs",
        ),
        (
            format!("{stage}solve = 'all'\nfree = 'R,U'"),
            "line 5: these moves take",
        ),
        (
            format!("{stage}goal = 'R U'"),
            "line 4: the goal of a stage must be",
        ),
        (
            format!("{stage}solve = 'UF'\nexplain = \"a\\nR\""),
            "line 5: expected one line",
        ),
        (format!("{stage}solve = "), "line 4: "),
        (
            format!("{stage}solve = 'UF'\nrotate = true"),
            "line 5: `rotate` needs `rotations`",
        ),
        (
            format!("{stage}solve = 'UF'\nrotations = 'y'\nrotate = true"),
            "line 6: a stage's `rotate` needs",
        ),
    ] {
        let error = Method::parse(&Puzzle::cube(), &text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadFile);
        assert!(error.message().starts_with(expected), "{error}");
    }
}

#[test]
fn options_that_a_method_cannot_honour_are_refused() {
    let start = &cubes(1)[0];
    let kind = |problem: Problem| SOLVER.solve(&problem, start).unwrap_err().kind();
    assert_eq!(kind(problem("cfop").optimal(true)), ErrorKind::Usage);
    assert_eq!(kind(problem("cfop").goal(position("R"))), ErrorKind::Usage);
    assert_eq!(kind(problem("cfop").max_length(10)), ErrorKind::NoSolution);
    let in_quarters = SOLVER
        .solve(&problem("cfop").metric(Metric::Qtm), start)
        .unwrap();
    let counted = Metric::Qtm.length(&Puzzle::cube(), in_quarters.alg());
    assert_eq!(counted, Ok(in_quarters.length().into()));
}

#[test]
fn two_starting_colours_are_refused() {
    let white = Method::named("cfop:white").unwrap();
    assert!(white.clone().starting_colour(Face::U).is_ok());
    let error = white.starting_colour(Face::R).unwrap_err();
    assert!(error.message().contains("white and red"), "{error}");
}

/// Seven edges that are alike, with their flips, make C(12, 7) × 2⁷ patterns.
#[test]
fn a_class_past_16_bits_gets_a_table_or_else_a_note() {
    let (cube, edges) = (Puzzle::cube(), "UF,UR,UB,UL,DF,DR,FR");
    let problem = custom(&cube, &format!("[[stage]]\nname = 'a'\norient = '{edges}'"));
    let (roomy, start) = (SOLVER.clone().memory(200 << 20), position("F R' B U"));
    let stage = &problem.method.as_ref().unwrap().stages().unwrap().stages[0];
    let tables = StageTables::load(&cube, stage, roomy.context()).unwrap();
    let table: &[u8] = tables.slice(&tables.contents.tables[0].distances);
    assert!(tables.contents.is_wide && table.len() == 792 * 128 && !table.contains(&NEVER));

    let (sender, notes) = std::sync::mpsc::channel();
    let control = crate::Control::new().on_progress(move |progress| {
        if let Progress::Note(note) = progress {
            sender.send(note.to_owned()).unwrap();
        }
    });
    let tight = Solver::new().tables(TableFolder::none()).memory(4 << 20);
    let blind = tight.control(control).solve(&problem, &start).unwrap();
    assert_eq!(roomy.solve(&problem, &start).unwrap().alg(), blind.alg());
    assert!(notes.try_recv().unwrap().contains("7 of its pieces"));
}

#[test]
fn many_lines_keep_to_the_memory_and_the_time() {
    let stage = |edge| format!("[[stage]]\nname = '{edge}'\nsolve = '{edge}'\n");
    let stages = ["UF", "UR", "UB", "UL"].map(stage).concat();
    let problem = custom(&Puzzle::cube(), &format!("lines = 100000\n{stages}"));
    let solver = Solver::new().tables(TableFolder::none()).memory(2 << 20);
    let start = &cubes(1)[0];
    let error = solver.solve(&problem, start).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Memory);
    assert!(error.message().contains("of its 100000 lines"), "{error}");
    // With no time for more, one line is taken to the end.
    let solution = solver.solve(&problem.time(Duration::ZERO), start).unwrap();
    let end = start.apply(solution.alg()).unwrap();
    assert!(
        [Face::F, Face::R, Face::B, Face::L]
            .iter()
            .all(|&side| is_home(&end, [Face::U, side]))
    );
}

#[test]
fn an_alg_among_the_moves_of_a_stage_is_not_taken_apart() {
    let stage = "[[stage]]\nname = 'a'\nsolve = 'edges of R U'\nmoves = '[R,U]'";
    let problem = custom(&Puzzle::cube(), stage);
    let solution = SOLVER.solve(&problem, &position("[R,U]")).unwrap();
    assert_eq!(solution.to_string(), "U R U' R'");
    let error = SOLVER.solve(&problem, &position("R")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unreachable);
}

#[test]
fn a_learner_turns_the_cube_and_is_told_the_piece_and_its_slot() {
    let mut rotations = 0;
    let face =
        |word: &str, words: [&str; 6]| Face::ALL[words.iter().position(|it| *it == word).unwrap()];
    for (name, start) in ["beginner", "cfop"].into_iter().cycle().zip(cubes(16)) {
        let solution = SOLVER
            .solve(&problem(name).cancel_moves(false), &start)
            .unwrap();
        assert!(!solution.to_string().contains('B'), "{solution}");
        for (stage, now) in solution
            .stages()
            .iter()
            .zip(trace(&start, &solution))
            .skip(1)
        {
            rotations += stage.alg().to_string().matches('y').count();
            let remarks = stage.name().split(['(', ',', ')']);
            for (colours, place) in remarks.filter_map(|it| it.trim().split_once(" at the ")) {
                let sides = place
                    .split(' ')
                    .map(|it| face(it, ["top", "right", "front", "bottom", "left", "back"]));
                let colours =
                    Vec::from_iter(colours.split('-').map(|it| face(it, method::COLOURS)));
                for (side, &colour) in sides.rev().zip(colours.iter().rev()) {
                    assert_eq!(now.sticker(side, 4), Some(colour), "{stage:?}");
                }
                assert!(match colours[..] {
                    [a, b] =>
                        now.find_piece([a, b])
                            == Some([a, b].map(|it| now.find_piece([it]).unwrap()[0])),
                    [a, b, c] =>
                        now.find_piece([a, b, c])
                            == Some([a, b, c].map(|it| now.find_piece([it]).unwrap()[0])),
                    _ => false,
                });
            }
            // The walk through a pair has all its moves, in order.
            if stage.name().starts_with("pair") {
                let (_, walk) = stage.explanation().split_once(". ").unwrap();
                let is_move =
                    |word: &&str| word.len() <= 2 && word.starts_with(['U', 'R', 'F', 'L', 'y']);
                let moves = Vec::from_iter(walk.split([' ', ',', '.']).filter(is_move));
                assert_eq!(moves.join(" "), stage.alg().to_string());
            }
        }
    }
    assert!(rotations > 16);
}

#[test]
fn each_named_alg_solves_the_case_of_that_name_on_its_own() {
    for (name, stage, set) in [("cfop", 2, "oll"), ("cfop", 3, "pll"), ("roux", 2, "cmll")] {
        let (def, set) = (
            Method::named(name).unwrap(),
            crate::AlgSet::named(set).unwrap(),
        );
        let steps = &def.stages().unwrap().stages[stage].steps;
        let names = BTreeSet::from_iter(steps.iter().filter_map(|step| step.name.as_deref()));
        assert_eq!(names.len(), set.cases().len());
        let problem = problem(&format!("{name}:d")).cancel_moves(false);
        for alg in names {
            let [case] = set.select(alg.trim_start_matches("case ")).unwrap()[..] else {
                panic!("{alg} is not one case");
            };
            let start = Puzzle::cube()
                .solved()
                .after(&set.cases()[case].position().arrangement);
            let solution = SOLVER.solve(&problem, &start).unwrap();
            let first = solution.stages()[0].name();
            assert!(
                first.ends_with(&format!("({alg})")) || name == "roux",
                "{alg}: {first}"
            );
            let own = &steps
                .iter()
                .find(|it| it.name.as_deref() == Some(alg))
                .unwrap()
                .transform;
            let turns = |it: &Position| {
                [0, 1, 2, 3].map(|times| it.apply(&format!("(U){times}").parse().unwrap()).unwrap())
            };
            let mut ends = turns(set.cases()[case].position())
                .into_iter()
                .flat_map(|it| turns(&it.after(own)));
            assert!(ends.any(|end| end.is_solved()), "{alg}");
        }
    }
}

#[test]
fn roux_ends_in_three_steps() {
    for start in cubes(10) {
        let solution = SOLVER
            .solve(&problem("roux").cancel_moves(false), &start)
            .unwrap();
        for (stage, now) in solution.stages().iter().zip(trace(&start, &solution)) {
            if stage.name().starts_with("last six edges") {
                let centres = [Face::U, Face::D].map(|face| now.sticker(face, 4));
                let mut stickers = [Face::U, Face::D]
                    .into_iter()
                    .flat_map(|face| (0..9).map(move |it| (face, it)));
                assert!(
                    stickers.all(|(face, it)| centres.contains(&now.sticker(face, it))),
                    "{stage:?}"
                );
            }
        }
    }
}

#[test]
fn a_stage_that_turns_the_puzzle_needs_a_goal_that_is_alike_from_each_side() {
    let stage = "rotate = true\n[[stage]]\nname = 'a'\nsolve = 'FR'\nmoves = 'F'\nrotations = 'y'\nrotate = true";
    let error = SOLVER
        .solve(&custom(&Puzzle::cube(), stage), &position("B R"))
        .unwrap_err();
    assert!(error.message().contains("the same from each"), "{error}");
}
