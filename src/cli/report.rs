//! Errors and notes on standard error, and the exit codes.

use std::fmt::Display;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::output::{has_colour, is_closed_pipe};
use crate::runtime::{Count, system};
use crate::{Error, ErrorKind, Puzzle};

/// The exit code after Ctrl-C.
pub(crate) const INTERRUPTED: u8 = 130;

pub(crate) fn exit_code(error: &Error) -> u8 {
    match error.kind() {
        _ if is_closed_pipe(error) => 0,
        ErrorKind::Usage => 2,
        ErrorKind::Unreachable | ErrorKind::NoSolution | ErrorKind::Memory => 3,
        ErrorKind::Cancelled => INTERRUPTED,
        _ => 1,
    }
}

/// Writes a line to standard error. If that is closed there is nobody left to tell.
pub(crate) fn say(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Writes `note: …` to standard error.
pub(crate) fn note(text: impl Display) {
    say(format_args!("note: {text}"));
}

/// Tells of what the puzzle's file says and Turnwise does not keep.
pub(crate) fn puzzle_notes(puzzle: &Puzzle) {
    puzzle.notes().iter().for_each(note);
}

/// Shows `error` with its repairs, and with its place in `source` if that is the text that its
/// span is of. Returns its exit code.
pub(crate) fn report(error: &Error, source: Option<&str>) -> u8 {
    if is_closed_pipe(error) {
        return 0;
    }
    let mut group = Group::with_title(Level::ERROR.primary_title(error.message()));
    if let Some((snippet, span)) = source.zip(error.span()).and_then(excerpt) {
        let mark = AnnotationKind::Primary.span(span);
        group = group.element(snippet.annotation(mark));
    }
    let renderer = match has_colour(&io::stderr()) {
        true => Renderer::styled(),
        false => Renderer::plain(),
    };
    say(renderer.render(&[group]));
    let repairs = [error.repairs(), error.goal_repairs()].concat();
    if !repairs.is_empty() {
        say("likeliest repairs:");
    }
    for (number, repair) in (1..).zip(repairs) {
        let (description, typed) = (
            repair.description(),
            repair.typed().replace('\n', "\n     "),
        );
        say(format_args!("  {number}. {description}\n     {typed}"));
    }
    exit_code(error)
}

type Span = std::ops::Range<usize>;

/// The part of a line around the start of `span`, and the span within it.
fn excerpt<T: Clone>((source, span): (&str, Span)) -> Option<(Snippet<'_, T>, Span)> {
    let (before, after) = (source.get(..span.start)?, source.get(span.start..)?);
    let width = |chars: &mut dyn Iterator<Item = char>| -> usize {
        let line = chars.take_while(|&c| c != '\n').take(60);
        line.map(char::len_utf8).sum()
    };
    let start = span.start - width(&mut before.chars().rev());
    let end = span.start + width(&mut after.chars());
    source.get(span.clone())?;
    let snippet = Snippet::source(&source[start..end]).line_start(before.matches('\n').count() + 1);
    Some((snippet, span.start - start..span.end.min(end) - start))
}

/// Tells what work the engines did, if `TURNWISE_COUNTS` is set to anything but 0.
pub(super) fn counts() {
    if system::variable("TURNWISE_COUNTS").is_some_and(|it| it != "0") {
        for (name, total) in Count::totals().filter(|&(_, total)| total > 0) {
            note(format!("{total} {name}"));
        }
    }
}
