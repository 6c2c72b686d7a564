//! Counts the impossible edges and corners of a colouring, in all colour schemes at once.

use crate::notation::stickers::naming::Naming;
use crate::notation::stickers::{BLANK, STRAY};
use crate::puzzle::Net;
use crate::sort::CompactSort;

/// A bit for each scheme.
type Schemes = u128;

pub(super) struct Sieve {
    /// The face and the place there of each sticker of each corner, and then of each edge.
    slots: Vec<Vec<(usize, usize)>>,
    each: usize,
    /// By [`key`]: the schemes in which some piece looks so.
    possible: Vec<Schemes>,
}

fn key(colours: impl Iterator<Item = u8>) -> usize {
    let known = colours.map(|colour| if colour == STRAY { BLANK } else { colour });
    known.fold(1, |key, colour| key << 4 | usize::from(colour))
}

impl Sieve {
    pub(super) fn new(net: &Net, schemes: &[Naming]) -> Self {
        let each = net.stickers.len() / net.faces.len();
        let mut pieces = Vec::from_iter((0..net.slots.len()).filter(|&it| net.slots[it].len() > 1));
        pieces.compact_sort_by_key(|&it| std::cmp::Reverse(net.slots[it].len()));
        let turned = |piece: usize| {
            (0..net.slots[piece].len() as u8).map(move |it| Vec::from_iter(net.look(piece, it)))
        };
        let mut looks = Vec::from_iter(pieces.iter().flat_map(|&piece| turned(piece)));
        looks.compact_sort();
        looks.dedup();
        let mut possible = vec![0; 2 << (4 * net.slots[pieces[0]].len())];
        for (look, hidden) in looks
            .iter()
            .flat_map(|it| (0..1 << it.len()).map(move |set| (it, set)))
        {
            for (number, scheme) in schemes.iter().enumerate() {
                let colour = |place: usize| match hidden >> place & 1 {
                    0 => scheme[look[place]],
                    _ => BLANK,
                };
                possible[key((0..look.len()).map(colour))] |= 1 << number;
            }
        }
        let places =
            |&slot: &usize| Vec::from_iter(net.slots[slot].iter().map(|it| (it / each, it % each)));
        Self {
            slots: pieces.iter().map(places).collect(),
            each,
            possible,
        }
    }

    fn fits(&self, colour: impl Fn(usize, usize) -> u8) -> impl Iterator<Item = Schemes> {
        (self.slots.iter())
            .map(move |slot| self.possible[key(slot.iter().map(|it| colour(it.0, it.1)))])
    }

    pub(super) fn count(&self, colours: &[u8], scheme: usize) -> usize {
        let fits = self.fits(|face, place| colours[face * self.each + place]);
        fits.filter(|schemes| schemes >> scheme & 1 == 0).count()
    }

    /// The schemes with at most `most` impossible pieces, and how many each has.
    pub(super) fn pass(
        &self,
        colour: impl Fn(usize, usize) -> u8,
        most: usize,
    ) -> Vec<(usize, usize)> {
        // The schemes that have had at most so many.
        let mut within = [Schemes::MAX; super::MAX_MISFITS + 1];
        for fits in self.fits(colour) {
            for count in (1..=most).rev() {
                within[count] = within[count] & fits | within[count - 1];
            }
            within[0] &= fits;
            if within[most] == 0 {
                return Vec::new();
            }
        }
        let misfits = |scheme: usize| (0..=most).find(|&count| within[count] >> scheme & 1 == 1);
        let schemes = self.possible[key(self.slots[0].iter().map(|_| BLANK))].count_ones() as usize;
        Vec::from_iter((0..schemes).filter_map(|scheme| Some((scheme, misfits(scheme)?))))
    }
}
