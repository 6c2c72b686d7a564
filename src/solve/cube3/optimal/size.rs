//! The sizes that the large table comes in, and how well each prunes.

use std::sync::LazyLock;

use super::bloom::BloomLayout;
use crate::Metric;
use crate::solve::cube3::domino::Weights;

/// The bits for each key of the deepest filter, in halves. Fewer would let nearly everything
/// through, and more would stop little more.
const HALF_BITS: [u8; 11] = [3, 4, 5, 6, 7, 9, 11, 13, 16, 20, 24];
/// The bits for each key of another filter, for each move that it is less deep. Only what the
/// deepest has let through comes to those.
const LESSER_BITS: f64 = 4.0;
/// The most keys of the table that is built in a blink, and the bits for each.
const SHALLOW_KEYS: f64 = 1.2e7;
const SHALLOW_HALF_BITS: u8 = 20;
const MOST_BYTES: u64 = 64 << 30;
/// About how long one core takes to put a key in.
const SECONDS_A_KEY: f64 = 25e-9;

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
        for size in larger.take_while(|size| size.bytes() <= MOST_BYTES) {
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

    pub(super) fn name(self) -> String {
        let bits = f64::from(self.half_bits) / 2.0;
        format!("optimal-{}-{}-moves-{bits}-bits", self.metric, self.depth)
    }

    /// That of the filter for the middles of at most `depth`.
    pub(super) fn shape(self, depth: u8) -> BloomLayout {
        let bits = match self.depth - depth {
            0 => f64::from(self.half_bits) / 2.0,
            less => LESSER_BITS * f64::from(1 + less.min(3)),
        };
        BloomLayout::new(keys(self.metric, depth), bits)
    }

    pub(crate) fn bytes(self) -> u64 {
        (0..=self.depth).map(|it| 8 * self.shape(it).words()).sum()
    }

    /// About what share of its look-ups the deepest filter lets through by mistake.
    pub(crate) fn false_positives(self) -> f64 {
        self.shape(self.depth).false_positives()
    }

    /// How well it prunes. A search's look-ups are roughly in inverse proportion.
    pub(crate) fn power(self) -> f64 {
        let (keys, before) = (
            keys(self.metric, self.depth),
            keys(self.metric, self.depth - 1),
        );
        // A key that passes costs as much as eight that do not. If its inverse passes too, it is expanded.
        let (passing, growth) = (self.false_positives(), keys / before);
        keys / (1.0 + 8.0 * passing * (1.0 + passing * growth / 2.0))
    }

    /// About how many seconds of one core building it takes.
    pub(crate) fn building_seconds(self) -> f64 {
        keys(self.metric, self.depth) * SECONDS_A_KEY
    }
}
