//! A 64-bit key for each state, the same for all states that a symmetry relates.
//!
//! Give every pairing of a sticker and a colour a random number, and hash a state by adding up its
//! pairings. The hash of each symmetric image is such a sum too, so one row of a table holds what a
//! lane's code adds to all of them, side by side, and a few vector additions hash every image at
//! once. A symmetry only reorders those sums, and the key is a function of them that ignores their
//! order. No image is ever built, and no least one chosen.

use super::layout::StateLayout;
use super::steps::Steps;
use super::symmetry::Colouring;
use crate::random::mix;
use crate::simd::{Backend, Change, Sums, Term};

/// The most sums in a row.
pub(super) const MAX_SYMMETRIES: usize = 48;

/// The sums for a problem, and how many symmetries they cover.
pub(super) fn sums(layout: &StateLayout, steps: &Steps, goals: &[Vec<u8>]) -> (Sums, usize) {
    let colouring = Colouring::new(layout, steps);
    let symmetries = colouring.symmetries(steps, goals);
    let width = match symmetries.len() {
        0..=8 => 8,
        count => count.next_multiple_of(16),
    };
    // Room to spare in a row goes to further hashes of the same images.
    let copies = width / symmetries.len();

    let (mut rows, mut first) = (Vec::new(), Vec::new());
    for lane in 0..layout.lanes() {
        let sub_orbit = layout.sub_orbit(lane);
        let start = rows.len();
        first.push(start / width);
        rows.resize(start + sub_orbit.codes() * width, 0_u32);
        for (code, row) in rows[start..].chunks_mut(width).enumerate() {
            for (point, colour) in colouring.paint(lane, code) {
                for (symmetry, sums) in symmetries.iter().zip(row.chunks_mut(copies)) {
                    let pairing =
                        (symmetry.points[point] as u64) << 32 | symmetry.colours[colour] as u64;
                    for (copy, sum) in (1_u64..).zip(sums) {
                        *sum = sum.wrapping_add(mix(pairing | copy << 56) as u32);
                    }
                }
            }
        }
        // The rows come round again, so that a twist can be added to a code without wrapping it.
        let again = (sub_orbit.codes() - sub_orbit.moduli.len()) * width;
        rows.extend_from_within(start..start + again);
    }

    let term = |lane: usize, row: usize| Term::new(lane, row * width);
    let whole = (0..layout.lanes()).map(|lane| term(lane, first[lane]));
    let changes = (0..steps.turns().len()).map(|action| {
        let lanes = layout.shuffles.sources(action as u8).take(layout.lanes());
        let changed = (lanes.enumerate()).filter(|&(lane, source)| source != (lane, 0));
        let (removed, added) = changed
            .map(|(lane, (from, twist))| (term(lane, first[lane]), term(from, first[lane] + twist)))
            .unzip();
        Change { removed, added }
    });
    let sums = Sums::new(
        &rows,
        width,
        whole.collect(),
        changes.collect(),
        Backend::chosen(),
    );
    (sums, symmetries.len())
}
