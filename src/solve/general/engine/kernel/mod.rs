//! The two inner loops, turning a state and hashing its children, in plain and vector forms.
//!
//! All of the engine's `unsafe` code is here and in [`x86`].

#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};

use super::keys::mix;

/// A set of instructions that this processor has been seen to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Backend(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Plain,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Backend {
    /// All that can run here, slowest first.
    pub(super) fn available() -> Vec<Self> {
        let levels = std::iter::once(Level::Plain);
        #[cfg(target_arch = "x86_64")]
        let levels = levels.chain(x86::levels());
        levels.map(Self).collect()
    }

    /// The fastest that goes no further than the rest of the crate has been told to.
    pub(super) fn best() -> Self {
        let most = match crate::simd::Backend::chosen() {
            #[cfg(target_arch = "x86_64")]
            crate::simd::Backend::Avx512(_) => Level::Avx512,
            #[cfg(target_arch = "x86_64")]
            crate::simd::Backend::Avx2(_) => Level::Avx2,
            _ => Level::Plain,
        };
        let allowed = Self::available()
            .into_iter()
            .rfind(|backend| backend.0 <= most);
        allowed.unwrap_or(Self(Level::Plain))
    }
}

/// Arguments: an action's sources, additions and wraps, end to end; a state; room for the result.
/// The last two are as long as each of the three parts, a multiple of 32.
type Turn = unsafe fn(&[u8], &[u8], &mut [u8]);

/// What each action does to the bytes of a state.
pub(super) struct Shuffles {
    width: usize,
    wraps: Vec<u8>,
    bytes: Vec<u8>,
    turn: Turn,
}

impl Shuffles {
    /// For lanes whose codes wrap round at `wraps`.
    pub(super) fn new(wraps: &[u8], backend: Backend) -> Self {
        let width = wraps.len().max(1).next_multiple_of(32);
        let mut wraps = wraps.to_vec();
        wraps.resize(width, 0);
        let turn = match backend.0 {
            Level::Plain => turn_plain,
            #[cfg(target_arch = "x86_64")]
            level => x86::turn(level, width),
        };
        Self {
            width,
            wraps,
            bytes: Vec::new(),
            turn,
        }
    }

    /// Adds an action: for each lane, the lane that its code comes from and what is added to it.
    pub(super) fn push(&mut self, lanes: impl Iterator<Item = (u8, u8)>) {
        let (mut sources, mut additions): (Vec<u8>, Vec<u8>) = lanes.unzip();
        sources.extend((sources.len()..self.width).map(|lane| lane as u8));
        additions.resize(self.width, 0);
        self.bytes
            .extend([sources, additions, self.wraps.clone()].concat());
    }

    #[inline]
    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    fn of(&self, action: u8) -> &[u8] {
        &self.bytes[usize::from(action) * 3 * self.width..][..3 * self.width]
    }

    /// What was given to [`push`](Self::push), and then the padding.
    pub(super) fn sources(&self, action: u8) -> impl Iterator<Item = (usize, usize)> {
        let (sources, additions) = self.of(action).split_at(self.width);
        (sources.iter().zip(additions)).map(|(&from, &added)| (from.into(), added.into()))
    }

    /// Writes `state` after `action` to the start of `out`.
    #[inline]
    pub(super) fn turn(&self, state: &[u8], action: u8, out: &mut [u8]) {
        // SAFETY: the function is for a backend that is available and for this width, which is a
        // multiple of 32, and the slices are cut to the lengths that it expects.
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
    pub(super) fn descend(&self, stack: &mut Vec<u8>, depth: usize, action: u8) {
        let end = (depth + 2) * self.width;
        if stack.len() < end {
            stack.resize(end, 0);
        }
        let (state, out) = stack[depth * self.width..].split_at_mut(self.width);
        self.turn(state, action, out);
    }
}

fn turn_plain(action: &[u8], state: &[u8], out: &mut [u8]) {
    let (sources, rest) = action.split_at(state.len());
    let (additions, wraps) = rest.split_at(state.len());
    for (lane, code) in out.iter_mut().enumerate() {
        let sum = state[usize::from(sources[lane])].wrapping_add(additions[lane]);
        *code = sum.min(sum.wrapping_sub(wraps[lane]));
    }
}

/// The row that is as many rows past `offset` as the code in `lane`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Term {
    lane: u32,
    offset: u32,
}

impl Term {
    pub(super) fn new(lane: usize, offset: usize) -> Self {
        Self {
            lane: lane as u32,
            offset: offset as u32,
        }
    }
}

/// The rows that an action takes out of a state's sums, and those that it puts in.
pub(super) struct Change {
    pub(super) removed: Vec<Term>,
    pub(super) added: Vec<Term>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; 16]);

/// Arguments: a state with all the lanes, actions, and room for their keys.
type Children = unsafe fn(&Sums, &[u8], &[u8], &mut [u64]);

/// The table of rows that [`keys`](super::keys) describes.
pub(super) struct Sums {
    /// Padded so that any term with any byte for a code stays inside.
    rows: Vec<CacheLine>,
    /// The lanes that a state must have.
    lanes: usize,
    whole: Vec<Term>,
    /// Each action's change, and a number shared by those that remove the same rows.
    changes: Vec<(usize, Change)>,
    children: Children,
}

impl Sums {
    /// `rows` has `width` numbers a row: 8, 16, 32 or 48.
    pub(super) fn new(
        (rows, width): (&[u32], usize),
        whole: Vec<Term>,
        changes: Vec<Change>,
        backend: Backend,
    ) -> Self {
        assert!(matches!(width, 8 | 16 | 32 | 48));
        let terms = || {
            (changes
                .iter()
                .flat_map(|c| c.removed.iter().chain(&c.added)))
            .chain(&whole)
        };
        let lanes = terms().map(|term| term.lane as usize + 1).max();
        let last = terms().map(|term| term.offset as usize).max().unwrap_or(0);
        let numbers = rows.len().max(last + 256 * width);
        let mut lines = vec![CacheLine::zeroed(); numbers.div_ceil(16)];
        bytemuck::cast_slice_mut(&mut lines)[..rows.len()].copy_from_slice(rows);
        let alike = |change: &Change| changes.iter().position(|c| c.removed == change.removed);
        let supports: Vec<usize> = changes.iter().filter_map(alike).collect();
        let children = match (backend.0, width) {
            (Level::Plain, 8) => children::<[u32; 8], 1>,
            (Level::Plain, 16) => children::<[u32; 8], 2>,
            (Level::Plain, 32) => children::<[u32; 8], 4>,
            (Level::Plain, _) => children::<[u32; 8], 6>,
            #[cfg(target_arch = "x86_64")]
            (level, _) => x86::children(level, width),
        };
        Self {
            rows: lines,
            lanes: lanes.unwrap_or(0),
            whole,
            changes: supports.into_iter().zip(changes).collect(),
            children,
        }
    }

    /// The key of `state` itself.
    pub(super) fn key(&self, state: &[u8]) -> u64 {
        let mut key = [0];
        // SAFETY: as in `children`.
        unsafe { (self.children)(self, &state[..self.lanes], &[], &mut key) };
        key[0]
    }

    /// Writes the key of `state` after each of `actions` to the start of `keys`.
    #[inline]
    pub(super) fn children(&self, state: &[u8], actions: &[u8], keys: &mut [u64]) {
        let keys = &mut keys[..actions.len()];
        // SAFETY: the function is for a backend that is available and for rows of this width, and
        // the state has every lane.
        unsafe { (self.children)(self, &state[..self.lanes], actions, keys) }
    }
}

/// Some 32-bit sums, side by side. Its methods need the instructions of its backend.
trait Vector: Copy {
    const WIDTH: usize;
    unsafe fn zero() -> Self;
    /// `address` must have `WIDTH` numbers behind it.
    unsafe fn load(address: *const u32) -> Self;
    unsafe fn add(self, other: Self) -> Self;
    unsafe fn sub(self, other: Self) -> Self;
    /// The wrapping sum of `x * (x ^ x >> 15)`, in 64 bits, over all the numbers `x`.
    unsafe fn fold<const N: usize>(vectors: [Self; N]) -> u64;
}

impl Vector for [u32; 8] {
    const WIDTH: usize = 8;

    #[inline(always)]
    unsafe fn zero() -> Self {
        [0; 8]
    }

    #[inline(always)]
    unsafe fn load(address: *const u32) -> Self {
        // SAFETY: the caller vouches for the address.
        unsafe { address.cast::<Self>().read() }
    }

    #[inline(always)]
    unsafe fn add(self, other: Self) -> Self {
        std::array::from_fn(|index| self[index].wrapping_add(other[index]))
    }

    #[inline(always)]
    unsafe fn sub(self, other: Self) -> Self {
        std::array::from_fn(|index| self[index].wrapping_sub(other[index]))
    }

    #[inline(always)]
    unsafe fn fold<const N: usize>(vectors: [Self; N]) -> u64 {
        let products = (vectors.iter().flatten()).map(|&x| u64::from(x) * u64::from(x ^ x >> 15));
        products.fold(0, u64::wrapping_add)
    }
}

/// `total` plus the rows that `terms` pick. The contract is that of [`children`].
#[inline(always)]
unsafe fn add_rows<V: Vector, const N: usize>(
    mut total: [V; N],
    sums: &Sums,
    state: &[u8],
    terms: &[Term],
) -> [V; N] {
    let rows = sums.rows.as_ptr().cast::<u32>();
    for term in terms {
        // SAFETY: the state has every term's lane, and the rows are padded for any code.
        unsafe {
            let code = usize::from(*state.get_unchecked(term.lane as usize));
            let row = rows.add(term.offset as usize + code * N * V::WIDTH);
            for (index, sum) in total.iter_mut().enumerate() {
                *sum = sum.add(V::load(row.add(index * V::WIDTH)));
            }
        }
    }
    total
}

/// The keys of the children of `state` or, given no actions, of the state itself.
///
/// # Safety
///
/// The processor must have the instructions of `V`, a row of `sums` must be `N` vectors, and
/// `state` must have all of its lanes.
#[inline(always)]
unsafe fn children<V: Vector, const N: usize>(
    sums: &Sums,
    state: &[u8],
    actions: &[u8],
    keys: &mut [u64],
) {
    // SAFETY: every call below needs no more than the caller has promised.
    unsafe {
        let zero = [V::zero(); N];
        let whole = add_rows(zero, sums, state, &sums.whole);
        if let ([], [key]) = (actions, &mut *keys) {
            *key = mix(V::fold(whole));
        }
        let (mut last, mut rest) = (usize::MAX, whole);
        for (&action, key) in actions.iter().zip(keys) {
            let (support, change) = &sums.changes[usize::from(action)];
            if *support != last {
                let removed = add_rows(zero, sums, state, &change.removed);
                for index in 0..N {
                    rest[index] = whole[index].sub(removed[index]);
                }
                last = *support;
            }
            *key = mix(V::fold(add_rows(rest, sums, state, &change.added)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn every_backend_turns_as_the_plain_one_does() {
        let mut random = Random::seeded(1);
        for lanes in [5, 32, 50, 64, 100, 256] {
            let mut sources: Vec<u8> = (0..lanes).map(|lane| lane as u8).collect();
            random.shuffle(&mut sources);
            let mut codes = |count| {
                (0..count)
                    .map(|_| random.below(128) as u8)
                    .collect::<Vec<_>>()
            };
            let (additions, state) = (codes(lanes), codes(256));
            let results = Backend::available().into_iter().map(|backend| {
                let mut shuffles = Shuffles::new(&vec![128; lanes], backend);
                shuffles.push(sources.iter().copied().zip(additions.iter().copied()));
                let mut out = [0; 256];
                shuffles.turn(&state, 0, &mut out);
                out
            });
            for out in results {
                let expected =
                    |lane: usize| (state[usize::from(sources[lane])] + additions[lane]) % 128;
                assert!(
                    (0..lanes).all(|lane| out[lane] == expected(lane)),
                    "{lanes}"
                );
            }
        }
    }

    #[test]
    fn every_backend_gives_a_child_the_key_that_it_has_alone() {
        let mut random = Random::seeded(2);
        for width in [8, 16, 32, 48] {
            let rows: Vec<u32> = (0..9 * width)
                .map(|_| random.below(1 << 31) as u32 * 2)
                .collect();
            let term = |lane: usize, place: usize| Term::new(lane, place * 3 * width);
            let keys = Backend::available().into_iter().map(|backend| {
                let swap = Change {
                    removed: vec![term(0, 0), term(1, 1)],
                    added: vec![term(1, 0), term(0, 1)],
                };
                let whole = (0..3).map(|lane| term(lane, lane)).collect();
                let sums = Sums::new((&rows, width), whole, vec![swap], backend);
                let mut child = [0];
                sums.children(&[0, 1, 2], &[0], &mut child);
                assert_eq!(child[0], sums.key(&[1, 0, 2]));
                assert_ne!(child[0], sums.key(&[0, 1, 2]));
                child[0]
            });
            let keys: Vec<u64> = keys.collect();
            assert!(keys.iter().all(|&key| key == keys[0]));
        }
    }
}
