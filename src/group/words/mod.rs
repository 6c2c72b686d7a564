//! Short words in groups of any size.

mod base;
mod beam;
mod build;
mod symmetry;
mod table;

use std::time::Duration;

use symmetry::Conjugation;
use table::WordLevel;

use super::Group;
use super::complete::ColouringBall;
use super::generators::Edge;
use super::target::Target;
use super::transporter::Transporter;
use crate::moves::{Families, Metric, Word};
use crate::runtime::Deadline;
use crate::{ErrorKind, Move, Position, Result};

/// The width of the beam at the least effort.
const WIDTH: usize = 48;
/// The search near solved holds this many positions round the goal, and a twentieth round the start.
const NEAR: u64 = 120_000;

/// How hard to try for a short word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// From 0 to 9, each twice the work of the one before. Alone, it gives the same word every time.
    pub(crate) level: u8,
    /// Keep trying for this long.
    pub(crate) time: Option<Duration>,
    /// Stop at a word this short. Without a time, try a few times harder to get one.
    pub(crate) enough: Option<u32>,
}

/// What one level of a table of words is like.
#[cfg(feature = "cli")]
pub(crate) struct LevelStatistics {
    /// The slot of its base point.
    pub(crate) slot: usize,
    /// The size of that point's orbit.
    pub(crate) places: usize,
    /// The mean and the greatest length of the best word for a place.
    pub(crate) mean: f64,
    pub(crate) longest: u32,
}

struct Spellings {
    families: Families,
    edges: Vec<Edge>,
    symmetries: Vec<Conjugation>,
    /// On the same base as the levels.
    transporter: Transporter,
    levels: Vec<WordLevel>,
    /// About how many letters one pass through the levels takes.
    letters: usize,
    near: ColouringBall,
}

impl Spellings {
    /// A word for one of `starts` that is near solved, by meeting in the middle.
    fn near_solved(
        &self,
        target: &Target,
        starts: &[&[u16]],
        deadline: Deadline,
    ) -> Result<Option<Word>> {
        let mut around =
            ColouringBall::new(target.packing(), starts, NEAR / 20, 1 << 20, deadline)?;
        around.fill(&self.edges, 1, deadline)?;
        Ok(around.meet(&self.near).map(|middle| {
            let back = self.families.word(around.descend(&middle, &self.edges));
            let rest = self.near.descend(&middle, &self.edges);
            self.families.word(back.undone().chain(rest))
        }))
    }

    /// The memory for each partial solution of a beam: a colouring and two words, from one level
    /// and the next, and its share of the choices.
    fn partial_bytes(&self) -> usize {
        4 * self.transporter.want.len() + 24 * self.letters + 1500
    }
}

impl Group {
    /// Describes the table that [`good_word`](Self::good_word) solves whole positions with.
    #[cfg(feature = "cli")]
    pub(crate) fn word_statistics(
        &self,
        metric: Metric,
        level: u8,
    ) -> Result<Vec<LevelStatistics>> {
        self.check_giant_words(level)?;
        let solved = self.puzzle.solved();
        let target = self
            .tasks(&solved, std::slice::from_ref(&solved))?
            .remove(0)
            .target;
        let describe = |level: &WordLevel| {
            let best = level.cells.iter().filter_map(|cell| cell.first());
            LevelStatistics {
                slot: target.action.slot(level.base),
                places: level.points.len() + 1,
                mean: table::average(std::slice::from_ref(level)),
                longest: best.map(|entry| entry.word.cost).max().unwrap_or(0),
            }
        };
        let words = self.words(&target, metric, level)?;
        Ok(words.levels.iter().map(describe).collect())
    }

    /// Moves that take `start` to one of `goals`: few, but with no promise of how few.
    pub(crate) fn good_word(
        &self,
        start: &Position,
        goals: &[Position],
        metric: Metric,
        effort: Effort,
    ) -> Result<Vec<Move>> {
        self.check_giant_words(effort.level)?;
        let mut tasks = self.tasks(start, goals)?;
        tasks[0].check_faithful()?;
        tasks.retain(|task| task.faithful);
        if tasks.iter().any(|it| it.have == it.target.want()) {
            return Ok(Vec::new());
        }
        let target = &tasks[0].target;
        let alike = (tasks.iter()).filter(|it| it.target.fingerprint == target.fingerprint);
        let starts: Vec<&[u16]> = alike.map(|task| &task.have[..]).collect();
        let words = self.words(target, metric, effort.level)?;
        let word = match words.near_solved(target, &starts, self.table_deadline())? {
            Some(word) => word,
            None => self.widening_beams(&words, &starts, effort)?,
        };
        Ok(self.spell(&word))
    }

    /// The best word of one beam and then, as `effort` asks, of ever wider ones.
    fn widening_beams(&self, words: &Spellings, starts: &[&[u16]], effort: Effort) -> Result<Word> {
        let (context, each) = (self.context(), words.partial_bytes());
        let deadline = Deadline::new(context.control, effort.time);
        let room = ((context.memory.min(1 << 30) / 2) as usize / each).max(1);
        let mut width = room.min(effort.time.map_or(WIDTH << effort.level, |_| 8));
        let widest = match (effort.time, effort.enough) {
            (Some(_), _) => room,
            (None, Some(_)) => room.min(16 * width),
            (None, None) => width,
        };
        // However little time there is, the first beam runs to its end.
        let mut best = words.beam(starts, width, self.table_deadline())?;
        while 2 * width <= widest && effort.enough.is_none_or(|enough| best.cost > enough) {
            width *= 2;
            let memory = context.reserve("a beam", (width * each) as u64);
            match memory.and_then(|_held| words.beam(starts, width, deadline)) {
                Ok(word) if word.cost < best.cost => best = word,
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::Internal => return Err(error),
                Err(_) => break,
            }
        }
        Ok(best)
    }
}
