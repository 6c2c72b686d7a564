//! The ends of B that are next to h, listed by their cosets of H.
//!
//! Where no guide helps, nineteen cubes B·cube in twenty have no ending. That depends on B's coset
//! alone, so one look-up serves all of a coset's B's, and only those that succeed need a node.

use std::ops::Range;
use std::sync::OnceLock;

use super::frame::{Frame, weight_reaching};
use super::path::Path;
use crate::Cube;
use crate::simd::ones;
use crate::solve::cube3::domino::{Step, coset};
use crate::sort::CompactSort;

/// About the most sequences that a list is drawn from. It then stays in the second-level cache.
const SEQUENCES: f64 = 4e4;

/// The lists of all frames. Each is made when it is first needed.
pub(super) struct BlindLists {
    /// For each frame, the first that has its weights, and so its lists.
    firsts: Vec<usize>,
    /// By weight and frame.
    lists: Vec<[OnceLock<BlindList>; 6]>,
}

#[derive(Default)]
pub(super) struct BlindList {
    /// One B of each coset.
    pub(super) cubes: Vec<Cube>,
    /// For each coset, where its B's are in `paths`.
    spans: Vec<Range<u32>>,
    /// From the far end to the gate.
    paths: Vec<Path>,
}

impl BlindLists {
    pub(super) fn new(frames: &[Frame]) -> Self {
        let first = |frame: &Frame| {
            let differs = |other: &&Frame| other.rules.weights != frame.rules.weights;
            frames.iter().take_while(differs).count()
        };
        let weights = 0..=weight_reaching(&frames[0].rules, SEQUENCES);
        Self {
            firsts: frames.iter().map(first).collect(),
            lists: weights.map(|_| Default::default()).collect(),
        }
    }

    /// Every B of this weight in the frame of this `number`, unless they are too many.
    #[inline]
    pub(super) fn get(&self, number: u8, frame: &Frame, weight: u8) -> Option<&BlindList> {
        let list = &self.lists.get(usize::from(weight))?[self.firsts[usize::from(number)]];
        Some(list.get_or_init(|| BlindList::new(frame, weight)))
    }
}

impl BlindList {
    fn new(frame: &Frame, weight: u8) -> Self {
        let (mut open, mut all) = (vec![(Cube::SOLVED, Path::default(), weight)], Vec::new());
        while let Some((cube, path, left)) = open.pop() {
            for step in ones(frame.next(path.last(), left)).map(Step::from_index) {
                let cube = Step::cubes()[step.index()] * cube;
                let path = path.then(step);
                match left - frame.rules.weights.of(step) {
                    0 => all.push((coset(&cube), cube, path)),
                    left => open.push((cube, path, left)),
                }
            }
        }
        all.compact_sort_by_key(|it| it.0);
        let mut list = Self::default();
        for alike in all.chunk_by(|a, b| a.0 == b.0) {
            let start = list.spans.last().map_or(0, |before| before.end);
            list.cubes.push(alike[0].1);
            list.spans.push(start..start + alike.len() as u32);
        }
        list.paths.extend(all.into_iter().map(|it| it.2));
        list
    }

    /// The B's of a coset, by its place in `cubes`.
    pub(super) fn paths(&self, coset: usize) -> &[Path] {
        let span = &self.spans[coset];
        &self.paths[span.start as usize..span.end as usize]
    }
}
