//! `group`: questions about the positions that some moves lead to.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::{Value, json};

use super::choice::choice;
use super::options::{Options, move_set};
use super::options::{check_directed, refuse};
use super::{PositionValue, ReadRequest};
use crate::Goal;
use crate::puzzle::Format;
use crate::solve::check_options;
use crate::{Error, ErrorKind, Group, Metric, MoveSet, Problem, Puzzle, Random, Result, Solver};

/// The options that say which group it is.
#[derive(Clone, Debug, Default)]
pub struct GroupRequest {
    /// By default the puzzle's usual moves, with its slices in `stm`.
    pub moves: Option<String>,
    pub metric: Metric,
    pub directed: bool,
}

/// A verb of `group`, with the options that are its own.
#[derive(Clone, Debug)]
pub enum GroupVerb {
    Order {
        distinct: bool,
    },
    Contains {
        position: String,
    },
    Distances {
        max_length: Option<u32>,
        goal: Option<String>,
    },
    Positions {
        distance: Distance,
        count: Option<usize>,
        goal: Option<String>,
    },
    FindAlgs(FewPieces),
    Export(ExportForm),
}

/// A number of moves, or the greatest that any position needs.
#[derive(Clone, Copy, Debug)]
pub struct Distance(Option<u32>);

impl std::str::FromStr for Distance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(moves) => Ok(Self(Some(moves))),
            Err(_) if text.eq_ignore_ascii_case("max") => Ok(Self(None)),
            Err(_) => Err(Error::usage("expected a number of moves, or `max`")),
        }
    }
}

/// The options of `group find-algs`.
#[derive(Clone, Copy, Debug)]
pub struct FewPieces {
    pub max_pieces: usize,
    pub max_length: u32,
    /// `-n`
    pub count: usize,
    pub time: Option<Duration>,
}

impl FewPieces {
    pub const USUAL: Self = Self {
        max_pieces: 3,
        max_length: 10,
        count: 100,
        time: None,
    };
}

choice! {
    /// Another program's file for a puzzle.
    ExportForm as "form" {
        /// For twsearch and ksolve+
        Tws = "tws",
        /// For solve3x
        Grp = "grp",
        /// Generators in GAP's cycle notation
        Gap = "gap",
    }
}

/// An answer, or one row of it. It displays as the command prints it.
#[derive(Clone, Debug)]
pub enum GroupAnswer {
    /// In decimal. A `probable` answer rests on random trials, not on proof.
    Order {
        order: String,
        probable: bool,
    },
    /// The position is in the group unless there is a `refusal`.
    Contains {
        input: String,
        refusal: Option<Error>,
        probable: bool,
    },
    Distance {
        depth: u32,
        count: u64,
    },
    Alg {
        alg: String,
        length: u32,
        metric: Metric,
        pieces: usize,
    },
    Export(String),
    /// A shortest way to a position.
    Scramble(String),
}

/// A [`GroupRequest`] that has been checked. Its clones share what it works out.
#[derive(Clone, Debug)]
pub struct GroupJob {
    /// Has the puzzle, the moves and the metric.
    problem: Problem,
    group: Group,
    /// The group of the usual moves, if that is another.
    usual: Option<Group>,
}

impl GroupRequest {
    pub fn take(options: &mut Options) -> Result<Self> {
        Ok(Self {
            moves: options.spelled("moves")?,
            metric: options.parsed("metric")?.unwrap_or_default(),
            directed: options.flag("directed")?,
        })
    }

    pub fn job(&self, puzzle: &Puzzle) -> Result<GroupJob> {
        self.metric.check(puzzle)?;
        check_directed(puzzle, self.directed, self.moves.as_deref())?;
        let mut problem = Problem::new(puzzle)
            .metric(self.metric)
            .directed(self.directed);
        problem.moves = move_set(puzzle, "--moves", self.moves.as_deref())?;
        let with_slices = || (self.metric == Metric::Stm).then(|| MoveSet::standard(puzzle, true));
        let (group, usual) = match problem.get_moves().cloned().or_else(with_slices) {
            Some(moves) => (
                Group::generated_by(puzzle, &moves),
                Some(Group::new(puzzle)),
            ),
            None => (Group::new(puzzle), None),
        };
        check_options(&problem)?;
        Ok(GroupJob {
            problem,
            group: group.directed(self.directed),
            usual,
        })
    }
}

impl GroupVerb {
    pub fn take(options: &mut Options) -> Result<Self> {
        let usual = FewPieces::USUAL;
        Ok(match &*options.require::<String>("verb")? {
            "order" => Self::Order {
                distinct: options.flag("distinct")?,
            },
            "contains" => Self::Contains {
                position: options.require("position")?,
            },
            "distances" => Self::Distances {
                max_length: options.take("max_length")?,
                goal: options.take("goal")?,
            },
            "positions" => Self::Positions {
                distance: (options.parsed("distance")?)
                    .ok_or_else(|| Error::usage("the request has no `distance`"))?,
                count: options.take("n")?,
                goal: options.take("goal")?,
            },
            "find-algs" | "find_algs" => Self::FindAlgs(FewPieces {
                max_pieces: options.take("max_pieces")?.unwrap_or(usual.max_pieces),
                max_length: options.take("max_length")?.unwrap_or(usual.max_length),
                count: options.take("n")?.unwrap_or(usual.count),
                time: options.time()?,
            }),
            "export" => Self::Export(options.parsed("as")?.unwrap_or(ExportForm::Tws)),
            _ => {
                let message = "`group` has the verbs order, contains, distances, positions, find-algs and export";
                return Err(Error::usage(message));
            }
        })
    }
}

type VisitAnswer<'a> = &'a mut dyn FnMut(GroupAnswer) -> Result<()>;

/// `group`, working within the solver's limits.
pub(super) fn within(group: &Group, solver: &Solver) -> Group {
    group.clone().within(solver.context())
}

fn towards(group: Group, goal: &Option<String>) -> Result<Group> {
    let Some(text) = goal else {
        return Ok(group);
    };
    let goal = Goal::parse(group.puzzle(), text).map_err(Error::in_goal)?;
    group.towards(&goal)
}

impl GroupJob {
    pub(super) fn parts(&self) -> (&Problem, &Group) {
        (&self.problem, &self.group)
    }

    /// Shows `visit` the answer or, for `distances`, `positions` and `find-algs`, each row as it is found.
    pub fn answer(&self, solver: &Solver, verb: &GroupVerb, visit: VisitAnswer) -> Result<()> {
        let group = within(&self.group, solver);
        match verb {
            GroupVerb::Order { distinct } => {
                let count = group.count(*distinct)?;
                let (order, probable) = (count.value.to_string(), !count.proven);
                visit(GroupAnswer::Order { order, probable })
            }
            GroupVerb::Contains { position } => visit(self.contains(solver, position)?),
            GroupVerb::Distances { max_length, goal } => {
                let show = |depth, count| visit(GroupAnswer::Distance { depth, count });
                towards(group, goal)?.for_each_distance(
                    self.problem.get_metric(),
                    *max_length,
                    show,
                )
            }
            GroupVerb::Positions {
                distance,
                count,
                goal,
            } => {
                let (mut left, mut visited) = (count.unwrap_or(usize::MAX), Ok(()));
                refuse([(left == 0, "-n must be at least 1")])?;
                towards(group, goal)?.for_each_position(
                    self.problem.get_metric(),
                    distance.0,
                    |scramble| {
                        (left, visited) =
                            (left - 1, visit(GroupAnswer::Scramble(scramble.to_string())));
                        if visited.is_ok() && left > 0 {
                            ControlFlow::Continue(())
                        } else {
                            ControlFlow::Break(())
                        }
                    },
                )?;
                visited
            }
            GroupVerb::FindAlgs(wanted) => self.find_algs(solver, wanted, visit),
            GroupVerb::Export(form) => {
                let format = match form {
                    ExportForm::Tws => Format::Tws,
                    ExportForm::Grp => Format::Grp,
                    ExportForm::Gap => Format::Gap,
                };
                visit(GroupAnswer::Export(group.export(format)?))
            }
        }
    }

    /// The object of `group --json` or, if that prints rows, those in `distances`, `positions` or `algs`.
    pub fn json(&self, solver: &Solver, verb: &GroupVerb) -> Result<Value> {
        let mut rows = Vec::new();
        self.answer(solver, verb, &mut |row| {
            rows.push(row.json());
            Ok(())
        })?;
        Ok(match verb {
            GroupVerb::Distances { .. } => json!({"distances": rows}),
            GroupVerb::FindAlgs(_) => json!({"algs": rows}),
            GroupVerb::Positions { .. } => json!({"positions": rows}),
            _ => rows.pop().unwrap_or_default(),
        })
    }

    /// One of the group's positions, each as likely as any other.
    pub fn random(&self, solver: &Solver, random: &mut Random) -> Result<PositionValue> {
        within(&self.group, solver)
            .random(random)
            .map(PositionValue::drawn)
    }

    /// Whether the moves can solve the position. Text that is no position fails.
    fn contains(&self, solver: &Solver, text: &str) -> Result<GroupAnswer> {
        use ErrorKind::{FlippedEdge, NotInGroup, Parity, TwistedCorner, Unreachable};
        let answer = |refusal, probable| GroupAnswer::Contains {
            input: text.trim().into(),
            refusal,
            probable,
        };
        let reader = ReadRequest::default().reader(self.problem.puzzle())?;
        let position = match reader.read(text) {
            Ok(position) => position,
            Err(error) => match error.kind() {
                NotInGroup | Unreachable | FlippedEdge | TwistedCorner | Parity => {
                    return Ok(answer(Some(error), false));
                }
                _ => return Err(error),
            },
        };
        let Err(refusal) = within(&self.group, solver).verdict(&position)? else {
            return Ok(answer(None, false));
        };
        let usual = (self.usual.as_ref()).map(|usual| within(usual, solver).verdict(&position));
        let error = match usual.transpose()? {
            Some(Err(by_any_moves)) if by_any_moves.proven => {
                return Ok(answer(Some(by_any_moves.unsolvable()), false));
            }
            Some(_) => Error::new(Unreachable, refusal.unsolvable().message()),
            None => refusal.unsolvable(),
        };
        Ok(answer(Some(error), !refusal.proven))
    }

    fn find_algs(&self, solver: &Solver, wanted: &FewPieces, visit: VisitAnswer) -> Result<()> {
        refuse([(
            self.problem.is_directed(),
            "--directed is not for find-algs",
        )])?;
        let mut problem = self.problem.clone().max_length(wanted.max_length);
        problem.time = wanted.time;
        let (metric, mut left, mut visited) = (problem.get_metric(), wanted.count, Ok(()));
        if left > 0 {
            solver.few_piece_algs(&problem, wanted.max_pieces, |alg, length, pieces| {
                let alg = alg.to_string();
                (left, visited) = (
                    left - 1,
                    visit(GroupAnswer::Alg {
                        alg,
                        length,
                        metric,
                        pieces,
                    }),
                );
                match visited.is_ok() && left > 0 {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            })?;
        }
        visited
    }
}

impl GroupAnswer {
    /// The object of `group --json`.
    pub fn json(&self) -> Value {
        let mut object = match self {
            // As a string, since readers of JSON round numbers this long.
            Self::Order { order, .. } => json!({"order": order}),
            Self::Contains {
                input,
                refusal: None,
                ..
            } => json!({"input": input, "contains": true}),
            Self::Contains {
                input,
                refusal: Some(error),
                ..
            } => {
                json!({"input": input, "contains": false, "reason": error.message()})
            }
            Self::Distance { depth, count } => json!({"depth": depth, "count": count}),
            Self::Alg {
                alg,
                length,
                pieces,
                ..
            } => json!({"alg": alg, "length": length, "pieces": pieces}),
            Self::Export(text) => json!({"text": text}),
            Self::Scramble(moves) => json!({"scramble": moves}),
        };
        if let Self::Order { probable: true, .. } | Self::Contains { probable: true, .. } = self {
            object["probable"] = true.into();
        }
        object
    }
}

impl fmt::Display for GroupAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Order { order, .. } => f.write_str(order),
            Self::Contains { refusal, .. } => {
                f.write_str(if refusal.is_none() { "yes" } else { "no" })
            }
            Self::Distance { depth, count } => write!(f, "{depth}\t{count}"),
            Self::Alg {
                alg,
                length,
                metric,
                pieces,
            } => write!(f, "{alg} // {length} {metric}, {pieces} pieces"),
            Self::Scramble(moves) => f.write_str(moves),
            Self::Export(text) => f.write_str(text.strip_suffix('\n').unwrap_or(text)),
        }
    }
}
