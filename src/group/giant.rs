//! Moves that make every arrangement of many pieces, or every even one.
//!
//! The chain of such a group takes `n³` bytes and says nothing but a parity. Jordan's theorem does
//! without it: a transitive group on `n` points, with an element that has a cycle of prime length
//! above `n/2` and below `n - 2`, holds every even permutation. About one random element in ten has one.

use num_bigint::BigUint;

use super::Group;
use super::mixer::Mixer;
use super::perm::{self, Perm};
use crate::puzzle::{Mask, Transform};
use crate::sort::CompactSort;
use crate::{Random, Result};

/// With fewer slots than this, the chain is small.
const MIN_SLOTS: usize = 64;
/// How many random elements are tried. If none serves, the chain answers as for any group.
const TRIES: usize = 150;

pub(super) struct Giant {
    /// The slots that move.
    slots: Vec<usize>,
    /// Whether only the even arrangements can be made.
    alternating: bool,
}

fn is_prime(number: usize) -> bool {
    (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

/// In how many different orders these colours can stand.
pub(super) fn arrangements(mut colours: Vec<u16>) -> BigUint {
    let factorial = |count: usize| (2..=count).product::<BigUint>();
    colours.sort_unstable();
    let alike = colours.chunk_by(u16::eq).map(|it| factorial(it.len()));
    factorial(colours.len()) / alike.product::<BigUint>()
}

impl Group {
    /// The group as a symmetric or alternating one, if it is proven to be a large one.
    pub(super) fn giant(&self) -> Result<Option<&Giant>> {
        if self.giant.get().is_none() {
            let found = Giant::recognise(self)?;
            self.giant.get_or_init(|| found);
        }
        Ok(self.giant.get().and_then(Option::as_ref))
    }
}

impl Giant {
    fn recognise(group: &Group) -> Result<Option<Self>> {
        let slots = (0..group.puzzle.slots()).filter(|&slot| group.touched[slot]);
        let slots: Vec<usize> = slots.collect();
        let (count, names) = (slots.len(), group.slot_orbits.names());
        if count < MIN_SLOTS
            || slots.iter().any(|&slot| names[slot] != names[slots[0]])
            || group.orbit_of(slots[0]).orientations > 1
        {
            return Ok(None);
        }
        let generators = group.moves.iter().map(|it| it.transform.piece.clone());
        let generators: Vec<Perm> = generators.collect();
        let mut random = Random::seeded(0);
        let mut mixer = Mixer::stirred(&generators, &mut random, group.chain_deadline())?;
        let is_witness = |length| 2 * length > count && length + 2 < count && is_prime(length);
        for _ in 0..TRIES {
            if perm::cycle_lengths(&mixer.draw_afresh(&mut random)?).any(is_witness) {
                let alternating = !generators.iter().any(|it| perm::is_odd(it));
                return Ok(Some(Self { slots, alternating }));
            }
        }
        Ok(None)
    }

    /// How many pieces move.
    pub(super) fn degree(&self) -> usize {
        self.slots.len()
    }

    /// The sum of the sizes of its chain's orbits, less one for each.
    pub(super) fn cells(&self) -> usize {
        self.degree() * (self.degree() - 1) / 2
    }

    /// The moving slots by the class of the piece in them, each as that class and its own number.
    fn by_class(&self, mask: &Mask, arrangement: &Transform) -> Vec<(u16, u16)> {
        let class = |&slot: &usize| mask.class[usize::from(arrangement.piece[slot])];
        let mut slots: Vec<_> = self.slots.iter().map(class).zip(0..).collect();
        slots.sort_unstable();
        slots
    }

    /// Whether half the arrangements are out of reach. Two pieces that look alike hide a parity.
    fn parity_shows(&self, by_class: &[(u16, u16)]) -> bool {
        self.alternating && by_class.windows(2).all(|pair| pair[0].0 != pair[1].0)
    }

    /// How many different positions `goal` leads to.
    pub(super) fn positions(&self, mask: &Mask, goal: &Transform) -> BigUint {
        let slots = self.by_class(mask, goal);
        let classes = slots.iter().map(|slot| slot.0).collect();
        arrangements(classes) / (1 + u8::from(self.parity_shows(&slots)))
    }

    /// Whether the moves take `start` to `goal`, given that both have the same pieces on the move.
    pub(super) fn connects(&self, mask: &Mask, start: &Transform, goal: &Transform) -> bool {
        let (start, goal) = (self.by_class(mask, start), self.by_class(mask, goal));
        let is_odd =
            |slots: &[(u16, u16)]| perm::is_odd(&slots.iter().map(|slot| slot.1).collect::<Perm>());
        !self.parity_shows(&goal) || is_odd(&start) == is_odd(&goal)
    }

    /// A uniform random element: the one that the group's chain would draw with the same numbers.
    pub(super) fn random(&self, mask: &Mask, random: &mut Random) -> Transform {
        let mut counts = vec![0; mask.class.len()];
        (mask.class.iter()).for_each(|&class| counts[usize::from(class)] += 1);
        let mut base = self.slots.clone();
        base.compact_sort_by_key(|&slot| counts[usize::from(mask.class[slot])]);
        let forced = 1 + usize::from(self.alternating);
        let (mut images, mut left) = (perm::identity(counts.len()), self.slots.clone());
        for &slot in &base {
            let choice = if left.len() > forced {
                random.below(left.len())
            } else {
                0
            };
            images[slot] = left.remove(choice) as u16;
        }
        if self.alternating && perm::is_odd(&images) {
            images.swap(base[base.len() - 2], base[base.len() - 1]);
        }
        Transform::sending(&images)
    }
}
