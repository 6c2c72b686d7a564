//! A short word by whichever way wins: the table of words or 3-cycles, or a beam with some guide.
//!
//! Each guide gets a narrow trial, whose beam is finished by the first way if it gets lost. The
//! winner gets the time that is left, and shortcuts the end of it.

use std::sync::Arc;
use std::time::Duration;

use super::beam::{Beam, bytes_a_node};
use super::guide::{Closeness, Guide, Kind};
use super::{Graph, Path, WordProblem};
use crate::group::complete::ColouringBall;
use crate::group::perm::Orbits;
use crate::group::{Effort, Group};
use crate::runtime::{Deadline, parallel};
use crate::sort::CompactSort;
use crate::{Error, ErrorKind, Metric, Move, Position, Random, Result};

/// A table of words gives way to 3-cycles if it takes longer than this even at a low level of effort.
const SLOW_TABLE: Duration = Duration::from_secs(2);
const LOW_LEVEL: u8 = 2;
/// A puzzle with more points gets no beam.
const MAX_BEAM_POINTS: usize = 512;
/// Or with more than these, if nothing else gives a word soon.
const MAX_FIRST_BEAM_POINTS: usize = 1024;
const LEAST_WIDTH: usize = 16;
/// From this time or this level of effort, guides are fitted and the perimeter is large.
const THOROUGH_TIME: Duration = Duration::from_secs(1);
const THOROUGH_LEVEL: u8 = 6;
/// The positions in a perimeter: in a quick job, in a thorough one, and in one with this much time.
const PERIMETERS: [u64; 3] = [50_000, 500_000, 3_000_000];
const LONG_TIME: Duration = Duration::from_secs(5);
/// The children that a trial looks at in a typical distance: for each second, or at the least effort.
const TRIAL_CHILDREN: f64 = 250_000.0;
const LEAST_CHILDREN: f64 = 50_000.0;
/// The positions that shortcuts look at, likewise.
const SHORTCUT_NODES: f64 = 30_000.0;
const LEAST_SHORTCUT_NODES: usize = 5_000;
/// A word gets no shortcuts if one step from each of its positions moves more points than this.
const SHORTCUT_WORK: u64 = 500_000_000;
/// The shares of the time that one trial may take, and that is kept for shortcuts.
const TRIAL_SHARE: f64 = 0.1;
const SHORTCUT_SHARE: f64 = 0.06;

const WIDER: [usize; 4] = [4, 16, 64, 256];

/// What the beams of one graph share.
struct Guides {
    perimeter: ColouringBall,
    /// About how far a typical position is.
    distance: usize,
    /// Each with a score that few positions in the perimeter exceed.
    guides: Vec<(Guide, i32)>,
}

/// The logarithm of how many ways there are to arrange `want` within the orbits.
fn log_arrangements(graph: &Graph) -> f64 {
    let orbits = Orbits::of(graph.points(), graph.forth.iter().map(|edge| &edge.perm));
    let (names, want) = (orbits.names(), &graph.wants[0]);
    let choices = graph.firsts.iter().map(|&point| {
        let before = (0..=point).filter(|&it| names[it] == names[point]);
        before.clone().count() as f64 / before.filter(|&it| want[it] == want[point]).count() as f64
    });
    choices.map(f64::ln).sum()
}

impl Group {
    fn guides(&self, graph: &Graph, effort: Effort) -> Result<Arc<Guides>> {
        let context = self.context();
        let is_thorough =
            (effort.time).map_or(effort.level >= THOROUGH_LEVEL, |it| it >= THOROUGH_TIME);
        let is_long = effort.time.map_or(is_thorough, |it| it >= LONG_TIME);
        let most = PERIMETERS[usize::from(is_thorough) + usize::from(is_long)];
        let bytes = context.memory / 8;
        let make = || {
            let deadline = Deadline::new(context.control, None);
            let (mut perimeter, mut growth) = (graph.ball(most, bytes, deadline)?, 2.0);
            let mut last = perimeter.len();
            while let Some(count @ 1..) = perimeter.grow(&graph.back, context.threads, deadline)? {
                // Stored guides go by the distance, which must not depend on the time given.
                if perimeter.len() as u64 <= PERIMETERS[1] / 2 {
                    growth = count as f64 / last as f64;
                }
                last = count;
            }
            let distance =
                ((log_arrangements(graph) / f64::max(growth, 1.5).ln()) as usize).clamp(4, 400);
            let closeness = Closeness::measure(graph, distance, context.control)?;
            let kinds =
                &[Kind::Adjacencies, Kind::Near, Kind::Wide][..if is_thorough { 3 } else { 1 }];
            let guides = parallel::map(context.threads, kinds, |&kind| {
                Guide::new(graph, kind, &closeness, distance, context)
            });
            let guides = guides
                .into_iter()
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten()
                .map(|guide| {
                    let (mut random, mut values) = (Random::seeded(0), Vec::new());
                    let draws =
                        (0..200).map(|_| perimeter.colouring(random.below(perimeter.len())));
                    let ceiling = draws.map(|node| guide.score(&node, &mut values)).max();
                    (guide, ceiling.unwrap_or(i32::MAX))
                });
            Ok(Guides {
                guides: guides.collect(),
                perimeter,
                distance,
            })
        };
        context.cached_sized(
            &format!("guides-{:x}-{most}", graph.fingerprint),
            make,
            |it: &Guides| {
                let perimeter = (it.perimeter.len() * (graph.stride() + 6)) as u64;
                perimeter.min(bytes) + it.guides.iter().map(|guide| guide.0.bytes()).sum::<u64>()
            },
        )
    }

    /// Moves that take the start to a goal itself, with no beam. Any of them may be an inverse.
    fn any_word(&self, route: &WordProblem, effort: Effort) -> Result<Vec<Move>> {
        if let Some(shapes) = self.shapes_of(route.start)? {
            let mut links = route
                .goals
                .iter()
                .map(|goal| shapes.link(route.start, goal, self));
            let link = links
                .find(|it| !matches!(it, Ok(Err(_))))
                .transpose()?
                .and_then(Result::ok);
            let link = link.ok_or_else(|| {
                Error::new(ErrorKind::Unreachable, "no possible moves lead to the goal")
            })?;
            return shapes.word(&link, effort, self);
        }
        let level = effort.level.min(LOW_LEVEL);
        if (self.cycles_for_chain()?.is_some() || self.is_table_slow(route, level)?)
            && let Ok(Some(moves)) = self.by_cycles(route.start, route.goals, level)
        {
            return Ok(moves);
        }
        let metric = if self.is_directed {
            Metric::Qtm
        } else {
            route.metric
        };
        self.good_word(route.start, route.goals, metric, effort)
    }

    fn is_table_slow(&self, route: &WordProblem, level: u8) -> Result<bool> {
        Ok(self.word_time(&route.goals[0], level)? > SLOW_TABLE)
    }

    /// Whether [`any_word`](Self::any_word) would wait long for its table.
    fn lacks_quick_word(&self, route: &WordProblem) -> Result<bool> {
        Ok(!self.puzzle.is_bandaged()
            && self.cycles_for_chain()?.is_none()
            && self.is_table_slow(route, LOW_LEVEL)?
            && !self.has_cycles())
    }

    /// Moves along `route`: few, but with no promise of how few. `known` is a way that needs no search.
    pub(crate) fn short_word(
        &self,
        route: &WordProblem,
        known: Option<Vec<Move>>,
        effort: Effort,
    ) -> Result<Vec<Move>> {
        let graph = match self.graph(route) {
            Err(error)
                if error.kind() == ErrorKind::Unsupported
                    && !self.is_directed
                    && !self.puzzle.is_bandaged() =>
            {
                return known.map_or_else(|| self.any_word(route, effort), Ok);
            }
            other => other?,
        };
        let mut search = WordSearch {
            group: self,
            start: graph.node(route.start),
            graph: &graph,
            best: Path::new(),
            has_table: true,
            route,
            effort,
        };
        let may_have_beams = |points| known.is_none() && graph.points() <= points;
        let beamed = match may_have_beams(MAX_FIRST_BEAM_POINTS) && self.lacks_quick_word(route)? {
            true => (self.guides(&graph, effort).ok()).and_then(|it| search.by_beam_alone(&it)),
            false => None,
        };
        search.has_table = beamed.is_none();
        let has_beams = beamed.is_some() || may_have_beams(MAX_BEAM_POINTS);
        search.best = match (known, beamed) {
            (Some(moves), _) => search.read(&moves)?,
            (None, Some(path)) => path,
            (None, None) => search.finished(Path::new(), None)?,
        };
        let guides = (has_beams && !search.has_enough()).then(|| self.guides(&graph, effort));
        let deadline = Deadline::new(&self.limits.control, effort.time);
        if let Some(Ok(guides)) = guides {
            search.with_beams(&guides, deadline.within(search.share(1.0 - SHORTCUT_SHARE)))?;
        }
        let nodes = effort
            .time
            .map_or(LEAST_SHORTCUT_NODES << effort.level, |it| {
                (it.as_secs_f64() * SHORTCUT_NODES) as usize
            });
        let nodes = nodes.min((self.context().memory / 512) as usize);
        let entries = (search.best.len() * graph.points()) as u64;
        if entries * graph.forth.len() as u64 > SHORTCUT_WORK || entries > self.context().room() / 4
        {
            return Ok(graph.spell(&search.best));
        }
        Ok(graph.spell(&graph.shortened(&search.start, search.best, nodes, deadline)))
    }
}

struct WordSearch<'a> {
    group: &'a Group,
    graph: &'a Graph,
    route: &'a WordProblem<'a>,
    effort: Effort,
    start: Vec<u16>,
    best: Path,
    /// Whether a beam that gets lost can be [`finished`](Self::finished) soon.
    has_table: bool,
}

/// What a guide's last beam gave.
struct Trial {
    guide: usize,
    is_lost: bool,
    /// With the rest of the way, if it got lost.
    cost: u32,
    levels: usize,
}

impl WordSearch<'_> {
    fn share(&self, share: f64) -> Duration {
        self.effort
            .time
            .map_or(Duration::MAX, |time| time.mul_f64(share))
    }

    fn has_enough(&self) -> bool {
        self.best.is_empty()
            || self
                .effort
                .enough
                .is_some_and(|it| self.graph.cost(&self.best) <= it)
    }

    fn read(&self, moves: &[Move]) -> Result<Path> {
        let stray = || Error::new(ErrorKind::Internal, "a word has a move that is not allowed");
        self.graph.read(moves).ok_or_else(stray)
    }

    /// `path` and a way on from its end, which may take `time` to find.
    fn finished(&self, path: Path, time: Option<Duration>) -> Result<Path> {
        let after =
            |position: Position, &edge: &usize| position.after(&self.graph.turns[edge].transform);
        let start = &path.iter().fold(self.route.start.clone(), after);
        let effort = Effort {
            time,
            enough: self.effort.enough.filter(|_| path.is_empty()),
            ..self.effort
        };
        let rest = self.group.any_word(
            &WordProblem {
                start,
                ..*self.route
            },
            effort,
        )?;
        Ok([path, self.read(&rest)?].concat())
    }

    /// The narrowest beam for a guide, with no limit on its levels.
    fn beam<'b>(&'b self, all: &'b Guides, guide: usize, deadline: Deadline<'b>) -> Beam<'b> {
        let (guide, ceiling) = &all.guides[guide];
        Beam {
            graph: self.graph,
            perimeter: &all.perimeter,
            ceiling: *ceiling,
            patience: all.distance / 2 + 10,
            deadline,
            guide,
            width: LEAST_WIDTH,
            levels: None,
            most_levels: usize::MAX,
        }
    }

    /// The path of the first guide whose narrowest beam gets to a goal.
    fn by_beam_alone(&self, all: &Guides) -> Option<Path> {
        let deadline = Deadline::new(&self.group.limits.control, None);
        let ending = |guide| self.beam(all, guide, deadline).search(&self.start);
        let mut endings = (0..all.guides.len()).map(ending);
        endings.find(|it| it.is_solved).map(|it| it.path)
    }

    fn offer(&mut self, path: Path) {
        if self.graph.cost(&path) < self.graph.cost(&self.best) {
            self.best = path;
        }
    }

    /// Runs a beam for each of `guides` at once, with any levels that it is likely to need.
    fn race(
        &mut self,
        all: &Guides,
        guides: &[(usize, Option<usize>)],
        width: usize,
        deadline: Deadline,
    ) -> Result<Vec<Trial>> {
        let (context, most_levels) = (self.group.context(), self.best.len());
        let each = bytes_a_node(self.graph, most_levels.min(4 * all.distance));
        let beams = context.threads.min(guides.len()) as u64;
        let width = width
            .min((context.room() / 2 / beams / each) as usize)
            .clamp(1, 1 << 22);
        let Ok(_memory) = context.reserve("a beam", beams * each * width as u64) else {
            return Ok(Vec::new());
        };
        let endings = parallel::map(context.threads, guides, |&(guide, levels)| {
            let trial = || deadline.within(self.share(TRIAL_SHARE));
            let beam = Beam {
                width,
                levels,
                most_levels,
                ..self.beam(all, guide, levels.map_or_else(trial, |_| deadline))
            };
            beam.search(&self.start)
        });
        let mut trials = Vec::new();
        for (ending, &(guide, _)) in endings.into_iter().zip(guides) {
            let (levels, is_lost) = (ending.path.len(), !ending.is_solved);
            let path = match is_lost && self.has_table && !self.group.limits.control.is_cancelled()
            {
                true => self.finished(ending.path, None)?,
                false if is_lost => continue,
                false => ending.path,
            };
            trials.push(Trial {
                guide,
                is_lost,
                cost: self.graph.cost(&path),
                levels,
            });
            self.offer(path);
        }
        Ok(trials)
    }

    fn with_beams(&mut self, all: &Guides, deadline: Deadline) -> Result<()> {
        let (graph, unguided) = (self.graph, self.graph.cost(&self.best));
        let children = match self.effort.time {
            Some(time) => time.as_secs_f64() * TRIAL_CHILDREN,
            None => LEAST_CHILDREN * f64::from(1 << self.effort.level),
        };
        let width = (children / (graph.forth.len() * all.distance) as f64) as usize;
        let guides = Vec::from_iter((0..all.guides.len()).map(|guide| (guide, None)));
        if guides.is_empty() {
            return Ok(());
        }
        let mut trials = self.race(all, &guides, width.max(LEAST_WIDTH), deadline)?;
        // A guide that gets lost and gains nothing by the way sees too little of this puzzle.
        trials.retain(|it| !it.is_lost || it.cost < unguided);
        trials.compact_sort_by_key(|it| it.cost);
        let Some(time) = self.effort.time else {
            // A length that was asked for, and is not far off, is worth wider beams.
            for wider in WIDER {
                let best = graph.cost(&self.best);
                if trials.is_empty()
                    || self
                        .effort
                        .enough
                        .is_none_or(|it| !(best * 2 / 3..best).contains(&it))
                {
                    break;
                }
                self.race(
                    all,
                    &[(trials[0].guide, None)],
                    width.max(LEAST_WIDTH) * wider,
                    deadline,
                )?;
            }
            return Ok(());
        };
        for racing in trials.chunks(self.group.context().threads) {
            if self.has_enough() || deadline.seconds_left() < TRIAL_SHARE * time.as_secs_f64() {
                return Ok(());
            }
            let guides = Vec::from_iter(
                racing
                    .iter()
                    .map(|it| (it.guide, Some(it.levels.min(self.best.len())))),
            );
            self.race(all, &guides, usize::MAX, deadline)?;
        }
        if trials.is_empty() && self.has_table && !self.has_enough() && !deadline.reached() {
            self.offer(self.finished(Path::new(), deadline.time_left())?);
        }
        Ok(())
    }
}
