//! Groups given as permutations of squares: `.grp` files, and what they share with GAP's.

use std::collections::HashSet;
use std::sync::Arc;

use super::{FileLine, add_move, bad, check_points, cycles, lines, number, permutation};
use crate::puzzle::{Definition, Layers, Mask, Orbit, Origin, Transform};
use crate::text::{is_blank, quote};
use crate::{Puzzle, Result};

/// A move, or a `*` or `>` line. Cycles may leave out the highest squares.
pub(super) struct Declaration {
    pub(super) line: usize,
    pub(super) label: String,
    pub(super) alias: Option<String>,
    pub(super) images: Vec<u16>,
}

pub(super) fn parse(name: &str, text: &str) -> Result<Puzzle> {
    let (mut count, mut entries) = (None, Vec::new());
    for (index, line) in lines(text).enumerate() {
        if index == 0 && line.words.len() == 1 && number(line.text).is_ok() {
            let squares = number(line.text)?;
            check_points(squares).map_err(|error| line.blame(error))?;
            if squares == 0 {
                return Err(line.error("there must be at least one square"));
            }
            count = Some(squares);
        } else {
            let first = entries.is_empty();
            entries.push(entry(&line, &mut count, first).map_err(|error| line.blame(error))?);
        }
    }
    define(name, count, entries)
}

fn entry(line: &FileLine, count: &mut Option<usize>, first: bool) -> Result<Declaration> {
    let label = line.words[0].split('(').next().unwrap_or_default();
    let rest = line.text[label.len()..].trim_start_matches(is_blank);
    if label == "*" && !first {
        return Err(bad("the `*` line must be the first permutation"));
    }
    let letters = !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphabetic());
    if !letters && label != "*" && label != ">" {
        let found = quote(line.words[0]);
        let message = format!("expected a move's label (ASCII letters), `*` or `>`, found {found}");
        return Err(bad(message));
    }
    let images = if rest.starts_with('(') && label != "*" {
        cycles::parse(rest)?
    } else if rest.is_empty() {
        return Err(bad(format!("expected squares after {}", quote(label))));
    } else {
        let count = *count.get_or_insert(line.words.len() - 1);
        check_points(count)?;
        permutation(&line.words[1..], count, 0)?
    };
    Ok(Declaration {
        line: line.number,
        label: label.into(),
        alias: None,
        images,
    })
}

pub(super) fn define(
    name: &str,
    count: Option<usize>,
    entries: Vec<Declaration>,
) -> Result<Puzzle> {
    let highest = entries.iter().map(|entry| entry.images.len()).max();
    let count = count.or(highest).unwrap_or(1).max(1);
    let orbits = vec![Orbit {
        name: "SQUARES".into(),
        slots: 0..count,
        orientations: 1,
    }];
    let (mut moves, mut order, mut symmetries) = (Vec::new(), None, Vec::new());
    let blame = |line: usize| move |error: crate::Error| error.within(format_args!("line {line}"));
    for entry in entries {
        let images = cycles::pad(entry.images, count).map_err(blame(entry.line))?;
        let transform = Transform::sending(&images);
        match &*entry.label {
            "*" => order = Some(images),
            ">" => symmetries.push((entry.line, images, transform)),
            label => {
                let added = add_move(&mut moves, &orbits, label, transform, Layers::Face);
                added
                    .map_err(blame(entry.line))?
                    .aliases
                    .extend(entry.alias);
            }
        }
    }
    if moves.is_empty() {
        return Err(bad("the file has no move"));
    }
    let mut turns = HashSet::new();
    for def in &moves {
        turns.insert(Transform::sending(&def.transform.piece).piece);
        turns.insert(def.transform.piece.clone());
    }
    for (line, images, symmetry) in &symmetries {
        for def in &moves {
            let image = |&from: &u16| images[usize::from(def.transform.piece[usize::from(from)])];
            if !turns.contains(&symmetry.piece.iter().map(image).collect::<Vec<_>>()) {
                let name = quote(&def.name);
                let message =
                    format!("this `>` does not turn {name} into a move or the inverse of one");
                return Err(blame(*line)(bad(message)));
            }
        }
    }
    let symmetries = symmetries.into_iter().map(|it| it.2).collect();
    let definition = Definition {
        name: name.into(),
        mask: Arc::new(Mask::exact(&orbits)),
        orbits,
        moves,
    };
    Ok(Puzzle::with_origin(
        definition,
        Origin::Squares { order, symmetries },
    ))
}
