//! Shortening a word by replacing its stretches: wherever the surroundings of two of its positions meet.

use std::collections::HashMap;

use super::{Graph, Path, hash};
use crate::group::generators::Edge;
use crate::runtime::Deadline;

/// The nodes nearest to one, breadth first, each with its parent and the edge from there.
struct Tree {
    nodes: Vec<u16>,
    origins: Vec<(usize, usize)>,
    costs: Vec<u32>,
}

impl Tree {
    fn new(graph: &Graph, edges: &[Edge], root: &[u16], size: usize) -> Self {
        let mut tree = Self {
            nodes: root.to_vec(),
            origins: vec![(0, 0)],
            costs: vec![0],
        };
        let (mut parent, mut node) = (0, Vec::new());
        while parent < tree.origins.len() && tree.origins.len() < size {
            node.clear();
            node.extend_from_slice(&tree.nodes[parent * root.len()..][..root.len()]);
            let last = (parent > 0).then_some(tree.origins[parent].1);
            for (next, edge) in edges.iter().enumerate() {
                if last.is_none_or(|last| !graph.merges(last, next))
                    && edge.apply(&node, &mut tree.nodes)
                {
                    tree.origins.push((parent, next));
                    tree.costs.push(tree.costs[parent] + edge.cost as u32);
                }
            }
            parent += 1;
        }
        tree
    }

    /// The edges from a node back to the root.
    fn way_back(&self, number: usize) -> impl Iterator<Item = usize> {
        let numbers = std::iter::successors(Some(number), |&it| Some(self.origins[it].0));
        numbers
            .take_while(|&it| it > 0)
            .map(|it| self.origins[it].1)
    }
}

/// A way from one position of the word to a later one, or to a goal: a node of the first one's
/// tree and, unless that is a goal, the same node in the second one's tree backwards.
#[derive(Clone, Copy)]
struct Shortcut {
    from: usize,
    out: usize,
    back: Option<usize>,
    cost: u32,
}

impl Graph {
    /// `path`, which leads from `start` to a goal, made as short as trees of `nodes` in all can make it.
    pub(super) fn shortened(
        &self,
        start: &[u16],
        mut path: Path,
        nodes: usize,
        deadline: Deadline,
    ) -> Path {
        while let Some(shorter) =
            self.with_shortcuts(start, &path, nodes / (path.len() + 1), deadline)
            && self.cost(&shorter) < self.cost(&path)
        {
            path = shorter;
        }
        path
    }

    fn with_shortcuts(
        &self,
        start: &[u16],
        path: &[usize],
        size: usize,
        deadline: Deadline,
    ) -> Option<Path> {
        let mut stops = vec![start.to_vec()];
        for &edge in path {
            stops.push(self.forth[edge].after(&stops[stops.len() - 1])?);
        }
        // For each position so far: the least cost of getting there, and any shortcut that ends there.
        let mut best: Vec<(u32, Option<Shortcut>)> = Vec::new();
        let mut reached = HashMap::<u64, (u32, u32, u32)>::new();
        let mut to_goal = None::<Shortcut>;
        let size = |stop: usize| {
            if stop > 0 && deadline.reached() {
                1
            } else {
                size
            }
        };
        for (stop, root) in stops.iter().enumerate() {
            let plain = stop
                .checked_sub(1)
                .map_or(0, |it| best[it].0 + self.turns[path[it]].cost);
            let (tree, mut own) = (Tree::new(self, &self.back, root, size(stop)), (plain, None));
            for (back, node) in tree.nodes.chunks(root.len()).enumerate() {
                if let Some(&(cost, from, out)) = reached.get(&hash(node))
                    && cost + tree.costs[back] < own.0
                {
                    let (cost, from, out) = (cost + tree.costs[back], from as usize, out as usize);
                    own = (
                        cost,
                        Some(Shortcut {
                            from,
                            out,
                            back: Some(back),
                            cost,
                        }),
                    );
                }
            }
            best.push(own);
            let tree = Tree::new(self, &self.forth, root, size(stop));
            for (out, node) in tree.nodes.chunks(root.len()).enumerate() {
                let new = (own.0 + tree.costs[out], stop as u32, out as u32);
                reached
                    .entry(hash(node))
                    .and_modify(|old| *old = new.min(*old))
                    .or_insert(new);
                if to_goal.is_none_or(|it| new.0 < it.cost) && self.is_goal(node) {
                    to_goal = Some(Shortcut {
                        from: stop,
                        out,
                        back: None,
                        cost: new.0,
                    });
                }
            }
        }
        let (mut backwards, mut stop, mut shortcut) = (Path::new(), path.len(), Some(to_goal?));
        while stop > 0 || shortcut.is_some() {
            match shortcut {
                None => {
                    stop -= 1;
                    backwards.push(path[stop]);
                }
                Some(Shortcut {
                    from, out, back, ..
                }) => {
                    if let Some(back) = back {
                        let second = Path::from_iter(
                            Tree::new(self, &self.back, &stops[stop], back + 1).way_back(back),
                        );
                        backwards.extend(second.iter().rev());
                    }
                    backwards
                        .extend(Tree::new(self, &self.forth, &stops[from], out + 1).way_back(out));
                    stop = from;
                }
            }
            shortcut = best[stop].1;
        }
        backwards.reverse();
        Some(backwards)
    }
}
