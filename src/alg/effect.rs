//! What an alg does to the pieces: its cycles, twists and flips, and its order.

use std::fmt;

use num_bigint::BigUint;

use crate::cube::layout::{CORNERS, EDGES};
use crate::puzzle::Orbit;
use crate::{Alg, Face, Position, Puzzle, Result};

/// What an alg does, in a frame fixed in space. Two effects are equal if they look the same.
///
/// It displays as one line for each cycle, twist or flip:
///
/// ```
/// let cube = turnwise::Puzzle::cube();
/// let effect = cube.effect(&"M2 U M U2 M' U M2".parse()?)?;
/// assert_eq!(effect.to_string(), "edge 3-cycle: UF -> UR -> UL");
/// assert_eq!(effect.order(), "3");
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    pub(crate) position: Position,
}

/// Pieces that take each other's places, or one that turns where it is.
pub(crate) struct Cycle<'a> {
    orbit: &'a Orbit,
    /// Each slot in turn, with the twist that the first slot's piece has on getting there.
    stops: Vec<(usize, usize)>,
    /// Its twist when it is back.
    twist: usize,
}

impl Puzzle {
    /// What `alg` does. Repeats are taken by powers, so any count is quick.
    ///
    /// # Errors
    ///
    /// If the alg has a move that the puzzle does not.
    pub fn effect(&self, alg: &Alg) -> Result<Effect> {
        Ok(Effect::of(&self.solved().apply(alg)?))
    }

    /// The faces of a slot of the 3x3x3, the reference face first.
    pub(crate) fn cube_slot_faces(slot: usize) -> &'static [Face] {
        match slot {
            ..Self::CUBE_CORNERS => &EDGES[slot],
            Self::CUBE_CORNERS..Self::CUBE_CENTRES => &CORNERS[slot - Self::CUBE_CORNERS],
            _ => &Face::ALL[slot - Self::CUBE_CENTRES..][..1],
        }
    }
}

impl Effect {
    /// The effect that turns the solved puzzle into `position`.
    pub(crate) fn of(position: &Position) -> Self {
        Self {
            position: position.clone(),
        }
    }

    /// How many times it must be done for the puzzle to look as it did. This is a decimal number,
    /// since on a large puzzle it can outgrow every integer type.
    pub fn order(&self) -> String {
        let mut order = BigUint::from(1u32);
        for period in self.cycles().iter().map(|cycle| self.period(cycle)) {
            let rest = usize::try_from(&order % period).unwrap_or_default();
            order *= (1..=period).find(|n| n * rest % period == 0).unwrap_or(1);
        }
        order.to_string()
    }

    /// The cycles that show.
    pub(crate) fn cycles(&self) -> Vec<Cycle<'_>> {
        let (puzzle, arrangement) = (&self.position.puzzle, &self.position.arrangement);
        let destination = puzzle.invert(arrangement).piece;
        let mut seen = vec![false; destination.len()];
        let mut cycles = Vec::new();
        for orbit in puzzle.orbits() {
            for mut slot in orbit.slots.clone() {
                let (mut stops, mut twist) = (Vec::new(), 0);
                while !std::mem::replace(&mut seen[slot], true) {
                    stops.push((slot, twist));
                    slot = destination[slot].into();
                    twist += usize::from(arrangement.twist[slot]);
                    twist %= usize::from(orbit.orientations);
                }
                let cycle = Cycle {
                    orbit,
                    stops,
                    twist,
                };
                if !self.looks_home(&cycle, 1) {
                    cycles.push(cycle);
                }
            }
        }
        cycles
    }

    /// Whether the slots of `cycle` look solved after this many repeats.
    fn looks_home(&self, cycle: &Cycle, repeats: usize) -> bool {
        let (mask, length) = (&self.position.mask, cycle.stops.len());
        (cycle.stops.iter().enumerate()).all(|(index, &(piece, before))| {
            let (slot, after) = cycle.stops[(index + repeats) % length];
            let after = after + (index + repeats) / length * cycle.twist;
            let modulus = usize::from(mask.modulus[piece]);
            mask.class[piece] == mask.class[slot] && before % modulus == after % modulus
        })
    }

    fn period(&self, cycle: &Cycle) -> usize {
        let whole = cycle.stops.len() * usize::from(cycle.orbit.orientations);
        let works =
            |&repeats: &usize| whole.is_multiple_of(repeats) && self.looks_home(cycle, repeats);
        (1..whole).find(works).unwrap_or(whole)
    }

    /// One line of the display.
    pub(crate) fn describe(&self, cycle: &Cycle) -> String {
        let puzzle = &self.position.puzzle;
        let first = cycle.stops[0].0;
        let modulus = usize::from(self.position.mask.modulus[first]);
        let ways = usize::from(cycle.orbit.orientations);
        // The faces of a slot, where they tell the ways that a piece can sit in it.
        let faces = |slot: usize| {
            let net = puzzle.net().filter(|net| net.slots[slot].len() == ways)?;
            let name = |&sticker: &usize| net.faces[net.stickers[sticker].face].name;
            Some(net.slots[slot].iter().map(name).collect::<Vec<_>>())
        };
        let stop = |&(slot, twist): &(usize, usize)| {
            let name = puzzle.slot_name(slot);
            match (twist % modulus, faces(slot).filter(|_| !name.contains('#'))) {
                (0, _) => name,
                (twist, None) => format!("{name}+{twist}"),
                (twist, Some(mut faces)) => {
                    faces.rotate_left(twist);
                    faces.join(if name.contains('-') { "-" } else { "" })
                }
            }
        };
        let stops: Vec<String> = cycle.stops.iter().map(stop).collect();
        let clockwise = match puzzle.net().map(|net| net.faces.len()) {
            _ if puzzle.is_cube() && ways == 4 => Some(true),
            Some(6) => faces(first).and_then(|faces| runs_clockwise(&faces)),
            _ => None,
        };
        let twist = match (cycle.twist % modulus, clockwise) {
            (0, _) => String::new(),
            _ if ways == 2 => "flipped".into(),
            (steps, Some(clockwise)) if steps * 2 != ways => match clockwise == (steps == 1) {
                true => "twisted clockwise".into(),
                false => "twisted anticlockwise".into(),
            },
            (steps, _) => format!("twisted by {steps}/{ways}"),
        };
        let kind = match cycle.orbit.name.to_lowercase().as_str() {
            "edges" => "edge".into(),
            "corners" => "corner".into(),
            "wings" => "wing".into(),
            "centers" | "centres" => "centre".into(),
            other => other.to_owned(),
        };
        let path = match &stops[..] {
            [only] => return format!("{kind} {twist}: {only}"),
            [a, b] => format!("{kind} swap: {a} <-> {b}"),
            _ => format!("{kind} {}-cycle: {}", stops.len(), stops.join(" -> ")),
        };
        match twist.is_empty() {
            true => path,
            false => format!("{path}, coming back {twist}"),
        }
    }
}

/// For a corner of a cube, whether the faces in its name run clockwise.
fn runs_clockwise(faces: &[&str]) -> Option<bool> {
    let face = |name: &&str| Face::ALL.into_iter().find(|face| face.name() == *name);
    let [top, a, b] = faces.iter().map(face).collect::<Option<Vec<_>>>()?[..] else {
        return None;
    };
    let side = |face| top.neighbours().iter().position(|&side| side == face);
    Some((side(a)? + 1) % 4 == side(b)?)
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = (self.cycles().iter().map(|cycle| self.describe(cycle))).collect();
        match lines.is_empty() {
            true => f.write_str("nothing changes"),
            false => f.write_str(&lines.join("\n")),
        }
    }
}
