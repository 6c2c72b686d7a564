//! Turning any puzzle whose state is a row of bytes: a shuffle, an addition and a wrap.

use super::{Backend, Kernels, with_lanes};

/// Writes the second argument, a state, to the third after the first, an action. An action is its
/// sources, additions and wraps, end to end.
///
/// # Safety
///
/// The state, the result and each part of the action must have the width that the kernel was
/// [chosen](Kernels::turn) for, a multiple of 32.
pub(super) type TurnKernel = unsafe fn(&[u8], &[u8], &mut [u8]);

/// What each action does to the bytes of a state.
pub(crate) struct Shuffles {
    width: usize,
    wraps: Vec<u8>,
    bytes: Vec<u8>,
    turn: TurnKernel,
}

impl Shuffles {
    /// For lanes whose codes wrap round at `wraps`.
    pub(crate) fn new(wraps: &[u8], backend: Backend) -> Self {
        let width = wraps.len().max(1).next_multiple_of(32);
        let mut wraps = wraps.to_vec();
        wraps.resize(width, 0);
        let turn = with_lanes!(backend, |lanes| lanes.turn(width));
        Self {
            width,
            wraps,
            bytes: Vec::new(),
            turn,
        }
    }

    /// Adds an action: for each lane, the lane that its code comes from and what is added to it.
    pub(crate) fn push(&mut self, lanes: impl Iterator<Item = (u8, u8)>) {
        let (mut sources, mut additions): (Vec<u8>, Vec<u8>) = lanes.unzip();
        sources.extend((sources.len()..self.width).map(|lane| lane as u8));
        additions.resize(self.width, 0);
        self.bytes
            .extend([sources, additions, self.wraps.clone()].concat());
    }

    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    fn of(&self, action: u8) -> &[u8] {
        &self.bytes[usize::from(action) * 3 * self.width..][..3 * self.width]
    }

    /// What was given to [`push`](Self::push), and then the padding.
    pub(crate) fn sources(&self, action: u8) -> impl Iterator<Item = (usize, usize)> {
        let (sources, additions) = self.of(action).split_at(self.width);
        (sources.iter().zip(additions)).map(|(&from, &added)| (from.into(), added.into()))
    }

    /// Writes `state` after `action` to the start of `out`.
    #[inline]
    pub(crate) fn turn(&self, state: &[u8], action: u8, out: &mut [u8]) {
        // SAFETY: the kernel was chosen for this width, and the slices are cut to it.
        unsafe {
            (self.turn)(
                self.of(action),
                &state[..self.width],
                &mut out[..self.width],
            )
        }
    }

    /// Does `action` to state `depth` of a stack of states, and makes the result the next one.
    #[inline]
    pub(crate) fn descend(&self, stack: &mut Vec<u8>, depth: usize, action: u8) {
        let end = (depth + 2) * self.width;
        if stack.len() < end {
            stack.resize(end, 0);
        }
        let (state, out) = stack[depth * self.width..].split_at_mut(self.width);
        self.turn(state, action, out);
    }
}

pub(super) fn turn_plain(action: &[u8], state: &[u8], out: &mut [u8]) {
    let (sources, rest) = action.split_at(state.len());
    let (additions, wraps) = rest.split_at(state.len());
    for (lane, code) in out.iter_mut().enumerate() {
        let sum = state[usize::from(sources[lane])].wrapping_add(additions[lane]);
        *code = sum.min(sum.wrapping_sub(wraps[lane]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn every_backend_turns_by_the_definition_with_every_wrap() {
        let mut random = Random::seeded(1);
        // A code plus an addition fits in a byte. A lane without additions may have 256 codes.
        let mut all_codes = (1..=256).cycle();
        for lanes in [1, 5, 32, 33, 50, 64, 65, 100, 200, 256].repeat(4) {
            let mut sources: Vec<usize> = (0..lanes).collect();
            random.shuffle(&mut sources);
            let codes: Vec<usize> = all_codes.by_ref().take(lanes).collect();
            let addition = |&codes: &usize| if codes > 128 { 0 } else { random.below(codes) };
            let additions: Vec<usize> = codes.iter().map(addition).collect();
            let (mut state, mut expected) = ([0; 256], [0; 256]);
            for lane in 0..lanes {
                let code = [random.below(codes[lane]), codes[lane] - 1][random.below(2)];
                state[sources[lane]] = code as u8;
                expected[lane] = ((code + additions[lane]) % codes[lane]) as u8;
            }
            let wraps: Vec<u8> = codes.iter().map(|&codes| codes as u8).collect();
            for (name, backend) in Backend::available() {
                let mut shuffles = Shuffles::new(&wraps, backend);
                shuffles.push((0..lanes).map(|lane| (sources[lane] as u8, additions[lane] as u8)));
                let mut out = [0; 256];
                shuffles.turn(&state, 0, &mut out);
                assert_eq!(out, expected, "{name}, {lanes} lanes");
            }
        }
    }
}
