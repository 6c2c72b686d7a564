use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use super::chain::ChainTier;
use super::layout::PhaseLayout;
use super::tables::Selection;
use super::*;
use crate::pattern::{NEVER, NearSet};
use crate::{Alg, Cancel, Control, Group, Method, MoveSet, Progress, Random, Solver, TableFolder};

/// It has too little memory for large tables.
static SOLVER: LazyLock<Solver> = LazyLock::new(|| {
    Solver::new()
        .tables(TableFolder::none())
        .memory(160 << 20)
        .threads(2)
});

fn puzzle(name: &str) -> Puzzle {
    Puzzle::named(name).unwrap()
}

fn random(puzzle: &Puzzle, seed: u64) -> Position {
    static GROUPS: Mutex<Vec<Group>> = Mutex::new(Vec::new());
    let mut groups = GROUPS.lock().unwrap();
    if groups.iter().all(|group| group.puzzle() != puzzle) {
        groups.push(Group::new(puzzle));
    }
    let group = groups.iter().find(|group| group.puzzle() == puzzle);
    stickers(&group.unwrap().random(&mut Random::seeded(seed)).unwrap())
}

/// The same position, with no memory of its moves.
fn stickers(position: &Position) -> Position {
    (position
        .puzzle()
        .parse_position(&position.facelets().unwrap()))
    .unwrap()
}

fn solved(solver: &Solver, problem: &Problem, start: &Position) -> Solution {
    let solution = solver.solve(problem, start).unwrap();
    assert!(start.apply(solution.alg()).unwrap().is_solved());
    solution
}

fn is_in_usual_moves(puzzle: &Puzzle, alg: &Alg) -> bool {
    (alg.moves().unwrap().iter()).all(|step| puzzle.move_def(step.name()).unwrap().standard)
}

/// The number of positions that each phase's moves reach.
fn orders(chain: &Chain) -> Vec<f64> {
    let order = |phase: &chain::Phase| {
        let list = Vec::from_iter(phase.turns.iter().map(|turn| turn.alg.to_string()));
        let moves = MoveSet::parse(&chain.puzzle, &list.join(",")).unwrap();
        let order = Group::generated_by(&chain.puzzle, &moves).exact_order();
        order.unwrap().to_f64()
    };
    chain.phases.iter().map(order).collect()
}

fn assert_close(a: f64, b: f64) {
    assert!((a / b - 1.0).abs() < 1e-9, "{a} is not {b}");
}

#[test]
fn each_goal_of_the_5x5x5_is_as_rare_as_the_index_of_its_subgroup() {
    let chain = PHASES.chain(&puzzle("5x5x5")).unwrap();
    let mut orders = orders(&chain);
    orders.push(19_508_428_800.0);
    // Of three sides, any two matchings give the third, and those two share the slots of one side.
    // The fourth phase leaves the corners' twist to the 3x3x3. In the last, the corners and sides of
    // a centre move together on two axes.
    let repeated = [1.0, 1.0, 1.0, 5_880_600.0 * 495.0 / 2187.0, 40_320.0 * 36.0];
    for ((phase, orders), repeated) in chain.phases.iter().zip(orders.windows(2)).zip(repeated) {
        let layout =
            PhaseLayout::new(phase, ChainTier::Large, &|_| Ok(()), SOLVER.context()).unwrap();
        let values: f64 = layout.spaces.0.iter().map(|it| it.len() as f64).product();
        let goals = layout.goal.unwrap().len() / layout.spaces.len();
        assert_close(values / repeated / goals as f64, orders[0] / orders[1]);
    }
}

#[test]
fn the_coordinates_of_the_4x4x4_have_their_published_sizes() {
    let chain = PHASES.chain(&puzzle("4x4x4")).unwrap();
    let sizes = |phase| {
        let layout =
            PhaseLayout::new(phase, ChainTier::Large, &|_| Ok(()), SOLVER.context()).unwrap();
        Vec::from_iter(layout.tables.iter().map(|it| it.product.len()))
    };
    let sizes = Vec::from_iter(chain.phases.iter().map(sizes));
    assert_eq!(sizes[0], [735_471]);
    assert_eq!(sizes[1], [12_870 * 70 * 2, 2_704_156]);
    assert_eq!(sizes[2], [70 * 70 * 12 * 2, 239_500_800]);
    // Any of three pairs of colours will do for the first phase.
    let orders = orders(&chain);
    assert_close(orders[0] / orders[1], 735_471.0 / 3.0);
}

#[test]
fn the_pieces_that_each_megaminx_phase_leaves_are_its_subgroup() {
    let chain = PHASES.chain(&puzzle("megaminx")).unwrap();
    let factorial = |n: i32| (1..=n).map(f64::from).product::<f64>();
    for tier in [ChainTier::Small, ChainTier::Large] {
        let mut done = BTreeSet::new();
        for (number, (phase, order)) in chain.phases.iter().zip(orders(&chain)).enumerate() {
            let left = |ways: usize, all: i32| {
                let own = done
                    .iter()
                    .filter(|&&slot| chain.numbering.of(slot).count() == ways);
                all - own.count() as i32
            };
            let (edges, corners) = (left(2, 30), left(3, 20));
            // Two faces flip no edges.
            let flips = if number < 5 { edges - 1 } else { 0 };
            let ways = factorial(edges) * factorial(corners) / 4.0;
            assert_close(order, ways * 2f64.powi(flips) * 3f64.powi(corners - 1));
            let tables = phase
                .tables
                .iter()
                .filter(|it| it.tier.is_none_or(|it| it == tier));
            let lists = tables
                .flat_map(|it| &it.coordinates)
                .filter(|it| it.marks.len() <= 5);
            done.extend(
                lists
                    .flat_map(|it| &it.marks)
                    .map(|&it| chain.numbering.slot(it)),
            );
        }
    }
}

/// Each layout of the chains that rename pieces, with a position that its phase's moves make.
fn renamed_layouts() -> impl Iterator<Item = (PhaseLayout, Points)> {
    ["4x4x4", "5x5x5"].into_iter().flat_map(|name| {
        let (chain, mut random) = (PHASES.chain(&puzzle(name)).unwrap(), Random::seeded(7));
        let phases = chain.phases.iter().filter(|it| !it.renamings.is_empty());
        Vec::from_iter(phases.map(|phase| {
            let turns = (0..60).map(|_| &phase.turns[random.below(phase.turns.len())]);
            (
                PhaseLayout::new(
                    phase,
                    ChainTier::Small,
                    &|_| Ok(()),
                    Solver::new().context(),
                )
                .unwrap(),
                turns.fold(Points::identity(), |all, turn| all.then(&turn.points)),
            )
        }))
    })
}

#[test]
fn the_quick_ways_to_read_a_coordinate_under_every_naming_agree_with_the_plain_one() {
    let (mut quick, mut common) = (0, 0);
    for (layout, position) in renamed_layouts() {
        for (place, (reading, space)) in layout.coordinates.iter().enumerate() {
            let plain = Vec::from_iter(layout.namings.iter().map(|naming| {
                reading.code(
                    space,
                    reading.marks.iter().map(|&it| position[naming.points[it]]),
                )
            }));
            if let Some(renaming) = &layout.renamings[place] {
                assert!(
                    renaming
                        .codes((reading, space), &position)
                        .eq(plain.clone())
                );
                quick += 1;
            }
            // That includes the parities, of which a rotation changes some.
            if !layout.varies[place] {
                assert!(plain.iter().all(|&code| code == plain[0]));
                common += 1;
            }
        }
    }
    assert!(quick > 2 && common > 2);
}

#[test]
fn a_late_naming_finds_just_the_sets_that_some_naming_gives() {
    let mut all = renamed_layouts().filter(|it| it.0.late_naming.is_some());
    let (layout, position) = all.next().unwrap();
    let late = layout.late_naming.as_ref().unwrap();
    let place = layout.varies.iter().position(|&it| it).unwrap();
    let (reading, space) = &layout.coordinates[place];
    let code = |naming: usize| {
        let marks = layout.namings[naming].marks[place].iter();
        reading.code(space, marks.map(|&it| position[it])).unwrap()
    };
    let sets = Vec::from_iter((0..space.len() as u32).map(|it| NearSet::new(space.code(it), 3)));
    let (points, mut found) = (
        late.pairs.map(|pair| pair.map(|it| position[it])),
        Vec::new(),
    );
    crate::simd::with_lanes!(|lanes| late.name(
        lanes,
        &layout,
        &points,
        &sets,
        |naming, distance| {
            found.push((code(naming.into()), distance));
        }
    ));
    // The ranks ascend with the codes, and half of the 2¹² ways to flip twelve edges are legal.
    let mut expected = Vec::from_iter((0..2048).map(|naming| (code(naming), 3)));
    expected.sort_unstable();
    assert_eq!(found, expected);
}

/// A score of 0 is the goal, and from every other value some move leads to a lower score.
fn check_tables(name: &str, seconds: f64, solver: &Solver) {
    let (chain, context) = (PHASES.chain(&puzzle(name)).unwrap(), solver.context());
    let selection = Selection::choose(&chain, seconds, context).unwrap();
    assert_eq!(selection.is_large(), seconds > 0.0);
    for phase in selection.load(context).unwrap().iter() {
        let tables = phase.layout.tables.iter().zip(&phase.loaded);
        for (table, loaded) in tables.filter(|it| it.0.product.overlaps().is_none()) {
            let (mut index, mut children) = (table.goal[0], vec![0; phase.layout.turns]);
            let mut random = Random::seeded(1);
            for step in 0..3000 {
                table.product.neighbours(index, &mut children);
                let score = loaded.estimates.get(index);
                let least = children
                    .iter()
                    .map(|&it| loaded.estimates.get(it))
                    .min()
                    .unwrap();
                assert_ne!(score, NEVER);
                assert_eq!(score == 0, table.goal.binary_search(&index).is_ok());
                // The farthest distances are not told apart.
                assert!(score == 0 || least < score || least == score && step % 30 > 3);
                if let Some(rows) = &loaded.rows {
                    let row = &rows[index as usize * children.len().next_multiple_of(16)..];
                    assert!(
                        (children.iter().zip(row))
                            .all(|(&it, &cell)| loaded.estimates.get(it) == cell)
                    );
                }
                let child = children[random.below(children.len())];
                index = if step % 30 == 29 {
                    table.goal[0]
                } else {
                    child
                };
            }
        }
    }
}

#[test]
fn neighbours_in_the_small_tables_lead_to_the_goal() {
    check_tables("4x4x4", 0.0, &SOLVER);
}

#[test]
#[ignore = "builds large tables"]
fn slow_every_chain_solves_on_its_large_tables() {
    for (name, most) in [
        ("4x4x4", 48),
        ("5x5x5", 78),
        ("6x6x6", 135),
        ("7x7x7", 190),
        ("megaminx", 82),
    ] {
        let solver = Solver::new().memory(2 << 30);
        check_tables(name, f64::INFINITY, &solver);
        for seed in 0..5 {
            let puzzle = puzzle(name);
            assert!(solved(&solver, &Problem::new(&puzzle), &random(&puzzle, seed)).length <= most);
        }
    }
}

#[test]
fn the_hold_the_colours_and_the_threads_make_no_difference() {
    let puzzle = puzzle("4x4x4");
    let (problem, start) = (Problem::new(&puzzle).max_length(50), random(&puzzle, 1));
    let first = solved(&SOLVER, &problem, &start);
    assert!(is_in_usual_moves(&puzzle, first.alg()) && first.stages().is_empty());
    assert_eq!(solved(&SOLVER.clone().threads(1), &problem, &start), first);
    for (before, after) in [("", "x"), ("y", "z2 y'"), ("x z", "")] {
        let [before, after] = [before, after].map(|it| {
            puzzle
                .alg_transform(&puzzle.parse_alg(it).unwrap())
                .unwrap()
        });
        let held = puzzle
            .solved()
            .after(&before)
            .after(&start.arrangement)
            .after(&after);
        assert_eq!(
            solved(&SOLVER, &problem, &stickers(&held)).length,
            first.length
        );
    }
}

#[test]
fn a_time_a_length_and_a_cancel_each_end_the_search() {
    let puzzle = puzzle("4x4x4");
    let (problem, start) = (Problem::new(&puzzle), random(&puzzle, 2));
    assert!(solved(&SOLVER, &problem.clone().time(Duration::ZERO), &start).length < 90);
    assert!(solved(&SOLVER, &problem.clone().max_length(47), &start).length <= 47);
    let hopeless = problem
        .clone()
        .max_length(25)
        .time(Duration::from_millis(50));
    assert_eq!(
        SOLVER.solve(&hopeless, &start).unwrap_err().kind(),
        ErrorKind::NoSolution
    );

    let cancel = Cancel::new();
    let control = Control::new()
        .cancel_with(&cancel)
        .on_progress(move |progress| {
            if matches!(progress, Progress::Found { .. }) {
                cancel.cancel();
            }
        });
    let endless = problem.time(Duration::from_secs(3600));
    assert!(solved(&SOLVER.clone().control(control), &endless, &start).length < 90);
}

#[test]
fn light_scrambles_need_no_chain() {
    let cases = [
        ("4x4x4", "Rw U F2 Uw' L Fw", 6),
        ("4x4x4", "x 2R U Lw' y D", 5),
        ("5x5x5", "Rw U F2 Dw' Bw", 5),
        ("6x6x6", "3Rw U Fw2 3Dw'", 4),
        ("7x7x7", "3Lw U2 Bw 3Uw'", 4),
        ("megaminx", "R++ D-- U F2", 3),
    ];
    for (name, scramble, length) in cases {
        let puzzle = puzzle(name);
        let start = stickers(&puzzle.parse_position(scramble).unwrap());
        let solution = solved(&SOLVER, &Problem::new(&puzzle), &start);
        assert_eq!(
            (solution.length, solution.optimal),
            (length, true),
            "{name}"
        );
        assert!(is_in_usual_moves(&puzzle, solution.alg()));
    }
}

#[test]
fn a_scramble_is_undone_if_nothing_is_shorter() {
    let puzzle = puzzle("7x7x7");
    let start = puzzle.parse_position("(3Rw U Fw' y 2D Lw2 B)6").unwrap();
    let solution = solved(&SOLVER, &Problem::new(&puzzle).max_length(42), &start);
    assert!(is_in_usual_moves(&puzzle, solution.alg()));
}

#[test]
fn slices_are_undone_as_the_metric_counts_them() {
    let puzzle = puzzle("4x4x4");
    let long = puzzle
        .parse_position("2R 2U 2F 2L' 2D2 2B R 2U' 2F2 2R 2D 2B' 2L")
        .unwrap();
    let short = stickers(&puzzle.parse_position("2R 2U 2F 2L' 2D2").unwrap());
    for (metric, price) in [(Metric::Stm, 1), (Metric::Htm, 2)] {
        let problem = Problem::new(&puzzle).metric(metric);
        assert!(solved(&SOLVER, &problem, &long).length <= 13 * price);
        assert!(solved(&SOLVER, &problem, &short).length <= 5 * price);
    }
}

#[test]
fn a_first_solve_needs_little_memory() {
    for name in ["4x4x4", "5x5x5", "6x6x6", "7x7x7", "megaminx"] {
        let solver = Solver::new().tables(TableFolder::none()).memory(190 << 20);
        let context = solver.context();
        let chain = PHASES.chain(&puzzle(name)).unwrap();
        assert!(Selection::choose(&chain, 0.0, context).is_ok(), "{name}");
    }
}

#[test]
fn a_reduced_cube_is_solved_as_a_3x3x3() {
    for name in ["4x4x4", "5x5x5", "6x6x6", "7x7x7"] {
        let puzzle = puzzle(name);
        let start = stickers(
            &puzzle
                .parse_position("y (R U2 F' L D B2 R' U F)5 x")
                .unwrap(),
        );
        assert!(solved(&SOLVER, &Problem::new(&puzzle), &start).length <= 20);
    }
}

#[test]
fn reduction_solves_its_stages_in_order_in_any_hold() {
    for name in ["4x4x4", "5x5x5"] {
        let puzzle = puzzle(name);
        let problem = Problem::new(&puzzle)
            .method(Method::named("reduction").unwrap())
            .cancel_moves(false);
        let reduction =
            reduced::Reduction::new(&puzzle, &points::Numbering::new(&puzzle).unwrap()).unwrap();
        for (seed, hold) in (0..12).zip(["", "x", "z y2"].iter().cycle()) {
            let mut position = random(&puzzle, seed)
                .apply(&puzzle.parse_alg(hold).unwrap())
                .unwrap();
            let solution = solved(&SOLVER, &problem, &position);
            for stage in solution.stages() {
                let numbering = points::Numbering::new(&puzzle).unwrap();
                let is_reduced = reduction
                    .cube(&numbering.points(&position.arrangement))
                    .is_some();
                let reduces = ["centre", "parity"]
                    .iter()
                    .any(|it| stage.name.contains(it))
                    || stage.name.starts_with("edge");
                assert_eq!(is_reduced, !reduces, "{}", stage.name);
                assert!(Metric::Htm.length(&puzzle, &stage.alg).unwrap() > 0);
                assert!(!stage.explanation.is_empty() && !stage.explanation.contains('{'));
                position = position.apply(&stage.alg).unwrap();
            }
        }
    }
}

const TWO_PHASES: &str = r#"format = 2
[[phase]]
name = "orient"
moves = "U,R,F"
tables = [{ orient = "CORNERS" }]
[[phase]]
name = "permute"
moves = "U,R2,F2"
tables = [{ place = "UFR UFL UBL UBR DFR DFL DBR" }]
"#;

#[test]
fn a_users_chain_solves_its_puzzle_and_says_what_it_lacks() {
    let puzzle = puzzle("2x2x2");
    let by = |text: &str| {
        SOLVER.solve(
            &Problem::new(&puzzle).method(Method::parse(&puzzle, text)?),
            &random(&puzzle, 3),
        )
    };
    assert!(by(TWO_PHASES).unwrap().length <= 14);
    let problem = Problem::new(&puzzle).method(Method::parse(&puzzle, TWO_PHASES).unwrap());
    (0..20).for_each(|seed| drop(solved(&SOLVER, &problem, &random(&puzzle, seed))));
    for (from, to, cause) in [
        (" UBL UBR DFR DFL DBR", "", "leave this position unsolved"),
        ("UFL", "UFX", "line 9: unknown piece"),
        ("moves = \"U,R,F\"", "moves = \"U,Q\"", "line 4: "),
        (
            "{ orient = \"CORNERS\" }",
            "{ weight = 2 }",
            "line 5: a table needs pieces",
        ),
        (
            "{ orient",
            "{ pair",
            "line 5: `pair` needs pieces that belong together",
        ),
        ("format = 2", "format = 2\nfinish = \"3x3x3\"", "line 2: "),
        ("format = 2", "format = 3", "`format = 1` or `format = 2`"),
    ] {
        let error = by(&TWO_PHASES.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// The built-in puzzle with only these moves, as a file that tells all its stickers apart.
fn from_file(name: &str, moves: &str) -> Puzzle {
    let puzzle = puzzle(name);
    let group = Group::generated_by(&puzzle, &MoveSet::parse(&puzzle, moves).unwrap());
    Puzzle::parse("file", &group.export(crate::puzzle::Format::Grp).unwrap()).unwrap()
}

#[test]
fn a_chain_is_found_that_descends_to_the_trivial_group() {
    for (name, moves, metric) in [
        ("megaminx", "U,R,F", Metric::Htm),
        ("3x3x3", "U,R,F,D", Metric::Qtm),
    ] {
        let file = from_file(name, moves);
        let found = find_chain(
            &file,
            &MoveSet::standard(&file, false),
            metric,
            SOLVER.context(),
        )
        .unwrap();
        let chain = found.as_ref().as_ref().unwrap();
        let (group, orders) = (Group::new(&file), orders(chain));
        assert_eq!(orders[0], group.exact_order().unwrap().to_f64());
        assert!(
            orders.len() > 1 && orders.is_sorted_by(|a, b| a > b),
            "{orders:?}"
        );
        if name == "megaminx" {
            // That of R and U, as published.
            assert_eq!(orders.last(), Some(&7_999_675_084_800.0));
            let start = group.random(&mut Random::seeded(1)).unwrap();
            let solution = descend(chain, &Problem::new(&file), &start, SOLVER.context()).unwrap();
            assert!(start.apply(solution.alg()).unwrap().is_solved());
        }
    }
}

#[test]
fn two_rings_have_no_chain() {
    let rings =
        "a := (1,2,3,4,5,6,7,8,9,10,11,12,13); b := (1,14,15,16,4,17,18,19,20,21,22,23,24);";
    let file = Puzzle::parse("rings", rings).unwrap();
    let moves = MoveSet::standard(&file, false);
    assert!(
        find_chain(&file, &moves, Metric::Htm, SOLVER.context())
            .unwrap()
            .is_none()
    );
}

#[test]
#[ignore = "slow"]
fn the_chains_in_single_layers_solve_a_4x4x4_with_its_centres_or_without() {
    // A clone of the shared solver would take the other tests' memory.
    let (cube, solver) = (puzzle("4x4x4"), Solver::new().memory(700 << 20));
    let group = Group::new(&cube);
    for (seed, has_pictures) in (0..24).zip([true, true, false].into_iter().cycle()) {
        let mut start = group.random(&mut Random::seeded(seed)).unwrap();
        if has_pictures {
            start.mask = Arc::new(crate::puzzle::Mask::exact(cube.orbits()));
        }
        let chain = slice_chain(&cube, has_pictures).unwrap().unwrap();
        let problem = Problem::new(&cube).metric(Metric::Qtm);
        let solution = descend(&chain, &problem, &start, solver.context()).unwrap();
        assert!(start.apply(solution.alg()).unwrap().is_solved());
    }
}
