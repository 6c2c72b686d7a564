//! What an alg does to the pieces: its cycles, twists and flips, and its order.

use std::fmt;

use num_bigint::BigUint;

use super::{Check, Natural};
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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub(crate) position: Position,
}

/// Pieces that take each other's places, or one that turns where it is. It displays as a line of its
/// [`Effect`].
#[derive(Clone)]
pub struct Cycle<'a> {
    position: &'a Position,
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
        self.effect_checked(alg, &|| Ok(()))
    }

    pub(crate) fn effect_checked(&self, alg: &Alg, check: Check) -> Result<Effect> {
        self.check_possible(&self.identity(), alg, check)?;
        let position = self.solved().after(&self.checked_transform(alg, check)?);
        Ok(Effect { position })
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

    /// What it makes of the solved puzzle.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How many times it must be done for the puzzle to look as it did. This is a decimal number,
    /// since on a large puzzle it can outgrow every integer type.
    pub fn order(&self) -> String {
        self.exact_order().to_string()
    }

    /// The [`order`](Self::order) as a number.
    pub fn exact_order(&self) -> Natural {
        let mut order = BigUint::from(1u32);
        for period in self.cycles().iter().map(Cycle::period) {
            let rest = usize::try_from(&order % period).unwrap_or_default();
            order *= (1..=period).find(|n| n * rest % period == 0).unwrap_or(1);
        }
        Natural(order)
    }

    /// The cycles, twists and flips that show.
    ///
    /// ```
    /// let effect = turnwise::Puzzle::cube().effect(&"M2 U M U2 M' U M2".parse()?)?;
    /// let [cycle] = &effect.cycles()[..] else { panic!() };
    /// assert_eq!((cycle.orbit(), cycle.twist()), ("EDGES", 0));
    /// assert_eq!(cycle.slots(), ["UF", "UR", "UL"]);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    pub fn cycles(&self) -> Vec<Cycle<'_>> {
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
                    position: &self.position,
                    orbit,
                    stops,
                    twist,
                };
                if !cycle.looks_home(1) {
                    cycles.push(cycle);
                }
            }
        }
        cycles
    }
}

impl<'a> Cycle<'a> {
    /// The orbit that its pieces are in, such as `CORNERS`.
    pub fn orbit(&self) -> &'a str {
        &self.orbit.name
    }

    /// The names of its slots. The piece in each goes to the next, and that in the last to the first.
    pub fn slots(&self) -> Vec<String> {
        let name = |&(slot, _): &(usize, usize)| self.position.puzzle.slot_name(slot);
        self.stops.iter().map(name).collect()
    }

    /// How far a piece is turned when it has gone once round, in steps of its
    /// [`orientations`](Self::orientations). On the 3x3x3, 1 is an edge's flip or a corner's
    /// anticlockwise twist.
    pub fn twist(&self) -> usize {
        self.twist % self.modulus()
    }

    /// The ways that one of its pieces can sit in a slot.
    pub fn orientations(&self) -> usize {
        self.orbit.orientations.into()
    }

    /// Twists show modulo this.
    fn modulus(&self) -> usize {
        self.position.mask.modulus[self.stops[0].0].into()
    }

    /// Whether its slots look solved after this many repeats.
    fn looks_home(&self, repeats: usize) -> bool {
        let (mask, length) = (&self.position.mask, self.stops.len());
        (self.stops.iter().enumerate()).all(|(index, &(piece, before))| {
            let (slot, after) = self.stops[(index + repeats) % length];
            let after = after + (index + repeats) / length * self.twist;
            let modulus = usize::from(mask.modulus[piece]);
            mask.class[piece] == mask.class[slot] && before % modulus == after % modulus
        })
    }

    fn period(&self) -> usize {
        let whole = self.stops.len() * self.orientations();
        let works = |&repeats: &usize| whole.is_multiple_of(repeats) && self.looks_home(repeats);
        (1..whole).find(works).unwrap_or(whole)
    }

    /// The faces of a slot, if they tell the ways that a piece can sit in it.
    fn faces(&self, slot: usize) -> Option<Vec<&'static str>> {
        let net = self.position.puzzle.net()?;
        let name = |&sticker: &usize| net.faces[net.stickers[sticker].face].name;
        let faces: Vec<_> = net.slots[slot].iter().map(name).collect();
        (faces.len() == self.orientations()).then_some(faces)
    }

    /// A slot's name, starting from the face that the followed sticker is on.
    fn stop_name(&self, &(slot, twist): &(usize, usize)) -> String {
        let name = self.position.puzzle.slot_name(slot);
        let faces = self.faces(slot).filter(|_| !name.contains('#'));
        match (twist % self.modulus(), faces) {
            (0, _) => name,
            (twist, None) => format!("{name}+{twist}"),
            (twist, Some(mut faces)) => {
                faces.rotate_left(twist);
                faces.join(if name.contains('-') { "-" } else { "" })
            }
        }
    }

    /// `flipped`, `twisted clockwise` and the like, or nothing.
    fn twist_name(&self) -> String {
        let (puzzle, ways) = (&self.position.puzzle, self.orientations());
        let clockwise = match puzzle.net().map(|net| net.faces.len()) {
            _ if puzzle.is_cube() && ways == 4 => Some(true),
            Some(6) => (self.faces(self.stops[0].0)).and_then(|faces| runs_clockwise(&faces)),
            _ => None,
        };
        match (self.twist(), clockwise) {
            (0, _) => String::new(),
            _ if ways == 2 => "flipped".into(),
            (steps, Some(clockwise)) if steps * 2 != ways => match clockwise == (steps == 1) {
                true => "twisted clockwise".into(),
                false => "twisted anticlockwise".into(),
            },
            (steps, _) => format!("twisted by {steps}/{ways}"),
        }
    }
}

impl fmt::Debug for Cycle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cycle").field(&self.to_string()).finish()
    }
}

impl fmt::Display for Cycle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let orbit = self.orbit.name.to_lowercase();
        let kind = match orbit.as_str() {
            "edges" => "edge",
            "corners" => "corner",
            "wings" => "wing",
            "centers" | "centres" => "centre",
            other => other,
        };
        let stops: Vec<String> = self.stops.iter().map(|it| self.stop_name(it)).collect();
        let twist = self.twist_name();
        match &stops[..] {
            [only] => return write!(f, "{kind} {twist}: {only}"),
            [a, b] => write!(f, "{kind} swap: {a} <-> {b}")?,
            _ => write!(f, "{kind} {}-cycle: {}", stops.len(), stops.join(" -> "))?,
        }
        match twist.is_empty() {
            true => Ok(()),
            false => write!(f, ", coming back {twist}"),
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
        let lines: Vec<String> = self.cycles().iter().map(Cycle::to_string).collect();
        match lines.is_empty() {
            true => f.write_str("nothing changes"),
            false => f.write_str(&lines.join("\n")),
        }
    }
}
