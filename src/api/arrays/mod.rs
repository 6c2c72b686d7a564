//! Many positions at once, as the rows of one array, for a front end that has arrays of its own.

mod slots;

use std::collections::{BTreeMap, HashMap};

use self::slots::SlotTables;
use super::GroupJob;
use super::group::within;
use crate::moves::Word;
use crate::notation::Cells;
use crate::puzzle::Transform;
use crate::runtime::parallel;
use crate::{Error, ErrorKind, Group, Metric, Move, Position, Problem, Random, Result, Solver};

/// The rows that a thread takes at a time. Each such share has its own stream of random numbers.
const SHARE: usize = 4096;
/// A table of all positions is built if that takes no longer than this, and this much more for each row.
const TABLE_SECONDS: (f64, f64) = (2.0, 1e-3);
const MAX_TURNS: usize = 4096;

/// A group's turns, numbered, and what they do to state arrays. Among the numbers of turns, −1 is none.
pub struct ArrayJob {
    problem: Problem,
    group: Group,
    cells: Cells,
    slots: Option<SlotTables>,
    turns: Vec<Move>,
    /// For each turn, the cell that each cell gets its value from.
    sources: Vec<Vec<usize>>,
    /// For each turn, its generator and how many steps of that it is.
    powers: Vec<(usize, i32)>,
}

fn in_row(row: usize, error: Error) -> Error {
    error.within(format_args!("row {row}"))
}

impl ArrayJob {
    /// The turns are every power of each move; in `qtm` its smallest steps, and if directed one alone.
    pub fn new(job: &GroupJob) -> Result<Self> {
        let (problem, group) = job.parts();
        problem.puzzle().refuse_bandaged("work on arrays")?;
        let (puzzle, cells) = (
            group.moves().extend(problem.puzzle()),
            Cells::new(problem.puzzle()),
        );
        let (mut turns, mut powers) = (Vec::new(), Vec::new());
        for (family, generator) in group.moves().generators().iter().enumerate() {
            let is_listed = |&times: &u32| match (problem.is_directed(), problem.get_metric()) {
                (true, _) => times == 1,
                (_, Metric::Qtm) => times == 1 || times == generator.order - 1,
                _ => true,
            };
            for times in (1..generator.order).filter(is_listed).take(MAX_TURNS + 1) {
                let turn = generator.turn(times.into());
                powers.push((family, turn.amount() / generator.step as i32));
                turns.push(turn);
            }
        }
        if turns.len() > MAX_TURNS {
            return Err(Error::new(
                ErrorKind::Limit,
                "the moves have more than 4,096 powers between them; count in qtm instead",
            ));
        }
        let sources = turns
            .iter()
            .map(|turn| Ok(cells.sources(&puzzle.move_transform(turn)?)));
        let sources = sources.collect::<Result<_>>()?;
        Ok(Self {
            problem: problem.clone(),
            group: group.clone(),
            slots: SlotTables::new(problem.puzzle(), &cells),
            cells,
            turns,
            sources,
            powers,
        })
    }

    pub fn turns(&self) -> Vec<String> {
        self.turns.iter().map(Move::to_string).collect()
    }

    pub fn sources(&self) -> &[Vec<usize>] {
        &self.sources
    }

    pub fn solved(&self) -> Vec<u16> {
        self.cells.solved.iter().map(|&it| it as u16).collect()
    }

    fn width(&self) -> usize {
        self.cells.solved.len()
    }

    /// The same as [`sources`](Self::sources), for an alg.
    pub fn alg_sources(&self, alg: &str) -> Result<Vec<usize>> {
        let puzzle = self.problem.puzzle();
        Ok(self
            .cells
            .sources(&puzzle.alg_transform(&puzzle.parse_alg(alg)?)?))
    }

    fn turn(&self, state: &mut [u16], turn: usize, spare: &mut Vec<u16>) {
        spare.clear();
        spare.extend(self.sources[turn].iter().map(|&from| state[from]));
        state.copy_from_slice(spare);
    }

    /// Gives each row of `states` the turns in its row of `moves`.
    pub fn apply(&self, solver: &Solver, states: &mut [u16], moves: &[i16]) -> Result<()> {
        let (width, count) = (self.width(), self.turns.len());
        let steps = (moves.len() / (states.len() / width).max(1)).max(1);
        if let Some(at) = moves.iter().position(|&it| it < -1 || it >= count as i16) {
            let message = format!(
                "index {}: a turn is from 0 to {}, or -1 for none, not {}",
                at % steps,
                count - 1,
                moves[at]
            );
            return Err(in_row(
                at / steps,
                Error::new(ErrorKind::UnknownMove, message),
            ));
        }
        let shares = states
            .chunks_mut(SHARE * width)
            .zip(moves.chunks(SHARE * steps));
        parallel::for_each(solver.context().threads, shares, |(states, moves)| {
            let mut spare = Vec::new();
            for (state, moves) in states.chunks_mut(width).zip(moves.chunks(steps)) {
                moves
                    .iter()
                    .filter(|&&it| it >= 0)
                    .for_each(|&it| self.turn(state, it as usize, &mut spare));
            }
        });
        Ok(())
    }

    /// What `draw` makes for each of `count` rows of `width`, end to end.
    fn draw<T: Send + Clone>(
        &self,
        solver: &Solver,
        [count, width]: [usize; 2],
        random: &mut Random,
        draw: impl Fn(&mut Random, &mut Vec<T>) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        // The shares, and their copy in one piece.
        let bytes = (count as u64)
            .saturating_mul(width.max(1) as u64)
            .saturating_mul(2 * size_of::<T>() as u64);
        let _memory = solver
            .context()
            .reserve("the array", bytes.min(u64::MAX / 4))?;
        let shares = Vec::from_iter(
            (0..count)
                .step_by(SHARE)
                .map(|first| (SHARE.min(count - first), random.fork())),
        );
        let shares = parallel::map(solver.context().threads, shares, |(rows, mut random)| {
            solver.context().control.check()?;
            let mut out = Vec::new();
            (0..rows)
                .try_for_each(|_| draw(&mut random, &mut out))
                .map(|()| out)
        });
        Ok(shares.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// Rows of `length` random turns, of which none undoes or merges with the one before.
    pub fn walks(
        &self,
        solver: &Solver,
        count: usize,
        length: usize,
        random: &mut Random,
    ) -> Result<Vec<i16>> {
        let are_steps = self.problem.is_directed() || self.problem.get_metric() == Metric::Qtm;
        // Generators that share a turn, such as one and its inverse, have one family's number here.
        let (mut firsts, mut families) = (
            HashMap::new(),
            Vec::from_iter(self.powers.iter().map(|it| it.0)),
        );
        for (turn, sources) in self.sources.iter().enumerate() {
            let (own, other) = (
                families[turn],
                families[*firsts.entry(sources).or_insert(turn)],
            );
            (families.iter_mut().filter(|it| **it == own)).for_each(|it| *it = other);
        }
        let undoes = |a: usize, b: usize| {
            (self.sources[a].iter().enumerate()).all(|(to, &from)| self.sources[b][from] == to)
        };
        let followers = Vec::from_iter((0..self.turns.len()).map(|last| {
            let may = |&next: &usize| {
                !undoes(last, next)
                    && (families[next] != families[last]
                        || are_steps && self.sources[next] == self.sources[last])
            };
            Some(Vec::from_iter((0..self.turns.len()).filter(may))).filter(|it| !it.is_empty())
        }));
        self.draw(solver, [count, length], random, |random, out| {
            if self.turns.is_empty() {
                out.resize(out.len() + length, -1);
                return Ok(());
            }
            let mut choices = None::<&Vec<usize>>;
            for _ in 0..length {
                let turn = match choices {
                    Some(choices) => choices[random.below(choices.len())],
                    None => random.below(self.turns.len()),
                };
                choices = followers[turn].as_ref();
                out.push(turn as i16);
            }
            Ok(())
        })
    }

    /// Rows that are drawn uniformly.
    pub fn random(&self, solver: &Solver, count: usize, random: &mut Random) -> Result<Vec<u16>> {
        let group = within(&self.group, solver);
        let sample = group.sampler()?;
        self.draw(solver, [count, self.width()], random, |random, out| {
            let (arrangement, first) = (sample(random), out.len());
            match &self.slots {
                Some(slots) => {
                    out.resize(first + self.width(), 0);
                    slots.write(&arrangement, &mut out[first..]);
                }
                None => out.extend(self.cells.values(&arrangement).iter().map(|&it| it as u16)),
            }
            Ok(())
        })
    }

    fn arrangement(&self, state: &[u16]) -> Result<Transform> {
        let values = Vec::from_iter(state.iter().map(|&it| u32::from(it)));
        self.cells.arrangement(&values).map_err(|(index, cause)| {
            Error::new(
                ErrorKind::ImpossiblePiece,
                format!("the value {}, index {index}, {cause}", state[index]),
            )
        })
    }

    /// The number of each turn of a solution, with powers taken apart where only steps are listed.
    fn numbers(&self, solver: &Solver, problem: &Problem, start: &Position) -> Result<Vec<i16>> {
        let solution = solver.solve(problem, start)?;
        let extended = self.group.moves().extend(problem.puzzle());
        let mut numbers = Vec::new();
        for step in extended.parse_alg(&solution.to_string())?.moves()? {
            let fits = |turn: &Move| {
                turn.name() == step.name()
                    && step.amount() % turn.amount() == 0
                    && step.amount() / turn.amount() > 0
            };
            let turns = self.turns.iter().enumerate().filter(|it| fits(it.1));
            let stray = || {
                Error::new(
                    ErrorKind::Internal,
                    "a solution has a move that is not allowed",
                )
            };
            let (number, turn) = turns
                .max_by_key(|it| it.1.amount().abs())
                .ok_or_else(stray)?;
            numbers.extend(std::iter::repeat_n(
                number as i16,
                (step.amount() / turn.amount()) as usize,
            ));
        }
        Ok(numbers)
    }

    /// For each row, the length of a solution and its number of turns; and all the turns, end to end.
    /// They are shortest if `optimal`, and whenever a table of all positions serves. With `only_lengths`
    /// the turns may be left out.
    pub fn solve(
        &self,
        solver: &Solver,
        states: &[u16],
        optimal: bool,
        only_lengths: bool,
    ) -> Result<(Vec<[u32; 2]>, Vec<i16>)> {
        let (group, width, metric) = (
            within(&self.group, solver),
            self.width(),
            self.problem.get_metric(),
        );
        let rows = states.len() / width;
        let table = group.labeller(
            metric,
            TABLE_SECONDS.0 + TABLE_SECONDS.1 * rows as f64,
            if only_lengths { rows } else { 0 },
        )?;
        let problem = self
            .problem
            .clone()
            .moves(self.group.moves().clone())
            .optimal(optimal);
        if table.is_none() {
            solver.prepare(&problem, rows as u64)?;
        }
        let numbers = BTreeMap::from_iter(self.powers.iter().copied().zip(0i16..));
        let extended = self.group.moves().extend(problem.puzzle());
        let costs = self
            .turns
            .iter()
            .map(|turn| metric.length(&extended, &turn.clone().into()));
        let costs = costs.collect::<Result<Vec<_>>>()?;
        let share = if table.is_some() { SHARE } else { 1 };
        let shares = Vec::from_iter(states.chunks(share * width).enumerate());
        let shares = solver.for_batch().map(&shares, |solver, &(index, states)| {
            solver.context().control.check()?;
            let (mut lengths, mut turns) = (Vec::new(), Vec::new());
            let (mut seen, mut spare) = (problem.puzzle().identity(), Vec::new());
            let mut look_up = |arrangement: &Transform| match only_lengths {
                true => Some(Word {
                    letters: Vec::new(),
                    cost: table.as_ref()?.length(arrangement, &mut spare)?,
                }),
                false => table.as_ref()?.word(arrangement),
            };
            for (row, state) in (index * share..).zip(states.chunks(width)) {
                let read = self.slots.as_ref().and_then(|it| it.read(state, &mut seen));
                let (mut word, first) = (read.and_then(|()| look_up(&seen)), turns.len());
                if word.is_none() {
                    seen = self.arrangement(state).map_err(|it| in_row(row, it))?;
                    word = look_up(&seen);
                }
                match &word {
                    Some(word) => turns.extend(word.letters.iter().map(|letter| {
                        let number = |power| numbers.get(&(usize::from(letter.family), power));
                        number(letter.power)
                            .or_else(|| number(-letter.power))
                            .copied()
                            .unwrap_or_default()
                    })),
                    None => {
                        let start = problem.puzzle().solved().after(&seen);
                        turns.extend(
                            self.numbers(solver, &problem, &start)
                                .map_err(|it| in_row(row, it))?,
                        );
                    }
                }
                let counted = || {
                    turns[first..]
                        .iter()
                        .map(|&it| costs[it as usize] as u32)
                        .sum()
                };
                lengths.push([
                    word.map_or_else(counted, |it| it.cost),
                    (turns.len() - first) as u32,
                ]);
            }
            Ok((lengths, turns))
        });
        let (lengths, turns): (Vec<_>, Vec<_>) = shares.into_iter().collect::<Result<_>>()?;
        Ok((lengths.concat(), turns.concat()))
    }
}
