//! The screen, the keyboard, and the log that records both.

use std::fs::{File, OpenOptions};
use std::io::{self, IsTerminal, Stdin, Write};

use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use super::options::Options;
use super::{Flow, Stop, files};
use crate::cli::output::Output;
use crate::cli::watch;
use crate::text::Lines;
use crate::{Error, ErrorKind};

/// The columns that a line of echoed moves may fill.
const WIDTH: usize = 78;

enum Keyboard {
    Terminal(Box<DefaultEditor>),
    Piped(Lines<Stdin>),
}

impl Keyboard {
    fn new() -> Self {
        let config = Config::builder()
            .auto_add_history(true)
            .behavior(Behavior::PreferTerm);
        let editor = || DefaultEditor::with_config(config.build()).ok();
        match io::stdin().is_terminal().then(editor).flatten() {
            Some(editor) => Self::Terminal(Box::new(editor)),
            None => Self::Piped(Lines::new(io::stdin(), "standard input")),
        }
    }
}

struct Log {
    name: String,
    /// `None` until it is needed, so that a run with K creates nothing.
    file: Option<File>,
}

impl Log {
    fn file(&mut self) -> Flow<&mut File> {
        let open = || {
            OpenOptions::new()
                .create(true)
                .append(true)
                .open(files::locate(&self.name))
        };
        let file = self.file.take().map_or_else(open, Ok);
        let file = file.map_err(|error| format!("Cannot create {}\n  {error}", self.name))?;
        Ok(self.file.insert(file))
    }

    /// Options may name any file, and the input file must never be written to.
    fn open(options: &Options) -> Flow<Self> {
        let name = options.output.clone();
        let path = files::locate(&name);
        let input = files::locate(&options.input).canonicalize();
        if path
            .canonicalize()
            .is_ok_and(|log| input.is_ok_and(|input| input == log))
        {
            return Err(format!("Cannot create {name}\n  it is the input file").into());
        }
        if options.new_log {
            File::create(path).map_err(|error| format!("Cannot create {name}\n  {error}"))?;
        }
        let mut log = Self { name, file: None };
        if !options.settings.no_log {
            log.file()?;
        }
        Ok(log)
    }
}

/// Every line is written through at once, so that the log keeps step with the screen.
pub(super) struct Console {
    output: Output,
    keyboard: Option<Keyboard>,
    log: Option<Log>,
    /// Whether the log is left out for now.
    pub(super) no_log: bool,
    /// Echoed moves that have not filled a line yet.
    pending: String,
}

impl Console {
    pub(super) fn new() -> Self {
        Self {
            output: Output::new(),
            keyboard: None,
            log: None,
            no_log: false,
            pending: String::new(),
        }
    }

    pub(super) fn open_log(&mut self, options: &Options) -> Flow {
        self.log = Some(Log::open(options)?);
        self.no_log = options.settings.no_log;
        Ok(())
    }

    /// Ends a run's output, with a reminder if the log has grown large.
    pub(super) fn close_log(&mut self) -> Flow {
        self.end_words()?;
        let Some(log) = self.log.take() else {
            return Ok(());
        };
        let bytes = files::locate(&log.name)
            .metadata()
            .map_or(0, |file| file.len());
        match bytes.saturating_sub(1) >> 20 {
            0 => Ok(()),
            size => self.line(&format!("Reminder: {} is over {size} MB", log.name)),
        }
    }

    fn show(&mut self, text: &str) -> Flow {
        watch::clear();
        let shown = self.output.text(text).and_then(|()| self.output.flush());
        shown.map_err(Stop::Fatal)
    }

    fn record(&mut self, text: &str) -> Flow {
        let Some(mut log) = self.log.take_if(|_| !self.no_log) else {
            return Ok(());
        };
        // A log that fails stays closed, or the message about it would fail too.
        let written = log.file()?.write_all(text.as_bytes());
        written.map_err(|error| format!("Cannot write {}\n  {error}", log.name))?;
        self.log = Some(log);
        Ok(())
    }

    /// Displays one line or several.
    pub(super) fn line(&mut self, text: &str) -> Flow {
        self.end_words()?;
        let text = format!("{text}\n");
        self.show(&text)?;
        self.record(&text)
    }

    /// Displays `word` on the same line as those before it, as far as they fit.
    pub(super) fn word(&mut self, word: &str) -> Flow {
        if self.pending.len() + word.len() >= WIDTH {
            self.end_words()?;
        }
        self.pending += if self.pending.is_empty() { "" } else { " " };
        self.pending += word;
        Ok(())
    }

    pub(super) fn end_words(&mut self) -> Flow {
        match std::mem::take(&mut self.pending) {
            words if words.is_empty() => Ok(()),
            words => self.line(&words),
        }
    }

    /// Reads a line. The end of the input ends the run, and Ctrl-C drops what has been typed.
    pub(super) fn ask(&mut self, prompt: &str) -> Flow<String> {
        self.end_words()?;
        if matches!(
            self.keyboard.get_or_insert_with(Keyboard::new),
            Keyboard::Piped(_)
        ) {
            self.show(prompt)?;
        }
        let (answer, unseen) = match self.keyboard.get_or_insert_with(Keyboard::new) {
            Keyboard::Piped(lines) => (lines.next().transpose(), Some("")),
            Keyboard::Terminal(editor) => {
                let redirected = !io::stdout().is_terminal();
                (edit(editor, prompt), redirected.then_some(prompt))
            }
        };
        let answer = answer.map_err(Stop::Fatal)?;
        let typed = answer.as_deref().unwrap_or_default();
        if let Some(prompt) = unseen {
            self.show(&format!("{prompt}{typed}\n"))?;
        }
        self.record(&format!("{prompt}{typed}\n"))?;
        answer.ok_or(Stop::End)
    }
}

fn edit(editor: &mut DefaultEditor, prompt: &str) -> crate::Result<Option<String>> {
    loop {
        return match editor.readline(prompt) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => Ok(None),
            Err(error) => Err(Error::new(
                ErrorKind::Io,
                format!("cannot read the keyboard: {error}"),
            )),
        };
    }
}
