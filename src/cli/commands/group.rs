//! `turnwise group`.

use std::time::Duration;

use clap::{Subcommand, ValueEnum};
use serde_json::json;

use crate::cli::options::{PuzzleOption, Resources, input_text, move_set};
use crate::cli::output::{Output, print};
use crate::cli::units::parse_duration;
use crate::cli::{report, watch};
use crate::puzzle::Format;
use crate::solve::{AlgHunt, find_algs};
use crate::{Alg, Error, ErrorKind, Group, Metric, MoveSet, Problem, Puzzle, Result, Solver};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    puzzle: PuzzleOption,
    /// The moves that generate the group, such as R,U,F2 [default: the puzzle's usual moves]
    #[arg(long, global = true, value_name = "LIST")]
    moves: Option<String>,
    /// How moves are counted: htm, qtm or stm
    #[arg(long, global = true, value_name = "NAME", default_value = "htm")]
    metric: Metric,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
}

#[derive(Subcommand)]
enum Verb {
    /// Print how many positions the moves lead to
    Order {
        /// Tell apart identical pieces, hidden twists and the ways of holding the puzzle
        #[arg(long)]
        distinct: bool,
    },
    /// Say whether the moves can solve a position and, if not, why
    Contains {
        /// The position [default: standard input]
        position: Vec<String>,
    },
    /// Count the positions at each distance from solved
    Distances {
        /// Stop after this distance
        #[arg(long, value_name = "N")]
        max_length: Option<u32>,
    },
    /// List short algs that disturb few pieces, shortest first
    FindAlgs(Hunt),
    /// Write the puzzle as a file for twsearch, solve3x or GAP
    Export {
        /// The format
        #[arg(long = "as", value_name = "FORM", default_value = "tws")]
        form: Form,
    },
}

#[derive(clap::Args)]
struct Hunt {
    /// The most pieces that an alg may move or twist
    #[arg(long, value_name = "N", default_value_t = 3)]
    max_pieces: usize,
    /// The longest alg to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    max_length: u32,
    /// Stop after this many algs
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100)]
    count: usize,
    /// Stop after this long, such as 10s
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    time: Option<Duration>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// For twsearch and ksolve+
    Tws,
    /// For solve3x
    Grp,
    /// Generators in GAP's cycle notation
    Gap,
}

/// A solver's limits and tables, as a group takes them.
pub(crate) fn resources(solver: &Solver) -> crate::group::Resources<'_> {
    solver.context().into()
}

/// The group that the options describe.
struct Subject {
    puzzle: Puzzle,
    group: Group,
    solver: Solver,
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let Arguments { metric, json, .. } = *arguments;
    let puzzle = arguments.puzzle.load()?;
    let moves = move_set(&puzzle, "--moves", arguments.moves.as_deref())?;
    let group = match &moves {
        Some(moves) => Group::generated_by(&puzzle, moves),
        None if metric == Metric::Stm => {
            Group::generated_by(&puzzle, &MoveSet::standard(&puzzle, true))
        }
        None => Group::new(&puzzle),
    };
    let subject = Subject {
        group: group.control(watch::control()),
        solver: arguments.resources.solver(),
        puzzle,
        json,
    };
    match &arguments.verb {
        Verb::Order { distinct } => subject.order(*distinct)?,
        Verb::Contains { position } => return subject.contains(&input_text(position)?),
        Verb::Distances { max_length } => subject.distances(metric, *max_length)?,
        Verb::FindAlgs(hunt) => {
            let mut problem = Problem::new(&subject.puzzle).metric(metric);
            (problem.moves, problem.time) = (moves, hunt.time);
            subject.find_algs(&problem, hunt)?;
        }
        Verb::Export { form } => subject.export(*form)?,
    }
    Ok(0)
}

impl Subject {
    fn order(&self, distinct: bool) -> Result<()> {
        let order = match distinct {
            true => self.group.elements()?.to_string(),
            false => self.group.order()?,
        };
        // As a string, since readers of JSON round numbers this long.
        if self.json {
            print(json!({ "order": order }))
        } else {
            print(order)
        }
    }

    fn contains(&self, text: &str) -> Result<u8> {
        use ErrorKind::{FlippedEdge, NotInGroup, Parity, TwistedCorner, Unreachable};
        let verdict = self.puzzle.parse_position(text).and_then(|position| {
            self.group.contains(&position).or_else(|error| {
                if error.kind() != NotInGroup {
                    return Err(error);
                }
                Group::new(&self.puzzle).contains(&position)?;
                Err(Error::new(Unreachable, error.message()))
            })
        });
        let refusal = match verdict {
            Ok(()) => None,
            Err(error) => match error.kind() {
                NotInGroup | Unreachable | FlippedEdge | TwistedCorner | Parity => Some(error),
                _ => return Ok(report::report(&error, Some(text))),
            },
        };
        if self.json {
            let mut answer = json!({ "input": text.trim(), "contains": refusal.is_none() });
            if let Some(error) = &refusal {
                answer["reason"] = error.message().into();
            }
            print(answer)?;
            return Ok(refusal.as_ref().map_or(0, report::exit_code));
        }
        print(if refusal.is_none() { "yes" } else { "no" })?;
        Ok(refusal.map_or(0, |error| report::report(&error, Some(text))))
    }

    fn distances(&self, metric: Metric, deepest: Option<u32>) -> Result<()> {
        if metric == Metric::Axial {
            let message = "distances are counted in htm, qtm or stm, not in axial";
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let mut show = |depth: u32, count: u64| match self.json {
            true => print(json!({ "depth": depth, "count": count })),
            false => print(format_args!("{depth}\t{count}")),
        };
        let price = |layers, steps| metric.price(layers, steps);
        (self.group).distances(&price, deepest, resources(&self.solver), &mut show)
    }

    fn find_algs(&self, problem: &Problem, hunt: &Hunt) -> Result<()> {
        let &Hunt {
            max_pieces,
            max_length,
            count,
            ..
        } = hunt;
        let (mut printed, mut any) = (Ok(()), false);
        let mut show = |alg: &Alg, length: u32, pieces: usize| {
            watch::clear();
            any = true;
            printed = match self.json {
                true => {
                    print(json!({ "alg": alg.to_string(), "length": length, "pieces": pieces }))
                }
                false => print(format_args!(
                    "{alg} // {length} {}, {pieces} pieces",
                    problem.metric
                )),
            };
            printed.is_ok()
        };
        let wanted = AlgHunt {
            max_length,
            max_pieces,
            count,
        };
        find_algs(problem, &wanted, self.solver.context(), &mut show)?;
        if !any {
            let message = format!(
                "found no alg of at most {max_length} moves that disturbs at most {max_pieces} pieces"
            );
            return Err(Error::new(ErrorKind::NoSolution, message));
        }
        printed
    }

    fn export(&self, form: Form) -> Result<()> {
        let format = match form {
            Form::Tws => Format::Tws,
            Form::Grp => Format::Grp,
            Form::Gap => Format::Gap,
        };
        let text = self.puzzle.export(&self.group.generators(), format)?;
        if self.json {
            return print(json!({ "text": text }));
        }
        let mut output = Output::new();
        output.text(&text)?;
        output.flush()
    }
}
