//! Both ways of listing, against trying every sequence.

use std::ops::ControlFlow;

use super::space::State;
use super::three_face::{self, EDGES};
use super::{Order, OrderedSearch, PieceFault, PieceGoal, join};
use crate::{Random, Solver, TableFolder};

#[test]
fn pruning_and_joining_list_what_trying_every_sequence_does() {
    const LENGTH: usize = 8;
    let solver = Solver::new().threads(2).tables(TableFolder::none());
    let (space, context) = (three_face::space(), solver.context());
    let mut random = Random::seeded(3);
    let mut turns = space.turns.clone();
    random.shuffle(&mut turns);
    let order = Order::new(space, &turns);
    let within = space.in_order(&order);
    let start = [0, 2, 1, 5].iter().fold(State::solved(), |state, &turn| {
        state.after(&space.maps[turn])
    });

    let mut all = Vec::new();
    let mut blind =
        OrderedSearch::from_state(within, start, PieceGoal::default(), context).unwrap();
    let mut keep = |path: &[u8], end: &State| {
        all.push((path.to_vec(), end.wrong(space.slots)));
        ControlFlow::Continue(())
    };
    blind.walk(LENGTH, &[], &mut keep).unwrap();
    assert_eq!(all.len() as u64, order.count(LENGTH));

    let (whole, corners) = (PieceGoal::solved(space.slots), space.slots & !EDGES);
    for goal in [
        whole,
        PieceGoal::solved(space.slots & 0x3_300f),
        whole.with_wrong(space.slots, 7..=7, PieceFault::Either),
        whole.with_wrong(space.slots, 6..=12, PieceFault::Misplaced),
        whole.with_wrong(corners, 1..=6, PieceFault::Either),
        PieceGoal::solved(0).with_wrong(corners, 2..=4, PieceFault::Twisted),
    ] {
        let passing = all.iter().filter(|entry| goal.holds(entry.1));
        let expected: Vec<Vec<u8>> = passing.map(|entry| entry.0.clone()).collect();
        assert!(!expected.is_empty(), "{goal:?}");
        let mut listed = Vec::new();
        let mut keep = |path: &[u8]| {
            listed.push(path.to_vec());
            ControlFlow::Continue(())
        };
        let mut search = OrderedSearch::from_state(within, start, goal, context).unwrap();
        search.walk(LENGTH, &[], &mut |path, _| keep(path)).unwrap();
        join::each(within, start, goal, LENGTH, &[], context, &mut keep).unwrap();
        assert!(listed == [expected.clone(), expected].concat(), "{goal:?}");
    }
}
