//! What a solver keeps for one set of moves and costs, and which of the short solver's tables a
//! job repays.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::domino::{Distances, Tier, Weights};
use super::short::{Engine, Model, Phase2Size, Phase2Table, Prices, Tariff};
use crate::runtime::{Context, describe_bytes, lock};
use crate::solve::Problem;
use crate::sort::CompactSort;
use crate::{Cube, Error, ErrorKind, Face, Metric, MoveSet, Result};

/// How long reading and checking a table takes.
pub(super) const LOAD_SECONDS_A_BYTE: f64 = 0.6e-9;
/// How many sequences a search without large tables gets through at once: ten moves in `htm`.
const NEAR_SEQUENCES: f64 = 2e11;
const POSITIONS: f64 = 4.3e19;

/// The sizes of the short solver's two tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sizes {
    pub(super) tier: Tier,
    pub(super) phase2: Phase2Size,
}

impl Sizes {
    pub(super) const SMALLEST: Self = Self {
        tier: Tier::Small,
        phase2: Phase2Table::SIZES[0],
    };

    pub(super) fn bytes(self, weights: Weights) -> u64 {
        self.tier.bytes(weights) + self.phase2.bytes(weights)
    }

    /// The bytes in use while the phase 2 table is built with the guides in memory, as measured.
    fn peak_beside_guides(self, weights: Weights) -> u64 {
        self.tier.bytes(weights) + self.phase2.table * 13 / 4
    }

    /// Greater for those that solve a random cube sooner. Large guides that leave room for next to no
    /// phase 2 table take up to sixteen times as long as compact distances in the same memory.
    fn rank(self) -> (u8, Phase2Size, Tier) {
        let class = match self.tier {
            Tier::Small => 0,
            Tier::Large if self.phase2 == Phase2Table::SIZES[0] => 0,
            Tier::Large if self.phase2 == Phase2Table::SIZES[1] => 1,
            Tier::Compact => 2,
            Tier::Large => 3,
        };
        (class, self.phase2, self.tier)
    }
}

pub(super) struct Setup {
    pub(super) model: Arc<Model>,
    pub(super) metric: Metric,
    pub(super) faces: u8,
    /// The lengths of the steps in the metric, whatever is being minimised.
    pub(super) lengths: Weights,
    /// A cube this near to solved gets a shortest solution without asking.
    pub(super) near: u8,
    /// What the shortest solution of a random cube usually weighs.
    pub(super) random_length: u8,
    /// The seconds that proofs have taken which nobody forecast, each times the power of its tables.
    pub(super) proof_work: Mutex<f64>,
    state: Mutex<TablesInUse>,
}

struct TablesInUse {
    /// Those of the tables in use.
    sizes: Sizes,
    /// The solver's cache owns the tables. These spare each cube of a batch two turns at its lock.
    distances: Weak<Distances>,
    phase2: Weak<Phase2Table>,
    forecast: Option<Forecast>,
}

/// The cubes that the caller has said are coming for one problem.
struct Forecast {
    demands: Demands,
    count: u64,
    /// How many of them have yet to come.
    left: u64,
}

/// What tells apart the problems that share a [`Setup`].
#[derive(PartialEq)]
struct Demands {
    optimal: bool,
    max_length: Option<u32>,
    time: Option<Duration>,
}

impl Demands {
    fn of(problem: &Problem) -> Self {
        Self {
            optimal: problem.optimal,
            max_length: problem.max_length,
            time: problem.time,
        }
    }
}

pub(super) fn costs_need_whole_cube() -> Error {
    Error::usage(
        "costs apply only to solving a whole 3x3x3 with all the turns of five or six faces",
    )
}

pub(super) fn too_little_memory(what: &str, least: u64, context: Context) -> Error {
    let (given, least) = (describe_bytes(context.memory), describe_bytes(least));
    let message = format!(
        "a memory limit of {given} is too small for {what}; the least that will do is {least}"
    );
    Error::new(ErrorKind::Memory, message)
}

/// The goal, if it is one whole cube.
pub(super) fn goal(problem: &Problem) -> Option<Cube> {
    match &problem.goals[..] {
        [] => Some(Cube::SOLVED),
        [goal] => goal.single()?.to_cube(),
        _ => None,
    }
}

/// A bit for each face, if the moves are all the turns of some faces and no others. An alg in
/// brackets has its text for a name, and so is no face.
fn faces(moves: &MoveSet) -> Option<u8> {
    let face = |name: &str| Face::ALL.iter().position(|face| face.name() == name);
    let faces = moves
        .turns()
        .iter()
        .try_fold(0u8, |faces, turn| Some(faces | 1 << face(turn.name())?))?;
    (moves.turns().len() == 3 * faces.count_ones() as usize).then_some(faces)
}

impl Setup {
    /// `None` if the problem is for another engine.
    pub(super) fn of(problem: &Problem, context: Context) -> Result<Option<Arc<Self>>> {
        let (metric, costs) = (problem.metric, problem.costs.as_ref());
        let plain = problem.puzzle.is_cube()
            && problem.free.is_none()
            && metric != Metric::Stm
            && goal(problem).is_some();
        let tariff = costs.map(Tariff::Costs);
        let tariff = tariff.or(problem.robot.as_ref().map(Tariff::Robot));
        let faces = problem
            .moves
            .as_ref()
            .map_or(Some(Weights::ALL_FACES), faces)
            .map(|faces| faces & tariff.map_or(faces, Tariff::faces));
        let Some(faces) = faces.filter(|faces| plain && faces.count_ones() >= 5) else {
            return costs.map_or(Ok(None), |_| Err(costs_need_whole_cube()));
        };
        Self::shared(metric, faces, tariff, context).map(Some)
    }

    /// The solver's one setup for these moves and costs.
    pub(super) fn shared(
        metric: Metric,
        faces: u8,
        tariff: Option<Tariff>,
        context: Context,
    ) -> Result<Arc<Self>> {
        let key: Cow<str> = match (metric, faces, tariff.map(Tariff::fingerprint)) {
            // Each cube of a batch asks, and spelling the key would be a hundredth of its time.
            (Metric::Htm, Weights::ALL_FACES, None) => "cube3".into(),
            (_, _, fingerprint) => format!("cube3 {metric} {faces} {fingerprint:?}").into(),
        };
        context.cached(&key, 0, || Ok(Self::new(metric, faces, tariff)))
    }

    fn new(metric: Metric, faces: u8, tariff: Option<Tariff>) -> Self {
        let lengths = Weights::of_metric(metric, faces);
        let prices = tariff.map(|tariff| Prices::new(tariff, lengths));
        let model = Model::new(prices.as_ref().map_or(lengths, |it| it.weights), prices);
        let mut near = model.weight_reaching(NEAR_SEQUENCES);
        // With a face missing the tables prune less, and only on two axes.
        if faces != Weights::ALL_FACES {
            near = near.min(10 * model.typical);
        }
        Self {
            near,
            random_length: model.weight_reaching(POSITIONS),
            model: Arc::new(model),
            metric,
            faces,
            lengths,
            proof_work: Mutex::default(),
            state: Mutex::new(TablesInUse {
                sizes: Sizes::SMALLEST,
                distances: Weak::new(),
                phase2: Weak::new(),
                forecast: None,
            }),
        }
    }

    /// Whether this is `htm` with six faces.
    pub(super) fn is_usual(&self) -> bool {
        self.metric == Metric::Htm
            && self.faces == Weights::ALL_FACES
            && self.model.prices.is_none()
    }

    /// The tables in use, which only [`prepare`](Self::prepare) and a demanding problem change, so
    /// that a batch's answers do not depend on which thread gets there first.
    pub(super) fn engine(&self, problem: &Problem, batch: u64, context: Context) -> Result<Engine> {
        let state = lock(&self.state);
        let settled = state.sizes != Sizes::SMALLEST
            || !context.may_pause
            || problem.time.is_none() && self.seconds_each(problem) < 0.1;
        let tables = state.distances.upgrade().zip(state.phase2.upgrade());
        drop(state);
        let Some((distances, phase2)) = tables.filter(|_| settled) else {
            return self.adopt(problem, batch, context);
        };
        let model = Arc::clone(&self.model);
        Ok(Engine {
            model,
            distances,
            phase2,
        })
    }

    pub(super) fn bytes_in_use(&self) -> u64 {
        lock(&self.state).sizes.bytes(self.model.table)
    }

    pub(super) fn prepare(&self, problem: &Problem, count: u64, context: Context) -> Result<()> {
        let (demands, left) = (Demands::of(problem), count);
        lock(&self.state).forecast = Some(Forecast {
            demands,
            count,
            left,
        });
        // A proof chooses its own tables, once it has seen how deep the position is.
        if !problem.optimal {
            self.adopt(problem, count, context)?;
        }
        Ok(())
    }

    /// Counts off one cube of `problem`, and returns the size of the batch that it was forecast in.
    pub(super) fn take_from_forecast(&self, problem: &Problem) -> u64 {
        match &mut lock(&self.state).forecast {
            Some(forecast) if forecast.left > 0 && forecast.demands == Demands::of(problem) => {
                forecast.left -= 1;
                forecast.count
            }
            _ => 1,
        }
    }

    /// The tables that `count` cubes repay, unless those in use are better.
    fn repaid(&self, problem: &Problem, count: u64, context: Context) -> Sizes {
        let seconds = self.seconds_each(problem) * count as f64;
        let held = Some(lock(&self.state).sizes)
            .filter(|held| held.bytes(self.model.table) <= context.memory)
            .unwrap_or(Sizes::SMALLEST);
        // With a time limit, better tables mean better answers, and their loading is not counted.
        let is_repaid = |sizes: &Sizes| {
            seconds >= self.seconds_to_get(*sizes, context)
                || problem.time.is_some() && self.is_stored(*sizes, context)
        };
        match context.may_pause {
            true => (self.choices(context.memory, context).find(is_repaid))
                .filter(|sizes| sizes.rank() >= held.rank())
                .unwrap_or(held),
            false => self.best_loaded(context.memory, context),
        }
    }

    /// Whether one cube of `problem` would have large tables built.
    pub(super) fn would_build(&self, problem: &Problem, context: Context) -> bool {
        if lock(&self.state).sizes != Sizes::SMALLEST {
            return false;
        }
        let sizes = self.repaid(problem, 1, context);
        sizes != Sizes::SMALLEST
            && !self.is_loaded(sizes, context)
            && !self.is_stored(sizes, context)
    }

    /// Changes to the [`repaid`](Self::repaid) tables.
    fn adopt(&self, problem: &Problem, count: u64, context: Context) -> Result<Engine> {
        let state = lock(&self.state);
        // Other threads may be answering from these, so the larger ones must not push them out.
        let in_use = (state.distances.upgrade().zip(state.phase2.upgrade()))
            .filter(|_| state.sizes == Sizes::SMALLEST);
        drop(state);
        let sizes = self.repaid(problem, count, context);
        let engine = self.load(sizes, context)?;
        drop(in_use);
        let mut state = lock(&self.state);
        state.sizes = sizes;
        state.distances = Arc::downgrade(&engine.distances);
        state.phase2 = Arc::downgrade(&engine.phase2);
        Ok(engine)
    }

    /// About how long a random cube takes on the smallest tables.
    fn seconds_each(&self, problem: &Problem) -> f64 {
        const USUAL: f64 = 0.004;
        let usual_length = self.random_length + 2;
        let below = problem
            .max_length
            .map_or(0, |most| u32::from(usual_length).saturating_sub(most));
        match (problem.time, below) {
            // What the smallest tables would need to find as good an answer.
            (Some(time), _) => 20.0 * time.as_secs_f64(),
            // Each move less takes some sixty times as long.
            (None, 1 | 2) => USUAL * 60f64.powi(below as i32),
            // Far below, the cube is near solved or the answer is a proof.
            _ if self.is_usual() => USUAL,
            _ if problem.robot.is_some() => 25.0 * USUAL,
            _ => 5.0 * USUAL,
        }
    }

    /// The largest tables of each tier that fit in `room`, the largest tier first.
    pub(super) fn larger(&self, room: u64, context: Context) -> impl Iterator<Item = Sizes> {
        let weights = self.model.table;
        let buildable = move |tier: Tier| {
            tier.building_bytes(weights) <= context.memory
                || context.folder.has(&tier.spec(weights))
        };
        // Four bits hold a distance only where weights are small.
        let tiers = [Tier::Large, Tier::Compact, Tier::Small]
            .into_iter()
            .filter(move |&tier| tier != Tier::Compact || self.model.least_guided < 12);
        tiers.filter_map(move |tier| {
            let fits = |sizes: &Sizes| {
                let can_reload = tier == Tier::Small
                    || context.folder.path().is_some()
                    || context.folder.has(&tier.spec(weights));
                sizes.bytes(weights) <= room
                    && sizes.phase2.building_bytes() <= context.memory
                    && (can_reload || sizes.peak_beside_guides(weights) <= context.memory)
            };
            Phase2Table::SIZES
                .iter()
                .rev()
                .map(|&phase2| Sizes { tier, phase2 })
                .find(fits)
                .filter(|_| buildable(tier))
        })
    }

    /// Those, and of each tier the largest that are stored, which may have been built in less memory. The quickest come first.
    pub(super) fn choices(&self, room: u64, context: Context) -> impl Iterator<Item = Sizes> {
        let mut choices = Vec::new();
        for largest in self.larger(room, context) {
            let lesser = Phase2Table::SIZES
                .iter()
                .rev()
                .filter(|&&it| it <= largest.phase2);
            let mut lesser = lesser.map(|&phase2| Sizes { phase2, ..largest });
            choices.push(largest);
            choices.extend(lesser.find(|&it| self.is_stored(it, context)));
        }
        choices.compact_sort_by_key(|it| it.rank());
        choices.into_iter().rev()
    }

    pub(super) fn is_loaded(&self, sizes: Sizes, context: Context) -> bool {
        let (weights, cache) = (self.model.table, context.cache);
        (cache.get::<Distances>(&sizes.tier.spec(weights).name)).is_some()
            && cache
                .get::<Phase2Table>(&sizes.phase2.key(weights))
                .is_some()
    }

    /// The best tables within `room` that are in memory, or else the smallest.
    pub(super) fn best_loaded(&self, room: u64, context: Context) -> Sizes {
        let of_tier = |tier| Phase2Table::SIZES.map(|phase2| Sizes { tier, phase2 });
        let all = [Tier::Small, Tier::Compact, Tier::Large].map(of_tier);
        (all.into_iter().flatten())
            .filter(|&it| it.bytes(self.model.table) <= room && self.is_loaded(it, context))
            .max_by_key(|it| it.rank())
            .unwrap_or(Sizes::SMALLEST)
    }

    /// The setup for lengths alone, and a context in which its tables fit beside those in use here.
    pub(super) fn unpriced<'a>(&self, context: Context<'a>) -> Result<(Arc<Self>, Context<'a>)> {
        let (plain, table) = (
            Self::shared(self.metric, self.faces, None, context)?,
            self.model.table,
        );
        let state = lock(&self.state);
        let is_beside = plain.model.table != table && state.distances.strong_count() > 0;
        let taken = if is_beside {
            state.sizes.bytes(table)
        } else {
            0
        };
        let memory =
            (context.memory.saturating_sub(taken)).max(plain.least_memory().min(context.memory));
        Ok((plain, Context { memory, ..context }))
    }

    fn least_memory(&self) -> u64 {
        Sizes::SMALLEST.bytes(self.model.table) + (2 << 20)
    }

    pub(super) fn is_stored(&self, sizes: Sizes, context: Context) -> bool {
        let weights = self.model.table;
        (sizes
            .phase2
            .specs(weights)
            .chain([sizes.tier.spec(weights)]))
        .all(|spec| context.folder.has(&spec))
    }

    /// A lesser tier is worth having only when the best cannot be had, so each is priced as the best.
    pub(super) fn seconds_to_get(&self, sizes: Sizes, context: Context) -> f64 {
        let weights = self.model.table;
        if self.is_stored(sizes, context) {
            sizes.bytes(weights) as f64 * LOAD_SECONDS_A_BYTE
        } else {
            Tier::Large.building_seconds(weights)
        }
    }

    pub(super) fn load(&self, sizes: Sizes, context: Context) -> Result<Engine> {
        let weights = self.model.table;
        let least = self.least_memory();
        if context.memory < least {
            return Err(too_little_memory("any table", least, context));
        }
        // Building takes more room than the result, so guides that are to be built come first.
        // If need be they then wait on the disk.
        let distances = || Distances::load(sizes.tier, weights, context);
        let is_new = sizes.tier != Tier::Small && !context.folder.has(&sizes.tier.spec(weights));
        let built = is_new.then(distances).transpose()?;
        if is_new
            && sizes.peak_beside_guides(weights) > context.memory
            && context.folder.has(&sizes.tier.spec(weights))
        {
            drop(built);
            context.cache.shrink_to(0);
        }
        Ok(Engine {
            model: Arc::clone(&self.model),
            phase2: Phase2Table::load(weights, sizes.phase2, context)?,
            distances: distances()?,
        })
    }

    pub(super) fn build_largest(&self, context: Context) -> Result<()> {
        self.load(Sizes::SMALLEST, context)?;
        let largest = self.choices(context.memory, context).next();
        (self.load(largest.unwrap_or(Sizes::SMALLEST), context)).map(drop)
    }
}
