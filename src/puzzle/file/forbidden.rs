//! ksolve's `ForbiddenPairs` and `ForbiddenGroups`: moves that may not follow each other.
//!
//! Most files list only pairs that a search need not try, and lose nothing when those are skipped.
//! The others restrict the solutions, which no engine here can, so the user is told.

use std::collections::HashSet;

use super::FileLine;
use crate::Puzzle;
use crate::text::quote;

/// A file with more pairs than this gets the note without their being tested.
const MAX_PAIRS: usize = 10_000;

/// The note for the first pair that is a real restriction. Each block is its keyword and its lines.
pub(super) fn note(puzzle: &Puzzle, blocks: &[(&str, Vec<FileLine>)]) -> Option<String> {
    let all = blocks.iter().flat_map(|(keyword, lines)| {
        let pairs = lines.iter().map(move |line| (line, pairs(keyword, line)));
        pairs.flat_map(move |(line, pairs)| pairs.map(move |pair| (keyword, line, pair)))
    });
    let all: Vec<_> = all.take(MAX_PAIRS + 1).collect();
    let banned: HashSet<[&str; 2]> = all.iter().map(|&(.., pair)| pair).collect();
    let restricts = |&[a, b]: &[&str; 2]| {
        all.len() > MAX_PAIRS || !is_hint(puzzle, a, b, !banned.contains(&[b, a]))
    };
    let (keyword, line, pair) = all.iter().find(|(.., pair)| restricts(pair))?;
    Some(format!(
        "`{keyword}` is not kept: a solution may have moves in a row that the file forbids, such as \
         {} on line {}",
        quote(&pair.join(" ")),
        line.number
    ))
}

/// A line of pairs forbids each in the order written, and a group any two of its moves.
fn pairs<'a>(keyword: &str, line: &FileLine<'a>) -> impl Iterator<Item = [&'a str; 2]> {
    let (words, is_group) = (&line.words, keyword == "ForbiddenGroups");
    (0..words.len()).flat_map(move |first| {
        let seconds = match is_group {
            true => 0..words.len(),
            false if first % 2 == 0 => first + 1..words.len().min(first + 2),
            false => 0..0,
        };
        seconds.map(move |second| [words[first], words[second]])
    })
}

/// Whether `a b` can always be written in another way, no longer: as one move, as none, or, if
/// `may_swap`, as `b a`.
fn is_hint(puzzle: &Puzzle, a: &str, b: &str, may_swap: bool) -> bool {
    let read = |word: &str| {
        let alg = puzzle.parse_alg(word).ok()?;
        Some((alg.get(0)?, puzzle.alg_transform(&alg).ok()?))
    };
    let Some(((a, first), (b, second))) = read(a).zip(read(b)) else {
        return false;
    };
    let both = puzzle.compose(&first, &second);
    a.name() == b.name()
        || both.is_identity()
        || may_swap && both == puzzle.compose(&second, &first)
        || (puzzle.moves().iter()).any(|def| def.standard && def.transform == both)
}
