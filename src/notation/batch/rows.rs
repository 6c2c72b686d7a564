//! Telling lines that are the rows or faces of one position from lines that are a position each.

use crate::notation::moves::PRIMES;
use crate::notation::reader::Setting;
use crate::notation::stickers::{Likeness, Written, labelled_faces};
use crate::{Error, ErrorKind, Form, PositionReader};

/// What some lines are, taken together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rows {
    /// All of a position's stickers, right or wrong.
    Whole,
    /// Stickers, with some left out or still to come.
    Part,
    /// Scrambles, unless more lines show otherwise.
    Unclear,
    TooMany,
}

pub(super) fn judge(reader: &PositionReader, text: &str) -> Rows {
    let puzzle = reader.puzzle();
    let Some(written) = puzzle.net().map(|net| Written::scan(text, net)) else {
        return Rows::TooMany;
    };
    if written.is_overfull() {
        Rows::TooMany
    } else if reader.is_sound(&written) {
        Rows::Whole
    } else if !written.is_spread(puzzle) {
        Rows::Unclear
    } else if written.is_complete() {
        Rows::Whole
    } else {
        Rows::Part
    }
}

/// Whether `line` has nothing that only moves or JSON have.
pub(super) fn may_be_row(line: &str) -> bool {
    let has_amount = |pair: &[u8]| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit();
    let is_mark =
        |c: char| !c.is_ascii_alphabetic() && (c == '"' || c == '{' || PRIMES.contains(&c));
    line.bytes().all(|byte| byte.is_ascii_alphabetic())
        || !line.contains(is_mark) && !line.as_bytes().windows(2).any(has_amount)
}

/// Whether `line` is too short to be a position in stickers by itself.
pub(super) fn may_be_first(reader: &PositionReader, line: &str) -> bool {
    let Some(net) = reader.puzzle().net() else {
        return false;
    };
    let letters = || line.chars().filter(|c| c.is_alphanumeric()).count();
    let is_few_words = || line.split_whitespace().count() > 1 && !line.contains(char::is_uppercase);
    (letters() < net.stickers.len() / 2 || is_few_words()) && judge(reader, line) == Rows::Unclear
}

/// `line` without its colours, which is the same for the first line of each of a batch's nets.
pub(super) fn outline(line: &str) -> String {
    line.replace(char::is_alphanumeric, "x")
}

/// Whether `line` is the edge of a drawing, such as `+---+`.
pub(super) fn is_border(line: &str) -> bool {
    line.contains(['─', '═', '━']) && !line.contains(char::is_alphanumeric)
        || line.contains("--") && line.chars().all(|c| "+-| ".contains(c))
}

/// The error for a line that is one face, whose fellows did not come with it. After one such line
/// it takes less to tell the next.
pub(super) fn lone_face(reader: &PositionReader, line: &str, follows_one: bool) -> Option<Error> {
    let net = reader.puzzle().net()?;
    // Most lines of most batches are just this.
    if line.len() == net.stickers.len() && line.bytes().all(|it| it.is_ascii_uppercase()) {
        return None;
    }
    let mut message =
        "this looks like the stickers of one face; give a position's faces together, \
                       or on one line"
            .to_owned();
    if labelled_faces(line, net).is_none_or(|faces| faces.len() > 1) {
        match Written::scan(line, net).likeness_to_face() {
            Likeness::Sure => {}
            Likeness::Possible if follows_one => {}
            _ => return None,
        }
    }
    if reader.puzzle().parse_alg(line).is_ok() {
        let advice = reader.advise(Setting::Form, Form::Moves);
        message += &format!("; if they are moves and not stickers, {advice}");
    }
    Some(Error::new(ErrorKind::WrongLength, message))
}

/// Whether `line` is one of the seven of a Megaminx's scramble: `R++ D-- … U'`.
pub(super) fn is_megaminx_line(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_long_turn = |word: &&str| matches!(*word, "R++" | "R--" | "D++" | "D--");
    matches!(&words[..], [turns @ .., "U" | "U'"] if turns.len() > 1 && turns.iter().all(is_long_turn))
}
