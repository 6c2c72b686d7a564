//! `turnwise group`.

use std::time::Duration;

use clap::Subcommand;

use crate::api::{
    Distance, ExportForm, FewPieces, GroupAnswer, GroupRequest, GroupVerb, failure_json,
    parse_duration,
};
use crate::cli::options::{PuzzleOption, Resources, input_text, one_of};
use crate::cli::output::print;
use crate::cli::report::{exit_code, report};
use crate::cli::watch;
use crate::{Error, ErrorKind, Metric, Result};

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
    /// Use the moves without their inverses, and count each use
    #[arg(long, global = true)]
    directed: bool,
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
        /// Count the distances to this goal, such as cross:d
        #[arg(long, value_name = "GOAL")]
        goal: Option<String>,
    },
    /// Print a shortest scramble of each position at some distance from solved
    Positions {
        /// A number of moves, or max for the farthest positions
        #[arg(long, value_name = "N|max")]
        distance: Distance,
        /// Stop after this many
        #[arg(short = 'n', long, value_name = "N")]
        count: Option<usize>,
        /// Measure from this goal, and print the moves that lead from it
        #[arg(long, value_name = "GOAL")]
        goal: Option<String>,
    },
    /// List short algs that disturb few pieces, shortest first
    FindAlgs {
        /// The most pieces that an alg may move or twist
        #[arg(long, value_name = "N", default_value_t = FewPieces::USUAL.max_pieces)]
        max_pieces: usize,
        /// The longest alg to list
        #[arg(long, value_name = "N", default_value_t = FewPieces::USUAL.max_length)]
        max_length: u32,
        /// Stop after this many algs
        #[arg(short = 'n', long, value_name = "N", default_value_t = FewPieces::USUAL.count)]
        count: usize,
        /// Stop after this long, such as 10s
        #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
        time: Option<Duration>,
    },
    /// Write the puzzle as a file for twsearch, solve3x or GAP
    Export {
        /// The format
        #[arg(long = "as", value_name = "FORM", default_value = "tws")]
        #[arg(ignore_case = true, value_parser = one_of::<ExportForm>())]
        form: ExportForm,
    },
}

impl Verb {
    fn request(&self) -> Result<GroupVerb> {
        Ok(match *self {
            Self::Order { distinct } => GroupVerb::Order { distinct },
            Self::Contains { ref position } => GroupVerb::Contains {
                position: input_text(position)?,
            },
            Self::Distances {
                max_length,
                ref goal,
            } => GroupVerb::Distances {
                max_length,
                goal: goal.clone(),
            },
            Self::Positions {
                distance,
                count,
                ref goal,
            } => GroupVerb::Positions {
                distance,
                count,
                goal: goal.clone(),
            },
            Self::FindAlgs {
                max_pieces,
                max_length,
                count,
                time,
            } => GroupVerb::FindAlgs(FewPieces {
                max_pieces,
                max_length,
                count,
                time,
            }),
            Self::Export { form } => GroupVerb::Export(form),
        })
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let Arguments {
        metric,
        json,
        directed,
        ..
    } = *arguments;
    let moves = arguments.moves.clone();
    let job = GroupRequest {
        moves,
        metric,
        directed,
    }
    .job(&arguments.puzzle.load()?)?;
    let (verb, mut last) = (arguments.verb.request()?, None);
    let outcome = job.answer(&arguments.resources.solver(), &verb, &mut |answer| {
        watch::clear();
        match last.insert(answer) {
            answer if json => print(answer.json()),
            answer => print(answer),
        }
    });
    match (verb, outcome, last) {
        (GroupVerb::Contains { position }, Err(error), None) => {
            if json {
                print(failure_json(Some(position.trim().into()), &error))?;
            }
            Ok(report(&error, Some(&position)))
        }
        (
            GroupVerb::Contains { position },
            Ok(()),
            Some(GroupAnswer::Contains {
                refusal: Some(why), ..
            }),
        ) => Ok(if json {
            exit_code(&why)
        } else {
            report(&why, Some(&position))
        }),
        (
            GroupVerb::FindAlgs(FewPieces {
                max_length,
                max_pieces,
                ..
            }),
            Ok(()),
            None,
        ) => {
            let message = format!(
                "found no alg of at most {max_length} moves that disturbs at most {max_pieces} pieces"
            );
            Err(Error::new(ErrorKind::NoSolution, message))
        }
        (_, outcome, _) => outcome.map(|()| 0),
    }
}
