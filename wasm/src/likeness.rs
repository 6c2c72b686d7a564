//! An order of functions that compresses well. gzip looks back only 32 kB, so like must follow like.

use std::collections::HashMap;

/// Functions are compared by runs of this many bytes, of which a quarter are kept.
const RUN: usize = 10;
/// A run that so many functions have is near at hand in any order.
const COMMON: usize = 40;
/// How many of the latest functions the next should be like.
const LATEST: usize = 4;

/// The bodies' indices. Each is followed by the one that is most like those before it or, if none is, by the first that is left.
pub fn chain(bodies: &[&[u8]]) -> Vec<usize> {
    let runs = Vec::from_iter(bodies.iter().map(|body| runs_of(body)));
    let mut owners: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (function, own) in runs.iter().enumerate() {
        own.iter()
            .for_each(|run| owners.entry(run).or_default().push(function));
    }
    let (mut order, mut is_placed) = (Vec::<usize>::new(), vec![false; bodies.len()]);
    while let Some(first) = is_placed.iter().position(|&placed| !placed) {
        let mut shared: HashMap<usize, usize> = HashMap::new();
        let latest = order.iter().rev().take(LATEST).flat_map(|&it| &runs[it]);
        for others in latest
            .map(|run| &owners[run])
            .filter(|it| it.len() < COMMON)
        {
            for &other in others.iter().filter(|&&it| !is_placed[it]) {
                *shared.entry(other).or_default() += 1;
            }
        }
        // A share of its own runs, but a tiny function does not win by one or two.
        let merit =
            |&(other, count): &(usize, usize)| (10_000 * count / (runs[other].len() + 20), other);
        let next = shared
            .into_iter()
            .max_by_key(merit)
            .map_or(first, |it| it.0);
        is_placed[next] = true;
        order.push(next);
    }
    order
}

fn runs_of(body: &[u8]) -> Vec<&[u8]> {
    let is_kept = |run: &&[u8]| (run[0] ^ run[1] ^ run[RUN / 2]).is_multiple_of(4);
    let mut runs = Vec::from_iter(body.windows(RUN).filter(is_kept));
    runs.sort_unstable();
    runs.dedup();
    runs
}
