//! Every short sequence of runs, labelled and sorted by its twists.
//!
//! A search takes each of them off the front of a cube, and a table's builder puts each in front of
//! the end of a middle. Either way the product's twists follow from those of the two parts alone.

use std::array::from_fn;
use std::sync::OnceLock;

use super::runs::Runs;
use super::view::{View, image, labelled, undoing};
use crate::solve::cube3::domino::{Step, Weights, coset};
use crate::{Cube, Metric};

/// The most runs in a prefix.
const LONGEST: usize = 5;
/// The most pairs in a group.
pub(super) const GROUP: usize = 64;

/// Runs, the first first. A shorter one ends in [`Step::NONE`].
pub(super) type Prefix = [Step; LONGEST];

/// The prefixes that may come between runs on two given axes, as a [`View`] shows them.
#[derive(Default)]
pub(super) struct PrefixList {
    /// Two of one coset of H, each undone. Where a coset has an odd number, the last is there twice.
    pub(super) pairs: Vec<Cube>,
    pub(super) prefixes: Vec<[Prefix; 2]>,
    /// Where each group of pairs with the same twists starts, and where the last ends.
    pub(super) groups: Vec<u16>,
}

/// The lists for one set of weights, by the most that a prefix weighs and the axis before it. Each is
/// made when it is first needed.
struct Lists {
    weights: Weights,
    lists: [[OnceLock<PrefixList>; 3]; LONGEST + 1],
}

/// A [`View`], with what it needs of the moves.
pub(super) struct Held {
    pub(super) view: View,
    /// Each step that the view shows, as it is on the cube.
    pub(super) unheld: [Step; 64],
    lists: usize,
}

/// The moves of a problem, as the search over the large table takes them.
pub(super) struct ProverMoves {
    pub(super) weights: Weights,
    pub(super) runs: Runs,
    /// The most that a prefix weighs. The lists then stay in the second-level cache.
    pub(super) reach: u8,
    /// By the axes of the first run after the prefix and of the last.
    pub(super) views: [[Held; 3]; 3],
    /// Views share them, unless a face is missing.
    lists: Vec<Lists>,
}

impl ProverMoves {
    pub(super) fn new(metric: Metric, weights: Weights) -> Self {
        let mut lists: Vec<Lists> = Vec::new();
        let mut held = |first: usize, last: usize| {
            let view = View::new(first as u8, last as u8);
            let (weights, back) = (weights.transformed(view.hold), view.hold.inverse());
            let place = lists.iter().position(|it| it.weights == weights);
            let place = place.unwrap_or_else(|| {
                let empty = Default::default();
                lists.push(Lists {
                    weights,
                    lists: empty,
                });
                lists.len() - 1
            });
            Held {
                view,
                unheld: from_fn(|step| Step::from_index(step % 48).transformed(back)),
                lists: place,
            }
        };
        Self {
            weights,
            runs: Runs::new(weights),
            reach: match metric {
                Metric::Axial => 3,
                Metric::Qtm => 5,
                _ => 4,
            },
            views: from_fn(|first| from_fn(|last| held(first, last))),
            lists,
        }
    }

    /// The prefixes of at most `weight` that may follow a run on `axis` and precede `held`'s first.
    pub(super) fn prefixes(&self, held: &Held, axis: u8, weight: u8) -> &PrefixList {
        let (Lists { weights, lists }, axis) =
            (&self.lists[held.lists], image(held.view.hold, axis));
        lists[usize::from(weight)][usize::from(axis)]
            .get_or_init(|| PrefixList::new(*weights, axis, weight))
    }
}

impl PrefixList {
    fn new(weights: Weights, axis: u8, weight: u8) -> Self {
        let (mut level, mut all) = (
            vec![([Step::NONE; LONGEST], Cube::SOLVED, axis)],
            Vec::new(),
        );
        for length in 0..=usize::from(weight) {
            let mut longer = Vec::new();
            for (mut prefix, cube, axis) in level {
                all.extend((axis != 0).then_some((coset(&cube), cube, prefix)));
                let left = u32::from(weight) - weights.total(&prefix);
                let fits =
                    |&run: &Step| run.axis() as u8 != axis && u32::from(weights.of(run)) <= left;
                for run in (left > 0)
                    .then(|| weights.allowed().filter(fits))
                    .into_iter()
                    .flatten()
                {
                    prefix[length] = run;
                    longer.push((prefix, *undoing(run) * cube, run.axis() as u8));
                }
            }
            level = longer;
        }
        // The corners come after the edges.
        let twists = |coset: &[u8; 32]| bytemuck::cast::<_, [u128; 2]>(*coset)[1];
        all.sort_by_key(|it| (twists(&it.0), bytemuck::cast::<_, [u128; 2]>(it.0)[0]));
        let mut list = Self::default();
        for alike in all.chunk_by(|a, b| twists(&a.0) == twists(&b.0)) {
            let pairs = alike
                .chunk_by(|a, b| a.0 == b.0)
                .flat_map(|it| it.chunks(2));
            for (number, pair) in pairs.enumerate() {
                if number % GROUP == 0 {
                    list.end_group();
                }
                let (first, second) = (pair[0], pair[pair.len() - 1]);
                list.pairs.push(labelled([first.1, second.1]));
                list.prefixes.push([first.2, second.2]);
            }
        }
        list.end_group();
        list
    }

    fn end_group(&mut self) {
        let end = u16::try_from(self.pairs.len()).expect("the reach keeps a list short");
        self.groups.push(end);
    }
}
