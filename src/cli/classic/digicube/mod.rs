//! `turnwise digicube`: the scriptable cube, as a series of independent runs.

mod back;
mod console;
mod custom;
mod files;
mod help;
mod interpreter;
mod operation;
mod options;
mod script;
mod session;
mod solution;
mod wander;

use std::ffi::OsString;

use crate::cli::report::{INTERRUPTED, report};
use crate::{Error, ErrorKind, Solver};
use console::Console;
use options::{Options, Special};
use session::Session;

const PROMPT: &str = "Enter run options (X to end, H for help, I for interactive)";

/// The most memory for tables. Each new partial goal brings a few MB of them.
const MEMORY: u64 = 512 << 20;

/// Why work ends early.
#[derive(Debug)]
enum Stop {
    /// One of Digicube's error messages.
    Message(String),
    /// Ctrl-C.
    Interrupted,
    /// The user has ended the run.
    End,
    /// A fault that ends the program, such as a closed pipe.
    Fatal(Error),
}

type Flow<T = ()> = Result<T, Stop>;

impl From<&str> for Stop {
    fn from(message: &str) -> Self {
        Self::Message(message.into())
    }
}

impl From<String> for Stop {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Cancelled => Self::Interrupted,
            _ => Self::Message(format!("** Error: {error} **")),
        }
    }
}

struct Program {
    console: Console,
    solver: Solver,
    /// The exit code, which the last run to go wrong decides.
    code: u8,
}

pub(super) fn run(arguments: &[OsString]) -> u8 {
    let mut program = Program {
        console: Console::new(),
        solver: Solver::new().memory(MEMORY),
        code: 0,
    };
    let ended = match arguments {
        [] => program.run_loop(),
        _ => program.run_once(&options::from_arguments(arguments)),
    };
    match ended {
        Err(Stop::Fatal(error)) => report(&error, None),
        _ => program.code,
    }
}

impl Program {
    fn run_loop(&mut self) -> Flow {
        loop {
            self.console.line(PROMPT)?;
            let line = self.console.ask("")?;
            self.run_once(&line)?;
            self.console.line("")?;
        }
    }

    /// Makes one run and reports its errors. It fails only if the program is to end.
    fn run_once(&mut self, line: &str) -> Flow {
        let ended = match Options::read(line) {
            Ok(options) => match options.special {
                Some(Special::End) => return Err(Stop::End),
                Some(special) => self.console.line(help::text(special)),
                None => self.perform(&options),
            },
            Err(stop) => Err(stop),
        };
        self.settle(ended)?;
        let closed = self.console.close_log();
        self.settle(closed)
    }

    fn settle(&mut self, ended: Flow) -> Flow {
        match ended {
            Ok(()) | Err(Stop::End) => {}
            Err(Stop::Interrupted) => self.code = INTERRUPTED,
            Err(Stop::Message(message)) => {
                self.code = 1;
                let shown = self.console.line(&message);
                self.settle(shown)?;
            }
            Err(fatal) => return Err(fatal),
        }
        Ok(())
    }

    fn perform(&mut self, options: &Options) -> Flow {
        self.console.open_log(options)?;
        let mut session = Session::new(&mut self.console, &self.solver, options);
        match options.custom {
            Some(custom) => session.custom(custom),
            None if options.interactive => session.interact(),
            None => session.run_script(&mut script::Script::open(options)?, false),
        }
    }
}
