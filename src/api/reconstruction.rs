//! Counting the lines of a reconstruction: a scramble, and then a solve a step at a time.

use serde_json::{Value, json};

use crate::{Metric, Puzzle};

/// One line of moves, after the scramble.
#[derive(Clone, Debug)]
pub struct CountedLine {
    /// Its number in the text, from 1.
    pub number: usize,
    pub moves: String,
    pub comment: String,
    /// In `htm` and in `stm`.
    pub lengths: [u64; 2],
}

impl CountedLine {
    pub(super) fn json(&self) -> Value {
        let Self {
            number,
            moves,
            comment,
            lengths: [htm, stm],
        } = self;
        json!({"line": number, "moves": moves, "comment": comment, "htm": htm, "stm": stm})
    }

    /// The lengths of all `lines` together.
    pub fn total(lines: &[Self]) -> [u64; 2] {
        [0, 1].map(|metric| lines.iter().map(|line| line.lengths[metric]).sum())
    }
}

/// `text` with spaces in place of the `Scramble:` and `Solution:` that start its lines.
pub(super) fn without_labels(text: &str) -> String {
    let blanked = |line: &str| match line.split_once(':') {
        Some((label, rest))
            if ["scramble", "solution", "solve"].contains(&&*label.trim().to_lowercase()) =>
        {
            " ".repeat(label.len() + 1) + rest
        }
        _ => line.into(),
    };
    text.split_inclusive('\n').map(blanked).collect()
}

/// The lines of `text` after its scramble, if each reads as moves on its own. The scramble is the
/// first line with moves or, if a blank line comes before any comment on moves, all up to that.
pub(super) fn counted_lines(puzzle: &Puzzle, text: &str) -> Option<Vec<CountedLine>> {
    text.trim().contains('\n').then_some(())?;
    let (mut lines, mut scramble) = (Vec::<CountedLine>::new(), None);
    for (line, number) in text.lines().zip(1..) {
        let alg = puzzle.parse_alg(line).ok()?;
        if !alg.is_empty() {
            let length = |metric: Metric| metric.length(puzzle, &alg).ok();
            let comment = line.split_once("//").map_or("", |parts| parts.1.trim());
            lines.push(CountedLine {
                number,
                moves: alg.to_string(),
                comment: comment.replace(char::is_control, " "),
                lengths: [length(Metric::Htm)?, length(Metric::Stm)?],
            });
        } else if line.trim().is_empty() && lines.iter().all(|it| it.comment.is_empty()) {
            scramble = scramble.or(Some(lines.len()).filter(|&count| count > 0));
        }
    }
    let scramble = scramble.filter(|&count| count < lines.len()).unwrap_or(1);
    Some(lines.get(scramble..)?.to_vec())
}
