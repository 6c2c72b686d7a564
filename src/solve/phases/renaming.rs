//! Reading a coordinate under thousands of namings at once.
//!
//! A set's pattern has some bits for each of its marks, and a matching's for each pair. A naming only
//! chooses among a few such *parts*, so its pattern is a few look-ups in tables made for the position.

use super::layout::Naming;
use super::points::Points;
use super::reading::PhaseCoordinate;
use crate::pattern::Space;

/// The parts that one table stands for, and the tables.
const BITS: usize = 6;
const TABLES: usize = 4;
/// With fewer namings the tables take longer to make than they save.
const LEAST_NAMINGS: usize = 16;

pub(super) struct Renaming {
    /// The marks of each part that some naming has.
    parts: Vec<Vec<u8>>,
    /// For each naming, a bit for each of its parts.
    choices: Vec<u32>,
}

impl Renaming {
    /// For the coordinate at `place`, if it is made of few enough parts.
    pub(super) fn new(reading: &PhaseCoordinate, place: usize, namings: &[Naming]) -> Option<Self> {
        let marks_a_part = (reading.marks_a_part()).filter(|_| namings.len() >= LEAST_NAMINGS)?;
        let (mut parts, mut choices) = (Vec::<Vec<u8>>::new(), Vec::new());
        for naming in namings {
            let mut choice = 0;
            for part in naming.marks[place].chunks(marks_a_part) {
                let number = parts.iter().take_while(|&known| known != part).count();
                if number == BITS * TABLES {
                    return None;
                }
                parts.extend((number == parts.len()).then(|| part.to_vec()));
                choice |= 1 << number;
            }
            choices.push(choice);
        }
        Some(Self { parts, choices })
    }

    /// The code of `position` under each naming, unless no moves of the phase lead there.
    #[inline]
    pub(super) fn codes(
        &self,
        (reading, space): (&PhaseCoordinate, &Space),
        position: &Points,
    ) -> impl Iterator<Item = Option<u64>> {
        let mut tables = [[0; 1 << BITS]; TABLES];
        for (table, parts) in tables.iter_mut().zip(self.parts.chunks(BITS)) {
            for (bit, part) in parts.iter().enumerate() {
                let own = reading.part(part.iter().map(|&mark| position[mark]));
                (0..1 << bit).for_each(|others| table[1 << bit | others] = table[others] | own);
            }
        }
        self.choices.iter().map(move |&choice| {
            let some = |it: usize| tables[it][(choice >> (BITS * it)) as usize % (1 << BITS)];
            PhaseCoordinate::joined(space, (0..TABLES).fold(0, |all, it| all | some(it)))
        })
    }
}
