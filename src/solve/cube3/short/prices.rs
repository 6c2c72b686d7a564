//! A robot's costs as the search needs them: small weights to build tables from, and the true cost
//! to judge solutions by.

use super::pace::{self, Pace, Spread};
use crate::cube::Turn;
use crate::solve::cube3::costs::Costs;
use crate::solve::cube3::domino::{Step, Weights};
use crate::solve::cube3::robot::{Robot, Trellis};
use crate::sort::CompactSort;

/// The true costs of a cost file are whole numbers of ticks, this many to a weight.
const TICKS: f64 = 65_536.0;
/// A step this heavy is as good as forbidden.
const HEAVIEST: f64 = 12.0;

/// What is minimised in place of the length.
#[derive(Clone, Copy)]
pub(crate) enum Tariff<'a> {
    Costs(&'a Costs),
    Robot(&'a Robot),
}

impl Tariff<'_> {
    /// A bit for each face that can be turned.
    pub(crate) fn faces(self) -> u8 {
        match self {
            Self::Costs(costs) => costs.faces,
            Self::Robot(robot) => robot.for_3x3x3().faces,
        }
    }

    pub(crate) fn fingerprint(self) -> u64 {
        match self {
            Self::Costs(costs) => costs.fingerprint,
            Self::Robot(robot) => robot.fingerprint(),
        }
    }
}

enum TrueCost {
    /// With the cost that one weight stands for.
    Costs(Costs, f64),
    Robot(Box<Pace>),
}

pub(crate) struct Prices {
    true_cost: TrueCost,
    pub(crate) weights: Weights,
    /// Those of the metric.
    pub(super) lengths: Weights,
    /// The most that a step weighs for each move of its length.
    weight_a_move: f64,
    ticks_a_weight: f64,
    /// How far below its weight a lucky solution's true cost may be.
    margin: f64,
    excess: Box<[[i16; 64]; 64]>,
}

/// A step's turns, in each order.
fn orders(step: Step) -> [(Turn, Option<Turn>); 2] {
    let mut turns = step.turns();
    let (first, second) = (turns.next().unwrap_or_default(), turns.next());
    [
        (first, second),
        second.map_or((first, None), |second| (second, Some(first))),
    ]
}

/// What an order of turns adds after the turn numbered `last`, and the turn that it ends with.
fn extend(costs: &Costs, last: usize, (first, second): (Turn, Option<Turn>)) -> (f64, usize) {
    let more = second.map_or(0.0, |second| costs.next[first.index()][second.index()]);
    (
        costs.next[last][first.index()] + more,
        second.unwrap_or(first).index(),
    )
}

/// The least that `step` adds after `last`.
fn join(costs: &Costs, last: Step, step: Step) -> f64 {
    let ways = last
        .turns()
        .flat_map(|last| orders(step).map(|order| extend(costs, last.index(), order).0));
    ways.fold(f64::INFINITY, f64::min)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.compact_sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn mean(values: Vec<f64>) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// What a step adds after another.
type Junction<'a> = &'a dyn Fn(Step, Step) -> f64;

/// Weights for the `allowed` steps by their `average` cost, and the cost that one stands for.
fn round(
    allowed: Weights,
    join: Junction,
    average: fn(Vec<f64>) -> f64,
    tolerance: f64,
) -> (Weights, f64) {
    let singles = || allowed.allowed().filter(|step| !step.is_double());
    let before = |step: Step| singles().filter(move |last| last.axis() != step.axis());
    let usual = |step: Step| average(before(step).map(|last| join(last, step)).collect());
    let usual = |step: Step| f64::midpoint(usual(step), usual(step.inverse()));

    // The coarsest unit that is true enough. Finer ones make for more levels to search and
    // shallower tables, and the search sees the true costs in any case.
    let typical = Some(median(singles().map(usual).collect()))
        .filter(|&cost| cost > 0.0)
        .unwrap_or(1.0);
    let weight = |step: Step, unit: f64| (usual(step) / unit).round().clamp(1.0, HEAVIEST);
    let error = |unit: f64| {
        let true_cost = |step: Step| usual(step).clamp(typical / 4.0, HEAVIEST * unit);
        (singles().map(|step| (weight(step, unit) * unit / true_cost(step) - 1.0).abs()))
            .fold(0.0, f64::max)
    };
    let units = [1.0, 2.0, 3.0].map(|parts| typical / parts);
    let truest = || {
        units
            .into_iter()
            .min_by(|&a, &b| error(a).total_cmp(&error(b)))
    };
    let unit = units.into_iter().find(|&unit| error(unit) < tolerance);
    let unit = unit.or_else(truest).unwrap_or(typical);
    let weights = Weights::new(|step| (allowed.of(step) > 0).then(|| weight(step, unit) as u8));
    (weights, unit)
}

/// The cheapest order for the turns within each step, and its cost.
fn arrange(costs: &Costs, steps: &[Step]) -> (f64, Vec<Turn>) {
    // For each order of the latest step: the least cost, the last turn, and the orders so far.
    let mut ways = [(0.0, Turn::COUNT, 0u128); 2];
    for (place, &step) in steps.iter().enumerate() {
        ways = [0, 1].map(|order| {
            let [a, b] = ways.map(|(cost, last, chosen)| {
                let (more, last) = extend(costs, last, orders(step)[order]);
                (cost + more, last, chosen | (order as u128) << place)
            });
            if b.0 < a.0 { b } else { a }
        });
    }
    let (cost, _, chosen) = ways[usize::from(ways[1].0 < ways[0].0)];
    let ordered = (steps.iter().enumerate())
        .map(|(place, &step)| orders(step)[(chosen >> place & 1) as usize]);
    let turns = ordered.flat_map(|(first, second)| [Some(first), second]);
    (cost, turns.flatten().collect())
}

impl Prices {
    /// [`excess`](Self::excess) counts this many to a weight.
    pub(crate) const EXCESS_UNIT: i32 = 16;

    /// For the steps that have `lengths`.
    pub(crate) fn new(tariff: Tariff, lengths: Weights) -> Self {
        match tariff {
            Tariff::Costs(costs) => {
                let join = |last, step| join(costs, last, step);
                let (weights, unit) = round(lengths, &join, median, 0.2);
                let true_cost = TrueCost::Costs(costs.clone(), unit);
                Self::of_pairs(true_cost, weights, lengths, &join, unit)
            }
            Tariff::Robot(robot) => {
                let timetable = robot.for_3x3x3();
                let trellis = Trellis::new(timetable);
                let joins = pace::joins(&trellis, lengths);
                let join = |last: Step, step: Step| joins[last.index()][step.index()];
                // Grips matter more than weights can say, so rough ones will do, and give deeper tables.
                let (weights, unit) = round(lengths, &join, mean, 0.35);
                let spread = Spread::measure(&trellis, weights, |_, _| true);
                let true_cost = TrueCost::Robot(Box::new(Pace::new(timetable, trellis, weights)));
                let deviation = spread.deviation * (20.0 * unit_steps(weights)).sqrt();
                Self {
                    ticks_a_weight: spread.mean,
                    margin: 3.5 * deviation / spread.mean,
                    ..Self::of_pairs(true_cost, weights, lengths, &join, unit)
                }
            }
        }
    }

    fn of_pairs(
        true_cost: TrueCost,
        weights: Weights,
        lengths: Weights,
        join: Junction,
        unit: f64,
    ) -> Self {
        let mut excess = Box::new([[0; 64]; 64]);
        let mut savings = Vec::new();
        for step in weights.allowed() {
            for last in weights.allowed().filter(|last| last.axis() != step.axis()) {
                let over = join(last, step) / unit - f64::from(weights.of(step));
                excess[last.index()][step.index()] = (over * f64::from(Self::EXCESS_UNIT)) as i16;
                if !step.is_double() && !last.is_double() {
                    savings.push(over.min(0.0).powi(2));
                }
            }
        }
        let ratio = |step: Step| f64::from(weights.of(step)) / f64::from(lengths.of(step));
        Self {
            true_cost,
            weights,
            lengths,
            weight_a_move: weights.allowed().map(ratio).fold(0.0, f64::max),
            ticks_a_weight: TICKS,
            // What the savings of twenty steps come to, when they go as well as they often do.
            margin: 2.0 * (20.0 * mean(savings)).sqrt(),
            excess,
        }
    }

    /// What the second step truly costs after the first, beyond its weight.
    #[inline]
    pub(crate) fn excess(&self, [last, step]: [Step; 2]) -> i16 {
        self.excess[last.index()][step.index()]
    }

    pub(super) fn heaviest_below(&self, ticks: u64, max_length: u32) -> i32 {
        let by_cost = (ticks as f64 - 1.0) / self.ticks_a_weight + self.margin;
        let by_length = f64::from(max_length) * self.weight_a_move;
        by_cost.min(by_length).floor().min(255.0) as i32
    }

    pub(crate) fn ticks(&self, steps: &[Step]) -> u64 {
        match &self.true_cost {
            TrueCost::Costs(costs, unit) => (arrange(costs, steps).0 / unit * TICKS).round() as u64,
            TrueCost::Robot(pace) => pace.timetable.ticks(steps),
        }
    }

    pub(super) fn pace(&self) -> Option<&Pace> {
        match &self.true_cost {
            TrueCost::Costs(..) => None,
            TrueCost::Robot(pace) => Some(pace),
        }
    }

    /// The turns of `steps` in their cheapest order, if a cost file says which that is.
    pub(crate) fn arranged(&self, steps: &[Step]) -> Option<Vec<Turn>> {
        match &self.true_cost {
            TrueCost::Costs(costs, _) => Some(arrange(costs, steps).1),
            TrueCost::Robot(_) => None,
        }
    }
}

fn unit_steps(weights: Weights) -> f64 {
    mean(weights.steps().map(|it| weights.of(it).into()).collect())
}
