//! `turnwise acube`: ACube 3.1c's session.

mod input;
mod sequence;

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, IsTerminal};

use self::input::{InputLine, Question};
use crate::cli::output::Output;
use crate::cli::{report, watch};
use crate::text::Lines;
use crate::{Error, ErrorKind, Metric, Result, Solution, Solver};

const OPTIONS: &str = "\
options: q  count quarter turns
         f  count face turns (the default)
         s  count slice turns
         a  print all sequences of the best length
         o  print only sequences proven shortest";

/// The most sequences that are listed for one position, since each is remembered.
const MAX_SEQUENCES: usize = 1_000_000;

#[derive(Default)]
struct Options {
    metric: Metric,
    all: bool,
    optimal: bool,
}

impl Options {
    fn new(arguments: &[OsString]) -> Self {
        let mut options = Self::default();
        let letters: String = arguments
            .iter()
            .map(|word| word.to_string_lossy())
            .collect();
        let mut unknown = false;
        for letter in letters.chars() {
            match letter {
                'q' => options.metric = Metric::Qtm,
                'f' => options.metric = Metric::Htm,
                's' => options.metric = Metric::Stm,
                'a' => options.all = true,
                'o' => options.optimal = true,
                _ => {
                    report::say(format_args!("unknown option {letter:?}"));
                    unknown = true;
                }
            }
        }
        if unknown {
            report::say(OPTIONS);
        }
        options
    }
}

pub(super) fn run(arguments: &[OsString]) -> u8 {
    let mut session = Session {
        options: Options::new(arguments),
        output: Output::new(),
        printed: HashSet::new(),
    };
    match session.run(&Solver::new().control(watch::control())) {
        Ok(()) => 0,
        Err(error) => report::report(&error, None),
    }
}

struct Session {
    options: Options,
    output: Output,
    /// What has been printed for this position.
    printed: HashSet<sequence::Waypoints>,
}

impl Session {
    fn run(&mut self, solver: &Solver) -> Result<()> {
        let is_typed = io::stdin().is_terminal();
        let mut lines = Lines::new(io::stdin().lock(), "standard input");
        loop {
            if is_typed {
                report::say("Enter a cube, such as `~U ? ? ? ? !! -? -? -? ? !!`, or Q to quit:");
            }
            let (text, question) = match watch::waiting(|| lines.next()) {
                None => return Ok(()),
                Some(Err(error)) if error.kind() == ErrorKind::Io => return Err(error),
                Some(Err(error)) => (String::new(), Err(error)),
                Some(Ok(text)) => match input::read(&text) {
                    Ok(InputLine::Quit) => return Ok(()),
                    Ok(InputLine::Nothing) => continue,
                    Ok(InputLine::Question(question)) => (text, Ok(question)),
                    Err(error) => (text, Err(error)),
                },
            };
            self.output.line(format_args!("\n{text}"))?;
            self.output.flush()?;
            self.printed.clear();
            match question.and_then(|question| self.answer(&question, solver)) {
                Err(error) if matches!(error.kind(), ErrorKind::Io | ErrorKind::Cancelled) => {
                    return Err(error);
                }
                Err(error) => {
                    self.output.line(format_args!("Error: {error}."))?;
                    self.output.flush()?;
                    report::say(format_args!("Error: {error}."));
                }
                Ok(()) => {}
            }
        }
    }

    fn answer(&mut self, question: &Question, solver: &Solver) -> Result<()> {
        let Options {
            metric,
            all,
            optimal,
        } = self.options;
        let problem = question.problem(metric)?.optimal(optimal);
        solver.improve(&problem, &question.start, all, |found| self.print(&found))
    }

    fn print(&mut self, found: &Solution) -> Result<()> {
        let moves = found.alg.moves()?;
        let (before, moves) = moves.split_at(found.free.0);
        if self.printed.insert(sequence::waypoints(before, moves)?) {
            if self.printed.len() > MAX_SEQUENCES {
                let message =
                    "there are more than a million such sequences, which is past the limit";
                return Err(Error::new(ErrorKind::Limit, message));
            }
            let proven = self.options.optimal.then_some(self.options.metric);
            watch::clear();
            self.output.line(sequence::spell(before, moves, proven)?)?;
            self.output.flush()?;
        }
        Ok(())
    }
}
