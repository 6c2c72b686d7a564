//! Scrambles for competition events.

use std::collections::HashMap;

use turnwise::{Alg, Event, Metric, Position, Problem, Random};

use super::{solver, stderr, stdout};

fn scrambles(id: &str, count: usize) -> Vec<(Alg, Position)> {
    let event = Event::named(id).unwrap();
    let algs = solver()
        .memory(300 << 20)
        .event_scrambles(event, count, &mut Random::seeded(4))
        .unwrap();
    let with_end = |alg: Alg| {
        let end = event.puzzle().parse_position(&alg.to_string()).unwrap();
        assert_eq!(event.puzzle().solved().apply(&alg).unwrap(), end);
        (alg, end)
    };
    algs.into_iter().map(with_end).collect()
}

/// Pearson's test that `values` are drawn evenly from so many, at four deviations.
fn assert_even(values: impl Iterator<Item = String>, kinds: usize) {
    let mut counts = HashMap::<_, f64>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1.0);
    let (expected, freedom) = (
        counts.values().sum::<f64>() / kinds as f64,
        (kinds - 1) as f64,
    );
    let statistic: f64 = counts
        .values()
        .map(|count| (count - expected).powi(2) / expected)
        .sum();
    assert_eq!(counts.len(), kinds);
    assert!(
        statistic < freedom + 4.0 * (2.0 * freedom).sqrt(),
        "{statistic} for {kinds}"
    );
}

fn sticker(position: &Position, index: usize) -> String {
    position.stickers().unwrap()[index].home().unwrap().into()
}

#[test]
fn small_puzzles_get_eleven_moves_to_an_even_choice_of_hard_states() {
    // Each with the stickers of one slot, and the ways that it can look.
    for (id, least, stickers, looks) in [
        ("222", 4, &[3, 4][..], 21),
        ("pyram", 6, &[1], 4),
        ("skewb", 7, &[2], 6),
    ] {
        let (all, solver) = (scrambles(id, 300), solver());
        for (alg, end) in &all {
            let is_tip = |step: turnwise::Move| step.name().starts_with(char::is_lowercase);
            assert_eq!(
                alg.iter().take_while(|it| !is_tip(it.clone())).count(),
                11,
                "{alg}"
            );
            assert!(alg.iter().skip(11).all(is_tip) && end.puzzle().simplify(alg).unwrap() == *alg);
            let easy = Problem::new(end.puzzle()).max_length(least - 1);
            assert!(solver.solve(&easy, end).is_err(), "{alg}");
        }
        assert_even(
            all.iter().map(|it| {
                stickers
                    .iter()
                    .map(|&index| sticker(&it.1, index))
                    .collect()
            }),
            looks,
        );
    }
}

#[test]
fn the_cube_is_even_in_its_pieces_and_its_holds_and_nothing_cancels() {
    let blind = scrambles("333bf", 480);
    assert_even(
        blind
            .iter()
            .map(|it| sticker(&it.1, 4) + &sticker(&it.1, 22)),
        24,
    );
    let fewest = scrambles("333fm", 480);
    assert_even(
        fewest
            .iter()
            .map(|it| sticker(&it.1, 7) + &sticker(&it.1, 19)),
        24,
    );
    for (alg, end) in &fewest {
        let text = alg.to_string();
        assert!(
            text.starts_with("R' U' F ") && text.ends_with(" R' U' F"),
            "{text}"
        );
        assert_eq!(
            end.puzzle().simplify(alg).unwrap().len(),
            alg.len(),
            "{text}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn large_puzzles_get_the_usual_number_of_moves() {
    for (id, lengths) in [
        ("444", 35..=47),
        ("555", 60..=60),
        ("666", 80..=80),
        ("777", 100..=100),
        ("minx", 77..=77),
        ("fto", 18..=32),
    ] {
        for (alg, end) in scrambles(id, 2) {
            assert!(lengths.contains(&alg.len()), "{id}: {alg}");
            assert_eq!(
                end.puzzle().simplify(&alg).unwrap().len(),
                alg.len(),
                "{alg}"
            );
        }
    }
    assert_even(
        scrambles("555bf", 300)
            .iter()
            .map(|it| sticker(&it.1, 12) + &sticker(&it.1, 62)),
        24,
    );
}

#[test]
fn the_square1_and_the_clock_have_the_usual_form() {
    let all = scrambles("sq1", 60);
    for (alg, end) in &all {
        assert!(
            (12..=13).contains(&Metric::Twist.length(end.puzzle(), alg).unwrap()),
            "{alg}"
        );
        assert!(end.apply(&end.puzzle().parse_alg("/").unwrap()).is_ok());
    }
    assert_even(
        all.iter().map(|it| it.1.facelets().unwrap()[16..].into()),
        2,
    );
    let all = scrambles("clock", 240);
    let names = Vec::from_iter(all[0].0.iter().map(|it| it.name().to_owned())).join(" ");
    assert_eq!(names, "UR DR DL UL U R D L ALL y2 U R D L ALL");
    assert_even(
        all.iter()
            .map(|it| it.1.facelets().unwrap().split(' ').nth(4).unwrap().into()),
        12,
    );
}

#[test]
fn a_seed_fixes_the_scrambles_and_a_sheet_has_a_picture_of_each() {
    let run =
        |more: &[&str]| stdout(&[&["scramble", "--event", "skewb", "--seed", "7"], more].concat());
    let (five, sheet) = (
        run(&["-n", "5"]),
        run(&["-n", "5", "--as", "html", "--threads", "1"]),
    );
    assert!(five.starts_with(&run(&[])) && five.lines().all(|line| sheet.contains(line)));
    assert_eq!(sheet.matches("<svg").count(), 5);
    assert!(stderr(2, &["scramble", "--event", "333", "--moves", "R,U"]).contains("own rules"));
}
