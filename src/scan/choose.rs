//! Which size the cube has, and which of the faces that may be in each photo is its own.

use super::face::{SIZES, Sample, Sighting};
use super::palette::distance;
use super::placement::Placement;
use super::size::{self, Faces};
use super::verdict::Attempt;
use super::{Photo, Scan};
use crate::sort::CompactSort;
use crate::text::list;
use crate::{Error, ErrorKind, Result};

/// The share of the best score that another size, or another face in one photo, needs to be tried.
const NEAR: f32 = 0.5;
/// The share below which a photo is taken to show something else than the others.
const ODD: f32 = 0.7;
/// The most choices that are tried after the first.
const MAX_RETRIES: usize = 6;

impl Photo {
    /// The same, known to show a cube of this size.
    fn only(&self, size: usize) -> Self {
        Self {
            name: self.name.clone(),
            sightings: self.of_size(size).cloned().collect(),
            is_size_known: true,
        }
    }

    /// Fails unless `count` photos are one of each face.
    pub(crate) fn check_count(count: usize) -> Result<()> {
        match count {
            6 => Ok(()),
            _ => Err(Error::usage(format!(
                "a cube needs six photos, one of each face, not {count}"
            ))),
        }
    }

    pub(super) fn of_size(&self, size: usize) -> impl Iterator<Item = &Sighting> {
        self.sightings.iter().filter(move |it| it.size == size)
    }

    /// How likely it is to show a face of this size, from 0 to 1.
    fn support(&self, size: usize) -> f32 {
        (self.of_size(size).next()).map_or(0.0, |it| it.score / self.sightings[0].score)
    }
}

/// From 0 if these faces are of one or two hues, as keys and tiles are, to 1 if they are as varied as a cube.
fn variety<'a>(faces: impl Iterator<Item = &'a Sighting>) -> f32 {
    /// The variance of the hues of a washed-out cube.
    const PLENTY: f32 = 0.04;
    let hue = |rgb: [f32; 3]| rgb.map(|level| level / (rgb.iter().sum::<f32>() + 0.1));
    let hues = Vec::from_iter(faces.flat_map(|face| &face.samples).map(|it| hue(it.rgb)));
    let mean =
        |of: &dyn Fn(&[f32; 3]) -> f32| hues.iter().map(of).sum::<f32>() / hues.len().max(1) as f32;
    let variance = |at: usize| mean(&|it| it[at] * it[at]) - mean(&|it| it[at]).powi(2);
    let spread = (0..3).map(variance).sum::<f32>();
    // A sixth of a cube's stickers are like any one of them, or more if its colours are close.
    let alike = mean(&|&own| mean(&|&it| f32::from(distance(own, it) < 0.25 * spread)));
    ((spread / PLENTY).min(1.0) * (2.2 - 4.0 * alike).clamp(0.1, 1.0)).max(0.01)
}

/// A face's score, less if it is much larger or smaller in its photo than most of `others` are.
fn merit(face: &Sighting, others: &Faces) -> f32 {
    let mut extents = Vec::from_iter(others.iter().map(|it| it.extent()));
    extents.compact_sort_by(f32::total_cmp);
    let oddness = (face.extent() / extents[extents.len() / 2]).ln() / 0.35;
    face.score * (0.2 + (-oddness * oddness).exp())
}

/// The likeliest face of this size in each photo, if all have one.
fn likeliest(photos: &[Photo; 6], size: usize) -> Option<Faces<'_>> {
    let best: Faces = (photos.iter().map(|it| it.of_size(size).next())).collect::<Option<_>>()?;
    let order = |a: &&Sighting, b: &&Sighting| merit(a, &best).total_cmp(&merit(b, &best));
    (photos.iter().map(|it| it.of_size(size).max_by(order))).collect()
}

/// The faces' stickers. A face that was found less plainly than the others may be misplaced.
fn samples(faces: &Faces) -> Vec<Sample> {
    let mut qualities = Vec::from_iter(faces.iter().map(|it| it.quality));
    qualities.compact_sort_by(f32::total_cmp);
    let mut all = Vec::new();
    for face in faces {
        let faintness = (1.0 - face.quality / qualities[3]).clamp(0.0, 1.0);
        all.extend(face.samples.iter().map(|&it| Sample { faintness, ..it }));
    }
    all
}

/// [`scan`] for a cube that is said to have this size, which the gaps in the photos may gainsay.
pub(super) fn scan_of_size(
    photos: &[Photo],
    given: Option<Placement>,
    size: usize,
) -> Result<Scan> {
    let told = scan(
        &Vec::from_iter(photos.iter().map(|it| it.only(size))),
        given,
    );
    let seen = (photos.iter().any(|it| it.support(size) < 1.0)).then(|| scan(photos, given));
    let is_other = |it: &Scan| it.is_sure() && it.facelets.len() != 6 * size * size;
    let Some(seen) = seen.and_then(Result::ok).filter(is_other) else {
        return told;
    };
    let doubt = format!(
        "the photos seem to show a {}, and no {size}x{size}x{size}",
        seen.puzzle()
    );
    let mut told = told.map_err(|_| Error::new(ErrorKind::NoCube, &doubt))?;
    told.uncertain = (0..told.facelets.len()).collect();
    told.doubts.insert(0, doubt);
    Ok(told)
}

pub(super) fn scan(photos: &[Photo], given: Option<Placement>) -> Result<Scan> {
    Photo::check_count(photos.len())?;
    let photos: &[Photo; 6] = photos.try_into().expect("there are six");
    let names: [String; 6] = std::array::from_fn(|index| {
        (photos[index].name.clone()).unwrap_or_else(|| format!("photo {}", index + 1))
    });
    let supports = Vec::from_iter(SIZES.map(|size| {
        let faces = photos.iter().filter_map(|it| it.of_size(size).next());
        variety(faces) * photos.iter().map(|it| it.support(size)).sum::<f32>()
    }));
    let support = |size: usize| supports[size - SIZES.start()];
    let mut sizes = Vec::from_iter(SIZES);
    sizes.compact_sort_by(|&a, &b| support(b).total_cmp(&support(a)));
    let is_near = |size: &&usize| support(**size) >= 0.8 * support(sizes[0]);
    let Some(first) = (sizes.iter().filter(is_near)).find_map(|&it| likeliest(photos, it)) else {
        return Err(no_face(photos, &names, sizes[0], 0.0));
    };
    let first = size::settle(photos, &first).0;
    let size = first[0].size;
    let attempt = |faces: &Faces| {
        let (faces, other_sizes) = size::settle(photos, faces);
        Attempt::new(faces[0].size, samples(&faces), given).or_of_sizes(other_sizes)
    };

    // The pieces tell when a choice is wrong, and the next most likely are then tried.
    let mut others: Vec<(f32, Faces)> = Vec::new();
    for &other in sizes.iter().filter(|&&it| it != size) {
        let is_other =
            |it: &Faces| size::settle(photos, it).0[0].size != size && !size::are_parts(it, &first);
        let faces = likeliest(photos, other).filter(is_other);
        others.extend(faces.map(|faces| (support(other) / support(sizes[0]), faces)));
    }
    for (index, photo) in photos.iter().enumerate() {
        for other in photo
            .of_size(size)
            .filter(|&it| !std::ptr::eq(it, first[index]))
        {
            let mut faces = first.clone();
            faces[index] = other;
            others.push((merit(other, &first) / merit(first[index], &first), faces));
        }
    }
    others.retain(|it| it.0 >= NEAR);
    others.compact_sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut best = attempt(&first);
    for (_, faces) in others.iter().take(MAX_RETRIES) {
        // A smaller size has fewer stickers to betray it, so it must fit perfectly.
        let most = if faces[0].size < size {
            1
        } else {
            best.misfits() / 2
        };
        if best.misfits() > 1 && (faces[0].size >= size || best.has_failed()) {
            best = Some(attempt(faces))
                .filter(|it| it.misfits() < most)
                .unwrap_or(best);
        }
    }
    if best.has_failed() && best.twins().is_none() {
        // The pieces cannot blame a photo in which something else was taken for the face.
        let is_odd_one = |photo: &&Photo| photo.support(size) < ODD;
        if (1..=2).contains(&photos.iter().filter(is_odd_one).count()) {
            return Err(no_face(photos, &names, size, ODD));
        }
    }
    if best.has_failed() && variety(first.iter().copied()) < 0.15 {
        let message = "no cube was found: the squares in these photos have too few colours, as keys and \
                       tiles do; take them again with the cube larger, on a plain ground and in white light";
        return Err(Error::new(ErrorKind::NoCube, message));
    }
    best.conclude(&names, "take")
}

/// The error for the photos whose support for `size` is at most `most`.
fn no_face(photos: &[Photo; 6], names: &[String; 6], size: usize, most: f32) -> Error {
    let lacking = || (photos.iter().zip(names)).filter(|it| it.0.support(size) <= most);
    // The others may then show only a part of their faces.
    let larger = lacking().find_map(|(photo, name)| {
        let is_plain = |face: &&Sighting| face.size > size && face.quality > 0.9;
        Some((name, photo.sightings.first().filter(is_plain)?.size))
    });
    if let Some((name, own)) = larger {
        let message = format!(
            "the photos do not agree: {name} seems to show a {own}x{own}x{own}, and most others a \
             {size}x{size}x{size}; take those that are wrong again, on a plain ground of another colour"
        );
        return Error::new(ErrorKind::NoCube, message);
    }
    let lacking = Vec::from_iter(lacking().map(|it| it.1));
    let cube = match lacking.len() {
        ..3 => format!("{size}x{size}x{size}, which the other photos show,"),
        _ => "cube".into(),
    };
    let message = format!(
        "no face of a {cube} was found in {}; take {} again, with the whole face in view, square \
         to the camera, and on a plain ground of another colour",
        list(&lacking),
        if lacking.len() == 1 { "it" } else { "them" },
    );
    Error::new(ErrorKind::NoCube, message)
}
