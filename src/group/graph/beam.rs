//! A beam that goes an edge at a time, keeps the nodes that its guide likes best, and ends in a
//! ball round the goals.

use super::guide::Guide;
use super::{Graph, Path, hash};
use crate::group::complete::ColouringBall;
use crate::runtime::{Deadline, Stopwatch};

/// So many times its width are looked at, since some of the best have been met before.
const QUOTA: usize = 3;
/// The levels for which it remembers what it has met, roughly.
const MEMORY: usize = 24;
const LEAST_WIDTH: usize = 16;

/// A candidate is its score, its parent and its edge, in that order of bits.
const EDGE_BITS: u32 = 12;
const SCORE_SHIFT: u32 = 40;
const SCORE_ZERO: i32 = 1 << 23;

pub(super) struct Beam<'a> {
    pub(super) graph: &'a Graph,
    pub(super) guide: &'a Guide,
    pub(super) perimeter: &'a ColouringBall,
    /// Few nodes of the perimeter score more, so no others are looked up in it.
    pub(super) ceiling: i32,
    pub(super) width: usize,
    /// If it is to take all its time: the levels that it is likely to need. It narrows to suit.
    pub(super) levels: Option<usize>,
    /// It is lost after so many levels with no better score, and after so many in all.
    pub(super) patience: usize,
    pub(super) most_levels: usize,
    pub(super) deadline: Deadline<'a>,
}

/// How far a beam came.
pub(super) struct Ending {
    /// To a goal, or else to the node with the best score.
    pub(super) path: Path,
    pub(super) is_solved: bool,
}

/// The bytes that a beam takes for each node of its width.
pub(super) fn bytes_a_node(graph: &Graph, levels: usize) -> u64 {
    (4 * graph.stride() + 8 * levels + 8 * MEMORY + 16 * QUOTA) as u64
}

fn parent(candidate: u64) -> usize {
    ((candidate % (1 << SCORE_SHIFT)) >> EDGE_BITS) as usize
}

fn edge(candidate: u64) -> usize {
    (candidate % (1 << EDGE_BITS)) as usize
}

/// The way to `last`, a candidate for the level after `trail`.
fn path_to(last: u64, trail: &[Vec<u64>]) -> Path {
    let (mut path, mut candidate) = (vec![edge(last)], last);
    for level in trail.iter().rev() {
        candidate = level[parent(candidate)];
        path.push(edge(candidate));
    }
    path.reverse();
    path
}

impl Beam<'_> {
    /// The best `quota` children of `level`, in order.
    fn candidates(&self, level: &[u16], origins: Option<&Vec<u64>>, quota: usize) -> Vec<u64> {
        let (graph, mut values) = (self.graph, Vec::new());
        let (mut best, mut worst) = (Vec::with_capacity(2 * quota), u64::MAX);
        for (number, node) in level.chunks(graph.stride()).enumerate() {
            if number % 4096 == 4095 && self.deadline.reached() {
                break;
            }
            let score = SCORE_ZERO + self.guide.score(node, &mut values);
            let last = origins.map(|origins| edge(origins[number]));
            for (next, change) in self.guide.changes(node, &values).enumerate() {
                let candidate = ((score + change) as u64) << SCORE_SHIFT
                    | (number as u64) << EDGE_BITS
                    | next as u64;
                if candidate < worst
                    && last.is_none_or(|last| !graph.merges(last, next))
                    && graph.forth[next].next_shape(node).is_some()
                {
                    best.push(candidate);
                }
                if best.len() == 2 * quota {
                    worst = *best.select_nth_unstable(quota).1;
                    best.truncate(quota);
                }
            }
        }
        best.sort_unstable();
        best.truncate(quota);
        best
    }

    /// The way on from `node`, if it is at a goal or in the perimeter.
    fn finish(&self, node: &[u16], score: i32) -> Option<Path> {
        if self.graph.wildcards > 0 && self.graph.is_goal(node) {
            return Some(Path::new());
        }
        (score <= self.ceiling).then(|| self.perimeter.distance(node))??;
        let letters = self.perimeter.descend(node, &self.graph.forth);
        Some(letters.iter().map(|letter| letter.family.into()).collect())
    }

    pub(super) fn search(&self, start: &[u16]) -> Ending {
        if let Some(path) = self.finish(start, i32::MIN) {
            return Ending {
                path,
                is_solved: true,
            };
        }
        let (graph, stride) = (self.graph, self.graph.stride());
        let mut width = self.levels.map_or(self.width, |_| self.width.min(1000));
        let mut seen = vec![0u32; (MEMORY * self.width).next_power_of_two()];
        let (mut level, mut next, mut trail) = (start.to_vec(), Vec::new(), Vec::<Vec<u64>>::new());
        let (mut best_score, mut best_path) = (u64::MAX, Path::new());
        while !level.is_empty()
            && trail.len() < self.most_levels.min(best_path.len() + self.patience)
            && !self.deadline.reached()
        {
            let (watch, parents) = (Stopwatch::start(), level.len() / stride);
            let (mut kept, mut solved) = (
                Vec::with_capacity(width.min(parents * graph.forth.len())),
                None::<Path>,
            );
            next.clear();
            for candidate in self.candidates(&level, trail.last(), QUOTA * width) {
                let at = next.len();
                graph.forth[edge(candidate)]
                    .apply(&level[parent(candidate) * stride..][..stride], &mut next);
                let (hash, cells) = (hash(&next[at..]), seen.len());
                if std::mem::replace(&mut seen[(hash >> 32) as usize % cells], hash as u32)
                    == hash as u32
                {
                    next.truncate(at);
                    continue;
                }
                if candidate >> SCORE_SHIFT < best_score {
                    (best_score, best_path) =
                        (candidate >> SCORE_SHIFT, path_to(candidate, &trail));
                }
                if let Some(rest) =
                    self.finish(&next[at..], (candidate >> SCORE_SHIFT) as i32 - SCORE_ZERO)
                {
                    let path = [path_to(candidate, &trail), rest].concat();
                    solved = solved
                        .into_iter()
                        .chain([path])
                        .min_by_key(|it| graph.cost(it));
                }
                kept.push(candidate);
                if kept.len() == width {
                    break;
                }
            }
            if let Some(path) = solved {
                return Ending {
                    path,
                    is_solved: true,
                };
            }
            if let Some(levels) = self.levels {
                let coming = levels.saturating_sub(trail.len()).max(levels / 6 + 2);
                let each = watch.elapsed().as_secs_f64() / parents.max(kept.len()) as f64;
                let affordable = self.deadline.seconds_left() / coming as f64 / each;
                width = (affordable as usize)
                    .min(4 * width)
                    .clamp(LEAST_WIDTH.min(self.width), self.width);
            }
            trail.push(kept);
            std::mem::swap(&mut level, &mut next);
        }
        Ending {
            path: best_path,
            is_solved: false,
        }
    }
}
