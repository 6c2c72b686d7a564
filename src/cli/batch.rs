//! Positions in and results out: one from the arguments, or a batch of any length.
//!
//! A batch goes in chunks of whatever has arrived. The workers read, answer and format, and the one
//! that finishes the next line in order writes it, so slow answers appear as they come.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use super::options::input_text;
use super::output::{Output, is_screen, print};
use super::report::{INTERRUPTED, exit_code, note, report};
use super::watch;
use crate::api::{Ahead, MILESTONES, error_json, failure_json};
use crate::runtime::{lock, wait_while};
use crate::text::cannot_read;
use crate::{Batch, BatchEntry, Column, Control, Error, ErrorKind, PositionReader, Result};
use crate::{Shard, Solver};

const CHUNK_LINES: usize = 8192;
const CHUNK_BYTES: usize = 4 << 20;

/// A line that grows past this waits for its turn, and is then written as it is made.
const LONG_LINE: usize = 64 << 10;

/// An answer that took this long is worth a write of its own.
const SLOW: Duration = Duration::from_millis(5);

#[derive(clap::Args)]
pub(super) struct Input {
    /// Moves, stickers in any symbols, Reid's 20 pieces, or a Twizzle link [default: standard input]
    #[arg(conflicts_with = "batch")]
    position: Vec<String>,
    /// Read many positions (- is standard input): one a line, a table, a timer's export or a
    /// scramble file; and print one result a line
    #[arg(long, value_name = "FILE")]
    pub(super) batch: Option<PathBuf>,
    /// The column of a batch's table that holds the positions [default: the one that can]
    #[arg(
        long,
        value_name = "NAME|N",
        requires = "batch",
        conflicts_with = "position"
    )]
    column: Option<Column>,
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
        reader: &PositionReader,
        solver: &Solver,
        work: impl Fn(&str) -> Result<String> + Sync,
    ) -> Result<u8> {
        match &self.batch {
            Some(path) => self.each_line(path, reader, solver, |_| Ok(()), |_, text, _| work(text)),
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
                print(failure_json(Some(text.into()), &error))?;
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

    /// Answers each position in the file at `path` with a line: what `work` sends ahead, and then
    /// what it returns. `prepare` hears how many positions to expect.
    pub(super) fn each_line(
        &self,
        path: &Path,
        reader: &PositionReader,
        solver: &Solver,
        prepare: impl Fn(u64) -> Result<()>,
        work: impl Fn(&Solver, &str, Ahead) -> Result<String> + Sync,
    ) -> Result<u8> {
        let mut source = BatchSource::open(path, reader, self)?;
        prepare(source.expected.unwrap_or(1))?;
        let bar = source.expected.filter(|_| !is_screen(&io::stdout()));
        let control = solver.context().control;
        let queue = Queue {
            sink: Mutex::new(Sink::new()),
            turn: Condvar::new(),
            control,
        };
        let sink = || lock(&queue.sink);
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
            let chunk = source.chunk()?;
            source.batch.take_notes().into_iter().for_each(note);
            let Some(chunk) = chunk else { break };
            sink().start(chunk.len());
            solver.for_batch().map(&chunk, |solver, (index, entry)| {
                let start = Instant::now();
                let mut line = BatchLine::new(*index);
                let mut ahead = |piece: &str| queue.extend(&mut line, piece);
                let text = control.check().and(entry.text());
                match text.and_then(|text| work(solver, text, &mut ahead)) {
                    Ok(end) => line.end(end),
                    Err(error) if error.kind() == ErrorKind::Cancelled => return,
                    Err(error) => line.fail(self.error_line(entry, &error), exit_code(&error)),
                }
                let slow = start.elapsed() > SLOW;
                queue.put(line, slow);
                if slow {
                    progress(first + *index as u64 * self.shard.map_or(1, |it| it.count().into()));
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

    fn error_line(&self, entry: &BatchEntry, error: &Error) -> String {
        if self.json {
            let input = entry.text().unwrap_or_default();
            return json!({"input": input, "line": entry.line(), "error": error_json(error)})
                .to_string();
        }
        format!(
            "error: line {}: {}",
            entry.line(),
            error.message().replace('\n', " ")
        )
    }
}

struct BatchSource {
    batch: Batch<Box<dyn Read>>,
    shard: Option<Shard>,
    /// About how many positions a file has, in all shares. Nobody knows that of a pipe.
    expected: Option<u64>,
    positions: u64,
}

impl BatchSource {
    fn open(path: &Path, reader: &PositionReader, input: &Input) -> Result<Self> {
        let length = |file: &File| {
            file.metadata()
                .ok()
                .filter(|data| data.is_file())
                .map(|data| data.len())
        };
        let (source, name, length): (Box<dyn Read>, String, _) = if path == Path::new("-") {
            let length = standard_input().ok().as_ref().and_then(length);
            (Box::new(io::stdin()), "standard input".into(), length)
        } else {
            let name = path.display().to_string();
            let file = File::open(path).map_err(|error| cannot_read(&name, &error))?;
            let length = length(&file);
            (Box::new(file), name, length)
        };
        let mut batch = Batch::named(reader, source, &name);
        if let Some(column) = &input.column {
            batch = batch.column(column.clone());
        }
        if length.is_some() {
            batch = batch.whole();
        }
        Ok(Self {
            expected: length.map(|length| batch.estimate(length)).transpose()?,
            batch,
            shard: input.shard,
            positions: 0,
        })
    }

    /// A pipe does not say how long it is, so the solver hears again when it gets this far.
    fn at_milestone(&self) -> bool {
        self.expected.is_none() && MILESTONES.contains(&self.positions)
    }

    /// Waits for a position, and takes those after it that have arrived, each with its place among
    /// them. `None` at the end.
    fn chunk(&mut self) -> Result<Option<Vec<(usize, BatchEntry)>>> {
        let (mut chunk, mut bytes, first) = (Vec::new(), 0, self.positions);
        while chunk.len() < CHUNK_LINES && bytes < CHUNK_BYTES {
            let may_wait = self.expected.is_none() && !self.batch.is_ready();
            if self.positions > first && (may_wait || self.at_milestone()) {
                break;
            }
            let entry = match may_wait {
                true => watch::waiting(|| self.batch.next()),
                false => self.batch.next(),
            };
            let Some(entry) = entry.transpose()? else {
                break;
            };
            if self.shard.is_none_or(|shard| shard.has(self.positions)) {
                bytes += entry.text().map_or(0, str::len);
                chunk.push((chunk.len(), entry));
            }
            self.positions += 1;
        }
        Ok((self.positions > first).then_some(chunk))
    }
}

/// Whether the positions at `path` arrive over time, so that a program may be waiting for each answer.
pub(super) fn is_pipe(path: &Path) -> bool {
    let metadata = match path == Path::new("-") {
        true => standard_input().and_then(|file| file.metadata()),
        false => path.metadata(),
    };
    !metadata.is_ok_and(|data| data.is_file())
}

/// Standard input as a file, to ask whether it is one.
fn standard_input() -> io::Result<File> {
    #[cfg(unix)]
    let owned = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    owned.map(File::from)
}

/// The result for one position.
#[derive(Clone)]
struct BatchLine {
    /// Its place in its chunk.
    index: usize,
    /// What has not been written yet.
    text: String,
    is_begun: bool,
    code: u8,
}

impl BatchLine {
    fn new(index: usize) -> Self {
        Self {
            index,
            text: String::new(),
            is_begun: false,
            code: 0,
        }
    }

    fn end(&mut self, rest: String) {
        match self.text.is_empty() {
            true => self.text = rest,
            false => self.text += &rest,
        }
    }

    /// What has been written cannot be taken back, so the error then has a line of its own.
    fn fail(&mut self, error: String, code: u8) {
        self.text = if self.is_begun {
            format!("\n{error}")
        } else {
            error
        };
        self.code = code;
    }
}

/// The workers' way to the output.
struct Queue<'a> {
    sink: Mutex<Sink>,
    /// Signalled when lines have been written, if a long one is waiting.
    turn: Condvar,
    control: &'a Control,
}

impl Queue<'_> {
    fn extend(&self, line: &mut BatchLine, piece: &str) -> Result<()> {
        line.text += piece;
        if line.text.len() < LONG_LINE {
            return Ok(());
        }
        let mut sink = lock(&self.sink);
        sink.has_long_lines = true;
        let mut sink = wait_while(&self.turn, sink, self.control, |it| it.next < line.index)?;
        line.is_begun = true;
        let written = sink.output.text(&std::mem::take(&mut line.text));
        sink.heed(written);
        self.control.check()
    }

    fn put(&self, line: BatchLine, flush: bool) {
        let mut sink = lock(&self.sink);
        sink.put(line, flush);
        if sink.has_long_lines {
            self.turn.notify_all();
        }
    }
}

/// Puts the lines of a chunk back in order.
struct Sink {
    output: Output,
    /// Lines that are waiting for earlier ones.
    lines: Vec<Option<BatchLine>>,
    has_long_lines: bool,
    next: usize,
    code: u8,
    failure: Option<Error>,
}

impl Sink {
    fn new() -> Self {
        Self {
            output: Output::new(),
            lines: Vec::new(),
            has_long_lines: false,
            next: 0,
            code: 0,
            failure: None,
        }
    }

    fn start(&mut self, count: usize) {
        self.lines = vec![None; count];
        self.next = 0;
    }

    fn put(&mut self, line: BatchLine, flush: bool) {
        let index = line.index;
        self.lines[index] = Some(line);
        if self.failure.is_none() {
            let written = self.write(flush);
            self.heed(written);
        }
    }

    fn heed(&mut self, written: Result<()>) {
        if let Err(error) = written {
            self.failure.get_or_insert(error);
            // Nobody will read the rest.
            watch::interrupt().cancel();
        }
    }

    fn write(&mut self, flush: bool) -> Result<()> {
        while let Some(BatchLine { text, code, .. }) =
            self.lines.get_mut(self.next).and_then(Option::take)
        {
            self.output.line(text)?;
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
