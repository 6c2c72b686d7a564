//! Which of the sizes that fit the same faces is the cube's.
//!
//! A 4x4x4 that wide turns alone have scrambled shows the colours of a 2x2x2, and a solved cube those
//! of any size. Only the gaps between stickers tell them apart.

use super::Photo;
use super::face::{SIZES, Sighting};
use super::palette::distance;

/// The share of the borders between stickers that must show a gap. A white cube's white stickers have none.
const GAPS: f32 = 0.7;
/// How much less pure the stickers of another size may be.
const PURITY_WITHIN: f32 = 0.05;

/// A grid that takes in keys or tiles round a cube has less than this share of the quality of its face.
const PART_QUALITY: f32 = 0.85;

/// One face from each photo.
pub(super) type Faces<'a> = Vec<&'a Sighting>;

fn shows_gaps(faces: &Faces) -> bool {
    let sum = |of: fn(&Sighting) -> u8| faces.iter().map(|it| f32::from(of(it))).sum::<f32>();
    let (seen, missing) = (sum(|it| it.gaps.seen), sum(|it| it.gaps.missing));
    seen > GAPS * (seen + missing)
}

/// Whether `smaller` are mostly parts of `faces`, whose gaps show that they are no such thing.
pub(super) fn are_parts(smaller: &Faces, faces: &Faces) -> bool {
    let quality = |faces: &Faces| faces.iter().map(|it| it.quality).sum::<f32>();
    let inside = smaller
        .iter()
        .zip(faces)
        .filter(|(part, whole)| part.is_within(whole));
    smaller[0].size < faces[0].size
        && inside.count() > 3
        && shows_gaps(faces)
        && quality(faces) > PART_QUALITY * quality(smaller)
}

fn purity(faces: &Faces) -> f32 {
    let samples = || faces.iter().flat_map(|it| &it.samples);
    samples().map(|it| it.purity).sum::<f32>() / samples().count() as f32
}

/// The same faces in the likeliest size, and the other sizes that the cube may have.
pub(super) fn settle<'a>(photos: &'a [Photo; 6], faces: &Faces<'a>) -> (Faces<'a>, Vec<usize>) {
    if photos[0].is_size_known {
        return (faces.clone(), Vec::new());
    }
    let divided = |size: usize| -> Option<Faces> {
        let own = |(photo, face): (&'a Photo, &&'a Sighting)| match face.size == size {
            true => Some(*face),
            false => photo.of_size(size).find(|it| it.is_at(face)),
        };
        photos.iter().zip(faces).map(own).collect()
    };
    let mut alike = Vec::from_iter(SIZES.filter_map(divided));
    alike.retain(|it| purity(it) > purity(faces) - PURITY_WITHIN);
    if let Some(largest) = alike.iter().rfind(|it| shows_gaps(it)) {
        return (largest.clone(), Vec::new());
    }
    // The smallest, or the commonest if that fits.
    let purest = alike.iter().map(purity).fold(0.0, f32::max);
    alike.retain(|it| purity(it) > purest - PURITY_WITHIN);
    let likeliest = (alike.iter().find(|it| it[0].size == 3)).unwrap_or(&alike[0]);
    let size = likeliest[0].size;
    let is_divided = has_every_cut(likeliest);
    // A larger cube may have kept layers together, though an odd one is cut only near its middle.
    let may_be = |&other: &usize| match other > size {
        true => size == 2 || size % 2 == 1 || other % 2 == 0 || !is_divided,
        false => other < size && !is_divided,
    };
    (likeliest.clone(), SIZES.filter(may_be).collect())
}

/// Whether the colours often change at each depth at which the cube is cut.
fn has_every_cut(faces: &Faces) -> bool {
    const APART: f32 = 0.04;
    let size = faces[0].size;
    let changes = |face: &Sighting, cut: usize| {
        let differ =
            |&(a, b): &(usize, usize)| distance(face.samples[a].rgb, face.samples[b].rgb) > APART;
        let pairs = |it: usize| {
            [
                (it * size + cut - 1, it * size + cut),
                ((cut - 1) * size + it, cut * size + it),
            ]
        };
        (0..size).flat_map(pairs).filter(differ).count()
    };
    let at_depth = |cut: usize| {
        faces
            .iter()
            .map(|it| changes(it, cut) + changes(it, size - cut))
            .sum::<usize>()
    };
    (1..=size / 2).all(|cut| at_depth(cut) >= 3 * size)
}
