//! Which part of a line is its position: all of it, or one cell.
//!
//! Commas also stand between moves and stickers, so a line is a row only if its cells show it. The
//! first row that does fixes the column for the rows of its shape after it.

use super::cells::{Cutter, Outline, may_be_row};
use super::{Column, event};
use crate::notation::reader::{Setting, json};
use crate::notation::wrapping::{uncommented, unwrapped};
use crate::sort::CompactSort;
use crate::text::{is_blank, list, quote};
use crate::{Error, ErrorKind, Form, PositionReader};

/// A run of moves as long as this may be a scramble, and is no mere phrase of an alg.
const SCRAMBLE_MOVES: usize = 8;

/// What a line is.
pub(super) enum Row {
    /// A position as it stands, right or wrong.
    Whole,
    Cell(String),
    Header,
    /// A header by names that we do not know, or else a bad line. The next row tells.
    LikelyHeader,
    Bad(Error),
    /// The user must say which column is meant.
    Unclear(Error),
}

/// What a cell could be, by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CellKind {
    Empty,
    Text,
    /// One move, or what a slip makes of one.
    Move,
    /// A short word that happens to be moves, such as `Ub`.
    Word,
    Position,
}

/// Rows that are cut alike, and where their position is.
#[derive(Clone, Copy)]
struct Columns {
    delimiter: u8,
    width: usize,
    /// `None` for the whole line.
    column: Option<usize>,
}

/// What a row's cells say of where its position is.
enum Verdict {
    NoRow,
    Column(usize),
    Several(Vec<usize>),
}

pub(super) struct Table {
    reader: PositionReader,
    pub(super) chosen: Option<Column>,
    header: Option<Vec<String>>,
    shape: Option<Columns>,
    /// The shape of a later row, which settles a first row that is unclear.
    foreseen: Option<Columns>,
    started: bool,
    cutter: Cutter,
}

fn names_position(name: &str) -> bool {
    let name = name.to_lowercase();
    let name = name.trim_end_matches('s');
    let mut known = json::POSITION_NAMES
        .iter()
        .chain(&["alg", "algorithm", "setup", "moves"]);
    known.any(|known| known.trim_end_matches('s') == name)
}

/// `R`, `3Rw2` or `Q'`: spelled like a move, whether or not it is one.
fn is_like_move(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = rest.strip_prefix(|c: char| c.is_ascii_alphabetic());
    rest.is_some_and(|rest| rest.len() <= 4 && rest.chars().all(|c| "w23i'’+-".contains(c)))
}

/// `Ub` or `Rb`, which are the names of cases far more often than they are two moves.
fn is_case_name(word: &str) -> bool {
    matches!(word.as_bytes(), [b'A' | b'C'..=b'Z', b'b'])
}

impl Table {
    pub(super) fn new(reader: &PositionReader) -> Self {
        Self {
            reader: reader.clone(),
            chosen: None,
            header: None,
            shape: None,
            foreseen: None,
            started: false,
            cutter: Cutter::default(),
        }
    }

    /// Whether a row has shown that this is a table.
    pub(super) fn has_column(&self) -> bool {
        self.shape.is_some_and(|shape| shape.column.is_some())
    }

    pub(super) fn has_header(&self) -> bool {
        self.header.is_some()
    }

    pub(super) fn forget_header(&mut self) {
        self.header = None;
    }

    /// Whether `text` is neither a position nor an attempt at one.
    pub(super) fn is_text(&self, text: &str) -> bool {
        self.judge(text) == CellKind::Text
    }

    /// Looks at the first lines, and says how many of them are titles above a header.
    pub(super) fn preview(&mut self, lines: &[&str]) -> usize {
        let mut titles = 0;
        let mut trial = Self::new(&self.reader);
        trial.chosen.clone_from(&self.chosen);
        for (index, line) in lines.iter().enumerate().filter(|it| !it.1.is_empty()) {
            match trial.row(line) {
                Row::Header
                    if lines[..index]
                        .iter()
                        .all(|it| it.is_empty() || self.is_text(it)) =>
                {
                    titles = index
                }
                Row::Cell(_) if trial.has_column() => break,
                _ => {}
            }
        }
        self.foreseen = trial.shape;
        titles
    }

    pub(super) fn row(&mut self, line: &str) -> Row {
        let row = self.field(line).or_else(|| self.as_before(line));
        let row = row.unwrap_or_else(|| self.afresh(line));
        self.started = true;
        row
    }

    /// The chosen field of a line of JSON.
    fn field(&self, line: &str) -> Option<Row> {
        let Some(Column::Name(key)) = &self.chosen else {
            return None;
        };
        Some(match json::object(line)?.get(key) {
            Some(value) => Row::Cell(json::text_of(value).into()),
            None => bad(format!("this object has no {}", quote(key))),
        })
    }

    /// A row of the shape that is known.
    fn as_before(&mut self, line: &str) -> Option<Row> {
        let shape = self
            .shape
            .filter(|it| line.as_bytes().contains(&it.delimiter))?;
        let cells = self.cutter.cells(line, shape.delimiter);
        let is_told = self.chosen.is_some() || self.header.is_some() && cells.len() < shape.width;
        if cells.len() != shape.width && !is_told {
            return None;
        }
        Some(match shape.column {
            _ if self.header.as_ref() == Some(&cells) => Row::Header,
            Some(column) => self.take(cells, column),
            None => Row::Whole,
        })
    }

    fn take(&self, mut cells: Vec<String>, column: usize) -> Row {
        let mut named = self.header.iter().flatten().zip(&cells);
        if let Some((_, puzzle)) = named.find(|it| it.0.eq_ignore_ascii_case("puzzle"))
            && let Err(error) = event::check(&self.reader, puzzle)
        {
            return Row::Bad(error);
        }
        match cells.get_mut(column).filter(|cell| !cell.is_empty()) {
            Some(cell) => Row::Cell(std::mem::take(cell)),
            None => bad(format!(
                "this row has nothing in column {}",
                self.name(column)
            )),
        }
    }

    fn afresh(&mut self, line: &str) -> Row {
        let is_free = self.chosen.is_none() && self.header.is_none();
        let mut delimiters = Vec::new();
        if may_be_row(line) && (!is_free || may_be_row(&unwrapped(line))) {
            delimiters = Outline::of(line).delimiters;
        }
        if delimiters.is_empty() {
            return self.lone_cell(line);
        }
        if is_free && let Some(row) = self.not_a_row(line, delimiters[0]) {
            return row;
        }
        // What a comment says is not among the cells, unless the line is a row in spite of it.
        let bare = uncommented(line);
        let line = match is_free && self.reader.form_of(line).is_some() {
            true => &bare,
            false => line,
        };
        let mut first = None;
        for &delimiter in &delimiters {
            let cells = self.cutter.cells(line, delimiter);
            let kinds: Vec<CellKind> = cells.iter().map(|cell| self.judge(cell)).collect();
            if self.is_header(&cells, &kinds) {
                (self.header, self.shape) = (Some(cells), None);
                return Row::Header;
            }
            let verdict = self.verdict(line, delimiter, &cells, &kinds);
            if let Verdict::NoRow = verdict {
                first.get_or_insert((cells, kinds));
                continue;
            }
            return self.settle(line, delimiter, cells, verdict);
        }
        let (cells, kinds) = first.unwrap_or_default();
        self.without_position(cells, &kinds, delimiters[0])
    }

    /// A line with no delimiter.
    fn lone_cell(&mut self, line: &str) -> Row {
        let name = || line.trim_matches(|c| is_blank(c) || c == '"');
        let word = line.trim_end().split_once(' ').map_or("", |it| it.0);
        match (&self.chosen, self.shape.and_then(|shape| shape.column)) {
            _ if !self.started && names_position(name()) && self.chosen.is_none() => Row::Header,
            (Some(Column::Name(wanted)), _) if self.header.is_none() => {
                if !wanted.eq_ignore_ascii_case(name()) {
                    return self.no_such_column(wanted, &[name().into()]);
                }
                self.header = Some(vec![name().into()]);
                Row::Header
            }
            (Some(Column::Number(number)), _) if number.get() > 1 => {
                self.take(Vec::new(), number.get() - 1)
            }
            (Some(_), _) if !self.started && names_position(name()) => Row::Header,
            (_, Some(column @ 1..)) if self.header.is_some() => self.take(Vec::new(), column),
            (None, _) if self.is_name_or_moves(word) => {
                let advice = self.reader.advise(Setting::Form, Form::Moves);
                bad(format!(
                    "{} may be the name of a case, or two moves; put a comma or a tab after a name, or {advice}",
                    quote(word)
                ))
            }
            _ => Row::Whole,
        }
    }

    fn is_name_or_moves(&self, word: &str) -> bool {
        let puzzle = self.reader.puzzle();
        is_case_name(word)
            && self.reader.detects()
            && puzzle.cube_size().is_some()
            && puzzle.parse_alg(word).is_ok()
    }

    /// A line whose delimiters are part of its position's own notation.
    fn not_a_row(&mut self, line: &str, delimiter: u8) -> Option<Row> {
        let items = || line.split(char::from(delimiter)).map(str::trim);
        if items().count() > 2 && items().all(is_like_move) {
            return Some(Row::Whole);
        }
        let form = self.reader.form_of(line);
        if form.is_some_and(Form::is_moves) {
            return (!self.reader.detects()).then_some(Row::Whole);
        }
        let cells = self.cutter.cells(line, delimiter);
        let is_stickers = |text: &str| self.reader.is_stickers(text);
        if form.is_none() && !is_stickers(line) || cells.iter().any(|cell| is_stickers(cell)) {
            return None;
        }
        if form.is_some() && !self.has_column() && cells.len() >= 6 {
            self.shape = Some(Columns {
                delimiter,
                width: cells.len(),
                column: None,
            });
        }
        Some(Row::Whole)
    }

    fn judge(&self, cell: &str) -> CellKind {
        let words = || cell.split(is_blank).filter(|word| !word.is_empty());
        let is_moves = |text: &str| {
            self.reader
                .puzzle()
                .parse_alg(text)
                .is_ok_and(|alg| !alg.is_empty())
        };
        let has_letters = || cell.contains(|c: char| c.is_alphabetic() || c == '+' || c == '-');
        match (words().count(), self.reader.form_of(cell)) {
            (0, _) => CellKind::Empty,
            (_, Some(form)) if !form.is_moves() => CellKind::Position,
            (_, Some(_)) if !has_letters() || uncommented(cell).trim().is_empty() => CellKind::Text,
            (1, Some(_))
                if is_like_move(cell) || self.reader.puzzle().move_index(cell).is_some() =>
            {
                CellKind::Move
            }
            (1, Some(_)) if cell.len() <= 8 && cell.chars().all(char::is_alphabetic) => {
                CellKind::Word
            }
            (_, Some(_)) => CellKind::Position,
            (_, None) if self.reader.is_stickers(cell) || cell.contains("twizzle.net/") => {
                CellKind::Position
            }
            // Moves with a slip in them.
            (count @ 2.., None)
                if words().any(is_moves)
                    && 3 * words()
                        .filter(|it| is_like_move(it) || is_moves(it))
                        .count()
                        >= 2 * count =>
            {
                CellKind::Position
            }
            (_, None) => CellKind::Text,
        }
    }

    fn is_header(&self, cells: &[String], kinds: &[CellKind]) -> bool {
        match &self.chosen {
            Some(Column::Name(wanted)) => {
                cells.iter().any(|cell| cell.eq_ignore_ascii_case(wanted))
            }
            // `Scramble: R U Q` is a bad position with a label.
            _ => {
                !kinds.contains(&CellKind::Position)
                    && cells.iter().any(|cell| names_position(cell))
                    && (!self.started || !self.has_column() && !kinds.contains(&CellKind::Move))
            }
        }
    }

    fn verdict(&self, line: &str, delimiter: u8, cells: &[String], kinds: &[CellKind]) -> Verdict {
        let those = |test: &dyn Fn(usize) -> bool| {
            (0..cells.len()).filter(|&it| test(it)).collect::<Vec<_>>()
        };
        let mut columns = match (&self.chosen, &self.header) {
            (Some(Column::Name(_)), None) => Vec::new(),
            (Some(Column::Name(wanted)), Some(names)) => {
                let column = names
                    .iter()
                    .position(|name| name.eq_ignore_ascii_case(wanted));
                column.into_iter().collect()
            }
            (Some(Column::Number(number)), _) => {
                those(&|it| it + 1 == number.get() && kinds[it] != CellKind::Text)
            }
            (None, Some(names)) => {
                let named = |it: usize| names.get(it).is_some_and(|name| names_position(name));
                // Text that is only somewhat like moves is no rival to a column named for them.
                let is_named =
                    (0..cells.len()).any(|it| named(it) && kinds[it] == CellKind::Position);
                let holds = |it: usize| {
                    kinds[it] == CellKind::Position
                        && (!is_named || self.reader.form_of(&cells[it]).is_some())
                };
                let tests: [&dyn Fn(usize) -> bool; 3] = [
                    &|it| holds(it) || named(it) && kinds[it] != CellKind::Text,
                    &named,
                    &|it| matches!(kinds[it], CellKind::Move | CellKind::Word),
                ];
                (tests.into_iter().map(those).find(|it| !it.is_empty())).unwrap_or_default()
            }
            (None, None) => return headless_verdict(line, delimiter, cells, kinds),
        };
        match columns.len() {
            0 => Verdict::NoRow,
            1 => Verdict::Column(columns.remove(0)),
            _ => Verdict::Several(columns),
        }
    }

    fn settle(&mut self, line: &str, delimiter: u8, cells: Vec<String>, verdict: Verdict) -> Row {
        let filled = cells
            .iter()
            .rposition(|cell| !cell.is_empty())
            .map_or(0, |last| last + 1);
        if let Some(names) = self
            .header
            .as_ref()
            .filter(|names| filled > names.len() && self.chosen.is_none())
        {
            let (found, named) = (filled, names.len());
            return match named {
                1 => Row::Whole,
                _ => bad(format!(
                    "this row has {found} cells, and the header has {named}; quote a cell that has a {}",
                    quote(&char::from(delimiter).to_string())
                )),
            };
        }
        let foreseen = self
            .foreseen
            .filter(|it| it.delimiter == delimiter && it.width == cells.len());
        let column = match verdict {
            Verdict::NoRow => return Row::Whole,
            Verdict::Column(column) => column,
            Verdict::Several(columns) => match foreseen.and_then(|it| it.column) {
                // The first cell is a name, as it is in the rows below.
                Some(column) if columns == [0, column] && !cells[0].contains(' ') => column,
                _ => return self.several(line, &columns),
            },
        };
        // A line with a comma at its end says nothing of the next, and nor does a slip such as `Q`,
        // which may be a header's `n`.
        let is_lone = cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
        let is_slip = || cells.get(column).is_some_and(|cell| self.is_text(cell));
        if self.header.is_some() || self.chosen.is_some() || !is_lone && !is_slip() {
            self.shape = Some(Columns {
                delimiter,
                width: cells.len(),
                column: Some(column),
            });
        }
        self.take(cells, column)
    }

    /// A line with delimiters, none of whose cells is a position by itself.
    fn without_position(&mut self, cells: Vec<String>, kinds: &[CellKind], delimiter: u8) -> Row {
        let is_name = |cell: &&String| cell.starts_with(char::is_alphabetic) && cell.len() > 1;
        let filled = || cells.iter().filter(|cell| !cell.is_empty());
        let all_names = filled().filter(is_name).count() >= filled().count().max(2);
        match &self.chosen {
            Some(Column::Name(wanted)) => self.no_such_column(wanted, &cells),
            _ if !self.started
                && delimiter != b':'
                && all_names
                && !kinds.contains(&CellKind::Position)
                && !kinds.contains(&CellKind::Move) =>
            {
                self.header = Some(cells);
                Row::LikelyHeader
            }
            Some(Column::Number(number)) => self.take(cells, number.get() - 1),
            None => Row::Whole,
        }
    }

    /// `2`, or ``2 (`scramble`)``.
    fn name(&self, column: usize) -> String {
        match self.header.as_ref().and_then(|names| names.get(column)) {
            Some(name) if !name.is_empty() => format!("{} ({})", column + 1, quote(name)),
            _ => (column + 1).to_string(),
        }
    }

    fn several(&self, line: &str, columns: &[usize]) -> Row {
        let mut message = format!(
            "columns {} could each be the position; {}",
            list(columns.iter().take(12).map(|&column| self.name(column))),
            self.reader.advise(Setting::Column, "NAME or N")
        );
        if self.header.is_none() && self.reader.form_of(line).is_some() {
            let advice = self.reader.advise(Setting::Form, Form::Moves);
            message += &format!(", or, if the whole line is one sequence, {advice}");
        }
        Row::Unclear(Error::usage(message))
    }

    fn no_such_column(&self, wanted: &str, cells: &[String]) -> Row {
        let names = list(cells.iter().take(12).map(|cell| quote(cell)));
        let message = format!(
            "no column is called {}; this line has {names}",
            quote(wanted)
        );
        Row::Unclear(Error::usage(message))
    }
}

fn bad(message: String) -> Row {
    Row::Bad(Error::new(ErrorKind::Syntax, message))
}

/// With no header, a line is a row if it has text beside a position, or is too like a table to be
/// one sequence with commas in it.
fn headless_verdict(line: &str, delimiter: u8, cells: &[String], kinds: &[CellKind]) -> Verdict {
    // A lone `Q` may be a name if it comes first, and is more likely a slip after that.
    let kind = |it: usize| match kinds[it] {
        CellKind::Text
            if it > 0
                && is_like_move(&cells[it])
                && !cells[it].starts_with(|c: char| c.is_ascii_digit()) =>
        {
            CellKind::Move
        }
        kind => kind,
    };
    let those = |wanted: &[CellKind]| {
        (0..cells.len())
            .filter(|&it| wanted.contains(&kind(it)))
            .collect::<Vec<_>>()
    };
    let (mut positions, short) = (
        those(&[CellKind::Position]),
        those(&[CellKind::Move, CellKind::Word]),
    );
    let first_text = those(&[CellKind::Text]).first().copied();
    let is_table = first_text.is_some() || line.contains('"');
    let is_prose = line
        .split(char::from(delimiter))
        .skip(1)
        .all(|it| it.starts_with(' '));
    let is_named = short.first() == Some(&0) && is_case_name(&cells[0]);
    if positions.is_empty() {
        return match short[..] {
            [only] if first_text.map_or(line.contains('"'), |text| text < only) => {
                Verdict::Column(only)
            }
            _ => Verdict::NoRow,
        };
    }
    if those(&[CellKind::Move]).len() >= 2 && (is_prose || !is_table) {
        return Verdict::NoRow;
    }
    if is_table || is_named || positions.len() == 1 && short.is_empty() {
        // A move straight after moves may be their end.
        let ends = those(&[CellKind::Move])
            .into_iter()
            .filter(|&it| it > 0 && kind(it - 1) == CellKind::Position);
        positions.extend(ends);
    } else {
        let is_long = |&&it: &&usize| {
            cells[it].split(' ').count() >= SCRAMBLE_MOVES
                || !cells[it].contains(' ') && cells[it].len() >= 24
        };
        let may_be_named = cells.len() == 2
            && matches!(cells[0].as_bytes(), [b'A'..=b'Z'])
            && cells[1].split(' ').count() >= 4;
        if is_prose && positions.iter().filter(is_long).count() < 2 && !may_be_named {
            return Verdict::NoRow;
        }
        positions.extend(short);
    }
    positions.compact_sort();
    match positions[..] {
        [only] => Verdict::Column(only),
        _ => Verdict::Several(positions),
    }
}
