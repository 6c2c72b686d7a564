//! An alg as it looks in a mirror or from another side.

use std::collections::HashMap;

use super::Item;
use crate::notation::Naming;
use crate::puzzle::conjugator;
use crate::puzzle::{Layers, MoveDef, Transform};
use crate::{Alg, Error, ErrorKind, Face, Move, Puzzle, Result};

impl Puzzle {
    /// `alg` as seen in the mirror that exchanges `face` with its opposite: [`Face::R`] makes a
    /// right-handed alg left-handed.
    ///
    /// # Errors
    ///
    /// If the alg has a move that the puzzle does not, or exchanging those two letters in the
    /// names of the moves is no reflection of the puzzle.
    pub fn mirror(&self, alg: &Alg, face: Face) -> Result<Alg> {
        let refuse = || {
            let (name, opposite) = (self.name(), face.opposite());
            let message = format!("the {name} has no mirror that exchanges {face} and {opposite}");
            Error::new(ErrorKind::Unsupported, message)
        };
        let mut used = Vec::new();
        let mirrored = self.substitute(alg, |def| {
            let image = self.mirror_move(def, face).ok_or_else(refuse)?;
            used.push(def);
            Ok(image)
        })?;
        let mut pairs = Vec::new();
        for def in self.moves().iter().filter(|def| def.standard).chain(used) {
            let image = self.mirror_move(def, face).ok_or_else(refuse)?;
            let image = self.move_transform(&image)?;
            pairs.push([&def.transform, &image].map(|transform| self.point_images(transform)));
        }
        if conjugator(&pairs).is_none() {
            return Err(refuse());
        }
        self.tidy_half_turns(&mirrored)
    }

    /// `alg` carried along by the rotation `by`, so that `by` and then the result is the same as
    /// `alg` and then `by`. Under `y`, `R` becomes `F`.
    ///
    /// # Errors
    ///
    /// If either has a move that the puzzle does not, or `by` does not take moves to moves.
    pub fn rotate(&self, alg: &Alg, by: &Alg) -> Result<Alg> {
        let rotation = self.alg_transform(by)?;
        let rotated = self.substitute(alg, |def| {
            let image = self.conjugate(&def.transform, &rotation);
            self.step_doing(&image).ok_or_else(|| {
                let (name, puzzle) = (&def.name, self.name());
                let message = format!(
                    "`{by}` takes {name} to no move of the {puzzle}; rotate by a turn of the whole puzzle"
                );
                Error::new(ErrorKind::Unsupported, message)
            })
        })?;
        self.tidy_half_turns(&rotated)
    }

    /// Replaces each move by as many steps of its `image`. One that has none, such as the
    /// Megaminx's `R++`, is taken as a face turn and a rotation.
    fn substitute<'a>(
        &'a self,
        alg: &Alg,
        mut image: impl FnMut(&'a MoveDef) -> Result<Move>,
    ) -> Result<Alg> {
        let times = |unit: &Move, count: i32| unit.with_amount(unit.amount * count);
        let mut known: HashMap<String, Vec<Move>> = HashMap::new();
        alg.map_moves(|step, out| {
            let def = self.move_def(step.name())?;
            if !known.contains_key(step.name()) {
                let units = image(def).map(|unit| vec![unit]).or_else(|error| {
                    let parts = self.as_turn_and_rotation(def).ok_or(error)?.into_iter();
                    (parts.map(|(part, count)| Ok(times(&image(part)?, count)))).collect()
                });
                known.insert(step.name().into(), units?);
            }
            let units = &known[step.name()];
            let count = match units.len() {
                1 => step.amount,
                _ => step.amount % def.order as i32,
            };
            out.extend(units.iter().map(|unit| times(unit, count)));
            Ok(())
        })
    }

    /// The steps of a face and of the whole puzzle that together make a wide move.
    fn as_turn_and_rotation(&self, wide: &MoveDef) -> Option<[(&MoveDef, i32); 2]> {
        let powers = |layers: Layers| {
            let defs = (self.moves().iter()).filter(move |def| def.layers == layers);
            defs.flat_map(|def| [1, -1, 2, -2].map(|count| (def, count)))
        };
        let effect = |(def, count): (&MoveDef, i32)| self.power(&def.transform, count.into());
        let turns = powers(Layers::Face).filter(|_| wide.layers == Layers::Wide);
        (turns.flat_map(|turn| powers(Layers::Rotation).map(move |rotation| [turn, rotation])))
            .find(|&[turn, rotation]| {
                self.compose(&effect(turn), &effect(rotation)) == wide.transform
            })
    }

    /// The move that does `transform` in one step, forwards or backwards.
    fn step_doing(&self, transform: &Transform) -> Option<Move> {
        let spelled = |sign, transform: &Transform| {
            let def = (self.moves().iter()).find(|def| def.transform == *transform)?;
            Some(def.turn(sign))
        };
        spelled(1, transform).or_else(|| spelled(-1, &self.invert(transform)))
    }

    /// What `transform` becomes when the puzzle is turned by `rotation`.
    pub(crate) fn conjugate(&self, transform: &Transform, rotation: &Transform) -> Transform {
        self.compose(&self.compose(&self.invert(rotation), transform), rotation)
    }

    /// A half turn is its own inverse, and nobody writes `R2'` for the mirror of `L2`.
    pub(crate) fn tidy_half_turns(&self, alg: &Alg) -> Result<Alg> {
        alg.map_moves(|step, out| {
            let half = step.amount.unsigned_abs() * 2 == self.move_def(step.name())?.order;
            let amount = if half { step.amount.abs() } else { step.amount };
            out.push(step.with_amount(amount));
            Ok(())
        })
    }

    /// The mirror image of one step of a move.
    fn mirror_move(&self, def: &MoveDef, face: Face) -> Option<Move> {
        let rotation = (def.layers == Layers::Rotation).then(|| self.mirror_rotation(def, face));
        rotation.flatten().or_else(|| self.mirror_name(def, face))
    }

    /// The rotation that does to the mirrored moves what `rotation` does to the moves. Its name is
    /// no guide on the Skewb, whose mirror runs through two edges.
    fn mirror_rotation(&self, rotation: &MoveDef, face: Face) -> Option<Move> {
        let mirrored = |step: &Move| {
            let image = self.mirror_name(self.move_def(step.name()).ok()?, face)?;
            Some(self.power(&self.move_transform(&image).ok()?, step.amount.into()))
        };
        let mut pairs = Vec::new();
        for def in self.moves().iter().filter(|def| def.standard) {
            let turned = self.step_doing(&self.conjugate(&def.transform, &rotation.transform))?;
            pairs.push((mirrored(&def.turn(1))?, mirrored(&turned)?));
        }
        let rotations = (self.moves().iter()).filter(|def| def.layers == Layers::Rotation);
        let mut steps = rotations.flat_map(|def| [1, -1].map(|sign| (def, sign)));
        let (def, sign) = steps.find(|&(def, sign)| {
            let step = self.power(&def.transform, sign.into());
            (pairs.iter()).all(|(from, to)| self.conjugate(from, &step) == *to)
        })?;
        Some(def.turn(sign))
    }

    /// The mirror image of one step of a move, going by its name.
    fn mirror_name(&self, def: &MoveDef, face: Face) -> Option<Move> {
        let (near, far) = (face.name(), face.opposite().name());
        let exchange = |letter: char| {
            let upper = letter.to_ascii_uppercase().to_string();
            let other = [(near, far), (far, near)].iter().find(|p| p.0 == upper)?.1;
            Some(match letter.is_ascii_uppercase() {
                true => other.to_owned(),
                false => other.to_lowercase(),
            })
        };
        let letters = def.name.chars();
        let name: String = letters.map(|c| exchange(c).unwrap_or(c.into())).collect();
        let own_axis = [["E", "y"], ["M", "x"], ["S", "z"]][face.axis()];
        if def.layers != Layers::Face && own_axis.contains(&name.as_str()) {
            return Some(self.move_def(&name).ok()?.turn(1));
        }
        // The parser knows that the far side's middle slice is the near side's, backwards.
        let read = |name| self.parse_list(name, Naming::Own).ok();
        // A Clock's `ALL` has no side in its name.
        match &read(&name)
            .or_else(|| read(&def.name).filter(|_| self.is_clock()))?
            .items[..]
        {
            [Item::Move(step)] if step.amount.abs() == 1 => Some(step.inverse()),
            _ => None,
        }
    }

    /// Where `transform` takes each way that a piece can sit in a slot.
    fn point_images(&self, transform: &Transform) -> Vec<usize> {
        let mut images = Vec::new();
        for orbit in self.orbits() {
            let (first, ways) = (images.len(), usize::from(orbit.orientations));
            let point = |slot: usize, way: usize| first + (slot - orbit.slots.start) * ways + way;
            for slot in orbit.slots.clone() {
                let (from, twist) = (transform.piece[slot], usize::from(transform.twist[slot]));
                images.extend((0..ways).map(|way| point(from.into(), (way + ways - twist) % ways)));
            }
        }
        images
    }
}
