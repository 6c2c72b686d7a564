//! From lines to entries: what is passed over, and what runs on for several lines.

use std::collections::VecDeque;

use serde_json::Value;

use super::cells::Outline;
use super::rows::{self, Rows};
use super::table::{Row, Table};
use super::{BatchEntry, Column, event};
use crate::notation::reader::json;
use crate::text::{MAX_POSITION, is_blank, not_text, quote, too_long};
use crate::{Error, ErrorKind, Form, PositionReader, Result};

/// The most lines in a quoted cell. A quote that is still open after them was a slip.
const MAX_QUOTED_LINES: usize = 64;

/// The most lines that one position's stickers take, with their labels and borders.
const MAX_ROWS: u64 = 64;

/// What ksolve's scramble files may say of its own search.
const KSOLVE_SETTINGS: [&str; 5] = ["MaxDepth", "Slack", "QTM", "HTM", "MoveLimits"];

/// What several lines make together.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MultiLine {
    /// From twsearch's or ksolve's `Scramble` to its `End`.
    Block,
    /// A row with line ends in a quoted cell.
    Quoted,
    /// An indented JSON object, from its `{` to its `}`.
    Object,
    /// A net, up to a blank line.
    Paragraph,
    /// A cube's net in a pipe, known by its indented first row, up to its last.
    Net,
    /// Lines that may be the rows or faces of one position, and otherwise are read one by one.
    Rows,
    /// The averages at the top of csTimer's export.
    Summary,
    /// One of its numbered solves, up to the next. A Megaminx's scramble has seven lines.
    Solve,
}

struct Open {
    kind: MultiLine,
    line: u64,
    text: String,
}

/// What the line before was, where that bears on the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    Other,
    /// The last of a position's rows.
    Rows,
    LoneFace,
    MegaminxLine,
}

pub(super) struct Splitter {
    pub(super) found: VecDeque<Result<BatchEntry>>,
    reader: PositionReader,
    table: Table,
    open: Option<Open>,
    /// A line that is a header if a row follows it, and otherwise a bad position.
    likely_header: Option<BatchEntry>,
    /// The lines above a header.
    titles: u64,
    in_paragraphs: bool,
    /// Whether no line has to be answered before the next arrives.
    is_whole: bool,
    has_entries: bool,
    previous: Previous,
    /// Whether the lines in hand looked like rows and were not, so that the next are not tried.
    in_scrambles: bool,
    /// The outline of the first line of the last position that came in rows.
    first_row: Option<String>,
    notes: Vec<String>,
    noted: Vec<&'static str>,
}

/// A comment, a blank line, a spreadsheet's empty row, Markdown's rule or fence, or the bracket of
/// a JSON list.
fn is_skipped(line: &str) -> bool {
    let line = line.trim_start_matches(|c| is_blank(c) || c == ',' || c == ';');
    let is_rule =
        || line.contains("---") && line.chars().all(|c| "|-:+ ".contains(c)) && line.contains('|');
    let is_empty_row = || {
        line.len() > 2
            && line
                .split([',', ';', '\t'])
                .all(|cell| matches!(cell, "" | "\"\""))
    };
    let is_language = |rest: &str| rest.trim_end().chars().all(|c| c.is_ascii_lowercase());
    line.is_empty()
        || line.strip_prefix("```").is_some_and(is_language)
        || line.starts_with('#')
        || line.starts_with("//")
        || matches!(line.trim_end(), "[" | "]" | "sep=;" | "sep=,")
        || line.starts_with(['|', '-', '+']) && is_rule()
        || line.starts_with("\"\"") && is_empty_row()
}

fn first_word(line: &str) -> &str {
    line.trim_start_matches(is_blank)
        .split(is_blank)
        .next()
        .unwrap_or_default()
}

fn starts_block(line: &str) -> bool {
    let heads = [
        "Scramble",
        "ScrambleState",
        "ScrambleAlg",
        "RandomScramble",
        "MoveLimits",
    ];
    let line = line.trim_start_matches(is_blank);
    (heads.iter()).any(|&head| line.starts_with(head) && first_word(line) == head)
}

/// How many stickers `line` has, if it is nothing but single symbols.
fn net_row(line: &str) -> Option<usize> {
    let counted = |count: usize, word: &str| word.chars().nth(1).is_none().then_some(count + 1);
    (line.split_whitespace().try_fold(0, counted)).filter(|&count| count > 0)
}

fn is_numbered(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < line.len() && rest.starts_with(". ")
}

impl Splitter {
    pub(super) fn new(reader: &PositionReader) -> Self {
        Self {
            found: VecDeque::new(),
            reader: reader.clone(),
            table: Table::new(reader),
            open: None,
            likely_header: None,
            titles: 0,
            in_paragraphs: false,
            is_whole: false,
            has_entries: false,
            previous: Previous::Other,
            in_scrambles: false,
            first_row: None,
            notes: Vec::new(),
            noted: Vec::new(),
        }
    }

    pub(super) fn choose(&mut self, column: Column) {
        self.table.chosen = Some(column);
    }

    pub(super) fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// Looks at the first lines of a source that is all there, before they are pushed.
    pub(super) fn preview(&mut self, lines: &[&str]) {
        self.is_whole = true;
        let kept = lines.iter().map(|&line| {
            if is_skipped(line) || line.contains('\0') {
                ""
            } else {
                line
            }
        });
        let kept: Vec<&str> = kept.collect();
        let paragraph = kept
            .split(|line| line.is_empty())
            .find(|lines| !lines.is_empty());
        if let Some(lines) = paragraph.filter(|lines| lines.len() > 1 && !starts_block(lines[0])) {
            let text = lines.join("\n");
            self.in_paragraphs = self.reader.form_of(&text) == Some(Form::Facelets)
                && self.reader.is_stickers(&text)
                && self.reader.read(&text).is_ok();
        }
        if !kept
            .iter()
            .any(|line| starts_block(line) && line.trim() != "Scramble")
        {
            self.titles = self.table.preview(&kept) as u64;
        }
    }

    pub(super) fn push(&mut self, line: u64, text: String) {
        if text.contains('\0') {
            return self.push_fault(line, not_text("the line"));
        }
        match self.open.take() {
            Some(open) => self.extend(open, line, text),
            None if line <= self.titles || is_skipped(&text) => self.in_scrambles = false,
            None if self.previous == Previous::Rows && rows::is_border(&text) => {}
            None if self.starts_rows(&text) => {
                let kind = MultiLine::Rows;
                self.open = Some(Open { kind, line, text });
            }
            None => self.start(line, text),
        }
    }

    /// Whether to see what follows `text` before reading it.
    fn starts_rows(&mut self, text: &str) -> bool {
        let may_be_row = rows::may_be_row(text);
        self.in_scrambles &= may_be_row && !text.starts_with(is_blank);
        may_be_row
            && !self.in_scrambles
            && !self.in_paragraphs
            && self.takes_lines_whole()
            && (self.is_whole || !self.starts_net(text))
            && rows::may_be_first(&self.reader, text)
    }

    fn takes_lines_whole(&self) -> bool {
        self.reader.detects()
            && self.table.chosen.is_none()
            && !self.table.has_header()
            && !self.table.has_column()
    }

    /// Whether lines are held that a co-process may be waiting to have answered. Those that start
    /// as the last net did are waited for.
    pub(super) fn holds_back(&self) -> bool {
        let is_in_doubt = |open: &Open| {
            let first = || open.text.lines().next().map(rows::outline);
            open.kind == MultiLine::Rows && first() != self.first_row
        };
        !self.is_whole && self.open.as_ref().is_some_and(is_in_doubt)
    }

    /// Reads the lines that are held, without waiting for more.
    pub(super) fn release(&mut self) {
        while let Some(open) = self.open.take_if(|open| open.kind == MultiLine::Rows) {
            self.close(open);
        }
        self.in_scrambles = false;
    }

    fn emit_rows(&mut self, open: Open) {
        self.doubt_header();
        self.first_row = open.text.lines().next().map(rows::outline);
        self.previous = Previous::Rows;
        self.emit(open.line, Ok(open.text));
    }

    /// Ends lines that are not all of a position's stickers.
    fn close_rows(&mut self, open: Open) {
        if rows::judge(&self.reader, &open.text) == Rows::Part {
            return self.emit_rows(open);
        }
        let mut lines = (open.line..).zip(open.text.split('\n').map(String::from));
        if let Some((line, text)) = lines.next() {
            // After a title, the rows may start on the next line.
            self.in_scrambles = !self.table.is_text(&text);
            self.start(line, text);
        }
        lines.for_each(|(line, text)| self.push(line, text));
    }

    /// A line that could not be had.
    pub(super) fn push_fault(&mut self, line: u64, error: Error) {
        self.finish();
        self.emit(line, Err(error));
    }

    pub(super) fn finish(&mut self) {
        while let Some(open) = self.open.take() {
            self.close(open);
        }
        self.doubt_header();
    }

    fn emit(&mut self, line: u64, text: Result<String>) {
        self.has_entries = true;
        self.found.push_back(Ok(BatchEntry { line, text }));
    }

    fn start(&mut self, line: u64, text: String) {
        let kind = if self.in_paragraphs {
            MultiLine::Paragraph
        } else if starts_block(&text) && !self.table.has_header() && !self.table.has_column() {
            MultiLine::Block
        } else if self.starts_export(&text) && !self.table.has_header() {
            MultiLine::Summary
        } else if self.is_whole && text.trim() == "{" {
            MultiLine::Object
        } else if !self.is_whole && self.starts_net(&text) {
            MultiLine::Net
        } else if let Some(items) = self.listed_positions(&text) {
            return items.into_iter().for_each(|item| self.item(line, item));
        } else if text.contains('"') && self.has_open_quote(&text) {
            MultiLine::Quoted
        } else if text.starts_with("{\"session") && self.sessions(line, &text)
            || self.is_setting(line, &text)
        {
            return;
        } else {
            return self.row(line, text);
        };
        self.open = Some(Open { kind, line, text });
    }

    fn cube_size(&self) -> Option<usize> {
        (self.reader.puzzle().cube_size()).map(|size| size as usize)
    }

    /// Whether `text` is the top row of a cube's net, indented as `show` draws it. Nothing less exact
    /// may hold back an answer that a co-process is waiting for.
    fn starts_net(&self, text: &str) -> bool {
        let row = text.trim_start_matches(' ');
        let is_top = |size: usize| text.len() - row.len() == 2 * size && net_row(row) == Some(size);
        self.reader.detects() && self.cube_size().is_some_and(is_top)
    }

    /// Whether `text` has as many rows as the cube's net.
    fn fills_net(&self, text: &str) -> bool {
        let rows = self.cube_size().map(|size| 3 * size);
        rows == Some(text.lines().count())
    }

    /// The items of a JSON list of positions. A list of one position's moves, stickers or faces is
    /// not that.
    fn listed_positions(&self, text: &str) -> Option<Vec<Value>> {
        let text = Some(text.trim_start()).filter(|text| text.starts_with('['))?;
        let items: Vec<Value> = serde_json::from_str(text).ok()?;
        let is_unreadable = |error: Error| error.kind() == ErrorKind::Syntax;
        let are_positions = match items.first()? {
            Value::Object(_) => true,
            Value::String(first) if self.reader.is_stickers(first) => true,
            Value::String(first) => {
                !self.table.is_text(first) && self.reader.read(text).is_err_and(is_unreadable)
            }
            _ => false,
        };
        are_positions.then_some(items)
    }

    /// An item of such a list. Only an object has columns.
    fn item(&mut self, line: u64, item: Value) {
        match item {
            Value::Object(_) => self.row(line, item.to_string()),
            _ => self.emit(line, Ok(json::text_of(&item).into())),
        }
    }

    /// `Generated By csTimer on 2024-03-09`, in any language.
    fn starts_export(&self, text: &str) -> bool {
        text.contains("csTimer")
            && !text.contains(['\t', ';', ',', '"'])
            && self.table.is_text(text)
    }

    /// A quote that opens a line may be a slip, and a co-process would wait for ever to be told.
    fn has_open_quote(&self, text: &str) -> bool {
        let outline = Outline::of(text);
        outline.is_open
            && (self.is_whole || self.table.has_header() || !outline.delimiters.is_empty())
    }

    fn extend(&mut self, mut open: Open, line: u64, text: String) {
        let is_over = match open.kind {
            MultiLine::Block => starts_block(&text) || self.is_false_start(&open, &text),
            MultiLine::Quoted => line - open.line >= MAX_QUOTED_LINES as u64,
            MultiLine::Object => false,
            MultiLine::Net => net_row(&text).is_none(),
            MultiLine::Rows => {
                line - open.line >= MAX_ROWS
                    || open.text.len() + text.len() >= MAX_POSITION
                    || !is_skipped(&text) && !rows::may_be_row(&text)
                    || text.trim().is_empty() && self.ends_at_blank(&open.text)
            }
            MultiLine::Paragraph => text.chars().all(|c| is_blank(c) || c == ',' || c == ';'),
            MultiLine::Summary | MultiLine::Solve if is_numbered(&text) => {
                if open.kind == MultiLine::Solve {
                    self.close(open);
                }
                let kind = MultiLine::Solve;
                return self.open = Some(Open { kind, line, text });
            }
            MultiLine::Summary => return self.open = Some(open),
            MultiLine::Solve => self.starts_export(&text),
        };
        if is_over {
            self.close(open);
            return self.push(line, text);
        }
        open.text.push('\n');
        open.text += &text;
        match open.kind {
            _ if open.text.len() > MAX_POSITION => {
                self.emit(open.line, Err(too_long("the position", MAX_POSITION)))
            }
            MultiLine::Block if first_word(&text) == "End" => self.block(open),
            MultiLine::Net if self.fills_net(&open.text) => self.emit(open.line, Ok(open.text)),
            MultiLine::Rows => match rows::judge(&self.reader, &open.text) {
                Rows::Whole => self.emit_rows(open),
                Rows::TooMany => self.close(open),
                Rows::Part | Rows::Unclear => self.open = Some(open),
            },
            MultiLine::Quoted if !Outline::of(&open.text).is_open => self.row(open.line, open.text),
            MultiLine::Object if text.trim_start().starts_with('}') => {
                match json::object(&open.text) {
                    Some(object) => self.start(open.line, Value::from(object).to_string()),
                    None => self.open = Some(open),
                }
            }
            _ => self.open = Some(open),
        }
    }

    /// Whether a blank line ends these rows. It does not if it is what stands between their faces.
    fn ends_at_blank(&self, text: &str) -> bool {
        !text.contains("\n\n") && rows::judge(&self.reader, text) == Rows::Part && {
            let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
            (self.reader.puzzle().net()).is_some_and(|net| 4 * letters > 3 * net.stickers.len())
        }
    }

    /// Whether a `Scramble` was a header or a title, since no set's name comes next.
    fn is_false_start(&self, open: &Open, next: &str) -> bool {
        let is_set = || {
            let name = first_word(next);
            let mut orbits = self.reader.puzzle().orbits().iter();
            name == next.trim() && (self.table.is_text(name) || orbits.any(|it| it.name == name))
        };
        first_word(&open.text) == "Scramble" && !is_skipped(next) && is_bare(open) && !is_set()
    }

    /// Ends what is open where it stands.
    fn close(&mut self, open: Open) {
        let fault = |message: String| Err(Error::new(ErrorKind::Syntax, message));
        let head = first_word(&open.text);
        match open.kind {
            MultiLine::Block if head != "Scramble" || !is_bare(&open) => {
                self.emit(
                    open.line,
                    fault(format!("this {} has no `End`", quote(head))),
                );
            }
            MultiLine::Net if !is_bare(&open) => self.emit(
                open.line,
                fault("the net that starts here is unfinished".into()),
            ),
            MultiLine::Block | MultiLine::Quoted | MultiLine::Net => {
                let mut lines = (open.line..).zip(open.text.split('\n').map(String::from));
                lines
                    .next()
                    .into_iter()
                    .for_each(|(line, text)| self.row(line, text));
                lines.for_each(|(line, text)| self.push(line, text));
            }
            MultiLine::Object => self.emit(
                open.line,
                fault("the JSON object that starts here is malformed or unfinished".into()),
            ),
            MultiLine::Summary => self.emit(
                open.line,
                fault("this export of csTimer's lists no solves".into()),
            ),
            MultiLine::Rows => self.close_rows(open),
            MultiLine::Paragraph | MultiLine::Solve => self.emit(open.line, Ok(open.text)),
        }
    }

    fn block(&mut self, open: Open) {
        if first_word(&open.text) == "RandomScramble" {
            let message = "`RandomScramble` gives no position; put a scramble in its place";
            self.emit(open.line, Err(Error::new(ErrorKind::Unsupported, message)));
        } else if !self.is_setting(open.line, &open.text) {
            self.emit(open.line, Ok(open.text));
        }
    }

    /// Whether `text` is one of ksolve's settings. The first of each kind is noted.
    fn is_setting(&mut self, line: u64, text: &str) -> bool {
        let word = first_word(text);
        let is_bare = || {
            word == "MoveLimits"
                || text.trim()[word.len()..]
                    .trim()
                    .bytes()
                    .all(|it| it.is_ascii_digit())
        };
        let Some(setting) = KSOLVE_SETTINGS
            .into_iter()
            .find(|&it| it == word && is_bare() && self.table.is_text(word))
        else {
            return false;
        };
        if !self.noted.contains(&setting) {
            self.noted.push(setting);
            self.notes.push(format!(
                "line {line}: `{setting}` is a setting of ksolve's own search, and is not kept"
            ));
        }
        true
    }

    /// Takes the scrambles of csTimer's backup, `{"session1": [[time, scramble, …], …], …}`.
    fn sessions(&mut self, line: u64, text: &str) -> bool {
        let object = json::object(text).unwrap_or_default();
        let (settings, before) = (event::session_settings(&object), self.found.len());
        for (key, solves) in &object {
            let Some((number, solves)) = key.strip_prefix("session").zip(solves.as_array()) else {
                continue;
            };
            let kind = settings[number]["opt"]["scrType"].as_str();
            let suits = event::check(&self.reader, kind.unwrap_or_default());
            for scramble in solves.iter().filter_map(|solve| solve[1].as_str()) {
                self.emit(line, suits.clone().map(|()| scramble.into()));
            }
        }
        self.found.len() > before
    }

    fn row(&mut self, line: u64, text: String) {
        let previous = std::mem::replace(&mut self.previous, Previous::Other);
        if self.takes_lines_whole()
            && rows::may_be_row(&text)
            && let Some(error) =
                rows::lone_face(&self.reader, &text, previous == Previous::LoneFace)
        {
            self.doubt_header();
            self.previous = Previous::LoneFace;
            return self.emit(line, Err(error));
        }
        if self.reader.puzzle().is_megaminx() && rows::is_megaminx_line(&text) {
            self.previous = Previous::MegaminxLine;
            if previous == Previous::MegaminxLine {
                self.note_split_scramble(line);
            }
        }
        let row = self.table.row(&text);
        if self.likely_header.is_some() && matches!(row, Row::Whole) {
            self.doubt_header();
        }
        self.likely_header = None;
        match row {
            Row::Whole => self.emit(line, Ok(text)),
            Row::Cell(cell) => self.emit(line, Ok(cell)),
            Row::Header => {}
            Row::LikelyHeader => {
                self.likely_header = Some(BatchEntry {
                    line,
                    text: Ok(text),
                })
            }
            Row::Bad(error) => self.emit(line, Err(error)),
            Row::Unclear(error) if self.has_entries => {
                self.emit(line, Err(Error::new(ErrorKind::Syntax, error.message())));
            }
            Row::Unclear(error) => self
                .found
                .push_back(Err(error.within(format_args!("line {line}")))),
        }
    }

    fn note_split_scramble(&mut self, line: u64) {
        const TOPIC: &str = "megaminx";
        if !self.noted.contains(&TOPIC) {
            self.noted.push(TOPIC);
            self.notes.push(format!(
                "line {line}: each line is read as a scramble of its own; if a Megaminx scramble \
                 runs over several lines, join them or put them in double quotes in a table"
            ));
        }
    }

    fn doubt_header(&mut self) {
        if let Some(entry) = self.likely_header.take() {
            self.table.forget_header();
            self.emit(entry.line, entry.text);
        }
    }
}

/// Whether a block has nothing yet but its first line.
fn is_bare(open: &Open) -> bool {
    open.text.split('\n').skip(1).all(is_skipped)
}
