//! The exact searches and their tables, against plain search and published counts.

use super::*;

/// Every way to solve a cube that weighs `weight`, found by meeting in the middle with no pruning.
struct Reference(Weights, HashMap<Cube, Vec<Vec<Step>>>);

impl Reference {
    const HALF: u32 = 4;

    fn each(
        weights: Weights,
        cube: Cube,
        left: u32,
        path: &mut Vec<Step>,
        visit: &mut dyn FnMut(Cube, &[Step]),
    ) {
        visit(cube, path);
        for step in weights
            .allowed()
            .filter(|&step| u32::from(weights.of(step)) <= left)
        {
            if path.last().is_none_or(|last| last.axis() != step.axis()) {
                path.push(step);
                Self::each(
                    weights,
                    cube.after(step.turns()),
                    left - u32::from(weights.of(step)),
                    path,
                    visit,
                );
                path.pop();
            }
        }
    }

    fn new(weights: Weights) -> Self {
        let mut endings: HashMap<Cube, Vec<Vec<Step>>> = HashMap::new();
        Self::each(
            weights,
            Cube::SOLVED,
            Self::HALF,
            &mut Vec::new(),
            &mut |cube, path| {
                endings
                    .entry(cube.inverse())
                    .or_default()
                    .push(path.to_vec())
            },
        );
        Self(weights, endings)
    }

    fn solutions(&self, cube: Cube, weight: u32) -> Vec<Vec<Step>> {
        // In `qtm` the middle may fall inside a half turn, which merging puts together again.
        let mut found = BTreeSet::new();
        Self::each(
            self.0,
            cube,
            weight.saturating_sub(Self::HALF),
            &mut Vec::new(),
            &mut |cube, path| {
                let whole = self
                    .1
                    .get(&cube)
                    .into_iter()
                    .flatten()
                    .map(|ending| merged(path.iter().chain(ending).copied()));
                found.extend(whole.filter(|steps| self.0.total(steps) == weight));
            },
        );
        found.into_iter().collect()
    }
}

/// Sorted, with any repeats left in.
fn every_solution(openings: &Openings, prover: &dyn Prover, depth: u8) -> Vec<Vec<Step>> {
    let (control, mut solutions) = (Control::new(), Vec::new());
    let deadline = Deadline::new(&control, None);
    let params = DepthParams {
        prover,
        depth,
        threads: 2,
        effort: u64::MAX,
        deadline,
    };
    let outcome = openings.each(params, &mut |steps| {
        solutions.push(steps);
        ControlFlow::Continue(())
    });
    assert!(outcome.complete);
    solutions.sort();
    solutions
}

pub(super) fn assert_complete(prover: &dyn Prover, weights: Weights) {
    let (reference, mut random) = (Reference::new(weights), Random::seeded(11));
    let symmetric = ["U2 D2 F2 B2 R2 L2", "R2 U2 R2 U2 R2 U2", "U D'", ""]
        .map(|moves| after(moves).to_cube().unwrap());
    let mut total = 0;
    for cube in symmetric
        .into_iter()
        .chain((3..9).map(|turns| scrambled(&mut random, turns)))
    {
        for weight in 0..=8 {
            let solutions =
                every_solution(&Openings::new(cube, None, weights, None), prover, weight);
            assert_eq!(
                solutions,
                reference.solutions(cube, weight.into()),
                "{cube:?} at {weight}"
            );
            total += solutions.len();
        }
    }
    assert!(total > 5, "{total}");
}

/// Compares two searches that share no table, on a cube that has a solution of `depth`.
pub(super) fn assert_agrees(deep: &Deep, engine: &short::Engine, depth: u8, random: &mut Random) {
    let weights = engine.model.weights;
    let steps = sequence(weights, depth, random);
    let cube = Cube::SOLVED.after(steps.iter().flat_map(|step| step.turns()));
    let openings = Openings::new(cube.inverse(), None, weights, None);
    let found = every_solution(&openings, deep, depth);
    assert!(found.contains(&steps), "{steps:?}");
    assert_eq!(found, every_solution(&openings, &Near::new(engine), depth));
}

#[test]
fn the_near_search_finds_exactly_what_plain_search_does() {
    let five = MoveSet::parse(&Puzzle::cube(), "U,R,F,D,L").unwrap();
    for problem in [
        problem(),
        problem().metric(Metric::Qtm),
        problem().moves(five),
    ] {
        let engine = engine(&problem);
        assert_complete(&Near::new(&engine), engine.model.weights);
    }
}

/// Every filter must admit any middle of its depth between any two runs, and few other cubes.
pub(super) fn assert_sound(table: &CosetTable) {
    let (size, mut random) = (table.size, Random::seeded(6));
    let weights = Weights::of_metric(size.metric, Weights::ALL_FACES);
    for depth in 0..=size.depth {
        for trial in 0..3000 {
            let length = depth.saturating_sub(u8::from(trial % 4 == 3));
            let middle = sequence(weights, length, &mut random);
            let axes = [middle.first(), middle.last()].map(|run| match run {
                Some(run) => (run.axis() + 1 + random.below(2)) % 3,
                None => random.below(3),
            });
            let [first, last] = axes.map(|axis| Step::from_index(16 * axis + random.below(16)));
            let steps = [first].into_iter().chain(middle).chain([last]);
            let cube = Cube::SOLVED.after(steps.clone().flat_map(Step::turns));
            let is_admitted = table.admits(&cube, axes[0] as u8, axes[1] as u8, depth);
            assert!(is_admitted, "{:?} at {depth}", steps.collect::<Vec<_>>());
        }
    }
    let is_admitted = |axes: &u32| {
        let cube = Cube::random(&mut random);
        table.admits(&cube, (axes % 3) as u8, (axes / 3 % 3) as u8, size.depth)
    };
    let share = (0..20_000).filter(is_admitted).count() as f64 / 20_000.0;
    // The forecast is fitted to `htm`, and is rougher in the other metrics.
    let forecast = size.false_positives()[1];
    let is_near = match size.metric {
        Metric::Htm => (share - forecast).abs() < 0.05,
        _ => (0.5..2.0).contains(&(share / forecast)),
    };
    assert!(is_near, "{share} for {forecast}");
}

/// Solutions that are so long that starts, prefixes and every filter have a part in finding them.
pub(super) fn assert_finds_planted(deep: &Deep, weights: Weights, depth: u8, count: usize) {
    let (control, mut random) = (Control::new(), Random::seeded(25));
    for _ in 0..count {
        let steps = sequence(weights, depth, &mut random);
        let cube = Cube::SOLVED.after(steps.iter().flat_map(|step| step.turns()));
        let openings = Openings::new(cube.inverse(), None, weights, None);
        assert!(
            every_solution(&openings, deep, depth).contains(&steps),
            "{steps:?}"
        );
        let first = |threads| {
            let params = DepthParams {
                prover: deep,
                depth,
                threads,
                effort: u64::MAX,
                deadline: Deadline::new(&control, None),
            };
            openings.find(params, 0, &|_| ()).0.unwrap()
        };
        assert_eq!(first(1), first(3));
    }
}

fn shallow(problem: &Problem) -> (Deep, short::Engine) {
    let (engine, size) = (engine(problem), Size::shallow(problem.metric));
    let table = CosetTable::load(size, SOLVER.context()).unwrap();
    assert_sound(&table);
    let deep = Deep::new(table, engine.model.weights, SOLVER.context());
    (deep.unwrap(), engine)
}

#[test]
fn the_large_table_admits_every_middle_and_its_search_misses_nothing() {
    let (deep, engine) = shallow(&problem());
    let (weights, mut random) = (engine.model.weights, Random::seeded(12));
    assert_complete(&deep, weights);
    for turns in [11, 12, 13, 14] {
        let depth = Openings::new(scrambled(&mut random, turns), None, weights, None);
        let all = |prover: &dyn Prover| every_solution(&depth, prover, 12);
        assert_eq!(all(&deep), all(&Near::new(&engine)));
    }
    assert_finds_planted(&deep, weights, 13, 10);
}

#[test]
fn the_smallest_table_serves_every_metric_and_five_faces() {
    let five = MoveSet::parse(&Puzzle::cube(), "U,R,F,D,L").unwrap();
    for (problem, depth) in [
        (problem().metric(Metric::Qtm), 14),
        (problem().metric(Metric::Axial), 9),
        (problem().moves(five), 12),
    ] {
        let ((deep, engine), mut random) = (shallow(&problem), Random::seeded(24));
        for _ in 0..3 {
            assert_agrees(&deep, &engine, depth, &mut random);
        }
        assert_finds_planted(&deep, engine.model.weights, depth + 1, 2);
    }
}

#[test]
fn more_memory_never_gets_a_table_that_prunes_less() {
    for metric in [Metric::Htm, Metric::Qtm, Metric::Axial] {
        let sizes = Size::all(metric);
        assert!(sizes[0].is_shallow() && sizes[sizes.len() - 1].bytes() > 14 << 30);
        assert!(sizes.is_sorted_by(|a, b| a.bytes() < b.bytes() && a.power() < b.power()));
    }
}

/// Each depth's sequences, as the searches' rules allow them, reach the published number of positions.
#[test]
fn the_rules_reach_every_position() {
    let rules = Rules::new(Weights::of_metric(Metric::Htm, Weights::ALL_FACES));
    let (mut level, mut seen) = (
        vec![(Cube::SOLVED, Step::NONE)],
        HashSet::from([Cube::SOLVED]),
    );
    for count in [18, 243, 3_240, 43_239, 574_908] {
        let next = |&(cube, last): &(Cube, Step)| {
            crate::simd::ones(rules.after(last))
                .map(move |step| (cube * Step::cubes()[step], Step::from_index(step)))
        };
        level = level.iter().flat_map(next).collect();
        assert_eq!(
            level.iter().filter(|node| seen.insert(node.0)).count(),
            count
        );
    }
}
