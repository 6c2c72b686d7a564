//! The rotations and mirrors that turn one alg of a set into another.

use super::job::Job;
use super::pieces::respects;
use super::turns::Word;
use crate::puzzle::Transform;
use crate::{Alg, Face, Puzzle, Symmetry};

/// What each turn becomes under a rotation, perhaps after a mirror.
#[derive(PartialEq)]
pub(super) struct Relabelling {
    pub(super) turns: Word,
    pub(super) is_mirror: bool,
}

/// The symmetries, the identity first, that keep the turns, their costs, the needless first and
/// last turns, and the pieces that no case disturbs. They need not take cases to cases.
pub(super) fn symmetries(job: &Job, rotations: &[&Transform]) -> Vec<Relabelling> {
    let (puzzle, turns) = (&job.space.puzzle, &job.turns);
    let plain = turns.0.iter().map(|turn| turn.transform.clone()).collect();
    let mut sides = vec![(puzzle.identity(), plain)];
    sides.extend(mirror_side(job));
    let mut found: Vec<Relabelling> = Vec::new();
    for (side, (places, images)) in sides.iter().enumerate() {
        for rotation in rotations {
            if !respects(&job.kept, &puzzle.compose(places, rotation)) {
                continue;
            }
            let image = |(turn, image): (usize, &Transform)| {
                let other = turns.doing(&puzzle.conjugate(image, rotation))?;
                let alike = turns.0[turn].cost == turns.0[other].cost
                    && job.needless_first[turn] == job.needless_first[other]
                    && job.needless_last[0][turn] == job.needless_last[0][other];
                alike.then_some(other)
            };
            let relabelling = (images
                .iter()
                .enumerate()
                .map(image)
                .collect::<Option<Word>>())
            .filter(|word| (0..turns.len()).all(|turn| word.contains(&turn)))
            .filter(|word| found.iter().all(|known| known.turns != *word));
            found.extend(relabelling.map(|turns| Relabelling {
                turns,
                is_mirror: side == 1,
            }));
        }
    }
    if found.is_empty() {
        // Two turns do the same, and the look-up above cannot tell them apart.
        found.push(Relabelling {
            turns: (0..turns.len()).collect(),
            is_mirror: false,
        });
    }
    found
}

/// Where the 3x3x3's left-right mirror takes its slots, and what it makes of each turn.
fn mirror_side(job: &Job) -> Option<(Transform, Vec<Transform>)> {
    let puzzle = Some(&job.space.puzzle).filter(|puzzle| puzzle.is_cube())?;
    let mirror = Symmetry::mirror(Face::R);
    let relocation = mirror.relocation();
    let corners = (relocation.corners).map(|(slot, shift)| (Puzzle::CUBE_CORNERS + slot, shift));
    let centres = Face::ALL.map(|face| (Puzzle::CUBE_CENTRES + mirror.face(face) as usize, 0));
    let mut places = puzzle.identity();
    let all = relocation.edges.into_iter().chain(corners).chain(centres);
    for (from, (to, shift)) in all.enumerate() {
        (places.piece[to], places.twist[to]) = (from as u16, shift as u8);
    }
    let all: Alg = job.turns.0.iter().map(|turn| turn.step.clone()).collect();
    let mirrored = puzzle.mirror(&all, Face::R).ok()?.moves().ok()?;
    let images = mirrored.iter().map(|step| puzzle.move_transform(step).ok());
    Some((places, images.collect::<Option<_>>()?))
}
