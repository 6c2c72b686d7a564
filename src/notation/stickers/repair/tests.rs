use super::*;
use crate::Random;

/// The share of impossible copies of random cubes whose first three repairs have the true cube.
fn hit_rate(trials: usize, slip: impl Fn(&mut [u8], &mut Random)) -> f64 {
    let mut random = Random::seeded(9);
    let (mut hits, mut tried) = (0, 0);
    while tried < trials {
        let truth = Cube::random(&mut random).to_string();
        let mut copy = truth.clone().into_bytes();
        slip(&mut copy, &mut random);
        if let Err(error) = String::from_utf8(copy).unwrap().parse::<Cube>() {
            tried += 1;
            hits += usize::from(
                error
                    .repairs()
                    .iter()
                    .take(3)
                    .any(|r| r.facelets() == truth),
            );
            assert!(
                error
                    .repairs()
                    .iter()
                    .all(|r| r.facelets().parse::<Cube>().is_ok())
            );
        }
    }
    hits as f64 / trials as f64
}

fn any(copy: &[u8], letter: u8, random: &mut Random) -> usize {
    (0..54)
        .filter(|&at| copy[at] == letter)
        .nth(random.below(9))
        .unwrap()
}

#[test]
fn the_true_cube_is_among_the_first_three_repairs() {
    type Slip = fn(&mut [u8], &mut Random);
    let slips: [(&str, f64, Slip); 6] = [
        ("a wrong sticker", 0.95, |copy, random| {
            copy[random.below(54)] = b"URFDLB"[random.below(6)]
        }),
        ("red and orange confused", 0.95, |copy, random| {
            let (red, orange) = (any(copy, b'R', random), any(copy, b'L', random));
            copy.swap(red, orange);
        }),
        ("a turned face", 0.95, |copy, random| {
            let face = &mut copy[9 * random.below(6)..][..9];
            for _ in 0..=random.below(3) {
                let turned = [6, 3, 0, 7, 4, 1, 8, 5, 2].map(|from| face[from]);
                face.copy_from_slice(&turned);
            }
        }),
        ("another face order", 0.95, |copy, random| {
            random.shuffle(copy.as_chunks_mut::<9>().0)
        }),
        ("two stickers exchanged", 0.90, |copy, random| {
            copy.swap(random.below(54), random.below(54))
        }),
        ("a seventh colour", 0.95, |copy, random| {
            copy[random.below(54)] = b'X'
        }),
    ];
    for (slip, target, make) in slips {
        let rate = hit_rate(1000, make);
        println!("{slip}: {rate}");
        assert!(rate >= target, "{slip}: {rate}");
    }
}

#[test]
fn slips_in_several_places_are_repaired_too() {
    let two_faces = |copy: &mut [u8], _: &mut Random| {
        copy[27..36].reverse();
        copy[45..].reverse();
    };
    assert!(hit_rate(10, two_faces) >= 0.9);
    let two_oranges = |copy: &mut [u8], random: &mut Random| {
        for at in [any(copy, b'R', random), any(copy, b'R', random)] {
            copy[at] = b'L';
        }
    };
    assert!(hit_rate(10, two_oranges) >= 0.9);
}

#[test]
fn a_nearly_solved_cube_is_repaired_to_solved() {
    let solved = Cube::SOLVED.to_string();
    let broken = "UF UR BU UL DF DB DR DL FR FL BR BL UFR URB UBL LFU DRF DFL DLB DBR";
    for text in [broken, &solved[1..], &format!("{solved}B")] {
        assert_eq!(
            text.parse::<Cube>().unwrap_err().repairs()[0].facelets(),
            solved
        );
    }
}
