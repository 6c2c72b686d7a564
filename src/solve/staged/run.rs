//! Taking one position through a method: its holds, its stages, its centres, and the final check.

use std::sync::Arc;
use std::time::Duration;

use super::beam::StageBeam;
use super::definition::MethodDef;
use super::goal::Part;
use super::line::StageLine;
use super::{Method, centres, report};
use crate::puzzle::Transform;
use crate::runtime::{Context, Deadline};
use crate::{Error, ErrorKind, Position, Result, Stage};

pub(super) struct Run<'a> {
    method: &'a Method,
    def: &'a MethodDef,
    start: &'a Position,
    /// The start's pieces, named after the way it is held.
    state: Transform,
    /// The places, among the method's holds, of those to try.
    holds: Vec<usize>,
    centres: Option<Arc<MethodDef>>,
    context: Context<'a>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        method: &'a Method,
        def: &'a MethodDef,
        start: &'a Position,
        context: Context<'a>,
    ) -> Result<Self> {
        let picture = centres::picture_cube(start);
        if picture.is_none() && start.mask != def.puzzle.solved().mask {
            let message = "a method needs a position in which every piece is known";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let state = as_held(def, start)?;
        let colour = method.first_colour(start)?;
        let starts_right = |&index: &usize| {
            colour.zip(def.first_face).is_none_or(|(colour, face)| {
                method.colour_on(&start.after(&def.holds[index].hold.transform), face) == colour
            })
        };
        let holds: Vec<usize> = (0..def.holds.len()).filter(starts_right).collect();
        if holds.is_empty() {
            let message = format!("no hold of the {} method starts on that colour", def.name);
            return Err(Error::usage(message));
        }
        let centres = picture.map(|_| centres::method(def.metric, context));
        Ok(Self {
            method,
            def,
            start,
            state,
            holds,
            centres: centres.transpose()?,
            context,
        })
    }

    /// The stages of the best line, of `breadth` times as many as the method says. The run goes on
    /// for at most `grace` past the deadline, which is put off by the time spent on tables.
    pub(super) fn attempt(
        &self,
        breadth: usize,
        deadline: &mut Deadline<'a>,
        grace: Duration,
    ) -> Result<Vec<Stage>> {
        let (def, puzzle) = (self.def, &self.def.puzzle);
        let mut beam = StageBeam::new(def, breadth, *deadline, grace, self.context)?;
        let opening = |hold: usize| def.holds[hold].hold.inside(puzzle, &self.state);
        let holds = self.holds.iter();
        let mut lines = holds
            .map(|&hold| StageLine::new(hold, opening(hold)))
            .collect();
        for stage in &def.stages {
            lines = beam.advance(stage, lines)?;
        }
        let lines = lines.into_iter().map(|line| line.settled(def, opening));
        let mut lines: Vec<StageLine> = lines.collect();
        let mut last = def.stages.last();
        // Centres can be straightened only on a cube that the method has solved.
        let is_solved = |line: &StageLine| {
            puzzle
                .definition
                .mask
                .matches(&line.state, &puzzle.identity())
        };
        if let Some(centres) = self
            .centres
            .as_ref()
            .filter(|_| lines.iter().all(is_solved))
        {
            last = centres.stages.last();
            for stage in &centres.stages {
                lines = beam.advance(stage, lines)?;
            }
        }

        let failed = || Error::new(ErrorKind::Internal, "a staged solution failed its check");
        let turns_the_puzzle =
            |line: &StageLine| def.rotate && !def.holds[line.hold].rotations.is_empty();
        let best = (lines.iter()).min_by_key(|line| (line.cost(), turns_the_puzzle(line)));
        let (best, last) = best.zip(last).ok_or_else(failed)?;
        let stages = report::stages(self.method, def, best, self.start)?;
        let alg = Stage::joined(&stages);
        let turns = best.legs.iter().filter_map(|leg| leg.turn());
        let hold = turns.fold(def.holds[best.hold].hold.transform.clone(), |all, turn| {
            puzzle.compose(&all, &turn.transform)
        });
        let mut end = puzzle.compose(&self.state, &puzzle.alg_transform(&alg)?);
        if !def.rotate || stages.is_empty() {
            end = puzzle.compose(&end, &hold);
        }
        let end = puzzle.compose(&puzzle.invert(&hold), &end);
        if !last.goal.is_reached(&end, 0, last.goal.parts.len() as u32) {
            return Err(failed());
        }
        deadline.extend(beam.waited);
        Ok(stages)
    }
}

/// The pieces of `start`, renamed so that those which the method never moves are at home. The
/// puzzle then ends solved the way it is held. On the 3x3x3 the centres decide.
fn as_held(def: &MethodDef, start: &Position) -> Result<Transform> {
    let puzzle = &def.puzzle;
    if puzzle.is_cube() {
        let impossible = || Error::new(ErrorKind::NotInGroup, "no moves lead to this cube");
        let held = start.to_cube().and_then(|_| start.as_held());
        return Ok(held.ok_or_else(impossible)?.arrangement);
    }
    let steps = || def.stages.iter().flat_map(|stage| &stage.steps);
    let stays = |&slot: &usize| steps().all(|step| usize::from(step.transform.piece[slot]) == slot);
    let still: Vec<usize> = (0..puzzle.slots()).filter(stays).collect();
    let part = Part::new(puzzle, &start.mask, &still);
    let renamed =
        |solved: Position| puzzle.compose(&puzzle.invert(&solved.arrangement), &start.arrangement);
    let mut renamings = puzzle.solved_positions().into_iter().map(renamed);
    let found = renamings.find(|state| part.is_solved(state));
    Ok(found.unwrap_or_else(|| start.arrangement.clone()))
}
