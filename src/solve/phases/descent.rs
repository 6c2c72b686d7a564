//! One way down a chain: a beam through each phase in turn.

use std::time::Duration;

use super::beam::{PhaseBeam, bytes_a_line};
use super::chain::{Chain, Phase};
use super::points::Points;
use super::seeds::{PhaseEntry, PhaseLine};
use super::tables::PhaseTables;
use crate::runtime::{Context, Deadline, Stopwatch};
use crate::{Error, ErrorKind, Result};

/// A phase hands on at most this many endings, which is as many as the next can tell apart.
const MOST_ENDINGS: usize = 100_000;
/// The last phase hands at most this many to the 3x3x3.
const FINISHED_ENDINGS: usize = 256;
/// A phase hands on an ending for so many lines of the next one's beam.
const LINES_A_SEED: f64 = 2.0;
const LINE_BYTES: u64 = 800;

/// No narrower beam is worth a try.
const LEAST_WIDTH: usize = 16;

/// A beam that gets lost is tried again this many times wider, up to so many times its own width,
/// and that within bounds. Beyond them it is the seeds that are at fault.
const WIDENING: usize = 4;
const MOST_WIDENING: usize = 16;
const RESCUE_WIDTHS: (usize, usize) = (1 << 12, 1 << 17);

/// A phase may overrun its share of the time by this factor before its beam narrows.
const OVERRUN: f64 = 1.15;
/// A phase aims at this much of its share. Time that it leaves goes to the later ones, and is worth
/// nearly as much there; time that it takes from them costs many moves.
const CAUTION: f64 = 0.8;
/// The same for a last phase before a 3x3x3, to which time matters much less.
const LAST_CAUTION: f64 = 0.95;
/// No phase aims at more of all the time that is left, so that a late one can still end by narrowing.
/// A descent that does not end is worth nothing.
const MOST_SHARE: f64 = 0.6;

/// How wide the beams of a descent are.
#[derive(Clone, Copy)]
pub(super) enum Width<'a> {
    Fixed(f64),
    /// As wide as gets to the end by then, at the pace of the descent before.
    Until(Deadline<'a>),
}

/// What a descent took.
#[derive(Clone, Default)]
pub(super) struct DescentPace {
    /// The mean width of its phases.
    pub(super) width: f64,
    /// For each phase, the seconds for each line of its width.
    pub(super) seconds: Vec<f64>,
}

impl DescentPace {
    /// The width that `seconds` allow from this phase on.
    pub(super) fn affordable(&self, phase: usize, seconds: f64) -> f64 {
        seconds / self.seconds[phase..].iter().sum::<f64>().max(1e-9)
    }

    /// Takes in a newer measurement. Positions differ, so the older ones still count.
    pub(super) fn blend(&mut self, newer: &Self) {
        if self.seconds.is_empty() {
            self.seconds.clone_from(&newer.seconds);
        }
        self.width = newer.width;
        (self.seconds.iter_mut().zip(&newer.seconds))
            .for_each(|(old, new)| *old += (new - *old) / 4.0);
    }
}

pub(super) struct Descent<'a> {
    pub(super) chain: &'a Chain,
    pub(super) tables: &'a [PhaseTables],
    /// The bytes that a beam may take.
    pub(super) room: u64,
    /// That of the last descent.
    pub(super) pace: DescentPace,
    pub(super) context: Context<'a>,
}

impl Descent<'_> {
    fn bytes(&self, phase: usize, width: usize) -> u64 {
        let coordinates = self.tables[phase].layout.coordinates.len();
        width as u64 * bytes_a_line(coordinates) + width.min(MOST_ENDINGS) as u64 * LINE_BYTES
    }

    /// `width` or, if that does not fit, nearly the most that does.
    fn fitted(&self, phase: usize, mut width: usize) -> usize {
        while width > LEAST_WIDTH && self.bytes(phase, width) > self.room {
            width -= width / 8;
        }
        width.max(LEAST_WIDTH)
    }

    /// Whether some phase would have no room for more than `width`.
    pub(super) fn is_widest(&self, width: f64) -> bool {
        let own =
            |(number, phase): (usize, &Phase)| self.bytes(number, (width * phase.breadth) as usize);
        self.chain
            .phases
            .iter()
            .enumerate()
            .map(own)
            .any(|bytes| bytes >= self.room)
    }

    /// The endings of the last phase, shortest first, or none if the deadline is reached. Their
    /// positions have the pieces under their own names again.
    pub(super) fn run(
        &mut self,
        start: &Points,
        width: Width,
        deadline: Deadline,
    ) -> Result<Vec<PhaseLine>> {
        let mut lines = vec![PhaseLine {
            position: start.clone(),
            length: 0,
            record: Vec::new(),
        }];
        let count = self.chain.phases.len();
        self.pace.seconds.resize(count, 0.0);
        self.pace.width = 0.0;
        for number in 0..count {
            let (width, hurry) = match width {
                Width::Fixed(width) => (width, deadline),
                Width::Until(end) => {
                    let is_cushioned = number + 1 == count && self.chain.finish.is_some();
                    let caution = if is_cushioned { LAST_CAUTION } else { CAUTION };
                    let (pace, most) = (
                        self.pace.seconds[number].max(1e-9),
                        MOST_SHARE * deadline.seconds_left(),
                    );
                    let width = (caution * self.pace.affordable(number, end.seconds_left()))
                        .min(most / pace);
                    let share = OVERRUN * (width / caution * pace).min(most);
                    (
                        width,
                        end.within(Duration::try_from_secs_f64(share).unwrap_or(Duration::MAX)),
                    )
                }
            };
            self.pace.width += width / count as f64;
            lines = self.phase(number, &lines, width, hurry, deadline)?;
        }
        for line in &mut lines {
            let legs = self.chain.phases.iter().zip(line.legs());
            let steps = legs.flat_map(|(phase, (hold, turns))| {
                std::iter::once(&phase.holds[hold])
                    .chain(turns.iter().map(|&it| &phase.turns[usize::from(it)]))
            });
            let mut position = start.clone();
            steps.for_each(|step| position.map(self.chain.numbering.len(), |it| step.points[it]));
            line.position = position;
        }
        Ok(lines)
    }

    /// Takes `lines` through one phase, whose beam gets `base` times its breadth.
    fn phase<'d>(
        &mut self,
        number: usize,
        lines: &[PhaseLine],
        base: f64,
        mut hurry: Deadline<'d>,
        deadline: Deadline<'d>,
    ) -> Result<Vec<PhaseLine>> {
        let phase = &self.chain.phases[number];
        let join = PhaseEntry::new(lines, phase, &self.tables[number]);
        let mut width = self.fitted(number, (base * phase.breadth) as usize);
        let wanted = match self.chain.phases.get(number + 1) {
            Some(next) => (base * next.breadth / LINES_A_SEED) as usize,
            None if self.chain.finish.is_some() => FINISHED_ENDINGS.min(base as usize / 24),
            None => 1,
        };
        let mut most = (MOST_WIDENING * width).clamp(RESCUE_WIDTHS.0, RESCUE_WIDTHS.1);
        loop {
            let planned = width;
            // The solver may hold more than this chain knows of.
            let _memory = loop {
                match self.context.reserve("the beam", self.bytes(number, width)) {
                    Err(_) if width > 2 * LEAST_WIDTH => width -= width / 4,
                    reserved => break reserved?,
                }
            };
            if width < planned {
                most = width;
            }
            let beam = PhaseBeam {
                join: &join,
                points: self.chain.numbering.len(),
                width,
                endings: wanted.clamp(1, MOST_ENDINGS.min(4 * width)),
                threads: self.context.threads,
                deadline,
                hurry,
            };
            let watch = Stopwatch::start();
            let endings = beam.search()?;
            if !endings.is_empty() || deadline.reached() {
                self.pace.seconds[number] =
                    watch.elapsed().as_secs_f64() * phase.breadth / width as f64;
                return Ok(endings);
            }
            let wider = self.fitted(number, (width * WIDENING).min(most));
            if wider <= width {
                let message = format!(
                    "the phase `{}` found no way to its goal; more `lines` or a larger `perimeter` may help",
                    phase.name
                );
                return Err(Error::new(ErrorKind::Unreachable, message));
            }
            (width, hurry) = (wider, deadline);
        }
    }
}
