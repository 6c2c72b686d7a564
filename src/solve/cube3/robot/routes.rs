//! The quickest ways to make each step from each grip, by Dijkstra's search.
//!
//! A route is found with the cube held as it was put in. From another hold, the robot takes the
//! route for the step as it then sees it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::file::Machine;
use super::hold::Hold;
use crate::solve::cube3::domino::Step;

/// Actions in a row, and what they come to.
#[derive(Clone, Debug)]
pub(super) struct Route {
    pub(super) grip: u16,
    pub(super) rotation: Hold,
    pub(super) ticks: u64,
    pub(super) actions: Box<[u16]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RouteNode {
    grip: u16,
    hold: Hold,
    /// What has been turned so far, by its number among the sixteen steps of the axis.
    turned: u8,
}

impl RouteNode {
    fn index(self) -> usize {
        (usize::from(self.grip) * Hold::COUNT + self.hold.index()) * 16 + usize::from(self.turned)
    }
}

/// The quickest way to a node.
#[derive(Clone, Copy)]
struct QuickestWay {
    ticks: u64,
    /// The node before, and the action from there.
    before: Option<(RouteNode, u16)>,
}

/// The quickest ways from one grip to all that it leads to.
struct Tree {
    labels: Vec<Option<QuickestWay>>,
    /// Quickest first.
    nodes: Vec<RouteNode>,
}

impl Tree {
    /// By the actions that turn nothing, or layers about the cube's `axis`.
    fn new(machine: &Machine, grip: u16, axis: Option<usize>) -> Self {
        let mut labels: Vec<Option<QuickestWay>> =
            vec![None; machine.grips.len() * Hold::COUNT * 16];
        let (hold, turned, before) = (Hold::default(), 0, None);
        let root = RouteNode { grip, hold, turned };
        labels[root.index()] = Some(QuickestWay { ticks: 0, before });
        let (mut heap, mut nodes) = (BinaryHeap::from([Reverse((0, root))]), Vec::new());
        while let Some(Reverse((so_far, node))) = heap.pop() {
            if labels[node.index()].is_some_and(|label| label.ticks < so_far) {
                continue;
            }
            nodes.push(node);
            for &(number, grip) in &machine.grips[usize::from(node.grip)].links {
                let action = &machine.actions[usize::from(number)];
                let step = node.hold.inverse().seen(action.step);
                if step != Step::NONE && Some(step.axis()) != axis {
                    continue;
                }
                let next = RouteNode {
                    grip,
                    hold: node.hold.then(action.rotation),
                    turned: Step::from_index(node.turned.into()).plus(step).index() as u8 % 16,
                };
                let (ticks, label) = (so_far + action.ticks, &mut labels[next.index()]);
                let known = label.map_or(u64::MAX, |label| label.ticks);
                if ticks < known {
                    heap.push(Reverse((ticks, next)));
                }
                // A tie goes to the way that ends without a turn, which is then not kept as a route.
                if ticks < known || ticks == known && step == Step::NONE && action.ticks > 0 {
                    let before = Some((node, number));
                    *label = Some(QuickestWay { ticks, before });
                }
            }
        }
        Self { labels, nodes }
    }

    fn before(&self, node: RouteNode) -> Option<(RouteNode, u16)> {
        self.labels[node.index()]?.before
    }

    fn route(&self, node: RouteNode) -> Route {
        let back = std::iter::successors(self.before(node), |&(node, _)| self.before(node));
        let mut actions: Box<[u16]> = back.map(|(_, action)| action).collect();
        actions.reverse();
        Route {
            grip: node.grip,
            rotation: node.hold,
            ticks: self.labels[node.index()].map_or(0, |label| label.ticks),
            actions,
        }
    }
}

/// The routes from `grip` that turn no layer, quickest first.
pub(super) fn regrips(machine: &Machine, grip: u16) -> Vec<Route> {
    let tree = Tree::new(machine, grip, None);
    tree.nodes.iter().map(|&node| tree.route(node)).collect()
}

/// For each step by its number, the routes from `grip` that make it and end with a turn. Whatever
/// might follow that turn is the start of the next step's route.
pub(super) fn steps(machine: &Machine, grip: u16) -> Vec<Vec<Route>> {
    let mut routes = vec![Vec::new(); 48];
    for axis in 0..3 {
        let tree = Tree::new(machine, grip, Some(axis));
        for &node in tree.nodes.iter().filter(|node| node.turned != 0) {
            if (tree.before(node)).is_some_and(|(before, _)| before.turned != node.turned) {
                routes[16 * axis + usize::from(node.turned)].push(tree.route(node));
            }
        }
    }
    routes
}
