//! `turnwise solve`.

use std::io;
use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use crate::api::{Files, MoveNames, SolveJob, SolveRequest, parse_duration};
use crate::cli::background;
use crate::cli::batch::{Input, is_pipe};
use crate::cli::options::{MoveOptions, ReadOptions, Resources, one_of};
use crate::cli::output::{Output, has_colour, is_screen, print, trickle};
use crate::cli::report::{note, say};
use crate::cli::watch;
use crate::draw::Picture;
use crate::{Error, Result, Solution, Solver};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The names of the moves that are printed [default: standard]
    #[arg(long = "as", value_name = "FORM", ignore_case = true, value_parser = one_of::<MoveNames>())]
    names: Option<MoveNames>,
    #[command(flatten, next_help_heading = "Reading the position")]
    read: ReadOptions,

    /// Take the first solution of at most N moves
    #[arg(long, value_name = "N", help_heading = "How short")]
    max_length: Option<u32>,
    /// Take the best found in this time per position, such as 10ms or 2s; tables are extra
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, help_heading = "How short")]
    time: Option<Duration>,
    /// With --time: if there is no solution by then, take the first that comes after
    #[arg(long, help_heading = "How short")]
    at_least_one: bool,
    /// Find a solution that is proven shortest
    #[arg(long, help_heading = "How short")]
    optimal: bool,
    /// List every shortest solution or, with --max-length, every one that short
    #[arg(long, help_heading = "How short")]
    all: bool,
    /// With --all, stop after this many
    #[arg(short = 'n', long, value_name = "N", help_heading = "How short")]
    count: Option<NonZero<u64>>,

    /// Reach this position, which may be partial, or a named goal such as cross:d, f2l or eo:fb;
    /// with several, any one will do
    #[arg(long, value_name = "GOAL", help_heading = "Goal and moves")]
    goal: Vec<String>,
    /// List the best solution for each colour of the goal, or for each axis or slot
    #[arg(long, help_heading = "Goal and moves")]
    each: bool,
    #[command(flatten, next_help_heading = "Goal and moves")]
    moves: MoveOptions,
    /// Use the moves without their inverses, and count each use
    #[arg(long, help_heading = "Goal and moves")]
    directed: bool,
    /// Let up to N slots end wrong
    #[arg(long, value_name = "N", help_heading = "Goal and moves")]
    wildcards: Option<u32>,
    /// Minimise your own cost for each move and each pair of moves: six-motor, five-motor,
    /// flip-and-turn, or a file
    #[arg(long, value_name = "NAME|FILE", help_heading = "Goal and moves")]
    costs: Option<String>,
    /// Minimise the time of a robot that reorients the cube, and print its actions: flip-and-turn,
    /// flip-and-swing, two-gripper, or a file
    #[arg(long, value_name = "NAME|FILE", help_heading = "Goal and moves")]
    robot: Option<String>,

    /// Solve in stages: beginner, cubex, three-face, cfop, roux, thistlethwaite, fmc, or a file
    #[arg(long, value_name = "NAME|FILE", help_heading = "Methods")]
    method: Option<String>,
    /// Start the method on this colour, such as white, or on a face as the cube is held, such as d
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
    /// With --batch: get every table first, print `ready` on standard error, and never pause for one
    #[arg(long, help_heading = "Resources")]
    ready: bool,
}

impl Arguments {
    fn request(&self) -> SolveRequest {
        SolveRequest {
            read: self.read.request(),
            names: self.names,
            goals: self.goal.clone(),
            moves: self.moves.moves.clone(),
            free: self.moves.free.clone(),
            metric: self.moves.metric,
            directed: self.directed,
            wildcards: self.wildcards,
            costs: self.costs.clone(),
            robot: self.robot.clone(),
            max_length: self.max_length,
            time: self.time,
            at_least_one: self.at_least_one,
            ready: self.ready,
            optimal: self.optimal,
            all: self.all,
            each: self.each,
            count: self.count,
            method: self.method.clone(),
            colour: self.colour.clone(),
            explain: self.explain,
            no_cancel: self.no_cancel,
            shard: self.input.shard.filter(|_| self.input.batch.is_none()),
        }
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<u8> {
    let (input, puzzle) = (&arguments.input, arguments.read.puzzle.load()?);
    let job = arguments.request().job(&puzzle, Files::Allowed)?;
    if let Some(path) = &input.batch {
        return solve_batch(arguments, &job, path);
    }
    if arguments.ready {
        return Err(Error::usage("--ready needs --batch"));
    }
    let anytime = (arguments.optimal || arguments.time.is_some()) && !arguments.all;
    let control = match anytime {
        true => watch::anytime_control(),
        false => watch::control(),
    };
    let (solver, mut fault) = (arguments.resources.quiet_solver().control(control), None);
    let code = input.single(|text| match (input.json, arguments.all) {
        (true, all) => {
            let answer = match all {
                true => trickle(|write| job.json(&solver, text, write))?,
                false => job.json(&solver, text, &mut |_| Ok(()))?,
            };
            watch::clear();
            fault = answer.fault;
            print(answer.text)
        }
        (false, true) => print_list(&job, &solver, text),
        (false, false) if arguments.each => print_each(&job, &solver, text),
        (false, false) => print_solution(arguments, &job, text, &job.solve(&solver, text)?),
    })?;
    fault.map_or(Ok(code), Err)
}

fn solve_batch(arguments: &Arguments, job: &SolveJob, path: &Path) -> Result<u8> {
    let input = &arguments.input;
    if (arguments.all || arguments.each) && !input.json {
        let option = if arguments.all { "--all" } else { "--each" };
        let message =
            format!("in a batch, {option} needs --json, so that each position has one line");
        return Err(Error::usage(message));
    }
    if arguments.explain && !input.json {
        note("a batch has one line for each position, so only --json shows what --explain says");
    }
    let solver = arguments.resources.solver();
    let answer = |solver: &Solver, prepare: &dyn Fn(u64) -> Result<()>| {
        input.each_line(
            path,
            &job.read.reader,
            solver,
            prepare,
            |solver, text, ahead| match input.json {
                true => Ok(job.json(solver, text, ahead)?.text),
                false => job.line(&job.solve(solver, text)?),
            },
        )
    };
    if arguments.ready {
        let solver = job.solver(&solver)?;
        watch::clear();
        say("ready");
        answer(&solver, &|_| Ok(()))
    } else if arguments.time.is_some() && is_pipe(path) {
        // With no positions to repay a build, this loads what is stored.
        job.prepare(&solver, 0)?;
        background::with_tables(&solver, &job.problem, |prepare| {
            answer(&solver.without_pauses(), prepare)
        })
    } else {
        answer(&solver, &|count| job.prepare(&solver, count))
    }
}

fn print_list(job: &SolveJob, solver: &Solver, text: &str) -> Result<()> {
    let end = trickle(|write| {
        job.list(solver, text, |solution| {
            write(&(job.write(solution.alg())? + "\n"))
        })
    })?;
    watch::clear();
    end.note().into_iter().for_each(note);
    Ok(())
}

fn print_each(job: &SolveJob, solver: &Solver, text: &str) -> Result<()> {
    let found = job.best_for_each(solver, text)?;
    watch::clear();
    found.iter().try_for_each(|(solution, met)| {
        let goal = met
            .as_ref()
            .map(|met| format!("{met} "))
            .unwrap_or_default();
        let line = format!("{} // {goal}({})", job.line(solution)?, solution.length());
        print(line.trim_start())
    })
}

fn print_solution(
    arguments: &Arguments,
    job: &SolveJob,
    text: &str,
    solution: &Solution,
) -> Result<()> {
    watch::clear();
    match arguments.method.is_some() && !solution.stages().is_empty() {
        true => print_stages(job, text, solution, arguments.explain)?,
        false => print(job.line(solution)?)?,
    }
    match job.goal_met(text, solution)? {
        Some(met) if solution.alg().is_empty() => {
            note(format_args!("nothing to do: this already has {met}"))
        }
        Some(met) if job.has_several_goals() => note(format_args!("this reaches {met}")),
        _ => {}
    }
    if arguments.optimal && !solution.is_optimal() {
        match solution.lower_bound() {
            Some(bound) => note(format_args!(
                "not proven shortest; none is shorter than {bound}"
            )),
            None if arguments.input.shard.is_some() => note("the shortest in this share alone"),
            None => note("not proven shortest"),
        }
    }
    Ok(())
}

/// One line for each stage, which reads back as moves. To `explain`, the puzzle is drawn after
/// each: as comments, unless on a terminal.
fn print_stages(job: &SolveJob, text: &str, solution: &Solution, explain: bool) -> Result<()> {
    let (mut reading, mut output) = (job.read.reader.examine(text)?, Output::new());
    let margin = if is_screen(&io::stdout()) {
        "   "
    } else {
        "// "
    };
    for stage in solution.stages() {
        let comment = match stage.explanation() {
            words if explain && !words.is_empty() => format!("{}: {words}", stage.name()),
            _ => stage.name().into(),
        };
        let comment = comment.replace(char::is_control, " ");
        let line = format!("{} // {}", job.write(stage.alg())?, comment.trim_end());
        output.line(line.trim_start())?;
        reading.position = reading.position.apply(stage.alg())?;
        if let Some(Ok(picture)) = explain.then(|| Picture::of(&reading)) {
            for row in picture.net(has_colour(&io::stdout())).lines() {
                output.line(format_args!("{margin}{row}"))?;
            }
        }
    }
    output.flush()
}
