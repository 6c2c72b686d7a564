//! Which photo shows which face, and which way up.

use std::array::from_fn;

use crate::Face;
use crate::sort::CompactSort;

/// The colour of each face of the solved cube, in `URFDLB` order.
pub(super) type Scheme = [u8; 6];

/// A photo, and which of its sides is the face's top: clockwise from 0 for its own top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PlacedPhoto {
    pub(super) photo: usize,
    pub(super) turns: usize,
}

/// The photo on each face, in `URFDLB` order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Placement(pub(super) [PlacedPhoto; 6]);

/// Where in a photo a face's `place` is, if the face's top is the photo's side number `turns`.
pub(super) fn turned(size: usize, place: usize, turns: usize) -> usize {
    (0..turns).fold(place, |it, _| it % size * size + size - 1 - it / size)
}

/// Which side of `face` touches `other`.
pub(super) fn side_towards(face: Face, other: Face) -> usize {
    (face.neighbours().iter().position(|&it| it == other)).expect("the faces are neighbours")
}

impl Placement {
    /// Photos of these faces, each upright as in the net.
    pub(super) fn upright(order: [Face; 6]) -> Self {
        let mut sides = [PlacedPhoto::default(); 6];
        for (photo, face) in order.into_iter().enumerate() {
            sides[face as usize].photo = photo;
        }
        Self(sides)
    }

    /// The 24 ways to hold a cube, whose own faces stand for the photos.
    pub(super) fn holds() -> [Self; 24] {
        from_fn(|index| {
            let up = Face::ALL[index / 4];
            let [right, front] = [1, 2].map(|side| up.neighbours()[(index + side) % 4]);
            let faces = [
                up,
                right,
                front,
                up.opposite(),
                right.opposite(),
                front.opposite(),
            ];
            Self(Face::ALL.map(|face| PlacedPhoto {
                photo: faces[face as usize] as usize,
                turns: side_towards(faces[face as usize], faces[face.neighbours()[0] as usize]),
            }))
        })
    }

    /// For each sticker of the net, its number among the photos' stickers.
    pub(super) fn stickers(self, size: usize) -> Vec<usize> {
        let each = size * size;
        let of_face = |PlacedPhoto { photo, turns }| {
            (0..each).map(move |place| photo * each + turned(size, place, turns))
        };
        self.0.into_iter().flat_map(of_face).collect()
    }

    /// The colours of the faces of a cube in this hold.
    pub(super) fn held(self, scheme: Scheme) -> Scheme {
        self.0.map(|side| scheme[side.photo])
    }
}

/// The stickers at which two cubes differ, once the second's colours are named to suit the first.
pub(super) fn difference(first: &[u8], second: &[u8]) -> Vec<usize> {
    let mut together = [0usize; 36];
    for (&a, &b) in first.iter().zip(second) {
        together[usize::from(6 * a + b)] += 1;
    }
    let mut pairs: [u8; 36] = from_fn(|pair| pair as u8);
    pairs.compact_sort_by_key(|&pair| std::cmp::Reverse(together[usize::from(pair)]));
    let mut names = [None; 6];
    for (a, b) in pairs.map(|pair| (pair / 6, usize::from(pair % 6))) {
        if names[b].is_none() && !names.contains(&Some(a)) {
            names[b] = Some(a);
        }
    }
    let differs = |&at: &usize| names[usize::from(second[at])] != Some(first[at]);
    (0..first.len()).filter(differs).collect()
}

/// The least [`difference`] over every way to hold the second cube.
pub(super) fn difference_in_any_hold(size: usize, first: &[u8], second: &[u8]) -> Vec<usize> {
    let mut least = difference(first, second);
    for hold in Placement::holds() {
        if least.is_empty() {
            break;
        }
        let held: Vec<u8> = hold.stickers(size).iter().map(|&it| second[it]).collect();
        least = std::cmp::min_by_key(least, difference(first, &held), Vec::len);
    }
    least
}
