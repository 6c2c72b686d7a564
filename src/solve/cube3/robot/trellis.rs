//! The [`Timetable`] made flat, for a search that times millions of sequences.
//!
//! It drops a grip and hold once that lags far behind the soonest, where the timetable proves each
//! needless. So a time may now and then come out a little too long.

use std::ops::Range;

use super::file::MAX_GRIPS;
use super::hold::Hold;
use super::timetable::{RobotState, Timetable};
use crate::solve::cube3::domino::Step;

/// The most grips and holds that are followed at once.
const WIDTH: usize = 64;
/// The lag at which one is dropped, as a share of a turn's usual time.
const SLACK: f32 = 0.7;

/// The number of a grip and a hold, and the ticks to get there.
type Arrival = (u16, f32);

pub(crate) struct Trellis {
    /// By the number of a grip and a hold, and by step: its places in `arrivals`.
    routes: Vec<[Range<u32>; 48]>,
    arrivals: Vec<Arrival>,
    /// By step: where it may end, if the robot could begin as it liked.
    openings: Vec<Vec<Arrival>>,
    /// How far behind the soonest a grip and hold is still followed.
    slack: f32,
}

fn number(grip: u16, hold: Hold) -> u16 {
    grip * Hold::COUNT as u16 + hold.index() as u16
}

impl Trellis {
    pub(crate) fn new(timetable: &Timetable) -> Self {
        let (mut routes, mut arrivals, mut quickest) = (Vec::new(), Vec::new(), Vec::new());
        for (grip, hold) in
            (0..timetable.grips()).flat_map(|it| Hold::all().map(move |hold| (it, hold)))
        {
            routes.push(std::array::from_fn(|step| {
                let (first, state) = (
                    arrivals.len(),
                    RobotState {
                        grip,
                        hold,
                        ..RobotState::default()
                    },
                );
                let own = timetable.routes(&state, Step::from_index(step)).iter();
                arrivals.extend(
                    own.map(|it| (number(it.grip, hold.then(it.rotation)), it.ticks as f32)),
                );
                if !Step::from_index(step).is_double() {
                    quickest.extend(arrivals[first..].iter().map(|it| it.1).reduce(f32::min));
                }
                first as u32..arrivals.len() as u32
            }));
        }
        let opening = |states: &Vec<RobotState>| {
            let soonest = states.iter().map(|it| it.ticks).min().unwrap_or_default();
            let arrival = |it: &RobotState| (number(it.grip, it.hold), (it.ticks - soonest) as f32);
            Vec::from_iter(states.iter().take(WIDTH).map(arrival))
        };
        Self {
            routes,
            arrivals,
            openings: timetable.openings.iter().map(opening).collect(),
            slack: SLACK * quickest.iter().sum::<f32>() / quickest.len() as f32,
        }
    }

    fn follow(&self, first: &[Arrival], steps: &[Step]) -> f32 {
        // A sparse set: for each grip and hold, its place in `after` if it has one.
        let mut places = [0u8; MAX_GRIPS * Hold::COUNT];
        let (mut before, mut after) = (&mut [(0, 0f32); WIDTH], &mut [(0, 0f32); WIDTH]);
        before[..first.len()].copy_from_slice(first);
        let (mut count, mut soonest) = (first.len(), 0.0);
        for step in steps {
            let (latest, mut found) = (soonest + self.slack, 0);
            soonest = f32::INFINITY;
            for &(state, ticks) in before[..count].iter().filter(|it| it.1 <= latest) {
                let routes = &self.routes[usize::from(state)][step.index()];
                for &(next, more) in &self.arrivals[routes.start as usize..routes.end as usize] {
                    let (ticks, place) =
                        (ticks + more, usize::from(places[usize::from(next)]) % WIDTH);
                    if place < found && after[place].0 == next {
                        after[place].1 = after[place].1.min(ticks);
                    } else if ticks <= soonest + self.slack && (found < WIDTH || ticks < soonest) {
                        found = (found + 1).min(WIDTH);
                        (places[usize::from(next)], after[found - 1]) =
                            (found as u8 - 1, (next, ticks));
                    }
                    soonest = if ticks < soonest { ticks } else { soonest };
                }
            }
            (before, after, count) = (after, before, found);
        }
        soonest
    }

    /// The ticks of a solution's first steps. No two in a row may share an axis.
    pub(crate) fn ticks(&self, steps: &[Step]) -> f32 {
        self.follow(&[(0, 0.0)], steps)
    }

    /// The ticks of `steps` when they follow `last`, somewhere in a solution.
    pub(crate) fn ticks_after(&self, last: Step, steps: &[Step]) -> f32 {
        self.follow(&self.openings[last.index()], steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::cube3::domino::merged;
    use crate::{Random, Robot};

    #[test]
    fn it_times_sequences_nearly_as_the_timetable_does() {
        let (mut random, all) = (Random::seeded(1), Vec::from_iter(Step::all()));
        for robot in ["flip-and-turn", "two-gripper"].map(|it| Robot::named(it).unwrap()) {
            let timetable = robot.for_3x3x3();
            let trellis = Trellis::new(timetable);
            let ratio = |_| {
                let steps = merged((0..24).map(|_| all[random.below(all.len())]));
                trellis.ticks(&steps) / timetable.ticks(&steps) as f32
            };
            let ratios = Vec::from_iter((0..500).map(ratio));
            // It leaves out letting go of the cube at the end.
            assert!(ratios.iter().all(|&it| it > 0.98));
            let mean = ratios.iter().sum::<f32>() / 500.0;
            assert!(mean < 1.01, "{mean}");
        }
    }
}
