//! Cubes without gaps, white ones, small ones among other squares, and faulty or nearly solved ones.

use super::*;
use crate::api::ScanRequest;

#[test]
fn gapless_white_and_cluttered_cubes_are_read() {
    assert_eq!(share_right(4, |it, _| it.without_gaps()), 1.0);
    assert_eq!(share_right(4, |it, _| it.white_bodied()), 1.0);
    assert!(share_right(6, Scene::cluttered) > 0.8);
}

#[test]
#[ignore = "slow"]
fn many_gapless_white_and_cluttered_cubes_are_read() {
    assert!(share_right(120, |it, _| it.without_gaps()) >= 0.95);
    assert!(share_right(120, |it, _| it.white_bodied()) >= 0.95);
    assert!(share_right(120, Scene::cluttered) >= 0.8);
}

#[test]
fn only_gaps_or_the_user_make_the_size_sure() {
    let mut random = Random::seeded(8);
    let solved = Vec::from_iter((0..24).map(|it| it / 4));
    let small = [
        (scrambled(2, &mut random), 4),
        (scrambled(3, &mut random), 6),
        (solved, 4),
    ];
    for (small, size) in small {
        // What wide turns alone would make of the larger cube.
        let layers = size / 2;
        let sticker = |at: usize| small[at / size / 2 * layers + at % size / 2];
        let cube = Vec::from_iter((0..6 * size * size).map(sticker));
        let (name, scene) = (
            format!("{size}x{size}x{size}"),
            Scene::random(size, &mut random),
        );
        let scan = Scan::of_photos(&photos_in(&cube, &scene, &mut random)).unwrap();
        assert!(
            scan.is_sure() && is_same(size, &cube, scan.facelets()),
            "{name}"
        );

        let photos = photos_in(&cube, &scene.without_gaps(), &mut random);
        let scan = Scan::of_photos(&photos).unwrap();
        let is_named =
            |doubt: &String| doubt.contains("size is uncertain") && doubt.contains(&name);
        assert!(
            !scan.is_sure() && scan.doubts().iter().any(is_named),
            "{scan:?}"
        );
        let request = ScanRequest {
            face_order: Some("URFDLB".into()),
            puzzle: Some(name),
        };
        let scan = request.photos(&photos).unwrap().0;
        assert!(
            scan.is_sure() && is_same(size, &cube, scan.facelets()),
            "{scan:?}"
        );
    }
}

#[test]
fn a_size_that_the_gaps_gainsay_is_not_sure() {
    let mut random = Random::seeded(11);
    for (size, said) in [(2, 4), (3, 6), (4, 2), (5, 3)] {
        let photos = photos(&scrambled(size, &mut random), &mut random);
        let doubt = match Scan::of_photos_with(&photos, None, Some(said)) {
            Ok(scan) => scan.doubts()[0].clone(),
            Err(error) => error.message().into(),
        };
        assert!(doubt.contains(&format!("show a {size}x")), "{doubt}");
    }
}

#[test]
fn a_solved_cube_with_a_flipped_edge_is_not_blamed_on_the_light() {
    let mut random = Random::seeded(12);
    let mut cube = Vec::from_iter((0..54).map(|it| it / 9));
    cube.swap(7, 19);
    for _ in 0..3 {
        let doubt = match Scan::of_photos(&photos(&shuffled(&cube, &mut random), &mut random)) {
            Ok(scan) => scan.doubts().concat(),
            Err(error) => error.message().into(),
        };
        assert!(!doubt.is_empty() && !doubt.contains("light"), "{doubt}");
    }
}

#[test]
fn a_2x2x2_with_a_twisted_corner_is_not_sure_of_another_fit() {
    let (mut random, mut warned) = (Random::seeded(9), 0);
    let names = std::array::from_fn(|it| it.to_string());
    for _ in 0..20 {
        let (mut cube, scene) = (scrambled(2, &mut random), Scene::random(2, &mut random));
        twist(&mut cube);
        let sample = |colour: u8| Sample {
            rgb: scene.colours[usize::from(colour)].map(|it| 0.9 * it),
            purity: 1.0,
            faintness: 0.0,
        };
        let samples = shuffled(&cube, &mut random)
            .into_iter()
            .map(sample)
            .collect();
        if let Ok(scan) = Attempt::new(2, samples, None).conclude(&names, "take") {
            assert!(!scan.is_sure(), "{cube:?}");
            warned += usize::from(scan.doubts()[0].contains("as a cube with a twisted corner"));
        }
    }
    assert!(warned > 0, "no cube fitted another way");
}

#[test]
fn tiles_alone_are_called_no_cube() {
    let pixel = |at: usize| match (at % 200 % 40, at / 200 % 40) {
        (..5, _) | (_, ..5) => [30; 3],
        _ => [70, 120, 190],
    };
    let photo = Photo::from_pixels(200, 160, &Vec::from_iter((0..200 * 160).flat_map(pixel)));
    let error = Scan::of_photos(&vec![photo.unwrap(); 6]).unwrap_err();
    assert!(error.message().starts_with("no cube was found"), "{error}");
}

#[test]
fn a_nearly_solved_cube_is_read_in_any_order() {
    let mut random = Random::seeded(10);
    for (size, alg) in [
        (3, "R U' R U R U R U' R' U' R2"),
        (3, "M2 U M2 U2 M2 U M2"),
        (3, "M' U2 M U2"),
        (4, "[2R, U 2L' U']"),
        (4, "[2R 2U 2R', U]"),
    ] {
        let puzzle = Puzzle::named(&format!("{size}x{size}")).unwrap();
        let cube = numbers(&puzzle.parse_position(alg).unwrap().sticker_text().unwrap());
        let faces = shuffled(&cube, &mut random);
        let scan = Scan::of_photos(&photos(&faces, &mut random)).expect(alg);
        assert_eq!(scan.facelets().len(), cube.len(), "{alg}");
        assert!(
            is_same(size, &cube, scan.facelets()) || scan.is_ambiguous(),
            "{alg}"
        );
    }
}
