//! The last join: which ending of the reduction leaves the 3x3x3 that makes the whole shortest.
//!
//! The short solver's first look-ups on a cube are its most fruitful, so the effort is spread over
//! many endings, in rounds that each look deeper.

use super::reduced::Reduction;
use super::seeds::Line;
use crate::cube::Turn;
use crate::runtime::{Deadline, parallel};
use crate::solve::cube3::Finisher;

/// The look-ups for each of the shortest endings in the first round, and their growth with each round.
const FIRST_EFFORT: u64 = 2000;
const GROWTH: u64 = 4;
/// An ending that is a move longer needs a finish that is a move shorter, which is this much RARER.
const RARER: u64 = 12;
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
    pub(super) fn run<'l>(&self, lines: &'l [Line]) -> Option<(&'l Line, Vec<Turn>)> {
        let cubes = lines.iter().filter_map(|line| {
            let centres = match self.has_pictures {
                true => Some(self.reduction.centres(&line.position)?),
                false => None,
            };
            Some((line, (self.reduction.cube(&line.position)?, centres)))
        });
        let any_length = self.finisher.any_length(self.has_pictures);
        let cubes: Vec<_> = cubes.collect();
        let shortest = cubes.first()?.0.length;
        let (mut best, mut found, mut spent) = (self.best, None, 0u64);
        for round in 0..20 {
            let effort = |line: &Line| {
                FIRST_EFFORT * GROWTH.pow(round)
                    / RARER.saturating_pow((line.length - shortest).into())
            };
            let worth = cubes.partition_point(|it| 2 * effort(it.0) >= FIRST_EFFORT);
            for batch in cubes[..worth].chunks(BATCH) {
                if self.deadline.reached()
                    || best.is_some_and(|it| it <= self.enough || spent >= self.look_ups)
                {
                    return found;
                }
                let finishes = parallel::map(self.threads, batch, |(line, (cube, centres))| {
                    let most = best.map_or(Some(any_length), |it| {
                        it.checked_sub(u32::from(line.length) + 1)
                    })?;
                    let is_possible = self.finisher.lower_bound(cube) <= most;
                    is_possible.then(|| {
                        self.finisher.solve(
                            cube,
                            *centres,
                            most.min(any_length),
                            effort(line),
                            self.deadline,
                        )
                    })?
                });
                for (&(line, _), finish) in batch.iter().zip(finishes) {
                    spent += effort(line);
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
