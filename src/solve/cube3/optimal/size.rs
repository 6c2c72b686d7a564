//! The sizes that the large table comes in, and how well each prunes.

use std::sync::LazyLock;

use super::bloom::{Bloom, BloomLayout, Placement};
use crate::Metric;
use crate::solve::cube3::domino::Weights;

/// The bits for each key of the deepest filter and its prefilter together, in halves. Fewer would let
/// nearly everything through, and more would stop little more.
const HALF_BITS: [u8; 11] = [3, 4, 5, 6, 7, 9, 11, 13, 16, 20, 24];
/// With fewer than this the prefilter has them all, and is the deepest filter too. Else each has half.
const SHARED_HALF_BITS: u8 = 6;
/// The bits for each key of another filter, for each move that it is less deep. Only what the
/// deepest has let through comes to those.
const LESSER_BITS: f64 = 4.0;
/// Short middles are often symmetric in part, and then have several keys. As measured, that adds
/// this many to each, over the cube root of their number.
const TWINS: f64 = 45.0;
/// The most keys of the table that is built in a blink, and the bits for each.
const SHALLOW_KEYS: f64 = 1.2e7;
const SHALLOW_HALF_BITS: u8 = 20;
/// A table of more bytes than this takes longer to load than a few proofs take on a lesser one.
const HUGE_BYTES: u64 = 3 << 30;
/// About how long one core takes to put a key in.
const SECONDS_A_KEY: f64 = 35e-9;

/// A table with a filter for each depth up to its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) metric: Metric,
    /// The weight of the heaviest middles that it knows.
    pub(crate) depth: u8,
    half_bits: u8,
}

/// No table is this deep.
const DEPTHS: usize = 16;

/// About how many keys the middles of at most `depth` have.
fn keys(metric: Metric, depth: u8) -> f64 {
    static KEYS: LazyLock<[[f64; DEPTHS]; 3]> =
        LazyLock::new(|| [Metric::Htm, Metric::Qtm, Metric::Axial].map(count_keys));
    let by_depth = match metric {
        Metric::Qtm => &KEYS[1],
        Metric::Axial => &KEYS[2],
        _ => &KEYS[0],
    };
    by_depth[usize::from(depth)]
}

fn count_keys(metric: Metric) -> [f64; DEPTHS] {
    let weights = Weights::of_metric(metric, Weights::ALL_FACES);
    let runs = weights.allowed().filter(|run| run.axis() == 0);
    // By weight: the sequences that may follow a run, and those that weigh no more.
    let (mut exactly, mut within) = ([1.0; DEPTHS], [0.0; DEPTHS]);
    for weight in 1..DEPTHS {
        let rests = (runs.clone()).filter_map(|run| weight.checked_sub(weights.of(run).into()));
        exactly[weight] = rests.map(|rest| 2.0 * exactly[rest]).sum();
        within[weight] = within[weight - 1] + exactly[weight];
    }
    // Each is followed by two of the axes, and has 16 symmetric images. Symmetric cubes add a seventh.
    within.map(|count| count * 2.0 / 16.0 * 1.15)
}

impl Size {
    /// The smallest, which is built in a blink.
    pub(crate) fn shallow(metric: Metric) -> Self {
        let fits = |&depth: &u8| keys(metric, depth) <= SHALLOW_KEYS;
        Self {
            metric,
            depth: (0..).take_while(fits).last().unwrap_or(0),
            half_bits: SHALLOW_HALF_BITS,
        }
    }

    /// Every size, the smallest first. Each prunes better than the one before.
    pub(crate) fn all(metric: Metric) -> Vec<Self> {
        let mut sizes = vec![Self::shallow(metric)];
        let of_depth = |depth| {
            HALF_BITS.map(|half_bits| Self {
                metric,
                depth,
                half_bits,
            })
        };
        let larger = (sizes[0].depth + 1..).flat_map(of_depth);
        for size in larger.take_while(|size| size.layouts().all(BloomLayout::is_addressable)) {
            if sizes.iter().all(|it| it.power() < size.power()) {
                sizes.retain(|it| it.bytes() < size.bytes());
                sizes.push(size);
            }
        }
        sizes
    }

    pub(crate) fn is_shallow(self) -> bool {
        self == Self::shallow(self.metric)
    }

    pub(crate) fn is_huge(self) -> bool {
        self.bytes() > HUGE_BYTES
    }

    pub(super) fn name(self) -> String {
        let bits = f64::from(self.half_bits) / 2.0;
        format!("optimal-{}-{}-moves-{bits}-bits", self.metric, self.depth)
    }

    /// The bits for each key of the prefilter and of the deepest filter.
    fn bits(self) -> [f64; 2] {
        let bits = f64::from(self.half_bits) / 2.0;
        let whole = BloomLayout::new(keys(self.metric, self.depth), bits, Placement::Together);
        // A second filter would add half to the wait for the shallow table.
        match self.half_bits < SHARED_HALF_BITS && whole.is_addressable() || self.is_shallow() {
            true => [bits, 0.0],
            false => [bits / 2.0; 2],
        }
    }

    /// Those of the [filters](Self::filters).
    fn layouts(self) -> impl Iterator<Item = BloomLayout> {
        let [first, deepest] = self.bits();
        let lesser = (0..self.depth).map(move |depth| {
            let less = f64::from((self.depth - depth).min(3));
            let twins = 1.0 + TWINS / keys(self.metric, depth).max(1.0).cbrt();
            let bits = LESSER_BITS * (1.0 + less) * twins;
            (depth, bits, Placement::Anywhere)
        });
        let all = lesser.chain([
            (self.depth, deepest, Placement::Nearby),
            (self.depth, first, Placement::Together),
        ]);
        (all.filter(|&(_, bits, _)| bits > 0.0)).map(move |(depth, bits, placement)| {
            BloomLayout::new(keys(self.metric, depth), bits, placement)
        })
    }

    /// The filters by depth, one after another. The last is the prefilter.
    pub(super) fn filters(self) -> Vec<Bloom> {
        let mut start = 0;
        let place = |layout| {
            let filter = Bloom::new(layout, start);
            start = filter.words().end;
            filter
        };
        self.layouts().map(place).collect()
    }

    pub(crate) fn bytes(self) -> u64 {
        self.layouts().map(|it| 4 * it.words()).sum()
    }

    /// About what share of random cubes the prefilter lets through, and what share the deepest
    /// filter does as well. The prefilter's mistakes are mostly those of full cells, and so fall only
    /// in proportion to its bits.
    pub(crate) fn false_positives(self) -> [f64; 2] {
        let [first, deepest] = self.bits();
        let passing = 0.55 / (first + 0.3);
        [passing, passing * 0.6f64.powf(deepest)]
    }

    /// How well it prunes. A search's look-ups are roughly in inverse proportion.
    pub(crate) fn power(self) -> f64 {
        let (keys, before) = (
            keys(self.metric, self.depth),
            keys(self.metric, self.depth - 1),
        );
        // A key that passes both costs as much as seven that the first refuses. If its inverse passes
        // too, it is expanded.
        let ([first, both], growth) = (self.false_positives(), keys / before);
        keys / (1.0 + 1.5 * first + 7.0 * both * (1.0 + both * growth / 2.0))
    }

    /// About how many seconds of one core building it takes.
    pub(crate) fn building_seconds(self) -> f64 {
        keys(self.metric, self.depth) * SECONDS_A_KEY
    }
}
