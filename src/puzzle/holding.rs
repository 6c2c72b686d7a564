//! The ways of holding a puzzle, its symmetries, and the products of any few transforms.

use std::borrow::Borrow;
use std::collections::{HashSet, VecDeque};
use std::hash::Hash;

use super::{Layers, Origin, Position, Puzzle, Transform};

/// No solid has more symmetries than 120. Beyond this many, a file's are not all listed.
const MAX_SYMMETRIES: usize = 480;

/// Something that some generators can do together.
#[derive(Clone)]
pub(crate) struct Composite {
    /// The fewest generators that do it, by their places in the list.
    pub(crate) factors: Vec<usize>,
    pub(crate) transform: Transform,
}

impl Puzzle {
    /// Every rotation of the whole puzzle, and every reflection that its file gives, with the
    /// identity first.
    pub(crate) fn symmetries(&self) -> &[Transform] {
        self.rotations
            .get_or_init(|| self.closure(&self.symmetry_generators()))
    }

    pub(crate) fn symmetry_generators(&self) -> Vec<&Transform> {
        if let Origin::Squares { symmetries, .. } = &*self.origin {
            return symmetries.iter().collect();
        }
        let rotations = self
            .moves()
            .iter()
            .filter(|def| def.layers == Layers::Rotation);
        rotations.map(|def| &def.transform).collect()
    }

    /// The symmetries that `generators` make, with the identity first.
    pub(super) fn closure(&self, generators: &[&Transform]) -> Vec<Transform> {
        let products = self.products(generators, Transform::clone);
        let listed = products.take(MAX_SYMMETRIES);
        listed.map(|product| product.transform).collect()
    }

    /// All that `generators` can do together, breadth first from the identity. Products with equal
    /// keys count as one. There may be a great many, so take only as many as can be used.
    pub(crate) fn products<K: Hash + Eq>(
        &self,
        generators: &[impl Borrow<Transform>],
        key: impl Fn(&Transform) -> K,
    ) -> impl Iterator<Item = Composite> {
        let mut seen = HashSet::from([key(&self.identity())]);
        let mut waiting = VecDeque::from([Composite {
            factors: Vec::new(),
            transform: self.identity(),
        }]);
        let (mut listed, mut next_factor) = (0, 0);
        std::iter::from_fn(move || {
            while listed == waiting.len() {
                let parent = waiting.front()?;
                let Some(generator) = generators.get(next_factor) else {
                    waiting.pop_front();
                    (listed, next_factor) = (listed - 1, 0);
                    continue;
                };
                let transform = self.compose(&parent.transform, generator.borrow());
                if seen.insert(key(&transform)) {
                    let factors = [&parent.factors[..], &[next_factor]].concat();
                    waiting.push_back(Composite { factors, transform });
                }
                next_factor += 1;
            }
            listed += 1;
            Some(waiting[listed - 1].clone())
        })
    }

    /// Whether `a` then `b` does the same as `b` then `a`.
    pub(crate) fn commute(&self, a: &Transform, b: &Transform) -> bool {
        self.orbits().iter().all(|orbit| {
            let filling = |first: &Transform, second: &Transform, slot: usize| {
                let from = usize::from(second.piece[slot]);
                let twist = u16::from(first.twist[from]) + u16::from(second.twist[slot]);
                (first.piece[from], twist % u16::from(orbit.orientations))
            };
            (orbit.slots.clone()).all(|slot| filling(a, b, slot) == filling(b, a, slot))
        })
    }

    /// Whether two slots lie side by side: just one of the usual moves turns one without the other.
    pub(crate) fn are_neighbours(&self, a: usize, b: usize) -> bool {
        let usual = self.moves().iter().filter(|def| def.standard);
        usual
            .filter(|it| it.transform.fixes(a) != it.transform.fixes(b))
            .count()
            == 1
    }

    /// The positions that count as solved, [`solved`](Self::solved) first. A built-in puzzle may be
    /// held in any way; one from a file is solved only as its file says.
    pub(crate) fn solved_positions(&self) -> Vec<Position> {
        let solved = self.solved();
        match *self.origin {
            Origin::BuiltIn(_) => (self.symmetries().iter().map(|it| solved.after(it))).collect(),
            _ => vec![solved],
        }
    }
}
