//! Which size the cube has, and which of the faces that may be in each photo is its own.

use super::face::{SIZES, Sighting};
use super::placement::Placement;
use super::verdict::Attempt;
use super::{Photo, Scan};
use crate::text::list;
use crate::{Error, ErrorKind, Result};

/// The share of the best score that another size, or another face in one photo, needs to be tried.
const NEAR: f32 = 0.5;
/// The most choices that are tried after the first.
const MAX_RETRIES: usize = 6;

impl Photo {
    /// The same, known to show a cube of this size.
    pub(crate) fn only(&self, size: usize) -> Self {
        Self {
            name: self.name.clone(),
            sightings: self.of_size(size).cloned().collect(),
        }
    }

    fn of_size(&self, size: usize) -> impl Iterator<Item = &Sighting> {
        self.sightings.iter().filter(move |it| it.size == size)
    }

    /// How likely it is to show a face of this size, from 0 to 1.
    fn support(&self, size: usize) -> f32 {
        (self.of_size(size).next()).map_or(0.0, |it| it.score / self.sightings[0].score)
    }
}

/// From 0 if these faces are all of one hue, as keys and tiles are, to 1 if they are as varied as a cube.
fn variety<'a>(faces: impl Iterator<Item = &'a Sighting>) -> f32 {
    /// The variance of the hues of a washed-out cube.
    const PLENTY: f32 = 0.04;
    let hue = |rgb: [f32; 3]| rgb.map(|level| level / (rgb.iter().sum::<f32>() + 0.1));
    let hues = Vec::from_iter(faces.flat_map(|face| &face.samples).map(|it| hue(it.rgb)));
    let mean =
        |of: &dyn Fn(&[f32; 3]) -> f32| hues.iter().map(of).sum::<f32>() / hues.len().max(1) as f32;
    let variance = |at: usize| mean(&|it| it[at] * it[at]) - mean(&|it| it[at]).powi(2);
    ((0..3).map(variance).sum::<f32>() / PLENTY).clamp(0.01, 1.0)
}

pub(super) fn scan(photos: &[Photo], given: Option<Placement>) -> Result<Scan> {
    let Ok(photos) = <&[Photo; 6]>::try_from(photos) else {
        let message = format!(
            "a cube needs six photos, one of each face, not {}",
            photos.len()
        );
        return Err(Error::usage(message));
    };
    let names: [String; 6] = std::array::from_fn(|index| {
        (photos[index].name.clone()).unwrap_or_else(|| format!("photo {}", index + 1))
    });
    let support = |size: usize| {
        let faces = photos.iter().filter_map(|it| it.of_size(size).next());
        variety(faces) * photos.iter().map(|it| it.support(size)).sum::<f32>()
    };
    let mut sizes = Vec::from_iter(SIZES);
    sizes.sort_by(|&a, &b| support(b).total_cmp(&support(a)));
    let likeliest = |size: usize| -> Option<Vec<&Sighting>> {
        photos.iter().map(|it| it.of_size(size).next()).collect()
    };
    let attempt = |faces: &[&Sighting]| {
        let samples = faces.iter().flat_map(|it| it.samples.iter().copied());
        let mut attempt = Attempt::new(faces[0].size, samples.collect(), given);
        attempt.distrust(&Vec::from_iter(faces.iter().map(|it| it.score)));
        attempt
    };
    let Some(first) = likeliest(sizes[0]) else {
        return Err(no_face(photos, &names, sizes[0], 0.0));
    };

    // The pieces tell when a choice is wrong, and the next most likely are then tried.
    let mut others: Vec<(f32, Vec<&Sighting>)> = Vec::new();
    for &size in &sizes[1..] {
        others.extend(likeliest(size).map(|faces| (support(size) / support(sizes[0]), faces)));
    }
    for (index, photo) in photos.iter().enumerate() {
        for other in photo.of_size(sizes[0]).skip(1) {
            let mut faces = first.clone();
            faces[index] = other;
            others.push((other.score / first[index].score, faces));
        }
    }
    others.retain(|it| it.0 >= NEAR);
    others.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut best = attempt(&first);
    for (_, faces) in others.iter().take(MAX_RETRIES) {
        // A smaller size has fewer stickers to betray it, so it must fit perfectly.
        let most = if faces[0].size < sizes[0] {
            1
        } else {
            best.misfits() / 2
        };
        if best.misfits() > 1 && (faces[0].size >= sizes[0] || best.has_failed()) {
            best = Some(attempt(faces))
                .filter(|it| it.misfits() < most)
                .unwrap_or(best);
        }
    }
    // A larger cube that wide turns alone have scrambled looks like this one, but for its seams.
    let larger = SIZES.filter(|&size| size > sizes[0] && size % sizes[0] == 0);
    let mut larger = larger.filter_map(likeliest).map(|faces| attempt(&faces));
    best = (larger.find(|it| it.misfits() == 0 && !it.has_failed())).unwrap_or(best);
    let is_odd_one = |photo: &Photo| photo.support(sizes[0]) < 0.85;
    if best.has_failed()
        && best.twins().is_none()
        && (1..=2).contains(&photos.iter().filter(|it| is_odd_one(it)).count())
    {
        return Err(no_face(photos, &names, sizes[0], 0.85));
    }
    best.conclude(&names, "take")
}

/// The error for the photos whose support for `size` is at most `most`.
fn no_face(photos: &[Photo; 6], names: &[String; 6], size: usize, most: f32) -> Error {
    let lacking = (photos.iter().zip(names)).filter(|it| it.0.support(size) <= most);
    let lacking = Vec::from_iter(lacking.map(|it| it.1));
    let cube = match lacking.len() {
        ..3 => format!("{size}x{size}x{size}, which the other photos show,"),
        _ => "cube".into(),
    };
    let message = format!(
        "no face of a {cube} was found in {}; take {} again, with the whole face in view, square \
         to the camera, and lit so that the gaps between its stickers show",
        list(&lacking),
        if lacking.len() == 1 { "it" } else { "them" },
    );
    Error::new(ErrorKind::NoCube, message)
}
