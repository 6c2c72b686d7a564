//! The ways to do one step, on either side or on both.
//!
//! Moves on the two sides commute, so a step that switches is a pair of sequences. The shorter of
//! the two is tried in every way, and the longer is pruned as usual.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::time::Duration;

use super::attempt::{Attempt, Line, Sides};
use super::pruner::{Pruner, StepCoordinates};
use super::subset::Subsets;
use super::target::{FRAMES, KeepingMoves, StepKind, StepTarget};
use super::turns::{last_run, may_follow, ordered};
use crate::cube::Turn;
use crate::runtime::{Context, Deadline};
use crate::solve::face_turns;
use crate::{Cube, Error, ErrorKind, Face, Problem, Puzzle, Result, Solver, Symmetry};

/// No step is looked for beyond this length.
pub(super) const LONGEST: u32 = 30;
const NODES_A_CHECK: u32 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    Never,
    Before,
    During,
}

/// A step in one frame, with the moves that it may use there.
#[derive(Clone, Copy)]
struct FramedStep {
    step: StepKind,
    axis: Option<usize>,
    moves: KeepingMoves,
    frame: Symmetry,
    back: Symmetry,
    start: Cube,
}

impl FramedStep {
    fn allows(&self, turn: Turn) -> bool {
        self.moves.allows(self.frame.turn(turn))
    }

    fn has_goal_of(&self, other: &Self) -> bool {
        (self.step, self.axis) == (other.step, other.axis)
    }

    /// Whether the step is done sooner, or without a last turn, or with that turn clockwise.
    fn is_padded(&self, sides: &Sides, end: Cube, left: u32) -> bool {
        let is_done = |cube: Cube| self.step.left(&cube).is_some_and(|it| it <= left);
        let mut cube = self.start;
        for (turns, end) in [(&sides.normal, end), (&sides.inverse, end.inverse())] {
            let is_idle = |turn: &Turn| {
                is_done(end * turn.inverse().cube())
                    || turn.quarters() == 3 && is_done(end.after([*turn; 2]))
            };
            if last_run(turns).iter().any(is_idle) {
                return true;
            }
            for turn in turns {
                if is_done(cube) {
                    return true;
                }
                cube *= turn.cube();
            }
            cube = cube.inverse();
        }
        false
    }
}

/// The routes to `target` that keep the most of what `cube` has reached.
fn routes(cube: &Cube, target: StepTarget) -> Vec<FramedStep> {
    let mut routes = Vec::<FramedStep>::new();
    for (&step, &[frame, back]) in target
        .steps
        .iter()
        .flat_map(|step| FRAMES.iter().map(move |it| (step, it)))
    {
        let keeping: &[KeepingMoves] = match step {
            StepKind::Eo => &[KeepingMoves::All],
            StepKind::Dr => &[KeepingMoves::Eo, KeepingMoves::All],
            StepKind::Htr => &[KeepingMoves::Dr],
            StepKind::Floppy | StepKind::Slice | StepKind::Solved => {
                &[KeepingMoves::Htr, KeepingMoves::Dr]
            }
            StepKind::CornersLeft | StepKind::EdgesLeft => {
                &[KeepingMoves::Htr, KeepingMoves::Dr, KeepingMoves::All]
            }
        };
        let (start, axis) = (
            cube.transformed(frame),
            step.axis().map(|it| back.face(Face::ALL[it]).axis()),
        );
        if let Some(&moves) = keeping.iter().find(|it| it.solve(&start))
            && target.axis.is_none_or(|it| Some(it) == axis)
        {
            let route = FramedStep {
                step,
                axis,
                moves,
                frame,
                back,
                start,
            };
            let is_twin = |it: &FramedStep| {
                it.has_goal_of(&route)
                    && Turn::all().all(|turn| it.allows(turn) == route.allows(turn))
            };
            if !routes.iter().any(is_twin) {
                routes.push(route);
            }
        }
    }
    let fewest = routes.iter().map(|it| it.moves).max();
    routes.retain(|it| Some(it.moves) == fewest);
    routes
}

pub(super) struct StepSearch<'a> {
    attempt: &'a Attempt,
    target: StepTarget,
    switch: Switch,
    routes: Vec<(FramedStep, Arc<Pruner>)>,
    subsets: Option<Arc<Subsets>>,
}

impl<'a> StepSearch<'a> {
    pub(super) fn new(
        attempt: &'a Attempt,
        target: StepTarget,
        switch: Switch,
        context: Context,
    ) -> Result<Self> {
        let with_tables =
            |route: FramedStep| Ok((route, Pruner::get(route.step, route.moves, context)?));
        Ok(Self {
            routes: routes(&attempt.cube(), target)
                .into_iter()
                .map(with_tables)
                .collect::<Result<_>>()?,
            subsets: (target.steps == [StepKind::Dr])
                .then(|| Subsets::get(context))
                .transpose()?,
            // From a skeleton on, moves on the inverse only write the same skeleton in another way.
            switch: if target.steps[0] < StepKind::Slice {
                switch
            } else {
                Switch::Never
            },
            attempt,
            target,
        })
    }

    /// Shows `visit` the lines of this length. It breaks off if that does, or at the deadline.
    pub(super) fn lines(
        &self,
        length: u32,
        deadline: Deadline,
        visit: &mut dyn FnMut(Line) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let on_inverse = |&count: &u32| match self.switch {
            Switch::Never => count == 0,
            Switch::Before => count == 0 || count == length,
            Switch::During => true,
        };
        for (index, (route, pruner)) in self.routes.iter().enumerate() {
            let is_wanted = |left: u32| self.target.left.is_none_or(|it| it == left);
            if length > 0 && route.step.left(&route.start).is_some_and(is_wanted) {
                continue;
            }
            let is_reduction = route.step <= StepKind::Htr;
            let ends = |turn: Turn| {
                !is_reduction || turn.quarters() == 1 && route.step.left(&turn.cube()).is_none()
            };
            let mut offer =
                |sides: &Sides| self.line(index, sides).map_or(Continue(()), &mut *visit);
            let mut walk = StepDeepening {
                pruner,
                ends: std::array::from_fn(|it| ends(Turn::from_index(it))),
                is_reduction,
                sides: Sides::default(),
                nodes: 0,
                deadline,
                offer: &mut offer,
            };
            for inverse in (0..=length).filter(on_inverse) {
                match length - inverse {
                    normal if normal >= inverse => {
                        walk.shorter(route.start.inverse(), true, inverse, normal)?
                    }
                    normal => walk.shorter(route.start, false, normal, inverse)?,
                }
            }
        }
        Continue(())
    }

    /// The line of `sides`, which are in a route's frame, if it belongs in the list.
    fn line(&self, index: usize, sides: &Sides) -> Option<Line> {
        let route = &self.routes[index].0;
        let end = sides.done_to(route.start);
        let left = route
            .step
            .left(&end)
            .filter(|&it| self.target.left.is_none_or(|wanted| it == wanted))?;
        if route.is_padded(sides, end, left) {
            return None;
        }
        let held = |turns: &[Turn]| ordered(turns.iter().map(|&turn| route.back.turn(turn)));
        let moves = Sides {
            normal: held(&sides.normal),
            inverse: held(&sides.inverse),
        };
        let had_it = |other: &FramedStep| {
            other.has_goal_of(route)
                && moves
                    .normal
                    .iter()
                    .chain(&moves.inverse)
                    .all(|&it| other.allows(it))
        };
        if self.routes[..index].iter().any(|it| had_it(&it.0)) {
            return None;
        }
        let next = self.attempt.then(&moves);
        Some(Line {
            goal: route.step.name(route.axis, left),
            subset: self.subsets.as_ref().map(|it| it.name(&end)),
            total: if route.step < StepKind::Slice {
                next.sides.len()
            } else {
                next.skeleton().len()
            },
            moves,
        })
    }
}

struct StepDeepening<'a> {
    pruner: &'a Pruner,
    /// The turns that a side may end with.
    ends: [bool; Turn::COUNT],
    /// Whether the step is an EO, a DR or an HTR, whose tables say just when it is done.
    is_reduction: bool,
    sides: Sides,
    nodes: u32,
    deadline: Deadline<'a>,
    offer: &'a mut dyn FnMut(&Sides) -> ControlFlow<()>,
}

impl StepDeepening<'_> {
    fn side(&mut self, is_inverse: bool) -> &mut Vec<Turn> {
        if is_inverse {
            &mut self.sides.inverse
        } else {
            &mut self.sides.normal
        }
    }

    /// Calls `go` with each turn that may come next on a side that has `left` to go.
    #[inline]
    fn each_turn(
        &mut self,
        is_inverse: bool,
        left: u32,
        go: impl Fn(&mut Self, usize, Turn) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.nodes = self.nodes.wrapping_add(1);
        if self.nodes % NODES_A_CHECK == 1 && self.deadline.reached() {
            return Break(());
        }
        let last = self.side(is_inverse).last().copied();
        for (index, &turn) in self.pruner.turns.iter().enumerate() {
            if last.is_none_or(|last| may_follow(last, turn))
                && (left > 1 || self.ends[turn.index()])
            {
                self.side(is_inverse).push(turn);
                go(self, index, turn)?;
                self.side(is_inverse).pop();
            }
        }
        Continue(())
    }

    /// Tries `left` more turns on one side of `cube`, and then searches for `rest` on the other.
    fn shorter(&mut self, cube: Cube, is_inverse: bool, left: u32, rest: u32) -> ControlFlow<()> {
        if left == 0 {
            let node = self.pruner.node(&cube.inverse());
            return self
                .pruner
                .bound(&node, rest)
                .map_or(Continue(()), |_| self.longer(&node, !is_inverse, rest));
        }
        self.each_turn(is_inverse, left, |walk, _, turn| {
            walk.shorter(cube * turn.cube(), is_inverse, left - 1, rest)
        })
    }

    fn longer(&mut self, node: &StepCoordinates, is_inverse: bool, left: u32) -> ControlFlow<()> {
        if left == 0 {
            return (self.offer)(&self.sides);
        }
        // A line is read with its normal side first, and stops where the step is first done.
        let stops_when_done =
            self.is_reduction && left > 1 && (is_inverse || self.sides.inverse.is_empty());
        self.each_turn(is_inverse, left, |walk, index, _| {
            let next = walk.pruner.after(node, index);
            match walk.pruner.bound(&next, left - 1) {
                Some(bound) if bound > 0 || !stops_when_done => {
                    walk.longer(&next, is_inverse, left - 1)
                }
                _ => Continue(()),
            }
        })
    }
}

/// Which lines of a step are wanted. With neither limit, all the shortest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WantedLines {
    pub(crate) target: StepTarget,
    pub(crate) switch: Switch,
    pub(crate) max_length: Option<u32>,
    pub(crate) count: Option<usize>,
    pub(crate) time: Option<Duration>,
}

/// Shows `visit` the ways on from `attempt`, shortest first, and says whether the time allowed all.
pub(crate) fn steps(
    solver: &Solver,
    attempt: &Attempt,
    wanted: WantedLines,
    visit: &mut dyn FnMut(Line) -> ControlFlow<()>,
) -> Result<bool> {
    if attempt.cube().is_solved()
        && wanted.target.steps[0] > StepKind::Slice
        && wanted.target.steps != [StepKind::Solved]
    {
        return Err(Error::new(
            ErrorKind::NoSolution,
            "this attempt is solved already, and needs no skeleton",
        ));
    }
    let search = StepSearch::new(attempt, wanted.target, wanted.switch, solver.context())?;
    let (shown, is_over) = (std::cell::Cell::new(0), std::cell::Cell::new(false));
    let mut show = |line| {
        shown.set(shown.get() + 1);
        is_over.set(visit(line).is_break() || Some(shown.get()) == wanted.count);
        if is_over.get() {
            Break(())
        } else {
            Continue(())
        }
    };
    if search.routes.is_empty() {
        return Ok(finishes(solver, attempt, wanted, &mut show)? || is_over.get());
    }
    let deadline = Deadline::new(solver.context().control, wanted.time);
    for length in 0..=wanted.max_length.unwrap_or(LONGEST).min(LONGEST) {
        if search.lines(length, deadline, &mut show).is_break() {
            return Ok(is_over.get());
        }
        if shown.get() > 0 && wanted.max_length.is_none() && wanted.count.is_none() {
            break;
        }
    }
    Ok(true)
}

/// From a cube that is not in DR, only a finish can be found: by the optimal solver.
fn finishes(
    solver: &Solver,
    attempt: &Attempt,
    wanted: WantedLines,
    visit: &mut dyn FnMut(Line) -> ControlFlow<()>,
) -> Result<bool> {
    let StepTarget { steps, axis, .. } = wanted.target;
    if steps != [StepKind::Solved] {
        let (step, dr) = (steps[0].name(axis, 0), StepKind::Dr.name(axis, 0));
        let message = format!(
            "{step} starts from {dr}, which this attempt has not reached; find one with `--to {dr}`, and give it to `--after`"
        );
        return Err(Error::new(ErrorKind::Unreachable, message));
    }
    let mut problem = Problem::new(&Puzzle::cube());
    (problem.max_length, problem.time) = (wanted.max_length, wanted.time);
    solver.solve_each(&problem, &attempt.cube().into(), |solution| {
        let moves = Sides::normal(&face_turns(solution.alg()).unwrap_or_default());
        let total = attempt.then(&moves).skeleton().len();
        visit(Line {
            goal: StepKind::Solved.name(None, 0),
            subset: None,
            total,
            moves,
        })
    })
}

/// The furthest step that `attempt` has reached, on each axis where it has, as a line with no moves.
pub(crate) fn reached(attempt: &Attempt, context: Context) -> Result<Vec<Line>> {
    let (cube, mut lines) = (attempt.cube(), Vec::<Line>::new());
    for steps in [
        &[StepKind::Solved],
        &[StepKind::Slice],
        &[StepKind::Floppy],
        &[StepKind::Htr],
        &[StepKind::Dr],
        &[StepKind::Eo],
    ] {
        for route in routes(&cube, StepTarget::any(steps))
            .iter()
            .filter(|it| it.step.left(&it.start).is_some())
        {
            let subsets = (route.step == StepKind::Dr)
                .then(|| Subsets::get(context))
                .transpose()?;
            let (goal, subset) = (
                route.step.name(route.axis, 0),
                subsets.map(|it| it.name(&route.start)),
            );
            if lines.iter().all(|it| it.goal != goal) {
                lines.push(Line {
                    moves: Sides::default(),
                    total: attempt.sides.len(),
                    goal,
                    subset,
                });
            }
        }
        if !lines.is_empty() {
            break;
        }
    }
    Ok(lines)
}
