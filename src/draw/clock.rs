//! A Clock as an image: its front, and its back as seen after `y2`.

use super::svg::{WIDTH, image, polygon, towards};
use crate::Position;
use crate::notation::clock::hours;

const SPACING: f32 = 64.0;
const DIAL: f32 = 22.0;

/// For the side that is in front when it is solved, and the other: the case, the dials and the hands.
const COLOURS: [(&str, &str, [u8; 3]); 2] = [
    ("#24518f", "#dcecff", [214, 40, 40]),
    ("#dcecff", "#24518f", [255, 213, 0]),
];

pub(super) fn svg(position: &Position) -> String {
    let circle = |[x, y]: [f32; 2], radius: f32, fill: &str, outline: u8| {
        format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}" stroke-width="{outline}"/>"#
        )
    };
    let mut shapes = Vec::new();
    for (side, hours) in hours(position).chunks(9).enumerate() {
        let (case, face, hand) = COLOURS[usize::from(position.arrangement.piece[9 * side]) / 9];
        let (x, y) = (WIDTH * (0.25 + 0.5 * side as f32), WIDTH / 4.0);
        let (left, top) = (x - 104.0, y - 104.0);
        shapes.push(format!(
            r#"<rect x="{left}" y="{top}" width="208" height="208" rx="40" fill="{case}"/>"#
        ));
        for (dial, hour) in hours.iter().enumerate() {
            let offset = |place: usize| (place as f32 - 1.0) * SPACING;
            let centre = [x + offset(dial % 3), y + offset(dial / 3)];
            shapes.push(circle(centre, DIAL, face, 1));
            for mark in 0..12u8 {
                let (radius, fill) = if mark == 0 {
                    (3.0, "#ff8000")
                } else {
                    (1.5, face)
                };
                shapes.push(circle(
                    towards(centre, mark.into(), DIAL + 5.0),
                    radius,
                    fill,
                    0,
                ));
            }
            let outline = [(0.0, DIAL - 2.0), (3.0, 5.0), (6.0, 5.0), (9.0, 5.0)];
            let corners = |hour: u8| {
                outline.map(|(later, radius)| towards(centre, f32::from(hour) + later, radius))
            };
            shapes.extend(hour.map(|hour| polygon(corners(hour), hand)));
        }
    }
    image("The Clock's front and back", WIDTH / 2.0, shapes)
}
