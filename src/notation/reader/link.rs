//! Links to Twizzle and to alg.cubing.net, read as the position that the page opens on.

use super::detect::Parsed;
use super::{PositionReader, Setting};
use crate::notation::Form;
use crate::text::{is_blank, quote};
use crate::{Alg, Error, ErrorKind, Puzzle, Result};

const TWIZZLE: &str = "twizzle.net";
const CUBING_NET: &str = "alg.cubing.net";

pub(super) fn looks_like(text: &str) -> bool {
    let text = text.trim_start_matches(|c| is_blank(c) || c == '<');
    let starts = [
        "http://",
        "https://",
        "alpha.twizzle.net/",
        "twizzle.net/",
        "alg.cubing.net/",
    ];
    starts.iter().any(|start| text.starts_with(start))
}

#[derive(Default)]
struct Link {
    puzzle: Option<String>,
    setup: String,
    alg: String,
    /// Whether the page plays the alg so that it ends on the setup, and not from there.
    ends_on_setup: bool,
}

impl Link {
    fn parse(text: &str) -> Result<Self> {
        let address = text.trim_matches(|c| is_blank(c) || c == '<' || c == '>');
        let address = address.split_once("://").map_or(address, |it| it.1);
        let host = address.split(['/', '?']).next().unwrap_or_default();
        let is_twizzle = host
            .strip_suffix(TWIZZLE)
            .is_some_and(|it| it.is_empty() || it.ends_with('.'));
        if !is_twizzle && host != CUBING_NET {
            let message = format!(
                "links to Twizzle and {CUBING_NET} are read, but not to {}",
                quote(host)
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let query = address.split_once('?').map_or("", |it| it.1);
        let query = query
            .split('#')
            .next()
            .unwrap_or_default()
            .replace("&amp;", "&");
        let mut link = Self::default();
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            let moves = || {
                if is_twizzle {
                    value.to_string()
                } else {
                    unescaped(&value)
                }
            };
            match &*key {
                "setup" | "setup-alg" | "experimental-setup-alg" => link.setup = moves(),
                "alg" => link.alg = moves(),
                "puzzle" | "puzzle-description" => link.puzzle = Some(value.into()),
                "setup-anchor" | "experimental-setup-anchor" => link.ends_on_setup = value == "end",
                "type" => link.ends_on_setup = value == "alg" || value.ends_with("end-with-setup"),
                _ => {}
            }
        }
        if link.puzzle.is_none() && link.setup.is_empty() && link.alg.is_empty() {
            return Err(Error::new(
                ErrorKind::Syntax,
                "the link has no setup and no alg",
            ));
        }
        Ok(link)
    }
}

/// alg.cubing.net writes `R U'` as `R_U-`, and those two marks themselves as HTML does.
fn unescaped(moves: &str) -> String {
    let plain = moves.replace('-', "'").replace('_', " ");
    let marks = [("&#45;", "-"), ("&#95;", "_"), ("&#2b;", "+")];
    (marks.iter()).fold(plain, |text, (escaped, mark)| text.replace(escaped, mark))
}

pub(super) fn read(reader: &PositionReader, text: &str) -> Result<Parsed> {
    let (link, puzzle) = (Link::parse(text)?, &reader.puzzle);
    // A puzzle from a file may well be the one that the link names.
    if let Some(name) = link.puzzle.as_ref().filter(|_| puzzle.source().is_none()) {
        let linked = Puzzle::named(name).map_err(|error| error.within("the link"))?;
        if linked != *puzzle {
            let advice = reader.advise(Setting::Puzzle, &linked);
            let message =
                format!("the link is for the {linked}, and the puzzle is the {puzzle}; {advice}");
            return Err(Error::new(ErrorKind::Syntax, message));
        }
    }
    let part = |text: &str, name: &str| -> Result<Alg> {
        let alg = reader.alg(text, Form::Twizzle);
        alg.map_err(|error| error.unplaced().within(format_args!("the link's {name}")))
    };
    let (setup, alg) = (part(&link.setup, "setup")?, part(&link.alg, "alg")?);
    let start = puzzle.solved().apply(&setup)?;
    if !link.ends_on_setup && !start.is_solved() && start.apply(&alg)?.is_solved() {
        let message = format!(
            "the link's alg solves its setup, so it may mean the scramble or the solved puzzle; \
             for the scramble, leave out the alg or give the moves themselves: {setup}"
        );
        return Err(Error::new(ErrorKind::Syntax, message));
    }
    let after = if link.ends_on_setup {
        alg.inverse()
    } else {
        alg
    };
    reader.scrambled(setup.then(&after), Form::Twizzle)
}
