//! Ranks the permutations of twelve by look-ups, where digit by digit would take several times as long.
//!
//! A permutation is twelve nibbles with the values 1 to 12, and is cut into three *fours*. Its rank says how the
//! values are shared among the fours, and then in what order each four has its own.

use std::sync::LazyLock;

use super::is_odd;
use crate::sort::CompactSort;

/// The orders of a four, which are numbered as in a dictionary. So `2n` and `2n + 1` differ in sign.
const ORDERS: u32 = 24;
/// The ways to share six values among three fours, and a few more.
const HALF_SHARINGS: usize = 1 << 10;

pub(super) static TWELVE: LazyLock<Twelve> = LazyLock::new(Twelve::new);

pub(super) struct Twelve {
    /// By a four's nibbles: 32 times the number of its set of values, and its order.
    numbers: Box<[u16; 1 << 16]>,
    /// The other way round.
    fours: Vec<u16>,
    /// By set: a ternary 1 for each of its values, the higher six in the high half.
    ternary: Box<[u32; 1 << 11]>,
    /// The number of a sharing is the sum of these two, by its ternary halves.
    halves: Box<[[u16; HALF_SHARINGS]; 2]>,
    /// By sharing: the sets of the fours, and whether it is odd when each is in order.
    sharings: Vec<([u16; 3], bool)>,
}

fn values(set: u16) -> impl Iterator<Item = u8> {
    (1..=12).filter(move |value| set >> (value - 1) & 1 == 1)
}

impl Twelve {
    fn new() -> Self {
        let sets = Vec::from_iter((0..1_u16 << 12).filter(|set| set.count_ones() == 4));
        let mut all = Self {
            numbers: Box::new([0; 1 << 16]),
            fours: vec![0; 32 * sets.len()],
            ternary: Box::new([0; 1 << 11]),
            halves: Box::new([[0; HALF_SHARINGS]; 2]),
            sharings: Vec::new(),
        };
        let mut set_numbers = vec![0; 1 << 12];
        for (number, &set) in sets.iter().enumerate() {
            set_numbers[usize::from(set)] = number as u16;
            let digit = |value: u8| 3_u32.pow(u32::from(value - 1) % 6) << (value / 7 * 16);
            all.ternary[number] = values(set).map(digit).sum();
            for order in 0..ORDERS as usize {
                let mut left = Vec::from_iter(values(set));
                let picks = [order / 6, order % 6 / 2, order % 2, 0];
                let four = (picks.into_iter().zip(0..)).fold(0, |four, (pick, at)| {
                    four | u16::from(left.remove(pick)) << (4 * at)
                });
                all.fours[32 * number + order] = four;
                all.numbers[usize::from(four)] = (32 * number + order) as u16;
            }
        }
        let mut sharings = Vec::new();
        for &first in &sets {
            for &second in sets.iter().filter(|&second| first & second == 0) {
                let three = [first, second, 0xfff ^ first ^ second];
                let numbers = three.map(|set| set_numbers[usize::from(set)]);
                let is_odd = is_odd(&Vec::from_iter(three.into_iter().flat_map(values)));
                sharings.push((all.sharing(numbers[0], numbers[1]), (numbers, is_odd)));
            }
        }
        sharings.compact_sort_by_key(|it| it.0);
        // High halves that leave the same room in each four go with the same low halves.
        for alike in sharings.chunk_by(|a, b| a.0 >> 16 == b.0 >> 16) {
            all.halves[1][alike[0].0 as usize >> 16] = all.sharings.len() as u16;
            for (place, &(digits, sharing)) in alike.iter().enumerate() {
                all.halves[0][digits as usize % HALF_SHARINGS] = place as u16;
                all.sharings.push(sharing);
            }
        }
        all
    }

    /// A ternary digit for each value: 1 in the first set, 2 in the second.
    #[inline(always)]
    fn sharing(&self, first: u16, second: u16) -> u32 {
        self.ternary[usize::from(first)] + 2 * self.ternary[usize::from(second)]
    }

    /// Among the `even` permutations, or among all. The bits above the nibbles do not count.
    #[inline(always)]
    pub(super) fn rank(&self, nibbles: u64, even: bool) -> u32 {
        let [a, b, c] = [0, 16, 32].map(|at| self.numbers[usize::from((nibbles >> at) as u16)]);
        let digits = self.sharing(a >> 5, b >> 5) as usize;
        let sharing = u32::from(self.halves[0][digits % HALF_SHARINGS])
            + u32::from(self.halves[1][(digits >> 16) % HALF_SHARINGS]);
        let order = |rank: u32, number: u16| rank * ORDERS + u32::from(number % 32);
        order(order(order(sharing, a), b), c) >> u32::from(even)
    }

    pub(super) fn nibbles(&self, rank: u32, even: bool) -> u64 {
        let rank = rank << u32::from(even);
        let (sets, is_odd) = self.sharings[(rank / ORDERS.pow(3)) as usize];
        let mut orders = [ORDERS * ORDERS, ORDERS, 1].map(|unit| rank / unit % ORDERS);
        if even {
            let swaps: u32 = orders.iter().map(|it| it / 6 + it % 6 / 2 + it % 2).sum();
            orders[2] += (swaps + u32::from(is_odd)) % 2;
        }
        let four = |at: usize| self.fours[32 * usize::from(sets[at]) + orders[at] as usize];
        (0..3).fold(0, |all, at| all | u64::from(four(at)) << (16 * at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn ranks_and_permutations_are_one_to_one() {
        const ALL: u32 = 479_001_600;
        let mut random = Random::seeded(1);
        assert_eq!(TWELVE.sharings.len() as u32 * ORDERS.pow(3), ALL);
        for (even, count) in [(false, ALL), (true, ALL / 2)] {
            let ranks = (0..50_000).map(|_| random.below(count as usize) as u32);
            for rank in ranks.chain([0, count - 1]) {
                let nibbles = TWELVE.nibbles(rank, even);
                let mut images: [u8; 12] =
                    std::array::from_fn(|at| (nibbles >> (4 * at)) as u8 & 15);
                assert!(!(even && is_odd(&images)));
                images.sort_unstable();
                assert!(images.into_iter().eq(1..=12));
                assert_eq!(TWELVE.rank(nibbles, even), rank);
            }
        }
    }
}
