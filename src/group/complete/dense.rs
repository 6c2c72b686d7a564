//! A table of every element of a group, two bits each.
//!
//! The chain numbers the elements without gaps. Write each as `h·t`, with `h` in the subgroup H of
//! the last few levels: `t` is its row and `h` its column. A move takes `t` to `h'·t'`, and so takes
//! the whole of one row to another, shuffled by a line of H's multiplication table. The search
//! therefore works on rows of bits that sit in the nearest cache, and never ranks a single element.
//!
//! An entry is the distance modulo 3, which is enough to tell a step towards home. With moves that
//! cost up to `c` it is modulo `2c + 1`. Each bit of the entries has a plane of its own in the row.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::super::chain::Chain;
use super::super::generators::Edge;
use super::super::perm::{self, Perm, then};
use crate::Result;
use crate::moves::Letter;
use crate::runtime::{Buffer, Deadline, parallel};

/// The rows that a thread takes at a time.
const CHUNK: usize = 128;

/// The sizes of a table.
#[derive(Clone, Copy)]
pub(super) struct RowLayout {
    /// The first level of H.
    split: usize,
    rows: usize,
    columns: usize,
    /// The words in a plane of a row.
    words: usize,
    planes: usize,
    dearest: usize,
}

impl RowLayout {
    /// `None` if the group is far beyond any memory.
    pub(super) fn new(chain: &Chain, dearest: usize) -> Option<Self> {
        let order = usize::try_from(chain.order()).ok()?;
        let most = (order.isqrt() / 2).clamp(64, 3000);
        let (mut split, mut columns) = (chain.levels.len(), 1);
        while split > 0 && columns * chain.levels[split - 1].orbit.len() <= most {
            split -= 1;
            columns *= chain.levels[split].orbit.len();
        }
        Some(Self {
            split,
            rows: u32::try_from(order / columns).ok()? as usize,
            columns,
            words: columns.div_ceil(64),
            planes: (2 * dearest + 1).ilog2() as usize + 1,
            dearest,
        })
    }

    pub(super) fn elements(&self) -> u64 {
        (self.rows * self.columns) as u64
    }

    /// The most memory that building it takes.
    pub(super) fn bytes(&self, edges: usize) -> u64 {
        let row = (self.planes + self.dearest + 1) * (self.words + 1) * 8 + edges * 8;
        self.rows as u64 * row as u64 + 2 * (self.columns as u64).pow(2)
    }

    /// About how long building it takes one thread. Each distance is a pass over all the rows.
    pub(super) fn seconds(&self, edges: usize, distances: f64) -> f64 {
        let pass = self.rows * ((self.planes + 4) * self.words + 3 * edges) + 50_000;
        (self.elements() as f64 * edges as f64 * 1.5 + pass as f64 * distances) * 1e-9
    }

    fn code(&self, depth: usize) -> usize {
        1 + depth % (2 * self.dearest + 1)
    }
}

/// Numbers the elements by where they take the base points.
pub(super) struct Ranker {
    base: Vec<u16>,
    /// For each level and each point of its orbit: its place there, and the way back to the base.
    back: Vec<Vec<(usize, Perm)>>,
    sizes: Vec<usize>,
}

impl Ranker {
    pub(super) fn new(chain: &Chain) -> Self {
        let back = chain.levels.iter().map(|level| {
            let mut back = vec![(0, Vec::new()); chain.points];
            for (place, (&point, step)) in level.orbit.iter().zip(&level.steps).enumerate() {
                back[usize::from(point)] = (place, perm::inverse(step));
            }
            back
        });
        Self {
            base: chain.levels.iter().map(|level| level.base).collect(),
            sizes: chain.levels.iter().map(|level| level.orbit.len()).collect(),
            back: back.collect(),
        }
    }

    /// The number of the element that takes the base points to `images`, followed by `then`.
    fn rank(&self, images: &[u16], then: &[u16]) -> usize {
        // Each level at least doubles the order, which fits in a word.
        let mut room = [0; usize::BITS as usize];
        let own = &mut room[..images.len()];
        perm::then_into(images, then, own);
        let mut rank = 0;
        for (level, (back, size)) in self.back.iter().zip(&self.sizes).enumerate() {
            let (place, back) = &back[usize::from(own[level])];
            rank = rank * size + place;
            for image in &mut own[level + 1..] {
                *image = back[usize::from(*image)];
            }
        }
        rank
    }

    /// The number of `element`, if it is in the group. That uses it up.
    #[inline]
    pub(super) fn sift(&self, element: &mut [u16]) -> Option<usize> {
        let mut rank = 0;
        for ((&base, back), size) in self.base.iter().zip(&self.back).zip(&self.sizes) {
            let (place, back) = back.get(usize::from(element[usize::from(base)]))?;
            rank = rank * size + place;
            for image in &mut *element {
                *image = *back.get(usize::from(*image))?;
            }
        }
        perm::is_identity(element).then_some(rank)
    }

    /// Where the element with this number takes `points`.
    fn images(&self, chain: &Chain, mut rank: usize, mut points: Vec<u16>) -> Vec<u16> {
        for level in chain.levels.iter().rev() {
            let step = &level.steps[rank % level.orbit.len()];
            rank /= level.orbit.len();
            points
                .iter_mut()
                .for_each(|it| *it = step[usize::from(*it)]);
        }
        points
    }

    /// H's multiplication table: line `b` holds `a·b` for each `a`.
    fn products(&self, chain: &Chain, layout: RowLayout) -> Vec<u16> {
        let size = layout.columns;
        let images = |a| self.images(chain, a, self.base.clone());
        let images: Vec<Vec<u16>> = (0..size).map(images).collect();
        let mut table = perm::identity(size);
        table.resize(size * size, 0);
        for b in 1..size {
            // `b` is its deepest step that is not the identity, times an element with a lower number.
            let mut weights = self.sizes[layout.split..]
                .iter()
                .rev()
                .scan(1, |weight, size| {
                    *weight *= size;
                    Some(*weight)
                });
            let step = weights
                .find_map(|it| Some(b % it).filter(|&low| low != 0))
                .unwrap_or(b);
            let (earlier, line) = table.split_at_mut(b * size);
            if step == b {
                let element = self.images(chain, b, perm::identity(chain.points));
                for (product, a) in line.iter_mut().zip(&images) {
                    *product = self.rank(a, &element) as u16;
                }
            } else {
                let line_of = |index: usize| &earlier[index * size..][..size];
                perm::then_into(line_of(step), line_of(b - step), line);
            }
        }
        table
    }
}

/// The elements at one distance: for each row, how many it has and then its bits.
type Frontier = Buffer;

struct RowSearch<'a> {
    layout: RowLayout,
    edges: &'a [Edge],
    products: Vec<u16>,
    inverses: Vec<u16>,
    /// For each row and edge, the row that it leads to and the element of H left over.
    links: Vec<[u32; 2]>,
}

#[inline]
fn for_ones(mut word: u64, mut visit: impl FnMut(usize)) {
    while word != 0 {
        visit(word.trailing_zeros() as usize);
        word &= word - 1;
    }
}

impl RowSearch<'_> {
    /// Leaves in `found` the elements of `open` that are an edge from the frontiers, the last of
    /// which is the latest. Each edge is taken from whichever side has fewer elements.
    fn expand(&self, row: usize, frontiers: &[&[u64]], open: &mut [u64], found: &mut [u64]) {
        let RowLayout { columns, words, .. } = self.layout;
        let count = |bits: &[u64]| {
            bits.iter()
                .map(|it| u64::from(it.count_ones()))
                .sum::<u64>()
        };
        let mut left = count(open);
        for (edge, &[other, shift]) in self.edges.iter().zip(&self.links[row * self.edges.len()..])
        {
            if left == 0 {
                return;
            }
            let Some(frontier) = frontiers.len().checked_sub(edge.cost) else {
                continue;
            };
            let source = &frontiers[frontier][other as usize * (words + 1)..][..words + 1];
            let (size, source) = (source[0], &source[1..]);
            if size == 0 {
                continue;
            }
            if size < left {
                let line = &self.products[usize::from(self.inverses[shift as usize]) * columns..];
                for (&word, line) in source.iter().zip(line.chunks(64)) {
                    for_ones(word, |bit| {
                        found[usize::from(line[bit] / 64)] |= 1 << (line[bit] % 64)
                    });
                }
            } else {
                let lines = self.products[shift as usize * columns..].chunks(64);
                for ((found, &word), line) in found.iter_mut().zip(&*open).zip(lines) {
                    let mut hits = 0;
                    for_ones(word, |bit| {
                        hits |=
                            (source[usize::from(line[bit] / 64)] >> (line[bit] % 64) & 1) << bit;
                    });
                    *found |= hits;
                }
            }
            open.iter_mut()
                .zip(&*found)
                .for_each(|(open, found)| *open &= !found);
            left = count(open);
        }
    }

    /// Fills in the entries at `depth` for some rows, and their part of its frontier.
    fn advance(
        &self,
        first: usize,
        depth: usize,
        past: &[&[u64]],
        table: &mut [u64],
        next: &mut [u64],
    ) {
        let RowLayout {
            columns,
            words,
            planes,
            ..
        } = self.layout;
        let (mut open, mut unseen) = (vec![0; words], vec![0; words]);
        let rows = table
            .chunks_mut(planes * words)
            .zip(next.chunks_mut(words + 1));
        for (row, (entries, next)) in (first..).zip(rows) {
            unseen.fill(u64::MAX);
            unseen[words - 1] >>= 64 * words - columns;
            for plane in entries.chunks(words) {
                unseen
                    .iter_mut()
                    .zip(plane)
                    .for_each(|(unseen, bits)| *unseen &= !bits);
            }
            open.copy_from_slice(&unseen);
            if depth > 0 {
                next.fill(0);
                self.expand(row, past, &mut open, &mut next[1..]);
            }
            let mut count = 0;
            for (word, (found, unseen)) in next[1..].iter_mut().zip(&unseen).enumerate() {
                *found &= unseen;
                count += u64::from(found.count_ones());
                let code = self.layout.code(depth) as u64;
                for_ones(code, |plane| entries[plane * words + word] |= *found);
            }
            next[0] = count;
        }
    }
}

/// A group's elements, the edges between them, and those that distances are counted from.
pub(super) struct CayleyGraph<'a> {
    pub(super) chain: &'a Chain,
    pub(super) edges: &'a [Edge],
    pub(super) sources: &'a [Perm],
}

/// Each element's distance from the sources by its number, or `u8::MAX` if it is that far or farther.
pub(super) fn distances(
    graph: CayleyGraph,
    layout: RowLayout,
    threads: usize,
    deadline: Deadline,
) -> Result<Vec<u8>> {
    let (mut distances, mut depth) = (vec![u8::MAX; layout.elements() as usize], 0);
    build(graph, layout, threads, deadline, &mut |_, frontier| {
        let rows = frontier.chunks(layout.words + 1);
        for (row, bits) in distances.chunks_mut(layout.columns).zip(rows) {
            for (part, &word) in row.chunks_mut(64).zip(&bits[1..]) {
                for_ones(word, |bit| part[bit] = depth);
            }
        }
        depth += 1;
        Ok(match depth {
            u8::MAX => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        })
    })?;
    Ok(distances)
}

/// Is told how many elements lie at a distance, and shown their [`Frontier`].
type VisitFrontier<'a> = &'a mut dyn FnMut(u64, &[u64]) -> Result<ControlFlow<()>>;

/// Searches outwards from the sources, a distance at a time. The table is whole unless `visit` breaks off.
pub(super) fn build(
    CayleyGraph {
        chain,
        edges,
        sources,
    }: CayleyGraph,
    layout: RowLayout,
    threads: usize,
    deadline: Deadline,
    visit: VisitFrontier,
) -> Result<Buffer> {
    let RowLayout {
        rows,
        columns,
        words,
        planes,
        dearest,
        ..
    } = layout;
    let ranker = Ranker::new(chain);
    let mut links = vec![[0; 2]; rows * edges.len()];
    let chunks = links.chunks_mut(CHUNK * edges.len().max(1)).enumerate();
    parallel::for_each(threads, chunks, |(chunk, links)| {
        let rows = (chunk * CHUNK..).zip(links.chunks_mut(edges.len()));
        for (row, links) in rows.take(if deadline.reached() { 0 } else { CHUNK }) {
            let images = ranker.images(chain, row * columns, ranker.base.clone());
            for (link, edge) in links.iter_mut().zip(edges) {
                let rank = ranker.rank(&images, &edge.perm);
                *link = [(rank / columns) as u32, (rank % columns) as u32];
            }
        }
    });
    let products = ranker.products(chain, layout);
    let inverse = |line: &[u16]| line.iter().take_while(|&&product| product != 0).count() as u16;
    let search = RowSearch {
        inverses: products.chunks(columns).map(inverse).collect(),
        layout,
        edges,
        products,
        links,
    };

    let mut table = Buffer::zeroed(rows * planes * words * 8)?;
    let frontier = || Frontier::zeroed(rows * (words + 1) * 8);
    let (mut past, mut next) = (VecDeque::<Frontier>::new(), frontier()?);
    for source in sources {
        let rank = ranker.rank(&ranker.base, source);
        let (row, column) = (rank / columns, rank % columns);
        next.as_mut_slice::<u64>()[row * (words + 1) + 1 + column / 64] |= 1 << (column % 64);
    }
    let (mut depth, mut seen) = (0, 0);
    while seen < layout.elements() {
        let frontiers: Vec<&[u64]> = past.iter().map(Buffer::as_slice).collect();
        let entries = table.as_mut_slice().chunks_mut(CHUNK * planes * words);
        let chunks = entries.zip(next.as_mut_slice().chunks_mut(CHUNK * (words + 1)));
        parallel::for_each(threads, chunks.enumerate(), |(chunk, (entries, next))| {
            if !deadline.reached() {
                search.advance(chunk * CHUNK, depth, &frontiers, entries, next);
            }
        });
        deadline.check()?;
        let count = next.as_slice::<u64>().iter().step_by(words + 1).sum();
        if visit(count, next.as_slice())?.is_break() {
            break;
        }
        (depth, seen) = (depth + 1, seen + count);
        past.push_back(next);
        let oldest = (past.len() > dearest).then(|| past.pop_front()).flatten();
        next = oldest.map_or_else(frontier, Ok)?;
    }
    Ok(table)
}

pub(super) struct Dense {
    pub(super) layout: RowLayout,
    pub(super) ranker: Ranker,
    pub(super) entries: Buffer,
}

impl Dense {
    fn code(&self, images: &[u16], then: &[u16]) -> usize {
        let RowLayout {
            columns,
            words,
            planes,
            ..
        } = self.layout;
        let rank = self.ranker.rank(images, then);
        let row = &self.entries.as_slice::<u64>()[rank / columns * planes * words..];
        let column = rank % columns;
        let bit = |plane: usize| (row[plane * words + column / 64] >> (column % 64) & 1) << plane;
        (0..planes).map(bit).sum::<u64>() as usize
    }

    /// A cheapest way from `element` to a source.
    pub(super) fn descend(&self, element: &[u16], edges: &[Edge]) -> Vec<Letter> {
        let mut code = self.code(&self.ranker.base, element);
        let mut images = then(&self.ranker.base, element);
        let step = || {
            let mut codes = edges.iter().map(|it| (it, self.code(&images, &it.perm)));
            let (edge, next) =
                codes.find(|(edge, next)| self.layout.code(next - 1 + edge.cost) == code)?;
            (images, code) = (then(&images, &edge.perm), next);
            Some(edge.letter)
        };
        std::iter::from_fn(step).collect()
    }
}
