//! The goals of `solve`: colours for their faces, which was met, and the best for each.

use std::borrow::Cow;
use std::fmt;

use super::SolveJob;
use crate::sort::CompactSort;
use crate::{ErrorKind, Face, Goal, Method, Position, Problem, Result, Solution, Solver};

/// A named goal that a solution reaches. It displays as `cross:d, yellow`.
#[derive(Clone, Debug)]
pub struct GoalMet {
    /// Narrowed, so that it reads back as a goal.
    pub name: String,
    /// That of the face in its name.
    pub colour: Option<&'static str>,
}

impl fmt::Display for GoalMet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.colour.iter().try_for_each(|it| write!(f, ", {it}"))
    }
}

/// A goal's text, with the letter of its `face` in place of each colour after a colon.
pub(super) fn with_faces(goal: &str, face: impl Fn(Face) -> Face) -> String {
    let letter = |word: &str| Some(face(Method::colour_named(word)?).name());
    let mut marks = goal.split(':');
    let name = marks.next().unwrap_or_default().to_owned();
    marks.fold(name, |so_far, text| {
        let end = text.find(|c: char| c.is_whitespace() || c == '+');
        let (mark, rest) = text.split_at(end.unwrap_or(text.len()));
        let letters = mark.split('-').map(letter).collect::<Option<String>>();
        format!("{so_far}:{}{rest}", letters.as_deref().unwrap_or(mark))
    })
}

impl SolveJob {
    /// The colour of each face of `start`, which is `text`, as the face that usually has it.
    fn colours(&self, text: &str, start: &Position) -> Result<[Face; 6]> {
        let scheme = self.read.reader.examine(text)?.scheme();
        Ok(Face::ALL.map(|face| scheme[start.centre_on(face) as usize]))
    }

    /// The problem, with its goals' colours on the faces that have them in `start`, which is `text`.
    pub(super) fn problem_for(&self, text: &str, start: &Position) -> Result<Cow<'_, Problem>> {
        let (mut problem, puzzle) = (Cow::Borrowed(&self.problem), self.problem.puzzle());
        for (index, goal) in self.request.goals.iter().enumerate() {
            if self.problem.goals[index].has_names() && with_faces(goal, |it| it) != *goal {
                let colours = self.colours(text, start)?;
                let face = |colour| {
                    let has_it = |face: &Face| colours[*face as usize] == colour;
                    Face::ALL.into_iter().find(has_it).unwrap_or(colour)
                };
                problem.to_mut().goals[index] = Goal::parse(puzzle, &with_faces(goal, face))?;
            }
        }
        Ok(problem)
    }

    /// The first of `goals` that is named and met.
    fn first_met(
        &self,
        text: &str,
        start: &Position,
        goals: &[Goal],
        solution: &Solution,
    ) -> Result<Option<GoalMet>> {
        for goal in goals.iter().filter(|goal| goal.has_names()) {
            if let Some(name) = goal.for_start(start)?.met(start, solution.alg()) {
                let letter = Goal::face_in(name).and_then(|it| it.to_uppercase().pop());
                let colour = match letter.and_then(Face::from_letter) {
                    Some(face) => Some(Method::colour_name(
                        self.colours(text, start)?[face as usize],
                    )),
                    None => None,
                };
                let name = name.into();
                return Ok(Some(GoalMet { name, colour }));
            }
        }
        Ok(None)
    }

    /// The named goal that `solution` takes the position `text` to.
    pub fn goal_met(&self, text: &str, solution: &Solution) -> Result<Option<GoalMet>> {
        if !self.problem.goals.iter().any(Goal::has_names) {
            return Ok(None);
        }
        let start = self.read.reader.read(text)?;
        self.first_met(
            text,
            &start,
            &self.problem_for(text, &start)?.goals,
            solution,
        )
    }

    /// Whether the request leaves it open which goal is met.
    pub fn has_several_goals(&self) -> bool {
        self.problem.goals.iter().flat_map(Goal::forms).count() > 1
    }

    /// For `--each`: the best solution for each form of each goal, shortest first. A form that is
    /// out of reach is left out, unless all are.
    pub fn best_for_each(
        &self,
        solver: &Solver,
        text: &str,
    ) -> Result<Vec<(Solution, Option<GoalMet>)>> {
        let (start, solver) = (&self.start(solver, text)?, &*self.solver(solver)?);
        let mut problem = self.problem_for(text, start)?.into_owned();
        let (mut found, mut failure) = (Vec::new(), None);
        for goal in std::mem::take(&mut problem.goals) {
            for form in goal.for_start(start)?.forms() {
                problem.goals = vec![form];
                match solver.solve(&problem, start) {
                    Ok(solution) => {
                        let met = self.first_met(text, start, &problem.goals, &solution)?;
                        found.push((solution, met));
                    }
                    Err(error)
                        if matches!(
                            error.kind(),
                            ErrorKind::Unreachable | ErrorKind::NoSolution
                        ) =>
                    {
                        failure = Some(error)
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        found.compact_sort_by_key(|(solution, _)| solution.length());
        match failure.filter(|_| found.is_empty()) {
            Some(error) => Err(self.explain_failure(solver, text, start, error)),
            None => Ok(found),
        }
    }
}
