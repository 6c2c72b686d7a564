//! flubrd permutations: in `{a b -> c d}` the piece at `a` goes to `c` and the one at `b` to `d`.
//!
//! Letters pair off in order, so `fdl -> dlf` is a twist and `fl -> lf` a flip.

use std::ops::Range;

use crate::text::{MAX_POSITION, error_at, is_blank, too_long};
use crate::{Cube, Error, ErrorKind, Face, Position, Puzzle, Result};

/// The places as the mail spells and orders them.
const PLACES: &str =
    "fl fu fr fd ul dl bl bu br bd ur dr flu fur bul bru fdl frd bld bdr f l u b r d";

/// A slot of the 3x3x3, spelled in some order.
struct Place {
    slot: usize,
    /// For each letter, where its face comes in the slot's own name.
    sides: Vec<usize>,
}

impl Place {
    fn named(word: &str) -> Option<Self> {
        let face = |letter: char| Face::from_letter(letter.to_ascii_uppercase());
        let faces: Vec<Face> = word.chars().map(face).collect::<Option<_>>()?;
        (0..26).find_map(|slot| {
            let own = Puzzle::cube_slot_faces(slot);
            let side = |face| own.iter().position(|other| other == face);
            let sides: Vec<usize> = faces.iter().map(side).collect::<Option<_>>()?;
            let whole = sides.len() == own.len() && own.iter().all(|face| faces.contains(face));
            whole.then_some(Self { slot, sides })
        })
    }
}

/// Reads `{… -> …}` as the cube that it makes of a solved one.
pub(crate) fn parse_permutation(text: &str) -> Result<Position> {
    if text.len() > MAX_POSITION {
        return Err(too_long("the permutation", MAX_POSITION));
    }
    let [from, to] = lists(text)?;
    let fault = |kind, span: &Range<usize>, what: &str, advice: &str| {
        Err(error_at(kind, text, span.clone(), what, advice))
    };
    if from.len() != to.len() {
        let (_, span) = &[&from, &to][usize::from(to.len() > from.len())][from.len().min(to.len())];
        let advice = format!(": {} pieces go to {} places", from.len(), to.len());
        return fault(ErrorKind::WrongLength, span, "no partner for", &advice);
    }
    let cube = Puzzle::cube();
    let mut transform = cube.identity();
    for ((source, _), (target, span)) in from.iter().zip(&to) {
        let ways = source.sides.len();
        if target.sides.len() != ways {
            let advice = ": edges go to edges, corners to corners and centres to centres";
            return fault(
                ErrorKind::ImpossiblePiece,
                span,
                "wrong kind of place",
                advice,
            );
        }
        let shift = |side: usize| (ways + target.sides[side] - source.sides[side]) % ways;
        if shift(0) != shift(ways - 1) {
            let advice = ": its letters run the other way round than its partner's";
            return fault(ErrorKind::MirroredCorner, span, "mirrored corner", advice);
        }
        if from.iter().all(|(place, _)| place.slot != target.slot) {
            let advice = ": the piece that is there does not leave";
            return fault(ErrorKind::DuplicatePiece, span, "no room in", advice);
        }
        transform.piece[target.slot] = source.slot as u16;
        transform.twist[target.slot] = shift(0) as u8;
    }
    let position = cube.solved().after(&transform);
    check_laws(&position)?;
    Ok(position)
}

/// Places, each with its span.
type Places = Vec<(Place, Range<usize>)>;

/// The places before and after the arrow.
fn lists(text: &str) -> Result<[Places; 2]> {
    let (mut lists, mut side) = ([Vec::new(), Vec::new()], 0);
    let skip = |at: usize| {
        let rest = text[at..].trim_start_matches(|c| is_blank(c) || c == ',');
        (text.len() - rest.len(), rest)
    };
    let unexpected = |at: usize, advice: &str| {
        let width = text[at..].chars().next().map_or(0, char::len_utf8);
        error_at(
            ErrorKind::Syntax,
            text,
            at..at + width,
            "unexpected",
            advice,
        )
    };
    let (open, rest) = skip(0);
    if !rest.starts_with('{') {
        return Err(unexpected(
            open,
            "; a permutation is written `{fu ur -> ur fu}`",
        ));
    }
    let mut next = open + 1;
    loop {
        let (at, rest) = skip(next);
        let letters = rest.len() - rest.trim_start_matches(char::is_alphanumeric).len();
        let arrow = ["->", "→"].into_iter().find(|&a| rest.starts_with(a));
        if let Some(arrow) = arrow.filter(|_| side == 0) {
            (side, next) = (1, at + arrow.len());
        } else if letters > 0 {
            next = at + letters;
            let fault = |kind, what, advice| error_at(kind, text, at..next, what, advice);
            let advice = "; places are named by their faces, as in `f`, `fu` and `fur`";
            let unknown = || fault(ErrorKind::ImpossiblePiece, "unknown place", advice);
            let place = Place::named(&rest[..letters]).ok_or_else(unknown)?;
            let list: &mut Vec<(Place, _)> = &mut lists[side];
            if list.iter().any(|(other, _)| other.slot == place.slot) {
                let advice = " is listed twice on one side";
                return Err(fault(ErrorKind::DuplicatePiece, "the place", advice));
            }
            list.push((place, at..next));
        } else if rest.is_empty() {
            let (span, advice) = (open..open + 1, "; expected `}`");
            return Err(error_at(
                ErrorKind::Syntax,
                text,
                span,
                "unclosed bracket",
                advice,
            ));
        } else if rest.starts_with('}') && (side == 1 || lists[0].is_empty()) {
            return match skip(at + 1) {
                (_, "") => Ok(lists),
                (at, _) => Err(unexpected(at, " after the permutation")),
            };
        } else {
            let advice = ["; expected a place or `->`", "; expected a place or `}`"][side];
            return Err(unexpected(at, advice));
        }
    }
}

/// Refuses what no moves can do.
fn check_laws(position: &Position) -> Result<()> {
    let held = position.as_held();
    let (kind, fault) = match held.map(|held| Cube::from_transform(&held.arrangement)) {
        None => (ErrorKind::NotInGroup, "the centres can only move as one"),
        Some(cube) if cube.is_legal() => return Ok(()),
        Some(cube) if cube.total_flip() != 0 => {
            (ErrorKind::FlippedEdge, "it flips an odd number of edges")
        }
        Some(cube) if cube.total_twist() != 0 => {
            (ErrorKind::TwistedCorner, "its corner twists do not add up")
        }
        Some(_) => (ErrorKind::Parity, "it is an odd number of swaps"),
    };
    let message = format!("no moves have this effect: {fault}");
    Err(Error::new(kind, message))
}

/// Writes what turns a solved 3x3x3 into `position`. Pieces at home are left out.
pub(crate) fn write_permutation(position: &Position) -> Result<String> {
    if !position.puzzle.is_cube() {
        let message = "flubrd notation is for the 3x3x3";
        return Err(Error::new(ErrorKind::Usage, message));
    }
    let arrangement = &position.arrangement;
    let destination = position.puzzle.invert(arrangement).piece;
    let (mut from, mut to) = (Vec::new(), Vec::new());
    for (word, place) in (PLACES.split(' ')).filter_map(|word| Some((word, Place::named(word)?))) {
        let slot = usize::from(destination[place.slot]);
        let (faces, twist) = (Puzzle::cube_slot_faces(slot), arrangement.twist[slot]);
        let letter = |side: &usize| faces[(side + usize::from(twist)) % faces.len()].name();
        let target = (place.sides.iter().map(letter).collect::<String>()).to_lowercase();
        if target != word {
            from.push(word);
            to.push(target);
        }
    }
    Ok(format!("{{{} -> {}}}", from.join(" "), to.join(" ")))
}
