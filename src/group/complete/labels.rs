//! Shortest words, or just their lengths, for millions of positions of a small puzzle.

use std::sync::Arc;

use super::dense::{self, CayleyGraph, Ranker};
use super::{CompleteTable, alike};
use crate::fingerprint::fingerprint;
use crate::group::Group;
use crate::group::target::{Target, Task};
use crate::moves::{Metric, Word};
use crate::puzzle::Transform;
use crate::runtime::{Counted, Deadline};
use crate::{Position, Result};

/// A byte for each element's distance is repaid by one position for so many elements.
const ELEMENTS_A_POSITION: u64 = 64;

/// A table of all positions, ready to be asked about many.
pub(crate) struct Labeller<'a> {
    target: Arc<Counted<Target>>,
    table: Arc<CompleteTable>,
    solved: Position,
    /// The slots that the table leaves out.
    unseen: Vec<usize>,
    /// The elements' numbers and the distance of each, if enough lengths are wanted.
    distances: Option<Arc<(Ranker, Vec<u8>)>>,
    deadline: Deadline<'a>,
}

impl Group {
    /// `None` unless a table of all positions takes at most `seconds`. It is to give the lengths
    /// alone of about so many positions.
    pub(crate) fn labeller(
        &self,
        metric: Metric,
        seconds: f64,
        lengths: usize,
    ) -> Result<Option<Labeller<'_>>> {
        let (solved, holds) = (self.puzzle.solved(), self.puzzle.solved_positions());
        if self.puzzle.is_bandaged() || self.is_directed {
            return Ok(None);
        }
        let (size, context) = (
            self.complete_table_size(&solved, &holds, metric)?,
            self.context(),
        );
        let Some(size) = size.filter(|it| it.seconds <= seconds && it.bytes <= context.memory)
        else {
            return Ok(None);
        };
        let Ok([Task { target, .. }]) = <[Task; 1]>::try_from(self.tasks(&solved, &holds)?) else {
            return Ok(None);
        };
        let (families, deadline) = (self.families(metric), self.table_deadline());
        let (table, mut distances) = (self.complete_table(&target, &families)?, None);
        if let Some(layout) = self.storage(&target, &families)?.and_then(|it| it.layout)
            && let bytes = layout.elements()
            && bytes / ELEMENTS_A_POSITION <= lengths as u64
            && bytes + 2 * size.bytes <= context.memory
        {
            let key = format!(
                "distances-{:x}",
                fingerprint(&(target.fingerprint, &families))
            );
            distances = Some(context.cached(&key, bytes, || {
                let graph = CayleyGraph {
                    chain: target.chain(),
                    edges: &table.edges,
                    sources: &alike(&target),
                };
                let ranker = Ranker::new(graph.chain);
                Ok((
                    ranker,
                    dense::distances(graph, layout, context.threads, deadline)?,
                ))
            })?);
        }
        let slots = target.action.slots().enumerate();
        Ok(Some(Labeller {
            unseen: slots.filter(|it| it.1.is_empty()).map(|it| it.0).collect(),
            target,
            table,
            solved,
            distances,
            deadline,
        }))
    }
}

impl Labeller<'_> {
    fn has_unseen_home(&self, arrangement: &Transform) -> bool {
        let mask = &self.solved.mask;
        self.unseen.iter().all(|&slot| {
            let piece = usize::from(arrangement.piece[slot]);
            mask.class[piece] == mask.class[slot]
                && arrangement.twist[slot].is_multiple_of(mask.modulus[piece])
        })
    }

    /// A shortest word in powers of the [generators](crate::MoveSet::generators), or `None` if they
    /// cannot take `arrangement` to the solved puzzle as that is usually held. Of pieces that look
    /// alike, one may stand for all.
    pub(crate) fn word(&self, arrangement: &Transform) -> Option<Word> {
        self.has_unseen_home(arrangement).then_some(())?;
        let (Self { target, table, .. }, solved) = (self, &self.solved);
        let (have, _) = (target.action).colourings(&solved.mask, arrangement, &solved.arrangement);
        let element = target.transporter.find(&have, self.deadline).ok()??;
        let letters = table.descend(&have, &element);
        let cost = letters.iter().map(|&it| table.families.cost(it)).sum();
        Some(Word { letters, cost })
    }

    /// The cost of that word. `spare` is memory to work in.
    pub(crate) fn length(&self, arrangement: &Transform, spare: &mut Vec<u16>) -> Option<u32> {
        let (Self { target, solved, .. }, by_word) = (self, || Some(self.word(arrangement)?.cost));
        let Some((ranker, distances)) = self.distances.as_deref() else {
            return by_word();
        };
        self.has_unseen_home(arrangement).then_some(())?;
        // Where pieces look alike, the arrangement as it is given need not be an element.
        let is_whole = target.action.perm_into(arrangement, spare);
        let rank = is_whole.then(|| ranker.sift(spare)).flatten().or_else(|| {
            let (have, _) =
                (target.action).colourings(&solved.mask, arrangement, &solved.arrangement);
            ranker.sift(&mut target.transporter.find(&have, self.deadline).ok()??)
        })?;
        match distances[rank] {
            u8::MAX => by_word(),
            distance => Some(distance.into()),
        }
    }
}
