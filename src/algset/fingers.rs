//! How a right-handed speedcuber turns an alg: where the wrists are, which finger does each turn, and
//! when a hand must let go. The costs are estimates, in hundredths of a flick, and know no alg.
//!
//! A wrist has five places, named by the face that its thumb is on: B, D, F (home), U and B again.
//! The cheapest way through them is found by dynamic programming.

use crate::Move;

const PLACES: usize = 5;
const HOME: usize = 2;
const THUMBS: [&str; PLACES] = ["B", "D", "F", "U", "B"];
/// A turn that cannot be done from a grip.
const NO: u32 = 10_000;

const REGRIP: u32 = 170;
/// To take a grip other than home before the first turn, for each place that it is away.
const FIRST_GRIP: u32 = 30;
/// For a flick while neither hand is at home, and for a wrist's turn while the other is not.
const BOTH_AWAY: u32 = 70;
/// For a finger that has flicked two turns before, and must be drawn back.
const RELOAD: u32 = 15;
/// Saved by the second of `U D`, which are done at once.
const TOGETHER: u32 = 50;
const ROTATION: u32 = 220;
pub(super) const FIRST_ROTATION: u32 = 120;
/// No turn adds less.
pub(super) const LEAST: u32 = 80;

/// For each place of the right wrist, the cost of a clockwise, a half and an anticlockwise turn.
type WristCosts = [[u32; PLACES]; 3];

const U: WristCosts = [
    [NO, 130, 90, 100, 190],
    [190, 140, 130, 140, 190],
    [130, 90, 90, 90, 130],
];
const F: WristCosts = [
    [NO, 100, 170, 240, NO],
    [NO, 170, 260, NO, NO],
    [NO, 170, 130, 220, NO],
];
const D: WristCosts = [
    [160, 120, 120, 120, 160],
    [220, 180, 180, 180, 220],
    [180, 135, 125, 135, 180],
];
const B: WristCosts = [
    [NO, NO, 280, 220, NO],
    [NO, NO, 380, 280, NO],
    [NO, NO, 280, 190, NO],
];
const M: WristCosts = [
    [NO, 200, 160, 200, NO],
    [NO, 180, 140, 180, NO],
    [NO, 150, 110, 150, NO],
];
const OTHER: WristCosts = [
    [NO, 280, 240, 280, NO],
    [NO, 380, 340, 380, NO],
    [NO, 280, 240, 280, NO],
];

/// How one turn is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trick {
    /// The right (0) or the left wrist moves by so many places, in either direction if that is two.
    Wrist {
        hand: usize,
        by: isize,
        cost: u32,
    },
    /// `amount` picks a row of `costs`.
    Finger {
        costs: &'static WristCosts,
        amount: usize,
        extra: u32,
    },
    Rotation,
}

impl Trick {
    pub(super) fn of(turn: &Move) -> Self {
        let amount = (turn.amount().rem_euclid(4).max(1) - 1) as usize;
        let is_wide = turn.name().ends_with('w');
        let finger = |costs| Self::Finger {
            costs,
            amount,
            extra: 50 * u32::from(is_wide),
        };
        let wrist = |hand: usize| Self::Wrist {
            hand,
            by: [[1, 2, -1], [-1, 2, 1]][hand][amount],
            cost: LEAST + 45 * u32::from(amount == 1) + 15 * u32::from(is_wide) + 20 * hand as u32,
        };
        match turn.name().trim_end_matches('w') {
            "R" => wrist(0),
            "L" => wrist(1),
            "U" => finger(&U),
            "F" => finger(&F),
            "D" => finger(&D),
            "B" => finger(&B),
            "M" => finger(&M),
            "x" | "y" | "z" => Self::Rotation,
            _ => finger(&OTHER),
        }
    }

    /// Each grip that it can lead to from `grip`, with the cost.
    fn from(self, grip: Grip) -> [Option<(Grip, u32)>; 2] {
        match self {
            Self::Rotation => [Some(([HOME; 2], ROTATION)), None],
            Self::Wrist { hand, by, cost } => [by, if by == 2 { -2 } else { by }].map(|by| {
                let mut next = grip;
                next[hand] = grip[hand]
                    .checked_add_signed(by)
                    .filter(|&it| it < PLACES)?;
                Some((next, cost + BOTH_AWAY * u32::from(grip[1 - hand] != HOME)))
            }),
            Self::Finger {
                costs,
                amount,
                extra,
            } => {
                // In the mirror, every turn but `M` goes the other way.
                let mirrored = costs[if *costs == M { amount } else { 2 - amount }][grip[1]];
                let cost = match grip {
                    [right, HOME] => costs[amount][right],
                    [HOME, _] => mirrored,
                    [right, _] => costs[amount][right].max(mirrored) + BOTH_AWAY,
                };
                [Some((grip, cost + extra)), None]
            }
        }
    }
}

/// The place of the right wrist and of the left.
type Grip = [usize; 2];

/// For each grip, the least effort that ends in it, and the grips before and after the last regrip.
type Row = [[(u32, Grip, Grip); PLACES]; PLACES];

fn grips() -> impl Iterator<Item = Grip> {
    (0..PLACES * PLACES).map(|it| [it / PLACES, it % PLACES])
}

fn cheapest(row: &Row) -> (u32, Grip) {
    grips()
        .map(|it| (row[it[0]][it[1]].0, it))
        .fold((u32::MAX, [HOME; 2]), Ord::min)
}

/// The row before the first trick, and after each.
fn rows(tricks: &[Trick]) -> impl Iterator<Item = Row> {
    let first: Row = std::array::from_fn(|right| {
        std::array::from_fn(|left| {
            (
                FIRST_GRIP * (right.abs_diff(HOME) + left.abs_diff(HOME)).pow(2) as u32,
                [right, left],
                [right, left],
            )
        })
    });
    let rest = tricks
        .iter()
        .enumerate()
        .scan(first, |row, (index, &trick)| {
            let (least, best) = cheapest(row);
            let earlier = |back: usize| index.checked_sub(back).map(|it| tricks[it]);
            let (added, saved) = match (earlier(1), trick) {
                (Some(Trick::Finger { costs: last, .. }), Trick::Finger { costs, .. })
                    if [[U, D], [D, U]].contains(&[*last, *costs]) =>
                {
                    (0, TOGETHER)
                }
                (_, Trick::Finger { .. }) if earlier(2) == Some(trick) => (RELOAD, 0),
                (None, Trick::Rotation) => (0, ROTATION - FIRST_ROTATION),
                (_, Trick::Rotation) if index + 1 == tricks.len() => (0, ROTATION),
                _ => (0, 0),
            };
            let mut next = [[(u32::MAX / 2, best, best); PLACES]; PLACES];
            for grip in grips() {
                let (effort, before) =
                    (row[grip[0]][grip[1]].0, grip).min((least + REGRIP + 1, best));
                let effort = effort - u32::from(before != grip);
                for ([right, left], cost) in trick.from(grip).into_iter().flatten() {
                    next[right][left] = next[right][left].min((
                        effort
                            + (cost + added - saved)
                                .max(LEAST * u32::from(trick != Trick::Rotation)),
                        before,
                        grip,
                    ));
                }
            }
            *row = next;
            Some(next)
        });
    std::iter::once(first).chain(rest)
}

pub(super) fn effort(tricks: &[Trick]) -> u32 {
    rows(tricks).last().map_or(0, |row| cheapest(&row).0)
}

/// The effort of `moves`, and a line for each with its grip.
pub(crate) fn fingering(moves: &[Move]) -> (f64, Vec<String>) {
    let tricks = Vec::from_iter(moves.iter().map(Trick::of));
    let rows = Vec::from_iter(rows(&tricks));
    let ((effort, mut grip), mut lines) = (cheapest(&rows[moves.len()]), Vec::new());
    for (index, turn) in moves.iter().enumerate().rev() {
        let (so_far, before, held) = rows[index + 1][grip[0]][grip[1]];
        let how = match tricks[index] {
            Trick::Wrist { hand, .. } => ["right wrist", "left wrist"][hand],
            Trick::Finger { .. } => "fingers",
            Trick::Rotation => "rotation",
        };
        let ([right, left], regrip) = (
            held.map(|it| THUMBS[it]),
            if before == held {
                ""
            } else {
                ", after a regrip"
            },
        );
        let (turn, so_far) = (turn.to_string(), f64::from(so_far) / 100.0);
        lines.push(format!(
            "{turn:4} {so_far:5.2}  {how}; left thumb on {left}, right on {right}{regrip}"
        ));
        grip = before;
    }
    lines.reverse();
    (f64::from(effort) / 100.0, lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explained(alg: &str) -> (f64, String) {
        let (effort, lines) = fingering(&alg.parse::<crate::Alg>().unwrap().moves().unwrap());
        (effort, lines.join("\n"))
    }

    #[test]
    fn a_wrist_must_let_go_after_a_whole_turn() {
        assert!(
            !explained("R U R' U' R' F R2 U' R' U' R U R' F'")
                .1
                .contains("regrip")
        );
        assert!(explained("R U R U R U R U R U R").1.contains("regrip"));
    }

    #[test]
    fn the_usual_t_perm_is_easier_than_the_shortest() {
        assert!(
            explained("R U R' U' R' F R2 U' R' U' R U R' F'").0
                < explained("R2 U R2 D' F2 L2 U' L2 D F2").0
        );
        assert!(
            explained("x R' U R' D2 R U' R' D2 R2 x'").0 < explained("R' F R' B2 R F' R' B2 R2").0
        );
    }
}
