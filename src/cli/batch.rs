//! Positions in and results out: one from the arguments, or a batch of any length.
//!
//! A batch goes in chunks of whatever has arrived. The workers read, answer and format, and the one
//! that finishes the next line in order writes it, so slow answers appear as they come.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde_json::json;

use super::options::{Resources, input_text};
use super::output::{Output, is_screen, print};
use super::report::{INTERRUPTED, exit_code, note, report};
use super::request::error_json;
use super::units::Shard;
use super::watch;
use crate::text::{Lines, cannot_read, is_blank};
use crate::{Error, ErrorKind, Result, Solver};

const CHUNK_LINES: usize = 8192;
const CHUNK_BYTES: usize = 4 << 20;

/// A pipe does not say how long it is, so the solver hears again when it gets this far. The places
/// are fixed, so that answers do not depend on when the lines arrive.
const MILESTONES: [u64; 4] = [100, 1_000, 10_000, 100_000];

/// An answer that took this long is worth a write of its own.
const SLOW: Duration = Duration::from_millis(5);

#[derive(clap::Args)]
pub(super) struct Input {
    /// Moves, 54 stickers in any six symbols, or Reid's 20 pieces [default: standard input]
    #[arg(conflicts_with = "batch")]
    position: Vec<String>,
    /// Read one position a line (- is standard input), and print one result a line
    #[arg(long, value_name = "FILE")]
    pub(super) batch: Option<PathBuf>,
    /// Do only share I (from 1) of N of a batch or of one deep search
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,
    /// Print one JSON object a line
    #[arg(long)]
    pub(super) json: bool,
}

impl Input {
    /// Answers the position or the batch with `work`, which needs no tables.
    pub(super) fn answer(
        &self,
        resources: &Resources,
        work: impl Fn(&str) -> Result<String> + Sync,
    ) -> Result<u8> {
        match &self.batch {
            Some(path) => {
                self.each_line(path, &resources.solver(), |_| Ok(()), |_, text| work(text))
            }
            None if self.shard.is_some() => Err(Error::usage("--shard needs --batch")),
            None => self.single(|text| print(work(text)?)),
        }
    }

    /// Answers the one position with `work`, which prints the result.
    pub(super) fn single(&self, work: impl FnOnce(&str) -> Result<()>) -> Result<u8> {
        let (text, outcome) = match input_text(&self.position) {
            Ok(text) => {
                let outcome = work(&text);
                (text, outcome)
            }
            Err(error) => (String::new(), Err(error)),
        };
        watch::clear();
        match outcome {
            Ok(()) => Ok(0),
            Err(error) if self.json && error.kind() != ErrorKind::Io => {
                print(json!({"input": text, "error": error_json(&error)}))?;
                Ok(exit_code(&error))
            }
            Err(error) => {
                let code = report(&error, Some(&text));
                if matches!(&self.position[..], [word] if Path::new(word).is_file()) {
                    note("that is the name of a file; read it with --batch FILE, or with < FILE");
                }
                Ok(code)
            }
        }
    }

    /// Answers each line of the file at `path` with the line that `work` gives. `prepare` hears
    /// how many positions to expect.
    pub(super) fn each_line(
        &self,
        path: &Path,
        solver: &Solver,
        prepare: impl Fn(u64) -> Result<()>,
        work: impl Fn(&Solver, &str) -> Result<String> + Sync,
    ) -> Result<u8> {
        let mut source = Source::open(path, self.shard)?;
        prepare(source.expected.unwrap_or(1))?;
        let bar = source.expected.filter(|_| !is_screen(&io::stdout()));
        let sink = Mutex::new(Sink::new());
        let sink = || sink.lock().unwrap_or_else(PoisonError::into_inner);
        let control = solver.context().control;
        let progress = |done: u64| {
            if let Some(total) = bar {
                control.step("answering", done, total.max(done + 1));
            }
        };
        while !control.is_cancelled() {
            if source.at_milestone() {
                prepare(source.positions)?;
            }
            let first = source.positions;
            let Some(chunk) = source.chunk()? else { break };
            sink().start(chunk.len());
            solver.map(&chunk, |solver, entry| {
                let start = Instant::now();
                let text = entry.text.as_deref().map_err(Error::clone);
                let outcome = control
                    .check()
                    .and(text)
                    .and_then(|text| work(solver, text));
                let line = match outcome {
                    Ok(line) => (line, 0),
                    Err(error) if error.kind() == ErrorKind::Cancelled => return,
                    Err(error) => (self.error_line(entry, &error), exit_code(&error)),
                };
                let slow = start.elapsed() > SLOW;
                sink().put(entry.index, line, slow);
                if slow {
                    progress(first + entry.index as u64 * self.shard.map_or(1, |s| s.count.into()));
                }
            });
            sink().flush()?;
            progress(source.positions);
        }
        Ok(if control.is_cancelled() {
            INTERRUPTED
        } else {
            sink().code
        })
    }

    fn error_line(&self, entry: &Entry, error: &Error) -> String {
        if self.json {
            let input = entry.text.as_deref().unwrap_or_default();
            return json!({"input": input, "line": entry.line, "error": error_json(error)})
                .to_string();
        }
        format!(
            "error: line {}: {}",
            entry.line,
            error.message().replace('\n', " ")
        )
    }
}

struct Entry {
    /// Its place in its chunk.
    index: usize,
    line: u64,
    text: Result<String>,
}

struct Source {
    lines: Lines<Box<dyn Read>>,
    shard: Option<Shard>,
    /// About how many positions a file has, in all shares. Nobody knows that of a pipe.
    expected: Option<u64>,
    line: u64,
    positions: u64,
}

impl Source {
    fn open(path: &Path, shard: Option<Shard>) -> Result<Self> {
        let length = |file: &File| {
            file.metadata()
                .ok()
                .filter(|data| data.is_file())
                .map(|data| data.len())
        };
        let (mut lines, length) = if path == Path::new("-") {
            let length = standard_input().ok().as_ref().and_then(length);
            (
                Lines::<Box<dyn Read>>::new(Box::new(io::stdin()), "standard input"),
                length,
            )
        } else {
            let name = path.display().to_string();
            let file = File::open(path).map_err(|error| cannot_read(&name, &error))?;
            let length = length(&file);
            (Lines::<Box<dyn Read>>::new(Box::new(file), &name), length)
        };
        let expected = length.map(|length| lines.estimate(length)).transpose()?;
        Ok(Self {
            lines,
            shard,
            expected,
            line: 0,
            positions: 0,
        })
    }

    fn at_milestone(&self) -> bool {
        self.expected.is_none() && MILESTONES.contains(&self.positions)
    }

    /// Waits for a position, and takes those after it that have arrived. `None` at the end.
    fn chunk(&mut self) -> Result<Option<Vec<Entry>>> {
        let (mut chunk, mut bytes, first) = (Vec::new(), 0, self.positions);
        while chunk.len() < CHUNK_LINES && bytes < CHUNK_BYTES {
            let may_wait = self.expected.is_none() && !self.lines.is_ready();
            if self.positions > first && (may_wait || self.at_milestone()) {
                break;
            }
            let text = match may_wait {
                true => watch::waiting(|| self.lines.next()),
                false => self.lines.next(),
            };
            self.line += 1;
            match text {
                None => break,
                Some(Err(error)) if error.kind() == ErrorKind::Io => return Err(error),
                Some(Ok(text)) if is_skipped(&text) => {}
                Some(text) => {
                    if self.shard.is_none_or(|shard| shard.has(self.positions)) {
                        bytes += text.as_ref().map_or(0, String::len);
                        chunk.push(Entry {
                            index: chunk.len(),
                            line: self.line,
                            text,
                        });
                    }
                    self.positions += 1;
                }
            }
        }
        Ok((self.positions > first).then_some(chunk))
    }
}

/// Standard input as a file, to ask whether it is one.
fn standard_input() -> io::Result<File> {
    #[cfg(unix)]
    let owned = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    owned.map(File::from)
}

/// A comment, a blank line, or a spreadsheet's empty row.
fn is_skipped(line: &str) -> bool {
    let line = line.trim_start_matches(|c| is_blank(c) || c == ',' || c == ';');
    line.is_empty() || line.starts_with('#') || line.starts_with("//")
}

/// Puts the lines of a chunk back in order.
struct Sink {
    output: Output,
    /// Lines that are waiting for earlier ones, with their exit codes.
    lines: Vec<Option<(String, u8)>>,
    next: usize,
    code: u8,
    failure: Option<Error>,
}

impl Sink {
    fn new() -> Self {
        Self {
            output: Output::new(),
            lines: Vec::new(),
            next: 0,
            code: 0,
            failure: None,
        }
    }

    fn start(&mut self, count: usize) {
        self.lines = vec![None; count];
        self.next = 0;
    }

    fn put(&mut self, index: usize, line: (String, u8), flush: bool) {
        self.lines[index] = Some(line);
        if self.failure.is_none()
            && let Err(error) = self.write(flush)
        {
            self.failure = Some(error);
            // Nobody will read the rest.
            watch::interrupt().cancel();
        }
    }

    fn write(&mut self, flush: bool) -> Result<()> {
        while let Some((line, code)) = self.lines.get_mut(self.next).and_then(Option::take) {
            self.output.line(line)?;
            self.next += 1;
            // Bad input outranks a position with no solution.
            if code != 0 && self.code != 1 {
                self.code = code;
            }
        }
        if flush { self.output.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        self.failure.take().map_or_else(|| self.output.flush(), Err)
    }
}
