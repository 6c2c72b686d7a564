//! The pieces that a search follows and the turns that move them.

use std::ops::BitOr;

use crate::fingerprint::fingerprint;
use crate::puzzle::Transform;
use crate::simd::ones;
use crate::{Move, Puzzle};

/// The most slots that a space follows: the edges and corners of a 3x3x3.
const SLOTS: usize = 20;

/// The slots of one orbit that a space follows.
#[derive(Clone, Copy)]
pub(super) struct FollowedOrbit {
    pub(super) slots: u32,
    pub(super) orientations: u8,
}

/// Slots whose piece is known to be wrong, a bit each. A slot may be in both sets.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wrong {
    pub(super) misplaced: u32,
    pub(super) twisted: u32,
}

impl Wrong {
    pub(super) fn any(self) -> u32 {
        self.misplaced | self.twisted
    }
}

impl BitOr for Wrong {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            misplaced: self.misplaced | other.misplaced,
            twisted: self.twisted | other.twisted,
        }
    }
}

/// Where each piece is, as a *point*: four times its slot, plus its twist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct State(pub(super) [u8; SLOTS]);

/// Where a turn takes each point.
pub(super) type Map = [u8; 128];

impl State {
    pub(super) fn solved() -> Self {
        Self(std::array::from_fn(|piece| piece as u8 * 4))
    }

    #[inline]
    pub(super) fn after(&self, map: &Map) -> Self {
        Self(self.0.map(|point| map[usize::from(point & 127)]))
    }

    /// What can be told from these pieces alone.
    #[inline]
    pub(super) fn wrong(&self, pieces: u32) -> Wrong {
        let mut wrong = Wrong::default();
        for piece in ones(pieces.into()) {
            let (slot, twist) = (usize::from(self.0[piece] / 4), self.0[piece] % 4);
            wrong.misplaced |= u32::from(slot != piece) * (1 << slot | 1 << piece);
            wrong.twisted |= u32::from(twist != 0) << slot;
        }
        wrong
    }
}

/// Some slots of a puzzle, with the faces that may turn.
pub(crate) struct SlotSpace {
    /// Each face clockwise and then back, so that `turn ^ 1` undoes `turn`.
    pub(super) turns: Vec<Move>,
    /// The maps of the turns, then those of the endings.
    pub(super) maps: Vec<Map>,
    /// Whether two clockwise turns of a face are a half turn, and not just a turn back.
    pub(super) has_half_turns: bool,
    /// The slots that are followed and can move.
    pub(super) slots: u32,
    /// Those slots by orbit, corners before edges.
    pub(super) orbits: Vec<FollowedOrbit>,
    /// A name for the puzzle and its turns, whichever slots are followed.
    pub(super) id: u64,
}

impl SlotSpace {
    /// The `slots` of `puzzle`, which are whole orbits among its first 20 slots, turned by `faces`.
    /// A goal counts as reached when one of the `endings`, a group of rotations, would finish it.
    pub(crate) fn new(puzzle: &Puzzle, slots: u32, faces: &[Move], endings: &[Transform]) -> Self {
        let both_ways = |face: &Move| [face.clone(), face.inverse()];
        let turns: Vec<Move> = faces.iter().flat_map(both_ways).collect();
        let effect = |turn| puzzle.move_transform(turn).expect("the puzzle's own move");
        let effects: Vec<Transform> = turns
            .iter()
            .map(effect)
            .chain(endings.iter().cloned())
            .collect();
        let moving =
            ones(slots.into()).filter(|&slot| effects.iter().any(|effect| !effect.fixes(slot)));
        let slots: u32 = moving.map(|slot| 1 << slot).sum();
        let orbits = puzzle.orbits().iter().rev().map(|orbit| {
            let all: u32 = orbit.slots.clone().map(|slot| 1 << slot).sum();
            FollowedOrbit {
                slots: all & slots,
                orientations: orbit.orientations,
            }
        });
        let mut space = Self {
            has_half_turns: puzzle.power(&effects[0], 4).is_identity(),
            id: fingerprint(&effects),
            orbits: orbits.filter(|orbit| orbit.slots != 0).collect(),
            maps: Vec::new(),
            turns,
            slots,
        };
        space.maps = effects
            .iter()
            .map(|effect| space.map(&space.state(effect)))
            .collect();
        space
    }

    /// `transform` as far as this space follows it. It must keep the moving slots among themselves.
    pub(super) fn state(&self, transform: &Transform) -> State {
        let mut state = State::solved();
        for slot in ones(self.slots.into()) {
            state.0[usize::from(transform.piece[slot])] = slot as u8 * 4 + transform.twist[slot];
        }
        state
    }

    /// The map that takes the solved state to `state`.
    pub(super) fn map(&self, state: &State) -> Map {
        let mut map = std::array::from_fn(|point| point as u8);
        for &FollowedOrbit {
            slots,
            orientations,
        } in &self.orbits
        {
            for slot in ones(slots.into()) {
                let point = state.0[slot];
                for twist in 0..orientations {
                    map[slot * 4 + usize::from(twist)] =
                        (point & !3) | ((point % 4 + twist) % orientations);
                }
            }
        }
        map
    }

    pub(super) fn after(&self, state: State, path: &[u8]) -> State {
        let turn = |state: State, &turn: &u8| state.after(&self.maps[usize::from(turn)]);
        path.iter().fold(state, turn)
    }

    pub(super) fn inverse(&self, state: &State) -> State {
        let mut inverse = *state;
        for &FollowedOrbit {
            slots,
            orientations,
        } in &self.orbits
        {
            for piece in ones(slots.into()) {
                let (slot, twist) = (state.0[piece] / 4, state.0[piece] % 4);
                let back = if twist == 0 { 0 } else { orientations - twist };
                inverse.0[usize::from(slot)] = piece as u8 * 4 + back;
            }
        }
        inverse
    }

    pub(super) fn endings(&self) -> &[Map] {
        &self.maps[self.turns.len()..]
    }

    pub(super) fn spell(&self, path: &[u8]) -> Vec<Move> {
        let turn = |&turn: &u8| self.turns[usize::from(turn)].clone();
        path.iter().map(turn).collect()
    }

    pub(super) fn turn(&self, turn: &Move) -> Option<u8> {
        let index = self.turns.iter().position(|own| own == turn);
        index.map(|index| index as u8)
    }
}
