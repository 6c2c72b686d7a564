//! The puzzle files of twsearch and ksolve+.
//!
//! Their `Solved` block may give pieces orientations other than 0. Ours always count from the
//! solved position, so each twist read is corrected by those of its piece and its slot.

use std::sync::Arc;

use super::{FileLine, add_move, bad, check_points, forbidden, lines, number, permutation};
use crate::puzzle::{Definition, Layers, Mask, MoveDef, Orbit, Origin, Transform};
use crate::sort::CompactSort;
use crate::text::{list, quote};
use crate::{Error, ErrorKind, Position, Puzzle, Result};

/// The label of a piece written `?`.
const UNKNOWN: u32 = u32::MAX;

/// The one or two rows of numbers that a block has for a set.
struct Rows<'a> {
    orbit: &'a Orbit,
    pieces: FileLine<'a>,
    twists: Option<FileLine<'a>>,
}

impl Rows<'_> {
    /// Each slot's label, counted from 1 whatever the block counts from.
    fn labels(&self, first: usize) -> Result<Vec<u32>> {
        let read = |&word: &&str| match word {
            "?" => Ok(UNKNOWN),
            _ => Ok((number(word)? + 1 - first).min(UNKNOWN as usize - 1) as u32),
        };
        let labels: Result<_> = self.pieces.words.iter().map(read).collect();
        labels.map_err(|error| self.pieces.blame(error))
    }

    /// Each slot's orientation, or `None` for a `?`.
    fn twists(&self) -> Result<Vec<Option<u8>>> {
        let Some(line) = &self.twists else {
            return Ok(vec![Some(0); self.orbit.slots.len()]);
        };
        let last = self.orbit.orientations - 1;
        let read = |&word: &&str| match word {
            "?" => Ok(None),
            _ if number(word)? > last.into() => Err(bad(format!(
                "the orientation {word} is not from 0 to {last}"
            ))),
            _ => Ok(Some(number(word)? as u8)),
        };
        let twists: Result<_> = line.words.iter().map(read).collect();
        twists.map_err(|error| line.blame(error))
    }
}

/// The lines after `head`, up to its `End`.
fn body<'a>(
    head: &FileLine,
    rest: &mut impl Iterator<Item = FileLine<'a>>,
) -> Result<Vec<FileLine<'a>>> {
    let mut body = Vec::new();
    for line in rest {
        if line.text == "End" {
            return Ok(body);
        }
        body.push(line);
    }
    Err(head.error(format_args!("this {} has no `End`", quote(head.words[0]))))
}

fn rows<'a>(body: Vec<FileLine<'a>>, orbits: &'a [Orbit]) -> Result<Vec<Rows<'a>>> {
    let numeric = |line: &FileLine| line.words[0] == "?" || number(line.words[0]).is_ok();
    let mut sets: Vec<Rows> = Vec::new();
    let mut body = body.into_iter().peekable();
    while let Some(head) = body.next() {
        let name = quote(head.text);
        let Some(orbit) = orbits.iter().find(|orbit| orbit.name == head.text) else {
            return Err(head.error(format_args!("expected a set's name or `End`, found {name}")));
        };
        if sets.iter().any(|set| set.orbit.name == orbit.name) {
            return Err(head.error(format_args!("the set {name} appears twice in this block")));
        }
        let missing = || head.error(format_args!("expected a row of numbers after {name}"));
        let pieces = body.next_if(numeric).ok_or_else(missing)?;
        let twists = body.next_if(numeric);
        for line in twists.iter().chain([&pieces]).rev() {
            let (size, found) = (orbit.slots.len(), line.words.len());
            if found != size {
                return Err(line.error(format_args!("expected {size} numbers, found {found}")));
            }
        }
        sets.push(Rows {
            orbit,
            pieces,
            twists,
        });
    }
    Ok(sets)
}

pub(super) fn corrected(twist: u8, piece: u8, slot: u8, orbit: &Orbit) -> u8 {
    let ways = u16::from(orbit.orientations);
    ((u16::from(twist) + u16::from(piece) + ways - u16::from(slot)) % ways) as u8
}

/// twsearch's rule: `x`, `y`, `z`, or capitals and a `v`.
pub(super) fn is_rotation(name: &str) -> bool {
    let capitals =
        |it: &str| !it.is_empty() && it.bytes().all(|c| c.is_ascii_uppercase() || c == b'_');
    matches!(
        name.strip_suffix(['2', '\'']).unwrap_or(name),
        "x" | "y" | "z"
    ) || name.strip_suffix('v').is_some_and(capitals)
}

fn unlabelled(orbits: &[Orbit]) -> Vec<(u32, u8)> {
    let labels = orbits.iter().flat_map(|orbit| 1..=orbit.slots.len() as u32);
    labels.map(|label| (label, 0)).collect()
}

#[derive(Default)]
struct TwsReader {
    orbits: Vec<Orbit>,
    solved: Option<(Vec<(u32, u8)>, Mask)>,
    moves: Vec<MoveDef>,
    /// In a file with blocks, the slots that each move turns on the spot.
    pivots: Option<Vec<(String, usize)>>,
}

impl TwsReader {
    fn set(&mut self, name: &str, size: &str, ways: &str) -> Result<()> {
        let (size, ways) = (number(size)?, number(ways)?);
        if self.solved.is_some() {
            return Err(bad("every `Set` must come before `Solved`"));
        }
        if size == 0 || !(1..=127).contains(&ways) {
            return Err(bad(
                "a set has at least 1 piece, and from 1 to 127 orientations",
            ));
        }
        if self.orbits.iter().any(|orbit| orbit.name == name) {
            return Err(bad(format!("there is already a set {}", quote(name))));
        }
        let points = |it: &Orbit| it.slots.len() * usize::from(it.orientations);
        check_points(
            size.saturating_mul(ways)
                .saturating_add(self.orbits.iter().map(points).sum()),
        )?;
        let start = self.orbits.last().map_or(0, |orbit| orbit.slots.end);
        self.orbits.push(Orbit {
            name: name.into(),
            slots: start..start + size,
            orientations: ways as u8,
        });
        Ok(())
    }

    fn solved(&self, body: Vec<FileLine>, first: usize) -> Result<(Vec<(u32, u8)>, Mask)> {
        let (mut solved, mut mask) = (unlabelled(&self.orbits), Mask::exact(&self.orbits));
        for set in rows(body, &self.orbits)? {
            let (labels, twists, start) =
                (set.labels(first)?, set.twists()?, set.orbit.slots.start);
            for (place, &label) in labels.iter().enumerate() {
                let twin = labels.iter().position(|&it| it == label).unwrap_or(place);
                if twists[twin].is_none() != twists[place].is_none() && label != UNKNOWN {
                    let line = set.twists.as_ref().unwrap_or(&set.pieces);
                    return Err(line.error("identical pieces must all have a `?` or none"));
                }
                solved[start + place] = (label, twists[place].unwrap_or(0));
                mask.class[start + place] = (start + twin) as u16;
                if twists[place].is_none() {
                    mask.modulus[start + place] = 1;
                }
            }
        }
        Ok((solved, mask))
    }

    /// A `Move` counts from 1 and lists twists by where they come from; a `MoveTransformation`
    /// counts from 0 and lists them by where they go.
    fn transform(
        &self,
        body: Vec<FileLine>,
        first: usize,
        solved: &[(u32, u8)],
    ) -> Result<Transform> {
        let mut out = Transform::identity(solved.len());
        for set in rows(body, &self.orbits)? {
            let (slots, twists) = (set.orbit.slots.clone(), set.twists()?);
            let pieces = permutation(&set.pieces.words, slots.len(), first);
            let pieces = pieces.map_err(|error| set.pieces.blame(error))?;
            for (place, from) in pieces.into_iter().map(usize::from).enumerate() {
                let Some(twist) = twists[if first == 1 { from } else { place }] else {
                    let line = set.twists.as_ref().unwrap_or(&set.pieces);
                    return Err(line.error("a move cannot have a `?`"));
                };
                let (slot, piece) = (slots.start + place, slots.start + from);
                out.piece[slot] = piece as u16;
                out.twist[slot] = corrected(twist, solved[piece].1, solved[slot].1, set.orbit);
            }
        }
        Ok(out)
    }

    /// ksolve has a move turn a centre by giving it an orientation that its set does not have. This
    /// notes each such centre, and takes its twist out of `body`.
    fn take_pivots(&mut self, name: &str, body: &mut [FileLine]) {
        for index in 2..body.len() {
            let is_plain = |it: &&Orbit| it.name == body[index - 2].text && it.orientations == 1;
            let orbit = self.orbits.iter().find(is_plain);
            if let (Some(pivots), Some(orbit)) = (&mut self.pivots, orbit) {
                let twists = body[index].words.iter_mut().zip(orbit.slots.clone());
                for (word, slot) in twists.filter(|it| *it.0 == "1") {
                    *word = "0";
                    pivots.push((name.into(), slot));
                }
            }
        }
    }

    fn add(&mut self, line: &FileLine, transform: Transform) -> Result<&mut MoveDef> {
        let name = line.words[1];
        let layers = if is_rotation(name) {
            Layers::Rotation
        } else {
            Layers::Face
        };
        let added = add_move(&mut self.moves, &self.orbits, name, transform, layers);
        added.map_err(|error| line.blame(error))
    }

    fn puzzle(&self, name: &str) -> Result<Puzzle> {
        let missing = || bad("the file has no `Solved` block");
        let (solved, mask) = self.solved.clone().ok_or_else(missing)?;
        let definition = Definition {
            name: name.into(),
            orbits: self.orbits.clone(),
            moves: self.moves.clone(),
            mask: Arc::new(mask),
        };
        Ok(Puzzle::with_origin(definition, Origin::Sets(solved)))
    }

    /// Adds the moves that are made of others, which may come later in the file.
    fn sequences(&mut self, mut waiting: Vec<FileLine>) -> Result<()> {
        while !waiting.is_empty() {
            let puzzle = self.puzzle("puzzle so far")?;
            let (count, mut failure) = (waiting.len(), None);
            for line in std::mem::take(&mut waiting) {
                let alg = puzzle.parse_alg(&line.words[2..].join(" ").replace(',', " "));
                match alg.and_then(|alg| puzzle.alg_transform(&alg)) {
                    Ok(transform) => {
                        self.add(&line, transform)?.standard &= line.words[0] != "MoveAlias";
                    }
                    Err(error) => {
                        failure.get_or_insert(line.error(error));
                        waiting.push(line);
                    }
                }
            }
            if let Some(error) = failure.filter(|_| waiting.len() == count) {
                return Err(error);
            }
        }
        Ok(())
    }
}

/// A `.grp` file may have moves called `Name` or `Set` too, but only numbers follow those.
pub(super) fn looks_like(first: &FileLine, text: &str) -> bool {
    let is_move = first.words.len() > 2 && first.words[1..].iter().all(|it| number(it).is_ok());
    matches!(first.words[0], "Name" | "Set" | "Solved") && !is_move
        || lines(text).any(|line| matches!(line.text, "Solved" | "StartState"))
}

/// Says which moves are rotations for no reason but their names.
pub(super) fn rotation_note(puzzle: &Puzzle) -> Option<String> {
    let rotations = puzzle.moves().iter().filter(|def| def.is_rotation());
    let mut names: Vec<String> = rotations.map(|def| quote(&def.name)).collect();
    let (taken, them) = match names.len() {
        0 => return None,
        1 => ("is taken by its name for a rotation", "it"),
        _ => ("are taken by their names for rotations", "them"),
    };
    if names.len() > 4 {
        let others = names.split_off(3).len();
        names.push(format!("{others} more"));
    }
    Some(format!(
        "{} {taken} of the whole puzzle, which solutions leave out and no metric counts; for an \
         ordinary move, rename {them}",
        list(names)
    ))
}

pub(super) fn parse(name: &str, text: &str, notes: &mut Vec<String>) -> Result<Puzzle> {
    let (mut reader, mut sequences, mut bans) = (TwsReader::default(), Vec::new(), Vec::new());
    let (mut rest, mut bandages) = (lines(text), super::bandages::Bandages::default());
    reader.pivots = lines(text).any(|line| line.text == "Block").then(Vec::new);
    while let Some(line) = rest.next() {
        match line.words[..] {
            ["Name", ..] => {}
            ["Set", name, size, ways] => {
                reader.set(name, size, ways).map_err(|it| line.blame(it))?
            }
            [word @ ("Solved" | "StartState")] => {
                if reader.solved.is_some() || reader.orbits.is_empty() {
                    return Err(line.error("`Solved` comes once, after the sets"));
                }
                let first = usize::from(word == "Solved");
                reader.solved = Some(reader.solved(body(&line, &mut rest)?, first)?);
            }
            [word @ ("Move" | "MoveTransformation"), name] => {
                let mut body = body(&line, &mut rest)?;
                reader.take_pivots(name, &mut body);
                let Some((solved, _)) = &reader.solved else {
                    return Err(line.error("`Solved` must come before the moves"));
                };
                let first = usize::from(word == "Move");
                let transform = reader.transform(body, first, solved)?;
                reader.add(&line, transform)?;
            }
            ["MoveAlias", _, _] | ["MoveSequence", _, _, ..] => sequences.push(line),
            [word @ ("ForbiddenPairs" | "ForbiddenGroups")] => {
                bans.push((word, body(&line, &mut rest)?));
            }
            // Hints for ksolve's own search, which change no puzzle.
            ["Ignore" | "ParallelMoves" | "Multiplicators"] => {
                body(&line, &mut rest)?;
            }
            ["Illegal", ..] => bandages.illegal.push(line),
            ["Block"] => {
                let body = body(&line, &mut rest)?;
                bandages.blocks.push((line, body));
            }
            ["MoveLimits", ..] => {
                let message = "`MoveLimits` is not supported: a solution may use each move any number of times";
                return Err(line.blame(Error::new(ErrorKind::Unsupported, message)));
            }
            _ => {
                let expected = match line.words[0] {
                    "Set" => "`Set NAME PIECES ORIENTATIONS`",
                    "Move" => "`Move NAME`",
                    _ => "`Name NAME`, `Set …`, `Solved`, `Move NAME` or `MoveSequence NAME MOVES`",
                };
                let found = quote(line.text);
                return Err(line.error(format_args!("expected {expected}, found {found}")));
            }
        }
    }
    reader.sequences(sequences)?;
    let puzzle = bandages.bind(reader.puzzle(name)?, reader.pivots.unwrap_or_default())?;
    if !puzzle.moves().iter().any(|def| def.standard) {
        let why = rotation_note(&puzzle).map_or(String::new(), |note| format!(": {note}"));
        return Err(bad(format!("the file has no move{why}")));
    }
    notes.extend(rotation_note(&puzzle));
    notes.extend(forbidden::note(&puzzle, &bans));
    Ok(puzzle)
}

/// The labels and orientations of the solved puzzle, as its file has them or an export writes them.
pub(super) fn solved_labels(puzzle: &Puzzle) -> Vec<(u32, u8)> {
    if let Origin::Sets(solved) = &*puzzle.origin {
        return solved.clone();
    }
    let mut labels = unlabelled(puzzle.orbits());
    let class = &puzzle.definition.mask.class;
    for orbit in puzzle.orbits() {
        let mut fresh = 1..;
        for slot in orbit.slots.clone() {
            labels[slot].0 = match usize::from(class[slot]) {
                twin if twin < slot => labels[twin].0,
                _ => fresh.next().unwrap_or(UNKNOWN),
            };
        }
    }
    labels
}

/// Reads one `Scramble`, `ScrambleState` or `ScrambleAlg` block.
pub(super) fn parse_scramble(puzzle: &Puzzle, text: &str) -> Result<Position> {
    let mut rest = lines(text);
    let head = rest.next().ok_or_else(|| bad("expected a scramble"))?;
    let body = body(&head, &mut rest)?;
    if let Some(line) = rest.next() {
        return Err(line.error("expected one scramble, and nothing after its `End`"));
    }
    if head.words[0] == "ScrambleAlg" {
        let moves: Vec<&str> = body.iter().map(|line| line.text).collect();
        let alg = puzzle.parse_alg(&moves.join(" "));
        return puzzle
            .solved()
            .apply(&alg.map_err(|error| head.error(error))?);
    }
    let solved = solved_labels(puzzle);
    let (mut arrangement, mut mask) = (puzzle.identity(), Mask::clone(&puzzle.definition.mask));
    for set in rows(body, puzzle.orbits())? {
        let labels = set.labels(usize::from(head.words[0] == "Scramble"))?;
        let mut places: Vec<_> = (set.orbit.slots.clone().zip(labels).zip(set.twists()?)).collect();
        places.compact_sort_by_key(|((_, label), _)| *label == UNKNOWN);
        let mut free: Vec<usize> = set.orbit.slots.clone().collect();
        let mut first_unknown = None;
        for ((slot, label), twist) in places {
            let fits = |&piece: &usize| label == UNKNOWN || solved[piece].0 == label;
            let Some(piece) = free.iter().position(fits).map(|place| free.remove(place)) else {
                let word = set.pieces.words[slot - set.orbit.slots.start];
                let message =
                    format!("there are more pieces {word} here than in the solved puzzle");
                return Err(set.pieces.error(message));
            };
            if label == UNKNOWN {
                mask.merge(piece, *first_unknown.get_or_insert(piece));
            }
            arrangement.piece[slot] = piece as u16;
            // What is written includes the piece's own orientation already.
            arrangement.twist[slot] = corrected(twist.unwrap_or(0), 0, solved[slot].1, set.orbit);
            if twist.is_none() {
                mask.modulus[piece] = 1;
            }
        }
    }
    Ok(Position::new(puzzle, arrangement, Arc::new(mask)))
}
