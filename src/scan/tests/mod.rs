mod draw;
mod hard;

use std::io::Cursor;

use draw::{Picture, Scene, between};
use image::{ImageEncoder, ImageFormat, RgbImage, codecs::png::PngEncoder};

use super::placement::{difference_in_any_hold, turned};
use super::*;
use crate::Random;
use crate::runtime::parallel;

fn numbers(facelets: &str) -> Vec<u8> {
    facelets
        .chars()
        .map(|it| "URFDLB".find(it).unwrap() as u8)
        .collect()
}

fn scrambled(size: usize, random: &mut Random) -> Vec<u8> {
    let puzzle = Puzzle::named(&format!("{size}x{size}")).unwrap();
    let any = |_| &puzzle.moves()[random.below(puzzle.moves().len())].transform;
    let position = ((0..200).map(any)).fold(puzzle.solved(), |position, it| position.after(it));
    numbers(&position.sticker_text().unwrap())
}

/// The same faces in any order and any way up.
fn shuffled(cube: &[u8], random: &mut Random) -> Vec<u8> {
    let size = (cube.len() / 6).isqrt();
    let mut faces = Vec::from_iter(cube.chunks(size * size).map(|face| {
        let turns = random.below(4);
        Vec::from_iter((0..size * size).map(|it| face[turned(size, it, turns)]))
    }));
    random.shuffle(&mut faces);
    faces.concat()
}

/// Twists the corner at the top, front and right.
fn twist(cube: &mut [u8]) {
    let each = cube.len() / 6;
    cube.swap(each - 1, each);
    cube.swap(each, 2 * each + each.isqrt() - 1);
}

/// In the order of the net.
fn pictures(cube: &[u8], scene: &Scene, random: &mut Random) -> Vec<Picture> {
    cube.chunks(cube.len() / 6)
        .map(|face| scene.picture(face, random))
        .collect()
}

fn photos_in(cube: &[u8], scene: &Scene, random: &mut Random) -> Vec<Photo> {
    let photo = |it: &Picture| Photo::from_pixels(it.width, it.height, &it.bytes).unwrap();
    pictures(cube, scene, random).iter().map(photo).collect()
}

fn photos(cube: &[u8], random: &mut Random) -> Vec<Photo> {
    photos_in(
        cube,
        &Scene::random((cube.len() / 6).isqrt(), random),
        random,
    )
}

fn is_same(size: usize, cube: &[u8], facelets: &str) -> bool {
    facelets.len() == cube.len()
        && difference_in_any_hold(size, cube, &numbers(facelets)).is_empty()
}

/// The share of cubes that are read rightly from photos in any order and any way up. One that the
/// photos leave open counts if it is among those offered.
fn share_right(cubes: usize, change: fn(Scene, &mut Random) -> Scene) -> f64 {
    let is_right = |seed: usize| {
        let (size, mut random) = (2 + seed % 6, Random::seeded(seed as u64));
        let cube = scrambled(size, &mut random);
        let faces = shuffled(&cube, &mut random);
        let scene = change(Scene::random(size, &mut random), &mut random);
        let scan = Scan::of_photos(&photos_in(&faces, &scene, &mut random));
        let Ok(scan) = scan.inspect_err(|error| println!("{seed} ({size}): {error}")) else {
            return false;
        };
        let is_first = is_same(size, &cube, scan.facelets());
        if !is_first || !scan.is_sure() {
            println!(
                "{seed} ({size}): {is_first} {} {:?}",
                scan.puzzle(),
                scan.doubts()
            );
        }
        assert!(is_first || !scan.is_sure(), "{seed}");
        is_first
            || scan.is_ambiguous()
                && scan
                    .alternatives()
                    .iter()
                    .any(|it| is_same(size, &cube, it))
    };
    let verdicts = parallel::map(parallel::cores(), 0..cubes, is_right);
    let share = verdicts.iter().filter(|&&it| it).count() as f64 / cubes as f64;
    println!("{share} of {cubes}");
    share
}

#[test]
fn drawn_cubes_are_read_and_no_wrong_one_is_sure() {
    assert!(share_right(42, |it, _| it) >= 0.99);
}

#[test]
#[ignore = "slow"]
fn a_thousand_drawn_cubes_are_read() {
    assert!(share_right(1000, |it, _| it) >= 0.99);
}

#[test]
fn readings_keep_their_hold_on_any_scale_and_in_any_face_order() {
    let mut random = Random::seeded(1);
    for (size, scale) in (2..=7).flat_map(|size| [1.0, 250.0, 4095.0].map(|it| (size, it))) {
        let (cube, scene) = (
            scrambled(size, &mut random),
            Scene::random(size, &mut random),
        );
        let faces = Vec::from_iter(cube.chunks(size * size));
        let listed = [0, 4, 2, 1, 5, 3].map(|face| faces[face]).concat();
        let mut reading = |&colour: &u8| {
            let shade = scale * between(&mut random, 0.7, 0.9);
            scene.colours[usize::from(colour)]
                .map(|it| (it + between(&mut random, 0.0, 0.05)) * shade)
        };
        let readings = Vec::from_iter(listed.iter().map(&mut reading));
        let scan = Scan::of_readings(&readings, "ULFRBD").unwrap();
        assert!(scan.is_sure(), "{size} {scale}");
        assert!(placement::difference(&cube, &numbers(scan.facelets())).is_empty());
        let wrong = Scan::of_readings(&readings, "URFDLB");
        assert!(!wrong.is_ok_and(|it| it.is_sure()), "{size} {scale}");
    }
}

#[test]
fn a_solved_cube_is_read_and_one_that_fits_two_ways_says_so() {
    let mut random = Random::seeded(2);
    for size in [2, 3, 4] {
        let solved = Vec::from_iter((0..6 * size * size).map(|it| (it / (size * size)) as u8));
        let scan = Scan::of_photos(&photos(&solved, &mut random)).unwrap();
        assert!(
            scan.position().is_solved() && !scan.is_ambiguous(),
            "{size}"
        );
    }
    // Turning the photo of the top or the front, where a centre is out of place, spoils no piece.
    let mut cube = Vec::from_iter((0..96).map(|it| it / 16));
    cube.swap(5, 37);
    let photos = photos(&cube, &mut random);
    let scan = Scan::of_photos(&photos).unwrap();
    assert!(!scan.is_sure() && scan.is_ambiguous() && !scan.alternatives().is_empty());
    assert!(scan.doubts()[0].starts_with("more than one cube fits"));
    let ordered = Scan::of_ordered_photos(&photos, "URFDLB").unwrap();
    assert!(ordered.is_sure() && numbers(ordered.facelets()) == cube);
}

#[test]
fn the_photo_to_take_again_is_named() {
    let mut random = Random::seeded(3);
    for size in 2..=7 {
        let cube = scrambled(size, &mut random);
        let good = photos(&cube, &mut random);
        let with = |photo: &Photo| {
            let mut photos = good.clone();
            photos[3] = photo.clone();
            Scan::of_photos(&photos)
        };
        let wall = Photo::from_pixels(64, 48, &[120; 64 * 48 * 3]).unwrap();
        let error = with(&wall).unwrap_err();
        assert!(error.kind() == ErrorKind::NoCube && error.message().contains("in photo 4;"));
        match with(&good[1]) {
            Ok(scan) => assert!(!scan.is_sure(), "{size}"),
            Err(error) => assert!(error.message().contains("photo 2 and photo 4"), "{error}"),
        }
    }
}

#[test]
fn a_grid_of_grey_keys_is_passed_over() {
    let mut random = Random::seeded(7);
    let cube = scrambled(3, &mut random);
    let colours = Scene::random(3, &mut random)
        .colours
        .map(|it| it.map(|level| (240.0 * level) as u8));
    let photo = |face: &[u8]| {
        let pixel = |at: usize| match (at % 440, at / 440) {
            (x, y) if x % 40 < 6 || y % 40 < 6 || (280..320).contains(&x) => [20; 3],
            (x @ 320.., y @ 80..200) => colours[usize::from(face[(y / 40 - 2) * 3 + x / 40 - 8])],
            (320.., _) => [20; 3],
            _ => [150; 3],
        };
        let bytes = Vec::from_iter((0..440 * 286).flat_map(pixel));
        Photo::from_pixels(440, 286, &bytes).unwrap()
    };
    let scan = Scan::of_photos(&Vec::from_iter(cube.chunks(9).map(photo))).unwrap();
    assert!(scan.is_sure() && is_same(3, &cube, scan.facelets()));
}

#[test]
fn a_twisted_corner_is_never_mended_in_silence() {
    let mut random = Random::seeded(4);
    for size in [3, 4, 5] {
        let mut cube = scrambled(size, &mut random);
        twist(&mut cube);
        assert!(!Scan::of_photos(&photos(&cube, &mut random)).is_ok_and(|it| it.is_sure()));
    }
}

#[test]
fn files_of_each_format_are_turned_as_their_exif_says() {
    let mut random = Random::seeded(5);
    let cube = scrambled(3, &mut random);
    let file = |(index, picture): (usize, Picture)| {
        let image =
            RgbImage::from_raw(picture.width as u32, picture.height as u32, picture.bytes).unwrap();
        let mut bytes = Cursor::new(Vec::new());
        let Some((orientation, stored)) = (match index {
            3 => Some((2, image::imageops::flip_horizontal(&image))),
            4 => Some((6, image::imageops::rotate270(&image))),
            _ => None,
        }) else {
            let format = [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::WebP][index % 3];
            image.write_to(&mut bytes, format).unwrap();
            return Photo::decode(bytes.get_ref()).unwrap();
        };
        // A TIFF header, and one field: a short with the tag 0x112.
        let exif = [
            &b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..],
            &[orientation],
            &[0; 7],
        ]
        .concat();
        let mut encoder = PngEncoder::new(&mut bytes);
        encoder.set_exif_metadata(exif).unwrap();
        stored.write_with_encoder(encoder).unwrap();
        Photo::decode(bytes.get_ref()).unwrap()
    };
    let photos = Vec::from_iter(
        pictures(&cube, &Scene::random(3, &mut random), &mut random)
            .into_iter()
            .enumerate()
            .map(file),
    );
    let scan = Scan::of_ordered_photos(&photos, "URFDLB").unwrap();
    assert!(scan.is_sure() && is_same(3, &cube, scan.facelets()));
}

#[test]
fn what_is_no_picture_or_too_large_is_refused() {
    let kind = |bytes: &[u8]| Photo::decode(bytes).unwrap_err().kind();
    let mut jpeg = Cursor::new(Vec::new());
    RgbImage::new(64, 64)
        .write_to(&mut jpeg, ImageFormat::Jpeg)
        .unwrap();
    let mut jpeg = jpeg.into_inner();
    for bytes in [&b""[..], b"R U R'", b"GIF89a", &jpeg[..40]] {
        assert_eq!(kind(bytes), ErrorKind::BadFile);
    }
    let frame = jpeg.windows(2).position(|it| it == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..][..4].copy_from_slice(&[60, 0, 60, 0]);
    assert_eq!(kind(&jpeg), ErrorKind::Limit);
    assert_eq!(kind(&vec![0; (64 << 20) + 1]), ErrorKind::Limit);
    for (width, height) in [(0, 0), (1, 60_000_000), (usize::MAX, 2), (64, 64)] {
        assert!(Photo::from_pixels(width, height, &[0; 12]).is_err());
    }
}

#[test]
fn readings_of_no_cube_are_refused() {
    let mut random = Random::seeded(6);
    for size in 2..=7 {
        let count = 6 * size * size;
        let noise =
            Vec::from_iter((0..count).map(|_| [(); 3].map(|()| between(&mut random, 0.0, 255.0))));
        for readings in [
            vec![[0.0; 3]; count],
            vec![[200.0; 3]; count],
            vec![[f32::MAX; 3]; count],
            noise,
        ] {
            assert!(Scan::of_readings(&readings, "URFDLB").is_err(), "{size}");
        }
    }
}
