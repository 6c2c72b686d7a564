//! Writing a puzzle for other programs.

use super::gap::GAP_PREFIX;
use super::{cycles, tws};
use crate::puzzle::{Orbit, Origin, Transform};
use crate::{Move, Puzzle, Result};

/// A kind of file that defines a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// For twsearch and ksolve+. It keeps identical pieces and hidden orientations.
    Tws,
    /// For solve3x.
    Grp,
    /// Generators in GAP's cycle notation.
    Gap,
}

type Named = (String, Transform);

fn row(items: impl IntoIterator<Item = impl ToString>) -> String {
    let words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    words.join(" ")
}

/// Names with only the characters that `keep` allows, digits spelt out, and no two alike.
fn labels(moves: &[Named], keep: fn(&char) -> bool) -> Vec<String> {
    const DIGITS: [&str; 10] = [
        "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine",
    ];
    let spell = |c: char| match c.to_digit(10) {
        _ if keep(&c) => c.to_string(),
        Some(digit) => DIGITS[digit as usize].into(),
        None => "x".into(),
    };
    let mut labels: Vec<String> = Vec::new();
    for (name, _) in moves {
        let mut label: String = name.chars().map(spell).collect();
        while labels.contains(&label) {
            label.push('x');
        }
        labels.push(label);
    }
    labels
}

impl Puzzle {
    /// The text of a file that defines this puzzle with just `generators` as its moves.
    pub(crate) fn export(&self, generators: &[Move], format: Format) -> Result<String> {
        if format != Format::Tws {
            self.refuse_bandaged("a file of generators")?;
        }
        let named = |step: &Move| {
            let name = match format {
                Format::Tws => self.tws_name(step)?,
                Format::Grp | Format::Gap if self.is_clock() && step.amount() == 1 => {
                    step.name().into()
                }
                Format::Grp | Format::Gap => step.to_string(),
            };
            Ok((name, self.move_transform(step)?))
        };
        let moves = generators
            .iter()
            .map(named)
            .collect::<Result<Vec<Named>>>()?;
        let name = self.name().replace(|c: char| !c.is_alphanumeric(), "_");
        let mut lines = match format {
            Format::Tws => vec![format!("Name {name}"), String::new()],
            Format::Grp | Format::Gap => vec![format!("# {name}")],
        };
        let mask = &self.definition.mask;
        if format != Format::Tws && mask.class.iter().zip(0..).any(|(&class, it)| class != it) {
            lines.push("# Pieces that look alike are told apart here.".into());
        }
        match format {
            Format::Tws => self.write_tws(&moves, &mut lines),
            Format::Grp => self.write_grp(&moves, &mut lines),
            Format::Gap => self.write_gap(&moves, &mut lines),
        }
        if let Some(rules) = &self.bandaging {
            rules.write(self, &tws::solved_labels(self), &mut lines);
        }
        Ok(lines.join("\n") + "\n")
    }

    /// One word, which the file will not take for a rotation's name unless it is one.
    fn tws_name(&self, step: &Move) -> Result<String> {
        let plain = Move::new(step.name().to_owned(), step.amount());
        let step = if self.move_def(step.name())?.style().is_some() {
            &plain
        } else {
            step
        };
        let mut name = step.to_string().replace(' ', "_");
        if tws::is_rotation(&name) && !self.move_def(step.name())?.is_rotation() {
            name.push('_');
            while self.move_index(&name).is_some() {
                name.push('_');
            }
        }
        Ok(name)
    }

    fn write_tws(&self, moves: &[Named], lines: &mut Vec<String>) {
        let (points, modulus) = (self.points(), &self.definition.mask.modulus);
        let ways = |orbit: &Orbit| points[orbit.slots.start].len() as u8;
        let disturbs = |transform: &Transform, orbit: &Orbit| {
            (orbit.slots.clone()).any(|it| {
                it != usize::from(transform.piece[it])
                    || !transform.twist[it].is_multiple_of(ways(orbit))
            })
        };
        let moving =
            |orbit: &&Orbit| self.is_bandaged() || moves.iter().any(|it| disturbs(&it.1, orbit));
        let orbits: Vec<&Orbit> = self.orbits().iter().filter(moving).collect();
        for orbit in &orbits {
            let (name, size) = (&orbit.name, orbit.slots.len());
            lines.push(format!("Set {name} {size} {}", ways(orbit)));
        }
        lines.push("\nSolved".into());
        let solved = tws::solved_labels(self);
        for orbit in &orbits {
            let twist = |it: usize| if modulus[it] < ways(orbit) { "?" } else { "0" };
            lines.push(orbit.name.clone());
            lines.push(row(orbit.slots.clone().map(|slot| solved[slot].0)));
            lines.push(row(orbit.slots.clone().map(twist)));
        }
        lines.push("End".into());
        for (name, transform) in moves {
            lines.push(format!("\nMove {name}"));
            let undone = self.invert(transform);
            let def = self.move_def(name).ok();
            let carried = self
                .bandaging
                .as_ref()
                .zip(def)
                .map(|(rules, def)| rules.carried(def));
            let pivots =
                |it: usize| carried.as_ref().is_some_and(|all| all[it]) && transform.fixes(it);
            let turns = |orbit: &Orbit| ways(orbit) == 1 && orbit.slots.clone().any(pivots);
            for orbit in orbits
                .iter()
                .filter(|it| disturbs(transform, it) || turns(it))
            {
                let (slots, first) = (|| orbit.slots.clone(), orbit.slots.start as u16);
                let twist =
                    |it: usize| transform.twist[usize::from(undone.piece[it])] % ways(orbit);
                lines.push(orbit.name.clone());
                lines.push(row(slots().map(|slot| transform.piece[slot] - first + 1)));
                lines.push(row(
                    slots().map(|it| twist(it) + u8::from(turns(orbit) && pivots(it)))
                ));
            }
            lines.push("End".into());
        }
    }

    fn write_grp(&self, moves: &[Named], lines: &mut Vec<String>) {
        lines.push(self.shown_images(&self.identity()).len().to_string());
        if let Origin::Squares {
            order: Some(order), ..
        } = &*self.origin
        {
            lines.push(format!("* {}", row(order)));
        }
        let images: Vec<_> = moves.iter().map(|it| self.shown_images(&it.1)).collect();
        for (label, images) in labels(moves, char::is_ascii_alphabetic).iter().zip(&images) {
            lines.push(format!("{label} {}", row(images)));
        }
        // Generators of the symmetries that keep these moves: each that the earlier do not make.
        let mut made = vec![self.identity()];
        let mut written: Vec<&Transform> = Vec::new();
        for symmetry in self.symmetries() {
            let keeps = |(_, turn): &Named| {
                let image = self.compose(&self.compose(&self.invert(symmetry), turn), symmetry);
                let both = [
                    self.shown_images(&image),
                    self.shown_images(&self.invert(&image)),
                ];
                both.iter().any(|it| images.contains(it))
            };
            if made.contains(symmetry) || !moves.iter().all(keeps) {
                continue;
            }
            lines.push(format!("> {}", row(self.shown_images(symmetry))));
            written.push(symmetry);
            made = self.closure(&written);
        }
    }

    fn write_gap(&self, moves: &[Named], lines: &mut Vec<String>) {
        let labels = labels(moves, |&c| c.is_ascii_alphanumeric() || c == '_');
        let names: Vec<String> = labels
            .iter()
            .map(|it| format!("{GAP_PREFIX}{it}"))
            .collect();
        for (name, (_, transform)) in names.iter().zip(moves) {
            let cycles = cycles::write(&self.shown_images(transform));
            lines.push(format!("{name} := {cycles};;"));
        }
        lines.push(format!("puzzle := Group([{}]);;", names.join(", ")));
    }
}
