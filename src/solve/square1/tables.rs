//! The Square-1's two pruning tables: one for its corners and one for its edges.
//!
//! Each has the shape, the order of its own pieces, which of the other pieces belong in the bottom,
//! the parity and the middle. Turning or exchanging the layers of the solved puzzle costs no twist,
//! so an order counts only up to those 32 renamings of the pieces.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::layers::{Layers, Shapes, Square1Step, WedgeOrder, is_odd};
use crate::Result;
use crate::pattern::{Coordinate, Exploration};
use crate::runtime::{Buffer, Context, Spec, parallel, prefetch};

const ORDERS: usize = 40320 / 32;
const SPLITS: usize = 70;
/// The seconds that one core takes to build both large tables, and the nodes that take as long.
const BUILD_SECONDS: f64 = 2.0;
const REPAYING_NODES: u64 = 30_000_000;

/// One table's view of a position.
#[derive(Clone, Copy, Default)]
struct Coordinates {
    order: u16,
    split: u8,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Square1Node {
    pub(super) shape: u8,
    is_odd: bool,
    pub(super) is_flipped: bool,
    views: [Coordinates; 2],
}

/// `order` with its pieces renamed so that each layer's first is its lowest, and the very first is
/// of the top; and whether that exchanged the layers.
fn renamed(order: WedgeOrder) -> (WedgeOrder, bool) {
    let first = |layer: u8| {
        order
            .iter()
            .find(|&it| it & 4 == layer)
            .copied()
            .unwrap_or_default()
    };
    (
        order.map(|it| (it ^ order[0]) & 4 | it.wrapping_sub(first(it & 4)) & 3),
        order[0] >= 4,
    )
}

/// Every choice of four places in eight, in an order in which complements are mirror images.
fn splits() -> impl Iterator<Item = u8> {
    (0..=u8::MAX).filter(|it| it.count_ones() == 4)
}

fn split_of(order: WedgeOrder) -> u8 {
    let own = (0..8).fold(0, |bits, place| bits | (order[place] >> 2) << place);
    splits().position(|it| it == own).unwrap_or_default() as u8
}

/// What the shuffles do to the coordinates.
pub(super) struct MoveTables {
    orders: Coordinate<WedgeOrder, u16>,
    /// By shuffle and order: twice the next order, and 1 more if the layers change names.
    next_orders: Vec<u16>,
    /// By shuffle, by whether they do, and by split.
    next_splits: Vec<[[u8; SPLITS]; 2]>,
    /// The nodes that have been searched on the small tables.
    pub(super) spent: AtomicU64,
}

impl MoveTables {
    fn new(context: Context) -> Result<Self> {
        let shuffles = &Shapes::get().shuffles;
        let shuffled =
            |order: &WedgeOrder, shuffle: usize| shuffles[shuffle].map(|it| order[usize::from(it)]);
        let what = Exploration {
            name: "the Square-1's move table",
            moves: shuffles.len(),
            limit: ORDERS as u64,
        };
        let first = [std::array::from_fn(|it| it as u8)];
        let orders = Coordinate::<WedgeOrder, u16>::explore(what, &first, context, |order, it| {
            renamed(shuffled(order, it)).0
        })?;
        let next_orders = (0..shuffles.len()).flat_map(|shuffle| {
            let (orders, first) = (&orders, usize::from(shuffles[shuffle][0]));
            (orders.patterns().iter().zip(0..)).map(move |(order, number)| {
                2 * orders.after(number, shuffle) + u16::from(order[first] >= 4)
            })
        });
        let examples = Vec::from_iter(
            splits().map(|bits| std::array::from_fn(|place| (bits >> place & 1) << 2)),
        );
        let next_splits = (0..shuffles.len()).map(|shuffle| {
            let plain: [u8; SPLITS] =
                std::array::from_fn(|it| split_of(shuffled(&examples[it], shuffle)));
            [plain, plain.map(|it| SPLITS as u8 - 1 - it)]
        });
        Ok(Self {
            next_orders: next_orders.collect(),
            next_splits: next_splits.collect(),
            orders,
            spent: AtomicU64::new(0),
        })
    }

    /// The order after a step, and what becomes of each split, for the table of corners or of edges.
    #[inline(always)]
    fn after(&self, order: usize, step: &Square1Step, table: usize) -> (usize, &[u8; SPLITS]) {
        let next =
            usize::from(self.next_orders[usize::from(step.shuffles[table]) * ORDERS + order]);
        (
            next / 2,
            &self.next_splits[usize::from(step.shuffles[1 - table])][next % 2],
        )
    }

    /// The distances in one table. A cell has a nibble for each middle and each parity.
    fn build(&self, table: usize, width: usize, context: Context) -> Result<Buffer> {
        let (steps, row) = (&Shapes::get().steps, ORDERS * width);
        let mut distances = Buffer::zeroed(2 * steps.len() * row)?;
        // For each middle, a bit for each parity that is within the distance so far.
        let _memory = context.reserve("the Square-1's tables", 2 * (steps.len() * row) as u64)?;
        let (mut before, mut now) = (
            Buffer::zeroed(steps.len() * row)?,
            Buffer::zeroed(steps.len() * row)?,
        );
        before[usize::from(split_of([0, 0, 0, 0, 4, 4, 4, 4])) % width] = 1;
        for distance in 1..16u16 {
            let is_reached = Vec::from_iter(
                before
                    .chunks(width)
                    .map(|cells| cells.iter().any(|&it| it != 0)),
            );
            let rows = now
                .chunks_mut(row)
                .zip(distances.as_mut_slice::<u16>().chunks_mut(row))
                .zip(steps);
            let (grown, sources) = (AtomicU64::new(0), &*before);
            parallel::for_each(context.build_threads, rows, |((reached, cells), steps)| {
                let mut count = 0;
                for (order, (reached, cells)) in reached
                    .chunks_mut(width)
                    .zip(cells.chunks_mut(width))
                    .enumerate()
                {
                    if reached.iter().all(|&it| it == 3) {
                        continue;
                    }
                    // What the even steps lead to, and the odd ones.
                    let mut near = [[0u8; SPLITS]; 2];
                    for step in steps {
                        let (next, splits) = self.after(order, step, table);
                        let source = usize::from(step.shape) * ORDERS + next;
                        let (near, source) = (
                            &mut near[usize::from(step.is_odd)],
                            (is_reached[source], &sources[source * width..][..width]),
                        );
                        match source {
                            (false, _) => {}
                            (_, &[only]) => near[0] |= only,
                            (_, source) => near
                                .iter_mut()
                                .zip(splits)
                                .for_each(|(near, &it)| *near |= source[usize::from(it)]),
                        }
                    }
                    for (split, (reached, cell)) in reached.iter_mut().zip(cells).enumerate() {
                        let new =
                            (near[0][split] | near[1][split] >> 1 | (near[1][split] & 1) << 1)
                                & !*reached;
                        *reached |= new;
                        *cell |= ((u16::from(new & 1) + 8 * u16::from(new & 2)) * distance)
                            << (distance % 2 * 8);
                        count += u64::from(new);
                    }
                }
                grown.fetch_add(count, Relaxed);
            });
            context.control.check()?;
            if grown.into_inner() == 0 {
                break;
            }
            std::mem::swap(&mut before, &mut now);
        }
        Ok(distances)
    }
}

pub(super) struct Tables {
    pub(super) moves: Arc<MoveTables>,
    /// How many splits they tell apart: all, or in small tables none.
    width: usize,
    distances: [Buffer; 2],
}

impl Tables {
    /// The large tables if they fit and are at hand, `wanted` or repaid, and else the small ones.
    pub(super) fn get(wanted: bool, context: Context) -> Result<Arc<Self>> {
        let moves = context.cached("square1-moves", 4 << 20, || MoveTables::new(context))?;
        let spec = |table: usize| Spec {
            name: format!("square1-{}", ["corners", "edges"][table]),
            version: 1,
        };
        let bytes = |width: usize| (4 * Shapes::get().steps.len() * ORDERS * width) as u64;
        let key = |width: usize| format!("square1-tables-{width}");
        if let Some(large) = context.cache.get(&key(SPLITS)) {
            return Ok(large);
        }
        let is_repaid = context.may_pause && (wanted || moves.spent.load(Relaxed) > REPAYING_NODES);
        let is_large = context.memory >= 2 * bytes(SPLITS)
            && (is_repaid || (0..2).all(|it| context.folder.has(&spec(it))));
        let width = if is_large { SPLITS } else { 1 };
        context.cached(&key(width), bytes(width), || {
            let table = |table: usize| match is_large {
                false => moves.build(table, width, context),
                true => context.stored(&spec(table), || {
                    context.announce(
                        &spec(table),
                        bytes(width) / 2,
                        BUILD_SECONDS / 2.0,
                        context.build_threads,
                    );
                    moves.build(table, width, context)
                }),
            };
            Ok(Self {
                distances: [table(0)?, table(1)?],
                moves: Arc::clone(&moves),
                width,
            })
        })
    }

    pub(super) fn is_small(&self) -> bool {
        self.width == 1
    }

    /// The node of layers that are settled.
    pub(super) fn node(&self, layers: &Layers, is_flipped: bool) -> Square1Node {
        let orders = layers.orders(&Layers::solved().turned(Layers::solved().settled().0));
        let view = |table: usize| {
            let (order, exchanged) = renamed(orders[table]);
            Coordinates {
                order: self
                    .moves
                    .orders
                    .number(&order)
                    .expect("twists lead to every order"),
                split: split_of(orders[1 - table].map(|it| if exchanged { it ^ 4 } else { it })),
            }
        };
        Square1Node {
            shape: Shapes::get().number(layers),
            is_odd: is_odd(orders),
            is_flipped,
            views: [view(0), view(1)],
        }
    }

    #[inline(always)]
    pub(super) fn after(&self, node: &Square1Node, step: &Square1Step) -> Square1Node {
        let view = |table: usize| {
            let (order, splits) = self
                .moves
                .after(node.views[table].order.into(), step, table);
            Coordinates {
                order: order as u16,
                split: splits[usize::from(node.views[table].split)],
            }
        };
        Square1Node {
            shape: step.shape,
            is_odd: node.is_odd != step.is_odd,
            is_flipped: !node.is_flipped,
            views: [view(0), view(1)],
        }
    }

    /// The cell that has the node's distance in a table.
    #[inline(always)]
    fn index(&self, node: &Square1Node, table: usize) -> usize {
        let Coordinates { order, split } = node.views[table];
        let split = if self.is_small() {
            0
        } else {
            usize::from(split)
        };
        (usize::from(node.shape) * ORDERS + usize::from(order)) * self.width + split
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, node: &Square1Node) {
        (0..2).for_each(|table| prefetch(&self.distances[table], 2 * self.index(node, table)));
    }

    /// Whether the tables allow that `twists` solve it.
    #[inline(always)]
    pub(super) fn allows(&self, node: &Square1Node, twists: u32) -> bool {
        let shift = 8 * u32::from(node.is_flipped) + 4 * u32::from(node.is_odd);
        (0..2).all(|table| {
            u32::from(
                self.distances[table].as_slice::<u16>()[self.index(node, table)] >> shift & 15,
            ) <= twists
        })
    }
}
