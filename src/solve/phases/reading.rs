//! What a coordinate says of a position, and how it is read from one.

use super::points::{MAX_POINTS, Points, reach};
use crate::fingerprint::fingerprint;
use crate::pattern::{
    Coordinate, Exploration, MATCHING_PLACES, Matchings, Overlaps, SUBSET_PLACES, Space, Subsets,
    is_odd,
};
use crate::runtime::Context;
use crate::{Error, ErrorKind, Result};

/// A pattern that is explored is a `u128`: a bit for each place, or a byte for each piece.
pub(super) const MAX_PLACES: usize = 128;
pub(super) const MAX_PIECES: usize = 16;

/// The most entries in the move table of one coordinate, which is made anew by each process.
const MAX_ENTRIES: u64 = 1 << 24;

/// Past this many values, a subset is quicker to rank than to explore.
const RANKED: u64 = 5000;

const NOWHERE: u8 = u8::MAX;
/// A bit that no set or matching has.
const ASTRAY: u64 = 1 << 63;

/// Numbers from 0 for the points that a coordinate's pieces can be at.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Places {
    /// By point. Several points of a slot may be one place.
    numbers: [u8; MAX_POINTS],
    /// A point of each place.
    points: Vec<u8>,
}

impl Places {
    /// A place for each of `points`, in their order, or for each value of `key` among them.
    pub(super) fn new<K: PartialEq>(all: &[u8], key: impl Fn(u8) -> K) -> Self {
        let (mut numbers, mut points) = ([NOWHERE; MAX_POINTS], Vec::new());
        for &point in all {
            let known = points.iter().position(|&other| key(other) == key(point));
            numbers[usize::from(point)] = known.unwrap_or(points.len()) as u8;
            points.extend(known.is_none().then_some(point));
        }
        Self { numbers, points }
    }

    pub(super) fn len(&self) -> usize {
        self.points.len()
    }

    #[inline]
    fn of(&self, point: u8) -> Option<u8> {
        Some(self.numbers[usize::from(point)]).filter(|&place| place != NOWHERE)
    }

    /// Where `turn` takes each place, unless it takes one elsewhere.
    fn images(&self, turn: &Points) -> Result<Vec<u8>> {
        let images = self.points.iter().map(|&point| self.of(turn[point]));
        images.collect::<Option<_>>().ok_or_else(|| {
            Error::new(
                ErrorKind::BadFile,
                "a move of `into` mixes the sides of a pair",
            )
        })
    }
}

/// A coordinate, by the points of the solved puzzle that it follows.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PhaseCoordinate {
    kind: PatternKind,
    pub(super) marks: Vec<u8>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum PatternKind {
    /// Which places the marks are in, whichever is which. With `any`, each place is a slot of its
    /// own, so that any of them can be taken together.
    Set { places: Places, any: bool },
    /// Where each mark is.
    List(Places),
    /// Where each two marks are, one on either side, whichever two are which.
    Pairs(Box<[Places; 2]>),
    /// Two sets, of the first half of the marks and of the second, whose places lie side by side.
    Overlap(Box<[Places; 2]>),
    /// Whether the places are exchanged an odd number of times. There is a mark in each.
    Parity(Places),
}

fn too_many(count: usize, what: &str, limit: usize) -> Result<()> {
    if count > limit {
        let message = format!("a coordinate has {count} {what}, past the limit of {limit}");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

impl PhaseCoordinate {
    pub(super) fn set(marks: Vec<u8>, places: Places, any: bool) -> Result<Self> {
        too_many(places.len(), "places", MAX_PLACES)?;
        let kind = PatternKind::Set { places, any };
        Ok(Self { kind, marks })
    }

    /// For at most [`MAX_PIECES`] marks.
    pub(super) fn list(marks: Vec<u8>, places: Places) -> Result<Self> {
        too_many(places.len(), "places", MAX_PLACES)?;
        let kind = PatternKind::List(places);
        Ok(Self { kind, marks })
    }

    /// Of `pairs`, whose first points `moves` keep on one side and whose second points on another.
    pub(super) fn pairs(pairs: &[[u8; 2]], moves: &[Points]) -> Result<Self> {
        let mut sides = [0, 1].map(|side| reach([pairs[0][side]], moves));
        too_many(sides[0].len(), "places on a side", MATCHING_PLACES)?;
        if sides[0].len() != sides[1].len() {
            let message = "the two sides of a pair have different numbers of places";
            return Err(Error::new(ErrorKind::BadFile, message));
        }
        if pairs.len() == sides[0].len() {
            sides = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).collect());
        }
        Ok(Self {
            kind: PatternKind::Pairs(Box::new(sides.map(|side| Places::new(&side, |it| it)))),
            marks: pairs.concat(),
        })
    }

    /// Of two sets of `marks`, in two lists of `places` that lie side by side.
    pub(super) fn overlap(marks: [Vec<u8>; 2], places: [Vec<u8>; 2]) -> Result<Self> {
        too_many(places[0].len(), "places", SUBSET_PLACES)?;
        Ok(Self {
            kind: PatternKind::Overlap(Box::new(places.map(|side| Places::new(&side, |it| it)))),
            marks: marks.concat(),
        })
    }

    pub(super) fn parity(places: Places) -> Self {
        Self {
            marks: places.points.clone(),
            kind: PatternKind::Parity(places),
        }
    }

    /// `marks` in an order that is the same for all that are read alike.
    pub(super) fn canonical(&self, mut marks: Vec<u8>) -> Vec<u8> {
        match self.kind {
            PatternKind::Set { .. } => marks.sort_unstable(),
            PatternKind::Pairs(_) => marks.as_chunks_mut::<2>().0.sort_unstable(),
            PatternKind::Overlap(_) => marks
                .chunks_mut(self.marks.len() / 2)
                .for_each(<[u8]>::sort_unstable),
            PatternKind::List(_) => {}
            PatternKind::Parity(_) => {
                return Vec::from_iter(self.pattern(marks.into_iter()).map(|it| it as u8));
            }
        }
        marks
    }

    /// The pattern of a set, a list or a parity whose marks are at `points`.
    #[inline]
    fn pattern(&self, mut points: impl Iterator<Item = u8>) -> Option<u128> {
        match &self.kind {
            PatternKind::Set { places, .. } => {
                points.try_fold(0, |set, it| Some(set | 1 << places.of(it)?))
            }
            PatternKind::List(places) => {
                points.try_fold(0, |list, it| Some(list << 8 | u128::from(places.of(it)?)))
            }
            PatternKind::Parity(places) => {
                let mut order = [0; MAX_POINTS];
                for (place, point) in order.iter_mut().zip(points) {
                    *place = places.of(point)?;
                }
                Some(is_odd(&order[..self.marks.len()]).into())
            }
            PatternKind::Pairs(_) | PatternKind::Overlap(_) => None,
        }
    }

    /// If its pattern is the bits of some parts together: how many marks a part has.
    pub(super) fn marks_a_part(&self) -> Option<usize> {
        match &self.kind {
            PatternKind::Set { places, .. } if places.len() < 64 => Some(1),
            PatternKind::Pairs(_) => Some(2),
            _ => None,
        }
    }

    /// The bits of the parts whose marks are at `points`, with [`ASTRAY`] if one is in no place.
    #[inline]
    pub(super) fn part(&self, mut points: impl Iterator<Item = u8>) -> u64 {
        match &self.kind {
            PatternKind::Set { places, .. } => points.fold(0, |set, it| {
                set | 1 << places.numbers[usize::from(it)].min(63)
            }),
            PatternKind::Pairs(sides) => {
                let mut code = 0;
                while let (Some(first), Some(second)) = (points.next(), points.next()) {
                    let pair = sides[0].of(first).zip(sides[1].of(second));
                    code |= pair.map_or(ASTRAY, |it| Matchings::encode([it].into_iter()));
                }
                code
            }
            _ => ASTRAY,
        }
    }

    /// The bit that a mark at `point` has in the code of a ranked set, if any.
    #[inline]
    pub(super) fn bit(&self, point: u8) -> u32 {
        self.part([point].into_iter()) as u32
    }

    /// The code that has the `bits` of all its [parts](Self::part), unless no moves of the phase lead there.
    #[inline]
    pub(super) fn joined(space: &Space, bits: u64) -> Option<u64> {
        match space {
            _ if bits & ASTRAY != 0 => None,
            Space::Explored(coordinate) => coordinate.number(&bits.into()).map(u64::from),
            Space::Matchings(matchings) => matchings.has(bits).then_some(bits),
            _ => Some(bits),
        }
    }

    /// Its code when its marks are at `points`, unless no moves of the phase lead there.
    #[inline]
    pub(super) fn code(&self, space: &Space, points: impl Iterator<Item = u8>) -> Option<u64> {
        match (space, &self.kind) {
            (_, PatternKind::Overlap(sides)) => {
                points.enumerate().try_fold(0, |code, (mark, point)| {
                    let side = 2 * mark / self.marks.len();
                    Some(code | 1 << (side * SUBSET_PLACES + usize::from(sides[side].of(point)?)))
                })
            }
            (Space::Explored(coordinate), _) if self.marks_a_part().is_none() => {
                coordinate.number(&self.pattern(points)?).map(u64::from)
            }
            _ => Self::joined(space, self.part(points)),
        }
    }

    /// Its values under `moves`, and a hash that is the same for the same values and numbers.
    pub(super) fn space(&self, moves: &[Points], context: Context) -> Result<(Space, u64)> {
        let images = |places: &Places| -> Result<Vec<_>> {
            moves.iter().map(|turn| places.images(turn)).collect()
        };
        let (count, solved) = (self.marks.len(), self.pattern(self.marks.iter().copied()));
        let most = MAX_ENTRIES / moves.len() as u64;
        let explore = |limit: u64, apply: &(dyn Fn(&u128, usize) -> u128 + Sync)| -> Result<_> {
            let what = Exploration {
                name: "a coordinate of a phase",
                moves: moves.len(),
                limit,
            };
            let coordinate = Coordinate::explore(what, solved.as_slice(), context, apply)?;
            let hash = fingerprint(&coordinate.move_table().entries);
            Ok((Space::Explored(coordinate), hash))
        };
        match &self.kind {
            &PatternKind::Set { ref places, any } => {
                let (images, size) = (images(places)?, places.len());
                let can_rank = any && size <= SUBSET_PLACES;
                let explored = explore(if can_rank { RANKED } else { most }, &|&set, turn| {
                    let taken = images[turn].iter().enumerate();
                    taken.fold(0, |image, (from, to)| image | (set >> from & 1) << to)
                });
                match explored {
                    Err(error) if can_rank && error.kind() == ErrorKind::Limit => {
                        let subsets = Subsets::new(size, count, &images);
                        Ok((Space::Subsets(subsets), fingerprint(&(count, images))))
                    }
                    other => other,
                }
            }
            PatternKind::List(places) => {
                let images = images(places)?;
                explore(most, &|list, turn| {
                    let mut bytes = list.to_le_bytes();
                    (bytes[..count].iter_mut()).for_each(|it| *it = images[turn][usize::from(*it)]);
                    u128::from_le_bytes(bytes)
                })
            }
            PatternKind::Parity(places) => {
                let odd = |turn: &Points| self.pattern(places.points.iter().map(|&it| turn[it]));
                let odd: Vec<u128> = moves.iter().map(|it| odd(it).unwrap_or(0)).collect();
                explore(most, &|parity, turn| parity ^ odd[turn])
            }
            PatternKind::Pairs(sides) | PatternKind::Overlap(sides) => {
                let both = images(&sides[0])?.into_iter().zip(images(&sides[1])?);
                let images: Vec<[Vec<u8>; 2]> = both.map(Into::into).collect();
                let (places, are_pairs) =
                    (sides[0].len(), matches!(self.kind, PatternKind::Pairs(_)));
                let space = match are_pairs {
                    true => Space::Matchings(Matchings::new(places, count / 2, &images)),
                    false => Space::Overlaps(Overlaps::new(places, count / 2, &images)),
                };
                Ok((space, fingerprint(&(count, are_pairs, images))))
            }
        }
    }
}
