//! Coordinates too large for a move table, whose values are worked out: subsets, overlaps and matchings.
//!
//! A pattern is a word of bits, its *code*. A move sends each byte of a code to bits of its own, so
//! the code after it is a few small look-ups joined together, and the rank is a few more.

use super::twelve::{TWELVE, Twelve};

/// The most places that a subset may be drawn from.
pub(crate) const SUBSET_PLACES: usize = 24;
/// The most places on each side of a matching.
pub(crate) const MATCHING_PLACES: usize = 12;

const HALF: usize = 1 << 12;
const LANDMARK_BITS: u32 = 7;

/// For each byte of a code and each value of it, its share of the code after each move.
struct Images<T> {
    rows: Vec<T>,
    moves: usize,
}

impl<T: Copy + Default + std::ops::BitOr<Output = T>> Images<T> {
    fn new(bytes: usize, moves: usize, image: impl Fn(u64, usize) -> T) -> Self {
        let codes = (0..bytes).flat_map(|byte| (0..256u64).map(move |value| value << (8 * byte)));
        let rows = codes.flat_map(|code| (0..moves).map(move |turn| (code, turn)));
        Self {
            rows: rows.map(|(code, turn)| image(code, turn)).collect(),
            moves,
        }
    }

    #[inline(always)]
    fn row(&self, code: u64, byte: usize) -> &[T] {
        let value = (code >> (8 * byte)) as usize & 0xff;
        &self.rows[(byte * 256 + value) * self.moves..][..self.moves]
    }

    #[inline(always)]
    fn after<const BYTES: usize>(&self, code: u64, turn: usize) -> T {
        (0..BYTES).fold(T::default(), |all, byte| all | self.row(code, byte)[turn])
    }

    /// Calls `visit` with each move's cell and the code after that move.
    #[inline(always)]
    fn each<const BYTES: usize, C>(&self, code: u64, cells: &mut [C], visit: impl Fn(&mut C, T)) {
        let rows: [&[T]; BYTES] = std::array::from_fn(|byte| &self.row(code, byte)[..cells.len()]);
        for (turn, cell) in cells.iter_mut().enumerate() {
            visit(
                cell,
                rows.iter().fold(T::default(), |all, row| all | row[turn]),
            );
        }
    }
}

/// Ranks the masks that have a given number of bits, in increasing order.
struct Combinations {
    /// For the low half: how many smaller ones have as many bits.
    low: Box<[u16; HALF]>,
    /// For the high half: how many masks have a smaller one.
    high: Box<[u32; HALF]>,
    /// The low halves, by their number of bits.
    lows: Vec<Vec<u16>>,
    /// The high halves of ranks at regular steps, up to one past the last.
    landmarks: Vec<u16>,
    chosen: usize,
    len: usize,
}

impl Combinations {
    fn new(places: usize, chosen: usize) -> Self {
        let (mut low, mut lows) = (Box::new([0; HALF]), vec![Vec::new(); SUBSET_PLACES + 1]);
        for half in 0..HALF.min(1 << places) {
            let alike = &mut lows[half.count_ones() as usize];
            low[half] = alike.len() as u16;
            alike.push(half as u16);
        }
        let (mut high, mut len) = (Box::new([u32::MAX; HALF]), 0);
        for half in 0..1usize << places.saturating_sub(12) {
            high[half] = len as u32;
            let rest = chosen.checked_sub(half.count_ones() as usize);
            len += rest.map_or(0, |rest| lows[rest].len());
        }
        let half_at =
            |step: usize| high.partition_point(|&it| it as usize <= step << LANDMARK_BITS) - 1;
        let landmarks = (0..(len >> LANDMARK_BITS) + 2).map(|step| half_at(step) as u16);
        Self {
            landmarks: landmarks.collect(),
            low,
            high,
            lows,
            chosen,
            len,
        }
    }

    #[inline(always)]
    fn rank(&self, mask: u32) -> u32 {
        self.high[(mask >> 12) as usize % HALF] + u32::from(self.low[mask as usize % HALF])
    }

    fn mask(&self, rank: u32) -> u32 {
        let near = &self.landmarks[(rank >> LANDMARK_BITS) as usize..];
        let (first, last) = (usize::from(near[0]), usize::from(near[1]));
        let half = first + self.high[first + 1..=last].partition_point(|&before| before <= rank);
        let lows = &self.lows[self.chosen - half.count_ones() as usize];
        (half as u32) << 12 | u32::from(lows[(rank - self.high[half]) as usize])
    }
}

/// Which places some like pieces are in. The code has a bit for each place.
pub(crate) struct Subsets {
    images: Images<u32>,
    combinations: Combinations,
}

impl Subsets {
    /// `moves[m][p]` is where move `m` takes place `p`.
    pub(crate) fn new(places: usize, chosen: usize, moves: &[Vec<u8>]) -> Self {
        let image = |code: u64, turn: usize| {
            let taken = (0..places).filter(|place| code >> place & 1 == 1);
            taken.fold(0, |mask, place| mask | 1 << moves[turn][place])
        };
        Self {
            images: Images::new(3, moves.len(), image),
            combinations: Combinations::new(places, chosen),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.combinations.len
    }

    #[inline(always)]
    pub(super) fn rank(&self, code: u64) -> u32 {
        self.combinations.rank(code as u32)
    }

    pub(super) fn code(&self, rank: u32) -> u64 {
        self.combinations.mask(rank).into()
    }

    #[inline(always)]
    pub(super) fn after(&self, code: u64, turn: usize) -> u64 {
        self.images.after::<3>(code, turn).into()
    }

    #[inline(always)]
    pub(super) fn each_child<C>(&self, code: u64, cells: &mut [C], visit: impl Fn(&mut C, u64)) {
        (self.images).each::<3, C>(code, cells, |cell, mask| visit(cell, mask.into()));
    }
}

/// Two equally large subsets, of two lists of places that lie side by side. The code has the first
/// in its low bits and the second above it.
///
/// Their product is too large for any table. So the rank is no more than how many pieces of the
/// first lack a partner beside them, and has no code of its own.
pub(crate) struct Overlaps {
    images: Images<u64>,
    places: usize,
    chosen: usize,
}

impl Overlaps {
    /// `moves[m]` is where move `m` takes the places of the first list, and those of the second.
    pub(crate) fn new(places: usize, chosen: usize, moves: &[[Vec<u8>; 2]]) -> Self {
        let image = |code: u64, turn: usize| {
            let side = |side: usize| {
                let taken =
                    (0..places).filter(|place| code >> (side * SUBSET_PLACES + place) & 1 == 1);
                taken.fold(0, |mask, place| mask | 1 << moves[turn][side][place])
            };
            side(0) | side(1) << SUBSET_PLACES
        };
        Self {
            images: Images::new(6, moves.len(), image),
            places,
            chosen,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.chosen + 1
    }

    /// How many second subsets have this rank beside any one first.
    pub(super) fn count(&self, rank: usize) -> f64 {
        let binomial = |n: usize| {
            (0..rank)
                .map(|i| n.saturating_sub(i) as f64 / (i + 1) as f64)
                .product::<f64>()
        };
        binomial(self.chosen) * binomial(self.places - self.chosen)
    }

    #[inline(always)]
    pub(super) fn rank(&self, code: u64) -> u32 {
        ((code & !(code >> SUBSET_PLACES)) as u32 % (1 << SUBSET_PLACES)).count_ones()
    }

    #[inline(always)]
    pub(super) fn after(&self, code: u64, turn: usize) -> u64 {
        self.images.after::<6>(code, turn)
    }

    #[inline(always)]
    pub(super) fn each_child<C>(&self, code: u64, cells: &mut [C], visit: impl Fn(&mut C, u64)) {
        self.images.each::<6, C>(code, cells, visit);
    }
}

/// Where some pairs of pieces are, one of each on either of two sides, whichever pair is which.
///
/// Nibble `i` of the code is 0 if place `i` of the first side holds no such piece, and else one more
/// than its partner's place on the second. The top 16 bits are the mask of the nibbles in use.
pub(crate) struct Matchings {
    images: Images<u64>,
    firsts: Combinations,
    places: usize,
    pairs: usize,
    /// How many of the partners the rank tells. The others follow from them.
    digits: usize,
    /// Whether every place is matched and no move changes the sign, so that only even ones count.
    even: bool,
    /// Ranks them sooner, if all of twelve places are matched.
    twelve: Option<&'static Twelve>,
}

/// Whether an odd number of pairs of `images` are out of order. They must all differ.
pub(crate) fn is_odd(images: &[u8]) -> bool {
    // For each number, whether an odd count of the earlier ones are larger.
    let (mut larger, mut is_odd) = ([0u64; 4], 0);
    for &image in images {
        let (word, bit) = (usize::from(image / 64), image % 64);
        is_odd ^= larger[word] >> bit;
        larger[word] ^= (1 << bit) - 1;
        larger[..word].iter_mut().for_each(|it| *it = !*it);
    }
    is_odd & 1 == 1
}

impl Matchings {
    /// `moves[m]` is where move `m` takes the places of the first side, and those of the second.
    /// The sides are numbered so that the solved matching is even.
    pub(crate) fn new(places: usize, pairs: usize, moves: &[[Vec<u8>; 2]]) -> Self {
        let image = |code: u64, turn: usize| {
            let [first, second] = &moves[turn];
            let partner = |place: usize| second.get((Self::nibble(code, place)).checked_sub(1)?);
            Self::encode((0..places).filter_map(|place| Some((first[place], *partner(place)?))))
        };
        let keeps_sign = |[first, second]: &[Vec<u8>; 2]| is_odd(first) == is_odd(second);
        let even = pairs == places && places > 1 && moves.iter().all(keeps_sign);
        Self {
            images: Images::new(6, moves.len(), image),
            firsts: Combinations::new(places, pairs),
            places,
            pairs,
            digits: pairs.min(places - 1 - usize::from(even)),
            even,
            twelve: (pairs == 12).then(|| &*TWELVE),
        }
    }

    /// The bits that these pairs of places have in a code.
    #[inline]
    pub(crate) fn encode(pairs: impl Iterator<Item = (u8, u8)>) -> u64 {
        pairs.fold(0, |code, (first, second)| {
            code | u64::from(second + 1) << (4 * first) | 1 << (48 + first)
        })
    }

    #[inline(always)]
    fn nibble(code: u64, place: usize) -> usize {
        (code >> (4 * place)) as usize & 15
    }

    fn is_odd(&self, code: u64) -> bool {
        let partners: [u8; MATCHING_PLACES] = std::array::from_fn(|i| Self::nibble(code, i) as u8);
        is_odd(&partners[..self.places])
    }

    /// Whether some moves could solve the matching of this code.
    #[inline]
    pub(crate) fn has(&self, code: u64) -> bool {
        !(self.even && self.is_odd(code))
    }

    pub(super) fn len(&self) -> usize {
        let partners = (0..self.digits).map(|digit| self.places - digit);
        partners.product::<usize>() * self.firsts.len
    }

    /// Each partner is a digit: its place among those still free, which `free` has in its nibbles.
    #[inline(always)]
    pub(super) fn rank(&self, code: u64) -> u32 {
        if let Some(twelve) = self.twelve {
            return twelve.rank(code, self.even);
        }
        let (mut firsts, mut free) = ((code >> 48) as u32, 0xba98_7654_3210_u64 << 4);
        let mut rank = self.firsts.rank(firsts);
        for digit in 0..self.digits {
            let partner = Self::nibble(code, firsts.trailing_zeros() as usize % 16);
            rank = rank * (self.places - digit) as u32 + Self::nibble(free, partner) as u32;
            free = free.wrapping_sub(0x1111_1111_1111_1110 << (4 * partner));
            firsts &= firsts.wrapping_sub(1);
        }
        rank
    }

    pub(super) fn code(&self, mut rank: u32) -> u64 {
        if let Some(twelve) = self.twelve {
            return twelve.nibbles(rank, self.even) | 0xfff << 48;
        }
        let mut digits = [0; MATCHING_PLACES];
        for digit in (0..self.digits).rev() {
            let radix = (self.places - digit) as u32;
            (digits[digit], rank) = (rank % radix, rank / radix);
        }
        if self.even {
            digits[self.digits] = digits.iter().sum::<u32>() % 2;
        }
        let (mut firsts, mut free) = (self.firsts.mask(rank), 0xba98_7654_3210_u64);
        Self::encode(digits[..self.pairs].iter().map(|&digit| {
            let (first, below) = (firsts.trailing_zeros(), (1 << (4 * digit)) - 1);
            let second = Self::nibble(free, digit as usize);
            (firsts, free) = (firsts & (firsts - 1), free & below | free >> 4 & !below);
            (first as u8, second as u8)
        }))
    }

    #[inline(always)]
    pub(super) fn after(&self, code: u64, turn: usize) -> u64 {
        self.images.after::<6>(code, turn)
    }

    #[inline(always)]
    pub(super) fn each_child<C>(&self, code: u64, cells: &mut [C], visit: impl Fn(&mut C, u64)) {
        self.images.each::<6, C>(code, cells, visit);
    }
}
