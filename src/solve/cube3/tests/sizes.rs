//! Which of the short solver's tables a memory limit gets.

use super::super::setup::Sizes;
use super::super::short::Phase2Table;
use super::*;

fn setup(solver: &Solver) -> std::sync::Arc<Setup> {
    Setup::of(&problem(), solver.context()).unwrap().unwrap()
}

#[test]
fn larger_guides_never_take_the_room_of_the_phase_2_table() {
    let solver = Solver::new().tables(TableFolder::none());
    let (setup, mut tiers) = (setup(&solver), Vec::new());
    for megabytes in 12..1200 {
        let context = Context {
            memory: megabytes << 20,
            ..solver.context()
        };
        let best = setup.choices(context.memory, context).next().unwrap();
        assert!(best.bytes(setup.model.table) <= context.memory);
        assert!(
            best.tier != Tier::Large || best.phase2 >= Phase2Table::SIZES[2],
            "{megabytes}"
        );
        tiers.push(best.tier);
    }
    tiers.dedup();
    assert_eq!(tiers, [Tier::Small, Tier::Compact, Tier::Large]);
}

#[test]
fn a_batch_too_short_to_build_for_uses_the_tables_that_less_memory_stored() {
    let directory = tempfile::tempdir().unwrap();
    let solver = |megabytes: u64| {
        (Solver::new().memory(megabytes << 20)).tables(TableFolder::at(directory.path()))
    };
    let small = solver(40);
    setup(&small).build_largest(small.context()).unwrap();
    let stored = Sizes {
        tier: Tier::Small,
        phase2: Phase2Table::SIZES[1],
    };
    for solver in [40, 100, 500, 2000].map(solver) {
        let setup = setup(&solver);
        setup.prepare(&problem(), 1, solver.context()).unwrap();
        assert_eq!(
            setup.bytes_in_use(),
            Sizes::SMALLEST.bytes(setup.model.table)
        );
        setup.prepare(&problem(), 200, solver.context()).unwrap();
        assert_eq!(setup.bytes_in_use(), stored.bytes(setup.model.table));
    }
}

#[test]
fn the_first_build_gets_the_tables_that_later_runs_choose() {
    let solver = Solver::new().tables(TableFolder::none());
    for (megabytes, tier) in [(500, Tier::Compact), (1000, Tier::Large)] {
        let context = Context {
            memory: megabytes << 20,
            ..solver.context()
        };
        let phase2 = Phase2Table::SIZES[5];
        assert_eq!(
            setup(&solver).choices(context.memory, context).next(),
            Some(Sizes { tier, phase2 })
        );
    }
}
