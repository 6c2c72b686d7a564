//! `turnwise solve`.

use std::io;

use crate::cli::batch::Input;
use crate::cli::options::{MoveOptions, ReadOptions, Resources};
use crate::cli::output::{Output, has_colour, is_screen};
use crate::cli::report::note;
use crate::cli::request::{Answer, Files, Job, Request};
use crate::cli::watch;
use crate::draw::Picture;
use crate::notation::Reading;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten, next_help_heading = "Reading the position")]
    read: ReadOptions,

    /// Take the first solution of at most N moves
    #[arg(long, value_name = "N", help_heading = "How short")]
    max_length: Option<u32>,
    /// Take the best found in this time per position, such as 10ms or 2s; tables are extra
    #[arg(long, value_name = "DURATION", help_heading = "How short")]
    time: Option<String>,
    /// Find a solution that is proven shortest
    #[arg(long, help_heading = "How short")]
    optimal: bool,
    /// List every shortest solution or, with --max-length, every one that short
    #[arg(long, help_heading = "How short")]
    all: bool,

    /// Reach this position, which may be partial, or a named goal such as cross:d, f2l or eo:fb;
    /// with several, any one will do
    #[arg(long, value_name = "GOAL", help_heading = "Goal and moves")]
    goal: Vec<String>,
    #[command(flatten, next_help_heading = "Goal and moves")]
    moves: MoveOptions,
    /// Minimise your own cost for each move and each pair of moves: six-motor, five-motor,
    /// flip-and-turn, or a file
    #[arg(long, value_name = "NAME|FILE", help_heading = "Goal and moves")]
    costs: Option<String>,

    /// Solve in stages: beginner, cubex, three-face, cfop, roux, thistlethwaite, fmc, or a file
    #[arg(long, value_name = "NAME|FILE", help_heading = "Methods")]
    method: Option<String>,
    /// Start the method on this colour or face, such as white or d
    #[arg(long, alias = "color", value_name = "COLOUR", help_heading = "Methods")]
    colour: Option<String>,
    /// Describe each stage
    #[arg(long, help_heading = "Methods")]
    explain: bool,
    /// Keep moves that cancel between stages
    #[arg(long, help_heading = "Methods")]
    no_cancel: bool,

    #[command(flatten, next_help_heading = "Resources")]
    resources: Resources,
}

impl Arguments {
    fn request(&self) -> Request {
        let shard = self.input.shard.filter(|_| self.input.batch.is_none());
        Request {
            goal: self.goal.clone(),
            moves: self.moves.moves.clone(),
            free: self.moves.free.clone(),
            metric: self.moves.metric.map(|metric| metric.to_string()),
            costs: self.costs.clone(),
            max_length: self.max_length,
            time: self.time.clone(),
            optimal: self.optimal,
            all: self.all,
            method: self.method.clone(),
            colour: self.colour.clone(),
            explain: self.explain,
            no_cancel: self.no_cancel,
            shard: shard.map(|shard| format!("{}/{}", shard.index, shard.count)),
            ..self.read.request()
        }
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let input = &arguments.input;
    let job = arguments.request().job(Files::Allowed)?;
    let Some(path) = &input.batch else {
        return input.single(|text| solve_one(arguments, &job, text));
    };
    if arguments.all && !input.json {
        let message = "in a batch, --all needs --json, so that each position has one line";
        return Err(Error::usage(message));
    }
    let solver = arguments.resources.solver();
    let prepare = |count| solver.prepare(&job.problem, count);
    input.each_line(path, &solver, prepare, |solver, text| {
        let answer = job.solve(solver, text)?;
        Ok(match input.json {
            true => answer.json(text).to_string(),
            false => answer.solutions[0].to_string(),
        })
    })
}

fn solve_one(arguments: &Arguments, job: &Job, text: &str) -> Result<()> {
    let anytime = (arguments.optimal || arguments.time.is_some()) && !arguments.all;
    let control = if anytime {
        watch::anytime_control()
    } else {
        watch::control()
    };
    let solver = arguments.resources.quiet_solver().control(control);
    let answer = job.solve(&solver, text)?;
    watch::clear();
    let mut output = Output::new();
    if arguments.input.json {
        output.line(answer.json(text))?;
    } else if arguments.method.is_some() && !answer.solutions[0].stages().is_empty() {
        print_stages(
            &answer,
            job.reader.examine(text)?,
            arguments.explain,
            &mut output,
        )?;
    } else {
        answer
            .solutions
            .iter()
            .try_for_each(|solution| output.line(solution))?;
    }
    output.flush()?;
    if !arguments.input.json {
        note_shortfall(arguments, &answer);
    }
    Ok(())
}

/// With `nets`, the puzzle is drawn after each stage: as comments, unless on a terminal.
fn print_stages(
    answer: &Answer,
    mut reading: Reading,
    nets: bool,
    output: &mut Output,
) -> Result<()> {
    let (screen, colour) = (is_screen(&io::stdout()), has_colour(&io::stdout()));
    for (line, stage) in answer.stage_lines().zip(answer.solutions[0].stages()) {
        output.line(line)?;
        reading.position = reading.position.apply(stage.alg())?;
        let Some(picture) = nets.then(|| Picture::of(&reading).ok()).flatten() else {
            continue;
        };
        let margin = if screen { "   " } else { "// " };
        for row in picture.net(colour).lines() {
            output.line(format_args!("{margin}{row}"))?;
        }
    }
    Ok(())
}

/// Says so if the answer is less than was asked for.
fn note_shortfall(arguments: &Arguments, answer: &Answer) {
    let best = &answer.solutions[0];
    if answer.complete == Some(false) {
        note("the search was cut short, so there may be more solutions");
    } else if arguments.optimal && !best.is_optimal() {
        match best.lower_bound() {
            Some(bound) => note(format_args!(
                "not proven shortest; none is shorter than {bound}"
            )),
            None if arguments.input.shard.is_some() => note("the shortest in this share alone"),
            None => note("not proven shortest"),
        }
    }
}
