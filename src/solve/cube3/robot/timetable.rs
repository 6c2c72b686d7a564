//! The least time in which a robot can make given steps, and the actions that take it.
//!
//! After each step there are a few grips and holds that the robot might best be in. Following them
//! all, as Viterbi's algorithm does, gives the true least time of the whole sequence.

use std::collections::BTreeSet;
use std::mem::swap;

use super::file::Machine;
use super::hold::Hold;
use super::routes::{self, Route};
use crate::cube::Turn;
use crate::solve::cube3::domino::Step;
use crate::{Error, ErrorKind, Face, Result};

/// The time of what cannot be done. It may be added to.
const NEVER: u64 = u64::MAX / 4;

/// A grip and a hold that the robot can be in, and how soon.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RobotState {
    pub(super) grip: u16,
    pub(super) hold: Hold,
    pub(super) ticks: u64,
    /// The place of the state before among its own, and that of the route from there.
    pub(super) came_by: (u16, u16),
}

pub(crate) struct Timetable {
    /// By grip, and by step as the robot sees it.
    routes: Vec<Vec<Vec<Route>>>,
    /// By grip: the time to each grip and rotation without a turn.
    regrips: Vec<Vec<[u64; Hold::COUNT]>>,
    /// By grip: the quickest way to one that the robot may end in.
    endings: Vec<Route>,
    /// By step: the states after it, if the robot could begin in any that it ever gets to.
    pub(super) openings: Vec<Vec<RobotState>>,
    /// A bit for each face that the robot can always get to turn.
    pub(crate) faces: u8,
}

fn bad_robot(message: String) -> Error {
    Error::new(ErrorKind::BadFile, message)
}

/// The routes for a 2x2x2, on which `D` is `U y'`.
fn without_centres(routes: &[Vec<Route>]) -> Vec<Vec<Route>> {
    let mut all = vec![Vec::new(); routes.len()];
    for step in Step::all() {
        let face = Face::ALL[step.axis()];
        let shift = Step::from(Turn::new(face, 3)).plus(Turn::new(face.opposite(), 1).into());
        let (back, mut rotation, mut made) = (Hold::quarter(face).inverse(), Hold::default(), step);
        for _ in 0..4 {
            all[step.index()].extend(routes[made.index()].iter().map(|route| Route {
                rotation: rotation.then(route.rotation),
                ..route.clone()
            }));
            (rotation, made) = (rotation.then(back), made.plus(shift));
        }
    }
    all
}

impl Timetable {
    /// For the 3x3x3 if the cube `has_centres`, and otherwise for the 2x2x2.
    pub(super) fn new(machine: &Machine, has_centres: bool) -> Result<Self> {
        let count = machine.grips.len();
        let mut table = Self {
            routes: vec![Vec::new(); count],
            regrips: vec![vec![[NEVER; Hold::COUNT]; count]; count],
            endings: Vec::new(),
            openings: Vec::new(),
            faces: 0b11_1111,
        };
        for (number, grip) in (0..).zip(&machine.grips) {
            let regrips = routes::regrips(machine, number);
            for route in &regrips {
                table.regrips[usize::from(number)][usize::from(route.grip)]
                    [route.rotation.index()] = route.ticks;
            }
            let may_end = |route: &Route| machine.grips[usize::from(route.grip)].may_end;
            table
                .endings
                .push(regrips.into_iter().find(may_end).ok_or_else(|| {
                    let name = &grip.name;
                    bad_robot(format!(
                        "the robot cannot get to its `end` from {name} without turning a layer"
                    ))
                })?);
        }
        let reached = table.explore(machine, has_centres)?;
        table.openings = vec![Vec::new(); 48];
        for step in Step::all() {
            let mut states = Vec::new();
            table.advance(&reached, step, &mut states);
            table.openings[step.index()] = states;
        }
        Ok(table)
    }

    /// Finds the routes from the start and from wherever a step can end, and returns those states.
    fn explore(&mut self, machine: &Machine, has_centres: bool) -> Result<Vec<RobotState>> {
        let mut waiting = vec![(0, Hold::default())];
        let mut reached = BTreeSet::from_iter(waiting.clone());
        while let Some((grip, hold)) = waiting.pop() {
            let own = &mut self.routes[usize::from(grip)];
            if own.is_empty() {
                let found = routes::steps(machine, grip);
                *own = if has_centres {
                    found
                } else {
                    without_centres(&found)
                };
            }
            for turn in Turn::all().filter(|&it| own[hold.seen(it.into()).index()].is_empty()) {
                self.faces &= !(1 << turn.face() as u8);
            }
            if self.faces == 0 {
                let name = &machine.grips[usize::from(grip)].name;
                return Err(bad_robot(format!(
                    "from {name}, there is no face that the robot can always bring round and turn by \
                     quarters, without turning another layer on the way"
                )));
            }
            let next = own
                .iter()
                .flatten()
                .map(|it| (it.grip, hold.then(it.rotation)));
            waiting.extend(next.filter(|&state| reached.insert(state)));
        }
        let state = |(grip, hold)| RobotState {
            grip,
            hold,
            ..RobotState::default()
        };
        Ok(reached.into_iter().map(state).collect())
    }

    pub(super) fn grips(&self) -> u16 {
        self.routes.len() as u16
    }

    /// There are none from a grip in which no step ends.
    #[inline]
    pub(super) fn routes(&self, state: &RobotState, step: Step) -> &[Route] {
        let own = self.routes[usize::from(state.grip)].get(state.hold.seen(step).index());
        own.map_or(&[], Vec::as_slice)
    }

    /// Whether the robot can be in `other` as soon by way of `state`, so that `other` is needless.
    #[inline]
    fn covers(&self, state: &RobotState, other: &RobotState) -> bool {
        state.ticks <= other.ticks && {
            let rotation = state.hold.inverse().then(other.hold);
            let times = &self.regrips[usize::from(state.grip)][usize::from(other.grip)];
            state.ticks + times[rotation.index()] <= other.ticks
        }
    }

    /// Replaces `after` by the states that `step` leads to from any of `before`.
    #[inline]
    fn advance(&self, before: &[RobotState], step: Step, after: &mut Vec<RobotState>) {
        after.clear();
        for (place, state) in (0..).zip(before) {
            for (number, route) in (0..).zip(self.routes(state, step)) {
                let next = RobotState {
                    grip: route.grip,
                    hold: state.hold.then(route.rotation),
                    ticks: state.ticks.saturating_add(route.ticks).min(NEVER),
                    came_by: (place, number),
                };
                if !after.iter().any(|known| self.covers(known, &next)) {
                    after.retain(|known| !self.covers(&next, known));
                    after.push(next);
                }
            }
        }
    }

    fn ending(&self, state: &RobotState) -> u64 {
        state.ticks + self.endings[usize::from(state.grip)].ticks
    }

    /// The time of a whole solution, in ticks. No two steps in a row may share an axis.
    pub(crate) fn ticks(&self, steps: &[Step]) -> u64 {
        let (mut states, mut next) = (vec![RobotState::default()], Vec::new());
        for &step in steps {
            self.advance(&states, step, &mut next);
            swap(&mut states, &mut next);
        }
        states
            .iter()
            .map(|it| self.ending(it))
            .min()
            .unwrap_or(NEVER)
    }

    /// The actions that take [`ticks`](Self::ticks), if the robot can make these steps.
    pub(super) fn actions(&self, steps: &[Step]) -> Option<Vec<u16>> {
        let mut layers = vec![vec![RobotState::default()]];
        for (done, &step) in steps.iter().enumerate() {
            let mut next = Vec::new();
            self.advance(&layers[done], step, &mut next);
            layers.push(next);
        }
        let mut state = *layers[steps.len()]
            .iter()
            .min_by_key(|it| self.ending(it))?;
        let mut routes = vec![&self.endings[usize::from(state.grip)]];
        for (layer, &step) in layers.iter().zip(steps).rev() {
            let (place, number) = state.came_by;
            state = layer[usize::from(place)];
            routes.push(&self.routes(&state, step)[usize::from(number)]);
        }
        let actions = routes.iter().rev().flat_map(|route| &route.actions);
        Some(actions.copied().collect())
    }
}
