//! Symmetries that take the allowed moves to one another.

use super::super::Group;
use super::super::alphabet::{Alphabet, Letter};
use super::super::perm::{self, Perm};
use super::super::target::Target;

pub(super) struct Symmetry {
    pub(super) perm: Perm,
    pub(super) inverse: Perm,
    /// What the least power of each family becomes.
    images: Vec<Letter>,
    /// What each colour becomes, if the goal looks the same but for their names.
    recolouring: Option<Vec<u16>>,
}

impl Symmetry {
    /// Those of the puzzle's symmetries that serve, with the identity first.
    pub(super) fn all(group: &Group, target: &Target, alphabet: &Alphabet) -> Vec<Self> {
        let sizes: Vec<usize> = target.action.slots().map(|points| points.len()).collect();
        let fitting = group.puzzle.symmetries().iter().filter(|it| {
            (it.piece.iter().zip(&sizes)).all(|(&piece, &size)| sizes[usize::from(piece)] == size)
        });
        fitting
            .filter_map(|it| Self::new(target.action.perm(it), target.want(), alphabet))
            .collect()
    }

    fn new(perm: Perm, want: &[u16], alphabet: &Alphabet) -> Option<Self> {
        let mut images: Vec<Letter> = Vec::new();
        for (generator, rate) in alphabet.generators.iter().zip(&alphabet.rates) {
            let image = perm::conjugate(generator, &perm);
            let either = [(perm::inverse(&image), -1), (image, 1)];
            let unused = |&family: &u16| {
                alphabet.rates[usize::from(family)] == *rate
                    && images.iter().all(|it| it.family != family)
            };
            let found = (0..alphabet.rates.len() as u16)
                .filter(unused)
                .find_map(|family| {
                    let own = &alphabet.generators[usize::from(family)];
                    let power = either.iter().rfind(|it| it.0 == *own)?.1;
                    Some(Letter { family, power })
                });
            images.push(found?);
        }
        let mut recolouring = vec![0; want.len()];
        let pairs = || {
            (want.iter().zip(&perm)).map(|(&old, &to)| (usize::from(old), want[usize::from(to)]))
        };
        pairs().for_each(|(old, new)| recolouring[old] = new);
        Some(Self {
            recolouring: (pairs().all(|(old, new)| recolouring[old] == new)).then_some(recolouring),
            inverse: perm::inverse(&perm),
            perm,
            images,
        })
    }

    pub(super) fn letter(&self, letter: Letter) -> Letter {
        let image = self.images[usize::from(letter.family)];
        Letter {
            power: image.power * letter.power,
            ..image
        }
    }

    /// The letter that becomes `letter`.
    pub(super) fn original(&self, letter: Letter) -> Letter {
        let family = self
            .images
            .iter()
            .take_while(|it| it.family != letter.family)
            .count();
        Letter {
            family: family as u16,
            power: self.images[family].power * letter.power,
        }
    }

    /// The colouring that the images of this one's solutions solve.
    pub(super) fn colouring(&self, have: &[u16]) -> Option<Vec<u16>> {
        Some(perm::then(
            &perm::then(&self.inverse, have),
            self.recolouring.as_ref()?,
        ))
    }
}
