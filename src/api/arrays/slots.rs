//! State arrays to pieces and back by one look-up a slot, for a puzzle small enough to list them.

use crate::Puzzle;
use crate::notation::Cells;
use crate::puzzle::Transform;

/// The most entries in the tables of all the slots together.
const MAX_ENTRIES: usize = 1 << 20;
const MAX_CELLS: usize = 512;

struct SlotTable {
    cells: Vec<usize>,
    /// For each piece and twist, what those cells show.
    values: Vec<u16>,
    /// The first piece and twist that show some values, which are the digits of the index.
    pieces: Vec<Option<(u16, u8)>>,
}

pub(super) struct SlotTables {
    slots: Vec<SlotTable>,
    /// One more than the greatest value, and the most twists that a piece has.
    radix: usize,
    twists: usize,
}

impl SlotTables {
    pub(super) fn new(puzzle: &Puzzle, cells: &Cells) -> Option<Self> {
        let (orbits, width) = (puzzle.orbits(), cells.solved.len());
        let radix = *cells.solved.iter().max()? as usize + 1;
        let twists = orbits.iter().map(|it| usize::from(it.orientations)).max()?;
        let mut own = vec![Vec::new(); puzzle.slots()];
        (0..width.min(MAX_CELLS)).for_each(|cell| own[cells.place_of(cell).0].push(cell));
        let size = |cells: &Vec<usize>| radix.saturating_pow(cells.len() as u32);
        let entries =
            (own.iter().map(size)).fold(puzzle.slots() * twists * width, usize::saturating_add);
        if width > MAX_CELLS || entries > MAX_ENTRIES {
            return None;
        }
        let slots = own.into_iter().map(|cells| SlotTable {
            values: vec![0; puzzle.slots() * twists * cells.len()],
            pieces: vec![None; size(&cells)],
            cells,
        });
        let mut slots = Vec::from_iter(slots);
        // Each orbit is shifted round and twisted, so that every slot meets every piece in every way.
        let (mut shifted, longest) = (
            puzzle.identity(),
            orbits.iter().map(|it| it.slots.len()).max()?,
        );
        for _ in 0..longest {
            for twist in 0..twists as u8 {
                (orbits.iter())
                    .for_each(|it| shifted.twist[it.slots.clone()].fill(twist % it.orientations));
                let state = Vec::from_iter(cells.values(&shifted).into_iter().map(|it| it as u16));
                for ((slot, &piece), &twist) in
                    slots.iter_mut().zip(&shifted.piece).zip(&shifted.twist)
                {
                    let first =
                        (usize::from(piece) * twists + usize::from(twist)) * slot.cells.len();
                    for (value, &cell) in slot.values[first..].iter_mut().zip(&slot.cells) {
                        *value = state[cell];
                    }
                    let index = slot.index(&state, radix)?;
                    slot.pieces[index].get_or_insert((piece, twist));
                }
            }
            (orbits.iter()).for_each(|it| shifted.piece[it.slots.clone()].rotate_left(1));
        }
        Some(Self {
            slots,
            radix,
            twists,
        })
    }

    /// Writes the values that `arrangement` shows.
    #[inline]
    pub(super) fn write(&self, arrangement: &Transform, state: &mut [u16]) {
        let pieces = arrangement.piece.iter().zip(&arrangement.twist);
        for (slot, (&piece, &twist)) in self.slots.iter().zip(pieces) {
            let first = (usize::from(piece) * self.twists + usize::from(twist)) * slot.cells.len();
            for (&cell, &value) in slot.cells.iter().zip(&slot.values[first..]) {
                state[cell] = value;
            }
        }
    }

    /// Puts a piece that shows its values in each slot, unless there is none. One may come twice.
    #[inline]
    pub(super) fn read(&self, state: &[u16], arrangement: &mut Transform) -> Option<()> {
        let pieces = arrangement.piece.iter_mut().zip(&mut arrangement.twist);
        for (slot, (piece, twist)) in self.slots.iter().zip(pieces) {
            (*piece, *twist) = slot.pieces[slot.index(state, self.radix)?]?;
        }
        Some(())
    }
}

impl SlotTable {
    #[inline]
    fn index(&self, state: &[u16], radix: usize) -> Option<usize> {
        let mut digits = self.cells.iter().map(|&cell| usize::from(state[cell]));
        digits.try_fold(0, |index, it| (it < radix).then_some(index * radix + it))
    }
}
