//! A Square-1 as an image: the top from above, the bottom from below, and the front of the middle.

use super::svg::{WIDTH, image, polygon, towards};
use crate::Position;
use crate::puzzle::Net;
use crate::puzzle::square1::{MIDDLE, WEDGES, part};

/// The colours of the WCA's scramble sheets: top and bottom, and then front, left, back and right.
const LAYERS: [[u8; 3]; 2] = [[255, 213, 0], [255, 255, 255]];
const SIDES: [[u8; 3]; 4] = [[214, 40, 40], [20, 90, 210], [255, 128, 0], [0, 158, 84]];

/// From the middle of a layer to the middle of its side, and how much farther a side's sticker goes.
const APOTHEM: f32 = 62.0;
const RIM: f32 = 1.3;

/// The colours of a wedge's top or bottom, and of its side.
fn colours(wedge: usize) -> [[u8; 3]; 2] {
    let side = if wedge < 12 {
        wedge.div_ceil(3) % 4
    } else {
        (8 - (wedge + 1) / 3) % 4
    };
    [LAYERS[wedge / 12], SIDES[side]]
}

pub(super) fn svg(position: &Position) -> String {
    let (mask, arrangement, mut shapes) = (&position.mask, &position.arrangement, Vec::new());
    let (near, far) = (APOTHEM / 15f32.to_radians().cos(), APOTHEM * 2f32.sqrt());
    for (slot, &piece) in arrangement.piece[..WEDGES].iter().enumerate() {
        let piece = usize::from(piece);
        let shown = |sticker: usize| {
            let mut alike = (0..WEDGES).filter(|&it| mask.class[it] == mask.class[piece]);
            let own = colours(piece)[sticker];
            if alike.all(|it| colours(it)[sticker] == own) {
                own
            } else {
                Net::UNKNOWN_RGB
            }
        };
        // The front is at six o'clock from above, and at twelve from below.
        let (centre, hour) = match slot {
            ..12 => ([WIDTH / 4.0, 120.0], slot as f32 + 6.5),
            _ => ([WIDTH * 0.75, 120.0], slot as f32 - 0.5),
        };
        let at = |later: f32, radius: f32| towards(centre, hour + later, radius);
        let [start, end] = [[near, far], [far, near], [near, near]][part(piece)];
        let side = [
            at(0.0, start),
            at(0.0, RIM * start),
            at(1.0, RIM * end),
            at(1.0, end),
        ];
        shapes.push(polygon(side, shown(1)));
        match part(piece) {
            0 => shapes.push(polygon(
                [centre, at(0.0, near), at(1.0, far), at(2.0, near)],
                shown(0),
            )),
            2 => shapes.push(polygon([centre, at(0.0, near), at(1.0, near)], shown(0))),
            _ => {}
        }
    }
    let (left, cut) = (
        WIDTH / 2.0 - APOTHEM,
        WIDTH / 2.0 - APOTHEM * 15f32.to_radians().tan(),
    );
    let bar = |from: f32, to: f32| [[from, 244.0], [to, 244.0], [to, 262.0], [from, 262.0]];
    let (right, colour) = match (mask.modulus[MIDDLE], arrangement.twist[MIDDLE]) {
        (1, _) => (left + 2.0 * APOTHEM, Net::UNKNOWN_RGB),
        (_, 0) => (left + 2.0 * APOTHEM, SIDES[0]),
        _ => (2.0 * cut - left, SIDES[2]),
    };
    shapes.extend([
        polygon(bar(left, cut), SIDES[0]),
        polygon(bar(cut, right), colour),
    ]);
    image("The Square-1's top, bottom and middle", 266.0, shapes)
}
