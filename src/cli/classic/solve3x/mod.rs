//! `turnwise solve3x` and `turnwise solve2x`.

mod page;
mod squares;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use squares::Squares;

use crate::Problem;
use crate::cli::output::{Output, is_closed_pipe, print};
use crate::cli::{report, watch};
use crate::group::Effort;
use crate::group::WordProblem;
use crate::solve::by_engine_or_chain;
use crate::text::{Lines, is_blank, quote};
use crate::{
    Alg, Error, ErrorKind, Group, Metric, Move, Position, Puzzle, Result, Solver, TableFolder,
};

const USAGE: &str = "usage: solve3x [-d] [-s#] perm_grp_desc_file";
const HELP: &str = "
Reads a group from its generators, prints its statistics, then solves each
position on standard input: a list of squares, a word, or a cube's colours.

  -d   describe the stabiliser chain on standard error
  -s#  the effort spent on short words, from 0 to 9 (default 4)";
const POCKET_USAGE: &str = "usage: solve2x [-w]";
const POCKET_HELP: &str = "
Solves each 2x2x2 on standard input in the fewest quarter turns of B (bottom),
F and R. A position is a list of 24 squares, a word, or the colours.

  -w   write the table of all positions to pocket.dat, and exit";

/// Each use of a generator or its inverse counts one.
const METRIC: Metric = Metric::Qtm;

/// From this effort, a built-in puzzle under other names gets its own engine.
const ENGINE_LEVEL: u8 = 4;
/// From this one, the tables of a chain of phases are built.
const CHAIN_LEVEL: u8 = 6;

fn refuse(fault: &str, usage: &str) -> u8 {
    report::say(format_args!("error: {fault}\n{usage}"));
    2
}

/// These programs know only the exit codes 0, 1 and 2, and that of an interruption.
fn finish(result: Result<u8>) -> u8 {
    result.unwrap_or_else(|error| match report::report(&error, None) {
        code @ (0 | report::INTERRUPTED) => code,
        _ => 1,
    })
}

pub(super) fn run(arguments: &[OsString]) -> u8 {
    if std::env::var_os("GATEWAY_INTERFACE").is_some() {
        return finish(page::serve().map(|()| 0));
    }
    let (mut describe, mut level, mut file) = (false, 4, None);
    for argument in arguments {
        let text = argument.to_string_lossy();
        if text == "-h" || text == "--help" {
            return finish(print(format_args!("{USAGE}\n{HELP}")).map(|()| 0));
        }
        let Some(flags) = text.strip_prefix('-').filter(|flags| !flags.is_empty()) else {
            if file.replace(Path::new(argument)).is_some() {
                return refuse("expected one file", USAGE);
            }
            continue;
        };
        let rest = flags.trim_start_matches('d');
        describe |= rest.len() < flags.len();
        match rest.strip_prefix('s') {
            None if rest.is_empty() => {}
            Some(digits) if !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit()) => {
                level = digits.parse::<u8>().map_or(9, |level| level.min(9));
            }
            Some(_) => return refuse("-s takes a number straight after it, as in -s6", USAGE),
            None => return refuse(&format!("unknown option {}", quote(&text)), USAGE),
        }
    }
    match file {
        Some(file) => finish(analyse(file, describe, level)),
        None => refuse("expected a group file", USAGE),
    }
}

fn analyse(file: &Path, describe: bool, level: u8) -> Result<u8> {
    let puzzle = Puzzle::read(file)?;
    let solver = Solver::new().control(watch::control());
    let group = Group::new(&puzzle).within(solver.context());
    let mut output = Output::new();
    output.line(format_args!("squares: {}", puzzle.slots()))?;
    let moves = puzzle.moves().iter().filter(|def| def.standard);
    output.line(format_args!("moves: {}", moves.count()))?;
    output.line(format_args!("symmetries: {}", group.symmetry_count()?))?;
    output.line(format_args!("order: {}", group.order()?))?;
    output.flush()?;
    let levels = group.word_statistics(METRIC, level)?;
    watch::clear();
    let average = levels.iter().fold(0.0, |sum, level| sum + level.mean);
    print(format_args!("average: {average:.1}"))?;
    for (level, number) in levels.iter().zip(1..).filter(|_| describe) {
        report::say(format_args!(
            "level {number}: square {}, {} places, average {:.1}, longest {}",
            level.slot, level.places, level.mean, level.longest
        ));
    }
    let effort = Effort {
        level,
        time: None,
        enough: None,
    };
    let goal = [puzzle.solved()];
    session(&Squares::new(&puzzle), &group, |position| {
        let route = WordProblem {
            start: position,
            goals: &goal,
            metric: METRIC,
            wildcards: 0,
        };
        let problem = Problem::new(&puzzle).metric(METRIC);
        let by_engine = (level >= ENGINE_LEVEL).then(|| {
            by_engine_or_chain(&problem, position, level >= CHAIN_LEVEL, solver.context())
        });
        let (word, other) = (
            group.short_word(&route, None, effort)?,
            by_engine.transpose()?.flatten(),
        );
        match other {
            Some(other)
                if u64::from(other.length())
                    < METRIC.length(&puzzle, &word.iter().cloned().collect())? =>
            {
                other.alg().moves()
            }
            _ => Ok(word),
        }
    })
}

/// Answers each line of standard input. A bad one gets its error in place of the answer.
fn session(
    squares: &Squares,
    group: &Group,
    solve: impl Fn(&Position) -> Result<Vec<Move>>,
) -> Result<u8> {
    let answer = |text: &str| {
        let position = squares.read(text)?;
        group.contains(&position)?;
        let word: Alg = solve(&position)?.into_iter().collect();
        if position.apply(&word)? != position.puzzle.solved() {
            return Err(Error::new(ErrorKind::Internal, "a word failed its check"));
        }
        Ok((METRIC.length(&position.puzzle, &word)?, word))
    };
    let (mut lines, mut code) = (Lines::new(io::stdin(), "standard input"), 0);
    for number in 1u64.. {
        watch::control().check()?;
        if io::stdin().is_terminal() {
            let _ = write!(io::stderr(), "position: ");
        }
        let Some(line) = watch::waiting(|| lines.next()) else {
            break;
        };
        let result = line.and_then(|line| {
            let text = line
                .split('#')
                .next()
                .unwrap_or_default()
                .trim_matches(is_blank);
            (!text.is_empty()).then(|| answer(text)).transpose()
        });
        watch::clear();
        match result {
            Ok(None) => {}
            Ok(Some((length, word))) if word.is_empty() => {
                print(format_args!("solution:\nlength: {length}"))?
            }
            Ok(Some((length, word))) => print(format_args!("solution: {word}\nlength: {length}"))?,
            Err(error) if error.kind() == ErrorKind::Cancelled || is_closed_pipe(&error) => {
                return Err(error);
            }
            Err(error) => {
                code = 1;
                print(format_args!("error: line {number}: {error}"))?;
            }
        }
    }
    Ok(code)
}

pub(super) fn run_pocket(arguments: &[OsString]) -> u8 {
    let mut write = false;
    for argument in arguments {
        match &*argument.to_string_lossy() {
            "-w" => write = true,
            "-h" | "--help" => {
                return finish(print(format_args!("{POCKET_USAGE}\n{POCKET_HELP}")).map(|()| 0));
            }
            other => return refuse(&format!("unknown argument {}", quote(other)), POCKET_USAGE),
        }
    }
    finish(pocket(write))
}

fn pocket(write: bool) -> Result<u8> {
    let puzzle = squares::classic_cube(2)?;
    let (group, goal) = (Group::new(&puzzle), [puzzle.solved()]);
    let solve = |solver: &Solver, position: &Position| {
        (group.clone().within(solver.context())).shortest_word(position, &goal, METRIC)
    };
    if !write {
        let solver = Solver::new().tables(TableFolder::none());
        return session(&Squares::new(&puzzle), &group, |position| {
            solve(&solver, position)
        });
    }
    let failed =
        |error: io::Error| Error::new(ErrorKind::Io, format!("cannot write pocket.dat: {error}"));
    // Stored as any table is, in a folder of its own, it then takes its classic name whole.
    let scratch = tempfile::tempdir_in(".").map_err(failed)?;
    let folder = TableFolder::at(scratch.path());
    solve(&Solver::new().tables(folder.clone()), &goal[0])?;
    let table = folder
        .list()?
        .pop()
        .ok_or_else(|| failed(io::ErrorKind::StorageFull.into()))?;
    let stored = scratch.path().join(format!("{}.table", table.name()));
    std::fs::rename(stored, "pocket.dat").map_err(failed)?;
    Ok(0)
}
