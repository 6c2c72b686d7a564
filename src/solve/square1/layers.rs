//! A Square-1's layers as wedges, its shapes up to turning them, and the twists between those.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::puzzle::Transform;
use crate::puzzle::square1::{WEDGES, part};

/// Twelfths clockwise of the top and of the bottom, each from 0 to 11.
pub(super) type LayerTurns = [u8; 2];

pub(super) const HALF_TURNS: LayerTurns = [6, 6];

pub(super) fn sum(a: LayerTurns, b: LayerTurns) -> LayerTurns {
    [(a[0] + b[0]) % 12, (a[1] + b[1]) % 12]
}

/// The wedge in each slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Layers([[u8; 12]; 2]);

/// The corners, or the edges, in the order of their slots. Those of the top are numbered from 0 and
/// those of the bottom from 4, as they stand in the solved puzzle when that is [settled](Layers::settled).
pub(super) type WedgeOrder = [u8; 8];

impl Layers {
    /// `None` unless the wedges of each corner are side by side.
    pub(super) fn of(arrangement: &Transform) -> Option<Self> {
        let layers =
            [0, 12].map(|first| std::array::from_fn(|it| arrangement.piece[first + it] as u8));
        let is_whole = |layer: &[u8; 12]| {
            (0..12).all(|it| part(layer[it].into()) != 0 || layer[(it + 1) % 12] == layer[it] + 1)
        };
        layers.iter().all(is_whole).then_some(Self(layers))
    }

    pub(super) fn solved() -> Self {
        Self([0, 12].map(|first| std::array::from_fn(|it| first + it as u8)))
    }

    pub(super) fn turned(mut self, turn: LayerTurns) -> Self {
        (self.0.iter_mut().zip(turn)).for_each(|(layer, by)| layer.rotate_right(by.into()));
        self
    }

    pub(super) fn can_twist(&self) -> bool {
        self.0
            .iter()
            .all(|layer| part(layer[0].into()) != 1 && part(layer[6].into()) != 1)
    }

    pub(super) fn twisted(mut self) -> Self {
        self.0.as_flattened_mut()[6..18].rotate_left(6);
        self
    }

    /// The layers after each of `turns` and a twist.
    pub(super) fn after(self, turns: &[LayerTurns]) -> Self {
        turns
            .iter()
            .fold(self, |layers, &turn| layers.turned(turn).twisted())
    }

    /// The turn that makes these layers the `goal`, if one does.
    pub(super) fn turn_to(&self, goal: &Self) -> Option<LayerTurns> {
        let by = |layer: usize| goal.0[layer].iter().position(|&it| it == self.0[layer][0]);
        Some([by(0)? as u8, by(1)? as u8]).filter(|&turn| self.turned(turn) == *goal)
    }

    /// A turn to the one way in which this shape is listed, and that shape.
    pub(super) fn settled(&self) -> (LayerTurns, [u32; 2]) {
        let least = self.0.map(|layer| {
            let pattern = |by: usize| {
                (0..12).fold(0, |code, it| {
                    3 * code + part(layer[(it + 12 - by) % 12].into()) as u32
                })
            };
            (0..12)
                .map(|by| (pattern(by), by as u8))
                .min()
                .unwrap_or_default()
        });
        (least.map(|it| it.1), least.map(|it| it.0))
    }

    pub(super) fn is_cube(&self) -> bool {
        self.settled().1 == Self::solved().settled().1
    }

    /// The first wedge of each corner, and each edge, in the order of their slots.
    fn pieces(&self) -> [WedgeOrder; 2] {
        [0, 2].map(|kind| {
            let mut wedges = self
                .0
                .as_flattened()
                .iter()
                .filter(|&&it| part(it.into()) == kind);
            std::array::from_fn(|_| wedges.next().copied().unwrap_or_default())
        })
    }

    /// For each corner and each edge, its place among those of `before`.
    pub(super) fn orders(&self, before: &Self) -> [WedgeOrder; 2] {
        let mut places = [0; WEDGES];
        for order in before.pieces() {
            (order.into_iter().zip(0..))
                .for_each(|(wedge, place)| places[usize::from(wedge)] = place);
        }
        self.pieces()
            .map(|order| order.map(|wedge| places[usize::from(wedge)]))
    }
}

/// A turn of a settled shape, a twist, and the turn that settles the next.
#[derive(Clone, Copy)]
pub(super) struct Square1Step {
    pub(super) turn: LayerTurns,
    pub(super) settling: LayerTurns,
    pub(super) shape: u8,
    /// What it does to the corners and to the edges, as places among [`Shapes::shuffles`].
    pub(super) shuffles: [u16; 2],
    /// Whether just one of those is odd.
    pub(super) is_odd: bool,
}

/// The 170 shapes. The first is the cube.
pub(super) struct Shapes {
    numbers: HashMap<[u32; 2], u8>,
    /// Half turns of both layers before a twist do no more than exchange the layers after it, which
    /// the next twist undoes. So these turn the top by less than half.
    pub(super) steps: Vec<Vec<Square1Step>>,
    pub(super) shuffles: Vec<WedgeOrder>,
    /// How many twists each is from the cube.
    pub(super) distances: Vec<u8>,
}

pub(super) fn is_odd([corners, edges]: [WedgeOrder; 2]) -> bool {
    crate::pattern::is_odd(&corners) != crate::pattern::is_odd(&edges)
}

impl Shapes {
    pub(super) fn get() -> &'static Self {
        static SHAPES: OnceLock<Shapes> = OnceLock::new();
        SHAPES.get_or_init(Self::new)
    }

    fn new() -> Self {
        let (turn, cube) = Layers::solved().settled();
        let mut shapes = Self {
            numbers: HashMap::from([(cube, 0)]),
            steps: Vec::new(),
            shuffles: Vec::new(),
            distances: vec![0],
        };
        let (mut listed, mut shuffles) = (vec![Layers::solved().turned(turn)], HashMap::new());
        while let Some(&from) = listed.get(shapes.steps.len()) {
            let turns = (0..6).flat_map(|top| (0..12).map(move |bottom| [top, bottom]));
            let steps = turns
                .filter(|&turn| from.turned(turn).can_twist())
                .map(|turn| {
                    let (settling, pattern) = from.after(&[turn]).settled();
                    let to = from.after(&[turn]).turned(settling);
                    let shape = *shapes.numbers.entry(pattern).or_insert_with(|| {
                        listed.push(to);
                        listed.len() as u8 - 1
                    });
                    let number = |order| {
                        *shuffles.entry(order).or_insert_with(|| {
                            shapes.shuffles.push(order);
                            shapes.shuffles.len() as u16 - 1
                        })
                    };
                    let orders = to.orders(&from);
                    Square1Step {
                        turn,
                        settling,
                        shape,
                        shuffles: orders.map(number),
                        is_odd: is_odd(orders),
                    }
                });
            let steps = steps.collect();
            shapes.steps.push(steps);
        }
        shapes.distances.resize(listed.len(), u8::MAX);
        for _ in 0..listed.len().isqrt() {
            for (shape, steps) in shapes.steps.iter().enumerate().skip(1) {
                let nearest = steps
                    .iter()
                    .map(|it| shapes.distances[usize::from(it.shape)])
                    .min();
                shapes.distances[shape] = nearest.unwrap_or(u8::MAX).saturating_add(1);
            }
        }
        shapes
    }

    pub(super) fn number(&self, layers: &Layers) -> u8 {
        self.numbers[&layers.settled().1]
    }
}
