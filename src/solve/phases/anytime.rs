//! How wide to search: descents of growing width, until the answer is short enough or time is up.
//!
//! One wide beam beats many narrow ones, so nearly all the time goes to the last descent. Those
//! before it give an answer early, and measure the pace by which the last is planned.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::best::Best;
use super::chain::{Chain, Finish};
use super::descent::{Descent, DescentPace, Width};
use super::finish::Finishing;
use super::report;
use super::seeds::PhaseLine;
use super::spelling::Speller;
use super::start::Start;
use super::tables::{PhaseTables, Selection};
use crate::runtime::{Context, Deadline, lock};
use crate::solve::cube3::Finisher;
use crate::{Cube, Error, ErrorKind, Face, Metric, Position, Result, Stage};

/// A first descent that gets lost is tried again this much wider, at most so many times.
const RETRY_GROWTH: f64 = 4.0;
const RETRIES: usize = 3;
/// Each descent towards a maximum length is this much wider than the one before.
const GROWTH: f64 = 3.0;
/// The descent that measures the pace is this much narrower than the last, if that is a step up.
const TRIAL_NARROWING: f64 = 24.0;
/// The last descent may get lost or be late, so one up to this much narrower always comes before it.
const SPARE_NARROWING: f64 = 16.0;
/// With no time given, the search for a maximum length gives up at this many times the usual width.
const MOST_WIDENING: f64 = 300.0;
/// The 3x3x3's look-ups that take about as long as a line of the beam does in one phase.
const LOOK_UPS_A_LINE: f64 = 70.0;
/// The most of the memory that is left beside a chain's tables that the 3x3x3's may take.
const FINISHER_SHARE: f64 = 0.85;
/// The least that they may take to build when a chain's large tables are built.
const FINISHER_SECONDS: f64 = 10.0;

/// What a solution in stages needs of its method.
#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    /// For each face of the solved cube, the face that usually has its colour.
    pub(crate) scheme: [Face; 6],
    /// Solves a 3x3x3 of some such scheme by the beginner's method.
    pub(crate) beginner: &'a dyn Fn(Cube, [Face; 6]) -> Result<Vec<Stage>>,
}

/// A chain with its tables.
pub(super) struct ChainEngine<'a> {
    chain: &'a Chain,
    tables: Arc<Vec<PhaseTables>>,
    finisher: Option<Finisher>,
    /// That of the solver's latest descents against the clock, which spares the next its trial.
    pace: Arc<Mutex<DescentPace>>,
    /// The bytes that are left for one beam.
    room: u64,
    context: Context<'a>,
}

impl<'a> ChainEngine<'a> {
    /// With the best tables that can be had in `seconds`.
    pub(super) fn new(chain: &'a Chain, seconds: f64, context: Context<'a>) -> Result<Self> {
        let selection = Selection::choose(chain, seconds, context)?;
        // New tables may crowd out the 3x3x3's stored ones, so others must be got in their place.
        let is_new = selection.is_large()
            && !selection.is_at_hand(context)
            && selection.seconds_to_build(context) > 0.0;
        let (tables, mut left) = (selection.load(context)?, context.memory - selection.bytes());
        let mut finisher = None;
        if let Some((Finish::Short { share, metric }, _)) = chain.finish {
            let room = (left as f64 * FINISHER_SHARE) as u64;
            let seconds = (seconds * share).max(if is_new { FINISHER_SECONDS } else { 0.0 });
            let own = finisher.insert(Finisher::new(metric, room, seconds, context)?);
            left = left.saturating_sub(own.bytes());
        }
        // In a batch, the other threads have beams of their own.
        let beams = (context.build_threads / context.threads).max(1) as u64;
        Ok(Self {
            room: left / 4 * 3 / beams,
            chain,
            tables,
            finisher,
            pace: context.cached(
                &format!("{}-pace-{}", selection.key(), context.threads),
                0,
                || Ok(Mutex::default()),
            )?,
            context,
        })
    }

    /// Offers `best` ever shorter solutions. A trusted chain finds the first whatever the time,
    /// unless another engine waits to take over.
    pub(super) fn search(
        &self,
        best: &mut Best,
        deadline: Deadline,
        lesson: Option<Lesson>,
    ) -> Result<()> {
        let (chain, problem) = (self.chain, best.problem);
        let mut run = Descents {
            descent: Descent {
                chain,
                tables: &self.tables,
                room: self.room,
                pace: DescentPace::default(),
                context: self.context,
            },
            start: Start::new(chain, best.start),
            speller: super::speller(chain, problem, self.context)?,
            engine: self,
            lines: Vec::new(),
            has_spare: false,
            lesson,
        };
        let is_open = problem.time.is_some() || problem.max_length.is_some();
        let width = if is_open {
            chain.first_width
        } else {
            chain.width
        };
        let patience = problem.time.zip(problem.patience);
        let first = match (best.length(), patience) {
            (None, Some((time, share))) => deadline.within(time.mul_f64(share)),
            (None, None) if chain.is_trusted => Deadline::new(self.context.control, None),
            _ => deadline,
        };
        run.first(width as f64, first, best)?;
        if patience.is_some() && best.length().is_none() {
            return Ok(());
        }
        // The beginner's method is for learning, and more time is of no use to it.
        if is_open && !matches!(chain.finish, Some((Finish::Beginner, _))) {
            run.widen(deadline, best)?;
        }
        Ok(())
    }
}

/// An engine at work on one position.
struct Descents<'a> {
    engine: &'a ChainEngine<'a>,
    descent: Descent<'a>,
    start: Start,
    speller: Arc<Speller>,
    /// The endings of the descent that had the shortest.
    lines: Vec<PhaseLine>,
    has_spare: bool,
    lesson: Option<Lesson<'a>>,
}

impl Descents<'_> {
    fn first(&mut self, mut width: f64, deadline: Deadline, best: &mut Best) -> Result<()> {
        let mut outcome = self.descend(Width::Fixed(width), deadline, best);
        for _ in 0..RETRIES {
            if self.lines.is_empty()
                && outcome
                    .as_ref()
                    .is_err_and(|it| it.kind() == ErrorKind::Unreachable)
            {
                width *= RETRY_GROWTH;
                outcome = self.descend(Width::Fixed(width), deadline, best);
            }
        }
        outcome?;
        self.finish(self.look_ups(), deadline, best)
    }

    fn widen(&mut self, deadline: Deadline, best: &mut Best) -> Result<()> {
        let problem = best.problem;
        while !(best.is_short_enough() || deadline.reached()) {
            let Some(width) = self.next_width(problem.max_length.is_some(), deadline) else {
                break;
            };
            match self.descend(width, deadline, best) {
                // At another width the beam takes another way.
                Err(error) if error.kind() == ErrorKind::Unreachable && problem.time.is_some() => {
                    continue;
                }
                // The solution in hand stands.
                Err(error)
                    if matches!(error.kind(), ErrorKind::Unreachable | ErrorKind::Memory) =>
                {
                    break;
                }
                other => other?,
            }
            match width {
                Width::Fixed(_) => self.finish(self.look_ups(), deadline, best)?,
                Width::Until(_) if deadline.reached() => {}
                Width::Until(_) => lock(&self.engine.pace).blend(&self.descent.pace),
            }
        }
        if problem.time.is_some() && !best.is_short_enough() {
            self.finish(u64::MAX, deadline, best)?;
        }
        Ok(())
    }

    /// The width of the next descent, if one is worth while. It is `gradual` towards a maximum length.
    fn next_width<'d>(&mut self, gradual: bool, deadline: Deadline<'d>) -> Option<Width<'d>> {
        let (last, known) = (self.descent.pace.width, lock(&self.engine.pace).clone());
        if !gradual && known.width > last {
            self.descent.pace.seconds = known.seconds;
        }
        let seconds = deadline.seconds_left() * (1.0 - self.finish_share());
        let affordable = self.descent.pace.affordable(0, seconds);
        if affordable < 1.5 * last || self.descent.is_widest(last) {
            return None;
        }
        let spare = (affordable / SPARE_NARROWING).min(self.engine.chain.width as f64);
        if !gradual && spare > 2.0 * last && !std::mem::replace(&mut self.has_spare, true) {
            return Some(Width::Fixed(spare));
        }
        let (wider, measured) = match gradual {
            true => (last * GROWTH, last),
            false => (
                (affordable / TRIAL_NARROWING).min(last * TRIAL_NARROWING),
                last.max(known.width),
            ),
        };
        match Duration::try_from_secs_f64(seconds) {
            Ok(time) if wider < 2.0 * measured || (1.0 + GROWTH) * wider > affordable => {
                Some(Width::Until(deadline.within(time)))
            }
            Ok(_) => Some(Width::Fixed(wider)),
            Err(_) => (wider <= MOST_WIDENING * self.engine.chain.width as f64)
                .then_some(Width::Fixed(wider)),
        }
    }

    fn finish_share(&self) -> f64 {
        match self.engine.chain.finish {
            Some((Finish::Short { share, .. }, _)) => share,
            // What is kept back in case the last phase is late.
            _ => 0.06,
        }
    }

    /// What the 3x3x3 may spend after the last descent.
    fn look_ups(&self) -> u64 {
        let phases = self.engine.chain.phases.len() as f64;
        (self.descent.pace.width * phases * LOOK_UPS_A_LINE * self.finish_share()) as u64
    }

    fn descend(&mut self, width: Width, deadline: Deadline, best: &mut Best) -> Result<()> {
        let lines = self.descent.run(&self.start.position, width, deadline)?;
        let shortest = |lines: &[PhaseLine]| lines.first().map_or(u16::MAX, |line| line.length);
        if shortest(&lines) <= shortest(&self.lines) {
            self.lines = lines;
        }
        match self
            .lines
            .first()
            .filter(|_| self.engine.chain.finish.is_none())
        {
            Some(line) => self.offer(report::stages(self.engine.chain, line), best),
            None => Ok(()),
        }
    }

    /// The start after the rotation that comes before the first phase.
    fn held(&self, start: &Position) -> Position {
        start.after(&self.start.rotation)
    }

    /// Solves the 3x3x3 that is left, if the chain leaves one.
    fn finish(&self, look_ups: u64, deadline: Deadline, best: &mut Best) -> Result<()> {
        let (chain, problem) = (self.engine.chain, best.problem);
        let (Some((_, reduction)), Some(first)) = (&chain.finish, self.lines.first()) else {
            return Ok(());
        };
        let cube = reduction
            .cube(&first.position)
            .ok_or_else(|| unsolved(chain))?;
        if let Some(finisher) = &self.engine.finisher {
            // Only in `htm` does a line's length agree with a solution's, and so have it as a bound.
            let agrees = problem.metric == Metric::Htm && finisher.metric == Metric::Htm;
            let in_moves = |length: Option<u32>| length.filter(|_| agrees);
            let finishing = Finishing {
                finisher,
                reduction,
                has_pictures: best.start.mask != chain.puzzle.definition.mask,
                threads: self.engine.context.threads,
                look_ups,
                best: in_moves(best.length()),
                enough: in_moves(problem.max_length).unwrap_or(0),
                deadline,
            };
            if let Some((line, turns)) = finishing.run(&self.lines) {
                let mut stages = report::stages(chain, line);
                stages.push(Stage {
                    name: "3x3x3".into(),
                    alg: turns.into_iter().map(crate::Move::from).collect(),
                    explanation: "Solve what is left as a 3x3x3, with the outer faces.".into(),
                });
                self.offer(stages, best)?;
            }
        } else if let Some(Lesson { scheme, beginner }) = self.lesson {
            let mut stages = report::stages(chain, first);
            let alg = Stage::joined(&stages);
            let colours = report::colours(&self.held(best.start).apply(&alg)?)?;
            stages.extend(beginner(cube, colours.map(|it| scheme[it as usize]))?);
            self.offer(stages, best)?;
        }
        Ok(())
    }

    fn offer(&self, mut stages: Vec<Stage>, best: &mut Best) -> Result<()> {
        let chain = self.engine.chain;
        if let Some(Lesson { scheme, .. }) = self.lesson {
            report::name_colours(chain, scheme, self.held(best.start), &mut stages)?;
        }
        if chain.rotate {
            report::put_off_rotations(chain, &mut stages)?;
        } else {
            let mut frame = chain.numbering.points(&self.start.rotation);
            for stage in &mut stages {
                stage.alg = self.speller.spell(&mut frame, &stage.alg)?;
            }
        }
        match best.offer_stages(stages)? {
            true => Ok(()),
            false => Err(unsolved(chain)),
        }
    }
}

fn unsolved(chain: &Chain) -> Error {
    let name = &chain.name;
    let message = format!(
        "the {name} method's phases leave this position unsolved; their tables must miss some pieces or a parity, or a `rename` changes the goal"
    );
    Error::new(ErrorKind::Unreachable, message)
}
