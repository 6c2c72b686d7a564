//! Taking many lines through a stage at once, and keeping the shortest.
//!
//! The lines are deepened together, in order of their length so far plus the length being tried.
//! So the shortest continuations of all turn up first, and a line with a hard case ahead of it is
//! dropped without that case ever being searched.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::definition::{MethodDef, StageDef};
use super::file::MAX_LINES;
use super::line::{Leg, StageLine};
use super::tables::StageTables;
use super::walk::{EXHAUSTED, Walker};
use crate::moves::Letter;
use crate::pattern::Number;
use crate::puzzle::Transform;
use crate::runtime::{Context, Deadline, Reservation, Stopwatch};
use crate::sort::CompactSort;
use crate::text::quote;
use crate::{Error, ErrorKind, Position, Problem, Result};

/// The look-ups that a stage of moves may make before the general search takes over.
const WORK_WITH_MOVES: u64 = 20_000_000;
/// Those that a stage with algs may make before it gives up.
const WORK_WITH_ALGS: u64 = 100_000_000;
/// Those that it may make for each line wanted, once it has found one.
const WORK_PER_LINE: u64 = 20_000;
/// No stage is searched deeper than this, which bounds the recursion.
const MAX_COST: u32 = 1_000;
/// Memory for lines is counted in steps of this many bytes, so that a few lines take no lock.
const MEMORY_STEP: u64 = 1 << 18;
/// About what the program takes beside its lines and tables. Lines can fill the memory to the last
/// byte, so they leave this free: half their own size, until that is more.
const HEADROOM: u64 = 12 << 20;

/// One run through the stages.
pub(super) struct StageBeam<'a> {
    def: &'a MethodDef,
    context: Context<'a>,
    /// What each stage's number of lines is multiplied by.
    breadth: usize,
    /// Once this is past, a stage hands on the lines that it has. Tables stop its clock.
    deadline: Deadline<'a>,
    /// The time that went on loading and building tables.
    pub(super) waited: Duration,
    /// How much longer the run may take to bring one line to the end.
    grace: Duration,
    /// That of the lines in hand.
    memory: Reservation,
}

/// What deepening the lines of one round came to.
struct Deepened<'a> {
    found: Vec<StageLine<'a>>,
    /// The place of the line whose search was cut short.
    unfinished: Option<usize>,
}

impl<'a> StageBeam<'a> {
    pub(super) fn new(
        def: &'a MethodDef,
        breadth: usize,
        deadline: Deadline<'a>,
        grace: Duration,
        context: Context<'a>,
    ) -> Result<Self> {
        Ok(Self {
            def,
            context,
            breadth,
            deadline,
            waited: Duration::ZERO,
            grace,
            memory: context.reserve("a line", 0)?,
        })
    }

    /// When the run fails, if it has not ended.
    fn last_moment(&self) -> Deadline<'a> {
        let mut last = self.deadline;
        last.extend(self.grace);
        last
    }

    /// Takes `lines` through every round of `stage`. At least one comes out, the shortest first.
    pub(super) fn advance(
        &mut self,
        stage: &'a StageDef,
        mut lines: Vec<StageLine<'a>>,
    ) -> Result<Vec<StageLine<'a>>> {
        for count in stage.rounds() {
            lines = self.round(stage, count, lines).map_err(|error| {
                if error.kind() == ErrorKind::Cancelled {
                    return error;
                }
                error.within(format_args!("stage {}", quote(&stage.name)))
            })?;
        }
        Ok(lines)
    }

    fn round(
        &mut self,
        stage: &'a StageDef,
        count: u32,
        mut lines: Vec<StageLine<'a>>,
    ) -> Result<Vec<StageLine<'a>>> {
        let def = self.def;
        let is_done = |line: &StageLine| stage.goal.is_reached(&line.state, 0, count);
        if lines.iter().all(is_done) {
            return Ok(lines);
        }
        if stage.niss {
            let open = lines.iter().filter(|line| !is_done(line));
            let switched: Vec<_> = open.map(|line| line.switched(def)).collect();
            lines.extend(switched);
        }
        let loading = Stopwatch::start();
        let tables = StageTables::load(&def.puzzle, stage, self.context)?;
        let waited = loading.elapsed();
        self.deadline.extend(waited);
        self.waited += waited;
        let Deepened {
            mut found,
            unfinished,
        } = match tables.contents.is_wide {
            true => self.deepen::<u32>(stage, count, &tables, &lines)?,
            false => self.deepen::<u16>(stage, count, &tables, &lines)?,
        };
        if found.is_empty() {
            self.last_moment().check()?;
            let done = lines.iter().find(|line| is_done(line));
            found.push(match (done, unfinished) {
                (Some(line), _) => line.clone(),
                (None, Some(index)) => self.search_generally(stage, count, &lines[index])?,
                (None, None) => {
                    // Lines may have gone untried for want of time.
                    self.deadline.check()?;
                    let steps = stage.only_moves.as_ref().map_or("algs", |_| "moves");
                    let message = format!("its {steps} cannot reach its goal from this position");
                    return Err(Error::new(ErrorKind::Unreachable, message));
                }
            });
        }
        if stage.sides.is_some() && !found.iter().all(is_done) {
            let message = "`rotate` needs a goal that is the same from each of its sides";
            return Err(Error::new(ErrorKind::BadFile, message));
        }
        found.sort_by_cached_key(StageLine::cost);
        let mut seen = HashSet::new();
        found.retain(|line| {
            let key = (line.hold, line.on_inverse, &line.state);
            seen.insert(crate::fingerprint::fingerprint(&key))
        });
        Ok(found)
    }

    /// The shortest ways for `lines` to finish a round, as many as the stage hands on.
    fn deepen<N: Number>(
        &mut self,
        stage: &'a StageDef,
        count: u32,
        tables: &StageTables,
        lines: &[StageLine<'a>],
    ) -> Result<Deepened<'a>> {
        let (def, deadline, last_moment) = (self.def, self.deadline, self.last_moment());
        let mut walker = Walker::<N>::new(&def.puzzle, stage, tables, count, last_moment);
        let budget = (stage.only_moves.as_ref()).map_or(WORK_WITH_ALGS, |_| WORK_WITH_MOVES);
        walker.allow(budget, last_moment);

        // A line that is done has no start, and goes on as it is when its turn comes.
        let (mut starts, mut queue) = (Vec::new(), BinaryHeap::new());
        for (index, line) in lines.iter().enumerate() {
            if index % 256 == 255 && !queue.is_empty() && deadline.reached() {
                break;
            }
            let done = stage.goal.is_reached(&line.state, 0, count);
            let start = (!done).then(|| walker.start(&line.state)).flatten();
            if done || start.is_some() {
                let bound = start.as_ref().map_or(0, |start| start.bound);
                queue.push(Reverse((line.cost() + bound, index)));
            }
            starts.push(start);
        }

        let width = stage.lines.saturating_mul(self.breadth).min(MAX_LINES);
        let mut kept = FinishedLines::new(lines, width, deadline, &mut self.memory);
        while kept.wants_more()
            && let Some(Reverse((total, index))) = queue.pop()
        {
            last_moment.check()?;
            let (line, had_none) = (&lines[index], kept.lines.is_empty());
            if let Some(start) = &starts[index] {
                let mut visit = |steps: &[usize], state: Transform| {
                    let leg = Leg::of_steps(stage, count, steps);
                    kept.push(line.continued(def, leg, state));
                    kept.wants_more()
                };
                match walker.pass(&line.state, start, total - line.cost(), &mut visit) {
                    Some(EXHAUSTED) => {}
                    Some(bound @ ..=MAX_COST) => queue.push(Reverse((line.cost() + bound, index))),
                    _ => return kept.finish(Some(index)),
                }
            } else {
                kept.push(line.clone());
            }
            if had_none && !kept.lines.is_empty() {
                walker.allow(WORK_PER_LINE * width as u64, deadline);
            }
        }
        kept.finish(None)
    }

    /// Finishes a round that is too deep for the stage's own tables. The general engine first
    /// proves that the goal can be reached, so this ends.
    fn search_generally(
        &self,
        stage: &'a StageDef,
        count: u32,
        line: &StageLine<'a>,
    ) -> Result<StageLine<'a>> {
        let (puzzle, goal) = (&self.def.puzzle, &stage.goal);
        let Some(moves) = stage.only_moves.clone() else {
            let message = "no short sequence of its algs reaches its goal from this position; \
                           give it more algs or split it in two";
            return Err(Error::new(ErrorKind::NoSolution, message));
        };
        let mut parts: Vec<_> = goal.parts.iter().collect();
        parts.compact_sort_by_key(|part| !part.is_solved(&line.state));
        let parts = parts.into_iter().take(count as usize);
        let mask = parts.fold(goal.mask.clone(), |all, part| all.both(&part.mask));
        let mask = Arc::new(mask);
        let position = |state: &Transform| Position::new(puzzle, state.clone(), Arc::clone(&mask));
        let problem = Problem::new(puzzle).metric(self.def.metric).moves(moves);
        let problem = goal.ends.iter().map(position).fold(problem, Problem::goal);
        let start = Position::new(puzzle, line.state.clone(), puzzle.solved().mask);
        let time = self.last_moment().time_left();
        let alg = super::solve_part(&problem, &start, time, self.context)?.alg;
        let state = puzzle.compose(&line.state, &puzzle.alg_transform(&alg)?);
        if !goal.is_reached(&state, 0, count) {
            let message = "its moves reach its goal only with the puzzle held another way";
            return Err(Error::new(ErrorKind::Unreachable, message));
        }
        let leg = Leg::of_letters(stage, count, Letter::read(puzzle, &alg)?);
        Ok(line.continued(self.def, leg, state))
    }
}

/// The lines that have finished a round, and the limits on finding more.
struct FinishedLines<'a, 'm> {
    lines: Vec<StageLine<'a>>,
    width: usize,
    deadline: Deadline<'a>,
    /// Of these lines and those that they continue.
    bytes: u64,
    counted: u64,
    memory: &'m mut Reservation,
    refusal: Option<Error>,
}

impl<'a, 'm> FinishedLines<'a, 'm> {
    fn new(
        earlier: &[StageLine],
        width: usize,
        deadline: Deadline<'a>,
        memory: &'m mut Reservation,
    ) -> Self {
        Self {
            lines: Vec::new(),
            width,
            deadline,
            bytes: earlier.iter().map(StageLine::bytes).sum(),
            counted: MEMORY_STEP,
            memory,
            refusal: None,
        }
    }

    fn wants_more(&self) -> bool {
        let has_room = self.lines.len() < self.width && self.refusal.is_none();
        self.lines.is_empty() || has_room && !self.deadline.reached()
    }

    fn push(&mut self, line: StageLine<'a>) {
        self.bytes += line.bytes();
        self.lines.push(line);
        if self.bytes > self.counted {
            self.counted = self.bytes + MEMORY_STEP;
            let what = format!("keeping {} of its {} lines", self.lines.len(), self.width);
            let needed = self.counted + HEADROOM.min(self.counted / 2);
            self.refusal = self.memory.resize(&what, needed).err();
        }
    }

    fn finish(self, unfinished: Option<usize>) -> Result<Deepened<'a>> {
        let found = self.lines;
        self.refusal.map_or(Ok(Deepened { found, unfinished }), Err)
    }
}
