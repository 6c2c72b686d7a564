//! An ending of phase 1 in a few bytes, each of which stands for one step or two.
//!
//! The steps are those for the first member of a coset's class, and a symmetry takes them back.

use std::array::from_fn;

use super::frame::Frame;
use crate::simd::{Lanes, ones};
use crate::solve::cube3::domino::{Centres, Step, boxed, piece_conjugators};
use crate::{Cube, Symmetry};

/// The last byte first, and 0 for no step. Only as many count as the [`EndingCodes`] is wide.
pub(super) type Ending = [u8; 8];

/// No ending takes fewer, so a loop over these is unrolled.
const LEAST_WIDTH: usize = 4;

pub(super) struct EndingCodes {
    /// By byte: its steps. A single one comes second.
    steps: [[Step; 2]; 256],
    /// By byte: a bit for each of them.
    masks: [u64; 256],
    /// By byte: how they move the pieces.
    pieces: Box<[Cube; 256]>,
    /// By a step and 64 times the next, if there is one.
    bytes: Box<[u8; 64 * 64]>,
    steps_a_byte: usize,
    width: usize,
    /// By symmetry: each step with it undone, and what goes before and after pieces to undo it.
    unturned: [[Step; 64]; 16],
    conjugators: [[Cube; 2]; 16],
    /// By symmetry and byte: the [`Centres::odd_sides`] of its steps with that undone.
    odd_sides: [[u8; 256]; 16],
}

/// By symmetry: each step with it undone.
pub(super) fn unturned_steps() -> [[Step; 64]; 16] {
    let backs = Vec::from_iter(Symmetry::all().take(16).map(Symmetry::inverse));
    from_fn(|it| from_fn(|step| Step::from_index(step % 48).transformed(backs[it])))
}

impl EndingCodes {
    /// For endings of at most `most` steps, in the order of `frame`'s rules read backwards.
    pub(super) fn new(frame: &Frame, most: u8) -> Self {
        let after = |step: Step| ones(frame.rules.after(step)).map(Step::from_index);
        let single = |step: Step| [Step::NONE, step];
        let mut all = vec![[Step::NONE; 2]];
        all.extend(ones(frame.gates).map(Step::from_index).map(single));
        all.extend(after(Step::NONE).flat_map(|last| after(last).map(move |it| [it, last])));
        let steps_a_byte = if all.len() <= 256 { 2 } else { 1 };
        if steps_a_byte == 1 {
            all.truncate(1);
            all.extend(after(Step::NONE).map(single));
        }
        let (mut bytes, mut pieces) = (boxed(0), boxed(Cube::SOLVED));
        for (byte, &[first, last]) in all.iter().enumerate() {
            let key = match first {
                Step::NONE => last.index(),
                _ => first.index() + 64 * last.index(),
            };
            bytes[key] = byte as u8;
            pieces[byte] = Step::pieces()[first.index()] * Step::pieces()[last.index()];
        }
        let symmetries = Vec::from_iter(Symmetry::all().take(16));
        let centres = Vec::from_iter(all.iter().map(|&steps| Centres::of(steps)));
        Self {
            odd_sides: from_fn(|it| {
                let back = symmetries[it].inverse();
                from_fn(|byte| centres[byte % all.len()].transformed(back).odd_sides())
            }),
            steps: from_fn(|byte| all[byte % all.len()]),
            masks: from_fn(|byte| {
                all[byte % all.len()]
                    .iter()
                    .fold(0, |mask, it| mask | it.bit())
            }),
            pieces,
            bytes,
            steps_a_byte,
            width: usize::from(most).div_ceil(steps_a_byte).max(LEAST_WIDTH),
            unturned: unturned_steps(),
            conjugators: from_fn(|it| piece_conjugators(symmetries[it].inverse())),
        }
    }

    /// The bytes of an ending.
    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// Of `steps` at six bits each, the first lowest.
    pub(super) fn spell(&self, mut steps: u64) -> Ending {
        let (mut ending, bits) = (0, 6 * self.steps_a_byte);
        while steps != 0 {
            ending = ending << 8 | u64::from(self.bytes[steps as usize % (1 << bits)]);
            steps >>= bits;
        }
        u64::to_le_bytes(ending)
    }

    /// Its steps with `symmetry` undone. Some may be [`Step::NONE`].
    pub(super) fn steps(&self, ending: Ending, symmetry: u8) -> impl Iterator<Item = Step> + Clone {
        let bytes = ending.into_iter().take(self.width).rev();
        (bytes.flat_map(|byte| self.steps[usize::from(byte)]))
            .map(move |step| self.unturned[usize::from(symmetry % 16)][step.index()])
    }

    /// A bit for each of its steps as they are stored.
    #[inline(always)]
    pub(super) fn mask(&self, ending: Ending) -> u64 {
        let bytes = ending.into_iter().take(self.width);
        bytes.fold(0, |mask, byte| mask | self.masks[usize::from(byte)])
    }

    /// The [`Centres::odd_sides`] of its steps, with `symmetry` undone.
    #[inline(always)]
    pub(super) fn odd_sides(&self, ending: Ending, symmetry: u8) -> u8 {
        let (bytes, sides) = (
            ending.into_iter(),
            &self.odd_sides[usize::from(symmetry % 16)],
        );
        (bytes.take(self.width)).fold(0, |odd, byte| odd ^ sides[usize::from(byte)])
    }

    /// Its last step, with `symmetry` undone.
    #[inline(always)]
    pub(super) fn last(&self, ending: Ending, symmetry: u8) -> Step {
        self.unturned[usize::from(symmetry % 16)][self.steps[usize::from(ending[0])][1].index()]
    }

    /// The `pieces` of a cube after its steps, with `symmetry` undone.
    #[inline(always)]
    pub(super) fn apply<L: Lanes>(
        &self,
        lanes: L,
        pieces: &Cube,
        ending: Ending,
        symmetry: u8,
    ) -> Cube {
        let [before, mut moved] = self.conjugators[usize::from(symmetry % 16)];
        for &byte in &ending[..LEAST_WIDTH] {
            moved = lanes.permute(&self.pieces[usize::from(byte)], &moved);
        }
        for &byte in ending.iter().take(self.width).skip(LEAST_WIDTH) {
            moved = lanes.permute(&self.pieces[usize::from(byte)], &moved);
        }
        lanes.permute(&lanes.permute(pieces, &before), &moved)
    }
}
