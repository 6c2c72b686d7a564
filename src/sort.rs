//! Sorting that adds little to a download.
//!
//! The standard sort is compiled afresh, some five kilobytes of it, for every place that calls it. In
//! WebAssembly these methods share one copy, which sorts indices. Elsewhere they are the standard ones.
//! An inner loop is better off with those everywhere.

use std::cmp::Ordering;

pub(crate) trait CompactSort<T> {
    /// [`slice::sort_unstable`].
    fn compact_sort(&mut self)
    where
        T: Ord;

    /// [`slice::sort_by`].
    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// [`slice::sort_by_key`].
    fn compact_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.compact_sort_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> CompactSort<T> for [T] {
    fn compact_sort(&mut self)
    where
        T: Ord,
    {
        if cfg!(target_family = "wasm") {
            through_indices(self, T::cmp);
        } else {
            self.sort_unstable();
        }
    }

    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) {
        if cfg!(target_family = "wasm") {
            through_indices(self, compare);
        } else {
            self.sort_by(compare);
        }
    }
}

fn through_indices<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &mut |a, b| compare(&items[a], &items[b]));
    for (place, other) in swaps.into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// What to swap each place with, from the first on, to sort so many items.
#[inline(never)]
fn swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..count {
        // An item that began at an earlier place has been swapped away from there.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorting_through_indices_is_the_stable_sort() {
        for (count, step) in [(0, 1), (1, 1), (7, 3), (100, 37), (1000, 611)] {
            let mut items = Vec::from_iter((0..count).map(|at| (at * step % 101 % 13, at)));
            let mut sorted = items.clone();
            sorted.sort_unstable();
            through_indices(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, sorted);
        }
    }
}
