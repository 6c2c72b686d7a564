//! The random moves and turns that `0` and `(0)` stand for.

use crate::Random;
use crate::notation::digicube::{DigicubeModel, DigicubeMove};

/// A generator that never undoes its last value, nor repeats it more than is useful.
#[derive(Clone, Default)]
pub(super) struct Wander {
    pub(super) random: Random,
    /// The last two moves drawn, then the last two turns, each latest first.
    recent: [[Option<DigicubeMove>; 2]; 2],
}

impl Wander {
    /// A move or, if `whole`, a turn. On a cube it is of side 1, 3 or 5 unless `six_faces`.
    pub(super) fn draw(
        &mut self,
        model: DigicubeModel,
        whole: bool,
        six_faces: bool,
    ) -> DigicubeMove {
        let sides: &[u8] = match model {
            DigicubeModel::Pyramid => &[1, 2, 3, 4],
            _ if six_faces && !whole => &[1, 2, 3, 4, 5, 6],
            _ => &[1, 3, 5],
        };
        let [last, earlier] = self.recent[usize::from(whole)];
        loop {
            let choice = self.random.below(sides.len() * 2);
            let step = DigicubeMove {
                side: sides[choice / 2],
                back: choice % 2 == 1,
                whole,
            };
            let too_often =
                last == Some(step) && (model == DigicubeModel::Pyramid || earlier == last);
            if !too_often && last != Some(step.inverse()) {
                self.recent[usize::from(whole)] = [Some(step), last];
                return step;
            }
        }
    }
}
