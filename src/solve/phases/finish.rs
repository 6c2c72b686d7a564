//! The last join: which ending of the reduction leaves the 3x3x3 that makes the whole shortest.
//!
//! A way into H is as likely to serve as any other that leaves as much for the second phase. So the
//! search goes in rounds, in each of which an ending's length and its level add up to the same.

use super::reduced::Reduction;
use super::seeds::PhaseLine;
use crate::cube::Turn;
use crate::runtime::{Deadline, parallel};
use crate::solve::cube3::{Finisher, Remainder};

/// By then the first phase of any finish has been tried.
const MOST_ROUNDS: u16 = 40;
/// The look-ups that take as long as starting on a cube.
const SETTING_UP: u64 = 100;
/// The endings that are tried at once. It is fixed, so that the threads make no difference.
const BATCH: usize = 8;

pub(super) struct Finishing<'a> {
    pub(super) finisher: &'a Finisher,
    pub(super) reduction: &'a Reduction,
    /// Whether the centres must end the right way round.
    pub(super) has_pictures: bool,
    pub(super) threads: usize,
    /// About how many look-ups to spend. If there is nothing to beat, it goes on to a first finish.
    pub(super) look_ups: u64,
    /// The length to beat, and the length that is short enough.
    pub(super) best: Option<u32>,
    pub(super) enough: u32,
    pub(super) deadline: Deadline<'a>,
}

impl Finishing<'_> {
    /// The best of `lines`, which are in order of length, and its finish.
    pub(super) fn run<'l>(&self, lines: &'l [PhaseLine]) -> Option<(&'l PhaseLine, Vec<Turn>)> {
        if self.best.is_some() {
            return self.search(lines);
        }
        let (line, turns) = self.search(lines)?;
        let best = Some(u32::from(line.length) + self.finisher.length(&turns));
        (Self { best, ..*self }.search(lines)).or(Some((line, turns)))
    }

    /// The best that the look-ups find or, if there is nothing to beat, the first.
    fn search<'l>(&self, lines: &'l [PhaseLine]) -> Option<(&'l PhaseLine, Vec<Turn>)> {
        let (shortest, any_length) = (
            lines.first()?.length,
            self.finisher.any_length(self.has_pictures),
        );
        let (mut best, mut found, mut spent) = (self.best, None, 0u64);
        for round in shortest..shortest + MOST_ROUNDS {
            let worth = lines.partition_point(|line| line.length <= round);
            for batch in lines[..worth].chunks(BATCH) {
                let is_spent = self.best.is_none() || spent >= self.look_ups;
                if self.deadline.reached() || best.is_some_and(|it| it <= self.enough || is_spent) {
                    return found;
                }
                let effort = best.map(|_| (self.look_ups - spent).div_ceil(batch.len() as u64));
                let finishes = parallel::map(self.threads, batch, |line| {
                    let most = best.map_or(Some(any_length), |it| {
                        it.checked_sub(u32::from(line.length) + 1)
                    })?;
                    let remainder = Remainder {
                        cube: self.reduction.cube(&line.position)?,
                        centres: match self.has_pictures {
                            true => Some(self.reduction.centres(&line.position)?),
                            false => None,
                        },
                        most: most.min(any_length),
                    };
                    let round = (round - line.length) as u8;
                    Some(
                        self.finisher
                            .solve(&remainder, round, effort, self.deadline),
                    )
                });
                for (line, (finish, look_ups)) in batch
                    .iter()
                    .zip(finishes.into_iter().map(Option::unwrap_or_default))
                {
                    spent += look_ups + SETTING_UP;
                    let total =
                        |finish: &Vec<Turn>| u32::from(line.length) + self.finisher.length(finish);
                    if let Some(finish) =
                        finish.filter(|it| best.is_none_or(|best| total(it) < best))
                    {
                        (best, found) = (Some(total(&finish)), Some((line, finish)));
                    }
                }
            }
        }
        found
    }
}
